/* Plain C loops that take any size, length and alignment. They are all that DLX_SMALL has, and
 * elsewhere they move what is too small for a vector kernel. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"

#include <string.h>

/* The part of a vector that shuffles stay within: all of an SSE2 or NEON vector, or half of an
 * AVX2 one. It is also the largest element that has kernels of its own. */
#define DLXI_SEGMENT 16

DLXI_INLINE bool dlxi_has_kernels_for(int64_t size) {
    return size <= DLXI_SEGMENT && dlxi_is_power_of_two((uint64_t)size);
}

/* Calls an inline function with such a size as its last argument, and as a constant. */
#define DLXI_FOR_SIZE(size, function, ...)                                                         \
    switch (size) {                                                                                \
    case 1: function(__VA_ARGS__, 1); break;                                                       \
    case 2: function(__VA_ARGS__, 2); break;                                                       \
    case 4: function(__VA_ARGS__, 4); break;                                                       \
    case 8: function(__VA_ARGS__, 8); break;                                                       \
    default: function(__VA_ARGS__, 16); break;                                                     \
    }

DLXI_INLINE void dlxi_move_whole(dlxi_byte *out, int64_t out_stride, const dlxi_byte *in,
                                 int64_t in_stride, int64_t count, int size) {
    int64_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const dlxi_byte *from = in + i * in_stride;
        dlxi_byte *to = out + i * out_stride;
        memcpy(to, from, (size_t)size);
        memcpy(to + out_stride, from + in_stride, (size_t)size);
        memcpy(to + 2 * out_stride, from + 2 * in_stride, (size_t)size);
        memcpy(to + 3 * out_stride, from + 3 * in_stride, (size_t)size);
    }
    for (; i < count; i++) memcpy(out + i * out_stride, in + i * in_stride, (size_t)size);
}

/* Moves each element as its first `part` bytes and its last, which may overlap. So an element of 7
 * bytes takes two loads of 4, and no call of memcpy. */
DLXI_INLINE void dlxi_move_parts(dlxi_byte *out, int64_t out_stride, const dlxi_byte *in,
                                 int64_t in_stride, int64_t count, int64_t size, int part) {
    for (int64_t i = 0; i < count; i++) {
        memcpy(out + i * out_stride, in + i * in_stride, (size_t)part);
        memcpy(out + i * out_stride + size - part, in + i * in_stride + size - part, (size_t)part);
    }
}

/* Moves `count` elements of any size, and touches nothing between them. */
static void dlxi_move_strided(dlxi_byte *out, int64_t out_stride, const dlxi_byte *in,
                              int64_t in_stride, int64_t count, int64_t size) {
    if (dlxi_has_kernels_for(size)) {
        DLXI_FOR_SIZE(size, dlxi_move_whole, out, out_stride, in, in_stride, count)
    } else if (size < 4) {
        dlxi_move_parts(out, out_stride, in, in_stride, count, size, 2);
    } else if (size < 8) {
        dlxi_move_parts(out, out_stride, in, in_stride, count, size, 4);
    } else if (size < 16) {
        dlxi_move_parts(out, out_stride, in, in_stride, count, size, 8);
    } else if (size <= 32) {
        dlxi_move_parts(out, out_stride, in, in_stride, count, size, 16);
    } else if (size <= 64) {
        dlxi_move_parts(out, out_stride, in, in_stride, count, size, 32);
    } else {
        for (int64_t i = 0; i < count; i++)
            memcpy(out + i * out_stride, in + i * in_stride, (size_t)size);
    }
}

/* Copies bytes, and writes 1 for each that is not 0. `out` may be `in`. */
static void dlxi_scalar_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    int64_t i = 0;
    for (; i + 8 <= bytes; i += 8) {
        uint64_t word;
        memcpy(&word, in + i, 8);
        /* Adding 0x7f carries into a byte's top bit if any of its low bits is set. */
        word = ((((word & low) + low) | word) & ~low) >> 7;
        memcpy(out + i, &word, 8);
    }
    for (; i < bytes; i++) out[i] = in[i] != 0;
}

/* Whether every byte is 0 or 1. */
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
