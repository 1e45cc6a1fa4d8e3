/* Reordering and reversing axes. */
#pragma once
#include "../api/functions.h"
#include "../base/arithmetic.h"
#include "../base/device.h"
#include "../base/error.h"
#include "layout.h"
#include "queries.h"
#include "validate.h"
#include "view.h"

static void dlxi_reorder_axes(dlx_view *view, const int32_t *order) {
    dlx_view old;
    dlxi_assign(&old, view);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        view->shape[axis] = old.shape[order[axis]];
        view->strides[axis] = old.strides[order[axis]];
    }
}

DLX_API dlx_status dlx_permute(dlx_view *view, const int32_t *order, dlx_error *err) {
    dlxi_span span;
    DLXI_TRY(dlxi_validate_metadata(&span, view, err));
    int32_t axes[DLX_MAX_NDIM] = DLX_ZERO;
    uint64_t seen = 0;
    for (int32_t i = 0; i < view->ndim; i++) {
        const int32_t given = order != NULL ? order[i] : view->ndim - 1 - i;
        axes[i] = dlxi_find_axis(view, given);
        if (axes[i] < 0 || (seen >> axes[i] & 1) != 0)
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                             "cannot be permuted with order[%d] %ld; name each of its %d axes once",
                             (int)i, (long)given, (int)view->ndim);
        seen |= UINT64_C(1) << axes[i];
    }
    dlxi_reorder_axes(view, axes);
    return DLX_OK;
}

/* Moves the view's first element by `bytes`: through `data`, or through byte_offset if `data` is a
 * handle. NULL data stays NULL. */
static dlx_status dlxi_move_start(dlx_view *view, int64_t bytes, dlx_error *err) {
    if (!dlxi_has_addresses(view->device)) {
        if (bytes < 0 && dlxi_magnitude(bytes) > view->byte_offset)
            return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                             "would start before its handle if flipped; check its byte_offset");
        view->byte_offset += (uint64_t)bytes;
    } else if (view->data != NULL) {
        /* Validation ensures that data + byte_offset + bytes is above 0, but data + bytes may not
         * be. In that case, fold byte_offset into data first. */
        if (bytes < 0 && dlxi_magnitude(bytes) >= (uintptr_t)view->data) {
            view->data = dlxi_address(view->data, view->byte_offset);
            view->byte_offset = 0;
        }
        view->data = dlxi_address(view->data, (uint64_t)bytes);
    }
    return DLX_OK;
}

/* Flips each axis whose bit is set in `axes`. On failure it flips none. */
static dlx_status dlxi_flip_axes(dlx_view *view, uint64_t axes, bool empty, dlx_error *err) {
    const int64_t bits = dlxi_pitch_bits(view);
    int64_t bytes = 0;
    for (int32_t axis = 0; axis < view->ndim && !empty; axis++) {
        if ((axes >> axis & 1) == 0) continue;
        const int64_t elements = view->strides[axis] * (view->shape[axis] - 1);
        if (dlxi_is_packed(view) && elements * bits % 8 != 0)
            return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                             "would start in the middle of a byte if flipped; conform it with "
                             "`padded` first");
        bytes += dlxi_is_packed(view) ? elements * bits / 8 : elements * (bits / 8);
    }
    DLXI_TRY(dlxi_move_start(view, bytes, err));
    /* INT64_MIN cannot be negated, so it is clamped. That is harmless: validation allows it only on
     * an axis of extent 1 or in an empty view, where the stride is never used. */
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if ((axes >> axis & 1) != 0)
            view->strides[axis] = -dlxi_max(view->strides[axis], -INT64_MAX);
    return DLX_OK;
}

DLX_API dlx_status dlx_flip(dlx_view *view, int32_t axis, dlx_error *err) {
    dlxi_span span;
    DLXI_TRY(dlxi_validate_metadata(&span, view, err));
    const int32_t found = dlxi_find_axis(view, axis);
    if (found < 0)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view, "has no axis %ld to flip: its rank is %d",
                         (long)axis, (int)view->ndim);
    return dlxi_flip_axes(view, UINT64_C(1) << found, span.count == 0, err);
}

DLX_API dlx_status dlx_canonicalize(dlx_view *view, dlx_axes *undo, dlx_error *err) {
    dlxi_span span;
    DLXI_TRY(dlxi_validate_metadata(&span, view, err));
    uint64_t backward = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (view->strides[axis] < 0) backward |= UINT64_C(1) << axis;
    DLXI_TRY(dlxi_flip_axes(view, backward, span.count == 0, err));
    int32_t order[DLX_MAX_NDIM] = DLX_ZERO;
    dlxi_axis_order(order, view);
    for (int32_t axis = 0; undo != NULL && axis < view->ndim; axis++) {
        undo->order[order[axis]] = axis;
        undo->flipped[axis] = (backward >> axis & 1) != 0;
    }
    dlxi_reorder_axes(view, order);
    return DLX_OK;
}
