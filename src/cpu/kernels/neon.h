/* NEON kernels, for AArch64, besides those of segments.h. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/target.h"
#include "../tuning.h"
#include "isa.h"
#include "loops.h"
#include "scalar.h"
#include "segments.h"

#ifdef DLXI_NEON
/* A load takes 16 bytes for 12, so the last one of a row starts earlier. */
DLXI_INLINE void dlxi_neon_triples(dlxi_block b, int size) {
    const int side = (int)DLXI_TRIPLES / size;
    const uint8x16_t widen = vld1q_u8(dlxi_widening(size));
    const uint8x16_t narrow = vld1q_u8(dlxi_narrowing(size));
    for (int64_t next_row = 0; next_row < b.height; next_row += side) {
        const int64_t row = dlxi_min(next_row, b.height - side);
        for (int64_t next = 0; next < b.width; next += side) {
            const int64_t column = dlxi_min(next, b.width - side);
            const int64_t at = dlxi_min(column * size, b.width * size - DLXI_SEGMENT);
            const uint8x16_t picks = vaddq_u8(widen, vdupq_n_u8((uint8_t)(column * size - at)));
            uint8x16_t v[4];
            DLXI_UNROLL
            for (int i = 0; i < side; i++)
                v[i] = vqtbl1q_u8(vld1q_u8(b.in + (dlxi_row_at(&b, row + i) + at)), picks);
            dlxi_interleave(v, side, size / 3 * 4);
            DLXI_UNROLL
            for (int i = 0; i < side; i++) {
                dlxi_byte *out = b.out + dlxi_column_at(&b, column + i) + row * size;
                const uint8x16_t run = vqtbl1q_u8(v[i], narrow);
                vst1_u8(out, vget_low_u8(run));
                vst1_u8(out + 4, vget_low_u8(vextq_u8(run, run, 4)));
            }
        }
    }
}

static void dlxi_neon_transpose_triples(const dlxi_block *block) {
    if (block->size == 3)
        dlxi_neon_triples(*block, 3);
    else
        dlxi_neon_triples(*block, 6);
}

/* A pick that a load lacks is 16 or more after the subtraction, and then leaves its byte alone. */
DLXI_INLINE void dlxi_neon_repeats(const dlxi_block *block, int stores, int loads) {
    const dlxi_block b = *block;
    const dlxi_pattern *pattern = b.pattern;
    uint8x16_t picks[DLXI_MAX_STORES * DLXI_MAX_STORES];
    DLXI_UNROLL
    for (int i = 0; i < stores * loads; i++)
        picks[i] = vsubq_u8(vld1q_u8(pattern->picks + pattern->first_pick[i / loads]),
                            vdupq_n_u8(pattern->first_loaded[i % loads]));
    for (int64_t row = 0; row < b.height; row++) {
        for (int64_t next = 0; next < b.width; next += pattern->steps) {
            const int64_t step = dlxi_min(next, b.width - pattern->steps);
            const dlxi_byte *in = b.in + (row * b.stride + step * pattern->src_stride);
            dlxi_byte *out = b.out + (row * b.pitch + step * pattern->dst_stride);
            uint8x16_t loaded[DLXI_MAX_LOADS];
            DLXI_UNROLL
            for (int i = 0; i < loads; i++) loaded[i] = vld1q_u8(in + pattern->load_at[i]);
            DLXI_UNROLL
            for (int j = 0; j < stores; j++) {
                uint8x16_t v = vdupq_n_u8(0);
                DLXI_UNROLL
                for (int i = 0; i < loads; i++) v = vqtbx1q_u8(v, loaded[i], picks[j * loads + i]);
                vst1q_u8(out + pattern->store_at[j], v);
            }
        }
    }
}

static void dlxi_neon_shuffle(const dlxi_block *block) {
#define DLXI_CASE(stores, loads)                                                                   \
    case DLXI_SHUFFLE(stores, loads): dlxi_neon_repeats(block, stores, loads); break;
    switch (DLXI_SHUFFLE(block->pattern->stores, block->pattern->loads)) {
        DLXI_EACH_SHUFFLE(DLXI_CASE)
    default: DLX_ASSERT(false);
    }
#undef DLXI_CASE
}

static void dlxi_neon_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += DLXI_SEGMENT)
        vst1q_u8(out + i, vminq_u8(vld1q_u8(in + i), vdupq_n_u8(1)));
}

static bool dlxi_neon_scan(const dlxi_byte *in, int64_t bytes) {
    uint8x16_t seen = vdupq_n_u8(0);
    for (int64_t i = 0; i < bytes; i += DLXI_SEGMENT) seen = vorrq_u8(seen, vld1q_u8(in + i));
    return vmaxvq_u8(seen) <= 1;
}

/* Ordinary stores: Arm's cores notice a run of whole lines, and stream it by themselves. */
static void dlxi_neon_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                             dlxi_ahead ahead) {
    const uint8x16_t most = vdupq_n_u8(bools ? 1 : 255);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        DLXI_UNROLL
        for (int i = 0; i < DLXI_LINE; i += DLXI_SEGMENT)
            vst1q_u8(out + line + i, vminq_u8(vld1q_u8(in + line + i), most));
    }
}

static const dlxi_isa dlxi_neon = {
    DLXI_SET(name, "neon"),
    DLXI_SET(needs, DLXI_CPU_NEON),
    DLXI_SET(vector, DLXI_SEGMENT),
    DLXI_SET(narrower, NULL),
    DLXI_SET(transpose, dlxi_segment_transpose),
    DLXI_SET(transpose_flat, dlxi_segment_transpose),
    DLXI_SET(transpose_lines, NULL),
    DLXI_SET(exchange, NULL),
    DLXI_SET(zip, dlxi_segment_zip),
    DLXI_SET(gather, dlxi_scalar_transpose),
    DLXI_SET(splat, dlxi_segment_splat),
    DLXI_SET(transpose_wide, dlxi_scalar_transpose),
    DLXI_SET(transpose_triples, dlxi_neon_transpose_triples),
    DLXI_SET(shuffle, dlxi_neon_shuffle),
    DLXI_SET(permute, NULL),
    DLXI_SET(normalise, dlxi_neon_normalise),
    DLXI_SET(scan, dlxi_neon_scan),
    DLXI_SET(stream, dlxi_neon_stream),
    DLXI_SET(stream_columns, NULL),
    DLXI_SET(fence, dlxi_scalar_fence),
};
#endif
