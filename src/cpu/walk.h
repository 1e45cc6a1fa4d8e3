/* Walking over the tiles of a copy. */
#pragma once
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "cursor.h"
#include "tile.h"

typedef struct dlxi_walk {
    const dlxi_nest *outer;
    dlxi_loop main;
    int64_t steps;   /* of main in a tile, as a rule */
    int64_t granule; /* a rest of fewer steps than this joins the tile before it */
    dlxi_cursor at;  /* in the outer loops */
    int64_t step;    /* the tile's first */
    int64_t count;   /* its steps */
} dlxi_walk;

DLXI_INLINE void dlxi_size_tile(dlxi_walk *walk) {
    const int64_t rest = walk->main.count - walk->step;
    walk->count = rest < walk->steps + walk->granule ? rest : walk->steps;
}

static void dlxi_start_walk(dlxi_walk *walk, const dlxi_nest *outer, const dlxi_tile *tile,
                            int64_t steps, int64_t granule) {
    walk->outer = outer;
    walk->main = *dlxi_main_loop(tile);
    walk->steps = steps;
    walk->granule = granule;
    walk->step = 0;
    dlxi_rewind(&walk->at, outer->depth);
    dlxi_size_tile(walk);
}

/* After the last tile, the walk is at the first again and the result is false. */
DLXI_INLINE bool dlxi_next_tile(dlxi_walk *walk) {
    bool more = true;
    walk->step += walk->count;
    if (walk->step == walk->main.count) {
        walk->step = 0;
        more = dlxi_advance(&walk->at, walk->outer->loops, walk->outer->depth);
    }
    dlxi_size_tile(walk);
    return more;
}

DLXI_INLINE int64_t dlxi_tile_from(const dlxi_walk *walk) {
    return walk->at.src + walk->step * walk->main.src_stride;
}

DLXI_INLINE int64_t dlxi_tile_to(const dlxi_walk *walk) {
    return walk->at.dst + walk->step * walk->main.dst_stride;
}
