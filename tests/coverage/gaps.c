/* Proves under Valgrind, byte by byte, which parts of a source dlx reads. Each byte that it may not
 * read is marked inaccessible, so Valgrind reports any load that touches one. */
#include "conversion.h"

#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

enum { SIZE = 4 << 20, LINE = 64 };

static unsigned char *source, *destination;

/* Makes each element accessible. With `lines`, also the rest of its lines, within the view's ends.
 */
static void open_elements(const dlx_view *view, int64_t span, bool lines) {
    const int64_t size = dlx_itemsize(view);
    for (int64_t index = 0; index < dlx_numel(view); index++) {
        int64_t low = (unsigned char *)view->data - source;
        for (int64_t axis = 0, rest = index; axis < view->ndim; rest /= view->shape[axis++])
            low += rest % view->shape[axis] * view->strides[axis] * size;
        int64_t high = low + size;
        if (lines) low = low - low % LINE < 1 ? 1 : low - low % LINE;
        if (lines)
            high = high + (-high & (LINE - 1)) > 1 + span ? 1 + span : high + (-high & (LINE - 1));
        (void)VALGRIND_MAKE_MEM_DEFINED(source + low, high - low);
    }
}

/* Returns the number of reads that Valgrind has reported. */
static unsigned copy_in_each_way(trial copy, bool read_gaps, bool open_lines) {
    int64_t behind = 0;
    int64_t span = copy.size;
    for (int axis = 0; axis < copy.rank; axis++) {
        const int64_t reach = copy.from[axis] * (copy.shape[axis] - 1) * copy.size;
        span += llabs(reach);
        behind += reach < 0 ? -reach : 0;
    }
    assert_true(span < SIZE - LINE);
    dlx_view dst;
    dlx_view src;
    const dlx_env env = {.read_gaps = read_gaps};
    const unsigned before = VALGRIND_COUNT_ERRORS;
    trial_views(&dst, destination + SIZE / 2, &src, source + 1 + behind, copy);
    (void)VALGRIND_MAKE_MEM_NOACCESS(source, span + LINE);
    open_elements(&src, span, open_lines);
    for (int way = 0; way < 3 * library_isa_count(); way++) {
        force_way(way);
        library_force_eager_stores(random_below(2) == 0);
        assert_int_equal(dlx_copy(&dst, &src, &env, NULL), DLX_OK);
    }
    return VALGRIND_COUNT_ERRORS - before;
}

static void assert_reads_only_what_it_may(trial copy) {
    assert_int_equal(copy_in_each_way(copy, false, false), 0);
    assert_int_equal(copy_in_each_way(copy, true, true), 0);
}

TEST(test_no_gap_is_read_unless_that_is_allowed) {
    for (int size = 1; size <= 12; size++) {
        for (int64_t step = 2; step * size <= 140; step += 1 + step / 4) {
            assert_reads_only_what_it_may((trial){size, 1, {131}, .from = {step}});
            assert_reads_only_what_it_may((trial){size, 2, {70, 3}, .from = {-step - 2, 1}});
        }
        assert_reads_only_what_it_may((trial){size, 2, {37, 41}, .from = {1, 38}});
        assert_reads_only_what_it_may((trial){size, 2, {37, 41}, .from = {2, 0}});
        assert_reads_only_what_it_may((trial){size, 3, {9, 5, 19}, .from = {96, 1, 5}});
    }
    for (int i = 0; i < 150; i++) assert_reads_only_what_it_may(random_trial(1500));
}

/* Leaves only the elements of a view accessible. */
static void close_gaps(const guarded *side) {
    const dlx_view *view = &side->view;
    const int64_t size = dlx_itemsize(view);
    const int64_t count = dlx_numel(view);
    (void)VALGRIND_MAKE_MEM_NOACCESS(side->pages, side->size);
    for (int64_t index = 0; index < count; index++) {
        const char *element = view->data;
        for (int64_t axis = 0, rest = index; axis < view->ndim; rest /= view->shape[axis++])
            element += rest % view->shape[axis] * view->strides[axis] * size;
        (void)VALGRIND_MAKE_MEM_DEFINED(element, size);
    }
}

TEST(test_a_cast_or_a_table_touches_no_gap_on_either_side) {
    const unsigned before = VALGRIND_COUNT_ERRORS;
    for (int i = 0; i < 240; i++) {
        conversion self = i % 2 == 0 ? open_random_cast(1200) : open_random_table(1200);
        for (size_t side = 0; side <= self.count; side++) close_gaps(&self.views[side]);
        for (int way = 0; way < 3 * library_isa_count(); way++) {
            force_way(way);
            assert_int_equal(run_conversion(&self, NULL), DLX_OK);
        }
        close_conversion(&self);
    }
    assert_int_equal(VALGRIND_COUNT_ERRORS, before);
}

TEST(test_the_scan_before_a_cast_gathers_its_values_and_no_gap) {
    const unsigned before = VALGRIND_COUNT_ERRORS;
    const dlx_dtype sources[] = {NUMBER(UINT, 8), NUMBER(FLOAT, 16), NUMBER(FLOAT, 32),
                                 NUMBER(INT, 64)};
    for (int i = 0; i < 7 * COUNT_OF(sources); i++) {
        const trial run = {0, 1, {i % 2 == 0 ? 128 : 141}, .from = {i % 7 - 2}};
        conversion self = open_cast(NUMBER(INT, 8), sources[i / 7], run, false);
        close_gaps(&self.views[0]);
        for (int way = 0; way < 3 * library_isa_count(); way++) {
            force_way(way);
            assert_int_equal(run_conversion(&self, NULL), DLX_OK);
        }
        close_conversion(&self);
    }
    assert_int_equal(VALGRIND_COUNT_ERRORS, before);
}

TEST(test_a_bitmap_touches_no_gap_between_its_bytes) {
    const unsigned before = VALGRIND_COUNT_ERRORS;
    const int64_t count = 333;
    unsigned char bits[48] = {0};
    force_way(-1);
    for (int64_t step = -4; step <= 4; step += step == -1 ? 2 : 1) {
        guarded bytes = {.pages = source, .size = 4096};
        assert_int_equal(
            dlx_view_init(&bytes.view, source + 2001, NUMBER(BOOL, 8), 1, &count, &step, NULL), 0);
        close_gaps(&bytes);
        assert_int_equal(dlx_unpack_bools(&bytes.view, bits, step + 4, NULL), DLX_OK);
        assert_int_equal(dlx_pack_bools(bits, 4 - step, &bytes.view, NULL), DLX_OK);
    }
    assert_int_equal(VALGRIND_COUNT_ERRORS, before);
}

TEST(test_a_gap_that_is_read_is_noticed) {
    if (strcmp(library_isa_name(library_isa_count() - 1), "avx2") != 0) skip();
    assert_true(copy_in_each_way((trial){3, 1, {99}, .from = {2}}, true, false) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_gap_is_read_unless_that_is_allowed),
        cmocka_unit_test(test_a_cast_or_a_table_touches_no_gap_on_either_side),
        cmocka_unit_test(test_the_scan_before_a_cast_gathers_its_values_and_no_gap),
        cmocka_unit_test(test_a_bitmap_touches_no_gap_between_its_bytes),
        cmocka_unit_test(test_a_gap_that_is_read_is_noticed),
    };
    source = map_guarded(SIZE);
    destination = map_guarded(SIZE);
    if (!RUNNING_ON_VALGRIND || source == NULL || destination == NULL) return 1;
    return cmocka_run_group_tests_name("gaps", tests, NULL, NULL);
}
