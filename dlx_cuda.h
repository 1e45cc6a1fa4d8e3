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
 *     if (dlx_cuda_synchronize(my_stream, tensor.view.device, &err)) report(err.message);
 *     dlx_release(&tensor);                            // only after your work: see rule 7
 *
 * The rules of dlx.h apply, and so do these
 *   1. Work is queued on env->stream. dlx keeps no stream after the call, and restores the current
 *      device.
 *   2. A CUDA failure is DLX_ERROR_DEVICE, and the message has CUDA's name for the error. The
 *      function that failed follows "; in C, ". Nothing leaks, and the source is untouched. dlx
 *      never calls cudaGetLastError.
 *   3. While a stream captures a graph, a call that would allocate, wait or load the kernels fails
 *      with DLX_ERROR_UNSUPPORTED, and the capture stays valid. Call dlx_cuda_init beforehand.
 *   4. The kernels are embedded as PTX, which the driver compiles on first use. They need CUDA 12.
 *      With CUDA 11, waits and plain copies work, and the rest is DLX_ERROR_UNSUPPORTED.
 *   5. An owner made here calls CUDA when it is released, so never release it in a stream callback.
 *   6. This header and dlx.h share private code, so they must have the same version. If they do
 *      not, compiling stops with an #error.
 *   7. No release waits for your own work, and PyTorch and CuPy reuse a block as soon as its
 *      deleter has run. So finish the work that uses a tensor before you release it.
 *
 * The switches of dlx.h apply, and there is one more
 *   DLX_CUDA_IMPLEMENTATION   implements this header but not dlx.h. Another file of the same module
 *                             must define DLX_IMPLEMENTATION and include only dlx.h. It cannot be
 *                             combined with DLX_STATIC, which hides that file's functions.
 */
#include "dlx.h"

#if DLX_VERSION_MAJOR != 0 || DLX_VERSION_MINOR != 3 || DLX_VERSION_PATCH != 0
#error "dlx_cuda.h 0.3.0 needs dlx.h 0.3.0: copy both from the same release"
#else

#ifndef DLX_CUDA_INTERFACE_INCLUDED
#define DLX_CUDA_INTERFACE_INCLUDED

#ifdef DLX_NAMESPACE
#define dlx_cuda_conform DLXI_PREFIXED(dlx_cuda_conform)
#define dlx_cuda_copy DLXI_PREFIXED(dlx_cuda_copy)
#define dlx_cuda_init DLXI_PREFIXED(dlx_cuda_init)
#define dlx_cuda_parse_stream DLXI_PREFIXED(dlx_cuda_parse_stream)
#define dlx_cuda_synchronize DLXI_PREFIXED(dlx_cuda_synchronize)
#define dlx_cuda_wait DLXI_PREFIXED(dlx_cuda_wait)
#endif

/* ---- src/api/cuda.h -------------------------------------------------------------------------- */

#include <cuda_runtime_api.h>

/* ---- CUDA streams and allocators */

/* Your own allocator for results in GPU, pinned and managed memory. Set both functions or neither.
 * Both are called with the GPU of the copy's stream as the current device. For a result on a GPU,
 * that is its own. `context` must outlive every result.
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
 * flags. The stream must belong to the destination's GPU; and if the destination is not on a GPU,
 * to the source's. If neither is on a GPU, it must belong to the GPU that the destination reports,
 * or else to the one that the source reports, or else to the current device.
 *
 * Pinned or managed memory reports a GPU if its id is above 0, as in cuda_managed:1. An id of 0
 * reports none, since DLPack gives such memory that id on every GPU. If the reported GPU is not the
 * stream's, the copy also follows the work on that GPU's default stream, and precedes its later
 * work. That is the legacy stream if `stream` is, and otherwise the per-thread one.
 *
 * `allocator` is used only for results. Scratch memory on a GPU comes from a memory pool of
 * dlx's own, which keeps up to 64 MiB between calls, or from cudaMalloc on a GPU that has no pools.
 *
 * If `host.results` is set, the elements of results on the CPU come from it, and nothing else does.
 * It is asked for exactly the plan's `copy_bytes`, and never for 0. Staging buffers, records and
 * empty results come from `host.allocator`. Pinned and managed results come from neither.
 *
 * While a blocking stream captures a graph, CUDA forbids all use of that GPU's legacy stream. A
 * call that would use it fails with DLX_ERROR_UNSUPPORTED. */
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
 * CUDA 11 or while a blocking stream of that GPU is capturing, DLX_ERROR_NO_MEMORY if malloc fails,
 * and DLX_ERROR_DEVICE if CUDA fails or there is no such GPU. */
DLX_API dlx_status dlx_cuda_init(int32_t device_id, dlx_error *err);

/* Converts the `stream=` argument of the array API's __dlpack__ to a stream. It makes no CUDA call,
 * and the stream stays its creator's.
 *
 * 1 is the legacy default stream; pass 1 for None. 2 is the per-thread default stream. -1 means "do
 * not synchronise", and the result is then valid only as the `consumer` of dlx_cuda_wait. A number
 * from 4096 up is the address of a stream.
 *
 * A consumer that passes None may work on streams that do not wait for the legacy one, as
 * TensorFlow does. To be safe, call dlx_cuda_synchronize for None, in place of dlx_cuda_wait.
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
 * graph capture: `consumer` is capturing and `producer` is not in the same capture, or one of
 * them is the legacy default stream while the other, or a blocking stream of that GPU, is
 * capturing. */
DLX_API dlx_status dlx_cuda_wait(cudaStream_t consumer, cudaStream_t producer, int32_t device_id,
                                 dlx_error *err);

/* Blocks the calling thread until the work that is queued on `stream` has finished. `device` is
 * that of the memory which the work uses, and says which GPU the stream belongs to, as for
 * dlx_cuda_env. If it reports no GPU, that is the current device. NULL means the legacy default
 * stream. Unlike cudaSetDevice and cudaStreamSynchronize, this leaves the thread's context as it
 * is, so it is fit for a deleter. Call it:
 *
 *   - before you release a tensor that your queued work still uses. Its producer may give the
 *     memory to other work as soon as the deleter has run, as the caches of PyTorch and CuPy do;
 *   - before you export to a consumer that names no stream, such as TensorFlow or ONNX Runtime.
 *
 * For managed memory without concurrent access, it waits for all work on that GPU, as
 * dlx_cuda_conform does, and so fails if any stream of that GPU is capturing.
 *
 * Fails with DLX_ERROR_ARGUMENT if `stream` is -1 or a GPU's id is negative. Fails with
 * DLX_ERROR_UNSUPPORTED if `stream` is capturing a graph, or is blocked by a capture. Fails with
 * DLX_ERROR_DEVICE if `device` is not CPU, pinned, managed or GPU memory, or if CUDA fails. */
DLX_API dlx_status dlx_cuda_synchronize(cudaStream_t stream, dlx_device device, dlx_error *err);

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
 * a kernel and the header was built with CUDA 11. A copy that concerns two GPUs also fails so if
 * the default stream that it needs on the other GPU is capturing, or is blocked by a capture.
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
 * Without a copy, `tensor` keeps its producer's owner, whose release waits for nothing. With or
 * without a copy, finish your own work on the tensor before you release it: see
 * dlx_cuda_synchronize.
 *
 * `source` decides who releases the memory that was copied from. If it is NULL, the call waits for
 * the copy and then releases that memory. Otherwise the call may return while the copy is still
 * queued, and sets *source to an owner that you must release: its release waits for the copy, and
 * then releases the old memory. Borrowed memory gets such an owner too, so that you know when you
 * may free it. If no copy is left running, *source is zeroed. The call always waits for a scan of
 * bools, and for a result on DLX_DEVICE_CPU.
 *
 * Some systems have no concurrent access to managed memory. There, the call waits for all work on
 * the stream's GPU before managed memory is read by the CPU or labelled as the CPU's. CUDA
 * forbids that wait while any stream of the device is capturing: the call then fails with
 * DLX_ERROR_DEVICE, and the capture is invalidated.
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
#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__))
/* The implementation is C, so a C++ host's rules of style cannot apply to it. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuseless-cast"
#endif
#endif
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
    DLXI_CUDA_WARP = 32,     /* threads in a warp, and also banks of shared memory */
    DLXI_CUDA_SECTOR = 32,   /* the unit of a GPU's memory traffic, in bytes */
    DLXI_CUDA_VECTOR = 16,   /* the bytes in the widest access */
    DLXI_CUDA_ITEMS = 4,     /* the loads that a thread has in flight at once */
    DLXI_CUDA_MAX_LOOPS = 30 /* a launch has under 2^31 steps, and a loop at least 2 */
};

enum {
    DLXI_CUDA_MOVE,
    DLXI_CUDA_NORMALIZE, /* each byte becomes 0 or 1 */
    DLXI_CUDA_SCAN /* stores only values with a byte above 1, at `dst`; strided kernels only */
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

/* The strided kernels take any nest. Its steps are numbered from 0, and each is one store. A thread
 * finds the addresses of its first store by dividing that number by the loops' counts. It then
 * jumps along one of the loops, which only adds constants to both addresses.
 *
 * A slab is the stores of that loop and of the loops inside it. It is shared by `span` threads, and
 * each of them makes every span'th store. For example, in 800 rows of 50 stores, a span of 5000
 * gives each thread 8 stores that are 100 rows apart. */
typedef struct dlxi_cuda_strided {
    uint32_t threads; /* that have work, in the whole launch */
    uint32_t slab;    /* in stores */
    dlxi_cuda_divisor span;
    uint64_t dst_jump, src_jump;
    int64_t step;       /* the bytes between the loads that make up one store */
    uint32_t reverse;   /* if not 0: reverse the elements, of this size, in each vector */
    uint32_t outermost; /* the last loop, which needs no division; 0 if there are none */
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
    /* Whether stores are wider than elements, and a line may start or end within one. */
    uint32_t has_edges, unused;
    int64_t run_stride; /* from one run to the next, in the source */
    uint32_t run_pitch; /* the same in shared memory; equal modulo 16, to keep vectors aligned */
    uint32_t swizzle;   /* 0 or DLXI_CUDA_SWIZZLE */
    /* For the stores, the threads form `height` rows of `width` threads, and each row writes one
     * line. After each store a thread moves `step` elements along its line. If a row is wide enough
     * for a whole line, `steps_across` is set, and a thread moves on by `step` lines instead, to a
     * line that is aligned alike. `shared_step` and `dst_step` are that move in bytes. */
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

/* A thread stores at least this much, if the nest allows, to repay finding its first addresses. */
enum { DLXI_CUDA_THREAD_BYTES = 32 };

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

/* How many of a loop's `count` steps a thread jumps over, to make at most `stores` stores. Each
 * step has `inner` stores. The span that results fills a block, and is a multiple of `unit`. */
static int64_t dlxi_cuda_jump_length(int64_t count, int64_t inner, int64_t stores, int64_t unit) {
    int64_t length =
        dlxi_max(dlxi_divide_up(count, stores), dlxi_divide_up(DLXI_CUDA_THREADS, inner));
    while (length * inner % unit != 0) length++;
    return length;
}

/* Takes a jump that gives each thread nearer to `stores` stores, if a loop offers one. An outer
 * loop keeps more neighbouring threads together, so the search goes inwards, and a later jump has
 * to save a fifth of the threads. */
static void dlxi_cuda_improve_jump(dlxi_cuda_strided *strided, const dlxi_nest *nest,
                                   int64_t stores, int64_t unit) {
    const int64_t total = dlxi_steps(nest->loops, nest->depth);
    for (int at = nest->depth - 1; at >= 0; at--) {
        const dlxi_loop *loop = &nest->loops[at];
        const int64_t inner = dlxi_steps(nest->loops, at);
        const int64_t length = dlxi_cuda_jump_length(loop->count, inner, stores, unit);
        const int64_t threads = total / loop->count * length;
        if (threads * 5 > (int64_t)strided->threads * 4) continue;
        strided->threads = (uint32_t)threads;
        strided->slab = (uint32_t)(inner * loop->count);
        strided->span = dlxi_cuda_divisor_of(inner * length);
        strided->dst_jump = (uint64_t)length * (uint64_t)loop->dst_stride;
        strided->src_jump = (uint64_t)length * (uint64_t)loop->src_stride;
    }
}

/* Starts with one store for each thread. A jump is best whole warps, and at least whole sectors, so
 * that a warp's later stores are as well aligned as its first. */
static void dlxi_cuda_choose_jump(dlxi_cuda_strided *strided, const dlxi_nest *nest,
                                  int64_t store) {
    const int64_t stores = dlxi_max(DLXI_CUDA_THREAD_BYTES / store, DLXI_CUDA_ITEMS);
    strided->threads = strided->slab = (uint32_t)dlxi_steps(nest->loops, nest->depth);
    strided->span = dlxi_cuda_divisor_of(strided->slab);
    dlxi_cuda_improve_jump(strided, nest, stores, DLXI_CUDA_WARP);
    dlxi_cuda_improve_jump(strided, nest, stores, DLXI_CUDA_SECTOR / store);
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
    dlxi_cuda_choose_jump(strided, &nest, nest.size * per_store);
    (void)dlxi_cuda_add_loops(launch, &nest, 0);
    strided->outermost = launch->arguments.depth > 0 ? launch->arguments.depth - 1 : 0;
    launch->blocks = (uint32_t)dlxi_divide_up(strided->threads, DLXI_CUDA_THREADS);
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
    DLXI_CUDA_CACHE_LINE = 128     /* bytes */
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
        const bool is_short = box->across.count < 2 * good_run / across;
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

/* Sets store and has_edges. Elements of 1 or 2 bytes in contiguous lines are stored 4 bytes at a
 * time. Where a line may start or end within those 4 bytes, its edges are stored one by one, which
 * only a long line repays. */
static void dlxi_cuda_choose_store(dlxi_cuda_box *box, const dlxi_nest *nest) {
    const uint64_t group = (uint64_t)box->group.count * box->size, line = group * box->along.length;
    const bool aligned = (dlxi_cuda_dst_bits(nest, 2) | line | group * box->along.count) % 4 == 0;
    const bool packed = box->size < 4 && box->group.dst_stride == box->size &&
                        (aligned || line >= DLXI_CUDA_CACHE_LINE);
    box->store = packed ? 4 : box->size;
    box->has_edges = packed && !aligned;
}

/* Sets width, height, step and steps_across. */
static void dlxi_cuda_arrange_threads(dlxi_cuda_box *box) {
    const uint32_t count = box->store / box->size, group = box->group.count;
    const uint32_t stores = group * box->along.length / count;
    uint32_t width = stores;
    box->steps_across = stores <= DLXI_CUDA_THREADS;
    if (box->steps_across) {
        uint32_t alike = 1; /* lines that are this many apart are aligned alike */
        while (alike * (uint64_t)box->across.dst_stride % box->store != 0) alike *= 2;
        box->height = DLXI_CUDA_THREADS / width;
        box->step = box->height < alike ? alike : box->height - box->height % alike;
        if (box->height > box->step) box->height = box->step;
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
    dlxi_cuda_choose_store(box, &nest);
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
#include <stdio.h>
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
    /* These are set at the first change of device. */
    void *context; /* the caller's, or NULL if it has none */
    int(CUDARTAPI *set_context)(void *context);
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

/* Records a failure, with the message "subject: cause". `in_c` is the advice that only a C
 * programmer can follow, or NULL. */
DLXI_PRINTF(4, 5)
static void dlxi_cuda_report(dlxi_cuda_call *call, dlx_status status, const char *in_c,
                             const char *format, ...) {
    if (call->err != NULL) {
        char message[2 * sizeof call->err->message]; /* longer, so that dlxi_report makes the cut */
        dlxi_text text = dlxi_text_in(message, sizeof message);
        if (call->subject != NULL) {
            dlxi_append_short_view(&text, call->subject, "");
            dlxi_append(&text, ": ");
        }
        va_list list;
        va_start(list, format);
        dlxi_append_list(&text, format, list);
        va_end(list);
        dlxi_report(call->err, NULL, "%s", message);
        dlxi_advise_in_c(call->err, in_c);
    }
    (void)dlxi_cuda_passed(call, status);
}

/* These are macros, so that compilers and analysers can see that the result is false. */
#define DLXI_CUDA_FAIL_ADVISING(...) (dlxi_cuda_report(__VA_ARGS__), false)
#define DLXI_CUDA_FAIL(call, status, ...) DLXI_CUDA_FAIL_ADVISING(call, status, NULL, __VA_ARGS__)

static bool dlxi_cuda_check(dlxi_cuda_call *call, cudaError_t error, const char *function) {
    if (error == cudaSuccess) return true;
    if (error == cudaErrorStreamCaptureImplicit)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                              "the legacy stream cannot be used while a blocking stream captures a "
                              "graph; capture on a non-blocking stream");
    const char *cause = cudaGetErrorString(error);
    if (error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary)
        cause = "there is no CUDA driver, or it is older than the runtime";
    if (error == cudaErrorNoDevice) cause = "there is no GPU";
    char in_c[64];
    (void)snprintf(in_c, sizeof in_c, "see %s", function);
    return DLXI_CUDA_FAIL_ADVISING(call, DLX_ERROR_DEVICE, in_c, "CUDA failed with %s: %s",
                                   cudaGetErrorName(error), cause);
}

/* Calls a CUDA function, and returns whether it succeeded. */
#define DLXI_CUDA_DO(call, function, ...) dlxi_cuda_check(call, function(__VA_ARGS__), #function)

/* Fails if env.stream is capturing. `work` says, for the message, what cannot be captured, and
 * `in_c` is as for dlxi_cuda_report. */
static bool dlxi_cuda_outside_capture(dlxi_cuda_call *call, const char *work, const char *in_c) {
    return !call->capturing ||
           DLXI_CUDA_FAIL_ADVISING(call, DLX_ERROR_UNSUPPORTED, in_c,
                                   "%s, which a graph cannot capture; do that before the capture",
                                   work);
}

/* Blocks until env.stream is idle. If that fails, it waits for the whole device, because the caller
 * may be about to free memory that the stream uses. */
static bool dlxi_cuda_finish_stream(dlxi_cuda_call *call) {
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
    if (env->stream == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM))
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "env->stream is -1, which names no stream; pass one of your own");
    DLX_TRY(dlxi_check_allocator(device->allocate != NULL, device->deallocate != NULL,
                                 "env->allocator", err));
    DLX_TRY(dlxi_check_host_allocator(&env->host.allocator, "env->host.allocator", err));
    return dlxi_check_host_allocator(&env->host.results, "env->host.results", err);
}

/* Returns `memory`, which is what an allocation of `bytes` on the host gave. If that is NULL, it
 * records the failure. */
static void *dlxi_cuda_check_host_memory(dlxi_cuda_call *call, void *memory, uint64_t bytes) {
    if (memory != NULL) return memory;
    dlxi_report_no_memory(call->err, call->subject,
                          "is being copied or scanned, which takes on the host", bytes);
    (void)dlxi_cuda_passed(call, DLX_ERROR_NO_MEMORY);
    return NULL;
}

/* Allocates a record or a staging buffer, and sets *owner. NULL on failure. */
static void *dlxi_cuda_host_memory(dlxi_cuda_call *call, dlx_owner *owner, uint64_t bytes) {
    void *memory = dlxi_new_storage(owner, bytes, DLXI_CUDA_ALIGNMENT, &call->env.host);
    return dlxi_cuda_check_host_memory(call, memory, bytes);
}

/* ---- src/cuda/runtime/devices.h -------------------------------------------------------------- */

/* What a DLPack device means to CUDA: which kind of memory it is, and which GPU it belongs to. */

/* Whether kernels read and write this memory directly. */
static bool dlxi_cuda_on_gpu(dlx_device device) {
    return device.type == DLX_DEVICE_CUDA || device.type == DLX_DEVICE_CUDA_MANAGED;
}

/* Whether this is a kind of memory that queued CUDA work may be using: GPU, managed or pinned. */
static bool dlxi_cuda_streams_may_use(dlx_device device) {
    return dlxi_cuda_on_gpu(device) || device.type == DLX_DEVICE_CUDA_HOST;
}

/* The GPU that the memory reports, or DLXI_CUDA_CURRENT if it reports none. DLPack gives pinned and
 * managed memory the id 0 on any GPU, so there 0 says nothing. But some producers, such as CuPy and
 * JAX, give the id of the GPU whose streams use the memory. */
static int dlxi_cuda_reported_gpu(dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return device.id;
    return dlxi_cuda_streams_may_use(device) && device.id > 0 ? device.id : DLXI_CUDA_CURRENT;
}

/* The GPU that makes a copy, and that env->stream must belong to. */
static int dlxi_cuda_worker(dlx_device dst, dlx_device src) {
    if (dst.type == DLX_DEVICE_CUDA) return dst.id;
    if (src.type == DLX_DEVICE_CUDA) return src.id;
    const int gpu = dlxi_cuda_reported_gpu(dst);
    return gpu != DLXI_CUDA_CURRENT ? gpu : dlxi_cuda_reported_gpu(src);
}

static bool dlxi_cuda_check_reach(dlxi_cuda_call *call, dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return dlxi_cuda_check_device(call, device.id);
    if (dlxi_cuda_reaches(device)) return true;
    char name[DLXI_NAME_SIZE];
    (void)dlx_device_name(name, sizeof name, device);
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE,
                          "%s is out of CUDA's reach; use that device's own library", name);
}

/* ---- src/cuda/runtime/globals.h -------------------------------------------------------------- */

/* What dlx keeps for each GPU until the process ends. Each field starts as NULL and is set once, by
 * whichever thread comes first, so there is no lock. */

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

/* ---- src/cuda/runtime/driver.h --------------------------------------------------------------- */

/* The few functions that dlx needs from CUDA's driver. They are looked up through the runtime, so
 * users need neither cuda.h nor -lcuda. */

#include <stdio.h>
#include <string.h>

/* cudaGetDriverEntryPoint asks the driver for a function as the runtime's own version has it, which
 * an older driver refuses. cudaGetDriverEntryPointByVersion avoids that, but came with 12.5. All
 * 12.x runtimes have one file name, so a framework may have loaded an earlier one than dlx was
 * built with. A weak reference is NULL there, where an ordinary one would stop dlx from loading.
 * Windows has no weak references, and there the older driver is the likelier of the two. */
#if CUDART_VERSION >= 12000 && CUDART_VERSION < 13000 && defined(__GNUC__) && defined(__ELF__)
#define DLXI_CUDA_WEAK_LOOK_UP 1
static cudaError_t dlxi_cuda_look_up_by_version(const char *name, void **address, unsigned version,
                                                unsigned long long flags,
                                                enum cudaDriverEntryPointQueryResult *result)
    __attribute__((weakref("cudaGetDriverEntryPointByVersion")));
#else
#define DLXI_CUDA_WEAK_LOOK_UP 0
#endif

static bool dlxi_cuda_looks_up_by_version(void) {
#if DLXI_CUDA_WEAK_LOOK_UP
    return dlxi_cuda_look_up_by_version != NULL;
#else
    return CUDART_VERSION >= 12050;
#endif
}

/* Every function that dlx looks up has had the same signature since CUDA 12.0. */
static bool dlxi_cuda_look_up(dlxi_cuda_call *call, void **address, const char *name) {
#if DLXI_CUDA_WEAK_LOOK_UP
    if (dlxi_cuda_looks_up_by_version())
        return dlxi_cuda_check(
            call, dlxi_cuda_look_up_by_version(name, address, 12000, cudaEnableLegacyStream, NULL),
            "cudaGetDriverEntryPointByVersion");
#endif
#if CUDART_VERSION >= 12050 && !DLXI_CUDA_WEAK_LOOK_UP
    return DLXI_CUDA_DO(call, cudaGetDriverEntryPointByVersion, name, address, 12000,
                        cudaEnableLegacyStream, NULL);
#elif CUDART_VERSION >= 12000
    return DLXI_CUDA_DO(call, cudaGetDriverEntryPoint, name, address, cudaEnableLegacyStream, NULL);
#else
    return DLXI_CUDA_DO(call, cudaGetDriverEntryPoint, name, address, cudaEnableLegacyStream);
#endif
}

/* Stores a driver's function in the function pointer at `field`. It uses memcpy because C has no
 * cast from void * to a function pointer. */
static bool dlxi_cuda_entry(dlxi_cuda_call *call, void *field, const char *name) {
    void *address = NULL;
    const bool ok = dlxi_cuda_look_up(call, &address, name);
    memcpy(field, &address, sizeof address);
    if (!ok || address != NULL) return ok;
    char in_c[64];
    (void)snprintf(in_c, sizeof in_c, "see %s", name);
    return DLXI_CUDA_FAIL_ADVISING(call, DLX_ERROR_DEVICE, in_c,
                                   "the CUDA driver lacks a function that is needed; update it");
}

/* Sets *can to whether dlxi_cuda_entry works with this driver and the runtime that is loaded. */
static bool dlxi_cuda_can_look_up(dlxi_cuda_call *call, bool *can) {
    int driver = 0, runtime = 0;
    const bool ok =
        dlxi_cuda_looks_up_by_version() || (DLXI_CUDA_DO(call, cudaDriverGetVersion, &driver) &&
                                            DLXI_CUDA_DO(call, cudaRuntimeGetVersion, &runtime));
    *can = driver >= runtime;
    return ok;
}

/* Takes the result of a driver's function, whose error codes have the runtime's numbers. */
static bool dlxi_cuda_driver_did(dlxi_cuda_call *call, int error, const char *function) {
    return dlxi_cuda_check(call, (cudaError_t)error, function);
}

/* ---- src/cuda/runtime/context.h -------------------------------------------------------------- */

/* Making a GPU current for the length of a call.
 *
 * cudaSetDevice will not do for that. A thread that has never used CUDA reports GPU 0, and setting
 * that device again would create a context of some 500 MiB on it, or fail if another process holds
 * it. It would also replace a context that the caller has made. So dlx changes the driver's current
 * context, and later puts back exactly what was there, which may be none. */

/* Gets a GPU's primary context, which is the one that the runtime uses. dlx keeps its first
 * reference to it, since the context and all its memory go with the last one. */
static bool dlxi_cuda_primary_context(dlxi_cuda_call *call, void **context, int device) {
    int(CUDARTAPI * get)(int *handle, int device) = NULL;
    int(CUDARTAPI * retain)(void **context, int handle) = NULL;
    int(CUDARTAPI * release)(int handle) = NULL;
    int handle = 0;
    return dlxi_cuda_entry(call, &get, "cuDeviceGet") &&
           dlxi_cuda_entry(call, &retain, "cuDevicePrimaryCtxRetain") &&
           dlxi_cuda_entry(call, &release, "cuDevicePrimaryCtxRelease") &&
           dlxi_cuda_driver_did(call, get(&handle, device), "cuDeviceGet") &&
           dlxi_cuda_driver_did(call, retain(context, handle), "cuDevicePrimaryCtxRetain") &&
           (dlxi_cuda_claim(&dlxi_cuda_gpu_of(device)->context, *context) == NULL ||
            dlxi_cuda_driver_did(call, release(handle), "cuDevicePrimaryCtxRelease"));
}

/* Sets call->context and call->set_context. If the driver's functions cannot be looked up, the
 * latter stays NULL. */
static bool dlxi_cuda_save_context(dlxi_cuda_call *call) {
    int(CUDARTAPI * get)(void **context) = NULL;
    bool can = false;
    return dlxi_cuda_can_look_up(call, &can) &&
           (!can || (dlxi_cuda_entry(call, &get, "cuCtxGetCurrent") &&
                     dlxi_cuda_driver_did(call, get(&call->context), "cuCtxGetCurrent") &&
                     dlxi_cuda_entry(call, &call->set_context, "cuCtxSetCurrent")));
}

/* Makes `device` current. The caller's own GPU gets the caller's own context back. */
static bool dlxi_cuda_switch(dlxi_cuda_call *call, int device) {
    if (device >= DLXI_CUDA_DEVICES)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "dlx uses only GPUs 0 to %d, and not GPU %d",
                              DLXI_CUDA_DEVICES - 1, device);
    if (device == call->device) return true;
    if (call->device == call->home && call->set_context == NULL && !dlxi_cuda_save_context(call))
        return false;
    void *context = call->context;
    if (call->set_context != NULL && device != call->home &&
        !dlxi_cuda_primary_context(call, &context, device))
        return false;
    call->device = device; /* even on failure, so that dlxi_cuda_leave switches back */
    return call->set_context != NULL
               ? dlxi_cuda_driver_did(call, call->set_context(context), "cuCtxSetCurrent")
               : DLXI_CUDA_DO(call, cudaSetDevice, device);
}

/* Makes `device` current, and puts this thread in the relaxed capture mode. In that mode an
 * allocation or a wait does not invalidate a capture on another stream, which a deleter cannot know
 * about. Call dlxi_cuda_leave afterwards, even if this fails. */
static bool dlxi_cuda_enter(dlxi_cuda_call *call, int device) {
    call->entered = DLXI_CUDA_DO(call, cudaGetDevice, &call->home);
    if (!call->entered) return false;
    call->device = call->home;
    if (!dlxi_cuda_switch(call, device != DLXI_CUDA_CURRENT ? device : call->home)) return false;
    call->mode = cudaStreamCaptureModeRelaxed;
    call->relaxed = DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    return call->relaxed;
}

/* While a thread has no context, its device is the one that cudaSetDevice last chose. The caller's
 * allocator may have called that, and only another such call undoes it. */
static void dlxi_cuda_undo_choice(dlxi_cuda_call *call) {
    int device = call->home;
    if (call->env.allocator.allocate != NULL && DLXI_CUDA_DO(call, cudaGetDevice, &device) &&
        device != call->home)
        (void)DLXI_CUDA_DO(call, cudaSetDevice, call->home);
}

/* Restores the caller's context and capture mode. Returns whether the whole call has succeeded. */
static bool dlxi_cuda_leave(dlxi_cuda_call *call) {
    if (call->relaxed) (void)DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    if (call->entered) (void)dlxi_cuda_switch(call, call->home);
    if (call->entered && call->set_context != NULL) dlxi_cuda_undo_choice(call);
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

/* ---- src/cuda/runtime/streams.h -------------------------------------------------------------- */

/* Handing work from one stream to another, or to the host. */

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

/* The stream that dlx uses on a GPU which env.stream does not belong to. */
static cudaStream_t dlxi_cuda_stream_elsewhere(const dlxi_cuda_call *call) {
    cudaStream_t legacy = DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY);
    return call->env.stream == legacy ? legacy : DLXI_CUDA_STREAM(DLXI_CUDA_PER_THREAD);
}

/* Makes `gpu` current, and fails if using that stream there would invalidate a capture. */
static bool dlxi_cuda_may_borrow(dlxi_cuda_call *call, int gpu) {
    dlxi_cuda_capture capture = {cudaStreamCaptureStatusNone, 0};
    return dlxi_cuda_switch(call, gpu) &&
           dlxi_cuda_get_capture(call, &capture, dlxi_cuda_stream_elsewhere(call)) &&
           (capture.status == cudaStreamCaptureStatusNone ||
            DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                           "the copy needs the per-thread stream of GPU %d, which is capturing a "
                           "graph; copy after the capture",
                           gpu));
}

/* Makes env.stream wait for another GPU's default stream. The current device does not change. */
static bool dlxi_cuda_follow_gpu(dlxi_cuda_call *call, int gpu) {
    const int worker = call->device;
    const bool ok =
        dlxi_cuda_may_borrow(call, gpu) &&
        dlxi_cuda_hand_over(call, call->env.stream, worker, dlxi_cuda_stream_elsewhere(call));
    return dlxi_cuda_switch(call, worker) && ok;
}

/* The reverse of dlxi_cuda_follow_gpu. A failure is recorded in `call`. */
static void dlxi_cuda_precede_gpu(dlxi_cuda_call *call, int gpu) {
    const int worker = call->device;
    (void)dlxi_cuda_hand_over(call, dlxi_cuda_stream_elsewhere(call), gpu, call->env.stream);
    (void)dlxi_cuda_switch(call, worker);
}

/* Refuses the waits that would invalidate a graph capture: a capturing consumer that waits for work
 * outside its own capture, and any wait between a capturing stream and the legacy one.
 *
 * While a blocking stream captures, even a query of the legacy stream is an error. So the other
 * stream is queried first, and if that is capturing, the legacy one is left alone. */
static bool dlxi_cuda_may_wait(dlxi_cuda_call *call, cudaStream_t consumer, cudaStream_t producer) {
    cudaStream_t legacy = DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY);
    if (consumer == legacy) { /* with the legacy stream, the rule is the same both ways */
        consumer = producer;
        producer = legacy;
    }
    dlxi_cuda_capture waiting = {cudaStreamCaptureStatusNone, 0};
    dlxi_cuda_capture awaited = waiting;
    if (!dlxi_cuda_get_capture(call, &waiting, consumer)) return false;
    const bool captures = waiting.status != cudaStreamCaptureStatusNone;
    if (!(captures && producer == legacy) && !dlxi_cuda_get_capture(call, &awaited, producer))
        return false;
    if (!captures || (awaited.status != cudaStreamCaptureStatusNone && awaited.id == waiting.id))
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
        dlxi_cuda_report(&call, DLX_ERROR_ARGUMENT, NULL,
                         "the producer is -1, which names no stream; pass the one that wrote last");
    else if (dlxi_cuda_check_device(&call, device_id) && consumer != producer &&
             dlxi_cuda_enter(&call, device_id) && dlxi_cuda_may_wait(&call, consumer, producer))
        (void)dlxi_cuda_hand_over(&call, consumer, device_id, producer);
    (void)dlxi_cuda_leave(&call);
    return call.status;
}

/* Blocks until env.stream has finished with memory on `device`.
 *
 * Without concurrent managed access (Windows, WSL2 and many Jetsons), the CPU crashes if it touches
 * managed memory while any kernel runs. There this waits for the whole GPU. */
static bool dlxi_cuda_wait_on_host(dlxi_cuda_call *call, dlx_device device) {
    int concurrent = 1;
    if (dlxi_cuda_enter_stream(call, dlxi_cuda_reported_gpu(device)) &&
        dlxi_cuda_outside_capture(call, "the host must wait for the elements", NULL) &&
        (device.type != DLX_DEVICE_CUDA_MANAGED ||
         DLXI_CUDA_DO(call, cudaDeviceGetAttribute, &concurrent, cudaDevAttrConcurrentManagedAccess,
                      call->device)) &&
        dlxi_cuda_finish_stream(call) && !concurrent)
        (void)dlxi_cuda_check(call, cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    return dlxi_cuda_leave(call);
}

DLX_API dlx_status dlx_cuda_synchronize(cudaStream_t stream, dlx_device device, dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, err);
    call.env.stream = dlxi_cuda_explicit(stream);
    if (stream == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM))
        dlxi_cuda_report(&call, DLX_ERROR_ARGUMENT, NULL,
                         "the stream is -1, which names no stream; pass the one that has the work");
    else if (dlxi_cuda_check_reach(&call, device))
        (void)dlxi_cuda_wait_on_host(&call, device);
    return call.status;
}

/* ---- src/cuda/runtime/module.h --------------------------------------------------------------- */

/* Loading the kernels, once for the process, and launching them. That goes through the driver: the
 * runtime has functions for it only from 12.8, and a build that named them would not load on an
 * earlier runtime. CUDA 11 cannot load the kernels at all. */

#include <stdlib.h>
#include <string.h>

#if CUDART_VERSION >= 12000

/* ---- src/cuda/kernels/ptx.h ------------------------------------------------------------------ */

/* Generated from kernels.cu by tools/ptx.py: read and edit that file. */

/* clang-format off */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const dlxi_cuda_ptx[] = {
    ".version 4.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry dlxi_box(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n"
    ".minnctapersm 4\n{\n.reg .pred %p<194>;.reg .b16 %rs<9>;.reg .b32 %r<1582>;"
    ".reg .b64 %rd<211>;.shared .align 128 .b8 _ZZ8dlxi_boxE3box[36864];mov.b64 %rd66,given;"
    "mov.u64 %rd1,%rd66;ld.param.u64 %rd197,[given];ld.param.u64 %rd196,[given+8];"
    "mov.u32 %r430,%ctaid.x;ld.param.v2.u32 {%r431,%r432},[given+208];"
    "mul.hi.u32 %r433,%r430,%r432;add.s32 %r434,%r433,%r430;ld.param.u32 %r435,[given+216];"
    "shr.u32 %r436,%r434,%r435;mul.lo.s32 %r437,%r436,%r431;sub.s32 %r438,%r430,%r437;"
    "ld.param.u32 %r1,[given+196];mul.lo.s32 %r2,%r438,%r1;"
    "ld.param.v2.u32 {%r439,%r440},[given+256];mul.hi.u32 %r441,%r436,%r440;"
    "add.s32 %r442,%r441,%r436;ld.param.u32 %r443,[given+264];shr.u32 %r1460,%r442,%r443;"
    "mul.lo.s32 %r444,%r1460,%r439;sub.s32 %r445,%r436,%r444;ld.param.u32 %r4,[given+244];"
    "mul.lo.s32 %r5,%r445,%r4;ld.param.u32 %r6,[given+20];setp.eq.s32 %p2,%r6,0;mov.u32 %r1461,0;"
    "@%p2 bra LBB0_2;LBB0_1:\n.pragma \"nounroll\";mul.wide.u32 %rd67,%r1461,32;"
    "add.s64 %rd68,%rd1,%rd67;ld.param.u64 %rd69,[%rd68+376];ld.param.u64 %rd70,[%rd68+384];"
    "ld.param.v2.u32 {%r446,%r447},[%rd68+392];ld.param.u32 %r448,[%rd68+400];"
    "mul.hi.u32 %r449,%r1460,%r447;add.s32 %r450,%r449,%r1460;shr.u32 %r9,%r450,%r448;"
    "mul.lo.s32 %r451,%r9,%r446;sub.s32 %r452,%r1460,%r451;cvt.u64.u32 %rd71,%r452;"
    "mul.lo.s64 %rd72,%rd69,%rd71;add.s64 %rd197,%rd72,%rd197;mul.lo.s64 %rd73,%rd70,%rd71;"
    "add.s64 %rd196,%rd73,%rd196;add.s32 %r1461,%r1461,1;setp.ne.s32 %p3,%r1461,%r6;"
    "mov.u32 %r1460,%r9;@%p3 bra LBB0_1;LBB0_2:\nld.param.u32 %r11,[%rd1+272];"
    "ld.param.v2.u32 {%r457,%r458},[%rd1+144];min.u32 %r459,%r458,%r457;"
    "ld.param.v2.u32 {%r460,%r461},[%rd1+152];sub.s32 %r462,%r457,%r459;min.u32 %r463,%r462,16;"
    "mul.lo.s32 %r464,%r463,%r461;add.s32 %r465,%r459,-1;mul.lo.s32 %r466,%r465,%r461;"
    "setp.lt.s32 %p4,%r460,0;setp.eq.s32 %p5,%r461,0;selp.b32 %r467,%r459,1,%p5;"
    "add.s32 %r468,%r466,%r11;shr.s32 %r469,%r460,31;and.b32 %r470,%r469,%r466;"
    "and.b32 %r471,%r469,%r464;selp.b32 %r472,0,%r464,%p4;ld.param.u32 %r473,[%rd1+192];"
    "sub.s32 %r474,%r473,%r2;min.u32 %r12,%r1,%r474;min.u32 %r475,%r2,16;"
    "ld.param.v2.u32 {%r476,%r477},[%rd1+200];mul.lo.s32 %r478,%r477,%r475;"
    "add.s32 %r479,%r2,%r12;sub.s32 %r480,%r473,%r479;min.u32 %r481,%r480,16;"
    "mul.lo.s32 %r482,%r481,%r477;add.s32 %r483,%r12,-1;mul.lo.s32 %r484,%r483,%r477;"
    "setp.lt.s32 %p6,%r476,0;cvt.u64.u32 %rd74,%r2;ld.param.u64 %rd78,[%rd1+184];"
    "mul.lo.s64 %rd79,%rd78,%rd74;add.s64 %rd80,%rd79,%rd196;setp.eq.s32 %p7,%r477,0;"
    "selp.b32 %r485,%r12,1,%p7;mul.lo.s32 %r486,%r485,%r467;add.s32 %r487,%r468,%r484;"
    "shr.s32 %r488,%r476,31;and.b32 %r489,%r488,%r484;add.s32 %r490,%r489,%r470;"
    "selp.b32 %r491,%r482,%r478,%p6;add.s32 %r492,%r491,%r471;selp.b32 %r493,%r478,%r482,%p6;"
    "add.s32 %r494,%r493,%r472;ld.param.u32 %r495,[%rd1+240];sub.s32 %r496,%r495,%r5;"
    "min.u32 %r13,%r4,%r496;min.u32 %r497,%r5,16;ld.param.v2.u32 {%r498,%r499},[%rd1+248];"
    "mul.lo.s32 %r500,%r499,%r497;add.s32 %r501,%r5,%r13;sub.s32 %r502,%r495,%r501;"
    "min.u32 %r503,%r502,16;mul.lo.s32 %r504,%r503,%r499;add.s32 %r505,%r13,-1;"
    "mul.lo.s32 %r506,%r505,%r499;setp.lt.s32 %p8,%r498,0;cvt.u64.u32 %rd81,%r5;"
    "ld.param.u64 %rd84,[%rd1+232];mul.lo.s64 %rd85,%rd84,%rd81;add.s64 %rd86,%rd80,%rd85;"
    "setp.eq.s32 %p9,%r499,0;selp.b32 %r507,%r13,1,%p9;mul.lo.s32 %r14,%r486,%r507;"
    "add.s32 %r15,%r487,%r506;shr.s32 %r508,%r498,31;and.b32 %r509,%r508,%r506;"
    "add.s32 %r16,%r490,%r509;selp.b32 %r510,%r504,%r500,%p8;add.s32 %r17,%r492,%r510;"
    "selp.b32 %r511,%r500,%r504,%p8;add.s32 %r18,%r494,%r511;"
    "ld.param.v2.u32 {%r19,%r20},[%rd1+296];mov.u32 %r21,%tid.x;"
    "ld.param.v2.u32 {%r22,%r23},[%rd1+344];ld.param.u32 %r24,[%rd1+352];cvt.u32.u64 %r512,%rd86;"
    "sub.s32 %r25,%r512,%r16;and.b32 %r26,%r25,15;neg.s32 %r27,%r17;add.s32 %r28,%r18,%r15;"
    "cvt.u64.u32 %rd87,%r16;sub.s64 %rd11,%rd86,%rd87;mul.hi.u32 %r513,%r21,%r23;"
    "add.s32 %r514,%r513,%r21;shr.u32 %r29,%r514,%r24;mul.lo.s32 %r515,%r29,%r22;",
    "sub.s32 %r516,%r21,%r515;mad.lo.s32 %r517,%r19,%r29,%r26;shl.b32 %r518,%r516,4;"
    "and.b32 %r519,%r517,15;sub.s32 %r30,%r518,%r519;setp.lt.u32 %p10,%r29,%r14;"
    "setp.lt.s32 %p11,%r30,%r15;and.pred %p12,%p10,%p11;setp.ge.s32 %p13,%r30,%r27;"
    "add.s32 %r520,%r30,16;setp.le.s32 %p14,%r520,%r28;and.pred %p15,%p13,%p14;"
    "and.pred %p16,%p12,%p15;mov.u32 %r92,0;mov.u32 %r64,%r92;mov.u32 %r65,%r92;"
    "mov.u32 %r66,%r92;mov.u32 %r67,%r92;@%p16 bra LBB0_3;bra.uni LBB0_4;LBB0_3:\n"
    "cvt.u64.u32 %rd88,%r29;ld.param.u64 %rd89,[%rd1+288];mul.lo.s64 %rd90,%rd89,%rd88;"
    "cvt.s64.s32 %rd91,%r30;add.s64 %rd92,%rd11,%rd91;add.s64 %rd93,%rd92,%rd90;"
    "ld.global.v4.u32 {%r64,%r65,%r66,%r67},[%rd93];LBB0_4:\nor.b32 %r526,%r21,256;"
    "mul.hi.u32 %r527,%r526,%r23;add.s32 %r528,%r527,%r526;shr.u32 %r106,%r528,%r24;"
    "mul.lo.s32 %r529,%r106,%r22;sub.s32 %r530,%r526,%r529;mad.lo.s32 %r531,%r19,%r106,%r26;"
    "shl.b32 %r532,%r530,4;and.b32 %r533,%r531,15;sub.s32 %r107,%r532,%r533;"
    "setp.lt.u32 %p17,%r106,%r14;setp.lt.s32 %p18,%r107,%r15;and.pred %p19,%p17,%p18;"
    "setp.ge.s32 %p20,%r107,%r27;add.s32 %r534,%r107,16;setp.le.s32 %p21,%r534,%r28;"
    "and.pred %p22,%p20,%p21;and.pred %p23,%p19,%p22;mov.u32 %r68,%r92;mov.u32 %r69,%r92;"
    "mov.u32 %r70,%r92;mov.u32 %r71,%r92;@!%p23 bra LBB0_24;bra.uni LBB0_23;LBB0_23:\n"
    "cvt.u64.u32 %rd94,%r106;ld.param.u64 %rd95,[%rd1+288];mul.lo.s64 %rd96,%rd95,%rd94;"
    "cvt.s64.s32 %rd97,%r107;add.s64 %rd98,%rd11,%rd97;add.s64 %rd99,%rd98,%rd96;"
    "ld.global.v4.u32 {%r68,%r69,%r70,%r71},[%rd99];LBB0_24:\nor.b32 %r540,%r21,512;"
    "mul.hi.u32 %r541,%r540,%r23;add.s32 %r542,%r541,%r540;shr.u32 %r117,%r542,%r24;"
    "mul.lo.s32 %r543,%r117,%r22;sub.s32 %r544,%r540,%r543;mad.lo.s32 %r545,%r19,%r117,%r26;"
    "shl.b32 %r546,%r544,4;and.b32 %r547,%r545,15;sub.s32 %r118,%r546,%r547;"
    "setp.lt.u32 %p24,%r117,%r14;setp.lt.s32 %p25,%r118,%r15;and.pred %p26,%p24,%p25;"
    "setp.ge.s32 %p27,%r118,%r27;add.s32 %r548,%r118,16;setp.le.s32 %p28,%r548,%r28;"
    "and.pred %p29,%p27,%p28;and.pred %p30,%p26,%p29;mov.u32 %r72,%r92;mov.u32 %r73,%r92;"
    "mov.u32 %r74,%r92;mov.u32 %r75,%r92;@!%p30 bra LBB0_26;bra.uni LBB0_25;LBB0_25:\n"
    "cvt.u64.u32 %rd100,%r117;ld.param.u64 %rd101,[%rd1+288];mul.lo.s64 %rd102,%rd101,%rd100;"
    "cvt.s64.s32 %rd103,%r118;add.s64 %rd104,%rd11,%rd103;add.s64 %rd105,%rd104,%rd102;"
    "ld.global.v4.u32 {%r72,%r73,%r74,%r75},[%rd105];LBB0_26:\nor.b32 %r554,%r21,768;"
    "mul.hi.u32 %r555,%r554,%r23;add.s32 %r556,%r555,%r554;shr.u32 %r128,%r556,%r24;"
    "mul.lo.s32 %r557,%r128,%r22;sub.s32 %r558,%r554,%r557;mad.lo.s32 %r559,%r19,%r128,%r26;"
    "shl.b32 %r560,%r558,4;and.b32 %r561,%r559,15;sub.s32 %r129,%r560,%r561;"
    "setp.lt.u32 %p31,%r128,%r14;setp.lt.s32 %p32,%r129,%r15;and.pred %p33,%p31,%p32;"
    "setp.ge.s32 %p34,%r129,%r27;add.s32 %r562,%r129,16;setp.le.s32 %p35,%r562,%r28;"
    "and.pred %p36,%p34,%p35;and.pred %p37,%p33,%p36;mov.u32 %r76,%r92;mov.u32 %r77,%r92;"
    "mov.u32 %r78,%r92;mov.u32 %r79,%r92;@!%p37 bra LBB0_28;bra.uni LBB0_27;LBB0_27:\n"
    "cvt.u64.u32 %rd106,%r128;ld.param.u64 %rd107,[%rd1+288];mul.lo.s64 %rd108,%rd107,%rd106;"
    "cvt.s64.s32 %rd109,%r129;add.s64 %rd110,%rd11,%rd109;add.s64 %rd111,%rd110,%rd108;"
    "ld.global.v4.u32 {%r76,%r77,%r78,%r79},[%rd111];LBB0_28:\nor.b32 %r568,%r21,1024;"
    "mul.hi.u32 %r569,%r568,%r23;add.s32 %r570,%r569,%r568;shr.u32 %r139,%r570,%r24;"
    "mul.lo.s32 %r571,%r139,%r22;sub.s32 %r572,%r568,%r571;mad.lo.s32 %r573,%r19,%r139,%r26;"
    "shl.b32 %r574,%r572,4;and.b32 %r575,%r573,15;sub.s32 %r140,%r574,%r575;"
    "setp.lt.u32 %p38,%r139,%r14;setp.lt.s32 %p39,%r140,%r15;and.pred %p40,%p38,%p39;"
    "setp.ge.s32 %p41,%r140,%r27;add.s32 %r576,%r140,16;setp.le.s32 %p42,%r576,%r28;"
    "and.pred %p43,%p41,%p42;and.pred %p44,%p40,%p43;mov.u32 %r80,%r92;mov.u32 %r81,%r92;"
    "mov.u32 %r82,%r92;mov.u32 %r83,%r92;@!%p44 bra LBB0_30;bra.uni LBB0_29;LBB0_29:\n"
    "cvt.u64.u32 %rd112,%r139;ld.param.u64 %rd113,[%rd1+288];mul.lo.s64 %rd114,%rd113,%rd112;"
    "cvt.s64.s32 %rd115,%r140;add.s64 %rd116,%rd11,%rd115;add.s64 %rd117,%rd116,%rd114;"
    "ld.global.v4.u32 {%r80,%r81,%r82,%r83},[%rd117];LBB0_30:\nor.b32 %r582,%r21,1280;",
    "mul.hi.u32 %r583,%r582,%r23;add.s32 %r584,%r583,%r582;shr.u32 %r150,%r584,%r24;"
    "mul.lo.s32 %r585,%r150,%r22;sub.s32 %r586,%r582,%r585;mad.lo.s32 %r587,%r19,%r150,%r26;"
    "shl.b32 %r588,%r586,4;and.b32 %r589,%r587,15;sub.s32 %r151,%r588,%r589;"
    "setp.lt.u32 %p45,%r150,%r14;setp.lt.s32 %p46,%r151,%r15;and.pred %p47,%p45,%p46;"
    "setp.ge.s32 %p48,%r151,%r27;add.s32 %r590,%r151,16;setp.le.s32 %p49,%r590,%r28;"
    "and.pred %p50,%p48,%p49;and.pred %p51,%p47,%p50;mov.u32 %r84,%r92;mov.u32 %r85,%r92;"
    "mov.u32 %r86,%r92;mov.u32 %r87,%r92;@!%p51 bra LBB0_32;bra.uni LBB0_31;LBB0_31:\n"
    "cvt.u64.u32 %rd118,%r150;ld.param.u64 %rd119,[%rd1+288];mul.lo.s64 %rd120,%rd119,%rd118;"
    "cvt.s64.s32 %rd121,%r151;add.s64 %rd122,%rd11,%rd121;add.s64 %rd123,%rd122,%rd120;"
    "ld.global.v4.u32 {%r84,%r85,%r86,%r87},[%rd123];LBB0_32:\nor.b32 %r596,%r21,1536;"
    "mul.hi.u32 %r597,%r596,%r23;add.s32 %r598,%r597,%r596;shr.u32 %r161,%r598,%r24;"
    "mul.lo.s32 %r599,%r161,%r22;sub.s32 %r600,%r596,%r599;mad.lo.s32 %r601,%r19,%r161,%r26;"
    "shl.b32 %r602,%r600,4;and.b32 %r603,%r601,15;sub.s32 %r162,%r602,%r603;"
    "setp.lt.u32 %p52,%r161,%r14;setp.lt.s32 %p53,%r162,%r15;and.pred %p54,%p52,%p53;"
    "setp.ge.s32 %p55,%r162,%r27;add.s32 %r604,%r162,16;setp.le.s32 %p56,%r604,%r28;"
    "and.pred %p57,%p55,%p56;and.pred %p58,%p54,%p57;mov.u32 %r88,%r92;mov.u32 %r89,%r92;"
    "mov.u32 %r90,%r92;mov.u32 %r91,%r92;@!%p58 bra LBB0_34;bra.uni LBB0_33;LBB0_33:\n"
    "cvt.u64.u32 %rd124,%r161;ld.param.u64 %rd125,[%rd1+288];mul.lo.s64 %rd126,%rd125,%rd124;"
    "cvt.s64.s32 %rd127,%r162;add.s64 %rd128,%rd11,%rd127;add.s64 %rd129,%rd128,%rd126;"
    "ld.global.v4.u32 {%r88,%r89,%r90,%r91},[%rd129];LBB0_34:\nadd.s32 %r521,%r30,%r517;"
    "add.s32 %r535,%r107,%r531;add.s32 %r549,%r118,%r545;add.s32 %r563,%r129,%r559;"
    "add.s32 %r577,%r140,%r573;add.s32 %r591,%r151,%r587;add.s32 %r605,%r162,%r601;"
    "or.b32 %r610,%r21,1792;mul.hi.u32 %r611,%r610,%r23;add.s32 %r612,%r611,%r610;"
    "shr.u32 %r172,%r612,%r24;mul.lo.s32 %r613,%r172,%r22;sub.s32 %r614,%r610,%r613;"
    "mad.lo.s32 %r615,%r19,%r172,%r26;shl.b32 %r616,%r614,4;and.b32 %r617,%r615,15;"
    "sub.s32 %r173,%r616,%r617;setp.lt.u32 %p59,%r172,%r14;setp.lt.s32 %p60,%r173,%r15;"
    "and.pred %p61,%p59,%p60;setp.ge.s32 %p62,%r173,%r27;add.s32 %r618,%r173,16;"
    "setp.le.s32 %p63,%r618,%r28;and.pred %p64,%p62,%p63;and.pred %p65,%p61,%p64;"
    "add.s32 %r619,%r173,%r615;mov.u32 %r93,%r92;mov.u32 %r94,%r92;mov.u32 %r95,%r92;"
    "@!%p65 bra LBB0_36;bra.uni LBB0_35;LBB0_35:\ncvt.u64.u32 %rd130,%r172;"
    "ld.param.u64 %rd131,[%rd1+288];mul.lo.s64 %rd132,%rd131,%rd130;cvt.s64.s32 %rd133,%r173;"
    "add.s64 %rd134,%rd11,%rd133;add.s64 %rd135,%rd134,%rd132;"
    "ld.global.v4.u32 {%r92,%r93,%r94,%r95},[%rd135];LBB0_36:\nld.param.u64 %rd75,[%rd1+176];"
    "selp.b32 %r31,%r521,-1,%p16;selp.b32 %r108,%r535,-1,%p23;selp.b32 %r119,%r549,-1,%p30;"
    "selp.b32 %r130,%r563,-1,%p37;selp.b32 %r141,%r577,-1,%p44;selp.b32 %r152,%r591,-1,%p51;"
    "selp.b32 %r163,%r605,-1,%p58;selp.b32 %r174,%r619,-1,%p65;ld.param.u32 %r183,[%rd1+16];"
    "setp.eq.s32 %p66,%r183,1;@%p66 bra LBB0_5;bra.uni LBB0_6;LBB0_5:\n"
    "and.b32 %r620,%r64,2139062143;and.b32 %r621,%r65,2139062143;and.b32 %r622,%r66,2139062143;"
    "and.b32 %r623,%r67,2139062143;add.s32 %r624,%r623,2139062143;add.s32 %r625,%r622,2139062143;"
    "add.s32 %r626,%r621,2139062143;add.s32 %r627,%r620,2139062143;or.b32 %r628,%r627,%r64;"
    "or.b32 %r629,%r626,%r65;or.b32 %r630,%r625,%r66;or.b32 %r631,%r624,%r67;"
    "shr.u32 %r632,%r631,7;shr.u32 %r633,%r630,7;shr.u32 %r634,%r629,7;shr.u32 %r635,%r628,7;"
    "and.b32 %r64,%r635,16843009;and.b32 %r65,%r634,16843009;and.b32 %r66,%r633,16843009;"
    "and.b32 %r67,%r632,16843009;and.b32 %r636,%r68,2139062143;and.b32 %r637,%r69,2139062143;"
    "and.b32 %r638,%r70,2139062143;and.b32 %r639,%r71,2139062143;add.s32 %r640,%r639,2139062143;"
    "add.s32 %r641,%r638,2139062143;add.s32 %r642,%r637,2139062143;"
    "add.s32 %r643,%r636,2139062143;or.b32 %r644,%r643,%r68;or.b32 %r645,%r642,%r69;"
    "or.b32 %r646,%r641,%r70;or.b32 %r647,%r640,%r71;shr.u32 %r648,%r647,7;shr.u32 %r649,%r646,7;"
    "shr.u32 %r650,%r645,7;shr.u32 %r651,%r644,7;and.b32 %r68,%r651,16843009;",
    "and.b32 %r69,%r650,16843009;and.b32 %r70,%r649,16843009;and.b32 %r71,%r648,16843009;"
    "and.b32 %r652,%r72,2139062143;and.b32 %r653,%r73,2139062143;and.b32 %r654,%r74,2139062143;"
    "and.b32 %r655,%r75,2139062143;add.s32 %r656,%r655,2139062143;add.s32 %r657,%r654,2139062143;"
    "add.s32 %r658,%r653,2139062143;add.s32 %r659,%r652,2139062143;or.b32 %r660,%r659,%r72;"
    "or.b32 %r661,%r658,%r73;or.b32 %r662,%r657,%r74;or.b32 %r663,%r656,%r75;"
    "shr.u32 %r664,%r663,7;shr.u32 %r665,%r662,7;shr.u32 %r666,%r661,7;shr.u32 %r667,%r660,7;"
    "and.b32 %r72,%r667,16843009;and.b32 %r73,%r666,16843009;and.b32 %r74,%r665,16843009;"
    "and.b32 %r75,%r664,16843009;and.b32 %r668,%r76,2139062143;and.b32 %r669,%r77,2139062143;"
    "and.b32 %r670,%r78,2139062143;and.b32 %r671,%r79,2139062143;add.s32 %r672,%r671,2139062143;"
    "add.s32 %r673,%r670,2139062143;add.s32 %r674,%r669,2139062143;"
    "add.s32 %r675,%r668,2139062143;or.b32 %r676,%r675,%r76;or.b32 %r677,%r674,%r77;"
    "or.b32 %r678,%r673,%r78;or.b32 %r679,%r672,%r79;shr.u32 %r680,%r679,7;shr.u32 %r681,%r678,7;"
    "shr.u32 %r682,%r677,7;shr.u32 %r683,%r676,7;and.b32 %r76,%r683,16843009;"
    "and.b32 %r77,%r682,16843009;and.b32 %r78,%r681,16843009;and.b32 %r79,%r680,16843009;"
    "and.b32 %r684,%r80,2139062143;and.b32 %r685,%r81,2139062143;and.b32 %r686,%r82,2139062143;"
    "and.b32 %r687,%r83,2139062143;add.s32 %r688,%r687,2139062143;add.s32 %r689,%r686,2139062143;"
    "add.s32 %r690,%r685,2139062143;add.s32 %r691,%r684,2139062143;or.b32 %r692,%r691,%r80;"
    "or.b32 %r693,%r690,%r81;or.b32 %r694,%r689,%r82;or.b32 %r695,%r688,%r83;"
    "shr.u32 %r696,%r695,7;shr.u32 %r697,%r694,7;shr.u32 %r698,%r693,7;shr.u32 %r699,%r692,7;"
    "and.b32 %r80,%r699,16843009;and.b32 %r81,%r698,16843009;and.b32 %r82,%r697,16843009;"
    "and.b32 %r83,%r696,16843009;and.b32 %r700,%r84,2139062143;and.b32 %r701,%r85,2139062143;"
    "and.b32 %r702,%r86,2139062143;and.b32 %r703,%r87,2139062143;add.s32 %r704,%r703,2139062143;"
    "add.s32 %r705,%r702,2139062143;add.s32 %r706,%r701,2139062143;"
    "add.s32 %r707,%r700,2139062143;or.b32 %r708,%r707,%r84;or.b32 %r709,%r706,%r85;"
    "or.b32 %r710,%r705,%r86;or.b32 %r711,%r704,%r87;shr.u32 %r712,%r711,7;shr.u32 %r713,%r710,7;"
    "shr.u32 %r714,%r709,7;shr.u32 %r715,%r708,7;and.b32 %r84,%r715,16843009;"
    "and.b32 %r85,%r714,16843009;and.b32 %r86,%r713,16843009;and.b32 %r87,%r712,16843009;"
    "and.b32 %r716,%r88,2139062143;and.b32 %r717,%r89,2139062143;and.b32 %r718,%r90,2139062143;"
    "and.b32 %r719,%r91,2139062143;add.s32 %r720,%r719,2139062143;add.s32 %r721,%r718,2139062143;"
    "add.s32 %r722,%r717,2139062143;add.s32 %r723,%r716,2139062143;or.b32 %r724,%r723,%r88;"
    "or.b32 %r725,%r722,%r89;or.b32 %r726,%r721,%r90;or.b32 %r727,%r720,%r91;"
    "shr.u32 %r728,%r727,7;shr.u32 %r729,%r726,7;shr.u32 %r730,%r725,7;shr.u32 %r731,%r724,7;"
    "and.b32 %r88,%r731,16843009;and.b32 %r89,%r730,16843009;and.b32 %r90,%r729,16843009;"
    "and.b32 %r91,%r728,16843009;and.b32 %r732,%r92,2139062143;and.b32 %r733,%r93,2139062143;"
    "and.b32 %r734,%r94,2139062143;and.b32 %r735,%r95,2139062143;add.s32 %r736,%r735,2139062143;"
    "add.s32 %r737,%r734,2139062143;add.s32 %r738,%r733,2139062143;"
    "add.s32 %r739,%r732,2139062143;or.b32 %r740,%r739,%r92;or.b32 %r741,%r738,%r93;"
    "or.b32 %r742,%r737,%r94;or.b32 %r743,%r736,%r95;shr.u32 %r744,%r743,7;shr.u32 %r745,%r742,7;"
    "shr.u32 %r746,%r741,7;shr.u32 %r747,%r740,7;and.b32 %r92,%r747,16843009;"
    "and.b32 %r93,%r746,16843009;and.b32 %r94,%r745,16843009;and.b32 %r95,%r744,16843009;"
    "LBB0_6:\nmul.lo.s64 %rd76,%rd75,%rd74;ld.param.u64 %rd82,[%rd1+224];setp.eq.s32 %p67,%r20,0;"
    "mov.u32 %r1458,_ZZ8dlxi_boxE3box;setp.eq.s32 %p186,%r31,-1;setp.eq.s32 %p187,%r108,-1;"
    "setp.eq.s32 %p188,%r119,-1;setp.eq.s32 %p189,%r130,-1;setp.eq.s32 %p190,%r141,-1;"
    "setp.eq.s32 %p191,%r152,-1;setp.eq.s32 %p192,%r163,-1;setp.eq.s32 %p193,%r174,-1;"
    "@%p67 bra LBB0_37;@%p186 bra LBB0_9;shr.u32 %r748,%r31,5;and.b32 %r749,%r748,%r20;"
    "xor.b32 %r96,%r749,%r31;add.s32 %r751,%r1458,%r96;st.shared.u32 [%r751],%r64;"
    "xor.b32 %r752,%r96,4;add.s32 %r753,%r1458,%r752;st.shared.u32 [%r753],%r65;"
    "xor.b32 %r754,%r96,8;add.s32 %r755,%r1458,%r754;st.shared.u32 [%r755],%r66;",
    "xor.b32 %r756,%r96,12;add.s32 %r757,%r1458,%r756;st.shared.u32 [%r757],%r67;LBB0_9:\n"
    "@%p187 bra LBB0_11;shr.u32 %r758,%r108,5;and.b32 %r759,%r758,%r20;xor.b32 %r191,%r759,%r108;"
    "add.s32 %r761,%r1458,%r191;st.shared.u32 [%r761],%r68;xor.b32 %r762,%r191,4;"
    "add.s32 %r763,%r1458,%r762;st.shared.u32 [%r763],%r69;xor.b32 %r764,%r191,8;"
    "add.s32 %r765,%r1458,%r764;st.shared.u32 [%r765],%r70;xor.b32 %r766,%r191,12;"
    "add.s32 %r767,%r1458,%r766;st.shared.u32 [%r767],%r71;LBB0_11:\n@%p188 bra LBB0_13;"
    "shr.u32 %r768,%r119,5;and.b32 %r769,%r768,%r20;xor.b32 %r192,%r769,%r119;"
    "add.s32 %r771,%r1458,%r192;st.shared.u32 [%r771],%r72;xor.b32 %r772,%r192,4;"
    "add.s32 %r773,%r1458,%r772;st.shared.u32 [%r773],%r73;xor.b32 %r774,%r192,8;"
    "add.s32 %r775,%r1458,%r774;st.shared.u32 [%r775],%r74;xor.b32 %r776,%r192,12;"
    "add.s32 %r777,%r1458,%r776;st.shared.u32 [%r777],%r75;LBB0_13:\n@%p189 bra LBB0_15;"
    "shr.u32 %r778,%r130,5;and.b32 %r779,%r778,%r20;xor.b32 %r193,%r779,%r130;"
    "add.s32 %r781,%r1458,%r193;st.shared.u32 [%r781],%r76;xor.b32 %r782,%r193,4;"
    "add.s32 %r783,%r1458,%r782;st.shared.u32 [%r783],%r77;xor.b32 %r784,%r193,8;"
    "add.s32 %r785,%r1458,%r784;st.shared.u32 [%r785],%r78;xor.b32 %r786,%r193,12;"
    "add.s32 %r787,%r1458,%r786;st.shared.u32 [%r787],%r79;LBB0_15:\n@%p190 bra LBB0_17;"
    "shr.u32 %r788,%r141,5;and.b32 %r789,%r788,%r20;xor.b32 %r194,%r789,%r141;"
    "add.s32 %r791,%r1458,%r194;st.shared.u32 [%r791],%r80;xor.b32 %r792,%r194,4;"
    "add.s32 %r793,%r1458,%r792;st.shared.u32 [%r793],%r81;xor.b32 %r794,%r194,8;"
    "add.s32 %r795,%r1458,%r794;st.shared.u32 [%r795],%r82;xor.b32 %r796,%r194,12;"
    "add.s32 %r797,%r1458,%r796;st.shared.u32 [%r797],%r83;LBB0_17:\n@%p191 bra LBB0_19;"
    "shr.u32 %r798,%r152,5;and.b32 %r799,%r798,%r20;xor.b32 %r195,%r799,%r152;"
    "add.s32 %r801,%r1458,%r195;st.shared.u32 [%r801],%r84;xor.b32 %r802,%r195,4;"
    "add.s32 %r803,%r1458,%r802;st.shared.u32 [%r803],%r85;xor.b32 %r804,%r195,8;"
    "add.s32 %r805,%r1458,%r804;st.shared.u32 [%r805],%r86;xor.b32 %r806,%r195,12;"
    "add.s32 %r807,%r1458,%r806;st.shared.u32 [%r807],%r87;LBB0_19:\n@%p192 bra LBB0_21;"
    "shr.u32 %r808,%r163,5;and.b32 %r809,%r808,%r20;xor.b32 %r196,%r809,%r163;"
    "add.s32 %r811,%r1458,%r196;st.shared.u32 [%r811],%r88;xor.b32 %r812,%r196,4;"
    "add.s32 %r813,%r1458,%r812;st.shared.u32 [%r813],%r89;xor.b32 %r814,%r196,8;"
    "add.s32 %r815,%r1458,%r814;st.shared.u32 [%r815],%r90;xor.b32 %r816,%r196,12;"
    "add.s32 %r817,%r1458,%r816;st.shared.u32 [%r817],%r91;LBB0_21:\n@%p193 bra LBB0_53;"
    "shr.u32 %r818,%r174,5;and.b32 %r819,%r818,%r20;xor.b32 %r197,%r819,%r174;"
    "add.s32 %r821,%r1458,%r197;st.shared.u32 [%r821],%r92;xor.b32 %r822,%r197,4;"
    "add.s32 %r823,%r1458,%r822;st.shared.u32 [%r823],%r93;xor.b32 %r824,%r197,8;"
    "add.s32 %r825,%r1458,%r824;st.shared.u32 [%r825],%r94;xor.b32 %r826,%r197,12;"
    "add.s32 %r827,%r1458,%r826;st.shared.u32 [%r827],%r95;bra.uni LBB0_53;LBB0_37:\n"
    "@%p186 bra LBB0_39;add.s32 %r97,%r1458,%r31;st.shared.v4.u32 [%r97],{%r64,%r65,%r66,%r67};"
    "LBB0_39:\n@%p187 bra LBB0_41;add.s32 %r184,%r1458,%r108;"
    "st.shared.v4.u32 [%r184],{%r68,%r69,%r70,%r71};LBB0_41:\n@%p188 bra LBB0_43;"
    "add.s32 %r185,%r1458,%r119;st.shared.v4.u32 [%r185],{%r72,%r73,%r74,%r75};LBB0_43:\n"
    "@%p189 bra LBB0_45;add.s32 %r186,%r1458,%r130;"
    "st.shared.v4.u32 [%r186],{%r76,%r77,%r78,%r79};LBB0_45:\n@%p190 bra LBB0_47;"
    "add.s32 %r187,%r1458,%r141;st.shared.v4.u32 [%r187],{%r80,%r81,%r82,%r83};LBB0_47:\n"
    "@%p191 bra LBB0_49;add.s32 %r188,%r1458,%r152;"
    "st.shared.v4.u32 [%r188],{%r84,%r85,%r86,%r87};LBB0_49:\n@%p192 bra LBB0_51;"
    "add.s32 %r189,%r1458,%r163;st.shared.v4.u32 [%r189],{%r88,%r89,%r90,%r91};LBB0_51:\n"
    "@%p193 bra LBB0_53;add.s32 %r190,%r1458,%r174;"
    "st.shared.v4.u32 [%r190],{%r92,%r93,%r94,%r95};LBB0_53:\nadd.s64 %rd77,%rd76,%rd197;"
    "mul.lo.s64 %rd83,%rd82,%rd81;or.b32 %r836,%r25,%r15;or.b32 %r837,%r836,%r19;"
    "and.b32 %r838,%r837,15;setp.eq.s32 %p84,%r838,0;@%p84 bra LBB0_72;setp.gt.s32 %p85,%r17,15;"
    "setp.gt.s32 %p86,%r18,15;and.pred %p87,%p85,%p86;@%p87 bra LBB0_72;min.u32 %r198,%r11,4;"
    "mul.lo.s32 %r1526,%r198,%r21;shl.b32 %r200,%r14,5;setp.ge.u32 %p88,%r1526,%r200;",
    "@%p88 bra LBB0_72;shl.b32 %r201,%r198,8;and.b32 %r839,%r1526,31;setp.lt.u32 %p89,%r839,16;"
    "max.u32 %r840,%r15,32;add.s32 %r841,%r840,-32;selp.b32 %r842,0,%r841,%p89;"
    "add.s32 %r202,%r842,%r839;add.s32 %r203,%r26,%r202;ld.param.u64 %rd12,[%rd1+288];"
    "cvt.s64.s32 %rd136,%r202;add.s64 %rd13,%rd11,%rd136;setp.ge.u32 %p90,%r202,%r15;"
    "setp.ne.s32 %p94,%r198,1;setp.ne.s32 %p95,%r198,2;setp.lt.u32 %p96,%r11,4;bra.uni LBB0_57;"
    "LBB0_70:\nst.shared.u32 [%r231],%r232;LBB0_71:\nadd.s32 %r1526,%r1526,%r201;"
    "setp.lt.u32 %p101,%r1526,%r200;@%p101 bra LBB0_57;bra.uni LBB0_72;LBB0_57:\n"
    ".pragma \"nounroll\";@%p90 bra LBB0_71;shr.u32 %r205,%r1526,5;"
    "mad.lo.s32 %r206,%r205,%r19,%r203;and.b32 %r843,%r206,15;sub.s32 %r844,%r202,%r843;"
    "setp.ge.s32 %p91,%r844,%r27;add.s32 %r845,%r844,16;setp.le.s32 %p92,%r845,%r28;"
    "and.pred %p93,%p91,%p92;@%p93 bra LBB0_71;cvt.u64.u32 %rd137,%r205;"
    "mul.lo.s64 %rd138,%rd12,%rd137;add.s64 %rd14,%rd13,%rd138;mov.u32 %r1528,0;"
    "@%p94 bra LBB0_61;ld.global.u8 %r1528,[%rd14];LBB0_61:\n@%p95 bra LBB0_63;"
    "ld.global.u16 %r1528,[%rd14];LBB0_63:\n@%p96 bra LBB0_65;ld.global.u32 %r1528,[%rd14];"
    "LBB0_65:\nand.b32 %r850,%r1528,2139062143;add.s32 %r851,%r850,2139062143;"
    "or.b32 %r852,%r851,%r1528;shr.u32 %r853,%r852,7;and.b32 %r854,%r853,16843009;"
    "selp.b32 %r232,%r854,%r1528,%p66;shr.u32 %r855,%r206,5;and.b32 %r856,%r855,%r20;"
    "xor.b32 %r857,%r856,%r206;add.s32 %r231,%r1458,%r857;setp.eq.s32 %p98,%r198,4;"
    "@%p98 bra LBB0_70;setp.eq.s32 %p99,%r198,2;@%p99 bra LBB0_69;@%p94 bra LBB0_71;"
    "st.shared.u8 [%r231],%r232;bra.uni LBB0_71;LBB0_69:\nst.shared.u16 [%r231],%r232;"
    "bra.uni LBB0_71;LBB0_72:\nadd.s64 %rd10,%rd77,%rd83;bar.sync 0;"
    "ld.param.u32 %r859,[%rd1+280];setp.eq.s32 %p102,%r859,0;@%p102 bra LBB0_80;"
    "ld.param.u32 %r234,[%rd1+272];mul.lo.s32 %r1530,%r234,%r21;shl.b32 %r237,%r13,3;"
    "setp.ge.u32 %p103,%r1530,%r237;@%p103 bra LBB0_80;ld.param.u32 %r860,[%rd1+144];"
    "mul.lo.s32 %r861,%r234,%r12;mul.lo.s32 %r235,%r861,%r860;add.s32 %r238,%r234,-1;"
    "shl.b32 %r239,%r234,8;and.b32 %r240,%r1530,3;and.b32 %r241,%r1530,7;"
    "add.s32 %r242,%r240,%r235;add.s32 %r243,%r26,%r16;setp.lt.u32 %p104,%r241,4;"
    "setp.ne.s32 %p107,%r234,1;bra.uni LBB0_75;LBB0_78:\nadd.s64 %rd143,%rd15,%rd195;"
    "ld.shared.u16 %rs1,[%r248];st.global.u16 [%rd143],%rs1;LBB0_79:\n"
    "add.s32 %r1530,%r1530,%r239;setp.lt.u32 %p108,%r1530,%r237;@%p108 bra LBB0_75;"
    "bra.uni LBB0_80;LBB0_75:\n.pragma \"nounroll\";shr.u32 %r245,%r1530,3;"
    "cvt.u64.u32 %rd139,%r245;ld.param.u64 %rd140,[%rd1+224];mul.lo.s64 %rd141,%rd140,%rd139;"
    "add.s64 %rd15,%rd141,%rd10;cvt.u32.u64 %r862,%rd15;neg.s32 %r863,%r862;"
    "and.b32 %r864,%r863,3;min.u32 %r865,%r864,%r235;sub.s32 %r866,%r235,%r865;"
    "and.b32 %r246,%r866,3;selp.b32 %r867,%r865,%r246,%p104;setp.ge.u32 %p105,%r240,%r867;"
    "@%p105 bra LBB0_79;sub.s32 %r868,%r242,%r246;selp.b32 %r247,%r241,%r868,%p104;"
    "shr.u32 %r869,%r247,%r238;ld.param.v2.u32 {%r870,%r871},[%rd1+360];"
    "mul.hi.u32 %r872,%r869,%r871;add.s32 %r873,%r872,%r869;ld.param.u32 %r874,[%rd1+368];"
    "shr.u32 %r875,%r873,%r874;mul.lo.s32 %r876,%r875,%r870;sub.s32 %r877,%r869,%r876;"
    "ld.param.u32 %r878,[%rd1+248];mad.lo.s32 %r879,%r878,%r245,%r243;"
    "ld.param.u32 %r880,[%rd1+200];mad.lo.s32 %r881,%r880,%r875,%r879;"
    "ld.param.u32 %r882,[%rd1+152];mad.lo.s32 %r883,%r882,%r877,%r881;"
    "ld.param.u32 %r884,[%rd1+300];shr.u32 %r885,%r883,5;and.b32 %r886,%r885,%r884;"
    "xor.b32 %r887,%r886,%r883;add.s32 %r248,%r1458,%r887;cvt.u64.u32 %rd195,%r247;"
    "@%p107 bra LBB0_78;add.s64 %rd145,%rd15,%rd195;ld.shared.u8 %rs2,[%r248];"
    "st.global.u8 [%rd145],%rs2;bra.uni LBB0_79;LBB0_80:\n"
    "ld.param.v2.u32 {%r250,%r251},[%rd1+272];ld.param.u32 %r252,[%rd1+300];"
    "setp.ne.s32 %p109,%r251,%r250;setp.eq.s32 %p110,%r250,1;and.pred %p1,%p110,%p109;"
    "setp.eq.s32 %p111,%r252,0;and.pred %p112,%p1,%p111;@!%p112 bra LBB0_91;bra.uni LBB0_81;"
    "LBB0_81:\nld.param.v2.u32 {%r1539,%r1313},[%rd1+320];setp.eq.s32 %p175,%r1313,0;"
    "ld.param.u32 %r1314,[%rd1+328];min.u32 %r1315,%r1314,%r13;selp.b32 %r255,%r13,%r1315,%p175;"
    "ld.param.v2.u32 {%r1316,%r1317},[%rd1+304];mul.hi.u32 %r1318,%r21,%r1317;",
    "add.s32 %r1319,%r1318,%r21;ld.param.u32 %r1320,[%rd1+312];shr.u32 %r1532,%r1319,%r1320;"
    "setp.lt.u32 %p176,%r1532,%r1539;setp.lt.u32 %p177,%r1532,%r255;and.pred %p178,%p176,%p177;"
    "@!%p178 bra LBB0_147;bra.uni LBB0_82;LBB0_82:\nld.param.u32 %r1312,[%rd1+144];"
    "mul.lo.s32 %r253,%r1312,%r12;mul.lo.s32 %r1321,%r1532,%r1316;sub.s32 %r1322,%r21,%r1321;"
    "shl.b32 %r257,%r1322,2;ld.param.u64 %rd16,[%rd1+224];add.s32 %r258,%r26,%r16;"
    "ld.param.u64 %rd17,[%rd1+128];ld.param.u64 %rd18,[%rd1+336];bra.uni LBB0_83;LBB0_89:\n"
    "ld.param.u32 %r1539,[%rd1+320];LBB0_90:\nadd.s32 %r1532,%r1539,%r1532;"
    "setp.lt.u32 %p185,%r1532,%r255;@%p185 bra LBB0_83;bra.uni LBB0_147;LBB0_83:\n"
    "cvt.u64.u32 %rd188,%r1532;mul.lo.s64 %rd189,%rd16,%rd188;add.s64 %rd19,%rd189,%rd10;"
    "cvt.u32.u64 %r1323,%rd19;neg.s32 %r1324,%r1323;and.b32 %r1325,%r1324,3;"
    "or.b32 %r261,%r1325,%r257;add.s32 %r1326,%r261,4;setp.gt.u32 %p179,%r1326,%r253;"
    "@%p179 bra LBB0_90;ld.param.v2.u32 {%r1328,%r1329},[%rd1+360];"
    "ld.param.u32 %r1330,[%rd1+368];ld.param.u32 %r1331,[%rd1+248];"
    "mad.lo.s32 %r1332,%r1331,%r1532,%r258;ld.param.u32 %r1333,[%rd1+200];"
    "ld.param.u32 %r1334,[%rd1+152];mul.hi.u32 %r1335,%r261,%r1329;add.s32 %r1336,%r1335,%r261;"
    "shr.u32 %r1337,%r1336,%r1330;mul.lo.s32 %r1338,%r1337,%r1328;sub.s32 %r1339,%r261,%r1338;"
    "mad.lo.s32 %r1340,%r1337,%r1333,%r1332;mad.lo.s32 %r262,%r1339,%r1334,%r1340;"
    "add.s32 %r1341,%r261,1;mul.hi.u32 %r1342,%r1341,%r1329;add.s32 %r1343,%r1342,%r1341;"
    "shr.u32 %r1344,%r1343,%r1330;mul.lo.s32 %r1345,%r1344,%r1328;sub.s32 %r1346,%r1341,%r1345;"
    "mad.lo.s32 %r1347,%r1344,%r1333,%r1332;mad.lo.s32 %r263,%r1346,%r1334,%r1347;"
    "add.s32 %r1348,%r261,2;mul.hi.u32 %r1349,%r1348,%r1329;add.s32 %r1350,%r1349,%r1348;"
    "shr.u32 %r1351,%r1350,%r1330;mul.lo.s32 %r1352,%r1351,%r1328;sub.s32 %r1353,%r1348,%r1352;"
    "mad.lo.s32 %r1354,%r1351,%r1333,%r1332;mad.lo.s32 %r264,%r1353,%r1334,%r1354;"
    "add.s32 %r1355,%r261,3;mul.hi.u32 %r1356,%r1355,%r1329;add.s32 %r1357,%r1356,%r1355;"
    "shr.u32 %r1358,%r1357,%r1330;mul.lo.s32 %r1359,%r1358,%r1328;sub.s32 %r1360,%r1355,%r1359;"
    "mad.lo.s32 %r1361,%r1358,%r1333,%r1332;mad.lo.s32 %r265,%r1360,%r1334,%r1361;"
    "cvt.u64.u32 %rd190,%r261;mul.lo.s64 %rd191,%rd17,%rd190;add.s64 %rd199,%rd191,%rd19;"
    "ld.param.u32 %r266,[%rd1+328];ld.param.u32 %r1362,[%rd1+324];setp.eq.s32 %p180,%r1362,0;"
    "sub.s32 %r1363,%r13,%r1532;sub.s32 %r1364,%r253,%r261;add.s32 %r1365,%r1364,-3;"
    "selp.b32 %r1536,%r1365,%r1363,%p180;mul.lo.s32 %r268,%r266,3;setp.le.s32 %p181,%r1536,%r268;"
    "mov.u32 %r1535,0;@%p181 bra LBB0_87;shl.b32 %r1367,%r266,2;neg.s32 %r269,%r1367;"
    "mov.u32 %r1535,0;LBB0_86:\n.pragma \"nounroll\";add.s32 %r1368,%r262,%r1535;"
    "add.s32 %r1370,%r1458,%r1368;ld.shared.u8 %r1371,[%r1370];add.s32 %r1372,%r263,%r1535;"
    "add.s32 %r1373,%r1458,%r1372;ld.shared.u8 %r1374,[%r1373];add.s32 %r1375,%r264,%r1535;"
    "add.s32 %r1376,%r1458,%r1375;ld.shared.u8 %r1377,[%r1376];add.s32 %r1378,%r265,%r1535;"
    "add.s32 %r1379,%r1458,%r1378;ld.shared.u8 %r1380,[%r1379];mov.u32 %r1381,64;"
    "prmt.b32 %r1382,%r1371,%r1374,%r1381;prmt.b32 %r1383,%r1377,%r1380,%r1381;"
    "mov.u32 %r1384,21520;prmt.b32 %r1385,%r1382,%r1383,%r1384;st.global.u32 [%rd199],%r1385;"
    "ld.param.u32 %r1386,[%rd1+332];add.s32 %r1387,%r1386,%r1535;add.s32 %r1388,%r262,%r1387;"
    "add.s32 %r1389,%r1458,%r1388;ld.shared.u8 %r1390,[%r1389];add.s32 %r1391,%r263,%r1387;"
    "add.s32 %r1392,%r1458,%r1391;ld.shared.u8 %r1393,[%r1392];add.s32 %r1394,%r264,%r1387;"
    "add.s32 %r1395,%r1458,%r1394;ld.shared.u8 %r1396,[%r1395];add.s32 %r1397,%r265,%r1387;"
    "add.s32 %r1398,%r1458,%r1397;ld.shared.u8 %r1399,[%r1398];add.s64 %rd192,%rd18,%rd199;"
    "prmt.b32 %r1400,%r1390,%r1393,%r1381;prmt.b32 %r1401,%r1396,%r1399,%r1381;"
    "prmt.b32 %r1402,%r1400,%r1401,%r1384;st.global.u32 [%rd192],%r1402;"
    "ld.param.u32 %r1403,[%rd1+332];add.s32 %r1404,%r1403,%r1387;add.s32 %r1405,%r262,%r1404;"
    "add.s32 %r1406,%r1458,%r1405;ld.shared.u8 %r1407,[%r1406];add.s32 %r1408,%r263,%r1404;"
    "add.s32 %r1409,%r1458,%r1408;ld.shared.u8 %r1410,[%r1409];add.s32 %r1411,%r264,%r1404;",
    "add.s32 %r1412,%r1458,%r1411;ld.shared.u8 %r1413,[%r1412];add.s32 %r1414,%r265,%r1404;"
    "add.s32 %r1415,%r1458,%r1414;ld.shared.u8 %r1416,[%r1415];add.s64 %rd193,%rd192,%rd18;"
    "prmt.b32 %r1417,%r1407,%r1410,%r1381;prmt.b32 %r1418,%r1413,%r1416,%r1381;"
    "prmt.b32 %r1419,%r1417,%r1418,%r1384;st.global.u32 [%rd193],%r1419;"
    "ld.param.u32 %r1420,[%rd1+332];add.s32 %r1421,%r1420,%r1404;add.s32 %r1422,%r262,%r1421;"
    "add.s32 %r1423,%r1458,%r1422;ld.shared.u8 %r1424,[%r1423];add.s32 %r1425,%r263,%r1421;"
    "add.s32 %r1426,%r1458,%r1425;ld.shared.u8 %r1427,[%r1426];add.s32 %r1428,%r264,%r1421;"
    "add.s32 %r1429,%r1458,%r1428;ld.shared.u8 %r1430,[%r1429];add.s32 %r1431,%r265,%r1421;"
    "add.s32 %r1432,%r1458,%r1431;ld.shared.u8 %r1433,[%r1432];add.s64 %rd194,%rd193,%rd18;"
    "prmt.b32 %r1434,%r1424,%r1427,%r1381;prmt.b32 %r1435,%r1430,%r1433,%r1381;"
    "prmt.b32 %r1436,%r1434,%r1435,%r1384;st.global.u32 [%rd194],%r1436;"
    "add.s64 %rd199,%rd194,%rd18;ld.param.u32 %r1437,[%rd1+332];add.s32 %r1535,%r1437,%r1421;"
    "add.s32 %r1536,%r1536,%r269;setp.gt.s32 %p182,%r1536,%r268;@%p182 bra LBB0_86;LBB0_87:\n"
    "setp.lt.s32 %p183,%r1536,1;@%p183 bra LBB0_89;LBB0_88:\n.pragma \"nounroll\";"
    "add.s32 %r1438,%r262,%r1535;add.s32 %r1440,%r1458,%r1438;ld.shared.u8 %r1441,[%r1440];"
    "add.s32 %r1442,%r263,%r1535;add.s32 %r1443,%r1458,%r1442;ld.shared.u8 %r1444,[%r1443];"
    "add.s32 %r1445,%r264,%r1535;add.s32 %r1446,%r1458,%r1445;ld.shared.u8 %r1447,[%r1446];"
    "add.s32 %r1448,%r265,%r1535;add.s32 %r1449,%r1458,%r1448;ld.shared.u8 %r1450,[%r1449];"
    "mov.u32 %r1451,64;prmt.b32 %r1452,%r1441,%r1444,%r1451;prmt.b32 %r1453,%r1447,%r1450,%r1451;"
    "mov.u32 %r1454,21520;prmt.b32 %r1455,%r1452,%r1453,%r1454;st.global.u32 [%rd199],%r1455;"
    "add.s64 %rd199,%rd18,%rd199;ld.param.u32 %r1456,[%rd1+332];add.s32 %r1535,%r1456,%r1535;"
    "sub.s32 %r1536,%r1536,%r266;setp.gt.s32 %p184,%r1536,0;@%p184 bra LBB0_88;bra.uni LBB0_89;"
    "LBB0_91:\n@!%p1 bra LBB0_102;bra.uni LBB0_92;LBB0_92:\n"
    "ld.param.v2.u32 {%r1548,%r1108},[%rd1+320];setp.eq.s32 %p164,%r1108,0;"
    "ld.param.u32 %r1109,[%rd1+328];min.u32 %r1110,%r1109,%r13;selp.b32 %r285,%r13,%r1110,%p164;"
    "ld.param.v2.u32 {%r1111,%r1112},[%rd1+304];mul.hi.u32 %r1113,%r21,%r1112;"
    "add.s32 %r1114,%r1113,%r21;ld.param.u32 %r1115,[%rd1+312];shr.u32 %r1541,%r1114,%r1115;"
    "setp.lt.u32 %p165,%r1541,%r1548;setp.lt.u32 %p166,%r1541,%r285;and.pred %p167,%p165,%p166;"
    "@!%p167 bra LBB0_147;bra.uni LBB0_93;LBB0_93:\nld.param.u32 %r1107,[%rd1+144];"
    "mul.lo.s32 %r283,%r1107,%r12;mul.lo.s32 %r1116,%r1541,%r1111;sub.s32 %r1117,%r21,%r1116;"
    "shl.b32 %r287,%r1117,2;ld.param.u64 %rd26,[%rd1+224];add.s32 %r288,%r26,%r16;"
    "ld.param.u64 %rd27,[%rd1+128];ld.param.u64 %rd28,[%rd1+336];bra.uni LBB0_94;LBB0_100:\n"
    "ld.param.u32 %r1548,[%rd1+320];LBB0_101:\nadd.s32 %r1541,%r1548,%r1541;"
    "setp.lt.u32 %p174,%r1541,%r285;@%p174 bra LBB0_94;bra.uni LBB0_147;LBB0_94:\n"
    "cvt.u64.u32 %rd181,%r1541;mul.lo.s64 %rd182,%rd26,%rd181;add.s64 %rd29,%rd182,%rd10;"
    "cvt.u32.u64 %r1118,%rd29;neg.s32 %r1119,%r1118;and.b32 %r1120,%r1119,3;"
    "or.b32 %r291,%r1120,%r287;add.s32 %r1121,%r291,4;setp.gt.u32 %p168,%r1121,%r283;"
    "@%p168 bra LBB0_101;ld.param.v2.u32 {%r1123,%r1124},[%rd1+360];"
    "ld.param.u32 %r1125,[%rd1+368];ld.param.u32 %r1126,[%rd1+248];"
    "mad.lo.s32 %r1127,%r1126,%r1541,%r288;ld.param.u32 %r1128,[%rd1+200];"
    "ld.param.u32 %r1129,[%rd1+152];mul.hi.u32 %r1130,%r291,%r1124;add.s32 %r1131,%r1130,%r291;"
    "shr.u32 %r1132,%r1131,%r1125;mul.lo.s32 %r1133,%r1132,%r1123;sub.s32 %r1134,%r291,%r1133;"
    "mad.lo.s32 %r1135,%r1132,%r1128,%r1127;mad.lo.s32 %r292,%r1134,%r1129,%r1135;"
    "add.s32 %r1136,%r291,1;mul.hi.u32 %r1137,%r1136,%r1124;add.s32 %r1138,%r1137,%r1136;"
    "shr.u32 %r1139,%r1138,%r1125;mul.lo.s32 %r1140,%r1139,%r1123;sub.s32 %r1141,%r1136,%r1140;"
    "mad.lo.s32 %r1142,%r1139,%r1128,%r1127;mad.lo.s32 %r293,%r1141,%r1129,%r1142;"
    "add.s32 %r1143,%r291,2;mul.hi.u32 %r1144,%r1143,%r1124;add.s32 %r1145,%r1144,%r1143;"
    "shr.u32 %r1146,%r1145,%r1125;mul.lo.s32 %r1147,%r1146,%r1123;sub.s32 %r1148,%r1143,%r1147;"
    "mad.lo.s32 %r1149,%r1146,%r1128,%r1127;mad.lo.s32 %r294,%r1148,%r1129,%r1149;",
    "add.s32 %r1150,%r291,3;mul.hi.u32 %r1151,%r1150,%r1124;add.s32 %r1152,%r1151,%r1150;"
    "shr.u32 %r1153,%r1152,%r1125;mul.lo.s32 %r1154,%r1153,%r1123;sub.s32 %r1155,%r1150,%r1154;"
    "mad.lo.s32 %r1156,%r1153,%r1128,%r1127;mad.lo.s32 %r295,%r1155,%r1129,%r1156;"
    "cvt.u64.u32 %rd183,%r291;mul.lo.s64 %rd184,%rd27,%rd183;add.s64 %rd202,%rd184,%rd29;"
    "ld.param.u32 %r296,[%rd1+328];ld.param.u32 %r1157,[%rd1+324];setp.eq.s32 %p169,%r1157,0;"
    "sub.s32 %r1158,%r13,%r1541;sub.s32 %r1159,%r283,%r291;add.s32 %r1160,%r1159,-3;"
    "selp.b32 %r1545,%r1160,%r1158,%p169;mul.lo.s32 %r298,%r296,3;setp.le.s32 %p170,%r1545,%r298;"
    "mov.u32 %r1544,0;mov.u32 %r1459,64;@%p170 bra LBB0_98;shl.b32 %r1162,%r296,2;"
    "neg.s32 %r299,%r1162;mov.u32 %r1544,0;LBB0_97:\n.pragma \"nounroll\";"
    "add.s32 %r1163,%r292,%r1544;shr.u32 %r1164,%r1163,5;and.b32 %r1165,%r1164,%r252;"
    "xor.b32 %r1166,%r1165,%r1163;add.s32 %r1168,%r1458,%r1166;ld.shared.u8 %r1169,[%r1168];"
    "add.s32 %r1170,%r293,%r1544;shr.u32 %r1171,%r1170,5;and.b32 %r1172,%r1171,%r252;"
    "xor.b32 %r1173,%r1172,%r1170;add.s32 %r1174,%r1458,%r1173;ld.shared.u8 %r1175,[%r1174];"
    "add.s32 %r1176,%r294,%r1544;shr.u32 %r1177,%r1176,5;and.b32 %r1178,%r1177,%r252;"
    "xor.b32 %r1179,%r1178,%r1176;add.s32 %r1180,%r1458,%r1179;ld.shared.u8 %r1181,[%r1180];"
    "add.s32 %r1182,%r295,%r1544;shr.u32 %r1183,%r1182,5;and.b32 %r1184,%r1183,%r252;"
    "xor.b32 %r1185,%r1184,%r1182;add.s32 %r1186,%r1458,%r1185;ld.shared.u8 %r1187,[%r1186];"
    "prmt.b32 %r1189,%r1169,%r1175,%r1459;prmt.b32 %r1190,%r1181,%r1187,%r1459;"
    "mov.u32 %r1191,21520;prmt.b32 %r1192,%r1189,%r1190,%r1191;st.global.u32 [%rd202],%r1192;"
    "ld.param.u32 %r1193,[%rd1+332];add.s32 %r1194,%r1193,%r1544;add.s32 %r1195,%r292,%r1194;"
    "shr.u32 %r1196,%r1195,5;and.b32 %r1197,%r1196,%r252;xor.b32 %r1198,%r1197,%r1195;"
    "add.s32 %r1199,%r1458,%r1198;ld.shared.u8 %r1200,[%r1199];add.s32 %r1201,%r293,%r1194;"
    "shr.u32 %r1202,%r1201,5;and.b32 %r1203,%r1202,%r252;xor.b32 %r1204,%r1203,%r1201;"
    "add.s32 %r1205,%r1458,%r1204;ld.shared.u8 %r1206,[%r1205];add.s32 %r1207,%r294,%r1194;"
    "shr.u32 %r1208,%r1207,5;and.b32 %r1209,%r1208,%r252;xor.b32 %r1210,%r1209,%r1207;"
    "add.s32 %r1211,%r1458,%r1210;ld.shared.u8 %r1212,[%r1211];add.s32 %r1213,%r295,%r1194;"
    "shr.u32 %r1214,%r1213,5;and.b32 %r1215,%r1214,%r252;xor.b32 %r1216,%r1215,%r1213;"
    "add.s32 %r1217,%r1458,%r1216;ld.shared.u8 %r1218,[%r1217];add.s64 %rd185,%rd28,%rd202;"
    "prmt.b32 %r1219,%r1200,%r1206,%r1459;prmt.b32 %r1220,%r1212,%r1218,%r1459;"
    "prmt.b32 %r1221,%r1219,%r1220,%r1191;st.global.u32 [%rd185],%r1221;"
    "ld.param.u32 %r1222,[%rd1+332];add.s32 %r1223,%r1222,%r1194;add.s32 %r1224,%r292,%r1223;"
    "shr.u32 %r1225,%r1224,5;and.b32 %r1226,%r1225,%r252;xor.b32 %r1227,%r1226,%r1224;"
    "add.s32 %r1228,%r1458,%r1227;ld.shared.u8 %r1229,[%r1228];add.s32 %r1230,%r293,%r1223;"
    "shr.u32 %r1231,%r1230,5;and.b32 %r1232,%r1231,%r252;xor.b32 %r1233,%r1232,%r1230;"
    "add.s32 %r1234,%r1458,%r1233;ld.shared.u8 %r1235,[%r1234];add.s32 %r1236,%r294,%r1223;"
    "shr.u32 %r1237,%r1236,5;and.b32 %r1238,%r1237,%r252;xor.b32 %r1239,%r1238,%r1236;"
    "add.s32 %r1240,%r1458,%r1239;ld.shared.u8 %r1241,[%r1240];add.s32 %r1242,%r295,%r1223;"
    "shr.u32 %r1243,%r1242,5;and.b32 %r1244,%r1243,%r252;xor.b32 %r1245,%r1244,%r1242;"
    "add.s32 %r1246,%r1458,%r1245;ld.shared.u8 %r1247,[%r1246];add.s64 %rd186,%rd185,%rd28;"
    "prmt.b32 %r1248,%r1229,%r1235,%r1459;prmt.b32 %r1249,%r1241,%r1247,%r1459;"
    "prmt.b32 %r1250,%r1248,%r1249,%r1191;st.global.u32 [%rd186],%r1250;"
    "ld.param.u32 %r1251,[%rd1+332];add.s32 %r1252,%r1251,%r1223;add.s32 %r1253,%r292,%r1252;"
    "shr.u32 %r1254,%r1253,5;and.b32 %r1255,%r1254,%r252;xor.b32 %r1256,%r1255,%r1253;"
    "add.s32 %r1257,%r1458,%r1256;ld.shared.u8 %r1258,[%r1257];add.s32 %r1259,%r293,%r1252;"
    "shr.u32 %r1260,%r1259,5;and.b32 %r1261,%r1260,%r252;xor.b32 %r1262,%r1261,%r1259;"
    "add.s32 %r1263,%r1458,%r1262;ld.shared.u8 %r1264,[%r1263];add.s32 %r1265,%r294,%r1252;"
    "shr.u32 %r1266,%r1265,5;and.b32 %r1267,%r1266,%r252;xor.b32 %r1268,%r1267,%r1265;"
    "add.s32 %r1269,%r1458,%r1268;ld.shared.u8 %r1270,[%r1269];add.s32 %r1271,%r295,%r1252;",
    "shr.u32 %r1272,%r1271,5;and.b32 %r1273,%r1272,%r252;xor.b32 %r1274,%r1273,%r1271;"
    "add.s32 %r1275,%r1458,%r1274;ld.shared.u8 %r1276,[%r1275];add.s64 %rd187,%rd186,%rd28;"
    "prmt.b32 %r1277,%r1258,%r1264,%r1459;prmt.b32 %r1278,%r1270,%r1276,%r1459;"
    "prmt.b32 %r1279,%r1277,%r1278,%r1191;st.global.u32 [%rd187],%r1279;"
    "add.s64 %rd202,%rd187,%rd28;ld.param.u32 %r1280,[%rd1+332];add.s32 %r1544,%r1280,%r1252;"
    "add.s32 %r1545,%r1545,%r299;setp.gt.s32 %p171,%r1545,%r298;@%p171 bra LBB0_97;LBB0_98:\n"
    "setp.lt.s32 %p172,%r1545,1;@%p172 bra LBB0_100;LBB0_99:\n.pragma \"nounroll\";"
    "add.s32 %r1281,%r292,%r1544;shr.u32 %r1282,%r1281,5;and.b32 %r1283,%r1282,%r252;"
    "xor.b32 %r1284,%r1283,%r1281;add.s32 %r1286,%r1458,%r1284;ld.shared.u8 %r1287,[%r1286];"
    "add.s32 %r1288,%r293,%r1544;shr.u32 %r1289,%r1288,5;and.b32 %r1290,%r1289,%r252;"
    "xor.b32 %r1291,%r1290,%r1288;add.s32 %r1292,%r1458,%r1291;ld.shared.u8 %r1293,[%r1292];"
    "add.s32 %r1294,%r294,%r1544;shr.u32 %r1295,%r1294,5;and.b32 %r1296,%r1295,%r252;"
    "xor.b32 %r1297,%r1296,%r1294;add.s32 %r1298,%r1458,%r1297;ld.shared.u8 %r1299,[%r1298];"
    "add.s32 %r1300,%r295,%r1544;shr.u32 %r1301,%r1300,5;and.b32 %r1302,%r1301,%r252;"
    "xor.b32 %r1303,%r1302,%r1300;add.s32 %r1304,%r1458,%r1303;ld.shared.u8 %r1305,[%r1304];"
    "prmt.b32 %r1307,%r1287,%r1293,%r1459;prmt.b32 %r1308,%r1299,%r1305,%r1459;"
    "mov.u32 %r1309,21520;prmt.b32 %r1310,%r1307,%r1308,%r1309;st.global.u32 [%rd202],%r1310;"
    "add.s64 %rd202,%rd28,%rd202;ld.param.u32 %r1311,[%rd1+332];add.s32 %r1544,%r1311,%r1544;"
    "sub.s32 %r1545,%r1545,%r296;setp.gt.s32 %p173,%r1545,0;@%p173 bra LBB0_99;bra.uni LBB0_100;"
    "LBB0_102:\nsetp.eq.s32 %p113,%r251,%r250;@%p113 bra LBB0_111;"
    "ld.param.v2.u32 {%r1555,%r1052},[%rd1+320];setp.eq.s32 %p155,%r1052,0;"
    "ld.param.u32 %r1053,[%rd1+328];min.u32 %r1054,%r1053,%r13;selp.b32 %r315,%r13,%r1054,%p155;"
    "ld.param.v2.u32 {%r1055,%r1056},[%rd1+304];mul.hi.u32 %r1057,%r21,%r1056;"
    "add.s32 %r1058,%r1057,%r21;ld.param.u32 %r1059,[%rd1+312];shr.u32 %r1551,%r1058,%r1059;"
    "setp.lt.u32 %p156,%r1551,%r1555;setp.lt.u32 %p157,%r1551,%r315;and.pred %p158,%p156,%p157;"
    "@!%p158 bra LBB0_147;bra.uni LBB0_104;LBB0_104:\nld.param.u32 %r1051,[%rd1+144];"
    "mul.lo.s32 %r313,%r1051,%r12;mul.lo.s32 %r1060,%r1551,%r1055;sub.s32 %r1061,%r21,%r1060;"
    "shl.b32 %r317,%r1061,1;ld.param.u64 %rd36,[%rd1+224];add.s32 %r318,%r26,%r16;"
    "ld.param.u64 %rd37,[%rd1+128];ld.param.u64 %rd38,[%rd1+336];bra.uni LBB0_105;LBB0_110:\n"
    "add.s32 %r1551,%r1555,%r1551;setp.lt.u32 %p163,%r1551,%r315;@%p163 bra LBB0_105;"
    "bra.uni LBB0_147;LBB0_105:\ncvt.u64.u32 %rd177,%r1551;mul.lo.s64 %rd178,%rd36,%rd177;"
    "add.s64 %rd39,%rd178,%rd10;cvt.u32.u64 %r1062,%rd39;neg.s32 %r1063,%r1062;"
    "bfe.u32 %r1064,%r1063,1,1;or.b32 %r322,%r1064,%r317;add.s32 %r1065,%r322,2;"
    "setp.gt.u32 %p159,%r1065,%r313;@%p159 bra LBB0_110;ld.param.u32 %r1086,[%rd1+324];"
    "setp.eq.s32 %p160,%r1086,0;sub.s32 %r1087,%r13,%r1551;not.b32 %r1088,%r322;"
    "add.s32 %r1089,%r313,%r1088;selp.b32 %r1552,%r1089,%r1087,%p160;setp.lt.s32 %p161,%r1552,1;"
    "@%p161 bra LBB0_110;ld.param.v2.u32 {%r1066,%r1067},[%rd1+360];"
    "ld.param.u32 %r1068,[%rd1+368];ld.param.u32 %r1069,[%rd1+248];"
    "mad.lo.s32 %r1070,%r1069,%r1551,%r318;ld.param.u32 %r1071,[%rd1+200];"
    "ld.param.u32 %r1072,[%rd1+152];mul.hi.u32 %r1073,%r322,%r1067;add.s32 %r1074,%r1073,%r322;"
    "shr.u32 %r1075,%r1074,%r1068;mul.lo.s32 %r1076,%r1075,%r1066;sub.s32 %r1077,%r322,%r1076;"
    "mad.lo.s32 %r1078,%r1075,%r1071,%r1070;mad.lo.s32 %r323,%r1077,%r1072,%r1078;"
    "add.s32 %r1079,%r322,1;mul.hi.u32 %r1080,%r1079,%r1067;add.s32 %r1081,%r1080,%r1079;"
    "shr.u32 %r1082,%r1081,%r1068;mul.lo.s32 %r1083,%r1082,%r1066;sub.s32 %r1084,%r1079,%r1083;"
    "mad.lo.s32 %r1085,%r1082,%r1071,%r1070;mad.lo.s32 %r324,%r1084,%r1072,%r1085;"
    "ld.param.u32 %r325,[%rd1+328];cvt.u64.u32 %rd179,%r322;mul.lo.s64 %rd180,%rd37,%rd179;"
    "add.s64 %rd204,%rd180,%rd39;mov.u32 %r1553,0;LBB0_108:\n.pragma \"nounroll\";"
    "add.s32 %r1091,%r323,%r1553;shr.u32 %r1092,%r1091,5;and.b32 %r1093,%r1092,%r252;"
    "xor.b32 %r1094,%r1093,%r1091;add.s32 %r1096,%r1458,%r1094;ld.shared.u16 %r1097,[%r1096];",
    "add.s32 %r1098,%r324,%r1553;shr.u32 %r1099,%r1098,5;and.b32 %r1100,%r1099,%r252;"
    "xor.b32 %r1101,%r1100,%r1098;add.s32 %r1102,%r1458,%r1101;ld.shared.u16 %r1103,[%r1102];"
    "mov.u32 %r1104,21520;prmt.b32 %r1105,%r1097,%r1103,%r1104;st.global.u32 [%rd204],%r1105;"
    "add.s64 %rd204,%rd38,%rd204;ld.param.u32 %r1106,[%rd1+332];add.s32 %r1553,%r1106,%r1553;"
    "sub.s32 %r1552,%r1552,%r325;setp.gt.s32 %p162,%r1552,0;@%p162 bra LBB0_108;"
    "ld.param.u32 %r1555,[%rd1+320];bra.uni LBB0_110;LBB0_111:\nsetp.ne.s32 %p114,%r250,1;"
    "@%p114 bra LBB0_122;ld.param.v2.u32 {%r1564,%r989},[%rd1+320];setp.eq.s32 %p144,%r989,0;"
    "ld.param.u32 %r990,[%rd1+328];min.u32 %r991,%r990,%r13;selp.b32 %r337,%r13,%r991,%p144;"
    "ld.param.v2.u32 {%r992,%r993},[%rd1+304];mul.hi.u32 %r994,%r21,%r993;"
    "add.s32 %r995,%r994,%r21;ld.param.u32 %r996,[%rd1+312];shr.u32 %r1557,%r995,%r996;"
    "setp.lt.u32 %p145,%r1557,%r1564;setp.lt.u32 %p146,%r1557,%r337;and.pred %p147,%p145,%p146;"
    "@!%p147 bra LBB0_147;bra.uni LBB0_113;LBB0_113:\nld.param.u32 %r988,[%rd1+144];"
    "mul.lo.s32 %r335,%r988,%r12;mul.lo.s32 %r997,%r1557,%r992;sub.s32 %r339,%r21,%r997;"
    "add.s32 %r340,%r339,1;add.s32 %r341,%r26,%r16;cvt.u64.u32 %rd43,%r339;"
    "sub.s32 %r342,%r335,%r339;setp.gt.u32 %p148,%r340,%r335;bra.uni LBB0_114;LBB0_120:\n"
    "ld.param.u32 %r1564,[%rd1+320];LBB0_121:\nadd.s32 %r1557,%r1564,%r1557;"
    "setp.lt.u32 %p154,%r1557,%r337;@%p154 bra LBB0_114;bra.uni LBB0_147;LBB0_114:\n"
    "@%p148 bra LBB0_121;ld.param.u64 %rd163,[%rd1+224];cvt.u64.u32 %rd164,%r1557;"
    "mul.lo.s64 %rd165,%rd163,%rd164;add.s64 %rd166,%rd165,%rd10;"
    "ld.param.v2.u32 {%r999,%r1000},[%rd1+360];ld.param.u32 %r1001,[%rd1+368];"
    "ld.param.u32 %r1002,[%rd1+248];mad.lo.s32 %r1003,%r1002,%r1557,%r341;"
    "ld.param.u32 %r1004,[%rd1+200];ld.param.u32 %r1005,[%rd1+152];"
    "mul.hi.u32 %r1006,%r339,%r1000;add.s32 %r1007,%r1006,%r339;shr.u32 %r1008,%r1007,%r1001;"
    "mul.lo.s32 %r1009,%r1008,%r999;sub.s32 %r1010,%r339,%r1009;"
    "mad.lo.s32 %r1011,%r1008,%r1004,%r1003;mad.lo.s32 %r345,%r1010,%r1005,%r1011;"
    "ld.param.u64 %rd167,[%rd1+128];mul.lo.s64 %rd168,%rd167,%rd43;add.s64 %rd206,%rd166,%rd168;"
    "ld.param.u32 %r346,[%rd1+328];ld.param.u32 %r1012,[%rd1+324];setp.eq.s32 %p149,%r1012,0;"
    "sub.s32 %r1013,%r13,%r1557;selp.b32 %r1561,%r342,%r1013,%p149;mul.lo.s32 %r348,%r346,3;"
    "setp.le.s32 %p150,%r1561,%r348;mov.u32 %r1560,0;@%p150 bra LBB0_118;shl.b32 %r1015,%r346,2;"
    "neg.s32 %r349,%r1015;mov.u32 %r1560,0;LBB0_117:\n.pragma \"nounroll\";"
    "add.s32 %r1016,%r345,%r1560;shr.u32 %r1017,%r1016,5;and.b32 %r1018,%r1017,%r252;"
    "xor.b32 %r1019,%r1018,%r1016;add.s32 %r1021,%r1458,%r1019;ld.shared.u8 %rs4,[%r1021];"
    "st.global.u8 [%rd206],%rs4;ld.param.u64 %rd169,[%rd1+336];ld.param.u32 %r1022,[%rd1+332];"
    "add.s32 %r1023,%r1022,%r1560;add.s32 %r1024,%r345,%r1023;shr.u32 %r1025,%r1024,5;"
    "and.b32 %r1026,%r1025,%r252;xor.b32 %r1027,%r1026,%r1024;add.s32 %r1028,%r1458,%r1027;"
    "ld.shared.u8 %rs5,[%r1028];add.s64 %rd170,%rd169,%rd206;st.global.u8 [%rd170],%rs5;"
    "ld.param.u64 %rd171,[%rd1+336];ld.param.u32 %r1029,[%rd1+332];add.s32 %r1030,%r1029,%r1023;"
    "add.s32 %r1031,%r345,%r1030;shr.u32 %r1032,%r1031,5;and.b32 %r1033,%r1032,%r252;"
    "xor.b32 %r1034,%r1033,%r1031;add.s32 %r1035,%r1458,%r1034;ld.shared.u8 %rs6,[%r1035];"
    "add.s64 %rd172,%rd171,%rd170;st.global.u8 [%rd172],%rs6;ld.param.u64 %rd173,[%rd1+336];"
    "ld.param.u32 %r1036,[%rd1+332];add.s32 %r1037,%r1036,%r1030;add.s32 %r1038,%r345,%r1037;"
    "shr.u32 %r1039,%r1038,5;and.b32 %r1040,%r1039,%r252;xor.b32 %r1041,%r1040,%r1038;"
    "add.s32 %r1042,%r1458,%r1041;ld.shared.u8 %rs7,[%r1042];add.s64 %rd174,%rd173,%rd172;"
    "st.global.u8 [%rd174],%rs7;ld.param.u64 %rd175,[%rd1+336];add.s64 %rd206,%rd175,%rd174;"
    "ld.param.u32 %r1043,[%rd1+332];add.s32 %r1560,%r1043,%r1037;add.s32 %r1561,%r1561,%r349;"
    "setp.gt.s32 %p151,%r1561,%r348;@%p151 bra LBB0_117;LBB0_118:\nsetp.lt.s32 %p152,%r1561,1;"
    "@%p152 bra LBB0_120;LBB0_119:\n.pragma \"nounroll\";add.s32 %r1044,%r345,%r1560;"
    "shr.u32 %r1045,%r1044,5;and.b32 %r1046,%r1045,%r252;xor.b32 %r1047,%r1046,%r1044;"
    "add.s32 %r1049,%r1458,%r1047;ld.shared.u8 %rs8,[%r1049];st.global.u8 [%rd206],%rs8;",
    "ld.param.u64 %rd176,[%rd1+336];add.s64 %rd206,%rd176,%rd206;ld.param.u32 %r1050,[%rd1+332];"
    "add.s32 %r1560,%r1050,%r1560;sub.s32 %r1561,%r1561,%r346;setp.gt.s32 %p153,%r1561,0;"
    "@%p153 bra LBB0_119;bra.uni LBB0_120;LBB0_122:\nsetp.eq.s32 %p115,%r250,4;"
    "@%p115 bra LBB0_131;setp.ne.s32 %p116,%r250,2;@%p116 bra LBB0_139;"
    "ld.param.v2.u32 {%r364,%r365},[%rd1+320];setp.eq.s32 %p126,%r365,0;"
    "ld.param.u32 %r366,[%rd1+328];min.u32 %r924,%r366,%r13;selp.b32 %r367,%r13,%r924,%p126;"
    "ld.param.v2.u32 {%r925,%r926},[%rd1+304];mul.hi.u32 %r927,%r21,%r926;"
    "add.s32 %r928,%r927,%r21;ld.param.u32 %r929,[%rd1+312];shr.u32 %r1565,%r928,%r929;"
    "setp.lt.u32 %p127,%r1565,%r364;setp.lt.u32 %p128,%r1565,%r367;and.pred %p129,%p127,%p128;"
    "@!%p129 bra LBB0_147;bra.uni LBB0_125;LBB0_125:\nld.param.u32 %r923,[%rd1+144];"
    "mul.lo.s32 %r363,%r923,%r12;mul.lo.s32 %r930,%r1565,%r925;sub.s32 %r369,%r21,%r930;"
    "ld.param.u64 %rd50,[%rd1+224];add.s32 %r370,%r369,1;"
    "ld.param.v2.u32 {%r931,%r932},[%rd1+360];ld.param.u32 %r933,[%rd1+368];"
    "add.s32 %r371,%r26,%r16;ld.param.u32 %r372,[%rd1+248];ld.param.u32 %r934,[%rd1+200];"
    "ld.param.u32 %r935,[%rd1+152];cvt.u64.u32 %rd151,%r369;ld.param.u64 %rd152,[%rd1+128];"
    "mul.lo.s64 %rd51,%rd152,%rd151;sub.s32 %r373,%r363,%r369;ld.param.u64 %rd52,[%rd1+336];"
    "ld.param.u32 %r374,[%rd1+332];mul.hi.u32 %r936,%r369,%r932;add.s32 %r937,%r936,%r369;"
    "shr.u32 %r938,%r937,%r933;mul.lo.s32 %r939,%r938,%r931;sub.s32 %r940,%r369,%r939;"
    "mul.lo.s32 %r375,%r938,%r934;mul.lo.s32 %r376,%r940,%r935;setp.gt.u32 %p130,%r370,%r363;"
    "bra.uni LBB0_126;LBB0_130:\nadd.s32 %r1565,%r1565,%r364;setp.lt.u32 %p134,%r1565,%r367;"
    "@%p134 bra LBB0_126;bra.uni LBB0_147;LBB0_126:\n@%p130 bra LBB0_130;"
    "sub.s32 %r943,%r13,%r1565;selp.b32 %r1566,%r373,%r943,%p126;setp.lt.s32 %p132,%r1566,1;"
    "@%p132 bra LBB0_130;mad.lo.s32 %r941,%r372,%r1565,%r371;add.s32 %r942,%r941,%r375;"
    "add.s32 %r378,%r942,%r376;cvt.u64.u32 %rd153,%r1565;mul.lo.s64 %rd154,%rd50,%rd153;"
    "add.s64 %rd155,%rd154,%rd10;add.s64 %rd208,%rd155,%rd51;mov.u32 %r1567,0;LBB0_129:\n"
    ".pragma \"nounroll\";add.s32 %r945,%r378,%r1567;shr.u32 %r946,%r945,5;"
    "and.b32 %r947,%r946,%r252;xor.b32 %r948,%r947,%r945;add.s32 %r950,%r1458,%r948;"
    "ld.shared.u16 %rs3,[%r950];st.global.u16 [%rd208],%rs3;add.s64 %rd208,%rd52,%rd208;"
    "add.s32 %r1567,%r374,%r1567;sub.s32 %r1566,%r1566,%r366;setp.gt.s32 %p133,%r1566,0;"
    "@%p133 bra LBB0_129;bra.uni LBB0_130;LBB0_131:\nld.param.v2.u32 {%r1574,%r890},[%rd1+320];"
    "setp.eq.s32 %p117,%r890,0;ld.param.u32 %r891,[%rd1+328];min.u32 %r892,%r891,%r13;"
    "selp.b32 %r387,%r13,%r892,%p117;ld.param.v2.u32 {%r893,%r894},[%rd1+304];"
    "mul.hi.u32 %r895,%r21,%r894;add.s32 %r896,%r895,%r21;ld.param.u32 %r897,[%rd1+312];"
    "shr.u32 %r1570,%r896,%r897;setp.lt.u32 %p118,%r1570,%r1574;setp.lt.u32 %p119,%r1570,%r387;"
    "and.pred %p120,%p118,%p119;@!%p120 bra LBB0_147;bra.uni LBB0_132;LBB0_132:\n"
    "ld.param.u32 %r889,[%rd1+144];mul.lo.s32 %r385,%r889,%r12;mul.lo.s32 %r898,%r1570,%r893;"
    "sub.s32 %r389,%r21,%r898;ld.param.u64 %rd56,[%rd1+224];add.s32 %r390,%r389,1;"
    "add.s32 %r391,%r26,%r16;cvt.u64.u32 %rd146,%r389;ld.param.u64 %rd147,[%rd1+128];"
    "mul.lo.s64 %rd57,%rd147,%rd146;sub.s32 %r392,%r385,%r389;ld.param.u64 %rd58,[%rd1+336];"
    "setp.gt.u32 %p121,%r390,%r385;bra.uni LBB0_133;LBB0_138:\nadd.s32 %r1570,%r1574,%r1570;"
    "setp.lt.u32 %p125,%r1570,%r387;@%p125 bra LBB0_133;bra.uni LBB0_147;LBB0_133:\n"
    "@%p121 bra LBB0_138;ld.param.u32 %r912,[%rd1+324];setp.eq.s32 %p122,%r912,0;"
    "sub.s32 %r913,%r13,%r1570;selp.b32 %r1571,%r392,%r913,%p122;setp.lt.s32 %p123,%r1571,1;"
    "@%p123 bra LBB0_138;ld.param.v2.u32 {%r899,%r900},[%rd1+360];ld.param.u32 %r901,[%rd1+368];"
    "ld.param.u32 %r902,[%rd1+248];mad.lo.s32 %r903,%r902,%r1570,%r391;"
    "ld.param.u32 %r904,[%rd1+200];ld.param.u32 %r905,[%rd1+152];mul.hi.u32 %r906,%r389,%r900;"
    "add.s32 %r907,%r906,%r389;shr.u32 %r908,%r907,%r901;mul.lo.s32 %r909,%r908,%r899;"
    "sub.s32 %r910,%r389,%r909;mad.lo.s32 %r911,%r908,%r904,%r903;"
    "mad.lo.s32 %r396,%r910,%r905,%r911;ld.param.u32 %r397,[%rd1+328];cvt.u64.u32 %rd148,%r1570;",
    "mul.lo.s64 %rd149,%rd56,%rd148;add.s64 %rd150,%rd149,%rd10;add.s64 %rd209,%rd150,%rd57;"
    "mov.u32 %r1572,0;LBB0_136:\n.pragma \"nounroll\";add.s32 %r915,%r396,%r1572;"
    "shr.u32 %r916,%r915,5;and.b32 %r917,%r916,%r252;xor.b32 %r918,%r917,%r915;"
    "add.s32 %r920,%r1458,%r918;ld.shared.u32 %r921,[%r920];st.global.u32 [%rd209],%r921;"
    "add.s64 %rd209,%rd58,%rd209;ld.param.u32 %r922,[%rd1+332];add.s32 %r1572,%r922,%r1572;"
    "sub.s32 %r1571,%r1571,%r397;setp.gt.s32 %p124,%r1571,0;@%p124 bra LBB0_136;"
    "ld.param.u32 %r1574,[%rd1+320];bra.uni LBB0_138;LBB0_139:\n"
    "ld.param.v2.u32 {%r1581,%r952},[%rd1+320];setp.eq.s32 %p135,%r952,0;"
    "ld.param.u32 %r953,[%rd1+328];min.u32 %r954,%r953,%r13;selp.b32 %r409,%r13,%r954,%p135;"
    "ld.param.v2.u32 {%r955,%r956},[%rd1+304];mul.hi.u32 %r957,%r21,%r956;"
    "add.s32 %r958,%r957,%r21;ld.param.u32 %r959,[%rd1+312];shr.u32 %r1577,%r958,%r959;"
    "setp.lt.u32 %p136,%r1577,%r1581;setp.lt.u32 %p137,%r1577,%r409;and.pred %p138,%p136,%p137;"
    "@!%p138 bra LBB0_147;bra.uni LBB0_140;LBB0_140:\nld.param.u32 %r951,[%rd1+144];"
    "mul.lo.s32 %r407,%r951,%r12;mul.lo.s32 %r960,%r1577,%r955;sub.s32 %r411,%r21,%r960;"
    "add.s32 %r412,%r411,1;add.s32 %r413,%r26,%r16;cvt.u64.u32 %rd62,%r411;"
    "sub.s32 %r414,%r407,%r411;setp.gt.u32 %p139,%r412,%r407;bra.uni LBB0_141;LBB0_146:\n"
    "add.s32 %r1577,%r1581,%r1577;setp.lt.u32 %p143,%r1577,%r409;@%p143 bra LBB0_141;"
    "bra.uni LBB0_147;LBB0_141:\n@%p139 bra LBB0_146;ld.param.u32 %r974,[%rd1+324];"
    "setp.eq.s32 %p140,%r974,0;sub.s32 %r975,%r13,%r1577;selp.b32 %r1578,%r414,%r975,%p140;"
    "setp.lt.s32 %p141,%r1578,1;@%p141 bra LBB0_146;ld.param.v2.u32 {%r961,%r962},[%rd1+360];"
    "ld.param.u32 %r963,[%rd1+368];ld.param.u32 %r964,[%rd1+248];"
    "mad.lo.s32 %r965,%r964,%r1577,%r413;ld.param.u32 %r966,[%rd1+200];"
    "ld.param.u32 %r967,[%rd1+152];mul.hi.u32 %r968,%r411,%r962;add.s32 %r969,%r968,%r411;"
    "shr.u32 %r970,%r969,%r963;mul.lo.s32 %r971,%r970,%r961;sub.s32 %r972,%r411,%r971;"
    "mad.lo.s32 %r973,%r970,%r966,%r965;mad.lo.s32 %r418,%r972,%r967,%r973;"
    "ld.param.u32 %r419,[%rd1+328];ld.param.u64 %rd156,[%rd1+224];cvt.u64.u32 %rd157,%r1577;"
    "mul.lo.s64 %rd158,%rd156,%rd157;add.s64 %rd159,%rd158,%rd10;ld.param.u64 %rd160,[%rd1+128];"
    "mul.lo.s64 %rd161,%rd160,%rd62;add.s64 %rd210,%rd159,%rd161;mov.u32 %r1579,0;LBB0_144:\n"
    ".pragma \"nounroll\";add.s32 %r977,%r418,%r1579;shr.u32 %r978,%r977,5;"
    "and.b32 %r979,%r978,%r252;xor.b32 %r980,%r979,%r977;add.s32 %r982,%r1458,%r980;"
    "ld.shared.u32 %r983,[%r982];xor.b32 %r984,%r980,4;add.s32 %r985,%r1458,%r984;"
    "ld.shared.u32 %r986,[%r985];st.global.v2.u32 [%rd210],{%r983,%r986};"
    "ld.param.u64 %rd162,[%rd1+336];add.s64 %rd210,%rd162,%rd210;ld.param.u32 %r987,[%rd1+332];"
    "add.s32 %r1579,%r987,%r1579;sub.s32 %r1578,%r1578,%r419;setp.gt.s32 %p142,%r1578,0;"
    "@%p142 bra LBB0_144;ld.param.u32 %r1581,[%rd1+320];bra.uni LBB0_146;LBB0_147:\nret;}\n"
    ".visible .entry dlxi_strided_1_1(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<29>;.reg .b32 %r<203>;.reg .b64 %rd<112>;mov.u32 %r59,%ctaid.x;"
    "shl.b32 %r60,%r59,8;mov.u32 %r61,%tid.x;or.b32 %r1,%r60,%r61;ld.param.u32 %r62,[given+24];"
    "setp.ge.u32 %p1,%r1,%r62;@%p1 bra LBB1_21;mov.b64 %rd36,given;mov.u64 %rd1,%rd36;"
    "ld.param.u32 %r64,[%rd1+36];mul.hi.u32 %r65,%r1,%r64;add.s32 %r66,%r65,%r1;"
    "ld.param.u32 %r67,[%rd1+40];shr.u32 %r68,%r66,%r67;ld.param.u32 %r69,[%rd1+32];"
    "ld.param.u32 %r70,[%rd1+28];mul.lo.s32 %r71,%r68,%r70;and.b32 %r72,%r71,31;"
    "mad.lo.s32 %r73,%r68,%r69,%r72;sub.s32 %r74,%r1,%r73;shr.s32 %r75,%r74,31;"
    "and.b32 %r76,%r75,%r69;add.s32 %r77,%r76,%r74;not.b32 %r78,%r77;add.s32 %r79,%r70,%r78;"
    "mul.hi.u32 %r80,%r79,%r64;add.s32 %r81,%r80,%r79;shr.u32 %r2,%r81,%r67;"
    "ld.param.u64 %rd2,[%rd1];ld.param.u64 %rd98,[%rd1+8];add.s32 %r176,%r77,%r71;"
    "ld.param.u32 %rd4,[%rd1+76];setp.eq.s64 %p2,%rd4,0;mov.u32 %r177,0;mov.u64 %rd99,%rd2;"
    "@%p2 bra LBB1_3;LBB1_2:\n.pragma \"nounroll\";cvt.u32.u64 %r82,%rd4;"
    "mul.wide.u32 %rd37,%r177,32;add.s64 %rd38,%rd1,%rd37;ld.param.u64 %rd39,[%rd38+376];"
    "ld.param.u64 %rd40,[%rd38+384];ld.param.v2.u32 {%r83,%r84},[%rd38+392];",
    "ld.param.u32 %r85,[%rd38+400];mul.hi.u32 %r86,%r176,%r84;add.s32 %r87,%r86,%r176;"
    "shr.u32 %r6,%r87,%r85;mul.lo.s32 %r88,%r6,%r83;sub.s32 %r89,%r176,%r88;"
    "cvt.u64.u32 %rd41,%r89;mul.lo.s64 %rd42,%rd39,%rd41;add.s64 %rd99,%rd42,%rd99;"
    "mul.lo.s64 %rd43,%rd40,%rd41;add.s64 %rd98,%rd43,%rd98;add.s32 %r177,%r177,1;"
    "setp.ne.s32 %p3,%r177,%r82;mov.u32 %r176,%r6;@%p3 bra LBB1_2;LBB1_3:\n"
    "cvt.u64.u32 %rd44,%r176;shl.b64 %rd45,%rd4,5;add.s64 %rd46,%rd1,%rd45;"
    "ld.param.u64 %rd49,[%rd46+384];mul.lo.s64 %rd50,%rd49,%rd44;add.s64 %rd105,%rd50,%rd98;"
    "ld.param.u32 %r198,[%rd1+16];setp.ne.s32 %p4,%r198,2;add.s32 %r199,%r2,1;@%p4 bra LBB1_14;"
    "setp.lt.u32 %p23,%r199,8;mov.u32 %r180,0;mov.u32 %r185,%r180;@%p23 bra LBB1_7;"
    "ld.param.u64 %rd13,[%rd1+56];mov.u32 %r185,0;mov.u32 %r180,%r185;LBB1_6:\n"
    ".pragma \"nounroll\";ld.global.u8 %r149,[%rd105];add.s64 %rd87,%rd105,%rd13;"
    "ld.global.u8 %r150,[%rd87];add.s64 %rd88,%rd87,%rd13;ld.global.u8 %r151,[%rd88];"
    "add.s64 %rd89,%rd88,%rd13;ld.global.u8 %r152,[%rd89];add.s64 %rd90,%rd89,%rd13;"
    "ld.global.u8 %r153,[%rd90];add.s64 %rd91,%rd90,%rd13;ld.global.u8 %r154,[%rd91];"
    "add.s64 %rd92,%rd91,%rd13;ld.global.u8 %r155,[%rd92];add.s64 %rd93,%rd92,%rd13;"
    "ld.global.u8 %r156,[%rd93];or.b32 %r157,%r149,%r180;or.b32 %r158,%r150,%r157;"
    "or.b32 %r159,%r151,%r158;or.b32 %r160,%r152,%r159;or.b32 %r161,%r153,%r160;"
    "or.b32 %r162,%r154,%r161;or.b32 %r163,%r155,%r162;or.b32 %r180,%r156,%r163;"
    "add.s64 %rd105,%rd93,%rd13;add.s32 %r199,%r199,-8;setp.gt.u32 %p24,%r199,7;@%p24 bra LBB1_6;"
    "LBB1_7:\nsetp.lt.u32 %p25,%r199,4;@%p25 bra LBB1_9;ld.global.u8 %r164,[%rd105];"
    "ld.param.u64 %rd94,[%rd1+56];add.s64 %rd95,%rd94,%rd105;ld.global.u8 %r165,[%rd95];"
    "add.s64 %rd96,%rd95,%rd94;ld.global.u8 %r166,[%rd96];add.s64 %rd97,%rd96,%rd94;"
    "ld.global.u8 %r167,[%rd97];add.s64 %rd105,%rd97,%rd94;or.b32 %r168,%r164,%r180;"
    "or.b32 %r169,%r168,%r165;or.b32 %r170,%r169,%r166;or.b32 %r180,%r170,%r167;"
    "add.s32 %r199,%r199,-4;LBB1_9:\nsetp.eq.s32 %p26,%r199,0;@%p26 bra LBB1_12;"
    "ld.param.u64 %rd19,[%rd1+56];LBB1_11:\n.pragma \"nounroll\";ld.global.u8 %r171,[%rd105];"
    "add.s64 %rd105,%rd105,%rd19;or.b32 %r180,%r171,%r180;add.s32 %r199,%r199,-1;"
    "setp.ne.s32 %p27,%r199,0;@%p27 bra LBB1_11;LBB1_12:\nor.b32 %r172,%r180,%r185;"
    "or.b32 %r173,%r172,%r185;or.b32 %r174,%r173,%r185;and.b32 %r175,%r174,-16843010;"
    "setp.eq.s32 %p28,%r175,0;@%p28 bra LBB1_21;st.global.u8 [%rd2],%r180;bra.uni LBB1_21;"
    "LBB1_14:\nld.param.u64 %rd47,[%rd46+376];mul.lo.s64 %rd48,%rd47,%rd44;"
    "add.s64 %rd104,%rd48,%rd99;setp.lt.u32 %p5,%r199,8;@%p5 bra LBB1_17;bra.uni LBB1_15;"
    "LBB1_17:\nsetp.lt.u32 %p15,%r199,4;@%p15 bra LBB1_19;ld.param.u64 %rd74,[%rd1+56];"
    "ld.global.u8 %r121,[%rd105];add.s64 %rd75,%rd74,%rd105;ld.global.u8 %r122,[%rd75];"
    "add.s64 %rd76,%rd75,%rd74;ld.global.u8 %r123,[%rd76];add.s64 %rd77,%rd76,%rd74;"
    "ld.global.u8 %r124,[%rd77];add.s64 %rd105,%rd77,%rd74;ld.param.u32 %r125,[%rd1+16];"
    "setp.eq.s32 %p16,%r125,1;selp.b32 %r126,1,255,%p16;min.u32 %r127,%r126,%r121;"
    "st.global.u8 [%rd104],%r127;ld.param.u64 %rd78,[%rd1+48];add.s64 %rd79,%rd78,%rd104;"
    "ld.param.u32 %r128,[%rd1+16];setp.eq.s32 %p17,%r128,1;selp.b32 %r129,1,255,%p17;"
    "min.u32 %r130,%r129,%r122;st.global.u8 [%rd79],%r130;ld.param.u64 %rd80,[%rd1+48];"
    "add.s64 %rd81,%rd80,%rd79;ld.param.u32 %r131,[%rd1+16];setp.eq.s32 %p18,%r131,1;"
    "selp.b32 %r132,1,255,%p18;min.u32 %r133,%r132,%r123;st.global.u8 [%rd81],%r133;"
    "ld.param.u64 %rd82,[%rd1+48];add.s64 %rd83,%rd82,%rd81;ld.param.u32 %r134,[%rd1+16];"
    "setp.eq.s32 %p19,%r134,1;selp.b32 %r135,1,255,%p19;min.u32 %r136,%r135,%r124;"
    "st.global.u8 [%rd83],%r136;ld.param.u64 %rd84,[%rd1+48];add.s64 %rd104,%rd84,%rd83;"
    "add.s32 %r199,%r199,-4;LBB1_19:\nsetp.eq.s32 %p20,%r199,0;@%p20 bra LBB1_21;LBB1_20:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd85,[%rd1+56];ld.global.u8 %r137,[%rd105];"
    "add.s64 %rd105,%rd85,%rd105;ld.param.u32 %r138,[%rd1+16];setp.eq.s32 %p21,%r138,1;"
    "selp.b32 %r139,1,255,%p21;min.u32 %r140,%r139,%r137;st.global.u8 [%rd104],%r140;"
    "ld.param.u64 %rd86,[%rd1+48];add.s64 %rd104,%rd86,%rd104;add.s32 %r199,%r199,-1;",
    "setp.ne.s32 %p22,%r199,0;@%p22 bra LBB1_20;LBB1_21:\nret;LBB1_15:\n"
    "ld.param.u64 %rd51,[%rd1+56];ld.global.u8 %r90,[%rd105];add.s64 %rd52,%rd105,%rd51;"
    "ld.global.u8 %r91,[%rd52];add.s64 %rd53,%rd52,%rd51;ld.global.u8 %r92,[%rd53];"
    "add.s64 %rd54,%rd53,%rd51;ld.global.u8 %r93,[%rd54];add.s64 %rd55,%rd54,%rd51;"
    "ld.global.u8 %r94,[%rd55];add.s64 %rd56,%rd55,%rd51;ld.global.u8 %r95,[%rd56];"
    "add.s64 %rd57,%rd56,%rd51;ld.global.u8 %r96,[%rd57];add.s64 %rd58,%rd57,%rd51;"
    "ld.global.u8 %r97,[%rd58];setp.eq.s32 %p6,%r198,1;selp.b32 %r98,1,255,%p6;"
    "min.u32 %r99,%r98,%r90;st.global.u8 [%rd104],%r99;ld.param.u64 %rd59,[%rd1+48];"
    "add.s64 %rd60,%rd59,%rd104;ld.param.u32 %r100,[%rd1+16];setp.eq.s32 %p7,%r100,1;"
    "selp.b32 %r101,1,255,%p7;min.u32 %r102,%r101,%r91;st.global.u8 [%rd60],%r102;"
    "ld.param.u64 %rd61,[%rd1+48];add.s64 %rd62,%rd61,%rd60;ld.param.u32 %r103,[%rd1+16];"
    "setp.eq.s32 %p8,%r103,1;selp.b32 %r104,1,255,%p8;min.u32 %r105,%r104,%r92;"
    "st.global.u8 [%rd62],%r105;ld.param.u64 %rd63,[%rd1+48];add.s64 %rd64,%rd63,%rd62;"
    "ld.param.u32 %r106,[%rd1+16];setp.eq.s32 %p9,%r106,1;selp.b32 %r107,1,255,%p9;"
    "min.u32 %r108,%r107,%r93;st.global.u8 [%rd64],%r108;ld.param.u64 %rd65,[%rd1+48];"
    "add.s64 %rd66,%rd65,%rd64;ld.param.u32 %r109,[%rd1+16];setp.eq.s32 %p10,%r109,1;"
    "selp.b32 %r110,1,255,%p10;min.u32 %r111,%r110,%r94;st.global.u8 [%rd66],%r111;"
    "ld.param.u64 %rd67,[%rd1+48];add.s64 %rd68,%rd67,%rd66;ld.param.u32 %r112,[%rd1+16];"
    "setp.eq.s32 %p11,%r112,1;selp.b32 %r113,1,255,%p11;min.u32 %r114,%r113,%r95;"
    "st.global.u8 [%rd68],%r114;ld.param.u64 %rd69,[%rd1+48];add.s64 %rd70,%rd69,%rd68;"
    "ld.param.u32 %r115,[%rd1+16];setp.eq.s32 %p12,%r115,1;selp.b32 %r116,1,255,%p12;"
    "min.u32 %r117,%r116,%r96;st.global.u8 [%rd70],%r117;ld.param.u64 %rd71,[%rd1+48];"
    "add.s64 %rd72,%rd71,%rd70;ld.param.u32 %r118,[%rd1+16];setp.eq.s32 %p13,%r118,1;"
    "selp.b32 %r119,1,255,%p13;min.u32 %r120,%r119,%r97;st.global.u8 [%rd72],%r120;"
    "ld.param.u64 %rd73,[%rd1+48];add.s64 %rd104,%rd73,%rd72;add.s64 %rd105,%rd58,%rd51;"
    "add.s32 %r199,%r199,-8;setp.lt.u32 %p14,%r199,8;@%p14 bra LBB1_17;"
    "ld.param.u32 %r198,[%rd1+16];bra.uni LBB1_15;}\n"
    ".visible .entry dlxi_strided_2_2(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<20>;.reg .b32 %r<372>;.reg .b64 %rd<102>;mov.u32 %r213,%ctaid.x;"
    "shl.b32 %r214,%r213,8;mov.u32 %r215,%tid.x;or.b32 %r1,%r214,%r215;"
    "ld.param.u32 %r216,[given+24];setp.ge.u32 %p1,%r1,%r216;@%p1 bra LBB2_26;"
    "mov.b64 %rd40,given;mov.u64 %rd1,%rd40;ld.param.u32 %r218,[%rd1+36];"
    "mul.hi.u32 %r219,%r1,%r218;add.s32 %r220,%r219,%r1;ld.param.u32 %r221,[%rd1+40];"
    "shr.u32 %r222,%r220,%r221;ld.param.u32 %r223,[%rd1+32];ld.param.u32 %r224,[%rd1+28];"
    "mul.lo.s32 %r225,%r222,%r224;and.b32 %r226,%r225,31;mad.lo.s32 %r227,%r222,%r223,%r226;"
    "sub.s32 %r228,%r1,%r227;shr.s32 %r229,%r228,31;and.b32 %r230,%r229,%r223;"
    "add.s32 %r231,%r230,%r228;not.b32 %r232,%r231;add.s32 %r233,%r224,%r232;"
    "mul.hi.u32 %r234,%r233,%r218;add.s32 %r235,%r234,%r233;shr.u32 %r2,%r235,%r221;"
    "ld.param.u64 %rd2,[%rd1];ld.param.u64 %rd88,[%rd1+8];add.s32 %r334,%r231,%r225;"
    "ld.param.u32 %rd4,[%rd1+76];setp.eq.s64 %p2,%rd4,0;mov.u32 %r335,0;mov.u64 %rd89,%rd2;"
    "@%p2 bra LBB2_3;LBB2_2:\n.pragma \"nounroll\";cvt.u32.u64 %r236,%rd4;"
    "mul.wide.u32 %rd41,%r335,32;add.s64 %rd42,%rd1,%rd41;ld.param.u64 %rd43,[%rd42+376];"
    "ld.param.u64 %rd44,[%rd42+384];ld.param.v2.u32 {%r237,%r238},[%rd42+392];"
    "ld.param.u32 %r239,[%rd42+400];mul.hi.u32 %r240,%r334,%r238;add.s32 %r241,%r240,%r334;"
    "shr.u32 %r6,%r241,%r239;mul.lo.s32 %r242,%r6,%r237;sub.s32 %r243,%r334,%r242;"
    "cvt.u64.u32 %rd45,%r243;mul.lo.s64 %rd46,%rd43,%rd45;add.s64 %rd89,%rd46,%rd89;"
    "mul.lo.s64 %rd47,%rd44,%rd45;add.s64 %rd88,%rd47,%rd88;add.s32 %r335,%r335,1;"
    "setp.ne.s32 %p3,%r335,%r236;mov.u32 %r334,%r6;@%p3 bra LBB2_2;LBB2_3:\n"
    "cvt.u64.u32 %rd48,%r334;shl.b64 %rd49,%rd4,5;add.s64 %rd50,%rd1,%rd49;"
    "ld.param.u64 %rd53,[%rd50+384];mul.lo.s64 %rd54,%rd53,%rd48;add.s64 %rd96,%rd54,%rd88;"
    "ld.param.u32 %r9,[%rd1+16];setp.ne.s32 %p4,%r9,2;add.s32 %r365,%r2,1;@%p4 bra LBB2_14;",
    "setp.lt.u32 %p13,%r365,8;mov.u32 %r338,0;mov.u32 %r343,%r338;@%p13 bra LBB2_7;"
    "ld.param.u64 %rd13,[%rd1+56];mov.u32 %r343,0;mov.u32 %r338,%r343;LBB2_6:\n"
    ".pragma \"nounroll\";ld.global.u16 %r307,[%rd96];add.s64 %rd77,%rd96,%rd13;"
    "ld.global.u16 %r308,[%rd77];add.s64 %rd78,%rd77,%rd13;ld.global.u16 %r309,[%rd78];"
    "add.s64 %rd79,%rd78,%rd13;ld.global.u16 %r310,[%rd79];add.s64 %rd80,%rd79,%rd13;"
    "ld.global.u16 %r311,[%rd80];add.s64 %rd81,%rd80,%rd13;ld.global.u16 %r312,[%rd81];"
    "add.s64 %rd82,%rd81,%rd13;ld.global.u16 %r313,[%rd82];add.s64 %rd83,%rd82,%rd13;"
    "ld.global.u16 %r314,[%rd83];or.b32 %r315,%r307,%r338;or.b32 %r316,%r308,%r315;"
    "or.b32 %r317,%r309,%r316;or.b32 %r318,%r310,%r317;or.b32 %r319,%r311,%r318;"
    "or.b32 %r320,%r312,%r319;or.b32 %r321,%r313,%r320;or.b32 %r338,%r314,%r321;"
    "add.s64 %rd96,%rd83,%rd13;add.s32 %r365,%r365,-8;setp.gt.u32 %p14,%r365,7;@%p14 bra LBB2_6;"
    "LBB2_7:\nsetp.lt.u32 %p15,%r365,4;@%p15 bra LBB2_9;ld.global.u16 %r322,[%rd96];"
    "ld.param.u64 %rd84,[%rd1+56];add.s64 %rd85,%rd84,%rd96;ld.global.u16 %r323,[%rd85];"
    "add.s64 %rd86,%rd85,%rd84;ld.global.u16 %r324,[%rd86];add.s64 %rd87,%rd86,%rd84;"
    "ld.global.u16 %r325,[%rd87];add.s64 %rd96,%rd87,%rd84;or.b32 %r326,%r322,%r338;"
    "or.b32 %r327,%r326,%r323;or.b32 %r328,%r327,%r324;or.b32 %r338,%r328,%r325;"
    "add.s32 %r365,%r365,-4;LBB2_9:\nsetp.eq.s32 %p16,%r365,0;@%p16 bra LBB2_12;"
    "ld.param.u64 %rd19,[%rd1+56];LBB2_11:\n.pragma \"nounroll\";ld.global.u16 %r329,[%rd96];"
    "add.s64 %rd96,%rd96,%rd19;or.b32 %r338,%r329,%r338;add.s32 %r365,%r365,-1;"
    "setp.ne.s32 %p17,%r365,0;@%p17 bra LBB2_11;LBB2_12:\nor.b32 %r330,%r338,%r343;"
    "or.b32 %r331,%r330,%r343;or.b32 %r332,%r331,%r343;and.b32 %r333,%r332,-16843010;"
    "setp.eq.s32 %p18,%r333,0;@%p18 bra LBB2_26;st.global.u16 [%rd2],%r338;bra.uni LBB2_26;"
    "LBB2_14:\nld.param.u64 %rd51,[%rd50+376];mul.lo.s64 %rd52,%rd51,%rd48;"
    "add.s64 %rd97,%rd52,%rd89;setp.lt.u32 %p5,%r365,8;setp.ne.s32 %p19,%r9,1;@%p5 bra LBB2_19;"
    "bra.uni LBB2_15;LBB2_19:\nsetp.lt.u32 %p8,%r365,4;@%p8 bra LBB2_23;"
    "ld.param.u64 %rd69,[%rd1+56];ld.global.u16 %r369,[%rd96];add.s64 %rd70,%rd69,%rd96;"
    "ld.global.u16 %r368,[%rd70];add.s64 %rd71,%rd70,%rd69;ld.global.u16 %r367,[%rd71];"
    "add.s64 %rd72,%rd71,%rd69;ld.global.u16 %r366,[%rd72];@%p19 bra LBB2_22;"
    "and.b32 %r276,%r369,32639;add.s32 %r277,%r276,32639;or.b32 %r278,%r277,%r369;"
    "shr.u32 %r279,%r278,7;and.b32 %r369,%r279,257;and.b32 %r280,%r368,32639;"
    "add.s32 %r281,%r280,32639;or.b32 %r282,%r281,%r368;shr.u32 %r283,%r282,7;"
    "and.b32 %r368,%r283,257;and.b32 %r284,%r367,32639;add.s32 %r285,%r284,32639;"
    "or.b32 %r286,%r285,%r367;shr.u32 %r287,%r286,7;and.b32 %r367,%r287,257;"
    "and.b32 %r288,%r366,32639;add.s32 %r289,%r288,32639;or.b32 %r290,%r289,%r366;"
    "shr.u32 %r291,%r290,7;and.b32 %r366,%r291,257;LBB2_22:\nadd.s64 %rd96,%rd72,%rd69;"
    "st.global.u16 [%rd97],%r369;ld.param.u64 %rd73,[%rd1+48];add.s64 %rd74,%rd73,%rd97;"
    "st.global.u16 [%rd74],%r368;add.s64 %rd75,%rd74,%rd73;st.global.u16 [%rd75],%r367;"
    "add.s64 %rd76,%rd75,%rd73;st.global.u16 [%rd76],%r366;add.s64 %rd97,%rd76,%rd73;"
    "add.s32 %r365,%r365,-4;LBB2_23:\nsetp.eq.s32 %p10,%r365,0;@%p10 bra LBB2_26;"
    "ld.param.u64 %rd34,[%rd1+56];ld.param.u64 %rd35,[%rd1+48];setp.eq.s32 %p11,%r9,1;LBB2_25:\n"
    ".pragma \"nounroll\";ld.global.u16 %r292,[%rd96];add.s64 %rd96,%rd34,%rd96;"
    "and.b32 %r293,%r292,32639;add.s32 %r294,%r293,32639;or.b32 %r295,%r294,%r292;"
    "shr.u32 %r296,%r295,7;and.b32 %r297,%r296,257;selp.b32 %r298,%r297,%r292,%p11;"
    "st.global.u16 [%rd97],%r298;add.s64 %rd97,%rd35,%rd97;add.s32 %r365,%r365,-1;"
    "setp.ne.s32 %p12,%r365,0;@%p12 bra LBB2_25;LBB2_26:\nret;LBB2_15:\n"
    "ld.param.u64 %rd22,[%rd1+56];ld.param.u64 %rd23,[%rd1+48];bra.uni LBB2_16;LBB2_18:\n"
    "add.s64 %rd96,%rd61,%rd22;st.global.u16 [%rd97],%r359;add.s64 %rd62,%rd23,%rd97;"
    "st.global.u16 [%rd62],%r358;add.s64 %rd63,%rd23,%rd62;st.global.u16 [%rd63],%r357;"
    "add.s64 %rd64,%rd23,%rd63;st.global.u16 [%rd64],%r360;add.s64 %rd65,%rd23,%rd64;"
    "st.global.u16 [%rd65],%r361;add.s64 %rd66,%rd23,%rd65;st.global.u16 [%rd66],%r362;",
    "add.s64 %rd67,%rd23,%rd66;st.global.u16 [%rd67],%r363;add.s64 %rd68,%rd23,%rd67;"
    "st.global.u16 [%rd68],%r364;add.s64 %rd97,%rd23,%rd68;add.s32 %r365,%r365,-8;"
    "setp.gt.u32 %p7,%r365,7;@%p7 bra LBB2_16;bra.uni LBB2_19;LBB2_16:\n.pragma \"nounroll\";"
    "ld.global.u16 %r359,[%rd96];add.s64 %rd55,%rd96,%rd22;ld.global.u16 %r358,[%rd55];"
    "add.s64 %rd56,%rd55,%rd22;ld.global.u16 %r357,[%rd56];add.s64 %rd57,%rd56,%rd22;"
    "ld.global.u16 %r360,[%rd57];add.s64 %rd58,%rd57,%rd22;ld.global.u16 %r361,[%rd58];"
    "add.s64 %rd59,%rd58,%rd22;ld.global.u16 %r362,[%rd59];add.s64 %rd60,%rd59,%rd22;"
    "ld.global.u16 %r363,[%rd60];add.s64 %rd61,%rd60,%rd22;ld.global.u16 %r364,[%rd61];"
    "@%p19 bra LBB2_18;and.b32 %r244,%r359,32639;add.s32 %r245,%r244,32639;"
    "or.b32 %r246,%r245,%r359;shr.u32 %r247,%r246,7;and.b32 %r359,%r247,257;"
    "and.b32 %r248,%r358,32639;add.s32 %r249,%r248,32639;or.b32 %r250,%r249,%r358;"
    "shr.u32 %r251,%r250,7;and.b32 %r358,%r251,257;and.b32 %r252,%r357,32639;"
    "add.s32 %r253,%r252,32639;or.b32 %r254,%r253,%r357;shr.u32 %r255,%r254,7;"
    "and.b32 %r357,%r255,257;and.b32 %r256,%r360,32639;add.s32 %r257,%r256,32639;"
    "or.b32 %r258,%r257,%r360;shr.u32 %r259,%r258,7;and.b32 %r360,%r259,257;"
    "and.b32 %r260,%r361,32639;add.s32 %r261,%r260,32639;or.b32 %r262,%r261,%r361;"
    "shr.u32 %r263,%r262,7;and.b32 %r361,%r263,257;and.b32 %r264,%r362,32639;"
    "add.s32 %r265,%r264,32639;or.b32 %r266,%r265,%r362;shr.u32 %r267,%r266,7;"
    "and.b32 %r362,%r267,257;and.b32 %r268,%r363,32639;add.s32 %r269,%r268,32639;"
    "or.b32 %r270,%r269,%r363;shr.u32 %r271,%r270,7;and.b32 %r363,%r271,257;"
    "and.b32 %r272,%r364,32639;add.s32 %r273,%r272,32639;or.b32 %r274,%r273,%r364;"
    "shr.u32 %r275,%r274,7;and.b32 %r364,%r275,257;bra.uni LBB2_18;}\n"
    ".visible .entry dlxi_strided_4_4(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<16>;.reg .b32 %r<196>;.reg .b64 %rd<69>;mov.u32 %r96,%ctaid.x;"
    "shl.b32 %r97,%r96,8;mov.u32 %r98,%tid.x;or.b32 %r1,%r97,%r98;ld.param.u32 %r99,[given+24];"
    "setp.ge.u32 %p1,%r1,%r99;@%p1 bra LBB3_21;mov.b64 %rd34,given;mov.u64 %rd1,%rd34;"
    "ld.param.u32 %r101,[%rd1+36];mul.hi.u32 %r102,%r1,%r101;add.s32 %r103,%r102,%r1;"
    "ld.param.u32 %r104,[%rd1+40];shr.u32 %r105,%r103,%r104;ld.param.u32 %r106,[%rd1+32];"
    "ld.param.u32 %r107,[%rd1+28];mul.lo.s32 %r108,%r105,%r107;and.b32 %r109,%r108,31;"
    "mad.lo.s32 %r110,%r105,%r106,%r109;sub.s32 %r111,%r1,%r110;shr.s32 %r112,%r111,31;"
    "and.b32 %r113,%r112,%r106;add.s32 %r114,%r113,%r111;not.b32 %r115,%r114;"
    "add.s32 %r116,%r107,%r115;mul.hi.u32 %r117,%r116,%r101;add.s32 %r118,%r117,%r116;"
    "shr.u32 %r2,%r118,%r104;ld.param.u64 %rd2,[%rd1];ld.param.u64 %rd58,[%rd1+8];"
    "add.s32 %r171,%r114,%r108;ld.param.u32 %rd4,[%rd1+76];setp.eq.s64 %p2,%rd4,0;"
    "mov.u32 %r172,0;mov.u64 %rd59,%rd2;@%p2 bra LBB3_3;LBB3_2:\n.pragma \"nounroll\";"
    "cvt.u32.u64 %r119,%rd4;mul.wide.u32 %rd35,%r172,32;add.s64 %rd36,%rd1,%rd35;"
    "ld.param.u64 %rd37,[%rd36+376];ld.param.u64 %rd38,[%rd36+384];"
    "ld.param.v2.u32 {%r120,%r121},[%rd36+392];ld.param.u32 %r122,[%rd36+400];"
    "mul.hi.u32 %r123,%r171,%r121;add.s32 %r124,%r123,%r171;shr.u32 %r6,%r124,%r122;"
    "mul.lo.s32 %r125,%r6,%r120;sub.s32 %r126,%r171,%r125;cvt.u64.u32 %rd39,%r126;"
    "mul.lo.s64 %rd40,%rd37,%rd39;add.s64 %rd59,%rd40,%rd59;mul.lo.s64 %rd41,%rd38,%rd39;"
    "add.s64 %rd58,%rd41,%rd58;add.s32 %r172,%r172,1;setp.ne.s32 %p3,%r172,%r119;"
    "mov.u32 %r171,%r6;@%p3 bra LBB3_2;LBB3_3:\ncvt.u64.u32 %rd42,%r171;shl.b64 %rd43,%rd4,5;"
    "add.s64 %rd44,%rd1,%rd43;ld.param.u64 %rd47,[%rd44+384];mul.lo.s64 %rd48,%rd47,%rd42;"
    "add.s64 %rd64,%rd48,%rd58;ld.param.u32 %r188,[%rd1+16];setp.ne.s32 %p4,%r188,2;"
    "add.s32 %r189,%r2,1;@%p4 bra LBB3_12;setp.lt.u32 %p11,%r189,4;mov.u32 %r184,0;"
    "mov.u32 %r185,%r184;@%p11 bra LBB3_7;ld.param.u64 %rd13,[%rd1+56];mov.u32 %r185,0;"
    "mov.u32 %r184,%r185;LBB3_6:\n.pragma \"nounroll\";ld.global.u32 %r159,[%rd64];"
    "add.s64 %rd55,%rd64,%rd13;ld.global.u32 %r160,[%rd55];add.s64 %rd56,%rd55,%rd13;"
    "ld.global.u32 %r161,[%rd56];add.s64 %rd57,%rd56,%rd13;ld.global.u32 %r162,[%rd57];"
    "or.b32 %r163,%r159,%r184;or.b32 %r164,%r160,%r163;or.b32 %r165,%r161,%r164;",
    "or.b32 %r184,%r162,%r165;add.s64 %rd64,%rd57,%rd13;add.s32 %r189,%r189,-4;"
    "setp.gt.u32 %p12,%r189,3;@%p12 bra LBB3_6;LBB3_7:\nsetp.eq.s32 %p13,%r189,0;"
    "@%p13 bra LBB3_10;ld.param.u64 %rd17,[%rd1+56];LBB3_9:\n.pragma \"nounroll\";"
    "ld.global.u32 %r166,[%rd64];add.s64 %rd64,%rd64,%rd17;or.b32 %r184,%r166,%r184;"
    "add.s32 %r189,%r189,-1;setp.ne.s32 %p14,%r189,0;@%p14 bra LBB3_9;LBB3_10:\n"
    "or.b32 %r167,%r184,%r185;or.b32 %r168,%r167,%r185;or.b32 %r169,%r168,%r185;"
    "and.b32 %r170,%r169,-16843010;setp.eq.s32 %p15,%r170,0;@%p15 bra LBB3_21;"
    "st.global.u32 [%rd2],%r184;bra.uni LBB3_21;LBB3_12:\nld.param.u64 %rd45,[%rd44+376];"
    "mul.lo.s64 %rd46,%rd45,%rd42;add.s64 %rd63,%rd46,%rd59;setp.lt.u32 %p5,%r189,4;"
    "@%p5 bra LBB3_18;bra.uni LBB3_13;LBB3_18:\nsetp.eq.s32 %p8,%r189,0;@%p8 bra LBB3_21;"
    "ld.param.u64 %rd28,[%rd1+56];ld.param.u64 %rd29,[%rd1+48];LBB3_20:\n.pragma \"nounroll\";"
    "ld.global.u32 %r143,[%rd64];add.s64 %rd64,%rd28,%rd64;ld.param.u32 %r144,[%rd1+16];"
    "setp.eq.s32 %p9,%r144,1;and.b32 %r145,%r143,2139062143;add.s32 %r146,%r145,2139062143;"
    "or.b32 %r147,%r146,%r143;shr.u32 %r148,%r147,7;and.b32 %r149,%r148,16843009;"
    "selp.b32 %r150,%r149,%r143,%p9;st.global.u32 [%rd63],%r150;add.s64 %rd63,%rd29,%rd63;"
    "add.s32 %r189,%r189,-1;setp.ne.s32 %p10,%r189,0;@%p10 bra LBB3_20;LBB3_21:\nret;LBB3_13:\n"
    "ld.param.u64 %rd20,[%rd1+56];ld.param.u64 %rd21,[%rd1+48];LBB3_14:\n"
    "ld.global.u32 %r190,[%rd64];add.s64 %rd49,%rd64,%rd20;ld.global.u32 %r191,[%rd49];"
    "add.s64 %rd50,%rd49,%rd20;ld.global.u32 %r192,[%rd50];add.s64 %rd51,%rd50,%rd20;"
    "ld.global.u32 %r193,[%rd51];setp.ne.s32 %p6,%r188,1;@%p6 bra LBB3_16;"
    "and.b32 %r127,%r190,2139062143;add.s32 %r128,%r127,2139062143;or.b32 %r129,%r128,%r190;"
    "shr.u32 %r130,%r129,7;and.b32 %r190,%r130,16843009;and.b32 %r131,%r191,2139062143;"
    "add.s32 %r132,%r131,2139062143;or.b32 %r133,%r132,%r191;shr.u32 %r134,%r133,7;"
    "and.b32 %r191,%r134,16843009;and.b32 %r135,%r192,2139062143;add.s32 %r136,%r135,2139062143;"
    "or.b32 %r137,%r136,%r192;shr.u32 %r138,%r137,7;and.b32 %r192,%r138,16843009;"
    "and.b32 %r139,%r193,2139062143;add.s32 %r140,%r139,2139062143;or.b32 %r141,%r140,%r193;"
    "shr.u32 %r142,%r141,7;and.b32 %r193,%r142,16843009;LBB3_16:\nadd.s64 %rd64,%rd51,%rd20;"
    "st.global.u32 [%rd63],%r190;add.s64 %rd52,%rd21,%rd63;st.global.u32 [%rd52],%r191;"
    "add.s64 %rd53,%rd21,%rd52;st.global.u32 [%rd53],%r192;add.s64 %rd54,%rd21,%rd53;"
    "st.global.u32 [%rd54],%r193;add.s64 %rd63,%rd21,%rd54;add.s32 %r189,%r189,-4;"
    "setp.lt.u32 %p7,%r189,4;@%p7 bra LBB3_18;ld.param.u32 %r188,[%rd1+16];bra.uni LBB3_14;}\n"
    ".visible .entry dlxi_strided_8_8(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<14>;.reg .b32 %r<215>;.reg .b64 %rd<66>;mov.u32 %r89,%ctaid.x;"
    "shl.b32 %r90,%r89,8;mov.u32 %r91,%tid.x;or.b32 %r1,%r90,%r91;ld.param.u32 %r92,[given+24];"
    "setp.ge.u32 %p1,%r1,%r92;@%p1 bra LBB4_17;mov.b64 %rd26,given;mov.u64 %rd1,%rd26;"
    "ld.param.u32 %r94,[%rd1+36];mul.hi.u32 %r95,%r1,%r94;add.s32 %r96,%r95,%r1;"
    "ld.param.u32 %r97,[%rd1+40];shr.u32 %r98,%r96,%r97;ld.param.u32 %r99,[%rd1+32];"
    "ld.param.u32 %r100,[%rd1+28];mul.lo.s32 %r101,%r98,%r100;and.b32 %r102,%r101,31;"
    "mad.lo.s32 %r103,%r98,%r99,%r102;sub.s32 %r104,%r1,%r103;shr.s32 %r105,%r104,31;"
    "and.b32 %r106,%r105,%r99;add.s32 %r107,%r106,%r104;not.b32 %r108,%r107;"
    "add.s32 %r109,%r100,%r108;mul.hi.u32 %r110,%r109,%r94;add.s32 %r111,%r110,%r109;"
    "shr.u32 %r2,%r111,%r97;ld.param.u64 %rd2,[%rd1];ld.param.u64 %rd58,[%rd1+8];"
    "add.s32 %r189,%r107,%r101;ld.param.u32 %rd4,[%rd1+76];setp.eq.s64 %p2,%rd4,0;"
    "mov.u32 %r190,0;mov.u64 %rd59,%rd2;@%p2 bra LBB4_3;LBB4_2:\n.pragma \"nounroll\";"
    "cvt.u32.u64 %r112,%rd4;mul.wide.u32 %rd27,%r190,32;add.s64 %rd28,%rd1,%rd27;"
    "ld.param.u64 %rd29,[%rd28+376];ld.param.u64 %rd30,[%rd28+384];"
    "ld.param.v2.u32 {%r113,%r114},[%rd28+392];ld.param.u32 %r115,[%rd28+400];"
    "mul.hi.u32 %r116,%r189,%r114;add.s32 %r117,%r116,%r189;shr.u32 %r6,%r117,%r115;"
    "mul.lo.s32 %r118,%r6,%r113;sub.s32 %r119,%r189,%r118;cvt.u64.u32 %rd31,%r119;"
    "mul.lo.s64 %rd32,%rd29,%rd31;add.s64 %rd59,%rd32,%rd59;mul.lo.s64 %rd33,%rd30,%rd31;",
    "add.s64 %rd58,%rd33,%rd58;add.s32 %r190,%r190,1;setp.ne.s32 %p3,%r190,%r112;"
    "mov.u32 %r189,%r6;@%p3 bra LBB4_2;LBB4_3:\ncvt.u64.u32 %rd34,%r189;shl.b64 %rd35,%rd4,5;"
    "add.s64 %rd36,%rd1,%rd35;ld.param.u64 %rd39,[%rd36+384];mul.lo.s64 %rd40,%rd39,%rd34;"
    "add.s64 %rd60,%rd40,%rd58;ld.param.u32 %r9,[%rd1+16];setp.ne.s32 %p4,%r9,2;"
    "add.s32 %r195,%r2,1;@%p4 bra LBB4_11;setp.lt.u32 %p10,%r195,4;mov.u32 %r201,0;"
    "mov.u32 %r202,%r201;mov.u32 %r204,%r201;@%p10 bra LBB4_6;"
    "ld.global.v2.u32 {%r171,%r172},[%rd60];ld.param.u64 %rd54,[%rd1+56];"
    "add.s64 %rd55,%rd54,%rd60;ld.global.v2.u32 {%r173,%r174},[%rd55];add.s64 %rd56,%rd55,%rd54;"
    "ld.global.v2.u32 {%r175,%r176},[%rd56];add.s64 %rd57,%rd56,%rd54;"
    "ld.global.v2.u32 {%r177,%r178},[%rd57];add.s64 %rd60,%rd57,%rd54;or.b32 %r179,%r174,%r172;"
    "or.b32 %r180,%r173,%r171;or.b32 %r181,%r180,%r175;or.b32 %r182,%r179,%r176;"
    "or.b32 %r202,%r182,%r178;or.b32 %r201,%r181,%r177;mov.u32 %r204,0;add.s32 %r195,%r2,-3;"
    "LBB4_6:\nsetp.eq.s32 %p11,%r195,0;@%p11 bra LBB4_9;ld.param.u64 %rd15,[%rd1+56];LBB4_8:\n"
    ".pragma \"nounroll\";ld.global.v2.u32 {%r183,%r184},[%rd60];add.s64 %rd60,%rd60,%rd15;"
    "or.b32 %r202,%r184,%r202;or.b32 %r201,%r183,%r201;add.s32 %r195,%r195,-1;"
    "setp.ne.s32 %p12,%r195,0;@%p12 bra LBB4_8;LBB4_9:\nor.b32 %r185,%r201,%r202;"
    "or.b32 %r186,%r185,%r204;or.b32 %r187,%r186,%r204;and.b32 %r188,%r187,-16843010;"
    "setp.eq.s32 %p13,%r188,0;@%p13 bra LBB4_17;st.global.v2.u32 [%rd2],{%r201,%r202};"
    "bra.uni LBB4_17;LBB4_11:\nld.param.u64 %rd37,[%rd36+376];mul.lo.s64 %rd38,%rd37,%rd34;"
    "add.s64 %rd64,%rd38,%rd59;setp.lt.u32 %p5,%r195,4;@%p5 bra LBB4_15;"
    "ld.param.u64 %rd41,[%rd1+56];ld.global.v2.u32 {%r211,%r212},[%rd60];"
    "add.s64 %rd42,%rd41,%rd60;ld.global.v2.u32 {%r209,%r210},[%rd42];add.s64 %rd43,%rd42,%rd41;"
    "ld.global.v2.u32 {%r207,%r208},[%rd43];add.s64 %rd44,%rd43,%rd41;"
    "ld.global.v2.u32 {%r205,%r206},[%rd44];setp.ne.s32 %p6,%r9,1;@%p6 bra LBB4_14;"
    "and.b32 %r120,%r211,2139062143;and.b32 %r121,%r212,2139062143;"
    "add.s32 %r122,%r121,2139062143;add.s32 %r123,%r120,2139062143;or.b32 %r124,%r123,%r211;"
    "or.b32 %r125,%r122,%r212;shr.u32 %r126,%r125,7;shr.u32 %r127,%r124,7;"
    "and.b32 %r211,%r127,16843009;and.b32 %r212,%r126,16843009;and.b32 %r128,%r209,2139062143;"
    "and.b32 %r129,%r210,2139062143;add.s32 %r130,%r129,2139062143;"
    "add.s32 %r131,%r128,2139062143;or.b32 %r132,%r131,%r209;or.b32 %r133,%r130,%r210;"
    "shr.u32 %r134,%r133,7;shr.u32 %r135,%r132,7;and.b32 %r209,%r135,16843009;"
    "and.b32 %r210,%r134,16843009;and.b32 %r136,%r207,2139062143;and.b32 %r137,%r208,2139062143;"
    "add.s32 %r138,%r137,2139062143;add.s32 %r139,%r136,2139062143;or.b32 %r140,%r139,%r207;"
    "or.b32 %r141,%r138,%r208;shr.u32 %r142,%r141,7;shr.u32 %r143,%r140,7;"
    "and.b32 %r207,%r143,16843009;and.b32 %r208,%r142,16843009;and.b32 %r144,%r205,2139062143;"
    "and.b32 %r145,%r206,2139062143;add.s32 %r146,%r145,2139062143;"
    "add.s32 %r147,%r144,2139062143;or.b32 %r148,%r147,%r205;or.b32 %r149,%r146,%r206;"
    "shr.u32 %r150,%r149,7;shr.u32 %r151,%r148,7;and.b32 %r205,%r151,16843009;"
    "and.b32 %r206,%r150,16843009;LBB4_14:\nadd.s64 %rd60,%rd44,%rd41;"
    "st.global.v2.u32 [%rd64],{%r211,%r212};ld.param.u64 %rd45,[%rd1+48];"
    "add.s64 %rd46,%rd45,%rd64;st.global.v2.u32 [%rd46],{%r209,%r210};"
    "ld.param.u64 %rd47,[%rd1+48];add.s64 %rd48,%rd47,%rd46;"
    "st.global.v2.u32 [%rd48],{%r207,%r208};ld.param.u64 %rd49,[%rd1+48];"
    "add.s64 %rd50,%rd49,%rd48;st.global.v2.u32 [%rd50],{%r205,%r206};"
    "ld.param.u64 %rd51,[%rd1+48];add.s64 %rd64,%rd51,%rd50;add.s32 %r195,%r2,-3;LBB4_15:\n"
    "setp.eq.s32 %p7,%r195,0;@%p7 bra LBB4_17;LBB4_16:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd52,[%rd1+56];ld.global.v2.u32 {%r152,%r153},[%rd60];"
    "add.s64 %rd60,%rd52,%rd60;ld.param.u32 %r154,[%rd1+16];setp.eq.s32 %p8,%r154,1;"
    "and.b32 %r155,%r152,2139062143;and.b32 %r156,%r153,2139062143;"
    "add.s32 %r157,%r156,2139062143;add.s32 %r158,%r155,2139062143;or.b32 %r159,%r158,%r152;"
    "or.b32 %r160,%r157,%r153;shr.u32 %r161,%r160,7;shr.u32 %r162,%r159,7;"
    "and.b32 %r163,%r162,16843009;and.b32 %r164,%r161,16843009;selp.b32 %r165,%r164,%r153,%p8;",
    "selp.b32 %r166,%r163,%r152,%p8;st.global.v2.u32 [%rd64],{%r166,%r165};"
    "ld.param.u64 %rd53,[%rd1+48];add.s64 %rd64,%rd53,%rd64;add.s32 %r195,%r195,-1;"
    "setp.ne.s32 %p9,%r195,0;@%p9 bra LBB4_16;LBB4_17:\nret;}\n"
    ".visible .entry dlxi_strided_16_16(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n"
    "{\n.reg .pred %p<25>;.reg .b32 %r<432>;.reg .b64 %rd<66>;mov.u32 %r195,%ctaid.x;"
    "shl.b32 %r196,%r195,8;mov.u32 %r197,%tid.x;or.b32 %r1,%r196,%r197;"
    "ld.param.u32 %r198,[given+24];setp.ge.u32 %p1,%r1,%r198;@%p1 bra LBB5_36;"
    "mov.b64 %rd26,given;mov.u64 %rd1,%rd26;ld.param.u32 %r200,[%rd1+36];"
    "mul.hi.u32 %r201,%r1,%r200;add.s32 %r202,%r201,%r1;ld.param.u32 %r203,[%rd1+40];"
    "shr.u32 %r204,%r202,%r203;ld.param.u32 %r205,[%rd1+32];ld.param.u32 %r206,[%rd1+28];"
    "mul.lo.s32 %r207,%r204,%r206;and.b32 %r208,%r207,31;mad.lo.s32 %r209,%r204,%r205,%r208;"
    "sub.s32 %r210,%r1,%r209;shr.s32 %r211,%r210,31;and.b32 %r212,%r211,%r205;"
    "add.s32 %r213,%r212,%r210;not.b32 %r214,%r213;add.s32 %r215,%r206,%r214;"
    "mul.hi.u32 %r216,%r215,%r200;add.s32 %r217,%r216,%r215;shr.u32 %r2,%r217,%r203;"
    "ld.param.u64 %rd2,[%rd1];ld.param.u64 %rd58,[%rd1+8];add.s32 %r358,%r213,%r207;"
    "ld.param.u32 %rd4,[%rd1+76];setp.eq.s64 %p2,%rd4,0;mov.u32 %r359,0;mov.u64 %rd59,%rd2;"
    "@%p2 bra LBB5_3;LBB5_2:\n.pragma \"nounroll\";cvt.u32.u64 %r218,%rd4;"
    "mul.wide.u32 %rd27,%r359,32;add.s64 %rd28,%rd1,%rd27;ld.param.u64 %rd29,[%rd28+376];"
    "ld.param.u64 %rd30,[%rd28+384];ld.param.v2.u32 {%r219,%r220},[%rd28+392];"
    "ld.param.u32 %r221,[%rd28+400];mul.hi.u32 %r222,%r358,%r220;add.s32 %r223,%r222,%r358;"
    "shr.u32 %r6,%r223,%r221;mul.lo.s32 %r224,%r6,%r219;sub.s32 %r225,%r358,%r224;"
    "cvt.u64.u32 %rd31,%r225;mul.lo.s64 %rd32,%rd29,%rd31;add.s64 %rd59,%rd32,%rd59;"
    "mul.lo.s64 %rd33,%rd30,%rd31;add.s64 %rd58,%rd33,%rd58;add.s32 %r359,%r359,1;"
    "setp.ne.s32 %p3,%r359,%r218;mov.u32 %r358,%r6;@%p3 bra LBB5_2;LBB5_3:\n"
    "cvt.u64.u32 %rd34,%r358;shl.b64 %rd35,%rd4,5;add.s64 %rd36,%rd1,%rd35;"
    "ld.param.u64 %rd39,[%rd36+384];mul.lo.s64 %rd40,%rd39,%rd34;add.s64 %rd60,%rd40,%rd58;"
    "ld.param.u32 %r9,[%rd1+16];setp.ne.s32 %p4,%r9,2;add.s32 %r364,%r2,1;@%p4 bra LBB5_11;"
    "setp.lt.u32 %p21,%r364,4;mov.u32 %r370,0;mov.u32 %r371,%r370;mov.u32 %r372,%r370;"
    "mov.u32 %r373,%r370;@%p21 bra LBB5_6;ld.global.v4.u32 {%r326,%r327,%r328,%r329},[%rd60];"
    "ld.param.u64 %rd54,[%rd1+56];add.s64 %rd55,%rd54,%rd60;"
    "ld.global.v4.u32 {%r330,%r331,%r332,%r333},[%rd55];add.s64 %rd56,%rd55,%rd54;"
    "ld.global.v4.u32 {%r334,%r335,%r336,%r337},[%rd56];add.s64 %rd57,%rd56,%rd54;"
    "ld.global.v4.u32 {%r338,%r339,%r340,%r341},[%rd57];add.s64 %rd60,%rd57,%rd54;"
    "or.b32 %r342,%r333,%r329;or.b32 %r343,%r332,%r328;or.b32 %r344,%r331,%r327;"
    "or.b32 %r345,%r330,%r326;or.b32 %r346,%r345,%r334;or.b32 %r347,%r344,%r335;"
    "or.b32 %r348,%r343,%r336;or.b32 %r349,%r342,%r337;or.b32 %r373,%r349,%r341;"
    "or.b32 %r372,%r348,%r340;or.b32 %r371,%r347,%r339;or.b32 %r370,%r346,%r338;"
    "add.s32 %r364,%r2,-3;LBB5_6:\nsetp.eq.s32 %p22,%r364,0;@%p22 bra LBB5_9;"
    "ld.param.u64 %rd15,[%rd1+56];LBB5_8:\n.pragma \"nounroll\";"
    "ld.global.v4.u32 {%r350,%r351,%r352,%r353},[%rd60];add.s64 %rd60,%rd60,%rd15;"
    "or.b32 %r371,%r351,%r371;or.b32 %r370,%r350,%r370;or.b32 %r372,%r352,%r372;"
    "or.b32 %r373,%r353,%r373;add.s32 %r364,%r364,-1;setp.ne.s32 %p23,%r364,0;@%p23 bra LBB5_8;"
    "LBB5_9:\nor.b32 %r354,%r370,%r371;or.b32 %r355,%r354,%r372;or.b32 %r356,%r355,%r373;"
    "and.b32 %r357,%r356,-16843010;setp.eq.s32 %p24,%r357,0;@%p24 bra LBB5_36;"
    "st.global.v4.u32 [%rd2],{%r370,%r371,%r372,%r373};bra.uni LBB5_36;LBB5_11:\n"
    "ld.param.u64 %rd37,[%rd36+376];mul.lo.s64 %rd38,%rd37,%rd34;add.s64 %rd64,%rd38,%rd59;"
    "setp.lt.u32 %p5,%r364,4;@%p5 bra LBB5_29;ld.param.u64 %rd41,[%rd1+56];"
    "ld.global.v4.u32 {%r418,%r419,%r420,%r421},[%rd60];add.s64 %rd42,%rd41,%rd60;"
    "ld.global.v4.u32 {%r414,%r415,%r416,%r417},[%rd42];add.s64 %rd43,%rd42,%rd41;"
    "ld.global.v4.u32 {%r410,%r411,%r412,%r413},[%rd43];add.s64 %rd44,%rd43,%rd41;"
    "ld.global.v4.u32 {%r406,%r407,%r408,%r409},[%rd44];ld.param.u32 %r51,[%rd1+72];"
    "setp.eq.s32 %p6,%r51,0;@%p6 bra LBB5_26;setp.ne.s32 %p9,%r51,8;@%p9 bra LBB5_15;",
    "mov.u32 %r376,%r418;mov.u32 %r377,%r419;bra.uni LBB5_16;LBB5_15:\nmov.u32 %r58,%r420;"
    "mov.u32 %r420,%r421;mov.u32 %r421,%r58;mov.u32 %r376,%r419;mov.u32 %r377,%r418;LBB5_16:\n"
    "setp.eq.s32 %p8,%r51,2;setp.eq.s32 %p10,%r51,8;@%p10 bra LBB5_18;bra.uni LBB5_17;LBB5_18:\n"
    "mov.u32 %r74,%r417;mov.u32 %r417,%r416;mov.u32 %r416,%r74;mov.u32 %r380,%r414;"
    "mov.u32 %r381,%r415;bra.uni LBB5_19;LBB5_17:\nmov.u32 %r380,%r415;mov.u32 %r381,%r414;"
    "LBB5_19:\nsetp.eq.s32 %p7,%r51,1;selp.b32 %r226,4146,12816,%p8;@%p10 bra LBB5_21;"
    "bra.uni LBB5_20;LBB5_21:\nmov.u32 %r90,%r413;mov.u32 %r413,%r412;mov.u32 %r412,%r90;"
    "mov.u32 %r384,%r410;mov.u32 %r385,%r411;bra.uni LBB5_22;LBB5_20:\nmov.u32 %r384,%r411;"
    "mov.u32 %r385,%r410;LBB5_22:\nselp.b32 %r52,291,%r226,%p7;mov.u32 %r227,0;@%p10 bra LBB5_24;"
    "bra.uni LBB5_23;LBB5_24:\nmov.u32 %r106,%r409;mov.u32 %r409,%r408;mov.u32 %r408,%r106;"
    "mov.u32 %r388,%r406;mov.u32 %r389,%r407;bra.uni LBB5_25;LBB5_23:\nmov.u32 %r388,%r407;"
    "mov.u32 %r389,%r406;LBB5_25:\nprmt.b32 %r418,%r420,%r227,%r52;"
    "prmt.b32 %r419,%r421,%r227,%r52;prmt.b32 %r420,%r376,%r227,%r52;"
    "prmt.b32 %r421,%r377,%r227,%r52;prmt.b32 %r414,%r417,%r227,%r52;"
    "prmt.b32 %r415,%r416,%r227,%r52;prmt.b32 %r416,%r380,%r227,%r52;"
    "prmt.b32 %r417,%r381,%r227,%r52;prmt.b32 %r410,%r413,%r227,%r52;"
    "prmt.b32 %r411,%r412,%r227,%r52;prmt.b32 %r412,%r384,%r227,%r52;"
    "prmt.b32 %r413,%r385,%r227,%r52;prmt.b32 %r406,%r409,%r227,%r52;"
    "prmt.b32 %r407,%r408,%r227,%r52;prmt.b32 %r408,%r388,%r227,%r52;"
    "prmt.b32 %r409,%r389,%r227,%r52;LBB5_26:\nsetp.ne.s32 %p13,%r9,1;@%p13 bra LBB5_28;"
    "and.b32 %r231,%r418,2139062143;and.b32 %r232,%r419,2139062143;"
    "and.b32 %r233,%r420,2139062143;and.b32 %r234,%r421,2139062143;"
    "add.s32 %r235,%r234,2139062143;add.s32 %r236,%r233,2139062143;"
    "add.s32 %r237,%r232,2139062143;add.s32 %r238,%r231,2139062143;or.b32 %r239,%r238,%r418;"
    "or.b32 %r240,%r237,%r419;or.b32 %r241,%r236,%r420;or.b32 %r242,%r235,%r421;"
    "shr.u32 %r243,%r242,7;shr.u32 %r244,%r241,7;shr.u32 %r245,%r240,7;shr.u32 %r246,%r239,7;"
    "and.b32 %r418,%r246,16843009;and.b32 %r419,%r245,16843009;and.b32 %r420,%r244,16843009;"
    "and.b32 %r421,%r243,16843009;and.b32 %r247,%r414,2139062143;and.b32 %r248,%r415,2139062143;"
    "and.b32 %r249,%r416,2139062143;and.b32 %r250,%r417,2139062143;"
    "add.s32 %r251,%r250,2139062143;add.s32 %r252,%r249,2139062143;"
    "add.s32 %r253,%r248,2139062143;add.s32 %r254,%r247,2139062143;or.b32 %r255,%r254,%r414;"
    "or.b32 %r256,%r253,%r415;or.b32 %r257,%r252,%r416;or.b32 %r258,%r251,%r417;"
    "shr.u32 %r259,%r258,7;shr.u32 %r260,%r257,7;shr.u32 %r261,%r256,7;shr.u32 %r262,%r255,7;"
    "and.b32 %r414,%r262,16843009;and.b32 %r415,%r261,16843009;and.b32 %r416,%r260,16843009;"
    "and.b32 %r417,%r259,16843009;and.b32 %r263,%r410,2139062143;and.b32 %r264,%r411,2139062143;"
    "and.b32 %r265,%r412,2139062143;and.b32 %r266,%r413,2139062143;"
    "add.s32 %r267,%r266,2139062143;add.s32 %r268,%r265,2139062143;"
    "add.s32 %r269,%r264,2139062143;add.s32 %r270,%r263,2139062143;or.b32 %r271,%r270,%r410;"
    "or.b32 %r272,%r269,%r411;or.b32 %r273,%r268,%r412;or.b32 %r274,%r267,%r413;"
    "shr.u32 %r275,%r274,7;shr.u32 %r276,%r273,7;shr.u32 %r277,%r272,7;shr.u32 %r278,%r271,7;"
    "and.b32 %r410,%r278,16843009;and.b32 %r411,%r277,16843009;and.b32 %r412,%r276,16843009;"
    "and.b32 %r413,%r275,16843009;and.b32 %r279,%r406,2139062143;and.b32 %r280,%r407,2139062143;"
    "and.b32 %r281,%r408,2139062143;and.b32 %r282,%r409,2139062143;"
    "add.s32 %r283,%r282,2139062143;add.s32 %r284,%r281,2139062143;"
    "add.s32 %r285,%r280,2139062143;add.s32 %r286,%r279,2139062143;or.b32 %r287,%r286,%r406;"
    "or.b32 %r288,%r285,%r407;or.b32 %r289,%r284,%r408;or.b32 %r290,%r283,%r409;"
    "shr.u32 %r291,%r290,7;shr.u32 %r292,%r289,7;shr.u32 %r293,%r288,7;shr.u32 %r294,%r287,7;"
    "and.b32 %r406,%r294,16843009;and.b32 %r407,%r293,16843009;and.b32 %r408,%r292,16843009;"
    "and.b32 %r409,%r291,16843009;LBB5_28:\nadd.s64 %rd60,%rd44,%rd41;"
    "st.global.v4.u32 [%rd64],{%r418,%r419,%r420,%r421};ld.param.u64 %rd45,[%rd1+48];"
    "add.s64 %rd46,%rd45,%rd64;st.global.v4.u32 [%rd46],{%r414,%r415,%r416,%r417};"
    "ld.param.u64 %rd47,[%rd1+48];add.s64 %rd48,%rd47,%rd46;",
    "st.global.v4.u32 [%rd48],{%r410,%r411,%r412,%r413};ld.param.u64 %rd49,[%rd1+48];"
    "add.s64 %rd50,%rd49,%rd48;st.global.v4.u32 [%rd50],{%r406,%r407,%r408,%r409};"
    "ld.param.u64 %rd51,[%rd1+48];add.s64 %rd64,%rd51,%rd50;add.s32 %r364,%r2,-3;LBB5_29:\n"
    "setp.eq.s32 %p14,%r364,0;@%p14 bra LBB5_36;bra.uni LBB5_30;LBB5_36:\nret;LBB5_33:\n"
    "mov.u32 %r179,%r430;mov.u32 %r430,%r431;mov.u32 %r431,%r179;mov.u32 %r426,%r429;"
    "mov.u32 %r427,%r428;LBB5_34:\nmov.u32 %r296,0;prmt.b32 %r428,%r430,%r296,%r173;"
    "prmt.b32 %r429,%r431,%r296,%r173;prmt.b32 %r430,%r426,%r296,%r173;"
    "prmt.b32 %r431,%r427,%r296,%r173;LBB5_35:\nld.param.u64 %rd52,[%rd1+56];"
    "add.s64 %rd60,%rd52,%rd60;ld.param.u32 %r297,[%rd1+16];setp.eq.s32 %p19,%r297,1;"
    "and.b32 %r298,%r431,2139062143;and.b32 %r299,%r430,2139062143;"
    "and.b32 %r300,%r429,2139062143;and.b32 %r301,%r428,2139062143;"
    "add.s32 %r302,%r301,2139062143;add.s32 %r303,%r300,2139062143;"
    "add.s32 %r304,%r299,2139062143;add.s32 %r305,%r298,2139062143;or.b32 %r306,%r305,%r431;"
    "or.b32 %r307,%r304,%r430;or.b32 %r308,%r303,%r429;or.b32 %r309,%r302,%r428;"
    "shr.u32 %r310,%r309,7;shr.u32 %r311,%r308,7;shr.u32 %r312,%r307,7;shr.u32 %r313,%r306,7;"
    "and.b32 %r314,%r313,16843009;and.b32 %r315,%r312,16843009;and.b32 %r316,%r311,16843009;"
    "and.b32 %r317,%r310,16843009;selp.b32 %r318,%r317,%r428,%p19;"
    "selp.b32 %r319,%r316,%r429,%p19;selp.b32 %r320,%r315,%r430,%p19;"
    "selp.b32 %r321,%r314,%r431,%p19;st.global.v4.u32 [%rd64],{%r318,%r319,%r320,%r321};"
    "ld.param.u64 %rd53,[%rd1+48];add.s64 %rd64,%rd53,%rd64;add.s32 %r364,%r364,-1;"
    "setp.ne.s32 %p20,%r364,0;@%p20 bra LBB5_30;bra.uni LBB5_36;LBB5_30:\n.pragma \"nounroll\";"
    "ld.global.v4.u32 {%r428,%r429,%r430,%r431},[%rd60];ld.param.u32 %r172,[%rd1+72];"
    "setp.eq.s32 %p15,%r172,0;@%p15 bra LBB5_35;setp.eq.s32 %p16,%r172,1;"
    "setp.eq.s32 %p17,%r172,2;selp.b32 %r295,4146,12816,%p17;selp.b32 %r173,291,%r295,%p16;"
    "setp.ne.s32 %p18,%r172,8;@%p18 bra LBB5_33;mov.u32 %r426,%r428;mov.u32 %r427,%r429;"
    "bra.uni LBB5_34;}\n"
    ".visible .entry dlxi_strided_1_4(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<10>;.reg .b32 %r<168>;.reg .b64 %rd<73>;mov.u32 %r67,%ctaid.x;"
    "shl.b32 %r68,%r67,8;mov.u32 %r69,%tid.x;or.b32 %r1,%r68,%r69;ld.param.u32 %r70,[given+24];"
    "setp.ge.u32 %p1,%r1,%r70;@%p1 bra LBB6_11;mov.b64 %rd29,given;mov.u64 %rd1,%rd29;"
    "ld.param.u32 %r72,[%rd1+36];mul.hi.u32 %r73,%r1,%r72;add.s32 %r74,%r73,%r1;"
    "ld.param.u32 %r75,[%rd1+40];shr.u32 %r76,%r74,%r75;ld.param.u32 %r77,[%rd1+32];"
    "ld.param.u32 %r78,[%rd1+28];mul.lo.s32 %r79,%r76,%r78;and.b32 %r80,%r79,31;"
    "mad.lo.s32 %r81,%r76,%r77,%r80;sub.s32 %r82,%r1,%r81;shr.s32 %r83,%r82,31;"
    "and.b32 %r84,%r83,%r77;add.s32 %r85,%r84,%r82;not.b32 %r86,%r85;add.s32 %r87,%r78,%r86;"
    "mul.hi.u32 %r88,%r87,%r72;add.s32 %r89,%r88,%r87;shr.u32 %r2,%r89,%r75;"
    "ld.param.u64 %rd66,[%rd1];ld.param.u64 %rd65,[%rd1+8];add.s32 %r159,%r85,%r79;"
    "ld.param.u32 %rd4,[%rd1+76];setp.eq.s64 %p2,%rd4,0;mov.u32 %r160,0;@%p2 bra LBB6_3;LBB6_2:\n"
    ".pragma \"nounroll\";cvt.u32.u64 %r90,%rd4;mul.wide.u32 %rd30,%r160,32;"
    "add.s64 %rd31,%rd1,%rd30;ld.param.u64 %rd32,[%rd31+376];ld.param.u64 %rd33,[%rd31+384];"
    "ld.param.v2.u32 {%r91,%r92},[%rd31+392];ld.param.u32 %r93,[%rd31+400];"
    "mul.hi.u32 %r94,%r159,%r92;add.s32 %r95,%r94,%r159;shr.u32 %r6,%r95,%r93;"
    "mul.lo.s32 %r96,%r6,%r91;sub.s32 %r97,%r159,%r96;cvt.u64.u32 %rd34,%r97;"
    "mul.lo.s64 %rd35,%rd32,%rd34;add.s64 %rd66,%rd35,%rd66;mul.lo.s64 %rd36,%rd33,%rd34;"
    "add.s64 %rd65,%rd36,%rd65;add.s32 %r160,%r160,1;setp.ne.s32 %p3,%r160,%r90;"
    "mov.u32 %r159,%r6;@%p3 bra LBB6_2;LBB6_3:\ncvt.u64.u32 %rd37,%r159;shl.b64 %rd38,%rd4,5;"
    "add.s64 %rd39,%rd1,%rd38;ld.param.u64 %rd40,[%rd39+376];mul.lo.s64 %rd41,%rd40,%rd37;"
    "add.s64 %rd70,%rd41,%rd66;ld.param.u64 %rd42,[%rd39+384];mul.lo.s64 %rd43,%rd42,%rd37;"
    "add.s64 %rd69,%rd43,%rd65;add.s32 %r166,%r2,1;setp.lt.u32 %p4,%r166,4;mov.u32 %r157,64;"
    "mov.u32 %r158,21520;@%p4 bra LBB6_8;bra.uni LBB6_4;LBB6_8:\nsetp.eq.s32 %p7,%r166,0;"
    "@%p7 bra LBB6_11;ld.param.u64 %rd22,[%rd1+56];ld.param.u64 %rd23,[%rd1+64];",
    "ld.param.u64 %rd24,[%rd1+48];LBB6_10:\n.pragma \"nounroll\";ld.global.u8 %r141,[%rd69];"
    "add.s64 %rd62,%rd23,%rd69;ld.global.u8 %r142,[%rd62];add.s64 %rd63,%rd62,%rd23;"
    "ld.global.u8 %r143,[%rd63];add.s64 %rd64,%rd63,%rd23;ld.global.u8 %r144,[%rd64];"
    "prmt.b32 %r146,%r141,%r142,%r157;prmt.b32 %r147,%r143,%r144,%r157;"
    "prmt.b32 %r149,%r146,%r147,%r158;add.s64 %rd69,%rd22,%rd69;ld.param.u32 %r150,[%rd1+16];"
    "setp.eq.s32 %p8,%r150,1;and.b32 %r151,%r149,2139062143;add.s32 %r152,%r151,2139062143;"
    "or.b32 %r153,%r152,%r149;shr.u32 %r154,%r153,7;and.b32 %r155,%r154,16843009;"
    "selp.b32 %r156,%r155,%r149,%p8;st.global.u32 [%rd70],%r156;add.s64 %rd70,%rd24,%rd70;"
    "add.s32 %r166,%r166,-1;setp.ne.s32 %p9,%r166,0;@%p9 bra LBB6_10;LBB6_11:\nret;LBB6_4:\n"
    "ld.param.u64 %rd13,[%rd1+56];ld.param.u64 %rd14,[%rd1+64];ld.param.u64 %rd15,[%rd1+48];"
    "bra.uni LBB6_5;LBB6_7:\nadd.s64 %rd69,%rd55,%rd13;st.global.u32 [%rd70],%r165;"
    "add.s64 %rd59,%rd15,%rd70;st.global.u32 [%rd59],%r164;add.s64 %rd60,%rd15,%rd59;"
    "st.global.u32 [%rd60],%r163;add.s64 %rd61,%rd15,%rd60;st.global.u32 [%rd61],%r162;"
    "add.s64 %rd70,%rd15,%rd61;add.s32 %r166,%r166,-4;setp.gt.u32 %p6,%r166,3;@%p6 bra LBB6_5;"
    "bra.uni LBB6_8;LBB6_5:\n.pragma \"nounroll\";ld.global.u8 %r98,[%rd69];"
    "add.s64 %rd44,%rd14,%rd69;ld.global.u8 %r99,[%rd44];add.s64 %rd45,%rd44,%rd14;"
    "ld.global.u8 %r100,[%rd45];add.s64 %rd46,%rd45,%rd14;ld.global.u8 %r101,[%rd46];"
    "prmt.b32 %r103,%r98,%r99,%r157;prmt.b32 %r104,%r100,%r101,%r157;"
    "prmt.b32 %r165,%r103,%r104,%r158;add.s64 %rd47,%rd69,%rd13;ld.global.u8 %r106,[%rd47];"
    "add.s64 %rd48,%rd14,%rd47;ld.global.u8 %r107,[%rd48];add.s64 %rd49,%rd48,%rd14;"
    "ld.global.u8 %r108,[%rd49];add.s64 %rd50,%rd49,%rd14;ld.global.u8 %r109,[%rd50];"
    "prmt.b32 %r110,%r106,%r107,%r157;prmt.b32 %r111,%r108,%r109,%r157;"
    "prmt.b32 %r164,%r110,%r111,%r158;add.s64 %rd51,%rd47,%rd13;ld.global.u8 %r112,[%rd51];"
    "add.s64 %rd52,%rd14,%rd51;ld.global.u8 %r113,[%rd52];add.s64 %rd53,%rd52,%rd14;"
    "ld.global.u8 %r114,[%rd53];add.s64 %rd54,%rd53,%rd14;ld.global.u8 %r115,[%rd54];"
    "prmt.b32 %r116,%r112,%r113,%r157;prmt.b32 %r117,%r114,%r115,%r157;"
    "prmt.b32 %r163,%r116,%r117,%r158;add.s64 %rd55,%rd51,%rd13;ld.global.u8 %r118,[%rd55];"
    "add.s64 %rd56,%rd14,%rd55;ld.global.u8 %r119,[%rd56];add.s64 %rd57,%rd56,%rd14;"
    "ld.global.u8 %r120,[%rd57];add.s64 %rd58,%rd57,%rd14;ld.global.u8 %r121,[%rd58];"
    "prmt.b32 %r122,%r118,%r119,%r157;prmt.b32 %r123,%r120,%r121,%r157;"
    "prmt.b32 %r162,%r122,%r123,%r158;ld.param.u32 %r124,[%rd1+16];setp.ne.s32 %p5,%r124,1;"
    "@%p5 bra LBB6_7;and.b32 %r125,%r165,2139062143;add.s32 %r126,%r125,2139062143;"
    "or.b32 %r127,%r126,%r165;shr.u32 %r128,%r127,7;and.b32 %r165,%r128,16843009;"
    "and.b32 %r129,%r164,2139062143;add.s32 %r130,%r129,2139062143;or.b32 %r131,%r130,%r164;"
    "shr.u32 %r132,%r131,7;and.b32 %r164,%r132,16843009;and.b32 %r133,%r163,2139062143;"
    "add.s32 %r134,%r133,2139062143;or.b32 %r135,%r134,%r163;shr.u32 %r136,%r135,7;"
    "and.b32 %r163,%r136,16843009;and.b32 %r137,%r162,2139062143;add.s32 %r138,%r137,2139062143;"
    "or.b32 %r139,%r138,%r162;shr.u32 %r140,%r139,7;and.b32 %r162,%r140,16843009;bra.uni LBB6_7;"
    "}\n"
    ".visible .entry dlxi_strided_2_4(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<10>;.reg .b32 %r<145>;.reg .b64 %rd<63>;mov.u32 %r67,%ctaid.x;"
    "shl.b32 %r68,%r67,8;mov.u32 %r69,%tid.x;or.b32 %r1,%r68,%r69;ld.param.u32 %r70,[given+24];"
    "setp.ge.u32 %p1,%r1,%r70;@%p1 bra LBB7_11;mov.b64 %rd29,given;mov.u64 %rd1,%rd29;"
    "ld.param.u32 %r72,[%rd1+36];mul.hi.u32 %r73,%r1,%r72;add.s32 %r74,%r73,%r1;"
    "ld.param.u32 %r75,[%rd1+40];shr.u32 %r76,%r74,%r75;ld.param.u32 %r77,[%rd1+32];"
    "ld.param.u32 %r78,[%rd1+28];mul.lo.s32 %r79,%r76,%r78;and.b32 %r80,%r79,31;"
    "mad.lo.s32 %r81,%r76,%r77,%r80;sub.s32 %r82,%r1,%r81;shr.s32 %r83,%r82,31;"
    "and.b32 %r84,%r83,%r77;add.s32 %r85,%r84,%r82;not.b32 %r86,%r85;add.s32 %r87,%r78,%r86;"
    "mul.hi.u32 %r88,%r87,%r72;add.s32 %r89,%r88,%r87;shr.u32 %r2,%r89,%r75;"
    "ld.param.u64 %rd56,[%rd1];ld.param.u64 %rd55,[%rd1+8];add.s32 %r136,%r85,%r79;",
    "ld.param.u32 %rd4,[%rd1+76];setp.eq.s64 %p2,%rd4,0;mov.u32 %r137,0;@%p2 bra LBB7_3;LBB7_2:\n"
    ".pragma \"nounroll\";cvt.u32.u64 %r90,%rd4;mul.wide.u32 %rd30,%r137,32;"
    "add.s64 %rd31,%rd1,%rd30;ld.param.u64 %rd32,[%rd31+376];ld.param.u64 %rd33,[%rd31+384];"
    "ld.param.v2.u32 {%r91,%r92},[%rd31+392];ld.param.u32 %r93,[%rd31+400];"
    "mul.hi.u32 %r94,%r136,%r92;add.s32 %r95,%r94,%r136;shr.u32 %r6,%r95,%r93;"
    "mul.lo.s32 %r96,%r6,%r91;sub.s32 %r97,%r136,%r96;cvt.u64.u32 %rd34,%r97;"
    "mul.lo.s64 %rd35,%rd32,%rd34;add.s64 %rd56,%rd35,%rd56;mul.lo.s64 %rd36,%rd33,%rd34;"
    "add.s64 %rd55,%rd36,%rd55;add.s32 %r137,%r137,1;setp.ne.s32 %p3,%r137,%r90;"
    "mov.u32 %r136,%r6;@%p3 bra LBB7_2;LBB7_3:\ncvt.u64.u32 %rd37,%r136;shl.b64 %rd38,%rd4,5;"
    "add.s64 %rd39,%rd1,%rd38;ld.param.u64 %rd40,[%rd39+376];mul.lo.s64 %rd41,%rd40,%rd37;"
    "add.s64 %rd60,%rd41,%rd56;ld.param.u64 %rd42,[%rd39+384];mul.lo.s64 %rd43,%rd42,%rd37;"
    "add.s64 %rd59,%rd43,%rd55;add.s32 %r143,%r2,1;setp.lt.u32 %p4,%r143,4;mov.u32 %r135,21520;"
    "@%p4 bra LBB7_8;bra.uni LBB7_4;LBB7_8:\nsetp.eq.s32 %p7,%r143,0;@%p7 bra LBB7_11;"
    "ld.param.u64 %rd22,[%rd1+56];ld.param.u64 %rd23,[%rd1+64];ld.param.u64 %rd24,[%rd1+48];"
    "LBB7_10:\n.pragma \"nounroll\";ld.global.u16 %r124,[%rd59];add.s64 %rd54,%rd23,%rd59;"
    "ld.global.u16 %r125,[%rd54];prmt.b32 %r127,%r124,%r125,%r135;add.s64 %rd59,%rd22,%rd59;"
    "ld.param.u32 %r128,[%rd1+16];setp.eq.s32 %p8,%r128,1;and.b32 %r129,%r127,2139062143;"
    "add.s32 %r130,%r129,2139062143;or.b32 %r131,%r130,%r127;shr.u32 %r132,%r131,7;"
    "and.b32 %r133,%r132,16843009;selp.b32 %r134,%r133,%r127,%p8;st.global.u32 [%rd60],%r134;"
    "add.s64 %rd60,%rd24,%rd60;add.s32 %r143,%r143,-1;setp.ne.s32 %p9,%r143,0;@%p9 bra LBB7_10;"
    "LBB7_11:\nret;LBB7_4:\nld.param.u64 %rd13,[%rd1+56];ld.param.u64 %rd14,[%rd1+64];"
    "ld.param.u64 %rd15,[%rd1+48];bra.uni LBB7_5;LBB7_7:\nadd.s64 %rd59,%rd49,%rd13;"
    "st.global.u32 [%rd60],%r142;add.s64 %rd51,%rd15,%rd60;st.global.u32 [%rd51],%r141;"
    "add.s64 %rd52,%rd15,%rd51;st.global.u32 [%rd52],%r140;add.s64 %rd53,%rd15,%rd52;"
    "st.global.u32 [%rd53],%r139;add.s64 %rd60,%rd15,%rd53;add.s32 %r143,%r143,-4;"
    "setp.gt.u32 %p6,%r143,3;@%p6 bra LBB7_5;bra.uni LBB7_8;LBB7_5:\n.pragma \"nounroll\";"
    "ld.global.u16 %r98,[%rd59];add.s64 %rd44,%rd14,%rd59;ld.global.u16 %r99,[%rd44];"
    "prmt.b32 %r142,%r98,%r99,%r135;add.s64 %rd45,%rd59,%rd13;ld.global.u16 %r101,[%rd45];"
    "add.s64 %rd46,%rd14,%rd45;ld.global.u16 %r102,[%rd46];prmt.b32 %r141,%r101,%r102,%r135;"
    "add.s64 %rd47,%rd45,%rd13;ld.global.u16 %r103,[%rd47];add.s64 %rd48,%rd14,%rd47;"
    "ld.global.u16 %r104,[%rd48];prmt.b32 %r140,%r103,%r104,%r135;add.s64 %rd49,%rd47,%rd13;"
    "ld.global.u16 %r105,[%rd49];add.s64 %rd50,%rd14,%rd49;ld.global.u16 %r106,[%rd50];"
    "prmt.b32 %r139,%r105,%r106,%r135;ld.param.u32 %r107,[%rd1+16];setp.ne.s32 %p5,%r107,1;"
    "@%p5 bra LBB7_7;and.b32 %r108,%r142,2139062143;add.s32 %r109,%r108,2139062143;"
    "or.b32 %r110,%r109,%r142;shr.u32 %r111,%r110,7;and.b32 %r142,%r111,16843009;"
    "and.b32 %r112,%r141,2139062143;add.s32 %r113,%r112,2139062143;or.b32 %r114,%r113,%r141;"
    "shr.u32 %r115,%r114,7;and.b32 %r141,%r115,16843009;and.b32 %r116,%r140,2139062143;"
    "add.s32 %r117,%r116,2139062143;or.b32 %r118,%r117,%r140;shr.u32 %r119,%r118,7;"
    "and.b32 %r140,%r119,16843009;and.b32 %r120,%r139,2139062143;add.s32 %r121,%r120,2139062143;"
    "or.b32 %r122,%r121,%r139;shr.u32 %r123,%r122,7;and.b32 %r139,%r123,16843009;bra.uni LBB7_7;"
    "}\n"
    ".visible .entry dlxi_transpose_1(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<343>;.reg .b64 %rd<82>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_1E4tile[16384];mov.b64 %rd36,given;"
    "mov.u64 %rd1,%rd36;ld.param.u64 %rd69,[given];ld.param.u64 %rd68,[given+8];"
    "mov.u32 %r114,%ctaid.x;ld.param.u32 %r115,[given+100];mul.hi.u32 %r116,%r114,%r115;"
    "add.s32 %r117,%r116,%r114;ld.param.u32 %r118,[given+104];shr.u32 %r119,%r117,%r118;"
    "ld.param.u32 %r120,[given+96];mul.lo.s32 %r121,%r119,%r120;sub.s32 %r122,%r114,%r121;"
    "ld.param.v2.u32 {%r123,%r124},[given+112];mul.hi.u32 %r125,%r119,%r124;",
    "add.s32 %r126,%r125,%r119;ld.param.u32 %r127,[given+120];shr.u32 %r315,%r126,%r127;"
    "mul.lo.s32 %r128,%r315,%r123;sub.s32 %r129,%r119,%r128;shl.b32 %r3,%r129,7;"
    "ld.param.u32 %r316,[given+92];ld.param.u32 %r5,[given+20];setp.ge.u32 %p1,%r316,%r5;"
    "@%p1 bra LBB8_2;LBB8_1:\n.pragma \"nounroll\";mul.wide.u32 %rd37,%r316,32;"
    "add.s64 %rd38,%rd1,%rd37;ld.param.u64 %rd39,[%rd38+376];ld.param.u64 %rd40,[%rd38+384];"
    "ld.param.v2.u32 {%r130,%r131},[%rd38+392];ld.param.u32 %r132,[%rd38+400];"
    "mul.hi.u32 %r133,%r315,%r131;add.s32 %r134,%r133,%r315;shr.u32 %r8,%r134,%r132;"
    "mul.lo.s32 %r135,%r8,%r130;sub.s32 %r136,%r315,%r135;cvt.u64.u32 %rd41,%r136;"
    "mul.lo.s64 %rd42,%rd39,%rd41;add.s64 %rd69,%rd42,%rd69;mul.lo.s64 %rd43,%rd40,%rd41;"
    "add.s64 %rd68,%rd43,%rd68;add.s32 %r316,%r316,1;setp.ne.s32 %p2,%r316,%r5;mov.u32 %r315,%r8;"
    "@%p2 bra LBB8_1;LBB8_2:\nshl.b32 %r2,%r122,7;mov.u32 %r137,%tid.x;shr.u32 %r10,%r137,3;"
    "shl.b32 %r138,%r137,4;and.b32 %r11,%r138,112;or.b32 %r139,%r3,%r11;"
    "ld.param.v2.u32 {%r140,%r141},[%rd1+80];add.s32 %r142,%r141,-16;min.u32 %r143,%r139,%r142;"
    "cvt.u64.u32 %rd44,%r143;add.s64 %rd74,%rd68,%rd44;ld.param.u32 %r17,[%rd1+88];"
    "setp.eq.s32 %p3,%r17,0;mov.u64 %rd75,%rd74;mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;"
    "@%p3 bra LBB8_5;or.b32 %r12,%r2,%r10;add.s32 %r13,%r140,-1;or.b32 %r14,%r12,32;"
    "or.b32 %r15,%r12,64;or.b32 %r16,%r12,96;min.u32 %r319,%r16,%r13;min.u32 %r317,%r15,%r13;"
    "min.u32 %r318,%r14,%r13;min.u32 %r320,%r12,%r13;mov.u32 %r321,0;mov.u64 %rd75,%rd74;"
    "mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;LBB8_4:\n.pragma \"nounroll\";"
    "mul.wide.u32 %rd45,%r321,32;add.s64 %rd46,%rd1,%rd45;ld.param.u64 %rd47,[%rd46+384];"
    "ld.param.v2.u32 {%r145,%r146},[%rd46+392];ld.param.u32 %r147,[%rd46+400];"
    "mul.hi.u32 %r148,%r320,%r146;add.s32 %r149,%r148,%r320;shr.u32 %r27,%r149,%r147;"
    "mul.lo.s32 %r150,%r27,%r145;sub.s32 %r151,%r320,%r150;cvt.u64.u32 %rd48,%r151;"
    "mul.lo.s64 %rd49,%rd47,%rd48;add.s64 %rd77,%rd49,%rd77;mul.hi.u32 %r152,%r318,%r146;"
    "add.s32 %r153,%r152,%r318;shr.u32 %r28,%r153,%r147;mul.lo.s32 %r154,%r28,%r145;"
    "sub.s32 %r155,%r318,%r154;cvt.u64.u32 %rd50,%r155;mul.lo.s64 %rd51,%rd47,%rd50;"
    "add.s64 %rd76,%rd51,%rd76;mul.hi.u32 %r156,%r317,%r146;add.s32 %r157,%r156,%r317;"
    "shr.u32 %r29,%r157,%r147;mul.lo.s32 %r158,%r29,%r145;sub.s32 %r159,%r317,%r158;"
    "cvt.u64.u32 %rd52,%r159;mul.lo.s64 %rd53,%rd47,%rd52;add.s64 %rd74,%rd53,%rd74;"
    "mul.hi.u32 %r160,%r319,%r146;add.s32 %r161,%r160,%r319;shr.u32 %r30,%r161,%r147;"
    "mul.lo.s32 %r162,%r30,%r145;sub.s32 %r163,%r319,%r162;cvt.u64.u32 %rd54,%r163;"
    "mul.lo.s64 %rd55,%rd47,%rd54;add.s64 %rd75,%rd55,%rd75;add.s32 %r321,%r321,1;"
    "setp.ne.s32 %p4,%r321,%r17;mov.u32 %r317,%r29;mov.u32 %r318,%r28;mov.u32 %r319,%r30;"
    "mov.u32 %r320,%r27;@%p4 bra LBB8_4;LBB8_5:\n"
    "ld.global.v4.u32 {%r334,%r335,%r336,%r337},[%rd77];"
    "ld.global.v4.u32 {%r330,%r331,%r332,%r333},[%rd76];"
    "ld.global.v4.u32 {%r326,%r327,%r328,%r329},[%rd74];"
    "ld.global.v4.u32 {%r322,%r323,%r324,%r325},[%rd75];ld.param.u32 %r164,[%rd1+16];"
    "setp.ne.s32 %p5,%r164,1;@%p5 bra LBB8_7;and.b32 %r165,%r334,2139062143;"
    "and.b32 %r166,%r335,2139062143;and.b32 %r167,%r336,2139062143;"
    "and.b32 %r168,%r337,2139062143;add.s32 %r169,%r168,2139062143;"
    "add.s32 %r170,%r167,2139062143;add.s32 %r171,%r166,2139062143;"
    "add.s32 %r172,%r165,2139062143;or.b32 %r173,%r172,%r334;or.b32 %r174,%r171,%r335;"
    "or.b32 %r175,%r170,%r336;or.b32 %r176,%r169,%r337;shr.u32 %r177,%r176,7;"
    "shr.u32 %r178,%r175,7;shr.u32 %r179,%r174,7;shr.u32 %r180,%r173,7;"
    "and.b32 %r334,%r180,16843009;and.b32 %r335,%r179,16843009;and.b32 %r336,%r178,16843009;"
    "and.b32 %r337,%r177,16843009;and.b32 %r181,%r330,2139062143;and.b32 %r182,%r331,2139062143;"
    "and.b32 %r183,%r332,2139062143;and.b32 %r184,%r333,2139062143;"
    "add.s32 %r185,%r184,2139062143;add.s32 %r186,%r183,2139062143;"
    "add.s32 %r187,%r182,2139062143;add.s32 %r188,%r181,2139062143;or.b32 %r189,%r188,%r330;"
    "or.b32 %r190,%r187,%r331;or.b32 %r191,%r186,%r332;or.b32 %r192,%r185,%r333;"
    "shr.u32 %r193,%r192,7;shr.u32 %r194,%r191,7;shr.u32 %r195,%r190,7;shr.u32 %r196,%r189,7;",
    "and.b32 %r330,%r196,16843009;and.b32 %r331,%r195,16843009;and.b32 %r332,%r194,16843009;"
    "and.b32 %r333,%r193,16843009;and.b32 %r197,%r326,2139062143;and.b32 %r198,%r327,2139062143;"
    "and.b32 %r199,%r328,2139062143;and.b32 %r200,%r329,2139062143;"
    "add.s32 %r201,%r200,2139062143;add.s32 %r202,%r199,2139062143;"
    "add.s32 %r203,%r198,2139062143;add.s32 %r204,%r197,2139062143;or.b32 %r205,%r204,%r326;"
    "or.b32 %r206,%r203,%r327;or.b32 %r207,%r202,%r328;or.b32 %r208,%r201,%r329;"
    "shr.u32 %r209,%r208,7;shr.u32 %r210,%r207,7;shr.u32 %r211,%r206,7;shr.u32 %r212,%r205,7;"
    "and.b32 %r326,%r212,16843009;and.b32 %r327,%r211,16843009;and.b32 %r328,%r210,16843009;"
    "and.b32 %r329,%r209,16843009;and.b32 %r213,%r322,2139062143;and.b32 %r214,%r323,2139062143;"
    "and.b32 %r215,%r324,2139062143;and.b32 %r216,%r325,2139062143;"
    "add.s32 %r217,%r216,2139062143;add.s32 %r218,%r215,2139062143;"
    "add.s32 %r219,%r214,2139062143;add.s32 %r220,%r213,2139062143;or.b32 %r221,%r220,%r322;"
    "or.b32 %r222,%r219,%r323;or.b32 %r223,%r218,%r324;or.b32 %r224,%r217,%r325;"
    "shr.u32 %r225,%r224,7;shr.u32 %r226,%r223,7;shr.u32 %r227,%r222,7;shr.u32 %r228,%r221,7;"
    "and.b32 %r322,%r228,16843009;and.b32 %r323,%r227,16843009;and.b32 %r324,%r226,16843009;"
    "and.b32 %r325,%r225,16843009;LBB8_7:\nshl.b32 %r229,%r10,7;and.b32 %r230,%r10,16;"
    "xor.b32 %r231,%r230,%r11;or.b32 %r232,%r231,%r229;mov.u32 %r233,_ZZ16dlxi_transpose_1E4tile;"
    "add.s32 %r234,%r233,%r232;st.shared.v4.u32 [%r234],{%r334,%r335,%r336,%r337};"
    "or.b32 %r235,%r10,32;shl.b32 %r236,%r235,7;and.b32 %r237,%r235,48;xor.b32 %r238,%r237,%r11;"
    "or.b32 %r239,%r238,%r236;add.s32 %r240,%r233,%r239;"
    "st.shared.v4.u32 [%r240],{%r330,%r331,%r332,%r333};or.b32 %r241,%r10,64;"
    "shl.b32 %r242,%r241,7;and.b32 %r243,%r241,80;xor.b32 %r244,%r243,%r11;"
    "or.b32 %r245,%r244,%r242;add.s32 %r246,%r233,%r245;"
    "st.shared.v4.u32 [%r246],{%r326,%r327,%r328,%r329};or.b32 %r247,%r10,96;"
    "shl.b32 %r248,%r247,7;and.b32 %r249,%r247,112;xor.b32 %r250,%r249,%r11;"
    "or.b32 %r251,%r250,%r248;add.s32 %r252,%r233,%r251;"
    "st.shared.v4.u32 [%r252],{%r322,%r323,%r324,%r325};bar.sync 0;or.b32 %r80,%r2,%r11;"
    "ld.param.u32 %r253,[%rd1+80];setp.ge.u32 %p6,%r80,%r253;@%p6 bra LBB8_18;"
    "shl.b32 %r254,%r11,7;cvt.u64.u32 %rd56,%r80;add.s64 %rd78,%rd69,%rd56;"
    "ld.param.u32 %r81,[%rd1+84];shl.b32 %r255,%r10,2;xor.b32 %r256,%r255,%r11;"
    "or.b32 %r257,%r256,%r254;add.s32 %r259,%r233,%r257;ld.shared.u32 %r260,[%r259];"
    "ld.shared.u32 %r261,[%r259+128];ld.shared.u32 %r262,[%r259+256];"
    "ld.shared.u32 %r263,[%r259+384];ld.shared.u32 %r264,[%r259+512];"
    "ld.shared.u32 %r265,[%r259+640];ld.shared.u32 %r266,[%r259+768];"
    "ld.shared.u32 %r267,[%r259+896];ld.shared.u32 %r268,[%r259+1024];"
    "ld.shared.u32 %r269,[%r259+1152];ld.shared.u32 %r270,[%r259+1280];"
    "ld.shared.u32 %r271,[%r259+1408];ld.shared.u32 %r272,[%r259+1536];"
    "ld.shared.u32 %r273,[%r259+1664];ld.shared.u32 %r274,[%r259+1792];"
    "ld.shared.u32 %r275,[%r259+1920];mov.u32 %r276,20800;or.b32 %r98,%r255,%r3;"
    "or.b32 %r99,%r98,1;or.b32 %r100,%r98,2;or.b32 %r101,%r98,3;ld.param.u32 %r342,[%rd1+88];"
    "ld.param.u32 %r103,[%rd1+92];setp.ge.u32 %p7,%r342,%r103;mov.u32 %r338,%r101;"
    "mov.u64 %rd79,%rd78;mov.u32 %r339,%r100;mov.u64 %rd80,%rd78;mov.u32 %r340,%r99;"
    "mov.u64 %rd81,%rd78;mov.u32 %r341,%r98;@%p7 bra LBB8_10;LBB8_9:\n.pragma \"nounroll\";"
    "mul.wide.u32 %rd57,%r342,32;add.s64 %rd58,%rd1,%rd57;ld.param.u64 %rd59,[%rd58+376];"
    "ld.param.v2.u32 {%r296,%r297},[%rd58+392];ld.param.u32 %r298,[%rd58+400];"
    "mul.hi.u32 %r299,%r341,%r297;add.s32 %r300,%r299,%r341;shr.u32 %r109,%r300,%r298;"
    "mul.lo.s32 %r301,%r109,%r296;sub.s32 %r302,%r341,%r301;cvt.u64.u32 %rd60,%r302;"
    "mul.lo.s64 %rd61,%rd59,%rd60;add.s64 %rd81,%rd61,%rd81;mul.hi.u32 %r303,%r340,%r297;"
    "add.s32 %r304,%r303,%r340;shr.u32 %r110,%r304,%r298;mul.lo.s32 %r305,%r110,%r296;"
    "sub.s32 %r306,%r340,%r305;cvt.u64.u32 %rd62,%r306;mul.lo.s64 %rd63,%rd59,%rd62;"
    "add.s64 %rd80,%rd63,%rd80;mul.hi.u32 %r307,%r339,%r297;add.s32 %r308,%r307,%r339;"
    "shr.u32 %r111,%r308,%r298;mul.lo.s32 %r309,%r111,%r296;sub.s32 %r310,%r339,%r309;",
    "cvt.u64.u32 %rd64,%r310;mul.lo.s64 %rd65,%rd59,%rd64;add.s64 %rd79,%rd65,%rd79;"
    "mul.hi.u32 %r311,%r338,%r297;add.s32 %r312,%r311,%r338;shr.u32 %r112,%r312,%r298;"
    "mul.lo.s32 %r313,%r112,%r296;sub.s32 %r314,%r338,%r313;cvt.u64.u32 %rd66,%r314;"
    "mul.lo.s64 %rd67,%rd59,%rd66;add.s64 %rd78,%rd67,%rd78;add.s32 %r342,%r342,1;"
    "setp.ne.s32 %p8,%r342,%r103;mov.u32 %r338,%r112;mov.u32 %r339,%r111;mov.u32 %r340,%r110;"
    "mov.u32 %r341,%r109;@%p8 bra LBB8_9;LBB8_10:\nprmt.b32 %r277,%r260,%r261,%r276;"
    "prmt.b32 %r278,%r262,%r263,%r276;mov.u32 %r279,21520;prmt.b32 %r284,%r264,%r265,%r276;"
    "prmt.b32 %r285,%r266,%r267,%r276;prmt.b32 %r288,%r268,%r269,%r276;"
    "prmt.b32 %r289,%r270,%r271,%r276;prmt.b32 %r292,%r272,%r273,%r276;"
    "prmt.b32 %r293,%r274,%r275,%r276;setp.ge.u32 %p9,%r98,%r81;@%p9 bra LBB8_12;"
    "prmt.b32 %r82,%r277,%r278,%r279;prmt.b32 %r83,%r284,%r285,%r279;"
    "prmt.b32 %r84,%r288,%r289,%r279;prmt.b32 %r85,%r292,%r293,%r279;"
    "st.global.v4.u32 [%rd81],{%r82,%r83,%r84,%r85};LBB8_12:\nmov.u32 %r281,29538;"
    "mov.u32 %r280,30258;setp.ge.u32 %p10,%r99,%r81;@%p10 bra LBB8_14;"
    "prmt.b32 %r86,%r277,%r278,%r280;prmt.b32 %r87,%r284,%r285,%r280;"
    "prmt.b32 %r88,%r288,%r289,%r280;prmt.b32 %r89,%r292,%r293,%r280;"
    "st.global.v4.u32 [%rd80],{%r86,%r87,%r88,%r89};LBB8_14:\nprmt.b32 %r282,%r260,%r261,%r281;"
    "prmt.b32 %r283,%r262,%r263,%r281;prmt.b32 %r286,%r264,%r265,%r281;"
    "prmt.b32 %r287,%r266,%r267,%r281;prmt.b32 %r290,%r268,%r269,%r281;"
    "prmt.b32 %r291,%r270,%r271,%r281;prmt.b32 %r294,%r272,%r273,%r281;"
    "prmt.b32 %r295,%r274,%r275,%r281;setp.ge.u32 %p11,%r100,%r81;@%p11 bra LBB8_16;"
    "prmt.b32 %r90,%r282,%r283,%r279;prmt.b32 %r91,%r286,%r287,%r279;"
    "prmt.b32 %r92,%r290,%r291,%r279;prmt.b32 %r93,%r294,%r295,%r279;"
    "st.global.v4.u32 [%rd79],{%r90,%r91,%r92,%r93};LBB8_16:\nsetp.ge.u32 %p12,%r101,%r81;"
    "@%p12 bra LBB8_18;prmt.b32 %r94,%r282,%r283,%r280;prmt.b32 %r95,%r286,%r287,%r280;"
    "prmt.b32 %r96,%r290,%r291,%r280;prmt.b32 %r97,%r294,%r295,%r280;"
    "st.global.v4.u32 [%rd78],{%r94,%r95,%r96,%r97};LBB8_18:\nret;}\n"
    ".visible .entry dlxi_transpose_2(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<344>;.reg .b64 %rd<82>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_2E4tile[16384];mov.b64 %rd36,given;"
    "mov.u64 %rd1,%rd36;ld.param.u64 %rd69,[given];ld.param.u64 %rd68,[given+8];"
    "mov.u32 %r117,%ctaid.x;ld.param.u32 %r118,[given+100];mul.hi.u32 %r119,%r117,%r118;"
    "add.s32 %r120,%r119,%r117;ld.param.u32 %r121,[given+104];shr.u32 %r122,%r120,%r121;"
    "ld.param.u32 %r123,[given+96];mul.lo.s32 %r124,%r122,%r123;sub.s32 %r125,%r117,%r124;"
    "ld.param.v2.u32 {%r126,%r127},[given+112];mul.hi.u32 %r128,%r122,%r127;"
    "add.s32 %r129,%r128,%r122;ld.param.u32 %r130,[given+120];shr.u32 %r316,%r129,%r130;"
    "mul.lo.s32 %r131,%r316,%r126;sub.s32 %r132,%r122,%r131;shl.b32 %r3,%r132,6;"
    "ld.param.u32 %r317,[given+92];ld.param.u32 %r5,[given+20];setp.ge.u32 %p1,%r317,%r5;"
    "@%p1 bra LBB9_2;LBB9_1:\n.pragma \"nounroll\";mul.wide.u32 %rd37,%r317,32;"
    "add.s64 %rd38,%rd1,%rd37;ld.param.u64 %rd39,[%rd38+376];ld.param.u64 %rd40,[%rd38+384];"
    "ld.param.v2.u32 {%r133,%r134},[%rd38+392];ld.param.u32 %r135,[%rd38+400];"
    "mul.hi.u32 %r136,%r316,%r134;add.s32 %r137,%r136,%r316;shr.u32 %r8,%r137,%r135;"
    "mul.lo.s32 %r138,%r8,%r133;sub.s32 %r139,%r316,%r138;cvt.u64.u32 %rd41,%r139;"
    "mul.lo.s64 %rd42,%rd39,%rd41;add.s64 %rd69,%rd42,%rd69;mul.lo.s64 %rd43,%rd40,%rd41;"
    "add.s64 %rd68,%rd43,%rd68;add.s32 %r317,%r317,1;setp.ne.s32 %p2,%r317,%r5;mov.u32 %r316,%r8;"
    "@%p2 bra LBB9_1;LBB9_2:\nshl.b32 %r2,%r125,7;mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,3;"
    "shl.b32 %r140,%r10,4;and.b32 %r12,%r140,112;shr.u32 %r141,%r12,1;or.b32 %r142,%r3,%r141;"
    "ld.param.v2.u32 {%r143,%r144},[%rd1+80];add.s32 %r145,%r144,-8;min.u32 %r146,%r142,%r145;"
    "mul.wide.u32 %rd44,%r146,2;add.s64 %rd74,%rd44,%rd68;ld.param.u32 %r18,[%rd1+88];"
    "setp.eq.s32 %p3,%r18,0;mov.u64 %rd75,%rd74;mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;"
    "@%p3 bra LBB9_5;or.b32 %r13,%r2,%r11;add.s32 %r14,%r143,-1;or.b32 %r15,%r13,32;"
    "or.b32 %r16,%r13,64;or.b32 %r17,%r13,96;min.u32 %r320,%r17,%r14;min.u32 %r318,%r16,%r14;",
    "min.u32 %r319,%r15,%r14;min.u32 %r321,%r13,%r14;mov.u32 %r322,0;mov.u64 %rd75,%rd74;"
    "mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;LBB9_4:\n.pragma \"nounroll\";"
    "mul.wide.u32 %rd45,%r322,32;add.s64 %rd46,%rd1,%rd45;ld.param.u64 %rd47,[%rd46+384];"
    "ld.param.v2.u32 {%r148,%r149},[%rd46+392];ld.param.u32 %r150,[%rd46+400];"
    "mul.hi.u32 %r151,%r321,%r149;add.s32 %r152,%r151,%r321;shr.u32 %r28,%r152,%r150;"
    "mul.lo.s32 %r153,%r28,%r148;sub.s32 %r154,%r321,%r153;cvt.u64.u32 %rd48,%r154;"
    "mul.lo.s64 %rd49,%rd47,%rd48;add.s64 %rd77,%rd49,%rd77;mul.hi.u32 %r155,%r319,%r149;"
    "add.s32 %r156,%r155,%r319;shr.u32 %r29,%r156,%r150;mul.lo.s32 %r157,%r29,%r148;"
    "sub.s32 %r158,%r319,%r157;cvt.u64.u32 %rd50,%r158;mul.lo.s64 %rd51,%rd47,%rd50;"
    "add.s64 %rd76,%rd51,%rd76;mul.hi.u32 %r159,%r318,%r149;add.s32 %r160,%r159,%r318;"
    "shr.u32 %r30,%r160,%r150;mul.lo.s32 %r161,%r30,%r148;sub.s32 %r162,%r318,%r161;"
    "cvt.u64.u32 %rd52,%r162;mul.lo.s64 %rd53,%rd47,%rd52;add.s64 %rd74,%rd53,%rd74;"
    "mul.hi.u32 %r163,%r320,%r149;add.s32 %r164,%r163,%r320;shr.u32 %r31,%r164,%r150;"
    "mul.lo.s32 %r165,%r31,%r148;sub.s32 %r166,%r320,%r165;cvt.u64.u32 %rd54,%r166;"
    "mul.lo.s64 %rd55,%rd47,%rd54;add.s64 %rd75,%rd55,%rd75;add.s32 %r322,%r322,1;"
    "setp.ne.s32 %p4,%r322,%r18;mov.u32 %r318,%r30;mov.u32 %r319,%r29;mov.u32 %r320,%r31;"
    "mov.u32 %r321,%r28;@%p4 bra LBB9_4;LBB9_5:\n"
    "ld.global.v4.u32 {%r335,%r336,%r337,%r338},[%rd77];"
    "ld.global.v4.u32 {%r331,%r332,%r333,%r334},[%rd76];"
    "ld.global.v4.u32 {%r327,%r328,%r329,%r330},[%rd74];"
    "ld.global.v4.u32 {%r323,%r324,%r325,%r326},[%rd75];ld.param.u32 %r167,[%rd1+16];"
    "setp.ne.s32 %p5,%r167,1;@%p5 bra LBB9_7;and.b32 %r168,%r335,2139062143;"
    "and.b32 %r169,%r336,2139062143;and.b32 %r170,%r337,2139062143;"
    "and.b32 %r171,%r338,2139062143;add.s32 %r172,%r171,2139062143;"
    "add.s32 %r173,%r170,2139062143;add.s32 %r174,%r169,2139062143;"
    "add.s32 %r175,%r168,2139062143;or.b32 %r176,%r175,%r335;or.b32 %r177,%r174,%r336;"
    "or.b32 %r178,%r173,%r337;or.b32 %r179,%r172,%r338;shr.u32 %r180,%r179,7;"
    "shr.u32 %r181,%r178,7;shr.u32 %r182,%r177,7;shr.u32 %r183,%r176,7;"
    "and.b32 %r335,%r183,16843009;and.b32 %r336,%r182,16843009;and.b32 %r337,%r181,16843009;"
    "and.b32 %r338,%r180,16843009;and.b32 %r184,%r331,2139062143;and.b32 %r185,%r332,2139062143;"
    "and.b32 %r186,%r333,2139062143;and.b32 %r187,%r334,2139062143;"
    "add.s32 %r188,%r187,2139062143;add.s32 %r189,%r186,2139062143;"
    "add.s32 %r190,%r185,2139062143;add.s32 %r191,%r184,2139062143;or.b32 %r192,%r191,%r331;"
    "or.b32 %r193,%r190,%r332;or.b32 %r194,%r189,%r333;or.b32 %r195,%r188,%r334;"
    "shr.u32 %r196,%r195,7;shr.u32 %r197,%r194,7;shr.u32 %r198,%r193,7;shr.u32 %r199,%r192,7;"
    "and.b32 %r331,%r199,16843009;and.b32 %r332,%r198,16843009;and.b32 %r333,%r197,16843009;"
    "and.b32 %r334,%r196,16843009;and.b32 %r200,%r327,2139062143;and.b32 %r201,%r328,2139062143;"
    "and.b32 %r202,%r329,2139062143;and.b32 %r203,%r330,2139062143;"
    "add.s32 %r204,%r203,2139062143;add.s32 %r205,%r202,2139062143;"
    "add.s32 %r206,%r201,2139062143;add.s32 %r207,%r200,2139062143;or.b32 %r208,%r207,%r327;"
    "or.b32 %r209,%r206,%r328;or.b32 %r210,%r205,%r329;or.b32 %r211,%r204,%r330;"
    "shr.u32 %r212,%r211,7;shr.u32 %r213,%r210,7;shr.u32 %r214,%r209,7;shr.u32 %r215,%r208,7;"
    "and.b32 %r327,%r215,16843009;and.b32 %r328,%r214,16843009;and.b32 %r329,%r213,16843009;"
    "and.b32 %r330,%r212,16843009;and.b32 %r216,%r323,2139062143;and.b32 %r217,%r324,2139062143;"
    "and.b32 %r218,%r325,2139062143;and.b32 %r219,%r326,2139062143;"
    "add.s32 %r220,%r219,2139062143;add.s32 %r221,%r218,2139062143;"
    "add.s32 %r222,%r217,2139062143;add.s32 %r223,%r216,2139062143;or.b32 %r224,%r223,%r323;"
    "or.b32 %r225,%r222,%r324;or.b32 %r226,%r221,%r325;or.b32 %r227,%r220,%r326;"
    "shr.u32 %r228,%r227,7;shr.u32 %r229,%r226,7;shr.u32 %r230,%r225,7;shr.u32 %r231,%r224,7;"
    "and.b32 %r323,%r231,16843009;and.b32 %r324,%r230,16843009;and.b32 %r325,%r229,16843009;"
    "and.b32 %r326,%r228,16843009;LBB9_7:\nshl.b32 %r232,%r11,7;shr.u32 %r233,%r10,2;"
    "and.b32 %r234,%r233,48;xor.b32 %r235,%r234,%r12;or.b32 %r236,%r235,%r232;"
    "mov.u32 %r237,_ZZ16dlxi_transpose_2E4tile;add.s32 %r238,%r237,%r236;",
    "st.shared.v4.u32 [%r238],{%r335,%r336,%r337,%r338};or.b32 %r239,%r11,32;"
    "shl.b32 %r240,%r239,7;shl.b32 %r241,%r239,1;and.b32 %r242,%r241,112;"
    "xor.b32 %r243,%r242,%r12;or.b32 %r244,%r243,%r240;add.s32 %r245,%r237,%r244;"
    "st.shared.v4.u32 [%r245],{%r331,%r332,%r333,%r334};shl.b32 %r246,%r11,1;"
    "and.b32 %r247,%r246,48;xor.b32 %r248,%r247,%r12;or.b32 %r249,%r232,%r248;"
    "or.b32 %r250,%r249,8192;add.s32 %r251,%r237,%r250;"
    "st.shared.v4.u32 [%r251],{%r327,%r328,%r329,%r330};or.b32 %r252,%r11,96;"
    "shl.b32 %r253,%r252,7;shl.b32 %r254,%r252,1;and.b32 %r255,%r254,112;"
    "xor.b32 %r256,%r255,%r12;or.b32 %r257,%r256,%r253;add.s32 %r258,%r237,%r257;"
    "st.shared.v4.u32 [%r258],{%r323,%r324,%r325,%r326};bar.sync 0;and.b32 %r259,%r233,8;"
    "and.b32 %r260,%r10,7;or.b32 %r82,%r259,%r260;shl.b32 %r261,%r82,3;or.b32 %r83,%r2,%r261;"
    "ld.param.u32 %r262,[%rd1+80];setp.ge.u32 %p6,%r83,%r262;@%p6 bra LBB9_18;"
    "shr.u32 %r81,%r10,5;shl.b32 %r263,%r81,1;and.b32 %r264,%r263,12;and.b32 %r265,%r11,3;"
    "or.b32 %r266,%r264,%r265;shl.b32 %r267,%r82,10;mul.wide.u32 %rd56,%r83,2;"
    "add.s64 %rd78,%rd69,%rd56;ld.param.u32 %r84,[%rd1+84];shl.b32 %r268,%r266,2;"
    "xor.b32 %r269,%r268,%r12;or.b32 %r270,%r269,%r267;add.s32 %r272,%r237,%r270;"
    "shl.b32 %r283,%r266,1;or.b32 %r93,%r283,%r3;or.b32 %r94,%r93,1;or.b32 %r284,%r268,64;"
    "xor.b32 %r285,%r284,%r12;or.b32 %r286,%r285,%r267;add.s32 %r287,%r237,%r286;"
    "shr.u32 %r296,%r284,1;or.b32 %r103,%r296,%r3;or.b32 %r104,%r103,1;"
    "ld.param.u32 %r343,[%rd1+88];ld.param.u32 %r106,[%rd1+92];setp.ge.u32 %p7,%r343,%r106;"
    "mov.u32 %r339,%r104;mov.u64 %rd79,%rd78;mov.u32 %r340,%r103;mov.u64 %rd80,%rd78;"
    "mov.u32 %r341,%r94;mov.u64 %rd81,%rd78;mov.u32 %r342,%r93;@%p7 bra LBB9_10;LBB9_9:\n"
    ".pragma \"nounroll\";mul.wide.u32 %rd57,%r343,32;add.s64 %rd58,%rd1,%rd57;"
    "ld.param.u64 %rd59,[%rd58+376];ld.param.v2.u32 {%r297,%r298},[%rd58+392];"
    "ld.param.u32 %r299,[%rd58+400];mul.hi.u32 %r300,%r342,%r298;add.s32 %r301,%r300,%r342;"
    "shr.u32 %r112,%r301,%r299;mul.lo.s32 %r302,%r112,%r297;sub.s32 %r303,%r342,%r302;"
    "cvt.u64.u32 %rd60,%r303;mul.lo.s64 %rd61,%rd59,%rd60;add.s64 %rd81,%rd61,%rd81;"
    "mul.hi.u32 %r304,%r341,%r298;add.s32 %r305,%r304,%r341;shr.u32 %r113,%r305,%r299;"
    "mul.lo.s32 %r306,%r113,%r297;sub.s32 %r307,%r341,%r306;cvt.u64.u32 %rd62,%r307;"
    "mul.lo.s64 %rd63,%rd59,%rd62;add.s64 %rd80,%rd63,%rd80;mul.hi.u32 %r308,%r340,%r298;"
    "add.s32 %r309,%r308,%r340;shr.u32 %r114,%r309,%r299;mul.lo.s32 %r310,%r114,%r297;"
    "sub.s32 %r311,%r340,%r310;cvt.u64.u32 %rd64,%r311;mul.lo.s64 %rd65,%rd59,%rd64;"
    "add.s64 %rd79,%rd65,%rd79;mul.hi.u32 %r312,%r339,%r298;add.s32 %r313,%r312,%r339;"
    "shr.u32 %r115,%r313,%r299;mul.lo.s32 %r314,%r115,%r297;sub.s32 %r315,%r339,%r314;"
    "cvt.u64.u32 %rd66,%r315;mul.lo.s64 %rd67,%rd59,%rd66;add.s64 %rd78,%rd67,%rd78;"
    "add.s32 %r343,%r343,1;setp.ne.s32 %p8,%r343,%r106;mov.u32 %r339,%r115;mov.u32 %r340,%r114;"
    "mov.u32 %r341,%r113;mov.u32 %r342,%r112;@%p8 bra LBB9_9;LBB9_10:\n"
    "ld.shared.u32 %r273,[%r272];ld.shared.u32 %r274,[%r272+128];ld.shared.u32 %r275,[%r272+256];"
    "ld.shared.u32 %r276,[%r272+384];ld.shared.u32 %r277,[%r272+512];"
    "ld.shared.u32 %r278,[%r272+640];ld.shared.u32 %r279,[%r272+768];"
    "ld.shared.u32 %r280,[%r272+896];mov.u32 %r281,21520;ld.shared.u32 %r288,[%r287];"
    "ld.shared.u32 %r289,[%r287+128];ld.shared.u32 %r290,[%r287+256];"
    "ld.shared.u32 %r291,[%r287+384];ld.shared.u32 %r292,[%r287+512];"
    "ld.shared.u32 %r293,[%r287+640];ld.shared.u32 %r294,[%r287+768];"
    "ld.shared.u32 %r295,[%r287+896];setp.ge.u32 %p9,%r93,%r84;@%p9 bra LBB9_12;"
    "prmt.b32 %r85,%r273,%r274,%r281;prmt.b32 %r86,%r275,%r276,%r281;"
    "prmt.b32 %r87,%r277,%r278,%r281;prmt.b32 %r88,%r279,%r280,%r281;"
    "st.global.v4.u32 [%rd81],{%r85,%r86,%r87,%r88};LBB9_12:\nmov.u32 %r282,30258;"
    "setp.ge.u32 %p10,%r94,%r84;@%p10 bra LBB9_14;prmt.b32 %r89,%r273,%r274,%r282;"
    "prmt.b32 %r90,%r275,%r276,%r282;prmt.b32 %r91,%r277,%r278,%r282;"
    "prmt.b32 %r92,%r279,%r280,%r282;st.global.v4.u32 [%rd80],{%r89,%r90,%r91,%r92};LBB9_14:\n"
    "setp.ge.u32 %p11,%r103,%r84;@%p11 bra LBB9_16;prmt.b32 %r95,%r288,%r289,%r281;"
    "prmt.b32 %r96,%r290,%r291,%r281;prmt.b32 %r97,%r292,%r293,%r281;",
    "prmt.b32 %r98,%r294,%r295,%r281;st.global.v4.u32 [%rd79],{%r95,%r96,%r97,%r98};LBB9_16:\n"
    "setp.ge.u32 %p12,%r104,%r84;@%p12 bra LBB9_18;prmt.b32 %r99,%r288,%r289,%r282;"
    "prmt.b32 %r100,%r290,%r291,%r282;prmt.b32 %r101,%r292,%r293,%r282;"
    "prmt.b32 %r102,%r294,%r295,%r282;st.global.v4.u32 [%rd78],{%r99,%r100,%r101,%r102};"
    "LBB9_18:\nret;}\n"
    ".visible .entry dlxi_transpose_4(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<337>;.reg .b64 %rd<82>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_4E4tile[16384];mov.b64 %rd36,given;"
    "mov.u64 %rd1,%rd36;ld.param.u64 %rd69,[given];ld.param.u64 %rd68,[given+8];"
    "mov.u32 %r118,%ctaid.x;ld.param.u32 %r119,[given+100];mul.hi.u32 %r120,%r118,%r119;"
    "add.s32 %r121,%r120,%r118;ld.param.u32 %r122,[given+104];shr.u32 %r123,%r121,%r122;"
    "ld.param.u32 %r124,[given+96];mul.lo.s32 %r125,%r123,%r124;sub.s32 %r126,%r118,%r125;"
    "ld.param.v2.u32 {%r127,%r128},[given+112];mul.hi.u32 %r129,%r123,%r128;"
    "add.s32 %r130,%r129,%r123;ld.param.u32 %r131,[given+120];shr.u32 %r309,%r130,%r131;"
    "mul.lo.s32 %r132,%r309,%r127;sub.s32 %r133,%r123,%r132;shl.b32 %r3,%r133,6;"
    "ld.param.u32 %r310,[given+92];ld.param.u32 %r5,[given+20];setp.ge.u32 %p1,%r310,%r5;"
    "@%p1 bra LBB10_2;LBB10_1:\n.pragma \"nounroll\";mul.wide.u32 %rd37,%r310,32;"
    "add.s64 %rd38,%rd1,%rd37;ld.param.u64 %rd39,[%rd38+376];ld.param.u64 %rd40,[%rd38+384];"
    "ld.param.v2.u32 {%r134,%r135},[%rd38+392];ld.param.u32 %r136,[%rd38+400];"
    "mul.hi.u32 %r137,%r309,%r135;add.s32 %r138,%r137,%r309;shr.u32 %r8,%r138,%r136;"
    "mul.lo.s32 %r139,%r8,%r134;sub.s32 %r140,%r309,%r139;cvt.u64.u32 %rd41,%r140;"
    "mul.lo.s64 %rd42,%rd39,%rd41;add.s64 %rd69,%rd42,%rd69;mul.lo.s64 %rd43,%rd40,%rd41;"
    "add.s64 %rd68,%rd43,%rd68;add.s32 %r310,%r310,1;setp.ne.s32 %p2,%r310,%r5;mov.u32 %r309,%r8;"
    "@%p2 bra LBB10_1;LBB10_2:\nshl.b32 %r2,%r126,6;mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,4;"
    "shl.b32 %r12,%r10,4;shl.b32 %r141,%r10,2;and.b32 %r142,%r141,60;or.b32 %r143,%r3,%r142;"
    "ld.param.v2.u32 {%r144,%r145},[%rd1+80];add.s32 %r146,%r145,-4;min.u32 %r147,%r143,%r146;"
    "mul.wide.u32 %rd44,%r147,4;add.s64 %rd74,%rd44,%rd68;ld.param.u32 %r19,[%rd1+88];"
    "setp.eq.s32 %p3,%r19,0;mov.u64 %rd75,%rd74;mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;"
    "@%p3 bra LBB10_5;or.b32 %r14,%r2,%r11;add.s32 %r15,%r144,-1;or.b32 %r16,%r14,16;"
    "or.b32 %r17,%r14,32;or.b32 %r18,%r14,48;min.u32 %r313,%r18,%r15;min.u32 %r311,%r17,%r15;"
    "min.u32 %r312,%r16,%r15;min.u32 %r314,%r14,%r15;mov.u32 %r315,0;mov.u64 %rd75,%rd74;"
    "mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;LBB10_4:\n.pragma \"nounroll\";"
    "mul.wide.u32 %rd45,%r315,32;add.s64 %rd46,%rd1,%rd45;ld.param.u64 %rd47,[%rd46+384];"
    "ld.param.v2.u32 {%r149,%r150},[%rd46+392];ld.param.u32 %r151,[%rd46+400];"
    "mul.hi.u32 %r152,%r314,%r150;add.s32 %r153,%r152,%r314;shr.u32 %r29,%r153,%r151;"
    "mul.lo.s32 %r154,%r29,%r149;sub.s32 %r155,%r314,%r154;cvt.u64.u32 %rd48,%r155;"
    "mul.lo.s64 %rd49,%rd47,%rd48;add.s64 %rd77,%rd49,%rd77;mul.hi.u32 %r156,%r312,%r150;"
    "add.s32 %r157,%r156,%r312;shr.u32 %r30,%r157,%r151;mul.lo.s32 %r158,%r30,%r149;"
    "sub.s32 %r159,%r312,%r158;cvt.u64.u32 %rd50,%r159;mul.lo.s64 %rd51,%rd47,%rd50;"
    "add.s64 %rd76,%rd51,%rd76;mul.hi.u32 %r160,%r311,%r150;add.s32 %r161,%r160,%r311;"
    "shr.u32 %r31,%r161,%r151;mul.lo.s32 %r162,%r31,%r149;sub.s32 %r163,%r311,%r162;"
    "cvt.u64.u32 %rd52,%r163;mul.lo.s64 %rd53,%rd47,%rd52;add.s64 %rd74,%rd53,%rd74;"
    "mul.hi.u32 %r164,%r313,%r150;add.s32 %r165,%r164,%r313;shr.u32 %r32,%r165,%r151;"
    "mul.lo.s32 %r166,%r32,%r149;sub.s32 %r167,%r313,%r166;cvt.u64.u32 %rd54,%r167;"
    "mul.lo.s64 %rd55,%rd47,%rd54;add.s64 %rd75,%rd55,%rd75;add.s32 %r315,%r315,1;"
    "setp.ne.s32 %p4,%r315,%r19;mov.u32 %r311,%r31;mov.u32 %r312,%r30;mov.u32 %r313,%r32;"
    "mov.u32 %r314,%r29;@%p4 bra LBB10_4;LBB10_5:\nand.b32 %r13,%r12,240;"
    "ld.global.v4.u32 {%r328,%r329,%r330,%r331},[%rd77];"
    "ld.global.v4.u32 {%r324,%r325,%r326,%r327},[%rd76];"
    "ld.global.v4.u32 {%r320,%r321,%r322,%r323},[%rd74];"
    "ld.global.v4.u32 {%r316,%r317,%r318,%r319},[%rd75];ld.param.u32 %r168,[%rd1+16];",
    "setp.ne.s32 %p5,%r168,1;@%p5 bra LBB10_7;and.b32 %r169,%r328,2139062143;"
    "and.b32 %r170,%r329,2139062143;and.b32 %r171,%r330,2139062143;"
    "and.b32 %r172,%r331,2139062143;add.s32 %r173,%r172,2139062143;"
    "add.s32 %r174,%r171,2139062143;add.s32 %r175,%r170,2139062143;"
    "add.s32 %r176,%r169,2139062143;or.b32 %r177,%r176,%r328;or.b32 %r178,%r175,%r329;"
    "or.b32 %r179,%r174,%r330;or.b32 %r180,%r173,%r331;shr.u32 %r181,%r180,7;"
    "shr.u32 %r182,%r179,7;shr.u32 %r183,%r178,7;shr.u32 %r184,%r177,7;"
    "and.b32 %r328,%r184,16843009;and.b32 %r329,%r183,16843009;and.b32 %r330,%r182,16843009;"
    "and.b32 %r331,%r181,16843009;and.b32 %r185,%r324,2139062143;and.b32 %r186,%r325,2139062143;"
    "and.b32 %r187,%r326,2139062143;and.b32 %r188,%r327,2139062143;"
    "add.s32 %r189,%r188,2139062143;add.s32 %r190,%r187,2139062143;"
    "add.s32 %r191,%r186,2139062143;add.s32 %r192,%r185,2139062143;or.b32 %r193,%r192,%r324;"
    "or.b32 %r194,%r191,%r325;or.b32 %r195,%r190,%r326;or.b32 %r196,%r189,%r327;"
    "shr.u32 %r197,%r196,7;shr.u32 %r198,%r195,7;shr.u32 %r199,%r194,7;shr.u32 %r200,%r193,7;"
    "and.b32 %r324,%r200,16843009;and.b32 %r325,%r199,16843009;and.b32 %r326,%r198,16843009;"
    "and.b32 %r327,%r197,16843009;and.b32 %r201,%r320,2139062143;and.b32 %r202,%r321,2139062143;"
    "and.b32 %r203,%r322,2139062143;and.b32 %r204,%r323,2139062143;"
    "add.s32 %r205,%r204,2139062143;add.s32 %r206,%r203,2139062143;"
    "add.s32 %r207,%r202,2139062143;add.s32 %r208,%r201,2139062143;or.b32 %r209,%r208,%r320;"
    "or.b32 %r210,%r207,%r321;or.b32 %r211,%r206,%r322;or.b32 %r212,%r205,%r323;"
    "shr.u32 %r213,%r212,7;shr.u32 %r214,%r211,7;shr.u32 %r215,%r210,7;shr.u32 %r216,%r209,7;"
    "and.b32 %r320,%r216,16843009;and.b32 %r321,%r215,16843009;and.b32 %r322,%r214,16843009;"
    "and.b32 %r323,%r213,16843009;and.b32 %r217,%r316,2139062143;and.b32 %r218,%r317,2139062143;"
    "and.b32 %r219,%r318,2139062143;and.b32 %r220,%r319,2139062143;"
    "add.s32 %r221,%r220,2139062143;add.s32 %r222,%r219,2139062143;"
    "add.s32 %r223,%r218,2139062143;add.s32 %r224,%r217,2139062143;or.b32 %r225,%r224,%r316;"
    "or.b32 %r226,%r223,%r317;or.b32 %r227,%r222,%r318;or.b32 %r228,%r221,%r319;"
    "shr.u32 %r229,%r228,7;shr.u32 %r230,%r227,7;shr.u32 %r231,%r226,7;shr.u32 %r232,%r225,7;"
    "and.b32 %r316,%r232,16843009;and.b32 %r317,%r231,16843009;and.b32 %r318,%r230,16843009;"
    "and.b32 %r319,%r229,16843009;LBB10_7:\nshl.b32 %r233,%r11,8;shr.u32 %r234,%r10,2;"
    "and.b32 %r235,%r234,48;xor.b32 %r236,%r235,%r13;or.b32 %r237,%r236,%r233;"
    "mov.u32 %r238,_ZZ16dlxi_transpose_4E4tile;add.s32 %r239,%r238,%r237;"
    "st.shared.v4.u32 [%r239],{%r328,%r329,%r330,%r331};or.b32 %r240,%r11,16;"
    "shl.b32 %r241,%r240,8;shl.b32 %r242,%r240,2;and.b32 %r243,%r242,112;"
    "xor.b32 %r244,%r243,%r13;or.b32 %r245,%r244,%r241;add.s32 %r246,%r238,%r245;"
    "st.shared.v4.u32 [%r246],{%r324,%r325,%r326,%r327};shl.b32 %r247,%r11,2;"
    "and.b32 %r248,%r247,48;xor.b32 %r249,%r248,%r13;or.b32 %r250,%r233,%r249;"
    "or.b32 %r251,%r250,8192;add.s32 %r252,%r238,%r251;"
    "st.shared.v4.u32 [%r252],{%r320,%r321,%r322,%r323};or.b32 %r253,%r11,48;"
    "shl.b32 %r254,%r253,8;shl.b32 %r255,%r253,2;and.b32 %r256,%r255,112;"
    "xor.b32 %r257,%r256,%r13;or.b32 %r258,%r257,%r254;add.s32 %r259,%r238,%r258;"
    "st.shared.v4.u32 [%r259],{%r316,%r317,%r318,%r319};bar.sync 0;and.b32 %r260,%r234,8;"
    "and.b32 %r261,%r10,7;or.b32 %r83,%r260,%r261;shl.b32 %r262,%r83,2;or.b32 %r84,%r2,%r262;"
    "ld.param.u32 %r263,[%rd1+80];setp.ge.u32 %p6,%r84,%r263;@%p6 bra LBB10_18;"
    "shr.u32 %r82,%r10,5;shl.b32 %r264,%r82,1;and.b32 %r265,%r264,12;bfe.u32 %r266,%r10,3,2;"
    "or.b32 %r267,%r265,%r266;shl.b32 %r268,%r83,10;and.b32 %r269,%r12,112;"
    "mul.wide.u32 %rd56,%r84,4;add.s64 %rd78,%rd69,%rd56;ld.param.u32 %r85,[%rd1+84];"
    "shl.b32 %r270,%r267,2;or.b32 %r90,%r267,%r3;or.b32 %r275,%r270,64;xor.b32 %r276,%r275,%r269;"
    "or.b32 %r277,%r276,%r268;add.s32 %r278,%r238,%r277;shr.u32 %r279,%r275,2;"
    "or.b32 %r95,%r279,%r3;or.b32 %r280,%r270,128;xor.b32 %r281,%r280,%r269;"
    "or.b32 %r282,%r281,%r268;add.s32 %r283,%r238,%r282;shr.u32 %r284,%r280,2;"
    "or.b32 %r100,%r284,%r3;or.b32 %r285,%r270,192;xor.b32 %r286,%r285,%r269;",
    "or.b32 %r287,%r286,%r268;add.s32 %r288,%r238,%r287;shr.u32 %r289,%r285,2;"
    "or.b32 %r105,%r289,%r3;ld.param.u32 %r336,[%rd1+88];ld.param.u32 %r107,[%rd1+92];"
    "setp.ge.u32 %p7,%r336,%r107;mov.u32 %r332,%r105;mov.u64 %rd79,%rd78;mov.u32 %r333,%r100;"
    "mov.u64 %rd80,%rd78;mov.u32 %r334,%r95;mov.u64 %rd81,%rd78;mov.u32 %r335,%r90;"
    "@%p7 bra LBB10_10;LBB10_9:\n.pragma \"nounroll\";mul.wide.u32 %rd57,%r336,32;"
    "add.s64 %rd58,%rd1,%rd57;ld.param.u64 %rd59,[%rd58+376];"
    "ld.param.v2.u32 {%r290,%r291},[%rd58+392];ld.param.u32 %r292,[%rd58+400];"
    "mul.hi.u32 %r293,%r335,%r291;add.s32 %r294,%r293,%r335;shr.u32 %r113,%r294,%r292;"
    "mul.lo.s32 %r295,%r113,%r290;sub.s32 %r296,%r335,%r295;cvt.u64.u32 %rd60,%r296;"
    "mul.lo.s64 %rd61,%rd59,%rd60;add.s64 %rd81,%rd61,%rd81;mul.hi.u32 %r297,%r334,%r291;"
    "add.s32 %r298,%r297,%r334;shr.u32 %r114,%r298,%r292;mul.lo.s32 %r299,%r114,%r290;"
    "sub.s32 %r300,%r334,%r299;cvt.u64.u32 %rd62,%r300;mul.lo.s64 %rd63,%rd59,%rd62;"
    "add.s64 %rd80,%rd63,%rd80;mul.hi.u32 %r301,%r333,%r291;add.s32 %r302,%r301,%r333;"
    "shr.u32 %r115,%r302,%r292;mul.lo.s32 %r303,%r115,%r290;sub.s32 %r304,%r333,%r303;"
    "cvt.u64.u32 %rd64,%r304;mul.lo.s64 %rd65,%rd59,%rd64;add.s64 %rd79,%rd65,%rd79;"
    "mul.hi.u32 %r305,%r332,%r291;add.s32 %r306,%r305,%r332;shr.u32 %r116,%r306,%r292;"
    "mul.lo.s32 %r307,%r116,%r290;sub.s32 %r308,%r332,%r307;cvt.u64.u32 %rd66,%r308;"
    "mul.lo.s64 %rd67,%rd59,%rd66;add.s64 %rd78,%rd67,%rd78;add.s32 %r336,%r336,1;"
    "setp.ne.s32 %p8,%r336,%r107;mov.u32 %r332,%r116;mov.u32 %r333,%r115;mov.u32 %r334,%r114;"
    "mov.u32 %r335,%r113;@%p8 bra LBB10_9;LBB10_10:\nld.shared.u32 %r91,[%r278];"
    "ld.shared.u32 %r92,[%r278+256];ld.shared.u32 %r93,[%r278+512];"
    "ld.shared.u32 %r94,[%r278+768];ld.shared.u32 %r96,[%r283];ld.shared.u32 %r97,[%r283+256];"
    "ld.shared.u32 %r98,[%r283+512];ld.shared.u32 %r99,[%r283+768];ld.shared.u32 %r101,[%r288];"
    "ld.shared.u32 %r102,[%r288+256];ld.shared.u32 %r103,[%r288+512];"
    "ld.shared.u32 %r104,[%r288+768];setp.ge.u32 %p9,%r90,%r85;@%p9 bra LBB10_12;"
    "xor.b32 %r271,%r270,%r269;or.b32 %r272,%r271,%r268;add.s32 %r274,%r238,%r272;"
    "ld.shared.u32 %r86,[%r274];ld.shared.u32 %r87,[%r274+256];ld.shared.u32 %r88,[%r274+512];"
    "ld.shared.u32 %r89,[%r274+768];st.global.v4.u32 [%rd81],{%r86,%r87,%r88,%r89};LBB10_12:\n"
    "setp.ge.u32 %p10,%r95,%r85;@%p10 bra LBB10_14;"
    "st.global.v4.u32 [%rd80],{%r91,%r92,%r93,%r94};LBB10_14:\nsetp.ge.u32 %p11,%r100,%r85;"
    "@%p11 bra LBB10_16;st.global.v4.u32 [%rd79],{%r96,%r97,%r98,%r99};LBB10_16:\n"
    "setp.ge.u32 %p12,%r105,%r85;@%p12 bra LBB10_18;"
    "st.global.v4.u32 [%rd78],{%r101,%r102,%r103,%r104};LBB10_18:\nret;}\n"
    ".visible .entry dlxi_transpose_8(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<326>;.reg .b64 %rd<82>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_8E4tile[16384];mov.b64 %rd36,given;"
    "mov.u64 %rd1,%rd36;ld.param.u64 %rd69,[given];ld.param.u64 %rd68,[given+8];"
    "mov.u32 %r118,%ctaid.x;ld.param.u32 %r119,[given+100];mul.hi.u32 %r120,%r118,%r119;"
    "add.s32 %r121,%r120,%r118;ld.param.u32 %r122,[given+104];shr.u32 %r123,%r121,%r122;"
    "ld.param.u32 %r124,[given+96];mul.lo.s32 %r125,%r123,%r124;sub.s32 %r126,%r118,%r125;"
    "ld.param.v2.u32 {%r127,%r128},[given+112];mul.hi.u32 %r129,%r123,%r128;"
    "add.s32 %r130,%r129,%r123;ld.param.u32 %r131,[given+120];shr.u32 %r298,%r130,%r131;"
    "mul.lo.s32 %r132,%r298,%r127;sub.s32 %r133,%r123,%r132;shl.b32 %r3,%r133,5;"
    "ld.param.u32 %r299,[given+92];ld.param.u32 %r5,[given+20];setp.ge.u32 %p1,%r299,%r5;"
    "@%p1 bra LBB11_2;LBB11_1:\n.pragma \"nounroll\";mul.wide.u32 %rd37,%r299,32;"
    "add.s64 %rd38,%rd1,%rd37;ld.param.u64 %rd39,[%rd38+376];ld.param.u64 %rd40,[%rd38+384];"
    "ld.param.v2.u32 {%r134,%r135},[%rd38+392];ld.param.u32 %r136,[%rd38+400];"
    "mul.hi.u32 %r137,%r298,%r135;add.s32 %r138,%r137,%r298;shr.u32 %r8,%r138,%r136;"
    "mul.lo.s32 %r139,%r8,%r134;sub.s32 %r140,%r298,%r139;cvt.u64.u32 %rd41,%r140;"
    "mul.lo.s64 %rd42,%rd39,%rd41;add.s64 %rd69,%rd42,%rd69;mul.lo.s64 %rd43,%rd40,%rd41;"
    "add.s64 %rd68,%rd43,%rd68;add.s32 %r299,%r299,1;setp.ne.s32 %p2,%r299,%r5;mov.u32 %r298,%r8;",
    "@%p2 bra LBB11_1;LBB11_2:\nshl.b32 %r2,%r126,6;mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,4;"
    "shl.b32 %r12,%r10,4;shl.b32 %r141,%r10,1;and.b32 %r142,%r141,30;or.b32 %r143,%r3,%r142;"
    "ld.param.v2.u32 {%r144,%r145},[%rd1+80];add.s32 %r146,%r145,-2;min.u32 %r147,%r143,%r146;"
    "mul.wide.u32 %rd44,%r147,8;add.s64 %rd74,%rd44,%rd68;ld.param.u32 %r19,[%rd1+88];"
    "setp.eq.s32 %p3,%r19,0;mov.u64 %rd75,%rd74;mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;"
    "@%p3 bra LBB11_5;or.b32 %r14,%r2,%r11;add.s32 %r15,%r144,-1;or.b32 %r16,%r14,16;"
    "or.b32 %r17,%r14,32;or.b32 %r18,%r14,48;min.u32 %r302,%r18,%r15;min.u32 %r300,%r17,%r15;"
    "min.u32 %r301,%r16,%r15;min.u32 %r303,%r14,%r15;mov.u32 %r304,0;mov.u64 %rd75,%rd74;"
    "mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;LBB11_4:\n.pragma \"nounroll\";"
    "mul.wide.u32 %rd45,%r304,32;add.s64 %rd46,%rd1,%rd45;ld.param.u64 %rd47,[%rd46+384];"
    "ld.param.v2.u32 {%r149,%r150},[%rd46+392];ld.param.u32 %r151,[%rd46+400];"
    "mul.hi.u32 %r152,%r303,%r150;add.s32 %r153,%r152,%r303;shr.u32 %r29,%r153,%r151;"
    "mul.lo.s32 %r154,%r29,%r149;sub.s32 %r155,%r303,%r154;cvt.u64.u32 %rd48,%r155;"
    "mul.lo.s64 %rd49,%rd47,%rd48;add.s64 %rd77,%rd49,%rd77;mul.hi.u32 %r156,%r301,%r150;"
    "add.s32 %r157,%r156,%r301;shr.u32 %r30,%r157,%r151;mul.lo.s32 %r158,%r30,%r149;"
    "sub.s32 %r159,%r301,%r158;cvt.u64.u32 %rd50,%r159;mul.lo.s64 %rd51,%rd47,%rd50;"
    "add.s64 %rd76,%rd51,%rd76;mul.hi.u32 %r160,%r300,%r150;add.s32 %r161,%r160,%r300;"
    "shr.u32 %r31,%r161,%r151;mul.lo.s32 %r162,%r31,%r149;sub.s32 %r163,%r300,%r162;"
    "cvt.u64.u32 %rd52,%r163;mul.lo.s64 %rd53,%rd47,%rd52;add.s64 %rd74,%rd53,%rd74;"
    "mul.hi.u32 %r164,%r302,%r150;add.s32 %r165,%r164,%r302;shr.u32 %r32,%r165,%r151;"
    "mul.lo.s32 %r166,%r32,%r149;sub.s32 %r167,%r302,%r166;cvt.u64.u32 %rd54,%r167;"
    "mul.lo.s64 %rd55,%rd47,%rd54;add.s64 %rd75,%rd55,%rd75;add.s32 %r304,%r304,1;"
    "setp.ne.s32 %p4,%r304,%r19;mov.u32 %r300,%r31;mov.u32 %r301,%r30;mov.u32 %r302,%r32;"
    "mov.u32 %r303,%r29;@%p4 bra LBB11_4;LBB11_5:\nand.b32 %r13,%r12,240;"
    "ld.global.v4.u32 {%r317,%r318,%r319,%r320},[%rd77];"
    "ld.global.v4.u32 {%r313,%r314,%r315,%r316},[%rd76];"
    "ld.global.v4.u32 {%r309,%r310,%r311,%r312},[%rd74];"
    "ld.global.v4.u32 {%r305,%r306,%r307,%r308},[%rd75];ld.param.u32 %r168,[%rd1+16];"
    "setp.ne.s32 %p5,%r168,1;@%p5 bra LBB11_7;and.b32 %r169,%r317,2139062143;"
    "and.b32 %r170,%r318,2139062143;and.b32 %r171,%r319,2139062143;"
    "and.b32 %r172,%r320,2139062143;add.s32 %r173,%r172,2139062143;"
    "add.s32 %r174,%r171,2139062143;add.s32 %r175,%r170,2139062143;"
    "add.s32 %r176,%r169,2139062143;or.b32 %r177,%r176,%r317;or.b32 %r178,%r175,%r318;"
    "or.b32 %r179,%r174,%r319;or.b32 %r180,%r173,%r320;shr.u32 %r181,%r180,7;"
    "shr.u32 %r182,%r179,7;shr.u32 %r183,%r178,7;shr.u32 %r184,%r177,7;"
    "and.b32 %r317,%r184,16843009;and.b32 %r318,%r183,16843009;and.b32 %r319,%r182,16843009;"
    "and.b32 %r320,%r181,16843009;and.b32 %r185,%r313,2139062143;and.b32 %r186,%r314,2139062143;"
    "and.b32 %r187,%r315,2139062143;and.b32 %r188,%r316,2139062143;"
    "add.s32 %r189,%r188,2139062143;add.s32 %r190,%r187,2139062143;"
    "add.s32 %r191,%r186,2139062143;add.s32 %r192,%r185,2139062143;or.b32 %r193,%r192,%r313;"
    "or.b32 %r194,%r191,%r314;or.b32 %r195,%r190,%r315;or.b32 %r196,%r189,%r316;"
    "shr.u32 %r197,%r196,7;shr.u32 %r198,%r195,7;shr.u32 %r199,%r194,7;shr.u32 %r200,%r193,7;"
    "and.b32 %r313,%r200,16843009;and.b32 %r314,%r199,16843009;and.b32 %r315,%r198,16843009;"
    "and.b32 %r316,%r197,16843009;and.b32 %r201,%r309,2139062143;and.b32 %r202,%r310,2139062143;"
    "and.b32 %r203,%r311,2139062143;and.b32 %r204,%r312,2139062143;"
    "add.s32 %r205,%r204,2139062143;add.s32 %r206,%r203,2139062143;"
    "add.s32 %r207,%r202,2139062143;add.s32 %r208,%r201,2139062143;or.b32 %r209,%r208,%r309;"
    "or.b32 %r210,%r207,%r310;or.b32 %r211,%r206,%r311;or.b32 %r212,%r205,%r312;"
    "shr.u32 %r213,%r212,7;shr.u32 %r214,%r211,7;shr.u32 %r215,%r210,7;shr.u32 %r216,%r209,7;"
    "and.b32 %r309,%r216,16843009;and.b32 %r310,%r215,16843009;and.b32 %r311,%r214,16843009;"
    "and.b32 %r312,%r213,16843009;and.b32 %r217,%r305,2139062143;and.b32 %r218,%r306,2139062143;"
    "and.b32 %r219,%r307,2139062143;and.b32 %r220,%r308,2139062143;",
    "add.s32 %r221,%r220,2139062143;add.s32 %r222,%r219,2139062143;"
    "add.s32 %r223,%r218,2139062143;add.s32 %r224,%r217,2139062143;or.b32 %r225,%r224,%r305;"
    "or.b32 %r226,%r223,%r306;or.b32 %r227,%r222,%r307;or.b32 %r228,%r221,%r308;"
    "shr.u32 %r229,%r228,7;shr.u32 %r230,%r227,7;shr.u32 %r231,%r226,7;shr.u32 %r232,%r225,7;"
    "and.b32 %r305,%r232,16843009;and.b32 %r306,%r231,16843009;and.b32 %r307,%r230,16843009;"
    "and.b32 %r308,%r229,16843009;LBB11_7:\nshl.b32 %r233,%r11,8;shr.u32 %r234,%r10,1;"
    "and.b32 %r235,%r234,112;xor.b32 %r236,%r235,%r13;or.b32 %r237,%r236,%r233;"
    "mov.u32 %r238,_ZZ16dlxi_transpose_8E4tile;add.s32 %r239,%r238,%r237;"
    "st.shared.v4.u32 [%r239],{%r317,%r318,%r319,%r320};shl.b32 %r240,%r11,3;"
    "and.b32 %r241,%r240,112;xor.b32 %r242,%r241,%r13;or.b32 %r243,%r233,%r242;"
    "or.b32 %r244,%r243,4096;add.s32 %r245,%r238,%r244;"
    "st.shared.v4.u32 [%r245],{%r313,%r314,%r315,%r316};or.b32 %r246,%r243,8192;"
    "add.s32 %r247,%r238,%r246;st.shared.v4.u32 [%r247],{%r309,%r310,%r311,%r312};"
    "or.b32 %r248,%r243,12288;add.s32 %r249,%r238,%r248;"
    "st.shared.v4.u32 [%r249],{%r305,%r306,%r307,%r308};bar.sync 0;shr.u32 %r82,%r10,2;"
    "and.b32 %r250,%r82,24;and.b32 %r251,%r10,7;or.b32 %r83,%r250,%r251;shl.b32 %r252,%r83,1;"
    "or.b32 %r84,%r2,%r252;ld.param.u32 %r253,[%rd1+80];setp.ge.u32 %p6,%r84,%r253;"
    "@%p6 bra LBB11_18;shl.b32 %r254,%r83,9;and.b32 %r255,%r12,112;mul.wide.u32 %rd56,%r84,8;"
    "add.s64 %rd78,%rd69,%rd56;ld.param.u32 %r85,[%rd1+84];and.b32 %r256,%r82,32;"
    "and.b32 %r257,%r10,24;or.b32 %r258,%r257,%r256;shr.u32 %r263,%r258,3;or.b32 %r90,%r263,%r3;"
    "or.b32 %r264,%r258,64;xor.b32 %r265,%r264,%r255;or.b32 %r266,%r265,%r254;"
    "add.s32 %r267,%r238,%r266;shr.u32 %r268,%r264,3;or.b32 %r95,%r268,%r3;"
    "or.b32 %r269,%r258,128;xor.b32 %r270,%r269,%r255;or.b32 %r271,%r270,%r254;"
    "add.s32 %r272,%r238,%r271;shr.u32 %r273,%r269,3;or.b32 %r100,%r273,%r3;"
    "or.b32 %r274,%r258,192;xor.b32 %r275,%r274,%r255;or.b32 %r276,%r275,%r254;"
    "add.s32 %r277,%r238,%r276;shr.u32 %r278,%r274,3;or.b32 %r105,%r278,%r3;"
    "ld.param.u32 %r325,[%rd1+88];ld.param.u32 %r107,[%rd1+92];setp.ge.u32 %p7,%r325,%r107;"
    "mov.u32 %r321,%r105;mov.u64 %rd79,%rd78;mov.u32 %r322,%r100;mov.u64 %rd80,%rd78;"
    "mov.u32 %r323,%r95;mov.u64 %rd81,%rd78;mov.u32 %r324,%r90;@%p7 bra LBB11_10;LBB11_9:\n"
    ".pragma \"nounroll\";mul.wide.u32 %rd57,%r325,32;add.s64 %rd58,%rd1,%rd57;"
    "ld.param.u64 %rd59,[%rd58+376];ld.param.v2.u32 {%r279,%r280},[%rd58+392];"
    "ld.param.u32 %r281,[%rd58+400];mul.hi.u32 %r282,%r324,%r280;add.s32 %r283,%r282,%r324;"
    "shr.u32 %r113,%r283,%r281;mul.lo.s32 %r284,%r113,%r279;sub.s32 %r285,%r324,%r284;"
    "cvt.u64.u32 %rd60,%r285;mul.lo.s64 %rd61,%rd59,%rd60;add.s64 %rd81,%rd61,%rd81;"
    "mul.hi.u32 %r286,%r323,%r280;add.s32 %r287,%r286,%r323;shr.u32 %r114,%r287,%r281;"
    "mul.lo.s32 %r288,%r114,%r279;sub.s32 %r289,%r323,%r288;cvt.u64.u32 %rd62,%r289;"
    "mul.lo.s64 %rd63,%rd59,%rd62;add.s64 %rd80,%rd63,%rd80;mul.hi.u32 %r290,%r322,%r280;"
    "add.s32 %r291,%r290,%r322;shr.u32 %r115,%r291,%r281;mul.lo.s32 %r292,%r115,%r279;"
    "sub.s32 %r293,%r322,%r292;cvt.u64.u32 %rd64,%r293;mul.lo.s64 %rd65,%rd59,%rd64;"
    "add.s64 %rd79,%rd65,%rd79;mul.hi.u32 %r294,%r321,%r280;add.s32 %r295,%r294,%r321;"
    "shr.u32 %r116,%r295,%r281;mul.lo.s32 %r296,%r116,%r279;sub.s32 %r297,%r321,%r296;"
    "cvt.u64.u32 %rd66,%r297;mul.lo.s64 %rd67,%rd59,%rd66;add.s64 %rd78,%rd67,%rd78;"
    "add.s32 %r325,%r325,1;setp.ne.s32 %p8,%r325,%r107;mov.u32 %r321,%r116;mov.u32 %r322,%r115;"
    "mov.u32 %r323,%r114;mov.u32 %r324,%r113;@%p8 bra LBB11_9;LBB11_10:\n"
    "ld.shared.v2.u32 {%r91,%r92},[%r267];ld.shared.v2.u32 {%r93,%r94},[%r267+256];"
    "ld.shared.v2.u32 {%r96,%r97},[%r272];ld.shared.v2.u32 {%r98,%r99},[%r272+256];"
    "ld.shared.v2.u32 {%r101,%r102},[%r277];ld.shared.v2.u32 {%r103,%r104},[%r277+256];"
    "setp.ge.u32 %p9,%r90,%r85;@%p9 bra LBB11_12;xor.b32 %r259,%r258,%r255;"
    "or.b32 %r260,%r259,%r254;add.s32 %r262,%r238,%r260;ld.shared.v2.u32 {%r86,%r87},[%r262];"
    "ld.shared.v2.u32 {%r88,%r89},[%r262+256];st.global.v4.u32 [%rd81],{%r86,%r87,%r88,%r89};"
    "LBB11_12:\nsetp.ge.u32 %p10,%r95,%r85;@%p10 bra LBB11_14;",
    "st.global.v4.u32 [%rd80],{%r91,%r92,%r93,%r94};LBB11_14:\nsetp.ge.u32 %p11,%r100,%r85;"
    "@%p11 bra LBB11_16;st.global.v4.u32 [%rd79],{%r96,%r97,%r98,%r99};LBB11_16:\n"
    "setp.ge.u32 %p12,%r105,%r85;@%p12 bra LBB11_18;"
    "st.global.v4.u32 [%rd78],{%r101,%r102,%r103,%r104};LBB11_18:\nret;}\n"
    ".visible .entry dlxi_transpose_16(\n.param .align 8 .b8 given[1336]\n)\n.maxntid 256,1,1\n"
    "{\n.reg .pred %p<13>;.reg .b32 %r<319>;.reg .b64 %rd<82>;"
    ".shared .align 128 .b8 _ZZ17dlxi_transpose_16E4tile[16384];mov.b64 %rd36,given;"
    "mov.u64 %rd1,%rd36;ld.param.u64 %rd69,[given];ld.param.u64 %rd68,[given+8];"
    "mov.u32 %r117,%ctaid.x;ld.param.u32 %r118,[given+100];mul.hi.u32 %r119,%r117,%r118;"
    "add.s32 %r120,%r119,%r117;ld.param.u32 %r121,[given+104];shr.u32 %r122,%r120,%r121;"
    "ld.param.u32 %r123,[given+96];mul.lo.s32 %r124,%r122,%r123;sub.s32 %r125,%r117,%r124;"
    "ld.param.v2.u32 {%r126,%r127},[given+112];mul.hi.u32 %r128,%r122,%r127;"
    "add.s32 %r129,%r128,%r122;ld.param.u32 %r130,[given+120];shr.u32 %r291,%r129,%r130;"
    "mul.lo.s32 %r131,%r291,%r126;sub.s32 %r132,%r122,%r131;shl.b32 %r3,%r132,5;"
    "ld.param.u32 %r292,[given+92];ld.param.u32 %r5,[given+20];setp.ge.u32 %p1,%r292,%r5;"
    "@%p1 bra LBB12_2;LBB12_1:\n.pragma \"nounroll\";mul.wide.u32 %rd37,%r292,32;"
    "add.s64 %rd38,%rd1,%rd37;ld.param.u64 %rd39,[%rd38+376];ld.param.u64 %rd40,[%rd38+384];"
    "ld.param.v2.u32 {%r133,%r134},[%rd38+392];ld.param.u32 %r135,[%rd38+400];"
    "mul.hi.u32 %r136,%r291,%r134;add.s32 %r137,%r136,%r291;shr.u32 %r8,%r137,%r135;"
    "mul.lo.s32 %r138,%r8,%r133;sub.s32 %r139,%r291,%r138;cvt.u64.u32 %rd41,%r139;"
    "mul.lo.s64 %rd42,%rd39,%rd41;add.s64 %rd69,%rd42,%rd69;mul.lo.s64 %rd43,%rd40,%rd41;"
    "add.s64 %rd68,%rd43,%rd68;add.s32 %r292,%r292,1;setp.ne.s32 %p2,%r292,%r5;mov.u32 %r291,%r8;"
    "@%p2 bra LBB12_1;LBB12_2:\nshl.b32 %r2,%r125,5;mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,5;"
    "shl.b32 %r12,%r10,4;bfe.u32 %r140,%r12,4,5;or.b32 %r141,%r3,%r140;"
    "ld.param.v2.u32 {%r142,%r143},[%rd1+80];add.s32 %r144,%r143,-1;min.u32 %r145,%r141,%r144;"
    "mul.wide.u32 %rd44,%r145,16;add.s64 %rd74,%rd44,%rd68;ld.param.u32 %r19,[%rd1+88];"
    "setp.eq.s32 %p3,%r19,0;mov.u64 %rd75,%rd74;mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;"
    "@%p3 bra LBB12_5;or.b32 %r14,%r2,%r11;add.s32 %r15,%r142,-1;or.b32 %r16,%r14,8;"
    "or.b32 %r17,%r14,16;or.b32 %r18,%r14,24;min.u32 %r295,%r18,%r15;min.u32 %r293,%r17,%r15;"
    "min.u32 %r294,%r16,%r15;min.u32 %r296,%r14,%r15;mov.u32 %r297,0;mov.u64 %rd75,%rd74;"
    "mov.u64 %rd76,%rd74;mov.u64 %rd77,%rd74;LBB12_4:\n.pragma \"nounroll\";"
    "mul.wide.u32 %rd45,%r297,32;add.s64 %rd46,%rd1,%rd45;ld.param.u64 %rd47,[%rd46+384];"
    "ld.param.v2.u32 {%r147,%r148},[%rd46+392];ld.param.u32 %r149,[%rd46+400];"
    "mul.hi.u32 %r150,%r296,%r148;add.s32 %r151,%r150,%r296;shr.u32 %r29,%r151,%r149;"
    "mul.lo.s32 %r152,%r29,%r147;sub.s32 %r153,%r296,%r152;cvt.u64.u32 %rd48,%r153;"
    "mul.lo.s64 %rd49,%rd47,%rd48;add.s64 %rd77,%rd49,%rd77;mul.hi.u32 %r154,%r294,%r148;"
    "add.s32 %r155,%r154,%r294;shr.u32 %r30,%r155,%r149;mul.lo.s32 %r156,%r30,%r147;"
    "sub.s32 %r157,%r294,%r156;cvt.u64.u32 %rd50,%r157;mul.lo.s64 %rd51,%rd47,%rd50;"
    "add.s64 %rd76,%rd51,%rd76;mul.hi.u32 %r158,%r293,%r148;add.s32 %r159,%r158,%r293;"
    "shr.u32 %r31,%r159,%r149;mul.lo.s32 %r160,%r31,%r147;sub.s32 %r161,%r293,%r160;"
    "cvt.u64.u32 %rd52,%r161;mul.lo.s64 %rd53,%rd47,%rd52;add.s64 %rd74,%rd53,%rd74;"
    "mul.hi.u32 %r162,%r295,%r148;add.s32 %r163,%r162,%r295;shr.u32 %r32,%r163,%r149;"
    "mul.lo.s32 %r164,%r32,%r147;sub.s32 %r165,%r295,%r164;cvt.u64.u32 %rd54,%r165;"
    "mul.lo.s64 %rd55,%rd47,%rd54;add.s64 %rd75,%rd55,%rd75;add.s32 %r297,%r297,1;"
    "setp.ne.s32 %p4,%r297,%r19;mov.u32 %r293,%r31;mov.u32 %r294,%r30;mov.u32 %r295,%r32;"
    "mov.u32 %r296,%r29;@%p4 bra LBB12_4;LBB12_5:\nand.b32 %r13,%r12,496;"
    "ld.global.v4.u32 {%r310,%r311,%r312,%r313},[%rd77];"
    "ld.global.v4.u32 {%r306,%r307,%r308,%r309},[%rd76];"
    "ld.global.v4.u32 {%r302,%r303,%r304,%r305},[%rd74];"
    "ld.global.v4.u32 {%r298,%r299,%r300,%r301},[%rd75];ld.param.u32 %r166,[%rd1+16];"
    "setp.ne.s32 %p5,%r166,1;@%p5 bra LBB12_7;and.b32 %r167,%r310,2139062143;"
    "and.b32 %r168,%r311,2139062143;and.b32 %r169,%r312,2139062143;",
    "and.b32 %r170,%r313,2139062143;add.s32 %r171,%r170,2139062143;"
    "add.s32 %r172,%r169,2139062143;add.s32 %r173,%r168,2139062143;"
    "add.s32 %r174,%r167,2139062143;or.b32 %r175,%r174,%r310;or.b32 %r176,%r173,%r311;"
    "or.b32 %r177,%r172,%r312;or.b32 %r178,%r171,%r313;shr.u32 %r179,%r178,7;"
    "shr.u32 %r180,%r177,7;shr.u32 %r181,%r176,7;shr.u32 %r182,%r175,7;"
    "and.b32 %r310,%r182,16843009;and.b32 %r311,%r181,16843009;and.b32 %r312,%r180,16843009;"
    "and.b32 %r313,%r179,16843009;and.b32 %r183,%r306,2139062143;and.b32 %r184,%r307,2139062143;"
    "and.b32 %r185,%r308,2139062143;and.b32 %r186,%r309,2139062143;"
    "add.s32 %r187,%r186,2139062143;add.s32 %r188,%r185,2139062143;"
    "add.s32 %r189,%r184,2139062143;add.s32 %r190,%r183,2139062143;or.b32 %r191,%r190,%r306;"
    "or.b32 %r192,%r189,%r307;or.b32 %r193,%r188,%r308;or.b32 %r194,%r187,%r309;"
    "shr.u32 %r195,%r194,7;shr.u32 %r196,%r193,7;shr.u32 %r197,%r192,7;shr.u32 %r198,%r191,7;"
    "and.b32 %r306,%r198,16843009;and.b32 %r307,%r197,16843009;and.b32 %r308,%r196,16843009;"
    "and.b32 %r309,%r195,16843009;and.b32 %r199,%r302,2139062143;and.b32 %r200,%r303,2139062143;"
    "and.b32 %r201,%r304,2139062143;and.b32 %r202,%r305,2139062143;"
    "add.s32 %r203,%r202,2139062143;add.s32 %r204,%r201,2139062143;"
    "add.s32 %r205,%r200,2139062143;add.s32 %r206,%r199,2139062143;or.b32 %r207,%r206,%r302;"
    "or.b32 %r208,%r205,%r303;or.b32 %r209,%r204,%r304;or.b32 %r210,%r203,%r305;"
    "shr.u32 %r211,%r210,7;shr.u32 %r212,%r209,7;shr.u32 %r213,%r208,7;shr.u32 %r214,%r207,7;"
    "and.b32 %r302,%r214,16843009;and.b32 %r303,%r213,16843009;and.b32 %r304,%r212,16843009;"
    "and.b32 %r305,%r211,16843009;and.b32 %r215,%r298,2139062143;and.b32 %r216,%r299,2139062143;"
    "and.b32 %r217,%r300,2139062143;and.b32 %r218,%r301,2139062143;"
    "add.s32 %r219,%r218,2139062143;add.s32 %r220,%r217,2139062143;"
    "add.s32 %r221,%r216,2139062143;add.s32 %r222,%r215,2139062143;or.b32 %r223,%r222,%r298;"
    "or.b32 %r224,%r221,%r299;or.b32 %r225,%r220,%r300;or.b32 %r226,%r219,%r301;"
    "shr.u32 %r227,%r226,7;shr.u32 %r228,%r225,7;shr.u32 %r229,%r224,7;shr.u32 %r230,%r223,7;"
    "and.b32 %r298,%r230,16843009;and.b32 %r299,%r229,16843009;and.b32 %r300,%r228,16843009;"
    "and.b32 %r301,%r227,16843009;LBB12_7:\nshl.b32 %r231,%r11,9;shl.b32 %r232,%r11,4;"
    "xor.b32 %r233,%r232,%r13;or.b32 %r234,%r233,%r231;"
    "mov.u32 %r235,_ZZ17dlxi_transpose_16E4tile;add.s32 %r236,%r235,%r234;"
    "st.shared.v4.u32 [%r236],{%r310,%r311,%r312,%r313};or.b32 %r237,%r234,4096;"
    "add.s32 %r238,%r235,%r237;st.shared.v4.u32 [%r238],{%r306,%r307,%r308,%r309};"
    "or.b32 %r239,%r234,8192;add.s32 %r240,%r235,%r239;"
    "st.shared.v4.u32 [%r240],{%r302,%r303,%r304,%r305};or.b32 %r241,%r234,12288;"
    "add.s32 %r242,%r235,%r241;st.shared.v4.u32 [%r242],{%r298,%r299,%r300,%r301};bar.sync 0;"
    "shl.b32 %r243,%r11,3;and.b32 %r244,%r243,24;and.b32 %r245,%r10,7;or.b32 %r82,%r244,%r245;"
    "or.b32 %r83,%r2,%r82;ld.param.u32 %r246,[%rd1+80];setp.ge.u32 %p6,%r83,%r246;"
    "@%p6 bra LBB12_18;bfe.u32 %r247,%r10,3,2;and.b32 %r248,%r11,4;or.b32 %r249,%r247,%r248;"
    "shl.b32 %r250,%r82,9;and.b32 %r251,%r12,112;mul.wide.u32 %rd56,%r83,16;"
    "add.s64 %rd78,%rd69,%rd56;ld.param.u32 %r84,[%rd1+84];shl.b32 %r252,%r249,4;"
    "or.b32 %r89,%r249,%r3;or.b32 %r257,%r252,128;xor.b32 %r258,%r257,%r251;"
    "or.b32 %r259,%r258,%r250;add.s32 %r260,%r235,%r259;shr.u32 %r261,%r257,4;"
    "or.b32 %r94,%r261,%r3;or.b32 %r262,%r252,256;xor.b32 %r263,%r262,%r251;"
    "or.b32 %r264,%r263,%r250;add.s32 %r265,%r235,%r264;shr.u32 %r266,%r262,4;"
    "or.b32 %r99,%r266,%r3;or.b32 %r267,%r252,384;xor.b32 %r268,%r267,%r251;"
    "or.b32 %r269,%r268,%r250;add.s32 %r270,%r235,%r269;shr.u32 %r271,%r267,4;"
    "or.b32 %r104,%r271,%r3;ld.param.u32 %r318,[%rd1+88];ld.param.u32 %r106,[%rd1+92];"
    "setp.ge.u32 %p7,%r318,%r106;mov.u32 %r314,%r104;mov.u64 %rd79,%rd78;mov.u32 %r315,%r99;"
    "mov.u64 %rd80,%rd78;mov.u32 %r316,%r94;mov.u64 %rd81,%rd78;mov.u32 %r317,%r89;"
    "@%p7 bra LBB12_10;LBB12_9:\n.pragma \"nounroll\";mul.wide.u32 %rd57,%r318,32;"
    "add.s64 %rd58,%rd1,%rd57;ld.param.u64 %rd59,[%rd58+376];"
    "ld.param.v2.u32 {%r272,%r273},[%rd58+392];ld.param.u32 %r274,[%rd58+400];",
    "mul.hi.u32 %r275,%r317,%r273;add.s32 %r276,%r275,%r317;shr.u32 %r112,%r276,%r274;"
    "mul.lo.s32 %r277,%r112,%r272;sub.s32 %r278,%r317,%r277;cvt.u64.u32 %rd60,%r278;"
    "mul.lo.s64 %rd61,%rd59,%rd60;add.s64 %rd81,%rd61,%rd81;mul.hi.u32 %r279,%r316,%r273;"
    "add.s32 %r280,%r279,%r316;shr.u32 %r113,%r280,%r274;mul.lo.s32 %r281,%r113,%r272;"
    "sub.s32 %r282,%r316,%r281;cvt.u64.u32 %rd62,%r282;mul.lo.s64 %rd63,%rd59,%rd62;"
    "add.s64 %rd80,%rd63,%rd80;mul.hi.u32 %r283,%r315,%r273;add.s32 %r284,%r283,%r315;"
    "shr.u32 %r114,%r284,%r274;mul.lo.s32 %r285,%r114,%r272;sub.s32 %r286,%r315,%r285;"
    "cvt.u64.u32 %rd64,%r286;mul.lo.s64 %rd65,%rd59,%rd64;add.s64 %rd79,%rd65,%rd79;"
    "mul.hi.u32 %r287,%r314,%r273;add.s32 %r288,%r287,%r314;shr.u32 %r115,%r288,%r274;"
    "mul.lo.s32 %r289,%r115,%r272;sub.s32 %r290,%r314,%r289;cvt.u64.u32 %rd66,%r290;"
    "mul.lo.s64 %rd67,%rd59,%rd66;add.s64 %rd78,%rd67,%rd78;add.s32 %r318,%r318,1;"
    "setp.ne.s32 %p8,%r318,%r106;mov.u32 %r314,%r115;mov.u32 %r315,%r114;mov.u32 %r316,%r113;"
    "mov.u32 %r317,%r112;@%p8 bra LBB12_9;LBB12_10:\n"
    "ld.shared.v4.u32 {%r90,%r91,%r92,%r93},[%r260];"
    "ld.shared.v4.u32 {%r95,%r96,%r97,%r98},[%r265];"
    "ld.shared.v4.u32 {%r100,%r101,%r102,%r103},[%r270];setp.ge.u32 %p9,%r89,%r84;"
    "@%p9 bra LBB12_12;xor.b32 %r253,%r252,%r251;or.b32 %r254,%r253,%r250;"
    "add.s32 %r256,%r235,%r254;ld.shared.v4.u32 {%r85,%r86,%r87,%r88},[%r256];"
    "st.global.v4.u32 [%rd81],{%r85,%r86,%r87,%r88};LBB12_12:\nsetp.ge.u32 %p10,%r94,%r84;"
    "@%p10 bra LBB12_14;st.global.v4.u32 [%rd80],{%r90,%r91,%r92,%r93};LBB12_14:\n"
    "setp.ge.u32 %p11,%r99,%r84;@%p11 bra LBB12_16;"
    "st.global.v4.u32 [%rd79],{%r95,%r96,%r97,%r98};LBB12_16:\nsetp.ge.u32 %p12,%r104,%r84;"
    "@%p12 bra LBB12_18;st.global.v4.u32 [%rd78],{%r100,%r101,%r102,%r103};LBB12_18:\nret;}\n"};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */

/* A CUDA library is not tied to a context, so one serves every GPU and survives cudaDeviceReset. */
typedef struct dlxi_cuda_module {
    void *library;
    void *kernels[DLXI_CUDA_KERNELS];
    int(CUDARTAPI *load)(void **library, const void *code, void *jit_options, void **jit_values,
                         unsigned jit_count, void *options, void **values, unsigned count);
    int(CUDARTAPI *unload)(void *library);
    int(CUDARTAPI *get_kernel)(void **kernel, void *library, const char *name);
    int(CUDARTAPI *get_function)(void **function, void *kernel);
    int(CUDARTAPI *launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                           cudaStream_t stream, void **arguments, void **extra);
} dlxi_cuda_module;

static bool dlxi_cuda_open(dlxi_cuda_call *call, dlxi_cuda_module *module, const char *text) {
    bool can = false;
    if (!dlxi_cuda_can_look_up(call, &can)) return false;
    if (!can)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE,
                              "the CUDA driver is older than the runtime, so the kernels cannot be "
                              "loaded; update the driver");
    return dlxi_cuda_entry(call, &module->load, "cuLibraryLoadData") &&
           dlxi_cuda_entry(call, &module->unload, "cuLibraryUnload") &&
           dlxi_cuda_entry(call, &module->get_kernel, "cuLibraryGetKernel") &&
           dlxi_cuda_entry(call, &module->get_function, "cuKernelGetFunction") &&
           dlxi_cuda_entry(call, &module->launch, "cuLaunchKernel") &&
           dlxi_cuda_driver_did(call,
                                module->load(&module->library, text, NULL, NULL, 0, NULL, NULL, 0),
                                "cuLibraryLoadData");
}

static bool dlxi_cuda_find(dlxi_cuda_call *call, dlxi_cuda_module *module, int kernel) {
    const int error = module->get_kernel(&module->kernels[kernel], module->library,
                                         dlxi_cuda_kernel_names[kernel]);
    return dlxi_cuda_driver_did(call, error, "cuLibraryGetKernel");
}

/* Gets the kernel as a function of the current context. This thread has a context by now, because
 * dlxi_cuda_enter_stream has called cudaStreamIsCapturing. */
static bool dlxi_cuda_function(dlxi_cuda_call *call, void **function,
                               const dlxi_cuda_module *module, int kernel) {
    const int error = module->get_function(function, module->kernels[kernel]);
    return dlxi_cuda_driver_did(call, error, "cuKernelGetFunction");
}

static bool dlxi_cuda_start(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                            dlxi_cuda_launch *launch) {
    void *function = NULL, *arguments[1] = {&launch->arguments};
    if (!dlxi_cuda_function(call, &function, module, launch->kernel)) return false;
    const int error = module->launch(function, launch->blocks, 1, 1, DLXI_CUDA_THREADS, 1, 1, 0,
                                     call->env.stream, arguments, NULL);
    return dlxi_cuda_driver_did(call, error, "cuLaunchKernel");
}

/* The loaded module. It is never unloaded, because a graph may still use its kernels. */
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
        dlxi_cuda_report(call, DLX_ERROR_NO_MEMORY, NULL,
                         "there is no host memory to load the kernels");
    const bool open = module != NULL && text != NULL && dlxi_cuda_open(call, module, text);
    free(text); /* CUDA has made its own copy */
    bool ok = open;
    for (int kernel = 0; ok && kernel < DLXI_CUDA_KERNELS; kernel++)
        ok = dlxi_cuda_find(call, module, kernel);
    void *first = ok ? dlxi_cuda_claim(&dlxi_cuda_loaded, module) : NULL;
    if (ok && first == NULL) return module;
    if (open) (void)module->unload(module->library);
    free(module);
    return (dlxi_cuda_module *)first;
}

/* The kernels, ready on the current device; NULL on failure. */
static const dlxi_cuda_module *dlxi_cuda_kernels(dlxi_cuda_call *call) {
    void **ready = &dlxi_cuda_gpu_of(call->device)->module;
    dlxi_cuda_module *module = (dlxi_cuda_module *)dlxi_cuda_claim(ready, NULL);
    if (module != NULL) return module;
    if (!dlxi_cuda_outside_capture(call, "the kernels must first be loaded", "call dlx_cuda_init"))
        return NULL;
    module = (dlxi_cuda_module *)dlxi_cuda_claim(&dlxi_cuda_loaded, NULL);
    if (module == NULL) module = dlxi_cuda_load(call);
    if (module == NULL) return NULL;
    /* CUDA loads a kernel onto a GPU lazily. Asking for its function forces the load. */
    void *function = NULL;
    for (int kernel = 0; kernel < DLXI_CUDA_KERNELS; kernel++)
        if (!dlxi_cuda_function(call, &function, module, kernel)) return NULL;
    (void)dlxi_cuda_claim(ready, module);
    return module;
}

#else
typedef void dlxi_cuda_module;

static const dlxi_cuda_module *dlxi_cuda_kernels(dlxi_cuda_call *call) {
    dlxi_cuda_report(call, DLX_ERROR_UNSUPPORTED, NULL,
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

#include <string.h>

typedef struct dlxi_cuda_scratch {
    void *memory;
    dlx_owner host;
    bool pooled;
} dlxi_cuda_scratch;

/* When the host waits for a stream, a pool unmaps what it holds beyond a threshold. That of CUDA's
 * default pool is 0, so it would map memory anew for every call, and it is not dlx's to change. */
#define DLXI_CUDA_POOL_KEEPS (UINT64_C(64) << 20)

/* dlx's own pool on the current device; NULL on failure. */
static cudaMemPool_t dlxi_cuda_pool(dlxi_cuda_call *call) {
    void **slot = &dlxi_cuda_gpu_of(call->device)->pool;
    cudaMemPool_t pool = (cudaMemPool_t)dlxi_cuda_claim(slot, NULL);
    if (pool != NULL) return pool;
    uint64_t threshold = DLXI_CUDA_POOL_KEEPS;
    struct cudaMemPoolProps properties;
    memset(&properties, 0, sizeof properties);
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = call->device;
    if (!DLXI_CUDA_DO(call, cudaMemPoolCreate, &pool, &properties)) return NULL;
    const bool ok = DLXI_CUDA_DO(call, cudaMemPoolSetAttribute, pool,
                                 cudaMemPoolAttrReleaseThreshold, &threshold);
    void *first = ok ? dlxi_cuda_claim(slot, pool) : NULL;
    if (ok && first == NULL) return pool;
    (void)cudaMemPoolDestroy(pool); /* it is of no use, or another thread was faster */
    return (cudaMemPool_t)first;
}

static bool dlxi_cuda_take_from_pool(dlxi_cuda_call *call, void **memory, size_t bytes) {
    cudaMemPool_t pool = dlxi_cuda_pool(call);
    return pool != NULL &&
           DLXI_CUDA_DO(call, cudaMallocFromPoolAsync, memory, bytes, pool, call->env.stream);
}

/* Allocates at `place`, which is the host or the current device. *scratch must be zeroed.
 *
 * Some virtual GPUs have no memory pools. This asks first, because a failed cudaMemPoolCreate would
 * be left behind for the program's next cudaGetLastError. */
static bool dlxi_cuda_get_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch, int place,
                                  uint64_t bytes) {
    void *memory = NULL;
    int pools = 0;
    if (place == DLXI_CUDA_HOST) {
        scratch->memory = dlxi_cuda_host_memory(call, &scratch->host, bytes);
        return scratch->memory != NULL;
    }
    if (!DLXI_CUDA_DO(call, cudaDeviceGetAttribute, &pools, cudaDevAttrMemoryPoolsSupported, place))
        return false;
    scratch->pooled = pools != 0;
    if (!(scratch->pooled ? dlxi_cuda_take_from_pool(call, &memory, (size_t)bytes)
                          : DLXI_CUDA_DO(call, cudaMalloc, &memory, (size_t)bytes)))
        return false;
    scratch->memory = memory;
    return true;
}

/* Frees the memory after the work queued on the stream. Unless it came from a pool, the host has to
 * wait for that work. */
static void dlxi_cuda_drop_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch) {
    if (scratch->memory == NULL) return;
    if (!scratch->pooled) (void)dlxi_cuda_finish_stream(call);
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
    call.env.allocator = hold.allocator; /* dlxi_cuda_leave asks whether there is one */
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
    dlxi_cuda_hold *hold = (dlxi_cuda_hold *)dlxi_cuda_host_memory(call, &record, sizeof *hold);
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
        return DLXI_CUDA_FAIL_ADVISING(
            call, DLX_ERROR_NO_MEMORY, "see why env->allocator returned NULL",
            "a copy takes %llu bytes that could not be allocated; free some memory, or work in "
            "parts",
            (unsigned long long)hold->size);
    return allocator->allocate == NULL || dlxi_cuda_align(memory, plan) == memory ||
           DLXI_CUDA_FAIL_ADVISING(
               call, DLX_ERROR_ARGUMENT, "make env->allocator respect its alignment",
               "the allocator gave memory that is not aligned to the %llu bytes asked for",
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
    return dlxi_cuda_finish_stream(call) &&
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
    cudaStream_t theirs = dlxi_cuda_stream_elsewhere(call);
    dlxi_cuda_scratch packed = DLX_ZERO;
    if (dlxi_cuda_may_borrow(call, route->from) && dlxi_cuda_switch(call, route->to) &&
        dlxi_cuda_hand_over(call, theirs, route->from, mine)) {
        call->env.stream = theirs;
        if (dlxi_cuda_pack(call, route, &packed))
            (void)DLXI_CUDA_DO(call, cudaMemcpyPeerAsync, dlxi_pointer(route->target), route->to,
                               dlxi_pointer(route->source), route->from, (size_t)route->bytes,
                               theirs);
        dlxi_cuda_drop_scratch(call, &packed);
        if (call->status != DLX_OK || !dlxi_cuda_hand_over(call, mine, route->to, theirs)) {
            (void)dlxi_cuda_switch(call, route->from);
            (void)dlxi_cuda_finish_stream(call);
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
    if (route->pageable && !dlxi_cuda_outside_capture(call, "the copy needs pageable memory", NULL))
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
               dlxi_cuda_outside_capture(call, "the copy needs scratch memory or a second GPU",
                                         NULL)) {
        dlxi_cuda_plan_route(route, nest, dst, src, overlap);
        dlxi_cuda_travel(call, route);
    }
}

/* ---- src/cuda/copy.h ------------------------------------------------------------------------- */

/* dlx_cuda_copy: its checks, and the way from two views to a nest and a route. */

/* The memory's place, for a route. Managed memory counts as being on the GPU that does the work. */
static int dlxi_cuda_place(const dlxi_cuda_call *call, dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return device.id;
    return device.type == DLX_DEVICE_CUDA_MANAGED ? call->device : DLXI_CUDA_HOST;
}

/* Copies between views of which at least one is in GPU or managed memory. */
static bool dlxi_cuda_move_by_gpu(dlxi_cuda_call *call, const dlx_view *dst, const dlx_view *src) {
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
    return call->status == DLX_OK;
}

static bool dlxi_cuda_move_by_cpu(dlxi_cuda_call *call, const dlx_view *dst, const dlx_view *src) {
    return dlxi_cuda_outside_capture(call, "the copy is the CPU's work", NULL) &&
           dlxi_cuda_finish_stream(call) &&
           dlxi_cuda_passed(call, dlx_copy(dst, src, &call->env.host, call->err));
}

/* Whether this is pinned or managed memory that reports a GPU other than the one that copies. */
static bool dlxi_cuda_is_foreign(const dlxi_cuda_call *call, dlx_device device) {
    const int gpu = dlxi_cuda_reported_gpu(device);
    return device.type != DLX_DEVICE_CUDA && gpu != DLXI_CUDA_CURRENT && gpu != call->device;
}

/* Copies between views that have passed the checks and have elements. Call it between
 * dlxi_cuda_enter_stream and dlxi_cuda_leave.
 *
 * Foreign memory needs no stage on its own GPU, but is ordered with that GPU's default stream as in
 * a copy between GPUs. A captured copy does not run now, so it has nothing to wait for. */
static bool dlxi_cuda_move(dlxi_cuda_call *call, const dlx_view *dst, const dlx_view *src) {
    const dlx_device side = dlxi_cuda_is_foreign(call, dst->device) ? dst->device : src->device;
    const bool foreign = dlxi_cuda_is_foreign(call, side) && !call->capturing;
    if (foreign && !dlxi_cuda_follow_gpu(call, side.id)) return false;
    if (!dlxi_cuda_on_gpu(dst->device) && !dlxi_cuda_on_gpu(src->device))
        return dlxi_cuda_move_by_cpu(call, dst, src);
    if (dlxi_cuda_move_by_gpu(call, dst, src) && foreign) dlxi_cuda_precede_gpu(call, side.id);
    /* After a failure the caller may free either side, so nothing may be left running. */
    if (!call->capturing && (dst->device.type == DLX_DEVICE_CPU || call->status != DLX_OK))
        (void)dlxi_cuda_finish_stream(call);
    return call->status == DLX_OK;
}

DLX_API dlx_status dlx_cuda_copy(const dlx_view *dst, const dlx_view *src, const dlx_cuda_env *env,
                                 dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(env, err);
    dlxi_span span;
    DLX_TRY(dlxi_cuda_check_env(&call.env, err));
    DLXI_REQUIRE(dst, err);
    DLXI_REQUIRE(src, err);
    DLX_TRY(dlxi_validate(&span, dst, err));
    DLX_TRY(dlxi_validate(&span, src, err));
    if (!dlxi_cuda_streams_may_use(dst->device) && !dlxi_cuda_streams_may_use(src->device))
        return dlx_copy(dst, src, &call.env.host, err);
    DLX_TRY(dlxi_check_copy(dst, src, span.count == 0, err));
    if (span.count == 0) return DLX_OK;
    call.subject = src;
    const int worker = dlxi_cuda_worker(dst->device, src->device);
    const bool queued = dlxi_cuda_check_reach(&call, dst->device) &&
                        dlxi_cuda_check_reach(&call, src->device) &&
                        dlxi_cuda_enter_stream(&call, worker) && dlxi_cuda_move(&call, dst, src);
    /* If only dlxi_cuda_leave fails, the copy is already queued. A failed call must leave nothing
     * running, so wait for it. */
    if (!dlxi_cuda_leave(&call) && queued && !call.capturing) {
        if (dlxi_cuda_enter(&call, worker)) (void)dlxi_cuda_finish_stream(&call);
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
    if (!dlxi_cuda_outside_capture(call, "the host must wait for a scan of the bools",
                                   "set trust_bools") ||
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
    (void)dlxi_cuda_finish_stream(call);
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
        memory = dlxi_new_result(&result->owner, plan->copy_bytes, plan->copy_alignment,
                                 &call->env.host);
        memory = dlxi_cuda_check_host_memory(call, memory, plan->copy_bytes);
    } else {
        dlxi_cuda_hold *hold = dlxi_cuda_new_hold(call);
        result->owner = dlxi_cuda_owner_of(hold);
        if (hold != NULL && dlxi_cuda_allocate(call, hold, plan))
            memory = dlxi_cuda_align(hold->memory, plan);
    }
    plan->copy.data = plan->copy_to.data = memory;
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
    if (plan->copy.device.type != DLX_DEVICE_CPU && !dlxi_cuda_finish_stream(call)) return false;
    memset(plan->copy.data, 0, bytes);
    return true;
}

static void dlxi_cuda_make_copy(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan,
                                bool may_return_early) {
    const bool early = may_return_early && plan->copy.device.type != DLX_DEVICE_CPU;
    if (!dlxi_cuda_outside_capture(call, "conforming needs new memory for a copy", NULL)) return;
    if (early) result->source = dlxi_cuda_new_hold(call);
    if (call->status != DLX_OK || !dlxi_cuda_make_room(call, result, plan)) return;
    if (!dlxi_cuda_zero_padding(call, plan) ||
        !dlxi_cuda_move(call, &plan->copy_to, &plan->copy_from)) {
        (void)dlxi_cuda_finish_stream(call); /* the result is about to be freed */
        return;
    }
    /* Each owner gets its own event, so that the two can be released on different threads. */
    dlxi_cuda_hold *hold = (dlxi_cuda_hold *)result->owner.context;
    if (!early || !dlxi_cuda_record(call, &hold->event, call->env.stream) ||
        !dlxi_cuda_record(call, &result->source->event, call->env.stream))
        (void)dlxi_cuda_finish_stream(call);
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

DLX_API dlx_status dlx_cuda_conform(dlx_tensor *tensor, const dlx_needs *needs,
                                    const dlx_cuda_env *env, dlx_owner *source, dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(env, err);
    dlxi_cuda_result result = DLX_ZERO;
    dlx_owner old = DLX_ZERO;
    dlx_plan plan;
    dlxi_span span;
    DLX_TRY(dlxi_cuda_check_env(&call.env, err));
    DLXI_REQUIRE(tensor, err);
    DLX_TRY(dlxi_validate(&span, &tensor->view, err));
    DLX_TRY(dlx_plan_conform(&plan, &tensor->view, needs, err));
    dlx_view *view = &tensor->view;
    call.subject = view;
    if (dlxi_cuda_is_host_work(&plan, view)) {
        /* The stream may still be writing pinned or managed memory, which the CPU reads next. */
        if ((dlxi_cuda_streams_may_use(view->device) && span.count > 0 &&
             !dlxi_cuda_wait_on_host(&call, view->device)) ||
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

#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__))
#pragma GCC diagnostic pop
#endif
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
