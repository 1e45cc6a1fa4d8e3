/* AVX-512 kernels, for the CPUs that can permute the bytes of a whole line (VBMI): Intel's from Ice
 * Lake on, and AMD's from Zen 4 on. The rest of the table is AVX2's. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/target.h"
#include "../tuning.h"
#include "avx2.h"
#include "isa.h"
#include "shapes.h"
#include "sse2.h"
#include "stepping.h"

/* The compilers that are known to have the instructions. */
#if defined(DLXI_HAS_AVX2) && defined(__x86_64__) && DLXI_GNU && !defined(__CUDACC__) &&           \
    !defined(DLXI_INTRINSICS_NEED_FLAGS) &&                                                        \
    (defined(__clang__) ? __clang_major__ >= 7 : __GNUC__ >= 8)
#define DLXI_HAS_AVX512
#include <immintrin.h>

/* g++ 12 warns about the undefined vectors in its own intrinsics (GCC bug 105593). */
#if defined(__cplusplus) && !defined(__clang__) && __GNUC__ == 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#define DLXI_AVX512 DLXI_TARGET("avx2,avx512f,avx512bw,avx512vbmi")

/* Interleaves the low halves of each segment of `a` and `b`, or the high ones. */
DLXI_AVX512 DLXI_INLINE __m512i dlxi_avx512_pair(__m512i a, __m512i b, bool high, int size) {
    if (size == 1) return high ? _mm512_unpackhi_epi8(a, b) : _mm512_unpacklo_epi8(a, b);
    if (size == 2) return high ? _mm512_unpackhi_epi16(a, b) : _mm512_unpacklo_epi16(a, b);
    if (size == 4) return high ? _mm512_unpackhi_epi32(a, b) : _mm512_unpacklo_epi32(a, b);
    return high ? _mm512_unpackhi_epi64(a, b) : _mm512_unpacklo_epi64(a, b);
}

DLXI_DEFINE_INTERLEAVE(DLXI_AVX512, dlxi_avx512_interleave, __m512i, dlxi_avx512_pair)

/* Transposes a line's worth of rows, which gives a line for each of dlxi_line_columns(size). With
 * small elements, a vector holds four squares that lie above each other. With larger ones, each
 * half holds two that lie side by side, so they have to be sorted by column afterwards. */
DLXI_AVX512 DLXI_INLINE void dlxi_avx512_squares(__m512i *lines, const dlxi_byte *in,
                                                 const int64_t *rows, int size) {
    const int side = DLXI_SEGMENT / size;
    if (size < 4) {
        DLXI_UNROLL
        for (int i = 0; i < side; i++) {
            __m512i v =
                _mm512_castsi256_si512(dlxi_avx2_load_segments(in + rows[i], in + rows[side + i]));
            v = _mm512_mask_broadcast_i32x4(v, 0x0f00, dlxi_load_segment(in + rows[2 * side + i]));
            lines[i] =
                _mm512_mask_broadcast_i32x4(v, 0xf000, dlxi_load_segment(in + rows[3 * side + i]));
        }
        dlxi_avx512_interleave(lines, side, size);
        return;
    }
    const __m512i left = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
    const __m512i right = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
    __m512i v[8];
    DLXI_UNROLL
    for (int i = 0; i < 2 * side; i++)
        v[i] = _mm512_inserti64x4(_mm512_castsi256_si512(dlxi_avx2_load(in + rows[i])),
                                  dlxi_avx2_load(in + rows[2 * side + i]), 1);
    dlxi_avx512_interleave(v, side, size);
    dlxi_avx512_interleave(v + side, side, size);
    DLXI_UNROLL
    for (int i = 0; i < side; i++) {
        lines[i] = _mm512_permutex2var_epi64(v[i], left, v[side + i]);
        lines[side + i] = _mm512_permutex2var_epi64(v[i], right, v[side + i]);
    }
}

/* Moves the rows at hand. The last columns overlap those before. */
DLXI_AVX512 DLXI_INLINE void dlxi_avx512_across(const dlxi_block *b, dlxi_stepper at,
                                                const int64_t *rows, bool listed, int size) {
    const int count = dlxi_line_columns(size);
    const int64_t last = b->width - count;
    const __mmask64 stored = UINT64_MAX >> (DLXI_LINE - at.at_once * size);
    for (int64_t column = 0;; column = dlxi_min(column + count, last)) {
        dlxi_targets to = dlxi_targets_from(b, at.out, column, listed);
        const dlxi_byte *in = dlxi_pointer(at.in) + column * size;
        __m512i lines[16];
        DLXI_OPAQUE(in);
        if (b->ahead != 0) dlxi_prefetch_targets(to, b->ahead, count);
        dlxi_avx512_squares(lines, in, rows, size);
        DLXI_UNROLL
        for (int i = 0; i < count; i++)
            _mm512_mask_storeu_epi8(dlxi_next_target(&to), stored, lines[i]);
        if (column == last) break;
    }
}

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_lines(dlxi_block b, bool listed, int size) {
    int64_t first[64];
    dlxi_list_rows(first, &b, 64 / size);
    for (int64_t layer = 0; layer < b.layers.count; layer++) {
        dlxi_stepper at = dlxi_down_rows(&b, layer, dlxi_min(b.height, 64 / size), size);
        DLXI_AT_EACH_PLACE(
            at, dlxi_avx512_across(&b, at, dlxi_rows_at_hand(&b, &at, first), listed, size));
    }
}

DLXI_AVX512 static void dlxi_avx512_transpose_lines(const dlxi_block *block) {
    DLXI_FOR_TARGETS(dlxi_avx512_lines, block);
}

/* Planes become pixels, or the reverse, in an exchange among 8 or 16 vectors. On one side, each
 * vector is a line of a plane. On the other, it is some whole pixels. Each vector of one side has
 * an equal share of bytes for each vector of the other, and interleaving the vectors delivers
 * those.
 *
 * This is one of the two sides. */
typedef struct dlxi_exchange_side {
    int64_t vectors; /* that are loaded or stored, which is more than half; the rest are padding */
    int64_t at[16];  /* their offsets */
    __mmask64 mask;
    int64_t ahead;              /* how far beyond each to prefetch */
    dlxi_byte picks[DLXI_LINE]; /* permutes a vector after its load, or before its store */
} dlxi_exchange_side;

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_exchange_once(const dlxi_exchange_side *from,
                                                       const dlxi_exchange_side *to,
                                                       dlxi_stepper at, int count) {
    const __m512i before = _mm512_loadu_si512(from->picks);
    const __m512i after = _mm512_loadu_si512(to->picks);
    __m512i v[16];
    DLXI_UNROLL
    for (int i = 0; i < count; i++) {
        v[i] = before;
        if (i > count / 2 && i >= from->vectors) continue;
        const dlxi_byte *in = dlxi_pointer(at.in) + from->at[i];
        dlxi_prefetch(in, from->ahead);
        v[i] = _mm512_permutexvar_epi8(before, _mm512_maskz_loadu_epi8(from->mask, in));
    }
    dlxi_avx512_interleave(v, count, DLXI_SEGMENT / count);
    DLXI_UNROLL
    for (int i = 0; i < count; i++) {
        if (i > count / 2 && i >= to->vectors) continue;
        dlxi_byte *out = dlxi_pointer(at.out) + to->at[i];
        if (to->ahead != 0) dlxi_prefetch(out, to->ahead);
        _mm512_mask_storeu_epi8(out, to->mask, _mm512_permutexvar_epi8(after, v[i]));
    }
}

/* Interleaving moves pieces of 16 / count bytes, and keeps each in its segment. So the picks before
 * it spread each share over the four segments, and the picks after it collect the shares. In the
 * pixels, the picks for padding are overwritten by those for the next pixel, or are masked. */
DLXI_INLINE void dlxi_pick_shares(dlxi_exchange_side *planes, dlxi_exchange_side *pixels,
                                  bool to_pixels, int64_t size, int count) {
    const int64_t piece = DLXI_SEGMENT / count;
    const int64_t share = DLXI_LINE / count;
    for (int64_t byte = 0; byte < share; byte++) {
        const int64_t in_first_plane = (byte & -size) * planes->vectors + (byte & (size - 1));
        DLXI_UNROLL
        for (int i = 0; i < count; i++) {
            const int64_t spread = byte / piece * DLXI_SEGMENT + i * piece + byte % piece;
            const int64_t in_plane = i * share + byte;
            const int64_t in_pixels = in_first_plane + i * size;
            if (to_pixels) {
                planes->picks[spread] = (dlxi_byte)in_plane;
                pixels->picks[in_pixels] = (dlxi_byte)spread;
            } else {
                pixels->picks[spread] = (dlxi_byte)in_pixels;
                planes->picks[in_plane] = (dlxi_byte)spread;
            }
        }
    }
}

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_exchange_among(dlxi_block b, bool to_pixels, int count) {
    const int64_t channels = to_pixels ? b.height : b.width;
    const int64_t bytes = channels * (DLXI_LINE / count); /* of the pixels in a vector */
    dlxi_exchange_side planes = {channels, {0}, UINT64_MAX, DLXI_FAIR_RUN, {0}};
    dlxi_exchange_side pixels = {
        count, {0}, UINT64_MAX >> (DLXI_LINE - bytes), DLXI_SHORT_RUN, {0}};
    dlxi_exchange_side *from = to_pixels ? &planes : &pixels;
    dlxi_exchange_side *to = to_pixels ? &pixels : &planes;
    to->ahead = b.ahead;
    for (int i = 0; i < channels; i++)
        planes.at[i] = to_pixels ? dlxi_row_at(&b, i) : dlxi_column_at(&b, i);
    for (int i = 0; i < count; i++) pixels.at[i] = i * bytes;
    dlxi_pick_shares(&planes, &pixels, to_pixels, b.size, count);
    const dlxi_loop across = {b.width, b.size, b.pitch};
    const dlxi_loop down = {b.height, b.row_stride, b.size};
    for (int64_t i = 0; i < b.layers.count; i++) {
        const dlxi_block layer = dlxi_layer_of(b, i);
        dlxi_stepper at = {(uintptr_t)layer.out, (uintptr_t)layer.in, to_pixels ? across : down,
                           dlxi_elements_in(DLXI_LINE, b.size)};
        DLXI_AT_EACH_PLACE(at, dlxi_avx512_exchange_once(from, to, at, count));
    }
}

DLXI_AVX512 static void dlxi_avx512_exchange(const dlxi_block *block) {
    const bool to_pixels = dlxi_makes_pixels(block);
    const bool few = dlxi_exchanged_vectors(to_pixels ? block->height : block->width) == 8;
    if (to_pixels && few)
        dlxi_avx512_exchange_among(*block, true, 8);
    else if (to_pixels)
        dlxi_avx512_exchange_among(*block, true, 16);
    else if (few)
        dlxi_avx512_exchange_among(*block, false, 8);
    else
        dlxi_avx512_exchange_among(*block, false, 16);
}

/* It does not prefetch the destination, and leaves that case to AVX2. */
DLXI_AVX512 static void dlxi_avx512_splat(const dlxi_block *block) {
    const dlxi_block b = *block;
    const int64_t bytes = b.height * b.size;
    if (bytes <= DLXI_LINE || b.ahead != 0) {
        dlxi_avx2_splat(block);
        return;
    }
    const __m128i index = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m512i picks =
        _mm512_broadcast_i32x4(_mm_and_si128(index, _mm_set1_epi8((char)(b.size - 1))));
    const bool aligns = bytes >= DLXI_ALIGNED_VECTORS * DLXI_MAX_VECTOR; /* after the first store */
    const __mmask64 element = (UINT64_C(1) << b.size) - 1;
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const __m512i v = _mm512_permutexvar_epi8(
            picks, _mm512_maskz_loadu_epi8(element, b.in + column * b.stride));
        _mm512_storeu_si512(out, v);
        const int64_t early = aligns ? dlxi_line_offset(out) & -b.size : 0;
        for (int64_t at = DLXI_LINE - early; at < bytes - DLXI_LINE; at += DLXI_LINE)
            _mm512_storeu_si512(out + at, v);
        _mm512_storeu_si512(out + bytes - DLXI_LINE, v);
    }
}

/* The steps of `unit` bytes that lead from `out` to the start of a line, if any do: from 1 to
 * the least number that makes whole lines. */
DLXI_INLINE int64_t dlxi_steps_to_line(const dlxi_byte *out, int64_t unit) {
    const int64_t most = DLXI_LINE >> dlxi_trailing_zeros((uint64_t)(unit | DLXI_LINE));
    const int64_t odd = unit * most / DLXI_LINE;   /* unit is this times a power of two */
    const int64_t inverse = odd * (2 - odd * odd); /* odd * inverse is 1, modulo 64 */
    const int64_t distance = (DLXI_LINE - dlxi_line_offset(out)) * most / DLXI_LINE;
    return ((distance * inverse - 1) & (most - 1)) + 1;
}

/* An instruction picks from one vector or two. With more loads, two results are blended, and
 * `later` marks the bytes of the second. */
DLXI_AVX512 DLXI_INLINE __m512i dlxi_avx512_pick(const __m512i *v, __m512i picks, __m512i later,
                                                 int loads) {
    if (loads == 1) return _mm512_permutexvar_epi8(picks, v[0]);
    const __m512i low = _mm512_permutex2var_epi8(v[0], picks, v[1]);
    if (loads == 2) return low;
    const __m512i high = loads == 3 ? _mm512_permutexvar_epi8(picks, v[2])
                                    : _mm512_permutex2var_epi8(v[2], picks, v[3]);
    return _mm512_ternarylogic_epi32(low, high, later, 0xd8); /* later ? high : low */
}

/* A pattern in the form that the instructions take. */
typedef struct dlxi_avx512_pattern {
    __m512i picks[DLXI_MAX_STORES];
    __m512i later[DLXI_MAX_STORES];
    __mmask64 loaded[DLXI_MAX_MASKED_LOADS];
    __mmask64 stored;
    int64_t load_at[DLXI_MAX_MASKED_LOADS];
    int64_t store_at[DLXI_MAX_STORES];
    int64_t stores;
    int64_t src_ahead;
    int64_t dst_ahead;
    bool stream;
} dlxi_avx512_pattern;

/* Does one repeat. Only if `distant` does it prefetch, and stream where that is asked. */
DLXI_AVX512 DLXI_INLINE void dlxi_avx512_repeat(const dlxi_avx512_pattern *p, uintptr_t out,
                                                uintptr_t in, bool distant, int most_stores,
                                                int loads) {
    __m512i v[DLXI_MAX_MASKED_LOADS];
    DLXI_UNROLL
    for (int i = 0; i < loads; i++) {
        const dlxi_byte *from = dlxi_pointer(in + (uintptr_t)p->load_at[i]);
        if (distant) dlxi_prefetch(from, p->src_ahead);
        v[i] = _mm512_maskz_loadu_epi8(p->loaded[i], from);
    }
    DLXI_UNROLL
    for (int i = 0; i < most_stores; i++) {
        if (i > 0 && i >= p->stores) continue;
        dlxi_byte *to = dlxi_pointer(out + (uintptr_t)p->store_at[i]);
        const __m512i line = dlxi_avx512_pick(v, p->picks[i], p->later[i], loads);
        if (distant && p->stream && dlxi_line_offset(to) == 0) {
            _mm512_stream_si512((__m512i *)(void *)to, line);
        } else {
            if (distant) dlxi_prefetch(to, p->dst_ahead);
            _mm512_mask_storeu_epi8(to, p->stored, line);
        }
    }
}

/* Whether each load of a row would come just after a store whose address has the same low bits. The
 * CPU takes those for the same address, and waits. */
DLXI_INLINE bool dlxi_loads_follow_stores(const dlxi_stepper *row) {
    const uintptr_t lead = (row->out - row->in) % DLXI_WAY_BYTES;
    return row->left.src_stride == row->left.dst_stride && lead > DLXI_SEGMENT &&
           lead <= DLXI_FAIR_RUN;
}

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_rows(dlxi_block b, const dlxi_avx512_pattern *p,
                                              bool distant, int most_stores, int loads) {
    const dlxi_loop steps = {b.width, b.pattern->src_stride, b.pattern->dst_stride};
    const dlxi_loop backward = {steps.count, -steps.dst_stride, -steps.dst_stride};
    const int64_t at_once = b.pattern->steps;
    const bool aligns = p->stored == UINT64_MAX && steps.count * steps.dst_stride >= DLXI_LONG_RUN;
    for (int64_t row = 0; row < b.height; row++) {
        dlxi_stepper at = dlxi_along_pattern(&b, row, steps, at_once);
        if (!p->stream && dlxi_loads_follow_stores(&at)) {
            dlxi_step(&at, steps.count - at_once);
            at.left = backward;
        } else if (aligns) { /* the second repeat overlaps the first, and starts a line */
            dlxi_avx512_repeat(p, at.out, at.in, false, most_stores, loads);
            dlxi_step(&at, dlxi_steps_to_line(dlxi_pointer(at.out), steps.dst_stride));
        }
        DLXI_AT_EACH_PLACE(at, dlxi_avx512_repeat(p, at.out, at.in, distant, most_stores, loads));
    }
}

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_loads(const dlxi_block *block,
                                               const dlxi_avx512_pattern *p, int loads) {
    if (p->stream || p->dst_ahead != 0 || p->src_ahead != 0)
        dlxi_avx512_rows(*block, p, true, DLXI_MAX_STORES, loads);
    else if (p->stores > 1)
        dlxi_avx512_rows(*block, p, false, DLXI_MAX_STORES, loads);
    else
        dlxi_avx512_rows(*block, p, false, 1, loads);
}

DLXI_AVX512 static void dlxi_avx512_permute(const dlxi_block *block) {
    const dlxi_pattern *pattern = block->pattern;
    dlxi_avx512_pattern p;
    DLXI_UNROLL
    for (int64_t i = 0; i < DLXI_MAX_MASKED_LOADS; i++) {
        p.loaded[i] = _mm512_movepi8_mask(_mm512_loadu_si512(pattern->loaded + i * DLXI_LINE));
        p.load_at[i] = pattern->load_at[i];
    }
    DLXI_UNROLL
    for (int64_t i = 0; i < DLXI_MAX_STORES; i++) {
        p.store_at[i] = pattern->store_at[i];
        p.picks[i] = _mm512_loadu_si512(pattern->picks + pattern->first_pick[i]);
        p.later[i] = _mm512_movm_epi8(_mm512_movepi8_mask(p.picks[i]));
    }
    p.stored = UINT64_MAX >> (DLXI_LINE - pattern->store_bytes);
    p.dst_ahead = block->ahead;
    p.stores = pattern->stores;
    p.src_ahead = pattern->src_ahead;
    p.stream = pattern->stream;
    switch (pattern->loads) {
    case 1: dlxi_avx512_loads(block, &p, 1); break;
    case 2: dlxi_avx512_loads(block, &p, 2); break;
    case 3: dlxi_avx512_loads(block, &p, 3); break;
    default: dlxi_avx512_loads(block, &p, 4); break;
    }
}

static const dlxi_isa dlxi_avx512 = {
    DLXI_SET(name, "avx512"),
    DLXI_SET(needs, DLXI_CPU_SSE2 | DLXI_CPU_AVX2 | DLXI_CPU_AVX512),
    DLXI_SET(vector, 32),
    DLXI_SET(narrower, &dlxi_sse2),
    DLXI_SET(transpose, dlxi_avx2_transpose),
    DLXI_SET(transpose_flat, dlxi_avx2_transpose_flat),
    DLXI_SET(transpose_lines, dlxi_avx512_transpose_lines),
    DLXI_SET(exchange, dlxi_avx512_exchange),
    DLXI_SET(zip, dlxi_avx2_zip),
    DLXI_SET(gather, dlxi_sse2_gather),
    DLXI_SET(splat, dlxi_avx512_splat),
    DLXI_SET(transpose_wide, dlxi_avx2_transpose_wide),
    DLXI_SET(transpose_triples, dlxi_avx2_transpose_triples),
    DLXI_SET(shuffle, dlxi_avx2_shuffle),
    DLXI_SET(permute, dlxi_avx512_permute),
    DLXI_SET(normalise, dlxi_avx2_normalise),
    DLXI_SET(scan, dlxi_avx2_scan),
    DLXI_SET(stream, dlxi_avx2_stream),
    DLXI_SET(stream_columns, dlxi_avx2_stream_columns),
    DLXI_SET(fence, dlxi_sse2_fence),
};

#if defined(__cplusplus) && !defined(__clang__) && __GNUC__ == 12
#pragma GCC diagnostic pop
#endif
#endif
