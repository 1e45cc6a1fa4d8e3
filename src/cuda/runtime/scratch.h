/* Memory that lives for one call, on the host or on the current device. */
#pragma once
#include "../../api/types.h"
#include "../../base/storage.h"
#include "../plan/route.h"
#include "call.h"

typedef struct dlxi_cuda_scratch {
    void *memory;
    dlx_owner host;
    bool pooled;
} dlxi_cuda_scratch;

/* Allocates at `place`. *scratch must be zeroed.
 *
 * Some virtual GPUs have no memory pools. This asks first, because a failed cudaMallocAsync would
 * be left behind for the program's next cudaGetLastError. */
static bool dlxi_cuda_get_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch, int place,
                                  uint64_t bytes) {
    void *memory = NULL;
    int pools = 0;
    if (place == DLXI_CUDA_HOST) {
        scratch->memory = dlxi_cuda_host_memory(call, &scratch->host, bytes, DLXI_CUDA_ALIGNMENT);
        return scratch->memory != NULL;
    }
    if (!DLXI_CUDA_DO(call, cudaDeviceGetAttribute, &pools, cudaDevAttrMemoryPoolsSupported, place))
        return false;
    scratch->pooled = pools != 0;
    if (!(scratch->pooled
              ? DLXI_CUDA_DO(call, cudaMallocAsync, &memory, (size_t)bytes, call->env.stream)
              : DLXI_CUDA_DO(call, cudaMalloc, &memory, (size_t)bytes)))
        return false;
    scratch->memory = memory;
    return true;
}

/* Frees the memory after the work queued on the stream. Unless it came from a pool, the host has to
 * wait for that work. */
static void dlxi_cuda_drop_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch) {
    if (scratch->memory == NULL) return;
    if (!scratch->pooled) (void)dlxi_cuda_synchronize(call);
    if (scratch->pooled)
        (void)DLXI_CUDA_DO(call, cudaFreeAsync, scratch->memory, call->env.stream);
    else if (scratch->host.release == NULL)
        (void)DLXI_CUDA_DO(call, cudaFree, scratch->memory);
    dlxi_let_go(scratch->host);
    scratch->memory = NULL;
}
