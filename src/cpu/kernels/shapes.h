/* For each kernel: which blocks it accepts, its granule, and what it has to do for a block. These
 * look only at a block's shape, so the planner can ask. choice.h puts them in one table. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../tuning.h"
#include "isa.h"
#include "loops.h"

/* The rows and columns that a kernel takes at a time. */
typedef struct dlxi_granule {
    int64_t rows;
    int64_t columns;
} dlxi_granule;

/* Counts of instructions, for one layer of a block. One on 64 bytes counts twice, except where a
 * kernel says otherwise. */
typedef struct dlxi_work {
    int64_t loads;
    int64_t shuffles;
    int64_t stores;
    int64_t loops; /* that are started */
} dlxi_work;

DLXI_INLINE dlxi_granule dlxi_granule_of(int64_t rows, int64_t columns) {
    const dlxi_granule granule = {rows, columns};
    return granule;
}

/* Adds `times` times that many instructions to *work. */
DLXI_INLINE void dlxi_add_work(dlxi_work *work, int64_t times, int64_t loads, int64_t shuffles,
                               int64_t stores) {
    work->loads += times * loads;
    work->shuffles += times * shuffles;
    work->stores += times * stores;
}

/* bytes / size for a size that is a power of two, without a division. */
DLXI_INLINE int64_t dlxi_elements_in(int64_t bytes, int64_t size) {
    return bytes >> dlxi_trailing_zeros((uint64_t)size);
}

/* The same, rounded up. */
DLXI_INLINE int64_t dlxi_vectors_for(int64_t bytes, int64_t vector) {
    return dlxi_elements_in(bytes + vector - 1, vector);
}

/* The shuffles that interleave `count` vectors, which is a power of two. */
DLXI_INLINE int64_t dlxi_interleaving(int64_t count) {
    return count * dlxi_trailing_zeros((uint64_t)count);
}

/* The table with the widest vector that is at most `bytes` long, or NULL. */
DLXI_INLINE const dlxi_isa *dlxi_isa_within(const dlxi_isa *isa, int64_t bytes) {
    while (isa != NULL && bytes < isa->vector) isa = isa->narrower;
    return isa;
}

DLXI_INLINE int64_t dlxi_row_bytes(const dlxi_block *block) { return block->width * block->size; }
DLXI_INLINE int64_t dlxi_column_bytes(const dlxi_block *block) {
    return block->height * block->size;
}

DLXI_INLINE bool dlxi_has_dense_rows(const dlxi_block *block) {
    return block->stride == block->size && dlxi_has_kernels_for(block->size);
}

/* Whether the columns follow each other in the destination. */
DLXI_INLINE bool dlxi_is_one_run(const dlxi_block *block) {
    return block->columns == NULL && block->pitch == dlxi_column_bytes(block);
}

/* How many runs that lie `pitch` apart can be written at once. Lines whose addresses differ by a
 * multiple of DLXI_WAY_BYTES compete for the same set of the first-level cache, and the
 * source needs half of those. So 4 runs fit at a pitch of 4096, 16 at 1024, and 256 at 1000. Nearly
 * such a multiple is as bad: at a pitch of 2732, every third run shares a set, and 12 fit. */
static inline int64_t dlxi_runs_that_fit(int64_t pitch) {
    const uint64_t distance = dlxi_magnitude(pitch);
    const uint64_t slack = DLXI_LINE / DLXI_WAYS;
    for (int sets = 1; sets <= DLXI_WAYS && distance >= DLXI_FAIR_RUN; sets++)
        if (((uint64_t)sets * distance + slack) % DLXI_WAY_BYTES <= 2 * slack)
            return sets * DLXI_WAYS / 2;
    const int64_t bits = pitch | DLXI_WAY_BYTES;
    return dlxi_elements_in(DLXI_WAYS / 2 * DLXI_WAY_BYTES, dlxi_max(bits & -bits, DLXI_LINE));
}

/* What each store of less than a line counts, if `runs` columns are written at once. If they push
 * each other out of the cache, their lines have to be fetched again. */
DLXI_INLINE int64_t dlxi_store_weight(const dlxi_block *block, int64_t runs) {
    return dlxi_min(runs, DLXI_TRACKED_RUNS) > dlxi_runs_that_fit(block->pitch) ? 2 : 1;
}

static dlxi_granule dlxi_one_element(const dlxi_block *block, const dlxi_isa *isa) {
    (void)block, (void)isa;
    return dlxi_granule_of(1, 1);
}

/* ---- One element at a time */

static bool dlxi_takes_any(const dlxi_block *block, const dlxi_isa *isa) {
    (void)block, (void)isa;
    return true;
}

/* The loads, and as many stores, with which dlxi_move_element moves an element. */
DLXI_INLINE int64_t dlxi_parts_of(int64_t size) {
    return dlxi_has_kernels_for(size) ? 1 : dlxi_max(dlxi_vectors_for(size, DLXI_SEGMENT), 2);
}

static void dlxi_count_elements(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    dlxi_add_work(work, block->height * block->width * dlxi_parts_of(block->size), 1, 0, 1);
    work->loops += dlxi_goes_by_rows(block) ? block->height : block->width;
}

/* The next power of two above `size`, which is below 16 and is none itself. */
DLXI_INLINE int64_t dlxi_padded_size(int64_t size) {
    return size < 4 ? 4 : size < 8 ? 8 : DLXI_SEGMENT;
}

static bool dlxi_can_pad(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->size < DLXI_SEGMENT && !dlxi_has_kernels_for(block->size) &&
           block->stride == block->size && block->height > 1 && block->width > 1;
}

static void dlxi_count_padded(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_count_elements(work, block, isa);
    dlxi_add_work(work, (block->height - 1) * (block->width - 1), -1, 0, -1);
    work->loops += block->width + 12;
}

static bool dlxi_has_wide_elements(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->size >= DLXI_MAX_VECTOR;
}

/* It also prefetches. Stores that cross from one line to the next cost two, and an odd size has
 * more. */
static void dlxi_count_wide(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t vectors = dlxi_vectors_for(block->size, isa->vector);
    const bool odd = (block->size & (isa->vector - 1)) != 0;
    dlxi_add_work(work, block->height * block->width, vectors + vectors / 2 + 1, 0,
                  vectors + (odd ? 2 : 1));
}

static bool dlxi_can_gather(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->height == 1 && dlxi_is_one_run(block) && block->layers.count == 1 &&
           (block->size == 4 || block->size == 8) && dlxi_row_bytes(block) >= DLXI_SEGMENT;
}

static void dlxi_count_gather(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t each = dlxi_elements_in(DLXI_SEGMENT, block->size);
    (void)isa;
    dlxi_add_work(work, dlxi_vectors_for(block->width, each), each, each - 1, 1);
}

static bool dlxi_can_splat(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->row_stride == 0 && block->rows == NULL && block->columns == NULL &&
           block->layers.count == 1 && dlxi_has_kernels_for(block->size);
}

static void dlxi_count_splat(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    isa = dlxi_isa_within(isa, dlxi_column_bytes(block));
    if (isa == NULL) work->loops += block->width;
    dlxi_add_work(work, block->width, 1, 3,
                  isa == NULL ? block->height
                              : dlxi_vectors_for(dlxi_column_bytes(block), isa->vector) + 1);
}

/* ---- Interleaving contiguous rows */

static bool dlxi_can_zip(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_has_dense_rows(block) && dlxi_is_one_run(block) && block->height > 1 &&
           dlxi_has_kernels_for(block->pitch) && dlxi_row_bytes(block) >= DLXI_SEGMENT;
}

/* A vector of each row, for the kernels that take columns of at most a segment. */
static dlxi_granule dlxi_flat_granule(const dlxi_block *block, const dlxi_isa *isa) {
    return dlxi_granule_of(dlxi_elements_in(DLXI_SEGMENT, block->size),
                           dlxi_elements_in(isa->vector, block->size));
}

static void dlxi_count_zip(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t rows = block->height;
    dlxi_add_work(work, dlxi_vectors_for(dlxi_row_bytes(block), isa->vector), rows,
                  dlxi_interleaving(rows) + (isa->vector > DLXI_SEGMENT ? rows : 0), rows);
    work->loops += 1;
}

/* The last columns of a block, whose padded stores would reach beyond its end. */
DLXI_INLINE int64_t dlxi_unpadded_columns(const dlxi_block *block) {
    const int64_t bytes = dlxi_column_bytes(block);
    return bytes < DLXI_SEGMENT ? dlxi_divide(DLXI_SEGMENT - 1, bytes) : 0;
}

/* Columns that are shorter than a segment have to follow each other. */
static bool dlxi_suits_few_rows(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_has_dense_rows(block) && block->height > 1 &&
           (dlxi_is_one_run(block) || dlxi_column_bytes(block) >= DLXI_SEGMENT) &&
           (block->width - dlxi_unpadded_columns(block)) * block->size >= DLXI_SEGMENT;
}

/* The shuffles for a vector of the long side, if the short one has `count` elements. The kernels
 * for two segments can do half a square. */
DLXI_INLINE int64_t dlxi_shuffles_across(int64_t count, int64_t size, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(DLXI_SEGMENT, size);
    const int64_t halves = dlxi_vectors_for(count * size, DLXI_SEGMENT / 2);
    return dlxi_interleaving(side) * (isa->vector > DLXI_SEGMENT ? halves : (halves + 1) & -2) / 2;
}

static void dlxi_count_few_rows(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t groups = dlxi_vectors_for(dlxi_column_bytes(block), DLXI_SEGMENT);
    const int64_t stores = groups * dlxi_elements_in(isa->vector, block->size);
    /* Storing a high segment takes a shuffle, and a listed column a load. */
    dlxi_add_work(work, dlxi_vectors_for(dlxi_row_bytes(block), isa->vector),
                  block->height + (block->columns != NULL ? stores : 0),
                  dlxi_shuffles_across(block->height, block->size, isa) + stores / 2,
                  stores * dlxi_store_weight(block, block->width));
    dlxi_add_work(work, dlxi_unpadded_columns(block) * block->height, 2, 0, 2);
    work->loops += groups + (dlxi_unpadded_columns(block) > 0 ? block->height : 0);
}

/* Both sides are shorter than a segment. The layers have to follow each other in the destination,
 * and run forward in a source without gaps. */
static bool dlxi_has_tiny_layers(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->layers.count > 1 && dlxi_has_dense_rows(block) && dlxi_is_one_run(block) &&
           block->open_rows >= 0 && dlxi_row_bytes(block) < DLXI_SEGMENT &&
           block->pitch < DLXI_SEGMENT && block->layers.dst_stride == block->width * block->pitch &&
           dlxi_min(block->layers.dst_stride, block->layers.src_stride) >= DLXI_SEGMENT;
}

static void dlxi_count_tiny(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(DLXI_SEGMENT, block->size);
    (void)isa;
    dlxi_add_work(work, 1, 2 * side + block->width, dlxi_interleaving(side), block->width + 1);
    work->stores += dlxi_divide(2 * block->height * (block->width + 4),
                                block->layers.count); /* the last layer */
}

static bool dlxi_can_transpose(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_has_dense_rows(block) && dlxi_column_bytes(block) >= DLXI_SEGMENT &&
           (dlxi_row_bytes(block) >= DLXI_SEGMENT || block->open_rows >= 0);
}

static dlxi_granule dlxi_square_granule(const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(isa->vector, block->size);
    return dlxi_granule_of(side, side);
}

/* Whether the rows compete for the same sets of the first-level cache. */
DLXI_INLINE bool dlxi_rows_collide(const dlxi_block *block) {
    return dlxi_runs_that_fit(block->row_stride) < DLXI_WAYS;
}

/* Whether the block has long columns, and short rows that stay in the first-level cache. */
DLXI_INLINE bool dlxi_is_tall(const dlxi_block *block) {
    return dlxi_column_bytes(block) >= DLXI_FAIR_RUN && dlxi_row_bytes(block) <= DLXI_LINE &&
           dlxi_magnitude(block->row_stride) <= DLXI_FAIR_RUN;
}

/* A tall block is written in a few long runs at a time: a segment's worth, or more if they fit in
 * the cache. Any other is read in long runs. */
DLXI_INLINE int64_t dlxi_columns_at_once(const dlxi_block *block) {
    if (!dlxi_is_tall(block)) return block->width;
    return dlxi_max(dlxi_elements_in(DLXI_SEGMENT, block->size),
                    dlxi_min(dlxi_runs_that_fit(block->pitch), DLXI_WAYS));
}

/* The loads that take a part of each of `rows` rows. A list of rows adds one for each offset. */
DLXI_INLINE int64_t dlxi_row_loads(int64_t rows, bool listed) {
    return listed ? rows + rows / 2 : rows;
}

static void dlxi_count_squares(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t vector = dlxi_column_bytes(block) < isa->vector ? DLXI_SEGMENT : isa->vector;
    const int64_t groups = dlxi_vectors_for(dlxi_row_bytes(block), DLXI_SEGMENT);
    const int64_t at_once = dlxi_min(block->width, dlxi_columns_at_once(block));
    const bool listed = block->rows != NULL && (block->size < 4 || block->columns != NULL);
    dlxi_add_work(work, dlxi_vectors_for(dlxi_column_bytes(block), vector),
                  groups * dlxi_row_loads(dlxi_elements_in(vector, block->size), listed),
                  dlxi_shuffles_across(block->width, block->size, isa),
                  block->width * dlxi_store_weight(block, at_once));
    work->loops += dlxi_vectors_for(dlxi_column_bytes(block), vector) / 2 + 2;
}

static dlxi_granule dlxi_line_granule(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_granule_of(dlxi_elements_in(DLXI_LINE, block->size),
                           dlxi_line_columns((int)block->size));
}

static bool dlxi_can_transpose_lines(const dlxi_block *block, const dlxi_isa *isa) {
    return isa->transpose_lines != NULL && dlxi_has_dense_rows(block) &&
           block->width >= dlxi_line_granule(block, isa).columns;
}

/* Its stores count once, because no other comes back to their lines. It reads more rows at once
 * than the cache has ways, so if they collide, each is loaded again. That is the lesser evil only
 * if the columns collide too. */
static void dlxi_count_lines(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_granule granule = dlxi_line_granule(block, isa);
    const int64_t down = dlxi_vectors_for(block->height, granule.rows);
    const bool loads_again = dlxi_rows_collide(block) &&
                             dlxi_min(granule.rows, block->height) > DLXI_WAYS &&
                             dlxi_runs_that_fit(block->pitch) >= DLXI_TRACKED_RUNS;
    dlxi_add_work(work, down * dlxi_vectors_for(block->width, granule.columns),
                  dlxi_row_loads(granule.rows, true) * (loads_again ? 4 : 1),
                  dlxi_interleaving(granule.columns) + granule.rows / 2, granule.columns);
    work->loops += down / 2 + 1;
}

/* The vectors that `exchange` takes at a time: one for each plane, padded to 8 or 16. */
DLXI_INLINE int dlxi_exchanged_vectors(int64_t planes) { return planes <= 8 ? 8 : 16; }

DLXI_INLINE bool dlxi_suits_exchange(int64_t planes, int64_t pixels, int64_t size) {
    return planes > DLXI_MAX_STORES && planes <= 16 && pixels * size >= DLXI_LINE &&
           dlxi_exchanged_vectors(planes) * size <= DLXI_LINE;
}

/* Whether the rows are the planes. Otherwise the columns are. */
DLXI_INLINE bool dlxi_makes_pixels(const dlxi_block *block) {
    return dlxi_is_one_run(block) && dlxi_suits_exchange(block->height, block->width, block->size);
}

/* The pixels have to follow each other. */
static bool dlxi_can_exchange(const dlxi_block *block, const dlxi_isa *isa) {
    return isa->exchange != NULL && dlxi_has_dense_rows(block) &&
           (dlxi_makes_pixels(block) ||
            (block->rows == NULL && block->row_stride == dlxi_row_bytes(block) &&
             dlxi_suits_exchange(block->width, block->height, block->size)));
}

static dlxi_granule dlxi_exchange_granule(const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t pixels = dlxi_elements_in(DLXI_LINE, block->size);
    (void)isa;
    return dlxi_makes_pixels(block) ? dlxi_granule_of(block->height, pixels)
                                    : dlxi_granule_of(pixels, block->width);
}

/* Its shuffles count once, as those of `lines` do. Most stores of pixels cross a line. */
static void dlxi_count_exchange(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const bool to_pixels = dlxi_makes_pixels(block);
    const int64_t planes = to_pixels ? block->height : block->width;
    const int64_t vectors = dlxi_exchanged_vectors(planes);
    const int64_t bytes = to_pixels ? dlxi_row_bytes(block) : dlxi_column_bytes(block);
    (void)isa;
    dlxi_add_work(work, dlxi_vectors_for(bytes, DLXI_LINE), 2 * (to_pixels ? planes : vectors),
                  dlxi_interleaving(vectors) + planes + vectors, to_pixels ? 3 * vectors : planes);
    work->loops += 1 + dlxi_divide(24, block->layers.count); /* making the picks, once for a call */
}

static bool dlxi_can_transpose_triples(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return (block->size == 3 || block->size == 6) && block->stride == block->size &&
           dlxi_row_bytes(block) >= DLXI_SEGMENT && dlxi_column_bytes(block) >= 2 * DLXI_TRIPLES;
}

static dlxi_granule dlxi_triple_granule(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    const int64_t side = dlxi_divide(2 * DLXI_TRIPLES, block->size);
    return dlxi_granule_of(side, side);
}

static void dlxi_count_triples(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_triple_granule(block, isa).rows / 2;
    dlxi_add_work(work,
                  dlxi_vectors_for(block->height, 2 * side) * dlxi_vectors_for(block->width, side),
                  2 * side, dlxi_interleaving(side) + 3 * side, 2 * side);
    work->loops += 3 + dlxi_vectors_for(block->height, 2 * side);
}

/* ---- Patterns */

/* The steps in a vector: each of its segments does a repeat. */
static dlxi_granule dlxi_shuffle_granule(const dlxi_block *block, const dlxi_isa *isa) {
    return dlxi_granule_of(1, block->pattern->steps * (isa->vector / DLXI_SEGMENT));
}

static bool dlxi_can_shuffle(const dlxi_block *block, const dlxi_isa *isa) {
    return block->pattern->window == DLXI_SEGMENT &&
           block->width >= dlxi_shuffle_granule(block, isa).columns;
}

/* Each store takes a shuffle of each load. Merging those costs about half as much again. */
static void dlxi_count_shuffle(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_pattern *pattern = block->pattern;
    const int64_t repeats = isa->vector / DLXI_SEGMENT;
    const bool whole_vectors = pattern->steps * pattern->dst_stride % DLXI_SEGMENT == 0;
    dlxi_add_work(work, block->height * dlxi_divide_up(block->width, repeats * pattern->steps),
                  repeats * pattern->loads, pattern->stores * (3 * pattern->loads - 1) / 2,
                  pattern->stores * (whole_vectors ? 1 : repeats));
    work->loops += block->height / 2;
}

static dlxi_granule dlxi_permute_granule(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_granule_of(1, block->pattern->steps);
}

static bool dlxi_can_permute(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->pattern->window == DLXI_LINE && block->width >= block->pattern->steps;
}

/* Each store takes about one instruction for each load. Most loads cross a line, and so do most
 * stores of less than one. */
static void dlxi_count_permute(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_pattern *pattern = block->pattern;
    (void)isa;
    dlxi_add_work(work, block->height * dlxi_divide_up(block->width, pattern->steps),
                  3 * pattern->loads, 2 * pattern->stores * pattern->loads,
                  pattern->stores * (pattern->store_bytes < DLXI_LINE ? 3 : 1));
    work->loops += block->height + 3;
}
