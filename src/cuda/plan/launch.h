/* One launch of a kernel: which kernel, how many blocks, and its arguments.
 *
 * The functions that plan a launch make no CUDA call. They take a nest that has been through
 * dlxi_cuda_split_element, so its size is 1, 2, 4, 8 or 16, and that has fewer than 2^31 steps. */
#pragma once
#include "../../plan/nest.h"
#include "../kernels/arguments.h"

/* Indices into dlxi_cuda_kernel_names. Add log2 of the element size to get a family's kernel for
 * that size. The box kernel takes every size. */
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

/* Gives the launch the nest's addresses, and its loops from `first` on. Returns how many steps
 * those loops take in all. */
static int64_t dlxi_cuda_add_loops(dlxi_cuda_launch *launch, const dlxi_nest *nest, int first) {
    dlxi_cuda_arguments *arguments = &launch->arguments;
    arguments->dst = nest->dst;
    arguments->src = nest->src;
    arguments->depth = 0;
    for (int at = first; at < nest->depth; at++) {
        const dlxi_loop *loop = &nest->loops[at];
        const dlxi_cuda_loop added = {loop->dst_stride, loop->src_stride,
                                      dlxi_cuda_divisor_of(loop->count)};
        if (loop->count > 1) arguments->loops[arguments->depth++] = added;
    }
    return dlxi_steps(nest->loops + first, nest->depth - first);
}
