#pragma once
#include "../dlx.h"

#include <cuda_runtime_api.h>

/* Memory for results on a GPU, and for pinned and managed ones. Set both functions or neither.
 * allocate gives memory that is ready in `stream`'s order, or NULL; it is never asked for 0.
 * deallocate runs on any thread, once dlx's own copy is done. It gets no stream, since that may be
 * gone. Both run with the result's GPU current. `context` must outlive every result. */
typedef struct dlx_cuda_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment, dlx_device device,
                      cudaStream_t stream);
    void (*deallocate)(void *context, void *memory, size_t size, dlx_device device);
    void *context;
} dlx_cuda_allocator;

/* Zeroed, or a NULL pointer to it: the legacy default stream, cudaMalloc and malloc. It need not
 * outlive a call. Scratch memory on a GPU always comes from cudaMallocAsync. */
typedef struct dlx_cuda_env {
    cudaStream_t stream;
    dlx_cuda_allocator allocator;
    dlx_env host; /* bookkeeping, staging, and results on the CPU */
} dlx_cuda_env;

#ifdef __cplusplus
extern "C" {
#endif

/* Loads the kernels for that GPU now, not on first use: needed before a graph capture, and useful
 * before timing. It may be called again, and from any thread. */
DLX_API dlx_status dlx_cuda_init(int32_t device_id, dlx_error *err);

/* Checks the array API's `stream=` number, and casts it: 1 is the legacy default stream (pass 1 for
 * None), 2 the per-thread one, -1 "do not synchronise", and a large number a stream's address. The
 * ambiguous 0, and what cannot be an address, are DLX_ERROR_ARGUMENT. It makes no CUDA call. */
DLX_API dlx_status dlx_cuda_parse_stream(cudaStream_t *out, int64_t number, dlx_error *err);

/* Later work on `consumer` waits for earlier work on `producer`; the host does not block.
 * `producer` is a stream of GPU `device_id`, and so is a default stream given as `consumer`.
 * A consumer of -1 does nothing. A capturing producer draws the consumer into its capture; a wait
 * that would spoil a capture is DLX_ERROR_UNSUPPORTED. */
DLX_API dlx_status dlx_cuda_wait(cudaStream_t consumer, cudaStream_t producer, int32_t device_id,
                                 dlx_error *err);

/* dlx_copy among CPU, pinned, managed and GPU memory, with its checks and its failures. Keep both
 * views' memory alive until env->stream has passed the copy. A destination labelled cpu is complete
 * on return. Only DLX_ERROR_DEVICE may leave the destination's elements unspecified. On a GPU,
 * packed sub-byte elements move only as whole bytes, and are otherwise DLX_ERROR_UNSUPPORTED. */
DLX_API dlx_status dlx_cuda_copy(const dlx_view *dst, const dlx_view *src, const dlx_cuda_env *env,
                                 dlx_error *err);

/* dlx_conform, where the tensor or needs->device may be a GPU, pinned or managed. The result is
 * ready in env->stream's order. Releasing it waits for its copy.
 *
 * With `source` NULL, the call waits for its copy and then releases the source. Otherwise it
 * returns at once, and *source is an owner whose release waits for the copy and then releases the
 * source; it is zeroed if no copy is under way. Bool scans and results labelled cpu always wait.
 *
 * Export the result with no needs but trust_no_writes; for a legacy struct, conform with `writable`
 * and `packed` first. Fails as dlx_conform and dlx_cuda_copy do, with *source unwritten. */
DLX_API dlx_status dlx_cuda_conform(dlx_tensor *tensor, const dlx_needs *needs,
                                    const dlx_cuda_env *env, dlx_owner *source, dlx_error *err);

#ifdef __cplusplus
}
#endif
