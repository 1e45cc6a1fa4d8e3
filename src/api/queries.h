#pragma once
#include "types.h"

/* ---- Asking about views */

/* These functions use only the metadata, so they work for any device, and `data` may be NULL. Those
 * that return no status treat a NULL view, or one above DLX_MAX_NDIM, as malformed. */

/* Checks that a kernel's argument has this dtype, rank and shape. A dtype with 0 bits accepts any
 * dtype, a rank of -1 any rank and shape, a NULL shape any shape, and an extent of -1 any extent.
 * The message calls the argument `name`, which is plain text and may be NULL. For example, this
 * accepts a float32 matrix with 3 columns:
 *
 *     const int64_t shape[] = {-1, 3};
 *     status = dlx_check(view, "points", dlx_dtype_of(DLX_DTYPE_FLOAT, 32), 2, shape, &err);
 *
 * Fails with DLX_ERROR_ARGUMENT if the view does not match, or if `ndim` is below -1 or above
 * DLX_MAX_NDIM. */
DLX_API dlx_status dlx_check(const dlx_view *view, const char *name, dlx_dtype dtype, int32_t ndim,
                             const int64_t *shape, dlx_error *err);

/* Returns the number of elements, or -1 if the view is malformed. */
DLX_API int64_t dlx_numel(const dlx_view *view);

/* Returns the bytes that the elements would take in a dense copy, or -1 if the view is malformed.
 * The strides do not matter, and packed elements are rounded up to a whole byte in total. */
DLX_API int64_t dlx_nbytes(const dlx_view *view);

/* Returns the extent of an axis; a negative axis counts from the end. Returns -1 if there is no
 * such axis, or the view is malformed. */
DLX_API int64_t dlx_size(const dlx_view *view, int32_t axis);

/* Returns whether the view has that layout. Returns false if the view is malformed, or `layout` is
 * not a dlx_layout. */
DLX_API bool dlx_has_layout(const dlx_view *view, dlx_layout layout);

/* Returns the address of the first element, which is `data` plus `byte_offset`. Returns NULL if
 * `data` is NULL or a handle, or the view is malformed. */
DLX_API void *dlx_data(const dlx_view *view);
