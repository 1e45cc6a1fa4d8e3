/* Input of absurd size. Nothing is timed: work in proportion to it would never finish. */
#include "unit.h"

TEST(test_an_absurd_rank_or_extent_is_refused_before_any_allocation) {
    ledger book;
    const dlx_env env = ledger_open(&book);
    dlx_tensor tensor;
    assert_fails(dlx_allocate(&tensor, INT8, INT32_MAX, UNREADABLE, &env, &failure),
                 DLX_ERROR_UNSUPPORTED, "2147483647");
    assert_fails(dlx_allocate(&tensor, INT8, 2, AXES(INT64_MAX, INT64_MAX).at, &env, &failure),
                 DLX_ERROR_INVALID_TENSOR, "");
    assert_fails(
        dlx_allocate(&tensor, DTYPE(UINT, 255, 65535), 1, AXES(POWER(43)).at, &env, &failure),
        DLX_ERROR_INVALID_TENSOR, "");
    assert_int_equal(book.requests, 0);
}

TEST(test_an_absurd_stride_is_refused_before_any_allocation) {
    const dlx_view view = make_view(arena(), INT8, AXES(4, 4), AXES(INT64_MAX, 1));
    producer source;
    ledger book;
    const dlx_env env = ledger_open(&book);
    DLManagedTensor *legacy;
    produce(&source, &view);
    assert_fails(dlx_versioned_to_legacy(&legacy, &source.versioned, ROW_MAJOR, &env, &failure),
                 DLX_ERROR_INVALID_TENSOR, "");
    assert_int_equal(book.requests, 0);
}

TEST(test_an_absurd_alignment_is_refused_before_any_allocation) {
    const dlx_view view = make_view(arena() + 4, FLOAT32, AXES(3), NO_AXES);
    dlx_plan plan;
    assert_refused(view, NEEDS(.alignment = (size_t)1 << 31), DLX_ERROR_ARGUMENT, "2147483648");
    assert_refused(view, NEEDS(.alignment = SIZE_MAX / 2 + 1), DLX_ERROR_ARGUMENT, "alignment");
    assert_refused(view, NEEDS(.alignment = SIZE_MAX), DLX_ERROR_ARGUMENT, "alignment");
    assert_ok(dlx_plan_conform(&plan, &view, NEEDS(.alignment = (size_t)1 << 30), &failure));
    assert_true(plan.copy_alignment == (size_t)1 << 30);
}

TEST(test_a_copy_too_large_for_memory_fails_and_keeps_the_source) {
    const dlx_view view = make_view(arena(), INT8, AXES(INT64_MAX), AXES(0));
    producer source;
    ledger book;
    const dlx_env env = ledger_open(&book);
    dlx_tensor tensor = import_view(&source, view);
    assert_fails(dlx_conform(&tensor, ROW_MAJOR, &env, &failure), DLX_ERROR_NO_MEMORY,
                 "9223372036854775807");
    tensor.view.shape[0] = PTRDIFF_MAX - 128; /* too large only with the room to align it */
    assert_fails(dlx_conform(&tensor, ROW_MAJOR, NULL, &failure), DLX_ERROR_NO_MEMORY, "bytes");
    tensor.view.shape[0] = INT64_MAX;
    assert_true(same_view(&tensor.view, &view));
    assert_int_equal(source.deleted, 0);
    dlx_release(&tensor);
}

TEST(test_padding_that_would_overflow_the_size_is_refused) {
    const dlx_view view = make_view(arena(), DTYPE(UINT, 9, 1), AXES(POWER(62) + 1), AXES(0));
    dlx_plan plan;
    assert_fails(dlx_plan_conform(&plan, &view, NEEDS(.padded = true), &failure),
                 DLX_ERROR_NO_MEMORY, "uint9");
}

static dlx_status scan(dlx_view view) {
    dlx_tensor tensor = {.view = view};
    return dlx_conform(&tensor, NEEDS(.dtype = BOOL8, .copy = DLX_COPY_NEVER), NULL, NULL);
}

TEST(test_a_scan_of_a_huge_broadcast_reads_each_byte_once) {
    unsigned char bytes[] = {0, 1, 1, 0, 1};
    const dlx_view view = make_view(bytes, UINT8, AXES(POWER(30), 5, POWER(30)), AXES(0, 1, 0));
    assert_ok(scan(view));
    bytes[4] = 2;
    assert_int_equal(scan(view), DLX_ERROR_COPY_NEEDED);
}

/* Sliding windows alias memory without any zero stride: 2^60 elements in a few hundred bytes. */
TEST(test_a_scan_of_overlapping_windows_goes_by_memory_too) {
    for (int64_t step = 1; step <= 2; step++) {
        unsigned char *bytes = arena();
        dlx_view view = ones_view(bytes, UINT8, 60);
        int64_t last = 0;
        for (int axis = 0; axis < view.ndim; axis++) {
            view.shape[axis] = 2;
            view.strides[axis] = step * (2 + axis % 5);
            last += view.strides[axis];
        }
        for (int64_t i = 0; i <= last; i += step) bytes[i] &= 1;
        bytes[step] = 7; /* between elements: the smallest stride is two steps */
        assert_ok(scan(view));
        bytes[last / step / 2 * step] = 2;
        assert_int_equal(scan(view), DLX_ERROR_COPY_NEEDED);
    }
}

TEST(test_an_empty_tensor_with_huge_extents_is_no_work) {
    const dlx_view view = make_view(arena(), UINT8, AXES(POWER(30), POWER(30), 0), AXES(1, 7, 1));
    assert_ok(scan(view));
    assert_ok(dlx_copy(&view, &view, NULL, &failure));
    dlx_tensor tensor = {.view = view};
    assert_ok(dlx_conform(&tensor, NEEDS(.copy = DLX_COPY_ALWAYS), NULL, &failure));
    dlx_release(&tensor);
}

TEST(test_a_name_is_printed_as_text_and_never_used_as_a_format) {
    static const char name[] = "%s%n%d 100%";
    const dlx_view view = column_major_table();
    dlx_tensor out;
    assert_fails(dlx_check(&view, name, INT8, -1, NULL, &failure), DLX_ERROR_ARGUMENT, name);
    assert_fails(dlx_parse_dtype(&out.view.dtype, name, &failure), DLX_ERROR_ARGUMENT, name);
    assert_fails(dlx_parse_device(&out.view.device, name, &failure), DLX_ERROR_ARGUMENT, name);
    assert_fails(dlx_from_capsule(&out, NULL, UNREADABLE, name, &failure), DLX_ERROR_ARGUMENT,
                 name);
}

TEST(test_a_long_name_is_cut_so_that_the_cause_still_fits) {
    char name[1000] = "";
    const dlx_view view = column_major_table();
    memset(name, 'n', sizeof name - 1);
    assert_fails(dlx_check(&view, name, INT64, -1, NULL, &failure), DLX_ERROR_ARGUMENT,
                 "nnnnnnnn|float32[5,2]|int64");
}

TEST(test_an_empty_tensor_is_not_padded_into_a_malformed_one) {
    assert_refused(make_view(arena(), DTYPE(UINT, 9, 1), AXES(POWER(62) + 1, 0), NO_AXES),
                   NEEDS(.padded = true), DLX_ERROR_UNSUPPORTED, "uint9");
}

int run_absurd_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_absurd_rank_or_extent_is_refused_before_any_allocation),
        cmocka_unit_test(test_an_absurd_stride_is_refused_before_any_allocation),
        cmocka_unit_test(test_an_absurd_alignment_is_refused_before_any_allocation),
        cmocka_unit_test(test_a_copy_too_large_for_memory_fails_and_keeps_the_source),
        cmocka_unit_test(test_padding_that_would_overflow_the_size_is_refused),
        cmocka_unit_test(test_a_scan_of_a_huge_broadcast_reads_each_byte_once),
        cmocka_unit_test(test_a_scan_of_overlapping_windows_goes_by_memory_too),
        cmocka_unit_test(test_an_empty_tensor_with_huge_extents_is_no_work),
        cmocka_unit_test(test_a_name_is_printed_as_text_and_never_used_as_a_format),
        cmocka_unit_test(test_a_long_name_is_cut_so_that_the_cause_still_fits),
        cmocka_unit_test(test_an_empty_tensor_is_not_padded_into_a_malformed_one),
    };
    return cmocka_run_group_tests_name("absurd", tests, NULL, NULL);
}
