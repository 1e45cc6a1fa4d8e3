/* Planning a copy that cannot be made directly, because its sides overlap or are in different
 * places. A place is the host or one GPU. There are up to three stages:
 *
 *   1. pack: copy the source into a dense buffer, at the source's place;
 *   2. send: move dense bytes to the destination's place;
 *   3. unpack: copy them from a buffer there into the destination. */
#pragma once
#include "../../plan/nest.h"
#include "loops.h"

enum { DLXI_CUDA_HOST = -2 }; /* the host as a place; a GPU's place is its number */

typedef struct dlxi_cuda_route {
    int from, to;  /* the places of the source and the destination */
    bool pageable; /* one side is DLX_DEVICE_CPU memory */
    bool packs, unpacks;
    uint64_t bytes;  /* how many bytes are sent */
    uint64_t source; /* their address, if there is no packing */
    uint64_t target; /* where they go, if there is no unpacking */
    /* pack.dst and unpack.src are offsets into a buffer, until its address is added. */
    dlxi_nest pack, unpack;
} dlxi_cuda_route;

/* Chooses the stages. The bytes are normally sent in the destination's order of loops. A source
 * without gaps is sent as it is, with no packing, in two cases: it is on the host, where packing is
 * far slower than on a GPU; or the destination has gaps, and must be unpacked anyway. */
static void dlxi_cuda_plan_route(dlxi_cuda_route *route, const dlxi_nest *nest, dlxi_cuda_range dst,
                                 dlxi_cuda_range src, bool overlap) {
    const bool as_source = src.dense && !overlap && (route->from == DLXI_CUDA_HOST || !dst.dense);
    route->pack = route->unpack = *nest;
    route->pack.dst = route->unpack.src = as_source ? nest->src - src.start : 0;
    int64_t dense = nest->size;
    for (int at = 0; at < nest->depth; at++) {
        route->pack.loops[at].dst_stride = route->unpack.loops[at].src_stride =
            as_source ? nest->loops[at].src_stride : dense;
        dense *= nest->loops[at].count;
    }
    dlxi_simplify_nest(&route->pack);
    dlxi_simplify_nest(&route->unpack);
    route->bytes = as_source ? src.bytes : (uint64_t)dense;
    route->source = src.start;
    route->target = dst.start;
    route->packs = overlap || (!as_source && route->pack.depth > 0);
    route->unpacks = route->from == route->to || route->unpack.depth > 0;
    /* Sending cannot turn bools into 0 and 1, so they need exactly one stage that does. */
    if (nest->bools && !route->packs && !route->unpacks)
        *(route->to != DLXI_CUDA_HOST ? &route->unpacks : &route->packs) = true;
    if (route->packs) route->unpack.bools = false;
}
