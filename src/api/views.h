#pragma once
#include "types.h"

/* ---- Making views */

/* Makes a view of writable memory on cpu:0, whose first element is at `data`. For other memory, set
 * `out->device` and `out->flags` afterwards. The memory stays yours, and `shape` and `strides` are
 * copied. Strides are in elements, and NULL strides mean row-major. `shape` may be NULL at rank 0,
 * and `data` if the view is empty.
 *
 * Fails with DLX_ERROR_INVALID_TENSOR if the view would be malformed. */
DLX_API dlx_status dlx_view_init(dlx_view *out, void *data, dlx_dtype dtype, int32_t ndim,
                                 const int64_t *shape, const int64_t *strides, dlx_error *err);

/* Makes a view, with no flags, of the memory that a DLTensor describes. It accepts what an import
 * accepts, and takes no ownership. It is a macro, called like this function:
 *
 *     dlx_status dlx_view_from_dltensor(dlx_view *out, const DLTensor *dltensor, dlx_error *err) */
#define dlx_view_from_dltensor(out, dltensor, err)                                                 \
    dlxi_view_from_dltensor((out), DLXI_DLTENSOR(dltensor), (err))

/* Fills a DLTensor that describes the memory of `view`. Its shape and strides point into `*view`,
 * which must outlive it. It is a macro, called like this function:
 *
 *     dlx_status dlx_view_to_dltensor(DLTensor *dltensor, const dlx_view *view, dlx_error *err)
 *
 * A DLTensor has no flags. So DLX_FLAG_READ_ONLY is lost, and a view of padded sub-byte elements
 * fails with DLX_ERROR_UNSUPPORTED. */
#define dlx_view_to_dltensor(dltensor, view, err)                                                  \
    dlxi_view_to_dltensor(DLXI_DLTENSOR(dltensor), (view), (err))

/* Private. DLTensor is a typedef of an unnamed struct, which cannot be declared ahead. So these
 * functions take void *, and the macro checks the pointer's type by its fields and its size. */
#define DLXI_DLTENSOR(p)                                                                           \
    ((void)sizeof((p)->device.device_type), (void)sizeof((p)->strides[0]),                         \
     (void)sizeof((p)->byte_offset),                                                               \
     (void)sizeof(char[sizeof(*(p)) == sizeof(dlxi_dltensor) ? 1 : -1]), (p))
DLX_API dlx_status dlxi_view_from_dltensor(dlx_view *out, const void *dltensor, dlx_error *err);
DLX_API dlx_status dlxi_view_to_dltensor(void *dltensor, const dlx_view *view, dlx_error *err);

/* ---- Changing views */

/* These functions change a view in place, and move no element. They use only the metadata, so they
 * work for any device, and `data` may be NULL. A negative axis counts from the end: -1 is the last
 * one. */

/* Reorders the axes, as `numpy.transpose` does: new axis i is old axis `order[i]`. For example, the
 * order {0, 2, 3, 1} turns NCHW into NHWC. A NULL order reverses the order of the axes.
 *
 * Fails with DLX_ERROR_ARGUMENT unless the `view->ndim` entries of `order` name each axis once. */
DLX_API dlx_status dlx_permute(dlx_view *view, const int32_t *order, dlx_error *err);

/* Reverses the elements along one axis, as `numpy.flip` does. It negates the stride, and moves
 * `data` to the new first element. Where `data` is a handle, it moves `byte_offset` instead. Fails
 * with:
 *
 *   - DLX_ERROR_ARGUMENT if there is no such axis;
 *   - DLX_ERROR_UNSUPPORTED if the new first element would lie before the start of the handle's
 *     memory, or, for packed sub-byte elements, in the middle of a byte. */
DLX_API dlx_status dlx_flip(dlx_view *view, int32_t axis, dlx_error *err);

/* Says how to undo dlx_canonicalize. First call dlx_permute with `order`, and then dlx_flip for
 * each axis that is marked in `flipped`. Only the first `ndim` entries are written. */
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
