/* The state of one public call: its first failure, and what it must restore. The private functions
 * that take a call return whether they succeeded. */
#pragma once
#include "api.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define DLXI_CUDA_PRINTF __attribute__((format(printf, 3, 4)))
#else
#define DLXI_CUDA_PRINTF
#endif

/* The array API's numbers, which are also CUDA's own for its two default streams. */
#define DLXI_CUDA_STREAM(number) ((cudaStream_t)(intptr_t)(number))
enum { DLXI_CUDA_NO_STREAM = -1, DLXI_CUDA_LEGACY = 1, DLXI_CUDA_PER_THREAD = 2 };

enum { DLXI_CUDA_CURRENT = -1 }; /* in place of a GPU's number */

typedef struct dlxi_cuda_call {
    dlx_status status;
    dlx_error *err;
    const dlx_view *subject; /* opens each message, unless NULL */
    dlx_cuda_env env;        /* its stream is never 0 */
    bool entered, relaxed, capturing;
    int home, device; /* the caller's current device, and ours */
    enum cudaStreamCaptureMode mode;
} dlxi_cuda_call;

/* What stream 0 means depends on compiler flags, so it never reaches CUDA. */
static cudaStream_t dlxi_cuda_explicit(cudaStream_t stream) {
    return stream != NULL ? stream : DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY);
}

static dlxi_cuda_call dlxi_cuda_new_call(const dlx_cuda_env *env, dlx_error *err) {
    dlxi_cuda_call call;
    memset(&call, 0, sizeof call);
    call.err = err;
    if (env != NULL) call.env = *env;
    call.env.stream = dlxi_cuda_explicit(call.env.stream);
    return call;
}

/* Shortened at high ranks, to leave room for the cause. */
enum { DLXI_CUDA_NAME_SIZE = 80 };
static void dlxi_cuda_describe(char *name, const dlx_view *view) {
    if (dlx_describe(name, DLXI_CUDA_NAME_SIZE, view) >= DLXI_CUDA_NAME_SIZE)
        memcpy(name + DLXI_CUDA_NAME_SIZE - sizeof "...", "...", sizeof "...");
}

/* Only the first failure is kept: the later ones, in cleaning up, follow from it. */
DLXI_CUDA_PRINTF
static void dlxi_cuda_report(dlxi_cuda_call *call, dlx_status status, const char *format, ...) {
    if (call->status != DLX_OK) return;
    call->status = status;
    if (call->err == NULL) return;
    char *message = call->err->message;
    size_t length = 0;
    if (call->subject != NULL) {
        dlxi_cuda_describe(message, call->subject);
        length = strlen(message);
        message[length++] = ':';
        message[length++] = ' ';
    }
    va_list list;
    va_start(list, format);
    (void)vsnprintf(message + length, sizeof call->err->message - length, format, list);
    va_end(list);
}

/* A macro, so that compilers and analysers see the result. */
#define DLXI_CUDA_FAIL(...) (dlxi_cuda_report(__VA_ARGS__), false)

/* For a function of dlx.h that was given call->err. */
static bool dlxi_cuda_passed(dlxi_cuda_call *call, dlx_status status) {
    if (call->status == DLX_OK) call->status = status;
    return status == DLX_OK;
}

static bool dlxi_cuda_check(dlxi_cuda_call *call, cudaError_t error, const char *function) {
    if (error == cudaSuccess) return true;
    const char *cause = cudaGetErrorString(error);
    if (error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary)
        cause = "there is no CUDA driver, or it is older than the runtime";
    if (error == cudaErrorNoDevice) cause = "there is no GPU";
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "%s failed with %s: %s", function,
                          cudaGetErrorName(error), cause);
}

#define DLXI_CUDA_DO(call, function, ...) dlxi_cuda_check(call, function(__VA_ARGS__), #function)

/* Switching creates a context, so it is done only where the device differs. */
static bool dlxi_cuda_switch(dlxi_cuda_call *call, int device) {
    if (device == call->device) return true;
    call->device = device; /* even if it fails, so that the way back is taken */
    return DLXI_CUDA_DO(call, cudaSetDevice, device);
}

/* dlxi_cuda_leave must follow, even after a failure. In the relaxed mode, an allocation or a wait
 * does not spoil the capture of some other stream, which a deleter cannot know about. */
static bool dlxi_cuda_enter(dlxi_cuda_call *call, int device) {
    call->entered = DLXI_CUDA_DO(call, cudaGetDevice, &call->home);
    if (!call->entered) return false;
    call->device = call->home;
    if (device != DLXI_CUDA_CURRENT && !dlxi_cuda_switch(call, device)) return false;
    call->mode = cudaStreamCaptureModeRelaxed;
    call->relaxed = DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    return call->relaxed;
}

/* Returns whether the whole call has succeeded so far. */
static bool dlxi_cuda_leave(dlxi_cuda_call *call) {
    if (call->relaxed) (void)DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    if (call->entered) (void)dlxi_cuda_switch(call, call->home);
    call->entered = call->relaxed = false;
    return call->status == DLX_OK;
}

/* The same, for work on env.stream. */
static bool dlxi_cuda_enter_stream(dlxi_cuda_call *call, int device) {
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const bool ok = dlxi_cuda_enter(call, device) &&
                    DLXI_CUDA_DO(call, cudaStreamIsCapturing, call->env.stream, &capture);
    call->capturing = ok && capture != cudaStreamCaptureStatusNone;
    return ok;
}

static bool dlxi_cuda_outside_capture(dlxi_cuda_call *call, const char *work) {
    return !call->capturing ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                          "%s, which a graph cannot capture; do that before the capture", work);
}

/* Memory may be freed after this, so if the stream cannot be waited for, the device is. */
static bool dlxi_cuda_finish(dlxi_cuda_call *call) {
    if (DLXI_CUDA_DO(call, cudaStreamSynchronize, call->env.stream)) return true;
    (void)cudaDeviceSynchronize();
    return false;
}

static bool dlxi_cuda_check_device(dlxi_cuda_call *call, int32_t device_id) {
    return device_id >= 0 ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT, "no GPU has the id %ld", (long)device_id);
}

static bool dlxi_cuda_check_env(dlxi_cuda_call *call) {
    const dlx_cuda_env *env = &call->env;
    if (env->stream == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM))
        return DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT,
                              "env->stream is -1, which names no stream; pass one of your own");
    if ((env->allocator.allocate == NULL) != (env->allocator.deallocate == NULL) ||
        (env->host.allocator.allocate == NULL) != (env->host.allocator.deallocate == NULL))
        return DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT,
                              "an allocator in env has only one of allocate and deallocate; set "
                              "both or neither");
    return true;
}

/* Host memory from the caller's allocator, aligned to 256 bytes; NULL on failure. */
static void *dlxi_cuda_host_memory(dlxi_cuda_call *call, dlx_owner *owner, uint64_t bytes) {
    const int64_t extent = (int64_t)bytes;
    dlx_tensor tensor;
    if (dlx_allocate(&tensor, dlx_dtype_of(DLX_DTYPE_UINT, 8), 1, &extent, &call->env.host, NULL)) {
        dlxi_cuda_report(call, DLX_ERROR_NO_MEMORY,
                         "%llu bytes of host memory could not be allocated; free some, or work in "
                         "parts",
                         (unsigned long long)bytes);
        return NULL;
    }
    *owner = tensor.owner;
    return tensor.view.data;
}

static void dlxi_cuda_let_go(dlx_owner owner) {
    if (owner.release != NULL) owner.release(owner.context);
}
