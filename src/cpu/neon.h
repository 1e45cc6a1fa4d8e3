/* NEON kernels, for AArch64. */
#pragma once
#include "../base/compiler.h"
#include "kernels.h"
#include "scalar.h"

#ifdef DLXI_NEON
#include <arm_neon.h>

/* Interleaves the low halves of `a` and `b`, or the high ones. */
DLXI_INLINE uint8x16_t dlxi_neon_zip(uint8x16_t a, uint8x16_t b, bool high, int size) {
    if (size == 1) return high ? vzip2q_u8(a, b) : vzip1q_u8(a, b);
    if (size == 2) {
        const uint16x8_t x = vreinterpretq_u16_u8(a);
        const uint16x8_t y = vreinterpretq_u16_u8(b);
        return vreinterpretq_u8_u16(high ? vzip2q_u16(x, y) : vzip1q_u16(x, y));
    }
    if (size == 4) {
        const uint32x4_t x = vreinterpretq_u32_u8(a);
        const uint32x4_t y = vreinterpretq_u32_u8(b);
        return vreinterpretq_u8_u32(high ? vzip2q_u32(x, y) : vzip1q_u32(x, y));
    }
    const uint64x2_t x = vreinterpretq_u64_u8(a);
    const uint64x2_t y = vreinterpretq_u64_u8(b);
    return vreinterpretq_u8_u64(high ? vzip2q_u64(x, y) : vzip1q_u64(x, y));
}

/* Interleaves `count` rows at a time, by log2(count) perfect shuffles, and stores the resulting
 * vectors `spacing` apart. */
DLXI_INLINE void dlxi_neon_rows(dlxi_block b, int count, int64_t spacing, int size) {
    for (int64_t row = 0; row < b.height; row += count) {
        for (int64_t column = 0; column < b.width; column += DLXI_LANE / size) {
            uint8x16_t v[16];
            uint8x16_t next[16];
            DLXI_UNROLL
            for (int i = 0; i < count; i++)
                v[i] = vld1q_u8(b.in + (b.rows[row + i] + column * size));
            DLXI_UNROLL
            for (int round = 1; round < count; round *= 2) {
                DLXI_UNROLL
                for (int i = 0; i < count; i++)
                    next[i] = dlxi_neon_zip(v[i / 2], v[(i + count) / 2], i % 2 != 0, size);
                DLXI_UNROLL
                for (int i = 0; i < count; i++) v[i] = next[i];
            }
            DLXI_UNROLL
            for (int i = 0; i < count; i++)
                vst1q_u8(b.out + (column * b.pitch + row * size + i * spacing), v[i]);
        }
    }
}

DLXI_INLINE void dlxi_neon_squares(const dlxi_block *block, int size) {
    dlxi_neon_rows(*block, DLXI_LANE / size, block->pitch, size);
}

static void dlxi_neon_transpose(const dlxi_block *block, int64_t size) {
    DLXI_FOR_SIZE(size, dlxi_neon_squares, block)
}

DLXI_INLINE void dlxi_neon_dense(const dlxi_block *block, int height, int size) {
    if (height * size == DLXI_LANE)
        dlxi_neon_transpose(block, size);
    else
        dlxi_neon_rows(*block, height, DLXI_LANE, size);
}

static void dlxi_neon_zip_rows(const dlxi_block *block, int64_t size) {
    DLXI_FOR_ZIP(block->height, size, dlxi_neon_dense, block)
}

static void dlxi_neon_reverse(dlxi_byte *out, const dlxi_byte *end, int64_t bytes, int64_t size) {
    static const uint8_t index[DLXI_LANE] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint8x16_t picks = veorq_u8(vld1q_u8(index), vdupq_n_u8((uint8_t)(DLXI_LANE - size)));
    for (int64_t i = 0; i < bytes; i += DLXI_LANE)
        vst1q_u8(out + i, vqtbl1q_u8(vld1q_u8(end - DLXI_LANE - i), picks));
}

DLXI_INLINE void dlxi_neon_windows(dlxi_byte *out, const dlxi_byte *in, const dlxi_pattern *pattern,
                                   int64_t repeats, int fan, int depth) {
    for (int64_t lane = 0; lane < pattern->lanes; lane += fan) {
        uint8x16_t picks[DLXI_MAX_FAN * DLXI_MAX_FAN];
        DLXI_UNROLL
        for (int i = 0; i < fan * depth; i++) picks[i] = vld1q_u8(pattern->picks[lane * depth + i]);
        const int64_t *from = pattern->from + lane / fan * depth;
        for (int64_t repeat = 0; repeat < repeats; repeat++) {
            uint8x16_t windows[DLXI_MAX_DEPTH];
            DLXI_UNROLL
            for (int i = 0; i < depth; i++)
                windows[i] = vld1q_u8(in + (from[i] + repeat * pattern->from_step));
            DLXI_UNROLL
            for (int j = 0; j < fan; j++) {
                uint8x16_t v = vdupq_n_u8(0);
                DLXI_UNROLL
                for (int i = 0; i < depth; i++) v = vqtbx1q_u8(v, windows[i], picks[j * depth + i]);
                vst1q_u8(out + (pattern->to[lane + j] + repeat * pattern->to_step), v);
            }
        }
    }
}

static void dlxi_neon_shuffle(dlxi_byte *out, const dlxi_byte *in, const dlxi_pattern *pattern,
                              int64_t repeats) {
    DLXI_FOR_PATTERN(pattern, dlxi_neon_windows, out, in, pattern, repeats)
}

static void dlxi_neon_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += DLXI_LANE)
        vst1q_u8(out + i, vminq_u8(vld1q_u8(in + i), vdupq_n_u8(1)));
}

static bool dlxi_neon_scan(const dlxi_byte *in, int64_t bytes) {
    uint8x16_t seen = vdupq_n_u8(0);
    for (int64_t i = 0; i < bytes; i += DLXI_LANE) seen = vorrq_u8(seen, vld1q_u8(in + i));
    return vmaxvq_u8(seen) <= 1;
}

/* Ordinary stores: Arm's cores stream runs of whole lines of their own accord. */
static void dlxi_neon_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                             dlxi_ahead ahead) {
    const uint8x16_t most = vdupq_n_u8(bools ? 1 : 255);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        DLXI_UNROLL
        for (int i = 0; i < DLXI_LINE; i += DLXI_LANE)
            vst1q_u8(out + line + i, vminq_u8(vld1q_u8(in + line + i), most));
    }
}

static const dlxi_kernels dlxi_neon = {"neon",
                                       DLXI_LANE,
                                       NULL,
                                       dlxi_neon_transpose,
                                       dlxi_neon_zip_rows,
                                       dlxi_transpose_strided,
                                       dlxi_neon_reverse,
                                       dlxi_scalar_pack,
                                       dlxi_neon_shuffle,
                                       dlxi_neon_normalise,
                                       dlxi_neon_scan,
                                       dlxi_neon_stream,
                                       NULL,
                                       dlxi_scalar_fence};
#endif
