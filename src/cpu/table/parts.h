/* The arguments of dlx_join and dlx_split: a wide view, and the parts that lie side by side in it.
 */
#pragma once
#include "../../api/types.h"
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/dtype.h"
#include "../../base/error.h"
#include "../../view/overlap.h"
#include "../../view/validate.h"
#include "../../view/view.h"
#include "../cast/range.h"
#include "../convert.h"

typedef struct dlxi_table {
    const dlx_view *wide;
    const dlx_view *const *parts;
    size_t count;
    int32_t axis;  /* not negative */
    bool joins;    /* the wide view is the destination */
    bool overlaps; /* a part may share a byte with the wide view */
    bool casts;    /* a part needs a cast */
    bool subbyte;  /* a part has sub-byte values */
} dlxi_table;

/* The positions that a part takes along the axis. */
DLXI_INLINE int64_t dlxi_width_of(const dlxi_table *table, const dlx_view *part) {
    return part->ndim == table->wide->ndim ? part->shape[table->axis] : 1;
}

/* Sets *slice to the piece of the wide view that belongs to `part`, and starts at `position`. */
DLXI_OUTLINE void dlxi_slice_for(dlx_view *slice, const dlxi_table *table, const dlx_view *part,
                                 int64_t position) {
    const dlx_view *wide = table->wide;
    const int32_t axis = table->axis;
    dlxi_assign(slice, wide);
    slice->byte_offset +=
        (uint64_t)position * (uint64_t)wide->strides[axis] * dlxi_element_bytes(wide->dtype);
    slice->shape[axis] = dlxi_width_of(table, part);
    if (part->ndim == wide->ndim) return;
    slice->ndim--;
    dlxi_copy_axes(slice->shape + axis, slice->strides + axis, wide->shape + axis + 1,
                   wide->strides + axis + 1, slice->ndim - axis);
}

/* Checks one part, which starts at `position`, and notes in *table what it needs. */
static dlx_status dlxi_check_part(dlxi_table *table, const dlxi_span *wide_span,
                                  const dlx_view *part, int64_t position, dlx_casts casts,
                                  dlx_error *err) {
    const dlx_view *wide = table->wide;
    dlxi_span span;
    dlx_view slice;
    DLXI_REQUIRE(part, err);
    DLXI_TRY(dlxi_validate(&span, part, err));
    if (part->ndim != wide->ndim && part->ndim != wide->ndim - 1)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, part,
                         "must have rank %d, or %d to take one position", (int)wide->ndim,
                         (int)wide->ndim - 1);
    if (dlxi_width_of(table, part) > wide->shape[table->axis] - position)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, part,
                         "starts at position %lld, and ends beyond the %lld of axis %d",
                         (long long)position, (long long)wide->shape[table->axis],
                         (int)table->axis);
    dlxi_slice_for(&slice, table, part, position);
    DLXI_TRY(dlxi_check_conversion(table->joins ? &slice : part, table->joins ? part : &slice,
                                   casts, span.count == 0, err));
    if (span.count == 0) return DLX_OK;
    table->overlaps |= dlxi_may_overlap(wide, wide_span, part, &span);
    table->casts |= !dlxi_same_values(wide->dtype, part->dtype);
    table->subbyte |= part->dtype.bits % 8 != 0;
    return DLX_OK;
}

static dlx_status dlxi_check_part_range(const dlxi_table *table, const dlx_view *part,
                                        int64_t position, dlx_error *err) {
    if (dlxi_same_values(table->wide->dtype, part->dtype) || dlx_numel(part) == 0) return DLX_OK;
    dlx_view slice;
    dlxi_slice_for(&slice, table, part, position);
    const dlx_view *src = table->joins ? part : &slice;
    return dlxi_check_range(table->joins ? &slice : part, src, NULL, src, err);
}

/* Checks the metadata of all parts, and then their values. */
static dlx_status dlxi_check_parts(dlxi_table *table, const dlxi_span *wide_span, dlx_casts casts,
                                   dlx_error *err) {
    for (int pass = 0; pass < (table->casts && casts == DLX_CAST_ROUND ? 2 : 1); pass++) {
        int64_t position = 0;
        for (size_t i = 0; i < table->count; i++) {
            const dlx_view *part = table->parts[i];
            const dlx_status status =
                pass == 0 ? dlxi_check_part(table, wide_span, part, position, casts, err)
                          : dlxi_check_part_range(table, part, position, err);
            if (status != DLX_OK)
                return DLXI_FAIL(status, err, NULL, "part %llu: %s", (unsigned long long)i,
                                 err != NULL ? err->message : "");
            position += dlxi_width_of(table, part);
        }
        if (position != table->wide->shape[table->axis])
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, table->wide,
                             "has parts for only %lld positions of axis %d; they must fill it",
                             (long long)position, (int)table->axis);
    }
    return DLX_OK;
}
