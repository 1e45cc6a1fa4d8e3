/* Generated from src/ by tools/join.py: edit the sources, not this file. */
/* dlx.h: hands a DLPack tensor from any producer to any consumer. It is C99 or C++11, and needs
 * only libc. It is under the MIT licence: see the end of this file.
 *
 * Include it wherever you use it. In exactly one source file, also compile its implementation:
 *
 *     #define DLX_IMPLEMENTATION
 *     #include "dlx.h"
 *
 * You import a tensor, say what the consumer needs, and export it. dlx passes the same memory on if
 * that meets the needs. If not, it makes one copy that meets them all, and tells you why.
 *
 *     DLManagedTensorVersioned --+                               +--> DLManagedTensorVersioned
 *     DLManagedTensor -----------+--> dlx_tensor --> relabel ----+--> DLManagedTensor
 *     DLTensor, your own memory -+    (validated)    or copy     +--> dlx_view, DLTensor
 *                                                       ^
 *                                                   dlx_needs
 *
 * A dlx_view describes memory, and a dlx_tensor is a view plus the owner of that memory. A "legacy"
 * struct is DLPack's DLManagedTensor, and a "versioned" one is its DLManagedTensorVersioned. This
 * turns the struct `versioned` into a row-major legacy one:
 *
 *     dlx_tensor tensor;
 *     dlx_error err;
 *     struct DLManagedTensor *legacy;
 *     dlx_needs needs = DLX_ZERO;
 *     needs.layout = DLX_LAYOUT_ROW_MAJOR;
 *     if (dlx_from_versioned(&tensor, versioned, &err)) {
 *         dlx_delete_versioned(versioned);     // the import failed, so it is still yours
 *         return fail(err.message);
 *     }
 *     if (dlx_to_legacy(&legacy, &tensor, &needs, NULL, &err)) {
 *         dlx_release(&tensor);                // the export failed, so it is still yours
 *         return fail(err.message);
 *     }
 *     // Give `legacy` to the consumer. tensor.copy_reasons is 0 if nothing was copied.
 *
 * The rules
 *   1. A failed call changes nothing. It writes no output, moves no ownership and runs no deleter.
 *   2. Memory has one owner at a time, and each deleter runs exactly once.
 *   3. Zero means the default. `needs` and `env` may be NULL or zeroed, an owner may be zeroed, and
 *      `err` may be NULL.
 *   4. dlx copies only when a need requires it, and DLX_COPY_NEVER turns that copy into an error.
 *   5. An import accepts everything that real producers emit. An export uses only the forms of the
 *      struct that every consumer handles.
 *   6. dlx keeps no hidden state, starts no threads, prints nothing and never aborts. Calls on
 *      different tensors may run on any threads at once. A call takes at most 48 KiB of stack in an
 *      optimised build.
 *   7. This file defines no DLPack name, so dlpack.h may come before it, after it or not at all.
 *   8. Two libraries that each contain dlx must pass each other only DLPack structs. A library must
 *      stay loaded until the structs that it exported have been deleted.
 *
 * Switches, which you define before the include
 *   DLX_IMPLEMENTATION     Compiles the implementation into this source file.
 *   DLX_STATIC             Makes every function static. Use it if dlx goes into a static archive.
 *   DLX_API                Your own linkage for the functions, in place of hidden visibility.
 *   DLX_NO_SIMD            Copies in portable C, without the SSE2, AVX2 and NEON kernels.
 *   DLX_SMALL              Copies with plain loops: no vector kernels, tiles or threads. The API
 *                          and the results are the same. The code is smaller, and copies slower.
 *   DLX_ASSERT(condition)  Checks dlx's internal invariants: define it as assert(condition), for
 *                          example. By default it does nothing. Your input is checked either way.
 */
#ifndef DLX_INTERFACE_INCLUDED
#define DLX_INTERFACE_INCLUDED

/* ---- src/api/types.h ------------------------------------------------------------------------- */

/* ---- src/api/config.h ------------------------------------------------------------------------ */

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdbool.h>
#endif

/* ---- Compatibility */

/* A program written against one release keeps compiling and working with every later one. That
 * covers the functions, types, fields and macros that start with dlx_ or DLX_, and the Meson
 * options. Names that start with dlxi_ or DLXI_ are private.
 *
 *   - Structs may gain fields at their end, whose zero value means "as before". Start each struct
 *     that you fill by hand with DLX_ZERO, or with designated initialisers.
 *   - Enums may gain values at their end, so give a switch on one a default case. Sets of bits,
 *     such as the reasons for a copy, may gain bits.
 *   - The promise is for source code, not for binaries. Two libraries that each contain dlx must
 *     pass each other DLPack structs, never dlx's own.
 *   - The presets' values follow their frameworks, the wording of messages may improve, and a wrong
 *     result may be corrected. */

/* The version of this header, as numbers that `#if` can compare. */
#define DLX_VERSION_MAJOR 0
#define DLX_VERSION_MINOR 2
#define DLX_VERSION_PATCH 0

/* The linkage of every public function. By default the functions are hidden from other shared
 * libraries, so that two frameworks in one process can each contain their own version of dlx.
 * Define it before the include to choose another linkage. */
#ifndef DLX_API
#if defined(DLX_STATIC) && (defined(__GNUC__) || defined(__clang__))
#define DLX_API static __attribute__((unused))
#elif defined(DLX_STATIC)
#define DLX_API static inline
#elif defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define DLX_API __attribute__((visibility("hidden")))
#else
#define DLX_API
#endif
#endif

/* An initialiser that zeroes any dlx struct, in C and in C++. That gives every field its default,
 * including the fields that later releases add.
 *
 *     dlx_needs needs = DLX_ZERO; */
/* clang-format off */
#ifdef __cplusplus
#define DLX_ZERO {}
#else
#define DLX_ZERO {0}
#endif
/* clang-format on */

/* ---- src/api/errors.h ------------------------------------------------------------------------ */

/* ---- Errors */

/* These rules hold for every function that returns a dlx_status. Each function's own comment lists
 * only its other failures.
 *
 *   - A failed call changes nothing, except that it writes a message to `err`.
 *   - `needs`, `env` and `err` may be NULL. Any other NULL argument is DLX_ERROR_ARGUMENT, unless
 *     the function says otherwise.
 *   - Every view is validated. A malformed one (see dlx_view) is DLX_ERROR_INVALID_TENSOR, and a
 *     rank above DLX_MAX_NDIM is DLX_ERROR_UNSUPPORTED.
 *   - An invalid dlx_needs or dlx_env is DLX_ERROR_ARGUMENT.
 *   - `out` need not be initialised. It is overwritten, so release what it holds beforehand. */

/* The outcome of a call. Success is 0, so `if (dlx_conform(...))` tests for failure. */
typedef enum dlx_status {
    DLX_OK = 0,               /* Success. */
    DLX_ERROR_ARGUMENT,       /* The call is wrong: a NULL, a bad axis or name, unequal shapes. */
    DLX_ERROR_INVALID_TENSOR, /* The tensor is malformed, or was already released or exported. */
    DLX_ERROR_VERSION,        /* The DLPack struct's major version is not 1. */
    DLX_ERROR_UNSUPPORTED,    /* The call is valid, but dlx cannot do it: a cast, for example. */
    DLX_ERROR_COPY_NEEDED,    /* Only a copy would meet the needs, and DLX_COPY_NEVER forbids it. */
    DLX_ERROR_READ_ONLY,      /* The destination of a copy is read-only. */
    DLX_ERROR_DEVICE,         /* The function cannot reach that memory, or the device failed. */
    DLX_ERROR_NO_MEMORY       /* An allocation failed, or would be above PTRDIFF_MAX bytes. */
} dlx_status;

/* Receives the explanation of a failure. A successful call leaves it untouched. The message names
 * the tensor, the cause, and what you can do about it:
 *
 *     float32[5,2] strides (1,5) on cpu:0 is column-major but row-major is needed, and copy is
 *     DLX_COPY_NEVER; allow a copy (40 bytes) or use dlx_canonicalize */
typedef struct dlx_error {
    char message[256]; /* A NUL-terminated string. */
} dlx_error;

/* ---- src/api/codes.h ------------------------------------------------------------------------- */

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
    DLX_DEVICE_TPU_HOST = 20,     /* "tpu_host": a handle. */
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

/* ---- src/api/tensors.h ----------------------------------------------------------------------- */

/* ---- Views and tensors */

/* The highest rank of a view. */
#define DLX_MAX_NDIM 64

/* Describes a tensor's memory. A view owns nothing and holds its own shape and strides, so you may
 * copy it by assignment and write any field. Only the first `ndim` entries of `shape` and `strides`
 * are ever read or written. The "first element" is the one whose indices are all 0.
 *
 * A view is malformed if it has:
 *
 *   - a negative rank or extent;
 *   - a dtype with 0 bits or 0 lanes, or a float6 or float4 with another number of bits;
 *   - a size in bytes or a range of addresses that overflows;
 *   - elements, but NULL `data`. The functions that use only the metadata allow this. */
typedef struct dlx_view {
    void *data;                    /* The memory's address; on some devices, a handle. */
    uint64_t byte_offset;          /* The bytes from `data` to the first element. */
    dlx_device device;             /* Where the memory is. */
    dlx_dtype dtype;               /* The type of the elements. */
    int32_t ndim;                  /* The rank: from 0, for a scalar, to DLX_MAX_NDIM. */
    uint64_t flags;                /* A set of flags, such as DLX_FLAG_READ_ONLY. */
    int64_t shape[DLX_MAX_NDIM];   /* The extent of each axis. If any is 0, the view is empty. */
    int64_t strides[DLX_MAX_NDIM]; /* In elements, not bytes. They may be negative or zero. */
} dlx_view;

/* A condition on a view's strides. The stride of an axis of extent 1 is ignored, and an empty view
 * has every layout. */
typedef enum dlx_layout {
    DLX_LAYOUT_ANY = 0,     /* Any strides. */
    DLX_LAYOUT_FORWARD,     /* No stride is negative, as PyTorch needs. */
    DLX_LAYOUT_DENSE,       /* Row-major once the axes are put in some order, as JAX needs. */
    DLX_LAYOUT_ROW_MAJOR,   /* No gaps, and the last axis has stride 1, as TensorFlow needs. */
    DLX_LAYOUT_COLUMN_MAJOR /* No gaps, and the first axis has stride 1, as in BLAS and cuDF. */
} dlx_layout;

/* Keeps memory alive. When the memory is no longer used, dlx calls `release(context)` exactly once.
 * That may happen on any thread, because a consumer may delete an exported struct on any thread.
 *
 * A zeroed owner means that the memory is borrowed: you keep it alive for as long as it is used. */
typedef struct dlx_owner {
    void (*release)(void *context); /* Frees the memory or drops a reference to it. May be NULL. */
    void *context;                  /* The argument of `release`. */
} dlx_owner;

/* A view, and the owner that keeps its memory alive. A tensor's life ends with dlx_release or with
 * an export. Assigning a tensor moves it: use and release only one of the two structs. */
typedef struct dlx_tensor {
    dlx_view view;   /* After a release or an export, its `ndim` is -1 and its `data` NULL. */
    dlx_owner owner; /* Zeroed for borrowed memory. */
    /* The reasons, such as DLX_REASON_LAYOUT, for all copies since the tensor was made or imported.
     * 0 means that it is still the original memory. It can still be read after an export. */
    uint32_t copy_reasons;
} dlx_tensor;

/* The reasons for a copy, as bits of `copy_reasons`. One copy may have several. */
#define DLX_REASON_LAYOUT UINT32_C(1)      /* The strides did not have the needed layout. */
#define DLX_REASON_ALIGNMENT UINT32_C(2)   /* The first element was not aligned as needed. */
#define DLX_REASON_READ_ONLY UINT32_C(4)   /* Read-only memory was needed writable. */
#define DLX_REASON_BOOL_VALUES UINT32_C(8) /* A scan found a byte other than 0 and 1. */
#define DLX_REASON_PACKING UINT32_C(16)    /* Sub-byte elements were packed, padded or paired. */
#define DLX_REASON_DEVICE UINT32_C(32)     /* The tensor was needed on another device. */
#define DLX_REASON_REQUESTED UINT32_C(64)  /* DLX_COPY_ALWAYS asked for it. */

/* ---- src/api/needs.h ------------------------------------------------------------------------- */

/* ---- Needs and plans */

/* Whether a tensor may be copied, or must be. */
typedef enum dlx_copy_mode {
    /* Copy only if a need cannot be met in the same memory. */
    DLX_COPY_IF_NEEDED = 0,
    /* Fail with DLX_ERROR_COPY_NEEDED instead of copying. */
    DLX_COPY_NEVER,
    /* The result must be memory that nobody else has. A tensor with DLX_FLAG_IS_COPIED already is,
     * and any other is copied (DLX_REASON_REQUESTED). */
    DLX_COPY_ALWAYS
} dlx_copy_mode;

/* The dtype that a bool tensor is given. Only the label changes, so this never causes a copy. */
typedef enum dlx_bools {
    DLX_BOOLS_KEEP = 0, /* It stays bool. */
    DLX_BOOLS_AS_INT8,  /* It becomes int8. */
    DLX_BOOLS_AS_UINT8  /* It becomes uint8. */
} dlx_bools;

/* What a consumer needs of a tensor. A zeroed field asks for nothing, so a zeroed struct, or a NULL
 * pointer to one, accepts any tensor. To "conform" a tensor is to make it meet the needs.
 *
 * dlx meets a need by relabelling, which changes only the view, wherever it can. Otherwise one copy
 * meets all the needs together. An empty tensor is copied only for `device` or `copy`.
 *
 * The needs are invalid if an enum field has an unknown value, `alignment` or `dtype` is not as
 * described here, `packed` and `padded` are both set, or `max_ndim` is negative. */
typedef struct dlx_needs {
    /* The result has this layout. A tensor that does not is copied (DLX_REASON_LAYOUT). */
    dlx_layout layout;
    /* The first element's address is a multiple of so many bytes: a power of two up to 2^30, or 0
     * for any address. A tensor that starts elsewhere is copied (DLX_REASON_ALIGNMENT). */
    size_t alignment;
    /* The first element is also aligned to the largest power of two that divides its size: to 8
     * bytes for float64, and to 4 for float32x3. */
    bool aligned_elements;
    /* Whether the tensor may be copied, or must be. */
    dlx_copy_mode copy;
    /* The result is on this device; type 0 leaves it where it is. Host memory that is needed on the
     * CPU is relabelled. Any other move is a copy (DLX_REASON_DEVICE). */
    dlx_device device;
    /* If `device` is not set: host memory, pinned and managed included, is relabelled cpu:0. */
    bool host_as_cpu;
    /* The result has this valid dtype; 0 bits keep the tensor's. dlx does no arithmetic casts. It
     * can change bool to and from int8 or uint8, and change lanes as `one_lane` and `float4_pairs`
     * do. Any other dtype is DLX_ERROR_UNSUPPORTED. Integers that become bool are always cleaned,
     * as by `clean_bools`. */
    dlx_dtype dtype;
    /* If `dtype` is not set: the dtype that a bool tensor is given. */
    dlx_bools bools;
    /* If the tensor is bool, each byte of the result is 0 or 1. dlx scans the bytes, and copies if
     * it finds another value (DLX_REASON_BOOL_VALUES). */
    bool clean_bools;
    /* You promise that the bytes are 0 or 1 already, so dlx never scans them. */
    bool trust_bools;
    /* The result does not have DLX_FLAG_READ_ONLY. A tensor that has it is copied
     * (DLX_REASON_READ_ONLY). */
    bool writable;
    /* You promise that nobody will write to the result, so `writable` clears the flag without a
     * copy. */
    bool trust_no_writes;
    /* Sub-byte elements are packed. Padded ones are copied (DLX_REASON_PACKING). */
    bool packed;
    /* Sub-byte elements are padded to whole bytes. Packed ones are copied (DLX_REASON_PACKING). */
    bool padded;
    /* If `dtype` is not set: the lanes become a new last axis, so float32x4[N] is relabelled
     * float32[N,4]. float4 pairs are the exception, and undo `float4_pairs`. */
    bool one_lane;
    /* If `dtype` is not set: float4 gets two lanes, as in PyTorch, whatever `one_lane` says. So
     * float4_e2m1fn[M,8] becomes float4_e2m1fnx2[M,4]. In either direction, this takes a copy
     * (DLX_REASON_PACKING) unless the memory already fits the new shape. */
    bool float4_pairs;
    /* The highest rank that the consumer takes, or 0 for any. A result of a higher rank is
     * DLX_ERROR_UNSUPPORTED. */
    int32_t max_ndim;
} dlx_needs;

/* What it takes to conform a view, as dlx_plan_conform works it out. A view in the plan that does
 * not apply has `ndim` -1. To carry a plan out yourself, on any device:
 *
 *   1. If `scan_bools` is set, look for a byte above 1 in the source. That is a reason to copy.
 *   2. If there is no reason to copy, the result is `shared`.
 *   3. Otherwise allocate `copy_bytes`, point `copy.data` and `copy_to.data` at them, and copy
 *      `copy_from` to `copy_to` as dlx_copy would. The result is `copy`. */
typedef struct dlx_plan {
    /* Why a copy is needed, or 0 if the metadata gives no reason. */
    uint32_t copy_reasons;
    /* The need for a copy depends on the bool values. Only set when `copy_reasons` is 0. */
    bool scan_bools;
    /* The result in the source's own memory. Filled when `copy_reasons` is 0. */
    dlx_view shared;
    /* The result of the copy, with NULL `data`. This field and those below are filled when
     * `copy_reasons` is not 0 or `scan_bools` is set. */
    dlx_view copy;
    /* The size of the copy. */
    uint64_t copy_bytes;
    /* The alignment that the copy needs, in bytes: at least 256. */
    size_t copy_alignment;
    /* The source, with the same shape as `copy_to` even where the lanes change. */
    dlx_view copy_from;
    /* The memory of `copy`, described as the destination for `copy_from`. */
    dlx_view copy_to;
} dlx_plan;

/* ---- src/api/env.h --------------------------------------------------------------------------- */

/* ---- Allocators and threads */

/* The source of all host memory that dlx uses. Set both functions, or neither for malloc and free.
 * Each result keeps a copy of this struct, and frees its memory through that copy. */
typedef struct dlx_allocator {
    /* Returns `size` bytes at a multiple of `alignment`, or NULL on failure. `size` is never 0, and
     * `alignment` is a power of two. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /* Frees a block, given the size and alignment that it was allocated with. It may be called on
     * any thread. */
    void (*deallocate)(void *context, void *memory, size_t size, size_t alignment);
    /* The first argument of both functions. It must outlive every result. */
    void *context;
} dlx_allocator;

/* Your thread pool, which dlx uses for large copies. dlx starts no threads of its own. */
typedef struct dlx_executor {
    /* Calls `task(arg, 0)` to `task(arg, count - 1)`, in any order and on any threads, and returns
     * when all have finished. It cannot fail: if no thread is free, run the task yourself. */
    void (*run)(void *context, size_t count, void (*task)(void *arg, size_t index), void *arg);
    /* The first argument of `run`. */
    void *context;
    /* The largest `count` that dlx may ask for. If it is below 2, `run` is never called. */
    size_t threads;
} dlx_executor;

/* The memory and the threads that a call may use. It need not outlive the call. A zeroed struct, or
 * a NULL pointer to one, means malloc and the calling thread. It is invalid if the allocator has
 * only one of its two functions. */
typedef struct dlx_env {
    dlx_allocator allocator; /* For copies, exported structs and scratch memory. */
    dlx_executor executor;   /* For large copies. */
} dlx_env;

/* ---- src/api/functions.h --------------------------------------------------------------------- */

#ifdef __cplusplus
extern "C" {
#endif

/* ---- src/api/lifetime.h ---------------------------------------------------------------------- */

/* ---- Importing and making tensors */

/* An import validates the struct, and neither allocates nor reads an element. It accepts NULL
 * strides (meaning row-major), a NULL deleter, any `byte_offset`, and device types, dtype codes and
 * flags that dlx does not know. A NULL shape is malformed, except at rank 0.
 *
 * It also repairs one bug of producers: a negative stride in bytes that was divided by the element
 * size as an unsigned number. If the size n is a power of two and 2^63 <= stride * n < 2^64, dlx
 * subtracts 2^64 / n. So a float32 stride of 2^62 - 1 is read as -1. */

/* Imports a versioned struct of any DLPack version 1.x, with its flags. On success `out` owns
 * `src`, and releasing `out` runs the struct's deleter. On failure `src` is still yours.
 *
 * Fails with DLX_ERROR_VERSION if the major version is not 1. You can still free such a struct with
 * dlx_delete_versioned. */
DLX_API dlx_status dlx_from_versioned(dlx_tensor *out, struct DLManagedTensorVersioned *src,
                                      dlx_error *err);

/* Imports a legacy struct. On success `out` owns `src`, and releasing `out` runs the struct's
 * deleter. On failure `src` is still yours.
 *
 * A legacy struct has no flags, so the result counts as writable. JAX's and TensorFlow's memory
 * must not be written: for theirs, set DLX_FLAG_READ_ONLY in `out->view.flags` afterwards. */
DLX_API dlx_status dlx_from_legacy(dlx_tensor *out, struct DLManagedTensor *src, dlx_error *err);

/* Makes a tensor of your own memory, from a view and the owner that keeps it alive. On success
 * `out` has the owner, and will release it. On failure the owner is still yours. `view` may be
 * `&out->view`.
 *
 * The result does not have DLX_FLAG_IS_COPIED, because you may still be using the memory. */
DLX_API dlx_status dlx_wrap(dlx_tensor *out, const dlx_view *view, dlx_owner owner, dlx_error *err);

/* Allocates a row-major tensor on cpu:0, aligned to 256 bytes. Its elements are not initialised,
 * and sub-byte ones are packed. `out` owns the memory. `shape` may be NULL at rank 0.
 *
 * Fails with DLX_ERROR_INVALID_TENSOR if the dtype, rank and shape would make a malformed view, and
 * with DLX_ERROR_NO_MEMORY. */
DLX_API dlx_status dlx_allocate(dlx_tensor *out, dlx_dtype dtype, int32_t ndim,
                                const int64_t *shape, const dlx_env *env, dlx_error *err);

/* ---- Releasing */

/* Releases the tensor's owner, and marks its view invalid. It is harmless to pass NULL, or a tensor
 * that is zeroed, released or exported, so one call can end every path through a function. */
DLX_API void dlx_release(dlx_tensor *tensor);

/* Frees a versioned struct that you own, of any version, by running its deleter. Does nothing if
 * `managed` or its deleter is NULL. */
DLX_API void dlx_delete_versioned(struct DLManagedTensorVersioned *managed);

/* Frees a legacy struct that you own, by running its deleter. Does nothing if `managed` or its
 * deleter is NULL. */
DLX_API void dlx_delete_legacy(struct DLManagedTensor *managed);

/* ---- src/api/conform.h ----------------------------------------------------------------------- */

/* ---- Conforming */

/* Makes `tensor` meet `needs`, with at most one copy. Without a copy, only its view changes. With
 * one, the tensor owns the copy, its old owner is released, and the reasons are added to
 * `tensor->copy_reasons`.
 *
 * A copy is in CPU memory, writable, aligned to at least 256 bytes, and has DLX_FLAG_IS_COPIED. It
 * is row-major or column-major if that is needed, and otherwise dense in the source's order of
 * axes. Fails with:
 *
 *   - DLX_ERROR_COPY_NEEDED if it would have to copy, and `needs->copy` is DLX_COPY_NEVER;
 *   - DLX_ERROR_UNSUPPORTED if the dtype would take an arithmetic cast, the lanes cannot change as
 *     needed, the rank is above `needs->max_ndim`, or an empty tensor's extents are too large to
 *     count once padded;
 *   - DLX_ERROR_DEVICE if it would have to scan or copy memory that the CPU cannot read, or copy to
 *     a device other than the CPU;
 *   - DLX_ERROR_NO_MEMORY if the copy cannot be allocated. */
DLX_API dlx_status dlx_conform(dlx_tensor *tensor, const dlx_needs *needs, const dlx_env *env,
                               dlx_error *err);

/* Works out whether conforming `view` takes a copy, why, and how large. It uses only the metadata,
 * so it works for any device, and `view->data` may be NULL. It allocates nothing.
 *
 * Fails with DLX_ERROR_COPY_NEEDED and DLX_ERROR_UNSUPPORTED as dlx_conform does, except that it
 * leaves a scan of bools to you. Fails with DLX_ERROR_NO_MEMORY if the copy's size overflows. */
DLX_API dlx_status dlx_plan_conform(dlx_plan *out, const dlx_view *view, const dlx_needs *needs,
                                    dlx_error *err);

/* ---- src/api/presets.h ----------------------------------------------------------------------- */

/* ---- Presets */

/* The needs of real consumers, to pass as they are or to change first. Their values follow those
 * frameworks from release to release. */

/* Returns what TensorFlow needs: row-major, aligned to 64 bytes, writable, clean bools, one lane,
 * and host memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_tensorflow(void);

/* Returns what JAX needs: dense, aligned to 64 bytes, clean bools, packed, one lane, and host
 * memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_jax(void);

/* Returns what PyTorch needs: no negative stride, aligned elements, writable, one lane (but float4
 * in pairs), and host memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_pytorch(void);

/* Returns what NumPy 2 needs: one lane. */
DLX_API dlx_needs dlx_needs_numpy(void);

/* Returns what NumPy 1.24 needs: one lane, clean bools as uint8, and a rank of at most 32. It also
 * sets `trust_no_writes`, because NumPy 1.24 marks every import read-only. */
DLX_API dlx_needs dlx_needs_numpy1(void);

/* Returns what `pyarrow.Tensor` needs: no negative stride, clean bools as uint8, one lane, and host
 * memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_pyarrow(void);

/* ---- src/api/export.h ------------------------------------------------------------------------ */

/* ---- Exporting */

/* An export conforms a tensor and makes a new DLPack struct of the result, as one step. The struct
 * takes one allocation. Its shape, strides and deleter are never NULL, and its `byte_offset` is 0
 * unless `data` is a handle. Whoever receives it must call its deleter once, on any thread. The
 * deleter is code in your module, so the module must stay loaded until then. */

/* Conforms `tensor` to `needs`, and exports it as a versioned struct of DLPack 1.3.
 *
 * On success `*out` owns the memory, and the tensor is invalid: only `tensor->copy_reasons` is
 * still of use. If there was a copy, the source has been released. On failure the tensor is
 * unchanged, and still yours to release.
 *
 * Fails as dlx_conform does, and with DLX_ERROR_NO_MEMORY if the struct cannot be allocated. */
DLX_API dlx_status dlx_to_versioned(struct DLManagedTensorVersioned **out, dlx_tensor *tensor,
                                    const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* Conforms `tensor` to `needs`, and exports it as a legacy struct. Ownership moves as it does in
 * dlx_to_versioned.
 *
 * A legacy struct has no flags, so `writable` and `packed` are added to the needs. Read-only memory
 * is therefore copied, unless you set `trust_no_writes`.
 *
 * Fails as dlx_to_versioned does, and with DLX_ERROR_UNSUPPORTED if `needs->padded` is set and the
 * result would have sub-byte elements. */
DLX_API dlx_status dlx_to_legacy(struct DLManagedTensor **out, dlx_tensor *tensor,
                                 const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* Turns a legacy struct into a versioned one that meets `needs`. It is dlx_from_legacy followed by
 * dlx_to_versioned, and fails as they do. On success `*out` is yours and `src` is not: never use or
 * delete `src` again. On failure `src` is still yours. */
DLX_API dlx_status dlx_legacy_to_versioned(struct DLManagedTensorVersioned **out,
                                           struct DLManagedTensor *src, const dlx_needs *needs,
                                           const dlx_env *env, dlx_error *err);

/* Turns a versioned struct into a legacy one that meets `needs`. It is dlx_from_versioned followed
 * by dlx_to_legacy, and fails as they do. On success `*out` is yours and `src` is not: never use or
 * delete `src` again. On failure `src` is still yours. */
DLX_API dlx_status dlx_versioned_to_legacy(struct DLManagedTensor **out,
                                           struct DLManagedTensorVersioned *src,
                                           const dlx_needs *needs, const dlx_env *env,
                                           dlx_error *err);

/* ---- src/api/capsules.h ---------------------------------------------------------------------- */

/* ---- Python capsules */

/* In Python, a DLPack struct travels in a PyCapsule, whose name tells which kind of struct it is.
 * These functions implement that protocol of the array API. They take and return the capsule's
 * pointer and name, so dlx needs no Python.h. */

/* The keyword arguments of a call of `__dlpack__`. A zeroed field stands for None. */
typedef struct dlx_request {
    /* The highest major and minor version that the consumer reads. A major version of 0 gets a
     * legacy struct, and any other gets a versioned one. */
    uint32_t max_version[2];
    /* The `dl_device` argument. */
    dlx_device device;
    /* The `copy` argument: DLX_COPY_ALWAYS for True, and DLX_COPY_NEVER for False. */
    dlx_copy_mode copy;
} dlx_request;

/* The pointer and the name to pass to PyCapsule_New. */
typedef struct dlx_capsule {
    void *pointer;    /* A DLManagedTensor or a DLManagedTensorVersioned. */
    const char *name; /* "dltensor" or "dltensor_versioned" to match: a string literal. */
} dlx_capsule;

/* Answers a call of `__dlpack__`: conforms `tensor`, and exports it as the kind of struct that
 * `request` asks for. A NULL request stands for a call without arguments. Where the request sets
 * `device` or `copy`, its value replaces the one in `needs`.
 *
 * Ownership and failures are those of dlx_to_versioned or dlx_to_legacy. If you then cannot create
 * the Python capsule, free the struct with dlx_delete_capsule. */
DLX_API dlx_status dlx_to_capsule(dlx_capsule *out, dlx_tensor *tensor, const dlx_request *request,
                                  const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* Imports the struct in a capsule, given the capsule's pointer and name.
 *
 * On success `out` owns the struct. You must then rename the capsule to `*used_name`, a string
 * literal, or its destructor will free the struct too. `used_name` may be NULL. On failure the
 * capsule still owns the struct.
 *
 * Fails as dlx_from_versioned or dlx_from_legacy does, and with DLX_ERROR_ARGUMENT if the name is
 * not DLPack's, or says that the capsule was already used. */
DLX_API dlx_status dlx_from_capsule(dlx_tensor *out, const char **used_name, void *pointer,
                                    const char *name, dlx_error *err);

/* Does the work of a capsule's destructor. If `name` is "dltensor" or "dltensor_versioned", no
 * consumer has taken the struct, and this runs its deleter. It does nothing for any other name, or
 * if `name`, `pointer` or the deleter is NULL. */
DLX_API void dlx_delete_capsule(void *pointer, const char *name);

/* ---- src/api/copy.h -------------------------------------------------------------------------- */

/* ---- Copying */

/* Copies each element of `src` to the element of `dst` that has the same indices. Both views may
 * have any strides. No byte outside their elements is read or written, so other threads may use the
 * gaps between them.
 *
 * The dtypes must be equal, except that one may be bool and the other int8 or uint8. A copy from or
 * to bool writes 1 for every byte that is not 0. Sub-byte elements may be packed in one view and
 * padded in the other.
 *
 * If the two views overlap, the result is as if `src` had been read in full first. If elements of
 * `dst` overlap each other, each byte gets one of the values meant for it. Fails with:
 *
 *   - DLX_ERROR_ARGUMENT if the shapes differ, or `dst` has elements and a zero stride on an axis
 *     longer than 1;
 *   - DLX_ERROR_UNSUPPORTED if the dtypes differ in any other way than above;
 *   - DLX_ERROR_READ_ONLY if `dst` has DLX_FLAG_READ_ONLY;
 *   - DLX_ERROR_DEVICE if there are elements, and either view is not in host memory;
 *   - DLX_ERROR_NO_MEMORY if the views may overlap, and a temporary copy cannot be allocated. */
DLX_API dlx_status dlx_copy(const dlx_view *dst, const dlx_view *src, const dlx_env *env,
                            dlx_error *err);

/* Returns an executor for `env->executor` that runs on OpenMP's threads: as many as
 * omp_get_max_threads gives at this call. If the file that defines DLX_IMPLEMENTATION was compiled
 * without OpenMP, it returns a zeroed executor, and copies run on the calling thread. */
DLX_API dlx_executor dlx_executor_openmp(void);

/* ---- src/api/views.h ------------------------------------------------------------------------- */

/* ---- Making views */

/* Makes a view of writable memory on cpu:0, whose first element is at `data`. For other memory, set
 * `out->device` and `out->flags` afterwards. The memory stays yours, and `shape` and `strides` are
 * copied. Strides are in elements, and NULL strides mean row-major. `shape` may be NULL at rank 0,
 * and `data` if the view is empty.
 *
 * Fails with DLX_ERROR_INVALID_TENSOR if the view would be malformed. */
DLX_API dlx_status dlx_view_init(dlx_view *out, void *data, dlx_dtype dtype, int32_t ndim,
                                 const int64_t *shape, const int64_t *strides, dlx_error *err);

/* Makes a view, with no flags, of the memory that a DLTensor describes. It accepts what an import
 * accepts, and takes no ownership. It is a macro, called like this function:
 *
 *     dlx_status dlx_view_from_dltensor(dlx_view *out, const DLTensor *dltensor, dlx_error *err) */
#define dlx_view_from_dltensor(out, dltensor, err)                                                 \
    dlxi_view_from_dltensor((out), DLXI_DLTENSOR(dltensor), (err))

/* Fills a DLTensor that describes the memory of `view`. Its shape and strides point into `*view`,
 * which must outlive it. It is a macro, called like this function:
 *
 *     dlx_status dlx_view_to_dltensor(DLTensor *dltensor, const dlx_view *view, dlx_error *err)
 *
 * A DLTensor has no flags. So DLX_FLAG_READ_ONLY is lost, and a view of padded sub-byte elements
 * fails with DLX_ERROR_UNSUPPORTED. */
#define dlx_view_to_dltensor(dltensor, view, err)                                                  \
    dlxi_view_to_dltensor(DLXI_DLTENSOR(dltensor), (view), (err))

/* Private. DLTensor is a typedef of an unnamed struct, which cannot be declared ahead. So these
 * functions take void *, and the macro checks the pointer's type by its fields and its size. */
#define DLXI_DLTENSOR(p)                                                                           \
    ((void)sizeof((p)->device.device_type), (void)sizeof((p)->strides[0]),                         \
     (void)sizeof((p)->byte_offset),                                                               \
     (void)sizeof(char[sizeof(*(p)) == sizeof(dlxi_dltensor) ? 1 : -1]), (p))
DLX_API dlx_status dlxi_view_from_dltensor(dlx_view *out, const void *dltensor, dlx_error *err);
DLX_API dlx_status dlxi_view_to_dltensor(void *dltensor, const dlx_view *view, dlx_error *err);

/* ---- Changing views */

/* These functions change a view in place, and move no element. They use only the metadata, so they
 * work for any device, and `data` may be NULL. A negative axis counts from the end: -1 is the last
 * one. */

/* Reorders the axes, as `numpy.transpose` does: new axis i is old axis `order[i]`. For example, the
 * order {0, 2, 3, 1} turns NCHW into NHWC. A NULL order reverses the order of the axes.
 *
 * Fails with DLX_ERROR_ARGUMENT unless the `view->ndim` entries of `order` name each axis once. */
DLX_API dlx_status dlx_permute(dlx_view *view, const int32_t *order, dlx_error *err);

/* Reverses the elements along one axis, as `numpy.flip` does. It negates the stride, and moves
 * `data` to the new first element. Where `data` is a handle, it moves `byte_offset` instead. Fails
 * with:
 *
 *   - DLX_ERROR_ARGUMENT if there is no such axis;
 *   - DLX_ERROR_UNSUPPORTED if the new first element would lie before the start of the handle's
 *     memory, or, for packed sub-byte elements, in the middle of a byte. */
DLX_API dlx_status dlx_flip(dlx_view *view, int32_t axis, dlx_error *err);

/* Says how to undo dlx_canonicalize. First call dlx_permute with `order`, and then dlx_flip for
 * each axis that is marked in `flipped`. Only the first `ndim` entries are written. */
typedef struct dlx_axes {
    int32_t order[DLX_MAX_NDIM]; /* Original axis i became axis `order[i]`. */
    bool flipped[DLX_MAX_NDIM];  /* Whether original axis i was reversed. */
} dlx_axes;

/* Flips each axis that has a negative stride, and then sorts the axes by descending stride. That
 * makes any view without gaps or repeats row-major, with no copy: shape [5,2] with strides (1,5)
 * becomes shape [2,5] with strides (5,1). Axes with equal strides keep their order, and axes of
 * stride 0 or extent 1 keep their place.
 *
 * `*undo` receives the way back, unless `undo` is NULL. Fails with DLX_ERROR_UNSUPPORTED as
 * dlx_flip does. */
DLX_API dlx_status dlx_canonicalize(dlx_view *view, dlx_axes *undo, dlx_error *err);

/* ---- src/api/queries.h ----------------------------------------------------------------------- */

/* ---- Asking about views */

/* These functions use only the metadata, so they work for any device, and `data` may be NULL. Those
 * that return no status treat a NULL view, or one above DLX_MAX_NDIM, as malformed. */

/* Checks that a kernel's argument has this dtype, rank and shape. A dtype with 0 bits accepts any
 * dtype, a rank of -1 any rank and shape, a NULL shape any shape, and an extent of -1 any extent.
 * The message calls the argument `name`, which is plain text and may be NULL. For example, this
 * accepts a float32 matrix with 3 columns:
 *
 *     const int64_t shape[] = {-1, 3};
 *     status = dlx_check(view, "points", dlx_dtype_of(DLX_DTYPE_FLOAT, 32), 2, shape, &err);
 *
 * Fails with DLX_ERROR_ARGUMENT if the view does not match, or if `ndim` is below -1 or above
 * DLX_MAX_NDIM. */
DLX_API dlx_status dlx_check(const dlx_view *view, const char *name, dlx_dtype dtype, int32_t ndim,
                             const int64_t *shape, dlx_error *err);

/* Returns the number of elements, or -1 if the view is malformed. */
DLX_API int64_t dlx_numel(const dlx_view *view);

/* Returns the bytes that the elements would take in a dense copy, or -1 if the view is malformed.
 * The strides do not matter, and packed elements are rounded up to a whole byte in total. */
DLX_API int64_t dlx_nbytes(const dlx_view *view);

/* Returns the extent of an axis; a negative axis counts from the end. Returns -1 if there is no
 * such axis, or the view is malformed. */
DLX_API int64_t dlx_size(const dlx_view *view, int32_t axis);

/* Returns whether the view has that layout. Returns false if the view is malformed, or `layout` is
 * not a dlx_layout. */
DLX_API bool dlx_has_layout(const dlx_view *view, dlx_layout layout);

/* Returns the address of the first element, which is `data` plus `byte_offset`. Returns NULL if
 * `data` is NULL or a handle, or the view is malformed. */
DLX_API void *dlx_data(const dlx_view *view);

/* ---- src/api/names.h ------------------------------------------------------------------------- */

/* ---- Names */

/* The functions that take a buffer work as snprintf does. They write at most `size` bytes,
 * including a terminating NUL, and return the length of the whole text, even if it was cut short.
 * Pass a NULL buffer to learn only the length. */

/* Writes a description of the view with all its axes, such as "float32[5,2] strides (1,5) on
 * cpu:0". It describes a malformed view too, and a NULL view as "NULL". */
DLX_API size_t dlx_describe(char *buffer, size_t size, const dlx_view *view);

/* Writes the dtype's name, such as "float32", "bool", "float8_e4m3fn", or "int8x4" for four lanes.
 * A dtype that has no name is written as its code and its bits: "code200_16". */
DLX_API size_t dlx_dtype_name(char *buffer, size_t size, dlx_dtype dtype);

/* Writes the device's name, such as "cpu:0" or "cuda:1". A type that has no name is written as its
 * number: "device99:0". */
DLX_API size_t dlx_device_name(char *buffer, size_t size, dlx_device device);

/* Reads the name of a valid dtype, as dlx_dtype_name writes it. It also accepts PyTorch's
 * underscore before the lanes, as in "float4_e2m1fn_x2". Fails with DLX_ERROR_ARGUMENT for any
 * other text. */
DLX_API dlx_status dlx_parse_dtype(dlx_dtype *out, const char *name, dlx_error *err);

/* Reads the name of a device, as dlx_device_name writes it. An id of 0 may be left out, as in
 * "cuda". Fails with DLX_ERROR_ARGUMENT for any other text. */
DLX_API dlx_status dlx_parse_device(dlx_device *out, const char *name, dlx_error *err);

/* Returns the status's name as a string literal, such as "DLX_ERROR_VERSION". For a value that is
 * not a status, it returns "unknown dlx_status". */
DLX_API const char *dlx_status_name(dlx_status status);

/* Returns the dtype with that code, so many bits and one lane, without checking it. For example,
 * `dlx_dtype_of(DLX_DTYPE_FLOAT, 32)` is float32. */
DLX_API dlx_dtype dlx_dtype_of(uint8_t code, uint8_t bits);

#ifdef __cplusplus
}
#endif

#endif /* DLX_INTERFACE_INCLUDED */

#if defined(DLX_IMPLEMENTATION) && !defined(DLXI_IMPLEMENTATION_INCLUDED)
#define DLXI_IMPLEMENTATION_INCLUDED

/* ---- src/base/compiler.h --------------------------------------------------------------------- */

#ifndef DLXI_BASE_COMPILER_H
#define DLXI_BASE_COMPILER_H
/* What compilers spell differently, and assertions. */

#if defined(__GNUC__) || defined(__clang__)
#define DLXI_GNU 1
#define DLXI_INLINE static inline __attribute__((always_inline))
#define DLXI_NOINLINE static __attribute__((noinline))
#define DLXI_COLD static __attribute__((noinline, cold))
#elif defined(_MSC_VER)
#define DLXI_GNU 0
#define DLXI_INLINE static __forceinline
#define DLXI_NOINLINE static __declspec(noinline)
#define DLXI_COLD DLXI_NOINLINE
#else
#define DLXI_GNU 0
#define DLXI_INLINE static inline
#define DLXI_NOINLINE static
#define DLXI_COLD static
#endif

/* For a function that some builds never call. */
#if DLXI_GNU
#define DLXI_MAYBE_UNUSED static __attribute__((unused))
#else
#define DLXI_MAYBE_UNUSED static inline
#endif

#ifndef DLX_ASSERT
#define DLX_ASSERT(condition) ((void)0)
#endif

/* C99 has no static_assert. A false condition makes an array of negative size, and the compiler's
 * message shows `name`. */
#define DLXI_STATIC_ASSERT(name, condition) typedef char dlxi_assert_##name[(condition) ? 1 : -1]

#define DLXI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef unsigned char dlxi_byte;
#endif /* DLXI_BASE_COMPILER_H */

/* ---- src/base/arithmetic.h ------------------------------------------------------------------- */

#ifndef DLXI_BASE_ARITHMETIC_H
#define DLXI_BASE_ARITHMETIC_H
/* Integer arithmetic that cannot overflow unnoticed. */

/* Sets *product to a * b modulo 2^64. Returns false if the true product is above INT64_MAX. */
DLXI_INLINE bool dlxi_multiply(uint64_t *product, uint64_t a, uint64_t b) {
#if DLXI_GNU
    return !__builtin_mul_overflow(a, b, product) && *product <= INT64_MAX;
#else
    *product = a * b;
    return (a | b) >> 31 == 0 || b == 0 || a <= (uint64_t)INT64_MAX / b;
#endif
}

/* The absolute value. It is unsigned, so that it is also right for INT64_MIN. */
DLXI_INLINE uint64_t dlxi_magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

DLXI_INLINE int64_t dlxi_min(int64_t a, int64_t b) { return a < b ? a : b; }
DLXI_INLINE int64_t dlxi_max(int64_t a, int64_t b) { return a > b ? a : b; }

/* whole / part, rounded up. */
DLXI_INLINE int64_t dlxi_divide_up(int64_t whole, int64_t part) {
    return (whole + part - 1) / part;
}

DLXI_INLINE bool dlxi_is_power_of_two(uint64_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

/* base + offset. It adds integers, because pointer arithmetic is undefined outside a C object, and
 * `base` may be an address on a device. */
DLXI_INLINE void *dlxi_address(const void *base, uint64_t offset) {
    return (void *)((uintptr_t)base + (uintptr_t)offset);
}

DLXI_INLINE dlxi_byte *dlxi_pointer(uint64_t address) { return (dlxi_byte *)(uintptr_t)address; }
#endif /* DLXI_BASE_ARITHMETIC_H */

/* ---- src/base/text.h ------------------------------------------------------------------------- */

#ifndef DLXI_BASE_TEXT_H
#define DLXI_BASE_TEXT_H
/* Appending to a bounded string. */

#include <stdarg.h>
#include <stdio.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define DLXI_PRINTF(at, rest) __attribute__((format(gnu_printf, at, rest)))
#elif DLXI_GNU
#define DLXI_PRINTF(at, rest) __attribute__((format(printf, at, rest)))
#else
#define DLXI_PRINTF(at, rest)
#endif

/* A string being built. As with snprintf, `length` keeps counting when the buffer is full. */
typedef struct dlxi_text {
    char *buffer;
    size_t size;
    size_t length;
} dlxi_text;

static dlxi_text dlxi_text_in(char *buffer, size_t size) {
    const dlxi_text text = {buffer, buffer != NULL ? size : 0, 0};
    if (text.size > 0) buffer[0] = '\0';
    return text;
}

DLXI_PRINTF(2, 0) static void dlxi_append_list(dlxi_text *text, const char *format, va_list list) {
    char *end = text->length < text->size ? text->buffer + text->length : NULL;
    const int added = vsnprintf(end, end != NULL ? text->size - text->length : 0, format, list);
    if (added > 0) text->length += (size_t)added;
}

DLXI_PRINTF(2, 3) static void dlxi_append(dlxi_text *text, const char *format, ...) {
    va_list list;
    va_start(list, format);
    dlxi_append_list(text, format, list);
    va_end(list);
}
#endif /* DLXI_BASE_TEXT_H */

/* ---- src/base/dtype.h ------------------------------------------------------------------------ */

#ifndef DLXI_BASE_DTYPE_H
#define DLXI_BASE_DTYPE_H
/* Element types: their sizes and names. */

/* Indexed by DLPack's dtype code. If `bits` is 0, the kind comes in any size, and the size is
 * appended to its name: "int" becomes "int32". */
static const struct dlxi_dtype_kind {
    const char *name;
    uint8_t bits;
} dlxi_dtype_kinds[] = {{"int", 0},
                        {"uint", 0},
                        {"float", 0},
                        {"handle", 0},
                        {"bfloat", 0},
                        {"complex", 0},
                        {"bool", 8},
                        {"float8_e3m4", 8},
                        {"float8_e4m3", 8},
                        {"float8_e4m3b11fnuz", 8},
                        {"float8_e4m3fn", 8},
                        {"float8_e4m3fnuz", 8},
                        {"float8_e5m2", 8},
                        {"float8_e5m2fnuz", 8},
                        {"float8_e8m0fnu", 8},
                        {"float6_e2m3fn", 6},
                        {"float6_e3m2fn", 6},
                        {"float4_e2m1fn", 4},
                        {"bcomplex", 0}};

/* DLPack prescribes the number of bits only for float6 and float4. */
DLXI_INLINE bool dlxi_dtype_is_valid(dlx_dtype dtype) {
    if (dtype.code >= DLX_DTYPE_FLOAT6_E2M3FN && dtype.code <= DLX_DTYPE_FLOAT4_E2M1FN &&
        dtype.bits != dlxi_dtype_kinds[dtype.code].bits)
        return false;
    return dtype.bits != 0 && dtype.lanes != 0;
}

DLXI_INLINE bool dlxi_same_dtype(dlx_dtype a, dlx_dtype b) {
    return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

DLXI_INLINE bool dlxi_is_bool(dlx_dtype dtype) {
    return dtype.code == DLX_DTYPE_BOOL && dtype.bits == 8;
}

/* Whether one dtype can become the other without an arithmetic cast: they have the same code, or
 * one is bool and the other int8 or uint8. The lanes are not compared. */
DLXI_INLINE bool dlxi_same_values(dlx_dtype a, dlx_dtype b) {
    if (a.bits != b.bits) return false;
    return a.code == b.code || (dlxi_is_bool(a) && b.code <= DLX_DTYPE_UINT) ||
           (dlxi_is_bool(b) && a.code <= DLX_DTYPE_UINT);
}

DLXI_INLINE uint32_t dlxi_element_bits(dlx_dtype dtype) {
    return (uint32_t)dtype.bits * dtype.lanes;
}

/* The size of an element. For a sub-byte element, this is its padded size. */
DLXI_INLINE uint32_t dlxi_element_bytes(dlx_dtype dtype) {
    return (dlxi_element_bits(dtype) + 7) / 8;
}

DLXI_INLINE bool dlxi_is_subbyte(dlx_dtype dtype) { return dlxi_element_bits(dtype) % 8 != 0; }

static void dlxi_append_dtype(dlxi_text *text, dlx_dtype dtype) {
    const struct dlxi_dtype_kind *kind =
        dtype.code < DLXI_COUNT(dlxi_dtype_kinds) ? &dlxi_dtype_kinds[dtype.code] : NULL;
    if (kind != NULL && kind->bits == 0)
        dlxi_append(text, "%s%d", kind->name, dtype.bits);
    else if (kind != NULL && kind->bits == dtype.bits)
        dlxi_append(text, "%s", kind->name);
    else
        dlxi_append(text, "code%d_%d", dtype.code, dtype.bits);
    if (dtype.lanes != 1) dlxi_append(text, "x%d", dtype.lanes);
}
#endif /* DLXI_BASE_DTYPE_H */

/* ---- src/base/device.h ----------------------------------------------------------------------- */

#ifndef DLXI_BASE_DEVICE_H
#define DLXI_BASE_DEVICE_H
/* Devices: what may be done with their memory, and their names. */

typedef enum dlxi_memory {
    DLXI_MEMORY_HANDLE, /* `data` is opaque */
    DLXI_MEMORY_REMOTE, /* an address that the CPU cannot read */
    DLXI_MEMORY_HOST
} dlxi_memory;

/* Indexed by DLPack's device type. Entry 0 is used for every unknown type. */
static const struct dlxi_device_kind {
    const char *name;
    dlxi_memory memory;
} dlxi_device_kinds[] = {{NULL, DLXI_MEMORY_HANDLE},       {"cpu", DLXI_MEMORY_HOST},
                         {"cuda", DLXI_MEMORY_REMOTE},     {"cuda_host", DLXI_MEMORY_HOST},
                         {"opencl", DLXI_MEMORY_HANDLE},   {NULL, DLXI_MEMORY_HANDLE},
                         {NULL, DLXI_MEMORY_HANDLE},       {"vulkan", DLXI_MEMORY_HANDLE},
                         {"metal", DLXI_MEMORY_HANDLE},    {"vpi", DLXI_MEMORY_HANDLE},
                         {"rocm", DLXI_MEMORY_REMOTE},     {"rocm_host", DLXI_MEMORY_HOST},
                         {"ext_dev", DLXI_MEMORY_HANDLE},  {"cuda_managed", DLXI_MEMORY_HOST},
                         {"oneapi", DLXI_MEMORY_REMOTE},   {"webgpu", DLXI_MEMORY_HANDLE},
                         {"hexagon", DLXI_MEMORY_HANDLE},  {"maia", DLXI_MEMORY_HANDLE},
                         {"trn", DLXI_MEMORY_HANDLE},      {"tpu", DLXI_MEMORY_HANDLE},
                         {"tpu_host", DLXI_MEMORY_HANDLE}, {"ascend", DLXI_MEMORY_HANDLE}};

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

static void dlxi_append_device(dlxi_text *text, dlx_device device) {
    const char *name = dlxi_device_kind_of(device)->name;
    if (name != NULL)
        dlxi_append(text, "%s:%ld", name, (long)device.id);
    else
        dlxi_append(text, "device%ld:%ld", (long)device.type, (long)device.id);
}
#endif /* DLXI_BASE_DEVICE_H */

/* ---- src/base/describe.h --------------------------------------------------------------------- */

#ifndef DLXI_BASE_DESCRIBE_H
#define DLXI_BASE_DESCRIBE_H
/* Describing a view as text. This is used for error messages, so the view may be malformed. */

/* Room for any dtype's or device's name. */
#define DLXI_NAME_SIZE 32

/* Appends the numbers with commas between them. If there are more than `most`, it leaves out some
 * before the last: "1,2,...,9". */
static void dlxi_append_numbers(dlxi_text *text, const int64_t *numbers, int32_t count,
                                int32_t most) {
    for (int32_t i = 0; i < count; i++) {
        if (count > most && i == most - 1) {
            dlxi_append(text, "...,");
            i = count - 1;
        }
        dlxi_append(text, "%lld%s", (long long)numbers[i], i + 1 < count ? "," : "");
    }
}

static void dlxi_append_view(dlxi_text *text, const dlx_view *view, int32_t most) {
    dlxi_append_dtype(text, view->dtype);
    if (view->ndim < 0 || view->ndim > DLX_MAX_NDIM) {
        dlxi_append(text, "[?]");
    } else {
        dlxi_append(text, "[");
        dlxi_append_numbers(text, view->shape, view->ndim, most);
        dlxi_append(text, "] strides (");
        dlxi_append_numbers(text, view->strides, view->ndim, most);
        dlxi_append(text, ")");
    }
    dlxi_append(text, " on ");
    dlxi_append_device(text, view->device);
}

/* Describes a view in at most 90 characters if it can, by leaving out axes. The rest of a dlx_error
 * is then free for the cause and the advice. */
static void dlxi_append_short_view(dlxi_text *text, const dlx_view *view) {
    int32_t most = 12;
    for (; most > 1; most--) {
        dlxi_text trial = dlxi_text_in(NULL, 0);
        dlxi_append_view(&trial, view, most);
        if (trial.length <= 90) break;
    }
    dlxi_append_view(text, view, most);
}
#endif /* DLXI_BASE_DESCRIBE_H */

/* ---- src/base/error.h ------------------------------------------------------------------------ */

#ifndef DLXI_BASE_ERROR_H
#define DLXI_BASE_ERROR_H
/* Writing error messages, and returning early on failure. */

#include <string.h>

/* Writes a message to *err, if there is one. It starts with a description of `view`, unless that is
 * NULL, so `format` continues the sentence: "is read-only, so ...". */
DLXI_PRINTF(3, 4)
DLXI_COLD void dlxi_report(dlx_error *err, const dlx_view *view, const char *format, ...) {
    if (err == NULL) return;
    /* Built in a separate buffer, because an argument may point into err->message. */
    char message[sizeof err->message];
    dlxi_text text = dlxi_text_in(message, sizeof message);
    if (view != NULL) {
        dlxi_append_short_view(&text, view);
        dlxi_append(&text, " ");
    }
    va_list list;
    va_start(list, format);
    dlxi_append_list(&text, format, list);
    va_end(list);
    memcpy(err->message, message, strlen(message) + 1);
}

/* Writes the message, and evaluates to `status`. It is a macro so that compilers and static
 * analysers can see which status is returned. */
#define DLXI_FAIL(status, err, view, ...) (dlxi_report(err, view, __VA_ARGS__), status)

#define DLXI_TRY(call)                                                                             \
    do {                                                                                           \
        const dlx_status dlxi_tried = (call);                                                      \
        if (dlxi_tried != DLX_OK) return dlxi_tried;                                               \
    } while (0)

#define DLXI_REQUIRE(pointer, err)                                                                 \
    do {                                                                                           \
        if ((pointer) == NULL)                                                                     \
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL, "`%s` must not be NULL", #pointer);    \
    } while (0)
#endif /* DLXI_BASE_ERROR_H */

/* ---- src/base/names.h ------------------------------------------------------------------------ */

/* The public functions that name dtypes, devices, views and statuses. */

DLX_API dlx_dtype dlx_dtype_of(uint8_t code, uint8_t bits) {
    const dlx_dtype dtype = {code, bits, 1};
    return dtype;
}

DLX_API size_t dlx_dtype_name(char *buffer, size_t size, dlx_dtype dtype) {
    dlxi_text text = dlxi_text_in(buffer, size);
    dlxi_append_dtype(&text, dtype);
    return text.length;
}

DLX_API size_t dlx_device_name(char *buffer, size_t size, dlx_device device) {
    dlxi_text text = dlxi_text_in(buffer, size);
    dlxi_append_device(&text, device);
    return text.length;
}

DLX_API size_t dlx_describe(char *buffer, size_t size, const dlx_view *view) {
    dlxi_text text = dlxi_text_in(buffer, size);
    if (view != NULL)
        dlxi_append_view(&text, view, DLX_MAX_NDIM);
    else
        dlxi_append(&text, "NULL");
    return text.length;
}

DLX_API const char *dlx_status_name(dlx_status status) {
    static const char *const names[] = {
        "DLX_OK",
        "DLX_ERROR_ARGUMENT",
        "DLX_ERROR_INVALID_TENSOR",
        "DLX_ERROR_VERSION",
        "DLX_ERROR_UNSUPPORTED",
        "DLX_ERROR_COPY_NEEDED",
        "DLX_ERROR_READ_ONLY",
        "DLX_ERROR_DEVICE",
        "DLX_ERROR_NO_MEMORY",
    };
    return (size_t)status < DLXI_COUNT(names) ? names[status] : "unknown dlx_status";
}

/* ---- src/base/parse.h ------------------------------------------------------------------------ */

/* Parsing the names of dtypes and devices. A function that takes a cursor, `const char **at`,
 * advances it only on success. */

#include <string.h>

static bool dlxi_read_word(const char **at, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0) return false;
    *at += length;
    return true;
}

/* Reads a decimal number from `least` to `most`. A plus sign, a space or a leading zero is refused,
 * so that each number has only one spelling. */
static bool dlxi_read_number(int64_t *out, const char **at, int64_t least, int64_t most) {
    const char *next = *at;
    const bool negative = dlxi_read_word(&next, "-");
    const char *first = next;
    int64_t value = 0;
    for (; *next >= '0' && *next <= '9' && next - first < 11; next++)
        value = value * 10 + (*next - '0');
    if (next == first || (*first == '0' && (negative || next - first > 1))) return false;
    if (negative) value = -value;
    if (value < least || value > most) return false;
    *out = value;
    *at = next;
    return true;
}

/* Reads the end of a dtype's name: nothing, or the lanes, as in "x4". */
static bool dlxi_read_lanes(dlx_dtype *out, const char *at, int64_t code, int64_t bits) {
    int64_t lanes = 1;
    if ((dlxi_read_word(&at, "x") || dlxi_read_word(&at, "_x")) &&
        !dlxi_read_number(&lanes, &at, 1, UINT16_MAX))
        return false;
    const dlx_dtype dtype = {(uint8_t)code, (uint8_t)bits, (uint16_t)lanes};
    if (*at != '\0' || !dlxi_dtype_is_valid(dtype)) return false;
    *out = dtype;
    return true;
}

DLX_API dlx_status dlx_parse_dtype(dlx_dtype *out, const char *name, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(name, err);
    int64_t code = 0;
    int64_t bits = 0;
    for (; code < (int64_t)DLXI_COUNT(dlxi_dtype_kinds); code++) {
        const char *rest = name;
        bits = dlxi_dtype_kinds[code].bits;
        if (dlxi_read_word(&rest, dlxi_dtype_kinds[code].name) &&
            (bits != 0 || dlxi_read_number(&bits, &rest, 1, UINT8_MAX)) &&
            dlxi_read_lanes(out, rest, code, bits))
            return DLX_OK;
    }
    const char *at = name;
    if (dlxi_read_word(&at, "code") && dlxi_read_number(&code, &at, 0, UINT8_MAX) &&
        dlxi_read_word(&at, "_") && dlxi_read_number(&bits, &at, 1, UINT8_MAX) &&
        dlxi_read_lanes(out, at, code, bits))
        return DLX_OK;
    return DLXI_FAIL(
        DLX_ERROR_ARGUMENT, err, NULL,
        "\"%.64s\" names no dtype; write one as float32, bool, float8_e4m3fn or int8x4", name);
}

/* Reads the end of a device's name: nothing, or the id, as in ":1". */
static bool dlxi_read_device_id(dlx_device *out, const char *at, int64_t type) {
    int64_t id = 0;
    if (dlxi_read_word(&at, ":") && !dlxi_read_number(&id, &at, INT32_MIN, INT32_MAX)) return false;
    if (*at != '\0') return false;
    out->type = (int32_t)type;
    out->id = (int32_t)id;
    return true;
}

DLX_API dlx_status dlx_parse_device(dlx_device *out, const char *name, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(name, err);
    int64_t type = 0;
    for (; type < (int64_t)DLXI_COUNT(dlxi_device_kinds); type++) {
        const char *rest = name;
        const char *word = dlxi_device_kinds[type].name;
        if (word != NULL && dlxi_read_word(&rest, word) && dlxi_read_device_id(out, rest, type))
            return DLX_OK;
    }
    const char *at = name;
    if (dlxi_read_word(&at, "device") && dlxi_read_number(&type, &at, INT32_MIN, INT32_MAX) &&
        dlxi_read_device_id(out, at, type))
        return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                     "\"%.64s\" names no device; write one as cpu, cuda:1 or rocm_host:0", name);
}

/* ---- src/base/env.h -------------------------------------------------------------------------- */

#ifndef DLXI_BASE_ENV_H
#define DLXI_BASE_ENV_H
/* Checking the caller's dlx_env. */

/* An allocator must have both of its functions, or neither. `name` is for the message. */
DLXI_INLINE dlx_status dlxi_check_allocator(bool has_allocate, bool has_deallocate,
                                            const char *name, dlx_error *err) {
    if (has_allocate == has_deallocate) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                     "%s has only one of allocate and deallocate; set both or neither", name);
}

/* Checks *env, and replaces NULL with the default. */
DLXI_INLINE dlx_status dlxi_resolve_env(const dlx_env **env, dlx_error *err) {
    static const dlx_env zero = {{NULL, NULL, NULL}, {NULL, NULL, 0}};
    if (*env == NULL) *env = &zero;
    const dlx_allocator *allocator = &(*env)->allocator;
    return dlxi_check_allocator(allocator->allocate != NULL, allocator->deallocate != NULL,
                                "env->allocator", err);
}
#endif /* DLXI_BASE_ENV_H */

/* ---- src/base/allocator.h -------------------------------------------------------------------- */

#ifndef DLXI_BASE_ALLOCATOR_H
#define DLXI_BASE_ALLOCATOR_H
/* Allocating through the caller's allocator, or by default through malloc. */

#include <stdlib.h>
#include <string.h>

/* With 4 KiB pages, the page faults of a new large block take longer than the copy that fills it.
 * So large blocks are aligned to huge pages, and Linux is asked to use them. */
#define DLXI_HUGE_PAGE ((size_t)2 << 20)

#if defined(__linux__) && (DLXI_GNU || defined(__TINYC__))
/* Under -std=c99, <sys/mman.h> does not declare madvise. A feature macro would not help, since the
 * user may have included system headers already. So it is declared here, under another name. */
extern int dlxi_madvise(void *address, size_t length, int advice) __asm__("madvise");

static void dlxi_ask_for_huge_pages(void *memory, size_t size) {
    const int madv_hugepage = 14;
    (void)dlxi_madvise(memory, size - size % DLXI_HUGE_PAGE, madv_hugepage);
}
#else
static void dlxi_ask_for_huge_pages(void *memory, size_t size) { (void)memory, (void)size; }
#endif

/* The alignment of dlx's own bookkeeping structs. Plain malloc always provides this much. */
#define DLXI_RECORD_ALIGNMENT 8

/* C99 has no aligned malloc. This allocates `alignment` extra bytes and returns an aligned address
 * inside the block. The pointer to free is stored just before that address. */
static void *dlxi_malloc_aligned(size_t size, size_t alignment) {
    const bool huge = size >= 2 * DLXI_HUGE_PAGE;
    if (huge && alignment < DLXI_HUGE_PAGE) alignment = DLXI_HUGE_PAGE;
    void *block = size <= (size_t)PTRDIFF_MAX - alignment ? malloc(size + alignment) : NULL;
    if (block == NULL) return NULL;
    dlxi_byte *memory = (dlxi_byte *)block + (alignment - (uintptr_t)block % alignment);
    memcpy(memory - sizeof block, &block, sizeof block);
    if (huge) dlxi_ask_for_huge_pages(memory, size);
    return memory;
}

DLXI_INLINE void *dlxi_allocate(const dlx_allocator *allocator, size_t size, size_t alignment) {
    if (allocator->allocate != NULL)
        return allocator->allocate(allocator->context, size, alignment);
    return alignment <= DLXI_RECORD_ALIGNMENT ? malloc(size) : dlxi_malloc_aligned(size, alignment);
}

/* Takes the allocator by value, because it is often stored inside the block that is being freed. */
DLXI_INLINE void dlxi_deallocate(dlx_allocator allocator, void *memory, size_t size,
                                 size_t alignment) {
    if (allocator.deallocate != NULL) {
        allocator.deallocate(allocator.context, memory, size, alignment);
        return;
    }
    if (alignment > DLXI_RECORD_ALIGNMENT)
        memcpy(&memory, (dlxi_byte *)memory - sizeof memory, sizeof memory);
    free(memory);
}
#endif /* DLXI_BASE_ALLOCATOR_H */

/* ---- src/base/storage.h ---------------------------------------------------------------------- */

#ifndef DLXI_BASE_STORAGE_H
#define DLXI_BASE_STORAGE_H
/* Memory for elements that dlx owns. */

/* What it takes to free a block of elements. It is stored in that block, after the elements, so one
 * allocation is enough and the elements start at its aligned address. */
typedef struct dlxi_storage {
    dlx_allocator allocator;
    void *memory;
    size_t size;
    size_t alignment;
} dlxi_storage;

static void dlxi_release_storage(void *context) {
    const dlxi_storage *storage = (const dlxi_storage *)context;
    dlxi_deallocate(storage->allocator, storage->memory, storage->size, storage->alignment);
}

/* Allocates `bytes` bytes. Sets view->data to them, and *owner to an owner that frees them. */
static dlx_status dlxi_new_storage(dlx_view *view, dlx_owner *owner, uint64_t bytes,
                                   size_t alignment, const dlx_env *env, dlx_error *err) {
    const uint64_t offset =
        (bytes + DLXI_RECORD_ALIGNMENT - 1) / DLXI_RECORD_ALIGNMENT * DLXI_RECORD_ALIGNMENT;
    const uint64_t size = offset + sizeof(dlxi_storage);
    void *memory =
        size <= PTRDIFF_MAX ? dlxi_allocate(&env->allocator, (size_t)size, alignment) : NULL;
    if (memory == NULL)
        return DLXI_FAIL(DLX_ERROR_NO_MEMORY, err, view,
                         "needs %llu bytes, which could not be allocated; free some memory, or "
                         "work in parts",
                         (unsigned long long)bytes);
    /* Packed elements may leave bits of the last byte unwritten. */
    if (bytes > 0) ((dlxi_byte *)memory)[bytes - 1] = 0;
    dlxi_storage *storage = (dlxi_storage *)dlxi_address(memory, offset);
    storage->allocator = env->allocator;
    storage->memory = memory;
    storage->size = (size_t)size;
    storage->alignment = alignment;
    view->data = memory;
    owner->release = dlxi_release_storage;
    owner->context = storage;
    return DLX_OK;
}

DLXI_INLINE void dlxi_let_go(dlx_owner owner) {
    if (owner.release != NULL) owner.release(owner.context);
}
#endif /* DLXI_BASE_STORAGE_H */

/* ---- src/view/view.h ------------------------------------------------------------------------- */

#ifndef DLXI_VIEW_VIEW_H
#define DLXI_VIEW_VIEW_H
/* Small facts about a view, and assigning one. */

/* Whether the elements are sub-byte and not padded, so that neighbours share bytes. */
DLXI_INLINE bool dlxi_is_packed(const dlx_view *view) {
    return dlxi_is_subbyte(view->dtype) && (view->flags & DLX_FLAG_SUBBYTE_PADDED) == 0;
}

/* The distance in bits between neighbouring elements: 4 for packed int4, and 8 for padded int4. */
DLXI_INLINE uint32_t dlxi_pitch_bits(const dlx_view *view) {
    return dlxi_is_packed(view) ? dlxi_element_bits(view->dtype)
                                : 8 * dlxi_element_bytes(view->dtype);
}

/* Sets *bytes to the size of `count` elements without gaps. Returns false above INT64_MAX. */
DLXI_INLINE bool dlxi_dense_bytes(uint64_t *bytes, const dlx_view *view, uint64_t count) {
    if (!dlxi_is_packed(view)) return dlxi_multiply(bytes, count, dlxi_element_bytes(view->dtype));
    const uint32_t bits = dlxi_element_bits(view->dtype);
    const bool fits = dlxi_multiply(bytes, count / 8, bits);
    *bytes += (count % 8 * bits + 7) / 8;
    return fits && *bytes <= INT64_MAX;
}

/* The address of the first element, as an integer. A handle counts as address 0, so its alignment
 * depends on byte_offset alone. */
DLXI_INLINE uint64_t dlxi_start(const dlx_view *view) {
    return (dlxi_has_addresses(view->device) ? (uintptr_t)view->data : 0) + view->byte_offset;
}

/* Copies a shape and strides. It is kept from being inlined or vectorised: for the usual few axes,
 * this plain loop is faster than the memmove calls or vector code that it would become. */
DLXI_NOINLINE void dlxi_copy_axes(int64_t *to_shape, int64_t *to_strides, const int64_t *shape,
                                  const int64_t *strides, int32_t ndim) {
#ifdef __clang__
#pragma clang loop vectorize(disable) unroll(disable)
#endif
    for (int32_t axis = 0; axis < ndim; axis++) {
        to_shape[axis] = shape[axis];
        to_strides[axis] = strides[axis];
    }
}

/* *to = *from, but without the unused axes, which are most of the struct. `to` may equal `from`. */
DLXI_INLINE void dlxi_assign(dlx_view *to, const dlx_view *from) {
    to->data = from->data;
    to->byte_offset = from->byte_offset;
    to->device = from->device;
    to->dtype = from->dtype;
    to->ndim = from->ndim;
    to->flags = from->flags;
    dlxi_copy_axes(to->shape, to->strides, from->shape, from->strides, from->ndim);
}

DLXI_INLINE void dlxi_invalidate(dlx_view *view) {
    view->data = NULL;
    view->ndim = -1;
}
#endif /* DLXI_VIEW_VIEW_H */

/* ---- src/view/validate.h --------------------------------------------------------------------- */

#ifndef DLXI_VIEW_VALIDATE_H
#define DLXI_VIEW_VALIDATE_H
/* Validating views. In a valid view, no offset of an element overflows int64_t, and the rest of dlx
 * relies on that. */

/* The size of a view and the memory that it spans, found while validating. All 0 if it is empty. */
typedef struct dlxi_span {
    uint64_t count;  /* elements */
    uint64_t behind; /* bytes before the first element, which negative strides reach */
    uint64_t ahead;  /* bytes from the first element to the end of the highest one */
} dlxi_span;

DLXI_INLINE dlx_status dlxi_check_rank(int32_t ndim, dlx_error *err) {
    if (ndim < 0)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "the tensor's ndim is %ld, which is negative: it is malformed, or was "
                         "already released or exported",
                         (long)ndim);
    if (ndim > DLX_MAX_NDIM)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, NULL,
                         "the tensor's ndim is %ld, above DLX_MAX_NDIM (%d); merge or drop axes",
                         (long)ndim, DLX_MAX_NDIM);
    return DLX_OK;
}

DLXI_COLD void dlxi_report_dtype(dlx_error *err, const dlx_view *view) {
    const dlx_dtype dtype = view->dtype;
    if (dtype.bits == 0 || dtype.lanes == 0)
        dlxi_report(err, view, "has dtype.%s 0, which must be at least 1",
                    dtype.bits == 0 ? "bits" : "lanes");
    else
        dlxi_report(err, view, "has dtype.bits %d, but %s must have %d", dtype.bits,
                    dlxi_dtype_kinds[dtype.code].name, dlxi_dtype_kinds[dtype.code].bits);
}

/* Checks the rank, the dtype and the extents, and counts the elements. */
DLXI_INLINE dlx_status dlxi_check_shape(uint64_t *count, const dlx_view *view, dlx_error *err) {
    DLXI_TRY(dlxi_check_rank(view->ndim, err));
    if (!dlxi_dtype_is_valid(view->dtype)) {
        dlxi_report_dtype(err, view);
        return DLX_ERROR_INVALID_TENSOR;
    }
    uint64_t product = 1;
    bool fits = true;
    bool empty = false;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        const int64_t extent = view->shape[axis];
        if (extent > 0)
            fits &= dlxi_multiply(&product, product, (uint64_t)extent);
        else if (extent == 0)
            empty = true;
        else
            return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view,
                             "has shape[%d] %lld, but an extent cannot be negative", (int)axis,
                             (long long)extent);
    }
    uint64_t bytes = 0;
    if (!fits || !dlxi_dense_bytes(&bytes, view, product))
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view,
                         "has a shape whose size in bytes overflows int64_t");
    *count = empty ? 0 : product;
    return DLX_OK;
}

DLXI_COLD void dlxi_report_strides(dlx_error *err, const dlx_view *view) {
    int32_t largest = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (view->shape[axis] > 1 &&
            (view->shape[largest] == 1 ||
             dlxi_magnitude(view->strides[axis]) > dlxi_magnitude(view->strides[largest])))
            largest = axis;
    dlxi_report(err, view, "has strides[%d] %lld, with which its address range overflows",
                (int)largest, (long long)view->strides[largest]);
}

/* Sets span->behind and span->ahead for a view that is not empty. Returns false on overflow. */
DLXI_INLINE bool dlxi_find_span(dlxi_span *span, const dlx_view *view) {
    uint64_t total = 1;
    uint64_t behind = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        const int64_t stride = view->strides[axis];
        uint64_t reach = 0;
        if (!dlxi_multiply(&reach, dlxi_magnitude(stride), (uint64_t)view->shape[axis] - 1) ||
            reach > INT64_MAX - total)
            return false;
        total += reach;
        if (stride < 0) behind += reach;
    }
    /* Packed elements are counted in bits, and then rounded up to bytes. */
    const bool packed = dlxi_is_packed(view);
    const uint64_t unit = packed ? dlxi_element_bits(view->dtype) : dlxi_element_bytes(view->dtype);
    if (!dlxi_multiply(&total, total, unit)) return false;
    behind *= unit;
    span->behind = packed ? (behind + 7) / 8 : behind;
    span->ahead = packed ? (total - behind + 7) / 8 : total - behind;
    return true;
}

/* Whether the span, placed at data + byte_offset, lies inside the address space. */
DLXI_INLINE bool dlxi_span_fits(const dlx_view *view, const dlxi_span *span) {
    if (view->byte_offset > UINT64_MAX - span->ahead) return false;
    if (!dlxi_has_addresses(view->device)) return true;
    /* A flip cannot move NULL data, so it turns `behind` into `ahead`. Their sum must fit. */
    if (view->data == NULL) return view->byte_offset + span->ahead <= UINT64_MAX - span->behind;
    const uintptr_t data = (uintptr_t)view->data;
    return view->byte_offset + span->ahead <= UINTPTR_MAX - data &&
           span->behind < data + view->byte_offset && span->behind + span->ahead <= PTRDIFF_MAX;
}

/* Validates a view whose elements will not be touched, so its data may be NULL. */
static dlx_status dlxi_validate_metadata(dlxi_span *span, const dlx_view *view, dlx_error *err) {
    DLXI_REQUIRE(view, err);
    span->behind = span->ahead = 0;
    DLXI_TRY(dlxi_check_shape(&span->count, view, err));
    if (span->count == 0) return DLX_OK;
    if (!dlxi_find_span(span, view)) {
        dlxi_report_strides(err, view);
        return DLX_ERROR_INVALID_TENSOR;
    }
    if (!dlxi_span_fits(view, span))
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view,
                         "has data %p and byte_offset %llu, with which its address range overflows",
                         view->data, (unsigned long long)view->byte_offset);
    return DLX_OK;
}

DLXI_INLINE dlx_status dlxi_validate(dlxi_span *span, const dlx_view *view, dlx_error *err) {
    DLXI_TRY(dlxi_validate_metadata(span, view, err));
    if (view->data == NULL && span->count > 0)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view, "has data NULL, but %llu elements",
                         (unsigned long long)span->count);
    return DLX_OK;
}
#endif /* DLXI_VIEW_VALIDATE_H */

/* ---- src/view/layout.h ----------------------------------------------------------------------- */

/* Recognising layouts, and laying views out in them. */

/* Whether the axis has a stride that says something about the layout. A broadcast axis does not.
 * Nor does an axis of extent 1: its stride is never used, and producers put anything there. */
DLXI_INLINE bool dlxi_has_real_stride(const dlx_view *view, int32_t axis) {
    return view->shape[axis] != 1 && view->strides[axis] != 0;
}

/* Fills `order` with the axes, from the largest absolute stride to the smallest. Equal strides keep
 * their order, and an axis without a real stride keeps its place. */
static void dlxi_axis_order(int32_t *order, const dlx_view *view) {
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        int32_t place = axis;
        const uint64_t stride = dlxi_magnitude(view->strides[axis]);
        for (int32_t before = axis - 1; before >= 0 && dlxi_has_real_stride(view, axis); before--) {
            if (!dlxi_has_real_stride(view, before)) continue;
            if (dlxi_magnitude(view->strides[order[before]]) >= stride) break;
            order[place] = order[before];
            place = before;
        }
        order[place] = axis;
    }
}

/* The axis that comes `rank` places after the innermost one in `layout`. Only DLX_LAYOUT_DENSE
 * reads `order`, which is from dlxi_axis_order. */
DLXI_INLINE int32_t dlxi_nth_fastest(const dlx_view *view, dlx_layout layout, const int32_t *order,
                                     int32_t rank) {
    if (layout == DLX_LAYOUT_COLUMN_MAJOR) return rank;
    return layout == DLX_LAYOUT_DENSE ? order[view->ndim - 1 - rank] : view->ndim - 1 - rank;
}

/* The view must be valid, and not empty. */
static bool dlxi_has_layout(const dlx_view *view, dlx_layout layout) {
    if (layout == DLX_LAYOUT_ANY) return true;
    int32_t order[DLX_MAX_NDIM];
    if (layout == DLX_LAYOUT_DENSE) dlxi_axis_order(order, view);
    int64_t dense = 1;
    for (int32_t rank = 0; rank < view->ndim; rank++) {
        const int32_t axis = dlxi_nth_fastest(view, layout, order, rank);
        if (view->shape[axis] == 1) continue;
        if (layout == DLX_LAYOUT_FORWARD ? view->strides[axis] < 0 : view->strides[axis] != dense)
            return false;
        dense *= view->shape[axis];
    }
    return true;
}

/* Gives the view strides without gaps: row-major or column-major if `layout` says so, and otherwise
 * in the view's present order of axes. The arithmetic is unsigned, because the extents may not have
 * been validated yet. */
static void dlxi_lay_out(dlx_view *view, dlx_layout layout) {
    int32_t order[DLX_MAX_NDIM];
    if (layout != DLX_LAYOUT_ROW_MAJOR && layout != DLX_LAYOUT_COLUMN_MAJOR) {
        layout = DLX_LAYOUT_DENSE;
        dlxi_axis_order(order, view);
    }
    uint64_t dense = 1;
    for (int32_t rank = 0; rank < view->ndim; rank++) {
        const int32_t axis = dlxi_nth_fastest(view, layout, order, rank);
        view->strides[axis] = (int64_t)dense;
        if (view->shape[axis] > 1) dense *= (uint64_t)view->shape[axis];
    }
}

/* Rewrites the strides that are never used, those of axes of extent 1 and of empty views, to the
 * values that a consumer of `layout` expects. The view must have that layout already, and it must
 * not be DLX_LAYOUT_ANY. */
static void dlxi_reset_unused_strides(dlx_view *view, dlx_layout layout, bool empty) {
    if (layout != DLX_LAYOUT_FORWARD || empty) {
        dlxi_lay_out(view, layout);
        return;
    }
    uint64_t outer = 1;
    for (int32_t axis = view->ndim - 1; axis >= 0; axis--) {
        if (view->shape[axis] == 1)
            view->strides[axis] = (int64_t)outer;
        else if (!dlxi_multiply(&outer, (uint64_t)view->strides[axis],
                                (uint64_t)view->shape[axis]) ||
                 outer == 0)
            outer = 1;
    }
}

/* ---- src/view/init.h ------------------------------------------------------------------------- */

/* Making a view from its parts. */

/* Fills a view on cpu:0. It checks only what is needed to read `shape` and `strides` safely, so the
 * caller must still validate the result. */
DLXI_INLINE dlx_status dlxi_fill_view(dlx_view *view, void *data, dlx_dtype dtype, int32_t ndim,
                                      const int64_t *shape, const int64_t *strides,
                                      dlx_error *err) {
    DLXI_TRY(dlxi_check_rank(ndim, err));
    if (shape == NULL && ndim > 0)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "the tensor's shape is NULL, but its ndim is %d", (int)ndim);
    view->data = data;
    view->byte_offset = 0;
    view->device = dlxi_cpu;
    view->dtype = dtype;
    view->ndim = ndim;
    view->flags = 0;
    dlxi_copy_axes(view->shape, view->strides, shape, strides != NULL ? strides : shape, ndim);
    if (strides == NULL) dlxi_lay_out(view, DLX_LAYOUT_ROW_MAJOR);
    return DLX_OK;
}

DLX_API dlx_status dlx_view_init(dlx_view *out, void *data, dlx_dtype dtype, int32_t ndim,
                                 const int64_t *shape, const int64_t *strides, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    dlx_view view;
    dlxi_span span;
    DLXI_TRY(dlxi_fill_view(&view, data, dtype, ndim, shape, strides, err));
    DLXI_TRY(dlxi_validate(&span, &view, err));
    dlxi_assign(out, &view);
    return DLX_OK;
}

/* ---- src/view/queries.h ---------------------------------------------------------------------- */

/* Questions about a view. */

DLX_API int64_t dlx_numel(const dlx_view *view) {
    dlxi_span span;
    return dlxi_validate_metadata(&span, view, NULL) == DLX_OK ? (int64_t)span.count : -1;
}

DLX_API int64_t dlx_nbytes(const dlx_view *view) {
    const int64_t count = dlx_numel(view);
    uint64_t bytes = 0;
    return count >= 0 && dlxi_dense_bytes(&bytes, view, (uint64_t)count) ? (int64_t)bytes : -1;
}

/* Returns the axis as an index from 0, counting a negative one from the end; -1 if out of range. */
static int32_t dlxi_find_axis(const dlx_view *view, int32_t axis) {
    if (axis < -view->ndim || axis >= view->ndim) return -1;
    return axis < 0 ? axis + view->ndim : axis;
}

DLX_API int64_t dlx_size(const dlx_view *view, int32_t axis) {
    if (dlx_numel(view) < 0) return -1;
    const int32_t found = dlxi_find_axis(view, axis);
    return found >= 0 ? view->shape[found] : -1;
}

DLX_API bool dlx_has_layout(const dlx_view *view, dlx_layout layout) {
    const int64_t count = dlx_numel(view);
    if (count < 0 || (unsigned)layout > DLX_LAYOUT_COLUMN_MAJOR) return false;
    return count == 0 || dlxi_has_layout(view, layout);
}

DLX_API void *dlx_data(const dlx_view *view) {
    if (dlx_numel(view) < 0 || view->data == NULL || !dlxi_has_addresses(view->device)) return NULL;
    return dlxi_address(view->data, view->byte_offset);
}

DLXI_COLD void dlxi_report_mismatch(dlx_error *err, const dlx_view *view, const char *name,
                                    dlx_dtype dtype, int32_t ndim, const int64_t *shape) {
    char wanted[100];
    dlxi_text text = dlxi_text_in(wanted, sizeof wanted);
    if (dtype.bits != 0)
        dlxi_append_dtype(&text, dtype);
    else
        dlxi_append(&text, "any dtype");
    if (shape != NULL) {
        dlxi_append(&text, " with shape [");
        dlxi_append_numbers(&text, shape, ndim, 8);
        dlxi_append(&text, "]");
    } else if (ndim >= 0) {
        dlxi_append(&text, " with rank %d", (int)ndim);
    }
    dlxi_report(err, view, "was given as `%.48s`, which must be %s", name, wanted);
}

DLX_API dlx_status dlx_check(const dlx_view *view, const char *name, dlx_dtype dtype, int32_t ndim,
                             const int64_t *shape, dlx_error *err) {
    if (name == NULL) name = "tensor";
    dlxi_span span;
    dlx_error cause;
    const dlx_status status = dlxi_validate_metadata(&span, view, &cause);
    if (status != DLX_OK) return DLXI_FAIL(status, err, NULL, "`%.48s`: %s", name, cause.message);
    if (ndim < -1 || ndim > DLX_MAX_NDIM)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                         "cannot be checked as `%.48s` for rank %ld; give 0 to %d, or -1 for any",
                         name, (long)ndim, DLX_MAX_NDIM);
    if (ndim < 0) shape = NULL;
    bool matches = (dtype.bits == 0 || dlxi_same_dtype(dtype, view->dtype)) &&
                   (ndim < 0 || ndim == view->ndim);
    for (int32_t axis = 0; matches && shape != NULL && axis < ndim; axis++)
        matches = shape[axis] == -1 || shape[axis] == view->shape[axis];
    if (matches) return DLX_OK;
    dlxi_report_mismatch(err, view, name, dtype, ndim, shape);
    return DLX_ERROR_ARGUMENT;
}

/* ---- src/view/axes.h ------------------------------------------------------------------------- */

/* Reordering and reversing axes. */

static void dlxi_reorder_axes(dlx_view *view, const int32_t *order) {
    dlx_view old;
    dlxi_assign(&old, view);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        view->shape[axis] = old.shape[order[axis]];
        view->strides[axis] = old.strides[order[axis]];
    }
}

DLX_API dlx_status dlx_permute(dlx_view *view, const int32_t *order, dlx_error *err) {
    dlxi_span span;
    DLXI_TRY(dlxi_validate_metadata(&span, view, err));
    int32_t axes[DLX_MAX_NDIM] = DLX_ZERO;
    uint64_t seen = 0;
    for (int32_t i = 0; i < view->ndim; i++) {
        const int32_t given = order != NULL ? order[i] : view->ndim - 1 - i;
        axes[i] = dlxi_find_axis(view, given);
        if (axes[i] < 0 || (seen >> axes[i] & 1) != 0)
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                             "cannot be permuted with order[%d] %ld; name each of its %d axes once",
                             (int)i, (long)given, (int)view->ndim);
        seen |= UINT64_C(1) << axes[i];
    }
    dlxi_reorder_axes(view, axes);
    return DLX_OK;
}

/* Moves the view's first element by `bytes`: through `data`, or through byte_offset if `data` is a
 * handle. NULL data stays NULL. */
static dlx_status dlxi_move_start(dlx_view *view, int64_t bytes, dlx_error *err) {
    if (!dlxi_has_addresses(view->device)) {
        if (bytes < 0 && dlxi_magnitude(bytes) > view->byte_offset)
            return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                             "would start before its handle if flipped; check its byte_offset");
        view->byte_offset += (uint64_t)bytes;
    } else if (view->data != NULL) {
        /* Validation ensures that data + byte_offset + bytes is above 0, but data + bytes may not
         * be. In that case, fold byte_offset into data first. */
        if (bytes < 0 && dlxi_magnitude(bytes) >= (uintptr_t)view->data) {
            view->data = dlxi_address(view->data, view->byte_offset);
            view->byte_offset = 0;
        }
        view->data = dlxi_address(view->data, (uint64_t)bytes);
    }
    return DLX_OK;
}

/* Flips each axis whose bit is set in `axes`. On failure it flips none. */
static dlx_status dlxi_flip_axes(dlx_view *view, uint64_t axes, bool empty, dlx_error *err) {
    const int64_t bits = dlxi_pitch_bits(view);
    int64_t bytes = 0;
    for (int32_t axis = 0; axis < view->ndim && !empty; axis++) {
        if ((axes >> axis & 1) == 0) continue;
        const int64_t elements = view->strides[axis] * (view->shape[axis] - 1);
        if (dlxi_is_packed(view) && elements * bits % 8 != 0)
            return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                             "would start in the middle of a byte if flipped; conform it with "
                             "`padded` first");
        bytes += dlxi_is_packed(view) ? elements * bits / 8 : elements * (bits / 8);
    }
    DLXI_TRY(dlxi_move_start(view, bytes, err));
    /* INT64_MIN cannot be negated, so it is clamped. That is harmless: validation allows it only on
     * an axis of extent 1 or in an empty view, where the stride is never used. */
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if ((axes >> axis & 1) != 0)
            view->strides[axis] = -dlxi_max(view->strides[axis], -INT64_MAX);
    return DLX_OK;
}

DLX_API dlx_status dlx_flip(dlx_view *view, int32_t axis, dlx_error *err) {
    dlxi_span span;
    DLXI_TRY(dlxi_validate_metadata(&span, view, err));
    const int32_t found = dlxi_find_axis(view, axis);
    if (found < 0)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view, "has no axis %ld to flip: its rank is %d",
                         (long)axis, (int)view->ndim);
    return dlxi_flip_axes(view, UINT64_C(1) << found, span.count == 0, err);
}

DLX_API dlx_status dlx_canonicalize(dlx_view *view, dlx_axes *undo, dlx_error *err) {
    dlxi_span span;
    DLXI_TRY(dlxi_validate_metadata(&span, view, err));
    uint64_t backward = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (view->strides[axis] < 0) backward |= UINT64_C(1) << axis;
    DLXI_TRY(dlxi_flip_axes(view, backward, span.count == 0, err));
    int32_t order[DLX_MAX_NDIM] = DLX_ZERO;
    dlxi_axis_order(order, view);
    for (int32_t axis = 0; undo != NULL && axis < view->ndim; axis++) {
        undo->order[order[axis]] = axis;
        undo->flipped[axis] = (backward >> axis & 1) != 0;
    }
    dlxi_reorder_axes(view, order);
    return DLX_OK;
}

/* ---- src/view/lanes.h ------------------------------------------------------------------------ */

/* Changing the number of lanes. There are two ways:
 *
 * Unfolding turns the lanes into a new last axis: float32x4[N] becomes float32[N,4].
 *
 * Pairing is for float4 alone, and follows PyTorch. It halves or doubles the existing last axis:
 * float4[M,8] becomes float4x2[M,4], and the other way round. */

/* Whether going to `dtype` takes float4 from one lane to two, or from two to one. */
static bool dlxi_is_pairing(const dlx_view *view, dlx_dtype dtype) {
    return dtype.code == DLX_DTYPE_FLOAT4_E2M1FN && view->dtype.lanes + dtype.lanes == 3 &&
           view->ndim > 0;
}

/* Multiplies every stride by `factor`. Returns false on overflow, except in a stride that is never
 * used: on an axis of extent 1, or in an empty view. */
static bool dlxi_scale_strides(dlx_view *view, uint64_t factor, bool empty) {
    bool fits = true;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        uint64_t product = 0;
        fits &= dlxi_multiply(&product, dlxi_magnitude(view->strides[axis]), factor) ||
                view->shape[axis] == 1 || empty;
        view->strides[axis] = (int64_t)((uint64_t)view->strides[axis] * factor);
    }
    return fits;
}

static dlx_status dlxi_check_room_for_lanes(const dlx_view *view, dlx_error *err) {
    if (view->ndim < DLX_MAX_NDIM) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                     "has no room for an axis of lanes; merge or drop an axis first");
}

/* Sets *out to `view` with its lanes as a new last axis. `out` must not be `view`. */
static dlx_status dlxi_unfold(dlx_view *out, const dlx_view *view, bool empty, dlx_error *err) {
    DLXI_TRY(dlxi_check_room_for_lanes(view, err));
    const uint32_t pitch = dlxi_pitch_bits(view);
    if (pitch % view->dtype.bits != 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "is padded by less than a lane, so its lanes cannot unfold; conform it "
                         "with `packed` first");
    dlxi_assign(out, view);
    const bool fits = dlxi_scale_strides(out, pitch / view->dtype.bits, empty);
    out->shape[out->ndim] = view->dtype.lanes;
    out->strides[out->ndim++] = 1;
    out->dtype.lanes = 1;
    out->flags &= ~DLX_FLAG_SUBBYTE_PADDED; /* it was the element that was padded, not each lane */
    dlxi_span span;
    if (!fits || dlxi_validate_metadata(&span, out, NULL) != DLX_OK)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has too many lanes in all to count in int64_t; keep them folded");
    return DLX_OK;
}

/* Describes float4[M,8] or float4x2[M,4] as float4[M,4,2]. That gives the source and the
 * destination of a pairing copy the same shape. */
static dlx_status dlxi_split_pairs(dlx_view *out, const dlx_view *view, bool empty,
                                   dlx_error *err) {
    if (view->dtype.lanes == 2) return dlxi_unfold(out, view, empty, err);
    DLXI_TRY(dlxi_check_room_for_lanes(view, err));
    dlxi_assign(out, view);
    const int32_t last = out->ndim++ - 1;
    out->shape[last + 1] = 2;
    out->strides[last + 1] = view->strides[last];
    out->shape[last] /= 2;
    out->strides[last] = (int64_t)((uint64_t)view->strides[last] * 2);
    return DLX_OK;
}

/* dlxi_pair and dlxi_unpair take `out` as a copy of `view`, and give it the new shape. They set
 * *in_place to whether the same memory can have that shape. If it cannot, a copy follows, and the
 * strides of `out` serve only to choose the copy's order of axes. */

static dlx_status dlxi_pair(dlx_view *out, bool *in_place, const dlx_view *view, bool empty,
                            dlx_error *err) {
    const int32_t last = view->ndim - 1;
    if (last < 0 || view->shape[last] % 2 != 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "cannot form pairs of float4; give it a last axis of even extent");
    bool paired = dlxi_is_packed(view) && view->strides[last] == 1;
    for (int32_t axis = 0; axis < last; axis++)
        paired &= view->shape[axis] == 1 || view->strides[axis] % 2 == 0;
    *in_place = paired || empty;
    for (int32_t axis = 0; axis < last && *in_place; axis++) out->strides[axis] /= 2;
    out->shape[last] /= 2;
    return DLX_OK;
}

static dlx_status dlxi_unpair(dlx_view *out, bool *in_place, const dlx_view *view, bool empty,
                              dlx_error *err) {
    dlx_view lanes;
    DLXI_TRY(dlxi_unfold(&lanes, view, empty, err));
    const int32_t last = view->ndim - 1;
    *in_place = view->strides[last] == 1 || view->shape[last] == 1 || empty;
    for (int32_t axis = 0; axis <= last; axis++) out->strides[axis] = lanes.strides[axis];
    if (*in_place) out->strides[last] = 1;
    out->shape[last] *= 2;
    return DLX_OK;
}

/* `dtype` has other lanes than `view`. Gives `out`, which starts as a copy of `view`, the shape and
 * strides for those lanes. Clears *in_place if the elements have to be copied. */
static dlx_status dlxi_change_lanes(dlx_view *out, bool *in_place, const dlx_view *view,
                                    dlx_dtype dtype, bool empty, dlx_error *err) {
    out->flags &= ~DLX_FLAG_SUBBYTE_PADDED;
    if (dtype.lanes == 1)
        return dlxi_is_pairing(view, dtype) ? dlxi_unpair(out, in_place, view, empty, err)
                                            : dlxi_unfold(out, view, empty, err);
    if (dtype.code == DLX_DTYPE_FLOAT4_E2M1FN && dtype.lanes == 2 && view->dtype.lanes == 1)
        return dlxi_pair(out, in_place, view, empty, err);
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                     "cannot be given %d lanes; ask for its own number of lanes, or for one",
                     dtype.lanes);
}

/* ---- src/view/overlap.h ---------------------------------------------------------------------- */

/* Whether two views may share a byte. */

/* Think of memory as rows of `period` bytes. This finds the columns that a view can touch: it sets
 * *first to the first one, and returns how many there are. An axis whose stride is a multiple of
 * the period moves straight down, so it adds no columns. */
static uint64_t dlxi_touched_columns(uint64_t *first, const dlx_view *view, const dlxi_span *span,
                                     uint64_t period) {
    const uint64_t size = dlxi_element_bytes(view->dtype);
    uint64_t length = size;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        const uint64_t stride = dlxi_magnitude(view->strides[axis]) * size;
        if (stride % period != 0) length += stride * (uint64_t)(view->shape[axis] - 1);
    }
    *first = (dlxi_start(view) - span->behind) % period;
    return length;
}

/* Returns true if the views certainly share no byte, although their address ranges overlap: two
 * sets of columns of one table, for example. It tries each stride of `a` as the length of a row,
 * and looks for one at which the two views touch different columns. */
static bool dlxi_interleave(const dlx_view *a, const dlxi_span *a_span, const dlx_view *b,
                            const dlxi_span *b_span) {
    if (dlxi_is_packed(a) || dlxi_is_packed(b)) return false;
    for (int32_t axis = 0; axis < a->ndim; axis++) {
        if (a->shape[axis] == 1 || a->strides[axis] == 0) continue;
        const uint64_t period = dlxi_magnitude(a->strides[axis]) * dlxi_element_bytes(a->dtype);
        uint64_t a_first = 0;
        uint64_t b_first = 0;
        const uint64_t a_length = dlxi_touched_columns(&a_first, a, a_span, period);
        const uint64_t b_length = dlxi_touched_columns(&b_first, b, b_span, period);
        const uint64_t lead = (b_first + period - a_first) % period;
        if (lead >= a_length && lead + b_length <= period) return true;
    }
    return false;
}

DLXI_INLINE bool dlxi_may_overlap(const dlx_view *a, const dlxi_span *a_span, const dlx_view *b,
                                  const dlxi_span *b_span) {
    const uint64_t a_start = dlxi_start(a);
    const uint64_t b_start = dlxi_start(b);
    return a_start - a_span->behind < b_start + b_span->ahead &&
           b_start - b_span->behind < a_start + a_span->ahead &&
           !dlxi_interleave(a, a_span, b, b_span);
}

/* ---- src/plan/needs.h ------------------------------------------------------------------------ */

/* Validating a dlx_needs, and explaining why a tensor does not meet one. */

/* ---- src/plan/copy_checks.h ------------------------------------------------------------------ */

#ifndef DLXI_PLAN_COPY_CHECKS_H
#define DLXI_PLAN_COPY_CHECKS_H
/* What dlx_copy and dlx_cuda_copy both check, whatever the device. */

DLXI_COLD void dlxi_report_cannot_copy(dlx_error *err, const dlx_view *dst, const dlx_view *src,
                                       const char *cause) {
    char other[128];
    dlxi_text text = dlxi_text_in(other, sizeof other);
    dlxi_append_short_view(&text, dst);
    dlxi_report(err, src, "cannot be copied to %s: %s", other, cause);
}

/* Checks that the valid view `src` can be copied to the valid view `dst`. */
DLXI_INLINE dlx_status dlxi_check_copy(const dlx_view *dst, const dlx_view *src, bool empty,
                                       dlx_error *err) {
    bool same_shape = dst->ndim == src->ndim;
    int32_t broadcast = -1;
    for (int32_t axis = 0; same_shape && axis < dst->ndim; axis++) {
        same_shape = dst->shape[axis] == src->shape[axis];
        if (dst->strides[axis] == 0 && dst->shape[axis] > 1) broadcast = axis;
    }
    if (!same_shape) {
        dlxi_report_cannot_copy(err, dst, src, "the shapes must be equal");
        return DLX_ERROR_ARGUMENT;
    }
    if (!dlxi_same_values(dst->dtype, src->dtype) || dst->dtype.lanes != src->dtype.lanes) {
        dlxi_report_cannot_copy(err, dst, src, "the dtypes differ; cast it first");
        return DLX_ERROR_UNSUPPORTED;
    }
    if ((dst->flags & DLX_FLAG_READ_ONLY) != 0)
        return DLXI_FAIL(DLX_ERROR_READ_ONLY, err, dst,
                         "is read-only, so it cannot be a destination; conform it with `writable` "
                         "first");
    if (!empty && broadcast >= 0)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, dst,
                         "has a zero stride on axis %d, so it cannot be a destination; give each "
                         "element its own memory",
                         (int)broadcast);
    return DLX_OK;
}

/* Says that a copy is needed, because of `cause`, but that DLX_COPY_NEVER forbids it. */
DLXI_COLD void dlxi_report_copy_forbidden(dlx_error *err, const dlx_view *view,
                                          const dlx_plan *plan, const char *cause,
                                          const char *way_out) {
    dlxi_report(err, view, "%s, and copy is DLX_COPY_NEVER; allow a copy (%llu bytes)%s", cause,
                (unsigned long long)plan->copy_bytes, way_out);
}

/* A scan of `view` has found a byte above 1. Makes that the plan's reason to copy, and fails if
 * `needs` forbids a copy. */
static dlx_status dlxi_require_bool_copy(dlx_plan *plan, const dlx_view *view,
                                         const dlx_needs *needs, dlx_error *err) {
    plan->copy_reasons = DLX_REASON_BOOL_VALUES;
    if (needs->copy != DLX_COPY_NEVER) return DLX_OK;
    dlxi_report_copy_forbidden(err, view, plan,
                               "holds bytes other than 0 and 1 but clean bools are needed", "");
    return DLX_ERROR_COPY_NEEDED;
}
#endif /* DLXI_PLAN_COPY_CHECKS_H */

#define DLXI_MAX_ALIGNMENT ((size_t)1 << 30)

static const dlx_needs dlxi_no_needs = DLX_ZERO;

static dlx_status dlxi_check_needs(const dlx_needs *needs, dlx_error *err) {
    const char *fault = NULL;
    if ((needs->alignment & (needs->alignment - 1)) != 0 || needs->alignment > DLXI_MAX_ALIGNMENT)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "needs->alignment is %llu; give a power of two up to 2^30, or 0 for any",
                         (unsigned long long)needs->alignment);
    if ((unsigned)needs->layout > DLX_LAYOUT_COLUMN_MAJOR)
        fault = "layout is not a dlx_layout";
    else if ((unsigned)needs->copy > DLX_COPY_ALWAYS)
        fault = "copy is not a dlx_copy_mode";
    else if ((unsigned)needs->bools > DLX_BOOLS_AS_UINT8)
        fault = "bools is not a dlx_bools";
    else if (needs->dtype.bits != 0 && !dlxi_dtype_is_valid(needs->dtype))
        fault = "dtype has no lanes, or the wrong bits for its code";
    else if (needs->packed && needs->padded)
        fault = "packed and needs->padded are both set";
    else if (needs->max_ndim < 0)
        fault = "max_ndim is negative";
    if (fault == NULL) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL, "needs->%s; start from DLX_ZERO or a preset",
                     fault);
}

/* The alignment that the first element of a result of this dtype needs. */
DLXI_INLINE size_t dlxi_needed_alignment(const dlx_needs *needs, dlx_dtype dtype) {
    const size_t size = dlxi_element_bytes(dtype);
    const size_t natural = needs->aligned_elements ? size & (0 - size) : 1;
    return needs->alignment > natural ? needs->alignment : natural;
}

static const char *dlxi_layout_in_words(const dlx_view *view) {
    if (dlxi_has_layout(view, DLX_LAYOUT_ROW_MAJOR)) return "is row-major";
    if (dlxi_has_layout(view, DLX_LAYOUT_COLUMN_MAJOR)) return "is column-major";
    if (dlxi_has_layout(view, DLX_LAYOUT_DENSE)) return "is permuted";
    if (!dlxi_has_layout(view, DLX_LAYOUT_FORWARD)) return "has a negative stride";
    return "has gaps or repeats";
}

/* Appends an explanation of one of the reasons. Returns advice on how to avoid the copy, for the
 * end of the message, or "" if there is none. */
static const char *dlxi_append_cause(dlxi_text *text, const dlx_view *view, const dlx_needs *needs,
                                     uint32_t reasons, dlx_dtype dtype) {
    static const char *const layouts[] = {"", "a forward layout", "a dense layout", "row-major",
                                          "column-major"};
    if ((reasons & DLX_REASON_DEVICE) != 0) {
        dlxi_append(text, "is needed on ");
        dlxi_append_device(text, needs->device);
    } else if ((reasons & DLX_REASON_LAYOUT) != 0) {
        dlxi_append(text, "%s but %s is needed", dlxi_layout_in_words(view),
                    layouts[needs->layout]);
        dlx_view canonical;
        dlxi_assign(&canonical, view);
        if (reasons == DLX_REASON_LAYOUT && dlx_canonicalize(&canonical, NULL, NULL) == DLX_OK &&
            dlxi_has_layout(&canonical, needs->layout))
            return " or use dlx_canonicalize";
    } else if ((reasons & DLX_REASON_ALIGNMENT) != 0) {
        const uint64_t start = dlxi_start(view);
        dlxi_append(text, "is aligned to %llu bytes but %llu are needed",
                    (unsigned long long)(start & (0 - start)),
                    (unsigned long long)dlxi_needed_alignment(needs, dtype));
    } else if ((reasons & DLX_REASON_PACKING) != 0) {
        dlxi_append(text, "has its sub-byte elements packed or padded otherwise than is needed");
    } else if ((reasons & DLX_REASON_READ_ONLY) != 0) {
        dlxi_append(text, "is read-only but writable memory is needed");
        return " or set trust_no_writes";
    }
    return "";
}

DLXI_COLD void dlxi_report_copy_needed(dlx_error *err, const dlx_view *view, const dlx_needs *needs,
                                       const dlx_plan *plan) {
    char cause[100];
    dlxi_text text = dlxi_text_in(cause, sizeof cause);
    const char *way_out =
        dlxi_append_cause(&text, view, needs, plan->copy_reasons, plan->copy.dtype);
    dlxi_report_copy_forbidden(err, view, plan, cause, way_out);
}

/* ---- src/plan/presets.h ---------------------------------------------------------------------- */

/* What real consumers need. tests/frameworks measures each field against the consumer itself. */

DLX_API dlx_needs dlx_needs_tensorflow(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_ROW_MAJOR;
    needs.alignment = 64; /* it accepts a lower alignment, but then aborts at the next op */
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.writable = true; /* its in-place ops write to imported memory */
    needs.one_lane = true; /* it accepts more lanes, but ignores them */
    return needs;
}

DLX_API dlx_needs dlx_needs_jax(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_DENSE;
    needs.alignment = 64; /* with a lower alignment, JAX would make the copy itself */
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.packed = true; /* it ignores the padded flag */
    needs.one_lane = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_pytorch(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_FORWARD;
    needs.aligned_elements = true;
    needs.writable = true; /* it ignores the read-only flag */
    needs.host_as_cpu = true;
    needs.one_lane = true;
    needs.float4_pairs = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_numpy(void) {
    dlx_needs needs = DLX_ZERO;
    needs.one_lane = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_numpy1(void) {
    dlx_needs needs = dlx_needs_numpy();
    needs.bools = DLX_BOOLS_AS_UINT8;
    needs.clean_bools = true;     /* as numbers, 2 and 255 are no longer the same as 1 */
    needs.trust_no_writes = true; /* it marks every import read-only */
    needs.max_ndim = 32;
    return needs;
}

DLX_API dlx_needs dlx_needs_pyarrow(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_FORWARD;
    needs.host_as_cpu = true;
    needs.bools = DLX_BOOLS_AS_UINT8;
    needs.clean_bools = true;
    needs.one_lane = true;
    return needs;
}

/* ---- src/plan/conform.h ---------------------------------------------------------------------- */

/* The conform planner: the one place that decides whether to copy. It reads only metadata. */

#define DLXI_COPY_ALIGNMENT 256

DLXI_INLINE dlx_dtype dlxi_needed_dtype(const dlx_needs *needs, dlx_dtype dtype) {
    if (needs->dtype.bits != 0) return needs->dtype;
    if (dlxi_is_bool(dtype) && needs->bools != DLX_BOOLS_KEEP)
        dtype.code = needs->bools == DLX_BOOLS_AS_INT8 ? DLX_DTYPE_INT : DLX_DTYPE_UINT;
    if (needs->float4_pairs && dtype.code == DLX_DTYPE_FLOAT4_E2M1FN)
        dtype.lanes = 2;
    else if (needs->one_lane)
        dtype.lanes = 1;
    return dtype;
}

/* Each dlxi_meet function gives `result` the device or the flags that are needed. It returns 0 if
 * the same memory can have them, and otherwise the reason for a copy. */

DLXI_INLINE uint32_t dlxi_meet_device(dlx_view *result, const dlx_needs *needs) {
    const dlx_device from = result->device;
    if (needs->device.type == 0) {
        if (needs->host_as_cpu && dlxi_is_host(from)) result->device = dlxi_cpu;
        return 0;
    }
    result->device = needs->device;
    if (needs->device.type == DLX_DEVICE_CPU && dlxi_is_host(from)) return 0;
    return from.type == needs->device.type && from.id == needs->device.id ? 0 : DLX_REASON_DEVICE;
}

DLXI_INLINE uint32_t dlxi_meet_writable(dlx_view *result, const dlx_needs *needs) {
    if (!needs->writable || (result->flags & DLX_FLAG_READ_ONLY) == 0) return 0;
    result->flags &= ~DLX_FLAG_READ_ONLY;
    return needs->trust_no_writes ? 0 : DLX_REASON_READ_ONLY;
}

DLXI_INLINE uint32_t dlxi_meet_packing(dlx_view *result, const dlx_needs *needs) {
    const bool was_packed = dlxi_is_packed(result);
    if (needs->packed) result->flags &= ~DLX_FLAG_SUBBYTE_PADDED;
    if (needs->padded && was_packed) result->flags |= DLX_FLAG_SUBBYTE_PADDED;
    return dlxi_is_packed(result) == was_packed ? 0 : DLX_REASON_PACKING;
}

/* Gives `result`, which starts as a copy of `view`, another dtype and the shape for its lanes.
 * Clears *in_place if the elements have to be copied. */
static dlx_status dlxi_change_dtype(dlx_view *result, bool *in_place, const dlx_view *view,
                                    dlx_dtype dtype, bool empty, dlx_error *err) {
    if (!dlxi_same_values(view->dtype, dtype)) {
        char name[DLXI_NAME_SIZE];
        (void)dlx_dtype_name(name, sizeof name, dtype);
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "is needed as %s, but dlx does no arithmetic casts; cast it first", name);
    }
    if (dtype.lanes != view->dtype.lanes)
        DLXI_TRY(dlxi_change_lanes(result, in_place, view, dtype, empty, err));
    result->dtype = dtype;
    return DLX_OK;
}

/* Fills the plan's fields for a copy. plan->shared must already have the result's dtype, shape,
 * device and flags. */
static dlx_status dlxi_plan_copy(dlx_plan *plan, const dlx_view *view, const dlx_needs *needs,
                                 bool empty, dlx_error *err) {
    dlx_view *copy = &plan->copy;
    dlxi_assign(copy, &plan->shared);
    dlxi_lay_out(copy, needs->layout);
    copy->data = NULL;
    copy->byte_offset = 0;
    copy->flags = (copy->flags & ~DLX_FLAG_READ_ONLY) | DLX_FLAG_IS_COPIED;
    if (needs->device.type == 0 && dlxi_is_host(copy->device)) copy->device = dlxi_cpu;
    const int64_t bytes = dlx_nbytes(copy);
    if (bytes < 0)
        return DLXI_FAIL(DLX_ERROR_NO_MEMORY, err, view,
                         "needs a copy that is too large for any memory; pass it on in parts");
    plan->copy_bytes = (uint64_t)bytes;
    plan->copy_alignment = dlxi_needed_alignment(needs, copy->dtype);
    if (plan->copy_alignment < DLXI_COPY_ALIGNMENT) plan->copy_alignment = DLXI_COPY_ALIGNMENT;

    if (dlxi_is_pairing(view, copy->dtype)) {
        DLXI_TRY(dlxi_split_pairs(&plan->copy_from, view, empty, err));
        return dlxi_split_pairs(&plan->copy_to, copy, empty, err);
    }
    dlxi_assign(&plan->copy_to, copy);
    if (view->dtype.lanes != copy->dtype.lanes)
        return dlxi_unfold(&plan->copy_from, view, empty, err);
    dlxi_assign(&plan->copy_from, view);
    return DLX_OK;
}

/* The view and the needs must be valid. Unlike dlx_plan_conform, it writes to *plan on failure
 * too. */
static dlx_status dlxi_plan(dlx_plan *plan, const dlx_view *view, const dlx_needs *needs,
                            bool empty, dlx_error *err) {
    dlx_view *result = &plan->shared;
    bool in_place = true;
    dlxi_assign(result, view);
    const dlx_dtype dtype = dlxi_needed_dtype(needs, view->dtype);
    if (!dlxi_same_dtype(dtype, view->dtype))
        DLXI_TRY(dlxi_change_dtype(result, &in_place, view, dtype, empty, err));
    if (needs->max_ndim != 0 && result->ndim > needs->max_ndim)
        return DLXI_FAIL(
            DLX_ERROR_UNSUPPORTED, err, view,
            "would have rank %d, but the consumer takes at most %d; merge or drop axes",
            (int)result->ndim, (int)needs->max_ndim);

    uint32_t reasons = dlxi_meet_writable(result, needs) | dlxi_meet_packing(result, needs);
    if (!in_place) reasons |= DLX_REASON_PACKING;
    if (!empty && !dlxi_has_layout(in_place ? result : view, needs->layout))
        reasons |= DLX_REASON_LAYOUT;
    if ((dlxi_start(view) & (dlxi_needed_alignment(needs, result->dtype) - 1)) != 0)
        reasons |= DLX_REASON_ALIGNMENT;
    if (empty && (reasons & DLX_REASON_PACKING) != 0 && dlx_nbytes(result) < 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has extents whose size overflows int64_t once padded; keep it packed");
    if (empty) reasons = 0; /* an empty tensor has no elements to rearrange or protect */
    reasons |= dlxi_meet_device(result, needs);
    if (needs->copy == DLX_COPY_ALWAYS && (view->flags & DLX_FLAG_IS_COPIED) == 0)
        reasons |= DLX_REASON_REQUESTED;

    const bool must_be_clean =
        dlxi_is_bool(view->dtype) ? needs->clean_bools : dlxi_is_bool(result->dtype);
    plan->copy_reasons = reasons;
    plan->scan_bools = reasons == 0 && must_be_clean && !needs->trust_bools && !empty;
    if (reasons != 0 || plan->scan_bools) DLXI_TRY(dlxi_plan_copy(plan, view, needs, empty, err));
    if (reasons != 0 && needs->copy == DLX_COPY_NEVER) {
        dlxi_report_copy_needed(err, view, needs, plan);
        return DLX_ERROR_COPY_NEEDED;
    }
    if (reasons == 0 && needs->layout != DLX_LAYOUT_ANY)
        dlxi_reset_unused_strides(result, needs->layout, empty);
    return DLX_OK;
}

static void dlxi_assign_if(dlx_view *to, const dlx_view *from, bool filled) {
    if (filled)
        dlxi_assign(to, from);
    else
        dlxi_invalidate(to);
}

DLX_API dlx_status dlx_plan_conform(dlx_plan *out, const dlx_view *view, const dlx_needs *needs,
                                    dlx_error *err) {
    DLXI_REQUIRE(out, err);
    if (needs == NULL) needs = &dlxi_no_needs;
    dlxi_span span;
    dlx_plan plan;
    DLXI_TRY(dlxi_validate_metadata(&span, view, err));
    DLXI_TRY(dlxi_check_needs(needs, err));
    DLXI_TRY(dlxi_plan(&plan, view, needs, span.count == 0, err));
    const bool may_copy = plan.copy_reasons != 0 || plan.scan_bools;
    out->copy_reasons = plan.copy_reasons;
    out->scan_bools = plan.scan_bools;
    out->copy_bytes = may_copy ? plan.copy_bytes : 0;
    out->copy_alignment = may_copy ? plan.copy_alignment : 0;
    dlxi_assign_if(&out->shared, &plan.shared, plan.copy_reasons == 0);
    dlxi_assign_if(&out->copy, &plan.copy, may_copy);
    dlxi_assign_if(&out->copy_from, &plan.copy_from, may_copy);
    dlxi_assign_if(&out->copy_to, &plan.copy_to, may_copy);
    return DLX_OK;
}

/* ---- src/plan/nest.h ------------------------------------------------------------------------- */

#ifndef DLXI_PLAN_NEST_H
#define DLXI_PLAN_NEST_H
/* A copy as a nest of loops over bytes, with nothing left of dtypes or of the order of the axes.
 * The CPU and the GPU both plan their work from it.
 *
 * For example, a column-major float32[1000,3] copied to a row-major one has size 4 and two loops:
 * 3 steps with strides of 4000 (source) and 4 (destination), inside 1000 steps with 4 and 12. */

typedef struct dlxi_loop {
    int64_t count;      /* of steps */
    int64_t src_stride; /* bytes from one step to the next */
    int64_t dst_stride;
} dlxi_loop;

/* A simplified nest has at most 62 loops, since each has two steps or more. */
typedef struct dlxi_nest {
    uint64_t src; /* the addresses of the first step */
    uint64_t dst;
    int64_t size; /* the contiguous bytes that each step moves: one "element" */
    bool bools;   /* every byte that is not 0 is written as 1 */
    int depth;
    dlxi_loop loops[DLX_MAX_NDIM]; /* innermost first */
} dlxi_nest;

/* The steps that nested loops take in all. */
DLXI_INLINE int64_t dlxi_steps(const dlxi_loop *loops, int depth) {
    int64_t steps = 1;
    for (int i = 0; i < depth; i++) steps *= loops[i].count;
    return steps;
}

/* Whether `outer` starts each step where `inner` has just ended, on both sides, so that they could
 * be one loop. Unsigned, since the address one step past the end may overflow. */
DLXI_INLINE bool dlxi_can_fuse(const dlxi_loop *outer, const dlxi_loop *inner) {
    return (uint64_t)outer->dst_stride == (uint64_t)inner->dst_stride * (uint64_t)inner->count &&
           (uint64_t)outer->src_stride == (uint64_t)inner->src_stride * (uint64_t)inner->count;
}

/* Moves the start of the nest so many steps along a loop. */
DLXI_INLINE void dlxi_skip_steps(dlxi_nest *nest, const dlxi_loop *loop, int64_t steps) {
    nest->src += (uint64_t)steps * (uint64_t)loop->src_stride;
    nest->dst += (uint64_t)steps * (uint64_t)loop->dst_stride;
}

/* Makes a loop run from its last step to its first. The nest still copies the same bytes. */
DLXI_INLINE void dlxi_reverse_loop(dlxi_nest *nest, dlxi_loop *loop) {
    dlxi_skip_steps(nest, loop, loop->count - 1);
    loop->src_stride = -loop->src_stride;
    loop->dst_stride = -loop->dst_stride;
}

DLXI_INLINE dlxi_loop dlxi_remove_loop(dlxi_nest *nest, int index) {
    const dlxi_loop loop = nest->loops[index];
    nest->depth--;
    for (int i = index; i < nest->depth; i++) nest->loops[i] = nest->loops[i + 1];
    return loop;
}

/* Sorts the loops so that they run forward through the destination, and makes them as few as they
 * can be. An innermost loop that is contiguous on both sides becomes part of the element, so a
 * plain copy ends with no loop at all. */
DLXI_INLINE void dlxi_simplify_nest(dlxi_nest *nest) {
    dlxi_loop *loops = nest->loops;
    int sorted = 0;
    for (int i = 0; i < nest->depth; i++) {
        dlxi_loop loop = loops[i];
        /* Only a scan has a zero stride here, and it need not see the same element again. */
        if (loop.count == 1 || loop.dst_stride == 0) continue;
        if (loop.dst_stride < 0) dlxi_reverse_loop(nest, &loop);
        int place = sorted++;
        for (; place > 0 && loops[place - 1].dst_stride > loop.dst_stride; place--)
            loops[place] = loops[place - 1];
        loops[place] = loop;
    }
    int depth = 0;
    for (int i = 0; i < sorted; i++) {
        if (depth == 0 && loops[i].src_stride == nest->size && loops[i].dst_stride == nest->size)
            nest->size *= loops[i].count;
        else if (depth > 0 && dlxi_can_fuse(&loops[i], &loops[depth - 1]))
            loops[depth - 1].count *= loops[i].count;
        else
            loops[depth++] = loops[i];
    }
    nest->depth = depth;
}

/* Restates a nest that counts in bits in bytes, if every distance in it is whole bytes. */
static bool dlxi_bits_to_bytes(dlxi_nest *nest) {
    uint64_t all = (uint64_t)nest->size | nest->src | nest->dst;
    for (int i = 0; i < nest->depth; i++)
        all |= (uint64_t)(nest->loops[i].src_stride | nest->loops[i].dst_stride);
    if (all % 8 != 0) return false;
    nest->size /= 8;
    nest->src = (uint64_t)((int64_t)nest->src / 8);
    nest->dst = (uint64_t)((int64_t)nest->dst / 8);
    for (int i = 0; i < nest->depth; i++) {
        nest->loops[i].src_stride /= 8;
        nest->loops[i].dst_stride /= 8;
    }
    return true;
}

/* Builds the simplified nest that copies `src` to `dst`. The views are valid, have elements, and
 * have equal shapes.
 *
 * Returns false if sub-byte elements would have to be moved within their bytes. The nest then
 * counts in bits, and nest->src and nest->dst are signed offsets from each view's first element. */
DLXI_INLINE bool dlxi_build_nest(dlxi_nest *nest, const dlx_view *dst, const dlx_view *src) {
    const bool in_bits = dlxi_is_packed(dst) || dlxi_is_packed(src);
    nest->size = in_bits ? dlxi_element_bits(dst->dtype) : dlxi_element_bytes(dst->dtype);
    const int64_t src_unit = in_bits ? (int64_t)dlxi_pitch_bits(src) : nest->size;
    const int64_t dst_unit = in_bits ? (int64_t)dlxi_pitch_bits(dst) : nest->size;
    nest->src = nest->dst = 0;
    nest->bools = dlxi_is_bool(dst->dtype) || dlxi_is_bool(src->dtype);
    nest->depth = 0;
    for (int32_t axis = dst->ndim - 1; axis >= 0; axis--) {
        if (dst->shape[axis] == 1) continue; /* its strides may be anything, and could overflow */
        const dlxi_loop loop = {dst->shape[axis], src->strides[axis] * src_unit,
                                dst->strides[axis] * dst_unit};
        nest->loops[nest->depth++] = loop;
    }
    dlxi_simplify_nest(nest);
    if (in_bits && !dlxi_bits_to_bytes(nest)) return false;
    nest->src += dlxi_start(src);
    nest->dst += dlxi_start(dst);
    return true;
}
#endif /* DLXI_PLAN_NEST_H */

/* ---- src/cpu/copy.h -------------------------------------------------------------------------- */

/* dlx_copy: its checks, and the way from two views to the loops that move their bytes. */

/* ---- src/cpu/bits.h -------------------------------------------------------------------------- */

/* Moving packed elements, which share bytes. They fill a byte from its low bits up. */

/* ---- src/cpu/cursor.h ------------------------------------------------------------------------ */

/* Stepping through nested loops whose depth is known only at run time. */

/* A place in some loops. */
typedef struct dlxi_cursor {
    int64_t src;
    int64_t dst;
    int64_t index[DLX_MAX_NDIM];
} dlxi_cursor;

DLXI_INLINE void dlxi_rewind(dlxi_cursor *cursor, int depth) {
    cursor->src = cursor->dst = 0;
    for (int i = 0; i < depth; i++) cursor->index[i] = 0;
}

/* One step on. After the last, the cursor is at the start again and the result is false. */
DLXI_INLINE bool dlxi_advance(dlxi_cursor *cursor, const dlxi_loop *loops, int depth) {
    for (int i = 0; i < depth; i++) {
        if (++cursor->index[i] < loops[i].count) {
            cursor->src += loops[i].src_stride;
            cursor->dst += loops[i].dst_stride;
            return true;
        }
        cursor->index[i] = 0;
        cursor->src -= loops[i].src_stride * (loops[i].count - 1);
        cursor->dst -= loops[i].dst_stride * (loops[i].count - 1);
    }
    return false;
}

/* Rounds down, also below zero. */
DLXI_INLINE int64_t dlxi_byte_of(int64_t bit) { return (bit - (bit & 7)) / 8; }

/* Reads up to 8 bits, and no byte that holds none of them. */
DLXI_INLINE unsigned dlxi_read_bits(const dlxi_byte *base, int64_t at, unsigned count) {
    const dlxi_byte *byte = base + dlxi_byte_of(at);
    const unsigned shift = (unsigned)(at & 7);
    unsigned value = (unsigned)byte[0] >> shift;
    if (shift + count > 8) value |= (unsigned)byte[1] << (8 - shift);
    return value & ((1U << count) - 1);
}

/* Moves `size` bits, and writes zeros after them up to `room` bits. */
DLXI_INLINE void dlxi_move_bit_run(dlxi_byte *dst, int64_t to, const dlxi_byte *src, int64_t from,
                                   int64_t size, int64_t room) {
    for (int64_t done = 0; done < room;) {
        const unsigned shift = (unsigned)((to + done) & 7);
        const unsigned count = (unsigned)dlxi_min(8 - (int64_t)shift, room - done);
        const unsigned value =
            dlxi_read_bits(src, from + done, (unsigned)dlxi_min(count, size - done));
        dlxi_byte *byte = dst + dlxi_byte_of(to + done);
        const unsigned kept = *byte & ~(((1U << count) - 1) << shift);
        *byte = (dlxi_byte)(kept | value << shift);
        done += count;
    }
}

/* `room` is nest->size, or more where the destination is padded. */
static void dlxi_move_bits(dlxi_byte *dst, const dlxi_byte *src, const dlxi_nest *nest,
                           int64_t room) {
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth);
    do {
        dlxi_move_bit_run(dst, (int64_t)nest->dst + at.dst, src, (int64_t)nest->src + at.src,
                          nest->size, room);
    } while (dlxi_advance(&at, nest->loops, nest->depth));
}

/* ---- src/cpu/move.h -------------------------------------------------------------------------- */

/* Choosing the route for a nest of whole bytes, and sharing it out among threads. */

/* ---- src/cpu/banded.h ------------------------------------------------------------------------ */

/* The banded route: fills the bands of each panel from the source, and drains them. */

/* ---- src/cpu/bands.h ------------------------------------------------------------------------- */

/* The shape of the panels in which large transposes move.
 *
 * Memory is fast only if it is read in runs of several KiB, few at a time, and written in runs of
 * some hundred bytes. A panel that gives both is larger than the inner caches, so it goes through
 * scratch memory that is itself written and read in order. Eight source rows at a time are
 * interleaved into a band, which holds a piece of 8 elements for each column. A piece from each
 * band then makes up a run of the destination. */

/* ---- src/cpu/job.h --------------------------------------------------------------------------- */

/* What the routes of a copy share, and how their bytes reach the destination. */

/* ---- src/cpu/edges.h ------------------------------------------------------------------------- */

/* The kernels, for any length. Where less than a vector is left, the last vector is moved back to
 * end with the data and writes some of it again, so that no byte beyond is touched. */

/* ---- src/cpu/kernels.h ----------------------------------------------------------------------- */

/* What an instruction set provides. Its kernels take whole vectors only: their callers see to the
 * edges. No pointer needs any alignment, but the destination of `stream`. */

#if !defined(DLX_NO_SIMD) && !defined(__TINYC__)
#if (defined(__x86_64__) || defined(__i386__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define DLXI_X86
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define DLXI_NEON
#endif
#endif

#if DLXI_GNU
#define DLXI_TARGET(name) __attribute__((target(name)))
#else
#define DLXI_TARGET(name)
#endif

#ifdef __has_feature
#define DLXI_HAS_FEATURE(name) __has_feature(name)
#else
#define DLXI_HAS_FEATURE(name) 0
#endif

/* Arrays of vectors stay in registers only if the loops over them are unrolled, even at -O2. Under
 * AddressSanitizer that would only make the build slow. */
#if defined(__CUDACC__) || defined(__SANITIZE_ADDRESS__) || DLXI_HAS_FEATURE(address_sanitizer)
#define DLXI_UNROLL
#elif defined(__clang__)
#define DLXI_UNROLL _Pragma("clang loop unroll(full)")
#elif DLXI_GNU && __GNUC__ >= 8
#define DLXI_UNROLL _Pragma("GCC unroll 16")
#else
#define DLXI_UNROLL
#endif

#define DLXI_LINE INT64_C(64) /* bytes in a cache line */
#define DLXI_MAX_VECTOR 32
#define DLXI_LANE 16 /* bytes in the part of a vector that shuffles stay within */

DLXI_INLINE int64_t dlxi_line_offset(const void *address) {
    return (int64_t)((uintptr_t)address % DLXI_LINE);
}

/* A hint, not an access: `offset` may lead anywhere. */
DLXI_INLINE void dlxi_prefetch(const void *base, int64_t offset) {
#if DLXI_GNU
    __builtin_prefetch(dlxi_address(base, (uint64_t)offset));
#else
    (void)base, (void)offset;
#endif
}

/* Lines to prefetch: those at base + lines[i], or if that is NULL, those from `base` on. */
typedef struct dlxi_ahead {
    const void *base;
    const int64_t *lines;
} dlxi_ahead;

DLXI_INLINE void dlxi_prefetch_ahead(dlxi_ahead ahead, int64_t line) {
    dlxi_prefetch(ahead.base, ahead.lines != NULL ? ahead.lines[line] : line * DLXI_LINE);
}

/* Element `column` of the row at in + rows[row] goes to out + column * pitch + row * size. */
typedef struct dlxi_block {
    dlxi_byte *out;
    int64_t pitch;
    const dlxi_byte *in;
    const int64_t *rows;
    int64_t height; /* rows */
    int64_t width;  /* columns */
} dlxi_block;

/* A rearrangement of bytes that repeats. Its lanes come in groups of `fan`, and each group is put
 * together from `depth` windows of the source, a lane long each. The fan is 1 or the depth. */
#define DLXI_MAX_FAN 4
#define DLXI_MAX_DEPTH 8
#define DLXI_MAX_PICKS 128
#define DLXI_NO_PICK 0x80
typedef struct dlxi_pattern {
    int64_t lanes;
    int64_t fan;
    int64_t depth;
    int64_t from_step; /* from one repeat to the next */
    int64_t to_step;
    int64_t from[DLXI_MAX_PICKS];               /* for each group and window */
    int32_t to[DLXI_MAX_PICKS];                 /* for each lane */
    dlxi_byte picks[DLXI_MAX_PICKS][DLXI_LANE]; /* for each lane and window: the byte to take */
} dlxi_pattern;

typedef struct dlxi_kernels {
    const char *name;
    int64_t vector;                      /* bytes: one lane or two */
    const struct dlxi_kernels *narrower; /* what to use on less than a vector, or NULL */
    /* `size` is 1, 2, 4, 8 or 16; the height fills whole vectors, and the width whole lanes. */
    void (*transpose)(const dlxi_block *block, int64_t size);
    /* The same where dlxi_can_zip; the width fills whole vectors. */
    void (*zip)(const dlxi_block *block, int64_t size);
    /* The same for any shape, of elements of at least a vector whose columns are `step` apart. */
    void (*transpose_wide)(const dlxi_block *block, int64_t step, int64_t size);
    /* Copies the elements that end at `end`, last first. */
    void (*reverse)(dlxi_byte *out, const dlxi_byte *end, int64_t bytes, int64_t size);
    /* Packs elements that lie `step` apart, and reads nothing between them. */
    void (*pack)(dlxi_byte *out, const dlxi_byte *in, int64_t step, int64_t bytes, int64_t size);
    /* One repeat for each lane of a vector at a time. NULL where the set cannot shuffle bytes. */
    void (*shuffle)(dlxi_byte *out, const dlxi_byte *in, const dlxi_pattern *pattern,
                    int64_t repeats);
    /* Copies, with 1 for every byte that is not 0. `out` may be `in`. */
    void (*normalise)(dlxi_byte *out, const dlxi_byte *in, int64_t bytes);
    /* Whether no byte is above 1. */
    bool (*scan)(const dlxi_byte *in, int64_t bytes);
    /* Writes whole aligned lines past the cache, normalised if `bools`, and prefetches as many.
     * They are not ordered with other stores until `fence`. */
    void (*stream)(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                   dlxi_ahead ahead);
    /* transpose_wide for elements of one vector, streamed. The height fills whole lines. What is
     * written for a column starts with the line that its `out` is in, and so may take elements from
     * rows below 0. It reads up to a vector around each element. NULL where nothing streams. */
    void (*stream_columns)(const dlxi_block *block, int64_t step, bool bools);
    void (*fence)(void);
} dlxi_kernels;

/* Calls an inline kernel with the element size as a constant. */
#define DLXI_FOR_SIZE(size, kernel, ...)                                                           \
    switch (size) {                                                                                \
    case 1: kernel(__VA_ARGS__, 1); break;                                                         \
    case 2: kernel(__VA_ARGS__, 2); break;                                                         \
    case 4: kernel(__VA_ARGS__, 4); break;                                                         \
    case 8: kernel(__VA_ARGS__, 8); break;                                                         \
    default: kernel(__VA_ARGS__, 16); break;                                                       \
    }

/* Few rows, interleaved into one dense run. */
DLXI_INLINE bool dlxi_can_zip(int64_t height, int64_t size) {
    return height > 1 && height * size <= DLXI_LANE &&
           dlxi_is_power_of_two((uint64_t)(height * size));
}

/* The same for each height and size that can be zipped. */
#define DLXI_FOR_ZIP(height, size, kernel, block)                                                  \
    switch ((height)*16 + (size)) {                                                                \
    case 0x21: kernel(block, 2, 1); break;                                                         \
    case 0x22: kernel(block, 2, 2); break;                                                         \
    case 0x24: kernel(block, 2, 4); break;                                                         \
    case 0x28: kernel(block, 2, 8); break;                                                         \
    case 0x41: kernel(block, 4, 1); break;                                                         \
    case 0x42: kernel(block, 4, 2); break;                                                         \
    case 0x44: kernel(block, 4, 4); break;                                                         \
    case 0x81: kernel(block, 8, 1); break;                                                         \
    case 0x82: kernel(block, 8, 2); break;                                                         \
    default: kernel(block, 16, 1); break;                                                          \
    }

/* The same for each fan and depth of a pattern. */
#define DLXI_FOR_PATTERN(pattern, kernel, ...)                                                     \
    switch ((pattern)->fan * 16 + (pattern)->depth) {                                              \
    case 0x11: kernel(__VA_ARGS__, 1, 1); break;                                                   \
    case 0x12: kernel(__VA_ARGS__, 1, 2); break;                                                   \
    case 0x14: kernel(__VA_ARGS__, 1, 4); break;                                                   \
    case 0x18: kernel(__VA_ARGS__, 1, 8); break;                                                   \
    case 0x22: kernel(__VA_ARGS__, 2, 2); break;                                                   \
    case 0x33: kernel(__VA_ARGS__, 3, 3); break;                                                   \
    default: kernel(__VA_ARGS__, 4, 4); break;                                                     \
    }

/* ---- src/cpu/scalar.h ------------------------------------------------------------------------ */

/* Portable C: a twin of every vector kernel, and the strided move that takes all they leave. */

#include <string.h>

/* Moves elements of `part` to 2 * `part` bytes as two parts, which may overlap. */
DLXI_INLINE void dlxi_move_parts(dlxi_byte *out, int64_t out_step, const dlxi_byte *in,
                                 int64_t in_step, int64_t count, int64_t size, int part) {
    for (int64_t i = 0; i < count; i++) {
        memcpy(out + i * out_step, in + i * in_step, (size_t)part);
        memcpy(out + i * out_step + size - part, in + i * in_step + size - part, (size_t)part);
    }
}

DLXI_INLINE void dlxi_move_whole(dlxi_byte *out, int64_t out_step, const dlxi_byte *in,
                                 int64_t in_step, int64_t count, int size) {
    int64_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const dlxi_byte *from = in + i * in_step;
        dlxi_byte *to = out + i * out_step;
        memcpy(to, from, (size_t)size);
        memcpy(to + out_step, from + in_step, (size_t)size);
        memcpy(to + 2 * out_step, from + 2 * in_step, (size_t)size);
        memcpy(to + 3 * out_step, from + 3 * in_step, (size_t)size);
    }
    for (; i < count; i++) memcpy(out + i * out_step, in + i * in_step, (size_t)size);
}

DLXI_INLINE bool dlxi_has_kernels_for(int64_t size) {
    return size <= DLXI_LANE && dlxi_is_power_of_two((uint64_t)size);
}

/* Moves `count` elements of any size, and touches nothing between them. */
static void dlxi_move_strided(dlxi_byte *out, int64_t out_step, const dlxi_byte *in,
                              int64_t in_step, int64_t count, int64_t size) {
    if (dlxi_has_kernels_for(size)) {
        DLXI_FOR_SIZE(size, dlxi_move_whole, out, out_step, in, in_step, count)
    } else if (size < 4) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 2);
    } else if (size < 8) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 4);
    } else if (size < 16) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 8);
    } else if (size <= 32) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 16);
    } else if (size <= 64) {
        dlxi_move_parts(out, out_step, in, in_step, count, size, 32);
    } else {
        for (int64_t i = 0; i < count; i++)
            memcpy(out + i * out_step, in + i * in_step, (size_t)size);
    }
}

/* A block of any shape and element size, whose columns are `step` apart. */
static void dlxi_transpose_strided(const dlxi_block *block, int64_t step, int64_t size) {
    for (int64_t row = 0; row < block->height; row++)
        dlxi_move_strided(block->out + row * size, block->pitch, block->in + block->rows[row], step,
                          block->width, size);
}

static void dlxi_scalar_transpose(const dlxi_block *block, int64_t size) {
    dlxi_transpose_strided(block, size, size);
}

static void dlxi_scalar_reverse(dlxi_byte *out, const dlxi_byte *end, int64_t bytes, int64_t size) {
    dlxi_move_strided(out, size, end - size, -size, bytes / size, size);
}

static void dlxi_scalar_pack(dlxi_byte *out, const dlxi_byte *in, int64_t step, int64_t bytes,
                             int64_t size) {
    dlxi_move_strided(out, size, in, step, bytes / size, size);
}

/* These two take any length, so they also finish what the vector kernels leave. */

static void dlxi_scalar_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    int64_t i = 0;
    for (; i + 8 <= bytes; i += 8) {
        uint64_t word;
        memcpy(&word, in + i, 8);
        word = ((((word & low) + low) | word) & ~low) >> 7;
        memcpy(out + i, &word, 8);
    }
    for (; i < bytes; i++) out[i] = in[i] != 0;
}

static bool dlxi_scalar_scan(const dlxi_byte *in, int64_t bytes) {
    uint64_t seen = 0;
    int64_t i = 0;
    for (; i + 8 <= bytes; i += 8) {
        uint64_t word;
        memcpy(&word, in + i, 8);
        seen |= word;
    }
    for (; i < bytes; i++) seen |= in[i];
    return (seen & UINT64_C(0xfefefefefefefefe)) == 0;
}

static void dlxi_scalar_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                               dlxi_ahead ahead) {
    (void)ahead;
    if (bools)
        dlxi_scalar_normalise(out, in, bytes);
    else
        memcpy(out, in, (size_t)bytes);
}

static void dlxi_scalar_fence(void) {}

/* Without a byte shuffle, a pattern is best moved element by element. */
static const dlxi_kernels dlxi_scalar = {"scalar",
                                         DLXI_LANE,
                                         NULL,
                                         dlxi_scalar_transpose,
                                         dlxi_scalar_transpose,
                                         dlxi_transpose_strided,
                                         dlxi_scalar_reverse,
                                         dlxi_scalar_pack,
                                         NULL,
                                         dlxi_scalar_normalise,
                                         dlxi_scalar_scan,
                                         dlxi_scalar_stream,
                                         NULL,
                                         dlxi_scalar_fence};

/* The widest kernels whose vector `bytes` fill, or NULL. */
DLXI_INLINE const dlxi_kernels *dlxi_kernels_within(const dlxi_kernels *kernels, int64_t bytes) {
    while (kernels != NULL && bytes < kernels->vector) kernels = kernels->narrower;
    return kernels;
}

/* How many elements of a size that has kernels make `bytes`, without a division. */
DLXI_INLINE int64_t dlxi_elements_in(int64_t bytes, int64_t size) {
    return bytes >> (size == 16 ? 4 : size == 8 ? 3 : size / 2);
}

/* Runs a kernel that takes multiples of `columns` columns over the whole width. */
DLXI_INLINE void dlxi_across(void (*kernel)(const dlxi_block *, int64_t), dlxi_block block,
                             int64_t columns, int64_t size) {
    const int64_t width = block.width;
    block.width &= -columns;
    kernel(&block, size);
    if (block.width == width) return;
    block.out += (width - columns) * block.pitch;
    block.in += (width - columns) * size;
    block.width = columns;
    kernel(&block, size);
}

/* Whether dlxi_transpose has vector kernels for such a block. */
DLXI_INLINE bool dlxi_can_transpose(int64_t height, int64_t width, int64_t step, int64_t size) {
    return step == size && dlxi_has_kernels_for(size) &&
           dlxi_min(height, width) * size >= DLXI_LANE;
}

/* Transposes a block of any shape and element size, whose columns are `step` apart. */
static void dlxi_transpose(const dlxi_kernels *kernels, const dlxi_block *block, int64_t step,
                           int64_t size) {
    if (step == size && dlxi_can_zip(block->height, size) && block->pitch == block->height * size &&
        block->width * size >= kernels->vector) {
        dlxi_across(kernels->zip, *block, dlxi_elements_in(kernels->vector, size), size);
        return;
    }
    if (size >= DLXI_MAX_VECTOR) {
        kernels->transpose_wide(block, step, size);
        return;
    }
    if (!dlxi_can_transpose(block->height, block->width, step, size)) {
        dlxi_transpose_strided(block, step, size);
        return;
    }
    kernels = dlxi_kernels_within(kernels, block->height * size);
    const int64_t rows = dlxi_elements_in(kernels->vector, size);
    const int64_t columns = dlxi_elements_in(DLXI_LANE, size);
    dlxi_block part = *block;
    part.height &= -rows;
    dlxi_across(kernels->transpose, part, columns, size);
    if (part.height == block->height) return;
    part.out += (block->height - rows) * size;
    part.rows += block->height - rows;
    part.height = rows;
    dlxi_across(kernels->transpose, part, columns, size);
}

DLXI_INLINE void dlxi_gather_vectors(const dlxi_kernels *kernels, dlxi_byte *out,
                                     const dlxi_byte *in, int64_t step, int64_t bytes,
                                     int64_t size) {
    if (step == -size)
        kernels->reverse(out, in + size, bytes, size);
    else
        kernels->pack(out, in, step, bytes, size);
}

/* Packs `count` elements that lie `step` apart. */
static void dlxi_gather(const dlxi_kernels *kernels, dlxi_byte *out, const dlxi_byte *in,
                        int64_t step, int64_t count, int64_t size) {
    const int64_t bytes = count * size;
    kernels = dlxi_kernels_within(kernels, bytes);
    if (!dlxi_has_kernels_for(size) || kernels == NULL) {
        dlxi_move_strided(out, size, in, step, count, size);
        return;
    }
    const int64_t last = bytes - kernels->vector;
    dlxi_gather_vectors(kernels, out, in, step, bytes & -kernels->vector, size);
    if ((bytes & (kernels->vector - 1)) != 0)
        dlxi_gather_vectors(kernels, out + last, in + dlxi_elements_in(last, size) * step, step,
                            kernels->vector, size);
}

static void dlxi_normalise(const dlxi_kernels *kernels, dlxi_byte *out, const dlxi_byte *in,
                           int64_t bytes) {
    const int64_t whole = bytes & -kernels->vector;
    kernels->normalise(out, in, whole);
    dlxi_scalar_normalise(out + whole, in + whole, bytes - whole);
}

/* In pieces, so that a byte above 1 ends the scan soon. */
static bool dlxi_run_is_clean(const dlxi_kernels *kernels, const dlxi_byte *in, int64_t bytes) {
    const int64_t piece = 16384;
    const int64_t whole = bytes & -kernels->vector;
    for (int64_t at = 0; at < whole; at += piece)
        if (!kernels->scan(in + at, dlxi_min(piece, whole - at))) return false;
    return dlxi_scalar_scan(in + whole, bytes - whole);
}

#include <string.h>

/* Memory is no faster for runs longer than these, in bytes. */
#define DLXI_READ_RUN INT64_C(16384)
#define DLXI_WRITE_RUN 512

#define DLXI_MAX_STREAMS 16 /* runs that the hardware can prefetch at once */
#define DLXI_MAX_ROWS 64    /* runs that a tile writes */

/* Bytes are rearranged in a buffer of this size, on the stack and in the first-level cache. */
#define DLXI_STAGE_BYTES 20480

/* The tests define this, to send copies of any size the way of large ones. */
#ifndef DLXI_AT_LEAST
#define DLXI_AT_LEAST(amount, threshold) ((amount) >= (threshold))
#endif

/* A line that is only partly written has to be fetched from memory first, and every later store
 * would wait for it. So its bytes wait here instead, until some more such lines have come. */
#define DLXI_MAX_WAITING 16
typedef struct dlxi_part {
    dlxi_byte *out; /* NULL: none */
    size_t size;
    dlxi_byte bytes[DLXI_LINE];
} dlxi_part;

typedef struct dlxi_waiting {
    unsigned count; /* so far, modulo a multiple of DLXI_MAX_WAITING */
    dlxi_part parts[DLXI_MAX_WAITING];
} dlxi_waiting;

typedef struct dlxi_job {
    const dlxi_kernels *kernels;
    dlxi_byte *dst; /* where the loops start */
    const dlxi_byte *src;
    bool bools;            /* write only 0 and 1 */
    bool stream;           /* too large to stay in cache, so written past it */
    dlxi_waiting *waiting; /* this thread's, when streaming */
} dlxi_job;

DLXI_INLINE dlxi_byte *dlxi_align_to_line(dlxi_byte *buffer) {
    return buffer + (-dlxi_line_offset(buffer) & (DLXI_LINE - 1));
}

static void dlxi_write_cached(const dlxi_job *job, dlxi_byte *out, const dlxi_byte *in,
                              int64_t bytes) {
    if (job->bools)
        dlxi_normalise(job->kernels, out, in, bytes);
    else
        memcpy(out, in, (size_t)bytes);
}

/* Writes the part that has waited longest, and returns its place. */
static dlxi_part *dlxi_write_oldest(dlxi_waiting *waiting) {
    dlxi_part *part = &waiting->parts[waiting->count++ % DLXI_MAX_WAITING];
    if (part->out != NULL) memcpy(part->out, part->bytes, part->size);
    return part;
}

static void dlxi_write_part(const dlxi_job *job, dlxi_byte *out, const dlxi_byte *in,
                            int64_t bytes) {
    dlxi_part *part = dlxi_write_oldest(job->waiting);
    dlxi_prefetch(out, 0);
    part->out = out;
    part->size = (size_t)bytes;
    dlxi_write_cached(job, part->bytes, in, bytes);
}

/* Writes one piece of a run of the destination.
 *
 * Only whole lines can be streamed, so a line that two pieces share is left to the later:
 * `continued` if another piece follows, and `continues` if this one follows another, whose last
 * line's worth then lies before `in`. */
DLXI_INLINE void dlxi_write(const dlxi_job *job, dlxi_byte *out, const dlxi_byte *in, int64_t bytes,
                            bool continues, bool continued, dlxi_ahead ahead) {
    if (!job->stream) {
        dlxi_write_cached(job, out, in, bytes);
        return;
    }
    const int64_t offset = dlxi_line_offset(out);
    const int64_t first = continues ? -offset : dlxi_min(-offset & (DLXI_LINE - 1), bytes);
    const int64_t end = first + ((bytes - first) & -DLXI_LINE);
    if (first > 0) dlxi_write_part(job, out, in, first);
    job->kernels->stream(out + first, in + first, end - first, job->bools, ahead);
    if (end < bytes && !continued) dlxi_write_part(job, out + end, in + end, bytes - end);
}

/* The loop from `first` on with the smallest step through the source, or -1 if none moves. */
static int dlxi_fastest_in_source(const dlxi_nest *nest, int first) {
    int fastest = -1;
    for (int i = first; i < nest->depth; i++) {
        const uint64_t step = dlxi_magnitude(nest->loops[i].src_stride);
        if (step != 0 && (fastest < 0 || step < dlxi_magnitude(nest->loops[fastest].src_stride)))
            fastest = i;
    }
    return fastest;
}

/* Whether `outer` carries on in the source about where `inner` ends: gaps are at most half. */
DLXI_INLINE bool dlxi_follows(const dlxi_loop *outer, const dlxi_loop *inner, int64_t size) {
    return dlxi_magnitude(outer->src_stride) / 2 <=
           dlxi_magnitude(inner->src_stride * (inner->count - 1)) + (uint64_t)size;
}

/* Takes a loop out of the nest, turned to run forward through the source. */
static dlxi_loop dlxi_take_forward(dlxi_job *job, dlxi_nest *nest, int index) {
    dlxi_loop loop = nest->loops[index];
    dlxi_remove_loop(nest, index);
    if (loop.src_stride < 0) {
        job->src += loop.src_stride * (loop.count - 1);
        job->dst += loop.dst_stride * (loop.count - 1);
        loop.src_stride = -loop.src_stride;
        loop.dst_stride = -loop.dst_stride;
    }
    return loop;
}

/* The size of the equal parts, as few as possible and none above `most`, that make `total`. */
DLXI_INLINE int64_t dlxi_even_part(int64_t total, int64_t most) {
    if (total <= most) return total;
    const int64_t parts = (total + most - 1) / most;
    return (total + parts - 1) / parts;
}

#define DLXI_BAND_ROWS 8
#define DLXI_SCRATCH_BYTES ((int64_t)2560 << 10)
#define DLXI_WHOLE_RUN 1024 /* a run of the destination up to this is not cut at all */
#define DLXI_MAX_BANDS (DLXI_WHOLE_RUN / DLXI_BAND_ROWS)

/* Loops that count as one long axis. */
typedef struct dlxi_group {
    int depth;
    int64_t count;
    dlxi_loop loops[DLX_MAX_NDIM];
} dlxi_group;

typedef struct dlxi_bands {
    int64_t size;       /* of an element */
    int64_t piece;      /* bytes */
    dlxi_group rows;    /* of the source; they are contiguous in the destination */
    dlxi_group columns; /* forward through the source */
    int64_t height;     /* rows in a panel, a whole number of bands */
    int64_t steps;      /* of the columns' last loop in a panel, which has all of their others */
    int64_t skew;       /* rows that the first panel lacks, so that the others start on a line */
    int64_t kept;       /* or else bands kept from the panel before, to complete its last lines */
    int64_t slots;      /* bands in the scratch memory, which is used as a ring */
    int64_t band_bytes;
    dlxi_byte *scratch;
} dlxi_bands;

static void dlxi_add_loop(dlxi_group *group, dlxi_loop loop) {
    group->loops[group->depth++] = loop;
    group->count *= loop.count;
}

/* Moves loops out of the nest: its fastest in the destination to the rows, and its fastest in the
 * source to the columns. A loop that both could use goes to the side with more need of it. */
static void dlxi_choose_groups(dlxi_bands *bands, dlxi_job *job, dlxi_nest *nest) {
    dlxi_group *rows = &bands->rows;
    dlxi_group *columns = &bands->columns;
    const int64_t size = nest->size;
    rows->depth = columns->depth = 0;
    rows->count = columns->count = 1;
    dlxi_add_loop(columns, dlxi_take_forward(job, nest, dlxi_fastest_in_source(nest, 0)));
    for (;;) {
        const int next = dlxi_fastest_in_source(nest, 0);
        const bool more_rows = nest->depth > 0 && nest->loops[0].dst_stride == rows->count * size;
        /* Only the last loop of the columns is cut, so the others must fit the scratch memory. */
        const bool more_columns =
            next >= 0 && columns->count <= DLXI_SCRATCH_BYTES / DLXI_WHOLE_RUN / 2 &&
            columns->count * size < DLXI_READ_RUN / 2 &&
            dlxi_follows(&nest->loops[next], &columns->loops[columns->depth - 1], size);
        /* Short runs are bad on either side, so the rows give way only for much longer reads. */
        const int64_t run = columns->count * size;
        const bool gives_way =
            more_columns && run < 4 * DLXI_LINE && run * nest->loops[next].count >= DLXI_WHOLE_RUN;
        const bool few_rows = rows->count * size < (gives_way ? DLXI_MAX_VECTOR : 3 * DLXI_LINE) ||
                              rows->count < columns->count / 4;
        if (more_rows && (few_rows || !more_columns)) {
            dlxi_add_loop(rows, nest->loops[0]);
            dlxi_remove_loop(nest, 0);
        } else if (more_columns) {
            dlxi_add_loop(columns, dlxi_take_forward(job, nest, next));
        } else {
            return;
        }
    }
}

/* Whether the tiled route would read the source in too many places at once, or in short runs, and
 * bands would do better. */
DLXI_NOINLINE bool dlxi_suits_bands(dlxi_job job, const dlxi_nest *nest) {
    const int fastest = dlxi_fastest_in_source(nest, 0);
    if (fastest <= 0 || nest->size > DLXI_LINE || nest->loops[0].dst_stride != nest->size)
        return false;
    if (dlxi_steps(nest->loops, fastest) <= DLXI_MAX_STREAMS) return false;
    const dlxi_loop *columns = &nest->loops[fastest];
    if (columns->count <= DLXI_MAX_ROWS && dlxi_follows(&nest->loops[0], columns, nest->size))
        return false;
    dlxi_nest rest = *nest;
    dlxi_bands trial;
    dlxi_choose_groups(&trial, &job, &rest);
    return trial.columns.count * nest->size >= DLXI_LINE;
}

/* Whether every run of the destination starts equally far into a line. */
static bool dlxi_runs_are_in_phase(const dlxi_bands *bands, const dlxi_nest *outer) {
    int64_t steps = 0;
    for (int i = 0; i < bands->columns.depth; i++) steps |= bands->columns.loops[i].dst_stride;
    for (int i = 0; i < outer->depth; i++) steps |= outer->loops[i].dst_stride;
    return steps % DLXI_LINE == 0;
}

/* Moves the loops of the panels out of the nest, which keeps those that run round them. */
static void dlxi_choose_bands(dlxi_bands *bands, dlxi_job *job, dlxi_nest *nest,
                              dlxi_byte *scratch) {
    const int64_t size = bands->size = nest->size;
    const int64_t piece = bands->piece = DLXI_BAND_ROWS * size;
    dlxi_choose_groups(bands, job, nest);
    int64_t count = (bands->rows.count + DLXI_BAND_ROWS - 1) / DLXI_BAND_ROWS;
    bands->skew = bands->kept = 0;
    if (count * piece > DLXI_WHOLE_RUN) {
        count = (DLXI_WRITE_RUN + piece - 1) / piece;
        const int64_t offset = dlxi_line_offset(job->dst);
        if (dlxi_runs_are_in_phase(bands, nest) && offset % size == 0 &&
            count * piece % DLXI_LINE == 0)
            bands->skew = offset / size;
        else
            bands->kept = (DLXI_LINE + piece - 1) / piece;
    }
    bands->height = count * DLXI_BAND_ROWS;
    bands->slots = count + bands->kept;

    /* stream_columns reads a little around the bands, so a line is left on each side. */
    bands->scratch = scratch + DLXI_LINE;
    const int64_t room = (DLXI_SCRATCH_BYTES / bands->slots - 4 * DLXI_LINE) / piece;
    const int64_t last = bands->columns.loops[bands->columns.depth - 1].count;
    const int64_t others = bands->columns.count / last;
    bands->steps = dlxi_even_part(last, dlxi_min(room, DLXI_READ_RUN / size) / others);
    /* An odd number of lines, so that the bands do not compete for the same places in a cache. */
    bands->band_bytes = ((bands->steps * others * piece + DLXI_LINE - 1) & -DLXI_LINE) | DLXI_LINE;
}

/* Where the band of a row lies in the scratch memory. Rows are counted with the skew. */
DLXI_INLINE int64_t dlxi_band_offset(const dlxi_bands *bands, int64_t row) {
    return row / DLXI_BAND_ROWS % bands->slots * bands->band_bytes;
}

/* A way through the columns of a panel: a kernel runs along `inner`, a cursor round the rest. */
typedef struct dlxi_sweep {
    dlxi_loop inner;
    int64_t batch; /* columns for one call of the kernel */
    int64_t span;  /* bytes of a source row to prefetch */
    int depth;
    dlxi_loop loops[16]; /* all but the last make at most some thousand columns */
} dlxi_sweep;

typedef struct dlxi_panel {
    dlxi_sweep fill;  /* from the source to a band */
    dlxi_sweep drain; /* from a band to the destination */
    int64_t row;      /* counted with the skew */
    int64_t rows;
} dlxi_panel;

static void dlxi_pick_inner(dlxi_sweep *sweep, int index) {
    sweep->inner = sweep->loops[index];
    sweep->depth--;
    for (int i = index; i < sweep->depth; i++) sweep->loops[i] = sweep->loops[i + 1];
}

/* For panels with so many steps of the columns' last loop. */
static void dlxi_choose_sweeps(dlxi_panel *panel, const dlxi_bands *bands, int64_t steps) {
    dlxi_sweep *fill = &panel->fill;
    dlxi_sweep *drain = &panel->drain;
    int drained = 0;
    int64_t span = bands->size;
    int64_t spacing = bands->piece;
    fill->depth = 0;
    drain->depth = bands->columns.depth;
    for (int i = 0; i < drain->depth; i++) {
        const dlxi_loop *loop = &bands->columns.loops[i];
        const int64_t count = i + 1 < drain->depth ? loop->count : steps;
        const dlxi_loop in = {count, loop->src_stride, spacing};
        const dlxi_loop out = {count, spacing, loop->dst_stride};
        if (i > 0 && dlxi_can_fuse(&in, &fill->loops[fill->depth - 1]))
            fill->loops[fill->depth - 1].count *= count;
        else
            fill->loops[fill->depth++] = in;
        drain->loops[i] = out;
        /* Short runs that are neighbours in the destination are written together. */
        if (bands->height >= bands->rows.count &&
            (int64_t)dlxi_magnitude(loop->dst_stride) == bands->rows.count * bands->size)
            drained = i;
        spacing *= count;
        span += loop->src_stride * (count - 1);
    }
    const bool too_short = fill->depth > 1 && fill->loops[0].count * bands->size < DLXI_LANE &&
                           fill->loops[1].count > fill->loops[0].count;
    dlxi_pick_inner(fill, too_short ? 1 : 0);
    dlxi_pick_inner(drain, drained);
    /* Without a vector kernel there is a call for each row, so it takes more to repay them. */
    const bool vectors = fill->inner.src_stride == bands->size && dlxi_has_kernels_for(bands->size);
    fill->batch = vectors ? 256 / bands->size : dlxi_max(1024 / fill->inner.src_stride, 64);
    /* Columns that are lines apart would have their gaps fetched too. */
    fill->span = fill->inner.src_stride <= 2 * DLXI_LINE ? span : 0;
}

/* Lists the band of source rows from `row` on. The first and last rows stand in for those beyond.
 */
static void dlxi_list_band(int64_t *offsets, dlxi_cursor *at, const dlxi_bands *bands,
                           int64_t row) {
    for (int64_t i = 0; i < DLXI_BAND_ROWS; i++) {
        const int64_t index = row + i - bands->skew;
        offsets[i] = at->src;
        if (index >= 0 && index + 1 < bands->rows.count)
            (void)dlxi_advance(at, bands->rows.loops, bands->rows.depth);
    }
}

/* Prefetches from *fetched up to `end`, in each of the rows. */
DLXI_INLINE void dlxi_prefetch_along(const dlxi_byte *src, const int64_t *rows, int64_t *fetched,
                                     int64_t end) {
    for (; *fetched < end; *fetched += DLXI_LINE) {
        const void *base = dlxi_address(src, (uint64_t)*fetched);
        DLXI_UNROLL
        for (int i = 0; i < DLXI_BAND_ROWS; i++) dlxi_prefetch(base, rows[i]);
    }
}

/* Prefetches whole rows of `span` bytes, from number *fetched up to as many as `bytes` make. */
DLXI_INLINE void dlxi_prefetch_down(const dlxi_byte *src, const int64_t *rows, int64_t *fetched,
                                    int64_t span, int64_t bytes) {
    for (; *fetched < DLXI_BAND_ROWS && *fetched * span < bytes; ++*fetched) {
        for (int64_t at = 0; at < span; at += DLXI_LINE) dlxi_prefetch(src, rows[*fetched] + at);
        dlxi_prefetch(src, rows[*fetched] + span - 1);
    }
}

/* Long rows are prefetched a little ahead. Short ones are over too soon for that, and those of the
 * `next` band are prefetched instead, whole. */
static void dlxi_fill_band(const dlxi_job *job, const dlxi_bands *bands, const dlxi_sweep *sweep,
                           dlxi_byte *band, const int64_t *rows, const int64_t *next) {
    const dlxi_loop inner = sweep->inner;
    const int64_t distance = 192;
    const int64_t most = sweep->batch;
    const int64_t span = sweep->span;
    const bool is_short = span <= 2048;
    int64_t fetched = is_short ? 0 : distance;
    dlxi_block block = {NULL, inner.dst_stride, NULL, rows, DLXI_BAND_ROWS, 0};
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth);
    do {
        for (int64_t column = 0; column < inner.count; column += block.width) {
            const int64_t from = at.src + column * inner.src_stride;
            block.width = inner.count - column < 2 * most ? inner.count - column : most;
            block.in = job->src + from;
            block.out = band + at.dst + column * inner.dst_stride;
            const int64_t end = from + block.width * inner.src_stride;
            if (is_short)
                dlxi_prefetch_down(job->src, next, &fetched, span, DLXI_BAND_ROWS * end);
            else
                dlxi_prefetch_along(job->src, rows, &fetched, dlxi_min(end + distance, span));
            dlxi_transpose(job->kernels, &block, inner.src_stride, bands->size);
        }
    } while (dlxi_advance(&at, sweep->loops, sweep->depth));
    fetched = 0;
    if (!is_short) dlxi_prefetch_along(job->src, next, &fetched, distance);
}

/* Lists where the parts of `part` bytes of a run lie in the bands, from the kept ones on. Returns
 * how many of them belong to the panel before. */
static int64_t dlxi_list_parts(int64_t *offsets, const dlxi_bands *bands, const dlxi_panel *panel,
                               int64_t part) {
    const int64_t kept = panel->row > 0 ? bands->kept : 0;
    for (int64_t row = -kept * DLXI_BAND_ROWS; row < panel->rows; row += DLXI_BAND_ROWS)
        for (int64_t at = 0; at < bands->piece; at += part)
            *offsets++ = dlxi_band_offset(bands, panel->row + row) + at;
    return kept * bands->piece / part;
}

/* Streams a panel in the middle of its runs straight from the bands, if there is a kernel for it.
 */
static bool dlxi_drain_directly(const dlxi_job *job, const dlxi_bands *bands,
                                const dlxi_panel *panel, dlxi_byte *dst) {
    const dlxi_kernels *kernels = dlxi_kernels_within(job->kernels, bands->piece & -bands->piece);
    const int64_t run = panel->rows * bands->size;
    if (kernels == NULL || kernels->stream_columns == NULL || run % DLXI_LINE != 0) return false;
    const dlxi_sweep *sweep = &panel->drain;
    int64_t offsets[DLXI_MAX_BANDS];
    const int64_t kept = dlxi_list_parts(offsets, bands, panel, kernels->vector);
    dlxi_block block = {NULL,           sweep->inner.dst_stride, NULL,
                        offsets + kept, run / kernels->vector,   sweep->inner.count};
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth);
    do {
        block.in = bands->scratch + at.src;
        block.out = dst + at.dst;
        kernels->stream_columns(&block, sweep->inner.src_stride, job->bools);
    } while (dlxi_advance(&at, sweep->loops, sweep->depth));
    return true;
}

/* Puts the pieces of some columns together, as runs of `bytes`. The last piece may be cut. */
static void dlxi_join_pieces(const dlxi_job *job, const dlxi_block *block, int64_t step,
                             int64_t piece, int64_t bytes) {
    const int64_t whole = block->height * piece;
    dlxi_transpose(job->kernels, block, step, piece);
    if (whole < bytes)
        dlxi_move_strided(block->out + whole, block->pitch, block->in + block->rows[block->height],
                          step, block->width, bytes - whole);
}

/* Any panel: the runs of a few columns at a time are put together on the stack. */
DLXI_NOINLINE void dlxi_drain_staged(const dlxi_job *job, const dlxi_bands *bands,
                                     const dlxi_panel *panel, dlxi_byte *dst, bool continued) {
    const dlxi_sweep *sweep = &panel->drain;
    const dlxi_loop inner = sweep->inner;
    const bool continues = panel->row > 0;
    int64_t offsets[DLXI_MAX_BANDS];
    const int64_t kept = dlxi_list_parts(offsets, bands, panel, bands->piece) * bands->piece;
    const int64_t lead = continues ? kept : bands->skew * bands->size;
    const int64_t bytes = kept + panel->rows * bands->size;
    const bool adjacent =
        !continues && !continued && (int64_t)dlxi_magnitude(inner.dst_stride) == bytes;
    const bool backward = adjacent && inner.dst_stride < 0;
    const int64_t pitch = adjacent ? bytes : (bytes + DLXI_LINE - 1) & -DLXI_LINE;
    const int64_t most = (8192 / pitch + 7) & -8;
    dlxi_byte buffer[DLXI_STAGE_BYTES];
    dlxi_byte *stage = dlxi_align_to_line(buffer);
    const dlxi_ahead nothing = {stage, NULL};
    dlxi_block block = {stage, backward ? -pitch : pitch, NULL, offsets, bytes / bands->piece, 0};
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth);
    do {
        for (int64_t column = 0; column < inner.count; column += block.width) {
            dlxi_byte *out = dst + at.dst + column * inner.dst_stride;
            block.width = dlxi_min(inner.count - column, most);
            block.in = bands->scratch + at.src + column * inner.src_stride;
            block.out = backward ? stage + (block.width - 1) * pitch : stage;
            dlxi_join_pieces(job, &block, inner.src_stride, bands->piece, bytes);
            if (adjacent)
                dlxi_write(job, out - (block.out - stage), stage, block.width * bytes, false, false,
                           nothing);
            for (int64_t i = 0; i < block.width && !adjacent; i++)
                dlxi_write(job, out + i * inner.dst_stride, stage + i * pitch + lead, bytes - lead,
                           continues, continued, nothing);
        }
    } while (dlxi_advance(&at, sweep->loops, sweep->depth));
}

/* Moves all rows of the columns that start where the job does. */
static void dlxi_move_panels(const dlxi_job *job, const dlxi_bands *bands, dlxi_panel *panel) {
    const int64_t end = bands->skew + bands->rows.count;
    int64_t offsets[2][DLXI_BAND_ROWS];
    dlxi_cursor at;
    dlxi_rewind(&at, bands->rows.depth);
    dlxi_list_band(offsets[0], &at, bands, 0);
    for (panel->row = 0; panel->row < end; panel->row += panel->rows) {
        panel->rows = dlxi_min(bands->height, end - panel->row);
        for (int64_t row = panel->row; row < panel->row + panel->rows; row += DLXI_BAND_ROWS) {
            const int64_t turn = row / DLXI_BAND_ROWS % 2;
            dlxi_list_band(offsets[1 - turn], &at, bands, row + DLXI_BAND_ROWS);
            dlxi_fill_band(job, bands, &panel->fill, bands->scratch + dlxi_band_offset(bands, row),
                           offsets[turn], offsets[1 - turn]);
        }
        dlxi_byte *dst = job->dst + dlxi_max(panel->row - bands->skew, 0) * bands->size;
        const bool continued = panel->row + panel->rows < end;
        if (panel->row == 0 || !continued || !dlxi_drain_directly(job, bands, panel, dst))
            dlxi_drain_staged(job, bands, panel, dst, continued);
    }
}

/* For a nest that dlxi_suits_bands. `scratch` is aligned to a line. */
DLXI_NOINLINE void dlxi_move_banded(dlxi_job job, dlxi_nest *nest, dlxi_byte *scratch) {
    dlxi_bands bands;
    dlxi_panel panel;
    dlxi_cursor outer;
    dlxi_choose_bands(&bands, &job, nest, scratch);
    const dlxi_loop last = bands.columns.loops[bands.columns.depth - 1];
    dlxi_rewind(&outer, nest->depth);
    do {
        for (int64_t step = 0; step < last.count; step += bands.steps) {
            dlxi_job part = job;
            part.src += outer.src + step * last.src_stride;
            part.dst += outer.dst + step * last.dst_stride;
            dlxi_choose_sweeps(&panel, &bands, dlxi_min(bands.steps, last.count - step));
            dlxi_move_panels(&part, &bands, &panel);
        }
    } while (dlxi_advance(&outer, nest->loops, nest->depth));
}

/* ---- src/cpu/dispatch.h ---------------------------------------------------------------------- */

/* Choosing the instruction set. */

/* ---- src/cpu/avx2.h -------------------------------------------------------------------------- */

/* AVX2 kernels. They are compiled whatever the compiler's flags, and chosen at run time. */

/* ---- src/cpu/sse2.h -------------------------------------------------------------------------- */

/* SSE2 kernels. */

#include <string.h>

#ifdef DLXI_X86
#include <emmintrin.h>

#define DLXI_SSE2 DLXI_TARGET("sse2")

DLXI_SSE2 DLXI_INLINE __m128i dlxi_sse2_load(const void *in) {
    return _mm_loadu_si128((const __m128i *)in);
}

DLXI_SSE2 DLXI_INLINE void dlxi_sse2_store(void *out, __m128i value) {
    _mm_storeu_si128((__m128i *)out, value);
}

/* Interleaves `count` vectors by log2(count) perfect shuffles. A square is thereby transposed. */
DLXI_SSE2 DLXI_INLINE void dlxi_sse2_interleave(__m128i *v, int count, int size) {
    DLXI_UNROLL
    for (int round = 1; round < count; round *= 2) {
        __m128i next[16];
        DLXI_UNROLL
        for (int i = 0; i < count; i += 2) {
            const __m128i a = v[i / 2];
            const __m128i b = v[(i + count) / 2];
            next[i] = size == 1   ? _mm_unpacklo_epi8(a, b)
                      : size == 2 ? _mm_unpacklo_epi16(a, b)
                      : size == 4 ? _mm_unpacklo_epi32(a, b)
                                  : _mm_unpacklo_epi64(a, b);
            next[i + 1] = size == 1   ? _mm_unpackhi_epi8(a, b)
                          : size == 2 ? _mm_unpackhi_epi16(a, b)
                          : size == 4 ? _mm_unpackhi_epi32(a, b)
                                      : _mm_unpackhi_epi64(a, b);
        }
        DLXI_UNROLL
        for (int i = 0; i < count; i++) v[i] = next[i];
    }
}

/* Interleaves `count` rows at a time, and stores the resulting vectors `spacing` apart. */
DLXI_SSE2 DLXI_INLINE void dlxi_sse2_rows(dlxi_block b, int count, int64_t spacing, int size) {
    for (int64_t row = 0; row < b.height; row += count) {
        for (int64_t column = 0; column < b.width; column += DLXI_LANE / size) {
            dlxi_byte *out = b.out + column * b.pitch + row * size;
            __m128i v[16];
            DLXI_UNROLL
            for (int i = 0; i < count; i++)
                v[i] = dlxi_sse2_load(b.in + (b.rows[row + i] + column * size));
            dlxi_sse2_interleave(v, count, size);
            DLXI_UNROLL
            for (int i = 0; i < count; i++) dlxi_sse2_store(out + i * spacing, v[i]);
        }
    }
}

DLXI_SSE2 DLXI_INLINE void dlxi_sse2_squares(const dlxi_block *block, int size) {
    dlxi_sse2_rows(*block, DLXI_LANE / size, block->pitch, size);
}

DLXI_SSE2 static void dlxi_sse2_transpose(const dlxi_block *block, int64_t size) {
    DLXI_FOR_SIZE(size, dlxi_sse2_squares, block)
}

DLXI_SSE2 DLXI_INLINE void dlxi_sse2_dense(const dlxi_block *block, int height, int size) {
    if (height * size == DLXI_LANE)
        dlxi_sse2_transpose(block, size);
    else
        dlxi_sse2_rows(*block, height, DLXI_LANE, size);
}

DLXI_SSE2 static void dlxi_sse2_zip(const dlxi_block *block, int64_t size) {
    DLXI_FOR_ZIP(block->height, size, dlxi_sse2_dense, block)
}

DLXI_SSE2 static void dlxi_sse2_reverse(dlxi_byte *out, const dlxi_byte *end, int64_t bytes,
                                        int64_t size) {
    for (int64_t i = 0; i < bytes; i += DLXI_LANE) {
        __m128i v = dlxi_sse2_load(end - DLXI_LANE - i);
        if (size <= 8) v = _mm_shuffle_epi32(v, 0x4e);
        if (size <= 4) v = _mm_shuffle_epi32(v, 0xb1);
        if (size <= 2) v = _mm_or_si128(_mm_slli_epi32(v, 16), _mm_srli_epi32(v, 16));
        if (size == 1) v = _mm_or_si128(_mm_slli_epi16(v, 8), _mm_srli_epi16(v, 8));
        dlxi_sse2_store(out + i, v);
    }
}

/* The 4 bytes that the next elements make together. */
DLXI_SSE2 DLXI_INLINE __m128i dlxi_sse2_quarter(const dlxi_byte *in, int64_t step, int size) {
    const int count = 4 / size; /* under UBSan, gcc cannot unroll a loop whose test divides */
    uint32_t word = 0;
    DLXI_UNROLL
    for (int i = 0; i < count; i++) {
        uint32_t element = 0;
        memcpy(&element, in + i * step, size < 4 ? (size_t)size : 4);
        word |= element << (8 * size * i);
    }
    return _mm_cvtsi32_si128((int)word);
}

DLXI_SSE2 DLXI_INLINE __m128i dlxi_sse2_half(const dlxi_byte *in, int64_t step, int size) {
    if (size == 8) return _mm_loadl_epi64((const __m128i *)(const void *)in);
    return _mm_unpacklo_epi32(dlxi_sse2_quarter(in, step, size),
                              dlxi_sse2_quarter(in + 4 / size * step, step, size));
}

DLXI_SSE2 DLXI_INLINE void dlxi_sse2_elements(dlxi_byte *out, const dlxi_byte *in, int64_t step,
                                              int64_t bytes, int size) {
    int64_t from = 0;
    for (int64_t to = 0; to < bytes; to += DLXI_LANE, from += DLXI_LANE / size * step)
        dlxi_sse2_store(
            out + to,
            size == DLXI_LANE
                ? dlxi_sse2_load(in + from)
                : _mm_unpacklo_epi64(dlxi_sse2_half(in + from, step, size),
                                     dlxi_sse2_half(in + from + 8 / size * step, step, size)));
}

DLXI_SSE2 static void dlxi_sse2_pack(dlxi_byte *out, const dlxi_byte *in, int64_t step,
                                     int64_t bytes, int64_t size) {
    DLXI_FOR_SIZE(size, dlxi_sse2_elements, out, in, step, bytes)
}

DLXI_SSE2 static void dlxi_sse2_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += DLXI_LANE)
        dlxi_sse2_store(out + i, _mm_min_epu8(dlxi_sse2_load(in + i), _mm_set1_epi8(1)));
}

DLXI_SSE2 static bool dlxi_sse2_scan(const dlxi_byte *in, int64_t bytes) {
    __m128i seen = _mm_set1_epi8(1);
    for (int64_t i = 0; i < bytes; i += DLXI_LANE)
        seen = _mm_or_si128(seen, dlxi_sse2_load(in + i));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(seen, _mm_set1_epi8(1))) == 0xffff;
}

DLXI_SSE2 static void dlxi_sse2_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes,
                                       bool bools, dlxi_ahead ahead) {
    const __m128i most = _mm_set1_epi8(bools ? 1 : -1);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        DLXI_UNROLL
        for (int i = 0; i < DLXI_LINE; i += DLXI_LANE)
            _mm_stream_si128((__m128i *)(void *)(out + line + i),
                             _mm_min_epu8(dlxi_sse2_load(in + line + i), most));
    }
}

/* A vector that straddles two elements is loaded from both, and the halves blended. */
DLXI_SSE2 static void dlxi_sse2_stream_columns(const dlxi_block *block, int64_t step, bool bools) {
    const dlxi_block b = *block;
    const __m128i most = _mm_set1_epi8(bools ? 1 : -1);
    const __m128i index = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const int64_t early = dlxi_line_offset(out);
        const int64_t shift = early % DLXI_LANE;
        const int64_t *rows = b.rows - early / DLXI_LANE;
        const dlxi_byte *in = b.in + column * step - shift;
        const __m128i earlier = _mm_cmpgt_epi8(_mm_set1_epi8((char)shift), index);
        __m128i *to = (__m128i *)(void *)(out - early);
        for (int64_t row = 0; row < b.height; row += 4) {
            DLXI_UNROLL
            for (int i = 0; i < 4; i++) {
                __m128i v = dlxi_sse2_load(in + rows[row + i]);
                if (shift != 0) {
                    const __m128i before = dlxi_sse2_load(in + rows[row + i - 1] + DLXI_LANE);
                    v = _mm_or_si128(_mm_and_si128(earlier, before), _mm_andnot_si128(earlier, v));
                }
                _mm_stream_si128(to + row + i, _mm_min_epu8(v, most));
            }
        }
    }
}

DLXI_SSE2 static void dlxi_sse2_fence(void) { _mm_sfence(); }

static const dlxi_kernels dlxi_sse2 = {"sse2",
                                       DLXI_LANE,
                                       NULL,
                                       dlxi_sse2_transpose,
                                       dlxi_sse2_zip,
                                       dlxi_transpose_strided,
                                       dlxi_sse2_reverse,
                                       dlxi_sse2_pack,
                                       NULL,
                                       dlxi_sse2_normalise,
                                       dlxi_sse2_scan,
                                       dlxi_sse2_stream,
                                       dlxi_sse2_stream_columns,
                                       dlxi_sse2_fence};
#endif

/* In MSVC mode, clang's header declares only what the flags enable. And on 64-bit Windows, gcc
 * spills vectors to a stack that it has not aligned for them (its bug 54412). */
#if defined(DLXI_X86) && !(defined(__clang__) && defined(_MSC_VER) && !defined(__AVX2__)) &&       \
    !(defined(_WIN64) && defined(__GNUC__) && !defined(__clang__))
#define DLXI_HAS_AVX2
#include <immintrin.h>

#define DLXI_AVX2 DLXI_TARGET("avx2")

DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load(const void *in) {
    return _mm256_loadu_si256((const __m256i *)in);
}

DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load_lanes(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(dlxi_sse2_load(low)),
                                   dlxi_sse2_load(high), 1);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store(void *out, __m256i value) {
    _mm256_storeu_si256((__m256i *)out, value);
}

/* dlxi_sse2_interleave, in each lane. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_interleave(__m256i *v, int count, int size) {
    DLXI_UNROLL
    for (int round = 1; round < count; round *= 2) {
        __m256i next[16];
        DLXI_UNROLL
        for (int i = 0; i < count; i += 2) {
            const __m256i a = v[i / 2];
            const __m256i b = v[(i + count) / 2];
            next[i] = size == 1   ? _mm256_unpacklo_epi8(a, b)
                      : size == 2 ? _mm256_unpacklo_epi16(a, b)
                      : size == 4 ? _mm256_unpacklo_epi32(a, b)
                                  : _mm256_unpacklo_epi64(a, b);
            next[i + 1] = size == 1   ? _mm256_unpackhi_epi8(a, b)
                          : size == 2 ? _mm256_unpackhi_epi16(a, b)
                          : size == 4 ? _mm256_unpackhi_epi32(a, b)
                                      : _mm256_unpackhi_epi64(a, b);
        }
        DLXI_UNROLL
        for (int i = 0; i < count; i++) v[i] = next[i];
    }
}

/* Each lane transposes a square, the high lane the one below: no shuffle has to cross lanes. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_squares(const dlxi_block *block, int size) {
    const dlxi_block b = *block;
    const int side = DLXI_LANE / size;
    for (int64_t row = 0; row < b.height; row += side + side) {
        int64_t rows[32];
        DLXI_UNROLL
        for (int i = 0; i < side + side; i++) rows[i] = b.rows[row + i];
        for (int64_t column = 0; column < b.width; column += side) {
            const dlxi_byte *in = b.in + column * size;
            dlxi_byte *out = b.out + column * b.pitch + row * size;
            __m256i v[16];
            DLXI_UNROLL
            for (int i = 0; i < side; i++)
                v[i] = dlxi_avx2_load_lanes(in + rows[i], in + rows[side + i]);
            dlxi_avx2_interleave(v, side, size);
            DLXI_UNROLL
            for (int i = 0; i < side; i++) dlxi_avx2_store(out + i * b.pitch, v[i]);
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose(const dlxi_block *block, int64_t size) {
    DLXI_FOR_SIZE(size, dlxi_avx2_squares, block)
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_dense(const dlxi_block *block, int height, int size) {
    const dlxi_block b = *block;
    for (int64_t at = 0; at < b.width * size; at += 32) {
        dlxi_byte *low = b.out + at * height;
        dlxi_byte *high = low + (int64_t)height * DLXI_LANE;
        __m256i v[16];
        DLXI_UNROLL
        for (int i = 0; i < height; i++) v[i] = dlxi_avx2_load(b.in + (b.rows[i] + at));
        dlxi_avx2_interleave(v, height, size);
        DLXI_UNROLL
        for (int64_t i = 0; i < height; i += 2) {
            dlxi_avx2_store(low + i * DLXI_LANE, _mm256_permute2x128_si256(v[i], v[i + 1], 0x20));
            dlxi_avx2_store(high + i * DLXI_LANE, _mm256_permute2x128_si256(v[i], v[i + 1], 0x31));
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_zip(const dlxi_block *block, int64_t size) {
    DLXI_FOR_ZIP(block->height, size, dlxi_avx2_dense, block)
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_elements(dlxi_block b, int64_t step, int64_t size) {
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        for (int64_t row = 0; row < b.height; row++, out += size) {
            const dlxi_byte *in = b.in + (b.rows[row] + column * step);
            for (int64_t i = 0; i < size - 32; i += 32)
                dlxi_avx2_store(out + i, dlxi_avx2_load(in + i));
            dlxi_avx2_store(out + size - 32, dlxi_avx2_load(in + size - 32));
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose_wide(const dlxi_block *block, int64_t step,
                                               int64_t size) {
    if (size == 32)
        dlxi_avx2_elements(*block, step, 32);
    else if (size == 64)
        dlxi_avx2_elements(*block, step, 64);
    else
        dlxi_avx2_elements(*block, step, size);
}

DLXI_AVX2 static void dlxi_avx2_reverse(dlxi_byte *out, const dlxi_byte *end, int64_t bytes,
                                        int64_t size) {
    const __m128i index = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m256i picks =
        _mm256_broadcastsi128_si256(_mm_xor_si128(index, _mm_set1_epi8((char)(DLXI_LANE - size))));
    for (int64_t i = 0; i < bytes; i += 32)
        dlxi_avx2_store(
            out + i, _mm256_shuffle_epi8(dlxi_avx2_load_lanes(end - 16 - i, end - 32 - i), picks));
}

/* Stores the low lanes of `v` at to[i] + at, and the high ones `step` further on. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store_repeats(dlxi_byte *const *to, int64_t at, int64_t step,
                                                   const __m256i *v, int fan) {
    if (step == DLXI_LANE) {
        DLXI_UNROLL
        for (int i = 0; i < fan; i++) dlxi_avx2_store(to[i] + at, v[i]);
    } else if (fan == 3) { /* then the lanes are neighbours */
        dlxi_avx2_store(to[0] + at, _mm256_permute2x128_si256(v[0], v[1], 0x20));
        dlxi_avx2_store(to[0] + at + 32, _mm256_blend_epi32(v[2], v[0], 0xf0));
        dlxi_avx2_store(to[0] + at + 64, _mm256_permute2x128_si256(v[1], v[2], 0x31));
    } else {
        DLXI_UNROLL
        for (int i = 0; i < fan; i++) {
            dlxi_sse2_store(to[i] + at, _mm256_castsi256_si128(v[i]));
            dlxi_sse2_store(to[i] + at + step, _mm256_extracti128_si256(v[i], 1));
        }
    }
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_windows(dlxi_byte *out, const dlxi_byte *in,
                                             const dlxi_pattern *pattern, int64_t repeats, int fan,
                                             int depth) {
    const int64_t from_step = pattern->from_step;
    const int64_t to_step = pattern->to_step;
    for (int64_t lane = 0; lane < pattern->lanes; lane += fan) {
        __m256i picks[DLXI_MAX_FAN * DLXI_MAX_FAN];
        const dlxi_byte *from[DLXI_MAX_DEPTH];
        dlxi_byte *to[DLXI_MAX_FAN];
        DLXI_UNROLL
        for (int i = 0; i < fan * depth; i++)
            picks[i] =
                _mm256_broadcastsi128_si256(dlxi_sse2_load(pattern->picks[lane * depth + i]));
        DLXI_UNROLL
        for (int i = 0; i < depth; i++) from[i] = in + pattern->from[lane / fan * depth + i];
        DLXI_UNROLL
        for (int i = 0; i < fan; i++) to[i] = out + pattern->to[lane + i];
        for (int64_t repeat = 0; repeat < repeats; repeat += 2) {
            __m256i windows[DLXI_MAX_DEPTH];
            __m256i v[DLXI_MAX_FAN];
            const int64_t low = repeat * from_step;
            DLXI_UNROLL
            for (int i = 0; i < depth; i++)
                windows[i] = from_step == DLXI_LANE
                                 ? dlxi_avx2_load(from[i] + low)
                                 : dlxi_avx2_load_lanes(from[i] + low, from[i] + (low + from_step));
            DLXI_UNROLL
            for (int j = 0; j < fan; j++) {
                v[j] = _mm256_setzero_si256();
                DLXI_UNROLL
                for (int i = 0; i < depth; i++)
                    v[j] = _mm256_or_si256(v[j],
                                           _mm256_shuffle_epi8(windows[i], picks[j * depth + i]));
            }
            dlxi_avx2_store_repeats(to, repeat * to_step, to_step, v, fan);
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_shuffle(dlxi_byte *out, const dlxi_byte *in,
                                        const dlxi_pattern *pattern, int64_t repeats) {
    DLXI_FOR_PATTERN(pattern, dlxi_avx2_windows, out, in, pattern, repeats)
}

DLXI_AVX2 static void dlxi_avx2_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += 32)
        dlxi_avx2_store(out + i, _mm256_min_epu8(dlxi_avx2_load(in + i), _mm256_set1_epi8(1)));
}

DLXI_AVX2 static bool dlxi_avx2_scan(const dlxi_byte *in, int64_t bytes) {
    __m256i seen = _mm256_setzero_si256();
    for (int64_t i = 0; i < bytes; i += 32) seen = _mm256_or_si256(seen, dlxi_avx2_load(in + i));
    return _mm256_testz_si256(seen, _mm256_set1_epi8(-2)) != 0;
}

DLXI_AVX2 static void dlxi_avx2_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes,
                                       bool bools, dlxi_ahead ahead) {
    const __m256i most = _mm256_set1_epi8(bools ? 1 : -1);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        const __m256i low = _mm256_min_epu8(dlxi_avx2_load(in + line), most);
        const __m256i high = _mm256_min_epu8(dlxi_avx2_load(in + line + 32), most);
        _mm256_stream_si256((__m256i *)(void *)(out + line), low);
        _mm256_stream_si256((__m256i *)(void *)(out + line + 32), high);
    }
}

DLXI_AVX2 static void dlxi_avx2_stream_columns(const dlxi_block *block, int64_t step, bool bools) {
    const dlxi_block b = *block;
    const __m256i most = _mm256_set1_epi8(bools ? 1 : -1);
    const __m256i index = _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908,
                                             0x1716151413121110, 0x1f1e1d1c1b1a1918);
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const int64_t early = dlxi_line_offset(out);
        const int64_t shift = early % 32;
        const int64_t *rows = b.rows - early / 32;
        const dlxi_byte *in = b.in + column * step - shift;
        const __m256i earlier = _mm256_cmpgt_epi8(_mm256_set1_epi8((char)shift), index);
        __m256i *to = (__m256i *)(void *)(out - early);
        for (int64_t row = 0; row < b.height; row += 2) {
            __m256i low = dlxi_avx2_load(in + rows[row]);
            __m256i high = dlxi_avx2_load(in + rows[row + 1]);
            if (shift != 0) {
                low = _mm256_blendv_epi8(low, dlxi_avx2_load(in + rows[row - 1] + 32), earlier);
                high = _mm256_blendv_epi8(high, dlxi_avx2_load(in + rows[row] + 32), earlier);
            }
            _mm256_stream_si256(to + row, _mm256_min_epu8(low, most));
            _mm256_stream_si256(to + row + 1, _mm256_min_epu8(high, most));
        }
    }
}

static const dlxi_kernels dlxi_avx2 = {"avx2",
                                       32,
                                       &dlxi_sse2,
                                       dlxi_avx2_transpose,
                                       dlxi_avx2_zip,
                                       dlxi_avx2_transpose_wide,
                                       dlxi_avx2_reverse,
                                       dlxi_sse2_pack,
                                       dlxi_avx2_shuffle,
                                       dlxi_avx2_normalise,
                                       dlxi_avx2_scan,
                                       dlxi_avx2_stream,
                                       dlxi_avx2_stream_columns,
                                       dlxi_sse2_fence};
#endif

/* ---- src/cpu/neon.h -------------------------------------------------------------------------- */

/* NEON kernels, for AArch64. */

#ifdef DLXI_NEON
#include <arm_neon.h>

/* Interleaves the low halves of `a` and `b`, or the high ones. */
DLXI_INLINE uint8x16_t dlxi_neon_zip(uint8x16_t a, uint8x16_t b, bool high, int size) {
    if (size == 1) return high ? vzip2q_u8(a, b) : vzip1q_u8(a, b);
    if (size == 2) {
        const uint16x8_t x = vreinterpretq_u16_u8(a);
        const uint16x8_t y = vreinterpretq_u16_u8(b);
        return vreinterpretq_u8_u16(high ? vzip2q_u16(x, y) : vzip1q_u16(x, y));
    }
    if (size == 4) {
        const uint32x4_t x = vreinterpretq_u32_u8(a);
        const uint32x4_t y = vreinterpretq_u32_u8(b);
        return vreinterpretq_u8_u32(high ? vzip2q_u32(x, y) : vzip1q_u32(x, y));
    }
    const uint64x2_t x = vreinterpretq_u64_u8(a);
    const uint64x2_t y = vreinterpretq_u64_u8(b);
    return vreinterpretq_u8_u64(high ? vzip2q_u64(x, y) : vzip1q_u64(x, y));
}

/* Interleaves `count` rows at a time, by log2(count) perfect shuffles, and stores the resulting
 * vectors `spacing` apart. */
DLXI_INLINE void dlxi_neon_rows(dlxi_block b, int count, int64_t spacing, int size) {
    for (int64_t row = 0; row < b.height; row += count) {
        for (int64_t column = 0; column < b.width; column += DLXI_LANE / size) {
            uint8x16_t v[16];
            uint8x16_t next[16];
            DLXI_UNROLL
            for (int i = 0; i < count; i++)
                v[i] = vld1q_u8(b.in + (b.rows[row + i] + column * size));
            DLXI_UNROLL
            for (int round = 1; round < count; round *= 2) {
                DLXI_UNROLL
                for (int i = 0; i < count; i++)
                    next[i] = dlxi_neon_zip(v[i / 2], v[(i + count) / 2], i % 2 != 0, size);
                DLXI_UNROLL
                for (int i = 0; i < count; i++) v[i] = next[i];
            }
            DLXI_UNROLL
            for (int i = 0; i < count; i++)
                vst1q_u8(b.out + (column * b.pitch + row * size + i * spacing), v[i]);
        }
    }
}

DLXI_INLINE void dlxi_neon_squares(const dlxi_block *block, int size) {
    dlxi_neon_rows(*block, DLXI_LANE / size, block->pitch, size);
}

static void dlxi_neon_transpose(const dlxi_block *block, int64_t size) {
    DLXI_FOR_SIZE(size, dlxi_neon_squares, block)
}

DLXI_INLINE void dlxi_neon_dense(const dlxi_block *block, int height, int size) {
    if (height * size == DLXI_LANE)
        dlxi_neon_transpose(block, size);
    else
        dlxi_neon_rows(*block, height, DLXI_LANE, size);
}

static void dlxi_neon_zip_rows(const dlxi_block *block, int64_t size) {
    DLXI_FOR_ZIP(block->height, size, dlxi_neon_dense, block)
}

static void dlxi_neon_reverse(dlxi_byte *out, const dlxi_byte *end, int64_t bytes, int64_t size) {
    static const uint8_t index[DLXI_LANE] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint8x16_t picks = veorq_u8(vld1q_u8(index), vdupq_n_u8((uint8_t)(DLXI_LANE - size)));
    for (int64_t i = 0; i < bytes; i += DLXI_LANE)
        vst1q_u8(out + i, vqtbl1q_u8(vld1q_u8(end - DLXI_LANE - i), picks));
}

DLXI_INLINE void dlxi_neon_windows(dlxi_byte *out, const dlxi_byte *in, const dlxi_pattern *pattern,
                                   int64_t repeats, int fan, int depth) {
    for (int64_t lane = 0; lane < pattern->lanes; lane += fan) {
        uint8x16_t picks[DLXI_MAX_FAN * DLXI_MAX_FAN];
        DLXI_UNROLL
        for (int i = 0; i < fan * depth; i++) picks[i] = vld1q_u8(pattern->picks[lane * depth + i]);
        const int64_t *from = pattern->from + lane / fan * depth;
        for (int64_t repeat = 0; repeat < repeats; repeat++) {
            uint8x16_t windows[DLXI_MAX_DEPTH];
            DLXI_UNROLL
            for (int i = 0; i < depth; i++)
                windows[i] = vld1q_u8(in + (from[i] + repeat * pattern->from_step));
            DLXI_UNROLL
            for (int j = 0; j < fan; j++) {
                uint8x16_t v = vdupq_n_u8(0);
                DLXI_UNROLL
                for (int i = 0; i < depth; i++) v = vqtbx1q_u8(v, windows[i], picks[j * depth + i]);
                vst1q_u8(out + (pattern->to[lane + j] + repeat * pattern->to_step), v);
            }
        }
    }
}

static void dlxi_neon_shuffle(dlxi_byte *out, const dlxi_byte *in, const dlxi_pattern *pattern,
                              int64_t repeats) {
    DLXI_FOR_PATTERN(pattern, dlxi_neon_windows, out, in, pattern, repeats)
}

static void dlxi_neon_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += DLXI_LANE)
        vst1q_u8(out + i, vminq_u8(vld1q_u8(in + i), vdupq_n_u8(1)));
}

static bool dlxi_neon_scan(const dlxi_byte *in, int64_t bytes) {
    uint8x16_t seen = vdupq_n_u8(0);
    for (int64_t i = 0; i < bytes; i += DLXI_LANE) seen = vorrq_u8(seen, vld1q_u8(in + i));
    return vmaxvq_u8(seen) <= 1;
}

/* Ordinary stores: Arm's cores stream runs of whole lines of their own accord. */
static void dlxi_neon_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                             dlxi_ahead ahead) {
    const uint8x16_t most = vdupq_n_u8(bools ? 1 : 255);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        DLXI_UNROLL
        for (int i = 0; i < DLXI_LINE; i += DLXI_LANE)
            vst1q_u8(out + line + i, vminq_u8(vld1q_u8(in + line + i), most));
    }
}

static const dlxi_kernels dlxi_neon = {"neon",
                                       DLXI_LANE,
                                       NULL,
                                       dlxi_neon_transpose,
                                       dlxi_neon_zip_rows,
                                       dlxi_transpose_strided,
                                       dlxi_neon_reverse,
                                       dlxi_scalar_pack,
                                       dlxi_neon_shuffle,
                                       dlxi_neon_normalise,
                                       dlxi_neon_scan,
                                       dlxi_neon_stream,
                                       NULL,
                                       dlxi_scalar_fence};
#endif

/* Each one is better than those before it, and needs them. */
static const dlxi_kernels *const dlxi_sets[] = {
    &dlxi_scalar,
#ifdef DLXI_X86
    &dlxi_sse2,
#endif
#ifdef DLXI_HAS_AVX2
    &dlxi_avx2,
#endif
#ifdef DLXI_NEON
    &dlxi_neon,
#endif
};

#ifdef DLXI_X86
#if !DLXI_GNU
#include <intrin.h>
#endif

/* By hand, since __builtin_cpu_supports would need the compiler's own runtime library. */
static void dlxi_cpuid(int registers[4], int leaf) {
#if DLXI_GNU
    __asm__ __volatile__("cpuid"
                         : "=a"(registers[0]), "=b"(registers[1]), "=c"(registers[2]),
                           "=d"(registers[3])
                         : "a"(leaf), "c"(0));
#else
    __cpuidex(registers, leaf, 0);
#endif
}

static bool dlxi_system_saves_avx(void) {
#if DLXI_GNU
    unsigned saved = 0;
    __asm__ __volatile__("xgetbv" : "=a"(saved) : "c"(0) : "edx");
#else
    const unsigned saved = (unsigned)_xgetbv(0);
#endif
    return (saved & 6) == 6;
}

static int dlxi_detect_sets(void) {
    const int sse2 = 1 << 26;
    const int avx_and_xsave = 3 << 27;
    const int avx2 = 1 << 5;
    int registers[4];
    dlxi_cpuid(registers, 0);
    const int leaves = registers[0];
    dlxi_cpuid(registers, 1);
    if ((registers[3] & sse2) == 0) return 1;
    if (leaves < 7 || (registers[2] & avx_and_xsave) != avx_and_xsave || !dlxi_system_saves_avx())
        return 2;
    dlxi_cpuid(registers, 7);
    return (registers[1] & avx2) != 0 ? (int)DLXI_COUNT(dlxi_sets) : 2;
}

/* How many of dlxi_sets this CPU runs. Threads that race to find out store the same number. */
static int dlxi_usable_sets(void) {
    static volatile int cache;
#if DLXI_GNU
    int count = __atomic_load_n(&cache, __ATOMIC_RELAXED);
    if (count == 0) __atomic_store_n(&cache, count = dlxi_detect_sets(), __ATOMIC_RELAXED);
#else
    int count = cache;
    if (count == 0) cache = count = dlxi_detect_sets();
#endif
    return count;
}
#else
static int dlxi_usable_sets(void) { return (int)DLXI_COUNT(dlxi_sets); }
#endif

/* The tests define this, to force each set in turn. */
#ifndef DLXI_CHOOSE_SET
#define DLXI_CHOOSE_SET(best) (best)
#endif

DLXI_INLINE const dlxi_kernels *dlxi_best_kernels(void) {
    return dlxi_sets[DLXI_CHOOSE_SET(dlxi_usable_sets() - 1)];
}

/* ---- src/cpu/scout.h ------------------------------------------------------------------------- */

/* Prefetching. The hardware does it only while the source is being read. For reading to overlap
 * with writing, the lines of later tiles are asked for a few at a time, all through both. */

/* ---- src/cpu/tile.h -------------------------------------------------------------------------- */

/* The shape of the small tiles in which most copies move.
 *
 * A tile is some steps of the `main` loop. Each step yields one `unit`, the short loops inside
 * main, in each of a few destination rows, which are the loops that run fastest through the source.
 * A reversed vector has units of one element and one row; planes to pixels has units of three
 * elements; pixels to planes has three rows. */

#define DLXI_SHORT_RUN 1024 /* bytes of the destination that a tile takes whole */
#define DLXI_MAX_OFFSETS 256
#define DLXI_TILE_LOOPS 16 /* each has two steps or more: 8 in a unit, 6 of rows, and main */

typedef struct dlxi_tile {
    int64_t size;     /* of an element */
    int64_t elements; /* in a unit */
    int64_t unit;     /* bytes */
    int64_t rows;
    dlxi_loop cut; /* the last loop, whole: a tile may have room for only part of it */
    int unit_depth;
    int depth;
    dlxi_loop loops[DLXI_TILE_LOOPS]; /* the unit's, then main, then the rows' */
} dlxi_tile;

DLXI_INLINE const dlxi_loop *dlxi_main_loop(const dlxi_tile *tile) {
    return &tile->loops[tile->unit_depth];
}

DLXI_INLINE int dlxi_row_depth(const dlxi_tile *tile) { return tile->depth - tile->unit_depth - 1; }

/* Whether the innermost loop that is left should become part of the unit. */
static bool dlxi_belongs_to_unit(const dlxi_tile *tile, const dlxi_nest *nest) {
    const dlxi_loop *loop = &nest->loops[0];
    if (nest->depth < 2 || loop->dst_stride != tile->unit) return false;
    const int64_t bytes = tile->unit * loop->count;
    if (bytes <= DLXI_LINE) return true;
    /* A table with few columns: its rows are neighbours in the destination, so none is cut up. */
    return dlxi_fastest_in_source(nest, 0) == 1 && nest->loops[1].dst_stride == bytes &&
           bytes <= DLXI_SHORT_RUN && tile->elements * loop->count <= DLXI_MAX_OFFSETS;
}

/* Takes loops that run faster through the source than the walk through the destination does. */
static void dlxi_choose_rows(dlxi_tile *tile, dlxi_job *job, dlxi_nest *nest) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    uint64_t walk_step = dlxi_magnitude(main_loop->src_stride);
    int64_t row_bytes = dlxi_max(tile->unit, 3 * DLXI_LINE);
    /* A short main loop is moved whole, so the loops round it set the pace, unless they keep to so
     * few places in the source that the hardware can follow them all. */
    if (main_loop->count * tile->unit <= DLXI_SHORT_RUN && nest->depth > 0 &&
        tile->elements * dlxi_steps(nest->loops, dlxi_fastest_in_source(nest, 0)) >
            DLXI_MAX_STREAMS &&
        dlxi_magnitude(nest->loops[0].src_stride) > walk_step) {
        walk_step = dlxi_magnitude(nest->loops[0].src_stride);
        row_bytes += main_loop->count * tile->unit;
    }
    const int64_t most = dlxi_min(DLXI_STAGE_BYTES / (2 * DLXI_LINE + row_bytes), DLXI_MAX_ROWS);
    /* One loop that fits is read in one pass. Beyond that, more rows cost more than they gain. */
    const int64_t ample = dlxi_min(most, job->stream ? 32 : dlxi_max(DLXI_LINE / tile->size, 16));
    tile->rows = 1;
    tile->cut = *main_loop;
    while (2 * tile->rows <= most && tile->cut.count == tile->loops[tile->depth - 1].count) {
        const int next = dlxi_fastest_in_source(nest, 0);
        if (next < 0 || dlxi_magnitude(nest->loops[next].src_stride) >= walk_step) return;
        dlxi_loop *loop = &tile->loops[tile->depth++];
        *loop = tile->cut = dlxi_take_forward(job, nest, next);
        if (tile->rows > 1 || loop->count > most)
            loop->count = dlxi_even_part(loop->count, dlxi_max(ample / tile->rows, 2));
        tile->rows *= loop->count;
    }
}

/* Moves the loops of a tile out of the nest, which keeps those that run round it. */
static void dlxi_choose_tile(dlxi_tile *tile, dlxi_job *job, dlxi_nest *nest) {
    tile->size = tile->unit = nest->size;
    tile->elements = 1;
    tile->depth = 0;
    while (dlxi_belongs_to_unit(tile, nest)) {
        tile->elements *= nest->loops[0].count;
        tile->unit *= nest->loops[0].count;
        tile->loops[tile->depth++] = nest->loops[0];
        dlxi_remove_loop(nest, 0);
    }
    tile->unit_depth = tile->depth;
    tile->loops[tile->depth++] = nest->loops[0];
    dlxi_remove_loop(nest, 0);
    dlxi_choose_rows(tile, job, nest);
}

/* Splits the loops of a tile of `steps` steps into those that sweep one run of the source, with no
 * gap above `slack`, and the others. On return the former have `to` 0 and the latter `to` equal to
 * `from`, so that a cursor's `to` tells its run; which spans [*low, *high) from there. */
static void dlxi_find_runs(dlxi_loop *loops, int64_t *low, int64_t *high, const dlxi_tile *tile,
                           int64_t steps, int64_t slack) {
    for (int i = 0; i < tile->depth; i++) {
        loops[i] = tile->loops[i];
        loops[i].dst_stride = loops[i].src_stride;
    }
    loops[tile->unit_depth].count = steps;
    *low = 0;
    *high = tile->size;
    for (int i = 0; i < tile->depth; i++) {
        const int64_t reach = loops[i].dst_stride * (loops[i].count - 1);
        if (reach == 0 || (int64_t)dlxi_magnitude(loops[i].dst_stride) - slack > *high - *low)
            continue;
        *(reach < 0 ? low : high) += reach;
        loops[i].dst_stride = 0;
        i = -1; /* the longer run may now take in a loop that was passed over */
    }
}

/* ---- src/cpu/walk.h -------------------------------------------------------------------------- */

/* Walking over the tiles of a copy. */

typedef struct dlxi_walk {
    const dlxi_nest *outer;
    dlxi_loop main;
    int64_t steps;   /* of main in a tile, as a rule */
    int64_t granule; /* a rest of fewer steps than this joins the tile before it */
    dlxi_cursor at;  /* in the outer loops */
    int64_t step;    /* the tile's first */
    int64_t count;   /* its steps */
} dlxi_walk;

DLXI_INLINE void dlxi_size_tile(dlxi_walk *walk) {
    const int64_t rest = walk->main.count - walk->step;
    walk->count = rest < walk->steps + walk->granule ? rest : walk->steps;
}

static void dlxi_start_walk(dlxi_walk *walk, const dlxi_nest *outer, const dlxi_tile *tile,
                            int64_t steps, int64_t granule) {
    walk->outer = outer;
    walk->main = *dlxi_main_loop(tile);
    walk->steps = steps;
    walk->granule = granule;
    walk->step = 0;
    dlxi_rewind(&walk->at, outer->depth);
    dlxi_size_tile(walk);
}

/* After the last tile, the walk is at the first again and the result is false. */
DLXI_INLINE bool dlxi_next_tile(dlxi_walk *walk) {
    bool more = true;
    walk->step += walk->count;
    if (walk->step == walk->main.count) {
        walk->step = 0;
        more = dlxi_advance(&walk->at, walk->outer->loops, walk->outer->depth);
    }
    dlxi_size_tile(walk);
    return more;
}

DLXI_INLINE int64_t dlxi_tile_from(const dlxi_walk *walk) {
    return walk->at.src + walk->step * walk->main.src_stride;
}

DLXI_INLINE int64_t dlxi_tile_to(const dlxi_walk *walk) {
    return walk->at.dst + walk->step * walk->main.dst_stride;
}

#define DLXI_MAX_LINES 192
#define DLXI_PREFETCH_DISTANCE 2048
typedef struct dlxi_scout {
    dlxi_walk walk;
    int64_t count; /* lines in a tile */
    int64_t next;
    int64_t lines[DLXI_MAX_LINES];
} dlxi_scout;

DLXI_INLINE void dlxi_scout_passed(dlxi_scout *scout, int64_t lines) {
    scout->next += lines;
    if (scout->next < scout->count) return;
    scout->next = 0;
    (void)dlxi_next_tile(&scout->walk);
}

DLXI_INLINE void dlxi_scout_lines(dlxi_scout *scout, const dlxi_byte *src, int64_t lines) {
    while (lines > 0) {
        const int64_t from = dlxi_tile_from(&scout->walk);
        const int64_t count = dlxi_min(lines, scout->count - scout->next);
        const int64_t *next = scout->lines + scout->next;
        for (int64_t i = 0; i < count; i++) dlxi_prefetch(src, from + next[i]);
        dlxi_scout_passed(scout, count);
        lines -= count;
    }
}

/* Leaves as many of the `owed` lines as it can to a write of `bytes`, and prefetches the rest. */
DLXI_INLINE dlxi_ahead dlxi_scout_during(dlxi_scout *scout, const dlxi_byte *src, int64_t owed,
                                         const dlxi_byte *in, int64_t bytes) {
    dlxi_ahead ahead = {in, NULL};
    const int64_t written = (int64_t)((uint64_t)bytes / DLXI_LINE);
    const int64_t taken = dlxi_min(dlxi_min(owed, written), scout->count - scout->next);
    if (taken > 0 && scout->next + written < DLXI_MAX_LINES) {
        ahead.base = dlxi_address(src, (uint64_t)dlxi_tile_from(&scout->walk));
        ahead.lines = scout->lines + scout->next;
        dlxi_scout_passed(scout, taken);
        owed -= taken;
    }
    dlxi_scout_lines(scout, src, owed);
    return ahead;
}

/* Lists the lines of a tile of `steps` steps that starts at `start`, run by run. */
static void dlxi_list_lines(dlxi_scout *scout, const dlxi_tile *tile, int64_t steps,
                            int64_t start) {
    dlxi_loop loops[DLXI_TILE_LOOPS];
    int64_t low = 0;
    int64_t high = 0;
    dlxi_find_runs(loops, &low, &high, tile, steps, DLXI_LINE / 2);
    for (int i = 0; i < tile->depth; i++)
        if (loops[i].dst_stride == 0) loops[i].count = 1;
    /* A run's last line is the next tile's first, if that carries the run on. */
    const bool carried_on =
        loops[tile->unit_depth].dst_stride == 0 && steps < dlxi_main_loop(tile)->count;
    const bool backward = carried_on && dlxi_main_loop(tile)->src_stride < 0;
    const int64_t length = high - low + (carried_on ? 0 : DLXI_LINE - 1);
    dlxi_cursor run;
    dlxi_rewind(&run, tile->depth);
    scout->count = scout->next = 0;
    do {
        for (int64_t at = 0; at < length && scout->count < DLXI_MAX_LINES; at += DLXI_LINE)
            scout->lines[scout->count++] =
                start + run.dst + (backward ? high - 1 - at : dlxi_min(low + at, high - 1));
    } while (scout->count < DLXI_MAX_LINES && dlxi_advance(&run, loops, tile->depth));
    for (int64_t i = scout->count; i < DLXI_MAX_LINES; i++) scout->lines[i] = scout->lines[i - 1];
}

/* Sets off ahead of `walk`. */
static void dlxi_start_scout(dlxi_scout *scout, const dlxi_walk *walk, const dlxi_tile *whole) {
    dlxi_tile tile = *whole;
    const int64_t tile_bytes = walk->count * tile.unit * tile.rows;
    int64_t lead = 1 + DLXI_PREFETCH_DISTANCE / tile_bytes;
    scout->walk = *walk;
    /* Memory is faster forward, so a short reversed loop is fetched whole before it is needed. */
    int64_t start = 0;
    const int64_t reach = walk->main.src_stride * (walk->main.count - 1);
    if (reach < 0 && reach > -4 * DLXI_READ_RUN) {
        start = reach;
        scout->walk.main.src_stride = tile.loops[tile.unit_depth].src_stride =
            -walk->main.src_stride;
        lead += (walk->main.count - 1) / walk->steps;
    }
    for (int64_t i = 0; i < lead; i++) (void)dlxi_next_tile(&scout->walk);
    dlxi_list_lines(scout, &tile, walk->count, start);
}

/* ---- src/cpu/tiled.h ------------------------------------------------------------------------- */

/* The tiled route: small tiles go straight to the destination, or gather in a buffer on the stack
 * from which they are streamed, normalised or scattered. */

/* ---- src/cpu/producer.h ---------------------------------------------------------------------- */

/* Producing one tile in the destination's order, with the best kernel for its structure. */

/* ---- src/cpu/pattern.h ----------------------------------------------------------------------- */

/* Turns a tile of short axes into byte shuffles: whatever repeats within a few lanes. */

/* Where the bytes of one group come from, and where the run of the source that each lies in ends.
 */
typedef struct dlxi_sources {
    int64_t from[DLXI_MAX_FAN * DLXI_LANE];
    int64_t run_end[DLXI_MAX_FAN * DLXI_LANE];
} dlxi_sources;

/* Lays windows over the bytes of a group, from the lowest up and within their runs. False if
 * pattern->depth are not enough. */
static bool dlxi_cover(dlxi_pattern *pattern, int64_t group, const dlxi_sources *sources) {
    const int64_t bytes = pattern->fan * DLXI_LANE;
    int64_t *windows = pattern->from + group * pattern->depth;
    uint64_t missing = UINT64_MAX >> (64 - bytes);
    for (int64_t window = 0; window < pattern->depth; window++) {
        int64_t lowest = -1;
        for (int64_t i = 0; i < bytes; i++)
            if ((missing >> i & 1) != 0 && (lowest < 0 || sources->from[i] < sources->from[lowest]))
                lowest = i;
        /* A spare window loads what the first does, and nothing is picked from it. */
        windows[window] =
            lowest < 0 ? windows[0]
                       : dlxi_min(sources->from[lowest], sources->run_end[lowest] - DLXI_LANE);
        for (int64_t i = 0; i < bytes; i++) {
            const int64_t lane = group * pattern->fan + i / DLXI_LANE;
            const uint64_t pick = (uint64_t)(sources->from[i] - windows[window]);
            const bool covered = (missing >> i & 1) != 0 && pick < DLXI_LANE;
            pattern->picks[lane * pattern->depth + window][i % DLXI_LANE] =
                covered ? (dlxi_byte)pick : DLXI_NO_PICK;
            if (covered) missing &= ~(UINT64_C(1) << i);
        }
    }
    return missing == 0;
}

/* Tries a pattern of this fan and depth. `loops` and `run_end` come from dlxi_find_runs. */
static bool dlxi_try_pattern(dlxi_pattern *pattern, int64_t fan, int64_t depth,
                             const dlxi_tile *tile, const dlxi_loop *loops, int64_t run_end) {
    if (pattern->lanes * depth > DLXI_MAX_PICKS) return false;
    pattern->fan = fan;
    pattern->depth = depth;
    dlxi_cursor at;
    dlxi_rewind(&at, tile->depth);
    int64_t byte = 0;
    for (int64_t group = 0; group * fan < pattern->lanes; group++) {
        dlxi_sources sources;
        for (int64_t i = 0; i < fan * DLXI_LANE; i++) {
            sources.from[i] = at.src + byte;
            sources.run_end[i] = at.dst + run_end;
            if (++byte < tile->size) continue;
            byte = 0;
            (void)dlxi_advance(&at, loops, tile->depth);
        }
        if (!dlxi_cover(pattern, group, &sources)) return false;
    }
    return true;
}

/* Returns the steps of main in one repeat, or 0 if there is no pattern of at most `most_depth`.
 * The rows of the result are `pitch` apart. */
static int64_t dlxi_find_pattern(dlxi_pattern *pattern, const dlxi_tile *tile, int64_t pitch,
                                 int64_t most_depth) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    dlxi_loop loops[DLXI_TILE_LOOPS];
    int64_t steps = 1;
    int64_t low = 0;
    int64_t high = 0;
    for (;; steps *= 2) {
        if (steps > dlxi_min(main_loop->count, DLXI_LANE)) return 0;
        dlxi_find_runs(loops, &low, &high, tile, steps, 0);
        if (steps * tile->unit % DLXI_LANE == 0 && high - low >= DLXI_LANE) break;
    }
    const int64_t per_row = steps * tile->unit / DLXI_LANE;
    const int64_t lanes = pattern->lanes = per_row * tile->rows;
    bool found =
        lanes <= DLXI_MAX_FAN && dlxi_try_pattern(pattern, lanes, lanes, tile, loops, high);
    for (int64_t depth = 1; !found && depth <= most_depth; depth *= 2)
        found = dlxi_try_pattern(pattern, 1, depth, tile, loops, high);
    if (!found) return 0;
    pattern->from_step = steps * main_loop->src_stride;
    pattern->to_step = steps * tile->unit;
    for (int64_t lane = 0; lane < lanes; lane++)
        pattern->to[lane] = (int32_t)(lane / per_row * pitch + lane % per_row * DLXI_LANE);
    return steps;
}

typedef enum dlxi_method {
    DLXI_BY_PATTERN,
    DLXI_BY_UNITS, /* for each row, transposes the elements of the unit with the steps of main */
    DLXI_BY_ROWS,  /* transposes the elements of all steps with the rows */
    DLXI_BY_STEPS  /* gathers along main, for each row and each element of the unit */
} dlxi_method;

typedef struct dlxi_producer {
    dlxi_tile tile;
    dlxi_method method;
    int64_t granule;   /* steps that the kernel takes at a time */
    int64_t pitch;     /* from one row of the result to the next */
    int64_t even_rows; /* so many at a time keep to one stride in the source */
    int64_t row_from[DLXI_MAX_ROWS];
    int64_t row_to[DLXI_MAX_ROWS];
    union {
        dlxi_pattern pattern;
        int64_t offsets[DLXI_MAX_OFFSETS]; /* in the source, of the first elements of a row */
    } by;
} dlxi_producer;

static void dlxi_list_rows(dlxi_producer *producer) {
    const dlxi_tile *tile = &producer->tile;
    const dlxi_loop *loops = dlxi_main_loop(tile) + 1;
    dlxi_cursor at;
    dlxi_rewind(&at, dlxi_row_depth(tile));
    int64_t row = 0;
    do {
        producer->row_from[row] = at.src;
        producer->row_to[row++] = at.dst;
    } while (dlxi_advance(&at, loops, dlxi_row_depth(tile)));
    producer->even_rows = 1;
    for (int i = 0; i < dlxi_row_depth(tile) &&
                    loops[i].src_stride == producer->even_rows * loops[0].src_stride;
         i++)
        producer->even_rows *= loops[i].count;
}

/* `room` is the bytes of one row that a tile may take; `worth_planning`, whether the copy is long
 * enough to repay the search for a pattern. */
static void dlxi_choose_method(dlxi_producer *producer, const dlxi_kernels *kernels, int64_t room,
                               bool worth_planning) {
    const dlxi_tile *tile = &producer->tile;
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const int64_t size = tile->size;
    const int64_t step = (int64_t)dlxi_magnitude(main_loop->src_stride);
    const int64_t most_steps = dlxi_min(main_loop->count, room / tile->unit);
    const bool zips = main_loop->src_stride == size && dlxi_can_zip(tile->elements, size);
    int64_t most_depth = 2; /* a deeper pattern loses to a transposing kernel */
    producer->granule = 1;
    if (tile->rows > 1 && dlxi_can_transpose(tile->elements * most_steps, producer->even_rows,
                                             producer->row_from[1], size)) {
        producer->method = DLXI_BY_ROWS;
        producer->granule = (kernels->vector + tile->unit - 1) / tile->unit;
    } else if (zips || dlxi_can_transpose(tile->elements, most_steps, step, size)) {
        producer->method = DLXI_BY_UNITS;
        producer->granule = (zips ? kernels->vector : DLXI_LANE) / size;
        if (zips) most_depth = 0;
    } else {
        /* Element by element, so along whichever is longer. */
        producer->method =
            producer->even_rows > most_steps && tile->rows > 1 ? DLXI_BY_ROWS : DLXI_BY_STEPS;
        const bool reverses = tile->elements == 1 && step == size && dlxi_has_kernels_for(size);
        most_depth =
            size >= DLXI_LANE || (reverses && most_steps * size >= DLXI_LANE) ? 0 : DLXI_MAX_DEPTH;
    }
    if (2 * producer->granule * tile->unit > room) producer->granule = 1;
    if (!worth_planning || kernels->shuffle == NULL || most_depth == 0) return;
    const int64_t steps =
        kernels->vector / DLXI_LANE *
        dlxi_find_pattern(&producer->by.pattern, tile, producer->pitch, most_depth);
    if (steps == 0 || steps > main_loop->count || 2 * steps * tile->unit > room) return;
    producer->method = DLXI_BY_PATTERN;
    producer->granule = steps;
}

/* Lists the offsets that the method needs for tiles of up to `steps` steps. */
static void dlxi_list_offsets(dlxi_producer *producer, int64_t steps) {
    if (producer->method == DLXI_BY_PATTERN) return;
    const dlxi_tile *tile = &producer->tile;
    int64_t *offsets = producer->by.offsets;
    int64_t listed = 1;
    offsets[0] = 0;
    /* Each loop repeats what those inside it have listed. */
    for (int i = 0; i < tile->unit_depth + (producer->method == DLXI_BY_ROWS ? 1 : 0); i++) {
        const int64_t count = i < tile->unit_depth ? tile->loops[i].count : steps;
        for (int64_t first = 0; first < listed; first++)
            for (int64_t step = 1; step < count; step++)
                offsets[first + step * listed] = offsets[first] + step * tile->loops[i].src_stride;
        listed *= count;
    }
}

DLXI_INLINE void dlxi_produce_by_pattern(const dlxi_producer *producer, const dlxi_kernels *kernels,
                                         dlxi_byte *out, const dlxi_byte *in, int64_t steps) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t lanes = kernels->vector / DLXI_LANE;
    const int64_t granules = (int64_t)((uint32_t)steps / (uint32_t)producer->granule);
    const int64_t last = steps - producer->granule;
    kernels->shuffle(out, in, &producer->by.pattern, granules * lanes);
    if (granules * producer->granule < steps)
        kernels->shuffle(out + last * tile->unit, in + last * dlxi_main_loop(tile)->src_stride,
                         &producer->by.pattern, lanes);
}

DLXI_INLINE void dlxi_produce_row(const dlxi_producer *producer, const dlxi_kernels *kernels,
                                  dlxi_byte *out, const dlxi_byte *in, int64_t steps) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t step = dlxi_main_loop(tile)->src_stride;
    if (tile->elements == 1 && tile->size <= DLXI_LANE) {
        dlxi_gather(kernels, out, in, step, steps, tile->size);
        return;
    }
    /* Transposing kernels read forward, so a reversed main loop is written from its far end. */
    const bool turned = step < 0 && producer->method == DLXI_BY_UNITS;
    const int64_t first = turned ? steps - 1 : 0;
    const dlxi_block block = {out + first * tile->unit, turned ? -tile->unit : tile->unit,
                              in + first * step,        producer->by.offsets,
                              tile->elements,           steps};
    dlxi_transpose(kernels, &block, turned ? -step : step, tile->size);
}

/* Writes exactly `steps` units to each row at `out`. */
static void dlxi_produce(const dlxi_producer *producer, const dlxi_kernels *kernels, dlxi_byte *out,
                         const dlxi_byte *in, int64_t steps) {
    const dlxi_tile *tile = &producer->tile;
    if (producer->method == DLXI_BY_PATTERN) {
        dlxi_produce_by_pattern(producer, kernels, out, in, steps);
    } else if (producer->method == DLXI_BY_ROWS) {
        for (int64_t row = 0; row < tile->rows; row += producer->even_rows) {
            const dlxi_block block = {out + row * producer->pitch,  producer->pitch,
                                      in + producer->row_from[row], producer->by.offsets,
                                      steps * tile->elements,       producer->even_rows};
            dlxi_transpose(kernels, &block, producer->row_from[1], tile->size);
        }
    } else {
        for (int64_t row = 0; row < tile->rows; row++)
            dlxi_produce_row(producer, kernels, out + row * producer->pitch,
                             in + producer->row_from[row], steps);
    }
}

#include <string.h>

#define DLXI_PATTERN_BYTES 16384     /* a shorter copy does not repay the search for a pattern */
#define DLXI_DIRECT_TILE_BYTES 16384 /* half of a first-level cache */

/* Rows of tiles that continue each other. Before each row lies the last line's worth flushed. */
typedef struct dlxi_stage {
    dlxi_byte *rows;
    dlxi_byte *dst; /* where the first row goes */
    int64_t bytes;  /* in each row */
    int64_t full;   /* so many are flushed */
    bool continues;
    int64_t owed; /* lines that the scout is to prefetch during the flush */
} dlxi_stage;

static void dlxi_flush(dlxi_stage *stage, const dlxi_job *job, const dlxi_producer *producer,
                       dlxi_scout *scout, bool continued) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t step = dlxi_main_loop(tile)->dst_stride;
    const int64_t share = tile->rows == 1 ? stage->owed : stage->owed / tile->rows + 1;
    for (int64_t row = 0; row < tile->rows; row++) {
        dlxi_byte *in = stage->rows + row * producer->pitch;
        dlxi_byte *out = stage->dst + producer->row_to[row];
        const int64_t lines = dlxi_min(share, stage->owed);
        stage->owed -= lines;
        if (step == tile->unit) {
            dlxi_write(job, out, in, stage->bytes, stage->continues, continued,
                       dlxi_scout_during(scout, job->src, lines, in, stage->bytes));
            if (continued) memcpy(in - DLXI_LINE, in + stage->bytes - DLXI_LINE, DLXI_LINE);
        } else {
            dlxi_scout_lines(scout, job->src, lines);
            if (job->bools) dlxi_normalise(job->kernels, in, in, stage->bytes);
            dlxi_move_strided(out, step, in, tile->unit, stage->bytes / tile->unit, tile->unit);
        }
    }
    stage->continues = continued;
    stage->bytes = 0;
}

static void dlxi_run_staged(const dlxi_job *job, const dlxi_producer *producer, dlxi_walk *walk,
                            int64_t full) {
    const dlxi_tile *tile = &producer->tile;
    const bool scatters = walk->main.dst_stride != tile->unit;
    dlxi_byte buffer[DLXI_STAGE_BYTES + DLXI_LINE];
    dlxi_stage stage = {dlxi_align_to_line(buffer) + DLXI_LINE, NULL, 0, full, false, 0};
    dlxi_scout scout;
    scout.count = scout.next = 0;
    if (job->stream) dlxi_start_scout(&scout, walk, tile);
    do {
        dlxi_byte *dst = job->dst + dlxi_tile_to(walk);
        if (stage.bytes > 0 && (scatters || dst != stage.dst + stage.bytes))
            dlxi_flush(&stage, job, producer, &scout, false);
        else if (stage.bytes >= stage.full)
            dlxi_flush(&stage, job, producer, &scout, true);
        if (stage.bytes == 0) stage.dst = dst;
        const int64_t now = scout.count / 2;
        dlxi_scout_lines(&scout, job->src, now);
        stage.owed += scout.count - now;
        dlxi_produce(producer, job->kernels, stage.rows + stage.bytes,
                     job->src + dlxi_tile_from(walk), walk->count);
        stage.bytes += walk->count * tile->unit;
    } while (dlxi_next_tile(walk));
    dlxi_flush(&stage, job, producer, &scout, false);
}

static void dlxi_run_direct(const dlxi_job *job, const dlxi_producer *producer, dlxi_walk *walk) {
    do {
        dlxi_produce(producer, job->kernels, job->dst + dlxi_tile_to(walk),
                     job->src + dlxi_tile_from(walk), walk->count);
    } while (dlxi_next_tile(walk));
}

/* Writing one tile should overlap with reading the next, so a tile is as small as it can be while
 * it reads and writes some whole lines in each place. */
static int64_t dlxi_staged_tile_bytes(const dlxi_tile *tile) {
    const int64_t step = (int64_t)dlxi_magnitude(dlxi_main_loop(tile)->src_stride);
    const bool many_runs = tile->rows > DLXI_MAX_FAN || tile->size > DLXI_LINE ||
                           (tile->elements > DLXI_MAX_STREAMS / 2 && step < tile->unit);
    const bool sparse = step >= 2 * tile->unit * tile->rows;
    return many_runs ? 4096 : sparse ? 1024 : 3072;
}

/* The steps in a tile of about `bytes`, of which each row may take `room`. */
static int64_t dlxi_steps_per_tile(const dlxi_producer *producer, int64_t bytes, int64_t room) {
    const dlxi_tile *tile = &producer->tile;
    const int64_t granule = producer->granule;
    int64_t most = room / tile->unit;
    if (producer->method == DLXI_BY_ROWS) most = dlxi_min(most, DLXI_MAX_OFFSETS / tile->elements);
    /* Where a kernel is called for each row, it needs enough to do. */
    int64_t wanted = bytes / (tile->unit * tile->rows);
    if (producer->method == DLXI_BY_STEPS) wanted = dlxi_max(wanted, 256 / tile->size);
    if (producer->method == DLXI_BY_UNITS && tile->rows > 1) wanted = most;
    const int64_t steps = dlxi_min(wanted + granule - 1, most - (granule - 1)) / granule * granule;
    return granule > 1 ? dlxi_max(steps, granule)
                       : dlxi_even_part(dlxi_main_loop(tile)->count, dlxi_max(steps, 1));
}

/* For a nest of at least one loop, of elements that fit the stage. */
DLXI_NOINLINE void dlxi_move_tiled(dlxi_job job, dlxi_nest *nest, int64_t bytes) {
    dlxi_producer producer;
    const dlxi_tile *tile = &producer.tile;
    dlxi_choose_tile(&producer.tile, &job, nest);
    dlxi_list_rows(&producer);
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const int64_t row_step = dlxi_row_depth(tile) > 0 ? main_loop[1].dst_stride : 0;
    /* A pattern notes where its rows go in 32 bits. */
    const bool direct = !job.stream && !job.bools && main_loop->dst_stride == tile->unit &&
                        dlxi_row_depth(tile) <= 1 && dlxi_magnitude(row_step) <= INT32_MAX / 128;
    const int64_t stage_pitch = DLXI_STAGE_BYTES / tile->rows & -DLXI_LINE;
    const int64_t room = direct ? DLXI_STAGE_BYTES : stage_pitch - 2 * DLXI_LINE;
    producer.pitch = direct ? row_step : stage_pitch;
    dlxi_choose_method(&producer, job.kernels, room, DLXI_AT_LEAST(bytes, DLXI_PATTERN_BYTES));
    const int64_t steps = dlxi_steps_per_tile(
        &producer, direct ? DLXI_DIRECT_TILE_BYTES : dlxi_staged_tile_bytes(tile), room);
    const int64_t most_steps = dlxi_min(steps + producer.granule - 1, main_loop->count);
    dlxi_list_offsets(&producer, most_steps);
    /* A stage that is not yet full has room for one more tile. */
    const int64_t full =
        dlxi_min(DLXI_WRITE_RUN, stage_pitch - DLXI_LINE - most_steps * tile->unit + 1);

    dlxi_walk walk;
    dlxi_start_walk(&walk, nest, tile, steps, producer.granule);
    const int64_t taken = tile->loops[tile->depth - 1].count;
    for (int64_t done = 0; done < tile->cut.count; done += taken) {
        /* The last part is moved back to end with its loop, and some rows are written twice. */
        const int64_t first = dlxi_min(done, tile->cut.count - taken);
        dlxi_job part = job;
        part.src += first * tile->cut.src_stride;
        part.dst += first * tile->cut.dst_stride;
        if (direct)
            dlxi_run_direct(&part, &producer, &walk);
        else
            dlxi_run_staged(&part, &producer, &walk, full);
    }
}

#include <string.h>

#define DLXI_TINY_ELEMENTS 64       /* up to here, choosing a tile costs more than it saves */
#define DLXI_LONG_RUN 2048          /* bytes: an element so wide needs no tile */
#define DLXI_STREAM_BYTES (4 << 20) /* a result so large would not stay in cache anyway */
#define DLXI_TASK_BYTES (512 << 10) /* less does not repay waking a thread */
#define DLXI_MAX_TASKS 64

/* One element at a time, straight from the source. */
static void dlxi_move_runs(const dlxi_job *job, const dlxi_nest *nest) {
    const int64_t distance = dlxi_min(DLXI_PREFETCH_DISTANCE, nest->size);
    const int64_t body = nest->size - distance;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth);
    for (bool more = true; more;) {
        dlxi_byte *out = job->dst + at.dst;
        const dlxi_byte *in = job->src + at.src;
        more = dlxi_advance(&at, nest->loops, nest->depth);
        /* While the end of this run is written, the start of the next one is prefetched. */
        const int64_t split = job->stream && body >= DLXI_LINE ? body : 0;
        const dlxi_ahead further = {dlxi_address(in, (uint64_t)distance), NULL};
        const dlxi_ahead next = {job->src + at.src, NULL};
        if (split > 0) dlxi_write(job, out, in, split, false, true, further);
        dlxi_write(job, out + split, in + split, nest->size - split, split > 0, false, next);
    }
}

DLXI_INLINE void dlxi_move_tiny(dlxi_byte *dst, const dlxi_byte *src, const dlxi_nest *nest) {
    const dlxi_loop inner = nest->loops[0];
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    do {
        dlxi_move_strided(dst + at.dst, inner.dst_stride, src + at.src, inner.src_stride,
                          inner.count, nest->size);
    } while (dlxi_advance(&at, nest->loops + 1, nest->depth - 1));
}

DLXI_INLINE int64_t dlxi_nest_bytes(const dlxi_nest *nest) {
    return dlxi_steps(nest->loops, nest->depth) * nest->size;
}

/* On this thread. `scratch` may be NULL. */
static void dlxi_move_share(dlxi_job job, dlxi_nest *nest, dlxi_byte *scratch) {
    dlxi_waiting waiting;
    if (job.stream) {
        memset(&waiting, 0, sizeof waiting);
        job.waiting = &waiting;
    }
    if (nest->depth == 0 || nest->size >= DLXI_LONG_RUN)
        dlxi_move_runs(&job, nest);
    else if (scratch != NULL && dlxi_suits_bands(job, nest))
        dlxi_move_banded(job, nest, scratch);
    else
        dlxi_move_tiled(job, nest, dlxi_nest_bytes(nest));
    if (!job.stream) return;
    for (int i = 0; i < DLXI_MAX_WAITING; i++) (void)dlxi_write_oldest(&waiting);
    job.kernels->fence();
}

typedef struct dlxi_tasks {
    dlxi_job job;
    const dlxi_nest *nest;
    int loop; /* that is shared out; -1: the bytes of the element */
    int64_t count;
    dlxi_byte *scratch; /* for all of them, or NULL */
} dlxi_tasks;

static void dlxi_run_task(void *arg, size_t index) {
    const dlxi_tasks *tasks = (const dlxi_tasks *)arg;
    const int64_t task = (int64_t)index;
    dlxi_job job = tasks->job;
    dlxi_nest nest = *tasks->nest;
    dlxi_loop bytes = {nest.size, 1, 1};
    dlxi_loop *loop = tasks->loop < 0 ? &bytes : &nest.loops[tasks->loop];
    const int64_t share = loop->count / tasks->count;
    const int64_t longer = loop->count % tasks->count;
    const int64_t first = task * share + dlxi_min(task, longer);
    job.src += first * loop->src_stride;
    job.dst += first * loop->dst_stride;
    loop->count = share + (task < longer ? 1 : 0);
    nest.size = bytes.count;
    if (tasks->loop >= 0 && loop->count == 1) dlxi_remove_loop(&nest, tasks->loop);
    dlxi_move_share(job, &nest,
                    tasks->scratch != NULL ? tasks->scratch + task * DLXI_SCRATCH_BYTES : NULL);
}

/* Whether no two elements of the destination share a byte, which threads would race for. */
static bool dlxi_writes_once(const dlxi_nest *nest) {
    int64_t span = nest->size;
    for (int i = 0; i < nest->depth; i++) {
        if (nest->loops[i].dst_stride < span) return false;
        span += nest->loops[i].dst_stride * (nest->loops[i].count - 1);
    }
    return true;
}

/* Picks the loop that shares out most evenly while leaving long runs on both sides. */
static void dlxi_share_out(dlxi_tasks *tasks, int64_t threads) {
    const dlxi_nest *nest = tasks->nest;
    const dlxi_loop bytes = {nest->size, 1, 1};
    int64_t best = -1;
    for (int i = -1; i < nest->depth; i++) {
        const dlxi_loop *loop = i < 0 ? &bytes : &nest->loops[i];
        const int64_t share = (loop->count - 1) / threads + 1;
        const int64_t from =
            loop->src_stride == 0 ? loop->dst_stride : (int64_t)dlxi_magnitude(loop->src_stride);
        const int64_t run =
            dlxi_min(share, 65536) * dlxi_min(dlxi_min(from, loop->dst_stride), 65536);
        /* The speed-up, in sixteenths; a run loses as much to its start as 512 bytes take. */
        const int64_t speedup = 16 * (loop->count / share) + 16 * (loop->count % share) / share;
        const int64_t score = speedup * (1024 * run / (run + 512));
        if (score < best || loop->count < 2) continue;
        best = score;
        tasks->loop = i;
        tasks->count = dlxi_min(threads, loop->count);
    }
}

DLXI_NOINLINE void dlxi_move_planned(dlxi_job job, dlxi_nest *nest, const dlx_env *env) {
    const int64_t bytes = dlxi_nest_bytes(nest);
    job.kernels = dlxi_best_kernels();
    job.stream = DLXI_AT_LEAST(bytes, DLXI_STREAM_BYTES);
    dlxi_tasks tasks = {job, nest, -1, 1, NULL};
    int64_t threads = 1;
    while (env->executor.run != NULL && (size_t)threads < env->executor.threads &&
           threads < DLXI_MAX_TASKS && DLXI_AT_LEAST(bytes, (threads + 1) * DLXI_TASK_BYTES))
        threads++;
    if (threads > 1 && dlxi_writes_once(nest)) dlxi_share_out(&tasks, threads);

    /* If there is no scratch memory to be had, the tiled route does without. */
    const size_t scratch_bytes = (size_t)(tasks.count * DLXI_SCRATCH_BYTES);
    if (job.stream && dlxi_suits_bands(job, nest))
        tasks.scratch = (dlxi_byte *)dlxi_allocate(&env->allocator, scratch_bytes, DLXI_LINE);
    if (tasks.count > 1)
        env->executor.run(env->executor.context, (size_t)tasks.count, dlxi_run_task, &tasks);
    else
        dlxi_move_share(job, nest, tasks.scratch);
    if (tasks.scratch != NULL)
        dlxi_deallocate(env->allocator, tasks.scratch, scratch_bytes, DLXI_LINE);
}

/* The loops start at `dst` and `src`. The nest is used up. */
DLXI_INLINE void dlxi_move(dlxi_byte *dst, const dlxi_byte *src, dlxi_nest *nest, bool bools,
                           const dlx_env *env) {
    if (!bools && nest->depth > 0 && nest->size < DLXI_LONG_RUN &&
        !DLXI_AT_LEAST(dlxi_steps(nest->loops, nest->depth), DLXI_TINY_ELEMENTS + 1)) {
        dlxi_move_tiny(dst, src, nest);
        return;
    }
    const dlxi_job job = {NULL, dst, src, bools, false, NULL};
    dlxi_move_planned(job, nest, env);
}

/* Copies between valid host views that have elements, equal shapes and no byte in common. */
static void dlxi_copy_apart(const dlx_view *dst, const dlx_view *src, const dlx_env *env) {
    dlxi_nest nest;
    if (dlxi_build_nest(&nest, dst, src))
        dlxi_move(dlxi_pointer(nest.dst), dlxi_pointer(nest.src), &nest, nest.bools, env);
    else
        dlxi_move_bits(dlxi_pointer(dlxi_start(dst)), dlxi_pointer(dlxi_start(src)), &nest,
                       dlxi_max(dlxi_pitch_bits(dst), nest.size));
}

DLXI_NOINLINE dlx_status dlxi_copy_through_temporary(const dlx_view *dst, const dlx_view *src,
                                                     uint64_t count, const dlx_env *env,
                                                     dlx_error *err) {
    dlx_view temporary;
    dlx_owner owner;
    uint64_t bytes = 0;
    dlxi_assign(&temporary, dst);
    dlxi_lay_out(&temporary, DLX_LAYOUT_DENSE);
    temporary.byte_offset = 0;
    (void)dlxi_dense_bytes(&bytes, dst, count); /* validation has seen that it fits */
    DLXI_TRY(dlxi_new_storage(&temporary, &owner, bytes, 64, env, err));
    dlxi_copy_apart(&temporary, src, env);
    dlxi_copy_apart(dst, &temporary, env);
    owner.release(owner.context);
    return DLX_OK;
}

DLX_API dlx_status dlx_copy(const dlx_view *dst, const dlx_view *src, const dlx_env *env,
                            dlx_error *err) {
    DLXI_REQUIRE(dst, err);
    DLXI_REQUIRE(src, err);
    dlxi_span dst_span;
    dlxi_span src_span;
    DLXI_TRY(dlxi_resolve_env(&env, err));
    DLXI_TRY(dlxi_validate(&dst_span, dst, err));
    DLXI_TRY(dlxi_validate(&src_span, src, err));
    DLXI_TRY(dlxi_check_copy(dst, src, dst_span.count == 0, err));
    if (dst_span.count == 0) return DLX_OK;
    if (!dlxi_is_host(dst->device) || !dlxi_is_host(src->device))
        return DLXI_FAIL(
            DLX_ERROR_DEVICE, err, dlxi_is_host(dst->device) ? src : dst,
            "is out of the CPU's reach; use dlx_cuda_copy or dlx_cuda_conform, or that "
            "device's own library");
    if (dlxi_may_overlap(dst, &dst_span, src, &src_span))
        return dlxi_copy_through_temporary(dst, src, dst_span.count, env, err);
    dlxi_copy_apart(dst, src, env);
    return DLX_OK;
}

/* ---- src/cpu/scan.h -------------------------------------------------------------------------- */

/* Finding out whether bools are all 0 or 1, in time that goes by their memory, not their number. */

#include <string.h>

/* Fuses loops that overlap, as sliding windows do: a scan need not see a byte twice. */
static void dlxi_fuse_windows(dlxi_nest *nest) {
    dlxi_loop *loops = nest->loops;
    while (nest->depth > 0 && loops[0].dst_stride <= nest->size) {
        nest->size += loops[0].dst_stride * (loops[0].count - 1);
        dlxi_remove_loop(nest, 0);
    }
}

static bool dlxi_walk_is_clean(const dlxi_byte *base, const dlxi_nest *nest) {
    const dlxi_kernels *kernels = dlxi_best_kernels();
    const dlxi_loop once = {1, 0, 0};
    const dlxi_loop inner = nest->depth > 0 ? nest->loops[0] : once;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    do {
        for (int64_t i = 0; i < inner.count; i++) {
            const dlxi_byte *run = base + at.dst + i * inner.dst_stride;
            if (nest->size == 1 ? *run > 1 : !dlxi_run_is_clean(kernels, run, nest->size))
                return false;
        }
    } while (dlxi_advance(&at, nest->loops + 1, nest->depth - 1));
    return true;
}

/* Adds to a bit set each member plus `shift`. Downwards, so that nothing is shifted twice. */
static void dlxi_spread(uint64_t *set, int64_t words, int64_t shift) {
    const int64_t whole = shift / 64;
    const unsigned part = (unsigned)(shift % 64);
    for (int64_t i = words - 1; i >= whole; i--) {
        const uint64_t carried = part != 0 && i > whole ? set[i - whole - 1] >> (64 - part) : 0;
        set[i] |= set[i - whole] << part | carried;
    }
}

/* Marks where runs start, doubling the steps covered by each loop, and then reads each run once. */
static bool dlxi_marked_are_clean(const dlxi_byte *base, const dlxi_nest *nest, uint64_t *set,
                                  int64_t words) {
    memset(set, 0, (size_t)words * sizeof *set);
    set[0] = 1;
    for (int i = 0; i < nest->depth; i++) {
        for (int64_t covered = 1; covered < nest->loops[i].count;) {
            const int64_t more = dlxi_min(covered, nest->loops[i].count - covered);
            dlxi_spread(set, words, more * nest->loops[i].dst_stride);
            covered += more;
        }
    }
    const dlxi_kernels *kernels = dlxi_best_kernels();
    int64_t seen = 0;
    for (int64_t start = 0; start < 64 * words; start++) {
        if ((set[start / 64] >> start % 64 & 1) == 0) continue;
        seen = dlxi_max(seen, start);
        if (!dlxi_run_is_clean(kernels, base + seen, start + nest->size - seen)) return false;
        seen = start + nest->size;
    }
    return true;
}

/* For a valid host view with elements, of 8-bit lanes. */
static bool dlxi_bools_are_clean(const dlx_view *view, const dlx_env *env) {
    dlxi_nest nest;
    (void)dlxi_build_nest(&nest, view, view);
    dlxi_fuse_windows(&nest);
    const dlxi_byte *base = dlxi_pointer(nest.dst);

    /* With many more runs than places for them to start, most are repeats. */
    int64_t last = 0;
    for (int i = 0; i < nest.depth; i++)
        last += nest.loops[i].dst_stride * (nest.loops[i].count - 1);
    const int64_t words = last / 64 + 1;
    if (dlxi_steps(nest.loops, nest.depth) / 256 <= words) return dlxi_walk_is_clean(base, &nest);
    const size_t size = (size_t)words * sizeof(uint64_t);
    uint64_t *set = (uint64_t *)dlxi_allocate(&env->allocator, size, DLXI_RECORD_ALIGNMENT);
    if (set == NULL) return dlxi_walk_is_clean(base, &nest);
    const bool clean = dlxi_marked_are_clean(base, &nest, set, words);
    dlxi_deallocate(env->allocator, set, size, DLXI_RECORD_ALIGNMENT);
    return clean;
}

/* ---- src/cpu/openmp.h ------------------------------------------------------------------------ */

/* An executor on OpenMP's threads. */

#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef _OPENMP
static void dlxi_run_openmp(void *context, size_t count, void (*task)(void *, size_t), void *arg) {
    (void)context;
    const int tasks = (int)count; /* MSVC's OpenMP wants a signed index */
    int index;
#pragma omp parallel for num_threads(tasks) schedule(static, 1)
    for (index = 0; index < tasks; index++) task(arg, (size_t)index);
}
#endif

DLX_API dlx_executor dlx_executor_openmp(void) {
    dlx_executor executor = DLX_ZERO;
#ifdef _OPENMP
    executor.run = dlxi_run_openmp;
    executor.threads = (size_t)omp_get_max_threads();
#endif
    return executor;
}

/* ---- src/tensor/owner.h ---------------------------------------------------------------------- */

/* Making a tensor, and releasing it. */

static const dlx_owner dlxi_no_owner = {NULL, NULL};

DLXI_INLINE void dlxi_init_tensor(dlx_tensor *out, const dlx_view *view, dlx_owner owner) {
    dlxi_assign(&out->view, view);
    out->owner = owner;
    out->copy_reasons = 0;
}

/* Marks the tensor invalid and returns its owner, which the caller must keep or release. */
DLXI_INLINE dlx_owner dlxi_take_owner(dlx_tensor *tensor) {
    const dlx_owner owner = tensor->owner;
    tensor->owner = dlxi_no_owner;
    dlxi_invalidate(&tensor->view);
    return owner;
}

DLX_API void dlx_release(dlx_tensor *tensor) {
    /* The owner is released last, because that may free the memory that holds *tensor. */
    if (tensor != NULL) dlxi_let_go(dlxi_take_owner(tensor));
}

DLX_API dlx_status dlx_wrap(dlx_tensor *out, const dlx_view *view, dlx_owner owner,
                            dlx_error *err) {
    DLXI_REQUIRE(out, err);
    dlxi_span span;
    DLXI_TRY(dlxi_validate(&span, view, err));
    dlxi_init_tensor(out, view, owner);
    out->view.flags &= ~DLX_FLAG_IS_COPIED;
    return DLX_OK;
}

DLX_API dlx_status dlx_allocate(dlx_tensor *out, dlx_dtype dtype, int32_t ndim,
                                const int64_t *shape, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    dlx_view view;
    dlxi_span span;
    dlx_owner owner;
    DLXI_TRY(dlxi_resolve_env(&env, err));
    DLXI_TRY(dlxi_fill_view(&view, NULL, dtype, ndim, shape, NULL, err));
    DLXI_TRY(dlxi_validate_metadata(&span, &view, err));
    DLXI_TRY(dlxi_new_storage(&view, &owner, span.ahead, DLXI_COPY_ALIGNMENT, env, err));
    dlxi_init_tensor(out, &view, owner);
    return DLX_OK;
}

/* ---- src/tensor/conform.h -------------------------------------------------------------------- */

/* dlx_conform: carrying a plan out on the CPU. */

/* The result of conforming, held apart from the source until nothing more can fail. */
typedef struct dlxi_result {
    dlx_plan plan;
    dlx_view *view;  /* plan.shared or plan.copy */
    dlx_owner owner; /* the copy's owner; zeroed if plan.copy_reasons is 0 */
} dlxi_result;

/* Scans the bools. If it finds a byte above 1, the plan becomes a plan to copy. */
static dlx_status dlxi_run_bool_scan(dlx_plan *plan, const dlx_view *view, const dlx_needs *needs,
                                     const dlx_env *env, dlx_error *err) {
    if (!dlxi_is_host(view->device))
        return DLXI_FAIL(DLX_ERROR_DEVICE, err, view,
                         "must be scanned for bytes other than 0 and 1, which the CPU cannot do "
                         "there; set trust_bools, or use dlx_cuda_conform");
    if (dlxi_bools_are_clean(view, env)) return DLX_OK;
    return dlxi_require_bool_copy(plan, view, needs, err);
}

static dlx_status dlxi_make_copy(dlxi_result *result, const dlx_view *view, bool empty,
                                 const dlx_env *env, dlx_error *err) {
    dlx_plan *plan = &result->plan;
    if (plan->copy.device.type != DLX_DEVICE_CPU || !(empty || dlxi_is_host(view->device))) {
        char name[DLXI_NAME_SIZE];
        (void)dlx_device_name(name, sizeof name, plan->copy.device);
        return DLXI_FAIL(DLX_ERROR_DEVICE, err, view,
                         "needs a copy to %s, which the CPU cannot make; use dlx_cuda_conform, or "
                         "that device's own library",
                         name);
    }
    DLXI_TRY(dlxi_new_storage(&plan->copy, &result->owner, plan->copy_bytes, plan->copy_alignment,
                              env, err));
    plan->copy_to.data = plan->copy.data;
    if (!empty) dlxi_copy_apart(&plan->copy_to, &plan->copy_from, env);
    result->view = &plan->copy;
    return DLX_OK;
}

/* Validates, plans, scans and copies: every step of conforming that can fail. It leaves the source
 * and its owner untouched. `needs` and `env` must not be NULL. */
DLXI_INLINE dlx_status dlxi_make_result(dlxi_result *result, const dlx_view *view,
                                        const dlx_needs *needs, const dlx_env *env,
                                        dlx_error *err) {
    dlxi_span span;
    DLXI_TRY(dlxi_validate(&span, view, err));
    DLXI_TRY(dlxi_check_needs(needs, err));
    DLXI_TRY(dlxi_plan(&result->plan, view, needs, span.count == 0, err));
    if (result->plan.scan_bools) DLXI_TRY(dlxi_run_bool_scan(&result->plan, view, needs, env, err));
    result->view = &result->plan.shared;
    result->owner = dlxi_no_owner;
    if (result->plan.copy_reasons == 0) return DLX_OK;
    return dlxi_make_copy(result, view, span.count == 0, env, err);
}

DLX_API dlx_status dlx_conform(dlx_tensor *tensor, const dlx_needs *needs, const dlx_env *env,
                               dlx_error *err) {
    DLXI_REQUIRE(tensor, err);
    dlxi_result result;
    DLXI_TRY(dlxi_resolve_env(&env, err));
    DLXI_TRY(dlxi_make_result(&result, &tensor->view, needs ? needs : &dlxi_no_needs, env, err));
    dlxi_assign(&tensor->view, result.view);
    if (result.plan.copy_reasons == 0) return DLX_OK;
    const dlx_owner source = tensor->owner;
    tensor->owner = result.owner;
    tensor->copy_reasons |= result.plan.copy_reasons;
    dlxi_let_go(source);
    return DLX_OK;
}

/* ---- src/tensor/managed.h -------------------------------------------------------------------- */

/* Private structs with the same layout as DLPack's. The real ones are read and written only with
 * memcpy: casting their pointers to these types would break the aliasing rules, and compilers do
 * miscompile that. */

#include <string.h>

#define DLXI_DLPACK_MAJOR 1
#define DLXI_DLPACK_MINOR 3

typedef struct dlxi_legacy {
    dlxi_dltensor dl_tensor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensor *self);
} dlxi_legacy;

/* DLPack promises that the fields up to `deleter` stay in place in every major version. */
typedef struct dlxi_versioned {
    uint32_t major;
    uint32_t minor;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    dlxi_dltensor dl_tensor;
} dlxi_versioned;

/* These read and write one field of the real struct at `managed`. `type` is its private twin. */

#define DLXI_READ_FIELD(out, managed, type, field)                                                 \
    memcpy(out, (const dlxi_byte *)(managed) + offsetof(type, field), sizeof *(out))

#define DLXI_WRITE_FIELD(managed, type, field, in)                                                 \
    memcpy((dlxi_byte *)(managed) + offsetof(type, field), in, sizeof *(in))

DLX_API void dlx_delete_versioned(struct DLManagedTensorVersioned *managed) {
    void (*deleter)(struct DLManagedTensorVersioned *) = NULL;
    if (managed != NULL) DLXI_READ_FIELD(&deleter, managed, dlxi_versioned, deleter);
    if (deleter != NULL) deleter(managed);
}

DLX_API void dlx_delete_legacy(struct DLManagedTensor *managed) {
    void (*deleter)(struct DLManagedTensor *) = NULL;
    if (managed != NULL) DLXI_READ_FIELD(&deleter, managed, dlxi_legacy, deleter);
    if (deleter != NULL) deleter(managed);
}

/* The same two functions, with the signature of dlx_owner's `release`. */

static void dlxi_release_versioned(void *managed) {
    dlx_delete_versioned((struct DLManagedTensorVersioned *)managed);
}

static void dlxi_release_legacy(void *managed) {
    dlx_delete_legacy((struct DLManagedTensor *)managed);
}

/* ---- src/tensor/import.h --------------------------------------------------------------------- */

/* Importing DLPack's structs. */

#include <string.h>

/* Some producers divide a negative byte stride by the element size as an unsigned number, so a
 * float32 stride of -1 arrives as 2^62 - 1. No real stride is that large, so this restores the
 * negative one. */
DLXI_INLINE void dlxi_repair_strides(dlx_view *view) {
    const uint64_t size = dlxi_element_bytes(view->dtype);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        /* Elements are smaller than 2^21 bytes, so a wrapped stride is at least 2^42. */
        if (view->strides[axis] < INT64_C(1) << 42) continue;
        if (size < 2 || !dlxi_is_power_of_two(size) || dlxi_is_packed(view)) return;
        const int64_t half = (int64_t)((UINT64_C(1) << 63) / size);
        const int64_t excess = view->strides[axis] - half;
        if (excess >= 0 && excess < half) view->strides[axis] = excess - half;
    }
}

/* Reads and validates a real DLTensor. It writes to *view on failure too. */
DLXI_INLINE dlx_status dlxi_read_dltensor(dlx_view *view, const void *dltensor, uint64_t flags,
                                          dlx_error *err) {
    dlxi_dltensor in;
    dlxi_span span;
    memcpy(&in, dltensor, sizeof in);
    DLXI_TRY(dlxi_fill_view(view, in.data, in.dtype, in.ndim, in.shape, in.strides, err));
    view->byte_offset = in.byte_offset;
    view->device = in.device;
    view->flags = flags;
    dlxi_repair_strides(view);
    return dlxi_validate(&span, view, err);
}

static dlx_status dlxi_import(dlx_view *out, const void *dltensor, uint64_t flags, dlx_error *err) {
    dlx_view view;
    DLXI_TRY(dlxi_read_dltensor(&view, dltensor, flags, err));
    dlxi_assign(out, &view);
    return DLX_OK;
}

DLX_API dlx_status dlxi_view_from_dltensor(dlx_view *out, const void *dltensor, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(dltensor, err);
    return dlxi_import(out, dltensor, 0, err);
}

DLX_API dlx_status dlx_from_versioned(dlx_tensor *out, struct DLManagedTensorVersioned *src,
                                      dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(src, err);
    uint32_t version[2];
    DLXI_READ_FIELD(&version, src, dlxi_versioned, major);
    if (version[0] != DLXI_DLPACK_MAJOR)
        return DLXI_FAIL(DLX_ERROR_VERSION, err, NULL,
                         "the tensor has DLPack version %lu.%lu, but only major version 1 can be "
                         "read; ask its producer for that, and dlx_delete_versioned this one",
                         (unsigned long)version[0], (unsigned long)version[1]);
    uint64_t flags = 0;
    DLXI_READ_FIELD(&flags, src, dlxi_versioned, flags);
    DLXI_TRY(dlxi_import(&out->view, (dlxi_byte *)src + offsetof(dlxi_versioned, dl_tensor), flags,
                         err));
    out->owner.release = dlxi_release_versioned;
    out->owner.context = src;
    out->copy_reasons = 0;
    return DLX_OK;
}

DLX_API dlx_status dlx_from_legacy(dlx_tensor *out, struct DLManagedTensor *src, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(src, err);
    DLXI_TRY(dlxi_import(&out->view, src, 0, err));
    out->owner.release = dlxi_release_legacy;
    out->owner.context = src;
    out->copy_reasons = 0;
    return DLX_OK;
}

/* ---- src/tensor/export.h --------------------------------------------------------------------- */

/* Exporting a tensor as a DLPack struct. */

/* An exported struct and what its deleter needs. The shape and then the strides follow it in the
 * same allocation, of `size` bytes. */
typedef struct dlxi_export {
    union {
        dlxi_legacy legacy;
        dlxi_versioned versioned;
    } managed;
    dlx_owner owner;
    dlx_allocator allocator;
    uint64_t size;
} dlxi_export;

/* Frees an export's block. Returns the owner that it held, which the caller must keep or
 * release. */
DLXI_INLINE dlx_owner dlxi_free_export(void *context) {
    dlxi_export *block = (dlxi_export *)context;
    const dlx_owner owner = block->owner;
    dlxi_deallocate(block->allocator, block, (size_t)block->size, DLXI_RECORD_ALIGNMENT);
    return owner;
}

static void dlxi_versioned_deleter(struct DLManagedTensorVersioned *self) {
    void *block = NULL;
    if (self != NULL) DLXI_READ_FIELD(&block, self, dlxi_versioned, manager_ctx);
    if (block != NULL) dlxi_let_go(dlxi_free_export(block));
}

static void dlxi_legacy_deleter(struct DLManagedTensor *self) {
    void *block = NULL;
    if (self != NULL) DLXI_READ_FIELD(&block, self, dlxi_legacy, manager_ctx);
    if (block != NULL) dlxi_let_go(dlxi_free_export(block));
}

/* If `owner` holds a struct that this copy of dlx exported, frees that struct and returns the owner
 * inside it. Any other owner is returned as it is. Without this, each round of import and export
 * would add one more block, and one more stack frame to the final deleter call. */
DLXI_INLINE dlx_owner dlxi_unnest(dlx_owner owner) {
    void *block = NULL;
    if (owner.release == dlxi_release_versioned) {
        void (*deleter)(struct DLManagedTensorVersioned *) = NULL;
        DLXI_READ_FIELD(&deleter, owner.context, dlxi_versioned, deleter);
        if (deleter == dlxi_versioned_deleter)
            DLXI_READ_FIELD(&block, owner.context, dlxi_versioned, manager_ctx);
    } else if (owner.release == dlxi_release_legacy) {
        void (*deleter)(struct DLManagedTensor *) = NULL;
        DLXI_READ_FIELD(&deleter, owner.context, dlxi_legacy, deleter);
        if (deleter == dlxi_legacy_deleter)
            DLXI_READ_FIELD(&block, owner.context, dlxi_legacy, manager_ctx);
    }
    return block != NULL ? dlxi_free_export(block) : owner;
}

/* Fills a real DLTensor. Several consumers refuse or ignore byte_offset, so it is added to `data`
 * unless that is a handle. */
DLXI_INLINE void dlxi_write_dltensor(void *dltensor, const dlx_view *view, const int64_t *shape,
                                     const int64_t *strides) {
    void *data = view->data;
    uint64_t byte_offset = view->byte_offset;
    if (dlxi_has_addresses(view->device)) {
        if (data != NULL) data = dlxi_address(data, byte_offset);
        byte_offset = 0;
    }
    DLXI_WRITE_FIELD(dltensor, dlxi_dltensor, data, &data);
    DLXI_WRITE_FIELD(dltensor, dlxi_dltensor, device, &view->device);
    DLXI_WRITE_FIELD(dltensor, dlxi_dltensor, ndim, &view->ndim);
    DLXI_WRITE_FIELD(dltensor, dlxi_dltensor, dtype, &view->dtype);
    DLXI_WRITE_FIELD(dltensor, dlxi_dltensor, shape, &shape);
    DLXI_WRITE_FIELD(dltensor, dlxi_dltensor, strides, &strides);
    DLXI_WRITE_FIELD(dltensor, dlxi_dltensor, byte_offset, &byte_offset);
}

DLX_API dlx_status dlxi_view_to_dltensor(void *dltensor, const dlx_view *view, dlx_error *err) {
    DLXI_REQUIRE(dltensor, err);
    dlxi_span span;
    DLXI_TRY(dlxi_validate(&span, view, err));
    if (dlxi_is_subbyte(view->dtype) && !dlxi_is_packed(view))
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has padded elements, which a DLTensor cannot say; conform it with "
                         "`packed` first");
    dlxi_write_dltensor(dltensor, view, view->shape, view->strides);
    return DLX_OK;
}

DLXI_INLINE void dlxi_fill_export(dlxi_export *block, const dlx_view *view, bool versioned) {
    int64_t *shape = (int64_t *)(void *)(block + 1);
    int64_t *strides = shape + view->ndim;
    void *managed = block;
    dlxi_copy_axes(shape, strides, view->shape, view->strides, view->ndim);
    if (versioned) {
        const uint32_t version[2] = {DLXI_DLPACK_MAJOR, DLXI_DLPACK_MINOR};
        void (*deleter)(struct DLManagedTensorVersioned *) = dlxi_versioned_deleter;
        DLXI_WRITE_FIELD(managed, dlxi_versioned, major, &version);
        DLXI_WRITE_FIELD(managed, dlxi_versioned, manager_ctx, &managed);
        DLXI_WRITE_FIELD(managed, dlxi_versioned, deleter, &deleter);
        DLXI_WRITE_FIELD(managed, dlxi_versioned, flags, &view->flags);
        dlxi_write_dltensor(&block->managed.versioned.dl_tensor, view, shape, strides);
    } else {
        void (*deleter)(struct DLManagedTensor *) = dlxi_legacy_deleter;
        DLXI_WRITE_FIELD(managed, dlxi_legacy, manager_ctx, &managed);
        DLXI_WRITE_FIELD(managed, dlxi_legacy, deleter, &deleter);
        dlxi_write_dltensor(managed, view, shape, strides);
    }
}

/* Conforms and exports. If that took a copy, *to_release is the source's owner, and otherwise it is
 * zeroed. The caller releases it after writing its outputs, because the release may free the memory
 * that they are in. */
static dlx_status dlxi_export_tensor(void **out, dlx_owner *to_release, dlx_tensor *tensor,
                                     const dlx_needs *needs, bool versioned, const dlx_env *env,
                                     dlx_error *err) {
    dlxi_result result;
    DLXI_TRY(dlxi_resolve_env(&env, err));
    DLXI_TRY(dlxi_make_result(&result, &tensor->view, needs, env, err));
    const size_t size = sizeof(dlxi_export) + 2 * sizeof(int64_t) * (size_t)result.view->ndim;
    dlxi_export *block = (dlxi_export *)dlxi_allocate(&env->allocator, size, DLXI_RECORD_ALIGNMENT);
    if (block == NULL) {
        dlxi_let_go(result.owner);
        return DLXI_FAIL(DLX_ERROR_NO_MEMORY, err, &tensor->view,
                         "needs %d bytes for its DLPack struct, which could not be allocated; free "
                         "some memory",
                         (int)size);
    }
    dlxi_fill_export(block, result.view, versioned);
    block->allocator = env->allocator;
    block->size = size;
    tensor->copy_reasons |= result.plan.copy_reasons;
    const dlx_owner source = dlxi_take_owner(tensor);
    const bool copied = result.plan.copy_reasons != 0;
    block->owner = copied ? result.owner : dlxi_unnest(source);
    *to_release = copied ? source : dlxi_no_owner;
    *out = block;
    return DLX_OK;
}

/* Sets *out to `given` plus the needs of a legacy struct. That has no flags, so its consumer
 * assumes writable memory and packed elements. */
static dlx_status dlxi_legacy_needs(dlx_needs *out, const dlx_needs *given, const dlx_view *view,
                                    dlx_error *err) {
    *out = given != NULL ? *given : dlxi_no_needs;
    out->writable = true;
    if (!out->padded || out->packed) {
        out->packed = true;
    } else if (dlxi_is_subbyte(dlxi_needed_dtype(out, view->dtype))) {
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "is needed padded, which a legacy struct cannot say; export a versioned "
                         "one");
    }
    return DLX_OK;
}

DLX_API dlx_status dlx_to_versioned(struct DLManagedTensorVersioned **out, dlx_tensor *tensor,
                                    const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(tensor, err);
    void *block = NULL;
    dlx_owner to_release;
    if (needs == NULL) needs = &dlxi_no_needs;
    DLXI_TRY(dlxi_export_tensor(&block, &to_release, tensor, needs, true, env, err));
    *out = (struct DLManagedTensorVersioned *)block;
    dlxi_let_go(to_release);
    return DLX_OK;
}

DLX_API dlx_status dlx_to_legacy(struct DLManagedTensor **out, dlx_tensor *tensor,
                                 const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(tensor, err);
    void *block = NULL;
    dlx_owner to_release;
    dlx_needs implied;
    DLXI_TRY(dlxi_legacy_needs(&implied, needs, &tensor->view, err));
    DLXI_TRY(dlxi_export_tensor(&block, &to_release, tensor, &implied, false, env, err));
    *out = (struct DLManagedTensor *)block;
    dlxi_let_go(to_release);
    return DLX_OK;
}

DLX_API dlx_status dlx_legacy_to_versioned(struct DLManagedTensorVersioned **out,
                                           struct DLManagedTensor *src, const dlx_needs *needs,
                                           const dlx_env *env, dlx_error *err) {
    dlx_tensor tensor;
    DLXI_TRY(dlx_from_legacy(&tensor, src, err));
    return dlx_to_versioned(out, &tensor, needs, env, err);
}

DLX_API dlx_status dlx_versioned_to_legacy(struct DLManagedTensor **out,
                                           struct DLManagedTensorVersioned *src,
                                           const dlx_needs *needs, const dlx_env *env,
                                           dlx_error *err) {
    dlx_tensor tensor;
    DLXI_TRY(dlx_from_versioned(&tensor, src, err));
    return dlx_to_legacy(out, &tensor, needs, env, err);
}

/* ---- src/tensor/capsule.h -------------------------------------------------------------------- */

/* The array API's protocol: requests and capsule names. */

#include <string.h>

#define DLXI_LEGACY_CAPSULE "dltensor"
#define DLXI_VERSIONED_CAPSULE "dltensor_versioned"
#define DLXI_USED_PREFIX "used_"

static bool dlxi_is_named(const char *name, const char *wanted) {
    return name != NULL && strcmp(name, wanted) == 0;
}

DLX_API dlx_status dlx_to_capsule(dlx_capsule *out, dlx_tensor *tensor, const dlx_request *request,
                                  const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(tensor, err);
    dlx_needs merged = needs != NULL ? *needs : dlxi_no_needs;
    if (request != NULL && request->device.type != 0) merged.device = request->device;
    if (request != NULL && request->copy != DLX_COPY_IF_NEEDED) merged.copy = request->copy;
    /* A consumer that knows a later major version is given version 1 too. The protocol allows that,
     * since the consumer checks the version in the struct. */
    const bool versioned = request != NULL && request->max_version[0] >= DLXI_DLPACK_MAJOR;
    if (!versioned) DLXI_TRY(dlxi_legacy_needs(&merged, &merged, &tensor->view, err));
    dlx_owner to_release;
    DLXI_TRY(dlxi_export_tensor(&out->pointer, &to_release, tensor, &merged, versioned, env, err));
    out->name = versioned ? DLXI_VERSIONED_CAPSULE : DLXI_LEGACY_CAPSULE;
    dlxi_let_go(to_release);
    return DLX_OK;
}

DLX_API dlx_status dlx_from_capsule(dlx_tensor *out, const char **used_name, void *pointer,
                                    const char *name, dlx_error *err) {
    const char *used = NULL;
    if (dlxi_is_named(name, DLXI_VERSIONED_CAPSULE)) {
        DLXI_TRY(dlx_from_versioned(out, (struct DLManagedTensorVersioned *)pointer, err));
        used = DLXI_USED_PREFIX DLXI_VERSIONED_CAPSULE;
    } else if (dlxi_is_named(name, DLXI_LEGACY_CAPSULE)) {
        DLXI_TRY(dlx_from_legacy(out, (struct DLManagedTensor *)pointer, err));
        used = DLXI_USED_PREFIX DLXI_LEGACY_CAPSULE;
    } else if (dlxi_is_named(name, DLXI_USED_PREFIX DLXI_VERSIONED_CAPSULE) ||
               dlxi_is_named(name, DLXI_USED_PREFIX DLXI_LEGACY_CAPSULE)) {
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "the capsule is named \"%s\": it was already consumed; ask its producer "
                         "for a new one",
                         name);
    } else {
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "the capsule is named \"%.64s\", so it holds no DLPack tensor; expected "
                         "\"" DLXI_VERSIONED_CAPSULE "\" or \"" DLXI_LEGACY_CAPSULE "\"",
                         name != NULL ? name : "(NULL)");
    }
    if (used_name != NULL) *used_name = used;
    return DLX_OK;
}

DLX_API void dlx_delete_capsule(void *pointer, const char *name) {
    if (dlxi_is_named(name, DLXI_VERSIONED_CAPSULE))
        dlxi_release_versioned(pointer);
    else if (dlxi_is_named(name, DLXI_LEGACY_CAPSULE))
        dlxi_release_legacy(pointer);
}

#endif /* DLX_IMPLEMENTATION */

/*
 * MIT License
 *
 * Copyright (c) 2026 The dlx authors
 *
 * Permission is hereby granted, free of charge, to any person obtaining a copy
 * of this software and associated documentation files (the "Software"), to deal
 * in the Software without restriction, including without limitation the rights
 * to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
 * copies of the Software, and to permit persons to whom the Software is
 * furnished to do so, subject to the following conditions:
 *
 * The above copyright notice and this permission notice shall be included in all
 * copies or substantial portions of the Software.
 *
 * THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
 * IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
 * FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
 * AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
 * LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
 * OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
 * SOFTWARE.
 */
