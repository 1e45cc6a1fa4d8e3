/* Tensors from public bug reports against other DLPack code, each with its right result. */
#include "unit.h"

static int64_t numbers[80];

static int64_t *counting(void) {
    for (size_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = (int64_t)i;
    return numbers;
}

/* A row-major legacy consumer must find these bytes, in a copy or in the producer's memory. */
static void assert_arrives(dlx_view view, const dlx_needs *needs, uint32_t reasons,
                           const void *expected, size_t size) {
    producer source;
    dlx_tensor tensor = import_view(&source, view);
    DLManagedTensor *legacy;
    assert_ok(dlx_to_legacy(&legacy, &tensor, needs, NULL, &failure));
    assert_int_equal(tensor.copy_reasons, reasons);
    assert_int_equal(legacy->dl_tensor.data == model_first(&view), reasons == 0);
    assert_int_equal(legacy->dl_tensor.byte_offset, 0);
    assert_memory_equal(legacy->dl_tensor.data, expected, size);
    legacy->deleter(legacy);
    assert_int_equal(source.deleted, 1);
}

#define ELEMENTS(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})

TEST(test_a_column_major_table_takes_one_copy_or_none_through_canonicalize) {
    double table[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    dlx_view view = make_view(table, DTYPE(FLOAT, 64, 1), AXES(5, 2), AXES(1, 5));
    assert_arrives(view, ROW_MAJOR, DLX_REASON_LAYOUT,
                   ELEMENTS(double, 0, 5, 1, 6, 2, 7, 3, 8, 4, 9));
    assert_ok(dlx_canonicalize(&view, NULL, &failure));
    assert_shape(view, 2, 5);
    assert_arrives(view, ROW_MAJOR, 0, ELEMENTS(double, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
}

TEST(test_a_reversed_vector_arrives_reversed) {
    assert_arrives(make_view(counting() + 9, INT64, AXES(10), AXES(-1)), ROW_MAJOR,
                   DLX_REASON_LAYOUT, ELEMENTS(int64_t, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
}

TEST(test_a_negative_stride_is_copied_away_for_pytorch) {
    float table[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const dlx_needs needs = dlx_needs_pytorch();
    assert_arrives(make_view(table + 3, FLOAT32, AXES(3, 4), AXES(4, -1)), &needs,
                   DLX_REASON_LAYOUT, ELEMENTS(float, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8));
}

TEST(test_a_stride_divided_as_unsigned_arrives_with_the_right_values) {
    uint32_t table[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    assert_arrives(
        make_view(table + 3, DTYPE(UINT, 32, 1), AXES(4, 3), AXES(INT64_C(4611686018427387903), 4)),
        ROW_MAJOR, DLX_REASON_LAYOUT, ELEMENTS(uint32_t, 3, 7, 11, 2, 6, 10, 1, 5, 9, 0, 4, 8));
}

TEST(test_a_stride_divided_as_unsigned_is_repaired_for_any_item_size_on_import_only) {
    for (uint16_t size = 2; size <= 64; size *= 2) {
        const int64_t stride = (int64_t)((0 - UINT64_C(3) * size) / size);
        dlx_view view = make_view(arena() + 1024, DTYPE(UINT, 8, size), AXES(4), AXES(stride));
        producer source;
        dlx_tensor tensor = import_view(&source, view);
        assert_strides(tensor.view, -3);
        assert_ok(dlx_from_legacy(&tensor, &source.legacy, &failure));
        assert_strides(tensor.view, -3);
        assert_fails(dlx_wrap(&tensor, &view, tensor.owner, &failure), DLX_ERROR_INVALID_TENSOR,
                     "");
        assert_ok(dlx_view_from_dltensor(&view, &source.legacy.dl_tensor, &failure));
        assert_strides(view, -3);
    }
}

TEST(test_the_stride_repair_has_exact_bounds_and_needs_a_power_of_two) {
    const axes strides = AXES(POWER(61) - 1, POWER(61), POWER(62) - 1, POWER(62));
    producer source;
    dlx_tensor tensor =
        import_view(&source, make_view(arena(), FLOAT32, AXES(1, 1, 1, 1), strides));
    assert_strides(tensor.view, POWER(61) - 1, -POWER(61), -1, POWER(62));
    tensor = import_view(&source, make_view(arena(), DTYPE(UINT, 24, 1), AXES(1), AXES(POWER(62))));
    assert_strides(tensor.view, POWER(62));
}

TEST(test_gapped_and_broadcast_vectors_take_one_copy) {
    assert_arrives(make_view(counting(), INT64, AXES(5), AXES(2)), ROW_MAJOR, DLX_REASON_LAYOUT,
                   ELEMENTS(int64_t, 0, 2, 4, 6, 8));
    assert_arrives(make_view(counting() + 7, INT64, AXES(10), AXES(0)), ROW_MAJOR,
                   DLX_REASON_LAYOUT, ELEMENTS(int64_t, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7));
}

TEST(test_strides_are_not_rewritten_when_no_layout_is_asked_for) {
    const dlx_view view = make_view(counting(), INT64, AXES(1, 77), AXES(1, 1));
    dlx_tensor tensor = {.view = view};
    DLManagedTensor *legacy;
    assert_ok(dlx_to_legacy(&legacy, &tensor, NULL, NULL, &failure));
    const dlx_view result = view_of_legacy(legacy);
    assert_true(same_view(&result, &view));
    dlx_delete_legacy(legacy);
}

TEST(test_an_empty_tensor_passes_with_any_strides) {
    const axes strides[] = {AXES(0, 0, 0, 0), AXES(1024, 128, 128, 1), AXES(-1, 3, 5, -7),
                            AXES(INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN)};
    for (size_t i = 0; i < COUNT_OF(strides); i++)
        assert_conforms(make_view(arena(), FLOAT32, AXES(1, 8, 0, 128), strides[i]), ROW_MAJOR, 0);
}

TEST(test_null_strides_mean_row_major) {
    const dlx_view view = make_view(counting(), INT64, AXES(2, 3, 4), NO_AXES);
    producer source;
    DLManagedTensor *legacy;
    DLManagedTensorVersioned *versioned;
    produce(&source, &view);
    source.legacy.dl_tensor.strides = source.versioned.dl_tensor.strides = NULL;
    assert_ok(dlx_versioned_to_legacy(&legacy, &source.versioned, ROW_MAJOR, NULL, &failure));
    assert_ok(dlx_legacy_to_versioned(&versioned, &source.legacy, NULL, NULL, &failure));
    const dlx_view results[] = {view_of_legacy(legacy), view_of_versioned(versioned)};
    assert_true(same_view(&results[0], &view) && same_view(&results[1], &view));
    dlx_delete_legacy(legacy);
    dlx_delete_versioned(versioned);
}

TEST(test_a_byte_offset_is_honoured_and_exported_as_0) {
    dlx_view view = make_view(counting(), INT64, AXES(3), NO_AXES);
    view.byte_offset = 16;
    assert_arrives(view, ROW_MAJOR, 0, ELEMENTS(int64_t, 2, 3, 4));
    view.strides[0] = -1;
    assert_arrives(view, ROW_MAJOR, DLX_REASON_LAYOUT, ELEMENTS(int64_t, 2, 1, 0));
}

TEST(test_bool_reaches_a_consumer_without_it_and_returns_with_no_copy) {
    unsigned char column[] = {1, 0, 0, 1, 1};
    const dlx_view view = make_view(column, BOOL8, AXES(5), NO_AXES);
    const dlx_view there = assert_conforms(view, NEEDS(.bools = DLX_BOOLS_AS_INT8), 0);
    assert_true(same_dtype(there.dtype, INT8));
    const dlx_view back = assert_conforms(there, NEEDS(.dtype = BOOL8), 0);
    assert_true(same_view(&back, &view));
}

TEST(test_read_only_reaches_a_legacy_consumer_by_one_copy_or_by_trust) {
    const dlx_view view =
        with_flags(make_view(counting(), INT64, AXES(3), NO_AXES), DLX_FLAG_READ_ONLY);
    assert_arrives(view, NULL, DLX_REASON_READ_ONLY, ELEMENTS(int64_t, 0, 1, 2));
    assert_arrives(view, NEEDS(.trust_no_writes = true), 0, ELEMENTS(int64_t, 0, 1, 2));
}

TEST(test_a_consumer_that_fails_after_taking_the_tensor_deletes_once) {
    producer source;
    dlx_tensor tensor = import_view(&source, column_major_table());
    dlx_tensor taken;
    dlx_capsule capsule;
    assert_ok(dlx_to_capsule(&capsule, &tensor, NULL, NULL, NULL, &failure));
    assert_ok(dlx_from_capsule(&taken, &capsule.name, capsule.pointer, capsule.name, &failure));
    assert_fails(dlx_conform(&taken, NEEDS(.dtype = INT64), NULL, &failure), DLX_ERROR_UNSUPPORTED,
                 "");
    assert_int_equal(source.deleted, 0);
    dlx_release(&taken);
    dlx_delete_capsule(capsule.pointer, capsule.name);
    dlx_release(&tensor);
    assert_int_equal(source.deleted, 1);
}

TEST(test_pinned_and_managed_memory_reach_a_cpu_consumer_uncopied) {
    const dlx_view view = make_view(counting(), INT64, AXES(2), NO_AXES);
    const dlx_needs needs = {.device = {DLX_DEVICE_CPU, 0}};
    assert_arrives(on_device(view, DLX_DEVICE_CUDA_HOST, 0), &needs, 0, ELEMENTS(int64_t, 0, 1));
    assert_arrives(on_device(view, DLX_DEVICE_CUDA_MANAGED, 1), &needs, 0, ELEMENTS(int64_t, 0, 1));
}

int run_field_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_column_major_table_takes_one_copy_or_none_through_canonicalize),
        cmocka_unit_test(test_a_reversed_vector_arrives_reversed),
        cmocka_unit_test(test_a_negative_stride_is_copied_away_for_pytorch),
        cmocka_unit_test(test_a_stride_divided_as_unsigned_arrives_with_the_right_values),
        cmocka_unit_test(
            test_a_stride_divided_as_unsigned_is_repaired_for_any_item_size_on_import_only),
        cmocka_unit_test(test_the_stride_repair_has_exact_bounds_and_needs_a_power_of_two),
        cmocka_unit_test(test_gapped_and_broadcast_vectors_take_one_copy),
        cmocka_unit_test(test_strides_are_not_rewritten_when_no_layout_is_asked_for),
        cmocka_unit_test(test_an_empty_tensor_passes_with_any_strides),
        cmocka_unit_test(test_null_strides_mean_row_major),
        cmocka_unit_test(test_a_byte_offset_is_honoured_and_exported_as_0),
        cmocka_unit_test(test_bool_reaches_a_consumer_without_it_and_returns_with_no_copy),
        cmocka_unit_test(test_read_only_reaches_a_legacy_consumer_by_one_copy_or_by_trust),
        cmocka_unit_test(test_a_consumer_that_fails_after_taking_the_tensor_deletes_once),
        cmocka_unit_test(test_pinned_and_managed_memory_reach_a_cpu_consumer_uncopied),
    };
    return cmocka_run_group_tests_name("field", tests, NULL, NULL);
}
