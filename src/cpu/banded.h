/* The banded route: fills the bands of each panel from the source, and drains them. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "bands.h"
#include "cursor.h"
#include "edges.h"
#include "job.h"
#include "kernels.h"
#include "scalar.h"

/* A way through the columns of a panel: a kernel runs along `inner`, a cursor round the rest. */
typedef struct dlxi_sweep {
    dlxi_loop inner;
    int64_t batch; /* columns for one call of the kernel */
    int64_t span;  /* bytes of a source row to prefetch */
    int depth;
    dlxi_loop loops[16]; /* all but the last make at most some thousand columns */
} dlxi_sweep;

typedef struct dlxi_panel {
    dlxi_sweep fill;  /* from the source to a band */
    dlxi_sweep drain; /* from a band to the destination */
    int64_t row;      /* counted with the skew */
    int64_t rows;
} dlxi_panel;

static void dlxi_pick_inner(dlxi_sweep *sweep, int index) {
    sweep->inner = sweep->loops[index];
    sweep->depth--;
    for (int i = index; i < sweep->depth; i++) sweep->loops[i] = sweep->loops[i + 1];
}

/* For panels with so many steps of the columns' last loop. */
static void dlxi_choose_sweeps(dlxi_panel *panel, const dlxi_bands *bands, int64_t steps) {
    dlxi_sweep *fill = &panel->fill;
    dlxi_sweep *drain = &panel->drain;
    int drained = 0;
    int64_t span = bands->size;
    int64_t spacing = bands->piece;
    fill->depth = 0;
    drain->depth = bands->columns.depth;
    for (int i = 0; i < drain->depth; i++) {
        const dlxi_loop *loop = &bands->columns.loops[i];
        const int64_t count = i + 1 < drain->depth ? loop->count : steps;
        const dlxi_loop in = {count, loop->src_stride, spacing};
        const dlxi_loop out = {count, spacing, loop->dst_stride};
        if (i > 0 && dlxi_can_fuse(&in, &fill->loops[fill->depth - 1]))
            fill->loops[fill->depth - 1].count *= count;
        else
            fill->loops[fill->depth++] = in;
        drain->loops[i] = out;
        /* Short runs that are neighbours in the destination are written together. */
        if (bands->height >= bands->rows.count &&
            (int64_t)dlxi_magnitude(loop->dst_stride) == bands->rows.count * bands->size)
            drained = i;
        spacing *= count;
        span += loop->src_stride * (count - 1);
    }
    const bool too_short = fill->depth > 1 && fill->loops[0].count * bands->size < DLXI_LANE &&
                           fill->loops[1].count > fill->loops[0].count;
    dlxi_pick_inner(fill, too_short ? 1 : 0);
    dlxi_pick_inner(drain, drained);
    /* Without a vector kernel there is a call for each row, so it takes more to repay them. */
    const bool vectors = fill->inner.src_stride == bands->size && dlxi_has_kernels_for(bands->size);
    fill->batch = vectors ? 256 / bands->size : dlxi_max(1024 / fill->inner.src_stride, 64);
    /* Columns that are lines apart would have their gaps fetched too. */
    fill->span = fill->inner.src_stride <= 2 * DLXI_LINE ? span : 0;
}

/* Lists the band of source rows from `row` on. The first and last rows stand in for those beyond.
 */
static void dlxi_list_band(int64_t *offsets, dlxi_cursor *at, const dlxi_bands *bands,
                           int64_t row) {
    for (int64_t i = 0; i < DLXI_BAND_ROWS; i++) {
        const int64_t index = row + i - bands->skew;
        offsets[i] = at->src;
        if (index >= 0 && index + 1 < bands->rows.count)
            (void)dlxi_advance(at, bands->rows.loops, bands->rows.depth);
    }
}

/* Prefetches from *fetched up to `end`, in each of the rows. */
DLXI_INLINE void dlxi_prefetch_along(const dlxi_byte *src, const int64_t *rows, int64_t *fetched,
                                     int64_t end) {
    for (; *fetched < end; *fetched += DLXI_LINE) {
        const void *base = dlxi_address(src, (uint64_t)*fetched);
        DLXI_UNROLL
        for (int i = 0; i < DLXI_BAND_ROWS; i++) dlxi_prefetch(base, rows[i]);
    }
}

/* Prefetches whole rows of `span` bytes, from number *fetched up to as many as `bytes` make. */
DLXI_INLINE void dlxi_prefetch_down(const dlxi_byte *src, const int64_t *rows, int64_t *fetched,
                                    int64_t span, int64_t bytes) {
    for (; *fetched < DLXI_BAND_ROWS && *fetched * span < bytes; ++*fetched) {
        for (int64_t at = 0; at < span; at += DLXI_LINE) dlxi_prefetch(src, rows[*fetched] + at);
        dlxi_prefetch(src, rows[*fetched] + span - 1);
    }
}

/* Long rows are prefetched a little ahead. Short ones are over too soon for that, and those of the
 * `next` band are prefetched instead, whole. */
static void dlxi_fill_band(const dlxi_job *job, const dlxi_bands *bands, const dlxi_sweep *sweep,
                           dlxi_byte *band, const int64_t *rows, const int64_t *next) {
    const dlxi_loop inner = sweep->inner;
    const int64_t distance = 192;
    const int64_t most = sweep->batch;
    const int64_t span = sweep->span;
    const bool is_short = span <= 2048;
    int64_t fetched = is_short ? 0 : distance;
    dlxi_block block = {NULL, inner.dst_stride, NULL, rows, DLXI_BAND_ROWS, 0};
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth);
    do {
        for (int64_t column = 0; column < inner.count; column += block.width) {
            const int64_t from = at.src + column * inner.src_stride;
            block.width = inner.count - column < 2 * most ? inner.count - column : most;
            block.in = job->src + from;
            block.out = band + at.dst + column * inner.dst_stride;
            const int64_t end = from + block.width * inner.src_stride;
            if (is_short)
                dlxi_prefetch_down(job->src, next, &fetched, span, DLXI_BAND_ROWS * end);
            else
                dlxi_prefetch_along(job->src, rows, &fetched, dlxi_min(end + distance, span));
            dlxi_transpose(job->kernels, &block, inner.src_stride, bands->size);
        }
    } while (dlxi_advance(&at, sweep->loops, sweep->depth));
    fetched = 0;
    if (!is_short) dlxi_prefetch_along(job->src, next, &fetched, distance);
}

/* Lists where the parts of `part` bytes of a run lie in the bands, from the kept ones on. Returns
 * how many of them belong to the panel before. */
static int64_t dlxi_list_parts(int64_t *offsets, const dlxi_bands *bands, const dlxi_panel *panel,
                               int64_t part) {
    const int64_t kept = panel->row > 0 ? bands->kept : 0;
    for (int64_t row = -kept * DLXI_BAND_ROWS; row < panel->rows; row += DLXI_BAND_ROWS)
        for (int64_t at = 0; at < bands->piece; at += part)
            *offsets++ = dlxi_band_offset(bands, panel->row + row) + at;
    return kept * bands->piece / part;
}

/* Streams a panel in the middle of its runs straight from the bands, if there is a kernel for it.
 */
static bool dlxi_drain_directly(const dlxi_job *job, const dlxi_bands *bands,
                                const dlxi_panel *panel, dlxi_byte *dst) {
    const dlxi_kernels *kernels = dlxi_kernels_within(job->kernels, bands->piece & -bands->piece);
    const int64_t run = panel->rows * bands->size;
    if (kernels == NULL || kernels->stream_columns == NULL || run % DLXI_LINE != 0) return false;
    const dlxi_sweep *sweep = &panel->drain;
    int64_t offsets[DLXI_MAX_BANDS];
    const int64_t kept = dlxi_list_parts(offsets, bands, panel, kernels->vector);
    dlxi_block block = {NULL,           sweep->inner.dst_stride, NULL,
                        offsets + kept, run / kernels->vector,   sweep->inner.count};
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth);
    do {
        block.in = bands->scratch + at.src;
        block.out = dst + at.dst;
        kernels->stream_columns(&block, sweep->inner.src_stride, job->bools);
    } while (dlxi_advance(&at, sweep->loops, sweep->depth));
    return true;
}

/* Puts the pieces of some columns together, as runs of `bytes`. The last piece may be cut. */
static void dlxi_join_pieces(const dlxi_job *job, const dlxi_block *block, int64_t step,
                             int64_t piece, int64_t bytes) {
    const int64_t whole = block->height * piece;
    dlxi_transpose(job->kernels, block, step, piece);
    if (whole < bytes)
        dlxi_move_strided(block->out + whole, block->pitch, block->in + block->rows[block->height],
                          step, block->width, bytes - whole);
}

/* Any panel: the runs of a few columns at a time are put together on the stack. */
DLXI_NOINLINE void dlxi_drain_staged(const dlxi_job *job, const dlxi_bands *bands,
                                     const dlxi_panel *panel, dlxi_byte *dst, bool continued) {
    const dlxi_sweep *sweep = &panel->drain;
    const dlxi_loop inner = sweep->inner;
    const bool continues = panel->row > 0;
    int64_t offsets[DLXI_MAX_BANDS];
    const int64_t kept = dlxi_list_parts(offsets, bands, panel, bands->piece) * bands->piece;
    const int64_t lead = continues ? kept : bands->skew * bands->size;
    const int64_t bytes = kept + panel->rows * bands->size;
    const bool adjacent =
        !continues && !continued && (int64_t)dlxi_magnitude(inner.dst_stride) == bytes;
    const bool backward = adjacent && inner.dst_stride < 0;
    const int64_t pitch = adjacent ? bytes : (bytes + DLXI_LINE - 1) & -DLXI_LINE;
    const int64_t most = (8192 / pitch + 7) & -8;
    dlxi_byte buffer[DLXI_STAGE_BYTES];
    dlxi_byte *stage = dlxi_align_to_line(buffer);
    const dlxi_ahead nothing = {stage, NULL};
    dlxi_block block = {stage, backward ? -pitch : pitch, NULL, offsets, bytes / bands->piece, 0};
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth);
    do {
        for (int64_t column = 0; column < inner.count; column += block.width) {
            dlxi_byte *out = dst + at.dst + column * inner.dst_stride;
            block.width = dlxi_min(inner.count - column, most);
            block.in = bands->scratch + at.src + column * inner.src_stride;
            block.out = backward ? stage + (block.width - 1) * pitch : stage;
            dlxi_join_pieces(job, &block, inner.src_stride, bands->piece, bytes);
            if (adjacent)
                dlxi_write(job, out - (block.out - stage), stage, block.width * bytes, false, false,
                           nothing);
            for (int64_t i = 0; i < block.width && !adjacent; i++)
                dlxi_write(job, out + i * inner.dst_stride, stage + i * pitch + lead, bytes - lead,
                           continues, continued, nothing);
        }
    } while (dlxi_advance(&at, sweep->loops, sweep->depth));
}

/* Moves all rows of the columns that start where the job does. */
static void dlxi_move_panels(const dlxi_job *job, const dlxi_bands *bands, dlxi_panel *panel) {
    const int64_t end = bands->skew + bands->rows.count;
    int64_t offsets[2][DLXI_BAND_ROWS];
    dlxi_cursor at;
    dlxi_rewind(&at, bands->rows.depth);
    dlxi_list_band(offsets[0], &at, bands, 0);
    for (panel->row = 0; panel->row < end; panel->row += panel->rows) {
        panel->rows = dlxi_min(bands->height, end - panel->row);
        for (int64_t row = panel->row; row < panel->row + panel->rows; row += DLXI_BAND_ROWS) {
            const int64_t turn = row / DLXI_BAND_ROWS % 2;
            dlxi_list_band(offsets[1 - turn], &at, bands, row + DLXI_BAND_ROWS);
            dlxi_fill_band(job, bands, &panel->fill, bands->scratch + dlxi_band_offset(bands, row),
                           offsets[turn], offsets[1 - turn]);
        }
        dlxi_byte *dst = job->dst + dlxi_max(panel->row - bands->skew, 0) * bands->size;
        const bool continued = panel->row + panel->rows < end;
        if (panel->row == 0 || !continued || !dlxi_drain_directly(job, bands, panel, dst))
            dlxi_drain_staged(job, bands, panel, dst, continued);
    }
}

/* For a nest that dlxi_suits_bands. `scratch` is aligned to a line. */
DLXI_NOINLINE void dlxi_move_banded(dlxi_job job, dlxi_nest *nest, dlxi_byte *scratch) {
    dlxi_bands bands;
    dlxi_panel panel;
    dlxi_cursor outer;
    dlxi_choose_bands(&bands, &job, nest, scratch);
    const dlxi_loop last = bands.columns.loops[bands.columns.depth - 1];
    dlxi_rewind(&outer, nest->depth);
    do {
        for (int64_t step = 0; step < last.count; step += bands.steps) {
            dlxi_job part = job;
            part.src += outer.src + step * last.src_stride;
            part.dst += outer.dst + step * last.dst_stride;
            dlxi_choose_sweeps(&panel, &bands, dlxi_min(bands.steps, last.count - step));
            dlxi_move_panels(&part, &bands, &panel);
        }
    } while (dlxi_advance(&outer, nest->loops, nest->depth));
}
