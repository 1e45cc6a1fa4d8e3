/* The banded route's first step: from the rows of the source into a band. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/target.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../kernels/choice.h"
#include "../kernels/isa.h"
#include "../plan.h"
#include "../tuning.h"
#include "panel.h"

/* Prefetches each of the rows from the offset *done up to `end`. */
DLXI_INLINE void dlxi_prefetch_along(const dlxi_byte *src, const int64_t *rows, int64_t *done,
                                     int64_t end) {
    for (; *done < end; *done += DLXI_LINE) {
        const void *base = dlxi_address(src, (uint64_t)*done);
        DLXI_UNROLL
        for (int i = 0; i < DLXI_BAND_ROWS; i++) dlxi_prefetch(base, rows[i]);
    }
}

/* Prefetches whole rows of `length` bytes, from row *done on, until they make `bytes` in all. */
DLXI_INLINE void dlxi_prefetch_rows(const dlxi_byte *src, const int64_t *rows, int64_t *done,
                                    int64_t length, int64_t bytes) {
    for (; *done < DLXI_BAND_ROWS && *done * length < bytes; ++*done) {
        for (int64_t at = 0; at < length; at += DLXI_LINE) dlxi_prefetch(src, rows[*done] + at);
        dlxi_prefetch(src, rows[*done] + length - 1);
    }
}

/* `rows` and `next_rows` are the offsets from `src` of this band's rows and of the next band's. */
static void dlxi_fill_band(const dlxi_panel *panel, const dlxi_isa *isa, dlxi_byte *band,
                           const dlxi_byte *src, const int64_t *rows, const int64_t *next_rows) {
    const dlxi_sweep *sweep = &panel->fill;
    const dlxi_loop inner = sweep->loops[0];
    const int64_t batch = sweep->batch;
    const int64_t length = panel->prefetch_bytes;
    const bool next_band = panel->plan->prefetch_next_band;
    const int64_t distance = DLXI_PREFETCH_DISTANCE / DLXI_BAND_ROWS; /* in each row */
    int64_t prefetched = next_band ? 0 : distance;
    dlxi_block block = dlxi_block_of(DLXI_BAND_ROWS, panel->plan->row_loops[0].src_stride, inner,
                                     panel->plan->size);
    block.rows = rows;
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth - 1);
    do {
        for (int64_t column = 0; column < inner.count; column += block.width) {
            const int64_t offset = at.src + column * inner.src_stride;
            /* A rest that is shorter than a batch joins the batch before it. */
            block.width = inner.count - column < 2 * batch ? inner.count - column : batch;
            block.in = src + offset;
            block.out = band + at.dst + column * inner.dst_stride;
            const int64_t end = offset + block.width * inner.src_stride;
            if (next_band)
                dlxi_prefetch_rows(src, next_rows, &prefetched, length, DLXI_BAND_ROWS * end);
            else
                dlxi_prefetch_along(src, rows, &prefetched, dlxi_min(end + distance, length));
            dlxi_move_block(isa, sweep->kernel, &block);
        }
    } while (dlxi_advance(&at, sweep->loops + 1, sweep->depth - 1));
    prefetched = 0;
    if (!next_band) dlxi_prefetch_along(src, next_rows, &prefetched, distance);
}
