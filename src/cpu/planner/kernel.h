/* The ways in which a kernel could see a tile: as a block for each strip, as a block across its
 * strips, or as a pattern. Each function here puts its way into the plan if that is the cheapest.
 */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/choice.h"
#include "../kernels/isa.h"
#include "../kernels/shapes.h"
#include "../plan.h"
#include "../tuning.h"
#include "loops.h"
#include "pattern.h"
#include "tile.h"

/* Whether it is worth looking for a cheaper way. The wider the elements, the less a kernel gains.
 */
DLXI_INLINE bool dlxi_search_may_pay(const dlxi_choice *best, int64_t size) {
    return best->cost >= DLXI_PLANNING_COST * dlxi_min(dlxi_max(size, 4), DLXI_SEGMENT);
}

DLXI_INLINE void dlxi_consider_block(dlxi_choice *best, dlxi_tiled_plan *plan, dlxi_block *block,
                                     bool across_strips) {
    const int64_t listing = block->rows != NULL ? block->height * DLXI_STORE_COST : 0;
    if (!dlxi_consider(best, block, block->height * block->width, listing)) return;
    plan->block = *block;
    plan->across_strips = across_strips;
    plan->strips_per_block = across_strips ? block->width : 1;
}

static void dlxi_consider_each_strip(dlxi_choice *best, dlxi_tiled_plan *plan, int64_t steps) {
    const dlxi_tile *tile = &plan->tile;
    dlxi_loop columns = *dlxi_main_loop(tile);
    columns.count = steps;
    dlxi_block block =
        dlxi_block_of(tile->elements, tile->loops[0].src_stride, columns, tile->size);
    if (tile->unit_depth > 1) block.rows = plan->source.offsets;
    dlxi_consider_block(best, plan, &block, false);
}

/* The last steps of a loop, from which a load of a segment would reach beyond the loop's end. Each
 * step has `bytes`. It is -1 if a load from any step would read a gap of more than `gap` bytes. */
DLXI_INLINE int64_t dlxi_closed_steps(int64_t stride, int64_t bytes, int64_t gap) {
    if (bytes >= DLXI_SEGMENT || stride <= 0 || stride - bytes > gap) return -1;
    return dlxi_divide_up(DLXI_SEGMENT - bytes, stride);
}

/* Each group of `even_strips` neighbouring strips is evenly spaced in the source. */
static void dlxi_consider_across_strips(dlxi_choice *best, dlxi_tiled_plan *plan, int64_t steps,
                                        int64_t even_strips, int64_t gap) {
    const dlxi_tile *tile = &plan->tile;
    const int64_t stride = dlxi_main_loop(tile)->src_stride;
    if (tile->strips == 1 && (tile->elements > 1 || stride != 0)) return;
    const dlxi_loop columns = {even_strips, plan->strip_src[tile->strips > 1], plan->pitch};
    if (tile->elements > 1) steps = dlxi_min(steps, dlxi_divide(DLXI_MAX_OFFSETS, tile->elements));
    dlxi_block block =
        dlxi_block_of(steps * tile->elements, tile->loops[0].src_stride, columns, tile->size);
    if (tile->elements > 1) block.rows = plan->source.offsets;
    if (tile->elements == 1)
        plan->closed_steps = dlxi_closed_steps(stride, dlxi_row_bytes(&block), gap);
    block.open_rows = dlxi_open_steps(plan->closed_steps, steps, dlxi_main_loop(tile)->count);
    dlxi_consider_block(best, plan, &block, true);
}

/* The rows of a block, for a pattern of the whole tile. Starting a pattern takes as long as several
 * of its repeats. So if main is short, and the tile has one strip that goes straight to the
 * destination, they are some steps of the next loop. */
static dlxi_loop dlxi_pattern_rows(const dlxi_tiled_plan *plan, const dlxi_nest *nest) {
    const int64_t run = nest->loops[0].count * plan->tile.unit;
    dlxi_loop rows = {1, 0, 0};
    if (plan->output == DLXI_OUTPUT_DIRECT && plan->tile.strips == 1 && nest->depth > 2 &&
        2 * run <= DLXI_DIRECT_TILE_BYTES) {
        rows = nest->loops[1];
        rows.count = dlxi_even_part(rows.count, dlxi_divide(DLXI_DIRECT_TILE_BYTES, run));
    }
    return rows;
}

/* A pattern has stores for only a few strips. With more, it is made for one, and the rows of a
 * block are `even_strips` of them. */
static bool dlxi_consider_pattern(dlxi_choice *best, dlxi_tiled_plan *plan, dlxi_draft *draft,
                                  const dlxi_nest *nest, int64_t steps, int64_t even_strips,
                                  int64_t gap) {
    const dlxi_tile *tile = &plan->tile;
    const bool all_strips = tile->strips <= DLXI_MAX_STORES;
    const dlxi_loop strips = {even_strips, plan->strip_src[tile->strips > 1], plan->pitch};
    const dlxi_loop rows = all_strips ? dlxi_pattern_rows(plan, nest) : strips;
    const dlxi_loop columns = {steps, rows.src_stride, rows.dst_stride};
    const dlxi_block block = dlxi_block_of(rows.count, 0, columns, tile->size);
    draft->strips = all_strips ? tile->strips : 1;
    draft->depth = all_strips ? tile->depth : tile->unit_depth + 1;
    if (!dlxi_consider_patterns(best, draft, tile, block, gap)) return false;
    plan->block = block;
    plan->across_strips = false;
    plan->strips_per_block = all_strips ? tile->strips : even_strips;
    return true;
}

/* How far beyond its stores a kernel should prefetch the destination. */
static int64_t dlxi_stores_ahead(const dlxi_kernel *kernel, const dlxi_block *block) {
    if (kernel->order != DLXI_AT_ONCE) return DLXI_STORES_AHEAD;
    if (dlxi_is_tall(block)) return 2 * DLXI_LINE;
    const bool one_run = block->pitch > 0 && block->pitch < DLXI_FAIR_RUN;
    return one_run ? 2 * DLXI_STORES_AHEAD : DLXI_LINE;
}
