/* Walking over the tiles of a copy: once to move them, and once, further on, to prefetch them. */
#pragma once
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
    dlxi_seek(&walk->at, outer->loops, outer->depth, 0);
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
    return walk->at.from + walk->step * walk->main.from;
}

DLXI_INLINE int64_t dlxi_tile_to(const dlxi_walk *walk) {
    return walk->at.to + walk->step * walk->main.to;
}

/* The hardware prefetches only while the source is being read. For reading to overlap with
 * writing, the lines of later tiles are asked for a few at a time, all through both. */
#define DLXI_MAX_LINES 192
#define DLXI_PREFETCH_DISTANCE 2048
typedef struct dlxi_scout {
    dlxi_walk walk;
    int64_t count; /* lines in a tile */
    int64_t next;
    int64_t lines[DLXI_MAX_LINES];
} dlxi_scout;

DLXI_INLINE void dlxi_scout_lines(dlxi_scout *scout, const dlxi_byte *src, int64_t lines) {
    while (lines > 0) {
        const int64_t from = dlxi_tile_from(&scout->walk);
        const int64_t end = dlxi_min(scout->next + lines, scout->count);
        for (int64_t i = scout->next; i < end; i++) dlxi_prefetch(src, from + scout->lines[i]);
        lines -= end - scout->next;
        scout->next = end < scout->count ? end : 0;
        if (end == scout->count) (void)dlxi_next_tile(&scout->walk);
    }
}

/* Lists the lines of a tile, and sets off `lead` tiles ahead of `walk`. */
static void dlxi_start_scout(dlxi_scout *scout, const dlxi_walk *walk, const dlxi_tile *tile,
                             int64_t lead) {
    dlxi_loop loops[DLXI_TILE_LOOPS];
    int64_t low = 0;
    int64_t high = 0;
    dlxi_find_runs(loops, &low, &high, tile, walk->count, DLXI_LINE / 2);
    for (int i = 0; i < tile->depth; i++)
        if (loops[i].to == 0) loops[i].count = 1;
    /* A run's last line is the next tile's first, if that carries the run on. */
    const bool carried_on = loops[tile->unit_depth].to == 0 && walk->count < walk->main.count;
    const int64_t end = carried_on ? high : high + DLXI_LINE - 1;
    dlxi_cursor run;
    dlxi_seek(&run, loops, tile->depth, 0);
    scout->count = scout->next = 0;
    do {
        for (int64_t at = low; at < end && scout->count < DLXI_MAX_LINES; at += DLXI_LINE)
            scout->lines[scout->count++] = run.to + dlxi_min(at, high - 1);
    } while (scout->count < DLXI_MAX_LINES && dlxi_advance(&run, loops, tile->depth));
    scout->walk = *walk;
    for (int64_t i = 0; i < lead; i++) (void)dlxi_next_tile(&scout->walk);
}
