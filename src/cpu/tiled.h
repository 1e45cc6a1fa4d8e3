/* The tiled route: small tiles go straight to the destination, or gather in a buffer on the stack
 * from which they are streamed, normalised or scattered. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "edges.h"
#include "job.h"
#include "kernels.h"
#include "producer.h"
#include "scalar.h"
#include "scout.h"
#include "tile.h"
#include "walk.h"

#include <string.h>

#define DLXI_PATTERN_BYTES 16384     /* a shorter copy does not repay the search for a pattern */
#define DLXI_DIRECT_TILE_BYTES 16384 /* half of a first-level cache */

/* Rows of tiles that continue each other. Before each row lies the last line's worth flushed. */
typedef struct dlxi_stage {
    dlxi_byte *rows;
    dlxi_byte *dst; /* where the first row goes */
    int64_t bytes;  /* in each row */
    int64_t full;   /* so many are flushed */
    bool continues;
    int64_t owed; /* lines that the scout is to prefetch during the flush */
} dlxi_stage;

static void dlxi_flush(dlxi_stage *stage, const dlxi_job *job, const dlxi_producer *producer,
                       dlxi_scout *scout, bool continued) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t step = dlxi_main_loop(tile)->dst_stride;
    const int64_t share = tile->rows == 1 ? stage->owed : stage->owed / tile->rows + 1;
    for (int64_t row = 0; row < tile->rows; row++) {
        dlxi_byte *in = stage->rows + row * producer->pitch;
        dlxi_byte *out = stage->dst + producer->row_to[row];
        const int64_t lines = dlxi_min(share, stage->owed);
        stage->owed -= lines;
        if (step == tile->unit) {
            dlxi_write(job, out, in, stage->bytes, stage->continues, continued,
                       dlxi_scout_during(scout, job->src, lines, in, stage->bytes));
            if (continued) memcpy(in - DLXI_LINE, in + stage->bytes - DLXI_LINE, DLXI_LINE);
        } else {
            dlxi_scout_lines(scout, job->src, lines);
            if (job->bools) dlxi_normalise(job->kernels, in, in, stage->bytes);
            dlxi_move_strided(out, step, in, tile->unit, stage->bytes / tile->unit, tile->unit);
        }
    }
    stage->continues = continued;
    stage->bytes = 0;
}

static void dlxi_run_staged(const dlxi_job *job, const dlxi_producer *producer, dlxi_walk *walk,
                            int64_t full) {
    const dlxi_tile *tile = &producer->tile;
    const bool scatters = walk->main.dst_stride != tile->unit;
    dlxi_byte buffer[DLXI_STAGE_BYTES + DLXI_LINE];
    dlxi_stage stage = {dlxi_align_to_line(buffer) + DLXI_LINE, NULL, 0, full, false, 0};
    dlxi_scout scout;
    scout.count = scout.next = 0;
    if (job->stream) dlxi_start_scout(&scout, walk, tile);
    do {
        dlxi_byte *dst = job->dst + dlxi_tile_to(walk);
        if (stage.bytes > 0 && (scatters || dst != stage.dst + stage.bytes))
            dlxi_flush(&stage, job, producer, &scout, false);
        else if (stage.bytes >= stage.full)
            dlxi_flush(&stage, job, producer, &scout, true);
        if (stage.bytes == 0) stage.dst = dst;
        const int64_t now = scout.count / 2;
        dlxi_scout_lines(&scout, job->src, now);
        stage.owed += scout.count - now;
        dlxi_produce(producer, job->kernels, stage.rows + stage.bytes,
                     job->src + dlxi_tile_from(walk), walk->count);
        stage.bytes += walk->count * tile->unit;
    } while (dlxi_next_tile(walk));
    dlxi_flush(&stage, job, producer, &scout, false);
}

static void dlxi_run_direct(const dlxi_job *job, const dlxi_producer *producer, dlxi_walk *walk) {
    do {
        dlxi_produce(producer, job->kernels, job->dst + dlxi_tile_to(walk),
                     job->src + dlxi_tile_from(walk), walk->count);
    } while (dlxi_next_tile(walk));
}

/* Writing one tile should overlap with reading the next, so a tile is as small as it can be while
 * it reads and writes some whole lines in each place. */
static int64_t dlxi_staged_tile_bytes(const dlxi_tile *tile) {
    const int64_t step = (int64_t)dlxi_magnitude(dlxi_main_loop(tile)->src_stride);
    const bool many_runs = tile->rows > DLXI_MAX_FAN || tile->size > DLXI_LINE ||
                           (tile->elements > DLXI_MAX_STREAMS / 2 && step < tile->unit);
    const bool sparse = step >= 2 * tile->unit * tile->rows;
    return many_runs ? 4096 : sparse ? 1024 : 3072;
}

/* The steps in a tile of about `bytes`, of which each row may take `room`. */
static int64_t dlxi_steps_per_tile(const dlxi_producer *producer, int64_t bytes, int64_t room) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t granule = producer->granule;
    int64_t most = room / tile->unit;
    if (producer->method == DLXI_BY_ROWS) most = dlxi_min(most, DLXI_MAX_OFFSETS / tile->elements);
    /* Where a kernel is called for each row, it needs enough to do. */
    int64_t wanted = bytes / (tile->unit * tile->rows);
    if (producer->method == DLXI_BY_STEPS) wanted = dlxi_max(wanted, 256 / tile->size);
    if (producer->method == DLXI_BY_UNITS && tile->rows > 1) wanted = most;
    const int64_t steps = dlxi_min(wanted + granule - 1, most - (granule - 1)) / granule * granule;
    return granule > 1 ? dlxi_max(steps, granule)
                       : dlxi_even_part(dlxi_main_loop(tile)->count, dlxi_max(steps, 1));
}

/* For a nest of at least one loop, of elements that fit the stage. */
DLXI_NOINLINE void dlxi_move_tiled(dlxi_job job, dlxi_nest *nest, int64_t bytes) {
    dlxi_producer producer;
    const dlxi_tile *tile = &producer.tile;
    dlxi_choose_tile(&producer.tile, &job, nest);
    dlxi_list_rows(&producer);
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const int64_t row_step = dlxi_row_depth(tile) > 0 ? main_loop[1].dst_stride : 0;
    /* A pattern notes where its rows go in 32 bits. */
    const bool direct = !job.stream && !job.bools && main_loop->dst_stride == tile->unit &&
                        dlxi_row_depth(tile) <= 1 && dlxi_magnitude(row_step) <= INT32_MAX / 128;
    const int64_t stage_pitch = DLXI_STAGE_BYTES / tile->rows & -DLXI_LINE;
    const int64_t room = direct ? DLXI_STAGE_BYTES : stage_pitch - 2 * DLXI_LINE;
    producer.pitch = direct ? row_step : stage_pitch;
    dlxi_choose_method(&producer, job.kernels, room, DLXI_AT_LEAST(bytes, DLXI_PATTERN_BYTES));
    const int64_t steps = dlxi_steps_per_tile(
        &producer, direct ? DLXI_DIRECT_TILE_BYTES : dlxi_staged_tile_bytes(tile), room);
    const int64_t most_steps = dlxi_min(steps + producer.granule - 1, main_loop->count);
    dlxi_list_offsets(&producer, most_steps);
    /* A stage that is not yet full has room for one more tile. */
    const int64_t full =
        dlxi_min(DLXI_WRITE_RUN, stage_pitch - DLXI_LINE - most_steps * tile->unit + 1);

    dlxi_walk walk;
    dlxi_start_walk(&walk, nest, tile, steps, producer.granule);
    const int64_t taken = tile->loops[tile->depth - 1].count;
    for (int64_t done = 0; done < tile->cut.count; done += taken) {
        /* The last part is moved back to end with its loop, and some rows are written twice. */
        const int64_t first = dlxi_min(done, tile->cut.count - taken);
        dlxi_job part = job;
        part.src += first * tile->cut.src_stride;
        part.dst += first * tile->cut.dst_stride;
        if (direct)
            dlxi_run_direct(&part, &producer, &walk);
        else
            dlxi_run_staged(&part, &producer, &walk, full);
    }
}
