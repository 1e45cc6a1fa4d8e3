/* Making a tile larger, where it goes straight to the destination and so needs no room. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/choice.h"
#include "../plan.h"
#include "../tuning.h"
#include "loops.h"
#include "tile.h"

/* Starting a permutation takes as long as several of its repeats, so each call should do many. A
 * tile takes all of main, and if that is short, some steps of the next loop as its strips. */
static void dlxi_enlarge_permuted_tile(dlxi_tiled_plan *plan, dlxi_nest *nest, bool stream) {
    dlxi_permutation *permutation = &plan->source.permutation;
    const int64_t run = nest->loops[0].count * plan->tile.unit;
    /* The kernel can stream by itself, which is faster than through the buffer. */
    if (stream && !nest->bools && plan->block.height == 1 &&
        plan->strips_per_pass == plan->tile.strips && permutation->store_bytes == DLXI_LINE &&
        DLXI_AT_LEAST(run, DLXI_SELF_STREAMED_RUN)) {
        plan->output = DLXI_OUTPUT_DIRECT;
        permutation->stream = true;
        if (plan->tile.strips > 1)
            dlxi_list_evenly(permutation->store_at, DLXI_MAX_STORES, plan->strip_dst[1]);
    }
    if (plan->output != DLXI_OUTPUT_DIRECT) return;
    if (plan->block.height == 1) plan->steps = nest->loops[0].count;
    if (plan->tile.strips > 1 || nest->depth < 3 || 2 * run > DLXI_DIRECT_TILE_BYTES) return;
    const dlxi_loop rows = dlxi_remove_loop(nest, 1);
    nest->loops[nest->depth - 1] = rows;
    plan->block.height = plan->tile.strips = plan->strips_per_pass =
        dlxi_even_part(rows.count, dlxi_divide(DLXI_DIRECT_TILE_BYTES, run));
    plan->block.stride = rows.src_stride;
    plan->block.pitch = rows.dst_stride;
}

/* If no line of the destination has to be prefetched, a transpose may write any number of runs at
 * once. So it takes more columns, and reads the source in longer runs. A kernel that stores less
 * than a line comes back to each, so its columns must not collide in the cache. */
static void dlxi_widen_transposed_tile(dlxi_tiled_plan *plan, const dlxi_nest *nest) {
    dlxi_tile *tile = &plan->tile;
    if (plan->output != DLXI_OUTPUT_DIRECT || !dlxi_moves_squares(plan->kernel) ||
        (plan->kernel != DLXI_KERNEL_LINES &&
         dlxi_runs_that_fit(plan->block.pitch) < DLXI_FREE_RUNS))
        return;
    const int64_t columns = dlxi_max(dlxi_divide(DLXI_WIDE_ROW_BYTES, tile->size), 1);
    if (!plan->across_strips && tile->unit >= DLXI_OWN_RUN)
        plan->steps = columns;
    else if (plan->across_strips && tile->depth == tile->unit_depth + 2)
        plan->block.width = tile->strips = plan->strips_per_pass =
            dlxi_even_part(nest->loops[nest->depth - 1].count, columns);
}
