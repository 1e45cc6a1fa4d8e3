/* The plan for a table of narrow parts, such as the columns of a row-major matrix. Copying those
 * one by one would pass over the wide view once for each. Instead, a tile of some rows and columns
 * is transposed at a time.
 *
 *                 | a group |         |
 *               --+---------+---------+--
 *      a stripe   |  tile   |  tile   |      A stripe is finished before the next one starts. Only
 *               --+---------+---------+--    a very wide table has several sheets.
 *                 |<---- a sheet ---->|
 *
 * A table of any rank is such a matrix for each step of its other loops. */
#pragma once
#include "../../api/functions.h"
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/dtype.h"
#include "../copier.h"
#include "../engine.h"
#include "../kernels/choice.h"
#include "../kernels/dispatch.h"
#include "../kernels/loops.h"
#include "../planner/kernel.h"
#include "../planner/loops.h"
#include "../planner/pattern.h"
#include "../tasks.h"
#include "../tuning.h"
#include "parts.h"
#include "rows.h"

#include <string.h>

typedef struct dlxi_table_plan {
    const dlxi_table *table;
    const dlx_env *env;
    dlxi_rows loops; /* columns run along the first */
    int64_t height;  /* its steps */
    int64_t size;    /* of an element of the wide view */
    int64_t pitch;   /* from one of its rows to the next */
    int64_t sheet;   /* columns */
    int64_t group;
    int64_t rows; /* in a stripe */
    const dlxi_kernel *kernel;
    /* If the kernel reads one. Each tile gives it the offsets of its columns. */
    dlxi_pattern pattern;
    bool permutes; /* that pattern has masks, and so can stream by itself */
    bool stream;   /* the writer streams */
    bool large;    /* the table does not stay in the cache */
    int64_t lead;  /* the rows before its own that a streamed split moves, to complete a line */
    int64_t ahead; /* as in dlxi_block */
    int64_t slot;  /* the bytes of scratch memory for one column of a tile */
} dlxi_table_plan;

/* Columns run along the nearest loop in memory that is long enough, or else along the longest. This
 * puts that loop first. */
static void dlxi_choose_columns(dlxi_rows *rows) {
    int best = 0;
    for (int i = 1; i < rows->depth && rows->loops[best].count < DLXI_SHORT_LOOP; i++)
        if (rows->loops[i].count > rows->loops[best].count) best = i;
    const dlxi_row_loop down = rows->loops[best];
    for (int i = best; i > 0; i--) rows->loops[i] = rows->loops[i - 1];
    rows->loops[0] = down;
}

/* Whether nearly all columns are cheap to reach. The kernels read a contiguous one where it is. Any
 * other passes through a slot, element by element. That pays only for a part that is one column
 * with a short step, and only if it needs the slot for a cast anyway, or has many neighbours. */
static bool dlxi_columns_are_cheap(const dlxi_table_plan *plan) {
    const dlxi_table *table = plan->table;
    const bool slots_pay = table->casts || table->wide->shape[table->axis] >= DLXI_MANY_COLUMNS;
    int64_t all = 0;
    int64_t dear = 0;
    for (size_t i = 0; i < dlxi_distinct_parts(table); i++) {
        const int64_t width = dlxi_width_of(table, table->parts[i]);
        const int64_t stride = dlxi_stride_along(table, table->parts[i], plan->loops.loops[0].axis);
        all += width;
        if (stride != 1 && !(slots_pay && width == 1 && dlxi_magnitude(stride) <= DLXI_SHORT_STEP))
            dear += width;
    }
    return dear <= all / DLXI_COLUMNS_PER_DEAR_ONE;
}

/* The shape of a tile of `rows` rows and `columns` columns, whose offsets will be in `offsets`. A
 * join's block has a row for each column of the table, and a split's block a column. */
DLXI_INLINE dlxi_block dlxi_table_block(const dlxi_table_plan *plan, int64_t rows, int64_t columns,
                                        const int64_t *offsets) {
    const dlxi_loop down = {rows, plan->size, plan->pitch};
    const dlxi_loop across = {columns, plan->size, plan->slot};
    dlxi_block block = plan->table->joins ? dlxi_block_of(columns, plan->slot, down, plan->size)
                                          : dlxi_block_of(rows, plan->pitch, across, plan->size);
    block.ahead = plan->ahead;
    if (plan->table->joins) {
        block.rows = offsets;
        return block;
    }
    const int64_t closed = dlxi_closed_steps(plan->pitch, columns * plan->size, 0);
    if (closed >= 0) block.open_rows = dlxi_max(rows - closed, 0);
    block.columns = offsets;
    return block;
}

/* A tile of all the columns, as the tiled route would see it if they were in their slots. */
static void dlxi_table_as_tile(dlxi_tile *tile, const dlxi_table_plan *plan) {
    const bool joins = plan->table->joins;
    const dlxi_loop joined[] = {{plan->sheet, plan->slot, plan->size},
                                {plan->rows, plan->size, plan->pitch}};
    const dlxi_loop split[] = {{plan->rows, plan->pitch, plan->size},
                               {plan->sheet, plan->size, plan->slot}};
    tile->size = plan->size;
    tile->elements = joins ? plan->sheet : 1;
    tile->strips = joins ? 1 : plan->sheet;
    tile->unit = tile->elements * plan->size;
    tile->unit_depth = joins ? 1 : 0;
    tile->depth = 2;
    memcpy(tile->loops, joins ? joined : split, sizeof joined);
}

/* Sets the size of a stripe, and of the slots. */
static void dlxi_choose_stripe(dlxi_table_plan *plan) {
    const dlxi_table *table = plan->table;
    const int64_t tile = plan->stream ? DLXI_BUFFERED_TILE_BYTES : DLXI_DIRECT_TILE_BYTES;
    /* Columns that are cast, or are not in the cache, take longer to start. */
    const int64_t run = dlxi_max(dlxi_divide(tile, plan->group) & -DLXI_LINE,
                                 plan->stream || table->casts ? DLXI_SHORT_RUN : DLXI_WRITE_RUN);
    plan->rows = dlxi_min(plan->height, dlxi_divide_up(DLXI_PIECE(run, DLXI_LINE), plan->size));
    plan->lead = plan->stream && !table->joins ? dlxi_divide_up(DLXI_LINE, plan->size) : 0;
    /* An odd number of lines, so that the slots do not compete for the same cache sets. */
    plan->slot = dlxi_whole_lines((plan->lead + plan->rows) * plan->size) | DLXI_LINE;
}

/* A pattern is considered only where it has one load, or one store, for each column. */
static void dlxi_choose_table_kernel(dlxi_table_plan *plan, bool dense) {
    const dlxi_block block = dlxi_table_block(plan, plan->rows, plan->group, dlxi_some_list);
    const dlxi_loop down = {plan->rows, 0, 0};
    dlxi_choice best =
        dlxi_start_choice(dlxi_best_isa(), dlxi_divide(plan->table->bytes, plan->size));
    dlxi_tile tile;
    dlxi_draft draft;
    (void)dlxi_consider(&best, &block, plan->rows * plan->group, 0);
    dlxi_table_as_tile(&tile, plan);
    draft.strips = tile.strips;
    draft.depth = tile.depth;
    draft.stream = plan->large;
    const bool may_repeat = dense && plan->sheet <= DLXI_MAX_STORES &&
                            dlxi_has_kernels_for(plan->size) &&
                            plan->rows * plan->size >= DLXI_LINE;
    const bool repeats =
        may_repeat &&
        dlxi_consider_patterns(&best, &draft, &tile, dlxi_block_of(1, 0, down, plan->size), 0);
    if (repeats) dlxi_finish_pattern(&plan->pattern, &draft, &tile, plan->slot);
    DLX_ASSERT(!repeats || (plan->table->joins ? draft.loads : draft.stores) == plan->sheet);
    plan->kernel = best.kernel != NULL ? best.kernel : DLXI_ANY_BLOCK_KERNEL;
    plan->permutes = repeats && draft.window == DLXI_LINE;
}

/* For a table of narrow parts that has passed all checks, and has rows. Returns false if tiles
 * would be slower than the copy engine is for each part. The tests that treat any size as large get
 * tiles wherever they work. */
static bool dlxi_plan_table(dlxi_table_plan *plan, const dlxi_table *table, const dlxi_rows *rows,
                            const dlx_env *env) {
    const dlx_view *wide = table->wide;
    const int64_t width = wide->shape[table->axis];
    const int64_t size = dlxi_element_bytes(wide->dtype);
    plan->table = table;
    plan->env = env;
    plan->size = size;
    if (wide->strides[table->axis] != 1) return false;
    plan->loops = *rows;
    dlxi_choose_columns(&plan->loops);
    plan->height = plan->loops.loops[0].count;
    plan->pitch = wide->strides[plan->loops.loops[0].axis] * size;
    plan->sheet = dlxi_even_part(width, DLXI_PIECE(DLXI_SHEET_COLUMNS, 40));
    /* Columns that are cast pass through the first-level cache, so a tile takes half as many. */
    const int64_t group = DLXI_GROUP_COLUMNS / (table->casts ? 2 : 1);
    plan->group = dlxi_even_part(plan->sheet, DLXI_PIECE(group, 17));
    const bool dense = plan->pitch == width * size;
    /* A join streams a stripe as one run. */
    plan->large = dlxi_streams(table->bytes, env) &&
                  (!table->joins || (dense && plan->sheet == width)) &&
                  DLXI_AT_LEAST(plan->height * (table->joins ? plan->pitch : size), DLXI_WRITE_RUN);
    const bool pays = plan->height >= DLXI_MIN_TABLE_ROWS &&
                      plan->height * width * dlxi_min(size, 4) >= DLXI_MIN_MATRIX_BYTES &&
                      dlxi_columns_are_cheap(plan);
    if (!DLXI_AT_LEAST(pays, true)) return false;
    plan->stream = plan->large;
    plan->ahead = 0;
    dlxi_choose_stripe(plan);
    dlxi_choose_table_kernel(plan, dense);
    if (plan->permutes && plan->large && !(table->joins && table->casts)) {
        plan->pattern.stream = !table->casts;
        plan->stream = false;
        dlxi_choose_stripe(plan);
    }
    if (!plan->large && dlxi_resources_of(env).eager_stores) {
        plan->pattern.src_ahead = 0;
    } else if (!plan->large) {
        const dlxi_block block = dlxi_table_block(plan, plan->rows, plan->group, dlxi_some_list);
        plan->ahead = dlxi_stores_ahead(plan->kernel, &block);
    }
    /* A narrow part that is cast passes through scratch memory on any route. So with casts, tiles
     * pay even without a vector kernel. */
    return DLXI_AT_LEAST(table->casts || plan->kernel != DLXI_ANY_BLOCK_KERNEL, true);
}
