/* Checking the caller's dlx_env. */
#pragma once
#include "../api/types.h"
#include "compiler.h"
#include "error.h"

/* Checks *env, and replaces NULL with the default. */
DLXI_INLINE dlx_status dlxi_resolve_env(const dlx_env **env, dlx_error *err) {
    static const dlx_env zero = {{NULL, NULL, NULL}, {NULL, NULL, 0}};
    if (*env == NULL) *env = &zero;
    if (((*env)->allocator.allocate == NULL) != ((*env)->allocator.deallocate == NULL))
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "env->allocator has only one of allocate and deallocate; set both or "
                         "neither");
    return DLX_OK;
}
