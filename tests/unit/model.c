#include "model.h"
#include <string.h>

bool same_dtype(dlx_dtype a, dlx_dtype b) {
    return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

static bool same_axes(const int64_t *a, const int64_t *b, int32_t ndim) {
    for (int32_t axis = 0; axis < ndim && axis < DLX_MAX_NDIM; axis++)
        if (a[axis] != b[axis]) return false;
    return true;
}

bool same_shape(const dlx_view *a, const dlx_view *b) {
    return a->ndim == b->ndim && same_axes(a->shape, b->shape, a->ndim);
}

bool same_view(const dlx_view *a, const dlx_view *b) {
    return a->data == b->data && a->byte_offset == b->byte_offset && a->flags == b->flags &&
           a->device.type == b->device.type && a->device.id == b->device.id &&
           same_dtype(a->dtype, b->dtype) && same_shape(a, b) &&
           same_axes(a->strides, b->strides, a->ndim);
}

bool same_values(const values *a, const values *b) {
    return a->bits == b->bits && memcmp(a->bytes, b->bytes, (a->bits + 7) / 8) == 0;
}

int64_t model_value_bits(const dlx_view *view) {
    return (int64_t)view->dtype.bits * view->dtype.lanes;
}

int64_t model_step_bits(const dlx_view *view) {
    const int64_t bits = model_value_bits(view);
    return view->flags & DLX_FLAG_SUBBYTE_PADDED ? (bits + 7) / 8 * 8 : bits;
}

int64_t model_numel(const dlx_view *view) {
    uint64_t count = 1;
    for (int32_t axis = 0; axis < view->ndim; axis++) count *= (uint64_t)view->shape[axis];
    return (int64_t)count;
}

unsigned char *model_first(const dlx_view *view) {
    return (unsigned char *)((uintptr_t)view->data + (uintptr_t)view->byte_offset);
}

int64_t model_position(const dlx_view *view, int64_t index) {
    int64_t steps = 0;
    for (int32_t axis = view->ndim - 1; axis >= 0; axis--) {
        steps += index % view->shape[axis] * view->strides[axis];
        index /= view->shape[axis];
    }
    return steps * model_step_bits(view);
}

static int64_t byte_of(int64_t bit) { return (bit - (bit & 7)) / 8; }

void model_span(const dlx_view *view, int64_t *low, int64_t *high) {
    int64_t below = 0;
    int64_t above = 1;
    *low = *high = 0;
    if (model_numel(view) == 0) return;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        const int64_t reach = (view->shape[axis] - 1) * view->strides[axis];
        *(reach < 0 ? &below : &above) += reach;
    }
    *low = byte_of(below * model_step_bits(view));
    *high = byte_of(above * model_step_bits(view) + 7);
}

static int64_t lane_position(const dlx_view *view, int64_t index) {
    return model_position(view, index / view->dtype.lanes) +
           index % view->dtype.lanes * view->dtype.bits;
}

bool model_find_strides(dlx_view *result, const dlx_view *source) {
    int64_t index = result->dtype.lanes;
    for (int32_t axis = result->ndim - 1; axis >= 0; axis--) {
        result->strides[axis] =
            result->shape[axis] > 1 ? lane_position(source, index) / model_step_bits(result) : 0;
        index *= result->shape[axis];
    }
    for (int64_t i = 0; i < index; i++)
        if (lane_position(result, i) != lane_position(source, i)) return false;
    return true;
}

static bool is_forward(const dlx_view *view) {
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (view->shape[axis] > 1 && view->strides[axis] < 0) return false;
    return true;
}

/* Dense means that, from the stride 1 up, some axis always continues where the others end. */
static bool is_dense(const dlx_view *view) {
    int64_t covered = 1;
    for (int32_t pass = 0; pass < view->ndim; pass++)
        for (int32_t axis = 0; axis < view->ndim; axis++)
            if (view->strides[axis] == covered) covered *= view->shape[axis];
    return covered == model_numel(view);
}

static bool is_ordered(const dlx_view *view, bool row_major) {
    int64_t covered = 1;
    for (int32_t i = 0; i < view->ndim; i++) {
        const int32_t axis = row_major ? view->ndim - 1 - i : i;
        if (view->shape[axis] > 1 && view->strides[axis] != covered) return false;
        covered *= view->shape[axis];
    }
    return true;
}

/* The axis that is `rank` places out from the innermost one. */
static int32_t nth_axis(const dlx_view *view, bool columns, int32_t rank) {
    return columns ? rank : view->ndim - 1 - rank;
}

/* Unsigned, so that it also takes the largest strides that a well-formed view can have. */
bool model_is_pitched(const dlx_view *view, bool columns, int32_t dense_axes) {
    uint64_t covered = 1;
    for (int32_t rank = 0; rank < view->ndim; rank++) {
        const int32_t axis = nth_axis(view, columns, rank);
        const uint64_t stride = view->shape[axis] > 1 ? (uint64_t)view->strides[axis] : covered;
        if (rank == 0 || rank < dense_axes ? stride != covered : stride < covered) return false;
        covered = stride * (uint64_t)view->shape[axis];
    }
    return is_forward(view);
}

static bool is_matrix(const dlx_view *view) {
    if (view->ndim < 2) return is_ordered(view, true);
    const int32_t first = view->ndim - 2;
    const dlx_view matrix = {.ndim = 2,
                             .shape = {view->shape[first], view->shape[first + 1]},
                             .strides = {view->strides[first], view->strides[first + 1]}};
    return is_forward(view) &&
           (model_is_pitched(&matrix, false, 1) || model_is_pitched(&matrix, true, 1));
}

bool model_has_layout(const dlx_view *view, dlx_layout layout) {
    if (layout == DLX_LAYOUT_ANY || model_numel(view) == 0) return true;
    if (layout == DLX_LAYOUT_FORWARD) return is_forward(view);
    if (layout == DLX_LAYOUT_DENSE) return is_dense(view);
    if (layout == DLX_LAYOUT_MATRIX) return is_matrix(view);
    if (layout == DLX_LAYOUT_PITCHED_ROWS || layout == DLX_LAYOUT_PITCHED_COLUMNS)
        return model_is_pitched(view, layout == DLX_LAYOUT_PITCHED_COLUMNS, 1);
    return is_ordered(view, layout == DLX_LAYOUT_ROW_MAJOR);
}

static void put_bit(unsigned char *bytes, int64_t bit, unsigned value) {
    unsigned char *byte = bytes + byte_of(bit);
    *byte = (unsigned char)((*byte & ~(1U << (bit & 7))) | value << (bit & 7));
}

static void move_bits(unsigned char *to, int64_t to_bit, const unsigned char *from,
                      int64_t from_bit, int64_t count) {
    if (((to_bit | from_bit | count) & 7) == 0) {
        memcpy(to + to_bit / 8, from + from_bit / 8, (size_t)(count / 8));
        return;
    }
    for (int64_t i = 0; i < count; i++)
        put_bit(to, to_bit + i, (unsigned)from[byte_of(from_bit + i)] >> ((from_bit + i) & 7) & 1);
}

void model_read(values *out, const dlx_view *view) {
    const int64_t count = model_numel(view);
    const int64_t bits = model_value_bits(view);
    require(count * bits <= (int64_t)VALUES_CAPACITY * 8);
    out->bits = (size_t)(count * bits);
    memset(out->bytes, 0, (out->bits + 7) / 8);
    for (int64_t i = 0; i < count; i++)
        move_bits(out->bytes, i * bits, model_first(view), model_position(view, i), bits);
}

void model_write(const dlx_view *view, const values *in) {
    const int64_t count = model_numel(view);
    const int64_t bits = model_value_bits(view);
    require(in->bits == (size_t)(count * bits));
    for (int64_t i = 0; i < count; i++) {
        const int64_t position = model_position(view, i);
        move_bits(model_first(view), position, in->bytes, i * bits, bits);
        for (int64_t bit = bits; bit < model_step_bits(view); bit++)
            put_bit(model_first(view), position + bit, 0);
    }
}

bool model_clean_bools(values *bools) {
    bool changed = false;
    for (size_t i = 0; i < bools->bits / 8; i++) {
        changed = changed || bools->bytes[i] > 1;
        bools->bytes[i] = bools->bytes[i] != 0;
    }
    return changed;
}
