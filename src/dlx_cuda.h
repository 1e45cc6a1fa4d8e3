/* dlx_cuda.h: dlx.h for tensors on NVIDIA GPUs. C99 or C++11 and -lcudart; nvcc is not needed.
 * MIT licence: see the end of this file.
 *
 * In one source file:   #define DLX_IMPLEMENTATION
 *                       #include "dlx_cuda.h"      (which includes dlx.h, and implements it too)
 *
 * Order your stream after the producer's, then conform. A column-major table becomes row-major on
 * the GPU, by one kernel on your stream; a row-major one passes without any CUDA call.
 *
 *     dlx_needs needs = DLX_ZERO;
 *     dlx_cuda_env env = DLX_ZERO;
 *     dlx_owner source;
 *     needs.layout = DLX_LAYOUT_ROW_MAJOR;
 *     env.stream = my_stream;
 *     if (dlx_cuda_wait(my_stream, producer_stream, tensor.view.device.id, &err) ||
 *         dlx_cuda_conform(&tensor, &needs, &env, &source, &err))
 *         return fail(err.message);                    // `tensor` is unchanged, and still yours
 *     // ... queue work on my_stream that uses dlx_data(&tensor.view) ...
 *     if (source.release) source.release(source.context);   // waits for the copy, frees the source
 *
 * The rules of dlx.h hold, and these
 *   1. Work is ordered on env->stream, and NULL is the legacy default stream whatever the compiler
 *      flags. It is a stream of the destination's GPU, or else of the source's, or else (for pinned
 *      and managed memory) of the current device. No stream is kept after the call.
 *   2. A CUDA failure is DLX_ERROR_DEVICE, with CUDA's name for it. Nothing leaks, the source is
 *      untouched, and the current device is as it was. cudaGetLastError is never called.
 *   3. Under graph capture, what would allocate, wait or load the kernels is DLX_ERROR_UNSUPPORTED,
 *      and the capture stays valid. Call dlx_cuda_init first.
 *   4. The kernels are embedded as PTX, which the driver compiles on first use. They need CUDA 12;
 *      with CUDA 11 there are waits and plain copies, and the rest is DLX_ERROR_UNSUPPORTED.
 *   5. An owner made here calls CUDA when it is released, so never release it in a stream callback.
 */
#include "dlx.h"

#ifndef DLX_CUDA_INTERFACE_INCLUDED
#define DLX_CUDA_INTERFACE_INCLUDED
#include "cuda/api.h"
#endif /* DLX_CUDA_INTERFACE_INCLUDED */

#if defined(DLX_IMPLEMENTATION) && !defined(DLXI_CUDA_IMPLEMENTATION_INCLUDED)
#define DLXI_CUDA_IMPLEMENTATION_INCLUDED
#include "cuda/call.h"
#include "cuda/streams.h"
#include "cuda/arguments.h"
#include "cuda/nest.h"
#include "cuda/launch.h"
#include "cuda/transpose.h"
#include "cuda/box.h"
#include "cuda/module.h"
#include "cuda/relayout.h"
#include "cuda/scratch.h"
#include "cuda/transfer.h"
#include "cuda/copy.h"
#include "cuda/owners.h"
#include "cuda/conform.h"
#endif /* DLX_IMPLEMENTATION */
