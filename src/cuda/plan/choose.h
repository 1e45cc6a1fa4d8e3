/* Choosing the kernel for a nest. */
#pragma once
#include "../../plan/nest.h"
#include "../kernels/arguments.h"
#include "box.h"
#include "launch.h"
#include "strided.h"
#include "transpose.h"

#include <string.h>

/* Plans a launch of the first kernel that suits the nest, in the order of their expected speed.
 *
 * `verdict` is 0 for a copy. Otherwise the launch is a scan, which only reads the source, and
 * stores any value that has a byte above 1 in the 16 bytes at the address `verdict`. */
static void dlxi_cuda_choose(dlxi_cuda_launch *launch, const dlxi_nest *nest, uint64_t verdict) {
    dlxi_cuda_arguments *arguments = &launch->arguments;
    memset(launch, 0, sizeof *launch);
    if (verdict != 0) {
        arguments->mode = DLXI_CUDA_SCAN;
        dlxi_cuda_choose_strided(launch, nest);
        arguments->dst = verdict;
        return;
    }
    arguments->mode = nest->bools ? DLXI_CUDA_NORMALIZE : DLXI_CUDA_MOVE;
    const bool tiled =
        !dlxi_cuda_can_reverse(nest) &&
        (dlxi_cuda_choose_transpose(launch, nest, 80) || dlxi_cuda_choose_box(launch, nest, true) ||
         dlxi_cuda_choose_box(launch, nest, false) || dlxi_cuda_choose_transpose(launch, nest, 10));
    if (!tiled) dlxi_cuda_choose_strided(launch, nest);
}
