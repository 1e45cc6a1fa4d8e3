/* Looking for a slide: a way to move several short units with each load and store. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../kernels/isa.h"
#include "../kernels/loops.h"
#include "../plan.h"
#include "../tuning.h"
#include "tile.h"

/* Returns whether the tile has a slide that pays. Gaps of up to `gap` bytes may be read. */
static bool dlxi_find_slide(dlxi_slide *slide, const dlxi_tile *tile, int64_t gap) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const int64_t stride = (int64_t)dlxi_magnitude(main_loop->src_stride);
    if (tile->strips > 1 || tile->unit >= DLXI_SEGMENT || stride == 0 ||
        dlxi_is_power_of_two((uint64_t)tile->unit))
        return false;
    /* The tile must be one run, so that a load may start anywhere in it. */
    dlxi_source_runs runs;
    dlxi_find_runs(&runs, tile, 2, gap);
    for (int i = 0; i < tile->depth; i++)
        if (runs.loops[i].dst_stride != 0) return false;
    const int64_t span = runs.high - runs.low - stride; /* of one unit in the source */
    if (span > DLXI_SEGMENT || stride - span > gap) return false;
    slide->steps = dlxi_min(dlxi_divide(DLXI_SEGMENT, tile->unit),
                            dlxi_divide(DLXI_SEGMENT - span, stride) + 1);
    slide->reach = dlxi_max(dlxi_divide_up(DLXI_SEGMENT, tile->unit),
                            dlxi_divide_up(DLXI_SEGMENT - span, stride) + 1);
    slide->load_at = main_loop->src_stride > 0 ? runs.low : runs.high - DLXI_SEGMENT;
    slide->src_stride = slide->steps * main_loop->src_stride;
    slide->dst_stride = slide->steps * tile->unit;
    if (slide->dst_stride < DLXI_MIN_SLIDE_BYTES || main_loop->count < 2 * slide->reach)
        return false;
    dlxi_cursor at;
    dlxi_rewind(&at, tile->depth);
    for (int64_t i = 0, byte = 0; i < DLXI_SEGMENT; i++) {
        slide->picks[i] = i < slide->dst_stride ? (dlxi_byte)(at.src + byte - slide->load_at) : 0;
        if (++byte < tile->size) continue;
        byte = 0;
        (void)dlxi_advance(&at, tile->loops, tile->depth);
    }
    return true;
}
