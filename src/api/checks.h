#pragma once
#include "types.h"

/* ---- Checks for kernels */

/* These functions tell a kernel whether it can use an argument as it is. They use only the
 * metadata, so they work for any device, and `data` may be NULL. */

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

/* Checks that a kernel's argument meets `needs` as it is: conforming it would take no copy, and
 * would keep its dtype and shape. Use it for an output, where a copy would not do. The message
 * calls the argument `name`, which may be NULL, and names the need that is not met.
 *
 * Fails with DLX_ERROR_ARGUMENT if a need is not met. No element is read, so `clean_bools` fails
 * for a bool view that has elements, unless `trust_bools` is set too. */
DLX_API dlx_status dlx_require(const dlx_view *view, const char *name, const dlx_needs *needs,
                               dlx_error *err);

/* Returns false if the two views certainly share no byte, and true if they do or might.
 *
 * It is false if either view is empty, if their address ranges are apart, and for any two evenly
 * stepped sets of columns of one table that have no column in common, unless their elements are
 * packed. It gives up and returns true for rare, intricate strides. It is also true if a view is
 * NULL or malformed or has NULL `data`, and for a handle and any other `data`, since two handles
 * can stand for the same memory. */
DLX_API bool dlx_may_overlap(const dlx_view *a, const dlx_view *b);

/* Returns whether BLAS can read the view: it has rank 2 or more, and DLX_LAYOUT_MATRIX. If so, it
 * writes BLAS's order and leading dimension for the last two axes. If both orders fit, it gives
 * row-major. `*leading` is in elements, and is valid for BLAS even if an extent is 0 or 1.
 *
 * Either pointer may be NULL. Returns false, and writes nothing, for a NULL or malformed view. */
DLX_API bool dlx_as_matrix(const dlx_view *view, bool *column_major, int64_t *leading);
