/* AVX2 kernels. They are compiled whatever the compiler's flags, and chosen at run time. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/target.h"
#include "../tuning.h"
#include "isa.h"
#include "loops.h"
#include "segments.h"
#include "sse2.h"
#include "stepping.h"

#include <string.h>

#ifdef DLXI_HAS_AVX2
#include <immintrin.h>

DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load(const void *in) {
    return _mm256_loadu_si256((const __m256i *)in);
}

/* For a vector that is used twice. gcc would repeat an ordinary load, or pass it through the stack.
 */
DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load_once(const void *in) {
    return _mm256_lddqu_si256((const __m256i *)in);
}

DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load_segments(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(dlxi_load_segment(low)),
                                   dlxi_load_segment(high), 1);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store(void *out, __m256i value) {
    _mm256_storeu_si256((__m256i *)out, value);
}

/* Interleaves the low halves of each segment of `a` and `b`, or the high ones. */
DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_pair(__m256i a, __m256i b, bool high, int size) {
    if (size == 1) return high ? _mm256_unpackhi_epi8(a, b) : _mm256_unpacklo_epi8(a, b);
    if (size == 2) return high ? _mm256_unpackhi_epi16(a, b) : _mm256_unpacklo_epi16(a, b);
    if (size == 4) return high ? _mm256_unpackhi_epi32(a, b) : _mm256_unpacklo_epi32(a, b);
    return high ? _mm256_unpackhi_epi64(a, b) : _mm256_unpacklo_epi64(a, b);
}

DLXI_DEFINE_INTERLEAVE(DLXI_AVX2, dlxi_avx2_interleave, __m256i, dlxi_avx2_pair)

/* Transposes a vector's worth of rows, and a segment's worth of columns. The low segments hold one
 * square, and the high segments the square below it. Each is transposed in place, so no shuffle has
 * to cross from one segment to the other. If only the left `half` is wanted, two rows are first
 * interleaved into one, whose elements are twice as large. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_square(__m256i *v, const dlxi_byte *in, const int64_t *rows,
                                            int64_t row_stride, bool even, bool half, int size) {
    const int side = DLXI_SEGMENT / size;
    DLXI_UNROLL
    for (int i = 0; i < side; i++) {
        if (even && i > 0) in += row_stride;
        DLXI_OPAQUE(in);
        const __m256i two = even ? dlxi_avx2_load_segments(in, in + side * row_stride)
                                 : dlxi_avx2_load_segments(in + rows[i], in + rows[side + i]);
        if (half)
            v[i / 2] = i % 2 == 0 ? two : dlxi_avx2_pair(v[i / 2], two, false, size);
        else
            v[i] = two;
    }
    dlxi_avx2_interleave(v, half ? side / 2 : side, half ? 2 * size : size);
}

/* Moves the rows at hand. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_across(const dlxi_block *b, dlxi_stepper at,
                                            const int64_t *first, bool listed, bool even, bool half,
                                            int size) {
    const int side = DLXI_SEGMENT / size;
    const int vectors = half ? side / 2 : side;
    const bool prefetch = b->ahead != 0 && at.out % DLXI_LINE < 32; /* once for each line */
    const int64_t *rows = dlxi_rows_at_hand(b, &at, first);
    int64_t in_registers[32]; /* up to 8 can stay there along a row */
    if (!listed && size >= 4)
        rows = (const int64_t *)memcpy(in_registers, rows, (size_t)side * 2 * sizeof *rows);
    dlxi_targets to = dlxi_targets_from(b, at.out, 0, listed);
    int64_t column = 0;
    do {
        __m256i v[16];
        if (prefetch) dlxi_prefetch_targets(to, b->ahead, listed ? dlxi_min(b->width, side) : side);
        dlxi_avx2_square(v, dlxi_pointer(at.in) + column * size, rows, b->row_stride, even, half,
                         size);
        DLXI_UNROLL
        for (int i = 0; i < vectors; i++)
            if (!listed || i == 0 || i < b->width) dlxi_avx2_store(dlxi_next_target(&to), v[i]);
    } while (!half && (column += side) < b->width);
}

/* With `even`, it steps from row to row, and needs no list of them. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_squares(dlxi_block b, bool listed, bool even, bool half,
                                             int size) {
    int64_t first[32];
    if (even) b.rows = NULL;
    if (!listed) dlxi_list_rows(first, &b, 32 / size);
    for (int64_t layer = 0; layer < b.layers.count; layer++) {
        dlxi_stepper at = dlxi_down_rows(&b, layer, 32 / size, size);
        DLXI_AT_EACH_PLACE(
            at, dlxi_avx2_across(&b, at, listed ? b.rows : first, listed, even, half, size));
    }
}

/* Calls an inline function with `half` and `size` as its last two arguments, and as constants. A
 * short side of `count` elements that takes at most half of a segment is half the work. */
#define DLXI_FOR_SIDE(count, size, function, ...)                                                  \
    do {                                                                                           \
        if ((count) * (size) > DLXI_SEGMENT / 2) {                                                 \
            DLXI_FOR_SIZE(size, function, __VA_ARGS__, false);                                     \
        } else if ((size) == 1) {                                                                  \
            function(__VA_ARGS__, true, 1);                                                        \
        } else if ((size) == 2) {                                                                  \
            function(__VA_ARGS__, true, 2);                                                        \
        } else if ((size) == 4) {                                                                  \
            function(__VA_ARGS__, true, 4);                                                        \
        } else {                                                                                   \
            function(__VA_ARGS__, true, 8);                                                        \
        }                                                                                          \
    } while (0)

DLXI_AVX2 static void dlxi_avx2_transpose(const dlxi_block *block) {
    if (block->columns == NULL)
        DLXI_FOR_SIZE(block->size, dlxi_avx2_squares, *block, false, false, false);
    else if (block->rows != NULL)
        DLXI_FOR_SIDE(block->width, block->size, dlxi_avx2_squares, *block, true, false);
    else
        DLXI_FOR_SIDE(block->width, block->size, dlxi_avx2_squares, *block, true, true);
}

/* Stores a segment that is one column, or else two. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store_columns(dlxi_targets *to, __m128i columns, bool two) {
    memcpy(dlxi_next_target(to), &columns, two ? 8 : DLXI_SEGMENT);
    if (two) _mm_storeh_pi((__m64 *)(void *)dlxi_next_target(to), _mm_castsi128_ps(columns));
}

/* Here the high segments hold the square to the right of the low ones. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_flat(dlxi_block b, bool listed, bool half, int size) {
    const int side = DLXI_SEGMENT / size;
    const int count = half ? side / 2 : side;
    /* Columns that share lines get a prefetch for each line. */
    const bool close = !listed && b.pitch > 0 && b.pitch < DLXI_LINE;
    const int64_t lines = close ? (b.pitch * 2 * side + DLXI_LINE - 1) / DLXI_LINE : side + side;
    int64_t rows[16];
    dlxi_list_rows(rows, &b, count);
    for (int64_t i = 0; i < b.layers.count; i++) {
        const dlxi_block layer = dlxi_layer_of(b, i);
        dlxi_targets to = dlxi_targets_from(&b, (uintptr_t)layer.out, 0, listed);
        for (int64_t at = 0; at < b.width * size; at += 32) {
            const dlxi_byte *in = layer.in + at;
            __m256i v[16];
            DLXI_OPAQUE(in);
            if (b.ahead != 0) {
                dlxi_targets spaced = to;
                if (close) spaced.pitch = DLXI_LINE;
                dlxi_prefetch_targets(spaced, b.ahead, lines);
            }
            DLXI_UNROLL
            for (int j = 0; j < count; j++) v[j] = dlxi_avx2_load_once(in + rows[j]);
            dlxi_avx2_interleave(v, count, size);
            DLXI_UNROLL
            for (int j = 0; j < count; j++)
                dlxi_avx2_store_columns(&to, _mm256_castsi256_si128(v[j]), half);
            DLXI_UNROLL
            for (int j = 0; j < count; j++)
                dlxi_avx2_store_columns(&to, _mm256_extracti128_si256(v[j], 1), half);
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose_flat(const dlxi_block *block) {
    if (block->columns != NULL)
        DLXI_FOR_SIZE(block->size, dlxi_avx2_flat, *block, true, false);
    else
        DLXI_FOR_SIDE(block->height, block->size, dlxi_avx2_flat, *block, false);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_dense(const dlxi_block *block, int height, int size) {
    const dlxi_block b = *block;
    int64_t rows[16];
    dlxi_list_rows(rows, &b, height);
    for (int64_t layer = 0; layer < b.layers.count; layer++)
        for (int64_t at = 0; at < b.width * size; at += 32) {
            const dlxi_byte *in = dlxi_layer_of(b, layer).in + at;
            DLXI_OPAQUE(in);
            dlxi_byte *low = dlxi_layer_of(b, layer).out + at * height;
            dlxi_byte *high = low + (int64_t)height * DLXI_SEGMENT;
            __m256i v[16];
            for (int64_t i = 0; (b.ahead != 0) && i < height; i += 2)
                dlxi_prefetch(low, b.ahead + i * 32);
            DLXI_UNROLL
            for (int i = 0; i < height; i++) v[i] = dlxi_avx2_load_once(in + rows[i]);
            dlxi_avx2_interleave(v, height, size);
            DLXI_UNROLL
            for (int64_t i = 0; i < height; i += 2) {
                dlxi_avx2_store(low + i * DLXI_SEGMENT,
                                _mm256_permute2x128_si256(v[i], v[i + 1], 0x20));
                dlxi_avx2_store(high + i * DLXI_SEGMENT,
                                _mm256_permute2x128_si256(v[i], v[i + 1], 0x31));
            }
        }
}

DLXI_AVX2 static void dlxi_avx2_zip(const dlxi_block *block) {
    DLXI_FOR_ZIP(block->height, block->size, dlxi_avx2_dense, block);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_elements(dlxi_block b, bool distant, int64_t size) {
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + dlxi_column_at(&b, column);
        for (int64_t row = 0; row < b.height; row++, out += size) {
            const dlxi_byte *in = b.in + (dlxi_row_at(&b, row) + column * b.stride);
            int64_t i = 0;
            for (; i + 64 <= size; i += 64) {
                if (distant) dlxi_prefetch(out, i + b.ahead);
                if (distant) dlxi_prefetch(in, i + DLXI_ELEMENTS_AHEAD * b.stride);
                dlxi_avx2_store(out + i, dlxi_avx2_load(in + i));
                dlxi_avx2_store(out + i + 32, dlxi_avx2_load(in + i + 32));
            }
            if (i == size) continue;
            if (distant) dlxi_prefetch(out, i + b.ahead);
            if (i + 32 < size) dlxi_avx2_store(out + i, dlxi_avx2_load(in + i));
            dlxi_avx2_store(out + size - 32, dlxi_avx2_load(in + size - 32));
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose_wide(const dlxi_block *block) {
    const int64_t size = block->size;
    if (block->ahead != 0)
        dlxi_avx2_elements(*block, true, size);
    else if (size == 32)
        dlxi_avx2_elements(*block, false, 32);
    else if (size == 64)
        dlxi_avx2_elements(*block, false, 64);
    else
        dlxi_avx2_elements(*block, false, size);
}

/* As dlxi_avx2_squares, between widening and narrowing. A load takes 16 bytes for 12, so the last
 * one of a row starts earlier. Two stores of 16 bytes overlap to write exactly 24. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_triples(dlxi_block b, int size) {
    const int side = (int)DLXI_TRIPLES / size;
    const __m256i widen = _mm256_broadcastsi128_si256(dlxi_load_segment(dlxi_widening(size)));
    const __m256i narrow = _mm256_broadcastsi128_si256(dlxi_load_segment(dlxi_narrowing(size)));
    const __m256i join = _mm256_setr_epi32(0, 1, 2, 4, 2, 4, 5, 6);
    for (int64_t next_row = 0; next_row < b.height; next_row += side + side) {
        const dlxi_block part =
            dlxi_rows_of(b, dlxi_min(next_row, b.height - side - side), side + side);
        int64_t rows[8];
        dlxi_list_rows(rows, &part, side + side);
        for (int64_t next = 0; next < b.width; next += side) {
            const int64_t column = dlxi_min(next, b.width - side);
            const int64_t at = dlxi_min(column * size, b.width * size - DLXI_SEGMENT);
            const __m256i picks =
                _mm256_add_epi8(widen, _mm256_set1_epi8((char)(column * size - at)));
            __m256i v[4];
            DLXI_UNROLL
            for (int i = 0; i < side; i++)
                v[i] = _mm256_shuffle_epi8(dlxi_avx2_load_segments(part.in + (rows[i] + at),
                                                                   part.in + (rows[side + i] + at)),
                                           picks);
            dlxi_avx2_interleave(v, side, size / 3 * 4);
            DLXI_UNROLL
            for (int i = 0; i < side; i++) {
                dlxi_byte *out = part.out + dlxi_column_at(&b, column + i);
                if (b.ahead != 0) dlxi_prefetch(out, b.ahead);
                const __m256i run =
                    _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(v[i], narrow), join);
                dlxi_store_segment(out, _mm256_castsi256_si128(run));
                dlxi_store_segment(out + 8, _mm256_extracti128_si256(run, 1));
            }
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose_triples(const dlxi_block *block) {
    if (block->size == 3)
        dlxi_avx2_triples(*block, 3);
    else
        dlxi_avx2_triples(*block, 6);
}

DLXI_AVX2 static void dlxi_avx2_splat(const dlxi_block *block) {
    const dlxi_block b = *block;
    const int64_t last = b.height * b.size - 32;
    for (int64_t column = 0; column < b.width; column++) {
        const __m256i v =
            _mm256_broadcastsi128_si256(dlxi_repeated(b.in + column * b.stride, b.size));
        dlxi_byte *out = b.out + column * b.pitch;
        dlxi_avx2_store(out, v);
        /* After the first store, the others are aligned, if the elements are. */
        int64_t at = 32 - (dlxi_line_offset(out) % 32 & -b.size);
        for (; at + 32 < last; at += 64) {
            if (b.ahead != 0) dlxi_prefetch(out, at + b.ahead);
            dlxi_avx2_store(out + at, v);
            dlxi_avx2_store(out + at + 32, v);
        }
        if (at < last) dlxi_avx2_store(out + at, v);
        dlxi_avx2_store(out + last, v);
    }
}

/* The shuffle that gives a store its bytes from a load. A pick that the load lacks is 16 or more
 * after the subtraction. The addition then sets its top bit, which makes that byte 0. */
DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_picks(const dlxi_pattern *pattern, int store, int load) {
    const __m256i picks =
        _mm256_broadcastsi128_si256(dlxi_load_segment(pattern->picks + pattern->first_pick[store]));
    const __m256i first = _mm256_set1_epi8((char)pattern->first_loaded[load]);
    return _mm256_adds_epu8(_mm256_sub_epi8(picks, first), _mm256_set1_epi8(0x70));
}

/* A pattern in the form that the instructions take. */
typedef struct dlxi_avx2_pattern {
    __m256i picks[DLXI_MAX_STORES * DLXI_MAX_STORES];
    uintptr_t load_at[DLXI_MAX_LOADS];
    uintptr_t store_at[DLXI_MAX_STORES];
    uintptr_t src_stride; /* of a repeat */
    uintptr_t dst_stride;
    int64_t src_ahead;
    int64_t dst_ahead;
} dlxi_avx2_pattern;

/* Stores two repeats, of which the first is in the low segments. If `whole`, a repeat has one
 * segment for each strip, so the two make one store. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store_repeats(const dlxi_avx2_pattern *p, uintptr_t out,
                                                   const __m256i *v, bool whole, int stores) {
    if (!whole && stores == 3 && p->dst_stride == UINT64_C(3) * DLXI_SEGMENT) { /* side by side */
        dlxi_byte *to = dlxi_pointer(out + p->store_at[0]);
        dlxi_avx2_store(to, _mm256_permute2x128_si256(v[0], v[1], 0x20));
        dlxi_avx2_store(to + 32, _mm256_blend_epi32(v[2], v[0], 0xf0));
        dlxi_avx2_store(to + 64, _mm256_permute2x128_si256(v[1], v[2], 0x31));
        return;
    }
    DLXI_UNROLL
    for (int i = 0; i < stores; i++)
        memcpy(dlxi_pointer(out + p->store_at[i]), &v[i], whole ? 32 : DLXI_SEGMENT);
    DLXI_UNROLL
    for (int i = 0; i < stores; i++)
        if (!whole)
            dlxi_store_segment(dlxi_pointer(out + p->dst_stride + p->store_at[i]),
                               _mm256_extracti128_si256(v[i], 1));
}

/* If `sparse`, each store takes its bytes from the load of the same number and the next. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_two_repeats(const dlxi_avx2_pattern *p, uintptr_t out,
                                                 uintptr_t in, bool distant, bool whole,
                                                 bool sparse, int stores, int loads) {
    uintptr_t second = in + p->src_stride;
    __m256i v[DLXI_MAX_STORES];
    DLXI_OPAQUE(second);
    if (distant) {
        DLXI_UNROLL
        for (int i = 0; i < loads; i += 4)
            dlxi_prefetch(dlxi_pointer(in + p->load_at[i]), p->src_ahead);
        DLXI_UNROLL
        for (int i = 0; i < stores; i += whole ? 1 : 2)
            dlxi_prefetch(dlxi_pointer(out + p->store_at[i]), p->dst_ahead);
    }
    DLXI_UNROLL
    for (int i = 0; i < loads; i++) {
        const __m256i loaded = dlxi_avx2_load_segments(dlxi_pointer(in + p->load_at[i]),
                                                       dlxi_pointer(second + p->load_at[i]));
        DLXI_UNROLL
        for (int j = 0; j < stores; j++) {
            if (sparse && j != i && j != i - 1) continue;
            const __m256i picked = _mm256_shuffle_epi8(loaded, p->picks[j * loads + i]);
            v[j] = i == (sparse ? j : 0) ? picked : _mm256_or_si256(v[j], picked);
        }
    }
    dlxi_avx2_store_repeats(p, out, v, whole, stores);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_repeats(dlxi_block b, bool whole, bool sparse, int stores,
                                             int loads) {
    const dlxi_pattern *pattern = b.pattern;
    const dlxi_loop steps = {b.width, pattern->src_stride, pattern->dst_stride};
    const int64_t at_once = 2 * pattern->steps;
    const bool distant = pattern->src_ahead != 0 || b.ahead != 0; /* only then does it prefetch */
    /* A short loop has two versions, since testing `distant` would slow it. */
    const bool is_short = stores * loads <= 3;
    dlxi_avx2_pattern p;
    p.src_stride = (uintptr_t)(pattern->steps * pattern->src_stride);
    p.dst_stride = (uintptr_t)(pattern->steps * pattern->dst_stride);
    p.src_ahead = pattern->src_ahead;
    p.dst_ahead = b.ahead;
    DLXI_UNROLL
    for (int i = 0; i < stores * loads; i++) {
        p.picks[i] = dlxi_avx2_picks(pattern, i / loads, i % loads);
        p.load_at[i % loads] = (uintptr_t)pattern->load_at[i % loads];
        p.store_at[i / loads] = (uintptr_t)pattern->store_at[i / loads];
    }
    for (int64_t row = 0; row < b.height; row++) {
        dlxi_stepper at = dlxi_along_pattern(&b, row, steps, at_once);
        if (is_short && !distant) {
            DLXI_AT_EACH_PLACE(
                at, dlxi_avx2_two_repeats(&p, at.out, at.in, false, whole, sparse, stores, loads));
        } else {
            DLXI_AT_EACH_PLACE(at, dlxi_avx2_two_repeats(&p, at.out, at.in, is_short || distant,
                                                         whole, sparse, stores, loads));
        }
    }
}

/* Whether a pattern of 3 stores and 4 loads is sparse, as that for RGBA to RGB is. */
DLXI_AVX2 DLXI_INLINE bool dlxi_avx2_is_sparse(const dlxi_pattern *pattern) {
    int unused = -1;
    DLXI_UNROLL
    for (int store = 0; store < 3; store++)
        unused &= _mm256_movemask_epi8(dlxi_avx2_picks(pattern, store, (store + 2) % 4)) &
                  _mm256_movemask_epi8(dlxi_avx2_picks(pattern, store, (store + 3) % 4));
    return unused == -1;
}

DLXI_AVX2 static void dlxi_avx2_shuffle(const dlxi_block *block) {
    const dlxi_pattern *pattern = block->pattern;
    const bool whole = pattern->steps * pattern->dst_stride == DLXI_SEGMENT;
#define DLXI_CASE(stores, loads)                                                                   \
    case DLXI_SHUFFLE(stores, loads):                                                              \
        if (whole || (stores) == 1)                                                                \
            dlxi_avx2_repeats(*block, true, false, stores, loads);                                 \
        else if ((stores) == 3 && (loads) == 4 && dlxi_avx2_is_sparse(pattern))                    \
            dlxi_avx2_repeats(*block, false, true, 3, 4);                                          \
        else                                                                                       \
            dlxi_avx2_repeats(*block, false, false, stores, loads);                                \
        break;
    switch (DLXI_SHUFFLE(pattern->stores, pattern->loads)) {
        DLXI_EACH_SHUFFLE(DLXI_CASE)
    default: DLX_ASSERT(false);
    }
#undef DLXI_CASE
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

DLXI_AVX2 static void dlxi_avx2_stream_columns(const dlxi_block *block, bool bools) {
    const dlxi_block b = *block;
    const __m256i most = _mm256_set1_epi8(bools ? 1 : -1);
    const __m256i index = _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908,
                                             0x1716151413121110, 0x1f1e1d1c1b1a1918);
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const int64_t early = dlxi_line_offset(out);
        const int64_t shift = early % 32;
        const int64_t *rows = b.rows - early / 32;
        const dlxi_byte *in = b.in + column * b.stride - shift;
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

static const dlxi_isa dlxi_avx2 = {
    DLXI_SET(name, "avx2"),
    DLXI_SET(needs, DLXI_CPU_SSE2 | DLXI_CPU_AVX2),
    DLXI_SET(vector, 32),
    DLXI_SET(narrower, &dlxi_sse2),
    DLXI_SET(transpose, dlxi_avx2_transpose),
    DLXI_SET(transpose_flat, dlxi_avx2_transpose_flat),
    DLXI_SET(transpose_lines, NULL),
    DLXI_SET(exchange, NULL),
    DLXI_SET(zip, dlxi_avx2_zip),
    DLXI_SET(gather, dlxi_sse2_gather),
    DLXI_SET(splat, dlxi_avx2_splat),
    DLXI_SET(transpose_wide, dlxi_avx2_transpose_wide),
    DLXI_SET(transpose_triples, dlxi_avx2_transpose_triples),
    DLXI_SET(shuffle, dlxi_avx2_shuffle),
    DLXI_SET(permute, NULL),
    DLXI_SET(normalise, dlxi_avx2_normalise),
    DLXI_SET(scan, dlxi_avx2_scan),
    DLXI_SET(stream, dlxi_avx2_stream),
    DLXI_SET(stream_columns, dlxi_avx2_stream_columns),
    DLXI_SET(fence, dlxi_sse2_fence),
};
#endif
