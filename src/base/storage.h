/* Memory for elements that dlx owns. */
#pragma once
#include "../api/types.h"
#include "allocator.h"
#include "arithmetic.h"
#include "compiler.h"
#include "error.h"

/* What it takes to free a block of elements. It is stored in that block, after the elements, so one
 * allocation is enough and the elements start at its aligned address. */
typedef struct dlxi_storage {
    dlx_allocator allocator;
    void *memory;
    size_t size;
    size_t alignment;
} dlxi_storage;

static void dlxi_release_storage(void *context) {
    const dlxi_storage *storage = (const dlxi_storage *)context;
    dlxi_deallocate(storage->allocator, storage->memory, storage->size, storage->alignment);
}

/* Allocates `bytes` bytes. Sets view->data to them, and *owner to an owner that frees them. */
static dlx_status dlxi_new_storage(dlx_view *view, dlx_owner *owner, uint64_t bytes,
                                   size_t alignment, const dlx_env *env, dlx_error *err) {
    const uint64_t offset =
        (bytes + DLXI_RECORD_ALIGNMENT - 1) / DLXI_RECORD_ALIGNMENT * DLXI_RECORD_ALIGNMENT;
    const uint64_t size = offset + sizeof(dlxi_storage);
    void *memory =
        size <= PTRDIFF_MAX ? dlxi_allocate(&env->allocator, (size_t)size, alignment) : NULL;
    if (memory == NULL)
        return DLXI_FAIL(DLX_ERROR_NO_MEMORY, err, view,
                         "needs %llu bytes, which could not be allocated; free some memory, or "
                         "work in parts",
                         (unsigned long long)bytes);
    /* Packed elements may leave bits of the last byte unwritten. */
    if (bytes > 0) ((dlxi_byte *)memory)[bytes - 1] = 0;
    dlxi_storage *storage = (dlxi_storage *)dlxi_address(memory, offset);
    storage->allocator = env->allocator;
    storage->memory = memory;
    storage->size = (size_t)size;
    storage->alignment = alignment;
    view->data = memory;
    owner->release = dlxi_release_storage;
    owner->context = storage;
    return DLX_OK;
}

DLXI_INLINE void dlxi_let_go(dlx_owner owner) {
    if (owner.release != NULL) owner.release(owner.context);
}
