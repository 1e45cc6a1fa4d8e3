/* Planning the banded route: whether it pays, the shape of a panel, and the way through it. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/choice.h"
#include "../kernels/isa.h"
#include "../kernels/loops.h"
#include "../plan.h"
#include "../tuning.h"
#include "loops.h"

/* Whether each step of `outer` starts about where `inner` has ended in the source: at most half of
 * the bytes are gaps. */
DLXI_INLINE bool dlxi_follows(const dlxi_loop *outer, const dlxi_loop *inner, int64_t size) {
    return dlxi_magnitude(outer->src_stride) / 2 <=
           dlxi_magnitude(inner->src_stride * (inner->count - 1)) + (uint64_t)size;
}

/* Moves loops out of the nest. Those that are contiguous in the destination number the rows, and
 * the fastest in the source number the columns. */
static void dlxi_choose_chains(dlxi_chain *rows, dlxi_chain *columns, dlxi_nest *nest) {
    const int64_t size = nest->size;
    dlxi_lengthen(columns, dlxi_take_forward(nest, dlxi_fastest_in_source(nest)));
    dlxi_lengthen(rows, dlxi_remove_loop(nest, 0));
    for (;;) {
        const int next = dlxi_fastest_in_source(nest);
        const bool more_rows = nest->depth > 0 && nest->loops[0].dst_stride == rows->count * size;
        const bool more_columns =
            next >= 0 && columns->count <= DLXI_MAX_UNCUT_COLUMNS &&
            columns->count * size < DLXI_READ_RUN / 2 &&
            dlxi_follows(&nest->loops[next], &columns->loops[columns->depth - 1], size);
        const bool rows_first = rows->count * size < DLXI_MIN_WRITE_RUN ||
                                rows->count < columns->count / DLXI_COLUMNS_PER_ROW;
        if (more_rows && (rows_first || !more_columns))
            dlxi_lengthen(rows, dlxi_remove_loop(nest, 0));
        else if (more_columns)
            dlxi_lengthen(columns, dlxi_take_forward(nest, next));
        else
            return;
    }
}

/* Whether this is a transpose for which tiles would read too many runs at once. */
static bool dlxi_defeats_tiles(const dlxi_nest *nest) {
    const int fastest = dlxi_fastest_in_source(nest);
    if (fastest <= 0 || nest->size > DLXI_LINE || nest->loops[0].dst_stride != nest->size ||
        nest->loops[0].src_stride == 0)
        return false;
    const dlxi_loop *columns = &nest->loops[fastest];
    const bool strips_read_one_run =
        columns->count <= DLXI_MAX_STRIPS && dlxi_follows(&nest->loops[0], columns, nest->size);
    return dlxi_steps(nest->loops, fastest) > DLXI_TRACKED_RUNS && !strips_read_one_run;
}

/* Whether a step of any of these loops keeps the destination equally far into a line. */
static bool dlxi_steps_by_lines(const dlxi_loop *loops, int depth) {
    int64_t strides = 0;
    for (int i = 0; i < depth; i++) strides |= loops[i].dst_stride;
    return strides % DLXI_LINE == 0;
}

/* Sets the height of a panel, and how panels meet. `outer` has the loops outside the panels. */
static void dlxi_choose_height(dlxi_banded_plan *plan, const dlxi_chain *rows,
                               const dlxi_chain *columns, const dlxi_nest *outer) {
    int64_t bands = dlxi_divide_up(rows->count, DLXI_BAND_ROWS);
    plan->skew = plan->kept = 0;
    if (bands * plan->cell > DLXI_SHORT_RUN) {
        const int64_t offset = (int64_t)(outer->dst % DLXI_LINE);
        bands = dlxi_divide_up(DLXI_WRITE_RUN, plan->cell);
        if (dlxi_steps_by_lines(columns->loops, columns->depth) &&
            dlxi_steps_by_lines(outer->loops, outer->depth) && offset % plan->size == 0 &&
            bands * plan->cell % DLXI_LINE == 0)
            plan->skew = offset / plan->size;
        else
            plan->kept = dlxi_divide_up(DLXI_LINE, plan->cell);
    }
    plan->height = bands * DLXI_BAND_ROWS;
    plan->ring = bands + plan->kept;
    DLX_ASSERT(plan->ring * plan->cell <= DLXI_MAX_PANEL_RUN);
}

/* Sets the width of a panel, and cuts the outermost loop of the columns to it. */
static void dlxi_choose_width(dlxi_banded_plan *plan, dlxi_chain *columns) {
    dlxi_loop *outermost = &columns->loops[columns->depth - 1];
    const int64_t uncut = columns->count / outermost->count;
    /* Four lines of each band's share go to its rounding, and to the margins of the whole. */
    const int64_t room = (DLXI_SCRATCH_BYTES / plan->ring - 4 * DLXI_LINE) / plan->cell;
    plan->steps = outermost->count =
        dlxi_even_part(outermost->count, dlxi_min(room, DLXI_READ_RUN / plan->size) / uncut);
    /* An odd number of lines, so that the bands do not compete for the same cache sets. */
    plan->band_bytes =
        (dlxi_divide_up(plan->steps * uncut * plan->cell, DLXI_LINE) | 1) * DLXI_LINE;
    DLX_ASSERT(plan->ring * plan->band_bytes + 2 * DLXI_LINE <= DLXI_SCRATCH_BYTES);
}

/* Makes one loop the kernel's, and keeps the order of the others. */
static void dlxi_make_innermost(dlxi_sweep *sweep, int index) {
    const dlxi_loop loop = sweep->loops[index];
    sweep->cut = index == sweep->depth - 1 ? 0 : sweep->depth - 1;
    for (int i = index; i > 0; i--) sweep->loops[i] = sweep->loops[i - 1];
    sweep->loops[0] = loop;
}

/* From the source to a band. */
static void dlxi_plan_fill(dlxi_banded_plan *plan, const dlxi_chain *columns, const dlxi_isa *isa) {
    dlxi_sweep *sweep = &plan->fill;
    int64_t row_bytes = plan->size;
    int64_t band_stride = plan->cell;
    sweep->depth = 0;
    for (int i = 0; i < columns->depth; i++) {
        const dlxi_loop loop = {columns->loops[i].count, columns->loops[i].src_stride, band_stride};
        if (i > 0 && dlxi_can_fuse(&loop, &sweep->loops[sweep->depth - 1]))
            sweep->loops[sweep->depth - 1].count *= loop.count;
        else
            sweep->loops[sweep->depth++] = loop;
        band_stride *= loop.count;
        row_bytes += loop.src_stride * (loop.count - 1);
    }
    /* A loop that is too short for a vector gives way to a longer one. */
    const bool too_short = sweep->depth > 1 && sweep->loops[0].count * plan->size < DLXI_SEGMENT &&
                           sweep->loops[1].count > sweep->loops[0].count;
    dlxi_make_innermost(sweep, too_short ? 1 : 0);

    const dlxi_loop *inner = &sweep->loops[0];
    dlxi_block block =
        dlxi_block_of(DLXI_BAND_ROWS, plan->row_loops[0].src_stride, *inner, plan->size);
    sweep->batch = DLXI_FAIR_RUN / plan->size;
    block.rows = dlxi_some_list;
    block.width = dlxi_min(block.width, sweep->batch);
    sweep->kernel = dlxi_choose_kernel(&block, isa);
    if (sweep->kernel->order != DLXI_AT_ONCE) /* it has a loop to start for each row */
        sweep->batch = dlxi_max(sweep->batch, DLXI_SHORT_LOOP);
    plan->prefetch_bytes = inner->src_stride <= DLXI_MAX_PREFETCHED_STRIDE ? row_bytes : plan->size;
    plan->prefetch_next_band = plan->prefetch_bytes <= DLXI_PREFETCH_DISTANCE;
}

/* From the bands to the destination. To this step's kernel, a whole cell is one element. */
static void dlxi_plan_drain(dlxi_banded_plan *plan, const dlxi_chain *rows,
                            const dlxi_chain *columns, const dlxi_isa *isa) {
    dlxi_sweep *sweep = &plan->drain;
    int innermost = 0;
    int64_t band_stride = plan->cell;
    sweep->depth = columns->depth;
    for (int i = 0; i < columns->depth; i++) {
        const dlxi_loop loop = {columns->loops[i].count, band_stride, columns->loops[i].dst_stride};
        sweep->loops[i] = loop;
        band_stride *= loop.count;
        /* Whole runs that are neighbours in the destination are written together. */
        if (plan->height >= rows->count &&
            (int64_t)dlxi_magnitude(loop.dst_stride) == rows->count * plan->size)
            innermost = i;
    }
    dlxi_make_innermost(sweep, innermost);

    /* The pitch varies from panel to panel. Leaving it 0 rules out the kernels that depend on it.
     */
    dlxi_block block = dlxi_block_of(plan->ring, plan->band_bytes, sweep->loops[0], plan->cell);
    block.rows = dlxi_some_list;
    block.pitch = 0;
    sweep->kernel = dlxi_choose_kernel(&block, isa);
    const int64_t run = (plan->ring * plan->cell + DLXI_LINE - 1) & -DLXI_LINE;
    const int64_t columns_at_once = sweep->kernel->granule(&block, isa).columns;
    /* A batch takes a quarter of the first-level cache, which leaves most of it to the bands. */
    const int64_t groups = dlxi_divide_up(DLXI_WAYS * DLXI_WAY_BYTES / 4, run * columns_at_once);
    sweep->batch = dlxi_min(groups * columns_at_once, DLXI_BUFFER_BYTES / run);

    /* Streaming straight from the bands gains about 15% on large transposes of 4 bytes and more. */
    isa = dlxi_isa_within(isa, plan->cell & -plan->cell);
    const bool can_stream = isa != NULL && isa->stream_columns != NULL &&
                            plan->height * plan->size % DLXI_LINE == 0 &&
                            plan->skew + rows->count > 2 * plan->height;
    plan->column_streamer = can_stream ? isa : NULL;
}

/* Returns false, with the plan's nest unchanged, if the copy is better off in tiles. */
DLXI_COLD bool dlxi_plan_banded(dlxi_copy_plan *copy) {
    if (!dlxi_defeats_tiles(&copy->nest)) return false;
    dlxi_banded_plan *plan = &copy->by.banded;
    dlxi_nest outer = copy->nest;
    dlxi_loop column_loops[DLXI_COLUMN_LOOPS];
    dlxi_chain rows = {1, 0, plan->row_loops};
    dlxi_chain columns = {1, 0, column_loops};
    dlxi_choose_chains(&rows, &columns, &outer);
    /* Bands would read too little, or find no whole line to stream. */
    if (columns.count * outer.size < DLXI_LINE || rows.count * outer.size < DLXI_LINE) return false;

    plan->size = outer.size;
    plan->cell = DLXI_BAND_ROWS * outer.size;
    plan->row_depth = rows.depth;
    dlxi_choose_height(plan, &rows, &columns, &outer);
    dlxi_insert_loop(&outer, 0, columns.loops[columns.depth - 1]);
    dlxi_insert_loop(&outer, 0, rows.loops[rows.depth - 1]);
    dlxi_choose_width(plan, &columns);
    dlxi_plan_fill(plan, &columns, copy->isa);
    dlxi_plan_drain(plan, &rows, &columns, copy->isa);
    copy->route = DLXI_ROUTE_BANDED;
    copy->stream = true;
    copy->scratch_bytes = DLXI_SCRATCH_BYTES;
    copy->nest = outer;
    return true;
}
