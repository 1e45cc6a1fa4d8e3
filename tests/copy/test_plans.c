/* Which plan each kind of copy gets. The planner touches no element, so these copies have no
 * memory, and are planned for any instruction set of the build. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 256 };
#define M (INT64_C(1) << 20)

static const library_machine avx2 = {.isa = "avx2"};
static const library_machine zen4 = {.isa = "avx512", .eager_stores = true};
static const library_machine scalar = {.isa = "scalar"};

/* Each word of `expected`, such as "route=tiled", must be a word of the plan. */
static void assert_views_plan(const dlx_view *dst, const dlx_view *src, library_machine machine,
                              const char *expected) {
    char plan[TEXT_SIZE];
    char spaced[TEXT_SIZE + 2];
    if (!library_describe_plan(plan, sizeof plan, dst, src, machine)) skip();
    (void)snprintf(spaced, sizeof spaced, " %s ", plan);
    for (const char *next = expected; *next != '\0'; next += strspn(next, " ")) {
        char word[TEXT_SIZE];
        const int length = (int)strcspn(next, " ");
        (void)snprintf(word, sizeof word, " %.*s ", length, next);
        if (strstr(spaced, word) == NULL) fail_msg("no%sin the plan: %s", word, plan);
        next += length;
    }
}

static void *address(int offset) { return (void *)(uintptr_t)(256 * M + offset); }

static void assert_plan(trial copy, library_machine machine, const char *expected) {
    dlx_view dst;
    dlx_view src;
    trial_views(&dst, address(copy.to_offset), &src, address(copy.from_offset), copy);
    assert_views_plan(&dst, &src, machine, expected);
}

/* The number after `field`, such as " strips=", in the plan of a copy. */
static long plan_number(trial copy, library_machine machine, const char *field) {
    char plan[TEXT_SIZE];
    dlx_view dst;
    dlx_view src;
    trial_views(&dst, address(0), &src, address(0), copy);
    if (!library_describe_plan(plan, sizeof plan, &dst, &src, machine)) skip();
    const char *found = strstr(plan, field);
    if (found == NULL) fail_msg("no%s in the plan: %s", field, plan);
    return found != NULL ? strtol(found + strlen(field), NULL, 10) : 0;
}

static long columns_of(trial copy, library_machine machine) {
    return plan_number(copy, machine, " columns=");
}

TEST(test_a_few_elements_take_plain_loops) {
    assert_plan(transpose_trial(4, 8, 8), scalar, "route=plain");
    assert_plan(transpose_trial(4, 50, 30), scalar, "route=matrix");
    assert_plan((trial){1, 1, {2047}, .from = {1}}, scalar, "route=plain");
    assert_plan((trial){1, 1, {64}, {1}, .bools = true}, scalar, "route=plain");
    assert_plan((trial){1, 1, {65}, {1}, .bools = true}, scalar, "route=runs");
}

TEST(test_packed_elements_move_as_bytes_where_they_can) {
    const int64_t shape[] = {100, 4096};
    const int64_t by_columns[] = {1, 100};
    const int64_t padded_rows[] = {5000, 1};
    const dlx_dtype int4 = dlx_dtype_of(DLX_DTYPE_INT, 4);
    dlx_view dst;
    dlx_view src;
    assert_int_equal(dlx_view_init(&dst, address(0), int4, 2, shape, NULL, NULL), DLX_OK);
    assert_int_equal(dlx_view_init(&src, address(0), int4, 2, shape, by_columns, NULL), DLX_OK);
    assert_views_plan(&dst, &src, scalar, "route=bits");
    assert_int_equal(dlx_view_init(&src, address(0), int4, 2, shape, padded_rows, NULL), DLX_OK);
    assert_views_plan(&dst, &src, scalar, "route=runs run=2048");
    /* Reversed on both sides, it is one run, but that starts in the middle of a byte. */
    const int64_t backward = -1;
    assert_int_equal(dlx_view_init(&src, address(0), int4, 1, shape, &backward, NULL), DLX_OK);
    assert_views_plan(&src, &src, scalar, "route=bits");
}

TEST(test_long_rows_are_runs_and_short_ones_are_wide_elements) {
    assert_plan((trial){4, 2, {100, 512}, .from = {-512, 1}}, scalar, "route=runs run=2048");
    assert_plan((trial){4, 2, {100, 511}, .from = {-511, 1}}, avx2,
                "route=tiled kernel=wide element=2044");
}

TEST(test_a_result_is_streamed_from_4_mib_on) {
    assert_plan((trial){1, 1, {4 * M - 1}, .from = {-1}}, avx2, "stores=cached output=direct");
    assert_plan((trial){1, 1, {4 * M}, .from = {-1}}, avx2, "stores=streaming output=buffered");
    assert_true(plan_number((trial){1, 1, {4 * M}, .from = {-1}}, avx2, " prefetch=") > 0);
}

TEST(test_slow_streams_are_kept_for_many_strips_and_for_bands) {
    const library_machine xeon = {.isa = "scalar", .slow_streams = true};
    assert_plan(transpose_trial(4, M, 13), xeon, "stores=cached");
    assert_plan(transpose_trial(4, 13, M), xeon, "output=buffered stores=streaming");
    assert_plan(transpose_trial(4, 2000, 2000), xeon, "route=banded stores=streaming");
}

TEST(test_planning_counts_as_a_cost) {
    assert_plan(transpose_trial(1, 3, 40), zen4, "route=plain");
    assert_plan(transpose_trial(1, 3, 1000), zen4, "kernel=shuffle");
    assert_plan(transpose_trial(1, 3, 50000), zen4, "kernel=permute");
}

TEST(test_bools_go_through_the_buffer) {
    assert_plan((trial){1, 1, {5000}, {-1}, .bools = true}, avx2, "output=buffered stores=cached");
}

TEST(test_columns_that_compete_for_the_cache_are_fewer_or_go_through_the_buffer) {
    assert_true(columns_of(transpose_trial(4, 320, 320), scalar) >
                columns_of(transpose_trial(4, 320, 1024), scalar));
    assert_plan(transpose_trial(1, 320, 4000), scalar, "route=matrix");
    assert_plan(transpose_trial(1, 320, 4096), scalar, "output=buffered stores=cached");
}

TEST(test_short_axes_add_up_to_the_sides_of_a_matrix) {
    assert_plan((trial){2, 4, {6, 7, 9, 10}, .from = {1, 6, 42, 378}}, avx2,
                "route=matrix kernel=transpose rows=90 columns=42 layers=1");
    assert_plan((trial){4, 3, {900, 8, 8}, .from = {64, 1, 8}}, avx2,
                "route=matrix rows=8 columns=8 layers=64");
    assert_plan((trial){1, 3, {900, 9, 11}, .from = {99, 1, 9}}, avx2, "kernel=tiny");
}

TEST(test_a_buffered_tile_fits_the_buffer) {
    for (int size = 1; size <= 16; size *= 2) {
        for (int64_t channels = 2; channels <= 64; channels++) {
            const trial copy = transpose_trial(size, channels, 4 * M);
            const long steps = plan_number(copy, avx2, " steps=");
            assert_in_range(steps * size * plan_number(copy, avx2, " strips="), 1, 20 << 10);
        }
    }
}

TEST(test_what_no_kernel_suits_is_listed) {
    assert_plan((trial){4, 2, {4 * M, 2}, {2, 1}, .to = {5, 2}}, scalar,
                "route=listed places=2 main=4194304 stores=cached");
    assert_plan((trial){4, 2, {300, 9000}, {1, 300}, .to = {18000, 2}}, scalar,
                "route=listed main=300");
}

TEST(test_loops_that_are_long_enough_need_no_list) {
    assert_plan((trial){4, 1, {5000}, {1}, .to = {2}}, scalar, "route=plain");
    assert_plan((trial){2, 2, {500, 8}, {8, 1}, .to = {17, 2}}, scalar, "route=plain");
    assert_plan((trial){2, 2, {500, 7}, {7, 1}, .to = {17, 2}}, scalar, "route=listed");
}

TEST(test_short_runs_of_the_destination_are_not_streamed) {
    assert_plan((trial){4, 2, {M, 127}, {127, -1}, .to = {130, 1}}, avx2, "stores=cached");
    assert_plan((trial){4, 2, {M, 128}, {128, -1}, .to = {130, 1}}, avx2, "stores=streaming");
    assert_plan((trial){2, 3, {5, M, 3}, {1, 5, 15 * M}, .to = {5 * M, 5, 1}}, scalar,
                "stores=cached");
}

TEST(test_avx512_permutes_short_axes_and_steps) {
    assert_plan((trial){1, 2, {50000, 3}, .from = {4, 1}}, zen4, "kernel=permute");
    assert_plan((trial){1, 1, {50000}, .from = {3}}, zen4, "kernel=permute");
    assert_plan(transpose_trial(4, 3, 50000), zen4, "kernel=permute strips=3");
    assert_plan((trial){3, 2, {200, 200}, .from = {200, -1}}, zen4, "kernel=permute");
    assert_plan((trial){8, 1, {50000}, .from = {8}}, zen4, "kernel=gather");
    assert_plan(transpose_trial(1, 3, 4 * M), zen4,
                "kernel=permute output=direct stores=streaming");
    assert_plan((trial){3, 2, {2000, 2000}, .from = {2000, -1}}, zen4,
                "kernel=permute output=buffered");
}

TEST(test_avx512_stores_whole_lines_unless_only_the_rows_collide) {
    assert_plan(transpose_trial(4, 300, 300), zen4, "kernel=lines");
    assert_plan(transpose_trial(4, 1024, 26), zen4, "kernel=transpose");
    assert_plan(transpose_trial(4, 1024, 512), zen4, "kernel=lines");
    assert_plan(transpose_trial(2, 300, 300), zen4, "kernel=lines");
    assert_plan(transpose_trial(2, 6, 20000), zen4, "kernel=exchange rows=20000");
    assert_plan(transpose_trial(1, 20000, 13), zen4, "kernel=exchange columns=20000");
}

TEST(test_eager_stores_allow_wide_blocks_unless_their_lines_collide) {
    const library_machine zen3 = {.isa = "avx2", .eager_stores = true};
    const trial square = transpose_trial(4, 500, 500);
    const trial colliding = transpose_trial(4, 320, 1024);
    assert_true(columns_of(square, zen3) > columns_of(square, avx2));
    assert_int_equal(columns_of(colliding, zen3), 8);
    assert_int_equal(columns_of(transpose_trial(4, 320, 1025), zen4), 8);
    assert_int_equal(columns_of(transpose_trial(4, 320, 683), zen3), 24);
    assert_int_equal(columns_of(transpose_trial(4, 320, 256), zen3), 32);
    assert_int_equal(columns_of(transpose_trial(4, 320, 256), zen4), 320);
}

/* Marks the bytes of a view's elements, in a map of the memory from address(0) on. */
static void mark_elements(bool *map, const dlx_view *view) {
    const int64_t size = dlx_itemsize(view);
    for (int64_t index = 0, count = dlx_numel(view); index < count; index++) {
        int64_t at = (int64_t)((uintptr_t)view->data - (uintptr_t)address(0));
        for (int64_t axis = 0, rest = index; axis < view->ndim; rest /= view->shape[axis++])
            at += rest % view->shape[axis] * view->strides[axis] * size;
        memset(map + at, true, (size_t)size);
    }
}

/* Valgrind proves this for the other kernels, but cannot run AVX-512. */
TEST(test_the_masks_of_a_permutation_leave_out_every_gap) {
    enum { MIDDLE = 1 << 21 };
    static bool map[2 * MIDDLE];
    int permuted = 0;
    assert_plan(transpose_trial(1, 3, 50000), zen4, "kernel=permute");
    for (int i = 0; i < 1000; i++) {
        const int64_t step = 2 + i % 9;
        const trial stepped = {
            1 + i % 8, 2, {2500, 1 + i % 5}, .from = {-step * (1 + i % 7), step / 3}};
        dlx_view dst;
        dlx_view src;
        uintptr_t loaded[256];
        trial_views(&dst, address(8 * MIDDLE), &src, address(MIDDLE),
                    i % 2 ? stepped : random_trial(20000));
        const int count = thinned_out() ? 0 : library_permuted_bytes(loaded, &dst, &src);
        if (count == 0) continue;
        memset(map, false, sizeof map);
        mark_elements(map, &src);
        for (int j = 0; j < count; j++) assert_true(map[loaded[j] - (uintptr_t)address(0)]);
        permuted++;
    }
    assert_true(permuted > 0);
}

TEST(test_gaps_are_shuffled_only_if_they_may_be_read) {
    const library_machine reading = {.isa = "avx2", .read_gaps = true};
    const trial rgba_to_rgb = {1, 2, {50000, 3}, .from = {4, 1}};
    const trial one_of_three = {1, 1, {50000}, .from = {3}};
    assert_plan(rgba_to_rgb, avx2, "kernel=elements");
    assert_plan(rgba_to_rgb, reading, "kernel=shuffle");
    assert_plan(one_of_three, avx2, "route=plain");
    assert_plan(one_of_three, reading, "kernel=shuffle");
    assert_plan((trial){8, 1, {50000}, .from = {5}}, reading, "kernel=gather");
}

TEST(test_each_structure_gets_its_kernel) {
    assert_plan((trial){4, 4, {14, 16, 16, 3}, .from = {16, 224, 1, 50176}}, avx2,
                "kernel=shuffle strips=14");
    assert_plan((trial){4, 1, {5000}, .from = {-1}}, avx2, "kernel=shuffle");
    assert_plan((trial){4, 1, {5000}, .from = {2}}, avx2, "kernel=gather");
    assert_plan(transpose_trial(2, 50000, 2), avx2, "kernel=zip unit=4");
    assert_plan(transpose_trial(4, 320, 320), avx2, "kernel=transpose");
    assert_plan(transpose_trial(4, 5000, 13), avx2, "kernel=transpose rows=13");
    assert_plan((trial){4, 2, {5000, 13}, .from = {-1, 5000}}, avx2, "kernel=transpose rows=13");
    assert_plan(transpose_trial(1, 5000, 11), avx2, "kernel=few_rows");
    assert_plan(transpose_trial(2, 6, 5000), avx2, "kernel=transpose columns=6");
    assert_plan(transpose_trial(12, 300, 300), avx2, "kernel=padded");
    assert_plan(transpose_trial(3, 300, 300), avx2, "kernel=triples");
    assert_plan((trial){4, 2, {5000, 40}, .from = {1, 0}}, avx2, "kernel=splat unit=160");
    assert_plan((trial){4, 1, {5000}, .from = {0}}, avx2, "kernel=splat unit=4");
    assert_plan(transpose_trial(64, 100, 100), avx2, "kernel=wide");
}

TEST(test_short_axes_are_shuffled_if_the_search_can_pay) {
    const trial bgr_to_rgb = {1, 2, {50000, 3}, .from = {3, -1}};
    assert_plan(bgr_to_rgb, avx2, "kernel=shuffle unit=3 strips=1");
    assert_plan((trial){1, 2, {50000, 4}, .from = {4, -1}}, avx2, "kernel=shuffle unit=4");
    assert_plan(transpose_trial(1, 50000, 3), avx2, "kernel=shuffle unit=3 strips=1");
    assert_plan(transpose_trial(1, 3, 50000), avx2, "kernel=shuffle unit=1 strips=3");
    assert_plan(transpose_trial(1, 50, 3), avx2, "route=listed");
    assert_plan(bgr_to_rgb, scalar, "route=listed");
}

TEST(test_large_transposes_take_bands_if_there_is_scratch_memory) {
    const library_machine starved = {.isa = "scalar", .no_scratch = true};
    assert_plan(transpose_trial(4, 4096, 4096), scalar, "route=banded");
    assert_plan(transpose_trial(4, 4096, 4096), starved, "route=tiled");
    assert_plan(transpose_trial(4, 724, 724), scalar, "route=matrix");
    assert_plan(transpose_trial(4, 725, 725), scalar, "route=banded");
    assert_plan((trial){4, 3, {900, 99, 99}, .from = {0, 1, 99}}, scalar, "route=tiled");
    assert_plan(transpose_trial(4, M, 16), scalar, "route=tiled");
    assert_plan(transpose_trial(4, M, 17), scalar, "route=banded");
    assert_plan(transpose_trial(4, 64, M), scalar, "route=tiled");
    assert_plan(transpose_trial(128, 500, 500), scalar, "route=tiled");
}

TEST(test_panels_meet_on_lines_by_a_skew_or_by_kept_bands) {
    trial in_phase = transpose_trial(4, 4096, 4096);
    in_phase.to_offset = 16;
    assert_plan(in_phase, avx2, "skew=4 kept=0 fill=transpose drain=stream_columns");
    in_phase.to_offset = 17;
    assert_plan(in_phase, avx2, "skew=0 kept=2");
    assert_plan(transpose_trial(4, 4099, 4093), avx2, "skew=0 kept=2");
    assert_plan(transpose_trial(1, 8192, 8192), avx2, "fill=zip drain=transpose");
}

TEST(test_each_task_gets_at_least_512_kib) {
    const library_machine many = {.isa = "scalar", .threads = 100};
    assert_plan((trial){1, 1, {M - 1}, .from = {1}}, many, "tasks=1");
    assert_plan((trial){1, 1, {M}, .from = {1}}, many, "tasks=2");
    assert_plan((trial){1, 1, {5 * M}, .from = {1}}, many, "tasks=10");
    assert_plan((trial){1, 1, {50 * M}, .from = {1}}, many, "tasks=64");
}

TEST(test_the_division_is_even_and_leaves_long_runs) {
    const library_machine two = {.isa = "scalar", .threads = 2};
    assert_plan((trial){4, 3, {8, 900, 1000}, .from = {900000, 1, 900}}, two, "tasks=2 divided=8");
    assert_plan((trial){4, 3, {3, 2000, 100}, .from = {200000, 1, 2000}}, two, "divided=2000");
    assert_plan(transpose_trial(4, 100, 250000), two, "route=banded divided=250000");
    assert_plan(transpose_trial(4, 250000, 100), two, "route=banded divided=250000");
}

/* No memory holds these. UBSan would report an overflow. */
TEST(test_the_largest_strides_and_extents_can_be_planned) {
    const library_machine many = {.isa = "scalar", .threads = 8};
    const int64_t far = (INT64_C(1) << 62) - 1024;
    assert_plan((trial){1, 4, {44, 3, 6, 6}, .from = {0, far, 2, 2}}, zen4, "tasks=1");
    assert_plan((trial){8, 2, {75, 6}, .from = {1, far / 20}}, zen4, "tasks=1");
    assert_plan((trial){1, 3, {40, 9, 4}, .from = {1, 40, far / 2}}, zen4, "route=matrix");
    assert_plan((trial){2, 1, {far + 1023}, .from = {1}}, many, "tasks=8");
}

/* docs/architecture.md explains this plan. */
TEST(test_the_documented_copy_has_the_documented_plan) {
    assert_plan(transpose_trial(4, 1000000, 13), avx2,
                "route=tiled kernel=transpose output=buffered element=4 unit=52 steps=80 strips=1 "
                "prefetch=1 stores=streaming isa=avx2 tasks=1");
}

TEST(test_no_table_is_picked_that_needs_a_missing_feature) {
    const unsigned sse2 = 1;
    const unsigned with_avx2 = 2;
    const unsigned with_avx512 = 8;
    assert_string_equal(library_isa_without(~0U), "scalar");
    assert_string_equal(library_isa_without(0), library_isa_name(library_isa_count() - 1));
    if (library_isa_count() < 3) return; /* not x86 with AVX2 */
    assert_string_equal(library_isa_without(with_avx512), "avx2");
    assert_string_equal(library_isa_without(with_avx2), "sse2");
    assert_string_equal(library_isa_without(sse2), "scalar"); /* AVX2's table has SSE2 kernels */
}

TEST(test_the_cache_has_the_size_that_linux_reports) {
    long largest = 0;
    for (int index = 0; index < 8; index++) {
        char text[TEXT_SIZE];
        (void)snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        FILE *file = fopen(text, "r");
        if (file == NULL) break;
        const long kib = fgets(text, sizeof text, file) != NULL ? strtol(text, NULL, 10) : 0;
        largest = kib > largest ? kib : largest;
        fclose(file);
    }
    /* Only x86 is asked, and an emulator has a CPU of its own. */
    if (largest == 0 || library_isa_count() < 3 || getenv("DLX_TEST_THINNING") != NULL) skip();
    assert_int_equal(library_cache_bytes() >> 16, largest >> 6);
}

int run_plan_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_few_elements_take_plain_loops),
        cmocka_unit_test(test_packed_elements_move_as_bytes_where_they_can),
        cmocka_unit_test(test_long_rows_are_runs_and_short_ones_are_wide_elements),
        cmocka_unit_test(test_a_result_is_streamed_from_4_mib_on),
        cmocka_unit_test(test_slow_streams_are_kept_for_many_strips_and_for_bands),
        cmocka_unit_test(test_planning_counts_as_a_cost),
        cmocka_unit_test(test_bools_go_through_the_buffer),
        cmocka_unit_test(
            test_columns_that_compete_for_the_cache_are_fewer_or_go_through_the_buffer),
        cmocka_unit_test(test_short_axes_add_up_to_the_sides_of_a_matrix),
        cmocka_unit_test(test_a_buffered_tile_fits_the_buffer),
        cmocka_unit_test(test_what_no_kernel_suits_is_listed),
        cmocka_unit_test(test_loops_that_are_long_enough_need_no_list),
        cmocka_unit_test(test_short_runs_of_the_destination_are_not_streamed),
        cmocka_unit_test(test_avx512_permutes_short_axes_and_steps),
        cmocka_unit_test(test_avx512_stores_whole_lines_unless_only_the_rows_collide),
        cmocka_unit_test(test_eager_stores_allow_wide_blocks_unless_their_lines_collide),
        cmocka_unit_test(test_the_masks_of_a_permutation_leave_out_every_gap),
        cmocka_unit_test(test_gaps_are_shuffled_only_if_they_may_be_read),
        cmocka_unit_test(test_each_structure_gets_its_kernel),
        cmocka_unit_test(test_short_axes_are_shuffled_if_the_search_can_pay),
        cmocka_unit_test(test_large_transposes_take_bands_if_there_is_scratch_memory),
        cmocka_unit_test(test_panels_meet_on_lines_by_a_skew_or_by_kept_bands),
        cmocka_unit_test(test_each_task_gets_at_least_512_kib),
        cmocka_unit_test(test_the_division_is_even_and_leaves_long_runs),
        cmocka_unit_test(test_the_largest_strides_and_extents_can_be_planned),
        cmocka_unit_test(test_the_documented_copy_has_the_documented_plan),
        cmocka_unit_test(test_no_table_is_picked_that_needs_a_missing_feature),
        cmocka_unit_test(test_the_cache_has_the_size_that_linux_reports),
    };
    return cmocka_run_group_tests_name("plans", tests, NULL, NULL);
}
