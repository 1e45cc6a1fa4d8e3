#pragma once
#include "types.h"

/* ---- Conforming */

/* Makes `tensor` meet `needs`, with at most one copy. Without a copy, only its view changes. With
 * one, the tensor owns the copy, its old owner is released, and the reasons are added to
 * `tensor->copy_reasons`.
 *
 * A copy is in CPU memory, writable, aligned to at least 256 bytes, and has DLX_FLAG_IS_COPIED. It
 * is row-major or column-major if that is needed, and otherwise dense in the source's order of
 * axes. Fails with:
 *
 *   - DLX_ERROR_COPY_NEEDED if it would have to copy, and `needs->copy` is DLX_COPY_NEVER;
 *   - DLX_ERROR_UNSUPPORTED if the dtype would take an arithmetic cast, the lanes cannot change as
 *     needed, the rank is above `needs->max_ndim`, or an empty tensor's extents are too large to
 *     count once padded;
 *   - DLX_ERROR_DEVICE if it would have to scan or copy memory that the CPU cannot read, or copy to
 *     a device other than the CPU;
 *   - DLX_ERROR_NO_MEMORY if the copy cannot be allocated. */
DLX_API dlx_status dlx_conform(dlx_tensor *tensor, const dlx_needs *needs, const dlx_env *env,
                               dlx_error *err);

/* What it takes to conform a view. A view in the plan that does not apply has `ndim` -1. To carry a
 * plan out yourself, on any device:
 *
 *   1. If `scan_bools` is set, look for a byte above 1 in the source. That is a reason to copy.
 *   2. If there is no reason to copy, the result is `shared`.
 *   3. Otherwise allocate `copy_bytes`, point `copy.data` and `copy_to.data` at them, and copy
 *      `copy_from` to `copy_to` as dlx_copy would. The result is `copy`. */
typedef struct dlx_plan {
    /* Why a copy is needed, or 0 if the metadata gives no reason. */
    uint32_t copy_reasons;
    /* The need for a copy depends on the bool values. Only set when `copy_reasons` is 0. */
    bool scan_bools;
    /* The result in the source's own memory. Filled when `copy_reasons` is 0. */
    dlx_view shared;
    /* The result of the copy, with NULL `data`. This field and those below are filled when
     * `copy_reasons` is not 0 or `scan_bools` is set. */
    dlx_view copy;
    /* The size of the copy. */
    uint64_t copy_bytes;
    /* The alignment that the copy needs, in bytes: at least 256. */
    size_t copy_alignment;
    /* The source, with the same shape as `copy_to` even where the lanes change. */
    dlx_view copy_from;
    /* The memory of `copy`, described as the destination for `copy_from`. */
    dlx_view copy_to;
} dlx_plan;

/* Works out whether conforming `view` takes a copy, why, and how large. It uses only the metadata,
 * so it works for any device, and `view->data` may be NULL. It allocates nothing.
 *
 * Fails with DLX_ERROR_COPY_NEEDED and DLX_ERROR_UNSUPPORTED as dlx_conform does, except that it
 * leaves a scan of bools to you. Fails with DLX_ERROR_NO_MEMORY if the copy's size overflows. */
DLX_API dlx_status dlx_plan_conform(dlx_plan *out, const dlx_view *view, const dlx_needs *needs,
                                    dlx_error *err);
