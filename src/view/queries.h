/* Questions about a view. */
#pragma once
#include "../api/functions.h"
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../base/describe.h"
#include "../base/device.h"
#include "../base/dtype.h"
#include "../base/error.h"
#include "../base/text.h"
#include "layout.h"
#include "validate.h"
#include "view.h"

DLX_API int64_t dlx_numel(const dlx_view *view) {
    dlxi_span span;
    return dlxi_validate_metadata(&span, view, NULL) == DLX_OK ? (int64_t)span.count : -1;
}

DLX_API int64_t dlx_nbytes(const dlx_view *view) {
    const int64_t count = dlx_numel(view);
    uint64_t bytes = 0;
    return count >= 0 && dlxi_dense_bytes(&bytes, view, (uint64_t)count) ? (int64_t)bytes : -1;
}

/* Returns the axis as an index from 0, counting a negative one from the end; -1 if out of range. */
static int32_t dlxi_find_axis(const dlx_view *view, int32_t axis) {
    if (axis < -view->ndim || axis >= view->ndim) return -1;
    return axis < 0 ? axis + view->ndim : axis;
}

DLX_API int64_t dlx_size(const dlx_view *view, int32_t axis) {
    if (dlx_numel(view) < 0) return -1;
    const int32_t found = dlxi_find_axis(view, axis);
    return found >= 0 ? view->shape[found] : -1;
}

DLX_API bool dlx_has_layout(const dlx_view *view, dlx_layout layout) {
    const int64_t count = dlx_numel(view);
    if (count < 0 || (unsigned)layout > DLX_LAYOUT_COLUMN_MAJOR) return false;
    return count == 0 || dlxi_has_layout(view, layout);
}

DLX_API void *dlx_data(const dlx_view *view) {
    if (dlx_numel(view) < 0 || view->data == NULL || !dlxi_has_addresses(view->device)) return NULL;
    return dlxi_address(view->data, view->byte_offset);
}

DLXI_COLD void dlxi_report_mismatch(dlx_error *err, const dlx_view *view, const char *name,
                                    dlx_dtype dtype, int32_t ndim, const int64_t *shape) {
    char wanted[100];
    dlxi_text text = dlxi_text_in(wanted, sizeof wanted);
    if (dtype.bits != 0)
        dlxi_append_dtype(&text, dtype);
    else
        dlxi_append(&text, "any dtype");
    if (shape != NULL) {
        dlxi_append(&text, " with shape [");
        dlxi_append_numbers(&text, shape, ndim, 8);
        dlxi_append(&text, "]");
    } else if (ndim >= 0) {
        dlxi_append(&text, " with rank %d", (int)ndim);
    }
    dlxi_report(err, view, "was given as `%.48s`, which must be %s", name, wanted);
}

DLX_API dlx_status dlx_check(const dlx_view *view, const char *name, dlx_dtype dtype, int32_t ndim,
                             const int64_t *shape, dlx_error *err) {
    if (name == NULL) name = "tensor";
    dlxi_span span;
    dlx_error cause;
    const dlx_status status = dlxi_validate_metadata(&span, view, &cause);
    if (status != DLX_OK) return DLXI_FAIL(status, err, NULL, "`%.48s`: %s", name, cause.message);
    if (ndim < -1 || ndim > DLX_MAX_NDIM)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                         "cannot be checked as `%.48s` for rank %ld; give 0 to %d, or -1 for any",
                         name, (long)ndim, DLX_MAX_NDIM);
    if (ndim < 0) shape = NULL;
    bool matches = (dtype.bits == 0 || dlxi_same_dtype(dtype, view->dtype)) &&
                   (ndim < 0 || ndim == view->ndim);
    for (int32_t axis = 0; matches && shape != NULL && axis < ndim; axis++)
        matches = shape[axis] == -1 || shape[axis] == view->shape[axis];
    if (matches) return DLX_OK;
    dlxi_report_mismatch(err, view, name, dtype, ndim, shape);
    return DLX_ERROR_ARGUMENT;
}
