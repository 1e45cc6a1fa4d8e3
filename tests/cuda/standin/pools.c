/* Memory pools: how much each has mapped, and how much of that it keeps when the host waits. */
#include "state.h"

enum { POOLS = 16, GRANULE = 2 << 20 };

struct CUmemPoolHandle_st {
    bool alive;
    int device;
    uint64_t threshold, used, mapped;
};

/* The first are the GPUs' default pools. */
static struct CUmemPoolHandle_st pools[POOLS] = {{true, 0, 0, 0, 0}, {true, 1, 0, 0, 0}};
static long mappings;

static uint64_t whole_granules(uint64_t bytes) { return (bytes + GRANULE - 1) / GRANULE * GRANULE; }

standin_pools standin_count_pools(void) {
    LOCK();
    standin_pools all = {0, mappings, 0};
    for (int at = 0; at < POOLS; at++) {
        all.made += at >= DEVICES && pools[at].alive;
        all.mapped += pools[at].mapped;
    }
    return all;
}

void trim_pools(void) {
    for (cudaMemPool_t pool = pools; pool < pools + POOLS; pool++) {
        const uint64_t kept = pool->used > pool->threshold ? pool->used : pool->threshold;
        if (pool->mapped > kept) pool->mapped = whole_granules(kept);
    }
}

void return_to_pool(cudaMemPool_t pool, size_t size) { pool->used -= size; }

cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const struct cudaMemPoolProps *poolProps) {
    ENTER();
    const cudaError_t error = check_unsafe_call();
    if (error != cudaSuccess) return error;
    if (!attribute_of(cudaDevAttrMemoryPoolsSupported)) return remember(cudaErrorNotSupported);
    if (poolProps->allocType != cudaMemAllocationTypePinned ||
        poolProps->location.type != cudaMemLocationTypeDevice)
        return remember(cudaErrorInvalidValue);
    cudaMemPool_t pool = pools;
    while (pool->alive)
        if (++pool == pools + POOLS) abort();
    *pool = (struct CUmemPoolHandle_st){true, poolProps->location.id, 0, 0, 0};
    *memPool = pool;
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
    ENTER_AS(GIVES_BACK);
    *memPool = (struct CUmemPoolHandle_st){false, 0, 0, 0, 0};
    return entered.error;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value) {
    ENTER();
    if (attr != cudaMemPoolAttrReleaseThreshold) fault("no attribute %d of pools", (int)attr);
    if (memPool < pools + DEVICES) fault("the program's default pool is changed");
    memcpy(&memPool->threshold, value, sizeof memPool->threshold);
    return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream) {
    ENTER();
    if (!memPool->alive) fault("a pool is used that does not exist");
    const cudaError_t error = allocate_in_order(ptr, size, memPool, memPool->device, stream);
    if (error != cudaSuccess) return error;
    memPool->used += size;
    if (memPool->used <= memPool->mapped) return cudaSuccess;
    memPool->mapped = whole_granules(memPool->used);
    mappings++;
    return cudaSuccess;
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
    ENTER();
    if (!attribute_of(cudaDevAttrMemoryPoolsSupported)) return remember(cudaErrorNotSupported);
    return cudaMallocFromPoolAsync(devPtr, size, &pools[find_stream(hStream)->device], hStream);
}
