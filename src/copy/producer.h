/* Producing one tile in the destination's order, with the best kernel for its structure. */
#pragma once
#include "pattern.h"

typedef enum dlxi_method {
    DLXI_BY_PATTERN,
    DLXI_BY_UNITS, /* one row: transposes the elements of the unit with the steps of main */
    DLXI_BY_ROWS,  /* transposes the elements of all steps with the rows */
    DLXI_BY_STEPS  /* gathers along main, for each row and each element of the unit */
} dlxi_method;

typedef struct dlxi_producer {
    dlxi_tile tile;
    dlxi_method method;
    int64_t granule; /* steps that the kernel takes at a time */
    int64_t pitch;   /* from one row of the result to the next */
    int64_t row_from[DLXI_MAX_ROWS];
    int64_t row_to[DLXI_MAX_ROWS];
    union {
        dlxi_pattern pattern;
        int64_t offsets[DLXI_MAX_OFFSETS]; /* in the source, of the first elements of a row */
    } by;
} dlxi_producer;

/* Whether the rows are neighbours in the source, as a transposing kernel needs its columns. */
static bool dlxi_rows_are_adjacent(const dlxi_producer *producer) {
    for (int64_t row = 0; row < producer->tile.rows; row++)
        if (producer->row_from[row] != row * producer->tile.size) return false;
    return true;
}

static void dlxi_list_rows(dlxi_producer *producer) {
    const dlxi_tile *tile = &producer->tile;
    const dlxi_loop *loops = dlxi_main_loop(tile) + 1;
    dlxi_cursor at;
    dlxi_seek(&at, loops, dlxi_row_depth(tile), 0);
    int64_t row = 0;
    do {
        producer->row_from[row] = at.from;
        producer->row_to[row++] = at.to;
    } while (dlxi_advance(&at, loops, dlxi_row_depth(tile)));
}

/* `room` is the bytes of one row that a tile may take; `worth_planning`, whether the copy is long
 * enough to repay the search for a pattern. */
static void dlxi_choose_method(dlxi_producer *producer, const dlxi_kernels *kernels, int64_t room,
                               bool worth_planning) {
    const dlxi_tile *tile = &producer->tile;
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const int64_t step = (int64_t)dlxi_magnitude(main_loop->from);
    producer->method = DLXI_BY_STEPS;
    producer->granule = 1;
    if (tile->rows == 1 && dlxi_can_transpose(tile->elements, main_loop->count, step, tile->size)) {
        producer->method = DLXI_BY_UNITS;
        producer->granule = DLXI_LANE / tile->size;
    } else if (tile->rows > 1 && dlxi_rows_are_adjacent(producer) &&
               dlxi_can_transpose(tile->elements * main_loop->count, tile->rows, tile->size,
                                  tile->size)) {
        producer->method = DLXI_BY_ROWS;
        producer->granule = (kernels->vector + tile->unit - 1) / tile->unit;
    }
    const bool reversal = tile->depth == 1 && dlxi_has_kernels_for(tile->size);
    if (!worth_planning || kernels->shuffle == NULL || reversal || tile->size >= DLXI_LANE) return;
    const int64_t depth = producer->method == DLXI_BY_STEPS ? DLXI_MAX_DEPTH : 2;
    const int64_t steps =
        dlxi_find_pattern(&producer->by.pattern, kernels, tile, producer->pitch, depth);
    if (steps == 0 || 2 * steps * tile->unit > room) return;
    producer->method = DLXI_BY_PATTERN;
    producer->granule = steps;
}

/* Lists the offsets that the method needs for tiles of up to `steps` steps. */
static void dlxi_list_offsets(dlxi_producer *producer, int64_t steps) {
    if (producer->method == DLXI_BY_PATTERN) return;
    const dlxi_tile *tile = &producer->tile;
    const int64_t count = tile->elements * (producer->method == DLXI_BY_ROWS ? steps : 1);
    dlxi_cursor at;
    dlxi_seek(&at, tile->loops, tile->unit_depth + 1, 0);
    for (int64_t i = 0; i < count; i++) {
        producer->by.offsets[i] = at.from;
        (void)dlxi_advance(&at, tile->loops, tile->unit_depth + 1);
    }
}

static void dlxi_produce_by_steps(const dlxi_producer *producer, const dlxi_kernels *kernels,
                                  dlxi_byte *out, const dlxi_byte *in, int64_t steps) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t step = dlxi_main_loop(tile)->from;
    for (int64_t row = 0; row < tile->rows; row++) {
        const dlxi_block block = {
            out + row * producer->pitch, tile->unit,     in + producer->row_from[row],
            producer->by.offsets,        tile->elements, steps};
        if (tile->elements == 1)
            dlxi_gather(kernels, block.out, block.in, step, steps, tile->size);
        else
            dlxi_transpose_strided(&block, step, tile->size);
    }
}

/* Writes exactly `steps` units to each row at `out`. */
DLXI_INLINE void dlxi_produce(const dlxi_producer *producer, const dlxi_kernels *kernels,
                              dlxi_byte *out, const dlxi_byte *in, int64_t steps) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t step = dlxi_main_loop(tile)->from;
    if (producer->method == DLXI_BY_PATTERN) {
        const int64_t last = steps - producer->granule;
        const int64_t repeats = (int64_t)((uint32_t)steps / (uint32_t)producer->granule);
        kernels->shuffle(out, in, &producer->by.pattern, repeats);
        if (repeats * producer->granule < steps)
            kernels->shuffle(out + last * tile->unit, in + last * step, &producer->by.pattern, 1);
    } else if (producer->method == DLXI_BY_UNITS) {
        /* Kernels read forward, so a reversed main loop is written from its far end. */
        const int64_t first = step < 0 ? steps - 1 : 0;
        const dlxi_block block = {out + first * tile->unit, step < 0 ? -tile->unit : tile->unit,
                                  in + first * step,        producer->by.offsets,
                                  tile->elements,           steps};
        dlxi_transpose(kernels, &block, tile->size, tile->size);
    } else if (producer->method == DLXI_BY_ROWS) {
        const dlxi_block block = {
            out, producer->pitch, in, producer->by.offsets, steps * tile->elements, tile->rows};
        dlxi_transpose(kernels, &block, tile->size, tile->size);
    } else {
        dlxi_produce_by_steps(producer, kernels, out, in, steps);
    }
}
