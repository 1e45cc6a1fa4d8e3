/* The runtime's own allocator, which keeps count and has a limit. */
#define _POSIX_C_SOURCE 200112L
#include "runtime.h"

#include <stdlib.h>

static size_t bytes_in_use, byte_limit = SIZE_MAX;

static void deallocate(void *context, void *memory, size_t size, size_t alignment) {
    (void)context, (void)alignment;
    free(memory);
    __atomic_sub_fetch(&bytes_in_use, size, __ATOMIC_RELAXED);
}

static void *allocate(void *context, size_t size, size_t alignment) {
    void *memory = NULL;
    const size_t total = __atomic_add_fetch(&bytes_in_use, size, __ATOMIC_RELAXED);
    if (total <= __atomic_load_n(&byte_limit, __ATOMIC_RELAXED) &&
        posix_memalign(&memory, alignment > 64 ? alignment : 64, size) == 0)
        return memory;
    deallocate(context, NULL, size, alignment);
    return NULL;
}

const dlx_env rt_env = {.allocator = {allocate, deallocate, NULL}};

size_t rt_bytes_in_use(void) { return __atomic_load_n(&bytes_in_use, __ATOMIC_RELAXED); }

void rt_limit_bytes(size_t limit) { __atomic_store_n(&byte_limit, limit, __ATOMIC_RELAXED); }
