#pragma once
#include "types.h"

/* ---- Python capsules */

/* In Python, a DLPack struct travels in a PyCapsule, whose name tells which kind of struct it is.
 * These functions implement that protocol of the array API. They take and return the capsule's
 * pointer and name, so dlx needs no Python.h. */

/* The keyword arguments of a call of `__dlpack__`. A zeroed field stands for None. */
typedef struct dlx_request {
    /* The highest major and minor version that the consumer reads. A major version of 0 gets a
     * legacy struct, and any other gets a versioned one. */
    uint32_t max_version[2];
    /* The `dl_device` argument. */
    dlx_device device;
    /* The `copy` argument: DLX_COPY_ALWAYS for True, and DLX_COPY_NEVER for False. */
    dlx_copy_mode copy;
} dlx_request;

/* The pointer and the name to pass to PyCapsule_New. */
typedef struct dlx_capsule {
    void *pointer;    /* A DLManagedTensor or a DLManagedTensorVersioned. */
    const char *name; /* "dltensor" or "dltensor_versioned" to match: a string literal. */
} dlx_capsule;

/* Answers a call of `__dlpack__`: conforms `tensor`, and exports it as the kind of struct that
 * `request` asks for. A NULL request stands for a call without arguments. Where the request sets
 * `device` or `copy`, its value replaces the one in `needs`.
 *
 * Ownership and failures are those of dlx_to_versioned or dlx_to_legacy. If you then cannot create
 * the Python capsule, free the struct with dlx_delete_capsule. */
DLX_API dlx_status dlx_to_capsule(dlx_capsule *out, dlx_tensor *tensor, const dlx_request *request,
                                  const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* Imports the struct in a capsule, given the capsule's pointer and name.
 *
 * On success `out` owns the struct. You must then rename the capsule to `*used_name`, a string
 * literal, or its destructor will free the struct too. `used_name` may be NULL. On failure the
 * capsule still owns the struct.
 *
 * Fails as dlx_from_versioned or dlx_from_legacy does, and with DLX_ERROR_ARGUMENT if the name is
 * not DLPack's, or says that the capsule was already used. */
DLX_API dlx_status dlx_from_capsule(dlx_tensor *out, const char **used_name, void *pointer,
                                    const char *name, dlx_error *err);

/* Does the work of a capsule's destructor. If `name` is "dltensor" or "dltensor_versioned", no
 * consumer has taken the struct, and this runs its deleter. It does nothing for any other name, or
 * if `name`, `pointer` or the deleter is NULL. */
DLX_API void dlx_delete_capsule(void *pointer, const char *name);
