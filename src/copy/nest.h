/* A copy as a nest of loops, made as simple as it can be. */
#pragma once
#include "../view.h"

/* One loop: `count` steps of `from` in the source and `to` in the destination. */
typedef struct dlxi_loop {
    int64_t count;
    int64_t from;
    int64_t to;
} dlxi_loop;

/* Distances are in bytes, or in bits while sub-byte elements are moved. */
typedef struct dlxi_nest {
    int64_t from; /* where the loops start, from each view's first element */
    int64_t to;
    int64_t size; /* of what the innermost loop moves at each step */
    int depth;
    dlxi_loop loops[DLX_MAX_NDIM]; /* innermost first */
} dlxi_nest;

/* Whether `outer` carries on where `inner` ends, on both sides, so that they could be one loop.
 * Unsigned, since one step past the end may overflow. */
DLXI_INLINE bool dlxi_continues(const dlxi_loop *outer, const dlxi_loop *inner) {
    return (uint64_t)outer->to == (uint64_t)inner->to * (uint64_t)inner->count &&
           (uint64_t)outer->from == (uint64_t)inner->from * (uint64_t)inner->count;
}

/* Orders the loops so that they run forward through `dst`, drops those of one step, and fuses
 * those that continue each other on both sides. The views are valid and have elements. */
DLXI_INLINE void dlxi_build_nest(dlxi_nest *nest, const dlx_view *dst, int64_t to_unit,
                                 const dlx_view *src, int64_t from_unit) {
    dlxi_loop *loops = nest->loops;
    int count = 0;
    nest->from = nest->to = 0;
    for (int32_t axis = dst->ndim - 1; axis >= 0; axis--) {
        /* Only a scan has a zero stride here, and need not see the same element again. */
        if (dst->shape[axis] == 1 || dst->strides[axis] == 0) continue;
        dlxi_loop loop = {dst->shape[axis], src->strides[axis] * from_unit,
                          dst->strides[axis] * to_unit};
        if (loop.to < 0) {
            nest->from += loop.from * (loop.count - 1);
            nest->to += loop.to * (loop.count - 1);
            loop.from = -loop.from;
            loop.to = -loop.to;
        }
        int place = count++;
        for (; place > 0 && loops[place - 1].to > loop.to; place--) loops[place] = loops[place - 1];
        loops[place] = loop;
    }
    int depth = count > 0 ? 1 : 0;
    for (int i = 1; i < count; i++) {
        if (dlxi_continues(&loops[i], &loops[depth - 1]))
            loops[depth - 1].count *= loops[i].count;
        else
            loops[depth++] = loops[i];
    }
    nest->depth = depth;
}

DLXI_INLINE void dlxi_remove_loop(dlxi_nest *nest, int index) {
    nest->depth--;
    for (int i = index; i < nest->depth; i++) nest->loops[i] = nest->loops[i + 1];
}

/* A run that is contiguous on both sides is one wide element. */
DLXI_INLINE void dlxi_widen(dlxi_nest *nest) {
    if (nest->depth == 0 || nest->loops[0].from != nest->size || nest->loops[0].to != nest->size)
        return;
    nest->size *= nest->loops[0].count;
    dlxi_remove_loop(nest, 0);
}

/* A place in some loops. */
typedef struct dlxi_cursor {
    int64_t from;
    int64_t to;
    int64_t index[DLX_MAX_NDIM];
} dlxi_cursor;

DLXI_INLINE void dlxi_rewind(dlxi_cursor *cursor, int depth) {
    cursor->from = cursor->to = 0;
    for (int i = 0; i < depth; i++) cursor->index[i] = 0;
}

/* One step on. After the last, the cursor is at the start again and the result is false. */
DLXI_INLINE bool dlxi_advance(dlxi_cursor *cursor, const dlxi_loop *loops, int depth) {
    for (int i = 0; i < depth; i++) {
        if (++cursor->index[i] < loops[i].count) {
            cursor->from += loops[i].from;
            cursor->to += loops[i].to;
            return true;
        }
        cursor->index[i] = 0;
        cursor->from -= loops[i].from * (loops[i].count - 1);
        cursor->to -= loops[i].to * (loops[i].count - 1);
    }
    return false;
}

DLXI_INLINE int64_t dlxi_steps(const dlxi_loop *loops, int depth) {
    int64_t steps = 1;
    for (int i = 0; i < depth; i++) steps *= loops[i].count;
    return steps;
}
