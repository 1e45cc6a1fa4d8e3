/* Casts and bitmaps with AVX2 and F16C. */
#pragma once
#include "../../base/compiler.h"
#include "../kernels/avx2.h"
#include "../kernels/sse2.h"
#include "../kernels/target.h"
#include "steps.h"

#include <string.h>

#ifdef DLXI_HAS_AVX2
#define DLXI_F16C DLXI_TARGET("avx2,f16c")

/* The loops of the kernels. The statement moves one vector, which starts at the value `i`. The
 * common casts take two vectors in each turn. */
#define DLXI_EACH_VECTOR(statement)                                                                \
    for (int64_t i = 0; i < count; i += 8) (statement);                                            \
    return
#define DLXI_EACH_PAIR(statement)                                                                  \
    for (int64_t i = 0; i < count; i += 8) {                                                       \
        statement;                                                                                 \
        i += 8;                                                                                    \
        statement;                                                                                 \
    }                                                                                              \
    return

DLXI_F16C DLXI_INLINE __m128i dlxi_avx2_load_eight(const void *in) {
    return _mm_loadl_epi64((const __m128i *)in);
}

DLXI_F16C DLXI_INLINE __m256 dlxi_avx2_load_floats(const void *in) {
    return _mm256_castsi256_ps(dlxi_avx2_load(in));
}

DLXI_F16C DLXI_INLINE void dlxi_avx2_store_integers(void *out, __m256i v, bool to_float) {
    if (to_float) v = _mm256_castps_si256(_mm256_cvtepi32_ps(v));
    dlxi_avx2_store(out, v);
}

/* Which float32 are NaN. It compares integers, since -ffast-math would drop a test of floats. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_nans(__m256i v) {
    return _mm256_cmpgt_epi32(_mm256_and_si256(v, _mm256_set1_epi32(0x7fffffff)),
                              _mm256_set1_epi32(0x7f800000));
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_quieten(__m256i v) {
    return _mm256_or_si256(v, _mm256_and_si256(dlxi_avx2_nans(v), _mm256_set1_epi32(0x400000)));
}

/* Adding just under half of the last place rounds to nearest. One more, if it is odd, to even. The
 * results are in the low halves of their words. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_round_to_bfloat16(__m256i v) {
    const __m256i odd = _mm256_and_si256(_mm256_srli_epi32(v, 16), _mm256_set1_epi32(1));
    const __m256i rounded = _mm256_add_epi32(v, _mm256_add_epi32(odd, _mm256_set1_epi32(0x7fff)));
    const __m256i quiet = _mm256_or_si256(v, _mm256_set1_epi32(0x400000));
    return _mm256_srli_epi32(_mm256_blendv_epi8(rounded, quiet, dlxi_avx2_nans(v)), 16);
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_to_bfloat16(const dlxi_byte *in) {
    const __m256i both = _mm256_packus_epi32(dlxi_avx2_round_to_bfloat16(dlxi_avx2_load(in)),
                                             dlxi_avx2_round_to_bfloat16(dlxi_avx2_load(in + 32)));
    return _mm256_permute4x64_epi64(both, 0xd8);
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_from_float64(const dlxi_byte *in) {
    const __m128 low = _mm256_cvtpd_ps(_mm256_castsi256_pd(dlxi_avx2_load(in)));
    const __m128 high = _mm256_cvtpd_ps(_mm256_castsi256_pd(dlxi_avx2_load(in + 32)));
    return _mm256_castps_si256(_mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1));
}

/* The steps that write 8 bytes for each 4. */
DLXI_F16C DLXI_INLINE void dlxi_avx2_widen(dlxi_byte *out, const dlxi_byte *in, dlxi_step step) {
    DLXI_UNROLL
    for (int64_t half = 0; half < 2; half++) {
        const __m128i v = dlxi_sse2_load(in + 16 * half);
        dlxi_avx2_store(out + 32 * half,
                        step == DLXI_INT32_TO_INT64
                            ? _mm256_cvtepi32_epi64(v)
                            : _mm256_castpd_si256(step == DLXI_TO_FLOAT64
                                                      ? _mm256_cvtps_pd(_mm_castsi128_ps(v))
                                                      : _mm256_cvtepi32_pd(v)));
    }
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_low_halves(const dlxi_byte *in) {
    const __m256 mixed =
        _mm256_shuffle_ps(dlxi_avx2_load_floats(in), dlxi_avx2_load_floats(in + 32), 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(mixed), 0xd8);
}

/* AVX2 cannot convert int64. But most such values fit in int32, and those it can. */
DLXI_F16C DLXI_INLINE void dlxi_avx2_from_int64(dlxi_byte *out, const dlxi_byte *in, int64_t i,
                                                bool to_double) {
    const __m256i shift = _mm256_set1_epi64x(INT64_C(1) << 31);
    const __m256i shifted =
        _mm256_or_si256(_mm256_add_epi64(dlxi_avx2_load(in + 8 * i), shift),
                        _mm256_add_epi64(dlxi_avx2_load(in + 8 * i + 32), shift));
    const __m256i low = dlxi_avx2_low_halves(in + 8 * i);
    if (!_mm256_testz_si256(shifted, _mm256_set1_epi64x(-(INT64_C(1) << 32)))) {
        dlxi_from_int64(out + (to_double ? 8 : 4) * i, in + 8 * i, 8, to_double);
    } else if (to_double) {
        dlxi_avx2_store(out + 8 * i,
                        _mm256_castpd_si256(_mm256_cvtepi32_pd(_mm256_castsi256_si128(low))));
        dlxi_avx2_store(out + 8 * i + 32,
                        _mm256_castpd_si256(_mm256_cvtepi32_pd(_mm256_extracti128_si256(low, 1))));
    } else {
        dlxi_avx2_store_integers(out + 4 * i, low, true);
    }
}

DLXI_F16C DLXI_NOINLINE void dlxi_avx2_step(dlxi_byte *out, const dlxi_byte *in, int64_t count,
                                            dlxi_step step, bool to_float) {
    switch (step) {
    case DLXI_NO_STEP:
    case DLXI_FROM_UINT8:
        if (!to_float) break;
        DLXI_EACH_PAIR(dlxi_avx2_store_integers(
            out + 4 * i, _mm256_cvtepu8_epi32(dlxi_avx2_load_eight(in + i)), true));
    case DLXI_FROM_BOOL: break;
    case DLXI_FROM_INT8:
        DLXI_EACH_VECTOR(dlxi_avx2_store_integers(
            out + 4 * i, _mm256_cvtepi8_epi32(dlxi_avx2_load_eight(in + i)), to_float));
    case DLXI_FROM_UINT16:
        DLXI_EACH_VECTOR(dlxi_avx2_store_integers(
            out + 4 * i, _mm256_cvtepu16_epi32(dlxi_sse2_load(in + 2 * i)), to_float));
    case DLXI_FROM_INT16:
        DLXI_EACH_VECTOR(dlxi_avx2_store_integers(
            out + 4 * i, _mm256_cvtepi16_epi32(dlxi_sse2_load(in + 2 * i)), to_float));
    case DLXI_FROM_INT32:
        DLXI_EACH_VECTOR(
            dlxi_avx2_store_integers(out + 4 * i, dlxi_avx2_load(in + 4 * i), to_float));
    case DLXI_FROM_FLOAT16:
        DLXI_EACH_PAIR(dlxi_avx2_store(
            out + 4 * i, _mm256_castps_si256(_mm256_cvtph_ps(dlxi_sse2_load(in + 2 * i)))));
    case DLXI_FROM_BFLOAT16:
        DLXI_EACH_PAIR(dlxi_avx2_store(
            out + 4 * i, dlxi_avx2_quieten(_mm256_slli_epi32(
                             _mm256_cvtepu16_epi32(dlxi_sse2_load(in + 2 * i)), 16))));
    case DLXI_FROM_FLOAT64:
        DLXI_EACH_PAIR(dlxi_avx2_store(out + 4 * i, dlxi_avx2_from_float64(in + 8 * i)));
    case DLXI_TO_FLOAT16:
        DLXI_EACH_PAIR(
            dlxi_sse2_store(out + 2 * i, _mm256_cvtps_ph(dlxi_avx2_load_floats(in + 4 * i), 0)));
    case DLXI_TO_BFLOAT16:
        for (int64_t i = 0; i < count; i += 16)
            dlxi_avx2_store(out + 2 * i, dlxi_avx2_to_bfloat16(in + 4 * i));
        return;
    case DLXI_TO_FLOAT64:
        DLXI_EACH_VECTOR(dlxi_avx2_widen(out + 8 * i, in + 4 * i, DLXI_TO_FLOAT64));
    case DLXI_INT32_TO_INT64:
        DLXI_EACH_VECTOR(dlxi_avx2_widen(out + 8 * i, in + 4 * i, DLXI_INT32_TO_INT64));
    case DLXI_INT32_TO_FLOAT64:
        DLXI_EACH_VECTOR(dlxi_avx2_widen(out + 8 * i, in + 4 * i, DLXI_INT32_TO_FLOAT64));
    case DLXI_INT64_TO_INT32:
        DLXI_EACH_PAIR(dlxi_avx2_store(out + 4 * i, dlxi_avx2_low_halves(in + 8 * i)));
    case DLXI_INT64_TO_FLOAT32:
    case DLXI_INT64_TO_FLOAT64:
        DLXI_EACH_VECTOR(dlxi_avx2_from_int64(out, in, i, step == DLXI_INT64_TO_FLOAT64));
    }
    const __m128i most = _mm_set1_epi8(step == DLXI_FROM_BOOL ? 1 : -1);
    DLXI_EACH_VECTOR(dlxi_avx2_store_integers(
        out + 4 * i, _mm256_cvtepu8_epi32(_mm_min_epu8(dlxi_avx2_load_eight(in + i), most)),
        to_float));
}

/* A mode is how MXCSR differs from its default, apart from its six flags. */
DLXI_F16C static uint64_t dlxi_avx2_set_mode(uint64_t mode) {
    const unsigned standard = 0x1f80;
    const unsigned flags = 0x3f;
    const unsigned now = _mm_getcsr();
    const unsigned before = (now & ~flags) ^ standard;
    if (before != mode) _mm_setcsr(((unsigned)mode ^ standard) | (now & flags));
    return before;
}

DLXI_F16C static uint64_t dlxi_avx2_merge(const dlxi_byte *in, int64_t bytes, bool both_signed) {
    const __m256i shift = _mm256_set1_epi64x(both_signed ? 1 : 64);
    __m256i seen = _mm256_setzero_si256();
    for (int64_t i = 0; i < bytes; i += 64) {
        const __m256i a = dlxi_avx2_load(in + i);
        const __m256i b = dlxi_avx2_load(in + i + 32);
        seen = _mm256_or_si256(seen,
                               _mm256_or_si256(_mm256_xor_si256(a, _mm256_sllv_epi64(a, shift)),
                                               _mm256_xor_si256(b, _mm256_sllv_epi64(b, shift))));
    }
    uint64_t words[4];
    dlxi_avx2_store(words, seen);
    return words[0] | words[1] | words[2] | words[3];
}

DLXI_F16C static void dlxi_avx2_unpack(dlxi_byte *out, const dlxi_byte *bits, int64_t count) {
    const int64_t ones = 0x0101010101010101;
    const __m256i spread = _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones);
    const __m256i places = _mm256_set1_epi64x(INT64_MIN + 0x0040201008040201);
    for (int64_t i = 0; i < count / 8; i += 4) {
        int32_t word = 0;
        memcpy(&word, bits + i, 4);
        const __m256i v =
            _mm256_and_si256(_mm256_shuffle_epi8(_mm256_set1_epi32(word), spread), places);
        dlxi_avx2_store(out + 8 * i, _mm256_min_epu8(v, _mm256_set1_epi8(1)));
    }
}

DLXI_F16C static void dlxi_avx2_pack(dlxi_byte *bits, const dlxi_byte *in, int64_t count) {
    for (int64_t i = 0; i < count / 8; i += 16) {
        DLXI_UNROLL
        for (int64_t at = 0; at < 16; at += 4) {
            /* The sum saturates, and has its top bit set unless the byte is 0. */
            const int32_t word = _mm256_movemask_epi8(
                _mm256_adds_epu8(dlxi_avx2_load(in + 8 * (i + at)), _mm256_set1_epi8(0x7f)));
            memcpy(bits + i + at, &word, 4);
        }
    }
}

static const dlxi_cast_isa dlxi_avx2_casts = {dlxi_avx2_step, dlxi_avx2_set_mode, dlxi_avx2_merge,
                                              dlxi_avx2_unpack, dlxi_avx2_pack};
#endif
