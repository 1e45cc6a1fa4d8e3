/* Planning the tiled route: the tile's output and its length. */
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
#include "enlarge.h"
#include "kernel.h"
#include "loops.h"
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

/* Returns the most steps that a tile has room for, or 0 if it has no way to the destination. */
static int64_t dlxi_choose_output(dlxi_tiled_plan *plan, bool stream, bool bools) {
    const dlxi_tile *tile = &plan->tile;
    const bool one_pitch = plan->strips_per_pass == tile->strips;
    const bool collide = tile->strips > 1 && tile->size < DLXI_MAX_VECTOR &&
                         !dlxi_strips_have_gaps(tile) &&
                         dlxi_runs_collide(tile->strips, plan->strip_dst[1]);
    if (!stream && !bools && one_pitch && !collide) {
        plan->output = DLXI_OUTPUT_DIRECT;
        plan->pitch = tile->strips > 1 ? plan->strip_dst[1] : 0;
        return DLXI_MAX_STEPS;
    }
    if (dlxi_strips_have_gaps(tile)) return 0;
    plan->output = DLXI_OUTPUT_BUFFERED;
    plan->pitch = dlxi_divide(DLXI_BUFFER_BYTES, tile->strips) & -DLXI_LINE;
    /* One line is for the bytes that were written last, and one for those that wait for more. */
    return dlxi_max(dlxi_divide(plan->pitch - 2 * DLXI_LINE, tile->unit), 1);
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
static int64_t dlxi_choose_steps(const dlxi_tiled_plan *plan, int64_t room, bool stream) {
    const dlxi_tile *tile = &plan->tile;
    const int64_t granule = plan->granule;
    int64_t wanted = dlxi_divide(dlxi_wanted_tile_bytes(plan), tile->unit * tile->strips);
    if (plan->across_strips && plan->kernel != DLXI_KERNEL_FILL) {
        room = dlxi_min(room, dlxi_divide(DLXI_MAX_OFFSETS, tile->elements));
        if (!stream) wanted = room;
    } else if (plan->kernel == DLXI_KERNEL_FILL && plan->output == DLXI_OUTPUT_DIRECT) {
        wanted = room; /* it reads next to nothing */
    } else if (dlxi_interleaves_rows(plan->kernel)) {
        if (plan->output == DLXI_OUTPUT_DIRECT && tile->unit >= DLXI_OWN_RUN)
            wanted = dlxi_runs_at_once(dlxi_main_loop(tile)->dst_stride, tile->size);
        if (tile->strips > 1) wanted = room; /* there is a call for each strip */
    } else if (dlxi_takes_a_block(plan->kernel)) {
        wanted = dlxi_max(wanted, DLXI_CALL_BYTES / tile->size);
    }
    const int64_t steps =
        dlxi_divide(dlxi_min(wanted + granule - 1, room - (granule - 1)), granule) * granule;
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
        const int64_t stride = tile->loops[i].src_stride;
        for (int64_t first = 0; first < listed; first++)
            for (int64_t at = first, offset = offsets[first]; at < listed * count;
                 at += listed, offset += stride)
                offsets[at] = offset;
        listed *= count;
    }
}

/* Whether to stream this tile of a large copy. */
static bool dlxi_streams_tile(const dlxi_tile *tile, const dlxi_resources *resources) {
    if (dlxi_strips_have_gaps(tile)) return false;
    return !resources->slow_streams || tile->strips > DLXI_FEW_STRIPS;
}

/* Returns false, with the plan's nest unchanged, if tiles would not pay. */
DLXI_NOINLINE bool dlxi_plan_tiled(dlxi_copy_plan *copy, const dlxi_resources *resources) {
    dlxi_tiled_plan *plan = &copy->by.tiled;
    const dlxi_tile *tile = &plan->tile;
    const int64_t size = copy->nest.size;
    const int64_t elements = dlxi_steps(copy->nest.loops, copy->nest.depth);
    if (copy->nest.loops[0].dst_stride != size && size < DLXI_MAX_VECTOR)
        return false; /* each element needs a store of its own */
    if (size >= DLXI_SEGMENT && !DLXI_AT_LEAST(elements * size, DLXI_WIDE_TILED_BYTES))
        return false;
    if (size >= 4 && size < DLXI_SEGMENT && copy->nest.depth > 2 &&
        !DLXI_AT_LEAST(elements, DLXI_PATTERN_ELEMENTS))
        return false;

    dlxi_nest nest;
    dlxi_assign_nest(&nest, &copy->nest);
    dlxi_choose_tile(&plan->tile, &nest, copy->stream);
    const bool stream = copy->stream && dlxi_streams_tile(tile, resources);
    const int64_t main_count = dlxi_main_loop(tile)->count;
    const int64_t even_strips = dlxi_list_strips(plan);
    const int64_t room = dlxi_choose_output(plan, stream, nest.bools);
    if (room == 0) return false;

    dlxi_choose_block(plan, dlxi_min(main_count, room), even_strips);
    dlxi_prefer_lines(plan, copy->isa);
    plan->granule = dlxi_kernel_granule(plan, copy->isa);
    if (2 * plan->granule > room) plan->granule = 1;
    if (!dlxi_prefer_permuting(plan, copy->isa, room, elements))
        dlxi_prefer_shuffling(plan, resources, room, elements);
    plan->steps = dlxi_choose_steps(plan, room, stream);
    if (plan->kernel == DLXI_KERNEL_PERMUTE) dlxi_enlarge_permuted_tile(plan, &nest, stream);
    if (resources->eager_stores) dlxi_widen_transposed_tile(plan, &nest);
    if (main_count < plan->steps + plan->granule) plan->steps = main_count;
    if (!dlxi_kernel_pays(plan, stream)) return false;

    const int64_t longest = dlxi_min(plan->steps + plan->granule - 1, main_count);
    if (dlxi_takes_a_block(plan->kernel) && plan->kernel != DLXI_KERNEL_FILL)
        dlxi_list_offsets(plan, longest);
    /* A buffer that is not yet due to be flushed must have room for one more tile. */
    plan->flush_bytes =
        plan->output == DLXI_OUTPUT_DIRECT
            ? 0
            : dlxi_min(DLXI_WRITE_RUN, plan->pitch - DLXI_LINE - longest * tile->unit + 1);
    plan->block.ahead = resources->eager_stores || stream ? 0 : dlxi_stores_ahead(plan);
    plan->prefetch.count = 0;
    if (stream && plan->output == DLXI_OUTPUT_BUFFERED)
        dlxi_plan_prefetch(&plan->prefetch, *tile, plan->steps);
    copy->route = DLXI_ROUTE_TILED;
    copy->stream = stream;
    dlxi_assign_nest(&copy->nest, &nest);
    return true;
}
