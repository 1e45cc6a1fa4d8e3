/* Planning the matrix route: which loops make the rows and the columns, and the size of a block. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/choice.h"
#include "../kernels/isa.h"
#include "../kernels/shapes.h"
#include "../plan.h"
#include "../tuning.h"
#include "kernel.h"
#include "loops.h"
#include "tile.h"

/* A side's loops have two steps or more, and all but the outermost are listed whole. */
#define DLXI_SIDE_LOOPS 8
DLXI_STATIC_ASSERT(a_side_has_room_for_its_loops, DLXI_MAX_OFFSETS <= 1 << DLXI_SIDE_LOOPS);

typedef struct dlxi_matrix {
    dlxi_chain rows;
    dlxi_chain columns;
    dlxi_loop loops[2][DLXI_SIDE_LOOPS]; /* of those two */
    dlxi_nest outer;                     /* the layers, and then the other loops */
    dlxi_block block;                    /* a typical one */
    int64_t closed_steps;
} dlxi_matrix;

/* Whether one loop is contiguous in the destination, and another in the source. */
DLXI_INLINE bool dlxi_transposes(const dlxi_nest *nest) {
    const int fastest = dlxi_fastest_in_source(nest);
    return fastest > 0 && nest->loops[0].dst_stride == nest->size &&
           nest->loops[0].src_stride != 0 &&
           (int64_t)dlxi_magnitude(nest->loops[fastest].src_stride) == nest->size;
}

/* Moves loops from the nest to the sides. A loop that would lengthen either goes to the shorter.
 * While the rows make less than a segment, the columns keep to one loop: the kernels for such flat
 * blocks need evenly spaced columns. */
static void dlxi_choose_sides(dlxi_chain *rows, dlxi_chain *columns, dlxi_nest *nest) {
    dlxi_lengthen(columns, dlxi_take_forward(nest, dlxi_fastest_in_source(nest)));
    for (;;) {
        const int next = dlxi_fastest_in_source(nest);
        const bool more_rows = nest->depth > 0 && rows->count <= DLXI_MAX_OFFSETS / 2 &&
                               nest->loops[0].dst_stride == rows->count * nest->size;
        const bool more_columns =
            next >= 0 && columns->count <= DLXI_MAX_OFFSETS / 2 &&
            rows->count * nest->size >= DLXI_SEGMENT &&
            (int64_t)dlxi_magnitude(nest->loops[next].src_stride) == columns->count * nest->size;
        if (more_rows && (!more_columns || rows->count <= columns->count))
            dlxi_lengthen(rows, dlxi_remove_loop(nest, 0));
        else if (more_columns)
            dlxi_lengthen(columns, dlxi_take_forward(nest, next));
        else
            return;
    }
}

/* Whether the source has no gap at all. */
static bool dlxi_reads_one_run(const dlxi_nest *nest) {
    dlxi_nest rest;
    dlxi_assign_nest(&rest, nest);
    uint64_t run = (uint64_t)nest->size;
    for (int next; (next = dlxi_fastest_in_source(&rest)) >= 0;) {
        const dlxi_loop loop = dlxi_remove_loop(&rest, next);
        if (dlxi_magnitude(loop.src_stride) > run) return false;
        run += dlxi_magnitude(loop.src_stride * (loop.count - 1));
    }
    return true;
}

/* Requires dlxi_transposes(nest). */
DLXI_INLINE void dlxi_make_matrix(dlxi_matrix *matrix, const dlxi_nest *nest) {
    dlxi_chain rows = {1, 0, matrix->loops[0]};
    dlxi_chain columns = {1, 0, matrix->loops[1]};
    dlxi_nest *outer = &matrix->outer;
    dlxi_assign_nest(outer, nest);
    dlxi_choose_sides(&rows, &columns, outer);
    matrix->rows = rows;
    matrix->columns = columns;

    const dlxi_loop across = {dlxi_min(columns.count, DLXI_MAX_OFFSETS), nest->size,
                              columns.loops[0].dst_stride};
    dlxi_block *block = &matrix->block;
    *block = dlxi_block_of(dlxi_min(rows.count, DLXI_MAX_OFFSETS), rows.loops[0].src_stride, across,
                           nest->size);
    if (rows.depth > 1) block->rows = dlxi_some_list;
    if (columns.depth > 1) block->columns = dlxi_some_list;

    /* If a block has room for several matrices, the next loop makes the layers. */
    const int64_t room =
        dlxi_divide(DLXI_DIRECT_TILE_BYTES, rows.count * columns.count * nest->size);
    if (outer->depth == 0 || room < 2) dlxi_insert_loop(outer, 0, block->layers);
    block->layers = outer->loops[0];
    block->layers.count = dlxi_min(block->layers.count, dlxi_max(room, 1));

    matrix->closed_steps = -1;
    if (dlxi_row_bytes(block) < DLXI_SEGMENT && dlxi_reads_one_run(nest))
        matrix->closed_steps = dlxi_closed_steps(rows.loops[rows.depth - 1].src_stride,
                                                 dlxi_row_bytes(block), INT64_MAX);
    if (matrix->closed_steps >= 0) block->open_rows = block->height;
}

/* Whether the kernel's columns would push each other out of the cache before their lines are
 * complete. Those are better off in the tiled route's buffer. */
DLXI_INLINE bool dlxi_columns_collide(const dlxi_choice *choice, const dlxi_block *block) {
    return choice->kernel->order == DLXI_AT_ONCE &&
           choice->kernel->granule(block, choice->isa).rows * block->size < DLXI_LINE &&
           dlxi_runs_collide(dlxi_min(block->width, dlxi_runs_at_once(block->pitch, block->size)),
                             block->pitch);
}

/* Returns whether the nest has a matrix that is cheaper than *best, and then updates both. */
DLXI_INLINE bool dlxi_consider_matrix(dlxi_choice *best, dlxi_matrix *matrix,
                                      const dlxi_nest *nest) {
    if (nest->bools || !dlxi_transposes(nest)) return false;
    dlxi_make_matrix(matrix, nest);
    const dlxi_block *block = &matrix->block;
    const int64_t offsets =
        (block->rows != NULL ? block->height : 0) + (block->columns != NULL ? block->width : 0);
    dlxi_choice choice = *best;
    if (!dlxi_consider(&choice, block, block->height * block->width * block->layers.count,
                       offsets * DLXI_STORE_COST) ||
        dlxi_columns_collide(&choice, block))
        return false;
    *best = choice;
    return true;
}

/* The columns that a kernel should write at once, on CPUs with eager stores. Any number will do,
 * unless the lines that are fetched together push each other out of the cache. A kernel that stores
 * less than a line comes back to each, and so needs room for four times as many. */
static int64_t dlxi_eager_runs(const dlxi_block *block, bool whole_lines) {
    const int64_t fit = dlxi_runs_that_fit(block->pitch);
    if (fit >= (whole_lines ? DLXI_TRACKED_RUNS : 4 * DLXI_TRACKED_RUNS))
        return dlxi_divide(DLXI_WAY_BYTES, block->size);
    /* Rows that collide too are gone before the next block, so this one takes two lines of each. */
    const int64_t least = whole_lines && dlxi_rows_collide(block) ? 2 * DLXI_LINE : 0;
    return dlxi_max(2 * fit, dlxi_divide(least, block->size));
}

/* The columns that a block should have. */
static int64_t dlxi_wanted_columns(const dlxi_block *block, dlxi_granule granule,
                                   bool eager_stores) {
    const int64_t distance = (int64_t)dlxi_magnitude(block->pitch);
    const bool whole_lines = granule.rows * block->size >= DLXI_LINE;
    /* Close columns make one run. It has to stay in the cache, if the kernel passes it again. */
    if (distance < DLXI_FAIR_RUN)
        return granule.rows >= block->height
                   ? INT64_MAX
                   : dlxi_divide(DLXI_DIRECT_TILE_BYTES, dlxi_max(distance, 1));
    /* The kernel for a tall block takes a few columns at a time by itself. */
    if (dlxi_is_tall(block) && !(whole_lines && eager_stores)) return block->width;
    return dlxi_max(eager_stores ? dlxi_eager_runs(block, whole_lines)
                                 : dlxi_runs_at_once(block->pitch, block->size),
                    granule.columns);
}

/* The rows that a block of `columns` columns should have. They have to stay in the cache for the
 * next columns: a tall block's in the first level, and a line of any other's in the second. */
static int64_t dlxi_wanted_rows(const dlxi_block *block, dlxi_granule granule, int64_t columns) {
    if (!dlxi_is_tall(block)) return DLXI_CACHED_LINES / 8;
    if (granule.rows * block->size < DLXI_LINE) columns = dlxi_columns_at_once(block);
    return columns >= block->width ? INT64_MAX
                                   : dlxi_divide(DLXI_DIRECT_TILE_BYTES, dlxi_row_bytes(block));
}

/* Cuts a side into parts of about `wanted` rows or columns. If it has several loops, a part's
 * offsets are listed: in the source, or else in the destination. */
static dlxi_cut dlxi_cut_side(int64_t *offsets, const dlxi_chain *side, int64_t wanted,
                              int64_t granule, bool in_source) {
    const dlxi_loop *outermost = &side->loops[side->depth - 1];
    dlxi_cut cut = {dlxi_steps(side->loops, side->depth - 1), outermost->count, 1};
    if (side->depth > 1) wanted = dlxi_min(wanted, DLXI_MAX_OFFSETS);
    if (side->count > wanted) {
        /* If it can, a part has whole granules. */
        const int64_t whole = dlxi_divide(granule, dlxi_min(cut.per_step & -cut.per_step, granule));
        cut.steps = dlxi_max(dlxi_divide(wanted, cut.per_step), 1);
        if (cut.steps > whole) cut.steps -= cut.steps % whole;
    }
    cut.least = dlxi_min(dlxi_divide_up(granule, cut.per_step), cut.steps);
    offsets[0] = 0;
    int64_t listed = 1;
    for (const dlxi_loop *loop = side->loops; side->depth > 1 && loop <= outermost; loop++)
        listed = dlxi_repeat_offsets(offsets, listed, loop == outermost ? cut.steps : loop->count,
                                     in_source ? loop->src_stride : loop->dst_stride);
    return cut;
}

DLXI_INLINE void dlxi_plan_matrix(dlxi_copy_plan *copy, const dlxi_matrix *matrix,
                                  const dlxi_kernel *kernel, bool eager_stores) {
    dlxi_matrix_plan *plan = &copy->by.matrix;
    const dlxi_block *block = &matrix->block;
    const dlxi_granule granule = kernel->granule(block, copy->isa);
    const int64_t columns = dlxi_wanted_columns(block, granule, eager_stores);
    const int64_t rows = dlxi_wanted_rows(block, granule, columns);
    plan->cuts[0] = dlxi_cut_side(plan->rows, &matrix->rows, rows, granule.rows, true);
    plan->cuts[1] = dlxi_cut_side(plan->columns, &matrix->columns, columns, granule.columns, false);
    plan->kernel = kernel;
    plan->block = *block;
    if (block->rows != NULL) plan->block.rows = plan->rows;
    if (block->columns != NULL) plan->block.columns = plan->columns;
    if (!eager_stores) plan->block.ahead = dlxi_stores_ahead(kernel, block);
    plan->closed_steps = matrix->closed_steps;
    copy->route = DLXI_ROUTE_MATRIX;
    copy->stream = false;
    dlxi_assign_nest(&copy->nest, &matrix->outer);
    dlxi_insert_loop(&copy->nest, 0, matrix->columns.loops[matrix->columns.depth - 1]);
    dlxi_insert_loop(&copy->nest, 0, matrix->rows.loops[matrix->rows.depth - 1]);
}
