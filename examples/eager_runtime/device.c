/* The runtime's devices in a build without CUDA, and its one copy of dlx. */
#define DLX_IMPLEMENTATION
#include "runtime.h"

intptr_t rt_stream(dlx_device device) {
    (void)device;
    return 0;
}

dlx_status rt_wait_for(dlx_device device, void *stream, dlx_error *err) {
    (void)device, (void)stream, (void)err;
    return DLX_OK;
}

dlx_status rt_conform(dlx_tensor *tensor, const dlx_needs *needs, dlx_error *err) {
    return dlx_conform(tensor, needs, &rt_env, err);
}

dlx_status rt_to_capsule(dlx_capsule *out, dlx_tensor *tensor, const dlx_request *request,
                         const dlx_needs *needs, const int64_t *stream, dlx_error *err) {
    if (stream != NULL) return rt_fail(DLX_ERROR_ARGUMENT, err, "stream must be None on the CPU");
    return dlx_to_capsule(out, tensor, request, needs, &rt_env, err);
}
