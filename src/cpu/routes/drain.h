/* The banded route's second step: from the bands of a panel to runs of the destination. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../kernels/calls.h"
#include "../kernels/choice.h"
#include "../kernels/isa.h"
#include "../kernels/loops.h"
#include "../plan.h"
#include "../tuning.h"
#include "panel.h"
#include "writer.h"

/* Lists where the first column's run lies in the bands, in parts of `part` bytes. The list starts
 * with the bands kept from the panel before. Returns how many bytes those add to the run. */
static int64_t dlxi_list_parts(int64_t *offsets, const dlxi_panel *panel, int64_t part) {
    const dlxi_banded_plan *plan = panel->plan;
    const int64_t kept = panel->first_row > 0 ? plan->kept : 0;
    int64_t listed = 0;
    for (int64_t row = -kept * DLXI_BAND_ROWS; row < panel->rows; row += DLXI_BAND_ROWS) {
        for (int64_t at = 0; at < plan->cell; at += part) {
            DLX_ASSERT(listed < DLXI_MAX_PARTS);
            offsets[listed++] = dlxi_band_offset(plan, panel->first_row + row) + at;
        }
    }
    return kept * plan->cell;
}

/* For a panel that is neither the first nor the last of its runs. */
DLXI_NOINLINE void dlxi_drain_streaming(const dlxi_panel *panel, dlxi_byte *dst, bool bools) {
    const dlxi_isa *isa = panel->plan->column_streamer;
    const dlxi_sweep *sweep = &panel->drain;
    const dlxi_loop inner = sweep->loops[0];
    int64_t offsets[DLXI_MAX_PARTS];
    const int64_t kept_bytes = dlxi_list_parts(offsets, panel, isa->vector);
    DLX_ASSERT(kept_bytes >= DLXI_LINE || dlxi_line_offset(dst) == 0);
    dlxi_block block = dlxi_block_of(panel->rows * panel->plan->size / isa->vector,
                                     panel->plan->band_bytes, inner, isa->vector);
    block.rows = offsets + kept_bytes / isa->vector;
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth - 1);
    do {
        block.in = panel->bands + at.src;
        block.out = dst + at.dst;
        dlxi_stream_columns(isa, &block, bools);
    } while (dlxi_advance(&at, sweep->loops + 1, sweep->depth - 1));
}

/* Joins the cells of some columns into runs of `bytes`. The last cell may be only partly used. */
static void dlxi_join_cells(const dlxi_isa *isa, const dlxi_kernel *kernel, const dlxi_block *block,
                            int64_t bytes) {
    const int64_t whole = block->height * block->size;
    if (whole > 0) dlxi_move_block(isa, kernel, block);
    if (whole < bytes)
        dlxi_move_strided(block->out + whole, block->pitch, block->in + block->rows[block->height],
                          block->stride, block->width, bytes - whole);
}

/* For any panel. The runs of a few columns at a time are put together in the buffer. */
DLXI_NOINLINE void dlxi_drain_buffered(const dlxi_panel *panel, dlxi_writer *writer, dlxi_byte *dst,
                                       bool has_next) {
    const dlxi_banded_plan *plan = panel->plan;
    const dlxi_sweep *sweep = &panel->drain;
    const dlxi_loop inner = sweep->loops[0];
    const bool has_previous = panel->first_row > 0;
    int64_t offsets[DLXI_MAX_PARTS];
    const int64_t kept_bytes = dlxi_list_parts(offsets, panel, plan->cell);
    /* A run in the buffer has `bytes`. Its first `lead` are the previous panel's, or the skew. */
    const int64_t bytes = kept_bytes + panel->rows * plan->size;
    const int64_t lead = has_previous ? kept_bytes : plan->skew * plan->size;
    /* Whole runs that are neighbours in the destination are written as one, from the lowest. */
    const bool adjacent = !has_previous && !has_next && lead == 0 &&
                          (int64_t)dlxi_magnitude(inner.dst_stride) == bytes;
    const bool backward = adjacent && inner.dst_stride < 0;
    const int64_t pitch = adjacent ? bytes : (bytes + DLXI_LINE - 1) & -DLXI_LINE;
    DLX_ASSERT(sweep->batch * pitch <= DLXI_BUFFER_BYTES);

    dlxi_byte memory[DLXI_BUFFER_BYTES + DLXI_LINE];
    dlxi_byte *buffer = dlxi_align_to_line(memory);
    const dlxi_ahead nothing = {buffer, NULL};
    dlxi_block block = dlxi_block_of(bytes / plan->cell, plan->band_bytes, inner, plan->cell);
    block.rows = offsets;
    block.pitch = backward ? -pitch : pitch;
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth - 1);
    do {
        for (int64_t column = 0; column < inner.count; column += block.width) {
            dlxi_byte *out = dst + at.dst + column * inner.dst_stride;
            block.width = dlxi_min(inner.count - column, sweep->batch);
            const int64_t before = backward ? (block.width - 1) * pitch : 0;
            block.in = panel->bands + at.src + column * inner.src_stride;
            block.out = buffer + before;
            dlxi_join_cells(writer->isa, sweep->kernel, &block, bytes);
            if (adjacent)
                dlxi_write(writer, out - before, buffer, block.width * bytes, nothing, false,
                           false);
            for (int64_t i = 0; i < block.width && !adjacent; i++)
                dlxi_write(writer, out + i * inner.dst_stride, buffer + i * pitch + lead,
                           bytes - lead, nothing, has_previous, has_next);
        }
    } while (dlxi_advance(&at, sweep->loops + 1, sweep->depth - 1));
}
