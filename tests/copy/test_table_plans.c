/* How each kind of join and split is done. The plans touch no element, so these have no memory. */
#include "trial.h"

enum { MOST_PARTS = 8 };

typedef struct shape {
    int32_t ndim;
    int64_t extents[4];
    int64_t strides[4]; /* all 0: row-major */
} shape;

static dlx_view view_of(shape axes, uint8_t bits) {
    dlx_view view;
    assert_int_equal(dlx_view_init(&view, (void *)(uintptr_t)(1 << 28),
                                   dlx_dtype_of(DLX_DTYPE_UINT, bits), axes.ndim, axes.extents,
                                   axes.strides[0] != 0 ? axes.strides : NULL, NULL),
                     DLX_OK);
    return view;
}

/* For `count` equal parts. It holds for a join and a split, with the best vectors that the CPU has.
 */
static void assert_route(shape wide, int32_t axis, shape part, size_t count, uint8_t bits,
                         const char *route, int64_t height) {
    const dlx_view whole = view_of(wide, bits);
    const dlx_view each = view_of(part, bits);
    const dlx_view *parts[MOST_PARTS];
    for (size_t i = 0; i < count; i++) parts[i] = &each;
    for (int joins = 0; joins < 2; joins++) {
        int64_t found = 0;
        assert_string_equal(library_table_route(&found, &whole, axis, parts, count, joins), route);
        assert_int_equal(found, height);
    }
}

#define SHAPE(...) ((shape){COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}, {0}})

TEST(test_axes_are_fused_before_one_is_chosen) {
    assert_route(SHAPE(10000, 32, 32, 8), 3, SHAPE(10000, 32, 32), 8, 32, "tiles", 10240000);
    assert_route(SHAPE(10000, 1, 32, 8), 3, SHAPE(10000, 1, 32, 1), 8, 32, "tiles", 320000);
    const shape permuted = {3, {8, 100, 50}, {1, 8, 800}};
    assert_route(permuted, 0, (shape){2, {100, 50}, {1, 100}}, 8, 32, "tiles", 5000);
}

TEST(test_axes_that_one_view_keeps_apart_are_not_fused) {
    const shape pitched = {2, {100, 500}, {512, 1}};
    assert_route(SHAPE(100, 500, 8), 2, pitched, 8, 32, "tiles", 500);
}

TEST(test_parts_that_have_runs_of_their_own_are_not_taken_apart_into_columns) {
    assert_route(SHAPE(10000, 32), 1, SHAPE(10000, 4), 8, 32, "parts", 10000);
    assert_route(SHAPE(100, 8, 5000), 1, SHAPE(100, 5000), 8, 32, "parts", 5000);
}

TEST(test_tiles_need_a_kernel_and_matrices_that_pay_for_their_start) {
    assert_route(SHAPE(10000, 7), 1, SHAPE(10000), 7, 8, "tiles", 10000);
    assert_route(SHAPE(10000, 7), 1, SHAPE(10000), 7, 136, "parts", 10000);
    assert_route(SHAPE(40, 40, 8), 2, (shape){2, {40, 40}, {41, 1}}, 8, 32, "parts", 40);
}

TEST(test_narrow_parts_beyond_the_cache_go_in_blocks_unless_that_cuts_their_runs) {
    assert_route(SHAPE(1000000, 32), 1, SHAPE(1000000, 4), 8, 32, "blocks", 1000000);
    const shape across = {3, {1000, 1000, 4}, {1, 1000, 1000000}};
    assert_route(SHAPE(1000, 1000, 32), 2, across, 8, 32, "parts", 1000);
}

int run_table_plan_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_axes_are_fused_before_one_is_chosen),
        cmocka_unit_test(test_axes_that_one_view_keeps_apart_are_not_fused),
        cmocka_unit_test(test_parts_that_have_runs_of_their_own_are_not_taken_apart_into_columns),
        cmocka_unit_test(test_tiles_need_a_kernel_and_matrices_that_pay_for_their_start),
        cmocka_unit_test(
            test_narrow_parts_beyond_the_cache_go_in_blocks_unless_that_cuts_their_runs),
    };
    return cmocka_run_group_tests_name("table_plans", tests, NULL, NULL);
}
