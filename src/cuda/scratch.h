/* Memory that lives for one call, on the host or on the current device. */
#pragma once
#include "call.h"

enum { DLXI_CUDA_HOST = -2 }; /* in place of a GPU's number */

typedef struct dlxi_cuda_scratch {
    void *memory;
    dlx_owner host;
    bool pooled;
} dlxi_cuda_scratch;

/* *scratch starts zeroed. Some virtual GPUs have no pools, and a failed attempt to use one would
 * stay behind as the program's last error. */
static bool dlxi_cuda_get_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch, int place,
                                  uint64_t bytes) {
    void *memory = NULL;
    int pools = 0;
    if (place == DLXI_CUDA_HOST) {
        scratch->memory = dlxi_cuda_host_memory(call, &scratch->host, bytes);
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

/* Frees it once the stream is done with it. Only a pool can do that without the host waiting. */
static void dlxi_cuda_drop_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch) {
    if (scratch->memory == NULL) return;
    if (!scratch->pooled) (void)dlxi_cuda_finish(call);
    if (scratch->pooled)
        (void)DLXI_CUDA_DO(call, cudaFreeAsync, scratch->memory, call->env.stream);
    else if (scratch->host.release == NULL)
        (void)DLXI_CUDA_DO(call, cudaFree, scratch->memory);
    dlxi_cuda_let_go(scratch->host);
    scratch->memory = NULL;
}
