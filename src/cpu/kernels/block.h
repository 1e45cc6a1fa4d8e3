/* What one call of a kernel moves: a matrix to transpose, or the rows of a pattern. */
#pragma once
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../tuning.h"
#include "loops.h"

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

/* The stores and loads that a pattern of segments can have, from the cheapest on. Any other pattern
 * gets spare ones. */
/* clang-format off */
#define DLXI_EACH_SHUFFLE(X)                                                                       \
    X(1, 1) X(1, 2) X(1, 3) X(1, 4) X(1, 8) X(2, 2) X(3, 1) X(4, 1) X(3, 3) X(3, 4) X(4, 4)
/* clang-format on */

/* One number for those two, to switch on. */
#define DLXI_SHUFFLE(stores, loads) ((stores)*16 + (loads))

/* A matrix to transpose. Each of its columns becomes a run.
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
     * a whole segment. It is negative if no such load is allowed, as with gaps that must not be
     * read. */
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

/* Whether a loop over single elements is better run along the rows. Running it along the columns
 * writes in order, but each takes a while to start. */
DLXI_INLINE bool dlxi_goes_by_rows(const dlxi_block *block) {
    return block->columns == NULL && block->width >= block->height && block->height <= DLXI_WAYS;
}
