#pragma once
#include "types.h"

/* ---- Reordering axes */

/* Reorders the axes, as `numpy.transpose` does: new axis i is old axis `order[i]`. For example, the
 * order {0, 2, 3, 1} turns NCHW into NHWC. A NULL order reverses the order of the axes.
 *
 * Fails with DLX_ERROR_ARGUMENT unless the `view->ndim` entries of `order` name each axis once. */
DLX_API dlx_status dlx_permute(dlx_view *view, const int32_t *order, dlx_error *err);

/* Reverses the elements along one axis, as `numpy.flip` does. It negates the stride, and moves
 * `data` to the new first element.
 *
 * Fails with DLX_ERROR_ARGUMENT if there is no such axis, and with DLX_ERROR_UNSUPPORTED if the
 * view cannot start at that element, as for dlx_slice. */
DLX_API dlx_status dlx_flip(dlx_view *view, int32_t axis, dlx_error *err);

/* Says how axes were reordered and flipped, so that dlx_restore can undo it. That is dlx_permute
 * with `order`, and then dlx_flip for each axis that is marked in `flipped`. Only the first `ndim`
 * entries are written or read. */
typedef struct dlx_axes {
    int32_t order[DLX_MAX_NDIM]; /* Original axis i became axis `order[i]`. */
    bool flipped[DLX_MAX_NDIM];  /* Whether original axis i was reversed. */
} dlx_axes;

/* Flips each axis that has a negative stride, and then sorts the axes by descending stride. That
 * makes any view without gaps or repeats row-major, with no copy: shape [5,2] with strides (1,5)
 * becomes shape [2,5] with strides (5,1). Axes with equal strides keep their order, and axes of
 * stride 0 or extent 1 keep their place.
 *
 * `*undo` receives the way back, unless `undo` is NULL. Fails with DLX_ERROR_UNSUPPORTED as
 * dlx_flip does. */
DLX_API dlx_status dlx_canonicalize(dlx_view *view, dlx_axes *undo, dlx_error *err);

/* Gives a view back the axes that it had before dlx_canonicalize or dlx_conform_lazily. It also
 * works on any other view of the same rank, such as the result of an elementwise operation.
 *
 * Fails as dlx_permute and dlx_flip do. */
DLX_API dlx_status dlx_restore(dlx_view *view, const dlx_axes *undo, dlx_error *err);

/* Conforms `tensor`, but reorders and flips its axes where that saves the copy. So a column-major
 * [5,2] table meets DLX_LAYOUT_ROW_MAJOR as a [2,5] one, in the same memory. If there has to be a
 * copy anyway, or none at all, this is dlx_conform, and `*undo` changes nothing.
 *
 * Either way, dlx_restore on the result gives the shape and values that dlx_conform gives, even if
 * the lanes change. `undo` may be NULL if the order of the elements does not matter to you.
 *
 * Ownership and failures are those of dlx_conform. */
DLX_API dlx_status dlx_conform_lazily(dlx_tensor *tensor, dlx_axes *undo, const dlx_needs *needs,
                                      const dlx_env *env, dlx_error *err);
