#include "expectation.h"
#include "fixtures.h"
#include "scenarios.h"
#include <string.h>

/* Exactly one of `tensor`, `versioned` and `legacy` holds the memory at any time. */
typedef struct life {
    choices *from;
    producer source;
    bool copied; /* and so the source must have been deleted */
    dlx_tensor tensor;
    DLManagedTensorVersioned *versioned;
    DLManagedTensor *legacy;
    ledger book;
    dlx_env env;
    dlx_error error;
} life;

static expectation expected;

static dlx_view current_view(const life *self) {
    if (self->versioned != NULL) return view_of_versioned(self->versioned);
    return self->legacy != NULL ? view_of_legacy(self->legacy) : self->tensor.view;
}

static void begin(life *self) {
    static const int32_t devices[] = {DLX_DEVICE_CUDA_HOST, DLX_DEVICE_ROCM_HOST,
                                      DLX_DEVICE_CUDA_MANAGED};
    choices *from = self->from;
    dlx_view view = choose_dtype_and_shape(from);
    choose_strides(&view, true, from);
    size_t size;
    void *memory = choose_memory(&view, &size, from);
    if (one_in(from, 3)) view.flags |= DLX_FLAG_READ_ONLY;
    if (one_in(from, 8)) view.flags |= DLX_FLAG_IS_COPIED;
    if (one_in(from, 6)) view.device.type = CHOOSE_FROM(from, devices);
    produce(&self->source, &view);
    self->source.memory = memory;
    if (one_in(from, 3))
        require(dlx_wrap(&self->tensor, &view, producer_owner(&self->source), NULL) == DLX_OK);
    else if (view.flags == 0 && one_in(from, 2))
        self->legacy = &self->source.legacy;
    else
        self->versioned = &self->source.versioned;
}

static void import(life *self) {
    const dlx_view before = current_view(self);
    const int requests = self->book.requests;
    const char *name = self->legacy != NULL ? "dltensor" : "dltensor_versioned";
    void *pointer = self->legacy != NULL ? (void *)self->legacy : (void *)self->versioned;
    if (one_in(self->from, 3))
        require(dlx_from_capsule(&self->tensor, NULL, pointer, name, NULL) == DLX_OK);
    else if (self->legacy != NULL)
        require(dlx_from_legacy(&self->tensor, self->legacy, NULL) == DLX_OK);
    else
        require(dlx_from_versioned(&self->tensor, self->versioned, NULL) == DLX_OK);
    self->versioned = NULL;
    self->legacy = NULL;
    require(same_view(&self->tensor.view, &before));
    require(self->tensor.copy_reasons == 0 && self->book.requests == requests);
}

/* Chooses needs, and works out what must come of them. */
static dlx_needs prepare(life *self, bool for_legacy) {
    const dlx_view view = current_view(self);
    dlx_needs needs = choose_needs(&view, self->from);
    if (for_legacy) needs.padded = false;
    dlx_needs implied = needs;
    if (for_legacy) implied.writable = implied.packed = true;
    expect_conform(&expected, &view, &implied);
    self->book.failing_request = 0;
    if (one_in(self->from, 6))
        self->book.failing_request = self->book.requests + 1 + choose(self->from, 3);
    self->tensor.copy_reasons = 0;
    scribble(&self->error, sizeof self->error);
    return needs;
}

static void require_nothing_changed(life *self) {
    static values found;
    const dlx_view view = current_view(self);
    require(has_message(&self->error));
    require(same_view(&view, &expected.source) && self->tensor.copy_reasons == 0);
    model_read(&found, &view);
    require(same_values(&found, &expected.values));
}

static void judge(life *self, dlx_status status, uint32_t reasons) {
    const int failing = self->book.failing_request;
    const bool starved = failing != 0 && self->book.requests >= failing;
    require(status == expected.status || (status == DLX_ERROR_NO_MEMORY && starved));
    if (status != DLX_OK) {
        require_nothing_changed(self);
        return;
    }
    dlx_view view = current_view(self);
    if (self->versioned != NULL || self->legacy != NULL) require(view.byte_offset == 0);
    if (self->legacy != NULL)
        view.flags = reasons != 0 ? DLX_FLAG_IS_COPIED : expected.source.flags & DLX_FLAG_IS_COPIED;
    require(is_scribbled(&self->error, sizeof self->error));
    require_conformed(&expected, &view, reasons);
    self->copied = self->copied || reasons != 0;
}

static void conform(life *self) {
    const dlx_needs needs = prepare(self, false);
    const dlx_status status = dlx_conform(&self->tensor, &needs, &self->env, &self->error);
    judge(self, status, self->tensor.copy_reasons);
}

static void export(life *self) {
    const bool legacy = one_in(self->from, 2);
    const dlx_needs needs = prepare(self, legacy);
    dlx_tensor *tensor = &self->tensor;
    const dlx_status status =
        legacy ? dlx_to_legacy(&self->legacy, tensor, &needs, &self->env, &self->error)
               : dlx_to_versioned(&self->versioned, tensor, &needs, &self->env, &self->error);
    judge(self, status, tensor->copy_reasons);
    if (status != DLX_OK) return;
    require(dlx_numel(&tensor->view) == -1);
    dlx_release(tensor);
}

static void convert(life *self) {
    const bool to_legacy = self->versioned != NULL;
    const dlx_needs needs = prepare(self, to_legacy);
    const dlx_env *env = &self->env;
    const dlx_status status =
        to_legacy
            ? dlx_versioned_to_legacy(&self->legacy, self->versioned, &needs, env, &self->error)
            : dlx_legacy_to_versioned(&self->versioned, self->legacy, &needs, env, &self->error);
    if (status == DLX_OK && to_legacy) self->versioned = NULL;
    if (status == DLX_OK && !to_legacy) self->legacy = NULL;
    /* These calls report no reasons, but the data pointer still shows whether they copied. */
    judge(self, status, expected.reasons);
}

static void permute(dlx_view *view, choices *from) {
    const dlx_view before = *view;
    int32_t order[DLX_MAX_NDIM];
    choose_order(order, view->ndim, from);
    require(dlx_permute(view, order, NULL) == DLX_OK);
    require(model_first(view) == model_first(&before));
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        require(view->shape[axis] == before.shape[order[axis]]);
        require(view->strides[axis] == before.strides[order[axis]]);
    }
}

static void flip(dlx_view *view, choices *from) {
    if (view->ndim == 0 || model_numel(view) == 0) return;
    const dlx_view before = *view;
    const int32_t axis = choose(from, (size_t)view->ndim);
    const int64_t bits = (view->shape[axis] - 1) * view->strides[axis] * model_step_bits(view);
    const dlx_status status = dlx_flip(view, one_in(from, 2) ? axis : axis - view->ndim, NULL);
    if (bits % 8 != 0) {
        require(status == DLX_ERROR_UNSUPPORTED && same_view(view, &before));
        return;
    }
    require(status == DLX_OK && model_first(view) == model_first(&before) + bits / 8);
    require(view->shape[axis] == 1 || view->strides[axis] == -before.strides[axis]);
}

static void require_descending(const dlx_view *view) {
    int64_t previous = INT64_MAX;
    for (int32_t axis = 0; axis < view->ndim && model_numel(view) > 0; axis++) {
        if (view->shape[axis] == 1 || view->strides[axis] == 0) continue;
        require(view->strides[axis] > 0 && view->strides[axis] <= previous);
        previous = view->strides[axis];
    }
}

static void canonicalize(dlx_view *view) {
    static values before;
    static values after;
    const dlx_view original = *view;
    dlx_axes undo;
    if (dlx_canonicalize(view, &undo, NULL) != DLX_OK) {
        require(model_step_bits(view) % 8 != 0 && same_view(view, &original));
        return;
    }
    require_descending(view);
    dlx_view restored = *view;
    require(dlx_permute(&restored, undo.order, NULL) == DLX_OK);
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (undo.flipped[axis]) require(dlx_flip(&restored, axis, NULL) == DLX_OK);
    model_read(&before, &original);
    model_read(&after, &restored);
    require(same_shape(&restored, &original) && same_values(&before, &after));
}

static void query(const dlx_view *view) {
    require(dlx_numel(view) == model_numel(view));
    require(dlx_nbytes(view) == (model_numel(view) * model_step_bits(view) + 7) / 8);
    require(dlx_data(view) == model_first(view));
    for (int layout = DLX_LAYOUT_ANY; layout <= DLX_LAYOUT_COLUMN_MAJOR; layout++)
        require(dlx_has_layout(view, (dlx_layout)layout) ==
                model_has_layout(view, (dlx_layout)layout));
}

static void step(life *self) {
    if (self->versioned != NULL || self->legacy != NULL) {
        (one_in(self->from, 3) ? convert : import)(self);
        return;
    }
    query(&self->tensor.view);
    switch (choose(self->from, 8)) {
    case 0:
    case 1:
    case 2: conform(self); break;
    case 3:
    case 4: export(self); break;
    case 5: permute(&self->tensor.view, self->from); break;
    case 6: flip(&self->tensor.view, self->from); break;
    default: canonicalize(&self->tensor.view); break;
    }
}

void scenario_life(choices *from) {
    life self = {.from = from};
    self.env = ledger_open(&self.book);
    choose_copy_path(from);
    begin(&self);
    for (int steps = 1 + choose(from, 10); steps > 0; steps--) {
        step(&self);
        require(self.source.deleted == (self.copied ? 1 : 0));
        /* A copy, and the struct last exported: chains of either would show here. */
        require(self.book.live <= 2);
    }
    dlx_delete_versioned(self.versioned);
    dlx_delete_legacy(self.legacy);
    dlx_release(&self.tensor);
    require(self.source.deleted == 1 && self.book.live == 0);
}
