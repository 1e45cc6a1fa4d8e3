/* The tiled route: a kernel puts each tile in the destination's order, either in the destination
 * itself or in a buffer on the stack. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/calls.h"
#include "../kernels/choice.h"
#include "../kernels/isa.h"
#include "../kernels/loops.h"
#include "../plan.h"
#include "../tuning.h"
#include "prefetcher.h"
#include "walk.h"
#include "writer.h"

#include <string.h>

/* Writes exactly the units of the walk's tile to each strip. The strips are plan->pitch apart, from
 * `out` on. */
static void dlxi_move_tile(const dlxi_tiled_plan *plan, const dlxi_isa *isa, dlxi_byte *out,
                           const dlxi_byte *src, const dlxi_walk *walk) {
    const dlxi_byte *in = src + dlxi_tile_src(walk);
    dlxi_block block = plan->block;
    if (plan->across_strips) {
        block.height = walk->count * plan->tile.elements;
        block.open_rows =
            dlxi_open_steps(plan->closed_steps, walk->count, walk->main.count - walk->first);
    } else {
        block.width = walk->count;
    }
    for (int64_t strip = 0; strip < plan->tile.strips; strip += plan->strips_per_block) {
        block.out = out + strip * plan->pitch;
        block.in = in + plan->strip_src[strip];
        dlxi_move_block(isa, plan->kernel, &block);
    }
}

static void dlxi_direct_pass(const dlxi_tiled_plan *plan, const dlxi_isa *isa, dlxi_walk *walk,
                             dlxi_byte *dst, const dlxi_byte *src) {
    do dlxi_move_tile(plan, isa, dst + dlxi_tile_dst(walk), src, walk);
    while (dlxi_next_tile(walk));
}

/* The buffer collects tiles that follow each other in the destination. Each strip has its own
 * part, and before that a copy of the last 64 bytes that were flushed from it. */
typedef struct dlxi_tile_buffer {
    dlxi_byte *strips;
    dlxi_byte *dst;    /* where the first strip goes */
    int64_t bytes;     /* in each strip so far */
    bool has_previous; /* these bytes continue those of the last flush */
    int64_t lines_due; /* the lines to prefetch during the next flush */
} dlxi_tile_buffer;

static void dlxi_flush(dlxi_tile_buffer *buffer, const dlxi_tiled_plan *plan, dlxi_writer *writer,
                       dlxi_prefetcher *prefetcher, bool has_next) {
    const dlxi_tile *tile = &plan->tile;
    const int64_t bytes = buffer->bytes;
    DLX_ASSERT(!has_next || bytes >= DLXI_LINE);
    const int64_t per_strip =
        tile->strips == 1 ? buffer->lines_due : buffer->lines_due / tile->strips + 1;
    for (int64_t strip = 0; strip < tile->strips; strip++) {
        dlxi_byte *in = buffer->strips + strip * plan->pitch;
        dlxi_byte *out = buffer->dst + plan->strip_dst[strip];
        const int64_t lines = dlxi_min(per_strip, buffer->lines_due);
        buffer->lines_due -= lines;
        dlxi_write(writer, out, in, bytes, dlxi_prefetch_during_write(prefetcher, lines, in, bytes),
                   buffer->has_previous, has_next);
        if (has_next) memcpy(in - DLXI_LINE, in + bytes - DLXI_LINE, DLXI_LINE);
    }
    buffer->has_previous = has_next;
    buffer->bytes = 0;
}

DLXI_NOINLINE void dlxi_buffered_pass(const dlxi_tiled_plan *plan, dlxi_writer *writer,
                                      dlxi_walk *walk, dlxi_byte *dst, const dlxi_byte *src) {
    dlxi_byte memory[DLXI_BUFFER_BYTES + DLXI_LINE];
    dlxi_tile_buffer buffer = {dlxi_align_to_line(memory) + DLXI_LINE, NULL, 0, false, 0};
    DLX_ASSERT(plan->tile.strips * plan->pitch <= DLXI_BUFFER_BYTES);
    dlxi_prefetcher prefetcher;
    dlxi_start_prefetcher(&prefetcher, &plan->prefetch, walk, src);
    do {
        dlxi_byte *out = dst + dlxi_tile_dst(walk);
        if (buffer.bytes > 0) {
            const bool follows = out == buffer.dst + buffer.bytes;
            if (!follows || buffer.bytes >= plan->flush_bytes)
                dlxi_flush(&buffer, plan, writer, &prefetcher, follows);
        }
        if (buffer.bytes == 0) buffer.dst = out;
        /* Half of a later tile is prefetched now, and the other half during the flush. */
        dlxi_prefetch_lines(&prefetcher, prefetcher.count / 2);
        buffer.lines_due += prefetcher.count - prefetcher.count / 2;
        DLX_ASSERT(buffer.bytes + walk->count * plan->tile.unit <= plan->pitch - DLXI_LINE);
        dlxi_move_tile(plan, writer->isa, buffer.strips + buffer.bytes, src, walk);
        buffer.bytes += walk->count * plan->tile.unit;
    } while (dlxi_next_tile(walk));
    dlxi_flush(&buffer, plan, writer, &prefetcher, false);
}

/* Makes a pass over all tiles for each part of the strips' outermost loop. */
DLXI_NOINLINE void dlxi_copy_tiled(const dlxi_tiled_plan *plan, dlxi_writer *writer,
                                   const dlxi_nest *nest) {
    const dlxi_loop *strips = &nest->loops[nest->depth - 1];
    DLX_ASSERT(strips->count >= plan->strips_per_pass);
    dlxi_walk walk;
    dlxi_start_walk(&walk, plan, nest);
    for (int64_t done = 0; done < strips->count; done += plan->strips_per_pass) {
        /* The last part is moved back to end with the loop, so some strips are written twice. */
        const int64_t first = dlxi_min(done, strips->count - plan->strips_per_pass);
        dlxi_byte *dst = dlxi_pointer(nest->dst) + first * strips->dst_stride;
        const dlxi_byte *src = dlxi_pointer(nest->src) + first * strips->src_stride;
        if (plan->output == DLXI_OUTPUT_DIRECT)
            dlxi_direct_pass(plan, writer->isa, &walk, dst, src);
        else
            dlxi_buffered_pass(plan, writer, &walk, dst, src);
    }
}
