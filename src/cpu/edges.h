/* The kernels, for any length. Where less than a vector is left, the last vector is moved back to
 * end with the data and writes some of it again, so that no byte beyond is touched. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "kernels.h"
#include "scalar.h"

/* The widest kernels whose vector `bytes` fill, or NULL. */
DLXI_INLINE const dlxi_kernels *dlxi_kernels_within(const dlxi_kernels *kernels, int64_t bytes) {
    while (kernels != NULL && bytes < kernels->vector) kernels = kernels->narrower;
    return kernels;
}

/* How many elements of a size that has kernels make `bytes`, without a division. */
DLXI_INLINE int64_t dlxi_elements_in(int64_t bytes, int64_t size) {
    return bytes >> (size == 16 ? 4 : size == 8 ? 3 : size / 2);
}

/* Runs a kernel that takes multiples of `columns` columns over the whole width. */
DLXI_INLINE void dlxi_across(void (*kernel)(const dlxi_block *, int64_t), dlxi_block block,
                             int64_t columns, int64_t size) {
    const int64_t width = block.width;
    block.width &= -columns;
    kernel(&block, size);
    if (block.width == width) return;
    block.out += (width - columns) * block.pitch;
    block.in += (width - columns) * size;
    block.width = columns;
    kernel(&block, size);
}

/* Whether dlxi_transpose has vector kernels for such a block. */
DLXI_INLINE bool dlxi_can_transpose(int64_t height, int64_t width, int64_t step, int64_t size) {
    return step == size && dlxi_has_kernels_for(size) &&
           dlxi_min(height, width) * size >= DLXI_LANE;
}

/* Transposes a block of any shape and element size, whose columns are `step` apart. */
static void dlxi_transpose(const dlxi_kernels *kernels, const dlxi_block *block, int64_t step,
                           int64_t size) {
    if (step == size && dlxi_can_zip(block->height, size) && block->pitch == block->height * size &&
        block->width * size >= kernels->vector) {
        dlxi_across(kernels->zip, *block, dlxi_elements_in(kernels->vector, size), size);
        return;
    }
    if (size >= DLXI_MAX_VECTOR) {
        kernels->transpose_wide(block, step, size);
        return;
    }
    if (!dlxi_can_transpose(block->height, block->width, step, size)) {
        dlxi_transpose_strided(block, step, size);
        return;
    }
    kernels = dlxi_kernels_within(kernels, block->height * size);
    const int64_t rows = dlxi_elements_in(kernels->vector, size);
    const int64_t columns = dlxi_elements_in(DLXI_LANE, size);
    dlxi_block part = *block;
    part.height &= -rows;
    dlxi_across(kernels->transpose, part, columns, size);
    if (part.height == block->height) return;
    part.out += (block->height - rows) * size;
    part.rows += block->height - rows;
    part.height = rows;
    dlxi_across(kernels->transpose, part, columns, size);
}

DLXI_INLINE void dlxi_gather_vectors(const dlxi_kernels *kernels, dlxi_byte *out,
                                     const dlxi_byte *in, int64_t step, int64_t bytes,
                                     int64_t size) {
    if (step == -size)
        kernels->reverse(out, in + size, bytes, size);
    else
        kernels->pack(out, in, step, bytes, size);
}

/* Packs `count` elements that lie `step` apart. */
static void dlxi_gather(const dlxi_kernels *kernels, dlxi_byte *out, const dlxi_byte *in,
                        int64_t step, int64_t count, int64_t size) {
    const int64_t bytes = count * size;
    kernels = dlxi_kernels_within(kernels, bytes);
    if (!dlxi_has_kernels_for(size) || kernels == NULL) {
        dlxi_move_strided(out, size, in, step, count, size);
        return;
    }
    const int64_t last = bytes - kernels->vector;
    dlxi_gather_vectors(kernels, out, in, step, bytes & -kernels->vector, size);
    if ((bytes & (kernels->vector - 1)) != 0)
        dlxi_gather_vectors(kernels, out + last, in + dlxi_elements_in(last, size) * step, step,
                            kernels->vector, size);
}

static void dlxi_normalise(const dlxi_kernels *kernels, dlxi_byte *out, const dlxi_byte *in,
                           int64_t bytes) {
    const int64_t whole = bytes & -kernels->vector;
    kernels->normalise(out, in, whole);
    dlxi_scalar_normalise(out + whole, in + whole, bytes - whole);
}

/* In pieces, so that a byte above 1 ends the scan soon. */
static bool dlxi_run_is_clean(const dlxi_kernels *kernels, const dlxi_byte *in, int64_t bytes) {
    const int64_t piece = 16384;
    const int64_t whole = bytes & -kernels->vector;
    for (int64_t at = 0; at < whole; at += piece)
        if (!kernels->scan(in + at, dlxi_min(piece, whole - at))) return false;
    return dlxi_scalar_scan(in + whole, bytes - whole);
}
