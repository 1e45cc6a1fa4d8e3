/* SSE2 kernels, besides those of segments.h. */
#pragma once
#include "../../base/compiler.h"
#include "../../base/target.h"
#include "../tuning.h"
#include "isa.h"
#include "loops.h"
#include "scalar.h"
#include "segments.h"

#include <string.h>

#ifdef DLXI_X86
#define DLXI_SSE2 DLXI_TARGET("sse2")

/* Gathers elements of 4 or 8 bytes into the low half of a vector. */
DLXI_SSE2 DLXI_INLINE __m128i dlxi_sse2_half(const dlxi_byte *in, int64_t stride, int size) {
    if (size == 8) return _mm_loadl_epi64((const __m128i *)(const void *)in);
    int words[2];
    memcpy(&words[0], in, 4);
    memcpy(&words[1], in + stride, 4);
    return _mm_unpacklo_epi32(_mm_cvtsi32_si128(words[0]), _mm_cvtsi32_si128(words[1]));
}

DLXI_SSE2 DLXI_INLINE void dlxi_sse2_elements(dlxi_block b, int size) {
    for (int64_t column = 0; column < b.width; column += DLXI_SEGMENT / size) {
        const dlxi_byte *in = b.in + column * b.stride;
        dlxi_store_segment(
            b.out + column * size,
            _mm_unpacklo_epi64(dlxi_sse2_half(in, b.stride, size),
                               dlxi_sse2_half(in + 8 / size * b.stride, b.stride, size)));
    }
}

DLXI_SSE2 static void dlxi_sse2_gather(const dlxi_block *block) {
    dlxi_block row = *block;
    row.in += dlxi_row_at(&row, 0);
    if (row.size == 4)
        dlxi_sse2_elements(row, 4);
    else
        dlxi_sse2_elements(row, 8);
}

DLXI_SSE2 static void dlxi_sse2_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += DLXI_SEGMENT)
        dlxi_store_segment(out + i, _mm_min_epu8(dlxi_load_segment(in + i), _mm_set1_epi8(1)));
}

DLXI_SSE2 static bool dlxi_sse2_scan(const dlxi_byte *in, int64_t bytes) {
    __m128i seen = _mm_set1_epi8(1);
    for (int64_t i = 0; i < bytes; i += DLXI_SEGMENT)
        seen = _mm_or_si128(seen, dlxi_load_segment(in + i));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(seen, _mm_set1_epi8(1))) == 0xffff;
}

DLXI_SSE2 static void dlxi_sse2_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes,
                                       bool bools, dlxi_ahead ahead) {
    const __m128i most = _mm_set1_epi8(bools ? 1 : -1);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        DLXI_UNROLL
        for (int i = 0; i < DLXI_LINE; i += DLXI_SEGMENT)
            _mm_stream_si128((__m128i *)(void *)(out + line + i),
                             _mm_min_epu8(dlxi_load_segment(in + line + i), most));
    }
}

/* Where a column does not start on a vector, each store takes the end of one element and the start
 * of the next. Both are loaded, and blended. */
DLXI_SSE2 static void dlxi_sse2_stream_columns(const dlxi_block *block, bool bools) {
    const dlxi_block b = *block;
    const __m128i most = _mm_set1_epi8(bools ? 1 : -1);
    const __m128i index = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const int64_t early = dlxi_line_offset(out);
        const int64_t shift = early % DLXI_SEGMENT;
        const int64_t *rows = b.rows - early / DLXI_SEGMENT;
        const dlxi_byte *in = b.in + column * b.stride - shift;
        const __m128i earlier = _mm_cmpgt_epi8(_mm_set1_epi8((char)shift), index);
        __m128i *to = (__m128i *)(void *)(out - early);
        for (int64_t row = 0; row < b.height; row += 4) {
            DLXI_UNROLL
            for (int i = 0; i < 4; i++) {
                __m128i v = dlxi_load_segment(in + rows[row + i]);
                if (shift != 0) {
                    const __m128i before = dlxi_load_segment(in + rows[row + i - 1] + DLXI_SEGMENT);
                    v = _mm_or_si128(_mm_and_si128(earlier, before), _mm_andnot_si128(earlier, v));
                }
                _mm_stream_si128(to + row + i, _mm_min_epu8(v, most));
            }
        }
    }
}

DLXI_SSE2 static void dlxi_sse2_fence(void) { _mm_sfence(); }

static const dlxi_isa dlxi_sse2 = {
    DLXI_SET(name, "sse2"),
    DLXI_SET(needs, DLXI_CPU_SSE2),
    DLXI_SET(vector, DLXI_SEGMENT),
    DLXI_SET(narrower, NULL),
    DLXI_SET(transpose, dlxi_segment_transpose),
    DLXI_SET(transpose_flat, dlxi_segment_transpose),
    DLXI_SET(transpose_lines, NULL),
    DLXI_SET(exchange, NULL),
    DLXI_SET(zip, dlxi_segment_zip),
    DLXI_SET(gather, dlxi_sse2_gather),
    DLXI_SET(splat, dlxi_segment_splat),
    DLXI_SET(transpose_wide, dlxi_scalar_transpose),
    DLXI_SET(transpose_triples, dlxi_scalar_transpose),
    DLXI_SET(shuffle, NULL),
    DLXI_SET(permute, NULL),
    DLXI_SET(normalise, dlxi_sse2_normalise),
    DLXI_SET(scan, dlxi_sse2_scan),
    DLXI_SET(stream, dlxi_sse2_stream),
    DLXI_SET(stream_columns, dlxi_sse2_stream_columns),
    DLXI_SET(fence, dlxi_sse2_fence),
};
#endif
