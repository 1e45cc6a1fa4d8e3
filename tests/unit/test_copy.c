/* The contract of dlx_copy. Its kernels are tested in tests/copy/. */
#include "unit.h"

TEST(test_a_strided_copy_writes_the_elements_and_nothing_between_them) {
    char source[] = "abcdef";
    char target[] = "..............";
    const dlx_view from = make_view(source + 2, INT8, AXES(2, 3), AXES(3, -1));
    dlx_view to = make_view(target, INT8, AXES(2, 3), AXES(2, 5));
    to.byte_offset = 1;
    assert_ok(dlx_copy(&to, &from, NULL, &failure));
    assert_string_equal(target, ".c.f..b.e..a.d");
}

TEST(test_a_broadcast_or_read_only_source_is_copied) {
    char source[] = "ab";
    char target[] = "......";
    const dlx_view from =
        with_flags(make_view(source, INT8, AXES(3, 2), AXES(0, 1)), DLX_FLAG_READ_ONLY);
    const dlx_view to = make_view(target, INT8, AXES(3, 2), NO_AXES);
    assert_ok(dlx_copy(&to, &from, NULL, &failure));
    assert_string_equal(target, "ababab");
}

static void assert_copy_within(axes shape, int to, axes to_strides, int from, axes from_strides,
                               const char *expected) {
    char text[] = "abcdefghi";
    const dlx_view destination = make_view(text + to, INT8, shape, to_strides);
    const dlx_view source = make_view(text + from, INT8, shape, from_strides);
    assert_ok(dlx_copy(&destination, &source, NULL, &failure));
    assert_string_equal(text, expected);
}

TEST(test_overlapping_views_copy_as_if_through_a_temporary) {
    assert_copy_within(AXES(7), 2, AXES(1), 0, AXES(1), "ababcdefg");
    assert_copy_within(AXES(7), 0, AXES(1), 2, AXES(1), "cdefghihi");
    assert_copy_within(AXES(9), 0, AXES(1), 8, AXES(-1), "ihgfedcba");
    assert_copy_within(AXES(3, 3), 0, AXES(3, 1), 0, AXES(1, 3), "adgbehcfi");
    assert_copy_within(AXES(3), 4, AXES(2), 0, AXES(2), "abcdafche");
    assert_copy_within(AXES(1, 4), 1, AXES(0, 1), 0, AXES(0, 1), "aabcdfghi");
    assert_copy_within(AXES(9), 0, AXES(1), 0, AXES(1), "abcdefghi");
}

TEST(test_only_overlap_needs_memory_and_without_it_nothing_is_written) {
    char text[] = "abcdefgh";
    ledger book;
    const dlx_env env = ledger_open(&book);
    const dlx_view source = make_view(text + 3, INT8, AXES(4), AXES(-1));
    dlx_view destination = make_view(text + 3, INT8, AXES(4), NO_AXES);
    book.failing_request = 1;
    assert_fails(dlx_copy(&destination, &source, &env, &failure), DLX_ERROR_NO_MEMORY, "");
    assert_string_equal(text, "abcdefgh");
    destination.byte_offset = 1;
    assert_ok(dlx_copy(&destination, &source, &env, &failure));
    assert_string_equal(text, "abcddcba");
    assert_int_equal(book.requests, 1);
}

TEST(test_a_copy_from_or_to_bool_writes_only_0_and_1) {
    const dlx_dtype pairs[][2] = {
        {BOOL8, BOOL8}, {BOOL8, INT8}, {BOOL8, UINT8}, {INT8, BOOL8}, {UINT8, BOOL8}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        unsigned char bytes[] = {0, 1, 2, 255, 9, 9, 9, 9};
        const dlx_view source = make_view(bytes, pairs[i][0], AXES(4), NO_AXES);
        dlx_view destination = make_view(bytes + 4, pairs[i][1], AXES(4), NO_AXES);
        assert_ok(dlx_copy(&destination, &source, NULL, &failure));
        assert_memory_equal(bytes, "\0\1\2\377\0\1\1\1", 8);
        destination.data = bytes;
        assert_ok(dlx_copy(&destination, &source, NULL, &failure));
        assert_memory_equal(bytes, "\0\1\1\1", 4);
    }
}

static unsigned char target[64];

static void assert_copy_refused(dlx_view destination, dlx_view source, dlx_status status,
                                const char *words) {
    scribble(target, sizeof target);
    assert_fails(dlx_copy(&destination, &source, NULL, &failure), status, words);
    assert_true(is_scribbled(target, sizeof target));
}

TEST(test_shapes_that_differ_are_an_argument_error) {
    assert_copy_refused(make_view(target, FLOAT32, AXES(2, 5), NO_AXES), column_major_table(),
                        DLX_ERROR_ARGUMENT, "[2,5]|[5,2]");
    assert_copy_refused(make_view(target, FLOAT32, AXES(5, 2, 1), NO_AXES), column_major_table(),
                        DLX_ERROR_ARGUMENT, "[5,2,1]|[5,2]");
    assert_copy_refused(make_view(target, INT8, AXES(0, 2), NO_AXES),
                        make_view(arena(), INT8, AXES(0, 3), NO_AXES), DLX_ERROR_ARGUMENT, "");
}

TEST(test_dtypes_that_differ_are_unsupported) {
    assert_copy_refused(make_view(target, DTYPE(INT, 32, 1), AXES(5, 2), NO_AXES),
                        column_major_table(), DLX_ERROR_UNSUPPORTED, "int32|float32");
    const dlx_dtype others[] = {UINT8, INT16, DTYPE(INT, 8, 2), DTYPE(BOOL, 8, 2)};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_copy_refused(make_view(target, others[i], AXES(3), NO_AXES),
                            make_view(arena(), INT8, AXES(3), NO_AXES), DLX_ERROR_UNSUPPORTED, "");
}

TEST(test_a_read_only_destination_is_refused) {
    const dlx_view destination = make_view(target, FLOAT32, AXES(5, 2), NO_AXES);
    assert_copy_refused(with_flags(destination, DLX_FLAG_READ_ONLY), column_major_table(),
                        DLX_ERROR_READ_ONLY, "float32[5,2]|read-only");
}

TEST(test_a_broadcast_destination_is_refused_unless_it_is_empty) {
    assert_copy_refused(make_view(target, FLOAT32, AXES(5, 2), AXES(1, 0)), column_major_table(),
                        DLX_ERROR_ARGUMENT, "stride");
    assert_copy_refused(make_view(target, FLOAT32, AXES(5, 2), AXES(0, 1)), column_major_table(),
                        DLX_ERROR_ARGUMENT, "stride");
    const dlx_view empty = make_view(NULL, INT8, AXES(4, 0), AXES(0, 0));
    assert_ok(dlx_copy(&empty, &empty, NULL, &failure));
    assert_copy_within(AXES(1, 2), 0, AXES(0, 1), 4, AXES(0, 1), "efcdefghi");
}

TEST(test_a_copy_reaches_host_memory_and_no_other) {
    const dlx_view source = column_major_table();
    const dlx_view destination = make_view(target, FLOAT32, AXES(5, 2), NO_AXES);
    assert_copy_refused(on_device(destination, DLX_DEVICE_CUDA, 0), source, DLX_ERROR_DEVICE,
                        "cuda:0|dlx_cuda_");
    assert_copy_refused(destination, on_device(source, DLX_DEVICE_METAL, 0), DLX_ERROR_DEVICE,
                        "metal:0");
    const dlx_view pinned = on_device(source, DLX_DEVICE_CUDA_HOST, 0);
    const dlx_view managed = on_device(destination, DLX_DEVICE_CUDA_MANAGED, 1);
    assert_ok(dlx_copy(&managed, &pinned, NULL, &failure));
    assert_same_values(&destination, &source);
}

TEST(test_the_openmp_executor_copies_with_or_without_openmp) {
    const dlx_env env = {.executor = dlx_executor_openmp()};
    const dlx_view source = column_major_table();
    const dlx_view destination = make_view(target, FLOAT32, AXES(5, 2), NO_AXES);
    scribble(target, sizeof target);
    assert_ok(dlx_copy(&destination, &source, &env, &failure));
    assert_same_values(&destination, &source);
}

TEST(test_columns_of_one_table_are_copied_without_a_temporary) {
    char text[] = "ab..cd..ef..";
    ledger book;
    const dlx_env env = ledger_open(&book);
    const dlx_view left = make_view(text, INT8, AXES(3, 2), AXES(4, 1));
    const dlx_view right = make_view(text + 2, INT8, AXES(3, 2), AXES(4, 1));
    assert_ok(dlx_copy(&right, &left, &env, &failure));
    assert_string_equal(text, "ababcdcdefef");
    assert_int_equal(book.requests, 0);
}

TEST(test_elements_unpack_over_their_own_packed_bytes) {
    unsigned char bytes[] = {0x01, 0x02, 0x03, 0x04, 0, 0, 0, 0};
    const dlx_view packed = make_view(bytes, INT4, AXES(4), AXES(2));
    const dlx_view padded =
        with_flags(make_view(bytes + 1, INT4, AXES(4), AXES(2)), DLX_FLAG_SUBBYTE_PADDED);
    assert_ok(dlx_copy(&padded, &packed, NULL, &failure));
    assert_memory_equal(bytes, "\1\1\3\2\0\3\0\4", 8);
}

int run_copy_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_strided_copy_writes_the_elements_and_nothing_between_them),
        cmocka_unit_test(test_a_broadcast_or_read_only_source_is_copied),
        cmocka_unit_test(test_overlapping_views_copy_as_if_through_a_temporary),
        cmocka_unit_test(test_only_overlap_needs_memory_and_without_it_nothing_is_written),
        cmocka_unit_test(test_a_copy_from_or_to_bool_writes_only_0_and_1),
        cmocka_unit_test(test_shapes_that_differ_are_an_argument_error),
        cmocka_unit_test(test_dtypes_that_differ_are_unsupported),
        cmocka_unit_test(test_a_read_only_destination_is_refused),
        cmocka_unit_test(test_a_broadcast_destination_is_refused_unless_it_is_empty),
        cmocka_unit_test(test_a_copy_reaches_host_memory_and_no_other),
        cmocka_unit_test(test_the_openmp_executor_copies_with_or_without_openmp),
        cmocka_unit_test(test_columns_of_one_table_are_copied_without_a_temporary),
        cmocka_unit_test(test_elements_unpack_over_their_own_packed_bytes),
    };
    return cmocka_run_group_tests_name("copy", tests, NULL, NULL);
}
