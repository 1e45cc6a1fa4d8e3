/* Choosing the loops that make a tile: its unit, its main loop and its strips. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/shapes.h"
#include "../plan.h"
#include "../tuning.h"
#include "loops.h"

/* How many runs that lie `pitch` apart a transposing kernel should write at once, with elements of
 * `size` bytes. It takes at least a line of each source row, even if that many runs do not fit. */
static inline int64_t dlxi_runs_at_once(int64_t pitch, int64_t size) {
    const int64_t bytes = dlxi_min(dlxi_runs_that_fit(pitch) * size, DLXI_FAIR_RUN);
    return dlxi_divide(dlxi_max(bytes, DLXI_LINE), size);
}

/* Whether `count` such runs would push each other out of the cache before their lines are complete.
 */
DLXI_INLINE bool dlxi_runs_collide(int64_t count, int64_t pitch) {
    return count > DLXI_TOLERATED_COLLISIONS * dlxi_runs_that_fit(pitch);
}

/* Whether the innermost loop that is left in the nest should become part of the unit. */
static bool dlxi_belongs_to_unit(const dlxi_tile *tile, const dlxi_nest *nest) {
    const dlxi_loop *loop = &nest->loops[0];
    if (nest->depth < 2 || loop->dst_stride != tile->unit) return false;
    const int64_t bytes = tile->unit * loop->count;
    if (bytes <= DLXI_LINE) return true;
    /* A column-major table with few columns. With a whole row of the table as the unit, the
     * destination is written as one run. */
    return dlxi_fastest_in_source(nest) == 1 && nest->loops[1].dst_stride == bytes &&
           bytes <= DLXI_SHORT_RUN && tile->elements * loop->count <= DLXI_MAX_OFFSETS;
}

static int64_t dlxi_wanted_strips(int64_t size, int64_t pitch, bool stream) {
    if (stream) return DLXI_MAX_STRIPS;
    return size > DLXI_SEGMENT ? DLXI_TRACKED_RUNS : dlxi_runs_at_once(pitch, size);
}

/* How far the destination's order jumps in the source. That is main's stride, unless main reads
 * only a short piece of a run that a later, longer loop continues, as in the patches of an image.
 */
static uint64_t dlxi_jump(const dlxi_tile *tile, const dlxi_nest *nest) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const uint64_t stride = dlxi_magnitude(main_loop->src_stride);
    const int next = dlxi_fastest_in_source(nest);
    if (next <= 0 || stride != (uint64_t)tile->size) return stride;
    const int64_t piece = main_loop->count * tile->size;
    const bool continued = piece < DLXI_FAIR_RUN &&
                           (int64_t)dlxi_magnitude(nest->loops[next].src_stride) == piece &&
                           nest->loops[next].count > DLXI_MAX_STORES;
    return continued ? (uint64_t)piece + 1 : stride;
}

/* Following the destination jumps through the source. Loops with smaller strides than that jump
 * become strips, so that the tile uses the source lines that it loads.
 *
 * The tile may take only some steps of the outermost such loop. Returns the whole of that loop. */
static dlxi_loop dlxi_choose_strips(dlxi_tile *tile, dlxi_nest *nest, bool stream) {
    const uint64_t jump = dlxi_jump(tile, nest);
    const int64_t strip_bytes = dlxi_max(tile->unit, DLXI_MIN_WRITE_RUN);
    /* In the buffer, a strip also has a line before it, and is rounded to whole lines. */
    const int64_t most =
        dlxi_min(dlxi_divide(DLXI_BUFFER_BYTES, strip_bytes + 2 * DLXI_LINE), DLXI_MAX_STRIPS);
    dlxi_loop whole = {1, 0, 0};
    tile->strips = 1;
    while (2 * tile->strips <= most) {
        const int next = dlxi_fastest_in_source(nest);
        if (next < 0 || dlxi_magnitude(nest->loops[next].src_stride) >= jump) break;
        DLX_ASSERT(tile->depth < DLXI_TILE_LOOPS);
        dlxi_loop *loop = &tile->loops[tile->depth++];
        *loop = whole = dlxi_take_forward(nest, next);
        /* A first loop that fits is taken whole, so that the source is read in one pass. */
        if (tile->strips > 1 || loop->count > most) {
            const int64_t enough =
                dlxi_min(most, dlxi_wanted_strips(tile->size, loop->dst_stride, stream));
            loop->count =
                dlxi_even_part(loop->count, dlxi_max(dlxi_divide(enough, tile->strips), 2));
        }
        tile->strips *= loop->count;
        if (loop->count < whole.count) break;
    }
    return whole;
}

/* Moves the loops of a tile out of the nest, which is left as dlxi_copy_plan describes it. */
static void dlxi_choose_tile(dlxi_tile *tile, dlxi_nest *nest, bool stream) {
    DLX_ASSERT(nest->depth > 0 && nest->size < DLXI_LONG_RUN);
    tile->size = tile->unit = nest->size;
    tile->elements = 1;
    tile->depth = 0;
    while (dlxi_belongs_to_unit(tile, nest)) {
        tile->elements *= nest->loops[0].count;
        tile->unit *= nest->loops[0].count;
        tile->loops[tile->depth++] = dlxi_remove_loop(nest, 0);
    }
    tile->unit_depth = tile->depth;
    tile->loops[tile->depth++] = dlxi_remove_loop(nest, 0);
    const dlxi_loop strip_loop = dlxi_choose_strips(tile, nest, stream);
    dlxi_insert_loop(nest, 0, *dlxi_main_loop(tile));
    dlxi_insert_loop(nest, nest->depth, strip_loop);
}

DLXI_INLINE bool dlxi_strips_have_gaps(const dlxi_tile *tile) {
    return dlxi_main_loop(tile)->dst_stride != tile->unit;
}
