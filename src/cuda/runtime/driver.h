/* The few functions that dlx needs from CUDA's driver. They are looked up through the runtime, so
 * users need neither cuda.h nor -lcuda. */
#pragma once
#include "../../api/cuda.h"
#include "call.h"

#include <string.h>

/* Looks up a function as CUDA 12.0 has it, and stores it in the function pointer at `field`. It
 * uses memcpy because C has no cast from void * to a function pointer. */
static bool dlxi_cuda_entry(dlxi_cuda_call *call, void *field, const char *name) {
    void *address = NULL;
#if CUDART_VERSION >= 12050
    const bool ok = DLXI_CUDA_DO(call, cudaGetDriverEntryPointByVersion, name, &address, 12000,
                                 cudaEnableLegacyStream, NULL);
#elif CUDART_VERSION >= 12000
    const bool ok =
        DLXI_CUDA_DO(call, cudaGetDriverEntryPoint, name, &address, cudaEnableLegacyStream, NULL);
#else
    const bool ok =
        DLXI_CUDA_DO(call, cudaGetDriverEntryPoint, name, &address, cudaEnableLegacyStream);
#endif
    memcpy(field, &address, sizeof address);
    return ok && (address != NULL || DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE,
                                                    "the CUDA driver has no %s; update it", name));
}

/* Sets *can to whether dlxi_cuda_entry works. Built before 12.5, it needs a driver that is at least
 * as new as the runtime that is loaded, which may be newer than the headers. */
static bool dlxi_cuda_can_look_up(dlxi_cuda_call *call, bool *can) {
    int driver = 0, runtime = 0;
    const bool ok =
        CUDART_VERSION >= 12050 || (DLXI_CUDA_DO(call, cudaDriverGetVersion, &driver) &&
                                    DLXI_CUDA_DO(call, cudaRuntimeGetVersion, &runtime));
    *can = driver >= runtime;
    return ok;
}

/* Takes the result of a driver's function, whose error codes have the runtime's numbers. */
static bool dlxi_cuda_driver_did(dlxi_cuda_call *call, int error, const char *function) {
    return dlxi_cuda_check(call, (cudaError_t)error, function);
}
