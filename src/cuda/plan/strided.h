/* Planning a launch of a strided kernel, which can run any nest. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../plan/nest.h"
#include "../kernels/arguments.h"
#include "launch.h"
#include "loops.h"

/* Whether the elements of the innermost loop can be joined into aligned stores of `store` bytes. */
static bool dlxi_cuda_can_store(const dlxi_nest *nest, int64_t store) {
    return nest->depth > 0 && nest->size < store && nest->loops[0].dst_stride == nest->size &&
           nest->loops[0].count * nest->size % store == 0 &&
           dlxi_cuda_dst_bits(nest, 1) % (uint64_t)store == 0;
}

/* Whether the innermost loop runs backwards through the source, and is whole aligned vectors on
 * both sides. */
static bool dlxi_cuda_can_reverse(const dlxi_nest *nest) {
    if (!dlxi_cuda_can_store(nest, DLXI_CUDA_VECTOR) || nest->loops[0].src_stride != -nest->size)
        return false;
    dlxi_nest ends = *nest;
    ends.src += (uint64_t)nest->size;
    return dlxi_cuda_src_bits(&ends, 1) % DLXI_CUDA_VECTOR == 0;
}

static void dlxi_cuda_choose_strided(dlxi_cuda_launch *launch, const dlxi_nest *given) {
    dlxi_nest nest = *given;
    dlxi_cuda_strided *strided = &launch->arguments.strided;
    int64_t per_store = 1;
    launch->kernel = DLXI_CUDA_STRIDED + dlxi_cuda_log2(nest.size);
    if (dlxi_cuda_can_reverse(&nest)) {
        launch->kernel = DLXI_CUDA_STRIDED + dlxi_cuda_log2(DLXI_CUDA_VECTOR);
        strided->reverse = (uint32_t)nest.size;
        per_store = DLXI_CUDA_VECTOR / nest.size;
        nest.src -= (uint64_t)(DLXI_CUDA_VECTOR - nest.size);
    } else if (launch->arguments.mode != DLXI_CUDA_SCAN && dlxi_cuda_can_store(&nest, 4)) {
        launch->kernel = DLXI_CUDA_GATHER + dlxi_cuda_log2(nest.size);
        strided->step = nest.loops[0].src_stride;
        per_store = 4 / nest.size;
    }
    if (per_store > 1) {
        dlxi_loop *inner = &nest.loops[0];
        inner->count /= per_store;
        inner->dst_stride *= per_store;
        inner->src_stride = inner->count > 1 ? inner->src_stride * per_store : 0;
    }
    const int64_t stores = dlxi_cuda_add_loops(launch, &nest, 0);
    strided->count = (uint32_t)stores;
    launch->blocks = (uint32_t)dlxi_divide_up(stores, (int64_t)DLXI_CUDA_THREADS * DLXI_CUDA_ITEMS);
}
