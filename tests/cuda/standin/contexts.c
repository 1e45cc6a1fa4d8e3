/* Contexts: each GPU's primary one, those that a program makes itself, and which one is current. */
#include "state.h"

#include <cuda.h>

struct CUctx_st {
    int device;
    bool exists;
    int references;
};

static struct CUctx_st primary[DEVICES] = {{0, false, 0}, {1, false, 0}};
static struct CUctx_st own[DEVICES] = {{0, true, 0}, {1, true, 0}};
static bool held[DEVICES], runtime_has[DEVICES];
static __thread struct CUctx_st *current;
/* The GPU that cudaSetDevice last chose. It counts only while no context is current. */
static __thread int chosen;

const void *standin_context(void) { return current; }
bool standin_has_primary_context(int device) { return primary[device].exists; }
void standin_hold_device(int device) { held[device] = true; }
void standin_use_own_context(int device) { current = &own[device]; }
int standin_references(int device) { return primary[device].references - runtime_has[device]; }

int current_device(void) { return current != NULL ? current->device : chosen; }

static cudaError_t retain(int device) {
    if (device < 0 || device >= DEVICES) return cudaErrorInvalidDevice;
    if (held[device]) return cudaErrorDevicesUnavailable;
    primary[device].exists = true;
    primary[device].references++;
    return cudaSuccess;
}

/* The runtime takes a reference only to a context that it makes current itself. */
static cudaError_t bind_primary(int device) {
    if (device < 0 || device >= DEVICES || !runtime_has[device]) {
        const cudaError_t error = retain(device);
        if (error != cudaSuccess) return error;
        runtime_has[device] = true;
    }
    current = &primary[device];
    return cudaSuccess;
}

cudaError_t need_context(void) {
    if (current != NULL && !current->exists) fault("the current context has been destroyed");
    return current != NULL ? cudaSuccess : bind_primary(chosen);
}

cudaError_t cudaGetDevice(int *device) {
    ENTER_AS(NO_CONTEXT);
    *device = current_device();
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    ENTER_AS(NO_CONTEXT | GIVES_BACK);
    const cudaError_t error = bind_primary(device);
    if (error != cudaSuccess) return error;
    counts.device_switches++;
    chosen = device;
    return entered.error;
}

/* ---- The driver's functions. Its own header declares them, so the compiler checks them. */

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    ENTER_DRIVER(0);
    *device = ordinal;
    return ordinal >= 0 && ordinal < DEVICES ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
    ENTER_DRIVER(0);
    const cudaError_t error = retain(dev);
    if (error == cudaSuccess) *pctx = &primary[dev];
    return (CUresult)error;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev) {
    ENTER_DRIVER(GIVES_BACK);
    if (--primary[dev].references <= 0) fault("a primary context is destroyed, with its memory");
    return (CUresult)entered.error;
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
    ENTER_DRIVER(0);
    *pctx = current;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext ctx) {
    ENTER_DRIVER(GIVES_BACK);
    counts.device_switches++;
    current = ctx;
    return (CUresult)entered.error;
}
