/* Choosing the transpose kernel: seeing a nest as a batch of matrices. */
#pragma once
#include "launch.h"

/* One direction of the matrix: the axes that together are contiguous on one side. */
typedef struct dlxi_cuda_side {
    int64_t length, tile;
    int end; /* of its axes in the nest */
} dlxi_cuda_side;

/* Adds the unclaimed axis that continues a side, if there is one and the tiles would gain by it.
 * The rows' axes come first in the nest, then the columns'. */
static bool dlxi_cuda_grow(dlxi_cuda_nest *nest, dlxi_cuda_side *side, dlxi_cuda_side *columns) {
    const bool in_source = side == columns;
    if (side->length % side->tile == 0 || side->length >= 16 * side->tile) return false;
    for (int at = columns->end; at < nest->count; at++) {
        dlxi_cuda_axis *axis = &nest->axes[at];
        if ((in_source ? dlxi_cuda_abs(axis->src) : axis->dst) != side->length * nest->size)
            continue;
        if (in_source && axis->src < 0) dlxi_cuda_flip(nest, axis);
        side->length *= axis->extent;
        dlxi_cuda_bring(nest, side->end++, at);
        if (!in_source) columns->end++;
        return true;
    }
    return false;
}

/* Whether every row of the source and every column of the destination is whole aligned vectors. */
static bool dlxi_cuda_in_vectors(const dlxi_cuda_nest *nest, const dlxi_cuda_side *rows,
                                 const dlxi_cuda_side *columns) {
    uint64_t bits = dlxi_cuda_dst_bits(nest, rows->end) | dlxi_cuda_src_bits(nest, columns->end) |
                    (uint64_t)((rows->length | columns->length) * nest->size);
    for (int at = 0; at < rows->end; at++) bits |= (uint64_t)nest->axes[at].src;
    return bits % DLXI_CUDA_VECTOR == 0;
}

/* Fails where the tiles would be less than `percent` full. */
static bool dlxi_cuda_choose_transpose(dlxi_cuda_launch *launch, const dlxi_cuda_nest *given,
                                       int64_t percent) {
    dlxi_cuda_nest nest = *given;
    const uint32_t size = (uint32_t)nest.size;
    dlxi_cuda_side rows = {1, DLXI_CUDA_TILE_ROWS(size), 0};
    dlxi_cuda_side columns = {1, DLXI_CUDA_TILE_COLUMNS(size), 0};
    if (!dlxi_cuda_grow(&nest, &rows, &columns) || !dlxi_cuda_grow(&nest, &columns, &columns))
        return false;
    /* By turns, so that neither side takes all of many short axes. */
    for (bool grew = true; grew;) {
        grew = dlxi_cuda_grow(&nest, &rows, &columns);
        grew = dlxi_cuda_grow(&nest, &columns, &columns) || grew;
    }
    const int64_t down = dlxi_cuda_parts(rows.length, rows.tile);
    const int64_t across = dlxi_cuda_parts(columns.length, columns.tile);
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
