/* Checking the caller's dlx_env. */
#pragma once
#include "../api/types.h"
#include "compiler.h"
#include "error.h"

/* An allocator must have both of its functions, or neither. `name` is for the message. */
DLXI_INLINE dlx_status dlxi_check_allocator(bool has_allocate, bool has_deallocate,
                                            const char *name, dlx_error *err) {
    if (has_allocate == has_deallocate) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                     "%s has only one of allocate and deallocate; set both or neither", name);
}

/* Checks *env, and replaces NULL with the default. */
DLXI_INLINE dlx_status dlxi_resolve_env(const dlx_env **env, dlx_error *err) {
    static const dlx_env zero = {{NULL, NULL, NULL}, {NULL, NULL, 0}, false};
    if (*env == NULL) *env = &zero;
    const dlx_allocator *allocator = &(*env)->allocator;
    return dlxi_check_allocator(allocator->allocate != NULL, allocator->deallocate != NULL,
                                "env->allocator", err);
}
