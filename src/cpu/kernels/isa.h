/* What an instruction set (an ISA) provides: a table of kernels, and their arguments. */
#pragma once
#include "../../base/compiler.h"
#include "../../base/machine.h"
#include "../../base/target.h"
#include "../../plan/nest.h"
#include "../tuning.h"
#include "loops.h"

#include <string.h>

#define DLXI_MAX_VECTOR 32

DLXI_INLINE int64_t dlxi_line_offset(const void *address) {
    return (int64_t)((uintptr_t)address % DLXI_LINE);
}

/* In a repeat of a pattern. */
#define DLXI_MAX_LOADS 8
#define DLXI_MAX_MASKED_LOADS 4
#define DLXI_MAX_STORES 4

/* A rearrangement of bytes that repeats, such as BGR to RGB. One repeat loads a few windows of the
 * source, and picks each byte that it stores from those. The loaded bytes are numbered. With
 * windows of 16 bytes, this repeat has 10 steps, 2 loads and 2 stores:
 *
 *     source        B G R B G R B G R B G R B G R B G R B G R B G R B G R B G R
 *     windows       |0 ......................... 15|
 *                                               |14 ......................... 29|
 *     picks         2 1 0 5 4 3 8 7 6 ...
 *
 * Windows of a line have masks. These leave out each byte that is no element's, so no gap is read.
 */
typedef struct dlxi_pattern {
    int64_t window;     /* DLXI_SEGMENT or DLXI_LINE */
    int64_t steps;      /* in a repeat */
    int64_t src_stride; /* from one step to the next */
    int64_t dst_stride;
    int64_t loads;
    int64_t stores;
    int64_t store_bytes;                    /* the window, or less if it has a mask */
    bool stream;                            /* stores that fill an aligned line go past the cache */
    int64_t src_ahead;                      /* how far beyond its loads a kernel prefetches */
    int64_t load_at[DLXI_MAX_LOADS];        /* from the repeat's first element */
    int64_t store_at[DLXI_MAX_STORES];      /* from its first element in the destination */
    dlxi_byte first_loaded[DLXI_MAX_LOADS]; /* the number of each load's first byte */
    dlxi_byte first_pick[DLXI_MAX_STORES];  /* where each store starts in `picks` */
    /* For each stored byte: a loaded one's number. The last segment is room for the planner. */
    dlxi_byte picks[DLXI_MAX_STORES * DLXI_LINE + DLXI_SEGMENT];
    dlxi_byte loaded[DLXI_MAX_MASKED_LOADS * DLXI_LINE]; /* the masks: 0xff for each byte to load */
} dlxi_pattern;

/* What one call of a kernel moves: a matrix to transpose. Each of its columns becomes a run.
 *
 *     in:                   a0 a1 a2            out:              a0 b0
 *     in + row_stride:      b0 b1 b2     =>     out + pitch:      a1 b1
 *                                               out + 2 * pitch:  a2 b2
 */
typedef struct dlxi_block {
    dlxi_byte *out;
    const dlxi_byte *in;
    int64_t height;     /* the number of rows */
    int64_t width;      /* the number of columns */
    int64_t size;       /* of an element */
    int64_t row_stride; /* from one row to the next in the source */
    int64_t stride;     /* from one column to the next in the source */
    int64_t pitch;      /* and in the destination */
    /* Each is NULL, or lists the offsets of rows from `in`, or of columns from `out`, that are not
     * evenly spaced. Then row_stride or pitch is only their usual distance. */
    const int64_t *rows;
    const int64_t *columns;
    dlxi_loop layers; /* repeats the matrix, so that small ones share a call */
    /* If the rows are shorter than a segment: how many of the first ones may be read with a load of
     * a whole segment. It is -1 if they have gaps between them that must not be read. */
    int64_t open_rows;
    int64_t ahead; /* how far beyond its stores a kernel may prefetch; 0 where that does not help */
    /* If this is not NULL, nothing is transposed. The block is `height` rows that each have `width`
     * steps of the pattern, and `stride` and `pitch` lead from one row to the next. */
    const dlxi_pattern *pattern;
} dlxi_block;

/* A block of one layer that has no addresses yet, and a column for each step of a loop. */
DLXI_INLINE dlxi_block dlxi_block_of(int64_t height, int64_t row_stride, dlxi_loop columns,
                                     int64_t size) {
    const dlxi_loop once = {1, 0, 0};
    const dlxi_block block = {DLXI_SET(out, NULL),
                              DLXI_SET(in, NULL),
                              DLXI_SET(height, height),
                              DLXI_SET(width, columns.count),
                              DLXI_SET(size, size),
                              DLXI_SET(row_stride, row_stride),
                              DLXI_SET(stride, columns.src_stride),
                              DLXI_SET(pitch, columns.dst_stride),
                              DLXI_SET(rows, NULL),
                              DLXI_SET(columns, NULL),
                              DLXI_SET(layers, once),
                              DLXI_SET(open_rows, -1),
                              DLXI_SET(ahead, 0),
                              DLXI_SET(pattern, NULL)};
    return block;
}

/* What a planner puts in a block's `rows` or `columns`, for a list that is made later. */
static const int64_t dlxi_some_list[1] = {0};

/* The offset of a row from `in`, and that of a column from `out`. */
DLXI_INLINE int64_t dlxi_row_at(const dlxi_block *block, int64_t row) {
    return block->rows != NULL ? block->rows[row] : row * block->row_stride;
}
DLXI_INLINE int64_t dlxi_column_at(const dlxi_block *block, int64_t column) {
    return block->columns != NULL ? block->columns[column] : column * block->pitch;
}

/* `count` rows of a block, from row `first` on. */
DLXI_INLINE dlxi_block dlxi_rows_of(dlxi_block block, int64_t first, int64_t count) {
    DLX_ASSERT(first >= 0 && count > 0 && first + count <= block.height);
    block.out += first * block.size;
    if (block.rows != NULL)
        block.rows += first;
    else
        block.in += first * block.row_stride;
    block.height = count;
    return block;
}

/* The same for columns. */
DLXI_INLINE dlxi_block dlxi_columns_of(dlxi_block block, int64_t first, int64_t count) {
    DLX_ASSERT(first >= 0 && count > 0 && first + count <= block.width);
    block.in += first * block.stride;
    if (block.columns != NULL)
        block.columns += first;
    else
        block.out += first * block.pitch;
    block.width = count;
    return block;
}

/* One layer of a block. */
DLXI_INLINE dlxi_block dlxi_layer_of(dlxi_block block, int64_t layer) {
    block.in += layer * block.layers.src_stride;
    block.out += layer * block.layers.dst_stride;
    block.layers.count = 1;
    return block;
}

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

/* Whether a loop over single elements is better run along the rows. Running it along the columns
 * writes in order, but each takes a while to start. */
DLXI_INLINE bool dlxi_goes_by_rows(const dlxi_block *block) {
    return block->columns == NULL && block->width >= block->height && block->height < DLXI_WAYS;
}

/* What is left of `count` after whole groups of `side`, a power of two. It is from 1 to `side`. */
DLXI_INLINE int64_t dlxi_odd_part(int64_t count, int64_t side) {
    return ((count - 1) & (side - 1)) + 1;
}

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

/* Every kernel that moves a block has this signature. */
typedef void (*dlxi_block_kernel)(const dlxi_block *block);

/* The columns that `transpose_lines` takes at a time: a segment, or two of larger elements. */
DLXI_INLINE int dlxi_line_columns(int size) { return (size < 4 ? 1 : 2) * DLXI_SEGMENT / size; }

/* Elements of 3, 6 or 12 bytes, such as RGB pixels, are transposed 12 bytes at a time. Each gets a
 * third more room, which makes a segment of elements whose size is a power of two. These two give
 * the shuffles that do that, and undo it. */
#define DLXI_TRIPLES INT64_C(12)

DLXI_INLINE const dlxi_byte *dlxi_widening(int size) {
    static const dlxi_byte picks[3][DLXI_SEGMENT] = {
        {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0},
        {0, 1, 2, 3, 4, 5, 0, 0, 6, 7, 8, 9, 10, 11, 0, 0},
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0, 0, 0, 0}};
    return picks[size / 6];
}

DLXI_INLINE const dlxi_byte *dlxi_narrowing(int size) {
    static const dlxi_byte picks[3][DLXI_SEGMENT] = {
        {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0},
        {0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 0, 0, 0, 0},
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0, 0, 0, 0}};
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
     * In that case they may be loaded as a whole one, and the columns are listed. */
    dlxi_block_kernel transpose;
    /* The columns are at most a segment, and the rows whole vectors. Each column may be padded to a
     * segment, and they are stored in their order. */
    dlxi_block_kernel transpose_flat;
    /* It stores a line at a time, and covers its own edges. NULL where the ISA has no masks. */
    dlxi_block_kernel transpose_lines;
    /* The rows are whole vectors. */
    dlxi_block_kernel zip;

    /* Those four take all layers of a block, and the others one. */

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

/* Calls an inline function with a size of 3, 6 or 12, as a constant. */
#define DLXI_FOR_TRIPLES(kernel, block)                                                            \
    do {                                                                                           \
        switch ((block)->size) {                                                                   \
        case 3: kernel(*(block), 3); break;                                                        \
        case 6: kernel(*(block), 6); break;                                                        \
        default: kernel(*(block), 12); break;                                                      \
        }                                                                                          \
    } while (0)

/* The stores and loads that a pattern of segments can have, from the cheapest on. Any other pattern
 * gets spare ones. */
/* clang-format off */
#define DLXI_EACH_SHUFFLE(X)                                                                       \
    X(1, 1) X(1, 2) X(1, 3) X(1, 4) X(1, 8) X(2, 2) X(3, 1) X(4, 1) X(3, 3) X(3, 4) X(4, 4)
/* clang-format on */

/* One number for those two, to switch on. */
#define DLXI_SHUFFLE(stores, loads) ((stores)*16 + (loads))
