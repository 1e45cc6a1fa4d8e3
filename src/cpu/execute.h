/* The executor: carries a dlxi_copy_plan out, on the caller's threads. It decides nothing. */
#pragma once
#include "../api/types.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "routes/banded.h"
#include "routes/bits.h"
#include "routes/listed.h"
#include "routes/matrix.h"
#include "routes/plain.h"
#include "routes/runs.h"
#include "routes/tiled.h"
#include "routes/writer.h"
#include "plan.h"
#include "tasks.h"

/* Copies `nest`, which is the plan's own or one task's share of it. */
static void dlxi_run_route(const dlxi_copy_plan *plan, const dlxi_nest *nest, dlxi_byte *scratch) {
    if (plan->route == DLXI_ROUTE_PLAIN) {
        dlxi_copy_plain(nest);
        return;
    }
    if (plan->route == DLXI_ROUTE_LISTED) {
        dlxi_copy_listed(&plan->by.listed, nest);
        return;
    }
    if (plan->route == DLXI_ROUTE_MATRIX) {
        dlxi_copy_matrices(&plan->by.matrix, plan->isa, nest);
        return;
    }
    dlxi_writer writer;
    dlxi_start_writer(&writer, plan->isa, plan->nest.bools, plan->stream);
    if (plan->route == DLXI_ROUTE_RUNS)
        dlxi_copy_runs(&writer, nest);
    else if (plan->route == DLXI_ROUTE_TILED)
        dlxi_copy_tiled(&plan->by.tiled, &writer, nest);
    else
        dlxi_copy_banded(&plan->by.banded, &writer, nest, scratch);
    dlxi_finish_writer(&writer);
}

/* A piece is division.multiple steps of the loop that is divided. The last also takes what is left
 * over.
 */
static void dlxi_copy_pieces(const void *work, int64_t first, int64_t end, void *scratch) {
    const dlxi_copy_plan *plan = (const dlxi_copy_plan *)work;
    const int64_t multiple = plan->division.multiple;
    dlxi_nest share = plan->nest;
    dlxi_loop *loop = &share.loops[plan->division.loop];
    loop->count = (end == loop->count / multiple ? loop->count : end * multiple) - first * multiple;
    dlxi_skip_steps(&share, loop, first * multiple);
    dlxi_run_route(plan, &share, (dlxi_byte *)scratch);
}

/* The plan was made for `dst` and `src`. Returns false, with nothing written, if its scratch memory
 * cannot be allocated. */
DLXI_INLINE bool dlxi_execute(const dlxi_copy_plan *plan, const dlx_view *dst, const dlx_view *src,
                              const dlx_env *env) {
    if (plan->division.tasks > 1 || plan->scratch_bytes > 0) {
        const int64_t count = plan->nest.loops[plan->division.loop].count / plan->division.multiple;
        const dlxi_pieces pieces = {dlxi_copy_pieces, plan, count, plan->scratch_bytes};
        return dlxi_run_pieces(pieces, plan->division.tasks, env);
    }
    if (plan->route == DLXI_ROUTE_PLAIN)
        dlxi_copy_plain(&plan->nest);
    else if (plan->route == DLXI_ROUTE_BITS)
        dlxi_copy_bits(&plan->nest, dst, src);
    else
        dlxi_run_route(plan, &plan->nest, NULL);
    return true;
}
