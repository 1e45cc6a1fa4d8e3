/* The rules of dlx_convert. test_cast_values.c has the values. */
#include "cast_model.h"
#include "unit.h"

static dlx_status convert(dlx_view dst, dlx_view src, dlx_casts casts) {
    return dlx_convert(&dst, &src, casts, NULL, &failure);
}

/* The dtypes of the model, and then some that are neither sources nor targets. */
enum { ALL_DTYPES = CAST_SOURCES + 10 };
static dlx_dtype any_dtype(int index) {
    const dlx_dtype others[] = {DTYPE(INT, 2, 1),      DTYPE(UINT, 24, 1),   DTYPE(INT, 128, 1),
                                DTYPE(FLOAT, 8, 1),    DTYPE(FLOAT, 128, 1), DTYPE(BFLOAT, 32, 1),
                                DTYPE(COMPLEX, 32, 1), DTYPE(BOOL, 16, 1),   DTYPE(BCOMPLEX, 32, 1),
                                {200, 32, 1}};
    return index < CAST_SOURCES ? number_dtype(index) : others[index - CAST_SOURCES];
}

TEST(test_each_setting_of_casts_allows_exactly_the_pairs_that_the_model_does) {
    unsigned char in[32];
    unsigned char out[32];
    for (int i = 0; i < ALL_DTYPES * ALL_DTYPES * 4; i++) {
        const dlx_view dst = make_view(out, any_dtype(i / 4 % ALL_DTYPES), AXES(2), NO_AXES);
        const dlx_view src = make_view(in, any_dtype(i / 4 / ALL_DTYPES), AXES(2), NO_AXES);
        const dlx_needs needs = {.dtype = dst.dtype, .casts = (dlx_casts)(i % 4)};
        const bool allowed = model_casts_needed(dst.dtype, src.dtype) <= i % 4;
        const dlx_status expected = allowed ? DLX_OK : DLX_ERROR_UNSUPPORTED;
        dlx_plan plan;
        /* Zeros fit everything. float8_e8m0fnu has none, so it gets ones. */
        memset(in, src.dtype.code == DLX_DTYPE_FLOAT8_E8M0FNU ? 127 : 0, sizeof in);
        scribble(out, sizeof out);
        assert_fails(convert(dst, src, needs.casts), expected, "");
        assert_int_equal(is_scribbled(out, sizeof out), !allowed);
        assert_fails(dlx_plan_conform(&plan, &src, &needs, &failure), expected, "");
    }
}

TEST(test_the_model_calls_exact_what_the_documentation_does) {
    assert_int_equal(model_casts_needed(FLOAT32, UINT8), DLX_CAST_EXACT);
    assert_int_equal(model_casts_needed(FLOAT64, INT32), DLX_CAST_EXACT);
    assert_int_equal(model_casts_needed(FLOAT32, BFLOAT16), DLX_CAST_EXACT);
    assert_int_equal(model_casts_needed(COMPLEX128, COMPLEX64), DLX_CAST_EXACT);
    assert_int_equal(model_casts_needed(FLOAT64, INT64), DLX_CAST_ROUND);
    assert_int_equal(model_casts_needed(UINT64, INT8), DLX_CAST_ROUND);
    assert_int_equal(model_casts_needed(COMPLEX64, COMPLEX128), DLX_CAST_ROUND);
    assert_int_equal(model_casts_needed(INT64, FLOAT16), DLX_CAST_CHECKED);
    assert_int_equal(model_casts_needed(COMPLEX128, FLOAT32), NO_SUCH_CAST);
    assert_int_equal(model_casts_needed(FLOAT64, COMPLEX64), NO_SUCH_CAST);
    assert_int_equal(model_casts_needed(BOOL8, INT16), NO_SUCH_CAST);
    for (int i = CAST_TARGETS; i < CAST_SOURCES; i++) {
        const dlx_dtype small = number_dtype(i);
        if (small.bits > 8) continue;
        assert_int_equal(model_casts_needed(BFLOAT16, small), DLX_CAST_EXACT);
        assert_int_equal(model_casts_needed(FLOAT16, small),
                         small.code == DLX_DTYPE_FLOAT8_E8M0FNU ? DLX_CAST_ROUND : DLX_CAST_EXACT);
    }
}

TEST(test_a_refused_cast_says_which_setting_allows_it) {
    unsigned char *memory = arena();
    const dlx_view floats = make_view(memory, FLOAT32, AXES(4), NO_AXES);
    const dlx_view bytes = make_view(memory + 64, UINT8, AXES(4), NO_AXES);
    const dlx_view longs = make_view(memory + 128, INT64, AXES(4), NO_AXES);
    const dlx_view pairs = make_view(memory + 192, COMPLEX64, AXES(4), NO_AXES);
    assert_fails(convert(floats, bytes, DLX_CAST_NEVER), DLX_ERROR_UNSUPPORTED,
                 "uint8[4]|float32|DLX_CAST_EXACT");
    assert_fails(convert(floats, longs, DLX_CAST_EXACT), DLX_ERROR_UNSUPPORTED,
                 "int64[4]|float32|DLX_CAST_ROUND");
    assert_fails(convert(longs, floats, DLX_CAST_ROUND), DLX_ERROR_UNSUPPORTED,
                 "float32[4]|int64|DLX_CAST_CHECKED");
    assert_fails(convert(pairs, floats, DLX_CAST_CHECKED), DLX_ERROR_UNSUPPORTED, "no such cast");
    assert_null(strstr(failure.message, "DLX_CAST"));
    assert_fails(dlx_copy(&floats, &bytes, NULL, &failure), DLX_ERROR_UNSUPPORTED, "dlx_convert");
}

TEST(test_where_dlx_copy_takes_the_dtypes_no_cast_is_needed) {
    unsigned char in[] = {0, 2, 255};
    unsigned char out[3];
    uint32_t signalling_nan = 0x7F800001;
    uint32_t copied = 0;
    for (int casts = DLX_CAST_NEVER; casts <= DLX_CAST_CHECKED; casts++) {
        scribble(out, sizeof out);
        assert_ok(convert(make_view(out, BOOL8, AXES(3), NO_AXES),
                          make_view(in, INT8, AXES(3), NO_AXES), (dlx_casts)casts));
        assert_memory_equal(out, "\0\1\1", 3);
        assert_ok(convert(make_view(&copied, FLOAT32, NO_AXES, NO_AXES),
                          make_view(&signalling_nan, FLOAT32, NO_AXES, NO_AXES), (dlx_casts)casts));
        assert_int_equal(copied, signalling_nan);
    }
}

TEST(test_a_cast_fails_for_the_reasons_that_a_copy_does) {
    float out[6];
    const dlx_view dst = make_view(out, FLOAT32, AXES(2, 3), NO_AXES);
    const dlx_view src = make_view(arena(), INT16, AXES(2, 3), NO_AXES);
    const dlx_view far =
        on_device(make_view(UNREADABLE, INT16, AXES(2, 3), NO_AXES), DLX_DEVICE_CUDA, 0);
    ledger book;
    dlx_env half = ledger_open(&book);
    half.allocator.deallocate = NULL;
    scribble(out, sizeof out);
    assert_fails(convert(dst, make_view(src.data, INT16, AXES(3, 2), NO_AXES), DLX_CAST_EXACT),
                 DLX_ERROR_ARGUMENT, "shapes");
    assert_fails(convert(make_view(out, FLOAT32, AXES(2, 3), AXES(0, 1)), src, DLX_CAST_EXACT),
                 DLX_ERROR_ARGUMENT, "zero stride");
    assert_fails(convert(with_flags(dst, DLX_FLAG_READ_ONLY), src, DLX_CAST_EXACT),
                 DLX_ERROR_READ_ONLY, "read-only");
    assert_fails(convert(dst, far, DLX_CAST_EXACT), DLX_ERROR_DEVICE, "cuda:0");
    assert_fails(convert(on_device(dst, DLX_DEVICE_ROCM, 0), src, DLX_CAST_EXACT), DLX_ERROR_DEVICE,
                 "rocm:0");
    assert_fails(dlx_convert(&dst, &src, DLX_CAST_EXACT, &half, &failure), DLX_ERROR_ARGUMENT,
                 "allocat");
    assert_fails(convert(dst, src, (dlx_casts)4), DLX_ERROR_ARGUMENT, "casts");
    assert_fails(convert(dst, dst, (dlx_casts)-1), DLX_ERROR_ARGUMENT, "casts");
    assert_true(is_scribbled(out, sizeof out));
    assert_ok(convert(dst, on_device(src, DLX_DEVICE_CUDA_MANAGED, 0), DLX_CAST_EXACT));
}

TEST(test_each_lane_is_cast_and_the_lanes_must_be_equal) {
    uint8_t pixels[] = {1, 2, 3, 4, 5, 6};
    float out[6];
    const dlx_view src = make_view(pixels + 3, DTYPE(UINT, 8, 3), AXES(2), AXES(-1));
    assert_ok(convert(make_view(out, DTYPE(FLOAT, 32, 3), AXES(2), NO_AXES), src, DLX_CAST_EXACT));
    assert_memory_equal(out, ((float[]){4, 5, 6, 1, 2, 3}), sizeof out);
    assert_fails(convert(make_view(out, FLOAT32, AXES(2), NO_AXES), src, DLX_CAST_ROUND),
                 DLX_ERROR_UNSUPPORTED, "lanes");
    assert_fails(convert(make_view(out, UINT8, AXES(2), NO_AXES), src, DLX_CAST_ROUND),
                 DLX_ERROR_UNSUPPORTED, "lanes");
}

TEST(test_the_padding_of_a_sub_byte_source_is_no_part_of_its_values) {
    unsigned char padded[] = {0xF7, 0x08, 0xA1};
    int8_t out[3];
    const dlx_view src =
        with_flags(make_view(padded, INT4, AXES(3), NO_AXES), DLX_FLAG_SUBBYTE_PADDED);
    assert_ok(convert(make_view(out, INT8, AXES(3), NO_AXES), src, DLX_CAST_EXACT));
    assert_memory_equal(out, ((int8_t[]){7, -8, 1}), sizeof out);
    assert_fails(convert(make_view(out, UINT8, AXES(3), NO_AXES), src, DLX_CAST_ROUND),
                 DLX_ERROR_UNSUPPORTED, " -8");
}

TEST(test_the_range_scan_ignores_what_lies_between_the_elements) {
    int64_t in[200];
    int8_t out[100];
    for (int i = 0; i < 200; i++) in[i] = i % 2 == 0 ? i - 100 : INT64_MIN;
    assert_ok(convert(make_view(out, INT8, AXES(100), NO_AXES),
                      make_view(in, INT64, AXES(100), AXES(2)), DLX_CAST_ROUND));
    for (int i = 0; i < 100; i++) assert_true(out[i] == 2 * i - 100);
}

TEST(test_an_empty_cast_touches_no_memory_but_must_be_allowed) {
    const dlx_view dst = on_device(make_view(NULL, INT8, AXES(0, 5), NO_AXES), DLX_DEVICE_CUDA, 0);
    const dlx_view src = make_view(UNREADABLE, INT64, AXES(0, 5), NO_AXES);
    assert_ok(convert(dst, src, DLX_CAST_ROUND));
    assert_fails(convert(dst, src, DLX_CAST_EXACT), DLX_ERROR_UNSUPPORTED, "DLX_CAST_ROUND");
}

TEST(test_a_cast_can_widen_and_narrow_in_place) {
    union {
        int16_t narrow[500];
        int64_t wide[500];
    } memory;
    const dlx_view narrow = make_view(&memory, INT16, AXES(500), NO_AXES);
    const dlx_view wide = make_view(&memory, INT64, AXES(500), NO_AXES);
    for (int i = 0; i < 500; i++) memory.narrow[i] = (int16_t)(i - 250);
    assert_ok(convert(wide, narrow, DLX_CAST_EXACT));
    for (int i = 0; i < 500; i++) assert_true(memory.wide[i] == i - 250);
    assert_ok(convert(narrow, wide, DLX_CAST_ROUND));
    for (int i = 0; i < 500; i++) assert_true(memory.narrow[i] == i - 250);
}

TEST(test_a_cast_of_rank_64_with_lanes_has_room_for_its_loops) {
    float in[] = {1, 2, 3, 4, 5, 6, 7, 8};
    double out[8];
    dlx_view src = ones_view(in, DTYPE(COMPLEX, 64, 2), DLX_MAX_NDIM);
    dlx_view dst = ones_view(out + 4, DTYPE(COMPLEX, 128, 2), DLX_MAX_NDIM);
    src.shape[40] = dst.shape[40] = 2;
    dst.strides[40] = -1;
    src.strides[0] = dst.strides[63] = INT64_MAX; /* never used, so they may be anything */
    assert_ok(convert(dst, src, DLX_CAST_EXACT));
    assert_memory_equal(out, ((double[]){5, 6, 7, 8, 1, 2, 3, 4}), sizeof out);
}

TEST(test_the_range_scan_of_a_huge_broadcast_reads_each_value_once) {
    int64_t in[] = {1, 300};
    const dlx_view src = make_view(in, INT64, AXES(2, POWER(29), POWER(29)), AXES(1, 0, 0));
    const dlx_view dst = make_view(UNREADABLE, INT8, AXES(2, POWER(29), POWER(29)), AXES(1, 1, 1));
    assert_fails(convert(dst, src, DLX_CAST_ROUND), DLX_ERROR_UNSUPPORTED, " 300");
}

int run_convert_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_setting_of_casts_allows_exactly_the_pairs_that_the_model_does),
        cmocka_unit_test(test_the_model_calls_exact_what_the_documentation_does),
        cmocka_unit_test(test_a_refused_cast_says_which_setting_allows_it),
        cmocka_unit_test(test_where_dlx_copy_takes_the_dtypes_no_cast_is_needed),
        cmocka_unit_test(test_a_cast_fails_for_the_reasons_that_a_copy_does),
        cmocka_unit_test(test_each_lane_is_cast_and_the_lanes_must_be_equal),
        cmocka_unit_test(test_the_padding_of_a_sub_byte_source_is_no_part_of_its_values),
        cmocka_unit_test(test_the_range_scan_ignores_what_lies_between_the_elements),
        cmocka_unit_test(test_an_empty_cast_touches_no_memory_but_must_be_allowed),
        cmocka_unit_test(test_a_cast_can_widen_and_narrow_in_place),
        cmocka_unit_test(test_a_cast_of_rank_64_with_lanes_has_room_for_its_loops),
        cmocka_unit_test(test_the_range_scan_of_a_huge_broadcast_reads_each_value_once),
    };
    return cmocka_run_group_tests_name("convert", tests, NULL, NULL);
}
