/* Layouts with a pitch, and the strides of axes of extent 1. */
#include "unit.h"

#define ROWS(...) NEEDS(.layout = DLX_LAYOUT_PITCHED_ROWS, __VA_ARGS__)
#define PITCHED_ROWS NEEDS(.layout = DLX_LAYOUT_PITCHED_ROWS)
#define PITCHED_COLUMNS NEEDS(.layout = DLX_LAYOUT_PITCHED_COLUMNS)
#define MATRIX NEEDS(.layout = DLX_LAYOUT_MATRIX)

static dlx_view int16_view(axes shape, axes strides) {
    return make_view(arena(), INT16, shape, strides);
}

/* Conforming takes a copy for these `reasons`, and gives these strides. */
static void assert_becomes(dlx_view view, const dlx_needs *needs, uint32_t reasons, axes strides) {
    dlx_tensor tensor = {.view = view};
    assert_ok(dlx_conform(&tensor, needs, NULL, &failure));
    assert_int_equal(tensor.copy_reasons, reasons);
    check_axes(tensor.view.ndim, tensor.view.strides, strides, __LINE__);
    assert_true(dlx_has_layout(&tensor.view, needs->layout));
    assert_same_values(&tensor.view, &view);
    dlx_release(&tensor);
}

TEST(test_padded_columns_reach_a_column_major_consumer_without_a_copy) {
    assert_becomes(int16_view(AXES(5, 3), AXES(1, 8)), PITCHED_COLUMNS, 0, AXES(1, 8));
    assert_becomes(int16_view(AXES(5, 3), AXES(1, 8)), MATRIX, 0, AXES(1, 8));
    assert_becomes(int16_view(AXES(5, 3), AXES(1, 4)), PITCHED_COLUMNS, DLX_REASON_LAYOUT,
                   AXES(1, 5));
    assert_becomes(int16_view(AXES(5, 3), NO_AXES), PITCHED_COLUMNS, DLX_REASON_LAYOUT, AXES(1, 5));
}

TEST(test_cut_and_skipped_rows_pass_and_skipped_columns_are_copied) {
    const dlx_needs *const consumers[] = {PITCHED_ROWS, MATRIX};
    for (size_t i = 0; i < COUNT_OF(consumers); i++) {
        assert_becomes(int16_view(AXES(6, 8), AXES(16, 1)), consumers[i], 0, AXES(16, 1));
        assert_becomes(int16_view(AXES(3, 16), AXES(32, 1)), consumers[i], 0, AXES(32, 1));
        assert_becomes(int16_view(AXES(6, 8), AXES(16, 2)), consumers[i], DLX_REASON_LAYOUT,
                       AXES(8, 1));
        assert_becomes(int16_view(AXES(6, 8), AXES(0, 1)), consumers[i], DLX_REASON_LAYOUT,
                       AXES(8, 1));
    }
}

TEST(test_a_kv_cache_may_have_gaps_between_its_blocks_but_not_in_them) {
    const axes shape = AXES(3, 4, 2, 8);
    const axes dense = AXES(64, 16, 8, 1);
    const dlx_needs *blocks = ROWS(.dense_axes = 3);
    assert_becomes(int16_view(shape, AXES(1000, 16, 8, 1)), blocks, 0, AXES(1000, 16, 8, 1));
    assert_becomes(int16_view(shape, AXES(1000, 32, 16, 2)), blocks, DLX_REASON_LAYOUT, dense);
    assert_becomes(int16_view(shape, AXES(1000, 32, 8, 1)), blocks, DLX_REASON_LAYOUT, dense);
    assert_becomes(int16_view(shape, AXES(1000, 16, 8, 1)), ROWS(.dense_axes = 99),
                   DLX_REASON_LAYOUT, dense);
}

TEST(test_rows_that_must_start_on_16_bytes_get_a_pitch_with_zeroed_padding) {
    static uint16_t source[64][104];
    const dlx_needs *needs = ROWS(.pitch_alignment = 16);
    ledger book;
    const dlx_env env = ledger_open(&book);
    dlx_plan plan;
    memset(source, 0x3c, sizeof source);
    dlx_tensor tensor = {.view = make_view(source, DTYPE(FLOAT, 16, 1), AXES(64, 100), NO_AXES)};
    assert_ok(dlx_plan_conform(&plan, &tensor.view, needs, &failure));
    assert_int_equal(plan.copy_bytes, sizeof source);
    assert_ok(dlx_conform(&tensor, needs, &env, &failure));
    assert_int_equal(tensor.copy_reasons, DLX_REASON_ALIGNMENT);
    assert_strides(tensor.view, 104, 1);
    const uint16_t *copy = tensor.view.data;
    for (int i = 0; i < 64 * 104; i++) assert_int_equal(copy[i], i % 104 < 100 ? 0x3c3c : 0);
    assert_ok(dlx_conform(&tensor, needs, &env, &failure));
    assert_int_equal(book.requests, 1);
    dlx_release(&tensor);
}

TEST(test_a_pitch_is_a_multiple_of_the_alignment_and_of_the_element) {
    const dlx_needs *needs = ROWS(.pitch_alignment = 16);
    const uint32_t misaligned = DLX_REASON_ALIGNMENT;
    assert_becomes(make_view(arena(), DTYPE(FLOAT, 32, 3), AXES(2, 5), NO_AXES), needs, misaligned,
                   AXES(8, 1));
    assert_becomes(make_view(arena(), INT4, AXES(2, 3, 5), NO_AXES), needs, misaligned,
                   AXES(96, 32, 1));
    assert_becomes(make_view(arena() + 8, INT16, AXES(2, 8), NO_AXES), needs, misaligned,
                   AXES(8, 1));
    assert_becomes(int16_view(AXES(3, 2), AXES(1, 3)),
                   NEEDS(.layout = DLX_LAYOUT_PITCHED_COLUMNS, .pitch_alignment = 8), misaligned,
                   AXES(1, 4));
    assert_refused(int16_view(AXES(2, 5), NO_AXES),
                   ROWS(.pitch_alignment = 16, .copy = DLX_COPY_NEVER), DLX_ERROR_COPY_NEEDED,
                   "pitch|16 bytes|(32 bytes)");
}

TEST(test_an_axis_of_extent_1_gets_the_smallest_stride_that_fits) {
    assert_becomes(int16_view(AXES(5, 1), AXES(8, 3)), PITCHED_ROWS, 0, AXES(8, 1));
    assert_becomes(int16_view(AXES(2, 1, 5), AXES(24, -7, 1)), ROWS(.pitch_alignment = 16), 0,
                   AXES(24, 8, 1));
    assert_becomes(int16_view(AXES(1, 5), AXES(99, 3)), MATRIX, 0, AXES(1, 3));
    assert_becomes(int16_view(AXES(1, 1, 2, 1, 4), AXES(7, -7, 0, 9, 1)), MATRIX, 0,
                   AXES(7, 0, 0, 4, 1));
    assert_becomes(int16_view(AXES(2, 0, 3), AXES(-1, -1, -1)), PITCHED_ROWS, 0, AXES(3, 3, 1));
}

TEST(test_below_rank_2_a_matrix_is_contiguous) {
    assert_becomes(int16_view(AXES(5), AXES(2)), MATRIX, DLX_REASON_LAYOUT, AXES(1));
    assert_becomes(int16_view(AXES(1), AXES(2)), MATRIX, 0, AXES(1));
    assert_becomes(int16_view(NO_AXES, NO_AXES), MATRIX, 0, NO_AXES);
    assert_becomes(int16_view(NO_AXES, NO_AXES), ROWS(.pitch_alignment = 64), 0, NO_AXES);
}

TEST(test_a_forward_layout_keeps_channels_last_at_a_batch_of_one) {
    const dlx_needs pytorch = dlx_needs_pytorch();
    assert_becomes(make_view(arena(), FLOAT32, AXES(1, 3, 8, 8), AXES(192, 1, 24, 3)), &pytorch, 0,
                   AXES(192, 1, 24, 3));
    assert_becomes(int16_view(AXES(1, 3), AXES(-5, 2)), &pytorch, 0, AXES(6, 2));
}

TEST(test_pitch_needs_that_make_no_sense_are_argument_errors) {
    const dlx_view view = column_major_table();
    assert_refused(view, NEEDS(.dense_axes = 1), DLX_ERROR_ARGUMENT, "dense_axes|PITCHED");
    assert_refused(view, NEEDS(.layout = DLX_LAYOUT_MATRIX, .pitch_alignment = 16),
                   DLX_ERROR_ARGUMENT, "pitch_alignment|PITCHED");
    assert_refused(view, ROWS(.dense_axes = -1), DLX_ERROR_ARGUMENT, "dense_axes");
    assert_refused(view, ROWS(.pitch_alignment = 24), DLX_ERROR_ARGUMENT, "pitch_alignment is 24");
}

TEST(test_padding_that_overflows_is_too_large_for_any_memory) {
    dlx_plan plan;
    const dlx_view view = make_view(NULL, INT8, AXES(POWER(40), 2), NO_AXES);
    assert_fails(dlx_plan_conform(&plan, &view, ROWS(.pitch_alignment = 1 << 30), &failure),
                 DLX_ERROR_NO_MEMORY, "too large");
}

int run_pitch_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_padded_columns_reach_a_column_major_consumer_without_a_copy),
        cmocka_unit_test(test_cut_and_skipped_rows_pass_and_skipped_columns_are_copied),
        cmocka_unit_test(test_a_kv_cache_may_have_gaps_between_its_blocks_but_not_in_them),
        cmocka_unit_test(test_rows_that_must_start_on_16_bytes_get_a_pitch_with_zeroed_padding),
        cmocka_unit_test(test_a_pitch_is_a_multiple_of_the_alignment_and_of_the_element),
        cmocka_unit_test(test_an_axis_of_extent_1_gets_the_smallest_stride_that_fits),
        cmocka_unit_test(test_below_rank_2_a_matrix_is_contiguous),
        cmocka_unit_test(test_a_forward_layout_keeps_channels_last_at_a_batch_of_one),
        cmocka_unit_test(test_pitch_needs_that_make_no_sense_are_argument_errors),
        cmocka_unit_test(test_padding_that_overflows_is_too_large_for_any_memory),
    };
    return cmocka_run_group_tests_name("pitch", tests, NULL, NULL);
}
