/* Portable C: a twin of every vector kernel, and the strided move that takes all they leave. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "kernels.h"

#include <string.h>

/* Moves elements of `part` to 2 * `part` bytes as two parts, which may overlap. */
DLXI_INLINE void dlxi_move_parts(dlxi_byte *out, int64_t out_step, const dlxi_byte *in,
                                 int64_t in_step, int64_t count, int64_t size, int part) {
    for (int64_t i = 0; i < count; i++) {
        memcpy(out + i * out_step, in + i * in_step, (size_t)part);
        memcpy(out + i * out_step + size - part, in + i * in_step + size - part, (size_t)part);
    }
}

DLXI_INLINE void dlxi_move_whole(dlxi_byte *out, int64_t out_step, const dlxi_byte *in,
                                 int64_t in_step, int64_t count, int size) {
    int64_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const dlxi_byte *from = in + i * in_step;
        dlxi_byte *to = out + i * out_step;
        memcpy(to, from, (size_t)size);
        memcpy(to + out_step, from + in_step, (size_t)size);
        memcpy(to + 2 * out_step, from + 2 * in_step, (size_t)size);
        memcpy(to + 3 * out_step, from + 3 * in_step, (size_t)size);
    }
    for (; i < count; i++) memcpy(out + i * out_step, in + i * in_step, (size_t)size);
}

DLXI_INLINE bool dlxi_has_kernels_for(int64_t size) {
    return size <= DLXI_LANE && dlxi_is_power_of_two((uint64_t)size);
}

/* Moves `count` elements of any size, and touches nothing between them. */
static void dlxi_move_strided(dlxi_byte *out, int64_t out_step, const dlxi_byte *in,
                              int64_t in_step, int64_t count, int64_t size) {
    if (dlxi_has_kernels_for(size)) {
        DLXI_FOR_SIZE(size, dlxi_move_whole, out, out_step, in, in_step, count)
    } else if (size < 4) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 2);
    } else if (size < 8) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 4);
    } else if (size < 16) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 8);
    } else if (size <= 32) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 16);
    } else if (size <= 64) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 32);
    } else {
        for (int64_t i = 0; i < count; i++)
            memcpy(out + i * out_step, in + i * in_step, (size_t)size);
    }
}

/* A block of any shape and element size, whose columns are `step` apart. */
static void dlxi_transpose_strided(const dlxi_block *block, int64_t step, int64_t size) {
    for (int64_t row = 0; row < block->height; row++)
        dlxi_move_strided(block->out + row * size, block->pitch, block->in + block->rows[row], step,
                          block->width, size);
}

static void dlxi_scalar_transpose(const dlxi_block *block, int64_t size) {
    dlxi_transpose_strided(block, size, size);
}

static void dlxi_scalar_reverse(dlxi_byte *out, const dlxi_byte *end, int64_t bytes, int64_t size) {
    dlxi_move_strided(out, size, end - size, -size, bytes / size, size);
}

static void dlxi_scalar_pack(dlxi_byte *out, const dlxi_byte *in, int64_t step, int64_t bytes,
                             int64_t size) {
    dlxi_move_strided(out, size, in, step, bytes / size, size);
}

/* These two take any length, so they also finish what the vector kernels leave. */

static void dlxi_scalar_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    int64_t i = 0;
    for (; i + 8 <= bytes; i += 8) {
        uint64_t word;
        memcpy(&word, in + i, 8);
        word = ((((word & low) + low) | word) & ~low) >> 7;
        memcpy(out + i, &word, 8);
    }
    for (; i < bytes; i++) out[i] = in[i] != 0;
}

static bool dlxi_scalar_scan(const dlxi_byte *in, int64_t bytes) {
    uint64_t seen = 0;
    int64_t i = 0;
    for (; i + 8 <= bytes; i += 8) {
        uint64_t word;
        memcpy(&word, in + i, 8);
        seen |= word;
    }
    for (; i < bytes; i++) seen |= in[i];
    return (seen & UINT64_C(0xfefefefefefefefe)) == 0;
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

/* Without a byte shuffle, a pattern is best moved element by element. */
static const dlxi_kernels dlxi_scalar = {"scalar",
                                         DLXI_LANE,
                                         NULL,
                                         dlxi_scalar_transpose,
                                         dlxi_scalar_transpose,
                                         dlxi_transpose_strided,
                                         dlxi_scalar_reverse,
                                         dlxi_scalar_pack,
                                         NULL,
                                         dlxi_scalar_normalise,
                                         dlxi_scalar_scan,
                                         dlxi_scalar_stream,
                                         NULL,
                                         dlxi_scalar_fence};
