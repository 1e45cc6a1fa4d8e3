/* What dlx keeps for each GPU until the process ends. Each field starts as NULL and is set once, by
 * whichever thread comes first, so there is no lock. */
#pragma once
#include "../../api/config.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

/* Atomically sets *slot to `value` if it is NULL, and returns what it held before. With a NULL
 * value, this is an atomic read. */
static void *dlxi_cuda_claim(void **slot, void *value) {
#if defined(_MSC_VER) && !defined(__clang__)
    return _InterlockedCompareExchangePointer(slot, value, NULL);
#else
    void *held = NULL;
    (void)__atomic_compare_exchange_n(slot, &held, value, false, __ATOMIC_ACQ_REL,
                                      __ATOMIC_ACQUIRE);
    return held;
#endif
}

typedef struct dlxi_cuda_gpu {
    void *context; /* its primary context, to which dlx holds one reference */
    void *module;  /* the kernels, once they are on this GPU */
    void *pool;    /* for scratch memory */
} dlxi_cuda_gpu;

enum { DLXI_CUDA_DEVICES = 256 };

static dlxi_cuda_gpu *dlxi_cuda_gpu_of(int device) {
    static dlxi_cuda_gpu gpus[DLXI_CUDA_DEVICES];
    return &gpus[device];
}
