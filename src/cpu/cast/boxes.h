/* Casting between any two layouts. The nest is cut into boxes that fit the second-level cache. The
 * kernels take contiguous runs, so a side of a box that has none goes through scratch memory, and
 * the copy engine does the rearranging:
 *
 *     uint8 HWC  --copy-->  uint8 CHW, in scratch memory  --cast-->  float32 CHW
 *     float64 columns  --cast-->  float32 columns, in scratch memory  --copy-->  float32 rows
 */
#pragma once
#include "../../api/types.h"
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../engine.h"
#include "../planner/loops.h"
#include "../routes/bits.h"
#include "../swap.h"
#include "../tasks.h"
#include "../tuning.h"
#include "nest.h"
#include "values.h"

typedef struct dlxi_boxes {
    dlxi_cast_job *job;
    int64_t extents[DLX_MAX_NDIM]; /* of a box, along each loop */
    int64_t values;                /* in a box */
    int run_depth;                 /* the first loops, which together make one run for a kernel */
    bool gathers;                  /* the source goes through scratch memory */
    bool scatters;                 /* the destination does */
    dlxi_resources resources;      /* for the copy to the destination */
} dlxi_boxes;

/* The number of first loops along which a box is contiguous on one side. Sets *run to its values.
 */
DLXI_COLD int dlxi_contiguous_loops(int64_t *run, const dlxi_boxes *boxes, bool source) {
    const dlxi_nest *nest = &boxes->job->nest;
    const int64_t size = source ? boxes->job->cast.from_size : nest->size;
    int depth = 0;
    for (*run = 1;
         depth < nest->depth &&
         *run * size == (source ? nest->loops[depth].src_stride : nest->loops[depth].dst_stride);) {
        *run *= boxes->extents[depth++];
        if (boxes->extents[depth - 1] < nest->loops[depth - 1].count) break;
    }
    return depth;
}

/* Lengthens a box along one loop, until it has at most `most` values. */
DLXI_COLD void dlxi_grow_box(dlxi_boxes *boxes, int loop, int64_t most) {
    const int64_t others = boxes->values / boxes->extents[loop];
    boxes->extents[loop] =
        dlxi_max(boxes->extents[loop], dlxi_min(boxes->job->nest.loops[loop].count, most / others));
    boxes->values = others * boxes->extents[loop];
}

/* Chooses a box of at most `most` values. It has some length along the source, so that it uses the
 * lines that it loads, and is otherwise as long as it can be along the destination. */
DLXI_COLD void dlxi_choose_box(dlxi_boxes *boxes, int64_t most) {
    dlxi_nest *nest = &boxes->job->nest;
    const dlxi_cast *cast = &boxes->job->cast;
    const int fastest = dlxi_fastest_in_source(nest);
    boxes->values = 1;
    for (int i = 0; i < nest->depth; i++) boxes->extents[i] = 1;
    if (fastest >= 0) dlxi_grow_box(boxes, fastest, dlxi_min(DLXI_BOX_RUN, most));
    for (int i = 0; i < nest->depth; i++) dlxi_grow_box(boxes, i, most);
    /* In a transpose, the copy engine gets the narrower values. So such a cast follows the source.
     */
    if (fastest > 0 && nest->loops[fastest].src_stride == cast->from_size &&
        boxes->extents[fastest] >= DLXI_MIN_CAST_RUN && cast->to_size <= cast->from_size) {
        const dlxi_loop loop = nest->loops[fastest];
        const int64_t extent = boxes->extents[fastest];
        nest->loops[fastest] = nest->loops[0];
        boxes->extents[fastest] = boxes->extents[0];
        nest->loops[0] = loop;
        boxes->extents[0] = extent;
    }
    int64_t run = 0;
    const int64_t enough = dlxi_min(DLXI_MIN_CAST_RUN, boxes->values);
    const int src_depth = dlxi_contiguous_loops(&run, boxes, true);
    boxes->gathers = run < enough || cast->swapped || dlxi_counts_bits(boxes->job);
    const int dst_depth = dlxi_contiguous_loops(&run, boxes, false);
    boxes->scatters = run < enough;
    boxes->run_depth = (int)dlxi_min(boxes->gathers ? nest->depth : src_depth,
                                     boxes->scatters ? nest->depth : dst_depth);
}

/* Sets *copy to the nest that moves one side of a box to scratch memory or from it, where its
 * values of `size` bytes are dense. `box` is changed to have that memory as that side. */
DLXI_OUTLINE void dlxi_stage(dlxi_nest *copy, dlxi_nest *box, dlxi_byte *scratch, int64_t size,
                             bool source) {
    dlxi_assign_nest(copy, box);
    copy->size = size;
    *(source ? &copy->dst : &copy->src) = *(source ? &box->src : &box->dst) = (uintptr_t)scratch;
    for (int i = 0; i < box->depth; i++) {
        *(source ? &copy->loops[i].dst_stride : &copy->loops[i].src_stride) = size;
        *(source ? &box->loops[i].src_stride : &box->loops[i].dst_stride) = size;
        size *= box->loops[i].count;
    }
}

static void dlxi_cast_box(const void *work, int64_t index, dlxi_byte *scratch) {
    const dlxi_boxes *boxes = (const dlxi_boxes *)work;
    const dlxi_cast *cast = &boxes->job->cast;
    dlxi_nest box;
    dlxi_nest copy;
    dlxi_cursor at;
    dlxi_assign_nest(&box, &boxes->job->nest);
    for (int i = 0; i < box.depth; i++) {
        const int64_t across = dlxi_divide_up(box.loops[i].count, boxes->extents[i]);
        const int64_t first = index % across * boxes->extents[i];
        dlxi_skip_steps(&box, &box.loops[i], first);
        box.loops[i].count = dlxi_min(boxes->extents[i], box.loops[i].count - first);
        index /= across;
    }
    const int64_t bytes = dlxi_steps(box.loops, box.depth) * cast->from_size;
    if (!dlxi_counts_bits(boxes->job)) box.src += (uintptr_t)boxes->job->base;
    if (boxes->gathers)
        dlxi_stage(&copy, &box, scratch + boxes->values * cast->to_size, cast->from_size, true);
    if (dlxi_counts_bits(boxes->job)) {
        dlxi_rewind(&at, copy.depth);
        do
            dlxi_pointer(copy.dst)[at.dst] = (dlxi_byte)dlxi_read_bits(
                boxes->job->base, (int64_t)copy.src + at.src, cast->from.bits);
        while (dlxi_advance(&at, copy.loops, copy.depth));
    } else if (boxes->gathers) {
        dlxi_resources cached = boxes->resources;
        cached.stream_bytes = INT64_MAX;
        dlxi_copy_piece(&copy, &cached);
    }
    if (cast->swapped)
        dlxi_swap_bytes(dlxi_pointer(box.src), (uint64_t)bytes, (uint32_t)cast->from_size);
    if (boxes->scatters) dlxi_stage(&copy, &box, scratch, cast->to_size, false);
    const int64_t run = dlxi_steps(box.loops, boxes->run_depth);
    dlxi_rewind(&at, box.depth - boxes->run_depth);
    do dlxi_cast_run(cast, dlxi_pointer(box.dst) + at.dst, dlxi_pointer(box.src) + at.src, run);
    while (dlxi_advance(&at, box.loops + boxes->run_depth, box.depth - boxes->run_depth));
    if (boxes->scatters) dlxi_copy_piece(&copy, &boxes->resources);
}

/* Returns false, with nothing written, if its scratch memory cannot be allocated. It may reorder
 * the job's loops. */
DLXI_INLINE bool dlxi_cast_in_boxes(dlxi_cast_job *job, const dlx_env *env) {
    const dlxi_nest *nest = &job->nest;
    const int64_t both = job->cast.from_size + job->cast.to_size;
    const int64_t bytes = dlxi_steps(nest->loops, nest->depth) * nest->size;
    const int64_t shared = dlxi_writes_once(nest) ? bytes : 0;
    dlxi_boxes boxes;
    boxes.job = job;
    boxes.resources = dlxi_resources_for_pieces(bytes, env);
    dlxi_choose_box(&boxes, DLXI_BOX_BYTES / both);
    dlxi_pieces pieces = {dlxi_cast_box, &boxes, 1, 0, 1, NULL};
    if (boxes.gathers || boxes.scatters)
        pieces.scratch_bytes = (boxes.values * both + DLXI_LINE - 1) & -DLXI_LINE;
    for (int i = 0; i < nest->depth; i++)
        pieces.count *= dlxi_divide_up(nest->loops[i].count, boxes.extents[i]);
    return dlxi_run_pieces(&pieces, shared, env);
}
