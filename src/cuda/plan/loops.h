/* What planning for a GPU needs to know about a nest: its alignment and its address ranges. */
#pragma once
#include "../../plan/nest.h"
#include "../kernels/arguments.h"

/* The OR of the start address and the strides of the loops from `first` on. If the result is a
 * multiple of a power of two, so is every address that those loops reach. */
static uint64_t dlxi_cuda_dst_bits(const dlxi_nest *nest, int first) {
    uint64_t bits = nest->dst;
    for (int at = first; at < nest->depth; at++) bits |= (uint64_t)nest->loops[at].dst_stride;
    return bits;
}

static uint64_t dlxi_cuda_src_bits(const dlxi_nest *nest, int first) {
    uint64_t bits = nest->src;
    for (int at = first; at < nest->depth; at++) bits |= (uint64_t)nest->loops[at].src_stride;
    return bits;
}

/* Moves a loop inwards, to the index `to`. The other loops keep their order. */
static void dlxi_cuda_move_loop(dlxi_nest *nest, int to, int from) {
    const dlxi_loop loop = nest->loops[from];
    for (; from > to; from--) nest->loops[from] = nest->loops[from - 1];
    nest->loops[to] = loop;
}

/* Splits the element into the widest accesses, up to 16 bytes, that are aligned at every step: a
 * misaligned access would kill the CUDA context. For example, an element of 24 bytes at multiples
 * of 8 becomes an inner loop of 3 steps with an element of 8 bytes. */
static void dlxi_cuda_split_element(dlxi_nest *nest) {
    const uint64_t bits = dlxi_cuda_dst_bits(nest, 0) | dlxi_cuda_src_bits(nest, 0) |
                          (uint64_t)nest->size | DLXI_CUDA_VECTOR;
    const int64_t size = (int64_t)(bits & (0 - bits));
    if (size == nest->size) return;
    const dlxi_loop inner = {nest->size / size, size, size};
    nest->loops[nest->depth] = inner;
    dlxi_cuda_move_loop(nest, 0, nest->depth++);
    nest->size = size;
}

/* Makes *out a nest that visits the bytes of one side of `nest`, in the order of their addresses.
 * If those bytes have no gaps, it has no loops. */
static void dlxi_cuda_footprint(dlxi_nest *out, const dlxi_nest *nest, bool of_dst) {
    *out = *nest;
    out->dst = out->src = of_dst ? nest->dst : nest->src;
    for (int at = 0; at < out->depth; at++) {
        dlxi_loop *loop = &out->loops[at];
        loop->dst_stride = loop->src_stride = of_dst ? loop->dst_stride : loop->src_stride;
    }
    dlxi_simplify_nest(out);
}

/* The addresses that one side of a nest spans, from the lowest to the highest. */
typedef struct dlxi_cuda_range {
    uint64_t start, bytes;
    bool dense; /* it has no gaps */
} dlxi_cuda_range;

static dlxi_cuda_range dlxi_cuda_range_of(const dlxi_nest *nest, bool of_dst) {
    dlxi_nest side;
    dlxi_cuda_footprint(&side, nest, of_dst);
    dlxi_cuda_range range = {side.dst, (uint64_t)side.size, side.depth == 0};
    for (int at = 0; at < side.depth; at++)
        range.bytes += (uint64_t)(side.loops[at].count - 1) * (uint64_t)side.loops[at].dst_stride;
    return range;
}
