/* Planning the tiled route: the tile's output, its kernel and its length. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../kernels/choice.h"
#include "../kernels/isa.h"
#include "../kernels/loops.h"
#include "../plan.h"
#include "../tuning.h"
#include "loops.h"
#include "pattern.h"
#include "prefetch.h"
#include "tile.h"

/* Lists where each strip starts. Returns how many in a row are evenly spaced in the source. */
static int64_t dlxi_list_strips(dlxi_tiled_plan *plan) {
    const dlxi_loop *loops = dlxi_main_loop(&plan->tile) + 1;
    const int depth = plan->tile.depth - plan->tile.unit_depth - 1;
    dlxi_cursor at;
    dlxi_rewind(&at, depth);
    int64_t strip = 0;
    do {
        DLX_ASSERT(strip < DLXI_MAX_STRIPS);
        plan->strip_src[strip] = at.src;
        plan->strip_dst[strip++] = at.dst;
    } while (dlxi_advance(&at, loops, depth));
    plan->strips_per_pass = depth > 0 ? loops[depth - 1].count : 1;
    int64_t even = 1;
    for (int i = 0; i < depth && loops[i].src_stride == even * loops[0].src_stride; i++)
        even *= loops[i].count;
    return even;
}

/* Returns the most steps that a tile has room for. */
static int64_t dlxi_choose_output(dlxi_tiled_plan *plan, bool stream, bool bools) {
    const dlxi_tile *tile = &plan->tile;
    const bool one_pitch = plan->strips_per_pass == tile->strips;
    const bool has_gaps = dlxi_main_loop(tile)->dst_stride != tile->unit;
    if (!stream && !bools && !has_gaps && one_pitch) {
        plan->output = DLXI_OUTPUT_DIRECT;
        plan->pitch = tile->strips > 1 ? plan->strip_dst[1] : 0;
        return DLXI_BUFFER_BYTES / tile->unit;
    }
    plan->output = has_gaps ? DLXI_OUTPUT_SCATTERED : DLXI_OUTPUT_BUFFERED;
    plan->pitch = DLXI_BUFFER_BYTES / tile->strips & -DLXI_LINE;
    /* One line is for the bytes that were written last, and one for those that wait for more. */
    return dlxi_max((plan->pitch - 2 * DLXI_LINE) / tile->unit, 1);
}

/* Decides how a tile of `steps` steps is seen as blocks, and chooses their kernel. */
static void dlxi_choose_block(dlxi_tiled_plan *plan, int64_t steps, int64_t even_strips) {
    const dlxi_tile *tile = &plan->tile;
    const int64_t stride = dlxi_main_loop(tile)->src_stride;
    const dlxi_block along = {NULL,  NULL,       NULL,   tile->elements,
                              steps, tile->size, stride, tile->unit};
    /* The transposing kernel reads forward, so it writes a reversed strip from its far end. */
    dlxi_block backward = along;
    backward.stride = -stride;
    backward.pitch = -tile->unit;
    plan->block = tile->elements > 1 && dlxi_can_transpose(&backward) ? backward : along;
    plan->kernel = dlxi_choose_kernel(&plan->block);
    plan->across_strips = false;
    if (tile->strips == 1) return;

    const dlxi_block across = {
        NULL,       NULL, NULL, tile->elements * steps, even_strips, tile->size, plan->strip_src[1],
        plan->pitch};
    /* If neither way interleaves vectors, the one with the longer rows makes fewer calls. */
    plan->across_strips = dlxi_can_transpose(&across) ||
                          (!dlxi_interleaves_rows(plan->kernel) && even_strips > steps);
    if (!plan->across_strips) return;
    plan->block = across;
    plan->kernel = dlxi_choose_kernel(&across);
}

/* The steps that fill the kernel's vectors. */
static int64_t dlxi_kernel_granule(const dlxi_tiled_plan *plan, const dlxi_isa *isa) {
    if (!dlxi_interleaves_rows(plan->kernel)) return 1;
    if (plan->across_strips) return dlxi_divide_up(isa->vector, plan->tile.unit);
    return (plan->kernel == DLXI_KERNEL_ZIP ? isa->vector : DLXI_SEGMENT) / plan->tile.size;
}

/* Replaces the kernel with a shuffle, if the tile has a pattern that is faster. */
static void dlxi_prefer_pattern(dlxi_tiled_plan *plan, const dlxi_isa *isa, int64_t room) {
    const dlxi_tile *tile = &plan->tile;
    const bool transposes = plan->kernel == DLXI_KERNEL_TRANSPOSE;
    if (isa->shuffle == NULL || plan->kernel == DLXI_KERNEL_ZIP ||
        plan->kernel == DLXI_KERNEL_REVERSE || (!transposes && tile->size >= DLXI_SEGMENT))
        return;
    const int64_t most_loads = transposes ? DLXI_LOADS_TO_BEAT_TRANSPOSE : DLXI_MAX_LOADS;
    const int64_t granule = isa->vector / DLXI_SEGMENT *
                            dlxi_find_pattern(&plan->source.pattern, tile, plan->pitch, most_loads);
    if (granule == 0 || granule > dlxi_main_loop(tile)->count || 2 * granule > room) return;
    plan->kernel = DLXI_KERNEL_SHUFFLE;
    plan->across_strips = false;
    plan->granule = granule;
}

static int64_t dlxi_wanted_tile_bytes(const dlxi_tiled_plan *plan) {
    if (plan->output == DLXI_OUTPUT_DIRECT) return DLXI_DIRECT_TILE_BYTES;
    const dlxi_tile *tile = &plan->tile;
    const int64_t stride = (int64_t)dlxi_magnitude(dlxi_main_loop(tile)->src_stride);
    if (tile->strips > DLXI_FEW_STRIPS || tile->size > DLXI_LINE ||
        (tile->elements > DLXI_FEW_ROWS && stride < tile->unit))
        return DLXI_MANY_RUNS_TILE_BYTES;
    const bool mostly_gaps = stride >= 2 * tile->unit * tile->strips;
    return mostly_gaps ? DLXI_SPARSE_TILE_BYTES : DLXI_BUFFERED_TILE_BYTES;
}

/* The steps in a tile. The last tile of main takes up to granule - 1 more, and that too must not
 * exceed `room`. */
static int64_t dlxi_choose_steps(const dlxi_tiled_plan *plan, int64_t room) {
    const dlxi_tile *tile = &plan->tile;
    const int64_t granule = plan->granule;
    int64_t wanted = dlxi_wanted_tile_bytes(plan) / (tile->unit * tile->strips);
    if (plan->across_strips) {
        room = dlxi_min(room, DLXI_MAX_OFFSETS / tile->elements);
    } else if (dlxi_interleaves_rows(plan->kernel)) {
        if (tile->strips > 1) wanted = room; /* there is a call for each strip */
    } else if (plan->kernel != DLXI_KERNEL_SHUFFLE) {
        wanted = dlxi_max(wanted, DLXI_CALL_BYTES / tile->size);
    }
    const int64_t steps = dlxi_min(wanted + granule - 1, room - (granule - 1)) / granule * granule;
    return granule > 1 ? dlxi_max(steps, granule)
                       : dlxi_even_part(dlxi_main_loop(tile)->count, dlxi_max(steps, 1));
}

/* Lists the rows of the block, for a tile of up to `steps` steps. */
static void dlxi_list_offsets(dlxi_tiled_plan *plan, int64_t steps) {
    const dlxi_tile *tile = &plan->tile;
    int64_t *offsets = plan->source.offsets;
    int64_t listed = 1;
    offsets[0] = 0;
    /* Each loop repeats what the loops inside it have listed. */
    for (int i = 0; i < tile->unit_depth + (plan->across_strips ? 1 : 0); i++) {
        const int64_t count = i < tile->unit_depth ? tile->loops[i].count : steps;
        DLX_ASSERT(listed * count <= DLXI_MAX_OFFSETS);
        for (int64_t first = 0; first < listed; first++)
            for (int64_t step = 1; step < count; step++)
                offsets[first + step * listed] = offsets[first] + step * tile->loops[i].src_stride;
        listed *= count;
    }
}

/* `bytes` is the size of the whole copy. */
DLXI_NOINLINE void dlxi_plan_tiled(dlxi_copy_plan *copy, int64_t bytes) {
    dlxi_tiled_plan *plan = &copy->by.tiled;
    const dlxi_tile *tile = &plan->tile;
    copy->route = DLXI_ROUTE_TILED;
    dlxi_choose_tile(&plan->tile, &copy->nest, copy->stream);
    const int64_t main_count = dlxi_main_loop(tile)->count;
    const int64_t even_strips = dlxi_list_strips(plan);
    const int64_t room = dlxi_choose_output(plan, copy->stream, copy->nest.bools);

    dlxi_choose_block(plan, dlxi_min(main_count, room), even_strips);
    plan->granule = dlxi_kernel_granule(plan, copy->isa);
    if (2 * plan->granule > room) plan->granule = 1;
    if (DLXI_AT_LEAST(bytes, DLXI_PATTERN_BYTES)) dlxi_prefer_pattern(plan, copy->isa, room);

    plan->steps = dlxi_choose_steps(plan, room);
    if (main_count < plan->steps + plan->granule) plan->steps = main_count;
    const int64_t longest = dlxi_min(plan->steps + plan->granule - 1, main_count);
    if (plan->kernel != DLXI_KERNEL_SHUFFLE) dlxi_list_offsets(plan, longest);
    /* A buffer that is not yet due to be flushed must have room for one more tile. */
    plan->flush_bytes =
        plan->output == DLXI_OUTPUT_DIRECT
            ? 0
            : dlxi_min(DLXI_WRITE_RUN, plan->pitch - DLXI_LINE - longest * tile->unit + 1);
    plan->prefetch.count = 0;
    if (copy->stream) dlxi_plan_prefetch(&plan->prefetch, *tile, plan->steps);
}
