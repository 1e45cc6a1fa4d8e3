/* Running a nest on the current device, in one launch or several. */
#pragma once
#include "../base/arithmetic.h"
#include "../plan/nest.h"
#include "kernels/arguments.h"
#include "plan/choose.h"
#include "plan/launch.h"
#include "plan/loops.h"
#include "runtime/call.h"
#include "runtime/module.h"

/* The kernels number their steps in 31 bits. Tests lower the limit. */
#ifndef DLXI_CUDA_MOST_STEPS
#define DLXI_CUDA_MOST_STEPS INT32_MAX
#endif

static bool dlxi_cuda_run_part(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                               dlxi_nest *part, uint64_t verdict) {
    dlxi_cuda_launch launch;
    dlxi_simplify_nest(part);
    dlxi_cuda_split_element(part);
    dlxi_cuda_choose(&launch, part, verdict);
    return dlxi_cuda_start(call, module, &launch);
}

/* How many of a loop's `left` steps go into the next launch, which has room for `room`. A part ends
 * at a multiple of 256, so that the next part starts as well aligned as this one.
 *
 * With elements of 1 or 2 bytes, a long loop whose count is not a multiple of 16 leaves its last
 * steps to a small launch of their own. Otherwise those few steps would rule out wide accesses for
 * the whole loop. */
static int64_t dlxi_cuda_part_length(int64_t left, int64_t room, int64_t size) {
    const int64_t length = dlxi_min(left, room), round = DLXI_CUDA_THREADS;
    const bool odd_end = size < 4 && length % DLXI_CUDA_VECTOR != 0 && length > round * round;
    return odd_end || (length < left && length > round) ? length - length % round : length;
}

/* Queues the kernels for a nest. `verdict` is 0 for a copy; for a scan, see dlxi_cuda_choose.
 *
 * A nest that is too large for one launch is divided at the loop `split`. Each launch gets all the
 * loops inside it and a part of it, and the host steps through the loops outside it. */
static bool dlxi_cuda_run(dlxi_cuda_call *call, const dlxi_nest *given, uint64_t verdict) {
    const dlxi_cuda_module *module = dlxi_cuda_kernels(call);
    if (module == NULL) return false;
    dlxi_nest nest = *given;
    dlxi_cuda_split_element(&nest);
    if (nest.depth == 0) return dlxi_cuda_run_part(call, module, &nest, verdict);
    int split = 0;
    int64_t room = DLXI_CUDA_MOST_STEPS;
    for (; split < nest.depth - 1 && nest.loops[split].count <= room; split++)
        room /= nest.loops[split].count;
    const int64_t repeats = dlxi_steps(nest.loops + split + 1, nest.depth - split - 1);
    const dlxi_loop *loop = &nest.loops[split];
    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        for (int64_t first = 0, length = 0; first < loop->count; first += length) {
            dlxi_nest part = nest;
            length = dlxi_cuda_part_length(loop->count - first, room, nest.size);
            part.depth = split + 1;
            part.loops[split].count = length;
            dlxi_skip_steps(&part, loop, first);
            int64_t rest = repeat;
            for (int at = split + 1; at < nest.depth; rest /= nest.loops[at++].count)
                dlxi_skip_steps(&part, &nest.loops[at], rest % nest.loops[at].count);
            if (!dlxi_cuda_run_part(call, module, &part, verdict)) return false;
        }
    }
    return true;
}

/* Whether a memcpy does all that the nest asks for. */
static bool dlxi_cuda_is_plain(const dlxi_nest *nest) { return nest->depth == 0 && !nest->bools; }

static bool dlxi_cuda_memcpy(dlxi_cuda_call *call, uint64_t dst, uint64_t src, uint64_t bytes) {
    return DLXI_CUDA_DO(call, cudaMemcpyAsync, dlxi_pointer(dst), dlxi_pointer(src), (size_t)bytes,
                        cudaMemcpyDefault, call->env.stream);
}

/* Queues a copy between two sides that the current device can reach and that share no byte. */
static bool dlxi_cuda_relayout(dlxi_cuda_call *call, const dlxi_nest *nest) {
    if (!dlxi_cuda_is_plain(nest)) return dlxi_cuda_run(call, nest, 0);
    return dlxi_cuda_memcpy(call, nest->dst, nest->src, (uint64_t)nest->size);
}
