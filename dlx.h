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
 * takes the struct `versioned`, and reads it as row-major:
 *
 *     dlx_tensor tensor;
 *     dlx_error err;
 *     dlx_needs needs = DLX_ZERO;
 *     needs.layout = DLX_LAYOUT_ROW_MAJOR;
 *     if (dlx_take_versioned(&tensor, versioned, &needs, NULL, &err)) return fail(err.message);
 *     use(dlx_data(&tensor.view));     // tensor.copy_reasons is 0 if nothing was copied
 *     dlx_release(&tensor);            // or pass it on, with dlx_to_versioned or dlx_to_legacy
 *
 * The rules
 *   1. A failed call changes nothing. It writes no output, moves no ownership and runs no deleter.
 *      The exceptions are dlx_take_versioned and dlx_take_legacy, which always consume the struct.
 *   2. Each deleter runs exactly once. A tensor holds its memory alone unless you call dlx_share,
 *      and then the deleter runs after the last sharer has been released.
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
 *   9. In C++, the functions that you give dlx must not throw.
 *
 * Switches, which you define before the include
 *   DLX_IMPLEMENTATION     Compiles the implementation into this source file.
 *   DLX_NAMESPACE          A prefix for every external symbol: -DDLX_NAMESPACE=mylib_ makes the
 *                          linker see mylib_dlx_copy. Your code keeps the usual names. Use it, in
 *                          every file, if dlx goes into a static archive.
 *   DLX_STATIC             Makes every function static, so each file has its own copy of dlx.
 *   DLX_API                Your own linkage for the functions, in place of hidden visibility.
 *   DLX_NO_SIMD            Copies in portable C, without the vector kernels for x86 and Arm.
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
#define DLX_VERSION_MINOR 3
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

/* Private: a function's name for the linker. Each header renames its functions with this. */
#ifdef DLX_NAMESPACE
#define DLXI_GLUE(prefix, name) prefix##name
#define DLXI_EXPAND_AND_GLUE(prefix, name) DLXI_GLUE(prefix, name)
#define DLXI_PREFIXED(name) DLXI_EXPAND_AND_GLUE(DLX_NAMESPACE, name)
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
 *   - A failed call changes nothing, except that it writes a message to `err`. Only
 *     dlx_take_versioned and dlx_take_legacy consume their struct even if they fail.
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
    DLX_ERROR_NO_MEMORY,      /* An allocation failed, or would be above PTRDIFF_MAX bytes. */
    DLX_ERROR_PRODUCER        /* The code that produces the data failed, as a stream may. */
} dlx_status;

/* Receives the explanation of a failure. A successful call leaves it untouched. The message names
 * the tensor, the cause, and what you can do about it:
 *
 *     float32[5,2] strides (1,5) on cpu:0 is column-major but row-major is needed, and copying is
 *     not allowed; allow a copy (40 bytes); in C, drop DLX_COPY_NEVER or use dlx_canonicalize
 *
 * You can show a message to your own users. All advice that only a C programmer can follow comes
 * last, and starts with the marker "; in C, ". Nothing before it names a C function, field or
 * macro, except in a message about a wrong call, such as a NULL pointer or invalid needs. A binding
 * may cut the text at the marker, and add advice of its own.
 *
 * A message that is too long is cut short, but never inside a UTF-8 character or the marker. */
typedef struct dlx_error {
    char message[256]; /* A NUL-terminated string. */
} dlx_error;

/* Evaluates `call` once. Unless it gives DLX_OK, this returns its status from the calling function,
 * which must return a dlx_status. It releases nothing, so use it where you hold nothing yet.
 *
 *     DLX_TRY(dlx_slice(&view, 0, 0, 10, 1, err)); */
#define DLX_TRY(call)                                                                              \
    do {                                                                                           \
        const dlx_status dlxi_tried = (call);                                                      \
        if (dlxi_tried != DLX_OK) return dlxi_tried;                                               \
    } while (0)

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
    /* Any strides. */
    DLX_LAYOUT_ANY = 0,
    /* No stride is negative, as PyTorch needs. */
    DLX_LAYOUT_FORWARD,
    /* Row-major once the axes are put in some order, as JAX needs. */
    DLX_LAYOUT_DENSE,
    /* No gaps, and the last axis has stride 1, as TensorFlow needs. */
    DLX_LAYOUT_ROW_MAJOR,
    /* No gaps, and the first axis has stride 1, as in Fortran. */
    DLX_LAYOUT_COLUMN_MAJOR,
    /* Row-major, but rows may have padding between them, as in ggml and video planes. The last axis
     * has stride 1, and every other stride is at least the next axis's stride times its extent. */
    DLX_LAYOUT_PITCHED_ROWS,
    /* The same with the axes reversed: column-major with padding, as in cuDF. */
    DLX_LAYOUT_PITCHED_COLUMNS,
    /* What BLAS reads. The last two axes are pitched rows or pitched columns, and the batch axes
     * before them have any stride that is not negative. Below rank 2 it means row-major. */
    DLX_LAYOUT_MATRIX
} dlx_layout;

/* Keeps memory alive. When the memory is no longer used, dlx calls `release(context)` exactly once.
 * That may happen on any thread, because a consumer may delete an exported struct on any thread. In
 * C++, `release` must not throw.
 *
 * A zeroed owner means that the memory is borrowed: you keep it alive for as long as it is used. */
typedef struct dlx_owner {
    void (*release)(void *context); /* Frees the memory or drops a reference to it. May be NULL. */
    void *context;                  /* The argument of `release`. */
} dlx_owner;

/* Private: what a tensor's owner is. It counts only while `release` is still the owner's. */
typedef struct dlxi_owner_note {
    void (*release)(void *context);
    uint32_t kind;
} dlxi_owner_note;

/* A view, and the owner that keeps its memory alive. A tensor's life ends with dlx_release or with
 * an export. Assigning a tensor moves it: use and release only one of the two structs. For a
 * second tensor on the same memory, call dlx_share.
 *
 * To give a view another owner, call dlx_wrap. A tensor that you fill by hand keeps the view's
 * DLX_FLAG_IS_COPIED, so DLX_COPY_ALWAYS would give out memory that you still use. */
typedef struct dlx_tensor {
    dlx_view view;   /* After a release or an export, its `ndim` is -1 and its `data` NULL. */
    dlx_owner owner; /* Zeroed for borrowed memory. */
    /* The reasons, such as DLX_REASON_LAYOUT, for all copies since the tensor was made or imported.
     * 0 means that it is still the original memory. It can still be read after an export. */
    uint32_t copy_reasons;
    dlxi_owner_note dlxi_note; /* Private. Leave it as it is, or zeroed. */
} dlx_tensor;

/* The reasons for a copy, as bits of `copy_reasons`. One copy may have several. */
#define DLX_REASON_LAYOUT UINT32_C(1)       /* The strides did not have the needed layout. */
#define DLX_REASON_ALIGNMENT UINT32_C(2)    /* The address or the pitch was not aligned. */
#define DLX_REASON_READ_ONLY UINT32_C(4)    /* Read-only memory was needed writable. */
#define DLX_REASON_BOOL_VALUES UINT32_C(8)  /* A scan found a byte other than 0 and 1. */
#define DLX_REASON_PACKING UINT32_C(16)     /* Sub-byte elements were packed, padded or paired. */
#define DLX_REASON_DEVICE UINT32_C(32)      /* The tensor was needed on another device. */
#define DLX_REASON_REQUESTED UINT32_C(64)   /* DLX_COPY_ALWAYS asked for it. */
#define DLX_REASON_DTYPE UINT32_C(128)      /* The values were cast to another dtype. */
#define DLX_REASON_BYTE_ORDER UINT32_C(256) /* A dlx_buffer's bytes had to be swapped. */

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

/* Which casts you allow. A cast changes a tensor's dtype and keeps its values as numbers.
 *
 * The targets of a cast are the integers of 8 to 64 bits, float16, bfloat16, float32, float64,
 * complex64 and complex128. The sources are those, bool (as 0 and 1), int4, uint4, and every kind
 * of float8, float6 and float4. Only DLX_CAST_CHECKED makes a float an integer. A real number never
 * becomes complex, nor a complex one real. */
typedef enum dlx_casts {
    /* None. */
    DLX_CAST_NEVER = 0,
    /* To a type that holds every value of the source's type: uint8 to float32, or int32 to float64,
     * but not int64 to float64. */
    DLX_CAST_EXACT,
    /* Also from any integer or float to any float, and from complex128 to complex64. The value is
     * rounded once, to the nearest, and a tie to the even one. Too large a value becomes infinity,
     * and a NaN stays a NaN. Also from any integer to any integer, if a scan finds that all the
     * values fit. */
    DLX_CAST_ROUND,
    /* Floats may be rounded, but no integer ever changes. This allows what DLX_CAST_ROUND does, but
     * an integer becomes a float only if every value is exact there: 16777217 does not become a
     * float32. A float may also become an integer, if every value is a whole number that fits. NaN
     * and infinity do not, and -0.0 gives 0. The values are scanned first, unless the types settle
     * it. Too large a float still becomes infinity as a narrower float.
     *
     * It has the highest number, but does not allow all that DLX_CAST_ROUND does. */
    DLX_CAST_CHECKED
} dlx_casts;

/* What a consumer needs of a tensor. A zeroed field asks for nothing, so a zeroed struct, or a NULL
 * pointer to one, accepts any tensor. To "conform" a tensor is to make it meet the needs.
 *
 * dlx meets a need by relabelling, which changes only the view, wherever it can. Otherwise one copy
 * meets all the needs together. An empty tensor is copied only for `device` or `copy`.
 *
 * The needs are invalid if an enum field has an unknown value, a count is negative, an alignment or
 * `dtype` is not as described here, `packed` and `padded` are both set, `dense_axes` or
 * `pitch_alignment` is set without a pitched layout, or `dtypes` would be read and is NULL. */
typedef struct dlx_needs {
    /* The result has this layout. A tensor that does not is copied (DLX_REASON_LAYOUT). */
    dlx_layout layout;
    /* The first element's address is a multiple of `alignment`: a power of two up to 2^30, or 0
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
    /* The result has this valid dtype; 0 bits keep the tensor's. dlx can always change bool to and
     * from int8 or uint8, and change lanes as `one_lane` and `float4_pairs` do. Any other dtype is
     * DLX_ERROR_UNSUPPORTED, unless `casts` allows it. Integers that become bool are always
     * cleaned, as by `clean_bools`. */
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
    /* Only with DLX_LAYOUT_PITCHED_ROWS or DLX_LAYOUT_PITCHED_COLUMNS: the `dense_axes` innermost
     * axes together have no padding. 0 means 1, and a number above the rank means all of them. */
    int32_t dense_axes;
    /* Only with those two layouts: the first element's address, and the stride of each axis outside
     * `dense_axes`, are multiples of this many bytes. It is a power of two up to 2^30, or 0 for
     * any. A tensor that misses it is copied (DLX_REASON_ALIGNMENT). The copy's pitch is the
     * smallest multiple of both this and the element's size that holds a row, and its padding is
     * zeroed. */
    size_t pitch_alignment;
    /* The source counts as read-only, whatever its flags. Set it when you import a legacy struct
     * that may be TensorFlow's or JAX's. A tensor with DLX_FLAG_IS_COPIED is exempt, so conforming
     * twice never copies twice. dlx_share ends that exemption, so use this only at the import. */
    bool assume_read_only;
    /* The casts that may be made to meet `dtype` or `dtypes`. A cast is a copy (DLX_REASON_DTYPE),
     * from host memory to the CPU's. If this is set, a bool that becomes int8 or uint8 is cleaned,
     * as by `clean_bools`. */
    dlx_casts casts;
    /* If `casts` is set and `dtype` is not: the dtypes that the consumer has. Their lanes do not
     * count. A dtype that is not among them, after `bools`, becomes the narrowest of its kind that
     * holds all its values. The kinds are integer (with bool), float and complex. If none holds
     * them all, DLX_CAST_ROUND and DLX_CAST_CHECKED take the widest of its kind. Ties go to the
     * source's signedness, then to the larger range of exponents, and then to the first in the
     * list. If no dtype can be taken, that is DLX_ERROR_UNSUPPORTED. float4 pairs that are cast
     * always become single values along the last axis. */
    const dlx_dtype *dtypes;
    /* The length of `dtypes`. 0 means that any dtype will do. */
    size_t dtype_count;
} dlx_needs;

/* What it takes to conform a view, as dlx_plan_conform works it out. A view in the plan that does
 * not apply has `ndim` -1. To carry a plan out yourself, on any device:
 *
 *   1. If `scan_bools` is set, look for a byte above 1 in the source. That is a reason to copy.
 *   2. If there is no reason to copy, the result is `shared`.
 *   3. Otherwise allocate `copy_bytes`, point `copy.data` and `copy_to.data` at them, and copy
 *      `copy_from` to `copy_to` as dlx_copy would, or dlx_convert if you have set `casts`. The
 *      result is `copy`. With `pitch_alignment`, `copy_bytes` can be more than the elements take:
 *      zero the memory first. */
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
    /* The size of the copy, including the padding of every row. */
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

/* In C++, no function that you give dlx may throw: not an allocator's, an executor's or an owner's.
 * dlx is C, so an exception that passes through it leaks what the call holds. Catch it in your
 * function, and return NULL from `allocate`. Do not leave such a function with longjmp either. */

/* A source of host memory. Set both functions, or neither for malloc and free. Each result keeps a
 * copy of this struct, and frees its memory through that copy. */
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
 * a NULL pointer to one, means malloc and the calling thread. It is invalid if an allocator has
 * only one of its two functions. */
typedef struct dlx_env {
    /* For exported structs, dlx's small records and scratch memory. Unless `results` is set, it is
     * also for the elements of results, with a record of some 50 bytes in the same block. */
    dlx_allocator allocator;
    /* For large copies. */
    dlx_executor executor;
    /* Lets a copy load, and discard, bytes that lie between two elements of its source, in a cache
     * line that holds an element. That makes copies such as RGBA to RGB several times as fast. It
     * still reads nothing before the lowest element or after the highest, and writes no gap. Set it
     * whenever the source's whole buffer is yours, and no other thread is writing to the gaps. */
    bool read_gaps;
    /* If set: the allocator for the elements of results, which are copies and the tensors of
     * dlx_allocate, and for nothing else. Put your tensor pool here. It is asked for exactly a
     * plan's `copy_bytes`, or for dlx_nbytes. An empty result comes from `allocator` instead. */
    dlx_allocator results;
} dlx_env;

#ifdef DLX_NAMESPACE
#define dlx_allocate DLXI_PREFIXED(dlx_allocate)
#define dlx_as_matrix DLXI_PREFIXED(dlx_as_matrix)
#define dlx_bitcast DLXI_PREFIXED(dlx_bitcast)
#define dlx_broadcast DLXI_PREFIXED(dlx_broadcast)
#define dlx_byte_range DLXI_PREFIXED(dlx_byte_range)
#define dlx_byte_strides DLXI_PREFIXED(dlx_byte_strides)
#define dlx_canonicalize DLXI_PREFIXED(dlx_canonicalize)
#define dlx_check DLXI_PREFIXED(dlx_check)
#define dlx_conform DLXI_PREFIXED(dlx_conform)
#define dlx_conform_lazily DLXI_PREFIXED(dlx_conform_lazily)
#define dlx_convert DLXI_PREFIXED(dlx_convert)
#define dlx_copy DLXI_PREFIXED(dlx_copy)
#define dlx_data DLXI_PREFIXED(dlx_data)
#define dlx_delete_capsule DLXI_PREFIXED(dlx_delete_capsule)
#define dlx_delete_legacy DLXI_PREFIXED(dlx_delete_legacy)
#define dlx_delete_versioned DLXI_PREFIXED(dlx_delete_versioned)
#define dlx_describe DLXI_PREFIXED(dlx_describe)
#define dlx_device_name DLXI_PREFIXED(dlx_device_name)
#define dlx_dtype_equal DLXI_PREFIXED(dlx_dtype_equal)
#define dlx_dtype_name DLXI_PREFIXED(dlx_dtype_name)
#define dlx_dtype_of DLXI_PREFIXED(dlx_dtype_of)
#define dlx_executor_openmp DLXI_PREFIXED(dlx_executor_openmp)
#define dlx_find_dtype DLXI_PREFIXED(dlx_find_dtype)
#define dlx_flip DLXI_PREFIXED(dlx_flip)
#define dlx_from_capsule DLXI_PREFIXED(dlx_from_capsule)
#define dlx_from_legacy DLXI_PREFIXED(dlx_from_legacy)
#define dlx_from_versioned DLXI_PREFIXED(dlx_from_versioned)
#define dlx_has_layout DLXI_PREFIXED(dlx_has_layout)
#define dlx_is_host DLXI_PREFIXED(dlx_is_host)
#define dlx_itemsize DLXI_PREFIXED(dlx_itemsize)
#define dlx_join DLXI_PREFIXED(dlx_join)
#define dlx_legacy_to_versioned DLXI_PREFIXED(dlx_legacy_to_versioned)
#define dlx_make_shareable DLXI_PREFIXED(dlx_make_shareable)
#define dlx_may_overlap DLXI_PREFIXED(dlx_may_overlap)
#define dlx_nbytes DLXI_PREFIXED(dlx_nbytes)
#define dlx_needs_for_request DLXI_PREFIXED(dlx_needs_for_request)
#define dlx_needs_jax DLXI_PREFIXED(dlx_needs_jax)
#define dlx_needs_mlx DLXI_PREFIXED(dlx_needs_mlx)
#define dlx_needs_numpy DLXI_PREFIXED(dlx_needs_numpy)
#define dlx_needs_numpy1 DLXI_PREFIXED(dlx_needs_numpy1)
#define dlx_needs_onnxruntime DLXI_PREFIXED(dlx_needs_onnxruntime)
#define dlx_needs_paddle DLXI_PREFIXED(dlx_needs_paddle)
#define dlx_needs_pyarrow DLXI_PREFIXED(dlx_needs_pyarrow)
#define dlx_needs_pytorch DLXI_PREFIXED(dlx_needs_pytorch)
#define dlx_needs_tensorflow DLXI_PREFIXED(dlx_needs_tensorflow)
#define dlx_needs_warp DLXI_PREFIXED(dlx_needs_warp)
#define dlx_numel DLXI_PREFIXED(dlx_numel)
#define dlx_pack_bools DLXI_PREFIXED(dlx_pack_bools)
#define dlx_parse_device DLXI_PREFIXED(dlx_parse_device)
#define dlx_parse_dtype DLXI_PREFIXED(dlx_parse_dtype)
#define dlx_permute DLXI_PREFIXED(dlx_permute)
#define dlx_plan_conform DLXI_PREFIXED(dlx_plan_conform)
#define dlx_release DLXI_PREFIXED(dlx_release)
#define dlx_require DLXI_PREFIXED(dlx_require)
#define dlx_reshape DLXI_PREFIXED(dlx_reshape)
#define dlx_restore DLXI_PREFIXED(dlx_restore)
#define dlx_select DLXI_PREFIXED(dlx_select)
#define dlx_share DLXI_PREFIXED(dlx_share)
#define dlx_size DLXI_PREFIXED(dlx_size)
#define dlx_slice DLXI_PREFIXED(dlx_slice)
#define dlx_split DLXI_PREFIXED(dlx_split)
#define dlx_status_name DLXI_PREFIXED(dlx_status_name)
#define dlx_take_legacy DLXI_PREFIXED(dlx_take_legacy)
#define dlx_take_versioned DLXI_PREFIXED(dlx_take_versioned)
#define dlx_to_capsule DLXI_PREFIXED(dlx_to_capsule)
#define dlx_to_legacy DLXI_PREFIXED(dlx_to_legacy)
#define dlx_to_versioned DLXI_PREFIXED(dlx_to_versioned)
#define dlx_unpack_bools DLXI_PREFIXED(dlx_unpack_bools)
#define dlx_versioned_to_legacy DLXI_PREFIXED(dlx_versioned_to_legacy)
#define dlx_view_init DLXI_PREFIXED(dlx_view_init)
#define dlx_wrap DLXI_PREFIXED(dlx_wrap)
#define dlx_wrap_buffer DLXI_PREFIXED(dlx_wrap_buffer)
#define dlxi_view_from_dltensor DLXI_PREFIXED(dlxi_view_from_dltensor)
#define dlxi_view_to_dltensor DLXI_PREFIXED(dlxi_view_to_dltensor)
#endif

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
 * must not be written. If the struct may be theirs, conform the result with `assume_read_only`. */
DLX_API dlx_status dlx_from_legacy(dlx_tensor *out, struct DLManagedTensor *src, dlx_error *err);

/* Imports a versioned struct and conforms it to `needs`: dlx_from_versioned and dlx_conform as one
 * step. It always consumes `src`, so you have nothing to free if it fails. On success `out` owns
 * the result. On failure the struct's deleter has run, and `out` is not written.
 *
 * Fails as those two functions do. */
DLX_API dlx_status dlx_take_versioned(dlx_tensor *out, struct DLManagedTensorVersioned *src,
                                      const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* The same for a legacy struct: dlx_from_legacy and dlx_conform as one step. It always consumes
 * `src`, and fails as those two functions do. */
DLX_API dlx_status dlx_take_legacy(dlx_tensor *out, struct DLManagedTensor *src,
                                   const dlx_needs *needs, const dlx_env *env, dlx_error *err);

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

/* ---- Sharing */

/* Makes `out` a second tensor on the memory of `tensor`, with the same view and `copy_reasons`.
 * Each of the two is then changed, exported or released by itself. The original owner is released
 * once, after the last of them, on whichever thread that is.
 *
 * Both lose DLX_FLAG_IS_COPIED, so DLX_COPY_ALWAYS never gives out memory that another tensor has.
 *
 * The first share since a tensor was made, imported or copied may allocate one small record, and
 * writes to `*tensor`. Later shares, of either tensor, do neither, so several threads may make them
 * at once. Borrowed memory needs no record. With a compiler that has no atomic operations, such as
 * tcc, all sharers must stay on one thread.
 *
 * Fails with DLX_ERROR_ARGUMENT if `out` is `tensor`, and with DLX_ERROR_NO_MEMORY. */
DLX_API dlx_status dlx_share(dlx_tensor *out, dlx_tensor *tensor, const dlx_env *env,
                             dlx_error *err);

/* Does to `tensor` what its first dlx_share would, without making a second tensor. From then on,
 * any threads may share it at once, and no share allocates. Call it before other threads can see
 * the tensor, and again if it is copied later. The tensor loses DLX_FLAG_IS_COPIED.
 *
 * Fails with DLX_ERROR_NO_MEMORY. */
DLX_API dlx_status dlx_make_shareable(dlx_tensor *tensor, const dlx_env *env, dlx_error *err);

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

/* ---- src/api/buffers.h ----------------------------------------------------------------------- */

/* ---- Memory that counts in bytes */

/* Describes memory as NumPy's C API, Py_buffer, ggml and OpenCV do. Unlike a view, it can have
 * strides that are not whole elements, and the other byte order. */
typedef struct dlx_buffer {
    void *data;                  /* The first element. */
    dlx_device device;           /* Where the memory is. Type 0 means cpu:0. */
    dlx_dtype dtype;             /* The type of the elements. */
    int32_t ndim;                /* The rank. */
    const int64_t *shape;        /* The extent of each axis. It may be NULL at rank 0. */
    const int64_t *byte_strides; /* In bytes, or NULL for row-major. */
    uint64_t flags;              /* A set of flags, such as DLX_FLAG_READ_ONLY. */
    bool swapped;                /* The byte order is not this machine's. */
} dlx_buffer;

/* Makes a tensor of a buffer, and conforms it: dlx_wrap and dlx_conform as one step. The result is
 * the buffer's own memory if it can be. Two more things take a copy, besides the needs:
 *
 *   - a stride that is not a whole number of elements, on an axis longer than 1
 *     (DLX_REASON_LAYOUT);
 *   - swapped values that are wider than a byte (DLX_REASON_BYTE_ORDER). Each lane, and each
 *     half of a complex number, is swapped by itself.
 *
 * One copy serves all reasons. On success the owner belongs to `out`, or, if there was a copy, has
 * been released. On failure it is still yours. `shape` and `byte_strides` are not kept.
 *
 * Fails as dlx_conform does, and with DLX_ERROR_UNSUPPORTED for packed sub-byte elements, which
 * have no byte strides, and for swapped values of more than 8 bits that are not whole bytes. */
DLX_API dlx_status dlx_wrap_buffer(dlx_tensor *out, const dlx_buffer *buffer, dlx_owner owner,
                                   const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* Writes the view's `ndim` strides to `out`, in bytes. A stride that is never used, on an axis of
 * extent 1 or in an empty view, is written as 0 if it would overflow. It uses only the metadata,
 * and `out` may be NULL at rank 0.
 *
 * Fails with DLX_ERROR_UNSUPPORTED for packed sub-byte elements. */
DLX_API dlx_status dlx_byte_strides(int64_t *out, const dlx_view *view, dlx_error *err);

/* ---- src/api/conform.h ----------------------------------------------------------------------- */

/* ---- Conforming */

/* Makes `tensor` meet `needs`, with at most one copy. Without a copy, only its view changes. With
 * one, the tensor owns the copy, its old owner is released, and the reasons are added to
 * `tensor->copy_reasons`.
 *
 * A copy is in CPU memory, writable, aligned to at least 256 bytes, and has DLX_FLAG_IS_COPIED. It
 * is column-major if that or pitched columns are needed, and row-major if that, pitched rows or a
 * matrix is needed. Otherwise it is dense in the source's order of axes. Fails with:
 *
 *   - DLX_ERROR_COPY_NEEDED if it would have to copy, and `needs->copy` is DLX_COPY_NEVER;
 *   - DLX_ERROR_UNSUPPORTED if the dtype would take a cast that `needs->casts` does not allow,
 *     or one outside host memory; if a scan finds a value that its new dtype cannot hold; if the
 *     lanes cannot change as needed; if the rank is above `needs->max_ndim`; or if an empty
 *     tensor's extents are too large to count once it is padded or cast;
 *   - DLX_ERROR_DEVICE if it would have to scan or copy memory that the CPU cannot read, or copy to
 *     a device other than the CPU;
 *   - DLX_ERROR_NO_MEMORY if the copy cannot be allocated. */
DLX_API dlx_status dlx_conform(dlx_tensor *tensor, const dlx_needs *needs, const dlx_env *env,
                               dlx_error *err);

/* Works out whether conforming `view` takes a copy, why, and how large. It uses only the metadata,
 * so it works for any device, and `view->data` may be NULL. It allocates nothing.
 *
 * Fails with DLX_ERROR_COPY_NEEDED and DLX_ERROR_UNSUPPORTED as dlx_conform does, except that it
 * leaves it to you to scan bools, and to see whether the values fit their new dtype. Fails with
 * DLX_ERROR_NO_MEMORY if the copy's size overflows. */
DLX_API dlx_status dlx_plan_conform(dlx_plan *out, const dlx_view *view, const dlx_needs *needs,
                                    dlx_error *err);

/* ---- src/api/export.h ------------------------------------------------------------------------ */

/* ---- Exporting */

/* An export conforms a tensor and makes a new DLPack struct of the result, as one step. The struct
 * takes one allocation. Its shape, strides and deleter are never NULL, and its `byte_offset` is 0
 * unless `data` is a handle. Whoever receives it must call its deleter once, on any thread. The
 * deleter is code in your module, so the module must stay loaded until then. */

/* Conforms `tensor` to `needs`, and exports it as a versioned struct of DLPack 1.4.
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

/* ---- src/api/presets.h ----------------------------------------------------------------------- */

/* ---- Presets */

/* The needs of real consumers, to pass as they are or to change first. Their values follow those
 * frameworks from release to release.
 *
 * Each preset for a consumer also lists its dtypes in `dtypes`, which points to static memory. The
 * list has no effect until you set `casts`. */

/* Returns what TensorFlow needs: row-major, aligned to 64 bytes, writable, clean bools, one lane,
 * and host memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_tensorflow(void);

/* Returns what JAX needs: dense, aligned to 64 bytes, clean bools, packed, one lane, and host
 * memory labelled cpu:0. `dtypes` is for x64 mode. Without it, JAX silently narrows int64, uint64,
 * float64 and complex128: give a list that lacks them, and dlx checks that the integers fit. */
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

/* Returns what ONNX Runtime needs: row-major, writable, clean bools, packed, one lane, and host
 * memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_onnxruntime(void);

/* Returns what PaddlePaddle needs: no negative stride, aligned elements, writable, clean bools, one
 * lane, a rank of at most 9, and host memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_paddle(void);

/* Returns what MLX needs: no negative stride, clean bools, one lane, and host memory labelled
 * cpu:0. `mlx.core.from_dlpack` silently narrows float64 and complex128, so they are not listed in
 * `dtypes`. */
DLX_API dlx_needs dlx_needs_mlx(void);

/* Returns what NVIDIA Warp needs: writable, clean bools, one lane, a rank of at most 4, and host
 * memory labelled cpu:0. Warp itself refuses rank 0. */
DLX_API dlx_needs dlx_needs_warp(void);

/* Returns needs for a call of `__dlpack__`, which does not know its consumer. Under them, none of
 * the consumers above crashes or misreads, though one may still raise an exception. They do not
 * stop a consumer that ignores DLX_FLAG_READ_ONLY: add `writable` for that.
 *
 *   - For a versioned struct: no negative stride, aligned elements, clean bools, packed, one lane.
 *   - For a legacy struct, or a NULL request: also row-major and aligned to 64 bytes, because the
 *     consumer may be TensorFlow.
 *   - For a legacy struct with DLX_COPY_NEVER: only `trust_no_writes`. The caller has insisted on
 *     this very memory, so the promise above does not hold. */
DLX_API dlx_needs dlx_needs_for_request(const dlx_request *request);

/* ---- src/api/copy.h -------------------------------------------------------------------------- */

/* ---- Copying */

/* Copies each element of `src` to the element of `dst` that has the same indices. Both views may
 * have any strides. No byte outside their elements is written, and none is read unless
 * `env->read_gaps` allows it. So other threads may use the gaps between them.
 *
 * The dtypes must be equal, except that one may be bool and the other int8 or uint8. A copy from or
 * to bool writes 1 for every byte that is not 0. Sub-byte elements may be packed in one view and
 * padded in the other. Packed elements get zeros as their padding. Between two padded views, the
 * padding is copied with the values.
 *
 * If the two views overlap, the result is as if `src` had been read in full first. If elements of
 * `dst` overlap each other, each byte gets one of the values meant for it. Fails with:
 *
 *   - DLX_ERROR_ARGUMENT if the shapes differ, or `dst` has elements and a zero stride on an axis
 *     longer than 1;
 *   - DLX_ERROR_UNSUPPORTED if the dtypes differ in any other way than above;
 *   - DLX_ERROR_READ_ONLY if `dst` has DLX_FLAG_READ_ONLY;
 *   - DLX_ERROR_DEVICE if there are elements, and either view is not in host memory;
 *   - DLX_ERROR_NO_MEMORY if dlx_may_overlap is true of the views, and a temporary copy cannot be
 *     allocated. */
DLX_API dlx_status dlx_copy(const dlx_view *dst, const dlx_view *src, const dlx_env *env,
                            dlx_error *err);

/* dlx_copy with a change of dtype, as far as `casts` allows. Where dlx_copy takes the two dtypes,
 * this is the same call. The result does not depend on the CPU, the compiler's flags or the
 * floating-point mode. Fails as dlx_copy does, and with:
 *
 *   - DLX_ERROR_ARGUMENT if `casts` is not a dlx_casts;
 *   - DLX_ERROR_UNSUPPORTED if the lanes differ, `casts` does not allow the cast, or a scan
 *     finds a value that the dtype of `dst` cannot hold. The message then names that value, and
 *     nothing is written. */
DLX_API dlx_status dlx_convert(const dlx_view *dst, const dlx_view *src, dlx_casts casts,
                               const dlx_env *env, dlx_error *err);

/* Returns an executor for `env->executor` that runs on OpenMP's threads: as many as
 * omp_get_max_threads gives at this call. If the file that defines DLX_IMPLEMENTATION was compiled
 * without OpenMP, it returns a zeroed executor, and copies run on the calling thread. */
DLX_API dlx_executor dlx_executor_openmp(void);

/* ---- src/api/tables.h ------------------------------------------------------------------------ */

/* ---- Tables */

/* Lays `parts` side by side along `axis` of `dst`, as when separate columns become one row-major
 * matrix. A negative `axis` counts from the end.
 *
 * A part that has the rank of `dst` takes as many positions as its own extent on that axis. A part
 * without that axis takes one. The two kinds may be mixed, and together they must fill the axis
 * exactly. Each part is converted as by dlx_convert, so it has its own strides, and its own dtype
 * as far as `casts` allows.
 *
 * All parts and their values are checked before a byte is written. If a part overlaps `dst`, the
 * result is as if all parts had been read first. `parts` may be NULL if `count` is 0. A message
 * about a part starts with its index. Fails as dlx_convert does, and with:
 *
 *   - DLX_ERROR_ARGUMENT if `axis` is out of range, or the parts do not fill `dst`;
 *   - DLX_ERROR_UNSUPPORTED if `dst` has packed sub-byte elements. */
DLX_API dlx_status dlx_join(const dlx_view *dst, int32_t axis, const dlx_view *const *parts,
                            size_t count, dlx_casts casts, const dlx_env *env, dlx_error *err);

/* The inverse of dlx_join: copies each piece of `src` along `axis` to its part. It has the same
 * rules, and fails in the same ways, with `src` as the wide view.
 *
 * The parts are not compared with each other. Where they overlap, each byte gets one of the values
 * meant for it, and with an executor several threads may write it. */
DLX_API dlx_status dlx_split(const dlx_view *const *parts, size_t count, const dlx_view *src,
                             int32_t axis, dlx_casts casts, const dlx_env *env, dlx_error *err);

/* Turns bit-packed bools, as Arrow stores them, into bytes of 0 and 1. Element i of `dst` gets bit
 * `first_bit + i` of `bits`, where the lowest bit of each byte comes first. `dst` has any stride.
 * `bits` may be NULL if `dst` is empty. Fails with:
 *
 *   - DLX_ERROR_ARGUMENT if `dst` does not have rank 1, repeats an element or overlaps the bits, or
 *     `first_bit` is negative;
 *   - DLX_ERROR_UNSUPPORTED if `dst` is not bool, int8 or uint8;
 *   - DLX_ERROR_READ_ONLY if `dst` has DLX_FLAG_READ_ONLY;
 *   - DLX_ERROR_DEVICE if `dst` has elements, and is not in host memory. */
DLX_API dlx_status dlx_unpack_bools(const dlx_view *dst, const void *bits, int64_t first_bit,
                                    dlx_error *err);

/* The inverse of dlx_unpack_bools. Every byte of `src` that is not 0 becomes a 1. Bits outside the
 * range keep their values, but those in its first and last byte are read and written back. It fails
 * in the same ways, except that `src` may be read-only or repeat an element. */
DLX_API dlx_status dlx_pack_bools(void *bits, int64_t first_bit, const dlx_view *src,
                                  dlx_error *err);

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

/* These functions, and those that reorder axes, change a view in place and move no element. They
 * use only the metadata, so they work for any device, and `data` may be NULL. They keep the view's
 * flags, except where they say otherwise. To keep the original too, assign the view or share the
 * tensor first.
 *
 * A negative axis, start or index counts from the end: -1 is the last one.
 *
 * If the first element changes, `data` moves to the new one. Where `data` is a handle,
 * `byte_offset` moves instead. That fails with DLX_ERROR_UNSUPPORTED if the new first element would
 * lie before the start of the handle's memory, or, for packed sub-byte elements, in the middle of a
 * byte. */

/* Keeps `count` elements of one axis: those at `start`, `start + step`, and so on. `step` may be
 * negative. So NumPy's `a[:, 2:8:2]` is axis 1, start 2, count 3 and step 2.
 *
 * Nothing is clamped. Fails with DLX_ERROR_ARGUMENT if there is no such axis, `step` is 0, `count`
 * is negative, or one of the indices is outside the axis. If `count` is 0, `start` may also be the
 * axis's extent. */
DLX_API dlx_status dlx_slice(dlx_view *view, int32_t axis, int64_t start, int64_t count,
                             int64_t step, dlx_error *err);

/* Keeps one index of an axis, and drops that axis. So NumPy's `a[:, 3]` is axis 1 and index 3.
 *
 * Fails with DLX_ERROR_ARGUMENT if there is no such axis or index. */
DLX_API dlx_status dlx_select(dlx_view *view, int32_t axis, int64_t index, dlx_error *err);

/* Gives the elements another shape, in row-major order, as `numpy.reshape` does with `copy=False`.
 * One extent may be -1, and is then worked out from the others. `shape` may be NULL at rank 0.
 * Fails with:
 *
 *   - DLX_ERROR_ARGUMENT if `shape` is not valid, or has another number of elements;
 *   - DLX_ERROR_COPY_NEEDED if no strides can give the memory that shape. That never happens to a
 *     row-major view. */
DLX_API dlx_status dlx_reshape(dlx_view *view, int32_t ndim, const int64_t *shape, dlx_error *err);

/* Repeats the view to fill `shape`, as `numpy.broadcast_to` does: new axes go in front, and axes of
 * extent 1 are stretched. If an element then repeats, it sets DLX_FLAG_READ_ONLY and clears
 * DLX_FLAG_IS_COPIED. `shape` may be NULL at rank 0.
 *
 * Fails with DLX_ERROR_ARGUMENT if `shape` is not valid, has fewer axes than the view, or differs
 * from it on an axis whose extent is not 1. */
DLX_API dlx_status dlx_broadcast(dlx_view *view, int32_t ndim, const int64_t *shape,
                                 dlx_error *err);

/* Reads the same bits as another dtype, as NumPy's `ndarray.view` does: bfloat16 as uint16, for
 * example. If the elements keep their size, any layout will do. Otherwise the last extent is
 * rescaled, so float32[5,2] becomes complex64[5,1].
 *
 * Sub-byte elements of the result are packed, unless the source is padded and its elements have as
 * many bits. Fails with:
 *
 *   - DLX_ERROR_ARGUMENT if `dtype` is not valid, or if the size changes and the view has rank 0 or
 *     its last axis is not a whole number of new elements;
 *   - DLX_ERROR_COPY_NEEDED if the size changes, and the last axis is not contiguous or another
 *     stride is not a whole number of new elements;
 *   - DLX_ERROR_UNSUPPORTED if the new elements are too many to count in int64_t. */
DLX_API dlx_status dlx_bitcast(dlx_view *view, dlx_dtype dtype, dlx_error *err);

/* ---- src/api/axes.h -------------------------------------------------------------------------- */

/* ---- Reordering axes */

/* Reorders the axes, as `numpy.transpose` does: new axis i is old axis `order[i]`. For example, the
 * order {0, 2, 3, 1} turns NCHW into NHWC. A NULL order reverses the order of the axes.
 *
 * Fails with DLX_ERROR_ARGUMENT unless the `view->ndim` entries of `order` name each axis once. */
DLX_API dlx_status dlx_permute(dlx_view *view, const int32_t *order, dlx_error *err);

/* Reverses the elements along one axis, as `numpy.flip` does. It negates the stride, and moves
 * `data` to the new first element.
 *
 * Fails with DLX_ERROR_ARGUMENT if there is no such axis, and with DLX_ERROR_UNSUPPORTED if the
 * view cannot start at that element, as for dlx_slice. */
DLX_API dlx_status dlx_flip(dlx_view *view, int32_t axis, dlx_error *err);

/* Says how axes were reordered and flipped, so that dlx_restore can undo it. That is dlx_permute
 * with `order`, and then dlx_flip for each axis that is marked in `flipped`. Only the first `ndim`
 * entries are written or read. */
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

/* Gives a view back the axes that it had before dlx_canonicalize or dlx_conform_lazily. It also
 * works on any other view of the same rank, such as the result of an elementwise operation.
 *
 * Fails as dlx_permute and dlx_flip do. */
DLX_API dlx_status dlx_restore(dlx_view *view, const dlx_axes *undo, dlx_error *err);

/* Conforms `tensor`, but reorders and flips its axes where that saves the copy. So a column-major
 * [5,2] table meets DLX_LAYOUT_ROW_MAJOR as a [2,5] one, in the same memory. If there has to be a
 * copy anyway, or none at all, this is dlx_conform, and `*undo` changes nothing.
 *
 * Either way, dlx_restore on the result gives the shape and values that dlx_conform gives, even if
 * the lanes change. `undo` may be NULL if the order of the elements does not matter to you.
 *
 * Ownership and failures are those of dlx_conform. */
DLX_API dlx_status dlx_conform_lazily(dlx_tensor *tensor, dlx_axes *undo, const dlx_needs *needs,
                                      const dlx_env *env, dlx_error *err);

/* ---- src/api/queries.h ----------------------------------------------------------------------- */

/* ---- Asking about views */

/* These functions use only the metadata, so they work for any device, and `data` may be NULL. Those
 * that return no status treat a NULL view, or one above DLX_MAX_NDIM, as malformed. */

/* Returns the number of elements, or -1 if the view is malformed. */
DLX_API int64_t dlx_numel(const dlx_view *view);

/* Returns the bytes that the elements would take in a dense copy, or -1 if the view is malformed.
 * The strides do not matter, and packed elements are rounded up to a whole byte in total. */
DLX_API int64_t dlx_nbytes(const dlx_view *view);

/* Returns the bytes in one element, with any padding. Returns 0 for packed sub-byte elements, and
 * -1 if the view is malformed. */
DLX_API int64_t dlx_itemsize(const dlx_view *view);

/* Returns the extent of an axis; a negative axis counts from the end. Returns -1 if there is no
 * such axis, or the view is malformed. */
DLX_API int64_t dlx_size(const dlx_view *view, int32_t axis);

/* Returns whether the view has that layout. Returns false if the view is malformed, or `layout` is
 * not a dlx_layout. */
DLX_API bool dlx_has_layout(const dlx_view *view, dlx_layout layout);

/* Returns the address of the first element, which is `data` plus `byte_offset`. Returns NULL if
 * `data` is NULL or a handle, or the view is malformed. */
DLX_API void *dlx_data(const dlx_view *view);

/* Finds the bytes that the elements lie in, counted from `data`: they start at `*begin`, and end
 * before `*end`. `*begin` is negative if a negative stride reaches behind `data`. An empty view
 * gives 0 and 0. Use it to check a view against a buffer or a mapped file that starts at `data`:
 *
 *     DLX_TRY(dlx_byte_range(&begin, &end, &view, err));
 *     if (begin < 0 || end > file_size) return refuse("the tensor is not inside the file");
 *
 * Fails with DLX_ERROR_INVALID_TENSOR if the end is above INT64_MAX. */
DLX_API dlx_status dlx_byte_range(int64_t *begin, int64_t *end, const dlx_view *view,
                                  dlx_error *err);

/* Returns whether two dtypes have the same code, bits and lanes. */
DLX_API bool dlx_dtype_equal(dlx_dtype a, dlx_dtype b);

/* Returns the index of the first entry of `list` that has the code, bits and lanes of `dtype`, or
 * -1 if there is none or `list` is NULL. With your framework's own enums in a parallel array, one
 * list translates dtypes in both directions, and also serves as `needs.dtypes`. */
DLX_API ptrdiff_t dlx_find_dtype(dlx_dtype dtype, const dlx_dtype *list, size_t count);

/* Returns whether the CPU can read a device's memory: true for CPU, pinned and managed memory. */
DLX_API bool dlx_is_host(dlx_device device);

/* ---- src/api/checks.h ------------------------------------------------------------------------ */

/* ---- Checks for kernels */

/* These functions tell a kernel whether it can use an argument as it is. They use only the
 * metadata, so they work for any device, and `data` may be NULL. */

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

/* Checks that a kernel's argument meets `needs` as it is: conforming it would take no copy, and
 * would keep its dtype and shape. Use it for an output, where a copy would not do. The message
 * calls the argument `name`, which may be NULL, and names the need that is not met.
 *
 * Fails with DLX_ERROR_ARGUMENT if a need is not met. No element is read, so `clean_bools` fails
 * for a bool view that has elements, unless `trust_bools` is set too. */
DLX_API dlx_status dlx_require(const dlx_view *view, const char *name, const dlx_needs *needs,
                               dlx_error *err);

/* Returns false if the two views certainly share no byte, and true if they do or might.
 *
 * It is false if either view is empty, if their address ranges are apart, and for any two evenly
 * stepped sets of columns of one table that have no column in common, unless their elements are
 * packed. It gives up and returns true for rare, intricate strides. It is also true if a view is
 * NULL or malformed or has NULL `data`, and for a handle and any other `data`, since two handles
 * can stand for the same memory. */
DLX_API bool dlx_may_overlap(const dlx_view *a, const dlx_view *b);

/* Returns whether BLAS can read the view: it has rank 2 or more, and DLX_LAYOUT_MATRIX. If so, it
 * writes BLAS's order and leading dimension for the last two axes. If both orders fit, it gives
 * row-major. `*leading` is in elements, and is valid for BLAS even if an extent is 0 or 1.
 *
 * Either pointer may be NULL. Returns false, and writes nothing, for a NULL or malformed view. */
DLX_API bool dlx_as_matrix(const dlx_view *view, bool *column_major, int64_t *leading);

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

/* Returns the one-lane dtype with this `code` and `bits`, without checking it. For example,
 * `dlx_dtype_of(DLX_DTYPE_FLOAT, 32)` is float32. */
DLX_API dlx_dtype dlx_dtype_of(uint8_t code, uint8_t bits);

#ifdef __cplusplus
}
#endif

#endif /* DLX_INTERFACE_INCLUDED */

#if defined(DLX_IMPLEMENTATION) && !defined(DLXI_IMPLEMENTATION_INCLUDED)
#define DLXI_IMPLEMENTATION_INCLUDED
#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__))
/* The implementation is C, so a C++ host's rules of style cannot apply to it. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuseless-cast"
#endif
#endif

/* ---- src/base/compiler.h --------------------------------------------------------------------- */

#ifndef DLXI_BASE_COMPILER_H
#define DLXI_BASE_COMPILER_H
/* What compilers spell differently, and assertions. */

/* Most functions are `static`, or `static inline` if some builds never call them, and the compiler
 * decides what to inline. These three overrule it:
 *
 *   - DLXI_INLINE is for the inside of a hot loop, and for code that is compiled once for each
 *     constant that it is called with.
 *   - DLXI_NOINLINE keeps a large stack frame or a kernel's loop apart from its callers.
 *   - DLXI_COLD is for a function that is rarely called. Compilers make it small instead of fast,
 *     and gcc does the same to what only it calls, and to what always calls it. That could be the
 *     user's own code, so no public function may always call a cold one. */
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

/* Hides how a variable got its value. A kernel uses it on the base of many addresses. Otherwise
 * compilers keep each address in a variable of its own, and run out of registers. */
#if DLXI_GNU
#define DLXI_OPAQUE(variable) __asm__("" : "+r"(variable))
#else
#define DLXI_OPAQUE(variable) ((void)0)
#endif

/* For a loop over the axes of a view. There are usually so few that clang's vectorised and unrolled
 * versions only add to the time. */
#ifdef __clang__
#define DLXI_FEW_STEPS _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")
#else
#define DLXI_FEW_STEPS
#endif

#ifndef DLX_ASSERT
#define DLX_ASSERT(condition) ((void)0)
#endif

/* C99 has no static_assert. A false condition makes an array of negative size, and the compiler's
 * message shows `name`. */
#define DLXI_STATIC_ASSERT(name, condition) typedef char dlxi_assert_##name[(condition) ? 1 : -1]

/* Names a field in an initialiser. C++11 cannot, so give every field, in the struct's order. */
#ifdef __cplusplus
#define DLXI_SET(field, value) value
#else
#define DLXI_SET(field, value) .field = value
#endif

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

/* value * factor, or `otherwise` if that overflows. */
static inline int64_t dlxi_product_or(int64_t value, int64_t factor, int64_t otherwise) {
    uint64_t product = 0;
    return dlxi_multiply(&product, dlxi_magnitude(value), dlxi_magnitude(factor)) ? value * factor
                                                                                  : otherwise;
}

DLXI_INLINE int64_t dlxi_min(int64_t a, int64_t b) { return a < b ? a : b; }
DLXI_INLINE int64_t dlxi_max(int64_t a, int64_t b) { return a > b ? a : b; }

/* whole / part, for numbers that are not negative. On many CPUs a division of 32 bits is several
 * times as fast as one of 64, and planning a copy takes a dozen. */
static inline int64_t dlxi_divide(int64_t whole, int64_t part) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it cannot see that a quotient is above 0 */
    return (whole | part) >> 32 == 0 ? (uint32_t)whole / (uint32_t)part : whole / part;
}

/* whole / part, rounded up. */
DLXI_INLINE int64_t dlxi_divide_up(int64_t whole, int64_t part) {
    return dlxi_divide(whole + part - 1, part);
}

/* The greatest common divisor. That of 0 and n is n. */
static inline uint64_t dlxi_gcd(uint64_t a, uint64_t b) {
    while (b != 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

DLXI_INLINE bool dlxi_is_power_of_two(uint64_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

/* Each of the next two is for a word that is not 0. */

DLXI_INLINE int dlxi_leading_zeros(uint64_t word) {
#if DLXI_GNU
    return __builtin_clzll(word);
#else
    int zeros = 0;
    while (word << zeros >> 63 == 0) zeros++;
    return zeros;
#endif
}

DLXI_INLINE int dlxi_trailing_zeros(uint64_t word) {
#if DLXI_GNU
    return __builtin_ctzll(word);
#else
    int zeros = 0;
    while ((word >> zeros & 1) == 0) zeros++;
    return zeros;
#endif
}

/* base + offset. It adds integers, because pointer arithmetic is undefined outside a C object, and
 * `base` may be an address on a device. */
DLXI_INLINE void *dlxi_address(const void *base, uint64_t offset) {
    return (void *)((uintptr_t)base + (uintptr_t)offset);
}

DLXI_INLINE dlxi_byte *dlxi_pointer(uint64_t address) { return (dlxi_byte *)(uintptr_t)address; }
#endif /* DLXI_BASE_ARITHMETIC_H */

/* ---- src/base/counter.h ---------------------------------------------------------------------- */

#ifndef DLXI_BASE_COUNTER_H
#define DLXI_BASE_COUNTER_H
/* A reference count that any thread may change. C99 has no atomics, so each compiler's own are
 * used. */

/* dlxi_count_down returns whether the caller was the last holder. If so, this thread also sees all
 * that the others did before they counted down. Code with another DLXI_COUNTER_KIND must not touch
 * the counter. */
#if DLXI_GNU
#define DLXI_COUNTER_KIND 1
typedef size_t dlxi_counter;
DLXI_INLINE void dlxi_count_up(dlxi_counter *count) {
    (void)__atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
}
DLXI_INLINE bool dlxi_count_down(dlxi_counter *count) {
    /* The last holder has nobody to race with, and a load is far faster than a subtraction. */
    return __atomic_load_n(count, __ATOMIC_ACQUIRE) == 1 ||
           __atomic_sub_fetch(count, 1, __ATOMIC_ACQ_REL) == 0;
}
#elif defined(_MSC_VER)
#include <intrin.h>
#define DLXI_COUNTER_KIND 2
typedef volatile long dlxi_counter;
DLXI_INLINE void dlxi_count_up(dlxi_counter *count) { (void)_InterlockedIncrement(count); }
DLXI_INLINE bool dlxi_count_down(dlxi_counter *count) { return _InterlockedDecrement(count) == 0; }
#else
#define DLXI_COUNTER_KIND 3
typedef size_t dlxi_counter; /* for one thread only, as dlx_share says */
DLXI_INLINE void dlxi_count_up(dlxi_counter *count) { ++*count; }
DLXI_INLINE bool dlxi_count_down(dlxi_counter *count) { return --*count == 0; }
#endif
#endif /* DLXI_BASE_COUNTER_H */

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

/* The length of the longest start of `text` that has at most `most` bytes, and does not end inside
 * a UTF-8 character. It is an int, for "%.*s". */
static inline int dlxi_whole_characters(const char *text, int most) {
    int length = 0;
    while (length < most && text[length] != '\0') length++;
    /* A character has up to three more bytes after its first, each of the form 10xxxxxx. */
    for (int back = 0; back < 3 && length > 0 && ((dlxi_byte)text[length] & 0xc0) == 0x80; back++)
        length--;
    return length;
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
    uint8_t values; /* in a lane; each is cast, and has its bytes swapped, by itself */
} dlxi_dtype_kinds[] = {{"int", 0, 1},
                        {"uint", 0, 1},
                        {"float", 0, 1},
                        {"handle", 0, 1},
                        {"bfloat", 0, 1},
                        {"complex", 0, 2},
                        {"bool", 8, 1},
                        {"float8_e3m4", 8, 1},
                        {"float8_e4m3", 8, 1},
                        {"float8_e4m3b11fnuz", 8, 1},
                        {"float8_e4m3fn", 8, 1},
                        {"float8_e4m3fnuz", 8, 1},
                        {"float8_e5m2", 8, 1},
                        {"float8_e5m2fnuz", 8, 1},
                        {"float8_e8m0fnu", 8, 1},
                        {"float6_e2m3fn", 6, 1},
                        {"float6_e3m2fn", 6, 1},
                        {"float4_e2m1fn", 4, 1},
                        {"bcomplex", 0, 2}};

/* DLPack prescribes the number of bits only for float6 and float4. */
DLXI_INLINE bool dlxi_dtype_is_valid(dlx_dtype dtype) {
    if (dtype.code >= DLX_DTYPE_FLOAT6_E2M3FN && dtype.code <= DLX_DTYPE_FLOAT4_E2M1FN &&
        dtype.bits != dlxi_dtype_kinds[dtype.code].bits)
        return false;
    return dtype.bits != 0 && dtype.lanes != 0;
}

DLXI_INLINE uint32_t dlxi_values_per_lane(dlx_dtype dtype) {
    return dtype.code < DLXI_COUNT(dlxi_dtype_kinds) ? dlxi_dtype_kinds[dtype.code].values : 1;
}

DLXI_INLINE bool dlxi_same_dtype(dlx_dtype a, dlx_dtype b) {
    return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

DLXI_INLINE bool dlxi_is_bool(dlx_dtype dtype) {
    return dtype.code == DLX_DTYPE_BOOL && dtype.bits == 8;
}

/* Whether one dtype can become the other without an arithmetic cast: they have the same code, or
 * one is bool and the other int8 or uint8. The lanes are not compared. */
static inline bool dlxi_same_values(dlx_dtype a, dlx_dtype b) {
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
#endif /* DLXI_BASE_DEVICE_H */

/* ---- src/base/describe.h --------------------------------------------------------------------- */

#ifndef DLXI_BASE_DESCRIBE_H
#define DLXI_BASE_DESCRIBE_H
/* Describing a view as text. This is used for error messages, so the view may be malformed. */

/* Room for any dtype's or device's name. */
#define DLXI_NAME_SIZE 32

/* Appends the numbers with commas between them. If there are more than `most`, it leaves out some
 * before the last: "1,2,...,9". */
DLXI_COLD void dlxi_append_numbers(dlxi_text *text, const int64_t *numbers, int32_t count,
                                   int32_t most) {
    for (int32_t i = 0; i < count; i++) {
        if (count > most && i == most - 1) {
            dlxi_append(text, "...,");
            i = count - 1;
        }
        dlxi_append(text, "%lld%s", (long long)numbers[i], i + 1 < count ? "," : "");
    }
}

/* `unit` goes before the word "strides": "" or "byte ". */
DLXI_COLD void dlxi_append_view(dlxi_text *text, const dlx_view *view, const char *unit,
                                int32_t most) {
    dlxi_append_dtype(text, view->dtype);
    if (view->ndim < 0 || view->ndim > DLX_MAX_NDIM) {
        dlxi_append(text, "[?]");
    } else {
        dlxi_append(text, "[");
        dlxi_append_numbers(text, view->shape, view->ndim, most);
        dlxi_append(text, "] %sstrides (", unit);
        dlxi_append_numbers(text, view->strides, view->ndim, most);
        dlxi_append(text, ")");
    }
    dlxi_append(text, " on ");
    dlxi_append_device(text, view->device);
}

/* Describes a view in at most 90 characters if it can, by leaving out axes. The rest of a dlx_error
 * is then free for the cause and the advice. */
static void dlxi_append_short_view(dlxi_text *text, const dlx_view *view, const char *unit) {
    int32_t most = 12;
    for (; most > 1; most--) {
        dlxi_text trial = dlxi_text_in(NULL, 0);
        dlxi_append_view(&trial, view, unit, most);
        if (trial.length <= 90) break;
    }
    dlxi_append_view(text, view, unit, most);
}
#endif /* DLXI_BASE_DESCRIBE_H */

/* ---- src/base/number.h ----------------------------------------------------------------------- */

#ifndef DLXI_BASE_NUMBER_H
#define DLXI_BASE_NUMBER_H
/* The dtypes that can be cast, as formats of numbers. */

enum { DLXI_NO_NUMBER, DLXI_INTEGER, DLXI_REAL, DLXI_COMPLEX };

/* Which bit patterns of a float are not finite. */
enum {
    DLXI_ALL_FINITE,
    DLXI_AS_IEEE,      /* the highest exponent is infinity, or NaN if the fraction is not 0 */
    DLXI_NAN_ALL_ONES, /* the highest exponent with the highest fraction is NaN */
    DLXI_NAN_MINUS_0   /* what would be -0 is NaN */
};

/* One value. A complex number is two of them. */
typedef struct dlxi_number {
    uint8_t kind;
    uint8_t bits;
    uint8_t digits; /* the significant bits, without the sign, and with a float's hidden bit */
    bool is_signed;
    bool is_target;
    uint8_t specials;
    int16_t bias; /* of a float's exponent */
} dlxi_number;

DLXI_INLINE bool dlxi_is_bool_number(dlxi_number number) {
    return number.kind == DLXI_INTEGER && number.digits == 1;
}

/* A float's exponent field with all bits set. */
DLXI_INLINE int dlxi_top_exponent(dlxi_number number) {
    return (1 << (number.bits - number.is_signed - (number.digits - 1))) - 1;
}

/* Its kind is DLXI_NO_NUMBER if the dtype cannot be cast. The lanes do not count. */
static inline dlxi_number dlxi_number_of(dlx_dtype dtype) {
    static const struct {
        uint8_t code;
        dlxi_number number;
    } known[] = {
        {DLX_DTYPE_FLOAT, {DLXI_REAL, 32, 24, true, true, DLXI_AS_IEEE, 127}},
        {DLX_DTYPE_FLOAT, {DLXI_REAL, 64, 53, true, true, DLXI_AS_IEEE, 1023}},
        {DLX_DTYPE_FLOAT, {DLXI_REAL, 16, 11, true, true, DLXI_AS_IEEE, 15}},
        {DLX_DTYPE_BFLOAT, {DLXI_REAL, 16, 8, true, true, DLXI_AS_IEEE, 127}},
        {DLX_DTYPE_BOOL, {DLXI_INTEGER, 8, 1, false, false, DLXI_ALL_FINITE, 0}},
        {DLX_DTYPE_COMPLEX, {DLXI_COMPLEX, 32, 24, true, true, DLXI_AS_IEEE, 127}},
        {DLX_DTYPE_COMPLEX, {DLXI_COMPLEX, 64, 53, true, true, DLXI_AS_IEEE, 1023}},
        {DLX_DTYPE_FLOAT8_E3M4, {DLXI_REAL, 8, 5, true, false, DLXI_AS_IEEE, 3}},
        {DLX_DTYPE_FLOAT8_E4M3, {DLXI_REAL, 8, 4, true, false, DLXI_AS_IEEE, 7}},
        {DLX_DTYPE_FLOAT8_E4M3B11FNUZ, {DLXI_REAL, 8, 4, true, false, DLXI_NAN_MINUS_0, 11}},
        {DLX_DTYPE_FLOAT8_E4M3FN, {DLXI_REAL, 8, 4, true, false, DLXI_NAN_ALL_ONES, 7}},
        {DLX_DTYPE_FLOAT8_E4M3FNUZ, {DLXI_REAL, 8, 4, true, false, DLXI_NAN_MINUS_0, 8}},
        {DLX_DTYPE_FLOAT8_E5M2, {DLXI_REAL, 8, 3, true, false, DLXI_AS_IEEE, 15}},
        {DLX_DTYPE_FLOAT8_E5M2FNUZ, {DLXI_REAL, 8, 3, true, false, DLXI_NAN_MINUS_0, 16}},
        {DLX_DTYPE_FLOAT8_E8M0FNU, {DLXI_REAL, 8, 1, false, false, DLXI_NAN_ALL_ONES, 127}},
        {DLX_DTYPE_FLOAT6_E2M3FN, {DLXI_REAL, 6, 4, true, false, DLXI_ALL_FINITE, 1}},
        {DLX_DTYPE_FLOAT6_E3M2FN, {DLXI_REAL, 6, 3, true, false, DLXI_ALL_FINITE, 3}},
        {DLX_DTYPE_FLOAT4_E2M1FN, {DLXI_REAL, 4, 2, true, false, DLXI_ALL_FINITE, 1}}};
    dlxi_number number = DLX_ZERO;
    if (dtype.code <= DLX_DTYPE_UINT && dtype.bits >= 4 && dtype.bits <= 64 &&
        dlxi_is_power_of_two(dtype.bits)) {
        number.kind = DLXI_INTEGER;
        number.bits = dtype.bits;
        number.is_signed = dtype.code == DLX_DTYPE_INT;
        number.digits = (uint8_t)(dtype.bits - number.is_signed);
        number.is_target = dtype.bits >= 8;
        return number;
    }
    const uint32_t values = dlxi_values_per_lane(dtype);
    for (size_t i = 0; i < DLXI_COUNT(known); i++)
        if (known[i].code == dtype.code && known[i].number.bits * values == dtype.bits)
            return known[i].number;
    return number;
}

/* The exponent of a float's largest finite value. */
DLXI_INLINE int dlxi_largest_exponent(dlxi_number number) {
    const bool top_is_special = number.specials == DLXI_AS_IEEE ||
                                (number.specials == DLXI_NAN_ALL_ONES && number.digits == 1);
    return dlxi_top_exponent(number) - top_is_special - number.bias;
}

/* Whether the target `to` holds every value of `from`. A float's smallest subnormal value is
 * 2^(2 - bias - digits), so the sum of those two says how close to 0 it reaches. */
static inline bool dlxi_holds(dlxi_number to, dlxi_number from) {
    if (to.kind == DLXI_INTEGER && from.kind != DLXI_INTEGER) return false;
    if (to.digits < from.digits || (from.is_signed && !to.is_signed)) return false;
    return from.kind == DLXI_INTEGER || (dlxi_largest_exponent(to) >= dlxi_largest_exponent(from) &&
                                         to.bias + to.digits >= from.bias + from.digits);
}
#endif /* DLXI_BASE_NUMBER_H */

/* ---- src/base/error.h ------------------------------------------------------------------------ */

#ifndef DLXI_BASE_ERROR_H
#define DLXI_BASE_ERROR_H
/* Writing error messages, and returning early on failure. */

#include <string.h>

/* Starts the advice that only a C programmer can follow. See dlx_error. */
#define DLXI_MARKER "; in C, "

/* Writes a message to *err, if there is one. It starts with a description of `view`, unless that is
 * NULL, so `format` continues the sentence: "is read-only, so ...". */
DLXI_PRINTF(3, 4)
DLXI_COLD void dlxi_report(dlx_error *err, const dlx_view *view, const char *format, ...) {
    if (err == NULL) return;
    /* Built in a separate buffer, because an argument may point into err->message. The buffer is
     * longer, to show what a cut would go through. */
    char message[sizeof err->message + sizeof DLXI_MARKER];
    dlxi_text text = dlxi_text_in(message, sizeof message);
    if (view != NULL) {
        dlxi_append_short_view(&text, view, "");
        dlxi_append(&text, " ");
    }
    va_list list;
    va_start(list, format);
    dlxi_append_list(&text, format, list);
    va_end(list);
    const char *end = message + dlxi_whole_characters(message, (int)sizeof err->message - 1);
    const char *marker = strstr(message, DLXI_MARKER);
    if (marker != NULL && marker < end && end <= marker + strlen(DLXI_MARKER)) end = marker;
    memcpy(err->message, message, (size_t)(end - message));
    err->message[end - message] = '\0';
}

/* Adds advice for C programmers to the message in *err: after the marker, or after " or " if there
 * is some already. NULL adds nothing. Advice that does not fit whole is left out. */
DLXI_COLD void dlxi_advise_in_c(dlx_error *err, const char *advice) {
    if (err == NULL || advice == NULL) return;
    const char *joint = strstr(err->message, DLXI_MARKER) != NULL ? " or " : DLXI_MARKER;
    if (strlen(err->message) + strlen(joint) + strlen(advice) < sizeof err->message)
        dlxi_report(err, NULL, "%s%s%s", err->message, joint, advice);
}

/* Writes the message, and evaluates to `status`. It is a macro so that compilers and static
 * analysers can see which status is returned. */
#define DLXI_FAIL(status, err, view, ...) (dlxi_report(err, view, __VA_ARGS__), status)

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
        dlxi_append_view(&text, view, "", DLX_MAX_NDIM);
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
        "DLX_ERROR_PRODUCER",
    };
    return (size_t)status < DLXI_COUNT(names) ? names[status] : "unknown dlx_status";
}

/* ---- src/base/parse.h ------------------------------------------------------------------------ */

/* Parsing the names of dtypes and devices. A function that takes a cursor, `const char **at`,
 * advances it only on success. */

#include <string.h>

static inline bool dlxi_read_word(const char **at, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0) return false;
    *at += length;
    return true;
}

/* Reads a decimal number from `least` to `most`. A plus sign, a space or a leading zero is refused,
 * so that each number has only one spelling. */
static inline bool dlxi_read_number(int64_t *out, const char **at, int64_t least, int64_t most) {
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
static inline bool dlxi_read_lanes(dlx_dtype *out, const char *at, int64_t code, int64_t bits) {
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
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                     "\"%.*s\" names no dtype; write one as float32, bool, float8_e4m3fn or int8x4",
                     dlxi_whole_characters(name, 64), name);
}

/* Reads the end of a device's name: nothing, or the id, as in ":1". */
static inline bool dlxi_read_device_id(dlx_device *out, const char *at, int64_t type) {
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
                     "\"%.*s\" names no device; write one as cpu, cuda:1 or rocm_host:0",
                     dlxi_whole_characters(name, 64), name);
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

DLXI_INLINE dlx_status dlxi_check_host_allocator(const dlx_allocator *allocator, const char *name,
                                                 dlx_error *err) {
    return dlxi_check_allocator(allocator->allocate != NULL, allocator->deallocate != NULL, name,
                                err);
}

/* Checks *env, and replaces NULL with the default. */
DLXI_INLINE dlx_status dlxi_resolve_env(const dlx_env **env, dlx_error *err) {
    static const dlx_env zero = {{NULL, NULL, NULL}, {NULL, NULL, 0}, false, {NULL, NULL, NULL}};
    if (*env == NULL) {
        *env = &zero;
        return DLX_OK;
    }
    DLX_TRY(dlxi_check_host_allocator(&(*env)->allocator, "env->allocator", err));
    return dlxi_check_host_allocator(&(*env)->results, "env->results", err);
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

/* What it takes to free a block of elements. It is usually stored in that block, after the
 * elements, so one allocation is enough and the elements start at its aligned address. */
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

/* The record starts at a multiple of this, so it never straddles the end of a huge page. It thus
 * lies outside the pages that are asked to be huge, and writing it does not make 2 MiB resident. */
#define DLXI_STORAGE_ALIGNMENT 64
DLXI_STATIC_ASSERT(storage_record_is_short, sizeof(dlxi_storage) < DLXI_STORAGE_ALIGNMENT);

/* Returns `bytes` new bytes from env->allocator, and sets *owner to an owner that frees them. NULL
 * on failure. */
static void *dlxi_new_storage(dlx_owner *owner, uint64_t bytes, size_t alignment,
                              const dlx_env *env) {
    const uint64_t offset = bytes + (0 - bytes) % DLXI_STORAGE_ALIGNMENT;
    const uint64_t size = offset + sizeof(dlxi_storage);
    void *memory =
        size <= PTRDIFF_MAX ? dlxi_allocate(&env->allocator, (size_t)size, alignment) : NULL;
    if (memory == NULL) return NULL;
    dlxi_storage *storage = (dlxi_storage *)dlxi_address(memory, offset);
    storage->allocator = env->allocator;
    storage->memory = memory;
    storage->size = (size_t)size;
    storage->alignment = alignment;
    owner->release = dlxi_release_storage;
    owner->context = storage;
    return memory;
}

/* The record for elements from env->results. It is a block of its own, since a pool that rounds up
 * to powers of two would give 32 MiB for 16 MiB and a record. */
typedef struct dlxi_separate_record {
    dlxi_storage elements;
    dlx_allocator allocator; /* of this record */
} dlxi_separate_record;

static void dlxi_release_separately(void *context) {
    dlxi_separate_record *record = (dlxi_separate_record *)context;
    dlxi_release_storage(&record->elements);
    dlxi_deallocate(record->allocator, record, sizeof *record, DLXI_RECORD_ALIGNMENT);
}

/* dlxi_new_storage for the elements of a result, which come from env->results if that is set. */
static void *dlxi_new_result(dlx_owner *owner, uint64_t bytes, size_t alignment,
                             const dlx_env *env) {
    if (env->results.allocate == NULL || bytes == 0)
        return dlxi_new_storage(owner, bytes, alignment, env);
    if (bytes > PTRDIFF_MAX) return NULL;
    dlxi_separate_record *record = (dlxi_separate_record *)dlxi_allocate(
        &env->allocator, sizeof *record, DLXI_RECORD_ALIGNMENT);
    if (record == NULL) return NULL;
    const dlxi_storage elements = {env->results,
                                   dlxi_allocate(&env->results, (size_t)bytes, alignment),
                                   (size_t)bytes, alignment};
    if (elements.memory == NULL) {
        dlxi_deallocate(env->allocator, record, sizeof *record, DLXI_RECORD_ALIGNMENT);
        return NULL;
    }
    record->elements = elements;
    record->allocator = env->allocator;
    owner->release = dlxi_release_separately;
    owner->context = record;
    return elements.memory;
}

/* `why` continues the description of the caller's view: "is shared, which takes". */
DLXI_COLD void dlxi_report_no_memory(dlx_error *err, const dlx_view *view, const char *why,
                                     uint64_t bytes) {
    dlxi_report(err, view, "%s %llu bytes that could not be allocated; free some memory", why,
                (unsigned long long)bytes);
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
static inline bool dlxi_is_packed(const dlx_view *view) {
    return dlxi_is_subbyte(view->dtype) && (view->flags & DLX_FLAG_SUBBYTE_PADDED) == 0;
}

/* The bits that a stride of 1 stands for: 4 for packed int4, and 8 for padded int4. */
static inline uint32_t dlxi_stride_bits(const dlx_view *view) {
    return dlxi_is_packed(view) ? dlxi_element_bits(view->dtype)
                                : 8 * dlxi_element_bytes(view->dtype);
}

/* Sets *bytes to the size of `count` elements without gaps. Returns false above INT64_MAX. */
static inline bool dlxi_dense_bytes(uint64_t *bytes, const dlx_view *view, uint64_t count) {
    if (!dlxi_is_packed(view)) return dlxi_multiply(bytes, count, dlxi_element_bytes(view->dtype));
    const uint32_t bits = dlxi_element_bits(view->dtype);
    const bool fits = dlxi_multiply(bytes, count / 8, bits);
    *bytes += (count % 8 * bits + 7) / 8;
    return fits && *bytes <= INT64_MAX;
}

/* The address of the first element, as an integer. A handle counts as address 0, so its alignment
 * depends on byte_offset alone. */
static inline uint64_t dlxi_start(const dlx_view *view) {
    return (dlxi_has_addresses(view->device) ? (uintptr_t)view->data : 0) + view->byte_offset;
}

/* Copies a shape and strides. It is kept from being inlined or vectorised: for the usual few axes,
 * this plain loop is faster than the memmove calls or vector code that it would become. */
DLXI_NOINLINE void dlxi_copy_axes(int64_t *to_shape, int64_t *to_strides, const int64_t *shape,
                                  const int64_t *strides, int32_t ndim) {
    DLXI_FEW_STEPS
    for (int32_t axis = 0; axis < ndim; axis++) {
        to_shape[axis] = shape[axis];
        to_strides[axis] = strides[axis];
    }
}

/* *to = *from, but without the unused axes, which are most of the struct. `to` may equal `from`. */
static inline void dlxi_assign(dlx_view *to, const dlx_view *from) {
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
                         "the tensor's rank is %ld, which is negative: it is malformed, or was "
                         "already released or exported",
                         (long)ndim);
    if (ndim > DLX_MAX_NDIM)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, NULL,
                         "the tensor's rank is %ld, above the limit of %d; merge or drop axes",
                         (long)ndim, DLX_MAX_NDIM);
    return DLX_OK;
}

DLXI_COLD void dlxi_report_dtype(dlx_error *err, const dlx_view *view) {
    const dlx_dtype dtype = view->dtype;
    if (dtype.bits == 0 || dtype.lanes == 0)
        dlxi_report(err, view, "has a dtype with 0 %s, but there must be at least 1",
                    dtype.bits == 0 ? "bits" : "lanes");
    else
        dlxi_report(err, view, "has a dtype with %d bits, but %s must have %d", dtype.bits,
                    dlxi_dtype_kinds[dtype.code].name, dlxi_dtype_kinds[dtype.code].bits);
}

/* Checks the rank, the dtype and the extents, and counts the elements. */
static inline dlx_status dlxi_check_shape(uint64_t *count, const dlx_view *view, dlx_error *err) {
    DLX_TRY(dlxi_check_rank(view->ndim, err));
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
                             "has the extent %lld on axis %d, but an extent cannot be negative",
                             (long long)extent, (int)axis);
    }
    uint64_t bytes = 0;
    if (!fits || !dlxi_dense_bytes(&bytes, view, product))
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view,
                         "has a shape whose size in bytes overflows 64 bits");
    *count = empty ? 0 : product;
    return DLX_OK;
}

DLXI_COLD void dlxi_report_strides(dlx_error *err, const dlx_view *view) {
    int32_t largest = 0;
    int64_t stride = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        if (view->shape[axis] == 1 || dlxi_magnitude(view->strides[axis]) <= dlxi_magnitude(stride))
            continue;
        largest = axis;
        stride = view->strides[axis];
    }
    dlxi_report(err, view, "has the stride %lld on axis %d, with which its address range overflows",
                (long long)stride, (int)largest);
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

/* A short cut for nearly all real tensors: they have elements of whole bytes, and no number that
 * reaches 2^31, so nothing can overflow. Returns true for such a tensor if it is valid, and sets
 * *span. False only means that the full checks have to decide. */
DLXI_INLINE bool dlxi_is_plainly_valid(dlxi_span *span, const dlxi_dltensor *tensor) {
    const dlx_dtype dtype = tensor->dtype;
    if ((uint32_t)tensor->ndim > DLX_MAX_NDIM || dtype.bits % 8 != 0 || !dlxi_dtype_is_valid(dtype))
        return false;
    uint64_t count = 1;
    uint64_t reach = 0;   /* the elements from the lowest to the highest */
    uint64_t forward = 0; /* and from the first to the last, which wraps round if it is negative */
    uint64_t all = tensor->byte_offset;
    DLXI_FEW_STEPS
    for (int32_t axis = 0; axis < tensor->ndim; axis++) {
        const uint64_t steps = (uint64_t)tensor->shape[axis] - 1;
        const uint64_t stride = dlxi_magnitude(tensor->strides[axis]);
        count *= steps + 1;
        reach += steps * stride;
        forward += steps * (uint64_t)tensor->strides[axis];
        all |= steps | stride | count | reach;
    }
    const uint64_t size = dlxi_element_bits(dtype) / 8;
    const uint64_t bytes = (reach + 1) * size;
    const uintptr_t data = (uintptr_t)tensor->data;
    span->count = count;
    span->behind = (reach - forward) / 2 * size;
    span->ahead = bytes - span->behind;
    /* The whole span fits on either side of `data`, so an import need not work out `behind`. */
    return all >> 31 == 0 && bytes < data && bytes <= PTRDIFF_MAX &&
           tensor->byte_offset + bytes <= UINTPTR_MAX - data;
}

/* Validates a view whose elements will not be touched, so its data may be NULL. */
static dlx_status dlxi_validate_metadata(dlxi_span *span, const dlx_view *view, dlx_error *err) {
    DLXI_REQUIRE(view, err);
    span->behind = span->ahead = 0;
    DLX_TRY(dlxi_check_shape(&span->count, view, err));
    if (span->count == 0) return DLX_OK;
    if (!dlxi_find_span(span, view)) {
        dlxi_report_strides(err, view);
        return DLX_ERROR_INVALID_TENSOR;
    }
    if (!dlxi_span_fits(view, span))
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view,
                         "has the address %p and an offset of %llu bytes, with which its address "
                         "range overflows",
                         view->data, (unsigned long long)view->byte_offset);
    return DLX_OK;
}

static dlx_status dlxi_validate(dlxi_span *span, const dlx_view *view, dlx_error *err) {
    DLXI_REQUIRE(view, err);
    const dlxi_dltensor fields = {view->data,  view->device,  view->ndim,       view->dtype,
                                  view->shape, view->strides, view->byte_offset};
    if (dlxi_is_plainly_valid(span, &fields)) return DLX_OK;
    DLX_TRY(dlxi_validate_metadata(span, view, err));
    if (view->data == NULL && span->count > 0)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view,
                         "has %llu elements, but no memory: its address is 0",
                         (unsigned long long)span->count);
    return DLX_OK;
}
#endif /* DLXI_VIEW_VALIDATE_H */

/* ---- src/view/pitch.h ------------------------------------------------------------------------ */

/* Layouts with a pitch: the inner axes have no gaps, and each outer stride may include padding. */

/* Which axes of a view are pitched, and how. Pitched rows of rank 3 are {2, -1, 3, 1, 1}. */
typedef struct dlxi_pitch {
    int32_t inner;     /* the innermost axis */
    int32_t outward;   /* +1 or -1: from an axis to the next one outside it */
    int32_t axes;      /* how many axes there are */
    int32_t dense;     /* how many of them, from the innermost, have no padding */
    uint64_t multiple; /* the other strides are multiples of this many elements */
} dlxi_pitch;

DLXI_INLINE bool dlxi_is_pitched(dlx_layout layout) {
    return layout == DLX_LAYOUT_PITCHED_ROWS || layout == DLX_LAYOUT_PITCHED_COLUMNS;
}

/* The last `axes` axes of the view as pitched rows or columns, with one dense axis. */
DLXI_INLINE dlxi_pitch dlxi_pitch_of(const dlx_view *view, int32_t axes, bool columns) {
    const dlxi_pitch pitch = {view->ndim - (columns ? axes : 1), columns ? 1 : -1, axes, 1, 1};
    return pitch;
}

/* Whether the strides are large enough, and those of the dense axes exact. It does not look at
 * `multiple`. The view must be valid, and not empty. */
static bool dlxi_has_pitch(const dlx_view *view, const dlxi_pitch *pitch) {
    uint64_t least = 1;
    for (int32_t rank = 0; rank < pitch->axes; rank++) {
        const int32_t axis = pitch->inner + rank * pitch->outward;
        const uint64_t stride = (uint64_t)view->strides[axis];
        if (view->shape[axis] == 1) continue;
        if (view->strides[axis] < 0 || stride < least || (rank < pitch->dense && stride > least))
            return false;
        least = stride * (uint64_t)view->shape[axis];
    }
    return true;
}

static bool dlxi_pitch_is_aligned(const dlx_view *view, const dlxi_pitch *pitch) {
    for (int32_t rank = pitch->dense; rank < pitch->axes; rank++) {
        const int32_t axis = pitch->inner + rank * pitch->outward;
        if (view->shape[axis] != 1 && dlxi_magnitude(view->strides[axis]) % pitch->multiple != 0)
            return false;
    }
    return true;
}

/* Gives the smallest stride that fits to each axis of extent 1, or to `all` axes. Returns the
 * number of elements with the padding counted in, or UINT64_MAX if that is above INT64_MAX. A
 * stride that would overflow becomes the largest multiple that does not. */
static uint64_t dlxi_apply_pitch(dlx_view *view, const dlxi_pitch *pitch, bool all) {
    uint64_t least = 1;
    bool fits = true;
    for (int32_t rank = 0; rank < pitch->axes; rank++) {
        const int32_t axis = pitch->inner + rank * pitch->outward;
        const uint64_t multiple = rank < pitch->dense ? 1 : pitch->multiple;
        least += (multiple - least % multiple) % multiple;
        fits &= least <= INT64_MAX;
        if (all || view->shape[axis] == 1)
            view->strides[axis] = (int64_t)(fits ? least : INT64_MAX - INT64_MAX % multiple);
        fits &= dlxi_multiply(&least, (uint64_t)view->strides[axis],
                              (uint64_t)dlxi_max(view->shape[axis], 1));
    }
    return fits ? least : UINT64_MAX;
}

/* The last two axes of a view of rank 2 or more, in the order in which BLAS would read them:
 * as rows if they can be, and otherwise as columns. */
static dlxi_pitch dlxi_matrix_pitch(const dlx_view *view, bool empty) {
    const dlxi_pitch rows = dlxi_pitch_of(view, 2, false);
    return empty || dlxi_has_pitch(view, &rows) ? rows : dlxi_pitch_of(view, 2, true);
}

/* For a valid view of rank 2 or more that is not empty. */
static bool dlxi_is_matrix(const dlx_view *view) {
    for (int32_t axis = 0; axis < view->ndim - 2; axis++)
        if (view->strides[axis] < 0 && view->shape[axis] != 1) return false;
    const dlxi_pitch pitch = dlxi_matrix_pitch(view, false);
    return dlxi_has_pitch(view, &pitch);
}

/* ---- src/view/layout.h ----------------------------------------------------------------------- */

/* Recognising layouts, and laying views out in them. */

DLXI_INLINE bool dlxi_is_layout(dlx_layout layout) { return (unsigned)layout <= DLX_LAYOUT_MATRIX; }

/* Whether the axis has a stride that says something about the layout. A broadcast axis does not.
 * Nor does an axis of extent 1: its stride is never used, and producers put anything there. */
DLXI_INLINE bool dlxi_has_real_stride(const dlx_view *view, int32_t axis) {
    return view->shape[axis] != 1 && view->strides[axis] != 0;
}

/* Fills `order` with the axes, from the largest absolute stride to the smallest. Equal strides keep
 * their order, and an axis without a real stride keeps its place. */
static inline void dlxi_axis_order(int32_t *order, const dlx_view *view) {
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

/* Whether the axes leave no gaps, from the innermost one, `inner`, outwards in steps of `outward`.
 */
DLXI_INLINE bool dlxi_is_contiguous(const dlx_view *view, int32_t inner, int32_t outward) {
    int64_t dense = 1;
    DLXI_FEW_STEPS
    for (int32_t left = view->ndim, axis = inner; left > 0; left--, axis += outward) {
        if (view->strides[axis] != dense && view->shape[axis] != 1) return false;
        dense *= view->shape[axis];
    }
    return true;
}

DLXI_INLINE bool dlxi_is_forward(const dlx_view *view) {
    DLXI_FEW_STEPS
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (view->strides[axis] < 0 && view->shape[axis] != 1) return false;
    return true;
}

static bool dlxi_is_dense(const dlx_view *view) {
    int32_t order[DLX_MAX_NDIM];
    dlxi_axis_order(order, view);
    int64_t dense = 1;
    for (int32_t i = view->ndim - 1; i >= 0; i--) {
        if (view->strides[order[i]] != dense && view->shape[order[i]] != 1) return false;
        dense *= view->shape[order[i]];
    }
    return true;
}

/* The view must be valid, and not empty. */
static inline bool dlxi_has_layout(const dlx_view *view, dlx_layout layout) {
    switch (layout) {
    case DLX_LAYOUT_ANY: return true;
    case DLX_LAYOUT_FORWARD: return dlxi_is_forward(view);
    case DLX_LAYOUT_DENSE: return dlxi_is_dense(view);
    case DLX_LAYOUT_ROW_MAJOR: return dlxi_is_contiguous(view, view->ndim - 1, -1);
    case DLX_LAYOUT_COLUMN_MAJOR: return dlxi_is_contiguous(view, 0, 1);
    default: break;
    }
    if (layout == DLX_LAYOUT_MATRIX && view->ndim >= 2) return dlxi_is_matrix(view);
    const dlxi_pitch pitch = dlxi_pitch_of(view, view->ndim, layout == DLX_LAYOUT_PITCHED_COLUMNS);
    return dlxi_has_pitch(view, &pitch);
}

/* Gives an axis the stride `dense`, and returns that of the next axis outside it. The arithmetic is
 * unsigned, because the extents may not have been validated yet. */
DLXI_INLINE uint64_t dlxi_place_axis(dlx_view *view, int32_t axis, uint64_t dense) {
    view->strides[axis] = (int64_t)dense;
    return view->shape[axis] > 1 ? dense * (uint64_t)view->shape[axis] : dense;
}

/* Gives the view strides without gaps: row-major or column-major if `layout` says so, and otherwise
 * in the view's present order of axes. */
static void dlxi_lay_out(dlx_view *view, dlx_layout layout) {
    uint64_t dense = 1;
    if (layout == DLX_LAYOUT_ROW_MAJOR) {
        for (int32_t axis = view->ndim - 1; axis >= 0; axis--)
            dense = dlxi_place_axis(view, axis, dense);
    } else if (layout == DLX_LAYOUT_COLUMN_MAJOR) {
        for (int32_t axis = 0; axis < view->ndim; axis++)
            dense = dlxi_place_axis(view, axis, dense);
    } else {
        int32_t order[DLX_MAX_NDIM];
        dlxi_axis_order(order, view);
        for (int32_t left = view->ndim; left > 0; left--)
            dense = dlxi_place_axis(view, order[left - 1], dense);
    }
}

/* ---- src/view/init.h ------------------------------------------------------------------------- */

/* Making a view from its parts. */

/* Fills a view on cpu:0. It checks only what is needed to read `shape` and `strides` safely, so the
 * caller must still validate the result. */
static inline dlx_status dlxi_fill_view(dlx_view *view, void *data, dlx_dtype dtype, int32_t ndim,
                                        const int64_t *shape, const int64_t *strides,
                                        dlx_error *err) {
    DLX_TRY(dlxi_check_rank(ndim, err));
    if (shape == NULL && ndim > 0)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "the tensor has rank %d, but no shape", (int)ndim);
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
    DLX_TRY(dlxi_fill_view(&view, data, dtype, ndim, shape, strides, err));
    DLX_TRY(dlxi_validate(&span, &view, err));
    dlxi_assign(out, &view);
    return DLX_OK;
}

/* ---- src/view/queries.h ---------------------------------------------------------------------- */

/* Questions about a view. */

#include <string.h>

DLX_API int64_t dlx_numel(const dlx_view *view) {
    dlxi_span span;
    return dlxi_validate_metadata(&span, view, NULL) == DLX_OK ? (int64_t)span.count : -1;
}

DLX_API int64_t dlx_nbytes(const dlx_view *view) {
    const int64_t count = dlx_numel(view);
    uint64_t bytes = 0;
    return count >= 0 && dlxi_dense_bytes(&bytes, view, (uint64_t)count) ? (int64_t)bytes : -1;
}

DLX_API int64_t dlx_itemsize(const dlx_view *view) {
    if (dlx_numel(view) < 0) return -1;
    return dlxi_is_packed(view) ? 0 : dlxi_element_bytes(view->dtype);
}

DLX_API bool dlx_dtype_equal(dlx_dtype a, dlx_dtype b) { return dlxi_same_dtype(a, b); }

DLX_API ptrdiff_t dlx_find_dtype(dlx_dtype dtype, const dlx_dtype *list, size_t count) {
    for (size_t i = 0; list != NULL && i < count; i++)
        if (dlxi_same_dtype(dtype, list[i])) return (ptrdiff_t)i;
    return -1;
}

DLX_API bool dlx_is_host(dlx_device device) { return dlxi_is_host(device); }

static dlx_status dlxi_check_has_byte_strides(const dlx_view *view, dlx_error *err) {
    if (!dlxi_is_packed(view)) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                     "has packed sub-byte elements, which have no byte strides; count its strides "
                     "in elements, or pad the elements");
}

DLX_API dlx_status dlx_byte_strides(int64_t *out, const dlx_view *view, dlx_error *err) {
    dlxi_span span;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    if (view->ndim > 0) DLXI_REQUIRE(out, err);
    DLX_TRY(dlxi_check_has_byte_strides(view, err));
    for (int32_t axis = 0; axis < view->ndim; axis++)
        out[axis] = dlxi_product_or(view->strides[axis], dlxi_element_bytes(view->dtype), 0);
    return DLX_OK;
}

DLX_API dlx_status dlx_byte_range(int64_t *begin, int64_t *end, const dlx_view *view,
                                  dlx_error *err) {
    DLXI_REQUIRE(begin, err);
    DLXI_REQUIRE(end, err);
    dlxi_span span;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    const uint64_t first = span.count > 0 ? view->byte_offset : 0;
    if (first > INT64_MAX - span.ahead)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view,
                         "starts at byte %llu, so it ends beyond any buffer",
                         (unsigned long long)first);
    *begin = (int64_t)first - (int64_t)span.behind;
    *end = (int64_t)(first + span.ahead);
    return DLX_OK;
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
    if (count < 0 || !dlxi_is_layout(layout)) return false;
    return count == 0 || dlxi_has_layout(view, layout);
}

DLX_API bool dlx_as_matrix(const dlx_view *view, bool *column_major, int64_t *leading) {
    if (!dlx_has_layout(view, DLX_LAYOUT_MATRIX) || view->ndim < 2) return false;
    const bool empty = dlx_numel(view) == 0;
    const dlxi_pitch pitch = dlxi_matrix_pitch(view, empty);
    const int32_t outer = pitch.inner + pitch.outward;
    if (column_major != NULL) *column_major = pitch.outward > 0;
    if (leading != NULL)
        *leading = empty || view->shape[outer] == 1 ? dlxi_max(view->shape[pitch.inner], 1)
                                                    : view->strides[outer];
    return true;
}

DLX_API void *dlx_data(const dlx_view *view) {
    if (dlx_numel(view) < 0 || view->data == NULL || !dlxi_has_addresses(view->device)) return NULL;
    return dlxi_address(view->data, view->byte_offset);
}

/* The two arguments of "%.*s" that show the name of a kernel's argument, or the start of a long
 * one. */
#define DLXI_SHOWN(name) dlxi_whole_characters(name, 48), (name)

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
    /* Both descriptions leave axes out at a high rank, so name the place where they differ. */
    char place[80];
    text = dlxi_text_in(place, sizeof place);
    if (ndim >= 0 && ndim != view->ndim)
        dlxi_append(&text, " (rank %d, not %d)", (int)ndim, (int)view->ndim);
    for (int32_t axis = 0; shape != NULL && axis < ndim && text.length == 0; axis++)
        if (shape[axis] != -1 && shape[axis] != view->shape[axis])
            dlxi_append(&text, " (axis %d must have %lld, not %lld)", (int)axis,
                        (long long)shape[axis], (long long)view->shape[axis]);
    /* The place is worth more than the end of the wanted shape, if the message has to be cut. */
    const int room = (int)dlxi_max(130 - (int64_t)(text.length + strlen(name)), 40);
    dlxi_report(err, view, "was given as `%.*s`, which must be %.*s%s", DLXI_SHOWN(name), room,
                wanted, place);
}

/* Validates a kernel's argument. The message starts with its name. */
static dlx_status dlxi_validate_argument(dlxi_span *span, const dlx_view *view, const char *name,
                                         dlx_error *err) {
    dlx_error cause;
    const dlx_status status = dlxi_validate_metadata(span, view, &cause);
    if (status == DLX_OK) return DLX_OK;
    return DLXI_FAIL(status, err, NULL, "`%.*s`: %s", DLXI_SHOWN(name), cause.message);
}

DLX_API dlx_status dlx_check(const dlx_view *view, const char *name, dlx_dtype dtype, int32_t ndim,
                             const int64_t *shape, dlx_error *err) {
    if (name == NULL) name = "tensor";
    dlxi_span span;
    DLX_TRY(dlxi_validate_argument(&span, view, name, err));
    if (ndim < -1 || ndim > DLX_MAX_NDIM)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                         "cannot be checked as `%.*s` for rank %ld; give 0 to %d, or -1 for any",
                         DLXI_SHOWN(name), (long)ndim, DLX_MAX_NDIM);
    if (ndim < 0) shape = NULL;
    bool matches = (dtype.bits == 0 || dlxi_same_dtype(dtype, view->dtype)) &&
                   (ndim < 0 || ndim == view->ndim);
    for (int32_t axis = 0; matches && shape != NULL && axis < ndim; axis++)
        matches = shape[axis] == -1 || shape[axis] == view->shape[axis];
    if (matches) return DLX_OK;
    dlxi_report_mismatch(err, view, name, dtype, ndim, shape);
    return DLX_ERROR_ARGUMENT;
}

/* ---- src/view/slice.h ------------------------------------------------------------------------ */

/* Keeping some of a view's elements. */

/* Checks *axis, and makes it count from the front. `verb` is for the message. */
static inline dlx_status dlxi_resolve_axis(int32_t *axis, const dlx_view *view, const char *verb,
                                           dlx_error *err) {
    const int32_t found = dlxi_find_axis(view, *axis);
    if (found < 0)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view, "has no axis %ld to %s: its rank is %d",
                         (long)*axis, verb, (int)view->ndim);
    *axis = found;
    return DLX_OK;
}

/* Adds the bytes that `elements` elements take to *bytes. `participle` is for the message. */
static dlx_status dlxi_add_elements(int64_t *bytes, const dlx_view *view, int64_t elements,
                                    const char *participle, dlx_error *err) {
    const int64_t bits = dlxi_stride_bits(view);
    if (dlxi_is_packed(view) && elements * bits % 8 != 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "would start in the middle of a byte if %s; pad its elements first; in C, "
                         "conform it with `padded`",
                         participle);
    *bytes += dlxi_is_packed(view) ? elements * bits / 8 : elements * (bits / 8);
    return DLX_OK;
}

/* Moves the view's first element by `bytes`: through `data`, or through byte_offset if `data` is a
 * handle. NULL data stays NULL. */
static dlx_status dlxi_move_start(dlx_view *view, int64_t bytes, const char *participle,
                                  dlx_error *err) {
    if (!dlxi_has_addresses(view->device)) {
        if (bytes < 0 && dlxi_magnitude(bytes) > view->byte_offset)
            return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                             "would start before its handle if %s; in C, check its byte_offset",
                             participle);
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

/* Makes a view that is not empty start at `index` on one axis. */
static dlx_status dlxi_start_at(dlx_view *view, int32_t axis, int64_t index, dlx_error *err) {
    int64_t bytes = 0;
    DLX_TRY(dlxi_add_elements(&bytes, view, index * view->strides[axis], "sliced", err));
    return dlxi_move_start(view, bytes, "sliced", err);
}

/* Whether `count` indices from `first` on, `step` apart, all lie in an axis. `first` does. */
static bool dlxi_slice_fits(int64_t extent, int64_t first, int64_t count, int64_t step) {
    const uint64_t room = (uint64_t)(step > 0 ? extent - 1 - first : first);
    return (uint64_t)count - 1 <= room / dlxi_magnitude(step);
}

DLX_API dlx_status dlx_slice(dlx_view *view, int32_t axis, int64_t start, int64_t count,
                             int64_t step, dlx_error *err) {
    dlxi_span span;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    DLX_TRY(dlxi_resolve_axis(&axis, view, "slice", err));
    if (step == 0 || count < 0)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                         "cannot be sliced with count %lld and step %lld; give a count of 0 or "
                         "more, and a step other than 0",
                         (long long)count, (long long)step);
    const int64_t extent = view->shape[axis];
    const int64_t first = start < 0 ? start + extent : start;
    if (first < 0 || first > extent ||
        (count > 0 && (first == extent || !dlxi_slice_fits(extent, first, count, step))))
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                         "cannot be sliced with start %lld, count %lld and step %lld; stay within "
                         "axis %d, whose extent is %lld",
                         (long long)start, (long long)count, (long long)step, (int)axis,
                         (long long)extent);
    const int64_t stride = view->strides[axis];
    if (count > 0 && span.count > 0) DLX_TRY(dlxi_start_at(view, axis, first, err));
    /* The product can overflow only where the stride is never used. */
    if (count > 0) view->strides[axis] = dlxi_product_or(stride, step, stride);
    view->shape[axis] = count;
    return DLX_OK;
}

DLX_API dlx_status dlx_select(dlx_view *view, int32_t axis, int64_t index, dlx_error *err) {
    dlxi_span span;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    DLX_TRY(dlxi_resolve_axis(&axis, view, "select from", err));
    const int64_t extent = view->shape[axis];
    if (index < -extent || index >= extent)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                         "has no index %lld on axis %d, whose extent is %lld", (long long)index,
                         (int)axis, (long long)extent);
    if (index < 0) index += extent;
    if (span.count > 0) DLX_TRY(dlxi_start_at(view, axis, index, err));
    view->ndim--;
    dlxi_copy_axes(view->shape + axis, view->strides + axis, view->shape + axis + 1,
                   view->strides + axis + 1, view->ndim - axis);
    return DLX_OK;
}

/* ---- src/view/axes.h ------------------------------------------------------------------------- */

/* Reordering and reversing axes. */

static inline void dlxi_reorder_axes(dlx_view *view, const int32_t *order) {
    dlx_view old;
    dlxi_assign(&old, view);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        view->shape[axis] = old.shape[order[axis]];
        view->strides[axis] = old.strides[order[axis]];
    }
}

/* Checks the caller's `order`, and writes it to `axes` with no negative entry. */
static inline dlx_status dlxi_resolve_order(int32_t *axes, const dlx_view *view,
                                            const int32_t *order, dlx_error *err) {
    uint64_t seen = 0;
    for (int32_t i = 0; i < view->ndim; i++) {
        const int32_t given = order != NULL ? order[i] : view->ndim - 1 - i;
        axes[i] = dlxi_find_axis(view, given);
        if (axes[i] < 0 || (seen >> axes[i] & 1) != 0)
            return DLXI_FAIL(
                DLX_ERROR_ARGUMENT, err, view,
                "cannot be permuted with axis %ld in place %d; name each of its %d axes once",
                (long)given, (int)i, (int)view->ndim);
        seen |= UINT64_C(1) << axes[i];
    }
    return DLX_OK;
}

DLX_API dlx_status dlx_permute(dlx_view *view, const int32_t *order, dlx_error *err) {
    dlxi_span span;
    int32_t axes[DLX_MAX_NDIM] = DLX_ZERO;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    DLX_TRY(dlxi_resolve_order(axes, view, order, err));
    dlxi_reorder_axes(view, axes);
    return DLX_OK;
}

/* Flips each axis whose bit is set in `axes`. On failure it flips none. */
static inline dlx_status dlxi_flip_axes(dlx_view *view, uint64_t axes, bool empty, dlx_error *err) {
    int64_t bytes = 0;
    for (int32_t axis = 0; axis < view->ndim && !empty; axis++) {
        if ((axes >> axis & 1) == 0) continue;
        const int64_t elements = view->strides[axis] * (view->shape[axis] - 1);
        DLX_TRY(dlxi_add_elements(&bytes, view, elements, "flipped", err));
    }
    DLX_TRY(dlxi_move_start(view, bytes, "flipped", err));
    /* INT64_MIN cannot be negated, so it is clamped. That is harmless: validation allows it only on
     * an axis of extent 1 or in an empty view, where the stride is never used. */
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if ((axes >> axis & 1) != 0)
            view->strides[axis] = -dlxi_max(view->strides[axis], -INT64_MAX);
    return DLX_OK;
}

DLX_API dlx_status dlx_flip(dlx_view *view, int32_t axis, dlx_error *err) {
    dlxi_span span;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    DLX_TRY(dlxi_resolve_axis(&axis, view, "flip", err));
    return dlxi_flip_axes(view, UINT64_C(1) << axis, span.count == 0, err);
}

/* The axes that have a negative stride, as a set of bits. */
static uint64_t dlxi_backward_axes(const dlx_view *view) {
    uint64_t backward = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (view->strides[axis] < 0) backward |= UINT64_C(1) << axis;
    return backward;
}

/* Notes that the axes in the set `flipped` were flipped, and then all were put in `order`. */
static void dlxi_write_undo(dlx_axes *undo, int32_t ndim, uint64_t flipped, const int32_t *order) {
    for (int32_t axis = 0; undo != NULL && axis < ndim; axis++) {
        undo->order[order != NULL ? order[axis] : axis] = axis;
        undo->flipped[axis] = (flipped >> axis & 1) != 0;
    }
}

DLX_API dlx_status dlx_canonicalize(dlx_view *view, dlx_axes *undo, dlx_error *err) {
    dlxi_span span;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    const uint64_t backward = dlxi_backward_axes(view);
    DLX_TRY(dlxi_flip_axes(view, backward, span.count == 0, err));
    int32_t order[DLX_MAX_NDIM] = DLX_ZERO;
    dlxi_axis_order(order, view);
    dlxi_write_undo(undo, view->ndim, backward, order);
    dlxi_reorder_axes(view, order);
    return DLX_OK;
}

DLX_API dlx_status dlx_restore(dlx_view *view, const dlx_axes *undo, dlx_error *err) {
    dlxi_span span;
    int32_t order[DLX_MAX_NDIM] = DLX_ZERO;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    DLXI_REQUIRE(undo, err);
    DLX_TRY(dlxi_resolve_order(order, view, undo->order, err));
    /* Flipping can fail and reordering cannot, so the flips go first. */
    uint64_t flipped = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++)
        if (undo->flipped[axis]) flipped |= UINT64_C(1) << order[axis];
    DLX_TRY(dlxi_flip_axes(view, flipped, span.count == 0, err));
    dlxi_reorder_axes(view, order);
    return DLX_OK;
}

/* ---- src/view/reshape.h ---------------------------------------------------------------------- */

/* Giving a view another shape: by regrouping its elements, or by repeating them. */

DLXI_COLD void dlxi_report_shape(dlx_error *err, const dlx_view *view, const char *verb,
                                 int32_t ndim, const int64_t *shape, const char *cause) {
    char wanted[48];
    dlxi_text text = dlxi_text_in(wanted, sizeof wanted);
    dlxi_append_numbers(&text, shape, ndim, 10);
    dlxi_report(err, view, "cannot be %s to [%s]: %s", verb, wanted, cause);
}

#define DLXI_FAIL_SHAPE(status, ...) (dlxi_report_shape(__VA_ARGS__), status)

/* Validates `view`, and sets *result to it with the caller's shape, which is not validated yet. */
static dlx_status dlxi_take_shape(dlx_view *result, dlxi_span *span, const dlx_view *view,
                                  int32_t ndim, const int64_t *shape, dlx_error *err) {
    DLX_TRY(dlxi_validate_metadata(span, view, err));
    if (ndim < 0 || ndim > DLX_MAX_NDIM)
        return DLXI_FAIL(ndim < 0 ? DLX_ERROR_ARGUMENT : DLX_ERROR_UNSUPPORTED, err, view,
                         "cannot be given rank %ld; give 0 to %d", (long)ndim, DLX_MAX_NDIM);
    if (ndim > 0) DLXI_REQUIRE(shape, err);
    dlxi_assign(result, view);
    result->ndim = ndim;
    dlxi_copy_axes(result->shape, result->strides, shape, shape, ndim);
    return DLX_OK;
}

/* Finds the strides with which `result` has the elements of `view`, which is not empty. From the
 * innermost axis outwards, it takes as many old axes as have one even stride together, and divides
 * their elements among new axes. Returns false if a new axis would span two such groups. */
static bool dlxi_regroup(dlx_view *result, const dlx_view *view) {
    int32_t old = view->ndim - 1;
    int64_t left = 1;    /* the elements of the group that no new axis has yet */
    uint64_t stride = 1; /* unsigned, since it can overflow after the last axis that uses it */
    for (int32_t axis = result->ndim - 1; axis >= 0; axis--) {
        const int64_t extent = result->shape[axis];
        const bool needs_group = left == 1 && extent > 1;
        for (; needs_group && old >= 0; old--) {
            if (view->shape[old] == 1) continue;
            if (left == 1) stride = (uint64_t)view->strides[old];
            if ((uint64_t)view->strides[old] != stride * (uint64_t)left) break;
            left *= view->shape[old];
        }
        if (left % extent != 0) return false;
        result->strides[axis] = (int64_t)stride;
        left /= extent;
        stride *= (uint64_t)extent;
    }
    return true;
}

DLX_API dlx_status dlx_reshape(dlx_view *view, int32_t ndim, const int64_t *shape, dlx_error *err) {
    dlx_view result;
    dlxi_span span;
    DLX_TRY(dlxi_take_shape(&result, &span, view, ndim, shape, err));
    int32_t unknown = ndim - 1;
    while (unknown >= 0 && shape[unknown] != -1) unknown--;
    if (unknown >= 0) result.shape[unknown] = 1;
    uint64_t count = 0;
    if (dlxi_check_shape(&count, &result, NULL) != DLX_OK || (unknown >= 0 && count == 0))
        return DLXI_FAIL_SHAPE(DLX_ERROR_ARGUMENT, err, view, "reshaped", ndim, shape,
                               "the size must not overflow, and the only negative extent can be "
                               "one -1, with no 0 beside it");
    if (unknown >= 0) {
        result.shape[unknown] = (int64_t)(span.count / count);
        count *= span.count / count;
    }
    if (count != span.count)
        return DLXI_FAIL_SHAPE(DLX_ERROR_ARGUMENT, err, view, "reshaped", ndim, shape,
                               "the number of elements must stay the same");
    bool same = ndim == view->ndim;
    for (int32_t axis = 0; same && axis < ndim; axis++)
        same = result.shape[axis] == view->shape[axis];
    if (same) return DLX_OK;
    if (count == 0)
        dlxi_lay_out(&result, DLX_LAYOUT_ROW_MAJOR);
    else if (!dlxi_regroup(&result, view))
        return DLXI_FAIL_SHAPE(DLX_ERROR_COPY_NEEDED, err, view, "reshaped", ndim, shape,
                               "its strides do not allow it; make it row-major first");
    dlxi_assign(view, &result);
    return DLX_OK;
}

DLX_API dlx_status dlx_broadcast(dlx_view *view, int32_t ndim, const int64_t *shape,
                                 dlx_error *err) {
    dlx_view result;
    dlxi_span span;
    DLX_TRY(dlxi_take_shape(&result, &span, view, ndim, shape, err));
    uint64_t count = 0;
    if (dlxi_check_shape(&count, &result, NULL) != DLX_OK)
        return DLXI_FAIL_SHAPE(DLX_ERROR_ARGUMENT, err, view, "broadcast", ndim, shape,
                               "no extent can be negative, and the size must not overflow");
    if (ndim < view->ndim)
        return DLXI_FAIL_SHAPE(DLX_ERROR_ARGUMENT, err, view, "broadcast", ndim, shape,
                               "that has fewer axes; drop an axis first; in C, use dlx_select");
    bool repeats = false;
    for (int32_t axis = 0; axis < ndim; axis++) {
        const int32_t old = axis - (ndim - view->ndim);
        const bool kept = old >= 0 && view->shape[old] == shape[axis];
        if (!kept && old >= 0 && view->shape[old] != 1)
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view,
                             "cannot be broadcast: axis %d would go from %lld to %lld, but only an "
                             "extent of 1 can change",
                             (int)old, (long long)view->shape[old], (long long)shape[axis]);
        result.strides[axis] = kept ? view->strides[old] : 0;
        repeats |= result.strides[axis] == 0 && shape[axis] > 1;
    }
    if (repeats && count > 0)
        result.flags = (result.flags | DLX_FLAG_READ_ONLY) & ~DLX_FLAG_IS_COPIED;
    dlxi_assign(view, &result);
    return DLX_OK;
}

/* ---- src/view/bitcast.h ---------------------------------------------------------------------- */

/* Reading a view's bits as another dtype. */

DLXI_COLD void dlxi_report_bitcast(dlx_error *err, const dlx_view *view, dlx_dtype dtype,
                                   const char *cause) {
    char name[DLXI_NAME_SIZE];
    (void)dlx_dtype_name(name, sizeof name, dtype);
    dlxi_report(err, view, "cannot be read as %s: %s", name, cause);
}

#define DLXI_FAIL_BITCAST(status, ...) (dlxi_report_bitcast(__VA_ARGS__), status)

/* `result` is `view` with elements of another size. This rescales its last extent and its strides.
 */
DLXI_COLD dlx_status dlxi_rescale(dlx_view *result, const dlx_view *view, bool empty,
                                  dlx_error *err) {
    /* `olds` old elements make `news` new ones: 2 float32 make 1 complex64. */
    const int64_t common = (int64_t)dlxi_gcd(dlxi_stride_bits(view), dlxi_stride_bits(result));
    const int64_t olds = dlxi_stride_bits(result) / common;
    const int64_t news = dlxi_stride_bits(view) / common;
    const int32_t last = view->ndim - 1;
    if (last < 0)
        return DLXI_FAIL_BITCAST(
            DLX_ERROR_ARGUMENT, err, view, result->dtype,
            "the sizes differ, and it has no axis; reshape it to rank 1 first");
    if (view->shape[last] % olds != 0)
        return DLXI_FAIL_BITCAST(DLX_ERROR_ARGUMENT, err, view, result->dtype,
                                 "its last axis is not a whole number of those; slice or reshape "
                                 "it first");
    for (int32_t axis = 0; axis <= last; axis++) {
        const int64_t stride = view->strides[axis];
        if (!empty && view->shape[axis] > 1 && (axis == last ? stride != 1 : stride % olds != 0))
            return DLXI_FAIL_BITCAST(
                DLX_ERROR_COPY_NEEDED, err, view, result->dtype,
                axis == last ? "its last axis is not contiguous; make it row-major first"
                             : "a stride is not a whole number of those; make it row-major first");
        /* INT64_MAX does no harm where the stride is never used, and fails validation elsewhere. */
        result->strides[axis] = axis == last ? 1 : dlxi_product_or(stride / olds, news, INT64_MAX);
    }
    result->shape[last] = dlxi_product_or(view->shape[last] / olds, news, -1);
    dlxi_span span;
    if (dlxi_validate_metadata(&span, result, NULL) != DLX_OK)
        return DLXI_FAIL_BITCAST(DLX_ERROR_UNSUPPORTED, err, view, result->dtype,
                                 "there would be too many to count in 64 bits; slice it first");
    return DLX_OK;
}

DLX_API dlx_status dlx_bitcast(dlx_view *view, dlx_dtype dtype, dlx_error *err) {
    dlxi_span span;
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    if (!dlxi_dtype_is_valid(dtype))
        return DLXI_FAIL_BITCAST(DLX_ERROR_ARGUMENT, err, view, dtype,
                                 "that has no bits or lanes, or the wrong bits for its code");
    dlx_view result;
    dlxi_assign(&result, view);
    result.dtype = dtype;
    if (dlxi_element_bits(dtype) != dlxi_element_bits(view->dtype) &&
        (dlxi_is_subbyte(dtype) || dlxi_is_subbyte(view->dtype)))
        result.flags &= ~DLX_FLAG_SUBBYTE_PADDED;
    if (dlxi_stride_bits(&result) != dlxi_stride_bits(view))
        DLX_TRY(dlxi_rescale(&result, view, span.count == 0, err));
    dlxi_assign(view, &result);
    return DLX_OK;
}

/* ---- src/view/lanes.h ------------------------------------------------------------------------ */

/* Changing the number of lanes. There are two ways:
 *
 * Unfolding turns the lanes into a new last axis: float32x4[N] becomes float32[N,4].
 *
 * Pairing is for float4 alone, and follows PyTorch. It halves or doubles the existing last axis:
 * float4[M,8] becomes float4x2[M,4], and the other way round. */

/* Whether going to `dtype` takes a view of float4 from one lane to two, or from two to one. */
static bool dlxi_is_pairing(const dlx_view *view, dlx_dtype dtype) {
    return view->dtype.code == DLX_DTYPE_FLOAT4_E2M1FN && view->dtype.lanes + dtype.lanes == 3 &&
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
    DLX_TRY(dlxi_check_room_for_lanes(view, err));
    const uint32_t pitch = dlxi_stride_bits(view);
    if (pitch % view->dtype.bits != 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "is padded by less than a lane, so its lanes cannot unfold; pack it "
                         "first; in C, conform it with `packed`");
    dlxi_assign(out, view);
    const bool fits = dlxi_scale_strides(out, pitch / view->dtype.bits, empty);
    out->shape[out->ndim] = view->dtype.lanes;
    out->strides[out->ndim++] = 1;
    out->dtype.lanes = 1;
    out->flags &= ~DLX_FLAG_SUBBYTE_PADDED; /* it was the element that was padded, not each lane */
    dlxi_span span;
    if (!fits || dlxi_validate_metadata(&span, out, NULL) != DLX_OK)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has too many lanes in all to count in 64 bits; keep them folded");
    return DLX_OK;
}

/* Describes float4[M,8] or float4x2[M,4] as float4[M,4,2]. That gives the source and the
 * destination of a pairing copy the same shape. */
static dlx_status dlxi_split_pairs(dlx_view *out, const dlx_view *view, bool empty,
                                   dlx_error *err) {
    if (view->dtype.lanes == 2) return dlxi_unfold(out, view, empty, err);
    DLX_TRY(dlxi_check_room_for_lanes(view, err));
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
    DLX_TRY(dlxi_unfold(&lanes, view, empty, err));
    const int32_t last = view->ndim - 1;
    *in_place = view->strides[last] == 1 || view->shape[last] == 1 || empty;
    for (int32_t axis = 0; axis <= last; axis++) out->strides[axis] = lanes.strides[axis];
    if (*in_place) out->strides[last] = 1;
    out->shape[last] *= 2;
    return DLX_OK;
}

/* `dtype` has other lanes than `view`. Gives `out`, which starts as a copy of `view`, the shape and
 * strides for those lanes. Clears *in_place if the elements have to be copied. */
DLXI_COLD dlx_status dlxi_change_lanes(dlx_view *out, bool *in_place, const dlx_view *view,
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

/* ---- src/view/footprint.h -------------------------------------------------------------------- */

#ifndef DLXI_VIEW_FOOTPRINT_H
#define DLXI_VIEW_FOOTPRINT_H
/* Which bytes a view covers, whatever the order of its elements and however often they repeat.
 *
 * A footprint is the set of all sums
 *
 *     s + i0 * axes[0].stride + i1 * axes[1].stride + ...
 *
 * where s is from 0 to `slack`, and each i is from 0 to its axis's `steps`. The sums are offsets
 * from the view's lowest byte. For example, the first 3 columns of a row-major float32[10,8] have a
 * slack of 11, and one axis with 9 steps of 32. */

typedef struct dlxi_footprint_axis {
    uint64_t stride;
    uint64_t steps;
} dlxi_footprint_axis;

typedef struct dlxi_footprint {
    uint64_t slack;
    int depth;
    dlxi_footprint_axis axes[2 * DLX_MAX_NDIM]; /* by ascending stride; room for two views */
} dlxi_footprint;

DLXI_INLINE void dlxi_start_footprint(dlxi_footprint *footprint) {
    footprint->slack = 0;
    footprint->depth = 0;
}

/* Adds the terms of a valid view that has elements. Returns the address of its lowest byte.
 *
 * Where packed elements are not a whole number of bytes apart, the bytes between them count as
 * covered too. */
static inline uint64_t dlxi_add_to_footprint(dlxi_footprint *footprint, const dlx_view *view) {
    const bool packed = dlxi_is_packed(view);
    const uint64_t unit = dlxi_stride_bits(view) / (packed ? 1 : 8);
    uint64_t lowest = dlxi_start(view);
    uint64_t bits_behind = 0;
    uint64_t bits_ahead = dlxi_stride_bits(view);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        dlxi_footprint_axis term = {dlxi_magnitude(view->strides[axis]) * unit,
                                    (uint64_t)view->shape[axis] - 1};
        if (term.steps == 0) continue;
        if (packed && term.stride % 8 != 0) {
            *(view->strides[axis] < 0 ? &bits_behind : &bits_ahead) += term.stride * term.steps;
            continue;
        }
        if (packed) term.stride /= 8;
        if (view->strides[axis] < 0) lowest -= term.stride * term.steps;
        int place = footprint->depth++;
        for (; place > 0 && footprint->axes[place - 1].stride > term.stride; place--)
            footprint->axes[place] = footprint->axes[place - 1];
        footprint->axes[place] = term;
    }
    footprint->slack += (bits_behind + 7) / 8 + (bits_ahead + 7) / 8 - 1;
    return lowest - (bits_behind + 7) / 8;
}

/* Moves steps from `from` to `into`, which has the smaller stride, if the two then give the same
 * sums in no more ways. For example, 2 steps of 3 go as far as 3 steps of 2. So 100 steps of each
 * give the same sums as 247 steps of 2 and 2 steps of 3. */
static void dlxi_move_steps(dlxi_footprint_axis *into, dlxi_footprint_axis *from) {
    const uint64_t common = dlxi_gcd(from->stride, into->stride);
    const uint64_t given = into->stride / common;  /* `given` steps of `from` ... */
    const uint64_t gained = from->stride / common; /* ... go as far as `gained` of `into` */
    if (from->steps + 1 < given) return;
    /* `from` must keep given - 1 steps, which reach the sums between those of `into`. */
    const uint64_t trades = (from->steps + 1) / given - 1;
    const uint64_t kept = from->steps - trades * given;
    if (gained * (kept + 1) / given > into->steps + 1) return;
    into->steps += trades * gained;
    from->steps = kept;
}

/* Describes the same set with fewer axes and repeats. An axis that leaves no gap between the runs
 * of `slack + 1` bytes only lengthens them. One that leaves no gap in a smaller axis only gives
 * that more steps. Afterwards every stride is above `slack + 1`. */
static inline void dlxi_simplify_footprint(dlxi_footprint *footprint) {
    dlxi_footprint_axis *axes = footprint->axes;
    int depth = 0;
    for (int i = 0; i < footprint->depth; i++) {
        dlxi_footprint_axis term = axes[i];
        if (term.stride <= footprint->slack + 1) {
            footprint->slack += term.stride * term.steps;
            continue;
        }
        for (int into = 0; into < depth && term.steps > 0; into++)
            dlxi_move_steps(&axes[into], &term);
        if (term.steps > 0) axes[depth++] = term;
    }
    footprint->depth = depth;
}
#endif /* DLXI_VIEW_FOOTPRINT_H */

/* ---- src/view/overlap.h ---------------------------------------------------------------------- */

/* Whether two views can share a byte.
 *
 * Count the bytes of one view up from its lowest, and those of the other down from its highest. The
 * views share a byte if two such offsets add up to the distance between those two ends. So the
 * question is whether that distance is in the footprint that has the terms of both views. That is
 * hard in general, but quick for two axes, and real views leave few choices on the others. */

/* The search gives up after this many tries, which take some microseconds. */
#define DLXI_OVERLAP_TRIES 1000

/* Whether (first + i * step) % modulus is at most `slack` for some i from 0 to `steps`.
 *
 * The remainder is smallest just after it has wrapped round. Those remainders, from the last to the
 * first, are again such a sequence, with a smaller modulus. So this ends as fast as Euclid's
 * algorithm. */
static bool dlxi_lands_within(uint64_t first, uint64_t step, uint64_t steps, uint64_t modulus,
                              uint64_t slack) {
    for (;;) {
        first %= modulus;
        step %= modulus;
        if (first <= slack) return true;
        const uint64_t last = first + step * steps;
        if (last < modulus || step == 0) return false;
        const uint64_t old_modulus = modulus;
        steps = last / modulus - 1;
        first = last % modulus;
        modulus = step;
        step = old_modulus;
    }
}

/* reach[i] is the largest sum without axis i and those above it. */
static bool dlxi_search_footprint(const dlxi_footprint *footprint, const uint64_t *reach,
                                  uint64_t offset) {
    const dlxi_footprint_axis *axes = footprint->axes;
    uint64_t taken[DLXI_COUNT(footprint->axes)]; /* the steps along each axis from `at` upwards */
    int at = footprint->depth;
    for (int tries = 0; tries < DLXI_OVERLAP_TRIES; tries++) {
        /* Take as many steps as fit along the next axis. The axes below must reach the rest. */
        at--;
        taken[at] = offset / axes[at].stride;
        if (taken[at] > axes[at].steps) taken[at] = axes[at].steps;
        offset -= taken[at] * axes[at].stride;
        if (offset <= reach[at]) {
            if (at > 1) continue;
            uint64_t spare = (reach[1] - offset) / axes[1].stride;
            if (spare > taken[1]) spare = taken[1];
            if (dlxi_lands_within(offset, axes[1].stride, spare, axes[0].stride, footprint->slack))
                return true;
        }
        /* Go back to the nearest axis above on which one step fewer is worth a try. */
        do {
            offset += taken[at] * axes[at].stride;
            if (++at == footprint->depth) return false;
        } while (taken[at] == 0 || offset + axes[at].stride > reach[at]);
        taken[at]--;
        offset += axes[at].stride;
    }
    return true;
}

/* For views whose address ranges overlap. `distance` is from the lowest byte of `a` to the highest
 * byte of `b`. */
DLXI_COLD bool dlxi_elements_may_meet(const dlx_view *a, const dlx_view *b, uint64_t distance) {
    dlxi_footprint footprint;
    dlxi_start_footprint(&footprint);
    (void)dlxi_add_to_footprint(&footprint, a);
    (void)dlxi_add_to_footprint(&footprint, b);
    dlxi_simplify_footprint(&footprint);
    uint64_t reach[DLXI_COUNT(footprint.axes) + 1];
    reach[0] = footprint.slack;
    for (int i = 0; i < footprint.depth; i++)
        reach[i + 1] = reach[i] + footprint.axes[i].stride * footprint.axes[i].steps;
    /* The outer axes move in multiples of their common divisor, and the others must do the rest. */
    uint64_t divisor = 0;
    for (int i = footprint.depth; i > 0; i--) {
        divisor = dlxi_gcd(footprint.axes[i - 1].stride, divisor);
        if (distance % divisor > reach[i - 1]) return false;
    }
    return footprint.depth < 2 || dlxi_search_footprint(&footprint, reach, distance);
}

/* For valid views that have elements, and either addresses or the same handle. */
DLXI_INLINE bool dlxi_may_overlap(const dlx_view *a, const dlxi_span *a_span, const dlx_view *b,
                                  const dlxi_span *b_span) {
    /* If `b` ends before `a` starts, this wraps round to a large number. */
    const uint64_t distance = dlxi_start(b) + b_span->ahead - 1 - (dlxi_start(a) - a_span->behind);
    return distance < a_span->behind + a_span->ahead + b_span->behind + b_span->ahead - 1 &&
           dlxi_elements_may_meet(a, b, distance);
}

DLX_API bool dlx_may_overlap(const dlx_view *a, const dlx_view *b) {
    dlxi_span a_span;
    dlxi_span b_span;
    if (dlxi_validate(&a_span, a, NULL) != DLX_OK || dlxi_validate(&b_span, b, NULL) != DLX_OK)
        return true;
    if (a_span.count == 0 || b_span.count == 0) return false;
    const bool same_memory =
        a->data == b->data && a->device.type == b->device.type && a->device.id == b->device.id;
    if (!same_memory && !(dlxi_has_addresses(a->device) && dlxi_has_addresses(b->device)))
        return true;
    return dlxi_may_overlap(a, &a_span, b, &b_span);
}

/* ---- src/plan/strides.h ---------------------------------------------------------------------- */

/* The strides that a dlx_needs asks for: checking a view's, and choosing a result's. */

/* The alignment that the first element of a result of this dtype needs. */
static inline size_t dlxi_needed_alignment(const dlx_needs *needs, dlx_dtype dtype) {
    const size_t size = dlxi_element_bytes(dtype);
    const size_t natural = needs->aligned_elements ? size & (0 - size) : 1;
    const size_t asked =
        needs->alignment > needs->pitch_alignment ? needs->alignment : needs->pitch_alignment;
    return asked > natural ? asked : natural;
}

/* For needs with a pitched layout. */
static dlxi_pitch dlxi_needed_pitch(const dlx_view *view, const dlx_needs *needs) {
    dlxi_pitch pitch = dlxi_pitch_of(view, view->ndim, needs->layout == DLX_LAYOUT_PITCHED_COLUMNS);
    const uint64_t bits = 8 * (uint64_t)needs->pitch_alignment;
    pitch.dense = (int32_t)dlxi_min(dlxi_max(needs->dense_axes, 1), view->ndim);
    if (bits != 0) pitch.multiple = bits / dlxi_gcd(bits, dlxi_stride_bits(view));
    return pitch;
}

/* The reasons for a copy that the strides of a view give. It must be valid, and not empty. */
static inline uint32_t dlxi_unmet_strides(const dlx_view *view, const dlx_needs *needs) {
    if (!dlxi_is_pitched(needs->layout))
        return dlxi_has_layout(view, needs->layout) ? 0 : DLX_REASON_LAYOUT;
    const dlxi_pitch pitch = dlxi_needed_pitch(view, needs);
    return (dlxi_has_pitch(view, &pitch) ? 0 : DLX_REASON_LAYOUT) |
           (dlxi_pitch_is_aligned(view, &pitch) ? 0 : DLX_REASON_ALIGNMENT);
}

DLXI_INLINE uint32_t dlxi_unmet_address(const dlx_view *view, const dlx_needs *needs,
                                        dlx_dtype dtype) {
    const uint64_t low_bits = dlxi_needed_alignment(needs, dtype) - 1;
    return (dlxi_start(view) & low_bits) == 0 ? 0 : DLX_REASON_ALIGNMENT;
}

/* Gives `copy` the strides of a new result, and sets *bytes to its size. Returns false if that is
 * above INT64_MAX. */
static bool dlxi_lay_out_copy(uint64_t *bytes, dlx_view *copy, const dlx_needs *needs, bool empty) {
    uint64_t count = 1;
    if (dlxi_is_pitched(needs->layout)) {
        const dlxi_pitch pitch = dlxi_needed_pitch(copy, needs);
        count = dlxi_apply_pitch(copy, &pitch, true);
    } else {
        dlxi_lay_out(copy,
                     needs->layout == DLX_LAYOUT_MATRIX ? DLX_LAYOUT_ROW_MAJOR : needs->layout);
        for (int32_t axis = 0; axis < copy->ndim; axis++) count *= (uint64_t)copy->shape[axis];
    }
    if (empty) count = 0;
    return count <= INT64_MAX && dlxi_dense_bytes(bytes, copy, count);
}

/* PyTorch reads a tensor's memory format from the strides of its axes of extent 1, so this keeps
 * those that are not negative. */
static void dlxi_reset_forward_strides(dlx_view *view, bool empty) {
    int64_t outer = 1;
    for (int32_t axis = view->ndim - 1; axis >= 0; axis--) {
        const int64_t extent = view->shape[axis];
        if (extent == 1 ? view->strides[axis] < 0 : empty) view->strides[axis] = outer;
        if (extent > 1) outer = dlxi_max(dlxi_product_or(view->strides[axis], extent, 1), 1);
    }
}

/* Rewrites the strides that are never used, those of axes of extent 1 and of empty views, to the
 * values that a consumer of the layout expects. The view must have that layout already, and it must
 * not be DLX_LAYOUT_ANY. */
static inline void dlxi_reset_unused_strides(dlx_view *view, const dlx_needs *needs, bool empty) {
    if (needs->layout == DLX_LAYOUT_FORWARD) {
        dlxi_reset_forward_strides(view, empty);
    } else if (needs->layout < DLX_LAYOUT_PITCHED_ROWS) {
        dlxi_lay_out(view, needs->layout);
    } else {
        const dlxi_pitch pitch = needs->layout == DLX_LAYOUT_MATRIX && view->ndim >= 2
                                     ? dlxi_matrix_pitch(view, empty)
                                     : dlxi_needed_pitch(view, needs);
        (void)dlxi_apply_pitch(view, &pitch, empty);
        for (int32_t batch = 0; batch < view->ndim - pitch.axes; batch++)
            view->strides[batch] = dlxi_max(view->strides[batch], 0);
    }
}

/* ---- src/plan/needs.h ------------------------------------------------------------------------ */

/* Validating a dlx_needs. */

#define DLXI_MAX_ALIGNMENT ((size_t)1 << 30)

static const dlx_needs dlxi_no_needs = DLX_ZERO;

DLXI_INLINE dlx_status dlxi_check_alignment(size_t alignment, const char *name, dlx_error *err) {
    if ((alignment & (alignment - 1)) == 0 && alignment <= DLXI_MAX_ALIGNMENT) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                     "needs->%s is %llu; give a power of two up to 2^30, or 0 for any", name,
                     (unsigned long long)alignment);
}

DLXI_INLINE bool dlxi_reads_dtypes(const dlx_needs *needs) {
    return needs->casts != DLX_CAST_NEVER && needs->dtype.bits == 0 && needs->dtype_count > 0;
}

static dlx_status dlxi_check_needs(const dlx_needs *needs, dlx_error *err) {
    DLX_TRY(dlxi_check_alignment(needs->alignment, "alignment", err));
    DLX_TRY(dlxi_check_alignment(needs->pitch_alignment, "pitch_alignment", err));
    const char *fault = NULL;
    if (!dlxi_is_layout(needs->layout))
        fault = "layout is not a dlx_layout";
    else if ((unsigned)needs->copy > DLX_COPY_ALWAYS)
        fault = "copy is not a dlx_copy_mode";
    else if ((unsigned)needs->bools > DLX_BOOLS_AS_UINT8)
        fault = "bools is not a dlx_bools";
    else if ((unsigned)needs->casts > DLX_CAST_CHECKED)
        fault = "casts is not a dlx_casts";
    else if (dlxi_reads_dtypes(needs) && needs->dtypes == NULL)
        fault = "dtypes is NULL, but needs->dtype_count is not 0";
    else if (needs->dtype.bits != 0 && !dlxi_dtype_is_valid(needs->dtype))
        fault = "dtype has no lanes, or the wrong bits for its code";
    else if (needs->packed && needs->padded)
        fault = "packed and needs->padded are both set";
    else if (needs->max_ndim < 0)
        fault = "max_ndim is negative";
    else if (needs->dense_axes < 0)
        fault = "dense_axes is negative";
    if (fault != NULL)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "needs->%s; start from DLX_ZERO or a preset", fault);
    if ((needs->dense_axes != 0 || needs->pitch_alignment != 0) && !dlxi_is_pitched(needs->layout))
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "needs->%s is set, so needs->layout must be DLX_LAYOUT_PITCHED_ROWS or "
                         "DLX_LAYOUT_PITCHED_COLUMNS",
                         needs->dense_axes != 0 ? "dense_axes" : "pitch_alignment");
    return DLX_OK;
}

/* ---- src/plan/casts.h ------------------------------------------------------------------------ */

/* Which casts are allowed, and which of a consumer's dtypes a tensor gets. */

/* The first value of dlx_casts that allows a cast, or DLX_CAST_NEVER if none does. Every later
 * value allows it too, though DLX_CAST_CHECKED may then refuse the tensor's values. */
static dlx_casts dlxi_least_casts(dlxi_number to, dlxi_number from) {
    if (from.kind == DLXI_NO_NUMBER || !to.is_target ||
        (to.kind == DLXI_COMPLEX) != (from.kind == DLXI_COMPLEX))
        return DLX_CAST_NEVER;
    if (to.kind == DLXI_INTEGER && from.kind == DLXI_REAL) return DLX_CAST_CHECKED;
    return dlxi_holds(to, from) ? DLX_CAST_EXACT : DLX_CAST_ROUND;
}

DLXI_COLD void dlxi_report_cast(dlx_error *err, const dlx_view *view, dlx_dtype dtype,
                                dlx_casts least) {
    /* Indexed by `least`. */
    static const char *const causes[] = {
        "but there is no such cast; convert it first",
        "which takes a cast; cast it first; in C, set casts to DLX_CAST_EXACT",
        "which does not hold every value of its type; cast it first; in C, set casts to "
        "DLX_CAST_CHECKED or DLX_CAST_ROUND",
        "which holds only whole numbers; round and cast it first; in C, set casts to "
        "DLX_CAST_CHECKED if its values are whole"};
    char name[DLXI_NAME_SIZE];
    (void)dlx_dtype_name(name, sizeof name, dtype);
    dlxi_report(err, view, "is needed as %s, %s", name, causes[least]);
    /* Unsigned integers are what carries a dtype through a consumer that lacks it. */
    if (dtype.code == DLX_DTYPE_UINT && dtype.bits == view->dtype.bits &&
        view->dtype.code > DLX_DTYPE_FLOAT)
        dlxi_advise_in_c(err, "keep only its bits with dlx_bitcast");
}

/* Checks that `view` may be cast to `dtype`, whose values are not the same. Ignores the lanes. */
static dlx_status dlxi_check_cast(const dlx_view *view, dlx_dtype dtype, dlx_casts casts,
                                  dlx_error *err) {
    const dlx_casts least = dlxi_least_casts(dlxi_number_of(dtype), dlxi_number_of(view->dtype));
    if (least != DLX_CAST_NEVER && casts >= least) return DLX_OK;
    dlxi_report_cast(err, view, dtype, least);
    return DLX_ERROR_UNSUPPORTED;
}

/* For needs whose list of dtypes counts. */
static inline bool dlxi_is_listed(const dlx_needs *needs, dlx_dtype dtype) {
    for (size_t i = 0; i < needs->dtype_count; i++)
        if (needs->dtypes[i].code == dtype.code && needs->dtypes[i].bits == dtype.bits) return true;
    return false;
}

/* How well the target `to` suits `from`: the higher, the better. Each term outweighs the next. */
DLXI_INLINE int32_t dlxi_rank_target(dlxi_number to, dlxi_number from, bool exact) {
    const int32_t width = exact ? 256 - to.bits : to.bits;
    return width * 2048 + (to.is_signed == from.is_signed) * 1024 + to.bias;
}

/* Gives *dtype, which is not listed, the code and the bits of the best one that is. */
DLXI_COLD dlx_status dlxi_choose_listed(dlx_dtype *dtype, const dlx_view *view,
                                        const dlx_needs *needs, dlx_error *err) {
    const dlxi_number from = dlxi_number_of(*dtype);
    bool has_kind = false;
    int32_t best = 0;
    for (size_t i = 0; i < needs->dtype_count; i++) {
        const dlxi_number to = dlxi_number_of(needs->dtypes[i]);
        if (!to.is_target || to.kind != from.kind) continue;
        const bool exact = dlxi_holds(to, from);
        const int32_t rank = dlxi_rank_target(to, from, exact);
        has_kind = true;
        if (rank <= best || !(exact || needs->casts >= DLX_CAST_ROUND)) continue;
        best = rank;
        dtype->code = needs->dtypes[i].code;
        dtype->bits = needs->dtypes[i].bits;
    }
    if (best > 0) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                     "has a dtype that the consumer lacks, and %s",
                     has_kind ? "none that it has holds every value of that type; cast it first; "
                                "in C, set casts to DLX_CAST_CHECKED or DLX_CAST_ROUND"
                              : "there is no cast to any that it has; convert it first; in C, "
                                "dlx_bitcast passes on its bits");
}

/* ---- src/plan/explain.h ---------------------------------------------------------------------- */

/* Saying why a tensor does not meet its needs as it is. */

/* One reason for a copy, in words. */
typedef struct dlxi_cause {
    char text[100];      /* continues the description of the view: "is read-only but ..." */
    const char *way_out; /* how a C programmer can do without the copy, or NULL */
} dlxi_cause;

static const char *dlxi_layout_in_words(const dlx_view *view) {
    if (dlxi_has_layout(view, DLX_LAYOUT_ROW_MAJOR)) return "is row-major";
    if (dlxi_has_layout(view, DLX_LAYOUT_COLUMN_MAJOR)) return "is column-major";
    if (dlxi_has_layout(view, DLX_LAYOUT_DENSE)) return "is permuted";
    if (!dlxi_has_layout(view, DLX_LAYOUT_FORWARD)) return "has a negative stride";
    return "has gaps or repeats";
}

static void dlxi_explain_layout(dlxi_text *text, const dlx_view *view, const dlx_needs *needs) {
    static const char *const layouts[] = {"",
                                          "a forward layout is",
                                          "a dense layout is",
                                          "row-major is",
                                          "column-major is",
                                          "pitched rows are",
                                          "pitched columns are",
                                          "a matrix layout is"};
    dlxi_append(text, "%s but %s needed", dlxi_layout_in_words(view), layouts[needs->layout]);
    if (needs->dense_axes > 1) dlxi_append(text, " with %ld dense axes", (long)needs->dense_axes);
}

static void dlxi_explain_alignment(dlxi_text *text, const dlx_view *view, const dlx_needs *needs,
                                   dlx_dtype dtype) {
    const uint64_t start = dlxi_start(view);
    if (dlxi_unmet_address(view, needs, dtype) != 0)
        dlxi_append(text, "is aligned to %llu bytes but %llu are needed",
                    (unsigned long long)(start & (0 - start)),
                    (unsigned long long)dlxi_needed_alignment(needs, dtype));
    else
        dlxi_append(text, "has a pitch that is not the needed multiple of %llu bytes",
                    (unsigned long long)needs->pitch_alignment);
}

DLXI_COLD bool dlxi_canonical_form_fits(const dlx_view *view, const dlx_needs *needs) {
    dlx_view canonical;
    dlxi_assign(&canonical, view);
    return dlx_canonicalize(&canonical, NULL, NULL) == DLX_OK &&
           dlxi_unmet_strides(&canonical, needs) == 0;
}

/* Explains one of `reasons`, which is not 0. `dtype` is the result's. */
DLXI_COLD void dlxi_explain(dlxi_cause *cause, const dlx_view *view, const dlx_needs *needs,
                            uint32_t reasons, dlx_dtype dtype) {
    dlxi_text text = dlxi_text_in(cause->text, sizeof cause->text);
    cause->way_out = NULL;
    if ((reasons & DLX_REASON_DEVICE) != 0) {
        dlxi_append(&text, "is needed on ");
        dlxi_append_device(&text, needs->device);
    } else if ((reasons & DLX_REASON_DTYPE) != 0) {
        dlxi_append(&text, "is needed as ");
        dlxi_append_dtype(&text, dtype);
    } else if ((reasons & DLX_REASON_BYTE_ORDER) != 0) {
        dlxi_append(&text, "has its bytes swapped");
    } else if ((reasons & DLX_REASON_LAYOUT) != 0) {
        dlxi_explain_layout(&text, view, needs);
        if (reasons == DLX_REASON_LAYOUT && dtype.lanes == view->dtype.lanes &&
            dlxi_canonical_form_fits(view, needs))
            cause->way_out = "use dlx_canonicalize";
    } else if ((reasons & DLX_REASON_ALIGNMENT) != 0) {
        dlxi_explain_alignment(&text, view, needs, dtype);
    } else if ((reasons & DLX_REASON_PACKING) != 0) {
        dlxi_append(&text, "has its sub-byte elements packed or padded otherwise than is needed");
    } else if ((reasons & DLX_REASON_BOOL_VALUES) != 0) {
        dlxi_append(&text, "holds bytes other than 0 and 1 but clean bools are needed");
    } else if ((reasons & DLX_REASON_READ_ONLY) != 0) {
        dlxi_append(&text, "%s read-only but writable memory is needed",
                    (view->flags & DLX_FLAG_READ_ONLY) != 0 ? "is" : "is assumed");
        if (reasons == DLX_REASON_READ_ONLY) cause->way_out = "set trust_no_writes";
    } else {
        dlxi_append(&text, "is needed as a copy");
        cause->way_out = "drop DLX_COPY_ALWAYS";
    }
}

/* ---- src/plan/presets.h ---------------------------------------------------------------------- */

/* What real consumers need. tests/frameworks measures each field against the consumer itself. */

/* Parts of the lists of dtypes. Every consumer has the basic ones. */
/* clang-format off */
#define DLXI_BASIC_DTYPES                                                                          \
    {DLX_DTYPE_INT, 8, 1}, {DLX_DTYPE_INT, 16, 1}, {DLX_DTYPE_INT, 32, 1}, {DLX_DTYPE_INT, 64, 1}, \
    {DLX_DTYPE_UINT, 8, 1}, {DLX_DTYPE_UINT, 16, 1}, {DLX_DTYPE_UINT, 32, 1},                      \
    {DLX_DTYPE_UINT, 64, 1}, {DLX_DTYPE_FLOAT, 16, 1}, {DLX_DTYPE_FLOAT, 32, 1}
#define DLXI_FLOAT64 {DLX_DTYPE_FLOAT, 64, 1}
#define DLXI_COMPLEX64 {DLX_DTYPE_COMPLEX, 64, 1}
#define DLXI_COMPLEX128 {DLX_DTYPE_COMPLEX, 128, 1}
#define DLXI_BOOL {DLX_DTYPE_BOOL, 8, 1}
#define DLXI_BFLOAT16 {DLX_DTYPE_BFLOAT, 16, 1}
#define DLXI_FLOAT8(code) {code, 8, 1}
#define DLXI_FLOAT4 {DLX_DTYPE_FLOAT4_E2M1FN, 4, 1}
#define DLXI_NUMPY_DTYPES DLXI_FLOAT64, DLXI_COMPLEX64, DLXI_COMPLEX128, DLXI_BOOL
#define DLXI_COMMON_FLOAT8S                                                                        \
    DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E4M3FN), DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E4M3FNUZ),                  \
    DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E5M2), DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E5M2FNUZ),                    \
    DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E8M0FNU)
/* clang-format on */

/* Lists the basic dtypes in `needs`, and the others that are given. */
#define DLXI_LIST_DTYPES(needs, ...)                                                               \
    do {                                                                                           \
        static const dlx_dtype list[] = {DLXI_BASIC_DTYPES, __VA_ARGS__};                          \
        (needs).dtypes = list;                                                                     \
        (needs).dtype_count = DLXI_COUNT(list);                                                    \
    } while (0)

DLX_API dlx_needs dlx_needs_tensorflow(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_ROW_MAJOR;
    needs.alignment = 64; /* it accepts a lower alignment, but then aborts at the next op */
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.writable = true; /* its in-place ops write to imported memory */
    needs.one_lane = true; /* it accepts more lanes, but ignores them */
    DLXI_LIST_DTYPES(needs, DLXI_NUMPY_DTYPES, DLXI_BFLOAT16);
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
    DLXI_LIST_DTYPES(needs, DLXI_NUMPY_DTYPES, DLXI_BFLOAT16, DLXI_COMMON_FLOAT8S,
                     DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E3M4), DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E4M3),
                     DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E4M3B11FNUZ), DLXI_FLOAT4);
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
    DLXI_LIST_DTYPES(needs, DLXI_NUMPY_DTYPES, DLXI_BFLOAT16, DLXI_COMMON_FLOAT8S, DLXI_FLOAT4,
                     {DLX_DTYPE_COMPLEX, 32, 1});
    return needs;
}

DLX_API dlx_needs dlx_needs_numpy(void) {
    dlx_needs needs = DLX_ZERO;
    needs.one_lane = true;
    DLXI_LIST_DTYPES(needs, DLXI_NUMPY_DTYPES);
    return needs;
}

DLX_API dlx_needs dlx_needs_numpy1(void) {
    dlx_needs needs = dlx_needs_numpy();
    needs.bools = DLX_BOOLS_AS_UINT8;
    needs.clean_bools = true;     /* as numbers, 2 and 255 are no longer the same as 1 */
    needs.trust_no_writes = true; /* it marks every import read-only */
    needs.max_ndim = 32;
    DLXI_LIST_DTYPES(needs, DLXI_FLOAT64, DLXI_COMPLEX64, DLXI_COMPLEX128);
    return needs;
}

DLX_API dlx_needs dlx_needs_pyarrow(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_FORWARD;
    needs.host_as_cpu = true;
    needs.bools = DLX_BOOLS_AS_UINT8;
    needs.clean_bools = true;
    needs.one_lane = true;
    DLXI_LIST_DTYPES(needs, DLXI_FLOAT64);
    return needs;
}

/* What ONNX Runtime, PaddlePaddle, MLX and Warp all need. Each goes wrong on a bool byte of 2,
 * refuses pinned memory, and refuses or misreads lanes. */
static dlx_needs dlxi_common_needs(dlx_layout layout) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = layout;
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.one_lane = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_onnxruntime(void) {
    dlx_needs needs = dlxi_common_needs(DLX_LAYOUT_ROW_MAJOR);
    needs.writable = true;
    needs.packed = true; /* it has int4 and int2 */
    DLXI_LIST_DTYPES(needs, DLXI_FLOAT64, DLXI_BOOL, DLXI_BFLOAT16, DLXI_COMMON_FLOAT8S,
                     {DLX_DTYPE_INT, 4, 1}, {DLX_DTYPE_UINT, 4, 1}, {DLX_DTYPE_INT, 2, 1},
                     {DLX_DTYPE_UINT, 2, 1});
    return needs;
}

DLX_API dlx_needs dlx_needs_paddle(void) {
    dlx_needs needs = dlxi_common_needs(DLX_LAYOUT_FORWARD); /* it misreads negative strides */
    needs.aligned_elements = true; /* it crashes on strided, misaligned complex128 */
    needs.writable = true;         /* it ignores the read-only flag */
    needs.max_ndim = 9;
    DLXI_LIST_DTYPES(needs, DLXI_NUMPY_DTYPES, DLXI_BFLOAT16, DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E4M3FN),
                     DLXI_FLOAT8(DLX_DTYPE_FLOAT8_E5M2));
    return needs;
}

DLX_API dlx_needs dlx_needs_mlx(void) {
    dlx_needs needs = dlxi_common_needs(DLX_LAYOUT_FORWARD);
    /* float64 is left out, because its from_dlpack rounds that to float32. */
    DLXI_LIST_DTYPES(needs, DLXI_COMPLEX64, DLXI_BOOL, DLXI_BFLOAT16);
    return needs;
}

DLX_API dlx_needs dlx_needs_warp(void) {
    dlx_needs needs = dlxi_common_needs(DLX_LAYOUT_ANY);
    needs.writable = true;
    needs.max_ndim = 4;
    DLXI_LIST_DTYPES(needs, DLXI_FLOAT64, DLXI_BOOL, DLXI_BFLOAT16);
    return needs;
}

DLX_API dlx_needs dlx_needs_for_request(const dlx_request *request) {
    dlx_needs needs = DLX_ZERO;
    const bool legacy = request == NULL || request->max_version[0] == 0;
    if (legacy && request != NULL && request->copy == DLX_COPY_NEVER) {
        needs.trust_no_writes = true;
        return needs;
    }
    needs.layout = legacy ? DLX_LAYOUT_ROW_MAJOR : DLX_LAYOUT_FORWARD;
    needs.alignment = legacy ? 64 : 0;
    needs.aligned_elements = true;
    needs.clean_bools = true;
    needs.packed = true;
    needs.one_lane = true;
    return needs;
}

/* ---- src/plan/conform.h ---------------------------------------------------------------------- */

/* The conform planner: the one place that decides to copy. It reads only metadata. */

/* ---- src/plan/copy_checks.h ------------------------------------------------------------------ */

#ifndef DLXI_PLAN_COPY_CHECKS_H
#define DLXI_PLAN_COPY_CHECKS_H
/* What dlx_copy and dlx_cuda_copy both check, whatever the device. */

DLXI_COLD void dlxi_report_cannot_copy(dlx_error *err, const dlx_view *dst, const dlx_view *src,
                                       const char *cause) {
    char other[128];
    dlxi_text text = dlxi_text_in(other, sizeof other);
    dlxi_append_short_view(&text, dst, "");
    dlxi_report(err, src, "cannot be copied to %s: %s", other, cause);
}

/* A long view's description leaves axes out, so this names the place where the shapes differ. */
DLXI_COLD void dlxi_report_shapes(dlx_error *err, const dlx_view *dst, const dlx_view *src) {
    char cause[100];
    dlxi_text text = dlxi_text_in(cause, sizeof cause);
    int32_t axis = 0;
    while (dst->ndim == src->ndim && dst->shape[axis] == src->shape[axis]) axis++;
    if (dst->ndim != src->ndim)
        dlxi_append(&text, "rank %d is not rank %d", (int)src->ndim, (int)dst->ndim);
    else
        dlxi_append(&text, "axis %d has %lld, not %lld", (int)axis, (long long)src->shape[axis],
                    (long long)dst->shape[axis]);
    dlxi_append(&text, "; the shapes must be equal");
    dlxi_report_cannot_copy(err, dst, src, cause);
}

DLXI_INLINE dlx_status dlxi_check_shapes(const dlx_view *dst, const dlx_view *src, dlx_error *err) {
    bool same = dst->ndim == src->ndim;
    for (int32_t axis = 0; same && axis < dst->ndim; axis++)
        same = dst->shape[axis] == src->shape[axis];
    if (same) return DLX_OK;
    dlxi_report_shapes(err, dst, src);
    return DLX_ERROR_ARGUMENT;
}

static dlx_status dlxi_check_destination(const dlx_view *dst, bool empty, dlx_error *err) {
    if ((dst->flags & DLX_FLAG_READ_ONLY) != 0)
        return DLXI_FAIL(DLX_ERROR_READ_ONLY, err, dst,
                         "is read-only, so it cannot be a destination; ask its owner for writable "
                         "memory");
    for (int32_t axis = 0; axis < dst->ndim; axis++)
        if (dst->strides[axis] == 0 && dst->shape[axis] > 1 && !empty)
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, dst,
                             "has a zero stride on axis %d, so it cannot be a destination; give "
                             "each element its own memory",
                             (int)axis);
    return DLX_OK;
}

/* Checks that the valid view `src` can be copied to the valid view `dst`. */
DLXI_INLINE dlx_status dlxi_check_copy(const dlx_view *dst, const dlx_view *src, bool empty,
                                       dlx_error *err) {
    DLX_TRY(dlxi_check_shapes(dst, src, err));
    if (dlxi_same_values(dst->dtype, src->dtype) && dst->dtype.lanes == src->dtype.lanes)
        return dlxi_check_destination(dst, empty, err);
    dlxi_report_cannot_copy(err, dst, src,
                            "the dtypes differ; cast it first; in C, use dlx_convert");
    return DLX_ERROR_UNSUPPORTED;
}

/* Says that a copy is needed, because of `cause`, but that DLX_COPY_NEVER forbids it. `way_out` is
 * more advice for C programmers, or NULL. */
DLXI_COLD void dlxi_report_copy_forbidden(dlx_error *err, const dlx_view *view,
                                          const dlx_plan *plan, const char *cause,
                                          const char *way_out) {
    dlxi_report(err, view, "%s, and copying is not allowed; allow a copy (%llu bytes)", cause,
                (unsigned long long)plan->copy_bytes);
    dlxi_advise_in_c(err, "drop DLX_COPY_NEVER");
    dlxi_advise_in_c(err, way_out);
}

/* A scan of `view` has found a byte above 1. Makes that the plan's reason to copy, and fails if
 * `needs` forbids a copy. */
static dlx_status dlxi_require_bool_copy(dlx_plan *plan, const dlx_view *view,
                                         const dlx_needs *needs, dlx_error *err) {
    plan->copy_reasons = DLX_REASON_BOOL_VALUES;
    if (needs->copy != DLX_COPY_NEVER) return DLX_OK;
    dlxi_report_copy_forbidden(err, view, plan,
                               "holds bytes other than 0 and 1 but clean bools are needed", NULL);
    return DLX_ERROR_COPY_NEEDED;
}
#endif /* DLXI_PLAN_COPY_CHECKS_H */

#define DLXI_COPY_ALIGNMENT 256

/* Sets *out to the result's dtype. */
static dlx_status dlxi_needed_dtype(dlx_dtype *out, const dlx_view *view, const dlx_needs *needs,
                                    dlx_error *err) {
    *out = needs->dtype;
    if (needs->dtype.bits != 0) return DLX_OK;
    *out = view->dtype;
    if (dlxi_is_bool(*out) && needs->bools != DLX_BOOLS_KEEP)
        out->code = needs->bools == DLX_BOOLS_AS_INT8 ? DLX_DTYPE_INT : DLX_DTYPE_UINT;
    if (dlxi_reads_dtypes(needs) && !dlxi_is_listed(needs, *out)) {
        if (out->code == DLX_DTYPE_FLOAT4_E2M1FN && out->lanes == 2) out->lanes = 1;
        DLX_TRY(dlxi_choose_listed(out, view, needs, err));
    }
    if (needs->float4_pairs && out->code == DLX_DTYPE_FLOAT4_E2M1FN)
        out->lanes = 2;
    else if (needs->one_lane)
        out->lanes = 1;
    return DLX_OK;
}

/* Whether the view's own memory can be a result of that dtype only if all its bytes are 0 or 1. */
DLXI_INLINE bool dlxi_needs_bool_scan(const dlx_view *view, const dlx_needs *needs,
                                      dlx_dtype dtype) {
    if (needs->trust_bools) return false;
    if (!dlxi_is_bool(view->dtype)) return dlxi_is_bool(dtype);
    return needs->clean_bools || (needs->casts != DLX_CAST_NEVER && !dlxi_is_bool(dtype));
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
    if (needs->assume_read_only && (result->flags & DLX_FLAG_IS_COPIED) == 0)
        result->flags |= DLX_FLAG_READ_ONLY;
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
 * Clears *in_place if the elements have to be copied. If it takes a cast, `result` gets only the
 * new lanes, so that the source is still judged by the size of its own elements. */
static dlx_status dlxi_change_dtype(dlx_view *result, bool *in_place, const dlx_view *view,
                                    dlx_dtype dtype, dlx_casts casts, bool empty, dlx_error *err) {
    const bool same_values = dlxi_same_values(view->dtype, dtype);
    if (!same_values) DLX_TRY(dlxi_check_cast(view, dtype, casts, err));
    if (dtype.lanes != view->dtype.lanes)
        DLX_TRY(dlxi_change_lanes(result, in_place, view, dtype, empty, err));
    result->dtype.lanes = dtype.lanes;
    if (same_values) result->dtype = dtype;
    return DLX_OK;
}

/* Gives `result` the dtype that it is cast to. A result that is not labelled as the CPU's is
 * refused even in host memory. Code that carries out such a plan may know nothing of casts, as the
 * dlx_cuda.h of release 0.1 does not, and would fill it with a plain copy. */
DLXI_COLD dlx_status dlxi_meet_cast(dlx_view *result, const dlx_view *view, const dlx_needs *needs,
                                    dlx_dtype dtype, bool empty, dlx_error *err) {
    result->dtype = dtype;
    result->flags &= ~DLX_FLAG_SUBBYTE_PADDED;
    if (empty || (dlxi_is_host(view->device) &&
                  (needs->device.type == 0 || needs->device.type == DLX_DEVICE_CPU)))
        return DLX_OK;
    return DLXI_FAIL(
        DLX_ERROR_UNSUPPORTED, err, view,
        "needs a cast, which can be made only on the CPU; move it and cast it in separate steps");
}

/* Fills the plan's fields for a copy. plan->shared must already have the result's dtype, shape,
 * device and flags. */
static dlx_status dlxi_plan_copy(dlx_plan *plan, const dlx_view *view, const dlx_needs *needs,
                                 bool empty, dlx_error *err) {
    dlx_view *copy = &plan->copy;
    dlxi_assign(copy, &plan->shared);
    copy->data = NULL;
    copy->byte_offset = 0;
    copy->flags = (copy->flags & ~DLX_FLAG_READ_ONLY) | DLX_FLAG_IS_COPIED;
    if (needs->device.type == 0 && dlxi_is_host(copy->device)) copy->device = dlxi_cpu;
    if (!dlxi_lay_out_copy(&plan->copy_bytes, copy, needs, empty) || dlx_numel(copy) < 0)
        return DLXI_FAIL(DLX_ERROR_NO_MEMORY, err, view,
                         "needs a copy that is too large for any memory; pass it on in parts");
    plan->copy_alignment = dlxi_needed_alignment(needs, copy->dtype);
    if (plan->copy_alignment < DLXI_COPY_ALIGNMENT) plan->copy_alignment = DLXI_COPY_ALIGNMENT;

    if (dlxi_is_pairing(view, copy->dtype)) {
        DLX_TRY(dlxi_split_pairs(&plan->copy_from, view, empty, err));
        return dlxi_split_pairs(&plan->copy_to, copy, empty, err);
    }
    dlxi_assign(&plan->copy_to, copy);
    if (view->dtype.lanes != copy->dtype.lanes)
        return dlxi_unfold(&plan->copy_from, view, empty, err);
    dlxi_assign(&plan->copy_from, view);
    return DLX_OK;
}

/* Sets plan->shared to what the result would be in the same memory, and plan->copy_reasons and
 * plan->scan_bools to what stands against that. The view and the needs must be valid. */
static dlx_status dlxi_find_reasons(dlx_plan *plan, const dlx_view *view, const dlx_needs *needs,
                                    bool empty, dlx_error *err) {
    dlx_view *result = &plan->shared;
    bool in_place = true;
    dlxi_assign(result, view);
    dlx_dtype dtype;
    DLX_TRY(dlxi_needed_dtype(&dtype, view, needs, err));
    if (!dlxi_same_dtype(dtype, view->dtype))
        DLX_TRY(dlxi_change_dtype(result, &in_place, view, dtype, needs->casts, empty, err));
    if (needs->max_ndim != 0 && result->ndim > needs->max_ndim)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "would have rank %d, but the consumer takes at most %d; merge or drop "
                         "axes; in C, use dlx_reshape",
                         (int)result->ndim, (int)needs->max_ndim);

    uint32_t reasons = dlxi_unmet_address(view, needs, result->dtype);
    if (!empty) reasons |= dlxi_unmet_strides(in_place ? result : view, needs);
    reasons |= dlxi_meet_writable(result, needs) | dlxi_meet_packing(result, needs);
    if (!in_place) reasons |= DLX_REASON_PACKING;
    if (!dlxi_same_dtype(dtype, result->dtype)) {
        DLX_TRY(dlxi_meet_cast(result, view, needs, dtype, empty, err));
        reasons = (reasons & ~DLX_REASON_PACKING) | DLX_REASON_DTYPE;
    }
    if (empty && (reasons & (DLX_REASON_PACKING | DLX_REASON_DTYPE)) != 0 && dlx_nbytes(result) < 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has extents whose size overflows 64 bits once it is padded or cast; keep "
                         "its elements as they are");
    if (empty) reasons = 0; /* an empty tensor has no elements to rearrange or protect */
    reasons |= dlxi_meet_device(result, needs);
    if (needs->copy == DLX_COPY_ALWAYS && (view->flags & DLX_FLAG_IS_COPIED) == 0)
        reasons |= DLX_REASON_REQUESTED;

    plan->copy_reasons = reasons;
    plan->scan_bools = reasons == 0 && !empty && dlxi_needs_bool_scan(view, needs, dtype);
    return DLX_OK;
}

DLXI_COLD void dlxi_report_copy_needed(dlx_error *err, const dlx_view *view, const dlx_needs *needs,
                                       const dlx_plan *plan) {
    dlxi_cause cause;
    dlxi_explain(&cause, view, needs, plan->copy_reasons, plan->copy.dtype);
    dlxi_report_copy_forbidden(err, view, plan, cause.text, cause.way_out);
}

/* The view and the needs must be valid. Unlike dlx_plan_conform, it writes to *plan on failure
 * too. */
static dlx_status dlxi_plan(dlx_plan *plan, const dlx_view *view, const dlx_needs *needs,
                            bool empty, dlx_error *err) {
    DLX_TRY(dlxi_find_reasons(plan, view, needs, empty, err));
    const bool must_copy = plan->copy_reasons != 0;
    if (must_copy || plan->scan_bools) DLX_TRY(dlxi_plan_copy(plan, view, needs, empty, err));
    if (must_copy && needs->copy == DLX_COPY_NEVER) {
        dlxi_report_copy_needed(err, view, needs, plan);
        return DLX_ERROR_COPY_NEEDED;
    }
    if (!must_copy && needs->layout != DLX_LAYOUT_ANY)
        dlxi_reset_unused_strides(&plan->shared, needs, empty);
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
    DLX_TRY(dlxi_validate_metadata(&span, view, err));
    DLX_TRY(dlxi_check_needs(needs, err));
    DLX_TRY(dlxi_plan(&plan, view, needs, span.count == 0, err));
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

/* ---- src/plan/usual.h ------------------------------------------------------------------------ */

/* A short cut round the planner for the usual hand-over, where the view meets the needs just as it
 * is. It takes a third of the time of a plan. */

DLXI_INLINE bool dlxi_keeps_dtype(dlx_dtype dtype, const dlx_needs *needs) {
    if (dtype.lanes != 1 || dtype.bits % 8 != 0 || dtype.code == DLX_DTYPE_BOOL) return false;
    if (needs->dtype.bits != 0) return dlxi_same_dtype(dtype, needs->dtype);
    return !dlxi_reads_dtypes(needs) || dlxi_is_listed(needs, dtype);
}

DLXI_INLINE bool dlxi_keeps_device(dlx_device device, const dlx_needs *needs) {
    if (needs->device.type != 0)
        return device.type == needs->device.type && device.id == needs->device.id;
    return (device.type == DLX_DEVICE_CPU && device.id == 0) || !needs->host_as_cpu ||
           !dlxi_is_host(device);
}

DLXI_INLINE bool dlxi_keeps_flags(uint64_t flags, const dlx_needs *needs) {
    const uint64_t changed = DLX_FLAG_SUBBYTE_PADDED | (needs->writable ? DLX_FLAG_READ_ONLY : 0);
    return (flags & changed) == 0 && !needs->assume_read_only && needs->copy != DLX_COPY_ALWAYS;
}

/* Axes of extent 1 count here too, since the planner would reset an odd stride of theirs. */
DLXI_INLINE bool dlxi_keeps_strides(const dlx_view *view, dlx_layout layout) {
    uint64_t odd = 0;
    if (layout == DLX_LAYOUT_FORWARD) {
        DLXI_FEW_STEPS
        for (int32_t axis = 0; axis < view->ndim; axis++)
            odd |= (uint64_t)view->strides[axis] >> 63;
    } else if (layout == DLX_LAYOUT_DENSE || layout == DLX_LAYOUT_ROW_MAJOR) {
        int64_t dense = 1;
        DLXI_FEW_STEPS
        for (int32_t axis = view->ndim - 1; axis >= 0; dense *= view->shape[axis--])
            odd |= (uint64_t)(view->strides[axis] ^ dense);
    } else {
        return layout == DLX_LAYOUT_ANY;
    }
    return odd == 0;
}

/* For valid needs, and a valid view that has elements. True means that a plan would share the view,
 * and change no field of it. False only means that the planner has to decide. */
DLXI_INLINE bool dlxi_plainly_meets(const dlx_view *view, const dlx_needs *needs) {
    return dlxi_keeps_dtype(view->dtype, needs) && dlxi_keeps_device(view->device, needs) &&
           dlxi_keeps_flags(view->flags, needs) &&
           (needs->max_ndim == 0 || view->ndim <= needs->max_ndim) &&
           dlxi_unmet_address(view, needs, view->dtype) == 0 &&
           dlxi_keeps_strides(view, needs->layout);
}

/* ---- src/plan/require.h ---------------------------------------------------------------------- */

/* dlx_require: the planner's verdict, for an argument that cannot be replaced by a copy. */

#include <stdio.h>

DLX_API dlx_status dlx_require(const dlx_view *view, const char *name, const dlx_needs *needs,
                               dlx_error *err) {
    if (name == NULL) name = "tensor";
    if (needs == NULL) needs = &dlxi_no_needs;
    dlxi_span span;
    DLX_TRY(dlxi_validate_argument(&span, view, name, err));
    DLX_TRY(dlxi_check_needs(needs, err));
    dlx_dtype dtype;
    const bool has_dtype = dlxi_needed_dtype(&dtype, view, needs, NULL) == DLX_OK;
    if (has_dtype) DLX_TRY(dlx_check(view, name, dtype, -1, NULL, err));
    dlx_plan plan;
    dlxi_cause cause = {"", NULL};
    const char *unmet = cause.text;
    if (!has_dtype)
        unmet = "has none of the dtypes that are needed";
    else if (needs->max_ndim != 0 && view->ndim > needs->max_ndim)
        (void)snprintf(cause.text, sizeof cause.text, "has rank %d but at most %d is allowed",
                       (int)view->ndim, (int)needs->max_ndim);
    else if (dlxi_find_reasons(&plan, view, needs, span.count == 0, NULL) != DLX_OK)
        unmet = "is packed, and too large to pad";
    else if (plan.copy_reasons != 0)
        dlxi_explain(&cause, view, needs, plan.copy_reasons, view->dtype);
    else if (plan.scan_bools)
        unmet = "would have to be scanned for bytes other than 0 and 1; in C, conform it, or set "
                "trust_bools";
    else
        return DLX_OK;
    dlxi_report(err, view, "was given as `%.*s`, and %s", DLXI_SHOWN(name), unmet);
    dlxi_advise_in_c(err, cause.way_out);
    return DLX_ERROR_ARGUMENT;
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
static inline int64_t dlxi_steps(const dlxi_loop *loops, int depth) {
    int64_t steps = 1;
    DLXI_FEW_STEPS
    for (int i = 0; i < depth; i++) steps *= loops[i].count;
    return steps;
}

/* Whether `outer` starts each step where `inner` has just ended, on both sides, so that they could
 * be one loop. Unsigned, since the address one step past the end may overflow. */
DLXI_INLINE bool dlxi_can_fuse(const dlxi_loop *outer, const dlxi_loop *inner) {
    return (uint64_t)outer->dst_stride == (uint64_t)inner->dst_stride * (uint64_t)inner->count &&
           (uint64_t)outer->src_stride == (uint64_t)inner->src_stride * (uint64_t)inner->count;
}

/* Moves the start of the nest along a loop, by `steps`. */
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

static inline dlxi_loop dlxi_remove_loop(dlxi_nest *nest, int index) {
    const dlxi_loop loop = nest->loops[index];
    nest->depth--;
    for (int i = index; i < nest->depth; i++) nest->loops[i] = nest->loops[i + 1];
    return loop;
}

/* Sorts the loops so that they run forward through the destination, and makes them as few as they
 * can be. */
static inline void dlxi_fuse_loops(dlxi_nest *nest) {
    dlxi_loop *loops = nest->loops;
    int sorted = 0;
    for (int i = 0; i < nest->depth; i++) {
        dlxi_loop loop = loops[i];
        if (loop.count == 1) continue;
        if (loop.dst_stride < 0) dlxi_reverse_loop(nest, &loop);
        int place = sorted++;
        for (; place > 0 && loops[place - 1].dst_stride > loop.dst_stride; place--)
            loops[place] = loops[place - 1];
        loops[place] = loop;
    }
    int depth = 0;
    for (int i = 0; i < sorted; i++) {
        if (depth > 0 && dlxi_can_fuse(&loops[i], &loops[depth - 1]))
            loops[depth - 1].count *= loops[i].count;
        else
            loops[depth++] = loops[i];
    }
    nest->depth = depth;
}

/* The same, and then an innermost loop that is contiguous on both sides becomes part of the
 * element. So a plain copy ends with no loop at all. */
DLXI_INLINE void dlxi_simplify_nest(dlxi_nest *nest) {
    dlxi_fuse_loops(nest);
    if (nest->depth > 0 && nest->loops[0].src_stride == nest->size &&
        nest->loops[0].dst_stride == nest->size)
        nest->size *= dlxi_remove_loop(nest, 0).count;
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
    const int64_t src_unit = in_bits ? (int64_t)dlxi_stride_bits(src) : nest->size;
    const int64_t dst_unit = in_bits ? (int64_t)dlxi_stride_bits(dst) : nest->size;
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

/* Builds a nest that visits each byte of a view at least once, in no particular order. Repeats
 * that are easy to see, as in broadcasts and sliding windows, are left out. Both of its sides are
 * the view, which is valid, has elements, and is not packed. */
static void dlxi_build_scan_nest(dlxi_nest *nest, const dlx_view *view) {
    dlxi_footprint footprint;
    dlxi_start_footprint(&footprint);
    nest->src = nest->dst = dlxi_add_to_footprint(&footprint, view);
    dlxi_simplify_footprint(&footprint);
    nest->size = (int64_t)footprint.slack + 1;
    nest->bools = true;
    nest->depth = footprint.depth;
    for (int i = 0; i < footprint.depth; i++) {
        const int64_t stride = (int64_t)footprint.axes[i].stride;
        const dlxi_loop loop = {(int64_t)footprint.axes[i].steps + 1, stride, stride};
        nest->loops[i] = loop;
    }
}
#endif /* DLXI_PLAN_NEST_H */

/* ---- src/cpu/copy.h -------------------------------------------------------------------------- */

/* dlx_copy: its checks, and the detour through a temporary for views that overlap. */

/* ---- src/cpu/engine.h ------------------------------------------------------------------------ */

/* The two things that the rest of dlx asks of the CPU engine, in a full and in a small build.
 *
 * dlxi_copy_apart copies between valid host views that have elements, have equal shapes, and share
 * no byte. It cannot fail.
 *
 * dlxi_is_clean says whether every byte of a run is 0 or 1. */

/* ---- src/cpu/tuning.h ------------------------------------------------------------------------ */

/* The numbers that steer a copy on the CPU, each with its reason. Sizes are in bytes. They were
 * measured on AMD's Zen 3 to Zen 5, and on Intel's Xeons from Skylake to Ice Lake.
 * docs/architecture.md explains the words.
 *
 * Changing one changes the speed, and never the result. Where a value would overflow a buffer, an
 * assertion here or in plan.h stops the build. */

/* The tests define this, to treat copies of any size as large ones. */
#ifndef DLXI_AT_LEAST
#define DLXI_AT_LEAST(amount, threshold) ((amount) >= (threshold))
#endif

/* The size of the pieces that work is cut into. It is `small` in those tests, so that small tensors
 * have many pieces too. */
#define DLXI_PIECE(usual, small) (DLXI_AT_LEAST(0, 1) ? (small) : (usual))

/* ---- The hardware */

/* A cache line. Streaming stores write whole, aligned lines. */
#define DLXI_LINE INT64_C(64)

/* The first-level cache keeps at most DLXI_WAYS lines whose addresses differ by multiples of
 * DLXI_WAY_BYTES. */
#define DLXI_WAYS INT64_C(8)
#define DLXI_WAY_BYTES 4096

/* The second-level cache holds about this many lines. */
#define DLXI_CACHED_LINES 8192

/* The CPU's own prefetcher follows about this many runs at once. */
#define DLXI_TRACKED_RUNS 16

/* Memory is faster in long runs, up to these lengths. Longer ones gain nothing. */
#define DLXI_READ_RUN INT64_C(16384)
#define DLXI_WRITE_RUN 512

/* A run shorter than this has more partly written lines, at its two ends, than whole ones. */
#define DLXI_MIN_WRITE_RUN (3 * DLXI_LINE)

/* A run of the destination up to this length is written in one go: cutting it up would only add
 * partly written lines. */
#define DLXI_SHORT_RUN 1024

/* A run of this length pays for the call that starts it. */
#define DLXI_FAIR_RUN 256

/* ---- Estimating a kernel's cost, in about quarters of a cycle */

#define DLXI_LOAD_COST INT64_C(2)
#define DLXI_SHUFFLE_COST INT64_C(2)
#define DLXI_STORE_COST INT64_C(4)

/* Starting a loop; and a call, with the start of its loops. */
#define DLXI_LOOP_COST INT64_C(24)
#define DLXI_CALL_COST INT64_C(80)

/* Planning a tile. Making a pattern takes about as long again. */
#define DLXI_PLANNING_COST INT64_C(1000)

/* In a large copy, what an ordinary store costs more than a streaming one: it fetches its line. */
#define DLXI_FETCHED_LINE_COST 50

/* ---- Choosing a route */

/* Up to this many elements, planning a tile takes longer than the copy. */
#define DLXI_PLAIN_ELEMENTS 64

/* An element of this size is a long enough run by itself, and needs no tile. */
#define DLXI_LONG_RUN 2048

/* A result above this share of the largest cache would not stay there, beside its source and what
 * other cores use. Streaming stores write it past the cache, which saves reading each line of the
 * destination first. Below it they lose, because the consumer then has to fetch the result. */
#define DLXI_CACHE_SHARE 4

/* The largest caches are shared by dozens of cores, so no result above this counts on staying. */
#define DLXI_MAX_CACHED_BYTES (32 << 20)

/* The matrix route reads a large transpose in many short runs. So the banded route, which always
 * streams, wins from the threshold for streaming divided by this. With eager stores and elements of
 * 4 bytes or more, the matrix route reads long runs too, and holds up to the threshold itself. */
#define DLXI_BANDED_EARLIER 2

/* ---- The listed route */

/* The elements whose offsets a plan lists. Their lines have to stay in the first-level cache. */
#define DLXI_MAX_PLACES 128

/* Listing an offset takes as long as moving an element, so each must have this many uses. */
#define DLXI_USES_PER_PLACE 16

/* With at most DLXI_FEW_PLACES offsets of small elements, the loop over the list is too short to
 * pay. So each offset is copied for DLXI_STRETCH_STEPS steps before the next. */
#define DLXI_FEW_PLACES 6
#define DLXI_STRETCH_STEPS 256

/* A loop with fewer steps than this spends more time starting and ending than moving. */
#define DLXI_SHORT_LOOP 48

/* ---- Threads */

/* Waking a thread takes about as long as copying this much. */
#define DLXI_TASK_BYTES (512 << 10)

/* Memory is saturated long before this, and each task may take scratch memory. */
#define DLXI_MAX_TASKS 64

/* ---- Writing */

/* The buffer on the stack in which bytes are rearranged. It has to fit the first-level cache beside
 * the source, and it is the largest part of the 48 KiB of stack that dlx promises not to exceed. */
#define DLXI_BUFFER_BYTES 20480

/* Partly written lines wait in a queue of this length, while they are fetched from memory. That
 * gains up to 25% where the destination's rows are about a KiB long and do not start on a line. */
#define DLXI_QUEUED_LINES 16

/* ---- Tiles and matrices */

/* The most strips that a plan lists: enough to read a whole line of 1-byte elements. */
#define DLXI_MAX_STRIPS 64

/* Strips that compete for room in the cache are written directly, up to this factor times as many
 * as fit. Beyond that, a pass through the buffer is faster. */
#define DLXI_TOLERATED_COLLISIONS 8

/* A store that crosses from one line to the next costs two. A transpose of at least this many
 * vectors in each column spends one more to align the others. */
#define DLXI_ALIGNED_VECTORS INT64_C(6)

/* The rows of a block whose offsets a plan lists, and likewise its columns. */
#define DLXI_MAX_OFFSETS 256

/* A tile or block that goes straight to the destination takes half of a first-level cache. */
#define DLXI_DIRECT_TILE_BYTES 16384

/* A buffered tile is small, so that writing it overlaps with reading the next. */
#define DLXI_BUFFERED_TILE_BYTES 3072

/* Where streaming stores are slow, a tile with at most this many strips gets ordinary ones. */
#define DLXI_FEW_STRIPS 4

/* A permutation that streams by itself writes both ends of a run with ordinary stores, and waits
 * for those lines. Runs shorter than this go through the buffer. */
#define DLXI_SELF_STREAMED_RUN 65536

/* With `read_gaps`, a kernel reads gaps up to this size. They have to be shorter than a line on
 * every CPU, so that no line is read that holds no element. */
#define DLXI_READ_GAP 31

/* ---- Prefetching, for the routes "runs" and "tiled" */

/* An ordinary store waits for its line, and holds up all later stores. So kernels prefetch the
 * destination: this far ahead in one run, and less far in each of a transpose's many runs. That
 * gains 30 to 100% on Intel's CPUs, in the second-level cache and beyond. On AMD's it loses. */
#define DLXI_STORES_AHEAD INT64_C(1024)

/* The kernel for wide elements prefetches its source this many elements ahead. */
#define DLXI_ELEMENTS_AHEAD 4

/* A pattern's kernel prefetches its source this many repeats ahead. */
#define DLXI_REPEATS_AHEAD INT64_C(32)

/* Memory delivers about this much in the time that it takes to answer one request. */
#define DLXI_PREFETCH_DISTANCE 2048

/* The lines of one tile that are prefetched: its own, and those that it covers in part. */
#define DLXI_PREFETCHED_LINES 192

/* Memory is faster forward. A reversed loop up to this length fits the second-level cache, so it is
 * prefetched forward and whole, before it is read backward. */
#define DLXI_FORWARD_PREFETCH_BYTES (4 * DLXI_READ_RUN)

/* ---- Panels and bands */

/* Source rows that are read at once. With more, rows that lie a power of two apart would compete
 * for the eight ways of a cache set. */
#define DLXI_BAND_ROWS 8

/* Each task's scratch memory. It holds a panel of float32 with full runs on both sides, and the
 * band that is kept from the panel before. */
#define DLXI_SCRATCH_BYTES ((int64_t)2560 << 10)

/* A loop that could lengthen the rows of a panel or its columns goes to the rows while the columns
 * outnumber them by more than this factor. */
#define DLXI_COLUMNS_PER_ROW 4

/* If columns lie further apart than this, prefetching a row would mostly fetch its gaps. */
#define DLXI_MAX_PREFETCHED_STRIDE (2 * DLXI_LINE)

/* ---- The bits route */

/* From this many bits, it pays to treat the ends of a run apart and move the rest as whole bytes.
 */
#define DLXI_MIN_BIT_RUN 32

/* ---- Zeroing padding */

/* Below this pitch, one memset of the whole result is faster than one for each row. */
#define DLXI_MIN_ZEROED_PITCH 128

/* ---- Scanning bools */

/* A scan looks at its result after each piece of this size, so that a bad byte ends it soon. */
#define DLXI_SCAN_BYTES 8192

/* Where a view visits each byte that it spans this often on average, it is faster to mark the bytes
 * first and then read each once. */
#define DLXI_SCAN_REPEATS 4

/* ---- Casts */

/* A cast of several stages keeps this many values between them, on the stack. */
#define DLXI_CAST_PIECE 256

/* The quick test of the scan before a cast does not pay for fewer values than this. */
#define DLXI_MIN_RANGE_RUN 12

/* From this many values of one byte, it pays to cast all 256 once, and then look each value up. */
#define DLXI_LOOKUP_VALUES 1024

/* Both sides of a box take at most this much, which stays in the second-level cache. It is no power
 * of two, so that a box's rows in scratch memory do not compete for cache sets. */
#define DLXI_BOX_BYTES 120000

/* A box has at least this many values along the source's fastest loop. */
#define DLXI_BOX_RUN 128

/* A kernel is not called for runs of fewer values. They are made longer in scratch memory. */
#define DLXI_MIN_CAST_RUN 64

/* ---- Tables */

/* A block of rows has at least this much for each part, to pay for the plan of the part's copy. */
#define DLXI_BLOCK_PART_BYTES (INT64_C(16) << 10)

/* Starting a matrix of a table takes as long as the copy engine needs for about this many bytes. An
 * element of more than 4 bytes counts as 4, since it takes the engine no longer. */
#define DLXI_MIN_MATRIX_BYTES 1536

/* Tiles need at least this many rows, and at most one column in DLXI_COLUMNS_PER_DEAR_ONE that is
 * dear to reach. dlxi_columns_are_cheap says how the last two numbers decide that. */
#define DLXI_MIN_TABLE_ROWS 16
#define DLXI_COLUMNS_PER_DEAR_ONE 8
#define DLXI_MANY_COLUMNS 16
#define DLXI_SHORT_STEP 4

/* If all parts are smaller than this, threads take whole parts. Larger ones are each shared among
 * them. */
#define DLXI_DEALT_PART_BYTES (INT64_C(8) * DLXI_TASK_BYTES)

/* A table's columns are listed DLXI_SHEET_COLUMNS at a time. A tile has DLXI_GROUP_COLUMNS. */
#define DLXI_SHEET_COLUMNS 1024
#define DLXI_GROUP_COLUMNS 64

DLXI_STATIC_ASSERT(a_tile_can_list_its_columns, DLXI_GROUP_COLUMNS >= 17);
DLXI_STATIC_ASSERT(kernels_take_lines_of_64_bytes, DLXI_LINE == 64);
DLXI_STATIC_ASSERT(stack_stays_within_48_kib, DLXI_BUFFER_BYTES <= 20480);
DLXI_STATIC_ASSERT(runs_complete_a_line, DLXI_WRITE_RUN >= DLXI_LINE &&
                                             DLXI_MIN_WRITE_RUN >= 2 * DLXI_LINE &&
                                             DLXI_PREFETCH_DISTANCE >= DLXI_LINE);
DLXI_STATIC_ASSERT(buffer_holds_a_unit, DLXI_LONG_RUN + 2 * DLXI_LINE <= DLXI_BUFFER_BYTES &&
                                            DLXI_SHORT_RUN + 2 * DLXI_LINE <= DLXI_BUFFER_BYTES);
DLXI_STATIC_ASSERT(offsets_cover_a_line_twice, DLXI_MAX_OFFSETS >= 2 * DLXI_LINE);
DLXI_STATIC_ASSERT(each_scratch_starts_on_a_line, DLXI_SCRATCH_BYTES % DLXI_LINE == 0);
DLXI_STATIC_ASSERT(a_gap_that_is_read_holds_no_whole_line, DLXI_READ_GAP < DLXI_LINE);
DLXI_STATIC_ASSERT(a_bit_run_is_longer_than_its_head, DLXI_MIN_BIT_RUN >= 8);
DLXI_STATIC_ASSERT(scans_take_whole_vectors, DLXI_SCAN_BYTES % DLXI_LINE == 0);

/* ---- src/cpu/kernels/loops.h ----------------------------------------------------------------- */

/* Plain C loops that take any size, length and alignment. They are all that DLX_SMALL has, and
 * elsewhere they move what is too small for a vector kernel. */

#include <string.h>

/* The part of a vector that shuffles stay within: all of an SSE2 or NEON vector, or half of an
 * AVX2 one. It is also the largest element that has kernels of its own. */
#define DLXI_SEGMENT 16

DLXI_INLINE bool dlxi_has_kernels_for(int64_t size) {
    return size <= DLXI_SEGMENT && dlxi_is_power_of_two((uint64_t)size);
}

/* Calls an inline function with such a size as its last argument, and as a constant. */
#define DLXI_FOR_SIZE(size, function, ...)                                                         \
    do {                                                                                           \
        switch (size) {                                                                            \
        case 1: function(__VA_ARGS__, 1); break;                                                   \
        case 2: function(__VA_ARGS__, 2); break;                                                   \
        case 4: function(__VA_ARGS__, 4); break;                                                   \
        case 8: function(__VA_ARGS__, 8); break;                                                   \
        default: function(__VA_ARGS__, 16); break;                                                 \
        }                                                                                          \
    } while (0)

/* Repeats an element of such a size to make a segment, as two words in memory's order. */
DLXI_INLINE void dlxi_repeat_element(uint64_t words[2], const dlxi_byte *in, int64_t size) {
    uint16_t two = 0;
    uint32_t four = 0;
    if (size == 1) {
        words[0] = *in * UINT64_C(0x0101010101010101);
    } else if (size == 2) {
        memcpy(&two, in, 2);
        words[0] = two * UINT64_C(0x0001000100010001);
    } else if (size == 4) {
        memcpy(&four, in, 4);
        words[0] = four * UINT64_C(0x0000000100000001);
    } else {
        memcpy(&words[0], in, 8);
    }
    words[1] = words[0];
    if (size == 16) memcpy(&words[1], in + 8, 8);
}

/* Moves one element of `size` bytes in parts of `part` bytes. Unless it is `whole`, one such part,
 * the last part overlaps the one before. So an element of 7 bytes takes two loads of 4, and no call
 * of memcpy. Only parts of a segment can be more than two. */
DLXI_INLINE void dlxi_move_element(dlxi_byte *out, const dlxi_byte *in, int64_t size, bool whole,
                                   int part) {
    memcpy(out, in, (size_t)part);
    if (whole) return;
    for (int64_t at = part; part == DLXI_SEGMENT && at < size - part; at += part)
        memcpy(out + at, in + at, (size_t)part);
    const int64_t last = part == 2 ? 1 : size - part; /* 3 is the only size with parts of 2 */
    memcpy(out + last, in + last, (size_t)part);
}

/* Calls an inline function with `whole` and `part` for elements of `size` bytes as its last two
 * arguments, and as constants. */
#define DLXI_FOR_PART(size, function, ...)                                                         \
    do {                                                                                           \
        if (dlxi_has_kernels_for(size)) {                                                          \
            DLXI_FOR_SIZE(size, function, __VA_ARGS__, true);                                      \
        } else if ((size) < 4) {                                                                   \
            function(__VA_ARGS__, false, 2);                                                       \
        } else if ((size) < 8) {                                                                   \
            function(__VA_ARGS__, false, 4);                                                       \
        } else if ((size) < 16) {                                                                  \
            function(__VA_ARGS__, false, 8);                                                       \
        } else {                                                                                   \
            function(__VA_ARGS__, false, 16);                                                      \
        }                                                                                          \
    } while (0)

DLXI_INLINE void dlxi_move_each(dlxi_byte *out, int64_t out_stride, const dlxi_byte *in,
                                int64_t in_stride, int64_t count, int64_t size, bool whole,
                                int part) {
    int64_t i = 0;
    for (; (whole || part < DLXI_SEGMENT) && i + 4 <= count; i += 4) {
        const dlxi_byte *from = in + i * in_stride;
        dlxi_byte *to = out + i * out_stride;
        dlxi_move_element(to, from, size, whole, part);
        dlxi_move_element(to + out_stride, from + in_stride, size, whole, part);
        dlxi_move_element(to + 2 * out_stride, from + 2 * in_stride, size, whole, part);
        dlxi_move_element(to + 3 * out_stride, from + 3 * in_stride, size, whole, part);
    }
    for (; i < count; i++)
        dlxi_move_element(out + i * out_stride, in + i * in_stride, size, whole, part);
}

/* Moves `count` elements of any size, and touches nothing between them. */
static inline void dlxi_move_strided(dlxi_byte *out, int64_t out_stride, const dlxi_byte *in,
                                     int64_t in_stride, int64_t count, int64_t size) {
    if (size <= 128) {
        DLXI_FOR_PART(size, dlxi_move_each, out, out_stride, in, in_stride, count, size);
    } else {
        for (int64_t i = 0; i < count; i++)
            memcpy(out + i * out_stride, in + i * in_stride, (size_t)size);
    }
}

/* The addresses are integers, since the last step may lead outside the memory. */
DLXI_INLINE void dlxi_move_rows(uintptr_t out, uintptr_t in, dlxi_loop inner, dlxi_loop outer,
                                int size) {
    const uintptr_t to_next = (uintptr_t)inner.dst_stride;
    const uintptr_t from_next = (uintptr_t)inner.src_stride;
    for (int64_t row = 0; row < outer.count; row++) {
        uintptr_t to = out + (uintptr_t)(row * outer.dst_stride);
        uintptr_t from = in + (uintptr_t)(row * outer.src_stride);
        for (int64_t left = inner.count; left >= 2; left -= 2) {
            memcpy(dlxi_pointer(to), dlxi_pointer(from), (size_t)size);
            memcpy(dlxi_pointer(to + to_next), dlxi_pointer(from + from_next), (size_t)size);
            to += 2 * to_next;
            from += 2 * from_next;
        }
        if (inner.count % 2 != 0) memcpy(dlxi_pointer(to), dlxi_pointer(from), (size_t)size);
    }
}

/* Runs two nested loops, for elements whose size has kernels. */
static void dlxi_move_plane(uintptr_t out, uintptr_t in, const dlxi_loop *loops, int64_t size) {
    DLXI_FOR_SIZE(size, dlxi_move_rows, out, in, loops[0], loops[1]);
}

/* Copies bytes, and writes 1 for each that is not 0. `out` may be `in`. */
static void dlxi_scalar_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    int64_t i = 0;
    for (; i + 8 <= bytes; i += 8) {
        uint64_t word;
        memcpy(&word, in + i, 8);
        /* Adding 0x7f carries into a byte's top bit if any of its low bits is set. */
        word = ((((word & low) + low) | word) & ~low) >> 7;
        memcpy(out + i, &word, 8);
    }
    for (; i < bytes; i++) out[i] = in[i] != 0;
}

static void dlxi_normalise_strided(dlxi_byte *out, const dlxi_byte *in, dlxi_loop loop,
                                   int64_t size) {
    for (int64_t i = 0; i < loop.count; i++) {
        if (size == 1)
            out[i * loop.dst_stride] = in[i * loop.src_stride] != 0;
        else
            dlxi_scalar_normalise(out + i * loop.dst_stride, in + i * loop.src_stride, size);
    }
}

DLXI_INLINE void dlxi_move_loop(dlxi_byte *out, const dlxi_byte *in, const dlxi_loop *loop,
                                int64_t size, bool bools) {
    if (bools)
        dlxi_normalise_strided(out, in, *loop, size);
    else
        dlxi_move_strided(out, loop->dst_stride, in, loop->src_stride, loop->count, size);
}

/* Whether every byte is 0 or 1. */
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

/* ---- src/cpu/routes/bits.h ------------------------------------------------------------------- */

/* The bits route, for packed elements that share bytes. They fill a byte from its low bits up. */

/* ---- src/cpu/cursor.h ------------------------------------------------------------------------ */

/* Stepping through nested loops whose depth is known only at run time. */

typedef struct dlxi_cursor {
    int64_t src; /* bytes from the first step, on each side */
    int64_t dst;
    int64_t index[DLX_MAX_NDIM];
} dlxi_cursor;

static inline void dlxi_rewind(dlxi_cursor *cursor, int depth) {
    cursor->src = cursor->dst = 0;
    for (int i = 0; i < depth; i++) cursor->index[i] = 0;
}

/* Takes one step. After the last, it returns false, and the cursor is at the start again. */
static inline bool dlxi_advance(dlxi_cursor *cursor, const dlxi_loop *loops, int depth) {
    for (int i = 0; i < depth; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): dlxi_rewind had this depth */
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

/* The innermost loop of a nest, or a loop of one step if it has none. */
DLXI_INLINE dlxi_loop dlxi_inner_loop(const dlxi_nest *nest) {
    const dlxi_loop once = {1, 0, 0};
    return nest->depth > 0 ? nest->loops[0] : once;
}

#include <string.h>

/* The byte that holds a bit. Unlike a division, it also rounds down below zero. */
DLXI_INLINE int64_t dlxi_byte_of(int64_t bit) { return (bit - (bit & 7)) / 8; }

/* Reads up to 8 bits. It touches only the bytes that hold them. */
DLXI_INLINE unsigned dlxi_read_bits(const dlxi_byte *base, int64_t at, unsigned count) {
    const dlxi_byte *byte = base + dlxi_byte_of(at);
    const unsigned shift = (unsigned)(at & 7);
    unsigned value = (unsigned)byte[0] >> shift;
    if (shift + count > 8) value |= (unsigned)byte[1] << (8 - shift);
    return value & ((1U << count) - 1);
}

/* Moves `size` bits, and writes zeros after them up to `room` bits. It goes a byte of the
 * destination at a time. */
DLXI_INLINE void dlxi_move_bits(dlxi_byte *dst, int64_t to, const dlxi_byte *src, int64_t from,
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

/* The same for the few bits at one end of a run, where it need not be fast. */
DLXI_NOINLINE void dlxi_move_end(dlxi_byte *dst, int64_t to, const dlxi_byte *src, int64_t from,
                                 int64_t size) {
    dlxi_move_bits(dst, to, src, from, size, size);
}

/* Moves a run of at least 8 bits. All but its two ends are whole bytes of the destination. */
static void dlxi_move_bit_run(dlxi_byte *dst, int64_t to, const dlxi_byte *src, int64_t from,
                              int64_t size) {
    const int64_t head = -to & 7;
    const int64_t bytes = (size - head) / 8;
    const int64_t done = head + 8 * bytes;
    const unsigned shift = (unsigned)((from + head) & 7);
    dlxi_byte *out = dst + dlxi_byte_of(to + head);
    const dlxi_byte *in = src + dlxi_byte_of(from + head);
    dlxi_move_end(dst, to, src, from, head);
    if (shift == 0) memcpy(out, in, (size_t)bytes);
    for (int64_t i = 0; shift != 0 && i < bytes; i++)
        out[i] = (dlxi_byte)(in[i] >> shift | in[i + 1] << (8 - shift));
    dlxi_move_end(dst, to + done, src, from + done, size - done);
}

/* For a nest that counts in bits, as dlxi_build_nest leaves it for these two views. */
DLXI_NOINLINE void dlxi_copy_bits(const dlxi_nest *nest, const dlx_view *dst, const dlx_view *src) {
    dlxi_byte *out = dlxi_pointer(dlxi_start(dst));
    const dlxi_byte *in = dlxi_pointer(dlxi_start(src));
    /* More than the element where the destination is padded. */
    const int64_t room = dlxi_max(dlxi_stride_bits(dst), nest->size);
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth);
    do {
        const int64_t to = (int64_t)nest->dst + at.dst;
        const int64_t from = (int64_t)nest->src + at.src;
        if (room == nest->size && nest->size >= DLXI_MIN_BIT_RUN)
            dlxi_move_bit_run(out, to, in, from, nest->size);
        else
            dlxi_move_bits(out, to, in, from, nest->size, room);
    } while (dlxi_advance(&at, nest->loops, nest->depth));
}

/* ---- src/cpu/routes/plain.h ------------------------------------------------------------------ */

/* The plain route: the loops of the nest as they are. Under DLX_SMALL it takes every copy. */

static void dlxi_copy_plain(const dlxi_nest *nest) {
    const dlxi_loop inner = dlxi_inner_loop(nest);
    /* The loops that each call of a kernel takes. */
    const int taken = nest->depth > 1 && !nest->bools && dlxi_has_kernels_for(nest->size) ? 2 : 1;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - taken);
    do {
        dlxi_byte *out = dlxi_pointer(nest->dst) + at.dst;
        const dlxi_byte *in = dlxi_pointer(nest->src) + at.src;
        if (taken == 2)
            dlxi_move_plane((uintptr_t)out, (uintptr_t)in, nest->loops, nest->size);
        else
            dlxi_move_loop(out, in, &inner, nest->size, nest->bools);
    } while (dlxi_advance(&at, nest->loops + taken, nest->depth - taken));
}

#ifdef DLX_SMALL
static void dlxi_copy_apart(const dlx_view *dst, const dlx_view *src, const dlx_env *env) {
    (void)env;
    dlxi_nest nest;
    if (dlxi_build_nest(&nest, dst, src))
        dlxi_copy_plain(&nest);
    else
        dlxi_copy_bits(&nest, dst, src);
}

DLXI_INLINE bool dlxi_is_clean(const dlxi_byte *in, int64_t bytes) {
    return dlxi_scalar_scan(in, bytes);
}
#else

/* ---- src/base/machine.h ---------------------------------------------------------------------- */

#ifndef DLXI_BASE_MACHINE_H
#define DLXI_BASE_MACHINE_H
/* What this CPU has: its instruction sets, and the size of its largest cache. */

/* ---- src/base/target.h ----------------------------------------------------------------------- */

#ifndef DLXI_BASE_TARGET_H
#define DLXI_BASE_TARGET_H
/* Which vector instructions this build has, and how to ask the compiler for them. */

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

/* In MSVC mode, the headers of clang before 19 declare only what the flags enable. */
#if defined(__clang__) && defined(_MSC_VER) && __clang_major__ < 19
#define DLXI_INTRINSICS_NEED_FLAGS
#endif

/* On 64-bit Windows, gcc spills vectors to a stack that it has not aligned for them (its bug
 * 54412). */
#if defined(DLXI_X86) && !(defined(_WIN64) && defined(__GNUC__) && !defined(__clang__)) &&         \
    (!defined(DLXI_INTRINSICS_NEED_FLAGS) || (defined(__AVX2__) && defined(__F16C__)))
#define DLXI_HAS_AVX2
#define DLXI_AVX2 DLXI_TARGET("avx2")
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

/* Asks for the line at base + offset. It is a hint and not an access, so it may point anywhere. */
DLXI_INLINE void dlxi_prefetch(const void *base, int64_t offset) {
#if DLXI_GNU
    __builtin_prefetch(dlxi_address(base, (uint64_t)offset));
#else
    (void)base, (void)offset;
#endif
}
#endif /* DLXI_BASE_TARGET_H */

/* What a CPU may have. */
#define DLXI_CPU_SSE2 1U
#define DLXI_CPU_AVX2 2U /* with F16C */
#define DLXI_CPU_NEON 4U
#define DLXI_CPU_AVX512 8U        /* its parts F, BW and VBMI */
#define DLXI_CPU_SLOW_STREAMS 16U /* see dlxi_resources for these two */
#define DLXI_CPU_EAGER_STORES 32U

/* The size of the largest cache, where the CPU cannot be asked. */
#define DLXI_ASSUMED_CACHE (16 << 20)

#ifdef DLXI_X86
#if !DLXI_GNU
#include <intrin.h>
#endif

/* By hand, since __builtin_cpu_supports would need the compiler's own runtime library. */
static void dlxi_cpuid(unsigned registers[4], unsigned leaf, unsigned part) {
#if DLXI_GNU
    __asm__ __volatile__("cpuid"
                         : "=a"(registers[0]), "=b"(registers[1]), "=c"(registers[2]),
                           "=d"(registers[3])
                         : "a"(leaf), "c"(part));
#else
    __cpuidex((int *)registers, (int)leaf, (int)part);
#endif
}

/* Whether the operating system keeps these kinds of register when it switches threads. */
static bool dlxi_system_saves(unsigned kinds) {
#if DLXI_GNU
    unsigned saved = 0;
    __asm__ __volatile__("xgetbv" : "=a"(saved) : "c"(0) : "edx");
#else
    const unsigned saved = (unsigned)_xgetbv(0);
#endif
    return (saved & kinds) == kinds;
}

static unsigned dlxi_detect_features(void) {
    const unsigned sse2 = 1U << 26;
    const unsigned xsave_avx_and_f16c = 7U << 27;
    const unsigned avx2 = 1U << 5;
    const unsigned avx512_f_and_bw = 1U << 16 | 1U << 30;
    const unsigned avx512_vbmi = 1U << 1;
    const unsigned avx_registers = 0x06;
    const unsigned avx512_registers = 0xe0;
    unsigned registers[4];
    dlxi_cpuid(registers, 0, 0);
    const unsigned leaves = registers[0];
    const bool amd = registers[1] == 0x68747541; /* "Auth", from "AuthenticAMD" */
    dlxi_cpuid(registers, 1, 0);
    unsigned features = (registers[3] & sse2) != 0 ? DLXI_CPU_SSE2 : 0;
    if (amd) features |= DLXI_CPU_EAGER_STORES;
    /* Intel's family 6, model 85: the Xeons from Skylake to Cooper Lake. */
    if ((registers[0] & 0xfff0ff0) == 0x50650) features |= DLXI_CPU_SLOW_STREAMS;
    if (leaves < 7 || (registers[2] & xsave_avx_and_f16c) != xsave_avx_and_f16c ||
        !dlxi_system_saves(avx_registers))
        return features;
    dlxi_cpuid(registers, 7, 0);
    if ((registers[1] & avx2) != 0) features |= DLXI_CPU_AVX2;
    if ((registers[1] & avx512_f_and_bw) == avx512_f_and_bw && (registers[2] & avx512_vbmi) != 0 &&
        dlxi_system_saves(avx512_registers))
        features |= DLXI_CPU_AVX512;
    return features;
}

/* The bytes of the largest cache that a leaf of cpuid lists, or 0. */
static int64_t dlxi_largest_cache(unsigned leaf) {
    unsigned registers[4];
    int64_t largest = 0;
    dlxi_cpuid(registers, leaf & 0x80000000U, 0);
    if (registers[0] < leaf) return 0;
    for (unsigned cache = 0; cache < 8; cache++) {
        dlxi_cpuid(registers, leaf, cache);
        if ((registers[0] & 31) == 0) break;
        const int64_t ways = (registers[1] >> 22) + 1;
        const int64_t partitions = (registers[1] >> 12 & 1023) + 1;
        const int64_t line = (registers[1] & 4095) + 1;
        largest = dlxi_max(largest, ways * partitions * line * ((registers[2] & 0xffffff) + 1));
    }
    return largest;
}

/* The features in the low byte, and above them the cache's size in units of 64 KiB. */
DLXI_COLD unsigned dlxi_detect_machine(void) {
    int64_t cache = dlxi_largest_cache(4);                  /* Intel's leaf */
    if (cache == 0) cache = dlxi_largest_cache(0x8000001d); /* AMD's */
    if (cache < 1 << 16) cache = DLXI_ASSUMED_CACHE;
    return dlxi_detect_features() | (unsigned)dlxi_min(cache >> 16, 0xffff) << 8;
}

/* Asking the CPU is slow, so the answer is kept. Threads that race store the same number. */
DLXI_INLINE unsigned dlxi_machine(void) {
    static volatile unsigned kept;
#if DLXI_GNU
    unsigned machine = __atomic_load_n(&kept, __ATOMIC_RELAXED);
    if (machine == 0) __atomic_store_n(&kept, machine = dlxi_detect_machine(), __ATOMIC_RELAXED);
#else
    unsigned machine = kept;
    if (machine == 0) kept = machine = dlxi_detect_machine();
#endif
    return machine;
}

DLXI_INLINE unsigned dlxi_cpu_features(void) { return dlxi_machine() & 0xff; }
DLXI_INLINE int64_t dlxi_cache_bytes(void) { return (int64_t)(dlxi_machine() >> 8) << 16; }
#else
#ifdef DLXI_NEON
DLXI_INLINE unsigned dlxi_cpu_features(void) { return DLXI_CPU_NEON; } /* every AArch64 has it */
#else
DLXI_INLINE unsigned dlxi_cpu_features(void) { return 0; }
#endif
DLXI_INLINE int64_t dlxi_cache_bytes(void) { return DLXI_ASSUMED_CACHE; }
#endif
#endif /* DLXI_BASE_MACHINE_H */

/* ---- src/cpu/kernels/calls.h ----------------------------------------------------------------- */

/* Calling the kernels of an instruction set on blocks that they accept, edges included.
 *
 * Kernels take whole vectors. Where less than a vector is left, the last vector is moved back to
 * end with the data. It writes some bytes a second time, and touches none beyond the end:
 *
 *     data      |........................|
 *     vectors   |........|........|
 *     the last                  |........|
 */

/* ---- src/cpu/kernels/isa.h ------------------------------------------------------------------- */

/* What an instruction set (an ISA) provides: a table of kernels. */

/* ---- src/cpu/kernels/block.h ----------------------------------------------------------------- */

/* What one call of a kernel moves: a matrix to transpose, or the rows of a pattern. */

DLXI_INLINE int64_t dlxi_line_offset(const void *address) {
    return (int64_t)((uintptr_t)address % DLXI_LINE);
}

/* In a repeat of a pattern. */
#define DLXI_MAX_LOADS 8
#define DLXI_MAX_MASKED_LOADS 4
#define DLXI_MAX_STORES 4

/* A rearrangement of bytes that repeats, such as BGR to RGB. One repeat loads a few windows of the
 * source, and picks each byte that it stores from those. The loaded bytes are numbered. With
 * windows of 16 bytes, this repeat has 10 steps, 2 loads and 2 stores:
 *
 *     source        B G R B G R B G R B G R B G R B G R B G R B G R B G R B G R
 *     windows       |0 ......................... 15|
 *                                               |14 ......................... 29|
 *     picks         2 1 0 5 4 3 8 7 6 ...
 *
 * Windows of a line have masks. These leave out each byte that is no element's, so no gap is read.
 */
typedef struct dlxi_pattern {
    int64_t window;     /* DLXI_SEGMENT or DLXI_LINE */
    int64_t steps;      /* in a repeat */
    int64_t src_stride; /* from one step to the next */
    int64_t dst_stride;
    int64_t loads;
    int64_t stores;
    int64_t store_bytes;                    /* the window, or less if it has a mask */
    bool stream;                            /* stores that fill an aligned line go past the cache */
    int64_t src_ahead;                      /* how far beyond its loads a kernel prefetches */
    int64_t load_at[DLXI_MAX_LOADS];        /* from the repeat's first element */
    int64_t store_at[DLXI_MAX_STORES];      /* from its first element in the destination */
    dlxi_byte first_loaded[DLXI_MAX_LOADS]; /* the number of each load's first byte */
    dlxi_byte first_pick[DLXI_MAX_STORES];  /* where each store starts in `picks` */
    /* For each stored byte: a loaded one's number. The last segment is room for the planner. */
    dlxi_byte picks[DLXI_MAX_STORES * DLXI_LINE + DLXI_SEGMENT];
    dlxi_byte loaded[DLXI_MAX_MASKED_LOADS * DLXI_LINE]; /* the masks: 0xff for each byte to load */
} dlxi_pattern;

/* The stores and loads that a pattern of segments can have, from the cheapest on. Any other pattern
 * gets spare ones. */
/* clang-format off */
#define DLXI_EACH_SHUFFLE(X)                                                                       \
    X(1, 1) X(1, 2) X(1, 3) X(1, 4) X(1, 8) X(2, 2) X(3, 1) X(4, 1) X(3, 3) X(3, 4) X(4, 4)
/* clang-format on */

/* One number for those two, to switch on. */
#define DLXI_SHUFFLE(stores, loads) ((stores)*16 + (loads))

/* A matrix to transpose. Each of its columns becomes a run.
 *
 *     in:                   a0 a1 a2            out:              a0 b0
 *     in + row_stride:      b0 b1 b2     =>     out + pitch:      a1 b1
 *                                               out + 2 * pitch:  a2 b2
 */
typedef struct dlxi_block {
    dlxi_byte *out;
    const dlxi_byte *in;
    int64_t height;     /* the number of rows */
    int64_t width;      /* the number of columns */
    int64_t size;       /* of an element */
    int64_t row_stride; /* from one row to the next in the source */
    int64_t stride;     /* from one column to the next in the source */
    int64_t pitch;      /* and in the destination */
    /* Each is NULL, or lists the offsets of rows from `in`, or of columns from `out`, that are not
     * evenly spaced. Then row_stride or pitch is only their usual distance. */
    const int64_t *rows;
    const int64_t *columns;
    dlxi_loop layers; /* repeats the matrix, so that small ones share a call */
    /* If the rows are shorter than a segment: how many of the first ones may be read with a load of
     * a whole segment. It is negative if no such load is allowed, as with gaps that must not be
     * read. */
    int64_t open_rows;
    int64_t ahead; /* how far beyond its stores a kernel may prefetch; 0 where that does not help */
    /* If this is not NULL, nothing is transposed. The block is `height` rows that each have `width`
     * steps of the pattern, and `stride` and `pitch` lead from one row to the next. */
    const dlxi_pattern *pattern;
} dlxi_block;

/* A block of one layer that has no addresses yet, and a column for each step of a loop. */
DLXI_INLINE dlxi_block dlxi_block_of(int64_t height, int64_t row_stride, dlxi_loop columns,
                                     int64_t size) {
    const dlxi_loop once = {1, 0, 0};
    const dlxi_block block = {DLXI_SET(out, NULL),
                              DLXI_SET(in, NULL),
                              DLXI_SET(height, height),
                              DLXI_SET(width, columns.count),
                              DLXI_SET(size, size),
                              DLXI_SET(row_stride, row_stride),
                              DLXI_SET(stride, columns.src_stride),
                              DLXI_SET(pitch, columns.dst_stride),
                              DLXI_SET(rows, NULL),
                              DLXI_SET(columns, NULL),
                              DLXI_SET(layers, once),
                              DLXI_SET(open_rows, -1),
                              DLXI_SET(ahead, 0),
                              DLXI_SET(pattern, NULL)};
    return block;
}

/* What a planner puts in a block's `rows` or `columns`, for a list that is made later. */
static const int64_t dlxi_some_list[1] = {0};

/* The offset of a row from `in`, and that of a column from `out`. */
DLXI_INLINE int64_t dlxi_row_at(const dlxi_block *block, int64_t row) {
    return block->rows != NULL ? block->rows[row] : row * block->row_stride;
}
DLXI_INLINE int64_t dlxi_column_at(const dlxi_block *block, int64_t column) {
    return block->columns != NULL ? block->columns[column] : column * block->pitch;
}

/* `count` rows of a block, from row `first` on. */
DLXI_INLINE dlxi_block dlxi_rows_of(dlxi_block block, int64_t first, int64_t count) {
    DLX_ASSERT(first >= 0 && count > 0 && first + count <= block.height);
    block.out += first * block.size;
    if (block.rows != NULL)
        block.rows += first;
    else
        block.in += first * block.row_stride;
    block.height = count;
    return block;
}

/* The same for columns. */
DLXI_INLINE dlxi_block dlxi_columns_of(dlxi_block block, int64_t first, int64_t count) {
    DLX_ASSERT(first >= 0 && count > 0 && first + count <= block.width);
    block.in += first * block.stride;
    if (block.columns != NULL)
        block.columns += first;
    else
        block.out += first * block.pitch;
    block.width = count;
    return block;
}

/* One layer of a block. */
DLXI_INLINE dlxi_block dlxi_layer_of(dlxi_block block, int64_t layer) {
    block.in += layer * block.layers.src_stride;
    block.out += layer * block.layers.dst_stride;
    block.layers.count = 1;
    return block;
}

/* Whether a loop over single elements is better run along the rows. Running it along the columns
 * writes in order, but each takes a while to start. */
DLXI_INLINE bool dlxi_goes_by_rows(const dlxi_block *block) {
    return block->columns == NULL && block->width >= block->height && block->height <= DLXI_WAYS;
}

#define DLXI_MAX_VECTOR 32

/* Every kernel that moves a block has this signature. */
typedef void (*dlxi_block_kernel)(const dlxi_block *block);

/* The columns that `transpose_lines` takes at a time: a segment, or two of larger elements. */
DLXI_INLINE int dlxi_line_columns(int size) {
    return (size < 4 ? 1 : 2) * DLXI_SEGMENT >> dlxi_trailing_zeros((uint64_t)size);
}

/* Elements of 3 or 6 bytes, such as RGB pixels, are transposed 12 bytes at a time. Each gets a
 * third more room, which makes a segment of elements whose size is a power of two. These two give
 * the shuffles that do that, and undo it. */
#define DLXI_TRIPLES INT64_C(12)

DLXI_INLINE const dlxi_byte *dlxi_widening(int size) {
    static const dlxi_byte picks[2][DLXI_SEGMENT] = {
        {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0},
        {0, 1, 2, 3, 4, 5, 0, 0, 6, 7, 8, 9, 10, 11, 0, 0}};
    return picks[size / 6];
}

DLXI_INLINE const dlxi_byte *dlxi_narrowing(int size) {
    static const dlxi_byte picks[2][DLXI_SEGMENT] = {
        {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0},
        {0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 0, 0, 0, 0}};
    return picks[size / 6];
}

/* The source lines that a streaming kernel prefetches, one for each line that it writes. They are
 * at base + lines[i], or one after the other from `base` if `lines` is NULL. */
typedef struct dlxi_ahead {
    const void *base;
    const int64_t *lines;
} dlxi_ahead;

DLXI_INLINE void dlxi_prefetch_ahead(dlxi_ahead ahead, int64_t line) {
    dlxi_prefetch(ahead.base, ahead.lines != NULL ? ahead.lines[line] : line * DLXI_LINE);
}

/* shapes.h says which blocks each kernel takes. Most take whole vectors only, and calls.h covers
 * the edges. No pointer needs any alignment, except the destination of `stream`. */
typedef struct dlxi_isa {
    const char *name;
    unsigned needs;                  /* the DLXI_CPU_* that its kernels use */
    int64_t vector;                  /* bytes that the kernels take at a time: one segment or two */
    const struct dlxi_isa *narrower; /* what to use on less than a vector, or NULL */

    /* The columns are at least a vector long. The rows are whole segments, or else less than one.
     * In that case they may be loaded as a whole one, and the columns are listed. A table whose
     * vector is one segment also gets shorter columns. It pads those, and stores them and the
     * layers in their order. */
    dlxi_block_kernel transpose;
    /* The columns are at most a segment, and the rows whole vectors. Each column may be padded to a
     * segment, and they are stored in their order. */
    dlxi_block_kernel transpose_flat;
    /* These two take a line at a time, and cover their own edges. NULL where the ISA has no masks.
     */
    dlxi_block_kernel transpose_lines;
    dlxi_block_kernel exchange;
    /* The rows are whole vectors. */
    dlxi_block_kernel zip;

    /* Those five take all layers of a block, and the others one. */

    /* The one row is whole segments of elements of 4 or 8 bytes. Nothing between those is read. */
    dlxi_block_kernel gather;
    /* The columns are at least a vector long. */
    dlxi_block_kernel splat;
    /* The next four cover their edges themselves. */
    dlxi_block_kernel transpose_wide;
    dlxi_block_kernel transpose_triples;
    /* Each segment of a vector does one repeat. NULL where the ISA cannot shuffle bytes. */
    dlxi_block_kernel shuffle;
    dlxi_block_kernel permute; /* NULL where the ISA has no masks */

    /* Copies bytes, and writes 1 for each that is not 0. `out` may be `in`. */
    void (*normalise)(dlxi_byte *out, const dlxi_byte *in, int64_t bytes);
    /* Whether every byte is 0 or 1. */
    bool (*scan)(const dlxi_byte *in, int64_t bytes);
    /* Writes whole, aligned lines past the cache, and normalises them if `bools`. Other threads may
     * not see them until `fence` has run. */
    void (*stream)(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                   dlxi_ahead ahead);
    /* Transposes a block whose elements are one vector each, and streams its columns, which are
     * whole lines long. If a column starts n bytes into a line, everything moves back by n: the
     * kernel also writes the n bytes before it, from rows[-1] and so on, and leaves its last n
     * bytes. It reads up to a vector around each element. NULL where the ISA cannot stream. */
    void (*stream_columns)(const dlxi_block *block, bool bools);
    void (*fence)(void);
} dlxi_isa;

/* ---- src/cpu/kernels/scalar.h ---------------------------------------------------------------- */

/* The table for a CPU without vector instructions: a twin of each kernel, in portable C. */

#include <string.h>

DLXI_INLINE void dlxi_scalar_listed_rows(dlxi_block b, int64_t bytes, bool whole, int part) {
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + dlxi_column_at(&b, column);
        const dlxi_byte *in = b.in + column * b.stride;
        for (int64_t row = 0; row < b.height; row++, out += b.size)
            dlxi_move_element(out, in + b.rows[row], bytes, whole, part);
    }
}

/* Takes any block, and moves `bytes` from the start of each element on. Within a column, it goes in
 * the order of the rows. */
static void dlxi_scalar_elements(const dlxi_block *block, int64_t bytes) {
    const bool by_rows = dlxi_goes_by_rows(block);
    for (int64_t layer = 0; layer < block->layers.count; layer++) {
        const dlxi_block b = dlxi_layer_of(*block, layer);
        if (by_rows) {
            for (int64_t row = 0; row < b.height; row++)
                dlxi_move_strided(b.out + row * b.size, b.pitch, b.in + dlxi_row_at(&b, row),
                                  b.stride, b.width, bytes);
        } else if (b.rows == NULL) {
            for (int64_t column = 0; column < b.width; column++)
                dlxi_move_strided(b.out + dlxi_column_at(&b, column), b.size,
                                  b.in + column * b.stride, b.row_stride, b.height, bytes);
        } else {
            DLXI_FOR_PART(bytes, dlxi_scalar_listed_rows, b, bytes);
        }
    }
}

static void dlxi_scalar_transpose(const dlxi_block *block) {
    dlxi_scalar_elements(block, block->size);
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

/* It has no shuffle: moving a pattern byte by byte would be slower than element by element. */
static const dlxi_isa dlxi_scalar = {
    DLXI_SET(name, "scalar"),
    DLXI_SET(needs, 0),
    DLXI_SET(vector, DLXI_SEGMENT),
    DLXI_SET(narrower, NULL),
    DLXI_SET(transpose, dlxi_scalar_transpose),
    DLXI_SET(transpose_flat, dlxi_scalar_transpose),
    DLXI_SET(transpose_lines, NULL),
    DLXI_SET(exchange, NULL),
    DLXI_SET(zip, dlxi_scalar_transpose),
    DLXI_SET(gather, dlxi_scalar_transpose),
    DLXI_SET(splat, dlxi_scalar_transpose),
    DLXI_SET(transpose_wide, dlxi_scalar_transpose),
    DLXI_SET(transpose_triples, dlxi_scalar_transpose),
    DLXI_SET(shuffle, NULL),
    DLXI_SET(permute, NULL),
    DLXI_SET(normalise, dlxi_scalar_normalise),
    DLXI_SET(scan, dlxi_scalar_scan),
    DLXI_SET(stream, dlxi_scalar_stream),
    DLXI_SET(stream_columns, NULL),
    DLXI_SET(fence, dlxi_scalar_fence),
};

/* ---- src/cpu/kernels/shapes.h ---------------------------------------------------------------- */

/* For each kernel: which blocks it accepts, its granule, and what it has to do for a block. These
 * look only at a block's shape, so the planner can ask. choice.h puts them in one table. */

/* The rows and columns that a kernel takes at a time. */
typedef struct dlxi_granule {
    int64_t rows;
    int64_t columns;
} dlxi_granule;

/* Counts of instructions, for one layer of a block. One on 64 bytes counts twice, except where a
 * kernel says otherwise. */
typedef struct dlxi_work {
    int64_t loads;
    int64_t shuffles;
    int64_t stores;
    int64_t loops; /* that are started */
} dlxi_work;

DLXI_INLINE dlxi_granule dlxi_granule_of(int64_t rows, int64_t columns) {
    const dlxi_granule granule = {rows, columns};
    return granule;
}

/* Adds `times` times that many instructions to *work. */
DLXI_INLINE void dlxi_add_work(dlxi_work *work, int64_t times, int64_t loads, int64_t shuffles,
                               int64_t stores) {
    work->loads += times * loads;
    work->shuffles += times * shuffles;
    work->stores += times * stores;
}

/* bytes / size for a size that is a power of two, without a division. */
DLXI_INLINE int64_t dlxi_elements_in(int64_t bytes, int64_t size) {
    return bytes >> dlxi_trailing_zeros((uint64_t)size);
}

/* The same, rounded up. */
DLXI_INLINE int64_t dlxi_vectors_for(int64_t bytes, int64_t vector) {
    return dlxi_elements_in(bytes + vector - 1, vector);
}

/* The shuffles that interleave `count` vectors, which is a power of two. */
DLXI_INLINE int64_t dlxi_interleaving(int64_t count) {
    return count * dlxi_trailing_zeros((uint64_t)count);
}

/* The table with the widest vector that is at most `bytes` long, or NULL. */
DLXI_INLINE const dlxi_isa *dlxi_isa_within(const dlxi_isa *isa, int64_t bytes) {
    while (isa != NULL && bytes < isa->vector) isa = isa->narrower;
    return isa;
}

DLXI_INLINE int64_t dlxi_row_bytes(const dlxi_block *block) { return block->width * block->size; }
DLXI_INLINE int64_t dlxi_column_bytes(const dlxi_block *block) {
    return block->height * block->size;
}

DLXI_INLINE bool dlxi_has_dense_rows(const dlxi_block *block) {
    return block->stride == block->size && dlxi_has_kernels_for(block->size);
}

/* Whether the columns follow each other in the destination. */
DLXI_INLINE bool dlxi_is_one_run(const dlxi_block *block) {
    return block->columns == NULL && block->pitch == dlxi_column_bytes(block);
}

/* How many runs that lie `pitch` apart can be written at once. Lines whose addresses differ by a
 * multiple of DLXI_WAY_BYTES compete for the same set of the first-level cache, and the
 * source needs half of those. So 4 runs fit at a pitch of 4096, 16 at 1024, and 256 at 1000. Nearly
 * such a multiple is as bad: at a pitch of 2732, every third run shares a set, and 12 fit. */
static inline int64_t dlxi_runs_that_fit(int64_t pitch) {
    const uint64_t distance = dlxi_magnitude(pitch);
    const uint64_t slack = DLXI_LINE / DLXI_WAYS;
    for (int sets = 1; sets <= DLXI_WAYS && distance >= DLXI_FAIR_RUN; sets++)
        if (((uint64_t)sets * distance + slack) % DLXI_WAY_BYTES <= 2 * slack)
            return sets * DLXI_WAYS / 2;
    const int64_t bits = pitch | DLXI_WAY_BYTES;
    return dlxi_elements_in(DLXI_WAYS / 2 * DLXI_WAY_BYTES, dlxi_max(bits & -bits, DLXI_LINE));
}

/* What each store of less than a line counts, if `runs` columns are written at once. If they push
 * each other out of the cache, their lines have to be fetched again. */
DLXI_INLINE int64_t dlxi_store_weight(const dlxi_block *block, int64_t runs) {
    return dlxi_min(runs, DLXI_TRACKED_RUNS) > dlxi_runs_that_fit(block->pitch) ? 2 : 1;
}

static dlxi_granule dlxi_one_element(const dlxi_block *block, const dlxi_isa *isa) {
    (void)block, (void)isa;
    return dlxi_granule_of(1, 1);
}

/* ---- One element at a time */

static bool dlxi_takes_any(const dlxi_block *block, const dlxi_isa *isa) {
    (void)block, (void)isa;
    return true;
}

/* The loads, and as many stores, with which dlxi_move_element moves an element. */
DLXI_INLINE int64_t dlxi_parts_of(int64_t size) {
    return dlxi_has_kernels_for(size) ? 1 : dlxi_max(dlxi_vectors_for(size, DLXI_SEGMENT), 2);
}

static void dlxi_count_elements(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    dlxi_add_work(work, block->height * block->width * dlxi_parts_of(block->size), 1, 0, 1);
    work->loops += dlxi_goes_by_rows(block) ? block->height : block->width;
}

/* The next power of two above `size`, which is below 16 and is none itself. */
DLXI_INLINE int64_t dlxi_padded_size(int64_t size) {
    return size < 4 ? 4 : size < 8 ? 8 : DLXI_SEGMENT;
}

static bool dlxi_can_pad(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->size < DLXI_SEGMENT && !dlxi_has_kernels_for(block->size) &&
           block->stride == block->size && block->height > 1 && block->width > 1;
}

static void dlxi_count_padded(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_count_elements(work, block, isa);
    dlxi_add_work(work, (block->height - 1) * (block->width - 1), -1, 0, -1);
    work->loops += block->width + 12;
}

static bool dlxi_has_wide_elements(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->size >= DLXI_MAX_VECTOR;
}

/* It also prefetches. Stores that cross from one line to the next cost two, and an odd size has
 * more. */
static void dlxi_count_wide(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t vectors = dlxi_vectors_for(block->size, isa->vector);
    const bool odd = (block->size & (isa->vector - 1)) != 0;
    dlxi_add_work(work, block->height * block->width, vectors + vectors / 2 + 1, 0,
                  vectors + (odd ? 2 : 1));
}

static bool dlxi_can_gather(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->height == 1 && dlxi_is_one_run(block) && block->layers.count == 1 &&
           (block->size == 4 || block->size == 8) && dlxi_row_bytes(block) >= DLXI_SEGMENT;
}

static void dlxi_count_gather(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t each = dlxi_elements_in(DLXI_SEGMENT, block->size);
    (void)isa;
    dlxi_add_work(work, dlxi_vectors_for(block->width, each), each, each - 1, 1);
}

static bool dlxi_can_splat(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->row_stride == 0 && block->rows == NULL && block->columns == NULL &&
           block->layers.count == 1 && dlxi_has_kernels_for(block->size);
}

static void dlxi_count_splat(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    isa = dlxi_isa_within(isa, dlxi_column_bytes(block));
    if (isa == NULL) work->loops += block->width;
    dlxi_add_work(work, block->width, 1, 3,
                  isa == NULL ? block->height
                              : dlxi_vectors_for(dlxi_column_bytes(block), isa->vector) + 1);
}

/* ---- Interleaving contiguous rows */

static bool dlxi_can_zip(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_has_dense_rows(block) && dlxi_is_one_run(block) && block->height > 1 &&
           dlxi_has_kernels_for(block->pitch) && dlxi_row_bytes(block) >= DLXI_SEGMENT;
}

/* A vector of each row, for the kernels that take columns of at most a segment. */
static dlxi_granule dlxi_flat_granule(const dlxi_block *block, const dlxi_isa *isa) {
    return dlxi_granule_of(dlxi_elements_in(DLXI_SEGMENT, block->size),
                           dlxi_elements_in(isa->vector, block->size));
}

static void dlxi_count_zip(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t rows = block->height;
    dlxi_add_work(work, dlxi_vectors_for(dlxi_row_bytes(block), isa->vector), rows,
                  dlxi_interleaving(rows) + (isa->vector > DLXI_SEGMENT ? rows : 0), rows);
    work->loops += 1;
}

/* The last columns of a block, whose padded stores would reach beyond its end. */
DLXI_INLINE int64_t dlxi_unpadded_columns(const dlxi_block *block) {
    const int64_t bytes = dlxi_column_bytes(block);
    return bytes < DLXI_SEGMENT ? dlxi_divide(DLXI_SEGMENT - 1, bytes) : 0;
}

/* Columns that are shorter than a segment have to follow each other. */
static bool dlxi_suits_few_rows(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_has_dense_rows(block) && block->height > 1 &&
           (dlxi_is_one_run(block) || dlxi_column_bytes(block) >= DLXI_SEGMENT) &&
           (block->width - dlxi_unpadded_columns(block)) * block->size >= DLXI_SEGMENT;
}

/* The shuffles for a vector of the long side, if the short one has `count` elements. The kernels
 * for two segments can do half a square. */
DLXI_INLINE int64_t dlxi_shuffles_across(int64_t count, int64_t size, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(DLXI_SEGMENT, size);
    const int64_t halves = dlxi_vectors_for(count * size, DLXI_SEGMENT / 2);
    return dlxi_interleaving(side) * (isa->vector > DLXI_SEGMENT ? halves : (halves + 1) & -2) / 2;
}

static void dlxi_count_few_rows(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t groups = dlxi_vectors_for(dlxi_column_bytes(block), DLXI_SEGMENT);
    const int64_t stores = groups * dlxi_elements_in(isa->vector, block->size);
    /* Storing a high segment takes a shuffle, and a listed column a load. */
    dlxi_add_work(work, dlxi_vectors_for(dlxi_row_bytes(block), isa->vector),
                  block->height + (block->columns != NULL ? stores : 0),
                  dlxi_shuffles_across(block->height, block->size, isa) + stores / 2,
                  stores * dlxi_store_weight(block, block->width));
    dlxi_add_work(work, dlxi_unpadded_columns(block) * block->height, 2, 0, 2);
    work->loops += groups + (dlxi_unpadded_columns(block) > 0 ? block->height : 0);
}

/* Both sides are shorter than a segment. The layers have to follow each other in the destination,
 * and run forward in a source without gaps. */
static bool dlxi_has_tiny_layers(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->layers.count > 1 && dlxi_has_dense_rows(block) && dlxi_is_one_run(block) &&
           block->open_rows >= 0 && dlxi_row_bytes(block) < DLXI_SEGMENT &&
           block->pitch < DLXI_SEGMENT && block->layers.dst_stride == block->width * block->pitch &&
           dlxi_min(block->layers.dst_stride, block->layers.src_stride) >= DLXI_SEGMENT;
}

static void dlxi_count_tiny(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(DLXI_SEGMENT, block->size);
    (void)isa;
    dlxi_add_work(work, 1, 2 * side + block->width, dlxi_interleaving(side), block->width + 1);
    work->stores += dlxi_divide(2 * block->height * (block->width + 4),
                                block->layers.count); /* the last layer */
}

static bool dlxi_can_transpose(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_has_dense_rows(block) && dlxi_column_bytes(block) >= DLXI_SEGMENT &&
           (dlxi_row_bytes(block) >= DLXI_SEGMENT || block->open_rows >= 0);
}

static dlxi_granule dlxi_square_granule(const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(isa->vector, block->size);
    return dlxi_granule_of(side, side);
}

/* Whether the rows compete for the same sets of the first-level cache. */
DLXI_INLINE bool dlxi_rows_collide(const dlxi_block *block) {
    return dlxi_runs_that_fit(block->row_stride) < DLXI_WAYS;
}

/* Whether the block has long columns, and short rows that stay in the first-level cache. */
DLXI_INLINE bool dlxi_is_tall(const dlxi_block *block) {
    return dlxi_column_bytes(block) >= DLXI_FAIR_RUN && dlxi_row_bytes(block) <= DLXI_LINE &&
           dlxi_magnitude(block->row_stride) <= DLXI_FAIR_RUN;
}

/* A tall block is written in a few long runs at a time: a segment's worth, or more if they fit in
 * the cache. Any other is read in long runs. */
DLXI_INLINE int64_t dlxi_columns_at_once(const dlxi_block *block) {
    if (!dlxi_is_tall(block)) return block->width;
    return dlxi_max(dlxi_elements_in(DLXI_SEGMENT, block->size),
                    dlxi_min(dlxi_runs_that_fit(block->pitch), DLXI_WAYS));
}

/* The loads that take a part of each of `rows` rows. A list of rows adds one for each offset. */
DLXI_INLINE int64_t dlxi_row_loads(int64_t rows, bool listed) {
    return listed ? rows + rows / 2 : rows;
}

static void dlxi_count_squares(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t vector = dlxi_column_bytes(block) < isa->vector ? DLXI_SEGMENT : isa->vector;
    const int64_t groups = dlxi_vectors_for(dlxi_row_bytes(block), DLXI_SEGMENT);
    const int64_t at_once = dlxi_min(block->width, dlxi_columns_at_once(block));
    const bool listed = block->rows != NULL && (block->size < 4 || block->columns != NULL);
    dlxi_add_work(work, dlxi_vectors_for(dlxi_column_bytes(block), vector),
                  groups * dlxi_row_loads(dlxi_elements_in(vector, block->size), listed),
                  dlxi_shuffles_across(block->width, block->size, isa),
                  block->width * dlxi_store_weight(block, at_once));
    work->loops += dlxi_vectors_for(dlxi_column_bytes(block), vector) / 2 + 2;
}

static dlxi_granule dlxi_line_granule(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_granule_of(dlxi_elements_in(DLXI_LINE, block->size),
                           dlxi_line_columns((int)block->size));
}

static bool dlxi_can_transpose_lines(const dlxi_block *block, const dlxi_isa *isa) {
    return isa->transpose_lines != NULL && dlxi_has_dense_rows(block) &&
           block->width >= dlxi_line_granule(block, isa).columns;
}

/* Its stores count once, because no other comes back to their lines. It reads more rows at once
 * than the cache has ways, so if they collide, each is loaded again. That is the lesser evil only
 * if the columns collide too. */
static void dlxi_count_lines(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_granule granule = dlxi_line_granule(block, isa);
    const int64_t down = dlxi_vectors_for(block->height, granule.rows);
    const bool loads_again = dlxi_rows_collide(block) &&
                             dlxi_min(granule.rows, block->height) > DLXI_WAYS &&
                             dlxi_runs_that_fit(block->pitch) >= DLXI_TRACKED_RUNS;
    dlxi_add_work(work, down * dlxi_vectors_for(block->width, granule.columns),
                  dlxi_row_loads(granule.rows, true) * (loads_again ? 4 : 1),
                  dlxi_interleaving(granule.columns) + granule.rows / 2, granule.columns);
    work->loops += down / 2 + 1;
}

/* The vectors that `exchange` takes at a time: one for each plane, padded to 8 or 16. */
DLXI_INLINE int dlxi_exchanged_vectors(int64_t planes) { return planes <= 8 ? 8 : 16; }

DLXI_INLINE bool dlxi_suits_exchange(int64_t planes, int64_t pixels, int64_t size) {
    return planes > DLXI_MAX_STORES && planes <= 16 && pixels * size >= DLXI_LINE &&
           dlxi_exchanged_vectors(planes) * size <= DLXI_LINE;
}

/* Whether the rows are the planes. Otherwise the columns are. */
DLXI_INLINE bool dlxi_makes_pixels(const dlxi_block *block) {
    return dlxi_is_one_run(block) && dlxi_suits_exchange(block->height, block->width, block->size);
}

/* The pixels have to follow each other. */
static bool dlxi_can_exchange(const dlxi_block *block, const dlxi_isa *isa) {
    return isa->exchange != NULL && dlxi_has_dense_rows(block) &&
           (dlxi_makes_pixels(block) ||
            (block->rows == NULL && block->row_stride == dlxi_row_bytes(block) &&
             dlxi_suits_exchange(block->width, block->height, block->size)));
}

static dlxi_granule dlxi_exchange_granule(const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t pixels = dlxi_elements_in(DLXI_LINE, block->size);
    (void)isa;
    return dlxi_makes_pixels(block) ? dlxi_granule_of(block->height, pixels)
                                    : dlxi_granule_of(pixels, block->width);
}

/* Its shuffles count once, as those of `lines` do. Most stores of pixels cross a line. */
static void dlxi_count_exchange(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const bool to_pixels = dlxi_makes_pixels(block);
    const int64_t planes = to_pixels ? block->height : block->width;
    const int64_t vectors = dlxi_exchanged_vectors(planes);
    const int64_t bytes = to_pixels ? dlxi_row_bytes(block) : dlxi_column_bytes(block);
    (void)isa;
    dlxi_add_work(work, dlxi_vectors_for(bytes, DLXI_LINE), 2 * (to_pixels ? planes : vectors),
                  dlxi_interleaving(vectors) + planes + vectors, to_pixels ? 3 * vectors : planes);
    work->loops += 1 + dlxi_divide(24, block->layers.count); /* making the picks, once for a call */
}

static bool dlxi_can_transpose_triples(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return (block->size == 3 || block->size == 6) && block->stride == block->size &&
           dlxi_row_bytes(block) >= DLXI_SEGMENT && dlxi_column_bytes(block) >= 2 * DLXI_TRIPLES;
}

static dlxi_granule dlxi_triple_granule(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    const int64_t side = dlxi_divide(2 * DLXI_TRIPLES, block->size);
    return dlxi_granule_of(side, side);
}

static void dlxi_count_triples(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_triple_granule(block, isa).rows / 2;
    dlxi_add_work(work,
                  dlxi_vectors_for(block->height, 2 * side) * dlxi_vectors_for(block->width, side),
                  2 * side, dlxi_interleaving(side) + 3 * side, 2 * side);
    work->loops += 3 + dlxi_vectors_for(block->height, 2 * side);
}

/* ---- Patterns */

/* The steps in a vector: each of its segments does a repeat. */
static dlxi_granule dlxi_shuffle_granule(const dlxi_block *block, const dlxi_isa *isa) {
    return dlxi_granule_of(1, block->pattern->steps * (isa->vector / DLXI_SEGMENT));
}

static bool dlxi_can_shuffle(const dlxi_block *block, const dlxi_isa *isa) {
    return block->pattern->window == DLXI_SEGMENT &&
           block->width >= dlxi_shuffle_granule(block, isa).columns;
}

/* Each store takes a shuffle of each load. Merging those costs about half as much again. */
static void dlxi_count_shuffle(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_pattern *pattern = block->pattern;
    const int64_t repeats = isa->vector / DLXI_SEGMENT;
    const bool whole_vectors = pattern->steps * pattern->dst_stride % DLXI_SEGMENT == 0;
    dlxi_add_work(work, block->height * dlxi_divide_up(block->width, repeats * pattern->steps),
                  repeats * pattern->loads, pattern->stores * (3 * pattern->loads - 1) / 2,
                  pattern->stores * (whole_vectors ? 1 : repeats));
    work->loops += block->height / 2;
}

static dlxi_granule dlxi_permute_granule(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return dlxi_granule_of(1, block->pattern->steps);
}

static bool dlxi_can_permute(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    return block->pattern->window == DLXI_LINE && block->width >= block->pattern->steps;
}

/* Each store takes about one instruction for each load. Most loads cross a line, and so do most
 * stores of less than one. */
static void dlxi_count_permute(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_pattern *pattern = block->pattern;
    (void)isa;
    dlxi_add_work(work, block->height * dlxi_divide_up(block->width, pattern->steps),
                  3 * pattern->loads, 2 * pattern->stores * pattern->loads,
                  pattern->stores * (pattern->store_bytes < DLXI_LINE ? 3 : 1));
    work->loops += block->height + 3;
}

/* Runs a kernel that takes one layer on each. */
static void dlxi_each_layer(dlxi_block_kernel kernel, const dlxi_block *block) {
    if (block->layers.count == 1) {
        kernel(block);
        return;
    }
    dlxi_block layer = dlxi_layer_of(*block, 0);
    for (int64_t i = 0; i < block->layers.count; i++) {
        layer.in = dlxi_layer_of(*block, i).in;
        layer.out = dlxi_layer_of(*block, i).out;
        kernel(&layer);
    }
}

/* Runs a kernel that takes a multiple of `bytes` of each row over the whole width of a block. */
static void dlxi_cover_width(dlxi_block_kernel kernel, const dlxi_block *block, int64_t bytes) {
    const int64_t columns = dlxi_elements_in(bytes, block->size);
    if ((block->width & (columns - 1)) == 0) {
        kernel(block);
        return;
    }
    const dlxi_block most = dlxi_columns_of(*block, 0, block->width & -columns);
    const dlxi_block last = dlxi_columns_of(*block, block->width - columns, columns);
    kernel(&most);
    kernel(&last);
}

/* Runs a kernel that stores `vector` bytes of each column at a time. If all columns start equally
 * far into a vector, and are long, the first rows get a call of their own, to align the others. */
static void dlxi_call_aligned(dlxi_block_kernel kernel, const dlxi_block *block, int64_t vector) {
    const int64_t skew = -dlxi_line_offset(block->out + dlxi_column_at(block, 0)) & (vector - 1);
    const int64_t first = dlxi_elements_in(skew, block->size);
    if (first == 0 || (block->pitch & (vector - 1)) != 0 ||
        dlxi_column_bytes(block) < DLXI_ALIGNED_VECTORS * vector) {
        kernel(block);
        return;
    }
    const dlxi_block head = dlxi_rows_of(*block, 0, dlxi_elements_in(vector, block->size));
    const dlxi_block rest = dlxi_rows_of(*block, first, block->height - first);
    kernel(&head);
    kernel(&rest);
}

static void dlxi_move_elements(const dlxi_block *block, const dlxi_isa *isa) {
    (void)isa;
    dlxi_scalar_transpose(block);
}

/* A load reaches into the next column, and a store into the next row, which is written later. The
 * last row and the last column are moved exactly. */
static void dlxi_move_padded(const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_block left = dlxi_columns_of(*block, 0, block->width - 1);
    const dlxi_block most = dlxi_rows_of(left, 0, left.height - 1);
    const dlxi_block last_row = dlxi_rows_of(left, left.height - 1, 1);
    const dlxi_block last_column = dlxi_columns_of(*block, left.width, 1);
    (void)isa;
    dlxi_scalar_elements(&most, dlxi_padded_size(block->size));
    dlxi_scalar_transpose(&last_row);
    dlxi_scalar_transpose(&last_column);
}

static void dlxi_move_wide(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_each_layer(isa->transpose_wide, block);
}
static void dlxi_move_lines(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_call_aligned(isa->transpose_lines, block, DLXI_LINE);
}
static void dlxi_move_exchanged(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_call_aligned(isa->exchange, block, DLXI_LINE);
}
static void dlxi_move_triples(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_each_layer(isa->transpose_triples, block);
}
static void dlxi_shuffle(const dlxi_block *block, const dlxi_isa *isa) { isa->shuffle(block); }
static void dlxi_permute(const dlxi_block *block, const dlxi_isa *isa) { isa->permute(block); }

static void dlxi_gather(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_cover_width(isa->gather, block, DLXI_SEGMENT);
}

static void dlxi_splat(const dlxi_block *block, const dlxi_isa *isa) {
    isa = dlxi_isa_within(isa, dlxi_column_bytes(block));
    (isa != NULL ? isa->splat : dlxi_scalar_transpose)(block);
}

static void dlxi_zip(const dlxi_block *block, const dlxi_isa *isa) {
    isa = dlxi_isa_within(isa, dlxi_row_bytes(block));
    dlxi_cover_width(isa->zip, block, isa->vector);
}

/* Gives a block of up to DLXI_SEGMENT evenly spaced columns a list of them. */
DLXI_INLINE void dlxi_add_column_list(dlxi_block *block, int64_t *offsets) {
    DLX_ASSERT(block->columns == NULL && block->width <= DLXI_SEGMENT);
    DLXI_FEW_STEPS
    for (int64_t i = 0; i < block->width; i++) offsets[i] = i * block->pitch;
    block->columns = offsets;
}

/* The columns that are left over after whole segments come first, so that their loads reach into
 * the next columns, or else into the next row. The rows that allow no padded load go element by
 * element. */
static void dlxi_transpose(const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(DLXI_SEGMENT, block->size);
    const int64_t at_once = dlxi_columns_at_once(block);
    int64_t open = dlxi_row_bytes(block) < DLXI_SEGMENT ? block->open_rows : block->height;
    isa = dlxi_isa_within(isa, open * block->size);
    if (isa == NULL) open = 0;
    for (int64_t first = 0, count; open > 0 && first < block->width; first += count) {
        const int64_t odd = (block->width - first) & (side - 1);
        count = odd != 0 ? odd : dlxi_min(block->width - first, at_once);
        dlxi_block part = dlxi_columns_of(dlxi_rows_of(*block, 0, open), first, count);
        int64_t columns[DLXI_SEGMENT];
        if (part.columns == NULL && (odd != 0 || dlxi_is_tall(block)))
            dlxi_add_column_list(&part, columns);
        dlxi_call_aligned(isa->transpose, &part, isa->vector);
    }
    if (open == block->height) return;
    const dlxi_block rest = dlxi_rows_of(*block, open, block->height - open);
    dlxi_scalar_transpose(&rest);
}

/* Takes a segment's worth of rows at a time, along the whole width. The rows that are left over
 * come first, and are padded. What the padding spoils is written later, with the next rows or the
 * next column:
 *
 *     first store    a0 b0 c0 d0 e0 .. .. ..
 *     second store                  a1 b1 c1 d1 e1 .. .. ..
 */
static void dlxi_move_few_rows(const dlxi_block *block, const dlxi_isa *isa) {
    const int64_t side = dlxi_elements_in(DLXI_SEGMENT, block->size);
    const int64_t width = block->width - dlxi_unpadded_columns(block);
    isa = dlxi_isa_within(isa, width * block->size);
    const int64_t odd = block->height & (side - 1);
    for (int64_t first = 0, count = odd != 0 ? odd : side; first < block->height;
         first += count, count = side) {
        dlxi_block part = dlxi_columns_of(dlxi_rows_of(*block, first, count), 0, width);
        if (first * block->size % DLXI_LINE >= DLXI_SEGMENT || (first > 0 && first < side))
            part.ahead = 0; /* an earlier part has prefetched these lines */
        dlxi_cover_width(isa->transpose_flat, &part, isa->vector);
    }
    if (width == block->width) return;
    const dlxi_block rest = dlxi_columns_of(*block, width, block->width - width);
    dlxi_scalar_transpose(&rest);
}

/* Pads both loads and stores. They reach into the next layer, so the last one is moved exactly. */
static void dlxi_move_tiny(const dlxi_block *block, const dlxi_isa *isa) {
    const dlxi_block last = dlxi_layer_of(*block, block->layers.count - 1);
    dlxi_block others = *block;
    int64_t columns[DLXI_SEGMENT];
    dlxi_add_column_list(&others, columns);
    others.layers.count--;
    dlxi_isa_within(isa, DLXI_SEGMENT)->transpose(&others);
    dlxi_scalar_transpose(&last);
}

DLXI_INLINE void dlxi_stream(const dlxi_isa *isa, dlxi_byte *out, const dlxi_byte *in,
                             int64_t bytes, bool bools, dlxi_ahead ahead) {
    DLX_ASSERT(bytes >= 0 && bytes % DLXI_LINE == 0 && (bytes == 0 || dlxi_line_offset(out) == 0));
    isa->stream(out, in, bytes, bools, ahead);
}

DLXI_INLINE void dlxi_stream_columns(const dlxi_isa *isa, const dlxi_block *block, bool bools) {
    DLX_ASSERT(isa->stream_columns != NULL && block->size == isa->vector);
    DLX_ASSERT(block->height * block->size % DLXI_LINE == 0);
    isa->stream_columns(block, bools);
}

static void dlxi_normalise(const dlxi_isa *isa, dlxi_byte *out, const dlxi_byte *in,
                           int64_t bytes) {
    const int64_t whole = bytes & -isa->vector;
    isa->normalise(out, in, whole);
    dlxi_scalar_normalise(out + whole, in + whole, bytes - whole);
}

static bool dlxi_scan(const dlxi_isa *isa, const dlxi_byte *in, int64_t bytes) {
    const int64_t whole = bytes & -isa->vector;
    return isa->scan(in, whole) && dlxi_scalar_scan(in + whole, bytes - whole);
}

/* ---- src/cpu/kernels/dispatch.h -------------------------------------------------------------- */

/* Choosing the best table of kernels that this CPU can run. */

/* ---- src/cpu/kernels/avx2.h ------------------------------------------------------------------ */

/* AVX2 kernels. They are compiled whatever the compiler's flags, and chosen at run time. */

/* ---- src/cpu/kernels/segments.h -------------------------------------------------------------- */

/* The kernels that SSE2 and NEON share. Their vectors are one segment, and they need only to load,
 * store and pair those. */

/* ---- src/cpu/kernels/stepping.h -------------------------------------------------------------- */

/* How the vector kernels of all instruction sets step through a block. */

#include <string.h>

/* Lists the offsets of `count` rows. If the block has fewer, its first stands in for the rest. */
DLXI_INLINE void dlxi_list_rows(int64_t *offsets, const dlxi_block *block, int count) {
    if (block->rows != NULL && block->height >= count) {
        memcpy(offsets, block->rows, (size_t)count * sizeof *offsets);
        return;
    }
    DLXI_FEW_STEPS
    for (int i = 0; i < count; i++) offsets[i] = dlxi_row_at(block, i < block->height ? i : 0);
}

/* Steps through the addresses of a block's columns, in the destination. */
typedef struct dlxi_targets {
    uintptr_t out; /* an integer, since it ends beyond the memory */
    const int64_t *columns;
    int64_t pitch;
    bool listed;
} dlxi_targets;

/* `out` is where the rows at hand start. `listed` says whether the block lists its columns. As a
 * constant, it saves a test at each step. */
DLXI_INLINE dlxi_targets dlxi_targets_from(const dlxi_block *block, uintptr_t out, int64_t column,
                                           bool listed) {
    const dlxi_targets targets = {out + (uintptr_t)(listed ? 0 : column * block->pitch),
                                  listed ? block->columns + column : NULL, block->pitch, listed};
    return targets;
}

DLXI_INLINE dlxi_byte *dlxi_next_target(dlxi_targets *targets) {
    DLXI_OPAQUE(targets->out);
    const uintptr_t out = targets->out;
    if (targets->listed) return dlxi_pointer(out + (uintptr_t)*targets->columns++);
    targets->out += (uintptr_t)targets->pitch;
    return dlxi_pointer(out);
}

/* Prefetches beyond the next `count` targets. */
DLXI_INLINE void dlxi_prefetch_targets(dlxi_targets targets, int64_t ahead, int64_t count) {
    DLXI_FEW_STEPS
    for (int64_t i = 0; i < count; i++) dlxi_prefetch(dlxi_next_target(&targets), ahead);
}

/* Calls an inline function with a block, and with `listed` and `size` for it as constants. */
#define DLXI_FOR_TARGETS(function, block)                                                          \
    do {                                                                                           \
        if ((block)->columns != NULL)                                                              \
            DLXI_FOR_SIZE((block)->size, function, *(block), true);                                \
        else                                                                                       \
            DLXI_FOR_SIZE((block)->size, function, *(block), false);                               \
    } while (0)

/* Steps along a loop, some steps at a time: along a row of a pattern, or down the rows of a matrix.
 * The addresses are integers, since they end beyond the memory. */
typedef struct dlxi_stepper {
    uintptr_t out;
    uintptr_t in;
    dlxi_loop left; /* the steps that remain */
    int64_t at_once;
} dlxi_stepper;

DLXI_INLINE dlxi_stepper dlxi_along_pattern(const dlxi_block *block, int64_t row, dlxi_loop steps,
                                            int64_t at_once) {
    const dlxi_stepper at = {(uintptr_t)(block->out + row * block->pitch),
                             (uintptr_t)(block->in + row * block->stride), steps, at_once};
    return at;
}

/* If the rows are listed, `in` stays where it is. */
DLXI_INLINE dlxi_stepper dlxi_down_rows(const dlxi_block *block, int64_t layer, int64_t at_once,
                                        int size) {
    const dlxi_block b = dlxi_layer_of(*block, layer);
    const dlxi_stepper at = {(uintptr_t)b.out,
                             (uintptr_t)b.in,
                             {b.height, b.rows != NULL ? 0 : b.row_stride, size},
                             at_once};
    return at;
}

/* The offsets of the rows at hand, from at->in. `first` lists those of the block's first. */
DLXI_INLINE const int64_t *dlxi_rows_at_hand(const dlxi_block *block, const dlxi_stepper *at,
                                             const int64_t *first) {
    const int64_t done = block->height - at->left.count;
    const int64_t *rows = block->rows != NULL && done > 0 ? block->rows + done : first;
    DLXI_OPAQUE(rows);
    return rows;
}

DLXI_INLINE void dlxi_step(dlxi_stepper *at, int64_t steps) {
    at->out += (uintptr_t)steps * (uintptr_t)at->left.dst_stride;
    at->in += (uintptr_t)steps * (uintptr_t)at->left.src_stride;
    at->left.count -= steps;
    DLXI_OPAQUE(at->out);
    DLXI_OPAQUE(at->in);
}

/* Runs a statement at each place of a stepper. The last place is moved back to end with the loop.
 */
#define DLXI_AT_EACH_PLACE(at, statement)                                                          \
    for (;; dlxi_step(&(at), (at).left.count - (at).at_once)) {                                    \
        do {                                                                                       \
            statement;                                                                             \
            dlxi_step(&(at), (at).at_once);                                                        \
        } while ((at).left.count >= (at).at_once);                                                 \
        if ((at).left.count == 0) break;                                                           \
    }

/* Calls an inline function with each height and size that can be zipped, as constants. */
#define DLXI_FOR_ZIP(height, size, kernel, block)                                                  \
    do {                                                                                           \
        switch ((height)*16 + (size)) {                                                            \
        case 0x21: kernel(block, 2, 1); break;                                                     \
        case 0x22: kernel(block, 2, 2); break;                                                     \
        case 0x24: kernel(block, 2, 4); break;                                                     \
        case 0x28: kernel(block, 2, 8); break;                                                     \
        case 0x41: kernel(block, 4, 1); break;                                                     \
        case 0x42: kernel(block, 4, 2); break;                                                     \
        case 0x44: kernel(block, 4, 4); break;                                                     \
        case 0x81: kernel(block, 8, 1); break;                                                     \
        case 0x82: kernel(block, 8, 2); break;                                                     \
        default: kernel(block, 16, 1); break;                                                      \
        }                                                                                          \
    } while (0)

#ifdef DLXI_X86
#include <emmintrin.h>

#define DLXI_SEGMENTS DLXI_TARGET("sse2")
typedef __m128i dlxi_segment;

DLXI_SEGMENTS DLXI_INLINE dlxi_segment dlxi_load_segment(const void *in) {
    return _mm_loadu_si128((const __m128i *)in);
}

DLXI_SEGMENTS DLXI_INLINE void dlxi_store_segment(void *out, dlxi_segment value) {
    _mm_storeu_si128((__m128i *)out, value);
}

/* Interleaves the low halves of `a` and `b`, or the high ones. */
DLXI_SEGMENTS DLXI_INLINE dlxi_segment dlxi_pair_segments(dlxi_segment a, dlxi_segment b, bool high,
                                                          int size) {
    if (size == 1) return high ? _mm_unpackhi_epi8(a, b) : _mm_unpacklo_epi8(a, b);
    if (size == 2) return high ? _mm_unpackhi_epi16(a, b) : _mm_unpacklo_epi16(a, b);
    if (size == 4) return high ? _mm_unpackhi_epi32(a, b) : _mm_unpacklo_epi32(a, b);
    return high ? _mm_unpackhi_epi64(a, b) : _mm_unpacklo_epi64(a, b);
}

DLXI_SEGMENTS DLXI_INLINE dlxi_segment dlxi_segment_of(const uint64_t words[2]) {
    return _mm_set_epi64x((int64_t)words[1], (int64_t)words[0]);
}
#elif defined(DLXI_NEON)
#include <arm_neon.h>

#define DLXI_SEGMENTS
typedef uint8x16_t dlxi_segment;

DLXI_INLINE dlxi_segment dlxi_load_segment(const void *in) { return vld1q_u8((const uint8_t *)in); }
DLXI_INLINE void dlxi_store_segment(void *out, dlxi_segment v) { vst1q_u8((uint8_t *)out, v); }
DLXI_INLINE dlxi_segment dlxi_segment_of(const uint64_t words[2]) {
    return dlxi_load_segment(words);
}

DLXI_INLINE dlxi_segment dlxi_pair_segments(dlxi_segment a, dlxi_segment b, bool high, int size) {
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
#endif

#ifdef DLXI_SEGMENTS
/* Defines a function that interleaves `count` vectors of a type, within each segment. It takes
 * log2(count) rounds of `pair`. With four elements in each vector, that transposes:
 *
 *     a0 a1 a2 a3        a0 c0 a1 c1        a0 b0 c0 d0
 *     b0 b1 b2 b3   =>   a2 c2 a3 c3   =>   a1 b1 c1 d1
 *     c0 c1 c2 c3        b0 d0 b1 d1        a2 b2 c2 d2
 *     d0 d1 d2 d3        b2 d2 b3 d3        a3 b3 c3 d3
 */
#define DLXI_DEFINE_INTERLEAVE(target, name, type, pair)                                           \
    target DLXI_INLINE void name(type v[], int count, int size) {                                  \
        DLXI_UNROLL                                                                                \
        for (int round = 1; round < count; round *= 2) {                                           \
            type next[16];                                                                         \
            DLXI_UNROLL                                                                            \
            for (int i = 0; i < count; i++)                                                        \
                next[i] = pair(v[i / 2], v[(i + count) / 2], i % 2 != 0, size);                    \
            DLXI_UNROLL                                                                            \
            for (int i = 0; i < count; i++) v[i] = next[i];                                        \
        }                                                                                          \
    }

DLXI_DEFINE_INTERLEAVE(DLXI_SEGMENTS, dlxi_interleave, dlxi_segment, dlxi_pair_segments)

/* Moves the rows at hand. */
DLXI_SEGMENTS DLXI_INLINE void dlxi_segment_across(const dlxi_block *b, dlxi_stepper at,
                                                   const int64_t *rows, bool listed, int size) {
    const int side = DLXI_SEGMENT / size;
    dlxi_targets to = dlxi_targets_from(b, at.out, 0, listed);
    for (int64_t column = 0; column < b->width; column += side) {
        const dlxi_byte *in = dlxi_pointer(at.in) + column * size;
        dlxi_segment v[16];
        DLXI_OPAQUE(in);
        DLXI_UNROLL
        for (int i = 0; i < side; i++) v[i] = dlxi_load_segment(in + rows[i]);
        dlxi_interleave(v, side, size);
        DLXI_UNROLL
        for (int i = 0; i < side; i++)
            if (!listed || i < b->width) dlxi_store_segment(dlxi_next_target(&to), v[i]);
    }
}

DLXI_SEGMENTS DLXI_INLINE void dlxi_segment_squares(dlxi_block b, bool listed, int size) {
    int64_t first[16];
    dlxi_list_rows(first, &b, DLXI_SEGMENT / size);
    for (int64_t layer = 0; layer < b.layers.count; layer++) {
        dlxi_stepper at = dlxi_down_rows(&b, layer, dlxi_min(b.height, DLXI_SEGMENT / size), size);
        DLXI_AT_EACH_PLACE(
            at, dlxi_segment_across(&b, at, dlxi_rows_at_hand(&b, &at, first), listed, size));
    }
}

DLXI_SEGMENTS static void dlxi_segment_transpose(const dlxi_block *block) {
    DLXI_FOR_TARGETS(dlxi_segment_squares, block);
}

DLXI_SEGMENTS DLXI_INLINE void dlxi_segment_dense(const dlxi_block *block, int height, int size) {
    const dlxi_block b = *block;
    int64_t rows[16];
    dlxi_list_rows(rows, &b, height);
    for (int64_t j = 0; j < b.layers.count; j++) {
        const dlxi_block layer = dlxi_layer_of(b, j);
        for (int64_t at = 0; at < b.width * size; at += DLXI_SEGMENT) {
            dlxi_segment v[16];
            DLXI_UNROLL
            for (int i = 0; i < height; i++) v[i] = dlxi_load_segment(layer.in + (rows[i] + at));
            dlxi_interleave(v, height, size);
            DLXI_UNROLL
            for (int64_t i = 0; i < height; i++)
                dlxi_store_segment(layer.out + at * height + i * DLXI_SEGMENT, v[i]);
        }
    }
}

DLXI_SEGMENTS static void dlxi_segment_zip(const dlxi_block *block) {
    DLXI_FOR_ZIP(block->height, block->size, dlxi_segment_dense, block);
}

DLXI_SEGMENTS DLXI_INLINE dlxi_segment dlxi_repeated(const dlxi_byte *in, int64_t size) {
    uint64_t words[2];
    dlxi_repeat_element(words, in, size);
    return dlxi_segment_of(words);
}

DLXI_SEGMENTS static void dlxi_segment_splat(const dlxi_block *block) {
    const dlxi_block b = *block;
    const int64_t last = b.height * b.size - DLXI_SEGMENT;
    for (int64_t column = 0; column < b.width; column++) {
        const dlxi_segment v = dlxi_repeated(b.in + column * b.stride, b.size);
        dlxi_byte *out = b.out + column * b.pitch;
        for (int64_t at = 0; at < last; at += DLXI_SEGMENT) dlxi_store_segment(out + at, v);
        dlxi_store_segment(out + last, v);
    }
}
#endif

/* ---- src/cpu/kernels/sse2.h ------------------------------------------------------------------ */

/* SSE2 kernels, besides those of segments.h. */

#include <string.h>

#ifdef DLXI_X86
#define DLXI_SSE2 DLXI_TARGET("sse2")

/* Gathers elements of 4 or 8 bytes into the low half of a vector. */
DLXI_SSE2 DLXI_INLINE __m128i dlxi_sse2_half(const dlxi_byte *in, int64_t stride, int size) {
    if (size == 8) return _mm_loadl_epi64((const __m128i *)(const void *)in);
    int words[2];
    memcpy(&words[0], in, 4);
    memcpy(&words[1], in + stride, 4);
    return _mm_unpacklo_epi32(_mm_cvtsi32_si128(words[0]), _mm_cvtsi32_si128(words[1]));
}

DLXI_SSE2 DLXI_INLINE void dlxi_sse2_elements(dlxi_block b, int size) {
    for (int64_t column = 0; column < b.width; column += DLXI_SEGMENT / size) {
        const dlxi_byte *in = b.in + column * b.stride;
        dlxi_store_segment(
            b.out + column * size,
            _mm_unpacklo_epi64(dlxi_sse2_half(in, b.stride, size),
                               dlxi_sse2_half(in + 8 / size * b.stride, b.stride, size)));
    }
}

DLXI_SSE2 static void dlxi_sse2_gather(const dlxi_block *block) {
    dlxi_block row = *block;
    row.in += dlxi_row_at(&row, 0);
    if (row.size == 4)
        dlxi_sse2_elements(row, 4);
    else
        dlxi_sse2_elements(row, 8);
}

DLXI_SSE2 static void dlxi_sse2_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += DLXI_SEGMENT)
        dlxi_store_segment(out + i, _mm_min_epu8(dlxi_load_segment(in + i), _mm_set1_epi8(1)));
}

DLXI_SSE2 static bool dlxi_sse2_scan(const dlxi_byte *in, int64_t bytes) {
    __m128i seen = _mm_set1_epi8(1);
    for (int64_t i = 0; i < bytes; i += DLXI_SEGMENT)
        seen = _mm_or_si128(seen, dlxi_load_segment(in + i));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(seen, _mm_set1_epi8(1))) == 0xffff;
}

DLXI_SSE2 static void dlxi_sse2_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes,
                                       bool bools, dlxi_ahead ahead) {
    const __m128i most = _mm_set1_epi8(bools ? 1 : -1);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        DLXI_UNROLL
        for (int i = 0; i < DLXI_LINE; i += DLXI_SEGMENT)
            _mm_stream_si128((__m128i *)(void *)(out + line + i),
                             _mm_min_epu8(dlxi_load_segment(in + line + i), most));
    }
}

/* Where a column does not start on a vector, each store takes the end of one element and the start
 * of the next. Both are loaded, and blended. */
DLXI_SSE2 static void dlxi_sse2_stream_columns(const dlxi_block *block, bool bools) {
    const dlxi_block b = *block;
    const __m128i most = _mm_set1_epi8(bools ? 1 : -1);
    const __m128i index = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const int64_t early = dlxi_line_offset(out);
        const int64_t shift = early % DLXI_SEGMENT;
        const int64_t *rows = b.rows - early / DLXI_SEGMENT;
        const dlxi_byte *in = b.in + column * b.stride - shift;
        const __m128i earlier = _mm_cmpgt_epi8(_mm_set1_epi8((char)shift), index);
        __m128i *to = (__m128i *)(void *)(out - early);
        for (int64_t row = 0; row < b.height; row += 4) {
            DLXI_UNROLL
            for (int i = 0; i < 4; i++) {
                __m128i v = dlxi_load_segment(in + rows[row + i]);
                if (shift != 0) {
                    const __m128i before = dlxi_load_segment(in + rows[row + i - 1] + DLXI_SEGMENT);
                    v = _mm_or_si128(_mm_and_si128(earlier, before), _mm_andnot_si128(earlier, v));
                }
                _mm_stream_si128(to + row + i, _mm_min_epu8(v, most));
            }
        }
    }
}

DLXI_SSE2 static void dlxi_sse2_fence(void) { _mm_sfence(); }

static const dlxi_isa dlxi_sse2 = {
    DLXI_SET(name, "sse2"),
    DLXI_SET(needs, DLXI_CPU_SSE2),
    DLXI_SET(vector, DLXI_SEGMENT),
    DLXI_SET(narrower, NULL),
    DLXI_SET(transpose, dlxi_segment_transpose),
    DLXI_SET(transpose_flat, dlxi_segment_transpose),
    DLXI_SET(transpose_lines, NULL),
    DLXI_SET(exchange, NULL),
    DLXI_SET(zip, dlxi_segment_zip),
    DLXI_SET(gather, dlxi_sse2_gather),
    DLXI_SET(splat, dlxi_segment_splat),
    DLXI_SET(transpose_wide, dlxi_scalar_transpose),
    DLXI_SET(transpose_triples, dlxi_scalar_transpose),
    DLXI_SET(shuffle, NULL),
    DLXI_SET(permute, NULL),
    DLXI_SET(normalise, dlxi_sse2_normalise),
    DLXI_SET(scan, dlxi_sse2_scan),
    DLXI_SET(stream, dlxi_sse2_stream),
    DLXI_SET(stream_columns, dlxi_sse2_stream_columns),
    DLXI_SET(fence, dlxi_sse2_fence),
};
#endif

#include <string.h>

#ifdef DLXI_HAS_AVX2
#include <immintrin.h>

DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load(const void *in) {
    return _mm256_loadu_si256((const __m256i *)in);
}

/* For a vector that is used twice. gcc would repeat an ordinary load, or pass it through the stack.
 */
DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load_once(const void *in) {
    return _mm256_lddqu_si256((const __m256i *)in);
}

DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_load_segments(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(dlxi_load_segment(low)),
                                   dlxi_load_segment(high), 1);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store(void *out, __m256i value) {
    _mm256_storeu_si256((__m256i *)out, value);
}

/* Interleaves the low halves of each segment of `a` and `b`, or the high ones. */
DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_pair(__m256i a, __m256i b, bool high, int size) {
    if (size == 1) return high ? _mm256_unpackhi_epi8(a, b) : _mm256_unpacklo_epi8(a, b);
    if (size == 2) return high ? _mm256_unpackhi_epi16(a, b) : _mm256_unpacklo_epi16(a, b);
    if (size == 4) return high ? _mm256_unpackhi_epi32(a, b) : _mm256_unpacklo_epi32(a, b);
    return high ? _mm256_unpackhi_epi64(a, b) : _mm256_unpacklo_epi64(a, b);
}

DLXI_DEFINE_INTERLEAVE(DLXI_AVX2, dlxi_avx2_interleave, __m256i, dlxi_avx2_pair)

/* Transposes a vector's worth of rows, and a segment's worth of columns. The low segments hold one
 * square, and the high segments the square below it. Each is transposed in place, so no shuffle has
 * to cross from one segment to the other. If only the left `half` is wanted, two rows are first
 * interleaved into one, whose elements are twice as large. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_square(__m256i *v, const dlxi_byte *in, const int64_t *rows,
                                            int64_t row_stride, bool even, bool half, int size) {
    const int side = DLXI_SEGMENT / size;
    DLXI_UNROLL
    for (int i = 0; i < side; i++) {
        if (even && i > 0) in += row_stride;
        DLXI_OPAQUE(in);
        const __m256i two = even ? dlxi_avx2_load_segments(in, in + side * row_stride)
                                 : dlxi_avx2_load_segments(in + rows[i], in + rows[side + i]);
        if (half)
            v[i / 2] = i % 2 == 0 ? two : dlxi_avx2_pair(v[i / 2], two, false, size);
        else
            v[i] = two;
    }
    dlxi_avx2_interleave(v, half ? side / 2 : side, half ? 2 * size : size);
}

/* Moves the rows at hand. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_across(const dlxi_block *b, dlxi_stepper at,
                                            const int64_t *first, bool listed, bool even, bool half,
                                            int size) {
    const int side = DLXI_SEGMENT / size;
    const int vectors = half ? side / 2 : side;
    const bool prefetch = b->ahead != 0 && at.out % DLXI_LINE < 32; /* once for each line */
    const int64_t *rows = dlxi_rows_at_hand(b, &at, first);
    int64_t in_registers[32]; /* up to 8 can stay there along a row */
    if (!listed && size >= 4)
        rows = (const int64_t *)memcpy(in_registers, rows, (size_t)side * 2 * sizeof *rows);
    dlxi_targets to = dlxi_targets_from(b, at.out, 0, listed);
    int64_t column = 0;
    do {
        __m256i v[16];
        if (prefetch) dlxi_prefetch_targets(to, b->ahead, listed ? dlxi_min(b->width, side) : side);
        dlxi_avx2_square(v, dlxi_pointer(at.in) + column * size, rows, b->row_stride, even, half,
                         size);
        DLXI_UNROLL
        for (int i = 0; i < vectors; i++)
            if (!listed || i == 0 || i < b->width) dlxi_avx2_store(dlxi_next_target(&to), v[i]);
    } while (!half && (column += side) < b->width);
}

/* With `even`, it steps from row to row, and needs no list of them. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_squares(dlxi_block b, bool listed, bool even, bool half,
                                             int size) {
    int64_t first[32];
    if (even) b.rows = NULL;
    if (!listed) dlxi_list_rows(first, &b, 32 / size);
    for (int64_t layer = 0; layer < b.layers.count; layer++) {
        dlxi_stepper at = dlxi_down_rows(&b, layer, 32 / size, size);
        DLXI_AT_EACH_PLACE(
            at, dlxi_avx2_across(&b, at, listed ? b.rows : first, listed, even, half, size));
    }
}

/* Calls an inline function with `half` and `size` as its last two arguments, and as constants. A
 * short side of `count` elements that takes at most half of a segment is half the work. */
#define DLXI_FOR_SIDE(count, size, function, ...)                                                  \
    do {                                                                                           \
        if ((count) * (size) > DLXI_SEGMENT / 2) {                                                 \
            DLXI_FOR_SIZE(size, function, __VA_ARGS__, false);                                     \
        } else if ((size) == 1) {                                                                  \
            function(__VA_ARGS__, true, 1);                                                        \
        } else if ((size) == 2) {                                                                  \
            function(__VA_ARGS__, true, 2);                                                        \
        } else if ((size) == 4) {                                                                  \
            function(__VA_ARGS__, true, 4);                                                        \
        } else {                                                                                   \
            function(__VA_ARGS__, true, 8);                                                        \
        }                                                                                          \
    } while (0)

DLXI_AVX2 static void dlxi_avx2_transpose(const dlxi_block *block) {
    if (block->columns == NULL)
        DLXI_FOR_SIZE(block->size, dlxi_avx2_squares, *block, false, false, false);
    else if (block->rows != NULL)
        DLXI_FOR_SIDE(block->width, block->size, dlxi_avx2_squares, *block, true, false);
    else
        DLXI_FOR_SIDE(block->width, block->size, dlxi_avx2_squares, *block, true, true);
}

/* Stores a segment that is one column, or else two. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store_columns(dlxi_targets *to, __m128i columns, bool two) {
    memcpy(dlxi_next_target(to), &columns, two ? 8 : DLXI_SEGMENT);
    if (two) _mm_storeh_pi((__m64 *)(void *)dlxi_next_target(to), _mm_castsi128_ps(columns));
}

/* Here the high segments hold the square to the right of the low ones. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_flat(dlxi_block b, bool listed, bool half, int size) {
    const int side = DLXI_SEGMENT / size;
    const int count = half ? side / 2 : side;
    /* Columns that share lines get a prefetch for each line. */
    const bool close = !listed && b.pitch > 0 && b.pitch < DLXI_LINE;
    const int64_t lines = close ? (b.pitch * 2 * side + DLXI_LINE - 1) / DLXI_LINE : side + side;
    int64_t rows[16];
    dlxi_list_rows(rows, &b, count);
    for (int64_t i = 0; i < b.layers.count; i++) {
        const dlxi_block layer = dlxi_layer_of(b, i);
        dlxi_targets to = dlxi_targets_from(&b, (uintptr_t)layer.out, 0, listed);
        for (int64_t at = 0; at < b.width * size; at += 32) {
            const dlxi_byte *in = layer.in + at;
            __m256i v[16];
            DLXI_OPAQUE(in);
            if (b.ahead != 0) {
                dlxi_targets spaced = to;
                if (close) spaced.pitch = DLXI_LINE;
                dlxi_prefetch_targets(spaced, b.ahead, lines);
            }
            DLXI_UNROLL
            for (int j = 0; j < count; j++) v[j] = dlxi_avx2_load_once(in + rows[j]);
            dlxi_avx2_interleave(v, count, size);
            DLXI_UNROLL
            for (int j = 0; j < count; j++)
                dlxi_avx2_store_columns(&to, _mm256_castsi256_si128(v[j]), half);
            DLXI_UNROLL
            for (int j = 0; j < count; j++)
                dlxi_avx2_store_columns(&to, _mm256_extracti128_si256(v[j], 1), half);
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose_flat(const dlxi_block *block) {
    if (block->columns != NULL)
        DLXI_FOR_SIZE(block->size, dlxi_avx2_flat, *block, true, false);
    else
        DLXI_FOR_SIDE(block->height, block->size, dlxi_avx2_flat, *block, false);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_dense(const dlxi_block *block, int height, int size) {
    const dlxi_block b = *block;
    int64_t rows[16];
    dlxi_list_rows(rows, &b, height);
    for (int64_t layer = 0; layer < b.layers.count; layer++)
        for (int64_t at = 0; at < b.width * size; at += 32) {
            const dlxi_byte *in = dlxi_layer_of(b, layer).in + at;
            DLXI_OPAQUE(in);
            dlxi_byte *low = dlxi_layer_of(b, layer).out + at * height;
            dlxi_byte *high = low + (int64_t)height * DLXI_SEGMENT;
            __m256i v[16];
            for (int64_t i = 0; (b.ahead != 0) && i < height; i += 2)
                dlxi_prefetch(low, b.ahead + i * 32);
            DLXI_UNROLL
            for (int i = 0; i < height; i++) v[i] = dlxi_avx2_load_once(in + rows[i]);
            dlxi_avx2_interleave(v, height, size);
            DLXI_UNROLL
            for (int64_t i = 0; i < height; i += 2) {
                dlxi_avx2_store(low + i * DLXI_SEGMENT,
                                _mm256_permute2x128_si256(v[i], v[i + 1], 0x20));
                dlxi_avx2_store(high + i * DLXI_SEGMENT,
                                _mm256_permute2x128_si256(v[i], v[i + 1], 0x31));
            }
        }
}

DLXI_AVX2 static void dlxi_avx2_zip(const dlxi_block *block) {
    DLXI_FOR_ZIP(block->height, block->size, dlxi_avx2_dense, block);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_elements(dlxi_block b, bool distant, int64_t size) {
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + dlxi_column_at(&b, column);
        for (int64_t row = 0; row < b.height; row++, out += size) {
            const dlxi_byte *in = b.in + (dlxi_row_at(&b, row) + column * b.stride);
            int64_t i = 0;
            for (; i + 64 <= size; i += 64) {
                if (distant) dlxi_prefetch(out, i + b.ahead);
                if (distant) dlxi_prefetch(in, i + DLXI_ELEMENTS_AHEAD * b.stride);
                dlxi_avx2_store(out + i, dlxi_avx2_load(in + i));
                dlxi_avx2_store(out + i + 32, dlxi_avx2_load(in + i + 32));
            }
            if (i == size) continue;
            if (distant) dlxi_prefetch(out, i + b.ahead);
            if (i + 32 < size) dlxi_avx2_store(out + i, dlxi_avx2_load(in + i));
            dlxi_avx2_store(out + size - 32, dlxi_avx2_load(in + size - 32));
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose_wide(const dlxi_block *block) {
    const int64_t size = block->size;
    if (block->ahead != 0)
        dlxi_avx2_elements(*block, true, size);
    else if (size == 32)
        dlxi_avx2_elements(*block, false, 32);
    else if (size == 64)
        dlxi_avx2_elements(*block, false, 64);
    else
        dlxi_avx2_elements(*block, false, size);
}

/* As dlxi_avx2_squares, between widening and narrowing. A load takes 16 bytes for 12, so the last
 * one of a row starts earlier. Two stores of 16 bytes overlap to write exactly 24. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_triples(dlxi_block b, int size) {
    const int side = (int)DLXI_TRIPLES / size;
    const __m256i widen = _mm256_broadcastsi128_si256(dlxi_load_segment(dlxi_widening(size)));
    const __m256i narrow = _mm256_broadcastsi128_si256(dlxi_load_segment(dlxi_narrowing(size)));
    const __m256i join = _mm256_setr_epi32(0, 1, 2, 4, 2, 4, 5, 6);
    for (int64_t next_row = 0; next_row < b.height; next_row += side + side) {
        const dlxi_block part =
            dlxi_rows_of(b, dlxi_min(next_row, b.height - side - side), side + side);
        int64_t rows[8];
        dlxi_list_rows(rows, &part, side + side);
        for (int64_t next = 0; next < b.width; next += side) {
            const int64_t column = dlxi_min(next, b.width - side);
            const int64_t at = dlxi_min(column * size, b.width * size - DLXI_SEGMENT);
            const __m256i picks =
                _mm256_add_epi8(widen, _mm256_set1_epi8((char)(column * size - at)));
            __m256i v[4];
            DLXI_UNROLL
            for (int i = 0; i < side; i++)
                v[i] = _mm256_shuffle_epi8(dlxi_avx2_load_segments(part.in + (rows[i] + at),
                                                                   part.in + (rows[side + i] + at)),
                                           picks);
            dlxi_avx2_interleave(v, side, size / 3 * 4);
            DLXI_UNROLL
            for (int i = 0; i < side; i++) {
                dlxi_byte *out = part.out + dlxi_column_at(&b, column + i);
                if (b.ahead != 0) dlxi_prefetch(out, b.ahead);
                const __m256i run =
                    _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(v[i], narrow), join);
                dlxi_store_segment(out, _mm256_castsi256_si128(run));
                dlxi_store_segment(out + 8, _mm256_extracti128_si256(run, 1));
            }
        }
    }
}

DLXI_AVX2 static void dlxi_avx2_transpose_triples(const dlxi_block *block) {
    if (block->size == 3)
        dlxi_avx2_triples(*block, 3);
    else
        dlxi_avx2_triples(*block, 6);
}

DLXI_AVX2 static void dlxi_avx2_splat(const dlxi_block *block) {
    const dlxi_block b = *block;
    const int64_t last = b.height * b.size - 32;
    for (int64_t column = 0; column < b.width; column++) {
        const __m256i v =
            _mm256_broadcastsi128_si256(dlxi_repeated(b.in + column * b.stride, b.size));
        dlxi_byte *out = b.out + column * b.pitch;
        dlxi_avx2_store(out, v);
        /* After the first store, the others are aligned, if the elements are. */
        int64_t at = 32 - (dlxi_line_offset(out) % 32 & -b.size);
        for (; at + 32 < last; at += 64) {
            if (b.ahead != 0) dlxi_prefetch(out, at + b.ahead);
            dlxi_avx2_store(out + at, v);
            dlxi_avx2_store(out + at + 32, v);
        }
        if (at < last) dlxi_avx2_store(out + at, v);
        dlxi_avx2_store(out + last, v);
    }
}

/* The shuffle that gives a store its bytes from a load. A pick that the load lacks is 16 or more
 * after the subtraction. The addition then sets its top bit, which makes that byte 0. */
DLXI_AVX2 DLXI_INLINE __m256i dlxi_avx2_picks(const dlxi_pattern *pattern, int store, int load) {
    const __m256i picks =
        _mm256_broadcastsi128_si256(dlxi_load_segment(pattern->picks + pattern->first_pick[store]));
    const __m256i first = _mm256_set1_epi8((char)pattern->first_loaded[load]);
    return _mm256_adds_epu8(_mm256_sub_epi8(picks, first), _mm256_set1_epi8(0x70));
}

/* A pattern in the form that the instructions take. */
typedef struct dlxi_avx2_pattern {
    __m256i picks[DLXI_MAX_STORES * DLXI_MAX_STORES];
    uintptr_t load_at[DLXI_MAX_LOADS];
    uintptr_t store_at[DLXI_MAX_STORES];
    uintptr_t src_stride; /* of a repeat */
    uintptr_t dst_stride;
    int64_t src_ahead;
    int64_t dst_ahead;
} dlxi_avx2_pattern;

/* Stores two repeats, of which the first is in the low segments. If `whole`, a repeat has one
 * segment for each strip, so the two make one store. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_store_repeats(const dlxi_avx2_pattern *p, uintptr_t out,
                                                   const __m256i *v, bool whole, int stores) {
    if (!whole && stores == 3 && p->dst_stride == UINT64_C(3) * DLXI_SEGMENT) { /* side by side */
        dlxi_byte *to = dlxi_pointer(out + p->store_at[0]);
        dlxi_avx2_store(to, _mm256_permute2x128_si256(v[0], v[1], 0x20));
        dlxi_avx2_store(to + 32, _mm256_blend_epi32(v[2], v[0], 0xf0));
        dlxi_avx2_store(to + 64, _mm256_permute2x128_si256(v[1], v[2], 0x31));
        return;
    }
    DLXI_UNROLL
    for (int i = 0; i < stores; i++)
        memcpy(dlxi_pointer(out + p->store_at[i]), &v[i], whole ? 32 : DLXI_SEGMENT);
    DLXI_UNROLL
    for (int i = 0; i < stores; i++)
        if (!whole)
            dlxi_store_segment(dlxi_pointer(out + p->dst_stride + p->store_at[i]),
                               _mm256_extracti128_si256(v[i], 1));
}

/* If `sparse`, each store takes its bytes from the load of the same number and the next. */
DLXI_AVX2 DLXI_INLINE void dlxi_avx2_two_repeats(const dlxi_avx2_pattern *p, uintptr_t out,
                                                 uintptr_t in, bool distant, bool whole,
                                                 bool sparse, int stores, int loads) {
    uintptr_t second = in + p->src_stride;
    __m256i v[DLXI_MAX_STORES];
    DLXI_OPAQUE(second);
    if (distant) {
        DLXI_UNROLL
        for (int i = 0; i < loads; i += 4)
            dlxi_prefetch(dlxi_pointer(in + p->load_at[i]), p->src_ahead);
        DLXI_UNROLL
        for (int i = 0; i < stores; i += whole ? 1 : 2)
            dlxi_prefetch(dlxi_pointer(out + p->store_at[i]), p->dst_ahead);
    }
    DLXI_UNROLL
    for (int i = 0; i < loads; i++) {
        const __m256i loaded = dlxi_avx2_load_segments(dlxi_pointer(in + p->load_at[i]),
                                                       dlxi_pointer(second + p->load_at[i]));
        DLXI_UNROLL
        for (int j = 0; j < stores; j++) {
            if (sparse && j != i && j != i - 1) continue;
            const __m256i picked = _mm256_shuffle_epi8(loaded, p->picks[j * loads + i]);
            v[j] = i == (sparse ? j : 0) ? picked : _mm256_or_si256(v[j], picked);
        }
    }
    dlxi_avx2_store_repeats(p, out, v, whole, stores);
}

DLXI_AVX2 DLXI_INLINE void dlxi_avx2_repeats(dlxi_block b, bool whole, bool sparse, int stores,
                                             int loads) {
    const dlxi_pattern *pattern = b.pattern;
    const dlxi_loop steps = {b.width, pattern->src_stride, pattern->dst_stride};
    const int64_t at_once = 2 * pattern->steps;
    const bool distant = pattern->src_ahead != 0 || b.ahead != 0; /* only then does it prefetch */
    /* A short loop has two versions, since testing `distant` would slow it. */
    const bool is_short = stores * loads <= 3;
    dlxi_avx2_pattern p;
    p.src_stride = (uintptr_t)(pattern->steps * pattern->src_stride);
    p.dst_stride = (uintptr_t)(pattern->steps * pattern->dst_stride);
    p.src_ahead = pattern->src_ahead;
    p.dst_ahead = b.ahead;
    DLXI_UNROLL
    for (int i = 0; i < stores * loads; i++) {
        p.picks[i] = dlxi_avx2_picks(pattern, i / loads, i % loads);
        p.load_at[i % loads] = (uintptr_t)pattern->load_at[i % loads];
        p.store_at[i / loads] = (uintptr_t)pattern->store_at[i / loads];
    }
    for (int64_t row = 0; row < b.height; row++) {
        dlxi_stepper at = dlxi_along_pattern(&b, row, steps, at_once);
        if (is_short && !distant) {
            DLXI_AT_EACH_PLACE(
                at, dlxi_avx2_two_repeats(&p, at.out, at.in, false, whole, sparse, stores, loads));
        } else {
            DLXI_AT_EACH_PLACE(at, dlxi_avx2_two_repeats(&p, at.out, at.in, is_short || distant,
                                                         whole, sparse, stores, loads));
        }
    }
}

/* Whether a pattern of 3 stores and 4 loads is sparse, as that for RGBA to RGB is. */
DLXI_AVX2 DLXI_INLINE bool dlxi_avx2_is_sparse(const dlxi_pattern *pattern) {
    int unused = -1;
    DLXI_UNROLL
    for (int store = 0; store < 3; store++)
        unused &= _mm256_movemask_epi8(dlxi_avx2_picks(pattern, store, (store + 2) % 4)) &
                  _mm256_movemask_epi8(dlxi_avx2_picks(pattern, store, (store + 3) % 4));
    return unused == -1;
}

DLXI_AVX2 static void dlxi_avx2_shuffle(const dlxi_block *block) {
    const dlxi_pattern *pattern = block->pattern;
    const bool whole = pattern->steps * pattern->dst_stride == DLXI_SEGMENT;
#define DLXI_CASE(stores, loads)                                                                   \
    case DLXI_SHUFFLE(stores, loads):                                                              \
        if (whole || (stores) == 1)                                                                \
            dlxi_avx2_repeats(*block, true, false, stores, loads);                                 \
        else if ((stores) == 3 && (loads) == 4 && dlxi_avx2_is_sparse(pattern))                    \
            dlxi_avx2_repeats(*block, false, true, 3, 4);                                          \
        else                                                                                       \
            dlxi_avx2_repeats(*block, false, false, stores, loads);                                \
        break;
    switch (DLXI_SHUFFLE(pattern->stores, pattern->loads)) {
        DLXI_EACH_SHUFFLE(DLXI_CASE)
    default: DLX_ASSERT(false);
    }
#undef DLXI_CASE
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

DLXI_AVX2 static void dlxi_avx2_stream_columns(const dlxi_block *block, bool bools) {
    const dlxi_block b = *block;
    const __m256i most = _mm256_set1_epi8(bools ? 1 : -1);
    const __m256i index = _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908,
                                             0x1716151413121110, 0x1f1e1d1c1b1a1918);
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const int64_t early = dlxi_line_offset(out);
        const int64_t shift = early % 32;
        const int64_t *rows = b.rows - early / 32;
        const dlxi_byte *in = b.in + column * b.stride - shift;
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

static const dlxi_isa dlxi_avx2 = {
    DLXI_SET(name, "avx2"),
    DLXI_SET(needs, DLXI_CPU_SSE2 | DLXI_CPU_AVX2),
    DLXI_SET(vector, 32),
    DLXI_SET(narrower, &dlxi_sse2),
    DLXI_SET(transpose, dlxi_avx2_transpose),
    DLXI_SET(transpose_flat, dlxi_avx2_transpose_flat),
    DLXI_SET(transpose_lines, NULL),
    DLXI_SET(exchange, NULL),
    DLXI_SET(zip, dlxi_avx2_zip),
    DLXI_SET(gather, dlxi_sse2_gather),
    DLXI_SET(splat, dlxi_avx2_splat),
    DLXI_SET(transpose_wide, dlxi_avx2_transpose_wide),
    DLXI_SET(transpose_triples, dlxi_avx2_transpose_triples),
    DLXI_SET(shuffle, dlxi_avx2_shuffle),
    DLXI_SET(permute, NULL),
    DLXI_SET(normalise, dlxi_avx2_normalise),
    DLXI_SET(scan, dlxi_avx2_scan),
    DLXI_SET(stream, dlxi_avx2_stream),
    DLXI_SET(stream_columns, dlxi_avx2_stream_columns),
    DLXI_SET(fence, dlxi_sse2_fence),
};
#endif

/* ---- src/cpu/kernels/avx512.h ---------------------------------------------------------------- */

/* AVX-512 kernels, for the CPUs that can permute the bytes of a whole line (VBMI): Intel's from Ice
 * Lake on, and AMD's from Zen 4 on. The rest of the table is AVX2's. */

/* The compilers that are known to have the instructions. */
#if defined(DLXI_HAS_AVX2) && defined(__x86_64__) && DLXI_GNU && !defined(__CUDACC__) &&           \
    !defined(DLXI_INTRINSICS_NEED_FLAGS) &&                                                        \
    (defined(__clang__) ? __clang_major__ >= 7 : __GNUC__ >= 8)
#define DLXI_HAS_AVX512
#include <immintrin.h>

/* g++ 12 warns about the undefined vectors in its own intrinsics (GCC bug 105593). */
#if defined(__cplusplus) && !defined(__clang__) && __GNUC__ == 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#define DLXI_AVX512 DLXI_TARGET("avx2,avx512f,avx512bw,avx512vbmi")

/* Interleaves the low halves of each segment of `a` and `b`, or the high ones. */
DLXI_AVX512 DLXI_INLINE __m512i dlxi_avx512_pair(__m512i a, __m512i b, bool high, int size) {
    if (size == 1) return high ? _mm512_unpackhi_epi8(a, b) : _mm512_unpacklo_epi8(a, b);
    if (size == 2) return high ? _mm512_unpackhi_epi16(a, b) : _mm512_unpacklo_epi16(a, b);
    if (size == 4) return high ? _mm512_unpackhi_epi32(a, b) : _mm512_unpacklo_epi32(a, b);
    return high ? _mm512_unpackhi_epi64(a, b) : _mm512_unpacklo_epi64(a, b);
}

DLXI_DEFINE_INTERLEAVE(DLXI_AVX512, dlxi_avx512_interleave, __m512i, dlxi_avx512_pair)

/* Transposes a line's worth of rows, which gives a line for each of dlxi_line_columns(size). With
 * small elements, a vector holds four squares that lie above each other. With larger ones, each
 * half holds two that lie side by side, so they have to be sorted by column afterwards. */
DLXI_AVX512 DLXI_INLINE void dlxi_avx512_squares(__m512i *lines, const dlxi_byte *in,
                                                 const int64_t *rows, int size) {
    const int side = DLXI_SEGMENT / size;
    if (size < 4) {
        DLXI_UNROLL
        for (int i = 0; i < side; i++) {
            __m512i v =
                _mm512_castsi256_si512(dlxi_avx2_load_segments(in + rows[i], in + rows[side + i]));
            v = _mm512_mask_broadcast_i32x4(v, 0x0f00, dlxi_load_segment(in + rows[2 * side + i]));
            lines[i] =
                _mm512_mask_broadcast_i32x4(v, 0xf000, dlxi_load_segment(in + rows[3 * side + i]));
        }
        dlxi_avx512_interleave(lines, side, size);
        return;
    }
    const __m512i left = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
    const __m512i right = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
    __m512i v[8];
    DLXI_UNROLL
    for (int i = 0; i < 2 * side; i++)
        v[i] = _mm512_inserti64x4(_mm512_castsi256_si512(dlxi_avx2_load(in + rows[i])),
                                  dlxi_avx2_load(in + rows[2 * side + i]), 1);
    dlxi_avx512_interleave(v, side, size);
    dlxi_avx512_interleave(v + side, side, size);
    DLXI_UNROLL
    for (int i = 0; i < side; i++) {
        lines[i] = _mm512_permutex2var_epi64(v[i], left, v[side + i]);
        lines[side + i] = _mm512_permutex2var_epi64(v[i], right, v[side + i]);
    }
}

/* Moves the rows at hand. The last columns overlap those before. */
DLXI_AVX512 DLXI_INLINE void dlxi_avx512_across(const dlxi_block *b, dlxi_stepper at,
                                                const int64_t *rows, bool listed, int size) {
    const int count = dlxi_line_columns(size);
    const int64_t last = b->width - count;
    const __mmask64 stored = UINT64_MAX >> (DLXI_LINE - at.at_once * size);
    for (int64_t column = 0;; column = dlxi_min(column + count, last)) {
        dlxi_targets to = dlxi_targets_from(b, at.out, column, listed);
        const dlxi_byte *in = dlxi_pointer(at.in) + column * size;
        __m512i lines[16];
        DLXI_OPAQUE(in);
        if (b->ahead != 0) dlxi_prefetch_targets(to, b->ahead, count);
        dlxi_avx512_squares(lines, in, rows, size);
        DLXI_UNROLL
        for (int i = 0; i < count; i++)
            _mm512_mask_storeu_epi8(dlxi_next_target(&to), stored, lines[i]);
        if (column == last) break;
    }
}

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_lines(dlxi_block b, bool listed, int size) {
    int64_t first[64];
    dlxi_list_rows(first, &b, 64 / size);
    for (int64_t layer = 0; layer < b.layers.count; layer++) {
        dlxi_stepper at = dlxi_down_rows(&b, layer, dlxi_min(b.height, 64 / size), size);
        DLXI_AT_EACH_PLACE(
            at, dlxi_avx512_across(&b, at, dlxi_rows_at_hand(&b, &at, first), listed, size));
    }
}

DLXI_AVX512 static void dlxi_avx512_transpose_lines(const dlxi_block *block) {
    DLXI_FOR_TARGETS(dlxi_avx512_lines, block);
}

/* Planes become pixels, or the reverse, in an exchange among 8 or 16 vectors. On one side, each
 * vector is a line of a plane. On the other, it is some whole pixels. Each vector of one side has
 * an equal share of bytes for each vector of the other, and interleaving the vectors delivers
 * those.
 *
 * This is one of the two sides. */
typedef struct dlxi_exchange_side {
    int64_t vectors; /* that are loaded or stored, which is more than half; the rest are padding */
    int64_t at[16];  /* their offsets */
    __mmask64 mask;
    int64_t ahead;              /* how far beyond each to prefetch */
    dlxi_byte picks[DLXI_LINE]; /* permutes a vector after its load, or before its store */
} dlxi_exchange_side;

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_exchange_once(const dlxi_exchange_side *from,
                                                       const dlxi_exchange_side *to,
                                                       dlxi_stepper at, int count) {
    const __m512i before = _mm512_loadu_si512(from->picks);
    const __m512i after = _mm512_loadu_si512(to->picks);
    __m512i v[16];
    DLXI_UNROLL
    for (int i = 0; i < count; i++) {
        v[i] = before;
        if (i > count / 2 && i >= from->vectors) continue;
        const dlxi_byte *in = dlxi_pointer(at.in) + from->at[i];
        dlxi_prefetch(in, from->ahead);
        v[i] = _mm512_permutexvar_epi8(before, _mm512_maskz_loadu_epi8(from->mask, in));
    }
    dlxi_avx512_interleave(v, count, DLXI_SEGMENT / count);
    DLXI_UNROLL
    for (int i = 0; i < count; i++) {
        if (i > count / 2 && i >= to->vectors) continue;
        dlxi_byte *out = dlxi_pointer(at.out) + to->at[i];
        if (to->ahead != 0) dlxi_prefetch(out, to->ahead);
        _mm512_mask_storeu_epi8(out, to->mask, _mm512_permutexvar_epi8(after, v[i]));
    }
}

/* Interleaving moves pieces of 16 / count bytes, and keeps each in its segment. So the picks before
 * it spread each share over the four segments, and the picks after it collect the shares. In the
 * pixels, the picks for padding are overwritten by those for the next pixel, or are masked. */
DLXI_INLINE void dlxi_pick_shares(dlxi_exchange_side *planes, dlxi_exchange_side *pixels,
                                  bool to_pixels, int64_t size, int count) {
    const int64_t piece = DLXI_SEGMENT / count;
    const int64_t share = DLXI_LINE / count;
    for (int64_t byte = 0; byte < share; byte++) {
        const int64_t in_first_plane = (byte & -size) * planes->vectors + (byte & (size - 1));
        DLXI_UNROLL
        for (int i = 0; i < count; i++) {
            const int64_t spread = byte / piece * DLXI_SEGMENT + i * piece + byte % piece;
            const int64_t in_plane = i * share + byte;
            const int64_t in_pixels = in_first_plane + i * size;
            if (to_pixels) {
                planes->picks[spread] = (dlxi_byte)in_plane;
                pixels->picks[in_pixels] = (dlxi_byte)spread;
            } else {
                pixels->picks[spread] = (dlxi_byte)in_pixels;
                planes->picks[in_plane] = (dlxi_byte)spread;
            }
        }
    }
}

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_exchange_among(dlxi_block b, bool to_pixels, int count) {
    const int64_t channels = to_pixels ? b.height : b.width;
    const int64_t bytes = channels * (DLXI_LINE / count); /* of the pixels in a vector */
    dlxi_exchange_side planes = {channels, {0}, UINT64_MAX, DLXI_FAIR_RUN, {0}};
    dlxi_exchange_side pixels = {
        count, {0}, UINT64_MAX >> (DLXI_LINE - bytes), DLXI_SHORT_RUN, {0}};
    dlxi_exchange_side *from = to_pixels ? &planes : &pixels;
    dlxi_exchange_side *to = to_pixels ? &pixels : &planes;
    to->ahead = b.ahead;
    for (int i = 0; i < channels; i++)
        planes.at[i] = to_pixels ? dlxi_row_at(&b, i) : dlxi_column_at(&b, i);
    for (int i = 0; i < count; i++) pixels.at[i] = i * bytes;
    dlxi_pick_shares(&planes, &pixels, to_pixels, b.size, count);
    const dlxi_loop across = {b.width, b.size, b.pitch};
    const dlxi_loop down = {b.height, b.row_stride, b.size};
    for (int64_t i = 0; i < b.layers.count; i++) {
        const dlxi_block layer = dlxi_layer_of(b, i);
        dlxi_stepper at = {(uintptr_t)layer.out, (uintptr_t)layer.in, to_pixels ? across : down,
                           dlxi_elements_in(DLXI_LINE, b.size)};
        DLXI_AT_EACH_PLACE(at, dlxi_avx512_exchange_once(from, to, at, count));
    }
}

DLXI_AVX512 static void dlxi_avx512_exchange(const dlxi_block *block) {
    const bool to_pixels = dlxi_makes_pixels(block);
    const bool few = dlxi_exchanged_vectors(to_pixels ? block->height : block->width) == 8;
    if (to_pixels && few)
        dlxi_avx512_exchange_among(*block, true, 8);
    else if (to_pixels)
        dlxi_avx512_exchange_among(*block, true, 16);
    else if (few)
        dlxi_avx512_exchange_among(*block, false, 8);
    else
        dlxi_avx512_exchange_among(*block, false, 16);
}

/* It does not prefetch the destination, and leaves that case to AVX2. */
DLXI_AVX512 static void dlxi_avx512_splat(const dlxi_block *block) {
    const dlxi_block b = *block;
    const int64_t bytes = b.height * b.size;
    if (bytes <= DLXI_LINE || b.ahead != 0) {
        dlxi_avx2_splat(block);
        return;
    }
    const __m128i index = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m512i picks =
        _mm512_broadcast_i32x4(_mm_and_si128(index, _mm_set1_epi8((char)(b.size - 1))));
    const bool aligns = bytes >= DLXI_ALIGNED_VECTORS * DLXI_MAX_VECTOR; /* after the first store */
    const __mmask64 element = (UINT64_C(1) << b.size) - 1;
    for (int64_t column = 0; column < b.width; column++) {
        dlxi_byte *out = b.out + column * b.pitch;
        const __m512i v = _mm512_permutexvar_epi8(
            picks, _mm512_maskz_loadu_epi8(element, b.in + column * b.stride));
        _mm512_storeu_si512(out, v);
        const int64_t early = aligns ? dlxi_line_offset(out) & -b.size : 0;
        for (int64_t at = DLXI_LINE - early; at < bytes - DLXI_LINE; at += DLXI_LINE)
            _mm512_storeu_si512(out + at, v);
        _mm512_storeu_si512(out + bytes - DLXI_LINE, v);
    }
}

/* The steps of `unit` bytes that lead from `out` to the start of a line, if any do: from 1 to
 * the least number that makes whole lines. */
DLXI_INLINE int64_t dlxi_steps_to_line(const dlxi_byte *out, int64_t unit) {
    const int64_t most = DLXI_LINE >> dlxi_trailing_zeros((uint64_t)(unit | DLXI_LINE));
    const int64_t odd = unit * most / DLXI_LINE;   /* unit is this times a power of two */
    const int64_t inverse = odd * (2 - odd * odd); /* odd * inverse is 1, modulo 64 */
    const int64_t distance = (DLXI_LINE - dlxi_line_offset(out)) * most / DLXI_LINE;
    return ((distance * inverse - 1) & (most - 1)) + 1;
}

/* An instruction picks from one vector or two. With more loads, two results are blended, and
 * `later` marks the bytes of the second. */
DLXI_AVX512 DLXI_INLINE __m512i dlxi_avx512_pick(const __m512i *v, __m512i picks, __m512i later,
                                                 int loads) {
    if (loads == 1) return _mm512_permutexvar_epi8(picks, v[0]);
    const __m512i low = _mm512_permutex2var_epi8(v[0], picks, v[1]);
    if (loads == 2) return low;
    const __m512i high = loads == 3 ? _mm512_permutexvar_epi8(picks, v[2])
                                    : _mm512_permutex2var_epi8(v[2], picks, v[3]);
    return _mm512_ternarylogic_epi32(low, high, later, 0xd8); /* later ? high : low */
}

/* A pattern in the form that the instructions take. */
typedef struct dlxi_avx512_pattern {
    __m512i picks[DLXI_MAX_STORES];
    __m512i later[DLXI_MAX_STORES];
    __mmask64 loaded[DLXI_MAX_MASKED_LOADS];
    __mmask64 stored;
    int64_t load_at[DLXI_MAX_MASKED_LOADS];
    int64_t store_at[DLXI_MAX_STORES];
    int64_t stores;
    int64_t src_ahead;
    int64_t dst_ahead;
    bool stream;
} dlxi_avx512_pattern;

/* Does one repeat. Only if `distant` does it prefetch, and stream where that is asked. */
DLXI_AVX512 DLXI_INLINE void dlxi_avx512_repeat(const dlxi_avx512_pattern *p, uintptr_t out,
                                                uintptr_t in, bool distant, int most_stores,
                                                int loads) {
    __m512i v[DLXI_MAX_MASKED_LOADS];
    DLXI_UNROLL
    for (int i = 0; i < loads; i++) {
        const dlxi_byte *from = dlxi_pointer(in + (uintptr_t)p->load_at[i]);
        if (distant) dlxi_prefetch(from, p->src_ahead);
        v[i] = _mm512_maskz_loadu_epi8(p->loaded[i], from);
    }
    DLXI_UNROLL
    for (int i = 0; i < most_stores; i++) {
        if (i > 0 && i >= p->stores) continue;
        dlxi_byte *to = dlxi_pointer(out + (uintptr_t)p->store_at[i]);
        const __m512i line = dlxi_avx512_pick(v, p->picks[i], p->later[i], loads);
        if (distant && p->stream && dlxi_line_offset(to) == 0) {
            _mm512_stream_si512((__m512i *)(void *)to, line);
        } else {
            if (distant) dlxi_prefetch(to, p->dst_ahead);
            _mm512_mask_storeu_epi8(to, p->stored, line);
        }
    }
}

/* Whether each load of a row would come just after a store whose address has the same low bits. The
 * CPU takes those for the same address, and waits. */
DLXI_INLINE bool dlxi_loads_follow_stores(const dlxi_stepper *row) {
    const uintptr_t lead = (row->out - row->in) % DLXI_WAY_BYTES;
    return row->left.src_stride == row->left.dst_stride && lead > DLXI_SEGMENT &&
           lead <= DLXI_FAIR_RUN;
}

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_rows(dlxi_block b, const dlxi_avx512_pattern *p,
                                              bool distant, int most_stores, int loads) {
    const dlxi_loop steps = {b.width, b.pattern->src_stride, b.pattern->dst_stride};
    const dlxi_loop backward = {steps.count, -steps.dst_stride, -steps.dst_stride};
    const int64_t at_once = b.pattern->steps;
    const bool aligns = p->stored == UINT64_MAX && steps.count * steps.dst_stride >= DLXI_LONG_RUN;
    for (int64_t row = 0; row < b.height; row++) {
        dlxi_stepper at = dlxi_along_pattern(&b, row, steps, at_once);
        if (!p->stream && dlxi_loads_follow_stores(&at)) {
            dlxi_step(&at, steps.count - at_once);
            at.left = backward;
        } else if (aligns) { /* the second repeat overlaps the first, and starts a line */
            dlxi_avx512_repeat(p, at.out, at.in, false, most_stores, loads);
            dlxi_step(&at, dlxi_steps_to_line(dlxi_pointer(at.out), steps.dst_stride));
        }
        DLXI_AT_EACH_PLACE(at, dlxi_avx512_repeat(p, at.out, at.in, distant, most_stores, loads));
    }
}

DLXI_AVX512 DLXI_INLINE void dlxi_avx512_loads(const dlxi_block *block,
                                               const dlxi_avx512_pattern *p, int loads) {
    if (p->stream || p->dst_ahead != 0 || p->src_ahead != 0)
        dlxi_avx512_rows(*block, p, true, DLXI_MAX_STORES, loads);
    else if (p->stores > 1)
        dlxi_avx512_rows(*block, p, false, DLXI_MAX_STORES, loads);
    else
        dlxi_avx512_rows(*block, p, false, 1, loads);
}

DLXI_AVX512 static void dlxi_avx512_permute(const dlxi_block *block) {
    const dlxi_pattern *pattern = block->pattern;
    dlxi_avx512_pattern p;
    DLXI_UNROLL
    for (int64_t i = 0; i < DLXI_MAX_MASKED_LOADS; i++) {
        p.loaded[i] = _mm512_movepi8_mask(_mm512_loadu_si512(pattern->loaded + i * DLXI_LINE));
        p.load_at[i] = pattern->load_at[i];
    }
    DLXI_UNROLL
    for (int64_t i = 0; i < DLXI_MAX_STORES; i++) {
        p.store_at[i] = pattern->store_at[i];
        p.picks[i] = _mm512_loadu_si512(pattern->picks + pattern->first_pick[i]);
        p.later[i] = _mm512_movm_epi8(_mm512_movepi8_mask(p.picks[i]));
    }
    p.stored = UINT64_MAX >> (DLXI_LINE - pattern->store_bytes);
    p.dst_ahead = block->ahead;
    p.stores = pattern->stores;
    p.src_ahead = pattern->src_ahead;
    p.stream = pattern->stream;
    switch (pattern->loads) {
    case 1: dlxi_avx512_loads(block, &p, 1); break;
    case 2: dlxi_avx512_loads(block, &p, 2); break;
    case 3: dlxi_avx512_loads(block, &p, 3); break;
    default: dlxi_avx512_loads(block, &p, 4); break;
    }
}

static const dlxi_isa dlxi_avx512 = {
    DLXI_SET(name, "avx512"),
    DLXI_SET(needs, DLXI_CPU_SSE2 | DLXI_CPU_AVX2 | DLXI_CPU_AVX512),
    DLXI_SET(vector, 32),
    DLXI_SET(narrower, &dlxi_sse2),
    DLXI_SET(transpose, dlxi_avx2_transpose),
    DLXI_SET(transpose_flat, dlxi_avx2_transpose_flat),
    DLXI_SET(transpose_lines, dlxi_avx512_transpose_lines),
    DLXI_SET(exchange, dlxi_avx512_exchange),
    DLXI_SET(zip, dlxi_avx2_zip),
    DLXI_SET(gather, dlxi_sse2_gather),
    DLXI_SET(splat, dlxi_avx512_splat),
    DLXI_SET(transpose_wide, dlxi_avx2_transpose_wide),
    DLXI_SET(transpose_triples, dlxi_avx2_transpose_triples),
    DLXI_SET(shuffle, dlxi_avx2_shuffle),
    DLXI_SET(permute, dlxi_avx512_permute),
    DLXI_SET(normalise, dlxi_avx2_normalise),
    DLXI_SET(scan, dlxi_avx2_scan),
    DLXI_SET(stream, dlxi_avx2_stream),
    DLXI_SET(stream_columns, dlxi_avx2_stream_columns),
    DLXI_SET(fence, dlxi_sse2_fence),
};

#if defined(__cplusplus) && !defined(__clang__) && __GNUC__ == 12
#pragma GCC diagnostic pop
#endif
#endif

/* ---- src/cpu/kernels/neon.h ------------------------------------------------------------------ */

/* NEON kernels, for AArch64, besides those of segments.h. */

#ifdef DLXI_NEON
/* A load takes 16 bytes for 12, so the last one of a row starts earlier. */
DLXI_INLINE void dlxi_neon_triples(dlxi_block b, int size) {
    const int side = (int)DLXI_TRIPLES / size;
    const uint8x16_t widen = vld1q_u8(dlxi_widening(size));
    const uint8x16_t narrow = vld1q_u8(dlxi_narrowing(size));
    for (int64_t next_row = 0; next_row < b.height; next_row += side) {
        const int64_t row = dlxi_min(next_row, b.height - side);
        for (int64_t next = 0; next < b.width; next += side) {
            const int64_t column = dlxi_min(next, b.width - side);
            const int64_t at = dlxi_min(column * size, b.width * size - DLXI_SEGMENT);
            const uint8x16_t picks = vaddq_u8(widen, vdupq_n_u8((uint8_t)(column * size - at)));
            uint8x16_t v[4];
            DLXI_UNROLL
            for (int i = 0; i < side; i++)
                v[i] = vqtbl1q_u8(vld1q_u8(b.in + (dlxi_row_at(&b, row + i) + at)), picks);
            dlxi_interleave(v, side, size / 3 * 4);
            DLXI_UNROLL
            for (int i = 0; i < side; i++) {
                dlxi_byte *out = b.out + dlxi_column_at(&b, column + i) + row * size;
                const uint8x16_t run = vqtbl1q_u8(v[i], narrow);
                vst1_u8(out, vget_low_u8(run));
                vst1_u8(out + 4, vget_low_u8(vextq_u8(run, run, 4)));
            }
        }
    }
}

static void dlxi_neon_transpose_triples(const dlxi_block *block) {
    if (block->size == 3)
        dlxi_neon_triples(*block, 3);
    else
        dlxi_neon_triples(*block, 6);
}

/* A pick that a load lacks is 16 or more after the subtraction, and then leaves its byte alone. */
DLXI_INLINE void dlxi_neon_repeats(const dlxi_block *block, int stores, int loads) {
    const dlxi_block b = *block;
    const dlxi_pattern *pattern = b.pattern;
    uint8x16_t picks[DLXI_MAX_STORES * DLXI_MAX_STORES];
    DLXI_UNROLL
    for (int i = 0; i < stores * loads; i++)
        picks[i] = vsubq_u8(vld1q_u8(pattern->picks + pattern->first_pick[i / loads]),
                            vdupq_n_u8(pattern->first_loaded[i % loads]));
    for (int64_t row = 0; row < b.height; row++) {
        for (int64_t next = 0; next < b.width; next += pattern->steps) {
            const int64_t step = dlxi_min(next, b.width - pattern->steps);
            const dlxi_byte *in = b.in + (row * b.stride + step * pattern->src_stride);
            dlxi_byte *out = b.out + (row * b.pitch + step * pattern->dst_stride);
            uint8x16_t loaded[DLXI_MAX_LOADS];
            DLXI_UNROLL
            for (int i = 0; i < loads; i++) loaded[i] = vld1q_u8(in + pattern->load_at[i]);
            DLXI_UNROLL
            for (int j = 0; j < stores; j++) {
                uint8x16_t v = vdupq_n_u8(0);
                DLXI_UNROLL
                for (int i = 0; i < loads; i++) v = vqtbx1q_u8(v, loaded[i], picks[j * loads + i]);
                vst1q_u8(out + pattern->store_at[j], v);
            }
        }
    }
}

static void dlxi_neon_shuffle(const dlxi_block *block) {
#define DLXI_CASE(stores, loads)                                                                   \
    case DLXI_SHUFFLE(stores, loads): dlxi_neon_repeats(block, stores, loads); break;
    switch (DLXI_SHUFFLE(block->pattern->stores, block->pattern->loads)) {
        DLXI_EACH_SHUFFLE(DLXI_CASE)
    default: DLX_ASSERT(false);
    }
#undef DLXI_CASE
}

static void dlxi_neon_normalise(dlxi_byte *out, const dlxi_byte *in, int64_t bytes) {
    for (int64_t i = 0; i < bytes; i += DLXI_SEGMENT)
        vst1q_u8(out + i, vminq_u8(vld1q_u8(in + i), vdupq_n_u8(1)));
}

static bool dlxi_neon_scan(const dlxi_byte *in, int64_t bytes) {
    uint8x16_t seen = vdupq_n_u8(0);
    for (int64_t i = 0; i < bytes; i += DLXI_SEGMENT) seen = vorrq_u8(seen, vld1q_u8(in + i));
    return vmaxvq_u8(seen) <= 1;
}

/* Ordinary stores: Arm's cores notice a run of whole lines, and stream it by themselves. */
static void dlxi_neon_stream(dlxi_byte *out, const dlxi_byte *in, int64_t bytes, bool bools,
                             dlxi_ahead ahead) {
    const uint8x16_t most = vdupq_n_u8(bools ? 1 : 255);
    for (int64_t line = 0; line < bytes; line += DLXI_LINE) {
        dlxi_prefetch_ahead(ahead, (int64_t)((uint64_t)line / DLXI_LINE));
        DLXI_UNROLL
        for (int i = 0; i < DLXI_LINE; i += DLXI_SEGMENT)
            vst1q_u8(out + line + i, vminq_u8(vld1q_u8(in + line + i), most));
    }
}

static const dlxi_isa dlxi_neon = {
    DLXI_SET(name, "neon"),
    DLXI_SET(needs, DLXI_CPU_NEON),
    DLXI_SET(vector, DLXI_SEGMENT),
    DLXI_SET(narrower, NULL),
    DLXI_SET(transpose, dlxi_segment_transpose),
    DLXI_SET(transpose_flat, dlxi_segment_transpose),
    DLXI_SET(transpose_lines, NULL),
    DLXI_SET(exchange, NULL),
    DLXI_SET(zip, dlxi_segment_zip),
    DLXI_SET(gather, dlxi_scalar_transpose),
    DLXI_SET(splat, dlxi_segment_splat),
    DLXI_SET(transpose_wide, dlxi_scalar_transpose),
    DLXI_SET(transpose_triples, dlxi_neon_transpose_triples),
    DLXI_SET(shuffle, dlxi_neon_shuffle),
    DLXI_SET(permute, NULL),
    DLXI_SET(normalise, dlxi_neon_normalise),
    DLXI_SET(scan, dlxi_neon_scan),
    DLXI_SET(stream, dlxi_neon_stream),
    DLXI_SET(stream_columns, NULL),
    DLXI_SET(fence, dlxi_scalar_fence),
};
#endif

/* The tables of this build, the best one last. */
static const dlxi_isa *const dlxi_isas[] = {
    &dlxi_scalar,
#ifdef DLXI_X86
    &dlxi_sse2,
#endif
#ifdef DLXI_HAS_AVX2
    &dlxi_avx2,
#endif
#ifdef DLXI_HAS_AVX512
    &dlxi_avx512,
#endif
#ifdef DLXI_NEON
    &dlxi_neon,
#endif
};

/* The tests define this, to run each table in turn, and the plans for other CPUs. */
#ifndef DLXI_FEATURES
#define DLXI_FEATURES dlxi_cpu_features()
#endif

DLXI_INLINE const dlxi_isa *dlxi_best_isa(void) {
    const unsigned features = DLXI_FEATURES;
    size_t best = DLXI_COUNT(dlxi_isas) - 1;
    while (best > 0 && (dlxi_isas[best]->needs & ~features) != 0) best--;
    return dlxi_isas[best];
}

/* ---- src/cpu/plan.h -------------------------------------------------------------------------- */

/* The plan of a copy on the CPU. It holds every decision: planner/ makes it without touching an
 * element, and execute.h and routes/ carry it out. docs/architecture.md follows one in full. */

/* ---- src/cpu/kernels/choice.h ---------------------------------------------------------------- */

/* The table of kernels, and the one function that chooses among them. */

/* How a kernel goes through its block. */
typedef enum dlxi_order {
    DLXI_IN_TURN,   /* it finishes one row or column before the next */
    DLXI_AT_ONCE,   /* it works on many rows and columns together */
    DLXI_BY_PATTERN /* as block->pattern says. No other kernel gets a block that has one. */
} dlxi_order;

typedef struct dlxi_kernel {
    const char *name;
    dlxi_order order;
    bool (*accepts)(const dlxi_block *block, const dlxi_isa *isa);
    /* The next three are for a block that it accepts. */
    dlxi_granule (*granule)(const dlxi_block *block, const dlxi_isa *isa);
    /* Adds the work for one layer to *work. */
    void (*count)(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa);
    void (*move)(const dlxi_block *block, const dlxi_isa *isa);
} dlxi_kernel;

/* Of two that cost the same, the earlier is chosen. */
static const dlxi_kernel dlxi_kernels[] = {
    /* One element at a time; it takes any block. */
    {DLXI_SET(name, "elements"), DLXI_SET(order, DLXI_IN_TURN), DLXI_SET(accepts, dlxi_takes_any),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_elements),
     DLXI_SET(move, dlxi_move_elements)},
    /* The same, for sizes that are no power of two. Each element gets one wider load and store. */
    {DLXI_SET(name, "padded"), DLXI_SET(order, DLXI_IN_TURN), DLXI_SET(accepts, dlxi_can_pad),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_padded),
     DLXI_SET(move, dlxi_move_padded)},
    /* The same, for elements of a vector or more. */
    {DLXI_SET(name, "wide"), DLXI_SET(order, DLXI_IN_TURN),
     DLXI_SET(accepts, dlxi_has_wide_elements), DLXI_SET(granule, dlxi_one_element),
     DLXI_SET(count, dlxi_count_wide), DLXI_SET(move, dlxi_move_wide)},
    /* One row of elements of 4 or 8 bytes, with any stride. */
    {DLXI_SET(name, "gather"), DLXI_SET(order, DLXI_IN_TURN), DLXI_SET(accepts, dlxi_can_gather),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_gather),
     DLXI_SET(move, dlxi_gather)},
    /* Each column is one element, repeated. */
    {DLXI_SET(name, "splat"), DLXI_SET(order, DLXI_IN_TURN), DLXI_SET(accepts, dlxi_can_splat),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_splat),
     DLXI_SET(move, dlxi_splat)},
    /* A few contiguous rows, interleaved into one run. */
    {DLXI_SET(name, "zip"), DLXI_SET(order, DLXI_AT_ONCE), DLXI_SET(accepts, dlxi_can_zip),
     DLXI_SET(granule, dlxi_flat_granule), DLXI_SET(count, dlxi_count_zip),
     DLXI_SET(move, dlxi_zip)},
    /* Contiguous rows, in squares of a segment. */
    {DLXI_SET(name, "transpose"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_can_transpose), DLXI_SET(granule, dlxi_square_granule),
     DLXI_SET(count, dlxi_count_squares), DLXI_SET(move, dlxi_transpose)},
    /* The same, along the rows of a flat block: planes to pixels. */
    {DLXI_SET(name, "few_rows"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_suits_few_rows), DLXI_SET(granule, dlxi_flat_granule),
     DLXI_SET(count, dlxi_count_few_rows), DLXI_SET(move, dlxi_move_few_rows)},
    /* The same, for many matrices whose sides are both shorter than a segment. */
    {DLXI_SET(name, "tiny"), DLXI_SET(order, DLXI_AT_ONCE), DLXI_SET(accepts, dlxi_has_tiny_layers),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_tiny),
     DLXI_SET(move, dlxi_move_tiny)},
    /* Contiguous rows, with a store for each line. */
    {DLXI_SET(name, "lines"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_can_transpose_lines), DLXI_SET(granule, dlxi_line_granule),
     DLXI_SET(count, dlxi_count_lines), DLXI_SET(move, dlxi_move_lines)},
    /* 5 to 16 planes to pixels, or back, with a line of each plane at a time. */
    {DLXI_SET(name, "exchange"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_can_exchange), DLXI_SET(granule, dlxi_exchange_granule),
     DLXI_SET(count, dlxi_count_exchange), DLXI_SET(move, dlxi_move_exchanged)},
    /* Contiguous rows of elements of 3 or 6 bytes. */
    {DLXI_SET(name, "triples"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_can_transpose_triples), DLXI_SET(granule, dlxi_triple_granule),
     DLXI_SET(count, dlxi_count_triples), DLXI_SET(move, dlxi_move_triples)},
    /* A pattern of segments. */
    {DLXI_SET(name, "shuffle"), DLXI_SET(order, DLXI_BY_PATTERN),
     DLXI_SET(accepts, dlxi_can_shuffle), DLXI_SET(granule, dlxi_shuffle_granule),
     DLXI_SET(count, dlxi_count_shuffle), DLXI_SET(move, dlxi_shuffle)},
    /* A pattern of lines, with masks. */
    {DLXI_SET(name, "permute"), DLXI_SET(order, DLXI_BY_PATTERN),
     DLXI_SET(accepts, dlxi_can_permute), DLXI_SET(granule, dlxi_permute_granule),
     DLXI_SET(count, dlxi_count_permute), DLXI_SET(move, dlxi_permute)},
};

#define DLXI_ANY_BLOCK_KERNEL (&dlxi_kernels[0])

/* Moves a block with the kernel that the plan chose. The plan is made for whole blocks, so a
 * smaller one at an edge may not suit that kernel, and then goes element by element. */
DLXI_INLINE void dlxi_move_block(const dlxi_isa *isa, const dlxi_kernel *kernel,
                                 const dlxi_block *block) {
    const bool suits = kernel->accepts(block, isa);
    DLX_ASSERT(block->height > 0 && block->width > 0 && (suits || block->pattern == NULL));
    (suits ? kernel : DLXI_ANY_BLOCK_KERNEL)->move(block, isa);
}

/* The tests and the benchmark define this, to force one kernel after the other. */
#ifndef DLXI_COST
#define DLXI_COST(name, estimate) (estimate)
#endif

DLXI_INLINE int64_t dlxi_cost_of(dlxi_work work) {
    return work.loads * DLXI_LOAD_COST + work.shuffles * DLXI_SHUFFLE_COST +
           work.stores * DLXI_STORE_COST + work.loops * DLXI_LOOP_COST;
}

/* The cheapest way that has been found so far to do a whole copy. */
typedef struct dlxi_choice {
    const dlxi_isa *isa;
    int64_t elements;          /* of the copy */
    int64_t cost;              /* of the way, with the planning that it still needs */
    const dlxi_kernel *kernel; /* NULL: none is cheaper than the `cost` that the caller set */
} dlxi_choice;

DLXI_INLINE dlxi_choice dlxi_start_choice(const dlxi_isa *isa, int64_t elements) {
    const int64_t many = 1 << 22; /* for these, planning is free; and no product may overflow */
    const dlxi_choice choice = {isa, DLXI_AT_LEAST(elements, many) ? many : elements, INT64_MAX,
                                NULL};
    return choice;
}

/* Considers doing the copy in blocks like this one, which has `elements` and would take `planning`
 * to prepare. Returns whether a kernel does that more cheaply than *best, and then updates it. */
DLXI_NOINLINE bool dlxi_consider(dlxi_choice *best, const dlxi_block *block, int64_t elements,
                                 int64_t planning) {
    const dlxi_kernel *cheapest = NULL;
    int64_t least = INT64_MAX;
    DLXI_UNROLL
    for (size_t i = 0; i < DLXI_COUNT(dlxi_kernels); i++) {
        const dlxi_kernel *kernel = &dlxi_kernels[i];
        if ((kernel->order == DLXI_BY_PATTERN) != (block->pattern != NULL) ||
            !kernel->accepts(block, best->isa))
            continue;
        dlxi_work work = {0, 0, 0, 0};
        kernel->count(&work, block, best->isa);
        const int64_t cost =
            DLXI_COST(kernel->name, dlxi_cost_of(work) * block->layers.count + 2 * DLXI_CALL_COST);
        if (cost >= least) continue;
        least = cost;
        cheapest = kernel;
    }
    if (cheapest == NULL) return false;
    const int64_t cost = dlxi_divide(least * best->elements, elements) + planning;
    if (cost >= best->cost) return false;
    best->cost = cost;
    best->kernel = cheapest;
    return true;
}

/* The cheapest kernel for a block that has no pattern. */
static const dlxi_kernel *dlxi_choose_kernel(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_choice best = dlxi_start_choice(isa, 1);
    return dlxi_consider(&best, block, 1, 0) ? best.kernel : DLXI_ANY_BLOCK_KERNEL;
}

/* ---- src/cpu/kernels/places.h ---------------------------------------------------------------- */

/* The listed route's kernel, in plain C: moves the elements at some places, again and again. */

/* The offsets of one element. */
typedef struct dlxi_place {
    int64_t src;
    int64_t dst;
} dlxi_place;

/* The kernel takes this many steps of main at a time, so that loading the offsets costs little. */
#define DLXI_LISTED_STEPS 4

typedef struct dlxi_list {
    const dlxi_place *first;
    const dlxi_place *end;
    dlxi_loop main; /* repeats the list */
    int64_t size;   /* of an element */
    bool in_turn;   /* each place runs along main by itself; needed for bools of several bytes */
} dlxi_list;

DLXI_INLINE void dlxi_move_place(dlxi_byte *out, const dlxi_byte *in, int64_t size, bool is_bool,
                                 bool whole, int part) {
    if (is_bool)
        *out = *in != 0;
    else
        dlxi_move_element(out, in, size, whole, part);
}

DLXI_INLINE void dlxi_repeat_list(dlxi_byte *out, const dlxi_byte *in, dlxi_list list, bool bools,
                                  bool whole, int part) {
    const int64_t to = list.main.dst_stride;
    const int64_t from = list.main.src_stride;
    int64_t step = 0;
    for (; whole && step + DLXI_LISTED_STEPS <= list.main.count; step += DLXI_LISTED_STEPS) {
        dlxi_byte *dst = out + step * to;
        const dlxi_byte *src = in + step * from;
        const dlxi_place *place = list.first;
        do {
            const dlxi_place at = *place;
            DLXI_UNROLL
            for (int i = 0; i < DLXI_LISTED_STEPS; i++)
                dlxi_move_place(dst + at.dst + i * to, src + at.src + i * from, list.size, bools,
                                whole, part);
        } while (++place < list.end);
    }
    for (; step < list.main.count; step++) {
        dlxi_byte *dst = out + step * to;
        const dlxi_byte *src = in + step * from;
        const dlxi_place *place = list.first;
        do dlxi_move_place(dst + place->dst, src + place->src, list.size, bools, whole, part);
        while (++place < list.end);
    }
}

/* Takes one place at a time, for a stretch of main that stays in the first-level cache. */
static void dlxi_move_places_in_turn(dlxi_byte *out, const dlxi_byte *in, const dlxi_list *list,
                                     bool bools) {
    dlxi_loop stretch = list->main;
    for (int64_t done = 0; done < list->main.count; done += stretch.count) {
        stretch.count = dlxi_min(list->main.count - done, DLXI_STRETCH_STEPS);
        for (const dlxi_place *place = list->first; place < list->end; place++)
            dlxi_move_loop(out + (done * stretch.dst_stride + place->dst),
                           in + (done * stretch.src_stride + place->src), &stretch, list->size,
                           bools);
    }
}

static void dlxi_move_list(dlxi_byte *out, const dlxi_byte *in, const dlxi_list *list, bool bools) {
    const int64_t size = list->size;
    if (list->in_turn) {
        dlxi_move_places_in_turn(out, in, list, bools);
    } else if (bools) {
        DLX_ASSERT(size == 1);
        dlxi_repeat_list(out, in, *list, true, true, 1);
    } else {
        DLXI_FOR_PART(size, dlxi_repeat_list, out, in, *list, false);
    }
}

/* All that the planner knows besides the two views. */
typedef struct dlxi_resources {
    const dlxi_isa *isa;
    size_t threads;
    int64_t stream_bytes; /* a result of this size would not stay in the cache */
    bool slow_streams;    /* ordinary stores are faster even then, if they are prefetched */
    bool eager_stores;    /* stores fetch their lines early enough, so prefetching only costs */
    bool scratch;         /* the plan may ask for scratch memory */
    bool read_gaps;       /* as in dlx_env */
} dlxi_resources;

typedef enum dlxi_route {
    DLXI_ROUTE_PLAIN,  /* a few elements, or what nothing else speeds up: plain loops */
    DLXI_ROUTE_BITS,   /* sub-byte elements that have to move within their bytes */
    DLXI_ROUTE_RUNS,   /* long contiguous runs, straight from source to destination */
    DLXI_ROUTE_LISTED, /* what no vector kernel suits: element by element, from a list */
    DLXI_ROUTE_MATRIX, /* transposes whose result stays in the cache */
    DLXI_ROUTE_TILED,  /* most other copies: small tiles, within the first-level cache */
    DLXI_ROUTE_BANDED  /* large transposes: panels, through scratch memory */
} dlxi_route;

/* ---- The listed route
 *
 * Short loops are slow to run, so the plan lists the places that they visit, and one longer loop,
 * main, repeats that list. For `table[:, 0:4:2] = pairs`, with float32 and 5 columns, the places
 * are {0, 0} and {4, 8}, and main runs down the rows.
 *
 * In a transpose, the list is part of a row of the destination, and main runs along the source. The
 * loop that is listed only in part is called the cut loop. There is a pass for each of its parts.
 */

typedef struct dlxi_listed_plan {
    int64_t places_per_step; /* of the cut loop */
    int64_t steps;           /* of the cut loop in a pass */
    bool in_turn;            /* as in dlxi_list */
    dlxi_place places[DLXI_MAX_PLACES];
} dlxi_listed_plan;

/* ---- The matrix route
 *
 * Any permutation of axes transposes matrices. The loops that are contiguous in the destination
 * number the rows, and those that are contiguous in the source number the columns. Short loops thus
 * add up to long sides. For [a][b][c][d] to [d][c][b][a]:
 *
 *     rows      the steps of a and b; their offsets in the source are listed
 *     columns   the steps of d and c; their offsets in the destination are listed
 *
 * Small matrices have a third side, their layers. */

/* The outermost loop of a side is cut into parts, and a block takes one part of each side. */
typedef struct dlxi_cut {
    int64_t per_step; /* the rows or columns in a step */
    int64_t steps;    /* in a part */
    int64_t least;    /* a last part with fewer steps is moved back, to have that many */
} dlxi_cut;

typedef struct dlxi_matrix_plan {
    const dlxi_kernel *kernel;
    dlxi_block block;
    dlxi_cut cuts[2]; /* of the rows and the columns */
    /* The last steps of the rows, which allow no padded load at the end of the source; -1: no step
     * allows one. */
    int64_t closed_steps;
    int64_t rows[DLXI_MAX_OFFSETS];
    int64_t columns[DLXI_MAX_OFFSETS];
} dlxi_matrix_plan;

/* How many of the next `steps` steps of a loop allow padded loads, if `left` remain of it. */
DLXI_INLINE int64_t dlxi_open_steps(int64_t closed_steps, int64_t steps, int64_t left) {
    return closed_steps < 0 ? -1 : dlxi_max(dlxi_min(steps, left - closed_steps), 0);
}

/* ---- The tiled route
 *
 * A tile writes to a few places in the destination, its strips. In each it writes some steps of one
 * loop, the main loop. What a step writes is a unit: one element, or the short loops inside main.
 *
 *     copy                   unit          main         strips
 *     a reversed vector      1 element     elements     1
 *     RGB planes to pixels   3 elements    pixels       1
 *     RGB pixels to planes   1 element     pixels       3, one in each plane
 */

/* A tile's loops have two steps or more: at most 8 make a unit, 6 the strips, and 1 is main. */
#define DLXI_TILE_LOOPS 16
DLXI_STATIC_ASSERT(tile_has_room_for_its_loops,
                   (int64_t)DLXI_MAX_OFFSETS *DLXI_MAX_STRIPS < INT64_C(1) << DLXI_TILE_LOOPS);

typedef struct dlxi_tile {
    int64_t size;     /* of an element */
    int64_t elements; /* in a unit */
    int64_t unit;     /* the bytes in a unit */
    int64_t strips;
    int unit_depth; /* the number of loops in a unit */
    int depth;
    dlxi_loop loops[DLXI_TILE_LOOPS]; /* those of a unit, then main, then those of the strips */
} dlxi_tile;

DLXI_INLINE const dlxi_loop *dlxi_main_loop(const dlxi_tile *tile) {
    return &tile->loops[tile->unit_depth];
}

/* How a tile reaches the destination. */
typedef enum dlxi_output {
    DLXI_OUTPUT_DIRECT, /* the kernel writes there itself */
    /* Through the buffer: for streaming, for bools, and for strips that compete for the cache or
     * are unevenly spaced. */
    DLXI_OUTPUT_BUFFERED
} dlxi_output;

typedef struct dlxi_prefetch_plan {
    int64_t lead;  /* how many tiles ahead it runs */
    bool forward;  /* main is reversed, and is prefetched forward all the same */
    int64_t count; /* of lines in a tile; 0: nothing is prefetched */
    int64_t lines[DLXI_PREFETCHED_LINES]; /* their offsets from the tile's first element */
} dlxi_prefetch_plan;

typedef struct dlxi_tiled_plan {
    dlxi_tile tile;
    int64_t steps;           /* of main in a tile */
    int64_t granule;         /* the steps that the kernel takes at a time */
    int64_t strips_per_pass; /* steps of the strips' outermost loop that a tile takes */

    const dlxi_kernel *kernel;
    /* The shape that the kernel is given. If `across_strips`, a block's columns are strips, and its
     * rows the elements of all steps. Otherwise its columns are the steps, and its rows are the
     * elements of a unit, or the rows of a pattern. */
    dlxi_block block;
    bool across_strips;
    int64_t strips_per_block;
    /* The last steps of main, which allow no padded load. -1: no step allows one. */
    int64_t closed_steps;
    union {
        dlxi_pattern pattern;
        int64_t offsets[DLXI_MAX_OFFSETS]; /* the block's rows */
    } source;

    dlxi_output output;
    int64_t pitch;       /* from strip to strip, in the buffer or in a direct destination */
    int64_t flush_bytes; /* the buffer is written out once each strip has this many */
    int64_t strip_src[DLXI_MAX_STRIPS]; /* where each strip starts, from the first */
    int64_t strip_dst[DLXI_MAX_STRIPS];
    dlxi_prefetch_plan prefetch;
} dlxi_tiled_plan;

/* ---- The banded route
 *
 * Memory is fast only if it is read in runs of several KiB, few at a time, and written in runs of
 * several hundred bytes. A panel of the source that gives both is larger than the inner caches, so
 * it passes through scratch memory, in two steps that each keep to a few runs:
 *
 *     source rows               bands, in scratch memory              destination
 *     a0 a1 a2 ...    fill      [a0..h0] [a1..h1] [a2..h2] ...  drain   a0..h0 i0..p0 ...
 *     ...              =>       [i0..p0] [i1..p1] [i2..p2] ...    =>    a1..h1 i1..p1 ...
 *     h0 h1 h2 ...              ...                                     a2..h2 i2..p2 ...
 *
 * Filling interleaves 8 rows into a band, which has a cell of 8 elements for each column. Draining
 * joins one cell from each band into a run of the destination.
 */

/* The longest run that a panel writes: a short run whole, or DLXI_WRITE_RUN rounded up to whole
 * cells, after the cells that are kept to complete a line. A cell has up to DLXI_BAND_ROWS lines.
 */
#define DLXI_MAX_CUT_RUN (DLXI_WRITE_RUN + DLXI_LINE + DLXI_LINE * 2 * DLXI_BAND_ROWS)
#define DLXI_MAX_PANEL_RUN (DLXI_SHORT_RUN > DLXI_MAX_CUT_RUN ? DLXI_SHORT_RUN : DLXI_MAX_CUT_RUN)

/* The parts that such a run is put together from: cells, or vectors of 16 bytes or more. */
#define DLXI_MAX_PARTS (DLXI_MAX_PANEL_RUN / DLXI_BAND_ROWS)

/* Only the outermost loop of a panel's columns can be cut. The others make at most
 * DLXI_MAX_UNCUT_COLUMNS columns, and so there are at most 16 loops in all. */
#define DLXI_MAX_UNCUT_COLUMNS (DLXI_SCRATCH_BYTES / DLXI_SHORT_RUN / 2)
#define DLXI_COLUMN_LOOPS 16

DLXI_STATIC_ASSERT(panel_has_room_for_its_loops, DLXI_MAX_UNCUT_COLUMNS >> DLXI_COLUMN_LOOPS == 0);
DLXI_STATIC_ASSERT(buffer_holds_a_panels_run, DLXI_MAX_PANEL_RUN + DLXI_LINE <= DLXI_BUFFER_BYTES);
DLXI_STATIC_ASSERT(scratch_holds_a_panel,
                   DLXI_MAX_UNCUT_COLUMNS *DLXI_MAX_PANEL_RUN + DLXI_MAX_PARTS * 4 * DLXI_LINE <=
                       DLXI_SCRATCH_BYTES);
DLXI_STATIC_ASSERT(no_part_is_smaller_than_a_cell_of_bytes, DLXI_BAND_ROWS <= 16);

/* The loops over the columns of a panel, in the order of filling or of draining. */
typedef struct dlxi_sweep {
    const dlxi_kernel *kernel; /* it runs along loops[0] */
    int64_t batch;             /* columns for one call of the kernel */
    int cut;                   /* the loop that is shorter in a narrower panel */
    int depth;
    dlxi_loop loops[DLXI_COLUMN_LOOPS];
} dlxi_sweep;

typedef struct dlxi_banded_plan {
    int64_t size; /* of an element */
    int64_t cell; /* the bytes in a cell */
    int row_depth;
    dlxi_loop row_loops[DLX_MAX_NDIM]; /* together they are one run of the destination */

    int64_t height; /* rows in a panel, a whole number of bands */
    int64_t steps;  /* of the columns' outermost loop in a panel */
    /* Only whole lines can be streamed, so panels have to meet at the start of a line. If all runs
     * start equally far into one, the first panel is `skew` rows short. Otherwise, the last `kept`
     * bands of each panel stay in scratch memory, and the next panel completes their line. */
    int64_t skew;
    int64_t kept;
    int64_t ring;       /* the bands in scratch memory, which are used in turn */
    int64_t band_bytes; /* from one to the next */

    dlxi_sweep fill;
    int64_t prefetch_bytes;  /* of each source row */
    bool prefetch_next_band; /* the rows are too short to be prefetched while they are read */

    dlxi_sweep drain;
    const dlxi_isa *column_streamer; /* drains the middle panels without the buffer, or is NULL */
} dlxi_banded_plan;

/* ---- The whole plan */

/* How the work is divided among tasks: each takes a range of the steps of one loop. */
typedef struct dlxi_division {
    int64_t tasks;
    int loop;         /* its index in the plan's nest */
    int64_t multiple; /* each range starts at a multiple of this, and is at least this long */
} dlxi_division;

typedef struct dlxi_copy_plan {
    dlxi_route route;
    const dlxi_isa *isa;
    bool stream; /* the result is written past the cache */
    dlxi_division division;
    int64_t scratch_bytes; /* for each task */

    /* Where the copy starts, and the loops that the route runs, innermost first. The rest of the
     * plan still holds if a task shortens one of them.
     *   plain, bits   all the loops of the copy
     *   runs          the bytes of a run, then the other loops
     *   listed        main, the other loops that are not listed, then the cut loop
     *   matrix        the outermost loops of the rows, columns and layers, then the others
     *   tiled         main, the loops outside a tile, then the strips' outermost loop
     *   banded        the rows' outermost loop, the columns' outermost loop, then the others */
    dlxi_nest nest;
    union {
        dlxi_listed_plan listed;
        dlxi_matrix_plan matrix;
        dlxi_tiled_plan tiled;
        dlxi_banded_plan banded;
    } by;
} dlxi_copy_plan;

/* ---- src/cpu/planner/planner.h --------------------------------------------------------------- */

/* The planner: from two views to a dlxi_copy_plan. It is pure. It reads no element and allocates
 * nothing, and all that it knows of the machine is in its arguments. */

/* ---- src/cpu/planner/banded.h ---------------------------------------------------------------- */

/* Planning the banded route: whether it pays, the shape of a panel, and the way through it. */

/* ---- src/cpu/planner/loops.h ----------------------------------------------------------------- */

/* Finding, taking and cutting the loops of a nest. */

#include <string.h>

/* *to = *from, but without the unused loops, which are most of the struct. */
static void dlxi_assign_nest(dlxi_nest *to, const dlxi_nest *from) {
    memcpy(to, from, offsetof(dlxi_nest, loops) + (size_t)from->depth * sizeof(dlxi_loop));
}

/* The index of the loop with the smallest stride in the source, or -1. Broadcast loops, whose
 * stride is 0, do not count. */
static inline int dlxi_fastest_in_source(const dlxi_nest *nest) {
    int fastest = -1;
    for (int i = 0; i < nest->depth; i++) {
        const uint64_t stride = dlxi_magnitude(nest->loops[i].src_stride);
        if (stride != 0 &&
            (fastest < 0 || stride < dlxi_magnitude(nest->loops[fastest].src_stride)))
            fastest = i;
    }
    return fastest;
}

/* Takes a loop out of the nest, and makes it run forward through the source. */
static inline dlxi_loop dlxi_take_forward(dlxi_nest *nest, int index) {
    dlxi_loop loop = dlxi_remove_loop(nest, index);
    if (loop.src_stride < 0) dlxi_reverse_loop(nest, &loop);
    return loop;
}

static inline void dlxi_insert_loop(dlxi_nest *nest, int index, dlxi_loop loop) {
    DLX_ASSERT(nest->depth < DLX_MAX_NDIM);
    for (int i = nest->depth++; i > index; i--) nest->loops[i] = nest->loops[i - 1];
    nest->loops[index] = loop;
}

/* Loops that count as one long axis, innermost first. */
typedef struct dlxi_chain {
    int64_t count; /* of steps in all */
    int depth;
    dlxi_loop *loops;
} dlxi_chain;

static inline void dlxi_lengthen(dlxi_chain *chain, dlxi_loop loop) {
    chain->loops[chain->depth++] = loop;
    chain->count *= loop.count;
}

/* Cuts `total` into as few parts of at most `most` as it can, evenly, and returns their size. So
 * 100 with at most 64 gives 50. */
static inline int64_t dlxi_even_part(int64_t total, int64_t most) {
    DLX_ASSERT(most > 0);
    return total <= most ? total : dlxi_divide_up(total, dlxi_divide_up(total, most));
}

/* Repeats the first `listed` offsets for each of `steps` steps. Returns how many there are then. */
static int64_t dlxi_repeat_offsets(int64_t *offsets, int64_t listed, int64_t steps,
                                   int64_t stride) {
    for (int64_t first = 0; first < listed; first++) {
        int64_t offset = offsets[first];
        for (int64_t at = first + listed; at < listed * steps; at += listed)
            offsets[at] = offset += stride;
    }
    return listed * steps;
}

/* Whether each step of `outer` starts about where `inner` has ended in the source: at most half of
 * the bytes are gaps. */
DLXI_INLINE bool dlxi_follows(const dlxi_loop *outer, const dlxi_loop *inner, int64_t size) {
    return dlxi_magnitude(outer->src_stride) / 2 <=
           dlxi_magnitude(inner->src_stride * (inner->count - 1)) + (uint64_t)size;
}

/* Moves loops out of the nest. Those that are contiguous in the destination number the rows, and
 * the fastest in the source number the columns. */
static void dlxi_choose_chains(dlxi_chain *rows, dlxi_chain *columns, dlxi_nest *nest) {
    const int64_t size = nest->size;
    dlxi_lengthen(columns, dlxi_take_forward(nest, dlxi_fastest_in_source(nest)));
    dlxi_lengthen(rows, dlxi_remove_loop(nest, 0));
    for (;;) {
        const int next = dlxi_fastest_in_source(nest);
        const bool more_rows = nest->depth > 0 && nest->loops[0].dst_stride == rows->count * size;
        const bool more_columns =
            next >= 0 && columns->count <= DLXI_MAX_UNCUT_COLUMNS &&
            columns->count * size < DLXI_READ_RUN / 2 &&
            dlxi_follows(&nest->loops[next], &columns->loops[columns->depth - 1], size);
        const bool rows_first = rows->count * size < DLXI_MIN_WRITE_RUN ||
                                rows->count < columns->count / DLXI_COLUMNS_PER_ROW;
        if (more_rows && (rows_first || !more_columns))
            dlxi_lengthen(rows, dlxi_remove_loop(nest, 0));
        else if (more_columns)
            dlxi_lengthen(columns, dlxi_take_forward(nest, next));
        else
            return;
    }
}

/* Whether this is a transpose for which tiles would read too many runs at once. */
static bool dlxi_defeats_tiles(const dlxi_nest *nest) {
    const int fastest = dlxi_fastest_in_source(nest);
    if (fastest <= 0 || nest->size > DLXI_LINE || nest->loops[0].dst_stride != nest->size ||
        nest->loops[0].src_stride == 0)
        return false;
    const dlxi_loop *columns = &nest->loops[fastest];
    const bool strips_read_one_run =
        columns->count <= DLXI_MAX_STRIPS && dlxi_follows(&nest->loops[0], columns, nest->size);
    return dlxi_steps(nest->loops, fastest) > DLXI_TRACKED_RUNS && !strips_read_one_run;
}

/* Whether a step of any of these loops keeps the destination equally far into a line. */
static bool dlxi_steps_by_lines(const dlxi_loop *loops, int depth) {
    int64_t strides = 0;
    for (int i = 0; i < depth; i++) strides |= loops[i].dst_stride;
    return strides % DLXI_LINE == 0;
}

/* Sets the height of a panel, and how panels meet. `outer` has the loops outside the panels. */
static void dlxi_choose_height(dlxi_banded_plan *plan, const dlxi_chain *rows,
                               const dlxi_chain *columns, const dlxi_nest *outer) {
    int64_t bands = dlxi_divide_up(rows->count, DLXI_BAND_ROWS);
    plan->skew = plan->kept = 0;
    if (bands * plan->cell > DLXI_SHORT_RUN) {
        const int64_t offset = (int64_t)(outer->dst % DLXI_LINE);
        bands = dlxi_divide_up(DLXI_WRITE_RUN, plan->cell);
        if (dlxi_steps_by_lines(columns->loops, columns->depth) &&
            dlxi_steps_by_lines(outer->loops, outer->depth) && offset % plan->size == 0 &&
            bands * plan->cell % DLXI_LINE == 0)
            plan->skew = offset / plan->size;
        else
            plan->kept = dlxi_divide_up(DLXI_LINE, plan->cell);
    }
    plan->height = bands * DLXI_BAND_ROWS;
    plan->ring = bands + plan->kept;
    DLX_ASSERT(plan->ring * plan->cell <= DLXI_MAX_PANEL_RUN);
}

/* Sets the width of a panel, and cuts the outermost loop of the columns to it. */
static void dlxi_choose_width(dlxi_banded_plan *plan, dlxi_chain *columns) {
    dlxi_loop *outermost = &columns->loops[columns->depth - 1];
    const int64_t uncut = columns->count / outermost->count;
    /* Four lines of each band's share go to its rounding, and to the margins of the whole. */
    const int64_t room = (DLXI_SCRATCH_BYTES / plan->ring - 4 * DLXI_LINE) / plan->cell;
    plan->steps = outermost->count =
        dlxi_even_part(outermost->count, dlxi_min(room, DLXI_READ_RUN / plan->size) / uncut);
    /* An odd number of lines, so that the bands do not compete for the same cache sets. */
    plan->band_bytes =
        (dlxi_divide_up(plan->steps * uncut * plan->cell, DLXI_LINE) | 1) * DLXI_LINE;
    DLX_ASSERT(plan->ring * plan->band_bytes + 2 * DLXI_LINE <= DLXI_SCRATCH_BYTES);
}

/* Makes one loop the kernel's, and keeps the order of the others. */
static void dlxi_make_innermost(dlxi_sweep *sweep, int index) {
    const dlxi_loop loop = sweep->loops[index];
    sweep->cut = index == sweep->depth - 1 ? 0 : sweep->depth - 1;
    for (int i = index; i > 0; i--) sweep->loops[i] = sweep->loops[i - 1];
    sweep->loops[0] = loop;
}

/* From the source to a band. */
static void dlxi_plan_fill(dlxi_banded_plan *plan, const dlxi_chain *columns, const dlxi_isa *isa) {
    dlxi_sweep *sweep = &plan->fill;
    int64_t row_bytes = plan->size;
    int64_t band_stride = plan->cell;
    sweep->depth = 0;
    for (int i = 0; i < columns->depth; i++) {
        const dlxi_loop loop = {columns->loops[i].count, columns->loops[i].src_stride, band_stride};
        if (i > 0 && dlxi_can_fuse(&loop, &sweep->loops[sweep->depth - 1]))
            sweep->loops[sweep->depth - 1].count *= loop.count;
        else
            sweep->loops[sweep->depth++] = loop;
        band_stride *= loop.count;
        row_bytes += loop.src_stride * (loop.count - 1);
    }
    /* A loop that is too short for a vector gives way to a longer one. */
    const bool too_short = sweep->depth > 1 && sweep->loops[0].count * plan->size < DLXI_SEGMENT &&
                           sweep->loops[1].count > sweep->loops[0].count;
    dlxi_make_innermost(sweep, too_short ? 1 : 0);

    const dlxi_loop *inner = &sweep->loops[0];
    dlxi_block block =
        dlxi_block_of(DLXI_BAND_ROWS, plan->row_loops[0].src_stride, *inner, plan->size);
    sweep->batch = DLXI_FAIR_RUN / plan->size;
    block.rows = dlxi_some_list;
    block.width = dlxi_min(block.width, sweep->batch);
    sweep->kernel = dlxi_choose_kernel(&block, isa);
    if (sweep->kernel->order != DLXI_AT_ONCE) /* it has a loop to start for each row */
        sweep->batch = dlxi_max(sweep->batch, DLXI_SHORT_LOOP);
    plan->prefetch_bytes = inner->src_stride <= DLXI_MAX_PREFETCHED_STRIDE ? row_bytes : plan->size;
    plan->prefetch_next_band = plan->prefetch_bytes <= DLXI_PREFETCH_DISTANCE;
}

/* From the bands to the destination. To this step's kernel, a whole cell is one element. */
static void dlxi_plan_drain(dlxi_banded_plan *plan, const dlxi_chain *rows,
                            const dlxi_chain *columns, const dlxi_isa *isa) {
    dlxi_sweep *sweep = &plan->drain;
    int innermost = 0;
    int64_t band_stride = plan->cell;
    sweep->depth = columns->depth;
    for (int i = 0; i < columns->depth; i++) {
        const dlxi_loop loop = {columns->loops[i].count, band_stride, columns->loops[i].dst_stride};
        sweep->loops[i] = loop;
        band_stride *= loop.count;
        /* Whole runs that are neighbours in the destination are written together. */
        if (plan->height >= rows->count &&
            (int64_t)dlxi_magnitude(loop.dst_stride) == rows->count * plan->size)
            innermost = i;
    }
    dlxi_make_innermost(sweep, innermost);

    /* The pitch varies from panel to panel. Leaving it 0 rules out the kernels that depend on it.
     */
    dlxi_block block = dlxi_block_of(plan->ring, plan->band_bytes, sweep->loops[0], plan->cell);
    block.rows = dlxi_some_list;
    block.pitch = 0;
    sweep->kernel = dlxi_choose_kernel(&block, isa);
    const int64_t run = (plan->ring * plan->cell + DLXI_LINE - 1) & -DLXI_LINE;
    const int64_t columns_at_once = sweep->kernel->granule(&block, isa).columns;
    /* A batch takes a quarter of the first-level cache, which leaves most of it to the bands. */
    const int64_t groups = dlxi_divide_up(DLXI_WAYS * DLXI_WAY_BYTES / 4, run * columns_at_once);
    sweep->batch = dlxi_min(groups * columns_at_once, DLXI_BUFFER_BYTES / run);

    /* Streaming straight from the bands gains about 15% on large transposes of 4 bytes and more. */
    isa = dlxi_isa_within(isa, plan->cell & -plan->cell);
    const bool can_stream = isa != NULL && isa->stream_columns != NULL &&
                            plan->height * plan->size % DLXI_LINE == 0 &&
                            plan->skew + rows->count > 2 * plan->height;
    plan->column_streamer = can_stream ? isa : NULL;
}

/* Returns false, with the plan's nest unchanged, if the copy is better off in tiles. */
DLXI_COLD bool dlxi_plan_banded(dlxi_copy_plan *copy) {
    if (!dlxi_defeats_tiles(&copy->nest)) return false;
    dlxi_banded_plan *plan = &copy->by.banded;
    dlxi_nest outer = copy->nest;
    dlxi_loop column_loops[DLXI_COLUMN_LOOPS];
    dlxi_chain rows = {1, 0, plan->row_loops};
    dlxi_chain columns = {1, 0, column_loops};
    dlxi_choose_chains(&rows, &columns, &outer);
    /* Bands would read too little, or find no whole line to stream. */
    if (columns.count * outer.size < DLXI_LINE || rows.count * outer.size < DLXI_LINE) return false;

    plan->size = outer.size;
    plan->cell = DLXI_BAND_ROWS * outer.size;
    plan->row_depth = rows.depth;
    dlxi_choose_height(plan, &rows, &columns, &outer);
    dlxi_insert_loop(&outer, 0, columns.loops[columns.depth - 1]);
    dlxi_insert_loop(&outer, 0, rows.loops[rows.depth - 1]);
    dlxi_choose_width(plan, &columns);
    dlxi_plan_fill(plan, &columns, copy->isa);
    dlxi_plan_drain(plan, &rows, &columns, copy->isa);
    copy->route = DLXI_ROUTE_BANDED;
    copy->stream = true;
    copy->scratch_bytes = DLXI_SCRATCH_BYTES;
    copy->nest = outer;
    return true;
}

/* ---- src/cpu/planner/listed.h ---------------------------------------------------------------- */

/* Planning the listed route: which loops are listed, and the order of the others. */

/* The estimate that a kernel has to beat, for a whole copy. */
DLXI_INLINE int64_t dlxi_listed_cost(const dlxi_choice *choice, int64_t size) {
    const int64_t offsets = dlxi_has_kernels_for(size) ? 0 : 2; /* others take one step at a time */
    return DLXI_COST("listed", dlxi_parts_of(size) * (DLXI_LOAD_COST + DLXI_STORE_COST) +
                                   offsets * DLXI_LOAD_COST) *
           choice->elements;
}

/* Repeats the first `listed` places for each step of a loop. Returns how many there are then. */
static int64_t dlxi_list_loop(dlxi_place *places, int64_t listed, dlxi_loop loop) {
    DLX_ASSERT(listed * loop.count <= DLXI_MAX_PLACES);
    for (int64_t i = listed; i < listed * loop.count; i++) {
        places[i].src = places[i - listed].src + loop.src_stride;
        places[i].dst = places[i - listed].dst + loop.dst_stride;
    }
    return listed * loop.count;
}

/* Whether the destination's order touches more lines of the source than the cache holds, before
 * it comes back to the first. `listed` elements lie inside the nest. */
static bool dlxi_loses_source_lines(const dlxi_nest *nest, int64_t listed) {
    const int fastest = dlxi_fastest_in_source(nest);
    return fastest > 0 && dlxi_magnitude(nest->loops[fastest].src_stride) <= DLXI_LINE / 8 &&
           nest->loops[fastest].count >= DLXI_LISTED_STEPS &&
           dlxi_magnitude(nest->loops[0].src_stride) >= DLXI_LINE / 2 &&
           DLXI_AT_LEAST(listed * dlxi_steps(nest->loops, fastest), DLXI_CACHED_LINES);
}

/* Makes the loops that stay within lines of the source the innermost ones, the fastest first. */
static void dlxi_follow_source(dlxi_nest *nest) {
    for (int place = 0; place < nest->depth; place++) {
        int next = -1;
        uint64_t least = DLXI_LINE;
        for (int i = place; i < nest->depth; i++) {
            const uint64_t stride = dlxi_magnitude(nest->loops[i].src_stride);
            if (stride == 0 || stride >= least) continue;
            least = stride;
            next = i;
        }
        if (next < 0) return;
        dlxi_insert_loop(nest, place, dlxi_take_forward(nest, next));
    }
}

/* Whether the two innermost loops are long enough as they are, and in a good order. Then a list
 * would only add its offsets to load. */
static bool dlxi_needs_no_list(const dlxi_nest *nest) {
    if (nest->bools || !dlxi_has_kernels_for(nest->size)) return false;
    const int64_t steps = nest->loops[0].count;
    return nest->depth == 1 ||
           (steps >= (nest->size >= 8 ? DLXI_LISTED_STEPS : 2 * DLXI_LISTED_STEPS) &&
            steps * nest->loops[1].count >= DLXI_SHORT_LOOP && !dlxi_loses_source_lines(nest, 1));
}

DLXI_NOINLINE void dlxi_plan_listed(dlxi_copy_plan *copy) {
    dlxi_listed_plan *plan = &copy->by.listed;
    dlxi_nest *nest = &copy->nest;
    const int64_t room =
        dlxi_min(dlxi_steps(nest->loops, nest->depth) / DLXI_USES_PER_PLACE, DLXI_MAX_PLACES);
    const dlxi_place origin = {0, 0};
    dlxi_loop cut = {1, 0, 0};
    copy->route = dlxi_needs_no_list(nest) ? DLXI_ROUTE_PLAIN : DLXI_ROUTE_LISTED;
    copy->stream = false;
    if (copy->route == DLXI_ROUTE_PLAIN) return;
    plan->places[0] = origin;
    int64_t listed = 1;
    while (nest->depth > 1 && nest->loops[0].count < DLXI_SHORT_LOOP &&
           listed * nest->loops[0].count <= room)
        listed = dlxi_list_loop(plan->places, listed, dlxi_remove_loop(nest, 0));
    if (dlxi_loses_source_lines(nest, listed)) {
        if (2 * listed <= room) cut = dlxi_remove_loop(nest, 0);
        dlxi_follow_source(nest);
    } else if (nest->depth > 1 && nest->loops[0].count < DLXI_LISTED_STEPS &&
               nest->loops[1].count > nest->loops[0].count) {
        /* A main that is too short for the kernel gives way to the next loop. */
        dlxi_insert_loop(nest, 0, dlxi_remove_loop(nest, 1));
    }
    plan->places_per_step = listed;
    plan->steps = dlxi_even_part(cut.count, dlxi_max(dlxi_divide(room, listed), 1));
    const dlxi_loop part = {plan->steps, cut.src_stride, cut.dst_stride};
    listed = dlxi_list_loop(plan->places, listed, part);
    const bool few =
        listed <= DLXI_FEW_PLACES && nest->loops[0].count >= DLXI_SHORT_LOOP && nest->size < 8;
    plan->in_turn =
        few || (listed == 1 && nest->size <= DLXI_SEGMENT) || (nest->bools && nest->size > 1);
    dlxi_insert_loop(nest, nest->depth, cut);
}

/* ---- src/cpu/planner/matrix.h ---------------------------------------------------------------- */

/* Planning the matrix route: which loops make the rows and the columns, and the size of a block. */

/* ---- src/cpu/planner/kernel.h ---------------------------------------------------------------- */

/* The ways in which a kernel could see a tile: as a block for each strip, as a block across its
 * strips, or as a pattern. Each function here puts its way into the plan if that is the cheapest.
 */

/* ---- src/cpu/planner/pattern.h --------------------------------------------------------------- */

/* Making a dlxi_pattern of a tile: the map from each byte that it stores to one that it loads.
 * Placing the windows tells what a pattern would cost. Only the one that is chosen gets its picks.
 */

/* ---- src/cpu/planner/source_runs.h ----------------------------------------------------------- */

/* The runs of the source that one tile reads. */

/* They all have the same length. */
typedef struct dlxi_source_runs {
    dlxi_loop loops[DLXI_TILE_LOOPS]; /* the tile's */
    bool leaves[DLXI_TILE_LOOPS];     /* for each: whether its steps lead to other runs */
    /* The first run covers the bytes from `low` up to `high`, from the tile's first element. */
    int64_t low;
    int64_t high;
    bool has_gaps; /* some of those may be no element's */
} dlxi_source_runs;

/* Makes one more loop part of the run, if any starts its next step within `gap` bytes of it. */
DLXI_INLINE bool dlxi_lengthen_run(dlxi_source_runs *runs, int depth, int64_t gap) {
    for (int i = 0; i < depth; i++) {
        const dlxi_loop *loop = &runs->loops[i];
        const int64_t skipped =
            (int64_t)dlxi_magnitude(loop->src_stride) - (runs->high - runs->low);
        if (!runs->leaves[i] || skipped > gap) continue;
        const int64_t reach = loop->src_stride * (loop->count - 1);
        runs->low += dlxi_min(reach, 0);
        runs->high += dlxi_max(reach, 0);
        runs->leaves[i] = false;
        runs->has_gaps |= skipped > 0;
        return true;
    }
    return false;
}

/* Finds the runs of the `depth` innermost loops of a tile of `steps` steps. A gap of up to `gap`
 * bytes does not end a run. */
static void dlxi_find_runs(dlxi_source_runs *runs, const dlxi_tile *tile, int depth, int64_t steps,
                           int64_t gap) {
    for (int i = 0; i < depth; i++) {
        runs->loops[i] = tile->loops[i];
        runs->leaves[i] = true;
    }
    runs->loops[tile->unit_depth].count = steps;
    runs->low = 0;
    runs->high = tile->size;
    runs->has_gaps = false;
    while (dlxi_lengthen_run(runs, depth, 0) || (gap > 0 && dlxi_lengthen_run(runs, depth, gap))) {
    }
}

#include <string.h>

/* What a line costs to copy once more, from a buffer. */
#define DLXI_BUFFERING_COST (2 * (DLXI_LOAD_COST + DLXI_STORE_COST))

typedef struct dlxi_draft {
    int64_t strips; /* that a repeat stores to: all of the tile's, or one */
    int depth;      /* the tile's loops that it covers */
    bool stream;    /* the result is streamed, which takes a buffer unless the pattern has masks */
    int64_t window;
    int64_t steps;
    int64_t loads; /* with the spare ones */
    int64_t stores;
    dlxi_source_runs runs; /* of one repeat */
} dlxi_draft;

/* Adds spare loads and stores, until a kernel has that many. Returns false if none has enough. */
DLXI_INLINE bool dlxi_round_up_draft(dlxi_draft *draft) {
    if (draft->window == DLXI_LINE) return draft->loads <= DLXI_MAX_MASKED_LOADS;
#define DLXI_PAIR(stores, loads) {stores, loads},
    static const dlxi_byte shapes[][2] = {DLXI_EACH_SHUFFLE(DLXI_PAIR)};
#undef DLXI_PAIR
    for (size_t i = 0; i < DLXI_COUNT(shapes); i++) {
        if (shapes[i][0] < draft->stores || shapes[i][1] < draft->loads) continue;
        draft->stores = shapes[i][0];
        draft->loads = shapes[i][1];
        return true;
    }
    return false;
}

/* Whether a repeat can have `steps` steps. A load without a mask must not leave its run. */
static bool dlxi_try_steps(dlxi_draft *draft, const dlxi_tile *tile, int64_t steps, int64_t gap) {
    const int64_t least = draft->window == DLXI_LINE ? 1 : DLXI_SEGMENT;
    draft->steps = steps;
    draft->stores = dlxi_vectors_for(steps * tile->unit, draft->window) * draft->strips;
    if (steps * tile->unit < least || draft->stores > DLXI_MAX_STORES) return false;
    dlxi_find_runs(&draft->runs, tile, draft->depth, steps, gap);
    const int64_t run = draft->runs.high - draft->runs.low;
    draft->loads = dlxi_vectors_for(run, draft->window);
    for (int i = 0; i < draft->depth && draft->loads <= DLXI_MAX_LOADS; i++)
        if (draft->runs.leaves[i]) draft->loads *= draft->runs.loops[i].count;
    return run >= least && dlxi_round_up_draft(draft);
}

/* Looks for a repeat of at most `most` steps. Loads may span gaps of up to `gap` bytes. */
static bool dlxi_draft_pattern(dlxi_draft *draft, const dlxi_tile *tile, int64_t most,
                               int64_t gap) {
    const int64_t window = draft->window;
    /* Best are steps that fill whole windows, such as 16 of 3 bytes. They are doubled while they
     * take less than a window from each run. */
    const int64_t stride = (int64_t)dlxi_magnitude(dlxi_main_loop(tile)->src_stride);
    int64_t whole = dlxi_elements_in(window, dlxi_min(tile->unit & -tile->unit, window));
    while (stride != 0 && stride < window && whole * stride < window) whole *= 2;
    if (whole <= most && dlxi_try_steps(draft, tile, whole, gap)) return true;
    /* Failing that, windows without masks overlap: two of them, or else more. */
    for (int64_t windows = 2; window == DLXI_SEGMENT && windows <= DLXI_MAX_STORES; windows++)
        if (dlxi_try_steps(draft, tile, dlxi_min(dlxi_divide(windows * window, tile->unit), most),
                           gap))
            return true;
    /* With masks, each strip gets one store, which is halved until the loads are enough. */
    for (int64_t steps = dlxi_min(dlxi_divide(window, tile->unit), most);
         window == DLXI_LINE && steps > 0; steps /= 2)
        if (dlxi_try_steps(draft, tile, steps, gap)) return true;
    return false;
}

/* Sets all that an estimate needs. */
DLXI_INLINE void dlxi_start_pattern(dlxi_pattern *pattern, const dlxi_draft *draft,
                                    const dlxi_tile *tile) {
    pattern->window = draft->window;
    pattern->steps = draft->steps;
    pattern->src_stride = dlxi_main_loop(tile)->src_stride;
    pattern->dst_stride = tile->unit;
    pattern->loads = draft->loads;
    pattern->stores = draft->stores;
    pattern->store_bytes = dlxi_min(draft->steps * tile->unit, draft->window);
    pattern->stream = false;
    pattern->src_ahead = dlxi_product_or(pattern->src_stride, DLXI_REPEATS_AHEAD * draft->steps, 0);
}

/* Considers each kind of pattern for blocks like `rows`, which has none yet. Returns whether one is
 * cheaper than *best, and then completes *chosen, whose `strips`, `depth` and `stream` are set. */
static bool dlxi_consider_patterns(dlxi_choice *best, dlxi_draft *chosen, const dlxi_tile *tile,
                                   dlxi_block rows, int64_t gap) {
    const dlxi_isa *isa = best->isa;
    const int64_t elements = rows.height * rows.width * tile->elements * chosen->strips;
    const bool scattered = tile->unit_depth > 0 && tile->loops[0].count > DLXI_MAX_LOADS &&
                           dlxi_magnitude(tile->loops[0].src_stride) >= DLXI_LINE;
    if (tile->unit > DLXI_LINE || tile->size > DLXI_SEGMENT || scattered) return false;
    dlxi_pattern pattern;
    rows.pattern = &pattern;
    bool found = false;
    chosen->window = DLXI_SEGMENT;
    if (isa->shuffle != NULL && best->cost > DLXI_PLANNING_COST &&
        dlxi_draft_pattern(chosen, tile, dlxi_elements_in(rows.width, isa->vector / DLXI_SEGMENT),
                           gap)) {
        dlxi_start_pattern(&pattern, chosen, tile);
        found = dlxi_consider(best, &rows, elements, DLXI_PLANNING_COST / 2);
    }
    dlxi_draft masked;
    masked.strips = chosen->strips;
    masked.depth = chosen->depth;
    masked.stream = chosen->stream;
    masked.window = DLXI_LINE;
    if (isa->permute == NULL || best->cost <= 3 * DLXI_PLANNING_COST ||
        !dlxi_draft_pattern(&masked, tile, rows.width, DLXI_LINE - 1))
        return found;
    dlxi_start_pattern(&pattern, &masked, tile);
    const int64_t unbuffered = chosen->stream ? best->elements * tile->size / DLXI_LINE : 0;
    if (!dlxi_consider(best, &rows, elements,
                       2 * DLXI_PLANNING_COST - unbuffered * DLXI_BUFFERING_COST))
        return found;
    *chosen = masked;
    return true;
}

/* Places the loads along each run. Without masks, the last of a run is moved back to end with it.
 * Afterwards, the src_stride of each loop of the runs is a distance among the loaded bytes. */
DLXI_INLINE void dlxi_place_loads(dlxi_pattern *pattern, dlxi_source_runs *runs, int depth) {
    const int64_t window = pattern->window;
    const int64_t run = runs->high - runs->low;
    int64_t loads = 0;
    for (int64_t at = 0; at < run; at += window, loads++) {
        pattern->first_loaded[loads] =
            (dlxi_byte)(window == DLXI_LINE ? at : dlxi_min(at, run - window));
        pattern->load_at[loads] = runs->low + pattern->first_loaded[loads];
    }
    for (int i = 0; i < depth; i++) {
        dlxi_loop *loop = &runs->loops[i];
        if (!runs->leaves[i]) continue;
        for (int64_t load = loads; load < loads * loop->count; load++) {
            pattern->first_loaded[load] =
                (dlxi_byte)(pattern->first_loaded[load - loads] + loads * window);
            pattern->load_at[load] = pattern->load_at[load - loads] + loop->src_stride;
        }
        loop->src_stride = loads * window;
        loads *= loop->count;
    }
    for (; loads < DLXI_MAX_LOADS; loads++) { /* a spare load repeats the first */
        pattern->first_loaded[loads] = 0;
        pattern->load_at[loads] = runs->low;
    }
}

/* The same for the stores along each strip. */
DLXI_INLINE void dlxi_place_stores(dlxi_pattern *pattern, int64_t strips, int64_t pitch) {
    const int64_t bytes = pattern->steps * pattern->dst_stride;
    int64_t stores = 0;
    for (int64_t strip = 0; strip < strips; strip++) {
        for (int64_t next = 0; next < bytes; next += pattern->window, stores++) {
            const int64_t at = dlxi_min(next, bytes - pattern->store_bytes);
            pattern->first_pick[stores] = (dlxi_byte)(strip * bytes + at);
            pattern->store_at[stores] = strip * pitch + at;
        }
    }
    for (; stores < DLXI_MAX_STORES; stores++) {
        pattern->first_pick[stores] = 0;
        pattern->store_at[stores] = 0;
    }
}

/* Repeats the first `listed` picks for each step of a loop. It doubles what it has, a segment at a
 * time, and so may write up to a segment too many. */
DLXI_INLINE void dlxi_repeat_picks(dlxi_byte *picks, int64_t listed, dlxi_loop loop) {
    for (int64_t done = 1; done < loop.count; done *= 2) {
        const dlxi_byte distance = (dlxi_byte)(done * loop.src_stride);
        for (int64_t at = 0; at < dlxi_min(done, loop.count - done) * listed; at += DLXI_SEGMENT) {
            dlxi_byte segment[DLXI_SEGMENT];
            memcpy(segment, picks + at, sizeof segment);
            for (int i = 0; i < DLXI_SEGMENT; i++) segment[i] = (dlxi_byte)(segment[i] + distance);
            memcpy(picks + done * listed + at, segment, sizeof segment);
        }
    }
}

/* Completes the pattern that was chosen, and uses up its draft. The strips are `pitch` apart. */
static void dlxi_finish_pattern(dlxi_pattern *pattern, dlxi_draft *draft, const dlxi_tile *tile,
                                int64_t pitch) {
    const dlxi_source_runs *runs = &draft->runs;
    dlxi_byte *picks = pattern->picks;
    dlxi_start_pattern(pattern, draft, tile);
    dlxi_place_loads(pattern, &draft->runs, draft->depth);
    dlxi_place_stores(pattern, draft->strips, pitch);
    memset(picks, 0, sizeof pattern->picks);
    for (int byte = 0; byte < DLXI_SEGMENT; byte++) picks[byte] = (dlxi_byte)(byte - runs->low);
    int64_t listed = tile->size;
    for (int i = 0; i < draft->depth; i++) {
        dlxi_repeat_picks(picks, listed, runs->loops[i]);
        listed *= runs->loops[i].count;
    }
    if (pattern->window != DLXI_LINE) return;
    memset(pattern->loaded, 0, sizeof pattern->loaded);
    if (!runs->has_gaps && (runs->high - runs->low) % DLXI_LINE == 0)
        memset(pattern->loaded, 0xff, (size_t)(pattern->loads * DLXI_LINE));
    else
        for (int64_t at = 0; at < listed; at++) pattern->loaded[picks[at]] = 0xff;
}

/* ---- src/cpu/planner/tile.h ------------------------------------------------------------------ */

/* Choosing the loops that make a tile: its unit, its main loop and its strips. */

/* How many runs that lie `pitch` apart a transposing kernel should write at once, with elements of
 * `size` bytes. It takes at least a line of each source row, even if that many runs do not fit. */
static inline int64_t dlxi_runs_at_once(int64_t pitch, int64_t size) {
    const int64_t bytes = dlxi_min(dlxi_runs_that_fit(pitch) * size, DLXI_FAIR_RUN);
    return dlxi_divide(dlxi_max(bytes, DLXI_LINE), size);
}

/* Whether `count` such runs would push each other out of the cache before their lines are complete.
 */
DLXI_INLINE bool dlxi_runs_collide(int64_t count, int64_t pitch) {
    return count > DLXI_TOLERATED_COLLISIONS * dlxi_runs_that_fit(pitch);
}

/* Whether the innermost loop that is left in the nest should become part of the unit. */
static bool dlxi_belongs_to_unit(const dlxi_tile *tile, const dlxi_nest *nest) {
    const dlxi_loop *loop = &nest->loops[0];
    if (nest->depth < 2 || loop->dst_stride != tile->unit) return false;
    const int64_t bytes = tile->unit * loop->count;
    if (bytes <= DLXI_LINE) return true;
    /* A column-major table with few columns. With a whole row of the table as the unit, the
     * destination is written as one run. */
    return dlxi_fastest_in_source(nest) == 1 && nest->loops[1].dst_stride == bytes &&
           bytes <= DLXI_SHORT_RUN && tile->elements * loop->count <= DLXI_MAX_OFFSETS;
}

static int64_t dlxi_wanted_strips(int64_t size, int64_t pitch, bool stream) {
    if (stream) return DLXI_MAX_STRIPS;
    return size > DLXI_SEGMENT ? DLXI_TRACKED_RUNS : dlxi_runs_at_once(pitch, size);
}

/* How far the destination's order jumps in the source. That is main's stride, unless main reads
 * only a short piece of a run that a later, longer loop continues, as in the patches of an image.
 */
static uint64_t dlxi_jump(const dlxi_tile *tile, const dlxi_nest *nest) {
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const uint64_t stride = dlxi_magnitude(main_loop->src_stride);
    const int next = dlxi_fastest_in_source(nest);
    if (next <= 0 || stride != (uint64_t)tile->size) return stride;
    const int64_t piece = main_loop->count * tile->size;
    const bool continued = piece < DLXI_FAIR_RUN &&
                           (int64_t)dlxi_magnitude(nest->loops[next].src_stride) == piece &&
                           nest->loops[next].count > DLXI_MAX_STORES;
    return continued ? (uint64_t)piece + 1 : stride;
}

/* Following the destination jumps through the source. Loops with smaller strides than that jump
 * become strips, so that the tile uses the source lines that it loads.
 *
 * The tile may take only some steps of the outermost such loop. Returns the whole of that loop. */
static dlxi_loop dlxi_choose_strips(dlxi_tile *tile, dlxi_nest *nest, bool stream) {
    const uint64_t jump = dlxi_jump(tile, nest);
    const int64_t strip_bytes = dlxi_max(tile->unit, DLXI_MIN_WRITE_RUN);
    /* In the buffer, a strip also has a line before it, and is rounded to whole lines. */
    const int64_t most =
        dlxi_min(dlxi_divide(DLXI_BUFFER_BYTES, strip_bytes + 2 * DLXI_LINE), DLXI_MAX_STRIPS);
    dlxi_loop whole = {1, 0, 0};
    tile->strips = 1;
    while (2 * tile->strips <= most) {
        const int next = dlxi_fastest_in_source(nest);
        if (next < 0 || dlxi_magnitude(nest->loops[next].src_stride) >= jump) break;
        DLX_ASSERT(tile->depth < DLXI_TILE_LOOPS);
        dlxi_loop *loop = &tile->loops[tile->depth++];
        *loop = whole = dlxi_take_forward(nest, next);
        /* A first loop that fits is taken whole, so that the source is read in one pass. */
        if (tile->strips > 1 || loop->count > most) {
            const int64_t enough =
                dlxi_min(most, dlxi_wanted_strips(tile->size, loop->dst_stride, stream));
            loop->count =
                dlxi_even_part(loop->count, dlxi_max(dlxi_divide(enough, tile->strips), 2));
        }
        tile->strips *= loop->count;
        if (loop->count < whole.count) break;
    }
    return whole;
}

/* Moves the loops of a tile out of the nest, which is left as dlxi_copy_plan describes it. */
static void dlxi_choose_tile(dlxi_tile *tile, dlxi_nest *nest, bool stream) {
    DLX_ASSERT(nest->depth > 0 && nest->size < DLXI_LONG_RUN);
    tile->size = tile->unit = nest->size;
    tile->elements = 1;
    tile->depth = 0;
    while (dlxi_belongs_to_unit(tile, nest)) {
        tile->elements *= nest->loops[0].count;
        tile->unit *= nest->loops[0].count;
        tile->loops[tile->depth++] = dlxi_remove_loop(nest, 0);
    }
    tile->unit_depth = tile->depth;
    tile->loops[tile->depth++] = dlxi_remove_loop(nest, 0);
    const dlxi_loop strip_loop = dlxi_choose_strips(tile, nest, stream);
    dlxi_insert_loop(nest, 0, *dlxi_main_loop(tile));
    dlxi_insert_loop(nest, nest->depth, strip_loop);
}

DLXI_INLINE bool dlxi_strips_have_gaps(const dlxi_tile *tile) {
    return dlxi_main_loop(tile)->dst_stride != tile->unit;
}

/* Whether it is worth looking for a cheaper way. The wider the elements, the less a kernel gains.
 */
DLXI_INLINE bool dlxi_search_may_pay(const dlxi_choice *best, int64_t size) {
    return best->cost >= DLXI_PLANNING_COST * dlxi_min(dlxi_max(size, 4), DLXI_SEGMENT);
}

DLXI_INLINE void dlxi_consider_block(dlxi_choice *best, dlxi_tiled_plan *plan, dlxi_block *block,
                                     bool across_strips) {
    const int64_t listing = block->rows != NULL ? block->height * DLXI_STORE_COST : 0;
    if (!dlxi_consider(best, block, block->height * block->width, listing)) return;
    plan->block = *block;
    plan->across_strips = across_strips;
    plan->strips_per_block = across_strips ? block->width : 1;
}

static void dlxi_consider_each_strip(dlxi_choice *best, dlxi_tiled_plan *plan, int64_t steps) {
    const dlxi_tile *tile = &plan->tile;
    dlxi_loop columns = *dlxi_main_loop(tile);
    columns.count = steps;
    dlxi_block block =
        dlxi_block_of(tile->elements, tile->loops[0].src_stride, columns, tile->size);
    if (tile->unit_depth > 1) block.rows = plan->source.offsets;
    dlxi_consider_block(best, plan, &block, false);
}

/* The last steps of a loop, from which a load of a segment would reach beyond the loop's end. Each
 * step has `bytes`. It is -1 if a load from any step would read a gap of more than `gap` bytes. */
DLXI_INLINE int64_t dlxi_closed_steps(int64_t stride, int64_t bytes, int64_t gap) {
    if (bytes >= DLXI_SEGMENT || stride <= 0 || stride - bytes > gap) return -1;
    return dlxi_divide_up(DLXI_SEGMENT - bytes, stride);
}

/* Each group of `even_strips` neighbouring strips is evenly spaced in the source. */
static void dlxi_consider_across_strips(dlxi_choice *best, dlxi_tiled_plan *plan, int64_t steps,
                                        int64_t even_strips, int64_t gap) {
    const dlxi_tile *tile = &plan->tile;
    const int64_t stride = dlxi_main_loop(tile)->src_stride;
    if (tile->strips == 1 && (tile->elements > 1 || stride != 0)) return;
    const dlxi_loop columns = {even_strips, plan->strip_src[tile->strips > 1], plan->pitch};
    if (tile->elements > 1) steps = dlxi_min(steps, dlxi_divide(DLXI_MAX_OFFSETS, tile->elements));
    dlxi_block block =
        dlxi_block_of(steps * tile->elements, tile->loops[0].src_stride, columns, tile->size);
    if (tile->elements > 1) block.rows = plan->source.offsets;
    if (tile->elements == 1)
        plan->closed_steps = dlxi_closed_steps(stride, dlxi_row_bytes(&block), gap);
    block.open_rows = dlxi_open_steps(plan->closed_steps, steps, dlxi_main_loop(tile)->count);
    dlxi_consider_block(best, plan, &block, true);
}

/* The rows of a block, for a pattern of the whole tile. Starting a pattern takes as long as several
 * of its repeats. So if main is short, and the tile has one strip that goes straight to the
 * destination, they are some steps of the next loop. */
static dlxi_loop dlxi_pattern_rows(const dlxi_tiled_plan *plan, const dlxi_nest *nest) {
    const int64_t run = nest->loops[0].count * plan->tile.unit;
    dlxi_loop rows = {1, 0, 0};
    if (plan->output == DLXI_OUTPUT_DIRECT && plan->tile.strips == 1 && nest->depth > 2 &&
        2 * run <= DLXI_DIRECT_TILE_BYTES) {
        rows = nest->loops[1];
        rows.count = dlxi_even_part(rows.count, dlxi_divide(DLXI_DIRECT_TILE_BYTES, run));
    }
    return rows;
}

/* A pattern has stores for only a few strips. With more, it is made for one, and the rows of a
 * block are `even_strips` of them. */
static bool dlxi_consider_pattern(dlxi_choice *best, dlxi_tiled_plan *plan, dlxi_draft *draft,
                                  const dlxi_nest *nest, int64_t steps, int64_t even_strips,
                                  int64_t gap) {
    const dlxi_tile *tile = &plan->tile;
    const bool all_strips = tile->strips <= DLXI_MAX_STORES;
    const dlxi_loop strips = {even_strips, plan->strip_src[tile->strips > 1], plan->pitch};
    const dlxi_loop rows = all_strips ? dlxi_pattern_rows(plan, nest) : strips;
    const dlxi_loop columns = {steps, rows.src_stride, rows.dst_stride};
    const dlxi_block block = dlxi_block_of(rows.count, 0, columns, tile->size);
    draft->strips = all_strips ? tile->strips : 1;
    draft->depth = all_strips ? tile->depth : tile->unit_depth + 1;
    if (!dlxi_consider_patterns(best, draft, tile, block, gap)) return false;
    plan->block = block;
    plan->across_strips = false;
    plan->strips_per_block = all_strips ? tile->strips : even_strips;
    return true;
}

/* How far beyond its stores a kernel should prefetch the destination. */
static int64_t dlxi_stores_ahead(const dlxi_kernel *kernel, const dlxi_block *block) {
    if (kernel->order != DLXI_AT_ONCE) return DLXI_STORES_AHEAD;
    if (dlxi_is_tall(block)) return 2 * DLXI_LINE;
    const bool one_run = block->pitch > 0 && block->pitch < DLXI_FAIR_RUN;
    return one_run ? 2 * DLXI_STORES_AHEAD : DLXI_LINE;
}

/* A side's loops have two steps or more, and all but the outermost are listed whole. */
#define DLXI_SIDE_LOOPS 8
DLXI_STATIC_ASSERT(a_side_has_room_for_its_loops, DLXI_MAX_OFFSETS <= 1 << DLXI_SIDE_LOOPS);

typedef struct dlxi_matrix {
    dlxi_chain rows;
    dlxi_chain columns;
    dlxi_loop loops[2][DLXI_SIDE_LOOPS]; /* of those two */
    dlxi_nest outer;                     /* the layers, and then the other loops */
    dlxi_block block;                    /* a typical one */
    int64_t closed_steps;
} dlxi_matrix;

/* Whether one loop is contiguous in the destination, and another in the source. */
DLXI_INLINE bool dlxi_transposes(const dlxi_nest *nest) {
    const int fastest = dlxi_fastest_in_source(nest);
    return fastest > 0 && nest->loops[0].dst_stride == nest->size &&
           nest->loops[0].src_stride != 0 &&
           (int64_t)dlxi_magnitude(nest->loops[fastest].src_stride) == nest->size;
}

/* Moves loops from the nest to the sides. A loop that would lengthen either goes to the shorter.
 * While the rows make less than a segment, the columns keep to one loop: the kernels for such flat
 * blocks need evenly spaced columns. */
static void dlxi_choose_sides(dlxi_chain *rows, dlxi_chain *columns, dlxi_nest *nest) {
    dlxi_lengthen(columns, dlxi_take_forward(nest, dlxi_fastest_in_source(nest)));
    for (;;) {
        const int next = dlxi_fastest_in_source(nest);
        const bool more_rows = nest->depth > 0 && rows->count <= DLXI_MAX_OFFSETS / 2 &&
                               nest->loops[0].dst_stride == rows->count * nest->size;
        const bool more_columns =
            next >= 0 && columns->count <= DLXI_MAX_OFFSETS / 2 &&
            rows->count * nest->size >= DLXI_SEGMENT &&
            (int64_t)dlxi_magnitude(nest->loops[next].src_stride) == columns->count * nest->size;
        if (more_rows && (!more_columns || rows->count <= columns->count))
            dlxi_lengthen(rows, dlxi_remove_loop(nest, 0));
        else if (more_columns)
            dlxi_lengthen(columns, dlxi_take_forward(nest, next));
        else
            return;
    }
}

/* Whether the source has no gap at all. */
static bool dlxi_reads_one_run(const dlxi_nest *nest) {
    dlxi_nest rest;
    dlxi_assign_nest(&rest, nest);
    uint64_t run = (uint64_t)nest->size;
    for (int next; (next = dlxi_fastest_in_source(&rest)) >= 0;) {
        const dlxi_loop loop = dlxi_remove_loop(&rest, next);
        if (dlxi_magnitude(loop.src_stride) > run) return false;
        run += dlxi_magnitude(loop.src_stride * (loop.count - 1));
    }
    return true;
}

/* Requires dlxi_transposes(nest). */
DLXI_INLINE void dlxi_make_matrix(dlxi_matrix *matrix, const dlxi_nest *nest) {
    dlxi_chain rows = {1, 0, matrix->loops[0]};
    dlxi_chain columns = {1, 0, matrix->loops[1]};
    dlxi_nest *outer = &matrix->outer;
    dlxi_assign_nest(outer, nest);
    dlxi_choose_sides(&rows, &columns, outer);
    matrix->rows = rows;
    matrix->columns = columns;

    const dlxi_loop across = {dlxi_min(columns.count, DLXI_MAX_OFFSETS), nest->size,
                              columns.loops[0].dst_stride};
    dlxi_block *block = &matrix->block;
    *block = dlxi_block_of(dlxi_min(rows.count, DLXI_MAX_OFFSETS), rows.loops[0].src_stride, across,
                           nest->size);
    if (rows.depth > 1) block->rows = dlxi_some_list;
    if (columns.depth > 1) block->columns = dlxi_some_list;

    /* If a block has room for several matrices, the next loop makes the layers. */
    const int64_t room =
        dlxi_divide(DLXI_DIRECT_TILE_BYTES, rows.count * columns.count * nest->size);
    if (outer->depth == 0 || room < 2) dlxi_insert_loop(outer, 0, block->layers);
    block->layers = outer->loops[0];
    block->layers.count = dlxi_min(block->layers.count, dlxi_max(room, 1));

    matrix->closed_steps = -1;
    if (dlxi_row_bytes(block) < DLXI_SEGMENT && dlxi_reads_one_run(nest))
        matrix->closed_steps = dlxi_closed_steps(rows.loops[rows.depth - 1].src_stride,
                                                 dlxi_row_bytes(block), INT64_MAX);
    if (matrix->closed_steps >= 0) block->open_rows = block->height;
}

/* Whether the kernel's columns would push each other out of the cache before their lines are
 * complete. Those are better off in the tiled route's buffer. */
DLXI_INLINE bool dlxi_columns_collide(const dlxi_choice *choice, const dlxi_block *block) {
    return choice->kernel->order == DLXI_AT_ONCE &&
           choice->kernel->granule(block, choice->isa).rows * block->size < DLXI_LINE &&
           dlxi_runs_collide(dlxi_min(block->width, dlxi_runs_at_once(block->pitch, block->size)),
                             block->pitch);
}

/* Returns whether the nest has a matrix that is cheaper than *best, and then updates both. */
DLXI_INLINE bool dlxi_consider_matrix(dlxi_choice *best, dlxi_matrix *matrix,
                                      const dlxi_nest *nest) {
    if (nest->bools || !dlxi_transposes(nest)) return false;
    dlxi_make_matrix(matrix, nest);
    const dlxi_block *block = &matrix->block;
    const int64_t offsets =
        (block->rows != NULL ? block->height : 0) + (block->columns != NULL ? block->width : 0);
    dlxi_choice choice = *best;
    if (!dlxi_consider(&choice, block, block->height * block->width * block->layers.count,
                       offsets * DLXI_STORE_COST) ||
        dlxi_columns_collide(&choice, block))
        return false;
    *best = choice;
    return true;
}

/* The columns that a kernel should write at once, on CPUs with eager stores. Any number will do,
 * unless the lines that are fetched together push each other out of the cache. A kernel that stores
 * less than a line comes back to each, and so needs room for four times as many. */
static int64_t dlxi_eager_runs(const dlxi_block *block, bool whole_lines) {
    const int64_t fit = dlxi_runs_that_fit(block->pitch);
    if (fit >= (whole_lines ? DLXI_TRACKED_RUNS : 4 * DLXI_TRACKED_RUNS))
        return dlxi_divide(DLXI_WAY_BYTES, block->size);
    /* Rows that collide too are gone before the next block, so this one takes two lines of each. */
    const int64_t least = whole_lines && dlxi_rows_collide(block) ? 2 * DLXI_LINE : 0;
    return dlxi_max(2 * fit, dlxi_divide(least, block->size));
}

/* The columns that a block should have. */
static int64_t dlxi_wanted_columns(const dlxi_block *block, dlxi_granule granule,
                                   bool eager_stores) {
    const int64_t distance = (int64_t)dlxi_magnitude(block->pitch);
    const bool whole_lines = granule.rows * block->size >= DLXI_LINE;
    /* Close columns make one run. It has to stay in the cache, if the kernel passes it again. */
    if (distance < DLXI_FAIR_RUN)
        return granule.rows >= block->height
                   ? INT64_MAX
                   : dlxi_divide(DLXI_DIRECT_TILE_BYTES, dlxi_max(distance, 1));
    /* The kernel for a tall block takes a few columns at a time by itself. */
    if (dlxi_is_tall(block) && !(whole_lines && eager_stores)) return block->width;
    return dlxi_max(eager_stores ? dlxi_eager_runs(block, whole_lines)
                                 : dlxi_runs_at_once(block->pitch, block->size),
                    granule.columns);
}

/* The rows that a block of `columns` columns should have. They have to stay in the cache for the
 * next columns: a tall block's in the first level, and a line of any other's in the second. */
static int64_t dlxi_wanted_rows(const dlxi_block *block, dlxi_granule granule, int64_t columns) {
    if (!dlxi_is_tall(block)) return DLXI_CACHED_LINES / 8;
    if (granule.rows * block->size < DLXI_LINE) columns = dlxi_columns_at_once(block);
    return columns >= block->width ? INT64_MAX
                                   : dlxi_divide(DLXI_DIRECT_TILE_BYTES, dlxi_row_bytes(block));
}

/* Cuts a side into parts of about `wanted` rows or columns. If it has several loops, a part's
 * offsets are listed: in the source, or else in the destination. */
static dlxi_cut dlxi_cut_side(int64_t *offsets, const dlxi_chain *side, int64_t wanted,
                              int64_t granule, bool in_source) {
    const dlxi_loop *outermost = &side->loops[side->depth - 1];
    dlxi_cut cut = {dlxi_steps(side->loops, side->depth - 1), outermost->count, 1};
    if (side->depth > 1) wanted = dlxi_min(wanted, DLXI_MAX_OFFSETS);
    if (side->count > wanted) {
        /* If it can, a part has whole granules. */
        const int64_t whole = dlxi_divide(granule, dlxi_min(cut.per_step & -cut.per_step, granule));
        cut.steps = dlxi_max(dlxi_divide(wanted, cut.per_step), 1);
        if (cut.steps > whole) cut.steps -= cut.steps % whole;
    }
    cut.least = dlxi_min(dlxi_divide_up(granule, cut.per_step), cut.steps);
    offsets[0] = 0;
    int64_t listed = 1;
    for (const dlxi_loop *loop = side->loops; side->depth > 1 && loop <= outermost; loop++)
        listed = dlxi_repeat_offsets(offsets, listed, loop == outermost ? cut.steps : loop->count,
                                     in_source ? loop->src_stride : loop->dst_stride);
    return cut;
}

DLXI_INLINE void dlxi_plan_matrix(dlxi_copy_plan *copy, const dlxi_matrix *matrix,
                                  const dlxi_kernel *kernel, bool eager_stores) {
    dlxi_matrix_plan *plan = &copy->by.matrix;
    const dlxi_block *block = &matrix->block;
    const dlxi_granule granule = kernel->granule(block, copy->isa);
    const int64_t columns = dlxi_wanted_columns(block, granule, eager_stores);
    const int64_t rows = dlxi_wanted_rows(block, granule, columns);
    plan->cuts[0] = dlxi_cut_side(plan->rows, &matrix->rows, rows, granule.rows, true);
    plan->cuts[1] = dlxi_cut_side(plan->columns, &matrix->columns, columns, granule.columns, false);
    plan->kernel = kernel;
    plan->block = *block;
    if (block->rows != NULL) plan->block.rows = plan->rows;
    if (block->columns != NULL) plan->block.columns = plan->columns;
    if (!eager_stores) plan->block.ahead = dlxi_stores_ahead(kernel, block);
    plan->closed_steps = matrix->closed_steps;
    copy->route = DLXI_ROUTE_MATRIX;
    copy->stream = false;
    dlxi_assign_nest(&copy->nest, &matrix->outer);
    dlxi_insert_loop(&copy->nest, 0, matrix->columns.loops[matrix->columns.depth - 1]);
    dlxi_insert_loop(&copy->nest, 0, matrix->rows.loops[matrix->rows.depth - 1]);
}

/* ---- src/cpu/planner/threads.h --------------------------------------------------------------- */

/* Dividing a planned copy among tasks. */

/* Whether no two elements of the destination share a byte. Threads would race for such a byte. */
static bool dlxi_writes_once(const dlxi_nest *nest) {
    int64_t span = nest->size;
    for (int i = 0; i < nest->depth; i++) {
        if (nest->loops[i].dst_stride < span) return false;
        span += nest->loops[i].dst_stride * (nest->loops[i].count - 1);
    }
    return true;
}

/* How many of `threads` can be kept busy with writing `bytes`. */
DLXI_INLINE int64_t dlxi_busy_threads(int64_t bytes, size_t threads) {
    int64_t busy = 1;
    while ((size_t)busy < threads && busy < DLXI_MAX_TASKS &&
           DLXI_AT_LEAST(bytes, (busy + 1) * DLXI_TASK_BYTES))
        busy++;
    return busy;
}

/* The same for a simplified nest. */
static int64_t dlxi_useful_threads(const dlxi_nest *nest, int64_t bytes, size_t threads) {
    const int64_t busy = dlxi_busy_threads(bytes, threads);
    return busy > 1 && dlxi_writes_once(nest) ? busy : 1;
}

/* The steps of a loop that have to stay together, for the rest of the plan to hold in each task. */
static int64_t dlxi_indivisible_steps(const dlxi_copy_plan *plan, int index) {
    if (plan->route == DLXI_ROUTE_MATRIX && index < 2) return plan->by.matrix.cuts[index].least;
    if (plan->route == DLXI_ROUTE_TILED && index == 0) return plan->by.tiled.granule;
    if (plan->route == DLXI_ROUTE_TILED && index == plan->nest.depth - 1)
        return plan->by.tiled.strips_per_pass;
    if (plan->route == DLXI_ROUTE_BANDED && index == 0) {
        /* The skew holds only if each task starts equally far into a line. */
        const int64_t bits = plan->nest.loops[0].dst_stride | DLXI_LINE;
        return DLXI_LINE / (bits & -bits);
    }
    return 1;
}

/* The speed of a division, in 1024ths of one thread's. The longest range sets the time. Ranges that
 * alternate in short runs, on either side, are slower by the cost of starting each run. */
static int64_t dlxi_division_speed(const dlxi_loop *loop, const dlxi_division *division) {
    const int64_t cap = 65536; /* runs beyond this are all as good, and nothing may overflow */
    const int64_t parts = loop->count / division->multiple;
    const int64_t longest = (parts - 1) / division->tasks + 1;
    int64_t stride = (int64_t)dlxi_magnitude(loop->dst_stride);
    if (loop->src_stride != 0) stride = dlxi_min(stride, (int64_t)dlxi_magnitude(loop->src_stride));
    const int64_t run = dlxi_min(longest * division->multiple, cap) * dlxi_min(stride, cap);
    const int64_t sixteenths = parts < cap ? 16 * parts / longest : 16 * division->tasks;
    return sixteenths * (1024 * run / (run + DLXI_WRITE_RUN)) / 16;
}

/* Picks the loop whose division is fastest. Among equals, the outermost wins. */
DLXI_COLD void dlxi_choose_division(dlxi_copy_plan *plan, int64_t threads) {
    int64_t best = 0;
    for (int i = 0; i < plan->nest.depth; i++) {
        const dlxi_loop *loop = &plan->nest.loops[i];
        const int64_t multiple = dlxi_indivisible_steps(plan, i);
        const dlxi_division division = {dlxi_min(threads, loop->count / multiple), i, multiple};
        if (division.tasks < 2) continue;
        const int64_t speed = dlxi_division_speed(loop, &division);
        if (speed < best) continue;
        best = speed;
        plan->division = division;
    }
}

/* ---- src/cpu/planner/tiled.h ----------------------------------------------------------------- */

/* Planning the tiled route: the tile's output and its length. */

/* ---- src/cpu/planner/prefetch.h -------------------------------------------------------------- */

/* Choosing which lines of the source the tiled route prefetches, and how far ahead. */

/* Lists the lines that a tile of `steps` steps reads, run by run. */
static void dlxi_list_lines(dlxi_prefetch_plan *plan, const dlxi_tile *tile, int64_t steps) {
    dlxi_source_runs runs;
    dlxi_find_runs(&runs, tile, tile->depth, steps, DLXI_READ_GAP);
    for (int i = 0; i < tile->depth; i++)
        if (!runs.leaves[i]) runs.loops[i].count = 1;
    /* If the next tile continues a run, the line that the two share is left to that tile. */
    const dlxi_loop *main_loop = dlxi_main_loop(tile);
    const bool continued = !runs.leaves[tile->unit_depth] && steps < main_loop->count;
    const bool backward = continued && main_loop->src_stride < 0;
    const int64_t length = runs.high - runs.low + (continued ? 0 : DLXI_LINE - 1);
    dlxi_cursor run;
    dlxi_rewind(&run, tile->depth);
    plan->count = 0;
    do {
        for (int64_t at = 0; at < length && plan->count < DLXI_PREFETCHED_LINES; at += DLXI_LINE)
            plan->lines[plan->count++] =
                run.src + (backward ? runs.high - 1 - at : dlxi_min(runs.low + at, runs.high - 1));
    } while (plan->count < DLXI_PREFETCHED_LINES && dlxi_advance(&run, runs.loops, tile->depth));
    /* A streaming kernel may read the list beyond `count`. */
    for (int64_t i = plan->count; i < DLXI_PREFETCHED_LINES; i++)
        plan->lines[i] = plan->lines[i - 1];
}

DLXI_COLD void dlxi_plan_prefetch(dlxi_prefetch_plan *plan, dlxi_tile tile, int64_t steps) {
    dlxi_loop *main_loop = &tile.loops[tile.unit_depth];
    const int64_t reach = main_loop->src_stride * (main_loop->count - 1);
    plan->lead = 1 + DLXI_PREFETCH_DISTANCE / (steps * tile.unit * tile.strips);
    plan->forward = reach < 0 && reach > -DLXI_FORWARD_PREFETCH_BYTES;
    if (plan->forward) {
        main_loop->src_stride = -main_loop->src_stride;
        plan->lead += (main_loop->count - 1) / steps;
    }
    dlxi_list_lines(plan, &tile, steps);
}

/* Lists where each strip starts. Returns how many in a row are evenly spaced in the source. */
static int64_t dlxi_list_strips(dlxi_tiled_plan *plan) {
    const dlxi_loop *loops = dlxi_main_loop(&plan->tile) + 1;
    const int depth = plan->tile.depth - plan->tile.unit_depth - 1;
    dlxi_cursor at;
    dlxi_rewind(&at, depth);
    int64_t strip = 0;
    do {
        DLX_ASSERT(strip < DLXI_MAX_STRIPS);
        plan->strip_src[strip] = at.src;
        plan->strip_dst[strip++] = at.dst;
    } while (dlxi_advance(&at, loops, depth));
    plan->strips_per_pass = depth > 0 ? loops[depth - 1].count : 1;
    int64_t even = 1;
    for (int i = 0; i < depth && loops[i].src_stride == even * loops[0].src_stride; i++)
        even *= loops[i].count;
    return even;
}

/* Returns the most steps that a tile has room for, or 0 if it has no way to the destination. */
static int64_t dlxi_choose_output(dlxi_tiled_plan *plan, bool stream, bool bools) {
    const dlxi_tile *tile = &plan->tile;
    const bool one_pitch = plan->strips_per_pass == tile->strips;
    const bool collide = tile->strips > 1 && tile->size < DLXI_MAX_VECTOR &&
                         !dlxi_strips_have_gaps(tile) &&
                         dlxi_runs_collide(tile->strips, plan->strip_dst[1]);
    if (!stream && !bools && one_pitch && !collide) {
        plan->output = DLXI_OUTPUT_DIRECT;
        plan->pitch = tile->strips > 1 ? plan->strip_dst[1] : 0;
        return 1 << 16; /* more than any tile wants */
    }
    if (dlxi_strips_have_gaps(tile)) return 0;
    plan->output = DLXI_OUTPUT_BUFFERED;
    plan->pitch = dlxi_divide(DLXI_BUFFER_BYTES, tile->strips) & -DLXI_LINE;
    /* One line is for the bytes that were written last, and one for those that wait for more. */
    return dlxi_max(dlxi_divide(plan->pitch - 2 * DLXI_LINE, tile->unit), 1);
}

/* A tile has to read some whole lines in each of its runs, so it is a third larger if it has many.
 */
static int64_t dlxi_buffered_tile_bytes(const dlxi_tile *tile) {
    const bool many_runs = tile->elements * tile->strips > DLXI_TRACKED_RUNS / 2;
    return DLXI_BUFFERED_TILE_BYTES + (many_runs ? DLXI_BUFFERED_TILE_BYTES / 3 : 0);
}

/* The steps that a tile should have for its kernel. The last tile of main takes up to granule - 1
 * more, and that too must not exceed `room`. */
static int64_t dlxi_choose_steps(const dlxi_tiled_plan *plan, int64_t wanted, int64_t room,
                                 bool stream) {
    const dlxi_tile *tile = &plan->tile;
    const dlxi_order order = plan->kernel->order;
    const int64_t granule = plan->granule;
    /* A tile keeps lines of the source in the cache, for the strips that are written later. */
    const bool comes_back = order == DLXI_BY_PATTERN
                                ? tile->strips > DLXI_MAX_STORES
                                : plan->block.row_stride != 0 || plan->block.rows != NULL;
    if (plan->output == DLXI_OUTPUT_DIRECT && !comes_back) return dlxi_main_loop(tile)->count;
    if (plan->across_strips && plan->block.rows != NULL) {
        room = dlxi_min(room, dlxi_divide(DLXI_MAX_OFFSETS, tile->elements));
        if (!stream) wanted = room;
    } else if (order == DLXI_IN_TURN) {
        wanted = dlxi_max(wanted, DLXI_FAIR_RUN / tile->size);
    } else if (order == DLXI_AT_ONCE && tile->strips > 1 && !plan->across_strips) {
        wanted = room; /* there is a call for each strip */
    }
    if (granule == 1)
        return dlxi_even_part(dlxi_main_loop(tile)->count, dlxi_max(dlxi_min(wanted, room), 1));
    return dlxi_max(dlxi_divide(dlxi_min(wanted + granule - 1, room - (granule - 1)), granule), 1) *
           granule;
}

/* Completes a plan whose kernel reads a pattern. The rows of its block take the place of strips. */
static void dlxi_plan_pattern(dlxi_tiled_plan *plan, dlxi_draft *draft, dlxi_nest *nest,
                              bool stream) {
    const dlxi_tile *tile = &plan->tile;
    /* A store of a whole line can be streamed at once, which is faster than through the buffer. */
    const bool streams_itself =
        draft->stream && draft->window == DLXI_LINE && draft->steps * tile->unit >= DLXI_LINE &&
        plan->strips_per_pass == tile->strips &&
        DLXI_AT_LEAST(nest->loops[0].count * tile->unit, DLXI_SELF_STREAMED_RUN);
    if (streams_itself) {
        plan->output = DLXI_OUTPUT_DIRECT;
        plan->pitch = plan->strip_dst[tile->strips > 1];
    }
    dlxi_pattern *pattern = &plan->source.pattern;
    dlxi_finish_pattern(pattern, draft, tile, plan->pitch);
    pattern->stream = streams_itself;
    if (plan->block.height > 1) pattern->src_ahead = plan->block.stride;
    if (stream && !streams_itself && pattern->src_stride < 0)
        pattern->src_ahead = 0; /* the route prefetches, and goes forward */
    plan->block.pattern = pattern;
    if (plan->block.height == 1 || tile->strips > 1) return;
    const dlxi_loop rows = dlxi_remove_loop(nest, 1);
    nest->loops[nest->depth - 1] = rows;
    plan->strips_per_pass = plan->block.height;
}

/* Lists the rows of the block, for a tile of up to `steps` steps. */
static void dlxi_list_offsets(dlxi_tiled_plan *plan, int64_t steps) {
    const dlxi_tile *tile = &plan->tile;
    int64_t *offsets = plan->source.offsets;
    int64_t listed = 1;
    offsets[0] = 0;
    for (int i = 0; i < tile->unit_depth + (plan->across_strips ? 1 : 0); i++) {
        const int64_t count = i < tile->unit_depth ? tile->loops[i].count : steps;
        DLX_ASSERT(listed * count <= DLXI_MAX_OFFSETS);
        listed = dlxi_repeat_offsets(offsets, listed, count, tile->loops[i].src_stride);
    }
}

/* Whether a pattern's kernel is better off without prefetching its source. CPUs with eager stores
 * fetch it in time from their second cache. From beyond that, they do so only forward. The faster
 * kernel, for lines, also outruns them in a copy so large that the largest cache may not keep it.
 */
static bool dlxi_source_comes_in_time(const dlxi_pattern *pattern, int64_t bytes,
                                      const dlxi_resources *resources) {
    if (!resources->eager_stores) return false;
    if (pattern->src_stride <= 0) return bytes <= DLXI_CACHED_LINES * DLXI_LINE;
    return pattern->window == DLXI_SEGMENT || bytes < resources->stream_bytes / 2;
}

/* Whether to stream this tile of a large copy. */
static bool dlxi_streams_tile(const dlxi_tile *tile, const dlxi_resources *resources) {
    if (dlxi_strips_have_gaps(tile)) return false;
    return !resources->slow_streams || tile->strips > DLXI_FEW_STRIPS;
}

/* What the buffer adds for each line: one more copy, and a share of the call that flushes a strip.
 */
static int64_t dlxi_buffering_cost(const dlxi_tile *tile) {
    const int64_t run = dlxi_min(dlxi_main_loop(tile)->count * tile->unit, DLXI_WRITE_RUN);
    return DLXI_BUFFERING_COST + dlxi_divide(DLXI_CALL_COST * DLXI_LINE, run);
}

/* Chooses the kernel and its block. Returns false if none is cheaper than *best. */
DLXI_INLINE bool dlxi_choose_tile_kernel(dlxi_tiled_plan *plan, dlxi_choice *best, dlxi_nest *nest,
                                         int64_t steps, int64_t room, int64_t even_strips,
                                         int64_t gap, bool stream) {
    dlxi_draft draft;
    draft.stream = stream && !nest->bools && plan->tile.strips <= DLXI_MAX_STORES;
    const int64_t most = dlxi_min(dlxi_main_loop(&plan->tile)->count, room);
    plan->closed_steps = -1;
    /* If there is a matrix, only a pattern or streaming can beat it. */
    const bool tries_blocks = best->kernel == NULL || stream;
    best->kernel = NULL;
    if (tries_blocks)
        dlxi_consider_each_strip(best, plan, dlxi_min(most, dlxi_max(steps, DLXI_FAIR_RUN)));
    if (!dlxi_strips_have_gaps(&plan->tile)) {
        if (tries_blocks) dlxi_consider_across_strips(best, plan, most, even_strips, gap);
        /* A buffer must have room for a granule, and for nearly another after it. */
        if (dlxi_consider_pattern(best, plan, &draft, nest, dlxi_min(most, room / 2), even_strips,
                                  gap))
            dlxi_plan_pattern(plan, &draft, nest, stream);
    }
    plan->kernel = best->kernel;
    return best->kernel != NULL;
}

/* Returns false, with the plan's nest unchanged, unless tiles are cheaper than `best`. */
DLXI_NOINLINE bool dlxi_plan_tiled(dlxi_copy_plan *copy, dlxi_choice best,
                                   const dlxi_resources *resources) {
    dlxi_tiled_plan *plan = &copy->by.tiled;
    const dlxi_tile *tile = &plan->tile;
    const int64_t size = copy->nest.size;
    if (copy->nest.loops[0].dst_stride != size && size < DLXI_MAX_VECTOR)
        return false; /* each element needs a store of its own */
    if (!dlxi_search_may_pay(&best, size)) return false;

    dlxi_nest nest;
    dlxi_assign_nest(&nest, &copy->nest);
    dlxi_choose_tile(&plan->tile, &nest, copy->stream);
    const bool stream = copy->stream && dlxi_streams_tile(tile, resources);
    const int64_t main_count = dlxi_main_loop(tile)->count;
    const int64_t even_strips = dlxi_list_strips(plan);
    const int64_t room = dlxi_choose_output(plan, stream, nest.bools);
    if (room == 0) return false;

    const bool direct = plan->output == DLXI_OUTPUT_DIRECT;
    const int64_t wanted =
        dlxi_divide(direct ? DLXI_DIRECT_TILE_BYTES : dlxi_buffered_tile_bytes(tile),
                    tile->unit * tile->strips);
    const int64_t buffering = direct ? 0 : dlxi_buffering_cost(tile);
    best.cost +=
        ((stream ? DLXI_FETCHED_LINE_COST : 0) - buffering) * (size * best.elements / DLXI_LINE);
    if (!dlxi_choose_tile_kernel(plan, &best, &nest, wanted, room, even_strips,
                                 resources->read_gaps ? DLXI_READ_GAP : 0, stream))
        return false;

    const dlxi_granule granule = plan->kernel->granule(&plan->block, copy->isa);
    plan->granule =
        plan->across_strips ? dlxi_divide_up(granule.rows, tile->elements) : granule.columns;
    if (2 * plan->granule > room) plan->granule = 1;
    plan->steps = dlxi_choose_steps(plan, wanted, room, stream);
    if (main_count < plan->steps + plan->granule) plan->steps = main_count;

    const int64_t longest = dlxi_min(plan->steps + plan->granule - 1, main_count);
    if (plan->block.rows != NULL) dlxi_list_offsets(plan, longest);
    /* A buffer that is not yet due to be flushed must have room for one more tile. */
    plan->flush_bytes =
        plan->output == DLXI_OUTPUT_DIRECT
            ? 0
            : dlxi_min(DLXI_WRITE_RUN, plan->pitch - DLXI_LINE - longest * tile->unit + 1);
    if (plan->output == DLXI_OUTPUT_DIRECT && !resources->eager_stores && !stream)
        plan->block.ahead = dlxi_stores_ahead(plan->kernel, &plan->block);
    if (plan->block.pattern != NULL && !stream &&
        dlxi_source_comes_in_time(plan->block.pattern, size * best.elements, resources))
        plan->source.pattern.src_ahead = 0;
    plan->prefetch.count = 0;
    if (stream && plan->output == DLXI_OUTPUT_BUFFERED)
        dlxi_plan_prefetch(&plan->prefetch, *tile, plan->steps);
    copy->route = DLXI_ROUTE_TILED;
    copy->stream = stream;
    dlxi_assign_nest(&copy->nest, &nest);
    return true;
}

/* The bytes that a copy reads, with those of a broadcast counted once. */
static int64_t dlxi_source_bytes(const dlxi_nest *nest) {
    int64_t bytes = nest->size;
    for (int i = 0; i < nest->depth; i++)
        if (nest->loops[i].src_stride != 0) bytes *= nest->loops[i].count;
    return bytes;
}

/* The length of the destination's runs. If they are short, few of their lines can be streamed. */
static int64_t dlxi_destination_run(const dlxi_nest *nest) {
    int64_t run = nest->size;
    for (int i = 0; i < nest->depth && (int64_t)dlxi_magnitude(nest->loops[i].dst_stride) == run;
         i++)
        run *= nest->loops[i].count;
    return run;
}

static void dlxi_plan_runs(dlxi_copy_plan *plan) {
    const dlxi_loop bytes = {plan->nest.size, 1, 1};
    plan->route = DLXI_ROUTE_RUNS;
    plan->nest.size = 1;
    dlxi_insert_loop(&plan->nest, 0, bytes);
}

/* Plans the cheapest of the matrix, the tiled and the listed route. */
DLXI_NOINLINE void dlxi_plan_cheapest(dlxi_copy_plan *plan, const dlxi_resources *resources) {
    const dlxi_nest *nest = &plan->nest;
    dlxi_choice best = dlxi_start_choice(plan->isa, dlxi_steps(nest->loops, nest->depth));
    dlxi_matrix matrix;
    best.cost = dlxi_listed_cost(&best, nest->size);
    /* Two loops are a tile just as well as a matrix, if a pattern could take the shorter whole. */
    const bool is_tile =
        nest->depth == 2 && dlxi_min(nest->loops[0].count, nest->loops[1].count) <= DLXI_MAX_STORES;
    const bool transposes = !is_tile && dlxi_search_may_pay(&best, nest->size) &&
                            dlxi_consider_matrix(&best, &matrix, nest);
    /* Tiles beat a matrix by streaming, or with a pattern. A pattern is unlikely unless one of the
     * loops is short, so for others the search must add less than 2% to the copy. */
    const bool tries_tiles =
        !transposes || plan->stream || best.cost > 50 * DLXI_PLANNING_COST ||
        dlxi_min(matrix.loops[0][0].count, matrix.loops[1][0].count) <= DLXI_MAX_LOADS;
    if (tries_tiles && dlxi_plan_tiled(plan, best, resources)) return;
    if (transposes)
        dlxi_plan_matrix(plan, &matrix, best.kernel, resources->eager_stores);
    else
        dlxi_plan_listed(plan);
}

DLXI_NOINLINE void dlxi_plan_fast_route(dlxi_copy_plan *plan, int64_t bytes,
                                        const dlxi_resources *resources) {
    const int64_t threads = dlxi_useful_threads(&plan->nest, bytes, resources->threads);
    plan->stream = bytes >= resources->stream_bytes &&
                   DLXI_AT_LEAST(dlxi_destination_run(&plan->nest), DLXI_WRITE_RUN);
    const bool wide_blocks = resources->eager_stores && plan->nest.size >= 4;
    const int64_t banded_bytes = resources->stream_bytes / (wide_blocks ? 1 : DLXI_BANDED_EARLIER);
    const bool may_band = resources->scratch && dlxi_source_bytes(&plan->nest) >= banded_bytes;
    if (plan->nest.depth == 0 || plan->nest.size >= DLXI_LONG_RUN)
        dlxi_plan_runs(plan);
    else if (!(may_band && dlxi_plan_banded(plan)))
        dlxi_plan_cheapest(plan, resources);
    if (threads > 1) dlxi_choose_division(plan, threads);
}

DLXI_INLINE void dlxi_start_plan(dlxi_copy_plan *plan, const dlxi_resources *resources) {
    const dlxi_division whole = {1, 0, 1};
    plan->isa = resources->isa;
    plan->stream = false;
    plan->division = whole;
    plan->scratch_bytes = 0;
}

/* Finishes a plan that has been started, and has a simplified nest. */
DLXI_INLINE void dlxi_plan_nest(dlxi_copy_plan *plan, const dlxi_resources *resources) {
    const dlxi_nest *nest = &plan->nest;
    const int64_t steps = dlxi_steps(nest->loops, nest->depth);
    const int64_t bytes = steps * nest->size;
    /* Plain loops look at each bool, so each counts as an element. */
    if (nest->size >= DLXI_LONG_RUN ||
        DLXI_AT_LEAST(nest->bools ? bytes : steps, DLXI_PLAIN_ELEMENTS + 1))
        dlxi_plan_fast_route(plan, bytes, resources);
    else
        plan->route = DLXI_ROUTE_PLAIN;
}

/* The views are valid, have elements, and have equal shapes. */
DLXI_INLINE void dlxi_plan_cpu_copy(dlxi_copy_plan *plan, const dlx_view *dst, const dlx_view *src,
                                    const dlxi_resources *resources) {
    dlxi_start_plan(plan, resources);
    if (dlxi_build_nest(&plan->nest, dst, src))
        dlxi_plan_nest(plan, resources);
    else
        plan->route = DLXI_ROUTE_BITS;
}

/* ---- src/cpu/planner/describe.h -------------------------------------------------------------- */

/* A plan in one line, for the tests, the benchmark and the debugger. dlx itself never calls this,
 * so it adds no code to a program. */

static void dlxi_append_field(dlxi_text *text, const char *name, int64_t value) {
    dlxi_append(text, " %s=%lld", name, (long long)value);
}

static void dlxi_append_matrix(dlxi_text *text, const dlxi_matrix_plan *plan) {
    dlxi_append(text, " kernel=%s", plan->kernel->name);
    dlxi_append_field(text, "element", plan->block.size);
    dlxi_append_field(text, "rows", plan->cuts[0].steps * plan->cuts[0].per_step);
    dlxi_append_field(text, "columns", plan->cuts[1].steps * plan->cuts[1].per_step);
    dlxi_append_field(text, "layers", plan->block.layers.count);
}

static void dlxi_append_tiled(dlxi_text *text, const dlxi_tiled_plan *plan) {
    static const char *const outputs[] = {"direct", "buffered"};
    dlxi_append(text, " kernel=%s output=%s", plan->kernel->name, outputs[plan->output]);
    dlxi_append_field(text, "element", plan->tile.size);
    dlxi_append_field(text, "unit", plan->tile.unit);
    dlxi_append_field(text, "steps", plan->steps);
    dlxi_append_field(text, "strips", plan->tile.strips);
    if (plan->prefetch.count > 0) dlxi_append_field(text, "prefetch", plan->prefetch.lead);
}

static void dlxi_append_banded(dlxi_text *text, const dlxi_banded_plan *plan) {
    dlxi_append(text, " fill=%s drain=%s", plan->fill.kernel->name,
                plan->column_streamer != NULL ? "stream_columns" : plan->drain.kernel->name);
    dlxi_append_field(text, "element", plan->size);
    dlxi_append_field(text, "height", plan->height);
    dlxi_append_field(text, "width", dlxi_steps(plan->drain.loops, plan->drain.depth));
    dlxi_append_field(text, "skew", plan->skew);
    dlxi_append_field(text, "kept", plan->kept);
}

/* Works as snprintf does. */
static inline size_t dlxi_describe_plan(char *buffer, size_t size, const dlxi_copy_plan *plan) {
    static const char *const routes[] = {"plain",  "bits",  "runs",  "listed",
                                         "matrix", "tiled", "banded"};
    dlxi_text text = dlxi_text_in(buffer, size);
    dlxi_append(&text, "route=%s", routes[plan->route]);
    switch (plan->route) {
    case DLXI_ROUTE_PLAIN: break;
    case DLXI_ROUTE_BITS: return text.length;
    case DLXI_ROUTE_RUNS: dlxi_append_field(&text, "run", plan->nest.loops[0].count); break;
    case DLXI_ROUTE_LISTED:
        dlxi_append_field(&text, "element", plan->nest.size);
        dlxi_append_field(&text, "places", plan->by.listed.places_per_step * plan->by.listed.steps);
        dlxi_append_field(&text, "main", plan->nest.loops[0].count);
        break;
    case DLXI_ROUTE_MATRIX: dlxi_append_matrix(&text, &plan->by.matrix); break;
    case DLXI_ROUTE_TILED: dlxi_append_tiled(&text, &plan->by.tiled); break;
    case DLXI_ROUTE_BANDED: dlxi_append_banded(&text, &plan->by.banded); break;
    }
    dlxi_append(&text, " stores=%s isa=%s", plan->stream ? "streaming" : "cached", plan->isa->name);
    dlxi_append_field(&text, "tasks", plan->division.tasks);
    if (plan->division.tasks > 1)
        dlxi_append_field(&text, "divided", plan->nest.loops[plan->division.loop].count);
    return text.length;
}

/* ---- src/cpu/execute.h ----------------------------------------------------------------------- */

/* The executor: carries a dlxi_copy_plan out, on the caller's threads. It decides nothing. */

/* ---- src/cpu/routes/banded.h ----------------------------------------------------------------- */

/* The banded route: fills the bands of each panel from the source, and then drains them. */

/* ---- src/cpu/routes/drain.h ------------------------------------------------------------------ */

/* The banded route's second step: from the bands of a panel to runs of the destination. */

/* ---- src/cpu/routes/panel.h ------------------------------------------------------------------ */

/* The panel that the banded route is working on. */

typedef struct dlxi_panel {
    const dlxi_banded_plan *plan;
    dlxi_byte *bands;
    /* As in the plan, but for this panel's width. */
    dlxi_sweep fill;
    dlxi_sweep drain;
    int64_t prefetch_bytes;
    /* Rows are numbered from plan->skew, as if the first panel were not short. */
    int64_t first_row;
    int64_t rows;
} dlxi_panel;

/* Gives the panel `steps` steps of `columns`, the columns' outermost loop. */
static void dlxi_set_panel_width(dlxi_panel *panel, const dlxi_loop *columns, int64_t steps) {
    const dlxi_banded_plan *plan = panel->plan;
    DLX_ASSERT(steps > 0 && steps <= plan->steps);
    panel->fill = plan->fill;
    panel->drain = plan->drain;
    dlxi_loop *filled = &panel->fill.loops[panel->fill.cut];
    filled->count = filled->count / plan->steps * steps; /* it may be several loops in one */
    panel->drain.loops[panel->drain.cut].count = steps;
    panel->prefetch_bytes =
        dlxi_max(plan->prefetch_bytes - (plan->steps - steps) * columns->src_stride, plan->size);
}

/* Where the band of a row lies in the ring. */
DLXI_INLINE int64_t dlxi_band_offset(const dlxi_banded_plan *plan, int64_t row) {
    return row / DLXI_BAND_ROWS % plan->ring * plan->band_bytes;
}

/* ---- src/cpu/routes/writer.h ----------------------------------------------------------------- */

/* How finished bytes reach the destination: normalised if they are bools, and streamed if the plan
 * says so. Each task has its own writer. */

#include <string.h>

/* Streaming stores write only whole lines. An ordinary store to the rest of a run has to fetch its
 * line from memory first, and all later stores would wait for that. So the line is prefetched, and
 * the bytes wait in a queue until it has arrived. */
typedef struct dlxi_partial_line {
    dlxi_byte *out; /* NULL: this entry of the queue is free */
    size_t size;
    dlxi_byte bytes[DLXI_LINE];
} dlxi_partial_line;

typedef struct dlxi_writer {
    const dlxi_isa *isa;
    bool bools;
    bool stream;
    unsigned oldest;
    dlxi_partial_line queue[DLXI_QUEUED_LINES];
} dlxi_writer;

/* The first address in `buffer` at which a line starts. */
DLXI_INLINE dlxi_byte *dlxi_align_to_line(dlxi_byte *buffer) {
    return buffer + (-dlxi_line_offset(buffer) & (DLXI_LINE - 1));
}

static void dlxi_write_cached(const dlxi_writer *writer, dlxi_byte *out, const dlxi_byte *in,
                              int64_t bytes) {
    if (writer->bools)
        dlxi_normalise(writer->isa, out, in, bytes);
    else
        memcpy(out, in, (size_t)bytes);
}

/* Writes the bytes that have waited longest, and returns their entry of the queue. */
static inline dlxi_partial_line *dlxi_write_oldest(dlxi_writer *writer) {
    dlxi_partial_line *line = &writer->queue[writer->oldest];
    writer->oldest = (writer->oldest + 1) % DLXI_QUEUED_LINES;
    if (line->out != NULL) memcpy(line->out, line->bytes, line->size);
    return line;
}

static inline void dlxi_queue_partial_line(dlxi_writer *writer, dlxi_byte *out, const dlxi_byte *in,
                                           int64_t bytes) {
    DLX_ASSERT(bytes > 0 && bytes < DLXI_LINE);
    dlxi_partial_line *line = dlxi_write_oldest(writer);
    dlxi_prefetch(out, 0);
    line->out = out;
    line->size = (size_t)bytes;
    dlxi_write_cached(writer, line->bytes, in, bytes);
}

static inline void dlxi_start_writer(dlxi_writer *writer, const dlxi_isa *isa, bool bools,
                                     bool stream) {
    writer->isa = isa;
    writer->bools = bools;
    writer->stream = stream;
    writer->oldest = 0;
    for (int i = 0; stream && i < DLXI_QUEUED_LINES; i++) writer->queue[i].out = NULL;
}

/* Afterwards, every byte is in the destination, where other threads can see it. */
static inline void dlxi_finish_writer(dlxi_writer *writer) {
    if (!writer->stream) return;
    for (int i = 0; i < DLXI_QUEUED_LINES; i++) (void)dlxi_write_oldest(writer);
    writer->isa->fence();
}

/* Writes one piece of a run of the destination. A line that two pieces share is streamed whole, by
 * the second.
 *
 * has_previous: the previous piece's last 64 bytes are stored just before `in`.
 * has_next: another piece follows, and will write the line that the two share.
 *
 * `ahead` comes before those two so that it is passed in registers. On the stack, it slowed
 * streamed copies. */
static inline void dlxi_write(dlxi_writer *writer, dlxi_byte *out, const dlxi_byte *in,
                              int64_t bytes, dlxi_ahead ahead, bool has_previous, bool has_next) {
    if (!writer->stream) {
        dlxi_write_cached(writer, out, in, bytes);
        return;
    }
    DLX_ASSERT(!has_next || has_previous || bytes >= (-dlxi_line_offset(out) & (DLXI_LINE - 1)));
    /* The whole lines lie from `first` to `end`, counted from `out`. */
    const int64_t offset = dlxi_line_offset(out);
    const int64_t first = has_previous ? -offset : dlxi_min(-offset & (DLXI_LINE - 1), bytes);
    const int64_t end = first + ((bytes - first) & -DLXI_LINE);
    if (first > 0) dlxi_queue_partial_line(writer, out, in, first);
    dlxi_stream(writer->isa, out + first, in + first, end - first, writer->bools, ahead);
    if (end < bytes && !has_next) dlxi_queue_partial_line(writer, out + end, in + end, bytes - end);
}

/* Lists where the first column's run lies in the bands, in parts of `part` bytes. The list starts
 * with the bands kept from the panel before. Returns how many bytes those add to the run. */
static int64_t dlxi_list_parts(int64_t *offsets, const dlxi_panel *panel, int64_t part) {
    const dlxi_banded_plan *plan = panel->plan;
    const int64_t kept = panel->first_row > 0 ? plan->kept : 0;
    int64_t listed = 0;
    for (int64_t row = -kept * DLXI_BAND_ROWS; row < panel->rows; row += DLXI_BAND_ROWS) {
        for (int64_t at = 0; at < plan->cell; at += part) {
            DLX_ASSERT(listed < DLXI_MAX_PARTS);
            offsets[listed++] = dlxi_band_offset(plan, panel->first_row + row) + at;
        }
    }
    return kept * plan->cell;
}

/* For a panel that is neither the first nor the last of its runs. */
DLXI_NOINLINE void dlxi_drain_streaming(const dlxi_panel *panel, dlxi_byte *dst, bool bools) {
    const dlxi_isa *isa = panel->plan->column_streamer;
    const dlxi_sweep *sweep = &panel->drain;
    const dlxi_loop inner = sweep->loops[0];
    int64_t offsets[DLXI_MAX_PARTS];
    const int64_t kept_bytes = dlxi_list_parts(offsets, panel, isa->vector);
    DLX_ASSERT(kept_bytes >= DLXI_LINE || dlxi_line_offset(dst) == 0);
    dlxi_block block = dlxi_block_of(panel->rows * panel->plan->size / isa->vector,
                                     panel->plan->band_bytes, inner, isa->vector);
    block.rows = offsets + kept_bytes / isa->vector;
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth - 1);
    do {
        block.in = panel->bands + at.src;
        block.out = dst + at.dst;
        dlxi_stream_columns(isa, &block, bools);
    } while (dlxi_advance(&at, sweep->loops + 1, sweep->depth - 1));
}

/* Joins the cells of some columns into runs of `bytes`. The last cell may be only partly used. */
static void dlxi_join_cells(const dlxi_isa *isa, const dlxi_kernel *kernel, const dlxi_block *block,
                            int64_t bytes) {
    const int64_t whole = block->height * block->size;
    if (whole > 0) dlxi_move_block(isa, kernel, block);
    if (whole < bytes)
        dlxi_move_strided(block->out + whole, block->pitch, block->in + block->rows[block->height],
                          block->stride, block->width, bytes - whole);
}

/* For any panel. The runs of a few columns at a time are put together in the buffer. */
DLXI_NOINLINE void dlxi_drain_buffered(const dlxi_panel *panel, dlxi_writer *writer, dlxi_byte *dst,
                                       bool has_next) {
    const dlxi_banded_plan *plan = panel->plan;
    const dlxi_sweep *sweep = &panel->drain;
    const dlxi_loop inner = sweep->loops[0];
    const bool has_previous = panel->first_row > 0;
    int64_t offsets[DLXI_MAX_PARTS];
    const int64_t kept_bytes = dlxi_list_parts(offsets, panel, plan->cell);
    /* A run in the buffer has `bytes`. Its first `lead` are the previous panel's, or the skew. */
    const int64_t bytes = kept_bytes + panel->rows * plan->size;
    const int64_t lead = has_previous ? kept_bytes : plan->skew * plan->size;
    /* Whole runs that are neighbours in the destination are written as one, from the lowest. */
    const bool adjacent = !has_previous && !has_next && lead == 0 &&
                          (int64_t)dlxi_magnitude(inner.dst_stride) == bytes;
    const bool backward = adjacent && inner.dst_stride < 0;
    const int64_t pitch = adjacent ? bytes : (bytes + DLXI_LINE - 1) & -DLXI_LINE;
    DLX_ASSERT(sweep->batch * pitch <= DLXI_BUFFER_BYTES);

    dlxi_byte memory[DLXI_BUFFER_BYTES + DLXI_LINE];
    dlxi_byte *buffer = dlxi_align_to_line(memory);
    const dlxi_ahead nothing = {buffer, NULL};
    dlxi_block block = dlxi_block_of(bytes / plan->cell, plan->band_bytes, inner, plan->cell);
    block.rows = offsets;
    block.pitch = backward ? -pitch : pitch;
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth - 1);
    do {
        for (int64_t column = 0; column < inner.count; column += block.width) {
            dlxi_byte *out = dst + at.dst + column * inner.dst_stride;
            block.width = dlxi_min(inner.count - column, sweep->batch);
            const int64_t before = backward ? (block.width - 1) * pitch : 0;
            block.in = panel->bands + at.src + column * inner.src_stride;
            block.out = buffer + before;
            dlxi_join_cells(writer->isa, sweep->kernel, &block, bytes);
            if (adjacent)
                dlxi_write(writer, out - before, buffer, block.width * bytes, nothing, false,
                           false);
            for (int64_t i = 0; i < block.width && !adjacent; i++)
                dlxi_write(writer, out + i * inner.dst_stride, buffer + i * pitch + lead,
                           bytes - lead, nothing, has_previous, has_next);
        }
    } while (dlxi_advance(&at, sweep->loops + 1, sweep->depth - 1));
}

/* ---- src/cpu/routes/fill.h ------------------------------------------------------------------- */

/* The banded route's first step: from the rows of the source into a band. */

/* Prefetches each of the rows from the offset *done up to `end`. */
DLXI_INLINE void dlxi_prefetch_along(const dlxi_byte *src, const int64_t *rows, int64_t *done,
                                     int64_t end) {
    for (; *done < end; *done += DLXI_LINE) {
        const void *base = dlxi_address(src, (uint64_t)*done);
        DLXI_UNROLL
        for (int i = 0; i < DLXI_BAND_ROWS; i++) dlxi_prefetch(base, rows[i]);
    }
}

/* Prefetches whole rows of `length` bytes, from row *done on, until they make `bytes` in all. */
DLXI_INLINE void dlxi_prefetch_rows(const dlxi_byte *src, const int64_t *rows, int64_t *done,
                                    int64_t length, int64_t bytes) {
    for (; *done < DLXI_BAND_ROWS && *done * length < bytes; ++*done) {
        for (int64_t at = 0; at < length; at += DLXI_LINE) dlxi_prefetch(src, rows[*done] + at);
        dlxi_prefetch(src, rows[*done] + length - 1);
    }
}

/* `rows` and `next_rows` are the offsets from `src` of this band's rows and of the next band's. */
static void dlxi_fill_band(const dlxi_panel *panel, const dlxi_isa *isa, dlxi_byte *band,
                           const dlxi_byte *src, const int64_t *rows, const int64_t *next_rows) {
    const dlxi_sweep *sweep = &panel->fill;
    const dlxi_loop inner = sweep->loops[0];
    const int64_t batch = sweep->batch;
    const int64_t length = panel->prefetch_bytes;
    const bool next_band = panel->plan->prefetch_next_band;
    const int64_t distance = DLXI_PREFETCH_DISTANCE / DLXI_BAND_ROWS; /* in each row */
    int64_t prefetched = next_band ? 0 : distance;
    dlxi_block block = dlxi_block_of(DLXI_BAND_ROWS, panel->plan->row_loops[0].src_stride, inner,
                                     panel->plan->size);
    block.rows = rows;
    dlxi_cursor at;
    dlxi_rewind(&at, sweep->depth - 1);
    do {
        for (int64_t column = 0; column < inner.count; column += block.width) {
            const int64_t offset = at.src + column * inner.src_stride;
            /* A rest that is shorter than a batch joins the batch before it. */
            block.width = inner.count - column < 2 * batch ? inner.count - column : batch;
            block.in = src + offset;
            block.out = band + at.dst + column * inner.dst_stride;
            const int64_t end = offset + block.width * inner.src_stride;
            if (next_band)
                dlxi_prefetch_rows(src, next_rows, &prefetched, length, DLXI_BAND_ROWS * end);
            else
                dlxi_prefetch_along(src, rows, &prefetched, dlxi_min(end + distance, length));
            dlxi_move_block(isa, sweep->kernel, &block);
        }
    } while (dlxi_advance(&at, sweep->loops + 1, sweep->depth - 1));
    prefetched = 0;
    if (!next_band) dlxi_prefetch_along(src, next_rows, &prefetched, distance);
}

/* Steps through the rows of the source, a band at a time. */
typedef struct dlxi_row_cursor {
    dlxi_cursor at;
    int64_t next; /* the number of the next row, counted with the skew */
    int64_t end;
} dlxi_row_cursor;

/* Lists the offsets of the next band's rows. A band may reach beyond the first row or the last,
 * which then stands in for the missing ones. Those copies are never drained. */
static void dlxi_list_band(int64_t *offsets, dlxi_row_cursor *rows, const dlxi_banded_plan *plan) {
    for (int i = 0; i < DLXI_BAND_ROWS; i++, rows->next++) {
        offsets[i] = rows->at.src;
        if (rows->next >= plan->skew && rows->next + 1 < rows->end)
            (void)dlxi_advance(&rows->at, plan->row_loops, plan->row_depth);
    }
}

/* Copies `count` rows of the panel's columns, panel by panel. */
static void dlxi_copy_panels(dlxi_panel *panel, dlxi_writer *writer, dlxi_byte *dst,
                             const dlxi_byte *src, int64_t count) {
    const dlxi_banded_plan *plan = panel->plan;
    int64_t offsets[2][DLXI_BAND_ROWS]; /* of this band and the next, by turns */
    dlxi_row_cursor rows;
    dlxi_rewind(&rows.at, plan->row_depth);
    rows.next = 0;
    rows.end = plan->skew + count;
    dlxi_list_band(offsets[0], &rows, plan);
    for (int64_t first = 0; first < rows.end; first += plan->height) {
        panel->first_row = first;
        panel->rows = dlxi_min(plan->height, rows.end - first);
        for (int64_t row = first; row < first + panel->rows; row += DLXI_BAND_ROWS) {
            const int64_t turn = row / DLXI_BAND_ROWS % 2;
            dlxi_list_band(offsets[1 - turn], &rows, plan);
            dlxi_fill_band(panel, writer->isa, panel->bands + dlxi_band_offset(plan, row), src,
                           offsets[turn], offsets[1 - turn]);
        }
        dlxi_byte *out = dst + dlxi_max(first - plan->skew, 0) * plan->size;
        const bool has_next = first + panel->rows < rows.end;
        if (plan->column_streamer != NULL && first > 0 && has_next)
            dlxi_drain_streaming(panel, out, writer->bools);
        else
            dlxi_drain_buffered(panel, writer, out, has_next);
    }
}

/* `scratch` has DLXI_SCRATCH_BYTES, and starts on a line. */
DLXI_NOINLINE void dlxi_copy_banded(const dlxi_banded_plan *plan, dlxi_writer *writer,
                                    const dlxi_nest *nest, dlxi_byte *scratch) {
    DLX_ASSERT(writer->stream && scratch != NULL);
    const int64_t rows = dlxi_steps(plan->row_loops, plan->row_depth - 1) * nest->loops[0].count;
    const dlxi_loop *columns = &nest->loops[1];
    dlxi_panel panel;
    panel.plan = plan;
    panel.bands = scratch + DLXI_LINE; /* stream_columns reads a little before the first cell */
    dlxi_cursor outer;
    dlxi_rewind(&outer, nest->depth - 2);
    do {
        for (int64_t step = 0; step < columns->count; step += plan->steps) {
            dlxi_set_panel_width(&panel, columns, dlxi_min(plan->steps, columns->count - step));
            dlxi_copy_panels(
                &panel, writer, dlxi_pointer(nest->dst) + (outer.dst + step * columns->dst_stride),
                dlxi_pointer(nest->src) + (outer.src + step * columns->src_stride), rows);
        }
    } while (dlxi_advance(&outer, nest->loops + 2, nest->depth - 2));
}

/* ---- src/cpu/routes/listed.h ----------------------------------------------------------------- */

/* The listed route: a pass for each part of the cut loop, in which main repeats a list. */

DLXI_NOINLINE void dlxi_copy_listed(const dlxi_listed_plan *plan, const dlxi_nest *nest) {
    const dlxi_loop *cut = &nest->loops[nest->depth - 1];
    dlxi_list list = {plan->places, NULL, nest->loops[0], nest->size, plan->in_turn};
    const int outer_depth = nest->depth - 2; /* all but main and the cut loop */
    dlxi_cursor at;
    dlxi_rewind(&at, outer_depth);
    for (int64_t done = 0; done < cut->count; done += plan->steps) {
        dlxi_byte *dst = dlxi_pointer(nest->dst) + done * cut->dst_stride;
        const dlxi_byte *src = dlxi_pointer(nest->src) + done * cut->src_stride;
        list.end = list.first + dlxi_min(plan->steps, cut->count - done) * plan->places_per_step;
        do {
            dlxi_move_list(dst + at.dst, src + at.src, &list, nest->bools);
        } while (dlxi_advance(&at, nest->loops + 1, outer_depth));
    }
}

/* ---- src/cpu/routes/matrix.h ----------------------------------------------------------------- */

/* The matrix route: a kernel transposes each block straight into the destination. */

/* The steps of the part of a loop that starts at *first. It may move that back. */
DLXI_INLINE int64_t dlxi_part_from(int64_t *first, const dlxi_loop *loop, const dlxi_cut *cut) {
    *first = dlxi_min(*first, loop->count - cut->least);
    return dlxi_min(cut->steps, loop->count - *first);
}

/* Moves whole matrices. The block has their addresses and layers. */
static void dlxi_move_matrices(const dlxi_matrix_plan *plan, const dlxi_isa *isa, dlxi_block *block,
                               const dlxi_loop *loops, int64_t closed_steps) {
    dlxi_byte *out = block->out;
    const dlxi_byte *in = block->in;
    for (int64_t column = 0, across; column < loops[1].count; column += across) {
        across = dlxi_part_from(&column, &loops[1], &plan->cuts[1]);
        block->width = across * plan->cuts[1].per_step;
        for (int64_t row = 0, down; row < loops[0].count; row += down) {
            down = dlxi_part_from(&row, &loops[0], &plan->cuts[0]);
            block->height = down * plan->cuts[0].per_step;
            block->open_rows =
                dlxi_open_steps(closed_steps, down, loops[0].count - row) * plan->cuts[0].per_step;
            block->in = in + (row * loops[0].src_stride + column * loops[1].src_stride);
            block->out = out + (row * loops[0].dst_stride + column * loops[1].dst_stride);
            dlxi_move_block(isa, plan->kernel, block);
        }
    }
}

/* Whether padded loads are allowed in all rows of `count` layers. `room` is the distance from the
 * first of those to the last matrix in the source. */
DLXI_INLINE bool dlxi_layers_are_open(int64_t room, const dlxi_loop *layers, int64_t count) {
    return room - dlxi_max((count - 1) * layers->src_stride, 0) >= DLXI_SEGMENT;
}

DLXI_NOINLINE void dlxi_copy_matrices(const dlxi_matrix_plan *plan, const dlxi_isa *isa,
                                      const dlxi_nest *nest) {
    const dlxi_loop *layers = &nest->loops[2];
    int64_t highest = 0; /* the offset of the last matrix in the source */
    for (int i = 2; i < nest->depth; i++)
        highest += dlxi_max(nest->loops[i].src_stride * (nest->loops[i].count - 1), 0);
    dlxi_block block = plan->block;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 3);
    do {
        for (int64_t layer = 0, count; layer < layers->count; layer += count) {
            const int64_t first = at.src + layer * layers->src_stride;
            count = dlxi_min(plan->block.layers.count, layers->count - layer);
            /* The last matrix gets a block of its own, so that its closed rows slow no other. */
            if (plan->closed_steps > 0 && count > 1 &&
                !dlxi_layers_are_open(highest - first, layers, count))
                count = layers->src_stride > 0 ? count - 1 : 1;
            const bool open = dlxi_layers_are_open(highest - first, layers, count);
            block.layers.count = count;
            block.in = dlxi_pointer(nest->src) + first;
            block.out = dlxi_pointer(nest->dst) + (at.dst + layer * layers->dst_stride);
            dlxi_move_matrices(plan, isa, &block, nest->loops,
                               open ? dlxi_min(plan->closed_steps, 0) : plan->closed_steps);
        }
    } while (dlxi_advance(&at, nest->loops + 3, nest->depth - 3));
}

/* ---- src/cpu/routes/runs.h ------------------------------------------------------------------- */

/* The runs route: each contiguous run goes straight from the source to the writer. */

static void dlxi_copy_runs(dlxi_writer *writer, const dlxi_nest *nest) {
    dlxi_byte *dst = dlxi_pointer(nest->dst);
    const dlxi_byte *src = dlxi_pointer(nest->src);
    const int64_t bytes = nest->loops[0].count;
    /* A streamed run goes in two pieces. During the head, the prefetcher stays within this run.
     * During the tail, it starts on the next one. */
    const int64_t head = writer->stream && bytes >= DLXI_PREFETCH_DISTANCE + DLXI_LINE
                             ? bytes - DLXI_PREFETCH_DISTANCE
                             : 0;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    for (bool more = true; more;) {
        dlxi_byte *out = dst + at.dst;
        const dlxi_byte *in = src + at.src;
        more = dlxi_advance(&at, nest->loops + 1, nest->depth - 1);
        const dlxi_ahead further = {dlxi_address(in, DLXI_PREFETCH_DISTANCE), NULL};
        const dlxi_ahead next_run = {src + at.src, NULL};
        if (head > 0) dlxi_write(writer, out, in, head, further, false, true);
        dlxi_write(writer, out + head, in + head, bytes - head, next_run, head > 0, false);
    }
}

/* ---- src/cpu/routes/tiled.h ------------------------------------------------------------------ */

/* The tiled route: a kernel puts each tile in the destination's order, either in the destination
 * itself or in a buffer on the stack. */

/* ---- src/cpu/routes/prefetcher.h ------------------------------------------------------------- */

/* The tiled route's prefetcher. The CPU's own one works only while the source is being read. This
 * one asks for the lines of a later tile a few at a time, also while a tile is being written, so
 * that reading and writing overlap. */

/* ---- src/cpu/routes/walk.h ------------------------------------------------------------------- */

/* Walking over the tiles of one pass: along main, and then through the loops outside the tile. */

typedef struct dlxi_walk {
    dlxi_loop main;
    const dlxi_loop *outer;
    int outer_depth;
    int64_t steps; /* as in the plan */
    int64_t granule;
    /* The current tile: where it is in the outer loops, its first step of main, and its length. */
    dlxi_cursor at;
    int64_t first;
    int64_t count;
} dlxi_walk;

/* A rest that is shorter than a granule joins the tile before it. */
DLXI_INLINE void dlxi_size_tile(dlxi_walk *walk) {
    const int64_t rest = walk->main.count - walk->first;
    walk->count = rest < walk->steps + walk->granule ? rest : walk->steps;
}

DLXI_INLINE void dlxi_start_walk(dlxi_walk *walk, const dlxi_tiled_plan *plan,
                                 const dlxi_nest *nest) {
    walk->main = nest->loops[0];
    walk->outer = nest->loops + 1;
    walk->outer_depth = nest->depth - 2;
    walk->steps = plan->steps;
    walk->granule = plan->granule;
    walk->first = 0;
    dlxi_rewind(&walk->at, walk->outer_depth);
    dlxi_size_tile(walk);
}

/* After the last tile, it returns false, and the walk is at the first tile again. */
static inline bool dlxi_next_tile(dlxi_walk *walk) {
    bool more = true;
    walk->first += walk->count;
    if (walk->first == walk->main.count) {
        walk->first = 0;
        more = dlxi_advance(&walk->at, walk->outer, walk->outer_depth);
    }
    dlxi_size_tile(walk);
    return more;
}

DLXI_INLINE int64_t dlxi_tile_src(const dlxi_walk *walk) {
    return walk->at.src + walk->first * walk->main.src_stride;
}

DLXI_INLINE int64_t dlxi_tile_dst(const dlxi_walk *walk) {
    return walk->at.dst + walk->first * walk->main.dst_stride;
}

typedef struct dlxi_prefetcher {
    const dlxi_byte *src;
    const int64_t *lines; /* as in the plan */
    int64_t count;
    int64_t next;   /* the first line of the current tile that has not been asked for */
    dlxi_walk walk; /* some tiles ahead of the copy's own */
} dlxi_prefetcher;

static void dlxi_start_prefetcher(dlxi_prefetcher *prefetcher, const dlxi_prefetch_plan *plan,
                                  const dlxi_walk *walk, const dlxi_byte *src) {
    prefetcher->src = src;
    prefetcher->lines = plan->lines;
    prefetcher->count = plan->count;
    prefetcher->next = 0;
    prefetcher->walk = *walk;
    if (plan->count == 0) return;
    if (plan->forward) {
        prefetcher->src += walk->main.src_stride * (walk->main.count - 1);
        prefetcher->walk.main.src_stride = -walk->main.src_stride;
    }
    for (int64_t i = 0; i < plan->lead; i++) (void)dlxi_next_tile(&prefetcher->walk);
}

DLXI_INLINE void dlxi_mark_prefetched(dlxi_prefetcher *prefetcher, int64_t lines) {
    prefetcher->next += lines;
    if (prefetcher->next < prefetcher->count) return;
    prefetcher->next = 0;
    (void)dlxi_next_tile(&prefetcher->walk);
}

/* Asks for the next `lines` lines now. */
static inline void dlxi_prefetch_lines(dlxi_prefetcher *prefetcher, int64_t lines) {
    while (lines > 0) {
        const void *tile =
            dlxi_address(prefetcher->src, (uint64_t)dlxi_tile_src(&prefetcher->walk));
        const int64_t count = dlxi_min(lines, prefetcher->count - prefetcher->next);
        const int64_t *next = prefetcher->lines + prefetcher->next;
        for (int64_t i = 0; i < count; i++) dlxi_prefetch(tile, next[i]);
        dlxi_mark_prefetched(prefetcher, count);
        lines -= count;
    }
}

/* The same, before `bytes` at `in` are streamed. It returns as many of the lines as the streaming
 * kernel can ask for between its stores, and asks for the rest now. */
DLXI_INLINE dlxi_ahead dlxi_prefetch_during_write(dlxi_prefetcher *prefetcher, int64_t lines,
                                                  const dlxi_byte *in, int64_t bytes) {
    dlxi_ahead ahead = {in, NULL}; /* lines that are in the cache already */
    const int64_t written = (int64_t)((uint64_t)bytes / DLXI_LINE);
    const int64_t taken = dlxi_min(dlxi_min(lines, written), prefetcher->count - prefetcher->next);
    if (taken > 0 && prefetcher->next + written < DLXI_PREFETCHED_LINES) {
        ahead.base = dlxi_address(prefetcher->src, (uint64_t)dlxi_tile_src(&prefetcher->walk));
        ahead.lines = prefetcher->lines + prefetcher->next;
        dlxi_mark_prefetched(prefetcher, taken);
        lines -= taken;
    }
    dlxi_prefetch_lines(prefetcher, lines);
    return ahead;
}

#include <string.h>

/* Writes exactly the units of the walk's tile to each strip. The strips are plan->pitch apart, from
 * `out` on. */
static void dlxi_move_tile(const dlxi_tiled_plan *plan, const dlxi_isa *isa, dlxi_byte *out,
                           const dlxi_byte *src, const dlxi_walk *walk) {
    const dlxi_byte *in = src + dlxi_tile_src(walk);
    dlxi_block block = plan->block;
    if (plan->across_strips) {
        block.height = walk->count * plan->tile.elements;
        block.open_rows =
            dlxi_open_steps(plan->closed_steps, walk->count, walk->main.count - walk->first);
    } else {
        block.width = walk->count;
    }
    for (int64_t strip = 0; strip < plan->tile.strips; strip += plan->strips_per_block) {
        block.out = out + strip * plan->pitch;
        block.in = in + plan->strip_src[strip];
        dlxi_move_block(isa, plan->kernel, &block);
    }
}

static void dlxi_direct_pass(const dlxi_tiled_plan *plan, const dlxi_isa *isa, dlxi_walk *walk,
                             dlxi_byte *dst, const dlxi_byte *src) {
    do dlxi_move_tile(plan, isa, dst + dlxi_tile_dst(walk), src, walk);
    while (dlxi_next_tile(walk));
}

/* The buffer collects tiles that follow each other in the destination. Each strip has its own
 * part, and before that a copy of the last 64 bytes that were flushed from it. */
typedef struct dlxi_tile_buffer {
    dlxi_byte *strips;
    dlxi_byte *dst;    /* where the first strip goes */
    int64_t bytes;     /* in each strip so far */
    bool has_previous; /* these bytes continue those of the last flush */
    int64_t lines_due; /* the lines to prefetch during the next flush */
} dlxi_tile_buffer;

static void dlxi_flush(dlxi_tile_buffer *buffer, const dlxi_tiled_plan *plan, dlxi_writer *writer,
                       dlxi_prefetcher *prefetcher, bool has_next) {
    const dlxi_tile *tile = &plan->tile;
    const int64_t bytes = buffer->bytes;
    DLX_ASSERT(!has_next || bytes >= DLXI_LINE);
    const int64_t per_strip =
        tile->strips == 1 ? buffer->lines_due : buffer->lines_due / tile->strips + 1;
    for (int64_t strip = 0; strip < tile->strips; strip++) {
        dlxi_byte *in = buffer->strips + strip * plan->pitch;
        dlxi_byte *out = buffer->dst + plan->strip_dst[strip];
        const int64_t lines = dlxi_min(per_strip, buffer->lines_due);
        buffer->lines_due -= lines;
        dlxi_write(writer, out, in, bytes, dlxi_prefetch_during_write(prefetcher, lines, in, bytes),
                   buffer->has_previous, has_next);
        if (has_next) memcpy(in - DLXI_LINE, in + bytes - DLXI_LINE, DLXI_LINE);
    }
    buffer->has_previous = has_next;
    buffer->bytes = 0;
}

DLXI_NOINLINE void dlxi_buffered_pass(const dlxi_tiled_plan *plan, dlxi_writer *writer,
                                      dlxi_walk *walk, dlxi_byte *dst, const dlxi_byte *src) {
    dlxi_byte memory[DLXI_BUFFER_BYTES + DLXI_LINE];
    dlxi_tile_buffer buffer = {dlxi_align_to_line(memory) + DLXI_LINE, NULL, 0, false, 0};
    DLX_ASSERT(plan->tile.strips * plan->pitch <= DLXI_BUFFER_BYTES);
    dlxi_prefetcher prefetcher;
    dlxi_start_prefetcher(&prefetcher, &plan->prefetch, walk, src);
    do {
        dlxi_byte *out = dst + dlxi_tile_dst(walk);
        if (buffer.bytes > 0) {
            const bool follows = out == buffer.dst + buffer.bytes;
            if (!follows || buffer.bytes >= plan->flush_bytes)
                dlxi_flush(&buffer, plan, writer, &prefetcher, follows);
        }
        if (buffer.bytes == 0) buffer.dst = out;
        /* Half of a later tile is prefetched now, and the other half during the flush. */
        dlxi_prefetch_lines(&prefetcher, prefetcher.count / 2);
        buffer.lines_due += prefetcher.count - prefetcher.count / 2;
        DLX_ASSERT(buffer.bytes + walk->count * plan->tile.unit <= plan->pitch - DLXI_LINE);
        dlxi_move_tile(plan, writer->isa, buffer.strips + buffer.bytes, src, walk);
        buffer.bytes += walk->count * plan->tile.unit;
    } while (dlxi_next_tile(walk));
    dlxi_flush(&buffer, plan, writer, &prefetcher, false);
}

/* Makes a pass over all tiles for each part of the strips' outermost loop. */
DLXI_NOINLINE void dlxi_copy_tiled(const dlxi_tiled_plan *plan, dlxi_writer *writer,
                                   const dlxi_nest *nest) {
    const dlxi_loop *strips = &nest->loops[nest->depth - 1];
    DLX_ASSERT(strips->count >= plan->strips_per_pass);
    dlxi_walk walk;
    dlxi_start_walk(&walk, plan, nest);
    for (int64_t done = 0; done < strips->count; done += plan->strips_per_pass) {
        /* The last part is moved back to end with the loop, so some strips are written twice. */
        const int64_t first = dlxi_min(done, strips->count - plan->strips_per_pass);
        dlxi_byte *dst = dlxi_pointer(nest->dst) + first * strips->dst_stride;
        const dlxi_byte *src = dlxi_pointer(nest->src) + first * strips->src_stride;
        if (plan->output == DLXI_OUTPUT_DIRECT)
            dlxi_direct_pass(plan, writer->isa, &walk, dst, src);
        else
            dlxi_buffered_pass(plan, writer, &walk, dst, src);
    }
}

/* ---- src/cpu/tasks.h ------------------------------------------------------------------------- */

/* Sharing numbered pieces of work among the caller's threads, each with its own scratch memory. */

/* Rounds up to whole lines. */
DLXI_INLINE int64_t dlxi_whole_lines(int64_t bytes) { return (bytes + DLXI_LINE - 1) & -DLXI_LINE; }

typedef struct dlxi_pieces {
    /* Does the pieces from `first` up to `end`. `scratch` starts on a line. */
    void (*run)(const void *work, int64_t first, int64_t end, void *scratch);
    const void *work;
    int64_t count;
    int64_t scratch_bytes; /* for each task; it may be 0 */
} dlxi_pieces;

typedef struct dlxi_tasks {
    dlxi_pieces pieces;
    int64_t count;
    void *scratch; /* of all */
} dlxi_tasks;

static void dlxi_run_task(void *arg, size_t index) {
    const dlxi_tasks *tasks = (const dlxi_tasks *)arg;
    const dlxi_pieces *pieces = &tasks->pieces;
    const int64_t task = (int64_t)index;
    const int64_t each = pieces->count / tasks->count;
    const int64_t longer = pieces->count % tasks->count; /* the tasks that take one more */
    const int64_t first = task * each + dlxi_min(task, longer);
    pieces->run(pieces->work, first, first + each + (task < longer),
                dlxi_address(tasks->scratch, (uint64_t)(task * pieces->scratch_bytes)));
}

/* How many of the caller's threads can be kept busy with writing `bytes`. */
DLXI_INLINE int64_t dlxi_threads_for(int64_t bytes, const dlx_env *env) {
    return dlxi_busy_threads(bytes,
                             env->executor.run != NULL && bytes > 0 ? env->executor.threads : 1);
}

/* Runs all pieces, on at most `threads`. Returns false, with none run, if the scratch memory cannot
 * be allocated. */
static bool dlxi_run_pieces(dlxi_pieces pieces, int64_t threads, const dlx_env *env) {
    pieces.scratch_bytes = dlxi_whole_lines(pieces.scratch_bytes);
    dlxi_tasks tasks = {pieces, dlxi_max(dlxi_min(threads, pieces.count), 1), NULL};
    const size_t bytes = (size_t)(tasks.count * pieces.scratch_bytes);
    if (bytes > 0) {
        tasks.scratch = dlxi_allocate(&env->allocator, bytes, DLXI_LINE);
        if (tasks.scratch == NULL) return false;
    }
    if (tasks.count > 1 && env->executor.run != NULL)
        env->executor.run(env->executor.context, (size_t)tasks.count, dlxi_run_task, &tasks);
    else
        pieces.run(pieces.work, 0, pieces.count, tasks.scratch);
    if (bytes > 0) dlxi_deallocate(env->allocator, tasks.scratch, bytes, DLXI_LINE);
    return true;
}

/* Copies `nest`, which is the plan's own or one task's share of it. */
static void dlxi_run_route(const dlxi_copy_plan *plan, const dlxi_nest *nest, dlxi_byte *scratch) {
    if (plan->route == DLXI_ROUTE_PLAIN) {
        dlxi_copy_plain(nest);
        return;
    }
    if (plan->route == DLXI_ROUTE_LISTED) {
        dlxi_copy_listed(&plan->by.listed, nest);
        return;
    }
    if (plan->route == DLXI_ROUTE_MATRIX) {
        dlxi_copy_matrices(&plan->by.matrix, plan->isa, nest);
        return;
    }
    dlxi_writer writer;
    dlxi_start_writer(&writer, plan->isa, plan->nest.bools, plan->stream);
    if (plan->route == DLXI_ROUTE_RUNS)
        dlxi_copy_runs(&writer, nest);
    else if (plan->route == DLXI_ROUTE_TILED)
        dlxi_copy_tiled(&plan->by.tiled, &writer, nest);
    else
        dlxi_copy_banded(&plan->by.banded, &writer, nest, scratch);
    dlxi_finish_writer(&writer);
}

/* A piece is division.multiple steps of the loop that is divided. The last also takes what is left
 * over.
 */
static void dlxi_copy_pieces(const void *work, int64_t first, int64_t end, void *scratch) {
    const dlxi_copy_plan *plan = (const dlxi_copy_plan *)work;
    const int64_t multiple = plan->division.multiple;
    dlxi_nest share = plan->nest;
    dlxi_loop *loop = &share.loops[plan->division.loop];
    loop->count = (end == loop->count / multiple ? loop->count : end * multiple) - first * multiple;
    dlxi_skip_steps(&share, loop, first * multiple);
    dlxi_run_route(plan, &share, (dlxi_byte *)scratch);
}

/* The plan was made for `dst` and `src`. Returns false, with nothing written, if its scratch memory
 * cannot be allocated. */
DLXI_INLINE bool dlxi_execute(const dlxi_copy_plan *plan, const dlx_view *dst, const dlx_view *src,
                              const dlx_env *env) {
    if (plan->division.tasks > 1 || plan->scratch_bytes > 0) {
        const int64_t count = plan->nest.loops[plan->division.loop].count / plan->division.multiple;
        const dlxi_pieces pieces = {dlxi_copy_pieces, plan, count, plan->scratch_bytes};
        return dlxi_run_pieces(pieces, plan->division.tasks, env);
    }
    if (plan->route == DLXI_ROUTE_PLAIN)
        dlxi_copy_plain(&plan->nest);
    else if (plan->route == DLXI_ROUTE_BITS)
        dlxi_copy_bits(&plan->nest, dst, src);
    else
        dlxi_run_route(plan, &plan->nest, NULL);
    return true;
}

/* The tests define this, to get the same plans on every machine. */
#ifndef DLXI_CACHE_BYTES
#define DLXI_CACHE_BYTES dlxi_cache_bytes()
#endif

static inline dlxi_resources dlxi_resources_of(const dlx_env *env) {
    const size_t threads = env->executor.run != NULL ? env->executor.threads : 1;
    const unsigned features = DLXI_FEATURES;
    /* Several threads share the memory's bandwidth, of which streaming stores use less. */
    const bool slow_streams = threads < 2 && (features & DLXI_CPU_SLOW_STREAMS) != 0;
    const dlxi_resources resources = {
        dlxi_best_isa(),
        threads,
        dlxi_min(DLXI_CACHE_BYTES / DLXI_CACHE_SHARE, DLXI_MAX_CACHED_BYTES),
        slow_streams,
        (features & DLXI_CPU_EAGER_STORES) != 0,
        true,
        env->read_gaps};
    return resources;
}

static void dlxi_copy_apart(const dlx_view *dst, const dlx_view *src, const dlx_env *env) {
    dlxi_resources resources = dlxi_resources_of(env);
    dlxi_copy_plan plan;
    /* If there is no scratch memory to be had, a second plan does without. */
    do {
        dlxi_plan_cpu_copy(&plan, dst, src, &resources);
        resources.scratch = false;
    } while (!dlxi_execute(&plan, dst, src, env));
}

DLXI_INLINE bool dlxi_is_clean(const dlxi_byte *in, int64_t bytes) {
    return dlxi_scan(dlxi_best_isa(), in, bytes);
}
#endif

DLXI_COLD void dlxi_report_out_of_reach(dlx_error *err, const dlx_view *dst, const dlx_view *src) {
    dlxi_report(err, dlxi_is_host(dst->device) ? src : dst,
                "is out of the CPU's reach; use that device's own library");
    if (dlxi_cuda_reaches(dst->device) && dlxi_cuda_reaches(src->device))
        dlxi_advise_in_c(err, "use dlx_cuda_copy");
}

DLXI_INLINE dlx_status dlxi_check_hosts(const dlx_view *dst, const dlx_view *src, dlx_error *err) {
    if (dlxi_is_host(dst->device) && dlxi_is_host(src->device)) return DLX_OK;
    dlxi_report_out_of_reach(err, dst, src);
    return DLX_ERROR_DEVICE;
}

typedef struct dlxi_temporary {
    dlx_view view;
    dlx_owner owner;
} dlxi_temporary;

/* Allocates a dense view with the dtype, shape and order of axes of `like`, which is valid. A
 * message describes `named`. */
DLXI_COLD dlx_status dlxi_make_temporary(dlxi_temporary *temporary, const dlx_view *like,
                                         const dlx_view *named, const dlx_env *env,
                                         dlx_error *err) {
    dlx_view *view = &temporary->view;
    const uint64_t bytes = (uint64_t)dlx_nbytes(like);
    dlxi_assign(view, like);
    dlxi_lay_out(view, DLX_LAYOUT_DENSE);
    view->byte_offset = 0;
    view->data = dlxi_new_storage(&temporary->owner, bytes, 64, env);
    if (view->data != NULL) return DLX_OK;
    dlxi_report_no_memory(err, named, "may overlap the other side, so a temporary copy takes",
                          bytes);
    return DLX_ERROR_NO_MEMORY;
}

DLXI_COLD dlx_status dlxi_copy_through_temporary(const dlx_view *dst, const dlx_view *src,
                                                 const dlx_env *env, dlx_error *err) {
    dlxi_temporary temporary;
    DLX_TRY(dlxi_make_temporary(&temporary, dst, src, env, err));
    dlxi_copy_apart(&temporary.view, src, env);
    dlxi_copy_apart(dst, &temporary.view, env);
    dlxi_let_go(temporary.owner);
    return DLX_OK;
}

DLX_API dlx_status dlx_copy(const dlx_view *dst, const dlx_view *src, const dlx_env *env,
                            dlx_error *err) {
    DLXI_REQUIRE(dst, err);
    DLXI_REQUIRE(src, err);
    dlxi_span dst_span;
    dlxi_span src_span;
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_validate(&dst_span, dst, err));
    DLX_TRY(dlxi_validate(&src_span, src, err));
    DLX_TRY(dlxi_check_copy(dst, src, dst_span.count == 0, err));
    if (dst_span.count == 0) return DLX_OK;
    DLX_TRY(dlxi_check_hosts(dst, src, err));
    if (dlxi_may_overlap(dst, &dst_span, src, &src_span))
        return dlxi_copy_through_temporary(dst, src, env, err);
    dlxi_copy_apart(dst, src, env);
    return DLX_OK;
}

/* ---- src/cpu/scan.h -------------------------------------------------------------------------- */

/* Finding out whether bools are all 0 or 1. A broadcast or a sliding window has far more elements
 * than bytes, so the scan takes care to depend on the bytes alone. */

#include <string.h>

/* The marks for up to 128 KiB fit in this many words on the stack. More take an allocation. */
#define DLXI_SCAN_STACK_WORDS 2048

static bool dlxi_run_is_clean(const dlxi_byte *in, int64_t bytes) {
    for (int64_t at = 0; at < bytes; at += DLXI_SCAN_BYTES)
        if (!dlxi_is_clean(in + at, dlxi_min(DLXI_SCAN_BYTES, bytes - at))) return false;
    return true;
}

static bool dlxi_walk_is_clean(const dlxi_byte *base, const dlxi_nest *nest) {
    const dlxi_loop inner = dlxi_inner_loop(nest);
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    do {
        for (int64_t i = 0; i < inner.count; i++) {
            const dlxi_byte *run = base + at.dst + i * inner.dst_stride;
            if (nest->size == 1 ? *run > 1 : !dlxi_run_is_clean(run, nest->size)) return false;
        }
    } while (dlxi_advance(&at, nest->loops + 1, nest->depth - 1));
    return true;
}

/* set |= set << shift, for a bit set of several words. It starts at the highest word, so that no
 * bit is shifted twice. */
static void dlxi_spread(uint64_t *set, int64_t words, int64_t shift) {
    const int64_t whole = shift / 64;
    const unsigned part = (unsigned)(shift % 64);
    for (int64_t i = words - 1; i >= whole; i--) {
        const uint64_t carried = part != 0 && i > whole ? set[i - whole - 1] >> (64 - part) : 0;
        set[i] |= set[i - whole] << part | carried;
    }
}

/* The inner loops of a nest, where they visit the same bytes again and again. The scan marks the
 * offsets at which their runs start, and then reads each byte once for each step of the others. */
typedef struct dlxi_patch {
    int depth;     /* how many loops, from the innermost; 0 if marking does not pay */
    int64_t words; /* in the bit set of offsets */
} dlxi_patch;

/* The patch that saves the most reading, among those whose set has at most `most_words`. */
static dlxi_patch dlxi_choose_patch(const dlxi_nest *nest, int64_t most_words) {
    dlxi_patch best = {0, 0};
    int64_t best_repeats = DLXI_SCAN_REPEATS;
    int64_t visited = nest->size;
    int64_t last = 0;
    for (int i = 0; i < nest->depth; i++) {
        visited *= nest->loops[i].count;
        last += nest->loops[i].dst_stride * (nest->loops[i].count - 1);
        const int64_t repeats = visited / (last + nest->size);
        if (repeats <= best_repeats || last / 64 >= most_words) continue;
        best.depth = i + 1;
        best.words = last / 64 + 1;
        best_repeats = repeats;
    }
    return best;
}

/* A loop of n steps takes log2(n) shifts, since each shift doubles the steps that are marked. */
static void dlxi_mark_runs(uint64_t *set, dlxi_patch patch, const dlxi_nest *nest) {
    memset(set, 0, (size_t)patch.words * sizeof *set);
    set[0] = 1;
    for (int i = 0; i < patch.depth; i++) {
        for (int64_t covered = 1; covered < nest->loops[i].count;) {
            const int64_t more = dlxi_min(covered, nest->loops[i].count - covered);
            dlxi_spread(set, patch.words, more * nest->loops[i].dst_stride);
            covered += more;
        }
    }
}

static bool dlxi_marked_are_clean(const dlxi_byte *base, const uint64_t *set, int64_t words,
                                  int64_t run) {
    int64_t seen = 0;
    for (int64_t start = 0; start < 64 * words; start++) {
        if (set[start / 64] == 0) start += 63;
        if ((set[start / 64] >> start % 64 & 1) == 0) continue;
        seen = dlxi_max(seen, start);
        if (!dlxi_run_is_clean(base + seen, start + run - seen)) return false;
        seen = start + run;
    }
    return true;
}

static bool dlxi_patches_are_clean(const dlxi_nest *nest, dlxi_patch patch, uint64_t *set) {
    const dlxi_byte *base = dlxi_pointer(nest->dst);
    if (patch.depth == 0) return dlxi_walk_is_clean(base, nest);
    dlxi_mark_runs(set, patch, nest);
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - patch.depth);
    do {
        if (!dlxi_marked_are_clean(base + at.dst, set, patch.words, nest->size)) return false;
    } while (dlxi_advance(&at, nest->loops + patch.depth, nest->depth - patch.depth));
    return true;
}

/* For a valid host view with elements, of 8-bit lanes. */
DLXI_NOINLINE bool dlxi_bools_are_clean(const dlx_view *view, const dlx_env *env) {
    dlxi_nest nest;
    dlxi_build_scan_nest(&nest, view);
    const dlxi_patch patch = dlxi_choose_patch(&nest, INT64_MAX);
    const size_t size = (size_t)patch.words * sizeof(uint64_t);
    uint64_t *large = patch.words > DLXI_SCAN_STACK_WORDS
                          ? (uint64_t *)dlxi_allocate(&env->allocator, size, DLXI_RECORD_ALIGNMENT)
                          : NULL;
    if (large == NULL) {
        uint64_t small_set[DLXI_SCAN_STACK_WORDS];
        return dlxi_patches_are_clean(&nest, dlxi_choose_patch(&nest, DLXI_SCAN_STACK_WORDS),
                                      small_set);
    }
    const bool clean = dlxi_patches_are_clean(&nest, patch, large);
    dlxi_deallocate(env->allocator, large, size, DLXI_RECORD_ALIGNMENT);
    return clean;
}

/* ---- src/cpu/swap.h -------------------------------------------------------------------------- */

/* Changing the byte order of values in place. */

#include <string.h>

/* Exchanges each group of `bits` bits that `mask` selects with the group above it. */
DLXI_INLINE uint64_t dlxi_exchange(uint64_t word, uint64_t mask, unsigned bits) {
    return (word & mask) << bits | (word >> bits & mask);
}

/* Reverses each value of `size` bytes (2, 4 or 8) in a word. */
DLXI_INLINE uint64_t dlxi_swap_word(uint64_t word, uint32_t size) {
    word = dlxi_exchange(word, UINT64_C(0x00ff00ff00ff00ff), 8);
    if (size >= 4) word = dlxi_exchange(word, UINT64_C(0x0000ffff0000ffff), 16);
    return size == 8 ? dlxi_exchange(word, UINT64_C(0x00000000ffffffff), 32) : word;
}

/* Reverses each value of `size` bytes (2, 4 or 8) in as many 64-bit words as fit. Returns the bytes
 * that it has done. */
DLXI_INLINE uint64_t dlxi_swap_words(dlxi_byte *memory, uint64_t bytes, uint32_t size) {
    uint64_t done = 0;
    for (; done + 8 <= bytes; done += 8) {
        uint64_t word = 0;
        memcpy(&word, memory + done, 8);
        word = dlxi_swap_word(word, size);
        memcpy(memory + done, &word, 8);
    }
    return done;
}

/* Reverses each value of `size` bytes. `bytes` is a multiple of that. */
static void dlxi_swap_bytes(dlxi_byte *memory, uint64_t bytes, uint32_t size) {
    /* Three calls, so that each loop is compiled for its size. */
    uint64_t done = size == 2   ? dlxi_swap_words(memory, bytes, 2)
                    : size == 4 ? dlxi_swap_words(memory, bytes, 4)
                    : size == 8 ? dlxi_swap_words(memory, bytes, 8)
                                : 0;
    for (; done < bytes; done += size) {
        for (dlxi_byte *low = memory + done, *high = low + size - 1; low < high; low++, high--) {
            const dlxi_byte byte = *low;
            *low = *high;
            *high = byte;
        }
    }
}

/* ---- src/cpu/convert.h ----------------------------------------------------------------------- */

/* dlx_convert, and the steps that it shares with dlx_join and dlx_split. */

/* ---- src/cpu/cast/apart.h -------------------------------------------------------------------- */

/* Casting between two views that share no byte. */

/* ---- src/cpu/cast/exact.h -------------------------------------------------------------------- */

/* Casting one value, with integer arithmetic alone. So no compiler flag and no rounding mode can
 * change the result. The vector kernels give the same bits, NaNs included. */

#include <string.h>

/* Reads an unsigned integer of 1, 2, 4 or 8 bytes. */
DLXI_INLINE uint64_t dlxi_load_word(const dlxi_byte *in, int64_t size) {
    uint16_t two = 0;
    uint32_t four = 0;
    uint64_t eight = 0;
    switch (size) {
    case 1: return *in;
    case 2: memcpy(&two, in, 2); return two;
    case 4: memcpy(&four, in, 4); return four;
    default: memcpy(&eight, in, 8); return eight;
    }
}

DLXI_INLINE void dlxi_store_word(dlxi_byte *out, int64_t size, uint64_t word) {
    const uint16_t two = (uint16_t)word;
    const uint32_t four = (uint32_t)word;
    switch (size) {
    case 1: *out = (dlxi_byte)word; break;
    case 2: memcpy(out, &two, 2); break;
    case 4: memcpy(out, &four, 4); break;
    default: memcpy(out, &word, 8); break;
    }
}

/* The bits of an integer as 64 bits: a bool becomes 0 or 1, and a sign is extended. */
DLXI_INLINE uint64_t dlxi_widen_integer(uint64_t word, dlxi_number number) {
    if (dlxi_is_bool_number(number)) return word != 0;
    const uint64_t sign = (uint64_t)number.is_signed << (number.bits - 1);
    return (word ^ sign) - sign;
}

/* The bits of the float nearest to digits * 2^exponent. A tie goes to the even one. */
DLXI_INLINE uint64_t dlxi_round_to(dlxi_number to, uint64_t digits, int64_t exponent) {
    if (digits == 0) return 0;
    const int fraction_bits = to.digits - 1;
    const int zeros = dlxi_leading_zeros(digits);
    const int64_t field = exponent + 63 - zeros + to.bias;
    /* With the highest digit at bit 63, this many bits are dropped. A subnormal result drops more.
     */
    const int64_t dropped = 63 - fraction_bits + dlxi_max(1 - field, 0);
    if (dropped > 64) return 0;
    const uint64_t kept = digits << zeros >> 1 >> (dropped - 1);
    const uint64_t rest = digits << zeros << (64 - dropped);
    const bool up = (rest | (kept & 1)) > UINT64_C(1) << 63;
    /* The hidden bit adds 1 to the exponent, and so may rounding up. */
    const uint64_t result = ((uint64_t)dlxi_max(field - 1, 0) << fraction_bits) + kept + up;
    const uint64_t infinity = (uint64_t)dlxi_top_exponent(to) << fraction_bits;
    return result < infinity ? result : infinity;
}

/* A value taken apart. If it is finite, its magnitude is digits * 2^exponent. Otherwise `digits` is
 * 0 for infinity, and for a NaN it has the fraction from bit 62 down. */
typedef struct dlxi_value {
    bool negative;
    bool finite;
    uint64_t digits;
    int64_t exponent;
} dlxi_value;

DLXI_INLINE dlxi_value dlxi_decode(dlxi_number from, uint64_t word) {
    dlxi_value value = {from.is_signed && word >> (from.bits - 1) != 0, true, 0, 0};
    if (from.kind == DLXI_INTEGER) {
        const uint64_t wide = dlxi_widen_integer(word, from);
        value.digits = value.negative ? 0 - wide : wide;
        return value;
    }
    const int fraction_bits = from.digits - 1;
    const uint64_t hidden = UINT64_C(1) << fraction_bits;
    const uint64_t fraction = word & (hidden - 1);
    const int top = dlxi_top_exponent(from);
    const int field = (int)(word >> fraction_bits) & top;
    if (from.specials == DLXI_AS_IEEE) value.finite = field != top;
    if (from.specials == DLXI_NAN_ALL_ONES) value.finite = field != top || fraction != hidden - 1;
    if (from.specials == DLXI_NAN_MINUS_0)
        value.finite = !value.negative || field != 0 || fraction != 0;
    if (!value.finite) {
        /* As in hardware, a NaN keeps the top of its fraction, and becomes quiet. */
        const uint64_t quiet = fraction != 0 || from.specials != DLXI_AS_IEEE;
        value.digits = fraction << (63 - fraction_bits) | quiet << 62;
        return value;
    }
    /* float8_e8m0fnu, which has no sign, has no subnormals either. */
    const bool subnormal = field == 0 && from.is_signed;
    value.digits = subnormal ? fraction : fraction | hidden;
    value.exponent = field + subnormal - from.bias - fraction_bits;
    return value;
}

DLXI_INLINE uint64_t dlxi_encode_float(dlxi_number to, dlxi_value value) {
    const uint64_t sign = (uint64_t)value.negative << (to.bits - 1);
    if (value.finite) return sign | dlxi_round_to(to, value.digits, value.exponent);
    return sign | (uint64_t)dlxi_top_exponent(to) << (to.digits - 1) |
           value.digits >> (64 - to.digits);
}

/* The result means nothing unless the value is a whole number that fits. */
DLXI_INLINE uint64_t dlxi_encode_integer(dlxi_value value) {
    if (dlxi_magnitude(value.exponent) > 63) return 0;
    const uint64_t magnitude =
        value.exponent >= 0 ? value.digits << value.exponent : value.digits >> -value.exponent;
    return value.negative ? 0 - magnitude : magnitude;
}

/* Whether `to` holds the value exactly. If `to` is a float, the value must be an integer's. */
DLXI_INLINE bool dlxi_holds_value(dlxi_number to, dlxi_value value) {
    if (!value.finite) return false;
    if (value.digits == 0) return true;
    /* The magnitude is a multiple of 2^low, and below 2^high. */
    const int64_t low = value.exponent + dlxi_trailing_zeros(value.digits);
    const int64_t high = value.exponent + 64 - dlxi_leading_zeros(value.digits);
    if (to.kind != DLXI_INTEGER) return high - low <= to.digits && high <= to.bias + 1;
    if (low < 0 || (value.negative && !to.is_signed)) return false;
    const bool is_lowest = value.negative && low == to.digits && high == low + 1;
    return high <= to.digits || is_lowest;
}

/* `word` has the bits of a value. If the target is an integer, the value must fit it. */
DLXI_INLINE uint64_t dlxi_cast_word(dlxi_number to, dlxi_number from, uint64_t word) {
    if (to.kind != DLXI_INTEGER) return dlxi_encode_float(to, dlxi_decode(from, word));
    return from.kind == DLXI_INTEGER ? dlxi_widen_integer(word, from)
                                     : dlxi_encode_integer(dlxi_decode(from, word));
}

/* Casts a run of values. A sub-byte one has a byte to itself. */
DLXI_NOINLINE void dlxi_cast_exactly(dlxi_byte *out, dlxi_number to, const dlxi_byte *in,
                                     dlxi_number from, int64_t count) {
    const int64_t from_size = (from.bits + 7) / 8;
    const int64_t to_size = to.bits / 8;
    for (int64_t i = 0; i < count; i++)
        dlxi_store_word(out + i * to_size, to_size,
                        dlxi_cast_word(to, from, dlxi_load_word(in + i * from_size, from_size)));
}

/* ---- src/cpu/cast/nest.h --------------------------------------------------------------------- */

/* A cast as a nest of loops over single values. Unlike in a copy's nest, no loop becomes part of
 * the element, and nest->size is the size of a value in the destination. For a sub-byte source, the
 * source's strides count bits, and nest->src is an offset in bits from `base`. */

/* ---- src/cpu/cast/values.h ------------------------------------------------------------------- */

/* Casting a contiguous run of values: with vector kernels if there are any, or else one by one. */

/* ---- src/cpu/cast/stages.h ------------------------------------------------------------------- */

/* How vector kernels cast. There is no kernel for each pair of types. A cast is a chain of up to
 * four stages, such as float16 to float32 to float64 to int64, and most casts take only one. */

#include <string.h>

/* A kernel takes a multiple of this many values. */
#define DLXI_CAST_VECTOR 32

/* What a stage reads or writes. A stage to an integer only keeps the low bits of values that fit,
 * so a signed format serves an unsigned target too. */
typedef enum dlxi_format {
    DLXI_NO_FORMAT,
    DLXI_AS_BOOL,
    DLXI_AS_INT8,
    DLXI_AS_UINT8,
    DLXI_AS_INT16,
    DLXI_AS_UINT16,
    DLXI_AS_INT32,
    DLXI_AS_UINT32,
    DLXI_AS_INT64,
    DLXI_AS_UINT64,
    DLXI_AS_FLOAT16,
    DLXI_AS_BFLOAT16,
    DLXI_AS_FLOAT32,
    DLXI_AS_FLOAT64,
    /* A float32 on its way to a float of 16 bits. It is cut to 13 significant bits, and the last of
     * them is set if anything was lost. Rounding that gives what rounding the original would. */
    DLXI_AS_STICKY,
    DLXI_FORMATS
} dlxi_format;

#define DLXI_STICKY_DIGITS 13

DLXI_INLINE int64_t dlxi_format_size(dlxi_format format) {
    static const int8_t sizes[DLXI_FORMATS] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 4};
    return sizes[format];
}

/* The stages that each instruction set has, as X(from, to). */
/* clang-format off */
#define DLXI_EACH_STAGE(X)                                                                          \
    X(BOOL, INT32)     X(BOOL, FLOAT32)                                                            \
    X(INT8, INT16)     X(INT8, INT32)       X(INT8, FLOAT32)                                       \
    X(UINT8, INT16)    X(UINT8, INT32)      X(UINT8, FLOAT32)                                      \
    X(INT16, INT8)     X(INT16, INT32)      X(INT16, FLOAT32)                                      \
    X(UINT16, INT32)   X(UINT16, FLOAT32)                                                          \
    X(INT32, INT8)     X(INT32, INT16)      X(INT32, INT64)     X(INT32, FLOAT32)                  \
    X(INT32, FLOAT64)  X(UINT32, INT64)     X(UINT32, FLOAT32)                                     \
    X(INT64, INT8)     X(INT64, INT16)      X(INT64, INT32)                                        \
    X(INT64, FLOAT32)  X(INT64, FLOAT64)    X(INT64, STICKY)                                       \
    X(UINT64, FLOAT32) X(UINT64, FLOAT64)   X(UINT64, STICKY)                                      \
    X(FLOAT16, FLOAT32) X(BFLOAT16, FLOAT32)                                                       \
    X(FLOAT32, INT8)   X(FLOAT32, INT16)    X(FLOAT32, INT32)                                      \
    X(FLOAT32, FLOAT16) X(FLOAT32, BFLOAT16) X(FLOAT32, FLOAT64)                                   \
    X(FLOAT64, INT8)   X(FLOAT64, INT16)    X(FLOAT64, INT32)   X(FLOAT64, INT64)                  \
    X(FLOAT64, UINT64) X(FLOAT64, FLOAT32)  X(FLOAT64, STICKY)                                     \
    X(STICKY, FLOAT16) X(STICKY, BFLOAT16)
/* clang-format on */

/* Without optimisation, the kernels of the stages would all be alike, and take long to compile. One
 * then serves them all. */
#if DLXI_GNU && !defined(__OPTIMIZE__)
#define DLXI_UNOPTIMISED 1
#else
#define DLXI_UNOPTIMISED 0
#endif

/* One number for a stage, to switch on. */
#define DLXI_STAGE(from, to) ((int)(from) * (int)DLXI_FORMATS + (int)(to))

static inline dlxi_format dlxi_format_of(dlxi_number number) {
    if (dlxi_is_bool_number(number)) return DLXI_AS_BOOL;
    if (!number.is_target) return DLXI_NO_FORMAT;
    if (number.kind != DLXI_INTEGER) {
        if (number.bits == 16) return number.digits == 11 ? DLXI_AS_FLOAT16 : DLXI_AS_BFLOAT16;
        return number.bits == 32 ? DLXI_AS_FLOAT32 : DLXI_AS_FLOAT64;
    }
    switch (number.bits) {
    case 8: return number.is_signed ? DLXI_AS_INT8 : DLXI_AS_UINT8;
    case 16: return number.is_signed ? DLXI_AS_INT16 : DLXI_AS_UINT16;
    case 32: return number.is_signed ? DLXI_AS_INT32 : DLXI_AS_UINT32;
    default: return number.is_signed ? DLXI_AS_INT64 : DLXI_AS_UINT64;
    }
}

/* The format after `at` on the way to the integer `to`, or DLXI_NO_FORMAT if it has arrived. */
static inline dlxi_format dlxi_toward_integer(dlxi_format at, dlxi_number to) {
    if (at <= DLXI_AS_UINT64 && 8 * dlxi_format_size(at) == to.bits) return DLXI_NO_FORMAT;
    const dlxi_format narrow = to.bits == 8    ? DLXI_AS_INT8
                               : to.bits == 16 ? DLXI_AS_INT16
                                               : DLXI_AS_INT32;
    switch (at) {
    case DLXI_AS_INT8:
    case DLXI_AS_UINT8:
    case DLXI_AS_INT16:
    case DLXI_AS_INT64: return narrow;
    case DLXI_AS_INT32: return to.bits == 64 ? DLXI_AS_INT64 : narrow;
    case DLXI_AS_UINT32: return DLXI_AS_INT64;
    case DLXI_AS_FLOAT16:
    case DLXI_AS_BFLOAT16: return DLXI_AS_FLOAT32;
    case DLXI_AS_FLOAT32: return to.digits < 32 ? narrow : DLXI_AS_FLOAT64;
    case DLXI_AS_FLOAT64:
        return to.digits < 32 ? narrow : to.digits < 64 ? DLXI_AS_INT64 : DLXI_AS_UINT64;
    default: return DLXI_AS_INT32;
    }
}

/* The same for a float. Only the last stage may round, since rounding twice can give another
 * result. But an integer may pass through float32 to float16: if the first stage rounds it, it is
 * far too large for the second. */
static inline dlxi_format dlxi_toward_float(dlxi_format at, dlxi_format goal) {
    if (at == goal) return DLXI_NO_FORMAT;
    switch (at) {
    case DLXI_AS_UINT32:
        return goal == DLXI_AS_FLOAT64 || goal == DLXI_AS_BFLOAT16 ? DLXI_AS_INT64
                                                                   : DLXI_AS_FLOAT32;
    case DLXI_AS_INT32:
        return goal == DLXI_AS_FLOAT64 || goal == DLXI_AS_BFLOAT16 ? DLXI_AS_FLOAT64
                                                                   : DLXI_AS_FLOAT32;
    case DLXI_AS_INT64:
    case DLXI_AS_UINT64:
        return goal == DLXI_AS_BFLOAT16  ? DLXI_AS_STICKY
               : goal == DLXI_AS_FLOAT16 ? DLXI_AS_FLOAT32
                                         : goal;
    case DLXI_AS_FLOAT64: return goal == DLXI_AS_FLOAT32 ? goal : DLXI_AS_STICKY;
    case DLXI_AS_FLOAT32:
    case DLXI_AS_STICKY: return goal;
    default: return DLXI_AS_FLOAT32;
    }
}

typedef struct dlxi_cast_chain {
    int stages;         /* 0 if there are no kernels for the cast */
    uint8_t formats[5]; /* each a dlxi_format: the source's, and the result of each stage */
} dlxi_cast_chain;

static inline dlxi_cast_chain dlxi_choose_chain(dlxi_number to, dlxi_number from) {
    const dlxi_cast_chain none = DLX_ZERO;
    const bool to_integer = to.kind == DLXI_INTEGER;
    /* An integer that gets narrower only loses its high bytes, so its sign does not matter. */
    if (to_integer && to.bits < from.bits) from.is_signed = true;
    dlxi_cast_chain chain = none;
    chain.formats[0] = (uint8_t)dlxi_format_of(from);
    if (chain.formats[0] == DLXI_NO_FORMAT) return none;
    for (;;) {
        const dlxi_format at = (dlxi_format)chain.formats[chain.stages];
        const dlxi_format next =
            to_integer ? dlxi_toward_integer(at, to) : dlxi_toward_float(at, dlxi_format_of(to));
        if (next == DLXI_NO_FORMAT) return chain;
        /* A 32-bit CPU makes a float of these with instructions that set_mode does not govern. */
        if (!to_integer && (at == DLXI_AS_INT64 || at == DLXI_AS_UINT64) && sizeof(void *) < 8)
            return none;
        DLX_ASSERT(chain.stages + 1 < (int)sizeof chain.formats);
        chain.formats[++chain.stages] = (uint8_t)next;
    }
}

/* The extremes of some floats, as the bits of a float32, or as the high half of a float64. Compared
 * as integers, floats are in the order of their magnitudes, with infinity and NaN last. No
 * compiler's flag can change that. */
typedef struct dlxi_extremes {
    int32_t highest; /* the largest that is positive, or 0 */
    uint32_t lowest; /* the largest that is negative, or else below 2^31 */
} dlxi_extremes;

/* The extremes among the words of a vector. Of a float64, only the second word counts. */
DLXI_INLINE dlxi_extremes dlxi_extremes_of(const int32_t *highs, const uint32_t *lows, int words,
                                           dlxi_format from) {
    const int spacing = from == DLXI_AS_FLOAT64 ? 2 : 1;
    dlxi_extremes found = {0, 0};
    for (int i = spacing - 1; i < words; i += spacing) {
        if (highs[i] > found.highest) found.highest = highs[i];
        if (lows[i] > found.lowest) found.lowest = lows[i];
    }
    return found;
}

/* The kernels of an instruction set, for casts and bitmaps. Any but the first three may be NULL. */
typedef struct dlxi_cast_isa {
    /* Makes one of the stages listed above. It rounds as the CPU's floating-point mode says. */
    void (*stage)(dlxi_byte *out, dlxi_format to, const dlxi_byte *in, dlxi_format from,
                  int64_t count);
    /* Sets that mode, and returns the one before. Mode 0 rounds to nearest, keeps subnormals, and
     * never traps. */
    uint64_t (*set_mode)(uint64_t mode);
    /* Returns whether all these floats are whole numbers, and sets *found. It needs mode 0. */
    bool (*are_whole)(dlxi_extremes *found, const dlxi_byte *in, dlxi_format from, int64_t count);
    /* As dlxi_merge_words. */
    uint64_t (*merge)(const dlxi_byte *in, int64_t bytes, uint64_t marked);
    /* From bits to bytes and back, for a multiple of 128 bools. */
    void (*unpack)(dlxi_byte *out, const dlxi_byte *bits, int64_t count);
    void (*pack)(dlxi_byte *bits, const dlxi_byte *in, int64_t count);
} dlxi_cast_isa;

/* Cuts off the bits of `word` that `low` has, and sets the next one if any of them was set. */
DLXI_INLINE uint64_t dlxi_cut_sticky(uint64_t word, uint64_t low) {
    return (word | ((word & low) + low)) & ~low;
}

/* The stages from a 64-bit integer to a float, one value at a time. */
static inline void dlxi_from_int64(dlxi_byte *out, dlxi_format to, const dlxi_byte *in,
                                   dlxi_format from, int64_t count) {
    const bool is_signed = from == DLXI_AS_INT64;
    for (int64_t i = 0; i < count; i++) {
        uint64_t word = dlxi_load_word(in + 8 * i, 8);
        if (to == DLXI_AS_STICKY) {
            const uint64_t magnitude = is_signed ? dlxi_magnitude((int64_t)word) : word;
            word = dlxi_cut_sticky(word, UINT64_MAX >> dlxi_leading_zeros(magnitude | 1) >>
                                             DLXI_STICKY_DIGITS);
        }
        if (to == DLXI_AS_FLOAT64) {
            const double result = is_signed ? (double)(int64_t)word : (double)word;
            memcpy(out + 8 * i, &result, 8);
        } else {
            const float result = is_signed ? (float)(int64_t)word : (float)word;
            memcpy(out + 4 * i, &result, 4);
        }
    }
}

#include <string.h>

#ifdef DLX_SMALL
DLXI_INLINE const dlxi_cast_isa *dlxi_cast_kernels(void) { return NULL; }
#else

/* ---- src/cpu/cast/avx2.h --------------------------------------------------------------------- */

/* Casts and bitmaps with AVX2 and F16C. */

#include <string.h>

#ifdef DLXI_HAS_AVX2
#define DLXI_F16C DLXI_TARGET("avx2,f16c")

DLXI_F16C DLXI_INLINE __m128i dlxi_avx2_load_eight(const void *in) {
    return _mm_loadl_epi64((const __m128i *)in);
}

DLXI_F16C DLXI_INLINE __m256 dlxi_avx2_load_floats(const void *in) {
    return _mm256_castsi256_ps(dlxi_avx2_load(in));
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_join(__m128i low, __m128i high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
}

/* Packing works in each segment. This puts the four quarters of its result in order. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_in_order(__m256i packed) {
    return _mm256_permute4x64_epi64(packed, 0xd8);
}

/* Which float32 are NaN. It compares integers, since -ffast-math would drop a test of floats. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_nans(__m256i v) {
    return _mm256_cmpgt_epi32(_mm256_and_si256(v, _mm256_set1_epi32(0x7fffffff)),
                              _mm256_set1_epi32(0x7f800000));
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_quieten(__m256i v) {
    return _mm256_or_si256(v, _mm256_and_si256(dlxi_avx2_nans(v), _mm256_set1_epi32(0x400000)));
}

/* Adding just under half of the last place rounds to nearest. One more, if it is odd, to even. The
 * results are in the low halves of their words. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_round_to_bfloat16(__m256i v) {
    const __m256i odd = _mm256_and_si256(_mm256_srli_epi32(v, 16), _mm256_set1_epi32(1));
    const __m256i rounded = _mm256_add_epi32(v, _mm256_add_epi32(odd, _mm256_set1_epi32(0x7fff)));
    const __m256i quiet = _mm256_or_si256(v, _mm256_set1_epi32(0x400000));
    return _mm256_srli_epi32(_mm256_blendv_epi8(rounded, quiet, dlxi_avx2_nans(v)), 16);
}

/* Four float64, from float64 or from 64-bit integers that pass dlxi_avx2_are_small. Added to the
 * bits of 1.5 * 2^52, such an integer becomes the end of that float's fraction. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_read_float64(const dlxi_byte *in, dlxi_format from) {
    const __m256i base = _mm256_set1_epi64x(0x4338000000000000);
    const __m256i v = dlxi_avx2_load(in);
    if (from == DLXI_AS_FLOAT64) return v;
    return _mm256_castpd_si256(
        _mm256_sub_pd(_mm256_castsi256_pd(_mm256_add_epi64(v, base)), _mm256_castsi256_pd(base)));
}

/* Whether eight 64-bit integers are all below 2^51 in magnitude. AVX2 cannot convert larger ones.
 */
DLXI_F16C DLXI_INLINE bool dlxi_avx2_are_small(const dlxi_byte *in, dlxi_format from) {
    const int64_t limit = INT64_C(1) << 51;
    const int64_t shift = from == DLXI_AS_INT64 ? limit : 0;
    const __m256i both =
        _mm256_or_si256(_mm256_add_epi64(dlxi_avx2_load(in), _mm256_set1_epi64x(shift)),
                        _mm256_add_epi64(dlxi_avx2_load(in + 32), _mm256_set1_epi64x(shift)));
    return _mm256_testz_si256(both, _mm256_set1_epi64x(-(limit + shift))) != 0;
}

/* AVX2 converts only signed integers. Each half is exact as a float, so only their sum is rounded.
 */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_uint32_to_float32(__m256i v) {
    const __m256 high = _mm256_cvtepi32_ps(_mm256_srli_epi32(v, 16));
    const __m256 low = _mm256_cvtepi32_ps(_mm256_and_si256(v, _mm256_set1_epi32(0xffff)));
    return _mm256_castps_si256(_mm256_add_ps(_mm256_mul_ps(high, _mm256_set1_ps(65536)), low));
}

/* Four float64 as int32, float32 or sticky ones. See dlxi_cut_sticky. */
DLXI_F16C DLXI_INLINE __m128i dlxi_avx2_narrow_float64(__m256i v, dlxi_format to) {
    const __m256i low = _mm256_set1_epi64x((INT64_C(1) << (53 - DLXI_STICKY_DIGITS)) - 1);
    if (to == DLXI_AS_INT32) return _mm256_cvttpd_epi32(_mm256_castsi256_pd(v));
    if (to == DLXI_AS_STICKY)
        v = _mm256_andnot_si256(
            low, _mm256_or_si256(v, _mm256_add_epi64(_mm256_and_si256(v, low), low)));
    return _mm_castps_si128(_mm256_cvtpd_ps(_mm256_castsi256_pd(v)));
}

/* Four whole float64 as 64-bit integers. The digits move to the top of the word, and then down as
 * far as the exponent says. Zero's exponent shifts them all out. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_float64_to_integers(__m256i v) {
    const __m256i digits = _mm256_or_si256(_mm256_slli_epi64(v, 11), _mm256_set1_epi64x(INT64_MIN));
    const __m256i field = _mm256_srli_epi64(_mm256_slli_epi64(v, 1), 53);
    const __m256i magnitude =
        _mm256_srlv_epi64(digits, _mm256_sub_epi64(_mm256_set1_epi64x(1023 + 63), field));
    const __m256i negative = _mm256_cmpgt_epi64(_mm256_setzero_si256(), v);
    return _mm256_sub_epi64(_mm256_xor_si256(magnitude, negative), negative);
}

/* Each dlxi_avx2_to function gives one vector of results: words of 4 bytes, bytes, halves of 2
 * bytes, or longs of 8. */

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_to_words(const dlxi_byte *in, dlxi_format from,
                                                 dlxi_format to) {
    __m256i v;
    switch (from) {
    case DLXI_AS_BOOL:
        v = _mm256_cvtepu8_epi32(_mm_min_epu8(dlxi_avx2_load_eight(in), _mm_set1_epi8(1)));
        break;
    case DLXI_AS_INT8: v = _mm256_cvtepi8_epi32(dlxi_avx2_load_eight(in)); break;
    case DLXI_AS_UINT8: v = _mm256_cvtepu8_epi32(dlxi_avx2_load_eight(in)); break;
    case DLXI_AS_INT16: v = _mm256_cvtepi16_epi32(dlxi_load_segment(in)); break;
    case DLXI_AS_UINT16: v = _mm256_cvtepu16_epi32(dlxi_load_segment(in)); break;
    case DLXI_AS_INT32: v = dlxi_avx2_load(in); break;
    case DLXI_AS_UINT32: return dlxi_avx2_uint32_to_float32(dlxi_avx2_load(in));
    case DLXI_AS_FLOAT16: return _mm256_castps_si256(_mm256_cvtph_ps(dlxi_load_segment(in)));
    case DLXI_AS_BFLOAT16:
        return dlxi_avx2_quieten(
            _mm256_slli_epi32(_mm256_cvtepu16_epi32(dlxi_load_segment(in)), 16));
    case DLXI_AS_FLOAT32:
        return to == from ? dlxi_avx2_load(in) : _mm256_cvttps_epi32(dlxi_avx2_load_floats(in));
    default:
        if (from == DLXI_AS_INT64 && to == DLXI_AS_INT32)
            return dlxi_avx2_in_order(_mm256_castps_si256(_mm256_shuffle_ps(
                dlxi_avx2_load_floats(in), dlxi_avx2_load_floats(in + 32), 0x88)));
        return dlxi_avx2_join(dlxi_avx2_narrow_float64(dlxi_avx2_read_float64(in, from), to),
                              dlxi_avx2_narrow_float64(dlxi_avx2_read_float64(in + 32, from), to));
    }
    return to == DLXI_AS_FLOAT32 ? _mm256_castps_si256(_mm256_cvtepi32_ps(v)) : v;
}

/* 16 values as int32, of which `kept` says the low bits, packed into halves. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_pack_words(const dlxi_byte *in, dlxi_format from,
                                                   int32_t kept) {
    const __m256i mask = _mm256_set1_epi32(kept);
    const __m256i first = dlxi_avx2_to_words(in, from, DLXI_AS_INT32);
    const __m256i second = dlxi_avx2_to_words(in + 8 * dlxi_format_size(from), from, DLXI_AS_INT32);
    return _mm256_packus_epi32(_mm256_and_si256(first, mask), _mm256_and_si256(second, mask));
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_to_bytes(const dlxi_byte *in, dlxi_format from) {
    const __m256i mask = _mm256_set1_epi16(0xff);
    if (from == DLXI_AS_INT16)
        return dlxi_avx2_in_order(
            _mm256_packus_epi16(_mm256_and_si256(dlxi_avx2_load(in), mask),
                                _mm256_and_si256(dlxi_avx2_load(in + 32), mask)));
    const __m256i packed =
        _mm256_packus_epi16(dlxi_avx2_pack_words(in, from, 0xff),
                            dlxi_avx2_pack_words(in + 16 * dlxi_format_size(from), from, 0xff));
    return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_to_halves(const dlxi_byte *in, dlxi_format from,
                                                  dlxi_format to) {
    if (to == DLXI_AS_FLOAT16)
        return dlxi_avx2_join(_mm256_cvtps_ph(dlxi_avx2_load_floats(in), 0),
                              _mm256_cvtps_ph(dlxi_avx2_load_floats(in + 32), 0));
    if (to == DLXI_AS_BFLOAT16)
        return dlxi_avx2_in_order(
            _mm256_packus_epi32(dlxi_avx2_round_to_bfloat16(dlxi_avx2_load(in)),
                                dlxi_avx2_round_to_bfloat16(dlxi_avx2_load(in + 32))));
    if (from == DLXI_AS_INT8) return _mm256_cvtepi8_epi16(dlxi_load_segment(in));
    if (from == DLXI_AS_UINT8) return _mm256_cvtepu8_epi16(dlxi_load_segment(in));
    return dlxi_avx2_in_order(dlxi_avx2_pack_words(in, from, 0xffff));
}

DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_to_longs(const dlxi_byte *in, dlxi_format from,
                                                 dlxi_format to) {
    switch (from) {
    case DLXI_AS_UINT32: return _mm256_cvtepu32_epi64(dlxi_load_segment(in));
    case DLXI_AS_INT32:
        return to == DLXI_AS_INT64 ? _mm256_cvtepi32_epi64(dlxi_load_segment(in))
                                   : _mm256_castpd_si256(_mm256_cvtepi32_pd(dlxi_load_segment(in)));
    case DLXI_AS_FLOAT32:
        return _mm256_castpd_si256(_mm256_cvtps_pd(_mm_castsi128_ps(dlxi_load_segment(in))));
    case DLXI_AS_FLOAT64: return dlxi_avx2_float64_to_integers(dlxi_avx2_load(in));
    default: return dlxi_avx2_read_float64(in, from);
    }
}

/* Compiled once for each stage. A turn of the loop writes two vectors, or one if they are of bytes.
 */
DLXI_F16C DLXI_INLINE void dlxi_avx2_run(dlxi_byte *out, dlxi_format to, const dlxi_byte *in,
                                         dlxi_format from, int64_t count) {
    const int64_t from_size = dlxi_format_size(from);
    const int64_t to_size = dlxi_format_size(to);
    const int64_t lanes = 32 / to_size;
    const int64_t turn = to_size == 1 ? lanes : 2 * lanes;
    const bool needs_small =
        (from == DLXI_AS_INT64 || from == DLXI_AS_UINT64) && to >= DLXI_AS_FLOAT32;
    for (const dlxi_byte *end = in + count * from_size; in != end;
         in += turn * from_size, out += turn * to_size) {
        if (needs_small &&
            !(dlxi_avx2_are_small(in, from) && (turn == 8 || dlxi_avx2_are_small(in + 64, from)))) {
            dlxi_from_int64(out, to, in, from, turn);
            continue;
        }
        DLXI_UNROLL
        for (int64_t i = 0; i < turn; i += lanes) {
            const dlxi_byte *values = in + i * from_size;
            dlxi_avx2_store(out + i * to_size,
                            to_size == 1   ? dlxi_avx2_to_bytes(values, from)
                            : to_size == 2 ? dlxi_avx2_to_halves(values, from, to)
                            : to_size == 4 ? dlxi_avx2_to_words(values, from, to)
                                           : dlxi_avx2_to_longs(values, from, to));
        }
    }
}

DLXI_F16C static void dlxi_avx2_stage(dlxi_byte *out, dlxi_format to, const dlxi_byte *in,
                                      dlxi_format from, int64_t count) {
#if DLXI_UNOPTIMISED
    dlxi_avx2_run(out, to, in, from, count);
#else
#define DLXI_AVX2_CASE(source, target)                                                             \
    case DLXI_STAGE(DLXI_AS_##source, DLXI_AS_##target):                                           \
        dlxi_avx2_run(out, DLXI_AS_##target, in, DLXI_AS_##source, count);                         \
        break;
    switch (DLXI_STAGE(from, to)) {
        DLXI_EACH_STAGE(DLXI_AVX2_CASE)
    default: DLX_ASSERT(false);
    }
#undef DLXI_AVX2_CASE
#endif
}

/* The floats of a vector without their fractions. They are float32 unless `from` is float64. */
DLXI_F16C DLXI_INLINE __m256i dlxi_avx2_truncate(__m256i v, dlxi_format from) {
    if (from == DLXI_AS_FLOAT64)
        return _mm256_castpd_si256(
            _mm256_round_pd(_mm256_castsi256_pd(v), _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC));
    return _mm256_castps_si256(
        _mm256_round_ps(_mm256_castsi256_ps(v), _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC));
}

DLXI_F16C DLXI_INLINE bool dlxi_avx2_survey(dlxi_extremes *found, const dlxi_byte *in,
                                            dlxi_format from, int64_t count) {
    const int64_t bytes =
        (from == DLXI_AS_FLOAT64 ? 4 : 8) * dlxi_format_size(from); /* that make a vector */
    __m256i high = _mm256_setzero_si256();
    __m256i low = high;
    __m256i fractions = high;
    for (const dlxi_byte *end = in + count * dlxi_format_size(from); in != end; in += 4 * bytes) {
        DLXI_UNROLL
        for (int64_t i = 0; i < 4; i++) {
            const __m256i v = from == DLXI_AS_FLOAT64
                                  ? dlxi_avx2_load(in + i * bytes)
                                  : dlxi_avx2_to_words(in + i * bytes, from, DLXI_AS_FLOAT32);
            fractions =
                _mm256_or_si256(fractions, _mm256_xor_si256(v, dlxi_avx2_truncate(v, from)));
            high = _mm256_max_epi32(high, v);
            low = _mm256_max_epu32(low, v);
        }
    }
    int32_t highs[8];
    uint32_t lows[8];
    dlxi_avx2_store(highs, high);
    dlxi_avx2_store(lows, low);
    *found = dlxi_extremes_of(highs, lows, 8, from);
    return _mm256_testz_si256(fractions, fractions) != 0;
}

DLXI_F16C static bool dlxi_avx2_are_whole(dlxi_extremes *found, const dlxi_byte *in,
                                          dlxi_format from, int64_t count) {
    switch (from) {
    case DLXI_AS_FLOAT16: return dlxi_avx2_survey(found, in, DLXI_AS_FLOAT16, count);
    case DLXI_AS_BFLOAT16: return dlxi_avx2_survey(found, in, DLXI_AS_BFLOAT16, count);
    case DLXI_AS_FLOAT32: return dlxi_avx2_survey(found, in, DLXI_AS_FLOAT32, count);
    default: return dlxi_avx2_survey(found, in, DLXI_AS_FLOAT64, count);
    }
}

/* A mode is how MXCSR differs from its default, apart from its six flags. */
DLXI_F16C static uint64_t dlxi_avx2_set_mode(uint64_t mode) {
    const unsigned standard = 0x1f80;
    const unsigned flags = 0x3f;
    const unsigned now = _mm_getcsr();
    const unsigned before = (now & ~flags) ^ standard;
    if (before != mode) _mm_setcsr(((unsigned)mode ^ standard) | (now & flags));
    return before;
}

DLXI_F16C static uint64_t dlxi_avx2_merge(const dlxi_byte *in, int64_t bytes, uint64_t marked) {
    const __m256i mask = _mm256_set1_epi64x((int64_t)marked);
    __m256i seen = _mm256_setzero_si256();
    for (int64_t i = 0; i < bytes; i += 64) {
        const __m256i a = dlxi_avx2_load(in + i);
        const __m256i b = dlxi_avx2_load(in + i + 32);
        seen = _mm256_or_si256(
            seen,
            _mm256_or_si256(_mm256_xor_si256(a, _mm256_and_si256(_mm256_add_epi64(a, a), mask)),
                            _mm256_xor_si256(b, _mm256_and_si256(_mm256_add_epi64(b, b), mask))));
    }
    uint64_t words[4];
    dlxi_avx2_store(words, seen);
    return words[0] | words[1] | words[2] | words[3];
}

DLXI_F16C static void dlxi_avx2_unpack(dlxi_byte *out, const dlxi_byte *bits, int64_t count) {
    const int64_t ones = 0x0101010101010101;
    const __m256i spread = _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones);
    const __m256i places = _mm256_set1_epi64x(INT64_MIN + 0x0040201008040201);
    for (int64_t i = 0; i < count / 8; i += 4) {
        int32_t word = 0;
        memcpy(&word, bits + i, 4);
        const __m256i v =
            _mm256_and_si256(_mm256_shuffle_epi8(_mm256_set1_epi32(word), spread), places);
        dlxi_avx2_store(out + 8 * i, _mm256_min_epu8(v, _mm256_set1_epi8(1)));
    }
}

DLXI_F16C static void dlxi_avx2_pack(dlxi_byte *bits, const dlxi_byte *in, int64_t count) {
    for (int64_t i = 0; i < count / 8; i += 16) {
        DLXI_UNROLL
        for (int64_t at = 0; at < 16; at += 4) {
            /* The sum saturates, and has its top bit set unless the byte is 0. */
            const int32_t word = _mm256_movemask_epi8(
                _mm256_adds_epu8(dlxi_avx2_load(in + 8 * (i + at)), _mm256_set1_epi8(0x7f)));
            memcpy(bits + i + at, &word, 4);
        }
    }
}

static const dlxi_cast_isa dlxi_avx2_casts = {dlxi_avx2_stage,     dlxi_avx2_set_mode,
                                              dlxi_avx2_are_whole, dlxi_avx2_merge,
                                              dlxi_avx2_unpack,    dlxi_avx2_pack};
#endif

/* ---- src/cpu/cast/neon.h --------------------------------------------------------------------- */

/* Casts with NEON. */

#include <string.h>

/* The kernels load bytes, and take them for wider values. That is right only on a little-endian
 * machine. */
#if defined(DLXI_NEON) && DLXI_GNU && !defined(__ARM_BIG_ENDIAN)
#define DLXI_HAS_NEON_CASTS
#include <arm_neon.h>

DLXI_INLINE uint16x8_t dlxi_neon_load_halves(const dlxi_byte *in) {
    return vreinterpretq_u16_u8(vld1q_u8(in));
}

DLXI_INLINE uint32x4_t dlxi_neon_load_words(const dlxi_byte *in) {
    return vreinterpretq_u32_u8(vld1q_u8(in));
}

/* Which float32 are NaN. It compares integers, since -ffast-math would drop a test of floats. */
DLXI_INLINE uint32x4_t dlxi_neon_nans(uint32x4_t v) {
    return vcgtq_u32(vandq_u32(v, vdupq_n_u32(0x7fffffff)), vdupq_n_u32(0x7f800000));
}

DLXI_INLINE uint32x4_t dlxi_neon_quieten(uint32x4_t v) {
    return vorrq_u32(v, vandq_u32(dlxi_neon_nans(v), vdupq_n_u32(0x400000)));
}

/* Adding just under half of the last place rounds to nearest. One more, if it is odd, to even. */
DLXI_INLINE uint16x4_t dlxi_neon_to_bfloat16(uint32x4_t v) {
    const uint32x4_t half =
        vaddq_u32(vandq_u32(vshrq_n_u32(v, 16), vdupq_n_u32(1)), vdupq_n_u32(0x7fff));
    return vaddhn_u32(dlxi_neon_quieten(v), vbicq_u32(half, dlxi_neon_nans(v)));
}

/* Four values of 16 bits or fewer, as int16 or uint16. */
DLXI_INLINE uint16x4_t dlxi_neon_load_short(const dlxi_byte *in, dlxi_format from) {
    if (dlxi_format_size(from) == 2) return vreinterpret_u16_u8(vld1_u8(in));
    uint32_t four = 0;
    memcpy(&four, in, 4);
    const uint8x8_t bytes = vreinterpret_u8_u32(vdup_n_u32(four));
    if (from == DLXI_AS_INT8)
        return vreinterpret_u16_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_u8(bytes))));
    return vget_low_u16(vmovl_u8(from == DLXI_AS_BOOL ? vmin_u8(bytes, vdup_n_u8(1)) : bytes));
}

/* Two float64 as int32, float32 or sticky ones. See dlxi_cut_sticky. */
DLXI_INLINE uint32x2_t dlxi_neon_narrow_float64(const dlxi_byte *in, dlxi_format to) {
    const uint64x2_t low = vdupq_n_u64((UINT64_C(1) << (53 - DLXI_STICKY_DIGITS)) - 1);
    uint64x2_t v = vreinterpretq_u64_u8(vld1q_u8(in));
    if (to == DLXI_AS_INT32)
        return vreinterpret_u32_s32(vmovn_s64(vcvtq_s64_f64(vreinterpretq_f64_u64(v))));
    if (to == DLXI_AS_STICKY) v = vbicq_u64(vorrq_u64(v, vaddq_u64(vandq_u64(v, low), low)), low);
    return vreinterpret_u32_f32(vcvt_f32_f64(vreinterpretq_f64_u64(v)));
}

/* Each of the next four functions gives one vector of results, of 4, 2, 1 or 8 bytes each. */

DLXI_INLINE uint32x4_t dlxi_neon_to_words(const dlxi_byte *in, dlxi_format from, dlxi_format to) {
    int32x4_t v;
    switch (from) {
    case DLXI_AS_INT8:
    case DLXI_AS_INT16: v = vmovl_s16(vreinterpret_s16_u16(dlxi_neon_load_short(in, from))); break;
    case DLXI_AS_INT32: v = vreinterpretq_s32_u32(dlxi_neon_load_words(in)); break;
    case DLXI_AS_UINT32: return vreinterpretq_u32_f32(vcvtq_f32_u32(dlxi_neon_load_words(in)));
    case DLXI_AS_INT64: return vuzp1q_u32(dlxi_neon_load_words(in), dlxi_neon_load_words(in + 16));
    case DLXI_AS_FLOAT16:
        return vreinterpretq_u32_f32(vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(in))));
    case DLXI_AS_BFLOAT16:
        return dlxi_neon_quieten(vshll_n_u16(dlxi_neon_load_short(in, from), 16));
    case DLXI_AS_FLOAT32:
        if (to == from) return dlxi_neon_load_words(in);
        return vreinterpretq_u32_s32(vcvtq_s32_f32(vreinterpretq_f32_u8(vld1q_u8(in))));
    case DLXI_AS_FLOAT64:
        return vcombine_u32(dlxi_neon_narrow_float64(in, to),
                            dlxi_neon_narrow_float64(in + 16, to));
    default: v = vreinterpretq_s32_u32(vmovl_u16(dlxi_neon_load_short(in, from)));
    }
    return to == DLXI_AS_FLOAT32 ? vreinterpretq_u32_f32(vcvtq_f32_s32(v))
                                 : vreinterpretq_u32_s32(v);
}

DLXI_INLINE uint16x8_t dlxi_neon_to_halves(const dlxi_byte *in, dlxi_format from, dlxi_format to) {
    if (from == DLXI_AS_INT8)
        return vreinterpretq_u16_s16(vmovl_s8(vreinterpret_s8_u8(vld1_u8(in))));
    if (from == DLXI_AS_UINT8) return vmovl_u8(vld1_u8(in));
    if (from == DLXI_AS_INT16) return dlxi_neon_load_halves(in);
    const bool integers = to == DLXI_AS_INT16;
    const uint32x4_t low =
        integers ? dlxi_neon_to_words(in, from, DLXI_AS_INT32) : dlxi_neon_load_words(in);
    const uint32x4_t high =
        integers ? dlxi_neon_to_words(in + 4 * dlxi_format_size(from), from, DLXI_AS_INT32)
                 : dlxi_neon_load_words(in + 16);
    if (to == DLXI_AS_BFLOAT16)
        return vcombine_u16(dlxi_neon_to_bfloat16(low), dlxi_neon_to_bfloat16(high));
    if (to == DLXI_AS_FLOAT16)
        return vreinterpretq_u16_f16(vcvt_high_f16_f32(vcvt_f16_f32(vreinterpretq_f32_u32(low)),
                                                       vreinterpretq_f32_u32(high)));
    return vuzp1q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(high));
}

DLXI_INLINE uint8x16_t dlxi_neon_to_bytes(const dlxi_byte *in, dlxi_format from) {
    return vuzp1q_u8(vreinterpretq_u8_u16(dlxi_neon_to_halves(in, from, DLXI_AS_INT16)),
                     vreinterpretq_u8_u16(dlxi_neon_to_halves(in + 8 * dlxi_format_size(from), from,
                                                              DLXI_AS_INT16)));
}

DLXI_INLINE uint8x16_t dlxi_neon_to_longs(const dlxi_byte *in, dlxi_format from, dlxi_format to) {
    int64x2_t v;
    switch (from) {
    case DLXI_AS_INT32: v = vmovl_s32(vreinterpret_s32_u8(vld1_u8(in))); break;
    case DLXI_AS_INT64: v = vreinterpretq_s64_u8(vld1q_u8(in)); break;
    case DLXI_AS_UINT32: return vreinterpretq_u8_u64(vmovl_u32(vreinterpret_u32_u8(vld1_u8(in))));
    case DLXI_AS_UINT64:
        return vreinterpretq_u8_f64(vcvtq_f64_u64(vreinterpretq_u64_u8(vld1q_u8(in))));
    case DLXI_AS_FLOAT32:
        return vreinterpretq_u8_f64(vcvt_f64_f32(vreinterpret_f32_u8(vld1_u8(in))));
    default:
        if (to == DLXI_AS_UINT64)
            return vreinterpretq_u8_u64(vcvtq_u64_f64(vreinterpretq_f64_u8(vld1q_u8(in))));
        v = vcvtq_s64_f64(vreinterpretq_f64_u8(vld1q_u8(in)));
    }
    return to == DLXI_AS_FLOAT64 ? vreinterpretq_u8_f64(vcvtq_f64_s64(v)) : vreinterpretq_u8_s64(v);
}

/* Compiled once for each stage. NEON has no conversion from 64-bit integers to float32. */
DLXI_INLINE void dlxi_neon_run(dlxi_byte *out, dlxi_format to, const dlxi_byte *in,
                               dlxi_format from, int64_t count) {
    const int64_t size = dlxi_format_size(to);
    if ((from == DLXI_AS_INT64 || from == DLXI_AS_UINT64) &&
        (to == DLXI_AS_FLOAT32 || to == DLXI_AS_STICKY)) {
        dlxi_from_int64(out, to, in, from, count);
        return;
    }
    for (int64_t i = 0; i < count; i += 16 / size) {
        const dlxi_byte *values = in + i * dlxi_format_size(from);
        vst1q_u8(out + i * size,
                 size == 1   ? dlxi_neon_to_bytes(values, from)
                 : size == 2 ? vreinterpretq_u8_u16(dlxi_neon_to_halves(values, from, to))
                 : size == 4 ? vreinterpretq_u8_u32(dlxi_neon_to_words(values, from, to))
                             : dlxi_neon_to_longs(values, from, to));
    }
}

static void dlxi_neon_stage(dlxi_byte *out, dlxi_format to, const dlxi_byte *in, dlxi_format from,
                            int64_t count) {
#if DLXI_UNOPTIMISED
    dlxi_neon_run(out, to, in, from, count);
#else
#define DLXI_NEON_CASE(source, target)                                                             \
    case DLXI_STAGE(DLXI_AS_##source, DLXI_AS_##target):                                           \
        dlxi_neon_run(out, DLXI_AS_##target, in, DLXI_AS_##source, count);                         \
        break;
    switch (DLXI_STAGE(from, to)) {
        DLXI_EACH_STAGE(DLXI_NEON_CASE)
    default: DLX_ASSERT(false);
    }
#undef DLXI_NEON_CASE
#endif
}

DLXI_INLINE bool dlxi_neon_survey(dlxi_extremes *found, const dlxi_byte *in, dlxi_format from,
                                  int64_t count) {
    const int64_t bytes =
        (from == DLXI_AS_FLOAT64 ? 2 : 4) * dlxi_format_size(from); /* that make a vector */
    int32x4_t high = vdupq_n_s32(0);
    uint32x4_t low = vdupq_n_u32(0);
    uint32x4_t fractions = low;
    for (const dlxi_byte *end = in + count * dlxi_format_size(from); in != end; in += bytes) {
        const uint32x4_t v = from == DLXI_AS_FLOAT64
                                 ? dlxi_neon_load_words(in)
                                 : dlxi_neon_to_words(in, from, DLXI_AS_FLOAT32);
        const uint32x4_t whole = from == DLXI_AS_FLOAT64
                                     ? vreinterpretq_u32_f64(vrndq_f64(vreinterpretq_f64_u32(v)))
                                     : vreinterpretq_u32_f32(vrndq_f32(vreinterpretq_f32_u32(v)));
        fractions = vorrq_u32(fractions, veorq_u32(v, whole));
        high = vmaxq_s32(high, vreinterpretq_s32_u32(v));
        low = vmaxq_u32(low, v);
    }
    int32_t highs[4];
    uint32_t lows[4];
    vst1q_s32(highs, high);
    vst1q_u32(lows, low);
    *found = dlxi_extremes_of(highs, lows, 4, from);
    return vmaxvq_u32(fractions) == 0;
}

static bool dlxi_neon_are_whole(dlxi_extremes *found, const dlxi_byte *in, dlxi_format from,
                                int64_t count) {
    switch (from) {
    case DLXI_AS_FLOAT16: return dlxi_neon_survey(found, in, DLXI_AS_FLOAT16, count);
    case DLXI_AS_BFLOAT16: return dlxi_neon_survey(found, in, DLXI_AS_BFLOAT16, count);
    case DLXI_AS_FLOAT32: return dlxi_neon_survey(found, in, DLXI_AS_FLOAT32, count);
    default: return dlxi_neon_survey(found, in, DLXI_AS_FLOAT64, count);
    }
}

/* A mode is the register FPCR. */
static uint64_t dlxi_neon_set_mode(uint64_t mode) {
    uint64_t before = 0;
    __asm__ __volatile__("mrs %0, fpcr" : "=r"(before));
    if (before != mode) __asm__ __volatile__("msr fpcr, %0" : : "r"(mode) : "memory");
    return before;
}

static const dlxi_cast_isa dlxi_neon_casts = {
    dlxi_neon_stage, dlxi_neon_set_mode, dlxi_neon_are_whole, NULL, NULL, NULL};
#endif

/* The kernels that this CPU can run, or NULL. */
DLXI_INLINE const dlxi_cast_isa *dlxi_cast_kernels(void) {
#if defined(DLXI_HAS_AVX2)
    return (DLXI_FEATURES & DLXI_CPU_AVX2) != 0 ? &dlxi_avx2_casts : NULL;
#elif defined(DLXI_HAS_NEON_CASTS)
    return (DLXI_FEATURES & DLXI_CPU_NEON) != 0 ? &dlxi_neon_casts : NULL;
#else
    return NULL;
#endif
}
#endif

typedef struct dlxi_cast {
    dlxi_number to;
    dlxi_number from;
    int64_t to_size; /* the bytes of a value; 1 for a sub-byte one */
    int64_t from_size;
    bool swapped; /* the source's bytes are not in this machine's order */
    dlxi_cast_chain chain;
} dlxi_cast;

/* The two dtypes have passed dlxi_check_cast. */
static inline void dlxi_start_cast(dlxi_cast *cast, dlx_dtype to, dlx_dtype from) {
    cast->to = dlxi_number_of(to);
    cast->from = dlxi_number_of(from);
    cast->to_size = cast->to.bits / 8;
    cast->from_size = (cast->from.bits + 7) / 8;
    cast->swapped = false;
    cast->chain.stages = 0;
    if (dlxi_cast_kernels() != NULL) cast->chain = dlxi_choose_chain(cast->to, cast->from);
}

/* The values in one element of a dtype. */
DLXI_INLINE int64_t dlxi_values_in(dlx_dtype dtype) {
    return (int64_t)dtype.lanes * dlxi_values_per_lane(dtype);
}

DLXI_INLINE void dlxi_look_up_each(dlxi_byte *out, const dlxi_byte *in, int64_t count,
                                   const dlxi_byte *results, int64_t size) {
    for (int64_t i = 0; i < count; i++)
        memcpy(out + i * size, results + in[i] * size, (size_t)size);
}

/* For a source of one byte or less, such as float8: casts each value that it can have once. */
DLXI_NOINLINE void dlxi_cast_by_lookup(const dlxi_cast *cast, dlxi_byte *out, const dlxi_byte *in,
                                       int64_t count) {
    dlxi_byte values[256];
    dlxi_byte results[256 * 8];
    const int64_t known = INT64_C(1) << cast->from.bits;
    for (int64_t i = 0; i < known; i++) values[i] = (dlxi_byte)i;
    dlxi_cast_exactly(results, cast->to, values, cast->from, known);
    switch (cast->to_size) {
    case 1: dlxi_look_up_each(out, in, count, results, 1); break;
    case 2: dlxi_look_up_each(out, in, count, results, 2); break;
    case 4: dlxi_look_up_each(out, in, count, results, 4); break;
    default: dlxi_look_up_each(out, in, count, results, 8); break;
    }
}

/* Takes `count` values through the stages. If there are several, that is at most DLXI_CAST_PIECE.
 */
DLXI_INLINE void dlxi_run_chain(const dlxi_cast_isa *isa, const dlxi_cast_chain *chain,
                                dlxi_byte *out, const dlxi_byte *in, int64_t count) {
    uint64_t between[2][DLXI_CAST_PIECE];
    for (int i = 0; i < chain->stages; i++) {
        dlxi_byte *result = i + 1 < chain->stages ? (dlxi_byte *)between[i % 2] : out;
        isa->stage(result, (dlxi_format)chain->formats[i + 1], in, (dlxi_format)chain->formats[i],
                   count);
        in = result;
    }
}

/* For at least DLXI_CAST_VECTOR values. */
static inline void dlxi_cast_vectors(const dlxi_cast_isa *isa, const dlxi_cast *cast,
                                     dlxi_byte *out, const dlxi_byte *in, int64_t count) {
    const uint64_t mode = isa->set_mode(0);
    int64_t done = 0;
    /* A long run starts with one vector, which the next overlaps to align the stores. */
    if (count >= DLXI_CAST_PIECE)
        done = dlxi_divide((int64_t)((0 - (uintptr_t)out) % 32), cast->to_size);
    if (done > 0) dlxi_run_chain(isa, &cast->chain, out, in, DLXI_CAST_VECTOR);
    const int64_t most = cast->chain.stages > 1 ? DLXI_CAST_PIECE : count;
    while (done < count) {
        /* The last vector is moved back to end with the run. */
        const int64_t first = dlxi_min(done, count - DLXI_CAST_VECTOR);
        const int64_t piece = dlxi_min(count - first, most) & -DLXI_CAST_VECTOR;
        dlxi_run_chain(isa, &cast->chain, out + first * cast->to_size, in + first * cast->from_size,
                       piece);
        done = first + piece;
    }
    if (mode != 0) (void)isa->set_mode(mode);
}

/* `in` is in this machine's byte order, and does not overlap `out`. */
static inline void dlxi_cast_run(const dlxi_cast *cast, dlxi_byte *out, const dlxi_byte *in,
                                 int64_t count) {
    const dlxi_cast_isa *isa = dlxi_cast_kernels();
    if (cast->from.kind == DLXI_INTEGER && cast->to.kind == DLXI_INTEGER &&
        cast->from.bits == cast->to.bits)
        memcpy(out, in, (size_t)(count * cast->to_size)); /* only the sign's meaning changes */
    else if (isa != NULL && cast->chain.stages > 0 && count >= DLXI_CAST_VECTOR)
        dlxi_cast_vectors(isa, cast, out, in, count);
    else if (cast->from_size == 1 && DLXI_AT_LEAST(count, DLXI_LOOKUP_VALUES))
        dlxi_cast_by_lookup(cast, out, in, count);
    else
        dlxi_cast_exactly(out, cast->to, in, cast->from, count);
}

typedef struct dlxi_cast_job {
    dlxi_cast cast;
    const dlxi_byte *base; /* the source's first element */
    dlxi_nest nest;        /* it has at least one loop */
} dlxi_cast_job;

DLXI_INLINE bool dlxi_counts_bits(const dlxi_cast_job *job) { return job->cast.from.bits < 8; }

/* Sorts and fuses the loops, and keeps at least one. */
static inline void dlxi_tidy_job(dlxi_cast_job *job) {
    const dlxi_loop once = {1, job->cast.from_size, job->cast.to_size};
    dlxi_fuse_loops(&job->nest);
    job->nest.size = job->cast.to_size;
    if (job->nest.depth == 0) job->nest.loops[job->nest.depth++] = once;
}

/* The views are valid host views that have elements, equal shapes and equal lanes. If `buffer` is
 * not NULL, `src` stands for it, and the buffer has the true address, strides and byte order. */
static void dlxi_start_job(dlxi_cast_job *job, const dlx_view *dst, const dlx_view *src,
                           const dlx_buffer *buffer) {
    dlxi_nest *nest = &job->nest;
    dlxi_start_cast(&job->cast, dst->dtype, src->dtype);
    job->cast.swapped = buffer != NULL && buffer->swapped && job->cast.from_size > 1;
    job->base = dlxi_pointer(buffer != NULL ? (uintptr_t)buffer->data : dlxi_start(src));
    const int64_t unit = dlxi_counts_bits(job) ? 1 : 8; /* in bits */
    const int32_t given = buffer != NULL && buffer->byte_strides != NULL ? buffer->ndim : 0;
    const dlxi_loop values = {dlxi_values_in(src->dtype), job->cast.from.bits / unit,
                              job->cast.to_size};
    nest->src = 0;
    nest->dst = dlxi_start(dst);
    nest->bools = false;
    nest->loops[0] = values;
    nest->depth = 1;
    for (int32_t axis = dst->ndim - 1; axis >= 0; axis--) {
        if (dst->shape[axis] == 1) continue; /* its strides may be anything, and could overflow */
        dlxi_loop *loop = &nest->loops[nest->depth++];
        loop->count = dst->shape[axis];
        loop->src_stride = axis < given ? buffer->byte_strides[axis] * (8 / unit)
                                        : src->strides[axis] * (dlxi_stride_bits(src) / unit);
        loop->dst_stride = dst->strides[axis] * values.count * values.dst_stride;
    }
    dlxi_tidy_job(job);
}

/* The bits of the source's value at the offset `at`, in this machine's byte order. */
static inline uint64_t dlxi_read_value(const dlxi_cast_job *job, int64_t at) {
    const int64_t size = job->cast.from_size;
    if (dlxi_counts_bits(job)) return dlxi_read_bits(job->base, at, job->cast.from.bits);
    const uint64_t word = dlxi_load_word(job->base + at, size);
    return job->cast.swapped ? dlxi_swap_word(word, 8) >> (64 - 8 * size) : word;
}

#ifndef DLX_SMALL

/* ---- src/cpu/cast/boxes.h -------------------------------------------------------------------- */

/* Casting between any two layouts. The nest is cut into boxes that fit the second-level cache. The
 * kernels take contiguous runs, so a side of a box that has none goes through scratch memory, and
 * the copy engine does the rearranging:
 *
 *     uint8 HWC  --copy-->  uint8 CHW, in scratch memory  --cast-->  float32 CHW
 *     float64 columns  --cast-->  float32 columns, in scratch memory  --copy-->  float32 rows
 */

/* ---- src/cpu/copier.h ------------------------------------------------------------------------ */

/* Copying the many small pieces of a cast or a table. Most have the shape of the piece before, so a
 * copier keeps its last plan. It works on the calling thread, and takes no scratch memory. */

#include <string.h>

typedef struct dlxi_copier {
    dlxi_resources resources;
    dlxi_nest last; /* as it was asked for; its depth is -1 before the first piece */
    dlxi_copy_plan plan;
} dlxi_copier;

static void dlxi_start_copier(dlxi_copier *copier, bool stream, const dlx_env *env) {
    copier->resources = dlxi_resources_of(env);
    copier->resources.threads = 1;
    copier->resources.scratch = false;
    copier->resources.stream_bytes = stream ? 0 : INT64_MAX;
    copier->last.depth = -1;
}

/* The nest need not be simplified. All pieces of a copier have elements of the same size. */
DLXI_NOINLINE void dlxi_copy_piece(dlxi_copier *copier, const dlxi_nest *nest) {
    dlxi_copy_plan *plan = &copier->plan;
    if (nest->depth == copier->last.depth &&
        memcmp(nest->loops, copier->last.loops, (size_t)nest->depth * sizeof(dlxi_loop)) == 0) {
        plan->nest.src += nest->src - copier->last.src;
        plan->nest.dst += nest->dst - copier->last.dst;
    } else {
        dlxi_start_plan(plan, &copier->resources);
        dlxi_assign_nest(&plan->nest, nest);
        dlxi_simplify_nest(&plan->nest);
        dlxi_plan_nest(plan, &copier->resources);
    }
    dlxi_assign_nest(&copier->last, nest);
    dlxi_run_route(plan, &plan->nest, NULL);
}

/* Whether a result of this size is written with streaming stores. */
static inline bool dlxi_streams(int64_t bytes, const dlx_env *env) {
    const dlxi_resources resources = dlxi_resources_of(env);
    return bytes >= resources.stream_bytes && !resources.slow_streams;
}

typedef struct dlxi_boxes {
    dlxi_cast_job *job;
    int64_t extents[DLX_MAX_NDIM]; /* of a box, along each loop */
    int64_t values;                /* in a box */
    int run_depth;                 /* the first loops, which together make one run for a kernel */
    bool gathers;                  /* the source goes through scratch memory */
    bool scatters;                 /* the destination does */
    bool stream;
    const dlx_env *env;
} dlxi_boxes;

/* A task's scratch memory, which it has only if it gathers or scatters. */
typedef struct dlxi_box_scratch {
    dlxi_byte sides[DLXI_BOX_BYTES]; /* the destination's, and then the source's */
    dlxi_copier gatherer;
    dlxi_copier scatterer;
} dlxi_box_scratch;

#define DLXI_CAST_SCRATCH_BYTES ((int64_t)sizeof(dlxi_box_scratch) + DLXI_LINE)

/* The number of first loops along which one side of a box is contiguous. Sets *run to the number
 * of values in those loops. */
static inline int dlxi_contiguous_loops(int64_t *run, const dlxi_boxes *boxes, bool source) {
    const dlxi_nest *nest = &boxes->job->nest;
    const int64_t size = source ? boxes->job->cast.from_size : nest->size;
    int depth = 0;
    for (*run = 1;
         depth < nest->depth &&
         *run * size == (source ? nest->loops[depth].src_stride : nest->loops[depth].dst_stride);) {
        *run *= boxes->extents[depth++];
        if (boxes->extents[depth - 1] < nest->loops[depth - 1].count) break;
    }
    return depth;
}

/* Lengthens a box along one loop, until it has at most `most` values. */
static void dlxi_grow_box(dlxi_boxes *boxes, int loop, int64_t most) {
    const int64_t others = boxes->values / boxes->extents[loop];
    boxes->extents[loop] =
        dlxi_max(boxes->extents[loop], dlxi_min(boxes->job->nest.loops[loop].count, most / others));
    boxes->values = others * boxes->extents[loop];
}

/* Chooses a box of at most `most` values. It has some length along the source, so that it uses the
 * lines that it loads, and is otherwise as long as it can be along the destination. */
static void dlxi_choose_box(dlxi_boxes *boxes, int64_t most) {
    dlxi_nest *nest = &boxes->job->nest;
    const dlxi_cast *cast = &boxes->job->cast;
    const int fastest = dlxi_fastest_in_source(nest);
    boxes->values = 1;
    for (int i = 0; i < DLX_MAX_NDIM; i++) boxes->extents[i] = 1;
    if (fastest >= 0) dlxi_grow_box(boxes, fastest, dlxi_min(DLXI_BOX_RUN, most));
    for (int i = 0; i < nest->depth; i++) dlxi_grow_box(boxes, i, most);
    /* The copy engine should transpose the narrower values. So a cast that narrows them comes
     * first, and runs along the source. */
    if (fastest > 0 && nest->loops[fastest].src_stride == cast->from_size &&
        boxes->extents[fastest] >= DLXI_MIN_CAST_RUN && cast->to_size <= cast->from_size) {
        const dlxi_loop loop = nest->loops[fastest];
        const int64_t extent = boxes->extents[fastest];
        nest->loops[fastest] = nest->loops[0];
        boxes->extents[fastest] = boxes->extents[0];
        nest->loops[0] = loop;
        boxes->extents[0] = extent;
    }
    int64_t run = 0;
    const int64_t enough = dlxi_min(DLXI_MIN_CAST_RUN, boxes->values);
    const int src_depth = dlxi_contiguous_loops(&run, boxes, true);
    boxes->gathers = run < enough || cast->swapped || dlxi_counts_bits(boxes->job);
    const int dst_depth = dlxi_contiguous_loops(&run, boxes, false);
    boxes->scatters = run < enough;
    boxes->run_depth = (int)dlxi_min(boxes->gathers ? nest->depth : src_depth,
                                     boxes->scatters ? nest->depth : dst_depth);
}

/* Sets *copy to the nest that gathers the source of a box in `scratch`, where its values of `size`
 * bytes are dense. That memory becomes the box's source. Returns its bytes. */
static inline int64_t dlxi_source_in_scratch(dlxi_nest *copy, dlxi_nest *box, dlxi_byte *scratch,
                                             int64_t size) {
    dlxi_assign_nest(copy, box);
    copy->size = size;
    copy->dst = box->src = (uintptr_t)scratch;
    for (int i = 0; i < box->depth; size *= box->loops[i++].count)
        copy->loops[i].dst_stride = box->loops[i].src_stride = size;
    return size;
}

/* The same for the destination, which *copy then scatters from `scratch`. */
static inline void dlxi_destination_in_scratch(dlxi_nest *copy, dlxi_nest *box, dlxi_byte *scratch,
                                               int64_t size) {
    dlxi_assign_nest(copy, box);
    copy->size = size;
    copy->src = box->dst = (uintptr_t)scratch;
    for (int i = 0; i < box->depth; size *= box->loops[i++].count)
        copy->loops[i].src_stride = box->loops[i].dst_stride = size;
}

/* Gives each sub-byte value a byte. The nest's source counts in bits from the job's base. */
static void dlxi_gather_bits(const dlxi_cast_job *job, const dlxi_nest *nest) {
    const dlxi_loop inner = nest->loops[0];
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    do {
        for (int64_t i = 0; i < inner.count; i++)
            dlxi_pointer(nest->dst)[at.dst + i] = (dlxi_byte)dlxi_read_bits(
                job->base, (int64_t)nest->src + at.src + i * inner.src_stride, job->cast.from.bits);
    } while (dlxi_advance(&at, nest->loops + 1, nest->depth - 1));
}

static void dlxi_cast_box(const dlxi_boxes *boxes, dlxi_nest *box, dlxi_box_scratch *scratch) {
    const dlxi_cast *cast = &boxes->job->cast;
    dlxi_nest copy;
    if (!dlxi_counts_bits(boxes->job)) box->src += (uintptr_t)boxes->job->base;
    if (boxes->gathers) {
        dlxi_byte *side = scratch->sides + boxes->values * cast->to_size;
        const int64_t bytes = dlxi_source_in_scratch(&copy, box, side, cast->from_size);
        if (dlxi_counts_bits(boxes->job))
            dlxi_gather_bits(boxes->job, &copy);
        else
            dlxi_copy_piece(&scratch->gatherer, &copy);
        if (cast->swapped) dlxi_swap_bytes(side, (uint64_t)bytes, (uint32_t)cast->from_size);
    }
    if (boxes->scatters) dlxi_destination_in_scratch(&copy, box, scratch->sides, cast->to_size);
    const int64_t run = dlxi_steps(box->loops, boxes->run_depth);
    dlxi_cursor at;
    dlxi_rewind(&at, box->depth - boxes->run_depth);
    for (bool more = true; more;) {
        dlxi_byte *out = dlxi_pointer(box->dst) + at.dst;
        const dlxi_byte *in = dlxi_pointer(box->src) + at.src;
        more = dlxi_advance(&at, box->loops + boxes->run_depth, box->depth - boxes->run_depth);
        /* The CPU's own prefetcher is slow to start on a new run. */
        for (int64_t ahead = 0; boxes->stream && !boxes->gathers &&
                                ahead < dlxi_min(run * cast->from_size, DLXI_PREFETCH_DISTANCE);
             ahead += DLXI_LINE)
            dlxi_prefetch(dlxi_pointer(box->src), at.src + ahead);
        dlxi_cast_run(cast, out, in, run);
    }
    if (boxes->scatters) dlxi_copy_piece(&scratch->scatterer, &copy);
}

static void dlxi_cast_boxes(const void *work, int64_t first, int64_t end, void *memory) {
    const dlxi_boxes *boxes = (const dlxi_boxes *)work;
    dlxi_box_scratch *scratch = (dlxi_box_scratch *)memory;
    if (boxes->gathers) dlxi_start_copier(&scratch->gatherer, false, boxes->env);
    if (boxes->scatters) dlxi_start_copier(&scratch->scatterer, boxes->stream, boxes->env);
    for (; first < end; first++) {
        dlxi_nest box;
        dlxi_assign_nest(&box, &boxes->job->nest);
        int64_t index = first;
        for (int i = 0; i < box.depth; i++) {
            const int64_t across = dlxi_divide_up(box.loops[i].count, boxes->extents[i]);
            const int64_t skipped = index % across * boxes->extents[i];
            dlxi_skip_steps(&box, &box.loops[i], skipped);
            box.loops[i].count = dlxi_min(boxes->extents[i], box.loops[i].count - skipped);
            index /= across;
        }
        dlxi_cast_box(boxes, &box, scratch);
    }
}

/* Returns false, with nothing written, if its scratch memory cannot be allocated. It may reorder
 * the job's loops. */
DLXI_INLINE bool dlxi_cast_in_boxes(dlxi_cast_job *job, const dlx_env *env) {
    const dlxi_nest *nest = &job->nest;
    const int64_t both = job->cast.from_size + job->cast.to_size;
    const int64_t bytes = dlxi_steps(nest->loops, nest->depth) * nest->size;
    const int64_t shared = dlxi_writes_once(nest) ? bytes : 0;
    dlxi_boxes boxes;
    boxes.job = job;
    boxes.env = env;
    boxes.stream = dlxi_streams(bytes, env);
    dlxi_choose_box(&boxes, DLXI_PIECE(DLXI_BOX_BYTES / both, 200));
    dlxi_pieces pieces = {dlxi_cast_boxes, &boxes, 1, 0};
    if (boxes.gathers || boxes.scatters) pieces.scratch_bytes = (int64_t)sizeof(dlxi_box_scratch);
    for (int i = 0; i < nest->depth; i++)
        pieces.count *= dlxi_divide_up(nest->loops[i].count, boxes.extents[i]);
    return dlxi_run_pieces(pieces, dlxi_threads_for(shared, env), env);
}

#endif

/* The loops of the nest as they are, a value at a time. */
DLXI_NOINLINE void dlxi_cast_plain(const dlxi_cast_job *job) {
    const dlxi_nest *nest = &job->nest;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth);
    do {
        dlxi_byte value[8];
        dlxi_store_word(value, job->cast.from_size,
                        dlxi_read_value(job, (int64_t)nest->src + at.src));
        dlxi_cast_exactly(dlxi_pointer(nest->dst) + at.dst, job->cast.to, value, job->cast.from, 1);
    } while (dlxi_advance(&at, nest->loops, nest->depth));
}

/* The arguments are as for dlxi_start_job, and the values fit. It cannot fail: without scratch
 * memory, it is only slower. */
DLXI_NOINLINE void dlxi_cast_apart(const dlx_view *dst, const dlx_view *src,
                                   const dlx_buffer *buffer, const dlx_env *env) {
    dlxi_cast_job job;
    dlxi_start_job(&job, dst, src, buffer);
#ifdef DLX_SMALL
    (void)env;
#else
    if (DLXI_AT_LEAST(dlxi_steps(job.nest.loops, job.nest.depth), DLXI_MIN_CAST_RUN / 4) &&
        dlxi_cast_in_boxes(&job, env))
        return;
#endif
    dlxi_cast_plain(&job);
}

/* ---- src/cpu/cast/range.h -------------------------------------------------------------------- */

/* The scan that comes before a cast whose target may not hold every value.
 *
 * It takes a piece of the source at a time. A quick test passes most pieces whole, and the values
 * of any other are looked at one by one. */

#include <string.h>

/* The tests define this, to count the values that are looked at one by one. */
#ifndef DLXI_COUNT_SLOW_VALUES
#define DLXI_COUNT_SLOW_VALUES(count) ((void)0)
#endif

/* Ors the words of a run, whose `bytes` are a multiple of 64. Each bit that `marked` has is first
 * replaced by whether it differs from the bit below it. That turns the copies of a sign into zeros.
 */
static uint64_t dlxi_merge_words(const dlxi_byte *in, int64_t bytes, uint64_t marked) {
    const dlxi_cast_isa *isa = dlxi_cast_kernels();
    if (isa != NULL && isa->merge != NULL) return isa->merge(in, bytes, marked);
    uint64_t seen = 0;
    for (int64_t i = 0; i < bytes; i += 8) {
        const uint64_t word = dlxi_load_word(in + i, 8);
        seen |= word ^ (word << 1 & marked);
    }
    return seen;
}

/* The quick test for integers: which bits are in use in any of them? A float may ignore the low
 * bits that are 0 in all, so 24-bit samples at the top of an int32 pass for float32. */
static bool dlxi_integers_surely_fit(const dlxi_cast *cast, const dlxi_byte *in, int64_t count) {
    const bool both_signed = cast->to.is_signed && cast->from.is_signed;
    const uint64_t one_value = UINT64_MAX >> (64 - cast->from.bits);
    uint64_t lowest_bits = 1; /* of each value in a word */
    for (int shift = cast->from.bits; shift < 64; shift *= 2) lowest_bits |= lowest_bits << shift;
    uint64_t seen = dlxi_merge_words(in, count * cast->from_size, both_signed ? ~lowest_bits : 0);
    for (int half = 32; half >= cast->from.bits; half /= 2) seen |= seen >> half;
    seen &= one_value;
    if (seen == 0) return true;
    const int64_t digits =
        cast->to.kind == DLXI_INTEGER
            ? dlxi_min(cast->to.digits, cast->from.digits)
            : dlxi_min(cast->to.digits + dlxi_trailing_zeros(seen), cast->to.bias);
    return 64 - dlxi_leading_zeros(seen) <= digits + both_signed;
}

/* The quick test for floats. An integer type goes up to just under 2^digits, and down to -2^digits
 * or to -0.0. */
static bool dlxi_floats_surely_fit(const dlxi_cast *cast, const dlxi_byte *in, int64_t count) {
    const dlxi_cast_isa *isa = dlxi_cast_kernels();
    if (isa == NULL || cast->chain.stages == 0) return false;
    dlxi_extremes found;
    const uint64_t mode = isa->set_mode(0);
    const bool whole = isa->are_whole(&found, in, (dlxi_format)cast->chain.formats[0], count);
    if (mode != 0) (void)isa->set_mode(mode);
    const bool is_double = cast->from.bits == 64;
    const int32_t power =
        is_double ? (1023 + cast->to.digits) << 20 : (127 + cast->to.digits) << 23;
    const uint32_t lowest = UINT32_C(1) << 31 | (uint32_t)(cast->to.is_signed ? power : 0);
    if (!whole || found.highest >= power || found.lowest > lowest) return false;
    /* The high half of a float64 cannot tell the lowest integer from the numbers just below it. */
    for (int64_t i = 0; is_double && cast->to.is_signed && found.lowest == lowest && i < count; i++)
        if (dlxi_load_word(in + 8 * i, 8) > (uint64_t)lowest << 32) return false;
    return true;
}

/* The quick test, for some steps of a loop that fit DLXI_SCAN_BYTES. False only means that they
 * have to be looked at one by one. */
static bool dlxi_surely_fit(const dlxi_cast_job *job, const dlxi_byte *in, int64_t stride,
                            int64_t count) {
    const dlxi_cast *cast = &job->cast;
    const int64_t size = cast->from_size;
    const int64_t padded = (count + 63) & -64;
    dlxi_byte piece[DLXI_SCAN_BYTES];
    if (stride != size || cast->swapped || padded != count) {
        if (stride == size)
            memcpy(piece, in, (size_t)(count * size));
        else
            dlxi_move_strided(piece, size, in, stride, count, size);
        if (cast->swapped) dlxi_swap_bytes(piece, (uint64_t)(count * size), (uint32_t)size);
        /* The kernels take whole vectors, and 0 fits every type. */
        memset(piece + count * size, 0, (size_t)((padded - count) * size));
        in = piece;
    }
    return cast->from.kind == DLXI_INTEGER ? dlxi_integers_surely_fit(cast, in, padded)
                                           : dlxi_floats_surely_fit(cast, in, padded);
}

/* Looks for a value that does not fit, in one loop from the source's offset `at`. */
static bool dlxi_find_misfit(dlxi_value *misfit, const dlxi_cast_job *job, int64_t at,
                             dlxi_loop loop) {
    const dlxi_cast *cast = &job->cast;
    const int64_t most = dlxi_divide(DLXI_SCAN_BYTES, cast->from_size);
    for (int64_t done = 0, count = 0; done < loop.count; done += count) {
        const int64_t first = at + done * loop.src_stride;
        /* The rest after the last whole vector is a piece of its own, since it has to be padded. */
        count = dlxi_min(loop.count - done, most);
        if (count > 64) count &= -64;
        if (count >= DLXI_MIN_RANGE_RUN && !dlxi_counts_bits(job) &&
            dlxi_surely_fit(job, job->base + first, loop.src_stride, count))
            continue;
        DLXI_COUNT_SLOW_VALUES(count);
        for (int64_t i = 0; i < count; i++) {
            *misfit = dlxi_decode(cast->from, dlxi_read_value(job, first + i * loop.src_stride));
            if (!dlxi_holds_value(cast->to, *misfit)) return true;
        }
    }
    return false;
}

static void dlxi_append_value(dlxi_text *text, dlxi_value value, dlxi_number from) {
    if (from.kind == DLXI_INTEGER) {
        dlxi_append(text, "%s%llu", value.negative ? "-" : "", (unsigned long long)value.digits);
    } else if (!value.finite) {
        dlxi_append(text, "%s",
                    value.digits != 0 ? "NaN"
                    : value.negative  ? "-infinity"
                                      : "infinity");
    } else if (value.exponent + 63 - dlxi_leading_zeros(value.digits) < -1022) {
        /* printf computes with it, which a floating-point mode may turn into a trap or a 0. */
        dlxi_append(text, "a subnormal number");
    } else {
        const uint64_t word =
            dlxi_encode_float(dlxi_number_of(dlx_dtype_of(DLX_DTYPE_FLOAT, 64)), value);
        double number = 0;
        memcpy(&number, &word, sizeof number);
        dlxi_append(text, "%.*g", from.bits == 64 ? 17 : 9, number);
    }
}

DLXI_COLD void dlxi_report_misfit(dlx_error *err, const dlx_view *named, dlxi_value misfit,
                                  const dlxi_cast *cast, dlx_dtype dtype) {
    char value[32];
    char name[DLXI_NAME_SIZE];
    dlxi_text text = dlxi_text_in(value, sizeof value);
    dlxi_append_value(&text, misfit, cast->from);
    (void)dlx_dtype_name(name, sizeof name, dlx_dtype_of(dtype.code, dtype.bits));
    if (cast->to.kind != DLXI_INTEGER)
        dlxi_report(err, named,
                    "holds %s, which %s cannot hold exactly; ask for a dtype that can, or allow "
                    "rounding; in C, set casts to DLX_CAST_ROUND",
                    value, name);
    else if (cast->from.kind != DLXI_INTEGER)
        dlxi_report(err, named,
                    "holds %s, which is not a whole number that fits %s; round or clip the values "
                    "first, or ask for a float",
                    value, name);
    else
        dlxi_report(err, named,
                    "holds %s, which does not fit %s; ask for a wider dtype, or a float", value,
                    name);
}

/* Whether the values must be scanned, for two dtypes that have the same values or have passed
 * dlxi_check_cast. */
static inline bool dlxi_may_not_fit(dlx_dtype to_dtype, dlx_dtype from_dtype, dlx_casts casts) {
    if (dlxi_same_values(to_dtype, from_dtype)) return false;
    const dlxi_number to = dlxi_number_of(to_dtype);
    const dlxi_number from = dlxi_number_of(from_dtype);
    const bool must_keep =
        to.kind == DLXI_INTEGER || (casts == DLX_CAST_CHECKED && from.kind == DLXI_INTEGER);
    return must_keep && !dlxi_holds(to, from);
}

/* Checks that each value of `src` fits the dtype of `dst`, as far as `casts` demands. The arguments
 * are as for dlxi_start_job. A message describes `named`. */
DLXI_NOINLINE dlx_status dlxi_check_range(const dlx_view *dst, const dlx_view *src,
                                          const dlx_buffer *buffer, dlx_casts casts,
                                          const dlx_view *named, dlx_error *err) {
    if (!dlxi_may_not_fit(dst->dtype, src->dtype, casts)) return DLX_OK;
    dlxi_cast_job job;
    dlxi_nest *nest = &job.nest;
    dlxi_start_job(&job, dst, src, buffer);
    /* Follow the source, and take a broadcast value once. */
    for (int i = 0; i < nest->depth; i++) {
        nest->loops[i].dst_stride = nest->loops[i].src_stride;
        if (nest->loops[i].src_stride == 0) nest->loops[i].count = 1;
    }
    dlxi_tidy_job(&job);
    /* A short run, such as three channels of four, is no use to the quick test. */
    for (int i = 1; i < nest->depth && nest->loops[0].count < DLXI_MIN_RANGE_RUN; i++) {
        const dlxi_loop longer = nest->loops[i];
        if (longer.count < DLXI_MIN_RANGE_RUN) continue;
        nest->loops[i] = nest->loops[0];
        nest->loops[0] = longer;
    }
    dlxi_value misfit;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    while (!dlxi_find_misfit(&misfit, &job, (int64_t)nest->src + at.src, nest->loops[0]))
        if (!dlxi_advance(&at, nest->loops + 1, nest->depth - 1)) return DLX_OK;
    dlxi_report_misfit(err, named, misfit, &job.cast, dst->dtype);
    return DLX_ERROR_UNSUPPORTED;
}

DLXI_INLINE dlx_status dlxi_check_casts(dlx_casts casts, dlx_error *err) {
    if ((unsigned)casts <= DLX_CAST_CHECKED) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL, "`casts` is not a dlx_casts");
}

/* Checks all but the values, for two valid views. */
static dlx_status dlxi_check_conversion(const dlx_view *dst, const dlx_view *src, dlx_casts casts,
                                        bool empty, dlx_error *err) {
    DLX_TRY(dlxi_check_shapes(dst, src, err));
    if (dst->dtype.lanes != src->dtype.lanes) {
        dlxi_report_cannot_copy(err, dst, src,
                                "the lanes differ; in C, unfold them with dlx_bitcast");
        return DLX_ERROR_UNSUPPORTED;
    }
    if (!dlxi_same_values(dst->dtype, src->dtype))
        DLX_TRY(dlxi_check_cast(src, dst->dtype, casts, err));
    DLX_TRY(dlxi_check_destination(dst, empty, err));
    return empty ? DLX_OK : dlxi_check_hosts(dst, src, err);
}

/* For views that have passed all checks, have elements, and share no byte. */
static inline void dlxi_convert_apart(const dlx_view *dst, const dlx_view *src,
                                      const dlx_env *env) {
    if (dlxi_same_values(dst->dtype, src->dtype))
        dlxi_copy_apart(dst, src, env);
    else
        dlxi_cast_apart(dst, src, NULL, env);
}

DLX_API dlx_status dlx_convert(const dlx_view *dst, const dlx_view *src, dlx_casts casts,
                               const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(dst, err);
    DLXI_REQUIRE(src, err);
    DLX_TRY(dlxi_check_casts(casts, err));
    if (dlxi_same_values(dst->dtype, src->dtype) && dst->dtype.lanes == src->dtype.lanes)
        return dlx_copy(dst, src, env, err);
    dlxi_span dst_span;
    dlxi_span src_span;
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_validate(&dst_span, dst, err));
    DLX_TRY(dlxi_validate(&src_span, src, err));
    DLX_TRY(dlxi_check_conversion(dst, src, casts, dst_span.count == 0, err));
    if (dst_span.count == 0) return DLX_OK;
    DLX_TRY(dlxi_check_range(dst, src, NULL, casts, src, err));
    if (!dlxi_may_overlap(dst, &dst_span, src, &src_span)) {
        dlxi_cast_apart(dst, src, NULL, env);
        return DLX_OK;
    }
    dlxi_temporary temporary;
    DLX_TRY(dlxi_make_temporary(&temporary, dst, src, env, err));
    dlxi_cast_apart(&temporary.view, src, NULL, env);
    dlxi_copy_apart(dst, &temporary.view, env);
    dlxi_let_go(temporary.owner);
    return DLX_OK;
}

/* ---- src/cpu/table/join.h -------------------------------------------------------------------- */

/* dlx_join and dlx_split. */

/* ---- src/cpu/table/parts.h ------------------------------------------------------------------- */

/* The arguments of dlx_join and dlx_split: a wide view, and the parts that fill it. */

#include <string.h>

typedef struct dlxi_table {
    const dlx_view *wide;
    const dlx_view *const *parts;
    size_t count;
    int32_t axis;   /* not negative */
    bool joins;     /* the wide view is the destination */
    bool overlaps;  /* a part may share a byte with the wide view */
    bool casts;     /* a part needs a cast */
    bool subbyte;   /* a part or the wide view has sub-byte values */
    bool alike;     /* the parts differ only in their addresses */
    bool read_gaps; /* as in dlx_env */
    int64_t widest; /* the most positions that a part takes */
    int64_t bytes;  /* of the wide view's elements */
} dlxi_table;

DLXI_INLINE uint64_t dlxi_host_start(const dlx_view *view) {
    return (uintptr_t)view->data + view->byte_offset;
}

/* The positions that a part takes along the axis. */
DLXI_INLINE int64_t dlxi_width_of(const dlxi_table *table, const dlx_view *part) {
    return part->ndim == table->wide->ndim ? part->shape[table->axis] : 1;
}

/* Sets *slice to the piece of the wide view that belongs to `part`, and starts at `position`. */
static inline void dlxi_slice_for(dlx_view *slice, const dlxi_table *table, const dlx_view *part,
                                  int64_t position) {
    const dlx_view *wide = table->wide;
    const int32_t axis = table->axis;
    dlxi_assign(slice, wide);
    slice->byte_offset +=
        (uint64_t)position * (uint64_t)wide->strides[axis] * dlxi_element_bytes(wide->dtype);
    slice->shape[axis] = dlxi_width_of(table, part);
    if (part->ndim == wide->ndim) return;
    slice->ndim--;
    dlxi_copy_axes(slice->shape + axis, slice->strides + axis, wide->shape + axis + 1,
                   wide->strides + axis + 1, slice->ndim - axis);
}

/* Checks one part, which starts at `position`, and notes in *table what it needs. */
DLXI_NOINLINE dlx_status dlxi_check_part(dlxi_span *span, dlxi_table *table, const dlx_view *part,
                                         int64_t position, dlx_casts casts, dlx_error *err) {
    const dlx_view *wide = table->wide;
    dlx_view slice;
    DLXI_REQUIRE(part, err);
    DLX_TRY(dlxi_validate(span, part, err));
    if (part->ndim != wide->ndim && part->ndim != wide->ndim - 1)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, part,
                         "must have rank %d, or %d to take one position", (int)wide->ndim,
                         (int)wide->ndim - 1);
    if (dlxi_width_of(table, part) > wide->shape[table->axis] - position)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, part,
                         "starts at position %lld, and ends beyond the %lld of axis %d",
                         (long long)position, (long long)wide->shape[table->axis],
                         (int)table->axis);
    dlxi_slice_for(&slice, table, part, position);
    DLX_TRY(dlxi_check_conversion(table->joins ? &slice : part, table->joins ? part : &slice, casts,
                                  span->count == 0, err));
    if (span->count == 0) return DLX_OK;
    table->casts |= !dlxi_same_values(wide->dtype, part->dtype);
    table->subbyte |= (part->dtype.bits | wide->dtype.bits) % 8 != 0;
    return DLX_OK;
}

/* A short cut for the usual table: whether `part` is valid, and differs only in its address from
 * `checked`, a valid host view that has elements and this span. */
DLXI_INLINE bool dlxi_is_twin(const dlx_view *part, const dlx_view *checked,
                              const dlxi_span *span) {
    if (part == NULL || part->ndim != checked->ndim || part->flags != checked->flags ||
        part->device.type != checked->device.type ||
        memcmp(&part->dtype, &checked->dtype, sizeof part->dtype) != 0)
        return false;
    DLXI_FEW_STEPS
    for (int32_t axis = 0; axis < part->ndim; axis++)
        if (part->shape[axis] != checked->shape[axis] ||
            part->strides[axis] != checked->strides[axis])
            return false;
    const uintptr_t data = (uintptr_t)part->data;
    return part->byte_offset <= INT64_MAX && span->behind < data &&
           part->byte_offset + span->ahead <= UINTPTR_MAX - data;
}

DLXI_COLD dlx_status dlxi_blame_part(dlx_status status, size_t index, dlx_error *err) {
    if (err != NULL)
        dlxi_report(err, NULL, "part %llu: %s", (unsigned long long)index, err->message);
    return status;
}

/* Checks all but the values. */
DLXI_NOINLINE dlx_status dlxi_check_parts(dlxi_table *table, const dlxi_span *wide_span,
                                          dlx_casts casts, dlx_error *err) {
    const int64_t width = table->wide->shape[table->axis];
    const uint64_t low = dlxi_host_start(table->wide) - wide_span->behind;
    const uint64_t high = dlxi_host_start(table->wide) + wide_span->ahead;
    int64_t position = 0;
    int64_t taken = 0;         /* the positions of the part before */
    dlxi_span span = DLX_ZERO; /* and its span */
    for (size_t i = 0; i < table->count; i++, position += taken) {
        const dlx_view *part = table->parts[i];
        if (span.count == 0 || taken > width - position ||
            !dlxi_is_twin(part, table->parts[i - 1], &span)) {
            const dlx_status status = dlxi_check_part(&span, table, part, position, casts, err);
            if (status != DLX_OK) return dlxi_blame_part(status, i, err);
            taken = dlxi_width_of(table, part);
            table->widest = dlxi_max(table->widest, taken);
            table->alike = i == 0;
        }
        const uint64_t start = dlxi_host_start(part);
        if (span.count > 0 && start - span.behind < high && start + span.ahead > low)
            table->overlaps |= dlx_may_overlap(table->wide, part);
    }
    if (position == width) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, table->wide,
                     "has parts for only %lld positions of axis %d; they must fill it",
                     (long long)position, (int)table->axis);
}

/* Checks that all values fit, in a table that has elements. */
DLXI_NOINLINE dlx_status dlxi_check_values(const dlxi_table *table, dlx_casts casts,
                                           dlx_error *err) {
    int64_t position = 0;
    for (size_t i = 0; i < table->count; i++) {
        const dlx_view *part = table->parts[i];
        const int64_t first = position;
        position += dlxi_width_of(table, part);
        if (position == first ||
            !dlxi_may_not_fit((table->joins ? table->wide : part)->dtype,
                              (table->joins ? part : table->wide)->dtype, casts))
            continue;
        dlx_view slice;
        dlxi_slice_for(&slice, table, part, first);
        const dlx_view *src = table->joins ? part : &slice;
        const dlx_status status =
            dlxi_check_range(table->joins ? &slice : part, src, NULL, casts, src, err);
        if (status != DLX_OK) return dlxi_blame_part(status, i, err);
    }
    return DLX_OK;
}

#ifndef DLX_SMALL

/* ---- src/cpu/table/blocks.h ------------------------------------------------------------------ */

/* Moving a table of narrow parts with the copy engine. Copying whole parts would pass over the wide
 * view once for each. So it is cut into blocks of rows that stay in the cache, and each part of a
 * block is copied before the next block starts. */

/* ---- src/cpu/table/lender.h ------------------------------------------------------------------ */

/* The env for copies and casts inside a task. A task may not call the caller's allocator, so this
 * one lends the task's scratch memory, which is NULL or has room for a cast. */

static void *dlxi_lend(void *scratch, size_t size, size_t alignment) {
    (void)alignment;
    return size <= (size_t)DLXI_CAST_SCRATCH_BYTES ? scratch : NULL;
}

static void dlxi_take_back(void *scratch, void *memory, size_t size, size_t alignment) {
    (void)scratch, (void)memory, (void)size, (void)alignment;
}

static dlx_env dlxi_lending_env(void *scratch, bool read_gaps) {
    const dlx_allocator lender = {dlxi_lend, dlxi_take_back, scratch};
    dlx_env env = DLX_ZERO;
    env.allocator = lender;
    env.read_gaps = read_gaps;
    return env;
}

/* ---- src/cpu/table/rows.h -------------------------------------------------------------------- */

/* The rows of a table: the indices of all axes of the wide view but the one that the parts share.
 *
 * Axes that continue each other in every view are fused first. So the join of three
 * uint8[10000,32,32] planes into pixels is that of three columns of 10,240,000 rows. */

/* One or more fused axes. A step along them is a step along `axis`, the innermost. */
typedef struct dlxi_row_loop {
    int32_t axis;
    int64_t count;
} dlxi_row_loop;

typedef struct dlxi_rows {
    int depth;
    dlxi_row_loop loops[DLX_MAX_NDIM]; /* in the order of the wide view's memory, innermost first */
} dlxi_rows;

/* The axis of `view`, a part or the wide view, that matches the wide view's `axis`. */
DLXI_INLINE int32_t dlxi_own_axis(const dlxi_table *table, const dlx_view *view, int32_t axis) {
    return axis - (axis > table->axis && view->ndim < table->wide->ndim);
}

DLXI_INLINE int64_t dlxi_stride_along(const dlxi_table *table, const dlx_view *view, int32_t axis) {
    return view->strides[dlxi_own_axis(table, view, axis)];
}

/* The parts that have to be looked at to know the layouts of all. */
DLXI_INLINE size_t dlxi_distinct_parts(const dlxi_table *table) {
    return table->alike ? 1 : table->count;
}

/* Whether, in every view that has elements, a step along `axis` leads to where `inner` ends. */
static bool dlxi_continues(const dlxi_table *table, dlxi_row_loop inner, int32_t axis) {
    for (size_t i = 0; i <= dlxi_distinct_parts(table); i++) {
        const dlx_view *view = i > 0 ? table->parts[i - 1] : table->wide;
        if (dlxi_width_of(table, view) > 0 &&
            (uint64_t)dlxi_stride_along(table, view, axis) !=
                (uint64_t)dlxi_stride_along(table, view, inner.axis) * (uint64_t)inner.count)
            return false;
    }
    return true;
}

static void dlxi_find_rows(dlxi_rows *rows, const dlxi_table *table) {
    const dlx_view *wide = table->wide;
    int32_t order[DLX_MAX_NDIM];
    dlxi_axis_order(order, wide);
    rows->depth = 0;
    for (int32_t left = wide->ndim; left > 0; left--) {
        const dlxi_row_loop loop = {order[left - 1], wide->shape[order[left - 1]]};
        if (loop.axis == table->axis || loop.count == 1) continue;
        if (rows->depth > 0 && dlxi_continues(table, rows->loops[rows->depth - 1], loop.axis))
            rows->loops[rows->depth - 1].count *= loop.count;
        else
            rows->loops[rows->depth++] = loop;
    }
}

/* A row, as the step that each loop is at. */
typedef struct dlxi_row {
    int64_t steps[DLX_MAX_NDIM];
} dlxi_row;

/* The bytes from a view's first element to the first one in a row. */
static inline int64_t dlxi_row_offset(const dlxi_table *table, const dlx_view *view,
                                      const dlxi_rows *rows, const dlxi_row *row) {
    int64_t offset = 0;
    DLXI_FEW_STEPS
    for (int i = 0; i < rows->depth; i++)
        offset += row->steps[i] * dlxi_stride_along(table, view, rows->loops[i].axis);
    return offset * dlxi_element_bytes(view->dtype);
}

/* Sets the steps of the loops from `first` on to those of turn `number` of these loops. */
static inline void dlxi_seek_row(dlxi_row *row, const dlxi_rows *rows, int first, int64_t number) {
    for (int i = first; i < rows->depth; i++) {
        const int64_t turns = dlxi_divide(number, rows->loops[i].count);
        row->steps[i] = number - turns * rows->loops[i].count;
        number = turns;
    }
}

typedef struct dlxi_blocks {
    const dlxi_table *table;
    const dlxi_rows *rows;
    int cut;        /* a block has all steps of the loops before this one, and one of those after */
    int64_t steps;  /* and this many of this one */
    int64_t across; /* the blocks along it */
} dlxi_blocks;

/* Whether a block would leave short runs of a part, whose order of axes may differ from the wide
 * view's. It would then load the part's cache lines several times. */
static bool dlxi_cuts_runs(const dlxi_blocks *blocks, const dlx_view *part) {
    for (int i = blocks->cut + (blocks->across == 1); i < blocks->rows->depth; i++) {
        const uint64_t stride =
            dlxi_magnitude(dlxi_stride_along(blocks->table, part, blocks->rows->loops[i].axis));
        const uint64_t run = stride * dlxi_element_bytes(part->dtype) *
                             (uint64_t)(i == blocks->cut ? blocks->steps : 1);
        if (stride != 0 && !DLXI_AT_LEAST(run, DLXI_LONG_RUN)) return true;
    }
    return false;
}

/* Returns false if blocks would not help. A table that stays in the largest cache needs none. */
static bool dlxi_plan_blocks(dlxi_blocks *blocks, const dlxi_table *table, const dlxi_rows *rows) {
    const int64_t cached = DLXI_CACHED_LINES * DLXI_LINE / 2; /* half of the second-level cache */
    const int64_t wanted =
        DLXI_PIECE(dlxi_max(cached, (int64_t)table->count * DLXI_BLOCK_PART_BYTES), 200);
    if (table->bytes < DLXI_CACHE_BYTES / 2 || table->bytes < 2 * wanted) return false;
    int64_t bytes = table->wide->shape[table->axis] * dlxi_element_bytes(table->wide->dtype);
    blocks->table = table;
    blocks->rows = rows;
    for (blocks->cut = 0;
         blocks->cut + 1 < rows->depth && bytes * rows->loops[blocks->cut].count <= wanted;
         blocks->cut++)
        bytes *= rows->loops[blocks->cut].count;
    const int64_t count = rows->loops[blocks->cut].count;
    blocks->steps = dlxi_even_part(count, dlxi_max(wanted / bytes, 1));
    blocks->across = dlxi_divide_up(count, blocks->steps);
    for (size_t i = 0; i < dlxi_distinct_parts(table); i++)
        if (dlxi_width_of(table, table->parts[i]) > 0 && dlxi_cuts_runs(blocks, table->parts[i]))
            return false;
    return true;
}

/* Sets *out to the elements of `view` in the block at `row`: a part, or the wide view's slice for
 * it. */
static void dlxi_cut_block(dlx_view *out, const dlxi_blocks *blocks, const dlx_view *view,
                           const dlxi_row *row, int64_t position, int64_t width) {
    const dlxi_table *table = blocks->table;
    const dlxi_rows *rows = blocks->rows;
    const int cut = blocks->cut;
    const int64_t across = view->ndim == table->wide->ndim ? view->strides[table->axis] : 0;
    out->data = dlxi_pointer(dlxi_host_start(view) +
                             (uint64_t)(dlxi_row_offset(table, view, rows, row) +
                                        position * across * dlxi_element_bytes(view->dtype)));
    out->byte_offset = 0;
    out->device = view->device;
    out->dtype = view->dtype;
    out->flags = view->flags;
    out->ndim = cut + 2;
    for (int i = 0; i <= cut; i++) {
        out->shape[cut - i] =
            i < cut ? rows->loops[i].count
                    : dlxi_min(blocks->steps, rows->loops[cut].count - row->steps[cut]);
        out->strides[cut - i] = dlxi_stride_along(table, view, rows->loops[i].axis);
    }
    out->shape[cut + 1] = width;
    out->strides[cut + 1] = across;
}

static void dlxi_move_blocks(const void *work, int64_t first, int64_t end, void *scratch) {
    const dlxi_blocks *blocks = (const dlxi_blocks *)work;
    const dlxi_table *table = blocks->table;
    const dlx_env env = dlxi_lending_env(scratch, table->read_gaps);
    dlxi_row row = DLX_ZERO;
    for (int64_t block = first; block < end; block++) {
        row.steps[blocks->cut] = block % blocks->across * blocks->steps;
        dlxi_seek_row(&row, blocks->rows, blocks->cut + 1, block / blocks->across);
        int64_t position = 0;
        for (size_t i = 0; i < table->count; i++) {
            const int64_t width = dlxi_width_of(table, table->parts[i]);
            if (width == 0) continue;
            dlx_view part;
            dlx_view slice;
            dlxi_cut_block(&part, blocks, table->parts[i], &row, 0, width);
            dlxi_cut_block(&slice, blocks, table->wide, &row, position, width);
            dlxi_convert_apart(table->joins ? &slice : &part, table->joins ? &part : &slice, &env);
            position += width;
        }
    }
}

/* For a table that has passed all checks, has rows, and does not overlap. Returns false, with
 * nothing written, if whole parts are as good, or there is no scratch memory. */
static bool dlxi_move_in_blocks(const dlxi_table *table, const dlxi_rows *rows, int64_t threads,
                                const dlx_env *env) {
    dlxi_blocks blocks;
    if (!dlxi_plan_blocks(&blocks, table, rows)) return false;
    dlxi_pieces pieces = {dlxi_move_blocks, &blocks, blocks.across,
                          table->casts ? DLXI_CAST_SCRATCH_BYTES : 0};
    for (int i = blocks.cut + 1; i < rows->depth; i++) pieces.count *= rows->loops[i].count;
    return dlxi_run_pieces(pieces, threads, env);
}

/* ---- src/cpu/table/tiles.h ------------------------------------------------------------------- */

/* Carrying out a dlxi_table_plan. Plain columns are read and written where they are. The others,
 * and all those of a streamed split, pass through slots in scratch memory. */

/* ---- src/cpu/table/columns.h ----------------------------------------------------------------- */

/* The columns of a table's parts: finding them, and moving one to or from scratch memory. */

/* ---- src/cpu/table/plan.h -------------------------------------------------------------------- */

/* The plan for a table of narrow parts, such as the columns of a row-major matrix. Copying those
 * one by one would pass over the wide view once for each. Instead, a tile of some rows and columns
 * is transposed at a time.
 *
 *                 | a group |         |
 *               --+---------+---------+--
 *      a stripe   |  tile   |  tile   |      A stripe is finished before the next one starts. Only
 *               --+---------+---------+--    a very wide table has several sheets.
 *                 |<---- a sheet ---->|
 *
 * A table of any rank is such a matrix for each step of its other loops. */

#include <string.h>

typedef struct dlxi_table_plan {
    const dlxi_table *table;
    const dlx_env *env;
    dlxi_rows loops; /* columns run along the first */
    int64_t height;  /* its steps */
    int64_t size;    /* of an element of the wide view */
    int64_t pitch;   /* from one of its rows to the next */
    int64_t sheet;   /* columns */
    int64_t group;
    int64_t rows; /* in a stripe */
    const dlxi_kernel *kernel;
    /* If the kernel reads one. Each tile gives it the offsets of its columns. */
    dlxi_pattern pattern;
    bool permutes; /* that pattern has masks, and so can stream by itself */
    bool stream;   /* the writer streams */
    bool large;    /* the table does not stay in the cache */
    int64_t lead;  /* the rows before its own that a streamed split moves, to complete a line */
    int64_t ahead; /* as in dlxi_block */
    int64_t slot;  /* the bytes of scratch memory for one column of a tile */
} dlxi_table_plan;

/* Columns run along the nearest loop in memory that is long enough, or else along the longest. This
 * puts that loop first. */
static void dlxi_choose_columns(dlxi_rows *rows) {
    int best = 0;
    for (int i = 1; i < rows->depth && rows->loops[best].count < DLXI_SHORT_LOOP; i++)
        if (rows->loops[i].count > rows->loops[best].count) best = i;
    const dlxi_row_loop down = rows->loops[best];
    for (int i = best; i > 0; i--) rows->loops[i] = rows->loops[i - 1];
    rows->loops[0] = down;
}

/* Whether nearly all columns are cheap to reach. The kernels read a contiguous one where it is. Any
 * other passes through a slot, element by element. That pays only for a part that is one column
 * with a short step, and only if it needs the slot for a cast anyway, or has many neighbours. */
static bool dlxi_columns_are_cheap(const dlxi_table_plan *plan) {
    const dlxi_table *table = plan->table;
    const bool slots_pay = table->casts || table->wide->shape[table->axis] >= DLXI_MANY_COLUMNS;
    int64_t all = 0;
    int64_t dear = 0;
    for (size_t i = 0; i < dlxi_distinct_parts(table); i++) {
        const int64_t width = dlxi_width_of(table, table->parts[i]);
        const int64_t stride = dlxi_stride_along(table, table->parts[i], plan->loops.loops[0].axis);
        all += width;
        if (stride != 1 && !(slots_pay && width == 1 && dlxi_magnitude(stride) <= DLXI_SHORT_STEP))
            dear += width;
    }
    return dear <= all / DLXI_COLUMNS_PER_DEAR_ONE;
}

/* The shape of a tile of `rows` rows and `columns` columns, whose offsets will be in `offsets`. A
 * join's block has a row for each column of the table, and a split's block a column. */
DLXI_INLINE dlxi_block dlxi_table_block(const dlxi_table_plan *plan, int64_t rows, int64_t columns,
                                        const int64_t *offsets) {
    const dlxi_loop down = {rows, plan->size, plan->pitch};
    const dlxi_loop across = {columns, plan->size, plan->slot};
    dlxi_block block = plan->table->joins ? dlxi_block_of(columns, plan->slot, down, plan->size)
                                          : dlxi_block_of(rows, plan->pitch, across, plan->size);
    block.ahead = plan->ahead;
    if (plan->table->joins) {
        block.rows = offsets;
        return block;
    }
    const int64_t closed = dlxi_closed_steps(plan->pitch, columns * plan->size, 0);
    if (closed >= 0) block.open_rows = dlxi_max(rows - closed, 0);
    block.columns = offsets;
    return block;
}

/* A tile of all the columns, as the tiled route would see it if they were in their slots. */
static void dlxi_table_as_tile(dlxi_tile *tile, const dlxi_table_plan *plan) {
    const bool joins = plan->table->joins;
    const dlxi_loop joined[] = {{plan->sheet, plan->slot, plan->size},
                                {plan->rows, plan->size, plan->pitch}};
    const dlxi_loop split[] = {{plan->rows, plan->pitch, plan->size},
                               {plan->sheet, plan->size, plan->slot}};
    tile->size = plan->size;
    tile->elements = joins ? plan->sheet : 1;
    tile->strips = joins ? 1 : plan->sheet;
    tile->unit = tile->elements * plan->size;
    tile->unit_depth = joins ? 1 : 0;
    tile->depth = 2;
    memcpy(tile->loops, joins ? joined : split, sizeof joined);
}

/* Sets the size of a stripe, and of the slots. */
static void dlxi_choose_stripe(dlxi_table_plan *plan) {
    const dlxi_table *table = plan->table;
    const int64_t tile = plan->stream ? DLXI_BUFFERED_TILE_BYTES : DLXI_DIRECT_TILE_BYTES;
    /* Columns that are cast, or are not in the cache, take longer to start. */
    const int64_t run = dlxi_max(dlxi_divide(tile, plan->group) & -DLXI_LINE,
                                 plan->stream || table->casts ? DLXI_SHORT_RUN : DLXI_WRITE_RUN);
    plan->rows = dlxi_min(plan->height, dlxi_divide_up(DLXI_PIECE(run, DLXI_LINE), plan->size));
    plan->lead = plan->stream && !table->joins ? dlxi_divide_up(DLXI_LINE, plan->size) : 0;
    /* An odd number of lines, so that the slots do not compete for the same cache sets. */
    plan->slot = dlxi_whole_lines((plan->lead + plan->rows) * plan->size) | DLXI_LINE;
}

/* A pattern is considered only where it has one load, or one store, for each column. */
static void dlxi_choose_table_kernel(dlxi_table_plan *plan, bool dense) {
    const dlxi_block block = dlxi_table_block(plan, plan->rows, plan->group, dlxi_some_list);
    const dlxi_loop down = {plan->rows, 0, 0};
    dlxi_choice best =
        dlxi_start_choice(dlxi_best_isa(), dlxi_divide(plan->table->bytes, plan->size));
    dlxi_tile tile;
    dlxi_draft draft;
    (void)dlxi_consider(&best, &block, plan->rows * plan->group, 0);
    dlxi_table_as_tile(&tile, plan);
    draft.strips = tile.strips;
    draft.depth = tile.depth;
    draft.stream = plan->large;
    const bool may_repeat = dense && plan->sheet <= DLXI_MAX_STORES &&
                            dlxi_has_kernels_for(plan->size) &&
                            plan->rows * plan->size >= DLXI_LINE;
    const bool repeats =
        may_repeat &&
        dlxi_consider_patterns(&best, &draft, &tile, dlxi_block_of(1, 0, down, plan->size), 0);
    if (repeats) dlxi_finish_pattern(&plan->pattern, &draft, &tile, plan->slot);
    DLX_ASSERT(!repeats || (plan->table->joins ? draft.loads : draft.stores) == plan->sheet);
    plan->kernel = best.kernel != NULL ? best.kernel : DLXI_ANY_BLOCK_KERNEL;
    plan->permutes = repeats && draft.window == DLXI_LINE;
}

/* For a table of narrow parts that has passed all checks, and has rows. Returns false if tiles
 * would be slower than the copy engine is for each part. The tests that treat any size as large get
 * tiles wherever they work. */
static bool dlxi_plan_table(dlxi_table_plan *plan, const dlxi_table *table, const dlxi_rows *rows,
                            const dlx_env *env) {
    const dlx_view *wide = table->wide;
    const int64_t width = wide->shape[table->axis];
    const int64_t size = dlxi_element_bytes(wide->dtype);
    plan->table = table;
    plan->env = env;
    plan->size = size;
    if (wide->strides[table->axis] != 1) return false;
    plan->loops = *rows;
    dlxi_choose_columns(&plan->loops);
    plan->height = plan->loops.loops[0].count;
    plan->pitch = wide->strides[plan->loops.loops[0].axis] * size;
    plan->sheet = dlxi_even_part(width, DLXI_PIECE(DLXI_SHEET_COLUMNS, 40));
    /* Columns that are cast pass through the first-level cache, so a tile takes half as many. */
    const int64_t group = DLXI_GROUP_COLUMNS / (table->casts ? 2 : 1);
    plan->group = dlxi_even_part(plan->sheet, DLXI_PIECE(group, 17));
    const bool dense = plan->pitch == width * size;
    /* A join streams a stripe as one run. */
    plan->large = dlxi_streams(table->bytes, env) &&
                  (!table->joins || (dense && plan->sheet == width)) &&
                  DLXI_AT_LEAST(plan->height * (table->joins ? plan->pitch : size), DLXI_WRITE_RUN);
    const bool pays = plan->height >= DLXI_MIN_TABLE_ROWS &&
                      plan->height * width * dlxi_min(size, 4) >= DLXI_MIN_MATRIX_BYTES &&
                      dlxi_columns_are_cheap(plan);
    if (!DLXI_AT_LEAST(pays, true)) return false;
    plan->stream = plan->large;
    plan->ahead = 0;
    dlxi_choose_stripe(plan);
    dlxi_choose_table_kernel(plan, dense);
    if (plan->permutes && plan->large && !(table->joins && table->casts)) {
        plan->pattern.stream = !table->casts;
        plan->stream = false;
        dlxi_choose_stripe(plan);
    }
    if (!plan->large && dlxi_resources_of(env).eager_stores) {
        plan->pattern.src_ahead = 0;
    } else if (!plan->large) {
        const dlxi_block block = dlxi_table_block(plan, plan->rows, plan->group, dlxi_some_list);
        plan->ahead = dlxi_stores_ahead(plan->kernel, &block);
    }
    /* A narrow part that is cast passes through scratch memory on any route. So with casts, tiles
     * pay even without a vector kernel. */
    return DLXI_AT_LEAST(table->casts || plan->kernel != DLXI_ANY_BLOCK_KERNEL, true);
}

#include <string.h>

typedef struct dlxi_column {
    dlxi_byte *first;
    int64_t stride;
    uint32_t size; /* of an element */
    bool plain;    /* it is contiguous, and its bytes are those of the wide view */
    bool casts;
    bool bools;     /* it is not cast, but normalised */
    dlxi_cast cast; /* if it casts */
} dlxi_column;

/* A point in a table: a row, a part, and a position in that part. */
typedef struct dlxi_table_cursor {
    dlxi_row row;
    const dlx_view *const *part;
    int64_t position;
} dlxi_table_cursor;

/* The first element of a host view in the cursor's row. */
static inline dlxi_byte *dlxi_element_at(const dlxi_table_plan *plan, const dlx_view *view,
                                         const dlxi_table_cursor *at) {
    return dlxi_pointer(dlxi_host_start(view) +
                        (uint64_t)dlxi_row_offset(plan->table, view, &plan->loops, &at->row));
}

/* Describes the column at the cursor. */
static void dlxi_describe_column(dlxi_column *column, const dlxi_table_cursor *at,
                                 const dlxi_table_plan *plan) {
    const dlxi_table *table = plan->table;
    const dlx_dtype wide = table->wide->dtype;
    const dlx_view *part = *at->part;
    column->size = dlxi_element_bytes(part->dtype);
    column->stride = dlxi_stride_along(table, part, plan->loops.loops[0].axis) * column->size;
    column->first = dlxi_element_at(plan, part, at);
    if (at->position > 0) column->first += at->position * part->strides[table->axis] * column->size;
    column->casts = table->casts && !dlxi_same_values(wide, part->dtype);
    column->bools = dlxi_is_bool(wide) || dlxi_is_bool(part->dtype);
    column->plain = column->stride == plan->size && !column->casts && !column->bools;
    if (column->casts)
        dlxi_start_cast(&column->cast, table->joins ? wide : part->dtype,
                        table->joins ? part->dtype : wide);
}

/* Describes the next `count` columns, and moves the cursor beyond them. Returns whether all are
 * plain. */
DLXI_INLINE bool dlxi_list_columns(dlxi_column *columns, int64_t count, dlxi_table_cursor *at,
                                   const dlxi_table_plan *plan) {
    const dlxi_table *table = plan->table;
    bool plain = true;
    for (int64_t i = 0; i < count; i++, at->position++) {
        for (; at->position == dlxi_width_of(table, *at->part); at->part++) at->position = 0;
        if (i > 0 && table->alike && table->widest == 1) {
            columns[i] = columns[0];
            columns[i].first =
                dlxi_pointer((uintptr_t)columns[0].first + dlxi_host_start(at->part[0]) -
                             dlxi_host_start(at->part[-i]));
        } else {
            dlxi_describe_column(&columns[i], at, plan);
            plain &= columns[i].plain;
        }
    }
    return plain;
}

/* Moves some rows of a column to `slot` for a join, or from it for a split. If the column has a
 * step, they pass through `spare`. */
DLXI_NOINLINE void dlxi_move_column(const dlxi_table *table, const dlxi_column *column,
                                    int64_t first, int64_t rows, dlxi_byte *slot,
                                    dlxi_byte *spare) {
    const int64_t size = column->size;
    dlxi_byte *own = column->first + first * column->stride;
    const bool changes = column->casts || column->bools;
    dlxi_byte *dense = column->stride == size ? own : changes ? spare : slot;
    dlxi_byte *out = table->joins ? slot : dense;
    const dlxi_byte *in = table->joins ? dense : slot;
    if (dense != own && table->joins)
        dlxi_move_strided(dense, size, own, column->stride, rows, size);
    if (column->casts)
        dlxi_cast_run(&column->cast, out, in, rows * dlxi_values_in(table->wide->dtype));
    else if (column->bools)
        dlxi_normalise(dlxi_best_isa(), out, in, rows * size);
    else if (dense == own)
        memcpy(out, in, (size_t)(rows * size));
    if (dense != own && !table->joins)
        dlxi_move_strided(own, column->stride, dense, size, rows, size);
}

#include <string.h>

/* The start of a task's scratch memory. */
typedef struct dlxi_table_task {
    dlxi_table_plan plan;
    dlxi_writer writer;
    dlxi_copier copier;
    dlxi_byte *slots;  /* one for each column of a tile */
    dlxi_byte *spare;  /* room for such a column in any dtype */
    dlxi_byte *buffer; /* the stripe of a streamed join, after the last line of the stripe before */
    dlxi_byte *wide;   /* the sheet's first element in the wide view */
    int64_t height;    /* the rows of the sheet that this task takes */
    bool plain;        /* every column of the sheet is plain */
    int64_t offsets[DLXI_GROUP_COLUMNS]; /* the offsets of a tile's columns */
    dlxi_column columns[DLXI_SHEET_COLUMNS];
} dlxi_table_task;

/* Whether the plan's kernel takes this block, which may be a small one at an edge. If that kernel
 * reads a pattern, *block is changed to have it. */
static inline bool dlxi_suits_kernel(const dlxi_table_task *task, dlxi_block *block) {
    const dlxi_kernel *kernel = task->plan.kernel;
    dlxi_block given = *block;
    if (kernel->order == DLXI_BY_PATTERN) {
        given.pattern = &task->plan.pattern;
        given.width = task->plan.table->joins ? block->width : block->height;
        given.height = 1;
    }
    if (kernel == DLXI_ANY_BLOCK_KERNEL || !kernel->accepts(&given, task->writer.isa)) return false;
    *block = given;
    return true;
}

/* Moves a tile that suits the kernel. task->offsets has its columns. */
static inline void dlxi_move_table_tile(dlxi_table_task *task, const dlxi_block *block) {
    dlxi_pattern *pattern = &task->plan.pattern;
    if (block->pattern != NULL)
        memcpy(task->plan.table->joins ? pattern->load_at : pattern->store_at, task->offsets,
               DLXI_MAX_STORES * sizeof *task->offsets);
    task->plan.kernel->move(block, task->writer.isa);
}

/* Moves any other with the copy engine. Its columns are all in their slots. */
static void dlxi_copy_table_tile(dlxi_table_task *task, const dlxi_block *block) {
    const dlxi_loop rows = {
        block->height, task->plan.table->joins ? task->plan.slot : task->plan.pitch, block->size};
    const dlxi_loop columns = {block->width, block->size, block->pitch};
    dlxi_nest nest;
    nest.src = (uintptr_t)block->in;
    nest.dst = (uintptr_t)block->out;
    nest.size = block->size;
    nest.bools = false;
    nest.depth = 2;
    nest.loops[0] = rows;
    nest.loops[1] = columns;
    dlxi_copy_piece(&task->copier, &nest);
}

/* Lists where a tile's columns are: a plain one in its own memory, and any other in its slot.
 * Returns the first one's address, from which the list counts. */
static inline dlxi_byte *dlxi_locate_columns(dlxi_table_task *task, const dlxi_column *columns,
                                             int64_t count, int64_t first) {
    const int64_t skipped = first * task->plan.size;
    const int64_t slot = task->plan.slot;
    dlxi_byte *slots = task->slots;
    dlxi_byte *base = columns[0].plain ? columns[0].first + skipped : slots;
    for (int64_t i = 0; i < count; i++) {
        const dlxi_byte *place = columns[i].plain ? columns[i].first + skipped : slots + i * slot;
        task->offsets[i] = (int64_t)((uint64_t)(uintptr_t)place - (uintptr_t)base);
    }
    return base;
}

/* The lines from `bytes` after `base` on, for the writer to prefetch. */
DLXI_INLINE dlxi_ahead dlxi_lines_from(const void *base, uint64_t bytes) {
    const dlxi_ahead lines = {dlxi_address(base, bytes), NULL};
    return lines;
}

DLXI_INLINE void dlxi_join_stripe(dlxi_table_task *task, int64_t first, int64_t rows,
                                  int64_t count) {
    const dlxi_table_plan *plan = &task->plan;
    const int64_t size = plan->size;
    dlxi_byte *wide = task->wide + first * plan->pitch;
    for (int64_t done = 0; done < count; done += plan->group) {
        const dlxi_column *columns = task->columns + done;
        const int64_t group = dlxi_min(plan->group, count - done);
        dlxi_block block = dlxi_table_block(plan, rows, group, task->offsets);
        block.out = (plan->stream ? task->buffer : wide) + done * size;
        block.in = task->slots;
        const bool direct = dlxi_suits_kernel(task, &block);
        if (direct) block.in = dlxi_locate_columns(task, columns, group, first);
        for (int64_t i = 0; i < group && !(direct && task->plain); i++)
            if (!direct || !columns[i].plain)
                dlxi_move_column(plan->table, &columns[i], first, rows,
                                 task->slots + i * plan->slot, task->spare);
        if (direct)
            dlxi_move_table_tile(task, &block);
        else
            dlxi_copy_table_tile(task, &block);
    }
    if (!plan->stream) return;
    /* While each share of the stripe is written, one column of the next stripe is prefetched. */
    const bool has_next = first + rows < task->height;
    const int64_t shares = has_next ? count : 1;
    const int64_t share = rows * (has_next ? size : plan->pitch);
    for (int64_t i = 0; i < shares; i++) {
        const dlxi_column *column = &task->columns[i];
        const dlxi_ahead ahead =
            dlxi_lines_from(column->first, (uint64_t)(first + rows) * (uint64_t)column->stride);
        /* The writer prefetches as many bytes as it writes. A column of a wider dtype has more. */
        for (int64_t at = share; at < rows * column->size; at += DLXI_LINE)
            dlxi_prefetch(ahead.base, at);
        dlxi_write(&task->writer, wide + i * share, task->buffer + i * share, share, ahead,
                   first + i > 0, has_next);
    }
    if (has_next)
        memcpy(task->buffer - DLXI_LINE, task->buffer + count * share - DLXI_LINE, DLXI_LINE);
}

DLXI_INLINE void dlxi_split_stripe(dlxi_table_task *task, int64_t first, int64_t rows,
                                   int64_t count) {
    const dlxi_table_plan *plan = &task->plan;
    const int64_t size = plan->size;
    const int64_t lead = first > 0 ? plan->lead : 0;
    const dlxi_byte *wide = task->wide + (first - lead) * plan->pitch;
    for (int64_t done = 0; done < count; done += plan->group) {
        const dlxi_column *columns = task->columns + done;
        const int64_t group = dlxi_min(plan->group, count - done);
        dlxi_block block = dlxi_table_block(plan, lead + rows, group, task->offsets);
        block.out = task->slots;
        block.in = wide + done * size;
        const bool suits = dlxi_suits_kernel(task, &block);
        const bool direct = suits && !plan->stream;
        if (direct) block.out = dlxi_locate_columns(task, columns, group, first);
        if (suits)
            dlxi_move_table_tile(task, &block);
        else
            dlxi_copy_table_tile(task, &block);
        for (int64_t i = 0; i < group && !(direct && task->plain); i++) {
            dlxi_byte *slot = task->slots + i * plan->slot + lead * size;
            /* While each column is written, its share of the next stripe is prefetched. */
            const uint64_t ahead = (uint64_t)(lead + rows) * (uint64_t)plan->pitch +
                                   (uint64_t)((done + i) * rows * size);
            if (plan->stream && columns[i].plain)
                dlxi_write(&task->writer, columns[i].first + first * size, slot, rows * size,
                           dlxi_lines_from(wide, ahead), first > 0, first + rows < task->height);
            else if (!direct || !columns[i].plain)
                dlxi_move_column(plan->table, &columns[i], first, rows, slot, task->spare);
        }
    }
}

/* Moves task->height rows, from the cursor's row on. */
static void dlxi_move_rows_of_table(dlxi_table_task *task, dlxi_table_cursor *at) {
    const dlxi_table_plan *plan = &task->plan;
    const dlxi_table *table = plan->table;
    const int64_t width = table->wide->shape[table->axis];
    at->part = table->parts;
    at->position = 0;
    for (int64_t done = 0; done < width; done += plan->sheet) {
        const int64_t count = dlxi_min(plan->sheet, width - done);
        task->wide = dlxi_element_at(plan, table->wide, at) + done * plan->size;
        task->plain = dlxi_list_columns(task->columns, count, at, plan);
        /* A pattern of plain columns needs no scratch memory, and so no stripes. */
        const bool at_once = plan->kernel->order == DLXI_BY_PATTERN && task->plain && !plan->stream;
        const int64_t most = at_once ? task->height : plan->rows;
        for (int64_t first = 0; first < task->height; first += most) {
            const int64_t rows = dlxi_min(most, task->height - first);
            if (table->joins)
                dlxi_join_stripe(task, first, rows, count);
            else
                dlxi_split_stripe(task, first, rows, count);
        }
    }
}

/* A part's elements are at most 8 times as large as the wide view's. */
#define DLXI_SPARE_SLOTS 8

/* The pieces are the stripes of the first matrix, then those of the second, and so on. */
static void dlxi_move_stripes(const void *work, int64_t first, int64_t end, void *scratch) {
    const dlxi_table_plan *plan = (const dlxi_table_plan *)work;
    dlxi_table_task *task = (dlxi_table_task *)scratch;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): these pieces ask for scratch memory */
    task->plan = *plan;
    /* A streamed split never lists its offsets. Its columns go to their slots. */
    task->offsets[0] = 0;
    (void)dlxi_repeat_offsets(task->offsets, 1, DLXI_GROUP_COLUMNS, plan->slot);
    dlxi_start_copier(&task->copier, false, plan->env);
    dlxi_start_writer(&task->writer, task->copier.resources.isa, false, plan->large);
    task->slots = dlxi_align_to_line((dlxi_byte *)(task + 1));
    task->spare = task->slots + plan->group * plan->slot;
    task->buffer = task->spare + DLXI_SPARE_SLOTS * plan->slot + DLXI_LINE;
    const int64_t stripes = dlxi_divide_up(plan->height, plan->rows);
    dlxi_table_cursor at = DLX_ZERO;
    while (first < end) {
        const int64_t stripe = first % stripes;
        const int64_t taken = dlxi_min(stripes - stripe, end - first);
        at.row.steps[0] = stripe * plan->rows;
        dlxi_seek_row(&at.row, &plan->loops, 1, first / stripes);
        task->height = dlxi_min(taken * plan->rows, plan->height - stripe * plan->rows);
        dlxi_move_rows_of_table(task, &at);
        first += taken;
    }
    dlxi_finish_writer(&task->writer);
}

/* For a table that has passed all checks, has elements, and does not overlap. Returns false, with
 * nothing written, if its parts are better copied one by one, or there is no scratch memory. */
DLXI_NOINLINE bool dlxi_move_in_tiles(const dlxi_table *table, const dlxi_rows *rows,
                                      int64_t threads, const dlx_env *env) {
    dlxi_table_plan plan;
    if (!dlxi_plan_table(&plan, table, rows, env)) return false;
    const int64_t matrices =
        table->bytes / plan.size / table->wide->shape[table->axis] / plan.height;
    const int64_t slots =
        plan.group + DLXI_SPARE_SLOTS + (plan.stream && table->joins ? plan.sheet : 0);
    const dlxi_pieces pieces = {
        dlxi_move_stripes, &plan, matrices * dlxi_divide_up(plan.height, plan.rows),
        (int64_t)sizeof(dlxi_table_task) + 2 * DLXI_LINE + slots * plan.slot};
    return dlxi_run_pieces(pieces, threads, env);
}

#endif

/* Moves the parts from `first` up to `end`, one by one. */
DLXI_NOINLINE void dlxi_move_parts(const dlxi_table *table, size_t first, size_t end,
                                   const dlx_env *env) {
    int64_t position = 0;
    for (size_t i = 0; i < end; i++) {
        const dlx_view *part = table->parts[i];
        const int64_t width = dlxi_width_of(table, part);
        if (i >= first && width > 0) {
            dlx_view slice;
            dlxi_slice_for(&slice, table, part, position);
            dlxi_convert_apart(table->joins ? &slice : part, table->joins ? part : &slice, env);
        }
        position += width;
    }
}

#ifndef DLX_SMALL
static void dlxi_move_some_parts(const void *work, int64_t first, int64_t end, void *scratch) {
    const dlxi_table *table = (const dlxi_table *)work;
    const dlx_env env = dlxi_lending_env(scratch, table->read_gaps);
    dlxi_move_parts(table, (size_t)first, (size_t)end, &env);
}

/* Whether no two elements of a view that is not packed share a byte. */
DLXI_NOINLINE bool dlxi_has_distinct_elements(const dlx_view *view) {
    dlxi_nest nest;
    nest.src = nest.dst = 0;
    nest.size = 1;
    for (nest.depth = 0; nest.depth < view->ndim; nest.depth++) {
        const dlxi_loop loop = {view->shape[nest.depth], 0, view->strides[nest.depth]};
        nest.loops[nest.depth] = loop;
    }
    dlxi_simplify_nest(&nest);
    return dlxi_writes_once(&nest);
}
/* Whether a part, on average, shares many of its cache lines in the wide view with its neighbours.
 * Copying whole parts would then load those lines again and again.
 *
 * Each stripe or block looks at every part, so those that take no position must be few. */
static bool dlxi_has_narrow_parts(const dlxi_table *table) {
    const dlx_view *wide = table->wide;
    const int64_t width = wide->shape[table->axis];
    if (table->count < 2 || table->count / 2 > (uint64_t)width || width < 2 || table->subbyte)
        return false;
    const uint64_t step =
        dlxi_magnitude(wide->strides[table->axis]) * dlxi_element_bytes(wide->dtype);
    return step < DLXI_FAIR_RUN && (uint64_t)width * step / DLXI_FAIR_RUN < table->count;
}

/* Moves a table of narrow parts some rows at a time. Returns false, with nothing written, if whole
 * parts are as good. */
DLXI_NOINLINE bool dlxi_move_by_rows(const dlxi_table *table, int64_t threads, const dlx_env *env) {
    dlxi_rows rows;
    dlxi_find_rows(&rows, table);
    return rows.depth > 0 && (dlxi_move_in_tiles(table, &rows, threads, env) ||
                              dlxi_move_in_blocks(table, &rows, threads, env));
}
#endif

/* For a table that has passed all checks, has elements, and does not overlap. */
static void dlxi_move_table(const dlxi_table *table, const dlx_env *env) {
#ifndef DLX_SMALL
    const bool shared =
        env->executor.threads > 1 && (!table->joins || dlxi_has_distinct_elements(table->wide));
    const int64_t threads = shared ? dlxi_threads_for(table->bytes, env) : 1;
    if (dlxi_has_narrow_parts(table) && dlxi_move_by_rows(table, threads, env)) return;
    /* Parts that are too small to share among threads are dealt out whole. Packed ones are not,
     * since two that do not overlap may still share a byte. */
    const int64_t count = (int64_t)table->count;
    const dlxi_pieces pieces = {dlxi_move_some_parts, table, count,
                                table->casts ? DLXI_CAST_SCRATCH_BYTES : 0};
    if (shared && !table->subbyte &&
        table->bytes / table->wide->shape[table->axis] * table->widest < DLXI_DEALT_PART_BYTES &&
        dlxi_run_pieces(pieces, threads, env))
        return;
#endif
    dlxi_move_parts(table, 0, table->count, env);
}

/* A dense temporary takes the place of the wide view. */
DLXI_NOINLINE dlx_status dlxi_move_through_temporary(dlxi_table table, const dlx_env *env,
                                                     dlx_error *err) {
    const dlx_view *wide = table.wide;
    dlxi_temporary temporary;
    DLX_TRY(dlxi_make_temporary(&temporary, wide, wide, env, err));
    table.wide = &temporary.view;
    if (!table.joins) dlxi_copy_apart(table.wide, wide, env);
    dlxi_move_table(&table, env);
    if (table.joins) dlxi_copy_apart(wide, table.wide, env);
    dlxi_let_go(temporary.owner);
    return DLX_OK;
}

static dlx_status dlxi_join_or_split(dlxi_table *table, dlx_casts casts, const dlx_env *env,
                                     dlx_error *err) {
    const dlx_view *wide = table->wide;
    const dlx_view *const *parts = table->parts;
    dlxi_span span;
    if (table->count > 0) DLXI_REQUIRE(parts, err);
    DLX_TRY(dlxi_check_casts(casts, err));
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_validate(&span, wide, err));
    DLX_TRY(
        dlxi_resolve_axis(&table->axis, wide, table->joins ? "join along" : "split along", err));
    if (dlxi_is_packed(wide))
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, wide,
                         "is packed, so its parts could share bytes; use a padded view");
    if (table->joins) DLX_TRY(dlxi_check_destination(wide, span.count == 0, err));
    DLX_TRY(dlxi_check_parts(table, &span, casts, err));
    if (span.count == 0) return DLX_OK;
    if (table->casts) DLX_TRY(dlxi_check_values(table, casts, err));
    table->bytes = (int64_t)span.count * dlxi_element_bytes(wide->dtype);
    table->read_gaps = env->read_gaps;
    if (table->overlaps) return dlxi_move_through_temporary(*table, env, err);
    dlxi_move_table(table, env);
    return DLX_OK;
}

DLX_API dlx_status dlx_join(const dlx_view *dst, int32_t axis, const dlx_view *const *parts,
                            size_t count, dlx_casts casts, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(dst, err);
    dlxi_table table = {dst, parts, count, axis, true, false, false, false, false, false, 0, 0};
    return dlxi_join_or_split(&table, casts, env, err);
}

DLX_API dlx_status dlx_split(const dlx_view *const *parts, size_t count, const dlx_view *src,
                             int32_t axis, dlx_casts casts, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(src, err);
    dlxi_table table = {src, parts, count, axis, false, false, false, false, false, false, 0, 0};
    return dlxi_join_or_split(&table, casts, env, err);
}

/* ---- src/cpu/table/bitmap.h ------------------------------------------------------------------ */

/* dlx_unpack_bools and dlx_pack_bools. */

static dlx_status dlxi_check_bitmap(const dlx_view *view, const void *bits, int64_t first_bit,
                                    dlx_error *err) {
    dlxi_span span;
    DLX_TRY(dlxi_validate(&span, view, err));
    if (view->ndim != 1)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view, "must have rank 1 to match a row of bits");
    if (!dlxi_same_values(view->dtype, dlx_dtype_of(DLX_DTYPE_BOOL, 8)) || view->dtype.lanes != 1)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "must be bool, int8 or uint8 to match bits");
    if (first_bit < 0 || first_bit > INT64_MAX - view->shape[0])
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "`first_bit` is %lld, which is negative or too large",
                         (long long)first_bit);
    if (span.count == 0) return DLX_OK;
    DLXI_REQUIRE(bits, err);
    DLX_TRY(dlxi_check_hosts(view, view, err));
    dlx_view bytes;
    dlxi_assign(&bytes, view);
    bytes.data = dlxi_address(bits, 0);
    bytes.byte_offset = (uint64_t)first_bit / 8;
    bytes.shape[0] = (first_bit + view->shape[0] - 1) / 8 - first_bit / 8 + 1;
    bytes.strides[0] = 1;
    if (!dlx_may_overlap(view, &bytes)) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, view, "overlaps its bits; give each its own memory");
}

/* How many of `left` bools a vector kernel can take, from this bit of a byte on. */
DLXI_INLINE int64_t dlxi_whole_words(const dlx_view *view, unsigned bit, int64_t left) {
    const dlxi_cast_isa *isa = dlxi_cast_kernels();
    return isa != NULL && isa->pack != NULL && view->strides[0] == 1 && bit == 0 ? left & -128 : 0;
}

DLX_API dlx_status dlx_unpack_bools(const dlx_view *dst, const void *bits, int64_t first_bit,
                                    dlx_error *err) {
    DLXI_REQUIRE(dst, err);
    DLX_TRY(dlxi_check_bitmap(dst, bits, first_bit, err));
    DLX_TRY(dlxi_check_destination(dst, dst->shape[0] == 0, err));
    const int64_t stride = dst->strides[0];
    const int64_t total = dst->shape[0];
    for (int64_t done = 0, count = 0; done < total; done += count) {
        const int64_t at = first_bit + done;
        const unsigned bit = (unsigned)at & 7;
        const dlxi_byte *in = (const dlxi_byte *)bits + (at >> 3);
        dlxi_byte *out = dlxi_pointer(dlxi_start(dst)) + done * stride;
        count = dlxi_whole_words(dst, bit, total - done);
        if (count > 0) {
            dlxi_cast_kernels()->unpack(out, in, count);
            continue;
        }
        const unsigned byte = (unsigned)*in >> bit;
        count = dlxi_min(8 - bit, total - done);
        for (int64_t i = 0; i < count; i++) out[i * stride] = byte >> i & 1;
    }
    return DLX_OK;
}

DLX_API dlx_status dlx_pack_bools(void *bits, int64_t first_bit, const dlx_view *src,
                                  dlx_error *err) {
    DLXI_REQUIRE(src, err);
    DLX_TRY(dlxi_check_bitmap(src, bits, first_bit, err));
    const int64_t stride = src->strides[0];
    const int64_t total = src->shape[0];
    for (int64_t done = 0, count = 0; done < total; done += count) {
        const int64_t at = first_bit + done;
        const unsigned bit = (unsigned)at & 7;
        const dlxi_byte *in = dlxi_pointer(dlxi_start(src)) + done * stride;
        dlxi_byte *out = (dlxi_byte *)bits + (at >> 3);
        count = dlxi_whole_words(src, bit, total - done);
        if (count > 0) {
            dlxi_cast_kernels()->pack(out, in, count);
            continue;
        }
        unsigned byte = 0;
        count = dlxi_min(8 - bit, total - done);
        for (int64_t i = 0; i < count; i++) byte |= (unsigned)(in[i * stride] != 0) << i;
        const unsigned kept = count < 8 ? *out & ~(((1U << count) - 1) << bit) : 0;
        *out = (dlxi_byte)(kept | byte << bit);
    }
    return DLX_OK;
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

/* ---- src/tensor/managed.h -------------------------------------------------------------------- */

/* Private structs with the same layout as DLPack's. The real ones are read and written only with
 * memcpy: casting their pointers to these types would break the aliasing rules, and compilers do
 * miscompile that. */

#include <string.h>

/* The minor version says which codes of dtypes and devices a struct may have. */
#define DLXI_DLPACK_MAJOR 1
#define DLXI_DLPACK_MINOR 4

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

/* ---- src/tensor/kinds.h ---------------------------------------------------------------------- */

/* The kinds of owner that dlx looks inside, so that it never wraps one of its own records in
 * another. A chain of those would grow with each hand-over, and overflow the stack when released.
 *
 * An owner's `release` function tells its kind, but only to the file that made it: under
 * DLX_STATIC, each file has its own copy of that function. So a tensor carries a note of the kind
 * as well. */

enum {
    DLXI_OWNER_OTHER,
    DLXI_OWNER_VERSIONED, /* its context is an imported DLManagedTensorVersioned */
    DLXI_OWNER_LEGACY,    /* its context is an imported DLManagedTensor */
    DLXI_OWNER_SHARED     /* its context is a dlxi_shared */
};

typedef struct dlxi_known_owner {
    dlx_owner owner;
    uint32_t kind;
} dlxi_known_owner;

/* What all the sharers of one memory hold. */
typedef struct dlxi_shared {
    dlxi_counter sharers;
    dlx_owner owner; /* the original one */
    dlx_allocator allocator;
} dlxi_shared;

static void dlxi_release_shared(void *context) {
    dlxi_shared *shared = (dlxi_shared *)context;
    if (!dlxi_count_down(&shared->sharers)) return;
    const dlx_owner owner = shared->owner;
    dlxi_deallocate(shared->allocator, shared, sizeof *shared, DLXI_RECORD_ALIGNMENT);
    dlxi_let_go(owner);
}

DLXI_INLINE dlxi_known_owner dlxi_known_as(uint32_t kind, void (*release)(void *), void *context) {
    const dlxi_known_owner known = {{release, context}, kind};
    return known;
}

/* Tells an owner's kind by its function alone. */
DLXI_INLINE dlxi_known_owner dlxi_identify(dlx_owner owner) {
    dlxi_known_owner known = {owner, DLXI_OWNER_OTHER};
    if (owner.release == dlxi_release_versioned) known.kind = DLXI_OWNER_VERSIONED;
    if (owner.release == dlxi_release_legacy) known.kind = DLXI_OWNER_LEGACY;
    if (owner.release == dlxi_release_shared) known.kind = DLXI_OWNER_SHARED;
    return known;
}

/* Added to the kind in a note. A user may set a tensor's public fields and leave the note as the
 * stack had it, where small numbers and the owner's function are likely. */
#define DLXI_NOTE_STAMP UINT32_C(0xd1c5e4b0)

/* The note is out of date if the user has written to `tensor->owner`. */
DLXI_INLINE dlxi_known_owner dlxi_owner_of(const dlx_tensor *tensor) {
    const dlx_owner owner = tensor->owner;
    const uint32_t kind = tensor->dlxi_note.kind - DLXI_NOTE_STAMP;
    if (owner.release == NULL || tensor->dlxi_note.release != owner.release ||
        kind > DLXI_OWNER_SHARED)
        return dlxi_identify(owner);
    return dlxi_known_as(kind, owner.release, owner.context);
}

DLXI_INLINE void dlxi_set_owner(dlx_tensor *tensor, dlxi_known_owner known) {
    tensor->owner = known.owner;
    tensor->dlxi_note.release = known.owner.release;
    tensor->dlxi_note.kind = known.kind + DLXI_NOTE_STAMP;
}

/* ---- src/tensor/owner.h ---------------------------------------------------------------------- */

/* Making a tensor, and releasing it. */

static const dlx_owner dlxi_no_owner = {NULL, NULL};

DLXI_INLINE void dlxi_init_tensor(dlx_tensor *out, const dlx_view *view, dlx_owner owner) {
    dlxi_assign(&out->view, view);
    dlxi_set_owner(out, dlxi_identify(owner));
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
    DLX_TRY(dlxi_validate(&span, view, err));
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
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_fill_view(&view, NULL, dtype, ndim, shape, NULL, err));
    DLX_TRY(dlxi_validate_metadata(&span, &view, err));
    const uint64_t bytes = (uint64_t)dlx_nbytes(&view);
    view.data = dlxi_new_result(&owner, bytes, DLXI_COPY_ALIGNMENT, env);
    if (view.data == NULL) {
        dlxi_report_no_memory(err, &view, "takes", bytes);
        return DLX_ERROR_NO_MEMORY;
    }
    /* Bits that no element has would never be written. */
    if (span.count * dlxi_stride_bits(&view) % 8 != 0) ((dlxi_byte *)view.data)[bytes - 1] = 0;
    dlxi_init_tensor(out, &view, owner);
    return DLX_OK;
}

/* ---- src/tensor/conform.h -------------------------------------------------------------------- */

/* dlx_conform: carrying a plan out on the CPU. */

#include <stdio.h>
#include <string.h>

/* The result of conforming, held apart from the source until nothing more can fail. */
typedef struct dlxi_result {
    dlxi_span span; /* of the source */
    dlx_plan plan;
    const dlx_view *view; /* plan.shared, plan.copy, or the source itself */
    dlx_owner owner;      /* the copy's owner; zeroed if plan.copy_reasons is 0 */
} dlxi_result;

/* Advises dlx_cuda_conform, if it can do the work that the CPU cannot. */
static void dlxi_advise_cuda(dlx_error *err, dlx_device to, dlx_device from) {
    if (dlxi_cuda_reaches(to) && dlxi_cuda_reaches(from))
        dlxi_advise_in_c(err, "use dlx_cuda_conform");
}

/* Scans the bools. If it finds a byte above 1, the plan becomes a plan to copy. */
static dlx_status dlxi_run_bool_scan(dlx_plan *plan, const dlx_view *view, const dlx_needs *needs,
                                     const dlx_env *env, dlx_error *err) {
    if (!dlxi_is_host(view->device)) {
        dlxi_report(err, view,
                    "must be scanned for bytes other than 0 and 1, which the CPU cannot do there; "
                    "use that device's own library; in C, set trust_bools");
        dlxi_advise_cuda(err, view->device, view->device);
        return DLX_ERROR_DEVICE;
    }
    if (dlxi_bools_are_clean(view, env)) return DLX_OK;
    return dlxi_require_bool_copy(plan, view, needs, err);
}

/* Zeroes the bits of a new copy that no element will fill: the padding after each row, or after the
 * last packed element. */
static void dlxi_zero_padding(const dlx_plan *plan, const dlx_needs *needs) {
    const dlx_view *copy = &plan->copy;
    dlxi_pitch pitch = dlxi_needed_pitch(copy, needs);
    if (needs->pitch_alignment == 0) pitch.dense = copy->ndim;
    uint64_t length = 1;
    uint64_t rows = 1;
    for (int32_t rank = 0; rank < copy->ndim; rank++)
        *(rank < pitch.dense ? &length : &rows) *=
            (uint64_t)copy->shape[pitch.inner + rank * pitch.outward];
    const size_t row_bytes = (size_t)(plan->copy_bytes / rows);
    const size_t filled = (size_t)(length * dlxi_stride_bits(copy) / 8);
    if (filled == row_bytes) return;
    if (row_bytes < DLXI_MIN_ZEROED_PITCH)
        memset(copy->data, 0, (size_t)plan->copy_bytes);
    else
        for (size_t row = 0; row < rows; row++)
            memset((dlxi_byte *)copy->data + row * row_bytes + filled, 0, row_bytes - filled);
}

/* Says why the copy is needed, and what stands in its way: a lack of memory, or the device. In that
 * case the user should do `instead`. */
DLXI_COLD void dlxi_report_no_copy(dlx_error *err, dlx_status status, const dlx_view *view,
                                   const dlx_plan *plan, const dlxi_cause *cause,
                                   const char *instead) {
    char why[sizeof cause->text + 32];
    (void)snprintf(why, sizeof why, "%s, so a copy takes", cause->text);
    if (status == DLX_ERROR_NO_MEMORY)
        dlxi_report_no_memory(err, view, why, plan->copy_bytes);
    else
        dlxi_report(err, view, "%s, and the CPU cannot make that copy; %s", cause->text, instead);
}

/* Allocates the plan's copy, and makes it the result. Only its elements remain to be written. The
 * caller explains a failure, with dlxi_report_no_copy. */
static dlx_status dlxi_allocate_copy(dlxi_result *result, const dlx_view *view,
                                     const dlx_needs *needs, bool empty, const dlx_env *env) {
    dlx_plan *plan = &result->plan;
    if (plan->copy.device.type != DLX_DEVICE_CPU || !(empty || dlxi_is_host(view->device)))
        return DLX_ERROR_DEVICE;
    plan->copy.data = plan->copy_to.data =
        dlxi_new_result(&result->owner, plan->copy_bytes, plan->copy_alignment, env);
    if (plan->copy.data == NULL) return DLX_ERROR_NO_MEMORY;
    if (!empty && (needs->pitch_alignment != 0 || dlxi_is_packed(&plan->copy)))
        dlxi_zero_padding(plan, needs);
    result->view = &plan->copy;
    return DLX_OK;
}

/* Writes the elements of a copy that is a cast, or frees it if they do not fit. `buffer` is as for
 * dlxi_start_job. */
static dlx_status dlxi_cast_into_copy(const dlxi_result *result, const dlx_view *view,
                                      const dlx_buffer *buffer, dlx_casts casts, const dlx_env *env,
                                      dlx_error *err) {
    const dlx_plan *plan = &result->plan;
    const dlx_status status =
        dlxi_check_range(&plan->copy_to, &plan->copy_from, buffer, casts, view, err);
    if (status == DLX_OK)
        dlxi_cast_apart(&plan->copy_to, &plan->copy_from, buffer, env);
    else
        dlxi_let_go(result->owner);
    return status;
}

static dlx_status dlxi_make_copy(dlxi_result *result, const dlx_view *view, const dlx_needs *needs,
                                 bool empty, const dlx_env *env, dlx_error *err) {
    const dlx_plan *plan = &result->plan;
    const dlx_status status = dlxi_allocate_copy(result, view, needs, empty, env);
    if (status != DLX_OK) {
        dlxi_cause cause;
        dlxi_explain(&cause, view, needs, plan->copy_reasons, plan->copy.dtype);
        dlxi_report_no_copy(err, status, view, plan, &cause, "use that device's own library");
        if (status == DLX_ERROR_DEVICE) dlxi_advise_cuda(err, plan->copy.device, view->device);
        dlxi_advise_in_c(err, cause.way_out);
    } else if ((plan->copy_reasons & DLX_REASON_DTYPE) != 0) {
        return dlxi_cast_into_copy(result, view, NULL, needs->casts, env, err);
    } else if (!empty) {
        dlxi_copy_apart(&plan->copy_to, &plan->copy_from, env);
    }
    return status;
}

/* Plans, scans and copies, for a source and needs that have been validated. */
DLXI_NOINLINE dlx_status dlxi_meet_needs(dlxi_result *result, const dlx_view *view,
                                         const dlx_needs *needs, const dlx_env *env,
                                         dlx_error *err) {
    const bool empty = result->span.count == 0;
    DLX_TRY(dlxi_plan(&result->plan, view, needs, empty, err));
    if (result->plan.scan_bools) DLX_TRY(dlxi_run_bool_scan(&result->plan, view, needs, env, err));
    result->view = &result->plan.shared;
    if (result->plan.copy_reasons == 0) return DLX_OK;
    return dlxi_make_copy(result, view, needs, empty, env, err);
}

/* Every step of conforming that can fail. It leaves the source and its owner untouched. `needs` and
 * `env` must not be NULL. */
DLXI_INLINE dlx_status dlxi_make_result(dlxi_result *result, const dlx_view *view,
                                        const dlx_needs *needs, const dlx_env *env,
                                        dlx_error *err) {
    DLX_TRY(dlxi_validate(&result->span, view, err));
    result->view = view;
    result->owner = dlxi_no_owner;
    result->plan.copy_reasons = 0;
    if (needs == &dlxi_no_needs) return DLX_OK;
    DLX_TRY(dlxi_check_needs(needs, err));
    if (result->span.count > 0 && dlxi_plainly_meets(view, needs)) return DLX_OK;
    return dlxi_meet_needs(result, view, needs, env, err);
}

/* Makes a new tensor of a result. It gets `source`, the source's owner, unless the result is a
 * copy. That owner is then released, last of all, because that may free the memory that holds *out.
 */
static void dlxi_keep_result(dlx_tensor *out, const dlxi_result *result, dlx_owner source) {
    const bool copied = result->plan.copy_reasons != 0;
    dlxi_init_tensor(out, result->view, copied ? result->owner : source);
    out->copy_reasons = result->plan.copy_reasons;
    if (copied) dlxi_let_go(source);
}

/* Conforms a tensor. If that took a copy, *to_release is the source's owner, and otherwise it is
 * zeroed. The caller releases it after writing its outputs, because the release may free the memory
 * that they are in. */
static dlx_status dlxi_conform(dlx_tensor *tensor, dlx_owner *to_release, const dlx_needs *needs,
                               const dlx_env *env, dlx_error *err) {
    dlxi_result result;
    DLX_TRY(dlxi_make_result(&result, &tensor->view, needs, env, err));
    if (result.view != &tensor->view) dlxi_assign(&tensor->view, result.view);
    *to_release = dlxi_no_owner;
    if (result.plan.copy_reasons == 0) return DLX_OK;
    *to_release = tensor->owner;
    dlxi_set_owner(tensor, dlxi_identify(result.owner));
    tensor->copy_reasons |= result.plan.copy_reasons;
    return DLX_OK;
}

DLX_API dlx_status dlx_conform(dlx_tensor *tensor, const dlx_needs *needs, const dlx_env *env,
                               dlx_error *err) {
    DLXI_REQUIRE(tensor, err);
    dlx_owner to_release;
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_conform(tensor, &to_release, needs != NULL ? needs : &dlxi_no_needs, env, err));
    dlxi_let_go(to_release);
    return DLX_OK;
}

/* ---- src/tensor/lazy.h ----------------------------------------------------------------------- */

/* dlx_conform_lazily: looking for an order of axes in which a tensor needs no copy. */

/* The reasons for a copy that flipping and reordering can remove. */
#define DLXI_LAZY_REASONS (DLX_REASON_LAYOUT | DLX_REASON_ALIGNMENT)

/* Whether `view` meets the needs with its axes in `order`. For a layout of columns, the order is
 * reversed first. */
static bool dlxi_order_fits(int32_t *order, const dlx_view *view, const dlx_needs *needs) {
    const bool columns =
        needs->layout == DLX_LAYOUT_COLUMN_MAJOR || needs->layout == DLX_LAYOUT_PITCHED_COLUMNS;
    for (int32_t low = 0, high = view->ndim - 1; columns && low < high; low++, high--) {
        const int32_t axis = order[low];
        order[low] = order[high];
        order[high] = axis;
    }
    dlx_view trial;
    dlxi_assign(&trial, view);
    dlxi_reorder_axes(&trial, order);
    return dlxi_unmet_strides(&trial, needs) == 0;
}

/* Any two axes can be the matrix, since the strides of the batch axes are free. So this puts each
 * pair last in turn, with the larger stride first, and leaves the other axes in their order. */
static bool dlxi_find_matrix(int32_t *order, const dlx_view *view, const dlx_needs *needs) {
    for (int32_t second = view->ndim - 1; second > 0; second--) {
        for (int32_t first = second - 1; first >= 0; first--) {
            int32_t place = 0;
            for (int32_t axis = 0; axis < view->ndim; axis++)
                if (axis != first && axis != second) order[place++] = axis;
            const bool swap = view->strides[first] < view->strides[second];
            order[place] = swap ? second : first;
            order[place + 1] = swap ? first : second;
            if (dlxi_order_fits(order, view, needs)) return true;
        }
    }
    return false;
}

/* Looks for an order of axes in which a view without negative strides meets the needs. */
static bool dlxi_find_order(int32_t *order, const dlx_view *view, const dlx_needs *needs) {
    for (int32_t axis = 0; axis < view->ndim; axis++) order[axis] = axis;
    if (dlxi_unmet_strides(view, needs) == 0) return true;
    dlxi_axis_order(order, view);
    if (dlxi_order_fits(order, view, needs)) return true;
    if (needs->layout == DLX_LAYOUT_MATRIX) return dlxi_find_matrix(order, view, needs);

    /* That order has left the axes of extent 1 in their places. But such an axis can stand in for a
     * dense one. So sort them outermost, and then move them innermost one by one. */
    dlx_view keys;
    dlxi_assign(&keys, view);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        const bool real = dlxi_has_real_stride(view, axis);
        keys.strides[axis] = real ? view->strides[axis] + 1 : INT64_MAX;
        keys.shape[axis] = 2;
    }
    for (int32_t moved = -1; moved < view->ndim; moved++) {
        if (moved >= 0 && view->shape[moved] != 1) continue;
        if (moved >= 0) keys.strides[moved] = 1;
        dlxi_axis_order(order, &keys);
        if (dlxi_order_fits(order, view, needs)) return true;
    }
    return false;
}

/* Conforms the view by flipping and reordering it, if that saves a copy, and then sets *done. The
 * lanes change before the axes do, so that `undo` applies to the result. */
DLXI_NOINLINE dlx_status dlxi_try_lazily(bool *done, dlx_view *view, dlx_axes *undo,
                                         const dlx_needs *needs, const dlx_env *env,
                                         dlx_error *err) {
    dlxi_span span;
    dlx_plan plan;
    DLX_TRY(dlxi_validate(&span, view, err));
    DLX_TRY(dlxi_check_needs(needs, err));
    DLX_TRY(dlxi_find_reasons(&plan, view, needs, span.count == 0, err));
    if (plan.copy_reasons == 0 || (plan.copy_reasons & ~DLXI_LAZY_REASONS) != 0) return DLX_OK;

    dlx_view *result = &plan.shared;
    int32_t order[DLX_MAX_NDIM] = DLX_ZERO;
    const uint64_t backward = dlxi_backward_axes(result);
    if (dlxi_flip_axes(result, backward, false, NULL) != DLX_OK ||
        dlxi_unmet_address(result, needs, result->dtype) != 0 ||
        !dlxi_find_order(order, result, needs))
        return DLX_OK;
    if (dlxi_needs_bool_scan(view, needs, result->dtype)) {
        plan.copy_reasons = 0;
        DLX_TRY(dlxi_plan_copy(&plan, view, needs, false, err));
        DLX_TRY(dlxi_run_bool_scan(&plan, view, needs, env, err));
        if (plan.copy_reasons != 0) return DLX_OK;
    }
    dlxi_reorder_axes(result, order);
    if (needs->layout != DLX_LAYOUT_ANY) dlxi_reset_unused_strides(result, needs, false);
    dlxi_assign(view, result);
    dlxi_write_undo(undo, view->ndim, backward, order);
    *done = true;
    return DLX_OK;
}

DLX_API dlx_status dlx_conform_lazily(dlx_tensor *tensor, dlx_axes *undo, const dlx_needs *needs,
                                      const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(tensor, err);
    if (needs == NULL) needs = &dlxi_no_needs;
    bool done = false;
    dlx_owner to_release;
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_try_lazily(&done, &tensor->view, undo, needs, env, err));
    if (done) return DLX_OK;
    DLX_TRY(dlxi_conform(tensor, &to_release, needs, env, err));
    dlxi_write_undo(undo, tensor->view.ndim, 0, NULL);
    dlxi_let_go(to_release);
    return DLX_OK;
}

/* ---- src/tensor/buffer.h --------------------------------------------------------------------- */

/* dlx_wrap_buffer. A view cannot have a stride that is not whole elements, so such a buffer is
 * planned with a stand-in: a dense view with the buffer's alignment, shape and order of axes. The
 * copy itself then counts in bytes. */

#include <string.h>

/* Describes each element of `view`, which is not empty, as a row of bytes or of `bits`, on a new
 * last axis. The first `given` axes take their strides from `byte_strides`. Axes of extent 1 are
 * dropped, which makes room for the new one. Returns false if the result is not valid. */
static bool dlxi_take_apart(dlx_view *out, const dlx_view *view, int32_t given,
                            const int64_t *byte_strides, bool bits) {
    const int64_t unit = bits ? 1 : 8;
    dlxi_assign(out, view);
    out->dtype =
        dlx_dtype_of(dlxi_is_bool(view->dtype) ? DLX_DTYPE_BOOL : DLX_DTYPE_UINT, (uint8_t)unit);
    out->flags = 0;
    out->ndim = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        if (view->shape[axis] == 1) continue;
        out->shape[out->ndim] = view->shape[axis];
        out->strides[out->ndim++] =
            axis < given
                ? dlxi_product_or(byte_strides[axis], 8 / unit, INT64_MAX)
                : dlxi_product_or(view->strides[axis], dlxi_stride_bits(view) / unit, INT64_MAX);
    }
    out->shape[out->ndim] = bits ? dlxi_element_bits(view->dtype) : dlxi_element_bytes(view->dtype);
    out->strides[out->ndim++] = 1;
    return dlx_numel(out) >= 0;
}

/* `view` has the buffer's fields, and its strides still count bytes if the buffer gave any. This
 * makes it the buffer's view or stand-in, and adds the buffer's own reasons for a copy to *repairs.
 */
static dlx_status dlxi_read_buffer(dlx_view *view, uint32_t *repairs, const dlx_buffer *buffer,
                                   dlx_error *err) {
    uint64_t count = 0;
    DLX_TRY(dlxi_check_shape(&count, view, err));
    DLX_TRY(dlxi_check_has_byte_strides(view, err));
    const uint32_t byte_each = 8 * dlxi_values_per_lane(view->dtype);
    const bool swaps = buffer->swapped && view->dtype.bits > byte_each;
    if (swaps && view->dtype.bits % byte_each != 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has swapped values that are not whole bytes; give their container as "
                         "the dtype");
    if (swaps && count > 0) *repairs |= DLX_REASON_BYTE_ORDER;
    if (buffer->byte_strides == NULL) return DLX_OK;
    dlx_view bytes;
    if (count > 0 && !dlxi_take_apart(&bytes, view, view->ndim, buffer->byte_strides, false))
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view,
                         "has strides with which its address range overflows");
    const int64_t size = dlxi_element_bytes(view->dtype);
    for (int32_t axis = 0; axis < view->ndim && count > 0; axis++)
        if (view->shape[axis] > 1 && view->strides[axis] % size != 0) *repairs |= DLX_REASON_LAYOUT;
    if ((*repairs & DLX_REASON_LAYOUT) == 0) {
        for (int32_t axis = 0; axis < view->ndim; axis++) view->strides[axis] /= size;
        return DLX_OK;
    }
    /* At the buffer's own address, a dense view could run past the end of the address space. */
    view->byte_offset = dlxi_start(view) % DLXI_MAX_ALIGNMENT;
    view->data = NULL;
    dlxi_lay_out(view, DLX_LAYOUT_DENSE);
    return DLX_OK;
}

/* Makes the plan copy from the buffer's real strides. Packed results are copied bit by bit. */
DLXI_COLD dlx_status dlxi_plan_byte_copy(dlx_plan *plan, const dlx_view *view,
                                         const dlx_buffer *buffer, dlx_error *err) {
    const bool bits = dlxi_is_packed(&plan->copy_to) || dlxi_is_packed(&plan->copy_from);
    dlx_view whole;
    dlxi_assign(&whole, &plan->copy_from);
    whole.data = buffer->data;
    whole.byte_offset = 0;
    bool valid = dlxi_take_apart(&plan->copy_from, &whole, view->ndim, buffer->byte_strides, bits);
    dlxi_assign(&whole, &plan->copy_to);
    valid &= dlxi_take_apart(&plan->copy_to, &whole, 0, NULL, bits);
    if (valid) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                     "has too many bits to count in 64 bits; pass it on in parts");
}

/* dlxi_make_result for a buffer that is not empty and has `repairs`. */
DLXI_COLD dlx_status dlxi_repair(dlxi_result *result, const dlx_view *view,
                                 const dlx_buffer *buffer, uint32_t repairs, const dlx_needs *needs,
                                 const dlx_env *env, dlx_error *err) {
    dlx_plan *plan = &result->plan;
    const bool stand_in = (repairs & DLX_REASON_LAYOUT) != 0;
    dlxi_span span;
    if (!stand_in || buffer->data == NULL) DLX_TRY(dlxi_validate(&span, view, err));
    DLX_TRY(dlxi_check_needs(needs, err));
    DLX_TRY(dlxi_find_reasons(plan, view, needs, false, err));
    DLX_TRY(dlxi_plan_copy(plan, view, needs, false, err));
    const bool casts = (plan->copy_reasons & DLX_REASON_DTYPE) != 0;
    /* The stand-in's pitch says nothing about the buffer's. */
    if (stand_in &&
        dlxi_unmet_address(view, needs, (casts ? &plan->copy_from : &plan->copy)->dtype) == 0)
        plan->copy_reasons &= ~DLX_REASON_ALIGNMENT;
    plan->copy_reasons |= repairs;
    if (stand_in && !casts) DLX_TRY(dlxi_plan_byte_copy(plan, view, buffer, err));

    dlxi_cause cause = {"has a stride that is not a whole number of elements", NULL};
    if (!stand_in) dlxi_explain(&cause, view, needs, repairs, plan->copy.dtype);
    if (needs->copy == DLX_COPY_NEVER) {
        dlxi_report_copy_forbidden(err, view, plan, cause.text, NULL);
        return DLX_ERROR_COPY_NEEDED;
    }
    const dlx_status status = dlxi_allocate_copy(result, view, needs, false, env);
    if (status != DLX_OK) {
        dlxi_report_no_copy(err, status, view, plan, &cause,
                            dlxi_is_host(view->device)
                                ? "ask for the result on the CPU, and move it afterwards"
                                : "use that device's own library");
        return status;
    }
    if (casts) return dlxi_cast_into_copy(result, view, buffer, needs->casts, env, err);
    /* A copy of single bits would not write the padding of padded elements. */
    if (dlxi_is_packed(&plan->copy_to)) memset(plan->copy.data, 0, (size_t)plan->copy_bytes);
    dlxi_copy_apart(&plan->copy_to, &plan->copy_from, env);
    if ((repairs & DLX_REASON_BYTE_ORDER) != 0)
        dlxi_swap_bytes((dlxi_byte *)plan->copy.data, plan->copy_bytes,
                        view->dtype.bits / 8U / dlxi_values_per_lane(view->dtype));
    return DLX_OK;
}

/* Rewrites a message that starts by describing `view`, so that it describes the buffer. */
DLXI_COLD void dlxi_report_for_buffer(dlx_error *err, dlx_view *view, const dlx_buffer *buffer) {
    if (err == NULL || buffer->byte_strides == NULL) return;
    char start[sizeof err->message];
    dlxi_text text = dlxi_text_in(start, sizeof start);
    dlxi_append_short_view(&text, view, "");
    const size_t length = strlen(start);
    if (strncmp(err->message, start, length) != 0) return;
    dlxi_copy_axes(view->shape, view->strides, buffer->shape, buffer->byte_strides, view->ndim);
    text = dlxi_text_in(start, sizeof start);
    dlxi_append_short_view(&text, view, "byte ");
    dlxi_report(err, NULL, "%s%s", start, err->message + length);
}

DLX_API dlx_status dlx_wrap_buffer(dlx_tensor *out, const dlx_buffer *buffer, dlx_owner owner,
                                   const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(buffer, err);
    if (needs == NULL) needs = &dlxi_no_needs;
    dlx_view view;
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_fill_view(&view, buffer->data, buffer->dtype, buffer->ndim, buffer->shape,
                           buffer->byte_strides, err));
    if (buffer->device.type != 0) view.device = buffer->device;
    view.flags = buffer->flags & ~DLX_FLAG_IS_COPIED;

    dlxi_result result;
    uint32_t repairs = 0;
    dlx_status status = dlxi_read_buffer(&view, &repairs, buffer, err);
    if (status == DLX_OK)
        status = repairs != 0 ? dlxi_repair(&result, &view, buffer, repairs, needs, env, err)
                              : dlxi_make_result(&result, &view, needs, env, err);
    if (status != DLX_OK) {
        dlxi_report_for_buffer(err, &view, buffer);
        return status;
    }
    dlxi_keep_result(out, &result, owner);
    return DLX_OK;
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

/* For any tensor. It builds the view apart, so that a failure leaves *out as it was. */
DLXI_COLD dlx_status dlxi_import_with_care(dlx_view *out, const void *dltensor, uint64_t flags,
                                           dlx_error *err) {
    dlxi_dltensor in;
    dlx_view view;
    dlxi_span span;
    memcpy(&in, dltensor, sizeof in);
    DLX_TRY(dlxi_fill_view(&view, in.data, in.dtype, in.ndim, in.shape, in.strides, err));
    view.byte_offset = in.byte_offset;
    view.device = in.device;
    view.flags = flags;
    dlxi_repair_strides(&view);
    DLX_TRY(dlxi_validate(&span, &view, err));
    dlxi_assign(out, &view);
    return DLX_OK;
}

/* Reads and validates a real DLTensor. */
static dlx_status dlxi_import(dlx_view *out, const void *dltensor, uint64_t flags, dlx_error *err) {
    dlxi_dltensor in;
    dlxi_span span;
    memcpy(&in, dltensor, sizeof in);
    if (in.shape == NULL || in.strides == NULL || !dlxi_is_plainly_valid(&span, &in))
        return dlxi_import_with_care(out, dltensor, flags, err);
    out->data = in.data;
    out->byte_offset = in.byte_offset;
    out->device = in.device;
    out->dtype = in.dtype;
    out->ndim = in.ndim;
    out->flags = flags;
    dlxi_copy_axes(out->shape, out->strides, in.shape, in.strides, in.ndim);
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
                         "read; ask its producer for that",
                         (unsigned long)version[0], (unsigned long)version[1]);
    uint64_t flags = 0;
    DLXI_READ_FIELD(&flags, src, dlxi_versioned, flags);
    DLX_TRY(dlxi_import(&out->view, (dlxi_byte *)src + offsetof(dlxi_versioned, dl_tensor), flags,
                        err));
    dlxi_set_owner(out, dlxi_known_as(DLXI_OWNER_VERSIONED, dlxi_release_versioned, src));
    out->copy_reasons = 0;
    return DLX_OK;
}

DLX_API dlx_status dlx_from_legacy(dlx_tensor *out, struct DLManagedTensor *src, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(src, err);
    DLX_TRY(dlxi_import(&out->view, src, 0, err));
    dlxi_set_owner(out, dlxi_known_as(DLXI_OWNER_LEGACY, dlxi_release_legacy, src));
    out->copy_reasons = 0;
    return DLX_OK;
}

/* ---- src/tensor/take.h ----------------------------------------------------------------------- */

/* Importing and conforming as one step, which consumes the struct whatever happens. */

/* Writes a conformed `imported` to *out. On failure its owner is not released. */
static dlx_status dlxi_take(dlx_tensor *out, const dlx_tensor *imported, const dlx_needs *needs,
                            const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    dlxi_result result;
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_make_result(&result, &imported->view, needs != NULL ? needs : &dlxi_no_needs, env,
                             err));
    dlxi_keep_result(out, &result, imported->owner);
    return DLX_OK;
}

DLX_API dlx_status dlx_take_versioned(dlx_tensor *out, struct DLManagedTensorVersioned *src,
                                      const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    dlx_tensor imported;
    dlx_status status = dlx_from_versioned(&imported, src, err);
    if (status == DLX_OK) status = dlxi_take(out, &imported, needs, env, err);
    if (status != DLX_OK) dlx_delete_versioned(src);
    return status;
}

DLX_API dlx_status dlx_take_legacy(dlx_tensor *out, struct DLManagedTensor *src,
                                   const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    dlx_tensor imported;
    dlx_status status = dlx_from_legacy(&imported, src, err);
    if (status == DLX_OK) status = dlxi_take(out, &imported, needs, env, err);
    if (status != DLX_OK) dlx_delete_legacy(src);
    return status;
}

/* ---- src/tensor/block.h ---------------------------------------------------------------------- */

/* The block of memory that holds an exported struct, and how dlx knows such a struct again. */

/* An exported struct and what its deleter needs. The shape and then the strides follow it in the
 * same allocation, of `size` bytes. The struct's manager_ctx points to `signature`. */
typedef struct dlxi_export {
    union {
        dlxi_legacy legacy;
        dlxi_versioned versioned;
    } managed;
    uint64_t signature;
    const struct dlxi_exporter *exporter;
    dlxi_known_owner held;
    dlx_allocator allocator;
    uint64_t size;
} dlxi_export;

/* Equal signatures mean that two copies of dlx agree on this block and on dlxi_shared. */
#define DLXI_SIGNATURE                                                                             \
    (UINT64_C(0xd1c5e4b700000000) | DLXI_COUNTER_KIND << 24 | DLX_VERSION_MAJOR << 16 |            \
     DLX_VERSION_MINOR << 8 | DLX_VERSION_PATCH)

/* The functions of the copy of dlx that made a block. Only that copy may free it, since another
 * library may have another malloc. */
typedef struct dlxi_exporter {
    void (*delete_versioned)(struct DLManagedTensorVersioned *self);
    void (*delete_legacy)(struct DLManagedTensor *self);
    void (*free_block)(dlxi_export *block);
} dlxi_exporter;

static void dlxi_free_block(dlxi_export *block) {
    dlxi_deallocate(block->allocator, block, (size_t)block->size, DLXI_RECORD_ALIGNMENT);
}

static void dlxi_delete_export(void *manager_ctx) {
    if (manager_ctx == NULL) return;
    dlxi_export *block =
        (dlxi_export *)(void *)((dlxi_byte *)manager_ctx - offsetof(dlxi_export, signature));
    const dlx_owner owner = block->held.owner;
    dlxi_free_block(block);
    dlxi_let_go(owner);
}

static void dlxi_versioned_deleter(struct DLManagedTensorVersioned *self) {
    void *context = NULL;
    if (self != NULL) DLXI_READ_FIELD(&context, self, dlxi_versioned, manager_ctx);
    dlxi_delete_export(context);
}

static void dlxi_legacy_deleter(struct DLManagedTensor *self) {
    void *context = NULL;
    if (self != NULL) DLXI_READ_FIELD(&context, self, dlxi_legacy, manager_ctx);
    dlxi_delete_export(context);
}

static const dlxi_exporter dlxi_this_exporter = {dlxi_versioned_deleter, dlxi_legacy_deleter,
                                                 dlxi_free_block};

/* Whether the struct at `managed`, which has these two fields, is the start of a dlxi_export.
 * Nothing behind a stranger's struct may be read. So the signature is read only if manager_ctx
 * points to it, and the shape starts where the block would end. */
DLXI_INLINE bool dlxi_is_export(const void *managed, const void *manager_ctx, const void *shape) {
    if ((uintptr_t)manager_ctx - (uintptr_t)managed != offsetof(dlxi_export, signature) ||
        (uintptr_t)shape - (uintptr_t)managed != sizeof(dlxi_export))
        return false;
    uint64_t signature = 0;
    memcpy(&signature, manager_ctx, sizeof signature);
    return signature == DLXI_SIGNATURE;
}

/* If the owner holds a struct that dlx exported, in this file or another, returns its block.
 * Otherwise NULL. A struct that has since been given another deleter is a stranger's. */
DLXI_INLINE dlxi_export *dlxi_find_export(dlxi_known_owner known) {
    dlxi_export *block = (dlxi_export *)known.owner.context;
    void *context = NULL;
    const int64_t *shape = NULL;
    if (known.kind == DLXI_OWNER_VERSIONED) {
        void (*deleter)(struct DLManagedTensorVersioned *) = NULL;
        DLXI_READ_FIELD(&context, block, dlxi_versioned, manager_ctx);
        DLXI_READ_FIELD(&shape, block, dlxi_versioned, dl_tensor.shape);
        DLXI_READ_FIELD(&deleter, block, dlxi_versioned, deleter);
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an export has an exporter */
        if (dlxi_is_export(block, context, shape) && deleter == block->exporter->delete_versioned)
            return block;
    } else if (known.kind == DLXI_OWNER_LEGACY) {
        void (*deleter)(struct DLManagedTensor *) = NULL;
        DLXI_READ_FIELD(&context, block, dlxi_legacy, manager_ctx);
        DLXI_READ_FIELD(&shape, block, dlxi_legacy, dl_tensor.shape);
        DLXI_READ_FIELD(&deleter, block, dlxi_legacy, deleter);
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an export has an exporter */
        if (dlxi_is_export(block, context, shape) && deleter == block->exporter->delete_legacy)
            return block;
    }
    return NULL;
}

/* If the owner holds a struct that dlx exported, frees that struct and returns the owner inside it.
 * Any other owner is returned as it is. */
DLXI_INLINE dlxi_known_owner dlxi_unnest(dlxi_known_owner known) {
    dlxi_export *block = dlxi_find_export(known);
    if (block == NULL) return known;
    const dlxi_known_owner inside = block->held;
    block->exporter->free_block(block);
    return inside;
}

/* ---- src/tensor/export.h --------------------------------------------------------------------- */

/* Exporting a tensor as a DLPack struct. */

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
    DLX_TRY(dlxi_validate(&span, view, err));
    if (dlxi_is_subbyte(view->dtype) && !dlxi_is_packed(view))
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has padded elements, which DLPack can describe only with flags; pack it "
                         "first; in C, conform it with `packed`");
    dlxi_write_dltensor(dltensor, view, view->shape, view->strides);
    return DLX_OK;
}

DLXI_INLINE void dlxi_fill_export(dlxi_export *block, const dlx_view *view, bool versioned) {
    int64_t *shape = (int64_t *)(void *)(block + 1);
    int64_t *strides = shape + view->ndim;
    void *managed = block;
    void *context = &block->signature;
    block->signature = DLXI_SIGNATURE;
    block->exporter = &dlxi_this_exporter;
    dlxi_copy_axes(shape, strides, view->shape, view->strides, view->ndim);
    if (versioned) {
        const uint32_t version[2] = {DLXI_DLPACK_MAJOR, DLXI_DLPACK_MINOR};
        void (*deleter)(struct DLManagedTensorVersioned *) = dlxi_versioned_deleter;
        DLXI_WRITE_FIELD(managed, dlxi_versioned, major, &version);
        DLXI_WRITE_FIELD(managed, dlxi_versioned, manager_ctx, &context);
        DLXI_WRITE_FIELD(managed, dlxi_versioned, deleter, &deleter);
        DLXI_WRITE_FIELD(managed, dlxi_versioned, flags, &view->flags);
        dlxi_write_dltensor(&block->managed.versioned.dl_tensor, view, shape, strides);
    } else {
        void (*deleter)(struct DLManagedTensor *) = dlxi_legacy_deleter;
        DLXI_WRITE_FIELD(managed, dlxi_legacy, manager_ctx, &context);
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
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_make_result(&result, &tensor->view, needs, env, err));
    const size_t size = sizeof(dlxi_export) + 2 * sizeof(int64_t) * (size_t)result.view->ndim;
    dlxi_export *block = (dlxi_export *)dlxi_allocate(&env->allocator, size, DLXI_RECORD_ALIGNMENT);
    if (block == NULL) {
        dlxi_let_go(result.owner);
        dlxi_report_no_memory(err, &tensor->view, "is exported as a DLPack struct, which takes",
                              size);
        return DLX_ERROR_NO_MEMORY;
    }
    dlxi_fill_export(block, result.view, versioned);
    block->allocator = env->allocator;
    block->size = size;
    tensor->copy_reasons |= result.plan.copy_reasons;
    const bool copied = result.plan.copy_reasons != 0;
    block->held = copied ? dlxi_identify(result.owner) : dlxi_unnest(dlxi_owner_of(tensor));
    const dlx_owner source = dlxi_take_owner(tensor);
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
    if (!out->padded) out->packed = true;
    if (out->packed) return DLX_OK;
    dlx_dtype dtype;
    DLX_TRY(dlxi_check_needs(out, err));
    DLX_TRY(dlxi_needed_dtype(&dtype, view, out, err));
    if (!dlxi_is_subbyte(dtype)) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                     "is needed padded, which DLPack before 1.0 cannot describe; ask for a later "
                     "version; in C, use dlx_to_versioned");
}

DLX_API dlx_status dlx_to_versioned(struct DLManagedTensorVersioned **out, dlx_tensor *tensor,
                                    const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(tensor, err);
    void *block = NULL;
    dlx_owner to_release;
    if (needs == NULL) needs = &dlxi_no_needs;
    DLX_TRY(dlxi_export_tensor(&block, &to_release, tensor, needs, true, env, err));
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
    DLX_TRY(dlxi_legacy_needs(&implied, needs, &tensor->view, err));
    DLX_TRY(dlxi_export_tensor(&block, &to_release, tensor, &implied, false, env, err));
    *out = (struct DLManagedTensor *)block;
    dlxi_let_go(to_release);
    return DLX_OK;
}

DLX_API dlx_status dlx_legacy_to_versioned(struct DLManagedTensorVersioned **out,
                                           struct DLManagedTensor *src, const dlx_needs *needs,
                                           const dlx_env *env, dlx_error *err) {
    dlx_tensor tensor;
    DLX_TRY(dlx_from_legacy(&tensor, src, err));
    return dlx_to_versioned(out, &tensor, needs, env, err);
}

DLX_API dlx_status dlx_versioned_to_legacy(struct DLManagedTensor **out,
                                           struct DLManagedTensorVersioned *src,
                                           const dlx_needs *needs, const dlx_env *env,
                                           dlx_error *err) {
    dlx_tensor tensor;
    DLX_TRY(dlx_from_versioned(&tensor, src, err));
    return dlx_to_legacy(out, &tensor, needs, env, err);
}

/* ---- src/tensor/share.h ---------------------------------------------------------------------- */

/* Several tensors on one memory. */

/* Whether several tensors can have this owner: it counts them, or the memory is only borrowed. */
DLXI_INLINE bool dlxi_is_shareable(dlxi_known_owner known) {
    return known.kind == DLXI_OWNER_SHARED || known.owner.release == NULL;
}

/* Gives the tensor a shareable owner. If it was imported from one of dlx's own exports, that is
 * taken apart, and a record inside it is used again. So a loop of import, share and export builds
 * no chain. */
static dlx_status dlxi_count_owner(dlx_tensor *tensor, const dlx_env *env, dlx_error *err) {
    const dlxi_known_owner known = dlxi_owner_of(tensor);
    const dlxi_export *block = dlxi_find_export(known);
    if (block != NULL && dlxi_is_shareable(block->held)) {
        dlxi_set_owner(tensor, dlxi_unnest(known));
        return DLX_OK;
    }
    dlxi_shared *shared =
        (dlxi_shared *)dlxi_allocate(&env->allocator, sizeof *shared, DLXI_RECORD_ALIGNMENT);
    if (shared == NULL) {
        dlxi_report_no_memory(err, &tensor->view, "is shared through a record, which takes",
                              sizeof *shared);
        return DLX_ERROR_NO_MEMORY;
    }
    shared->sharers = 1;
    shared->owner = dlxi_unnest(known).owner;
    shared->allocator = env->allocator;
    dlxi_set_owner(tensor, dlxi_known_as(DLXI_OWNER_SHARED, dlxi_release_shared, shared));
    return DLX_OK;
}

DLX_API dlx_status dlx_make_shareable(dlx_tensor *tensor, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(tensor, err);
    dlxi_span span;
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlxi_validate(&span, &tensor->view, err));
    /* Other threads may be sharing this tensor already, so write only what has to change. */
    if (!dlxi_is_shareable(dlxi_owner_of(tensor))) DLX_TRY(dlxi_count_owner(tensor, env, err));
    if ((tensor->view.flags & DLX_FLAG_IS_COPIED) != 0) tensor->view.flags &= ~DLX_FLAG_IS_COPIED;
    return DLX_OK;
}

DLX_API dlx_status dlx_share(dlx_tensor *out, dlx_tensor *tensor, const dlx_env *env,
                             dlx_error *err) {
    DLXI_REQUIRE(out, err);
    if (out == tensor)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, &tensor->view,
                         "cannot be shared with itself; in C, give another dlx_tensor as `out`");
    DLX_TRY(dlx_make_shareable(tensor, env, err));
    const dlxi_known_owner known = dlxi_owner_of(tensor);
    if (known.owner.release != NULL) dlxi_count_up(&((dlxi_shared *)known.owner.context)->sharers);
    dlxi_assign(&out->view, &tensor->view);
    dlxi_set_owner(out, known);
    out->copy_reasons = tensor->copy_reasons;
    return DLX_OK;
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
    if (!versioned) DLX_TRY(dlxi_legacy_needs(&merged, &merged, &tensor->view, err));
    dlx_owner to_release;
    DLX_TRY(dlxi_export_tensor(&out->pointer, &to_release, tensor, &merged, versioned, env, err));
    out->name = versioned ? DLXI_VERSIONED_CAPSULE : DLXI_LEGACY_CAPSULE;
    dlxi_let_go(to_release);
    return DLX_OK;
}

DLX_API dlx_status dlx_from_capsule(dlx_tensor *out, const char **used_name, void *pointer,
                                    const char *name, dlx_error *err) {
    const char *used = NULL;
    if (name == NULL) name = "";
    if (dlxi_is_named(name, DLXI_VERSIONED_CAPSULE)) {
        DLX_TRY(dlx_from_versioned(out, (struct DLManagedTensorVersioned *)pointer, err));
        used = DLXI_USED_PREFIX DLXI_VERSIONED_CAPSULE;
    } else if (dlxi_is_named(name, DLXI_LEGACY_CAPSULE)) {
        DLX_TRY(dlx_from_legacy(out, (struct DLManagedTensor *)pointer, err));
        used = DLXI_USED_PREFIX DLXI_LEGACY_CAPSULE;
    } else if (dlxi_is_named(name, DLXI_USED_PREFIX DLXI_VERSIONED_CAPSULE) ||
               dlxi_is_named(name, DLXI_USED_PREFIX DLXI_LEGACY_CAPSULE)) {
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "the capsule is named \"%s\": it was already consumed; ask its producer "
                         "for a new one",
                         name);
    } else {
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "the capsule is named \"%.*s\", so it holds no DLPack tensor; expected "
                         "\"" DLXI_VERSIONED_CAPSULE "\" or \"" DLXI_LEGACY_CAPSULE "\"",
                         dlxi_whole_characters(name, 64), name);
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

#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__))
#pragma GCC diagnostic pop
#endif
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
