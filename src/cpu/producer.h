/* Producing one tile in the destination's order, with the best kernel for its structure. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "cursor.h"
#include "edges.h"
#include "job.h"
#include "kernels.h"
#include "pattern.h"
#include "scalar.h"
#include "tile.h"

typedef enum dlxi_method {
    DLXI_BY_PATTERN,
    DLXI_BY_UNITS, /* for each row, transposes the elements of the unit with the steps of main */
    DLXI_BY_ROWS,  /* transposes the elements of all steps with the rows */
    DLXI_BY_STEPS  /* gathers along main, for each row and each element of the unit */
} dlxi_method;

typedef struct dlxi_producer {
    dlxi_tile tile;
    dlxi_method method;
    int64_t granule;   /* steps that the kernel takes at a time */
    int64_t pitch;     /* from one row of the result to the next */
    int64_t even_rows; /* so many at a time keep to one stride in the source */
    int64_t row_from[DLXI_MAX_ROWS];
    int64_t row_to[DLXI_MAX_ROWS];
    union {
        dlxi_pattern pattern;
        int64_t offsets[DLXI_MAX_OFFSETS]; /* in the source, of the first elements of a row */
    } by;
} dlxi_producer;

static void dlxi_list_rows(dlxi_producer *producer) {
    const dlxi_tile *tile = &producer->tile;
    const dlxi_loop *loops = dlxi_main_loop(tile) + 1;
    dlxi_cursor at;
    dlxi_rewind(&at, dlxi_row_depth(tile));
    int64_t row = 0;
    do {
        producer->row_from[row] = at.src;
        producer->row_to[row++] = at.dst;
    } while (dlxi_advance(&at, loops, dlxi_row_depth(tile)));
    producer->even_rows = 1;
    for (int i = 0; i < dlxi_row_depth(tile) &&
                    loops[i].src_stride == producer->even_rows * loops[0].src_stride;
         i++)
        producer->even_rows *= loops[i].count;
}

/* `room` is the bytes of one row that a tile may take; `worth_planning`, whether the copy is long
 * enough to repay the search for a pattern. */
static void dlxi_choose_method(dlxi_producer *producer, const dlxi_kernels *kernels, int64_t room,
                               bool worth_planning) {
    const dlxi_tile *tile = &producer->tile;
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const int64_t size = tile->size;
    const int64_t step = (int64_t)dlxi_magnitude(main_loop->src_stride);
    const int64_t most_steps = dlxi_min(main_loop->count, room / tile->unit);
    const bool zips = main_loop->src_stride == size && dlxi_can_zip(tile->elements, size);
    int64_t most_depth = 2; /* a deeper pattern loses to a transposing kernel */
    producer->granule = 1;
    if (tile->rows > 1 && dlxi_can_transpose(tile->elements * most_steps, producer->even_rows,
                                             producer->row_from[1], size)) {
        producer->method = DLXI_BY_ROWS;
        producer->granule = (kernels->vector + tile->unit - 1) / tile->unit;
    } else if (zips || dlxi_can_transpose(tile->elements, most_steps, step, size)) {
        producer->method = DLXI_BY_UNITS;
        producer->granule = (zips ? kernels->vector : DLXI_LANE) / size;
        if (zips) most_depth = 0;
    } else {
        /* Element by element, so along whichever is longer. */
        producer->method =
            producer->even_rows > most_steps && tile->rows > 1 ? DLXI_BY_ROWS : DLXI_BY_STEPS;
        const bool reverses = tile->elements == 1 && step == size && dlxi_has_kernels_for(size);
        most_depth =
            size >= DLXI_LANE || (reverses && most_steps * size >= DLXI_LANE) ? 0 : DLXI_MAX_DEPTH;
    }
    if (2 * producer->granule * tile->unit > room) producer->granule = 1;
    if (!worth_planning || kernels->shuffle == NULL || most_depth == 0) return;
    const int64_t steps =
        kernels->vector / DLXI_LANE *
        dlxi_find_pattern(&producer->by.pattern, tile, producer->pitch, most_depth);
    if (steps == 0 || steps > main_loop->count || 2 * steps * tile->unit > room) return;
    producer->method = DLXI_BY_PATTERN;
    producer->granule = steps;
}

/* Lists the offsets that the method needs for tiles of up to `steps` steps. */
static void dlxi_list_offsets(dlxi_producer *producer, int64_t steps) {
    if (producer->method == DLXI_BY_PATTERN) return;
    const dlxi_tile *tile = &producer->tile;
    int64_t *offsets = producer->by.offsets;
    int64_t listed = 1;
    offsets[0] = 0;
    /* Each loop repeats what those inside it have listed. */
    for (int i = 0; i < tile->unit_depth + (producer->method == DLXI_BY_ROWS ? 1 : 0); i++) {
        const int64_t count = i < tile->unit_depth ? tile->loops[i].count : steps;
        for (int64_t first = 0; first < listed; first++)
            for (int64_t step = 1; step < count; step++)
                offsets[first + step * listed] = offsets[first] + step * tile->loops[i].src_stride;
        listed *= count;
    }
}

DLXI_INLINE void dlxi_produce_by_pattern(const dlxi_producer *producer, const dlxi_kernels *kernels,
                                         dlxi_byte *out, const dlxi_byte *in, int64_t steps) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t lanes = kernels->vector / DLXI_LANE;
    const int64_t granules = (int64_t)((uint32_t)steps / (uint32_t)producer->granule);
    const int64_t last = steps - producer->granule;
    kernels->shuffle(out, in, &producer->by.pattern, granules * lanes);
    if (granules * producer->granule < steps)
        kernels->shuffle(out + last * tile->unit, in + last * dlxi_main_loop(tile)->src_stride,
                         &producer->by.pattern, lanes);
}

DLXI_INLINE void dlxi_produce_row(const dlxi_producer *producer, const dlxi_kernels *kernels,
                                  dlxi_byte *out, const dlxi_byte *in, int64_t steps) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t step = dlxi_main_loop(tile)->src_stride;
    if (tile->elements == 1 && tile->size <= DLXI_LANE) {
        dlxi_gather(kernels, out, in, step, steps, tile->size);
        return;
    }
    /* Transposing kernels read forward, so a reversed main loop is written from its far end. */
    const bool turned = step < 0 && producer->method == DLXI_BY_UNITS;
    const int64_t first = turned ? steps - 1 : 0;
    const dlxi_block block = {out + first * tile->unit, turned ? -tile->unit : tile->unit,
                              in + first * step,        producer->by.offsets,
                              tile->elements,           steps};
    dlxi_transpose(kernels, &block, turned ? -step : step, tile->size);
}

/* Writes exactly `steps` units to each row at `out`. */
static void dlxi_produce(const dlxi_producer *producer, const dlxi_kernels *kernels, dlxi_byte *out,
                         const dlxi_byte *in, int64_t steps) {
    const dlxi_tile *tile = &producer->tile;
    if (producer->method == DLXI_BY_PATTERN) {
        dlxi_produce_by_pattern(producer, kernels, out, in, steps);
    } else if (producer->method == DLXI_BY_ROWS) {
        for (int64_t row = 0; row < tile->rows; row += producer->even_rows) {
            const dlxi_block block = {out + row * producer->pitch,  producer->pitch,
                                      in + producer->row_from[row], producer->by.offsets,
                                      steps * tile->elements,       producer->even_rows};
            dlxi_transpose(kernels, &block, producer->row_from[1], tile->size);
        }
    } else {
        for (int64_t row = 0; row < tile->rows; row++)
            dlxi_produce_row(producer, kernels, out + row * producer->pitch,
                             in + producer->row_from[row], steps);
    }
}
