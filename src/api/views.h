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

/* These functions, and those that reorder axes, change a view in place and move no element. They
 * use only the metadata, so they work for any device, and `data` may be NULL. They keep the view's
 * flags, except where they say otherwise. To keep the original too, assign the view or share the
 * tensor first.
 *
 * A negative axis, start or index counts from the end: -1 is the last one.
 *
 * If the first element changes, `data` moves to the new one. Where `data` is a handle,
 * `byte_offset` moves instead. That fails with DLX_ERROR_UNSUPPORTED if the new first element would
 * lie before the start of the handle's memory, or, for packed sub-byte elements, in the middle of a
 * byte. */

/* Keeps `count` elements of one axis: those at `start`, `start + step`, and so on. `step` may be
 * negative. So NumPy's `a[:, 2:8:2]` is axis 1, start 2, count 3 and step 2.
 *
 * Nothing is clamped. Fails with DLX_ERROR_ARGUMENT if there is no such axis, `step` is 0, `count`
 * is negative, or one of the indices is outside the axis. If `count` is 0, `start` may also be the
 * axis's extent. */
DLX_API dlx_status dlx_slice(dlx_view *view, int32_t axis, int64_t start, int64_t count,
                             int64_t step, dlx_error *err);

/* Keeps one index of an axis, and drops that axis. So NumPy's `a[:, 3]` is axis 1 and index 3.
 *
 * Fails with DLX_ERROR_ARGUMENT if there is no such axis or index. */
DLX_API dlx_status dlx_select(dlx_view *view, int32_t axis, int64_t index, dlx_error *err);

/* Gives the elements another shape, in row-major order, as `numpy.reshape` does with `copy=False`.
 * One extent may be -1, and is then worked out from the others. `shape` may be NULL at rank 0.
 * Fails with:
 *
 *   - DLX_ERROR_ARGUMENT if `shape` is not valid, or has another number of elements;
 *   - DLX_ERROR_COPY_NEEDED if no strides can give the memory that shape. That never happens to a
 *     row-major view. */
DLX_API dlx_status dlx_reshape(dlx_view *view, int32_t ndim, const int64_t *shape, dlx_error *err);

/* Repeats the view to fill `shape`, as `numpy.broadcast_to` does: new axes go in front, and axes of
 * extent 1 are stretched. If an element then repeats, it sets DLX_FLAG_READ_ONLY and clears
 * DLX_FLAG_IS_COPIED. `shape` may be NULL at rank 0.
 *
 * Fails with DLX_ERROR_ARGUMENT if `shape` is not valid, has fewer axes than the view, or differs
 * from it on an axis whose extent is not 1. */
DLX_API dlx_status dlx_broadcast(dlx_view *view, int32_t ndim, const int64_t *shape,
                                 dlx_error *err);

/* Reads the same bits as another dtype, as NumPy's `ndarray.view` does: bfloat16 as uint16, for
 * example. If the elements keep their size, any layout will do. Otherwise the last extent is
 * rescaled, so float32[5,2] becomes complex64[5,1].
 *
 * Sub-byte elements of the result are packed, unless the source is padded and its elements have as
 * many bits. Fails with:
 *
 *   - DLX_ERROR_ARGUMENT if `dtype` is not valid, or if the size changes and the view has rank 0 or
 *     its last axis is not a whole number of new elements;
 *   - DLX_ERROR_COPY_NEEDED if the size changes, and the last axis is not contiguous or another
 *     stride is not a whole number of new elements;
 *   - DLX_ERROR_UNSUPPORTED if the new elements are too many to count in int64_t. */
DLX_API dlx_status dlx_bitcast(dlx_view *view, dlx_dtype dtype, dlx_error *err);
