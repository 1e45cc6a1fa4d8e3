/* Stepping through nested loops whose depth is known only at run time. */
#pragma once
#include "../api/config.h"
#include "../base/compiler.h"
#include "../plan/nest.h"

/* A place in some loops. */
typedef struct dlxi_cursor {
    int64_t src;
    int64_t dst;
    int64_t index[DLX_MAX_NDIM];
} dlxi_cursor;

DLXI_INLINE void dlxi_rewind(dlxi_cursor *cursor, int depth) {
    cursor->src = cursor->dst = 0;
    for (int i = 0; i < depth; i++) cursor->index[i] = 0;
}

/* One step on. After the last, the cursor is at the start again and the result is false. */
DLXI_INLINE bool dlxi_advance(dlxi_cursor *cursor, const dlxi_loop *loops, int depth) {
    for (int i = 0; i < depth; i++) {
        if (++cursor->index[i] < loops[i].count) {
            cursor->src += loops[i].src_stride;
            cursor->dst += loops[i].dst_stride;
            return true;
        }
        cursor->index[i] = 0;
        cursor->src -= loops[i].src_stride * (loops[i].count - 1);
        cursor->dst -= loops[i].dst_stride * (loops[i].count - 1);
    }
    return false;
}
