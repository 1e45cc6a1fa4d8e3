/* Every call of a kernel, with its conditions asserted.
 *
 * Kernels take whole vectors. Where less than a vector is left, the last vector is moved back to
 * end with the data. It writes some bytes a second time, and touches none beyond the end:
 *
 *     data      |........................|
 *     vectors   |........|........|
 *     the last                  |........|
 */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../tuning.h"
#include "choice.h"
#include "isa.h"
#include "loops.h"
#include "scalar.h"

/* bytes / size for a size that has kernels, without a division. */
DLXI_INLINE int64_t dlxi_elements_in(int64_t bytes, int64_t size) {
    return bytes >> (size == 16 ? 4 : size == 8 ? 3 : size / 2);
}

/* Runs a kernel that takes a multiple of `columns` columns over the whole width of a block. */
DLXI_INLINE void dlxi_cover_width(void (*kernel)(const dlxi_block *), dlxi_block block,
                                  int64_t columns) {
    const int64_t width = block.width;
    DLX_ASSERT(width >= columns && dlxi_is_power_of_two((uint64_t)columns));
    block.width &= -columns;
    kernel(&block);
    if (block.width == width) return;
    block.out += (width - columns) * block.pitch;
    block.in += (width - columns) * block.size;
    if (block.columns != NULL) block.columns += width - columns;
    block.width = columns;
    kernel(&block);
}

DLXI_INLINE void dlxi_zip(const dlxi_isa *isa, const dlxi_block *block) {
    DLX_ASSERT(dlxi_can_zip(block));
    if (block->width * block->size < isa->vector) isa = isa->narrower;
    dlxi_cover_width(isa->zip, *block, dlxi_elements_in(isa->vector, block->size));
}

/* Transposes `count` rows of a block, from row `first` on. They make whole vectors. */
static void dlxi_transpose_rows(const dlxi_isa *isa, const dlxi_block *block, int64_t first,
                                int64_t count) {
    DLX_ASSERT(first >= 0 && count * block->size % isa->vector == 0 &&
               first + count <= block->height);
    dlxi_block part = *block;
    part.out += first * block->size;
    part.rows += first;
    part.height = count;
    dlxi_cover_width(isa->transpose, part, dlxi_elements_in(DLXI_SEGMENT, block->size));
}

DLXI_INLINE void dlxi_transpose(const dlxi_isa *isa, const dlxi_block *block) {
    DLX_ASSERT(dlxi_can_transpose(block));
    if (block->height * block->size < isa->vector) isa = isa->narrower;
    DLX_ASSERT(block->columns == NULL || (isa->scatters && block->size > 1));
    const int64_t rows = dlxi_elements_in(isa->vector, block->size);
    /* If all columns start equally far into a vector, the rows from `first` on are aligned. */
    const bool aligns =
        (block->pitch & (isa->vector - 1)) == 0 && block->height >= DLXI_ALIGNED_VECTORS * rows;
    const int64_t skew = -dlxi_line_offset(block->out) & (isa->vector - 1);
    const int64_t first = aligns ? dlxi_elements_in(skew, block->size) : 0;
    const int64_t count = (block->height - first) & -rows;
    if (first > 0) dlxi_transpose_rows(isa, block, 0, rows);
    dlxi_transpose_rows(isa, block, first, count);
    if (first + count < block->height) dlxi_transpose_rows(isa, block, block->height - rows, rows);
}

/* Gathers or reverses the `bytes` of a block's one row that go to block->out + at. */
DLXI_INLINE void dlxi_gather_vectors(const dlxi_isa *isa, dlxi_kernel kernel,
                                     const dlxi_block *block, int64_t at, int64_t bytes) {
    DLX_ASSERT(at >= 0 && bytes % isa->vector == 0 && at + bytes <= block->width * block->size);
    DLX_ASSERT(kernel == DLXI_KERNEL_GATHER || block->stride == -block->size);
    const dlxi_byte *in =
        block->in + (block->rows[0] + dlxi_elements_in(at, block->size) * block->stride);
    if (kernel == DLXI_KERNEL_REVERSE)
        isa->reverse(block->out + at, in + block->size, bytes, block->size);
    else
        isa->gather(block->out + at, in, block->stride, bytes, block->size);
}

DLXI_INLINE void dlxi_gather(const dlxi_isa *isa, dlxi_kernel kernel, const dlxi_block *block) {
    DLX_ASSERT(dlxi_can_gather(block));
    const int64_t bytes = block->width * block->size;
    if (bytes < isa->vector) isa = isa->narrower;
    dlxi_gather_vectors(isa, kernel, block, 0, bytes & -isa->vector);
    if ((bytes & (isa->vector - 1)) != 0)
        dlxi_gather_vectors(isa, kernel, block, bytes - isa->vector, isa->vector);
}

DLXI_INLINE void dlxi_fill(const dlxi_isa *isa, const dlxi_block *block) {
    DLX_ASSERT(dlxi_has_kernels_for(block->size));
    isa = dlxi_isa_within(isa, block->height * block->size);
    (isa != NULL ? isa->fill : dlxi_scalar_fill)(block);
}

/* Moves a block with the kernel that the plan chose. The plan is made for whole blocks, so a
 * smaller one at an edge may not suit that kernel, and then goes element by element. */
static void dlxi_move_block(const dlxi_isa *isa, dlxi_kernel kernel, const dlxi_block *block) {
    DLX_ASSERT(dlxi_takes_a_block(kernel) && block->height >= 0 && block->width > 0);
    DLX_ASSERT(kernel != DLXI_KERNEL_WIDE || block->size >= DLXI_MAX_VECTOR);
    const bool gathers = kernel == DLXI_KERNEL_GATHER || kernel == DLXI_KERNEL_REVERSE;
    const bool squares = kernel == DLXI_KERNEL_TRANSPOSE || kernel == DLXI_KERNEL_LINES;
    if (kernel == DLXI_KERNEL_LINES && dlxi_can_transpose_lines(block))
        isa->transpose_lines(block);
    else if (squares && dlxi_can_transpose(block))
        dlxi_transpose(isa, block);
    else if (kernel == DLXI_KERNEL_ZIP && dlxi_can_zip(block))
        dlxi_zip(isa, block);
    else if (gathers && dlxi_can_gather(block))
        dlxi_gather(isa, kernel, block);
    else if (kernel == DLXI_KERNEL_TRIPLES && dlxi_can_transpose_triples(block))
        isa->transpose_triples(block);
    else if (kernel == DLXI_KERNEL_FILL)
        dlxi_fill(isa, block);
    else if (kernel == DLXI_KERNEL_WIDE)
        isa->transpose_wide(block);
    else
        dlxi_scalar_transpose(block);
}

DLXI_INLINE void dlxi_shuffle(const dlxi_isa *isa, dlxi_byte *out, const dlxi_byte *in,
                              const dlxi_pattern *pattern, int64_t repeats) {
    DLX_ASSERT(isa->shuffle != NULL && repeats > 0 && repeats * DLXI_SEGMENT % isa->vector == 0);
    DLX_ASSERT(pattern->segments * pattern->loads <= DLXI_MAX_PICKS);
    DLX_ASSERT(pattern->stores == 1
                   ? pattern->loads <= DLXI_MAX_LOADS
                   : pattern->stores == pattern->loads && pattern->stores <= DLXI_MAX_STORES);
    isa->shuffle(out, in, pattern, repeats);
}

DLXI_INLINE void dlxi_permute(const dlxi_isa *isa, const dlxi_block *block,
                              const dlxi_permutation *permutation) {
    DLX_ASSERT(isa->permute != NULL && block->width >= permutation->steps);
    DLX_ASSERT(permutation->loads <= DLXI_MAX_STORES && permutation->stores <= DLXI_MAX_STORES);
    isa->permute(block, permutation);
}

/* Slides over as many of `steps` units as it can without reaching beyond them, and returns how many
 * that were. It leaves at least one. */
DLXI_INLINE int64_t dlxi_slide_over(const dlxi_isa *isa, dlxi_byte *out, const dlxi_byte *in,
                                    const dlxi_slide *slide, int64_t steps) {
    DLX_ASSERT(isa->slide != NULL && slide->reach > slide->steps);
    if (steps < slide->reach) return 0;
    const int64_t repeats = dlxi_divide(steps - slide->reach, slide->steps) + 1;
    isa->slide(out, in + slide->load_at, slide, repeats);
    return repeats * slide->steps;
}

DLXI_INLINE void dlxi_stream(const dlxi_isa *isa, dlxi_byte *out, const dlxi_byte *in,
                             int64_t bytes, bool bools, dlxi_ahead ahead) {
    DLX_ASSERT(bytes >= 0 && bytes % DLXI_LINE == 0 && (bytes == 0 || dlxi_line_offset(out) == 0));
    isa->stream(out, in, bytes, bools, ahead);
}

DLXI_INLINE void dlxi_stream_columns(const dlxi_isa *isa, const dlxi_block *block, bool bools) {
    DLX_ASSERT(isa->stream_columns != NULL && block->size == isa->vector);
    DLX_ASSERT(block->height * block->size % DLXI_LINE == 0);
    isa->stream_columns(block, bools);
}

static void dlxi_normalise(const dlxi_isa *isa, dlxi_byte *out, const dlxi_byte *in,
                           int64_t bytes) {
    const int64_t whole = bytes & -isa->vector;
    isa->normalise(out, in, whole);
    dlxi_scalar_normalise(out + whole, in + whole, bytes - whole);
}

static bool dlxi_scan(const dlxi_isa *isa, const dlxi_byte *in, int64_t bytes) {
    const int64_t whole = bytes & -isa->vector;
    return isa->scan(in, whole) && dlxi_scalar_scan(in + whole, bytes - whole);
}
