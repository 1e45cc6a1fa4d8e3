/* Dividing a planned copy among tasks. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../plan.h"
#include "../tuning.h"

/* Whether no two elements of the destination share a byte. Threads would race for such a byte. */
static bool dlxi_writes_once(const dlxi_nest *nest) {
    int64_t span = nest->size;
    for (int i = 0; i < nest->depth; i++) {
        if (nest->loops[i].dst_stride < span) return false;
        span += nest->loops[i].dst_stride * (nest->loops[i].count - 1);
    }
    return true;
}

/* How many of `threads` can be kept busy with writing `bytes`. */
DLXI_INLINE int64_t dlxi_busy_threads(int64_t bytes, size_t threads) {
    int64_t busy = 1;
    while ((size_t)busy < threads && busy < DLXI_MAX_TASKS &&
           DLXI_AT_LEAST(bytes, (busy + 1) * DLXI_TASK_BYTES))
        busy++;
    return busy;
}

/* The same for a simplified nest. */
static int64_t dlxi_useful_threads(const dlxi_nest *nest, int64_t bytes, size_t threads) {
    const int64_t busy = dlxi_busy_threads(bytes, threads);
    return busy > 1 && dlxi_writes_once(nest) ? busy : 1;
}

/* The steps of a loop that have to stay together, for the rest of the plan to hold in each task. */
static int64_t dlxi_indivisible_steps(const dlxi_copy_plan *plan, int index) {
    if (plan->route == DLXI_ROUTE_MATRIX && index < 2) return plan->by.matrix.cuts[index].least;
    if (plan->route == DLXI_ROUTE_TILED && index == 0) return plan->by.tiled.granule;
    if (plan->route == DLXI_ROUTE_TILED && index == plan->nest.depth - 1)
        return plan->by.tiled.strips_per_pass;
    if (plan->route == DLXI_ROUTE_BANDED && index == 0) {
        /* The skew holds only if each task starts equally far into a line. */
        const int64_t bits = plan->nest.loops[0].dst_stride | DLXI_LINE;
        return DLXI_LINE / (bits & -bits);
    }
    return 1;
}

/* The speed of a division, in 1024ths of one thread's. The longest range sets the time. Ranges that
 * alternate in short runs, on either side, are slower by the cost of starting each run. */
static int64_t dlxi_division_speed(const dlxi_loop *loop, const dlxi_division *division) {
    const int64_t cap = 65536; /* runs beyond this are all as good, and nothing may overflow */
    const int64_t parts = loop->count / division->multiple;
    const int64_t longest = (parts - 1) / division->tasks + 1;
    int64_t stride = (int64_t)dlxi_magnitude(loop->dst_stride);
    if (loop->src_stride != 0) stride = dlxi_min(stride, (int64_t)dlxi_magnitude(loop->src_stride));
    const int64_t run = dlxi_min(longest * division->multiple, cap) * dlxi_min(stride, cap);
    const int64_t sixteenths = parts < cap ? 16 * parts / longest : 16 * division->tasks;
    return sixteenths * (1024 * run / (run + DLXI_WRITE_RUN)) / 16;
}

/* Picks the loop whose division is fastest. Among equals, the outermost wins. */
DLXI_COLD void dlxi_choose_division(dlxi_copy_plan *plan, int64_t threads) {
    int64_t best = 0;
    for (int i = 0; i < plan->nest.depth; i++) {
        const dlxi_loop *loop = &plan->nest.loops[i];
        const int64_t multiple = dlxi_indivisible_steps(plan, i);
        const dlxi_division division = {dlxi_min(threads, loop->count / multiple), i, multiple};
        if (division.tasks < 2) continue;
        const int64_t speed = dlxi_division_speed(loop, &division);
        if (speed < best) continue;
        best = speed;
        plan->division = division;
    }
}
