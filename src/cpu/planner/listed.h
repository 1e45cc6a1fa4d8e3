/* Planning the listed route: which loops are listed, and the order of the others. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../kernels/choice.h"
#include "../kernels/places.h"
#include "../plan.h"
#include "../tuning.h"
#include "loops.h"

/* The estimate that a kernel has to beat, for a whole copy. */
DLXI_INLINE int64_t dlxi_listed_cost(const dlxi_choice *choice, int64_t size) {
    const int64_t offsets = dlxi_has_kernels_for(size) ? 0 : 2; /* others take one step at a time */
    return DLXI_COST("listed", dlxi_parts_of(size) * (DLXI_LOAD_COST + DLXI_STORE_COST) +
                                   offsets * DLXI_LOAD_COST) *
           choice->elements;
}

/* Repeats the first `listed` places for each step of a loop. Returns how many there are then. */
static int64_t dlxi_list_loop(dlxi_place *places, int64_t listed, dlxi_loop loop) {
    DLX_ASSERT(listed * loop.count <= DLXI_MAX_PLACES);
    for (int64_t i = listed; i < listed * loop.count; i++) {
        places[i].src = places[i - listed].src + loop.src_stride;
        places[i].dst = places[i - listed].dst + loop.dst_stride;
    }
    return listed * loop.count;
}

/* Whether the destination's order touches more lines of the source than the cache holds, before
 * it comes back to the first. `listed` elements lie inside the nest. */
static bool dlxi_loses_source_lines(const dlxi_nest *nest, int64_t listed) {
    const int fastest = dlxi_fastest_in_source(nest);
    return fastest > 0 && dlxi_magnitude(nest->loops[fastest].src_stride) <= DLXI_LINE / 8 &&
           nest->loops[fastest].count >= DLXI_LISTED_STEPS &&
           dlxi_magnitude(nest->loops[0].src_stride) >= DLXI_LINE / 2 &&
           DLXI_AT_LEAST(listed * dlxi_steps(nest->loops, fastest), DLXI_CACHED_LINES);
}

/* Makes the loops that stay within lines of the source the innermost ones, the fastest first. */
static void dlxi_follow_source(dlxi_nest *nest) {
    for (int place = 0; place < nest->depth; place++) {
        int next = -1;
        uint64_t least = DLXI_LINE;
        for (int i = place; i < nest->depth; i++) {
            const uint64_t stride = dlxi_magnitude(nest->loops[i].src_stride);
            if (stride == 0 || stride >= least) continue;
            least = stride;
            next = i;
        }
        if (next < 0) return;
        dlxi_insert_loop(nest, place, dlxi_take_forward(nest, next));
    }
}

/* Whether the two innermost loops are long enough as they are, and in a good order. Then a list
 * would only add its offsets to load. */
static bool dlxi_needs_no_list(const dlxi_nest *nest) {
    if (nest->bools || !dlxi_has_kernels_for(nest->size)) return false;
    const int64_t steps = nest->loops[0].count;
    return nest->depth == 1 ||
           (steps >= (nest->size >= 8 ? DLXI_LISTED_STEPS : 2 * DLXI_LISTED_STEPS) &&
            steps * nest->loops[1].count >= DLXI_SHORT_LOOP && !dlxi_loses_source_lines(nest, 1));
}

DLXI_NOINLINE void dlxi_plan_listed(dlxi_copy_plan *copy) {
    dlxi_listed_plan *plan = &copy->by.listed;
    dlxi_nest *nest = &copy->nest;
    const int64_t room =
        dlxi_min(dlxi_steps(nest->loops, nest->depth) / DLXI_USES_PER_PLACE, DLXI_MAX_PLACES);
    const dlxi_place origin = {0, 0};
    dlxi_loop cut = {1, 0, 0};
    copy->route = dlxi_needs_no_list(nest) ? DLXI_ROUTE_PLAIN : DLXI_ROUTE_LISTED;
    copy->stream = false;
    if (copy->route == DLXI_ROUTE_PLAIN) return;
    plan->places[0] = origin;
    int64_t listed = 1;
    while (nest->depth > 1 && nest->loops[0].count < DLXI_SHORT_LOOP &&
           listed * nest->loops[0].count <= room)
        listed = dlxi_list_loop(plan->places, listed, dlxi_remove_loop(nest, 0));
    if (dlxi_loses_source_lines(nest, listed)) {
        if (2 * listed <= room) cut = dlxi_remove_loop(nest, 0);
        dlxi_follow_source(nest);
    } else if (nest->depth > 1 && nest->loops[0].count < DLXI_LISTED_STEPS &&
               nest->loops[1].count > nest->loops[0].count) {
        /* A main that is too short for the kernel gives way to the next loop. */
        dlxi_insert_loop(nest, 0, dlxi_remove_loop(nest, 1));
    }
    plan->places_per_step = listed;
    plan->steps = dlxi_even_part(cut.count, dlxi_max(dlxi_divide(room, listed), 1));
    const dlxi_loop part = {plan->steps, cut.src_stride, cut.dst_stride};
    listed = dlxi_list_loop(plan->places, listed, part);
    const bool few =
        listed <= DLXI_FEW_PLACES && nest->loops[0].count >= DLXI_SHORT_LOOP && nest->size < 8;
    plan->in_turn =
        few || (listed == 1 && nest->size <= DLXI_SEGMENT) || (nest->bools && nest->size > 1);
    dlxi_insert_loop(nest, nest->depth, cut);
}
