/* Copies between places (the host, and each GPU), and between views that overlap. They have up to
 * three stages: pack into a dense buffer, send that as plain bytes, and unpack. */
#pragma once
#include "relayout.h"
#include "scratch.h"
#include "streams.h"

typedef struct dlxi_cuda_route {
    int from, to;  /* a GPU's number, or DLXI_CUDA_HOST */
    bool pageable; /* the host's side is labelled cpu */
    bool packs, unpacks;
    uint64_t bytes;  /* that are sent */
    uint64_t source; /* where they start, if there is no packing */
    uint64_t target; /* where they go, if there is no unpacking */
    /* The buffer's side of each counts from 0 until there is a buffer. */
    dlxi_cuda_nest pack, unpack;
} dlxi_cuda_route;

/* One side of a nest, for dlx_copy. */
static void dlxi_cuda_host_view(dlx_view *view, const dlxi_cuda_nest *nest, bool of_dst) {
    const uint8_t code = nest->mode == DLXI_CUDA_NORMALIZE ? DLX_DTYPE_BOOL : DLX_DTYPE_UINT;
    int64_t shape[DLX_MAX_NDIM], strides[DLX_MAX_NDIM];
    for (int at = 0; at < nest->count; at++) {
        const dlxi_cuda_axis *axis = &nest->axes[nest->count - 1 - at];
        shape[at] = axis->extent;
        strides[at] = of_dst ? axis->dst : axis->src;
    }
    shape[nest->count] = nest->size;
    strides[nest->count] = 1;
    (void)dlx_view_init(view, dlxi_cuda_pointer(of_dst ? nest->dst : nest->src),
                        dlx_dtype_of(code, 8), nest->count + 1, shape, strides, NULL);
}

/* Packs or unpacks, in the stream's order. */
static bool dlxi_cuda_stage(dlxi_cuda_call *call, const dlxi_cuda_nest *nest, int place) {
    if (place != DLXI_CUDA_HOST) return dlxi_cuda_relayout(call, nest);
    dlx_view dst, src;
    dlxi_cuda_host_view(&dst, nest, true);
    dlxi_cuda_host_view(&src, nest, false);
    return dlxi_cuda_finish(call) &&
           dlxi_cuda_passed(call, dlx_copy(&dst, &src, &call->env.host, call->err));
}

/* The bytes travel in the source's layout if it has no gaps and that spares a stage, or leaves the
 * work to a GPU, which is far faster at it than the host. Otherwise they go in the destination's.
 */
static void dlxi_cuda_plan_route(dlxi_cuda_route *route, const dlxi_cuda_nest *nest,
                                 dlxi_cuda_span dst, dlxi_cuda_span src, bool overlap) {
    const bool as_source = src.dense && !overlap && (route->from == DLXI_CUDA_HOST || !dst.dense);
    route->pack = route->unpack = *nest;
    route->pack.dst = route->unpack.src = as_source ? nest->src - src.start : 0;
    int64_t dense = nest->size;
    for (int at = 0; at < nest->count; at++) {
        route->pack.axes[at].dst = route->unpack.axes[at].src =
            as_source ? nest->axes[at].src : dense;
        dense *= nest->axes[at].extent;
    }
    dlxi_cuda_tidy(&route->pack);
    dlxi_cuda_tidy(&route->unpack);
    route->bytes = as_source ? src.bytes : (uint64_t)dense;
    route->source = src.start;
    route->target = dst.start;
    route->packs = overlap || (!as_source && route->pack.count > 0);
    route->unpacks = route->from == route->to || route->unpack.count > 0;
    if (nest->mode == DLXI_CUDA_NORMALIZE && !route->packs && !route->unpacks)
        *(route->to != DLXI_CUDA_HOST ? &route->unpacks : &route->packs) = true;
    if (route->packs) route->unpack.mode = DLXI_CUDA_MOVE;
}

/* Packs, if the route does. The caller drops *packed. */
static bool dlxi_cuda_pack(dlxi_cuda_call *call, dlxi_cuda_route *route,
                           dlxi_cuda_scratch *packed) {
    if (!route->packs) return true;
    if (!dlxi_cuda_get_scratch(call, packed, route->from, route->bytes)) return false;
    route->source = (uintptr_t)packed->memory;
    route->pack.dst += route->source;
    return dlxi_cuda_stage(call, &route->pack, route->from);
}

/* The caller's stream is the destination's, so the source's GPU works on a default stream of its
 * own, between an event each way. That also orders the copy after what was queued there. */
static bool dlxi_cuda_send_to_peer(dlxi_cuda_call *call, dlxi_cuda_route *route) {
    cudaStream_t mine = call->env.stream;
    cudaStream_t theirs =
        mine == DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY) ? mine : DLXI_CUDA_STREAM(DLXI_CUDA_PER_THREAD);
    dlxi_cuda_scratch packed = DLX_ZERO;
    if (dlxi_cuda_hand_over(call, theirs, route->from, mine)) {
        call->env.stream = theirs;
        if (dlxi_cuda_pack(call, route, &packed))
            (void)DLXI_CUDA_DO(call, cudaMemcpyPeerAsync, dlxi_cuda_pointer(route->target),
                               route->to, dlxi_cuda_pointer(route->source), route->from,
                               (size_t)route->bytes, theirs);
        dlxi_cuda_drop_scratch(call, &packed);
        if (call->status != DLX_OK || !dlxi_cuda_hand_over(call, mine, route->to, theirs)) {
            (void)dlxi_cuda_switch(call, route->from);
            (void)dlxi_cuda_finish(call);
        }
        call->env.stream = mine;
    }
    return dlxi_cuda_switch(call, route->to) && call->status == DLX_OK;
}

static void dlxi_cuda_travel(dlxi_cuda_call *call, dlxi_cuda_route *route) {
    dlxi_cuda_scratch packed = DLX_ZERO, received = DLX_ZERO;
    bool ok = true;
    if (route->from == route->to) {
        ok = dlxi_cuda_pack(call, route, &packed);
        route->target = route->source;
    } else {
        if (route->unpacks) {
            ok = dlxi_cuda_get_scratch(call, &received, route->to, route->bytes);
            route->target = (uintptr_t)received.memory;
        }
        if (route->from != DLXI_CUDA_HOST && route->to != DLXI_CUDA_HOST)
            ok = ok && dlxi_cuda_send_to_peer(call, route);
        else
            ok = ok && dlxi_cuda_pack(call, route, &packed) &&
                 dlxi_cuda_memcpy(call, route->target, route->source, route->bytes);
    }
    route->unpack.src += route->target;
    if (ok && route->unpacks) (void)dlxi_cuda_stage(call, &route->unpack, route->to);
    dlxi_cuda_drop_scratch(call, &packed);
    dlxi_cuda_drop_scratch(call, &received);
}

/* Whether the copy engine can take the nest between the host and a GPU as it is. It is slow on
 * short rows. */
static bool dlxi_cuda_is_pitched(dlxi_cuda_call *call, const dlxi_cuda_nest *nest) {
    const dlxi_cuda_axis *rows = &nest->axes[0];
    int most = 0;
    return nest->count == 1 && nest->mode == DLXI_CUDA_MOVE && nest->size >= 512 &&
           rows->dst >= nest->size && rows->src >= nest->size &&
           DLXI_CUDA_DO(call, cudaDeviceGetAttribute, &most, cudaDevAttrMaxPitch, call->device) &&
           rows->dst <= most && rows->src <= most;
}

/* The route has its places. A failure is left in the call. */
static void dlxi_cuda_transfer(dlxi_cuda_call *call, dlxi_cuda_route *route,
                               const dlxi_cuda_nest *nest) {
    const dlxi_cuda_span dst = dlxi_cuda_span_of(nest, true), src = dlxi_cuda_span_of(nest, false);
    /* All memory shares one address space, and the same bytes may come under two labels. */
    const bool overlap = dst.start - src.start < src.bytes || src.start - dst.start < dst.bytes;
    const bool with_host = route->from == DLXI_CUDA_HOST || route->to == DLXI_CUDA_HOST;
    if (route->pageable && !dlxi_cuda_outside_capture(call, "the copy needs pageable memory"))
        return;
    if (!overlap && (route->from == route->to || (with_host && dlxi_cuda_is_plain(nest)))) {
        (void)dlxi_cuda_relayout(call, nest);
    } else if (!overlap && with_host && dlxi_cuda_is_pitched(call, nest)) {
        const dlxi_cuda_axis *rows = &nest->axes[0];
        (void)DLXI_CUDA_DO(call, cudaMemcpy2DAsync, dlxi_cuda_pointer(nest->dst), (size_t)rows->dst,
                           dlxi_cuda_pointer(nest->src), (size_t)rows->src, (size_t)nest->size,
                           (size_t)rows->extent, cudaMemcpyDefault, call->env.stream);
    } else if (call->status == DLX_OK &&
               dlxi_cuda_outside_capture(call, "the copy needs scratch memory or a second GPU")) {
        dlxi_cuda_plan_route(route, nest, dst, src, overlap);
        dlxi_cuda_travel(call, route);
    }
}
