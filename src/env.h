/* The caller's allocator and executor, and the defaults for them. */
#pragma once
#include "status.h"

#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* A fresh block costs more in page faults than in copying, unless its pages are huge. */
#define DLXI_HUGE_PAGE ((size_t)2 << 20)

#if defined(__linux__) && (DLXI_GNU || defined(__TINYC__))
/* Under -std=c99 <sys/mman.h> hides madvise, and it may be too late here for a feature macro. */
extern int dlxi_madvise(void *address, size_t length, int advice) __asm__("madvise");

static void dlxi_ask_for_huge_pages(void *memory, size_t size) {
    const int madv_hugepage = 14;
    (void)dlxi_madvise(memory, size - size % DLXI_HUGE_PAGE, madv_hugepage);
}
#else
static void dlxi_ask_for_huge_pages(void *memory, size_t size) { (void)memory, (void)size; }
#endif

/* Enough for dlx's own records, and no more than malloc gives. */
#define DLXI_RECORD_ALIGNMENT 8

/* C99 has no aligned allocation, so a larger block is cut to fit, with its start noted in front. */
static void *dlxi_malloc_aligned(size_t size, size_t alignment) {
    const bool huge = size >= 2 * DLXI_HUGE_PAGE;
    if (huge && alignment < DLXI_HUGE_PAGE) alignment = DLXI_HUGE_PAGE;
    void *block = size <= (size_t)PTRDIFF_MAX - alignment ? malloc(size + alignment) : NULL;
    if (block == NULL) return NULL;
    dlxi_byte *memory = (dlxi_byte *)block + (alignment - (uintptr_t)block % alignment);
    memcpy(memory - sizeof block, &block, sizeof block);
    if (huge) dlxi_ask_for_huge_pages(memory, size);
    return memory;
}

DLXI_INLINE void *dlxi_allocate(const dlx_allocator *allocator, size_t size, size_t alignment) {
    if (allocator->allocate != NULL)
        return allocator->allocate(allocator->context, size, alignment);
    return alignment <= DLXI_RECORD_ALIGNMENT ? malloc(size) : dlxi_malloc_aligned(size, alignment);
}

/* The allocator comes by value, since it is often kept in the memory that goes. */
DLXI_INLINE void dlxi_deallocate(dlx_allocator allocator, void *memory, size_t size,
                                 size_t alignment) {
    if (allocator.deallocate != NULL) {
        allocator.deallocate(allocator.context, memory, size, alignment);
        return;
    }
    if (alignment > DLXI_RECORD_ALIGNMENT)
        memcpy(&memory, (dlxi_byte *)memory - sizeof memory, sizeof memory);
    free(memory);
}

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

#ifdef _OPENMP
static void dlxi_run_openmp(void *context, size_t count, void (*task)(void *, size_t), void *arg) {
    (void)context;
    const int tasks = (int)count; /* MSVC's OpenMP wants a signed index */
    int index;
#pragma omp parallel for num_threads(tasks) schedule(static, 1)
    for (index = 0; index < tasks; index++) task(arg, (size_t)index);
}
#endif

DLX_API dlx_executor dlx_executor_openmp(void) {
    dlx_executor executor = DLX_ZERO;
#ifdef _OPENMP
    executor.run = dlxi_run_openmp;
    executor.threads = (size_t)omp_get_max_threads();
#endif
    return executor;
}
