/* The runtime's devices in a build with CUDA, and its one copy of dlx. All its work on a GPU is on
 * that GPU's legacy default stream. */
#define DLX_IMPLEMENTATION
#include "../runtime.h"

#include "dlx_cuda.h"

#define LEGACY_STREAM 1

static bool involves_cuda(dlx_device device) {
    return device.type == DLX_DEVICE_CUDA || device.type == DLX_DEVICE_CUDA_HOST ||
           device.type == DLX_DEVICE_CUDA_MANAGED;
}

intptr_t rt_stream(dlx_device device) { return device.type == DLX_DEVICE_CUDA ? LEGACY_STREAM : 0; }

dlx_status rt_wait_for(dlx_device device, void *stream, dlx_error *err) {
    return dlx_cuda_wait(cudaStreamLegacy, stream, device.id, err);
}

dlx_status rt_conform(dlx_tensor *tensor, const dlx_needs *needs, dlx_error *err) {
    const dlx_cuda_env env = {.stream = cudaStreamLegacy, .host = rt_env};
    if (involves_cuda(tensor->view.device) || involves_cuda(needs->device))
        return dlx_cuda_conform(tensor, needs, &env, NULL, err);
    return dlx_conform(tensor, needs, &rt_env, err);
}

dlx_status rt_to_capsule(dlx_capsule *out, dlx_tensor *tensor, const dlx_request *request,
                         const dlx_needs *needs, const int64_t *stream, dlx_error *err) {
    if (!involves_cuda(tensor->view.device) && !involves_cuda(request->device)) {
        if (stream != NULL)
            return rt_fail(DLX_ERROR_ARGUMENT, err, "stream must be None on the CPU");
        return dlx_to_capsule(out, tensor, request, needs, &rt_env, err);
    }
    /* dlx_to_capsule copies on the CPU only, so here the request is met first. */
    dlx_needs requested = *needs;
    requested.device = request->device;
    requested.copy = request->copy;
    requested.writable = request->max_version[0] == 0;
    const dlx_request as_it_is = {.max_version = {request->max_version[0]}};

    cudaStream_t consumer;
    dlx_status status = dlx_cuda_parse_stream(&consumer, stream ? *stream : LEGACY_STREAM, err);
    if (status == DLX_OK) status = rt_conform(tensor, &requested, err);
    if (status == DLX_OK && tensor->view.device.type == DLX_DEVICE_CUDA)
        status = dlx_cuda_wait(consumer, cudaStreamLegacy, tensor->view.device.id, err);
    if (status == DLX_OK) status = dlx_to_capsule(out, tensor, &as_it_is, NULL, &rt_env, err);
    return status;
}
