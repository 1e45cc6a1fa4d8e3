/* Which kernel can move a block. These look only at its shape, so the planner can ask. */
#pragma once
#include "../../base/compiler.h"
#include "isa.h"
#include "loops.h"

typedef enum dlxi_kernel {
    DLXI_KERNEL_ELEMENTS,  /* one element at a time; takes any block */
    DLXI_KERNEL_WIDE,      /* the same, for elements of a vector or more */
    DLXI_KERNEL_GATHER,    /* one row with any stride */
    DLXI_KERNEL_REVERSE,   /* one contiguous row, backward */
    DLXI_KERNEL_FILL,      /* each column is one element, repeated */
    DLXI_KERNEL_ZIP,       /* a few contiguous rows, interleaved into one run */
    DLXI_KERNEL_TRANSPOSE, /* contiguous rows, in squares of a segment */
    DLXI_KERNEL_LINES,     /* the same, with a store for each line */
    DLXI_KERNEL_TRIPLES,   /* the same, for elements of 3, 6 and 12 bytes */
    DLXI_KERNEL_SLIDE,     /* a dlxi_slide, and then the last few columns one at a time */
    DLXI_KERNEL_SHUFFLE,   /* a dlxi_pattern, in place of a block */
    DLXI_KERNEL_PERMUTE    /* a dlxi_permutation, in place of a block */
} dlxi_kernel;

DLXI_INLINE bool dlxi_takes_a_block(dlxi_kernel kernel) { return kernel < DLXI_KERNEL_SHUFFLE; }

DLXI_INLINE bool dlxi_interleaves_rows(dlxi_kernel kernel) {
    return kernel >= DLXI_KERNEL_ZIP && kernel <= DLXI_KERNEL_TRIPLES;
}

DLXI_INLINE bool dlxi_moves_squares(dlxi_kernel kernel) {
    return kernel >= DLXI_KERNEL_TRANSPOSE && kernel <= DLXI_KERNEL_TRIPLES;
}

DLXI_INLINE bool dlxi_rows_fill_a_segment(const dlxi_block *block) {
    return dlxi_has_kernels_for(block->size) && block->width * block->size >= DLXI_SEGMENT;
}

DLXI_INLINE bool dlxi_can_gather(const dlxi_block *block) {
    return block->height == 1 && block->pitch == block->size && dlxi_rows_fill_a_segment(block);
}

DLXI_INLINE bool dlxi_can_zip(const dlxi_block *block) {
    const int64_t column = block->height * block->size;
    return block->stride == block->size && block->pitch == column && block->height > 1 &&
           dlxi_has_kernels_for(column) && dlxi_rows_fill_a_segment(block);
}

DLXI_INLINE bool dlxi_can_transpose(const dlxi_block *block) {
    return block->stride == block->size && block->height * block->size >= DLXI_SEGMENT &&
           dlxi_rows_fill_a_segment(block);
}

DLXI_INLINE bool dlxi_can_transpose_lines(const dlxi_block *block) {
    return dlxi_can_transpose(block) && block->size >= 4 &&
           block->width * block->size >= DLXI_LINE / 2;
}

DLXI_INLINE bool dlxi_can_transpose_triples(const dlxi_block *block) {
    return (block->size == 3 || block->size == 6 || block->size == 12) &&
           block->stride == block->size && block->width * block->size >= DLXI_SEGMENT &&
           block->height * block->size >= 2 * DLXI_TRIPLES;
}

/* For a block whose rows are all the same one. */
DLXI_INLINE bool dlxi_can_fill(const dlxi_block *block) {
    return dlxi_has_kernels_for(block->size) && block->height * block->size >= DLXI_SEGMENT;
}

/* The fastest kernel for a block of this shape. */
static dlxi_kernel dlxi_choose_kernel(const dlxi_block *block) {
    if (dlxi_can_gather(block))
        return block->stride == -block->size ? DLXI_KERNEL_REVERSE : DLXI_KERNEL_GATHER;
    if (dlxi_can_zip(block)) return DLXI_KERNEL_ZIP;
    if (dlxi_can_transpose(block)) return DLXI_KERNEL_TRANSPOSE;
    if (dlxi_can_transpose_triples(block)) return DLXI_KERNEL_TRIPLES;
    return block->size >= DLXI_MAX_VECTOR ? DLXI_KERNEL_WIDE : DLXI_KERNEL_ELEMENTS;
}

/* The table with the widest vector that is at most `bytes` long, or NULL. */
DLXI_INLINE const dlxi_isa *dlxi_isa_within(const dlxi_isa *isa, int64_t bytes) {
    while (isa != NULL && bytes < isa->vector) isa = isa->narrower;
    return isa;
}
