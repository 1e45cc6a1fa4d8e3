/* Mirrors of DLPack's structs. The real ones are read and written by memcpy alone: a pointer cast
 * breaks the aliasing rules, and does miscompile. */
#pragma once
#include "../api/functions.h"
#include "../base/compiler.h"

#include <string.h>

#define DLXI_DLPACK_MAJOR 1
#define DLXI_DLPACK_MINOR 3

typedef struct dlxi_legacy {
    dlxi_dltensor dl_tensor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensor *self);
} dlxi_legacy;

/* Every major version keeps the fields up to the deleter where they are. */
typedef struct dlxi_versioned {
    uint32_t major;
    uint32_t minor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    dlxi_dltensor dl_tensor;
} dlxi_versioned;

/* These read and write one field of the real struct at `managed`, whose mirror is `type`. */

#define DLXI_READ_FIELD(out, managed, type, field)                                                 \
    memcpy(out, (const dlxi_byte *)(managed) + offsetof(type, field), sizeof *(out))

#define DLXI_WRITE_FIELD(managed, type, field, in)                                                 \
    memcpy((dlxi_byte *)(managed) + offsetof(type, field), in, sizeof *(in))

DLX_API void dlx_delete_versioned(struct DLManagedTensorVersioned *managed) {
    void (*deleter)(struct DLManagedTensorVersioned *) = NULL;
    if (managed != NULL) DLXI_READ_FIELD(&deleter, managed, dlxi_versioned, deleter);
    if (deleter != NULL) deleter(managed);
}

DLX_API void dlx_delete_legacy(struct DLManagedTensor *managed) {
    void (*deleter)(struct DLManagedTensor *) = NULL;
    if (managed != NULL) DLXI_READ_FIELD(&deleter, managed, dlxi_legacy, deleter);
    if (deleter != NULL) deleter(managed);
}

/* The two, as an owner's release. */

static void dlxi_release_versioned(void *managed) {
    dlx_delete_versioned((struct DLManagedTensorVersioned *)managed);
}

static void dlxi_release_legacy(void *managed) {
    dlx_delete_legacy((struct DLManagedTensor *)managed);
}
