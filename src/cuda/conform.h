/* dlx_cuda_conform: carrying out what dlx_plan_conform decides. */
#pragma once
#include "copy.h"
#include "owners.h"

/* Sets *clean if every byte of `view` is 0 or 1. It waits for the answer. */
static bool dlxi_cuda_scan(dlxi_cuda_call *call, bool *clean, const dlx_view *view) {
    dlxi_cuda_nest all, nest;
    dlxi_cuda_scratch scratch = DLX_ZERO;
    uint64_t found[DLXI_CUDA_VECTOR / 8] = {0, 0};
    if (!dlxi_cuda_outside_capture(call, "without trust_bools, the host must wait for a scan") ||
        !dlxi_cuda_bytes_of(call, &all, view, view) || dlxi_cuda_kernels(call) == NULL ||
        !dlxi_cuda_get_scratch(call, &scratch, call->device, sizeof found))
        return false;
    const uint64_t verdict = (uintptr_t)scratch.memory;
    dlxi_cuda_footprint(&nest, &all, false);
    nest.mode = DLXI_CUDA_SCAN;
    bool ok =
        DLXI_CUDA_DO(call, cudaMemsetAsync, scratch.memory, 0, sizeof found, call->env.stream);
    /* A misaligned start gets a launch of its own, and the rest is read in vectors. */
    const int64_t head = (int64_t)((0 - nest.src) % DLXI_CUDA_VECTOR);
    if (nest.count == 0 && head != 0 && nest.size > head) {
        all = nest;
        all.size = head;
        ok = ok && dlxi_cuda_run(call, &all, verdict);
        nest.dst = nest.src += (uint64_t)head;
        nest.size -= head;
    }
    if (ok && dlxi_cuda_run(call, &nest, verdict))
        (void)dlxi_cuda_memcpy(call, (uintptr_t)found, verdict, sizeof found);
    dlxi_cuda_drop_scratch(call, &scratch);
    (void)dlxi_cuda_finish(call);
    *clean = (found[0] | found[1]) == 0;
    return call->status == DLX_OK;
}

/* Turns a plan to scan into one to copy, if the scan finds a byte above 1. */
static bool dlxi_cuda_settle_scan(dlxi_cuda_call *call, dlx_plan *plan, const dlx_view *view,
                                  const dlx_needs *needs) {
    bool clean = false;
    if (!dlxi_cuda_scan(call, &clean, view)) return false;
    if (clean) return true;
    plan->copy_reasons = DLX_REASON_BOOL_VALUES;
    return needs->copy != DLX_COPY_NEVER ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_COPY_NEEDED,
                          "it has bytes other than 0 and 1 but clean bools are needed, and copy is "
                          "DLX_COPY_NEVER; allow a copy (%llu bytes)",
                          (unsigned long long)plan->copy_bytes);
}

/* What a copy leaves behind. Until the call has succeeded, releasing both undoes it. */
typedef struct dlxi_cuda_result {
    dlx_owner owner;
    dlxi_cuda_hold *source; /* NULL if the copy is done */
} dlxi_cuda_result;

/* Points the plan's views at new memory. */
static bool dlxi_cuda_make_room(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan) {
    void *memory = NULL;
    if (plan->copy_bytes > (uint64_t)PTRDIFF_MAX - plan->copy_alignment)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_NO_MEMORY, "a copy is too large for any memory");
    if (plan->copy.device.type == DLX_DEVICE_CPU) {
        memory =
            dlxi_cuda_host_memory(call, &result->owner, plan->copy_bytes + dlxi_cuda_slack(plan));
    } else {
        dlxi_cuda_hold *hold = dlxi_cuda_new_hold(call);
        result->owner = dlxi_cuda_owner_of(hold);
        if (hold != NULL && dlxi_cuda_allocate(call, hold, plan)) memory = hold->memory;
    }
    plan->copy.data = plan->copy_to.data = dlxi_cuda_align(memory, plan);
    return memory != NULL;
}

static void dlxi_cuda_make_copy(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan,
                                bool may_return_early) {
    const bool early = may_return_early && plan->copy.device.type != DLX_DEVICE_CPU;
    if (!dlxi_cuda_outside_capture(call, "conforming needs new memory for a copy")) return;
    if (early) result->source = dlxi_cuda_new_hold(call);
    if (call->status != DLX_OK || !dlxi_cuda_make_room(call, result, plan) ||
        !dlxi_cuda_move(call, &plan->copy_to, &plan->copy_from))
        return;
    /* An event each, so that the two owners share nothing and may go on different threads. */
    dlxi_cuda_hold *hold = (dlxi_cuda_hold *)result->owner.context;
    if (!early || !dlxi_cuda_record(call, &hold->event, call->env.stream) ||
        !dlxi_cuda_record(call, &result->source->event, call->env.stream))
        (void)dlxi_cuda_finish(call);
}

/* The scan and the copy, as far as the plan has them. */
static bool dlxi_cuda_work(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan,
                           const dlx_view *view, const dlx_needs *needs, bool may_return_early) {
    const dlx_device target = plan->copy.device;
    if (!dlxi_cuda_check_reach(call, view->device) || !dlxi_cuda_check_reach(call, target))
        return false;
    if (plan->copy_bytes == 0) return true; /* an empty copy needs no memory */
    if (dlxi_cuda_enter_stream(call, dlxi_cuda_worker(target, view->device)) &&
        (!plan->scan_bools || dlxi_cuda_settle_scan(call, plan, view, needs)) &&
        plan->copy_reasons != 0)
        dlxi_cuda_make_copy(call, result, plan, may_return_early);
    if (dlxi_cuda_leave(call)) return true;
    dlxi_cuda_let_go(dlxi_cuda_owner_of(result->source));
    dlxi_cuda_let_go(result->owner);
    return false;
}

/* Whether dlx_conform can do it all: the CPU can read the tensor, and will have the result. */
static bool dlxi_cuda_is_host_work(const dlx_plan *plan, const dlx_view *view) {
    const bool may_copy = plan->copy_reasons != 0 || plan->scan_bools;
    const dlx_device result = may_copy ? plan->copy.device : plan->shared.device;
    return view->device.type != DLX_DEVICE_CUDA && result.type == DLX_DEVICE_CPU;
}

/* The CPU is about to read pinned or managed memory, which the stream may still be writing. */
static bool dlxi_cuda_wait_for_writes(dlxi_cuda_call *call) {
    if (dlxi_cuda_enter_stream(call, DLXI_CUDA_CURRENT) &&
        dlxi_cuda_outside_capture(call, "the host must wait for the elements"))
        (void)dlxi_cuda_finish(call);
    return dlxi_cuda_leave(call);
}

DLX_API dlx_status dlx_cuda_conform(dlx_tensor *tensor, const dlx_needs *needs,
                                    const dlx_cuda_env *env, dlx_owner *source, dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(env, err);
    dlxi_cuda_result result = DLX_ZERO;
    dlx_owner old = DLX_ZERO;
    dlx_plan plan;
    if (!dlxi_cuda_check_env(&call) ||
        !dlxi_cuda_check_view(&call, tensor != NULL ? &tensor->view : NULL, "tensor") ||
        !dlxi_cuda_passed(&call, dlx_plan_conform(&plan, &tensor->view, needs, err)))
        return call.status;
    dlx_view *view = &tensor->view;
    call.subject = view;
    if (dlxi_cuda_is_host_work(&plan, view)) {
        if ((dlxi_cuda_is_cudas(view->device) && dlx_numel(view) > 0 &&
             !dlxi_cuda_wait_for_writes(&call)) ||
            !dlxi_cuda_passed(&call, dlx_conform(tensor, needs, &call.env.host, err)))
            return call.status;
    } else {
        if ((plan.copy_reasons != 0 || plan.scan_bools) &&
            !dlxi_cuda_work(&call, &result, &plan, view, needs, source != NULL))
            return call.status;
        dlxi_cuda_assign(view, plan.copy_reasons != 0 ? &plan.copy : &plan.shared);
        if (plan.copy_reasons != 0) {
            *(result.source != NULL ? &result.source->source : &old) = tensor->owner;
            tensor->owner = result.owner;
            tensor->copy_reasons |= plan.copy_reasons;
        }
    }
    if (source != NULL) *source = dlxi_cuda_owner_of(result.source);
    dlxi_cuda_let_go(old);
    return DLX_OK;
}
