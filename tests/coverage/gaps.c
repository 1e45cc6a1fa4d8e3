/* Proves under Valgrind, byte by byte, which parts of a source dlx reads. Each byte that it may not
 * read is marked inaccessible, so Valgrind reports any load that touches one. */
#include "trial.h"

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
    }
    for (int i = 0; i < 150; i++) assert_reads_only_what_it_may(random_trial(1500));
}

TEST(test_a_gap_that_is_read_is_noticed) {
    if (strcmp(library_isa_name(library_isa_count() - 1), "avx2") != 0) skip();
    assert_true(copy_in_each_way((trial){3, 1, {99}, .from = {2}}, true, false) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_gap_is_read_unless_that_is_allowed),
        cmocka_unit_test(test_a_gap_that_is_read_is_noticed),
    };
    source = map_guarded(SIZE);
    destination = map_guarded(SIZE);
    if (!RUNNING_ON_VALGRIND || source == NULL || destination == NULL) return 1;
    return cmocka_run_group_tests_name("gaps", tests, NULL, NULL);
}
