/* Planning a launch of a strided kernel, which can run any nest. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../plan/nest.h"
#include "../kernels/arguments.h"
#include "launch.h"
#include "loops.h"

/* A thread stores at least this much, if the nest allows, to repay finding its first addresses. */
enum { DLXI_CUDA_THREAD_BYTES = 32 };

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

/* How many of a loop's `count` steps a thread jumps over, to make at most `stores` stores. Each
 * step has `inner` stores. The span that results fills a block, and is a multiple of `unit`. */
static int64_t dlxi_cuda_jump_length(int64_t count, int64_t inner, int64_t stores, int64_t unit) {
    int64_t length =
        dlxi_max(dlxi_divide_up(count, stores), dlxi_divide_up(DLXI_CUDA_THREADS, inner));
    while (length * inner % unit != 0) length++;
    return length;
}

/* Takes a jump that gives each thread nearer to `stores` stores, if a loop offers one. An outer
 * loop keeps more neighbouring threads together, so the search goes inwards, and a later jump has
 * to save a fifth of the threads. */
static void dlxi_cuda_improve_jump(dlxi_cuda_strided *strided, const dlxi_nest *nest,
                                   int64_t stores, int64_t unit) {
    const int64_t total = dlxi_steps(nest->loops, nest->depth);
    for (int at = nest->depth - 1; at >= 0; at--) {
        const dlxi_loop *loop = &nest->loops[at];
        const int64_t inner = dlxi_steps(nest->loops, at);
        const int64_t length = dlxi_cuda_jump_length(loop->count, inner, stores, unit);
        const int64_t threads = total / loop->count * length;
        if (threads * 5 > (int64_t)strided->threads * 4) continue;
        strided->threads = (uint32_t)threads;
        strided->slab = (uint32_t)(inner * loop->count);
        strided->span = dlxi_cuda_divisor_of(inner * length);
        strided->dst_jump = (uint64_t)length * (uint64_t)loop->dst_stride;
        strided->src_jump = (uint64_t)length * (uint64_t)loop->src_stride;
    }
}

/* Starts with one store for each thread. A jump is best whole warps, and at least whole sectors, so
 * that a warp's later stores are as well aligned as its first. */
static void dlxi_cuda_choose_jump(dlxi_cuda_strided *strided, const dlxi_nest *nest,
                                  int64_t store) {
    const int64_t stores = dlxi_max(DLXI_CUDA_THREAD_BYTES / store, DLXI_CUDA_ITEMS);
    strided->threads = strided->slab = (uint32_t)dlxi_steps(nest->loops, nest->depth);
    strided->span = dlxi_cuda_divisor_of(strided->slab);
    dlxi_cuda_improve_jump(strided, nest, stores, DLXI_CUDA_WARP);
    dlxi_cuda_improve_jump(strided, nest, stores, DLXI_CUDA_SECTOR / store);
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
    dlxi_cuda_choose_jump(strided, &nest, nest.size * per_store);
    (void)dlxi_cuda_add_loops(launch, &nest, 0);
    strided->outermost = launch->arguments.depth > 0 ? launch->arguments.depth - 1 : 0;
    launch->blocks = (uint32_t)dlxi_divide_up(strided->threads, DLXI_CUDA_THREADS);
}
