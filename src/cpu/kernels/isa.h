/* What an instruction set (an ISA) provides: a table of kernels. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/machine.h"
#include "../../base/target.h"
#include "../tuning.h"
#include "block.h"
#include "loops.h"

#define DLXI_MAX_VECTOR 32

/* Every kernel that moves a block has this signature. */
typedef void (*dlxi_block_kernel)(const dlxi_block *block);

/* The columns that `transpose_lines` takes at a time: a segment, or two of larger elements. */
DLXI_INLINE int dlxi_line_columns(int size) {
    return (size < 4 ? 1 : 2) * DLXI_SEGMENT >> dlxi_trailing_zeros((uint64_t)size);
}

/* Elements of 3 or 6 bytes, such as RGB pixels, are transposed 12 bytes at a time. Each gets a
 * third more room, which makes a segment of elements whose size is a power of two. These two give
 * the shuffles that do that, and undo it. */
#define DLXI_TRIPLES INT64_C(12)

DLXI_INLINE const dlxi_byte *dlxi_widening(int size) {
    static const dlxi_byte picks[2][DLXI_SEGMENT] = {
        {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0},
        {0, 1, 2, 3, 4, 5, 0, 0, 6, 7, 8, 9, 10, 11, 0, 0}};
    return picks[size / 6];
}

DLXI_INLINE const dlxi_byte *dlxi_narrowing(int size) {
    static const dlxi_byte picks[2][DLXI_SEGMENT] = {
        {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0},
        {0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 0, 0, 0, 0}};
    return picks[size / 6];
}

/* The source lines that a streaming kernel prefetches, one for each line that it writes. They are
 * at base + lines[i], or one after the other from `base` if `lines` is NULL. */
typedef struct dlxi_ahead {
    const void *base;
    const int64_t *lines;
} dlxi_ahead;

DLXI_INLINE void dlxi_prefetch_ahead(dlxi_ahead ahead, int64_t line) {
    dlxi_prefetch(ahead.base, ahead.lines != NULL ? ahead.lines[line] : line * DLXI_LINE);
}

/* shapes.h says which blocks each kernel takes. Most take whole vectors only, and calls.h covers
 * the edges. No pointer needs any alignment, except the destination of `stream`. */
typedef struct dlxi_isa {
    const char *name;
    unsigned needs;                  /* the DLXI_CPU_* that its kernels use */
    int64_t vector;                  /* bytes that the kernels take at a time: one segment or two */
    const struct dlxi_isa *narrower; /* what to use on less than a vector, or NULL */

    /* The columns are at least a vector long. The rows are whole segments, or else less than one.
     * In that case they may be loaded as a whole one, and the columns are listed. A table whose
     * vector is one segment also gets shorter columns. It pads those, and stores them and the
     * layers in their order. */
    dlxi_block_kernel transpose;
    /* The columns are at most a segment, and the rows whole vectors. Each column may be padded to a
     * segment, and they are stored in their order. */
    dlxi_block_kernel transpose_flat;
    /* These two take a line at a time, and cover their own edges. NULL where the ISA has no masks.
     */
    dlxi_block_kernel transpose_lines;
    dlxi_block_kernel exchange;
    /* The rows are whole vectors. */
    dlxi_block_kernel zip;

    /* Those five take all layers of a block, and the others one. */

    /* The one row is whole segments of elements of 4 or 8 bytes. Nothing between those is read. */
    dlxi_block_kernel gather;
    /* The columns are at least a vector long. */
    dlxi_block_kernel splat;
    /* The next four cover their edges themselves. */
    dlxi_block_kernel transpose_wide;
    dlxi_block_kernel transpose_triples;
    /* Each segment of a vector does one repeat. NULL where the ISA cannot shuffle bytes. */
    dlxi_block_kernel shuffle;
    dlxi_block_kernel permute; /* NULL where the ISA has no masks */

    /* Copies bytes, and writes 1 for each that is not 0. `out` may be `in`. */
    void (*normalise)(dlxi_byte *out, const dlxi_byte *in, int64_t bytes);
    /* Whether every byte is 0 or 1. */
    bool (*scan)(const dlxi_byte *in, int64_t bytes);
    /* Writes whole, aligned lines past the cache, and normalises them if `bools`. Other threads may
     * not see them until `fence` has run. */
    void (*stream)(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                   dlxi_ahead ahead);
    /* Transposes a block whose elements are one vector each, and streams its columns, which are
     * whole lines long. If a column starts n bytes into a line, everything moves back by n: the
     * kernel also writes the n bytes before it, from rows[-1] and so on, and leaves its last n
     * bytes. It reads up to a vector around each element. NULL where the ISA cannot stream. */
    void (*stream_columns)(const dlxi_block *block, bool bools);
    void (*fence)(void);
} dlxi_isa;
