/* Two ways to give a reversed, column-major table to row-major code: one copy, or none.
 *
 *     cc -O2 -I. examples/strides.c -o strides && ./strides
 */
#define DLX_IMPLEMENTATION
#include "dlx.h"

#include <stdio.h>
#include <string.h>

static const dlx_needs row_major = {.layout = DLX_LAYOUT_ROW_MAJOR};

static void show(const char *title, const dlx_view *view) {
    char description[128];
    dlx_describe(description, sizeof description, view);
    printf("%-14s %s\n", title, description);
}

static bool fail(const dlx_error *err) {
    (void)fprintf(stderr, "%s\n", err->message);
    return false;
}

/* The shape stays, and the elements move. */
static bool by_copying(const dlx_view *view) {
    const int16_t expected[] = {3, 6, 2, 5, 1, 4};
    dlx_tensor tensor = {.view = *view}; /* without an owner: borrowed memory */
    dlx_error err;
    if (dlx_conform(&tensor, &row_major, NULL, &err)) return fail(&err);
    show("copied", &tensor.view);
    const bool right = tensor.copy_reasons == DLX_REASON_LAYOUT &&
                       memcmp(dlx_data(&tensor.view), expected, sizeof expected) == 0;
    dlx_release(&tensor);
    return right;
}

/* The elements stay, and the axes move. `undo` is the transpose that is still owed. */
static bool for_free(const dlx_view *original, const void *memory) {
    dlx_view view = *original;
    dlx_axes undo = DLX_ZERO;
    dlx_error err;
    if (dlx_canonicalize(&view, &undo, &err)) return fail(&err);
    show("canonicalized", &view);
    if (!dlx_has_layout(&view, DLX_LAYOUT_ROW_MAJOR) || dlx_data(&view) != memory) return false;

    if (dlx_permute(&view, undo.order, &err)) return fail(&err);
    for (int32_t axis = 0; axis < view.ndim; axis++)
        if (undo.flipped[axis] && dlx_flip(&view, axis, &err)) return fail(&err);
    show("restored", &view);
    return dlx_data(&view) == dlx_data(original) && view.strides[0] == original->strides[0];
}

int main(void) {
    int16_t columns[] = {1, 2, 3, 4, 5, 6};
    const int64_t shape[] = {3, 2};
    const int64_t strides[] = {-1, 3};
    dlx_view view;
    dlx_error err;
    if (dlx_view_init(&view, &columns[2], dlx_dtype_of(DLX_DTYPE_INT, 16), 2, shape, strides, &err))
        return !fail(&err);
    show("source", &view);
    return by_copying(&view) && for_free(&view, columns) ? 0 : 1;
}
