/* Generated from src/ by tools/join.py: edit the sources, not this file. */
/* dlx_cuda.h: dlx.h for tensors on NVIDIA GPUs. C99 or C++11 and -lcudart; nvcc is not needed.
 * MIT licence: see the end of this file.
 *
 * In one source file:   #define DLX_IMPLEMENTATION
 *                       #include "dlx_cuda.h"      (which includes dlx.h, and implements it too)
 *
 * Make your stream wait for the producer's, then conform. In this example, one kernel on your
 * stream makes a column-major table row-major. If it is row-major already, nothing is copied.
 *
 *     dlx_needs needs = DLX_ZERO;
 *     dlx_cuda_env env = DLX_ZERO;
 *     dlx_owner source;
 *     needs.layout = DLX_LAYOUT_ROW_MAJOR;
 *     env.stream = my_stream;
 *     if (dlx_cuda_wait(my_stream, producer_stream, tensor.view.device.id, &err) ||
 *         dlx_cuda_conform(&tensor, &needs, &env, &source, &err))
 *         return fail(err.message);                    // `tensor` is unchanged, and still yours
 *     // ... queue work on my_stream that uses dlx_data(&tensor.view) ...
 *     if (source.release) source.release(source.context);   // waits for the copy, frees the source
 *
 * The rules of dlx.h apply, and so do these
 *   1. Work is queued on env->stream. dlx keeps no stream after the call, and restores the current
 *      device.
 *   2. A CUDA failure is DLX_ERROR_DEVICE, and the message has CUDA's name for it. Nothing leaks,
 *      and the source is untouched. dlx never calls cudaGetLastError.
 *   3. While a stream captures a graph, a call that would allocate, wait or load the kernels fails
 *      with DLX_ERROR_UNSUPPORTED, and the capture stays valid. Call dlx_cuda_init beforehand.
 *   4. The kernels are embedded as PTX, which the driver compiles on first use. They need CUDA 12.
 *      With CUDA 11, waits and plain copies work, and the rest is DLX_ERROR_UNSUPPORTED.
 *   5. An owner made here calls CUDA when it is released, so never release it in a stream callback.
 *   6. This header and dlx.h share private code, so they must have the same version. If they do
 *      not, compiling stops with an #error.
 *
 * The switches of dlx.h apply, and there is one more
 *   DLX_CUDA_IMPLEMENTATION   implements this header but not dlx.h. Another file of the same module
 *                             must define DLX_IMPLEMENTATION and include only dlx.h. It cannot be
 *                             combined with DLX_STATIC, which hides that file's functions.
 */
#include "dlx.h"

#if DLX_VERSION_MAJOR != 0 || DLX_VERSION_MINOR != 2 || DLX_VERSION_PATCH != 0
#error "dlx_cuda.h 0.2.0 needs dlx.h 0.2.0: copy both from the same release"
#else

#ifndef DLX_CUDA_INTERFACE_INCLUDED
#define DLX_CUDA_INTERFACE_INCLUDED

/* ---- src/api/cuda.h -------------------------------------------------------------------------- */

#include <cuda_runtime_api.h>

/* ---- CUDA streams and allocators */

/* Your own allocator for results in GPU, pinned and managed memory. Set both functions or neither.
 * Both are called with the result's GPU as the current device, and `context` must outlive every
 * result.
 *
 * `allocate` returns `size` bytes on `device`, aligned to `alignment`, that work queued next on
 * `stream` may use. It returns NULL on failure, and is never asked for 0 bytes.
 *
 * `deallocate` is called on the thread that releases the result, after dlx's own copy into that
 * memory has finished. It is given no stream, because the stream may have been destroyed by
 * then. */
typedef struct dlx_cuda_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment, dlx_device device,
                      cudaStream_t stream);
    void (*deallocate)(void *context, void *memory, size_t size, dlx_device device);
    void *context;
} dlx_cuda_allocator;

/* The stream and the allocators for one call. It need not outlive the call. A zeroed struct, or a
 * NULL pointer to it, means the legacy default stream, CUDA's own allocators and malloc.
 *
 * All work is queued on `stream`. NULL means the legacy default stream, whatever the compiler's
 * flags. The stream must belong to the destination's GPU; if the destination is not on a GPU, to
 * the source's GPU; and if neither is, to the current device.
 *
 * `allocator` is used only for results. Scratch memory on a GPU comes from cudaMallocAsync, or from
 * cudaMalloc on a GPU that has no memory pools. */
typedef struct dlx_cuda_env {
    cudaStream_t stream;
    dlx_cuda_allocator allocator;
    dlx_env host; /* for results on the CPU, staging buffers and the owners' records */
} dlx_cuda_env;

#ifdef __cplusplus
extern "C" {
#endif

/* ---- CUDA functions */

/* Loads the kernels onto GPU `device_id`, which otherwise happens on first use. Call it before a
 * graph capture, and before you time a copy. It may be called again, and from any thread. The
 * kernels stay loaded until the process ends.
 *
 * Fails with DLX_ERROR_ARGUMENT if `device_id` is negative, DLX_ERROR_UNSUPPORTED if built with
 * CUDA 11, DLX_ERROR_NO_MEMORY if malloc fails, and DLX_ERROR_DEVICE if CUDA fails or there is no
 * such GPU. */
DLX_API dlx_status dlx_cuda_init(int32_t device_id, dlx_error *err);

/* Converts the `stream=` argument of the array API's __dlpack__ to a stream. It makes no CUDA call,
 * and the stream stays its creator's.
 *
 * 1 is the legacy default stream; pass 1 for None. 2 is the per-thread default stream. -1 means "do
 * not synchronise", and the result is then valid only as the `consumer` of dlx_cuda_wait. A number
 * from 4096 up is the address of a stream.
 *
 * Fails with DLX_ERROR_ARGUMENT if `out` is NULL, and for any other number. That includes 0, which
 * could mean either default stream. */
DLX_API dlx_status dlx_cuda_parse_stream(cudaStream_t *out, int64_t number, dlx_error *err);

/* Makes work that is queued on `consumer` after this call wait for the work that was queued on
 * `producer` before it. The host does not block, and dlx keeps neither stream.
 *
 * `producer` must belong to GPU `device_id`. `consumer` may belong to any GPU; if it is a default
 * stream, it is taken to be that of GPU `device_id`. NULL means the legacy default stream. If
 * `consumer` is -1, the call does nothing. If `producer` is capturing a graph, `consumer` joins
 * that capture.
 *
 * Fails with DLX_ERROR_ARGUMENT if `producer` is -1 or `device_id` is negative, and with
 * DLX_ERROR_DEVICE if CUDA fails. Fails with DLX_ERROR_UNSUPPORTED if the wait would invalidate a
 * graph capture: `consumer` is capturing and `producer` is not in the same capture, or `producer`
 * is capturing and `consumer` is the legacy default stream. */
DLX_API dlx_status dlx_cuda_wait(cudaStream_t consumer, cudaStream_t producer, int32_t device_id,
                                 dlx_error *err);

/* Copies the elements of `src` into those of `dst`, as dlx_copy does, where each view may be in
 * CPU, pinned, managed or GPU memory.
 *
 * The copy is queued on env->stream, and may still be running when the call returns. No ownership
 * moves, so keep the memory of both views alive until the stream has finished the copy. If `dst` is
 * on DLX_DEVICE_CPU, the copy is complete on return.
 *
 * Fails as dlx_copy does for a NULL or malformed view, unequal shapes or dtypes, and a destination
 * that is read-only or has a zero stride. Fails with DLX_ERROR_ARGUMENT if env->stream is -1, an
 * allocator has only one of its functions, or a GPU's id is negative. Fails with
 * DLX_ERROR_NO_MEMORY if host memory cannot be allocated.
 *
 * Fails with DLX_ERROR_UNSUPPORTED if a GPU would have to move sub-byte elements within their
 * bytes, if env->stream is capturing a graph and the copy cannot be captured, or if the copy needs
 * a kernel and the header was built with CUDA 11.
 *
 * Fails with DLX_ERROR_DEVICE if a view is on any other kind of device, or if CUDA fails, which
 * includes running out of GPU memory. After a failure of CUDA, the elements of `dst` are
 * unspecified. Every other failure leaves them unchanged. */
DLX_API dlx_status dlx_cuda_copy(const dlx_view *dst, const dlx_view *src, const dlx_cuda_env *env,
                                 dlx_error *err);

/* Makes `tensor` meet `needs`, as dlx_conform does, where the tensor and needs->device may each be
 * CPU, pinned, managed or GPU memory. Work that is queued on env->stream after this call may use
 * the result.
 *
 * After a copy, `tensor` owns the new memory. Releasing it waits for dlx's copy, but not for your
 * own later work. The copy is on needs->device. If that is not set, a tensor on a GPU is copied on
 * that GPU, and one in pinned or managed memory is copied by the CPU to cpu:0. An empty copy that
 * involves a GPU has NULL data.
 *
 * `source` decides who releases the memory that was copied from. If it is NULL, the call waits for
 * the copy and then releases that memory. Otherwise the call may return while the copy is still
 * queued, and sets *source to an owner that you must release: its release waits for the copy, and
 * then releases the old memory. Borrowed memory gets such an owner too, so that you know when you
 * may free it. If no copy is left running, *source is zeroed. The call always waits for a scan of
 * bools, and for a result on DLX_DEVICE_CPU.
 *
 * Both owners call CUDA when they are released. Release them on any thread, but never in a stream
 * callback.
 *
 * The export functions cannot copy on a GPU, so conform first and export with NULL needs. For a
 * legacy struct, conform with `writable` and `packed`, and add `trust_no_writes` if read-only
 * memory should pass without a copy.
 *
 * Fails as dlx_plan_conform does if the needs are invalid or cannot be met, and as dlx_cuda_copy
 * does for the tensor, the env and the copy. Also fails with DLX_ERROR_COPY_NEEDED if a scan finds
 * a byte above 1 under DLX_COPY_NEVER; with DLX_ERROR_NO_MEMORY if env->allocator returns NULL;
 * with DLX_ERROR_ARGUMENT if it returns misaligned memory; and with DLX_ERROR_UNSUPPORTED if
 * env->stream is capturing a graph and the call would have to copy, scan or wait. After any
 * failure, `tensor` is unchanged and still yours, and *source is not written. */
DLX_API dlx_status dlx_cuda_conform(dlx_tensor *tensor, const dlx_needs *needs,
                                    const dlx_cuda_env *env, dlx_owner *source, dlx_error *err);

#ifdef __cplusplus
}
#endif

#endif /* DLX_CUDA_INTERFACE_INCLUDED */

#if defined(DLX_CUDA_IMPLEMENTATION) && defined(DLX_STATIC) && !defined(DLX_IMPLEMENTATION)
#error "with DLX_STATIC, one file must implement both headers: define DLX_IMPLEMENTATION"
#elif (defined(DLX_IMPLEMENTATION) || defined(DLX_CUDA_IMPLEMENTATION)) &&                         \
    !defined(DLXI_CUDA_IMPLEMENTATION_INCLUDED)
#define DLXI_CUDA_IMPLEMENTATION_INCLUDED
/* The parts that dlx.h has too. They define no public function. This header does not use all of
 * their inline functions, which clang reports if the header itself is the file being compiled. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-function"
#pragma clang diagnostic ignored "-Wunused-const-variable"
#endif

/* ---- src/base/compiler.h --------------------------------------------------------------------- */

#ifndef DLXI_BASE_COMPILER_H
#define DLXI_BASE_COMPILER_H
/* What compilers spell differently, and assertions. */

/* DLXI_COLD is for a function that is rarely called. Compilers make it small instead of fast, and
 * gcc does the same to what only it calls, and to what always calls it. That could be the user's
 * own code, so no public function may always call a cold one. */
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

/* Makes one function small instead of fast, where its time does not count beside the rest of a
 * call. Before gcc 12, this attribute would also reset the function's other options. */
#if defined(__clang__) && defined(__OPTIMIZE__)
#define DLXI_COMPACT __attribute__((minsize))
#elif defined(__GNUC__) && __GNUC__ >= 12 && defined(__OPTIMIZE__) && !defined(__CUDACC__)
#define DLXI_COMPACT __attribute__((optimize("Os")))
#else
#define DLXI_COMPACT
#endif

/* For a loop over the axes of a view. There are usually so few that clang's vectorised and unrolled
 * versions only add to the time. */
#ifdef __clang__
#define DLXI_FEW_STEPS _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")
#else
#define DLXI_FEW_STEPS
#endif

/* For a function that some builds never call. DLXI_OUTLINE is for one that has many callers and is
 * in no hot loop, so that inlining it would only make the build slower and larger. */
#if DLXI_GNU
#define DLXI_MAYBE_UNUSED static __attribute__((unused))
#define DLXI_OUTLINE static __attribute__((unused, noinline))
#else
#define DLXI_MAYBE_UNUSED static inline
#define DLXI_OUTLINE static inline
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

/* value * factor, or `otherwise` if that overflows. */
DLXI_OUTLINE int64_t dlxi_product_or(int64_t value, int64_t factor, int64_t otherwise) {
    uint64_t product = 0;
    return dlxi_multiply(&product, dlxi_magnitude(value), dlxi_magnitude(factor)) ? value * factor
                                                                                  : otherwise;
}

DLXI_INLINE int64_t dlxi_min(int64_t a, int64_t b) { return a < b ? a : b; }
DLXI_INLINE int64_t dlxi_max(int64_t a, int64_t b) { return a > b ? a : b; }

/* whole / part, for numbers that are not negative. On many CPUs a division of 32 bits is several
 * times as fast as one of 64, and planning a copy takes a dozen. */
DLXI_OUTLINE int64_t dlxi_divide(int64_t whole, int64_t part) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it cannot see that a quotient is above 0 */
    return (whole | part) >> 32 == 0 ? (uint32_t)whole / (uint32_t)part : whole / part;
}

/* whole / part, rounded up. */
DLXI_INLINE int64_t dlxi_divide_up(int64_t whole, int64_t part) {
    return dlxi_divide(whole + part - 1, part);
}

/* The greatest common divisor. That of 0 and n is n. */
DLXI_OUTLINE uint64_t dlxi_gcd(uint64_t a, uint64_t b) {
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
DLXI_OUTLINE bool dlxi_same_values(dlx_dtype a, dlx_dtype b) {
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

DLXI_COMPACT static void dlxi_append_dtype(dlxi_text *text, dlx_dtype dtype) {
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
        dlxi_append_short_view(&text, view, "");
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
    static const dlx_env zero = {{NULL, NULL, NULL}, {NULL, NULL, 0}, false};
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
DLXI_COMPACT static void *dlxi_malloc_aligned(size_t size, size_t alignment) {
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

/* The record starts at a multiple of this, so it never straddles the end of a huge page. It thus
 * lies outside the pages that are asked to be huge, and writing it does not make 2 MiB resident. */
#define DLXI_STORAGE_ALIGNMENT 64
DLXI_STATIC_ASSERT(storage_record_is_short, sizeof(dlxi_storage) < DLXI_STORAGE_ALIGNMENT);

/* Returns `bytes` new bytes, and sets *owner to an owner that frees them. NULL on failure. */
DLXI_COMPACT static void *dlxi_new_storage(dlx_owner *owner, uint64_t bytes, size_t alignment,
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
DLXI_OUTLINE bool dlxi_is_packed(const dlx_view *view) {
    return dlxi_is_subbyte(view->dtype) && (view->flags & DLX_FLAG_SUBBYTE_PADDED) == 0;
}

/* The bits that a stride of 1 stands for: 4 for packed int4, and 8 for padded int4. */
DLXI_OUTLINE uint32_t dlxi_stride_bits(const dlx_view *view) {
    return dlxi_is_packed(view) ? dlxi_element_bits(view->dtype)
                                : 8 * dlxi_element_bytes(view->dtype);
}

/* Sets *bytes to the size of `count` elements without gaps. Returns false above INT64_MAX. */
DLXI_COMPACT DLXI_OUTLINE bool dlxi_dense_bytes(uint64_t *bytes, const dlx_view *view,
                                                uint64_t count) {
    if (!dlxi_is_packed(view)) return dlxi_multiply(bytes, count, dlxi_element_bytes(view->dtype));
    const uint32_t bits = dlxi_element_bits(view->dtype);
    const bool fits = dlxi_multiply(bytes, count / 8, bits);
    *bytes += (count % 8 * bits + 7) / 8;
    return fits && *bytes <= INT64_MAX;
}

/* The address of the first element, as an integer. A handle counts as address 0, so its alignment
 * depends on byte_offset alone. */
DLXI_OUTLINE uint64_t dlxi_start(const dlx_view *view) {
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
DLXI_OUTLINE void dlxi_assign(dlx_view *to, const dlx_view *from) {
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
DLXI_COMPACT DLXI_OUTLINE dlx_status dlxi_check_shape(uint64_t *count, const dlx_view *view,
                                                      dlx_error *err) {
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
    int64_t stride = 0;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        if (view->shape[axis] == 1 || dlxi_magnitude(view->strides[axis]) <= dlxi_magnitude(stride))
            continue;
        largest = axis;
        stride = view->strides[axis];
    }
    dlxi_report(err, view, "has strides[%d] %lld, with which its address range overflows",
                (int)largest, (long long)stride);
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
    const uintptr_t data = (uintptr_t)tensor->data;
    span->count = count;
    span->behind = (reach - forward) / 2 * size;
    span->ahead = (reach + 1) * size - span->behind;
    return all >> 31 == 0 && span->behind < data && (reach + 1) * size <= PTRDIFF_MAX &&
           tensor->byte_offset + span->ahead <= UINTPTR_MAX - data;
}

/* Validates a view whose elements will not be touched, so its data may be NULL. */
DLXI_COMPACT DLXI_NOINLINE dlx_status dlxi_validate_metadata(dlxi_span *span, const dlx_view *view,
                                                             dlx_error *err) {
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

static dlx_status dlxi_validate(dlxi_span *span, const dlx_view *view, dlx_error *err) {
    DLXI_REQUIRE(view, err);
    const dlxi_dltensor fields = {view->data,  view->device,  view->ndim,       view->dtype,
                                  view->shape, view->strides, view->byte_offset};
    if (dlxi_is_plainly_valid(span, &fields)) return DLX_OK;
    DLXI_TRY(dlxi_validate_metadata(span, view, err));
    if (view->data == NULL && span->count > 0)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, view, "has data NULL, but %llu elements",
                         (unsigned long long)span->count);
    return DLX_OK;
}
#endif /* DLXI_VIEW_VALIDATE_H */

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
DLXI_COMPACT DLXI_OUTLINE uint64_t dlxi_add_to_footprint(dlxi_footprint *footprint,
                                                         const dlx_view *view) {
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
DLXI_COMPACT static void dlxi_move_steps(dlxi_footprint_axis *into, dlxi_footprint_axis *from) {
    const uint64_t common = dlxi_gcd(from->stride, into->stride);
    const uint64_t given = into->stride / common;  /* so many steps of `from` ... */
    const uint64_t gained = from->stride / common; /* ... go as far as so many of `into` */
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
DLXI_COMPACT DLXI_OUTLINE void dlxi_simplify_footprint(dlxi_footprint *footprint) {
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
DLXI_OUTLINE int64_t dlxi_steps(const dlxi_loop *loops, int depth) {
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

DLXI_OUTLINE dlxi_loop dlxi_remove_loop(dlxi_nest *nest, int index) {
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
        if (loop.count == 1) continue;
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

/* The same, for callers to which its time does not matter. */
DLXI_COMPACT DLXI_OUTLINE void dlxi_simplify(dlxi_nest *nest) { dlxi_simplify_nest(nest); }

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
DLXI_COMPACT static void dlxi_build_scan_nest(dlxi_nest *nest, const dlx_view *view) {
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
    DLXI_TRY(dlxi_check_shapes(dst, src, err));
    if (dlxi_same_values(dst->dtype, src->dtype) && dst->dtype.lanes == src->dtype.lanes)
        return dlxi_check_destination(dst, empty, err);
    dlxi_report_cannot_copy(err, dst, src,
                            "the dtypes differ; cast it with dlx_convert, or use dlx_bitcast");
    return DLX_ERROR_UNSUPPORTED;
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

#ifdef __clang__
#pragma clang diagnostic pop
#endif

/* ---- src/cuda/kernels/arguments.h ------------------------------------------------------------ */

/* The arguments that the host passes to the kernels. kernels.cu includes this file too. Addresses
 * and strides are in bytes. Each field is naturally aligned, so the host compiler and the GPU
 * compiler lay the structs out alike. */

#include <stdint.h>

enum {
    DLXI_CUDA_THREADS = 256, /* in every block */
    DLXI_CUDA_VECTOR = 16,   /* the bytes in the widest access */
    DLXI_CUDA_ITEMS = 4,     /* the loads that a thread has in flight at once */
    DLXI_CUDA_MAX_LOOPS = 30 /* a launch has under 2^31 steps, and a loop at least 2 */
};

enum {
    DLXI_CUDA_MOVE,
    DLXI_CUDA_NORMALIZE, /* each byte becomes 0 or 1 */
    DLXI_CUDA_SCAN       /* stores only values with a byte above 1; strided kernels only */
};

/* Division by `value` as a multiplication. For n below 2^31, n / value is ((the high 32 bits of n *
 * magic) + n) >> shift. */
typedef struct dlxi_cuda_divisor {
    uint32_t value, magic, shift, unused;
} dlxi_cuda_divisor;

/* A dlxi_loop whose count is ready to be divided by. */
typedef struct dlxi_cuda_loop {
    int64_t dst_stride, src_stride;
    dlxi_cuda_divisor count;
} dlxi_cuda_loop;

/* The strided kernels take any nest. Each thread finds the addresses of its elements by dividing
 * their numbers by the loops' counts. */
typedef struct dlxi_cuda_strided {
    uint32_t count;   /* of stores */
    uint32_t reverse; /* if not 0: reverse the elements, of this size, in each vector */
    int64_t step;     /* the bytes between the loads that make up one store */
} dlxi_cuda_strided;

/* The transpose kernels see a batch of matrices. A row is contiguous in the source, and a column is
 * contiguous in the destination. Each block moves one tile through shared memory.
 *
 * The loops below `column_loops` give the row number, those from there to below `batch_loops` give
 * the column number, and the rest give the matrix. */
typedef struct dlxi_cuda_transpose {
    uint32_t rows, columns;
    uint32_t column_loops, batch_loops;
    dlxi_cuda_divisor tiles_down, tiles_across;
} dlxi_cuda_transpose;

/* A tile holds 16 KiB, and is at least 128 bytes long in both directions. */
#define DLXI_CUDA_TILE_COLUMNS(size) ((size) == 1 ? 128U : (size) <= 4 ? 64U : 32U)
#define DLXI_CUDA_TILE_ROWS(size) (16384U / (size) / DLXI_CUDA_TILE_COLUMNS(size))

enum { DLXI_CUDA_BOX_ITEMS = 8, DLXI_CUDA_BOX_BYTES = 36 * 1024, DLXI_CUDA_SWIZZLE = 124 };

/* One of a box's three loops. */
typedef struct dlxi_cuda_box_loop {
    int64_t dst_stride, src_stride;
    uint32_t count, length;  /* its steps in the whole copy, and in one full box */
    int32_t shared;          /* the stride in shared memory */
    uint32_t in_run;         /* |src_stride| if it steps within a run, or else 0 */
    dlxi_cuda_divisor boxes; /* how many boxes cover the loop */
} dlxi_cuda_box_loop;

/* The box kernel. Each block moves one box through shared memory. A box is a piece of three loops,
 * named group, along and across.
 *
 * In the source, a box is a set of evenly spaced runs, where a run is contiguous bytes. In the
 * destination, it is a set of lines. A line is some steps of `along`, each with all the steps of
 * `group` inside it. `across` steps from one line to the next.
 *
 * For example, take a column-major float32[100000,3] copied to a row-major one. `group` is the 3
 * columns and `along` is the rows. A box reads 3 runs, one from each column, and writes one
 * line. */
typedef struct dlxi_cuda_box {
    dlxi_cuda_box_loop group, along, across;
    uint32_t size, store; /* the bytes in an element (at most 8), and in a store */
    int64_t run_stride;   /* from one run to the next, in the source */
    uint32_t run_pitch;   /* the same in shared memory; equal modulo 16, to keep vectors aligned */
    uint32_t swizzle;     /* 0 or DLXI_CUDA_SWIZZLE */
    /* For the stores, the threads form `height` rows of `width` threads, and each row writes one
     * line. After each store a thread moves `step` elements along its line. If a row is wide enough
     * for a whole line, `steps_across` is set, and a thread moves on by `step` lines instead.
     * `shared_step` and `dst_step` are that move in bytes. */
    dlxi_cuda_divisor width;
    uint32_t height, steps_across, step;
    int32_t shared_step;
    uint64_t dst_step;
    dlxi_cuda_divisor slots;  /* the most vectors that a run can touch */
    dlxi_cuda_divisor groups; /* group.count */
} dlxi_cuda_box;

typedef struct dlxi_cuda_arguments {
    uint64_t dst, src;
    uint32_t mode, depth;
    dlxi_cuda_strided strided; /* a kernel reads only one of these three */
    dlxi_cuda_transpose transpose;
    dlxi_cuda_box box;
    dlxi_cuda_loop loops[DLXI_CUDA_MAX_LOOPS]; /* innermost first */
} dlxi_cuda_arguments;

/* ---- src/cuda/plan/loops.h ------------------------------------------------------------------- */

/* What planning for a GPU needs to know about a nest: its alignment and its address ranges. */

/* The OR of the start address and the strides of the loops from `first` on. If the result is a
 * multiple of a power of two, so is every address that those loops reach. */
static uint64_t dlxi_cuda_dst_bits(const dlxi_nest *nest, int first) {
    uint64_t bits = nest->dst;
    for (int at = first; at < nest->depth; at++) bits |= (uint64_t)nest->loops[at].dst_stride;
    return bits;
}

static uint64_t dlxi_cuda_src_bits(const dlxi_nest *nest, int first) {
    uint64_t bits = nest->src;
    for (int at = first; at < nest->depth; at++) bits |= (uint64_t)nest->loops[at].src_stride;
    return bits;
}

/* Moves a loop inwards, to the index `to`. The other loops keep their order. */
static void dlxi_cuda_move_loop(dlxi_nest *nest, int to, int from) {
    const dlxi_loop loop = nest->loops[from];
    for (; from > to; from--) nest->loops[from] = nest->loops[from - 1];
    nest->loops[to] = loop;
}

/* Splits the element into the widest accesses, up to 16 bytes, that are aligned at every step: a
 * misaligned access would kill the CUDA context. For example, an element of 24 bytes at multiples
 * of 8 becomes an inner loop of 3 steps with an element of 8 bytes. */
static void dlxi_cuda_split_element(dlxi_nest *nest) {
    const uint64_t bits = dlxi_cuda_dst_bits(nest, 0) | dlxi_cuda_src_bits(nest, 0) |
                          (uint64_t)nest->size | DLXI_CUDA_VECTOR;
    const int64_t size = (int64_t)(bits & (0 - bits));
    if (size == nest->size) return;
    const dlxi_loop inner = {nest->size / size, size, size};
    nest->loops[nest->depth] = inner;
    dlxi_cuda_move_loop(nest, 0, nest->depth++);
    nest->size = size;
}

/* Makes *out a nest that visits the bytes of one side of `nest`, in the order of their addresses.
 * If those bytes have no gaps, it has no loops. */
static void dlxi_cuda_footprint(dlxi_nest *out, const dlxi_nest *nest, bool of_dst) {
    *out = *nest;
    out->dst = out->src = of_dst ? nest->dst : nest->src;
    for (int at = 0; at < out->depth; at++) {
        dlxi_loop *loop = &out->loops[at];
        loop->dst_stride = loop->src_stride = of_dst ? loop->dst_stride : loop->src_stride;
    }
    dlxi_simplify_nest(out);
}

/* The addresses that one side of a nest spans, from the lowest to the highest. */
typedef struct dlxi_cuda_range {
    uint64_t start, bytes;
    bool dense; /* it has no gaps */
} dlxi_cuda_range;

static dlxi_cuda_range dlxi_cuda_range_of(const dlxi_nest *nest, bool of_dst) {
    dlxi_nest side;
    dlxi_cuda_footprint(&side, nest, of_dst);
    dlxi_cuda_range range = {side.dst, (uint64_t)side.size, side.depth == 0};
    for (int at = 0; at < side.depth; at++)
        range.bytes += (uint64_t)(side.loops[at].count - 1) * (uint64_t)side.loops[at].dst_stride;
    return range;
}

/* ---- src/cuda/plan/launch.h ------------------------------------------------------------------ */

/* One launch of a kernel: which kernel, how many blocks, and its arguments.
 *
 * The functions that plan a launch make no CUDA call. They take a nest that has been through
 * dlxi_cuda_split_element, so its size is 1, 2, 4, 8 or 16, and that has fewer than 2^31 steps. */

/* Indices into dlxi_cuda_kernel_names. Add log2 of the element size to get a family's kernel for
 * that size. The box kernel takes every size. */
enum {
    DLXI_CUDA_STRIDED = 0,
    DLXI_CUDA_GATHER = 5,
    DLXI_CUDA_TRANSPOSE = 7,
    DLXI_CUDA_BOX = 12,
    DLXI_CUDA_KERNELS
};

static const char *const dlxi_cuda_kernel_names[DLXI_CUDA_KERNELS] = {
    "dlxi_strided_1_1", "dlxi_strided_2_2",   "dlxi_strided_4_4",
    "dlxi_strided_8_8", "dlxi_strided_16_16", "dlxi_strided_1_4",
    "dlxi_strided_2_4", "dlxi_transpose_1",   "dlxi_transpose_2",
    "dlxi_transpose_4", "dlxi_transpose_8",   "dlxi_transpose_16",
    "dlxi_box"};

typedef struct dlxi_cuda_launch {
    int kernel;
    uint32_t blocks;
    dlxi_cuda_arguments arguments;
} dlxi_cuda_launch;

/* Rounded up. */
static int dlxi_cuda_log2(int64_t value) {
    int bits = 0;
    while ((INT64_C(1) << bits) < value) bits++;
    return bits;
}

/* Granlund and Montgomery's division by multiplication; a GPU has no instruction to divide. */
static dlxi_cuda_divisor dlxi_cuda_divisor_of(int64_t value) {
    const int shift = dlxi_cuda_log2(value);
    const int64_t magic = (((INT64_C(1) << shift) - value) << 32) / value + 1;
    const dlxi_cuda_divisor divisor = {(uint32_t)value, (uint32_t)magic, (uint32_t)shift, 0};
    return divisor;
}

/* Gives the launch the nest's addresses, and its loops from `first` on. Returns how many steps
 * those loops take in all. */
static int64_t dlxi_cuda_add_loops(dlxi_cuda_launch *launch, const dlxi_nest *nest, int first) {
    dlxi_cuda_arguments *arguments = &launch->arguments;
    arguments->dst = nest->dst;
    arguments->src = nest->src;
    arguments->depth = 0;
    for (int at = first; at < nest->depth; at++) {
        const dlxi_loop *loop = &nest->loops[at];
        const dlxi_cuda_loop added = {loop->dst_stride, loop->src_stride,
                                      dlxi_cuda_divisor_of(loop->count)};
        if (loop->count > 1) arguments->loops[arguments->depth++] = added;
    }
    return dlxi_steps(nest->loops + first, nest->depth - first);
}

/* ---- src/cuda/plan/strided.h ----------------------------------------------------------------- */

/* Planning a launch of a strided kernel, which can run any nest. */

/* Whether the elements of the innermost loop can be joined into aligned stores of `store` bytes. */
static bool dlxi_cuda_can_store(const dlxi_nest *nest, int64_t store) {
    return nest->depth > 0 && nest->size < store && nest->loops[0].dst_stride == nest->size &&
           nest->loops[0].count * nest->size % store == 0 &&
           dlxi_cuda_dst_bits(nest, 1) % (uint64_t)store == 0;
}

/* Whether the innermost loop runs backwards through the source, and is whole aligned vectors on
 * both sides. */
static bool dlxi_cuda_can_reverse(const dlxi_nest *nest) {
    if (!dlxi_cuda_can_store(nest, DLXI_CUDA_VECTOR) || nest->loops[0].src_stride != -nest->size)
        return false;
    dlxi_nest ends = *nest;
    ends.src += (uint64_t)nest->size;
    return dlxi_cuda_src_bits(&ends, 1) % DLXI_CUDA_VECTOR == 0;
}

static void dlxi_cuda_choose_strided(dlxi_cuda_launch *launch, const dlxi_nest *given) {
    dlxi_nest nest = *given;
    dlxi_cuda_strided *strided = &launch->arguments.strided;
    int64_t per_store = 1;
    launch->kernel = DLXI_CUDA_STRIDED + dlxi_cuda_log2(nest.size);
    if (dlxi_cuda_can_reverse(&nest)) {
        launch->kernel = DLXI_CUDA_STRIDED + dlxi_cuda_log2(DLXI_CUDA_VECTOR);
        strided->reverse = (uint32_t)nest.size;
        per_store = DLXI_CUDA_VECTOR / nest.size;
        nest.src -= (uint64_t)(DLXI_CUDA_VECTOR - nest.size);
    } else if (launch->arguments.mode != DLXI_CUDA_SCAN && dlxi_cuda_can_store(&nest, 4)) {
        launch->kernel = DLXI_CUDA_GATHER + dlxi_cuda_log2(nest.size);
        strided->step = nest.loops[0].src_stride;
        per_store = 4 / nest.size;
    }
    if (per_store > 1) {
        dlxi_loop *inner = &nest.loops[0];
        inner->count /= per_store;
        inner->dst_stride *= per_store;
        inner->src_stride = inner->count > 1 ? inner->src_stride * per_store : 0;
    }
    const int64_t stores = dlxi_cuda_add_loops(launch, &nest, 0);
    strided->count = (uint32_t)stores;
    launch->blocks = (uint32_t)dlxi_divide_up(stores, (int64_t)DLXI_CUDA_THREADS * DLXI_CUDA_ITEMS);
}

/* ---- src/cuda/plan/transpose.h --------------------------------------------------------------- */

/* Planning a launch of a transpose kernel, which sees the nest as a batch of matrices. */

/* The rows or the columns of the matrix. The loops that number the rows are together contiguous in
 * the destination, and those that number the columns are contiguous in the source. */
typedef struct dlxi_cuda_side {
    int64_t length, tile; /* how many there are in the matrix, and in a tile */
    int end;              /* the index in the nest after this side's last loop */
} dlxi_cuda_side;

/* Lengthens `side` by a loop that continues it in memory, and returns whether it did. A side that
 * already fills its tiles well is left alone. The nest is kept in this order: the rows' loops, the
 * columns' loops, the rest. */
static bool dlxi_cuda_grow(dlxi_nest *nest, dlxi_cuda_side *side, dlxi_cuda_side *columns) {
    const bool in_source = side == columns;
    if (side->length % side->tile == 0 || side->length >= 16 * side->tile) return false;
    for (int at = columns->end; at < nest->depth; at++) {
        dlxi_loop *loop = &nest->loops[at];
        if ((in_source ? (int64_t)dlxi_magnitude(loop->src_stride) : loop->dst_stride) !=
            side->length * nest->size)
            continue;
        if (in_source && loop->src_stride < 0) dlxi_reverse_loop(nest, loop);
        side->length *= loop->count;
        dlxi_cuda_move_loop(nest, side->end++, at);
        if (!in_source) columns->end++;
        return true;
    }
    return false;
}

/* Whether every row of the source and every column of the destination is whole aligned vectors. */
static bool dlxi_cuda_in_vectors(const dlxi_nest *nest, const dlxi_cuda_side *rows,
                                 const dlxi_cuda_side *columns) {
    uint64_t bits = dlxi_cuda_dst_bits(nest, rows->end) | dlxi_cuda_src_bits(nest, columns->end) |
                    (uint64_t)((rows->length | columns->length) * nest->size);
    for (int at = 0; at < rows->end; at++) bits |= (uint64_t)nest->loops[at].src_stride;
    return bits % DLXI_CUDA_VECTOR == 0;
}

/* Returns false if the nest is not an aligned transpose, or if its tiles would be less than
 * `percent` full. */
static bool dlxi_cuda_choose_transpose(dlxi_cuda_launch *launch, const dlxi_nest *given,
                                       int64_t percent) {
    dlxi_nest nest = *given;
    const uint32_t size = (uint32_t)nest.size;
    dlxi_cuda_side rows = {1, DLXI_CUDA_TILE_ROWS(size), 0};
    dlxi_cuda_side columns = {1, DLXI_CUDA_TILE_COLUMNS(size), 0};
    if (!dlxi_cuda_grow(&nest, &rows, &columns) || !dlxi_cuda_grow(&nest, &columns, &columns))
        return false;
    /* The sides take turns, so that one does not take all the short loops. */
    for (bool grew = true; grew;) {
        grew = dlxi_cuda_grow(&nest, &rows, &columns);
        grew = dlxi_cuda_grow(&nest, &columns, &columns) || grew;
    }
    const int64_t down = dlxi_divide_up(rows.length, rows.tile);
    const int64_t across = dlxi_divide_up(columns.length, columns.tile);
    const int64_t elements = rows.length * columns.length;
    if (elements * 100 < down * rows.tile * across * columns.tile * percent ||
        !dlxi_cuda_in_vectors(&nest, &rows, &columns))
        return false;
    const dlxi_cuda_transpose transpose = {
        (uint32_t)rows.length, (uint32_t)columns.length,   (uint32_t)rows.end,
        (uint32_t)columns.end, dlxi_cuda_divisor_of(down), dlxi_cuda_divisor_of(across)};
    launch->arguments.transpose = transpose;
    launch->kernel = DLXI_CUDA_TRANSPOSE + dlxi_cuda_log2(nest.size);
    launch->blocks = (uint32_t)(dlxi_cuda_add_loops(launch, &nest, 0) / elements * down * across);
    return true;
}

/* ---- src/cuda/plan/box.h --------------------------------------------------------------------- */

/* Planning a launch of the box kernel: which three loops make the box, how long it is along each,
 * and how a block's threads are arranged. kernels/arguments.h defines box, run, line, group, along
 * and across. */

enum {
    DLXI_CUDA_BOX_SLOTS = (int)DLXI_CUDA_THREADS * DLXI_CUDA_BOX_ITEMS, /* vectors a block loads */
    DLXI_CUDA_SMALLEST_BOX = 2048, /* bytes; a smaller box costs more to locate than to copy */
    DLXI_CUDA_SECTOR = 32,         /* the unit of a GPU's memory traffic */
    DLXI_CUDA_CACHE_LINE = 128,    /* bytes */
    DLXI_CUDA_WARP = 32            /* threads in a warp, and also banks of shared memory */
};

/* The runs of one box in the source: how many, and the bytes in each. */
typedef struct dlxi_cuda_runs {
    int64_t count, bytes;
    dlxi_cuda_box_loop *loop; /* steps from one run to the next; NULL if there is only one */
} dlxi_cuda_runs;

/* Whether the innermost loop can be the group: it is short, and it and the next loop are together
 * contiguous in the destination. */
static bool dlxi_cuda_has_group(const dlxi_nest *nest) {
    const dlxi_loop *loops = nest->loops;
    return nest->depth >= 2 && loops[0].dst_stride == nest->size &&
           loops[0].count <= DLXI_CUDA_THREADS / 2 &&
           loops[1].dst_stride == loops[0].count * nest->size;
}

/* Orders the nest's loops as group, along, across and the rest. A missing group or across becomes a
 * loop of one step. Across is the remaining loop with the smallest source stride other than 0. */
static void dlxi_cuda_pick_loops(dlxi_nest *nest, bool grouped) {
    const dlxi_loop no_group = {1, 0, nest->loops[0].dst_stride};
    const dlxi_loop no_across = {1, 0, 0};
    if (!grouped) {
        nest->loops[nest->depth] = no_group;
        dlxi_cuda_move_loop(nest, 0, nest->depth++);
    }
    if (nest->depth == 2) nest->loops[nest->depth++] = no_across;
    int fastest = 2;
    for (int at = 3; at < nest->depth; at++) {
        const int64_t stride = (int64_t)dlxi_magnitude(nest->loops[at].src_stride);
        const int64_t best = (int64_t)dlxi_magnitude(nest->loops[fastest].src_stride);
        if (stride != 0 && (best == 0 || stride < best)) fastest = at;
    }
    dlxi_cuda_move_loop(nest, 2, fastest);
}

/* Sets a loop's length in the box to at most `room` steps. If the whole loop does not fit, the
 * length is rounded down by at most a quarter, so that boxes meet at the edge of a cache line or of
 * a sector where they can. */
static void dlxi_cuda_fit(dlxi_cuda_box_loop *loop, int64_t room, int64_t size) {
    int64_t unit = DLXI_CUDA_CACHE_LINE / size;
    while (unit > 1 && room % unit * 4 > room) unit /= 2;
    if (room < 1) room = unit = 1;
    loop->length = loop->count <= room ? loop->count : (uint32_t)(room - room % unit);
}

/* Shares a box of `bytes` between along and across. The loop with the smaller source stride gets
 * its length first. If that is across, it takes only enough to make the runs efficient to read,
 * which leaves the rest for long lines. */
static void dlxi_cuda_set_lengths(dlxi_cuda_box *box, int64_t bytes) {
    const int64_t size = box->size, room = bytes / size / box->group.count;
    const int64_t across = (int64_t)dlxi_magnitude(box->across.src_stride),
                  along = (int64_t)dlxi_magnitude(box->along.src_stride);
    const int64_t good_run = size == 1 ? DLXI_CUDA_CACHE_LINE : 2 * DLXI_CUDA_CACHE_LINE;
    box->across.length = 1;
    if (across != 0 && (along == 0 || across < along)) {
        const bool is_short = box->across.count <= 2 * good_run / across;
        const int64_t wanted = is_short ? box->across.count : good_run / across;
        const int64_t least = DLXI_CUDA_WARP;
        dlxi_cuda_fit(&box->across, dlxi_min(wanted > least ? wanted : least, room), size);
    }
    dlxi_cuda_fit(&box->along, room / box->across.length, size);
    if (box->along.length == box->along.count)
        dlxi_cuda_fit(&box->across, room / box->along.length, size);
}

/* Finds the runs, by joining the loops that are contiguous in the source. One other loop may step
 * from run to run. If across is a second such loop, its length is cut to 1; if another is, this
 * returns false. */
static bool dlxi_cuda_find_runs(dlxi_cuda_runs *runs, dlxi_cuda_box *box) {
    dlxi_cuda_box_loop *const loops[3] = {&box->group, &box->along, &box->across};
    runs->count = 1;
    runs->bytes = box->size;
    runs->loop = NULL;
    for (int at = 0; at < 3; at++) loops[at]->in_run = 0;
    for (int turn = 0; turn < 3 * 3; turn++) {
        dlxi_cuda_box_loop *loop = loops[turn % 3];
        if (loop->in_run != 0 || (int64_t)dlxi_magnitude(loop->src_stride) != runs->bytes) continue;
        loop->in_run = (uint32_t)runs->bytes;
        runs->bytes *= loop->length;
        if (loop->length < loop->count) break;
    }
    for (int at = 0; at < 3; at++) {
        dlxi_cuda_box_loop *loop = loops[at];
        loop->shared = loop->in_run != 0 ? (int32_t)loop->src_stride : 0;
        if (loop->in_run != 0 || loop->length == 1) continue;
        if (runs->loop == NULL) {
            runs->loop = loop;
            runs->count = loop->length;
        } else if (loop == &box->across) {
            loop->length = 1;
        } else {
            return false;
        }
    }
    return true;
}

/* Spaces the runs in shared memory so that no two share a vector, with `padding` more bytes between
 * them. Returns false if a block cannot load or hold that much. */
static bool dlxi_cuda_place_runs(dlxi_cuda_box *box, const dlxi_cuda_runs *runs, int64_t padding) {
    const int64_t vector = DLXI_CUDA_VECTOR, least = runs->bytes + vector - 1;
    const int64_t slots = dlxi_divide_up(runs->bytes + vector - box->size, vector);
    const int64_t stride = runs->loop != NULL ? runs->loop->src_stride : 0;
    const int64_t pitch = least + (int64_t)(((uint64_t)stride - (uint64_t)least) % 16) + padding;
    if (runs->count * slots > DLXI_CUDA_BOX_SLOTS ||
        runs->count * pitch + vector > DLXI_CUDA_BOX_BYTES)
        return false;
    box->slots = dlxi_cuda_divisor_of(slots);
    box->run_stride = stride;
    box->run_pitch = (uint32_t)pitch;
    if (runs->loop != NULL) runs->loop->shared = (int32_t)pitch;
    return true;
}

/* The bytes in one store. Elements of 1 or 2 bytes are stored 4 bytes at a time if every line
 * starts and ends on a multiple of 4. */
static uint32_t dlxi_cuda_box_store(const dlxi_cuda_box *box, const dlxi_nest *nest) {
    const uint64_t group = (uint64_t)box->group.count * box->size;
    const uint64_t bits =
        dlxi_cuda_dst_bits(nest, 2) | group * box->along.length | group * box->along.count;
    return box->size < 4 && box->group.dst_stride == box->size && bits % 4 == 0 ? 4 : box->size;
}

/* Sets width, height, step and steps_across. */
static void dlxi_cuda_arrange_threads(dlxi_cuda_box *box) {
    const uint32_t count = box->store / box->size, group = box->group.count;
    const uint32_t stores = group * box->along.length / count;
    uint32_t width = stores;
    box->steps_across = stores <= DLXI_CUDA_THREADS;
    if (box->steps_across) {
        box->height = DLXI_CUDA_THREADS / width;
        box->step = box->height;
    } else {
        /* The width is a multiple of `period`, so that a row of threads covers whole groups and, if
         * possible, whole sectors. */
        uint32_t period = group;
        for (uint32_t part = count; part > 1 && period % 2 == 0; part /= 2) period /= 2;
        while (period * box->store % DLXI_CUDA_SECTOR != 0 && period * 2 <= DLXI_CUDA_THREADS)
            period *= 2;
        /* Starting a line has a fixed cost for each thread. So narrow the rows until a thread makes
         * about 8 stores in each line. */
        for (width = DLXI_CUDA_THREADS, box->height = 1;
             width > DLXI_CUDA_WARP && width >= 2 * period && stores < 8 * width &&
             box->height * 2 <= box->across.length;
             width /= 2)
            box->height *= 2;
        width -= width % period;
        box->step = width * count;
    }
    box->width = dlxi_cuda_divisor_of(width);
}

/* Measures bank conflicts in the first warp's first load from shared memory. A bank serves one word
 * in a turn; this returns the turns that the busiest bank takes. */
static int dlxi_cuda_bank_turns(const dlxi_cuda_box *box, uint32_t swizzle) {
    const uint32_t count = box->store / box->size, group = box->group.count;
    uint32_t words[DLXI_CUDA_WARP];
    int turns[DLXI_CUDA_WARP] = {0}, most = 1;
    for (uint32_t thread = 0; thread < DLXI_CUDA_WARP; thread++) {
        const uint32_t line = thread / box->width.value, at = thread % box->width.value * count;
        const uint32_t offset = line * (uint32_t)box->across.shared +
                                at / group * (uint32_t)box->along.shared +
                                at % group * (uint32_t)box->group.shared;
        uint32_t first = 0; /* threads that read the same word share a turn */
        words[thread] = (offset ^ (offset / 32 & swizzle)) / 4;
        while (words[first] != words[thread]) first++;
        if (first == thread && ++turns[words[thread] % DLXI_CUDA_WARP] > most) most++;
    }
    return most;
}

/* Reduces bank conflicts. Tries each padding between the runs, first without the swizzle and then
 * with it, and stops at the first that is good enough. Otherwise it keeps the best. */
static void dlxi_cuda_spread_banks(dlxi_cuda_box *box, const dlxi_cuda_runs *runs) {
    const int good = box->store > box->size ? 2 : 4; /* a packed store takes several loads */
    const int paddings = runs->loop != NULL ? 4 : 1;
    int fewest = DLXI_CUDA_WARP + 1, best = 0;
    for (int way = 0; way < 2 * paddings && fewest > good; way++) {
        if (!dlxi_cuda_place_runs(box, runs, (int64_t)(way % paddings) * DLXI_CUDA_VECTOR))
            continue;
        const int turns = dlxi_cuda_bank_turns(box, way < paddings ? 0 : DLXI_CUDA_SWIZZLE);
        if (turns < fewest) best = way;
        if (turns < fewest) fewest = turns;
    }
    (void)dlxi_cuda_place_runs(box, runs, (int64_t)(best % paddings) * DLXI_CUDA_VECTOR);
    box->swizzle = best < paddings ? 0 : DLXI_CUDA_SWIZZLE;
}

/* Finds the largest box that a block can hold. Returns false if the box, or its runs, would be too
 * small to be efficient. */
static bool dlxi_cuda_shape_box(dlxi_cuda_box *box, dlxi_cuda_runs *runs) {
    for (int64_t bytes = (int64_t)(DLXI_CUDA_BOX_SLOTS - 2) * DLXI_CUDA_VECTOR;
         bytes >= DLXI_CUDA_SMALLEST_BOX; bytes -= bytes / 16) {
        dlxi_cuda_set_lengths(box, bytes);
        if (!dlxi_cuda_find_runs(runs, box) || runs->bytes < DLXI_CUDA_SECTOR) return false;
        if (dlxi_cuda_place_runs(box, runs, 0))
            return runs->count * runs->bytes >= DLXI_CUDA_SMALLEST_BOX;
    }
    return false;
}

/* Returns false if the nest does not suit the box kernel. `grouped` makes the innermost loop the
 * group; otherwise there is no group. */
static bool dlxi_cuda_choose_box(dlxi_cuda_launch *launch, const dlxi_nest *given, bool grouped) {
    if (given->depth == 0 || given->size > 8 || (grouped && !dlxi_cuda_has_group(given)))
        return false;
    dlxi_nest nest = *given;
    dlxi_cuda_box *box = &launch->arguments.box;
    dlxi_cuda_box_loop *const loops[3] = {&box->group, &box->along, &box->across};
    dlxi_cuda_runs runs;
    dlxi_cuda_pick_loops(&nest, grouped);
    box->size = (uint32_t)nest.size;
    for (int at = 0; at < 3; at++) {
        loops[at]->dst_stride = nest.loops[at].dst_stride;
        loops[at]->src_stride = nest.loops[at].src_stride;
        loops[at]->length = loops[at]->count = (uint32_t)nest.loops[at].count;
    }
    if (!dlxi_cuda_shape_box(box, &runs)) return false;
    box->store = dlxi_cuda_box_store(box, &nest);
    dlxi_cuda_arrange_threads(box);
    dlxi_cuda_spread_banks(box, &runs);
    const int64_t shared_step = box->steps_across
                                    ? (int64_t)box->step * box->across.shared
                                    : (int64_t)(box->step / box->group.count) * box->along.shared;
    box->shared_step = (int32_t)shared_step;
    box->dst_step =
        box->step * (uint64_t)(box->steps_across ? box->across.dst_stride : box->group.dst_stride);
    box->groups = dlxi_cuda_divisor_of(box->group.count);
    box->along.boxes = dlxi_cuda_divisor_of(dlxi_divide_up(box->along.count, box->along.length));
    box->across.boxes = dlxi_cuda_divisor_of(dlxi_divide_up(box->across.count, box->across.length));
    launch->kernel = DLXI_CUDA_BOX;
    launch->blocks = (uint32_t)dlxi_cuda_add_loops(launch, &nest, 3) * box->along.boxes.value *
                     box->across.boxes.value;
    return true;
}

/* ---- src/cuda/plan/choose.h ------------------------------------------------------------------ */

/* Choosing the kernel for a nest. */

#include <string.h>

/* Plans a launch of the first kernel that suits the nest, in the order of their expected speed.
 *
 * `verdict` is 0 for a copy. Otherwise the launch is a scan, which only reads the source, and
 * stores any value that has a byte above 1 in the 16 bytes at the address `verdict`. */
static void dlxi_cuda_choose(dlxi_cuda_launch *launch, const dlxi_nest *nest, uint64_t verdict) {
    dlxi_cuda_arguments *arguments = &launch->arguments;
    memset(launch, 0, sizeof *launch);
    if (verdict != 0) {
        arguments->mode = DLXI_CUDA_SCAN;
        dlxi_cuda_choose_strided(launch, nest);
        arguments->dst = verdict;
        for (uint32_t at = 0; at < arguments->depth; at++) arguments->loops[at].dst_stride = 0;
        return;
    }
    arguments->mode = nest->bools ? DLXI_CUDA_NORMALIZE : DLXI_CUDA_MOVE;
    const bool tiled =
        !dlxi_cuda_can_reverse(nest) &&
        (dlxi_cuda_choose_transpose(launch, nest, 80) || dlxi_cuda_choose_box(launch, nest, true) ||
         dlxi_cuda_choose_box(launch, nest, false) || dlxi_cuda_choose_transpose(launch, nest, 10));
    if (!tiled) dlxi_cuda_choose_strided(launch, nest);
}

/* ---- src/cuda/plan/route.h ------------------------------------------------------------------- */

/* Planning a copy that cannot be made directly, because its sides overlap or are in different
 * places. A place is the host or one GPU. There are up to three stages:
 *
 *   1. pack: copy the source into a dense buffer, at the source's place;
 *   2. send: move dense bytes to the destination's place;
 *   3. unpack: copy them from a buffer there into the destination. */

enum { DLXI_CUDA_HOST = -2 }; /* the host as a place; a GPU's place is its number */

typedef struct dlxi_cuda_route {
    int from, to;  /* the places of the source and the destination */
    bool pageable; /* one side is DLX_DEVICE_CPU memory */
    bool packs, unpacks;
    uint64_t bytes;  /* how many bytes are sent */
    uint64_t source; /* their address, if there is no packing */
    uint64_t target; /* where they go, if there is no unpacking */
    /* pack.dst and unpack.src are offsets into a buffer, until its address is added. */
    dlxi_nest pack, unpack;
} dlxi_cuda_route;

/* Chooses the stages. The bytes are normally sent in the destination's order of loops. A source
 * without gaps is sent as it is, with no packing, in two cases: it is on the host, where packing is
 * far slower than on a GPU; or the destination has gaps, and must be unpacked anyway. */
static void dlxi_cuda_plan_route(dlxi_cuda_route *route, const dlxi_nest *nest, dlxi_cuda_range dst,
                                 dlxi_cuda_range src, bool overlap) {
    const bool as_source = src.dense && !overlap && (route->from == DLXI_CUDA_HOST || !dst.dense);
    route->pack = route->unpack = *nest;
    route->pack.dst = route->unpack.src = as_source ? nest->src - src.start : 0;
    int64_t dense = nest->size;
    for (int at = 0; at < nest->depth; at++) {
        route->pack.loops[at].dst_stride = route->unpack.loops[at].src_stride =
            as_source ? nest->loops[at].src_stride : dense;
        dense *= nest->loops[at].count;
    }
    dlxi_simplify_nest(&route->pack);
    dlxi_simplify_nest(&route->unpack);
    route->bytes = as_source ? src.bytes : (uint64_t)dense;
    route->source = src.start;
    route->target = dst.start;
    route->packs = overlap || (!as_source && route->pack.depth > 0);
    route->unpacks = route->from == route->to || route->unpack.depth > 0;
    /* Sending cannot turn bools into 0 and 1, so they need exactly one stage that does. */
    if (nest->bools && !route->packs && !route->unpacks)
        *(route->to != DLXI_CUDA_HOST ? &route->unpacks : &route->packs) = true;
    if (route->packs) route->unpack.bools = false;
}

/* ---- src/cuda/runtime/call.h ----------------------------------------------------------------- */

/* The state of one public call: its first failure, and the CUDA state that it must restore. A
 * private function that takes a call records any failure in it, and returns false or NULL. */

#include <stdarg.h>
#include <string.h>

/* The array API's stream numbers. CUDA uses 1 and 2 for its two default streams as well. */
#define DLXI_CUDA_STREAM(number) ((cudaStream_t)(intptr_t)(number))
enum { DLXI_CUDA_NO_STREAM = -1, DLXI_CUDA_LEGACY = 1, DLXI_CUDA_PER_THREAD = 2 };

enum { DLXI_CUDA_CURRENT = -1 }; /* as a GPU's number: whichever GPU is current */

enum { DLXI_CUDA_ALIGNMENT = 256 }; /* of all memory that CUDA allocates */

typedef struct dlxi_cuda_call {
    dlx_status status;
    dlx_error *err;          /* NULL after the first failure, which keeps its message */
    const dlx_view *subject; /* the view that a message describes first, or NULL */
    dlx_cuda_env env;        /* its stream is never 0 */
    bool entered, relaxed;   /* whether `home` and `mode` have to be restored */
    bool capturing;          /* env.stream is capturing a graph */
    int home, device;        /* the caller's current device, and the one that is current now */
    enum cudaStreamCaptureMode mode; /* the caller's capture mode */
} dlxi_cuda_call;

/* The meaning of stream 0 depends on compiler flags, so dlx names the legacy stream instead. */
static cudaStream_t dlxi_cuda_explicit(cudaStream_t stream) {
    return stream != NULL ? stream : DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY);
}

static dlxi_cuda_call dlxi_cuda_new_call(const dlx_cuda_env *env, dlx_error *err) {
    dlxi_cuda_call call;
    memset(&call, 0, sizeof call);
    call.err = err;
    if (env != NULL) call.env = *env;
    call.env.stream = dlxi_cuda_explicit(call.env.stream);
    return call;
}

/* Records the status of a function that was given call->err, and returns whether it is DLX_OK.
 * Only the first failure is kept: later ones happen while cleaning up after it. */
static bool dlxi_cuda_passed(dlxi_cuda_call *call, dlx_status status) {
    if (status == DLX_OK) return true;
    if (call->status == DLX_OK) call->status = status;
    call->err = NULL;
    return false;
}

/* Records a failure, with the message "subject: cause". */
DLXI_PRINTF(3, 4)
static void dlxi_cuda_report(dlxi_cuda_call *call, dlx_status status, const char *format, ...) {
    if (call->err != NULL) {
        dlxi_text text = dlxi_text_in(call->err->message, sizeof call->err->message);
        if (call->subject != NULL) {
            dlxi_append_short_view(&text, call->subject, "");
            dlxi_append(&text, ": ");
        }
        va_list list;
        va_start(list, format);
        dlxi_append_list(&text, format, list);
        va_end(list);
    }
    (void)dlxi_cuda_passed(call, status);
}

/* A macro, so that compilers and analysers can see that the result is false. */
#define DLXI_CUDA_FAIL(...) (dlxi_cuda_report(__VA_ARGS__), false)

static bool dlxi_cuda_check(dlxi_cuda_call *call, cudaError_t error, const char *function) {
    if (error == cudaSuccess) return true;
    const char *cause = cudaGetErrorString(error);
    if (error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary)
        cause = "there is no CUDA driver, or it is older than the runtime";
    if (error == cudaErrorNoDevice) cause = "there is no GPU";
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "%s failed with %s: %s", function,
                          cudaGetErrorName(error), cause);
}

/* Calls a CUDA function, and returns whether it succeeded. */
#define DLXI_CUDA_DO(call, function, ...) dlxi_cuda_check(call, function(__VA_ARGS__), #function)

/* Makes `device` current. cudaSetDevice creates a context, so it is called only if needed. */
static bool dlxi_cuda_switch(dlxi_cuda_call *call, int device) {
    if (device == call->device) return true;
    call->device = device; /* even on failure, so that dlxi_cuda_leave switches back */
    return DLXI_CUDA_DO(call, cudaSetDevice, device);
}

/* Makes `device` current, and puts this thread in the relaxed capture mode. In that mode an
 * allocation or a wait does not invalidate a capture on another stream, which a deleter cannot know
 * about. Call dlxi_cuda_leave afterwards, even if this fails. */
static bool dlxi_cuda_enter(dlxi_cuda_call *call, int device) {
    call->entered = DLXI_CUDA_DO(call, cudaGetDevice, &call->home);
    if (!call->entered) return false;
    call->device = call->home;
    if (device != DLXI_CUDA_CURRENT && !dlxi_cuda_switch(call, device)) return false;
    call->mode = cudaStreamCaptureModeRelaxed;
    call->relaxed = DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    return call->relaxed;
}

/* Restores the caller's device and capture mode. Returns whether the whole call has succeeded. */
static bool dlxi_cuda_leave(dlxi_cuda_call *call) {
    if (call->relaxed) (void)DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    if (call->entered) (void)dlxi_cuda_switch(call, call->home);
    call->entered = call->relaxed = false;
    return call->status == DLX_OK;
}

/* dlxi_cuda_enter for work on env.stream: it also sets call->capturing. */
static bool dlxi_cuda_enter_stream(dlxi_cuda_call *call, int device) {
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const bool ok = dlxi_cuda_enter(call, device) &&
                    DLXI_CUDA_DO(call, cudaStreamIsCapturing, call->env.stream, &capture);
    call->capturing = ok && capture != cudaStreamCaptureStatusNone;
    return ok;
}

/* Fails if env.stream is capturing. `work` says, for the message, what cannot be captured. */
static bool dlxi_cuda_outside_capture(dlxi_cuda_call *call, const char *work) {
    return !call->capturing ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                          "%s, which a graph cannot capture; do that before the capture", work);
}

/* Blocks until env.stream is idle. If that fails, it waits for the whole device, because the caller
 * may be about to free memory that the stream uses. */
static bool dlxi_cuda_synchronize(dlxi_cuda_call *call) {
    if (DLXI_CUDA_DO(call, cudaStreamSynchronize, call->env.stream)) return true;
    (void)cudaDeviceSynchronize();
    return false;
}

static bool dlxi_cuda_check_device(dlxi_cuda_call *call, int32_t device_id) {
    return device_id >= 0 ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT, "no GPU has the id %ld", (long)device_id);
}

static dlx_status dlxi_cuda_check_env(const dlx_cuda_env *env, dlx_error *err) {
    const dlx_cuda_allocator *device = &env->allocator;
    const dlx_allocator *host = &env->host.allocator;
    if (env->stream == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM))
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "env->stream is -1, which names no stream; pass one of your own");
    DLXI_TRY(dlxi_check_allocator(device->allocate != NULL, device->deallocate != NULL,
                                  "env->allocator", err));
    return dlxi_check_allocator(host->allocate != NULL, host->deallocate != NULL,
                                "env->host.allocator", err);
}

/* Allocates from env.host for the work on call->subject, and sets *owner. NULL on failure. */
static void *dlxi_cuda_host_memory(dlxi_cuda_call *call, dlx_owner *owner, uint64_t bytes,
                                   size_t alignment) {
    void *memory = dlxi_new_storage(owner, bytes, alignment, &call->env.host);
    if (memory != NULL) return memory;
    dlxi_report_no_memory(call->err, call->subject,
                          "is being copied or scanned, which takes on the host", bytes);
    (void)dlxi_cuda_passed(call, DLX_ERROR_NO_MEMORY);
    return NULL;
}

/* ---- src/cuda/runtime/streams.h -------------------------------------------------------------- */

/* Handing work from one stream to another. */

DLX_API dlx_status dlx_cuda_parse_stream(cudaStream_t *out, int64_t number, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    /* CUDA dereferences any other number, and no valid address lies in the first page. */
    const bool address = number >= 4096 && (int64_t)(intptr_t)number == number;
    if (!address && number != DLXI_CUDA_NO_STREAM && number != DLXI_CUDA_LEGACY &&
        number != DLXI_CUDA_PER_THREAD)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "stream=%lld is %s; use 1 for the legacy default stream, 2 for the "
                         "per-thread one, -1 for none, or a stream's address",
                         (long long)number, number == 0 ? "ambiguous" : "not a CUDA stream");
    *out = DLXI_CUDA_STREAM(number);
    return DLX_OK;
}

/* Records a new event on a stream of the current device. If *event is not NULL afterwards, the
 * caller must destroy it, even after a failure. */
static bool dlxi_cuda_record(dlxi_cuda_call *call, cudaEvent_t *event, cudaStream_t stream) {
    cudaEvent_t made = NULL;
    if (!DLXI_CUDA_DO(call, cudaEventCreateWithFlags, &made, cudaEventDisableTiming)) return false;
    *event = made;
    return DLXI_CUDA_DO(call, cudaEventRecord, made, stream);
}

/* Makes `consumer` wait for `producer`, a stream of the current device. On success,
 * `consumer_device` is current. */
static bool dlxi_cuda_hand_over(dlxi_cuda_call *call, cudaStream_t consumer, int consumer_device,
                                cudaStream_t producer) {
    cudaEvent_t event = NULL;
    const bool ok = dlxi_cuda_record(call, &event, producer) &&
                    dlxi_cuda_switch(call, consumer_device) &&
                    DLXI_CUDA_DO(call, cudaStreamWaitEvent, consumer, event, 0);
    /* It is safe to destroy the event already: CUDA keeps it until the wait is over. */
    return (event == NULL || DLXI_CUDA_DO(call, cudaEventDestroy, event)) && ok;
}

typedef struct dlxi_cuda_capture {
    enum cudaStreamCaptureStatus status;
    unsigned long long id;
} dlxi_cuda_capture;

static bool dlxi_cuda_get_capture(dlxi_cuda_call *call, dlxi_cuda_capture *out,
                                  cudaStream_t stream) {
#if CUDART_VERSION >= 13000
    return DLXI_CUDA_DO(call, cudaStreamGetCaptureInfo, stream, &out->status, &out->id, NULL, NULL,
                        NULL, NULL);
#elif CUDART_VERSION >= 12000
    return DLXI_CUDA_DO(call, cudaStreamGetCaptureInfo, stream, &out->status, &out->id, NULL, NULL,
                        NULL);
#else
    return DLXI_CUDA_DO(call, cudaStreamGetCaptureInfo, stream, &out->status, &out->id);
#endif
}

/* Refuses the two waits that would invalidate a graph capture: a capturing consumer that waits for
 * work outside its own capture, and the legacy stream waiting for a capturing producer. */
static bool dlxi_cuda_may_wait(dlxi_cuda_call *call, cudaStream_t consumer, cudaStream_t producer) {
    dlxi_cuda_capture waiting = {cudaStreamCaptureStatusNone, 0};
    dlxi_cuda_capture awaited = waiting;
    if (!dlxi_cuda_get_capture(call, &waiting, consumer) ||
        !dlxi_cuda_get_capture(call, &awaited, producer))
        return false;
    const bool captured = awaited.status != cudaStreamCaptureStatusNone;
    if (waiting.status != cudaStreamCaptureStatusNone
            ? captured && awaited.id == waiting.id
            : !captured || consumer != DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY))
        return true;
    return DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                          "the wait would cross the edge of a graph capture and spoil it; wait "
                          "before the capture begins, or after it ends");
}

DLX_API dlx_status dlx_cuda_wait(cudaStream_t consumer, cudaStream_t producer, int32_t device_id,
                                 dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, err);
    consumer = dlxi_cuda_explicit(consumer);
    producer = dlxi_cuda_explicit(producer);
    if (consumer == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM)) return DLX_OK;
    if (producer == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM))
        dlxi_cuda_report(&call, DLX_ERROR_ARGUMENT,
                         "the producer is -1, which names no stream; pass the one that wrote last");
    else if (dlxi_cuda_check_device(&call, device_id) && consumer != producer &&
             dlxi_cuda_enter(&call, device_id) && dlxi_cuda_may_wait(&call, consumer, producer))
        (void)dlxi_cuda_hand_over(&call, consumer, device_id, producer);
    (void)dlxi_cuda_leave(&call);
    return call.status;
}

/* ---- src/cuda/runtime/module.h --------------------------------------------------------------- */

/* Loading the kernels, once for the process, and launching them. There are three versions: for CUDA
 * 12.8 and later, for 12.0 to 12.7, and for CUDA 11, which cannot load them. */

#include <stdlib.h>
#include <string.h>

#if CUDART_VERSION >= 12000

/* ---- src/cuda/kernels/ptx.h ------------------------------------------------------------------ */

/* Generated from kernels.cu by tools/ptx.py: read and edit that file. */

/* clang-format off */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const dlxi_cuda_ptx[] = {
    ".version 4.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry dlxi_box(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<164>;.reg .b16 %rs<3>;.reg .b32 %r<1233>;.reg .b64 %rd<178>;"
    ".shared .align 128 .b8 _ZZ8dlxi_boxE3box[36864];mov.b64 %rd56,given;mov.u64 %rd1,%rd56;"
    "ld.param.u64 %rd170,[given];ld.param.u64 %rd169,[given+8];mov.u32 %r391,%ctaid.x;"
    "ld.param.v2.u32 {%r392,%r393},[given+168];mul.hi.u32 %r394,%r391,%r393;"
    "add.s32 %r395,%r394,%r391;ld.param.u32 %r396,[given+176];shr.u32 %r397,%r395,%r396;"
    "mul.lo.s32 %r398,%r397,%r392;sub.s32 %r399,%r391,%r398;ld.param.u32 %r1,[given+156];"
    "mul.lo.s32 %r2,%r399,%r1;ld.param.v2.u32 {%r400,%r401},[given+216];"
    "mul.hi.u32 %r402,%r397,%r401;add.s32 %r403,%r402,%r397;ld.param.u32 %r404,[given+224];"
    "shr.u32 %r1118,%r403,%r404;mul.lo.s32 %r405,%r1118,%r400;sub.s32 %r406,%r397,%r405;"
    "ld.param.u32 %r4,[given+204];mul.lo.s32 %r5,%r406,%r4;ld.param.u32 %r1117,[given+20];"
    "setp.eq.s32 %p10,%r1117,0;@%p10 bra LBB0_3;add.s64 %rd166,%rd1,352;LBB0_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd57,[%rd166+-24];ld.param.u64 %rd58,[%rd166+-16];"
    "ld.param.v2.u32 {%r407,%r408},[%rd166+-8];ld.param.u32 %r409,[%rd166];"
    "mul.hi.u32 %r410,%r1118,%r408;add.s32 %r411,%r410,%r1118;shr.u32 %r9,%r411,%r409;"
    "mul.lo.s32 %r412,%r9,%r407;sub.s32 %r413,%r1118,%r412;cvt.u64.u32 %rd59,%r413;"
    "mul.lo.s64 %rd60,%rd57,%rd59;add.s64 %rd170,%rd60,%rd170;mul.lo.s64 %rd61,%rd58,%rd59;"
    "add.s64 %rd169,%rd61,%rd169;add.s32 %r1117,%r1117,-1;add.s64 %rd166,%rd166,32;"
    "setp.ne.s32 %p11,%r1117,0;mov.u32 %r1118,%r9;@%p11 bra LBB0_2;LBB0_3:\n"
    "ld.param.u32 %r11,[%rd1+232];ld.param.v2.u32 {%r418,%r419},[%rd1+104];"
    "min.u32 %r420,%r419,%r418;ld.param.v2.u32 {%r421,%r422},[%rd1+112];"
    "sub.s32 %r423,%r418,%r420;min.u32 %r424,%r423,16;mul.lo.s32 %r425,%r424,%r422;"
    "add.s32 %r426,%r420,-1;mul.lo.s32 %r427,%r426,%r422;setp.lt.s32 %p12,%r421,0;"
    "setp.eq.s32 %p13,%r422,0;selp.b32 %r428,%r420,1,%p13;add.s32 %r429,%r427,%r11;"
    "shr.s32 %r430,%r421,31;and.b32 %r431,%r430,%r427;and.b32 %r432,%r430,%r425;"
    "selp.b32 %r433,0,%r425,%p12;ld.param.u32 %r434,[%rd1+152];sub.s32 %r435,%r434,%r2;"
    "min.u32 %r12,%r1,%r435;min.u32 %r436,%r2,16;ld.param.v2.u32 {%r437,%r438},[%rd1+160];"
    "mul.lo.s32 %r439,%r438,%r436;add.s32 %r440,%r2,%r12;sub.s32 %r441,%r434,%r440;"
    "min.u32 %r442,%r441,16;mul.lo.s32 %r443,%r442,%r438;add.s32 %r444,%r12,-1;"
    "mul.lo.s32 %r445,%r444,%r438;setp.lt.s32 %p14,%r437,0;cvt.u64.u32 %rd62,%r2;"
    "ld.param.u64 %rd66,[%rd1+144];mul.lo.s64 %rd67,%rd66,%rd62;add.s64 %rd68,%rd67,%rd169;"
    "setp.eq.s32 %p15,%r438,0;selp.b32 %r446,%r12,1,%p15;mul.lo.s32 %r447,%r446,%r428;"
    "add.s32 %r448,%r429,%r445;shr.s32 %r449,%r437,31;and.b32 %r450,%r449,%r445;"
    "add.s32 %r451,%r450,%r431;selp.b32 %r452,%r443,%r439,%p14;add.s32 %r453,%r452,%r432;"
    "selp.b32 %r454,%r439,%r443,%p14;add.s32 %r455,%r454,%r433;ld.param.u32 %r456,[%rd1+200];"
    "sub.s32 %r457,%r456,%r5;min.u32 %r13,%r4,%r457;min.u32 %r458,%r5,16;"
    "ld.param.v2.u32 {%r459,%r460},[%rd1+208];mul.lo.s32 %r461,%r460,%r458;"
    "add.s32 %r462,%r5,%r13;sub.s32 %r463,%r456,%r462;min.u32 %r464,%r463,16;"
    "mul.lo.s32 %r465,%r464,%r460;add.s32 %r466,%r13,-1;mul.lo.s32 %r467,%r466,%r460;"
    "setp.lt.s32 %p16,%r459,0;cvt.u64.u32 %rd69,%r5;ld.param.u64 %rd72,[%rd1+192];"
    "mul.lo.s64 %rd73,%rd72,%rd69;add.s64 %rd74,%rd68,%rd73;setp.eq.s32 %p17,%r460,0;"
    "selp.b32 %r468,%r13,1,%p17;mul.lo.s32 %r14,%r447,%r468;add.s32 %r15,%r448,%r467;"
    "shr.s32 %r469,%r459,31;and.b32 %r470,%r469,%r467;add.s32 %r16,%r451,%r470;"
    "selp.b32 %r471,%r465,%r461,%p16;add.s32 %r17,%r453,%r471;selp.b32 %r472,%r461,%r465,%p16;"
    "add.s32 %r18,%r455,%r472;ld.param.v2.u32 {%r19,%r20},[%rd1+248];mov.u32 %r21,%tid.x;"
    "ld.param.v2.u32 {%r22,%r23},[%rd1+296];ld.param.u32 %r24,[%rd1+304];cvt.u32.u64 %r473,%rd74;"
    "sub.s32 %r25,%r473,%r16;and.b32 %r26,%r25,15;neg.s32 %r27,%r17;add.s32 %r28,%r18,%r15;"
    "cvt.u64.u32 %rd75,%r16;sub.s64 %rd14,%rd74,%rd75;mul.hi.u32 %r474,%r21,%r23;"
    "add.s32 %r475,%r474,%r21;shr.u32 %r29,%r475,%r24;mul.lo.s32 %r476,%r29,%r22;"
    "sub.s32 %r477,%r21,%r476;mad.lo.s32 %r478,%r19,%r29,%r26;shl.b32 %r479,%r477,4;",
    "and.b32 %r480,%r478,15;sub.s32 %r30,%r479,%r480;setp.lt.u32 %p18,%r29,%r14;"
    "setp.lt.s32 %p19,%r30,%r15;and.pred %p20,%p18,%p19;setp.ge.s32 %p21,%r30,%r27;"
    "add.s32 %r481,%r30,16;setp.le.s32 %p22,%r481,%r28;and.pred %p23,%p21,%p22;"
    "and.pred %p1,%p20,%p23;mov.u32 %r1151,0;mov.u32 %r1123,%r1151;mov.u32 %r1124,%r1151;"
    "mov.u32 %r1125,%r1151;mov.u32 %r1126,%r1151;@%p1 bra LBB0_4;bra.uni LBB0_5;LBB0_4:\n"
    "cvt.u64.u32 %rd76,%r29;ld.param.u64 %rd77,[%rd1+240];mul.lo.s64 %rd78,%rd77,%rd76;"
    "cvt.s64.s32 %rd79,%r30;add.s64 %rd80,%rd14,%rd79;add.s64 %rd81,%rd80,%rd78;"
    "ld.global.v4.u32 {%r1123,%r1124,%r1125,%r1126},[%rd81];LBB0_5:\nor.b32 %r486,%r21,256;"
    "mul.hi.u32 %r487,%r486,%r23;add.s32 %r488,%r487,%r486;shr.u32 %r142,%r488,%r24;"
    "mul.lo.s32 %r489,%r142,%r22;sub.s32 %r490,%r486,%r489;mad.lo.s32 %r491,%r19,%r142,%r26;"
    "shl.b32 %r492,%r490,4;and.b32 %r493,%r491,15;sub.s32 %r143,%r492,%r493;"
    "setp.lt.u32 %p24,%r142,%r14;setp.lt.s32 %p25,%r143,%r15;and.pred %p26,%p24,%p25;"
    "setp.ge.s32 %p27,%r143,%r27;add.s32 %r494,%r143,16;setp.le.s32 %p28,%r494,%r28;"
    "and.pred %p29,%p27,%p28;and.pred %p2,%p26,%p29;mov.u32 %r1127,%r1151;mov.u32 %r1128,%r1151;"
    "mov.u32 %r1129,%r1151;mov.u32 %r1130,%r1151;@!%p2 bra LBB0_31;bra.uni LBB0_30;LBB0_30:\n"
    "cvt.u64.u32 %rd82,%r142;ld.param.u64 %rd83,[%rd1+240];mul.lo.s64 %rd84,%rd83,%rd82;"
    "cvt.s64.s32 %rd85,%r143;add.s64 %rd86,%rd14,%rd85;add.s64 %rd87,%rd86,%rd84;"
    "ld.global.v4.u32 {%r1127,%r1128,%r1129,%r1130},[%rd87];LBB0_31:\nor.b32 %r499,%r21,512;"
    "mul.hi.u32 %r500,%r499,%r23;add.s32 %r501,%r500,%r499;shr.u32 %r153,%r501,%r24;"
    "mul.lo.s32 %r502,%r153,%r22;sub.s32 %r503,%r499,%r502;mad.lo.s32 %r504,%r19,%r153,%r26;"
    "shl.b32 %r505,%r503,4;and.b32 %r506,%r504,15;sub.s32 %r154,%r505,%r506;"
    "setp.lt.u32 %p30,%r153,%r14;setp.lt.s32 %p31,%r154,%r15;and.pred %p32,%p30,%p31;"
    "setp.ge.s32 %p33,%r154,%r27;add.s32 %r507,%r154,16;setp.le.s32 %p34,%r507,%r28;"
    "and.pred %p35,%p33,%p34;and.pred %p3,%p32,%p35;mov.u32 %r1131,%r1151;mov.u32 %r1132,%r1151;"
    "mov.u32 %r1133,%r1151;mov.u32 %r1134,%r1151;@!%p3 bra LBB0_33;bra.uni LBB0_32;LBB0_32:\n"
    "cvt.u64.u32 %rd88,%r153;ld.param.u64 %rd89,[%rd1+240];mul.lo.s64 %rd90,%rd89,%rd88;"
    "cvt.s64.s32 %rd91,%r154;add.s64 %rd92,%rd14,%rd91;add.s64 %rd93,%rd92,%rd90;"
    "ld.global.v4.u32 {%r1131,%r1132,%r1133,%r1134},[%rd93];LBB0_33:\nor.b32 %r512,%r21,768;"
    "mul.hi.u32 %r513,%r512,%r23;add.s32 %r514,%r513,%r512;shr.u32 %r164,%r514,%r24;"
    "mul.lo.s32 %r515,%r164,%r22;sub.s32 %r516,%r512,%r515;mad.lo.s32 %r517,%r19,%r164,%r26;"
    "shl.b32 %r518,%r516,4;and.b32 %r519,%r517,15;sub.s32 %r165,%r518,%r519;"
    "setp.lt.u32 %p36,%r164,%r14;setp.lt.s32 %p37,%r165,%r15;and.pred %p38,%p36,%p37;"
    "setp.ge.s32 %p39,%r165,%r27;add.s32 %r520,%r165,16;setp.le.s32 %p40,%r520,%r28;"
    "and.pred %p41,%p39,%p40;and.pred %p4,%p38,%p41;mov.u32 %r1135,%r1151;mov.u32 %r1136,%r1151;"
    "mov.u32 %r1137,%r1151;mov.u32 %r1138,%r1151;@!%p4 bra LBB0_35;bra.uni LBB0_34;LBB0_34:\n"
    "cvt.u64.u32 %rd94,%r164;ld.param.u64 %rd95,[%rd1+240];mul.lo.s64 %rd96,%rd95,%rd94;"
    "cvt.s64.s32 %rd97,%r165;add.s64 %rd98,%rd14,%rd97;add.s64 %rd99,%rd98,%rd96;"
    "ld.global.v4.u32 {%r1135,%r1136,%r1137,%r1138},[%rd99];LBB0_35:\nor.b32 %r525,%r21,1024;"
    "mul.hi.u32 %r526,%r525,%r23;add.s32 %r527,%r526,%r525;shr.u32 %r175,%r527,%r24;"
    "mul.lo.s32 %r528,%r175,%r22;sub.s32 %r529,%r525,%r528;mad.lo.s32 %r530,%r19,%r175,%r26;"
    "shl.b32 %r531,%r529,4;and.b32 %r532,%r530,15;sub.s32 %r176,%r531,%r532;"
    "setp.lt.u32 %p42,%r175,%r14;setp.lt.s32 %p43,%r176,%r15;and.pred %p44,%p42,%p43;"
    "setp.ge.s32 %p45,%r176,%r27;add.s32 %r533,%r176,16;setp.le.s32 %p46,%r533,%r28;"
    "and.pred %p47,%p45,%p46;and.pred %p5,%p44,%p47;mov.u32 %r1139,%r1151;mov.u32 %r1140,%r1151;"
    "mov.u32 %r1141,%r1151;mov.u32 %r1142,%r1151;@!%p5 bra LBB0_37;bra.uni LBB0_36;LBB0_36:\n"
    "cvt.u64.u32 %rd100,%r175;ld.param.u64 %rd101,[%rd1+240];mul.lo.s64 %rd102,%rd101,%rd100;"
    "cvt.s64.s32 %rd103,%r176;add.s64 %rd104,%rd14,%rd103;add.s64 %rd105,%rd104,%rd102;"
    "ld.global.v4.u32 {%r1139,%r1140,%r1141,%r1142},[%rd105];LBB0_37:\nor.b32 %r538,%r21,1280;",
    "mul.hi.u32 %r539,%r538,%r23;add.s32 %r540,%r539,%r538;shr.u32 %r186,%r540,%r24;"
    "mul.lo.s32 %r541,%r186,%r22;sub.s32 %r542,%r538,%r541;mad.lo.s32 %r543,%r19,%r186,%r26;"
    "shl.b32 %r544,%r542,4;and.b32 %r545,%r543,15;sub.s32 %r187,%r544,%r545;"
    "setp.lt.u32 %p48,%r186,%r14;setp.lt.s32 %p49,%r187,%r15;and.pred %p50,%p48,%p49;"
    "setp.ge.s32 %p51,%r187,%r27;add.s32 %r546,%r187,16;setp.le.s32 %p52,%r546,%r28;"
    "and.pred %p53,%p51,%p52;and.pred %p6,%p50,%p53;mov.u32 %r1143,%r1151;mov.u32 %r1144,%r1151;"
    "mov.u32 %r1145,%r1151;mov.u32 %r1146,%r1151;@!%p6 bra LBB0_39;bra.uni LBB0_38;LBB0_38:\n"
    "cvt.u64.u32 %rd106,%r186;ld.param.u64 %rd107,[%rd1+240];mul.lo.s64 %rd108,%rd107,%rd106;"
    "cvt.s64.s32 %rd109,%r187;add.s64 %rd110,%rd14,%rd109;add.s64 %rd111,%rd110,%rd108;"
    "ld.global.v4.u32 {%r1143,%r1144,%r1145,%r1146},[%rd111];LBB0_39:\nor.b32 %r551,%r21,1536;"
    "mul.hi.u32 %r552,%r551,%r23;add.s32 %r553,%r552,%r551;shr.u32 %r197,%r553,%r24;"
    "mul.lo.s32 %r554,%r197,%r22;sub.s32 %r555,%r551,%r554;mad.lo.s32 %r556,%r19,%r197,%r26;"
    "shl.b32 %r557,%r555,4;and.b32 %r558,%r556,15;sub.s32 %r198,%r557,%r558;"
    "setp.lt.u32 %p54,%r197,%r14;setp.lt.s32 %p55,%r198,%r15;and.pred %p56,%p54,%p55;"
    "setp.ge.s32 %p57,%r198,%r27;add.s32 %r559,%r198,16;setp.le.s32 %p58,%r559,%r28;"
    "and.pred %p59,%p57,%p58;and.pred %p7,%p56,%p59;mov.u32 %r1147,%r1151;mov.u32 %r1148,%r1151;"
    "mov.u32 %r1149,%r1151;mov.u32 %r1150,%r1151;@!%p7 bra LBB0_41;bra.uni LBB0_40;LBB0_40:\n"
    "cvt.u64.u32 %rd112,%r197;ld.param.u64 %rd113,[%rd1+240];mul.lo.s64 %rd114,%rd113,%rd112;"
    "cvt.s64.s32 %rd115,%r198;add.s64 %rd116,%rd14,%rd115;add.s64 %rd117,%rd116,%rd114;"
    "ld.global.v4.u32 {%r1147,%r1148,%r1149,%r1150},[%rd117];LBB0_41:\nor.b32 %r564,%r21,1792;"
    "mul.hi.u32 %r565,%r564,%r23;add.s32 %r566,%r565,%r564;shr.u32 %r208,%r566,%r24;"
    "mul.lo.s32 %r567,%r208,%r22;sub.s32 %r568,%r564,%r567;mad.lo.s32 %r569,%r19,%r208,%r26;"
    "shl.b32 %r570,%r568,4;and.b32 %r571,%r569,15;sub.s32 %r209,%r570,%r571;"
    "setp.lt.u32 %p60,%r208,%r14;setp.lt.s32 %p61,%r209,%r15;and.pred %p62,%p60,%p61;"
    "setp.ge.s32 %p63,%r209,%r27;add.s32 %r572,%r209,16;setp.le.s32 %p64,%r572,%r28;"
    "and.pred %p65,%p63,%p64;and.pred %p8,%p62,%p65;mov.u32 %r1152,%r1151;mov.u32 %r1153,%r1151;"
    "mov.u32 %r1154,%r1151;@!%p8 bra LBB0_43;bra.uni LBB0_42;LBB0_42:\ncvt.u64.u32 %rd118,%r208;"
    "ld.param.u64 %rd119,[%rd1+240];mul.lo.s64 %rd120,%rd119,%rd118;cvt.s64.s32 %rd121,%r209;"
    "add.s64 %rd122,%rd14,%rd121;add.s64 %rd123,%rd122,%rd120;"
    "ld.global.v4.u32 {%r1151,%r1152,%r1153,%r1154},[%rd123];LBB0_43:\n"
    "ld.param.u64 %rd63,[%rd1+136];or.b32 %r573,%r25,%r15;or.b32 %r574,%r573,%r19;"
    "and.b32 %r575,%r574,15;setp.eq.s32 %p66,%r575,0;mov.u32 %r1116,_ZZ8dlxi_boxE3box;"
    "@%p66 bra LBB0_24;setp.gt.s32 %p67,%r17,15;setp.gt.s32 %p68,%r18,15;and.pred %p69,%p67,%p68;"
    "@%p69 bra LBB0_24;min.u32 %r219,%r11,4;mul.lo.s32 %r1119,%r219,%r21;shl.b32 %r33,%r14,5;"
    "setp.ge.u32 %p70,%r1119,%r33;@%p70 bra LBB0_24;shl.b32 %r34,%r219,8;and.b32 %r576,%r1119,31;"
    "setp.lt.u32 %p71,%r576,16;max.u32 %r577,%r15,32;add.s32 %r578,%r577,-32;"
    "selp.b32 %r579,0,%r578,%p71;add.s32 %r35,%r579,%r576;add.s32 %r36,%r26,%r35;"
    "ld.param.u64 %rd15,[%rd1+240];cvt.s64.s32 %rd124,%r35;add.s64 %rd16,%rd14,%rd124;"
    "ld.param.u32 %r37,[%rd1+16];setp.ge.u32 %p72,%r35,%r15;setp.ne.s32 %p76,%r219,1;"
    "setp.ne.s32 %p77,%r219,2;setp.lt.u32 %p78,%r11,4;bra.uni LBB0_9;LBB0_22:\n"
    "st.shared.u32 [%r65],%r66;LBB0_23:\nadd.s32 %r1119,%r1119,%r34;setp.lt.u32 %p83,%r1119,%r33;"
    "@%p83 bra LBB0_9;bra.uni LBB0_24;LBB0_9:\n.pragma \"nounroll\";@%p72 bra LBB0_23;"
    "shr.u32 %r39,%r1119,5;mad.lo.s32 %r40,%r39,%r19,%r36;and.b32 %r580,%r40,15;"
    "sub.s32 %r581,%r35,%r580;setp.ge.s32 %p73,%r581,%r27;add.s32 %r582,%r581,16;"
    "setp.le.s32 %p74,%r582,%r28;and.pred %p75,%p73,%p74;@%p75 bra LBB0_23;"
    "cvt.u64.u32 %rd125,%r39;mul.lo.s64 %rd126,%rd15,%rd125;add.s64 %rd17,%rd16,%rd126;"
    "mov.u32 %r1121,0;@%p76 bra LBB0_13;ld.global.u8 %r1121,[%rd17];LBB0_13:\n@%p77 bra LBB0_15;"
    "ld.global.u16 %r1121,[%rd17];LBB0_15:\n@%p78 bra LBB0_17;ld.global.u32 %r1121,[%rd17];"
    "LBB0_17:\nsetp.eq.s32 %p79,%r37,1;and.b32 %r587,%r1121,2139062143;",
    "add.s32 %r588,%r587,2139062143;or.b32 %r589,%r588,%r1121;shr.u32 %r590,%r589,7;"
    "and.b32 %r591,%r590,16843009;selp.b32 %r66,%r591,%r1121,%p79;shr.u32 %r592,%r40,5;"
    "and.b32 %r593,%r592,%r20;xor.b32 %r594,%r593,%r40;add.s32 %r65,%r1116,%r594;"
    "setp.eq.s32 %p80,%r219,4;@%p80 bra LBB0_22;setp.eq.s32 %p81,%r219,2;@%p81 bra LBB0_21;"
    "@%p76 bra LBB0_23;st.shared.u8 [%r65],%r66;bra.uni LBB0_23;LBB0_21:\n"
    "st.shared.u16 [%r65],%r66;bra.uni LBB0_23;LBB0_24:\nmul.lo.s64 %rd64,%rd63,%rd62;"
    "ld.param.u64 %rd70,[%rd1+184];ld.param.u32 %r596,[%rd1+16];setp.ne.s32 %p84,%r596,1;"
    "@%p84 bra LBB0_26;and.b32 %r597,%r1123,2139062143;and.b32 %r598,%r1124,2139062143;"
    "and.b32 %r599,%r1125,2139062143;and.b32 %r600,%r1126,2139062143;"
    "add.s32 %r601,%r600,2139062143;add.s32 %r602,%r599,2139062143;"
    "add.s32 %r603,%r598,2139062143;add.s32 %r604,%r597,2139062143;or.b32 %r605,%r604,%r1123;"
    "or.b32 %r606,%r603,%r1124;or.b32 %r607,%r602,%r1125;or.b32 %r608,%r601,%r1126;"
    "shr.u32 %r609,%r608,7;shr.u32 %r610,%r607,7;shr.u32 %r611,%r606,7;shr.u32 %r612,%r605,7;"
    "and.b32 %r1123,%r612,16843009;and.b32 %r1124,%r611,16843009;and.b32 %r1125,%r610,16843009;"
    "and.b32 %r1126,%r609,16843009;and.b32 %r613,%r1127,2139062143;"
    "and.b32 %r614,%r1128,2139062143;and.b32 %r615,%r1129,2139062143;"
    "and.b32 %r616,%r1130,2139062143;add.s32 %r617,%r616,2139062143;"
    "add.s32 %r618,%r615,2139062143;add.s32 %r619,%r614,2139062143;"
    "add.s32 %r620,%r613,2139062143;or.b32 %r621,%r620,%r1127;or.b32 %r622,%r619,%r1128;"
    "or.b32 %r623,%r618,%r1129;or.b32 %r624,%r617,%r1130;shr.u32 %r625,%r624,7;"
    "shr.u32 %r626,%r623,7;shr.u32 %r627,%r622,7;shr.u32 %r628,%r621,7;"
    "and.b32 %r1127,%r628,16843009;and.b32 %r1128,%r627,16843009;and.b32 %r1129,%r626,16843009;"
    "and.b32 %r1130,%r625,16843009;and.b32 %r629,%r1131,2139062143;"
    "and.b32 %r630,%r1132,2139062143;and.b32 %r631,%r1133,2139062143;"
    "and.b32 %r632,%r1134,2139062143;add.s32 %r633,%r632,2139062143;"
    "add.s32 %r634,%r631,2139062143;add.s32 %r635,%r630,2139062143;"
    "add.s32 %r636,%r629,2139062143;or.b32 %r637,%r636,%r1131;or.b32 %r638,%r635,%r1132;"
    "or.b32 %r639,%r634,%r1133;or.b32 %r640,%r633,%r1134;shr.u32 %r641,%r640,7;"
    "shr.u32 %r642,%r639,7;shr.u32 %r643,%r638,7;shr.u32 %r644,%r637,7;"
    "and.b32 %r1131,%r644,16843009;and.b32 %r1132,%r643,16843009;and.b32 %r1133,%r642,16843009;"
    "and.b32 %r1134,%r641,16843009;and.b32 %r645,%r1135,2139062143;"
    "and.b32 %r646,%r1136,2139062143;and.b32 %r647,%r1137,2139062143;"
    "and.b32 %r648,%r1138,2139062143;add.s32 %r649,%r648,2139062143;"
    "add.s32 %r650,%r647,2139062143;add.s32 %r651,%r646,2139062143;"
    "add.s32 %r652,%r645,2139062143;or.b32 %r653,%r652,%r1135;or.b32 %r654,%r651,%r1136;"
    "or.b32 %r655,%r650,%r1137;or.b32 %r656,%r649,%r1138;shr.u32 %r657,%r656,7;"
    "shr.u32 %r658,%r655,7;shr.u32 %r659,%r654,7;shr.u32 %r660,%r653,7;"
    "and.b32 %r1135,%r660,16843009;and.b32 %r1136,%r659,16843009;and.b32 %r1137,%r658,16843009;"
    "and.b32 %r1138,%r657,16843009;and.b32 %r661,%r1139,2139062143;"
    "and.b32 %r662,%r1140,2139062143;and.b32 %r663,%r1141,2139062143;"
    "and.b32 %r664,%r1142,2139062143;add.s32 %r665,%r664,2139062143;"
    "add.s32 %r666,%r663,2139062143;add.s32 %r667,%r662,2139062143;"
    "add.s32 %r668,%r661,2139062143;or.b32 %r669,%r668,%r1139;or.b32 %r670,%r667,%r1140;"
    "or.b32 %r671,%r666,%r1141;or.b32 %r672,%r665,%r1142;shr.u32 %r673,%r672,7;"
    "shr.u32 %r674,%r671,7;shr.u32 %r675,%r670,7;shr.u32 %r676,%r669,7;"
    "and.b32 %r1139,%r676,16843009;and.b32 %r1140,%r675,16843009;and.b32 %r1141,%r674,16843009;"
    "and.b32 %r1142,%r673,16843009;and.b32 %r677,%r1143,2139062143;"
    "and.b32 %r678,%r1144,2139062143;and.b32 %r679,%r1145,2139062143;"
    "and.b32 %r680,%r1146,2139062143;add.s32 %r681,%r680,2139062143;"
    "add.s32 %r682,%r679,2139062143;add.s32 %r683,%r678,2139062143;"
    "add.s32 %r684,%r677,2139062143;or.b32 %r685,%r684,%r1143;or.b32 %r686,%r683,%r1144;"
    "or.b32 %r687,%r682,%r1145;or.b32 %r688,%r681,%r1146;shr.u32 %r689,%r688,7;"
    "shr.u32 %r690,%r687,7;shr.u32 %r691,%r686,7;shr.u32 %r692,%r685,7;"
    "and.b32 %r1143,%r692,16843009;and.b32 %r1144,%r691,16843009;and.b32 %r1145,%r690,16843009;"
    "and.b32 %r1146,%r689,16843009;and.b32 %r693,%r1147,2139062143;",
    "and.b32 %r694,%r1148,2139062143;and.b32 %r695,%r1149,2139062143;"
    "and.b32 %r696,%r1150,2139062143;add.s32 %r697,%r696,2139062143;"
    "add.s32 %r698,%r695,2139062143;add.s32 %r699,%r694,2139062143;"
    "add.s32 %r700,%r693,2139062143;or.b32 %r701,%r700,%r1147;or.b32 %r702,%r699,%r1148;"
    "or.b32 %r703,%r698,%r1149;or.b32 %r704,%r697,%r1150;shr.u32 %r705,%r704,7;"
    "shr.u32 %r706,%r703,7;shr.u32 %r707,%r702,7;shr.u32 %r708,%r701,7;"
    "and.b32 %r1147,%r708,16843009;and.b32 %r1148,%r707,16843009;and.b32 %r1149,%r706,16843009;"
    "and.b32 %r1150,%r705,16843009;and.b32 %r709,%r1151,2139062143;"
    "and.b32 %r710,%r1152,2139062143;and.b32 %r711,%r1153,2139062143;"
    "and.b32 %r712,%r1154,2139062143;add.s32 %r713,%r712,2139062143;"
    "add.s32 %r714,%r711,2139062143;add.s32 %r715,%r710,2139062143;"
    "add.s32 %r716,%r709,2139062143;or.b32 %r717,%r716,%r1151;or.b32 %r718,%r715,%r1152;"
    "or.b32 %r719,%r714,%r1153;or.b32 %r720,%r713,%r1154;shr.u32 %r721,%r720,7;"
    "shr.u32 %r722,%r719,7;shr.u32 %r723,%r718,7;shr.u32 %r724,%r717,7;"
    "and.b32 %r1151,%r724,16843009;and.b32 %r1152,%r723,16843009;and.b32 %r1153,%r722,16843009;"
    "and.b32 %r1154,%r721,16843009;LBB0_26:\nadd.s64 %rd65,%rd64,%rd170;"
    "mul.lo.s64 %rd71,%rd70,%rd69;add.s32 %r31,%r30,%r478;add.s32 %r144,%r143,%r491;"
    "add.s32 %r155,%r154,%r504;add.s32 %r166,%r165,%r517;add.s32 %r177,%r176,%r530;"
    "add.s32 %r188,%r187,%r543;add.s32 %r199,%r198,%r556;add.s32 %r210,%r209,%r569;"
    "setp.eq.s32 %p85,%r20,0;@%p85 bra LBB0_44;@%p1 bra LBB0_28;bra.uni LBB0_29;LBB0_28:\n"
    "shr.u32 %r725,%r31,5;and.b32 %r726,%r725,%r20;xor.b32 %r132,%r726,%r31;"
    "add.s32 %r728,%r1116,%r132;st.shared.u32 [%r728],%r1123;xor.b32 %r729,%r132,4;"
    "add.s32 %r730,%r1116,%r729;st.shared.u32 [%r730],%r1124;xor.b32 %r731,%r132,8;"
    "add.s32 %r732,%r1116,%r731;st.shared.u32 [%r732],%r1125;xor.b32 %r733,%r132,12;"
    "add.s32 %r734,%r1116,%r733;st.shared.u32 [%r734],%r1126;LBB0_29:\n@!%p2 bra LBB0_61;"
    "bra.uni LBB0_60;LBB0_60:\nshr.u32 %r735,%r144,5;and.b32 %r736,%r735,%r20;"
    "xor.b32 %r227,%r736,%r144;add.s32 %r738,%r1116,%r227;st.shared.u32 [%r738],%r1127;"
    "xor.b32 %r739,%r227,4;add.s32 %r740,%r1116,%r739;st.shared.u32 [%r740],%r1128;"
    "xor.b32 %r741,%r227,8;add.s32 %r742,%r1116,%r741;st.shared.u32 [%r742],%r1129;"
    "xor.b32 %r743,%r227,12;add.s32 %r744,%r1116,%r743;st.shared.u32 [%r744],%r1130;LBB0_61:\n"
    "@!%p3 bra LBB0_63;bra.uni LBB0_62;LBB0_62:\nshr.u32 %r745,%r155,5;and.b32 %r746,%r745,%r20;"
    "xor.b32 %r228,%r746,%r155;add.s32 %r748,%r1116,%r228;st.shared.u32 [%r748],%r1131;"
    "xor.b32 %r749,%r228,4;add.s32 %r750,%r1116,%r749;st.shared.u32 [%r750],%r1132;"
    "xor.b32 %r751,%r228,8;add.s32 %r752,%r1116,%r751;st.shared.u32 [%r752],%r1133;"
    "xor.b32 %r753,%r228,12;add.s32 %r754,%r1116,%r753;st.shared.u32 [%r754],%r1134;LBB0_63:\n"
    "@!%p4 bra LBB0_65;bra.uni LBB0_64;LBB0_64:\nshr.u32 %r755,%r166,5;and.b32 %r756,%r755,%r20;"
    "xor.b32 %r229,%r756,%r166;add.s32 %r758,%r1116,%r229;st.shared.u32 [%r758],%r1135;"
    "xor.b32 %r759,%r229,4;add.s32 %r760,%r1116,%r759;st.shared.u32 [%r760],%r1136;"
    "xor.b32 %r761,%r229,8;add.s32 %r762,%r1116,%r761;st.shared.u32 [%r762],%r1137;"
    "xor.b32 %r763,%r229,12;add.s32 %r764,%r1116,%r763;st.shared.u32 [%r764],%r1138;LBB0_65:\n"
    "@!%p5 bra LBB0_67;bra.uni LBB0_66;LBB0_66:\nshr.u32 %r765,%r177,5;and.b32 %r766,%r765,%r20;"
    "xor.b32 %r230,%r766,%r177;add.s32 %r768,%r1116,%r230;st.shared.u32 [%r768],%r1139;"
    "xor.b32 %r769,%r230,4;add.s32 %r770,%r1116,%r769;st.shared.u32 [%r770],%r1140;"
    "xor.b32 %r771,%r230,8;add.s32 %r772,%r1116,%r771;st.shared.u32 [%r772],%r1141;"
    "xor.b32 %r773,%r230,12;add.s32 %r774,%r1116,%r773;st.shared.u32 [%r774],%r1142;LBB0_67:\n"
    "@!%p6 bra LBB0_69;bra.uni LBB0_68;LBB0_68:\nshr.u32 %r775,%r188,5;and.b32 %r776,%r775,%r20;"
    "xor.b32 %r231,%r776,%r188;add.s32 %r778,%r1116,%r231;st.shared.u32 [%r778],%r1143;"
    "xor.b32 %r779,%r231,4;add.s32 %r780,%r1116,%r779;st.shared.u32 [%r780],%r1144;"
    "xor.b32 %r781,%r231,8;add.s32 %r782,%r1116,%r781;st.shared.u32 [%r782],%r1145;"
    "xor.b32 %r783,%r231,12;add.s32 %r784,%r1116,%r783;st.shared.u32 [%r784],%r1146;LBB0_69:\n",
    "@!%p7 bra LBB0_71;bra.uni LBB0_70;LBB0_70:\nshr.u32 %r785,%r199,5;and.b32 %r786,%r785,%r20;"
    "xor.b32 %r232,%r786,%r199;add.s32 %r788,%r1116,%r232;st.shared.u32 [%r788],%r1147;"
    "xor.b32 %r789,%r232,4;add.s32 %r790,%r1116,%r789;st.shared.u32 [%r790],%r1148;"
    "xor.b32 %r791,%r232,8;add.s32 %r792,%r1116,%r791;st.shared.u32 [%r792],%r1149;"
    "xor.b32 %r793,%r232,12;add.s32 %r794,%r1116,%r793;st.shared.u32 [%r794],%r1150;LBB0_71:\n"
    "@!%p8 bra LBB0_73;bra.uni LBB0_72;LBB0_72:\nshr.u32 %r795,%r210,5;and.b32 %r796,%r795,%r20;"
    "xor.b32 %r233,%r796,%r210;add.s32 %r798,%r1116,%r233;st.shared.u32 [%r798],%r1151;"
    "xor.b32 %r799,%r233,4;add.s32 %r800,%r1116,%r799;st.shared.u32 [%r800],%r1152;"
    "xor.b32 %r801,%r233,8;add.s32 %r802,%r1116,%r801;st.shared.u32 [%r802],%r1153;"
    "xor.b32 %r803,%r233,12;add.s32 %r804,%r1116,%r803;st.shared.u32 [%r804],%r1154;"
    "bra.uni LBB0_73;LBB0_44:\n@%p1 bra LBB0_45;bra.uni LBB0_46;LBB0_45:\n"
    "add.s32 %r133,%r1116,%r31;st.shared.v4.u32 [%r133],{%r1123,%r1124,%r1125,%r1126};LBB0_46:\n"
    "@!%p2 bra LBB0_48;bra.uni LBB0_47;LBB0_47:\nadd.s32 %r220,%r1116,%r144;"
    "st.shared.v4.u32 [%r220],{%r1127,%r1128,%r1129,%r1130};LBB0_48:\n@!%p3 bra LBB0_50;"
    "bra.uni LBB0_49;LBB0_49:\nadd.s32 %r221,%r1116,%r155;"
    "st.shared.v4.u32 [%r221],{%r1131,%r1132,%r1133,%r1134};LBB0_50:\n@!%p4 bra LBB0_52;"
    "bra.uni LBB0_51;LBB0_51:\nadd.s32 %r222,%r1116,%r166;"
    "st.shared.v4.u32 [%r222],{%r1135,%r1136,%r1137,%r1138};LBB0_52:\n@!%p5 bra LBB0_54;"
    "bra.uni LBB0_53;LBB0_53:\nadd.s32 %r223,%r1116,%r177;"
    "st.shared.v4.u32 [%r223],{%r1139,%r1140,%r1141,%r1142};LBB0_54:\n@!%p6 bra LBB0_56;"
    "bra.uni LBB0_55;LBB0_55:\nadd.s32 %r224,%r1116,%r188;"
    "st.shared.v4.u32 [%r224],{%r1143,%r1144,%r1145,%r1146};LBB0_56:\n@!%p7 bra LBB0_58;"
    "bra.uni LBB0_57;LBB0_57:\nadd.s32 %r225,%r1116,%r199;"
    "st.shared.v4.u32 [%r225],{%r1147,%r1148,%r1149,%r1150};LBB0_58:\n@!%p8 bra LBB0_73;"
    "bra.uni LBB0_59;LBB0_59:\nadd.s32 %r226,%r1116,%r210;"
    "st.shared.v4.u32 [%r226],{%r1151,%r1152,%r1153,%r1154};LBB0_73:\nadd.s64 %rd13,%rd65,%rd71;"
    "bar.sync 0;ld.param.v2.u32 {%r234,%r235},[%rd1+232];ld.param.u32 %r236,[%rd1+252];"
    "setp.ne.s32 %p86,%r235,%r234;setp.eq.s32 %p87,%r234,1;and.pred %p9,%p87,%p86;"
    "setp.eq.s32 %p88,%r236,0;and.pred %p89,%p9,%p88;@!%p89 bra LBB0_82;bra.uni LBB0_74;"
    "LBB0_74:\nld.param.u32 %r1053,[%rd1+104];mul.lo.s32 %r1054,%r1053,%r12;"
    "ld.param.v2.u32 {%r1190,%r1191},[%rd1+272];ld.param.v2.u32 {%r1055,%r1056},[%rd1+256];"
    "mul.hi.u32 %r1057,%r21,%r1056;add.s32 %r1058,%r1057,%r21;ld.param.u32 %r1059,[%rd1+264];"
    "shr.u32 %r1189,%r1058,%r1059;mul.lo.s32 %r1060,%r1189,%r1055;sub.s32 %r1061,%r21,%r1060;"
    "shl.b32 %r241,%r1061,2;setp.lt.u32 %p155,%r1189,%r1190;setp.lt.u32 %p156,%r241,%r1054;"
    "and.pred %p157,%p155,%p156;@!%p157 bra LBB0_133;bra.uni LBB0_75;LBB0_75:\n"
    "setp.ge.u32 %p158,%r1189,%r13;@%p158 bra LBB0_133;setp.eq.s32 %p154,%r1191,0;"
    "selp.b32 %r239,%r1054,%r13,%p154;ld.param.v2.u32 {%r1062,%r1063},[%rd1+312];"
    "ld.param.u32 %r1064,[%rd1+320];ld.param.u32 %r1065,[%rd1+160];"
    "ld.param.u32 %r1066,[%rd1+112];mul.hi.u32 %r1067,%r241,%r1063;add.s32 %r1068,%r1067,%r241;"
    "shr.u32 %r1069,%r1068,%r1064;mul.lo.s32 %r1070,%r1069,%r1062;sub.s32 %r1071,%r241,%r1070;"
    "mul.lo.s32 %r1072,%r1069,%r1065;mad.lo.s32 %r242,%r1071,%r1066,%r1072;or.b32 %r1073,%r241,1;"
    "mul.hi.u32 %r1074,%r1073,%r1063;add.s32 %r1075,%r1074,%r1073;shr.u32 %r1076,%r1075,%r1064;"
    "mul.lo.s32 %r1077,%r1076,%r1062;sub.s32 %r1078,%r1073,%r1077;"
    "mul.lo.s32 %r1079,%r1076,%r1065;mad.lo.s32 %r243,%r1078,%r1066,%r1079;or.b32 %r1080,%r241,2;"
    "mul.hi.u32 %r1081,%r1080,%r1063;add.s32 %r1082,%r1081,%r1080;shr.u32 %r1083,%r1082,%r1064;"
    "mul.lo.s32 %r1084,%r1083,%r1062;sub.s32 %r1085,%r1080,%r1084;"
    "mul.lo.s32 %r1086,%r1083,%r1065;mad.lo.s32 %r244,%r1085,%r1066,%r1086;or.b32 %r1087,%r241,3;"
    "mul.hi.u32 %r1088,%r1087,%r1063;add.s32 %r1089,%r1088,%r1087;shr.u32 %r1090,%r1089,%r1064;"
    "mul.lo.s32 %r1091,%r1090,%r1062;sub.s32 %r1092,%r1087,%r1091;"
    "mul.lo.s32 %r1093,%r1090,%r1065;mad.lo.s32 %r245,%r1092,%r1066,%r1093;"
    "cvt.u64.u32 %rd161,%r241;add.s32 %r246,%r26,%r16;ld.param.u64 %rd18,[%rd1+184];",
    "ld.param.u64 %rd162,[%rd1+88];mul.lo.s64 %rd19,%rd162,%rd161;ld.param.u64 %rd20,[%rd1+288];"
    "bra.uni LBB0_77;LBB0_81:\nsetp.eq.s32 %p162,%r1191,0;selp.b32 %r1115,%r1190,%r13,%p162;"
    "add.s32 %r1189,%r1115,%r1189;setp.lt.u32 %p163,%r1189,%r13;@%p163 bra LBB0_77;"
    "bra.uni LBB0_133;LBB0_77:\n.pragma \"nounroll\";setp.eq.s32 %p159,%r1191,0;"
    "selp.b32 %r1192,%r241,%r1189,%p159;setp.ge.u32 %p160,%r1192,%r239;@%p160 bra LBB0_81;"
    "ld.param.u32 %r1094,[%rd1+208];mad.lo.s32 %r1193,%r1094,%r1189,%r246;"
    "cvt.u64.u32 %rd163,%r1189;mul.lo.s64 %rd164,%rd18,%rd163;add.s64 %rd165,%rd164,%rd13;"
    "add.s64 %rd171,%rd165,%rd19;LBB0_79:\n.pragma \"nounroll\";add.s32 %r1095,%r242,%r1193;"
    "add.s32 %r1097,%r1116,%r1095;ld.shared.u8 %r1098,[%r1097];add.s32 %r1099,%r243,%r1193;"
    "add.s32 %r1100,%r1116,%r1099;ld.shared.u8 %r1101,[%r1100];add.s32 %r1102,%r244,%r1193;"
    "add.s32 %r1103,%r1116,%r1102;ld.shared.u8 %r1104,[%r1103];add.s32 %r1105,%r245,%r1193;"
    "add.s32 %r1106,%r1116,%r1105;ld.shared.u8 %r1107,[%r1106];mov.u32 %r1108,64;"
    "prmt.b32 %r1109,%r1098,%r1101,%r1108;prmt.b32 %r1110,%r1104,%r1107,%r1108;"
    "mov.u32 %r1111,21520;prmt.b32 %r1112,%r1109,%r1110,%r1111;st.global.u32 [%rd171],%r1112;"
    "ld.param.v2.u32 {%r1113,%r1114},[%rd1+280];add.s32 %r1193,%r1114,%r1193;"
    "add.s32 %r1192,%r1113,%r1192;setp.lt.u32 %p161,%r1192,%r239;add.s64 %rd171,%rd171,%rd20;"
    "@%p161 bra LBB0_79;ld.param.v2.u32 {%r1190,%r1191},[%rd1+272];bra.uni LBB0_81;LBB0_82:\n"
    "@!%p9 bra LBB0_91;bra.uni LBB0_83;LBB0_83:\nld.param.u32 %r978,[%rd1+104];"
    "mul.lo.s32 %r979,%r978,%r12;ld.param.v2.u32 {%r1197,%r1198},[%rd1+272];"
    "ld.param.v2.u32 {%r980,%r981},[%rd1+256];mul.hi.u32 %r982,%r21,%r981;"
    "add.s32 %r983,%r982,%r21;ld.param.u32 %r984,[%rd1+264];shr.u32 %r1196,%r983,%r984;"
    "mul.lo.s32 %r985,%r1196,%r980;sub.s32 %r986,%r21,%r985;shl.b32 %r265,%r986,2;"
    "setp.lt.u32 %p145,%r1196,%r1197;setp.lt.u32 %p146,%r265,%r979;and.pred %p147,%p145,%p146;"
    "@!%p147 bra LBB0_133;bra.uni LBB0_84;LBB0_84:\nsetp.ge.u32 %p148,%r1196,%r13;"
    "@%p148 bra LBB0_133;setp.eq.s32 %p144,%r1198,0;selp.b32 %r263,%r979,%r13,%p144;"
    "ld.param.v2.u32 {%r987,%r988},[%rd1+312];ld.param.u32 %r989,[%rd1+320];"
    "ld.param.u32 %r990,[%rd1+160];ld.param.u32 %r991,[%rd1+112];mul.hi.u32 %r992,%r265,%r988;"
    "add.s32 %r993,%r992,%r265;shr.u32 %r994,%r993,%r989;mul.lo.s32 %r995,%r994,%r987;"
    "sub.s32 %r996,%r265,%r995;mul.lo.s32 %r997,%r994,%r990;mad.lo.s32 %r266,%r996,%r991,%r997;"
    "or.b32 %r998,%r265,1;mul.hi.u32 %r999,%r998,%r988;add.s32 %r1000,%r999,%r998;"
    "shr.u32 %r1001,%r1000,%r989;mul.lo.s32 %r1002,%r1001,%r987;sub.s32 %r1003,%r998,%r1002;"
    "mul.lo.s32 %r1004,%r1001,%r990;mad.lo.s32 %r267,%r1003,%r991,%r1004;or.b32 %r1005,%r265,2;"
    "mul.hi.u32 %r1006,%r1005,%r988;add.s32 %r1007,%r1006,%r1005;shr.u32 %r1008,%r1007,%r989;"
    "mul.lo.s32 %r1009,%r1008,%r987;sub.s32 %r1010,%r1005,%r1009;mul.lo.s32 %r1011,%r1008,%r990;"
    "mad.lo.s32 %r268,%r1010,%r991,%r1011;or.b32 %r1012,%r265,3;mul.hi.u32 %r1013,%r1012,%r988;"
    "add.s32 %r1014,%r1013,%r1012;shr.u32 %r1015,%r1014,%r989;mul.lo.s32 %r1016,%r1015,%r987;"
    "sub.s32 %r1017,%r1012,%r1016;mul.lo.s32 %r1018,%r1015,%r990;"
    "mad.lo.s32 %r269,%r1017,%r991,%r1018;cvt.u64.u32 %rd156,%r265;add.s32 %r270,%r26,%r16;"
    "ld.param.u64 %rd24,[%rd1+184];ld.param.u64 %rd157,[%rd1+88];mul.lo.s64 %rd25,%rd157,%rd156;"
    "ld.param.u64 %rd26,[%rd1+288];bra.uni LBB0_86;LBB0_90:\nsetp.eq.s32 %p152,%r1198,0;"
    "selp.b32 %r1052,%r1197,%r13,%p152;add.s32 %r1196,%r1052,%r1196;"
    "setp.lt.u32 %p153,%r1196,%r13;@%p153 bra LBB0_86;bra.uni LBB0_133;LBB0_86:\n"
    ".pragma \"nounroll\";setp.eq.s32 %p149,%r1198,0;selp.b32 %r1199,%r265,%r1196,%p149;"
    "setp.ge.u32 %p150,%r1199,%r263;@%p150 bra LBB0_90;ld.param.u32 %r1019,[%rd1+208];"
    "mad.lo.s32 %r1200,%r1019,%r1196,%r270;cvt.u64.u32 %rd158,%r1196;"
    "mul.lo.s64 %rd159,%rd24,%rd158;add.s64 %rd160,%rd159,%rd13;add.s64 %rd172,%rd160,%rd25;"
    "LBB0_88:\n.pragma \"nounroll\";add.s32 %r1020,%r266,%r1200;shr.u32 %r1021,%r1020,5;"
    "and.b32 %r1022,%r1021,%r236;xor.b32 %r1023,%r1022,%r1020;add.s32 %r1025,%r1116,%r1023;"
    "ld.shared.u8 %r1026,[%r1025];add.s32 %r1027,%r267,%r1200;shr.u32 %r1028,%r1027,5;",
    "and.b32 %r1029,%r1028,%r236;xor.b32 %r1030,%r1029,%r1027;add.s32 %r1031,%r1116,%r1030;"
    "ld.shared.u8 %r1032,[%r1031];add.s32 %r1033,%r268,%r1200;shr.u32 %r1034,%r1033,5;"
    "and.b32 %r1035,%r1034,%r236;xor.b32 %r1036,%r1035,%r1033;add.s32 %r1037,%r1116,%r1036;"
    "ld.shared.u8 %r1038,[%r1037];add.s32 %r1039,%r269,%r1200;shr.u32 %r1040,%r1039,5;"
    "and.b32 %r1041,%r1040,%r236;xor.b32 %r1042,%r1041,%r1039;add.s32 %r1043,%r1116,%r1042;"
    "ld.shared.u8 %r1044,[%r1043];mov.u32 %r1045,64;prmt.b32 %r1046,%r1026,%r1032,%r1045;"
    "prmt.b32 %r1047,%r1038,%r1044,%r1045;mov.u32 %r1048,21520;"
    "prmt.b32 %r1049,%r1046,%r1047,%r1048;st.global.u32 [%rd172],%r1049;"
    "ld.param.v2.u32 {%r1050,%r1051},[%rd1+280];add.s32 %r1200,%r1051,%r1200;"
    "add.s32 %r1199,%r1050,%r1199;setp.lt.u32 %p151,%r1199,%r263;add.s64 %rd172,%rd172,%rd26;"
    "@%p151 bra LBB0_88;ld.param.v2.u32 {%r1197,%r1198},[%rd1+272];bra.uni LBB0_90;LBB0_91:\n"
    "setp.eq.s32 %p90,%r235,%r234;@%p90 bra LBB0_100;ld.param.u32 %r932,[%rd1+104];"
    "mul.lo.s32 %r933,%r932,%r12;ld.param.v2.u32 {%r1204,%r1205},[%rd1+272];"
    "ld.param.v2.u32 {%r934,%r935},[%rd1+256];mul.hi.u32 %r936,%r21,%r935;"
    "add.s32 %r937,%r936,%r21;ld.param.u32 %r938,[%rd1+264];shr.u32 %r1203,%r937,%r938;"
    "mul.lo.s32 %r939,%r1203,%r934;sub.s32 %r940,%r21,%r939;shl.b32 %r289,%r940,1;"
    "setp.lt.u32 %p135,%r1203,%r1204;setp.lt.u32 %p136,%r289,%r933;and.pred %p137,%p135,%p136;"
    "@!%p137 bra LBB0_133;bra.uni LBB0_93;LBB0_93:\nsetp.ge.u32 %p138,%r1203,%r13;"
    "@%p138 bra LBB0_133;setp.eq.s32 %p134,%r1205,0;selp.b32 %r287,%r933,%r13,%p134;"
    "ld.param.v2.u32 {%r941,%r942},[%rd1+312];ld.param.u32 %r943,[%rd1+320];"
    "ld.param.u32 %r944,[%rd1+160];ld.param.u32 %r945,[%rd1+112];mul.hi.u32 %r946,%r289,%r942;"
    "add.s32 %r947,%r946,%r289;shr.u32 %r948,%r947,%r943;mul.lo.s32 %r949,%r948,%r941;"
    "sub.s32 %r950,%r289,%r949;mul.lo.s32 %r951,%r948,%r944;mad.lo.s32 %r290,%r950,%r945,%r951;"
    "or.b32 %r952,%r289,1;mul.hi.u32 %r953,%r952,%r942;add.s32 %r954,%r953,%r952;"
    "shr.u32 %r955,%r954,%r943;mul.lo.s32 %r956,%r955,%r941;sub.s32 %r957,%r952,%r956;"
    "mul.lo.s32 %r958,%r955,%r944;mad.lo.s32 %r291,%r957,%r945,%r958;cvt.u64.u32 %rd151,%r289;"
    "add.s32 %r292,%r26,%r16;ld.param.u64 %rd30,[%rd1+184];ld.param.u64 %rd152,[%rd1+88];"
    "mul.lo.s64 %rd31,%rd152,%rd151;ld.param.u64 %rd32,[%rd1+288];bra.uni LBB0_95;LBB0_99:\n"
    "setp.eq.s32 %p142,%r1205,0;selp.b32 %r977,%r1204,%r13,%p142;add.s32 %r1203,%r977,%r1203;"
    "setp.lt.u32 %p143,%r1203,%r13;@%p143 bra LBB0_95;bra.uni LBB0_133;LBB0_95:\n"
    ".pragma \"nounroll\";setp.eq.s32 %p139,%r1205,0;selp.b32 %r1206,%r289,%r1203,%p139;"
    "setp.ge.u32 %p140,%r1206,%r287;@%p140 bra LBB0_99;ld.param.u32 %r959,[%rd1+208];"
    "mad.lo.s32 %r1207,%r959,%r1203,%r292;cvt.u64.u32 %rd153,%r1203;"
    "mul.lo.s64 %rd154,%rd30,%rd153;add.s64 %rd155,%rd154,%rd13;add.s64 %rd173,%rd155,%rd31;"
    "LBB0_97:\n.pragma \"nounroll\";add.s32 %r960,%r290,%r1207;shr.u32 %r961,%r960,5;"
    "and.b32 %r962,%r961,%r236;xor.b32 %r963,%r962,%r960;add.s32 %r965,%r1116,%r963;"
    "ld.shared.u16 %r966,[%r965];add.s32 %r967,%r291,%r1207;shr.u32 %r968,%r967,5;"
    "and.b32 %r969,%r968,%r236;xor.b32 %r970,%r969,%r967;add.s32 %r971,%r1116,%r970;"
    "ld.shared.u16 %r972,[%r971];mov.u32 %r973,21520;prmt.b32 %r974,%r966,%r972,%r973;"
    "st.global.u32 [%rd173],%r974;ld.param.v2.u32 {%r975,%r976},[%rd1+280];"
    "add.s32 %r1207,%r976,%r1207;add.s32 %r1206,%r975,%r1206;setp.lt.u32 %p141,%r1206,%r287;"
    "add.s64 %rd173,%rd173,%rd32;@%p141 bra LBB0_97;ld.param.v2.u32 {%r1204,%r1205},[%rd1+272];"
    "bra.uni LBB0_99;LBB0_100:\nsetp.ne.s32 %p91,%r234,1;@%p91 bra LBB0_109;"
    "ld.param.u32 %r903,[%rd1+104];mul.lo.s32 %r904,%r903,%r12;"
    "ld.param.v2.u32 {%r1211,%r1212},[%rd1+272];ld.param.v2.u32 {%r905,%r906},[%rd1+256];"
    "mul.hi.u32 %r907,%r21,%r906;add.s32 %r908,%r907,%r21;ld.param.u32 %r909,[%rd1+264];"
    "shr.u32 %r1210,%r908,%r909;mul.lo.s32 %r910,%r1210,%r905;sub.s32 %r311,%r21,%r910;"
    "setp.lt.u32 %p125,%r1210,%r1211;setp.lt.u32 %p126,%r311,%r904;and.pred %p127,%p125,%p126;"
    "@!%p127 bra LBB0_133;bra.uni LBB0_102;LBB0_102:\nsetp.ge.u32 %p128,%r1210,%r13;"
    "@%p128 bra LBB0_133;setp.eq.s32 %p124,%r1212,0;selp.b32 %r309,%r904,%r13,%p124;",
    "ld.param.v2.u32 {%r911,%r912},[%rd1+312];ld.param.u32 %r913,[%rd1+320];"
    "ld.param.u32 %r914,[%rd1+160];ld.param.u32 %r915,[%rd1+112];mul.hi.u32 %r916,%r311,%r912;"
    "add.s32 %r917,%r916,%r311;shr.u32 %r918,%r917,%r913;mul.lo.s32 %r919,%r918,%r911;"
    "sub.s32 %r920,%r311,%r919;mul.lo.s32 %r921,%r918,%r914;mad.lo.s32 %r312,%r920,%r915,%r921;"
    "cvt.u64.u32 %rd36,%r311;add.s32 %r313,%r26,%r16;bra.uni LBB0_104;LBB0_108:\n"
    "setp.eq.s32 %p132,%r1212,0;selp.b32 %r931,%r1211,%r13,%p132;add.s32 %r1210,%r931,%r1210;"
    "setp.lt.u32 %p133,%r1210,%r13;@%p133 bra LBB0_104;bra.uni LBB0_133;LBB0_104:\n"
    ".pragma \"nounroll\";setp.eq.s32 %p129,%r1212,0;selp.b32 %r1213,%r311,%r1210,%p129;"
    "setp.ge.u32 %p130,%r1213,%r309;@%p130 bra LBB0_108;ld.param.u32 %r922,[%rd1+208];"
    "mad.lo.s32 %r1214,%r922,%r1210,%r313;ld.param.u64 %rd144,[%rd1+184];"
    "cvt.u64.u32 %rd145,%r1210;mul.lo.s64 %rd146,%rd144,%rd145;add.s64 %rd147,%rd146,%rd13;"
    "ld.param.u64 %rd148,[%rd1+88];mul.lo.s64 %rd149,%rd148,%rd36;add.s64 %rd174,%rd147,%rd149;"
    "LBB0_106:\n.pragma \"nounroll\";add.s32 %r923,%r312,%r1214;shr.u32 %r924,%r923,5;"
    "and.b32 %r925,%r924,%r236;xor.b32 %r926,%r925,%r923;add.s32 %r928,%r1116,%r926;"
    "ld.shared.u8 %rs2,[%r928];st.global.u8 [%rd174],%rs2;ld.param.u64 %rd150,[%rd1+288];"
    "add.s64 %rd174,%rd150,%rd174;ld.param.v2.u32 {%r929,%r930},[%rd1+280];"
    "add.s32 %r1214,%r930,%r1214;add.s32 %r1213,%r929,%r1213;setp.lt.u32 %p131,%r1213,%r309;"
    "@%p131 bra LBB0_106;ld.param.v2.u32 {%r1211,%r1212},[%rd1+272];bra.uni LBB0_108;LBB0_109:\n"
    "setp.eq.s32 %p92,%r234,4;@%p92 bra LBB0_117;setp.ne.s32 %p93,%r234,2;@%p93 bra LBB0_125;"
    "ld.param.u32 %r843,[%rd1+104];mul.lo.s32 %r844,%r843,%r12;"
    "ld.param.v2.u32 {%r328,%r329},[%rd1+272];ld.param.v2.u32 {%r845,%r846},[%rd1+256];"
    "mul.hi.u32 %r847,%r21,%r846;add.s32 %r848,%r847,%r21;ld.param.u32 %r849,[%rd1+264];"
    "shr.u32 %r1216,%r848,%r849;mul.lo.s32 %r850,%r1216,%r845;sub.s32 %r332,%r21,%r850;"
    "setp.lt.u32 %p105,%r1216,%r328;setp.lt.u32 %p106,%r332,%r844;and.pred %p107,%p105,%p106;"
    "@!%p107 bra LBB0_133;bra.uni LBB0_112;LBB0_112:\nsetp.ge.u32 %p108,%r1216,%r13;"
    "@%p108 bra LBB0_133;setp.eq.s32 %p104,%r329,0;selp.b32 %r330,%r844,%r13,%p104;"
    "ld.param.v2.u32 {%r851,%r852},[%rd1+312];ld.param.u32 %r853,[%rd1+320];"
    "ld.param.u32 %r854,[%rd1+160];ld.param.u32 %r855,[%rd1+112];mul.hi.u32 %r856,%r332,%r852;"
    "add.s32 %r857,%r856,%r332;shr.u32 %r858,%r857,%r853;mul.lo.s32 %r859,%r858,%r851;"
    "sub.s32 %r860,%r332,%r859;mul.lo.s32 %r333,%r858,%r854;mul.lo.s32 %r334,%r860,%r855;"
    "cvt.u64.u32 %rd132,%r332;selp.b32 %r335,%r328,%r13,%p104;ld.param.u32 %r861,[%rd1+208];"
    "ld.param.u64 %rd40,[%rd1+184];ld.param.u64 %rd133,[%rd1+88];mul.lo.s64 %rd134,%rd133,%rd132;"
    "ld.param.u64 %rd41,[%rd1+288];ld.param.v2.u32 {%r336,%r337},[%rd1+280];"
    "mad.lo.s32 %r862,%r861,%r1216,%r16;add.s32 %r863,%r862,%r333;add.s32 %r864,%r863,%r334;"
    "add.s32 %r1215,%r864,%r26;mul.lo.s32 %r339,%r335,%r861;add.s64 %rd42,%rd13,%rd134;"
    "bra.uni LBB0_114;LBB0_115:\nadd.s32 %r1216,%r1216,%r335;add.s32 %r1215,%r1215,%r339;"
    "setp.lt.u32 %p113,%r1216,%r13;@%p113 bra LBB0_114;bra.uni LBB0_133;LBB0_114:\n"
    ".pragma \"nounroll\";cvt.u64.u32 %rd135,%r1216;mul.lo.s64 %rd136,%rd40,%rd135;"
    "add.s64 %rd175,%rd42,%rd136;selp.b32 %r1218,%r332,%r1216,%p104;"
    "setp.ge.u32 %p111,%r1218,%r330;mov.u32 %r1217,%r1215;@%p111 bra LBB0_115;LBB0_116:\n"
    ".pragma \"nounroll\";shr.u32 %r865,%r1217,5;and.b32 %r866,%r865,%r236;"
    "xor.b32 %r867,%r866,%r1217;add.s32 %r869,%r1116,%r867;ld.shared.u16 %rs1,[%r869];"
    "st.global.u16 [%rd175],%rs1;add.s32 %r1218,%r1218,%r336;add.s32 %r1217,%r1217,%r337;"
    "add.s64 %rd175,%rd175,%rd41;setp.lt.u32 %p112,%r1218,%r330;@%p112 bra LBB0_116;"
    "bra.uni LBB0_115;LBB0_117:\nld.param.u32 %r813,[%rd1+104];mul.lo.s32 %r814,%r813,%r12;"
    "ld.param.v2.u32 {%r1222,%r1223},[%rd1+272];ld.param.v2.u32 {%r815,%r816},[%rd1+256];"
    "mul.hi.u32 %r817,%r21,%r816;add.s32 %r818,%r817,%r21;ld.param.u32 %r819,[%rd1+264];"
    "shr.u32 %r1221,%r818,%r819;mul.lo.s32 %r820,%r1221,%r815;sub.s32 %r353,%r21,%r820;"
    "setp.lt.u32 %p95,%r1221,%r1222;setp.lt.u32 %p96,%r353,%r814;and.pred %p97,%p95,%p96;",
    "@!%p97 bra LBB0_133;bra.uni LBB0_118;LBB0_118:\nsetp.ge.u32 %p98,%r1221,%r13;"
    "@%p98 bra LBB0_133;setp.eq.s32 %p94,%r1223,0;selp.b32 %r351,%r814,%r13,%p94;"
    "ld.param.v2.u32 {%r821,%r822},[%rd1+312];ld.param.u32 %r823,[%rd1+320];"
    "ld.param.u32 %r824,[%rd1+160];ld.param.u32 %r825,[%rd1+112];mul.hi.u32 %r826,%r353,%r822;"
    "add.s32 %r827,%r826,%r353;shr.u32 %r828,%r827,%r823;mul.lo.s32 %r829,%r828,%r821;"
    "sub.s32 %r830,%r353,%r829;mul.lo.s32 %r831,%r828,%r824;mad.lo.s32 %r354,%r830,%r825,%r831;"
    "cvt.u64.u32 %rd127,%r353;add.s32 %r355,%r26,%r16;ld.param.u64 %rd46,[%rd1+184];"
    "ld.param.u64 %rd128,[%rd1+88];mul.lo.s64 %rd47,%rd128,%rd127;ld.param.u64 %rd48,[%rd1+288];"
    "bra.uni LBB0_120;LBB0_124:\nsetp.eq.s32 %p102,%r1223,0;selp.b32 %r842,%r1222,%r13,%p102;"
    "add.s32 %r1221,%r842,%r1221;setp.lt.u32 %p103,%r1221,%r13;@%p103 bra LBB0_120;"
    "bra.uni LBB0_133;LBB0_120:\n.pragma \"nounroll\";setp.eq.s32 %p99,%r1223,0;"
    "selp.b32 %r1224,%r353,%r1221,%p99;setp.ge.u32 %p100,%r1224,%r351;@%p100 bra LBB0_124;"
    "ld.param.u32 %r832,[%rd1+208];mad.lo.s32 %r1225,%r832,%r1221,%r355;"
    "cvt.u64.u32 %rd129,%r1221;mul.lo.s64 %rd130,%rd46,%rd129;add.s64 %rd131,%rd130,%rd13;"
    "add.s64 %rd176,%rd131,%rd47;LBB0_122:\n.pragma \"nounroll\";add.s32 %r833,%r354,%r1225;"
    "shr.u32 %r834,%r833,5;and.b32 %r835,%r834,%r236;xor.b32 %r836,%r835,%r833;"
    "add.s32 %r838,%r1116,%r836;ld.shared.u32 %r839,[%r838];st.global.u32 [%rd176],%r839;"
    "ld.param.v2.u32 {%r840,%r841},[%rd1+280];add.s32 %r1225,%r841,%r1225;"
    "add.s32 %r1224,%r840,%r1224;setp.lt.u32 %p101,%r1224,%r351;add.s64 %rd176,%rd176,%rd48;"
    "@%p101 bra LBB0_122;ld.param.v2.u32 {%r1222,%r1223},[%rd1+272];bra.uni LBB0_124;LBB0_125:\n"
    "ld.param.u32 %r870,[%rd1+104];mul.lo.s32 %r871,%r870,%r12;"
    "ld.param.v2.u32 {%r1229,%r1230},[%rd1+272];ld.param.v2.u32 {%r872,%r873},[%rd1+256];"
    "mul.hi.u32 %r874,%r21,%r873;add.s32 %r875,%r874,%r21;ld.param.u32 %r876,[%rd1+264];"
    "shr.u32 %r1228,%r875,%r876;mul.lo.s32 %r877,%r1228,%r872;sub.s32 %r374,%r21,%r877;"
    "setp.lt.u32 %p115,%r1228,%r1229;setp.lt.u32 %p116,%r374,%r871;and.pred %p117,%p115,%p116;"
    "@!%p117 bra LBB0_133;bra.uni LBB0_126;LBB0_126:\nsetp.ge.u32 %p118,%r1228,%r13;"
    "@%p118 bra LBB0_133;setp.eq.s32 %p114,%r1230,0;selp.b32 %r372,%r871,%r13,%p114;"
    "ld.param.v2.u32 {%r878,%r879},[%rd1+312];ld.param.u32 %r880,[%rd1+320];"
    "ld.param.u32 %r881,[%rd1+160];ld.param.u32 %r882,[%rd1+112];mul.hi.u32 %r883,%r374,%r879;"
    "add.s32 %r884,%r883,%r374;shr.u32 %r885,%r884,%r880;mul.lo.s32 %r886,%r885,%r878;"
    "sub.s32 %r887,%r374,%r886;mul.lo.s32 %r888,%r885,%r881;mad.lo.s32 %r375,%r887,%r882,%r888;"
    "cvt.u64.u32 %rd52,%r374;add.s32 %r376,%r26,%r16;bra.uni LBB0_128;LBB0_132:\n"
    "setp.eq.s32 %p122,%r1230,0;selp.b32 %r902,%r1229,%r13,%p122;add.s32 %r1228,%r902,%r1228;"
    "setp.lt.u32 %p123,%r1228,%r13;@%p123 bra LBB0_128;bra.uni LBB0_133;LBB0_128:\n"
    ".pragma \"nounroll\";setp.eq.s32 %p119,%r1230,0;selp.b32 %r1231,%r374,%r1228,%p119;"
    "setp.ge.u32 %p120,%r1231,%r372;@%p120 bra LBB0_132;ld.param.u32 %r889,[%rd1+208];"
    "mad.lo.s32 %r1232,%r889,%r1228,%r376;ld.param.u64 %rd137,[%rd1+184];"
    "cvt.u64.u32 %rd138,%r1228;mul.lo.s64 %rd139,%rd137,%rd138;add.s64 %rd140,%rd139,%rd13;"
    "ld.param.u64 %rd141,[%rd1+88];mul.lo.s64 %rd142,%rd141,%rd52;add.s64 %rd177,%rd140,%rd142;"
    "LBB0_130:\n.pragma \"nounroll\";add.s32 %r890,%r375,%r1232;shr.u32 %r891,%r890,5;"
    "and.b32 %r892,%r891,%r236;xor.b32 %r893,%r892,%r890;add.s32 %r895,%r1116,%r893;"
    "ld.shared.u32 %r896,[%r895];xor.b32 %r897,%r893,4;add.s32 %r898,%r1116,%r897;"
    "ld.shared.u32 %r899,[%r898];st.global.v2.u32 [%rd177],{%r896,%r899};"
    "ld.param.u64 %rd143,[%rd1+288];add.s64 %rd177,%rd143,%rd177;"
    "ld.param.v2.u32 {%r900,%r901},[%rd1+280];add.s32 %r1232,%r901,%r1232;"
    "add.s32 %r1231,%r900,%r1231;setp.lt.u32 %p121,%r1231,%r372;@%p121 bra LBB0_130;"
    "ld.param.v2.u32 {%r1229,%r1230},[%rd1+272];bra.uni LBB0_132;LBB0_133:\nret;}\n"
    ".visible .entry dlxi_strided_1_1(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<136>;.reg .b64 %rd<63>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r75,%ctaid.x;shl.b32 %r76,%r75,10;mov.u32 %r77,%tid.x;",
    "or.b32 %r1,%r76,%r77;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r125,[given+20];setp.eq.s32 %p1,%r125,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB1_3;add.s32 %r3,%r2,-1;min.u32 %r128,%r6,%r3;"
    "min.u32 %r126,%r5,%r3;min.u32 %r127,%r4,%r3;min.u32 %r129,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB1_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r78,%r79},[%rd46+-8];ld.param.u32 %r80,[%rd46];mul.hi.u32 %r81,%r129,%r79;"
    "add.s32 %r82,%r81,%r129;shr.u32 %r17,%r82,%r80;mul.lo.s32 %r83,%r17,%r78;"
    "sub.s32 %r84,%r129,%r83;cvt.u64.u32 %rd34,%r84;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd61,%rd36,%rd61;"
    "mul.hi.u32 %r85,%r127,%r79;add.s32 %r86,%r85,%r127;shr.u32 %r18,%r86,%r80;"
    "mul.lo.s32 %r87,%r18,%r78;sub.s32 %r88,%r127,%r87;cvt.u64.u32 %rd37,%r88;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r89,%r126,%r79;add.s32 %r90,%r89,%r126;"
    "shr.u32 %r19,%r90,%r80;mul.lo.s32 %r91,%r19,%r78;sub.s32 %r92,%r126,%r91;"
    "cvt.u64.u32 %rd40,%r92;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd57,%rd41,%rd57;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;mul.hi.u32 %r93,%r128,%r79;"
    "add.s32 %r94,%r93,%r128;shr.u32 %r20,%r94,%r80;mul.lo.s32 %r95,%r20,%r78;"
    "sub.s32 %r96,%r128,%r95;cvt.u64.u32 %rd43,%r96;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd58,%rd45,%rd58;"
    "add.s32 %r125,%r125,-1;add.s64 %rd46,%rd46,32;setp.ne.s32 %p2,%r125,0;mov.u32 %r126,%r19;"
    "mov.u32 %r127,%r18;mov.u32 %r128,%r20;mov.u32 %r129,%r17;@%p2 bra LBB1_2;LBB1_3:\n"
    "ld.global.u8 %r135,[%rd61];mov.u32 %r132,0;ld.global.u8 %r134,[%rd59];"
    "ld.global.u8 %r133,[%rd56];ld.global.u8 %r130,[%rd58];ld.param.u32 %r42,[%rd1+16];"
    "setp.ne.s32 %p3,%r42,1;@%p3 bra LBB1_5;and.b32 %r97,%r135,127;add.s32 %r98,%r97,127;"
    "or.b32 %r99,%r98,%r135;shr.u32 %r135,%r99,7;mov.u32 %r132,0;and.b32 %r100,%r134,127;"
    "add.s32 %r101,%r100,127;or.b32 %r102,%r101,%r134;shr.u32 %r134,%r102,7;"
    "and.b32 %r103,%r133,127;add.s32 %r104,%r103,127;or.b32 %r105,%r104,%r133;"
    "shr.u32 %r133,%r105,7;and.b32 %r106,%r130,127;add.s32 %r107,%r106,127;"
    "or.b32 %r108,%r107,%r130;shr.u32 %r130,%r108,7;LBB1_5:\nsetp.ge.u32 %p4,%r1,%r2;"
    "setp.ne.s32 %p22,%r42,2;@%p4 bra LBB1_8;or.b32 %r109,%r135,%r132;or.b32 %r110,%r109,%r132;"
    "or.b32 %r111,%r110,%r132;and.b32 %r112,%r111,-16843010;setp.ne.s32 %p5,%r112,0;"
    "or.pred %p7,%p22,%p5;@!%p7 bra LBB1_8;bra.uni LBB1_7;LBB1_7:\nst.global.u8 [%rd62],%r135;"
    "LBB1_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB1_11;or.b32 %r113,%r134,%r132;"
    "or.b32 %r114,%r113,%r132;or.b32 %r115,%r114,%r132;and.b32 %r116,%r115,-16843010;"
    "setp.ne.s32 %p9,%r116,0;or.pred %p11,%p22,%p9;@!%p11 bra LBB1_11;bra.uni LBB1_10;LBB1_10:\n"
    "st.global.u8 [%rd60],%r134;LBB1_11:\nsetp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB1_14;"
    "or.b32 %r117,%r133,%r132;or.b32 %r118,%r117,%r132;or.b32 %r119,%r118,%r132;"
    "and.b32 %r120,%r119,-16843010;setp.ne.s32 %p13,%r120,0;or.pred %p15,%p22,%p13;"
    "@!%p15 bra LBB1_14;bra.uni LBB1_13;LBB1_13:\nst.global.u8 [%rd57],%r133;LBB1_14:\n"
    "setp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB1_17;or.b32 %r121,%r130,%r132;"
    "or.b32 %r122,%r121,%r132;or.b32 %r123,%r122,%r132;and.b32 %r124,%r123,-16843010;"
    "setp.ne.s32 %p17,%r124,0;or.pred %p19,%p22,%p17;@!%p19 bra LBB1_17;bra.uni LBB1_16;"
    "LBB1_16:\nst.global.u8 [%rd55],%r130;LBB1_17:\nret;}\n"
    ".visible .entry dlxi_strided_2_2(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<140>;.reg .b64 %rd<63>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r75,%ctaid.x;shl.b32 %r76,%r75,10;mov.u32 %r77,%tid.x;",
    "or.b32 %r1,%r76,%r77;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r129,[given+20];setp.eq.s32 %p1,%r129,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB2_3;add.s32 %r3,%r2,-1;min.u32 %r132,%r6,%r3;"
    "min.u32 %r130,%r5,%r3;min.u32 %r131,%r4,%r3;min.u32 %r133,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB2_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r78,%r79},[%rd46+-8];ld.param.u32 %r80,[%rd46];mul.hi.u32 %r81,%r133,%r79;"
    "add.s32 %r82,%r81,%r133;shr.u32 %r17,%r82,%r80;mul.lo.s32 %r83,%r17,%r78;"
    "sub.s32 %r84,%r133,%r83;cvt.u64.u32 %rd34,%r84;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd61,%rd36,%rd61;"
    "mul.hi.u32 %r85,%r131,%r79;add.s32 %r86,%r85,%r131;shr.u32 %r18,%r86,%r80;"
    "mul.lo.s32 %r87,%r18,%r78;sub.s32 %r88,%r131,%r87;cvt.u64.u32 %rd37,%r88;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r89,%r130,%r79;add.s32 %r90,%r89,%r130;"
    "shr.u32 %r19,%r90,%r80;mul.lo.s32 %r91,%r19,%r78;sub.s32 %r92,%r130,%r91;"
    "cvt.u64.u32 %rd40,%r92;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd57,%rd41,%rd57;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;mul.hi.u32 %r93,%r132,%r79;"
    "add.s32 %r94,%r93,%r132;shr.u32 %r20,%r94,%r80;mul.lo.s32 %r95,%r20,%r78;"
    "sub.s32 %r96,%r132,%r95;cvt.u64.u32 %rd43,%r96;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd58,%rd45,%rd58;"
    "add.s32 %r129,%r129,-1;add.s64 %rd46,%rd46,32;setp.ne.s32 %p2,%r129,0;mov.u32 %r130,%r19;"
    "mov.u32 %r131,%r18;mov.u32 %r132,%r20;mov.u32 %r133,%r17;@%p2 bra LBB2_2;LBB2_3:\n"
    "ld.global.u16 %r139,[%rd61];mov.u32 %r136,0;ld.global.u16 %r138,[%rd59];"
    "ld.global.u16 %r137,[%rd56];ld.global.u16 %r134,[%rd58];ld.param.u32 %r42,[%rd1+16];"
    "setp.ne.s32 %p3,%r42,1;@%p3 bra LBB2_5;and.b32 %r97,%r139,32639;add.s32 %r98,%r97,32639;"
    "or.b32 %r99,%r98,%r139;shr.u32 %r100,%r99,7;and.b32 %r139,%r100,257;mov.u32 %r136,0;"
    "and.b32 %r101,%r138,32639;add.s32 %r102,%r101,32639;or.b32 %r103,%r102,%r138;"
    "shr.u32 %r104,%r103,7;and.b32 %r138,%r104,257;and.b32 %r105,%r137,32639;"
    "add.s32 %r106,%r105,32639;or.b32 %r107,%r106,%r137;shr.u32 %r108,%r107,7;"
    "and.b32 %r137,%r108,257;and.b32 %r109,%r134,32639;add.s32 %r110,%r109,32639;"
    "or.b32 %r111,%r110,%r134;shr.u32 %r112,%r111,7;and.b32 %r134,%r112,257;LBB2_5:\n"
    "setp.ge.u32 %p4,%r1,%r2;setp.ne.s32 %p22,%r42,2;@%p4 bra LBB2_8;or.b32 %r113,%r139,%r136;"
    "or.b32 %r114,%r113,%r136;or.b32 %r115,%r114,%r136;and.b32 %r116,%r115,-16843010;"
    "setp.ne.s32 %p5,%r116,0;or.pred %p7,%p22,%p5;@!%p7 bra LBB2_8;bra.uni LBB2_7;LBB2_7:\n"
    "st.global.u16 [%rd62],%r139;LBB2_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB2_11;"
    "or.b32 %r117,%r138,%r136;or.b32 %r118,%r117,%r136;or.b32 %r119,%r118,%r136;"
    "and.b32 %r120,%r119,-16843010;setp.ne.s32 %p9,%r120,0;or.pred %p11,%p22,%p9;"
    "@!%p11 bra LBB2_11;bra.uni LBB2_10;LBB2_10:\nst.global.u16 [%rd60],%r138;LBB2_11:\n"
    "setp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB2_14;or.b32 %r121,%r137,%r136;"
    "or.b32 %r122,%r121,%r136;or.b32 %r123,%r122,%r136;and.b32 %r124,%r123,-16843010;"
    "setp.ne.s32 %p13,%r124,0;or.pred %p15,%p22,%p13;@!%p15 bra LBB2_14;bra.uni LBB2_13;"
    "LBB2_13:\nst.global.u16 [%rd57],%r137;LBB2_14:\nsetp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB2_17;"
    "or.b32 %r125,%r134,%r136;or.b32 %r126,%r125,%r136;or.b32 %r127,%r126,%r136;"
    "and.b32 %r128,%r127,-16843010;setp.ne.s32 %p17,%r128,0;or.pred %p19,%p22,%p17;"
    "@!%p19 bra LBB2_17;bra.uni LBB2_16;LBB2_16:\nst.global.u16 [%rd55],%r134;LBB2_17:\nret;}\n"
    ".visible .entry dlxi_strided_4_4(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<141>;.reg .b64 %rd<63>;mov.b64 %rd31,given;",
    "mov.u64 %rd1,%rd31;mov.u32 %r75,%ctaid.x;shl.b32 %r76,%r75,10;mov.u32 %r77,%tid.x;"
    "or.b32 %r1,%r76,%r77;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r129,[given+20];setp.eq.s32 %p1,%r129,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB3_3;add.s32 %r3,%r2,-1;min.u32 %r132,%r6,%r3;"
    "min.u32 %r130,%r5,%r3;min.u32 %r131,%r4,%r3;min.u32 %r133,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB3_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r78,%r79},[%rd46+-8];ld.param.u32 %r80,[%rd46];mul.hi.u32 %r81,%r133,%r79;"
    "add.s32 %r82,%r81,%r133;shr.u32 %r17,%r82,%r80;mul.lo.s32 %r83,%r17,%r78;"
    "sub.s32 %r84,%r133,%r83;cvt.u64.u32 %rd34,%r84;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd61,%rd36,%rd61;"
    "mul.hi.u32 %r85,%r131,%r79;add.s32 %r86,%r85,%r131;shr.u32 %r18,%r86,%r80;"
    "mul.lo.s32 %r87,%r18,%r78;sub.s32 %r88,%r131,%r87;cvt.u64.u32 %rd37,%r88;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r89,%r130,%r79;add.s32 %r90,%r89,%r130;"
    "shr.u32 %r19,%r90,%r80;mul.lo.s32 %r91,%r19,%r78;sub.s32 %r92,%r130,%r91;"
    "cvt.u64.u32 %rd40,%r92;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd57,%rd41,%rd57;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;mul.hi.u32 %r93,%r132,%r79;"
    "add.s32 %r94,%r93,%r132;shr.u32 %r20,%r94,%r80;mul.lo.s32 %r95,%r20,%r78;"
    "sub.s32 %r96,%r132,%r95;cvt.u64.u32 %rd43,%r96;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd58,%rd45,%rd58;"
    "add.s32 %r129,%r129,-1;add.s64 %rd46,%rd46,32;setp.ne.s32 %p2,%r129,0;mov.u32 %r130,%r19;"
    "mov.u32 %r131,%r18;mov.u32 %r132,%r20;mov.u32 %r133,%r17;@%p2 bra LBB3_2;LBB3_3:\n"
    "ld.global.u32 %r140,[%rd61];mov.u32 %r137,0;ld.global.u32 %r139,[%rd59];"
    "ld.global.u32 %r138,[%rd56];ld.global.u32 %r134,[%rd58];ld.param.u32 %r38,[%rd1+16];"
    "setp.ne.s32 %p3,%r38,1;@%p3 bra LBB3_5;and.b32 %r97,%r140,2139062143;"
    "add.s32 %r98,%r97,2139062143;or.b32 %r99,%r98,%r140;shr.u32 %r100,%r99,7;"
    "and.b32 %r140,%r100,16843009;mov.u32 %r137,0;and.b32 %r101,%r139,2139062143;"
    "add.s32 %r102,%r101,2139062143;or.b32 %r103,%r102,%r139;shr.u32 %r104,%r103,7;"
    "and.b32 %r139,%r104,16843009;and.b32 %r105,%r138,2139062143;add.s32 %r106,%r105,2139062143;"
    "or.b32 %r107,%r106,%r138;shr.u32 %r108,%r107,7;and.b32 %r138,%r108,16843009;"
    "and.b32 %r109,%r134,2139062143;add.s32 %r110,%r109,2139062143;or.b32 %r111,%r110,%r134;"
    "shr.u32 %r112,%r111,7;and.b32 %r134,%r112,16843009;LBB3_5:\nsetp.ge.u32 %p4,%r1,%r2;"
    "setp.ne.s32 %p22,%r38,2;@%p4 bra LBB3_8;or.b32 %r113,%r140,%r137;or.b32 %r114,%r113,%r137;"
    "or.b32 %r115,%r114,%r137;and.b32 %r116,%r115,-16843010;setp.ne.s32 %p5,%r116,0;"
    "or.pred %p7,%p22,%p5;@!%p7 bra LBB3_8;bra.uni LBB3_7;LBB3_7:\nst.global.u32 [%rd62],%r140;"
    "LBB3_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB3_11;or.b32 %r117,%r139,%r137;"
    "or.b32 %r118,%r117,%r137;or.b32 %r119,%r118,%r137;and.b32 %r120,%r119,-16843010;"
    "setp.ne.s32 %p9,%r120,0;or.pred %p11,%p22,%p9;@!%p11 bra LBB3_11;bra.uni LBB3_10;LBB3_10:\n"
    "st.global.u32 [%rd60],%r139;LBB3_11:\nsetp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB3_14;"
    "or.b32 %r121,%r138,%r137;or.b32 %r122,%r121,%r137;or.b32 %r123,%r122,%r137;"
    "and.b32 %r124,%r123,-16843010;setp.ne.s32 %p13,%r124,0;or.pred %p15,%p22,%p13;"
    "@!%p15 bra LBB3_14;bra.uni LBB3_13;LBB3_13:\nst.global.u32 [%rd57],%r138;LBB3_14:\n"
    "setp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB3_17;or.b32 %r125,%r134,%r137;"
    "or.b32 %r126,%r125,%r137;or.b32 %r127,%r126,%r137;and.b32 %r128,%r127,-16843010;"
    "setp.ne.s32 %p17,%r128,0;or.pred %p19,%p22,%p17;@!%p19 bra LBB3_17;bra.uni LBB3_16;"
    "LBB3_16:\nst.global.u32 [%rd55],%r134;LBB3_17:\nret;}\n",
    ".visible .entry dlxi_strided_8_8(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<165>;.reg .b64 %rd<63>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r79,%ctaid.x;shl.b32 %r80,%r79,10;mov.u32 %r81,%tid.x;"
    "or.b32 %r1,%r80,%r81;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r149,[given+20];setp.eq.s32 %p1,%r149,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB4_3;add.s32 %r3,%r2,-1;min.u32 %r152,%r6,%r3;"
    "min.u32 %r150,%r5,%r3;min.u32 %r151,%r4,%r3;min.u32 %r153,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB4_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r82,%r83},[%rd46+-8];ld.param.u32 %r84,[%rd46];mul.hi.u32 %r85,%r153,%r83;"
    "add.s32 %r86,%r85,%r153;shr.u32 %r17,%r86,%r84;mul.lo.s32 %r87,%r17,%r82;"
    "sub.s32 %r88,%r153,%r87;cvt.u64.u32 %rd34,%r88;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd61,%rd36,%rd61;"
    "mul.hi.u32 %r89,%r151,%r83;add.s32 %r90,%r89,%r151;shr.u32 %r18,%r90,%r84;"
    "mul.lo.s32 %r91,%r18,%r82;sub.s32 %r92,%r151,%r91;cvt.u64.u32 %rd37,%r92;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r93,%r150,%r83;add.s32 %r94,%r93,%r150;"
    "shr.u32 %r19,%r94,%r84;mul.lo.s32 %r95,%r19,%r82;sub.s32 %r96,%r150,%r95;"
    "cvt.u64.u32 %rd40,%r96;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd57,%rd41,%rd57;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;mul.hi.u32 %r97,%r152,%r83;"
    "add.s32 %r98,%r97,%r152;shr.u32 %r20,%r98,%r84;mul.lo.s32 %r99,%r20,%r82;"
    "sub.s32 %r100,%r152,%r99;cvt.u64.u32 %rd43,%r100;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd58,%rd45,%rd58;"
    "add.s32 %r149,%r149,-1;add.s64 %rd46,%rd46,32;setp.ne.s32 %p2,%r149,0;mov.u32 %r150,%r19;"
    "mov.u32 %r151,%r18;mov.u32 %r152,%r20;mov.u32 %r153,%r17;@%p2 bra LBB4_2;LBB4_3:\n"
    "ld.global.v2.u32 {%r162,%r163},[%rd61];mov.u32 %r164,0;"
    "ld.global.v2.u32 {%r160,%r161},[%rd59];ld.global.v2.u32 {%r158,%r159},[%rd56];"
    "ld.global.v2.u32 {%r154,%r155},[%rd58];ld.param.u32 %r38,[%rd1+16];setp.ne.s32 %p3,%r38,1;"
    "@%p3 bra LBB4_5;and.b32 %r101,%r162,2139062143;and.b32 %r102,%r163,2139062143;"
    "add.s32 %r103,%r102,2139062143;add.s32 %r104,%r101,2139062143;or.b32 %r105,%r104,%r162;"
    "or.b32 %r106,%r103,%r163;shr.u32 %r107,%r106,7;shr.u32 %r108,%r105,7;"
    "and.b32 %r162,%r108,16843009;and.b32 %r163,%r107,16843009;mov.u32 %r164,0;"
    "and.b32 %r109,%r160,2139062143;and.b32 %r110,%r161,2139062143;"
    "add.s32 %r111,%r110,2139062143;add.s32 %r112,%r109,2139062143;or.b32 %r113,%r112,%r160;"
    "or.b32 %r114,%r111,%r161;shr.u32 %r115,%r114,7;shr.u32 %r116,%r113,7;"
    "and.b32 %r160,%r116,16843009;and.b32 %r161,%r115,16843009;and.b32 %r117,%r158,2139062143;"
    "and.b32 %r118,%r159,2139062143;add.s32 %r119,%r118,2139062143;"
    "add.s32 %r120,%r117,2139062143;or.b32 %r121,%r120,%r158;or.b32 %r122,%r119,%r159;"
    "shr.u32 %r123,%r122,7;shr.u32 %r124,%r121,7;and.b32 %r158,%r124,16843009;"
    "and.b32 %r159,%r123,16843009;and.b32 %r125,%r154,2139062143;and.b32 %r126,%r155,2139062143;"
    "add.s32 %r127,%r126,2139062143;add.s32 %r128,%r125,2139062143;or.b32 %r129,%r128,%r154;"
    "or.b32 %r130,%r127,%r155;shr.u32 %r131,%r130,7;shr.u32 %r132,%r129,7;"
    "and.b32 %r154,%r132,16843009;and.b32 %r155,%r131,16843009;LBB4_5:\nsetp.ge.u32 %p4,%r1,%r2;"
    "setp.ne.s32 %p22,%r38,2;@%p4 bra LBB4_8;or.b32 %r133,%r162,%r163;or.b32 %r134,%r133,%r164;"
    "or.b32 %r135,%r134,%r164;and.b32 %r136,%r135,-16843010;setp.ne.s32 %p5,%r136,0;"
    "or.pred %p7,%p22,%p5;@!%p7 bra LBB4_8;bra.uni LBB4_7;LBB4_7:\n"
    "st.global.v2.u32 [%rd62],{%r162,%r163};LBB4_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB4_11;"
    "or.b32 %r137,%r160,%r161;or.b32 %r138,%r137,%r164;or.b32 %r139,%r138,%r164;",
    "and.b32 %r140,%r139,-16843010;setp.ne.s32 %p9,%r140,0;or.pred %p11,%p22,%p9;"
    "@!%p11 bra LBB4_11;bra.uni LBB4_10;LBB4_10:\nst.global.v2.u32 [%rd60],{%r160,%r161};"
    "LBB4_11:\nsetp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB4_14;or.b32 %r141,%r158,%r159;"
    "or.b32 %r142,%r141,%r164;or.b32 %r143,%r142,%r164;and.b32 %r144,%r143,-16843010;"
    "setp.ne.s32 %p13,%r144,0;or.pred %p15,%p22,%p13;@!%p15 bra LBB4_14;bra.uni LBB4_13;"
    "LBB4_13:\nst.global.v2.u32 [%rd57],{%r158,%r159};LBB4_14:\nsetp.ge.u32 %p16,%r6,%r2;"
    "@%p16 bra LBB4_17;or.b32 %r145,%r154,%r155;or.b32 %r146,%r145,%r164;"
    "or.b32 %r147,%r146,%r164;and.b32 %r148,%r147,-16843010;setp.ne.s32 %p17,%r148,0;"
    "or.pred %p19,%p22,%p17;@!%p19 bra LBB4_17;bra.uni LBB4_16;LBB4_16:\n"
    "st.global.v2.u32 [%rd55],{%r154,%r155};LBB4_17:\nret;}\n"
    ".visible .entry dlxi_strided_16_16(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n"
    "{\n.reg .pred %p<30>;.reg .b32 %r<313>;.reg .b64 %rd<63>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r153,%ctaid.x;shl.b32 %r154,%r153,10;mov.u32 %r155,%tid.x;"
    "or.b32 %r1,%r154,%r155;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r260,[given+20];setp.eq.s32 %p1,%r260,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB5_3;add.s32 %r3,%r2,-1;min.u32 %r263,%r6,%r3;"
    "min.u32 %r261,%r5,%r3;min.u32 %r262,%r4,%r3;min.u32 %r264,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB5_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r156,%r157},[%rd46+-8];ld.param.u32 %r158,[%rd46];"
    "mul.hi.u32 %r159,%r264,%r157;add.s32 %r160,%r159,%r264;shr.u32 %r17,%r160,%r158;"
    "mul.lo.s32 %r161,%r17,%r156;sub.s32 %r162,%r264,%r161;cvt.u64.u32 %rd34,%r162;"
    "mul.lo.s64 %rd35,%rd32,%rd34;add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;"
    "add.s64 %rd61,%rd36,%rd61;mul.hi.u32 %r163,%r262,%r157;add.s32 %r164,%r163,%r262;"
    "shr.u32 %r18,%r164,%r158;mul.lo.s32 %r165,%r18,%r156;sub.s32 %r166,%r262,%r165;"
    "cvt.u64.u32 %rd37,%r166;mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;"
    "mul.lo.s64 %rd39,%rd33,%rd37;add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r167,%r261,%r157;"
    "add.s32 %r168,%r167,%r261;shr.u32 %r19,%r168,%r158;mul.lo.s32 %r169,%r19,%r156;"
    "sub.s32 %r170,%r261,%r169;cvt.u64.u32 %rd40,%r170;mul.lo.s64 %rd41,%rd32,%rd40;"
    "add.s64 %rd57,%rd41,%rd57;mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;"
    "mul.hi.u32 %r171,%r263,%r157;add.s32 %r172,%r171,%r263;shr.u32 %r20,%r172,%r158;"
    "mul.lo.s32 %r173,%r20,%r156;sub.s32 %r174,%r263,%r173;cvt.u64.u32 %rd43,%r174;"
    "mul.lo.s64 %rd44,%rd32,%rd43;add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;"
    "add.s64 %rd58,%rd45,%rd58;add.s32 %r260,%r260,-1;add.s64 %rd46,%rd46,32;"
    "setp.ne.s32 %p2,%r260,0;mov.u32 %r261,%r19;mov.u32 %r262,%r18;mov.u32 %r263,%r20;"
    "mov.u32 %r264,%r17;@%p2 bra LBB5_2;LBB5_3:\n"
    "ld.global.v4.u32 {%r293,%r294,%r295,%r296},[%rd61];"
    "ld.global.v4.u32 {%r289,%r290,%r291,%r292},[%rd59];"
    "ld.global.v4.u32 {%r285,%r286,%r287,%r288},[%rd56];"
    "ld.global.v4.u32 {%r281,%r282,%r283,%r284},[%rd58];ld.param.u32 %r38,[%rd1+28];"
    "setp.eq.s32 %p3,%r38,0;@%p3 bra LBB5_17;setp.ne.s32 %p6,%r38,8;@%p6 bra LBB5_6;"
    "mov.u32 %r267,%r293;mov.u32 %r268,%r294;bra.uni LBB5_7;LBB5_6:\nmov.u32 %r45,%r295;"
    "mov.u32 %r295,%r296;mov.u32 %r296,%r45;mov.u32 %r267,%r294;mov.u32 %r268,%r293;LBB5_7:\n"
    "setp.eq.s32 %p5,%r38,2;setp.eq.s32 %p7,%r38,8;@%p7 bra LBB5_9;bra.uni LBB5_8;LBB5_9:\n"
    "mov.u32 %r61,%r292;mov.u32 %r292,%r291;mov.u32 %r291,%r61;mov.u32 %r271,%r289;"
    "mov.u32 %r272,%r290;bra.uni LBB5_10;LBB5_8:\nmov.u32 %r271,%r290;mov.u32 %r272,%r289;"
    "LBB5_10:\nsetp.eq.s32 %p4,%r38,1;selp.b32 %r175,4146,12816,%p5;@%p7 bra LBB5_12;"
    "bra.uni LBB5_11;LBB5_12:\nmov.u32 %r77,%r288;mov.u32 %r288,%r287;mov.u32 %r287,%r77;"
    "mov.u32 %r275,%r285;mov.u32 %r276,%r286;bra.uni LBB5_13;LBB5_11:\nmov.u32 %r275,%r286;",
    "mov.u32 %r276,%r285;LBB5_13:\nselp.b32 %r39,291,%r175,%p4;mov.u32 %r176,0;@%p7 bra LBB5_15;"
    "bra.uni LBB5_14;LBB5_15:\nmov.u32 %r93,%r284;mov.u32 %r284,%r283;mov.u32 %r283,%r93;"
    "mov.u32 %r279,%r281;mov.u32 %r280,%r282;bra.uni LBB5_16;LBB5_14:\nmov.u32 %r279,%r282;"
    "mov.u32 %r280,%r281;LBB5_16:\nprmt.b32 %r293,%r295,%r176,%r39;"
    "prmt.b32 %r294,%r296,%r176,%r39;prmt.b32 %r295,%r267,%r176,%r39;"
    "prmt.b32 %r296,%r268,%r176,%r39;prmt.b32 %r289,%r292,%r176,%r39;"
    "prmt.b32 %r290,%r291,%r176,%r39;prmt.b32 %r291,%r271,%r176,%r39;"
    "prmt.b32 %r292,%r272,%r176,%r39;prmt.b32 %r285,%r288,%r176,%r39;"
    "prmt.b32 %r286,%r287,%r176,%r39;prmt.b32 %r287,%r275,%r176,%r39;"
    "prmt.b32 %r288,%r276,%r176,%r39;prmt.b32 %r281,%r284,%r176,%r39;"
    "prmt.b32 %r282,%r283,%r176,%r39;prmt.b32 %r283,%r279,%r176,%r39;"
    "prmt.b32 %r284,%r280,%r176,%r39;LBB5_17:\nld.param.u32 %r120,[%rd1+16];"
    "setp.ne.s32 %p10,%r120,1;@%p10 bra LBB5_19;and.b32 %r180,%r293,2139062143;"
    "and.b32 %r181,%r294,2139062143;and.b32 %r182,%r295,2139062143;"
    "and.b32 %r183,%r296,2139062143;add.s32 %r184,%r183,2139062143;"
    "add.s32 %r185,%r182,2139062143;add.s32 %r186,%r181,2139062143;"
    "add.s32 %r187,%r180,2139062143;or.b32 %r188,%r187,%r293;or.b32 %r189,%r186,%r294;"
    "or.b32 %r190,%r185,%r295;or.b32 %r191,%r184,%r296;shr.u32 %r192,%r191,7;"
    "shr.u32 %r193,%r190,7;shr.u32 %r194,%r189,7;shr.u32 %r195,%r188,7;"
    "and.b32 %r293,%r195,16843009;and.b32 %r294,%r194,16843009;and.b32 %r295,%r193,16843009;"
    "and.b32 %r296,%r192,16843009;and.b32 %r196,%r289,2139062143;and.b32 %r197,%r290,2139062143;"
    "and.b32 %r198,%r291,2139062143;and.b32 %r199,%r292,2139062143;"
    "add.s32 %r200,%r199,2139062143;add.s32 %r201,%r198,2139062143;"
    "add.s32 %r202,%r197,2139062143;add.s32 %r203,%r196,2139062143;or.b32 %r204,%r203,%r289;"
    "or.b32 %r205,%r202,%r290;or.b32 %r206,%r201,%r291;or.b32 %r207,%r200,%r292;"
    "shr.u32 %r208,%r207,7;shr.u32 %r209,%r206,7;shr.u32 %r210,%r205,7;shr.u32 %r211,%r204,7;"
    "and.b32 %r289,%r211,16843009;and.b32 %r290,%r210,16843009;and.b32 %r291,%r209,16843009;"
    "and.b32 %r292,%r208,16843009;and.b32 %r212,%r285,2139062143;and.b32 %r213,%r286,2139062143;"
    "and.b32 %r214,%r287,2139062143;and.b32 %r215,%r288,2139062143;"
    "add.s32 %r216,%r215,2139062143;add.s32 %r217,%r214,2139062143;"
    "add.s32 %r218,%r213,2139062143;add.s32 %r219,%r212,2139062143;or.b32 %r220,%r219,%r285;"
    "or.b32 %r221,%r218,%r286;or.b32 %r222,%r217,%r287;or.b32 %r223,%r216,%r288;"
    "shr.u32 %r224,%r223,7;shr.u32 %r225,%r222,7;shr.u32 %r226,%r221,7;shr.u32 %r227,%r220,7;"
    "and.b32 %r285,%r227,16843009;and.b32 %r286,%r226,16843009;and.b32 %r287,%r225,16843009;"
    "and.b32 %r288,%r224,16843009;and.b32 %r228,%r281,2139062143;and.b32 %r229,%r282,2139062143;"
    "and.b32 %r230,%r283,2139062143;and.b32 %r231,%r284,2139062143;"
    "add.s32 %r232,%r231,2139062143;add.s32 %r233,%r230,2139062143;"
    "add.s32 %r234,%r229,2139062143;add.s32 %r235,%r228,2139062143;or.b32 %r236,%r235,%r281;"
    "or.b32 %r237,%r234,%r282;or.b32 %r238,%r233,%r283;or.b32 %r239,%r232,%r284;"
    "shr.u32 %r240,%r239,7;shr.u32 %r241,%r238,7;shr.u32 %r242,%r237,7;shr.u32 %r243,%r236,7;"
    "and.b32 %r281,%r243,16843009;and.b32 %r282,%r242,16843009;and.b32 %r283,%r241,16843009;"
    "and.b32 %r284,%r240,16843009;LBB5_19:\nsetp.ge.u32 %p11,%r1,%r2;setp.ne.s32 %p29,%r120,2;"
    "@%p11 bra LBB5_22;or.b32 %r244,%r293,%r294;or.b32 %r245,%r244,%r295;"
    "or.b32 %r246,%r245,%r296;and.b32 %r247,%r246,-16843010;setp.ne.s32 %p12,%r247,0;"
    "or.pred %p14,%p29,%p12;@!%p14 bra LBB5_22;bra.uni LBB5_21;LBB5_21:\n"
    "st.global.v4.u32 [%rd62],{%r293,%r294,%r295,%r296};LBB5_22:\nsetp.ge.u32 %p15,%r4,%r2;"
    "@%p15 bra LBB5_25;or.b32 %r248,%r289,%r290;or.b32 %r249,%r248,%r291;"
    "or.b32 %r250,%r249,%r292;and.b32 %r251,%r250,-16843010;setp.ne.s32 %p16,%r251,0;"
    "or.pred %p18,%p29,%p16;@!%p18 bra LBB5_25;bra.uni LBB5_24;LBB5_24:\n"
    "st.global.v4.u32 [%rd60],{%r289,%r290,%r291,%r292};LBB5_25:\nsetp.ge.u32 %p19,%r5,%r2;"
    "@%p19 bra LBB5_28;or.b32 %r252,%r285,%r286;or.b32 %r253,%r252,%r287;"
    "or.b32 %r254,%r253,%r288;and.b32 %r255,%r254,-16843010;setp.ne.s32 %p20,%r255,0;"
    "or.pred %p22,%p29,%p20;@!%p22 bra LBB5_28;bra.uni LBB5_27;LBB5_27:\n",
    "st.global.v4.u32 [%rd57],{%r285,%r286,%r287,%r288};LBB5_28:\nsetp.ge.u32 %p23,%r6,%r2;"
    "@%p23 bra LBB5_31;or.b32 %r256,%r281,%r282;or.b32 %r257,%r256,%r283;"
    "or.b32 %r258,%r257,%r284;and.b32 %r259,%r258,-16843010;setp.ne.s32 %p24,%r259,0;"
    "or.pred %p26,%p29,%p24;@!%p26 bra LBB5_31;bra.uni LBB5_30;LBB5_30:\n"
    "st.global.v4.u32 [%rd55],{%r281,%r282,%r283,%r284};LBB5_31:\nret;}\n"
    ".visible .entry dlxi_strided_1_4(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<170>;.reg .b64 %rd<76>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r79,%ctaid.x;shl.b32 %r80,%r79,10;mov.u32 %r81,%tid.x;"
    "or.b32 %r1,%r80,%r81;ld.param.u64 %rd68,[given];ld.param.u64 %rd69,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r159,[given+20];setp.eq.s32 %p1,%r159,0;mov.u64 %rd70,%rd68;"
    "mov.u64 %rd71,%rd69;mov.u64 %rd72,%rd69;mov.u64 %rd73,%rd68;mov.u64 %rd74,%rd69;"
    "mov.u64 %rd75,%rd68;@%p1 bra LBB6_3;add.s32 %r3,%r2,-1;min.u32 %r162,%r6,%r3;"
    "min.u32 %r160,%r5,%r3;min.u32 %r161,%r4,%r3;min.u32 %r163,%r1,%r3;add.s64 %rd59,%rd1,352;"
    "mov.u64 %rd70,%rd68;mov.u64 %rd71,%rd69;mov.u64 %rd72,%rd69;mov.u64 %rd73,%rd68;"
    "mov.u64 %rd74,%rd69;mov.u64 %rd75,%rd68;LBB6_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd59+-24];ld.param.u64 %rd33,[%rd59+-16];"
    "ld.param.v2.u32 {%r82,%r83},[%rd59+-8];ld.param.u32 %r84,[%rd59];mul.hi.u32 %r85,%r163,%r83;"
    "add.s32 %r86,%r85,%r163;shr.u32 %r17,%r86,%r84;mul.lo.s32 %r87,%r17,%r82;"
    "sub.s32 %r88,%r163,%r87;cvt.u64.u32 %rd34,%r88;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd75,%rd35,%rd75;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd74,%rd36,%rd74;"
    "mul.hi.u32 %r89,%r161,%r83;add.s32 %r90,%r89,%r161;shr.u32 %r18,%r90,%r84;"
    "mul.lo.s32 %r91,%r18,%r82;sub.s32 %r92,%r161,%r91;cvt.u64.u32 %rd37,%r92;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd73,%rd38,%rd73;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd72,%rd39,%rd72;mul.hi.u32 %r93,%r160,%r83;add.s32 %r94,%r93,%r160;"
    "shr.u32 %r19,%r94,%r84;mul.lo.s32 %r95,%r19,%r82;sub.s32 %r96,%r160,%r95;"
    "cvt.u64.u32 %rd40,%r96;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd70,%rd41,%rd70;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd69,%rd42,%rd69;mul.hi.u32 %r97,%r162,%r83;"
    "add.s32 %r98,%r97,%r162;shr.u32 %r20,%r98,%r84;mul.lo.s32 %r99,%r20,%r82;"
    "sub.s32 %r100,%r162,%r99;cvt.u64.u32 %rd43,%r100;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd68,%rd44,%rd68;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd71,%rd45,%rd71;"
    "add.s32 %r159,%r159,-1;add.s64 %rd59,%rd59,32;setp.ne.s32 %p2,%r159,0;mov.u32 %r160,%r19;"
    "mov.u32 %r161,%r18;mov.u32 %r162,%r20;mov.u32 %r163,%r17;@%p2 bra LBB6_2;LBB6_3:\n"
    "ld.param.u64 %rd46,[%rd1+32];ld.global.u8 %r101,[%rd74];add.s64 %rd47,%rd46,%rd74;"
    "ld.global.u8 %r102,[%rd47];add.s64 %rd48,%rd47,%rd46;ld.global.u8 %r103,[%rd48];"
    "add.s64 %rd49,%rd48,%rd46;ld.global.u8 %r104,[%rd49];mov.u32 %r105,64;"
    "prmt.b32 %r106,%r101,%r102,%r105;prmt.b32 %r107,%r103,%r104,%r105;mov.u32 %r108,21520;"
    "prmt.b32 %r169,%r106,%r107,%r108;ld.global.u8 %r109,[%rd72];add.s64 %rd50,%rd46,%rd72;"
    "ld.global.u8 %r110,[%rd50];add.s64 %rd51,%rd50,%rd46;ld.global.u8 %r111,[%rd51];"
    "add.s64 %rd52,%rd51,%rd46;ld.global.u8 %r112,[%rd52];prmt.b32 %r113,%r109,%r110,%r105;"
    "prmt.b32 %r114,%r111,%r112,%r105;prmt.b32 %r168,%r113,%r114,%r108;"
    "ld.global.u8 %r115,[%rd69];add.s64 %rd53,%rd46,%rd69;ld.global.u8 %r116,[%rd53];"
    "add.s64 %rd54,%rd53,%rd46;ld.global.u8 %r117,[%rd54];add.s64 %rd55,%rd54,%rd46;"
    "ld.global.u8 %r118,[%rd55];mov.u32 %r166,0;prmt.b32 %r119,%r115,%r116,%r105;"
    "prmt.b32 %r120,%r117,%r118,%r105;prmt.b32 %r167,%r119,%r120,%r108;"
    "ld.global.u8 %r121,[%rd71];add.s64 %rd56,%rd46,%rd71;ld.global.u8 %r122,[%rd56];"
    "add.s64 %rd57,%rd56,%rd46;ld.global.u8 %r123,[%rd57];add.s64 %rd58,%rd57,%rd46;"
    "ld.global.u8 %r124,[%rd58];prmt.b32 %r125,%r121,%r122,%r105;"
    "prmt.b32 %r126,%r123,%r124,%r105;prmt.b32 %r164,%r125,%r126,%r108;"
    "ld.param.u32 %r42,[%rd1+16];setp.ne.s32 %p3,%r42,1;@%p3 bra LBB6_5;"
    "and.b32 %r127,%r169,2139062143;add.s32 %r128,%r127,2139062143;or.b32 %r129,%r128,%r169;",
    "shr.u32 %r130,%r129,7;and.b32 %r169,%r130,16843009;mov.u32 %r166,0;"
    "and.b32 %r131,%r168,2139062143;add.s32 %r132,%r131,2139062143;or.b32 %r133,%r132,%r168;"
    "shr.u32 %r134,%r133,7;and.b32 %r168,%r134,16843009;and.b32 %r135,%r167,2139062143;"
    "add.s32 %r136,%r135,2139062143;or.b32 %r137,%r136,%r167;shr.u32 %r138,%r137,7;"
    "and.b32 %r167,%r138,16843009;and.b32 %r139,%r164,2139062143;add.s32 %r140,%r139,2139062143;"
    "or.b32 %r141,%r140,%r164;shr.u32 %r142,%r141,7;and.b32 %r164,%r142,16843009;LBB6_5:\n"
    "setp.ge.u32 %p4,%r1,%r2;setp.ne.s32 %p22,%r42,2;@%p4 bra LBB6_8;or.b32 %r143,%r169,%r166;"
    "or.b32 %r144,%r143,%r166;or.b32 %r145,%r144,%r166;and.b32 %r146,%r145,-16843010;"
    "setp.ne.s32 %p5,%r146,0;or.pred %p7,%p22,%p5;@!%p7 bra LBB6_8;bra.uni LBB6_7;LBB6_7:\n"
    "st.global.u32 [%rd75],%r169;LBB6_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB6_11;"
    "or.b32 %r147,%r168,%r166;or.b32 %r148,%r147,%r166;or.b32 %r149,%r148,%r166;"
    "and.b32 %r150,%r149,-16843010;setp.ne.s32 %p9,%r150,0;or.pred %p11,%p22,%p9;"
    "@!%p11 bra LBB6_11;bra.uni LBB6_10;LBB6_10:\nst.global.u32 [%rd73],%r168;LBB6_11:\n"
    "setp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB6_14;or.b32 %r151,%r167,%r166;"
    "or.b32 %r152,%r151,%r166;or.b32 %r153,%r152,%r166;and.b32 %r154,%r153,-16843010;"
    "setp.ne.s32 %p13,%r154,0;or.pred %p15,%p22,%p13;@!%p15 bra LBB6_14;bra.uni LBB6_13;"
    "LBB6_13:\nst.global.u32 [%rd70],%r167;LBB6_14:\nsetp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB6_17;"
    "or.b32 %r155,%r164,%r166;or.b32 %r156,%r155,%r166;or.b32 %r157,%r156,%r166;"
    "and.b32 %r158,%r157,-16843010;setp.ne.s32 %p17,%r158,0;or.pred %p19,%p22,%p17;"
    "@!%p19 bra LBB6_17;bra.uni LBB6_16;LBB6_16:\nst.global.u32 [%rd68],%r164;LBB6_17:\nret;}\n"
    ".visible .entry dlxi_strided_2_4(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<153>;.reg .b64 %rd<68>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r79,%ctaid.x;shl.b32 %r80,%r79,10;mov.u32 %r81,%tid.x;"
    "or.b32 %r1,%r80,%r81;ld.param.u64 %rd60,[given];ld.param.u64 %rd61,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r142,[given+20];setp.eq.s32 %p1,%r142,0;mov.u64 %rd62,%rd60;"
    "mov.u64 %rd63,%rd61;mov.u64 %rd64,%rd61;mov.u64 %rd65,%rd60;mov.u64 %rd66,%rd61;"
    "mov.u64 %rd67,%rd60;@%p1 bra LBB7_3;add.s32 %r3,%r2,-1;min.u32 %r145,%r6,%r3;"
    "min.u32 %r143,%r5,%r3;min.u32 %r144,%r4,%r3;min.u32 %r146,%r1,%r3;add.s64 %rd51,%rd1,352;"
    "mov.u64 %rd62,%rd60;mov.u64 %rd63,%rd61;mov.u64 %rd64,%rd61;mov.u64 %rd65,%rd60;"
    "mov.u64 %rd66,%rd61;mov.u64 %rd67,%rd60;LBB7_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd51+-24];ld.param.u64 %rd33,[%rd51+-16];"
    "ld.param.v2.u32 {%r82,%r83},[%rd51+-8];ld.param.u32 %r84,[%rd51];mul.hi.u32 %r85,%r146,%r83;"
    "add.s32 %r86,%r85,%r146;shr.u32 %r17,%r86,%r84;mul.lo.s32 %r87,%r17,%r82;"
    "sub.s32 %r88,%r146,%r87;cvt.u64.u32 %rd34,%r88;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd67,%rd35,%rd67;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd66,%rd36,%rd66;"
    "mul.hi.u32 %r89,%r144,%r83;add.s32 %r90,%r89,%r144;shr.u32 %r18,%r90,%r84;"
    "mul.lo.s32 %r91,%r18,%r82;sub.s32 %r92,%r144,%r91;cvt.u64.u32 %rd37,%r92;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd65,%rd38,%rd65;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd64,%rd39,%rd64;mul.hi.u32 %r93,%r143,%r83;add.s32 %r94,%r93,%r143;"
    "shr.u32 %r19,%r94,%r84;mul.lo.s32 %r95,%r19,%r82;sub.s32 %r96,%r143,%r95;"
    "cvt.u64.u32 %rd40,%r96;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd62,%rd41,%rd62;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd61,%rd42,%rd61;mul.hi.u32 %r97,%r145,%r83;"
    "add.s32 %r98,%r97,%r145;shr.u32 %r20,%r98,%r84;mul.lo.s32 %r99,%r20,%r82;"
    "sub.s32 %r100,%r145,%r99;cvt.u64.u32 %rd43,%r100;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd60,%rd44,%rd60;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd63,%rd45,%rd63;"
    "add.s32 %r142,%r142,-1;add.s64 %rd51,%rd51,32;setp.ne.s32 %p2,%r142,0;mov.u32 %r143,%r19;"
    "mov.u32 %r144,%r18;mov.u32 %r145,%r20;mov.u32 %r146,%r17;@%p2 bra LBB7_2;LBB7_3:\n"
    "ld.param.u64 %rd46,[%rd1+32];ld.global.u16 %r101,[%rd66];add.s64 %rd47,%rd46,%rd66;"
    "ld.global.u16 %r102,[%rd47];mov.u32 %r103,21520;prmt.b32 %r152,%r101,%r102,%r103;",
    "ld.global.u16 %r104,[%rd64];add.s64 %rd48,%rd46,%rd64;ld.global.u16 %r105,[%rd48];"
    "prmt.b32 %r151,%r104,%r105,%r103;ld.global.u16 %r106,[%rd61];add.s64 %rd49,%rd46,%rd61;"
    "ld.global.u16 %r107,[%rd49];mov.u32 %r149,0;prmt.b32 %r150,%r106,%r107,%r103;"
    "ld.global.u16 %r108,[%rd63];add.s64 %rd50,%rd46,%rd63;ld.global.u16 %r109,[%rd50];"
    "prmt.b32 %r147,%r108,%r109,%r103;ld.param.u32 %r42,[%rd1+16];setp.ne.s32 %p3,%r42,1;"
    "@%p3 bra LBB7_5;and.b32 %r110,%r152,2139062143;add.s32 %r111,%r110,2139062143;"
    "or.b32 %r112,%r111,%r152;shr.u32 %r113,%r112,7;and.b32 %r152,%r113,16843009;mov.u32 %r149,0;"
    "and.b32 %r114,%r151,2139062143;add.s32 %r115,%r114,2139062143;or.b32 %r116,%r115,%r151;"
    "shr.u32 %r117,%r116,7;and.b32 %r151,%r117,16843009;and.b32 %r118,%r150,2139062143;"
    "add.s32 %r119,%r118,2139062143;or.b32 %r120,%r119,%r150;shr.u32 %r121,%r120,7;"
    "and.b32 %r150,%r121,16843009;and.b32 %r122,%r147,2139062143;add.s32 %r123,%r122,2139062143;"
    "or.b32 %r124,%r123,%r147;shr.u32 %r125,%r124,7;and.b32 %r147,%r125,16843009;LBB7_5:\n"
    "setp.ge.u32 %p4,%r1,%r2;setp.ne.s32 %p22,%r42,2;@%p4 bra LBB7_8;or.b32 %r126,%r152,%r149;"
    "or.b32 %r127,%r126,%r149;or.b32 %r128,%r127,%r149;and.b32 %r129,%r128,-16843010;"
    "setp.ne.s32 %p5,%r129,0;or.pred %p7,%p22,%p5;@!%p7 bra LBB7_8;bra.uni LBB7_7;LBB7_7:\n"
    "st.global.u32 [%rd67],%r152;LBB7_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB7_11;"
    "or.b32 %r130,%r151,%r149;or.b32 %r131,%r130,%r149;or.b32 %r132,%r131,%r149;"
    "and.b32 %r133,%r132,-16843010;setp.ne.s32 %p9,%r133,0;or.pred %p11,%p22,%p9;"
    "@!%p11 bra LBB7_11;bra.uni LBB7_10;LBB7_10:\nst.global.u32 [%rd65],%r151;LBB7_11:\n"
    "setp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB7_14;or.b32 %r134,%r150,%r149;"
    "or.b32 %r135,%r134,%r149;or.b32 %r136,%r135,%r149;and.b32 %r137,%r136,-16843010;"
    "setp.ne.s32 %p13,%r137,0;or.pred %p15,%p22,%p13;@!%p15 bra LBB7_14;bra.uni LBB7_13;"
    "LBB7_13:\nst.global.u32 [%rd62],%r150;LBB7_14:\nsetp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB7_17;"
    "or.b32 %r138,%r147,%r149;or.b32 %r139,%r138,%r149;or.b32 %r140,%r139,%r149;"
    "and.b32 %r141,%r140,-16843010;setp.ne.s32 %p17,%r141,0;or.pred %p19,%p22,%p17;"
    "@!%p19 bra LBB7_17;bra.uni LBB7_16;LBB7_16:\nst.global.u32 [%rd60],%r147;LBB7_17:\nret;}\n"
    ".visible .entry dlxi_transpose_1(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<346>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_1E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];"
    "mov.u32 %r114,%ctaid.x;ld.param.u32 %r115,[given+60];mul.hi.u32 %r116,%r114,%r115;"
    "add.s32 %r117,%r116,%r114;ld.param.u32 %r118,[given+64];shr.u32 %r119,%r117,%r118;"
    "ld.param.u32 %r120,[given+56];mul.lo.s32 %r121,%r119,%r120;sub.s32 %r122,%r114,%r121;"
    "ld.param.v2.u32 {%r123,%r124},[given+72];mul.hi.u32 %r125,%r119,%r124;"
    "add.s32 %r126,%r125,%r119;ld.param.u32 %r127,[given+80];shr.u32 %r319,%r126,%r127;"
    "mul.lo.s32 %r128,%r319,%r123;sub.s32 %r129,%r119,%r128;shl.b32 %r3,%r129,7;"
    "ld.param.u32 %r130,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r130,%r4;"
    "@%p1 bra LBB8_3;cvt.u64.u32 %rd4,%r130;cvt.u32.u64 %r131,%rd4;sub.s32 %r318,%r4,%r131;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB8_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r132,%r133},[%rd77+-8];ld.param.u32 %r134,[%rd77];"
    "mul.hi.u32 %r135,%r319,%r133;add.s32 %r136,%r135,%r319;shr.u32 %r8,%r136,%r134;"
    "mul.lo.s32 %r137,%r8,%r132;sub.s32 %r138,%r319,%r137;cvt.u64.u32 %rd52,%r138;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r318,%r318,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r318,0;mov.u32 %r319,%r8;@%p2 bra LBB8_2;LBB8_3:\nshl.b32 %r2,%r122,7;"
    "mov.u32 %r139,%tid.x;shr.u32 %r10,%r139,3;shl.b32 %r140,%r139,4;and.b32 %r11,%r140,112;"
    "or.b32 %r141,%r3,%r11;ld.param.v2.u32 {%r142,%r143},[%rd1+40];add.s32 %r144,%r143,-16;"
    "min.u32 %r145,%r141,%r144;cvt.u64.u32 %rd55,%r145;add.s64 %rd87,%rd80,%rd55;",
    "ld.param.u32 %r320,[%rd1+48];setp.eq.s32 %p3,%r320,0;mov.u64 %rd88,%rd87;"
    "mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB8_6;or.b32 %r12,%r2,%r10;"
    "add.s32 %r13,%r142,-1;or.b32 %r14,%r12,32;or.b32 %r15,%r12,64;or.b32 %r16,%r12,96;"
    "min.u32 %r323,%r16,%r13;min.u32 %r321,%r15,%r13;min.u32 %r322,%r14,%r13;"
    "min.u32 %r324,%r12,%r13;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB8_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r146,%r147},[%rd82+-8];ld.param.u32 %r148,[%rd82];"
    "mul.hi.u32 %r149,%r324,%r147;add.s32 %r150,%r149,%r324;shr.u32 %r27,%r150,%r148;"
    "mul.lo.s32 %r151,%r27,%r146;sub.s32 %r152,%r324,%r151;cvt.u64.u32 %rd57,%r152;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r153,%r322,%r147;"
    "add.s32 %r154,%r153,%r322;shr.u32 %r28,%r154,%r148;mul.lo.s32 %r155,%r28,%r146;"
    "sub.s32 %r156,%r322,%r155;cvt.u64.u32 %rd59,%r156;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r157,%r321,%r147;add.s32 %r158,%r157,%r321;"
    "shr.u32 %r29,%r158,%r148;mul.lo.s32 %r159,%r29,%r146;sub.s32 %r160,%r321,%r159;"
    "cvt.u64.u32 %rd61,%r160;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r161,%r323,%r147;add.s32 %r162,%r161,%r323;shr.u32 %r30,%r162,%r148;"
    "mul.lo.s32 %r163,%r30,%r146;sub.s32 %r164,%r323,%r163;cvt.u64.u32 %rd63,%r164;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r320,%r320,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r320,0;mov.u32 %r321,%r29;mov.u32 %r322,%r28;"
    "mov.u32 %r323,%r30;mov.u32 %r324,%r27;@%p4 bra LBB8_5;LBB8_6:\n"
    "ld.global.v4.u32 {%r337,%r338,%r339,%r340},[%rd90];"
    "ld.global.v4.u32 {%r333,%r334,%r335,%r336},[%rd89];"
    "ld.global.v4.u32 {%r329,%r330,%r331,%r332},[%rd87];"
    "ld.global.v4.u32 {%r325,%r326,%r327,%r328},[%rd88];ld.param.u32 %r165,[%rd1+16];"
    "setp.ne.s32 %p5,%r165,1;@%p5 bra LBB8_8;and.b32 %r166,%r337,2139062143;"
    "and.b32 %r167,%r338,2139062143;and.b32 %r168,%r339,2139062143;"
    "and.b32 %r169,%r340,2139062143;add.s32 %r170,%r169,2139062143;"
    "add.s32 %r171,%r168,2139062143;add.s32 %r172,%r167,2139062143;"
    "add.s32 %r173,%r166,2139062143;or.b32 %r174,%r173,%r337;or.b32 %r175,%r172,%r338;"
    "or.b32 %r176,%r171,%r339;or.b32 %r177,%r170,%r340;shr.u32 %r178,%r177,7;"
    "shr.u32 %r179,%r176,7;shr.u32 %r180,%r175,7;shr.u32 %r181,%r174,7;"
    "and.b32 %r337,%r181,16843009;and.b32 %r338,%r180,16843009;and.b32 %r339,%r179,16843009;"
    "and.b32 %r340,%r178,16843009;and.b32 %r182,%r333,2139062143;and.b32 %r183,%r334,2139062143;"
    "and.b32 %r184,%r335,2139062143;and.b32 %r185,%r336,2139062143;"
    "add.s32 %r186,%r185,2139062143;add.s32 %r187,%r184,2139062143;"
    "add.s32 %r188,%r183,2139062143;add.s32 %r189,%r182,2139062143;or.b32 %r190,%r189,%r333;"
    "or.b32 %r191,%r188,%r334;or.b32 %r192,%r187,%r335;or.b32 %r193,%r186,%r336;"
    "shr.u32 %r194,%r193,7;shr.u32 %r195,%r192,7;shr.u32 %r196,%r191,7;shr.u32 %r197,%r190,7;"
    "and.b32 %r333,%r197,16843009;and.b32 %r334,%r196,16843009;and.b32 %r335,%r195,16843009;"
    "and.b32 %r336,%r194,16843009;and.b32 %r198,%r329,2139062143;and.b32 %r199,%r330,2139062143;"
    "and.b32 %r200,%r331,2139062143;and.b32 %r201,%r332,2139062143;"
    "add.s32 %r202,%r201,2139062143;add.s32 %r203,%r200,2139062143;"
    "add.s32 %r204,%r199,2139062143;add.s32 %r205,%r198,2139062143;or.b32 %r206,%r205,%r329;"
    "or.b32 %r207,%r204,%r330;or.b32 %r208,%r203,%r331;or.b32 %r209,%r202,%r332;"
    "shr.u32 %r210,%r209,7;shr.u32 %r211,%r208,7;shr.u32 %r212,%r207,7;shr.u32 %r213,%r206,7;"
    "and.b32 %r329,%r213,16843009;and.b32 %r330,%r212,16843009;and.b32 %r331,%r211,16843009;"
    "and.b32 %r332,%r210,16843009;and.b32 %r214,%r325,2139062143;and.b32 %r215,%r326,2139062143;"
    "and.b32 %r216,%r327,2139062143;and.b32 %r217,%r328,2139062143;"
    "add.s32 %r218,%r217,2139062143;add.s32 %r219,%r216,2139062143;"
    "add.s32 %r220,%r215,2139062143;add.s32 %r221,%r214,2139062143;or.b32 %r222,%r221,%r325;"
    "or.b32 %r223,%r220,%r326;or.b32 %r224,%r219,%r327;or.b32 %r225,%r218,%r328;"
    "shr.u32 %r226,%r225,7;shr.u32 %r227,%r224,7;shr.u32 %r228,%r223,7;shr.u32 %r229,%r222,7;",
    "and.b32 %r325,%r229,16843009;and.b32 %r326,%r228,16843009;and.b32 %r327,%r227,16843009;"
    "and.b32 %r328,%r226,16843009;LBB8_8:\nshl.b32 %r230,%r10,7;and.b32 %r231,%r10,16;"
    "xor.b32 %r232,%r231,%r11;or.b32 %r233,%r232,%r230;mov.u32 %r234,_ZZ16dlxi_transpose_1E4tile;"
    "add.s32 %r235,%r234,%r233;st.shared.v4.u32 [%r235],{%r337,%r338,%r339,%r340};"
    "or.b32 %r236,%r10,32;shl.b32 %r237,%r236,7;and.b32 %r238,%r236,48;xor.b32 %r239,%r238,%r11;"
    "or.b32 %r240,%r239,%r237;add.s32 %r241,%r234,%r240;"
    "st.shared.v4.u32 [%r241],{%r333,%r334,%r335,%r336};or.b32 %r242,%r10,64;"
    "shl.b32 %r243,%r242,7;and.b32 %r244,%r242,80;xor.b32 %r245,%r244,%r11;"
    "or.b32 %r246,%r245,%r243;add.s32 %r247,%r234,%r246;"
    "st.shared.v4.u32 [%r247],{%r329,%r330,%r331,%r332};or.b32 %r248,%r10,96;"
    "shl.b32 %r249,%r248,7;and.b32 %r250,%r248,112;xor.b32 %r251,%r250,%r11;"
    "or.b32 %r252,%r251,%r249;add.s32 %r253,%r234,%r252;"
    "st.shared.v4.u32 [%r253],{%r325,%r326,%r327,%r328};bar.sync 0;or.b32 %r80,%r2,%r11;"
    "ld.param.u32 %r254,[%rd1+40];setp.ge.u32 %p6,%r80,%r254;@%p6 bra LBB8_20;"
    "shl.b32 %r255,%r11,7;cvt.u64.u32 %rd65,%r80;add.s64 %rd96,%rd81,%rd65;"
    "ld.param.u32 %r81,[%rd1+44];shl.b32 %r256,%r10,2;xor.b32 %r257,%r256,%r11;"
    "or.b32 %r258,%r257,%r255;add.s32 %r260,%r234,%r258;ld.shared.u32 %r261,[%r260];"
    "ld.shared.u32 %r262,[%r260+128];ld.shared.u32 %r263,[%r260+256];"
    "ld.shared.u32 %r264,[%r260+384];ld.shared.u32 %r265,[%r260+512];"
    "ld.shared.u32 %r266,[%r260+640];ld.shared.u32 %r267,[%r260+768];"
    "ld.shared.u32 %r268,[%r260+896];ld.shared.u32 %r269,[%r260+1024];"
    "ld.shared.u32 %r270,[%r260+1152];ld.shared.u32 %r271,[%r260+1280];"
    "ld.shared.u32 %r272,[%r260+1408];ld.shared.u32 %r273,[%r260+1536];"
    "ld.shared.u32 %r274,[%r260+1664];ld.shared.u32 %r275,[%r260+1792];"
    "ld.shared.u32 %r276,[%r260+1920];mov.u32 %r277,20800;or.b32 %r98,%r256,%r3;"
    "or.b32 %r99,%r98,1;or.b32 %r100,%r98,2;or.b32 %r101,%r98,3;ld.param.u32 %r297,[%rd1+48];"
    "ld.param.u32 %r102,[%rd1+52];setp.ge.u32 %p7,%r297,%r102;mov.u64 %rd97,%rd96;"
    "mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;@%p7 bra LBB8_12;cvt.u64.u32 %rd31,%r297;"
    "cvt.u32.u64 %r298,%rd31;sub.s32 %r341,%r102,%r298;shl.b64 %rd66,%rd31,5;"
    "add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u32 %r342,%r101;mov.u64 %rd97,%rd96;"
    "mov.u32 %r343,%r100;mov.u64 %rd98,%rd96;mov.u32 %r344,%r99;mov.u64 %rd99,%rd96;"
    "mov.u32 %r345,%r98;LBB8_11:\n.pragma \"nounroll\";ld.param.u64 %rd68,[%rd91+-24];"
    "ld.param.v2.u32 {%r299,%r300},[%rd91+-8];ld.param.u32 %r301,[%rd91];"
    "mul.hi.u32 %r302,%r345,%r300;add.s32 %r303,%r302,%r345;shr.u32 %r109,%r303,%r301;"
    "mul.lo.s32 %r304,%r109,%r299;sub.s32 %r305,%r345,%r304;cvt.u64.u32 %rd69,%r305;"
    "mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd99,%rd70,%rd99;mul.hi.u32 %r306,%r344,%r300;"
    "add.s32 %r307,%r306,%r344;shr.u32 %r110,%r307,%r301;mul.lo.s32 %r308,%r110,%r299;"
    "sub.s32 %r309,%r344,%r308;cvt.u64.u32 %rd71,%r309;mul.lo.s64 %rd72,%rd68,%rd71;"
    "add.s64 %rd98,%rd72,%rd98;mul.hi.u32 %r310,%r343,%r300;add.s32 %r311,%r310,%r343;"
    "shr.u32 %r111,%r311,%r301;mul.lo.s32 %r312,%r111,%r299;sub.s32 %r313,%r343,%r312;"
    "cvt.u64.u32 %rd73,%r313;mul.lo.s64 %rd74,%rd68,%rd73;add.s64 %rd97,%rd74,%rd97;"
    "mul.hi.u32 %r314,%r342,%r300;add.s32 %r315,%r314,%r342;shr.u32 %r112,%r315,%r301;"
    "mul.lo.s32 %r316,%r112,%r299;sub.s32 %r317,%r342,%r316;cvt.u64.u32 %rd75,%r317;"
    "mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd96,%rd76,%rd96;add.s32 %r341,%r341,-1;"
    "add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r341,0;mov.u32 %r342,%r112;mov.u32 %r343,%r111;"
    "mov.u32 %r344,%r110;mov.u32 %r345,%r109;@%p8 bra LBB8_11;LBB8_12:\n"
    "prmt.b32 %r278,%r261,%r262,%r277;prmt.b32 %r279,%r263,%r264,%r277;mov.u32 %r280,21520;"
    "prmt.b32 %r285,%r265,%r266,%r277;prmt.b32 %r286,%r267,%r268,%r277;"
    "prmt.b32 %r289,%r269,%r270,%r277;prmt.b32 %r290,%r271,%r272,%r277;"
    "prmt.b32 %r293,%r273,%r274,%r277;prmt.b32 %r294,%r275,%r276,%r277;setp.ge.u32 %p9,%r98,%r81;"
    "@%p9 bra LBB8_14;prmt.b32 %r82,%r278,%r279,%r280;prmt.b32 %r83,%r285,%r286,%r280;"
    "prmt.b32 %r84,%r289,%r290,%r280;prmt.b32 %r85,%r293,%r294,%r280;"
    "st.global.v4.u32 [%rd99],{%r82,%r83,%r84,%r85};LBB8_14:\nmov.u32 %r282,29538;",
    "mov.u32 %r281,30258;setp.ge.u32 %p10,%r99,%r81;@%p10 bra LBB8_16;"
    "prmt.b32 %r86,%r278,%r279,%r281;prmt.b32 %r87,%r285,%r286,%r281;"
    "prmt.b32 %r88,%r289,%r290,%r281;prmt.b32 %r89,%r293,%r294,%r281;"
    "st.global.v4.u32 [%rd98],{%r86,%r87,%r88,%r89};LBB8_16:\nprmt.b32 %r283,%r261,%r262,%r282;"
    "prmt.b32 %r284,%r263,%r264,%r282;prmt.b32 %r287,%r265,%r266,%r282;"
    "prmt.b32 %r288,%r267,%r268,%r282;prmt.b32 %r291,%r269,%r270,%r282;"
    "prmt.b32 %r292,%r271,%r272,%r282;prmt.b32 %r295,%r273,%r274,%r282;"
    "prmt.b32 %r296,%r275,%r276,%r282;setp.ge.u32 %p11,%r100,%r81;@%p11 bra LBB8_18;"
    "prmt.b32 %r90,%r283,%r284,%r280;prmt.b32 %r91,%r287,%r288,%r280;"
    "prmt.b32 %r92,%r291,%r292,%r280;prmt.b32 %r93,%r295,%r296,%r280;"
    "st.global.v4.u32 [%rd97],{%r90,%r91,%r92,%r93};LBB8_18:\nsetp.ge.u32 %p12,%r101,%r81;"
    "@%p12 bra LBB8_20;prmt.b32 %r94,%r283,%r284,%r281;prmt.b32 %r95,%r287,%r288,%r281;"
    "prmt.b32 %r96,%r291,%r292,%r281;prmt.b32 %r97,%r295,%r296,%r281;"
    "st.global.v4.u32 [%rd96],{%r94,%r95,%r96,%r97};LBB8_20:\nret;}\n"
    ".visible .entry dlxi_transpose_2(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<347>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_2E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];"
    "mov.u32 %r117,%ctaid.x;ld.param.u32 %r118,[given+60];mul.hi.u32 %r119,%r117,%r118;"
    "add.s32 %r120,%r119,%r117;ld.param.u32 %r121,[given+64];shr.u32 %r122,%r120,%r121;"
    "ld.param.u32 %r123,[given+56];mul.lo.s32 %r124,%r122,%r123;sub.s32 %r125,%r117,%r124;"
    "ld.param.v2.u32 {%r126,%r127},[given+72];mul.hi.u32 %r128,%r122,%r127;"
    "add.s32 %r129,%r128,%r122;ld.param.u32 %r130,[given+80];shr.u32 %r320,%r129,%r130;"
    "mul.lo.s32 %r131,%r320,%r126;sub.s32 %r132,%r122,%r131;shl.b32 %r3,%r132,6;"
    "ld.param.u32 %r133,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r133,%r4;"
    "@%p1 bra LBB9_3;cvt.u64.u32 %rd4,%r133;cvt.u32.u64 %r134,%rd4;sub.s32 %r319,%r4,%r134;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB9_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r135,%r136},[%rd77+-8];ld.param.u32 %r137,[%rd77];"
    "mul.hi.u32 %r138,%r320,%r136;add.s32 %r139,%r138,%r320;shr.u32 %r8,%r139,%r137;"
    "mul.lo.s32 %r140,%r8,%r135;sub.s32 %r141,%r320,%r140;cvt.u64.u32 %rd52,%r141;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r319,%r319,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r319,0;mov.u32 %r320,%r8;@%p2 bra LBB9_2;LBB9_3:\nshl.b32 %r2,%r125,7;"
    "mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,3;shl.b32 %r142,%r10,4;and.b32 %r12,%r142,112;"
    "shr.u32 %r143,%r12,1;or.b32 %r144,%r3,%r143;ld.param.v2.u32 {%r145,%r146},[%rd1+40];"
    "add.s32 %r147,%r146,-8;min.u32 %r148,%r144,%r147;mul.wide.u32 %rd55,%r148,2;"
    "add.s64 %rd87,%rd55,%rd80;ld.param.u32 %r321,[%rd1+48];setp.eq.s32 %p3,%r321,0;"
    "mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB9_6;"
    "or.b32 %r13,%r2,%r11;add.s32 %r14,%r145,-1;or.b32 %r15,%r13,32;or.b32 %r16,%r13,64;"
    "or.b32 %r17,%r13,96;min.u32 %r324,%r17,%r14;min.u32 %r322,%r16,%r14;min.u32 %r323,%r15,%r14;"
    "min.u32 %r325,%r13,%r14;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB9_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r149,%r150},[%rd82+-8];ld.param.u32 %r151,[%rd82];"
    "mul.hi.u32 %r152,%r325,%r150;add.s32 %r153,%r152,%r325;shr.u32 %r28,%r153,%r151;"
    "mul.lo.s32 %r154,%r28,%r149;sub.s32 %r155,%r325,%r154;cvt.u64.u32 %rd57,%r155;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r156,%r323,%r150;"
    "add.s32 %r157,%r156,%r323;shr.u32 %r29,%r157,%r151;mul.lo.s32 %r158,%r29,%r149;"
    "sub.s32 %r159,%r323,%r158;cvt.u64.u32 %rd59,%r159;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r160,%r322,%r150;add.s32 %r161,%r160,%r322;"
    "shr.u32 %r30,%r161,%r151;mul.lo.s32 %r162,%r30,%r149;sub.s32 %r163,%r322,%r162;",
    "cvt.u64.u32 %rd61,%r163;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r164,%r324,%r150;add.s32 %r165,%r164,%r324;shr.u32 %r31,%r165,%r151;"
    "mul.lo.s32 %r166,%r31,%r149;sub.s32 %r167,%r324,%r166;cvt.u64.u32 %rd63,%r167;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r321,%r321,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r321,0;mov.u32 %r322,%r30;mov.u32 %r323,%r29;"
    "mov.u32 %r324,%r31;mov.u32 %r325,%r28;@%p4 bra LBB9_5;LBB9_6:\n"
    "ld.global.v4.u32 {%r338,%r339,%r340,%r341},[%rd90];"
    "ld.global.v4.u32 {%r334,%r335,%r336,%r337},[%rd89];"
    "ld.global.v4.u32 {%r330,%r331,%r332,%r333},[%rd87];"
    "ld.global.v4.u32 {%r326,%r327,%r328,%r329},[%rd88];ld.param.u32 %r168,[%rd1+16];"
    "setp.ne.s32 %p5,%r168,1;@%p5 bra LBB9_8;and.b32 %r169,%r338,2139062143;"
    "and.b32 %r170,%r339,2139062143;and.b32 %r171,%r340,2139062143;"
    "and.b32 %r172,%r341,2139062143;add.s32 %r173,%r172,2139062143;"
    "add.s32 %r174,%r171,2139062143;add.s32 %r175,%r170,2139062143;"
    "add.s32 %r176,%r169,2139062143;or.b32 %r177,%r176,%r338;or.b32 %r178,%r175,%r339;"
    "or.b32 %r179,%r174,%r340;or.b32 %r180,%r173,%r341;shr.u32 %r181,%r180,7;"
    "shr.u32 %r182,%r179,7;shr.u32 %r183,%r178,7;shr.u32 %r184,%r177,7;"
    "and.b32 %r338,%r184,16843009;and.b32 %r339,%r183,16843009;and.b32 %r340,%r182,16843009;"
    "and.b32 %r341,%r181,16843009;and.b32 %r185,%r334,2139062143;and.b32 %r186,%r335,2139062143;"
    "and.b32 %r187,%r336,2139062143;and.b32 %r188,%r337,2139062143;"
    "add.s32 %r189,%r188,2139062143;add.s32 %r190,%r187,2139062143;"
    "add.s32 %r191,%r186,2139062143;add.s32 %r192,%r185,2139062143;or.b32 %r193,%r192,%r334;"
    "or.b32 %r194,%r191,%r335;or.b32 %r195,%r190,%r336;or.b32 %r196,%r189,%r337;"
    "shr.u32 %r197,%r196,7;shr.u32 %r198,%r195,7;shr.u32 %r199,%r194,7;shr.u32 %r200,%r193,7;"
    "and.b32 %r334,%r200,16843009;and.b32 %r335,%r199,16843009;and.b32 %r336,%r198,16843009;"
    "and.b32 %r337,%r197,16843009;and.b32 %r201,%r330,2139062143;and.b32 %r202,%r331,2139062143;"
    "and.b32 %r203,%r332,2139062143;and.b32 %r204,%r333,2139062143;"
    "add.s32 %r205,%r204,2139062143;add.s32 %r206,%r203,2139062143;"
    "add.s32 %r207,%r202,2139062143;add.s32 %r208,%r201,2139062143;or.b32 %r209,%r208,%r330;"
    "or.b32 %r210,%r207,%r331;or.b32 %r211,%r206,%r332;or.b32 %r212,%r205,%r333;"
    "shr.u32 %r213,%r212,7;shr.u32 %r214,%r211,7;shr.u32 %r215,%r210,7;shr.u32 %r216,%r209,7;"
    "and.b32 %r330,%r216,16843009;and.b32 %r331,%r215,16843009;and.b32 %r332,%r214,16843009;"
    "and.b32 %r333,%r213,16843009;and.b32 %r217,%r326,2139062143;and.b32 %r218,%r327,2139062143;"
    "and.b32 %r219,%r328,2139062143;and.b32 %r220,%r329,2139062143;"
    "add.s32 %r221,%r220,2139062143;add.s32 %r222,%r219,2139062143;"
    "add.s32 %r223,%r218,2139062143;add.s32 %r224,%r217,2139062143;or.b32 %r225,%r224,%r326;"
    "or.b32 %r226,%r223,%r327;or.b32 %r227,%r222,%r328;or.b32 %r228,%r221,%r329;"
    "shr.u32 %r229,%r228,7;shr.u32 %r230,%r227,7;shr.u32 %r231,%r226,7;shr.u32 %r232,%r225,7;"
    "and.b32 %r326,%r232,16843009;and.b32 %r327,%r231,16843009;and.b32 %r328,%r230,16843009;"
    "and.b32 %r329,%r229,16843009;LBB9_8:\nshl.b32 %r233,%r11,7;shr.u32 %r234,%r10,2;"
    "and.b32 %r235,%r234,48;xor.b32 %r236,%r235,%r12;or.b32 %r237,%r236,%r233;"
    "mov.u32 %r238,_ZZ16dlxi_transpose_2E4tile;add.s32 %r239,%r238,%r237;"
    "st.shared.v4.u32 [%r239],{%r338,%r339,%r340,%r341};or.b32 %r240,%r11,32;"
    "shl.b32 %r241,%r240,7;shl.b32 %r242,%r240,1;and.b32 %r243,%r242,112;"
    "xor.b32 %r244,%r243,%r12;or.b32 %r245,%r244,%r241;add.s32 %r246,%r238,%r245;"
    "st.shared.v4.u32 [%r246],{%r334,%r335,%r336,%r337};shl.b32 %r247,%r11,1;"
    "and.b32 %r248,%r247,48;xor.b32 %r249,%r248,%r12;or.b32 %r250,%r233,%r249;"
    "or.b32 %r251,%r250,8192;add.s32 %r252,%r238,%r251;"
    "st.shared.v4.u32 [%r252],{%r330,%r331,%r332,%r333};or.b32 %r253,%r11,96;"
    "shl.b32 %r254,%r253,7;shl.b32 %r255,%r253,1;and.b32 %r256,%r255,112;"
    "xor.b32 %r257,%r256,%r12;or.b32 %r258,%r257,%r254;add.s32 %r259,%r238,%r258;"
    "st.shared.v4.u32 [%r259],{%r326,%r327,%r328,%r329};bar.sync 0;and.b32 %r260,%r234,8;"
    "and.b32 %r261,%r10,7;or.b32 %r82,%r260,%r261;shl.b32 %r262,%r82,3;or.b32 %r83,%r2,%r262;",
    "ld.param.u32 %r263,[%rd1+40];setp.ge.u32 %p6,%r83,%r263;@%p6 bra LBB9_20;"
    "shr.u32 %r81,%r10,5;shl.b32 %r264,%r81,1;and.b32 %r265,%r264,12;and.b32 %r266,%r11,3;"
    "or.b32 %r267,%r265,%r266;shl.b32 %r268,%r82,10;mul.wide.u32 %rd65,%r83,2;"
    "add.s64 %rd96,%rd81,%rd65;ld.param.u32 %r84,[%rd1+44];shl.b32 %r269,%r267,2;"
    "xor.b32 %r270,%r269,%r12;or.b32 %r271,%r270,%r268;add.s32 %r273,%r238,%r271;"
    "shl.b32 %r284,%r267,1;or.b32 %r93,%r284,%r3;or.b32 %r94,%r93,1;or.b32 %r285,%r269,64;"
    "xor.b32 %r286,%r285,%r12;or.b32 %r287,%r286,%r268;add.s32 %r288,%r238,%r287;"
    "shr.u32 %r297,%r285,1;or.b32 %r103,%r297,%r3;or.b32 %r104,%r103,1;"
    "ld.param.u32 %r298,[%rd1+48];ld.param.u32 %r105,[%rd1+52];setp.ge.u32 %p7,%r298,%r105;"
    "mov.u64 %rd97,%rd96;mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;@%p7 bra LBB9_12;"
    "cvt.u64.u32 %rd31,%r298;cvt.u32.u64 %r299,%rd31;sub.s32 %r342,%r105,%r299;"
    "shl.b64 %rd66,%rd31,5;add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u64 %rd99,%rd96;"
    "mov.u32 %r343,%r104;mov.u64 %rd98,%rd96;mov.u32 %r344,%r103;mov.u64 %rd97,%rd96;"
    "mov.u32 %r345,%r94;mov.u32 %r346,%r93;LBB9_11:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd68,[%rd91+-24];ld.param.v2.u32 {%r300,%r301},[%rd91+-8];"
    "ld.param.u32 %r302,[%rd91];mul.hi.u32 %r303,%r346,%r301;add.s32 %r304,%r303,%r346;"
    "shr.u32 %r112,%r304,%r302;mul.lo.s32 %r305,%r112,%r300;sub.s32 %r306,%r346,%r305;"
    "cvt.u64.u32 %rd69,%r306;mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd96,%rd70,%rd96;"
    "mul.hi.u32 %r307,%r345,%r301;add.s32 %r308,%r307,%r345;shr.u32 %r113,%r308,%r302;"
    "mul.lo.s32 %r309,%r113,%r300;sub.s32 %r310,%r345,%r309;cvt.u64.u32 %rd71,%r310;"
    "mul.lo.s64 %rd72,%rd68,%rd71;add.s64 %rd97,%rd72,%rd97;mul.hi.u32 %r311,%r344,%r301;"
    "add.s32 %r312,%r311,%r344;shr.u32 %r114,%r312,%r302;mul.lo.s32 %r313,%r114,%r300;"
    "sub.s32 %r314,%r344,%r313;cvt.u64.u32 %rd73,%r314;mul.lo.s64 %rd74,%rd68,%rd73;"
    "add.s64 %rd98,%rd74,%rd98;mul.hi.u32 %r315,%r343,%r301;add.s32 %r316,%r315,%r343;"
    "shr.u32 %r115,%r316,%r302;mul.lo.s32 %r317,%r115,%r300;sub.s32 %r318,%r343,%r317;"
    "cvt.u64.u32 %rd75,%r318;mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd99,%rd76,%rd99;"
    "add.s32 %r342,%r342,-1;add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r342,0;mov.u32 %r343,%r115;"
    "mov.u32 %r344,%r114;mov.u32 %r345,%r113;mov.u32 %r346,%r112;@%p8 bra LBB9_11;LBB9_12:\n"
    "ld.shared.u32 %r274,[%r273];ld.shared.u32 %r275,[%r273+128];ld.shared.u32 %r276,[%r273+256];"
    "ld.shared.u32 %r277,[%r273+384];ld.shared.u32 %r278,[%r273+512];"
    "ld.shared.u32 %r279,[%r273+640];ld.shared.u32 %r280,[%r273+768];"
    "ld.shared.u32 %r281,[%r273+896];mov.u32 %r282,21520;ld.shared.u32 %r289,[%r288];"
    "ld.shared.u32 %r290,[%r288+128];ld.shared.u32 %r291,[%r288+256];"
    "ld.shared.u32 %r292,[%r288+384];ld.shared.u32 %r293,[%r288+512];"
    "ld.shared.u32 %r294,[%r288+640];ld.shared.u32 %r295,[%r288+768];"
    "ld.shared.u32 %r296,[%r288+896];setp.ge.u32 %p9,%r93,%r84;@%p9 bra LBB9_14;"
    "prmt.b32 %r85,%r274,%r275,%r282;prmt.b32 %r86,%r276,%r277,%r282;"
    "prmt.b32 %r87,%r278,%r279,%r282;prmt.b32 %r88,%r280,%r281,%r282;"
    "st.global.v4.u32 [%rd96],{%r85,%r86,%r87,%r88};LBB9_14:\nmov.u32 %r283,30258;"
    "setp.ge.u32 %p10,%r94,%r84;@%p10 bra LBB9_16;prmt.b32 %r89,%r274,%r275,%r283;"
    "prmt.b32 %r90,%r276,%r277,%r283;prmt.b32 %r91,%r278,%r279,%r283;"
    "prmt.b32 %r92,%r280,%r281,%r283;st.global.v4.u32 [%rd97],{%r89,%r90,%r91,%r92};LBB9_16:\n"
    "setp.ge.u32 %p11,%r103,%r84;@%p11 bra LBB9_18;prmt.b32 %r95,%r289,%r290,%r282;"
    "prmt.b32 %r96,%r291,%r292,%r282;prmt.b32 %r97,%r293,%r294,%r282;"
    "prmt.b32 %r98,%r295,%r296,%r282;st.global.v4.u32 [%rd98],{%r95,%r96,%r97,%r98};LBB9_18:\n"
    "setp.ge.u32 %p12,%r104,%r84;@%p12 bra LBB9_20;prmt.b32 %r99,%r289,%r290,%r283;"
    "prmt.b32 %r100,%r291,%r292,%r283;prmt.b32 %r101,%r293,%r294,%r283;"
    "prmt.b32 %r102,%r295,%r296,%r283;st.global.v4.u32 [%rd99],{%r99,%r100,%r101,%r102};"
    "LBB9_20:\nret;}\n"
    ".visible .entry dlxi_transpose_4(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<340>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_4E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];",
    "mov.u32 %r118,%ctaid.x;ld.param.u32 %r119,[given+60];mul.hi.u32 %r120,%r118,%r119;"
    "add.s32 %r121,%r120,%r118;ld.param.u32 %r122,[given+64];shr.u32 %r123,%r121,%r122;"
    "ld.param.u32 %r124,[given+56];mul.lo.s32 %r125,%r123,%r124;sub.s32 %r126,%r118,%r125;"
    "ld.param.v2.u32 {%r127,%r128},[given+72];mul.hi.u32 %r129,%r123,%r128;"
    "add.s32 %r130,%r129,%r123;ld.param.u32 %r131,[given+80];shr.u32 %r313,%r130,%r131;"
    "mul.lo.s32 %r132,%r313,%r127;sub.s32 %r133,%r123,%r132;shl.b32 %r3,%r133,6;"
    "ld.param.u32 %r134,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r134,%r4;"
    "@%p1 bra LBB10_3;cvt.u64.u32 %rd4,%r134;cvt.u32.u64 %r135,%rd4;sub.s32 %r312,%r4,%r135;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB10_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r136,%r137},[%rd77+-8];ld.param.u32 %r138,[%rd77];"
    "mul.hi.u32 %r139,%r313,%r137;add.s32 %r140,%r139,%r313;shr.u32 %r8,%r140,%r138;"
    "mul.lo.s32 %r141,%r8,%r136;sub.s32 %r142,%r313,%r141;cvt.u64.u32 %rd52,%r142;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r312,%r312,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r312,0;mov.u32 %r313,%r8;@%p2 bra LBB10_2;LBB10_3:\nshl.b32 %r2,%r126,6;"
    "mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,4;shl.b32 %r12,%r10,4;shl.b32 %r143,%r10,2;"
    "and.b32 %r144,%r143,60;or.b32 %r145,%r3,%r144;ld.param.v2.u32 {%r146,%r147},[%rd1+40];"
    "add.s32 %r148,%r147,-4;min.u32 %r149,%r145,%r148;mul.wide.u32 %rd55,%r149,4;"
    "add.s64 %rd87,%rd55,%rd80;ld.param.u32 %r314,[%rd1+48];setp.eq.s32 %p3,%r314,0;"
    "mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB10_6;"
    "or.b32 %r14,%r2,%r11;add.s32 %r15,%r146,-1;or.b32 %r16,%r14,16;or.b32 %r17,%r14,32;"
    "or.b32 %r18,%r14,48;min.u32 %r317,%r18,%r15;min.u32 %r315,%r17,%r15;min.u32 %r316,%r16,%r15;"
    "min.u32 %r318,%r14,%r15;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB10_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r150,%r151},[%rd82+-8];ld.param.u32 %r152,[%rd82];"
    "mul.hi.u32 %r153,%r318,%r151;add.s32 %r154,%r153,%r318;shr.u32 %r29,%r154,%r152;"
    "mul.lo.s32 %r155,%r29,%r150;sub.s32 %r156,%r318,%r155;cvt.u64.u32 %rd57,%r156;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r157,%r316,%r151;"
    "add.s32 %r158,%r157,%r316;shr.u32 %r30,%r158,%r152;mul.lo.s32 %r159,%r30,%r150;"
    "sub.s32 %r160,%r316,%r159;cvt.u64.u32 %rd59,%r160;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r161,%r315,%r151;add.s32 %r162,%r161,%r315;"
    "shr.u32 %r31,%r162,%r152;mul.lo.s32 %r163,%r31,%r150;sub.s32 %r164,%r315,%r163;"
    "cvt.u64.u32 %rd61,%r164;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r165,%r317,%r151;add.s32 %r166,%r165,%r317;shr.u32 %r32,%r166,%r152;"
    "mul.lo.s32 %r167,%r32,%r150;sub.s32 %r168,%r317,%r167;cvt.u64.u32 %rd63,%r168;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r314,%r314,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r314,0;mov.u32 %r315,%r31;mov.u32 %r316,%r30;"
    "mov.u32 %r317,%r32;mov.u32 %r318,%r29;@%p4 bra LBB10_5;LBB10_6:\nand.b32 %r13,%r12,240;"
    "ld.global.v4.u32 {%r331,%r332,%r333,%r334},[%rd90];"
    "ld.global.v4.u32 {%r327,%r328,%r329,%r330},[%rd89];"
    "ld.global.v4.u32 {%r323,%r324,%r325,%r326},[%rd87];"
    "ld.global.v4.u32 {%r319,%r320,%r321,%r322},[%rd88];ld.param.u32 %r169,[%rd1+16];"
    "setp.ne.s32 %p5,%r169,1;@%p5 bra LBB10_8;and.b32 %r170,%r331,2139062143;"
    "and.b32 %r171,%r332,2139062143;and.b32 %r172,%r333,2139062143;"
    "and.b32 %r173,%r334,2139062143;add.s32 %r174,%r173,2139062143;"
    "add.s32 %r175,%r172,2139062143;add.s32 %r176,%r171,2139062143;"
    "add.s32 %r177,%r170,2139062143;or.b32 %r178,%r177,%r331;or.b32 %r179,%r176,%r332;"
    "or.b32 %r180,%r175,%r333;or.b32 %r181,%r174,%r334;shr.u32 %r182,%r181,7;"
    "shr.u32 %r183,%r180,7;shr.u32 %r184,%r179,7;shr.u32 %r185,%r178,7;"
    "and.b32 %r331,%r185,16843009;and.b32 %r332,%r184,16843009;and.b32 %r333,%r183,16843009;",
    "and.b32 %r334,%r182,16843009;and.b32 %r186,%r327,2139062143;and.b32 %r187,%r328,2139062143;"
    "and.b32 %r188,%r329,2139062143;and.b32 %r189,%r330,2139062143;"
    "add.s32 %r190,%r189,2139062143;add.s32 %r191,%r188,2139062143;"
    "add.s32 %r192,%r187,2139062143;add.s32 %r193,%r186,2139062143;or.b32 %r194,%r193,%r327;"
    "or.b32 %r195,%r192,%r328;or.b32 %r196,%r191,%r329;or.b32 %r197,%r190,%r330;"
    "shr.u32 %r198,%r197,7;shr.u32 %r199,%r196,7;shr.u32 %r200,%r195,7;shr.u32 %r201,%r194,7;"
    "and.b32 %r327,%r201,16843009;and.b32 %r328,%r200,16843009;and.b32 %r329,%r199,16843009;"
    "and.b32 %r330,%r198,16843009;and.b32 %r202,%r323,2139062143;and.b32 %r203,%r324,2139062143;"
    "and.b32 %r204,%r325,2139062143;and.b32 %r205,%r326,2139062143;"
    "add.s32 %r206,%r205,2139062143;add.s32 %r207,%r204,2139062143;"
    "add.s32 %r208,%r203,2139062143;add.s32 %r209,%r202,2139062143;or.b32 %r210,%r209,%r323;"
    "or.b32 %r211,%r208,%r324;or.b32 %r212,%r207,%r325;or.b32 %r213,%r206,%r326;"
    "shr.u32 %r214,%r213,7;shr.u32 %r215,%r212,7;shr.u32 %r216,%r211,7;shr.u32 %r217,%r210,7;"
    "and.b32 %r323,%r217,16843009;and.b32 %r324,%r216,16843009;and.b32 %r325,%r215,16843009;"
    "and.b32 %r326,%r214,16843009;and.b32 %r218,%r319,2139062143;and.b32 %r219,%r320,2139062143;"
    "and.b32 %r220,%r321,2139062143;and.b32 %r221,%r322,2139062143;"
    "add.s32 %r222,%r221,2139062143;add.s32 %r223,%r220,2139062143;"
    "add.s32 %r224,%r219,2139062143;add.s32 %r225,%r218,2139062143;or.b32 %r226,%r225,%r319;"
    "or.b32 %r227,%r224,%r320;or.b32 %r228,%r223,%r321;or.b32 %r229,%r222,%r322;"
    "shr.u32 %r230,%r229,7;shr.u32 %r231,%r228,7;shr.u32 %r232,%r227,7;shr.u32 %r233,%r226,7;"
    "and.b32 %r319,%r233,16843009;and.b32 %r320,%r232,16843009;and.b32 %r321,%r231,16843009;"
    "and.b32 %r322,%r230,16843009;LBB10_8:\nshl.b32 %r234,%r11,8;shr.u32 %r235,%r10,2;"
    "and.b32 %r236,%r235,48;xor.b32 %r237,%r236,%r13;or.b32 %r238,%r237,%r234;"
    "mov.u32 %r239,_ZZ16dlxi_transpose_4E4tile;add.s32 %r240,%r239,%r238;"
    "st.shared.v4.u32 [%r240],{%r331,%r332,%r333,%r334};or.b32 %r241,%r11,16;"
    "shl.b32 %r242,%r241,8;shl.b32 %r243,%r241,2;and.b32 %r244,%r243,112;"
    "xor.b32 %r245,%r244,%r13;or.b32 %r246,%r245,%r242;add.s32 %r247,%r239,%r246;"
    "st.shared.v4.u32 [%r247],{%r327,%r328,%r329,%r330};shl.b32 %r248,%r11,2;"
    "and.b32 %r249,%r248,48;xor.b32 %r250,%r249,%r13;or.b32 %r251,%r234,%r250;"
    "or.b32 %r252,%r251,8192;add.s32 %r253,%r239,%r252;"
    "st.shared.v4.u32 [%r253],{%r323,%r324,%r325,%r326};or.b32 %r254,%r11,48;"
    "shl.b32 %r255,%r254,8;shl.b32 %r256,%r254,2;and.b32 %r257,%r256,112;"
    "xor.b32 %r258,%r257,%r13;or.b32 %r259,%r258,%r255;add.s32 %r260,%r239,%r259;"
    "st.shared.v4.u32 [%r260],{%r319,%r320,%r321,%r322};bar.sync 0;and.b32 %r261,%r235,8;"
    "and.b32 %r262,%r10,7;or.b32 %r83,%r261,%r262;shl.b32 %r263,%r83,2;or.b32 %r84,%r2,%r263;"
    "ld.param.u32 %r264,[%rd1+40];setp.ge.u32 %p6,%r84,%r264;@%p6 bra LBB10_20;"
    "shr.u32 %r82,%r10,5;shl.b32 %r265,%r82,1;and.b32 %r266,%r265,12;bfe.u32 %r267,%r10,3,2;"
    "or.b32 %r268,%r266,%r267;shl.b32 %r269,%r83,10;and.b32 %r270,%r12,112;"
    "mul.wide.u32 %rd65,%r84,4;add.s64 %rd96,%rd81,%rd65;ld.param.u32 %r85,[%rd1+44];"
    "shl.b32 %r271,%r268,2;or.b32 %r90,%r268,%r3;or.b32 %r276,%r271,64;xor.b32 %r277,%r276,%r270;"
    "or.b32 %r278,%r277,%r269;add.s32 %r279,%r239,%r278;shr.u32 %r280,%r276,2;"
    "or.b32 %r95,%r280,%r3;or.b32 %r281,%r271,128;xor.b32 %r282,%r281,%r270;"
    "or.b32 %r283,%r282,%r269;add.s32 %r284,%r239,%r283;shr.u32 %r285,%r281,2;"
    "or.b32 %r100,%r285,%r3;or.b32 %r286,%r271,192;xor.b32 %r287,%r286,%r270;"
    "or.b32 %r288,%r287,%r269;add.s32 %r289,%r239,%r288;shr.u32 %r290,%r286,2;"
    "or.b32 %r105,%r290,%r3;ld.param.u32 %r291,[%rd1+48];ld.param.u32 %r106,[%rd1+52];"
    "setp.ge.u32 %p7,%r291,%r106;mov.u64 %rd97,%rd96;mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;"
    "@%p7 bra LBB10_12;cvt.u64.u32 %rd31,%r291;cvt.u32.u64 %r292,%rd31;sub.s32 %r335,%r106,%r292;"
    "shl.b64 %rd66,%rd31,5;add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u64 %rd99,%rd96;"
    "mov.u32 %r336,%r105;mov.u64 %rd98,%rd96;mov.u32 %r337,%r100;mov.u64 %rd97,%rd96;"
    "mov.u32 %r338,%r95;mov.u32 %r339,%r90;LBB10_11:\n.pragma \"nounroll\";",
    "ld.param.u64 %rd68,[%rd91+-24];ld.param.v2.u32 {%r293,%r294},[%rd91+-8];"
    "ld.param.u32 %r295,[%rd91];mul.hi.u32 %r296,%r339,%r294;add.s32 %r297,%r296,%r339;"
    "shr.u32 %r113,%r297,%r295;mul.lo.s32 %r298,%r113,%r293;sub.s32 %r299,%r339,%r298;"
    "cvt.u64.u32 %rd69,%r299;mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd96,%rd70,%rd96;"
    "mul.hi.u32 %r300,%r338,%r294;add.s32 %r301,%r300,%r338;shr.u32 %r114,%r301,%r295;"
    "mul.lo.s32 %r302,%r114,%r293;sub.s32 %r303,%r338,%r302;cvt.u64.u32 %rd71,%r303;"
    "mul.lo.s64 %rd72,%rd68,%rd71;add.s64 %rd97,%rd72,%rd97;mul.hi.u32 %r304,%r337,%r294;"
    "add.s32 %r305,%r304,%r337;shr.u32 %r115,%r305,%r295;mul.lo.s32 %r306,%r115,%r293;"
    "sub.s32 %r307,%r337,%r306;cvt.u64.u32 %rd73,%r307;mul.lo.s64 %rd74,%rd68,%rd73;"
    "add.s64 %rd98,%rd74,%rd98;mul.hi.u32 %r308,%r336,%r294;add.s32 %r309,%r308,%r336;"
    "shr.u32 %r116,%r309,%r295;mul.lo.s32 %r310,%r116,%r293;sub.s32 %r311,%r336,%r310;"
    "cvt.u64.u32 %rd75,%r311;mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd99,%rd76,%rd99;"
    "add.s32 %r335,%r335,-1;add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r335,0;mov.u32 %r336,%r116;"
    "mov.u32 %r337,%r115;mov.u32 %r338,%r114;mov.u32 %r339,%r113;@%p8 bra LBB10_11;LBB10_12:\n"
    "ld.shared.u32 %r91,[%r279];ld.shared.u32 %r92,[%r279+256];ld.shared.u32 %r93,[%r279+512];"
    "ld.shared.u32 %r94,[%r279+768];ld.shared.u32 %r96,[%r284];ld.shared.u32 %r97,[%r284+256];"
    "ld.shared.u32 %r98,[%r284+512];ld.shared.u32 %r99,[%r284+768];ld.shared.u32 %r101,[%r289];"
    "ld.shared.u32 %r102,[%r289+256];ld.shared.u32 %r103,[%r289+512];"
    "ld.shared.u32 %r104,[%r289+768];setp.ge.u32 %p9,%r90,%r85;@%p9 bra LBB10_14;"
    "xor.b32 %r272,%r271,%r270;or.b32 %r273,%r272,%r269;add.s32 %r275,%r239,%r273;"
    "ld.shared.u32 %r86,[%r275];ld.shared.u32 %r87,[%r275+256];ld.shared.u32 %r88,[%r275+512];"
    "ld.shared.u32 %r89,[%r275+768];st.global.v4.u32 [%rd96],{%r86,%r87,%r88,%r89};LBB10_14:\n"
    "setp.ge.u32 %p10,%r95,%r85;@%p10 bra LBB10_16;"
    "st.global.v4.u32 [%rd97],{%r91,%r92,%r93,%r94};LBB10_16:\nsetp.ge.u32 %p11,%r100,%r85;"
    "@%p11 bra LBB10_18;st.global.v4.u32 [%rd98],{%r96,%r97,%r98,%r99};LBB10_18:\n"
    "setp.ge.u32 %p12,%r105,%r85;@%p12 bra LBB10_20;"
    "st.global.v4.u32 [%rd99],{%r101,%r102,%r103,%r104};LBB10_20:\nret;}\n"
    ".visible .entry dlxi_transpose_8(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<329>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_8E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];"
    "mov.u32 %r118,%ctaid.x;ld.param.u32 %r119,[given+60];mul.hi.u32 %r120,%r118,%r119;"
    "add.s32 %r121,%r120,%r118;ld.param.u32 %r122,[given+64];shr.u32 %r123,%r121,%r122;"
    "ld.param.u32 %r124,[given+56];mul.lo.s32 %r125,%r123,%r124;sub.s32 %r126,%r118,%r125;"
    "ld.param.v2.u32 {%r127,%r128},[given+72];mul.hi.u32 %r129,%r123,%r128;"
    "add.s32 %r130,%r129,%r123;ld.param.u32 %r131,[given+80];shr.u32 %r302,%r130,%r131;"
    "mul.lo.s32 %r132,%r302,%r127;sub.s32 %r133,%r123,%r132;shl.b32 %r3,%r133,5;"
    "ld.param.u32 %r134,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r134,%r4;"
    "@%p1 bra LBB11_3;cvt.u64.u32 %rd4,%r134;cvt.u32.u64 %r135,%rd4;sub.s32 %r301,%r4,%r135;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB11_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r136,%r137},[%rd77+-8];ld.param.u32 %r138,[%rd77];"
    "mul.hi.u32 %r139,%r302,%r137;add.s32 %r140,%r139,%r302;shr.u32 %r8,%r140,%r138;"
    "mul.lo.s32 %r141,%r8,%r136;sub.s32 %r142,%r302,%r141;cvt.u64.u32 %rd52,%r142;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r301,%r301,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r301,0;mov.u32 %r302,%r8;@%p2 bra LBB11_2;LBB11_3:\nshl.b32 %r2,%r126,6;"
    "mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,4;shl.b32 %r12,%r10,4;shl.b32 %r143,%r10,1;"
    "and.b32 %r144,%r143,30;or.b32 %r145,%r3,%r144;ld.param.v2.u32 {%r146,%r147},[%rd1+40];"
    "add.s32 %r148,%r147,-2;min.u32 %r149,%r145,%r148;mul.wide.u32 %rd55,%r149,8;",
    "add.s64 %rd87,%rd55,%rd80;ld.param.u32 %r303,[%rd1+48];setp.eq.s32 %p3,%r303,0;"
    "mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB11_6;"
    "or.b32 %r14,%r2,%r11;add.s32 %r15,%r146,-1;or.b32 %r16,%r14,16;or.b32 %r17,%r14,32;"
    "or.b32 %r18,%r14,48;min.u32 %r306,%r18,%r15;min.u32 %r304,%r17,%r15;min.u32 %r305,%r16,%r15;"
    "min.u32 %r307,%r14,%r15;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB11_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r150,%r151},[%rd82+-8];ld.param.u32 %r152,[%rd82];"
    "mul.hi.u32 %r153,%r307,%r151;add.s32 %r154,%r153,%r307;shr.u32 %r29,%r154,%r152;"
    "mul.lo.s32 %r155,%r29,%r150;sub.s32 %r156,%r307,%r155;cvt.u64.u32 %rd57,%r156;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r157,%r305,%r151;"
    "add.s32 %r158,%r157,%r305;shr.u32 %r30,%r158,%r152;mul.lo.s32 %r159,%r30,%r150;"
    "sub.s32 %r160,%r305,%r159;cvt.u64.u32 %rd59,%r160;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r161,%r304,%r151;add.s32 %r162,%r161,%r304;"
    "shr.u32 %r31,%r162,%r152;mul.lo.s32 %r163,%r31,%r150;sub.s32 %r164,%r304,%r163;"
    "cvt.u64.u32 %rd61,%r164;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r165,%r306,%r151;add.s32 %r166,%r165,%r306;shr.u32 %r32,%r166,%r152;"
    "mul.lo.s32 %r167,%r32,%r150;sub.s32 %r168,%r306,%r167;cvt.u64.u32 %rd63,%r168;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r303,%r303,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r303,0;mov.u32 %r304,%r31;mov.u32 %r305,%r30;"
    "mov.u32 %r306,%r32;mov.u32 %r307,%r29;@%p4 bra LBB11_5;LBB11_6:\nand.b32 %r13,%r12,240;"
    "ld.global.v4.u32 {%r320,%r321,%r322,%r323},[%rd90];"
    "ld.global.v4.u32 {%r316,%r317,%r318,%r319},[%rd89];"
    "ld.global.v4.u32 {%r312,%r313,%r314,%r315},[%rd87];"
    "ld.global.v4.u32 {%r308,%r309,%r310,%r311},[%rd88];ld.param.u32 %r169,[%rd1+16];"
    "setp.ne.s32 %p5,%r169,1;@%p5 bra LBB11_8;and.b32 %r170,%r320,2139062143;"
    "and.b32 %r171,%r321,2139062143;and.b32 %r172,%r322,2139062143;"
    "and.b32 %r173,%r323,2139062143;add.s32 %r174,%r173,2139062143;"
    "add.s32 %r175,%r172,2139062143;add.s32 %r176,%r171,2139062143;"
    "add.s32 %r177,%r170,2139062143;or.b32 %r178,%r177,%r320;or.b32 %r179,%r176,%r321;"
    "or.b32 %r180,%r175,%r322;or.b32 %r181,%r174,%r323;shr.u32 %r182,%r181,7;"
    "shr.u32 %r183,%r180,7;shr.u32 %r184,%r179,7;shr.u32 %r185,%r178,7;"
    "and.b32 %r320,%r185,16843009;and.b32 %r321,%r184,16843009;and.b32 %r322,%r183,16843009;"
    "and.b32 %r323,%r182,16843009;and.b32 %r186,%r316,2139062143;and.b32 %r187,%r317,2139062143;"
    "and.b32 %r188,%r318,2139062143;and.b32 %r189,%r319,2139062143;"
    "add.s32 %r190,%r189,2139062143;add.s32 %r191,%r188,2139062143;"
    "add.s32 %r192,%r187,2139062143;add.s32 %r193,%r186,2139062143;or.b32 %r194,%r193,%r316;"
    "or.b32 %r195,%r192,%r317;or.b32 %r196,%r191,%r318;or.b32 %r197,%r190,%r319;"
    "shr.u32 %r198,%r197,7;shr.u32 %r199,%r196,7;shr.u32 %r200,%r195,7;shr.u32 %r201,%r194,7;"
    "and.b32 %r316,%r201,16843009;and.b32 %r317,%r200,16843009;and.b32 %r318,%r199,16843009;"
    "and.b32 %r319,%r198,16843009;and.b32 %r202,%r312,2139062143;and.b32 %r203,%r313,2139062143;"
    "and.b32 %r204,%r314,2139062143;and.b32 %r205,%r315,2139062143;"
    "add.s32 %r206,%r205,2139062143;add.s32 %r207,%r204,2139062143;"
    "add.s32 %r208,%r203,2139062143;add.s32 %r209,%r202,2139062143;or.b32 %r210,%r209,%r312;"
    "or.b32 %r211,%r208,%r313;or.b32 %r212,%r207,%r314;or.b32 %r213,%r206,%r315;"
    "shr.u32 %r214,%r213,7;shr.u32 %r215,%r212,7;shr.u32 %r216,%r211,7;shr.u32 %r217,%r210,7;"
    "and.b32 %r312,%r217,16843009;and.b32 %r313,%r216,16843009;and.b32 %r314,%r215,16843009;"
    "and.b32 %r315,%r214,16843009;and.b32 %r218,%r308,2139062143;and.b32 %r219,%r309,2139062143;"
    "and.b32 %r220,%r310,2139062143;and.b32 %r221,%r311,2139062143;"
    "add.s32 %r222,%r221,2139062143;add.s32 %r223,%r220,2139062143;"
    "add.s32 %r224,%r219,2139062143;add.s32 %r225,%r218,2139062143;or.b32 %r226,%r225,%r308;"
    "or.b32 %r227,%r224,%r309;or.b32 %r228,%r223,%r310;or.b32 %r229,%r222,%r311;"
    "shr.u32 %r230,%r229,7;shr.u32 %r231,%r228,7;shr.u32 %r232,%r227,7;shr.u32 %r233,%r226,7;",
    "and.b32 %r308,%r233,16843009;and.b32 %r309,%r232,16843009;and.b32 %r310,%r231,16843009;"
    "and.b32 %r311,%r230,16843009;LBB11_8:\nshl.b32 %r234,%r11,8;shr.u32 %r235,%r10,1;"
    "and.b32 %r236,%r235,112;xor.b32 %r237,%r236,%r13;or.b32 %r238,%r237,%r234;"
    "mov.u32 %r239,_ZZ16dlxi_transpose_8E4tile;add.s32 %r240,%r239,%r238;"
    "st.shared.v4.u32 [%r240],{%r320,%r321,%r322,%r323};shl.b32 %r241,%r11,3;"
    "and.b32 %r242,%r241,112;xor.b32 %r243,%r242,%r13;or.b32 %r244,%r234,%r243;"
    "or.b32 %r245,%r244,4096;add.s32 %r246,%r239,%r245;"
    "st.shared.v4.u32 [%r246],{%r316,%r317,%r318,%r319};or.b32 %r247,%r244,8192;"
    "add.s32 %r248,%r239,%r247;st.shared.v4.u32 [%r248],{%r312,%r313,%r314,%r315};"
    "or.b32 %r249,%r244,12288;add.s32 %r250,%r239,%r249;"
    "st.shared.v4.u32 [%r250],{%r308,%r309,%r310,%r311};bar.sync 0;shr.u32 %r82,%r10,2;"
    "and.b32 %r251,%r82,24;and.b32 %r252,%r10,7;or.b32 %r83,%r251,%r252;shl.b32 %r253,%r83,1;"
    "or.b32 %r84,%r2,%r253;ld.param.u32 %r254,[%rd1+40];setp.ge.u32 %p6,%r84,%r254;"
    "@%p6 bra LBB11_20;shl.b32 %r255,%r83,9;and.b32 %r256,%r12,112;mul.wide.u32 %rd65,%r84,8;"
    "add.s64 %rd96,%rd81,%rd65;ld.param.u32 %r85,[%rd1+44];and.b32 %r257,%r82,32;"
    "and.b32 %r258,%r10,24;or.b32 %r259,%r258,%r257;shr.u32 %r264,%r259,3;or.b32 %r90,%r264,%r3;"
    "or.b32 %r265,%r259,64;xor.b32 %r266,%r265,%r256;or.b32 %r267,%r266,%r255;"
    "add.s32 %r268,%r239,%r267;shr.u32 %r269,%r265,3;or.b32 %r95,%r269,%r3;"
    "or.b32 %r270,%r259,128;xor.b32 %r271,%r270,%r256;or.b32 %r272,%r271,%r255;"
    "add.s32 %r273,%r239,%r272;shr.u32 %r274,%r270,3;or.b32 %r100,%r274,%r3;"
    "or.b32 %r275,%r259,192;xor.b32 %r276,%r275,%r256;or.b32 %r277,%r276,%r255;"
    "add.s32 %r278,%r239,%r277;shr.u32 %r279,%r275,3;or.b32 %r105,%r279,%r3;"
    "ld.param.u32 %r280,[%rd1+48];ld.param.u32 %r106,[%rd1+52];setp.ge.u32 %p7,%r280,%r106;"
    "mov.u64 %rd97,%rd96;mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;@%p7 bra LBB11_12;"
    "cvt.u64.u32 %rd31,%r280;cvt.u32.u64 %r281,%rd31;sub.s32 %r324,%r106,%r281;"
    "shl.b64 %rd66,%rd31,5;add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u64 %rd99,%rd96;"
    "mov.u32 %r325,%r105;mov.u64 %rd98,%rd96;mov.u32 %r326,%r100;mov.u64 %rd97,%rd96;"
    "mov.u32 %r327,%r95;mov.u32 %r328,%r90;LBB11_11:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd68,[%rd91+-24];ld.param.v2.u32 {%r282,%r283},[%rd91+-8];"
    "ld.param.u32 %r284,[%rd91];mul.hi.u32 %r285,%r328,%r283;add.s32 %r286,%r285,%r328;"
    "shr.u32 %r113,%r286,%r284;mul.lo.s32 %r287,%r113,%r282;sub.s32 %r288,%r328,%r287;"
    "cvt.u64.u32 %rd69,%r288;mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd96,%rd70,%rd96;"
    "mul.hi.u32 %r289,%r327,%r283;add.s32 %r290,%r289,%r327;shr.u32 %r114,%r290,%r284;"
    "mul.lo.s32 %r291,%r114,%r282;sub.s32 %r292,%r327,%r291;cvt.u64.u32 %rd71,%r292;"
    "mul.lo.s64 %rd72,%rd68,%rd71;add.s64 %rd97,%rd72,%rd97;mul.hi.u32 %r293,%r326,%r283;"
    "add.s32 %r294,%r293,%r326;shr.u32 %r115,%r294,%r284;mul.lo.s32 %r295,%r115,%r282;"
    "sub.s32 %r296,%r326,%r295;cvt.u64.u32 %rd73,%r296;mul.lo.s64 %rd74,%rd68,%rd73;"
    "add.s64 %rd98,%rd74,%rd98;mul.hi.u32 %r297,%r325,%r283;add.s32 %r298,%r297,%r325;"
    "shr.u32 %r116,%r298,%r284;mul.lo.s32 %r299,%r116,%r282;sub.s32 %r300,%r325,%r299;"
    "cvt.u64.u32 %rd75,%r300;mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd99,%rd76,%rd99;"
    "add.s32 %r324,%r324,-1;add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r324,0;mov.u32 %r325,%r116;"
    "mov.u32 %r326,%r115;mov.u32 %r327,%r114;mov.u32 %r328,%r113;@%p8 bra LBB11_11;LBB11_12:\n"
    "ld.shared.v2.u32 {%r91,%r92},[%r268];ld.shared.v2.u32 {%r93,%r94},[%r268+256];"
    "ld.shared.v2.u32 {%r96,%r97},[%r273];ld.shared.v2.u32 {%r98,%r99},[%r273+256];"
    "ld.shared.v2.u32 {%r101,%r102},[%r278];ld.shared.v2.u32 {%r103,%r104},[%r278+256];"
    "setp.ge.u32 %p9,%r90,%r85;@%p9 bra LBB11_14;xor.b32 %r260,%r259,%r256;"
    "or.b32 %r261,%r260,%r255;add.s32 %r263,%r239,%r261;ld.shared.v2.u32 {%r86,%r87},[%r263];"
    "ld.shared.v2.u32 {%r88,%r89},[%r263+256];st.global.v4.u32 [%rd96],{%r86,%r87,%r88,%r89};"
    "LBB11_14:\nsetp.ge.u32 %p10,%r95,%r85;@%p10 bra LBB11_16;"
    "st.global.v4.u32 [%rd97],{%r91,%r92,%r93,%r94};LBB11_16:\nsetp.ge.u32 %p11,%r100,%r85;"
    "@%p11 bra LBB11_18;st.global.v4.u32 [%rd98],{%r96,%r97,%r98,%r99};LBB11_18:\n",
    "setp.ge.u32 %p12,%r105,%r85;@%p12 bra LBB11_20;"
    "st.global.v4.u32 [%rd99],{%r101,%r102,%r103,%r104};LBB11_20:\nret;}\n"
    ".visible .entry dlxi_transpose_16(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n"
    "{\n.reg .pred %p<13>;.reg .b32 %r<322>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ17dlxi_transpose_16E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];"
    "mov.u32 %r117,%ctaid.x;ld.param.u32 %r118,[given+60];mul.hi.u32 %r119,%r117,%r118;"
    "add.s32 %r120,%r119,%r117;ld.param.u32 %r121,[given+64];shr.u32 %r122,%r120,%r121;"
    "ld.param.u32 %r123,[given+56];mul.lo.s32 %r124,%r122,%r123;sub.s32 %r125,%r117,%r124;"
    "ld.param.v2.u32 {%r126,%r127},[given+72];mul.hi.u32 %r128,%r122,%r127;"
    "add.s32 %r129,%r128,%r122;ld.param.u32 %r130,[given+80];shr.u32 %r295,%r129,%r130;"
    "mul.lo.s32 %r131,%r295,%r126;sub.s32 %r132,%r122,%r131;shl.b32 %r3,%r132,5;"
    "ld.param.u32 %r133,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r133,%r4;"
    "@%p1 bra LBB12_3;cvt.u64.u32 %rd4,%r133;cvt.u32.u64 %r134,%rd4;sub.s32 %r294,%r4,%r134;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB12_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r135,%r136},[%rd77+-8];ld.param.u32 %r137,[%rd77];"
    "mul.hi.u32 %r138,%r295,%r136;add.s32 %r139,%r138,%r295;shr.u32 %r8,%r139,%r137;"
    "mul.lo.s32 %r140,%r8,%r135;sub.s32 %r141,%r295,%r140;cvt.u64.u32 %rd52,%r141;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r294,%r294,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r294,0;mov.u32 %r295,%r8;@%p2 bra LBB12_2;LBB12_3:\nshl.b32 %r2,%r125,5;"
    "mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,5;shl.b32 %r12,%r10,4;bfe.u32 %r142,%r12,4,5;"
    "or.b32 %r143,%r3,%r142;ld.param.v2.u32 {%r144,%r145},[%rd1+40];add.s32 %r146,%r145,-1;"
    "min.u32 %r147,%r143,%r146;mul.wide.u32 %rd55,%r147,16;add.s64 %rd87,%rd55,%rd80;"
    "ld.param.u32 %r296,[%rd1+48];setp.eq.s32 %p3,%r296,0;mov.u64 %rd88,%rd87;"
    "mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB12_6;or.b32 %r14,%r2,%r11;"
    "add.s32 %r15,%r144,-1;or.b32 %r16,%r14,8;or.b32 %r17,%r14,16;or.b32 %r18,%r14,24;"
    "min.u32 %r299,%r18,%r15;min.u32 %r297,%r17,%r15;min.u32 %r298,%r16,%r15;"
    "min.u32 %r300,%r14,%r15;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB12_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r148,%r149},[%rd82+-8];ld.param.u32 %r150,[%rd82];"
    "mul.hi.u32 %r151,%r300,%r149;add.s32 %r152,%r151,%r300;shr.u32 %r29,%r152,%r150;"
    "mul.lo.s32 %r153,%r29,%r148;sub.s32 %r154,%r300,%r153;cvt.u64.u32 %rd57,%r154;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r155,%r298,%r149;"
    "add.s32 %r156,%r155,%r298;shr.u32 %r30,%r156,%r150;mul.lo.s32 %r157,%r30,%r148;"
    "sub.s32 %r158,%r298,%r157;cvt.u64.u32 %rd59,%r158;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r159,%r297,%r149;add.s32 %r160,%r159,%r297;"
    "shr.u32 %r31,%r160,%r150;mul.lo.s32 %r161,%r31,%r148;sub.s32 %r162,%r297,%r161;"
    "cvt.u64.u32 %rd61,%r162;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r163,%r299,%r149;add.s32 %r164,%r163,%r299;shr.u32 %r32,%r164,%r150;"
    "mul.lo.s32 %r165,%r32,%r148;sub.s32 %r166,%r299,%r165;cvt.u64.u32 %rd63,%r166;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r296,%r296,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r296,0;mov.u32 %r297,%r31;mov.u32 %r298,%r30;"
    "mov.u32 %r299,%r32;mov.u32 %r300,%r29;@%p4 bra LBB12_5;LBB12_6:\nand.b32 %r13,%r12,496;"
    "ld.global.v4.u32 {%r313,%r314,%r315,%r316},[%rd90];"
    "ld.global.v4.u32 {%r309,%r310,%r311,%r312},[%rd89];"
    "ld.global.v4.u32 {%r305,%r306,%r307,%r308},[%rd87];"
    "ld.global.v4.u32 {%r301,%r302,%r303,%r304},[%rd88];ld.param.u32 %r167,[%rd1+16];"
    "setp.ne.s32 %p5,%r167,1;@%p5 bra LBB12_8;and.b32 %r168,%r313,2139062143;"
    "and.b32 %r169,%r314,2139062143;and.b32 %r170,%r315,2139062143;"
    "and.b32 %r171,%r316,2139062143;add.s32 %r172,%r171,2139062143;",
    "add.s32 %r173,%r170,2139062143;add.s32 %r174,%r169,2139062143;"
    "add.s32 %r175,%r168,2139062143;or.b32 %r176,%r175,%r313;or.b32 %r177,%r174,%r314;"
    "or.b32 %r178,%r173,%r315;or.b32 %r179,%r172,%r316;shr.u32 %r180,%r179,7;"
    "shr.u32 %r181,%r178,7;shr.u32 %r182,%r177,7;shr.u32 %r183,%r176,7;"
    "and.b32 %r313,%r183,16843009;and.b32 %r314,%r182,16843009;and.b32 %r315,%r181,16843009;"
    "and.b32 %r316,%r180,16843009;and.b32 %r184,%r309,2139062143;and.b32 %r185,%r310,2139062143;"
    "and.b32 %r186,%r311,2139062143;and.b32 %r187,%r312,2139062143;"
    "add.s32 %r188,%r187,2139062143;add.s32 %r189,%r186,2139062143;"
    "add.s32 %r190,%r185,2139062143;add.s32 %r191,%r184,2139062143;or.b32 %r192,%r191,%r309;"
    "or.b32 %r193,%r190,%r310;or.b32 %r194,%r189,%r311;or.b32 %r195,%r188,%r312;"
    "shr.u32 %r196,%r195,7;shr.u32 %r197,%r194,7;shr.u32 %r198,%r193,7;shr.u32 %r199,%r192,7;"
    "and.b32 %r309,%r199,16843009;and.b32 %r310,%r198,16843009;and.b32 %r311,%r197,16843009;"
    "and.b32 %r312,%r196,16843009;and.b32 %r200,%r305,2139062143;and.b32 %r201,%r306,2139062143;"
    "and.b32 %r202,%r307,2139062143;and.b32 %r203,%r308,2139062143;"
    "add.s32 %r204,%r203,2139062143;add.s32 %r205,%r202,2139062143;"
    "add.s32 %r206,%r201,2139062143;add.s32 %r207,%r200,2139062143;or.b32 %r208,%r207,%r305;"
    "or.b32 %r209,%r206,%r306;or.b32 %r210,%r205,%r307;or.b32 %r211,%r204,%r308;"
    "shr.u32 %r212,%r211,7;shr.u32 %r213,%r210,7;shr.u32 %r214,%r209,7;shr.u32 %r215,%r208,7;"
    "and.b32 %r305,%r215,16843009;and.b32 %r306,%r214,16843009;and.b32 %r307,%r213,16843009;"
    "and.b32 %r308,%r212,16843009;and.b32 %r216,%r301,2139062143;and.b32 %r217,%r302,2139062143;"
    "and.b32 %r218,%r303,2139062143;and.b32 %r219,%r304,2139062143;"
    "add.s32 %r220,%r219,2139062143;add.s32 %r221,%r218,2139062143;"
    "add.s32 %r222,%r217,2139062143;add.s32 %r223,%r216,2139062143;or.b32 %r224,%r223,%r301;"
    "or.b32 %r225,%r222,%r302;or.b32 %r226,%r221,%r303;or.b32 %r227,%r220,%r304;"
    "shr.u32 %r228,%r227,7;shr.u32 %r229,%r226,7;shr.u32 %r230,%r225,7;shr.u32 %r231,%r224,7;"
    "and.b32 %r301,%r231,16843009;and.b32 %r302,%r230,16843009;and.b32 %r303,%r229,16843009;"
    "and.b32 %r304,%r228,16843009;LBB12_8:\nshl.b32 %r232,%r11,9;shl.b32 %r233,%r11,4;"
    "xor.b32 %r234,%r233,%r13;or.b32 %r235,%r234,%r232;"
    "mov.u32 %r236,_ZZ17dlxi_transpose_16E4tile;add.s32 %r237,%r236,%r235;"
    "st.shared.v4.u32 [%r237],{%r313,%r314,%r315,%r316};or.b32 %r238,%r235,4096;"
    "add.s32 %r239,%r236,%r238;st.shared.v4.u32 [%r239],{%r309,%r310,%r311,%r312};"
    "or.b32 %r240,%r235,8192;add.s32 %r241,%r236,%r240;"
    "st.shared.v4.u32 [%r241],{%r305,%r306,%r307,%r308};or.b32 %r242,%r235,12288;"
    "add.s32 %r243,%r236,%r242;st.shared.v4.u32 [%r243],{%r301,%r302,%r303,%r304};bar.sync 0;"
    "shl.b32 %r244,%r11,3;and.b32 %r245,%r244,24;and.b32 %r246,%r10,7;or.b32 %r82,%r245,%r246;"
    "or.b32 %r83,%r2,%r82;ld.param.u32 %r247,[%rd1+40];setp.ge.u32 %p6,%r83,%r247;"
    "@%p6 bra LBB12_20;bfe.u32 %r248,%r10,3,2;and.b32 %r249,%r11,4;or.b32 %r250,%r248,%r249;"
    "shl.b32 %r251,%r82,9;and.b32 %r252,%r12,112;mul.wide.u32 %rd65,%r83,16;"
    "add.s64 %rd96,%rd81,%rd65;ld.param.u32 %r84,[%rd1+44];shl.b32 %r253,%r250,4;"
    "or.b32 %r89,%r250,%r3;or.b32 %r258,%r253,128;xor.b32 %r259,%r258,%r252;"
    "or.b32 %r260,%r259,%r251;add.s32 %r261,%r236,%r260;shr.u32 %r262,%r258,4;"
    "or.b32 %r94,%r262,%r3;or.b32 %r263,%r253,256;xor.b32 %r264,%r263,%r252;"
    "or.b32 %r265,%r264,%r251;add.s32 %r266,%r236,%r265;shr.u32 %r267,%r263,4;"
    "or.b32 %r99,%r267,%r3;or.b32 %r268,%r253,384;xor.b32 %r269,%r268,%r252;"
    "or.b32 %r270,%r269,%r251;add.s32 %r271,%r236,%r270;shr.u32 %r272,%r268,4;"
    "or.b32 %r104,%r272,%r3;ld.param.u32 %r273,[%rd1+48];ld.param.u32 %r105,[%rd1+52];"
    "setp.ge.u32 %p7,%r273,%r105;mov.u64 %rd97,%rd96;mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;"
    "@%p7 bra LBB12_12;cvt.u64.u32 %rd31,%r273;cvt.u32.u64 %r274,%rd31;sub.s32 %r317,%r105,%r274;"
    "shl.b64 %rd66,%rd31,5;add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u64 %rd99,%rd96;"
    "mov.u32 %r318,%r104;mov.u64 %rd98,%rd96;mov.u32 %r319,%r99;mov.u64 %rd97,%rd96;"
    "mov.u32 %r320,%r94;mov.u32 %r321,%r89;LBB12_11:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd68,[%rd91+-24];ld.param.v2.u32 {%r275,%r276},[%rd91+-8];",
    "ld.param.u32 %r277,[%rd91];mul.hi.u32 %r278,%r321,%r276;add.s32 %r279,%r278,%r321;"
    "shr.u32 %r112,%r279,%r277;mul.lo.s32 %r280,%r112,%r275;sub.s32 %r281,%r321,%r280;"
    "cvt.u64.u32 %rd69,%r281;mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd96,%rd70,%rd96;"
    "mul.hi.u32 %r282,%r320,%r276;add.s32 %r283,%r282,%r320;shr.u32 %r113,%r283,%r277;"
    "mul.lo.s32 %r284,%r113,%r275;sub.s32 %r285,%r320,%r284;cvt.u64.u32 %rd71,%r285;"
    "mul.lo.s64 %rd72,%rd68,%rd71;add.s64 %rd97,%rd72,%rd97;mul.hi.u32 %r286,%r319,%r276;"
    "add.s32 %r287,%r286,%r319;shr.u32 %r114,%r287,%r277;mul.lo.s32 %r288,%r114,%r275;"
    "sub.s32 %r289,%r319,%r288;cvt.u64.u32 %rd73,%r289;mul.lo.s64 %rd74,%rd68,%rd73;"
    "add.s64 %rd98,%rd74,%rd98;mul.hi.u32 %r290,%r318,%r276;add.s32 %r291,%r290,%r318;"
    "shr.u32 %r115,%r291,%r277;mul.lo.s32 %r292,%r115,%r275;sub.s32 %r293,%r318,%r292;"
    "cvt.u64.u32 %rd75,%r293;mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd99,%rd76,%rd99;"
    "add.s32 %r317,%r317,-1;add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r317,0;mov.u32 %r318,%r115;"
    "mov.u32 %r319,%r114;mov.u32 %r320,%r113;mov.u32 %r321,%r112;@%p8 bra LBB12_11;LBB12_12:\n"
    "ld.shared.v4.u32 {%r90,%r91,%r92,%r93},[%r261];"
    "ld.shared.v4.u32 {%r95,%r96,%r97,%r98},[%r266];"
    "ld.shared.v4.u32 {%r100,%r101,%r102,%r103},[%r271];setp.ge.u32 %p9,%r89,%r84;"
    "@%p9 bra LBB12_14;xor.b32 %r254,%r253,%r252;or.b32 %r255,%r254,%r251;"
    "add.s32 %r257,%r236,%r255;ld.shared.v4.u32 {%r85,%r86,%r87,%r88},[%r257];"
    "st.global.v4.u32 [%rd96],{%r85,%r86,%r87,%r88};LBB12_14:\nsetp.ge.u32 %p10,%r94,%r84;"
    "@%p10 bra LBB12_16;st.global.v4.u32 [%rd97],{%r90,%r91,%r92,%r93};LBB12_16:\n"
    "setp.ge.u32 %p11,%r99,%r84;@%p11 bra LBB12_18;"
    "st.global.v4.u32 [%rd98],{%r95,%r96,%r97,%r98};LBB12_18:\nsetp.ge.u32 %p12,%r104,%r84;"
    "@%p12 bra LBB12_20;st.global.v4.u32 [%rd99],{%r100,%r101,%r102,%r103};LBB12_20:\nret;}\n"};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */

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

enum { DLXI_CUDA_DEVICES = 256 };

#if CUDART_VERSION >= 12080
/* A CUDA library is not tied to a context, so one serves every GPU and survives cudaDeviceReset. */
typedef struct dlxi_cuda_module {
    cudaLibrary_t library;
    cudaKernel_t kernels[DLXI_CUDA_KERNELS];
    void *ready[DLXI_CUDA_DEVICES]; /* not NULL once that GPU has the kernels */
} dlxi_cuda_module;

static bool dlxi_cuda_open(dlxi_cuda_call *call, dlxi_cuda_module *module, const char *text) {
    return DLXI_CUDA_DO(call, cudaLibraryLoadData, &module->library, text, NULL, NULL, 0, NULL,
                        NULL, 0);
}

static void dlxi_cuda_close(const dlxi_cuda_module *module) {
    (void)cudaLibraryUnload(module->library);
}

static bool dlxi_cuda_find(dlxi_cuda_call *call, dlxi_cuda_module *module, int kernel) {
    return DLXI_CUDA_DO(call, cudaLibraryGetKernel, &module->kernels[kernel], module->library,
                        dlxi_cuda_kernel_names[kernel]);
}

/* CUDA loads a kernel onto a GPU lazily. Asking for its attributes forces the load. */
static bool dlxi_cuda_preload(dlxi_cuda_call *call, const dlxi_cuda_module *module, int kernel) {
    struct cudaFuncAttributes attributes;
    return DLXI_CUDA_DO(call, cudaFuncGetAttributes, &attributes, module->kernels[kernel]);
}

static bool dlxi_cuda_start(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                            dlxi_cuda_launch *launch) {
    const dim3 grid = {launch->blocks, 1, 1}, block = {DLXI_CUDA_THREADS, 1, 1};
    const void *kernel = module->kernels[launch->kernel];
    void *arguments[1] = {&launch->arguments};
    return DLXI_CUDA_DO(call, cudaLaunchKernel, kernel, grid, block, arguments, 0,
                        call->env.stream);
}

#else
/* Before 12.8, only the driver API can load a library. The driver's functions are looked up through
 * the runtime, so users need neither cuda.h nor -lcuda. */
typedef struct dlxi_cuda_module {
    void *library;
    void *kernels[DLXI_CUDA_KERNELS];
    void *ready[DLXI_CUDA_DEVICES];
    int(CUDARTAPI *error_name)(int error, const char **name);
    int(CUDARTAPI *load)(void **library, const void *code, void *jit_options, void **jit_values,
                         unsigned jit_count, void *options, void **values, unsigned count);
    int(CUDARTAPI *unload)(void *library);
    int(CUDARTAPI *get_kernel)(void **kernel, void *library, const char *name);
    int(CUDARTAPI *get_function)(void **function, void *kernel);
    int(CUDARTAPI *launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                           cudaStream_t stream, void **arguments, void **extra);
} dlxi_cuda_module;

static bool dlxi_cuda_driver_did(dlxi_cuda_call *call, const dlxi_cuda_module *module, int error,
                                 const char *function) {
    const char *name = NULL;
    if (error == 0) return true;
    if (module->error_name(error, &name) != 0) name = "an unknown error";
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "%s failed with %s", function, name);
}

/* Looks up a function of the driver, and stores it in the function pointer at `field`. It uses
 * memcpy because C has no cast from void * to a function pointer. */
static bool dlxi_cuda_entry(dlxi_cuda_call *call, void *field, const char *name) {
    void *address = NULL;
    if (!DLXI_CUDA_DO(call, cudaGetDriverEntryPoint, name, &address, cudaEnableLegacyStream, NULL))
        return false;
    memcpy(field, &address, sizeof address);
    return address != NULL ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "the CUDA driver has no %s; update it", name);
}

static bool dlxi_cuda_open(dlxi_cuda_call *call, dlxi_cuda_module *module, const char *text) {
    return dlxi_cuda_entry(call, &module->error_name, "cuGetErrorName") &&
           dlxi_cuda_entry(call, &module->load, "cuLibraryLoadData") &&
           dlxi_cuda_entry(call, &module->unload, "cuLibraryUnload") &&
           dlxi_cuda_entry(call, &module->get_kernel, "cuLibraryGetKernel") &&
           dlxi_cuda_entry(call, &module->get_function, "cuKernelGetFunction") &&
           dlxi_cuda_entry(call, &module->launch, "cuLaunchKernel") &&
           dlxi_cuda_driver_did(call, module,
                                module->load(&module->library, text, NULL, NULL, 0, NULL, NULL, 0),
                                "cuLibraryLoadData");
}

static void dlxi_cuda_close(const dlxi_cuda_module *module) {
    (void)module->unload(module->library);
}

static bool dlxi_cuda_find(dlxi_cuda_call *call, dlxi_cuda_module *module, int kernel) {
    const int error = module->get_kernel(&module->kernels[kernel], module->library,
                                         dlxi_cuda_kernel_names[kernel]);
    return dlxi_cuda_driver_did(call, module, error, "cuLibraryGetKernel");
}

/* Gets the kernel as a function of the current context. This thread has a context by now, because
 * dlxi_cuda_enter_stream has called cudaStreamIsCapturing. */
static bool dlxi_cuda_function(dlxi_cuda_call *call, void **function,
                               const dlxi_cuda_module *module, int kernel) {
    const int error = module->get_function(function, module->kernels[kernel]);
    return dlxi_cuda_driver_did(call, module, error, "cuKernelGetFunction");
}

static bool dlxi_cuda_preload(dlxi_cuda_call *call, const dlxi_cuda_module *module, int kernel) {
    void *function = NULL;
    return dlxi_cuda_function(call, &function, module, kernel);
}

static bool dlxi_cuda_start(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                            dlxi_cuda_launch *launch) {
    void *function = NULL, *arguments[1] = {&launch->arguments};
    if (!dlxi_cuda_function(call, &function, module, launch->kernel)) return false;
    const int error = module->launch(function, launch->blocks, 1, 1, DLXI_CUDA_THREADS, 1, 1, 0,
                                     call->env.stream, arguments, NULL);
    return dlxi_cuda_driver_did(call, module, error, "cuLaunchKernel");
}
#endif

/* The loaded module, which is the only global state. It is never unloaded, because a graph may
 * still use its kernels. */
static void *dlxi_cuda_loaded;

/* Returns the PTX as one string from malloc, or NULL. ptx.h has it in pieces, since C99 limits the
 * length of a string literal. */
static char *dlxi_cuda_join_ptx(void) {
    const size_t count = DLXI_COUNT(dlxi_cuda_ptx);
    size_t length = 0;
    for (size_t part = 0; part < count; part++) length += strlen(dlxi_cuda_ptx[part]);
    char *text = (char *)malloc(length + 1);
    length = 0;
    for (size_t part = 0; text != NULL && part < count; part++) {
        memcpy(text + length, dlxi_cuda_ptx[part], strlen(dlxi_cuda_ptx[part]) + 1);
        length += strlen(dlxi_cuda_ptx[part]);
    }
    return text;
}

/* There is no lock. If threads race, each loads a library; the first to finish publishes its own,
 * and the others unload theirs and use that one. */
static dlxi_cuda_module *dlxi_cuda_load(dlxi_cuda_call *call) {
    dlxi_cuda_module *module = (dlxi_cuda_module *)calloc(1, sizeof *module);
    char *text = dlxi_cuda_join_ptx();
    if (module == NULL || text == NULL)
        dlxi_cuda_report(call, DLX_ERROR_NO_MEMORY, "there is no host memory to load the kernels");
    const bool open = module != NULL && text != NULL && dlxi_cuda_open(call, module, text);
    free(text); /* CUDA has made its own copy */
    bool ok = open;
    for (int kernel = 0; ok && kernel < DLXI_CUDA_KERNELS; kernel++)
        ok = dlxi_cuda_find(call, module, kernel);
    void *first = ok ? dlxi_cuda_claim(&dlxi_cuda_loaded, module) : NULL;
    if (ok && first == NULL) return module;
    if (open) dlxi_cuda_close(module);
    free(module);
    return (dlxi_cuda_module *)first;
}

/* The kernels, ready on the current device; NULL on failure. */
static const dlxi_cuda_module *dlxi_cuda_kernels(dlxi_cuda_call *call) {
    dlxi_cuda_module *module = (dlxi_cuda_module *)dlxi_cuda_claim(&dlxi_cuda_loaded, NULL);
    const int slot = call->device % DLXI_CUDA_DEVICES;
    if (module != NULL && dlxi_cuda_claim(&module->ready[slot], NULL) != NULL) return module;
    if (!dlxi_cuda_outside_capture(call, "dlx_cuda_init has yet to load the kernels")) return NULL;
    if (module == NULL) module = dlxi_cuda_load(call);
    if (module == NULL) return NULL;
    for (int kernel = 0; kernel < DLXI_CUDA_KERNELS; kernel++)
        if (!dlxi_cuda_preload(call, module, kernel)) return NULL;
    (void)dlxi_cuda_claim(&module->ready[slot], module);
    return module;
}

#else
typedef void dlxi_cuda_module;

static const dlxi_cuda_module *dlxi_cuda_kernels(dlxi_cuda_call *call) {
    dlxi_cuda_report(call, DLX_ERROR_UNSUPPORTED,
                     "the kernels need CUDA 12.0, and this was built with %d.%d; rebuild, or keep "
                     "to plain copies",
                     CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    return NULL;
}

static bool dlxi_cuda_start(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                            dlxi_cuda_launch *launch) {
    (void)module, (void)launch, (void)dlxi_cuda_kernel_names;
    return dlxi_cuda_kernels(call) != NULL;
}
#endif

DLX_API dlx_status dlx_cuda_init(int32_t device_id, dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, err);
    if (dlxi_cuda_check_device(&call, device_id) && dlxi_cuda_enter_stream(&call, device_id))
        (void)dlxi_cuda_kernels(&call);
    (void)dlxi_cuda_leave(&call);
    return call.status;
}

/* ---- src/cuda/runtime/scratch.h -------------------------------------------------------------- */

/* Memory that lives for one call, on the host or on the current device. */

typedef struct dlxi_cuda_scratch {
    void *memory;
    dlx_owner host;
    bool pooled;
} dlxi_cuda_scratch;

/* Allocates at `place`. *scratch must be zeroed.
 *
 * Some virtual GPUs have no memory pools. This asks first, because a failed cudaMallocAsync would
 * be left behind for the program's next cudaGetLastError. */
static bool dlxi_cuda_get_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch, int place,
                                  uint64_t bytes) {
    void *memory = NULL;
    int pools = 0;
    if (place == DLXI_CUDA_HOST) {
        scratch->memory = dlxi_cuda_host_memory(call, &scratch->host, bytes, DLXI_CUDA_ALIGNMENT);
        return scratch->memory != NULL;
    }
    if (!DLXI_CUDA_DO(call, cudaDeviceGetAttribute, &pools, cudaDevAttrMemoryPoolsSupported, place))
        return false;
    scratch->pooled = pools != 0;
    if (!(scratch->pooled
              ? DLXI_CUDA_DO(call, cudaMallocAsync, &memory, (size_t)bytes, call->env.stream)
              : DLXI_CUDA_DO(call, cudaMalloc, &memory, (size_t)bytes)))
        return false;
    scratch->memory = memory;
    return true;
}

/* Frees the memory after the work queued on the stream. Unless it came from a pool, the host has to
 * wait for that work. */
static void dlxi_cuda_drop_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch) {
    if (scratch->memory == NULL) return;
    if (!scratch->pooled) (void)dlxi_cuda_synchronize(call);
    if (scratch->pooled)
        (void)DLXI_CUDA_DO(call, cudaFreeAsync, scratch->memory, call->env.stream);
    else if (scratch->host.release == NULL)
        (void)DLXI_CUDA_DO(call, cudaFree, scratch->memory);
    dlxi_let_go(scratch->host);
    scratch->memory = NULL;
}

/* ---- src/cuda/runtime/owners.h --------------------------------------------------------------- */

/* The two owners that dlx_cuda_conform makes: one for the result, and one for a source that a
 * queued copy is still reading. The context of each is a hold, which waits for the copy and then
 * frees what it holds. */

#include <string.h>

typedef struct dlxi_cuda_hold {
    dlx_owner record; /* frees this struct itself */
    int gpu;
    cudaEvent_t event; /* recorded after the copy; NULL if that is known to be done */
    dlx_owner source;  /* in a source's hold: its original owner */
    void *memory;      /* in a result's hold: its memory, which the fields below describe */
    size_t size;
    dlx_device device;
    dlx_cuda_allocator allocator;
} dlxi_cuda_hold;

static void dlxi_cuda_free_result(const dlxi_cuda_hold *hold) {
    if (hold->allocator.deallocate != NULL)
        hold->allocator.deallocate(hold->allocator.context, hold->memory, hold->size, hold->device);
    else if (hold->device.type == DLX_DEVICE_CUDA_HOST)
        (void)cudaFreeHost(hold->memory);
    else
        (void)cudaFree(hold->memory);
}

/* A release cannot report failure, so it ignores CUDA's errors. At process exit the error is
 * cudaErrorCudartUnloading, and the driver reclaims the memory itself. */
static void dlxi_cuda_release(void *context) {
    const dlxi_cuda_hold hold = *(const dlxi_cuda_hold *)context;
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, NULL);
    (void)dlxi_cuda_enter(&call, hold.gpu);
    if (hold.event != NULL) {
        if (cudaEventSynchronize(hold.event) != cudaSuccess) (void)cudaDeviceSynchronize();
        (void)cudaEventDestroy(hold.event);
    }
    if (hold.memory != NULL) dlxi_cuda_free_result(&hold);
    (void)dlxi_cuda_leave(&call);
    dlxi_let_go(hold.record);
    dlxi_let_go(hold.source);
}

/* An empty hold on the current device; NULL on failure. */
static dlxi_cuda_hold *dlxi_cuda_new_hold(dlxi_cuda_call *call) {
    dlx_owner record;
    dlxi_cuda_hold *hold =
        (dlxi_cuda_hold *)dlxi_cuda_host_memory(call, &record, sizeof *hold, DLXI_CUDA_ALIGNMENT);
    if (hold == NULL) return NULL;
    memset(hold, 0, sizeof *hold);
    hold->record = record;
    hold->gpu = call->device;
    return hold;
}

static dlx_owner dlxi_cuda_owner_of(dlxi_cuda_hold *hold) {
    const dlx_owner owner = {hold != NULL ? dlxi_cuda_release : NULL, hold};
    return owner;
}

/* The extra bytes to allocate, so that a block from CUDA contains one with the plan's alignment. */
static size_t dlxi_cuda_slack(const dlx_plan *plan) {
    return plan->copy_alignment - DLXI_CUDA_ALIGNMENT;
}

static void *dlxi_cuda_align(void *memory, const dlx_plan *plan) {
    return dlxi_pointer((uintptr_t)memory + (0 - (uintptr_t)memory) % plan->copy_alignment);
}

/* Allocates the result. It does not use cudaMallocAsync, because freeing that memory needs a
 * stream, and none is known to be alive when the result is released. */
static bool dlxi_cuda_allocate(dlxi_cuda_call *call, dlxi_cuda_hold *hold, const dlx_plan *plan) {
    const dlx_cuda_allocator *allocator = &call->env.allocator;
    void *memory = NULL;
    bool ok = true;
    hold->device = plan->copy.device;
    hold->allocator = *allocator;
    hold->size =
        (size_t)plan->copy_bytes + (allocator->allocate != NULL ? 0 : dlxi_cuda_slack(plan));
    if (allocator->allocate != NULL)
        memory = allocator->allocate(allocator->context, hold->size, plan->copy_alignment,
                                     hold->device, call->env.stream);
    else if (hold->device.type == DLX_DEVICE_CUDA_HOST)
        ok = DLXI_CUDA_DO(call, cudaHostAlloc, &memory, hold->size, cudaHostAllocPortable);
    else if (hold->device.type == DLX_DEVICE_CUDA_MANAGED)
        ok = DLXI_CUDA_DO(call, cudaMallocManaged, &memory, hold->size, cudaMemAttachGlobal);
    else
        ok = DLXI_CUDA_DO(call, cudaMalloc, &memory, hold->size);
    if (!ok) return false;
    hold->memory = memory;
    if (memory == NULL)
        return DLXI_CUDA_FAIL(
            call, DLX_ERROR_NO_MEMORY,
            "env->allocator could not give %llu bytes; free some memory, or work in parts",
            (unsigned long long)hold->size);
    return allocator->allocate == NULL || dlxi_cuda_align(memory, plan) == memory ||
           DLXI_CUDA_FAIL(
               call, DLX_ERROR_ARGUMENT,
               "env->allocator gave memory that is not aligned to the %llu bytes asked for",
               (unsigned long long)plan->copy_alignment);
}

/* ---- src/cuda/relayout.h --------------------------------------------------------------------- */

/* Running a nest on the current device, in one launch or several. */

/* The kernels number their steps in 31 bits. Tests lower the limit. */
#ifndef DLXI_CUDA_MOST_STEPS
#define DLXI_CUDA_MOST_STEPS INT32_MAX
#endif

static bool dlxi_cuda_run_part(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                               dlxi_nest *part, uint64_t verdict) {
    dlxi_cuda_launch launch;
    dlxi_simplify_nest(part);
    dlxi_cuda_split_element(part);
    dlxi_cuda_choose(&launch, part, verdict);
    return dlxi_cuda_start(call, module, &launch);
}

/* How many of a loop's `left` steps go into the next launch, which has room for `room`. A part ends
 * at a multiple of 256, so that the next part starts as well aligned as this one.
 *
 * With elements of 1 or 2 bytes, a long loop whose count is not a multiple of 16 leaves its last
 * steps to a small launch of their own. Otherwise those few steps would rule out wide accesses for
 * the whole loop. */
static int64_t dlxi_cuda_part_length(int64_t left, int64_t room, int64_t size) {
    const int64_t length = dlxi_min(left, room), round = DLXI_CUDA_THREADS;
    const bool odd_end = size < 4 && length % DLXI_CUDA_VECTOR != 0 && length > round * round;
    return odd_end || (length < left && length > round) ? length - length % round : length;
}

/* Queues the kernels for a nest. `verdict` is 0 for a copy; for a scan, see dlxi_cuda_choose.
 *
 * A nest that is too large for one launch is divided at the loop `split`. Each launch gets all the
 * loops inside it and a part of it, and the host steps through the loops outside it. */
static bool dlxi_cuda_run(dlxi_cuda_call *call, const dlxi_nest *given, uint64_t verdict) {
    const dlxi_cuda_module *module = dlxi_cuda_kernels(call);
    if (module == NULL) return false;
    dlxi_nest nest = *given;
    dlxi_cuda_split_element(&nest);
    if (nest.depth == 0) return dlxi_cuda_run_part(call, module, &nest, verdict);
    int split = 0;
    int64_t room = DLXI_CUDA_MOST_STEPS;
    for (; split < nest.depth - 1 && nest.loops[split].count <= room; split++)
        room /= nest.loops[split].count;
    const int64_t repeats = dlxi_steps(nest.loops + split + 1, nest.depth - split - 1);
    const dlxi_loop *loop = &nest.loops[split];
    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        for (int64_t first = 0, length = 0; first < loop->count; first += length) {
            dlxi_nest part = nest;
            length = dlxi_cuda_part_length(loop->count - first, room, nest.size);
            part.depth = split + 1;
            part.loops[split].count = length;
            dlxi_skip_steps(&part, loop, first);
            int64_t rest = repeat;
            for (int at = split + 1; at < nest.depth; rest /= nest.loops[at++].count)
                dlxi_skip_steps(&part, &nest.loops[at], rest % nest.loops[at].count);
            if (!dlxi_cuda_run_part(call, module, &part, verdict)) return false;
        }
    }
    return true;
}

/* Whether a memcpy does all that the nest asks for. */
static bool dlxi_cuda_is_plain(const dlxi_nest *nest) { return nest->depth == 0 && !nest->bools; }

static bool dlxi_cuda_memcpy(dlxi_cuda_call *call, uint64_t dst, uint64_t src, uint64_t bytes) {
    return DLXI_CUDA_DO(call, cudaMemcpyAsync, dlxi_pointer(dst), dlxi_pointer(src), (size_t)bytes,
                        cudaMemcpyDefault, call->env.stream);
}

/* Queues a copy between two sides that the current device can reach and that share no byte. */
static bool dlxi_cuda_relayout(dlxi_cuda_call *call, const dlxi_nest *nest) {
    if (!dlxi_cuda_is_plain(nest)) return dlxi_cuda_run(call, nest, 0);
    return dlxi_cuda_memcpy(call, nest->dst, nest->src, (uint64_t)nest->size);
}

/* ---- src/cuda/transfer.h --------------------------------------------------------------------- */

/* Carrying out a copy between any two places: directly where that is possible, and otherwise in the
 * stages that plan/route.h describes. */

/* Describes one side of a nest as a view of bytes, so that dlx_copy can run it on the CPU. */
static bool dlxi_cuda_host_view(dlxi_cuda_call *call, dlx_view *view, const dlxi_nest *nest,
                                bool of_dst) {
    const uint8_t code = nest->bools ? DLX_DTYPE_BOOL : DLX_DTYPE_UINT;
    int64_t shape[DLX_MAX_NDIM], strides[DLX_MAX_NDIM];
    for (int at = 0; at < nest->depth; at++) {
        const dlxi_loop *loop = &nest->loops[nest->depth - 1 - at];
        shape[at] = loop->count;
        strides[at] = of_dst ? loop->dst_stride : loop->src_stride;
    }
    shape[nest->depth] = nest->size;
    strides[nest->depth] = 1;
    const dlx_status status =
        dlx_view_init(view, dlxi_pointer(of_dst ? nest->dst : nest->src), dlx_dtype_of(code, 8),
                      nest->depth + 1, shape, strides, call->err);
    return dlxi_cuda_passed(call, status);
}

/* Runs a route's pack or unpack at `place`. The CPU first waits for the stream's earlier work. */
static bool dlxi_cuda_stage(dlxi_cuda_call *call, const dlxi_nest *nest, int place) {
    if (place != DLXI_CUDA_HOST) return dlxi_cuda_relayout(call, nest);
    dlx_view dst, src;
    if (!dlxi_cuda_host_view(call, &dst, nest, true) ||
        !dlxi_cuda_host_view(call, &src, nest, false))
        return false;
    return dlxi_cuda_synchronize(call) &&
           dlxi_cuda_passed(call, dlx_copy(&dst, &src, &call->env.host, call->err));
}

/* Packs the source into new scratch memory, if the route asks for that. The caller drops *packed,
 * even after a failure. */
static bool dlxi_cuda_pack(dlxi_cuda_call *call, dlxi_cuda_route *route,
                           dlxi_cuda_scratch *packed) {
    if (!route->packs) return true;
    if (!dlxi_cuda_get_scratch(call, packed, route->from, route->bytes)) return false;
    route->source = (uintptr_t)packed->memory;
    route->pack.dst += route->source;
    return dlxi_cuda_stage(call, &route->pack, route->from);
}

/* Packs and sends from one GPU to another. The caller's stream belongs to the destination GPU, so
 * this work goes on a default stream of the source GPU. One event makes that stream wait for the
 * caller's, and a second makes the caller's wait for it. The copy therefore also follows whatever
 * was already queued on that default stream. */
static bool dlxi_cuda_send_to_peer(dlxi_cuda_call *call, dlxi_cuda_route *route) {
    cudaStream_t mine = call->env.stream;
    cudaStream_t theirs =
        mine == DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY) ? mine : DLXI_CUDA_STREAM(DLXI_CUDA_PER_THREAD);
    dlxi_cuda_scratch packed = DLX_ZERO;
    if (dlxi_cuda_hand_over(call, theirs, route->from, mine)) {
        call->env.stream = theirs;
        if (dlxi_cuda_pack(call, route, &packed))
            (void)DLXI_CUDA_DO(call, cudaMemcpyPeerAsync, dlxi_pointer(route->target), route->to,
                               dlxi_pointer(route->source), route->from, (size_t)route->bytes,
                               theirs);
        dlxi_cuda_drop_scratch(call, &packed);
        if (call->status != DLX_OK || !dlxi_cuda_hand_over(call, mine, route->to, theirs)) {
            (void)dlxi_cuda_switch(call, route->from);
            (void)dlxi_cuda_synchronize(call);
        }
        call->env.stream = mine;
    }
    return dlxi_cuda_switch(call, route->to) && call->status == DLX_OK;
}

/* Runs the stages of a planned route. */
static void dlxi_cuda_travel(dlxi_cuda_call *call, dlxi_cuda_route *route) {
    dlxi_cuda_scratch packed = DLX_ZERO, received = DLX_ZERO;
    bool ok = true;
    if (route->from == route->to) {
        ok = dlxi_cuda_pack(call, route, &packed);
        route->target = route->source;
    } else {
        if (route->unpacks) {
            ok = dlxi_cuda_get_scratch(call, &received, route->to, route->bytes);
            route->target = (uintptr_t)received.memory;
        }
        if (route->from != DLXI_CUDA_HOST && route->to != DLXI_CUDA_HOST)
            ok = ok && dlxi_cuda_send_to_peer(call, route);
        else
            ok = ok && dlxi_cuda_pack(call, route, &packed) &&
                 dlxi_cuda_memcpy(call, route->target, route->source, route->bytes);
    }
    route->unpack.src += route->target;
    if (ok && route->unpacks) (void)dlxi_cuda_stage(call, &route->unpack, route->to);
    dlxi_cuda_drop_scratch(call, &packed);
    dlxi_cuda_drop_scratch(call, &received);
}

/* Whether the nest is evenly spaced rows that cudaMemcpy2DAsync can copy. Short rows are excluded,
 * because it is slow on them. */
static bool dlxi_cuda_is_pitched(dlxi_cuda_call *call, const dlxi_nest *nest) {
    const dlxi_loop *rows = &nest->loops[0];
    int most = 0;
    return nest->depth == 1 && !nest->bools && nest->size >= 512 &&
           rows->dst_stride >= nest->size && rows->src_stride >= nest->size &&
           DLXI_CUDA_DO(call, cudaDeviceGetAttribute, &most, cudaDevAttrMaxPitch, call->device) &&
           rows->dst_stride <= most && rows->src_stride <= most;
}

/* The caller has set route->from, route->to and route->pageable. A failure is recorded in
 * `call`. */
static void dlxi_cuda_transfer(dlxi_cuda_call *call, dlxi_cuda_route *route,
                               const dlxi_nest *nest) {
    const dlxi_cuda_range dst = dlxi_cuda_range_of(nest, true),
                          src = dlxi_cuda_range_of(nest, false);
    /* Compare addresses, not devices: all memory shares one address space, and two views may give
     * the same bytes different devices. */
    const bool overlap = dst.start - src.start < src.bytes || src.start - dst.start < dst.bytes;
    const bool with_host = route->from == DLXI_CUDA_HOST || route->to == DLXI_CUDA_HOST;
    if (route->pageable && !dlxi_cuda_outside_capture(call, "the copy needs pageable memory"))
        return;
    if (!overlap && (route->from == route->to || (with_host && dlxi_cuda_is_plain(nest)))) {
        (void)dlxi_cuda_relayout(call, nest);
    } else if (!overlap && with_host && dlxi_cuda_is_pitched(call, nest)) {
        const dlxi_loop *rows = &nest->loops[0];
        (void)DLXI_CUDA_DO(call, cudaMemcpy2DAsync, dlxi_pointer(nest->dst),
                           (size_t)rows->dst_stride, dlxi_pointer(nest->src),
                           (size_t)rows->src_stride, (size_t)nest->size, (size_t)rows->count,
                           cudaMemcpyDefault, call->env.stream);
    } else if (call->status == DLX_OK &&
               dlxi_cuda_outside_capture(call, "the copy needs scratch memory or a second GPU")) {
        dlxi_cuda_plan_route(route, nest, dst, src, overlap);
        dlxi_cuda_travel(call, route);
    }
}

/* ---- src/cuda/copy.h ------------------------------------------------------------------------- */

/* dlx_cuda_copy: its checks, and the way from two views to a nest and a route. */

/* Whether kernels read and write this memory directly. */
static bool dlxi_cuda_on_gpu(dlx_device device) {
    return device.type == DLX_DEVICE_CUDA || device.type == DLX_DEVICE_CUDA_MANAGED;
}

/* Whether this is a kind of memory that queued CUDA work may be using: GPU, managed or pinned. */
static bool dlxi_cuda_streams_may_use(dlx_device device) {
    return dlxi_cuda_on_gpu(device) || device.type == DLX_DEVICE_CUDA_HOST;
}

/* The GPU that env->stream must belong to. Pinned and managed memory always report id 0, so their
 * id does not name one. */
static int dlxi_cuda_worker(dlx_device dst, dlx_device src) {
    if (dst.type == DLX_DEVICE_CUDA) return dst.id;
    return src.type == DLX_DEVICE_CUDA ? src.id : DLXI_CUDA_CURRENT;
}

/* The memory's place, for a route. Managed memory counts as being on the GPU that does the work. */
static int dlxi_cuda_place(const dlxi_cuda_call *call, dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return device.id;
    return device.type == DLX_DEVICE_CUDA_MANAGED ? call->device : DLXI_CUDA_HOST;
}

static bool dlxi_cuda_check_reach(dlxi_cuda_call *call, dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return dlxi_cuda_check_device(call, device.id);
    if (dlxi_cuda_reaches(device)) return true;
    char name[DLXI_NAME_SIZE];
    (void)dlx_device_name(name, sizeof name, device);
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE,
                          "%s is out of CUDA's reach; use that device's own library", name);
}

/* Copies between views that have passed the checks and have elements. Call it between
 * dlxi_cuda_enter_stream and dlxi_cuda_leave. */
static bool dlxi_cuda_move(dlxi_cuda_call *call, const dlx_view *dst, const dlx_view *src) {
    if (!dlxi_cuda_on_gpu(dst->device) && !dlxi_cuda_on_gpu(src->device))
        return dlxi_cuda_outside_capture(call, "the copy is the CPU's work") &&
               dlxi_cuda_synchronize(call) &&
               dlxi_cuda_passed(call, dlx_copy(dst, src, &call->env.host, call->err));
    dlxi_nest nest;
    dlxi_cuda_route route;
    if (!dlxi_build_nest(&nest, dst, src))
        return DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                              "the copy would split or join bytes, which is not done on a GPU; "
                              "rearrange sub-byte elements on the CPU");
    route.from = dlxi_cuda_place(call, src->device);
    route.to = dlxi_cuda_place(call, dst->device);
    route.pageable = dst->device.type == DLX_DEVICE_CPU || src->device.type == DLX_DEVICE_CPU;
    dlxi_cuda_transfer(call, &route, &nest);
    /* After a failure the caller may free either side, so nothing may be left running. */
    if (!call->capturing && (dst->device.type == DLX_DEVICE_CPU || call->status != DLX_OK))
        (void)dlxi_cuda_synchronize(call);
    return call->status == DLX_OK;
}

DLX_API dlx_status dlx_cuda_copy(const dlx_view *dst, const dlx_view *src, const dlx_cuda_env *env,
                                 dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(env, err);
    dlxi_span span;
    DLXI_TRY(dlxi_cuda_check_env(&call.env, err));
    DLXI_REQUIRE(dst, err);
    DLXI_REQUIRE(src, err);
    DLXI_TRY(dlxi_validate(&span, dst, err));
    DLXI_TRY(dlxi_validate(&span, src, err));
    if (!dlxi_cuda_streams_may_use(dst->device) && !dlxi_cuda_streams_may_use(src->device))
        return dlx_copy(dst, src, &call.env.host, err);
    DLXI_TRY(dlxi_check_copy(dst, src, span.count == 0, err));
    if (span.count == 0) return DLX_OK;
    call.subject = src;
    const int worker = dlxi_cuda_worker(dst->device, src->device);
    const bool queued = dlxi_cuda_check_reach(&call, dst->device) &&
                        dlxi_cuda_check_reach(&call, src->device) &&
                        dlxi_cuda_enter_stream(&call, worker) && dlxi_cuda_move(&call, dst, src);
    /* If only dlxi_cuda_leave fails, the copy is already queued. A failed call must leave nothing
     * running, so wait for it. */
    if (!dlxi_cuda_leave(&call) && queued && !call.capturing) {
        if (dlxi_cuda_enter(&call, worker)) (void)dlxi_cuda_synchronize(&call);
        (void)dlxi_cuda_leave(&call);
    }
    return call.status;
}

/* ---- src/cuda/scan.h ------------------------------------------------------------------------- */

/* Scanning bools on a GPU for bytes other than 0 and 1. */

/* Sets *clean to whether every byte of `view` is 0 or 1. The host waits for the answer. */
static bool dlxi_cuda_scan(dlxi_cuda_call *call, bool *clean, const dlx_view *view) {
    dlxi_nest nest;
    dlxi_cuda_scratch scratch = DLX_ZERO;
    uint64_t found[DLXI_CUDA_VECTOR / 8] = {0, 0};
    if (!dlxi_cuda_outside_capture(call, "without trust_bools, the host must wait for a scan") ||
        dlxi_cuda_kernels(call) == NULL ||
        !dlxi_cuda_get_scratch(call, &scratch, call->device, sizeof found))
        return false;
    dlxi_build_scan_nest(&nest, view);
    const uint64_t verdict = (uintptr_t)scratch.memory;
    bool ok =
        DLXI_CUDA_DO(call, cudaMemsetAsync, scratch.memory, 0, sizeof found, call->env.stream);
    /* The bytes before the first multiple of 16 get a launch of their own, so that the rest can be
     * read in vectors. */
    const int64_t head = (int64_t)((0 - nest.src) % DLXI_CUDA_VECTOR);
    if (nest.depth == 0 && head != 0 && nest.size > head) {
        dlxi_nest start = nest;
        start.size = head;
        ok = ok && dlxi_cuda_run(call, &start, verdict);
        nest.dst = nest.src += (uint64_t)head;
        nest.size -= head;
    }
    if (ok && dlxi_cuda_run(call, &nest, verdict))
        (void)dlxi_cuda_memcpy(call, (uintptr_t)found, verdict, sizeof found);
    dlxi_cuda_drop_scratch(call, &scratch);
    (void)dlxi_cuda_synchronize(call);
    *clean = (found[0] | found[1]) == 0;
    return call->status == DLX_OK;
}

/* ---- src/cuda/conform.h ---------------------------------------------------------------------- */

/* dlx_cuda_conform: carrying out what dlx_plan_conform decides. */

#include <string.h>

/* Scans the bools, and makes the plan a copy if there is a byte above 1. */
static bool dlxi_cuda_settle_scan(dlxi_cuda_call *call, dlx_plan *plan, const dlx_view *view,
                                  const dlx_needs *needs) {
    bool clean = false;
    return dlxi_cuda_scan(call, &clean, view) &&
           (clean || dlxi_cuda_passed(call, dlxi_require_bool_copy(plan, view, needs, call->err)));
}

/* What a copy has allocated. If the call fails, releasing both fields frees it all. */
typedef struct dlxi_cuda_result {
    dlx_owner owner;
    dlxi_cuda_hold *source; /* will hold the source; NULL if the call waits for the copy */
} dlxi_cuda_result;

/* Allocates the result, and points plan->copy and plan->copy_to at it. */
static bool dlxi_cuda_make_room(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan) {
    void *memory = NULL;
    if (plan->copy_bytes > (uint64_t)PTRDIFF_MAX - plan->copy_alignment)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_NO_MEMORY, "a copy is too large for any memory");
    if (plan->copy.device.type == DLX_DEVICE_CPU) {
        memory =
            dlxi_cuda_host_memory(call, &result->owner, plan->copy_bytes, plan->copy_alignment);
    } else {
        dlxi_cuda_hold *hold = dlxi_cuda_new_hold(call);
        result->owner = dlxi_cuda_owner_of(hold);
        if (hold != NULL && dlxi_cuda_allocate(call, hold, plan)) memory = hold->memory;
    }
    plan->copy.data = plan->copy_to.data = dlxi_cuda_align(memory, plan);
    return memory != NULL;
}

/* The copy will not write the padding of a pitched result, nor the bits after the last packed
 * element. If there are any, this zeroes the whole result. */
static bool dlxi_cuda_zero_padding(dlxi_cuda_call *call, const dlx_plan *plan) {
    const size_t bytes = (size_t)plan->copy_bytes;
    const bool spare_bits = dlx_numel(&plan->copy) % 8 * dlxi_stride_bits(&plan->copy) % 8 != 0;
    if (plan->copy_bytes == (uint64_t)dlx_nbytes(&plan->copy) && !spare_bits) return true;
    if (dlxi_cuda_on_gpu(plan->copy.device))
        return DLXI_CUDA_DO(call, cudaMemsetAsync, plan->copy.data, 0, bytes, call->env.stream);
    /* Your allocator may hand out pinned memory that earlier work on the stream still uses. */
    if (plan->copy.device.type != DLX_DEVICE_CPU && !dlxi_cuda_synchronize(call)) return false;
    memset(plan->copy.data, 0, bytes);
    return true;
}

static void dlxi_cuda_make_copy(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan,
                                bool may_return_early) {
    const bool early = may_return_early && plan->copy.device.type != DLX_DEVICE_CPU;
    if (!dlxi_cuda_outside_capture(call, "conforming needs new memory for a copy")) return;
    if (early) result->source = dlxi_cuda_new_hold(call);
    if (call->status != DLX_OK || !dlxi_cuda_make_room(call, result, plan)) return;
    if (!dlxi_cuda_zero_padding(call, plan) ||
        !dlxi_cuda_move(call, &plan->copy_to, &plan->copy_from)) {
        (void)dlxi_cuda_synchronize(call); /* the result is about to be freed */
        return;
    }
    /* Each owner gets its own event, so that the two can be released on different threads. */
    dlxi_cuda_hold *hold = (dlxi_cuda_hold *)result->owner.context;
    if (!early || !dlxi_cuda_record(call, &hold->event, call->env.stream) ||
        !dlxi_cuda_record(call, &result->source->event, call->env.stream))
        (void)dlxi_cuda_synchronize(call);
}

/* Makes the scan and the copy that the plan asks for. On failure, nothing stays allocated. */
static bool dlxi_cuda_work(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan,
                           const dlx_view *view, const dlx_needs *needs, bool may_return_early) {
    const dlx_device target = plan->copy.device;
    if (!dlxi_cuda_check_reach(call, view->device) || !dlxi_cuda_check_reach(call, target))
        return false;
    if (plan->copy_bytes == 0) return true; /* an empty copy needs no memory */
    if (dlxi_cuda_enter_stream(call, dlxi_cuda_worker(target, view->device)) &&
        (!plan->scan_bools || dlxi_cuda_settle_scan(call, plan, view, needs)) &&
        plan->copy_reasons != 0)
        dlxi_cuda_make_copy(call, result, plan, may_return_early);
    if (dlxi_cuda_leave(call)) return true;
    dlxi_let_go(dlxi_cuda_owner_of(result->source));
    dlxi_let_go(result->owner);
    return false;
}

/* Whether dlx_conform can do the work: the source is not on a GPU, and the result is on the CPU. */
static bool dlxi_cuda_is_host_work(const dlx_plan *plan, const dlx_view *view) {
    const bool may_copy = plan->copy_reasons != 0 || plan->scan_bools;
    const dlx_device result = may_copy ? plan->copy.device : plan->shared.device;
    return view->device.type != DLX_DEVICE_CUDA && result.type == DLX_DEVICE_CPU;
}

/* Waits before the CPU reads pinned or managed memory, which the stream may still be writing. */
static bool dlxi_cuda_wait_for_writes(dlxi_cuda_call *call) {
    if (dlxi_cuda_enter_stream(call, DLXI_CUDA_CURRENT) &&
        dlxi_cuda_outside_capture(call, "the host must wait for the elements"))
        (void)dlxi_cuda_synchronize(call);
    return dlxi_cuda_leave(call);
}

DLX_API dlx_status dlx_cuda_conform(dlx_tensor *tensor, const dlx_needs *needs,
                                    const dlx_cuda_env *env, dlx_owner *source, dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(env, err);
    dlxi_cuda_result result = DLX_ZERO;
    dlx_owner old = DLX_ZERO;
    dlx_plan plan;
    dlxi_span span;
    DLXI_TRY(dlxi_cuda_check_env(&call.env, err));
    DLXI_REQUIRE(tensor, err);
    DLXI_TRY(dlxi_validate(&span, &tensor->view, err));
    DLXI_TRY(dlx_plan_conform(&plan, &tensor->view, needs, err));
    dlx_view *view = &tensor->view;
    call.subject = view;
    if (dlxi_cuda_is_host_work(&plan, view)) {
        if ((dlxi_cuda_streams_may_use(view->device) && span.count > 0 &&
             !dlxi_cuda_wait_for_writes(&call)) ||
            !dlxi_cuda_passed(&call, dlx_conform(tensor, needs, &call.env.host, err)))
            return call.status;
    } else {
        if ((plan.copy_reasons != 0 || plan.scan_bools) &&
            !dlxi_cuda_work(&call, &result, &plan, view, needs, source != NULL))
            return call.status;
        dlxi_assign(view, plan.copy_reasons != 0 ? &plan.copy : &plan.shared);
        if (plan.copy_reasons != 0) {
            *(result.source != NULL ? &result.source->source : &old) = tensor->owner;
            tensor->owner = result.owner;
            tensor->copy_reasons |= plan.copy_reasons;
        }
    }
    if (source != NULL) *source = dlxi_cuda_owner_of(result.source);
    dlxi_let_go(old);
    return DLX_OK;
}

#endif /* DLX_IMPLEMENTATION or DLX_CUDA_IMPLEMENTATION */
#endif /* the versions match */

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
