/* Making a GPU current for the length of a call.
 *
 * cudaSetDevice will not do for that. A thread that has never used CUDA reports GPU 0, and setting
 * that device again would create a context of some 500 MiB on it, or fail if another process holds
 * it. It would also replace a context that the caller has made. So dlx changes the driver's current
 * context, and later puts back exactly what was there, which may be none. */
#pragma once
#include "../../api/cuda.h"
#include "call.h"
#include "driver.h"
#include "globals.h"

/* Gets a GPU's primary context, which is the one that the runtime uses. dlx keeps its first
 * reference to it, since the context and all its memory go with the last one. */
static bool dlxi_cuda_primary_context(dlxi_cuda_call *call, void **context, int device) {
    int(CUDARTAPI * get)(int *handle, int device) = NULL;
    int(CUDARTAPI * retain)(void **context, int handle) = NULL;
    int(CUDARTAPI * release)(int handle) = NULL;
    int handle = 0;
    return dlxi_cuda_entry(call, &get, "cuDeviceGet") &&
           dlxi_cuda_entry(call, &retain, "cuDevicePrimaryCtxRetain") &&
           dlxi_cuda_entry(call, &release, "cuDevicePrimaryCtxRelease") &&
           dlxi_cuda_driver_did(call, get(&handle, device), "cuDeviceGet") &&
           dlxi_cuda_driver_did(call, retain(context, handle), "cuDevicePrimaryCtxRetain") &&
           (dlxi_cuda_claim(&dlxi_cuda_gpu_of(device)->context, *context) == NULL ||
            dlxi_cuda_driver_did(call, release(handle), "cuDevicePrimaryCtxRelease"));
}

/* Sets call->context and call->set_context. If the driver's functions cannot be looked up, the
 * latter stays NULL. */
static bool dlxi_cuda_save_context(dlxi_cuda_call *call) {
    int(CUDARTAPI * get)(void **context) = NULL;
    bool can = false;
    return dlxi_cuda_can_look_up(call, &can) &&
           (!can || (dlxi_cuda_entry(call, &get, "cuCtxGetCurrent") &&
                     dlxi_cuda_driver_did(call, get(&call->context), "cuCtxGetCurrent") &&
                     dlxi_cuda_entry(call, &call->set_context, "cuCtxSetCurrent")));
}

/* Makes `device` current. The caller's own GPU gets the caller's own context back. */
static bool dlxi_cuda_switch(dlxi_cuda_call *call, int device) {
    if (device >= DLXI_CUDA_DEVICES)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "dlx uses only GPUs 0 to %d, and not GPU %d",
                              DLXI_CUDA_DEVICES - 1, device);
    if (device == call->device) return true;
    if (call->device == call->home && call->set_context == NULL && !dlxi_cuda_save_context(call))
        return false;
    void *context = call->context;
    if (call->set_context != NULL && device != call->home &&
        !dlxi_cuda_primary_context(call, &context, device))
        return false;
    call->device = device; /* even on failure, so that dlxi_cuda_leave switches back */
    return call->set_context != NULL
               ? dlxi_cuda_driver_did(call, call->set_context(context), "cuCtxSetCurrent")
               : DLXI_CUDA_DO(call, cudaSetDevice, device);
}

/* Makes `device` current, and puts this thread in the relaxed capture mode. In that mode an
 * allocation or a wait does not invalidate a capture on another stream, which a deleter cannot know
 * about. Call dlxi_cuda_leave afterwards, even if this fails. */
static bool dlxi_cuda_enter(dlxi_cuda_call *call, int device) {
    call->entered = DLXI_CUDA_DO(call, cudaGetDevice, &call->home);
    if (!call->entered) return false;
    call->device = call->home;
    if (!dlxi_cuda_switch(call, device != DLXI_CUDA_CURRENT ? device : call->home)) return false;
    call->mode = cudaStreamCaptureModeRelaxed;
    call->relaxed = DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    return call->relaxed;
}

/* While a thread has no context, its device is the one that cudaSetDevice last chose. The caller's
 * allocator may have called that, and only another such call undoes it. */
static void dlxi_cuda_undo_choice(dlxi_cuda_call *call) {
    int device = call->home;
    if (call->env.allocator.allocate != NULL && DLXI_CUDA_DO(call, cudaGetDevice, &device) &&
        device != call->home)
        (void)DLXI_CUDA_DO(call, cudaSetDevice, call->home);
}

/* Restores the caller's context and capture mode. Returns whether the whole call has succeeded. */
static bool dlxi_cuda_leave(dlxi_cuda_call *call) {
    if (call->relaxed) (void)DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    if (call->entered) (void)dlxi_cuda_switch(call, call->home);
    if (call->entered && call->set_context != NULL) dlxi_cuda_undo_choice(call);
    call->entered = call->relaxed = false;
    return call->status == DLX_OK;
}

/* dlxi_cuda_enter for work on env.stream: it also sets call->capturing. */
static bool dlxi_cuda_enter_stream(dlxi_cuda_call *call, int device) {
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const bool ok = dlxi_cuda_enter(call, device) &&
                    DLXI_CUDA_DO(call, cudaStreamIsCapturing, call->env.stream, &capture);
    call->capturing = ok && capture != cudaStreamCaptureStatusNone;
    return ok;
}
