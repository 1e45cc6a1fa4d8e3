/* Finding, taking and cutting the loops of a nest. */
#pragma once
#include "../../api/types.h"
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"

#include <string.h>

/* *to = *from, but without the unused loops, which are most of the struct. */
static void dlxi_assign_nest(dlxi_nest *to, const dlxi_nest *from) {
    memcpy(to, from, offsetof(dlxi_nest, loops) + (size_t)from->depth * sizeof(dlxi_loop));
}

/* The index of the loop with the smallest stride in the source, or -1. Broadcast loops, whose
 * stride is 0, do not count. */
static inline int dlxi_fastest_in_source(const dlxi_nest *nest) {
    int fastest = -1;
    for (int i = 0; i < nest->depth; i++) {
        const uint64_t stride = dlxi_magnitude(nest->loops[i].src_stride);
        if (stride != 0 &&
            (fastest < 0 || stride < dlxi_magnitude(nest->loops[fastest].src_stride)))
            fastest = i;
    }
    return fastest;
}

/* Takes a loop out of the nest, and makes it run forward through the source. */
static inline dlxi_loop dlxi_take_forward(dlxi_nest *nest, int index) {
    dlxi_loop loop = dlxi_remove_loop(nest, index);
    if (loop.src_stride < 0) dlxi_reverse_loop(nest, &loop);
    return loop;
}

static inline void dlxi_insert_loop(dlxi_nest *nest, int index, dlxi_loop loop) {
    DLX_ASSERT(nest->depth < DLX_MAX_NDIM);
    for (int i = nest->depth++; i > index; i--) nest->loops[i] = nest->loops[i - 1];
    nest->loops[index] = loop;
}

/* Loops that count as one long axis, innermost first. */
typedef struct dlxi_chain {
    int64_t count; /* of steps in all */
    int depth;
    dlxi_loop *loops;
} dlxi_chain;

static inline void dlxi_lengthen(dlxi_chain *chain, dlxi_loop loop) {
    chain->loops[chain->depth++] = loop;
    chain->count *= loop.count;
}

/* Cuts `total` into as few parts of at most `most` as it can, evenly, and returns their size. So
 * 100 with at most 64 gives 50. */
static inline int64_t dlxi_even_part(int64_t total, int64_t most) {
    DLX_ASSERT(most > 0);
    return total <= most ? total : dlxi_divide_up(total, dlxi_divide_up(total, most));
}

/* Repeats the first `listed` offsets for each of `steps` steps. Returns how many there are then. */
static int64_t dlxi_repeat_offsets(int64_t *offsets, int64_t listed, int64_t steps,
                                   int64_t stride) {
    for (int64_t first = 0; first < listed; first++) {
        int64_t offset = offsets[first];
        for (int64_t at = first + listed; at < listed * steps; at += listed)
            offsets[at] = offset += stride;
    }
    return listed * steps;
}
