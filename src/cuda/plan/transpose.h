/* Planning a launch of a transpose kernel, which sees the nest as a batch of matrices. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../plan/nest.h"
#include "../kernels/arguments.h"
#include "launch.h"
#include "loops.h"

/* The rows or the columns of the matrix. The loops that number the rows are together contiguous in
 * the destination, and those that number the columns are contiguous in the source. */
typedef struct dlxi_cuda_side {
    int64_t length, tile; /* how many there are in the matrix, and in a tile */
    int end;              /* the index in the nest after this side's last loop */
} dlxi_cuda_side;

/* Lengthens `side` by a loop that continues it in memory, and returns whether it did. A side that
 * already fills its tiles well is left alone. The nest is kept in this order: the rows' loops, the
 * columns' loops, the rest. */
static bool dlxi_cuda_grow(dlxi_nest *nest, dlxi_cuda_side *side, dlxi_cuda_side *columns) {
    const bool in_source = side == columns;
    if (side->length % side->tile == 0 || side->length >= 16 * side->tile) return false;
    for (int at = columns->end; at < nest->depth; at++) {
        dlxi_loop *loop = &nest->loops[at];
        if ((in_source ? (int64_t)dlxi_magnitude(loop->src_stride) : loop->dst_stride) !=
            side->length * nest->size)
            continue;
        if (in_source && loop->src_stride < 0) dlxi_reverse_loop(nest, loop);
        side->length *= loop->count;
        dlxi_cuda_move_loop(nest, side->end++, at);
        if (!in_source) columns->end++;
        return true;
    }
    return false;
}

/* Whether every row of the source and every column of the destination is whole aligned vectors. */
static bool dlxi_cuda_in_vectors(const dlxi_nest *nest, const dlxi_cuda_side *rows,
                                 const dlxi_cuda_side *columns) {
    uint64_t bits = dlxi_cuda_dst_bits(nest, rows->end) | dlxi_cuda_src_bits(nest, columns->end) |
                    (uint64_t)((rows->length | columns->length) * nest->size);
    for (int at = 0; at < rows->end; at++) bits |= (uint64_t)nest->loops[at].src_stride;
    return bits % DLXI_CUDA_VECTOR == 0;
}

/* Returns false if the nest is not an aligned transpose, or if its tiles would be less than
 * `percent` full. */
static bool dlxi_cuda_choose_transpose(dlxi_cuda_launch *launch, const dlxi_nest *given,
                                       int64_t percent) {
    dlxi_nest nest = *given;
    const uint32_t size = (uint32_t)nest.size;
    dlxi_cuda_side rows = {1, DLXI_CUDA_TILE_ROWS(size), 0};
    dlxi_cuda_side columns = {1, DLXI_CUDA_TILE_COLUMNS(size), 0};
    if (!dlxi_cuda_grow(&nest, &rows, &columns) || !dlxi_cuda_grow(&nest, &columns, &columns))
        return false;
    /* The sides take turns, so that one does not take all the short loops. */
    for (bool grew = true; grew;) {
        grew = dlxi_cuda_grow(&nest, &rows, &columns);
        grew = dlxi_cuda_grow(&nest, &columns, &columns) || grew;
    }
    const int64_t down = dlxi_divide_up(rows.length, rows.tile);
    const int64_t across = dlxi_divide_up(columns.length, columns.tile);
    const int64_t elements = rows.length * columns.length;
    if (elements * 100 < down * rows.tile * across * columns.tile * percent ||
        !dlxi_cuda_in_vectors(&nest, &rows, &columns))
        return false;
    const dlxi_cuda_transpose transpose = {
        (uint32_t)rows.length, (uint32_t)columns.length,   (uint32_t)rows.end,
        (uint32_t)columns.end, dlxi_cuda_divisor_of(down), dlxi_cuda_divisor_of(across)};
    launch->arguments.transpose = transpose;
    launch->kernel = DLXI_CUDA_TRANSPOSE + dlxi_cuda_log2(nest.size);
    launch->blocks = (uint32_t)(dlxi_cuda_add_loops(launch, &nest, 0) / elements * down * across);
    return true;
}
