/* Vector lanes unfolding into a last axis, and float4 changing between 1 lane and 2. */
#include "unit.h"

#define FLOAT32X4 DTYPE(FLOAT, 32, 4)
#define FLOAT4 DTYPE(FLOAT4_E2M1FN, 4, 1)
#define FLOAT4X2 DTYPE(FLOAT4_E2M1FN, 4, 2)
#define ONE_LANE NEEDS(.one_lane = true)
#define PAIRS NEEDS(.float4_pairs = true)

TEST(test_lanes_unfold_into_a_last_axis_for_free) {
    const dlx_view view = make_view(arena() + 512, FLOAT32X4, AXES(3, 2), AXES(-1, 5));
    dlx_view result = assert_conforms(view, ONE_LANE, 0);
    assert_true(same_dtype(result.dtype, FLOAT32));
    assert_shape(result, 3, 2, 4);
    assert_strides(result, -4, 20, 1);
    result = assert_conforms(view, NEEDS(.dtype = FLOAT32), 0);
    assert_shape(result, 3, 2, 4);
    result = assert_conforms(make_view(arena(), FLOAT32X4, NO_AXES, NO_AXES), ONE_LANE, 0);
    assert_shape(result, 4);
    result = assert_conforms(column_major_table(), ONE_LANE, 0);
    assert_shape(result, 5, 2);
}

TEST(test_needs_apply_to_the_unfolded_tensor) {
    const dlx_view view = make_view(arena() + 4, FLOAT32X4, AXES(3), NO_AXES);
    assert_conforms(view, NEEDS(.one_lane = true, .aligned_elements = true), 0);
    assert_conforms(view, NEEDS(.one_lane = true, .layout = DLX_LAYOUT_COLUMN_MAJOR),
                    DLX_REASON_LAYOUT);
    assert_refused(view, NEEDS(.one_lane = true, .max_ndim = 1), DLX_ERROR_UNSUPPORTED, "");
    assert_refused(ones_view(arena(), FLOAT32X4, DLX_MAX_NDIM), ONE_LANE, DLX_ERROR_UNSUPPORTED,
                   "float32x4[1,|no room");
}

TEST(test_a_dtype_in_the_needs_overrides_one_lane) {
    const dlx_view view = make_view(arena(), FLOAT32X4, AXES(3), NO_AXES);
    const dlx_view result = assert_conforms(view, NEEDS(.one_lane = true, .dtype = FLOAT32X4), 0);
    assert_shape(result, 3);
}

TEST(test_any_other_change_of_lanes_is_unsupported) {
    assert_refused(make_view(arena(), FLOAT32, AXES(3, 4), NO_AXES), NEEDS(.dtype = FLOAT32X4),
                   DLX_ERROR_UNSUPPORTED, "4 lanes");
    assert_refused(make_view(arena(), FLOAT32X4, AXES(3), NO_AXES),
                   NEEDS(.dtype = DTYPE(FLOAT, 32, 2)), DLX_ERROR_UNSUPPORTED, "2 lanes");
    assert_refused(make_view(arena(), FLOAT4, AXES(4), NO_AXES),
                   NEEDS(.dtype = DTYPE(FLOAT4_E2M1FN, 4, 4)), DLX_ERROR_UNSUPPORTED, "4 lanes");
    assert_refused(make_view(arena(), INT4, AXES(4), NO_AXES), NEEDS(.dtype = DTYPE(INT, 4, 2)),
                   DLX_ERROR_UNSUPPORTED, "2 lanes");
}

TEST(test_sub_byte_lanes_unfold_packed) {
    const dlx_view view = make_view(arena(), DTYPE(INT, 4, 2), AXES(3), AXES(2));
    const dlx_view result = assert_conforms(view, ONE_LANE, 0);
    assert_shape(result, 3, 2);
    assert_strides(result, 4, 1);
    assert_int_equal(assert_conforms(with_flags(view, DLX_FLAG_SUBBYTE_PADDED), ONE_LANE, 0).flags,
                     0);
    assert_conforms(view, NEEDS(.one_lane = true, .padded = true), DLX_REASON_PACKING);
}

TEST(test_contiguous_float4_pairs_up_and_splits_for_free) {
    const dlx_needs pytorch = dlx_needs_pytorch();
    dlx_view view = make_view(arena(), FLOAT4, AXES(3, 8), AXES(10, 1));
    view = assert_conforms(view, &pytorch, 0);
    assert_true(same_dtype(view.dtype, FLOAT4X2));
    assert_shape(view, 3, 4);
    assert_strides(view, 5, 1);
    view = assert_conforms(view, &pytorch, 0);
    view = assert_conforms(view, ONE_LANE, 0);
    assert_true(same_dtype(view.dtype, FLOAT4));
    assert_shape(view, 3, 8);
    assert_strides(view, 10, 1);
}

TEST(test_float4_is_repacked_when_its_pairs_are_apart_or_straddle_bytes) {
    unsigned char *middle = arena() + 512;
    const dlx_view padded =
        with_flags(make_view(middle, FLOAT4, AXES(3, 4), NO_AXES), DLX_FLAG_SUBBYTE_PADDED);
    assert_conforms(make_view(middle, FLOAT4, AXES(3, 4), AXES(1, 3)), PAIRS, DLX_REASON_PACKING);
    assert_conforms(make_view(middle, FLOAT4, AXES(3, 4), AXES(5, 1)), PAIRS, DLX_REASON_PACKING);
    assert_conforms(make_view(middle, FLOAT4, AXES(4), AXES(-1)), PAIRS, DLX_REASON_PACKING);
    assert_conforms(padded, PAIRS, DLX_REASON_PACKING);
    assert_conforms(make_view(middle, FLOAT4X2, AXES(3, 4), AXES(1, 3)), ONE_LANE,
                    DLX_REASON_PACKING);
}

TEST(test_float4_without_an_even_last_extent_cannot_pair_up) {
    assert_refused(make_view(arena(), FLOAT4, AXES(4, 3), NO_AXES), PAIRS, DLX_ERROR_UNSUPPORTED,
                   "float4_e2m1fn[4,3]");
    assert_refused(make_view(arena(), FLOAT4, NO_AXES, NO_AXES), NEEDS(.dtype = FLOAT4X2),
                   DLX_ERROR_UNSUPPORTED, "float4_e2m1fn");
}

TEST(test_a_scalar_pair_of_float4_unfolds_like_any_other_lanes) {
    const dlx_view result =
        assert_conforms(make_view(arena(), FLOAT4X2, NO_AXES, NO_AXES), ONE_LANE, 0);
    assert_shape(result, 2);
}

TEST(test_lanes_that_no_view_can_count_are_unsupported) {
    const dlx_view padded = with_flags(
        make_view(arena(), DTYPE(FLOAT6_E2M3FN, 6, 2), AXES(3), NO_AXES), DLX_FLAG_SUBBYTE_PADDED);
    assert_refused(padded, ONE_LANE, DLX_ERROR_UNSUPPORTED, "float6_e2m3fnx2[3]|packed");
    assert_refused(make_view(arena(), DTYPE(UINT, 1, 8), AXES(POWER(62)), AXES(0)), ONE_LANE,
                   DLX_ERROR_UNSUPPORTED, "uint1x8");
}

TEST(test_float4_pairs_leaves_other_dtypes_alone) {
    const dlx_view result = assert_conforms(make_view(arena(), INT4, AXES(4), NO_AXES), PAIRS, 0);
    assert_true(same_dtype(result.dtype, INT4));
}

TEST(test_float4_at_the_highest_rank_pairs_up_in_place_or_not_at_all) {
    dlx_view view = ones_view(arena(), FLOAT4, DLX_MAX_NDIM);
    view.shape[DLX_MAX_NDIM - 1] = 2;
    assert_conforms(view, PAIRS, 0);
    view.strides[DLX_MAX_NDIM - 1] = 2;
    assert_refused(view, PAIRS, DLX_ERROR_UNSUPPORTED, "no room");
}

TEST(test_strides_that_do_not_count_cannot_stop_lanes_unfolding) {
    dlx_plan plan;
    dlx_view view = make_view(arena(), FLOAT32X4, AXES(1, 3), AXES(INT64_MAX, 1));
    assert_ok(dlx_plan_conform(&plan, &view, ONE_LANE, &failure));
    view = make_view(arena(), FLOAT32X4, AXES(2, 0), AXES(INT64_MAX, 1));
    assert_ok(dlx_plan_conform(&plan, &view, ONE_LANE, &failure));
    assert_shape(plan.shared, 2, 0, 4);
}

int run_lanes_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lanes_unfold_into_a_last_axis_for_free),
        cmocka_unit_test(test_needs_apply_to_the_unfolded_tensor),
        cmocka_unit_test(test_a_dtype_in_the_needs_overrides_one_lane),
        cmocka_unit_test(test_any_other_change_of_lanes_is_unsupported),
        cmocka_unit_test(test_sub_byte_lanes_unfold_packed),
        cmocka_unit_test(test_contiguous_float4_pairs_up_and_splits_for_free),
        cmocka_unit_test(test_float4_is_repacked_when_its_pairs_are_apart_or_straddle_bytes),
        cmocka_unit_test(test_float4_without_an_even_last_extent_cannot_pair_up),
        cmocka_unit_test(test_a_scalar_pair_of_float4_unfolds_like_any_other_lanes),
        cmocka_unit_test(test_lanes_that_no_view_can_count_are_unsupported),
        cmocka_unit_test(test_float4_pairs_leaves_other_dtypes_alone),
        cmocka_unit_test(test_float4_at_the_highest_rank_pairs_up_in_place_or_not_at_all),
        cmocka_unit_test(test_strides_that_do_not_count_cannot_stop_lanes_unfolding),
    };
    return cmocka_run_group_tests_name("lanes", tests, NULL, NULL);
}
