/* Looking for a shuffle pattern: a way to move a tile of short loops with a few loads and byte
 * shuffles for each segment. No load may reach into a gap of the source, unless the caller allows
 * it. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../kernels/isa.h"
#include "../kernels/loops.h"
#include "../plan.h"
#include "../tuning.h"
#include "tile.h"

/* For each byte that one group stores: where it is in the source, and where its run ends. */
typedef struct dlxi_group_bytes {
    int64_t src[DLXI_MAX_STORES * DLXI_SEGMENT];
    int64_t run_end[DLXI_MAX_STORES * DLXI_SEGMENT];
} dlxi_group_bytes;

DLXI_STATIC_ASSERT(a_groups_bytes_fit_a_bit_set, DLXI_MAX_STORES *DLXI_SEGMENT <= 64);
DLXI_STATIC_ASSERT(loads_have_kernels, DLXI_LOADS_TO_BEAT_TRANSPOSE <= DLXI_MAX_LOADS);

/* Places the loads of one group. Each starts at the lowest byte that is still missing, or earlier
 * if it would leave that byte's run. Returns false if pattern->loads are not enough. */
static bool dlxi_place_loads(dlxi_pattern *pattern, int64_t group, const dlxi_group_bytes *bytes) {
    const int64_t count = pattern->stores * DLXI_SEGMENT;
    int64_t *load_at = pattern->load_at + group * pattern->loads;
    uint64_t missing = UINT64_MAX >> (64 - count);
    for (int64_t load = 0; load < pattern->loads; load++) {
        int64_t lowest = -1;
        for (int64_t i = 0; i < count; i++)
            if ((missing >> i & 1) != 0 && (lowest < 0 || bytes->src[i] < bytes->src[lowest]))
                lowest = i;
        /* A spare load repeats the first, and nothing is picked from it. */
        load_at[load] = lowest < 0
                            ? load_at[0]
                            : dlxi_min(bytes->src[lowest], bytes->run_end[lowest] - DLXI_SEGMENT);
        for (int64_t i = 0; i < count; i++) {
            const int64_t segment = group * pattern->stores + i / DLXI_SEGMENT;
            const uint64_t pick = (uint64_t)(bytes->src[i] - load_at[load]);
            const bool covered = (missing >> i & 1) != 0 && pick < DLXI_SEGMENT;
            pattern->picks[segment * pattern->loads + load][i % DLXI_SEGMENT] =
                covered ? (dlxi_byte)pick : DLXI_NO_PICK;
            if (covered) missing &= ~(UINT64_C(1) << i);
        }
    }
    return missing == 0;
}

/* Tries to fill in a pattern whose groups have so many stores and loads. */
DLXI_COLD bool dlxi_try_pattern(dlxi_pattern *pattern, int64_t stores, int64_t loads,
                                const dlxi_tile *tile, const dlxi_source_runs *runs) {
    if (pattern->segments * loads > DLXI_MAX_PICKS) return false;
    pattern->stores = stores;
    pattern->loads = loads;
    dlxi_cursor at;
    dlxi_rewind(&at, tile->depth);
    int64_t byte = 0;
    for (int64_t group = 0; group * stores < pattern->segments; group++) {
        dlxi_group_bytes bytes;
        for (int64_t i = 0; i < stores * DLXI_SEGMENT; i++) {
            bytes.src[i] = at.src + byte;
            bytes.run_end[i] = at.dst + runs->high;
            if (++byte < tile->size) continue;
            byte = 0;
            (void)dlxi_advance(&at, runs->loops, tile->depth);
        }
        if (!dlxi_place_loads(pattern, group, &bytes)) return false;
    }
    return true;
}

/* Returns the steps of main in one repeat, or 0 if each store would need more than `most_loads`.
 * The strips are written `pitch` apart. Gaps of up to `gap` bytes may be read. */
DLXI_COLD int64_t dlxi_find_pattern(dlxi_pattern *pattern, const dlxi_tile *tile, int64_t pitch,
                                    int64_t most_loads, int64_t gap) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    /* A repeat writes whole segments, and reads runs of at least one segment. */
    dlxi_source_runs runs;
    int64_t steps = 1;
    for (;; steps *= 2) {
        if (steps > dlxi_min(main_loop->count, DLXI_SEGMENT)) return 0;
        dlxi_find_runs(&runs, tile, steps, gap);
        if (steps * tile->unit % DLXI_SEGMENT == 0 && runs.high - runs.low >= DLXI_SEGMENT) break;
    }
    const int64_t per_strip = steps * tile->unit / DLXI_SEGMENT;
    const int64_t segments = pattern->segments = per_strip * tile->strips;
    /* The best pattern is one group that loads each byte once. Failing that, each segment is a
     * group by itself. */
    bool found =
        segments <= DLXI_MAX_STORES && dlxi_try_pattern(pattern, segments, segments, tile, &runs);
    for (int64_t loads = 1; !found && loads <= most_loads; loads += loads < 4 ? 1 : loads)
        found = dlxi_try_pattern(pattern, 1, loads, tile, &runs);
    if (!found) return 0;
    pattern->src_stride = steps * main_loop->src_stride;
    pattern->dst_stride = steps * tile->unit;
    /* Many strips would fill the cache with lines that are needed much later, or never. */
    const bool few = tile->strips <= DLXI_FEW_STRIPS;
    pattern->src_ahead = few ? DLXI_REPEATS_AHEAD * pattern->src_stride : 0;
    pattern->dst_ahead = few ? DLXI_STORES_AHEAD : DLXI_STORES_AHEAD_IN_RUNS;
    for (int64_t segment = 0; segment < segments; segment++)
        pattern->store_at[segment] =
            segment / per_strip * pitch + segment % per_strip * DLXI_SEGMENT;
    return steps;
}
