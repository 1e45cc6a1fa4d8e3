/* Recognising layouts, and laying views out in them. */
#pragma once
#include "../api/types.h"
#include "../base/arithmetic.h"
#include "../base/compiler.h"

/* Producers put anything in the stride of an axis of extent 1, which is never stepped along. */
DLXI_INLINE bool dlxi_moves(const dlx_view *view, int32_t axis) {
    return view->shape[axis] != 1 && view->strides[axis] != 0;
}

/* Lists the axes by descending size of stride. Ties, and axes that do not move, stay in place. */
static void dlxi_axis_order(int32_t *order, const dlx_view *view) {
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        int32_t place = axis;
        const uint64_t stride = dlxi_magnitude(view->strides[axis]);
        for (int32_t before = axis - 1; before >= 0 && dlxi_moves(view, axis); before--) {
            if (!dlxi_moves(view, before)) continue;
            if (dlxi_magnitude(view->strides[order[before]]) >= stride) break;
            order[place] = order[before];
            place = before;
        }
        order[place] = axis;
    }
}

/* The axis that is `rank` places from the fastest. `order` is read for DLX_LAYOUT_DENSE alone. */
DLXI_INLINE int32_t dlxi_nth_fastest(const dlx_view *view, dlx_layout layout, const int32_t *order,
                                     int32_t rank) {
    if (layout == DLX_LAYOUT_COLUMN_MAJOR) return rank;
    return layout == DLX_LAYOUT_DENSE ? order[view->ndim - 1 - rank] : view->ndim - 1 - rank;
}

/* For a valid view with elements. */
static bool dlxi_has_layout(const dlx_view *view, dlx_layout layout) {
    if (layout == DLX_LAYOUT_ANY) return true;
    int32_t order[DLX_MAX_NDIM];
    if (layout == DLX_LAYOUT_DENSE) dlxi_axis_order(order, view);
    int64_t dense = 1;
    for (int32_t rank = 0; rank < view->ndim; rank++) {
        const int32_t axis = dlxi_nth_fastest(view, layout, order, rank);
        if (view->shape[axis] == 1) continue;
        if (layout == DLX_LAYOUT_FORWARD ? view->strides[axis] < 0 : view->strides[axis] != dense)
            return false;
        dense *= view->shape[axis];
    }
    return true;
}

/* Makes the strides dense: row-major, column-major, or else in the view's own order of axes.
 * Unsigned, because it is also given extents that are yet to be validated. */
static void dlxi_lay_out(dlx_view *view, dlx_layout layout) {
    int32_t order[DLX_MAX_NDIM];
    if (layout != DLX_LAYOUT_ROW_MAJOR && layout != DLX_LAYOUT_COLUMN_MAJOR) {
        layout = DLX_LAYOUT_DENSE;
        dlxi_axis_order(order, view);
    }
    uint64_t dense = 1;
    for (int32_t rank = 0; rank < view->ndim; rank++) {
        const int32_t axis = dlxi_nth_fastest(view, layout, order, rank);
        view->strides[axis] = (int64_t)dense;
        if (view->shape[axis] > 1) dense *= (uint64_t)view->shape[axis];
    }
}

/* In a view that has `layout`, other than DLX_LAYOUT_ANY, makes canonical the strides that do not
 * count. */
static void dlxi_tidy_strides(dlx_view *view, dlx_layout layout, bool empty) {
    if (layout != DLX_LAYOUT_FORWARD || empty) {
        dlxi_lay_out(view, layout);
        return;
    }
    uint64_t outer = 1;
    for (int32_t axis = view->ndim - 1; axis >= 0; axis--) {
        if (view->shape[axis] == 1)
            view->strides[axis] = (int64_t)outer;
        else if (!dlxi_multiply(&outer, (uint64_t)view->strides[axis],
                                (uint64_t)view->shape[axis]) ||
                 outer == 0)
            outer = 1;
    }
}
