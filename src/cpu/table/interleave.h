/* Joining and splitting narrow parts, such as the columns of a row-major table. Copying them one by
 * one would pass over the wide view once for each. Here a tile of some rows and columns is
 * transposed at a time. A join reads plain columns where they are. Columns that need a cast or have
 * a step, and all those of a split, pass through a slot in scratch memory. */
#pragma once
#include "../../api/types.h"
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/dtype.h"
#include "../../plan/nest.h"
#include "../cast/values.h"
#include "../engine.h"
#include "../kernels/calls.h"
#include "../kernels/choice.h"
#include "../kernels/dispatch.h"
#include "../kernels/loops.h"
#include "../planner/loops.h"
#include "../tasks.h"
#include "../tuning.h"
#include "parts.h"

typedef struct dlxi_interleaving {
    const dlxi_table *table;
    dlxi_resources resources;
    int32_t down;    /* the axis of the wide view along which columns run */
    int64_t size;    /* of an element of the wide view */
    int64_t rows;    /* in a tile */
    int64_t columns; /* in a tile */
    int64_t slot;    /* the bytes from one slot to the next */
} dlxi_interleaving;

/* The rows that one piece of work covers, in all columns. */
typedef struct dlxi_stripe {
    const dlxi_interleaving *plan;
    int64_t index[DLX_MAX_NDIM]; /* of its first element in the wide view */
    int64_t rows;
    dlxi_byte *spare; /* room for one column of any part */
    size_t part;      /* the next column: its part, and its position in that */
    int64_t position;
} dlxi_stripe;

typedef struct dlxi_column {
    dlxi_byte *first;
    int64_t stride;
    dlx_dtype dtype;
} dlxi_column;

/* Where the stripe starts in a part, or in the wide view. */
DLXI_INLINE dlxi_column dlxi_column_of(const dlxi_stripe *stripe, const dlx_view *view,
                                       int64_t position) {
    const dlxi_table *table = stripe->plan->table;
    const int64_t size = dlxi_element_bytes(view->dtype);
    dlxi_column column = {dlxi_pointer(dlxi_start(view)), 0, view->dtype};
    for (int32_t axis = 0, own = 0; axis < table->wide->ndim; axis++) {
        if (axis == table->axis && view->ndim < table->wide->ndim) continue;
        const int64_t stride = view->strides[own++];
        column.first += (axis == table->axis ? position : stripe->index[axis]) * stride * size;
        if (axis == stripe->plan->down) column.stride = stride * size;
    }
    return column;
}

static dlxi_column dlxi_next_column(dlxi_stripe *stripe) {
    const dlxi_table *table = stripe->plan->table;
    while (stripe->position == dlxi_width_of(table, table->parts[stripe->part])) {
        stripe->part++;
        stripe->position = 0;
    }
    return dlxi_column_of(stripe, table->parts[stripe->part], stripe->position++);
}

/* Moves a column to its slot for a join, or from it for a split, with any cast. */
DLXI_NOINLINE void dlxi_move_column(const dlxi_stripe *stripe, dlxi_column column,
                                    dlxi_byte *slot) {
    const bool joins = stripe->plan->table->joins;
    const dlx_dtype wide = stripe->plan->table->wide->dtype;
    const int64_t rows = stripe->rows;
    const int64_t size = dlxi_element_bytes(column.dtype);
    const bool stepped = column.stride != size;
    dlxi_byte *dense = stepped ? stripe->spare : column.first;
    dlxi_byte *out = joins ? slot : dense;
    const dlxi_byte *in = joins ? dense : slot;
    if (stepped && joins) dlxi_move_strided(dense, size, column.first, column.stride, rows, size);
    if (!dlxi_same_values(wide, column.dtype)) {
        dlxi_cast cast;
        dlxi_start_cast(&cast, joins ? wide : column.dtype, joins ? column.dtype : wide);
        dlxi_cast_run(&cast, out, in, rows * dlxi_values_in(wide));
    } else if (dlxi_is_bool(wide) || dlxi_is_bool(column.dtype)) {
        dlxi_normalise(stripe->plan->resources.isa, out, in, rows * size);
    } else {
        memcpy(out, in, (size_t)(rows * size));
    }
    if (stepped && !joins) dlxi_move_strided(column.first, column.stride, dense, size, rows, size);
}

/* The kernel for a block, or DLXI_KERNEL_ELEMENTS if it is too narrow for any. */
static dlxi_kernel dlxi_kernel_for_tile(const dlxi_isa *isa, const dlxi_block *block) {
    const dlxi_kernel kernel = dlxi_choose_kernel(block);
    const bool lines = kernel == DLXI_KERNEL_TRANSPOSE && isa->transpose_lines != NULL &&
                       dlxi_can_transpose_lines(block) && block->height * block->size > isa->vector;
    return lines ? DLXI_KERNEL_LINES : kernel;
}

/* Copies between the slots and `count` columns of the wide view, with the copy engine. */
static void dlxi_copy_slots(const dlxi_stripe *stripe, dlxi_column wide, dlxi_byte *slots,
                            int64_t count) {
    const dlxi_interleaving *plan = stripe->plan;
    const bool joins = plan->table->joins;
    const dlxi_loop across = {count, joins ? plan->slot : plan->size,
                              joins ? plan->size : plan->slot};
    const dlxi_loop down = {stripe->rows, joins ? plan->size : wide.stride,
                            joins ? wide.stride : plan->size};
    dlxi_nest nest;
    nest.src = (uintptr_t)(joins ? slots : wide.first);
    nest.dst = (uintptr_t)(joins ? wide.first : slots);
    nest.size = plan->size;
    nest.bools = false;
    nest.depth = 2;
    nest.loops[0] = across;
    nest.loops[1] = down;
    dlxi_copy_piece(&nest, &plan->resources);
}

DLXI_NOINLINE bool dlxi_join_tile(dlxi_stripe *stripe, dlxi_column wide, dlxi_byte *slots,
                                  int64_t count) {
    const dlxi_interleaving *plan = stripe->plan;
    int64_t offsets[DLXI_TABLE_COLUMNS];
    const dlxi_block block = {wide.first, slots,      offsets,     count, stripe->rows,
                              plan->size, plan->size, wide.stride, 0};
    const dlxi_kernel kernel = dlxi_kernel_for_tile(plan->resources.isa, &block);
    const bool direct = kernel != DLXI_KERNEL_ELEMENTS;
    for (int64_t i = 0; i < count; i++) {
        const dlxi_column column = dlxi_next_column(stripe);
        offsets[i] = i * plan->slot;
        if (direct && column.stride == plan->size && dlxi_same_dtype(column.dtype, wide.dtype) &&
            !dlxi_is_bool(wide.dtype))
            offsets[i] = (int64_t)((uint64_t)(uintptr_t)column.first - (uintptr_t)slots);
        else
            dlxi_move_column(stripe, column, slots + offsets[i]);
    }
    if (direct) dlxi_move_block(plan->resources.isa, kernel, &block);
    return direct;
}

static void dlxi_interleave_stripe(const void *work, int64_t piece, dlxi_byte *slots) {
    const dlxi_interleaving *plan = (const dlxi_interleaving *)work;
    const dlxi_table *table = plan->table;
    const dlx_view *wide = table->wide;
    const int64_t height = wide->shape[plan->down];
    const int64_t stripes = dlxi_divide_up(height, plan->rows);
    dlxi_stripe stripe;
    stripe.plan = plan;
    stripe.index[plan->down] = piece % stripes * plan->rows;
    stripe.rows = dlxi_min(plan->rows, height - stripe.index[plan->down]);
    stripe.spare = slots + plan->columns * plan->slot;
    stripe.part = 0;
    stripe.position = 0;
    piece /= stripes;
    for (int32_t axis = wide->ndim - 1; axis >= 0; axis--) {
        if (axis == plan->down || axis == table->axis) continue;
        stripe.index[axis] = piece % wide->shape[axis];
        piece /= wide->shape[axis];
    }
    for (int64_t done = 0; done < wide->shape[table->axis]; done += plan->columns) {
        const int64_t count = dlxi_min(plan->columns, wide->shape[table->axis] - done);
        const dlxi_column tile = dlxi_column_of(&stripe, wide, done);
        if (!table->joins || !dlxi_join_tile(&stripe, tile, slots, count))
            dlxi_copy_slots(&stripe, tile, slots, count);
        for (int64_t i = 0; i < count && !table->joins; i++)
            dlxi_move_column(&stripe, dlxi_next_column(&stripe), slots + i * plan->slot);
    }
}

/* For a table that has passed all checks, has elements, and does not overlap. Returns false, with
 * nothing written, if its parts are better copied one by one, or there is no scratch memory. */
DLXI_NOINLINE bool dlxi_interleave(const dlxi_table *table, const dlx_env *env) {
    const dlx_view *wide = table->wide;
    const int64_t width = wide->shape[table->axis];
    dlxi_interleaving plan = {
        table, dlxi_resources_for_pieces(0, env), -1, dlxi_element_bytes(wide->dtype), 0, 0, 0};
    if (table->count < 2 || width < 2 || table->subbyte || wide->dtype.bits % 8 != 0 ||
        wide->strides[table->axis] != 1 ||
        width * plan.size / DLXI_NARROW_PART >= (int64_t)table->count ||
        plan.size >= DLXI_NARROW_PART)
        return false;
    /* Columns run along the next axis in memory that is long enough, or else along the longest. */
    for (int32_t axis = 0; axis < wide->ndim; axis++) {
        if (axis == table->axis || wide->shape[axis] == 1) continue;
        const int64_t own = dlxi_min(wide->shape[axis], DLXI_SHORT_LOOP);
        const int64_t best = plan.down < 0 ? 0 : dlxi_min(wide->shape[plan.down], DLXI_SHORT_LOOP);
        if (own > best || (own == best && dlxi_magnitude(wide->strides[axis]) <
                                              dlxi_magnitude(wide->strides[plan.down])))
            plan.down = axis;
    }
    if (plan.down < 0) return false;
    const int64_t height = wide->shape[plan.down];
    plan.columns = dlxi_even_part(width, DLXI_TABLE_COLUMNS);
    plan.rows = dlxi_min(height, dlxi_divide(DLXI_TABLE_BYTES, plan.columns * plan.size) & -32);
    /* An odd number of lines, so that the slots do not compete for the same cache sets. */
    plan.slot = (dlxi_divide_up(plan.rows * plan.size, DLXI_LINE) | 1) * DLXI_LINE;
    /* A part's elements are at most 8 times as large as the wide view's. */
    dlxi_pieces pieces = {dlxi_interleave_stripe,         &plan, 0,
                          (plan.columns + 8) * plan.slot, 1,     NULL};
    const int64_t elements = dlx_numel(wide);
    pieces.count = elements / width / height * dlxi_divide_up(height, plan.rows);
    return dlxi_run_pieces(&pieces, elements * plan.size, env);
}
