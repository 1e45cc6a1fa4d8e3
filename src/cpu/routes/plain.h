/* The plain route: the loops of the nest as they are. Under DLX_SMALL it takes every copy. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../kernels/loops.h"

DLXI_INLINE void dlxi_copy_plain(const dlxi_nest *nest) {
    const dlxi_loop inner = dlxi_inner_loop(nest);
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    do {
        dlxi_move_loop(dlxi_pointer(nest->dst) + at.dst, dlxi_pointer(nest->src) + at.src, &inner,
                       nest->size, nest->bools);
    } while (dlxi_advance(&at, nest->loops + 1, nest->depth - 1));
}
