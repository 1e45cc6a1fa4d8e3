/* dlx_unpack_bools and dlx_pack_bools. */
#include "cast_model.h"
#include "library.h"
#include "unit.h"

static dlx_view bools(void *data, int64_t count) {
    return make_view(data, BOOL8, AXES(count), NO_AXES);
}

static void check_both_refuse(dlx_view view, void *bits, int64_t first_bit, dlx_status status,
                              const char *words, int line) {
    scribble(&failure, sizeof failure);
    check_status(dlx_unpack_bools(&view, bits, first_bit, &failure), status, words, line);
    scribble(&failure, sizeof failure);
    check_status(dlx_pack_bools(bits, first_bit, &view, &failure), status, words, line);
}
#define assert_both_refuse(...) check_both_refuse(__VA_ARGS__, __LINE__)

TEST(test_the_lowest_bit_comes_first_and_other_bits_keep_their_values) {
    unsigned char bits[] = {0xA0, 0x03};
    unsigned char bytes[6];
    const dlx_view view = bools(bytes, 6);
    assert_ok(dlx_unpack_bools(&view, bits, 5, &failure));
    assert_memory_equal(bytes, "\1\0\1\1\1\0", 6);
    memcpy(bytes, (unsigned char[]){0, 0x80, 0, 0, 2, 0xFF}, 6);
    bits[0] = bits[1] = 0xF3;
    assert_ok(dlx_pack_bools(bits, 5, &view, &failure));
    assert_memory_equal(bits, "\x53\xF6", 2);
}

/* Unpacks a slice, and packs it into bits that are all wrong. */
static void check_round_trip(const unsigned char *bits, size_t first, size_t count, size_t offset) {
    enum { MOST = 640 };
    unsigned char bytes[MOST + 128];
    unsigned char packed[MOST / 8 + 3];
    unsigned char expected[sizeof packed];
    unsigned char *out = bytes + 32 + offset;
    const dlx_view view = bools(out, (int64_t)count);
    scribble(bytes, sizeof bytes);
    for (size_t i = 0; i < sizeof packed; i++) packed[i] = expected[i] = (unsigned char)~bits[i];
    assert_ok(dlx_unpack_bools(&view, bits, (int64_t)first, &failure));
    for (size_t i = 0; i < count; i++) {
        require(out[i] == model_get(bits, first + i, 1));
        model_put(expected, first + i, 1, out[i]);
        out[i] = (unsigned char)(out[i] << i % 8);
    }
    assert_true(is_scribbled(out - 32, 32) && is_scribbled(out + count, 32));
    assert_ok(dlx_pack_bools(packed, (int64_t)first, &view, &failure));
    assert_memory_equal(packed, expected, sizeof packed);
}

TEST(test_an_arrow_column_sliced_at_any_bit_goes_to_bytes_and_back) {
    const unsigned char *bits = arena();
    for (int isa = 0; isa < library_isa_count(); isa++) {
        library_force_isa(isa);
        for (size_t first = 0; first < 10; first++)
            for (size_t count = 0; count <= 640; count += count < 140 ? 1 : 25)
                check_round_trip(bits + count, first, count, (count + 5 * first) % 64);
    }
    library_force_isa(-1);
}

TEST(test_the_bytes_may_be_bool_int8_or_uint8_with_any_stride) {
    const dlx_dtype dtypes[] = {BOOL8, INT8, UINT8};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        unsigned char bytes[] = {9, 9, 9, 9, 9};
        unsigned char bits = 0x03;
        dlx_view view = make_view(bytes, dtypes[i], AXES(3), AXES(-2));
        view.byte_offset = 4;
        assert_ok(dlx_unpack_bools(&view, &bits, 0, &failure));
        assert_memory_equal(bytes, ((unsigned char[]){0, 9, 1, 9, 1}), sizeof bytes);
        assert_ok(dlx_pack_bools(&bits, 4, &view, &failure));
        assert_int_equal(bits, 0x33);
    }
}

TEST(test_a_bitmap_needs_one_axis_of_bytes_in_host_memory) {
    void *nowhere = UNREADABLE;
    void *bits = (void *)(uintptr_t)0x100;
    const dlx_dtype others[] = {INT16, INT4, DTYPE(BOOL, 8, 2), DTYPE(BOOL, 16, 1),
                                DTYPE(FLOAT8_E5M2, 8, 1)};
    assert_both_refuse(ones_view(nowhere, BOOL8, 0), bits, 0, DLX_ERROR_ARGUMENT, "rank 1");
    assert_both_refuse(ones_view(nowhere, BOOL8, 2), bits, 0, DLX_ERROR_ARGUMENT, "rank 1");
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_both_refuse(ones_view(nowhere, others[i], 1), bits, 0, DLX_ERROR_UNSUPPORTED,
                           "bool, int8 or uint8");
    assert_both_refuse(on_device(bools(nowhere, 3), DLX_DEVICE_CUDA, 0), bits, 0, DLX_ERROR_DEVICE,
                       "cuda:0");
    assert_both_refuse(bools(nowhere, 3), NULL, 0, DLX_ERROR_ARGUMENT, "bits|NULL");
}

TEST(test_a_first_bit_that_is_negative_or_overflows_is_an_argument_error) {
    const dlx_view view = bools(UNREADABLE, 3);
    assert_both_refuse(view, arena(), -1, DLX_ERROR_ARGUMENT, "first_bit|-1");
    assert_both_refuse(view, arena(), INT64_MIN, DLX_ERROR_ARGUMENT, "first_bit");
    assert_both_refuse(view, arena(), INT64_MAX - 1, DLX_ERROR_ARGUMENT, "first_bit");
    assert_both_refuse(bools(NULL, 0), NULL, -1, DLX_ERROR_ARGUMENT, "first_bit");
}

TEST(test_only_unpacking_needs_bytes_that_are_writable_and_free_of_repeats) {
    unsigned char bytes[] = {5, 0, 5};
    unsigned char bits = 0;
    const dlx_view read_only = with_flags(bools(bytes, 3), DLX_FLAG_READ_ONLY);
    const dlx_view repeated = make_view(bytes, BOOL8, AXES(3), AXES(0));
    assert_fails(dlx_unpack_bools(&read_only, &bits, 0, &failure), DLX_ERROR_READ_ONLY, "");
    assert_fails(dlx_unpack_bools(&repeated, &bits, 0, &failure), DLX_ERROR_ARGUMENT, "stride");
    assert_ok(dlx_pack_bools(&bits, 0, &read_only, &failure));
    assert_ok(dlx_pack_bools(&bits, 4, &repeated, &failure));
    assert_int_equal(bits, 0x75);
}

TEST(test_the_bits_may_touch_the_bytes_but_not_overlap_them) {
    unsigned char memory[12] = {0};
    const dlx_view view = bools(memory + 2, 8);
    assert_both_refuse(view, memory, 9, DLX_ERROR_ARGUMENT, "overlap");
    assert_both_refuse(view, memory, 79, DLX_ERROR_ARGUMENT, "overlap");
    assert_ok(dlx_unpack_bools(&view, memory, 8, &failure));
    assert_ok(dlx_pack_bools(memory, 80, &view, &failure));
}

TEST(test_an_empty_view_needs_no_bits) {
    const dlx_view view = on_device(bools(UNREADABLE, 0), DLX_DEVICE_CUDA, 0);
    assert_ok(dlx_unpack_bools(&view, NULL, 3, &failure));
    assert_ok(dlx_pack_bools(NULL, INT64_MAX, &view, &failure));
}

int run_bitmaps_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_lowest_bit_comes_first_and_other_bits_keep_their_values),
        cmocka_unit_test(test_an_arrow_column_sliced_at_any_bit_goes_to_bytes_and_back),
        cmocka_unit_test(test_the_bytes_may_be_bool_int8_or_uint8_with_any_stride),
        cmocka_unit_test(test_a_bitmap_needs_one_axis_of_bytes_in_host_memory),
        cmocka_unit_test(test_a_first_bit_that_is_negative_or_overflows_is_an_argument_error),
        cmocka_unit_test(test_only_unpacking_needs_bytes_that_are_writable_and_free_of_repeats),
        cmocka_unit_test(test_the_bits_may_touch_the_bytes_but_not_overlap_them),
        cmocka_unit_test(test_an_empty_view_needs_no_bits),
    };
    return cmocka_run_group_tests_name("bitmaps", tests, NULL, NULL);
}
