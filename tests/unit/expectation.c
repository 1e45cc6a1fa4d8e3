#include "expectation.h"

static bool is_bool(dlx_dtype dtype) { return dtype.code == DLX_DTYPE_BOOL && dtype.bits == 8; }

static bool is_byte(dlx_dtype dtype) { return dtype.code <= DLX_DTYPE_UINT && dtype.bits == 8; }

static bool is_float4(dlx_dtype dtype) { return dtype.code == DLX_DTYPE_FLOAT4_E2M1FN; }

static bool is_padded(const dlx_view *view) {
    return model_step_bits(view) != model_value_bits(view);
}

static dlx_dtype wanted_dtype(dlx_dtype dtype, const dlx_needs *needs) {
    if (needs->dtype.bits != 0) return needs->dtype;
    if (is_bool(dtype) && needs->bools != DLX_BOOLS_KEEP)
        dtype.code = needs->bools == DLX_BOOLS_AS_INT8 ? DLX_DTYPE_INT : DLX_DTYPE_UINT;
    if (needs->one_lane) dtype.lanes = 1;
    if (needs->float4_pairs && is_float4(dtype)) dtype.lanes = 2;
    return dtype;
}

static bool values_convert(dlx_dtype from, dlx_dtype to) {
    return (from.code == to.code && from.bits == to.bits) || (is_bool(from) && is_byte(to)) ||
           (is_byte(from) && is_bool(to));
}

/* Gives the view the shape that goes with these lanes, if there is one. */
static bool regroup(dlx_view *view, uint16_t lanes) {
    const uint16_t before = view->dtype.lanes;
    view->dtype.lanes = lanes;
    if (before == lanes) return true;
    if (is_float4(view->dtype) && view->ndim > 0) {
        if (view->shape[view->ndim - 1] * before % lanes != 0) return false;
        view->shape[view->ndim - 1] = view->shape[view->ndim - 1] * before / lanes;
        return true;
    }
    view->shape[view->ndim++] = before;
    return lanes == 1;
}

static int64_t lane_position(const dlx_view *view, int64_t index) {
    return model_position(view, index / view->dtype.lanes) +
           index % view->dtype.lanes * view->dtype.bits;
}

/* Looks for strides that find every value where the source has it, and tries them on each. */
static bool find_strides(dlx_view *result, const dlx_view *source) {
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

static bool is_aligned(const dlx_view *view, const dlx_needs *needs) {
    const uintptr_t address = (uintptr_t)model_first(view);
    const int64_t size = (model_value_bits(view) + 7) / 8; /* as dlpack.h reckons it */
    const uintptr_t element = (uintptr_t)(size & -size);
    return model_numel(view) == 0 || ((needs->alignment == 0 || address % needs->alignment == 0) &&
                                      (!needs->aligned_elements || address % element == 0));
}

static bool has_packing(const dlx_view *view, const dlx_needs *needs) {
    return model_value_bits(view) % 8 == 0 || !(is_padded(view) ? needs->packed : needs->padded);
}

static uint32_t reasons_in_metadata(expectation *expected) {
    const dlx_needs *needs = &expected->needs;
    const dlx_view *source = &expected->source;
    dlx_view *result = &expected->result;
    uint32_t reasons = 0;
    if (needs->copy == DLX_COPY_ALWAYS && !(source->flags & DLX_FLAG_IS_COPIED))
        reasons |= DLX_REASON_REQUESTED;
    if (model_numel(source) == 0) return reasons;
    if (needs->writable && !needs->trust_no_writes && source->flags & DLX_FLAG_READ_ONLY)
        reasons |= DLX_REASON_READ_ONLY;
    /* Padding belongs to an element, and says nothing about its lanes. */
    if (result->dtype.lanes != source->dtype.lanes) result->flags &= ~DLX_FLAG_SUBBYTE_PADDED;
    if (!has_packing(result, needs) || !find_strides(result, source))
        return reasons | DLX_REASON_PACKING;
    if (!model_has_layout(result, needs->layout)) reasons |= DLX_REASON_LAYOUT;
    if (!is_aligned(result, needs)) reasons |= DLX_REASON_ALIGNMENT;
    return reasons;
}

static bool has_dirty_bools(const values *bools) {
    for (size_t i = 0; i < bools->bits / 8; i++)
        if (bools->bytes[i] > 1) return true;
    return false;
}

void expect_conform(expectation *out, const dlx_view *source, const dlx_needs *needs) {
    const dlx_dtype from = source->dtype;
    const dlx_dtype to = wanted_dtype(from, needs);
    out->source = out->result = *source;
    out->needs = *needs;
    out->status = DLX_ERROR_UNSUPPORTED;
    out->reasons = 0;
    model_read(&out->values, source);
    if (!values_convert(from, to) || !regroup(&out->result, to.lanes)) return;
    if (needs->max_ndim != 0 && out->result.ndim > needs->max_ndim) return;
    out->result.dtype = to;
    out->cleans = is_bool(from) || is_bool(to);
    out->reasons = reasons_in_metadata(out);
    const bool scans = !needs->trust_bools && (is_bool(from) ? needs->clean_bools : is_bool(to));
    if (out->reasons == 0 && scans && has_dirty_bools(&out->values))
        out->reasons = DLX_REASON_BOOL_VALUES;
    out->status =
        out->reasons != 0 && needs->copy == DLX_COPY_NEVER ? DLX_ERROR_COPY_NEEDED : DLX_OK;
}

static void require_copy(const dlx_view *copy) {
    require((uintptr_t)model_first(copy) % 256 == 0);
    require(copy->device.type == DLX_DEVICE_CPU && copy->device.id == 0);
    require((copy->flags & (DLX_FLAG_IS_COPIED | DLX_FLAG_READ_ONLY)) == DLX_FLAG_IS_COPIED);
    require(model_has_layout(copy, DLX_LAYOUT_DENSE));
}

static void require_shared(const dlx_view *result, const dlx_view *source, const dlx_needs *needs) {
    const bool as_cpu = needs->host_as_cpu || needs->device.type == DLX_DEVICE_CPU;
    require(model_numel(source) == 0 || model_first(result) == model_first(source));
    require(result->device.type == (as_cpu ? DLX_DEVICE_CPU : source->device.type));
    require(((result->flags ^ source->flags) & DLX_FLAG_IS_COPIED) == 0);
    if (!needs->writable && !needs->trust_no_writes)
        require(((result->flags ^ source->flags) & DLX_FLAG_READ_ONLY) == 0);
    if (needs->layout != DLX_LAYOUT_ANY || result->dtype.lanes != source->dtype.lanes) return;
    for (int32_t axis = 0; axis < source->ndim; axis++)
        require(result->strides[axis] == source->strides[axis]);
}

void require_conformed(expectation *expected, const dlx_view *result, uint32_t reasons) {
    static values found;
    const dlx_needs *needs = &expected->needs;
    if (expected->reasons & DLX_REASON_PACKING)
        reasons &= ~(DLX_REASON_LAYOUT | DLX_REASON_ALIGNMENT);
    require(reasons == expected->reasons);
    require(same_dtype(result->dtype, expected->result.dtype));
    require(same_shape(result, &expected->result));
    require(model_has_layout(result, needs->layout));
    require(is_aligned(result, needs));
    require(has_packing(result, needs));
    require(!needs->writable || !(result->flags & DLX_FLAG_READ_ONLY));
    if (reasons != 0) {
        require_copy(result);
        if (expected->cleans) model_clean_bools(&expected->values);
    } else {
        require_shared(result, &expected->source, needs);
    }
    model_read(&found, result);
    require(same_values(&found, &expected->values));
}
