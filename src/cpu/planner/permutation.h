/* Looking for a permutation: a way to move several steps of a tile with a few masked loads and
 * stores of a line each. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/isa.h"
#include "../plan.h"
#include "../tuning.h"
#include "loops.h"
#include "tile.h"

#include <string.h>

/* Places the loads for a tile of `steps` steps, one after the other along each of its runs. Returns
 * false if that takes too many. Afterwards, the src_stride of each of runs->loops is a distance
 * among the loaded bytes. */
static bool dlxi_cover_runs(dlxi_permutation *permutation, dlxi_source_runs *runs,
                            const dlxi_tile *tile, int64_t steps) {
    dlxi_find_runs(runs, tile, steps, DLXI_LINE - 1);
    int64_t loads = (runs->high - runs->low + DLXI_LINE - 1) / DLXI_LINE;
    if (loads > DLXI_MAX_STORES) return false;
    for (int64_t i = 0; i < loads; i++) permutation->load_at[i] = runs->low + i * DLXI_LINE;
    for (int i = 0; i < tile->depth; i++) {
        dlxi_loop *loop = &runs->loops[i];
        if (loop->dst_stride == 0) continue;
        if (loads * loop->count > DLXI_MAX_STORES) return false;
        for (int64_t load = loads; load < loads * loop->count; load++)
            permutation->load_at[load] = permutation->load_at[load - loads] + loop->src_stride;
        loop->src_stride = loads * DLXI_LINE;
        loads *= loop->count;
    }
    permutation->loads = loads;
    for (; loads < DLXI_MAX_STORES; loads++) permutation->load_at[loads] = runs->low;
    return true;
}

/* Says where each stored byte is among the loaded ones, and marks it as one to load. */
static void dlxi_list_picks(dlxi_permutation *permutation, const dlxi_source_runs *runs,
                            const dlxi_tile *tile) {
    dlxi_byte *picks = permutation->picks;
    int64_t listed = tile->size;
    memset(picks, 0, sizeof permutation->picks);
    memset(permutation->loaded, 0, sizeof permutation->loaded);
    for (int64_t byte = 0; byte < listed; byte++) picks[byte] = (dlxi_byte)(byte - runs->low);
    /* Each loop repeats what the loops inside it have listed. */
    for (int i = 0; i < tile->depth; i++) {
        const int64_t all = listed * runs->loops[i].count;
        const int64_t stride = runs->loops[i].src_stride;
        for (int64_t first = 0; first < listed; first++)
            for (int64_t at = first, pick = picks[first]; at < all; at += listed, pick += stride)
                picks[at] = (dlxi_byte)pick;
        listed = all;
    }
    for (int64_t at = 0; at < listed; at++) permutation->loaded[picks[at]] = 0xff;
}

/* Tries to fill in a permutation whose repeat has so many steps. */
DLXI_COLD bool dlxi_try_permutation(dlxi_permutation *permutation, const dlxi_tile *tile,
                                    int64_t pitch, int64_t steps) {
    const int64_t bytes = steps * tile->unit; /* of each strip */
    dlxi_source_runs runs;
    DLX_ASSERT(bytes <= DLXI_LINE || (tile->strips == 1 && bytes % DLXI_LINE == 0));
    permutation->stores = (bytes + DLXI_LINE - 1) / DLXI_LINE * tile->strips;
    if (permutation->stores > DLXI_MAX_STORES || !dlxi_cover_runs(permutation, &runs, tile, steps))
        return false;
    dlxi_list_picks(permutation, &runs, tile);
    permutation->store_bytes = dlxi_min(bytes, DLXI_LINE);
    dlxi_list_evenly(permutation->store_at, DLXI_MAX_STORES, tile->strips > 1 ? pitch : DLXI_LINE);
    permutation->src_stride = dlxi_main_loop(tile)->src_stride;
    permutation->dst_stride = tile->unit;
    permutation->steps = steps;
    permutation->stream = false;
    return true;
}

/* Returns whether the tile has a permutation that pays, with at most `most` steps in a repeat. The
 * strips are written `pitch` apart. */
DLXI_COLD bool dlxi_find_permutation(dlxi_permutation *permutation, const dlxi_tile *tile,
                                     int64_t pitch, int64_t most) {
    DLX_ASSERT(tile->unit <= DLXI_LINE);
    /* Best are the steps that make whole lines: 64 for a unit of 3 bytes. Failing that, each strip
     * gets one store, which is halved until four loads are enough. */
    const int64_t fitting = dlxi_min(dlxi_divide(DLXI_LINE, tile->unit), most);
    const int64_t whole = dlxi_divide(DLXI_LINE, tile->unit & -tile->unit);
    for (int64_t steps = tile->strips == 1 && whole <= most ? whole : fitting;
         steps * tile->elements * tile->strips >= DLXI_MIN_PERMUTED;
         steps = steps > fitting ? fitting : steps / 2)
        if (dlxi_try_permutation(permutation, tile, pitch, steps)) return true;
    return false;
}
