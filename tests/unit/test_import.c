/* Taking well-formed tensors in, and letting them go. */
#include "unit.h"

TEST(test_versioned_import_keeps_every_field_and_takes_the_deleter) {
    dlx_view view = on_device(column_major_table(), DLX_DEVICE_CUDA, 3);
    view.byte_offset = 12;
    view.flags = DLX_FLAG_READ_ONLY | DLX_FLAG_IS_COPIED;
    producer source;
    dlx_tensor tensor = import_view(&source, view);
    assert_true(same_view(&tensor.view, &view));
    assert_int_equal(tensor.copy_reasons, 0);
    assert_int_equal(source.deleted, 0);
    dlx_release(&tensor);
    assert_int_equal(source.deleted, 1);
}

TEST(test_legacy_import_has_no_flags_and_takes_the_deleter) {
    const dlx_view view = column_major_table();
    producer source;
    dlx_tensor tensor;
    produce(&source, &view);
    scribble(&tensor, sizeof tensor);
    assert_ok(dlx_from_legacy(&tensor, &source.legacy, NULL));
    assert_true(same_view(&tensor.view, &view));
    assert_int_equal(tensor.copy_reasons, 0);
    assert_int_equal(source.deleted, 0);
    dlx_release(&tensor);
    assert_int_equal(source.deleted, 1);
}

TEST(test_an_import_does_not_point_into_the_producers_arrays) {
    producer source;
    dlx_tensor tensor = import_view(&source, column_major_table());
    source.shape[0] = source.strides[0] = 99;
    dlx_tensor moved = tensor;
    scribble(&tensor, sizeof tensor);
    assert_shape(moved.view, 5, 2);
    assert_strides(moved.view, 1, 5);
    dlx_release(&moved);
    assert_int_equal(source.deleted, 1);
}

TEST(test_every_minor_version_of_major_1_is_accepted) {
    static const uint32_t minors[] = {0, 1, 3, 4, UINT32_MAX};
    const dlx_view view = column_major_table();
    for (size_t i = 0; i < COUNT_OF(minors); i++) {
        producer source;
        dlx_tensor tensor;
        produce(&source, &view);
        source.versioned.version.minor = minors[i];
        assert_ok(dlx_from_versioned(&tensor, &source.versioned, &failure));
        dlx_release(&tensor);
    }
}

TEST(test_another_major_version_is_refused_unread_and_can_still_be_deleted) {
    static const uint32_t majors[] = {0, 2, 77};
    static const char *const names[] = {"0.3", "2.3", "77.3"};
    const dlx_view view = column_major_table();
    for (size_t i = 0; i < COUNT_OF(majors); i++) {
        producer source;
        dlx_tensor tensor;
        DLManagedTensor *legacy = NULL;
        produce(&source, &view);
        source.versioned.version.major = majors[i];
        source.versioned.dl_tensor.shape = source.versioned.dl_tensor.strides = UNREADABLE;
        scribble(&tensor, sizeof tensor);
        assert_fails(dlx_from_versioned(&tensor, &source.versioned, &failure), DLX_ERROR_VERSION,
                     names[i]);
        assert_fails(dlx_versioned_to_legacy(&legacy, &source.versioned, NULL, NULL, &failure),
                     DLX_ERROR_VERSION, names[i]);
        assert_true(is_scribbled(&tensor, sizeof tensor));
        assert_null(legacy);
        assert_int_equal(source.deleted, 0);
        dlx_delete_versioned(&source.versioned);
        assert_int_equal(source.deleted, 1);
    }
}

TEST(test_unknown_devices_dtypes_and_flags_pass_through) {
    dlx_view view = make_view(UNREADABLE, (dlx_dtype){200, 16, 3}, AXES(4), AXES(2));
    view = with_flags(on_device(view, 99, 7), UINT64_C(0x8000000000000100));
    view.byte_offset = 6;
    producer source;
    dlx_tensor tensor = import_view(&source, view);
    DLManagedTensorVersioned *exported;
    assert_ok(dlx_to_versioned(&exported, &tensor, NULL, NULL, &failure));
    const dlx_view result = view_of_versioned(exported);
    assert_true(same_view(&result, &view));
    dlx_delete_versioned(exported);
}

TEST(test_rank_0_needs_no_shape_and_an_empty_tensor_no_data) {
    const dlx_view scalar = make_view(arena(), FLOAT32, NO_AXES, NO_AXES);
    producer source;
    dlx_tensor tensor;
    produce(&source, &scalar);
    source.legacy.dl_tensor.shape = source.legacy.dl_tensor.strides = NULL;
    assert_ok(dlx_from_legacy(&tensor, &source.legacy, &failure));
    assert_int_equal(dlx_numel(&tensor.view), 1);
    dlx_release(&tensor);
    assert_conforms(make_view(NULL, FLOAT32, AXES(3, 0), NO_AXES), ROW_MAJOR, 0);
}

TEST(test_the_highest_rank_is_accepted_and_copied) {
    dlx_view view = ones_view(arena(), INT16, DLX_MAX_NDIM);
    view.shape[0] = 3;
    view.shape[DLX_MAX_NDIM - 1] = 4;
    view.strides[DLX_MAX_NDIM - 1] = 3;
    assert_conforms(view, ROW_MAJOR, DLX_REASON_LAYOUT);
}

TEST(test_entries_beyond_the_rank_are_neither_read_nor_written) {
    const dlx_view view = column_major_table();
    const size_t rest = (DLX_MAX_NDIM - 2) * sizeof(int64_t);
    producer source;
    dlx_tensor tensor;
    produce(&source, &view);
    scribble(&tensor, sizeof tensor);
    assert_ok(dlx_from_versioned(&tensor, &source.versioned, &failure));
    assert_ok(dlx_canonicalize(&tensor.view, NULL, &failure));
    assert_ok(dlx_conform(&tensor, NEEDS(.copy = DLX_COPY_ALWAYS), NULL, &failure));
    assert_true(is_scribbled(tensor.view.shape + 2, rest));
    assert_true(is_scribbled(tensor.view.strides + 2, rest));
    dlx_release(&tensor);
}

TEST(test_wrap_takes_the_owner_and_clears_only_is_copied) {
    const dlx_view view = column_major_table();
    producer source;
    produce(&source, &view);
    dlx_tensor tensor = {.view = with_flags(view, DLX_FLAG_IS_COPIED | DLX_FLAG_READ_ONLY),
                         .copy_reasons = DLX_REASON_LAYOUT};
    assert_ok(dlx_wrap(&tensor, &tensor.view, producer_owner(&source), &failure));
    const dlx_view expected = with_flags(view, DLX_FLAG_READ_ONLY);
    assert_true(same_view(&tensor.view, &expected));
    assert_int_equal(tensor.copy_reasons, 0);
    dlx_release(&tensor);
    assert_int_equal(source.deleted, 1);
}

TEST(test_an_output_is_overwritten_and_never_released) {
    producer first;
    producer second;
    dlx_tensor tensor = import_view(&first, column_major_table());
    produce(&second, &tensor.view);
    assert_ok(dlx_from_legacy(&tensor, &second.legacy, &failure));
    assert_ok(dlx_allocate(&tensor, INT8, 2, tensor.view.shape, NULL, &failure));
    assert_shape(tensor.view, 5, 2);
    dlx_release(&tensor);
    assert_int_equal(first.deleted + second.deleted, 0);
}

TEST(test_view_init_describes_writable_cpu_memory) {
    const dlx_view expected = column_major_table();
    dlx_view view;
    scribble(&view, sizeof view);
    assert_ok(dlx_view_init(&view, expected.data, FLOAT32, 2, expected.shape, expected.strides,
                            &failure));
    assert_true(same_view(&view, &expected));
    assert_ok(dlx_view_init(&view, view.data, FLOAT32, 2, view.shape, NULL, &failure));
    assert_strides(view, 2, 1);
    assert_ok(dlx_view_init(&view, view.data, FLOAT32, 2, view.strides, view.shape, &failure));
    assert_shape(view, 2, 1);
    assert_strides(view, 5, 2);
}

TEST(test_a_dltensor_converts_both_ways_without_moving_ownership) {
    const dlx_view view = on_device(column_major_table(), DLX_DEVICE_CUDA, 1);
    producer source;
    dlx_view read;
    produce(&source, &view);
    scribble(&read, sizeof read);
    assert_ok(dlx_view_from_dltensor(&read, &source.legacy.dl_tensor, &failure));
    assert_true(same_view(&read, &view));

    read.flags = DLX_FLAG_READ_ONLY;
    scribble(&source.legacy.dl_tensor, sizeof(DLTensor));
    assert_ok(dlx_view_to_dltensor(&source.legacy.dl_tensor, &read, &failure));
    assert_ptr_equal(source.legacy.dl_tensor.shape, read.shape);
    assert_ptr_equal(source.legacy.dl_tensor.strides, read.strides);
    const dlx_view written = view_of_legacy(&source.legacy);
    assert_true(same_view(&written, &view));
    assert_int_equal(source.deleted, 0);
}

TEST(test_a_dltensor_cannot_say_that_elements_are_padded) {
    const dlx_view view =
        with_flags(make_view(arena(), INT4, AXES(6), NO_AXES), DLX_FLAG_SUBBYTE_PADDED);
    DLTensor dltensor;
    scribble(&dltensor, sizeof dltensor);
    assert_fails(dlx_view_to_dltensor(&dltensor, &view, &failure), DLX_ERROR_UNSUPPORTED, "padded");
    assert_true(is_scribbled(&dltensor, sizeof dltensor));
    const dlx_view packed = with_flags(view, 0);
    assert_ok(dlx_view_to_dltensor(&dltensor, &packed, &failure));
    assert_int_equal(dltensor.dtype.bits, 4);
}

TEST(test_letting_go_accepts_null_a_zeroed_tensor_and_a_second_release) {
    dlx_tensor zeroed = DLX_ZERO;
    producer source;
    dlx_tensor tensor = import_view(&source, column_major_table());
    dlx_release(NULL);
    dlx_release(&zeroed);
    dlx_delete_versioned(NULL);
    dlx_delete_legacy(NULL);
    dlx_release(&tensor);
    dlx_release(&tensor);
    assert_int_equal(source.deleted, 1);
}

TEST(test_a_null_deleter_is_accepted_and_never_exported) {
    const dlx_view view = column_major_table();
    producer source;
    DLManagedTensor *legacy;
    DLManagedTensorVersioned *versioned;
    produce(&source, &view);
    source.legacy.deleter = NULL;
    source.versioned.deleter = NULL;
    dlx_delete_legacy(&source.legacy);
    dlx_delete_versioned(&source.versioned);
    assert_ok(dlx_versioned_to_legacy(&legacy, &source.versioned, NULL, NULL, &failure));
    assert_ok(dlx_legacy_to_versioned(&versioned, &source.legacy, NULL, NULL, &failure));
    assert_true(legacy->deleter != NULL && versioned->deleter != NULL);
    dlx_delete_legacy(legacy);
    dlx_delete_versioned(versioned);
    assert_int_equal(source.deleted, 0);
}

typedef struct nested {
    dlx_tensor tensor;
    int releases;
} nested;

static void release_again(void *context) {
    nested *self = context;
    if (self->releases++ == 0) dlx_release(&self->tensor);
}

TEST(test_an_owner_that_releases_its_own_tensor_runs_once) {
    const dlx_view view = column_major_table();
    nested self = DLX_ZERO;
    assert_ok(dlx_wrap(&self.tensor, &view, (dlx_owner){release_again, &self}, &failure));
    dlx_release(&self.tensor);
    assert_int_equal(self.releases, 1);
}

int run_import_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_versioned_import_keeps_every_field_and_takes_the_deleter),
        cmocka_unit_test(test_legacy_import_has_no_flags_and_takes_the_deleter),
        cmocka_unit_test(test_an_import_does_not_point_into_the_producers_arrays),
        cmocka_unit_test(test_every_minor_version_of_major_1_is_accepted),
        cmocka_unit_test(test_another_major_version_is_refused_unread_and_can_still_be_deleted),
        cmocka_unit_test(test_unknown_devices_dtypes_and_flags_pass_through),
        cmocka_unit_test(test_rank_0_needs_no_shape_and_an_empty_tensor_no_data),
        cmocka_unit_test(test_the_highest_rank_is_accepted_and_copied),
        cmocka_unit_test(test_entries_beyond_the_rank_are_neither_read_nor_written),
        cmocka_unit_test(test_wrap_takes_the_owner_and_clears_only_is_copied),
        cmocka_unit_test(test_an_output_is_overwritten_and_never_released),
        cmocka_unit_test(test_view_init_describes_writable_cpu_memory),
        cmocka_unit_test(test_a_dltensor_converts_both_ways_without_moving_ownership),
        cmocka_unit_test(test_a_dltensor_cannot_say_that_elements_are_padded),
        cmocka_unit_test(test_letting_go_accepts_null_a_zeroed_tensor_and_a_second_release),
        cmocka_unit_test(test_a_null_deleter_is_accepted_and_never_exported),
        cmocka_unit_test(test_an_owner_that_releases_its_own_tensor_runs_once),
    };
    return cmocka_run_group_tests_name("import", tests, NULL, NULL);
}
