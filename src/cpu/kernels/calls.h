/* Calling the kernels of an instruction set on blocks that they accept, edges included.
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
#include "isa.h"
#include "loops.h"
#include "scalar.h"
#include "shapes.h"

/* Runs a kernel that takes one layer on each. */
static void dlxi_each_layer(dlxi_block_kernel kernel, const dlxi_block *block) {
    if (block->layers.count == 1) {
        kernel(block);
        return;
    }
    dlxi_block layer = dlxi_layer_of(*block, 0);
    for (int64_t i = 0; i < block->layers.count; i++) {
        layer.in = dlxi_layer_of(*block, i).in;
        layer.out = dlxi_layer_of(*block, i).out;
        kernel(&layer);
    }
}

/* Runs a kernel that takes a multiple of `bytes` of each row over the whole width of a block. */
static void dlxi_cover_width(dlxi_block_kernel kernel, const dlxi_block *block, int64_t bytes) {
    const int64_t columns = dlxi_elements_in(bytes, block->size);
    if ((block->width & (columns - 1)) == 0) {
        kernel(block);
        return;
    }
    const dlxi_block most = dlxi_columns_of(*block, 0, block->width & -columns);
    const dlxi_block last = dlxi_columns_of(*block, block->width - columns, columns);
    kernel(&most);
    kernel(&last);
}

/* Runs a kernel that stores `vector` bytes of each column at a time. If all columns start equally
 * far into a vector, and are long, the first rows get a call of their own, to align the others. */
static void dlxi_call_aligned(dlxi_block_kernel kernel, const dlxi_block *block, int64_t vector) {
    const int64_t skew = -dlxi_line_offset(block->out + dlxi_column_at(block, 0)) & (vector - 1);
    const int64_t first = dlxi_elements_in(skew, block->size);
    if (first == 0 || (block->pitch & (vector - 1)) != 0 ||
        dlxi_column_bytes(block) < DLXI_ALIGNED_VECTORS * vector) {
        kernel(block);
        return;
    }
    const dlxi_block head = dlxi_rows_of(*block, 0, dlxi_elements_in(vector, block->size));
    const dlxi_block rest = dlxi_rows_of(*block, first, block->height - first);
    kernel(&head);
    kernel(&rest);
}

static void dlxi_move_elements(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    dlxi_scalar_transpose(block);
}

/* A load reaches into the next column, and a store into the next row, which is written later. The
 * last row and the last column are moved exactly. */
static void dlxi_move_padded(const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_block left = dlxi_columns_of(*block, 0, block->width - 1);
    const dlxi_block most = dlxi_rows_of(left, 0, left.height - 1);
    const dlxi_block last_row = dlxi_rows_of(left, left.height - 1, 1);
    const dlxi_block last_column = dlxi_columns_of(*block, left.width, 1);
    (void)isa;
    dlxi_scalar_elements(&most, dlxi_padded_size(block->size));
    dlxi_scalar_transpose(&last_row);
    dlxi_scalar_transpose(&last_column);
}

static void dlxi_move_wide(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_each_layer(isa->transpose_wide, block);
}
static void dlxi_move_lines(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_call_aligned(isa->transpose_lines, block, DLXI_LINE);
}
static void dlxi_move_exchanged(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_call_aligned(isa->exchange, block, DLXI_LINE);
}
static void dlxi_move_triples(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_each_layer(isa->transpose_triples, block);
}
static void dlxi_shuffle(const dlxi_block *block, const dlxi_isa *isa) { isa->shuffle(block); }
static void dlxi_permute(const dlxi_block *block, const dlxi_isa *isa) { isa->permute(block); }

static void dlxi_gather(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_cover_width(isa->gather, block, DLXI_SEGMENT);
}

static void dlxi_splat(const dlxi_block *block, const dlxi_isa *isa) {
    isa = dlxi_isa_within(isa, dlxi_column_bytes(block));
    (isa != NULL ? isa->splat : dlxi_scalar_transpose)(block);
}

static void dlxi_zip(const dlxi_block *block, const dlxi_isa *isa) {
    isa = dlxi_isa_within(isa, dlxi_row_bytes(block));
    dlxi_cover_width(isa->zip, block, isa->vector);
}

/* Gives a block of up to DLXI_SEGMENT evenly spaced columns a list of them. */
DLXI_INLINE void dlxi_add_column_list(dlxi_block *block, int64_t *offsets) {
    DLX_ASSERT(block->columns == NULL && block->width <= DLXI_SEGMENT);
    DLXI_FEW_STEPS
    for (int64_t i = 0; i < block->width; i++) offsets[i] = i * block->pitch;
    block->columns = offsets;
}

/* The columns that are left over after whole segments come first, so that their loads reach into
 * the next columns, or else into the next row. The rows that allow no padded load go element by
 * element. */
static void dlxi_transpose(const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(DLXI_SEGMENT, block->size);
    const int64_t at_once = dlxi_columns_at_once(block);
    int64_t open = dlxi_row_bytes(block) < DLXI_SEGMENT ? block->open_rows : block->height;
    isa = dlxi_isa_within(isa, open * block->size);
    if (isa == NULL) open = 0;
    for (int64_t first = 0, count; open > 0 && first < block->width; first += count) {
        const int64_t odd = (block->width - first) & (side - 1);
        count = odd != 0 ? odd : dlxi_min(block->width - first, at_once);
        dlxi_block part = dlxi_columns_of(dlxi_rows_of(*block, 0, open), first, count);
        int64_t columns[DLXI_SEGMENT];
        if (part.columns == NULL && (odd != 0 || dlxi_is_tall(block)))
            dlxi_add_column_list(&part, columns);
        dlxi_call_aligned(isa->transpose, &part, isa->vector);
    }
    if (open == block->height) return;
    const dlxi_block rest = dlxi_rows_of(*block, open, block->height - open);
    dlxi_scalar_transpose(&rest);
}

/* Takes a segment's worth of rows at a time, along the whole width. The rows that are left over
 * come first, and are padded. What the padding spoils is written later, with the next rows or the
 * next column:
 *
 *     first store    a0 b0 c0 d0 e0 .. .. ..
 *     second store                  a1 b1 c1 d1 e1 .. .. ..
 */
static void dlxi_move_few_rows(const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(DLXI_SEGMENT, block->size);
    const int64_t width = block->width - dlxi_unpadded_columns(block);
    isa = dlxi_isa_within(isa, width * block->size);
    const int64_t odd = block->height & (side - 1);
    for (int64_t first = 0, count = odd != 0 ? odd : side; first < block->height;
         first += count, count = side) {
        dlxi_block part = dlxi_columns_of(dlxi_rows_of(*block, first, count), 0, width);
        if (first * block->size % DLXI_LINE >= DLXI_SEGMENT || (first > 0 && first < side))
            part.ahead = 0; /* an earlier part has prefetched these lines */
        dlxi_cover_width(isa->transpose_flat, &part, isa->vector);
    }
    if (width == block->width) return;
    const dlxi_block rest = dlxi_columns_of(*block, width, block->width - width);
    dlxi_scalar_transpose(&rest);
}

/* Pads both loads and stores. They reach into the next layer, so the last one is moved exactly. */
static void dlxi_move_tiny(const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_block last = dlxi_layer_of(*block, block->layers.count - 1);
    dlxi_block others = *block;
    int64_t columns[DLXI_SEGMENT];
    dlxi_add_column_list(&others, columns);
    others.layers.count--;
    dlxi_isa_within(isa, DLXI_SEGMENT)->transpose(&others);
    dlxi_scalar_transpose(&last);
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
