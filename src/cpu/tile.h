/* The shape of the small tiles in which most copies move.
 *
 * A tile is some steps of the `main` loop. Each step yields one `unit`, the short loops inside
 * main, in each of a few destination rows, which are the loops that run fastest through the source.
 * A reversed vector has units of one element and one row; planes to pixels has units of three
 * elements; pixels to planes has three rows. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "job.h"
#include "kernels.h"

#define DLXI_SHORT_RUN 1024 /* bytes of the destination that a tile takes whole */
#define DLXI_MAX_OFFSETS 256
#define DLXI_TILE_LOOPS 16 /* each has two steps or more: 8 in a unit, 6 of rows, and main */

typedef struct dlxi_tile {
    int64_t size;     /* of an element */
    int64_t elements; /* in a unit */
    int64_t unit;     /* bytes */
    int64_t rows;
    dlxi_loop cut; /* the last loop, whole: a tile may have room for only part of it */
    int unit_depth;
    int depth;
    dlxi_loop loops[DLXI_TILE_LOOPS]; /* the unit's, then main, then the rows' */
} dlxi_tile;

DLXI_INLINE const dlxi_loop *dlxi_main_loop(const dlxi_tile *tile) {
    return &tile->loops[tile->unit_depth];
}

DLXI_INLINE int dlxi_row_depth(const dlxi_tile *tile) { return tile->depth - tile->unit_depth - 1; }

/* Whether the innermost loop that is left should become part of the unit. */
static bool dlxi_belongs_to_unit(const dlxi_tile *tile, const dlxi_nest *nest) {
    const dlxi_loop *loop = &nest->loops[0];
    if (nest->depth < 2 || loop->dst_stride != tile->unit) return false;
    const int64_t bytes = tile->unit * loop->count;
    if (bytes <= DLXI_LINE) return true;
    /* A table with few columns: its rows are neighbours in the destination, so none is cut up. */
    return dlxi_fastest_in_source(nest, 0) == 1 && nest->loops[1].dst_stride == bytes &&
           bytes <= DLXI_SHORT_RUN && tile->elements * loop->count <= DLXI_MAX_OFFSETS;
}

/* Takes loops that run faster through the source than the walk through the destination does. */
static void dlxi_choose_rows(dlxi_tile *tile, dlxi_job *job, dlxi_nest *nest) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    uint64_t walk_step = dlxi_magnitude(main_loop->src_stride);
    int64_t row_bytes = dlxi_max(tile->unit, 3 * DLXI_LINE);
    /* A short main loop is moved whole, so the loops round it set the pace, unless they keep to so
     * few places in the source that the hardware can follow them all. */
    if (main_loop->count * tile->unit <= DLXI_SHORT_RUN && nest->depth > 0 &&
        tile->elements * dlxi_steps(nest->loops, dlxi_fastest_in_source(nest, 0)) >
            DLXI_MAX_STREAMS &&
        dlxi_magnitude(nest->loops[0].src_stride) > walk_step) {
        walk_step = dlxi_magnitude(nest->loops[0].src_stride);
        row_bytes += main_loop->count * tile->unit;
    }
    const int64_t most = dlxi_min(DLXI_STAGE_BYTES / (2 * DLXI_LINE + row_bytes), DLXI_MAX_ROWS);
    /* One loop that fits is read in one pass. Beyond that, more rows cost more than they gain. */
    const int64_t ample = dlxi_min(most, job->stream ? 32 : dlxi_max(DLXI_LINE / tile->size, 16));
    tile->rows = 1;
    tile->cut = *main_loop;
    while (2 * tile->rows <= most && tile->cut.count == tile->loops[tile->depth - 1].count) {
        const int next = dlxi_fastest_in_source(nest, 0);
        if (next < 0 || dlxi_magnitude(nest->loops[next].src_stride) >= walk_step) return;
        dlxi_loop *loop = &tile->loops[tile->depth++];
        *loop = tile->cut = dlxi_take_forward(job, nest, next);
        if (tile->rows > 1 || loop->count > most)
            loop->count = dlxi_even_part(loop->count, dlxi_max(ample / tile->rows, 2));
        tile->rows *= loop->count;
    }
}

/* Moves the loops of a tile out of the nest, which keeps those that run round it. */
static void dlxi_choose_tile(dlxi_tile *tile, dlxi_job *job, dlxi_nest *nest) {
    tile->size = tile->unit = nest->size;
    tile->elements = 1;
    tile->depth = 0;
    while (dlxi_belongs_to_unit(tile, nest)) {
        tile->elements *= nest->loops[0].count;
        tile->unit *= nest->loops[0].count;
        tile->loops[tile->depth++] = nest->loops[0];
        dlxi_remove_loop(nest, 0);
    }
    tile->unit_depth = tile->depth;
    tile->loops[tile->depth++] = nest->loops[0];
    dlxi_remove_loop(nest, 0);
    dlxi_choose_rows(tile, job, nest);
}

/* Splits the loops of a tile of `steps` steps into those that sweep one run of the source, with no
 * gap above `slack`, and the others. On return the former have `to` 0 and the latter `to` equal to
 * `from`, so that a cursor's `to` tells its run; which spans [*low, *high) from there. */
static void dlxi_find_runs(dlxi_loop *loops, int64_t *low, int64_t *high, const dlxi_tile *tile,
                           int64_t steps, int64_t slack) {
    for (int i = 0; i < tile->depth; i++) {
        loops[i] = tile->loops[i];
        loops[i].dst_stride = loops[i].src_stride;
    }
    loops[tile->unit_depth].count = steps;
    *low = 0;
    *high = tile->size;
    for (int i = 0; i < tile->depth; i++) {
        const int64_t reach = loops[i].dst_stride * (loops[i].count - 1);
        if (reach == 0 || (int64_t)dlxi_magnitude(loops[i].dst_stride) - slack > *high - *low)
            continue;
        *(reach < 0 ? low : high) += reach;
        loops[i].dst_stride = 0;
        i = -1; /* the longer run may now take in a loop that was passed over */
    }
}
