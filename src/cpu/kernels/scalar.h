/* The table for a CPU without vector instructions: a twin of each kernel, in portable C. */
#pragma once
#include "../../base/compiler.h"
#include "isa.h"
#include "loops.h"

#include <string.h>

DLXI_INLINE void dlxi_scalar_listed_rows(dlxi_block b, int64_t bytes, bool whole, int part) {
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + dlxi_column_at(&b, column);
        const dlxi_byte *in = b.in + column * b.stride;
        for (int64_t row = 0; row < b.height; row++, out += b.size)
            dlxi_move_element(out, in + b.rows[row], bytes, whole, part);
    }
}

/* Takes any block, and moves `bytes` from the start of each element on. Within a column, it goes in
 * the order of the rows. */
static void dlxi_scalar_elements(const dlxi_block *block, int64_t bytes) {
    const bool by_rows = dlxi_goes_by_rows(block);
    for (int64_t layer = 0; layer < block->layers.count; layer++) {
        const dlxi_block b = dlxi_layer_of(*block, layer);
        if (by_rows) {
            for (int64_t row = 0; row < b.height; row++)
                dlxi_move_strided(b.out + row * b.size, b.pitch, b.in + dlxi_row_at(&b, row),
                                  b.stride, b.width, bytes);
        } else if (b.rows == NULL) {
            for (int64_t column = 0; column < b.width; column++)
                dlxi_move_strided(b.out + dlxi_column_at(&b, column), b.size,
                                  b.in + column * b.stride, b.row_stride, b.height, bytes);
        } else {
            DLXI_FOR_PART(bytes, dlxi_scalar_listed_rows, b, bytes);
        }
    }
}

static void dlxi_scalar_transpose(const dlxi_block *block) {
    dlxi_scalar_elements(block, block->size);
}

static void dlxi_scalar_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                               dlxi_ahead ahead) {
    (void)ahead;
    if (bools)
        dlxi_scalar_normalise(out, in, bytes);
    else
        memcpy(out, in, (size_t)bytes);
}

static void dlxi_scalar_fence(void) {}

/* It has no shuffle: moving a pattern byte by byte would be slower than element by element. */
static const dlxi_isa dlxi_scalar = {
    DLXI_SET(name, "scalar"),
    DLXI_SET(needs, 0),
    DLXI_SET(vector, DLXI_SEGMENT),
    DLXI_SET(narrower, NULL),
    DLXI_SET(transpose, dlxi_scalar_transpose),
    DLXI_SET(transpose_flat, dlxi_scalar_transpose),
    DLXI_SET(transpose_lines, NULL),
    DLXI_SET(exchange, NULL),
    DLXI_SET(zip, dlxi_scalar_transpose),
    DLXI_SET(gather, dlxi_scalar_transpose),
    DLXI_SET(splat, dlxi_scalar_transpose),
    DLXI_SET(transpose_wide, dlxi_scalar_transpose),
    DLXI_SET(transpose_triples, dlxi_scalar_transpose),
    DLXI_SET(shuffle, NULL),
    DLXI_SET(permute, NULL),
    DLXI_SET(normalise, dlxi_scalar_normalise),
    DLXI_SET(scan, dlxi_scalar_scan),
    DLXI_SET(stream, dlxi_scalar_stream),
    DLXI_SET(stream_columns, NULL),
    DLXI_SET(fence, dlxi_scalar_fence),
};
