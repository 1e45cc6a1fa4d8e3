/* Validating a dlx_needs, and explaining why a tensor does not meet one. */
#pragma once
#include "../api/functions.h"
#include "../base/compiler.h"
#include "../base/device.h"
#include "../base/dtype.h"
#include "../base/error.h"
#include "../base/text.h"
#include "../view/layout.h"
#include "../view/view.h"
#include "copy_checks.h"

#define DLXI_MAX_ALIGNMENT ((size_t)1 << 30)

static const dlx_needs dlxi_no_needs = DLX_ZERO;

static dlx_status dlxi_check_needs(const dlx_needs *needs, dlx_error *err) {
    const char *fault = NULL;
    if ((needs->alignment & (needs->alignment - 1)) != 0 || needs->alignment > DLXI_MAX_ALIGNMENT)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "needs->alignment is %llu; give a power of two up to 2^30, or 0 for any",
                         (unsigned long long)needs->alignment);
    if ((unsigned)needs->layout > DLX_LAYOUT_COLUMN_MAJOR)
        fault = "layout is not a dlx_layout";
    else if ((unsigned)needs->copy > DLX_COPY_ALWAYS)
        fault = "copy is not a dlx_copy_mode";
    else if ((unsigned)needs->bools > DLX_BOOLS_AS_UINT8)
        fault = "bools is not a dlx_bools";
    else if (needs->dtype.bits != 0 && !dlxi_dtype_is_valid(needs->dtype))
        fault = "dtype has no lanes, or the wrong bits for its code";
    else if (needs->packed && needs->padded)
        fault = "packed and needs->padded are both set";
    else if (needs->max_ndim < 0)
        fault = "max_ndim is negative";
    if (fault == NULL) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL, "needs->%s; start from DLX_ZERO or a preset",
                     fault);
}

/* The alignment that the first element of a result of this dtype needs. */
DLXI_INLINE size_t dlxi_needed_alignment(const dlx_needs *needs, dlx_dtype dtype) {
    const size_t size = dlxi_element_bytes(dtype);
    const size_t natural = needs->aligned_elements ? size & (0 - size) : 1;
    return needs->alignment > natural ? needs->alignment : natural;
}

static const char *dlxi_layout_in_words(const dlx_view *view) {
    if (dlxi_has_layout(view, DLX_LAYOUT_ROW_MAJOR)) return "is row-major";
    if (dlxi_has_layout(view, DLX_LAYOUT_COLUMN_MAJOR)) return "is column-major";
    if (dlxi_has_layout(view, DLX_LAYOUT_DENSE)) return "is permuted";
    if (!dlxi_has_layout(view, DLX_LAYOUT_FORWARD)) return "has a negative stride";
    return "has gaps or repeats";
}

/* Appends an explanation of one of the reasons. Returns advice on how to avoid the copy, for the
 * end of the message, or "" if there is none. */
static const char *dlxi_append_cause(dlxi_text *text, const dlx_view *view, const dlx_needs *needs,
                                     uint32_t reasons, dlx_dtype dtype) {
    static const char *const layouts[] = {"", "a forward layout", "a dense layout", "row-major",
                                          "column-major"};
    if ((reasons & DLX_REASON_DEVICE) != 0) {
        dlxi_append(text, "is needed on ");
        dlxi_append_device(text, needs->device);
    } else if ((reasons & DLX_REASON_LAYOUT) != 0) {
        dlxi_append(text, "%s but %s is needed", dlxi_layout_in_words(view),
                    layouts[needs->layout]);
        dlx_view canonical;
        dlxi_assign(&canonical, view);
        if (reasons == DLX_REASON_LAYOUT && dlx_canonicalize(&canonical, NULL, NULL) == DLX_OK &&
            dlxi_has_layout(&canonical, needs->layout))
            return " or use dlx_canonicalize";
    } else if ((reasons & DLX_REASON_ALIGNMENT) != 0) {
        const uint64_t start = dlxi_start(view);
        dlxi_append(text, "is aligned to %llu bytes but %llu are needed",
                    (unsigned long long)(start & (0 - start)),
                    (unsigned long long)dlxi_needed_alignment(needs, dtype));
    } else if ((reasons & DLX_REASON_PACKING) != 0) {
        dlxi_append(text, "has its sub-byte elements packed or padded otherwise than is needed");
    } else if ((reasons & DLX_REASON_READ_ONLY) != 0) {
        dlxi_append(text, "is read-only but writable memory is needed");
        return " or set trust_no_writes";
    }
    return "";
}

DLXI_COLD void dlxi_report_copy_needed(dlx_error *err, const dlx_view *view, const dlx_needs *needs,
                                       const dlx_plan *plan) {
    char cause[100];
    dlxi_text text = dlxi_text_in(cause, sizeof cause);
    const char *way_out =
        dlxi_append_cause(&text, view, needs, plan->copy_reasons, plan->copy.dtype);
    dlxi_report_copy_forbidden(err, view, plan, cause, way_out);
}
