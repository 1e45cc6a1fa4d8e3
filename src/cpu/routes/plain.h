/* The plain route: the loops of the nest as they are. Under DLX_SMALL it takes every copy. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../cursor.h"
#include "../kernels/loops.h"

static void dlxi_normalise_strided(dlxi_byte *out, const dlxi_byte *in, dlxi_loop loop,
                                   int64_t size) {
    for (int64_t i = 0; i < loop.count; i++) {
        if (size == 1)
            out[i * loop.dst_stride] = in[i * loop.src_stride] != 0;
        else
            dlxi_scalar_normalise(out + i * loop.dst_stride, in + i * loop.src_stride, size);
    }
}

DLXI_INLINE void dlxi_copy_plain(const dlxi_nest *nest) {
    const dlxi_loop inner = dlxi_inner_loop(nest);
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    do {
        dlxi_byte *out = dlxi_pointer(nest->dst) + at.dst;
        const dlxi_byte *in = dlxi_pointer(nest->src) + at.src;
        if (nest->bools)
            dlxi_normalise_strided(out, in, inner, nest->size);
        else
            dlxi_move_strided(out, inner.dst_stride, in, inner.src_stride, inner.count, nest->size);
    } while (dlxi_advance(&at, nest->loops + 1, nest->depth - 1));
}
