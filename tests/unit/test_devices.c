/* Memory that the CPU can read, memory that it cannot, and handles that are not addresses. */
#include "unit.h"

static const int32_t host_types[] = {DLX_DEVICE_CPU, DLX_DEVICE_CUDA_HOST, DLX_DEVICE_ROCM_HOST,
                                     DLX_DEVICE_CUDA_MANAGED};

static dlx_view table_on(int32_t type, int32_t id) {
    return on_device(make_view(UNREADABLE, FLOAT32, AXES(5, 2), AXES(1, 5)), type, id);
}

static void assert_device(dlx_view view, int32_t type, int32_t id) {
    assert_int_equal(view.device.type, type);
    assert_int_equal(view.device.id, id);
}

TEST(test_host_memory_is_relabelled_as_cpu_for_free_only_when_asked) {
    for (size_t i = 0; i < COUNT_OF(host_types); i++) {
        const dlx_view view = on_device(column_major_table(), host_types[i], 2);
        assert_device(assert_conforms(view, NULL, 0), host_types[i], 2);
        assert_device(assert_conforms(view, NEEDS(.host_as_cpu = true), 0), DLX_DEVICE_CPU, 0);
        assert_device(assert_conforms(view, NEEDS(.device = {DLX_DEVICE_CPU, 0}), 0),
                      DLX_DEVICE_CPU, 0);
    }
}

TEST(test_a_copy_of_host_memory_is_on_cpu_0) {
    for (size_t i = 0; i < COUNT_OF(host_types); i++) {
        const dlx_view view = on_device(column_major_table(), host_types[i], 2);
        assert_device(assert_conforms(view, ROW_MAJOR, DLX_REASON_LAYOUT), DLX_DEVICE_CPU, 0);
    }
}

TEST(test_a_rocm_tensor_passes_through_with_its_device_and_pointer) {
    const dlx_view view =
        on_device(make_view(UNREADABLE, INT16, AXES(2, 4, 2), NO_AXES), DLX_DEVICE_ROCM, 1);
    const dlx_needs needs = {.layout = DLX_LAYOUT_ROW_MAJOR, .alignment = 64, .host_as_cpu = true};
    producer source;
    DLManagedTensor *legacy;
    produce(&source, &view);
    assert_ok(dlx_versioned_to_legacy(&legacy, &source.versioned, &needs, NULL, &failure));
    const dlx_view result = view_of_legacy(legacy);
    assert_true(same_view(&result, &view));
    dlx_delete_legacy(legacy);
    assert_int_equal(source.deleted, 1);
}

TEST(test_work_on_device_memory_points_at_dlx_cuda_conform) {
    const dlx_view view = table_on(DLX_DEVICE_CUDA, 1);
    assert_refused(view, ROW_MAJOR, DLX_ERROR_DEVICE, "cuda:1|dlx_cuda_conform");
    assert_refused(view, NEEDS(.device = {DLX_DEVICE_CPU, 0}), DLX_ERROR_DEVICE,
                   "dlx_cuda_conform");
    assert_refused(view, NEEDS(.device = {DLX_DEVICE_CUDA, 0}), DLX_ERROR_DEVICE, "cuda:1");
    assert_refused(column_major_table(), NEEDS(.device = {DLX_DEVICE_CUDA, 0}), DLX_ERROR_DEVICE,
                   "dlx_cuda_conform");
    assert_refused(table_on(DLX_DEVICE_OPENCL, 0), ROW_MAJOR, DLX_ERROR_DEVICE, "opencl:0");
    assert_refused(table_on(99, 0), ROW_MAJOR, DLX_ERROR_DEVICE, "device99:0");
}

TEST(test_the_cpu_cannot_make_a_copy_that_must_be_pinned) {
    assert_refused(on_device(column_major_table(), DLX_DEVICE_CUDA_HOST, 0),
                   NEEDS(.layout = DLX_LAYOUT_ROW_MAJOR, .device = {DLX_DEVICE_CUDA_HOST, 0}),
                   DLX_ERROR_DEVICE, "cuda_host:0");
}

TEST(test_a_scan_of_device_memory_points_at_trust_bools) {
    dlx_tensor tensor = {.view = table_on(DLX_DEVICE_CUDA, 0)};
    tensor.view.dtype = UINT8;
    assert_refused(tensor.view, NEEDS(.dtype = BOOL8), DLX_ERROR_DEVICE, "cuda:0|trust_bools");
    assert_ok(dlx_conform(&tensor, NEEDS(.dtype = BOOL8, .trust_bools = true), NULL, &failure));
    assert_true(same_dtype(tensor.view.dtype, BOOL8));
}

TEST(test_an_empty_device_tensor_needs_no_scan) {
    dlx_tensor tensor = {
        .view = on_device(make_view(NULL, UINT8, AXES(0, 3), NO_AXES), DLX_DEVICE_CUDA, 0)};
    assert_ok(dlx_conform(&tensor, NEEDS(.dtype = BOOL8), NULL, &failure));
    assert_device(tensor.view, DLX_DEVICE_CUDA, 0);
}

TEST(test_a_device_copy_can_be_planned) {
    const dlx_view view = table_on(DLX_DEVICE_CUDA, 1);
    dlx_plan plan;
    assert_ok(dlx_plan_conform(&plan, &view, ROW_MAJOR, &failure));
    assert_int_equal(plan.copy_reasons, DLX_REASON_LAYOUT);
    assert_device(plan.copy, DLX_DEVICE_CUDA, 1);
    assert_ok(dlx_plan_conform(&plan, &view, NEEDS(.device = {DLX_DEVICE_CUDA, 1}), &failure));
    assert_int_equal(plan.copy_reasons, 0);
    assert_ok(dlx_plan_conform(&plan, &view, NEEDS(.device = {DLX_DEVICE_CUDA, 0}), &failure));
    assert_int_equal(plan.copy_reasons, DLX_REASON_DEVICE);
    assert_device(plan.copy_to, DLX_DEVICE_CUDA, 0);
    assert_device(plan.copy_from, DLX_DEVICE_CUDA, 1);
    assert_refused(view, NEEDS(.device = {DLX_DEVICE_CPU, 0}, .copy = DLX_COPY_NEVER),
                   DLX_ERROR_COPY_NEEDED, "cuda:1|cpu:0");
}

static bool has_addresses(int32_t type) {
    for (size_t i = 0; i < COUNT_OF(host_types); i++)
        if (type == host_types[i]) return true;
    return type == DLX_DEVICE_CUDA || type == DLX_DEVICE_ROCM || type == DLX_DEVICE_ONEAPI;
}

TEST(test_export_folds_the_byte_offset_into_addresses_and_never_into_handles) {
    for (int32_t type = DLX_DEVICE_CPU; type <= DLX_DEVICE_TRN; type++) {
        dlx_tensor tensor = {.view = table_on(type, 0)};
        DLManagedTensor *legacy;
        tensor.view.byte_offset = 24;
        const uintptr_t folded = has_addresses(type) ? 24 : 0;
        assert_int_equal(dlx_data(&tensor.view) != NULL, has_addresses(type));
        assert_ok(dlx_to_legacy(&legacy, &tensor, NULL, NULL, &failure));
        assert_true((uintptr_t)legacy->dl_tensor.data == (uintptr_t)UNREADABLE + folded);
        assert_int_equal(legacy->dl_tensor.byte_offset, 24 - folded);
        dlx_delete_legacy(legacy);
    }
}

TEST(test_a_handles_own_bits_are_no_address_to_align_or_overflow) {
    dlx_view view = table_on(DLX_DEVICE_OPENCL, 0);
    dlx_plan plan;
    view.data = (void *)UINTPTR_MAX;
    view.byte_offset = 64;
    assert_ok(dlx_plan_conform(&plan, &view, NEEDS(.alignment = 64), &failure));
    assert_int_equal(plan.copy_reasons, 0);
    assert_ok(dlx_plan_conform(&plan, &view, NEEDS(.alignment = 128), &failure));
    assert_int_equal(plan.copy_reasons, DLX_REASON_ALIGNMENT);
}

int run_devices_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_host_memory_is_relabelled_as_cpu_for_free_only_when_asked),
        cmocka_unit_test(test_a_copy_of_host_memory_is_on_cpu_0),
        cmocka_unit_test(test_a_rocm_tensor_passes_through_with_its_device_and_pointer),
        cmocka_unit_test(test_work_on_device_memory_points_at_dlx_cuda_conform),
        cmocka_unit_test(test_the_cpu_cannot_make_a_copy_that_must_be_pinned),
        cmocka_unit_test(test_a_scan_of_device_memory_points_at_trust_bools),
        cmocka_unit_test(test_an_empty_device_tensor_needs_no_scan),
        cmocka_unit_test(test_a_device_copy_can_be_planned),
        cmocka_unit_test(test_export_folds_the_byte_offset_into_addresses_and_never_into_handles),
        cmocka_unit_test(test_a_handles_own_bits_are_no_address_to_align_or_overflow),
    };
    return cmocka_run_group_tests_name("devices", tests, NULL, NULL);
}
