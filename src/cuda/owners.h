/* The two owners that conforming makes: of the result, and of a source that is still being read.
 * Both are a hold: something to let go of once an event has passed. */
#pragma once
#include "nest.h"
#include "streams.h"

typedef struct dlxi_cuda_hold {
    dlx_owner record; /* of this struct's own memory */
    int gpu;
    cudaEvent_t event; /* NULL if the copy is known to be done */
    dlx_owner source;
    void *memory; /* a result's, or NULL */
    size_t size;
    dlx_device device;
    dlx_cuda_allocator allocator;
} dlxi_cuda_hold;

static void dlxi_cuda_free_result(const dlxi_cuda_hold *hold) {
    if (hold->allocator.deallocate != NULL)
        hold->allocator.deallocate(hold->allocator.context, hold->memory, hold->size, hold->device);
    else if (hold->device.type == DLX_DEVICE_CUDA_HOST)
        (void)cudaFreeHost(hold->memory);
    else
        (void)cudaFree(hold->memory);
}

/* A release cannot fail, so it carries on whatever CUDA says: at exit, that is
 * cudaErrorCudartUnloading, and the driver takes the memory back itself. */
static void dlxi_cuda_release(void *context) {
    const dlxi_cuda_hold hold = *(const dlxi_cuda_hold *)context;
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, NULL);
    (void)dlxi_cuda_enter(&call, hold.gpu);
    if (hold.event != NULL) {
        if (cudaEventSynchronize(hold.event) != cudaSuccess) (void)cudaDeviceSynchronize();
        (void)cudaEventDestroy(hold.event);
    }
    if (hold.memory != NULL) dlxi_cuda_free_result(&hold);
    (void)dlxi_cuda_leave(&call);
    dlxi_cuda_let_go(hold.record);
    dlxi_cuda_let_go(hold.source);
}

/* An empty hold on the current device; NULL on failure. */
static dlxi_cuda_hold *dlxi_cuda_new_hold(dlxi_cuda_call *call) {
    dlx_owner record;
    dlxi_cuda_hold *hold = (dlxi_cuda_hold *)dlxi_cuda_host_memory(call, &record, sizeof *hold);
    if (hold == NULL) return NULL;
    memset(hold, 0, sizeof *hold);
    hold->record = record;
    hold->gpu = call->device;
    return hold;
}

static dlx_owner dlxi_cuda_owner_of(dlxi_cuda_hold *hold) {
    const dlx_owner owner = {hold != NULL ? dlxi_cuda_release : NULL, hold};
    return owner;
}

/* Both CUDA and dlx_allocate align to 256 bytes; more is cut out of a larger block. */
static size_t dlxi_cuda_slack(const dlx_plan *plan) { return plan->copy_alignment - 256; }

static void *dlxi_cuda_align(void *memory, const dlx_plan *plan) {
    return dlxi_cuda_pointer((uintptr_t)memory + (0 - (uintptr_t)memory) % plan->copy_alignment);
}

/* Results do not come from a pool, since nobody knows the stream on which they will be freed. */
static bool dlxi_cuda_allocate(dlxi_cuda_call *call, dlxi_cuda_hold *hold, const dlx_plan *plan) {
    const dlx_cuda_allocator *allocator = &call->env.allocator;
    void *memory = NULL;
    bool ok = true;
    hold->device = plan->copy.device;
    hold->allocator = *allocator;
    hold->size =
        (size_t)plan->copy_bytes + (allocator->allocate != NULL ? 0 : dlxi_cuda_slack(plan));
    if (allocator->allocate != NULL)
        memory = allocator->allocate(allocator->context, hold->size, plan->copy_alignment,
                                     hold->device, call->env.stream);
    else if (hold->device.type == DLX_DEVICE_CUDA_HOST)
        ok = DLXI_CUDA_DO(call, cudaHostAlloc, &memory, hold->size, cudaHostAllocPortable);
    else if (hold->device.type == DLX_DEVICE_CUDA_MANAGED)
        ok = DLXI_CUDA_DO(call, cudaMallocManaged, &memory, hold->size, cudaMemAttachGlobal);
    else
        ok = DLXI_CUDA_DO(call, cudaMalloc, &memory, hold->size);
    if (!ok) return false;
    hold->memory = memory;
    if (memory == NULL)
        return DLXI_CUDA_FAIL(
            call, DLX_ERROR_NO_MEMORY,
            "env->allocator could not give %llu bytes; free some memory, or work in parts",
            (unsigned long long)hold->size);
    return allocator->allocate == NULL || dlxi_cuda_align(memory, plan) == memory ||
           DLXI_CUDA_FAIL(
               call, DLX_ERROR_ARGUMENT,
               "env->allocator gave memory that is not aligned to the %llu bytes asked for",
               (unsigned long long)plan->copy_alignment);
}
