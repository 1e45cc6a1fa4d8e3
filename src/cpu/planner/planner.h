/* The planner: from two views to a dlxi_copy_plan. It is pure. It reads no element and allocates
 * nothing, and all that it knows of the machine is in its arguments. */
#pragma once
#include "../../api/types.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/isa.h"
#include "../plan.h"
#include "../tuning.h"
#include "banded.h"
#include "listed.h"
#include "loops.h"
#include "matrix.h"
#include "threads.h"
#include "tiled.h"

/* The bytes that a copy reads, with those of a broadcast counted once. */
static int64_t dlxi_source_bytes(const dlxi_nest *nest) {
    int64_t bytes = nest->size;
    for (int i = 0; i < nest->depth; i++)
        if (nest->loops[i].src_stride != 0) bytes *= nest->loops[i].count;
    return bytes;
}

/* The length of the destination's runs. If they are short, few of their lines can be streamed. */
static int64_t dlxi_destination_run(const dlxi_nest *nest) {
    int64_t run = nest->size;
    for (int i = 0; i < nest->depth && (int64_t)dlxi_magnitude(nest->loops[i].dst_stride) == run;
         i++)
        run *= nest->loops[i].count;
    return run;
}

static void dlxi_plan_runs(dlxi_copy_plan *plan) {
    const dlxi_loop bytes = {plan->nest.size, 1, 1};
    plan->route = DLXI_ROUTE_RUNS;
    plan->nest.size = 1;
    dlxi_insert_loop(&plan->nest, 0, bytes);
}

/* Plans the cheapest of the matrix, the tiled and the listed route. */
DLXI_NOINLINE void dlxi_plan_cheapest(dlxi_copy_plan *plan, const dlxi_resources *resources) {
    const dlxi_nest *nest = &plan->nest;
    dlxi_choice best = dlxi_start_choice(plan->isa, dlxi_steps(nest->loops, nest->depth));
    dlxi_matrix matrix;
    best.cost = dlxi_listed_cost(&best, nest->size);
    /* Two loops are a tile just as well as a matrix, if a pattern could take the shorter whole. */
    const bool is_tile =
        nest->depth == 2 && dlxi_min(nest->loops[0].count, nest->loops[1].count) <= DLXI_MAX_STORES;
    const bool transposes = !is_tile && dlxi_search_may_pay(&best, nest->size) &&
                            dlxi_consider_matrix(&best, &matrix, nest);
    /* Tiles beat a matrix by streaming, or with a pattern. A pattern is unlikely unless one of the
     * loops is short, so for others the search must add less than 2% to the copy. */
    const bool tries_tiles =
        !transposes || plan->stream || best.cost > 50 * DLXI_PLANNING_COST ||
        dlxi_min(matrix.loops[0][0].count, matrix.loops[1][0].count) <= DLXI_MAX_LOADS;
    if (tries_tiles && dlxi_plan_tiled(plan, best, resources)) return;
    if (transposes)
        dlxi_plan_matrix(plan, &matrix, best.kernel, resources->eager_stores);
    else
        dlxi_plan_listed(plan);
}

DLXI_NOINLINE void dlxi_plan_fast_route(dlxi_copy_plan *plan, int64_t bytes,
                                        const dlxi_resources *resources) {
    const int64_t threads = dlxi_useful_threads(&plan->nest, bytes, resources->threads);
    plan->stream = bytes >= resources->stream_bytes &&
                   DLXI_AT_LEAST(dlxi_destination_run(&plan->nest), DLXI_WRITE_RUN);
    const bool wide_blocks = resources->eager_stores && plan->nest.size >= 4;
    const int64_t banded_bytes = resources->stream_bytes / (wide_blocks ? 1 : DLXI_BANDED_EARLIER);
    const bool may_band = resources->scratch && dlxi_source_bytes(&plan->nest) >= banded_bytes;
    if (plan->nest.depth == 0 || plan->nest.size >= DLXI_LONG_RUN)
        dlxi_plan_runs(plan);
    else if (!(may_band && dlxi_plan_banded(plan)))
        dlxi_plan_cheapest(plan, resources);
    if (threads > 1) dlxi_choose_division(plan, threads);
}

DLXI_INLINE void dlxi_start_plan(dlxi_copy_plan *plan, const dlxi_resources *resources) {
    const dlxi_division whole = {1, 0, 1};
    plan->isa = resources->isa;
    plan->stream = false;
    plan->division = whole;
    plan->scratch_bytes = 0;
}

/* Finishes a plan that has been started, and has a simplified nest. */
DLXI_INLINE void dlxi_plan_nest(dlxi_copy_plan *plan, const dlxi_resources *resources) {
    const dlxi_nest *nest = &plan->nest;
    const int64_t steps = dlxi_steps(nest->loops, nest->depth);
    const int64_t bytes = steps * nest->size;
    /* Plain loops look at each bool, so each counts as an element. */
    if (nest->size >= DLXI_LONG_RUN ||
        DLXI_AT_LEAST(nest->bools ? bytes : steps, DLXI_PLAIN_ELEMENTS + 1))
        dlxi_plan_fast_route(plan, bytes, resources);
    else
        plan->route = DLXI_ROUTE_PLAIN;
}

/* The views are valid, have elements, and have equal shapes. */
DLXI_INLINE void dlxi_plan_cpu_copy(dlxi_copy_plan *plan, const dlx_view *dst, const dlx_view *src,
                                    const dlxi_resources *resources) {
    dlxi_start_plan(plan, resources);
    if (dlxi_build_nest(&plan->nest, dst, src))
        dlxi_plan_nest(plan, resources);
    else
        plan->route = DLXI_ROUTE_BITS;
}
