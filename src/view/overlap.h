/* Whether two views may share a byte. */
#pragma once
#include "../api/types.h"
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../base/dtype.h"
#include "validate.h"
#include "view.h"

/* Think of memory as rows of `period` bytes. This finds the columns that a view can touch: it sets
 * *first to the first one, and returns how many there are. An axis whose stride is a multiple of
 * the period moves straight down, so it adds no columns. */
static uint64_t dlxi_touched_columns(uint64_t *first, const dlx_view *view, const dlxi_span *span,
                                     uint64_t period) {
    const uint64_t size = dlxi_element_bytes(view->dtype);
    uint64_t length = size;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        const uint64_t stride = dlxi_magnitude(view->strides[axis]) * size;
        if (stride % period != 0) length += stride * (uint64_t)(view->shape[axis] - 1);
    }
    *first = (dlxi_start(view) - span->behind) % period;
    return length;
}

/* Returns true if the views certainly share no byte, although their address ranges overlap: two
 * sets of columns of one table, for example. It tries each stride of `a` as the length of a row,
 * and looks for one at which the two views touch different columns. */
static bool dlxi_interleave(const dlx_view *a, const dlxi_span *a_span, const dlx_view *b,
                            const dlxi_span *b_span) {
    if (dlxi_is_packed(a) || dlxi_is_packed(b)) return false;
    for (int32_t axis = 0; axis < a->ndim; axis++) {
        if (a->shape[axis] == 1 || a->strides[axis] == 0) continue;
        const uint64_t period = dlxi_magnitude(a->strides[axis]) * dlxi_element_bytes(a->dtype);
        uint64_t a_first = 0;
        uint64_t b_first = 0;
        const uint64_t a_length = dlxi_touched_columns(&a_first, a, a_span, period);
        const uint64_t b_length = dlxi_touched_columns(&b_first, b, b_span, period);
        const uint64_t lead = (b_first + period - a_first) % period;
        if (lead >= a_length && lead + b_length <= period) return true;
    }
    return false;
}

DLXI_INLINE bool dlxi_may_overlap(const dlx_view *a, const dlxi_span *a_span, const dlx_view *b,
                                  const dlxi_span *b_span) {
    const uint64_t a_start = dlxi_start(a);
    const uint64_t b_start = dlxi_start(b);
    return a_start - a_span->behind < b_start + b_span->ahead &&
           b_start - b_span->behind < a_start + a_span->ahead &&
           !dlxi_interleave(a, a_span, b, b_span);
}
