/* Carrying out a nest of whole bytes. */
#pragma once
#include "../env.h"
#include "nest.h"

static void dlxi_move(dlxi_byte *dst, const dlxi_byte *src, dlxi_nest *nest, bool bools,
                      const dlx_env *env) {
    dlxi_cursor at;
    (void)env;
    dlxi_seek(&at, nest->loops, nest->depth, 0);
    do {
        for (int64_t i = 0; i < nest->size; i++)
            dst[at.to + i] = bools ? src[at.from + i] != 0 : src[at.from + i];
    } while (dlxi_advance(&at, nest->loops, nest->depth));
}
