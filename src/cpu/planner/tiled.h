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
#include "kernel.h"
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
        return 1 << 16; /* more than any tile wants */
    }
    if (dlxi_strips_have_gaps(tile)) return 0;
    plan->output = DLXI_OUTPUT_BUFFERED;
    plan->pitch = dlxi_divide(DLXI_BUFFER_BYTES, tile->strips) & -DLXI_LINE;
    /* One line is for the bytes that were written last, and one for those that wait for more. */
    return dlxi_max(dlxi_divide(plan->pitch - 2 * DLXI_LINE, tile->unit), 1);
}

/* A tile has to read some whole lines in each of its runs, so it is a third larger if it has many.
 */
static int64_t dlxi_buffered_tile_bytes(const dlxi_tile *tile) {
    const bool many_runs = tile->elements * tile->strips > DLXI_TRACKED_RUNS / 2;
    return DLXI_BUFFERED_TILE_BYTES + (many_runs ? DLXI_BUFFERED_TILE_BYTES / 3 : 0);
}

/* The steps that a tile should have for its kernel. The last tile of main takes up to granule - 1
 * more, and that too must not exceed `room`. */
static int64_t dlxi_choose_steps(const dlxi_tiled_plan *plan, int64_t wanted, int64_t room,
                                 bool stream) {
    const dlxi_tile *tile = &plan->tile;
    const dlxi_order order = plan->kernel->order;
    const int64_t granule = plan->granule;
    /* A tile keeps lines of the source in the cache, for the strips that are written later. */
    const bool comes_back = order == DLXI_BY_PATTERN
                                ? tile->strips > DLXI_MAX_STORES
                                : plan->block.row_stride != 0 || plan->block.rows != NULL;
    if (plan->output == DLXI_OUTPUT_DIRECT && !comes_back) return dlxi_main_loop(tile)->count;
    if (plan->across_strips && plan->block.rows != NULL) {
        room = dlxi_min(room, dlxi_divide(DLXI_MAX_OFFSETS, tile->elements));
        if (!stream) wanted = room;
    } else if (order == DLXI_IN_TURN) {
        wanted = dlxi_max(wanted, DLXI_FAIR_RUN / tile->size);
    } else if (order == DLXI_AT_ONCE && tile->strips > 1 && !plan->across_strips) {
        wanted = room; /* there is a call for each strip */
    }
    if (granule == 1)
        return dlxi_even_part(dlxi_main_loop(tile)->count, dlxi_max(dlxi_min(wanted, room), 1));
    return dlxi_max(dlxi_divide(dlxi_min(wanted + granule - 1, room - (granule - 1)), granule), 1) *
           granule;
}

/* Completes a plan whose kernel reads a pattern. The rows of its block take the place of strips. */
static void dlxi_plan_pattern(dlxi_tiled_plan *plan, dlxi_draft *draft, dlxi_nest *nest,
                              bool stream) {
    const dlxi_tile *tile = &plan->tile;
    /* A store of a whole line can be streamed at once, which is faster than through the buffer. */
    const bool streams_itself =
        draft->stream && draft->window == DLXI_LINE && draft->steps * tile->unit >= DLXI_LINE &&
        plan->strips_per_pass == tile->strips &&
        DLXI_AT_LEAST(nest->loops[0].count * tile->unit, DLXI_SELF_STREAMED_RUN);
    if (streams_itself) {
        plan->output = DLXI_OUTPUT_DIRECT;
        plan->pitch = plan->strip_dst[tile->strips > 1];
    }
    dlxi_pattern *pattern = &plan->source.pattern;
    dlxi_finish_pattern(pattern, draft, tile, plan->pitch);
    pattern->stream = streams_itself;
    if (plan->block.height > 1) pattern->src_ahead = plan->block.stride;
    if (stream && !streams_itself && pattern->src_stride < 0)
        pattern->src_ahead = 0; /* the route prefetches, and goes forward */
    plan->block.pattern = pattern;
    if (plan->block.height == 1 || tile->strips > 1) return;
    const dlxi_loop rows = dlxi_remove_loop(nest, 1);
    nest->loops[nest->depth - 1] = rows;
    plan->strips_per_pass = plan->block.height;
}

/* Lists the rows of the block, for a tile of up to `steps` steps. */
static void dlxi_list_offsets(dlxi_tiled_plan *plan, int64_t steps) {
    const dlxi_tile *tile = &plan->tile;
    int64_t *offsets = plan->source.offsets;
    int64_t listed = 1;
    offsets[0] = 0;
    for (int i = 0; i < tile->unit_depth + (plan->across_strips ? 1 : 0); i++) {
        const int64_t count = i < tile->unit_depth ? tile->loops[i].count : steps;
        DLX_ASSERT(listed * count <= DLXI_MAX_OFFSETS);
        listed = dlxi_repeat_offsets(offsets, listed, count, tile->loops[i].src_stride);
    }
}

/* Whether a pattern's kernel is better off without prefetching its source. CPUs with eager stores
 * fetch it in time from their second cache. From beyond that, they do so only forward. The faster
 * kernel, for lines, also outruns them in a copy so large that the largest cache may not keep it.
 */
static bool dlxi_source_comes_in_time(const dlxi_pattern *pattern, int64_t bytes,
                                      const dlxi_resources *resources) {
    if (!resources->eager_stores) return false;
    if (pattern->src_stride <= 0) return bytes <= DLXI_CACHED_LINES * DLXI_LINE;
    return pattern->window == DLXI_SEGMENT || bytes < resources->stream_bytes / 2;
}

/* Whether to stream this tile of a large copy. */
static bool dlxi_streams_tile(const dlxi_tile *tile, const dlxi_resources *resources) {
    if (dlxi_strips_have_gaps(tile)) return false;
    return !resources->slow_streams || tile->strips > DLXI_FEW_STRIPS;
}

/* What the buffer adds for each line: one more copy, and a share of the call that flushes a strip.
 */
static int64_t dlxi_buffering_cost(const dlxi_tile *tile) {
    const int64_t run = dlxi_min(dlxi_main_loop(tile)->count * tile->unit, DLXI_WRITE_RUN);
    return DLXI_BUFFERING_COST + dlxi_divide(DLXI_CALL_COST * DLXI_LINE, run);
}

/* Chooses the kernel and its block. Returns false if none is cheaper than *best. */
DLXI_INLINE bool dlxi_choose_tile_kernel(dlxi_tiled_plan *plan, dlxi_choice *best, dlxi_nest *nest,
                                         int64_t steps, int64_t room, int64_t even_strips,
                                         int64_t gap, bool stream) {
    dlxi_draft draft;
    draft.stream = stream && !nest->bools && plan->tile.strips <= DLXI_MAX_STORES;
    const int64_t most = dlxi_min(dlxi_main_loop(&plan->tile)->count, room);
    plan->closed_steps = -1;
    /* If there is a matrix, only a pattern or streaming can beat it. */
    const bool tries_blocks = best->kernel == NULL || stream;
    best->kernel = NULL;
    if (tries_blocks)
        dlxi_consider_each_strip(best, plan, dlxi_min(most, dlxi_max(steps, DLXI_FAIR_RUN)));
    if (!dlxi_strips_have_gaps(&plan->tile)) {
        if (tries_blocks) dlxi_consider_across_strips(best, plan, most, even_strips, gap);
        /* A buffer must have room for a granule, and for nearly another after it. */
        if (dlxi_consider_pattern(best, plan, &draft, nest, dlxi_min(most, room / 2), even_strips,
                                  gap))
            dlxi_plan_pattern(plan, &draft, nest, stream);
    }
    plan->kernel = best->kernel;
    return best->kernel != NULL;
}

/* Returns false, with the plan's nest unchanged, unless tiles are cheaper than `best`. */
DLXI_NOINLINE bool dlxi_plan_tiled(dlxi_copy_plan *copy, dlxi_choice best,
                                   const dlxi_resources *resources) {
    dlxi_tiled_plan *plan = &copy->by.tiled;
    const dlxi_tile *tile = &plan->tile;
    const int64_t size = copy->nest.size;
    if (copy->nest.loops[0].dst_stride != size && size < DLXI_MAX_VECTOR)
        return false; /* each element needs a store of its own */
    if (!dlxi_search_may_pay(&best, size)) return false;

    dlxi_nest nest;
    dlxi_assign_nest(&nest, &copy->nest);
    dlxi_choose_tile(&plan->tile, &nest, copy->stream);
    const bool stream = copy->stream && dlxi_streams_tile(tile, resources);
    const int64_t main_count = dlxi_main_loop(tile)->count;
    const int64_t even_strips = dlxi_list_strips(plan);
    const int64_t room = dlxi_choose_output(plan, stream, nest.bools);
    if (room == 0) return false;

    const bool direct = plan->output == DLXI_OUTPUT_DIRECT;
    const int64_t wanted =
        dlxi_divide(direct ? DLXI_DIRECT_TILE_BYTES : dlxi_buffered_tile_bytes(tile),
                    tile->unit * tile->strips);
    const int64_t buffering = direct ? 0 : dlxi_buffering_cost(tile);
    best.cost +=
        ((stream ? DLXI_FETCHED_LINE_COST : 0) - buffering) * (size * best.elements / DLXI_LINE);
    if (!dlxi_choose_tile_kernel(plan, &best, &nest, wanted, room, even_strips,
                                 resources->read_gaps ? DLXI_READ_GAP : 0, stream))
        return false;

    const dlxi_granule granule = plan->kernel->granule(&plan->block, copy->isa);
    plan->granule =
        plan->across_strips ? dlxi_divide_up(granule.rows, tile->elements) : granule.columns;
    if (2 * plan->granule > room) plan->granule = 1;
    plan->steps = dlxi_choose_steps(plan, wanted, room, stream);
    if (main_count < plan->steps + plan->granule) plan->steps = main_count;

    const int64_t longest = dlxi_min(plan->steps + plan->granule - 1, main_count);
    if (plan->block.rows != NULL) dlxi_list_offsets(plan, longest);
    /* A buffer that is not yet due to be flushed must have room for one more tile. */
    plan->flush_bytes =
        plan->output == DLXI_OUTPUT_DIRECT
            ? 0
            : dlxi_min(DLXI_WRITE_RUN, plan->pitch - DLXI_LINE - longest * tile->unit + 1);
    if (plan->output == DLXI_OUTPUT_DIRECT && !resources->eager_stores && !stream)
        plan->block.ahead = dlxi_stores_ahead(plan->kernel, &plan->block);
    if (plan->block.pattern != NULL && !stream &&
        dlxi_source_comes_in_time(plan->block.pattern, size * best.elements, resources))
        plan->source.pattern.src_ahead = 0;
    plan->prefetch.count = 0;
    if (stream && plan->output == DLXI_OUTPUT_BUFFERED)
        dlxi_plan_prefetch(&plan->prefetch, *tile, plan->steps);
    copy->route = DLXI_ROUTE_TILED;
    copy->stream = stream;
    dlxi_assign_nest(&copy->nest, &nest);
    return true;
}
