/* A framework with a vendored dlx and an allocator of its own. FRAMEWORK names its entry point. */
#include "dlx.h"

#include "check.h"
#include "framework.h"

#ifndef FRAMEWORK
#define FRAMEWORK first_framework
#endif

static int live;

/* Relaxed, so that the count hides no race from ThreadSanitizer. */
static int count_blocks(int change) { return __atomic_add_fetch(&live, change, __ATOMIC_RELAXED); }

static int live_blocks(void) { return count_blocks(0); }

static void *allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    count_blocks(1);
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void deallocate(void *context, void *memory, size_t size, size_t alignment) {
    (void)context, (void)size, (void)alignment;
    count_blocks(-1);
    free(memory);
}

static struct DLManagedTensorVersioned *export_as(dlx_tensor *tensor, dlx_layout layout) {
    dlx_env env = DLX_ZERO;
    env.allocator.allocate = allocate;
    env.allocator.deallocate = deallocate;
    dlx_needs needs = DLX_ZERO;
    needs.layout = layout;
    struct DLManagedTensorVersioned *out = NULL;
    CHECK(dlx_to_versioned(&out, tensor, &needs, &env, NULL) == DLX_OK);
    return out;
}

static struct DLManagedTensorVersioned *produce(void) {
    const int64_t shape[2] = {2, 3};
    dlx_tensor tensor;
    CHECK(dlx_allocate(&tensor, dlx_dtype_of(DLX_DTYPE_UINT, 8), 2, shape, NULL, NULL) == DLX_OK);
    for (uint8_t i = 0; i < 6; i++) ((uint8_t *)dlx_data(&tensor.view))[i] = i;
    return export_as(&tensor, DLX_LAYOUT_ANY);
}

static struct DLManagedTensorVersioned *transpose(struct DLManagedTensorVersioned *in, int copy) {
    dlx_tensor tensor;
    CHECK(dlx_from_versioned(&tensor, in, NULL) == DLX_OK);
    CHECK(dlx_permute(&tensor.view, NULL, NULL) == DLX_OK);
    return export_as(&tensor, copy ? DLX_LAYOUT_ROW_MAJOR : DLX_LAYOUT_ANY);
}

const framework *FRAMEWORK(void) {
    static const framework self = {produce, transpose, live_blocks};
    return &self;
}
