/* dlx_copy: its checks, and the way from two views to the loops that move their bytes. */
#pragma once
#include "../layout.h"
#include "../storage.h"
#include "bits.h"
#include "move.h"
#include "overlap.h"

/* Copies between valid host views that have elements, equal shapes and no byte in common. */
static void dlxi_copy_apart(const dlx_view *dst, const dlx_view *src, const dlx_env *env) {
    dlxi_byte *to = (dlxi_byte *)dlxi_address(dst->data, dst->byte_offset);
    const dlxi_byte *from = (const dlxi_byte *)dlxi_address(src->data, src->byte_offset);
    dlxi_nest nest;
    if (dlxi_is_packed(dst) || dlxi_is_packed(src)) {
        const int64_t room = dlxi_pitch_bits(dst);
        dlxi_build_nest(&nest, dst, room, src, dlxi_pitch_bits(src));
        nest.size = dlxi_element_bits(dst->dtype);
        if (dlxi_is_packed(dst)) dlxi_widen(&nest);
        if (!dlxi_bits_to_bytes(&nest)) {
            dlxi_move_bits(to, from, &nest, dlxi_max(room, nest.size));
            return;
        }
    } else {
        nest.size = dlxi_element_bytes(dst->dtype);
        dlxi_build_nest(&nest, dst, nest.size, src, nest.size);
        dlxi_widen(&nest);
    }
    const bool bools = dlxi_is_bool(dst->dtype) || dlxi_is_bool(src->dtype);
    dlxi_move(to + nest.to, from + nest.from, &nest, bools, env);
}

DLXI_NOINLINE dlx_status dlxi_copy_through_temporary(const dlx_view *dst, const dlx_view *src,
                                                     uint64_t count, const dlx_env *env,
                                                     dlx_error *err) {
    dlx_view temporary;
    dlx_owner owner;
    uint64_t bytes = 0;
    dlxi_assign(&temporary, dst);
    dlxi_lay_out(&temporary, DLX_LAYOUT_DENSE);
    temporary.byte_offset = 0;
    (void)dlxi_dense_bytes(&bytes, dst, count); /* validation has seen that it fits */
    DLXI_TRY(dlxi_new_storage(&temporary, &owner, bytes, 64, env, err));
    dlxi_copy_apart(&temporary, src, env);
    dlxi_copy_apart(dst, &temporary, env);
    owner.release(owner.context);
    return DLX_OK;
}

DLXI_COLD void dlxi_report_unlike(dlx_error *err, const dlx_view *dst, const dlx_view *src,
                                  const char *cause) {
    char other[128];
    dlxi_text text = dlxi_text_in(other, sizeof other);
    dlxi_append_short_view(&text, dst);
    dlxi_report(err, src, "cannot be copied to %s: %s", other, cause);
}

/* Checks that the valid view `src` can be copied to the valid view `dst`. */
DLXI_INLINE dlx_status dlxi_check_copy(const dlx_view *dst, const dlx_view *src, bool empty,
                                       dlx_error *err) {
    bool same_shape = dst->ndim == src->ndim;
    int32_t broadcast = -1;
    for (int32_t axis = 0; same_shape && axis < dst->ndim; axis++) {
        same_shape = dst->shape[axis] == src->shape[axis];
        if (dst->strides[axis] == 0 && dst->shape[axis] > 1) broadcast = axis;
    }
    if (!same_shape) {
        dlxi_report_unlike(err, dst, src, "the shapes must be equal");
        return DLX_ERROR_ARGUMENT;
    }
    if (!dlxi_same_values(dst->dtype, src->dtype) || dst->dtype.lanes != src->dtype.lanes) {
        dlxi_report_unlike(err, dst, src, "the dtypes differ; cast it first");
        return DLX_ERROR_UNSUPPORTED;
    }
    if ((dst->flags & DLX_FLAG_READ_ONLY) != 0)
        return DLXI_FAIL(DLX_ERROR_READ_ONLY, err, dst,
                         "is read-only, so it cannot be a destination; conform it with `writable` "
                         "first");
    if (empty) return DLX_OK;
    if (broadcast >= 0)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, dst,
                         "has a zero stride on axis %d, so it cannot be a destination; give each "
                         "element its own memory",
                         (int)broadcast);
    if (!dlxi_is_host(dst->device) || !dlxi_is_host(src->device))
        return DLXI_FAIL(
            DLX_ERROR_DEVICE, err, dlxi_is_host(dst->device) ? src : dst,
            "is out of the CPU's reach; use dlx_cuda_copy or dlx_cuda_conform, or that "
            "device's own library");
    return DLX_OK;
}

DLX_API dlx_status dlx_copy(const dlx_view *dst, const dlx_view *src, const dlx_env *env,
                            dlx_error *err) {
    DLXI_REQUIRE(dst, err);
    DLXI_REQUIRE(src, err);
    dlxi_span dst_span;
    dlxi_span src_span;
    DLXI_TRY(dlxi_resolve_env(&env, err));
    DLXI_TRY(dlxi_validate(&dst_span, dst, err));
    DLXI_TRY(dlxi_validate(&src_span, src, err));
    DLXI_TRY(dlxi_check_copy(dst, src, dst_span.count == 0, err));
    if (dst_span.count == 0) return DLX_OK;
    if (dlxi_may_overlap(dst, &dst_span, src, &src_span))
        return dlxi_copy_through_temporary(dst, src, dst_span.count, env, err);
    dlxi_copy_apart(dst, src, env);
    return DLX_OK;
}
