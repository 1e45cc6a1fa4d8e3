/* The kernels that SSE2 and NEON share. Their vectors are one segment, and they need only to load,
 * store and pair those. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/target.h"
#include "isa.h"
#include "loops.h"
#include "stepping.h"

#ifdef DLXI_X86
#include <emmintrin.h>

#define DLXI_SEGMENTS DLXI_TARGET("sse2")
typedef __m128i dlxi_segment;

DLXI_SEGMENTS DLXI_INLINE dlxi_segment dlxi_load_segment(const void *in) {
    return _mm_loadu_si128((const __m128i *)in);
}

DLXI_SEGMENTS DLXI_INLINE void dlxi_store_segment(void *out, dlxi_segment value) {
    _mm_storeu_si128((__m128i *)out, value);
}

/* Interleaves the low halves of `a` and `b`, or the high ones. */
DLXI_SEGMENTS DLXI_INLINE dlxi_segment dlxi_pair_segments(dlxi_segment a, dlxi_segment b, bool high,
                                                          int size) {
    if (size == 1) return high ? _mm_unpackhi_epi8(a, b) : _mm_unpacklo_epi8(a, b);
    if (size == 2) return high ? _mm_unpackhi_epi16(a, b) : _mm_unpacklo_epi16(a, b);
    if (size == 4) return high ? _mm_unpackhi_epi32(a, b) : _mm_unpacklo_epi32(a, b);
    return high ? _mm_unpackhi_epi64(a, b) : _mm_unpacklo_epi64(a, b);
}

DLXI_SEGMENTS DLXI_INLINE dlxi_segment dlxi_segment_of(const uint64_t words[2]) {
    return _mm_set_epi64x((int64_t)words[1], (int64_t)words[0]);
}
#elif defined(DLXI_NEON)
#include <arm_neon.h>

#define DLXI_SEGMENTS
typedef uint8x16_t dlxi_segment;

DLXI_INLINE dlxi_segment dlxi_load_segment(const void *in) { return vld1q_u8((const uint8_t *)in); }
DLXI_INLINE void dlxi_store_segment(void *out, dlxi_segment v) { vst1q_u8((uint8_t *)out, v); }
DLXI_INLINE dlxi_segment dlxi_segment_of(const uint64_t words[2]) {
    return dlxi_load_segment(words);
}

DLXI_INLINE dlxi_segment dlxi_pair_segments(dlxi_segment a, dlxi_segment b, bool high, int size) {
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
#endif

#ifdef DLXI_SEGMENTS
/* Defines a function that interleaves `count` vectors of a type, within each segment. It takes
 * log2(count) rounds of `pair`. With four elements in each vector, that transposes:
 *
 *     a0 a1 a2 a3        a0 c0 a1 c1        a0 b0 c0 d0
 *     b0 b1 b2 b3   =>   a2 c2 a3 c3   =>   a1 b1 c1 d1
 *     c0 c1 c2 c3        b0 d0 b1 d1        a2 b2 c2 d2
 *     d0 d1 d2 d3        b2 d2 b3 d3        a3 b3 c3 d3
 */
#define DLXI_DEFINE_INTERLEAVE(target, name, type, pair)                                           \
    target DLXI_INLINE void name(type v[], int count, int size) {                                  \
        DLXI_UNROLL                                                                                \
        for (int round = 1; round < count; round *= 2) {                                           \
            type next[16];                                                                         \
            DLXI_UNROLL                                                                            \
            for (int i = 0; i < count; i++)                                                        \
                next[i] = pair(v[i / 2], v[(i + count) / 2], i % 2 != 0, size);                    \
            DLXI_UNROLL                                                                            \
            for (int i = 0; i < count; i++) v[i] = next[i];                                        \
        }                                                                                          \
    }

DLXI_DEFINE_INTERLEAVE(DLXI_SEGMENTS, dlxi_interleave, dlxi_segment, dlxi_pair_segments)

/* Moves the rows at hand. */
DLXI_SEGMENTS DLXI_INLINE void dlxi_segment_across(const dlxi_block *b, dlxi_stepper at,
                                                   const int64_t *rows, bool listed, int size) {
    const int side = DLXI_SEGMENT / size;
    dlxi_targets to = dlxi_targets_from(b, at.out, 0, listed);
    for (int64_t column = 0; column < b->width; column += side) {
        const dlxi_byte *in = dlxi_pointer(at.in) + column * size;
        dlxi_segment v[16];
        DLXI_OPAQUE(in);
        DLXI_UNROLL
        for (int i = 0; i < side; i++) v[i] = dlxi_load_segment(in + rows[i]);
        dlxi_interleave(v, side, size);
        DLXI_UNROLL
        for (int i = 0; i < side; i++)
            if (!listed || i < b->width) dlxi_store_segment(dlxi_next_target(&to), v[i]);
    }
}

DLXI_SEGMENTS DLXI_INLINE void dlxi_segment_squares(dlxi_block b, bool listed, int size) {
    int64_t first[16];
    dlxi_list_rows(first, &b, DLXI_SEGMENT / size);
    for (int64_t layer = 0; layer < b.layers.count; layer++) {
        dlxi_stepper at = dlxi_down_rows(&b, layer, dlxi_min(b.height, DLXI_SEGMENT / size), size);
        DLXI_AT_EACH_PLACE(
            at, dlxi_segment_across(&b, at, dlxi_rows_at_hand(&b, &at, first), listed, size));
    }
}

DLXI_SEGMENTS static void dlxi_segment_transpose(const dlxi_block *block) {
    DLXI_FOR_TARGETS(dlxi_segment_squares, block);
}

DLXI_SEGMENTS DLXI_INLINE void dlxi_segment_dense(const dlxi_block *block, int height, int size) {
    const dlxi_block b = *block;
    int64_t rows[16];
    dlxi_list_rows(rows, &b, height);
    for (int64_t j = 0; j < b.layers.count; j++) {
        const dlxi_block layer = dlxi_layer_of(b, j);
        for (int64_t at = 0; at < b.width * size; at += DLXI_SEGMENT) {
            dlxi_segment v[16];
            DLXI_UNROLL
            for (int i = 0; i < height; i++) v[i] = dlxi_load_segment(layer.in + (rows[i] + at));
            dlxi_interleave(v, height, size);
            DLXI_UNROLL
            for (int64_t i = 0; i < height; i++)
                dlxi_store_segment(layer.out + at * height + i * DLXI_SEGMENT, v[i]);
        }
    }
}

DLXI_SEGMENTS static void dlxi_segment_zip(const dlxi_block *block) {
    DLXI_FOR_ZIP(block->height, block->size, dlxi_segment_dense, block);
}

DLXI_SEGMENTS DLXI_INLINE dlxi_segment dlxi_repeated(const dlxi_byte *in, int64_t size) {
    uint64_t words[2];
    dlxi_repeat_element(words, in, size);
    return dlxi_segment_of(words);
}

DLXI_SEGMENTS static void dlxi_segment_splat(const dlxi_block *block) {
    const dlxi_block b = *block;
    const int64_t last = b.height * b.size - DLXI_SEGMENT;
    for (int64_t column = 0; column < b.width; column++) {
        const dlxi_segment v = dlxi_repeated(b.in + column * b.stride, b.size);
        dlxi_byte *out = b.out + column * b.pitch;
        for (int64_t at = 0; at < last; at += DLXI_SEGMENT) dlxi_store_segment(out + at, v);
        dlxi_store_segment(out + last, v);
    }
}
#endif
