/* The user's allocator, and each of its allocations failing in turn. */
#include "library.h"
#include "unit.h"

/* Makes one call that consumes the source on success, and lets go of its result. */
typedef dlx_status operation(producer *source, dlx_tensor *tensor, const dlx_needs *needs,
                             const dlx_env *env);

static dlx_status conform(producer *source, dlx_tensor *tensor, const dlx_needs *needs,
                          const dlx_env *env) {
    (void)source;
    const dlx_status status = dlx_conform(tensor, needs, env, &failure);
    if (status == DLX_OK) dlx_release(tensor);
    return status;
}

static dlx_status to_capsule(dlx_tensor *tensor, uint32_t major, const dlx_needs *needs,
                             const dlx_env *env) {
    const dlx_request request = {.max_version = {major, 0}};
    dlx_capsule capsule = {NULL, NULL};
    const dlx_status status = dlx_to_capsule(&capsule, tensor, &request, needs, env, &failure);
    assert_int_equal(capsule.pointer != NULL, status == DLX_OK);
    assert_int_equal(capsule.name != NULL, status == DLX_OK);
    dlx_delete_capsule(capsule.pointer, capsule.name);
    return status;
}

static dlx_status to_legacy(producer *source, dlx_tensor *tensor, const dlx_needs *needs,
                            const dlx_env *env) {
    (void)source;
    return to_capsule(tensor, 0, needs, env);
}

static dlx_status to_versioned(producer *source, dlx_tensor *tensor, const dlx_needs *needs,
                               const dlx_env *env) {
    (void)source;
    return to_capsule(tensor, 1, needs, env);
}

static dlx_status legacy_to_versioned(producer *source, dlx_tensor *tensor, const dlx_needs *needs,
                                      const dlx_env *env) {
    (void)tensor;
    DLManagedTensorVersioned *out = NULL;
    const dlx_status status = dlx_legacy_to_versioned(&out, &source->legacy, needs, env, &failure);
    assert_int_equal(out != NULL, status == DLX_OK);
    dlx_delete_versioned(out);
    return status;
}

static dlx_status versioned_to_legacy(producer *source, dlx_tensor *tensor, const dlx_needs *needs,
                                      const dlx_env *env) {
    (void)tensor;
    DLManagedTensor *out = NULL;
    const dlx_status status =
        dlx_versioned_to_legacy(&out, &source->versioned, needs, env, &failure);
    assert_int_equal(out != NULL, status == DLX_OK);
    dlx_delete_legacy(out);
    return status;
}

/* Returns how many of the allocations were ones that the call cannot do without. */
static int fail_each_allocation(operation *call, dlx_view view, const dlx_needs *needs) {
    int refusals = 0;
    for (int failing = 1;; failing++) {
        producer source;
        ledger book;
        const dlx_env env = ledger_open(&book);
        dlx_tensor tensor = import_view(&source, view);
        book.failing_request = failing;
        scribble(&failure, sizeof failure);
        const dlx_status status = call(&source, &tensor, needs, &env);
        assert_int_equal(book.live, 0);
        if (status != DLX_OK) {
            refusals++;
            check_status(status, DLX_ERROR_NO_MEMORY, "bytes", __LINE__);
            assert_true(same_view(&tensor.view, &view) && tensor.copy_reasons == 0);
            assert_int_equal(source.deleted, 0);
            assert_ok(call(&source, &tensor, needs, &env));
        }
        assert_int_equal(source.deleted, 1);
        if (status == DLX_OK && book.requests < failing) return refusals;
    }
}

TEST(test_each_allocation_can_fail_and_the_call_then_be_repeated) {
    static operation *const exports[] = {to_legacy, to_versioned, legacy_to_versioned,
                                         versioned_to_legacy};
    const dlx_view table = make_view(arena(), FLOAT32, AXES(40, 40), AXES(1, 40));
    const dlx_view bytes = make_view(table.data, UINT8, AXES(40), NO_AXES);
    const dlx_needs cast = {
        .layout = DLX_LAYOUT_ROW_MAJOR, .dtype = FLOAT16, .casts = DLX_CAST_ROUND};
    for (int large = 1; large >= 0; large--) {
        library_force_large(large);
        assert_int_equal(fail_each_allocation(conform, table, NULL), 0);
        assert_int_equal(fail_each_allocation(conform, table, ROW_MAJOR), 1);
        assert_int_equal(fail_each_allocation(conform, bytes, NEEDS(.dtype = BOOL8)), 1);
        assert_int_equal(fail_each_allocation(conform, table, &cast), 1);
        for (size_t i = 0; i < COUNT_OF(exports); i++) {
            assert_int_equal(fail_each_allocation(exports[i], table, &cast), 2);
            assert_int_equal(fail_each_allocation(exports[i], table, NULL), 1);
            assert_int_equal(fail_each_allocation(exports[i], table, ROW_MAJOR), 2);
            assert_int_equal(fail_each_allocation(exports[i], bytes, NEEDS(.dtype = BOOL8)), 2);
        }
    }
}

TEST(test_allocate_makes_an_aligned_row_major_cpu_tensor) {
    ledger book;
    const dlx_env audited = ledger_open(&book);
    const dlx_env zeroed = DLX_ZERO;
    const dlx_env *const envs[] = {NULL, &zeroed, &audited};
    for (size_t i = 0; i < COUNT_OF(envs); i++) {
        dlx_tensor tensor;
        scribble(&tensor, sizeof tensor);
        assert_ok(dlx_allocate(&tensor, INT16, 3, AXES(2, 3, 4).at, envs[i], &failure));
        const dlx_view expected = make_view(tensor.view.data, INT16, AXES(2, 3, 4), NO_AXES);
        assert_true(same_view(&tensor.view, &expected));
        assert_int_equal((uintptr_t)tensor.view.data % 256, 0);
        assert_int_equal(tensor.copy_reasons, 0);
        memset(tensor.view.data, 0, 48);
        dlx_release(&tensor);
    }
    assert_true(book.requests == 1 && book.live == 0);
}

TEST(test_an_empty_tensor_never_asks_the_allocator_for_0_bytes) {
    ledger book;
    const dlx_env env = ledger_open(&book);
    dlx_tensor tensor;
    assert_ok(dlx_allocate(&tensor, INT16, 2, AXES(0, 3).at, &env, &failure));
    assert_int_equal(dlx_numel(&tensor.view), 0);
    dlx_release(&tensor);
    assert_int_equal(book.live, 0);
}

TEST(test_a_failed_allocate_leaves_its_output_untouched) {
    ledger book;
    const dlx_env env = ledger_open(&book);
    dlx_tensor tensor;
    scribble(&tensor, sizeof tensor);
    book.failing_request = 1;
    assert_fails(dlx_allocate(&tensor, INT16, 1, AXES(21).at, &env, &failure), DLX_ERROR_NO_MEMORY,
                 "42");
    assert_fails(dlx_allocate(&tensor, INT16, 1, AXES(-2).at, &env, &failure),
                 DLX_ERROR_INVALID_TENSOR, "-2");
    assert_true(is_scribbled(&tensor, sizeof tensor));
    assert_int_equal(book.requests, 1);
}

TEST(test_the_default_allocator_honours_a_large_alignment) {
    dlx_tensor tensor = {.view = make_view(arena() + 4, FLOAT32, AXES(3), NO_AXES)};
    assert_ok(dlx_conform(&tensor, NEEDS(.alignment = 1 << 20), NULL, &failure));
    assert_int_equal((uintptr_t)tensor.view.data % (1 << 20), 0);
    dlx_release(&tensor);
}

TEST(test_half_an_allocator_is_an_argument_error) {
    ledger book;
    dlx_env halves[] = {ledger_open(&book), ledger_open(&book)};
    halves[0].allocator.allocate = NULL;
    halves[1].allocator.deallocate = NULL;
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        dlx_tensor tensor = {.view = column_major_table()};
        DLManagedTensor *legacy;
        const dlx_env *env = &halves[i];
        assert_fails(dlx_conform(&tensor, ROW_MAJOR, env, &failure), DLX_ERROR_ARGUMENT, "allocat");
        assert_fails(dlx_to_legacy(&legacy, &tensor, NULL, env, &failure), DLX_ERROR_ARGUMENT, "");
        assert_fails(dlx_copy(&tensor.view, &tensor.view, env, &failure), DLX_ERROR_ARGUMENT, "");
        assert_fails(dlx_allocate(&tensor, INT8, 0, NULL, env, &failure), DLX_ERROR_ARGUMENT, "");
    }
    assert_int_equal(book.requests, 0);
}

TEST(test_a_large_block_from_the_default_allocator_is_usable_to_its_end) {
    enum { BYTES = 5 << 20 };
    dlx_tensor tensor;
    assert_ok(dlx_allocate(&tensor, UINT8, 1, AXES(BYTES).at, NULL, &failure));
    scribble(tensor.view.data, BYTES);
    assert_true(is_scribbled(tensor.view.data, BYTES));
    dlx_release(&tensor);
}

enum { ROWS = 90, COLUMNS = 6 };
typedef enum conversion { CAST, JOIN, SPLIT } conversion;

/* The first half of `memory` has float16 columns, and the second float32 rows. If the two overlap,
 * the columns are in the second half too. */
static dlx_status convert_table(conversion kind, unsigned char *memory, bool overlapping,
                                const dlx_env *env) {
    const dlx_view rows =
        make_view(memory + ARENA_BYTES / 2, FLOAT32, AXES(ROWS, COLUMNS), NO_AXES);
    const dlx_view columns =
        make_view(overlapping ? rows.data : memory, FLOAT16, AXES(ROWS, COLUMNS), AXES(1, ROWS));
    dlx_view parts[COLUMNS];
    const dlx_view *list[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        parts[i] = columns;
        list[i] = &parts[i];
        assert_ok(dlx_select(&parts[i], 1, i, &failure));
    }
    if (kind == CAST) return dlx_convert(&rows, &columns, DLX_CAST_ROUND, env, &failure);
    return kind == JOIN ? dlx_join(&rows, 1, list, COLUMNS, DLX_CAST_ROUND, env, &failure)
                        : dlx_split(list, COLUMNS, &rows, 1, DLX_CAST_ROUND, env, &failure);
}

/* Returns how many of the allocations were ones that the call cannot do without. */
static int fail_each_allocation_of(conversion kind, bool overlapping) {
    static unsigned char before[ARENA_BYTES];
    static unsigned char after[ARENA_BYTES];
    memcpy(before, arena(), ARENA_BYTES);
    assert_ok(convert_table(kind, memcpy(after, before, ARENA_BYTES), overlapping, NULL));
    int refusals = 0;
    for (int failing = 1;; failing++) {
        ledger book;
        const dlx_env env = ledger_open(&book);
        unsigned char *memory = arena();
        book.failing_request = failing;
        const dlx_status status = convert_table(kind, memory, overlapping, &env);
        if (status != DLX_OK) check_status(status, DLX_ERROR_NO_MEMORY, "overlap|bytes", __LINE__);
        refusals += status != DLX_OK;
        assert_true(memcmp(memory, status == DLX_OK ? after : before, ARENA_BYTES) == 0);
        assert_int_equal(book.live, 0);
        if (book.requests < failing) return refusals;
    }
}

TEST(test_a_cast_or_a_table_can_do_without_scratch_memory_but_not_without_a_temporary) {
    for (int large = 1; large >= 0; large--) {
        library_force_large(large);
        for (int kind = CAST; kind <= SPLIT; kind++) {
            assert_int_equal(fail_each_allocation_of((conversion)kind, false), 0);
            assert_int_equal(fail_each_allocation_of((conversion)kind, true), 1);
        }
    }
}

int run_allocator_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_allocation_can_fail_and_the_call_then_be_repeated),
        cmocka_unit_test(test_allocate_makes_an_aligned_row_major_cpu_tensor),
        cmocka_unit_test(test_an_empty_tensor_never_asks_the_allocator_for_0_bytes),
        cmocka_unit_test(test_a_failed_allocate_leaves_its_output_untouched),
        cmocka_unit_test(test_the_default_allocator_honours_a_large_alignment),
        cmocka_unit_test(test_half_an_allocator_is_an_argument_error),
        cmocka_unit_test(test_a_large_block_from_the_default_allocator_is_usable_to_its_end),
        cmocka_unit_test(
            test_a_cast_or_a_table_can_do_without_scratch_memory_but_not_without_a_temporary),
    };
    return cmocka_run_group_tests_name("allocator", tests, NULL, NULL);
}
