/* The array API's __dlpack__ protocol: requests, and capsule names. */
#include "unit.h"

#define REQUEST(...) (&(const dlx_request){__VA_ARGS__})

typedef struct answer {
    const char *name;
    dlx_view view;
    uint32_t reasons;
} answer;

/* Exports a host view, checks the values, and ends the capsule as its destructor would. */
static answer ask(dlx_view view, const dlx_request *request, const dlx_needs *needs) {
    producer source;
    dlx_tensor tensor = import_view(&source, view);
    dlx_capsule capsule;
    assert_ok(dlx_to_capsule(&capsule, &tensor, request, needs, NULL, &failure));
    const bool legacy = strcmp(capsule.name, "dltensor") == 0;
    const answer result = {
        capsule.name, legacy ? view_of_legacy(capsule.pointer) : view_of_versioned(capsule.pointer),
        tensor.copy_reasons};
    assert_same_values(&result.view, &view);
    assert_int_equal(result.view.data == view.data, result.reasons == 0);
    dlx_delete_capsule(capsule.pointer, capsule.name);
    assert_int_equal(source.deleted, 1);
    return result;
}

static void assert_request_refused(dlx_view view, const dlx_request *request,
                                   const dlx_needs *needs, dlx_status status) {
    producer source;
    dlx_tensor tensor = import_view(&source, view);
    dlx_capsule capsule;
    scribble(&capsule, sizeof capsule);
    assert_fails(dlx_to_capsule(&capsule, &tensor, request, needs, NULL, &failure), status, "");
    assert_true(is_scribbled(&capsule, sizeof capsule));
    assert_true(same_view(&tensor.view, &view));
    assert_int_equal(source.deleted, 0);
    dlx_release(&tensor);
}

TEST(test_max_version_chooses_the_struct_and_its_name) {
    const dlx_view view = column_major_table();
    assert_string_equal(ask(view, NULL, NULL).name, "dltensor");
    assert_string_equal(ask(view, REQUEST(.max_version = {0, 8}), NULL).name, "dltensor");
    assert_string_equal(ask(view, REQUEST(.max_version = {1, 0}), NULL).name, "dltensor_versioned");
    assert_string_equal(ask(view, REQUEST(.max_version = {2, 0}), NULL).name, "dltensor_versioned");
}

TEST(test_copy_true_copies_and_sets_is_copied) {
    const answer result =
        ask(column_major_table(), REQUEST(.max_version = {1, 0}, .copy = DLX_COPY_ALWAYS), NULL);
    assert_int_equal(result.reasons, DLX_REASON_REQUESTED);
    assert_int_equal(result.view.flags, DLX_FLAG_IS_COPIED);
}

TEST(test_read_only_memory_is_flagged_copied_or_refused_by_the_request) {
    const dlx_view view = with_flags(column_major_table(), DLX_FLAG_READ_ONLY);
    const answer flagged = ask(view, REQUEST(.max_version = {1, 0}, .copy = DLX_COPY_NEVER), NULL);
    assert_int_equal(flagged.view.flags, DLX_FLAG_READ_ONLY);
    assert_int_equal(ask(view, NULL, NULL).reasons, DLX_REASON_READ_ONLY);
    assert_request_refused(view, REQUEST(.copy = DLX_COPY_NEVER), NULL, DLX_ERROR_COPY_NEEDED);
}

TEST(test_a_requests_copy_replaces_that_of_the_needs_only_where_set) {
    const dlx_view view = column_major_table();
    const dlx_needs never = {.layout = DLX_LAYOUT_ROW_MAJOR, .copy = DLX_COPY_NEVER};
    const dlx_needs always = {.copy = DLX_COPY_ALWAYS};
    assert_request_refused(view, REQUEST(.max_version = {1, 0}), &never, DLX_ERROR_COPY_NEEDED);
    assert_true(ask(view, REQUEST(.copy = DLX_COPY_ALWAYS), &never).reasons & DLX_REASON_LAYOUT);
    assert_int_equal(ask(view, REQUEST(.copy = DLX_COPY_NEVER), &always).reasons, 0);
    assert_int_equal(ask(view, NULL, &always).reasons, DLX_REASON_REQUESTED);
    assert_request_refused(view, REQUEST(.copy = (dlx_copy_mode)3), NULL, DLX_ERROR_ARGUMENT);
}

TEST(test_a_requests_device_replaces_that_of_the_needs_only_where_set) {
    const dlx_view pinned = on_device(column_major_table(), DLX_DEVICE_CUDA_HOST, 0);
    const dlx_needs cuda = {.device = {DLX_DEVICE_CUDA, 0}};
    const answer result = ask(pinned, REQUEST(.device = {DLX_DEVICE_CPU, 0}), &cuda);
    assert_int_equal(result.view.device.type, DLX_DEVICE_CPU);
    assert_int_equal(result.reasons, 0);
    assert_request_refused(pinned, REQUEST(.max_version = {1, 0}), &cuda, DLX_ERROR_DEVICE);
    assert_request_refused(pinned, REQUEST(.device = cuda.device), NULL, DLX_ERROR_DEVICE);
}

TEST(test_a_capsule_is_taken_by_its_name_and_gives_the_used_name) {
    const dlx_view view = column_major_table();
    producer source;
    dlx_tensor tensor;
    const char *used;
    produce(&source, &view);
    source.versioned.flags = DLX_FLAG_READ_ONLY;
    assert_ok(dlx_from_capsule(&tensor, &used, &source.legacy, "dltensor", &failure));
    assert_string_equal(used, "used_dltensor");
    assert_true(same_view(&tensor.view, &view));
    dlx_release(&tensor);
    assert_ok(dlx_from_capsule(&tensor, &used, &source.versioned, "dltensor_versioned", &failure));
    assert_string_equal(used, "used_dltensor_versioned");
    assert_int_equal(tensor.view.flags, DLX_FLAG_READ_ONLY);
    dlx_release(&tensor);
    assert_int_equal(source.deleted, 2);
}

TEST(test_a_used_or_unknown_capsule_is_neither_read_nor_deleted) {
    static const char *const names[] = {"used_dltensor",
                                        "used_dltensor_versioned",
                                        "dltensor_v2",
                                        "dltenso",
                                        "arrow_array",
                                        "",
                                        NULL};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        dlx_tensor tensor;
        const char *used = NULL;
        scribble(&tensor, sizeof tensor);
        assert_fails(dlx_from_capsule(&tensor, &used, UNREADABLE, names[i], &failure),
                     DLX_ERROR_ARGUMENT, names[i] != NULL ? names[i] : "");
        assert_true(is_scribbled(&tensor, sizeof tensor));
        assert_null(used);
        dlx_delete_capsule(UNREADABLE, names[i]);
    }
    dlx_delete_capsule(NULL, "dltensor");
    dlx_delete_capsule(NULL, "dltensor_versioned");
}

TEST(test_a_capsule_of_another_major_version_keeps_its_name_and_its_destructor) {
    const dlx_view view = column_major_table();
    producer source;
    dlx_tensor tensor;
    const char *used = NULL;
    produce(&source, &view);
    source.versioned.version.major = 2;
    assert_fails(
        dlx_from_capsule(&tensor, &used, &source.versioned, "dltensor_versioned", &failure),
        DLX_ERROR_VERSION, "2.3");
    assert_null(used);
    dlx_delete_capsule(&source.versioned, "dltensor_versioned");
    assert_int_equal(source.deleted, 1);
}

int run_capsules_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_max_version_chooses_the_struct_and_its_name),
        cmocka_unit_test(test_copy_true_copies_and_sets_is_copied),
        cmocka_unit_test(test_read_only_memory_is_flagged_copied_or_refused_by_the_request),
        cmocka_unit_test(test_a_requests_copy_replaces_that_of_the_needs_only_where_set),
        cmocka_unit_test(test_a_requests_device_replaces_that_of_the_needs_only_where_set),
        cmocka_unit_test(test_a_capsule_is_taken_by_its_name_and_gives_the_used_name),
        cmocka_unit_test(test_a_used_or_unknown_capsule_is_neither_read_nor_deleted),
        cmocka_unit_test(test_a_capsule_of_another_major_version_keeps_its_name_and_its_destructor),
    };
    return cmocka_run_group_tests_name("capsules", tests, NULL, NULL);
}
