/* AVX2 kernels. They are compiled whatever the compiler's flags, and chosen at run time. */
#pragma once
#include "../base/compiler.h"
#include "kernels.h"
#include "sse2.h"

/* In MSVC mode, clang's header declares only what the flags enable. And on 64-bit Windows, gcc
 * spills vectors to a stack that it has not aligned for them (its bug 54412). */
#if defined(DLXI_X86) && !(defined(__clang__) && defined(_MSC_VER) && !defined(__AVX2__)) &&       \
    !(defined(_WIN64) && defined(__GNUC__) && !defined(__clang__))
#define DLXI_HAS_AVX2
#include <immintrin.h>

#define DLXI_AVX2 DLXI_TARGET("avx2")

DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load(const void *in) {
    return _mm256_loadu_si256((const __m256i *)in);
}

DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load_lanes(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(dlxi_sse2_load(low)),
                                   dlxi_sse2_load(high), 1);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store(void *out, __m256i value) {
    _mm256_storeu_si256((__m256i *)out, value);
}

/* dlxi_sse2_interleave, in each lane. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_interleave(__m256i *v, int count, int size) {
    DLXI_UNROLL
    for (int round = 1; round < count; round *= 2) {
        __m256i next[16];
        DLXI_UNROLL
        for (int i = 0; i < count; i += 2) {
            const __m256i a = v[i / 2];
            const __m256i b = v[(i + count) / 2];
            next[i] = size == 1   ? _mm256_unpacklo_epi8(a, b)
                      : size == 2 ? _mm256_unpacklo_epi16(a, b)
                      : size == 4 ? _mm256_unpacklo_epi32(a, b)
                                  : _mm256_unpacklo_epi64(a, b);
            next[i + 1] = size == 1   ? _mm256_unpackhi_epi8(a, b)
                          : size == 2 ? _mm256_unpackhi_epi16(a, b)
                          : size == 4 ? _mm256_unpackhi_epi32(a, b)
                                      : _mm256_unpackhi_epi64(a, b);
        }
        DLXI_UNROLL
        for (int i = 0; i < count; i++) v[i] = next[i];
    }
}

/* Each lane transposes a square, the high lane the one below: no shuffle has to cross lanes. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_squares(const dlxi_block *block, int size) {
    const dlxi_block b = *block;
    const int side = DLXI_LANE / size;
    for (int64_t row = 0; row < b.height; row += side + side) {
        int64_t rows[32];
        DLXI_UNROLL
        for (int i = 0; i < side + side; i++) rows[i] = b.rows[row + i];
        for (int64_t column = 0; column < b.width; column += side) {
            const dlxi_byte *in = b.in + column * size;
            dlxi_byte *out = b.out + column * b.pitch + row * size;
            __m256i v[16];
            DLXI_UNROLL
            for (int i = 0; i < side; i++)
                v[i] = dlxi_avx2_load_lanes(in + rows[i], in + rows[side + i]);
            dlxi_avx2_interleave(v, side, size);
            DLXI_UNROLL
            for (int i = 0; i < side; i++) dlxi_avx2_store(out + i * b.pitch, v[i]);
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose(const dlxi_block *block, int64_t size) {
    DLXI_FOR_SIZE(size, dlxi_avx2_squares, block)
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_dense(const dlxi_block *block, int height, int size) {
    const dlxi_block b = *block;
    for (int64_t at = 0; at < b.width * size; at += 32) {
        dlxi_byte *low = b.out + at * height;
        dlxi_byte *high = low + (int64_t)height * DLXI_LANE;
        __m256i v[16];
        DLXI_UNROLL
        for (int i = 0; i < height; i++) v[i] = dlxi_avx2_load(b.in + (b.rows[i] + at));
        dlxi_avx2_interleave(v, height, size);
        DLXI_UNROLL
        for (int64_t i = 0; i < height; i += 2) {
            dlxi_avx2_store(low + i * DLXI_LANE, _mm256_permute2x128_si256(v[i], v[i + 1], 0x20));
            dlxi_avx2_store(high + i * DLXI_LANE, _mm256_permute2x128_si256(v[i], v[i + 1], 0x31));
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_zip(const dlxi_block *block, int64_t size) {
    DLXI_FOR_ZIP(block->height, size, dlxi_avx2_dense, block)
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_elements(dlxi_block b, int64_t step, int64_t size) {
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        for (int64_t row = 0; row < b.height; row++, out += size) {
            const dlxi_byte *in = b.in + (b.rows[row] + column * step);
            for (int64_t i = 0; i < size - 32; i += 32)
                dlxi_avx2_store(out + i, dlxi_avx2_load(in + i));
            dlxi_avx2_store(out + size - 32, dlxi_avx2_load(in + size - 32));
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose_wide(const dlxi_block *block, int64_t step,
                                               int64_t size) {
    if (size == 32)
        dlxi_avx2_elements(*block, step, 32);
    else if (size == 64)
        dlxi_avx2_elements(*block, step, 64);
    else
        dlxi_avx2_elements(*block, step, size);
}

DLXI_AVX2 static void dlxi_avx2_reverse(dlxi_byte *out, const dlxi_byte *end, int64_t bytes,
                                        int64_t size) {
    const __m128i index = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m256i picks =
        _mm256_broadcastsi128_si256(_mm_xor_si128(index, _mm_set1_epi8((char)(DLXI_LANE - size))));
    for (int64_t i = 0; i < bytes; i += 32)
        dlxi_avx2_store(
            out + i, _mm256_shuffle_epi8(dlxi_avx2_load_lanes(end - 16 - i, end - 32 - i), picks));
}

/* Stores the low lanes of `v` at to[i] + at, and the high ones `step` further on. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store_repeats(dlxi_byte *const *to, int64_t at, int64_t step,
                                                   const __m256i *v, int fan) {
    if (step == DLXI_LANE) {
        DLXI_UNROLL
        for (int i = 0; i < fan; i++) dlxi_avx2_store(to[i] + at, v[i]);
    } else if (fan == 3) { /* then the lanes are neighbours */
        dlxi_avx2_store(to[0] + at, _mm256_permute2x128_si256(v[0], v[1], 0x20));
        dlxi_avx2_store(to[0] + at + 32, _mm256_blend_epi32(v[2], v[0], 0xf0));
        dlxi_avx2_store(to[0] + at + 64, _mm256_permute2x128_si256(v[1], v[2], 0x31));
    } else {
        DLXI_UNROLL
        for (int i = 0; i < fan; i++) {
            dlxi_sse2_store(to[i] + at, _mm256_castsi256_si128(v[i]));
            dlxi_sse2_store(to[i] + at + step, _mm256_extracti128_si256(v[i], 1));
        }
    }
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_windows(dlxi_byte *out, const dlxi_byte *in,
                                             const dlxi_pattern *pattern, int64_t repeats, int fan,
                                             int depth) {
    const int64_t from_step = pattern->from_step;
    const int64_t to_step = pattern->to_step;
    for (int64_t lane = 0; lane < pattern->lanes; lane += fan) {
        __m256i picks[DLXI_MAX_FAN * DLXI_MAX_FAN];
        const dlxi_byte *from[DLXI_MAX_DEPTH];
        dlxi_byte *to[DLXI_MAX_FAN];
        DLXI_UNROLL
        for (int i = 0; i < fan * depth; i++)
            picks[i] =
                _mm256_broadcastsi128_si256(dlxi_sse2_load(pattern->picks[lane * depth + i]));
        DLXI_UNROLL
        for (int i = 0; i < depth; i++) from[i] = in + pattern->from[lane / fan * depth + i];
        DLXI_UNROLL
        for (int i = 0; i < fan; i++) to[i] = out + pattern->to[lane + i];
        for (int64_t repeat = 0; repeat < repeats; repeat += 2) {
            __m256i windows[DLXI_MAX_DEPTH];
            __m256i v[DLXI_MAX_FAN];
            const int64_t low = repeat * from_step;
            DLXI_UNROLL
            for (int i = 0; i < depth; i++)
                windows[i] = from_step == DLXI_LANE
                                 ? dlxi_avx2_load(from[i] + low)
                                 : dlxi_avx2_load_lanes(from[i] + low, from[i] + (low + from_step));
            DLXI_UNROLL
            for (int j = 0; j < fan; j++) {
                v[j] = _mm256_setzero_si256();
                DLXI_UNROLL
                for (int i = 0; i < depth; i++)
                    v[j] = _mm256_or_si256(v[j],
                                           _mm256_shuffle_epi8(windows[i], picks[j * depth + i]));
            }
            dlxi_avx2_store_repeats(to, repeat * to_step, to_step, v, fan);
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_shuffle(dlxi_byte *out, const dlxi_byte *in,
                                        const dlxi_pattern *pattern, int64_t repeats) {
    DLXI_FOR_PATTERN(pattern, dlxi_avx2_windows, out, in, pattern, repeats)
}

DLXI_AVX2 static void dlxi_avx2_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += 32)
        dlxi_avx2_store(out + i, _mm256_min_epu8(dlxi_avx2_load(in + i), _mm256_set1_epi8(1)));
}

DLXI_AVX2 static bool dlxi_avx2_scan(const dlxi_byte *in, int64_t bytes) {
    __m256i seen = _mm256_setzero_si256();
    for (int64_t i = 0; i < bytes; i += 32) seen = _mm256_or_si256(seen, dlxi_avx2_load(in + i));
    return _mm256_testz_si256(seen, _mm256_set1_epi8(-2)) != 0;
}

DLXI_AVX2 static void dlxi_avx2_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes,
                                       bool bools, dlxi_ahead ahead) {
    const __m256i most = _mm256_set1_epi8(bools ? 1 : -1);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        const __m256i low = _mm256_min_epu8(dlxi_avx2_load(in + line), most);
        const __m256i high = _mm256_min_epu8(dlxi_avx2_load(in + line + 32), most);
        _mm256_stream_si256((__m256i *)(void *)(out + line), low);
        _mm256_stream_si256((__m256i *)(void *)(out + line + 32), high);
    }
}

DLXI_AVX2 static void dlxi_avx2_stream_columns(const dlxi_block *block, int64_t step, bool bools) {
    const dlxi_block b = *block;
    const __m256i most = _mm256_set1_epi8(bools ? 1 : -1);
    const __m256i index = _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908,
                                             0x1716151413121110, 0x1f1e1d1c1b1a1918);
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const int64_t early = dlxi_line_offset(out);
        const int64_t shift = early % 32;
        const int64_t *rows = b.rows - early / 32;
        const dlxi_byte *in = b.in + column * step - shift;
        const __m256i earlier = _mm256_cmpgt_epi8(_mm256_set1_epi8((char)shift), index);
        __m256i *to = (__m256i *)(void *)(out - early);
        for (int64_t row = 0; row < b.height; row += 2) {
            __m256i low = dlxi_avx2_load(in + rows[row]);
            __m256i high = dlxi_avx2_load(in + rows[row + 1]);
            if (shift != 0) {
                low = _mm256_blendv_epi8(low, dlxi_avx2_load(in + rows[row - 1] + 32), earlier);
                high = _mm256_blendv_epi8(high, dlxi_avx2_load(in + rows[row] + 32), earlier);
            }
            _mm256_stream_si256(to + row, _mm256_min_epu8(low, most));
            _mm256_stream_si256(to + row + 1, _mm256_min_epu8(high, most));
        }
    }
}

static const dlxi_kernels dlxi_avx2 = {"avx2",
                                       32,
                                       &dlxi_sse2,
                                       dlxi_avx2_transpose,
                                       dlxi_avx2_zip,
                                       dlxi_avx2_transpose_wide,
                                       dlxi_avx2_reverse,
                                       dlxi_sse2_pack,
                                       dlxi_avx2_shuffle,
                                       dlxi_avx2_normalise,
                                       dlxi_avx2_scan,
                                       dlxi_avx2_stream,
                                       dlxi_avx2_stream_columns,
                                       dlxi_sse2_fence};
#endif
