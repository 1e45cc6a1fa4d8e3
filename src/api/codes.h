#pragma once
#include "config.h"

/* DLPack's two managed structs. dlx only declares them, so any version of dlpack.h may be included
 * before or after this header, or not at all. */
struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* ---- Devices */

/* DLPack's device types, with DLPack's numbers. Numbers that are not listed pass through unchanged.
 * There are three kinds of memory:
 *
 *   - Host memory: the CPU can read it, and every function works on it. dlx.h never synchronises
 *     with a device, so the device must have finished writing. Copies are made in CPU memory.
 *   - Device memory: `data` is an address that the CPU cannot read. Whatever needs only the
 *     metadata works, including the planning of a copy.
 *   - Handles, which includes every unlisted type: `data` is opaque. The same functions work as on
 *     device memory, and dlx never does arithmetic on the handle. */
enum {
    DLX_DEVICE_CPU = 1,           /* "cpu": host memory. */
    DLX_DEVICE_CUDA = 2,          /* "cuda": device memory. */
    DLX_DEVICE_CUDA_HOST = 3,     /* "cuda_host": host memory, pinned by CUDA. */
    DLX_DEVICE_OPENCL = 4,        /* "opencl": a handle. */
    DLX_DEVICE_VULKAN = 7,        /* "vulkan": a handle. */
    DLX_DEVICE_METAL = 8,         /* "metal": a handle. */
    DLX_DEVICE_VPI = 9,           /* "vpi": a handle. */
    DLX_DEVICE_ROCM = 10,         /* "rocm": device memory. */
    DLX_DEVICE_ROCM_HOST = 11,    /* "rocm_host": host memory, pinned by ROCm. */
    DLX_DEVICE_EXT_DEV = 12,      /* "ext_dev": a handle. */
    DLX_DEVICE_CUDA_MANAGED = 13, /* "cuda_managed": host memory, from cudaMallocManaged. */
    DLX_DEVICE_ONEAPI = 14,       /* "oneapi": device memory. */
    DLX_DEVICE_WEBGPU = 15,       /* "webgpu": a handle. */
    DLX_DEVICE_HEXAGON = 16,      /* "hexagon": a handle. */
    DLX_DEVICE_MAIA = 17,         /* "maia": a handle. */
    DLX_DEVICE_TRN = 18,          /* "trn": a handle. */
    DLX_DEVICE_TPU = 19,          /* "tpu": a handle. */
    DLX_DEVICE_TPU_HOST = 20,     /* "tpu_host": host memory, pinned for a TPU. */
    DLX_DEVICE_ASCEND = 21        /* "ascend": a handle. */
};

/* Where memory is. It has the same fields as DLPack's DLDevice. */
typedef struct dlx_device {
    int32_t type; /* A device type, such as DLX_DEVICE_CUDA. */
    int32_t id;   /* Which device of that type: the 1 in cuda:1. */
} dlx_device;

/* ---- Dtypes */

/* DLPack's dtype codes, with DLPack's numbers. Numbers that are not listed pass through unchanged.
 *
 * The small floats are named for their format: "e4m3" has 4 exponent bits and 3 mantissa bits, "fn"
 * has no infinity, "uz" has no negative zero, and "b11" has an exponent bias of 11. */
enum {
    DLX_DTYPE_INT = 0,                /* Signed integers, such as "int32". */
    DLX_DTYPE_UINT = 1,               /* Unsigned integers, such as "uint8". */
    DLX_DTYPE_FLOAT = 2,              /* IEEE 754 floats, such as "float32". */
    DLX_DTYPE_OPAQUE_HANDLE = 3,      /* Opaque values, such as "handle64". */
    DLX_DTYPE_BFLOAT = 4,             /* "bfloat16": the upper half of a float32. */
    DLX_DTYPE_COMPLEX = 5,            /* Two floats: "complex64" is two float32. */
    DLX_DTYPE_BOOL = 6,               /* "bool", which has 8 bits. */
    DLX_DTYPE_FLOAT8_E3M4 = 7,        /* "float8_e3m4". */
    DLX_DTYPE_FLOAT8_E4M3 = 8,        /* "float8_e4m3". */
    DLX_DTYPE_FLOAT8_E4M3B11FNUZ = 9, /* "float8_e4m3b11fnuz". */
    DLX_DTYPE_FLOAT8_E4M3FN = 10,     /* "float8_e4m3fn". */
    DLX_DTYPE_FLOAT8_E4M3FNUZ = 11,   /* "float8_e4m3fnuz". */
    DLX_DTYPE_FLOAT8_E5M2 = 12,       /* "float8_e5m2". */
    DLX_DTYPE_FLOAT8_E5M2FNUZ = 13,   /* "float8_e5m2fnuz". */
    DLX_DTYPE_FLOAT8_E8M0FNU = 14,    /* "float8_e8m0fnu": a power of two, with no sign. */
    DLX_DTYPE_FLOAT6_E2M3FN = 15,     /* "float6_e2m3fn", which must have 6 bits. */
    DLX_DTYPE_FLOAT6_E3M2FN = 16,     /* "float6_e3m2fn", which must have 6 bits. */
    DLX_DTYPE_FLOAT4_E2M1FN = 17,     /* "float4_e2m1fn", which must have 4 bits. */
    DLX_DTYPE_BCOMPLEX = 18           /* Two bfloats: "bcomplex32" is two bfloat16. */
};

/* The type of an element, with the same fields as DLPack's DLDataType. An element is `lanes` values
 * of `bits` bits each: float32 is {DLX_DTYPE_FLOAT, 32, 1}, and int8x4 is {DLX_DTYPE_INT, 8, 4}.
 *
 * An element that is not a whole number of bytes, such as int4, is called sub-byte. */
typedef struct dlx_dtype {
    uint8_t code;   /* A dtype code, such as DLX_DTYPE_FLOAT. */
    uint8_t bits;   /* The bits in one lane: at least 1. */
    uint16_t lanes; /* 1, or more for a vector type. */
} dlx_dtype;

/* ---- Flags */

/* DLPack's flags, with DLPack's values. Bits that are not listed pass through unchanged. A
 * versioned struct carries the flags, and a legacy struct has none. */

/* The memory must not be written. */
#define DLX_FLAG_READ_ONLY UINT64_C(1)

/* The memory is a copy that nobody else has. Every copy that dlx makes to meet a need has it. */
#define DLX_FLAG_IS_COPIED UINT64_C(2)

/* Each sub-byte element is padded to whole bytes, with its value in the low bits. Without this flag
 * the elements are packed, from the low bits up: two int4 share one byte. */
#define DLX_FLAG_SUBBYTE_PADDED UINT64_C(4)

/* Private: the layout of DLPack's DLTensor. */
typedef struct dlxi_dltensor {
    void *data;
    dlx_device device;
    int32_t ndim;
    dlx_dtype dtype;
    const int64_t *shape;
    const int64_t *strides;
    uint64_t byte_offset;
} dlxi_dltensor;
