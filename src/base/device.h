/* Devices: what may be done with their memory, and their names. */
#pragma once
#include "../api/types.h"
#include "compiler.h"
#include "text.h"

typedef enum dlxi_memory {
    DLXI_MEMORY_HANDLE, /* `data` is opaque */
    DLXI_MEMORY_REMOTE, /* an address that the CPU cannot read */
    DLXI_MEMORY_HOST
} dlxi_memory;

/* Indexed by DLPack's device type. Entry 0 is used for every unknown type. */
static const struct dlxi_device_kind {
    const char *name;
    dlxi_memory memory;
} dlxi_device_kinds[] = {{NULL, DLXI_MEMORY_HANDLE},      {"cpu", DLXI_MEMORY_HOST},
                         {"cuda", DLXI_MEMORY_REMOTE},    {"cuda_host", DLXI_MEMORY_HOST},
                         {"opencl", DLXI_MEMORY_HANDLE},  {NULL, DLXI_MEMORY_HANDLE},
                         {NULL, DLXI_MEMORY_HANDLE},      {"vulkan", DLXI_MEMORY_HANDLE},
                         {"metal", DLXI_MEMORY_HANDLE},   {"vpi", DLXI_MEMORY_HANDLE},
                         {"rocm", DLXI_MEMORY_REMOTE},    {"rocm_host", DLXI_MEMORY_HOST},
                         {"ext_dev", DLXI_MEMORY_HANDLE}, {"cuda_managed", DLXI_MEMORY_HOST},
                         {"oneapi", DLXI_MEMORY_REMOTE},  {"webgpu", DLXI_MEMORY_HANDLE},
                         {"hexagon", DLXI_MEMORY_HANDLE}, {"maia", DLXI_MEMORY_HANDLE},
                         {"trn", DLXI_MEMORY_HANDLE},     {"tpu", DLXI_MEMORY_HANDLE},
                         {"tpu_host", DLXI_MEMORY_HOST},  {"ascend", DLXI_MEMORY_HANDLE}};

static const dlx_device dlxi_cpu = {DLX_DEVICE_CPU, 0};

DLXI_INLINE const struct dlxi_device_kind *dlxi_device_kind_of(dlx_device device) {
    const uint32_t type = (uint32_t)device.type;
    return &dlxi_device_kinds[type < DLXI_COUNT(dlxi_device_kinds) ? type : 0];
}

DLXI_INLINE bool dlxi_is_host(dlx_device device) {
    return dlxi_device_kind_of(device)->memory == DLXI_MEMORY_HOST;
}

/* Whether `data` is an address, on which arithmetic is allowed, and not a handle. */
DLXI_INLINE bool dlxi_has_addresses(dlx_device device) {
    return dlxi_device_kind_of(device)->memory != DLXI_MEMORY_HANDLE;
}

/* Whether dlx_cuda.h can copy from and to this memory. */
DLXI_INLINE bool dlxi_cuda_reaches(dlx_device device) {
    return device.type == DLX_DEVICE_CPU || device.type == DLX_DEVICE_CUDA ||
           device.type == DLX_DEVICE_CUDA_HOST || device.type == DLX_DEVICE_CUDA_MANAGED;
}

static void dlxi_append_device(dlxi_text *text, dlx_device device) {
    const char *name = dlxi_device_kind_of(device)->name;
    if (name != NULL)
        dlxi_append(text, "%s:%ld", name, (long)device.id);
    else
        dlxi_append(text, "device%ld:%ld", (long)device.type, (long)device.id);
}
