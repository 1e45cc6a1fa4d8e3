/* Prefetching. The hardware does it only while the source is being read. For reading to overlap
 * with writing, the lines of later tiles are asked for a few at a time, all through both. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "cursor.h"
#include "job.h"
#include "kernels.h"
#include "tile.h"
#include "walk.h"

#define DLXI_MAX_LINES 192
#define DLXI_PREFETCH_DISTANCE 2048
typedef struct dlxi_scout {
    dlxi_walk walk;
    int64_t count; /* lines in a tile */
    int64_t next;
    int64_t lines[DLXI_MAX_LINES];
} dlxi_scout;

DLXI_INLINE void dlxi_scout_passed(dlxi_scout *scout, int64_t lines) {
    scout->next += lines;
    if (scout->next < scout->count) return;
    scout->next = 0;
    (void)dlxi_next_tile(&scout->walk);
}

DLXI_INLINE void dlxi_scout_lines(dlxi_scout *scout, const dlxi_byte *src, int64_t lines) {
    while (lines > 0) {
        const int64_t from = dlxi_tile_from(&scout->walk);
        const int64_t count = dlxi_min(lines, scout->count - scout->next);
        const int64_t *next = scout->lines + scout->next;
        for (int64_t i = 0; i < count; i++) dlxi_prefetch(src, from + next[i]);
        dlxi_scout_passed(scout, count);
        lines -= count;
    }
}

/* Leaves as many of the `owed` lines as it can to a write of `bytes`, and prefetches the rest. */
DLXI_INLINE dlxi_ahead dlxi_scout_during(dlxi_scout *scout, const dlxi_byte *src, int64_t owed,
                                         const dlxi_byte *in, int64_t bytes) {
    dlxi_ahead ahead = {in, NULL};
    const int64_t written = (int64_t)((uint64_t)bytes / DLXI_LINE);
    const int64_t taken = dlxi_min(dlxi_min(owed, written), scout->count - scout->next);
    if (taken > 0 && scout->next + written < DLXI_MAX_LINES) {
        ahead.base = dlxi_address(src, (uint64_t)dlxi_tile_from(&scout->walk));
        ahead.lines = scout->lines + scout->next;
        dlxi_scout_passed(scout, taken);
        owed -= taken;
    }
    dlxi_scout_lines(scout, src, owed);
    return ahead;
}

/* Lists the lines of a tile of `steps` steps that starts at `start`, run by run. */
static void dlxi_list_lines(dlxi_scout *scout, const dlxi_tile *tile, int64_t steps,
                            int64_t start) {
    dlxi_loop loops[DLXI_TILE_LOOPS];
    int64_t low = 0;
    int64_t high = 0;
    dlxi_find_runs(loops, &low, &high, tile, steps, DLXI_LINE / 2);
    for (int i = 0; i < tile->depth; i++)
        if (loops[i].dst_stride == 0) loops[i].count = 1;
    /* A run's last line is the next tile's first, if that carries the run on. */
    const bool carried_on =
        loops[tile->unit_depth].dst_stride == 0 && steps < dlxi_main_loop(tile)->count;
    const bool backward = carried_on && dlxi_main_loop(tile)->src_stride < 0;
    const int64_t length = high - low + (carried_on ? 0 : DLXI_LINE - 1);
    dlxi_cursor run;
    dlxi_rewind(&run, tile->depth);
    scout->count = scout->next = 0;
    do {
        for (int64_t at = 0; at < length && scout->count < DLXI_MAX_LINES; at += DLXI_LINE)
            scout->lines[scout->count++] =
                start + run.dst + (backward ? high - 1 - at : dlxi_min(low + at, high - 1));
    } while (scout->count < DLXI_MAX_LINES && dlxi_advance(&run, loops, tile->depth));
    for (int64_t i = scout->count; i < DLXI_MAX_LINES; i++) scout->lines[i] = scout->lines[i - 1];
}

/* Sets off ahead of `walk`. */
static void dlxi_start_scout(dlxi_scout *scout, const dlxi_walk *walk, const dlxi_tile *whole) {
    dlxi_tile tile = *whole;
    const int64_t tile_bytes = walk->count * tile.unit * tile.rows;
    int64_t lead = 1 + DLXI_PREFETCH_DISTANCE / tile_bytes;
    scout->walk = *walk;
    /* Memory is faster forward, so a short reversed loop is fetched whole before it is needed. */
    int64_t start = 0;
    const int64_t reach = walk->main.src_stride * (walk->main.count - 1);
    if (reach < 0 && reach > -4 * DLXI_READ_RUN) {
        start = reach;
        scout->walk.main.src_stride = tile.loops[tile.unit_depth].src_stride =
            -walk->main.src_stride;
        lead += (walk->main.count - 1) / walk->steps;
    }
    for (int64_t i = 0; i < lead; i++) (void)dlxi_next_tile(&scout->walk);
    dlxi_list_lines(scout, &tile, walk->count, start);
}
