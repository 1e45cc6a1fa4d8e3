#include "fixtures.h"
#include "scenarios.h"
#include <string.h>

/* Small numbers, and the neighbours of powers of two, where sums and products overflow. */
static int64_t choose_extreme(choices *from) {
    uint64_t bits = (uint64_t)choose(from, 5);
    if (one_in(from, 4)) bits += (UINT64_C(1) << choose(from, 64)) - 2;
    if (one_in(from, 16)) bits = choose_bits(from, 8);
    return (int64_t)bits;
}

static dlx_view choose_extreme_view(choices *from) {
    dlx_view view = choose_dtype_and_shape(from);
    if (one_in(from, 4)) view.dtype.code = (uint8_t)choose(from, 20);
    if (one_in(from, 4)) view.dtype.bits = (uint8_t)choose(from, 256);
    if (one_in(from, 4)) view.dtype.lanes = (uint16_t)choose_extreme(from);
    if (one_in(from, 2)) view.device.type = choose(from, 24);
    if (one_in(from, 4)) view.device.id = (int32_t)choose_extreme(from);
    if (one_in(from, 4)) view.flags = (uint64_t)choose_extreme(from);
    if (one_in(from, 16)) view.ndim = (int32_t)choose_extreme(from);
    if (one_in(from, 4)) view.byte_offset = (uint64_t)choose_extreme(from);
    const uint64_t address = one_in(from, 4) ? (uint64_t)choose_extreme(from) : 1 << 30;
    view.data = (void *)(uintptr_t)(one_in(from, 8) ? 0 - address : address);
    for (int32_t axis = 0; axis < view.ndim && axis < DLX_MAX_NDIM; axis++) {
        view.shape[axis] = view.ndim < 8 || one_in(from, 4) ? choose_extreme(from) : 1;
        const uint64_t stride = (uint64_t)choose_extreme(from);
        view.strides[axis] = (int64_t)(one_in(from, 4) ? 0 - stride : stride);
    }
    return view;
}

/* Floating point cannot overflow here, and the margin covers its rounding. */
static void require_sound(const dlx_view *view) {
    double bytes = (double)model_step_bits(view) / 8;
    double reach = 0;
    require(view->ndim >= 0 && view->ndim <= DLX_MAX_NDIM && bytes > 0);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        const double stride = (double)view->strides[axis];
        require(view->shape[axis] >= 0);
        if (view->shape[axis] == 0) continue;
        bytes *= (double)view->shape[axis];
        reach += (stride < 0 ? -stride : stride) * (double)(view->shape[axis] - 1);
    }
    require(bytes < 0x1.0001p63);
    require(dlx_numel(view) == model_numel(view) && dlx_nbytes(view) >= 0);
    if (model_numel(view) > 0) require(reach * (double)model_step_bits(view) / 8 < 0x1.0001p64);
}

static void check_plan(const dlx_view *view, choices *from) {
    dlx_needs needs = choose_needs(view, from);
    if (one_in(from, 8)) needs.alignment = (size_t)choose_extreme(from);
    if (one_in(from, 8)) needs.device.type = choose(from, 24);
    if (one_in(from, 8)) needs.max_ndim = (int32_t)choose_extreme(from);
    dlx_plan plan;
    dlx_error error;
    scribble(&plan, sizeof plan);
    scribble(&error, sizeof error);
    if (dlx_plan_conform(&plan, view, &needs, &error) != DLX_OK) {
        require(has_message(&error) && is_scribbled(&plan, sizeof plan));
        return;
    }
    const dlx_view *result = plan.copy_reasons != 0 ? &plan.copy : &plan.shared;
    require_sound(result);
    require(dlx_has_layout(result, needs.layout));
    if (plan.copy_reasons == 0) return;
    require(!plan.scan_bools && plan.copy_bytes == (uint64_t)dlx_nbytes(result));
    require(same_shape(&plan.copy_from, &plan.copy_to));
}

/* Each call fails and changes nothing, or leaves a view that is still well formed. */
static void check_rearranging(dlx_view view, choices *from) {
    for (int call = 0; call < 3; call++) {
        const dlx_view before = view;
        const dlx_status status = call == 0   ? dlx_flip(&view, choose(from, 9) - 4, NULL)
                                  : call == 1 ? dlx_canonicalize(&view, NULL, NULL)
                                              : dlx_permute(&view, NULL, NULL);
        require(status == DLX_OK ? dlx_numel(&view) == dlx_numel(&before)
                                 : same_view(&view, &before));
    }
}

static void check_hand_filled(const dlx_view *view, choices *from) {
    char text[4096];
    require(dlx_describe(text, sizeof text, view) == strlen(text));
    if (dlx_numel(view) >= 0) require_sound(view);
    if (dlx_numel(view) < 0) require(!dlx_has_layout(view, DLX_LAYOUT_ANY) && !dlx_data(view));
    check_plan(view, from);
    check_rearranging(*view, from);
}

static void check_imported(dlx_tensor *tensor, choices *from) {
    require_sound(&tensor->view);
    require(tensor->view.data != NULL || model_numel(&tensor->view) == 0);
    check_plan(&tensor->view, from);
    DLManagedTensorVersioned *exported;
    const dlx_view before = tensor->view;
    require(dlx_to_versioned(&exported, tensor, NULL, NULL, NULL) == DLX_OK);
    require(dlx_from_versioned(tensor, exported, NULL) == DLX_OK);
    require(same_shape(&tensor->view, &before) && same_dtype(tensor->view.dtype, before.dtype));
    require(model_numel(&before) == 0 || dlx_data(&tensor->view) == dlx_data(&before));
}

void scenario_import(choices *from) {
    const dlx_view view = choose_extreme_view(from);
    check_hand_filled(&view, from);

    producer source;
    produce(&source, &view);
    const bool legacy = one_in(from, 2);
    DLTensor *fields = legacy ? &source.legacy.dl_tensor : &source.versioned.dl_tensor;
    if (one_in(from, 4)) fields->strides = NULL;
    if (one_in(from, 16)) fields->shape = NULL;
    if (one_in(from, 16)) source.versioned.version.major = (uint32_t)choose(from, 4);
    source.versioned.version.minor = (uint32_t)choose(from, 256);

    dlx_tensor tensor;
    dlx_error error;
    scribble(&tensor, sizeof tensor);
    scribble(&error, sizeof error);
    const dlx_status status = legacy ? dlx_from_legacy(&tensor, &source.legacy, &error)
                                     : dlx_from_versioned(&tensor, &source.versioned, &error);
    if (status != DLX_OK) {
        require(has_message(&error) && is_scribbled(&tensor, sizeof tensor) && !source.deleted);
        return;
    }
    require(legacy || source.versioned.version.major == 1);
    check_imported(&tensor, from);
    require(source.deleted == 0);
    dlx_release(&tensor);
    require(source.deleted == 1);
}
