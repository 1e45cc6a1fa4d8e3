/* dlx_conform: carrying a plan out on the CPU. */
#pragma once
#include "../api/functions.h"
#include "../base/compiler.h"
#include "../base/describe.h"
#include "../base/device.h"
#include "../base/env.h"
#include "../base/error.h"
#include "../base/storage.h"
#include "../view/validate.h"
#include "../view/view.h"
#include "../plan/conform.h"
#include "../plan/copy_checks.h"
#include "../plan/needs.h"
#include "../cpu/engine.h"
#include "../cpu/scan.h"
#include "owner.h"

/* The result of conforming, held apart from the source until nothing more can fail. */
typedef struct dlxi_result {
    dlx_plan plan;
    dlx_view *view;  /* plan.shared or plan.copy */
    dlx_owner owner; /* the copy's owner; zeroed if plan.copy_reasons is 0 */
} dlxi_result;

/* Scans the bools. If it finds a byte above 1, the plan becomes a plan to copy. */
static dlx_status dlxi_run_bool_scan(dlx_plan *plan, const dlx_view *view, const dlx_needs *needs,
                                     const dlx_env *env, dlx_error *err) {
    if (!dlxi_is_host(view->device))
        return DLXI_FAIL(DLX_ERROR_DEVICE, err, view,
                         "must be scanned for bytes other than 0 and 1, which the CPU cannot do "
                         "there; set trust_bools, or use dlx_cuda_conform");
    if (dlxi_bools_are_clean(view, env)) return DLX_OK;
    return dlxi_require_bool_copy(plan, view, needs, err);
}

static dlx_status dlxi_make_copy(dlxi_result *result, const dlx_view *view, bool empty,
                                 const dlx_env *env, dlx_error *err) {
    dlx_plan *plan = &result->plan;
    if (plan->copy.device.type != DLX_DEVICE_CPU || !(empty || dlxi_is_host(view->device))) {
        char name[DLXI_NAME_SIZE];
        (void)dlx_device_name(name, sizeof name, plan->copy.device);
        return DLXI_FAIL(DLX_ERROR_DEVICE, err, view,
                         "needs a copy to %s, which the CPU cannot make; use dlx_cuda_conform, or "
                         "that device's own library",
                         name);
    }
    DLXI_TRY(dlxi_new_storage(&plan->copy, &result->owner, plan->copy_bytes, plan->copy_alignment,
                              env, err));
    plan->copy_to.data = plan->copy.data;
    if (!empty) dlxi_copy_apart(&plan->copy_to, &plan->copy_from, env);
    result->view = &plan->copy;
    return DLX_OK;
}

/* Validates, plans, scans and copies: every step of conforming that can fail. It leaves the source
 * and its owner untouched. `needs` and `env` must not be NULL. */
DLXI_INLINE dlx_status dlxi_make_result(dlxi_result *result, const dlx_view *view,
                                        const dlx_needs *needs, const dlx_env *env,
                                        dlx_error *err) {
    dlxi_span span;
    DLXI_TRY(dlxi_validate(&span, view, err));
    DLXI_TRY(dlxi_check_needs(needs, err));
    DLXI_TRY(dlxi_plan(&result->plan, view, needs, span.count == 0, err));
    if (result->plan.scan_bools) DLXI_TRY(dlxi_run_bool_scan(&result->plan, view, needs, env, err));
    result->view = &result->plan.shared;
    result->owner = dlxi_no_owner;
    if (result->plan.copy_reasons == 0) return DLX_OK;
    return dlxi_make_copy(result, view, span.count == 0, env, err);
}

DLX_API dlx_status dlx_conform(dlx_tensor *tensor, const dlx_needs *needs, const dlx_env *env,
                               dlx_error *err) {
    DLXI_REQUIRE(tensor, err);
    dlxi_result result;
    DLXI_TRY(dlxi_resolve_env(&env, err));
    DLXI_TRY(dlxi_make_result(&result, &tensor->view, needs ? needs : &dlxi_no_needs, env, err));
    dlxi_assign(&tensor->view, result.view);
    if (result.plan.copy_reasons == 0) return DLX_OK;
    const dlx_owner source = tensor->owner;
    tensor->owner = result.owner;
    tensor->copy_reasons |= result.plan.copy_reasons;
    dlxi_let_go(source);
    return DLX_OK;
}
