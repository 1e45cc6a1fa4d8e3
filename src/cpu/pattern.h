/* Turns a tile of short axes into byte shuffles: whatever repeats within a few lanes. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "cursor.h"
#include "kernels.h"
#include "tile.h"

/* Where the bytes of one group come from, and where the run of the source that each lies in ends.
 */
typedef struct dlxi_sources {
    int64_t from[DLXI_MAX_FAN * DLXI_LANE];
    int64_t run_end[DLXI_MAX_FAN * DLXI_LANE];
} dlxi_sources;

/* Lays windows over the bytes of a group, from the lowest up and within their runs. False if
 * pattern->depth are not enough. */
static bool dlxi_cover(dlxi_pattern *pattern, int64_t group, const dlxi_sources *sources) {
    const int64_t bytes = pattern->fan * DLXI_LANE;
    int64_t *windows = pattern->from + group * pattern->depth;
    uint64_t missing = UINT64_MAX >> (64 - bytes);
    for (int64_t window = 0; window < pattern->depth; window++) {
        int64_t lowest = -1;
        for (int64_t i = 0; i < bytes; i++)
            if ((missing >> i & 1) != 0 && (lowest < 0 || sources->from[i] < sources->from[lowest]))
                lowest = i;
        /* A spare window loads what the first does, and nothing is picked from it. */
        windows[window] =
            lowest < 0 ? windows[0]
                       : dlxi_min(sources->from[lowest], sources->run_end[lowest] - DLXI_LANE);
        for (int64_t i = 0; i < bytes; i++) {
            const int64_t lane = group * pattern->fan + i / DLXI_LANE;
            const uint64_t pick = (uint64_t)(sources->from[i] - windows[window]);
            const bool covered = (missing >> i & 1) != 0 && pick < DLXI_LANE;
            pattern->picks[lane * pattern->depth + window][i % DLXI_LANE] =
                covered ? (dlxi_byte)pick : DLXI_NO_PICK;
            if (covered) missing &= ~(UINT64_C(1) << i);
        }
    }
    return missing == 0;
}

/* Tries a pattern of this fan and depth. `loops` and `run_end` come from dlxi_find_runs. */
static bool dlxi_try_pattern(dlxi_pattern *pattern, int64_t fan, int64_t depth,
                             const dlxi_tile *tile, const dlxi_loop *loops, int64_t run_end) {
    if (pattern->lanes * depth > DLXI_MAX_PICKS) return false;
    pattern->fan = fan;
    pattern->depth = depth;
    dlxi_cursor at;
    dlxi_rewind(&at, tile->depth);
    int64_t byte = 0;
    for (int64_t group = 0; group * fan < pattern->lanes; group++) {
        dlxi_sources sources;
        for (int64_t i = 0; i < fan * DLXI_LANE; i++) {
            sources.from[i] = at.src + byte;
            sources.run_end[i] = at.dst + run_end;
            if (++byte < tile->size) continue;
            byte = 0;
            (void)dlxi_advance(&at, loops, tile->depth);
        }
        if (!dlxi_cover(pattern, group, &sources)) return false;
    }
    return true;
}

/* Returns the steps of main in one repeat, or 0 if there is no pattern of at most `most_depth`.
 * The rows of the result are `pitch` apart. */
static int64_t dlxi_find_pattern(dlxi_pattern *pattern, const dlxi_tile *tile, int64_t pitch,
                                 int64_t most_depth) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    dlxi_loop loops[DLXI_TILE_LOOPS];
    int64_t steps = 1;
    int64_t low = 0;
    int64_t high = 0;
    for (;; steps *= 2) {
        if (steps > dlxi_min(main_loop->count, DLXI_LANE)) return 0;
        dlxi_find_runs(loops, &low, &high, tile, steps, 0);
        if (steps * tile->unit % DLXI_LANE == 0 && high - low >= DLXI_LANE) break;
    }
    const int64_t per_row = steps * tile->unit / DLXI_LANE;
    const int64_t lanes = pattern->lanes = per_row * tile->rows;
    bool found =
        lanes <= DLXI_MAX_FAN && dlxi_try_pattern(pattern, lanes, lanes, tile, loops, high);
    for (int64_t depth = 1; !found && depth <= most_depth; depth *= 2)
        found = dlxi_try_pattern(pattern, 1, depth, tile, loops, high);
    if (!found) return 0;
    pattern->from_step = steps * main_loop->src_stride;
    pattern->to_step = steps * tile->unit;
    for (int64_t lane = 0; lane < lanes; lane++)
        pattern->to[lane] = (int32_t)(lane / per_row * pitch + lane % per_row * DLXI_LANE);
    return steps;
}
