/* Copies that are shared out through an executor. These also run under ThreadSanitizer. */
#define _DEFAULT_SOURCE
#include "conversion.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_THREADS = 5 };

typedef struct worker {
    pthread_t thread;
    void (*task)(void *, size_t);
    void *arg;
    size_t index;
} worker;

static void *work(void *context) {
    const worker *self = context;
    self->task(self->arg, self->index);
    return NULL;
}

/* The context counts the tasks. */
static void run_on_threads(void *context, size_t count, void (*task)(void *, size_t), void *arg) {
    worker workers[MOST_THREADS];
    assert_true(count >= 2 && count <= MOST_THREADS);
    *(size_t *)context += count;
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){.task = task, .arg = arg, .index = count - 1 - i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < count; i++) assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
}

static size_t tasks_of(trial copy, size_t threads) {
    size_t tasks = 0;
    const dlx_env env = {.executor = {run_on_threads, &tasks, threads}};
    copy.env = &env;
    run_trial_once(copy);
    return tasks;
}

TEST(test_small_copies_stay_on_the_calling_thread) {
    assert_int_equal(tasks_of(transpose_trial(4, 256, 256), MOST_THREADS), 0);
}

TEST(test_large_copies_use_the_threads_that_there_are) {
    assert_int_equal(tasks_of(transpose_trial(16, 601, 499), 3), 3);
    assert_int_equal(tasks_of((trial){1, 1, {2000003}, {1}, .bools = true}, 2), 2);
    assert_int_equal(tasks_of(transpose_trial(16, 300, 300), 1), 0);
}

TEST(test_random_views_are_right_on_any_number_of_threads) {
    size_t tasks = 0;
    library_force_large(true);
    for (int i = 0; i < 400; i++) {
        if (thinned_out()) continue;
        library_force_isa(i % library_isa_count());
        tasks += tasks_of(random_trial(i % 10 == 0 ? 60000 : 2000), 2 + random_below(4));
    }
    library_force_isa(-1);
    library_force_large(false);
    assert_true(tasks > 0);
}

/* Each has one loop that is worth splitting, and each such loop has another part in its plan. */
TEST(test_each_kind_of_loop_can_be_split_at_any_alignment) {
    const trial kinds[] = {
        {1, 1, {70001}, .from = {1}},               /* the bytes of a run */
        {1, 2, {1001, 3}, .from = {3, -1}},         /* main, in whole granules */
        {4, 2, {301, 5}, {1, 301}, .to = {700, 2}}, /* the strips */
        transpose_trial(4, 70, 2048),               /* the rows of panels with a skew */
        transpose_trial(24, 70, 640),               /* the same, and no power of two */
        transpose_trial(2, 70, 2051),               /* and of panels with kept bands */
        transpose_trial(8, 1501, 70),               /* their columns */
        {4, 3, {7, 70, 70}, .from = {4900, 1, 70}}, /* an outer loop */
    };
    library_force_large(true);
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        for (int offset = 0; offset < 64; offset += 8) {
            if (offset != 8 && thinned_out()) continue;
            trial copy = kinds[i];
            copy.to_offset = offset;
            assert_int_equal(tasks_of(copy, 3), 3);
        }
    }
    library_force_large(false);
}

/* A padded store must not reach into another task's share. */
TEST(test_each_side_of_a_matrix_can_be_split) {
    const trial kinds[] = {
        transpose_trial(1, 6, 3001),                      /* the rows, with padded loads */
        transpose_trial(1, 3001, 11),                     /* the columns, with padded stores */
        transpose_trial(5, 701, 9),                       /* padded elements */
        {2, 4, {3, 99, 5, 4}, .from = {1, 3, 297, 1485}}, /* a side that is listed */
        {1, 3, {701, 5, 6}, .from = {30, 1, 5}},          /* the layers */
    };
    for (int way = 2; way < 3 * library_isa_count(); way += 3) {
        for (int i = 0; i < 4 * COUNT_OF(kinds); i++) {
            force_way(way);
            assert_int_equal(tasks_of(kinds[i % COUNT_OF(kinds)], 3), 3);
        }
    }
    force_way(-1);
}

TEST(test_a_destination_that_overlaps_itself_is_not_shared_out) {
    library_force_large(true);
    const size_t tasks = tasks_of((trial){4, 2, {50, 50}, .from = {1, 1}, .to = {1, 1}}, 2);
    library_force_large(false);
    assert_int_equal(tasks, 0);
}

/* Without OpenMP the executor is the zeroed one; the OpenMP example runs the real one. */
TEST(test_the_openmp_executor_is_always_usable) {
    const dlx_env env = {.executor = dlx_executor_openmp()};
    trial copy = transpose_trial(16, 300, 300);
    copy.env = &env;
    run_trial_once(copy);
}

/* The caller's allocator need not be safe for threads, so ThreadSanitizer must see no race here. */
static void *allocate_counted(void *context, size_t size, size_t alignment) {
    void *memory = NULL;
    ++*(int *)context;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

static void deallocate_counted(void *context, void *memory, size_t size, size_t alignment) {
    (void)size, (void)alignment;
    --*(int *)context;
    free(memory);
}

static size_t tasks_of_conversion(conversion self, size_t threads) {
    size_t tasks = 0;
    int live = 0;
    const dlx_env env = {.allocator = {allocate_counted, deallocate_counted, &live},
                         .executor = {run_on_threads, &tasks, threads}};
    check_conversion(&self, &env);
    close_conversion(&self);
    assert_int_equal(live, 0);
    return tasks;
}

TEST(test_large_casts_and_tables_use_the_threads_and_small_ones_do_not) {
    const dlx_dtype to = NUMBER(FLOAT, 64);
    const dlx_dtype from = NUMBER(FLOAT, 32);
    for (int64_t rows = 100; rows <= 10000; rows *= 100) {
        const table layout = {rows, 30, to, {from, to}, .offset = 8};
        const trial transpose = transpose_trial(0, rows, 30);
        const size_t tasks = rows > 100 ? 2 : 0;
        assert_int_equal(tasks_of_conversion(open_cast(to, from, transpose, true), 2), tasks);
        assert_int_equal(tasks_of_conversion(open_table(JOIN, layout, true), 2), tasks);
        assert_int_equal(tasks_of_conversion(open_table(SPLIT, layout, true), 2), tasks);
    }
}

TEST(test_wide_parts_use_the_threads_whether_they_are_few_or_many) {
    const table many = {300, 1024, NUMBER(FLOAT, 64), {NUMBER(INT, 32)}, .part_width = 64};
    const table few = {1030, 520, NUMBER(FLOAT, 64), .part_width = 512};
    assert_true(tasks_of_conversion(open_table(JOIN, many, true), 2) >= 2);
    assert_true(tasks_of_conversion(open_table(SPLIT, few, true), 2) >= 2);
}

TEST(test_random_casts_and_tables_are_right_on_any_number_of_threads) {
    size_t tasks[2] = {0, 0};
    library_force_large(true);
    for (int i = 0; i < 400; i++) {
        if (i >= 40 && thinned_out()) continue;
        library_force_isa(i / 2 % library_isa_count());
        library_force_cached(random_below(3) == 0);
        const conversion self = i % 2 == 0 ? open_random_cast(4000) : open_random_table(3000);
        tasks[i % 2] += tasks_of_conversion(self, 2 + random_below(4));
    }
    force_way(-1);
    assert_true(tasks[0] > 0 && tasks[1] > 0);
}

TEST(test_a_cast_or_a_join_into_a_view_that_overlaps_itself_is_not_shared_out) {
    const table layout = {300, 8, NUMBER(FLOAT, 32), {NUMBER(INT, 16)}, .offset = 0};
    conversion both[] = {open_cast(layout.wide, layout.dtypes[0], transpose_trial(0, 300, 8), true),
                         open_table(JOIN, layout, true)};
    size_t tasks = 0;
    const dlx_env env = {.executor = {run_on_threads, &tasks, 2}};
    library_force_large(true);
    for (int i = 0; i < COUNT_OF(both); i++) {
        dlx_view *dst = &both[i].views[both[i].count].view;
        dst->strides[dst->ndim - 2] = 1;
        assert_int_equal(run_conversion(&both[i], &env), DLX_OK);
        close_conversion(&both[i]);
    }
    library_force_large(false);
    assert_int_equal(tasks, 0);
}

int run_thread_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_small_copies_stay_on_the_calling_thread),
        cmocka_unit_test(test_large_copies_use_the_threads_that_there_are),
        cmocka_unit_test(test_random_views_are_right_on_any_number_of_threads),
        cmocka_unit_test(test_each_kind_of_loop_can_be_split_at_any_alignment),
        cmocka_unit_test(test_each_side_of_a_matrix_can_be_split),
        cmocka_unit_test(test_a_destination_that_overlaps_itself_is_not_shared_out),
        cmocka_unit_test(test_the_openmp_executor_is_always_usable),
        cmocka_unit_test(test_large_casts_and_tables_use_the_threads_and_small_ones_do_not),
        cmocka_unit_test(test_wide_parts_use_the_threads_whether_they_are_few_or_many),
        cmocka_unit_test(test_random_casts_and_tables_are_right_on_any_number_of_threads),
        cmocka_unit_test(test_a_cast_or_a_join_into_a_view_that_overlaps_itself_is_not_shared_out),
    };
    return cmocka_run_group_tests_name("threads", tests, NULL, NULL);
}
