/* A launch of a kernel, and the choice of the one that takes any nest. Choosing calls no CUDA.
 * From here on a nest is cut: its size is 1, 2, 4, 8 or 16, and it has under 2^31 steps. */
#pragma once
#include "nest.h"

#include <string.h>

/* In each family, a kernel for each size from 1 up. */
enum {
    DLXI_CUDA_STRIDED = 0,
    DLXI_CUDA_GATHER = 5,
    DLXI_CUDA_TRANSPOSE = 7,
    DLXI_CUDA_BOX = 12,
    DLXI_CUDA_KERNELS
};

static const char *const dlxi_cuda_kernel_names[DLXI_CUDA_KERNELS] = {
    "dlxi_strided_1_1", "dlxi_strided_2_2",   "dlxi_strided_4_4",
    "dlxi_strided_8_8", "dlxi_strided_16_16", "dlxi_strided_1_4",
    "dlxi_strided_2_4", "dlxi_transpose_1",   "dlxi_transpose_2",
    "dlxi_transpose_4", "dlxi_transpose_8",   "dlxi_transpose_16",
    "dlxi_box"};

typedef struct dlxi_cuda_launch {
    int kernel;
    uint32_t blocks;
    dlxi_cuda_arguments arguments;
} dlxi_cuda_launch;

/* Rounded up. */
static int dlxi_cuda_log2(int64_t value) {
    int bits = 0;
    while ((INT64_C(1) << bits) < value) bits++;
    return bits;
}

/* Granlund and Montgomery's division by multiplication; a GPU has no instruction to divide. */
static dlxi_cuda_divisor dlxi_cuda_divisor_of(int64_t value) {
    const int shift = dlxi_cuda_log2(value);
    const int64_t magic = (((INT64_C(1) << shift) - value) << 32) / value + 1;
    const dlxi_cuda_divisor divisor = {(uint32_t)value, (uint32_t)magic, (uint32_t)shift, 0};
    return divisor;
}

/* Makes the axes from `first` on the launch's loops, and returns how many steps they take. */
static int64_t dlxi_cuda_add_loops(dlxi_cuda_launch *launch, const dlxi_cuda_nest *nest,
                                   int first) {
    dlxi_cuda_arguments *arguments = &launch->arguments;
    int64_t steps = 1;
    arguments->dst = nest->dst;
    arguments->src = nest->src;
    arguments->mode = nest->mode;
    arguments->loop_count = 0;
    for (int at = first; at < nest->count; at++) {
        const dlxi_cuda_axis *axis = &nest->axes[at];
        const dlxi_cuda_loop loop = {axis->dst, axis->src, dlxi_cuda_divisor_of(axis->extent)};
        if (axis->extent > 1) arguments->loops[arguments->loop_count++] = loop;
        steps *= axis->extent;
    }
    return steps;
}

/* Moves an axis to an earlier place, and keeps the order of the others. */
static void dlxi_cuda_bring(dlxi_cuda_nest *nest, int to, int from) {
    const dlxi_cuda_axis axis = nest->axes[from];
    for (; from > to; from--) nest->axes[from] = nest->axes[from - 1];
    nest->axes[to] = axis;
}

/* Whether the fastest axis can be written in aligned stores of that many bytes. */
static bool dlxi_cuda_can_store(const dlxi_cuda_nest *nest, int64_t store) {
    return nest->count > 0 && nest->size < store && nest->axes[0].dst == nest->size &&
           nest->axes[0].extent * nest->size % store == 0 &&
           dlxi_cuda_dst_bits(nest, 1) % (uint64_t)store == 0;
}

/* Whether the fastest axis runs backwards in the source, in aligned vectors. */
static bool dlxi_cuda_can_reverse(const dlxi_cuda_nest *nest) {
    if (!dlxi_cuda_can_store(nest, DLXI_CUDA_VECTOR) || nest->axes[0].src != -nest->size)
        return false;
    dlxi_cuda_nest ends = *nest;
    ends.src += (uint64_t)nest->size;
    return dlxi_cuda_src_bits(&ends, 1) % DLXI_CUDA_VECTOR == 0;
}

static void dlxi_cuda_choose_strided(dlxi_cuda_launch *launch, const dlxi_cuda_nest *given) {
    dlxi_cuda_nest nest = *given;
    dlxi_cuda_strided *strided = &launch->arguments.strided;
    int64_t per_store = 1;
    launch->kernel = DLXI_CUDA_STRIDED + dlxi_cuda_log2(nest.size);
    if (dlxi_cuda_can_reverse(&nest)) {
        launch->kernel = DLXI_CUDA_STRIDED + dlxi_cuda_log2(DLXI_CUDA_VECTOR);
        strided->reverse = (uint32_t)nest.size;
        per_store = DLXI_CUDA_VECTOR / nest.size;
        nest.src -= (uint64_t)(DLXI_CUDA_VECTOR - nest.size);
    } else if (nest.mode != DLXI_CUDA_SCAN && dlxi_cuda_can_store(&nest, 4)) {
        launch->kernel = DLXI_CUDA_GATHER + dlxi_cuda_log2(nest.size);
        strided->step = nest.axes[0].src;
        per_store = 4 / nest.size;
    }
    if (per_store > 1) {
        dlxi_cuda_axis *fastest = &nest.axes[0];
        fastest->extent /= per_store;
        fastest->dst *= per_store;
        fastest->src = fastest->extent > 1 ? fastest->src * per_store : 0;
    }
    const int64_t stores = dlxi_cuda_add_loops(launch, &nest, 0);
    strided->count = (uint32_t)stores;
    launch->blocks =
        (uint32_t)dlxi_cuda_parts(stores, (int64_t)DLXI_CUDA_THREADS * DLXI_CUDA_ITEMS);
}
