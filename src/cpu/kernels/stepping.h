/* How the vector kernels of all instruction sets step through a block. */
#pragma once
#include "../../base/compiler.h"
#include "../../base/target.h"
#include "../../plan/nest.h"
#include "block.h"
#include "loops.h"

#include <string.h>

/* Lists the offsets of `count` rows. If the block has fewer, its first stands in for the rest. */
DLXI_INLINE void dlxi_list_rows(int64_t *offsets, const dlxi_block *block, int count) {
    if (block->rows != NULL && block->height >= count) {
        memcpy(offsets, block->rows, (size_t)count * sizeof *offsets);
        return;
    }
    DLXI_FEW_STEPS
    for (int i = 0; i < count; i++) offsets[i] = dlxi_row_at(block, i < block->height ? i : 0);
}

/* Steps through the addresses of a block's columns, in the destination. */
typedef struct dlxi_targets {
    uintptr_t out; /* an integer, since it ends beyond the memory */
    const int64_t *columns;
    int64_t pitch;
    bool listed;
} dlxi_targets;

/* `out` is where the rows at hand start. `listed` says whether the block lists its columns. As a
 * constant, it saves a test at each step. */
DLXI_INLINE dlxi_targets dlxi_targets_from(const dlxi_block *block, uintptr_t out, int64_t column,
                                           bool listed) {
    const dlxi_targets targets = {out + (uintptr_t)(listed ? 0 : column * block->pitch),
                                  listed ? block->columns + column : NULL, block->pitch, listed};
    return targets;
}

DLXI_INLINE dlxi_byte *dlxi_next_target(dlxi_targets *targets) {
    DLXI_OPAQUE(targets->out);
    const uintptr_t out = targets->out;
    if (targets->listed) return dlxi_pointer(out + (uintptr_t)*targets->columns++);
    targets->out += (uintptr_t)targets->pitch;
    return dlxi_pointer(out);
}

/* Prefetches beyond the next `count` targets. */
DLXI_INLINE void dlxi_prefetch_targets(dlxi_targets targets, int64_t ahead, int64_t count) {
    DLXI_FEW_STEPS
    for (int64_t i = 0; i < count; i++) dlxi_prefetch(dlxi_next_target(&targets), ahead);
}

/* Calls an inline function with a block, and with `listed` and `size` for it as constants. */
#define DLXI_FOR_TARGETS(function, block)                                                          \
    do {                                                                                           \
        if ((block)->columns != NULL)                                                              \
            DLXI_FOR_SIZE((block)->size, function, *(block), true);                                \
        else                                                                                       \
            DLXI_FOR_SIZE((block)->size, function, *(block), false);                               \
    } while (0)

/* Steps along a loop, some steps at a time: along a row of a pattern, or down the rows of a matrix.
 * The addresses are integers, since they end beyond the memory. */
typedef struct dlxi_stepper {
    uintptr_t out;
    uintptr_t in;
    dlxi_loop left; /* the steps that remain */
    int64_t at_once;
} dlxi_stepper;

DLXI_INLINE dlxi_stepper dlxi_along_pattern(const dlxi_block *block, int64_t row, dlxi_loop steps,
                                            int64_t at_once) {
    const dlxi_stepper at = {(uintptr_t)(block->out + row * block->pitch),
                             (uintptr_t)(block->in + row * block->stride), steps, at_once};
    return at;
}

/* If the rows are listed, `in` stays where it is. */
DLXI_INLINE dlxi_stepper dlxi_down_rows(const dlxi_block *block, int64_t layer, int64_t at_once,
                                        int size) {
    const dlxi_block b = dlxi_layer_of(*block, layer);
    const dlxi_stepper at = {(uintptr_t)b.out,
                             (uintptr_t)b.in,
                             {b.height, b.rows != NULL ? 0 : b.row_stride, size},
                             at_once};
    return at;
}

/* The offsets of the rows at hand, from at->in. `first` lists those of the block's first. */
DLXI_INLINE const int64_t *dlxi_rows_at_hand(const dlxi_block *block, const dlxi_stepper *at,
                                             const int64_t *first) {
    const int64_t done = block->height - at->left.count;
    const int64_t *rows = block->rows != NULL && done > 0 ? block->rows + done : first;
    DLXI_OPAQUE(rows);
    return rows;
}

DLXI_INLINE void dlxi_step(dlxi_stepper *at, int64_t steps) {
    at->out += (uintptr_t)steps * (uintptr_t)at->left.dst_stride;
    at->in += (uintptr_t)steps * (uintptr_t)at->left.src_stride;
    at->left.count -= steps;
    DLXI_OPAQUE(at->out);
    DLXI_OPAQUE(at->in);
}

/* Runs a statement at each place of a stepper. The last place is moved back to end with the loop.
 */
#define DLXI_AT_EACH_PLACE(at, statement)                                                          \
    for (;; dlxi_step(&(at), (at).left.count - (at).at_once)) {                                    \
        do {                                                                                       \
            statement;                                                                             \
            dlxi_step(&(at), (at).at_once);                                                        \
        } while ((at).left.count >= (at).at_once);                                                 \
        if ((at).left.count == 0) break;                                                           \
    }

/* Calls an inline function with each height and size that can be zipped, as constants. */
#define DLXI_FOR_ZIP(height, size, kernel, block)                                                  \
    do {                                                                                           \
        switch ((height)*16 + (size)) {                                                            \
        case 0x21: kernel(block, 2, 1); break;                                                     \
        case 0x22: kernel(block, 2, 2); break;                                                     \
        case 0x24: kernel(block, 2, 4); break;                                                     \
        case 0x28: kernel(block, 2, 8); break;                                                     \
        case 0x41: kernel(block, 4, 1); break;                                                     \
        case 0x42: kernel(block, 4, 2); break;                                                     \
        case 0x44: kernel(block, 4, 4); break;                                                     \
        case 0x81: kernel(block, 8, 1); break;                                                     \
        case 0x82: kernel(block, 8, 2); break;                                                     \
        default: kernel(block, 16, 1); break;                                                      \
        }                                                                                          \
    } while (0)
