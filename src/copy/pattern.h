/* Turns a tile of short axes into byte shuffles: whatever repeats within a few vectors. */
#pragma once
#include "tile.h"

/* Adds windows to one lane until they cover its 16 bytes, which come from `from` in runs that end
 * at `ends`. Windows keep inside the runs. Returns how many it took, or more than DLXI_MAX_DEPTH.
 */
static int64_t dlxi_cover_lane(dlxi_window *windows, int64_t lane, const int64_t *from,
                               const int64_t *ends) {
    unsigned missing = 0xffff;
    int64_t used = 0;
    for (; missing != 0; used++) {
        if (used == DLXI_MAX_DEPTH) return used + 1;
        int lowest = -1;
        for (int i = 0; i < DLXI_LANE; i++)
            if ((missing >> i & 1) != 0 && (lowest < 0 || from[i] < from[lowest])) lowest = i;
        const int64_t start = dlxi_min(from[lowest], ends[lowest] - DLXI_LANE);
        windows[used].from[lane] = start;
        for (int i = 0; i < DLXI_LANE; i++) {
            if ((missing >> i & 1) == 0 || from[i] - start >= DLXI_LANE) continue;
            windows[used].picks[lane * DLXI_LANE + i] = (dlxi_byte)(from[i] - start);
            missing &= ~(1U << i);
        }
    }
    /* Every vector has as many windows: a spare one loads what the first does, and picks nothing.
     */
    for (int64_t i = used; i < DLXI_MAX_DEPTH; i++) windows[i].from[lane] = windows[0].from[lane];
    return used;
}

/* Fills in a pattern whose vectors and depth are set, and returns the depth that it needs. */
static int64_t dlxi_fill_pattern(dlxi_pattern *pattern, const dlxi_tile *tile,
                                 const dlxi_loop *loops, int64_t run_end, int64_t vector_bytes) {
    dlxi_cursor at;
    dlxi_seek(&at, loops, tile->depth, 0);
    int64_t byte = 0;
    int64_t needed = 0;
    for (int64_t vector = 0; vector < pattern->vectors; vector++) {
        dlxi_window windows[DLXI_MAX_DEPTH];
        memset(windows, DLXI_NO_PICK, sizeof windows);
        for (int64_t lane = 0; lane < vector_bytes / DLXI_LANE; lane++) {
            int64_t from[DLXI_LANE];
            int64_t ends[DLXI_LANE];
            for (int i = 0; i < DLXI_LANE; i++) {
                from[i] = at.from + byte;
                ends[i] = at.to + run_end;
                if (++byte < tile->size) continue;
                byte = 0;
                (void)dlxi_advance(&at, loops, tile->depth);
            }
            needed = dlxi_max(needed, dlxi_cover_lane(windows, lane, from, ends));
        }
        if (needed > pattern->depth) return needed;
        memcpy(pattern->windows + vector * pattern->depth, windows,
               (size_t)pattern->depth * sizeof windows[0]);
    }
    return needed;
}

/* Returns the steps of main in one repeat, or 0 if there is no pattern of at most `most_depth`.
 * The rows of the result are `pitch` apart. */
static int64_t dlxi_find_pattern(dlxi_pattern *pattern, const dlxi_kernels *kernels,
                                 const dlxi_tile *tile, int64_t pitch, int64_t most_depth) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    dlxi_loop loops[DLXI_TILE_LOOPS];
    int64_t steps = 1;
    int64_t low = 0;
    int64_t high = 0;
    for (;; steps *= 2) {
        if (steps > dlxi_min(main_loop->count, kernels->vector)) return 0;
        dlxi_find_runs(loops, &low, &high, tile, steps, 0);
        if (steps * tile->unit % kernels->vector == 0 && high - low >= DLXI_LANE) break;
    }
    const int64_t per_row = steps * tile->unit / kernels->vector;
    pattern->vectors = per_row * tile->rows;
    pattern->from_step = steps * main_loop->from;
    pattern->to_step = steps * tile->unit;
    for (pattern->depth = 1;;) {
        if (pattern->depth > most_depth || pattern->vectors * pattern->depth > DLXI_MAX_WINDOWS)
            return 0;
        const int64_t needed = dlxi_fill_pattern(pattern, tile, loops, high, kernels->vector);
        if (needed <= pattern->depth) break;
        pattern->depth = needed > 4 ? needed + needed % 2 : needed; /* those that have a kernel */
    }
    for (int64_t vector = 0; vector < pattern->vectors; vector++)
        pattern->to[vector] =
            (int32_t)(vector / per_row * pitch + vector % per_row * kernels->vector);
    return steps;
}
