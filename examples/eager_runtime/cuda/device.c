/* The runtime's devices in a build with CUDA, and its one copy of dlx. All its work on a GPU is on
 * that GPU's legacy default stream. */
#define DLX_IMPLEMENTATION
#include "../runtime.h"

#include "dlx_cuda.h"

#include <stdio.h>

static bool is_cuda(dlx_device device) {
    return device.type == DLX_DEVICE_CUDA || device.type == DLX_DEVICE_CUDA_HOST ||
           device.type == DLX_DEVICE_CUDA_MANAGED;
}

dlx_status rt_conform(void *context, dlx_tensor *tensor, const dlx_needs *needs, dlx_error *err) {
    (void)context;
    const dlx_cuda_env env = {.stream = cudaStreamLegacy, .host = rt_env};
    if (is_cuda(tensor->view.device) || is_cuda(needs->device))
        return dlx_cuda_conform(tensor, needs, &env, NULL, err);
    return dlx_conform(tensor, needs, &rt_env, err);
}

bool rt_stream(void *context, dlx_device device, int64_t *number) {
    (void)context;
    *number = 1; /* the legacy default stream */
    return is_cuda(device);
}

dlx_status rt_wait(void *context, dlx_device device, int64_t consumer, void *producer,
                   dlx_error *err) {
    (void)context;
    cudaStream_t stream;
    const dlx_status status = dlx_cuda_parse_stream(&stream, consumer, err);
    if (status != DLX_OK) return status;
    if (!dlx_is_host(device)) return dlx_cuda_wait(stream, producer, device.id, err);
    const cudaError_t error = cudaStreamSynchronize(producer != NULL ? producer : cudaStreamLegacy);
    if (error == cudaSuccess) return DLX_OK;
    snprintf(err->message, sizeof err->message, "the wait for the tensor's stream failed: %s",
             cudaGetErrorString(error));
    return DLX_ERROR_DEVICE;
}
