/* When dlx shares and when it copies: layouts, alignment, flags, copy modes and plans. */
#include "unit.h"

#define LAYOUT(name) NEEDS(.layout = DLX_LAYOUT_##name)

TEST(test_null_or_zeroed_needs_take_anything_as_it_is) {
    dlx_view view = make_view(arena() + 513, FLOAT32, AXES(3, 1, 2), AXES(-7, 99, 0));
    view.flags = DLX_FLAG_READ_ONLY;
    view.byte_offset = 2;
    const dlx_view with_null = assert_conforms(view, NULL, 0);
    const dlx_view with_zeroed = assert_conforms(view, NEEDS(0), 0);
    assert_true(same_view(&with_null, &view) && same_view(&with_zeroed, &view));
}

TEST(test_each_layout_copies_only_what_lacks_it) {
    unsigned char *middle = arena() + ARENA_BYTES / 2;
    const dlx_view permuted = make_view(middle, INT16, AXES(2, 3, 4), AXES(3, 1, 6));
    const dlx_view gapped = make_view(middle, INT16, AXES(3, 4), AXES(5, 1));
    const dlx_view reversed = make_view(middle, INT16, AXES(3, 4), AXES(-4, 1));
    assert_conforms(permuted, LAYOUT(DENSE), 0);
    assert_conforms(permuted, LAYOUT(ROW_MAJOR), DLX_REASON_LAYOUT);
    assert_conforms(permuted, LAYOUT(COLUMN_MAJOR), DLX_REASON_LAYOUT);
    assert_conforms(gapped, LAYOUT(FORWARD), 0);
    assert_conforms(gapped, LAYOUT(DENSE), DLX_REASON_LAYOUT);
    assert_conforms(reversed, LAYOUT(FORWARD), DLX_REASON_LAYOUT);
    assert_conforms(reversed, LAYOUT(DENSE), DLX_REASON_LAYOUT);
    assert_conforms(column_major_table(), LAYOUT(COLUMN_MAJOR), 0);
}

TEST(test_a_copy_keeps_the_sources_axis_order_unless_another_is_asked_for) {
    const dlx_view view = make_view(arena() + 1024, INT16, AXES(2, 3, 4), AXES(-6, 2, 24));
    dlx_view copy = assert_conforms(view, LAYOUT(DENSE), DLX_REASON_LAYOUT);
    assert_strides(copy, 3, 1, 6);
    copy = assert_conforms(view, NEEDS(.copy = DLX_COPY_ALWAYS), DLX_REASON_REQUESTED);
    assert_strides(copy, 3, 1, 6);
    copy = assert_conforms(view, LAYOUT(ROW_MAJOR), DLX_REASON_LAYOUT);
    assert_strides(copy, 12, 4, 1);
    copy = assert_conforms(view, LAYOUT(COLUMN_MAJOR), DLX_REASON_LAYOUT);
    assert_strides(copy, 1, 2, 6);
}

TEST(test_strides_of_extent_1_are_rewritten_only_when_a_layout_is_asked_for) {
    const dlx_view view = make_view(arena(), INT16, AXES(1, 6, 1), AXES(-50, 1, 0));
    dlx_view result = assert_conforms(view, LAYOUT(ROW_MAJOR), 0);
    assert_strides(result, 6, 1, 1);
    result = assert_conforms(view, LAYOUT(COLUMN_MAJOR), 0);
    assert_strides(result, 1, 1, 6);
    result = assert_conforms(view, LAYOUT(DENSE), 0);
    assert_true(result.strides[0] > 0 && result.strides[2] > 0);
    result = assert_conforms(view, LAYOUT(FORWARD), 0);
    assert_true(result.strides[0] >= 0);
    result =
        assert_conforms(make_view(arena(), INT16, AXES(1, 6), AXES(-5, 0)), LAYOUT(FORWARD), 0);
    assert_strides(result, 1, 0);
    result = assert_conforms(view, NEEDS(.alignment = 2), 0);
    assert_strides(result, -50, 1, 0);
}

TEST(test_an_empty_tensor_meets_every_need_without_a_copy) {
    const dlx_view view = with_flags(make_view(arena() + 1, INT16, AXES(4, 0, 4), AXES(-3, 0, 7)),
                                     DLX_FLAG_READ_ONLY);
    dlx_needs needs = {.alignment = 4096, .writable = true, .copy = DLX_COPY_NEVER};
    for (int layout = DLX_LAYOUT_FORWARD; layout <= DLX_LAYOUT_COLUMN_MAJOR; layout++) {
        needs.layout = (dlx_layout)layout;
        const dlx_view result = assert_conforms(view, &needs, 0);
        assert_true(result.strides[0] >= 0);
    }
    assert_conforms(view, NEEDS(.copy = DLX_COPY_ALWAYS), DLX_REASON_REQUESTED);
}

TEST(test_alignment_is_that_of_the_first_element) {
    dlx_view view = make_view(arena() + 32, FLOAT32, AXES(4), NO_AXES);
    assert_conforms(view, NEEDS(.alignment = 32), 0);
    assert_conforms(view, NEEDS(.alignment = 64), DLX_REASON_ALIGNMENT);
    view.byte_offset = 32;
    assert_conforms(view, NEEDS(.alignment = 64), 0);
    assert_conforms(view, NEEDS(.alignment = 4096), DLX_REASON_ALIGNMENT);
}

TEST(test_aligned_elements_asks_for_the_largest_power_of_two_in_the_elements_size) {
    const dlx_needs needs = {.aligned_elements = true};
    unsigned char *bytes = arena();
    assert_conforms(make_view(bytes + 8, DTYPE(COMPLEX, 128, 1), AXES(3), NO_AXES), &needs,
                    DLX_REASON_ALIGNMENT);
    assert_conforms(make_view(bytes + 16, DTYPE(COMPLEX, 128, 1), AXES(3), NO_AXES), &needs, 0);
    assert_conforms(make_view(bytes + 4, DTYPE(FLOAT, 32, 3), AXES(3), NO_AXES), &needs, 0);
    assert_conforms(make_view(bytes + 2, DTYPE(FLOAT, 32, 3), AXES(3), NO_AXES), &needs,
                    DLX_REASON_ALIGNMENT);
    assert_conforms(make_view(bytes + 1, INT4, AXES(3), NO_AXES), &needs, 0);
    assert_conforms(make_view(bytes + 256, DTYPE(FLOAT, 64, 64), AXES(2), NO_AXES), &needs,
                    DLX_REASON_ALIGNMENT);
}

TEST(test_read_only_memory_is_copied_for_a_writer_unless_trusted) {
    const dlx_view view = with_flags(column_major_table(), DLX_FLAG_READ_ONLY);
    assert_conforms(view, NEEDS(.writable = true), DLX_REASON_READ_ONLY);
    assert_int_equal(assert_conforms(view, NULL, 0).flags, DLX_FLAG_READ_ONLY);
    const dlx_needs trusting = {.writable = true, .trust_no_writes = true};
    assert_int_equal(assert_conforms(view, &trusting, 0).flags, 0);
}

TEST(test_all_repairs_share_one_copy_that_lists_each_reason) {
    const dlx_view view =
        with_flags(make_view(arena() + 1, FLOAT32, AXES(5, 2), AXES(1, 5)), DLX_FLAG_READ_ONLY);
    const dlx_needs needs = {.layout = DLX_LAYOUT_ROW_MAJOR, .alignment = 64, .writable = true};
    producer source;
    ledger book;
    const dlx_env env = ledger_open(&book);
    dlx_tensor tensor = import_view(&source, view);
    assert_ok(dlx_conform(&tensor, &needs, &env, &failure));
    assert_int_equal(tensor.copy_reasons,
                     DLX_REASON_LAYOUT | DLX_REASON_ALIGNMENT | DLX_REASON_READ_ONLY);
    assert_int_equal(book.requests, 1);
    assert_same_values(&tensor.view, &view);
    dlx_release(&tensor);
}

TEST(test_copy_never_says_what_the_tensor_is_why_it_fails_and_the_way_out) {
    const dlx_view view = with_flags(column_major_table(), DLX_FLAG_READ_ONLY);
    dlx_view unaligned = view;
    unaligned.byte_offset = 4;
    assert_refused(view, NEEDS(.layout = DLX_LAYOUT_ROW_MAJOR, .copy = DLX_COPY_NEVER),
                   DLX_ERROR_COPY_NEEDED,
                   "float32[5,2] strides (1,5) on cpu:0|column-major|row-major|DLX_COPY_NEVER|"
                   "40 bytes|dlx_canonicalize");
    assert_refused(view, NEEDS(.writable = true, .copy = DLX_COPY_NEVER), DLX_ERROR_COPY_NEEDED,
                   "float32[5,2]|read-only|trust_no_writes");
    assert_refused(unaligned, NEEDS(.alignment = 64, .copy = DLX_COPY_NEVER), DLX_ERROR_COPY_NEEDED,
                   "float32[5,2]|align|64");
    assert_conforms(view, NEEDS(.layout = DLX_LAYOUT_DENSE, .copy = DLX_COPY_NEVER), 0);
}

TEST(test_a_message_keeps_its_way_out_at_the_highest_rank) {
    dlx_view view = ones_view(arena(), DTYPE(FLOAT8_E4M3B11FNUZ, 8, 1), DLX_MAX_NDIM);
    for (int axis = 0; axis < DLX_MAX_NDIM - 1; axis++) view.strides[axis] = INT64_MIN;
    view.shape[DLX_MAX_NDIM - 1] = view.strides[DLX_MAX_NDIM - 1] = 3;
    assert_refused(view, NEEDS(.layout = DLX_LAYOUT_ROW_MAJOR, .copy = DLX_COPY_NEVER),
                   DLX_ERROR_COPY_NEEDED, "float8_e4m3b11fnuz[1,|...,3]|row-major|3 bytes");
}

TEST(test_conforming_twice_never_copies_twice_and_reasons_add_up) {
    const dlx_needs always = {.copy = DLX_COPY_ALWAYS};
    producer source;
    dlx_tensor tensor = import_view(&source, column_major_table());
    assert_ok(dlx_conform(&tensor, &always, NULL, &failure));
    const void *copy = tensor.view.data;
    assert_ok(dlx_conform(&tensor, &always, NULL, &failure));
    assert_ptr_equal(tensor.view.data, copy);
    assert_int_equal(tensor.copy_reasons, DLX_REASON_REQUESTED);
    assert_ok(dlx_conform(&tensor, ROW_MAJOR, NULL, &failure));
    assert_int_equal(tensor.copy_reasons, DLX_REASON_REQUESTED | DLX_REASON_LAYOUT);
    dlx_release(&tensor);
    assert_conforms(with_flags(column_major_table(), DLX_FLAG_IS_COPIED), &always, 0);
}

TEST(test_an_arithmetic_cast_is_unsupported) {
    const dlx_view view = column_major_table();
    assert_conforms(view, NEEDS(.dtype = FLOAT32), 0);
    assert_refused(view, NEEDS(.dtype = DTYPE(FLOAT, 64, 1)), DLX_ERROR_UNSUPPORTED,
                   "float32[5,2]|float64");
    assert_refused(view, NEEDS(.dtype = DTYPE(INT, 32, 1)), DLX_ERROR_UNSUPPORTED, "int32");
    assert_refused(make_view(arena(), INT8, AXES(0), NO_AXES), NEEDS(.dtype = UINT8),
                   DLX_ERROR_UNSUPPORTED, "uint8");
}

TEST(test_a_rank_above_max_ndim_is_unsupported) {
    assert_conforms(ones_view(arena(), INT8, 32), NEEDS(.max_ndim = 32), 0);
    assert_refused(ones_view(arena(), INT8, 33), NEEDS(.max_ndim = 32), DLX_ERROR_UNSUPPORTED,
                   "33|32");
    assert_conforms(ones_view(arena(), INT8, 64), NEEDS(.max_ndim = 254), 0);
}

TEST(test_needs_that_make_no_sense_are_argument_errors) {
    const dlx_view view = column_major_table();
    dlx_plan plan;
    assert_fails(dlx_plan_conform(&plan, &view, NEEDS(.alignment = 3), &failure),
                 DLX_ERROR_ARGUMENT, "alignment");
    assert_refused(view, NEEDS(.layout = (dlx_layout)8), DLX_ERROR_ARGUMENT, "layout");
    assert_refused(view, NEEDS(.copy = (dlx_copy_mode)3), DLX_ERROR_ARGUMENT, "copy");
    assert_refused(view, NEEDS(.bools = (dlx_bools)3), DLX_ERROR_ARGUMENT, "bools");
    assert_refused(view, NEEDS(.alignment = 48), DLX_ERROR_ARGUMENT, "alignment|48");
    assert_refused(view, NEEDS(.dtype = DTYPE(FLOAT, 32, 0)), DLX_ERROR_ARGUMENT, "lanes");
    assert_refused(view, NEEDS(.max_ndim = -1), DLX_ERROR_ARGUMENT, "max_ndim");
    assert_refused(view, NEEDS(.packed = true, .padded = true), DLX_ERROR_ARGUMENT,
                   "packed|padded");
}

TEST(test_a_plan_without_reasons_describes_the_shared_result) {
    const dlx_view view = make_view(UNREADABLE, BOOL8, AXES(1, 6), AXES(0, 1));
    const dlx_needs needs = {.layout = DLX_LAYOUT_ROW_MAJOR, .bools = DLX_BOOLS_AS_UINT8};
    const dlx_view expected = make_view(UNREADABLE, UINT8, AXES(1, 6), AXES(6, 1));
    dlx_plan plan;
    assert_ok(dlx_plan_conform(&plan, &view, &needs, &failure));
    assert_int_equal(plan.copy_reasons, 0);
    assert_false(plan.scan_bools);
    assert_true(same_view(&plan.shared, &expected));
}

TEST(test_a_plan_can_be_carried_out_with_dlx_copy) {
    const dlx_view view = make_view(arena(), DTYPE(FLOAT, 32, 2), AXES(5, 2), AXES(1, 5));
    const dlx_needs needs = {.layout = DLX_LAYOUT_ROW_MAJOR, .one_lane = true};
    dlx_plan plan;
    assert_ok(dlx_plan_conform(&plan, &view, &needs, &failure));
    assert_int_equal(plan.copy_reasons, DLX_REASON_LAYOUT);
    assert_int_equal(plan.copy_bytes, 80);
    assert_int_equal(plan.copy_alignment, 256);
    assert_null(plan.copy.data);
    assert_int_equal(plan.copy.flags, DLX_FLAG_IS_COPIED);
    assert_shape(plan.copy, 5, 2, 2);
    plan.copy.data = plan.copy_to.data = (char *)view.data + 1024;
    assert_ok(dlx_copy(&plan.copy_to, &plan.copy_from, NULL, &failure));
    assert_same_values(&plan.copy, &view);
}

TEST(test_a_plan_may_overwrite_the_view_it_is_made_from) {
    dlx_plan plan = {.copy = column_major_table()};
    const dlx_view view = plan.copy;
    assert_ok(dlx_plan_conform(&plan, &plan.copy, ROW_MAJOR, &failure));
    assert_strides(plan.copy, 2, 1);
    assert_same_values(&plan.copy_from, &view);
}

TEST(test_the_presets_repair_what_their_frameworks_cannot_take) {
    const dlx_needs tensorflow = dlx_needs_tensorflow();
    const dlx_needs jax = dlx_needs_jax();
    const dlx_needs pytorch = dlx_needs_pytorch();
    const dlx_needs numpy = dlx_needs_numpy();
    dlx_view view = with_flags(column_major_table(), DLX_FLAG_READ_ONLY);
    view.byte_offset = 4;
    assert_conforms(view, &tensorflow,
                    DLX_REASON_LAYOUT | DLX_REASON_ALIGNMENT | DLX_REASON_READ_ONLY);
    assert_conforms(with_flags(view, 0), &jax, DLX_REASON_ALIGNMENT);
    assert_conforms(view, &pytorch, DLX_REASON_READ_ONLY);
    assert_conforms(view, &numpy, 0);
    view = make_view(arena(), BOOL8, AXES(64), NO_AXES);
    assert_conforms(view, &tensorflow, DLX_REASON_BOOL_VALUES);
    assert_conforms(view, &jax, DLX_REASON_BOOL_VALUES);
    assert_conforms(view, &pytorch, 0);
}

TEST(test_presets_without_bool_take_it_as_clean_uint8) {
    const dlx_needs numpy1 = dlx_needs_numpy1();
    const dlx_needs pyarrow = dlx_needs_pyarrow();
    const dlx_view bools = make_view(arena(), BOOL8, AXES(64), NO_AXES);
    assert_int_equal(assert_conforms(bools, &numpy1, DLX_REASON_BOOL_VALUES).dtype.code,
                     DLX_DTYPE_UINT);
    assert_int_equal(assert_conforms(bools, &pyarrow, DLX_REASON_BOOL_VALUES).dtype.code,
                     DLX_DTYPE_UINT);
    const dlx_view reversed = make_view(arena() + 64, INT16, AXES(4), AXES(-1));
    assert_conforms(reversed, &numpy1, 0);
    assert_conforms(reversed, &pyarrow, DLX_REASON_LAYOUT);
    assert_conforms(ones_view(arena(), INT8, 32), &numpy1, 0);
    assert_refused(ones_view(arena(), INT8, 33), &numpy1, DLX_ERROR_UNSUPPORTED, "at most 32");
}

TEST(test_a_refusal_says_which_layout_the_tensor_has) {
    const dlx_needs needs = {.layout = DLX_LAYOUT_COLUMN_MAJOR, .copy = DLX_COPY_NEVER};
    const axes strides[] = {AXES(4, 2, 1), AXES(2, 4, 1), AXES(1, 2, -4), AXES(1, 2, 5)};
    const char *const words[] = {"is row-major", "permuted", "negative", "gaps"};
    for (size_t i = 0; i < COUNT_OF(strides); i++)
        assert_refused(make_view(arena() + 64, INT8, AXES(2, 2, 2), strides[i]), &needs,
                       DLX_ERROR_COPY_NEEDED, words[i]);
}

int run_conform_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_null_or_zeroed_needs_take_anything_as_it_is),
        cmocka_unit_test(test_each_layout_copies_only_what_lacks_it),
        cmocka_unit_test(test_a_copy_keeps_the_sources_axis_order_unless_another_is_asked_for),
        cmocka_unit_test(test_strides_of_extent_1_are_rewritten_only_when_a_layout_is_asked_for),
        cmocka_unit_test(test_an_empty_tensor_meets_every_need_without_a_copy),
        cmocka_unit_test(test_alignment_is_that_of_the_first_element),
        cmocka_unit_test(
            test_aligned_elements_asks_for_the_largest_power_of_two_in_the_elements_size),
        cmocka_unit_test(test_read_only_memory_is_copied_for_a_writer_unless_trusted),
        cmocka_unit_test(test_all_repairs_share_one_copy_that_lists_each_reason),
        cmocka_unit_test(test_copy_never_says_what_the_tensor_is_why_it_fails_and_the_way_out),
        cmocka_unit_test(test_a_message_keeps_its_way_out_at_the_highest_rank),
        cmocka_unit_test(test_conforming_twice_never_copies_twice_and_reasons_add_up),
        cmocka_unit_test(test_an_arithmetic_cast_is_unsupported),
        cmocka_unit_test(test_a_rank_above_max_ndim_is_unsupported),
        cmocka_unit_test(test_needs_that_make_no_sense_are_argument_errors),
        cmocka_unit_test(test_a_plan_without_reasons_describes_the_shared_result),
        cmocka_unit_test(test_a_plan_can_be_carried_out_with_dlx_copy),
        cmocka_unit_test(test_a_plan_may_overwrite_the_view_it_is_made_from),
        cmocka_unit_test(test_the_presets_repair_what_their_frameworks_cannot_take),
        cmocka_unit_test(test_presets_without_bool_take_it_as_clean_uint8),
        cmocka_unit_test(test_a_refusal_says_which_layout_the_tensor_has),
    };
    return cmocka_run_group_tests_name("conform", tests, NULL, NULL);
}
