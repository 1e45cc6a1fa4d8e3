/* dlx_copy: its checks, and the detour through a temporary for views that overlap. */
#pragma once
#include "../api/functions.h"
#include "../base/compiler.h"
#include "../base/device.h"
#include "../base/env.h"
#include "../base/error.h"
#include "../base/storage.h"
#include "../view/layout.h"
#include "../view/overlap.h"
#include "../view/validate.h"
#include "../view/view.h"
#include "../plan/copy_checks.h"
#include "engine.h"

DLXI_COLD dlx_status dlxi_copy_through_temporary(const dlx_view *dst, const dlx_view *src,
                                                 uint64_t count, const dlx_env *env,
                                                 dlx_error *err) {
    dlx_view temporary;
    dlx_owner owner;
    uint64_t bytes = 0;
    dlxi_assign(&temporary, dst);
    dlxi_lay_out(&temporary, DLX_LAYOUT_DENSE);
    temporary.byte_offset = 0;
    (void)dlxi_dense_bytes(&bytes, dst, count); /* validation has seen that it fits */
    temporary.data = dlxi_new_storage(&owner, bytes, 64, env);
    if (temporary.data == NULL) {
        dlxi_report_no_memory(err, src, "may overlap its destination, so a temporary copy takes",
                              bytes);
        return DLX_ERROR_NO_MEMORY;
    }
    dlxi_copy_apart(&temporary, src, env);
    dlxi_copy_apart(dst, &temporary, env);
    owner.release(owner.context);
    return DLX_OK;
}

DLX_API dlx_status dlx_copy(const dlx_view *dst, const dlx_view *src, const dlx_env *env,
                            dlx_error *err) {
    DLXI_REQUIRE(dst, err);
    DLXI_REQUIRE(src, err);
    dlxi_span dst_span;
    dlxi_span src_span;
    DLXI_TRY(dlxi_resolve_env(&env, err));
    DLXI_TRY(dlxi_validate(&dst_span, dst, err));
    DLXI_TRY(dlxi_validate(&src_span, src, err));
    DLXI_TRY(dlxi_check_copy(dst, src, dst_span.count == 0, err));
    if (dst_span.count == 0) return DLX_OK;
    if (!dlxi_is_host(dst->device) || !dlxi_is_host(src->device))
        return DLXI_FAIL(DLX_ERROR_DEVICE, err, dlxi_is_host(dst->device) ? src : dst,
                         "is out of the CPU's reach; use %s",
                         dlxi_cuda_reaches(dst->device) && dlxi_cuda_reaches(src->device)
                             ? "dlx_cuda_copy"
                             : "that device's own library");
    if (dlxi_may_overlap(dst, &dst_span, src, &src_span))
        return dlxi_copy_through_temporary(dst, src, dst_span.count, env, err);
    dlxi_copy_apart(dst, src, env);
    return DLX_OK;
}
