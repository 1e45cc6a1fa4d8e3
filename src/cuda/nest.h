/* A copy as a nest of loops over bytes, with nothing left of dtypes or of the order of the axes. */
#pragma once
#include "api.h"
#include "arguments.h"

typedef struct dlxi_cuda_axis {
    int64_t extent, dst, src;
} dlxi_cuda_axis;

/* Each step moves `size` contiguous bytes. No axis has extent 1, so there are at most 62. */
typedef struct dlxi_cuda_nest {
    uint64_t dst, src;
    int64_t size;
    uint32_t mode;
    int count;
    dlxi_cuda_axis axes[DLX_MAX_NDIM];
} dlxi_cuda_nest;

static int64_t dlxi_cuda_abs(int64_t value) { return value < 0 ? -value : value; }
static int64_t dlxi_cuda_min(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t dlxi_cuda_parts(int64_t whole, int64_t part) { return (whole + part - 1) / part; }
static void *dlxi_cuda_pointer(uint64_t address) { return (void *)(uintptr_t)address; }

/* Whether `outer` is `extent` times `inner`, which may be too large to multiply. */
static bool dlxi_cuda_continues(int64_t outer, int64_t inner, int64_t extent) {
    return outer % extent == 0 && outer / extent == inner;
}

/* Moves the start of the nest to another index of an axis. */
static void dlxi_cuda_advance(dlxi_cuda_nest *nest, const dlxi_cuda_axis *axis, int64_t index) {
    nest->dst += (uint64_t)index * (uint64_t)axis->dst;
    nest->src += (uint64_t)index * (uint64_t)axis->src;
}

static void dlxi_cuda_flip(dlxi_cuda_nest *nest, dlxi_cuda_axis *axis) {
    dlxi_cuda_advance(nest, axis, axis->extent - 1);
    axis->dst = -axis->dst;
    axis->src = -axis->src;
}

/* Puts the axes in the destination's order, forwards and the fastest first, and fuses what it can.
 */
static void dlxi_cuda_tidy(dlxi_cuda_nest *nest) {
    dlxi_cuda_axis *axes = nest->axes;
    int count = 0;
    for (int next = 0; next < nest->count; next++) {
        dlxi_cuda_axis axis = axes[next];
        if (axis.extent == 1) continue;
        if (axis.dst < 0) dlxi_cuda_flip(nest, &axis);
        int at = count++;
        for (; at > 0 && axes[at - 1].dst > axis.dst; at--) axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    nest->count = 0;
    for (int next = 0; next < count; next++) {
        const dlxi_cuda_axis axis = axes[next];
        dlxi_cuda_axis *last = nest->count > 0 ? &axes[nest->count - 1] : NULL;
        if (last == NULL && axis.dst == nest->size && axis.src == nest->size)
            nest->size *= axis.extent;
        else if (last != NULL && dlxi_cuda_continues(axis.dst, last->dst, last->extent) &&
                 dlxi_cuda_continues(axis.src, last->src, last->extent))
            last->extent *= axis.extent;
        else
            axes[nest->count++] = axis;
    }
}

/* For valid views that have elements and equal shapes. It counts from 0 in the unit of `size`. */
static void dlxi_cuda_nest_of(dlxi_cuda_nest *nest, const dlx_view *dst, const dlx_view *src,
                              int64_t size) {
    nest->dst = nest->src = 0;
    nest->size = size;
    nest->mode = DLXI_CUDA_MOVE;
    nest->count = 0;
    for (int32_t index = 0; index < dst->ndim; index++) {
        if (dst->shape[index] == 1) continue; /* its strides may be anything */
        const dlxi_cuda_axis axis = {dst->shape[index], dst->strides[index] * size,
                                     src->strides[index] * size};
        nest->axes[nest->count++] = axis;
    }
    dlxi_cuda_tidy(nest);
}

/* The starts and the strides from axis `first` on, joined so that one test checks an alignment. */
static uint64_t dlxi_cuda_dst_bits(const dlxi_cuda_nest *nest, int first) {
    uint64_t bits = nest->dst;
    for (int at = first; at < nest->count; at++) bits |= (uint64_t)nest->axes[at].dst;
    return bits;
}

static uint64_t dlxi_cuda_src_bits(const dlxi_cuda_nest *nest, int first) {
    uint64_t bits = nest->src;
    for (int at = first; at < nest->count; at++) bits |= (uint64_t)nest->axes[at].src;
    return bits;
}

static uint64_t dlxi_cuda_all_bits(const dlxi_cuda_nest *nest) {
    return dlxi_cuda_dst_bits(nest, 0) | dlxi_cuda_src_bits(nest, 0) | (uint64_t)nest->size;
}

/* Cuts each step into the widest accesses that are aligned everywhere: a misaligned one would kill
 * the context. */
static void dlxi_cuda_cut(dlxi_cuda_nest *nest) {
    const uint64_t bits = dlxi_cuda_all_bits(nest) | DLXI_CUDA_VECTOR;
    const int64_t size = (int64_t)(bits & (0 - bits));
    if (size == nest->size) return;
    const dlxi_cuda_axis inner = {nest->size / size, size, size};
    for (int at = nest->count++; at > 0; at--) nest->axes[at] = nest->axes[at - 1];
    nest->axes[0] = inner;
    nest->size = size;
}

/* The memory of one side, as a copy onto itself: it has no axis left if it has no gaps. */
static void dlxi_cuda_footprint(dlxi_cuda_nest *out, const dlxi_cuda_nest *nest, bool of_dst) {
    *out = *nest;
    out->dst = out->src = of_dst ? nest->dst : nest->src;
    for (int at = 0; at < out->count; at++) {
        dlxi_cuda_axis *axis = &out->axes[at];
        axis->dst = axis->src = of_dst ? axis->dst : axis->src;
        if (axis->dst == 0) axis->extent = 1;
    }
    dlxi_cuda_tidy(out);
}

typedef struct dlxi_cuda_span {
    uint64_t start, bytes;
    bool dense;
} dlxi_cuda_span;

static dlxi_cuda_span dlxi_cuda_span_of(const dlxi_cuda_nest *nest, bool of_dst) {
    dlxi_cuda_nest side;
    dlxi_cuda_footprint(&side, nest, of_dst);
    dlxi_cuda_span span = {side.dst, (uint64_t)side.size, side.count == 0};
    for (int at = 0; at < side.count; at++)
        span.bytes += (uint64_t)(side.axes[at].extent - 1) * (uint64_t)side.axes[at].dst;
    return span;
}
