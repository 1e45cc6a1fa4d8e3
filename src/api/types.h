#pragma once
#include "config.h"

/* Declared and never defined, so any dlpack.h may come before, after or not at all. */
struct DLManagedTensor;
struct DLManagedTensorVersioned;

typedef enum dlx_status {
    DLX_OK = 0,
    DLX_ERROR_ARGUMENT,       /* the call is wrong: NULL, bad axis, shapes differ, bad needs */
    DLX_ERROR_INVALID_TENSOR, /* the tensor is malformed, released or exported */
    DLX_ERROR_VERSION,        /* unknown major version */
    DLX_ERROR_UNSUPPORTED,    /* well formed, but the needs cannot be met (dtype, rank) */
    DLX_ERROR_COPY_NEEDED,    /* only a copy would do, and copy is DLX_COPY_NEVER */
    DLX_ERROR_READ_ONLY,      /* the destination is read-only */
    DLX_ERROR_DEVICE,         /* this function cannot reach that memory, or the device failed */
    DLX_ERROR_NO_MEMORY
} dlx_status;

/* The tensor, the cause and the way out. Written on failure only. */
typedef struct dlx_error {
    char message[256];
} dlx_error;

/* DLPack's device types. Other numbers pass through. */
enum {
    DLX_DEVICE_CPU = 1,
    DLX_DEVICE_CUDA = 2,
    DLX_DEVICE_CUDA_HOST = 3,
    DLX_DEVICE_OPENCL = 4,
    DLX_DEVICE_VULKAN = 7,
    DLX_DEVICE_METAL = 8,
    DLX_DEVICE_VPI = 9,
    DLX_DEVICE_ROCM = 10,
    DLX_DEVICE_ROCM_HOST = 11,
    DLX_DEVICE_EXT_DEV = 12,
    DLX_DEVICE_CUDA_MANAGED = 13,
    DLX_DEVICE_ONEAPI = 14,
    DLX_DEVICE_WEBGPU = 15,
    DLX_DEVICE_HEXAGON = 16,
    DLX_DEVICE_MAIA = 17,
    DLX_DEVICE_TRN = 18,
    DLX_DEVICE_TPU = 19,
    DLX_DEVICE_TPU_HOST = 20,
    DLX_DEVICE_ASCEND = 21
};

/* DLPack's dtype codes. Other numbers pass through. */
enum {
    DLX_DTYPE_INT = 0,
    DLX_DTYPE_UINT = 1,
    DLX_DTYPE_FLOAT = 2,
    DLX_DTYPE_OPAQUE_HANDLE = 3,
    DLX_DTYPE_BFLOAT = 4,
    DLX_DTYPE_COMPLEX = 5,
    DLX_DTYPE_BOOL = 6,
    DLX_DTYPE_FLOAT8_E3M4 = 7,
    DLX_DTYPE_FLOAT8_E4M3 = 8,
    DLX_DTYPE_FLOAT8_E4M3B11FNUZ = 9,
    DLX_DTYPE_FLOAT8_E4M3FN = 10,
    DLX_DTYPE_FLOAT8_E4M3FNUZ = 11,
    DLX_DTYPE_FLOAT8_E5M2 = 12,
    DLX_DTYPE_FLOAT8_E5M2FNUZ = 13,
    DLX_DTYPE_FLOAT8_E8M0FNU = 14,
    DLX_DTYPE_FLOAT6_E2M3FN = 15,
    DLX_DTYPE_FLOAT6_E3M2FN = 16,
    DLX_DTYPE_FLOAT4_E2M1FN = 17,
    DLX_DTYPE_BCOMPLEX = 18
};

/* DLPack's flags. Other bits pass through. */
#define DLX_FLAG_READ_ONLY UINT64_C(1)
#define DLX_FLAG_IS_COPIED UINT64_C(2)      /* nobody else has this memory */
#define DLX_FLAG_SUBBYTE_PADDED UINT64_C(4) /* each element is rounded up to whole bytes */

/* Why a copy was made. */
#define DLX_REASON_LAYOUT UINT32_C(1)
#define DLX_REASON_ALIGNMENT UINT32_C(2)
#define DLX_REASON_READ_ONLY UINT32_C(4)
#define DLX_REASON_BOOL_VALUES UINT32_C(8)
#define DLX_REASON_PACKING UINT32_C(16)
#define DLX_REASON_DEVICE UINT32_C(32)
#define DLX_REASON_REQUESTED UINT32_C(64)

typedef struct dlx_device {
    int32_t type; /* DLX_DEVICE_* */
    int32_t id;
} dlx_device;

/* An element is `lanes` values of `bits` bits each. */
typedef struct dlx_dtype {
    uint8_t code; /* DLX_DTYPE_* */
    uint8_t bits;
    uint16_t lanes;
} dlx_dtype;

/* Describes memory. It owns nothing and points into no other struct, so it may be assigned. */
typedef struct dlx_view {
    void *data;           /* an address on CPU, CUDA, ROCm and oneAPI; elsewhere a handle */
    uint64_t byte_offset; /* from data to the element whose indices are all 0 */
    dlx_device device;
    dlx_dtype dtype;
    int32_t ndim;
    uint64_t flags;                /* DLX_FLAG_* */
    int64_t shape[DLX_MAX_NDIM];   /* only the first ndim entries are ever read or written */
    int64_t strides[DLX_MAX_NDIM]; /* in elements, always filled; negative and zero are legal */
} dlx_view;

/* release(context) runs exactly once, on whichever thread lets go. Zeroed: borrowed memory. */
typedef struct dlx_owner {
    void (*release)(void *context);
    void *context;
} dlx_owner;

/* A view and what keeps it alive. Assignment moves it: release only one of the two. */
typedef struct dlx_tensor {
    dlx_view view;
    dlx_owner owner;
    uint32_t copy_reasons; /* DLX_REASON_* since import, kept after export; 0: the same memory */
} dlx_tensor;

/* Axes of extent 1 never count, and an empty tensor has every layout. */
typedef enum dlx_layout {
    DLX_LAYOUT_ANY = 0,
    DLX_LAYOUT_FORWARD,     /* no negative stride (PyTorch) */
    DLX_LAYOUT_DENSE,       /* row-major under some order of the axes (JAX) */
    DLX_LAYOUT_ROW_MAJOR,   /* (TensorFlow) */
    DLX_LAYOUT_COLUMN_MAJOR /* (BLAS, cuDF) */
} dlx_layout;

typedef enum dlx_copy_mode {
    DLX_COPY_IF_NEEDED = 0,
    DLX_COPY_NEVER,
    DLX_COPY_ALWAYS /* already met by a tensor with DLX_FLAG_IS_COPIED */
} dlx_copy_mode;

typedef enum dlx_bools { DLX_BOOLS_KEEP = 0, DLX_BOOLS_AS_INT8, DLX_BOOLS_AS_UINT8 } dlx_bools;

/* What a consumer needs. Zeroed, or a NULL pointer to it: anything will do. */
typedef struct dlx_needs {
    dlx_layout layout;
    size_t alignment;      /* of the first element, in bytes: a power of two, at most 2^30 */
    bool aligned_elements; /* and to the largest power of two dividing the element's size */
    dlx_copy_mode copy;
    dlx_device device;    /* type 0: wherever it is */
    bool host_as_cpu;     /* without a device: pinned, managed and CPU memory is labelled cpu:0 */
    dlx_dtype dtype;      /* bits 0: whatever it is */
    dlx_bools bools;      /* what a bool tensor becomes when dtype is not set */
    bool clean_bools;     /* a bool source's bytes must arrive as exactly 0 or 1 */
    bool trust_bools;     /* the caller vouches that they are: never scan */
    bool writable;        /* the read-only flag must be clear */
    bool trust_no_writes; /* nobody will write: read-only memory passes as if it were writable */
    bool packed;          /* sub-byte elements must be packed, not padded to a byte each */
    bool padded;          /* sub-byte elements must be padded to a byte each */
    bool one_lane;        /* without a dtype: vector lanes unfold into a new last axis */
    bool float4_pairs;    /* without a dtype: float4 has 2 lanes, and half the last extent */
    int32_t max_ndim;     /* the highest rank that the consumer takes; 0: any */
} dlx_needs;

/* What dlx_conform would do. To carry it out on any device: if there is a reason to copy, allocate
 * copy_bytes, point copy_to and copy at them, and copy copy_from into copy_to. */
typedef struct dlx_plan {
    uint32_t copy_reasons; /* 0: no copy, unless a scan finds a byte above 1 */
    bool scan_bools;       /* only ever set while copy_reasons is 0 */
    dlx_view shared;       /* the result without a copy; filled when copy_reasons is 0 */
    dlx_view copy;         /* the result of a copy, data NULL; filled when one may be made */
    uint64_t copy_bytes;
    size_t copy_alignment;
    /* Filled with copy: the source, and the memory of copy, as dlx_copy takes them. Their shapes
     * are equal even where the lanes change. */
    dlx_view copy_from;
    dlx_view copy_to;
} dlx_plan;

/* Host memory. Set both functions or neither. `context` must outlive every result, and
 * deallocate runs on any thread. allocate returns NULL on failure, and is never asked for 0. */
typedef struct dlx_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*deallocate)(void *context, void *memory, size_t size, size_t alignment);
    void *context;
} dlx_allocator;

/* The host's thread pool: run calls task(arg, 0) to task(arg, count - 1), in any order and on any
 * threads, and returns when all have. count is at most `threads`; below 2, run is not used. */
typedef struct dlx_executor {
    void (*run)(void *context, size_t count, void (*task)(void *arg, size_t index), void *arg);
    void *context;
    size_t threads;
} dlx_executor;

/* Zeroed, or a NULL pointer to it: malloc, and the calling thread. It need not outlive a call. */
typedef struct dlx_env {
    dlx_allocator allocator;
    dlx_executor executor;
} dlx_env;

/* Undoes dlx_canonicalize: dlx_permute by order, then dlx_flip each axis i with flipped[i]. */
typedef struct dlx_axes {
    int32_t order[DLX_MAX_NDIM];
    bool flipped[DLX_MAX_NDIM];
} dlx_axes;

/* The keywords of the array API's __dlpack__. Zero stands for None. */
typedef struct dlx_request {
    uint32_t max_version[2]; /* major 0 asks for the legacy struct */
    dlx_device device;       /* dl_device */
    dlx_copy_mode copy;      /* True: DLX_COPY_ALWAYS; False: DLX_COPY_NEVER */
} dlx_request;

/* What a Python capsule holds: a DLPack struct of the kind that its name gives. */
typedef struct dlx_capsule {
    void *pointer;
    const char *name; /* "dltensor" or "dltensor_versioned" */
} dlx_capsule;

/* Private: DLTensor's layout, for the size check in the two DLTensor macros. */
typedef struct dlxi_dltensor {
    void *data;
    dlx_device device;
    int32_t ndim;
    dlx_dtype dtype;
    const int64_t *shape;
    const int64_t *strides;
    uint64_t byte_offset;
} dlxi_dltensor;
