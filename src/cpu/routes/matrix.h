/* The matrix route: a kernel transposes each block straight into the destination. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../kernels/choice.h"
#include "../kernels/isa.h"
#include "../plan.h"

/* The steps of the part of a loop that starts at *first. It may move that back. */
DLXI_INLINE int64_t dlxi_part_from(int64_t *first, const dlxi_loop *loop, const dlxi_cut *cut) {
    *first = dlxi_min(*first, loop->count - cut->least);
    return dlxi_min(cut->steps, loop->count - *first);
}

/* Moves whole matrices. The block has their addresses and layers. */
static void dlxi_move_matrices(const dlxi_matrix_plan *plan, const dlxi_isa *isa, dlxi_block *block,
                               const dlxi_loop *loops, int64_t closed_steps) {
    dlxi_byte *out = block->out;
    const dlxi_byte *in = block->in;
    for (int64_t column = 0, across; column < loops[1].count; column += across) {
        across = dlxi_part_from(&column, &loops[1], &plan->cuts[1]);
        block->width = across * plan->cuts[1].per_step;
        for (int64_t row = 0, down; row < loops[0].count; row += down) {
            down = dlxi_part_from(&row, &loops[0], &plan->cuts[0]);
            block->height = down * plan->cuts[0].per_step;
            block->open_rows =
                dlxi_open_steps(closed_steps, down, loops[0].count - row) * plan->cuts[0].per_step;
            block->in = in + (row * loops[0].src_stride + column * loops[1].src_stride);
            block->out = out + (row * loops[0].dst_stride + column * loops[1].dst_stride);
            dlxi_move_block(isa, plan->kernel, block);
        }
    }
}

/* Whether padded loads are allowed in all rows of `count` layers. `room` is the distance from the
 * first of those to the last matrix in the source. */
DLXI_INLINE bool dlxi_layers_are_open(int64_t room, const dlxi_loop *layers, int64_t count) {
    return room - dlxi_max((count - 1) * layers->src_stride, 0) >= DLXI_SEGMENT;
}

DLXI_NOINLINE void dlxi_copy_matrices(const dlxi_matrix_plan *plan, const dlxi_isa *isa,
                                      const dlxi_nest *nest) {
    const dlxi_loop *layers = &nest->loops[2];
    int64_t highest = 0; /* the offset of the last matrix in the source */
    for (int i = 2; i < nest->depth; i++)
        highest += dlxi_max(nest->loops[i].src_stride * (nest->loops[i].count - 1), 0);
    dlxi_block block = plan->block;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 3);
    do {
        for (int64_t layer = 0, count; layer < layers->count; layer += count) {
            const int64_t first = at.src + layer * layers->src_stride;
            count = dlxi_min(plan->block.layers.count, layers->count - layer);
            /* The last matrix gets a block of its own, so that its closed rows slow no other. */
            if (plan->closed_steps > 0 && count > 1 &&
                !dlxi_layers_are_open(highest - first, layers, count))
                count = layers->src_stride > 0 ? count - 1 : 1;
            const bool open = dlxi_layers_are_open(highest - first, layers, count);
            block.layers.count = count;
            block.in = dlxi_pointer(nest->src) + first;
            block.out = dlxi_pointer(nest->dst) + (at.dst + layer * layers->dst_stride);
            dlxi_move_matrices(plan, isa, &block, nest->loops,
                               open ? dlxi_min(plan->closed_steps, 0) : plan->closed_steps);
        }
    } while (dlxi_advance(&at, nest->loops + 3, nest->depth - 3));
}
