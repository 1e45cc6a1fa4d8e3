/* Running a nest on the current device. */
#pragma once
#include "box.h"
#include "module.h"
#include "transpose.h"

/* The kernels number their steps in 31 bits. Tests lower the limit. */
#ifndef DLXI_CUDA_MOST_STEPS
#define DLXI_CUDA_MOST_STEPS INT32_MAX
#endif

/* The fastest kernel that the nest suits. */
static void dlxi_cuda_choose(dlxi_cuda_launch *launch, const dlxi_cuda_nest *nest) {
    memset(launch, 0, sizeof *launch);
    const bool tiled =
        nest->mode != DLXI_CUDA_SCAN && !dlxi_cuda_can_reverse(nest) &&
        (dlxi_cuda_choose_transpose(launch, nest, 80) || dlxi_cuda_choose_box(launch, nest, true) ||
         dlxi_cuda_choose_box(launch, nest, false) || dlxi_cuda_choose_transpose(launch, nest, 10));
    if (!tiled) dlxi_cuda_choose_strided(launch, nest);
}

/* A scan has no destination: whatever it stores goes to `verdict`. */
static bool dlxi_cuda_run_part(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                               dlxi_cuda_nest *part, uint64_t verdict) {
    dlxi_cuda_launch launch;
    dlxi_cuda_tidy(part);
    dlxi_cuda_cut(part);
    dlxi_cuda_choose(&launch, part);
    if (part->mode == DLXI_CUDA_SCAN) {
        launch.arguments.dst = verdict;
        for (uint32_t at = 0; at < launch.arguments.loop_count; at++)
            launch.arguments.loops[at].dst = 0;
    }
    return dlxi_cuda_start(call, module, &launch);
}

/* How much of an axis goes into one launch. A part ends on a round index, to keep the alignment of
 * the next. Narrow elements leave a long axis's odd end to a small launch, since it would deny the
 * whole its wide accesses. */
static int64_t dlxi_cuda_part_length(int64_t left, int64_t room, int64_t size) {
    const int64_t length = dlxi_cuda_min(left, room), round = DLXI_CUDA_THREADS;
    const bool odd_end = size < 4 && length % DLXI_CUDA_VECTOR != 0 && length > round * round;
    return odd_end || (length < left && length > round) ? length - length % round : length;
}

/* One launch, unless the nest is too large for one or has an odd end. */
static bool dlxi_cuda_run(dlxi_cuda_call *call, const dlxi_cuda_nest *given, uint64_t verdict) {
    const dlxi_cuda_module *module = dlxi_cuda_kernels(call);
    if (module == NULL) return false;
    dlxi_cuda_nest nest = *given;
    dlxi_cuda_cut(&nest);
    if (nest.count == 0) return dlxi_cuda_run_part(call, module, &nest, verdict);
    int split = 0;
    int64_t room = DLXI_CUDA_MOST_STEPS, repeats = 1;
    for (; split < nest.count - 1 && nest.axes[split].extent <= room; split++)
        room /= nest.axes[split].extent;
    for (int at = split + 1; at < nest.count; at++) repeats *= nest.axes[at].extent;
    const dlxi_cuda_axis *axis = &nest.axes[split];
    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        for (int64_t first = 0, length = 0; first < axis->extent; first += length) {
            dlxi_cuda_nest part = nest;
            length = dlxi_cuda_part_length(axis->extent - first, room, nest.size);
            part.count = split + 1;
            part.axes[split].extent = length;
            dlxi_cuda_advance(&part, axis, first);
            int64_t rest = repeat;
            for (int at = split + 1; at < nest.count; rest /= nest.axes[at++].extent)
                dlxi_cuda_advance(&part, &nest.axes[at], rest % nest.axes[at].extent);
            if (!dlxi_cuda_run_part(call, module, &part, verdict)) return false;
        }
    }
    return true;
}

static bool dlxi_cuda_is_plain(const dlxi_cuda_nest *nest) {
    return nest->count == 0 && nest->mode == DLXI_CUDA_MOVE;
}

static bool dlxi_cuda_memcpy(dlxi_cuda_call *call, uint64_t dst, uint64_t src, uint64_t bytes) {
    return DLXI_CUDA_DO(call, cudaMemcpyAsync, dlxi_cuda_pointer(dst), dlxi_cuda_pointer(src),
                        (size_t)bytes, cudaMemcpyDefault, call->env.stream);
}

/* Both sides are within the current device's reach, and share no byte. */
static bool dlxi_cuda_relayout(dlxi_cuda_call *call, const dlxi_cuda_nest *nest) {
    if (!dlxi_cuda_is_plain(nest)) return dlxi_cuda_run(call, nest, 0);
    return dlxi_cuda_memcpy(call, nest->dst, nest->src, (uint64_t)nest->size);
}
