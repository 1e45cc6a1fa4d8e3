/* Generated from src/ by tools/join.py: edit the sources, not this file. */
/* dlx_arrow.h: tensors from and to Arrow's C data interface, which pandas, Polars, DuckDB, PyArrow
 * and nanoarrow all speak. It is C99 or C++11, and needs only dlx.h. It is under the MIT licence:
 * see the end of this file.
 *
 * In one source file:   #define DLX_IMPLEMENTATION
 *                       #include "dlx_arrow.h"      (which includes dlx.h, and implements it too)
 *
 * This makes one float32 matrix of all the batches of a table, with 0 in place of each null:
 *
 *     dlx_arrow_options options = DLX_ZERO;
 *     dlx_needs needs = DLX_ZERO;
 *     options.fill_nulls = true;
 *     needs.dtype = dlx_dtype_of(DLX_DTYPE_FLOAT, 32);
 *     needs.casts = DLX_CAST_CHECKED;     // an id that float32 cannot hold is an error
 *     if (dlx_from_arrow_stream(&matrix, &stream, &options, &needs, NULL, &err))
 *         return fail(err.message);       // it names the column and the row
 *
 * The rules of dlx.h apply, and so do these
 *   1. This file only declares Arrow's three structs, so Arrow's own definitions may come
 *      before it, after it or not at all.
 *   2. This header and dlx.h share private code, so they must have the same version. If they do
 *      not, compiling stops with an #error.
 *
 * The switches of dlx.h apply, and there is one more
 *   DLX_ARROW_IMPLEMENTATION  implements this header but not dlx.h. Another file of the same
 *                             module must define DLX_IMPLEMENTATION and not include this header.
 *                             It cannot be combined with DLX_STATIC, which hides that file's
 *                             functions.
 */
#include "dlx.h"

#if DLX_VERSION_MAJOR != 0 || DLX_VERSION_MINOR != 3 || DLX_VERSION_PATCH != 0
#error "dlx_arrow.h 0.3.0 needs dlx.h 0.3.0: copy both from the same release"
#else

#ifndef DLX_ARROW_INTERFACE_INCLUDED
#define DLX_ARROW_INTERFACE_INCLUDED

#ifdef DLX_NAMESPACE
#define dlx_from_arrow DLXI_PREFIXED(dlx_from_arrow)
#define dlx_from_arrow_stream DLXI_PREFIXED(dlx_from_arrow_stream)
#define dlx_to_arrow DLXI_PREFIXED(dlx_to_arrow)
#endif

/* ---- src/arrow/api.h ------------------------------------------------------------------------- */

/* Arrow's structs. dlx only declares them. */
struct ArrowSchema;
struct ArrowArray;
struct ArrowArrayStream;

/* ---- From Arrow */

/* What an Arrow array becomes:
 *
 *   - Integers and floats: `[rows]`, in the same memory, read-only.
 *   - Bools: `[rows]`, with a byte for each.
 *   - A fixed-size list, or a list or large list whose rows are equally long: one more axis
 *     for each level, in the same memory.
 *   - The extension `arrow.fixed_shape_tensor`: its shape, with its permutation as strides. In a
 *     table it must not be permuted.
 *   - A struct, which is how a table arrives: `[rows, width]`. Each column takes one position,
 *     or as many as it has values in a row. A table of one column is in the same memory. Any other
 *     is joined, and is row-major unless the needs say otherwise.
 *
 * The result is conformed to the needs in the one copy, if there is one. Joining, unpacking bools,
 * filling nulls, and padding or cutting lists are reported as DLX_REASON_LAYOUT. Cutting takes no
 * copy if each row is one list, all are equally long, and none has lists of variable length in it.
 *
 * A table's dtype is `needs->dtype`, as far as `needs->casts` allows. Without one, it is the
 * narrowest dtype that holds every column's type exactly, and an integer if there is a tie. That
 * takes no `casts`. If there is no such dtype, as for int64 beside a float, DLX_CAST_CHECKED and
 * DLX_CAST_ROUND take float64. `needs->dtypes` then applies, and each column is cast straight to
 * the result.
 *
 * The bytes under a null are never judged. A NaN is not a null. */

/* How Arrow data is read. A zeroed struct, or a NULL pointer to one, gives the defaults. */
typedef struct dlx_arrow_options {
    /* The names of a table's columns to take, in this order. NULL takes all, except those that the
     * `pandas` metadata lists as the index. */
    const char *const *columns;
    /* The length of `columns`. */
    size_t column_count;
    /* Nulls become `fill`, and a null list becomes a row of them. Otherwise a null is an error. */
    bool fill_nulls;
    /* What a null, and a list's padding, becomes. It is cast to the result's dtype as by
     * DLX_CAST_CHECKED, even if it is not used. For bools it must be 0 or 1. */
    double fill;
    /* Each column's outermost list of variable length is padded or cut to this length. Padding does
     * not need `fill_nulls`. If this is 0, and for inner lists, all must be equally long. The
     * extent is then 0 if there are none. */
    int64_t list_length;
} dlx_arrow_options;

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a tensor of an Arrow array, and conforms it. On success `*array` has been moved, as Arrow
 * specifies: its `release` is NULL, and dlx releases it when the tensor no longer needs it. That
 * may be at once, or on the thread that releases the tensor. On failure it is still yours. `schema`
 * is only read.
 *
 * A message names the column, and the row where there is one. Fails as dlx_conform does, and with:
 *
 *   - DLX_ERROR_UNSUPPORTED for any other type: strings, dictionaries, times, decimals, other
 *     extensions, a struct or a permuted tensor in a table. Also for a null without `fill_nulls`,
 *     for lists of unequal lengths, for columns that no dtype holds, and for nesting beyond
 *     DLX_MAX_NDIM;
 *   - DLX_ERROR_ARGUMENT if `columns` has a name that no column has, or that two have, or is
 *     given for what is no table; if `list_length` is negative; or if `fill` does not fit the
 *     result's dtype;
 *   - DLX_ERROR_INVALID_TENSOR if a struct has been released, if lengths and offsets contradict
 *     each other or the schema, or if the metadata that dlx needs is malformed. */
DLX_API dlx_status dlx_from_arrow(dlx_tensor *out, const struct ArrowSchema *schema,
                                  struct ArrowArray *array, const dlx_arrow_options *options,
                                  const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* Reads all the batches of a stream, and joins their rows. If only one has rows, it is shared as by
 * dlx_from_arrow. A stream cannot be rewound, so this always releases it, even on failure.
 *
 * Fails as dlx_from_arrow does, with rows counted from the start of the stream. Fails with
 * DLX_ERROR_PRODUCER, and the stream's own text, if the stream does. */
DLX_API dlx_status dlx_from_arrow_stream(dlx_tensor *out, struct ArrowArrayStream *stream,
                                         const dlx_arrow_options *options, const dlx_needs *needs,
                                         const dlx_env *env, dlx_error *err);

/* ---- To Arrow */

/* Exports a tensor as an Arrow schema and array, which have no nulls. It consumes `tensor` as
 * dlx_to_versioned does, and you must release both structs. That may happen on any thread, and
 * their children may be moved out and released by themselves.
 *
 *   - If `names` is NULL, the result is one array. Rank 1 is primitive, and each further axis is a
 *     fixed-size list. It is in the same memory if the tensor is row-major.
 *   - Otherwise the tensor has rank 2, and becomes a table of `name_count` columns. It is in
 *     the same memory if each column is contiguous. The names are UTF-8, and are copied.
 *
 * Misaligned elements are copied, and bools are packed into bits (DLX_REASON_PACKING). Fails with:
 *
 *   - DLX_ERROR_UNSUPPORTED for rank 0, for a dtype that Arrow lacks, and for a list of 2^31
 *     entries or more;
 *   - DLX_ERROR_ARGUMENT if there are names, and the tensor is not a matrix of that many columns;
 *   - DLX_ERROR_DEVICE if the tensor is not in host memory;
 *   - DLX_ERROR_NO_MEMORY. */
DLX_API dlx_status dlx_to_arrow(struct ArrowSchema *schema, struct ArrowArray *array,
                                dlx_tensor *tensor, const char *const *names, size_t name_count,
                                const dlx_env *env, dlx_error *err);

#ifdef __cplusplus
}
#endif

#endif /* DLX_ARROW_INTERFACE_INCLUDED */

#if defined(DLX_ARROW_IMPLEMENTATION) && defined(DLX_STATIC) && !defined(DLX_IMPLEMENTATION)
#error "with DLX_STATIC, one file must implement both headers: define DLX_IMPLEMENTATION"
#elif (defined(DLX_IMPLEMENTATION) || defined(DLX_ARROW_IMPLEMENTATION)) &&                        \
    !defined(DLXI_ARROW_IMPLEMENTATION_INCLUDED)
#define DLXI_ARROW_IMPLEMENTATION_INCLUDED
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

#ifndef DLX_SMALL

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

/* ---- src/base/machine.h ---------------------------------------------------------------------- */

#ifndef DLXI_BASE_MACHINE_H
#define DLXI_BASE_MACHINE_H
/* What this CPU has: its instruction sets, and the size of its largest cache. */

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

#endif
#ifdef __clang__
#pragma clang diagnostic pop
#endif

/* ---- src/arrow/structs.h --------------------------------------------------------------------- */

/* Private structs with the same layout as Arrow's. The real ones are read and written only with
 * memcpy, since casting their pointers to these types would break the aliasing rules. */

#include <string.h>

typedef struct dlxi_arrow_schema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *self);
    void *private_data;
} dlxi_arrow_schema;

#define DLXI_ARROW_NULLABLE 2

typedef struct dlxi_arrow_array {
    int64_t length;
    int64_t null_count; /* -1 if it is not known */
    int64_t offset;     /* of the first element, in every buffer and in the children of a struct */
    int64_t n_buffers;
    int64_t n_children;
    /* A bitmap of the elements that are not null; then the values, or a list's offsets. */
    const void **buffers;
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *self);
    void *private_data;
} dlxi_arrow_array;

typedef struct dlxi_arrow_stream {
    int (*get_schema)(struct ArrowArrayStream *self, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *self, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *self);
    void (*release)(struct ArrowArrayStream *self);
    void *private_data;
} dlxi_arrow_stream;

DLXI_INLINE dlxi_arrow_schema dlxi_arrow_read_schema(const struct ArrowSchema *real) {
    dlxi_arrow_schema schema;
    memcpy(&schema, real, sizeof schema);
    return schema;
}

DLXI_INLINE dlxi_arrow_array dlxi_arrow_read_array(const struct ArrowArray *real) {
    dlxi_arrow_array array;
    memcpy(&array, real, sizeof array);
    return array;
}

/* Read these anew for each call, since a stream may replace them as it goes. */
DLXI_INLINE dlxi_arrow_stream dlxi_arrow_callbacks(const struct ArrowArrayStream *real) {
    dlxi_arrow_stream stream;
    memcpy(&stream, real, sizeof stream);
    return stream;
}

/* Each of the next two does nothing to a struct that has been released or moved. */

static inline void dlxi_arrow_release_schema(struct ArrowSchema *real) {
    const dlxi_arrow_schema schema = dlxi_arrow_read_schema(real);
    if (schema.release != NULL) schema.release(real);
}

static inline void dlxi_arrow_release_array(struct ArrowArray *real) {
    const dlxi_arrow_array array = dlxi_arrow_read_array(real);
    if (array.release != NULL) array.release(real);
}

/* Marks an array as released, without releasing it. That is the second half of a move. */
static inline void dlxi_arrow_forget_array(struct ArrowArray *real) {
    dlxi_arrow_array array = dlxi_arrow_read_array(real);
    array.release = NULL;
    memcpy(real, &array, sizeof array);
}

/* Entry `index` of an array of real structs, for which `first` has room. */
DLXI_INLINE struct ArrowArray *dlxi_arrow_array_at(void *first, size_t index) {
    return (struct ArrowArray *)(void *)((dlxi_byte *)first + index * sizeof(dlxi_arrow_array));
}

/* ---- src/arrow/formats.h --------------------------------------------------------------------- */

/* Arrow's format strings. */

#include <string.h>

/* The types that both sides have. They are in the order in which a table chooses its dtype: the
 * narrowest first, and integers before floats. */
static const struct dlxi_arrow_type {
    char format[2];
    dlx_dtype dtype;
} dlxi_arrow_types[] = {
    {"b", {DLX_DTYPE_BOOL, 8, 1}}, {"c", {DLX_DTYPE_INT, 8, 1}},   {"C", {DLX_DTYPE_UINT, 8, 1}},
    {"s", {DLX_DTYPE_INT, 16, 1}}, {"S", {DLX_DTYPE_UINT, 16, 1}}, {"e", {DLX_DTYPE_FLOAT, 16, 1}},
    {"i", {DLX_DTYPE_INT, 32, 1}}, {"I", {DLX_DTYPE_UINT, 32, 1}}, {"f", {DLX_DTYPE_FLOAT, 32, 1}},
    {"l", {DLX_DTYPE_INT, 64, 1}}, {"L", {DLX_DTYPE_UINT, 64, 1}}, {"g", {DLX_DTYPE_FLOAT, 64, 1}}};
#define DLXI_ARROW_TYPES ((int)DLXI_COUNT(dlxi_arrow_types))

/* The index of a format among the types, or -1. */
static inline int dlxi_arrow_type_of_format(const char *format) {
    for (int i = 0; i < DLXI_ARROW_TYPES; i++)
        if (format[0] == dlxi_arrow_types[i].format[0]) return format[1] == '\0' ? i : -1;
    return -1;
}

/* The format of a dtype, or NULL. */
static inline const char *dlxi_arrow_format_of(dlx_dtype dtype) {
    for (int i = 0; i < DLXI_ARROW_TYPES; i++)
        if (dlxi_same_dtype(dtype, dlxi_arrow_types[i].dtype)) return dlxi_arrow_types[i].format;
    return NULL;
}

/* Reads the size of a fixed-size list, as in "+w:3". Returns -1 for any other format. */
static inline int64_t dlxi_arrow_list_size(const char *format) {
    if (strncmp(format, "+w:", 3) != 0 || format[3] == '\0') return -1;
    int64_t size = 0;
    for (const char *next = format + 3; *next != '\0'; next++) {
        size = size * 10 + (*next - '0');
        if (*next < '0' || *next > '9' || size > INT32_MAX) return -1;
    }
    return size;
}

/* What a format that dlx cannot read holds, and what to do about it. */
static inline const char *dlxi_arrow_explain_format(const char *format) {
    static const char *const explanations[][2] = {
        {"u", "strings; encode them as numbers"},
        {"U", "strings; encode them as numbers"},
        {"vu", "strings; encode them as numbers"},
        {"z", "bytes; decode them to numbers"},
        {"Z", "bytes; decode them to numbers"},
        {"vz", "bytes; decode them to numbers"},
        {"w:", "bytes; decode them to numbers"},
        {"ti", "intervals; make a column of each part"},
        {"t", "dates, times or durations; cast them to integers"},
        {"d:", "decimals; cast them to floats"},
        {"n", "only nulls, of no type; cast it to a type of number"},
        {"+s", "structs; make a column of each field"},
        {"+m", "maps; make a column of each key"},
        {"+u", "unions; make a column of each type"},
        {"+v", "list views; cast them to lists"},
        {"+r", "run-end encoded values; decode them"}};
    for (size_t i = 0; i < DLXI_COUNT(explanations); i++)
        if (strncmp(format, explanations[i][0], strlen(explanations[i][0])) == 0)
            return explanations[i][1];
    return "values of an unknown type; cast it to integers or floats of at most 64 bits";
}

/* ---- src/arrow/json.h ------------------------------------------------------------------------ */

/* Just enough JSON to read a few keys of metadata. The text comes from outside, has no terminating
 * NUL, and may be anything. Nothing here recurses, allocates, or reads beyond its end.
 *
 * Each function skips white space first. After one has failed, the position means nothing. */

#include <string.h>

typedef struct dlxi_arrow_json {
    const char *at;
    const char *end;
} dlxi_arrow_json;

/* The next character, or NUL at the end. */
static inline char dlxi_arrow_json_peek(dlxi_arrow_json *json) {
    while (json->at < json->end &&
           (*json->at == ' ' || *json->at == '\n' || *json->at == '\r' || *json->at == '\t'))
        json->at++;
    if (json->at == json->end) return '\0';
    return *json->at;
}

/* Takes `wanted` if it comes next. */
static inline bool dlxi_arrow_json_take(dlxi_arrow_json *json, char wanted) {
    if (dlxi_arrow_json_peek(json) != wanted) return false;
    json->at++;
    return true;
}

/* Takes a string, and sets *inside to what is between its quotes, with the escapes still in it. */
static inline bool dlxi_arrow_json_string(dlxi_arrow_json *json, dlxi_arrow_json *inside) {
    if (!dlxi_arrow_json_take(json, '"')) return false;
    inside->at = json->at;
    for (; json->at < json->end && *json->at != '"'; json->at++)
        if (*json->at == '\\' && json->end - json->at > 1) json->at++;
    inside->end = json->at;
    return dlxi_arrow_json_take(json, '"');
}

/* Takes an integer from 0 to INT32_MAX. */
static inline bool dlxi_arrow_json_number(dlxi_arrow_json *json, int64_t *out) {
    (void)dlxi_arrow_json_peek(json);
    const char *first = json->at;
    for (*out = 0;
         json->at < json->end && *json->at >= '0' && *json->at <= '9' && *out <= INT32_MAX;
         json->at++)
        *out = *out * 10 + (*json->at - '0');
    return json->at > first && *out <= INT32_MAX;
}

/* Skips one value of an array or an object. It only counts brackets, and does not check what is
 * between them. */
static inline bool dlxi_arrow_json_skip(dlxi_arrow_json *json) {
    dlxi_arrow_json ignored;
    size_t depth = 0;
    for (bool started = false;; started = true) {
        const char next = dlxi_arrow_json_peek(json);
        const bool closes = next == ']' || next == '}';
        if (depth == 0 && (closes || next == ',')) return started;
        if (next == '\0' || (next == '"' && !dlxi_arrow_json_string(json, &ignored))) return false;
        if (next != '"') json->at++;
        if (next == '[' || next == '{') depth++;
        if (closes) depth--;
    }
}

/* Takes "\u" and four hexadecimal digits. Returns their number, or -1. */
static inline long dlxi_arrow_json_code(dlxi_arrow_json *text) {
    if (text->end - text->at < 6 || text->at[0] != '\\' || text->at[1] != 'u') return -1;
    long code = 0;
    for (int i = 2; i < 6; i++) {
        const int symbol = (dlxi_byte)text->at[i], letter = symbol | 0x20;
        if (!(symbol >= '0' && symbol <= '9') && !(letter >= 'a' && letter <= 'f')) return -1;
        code = code * 16 + (symbol <= '9' ? symbol - '0' : letter - 'a' + 10);
    }
    text->at += 6;
    return code;
}

/* Takes one byte or one escape from the inside of a string, and writes it as UTF-8. Returns how
 * many bytes that is, or 0 for a bad escape. */
static inline int dlxi_arrow_json_character(dlxi_arrow_json *text, dlxi_byte out[4]) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    if (*text->at != '\\') {
        out[0] = (dlxi_byte)*text->at++;
        return 1;
    }
    const char *letter = text->end - text->at > 1
                             ? (const char *)memchr(letters, text->at[1], sizeof letters - 1)
                             : NULL;
    if (letter != NULL) {
        out[0] = (dlxi_byte)meanings[letter - letters];
        text->at += 2;
        return 1;
    }
    long code = dlxi_arrow_json_code(text);
    if (code >= 0xd800 && code < 0xdc00) { /* the first half of a surrogate pair */
        const long second = dlxi_arrow_json_code(text);
        code = second >= 0xdc00 && second < 0xe000
                   ? 0x10000 + (code - 0xd800) * 0x400 + (second - 0xdc00)
                   : -1;
    }
    if (code < 0) return 0;
    const int length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (int i = length - 1; i > 0; i--, code >>= 6) out[i] = (dlxi_byte)(0x80 | (code & 0x3f));
    out[0] = (dlxi_byte)(length == 1 ? code : 0xf00 >> length | code);
    return length;
}

/* Whether the inside of a string means `name`. */
static inline bool dlxi_arrow_json_equals(dlxi_arrow_json text, const char *name) {
    while (text.at < text.end) {
        dlxi_byte bytes[4];
        const int length = dlxi_arrow_json_character(&text, bytes);
        if (length == 0) return false;
        for (int i = 0; i < length; i++, name++)
            if (*name == '\0' || (dlxi_byte)*name != bytes[i]) return false;
    }
    return *name == '\0';
}

/* Moves from the start of an object to the value of a key, and sets *found. It reads no further
 * than that. Returns false if what it read is malformed. */
static inline bool dlxi_arrow_json_find(dlxi_arrow_json *json, const char *key, bool *found) {
    *found = false;
    if (!dlxi_arrow_json_take(json, '{')) return false;
    if (dlxi_arrow_json_take(json, '}')) return true;
    do {
        dlxi_arrow_json name;
        if (!dlxi_arrow_json_string(json, &name) || !dlxi_arrow_json_take(json, ':')) return false;
        *found = dlxi_arrow_json_equals(name, key);
        if (*found) return true;
    } while (dlxi_arrow_json_skip(json) && dlxi_arrow_json_take(json, ','));
    return dlxi_arrow_json_take(json, '}');
}

/* Takes an array of such integers as dlxi_arrow_json_number does. Returns how many there were, or
 * -1 if it is malformed. Only the first `room` are written. */
static inline int64_t dlxi_arrow_json_numbers(dlxi_arrow_json *json, int64_t *out, int64_t room) {
    int64_t count = 0;
    if (!dlxi_arrow_json_take(json, '[')) return -1;
    if (dlxi_arrow_json_take(json, ']')) return 0;
    do {
        int64_t number;
        if (!dlxi_arrow_json_number(json, &number)) return -1;
        if (count < room) out[count] = number;
        count++;
    } while (dlxi_arrow_json_take(json, ','));
    return dlxi_arrow_json_take(json, ']') ? count : -1;
}

/* ---- src/arrow/metadata.h -------------------------------------------------------------------- */

/* A schema's metadata: its pairs of keys and values, and the two JSON values that dlx needs. */

#include <string.h>

/* Takes a key or a value, which is its length as an int32_t, and then its bytes. */
static inline bool dlxi_arrow_take_bytes(dlxi_arrow_json *out, const char **at) {
    int32_t length;
    memcpy(&length, *at, sizeof length);
    if (length < 0) return false;
    out->at = *at + sizeof length;
    *at = out->end = out->at + length;
    return true;
}

static inline bool dlxi_arrow_bytes_are(dlxi_arrow_json bytes, const char *text) {
    return (size_t)(bytes.end - bytes.at) == strlen(text) &&
           memcmp(bytes.at, text, strlen(text)) == 0;
}

/* Sets *value to that of a key. Its `at` is NULL if there is no such key. */
static inline dlx_status dlxi_arrow_find_key(dlxi_arrow_json *value, const char *metadata,
                                             const char *key, dlx_error *err) {
    value->at = value->end = NULL;
    if (metadata == NULL) return DLX_OK;
    int32_t pairs;
    memcpy(&pairs, metadata, sizeof pairs);
    const char *at = metadata + sizeof pairs;
    for (; pairs > 0; pairs--) {
        dlxi_arrow_json name, bytes;
        if (!dlxi_arrow_take_bytes(&name, &at) || !dlxi_arrow_take_bytes(&bytes, &at)) break;
        if (!dlxi_arrow_bytes_are(name, key)) continue;
        *value = bytes;
        return DLX_OK;
    }
    if (pairs == 0) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL, "its metadata has a negative length");
}

/* ---- pandas */

/* Sets *list to the entries of "index_columns", without the brackets. It is empty if there are
 * none. */
static inline dlx_status dlxi_arrow_find_index(dlxi_arrow_json *list, const char *metadata,
                                               dlx_error *err) {
    dlxi_arrow_json json;
    DLX_TRY(dlxi_arrow_find_key(&json, metadata, "pandas", err));
    list->at = list->end = NULL;
    bool found = false;
    bool valid = json.at == NULL || dlxi_arrow_json_find(&json, "index_columns", &found);
    if (valid && found) {
        valid = dlxi_arrow_json_take(&json, '[');
        list->at = json.at;
        if (valid && dlxi_arrow_json_peek(&json) != ']') {
            do {
                valid = dlxi_arrow_json_skip(&json);
            } while (valid && dlxi_arrow_json_take(&json, ','));
        }
        list->end = json.at;
        valid = valid && dlxi_arrow_json_take(&json, ']');
    }
    if (valid) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                     "its pandas metadata is malformed, so its index cannot be left out; name the "
                     "columns to take");
}

/* An entry is a column's name, or an object that describes a range and has no column. */
static inline bool dlxi_arrow_is_index(dlxi_arrow_json list, const char *name) {
    if (list.at == list.end) return false;
    do {
        dlxi_arrow_json entry = list;
        dlxi_arrow_json inside;
        if (dlxi_arrow_json_string(&entry, &inside) && dlxi_arrow_json_equals(inside, name))
            return true;
    } while (dlxi_arrow_json_skip(&list) && dlxi_arrow_json_take(&list, ','));
    return false;
}

/* ---- arrow.fixed_shape_tensor */

/* The values of one tensor are row-major in `shape`. Axis i of the tensor is axis order[i] of that.
 */
typedef struct dlxi_arrow_tensor {
    int32_t ndim;
    int64_t shape[DLX_MAX_NDIM];
    int64_t order[DLX_MAX_NDIM];
    bool permuted;
} dlxi_arrow_tensor;

/* Reads the array of numbers that a key has. Returns its length, `missing` if there is no such key
 * or it is null, and -1 if the JSON is malformed. */
static inline int64_t dlxi_arrow_read_axes(int64_t *out, dlxi_arrow_json json, const char *key,
                                           int64_t missing) {
    bool found = false;
    if (json.at == NULL || !dlxi_arrow_json_find(&json, key, &found)) return -1;
    return found && dlxi_arrow_json_peek(&json) != 'n'
               ? dlxi_arrow_json_numbers(&json, out, DLX_MAX_NDIM)
               : missing;
}

/* For a field of that extension, whose lists have `size` values. */
static inline dlx_status dlxi_arrow_read_tensor(dlxi_arrow_tensor *tensor, const char *metadata,
                                                int64_t size, dlx_error *err) {
    dlxi_arrow_json json;
    DLX_TRY(dlxi_arrow_find_key(&json, metadata, "ARROW:extension:metadata", err));
    const int64_t ndim = dlxi_arrow_read_axes(tensor->shape, json, "shape", -1);
    if (ndim < 0)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "the metadata of its tensors has no shape that can be read");
    if (ndim > DLX_MAX_NDIM)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, NULL,
                         "its tensors have rank %lld, above the limit of %d; merge or drop axes",
                         (long long)ndim, DLX_MAX_NDIM);
    tensor->ndim = (int32_t)ndim;
    int64_t product = 1;
    for (int32_t axis = 0; axis < tensor->ndim; axis++) {
        product = dlxi_product_or(product, tensor->shape[axis], INT64_MAX);
        tensor->order[axis] = axis;
    }
    if (product != size)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "the shape of its tensors does not fit their %lld values",
                         (long long)size);

    /* Rust's Arrow library writes the first key. The second is the specification's, and wins. */
    bool valid = dlxi_arrow_read_axes(tensor->order, json, "permutations", ndim) == ndim &&
                 dlxi_arrow_read_axes(tensor->order, json, "permutation", ndim) == ndim;
    uint64_t seen = 0;
    tensor->permuted = false;
    for (int32_t axis = 0; valid && axis < tensor->ndim; axis++) {
        valid = tensor->order[axis] < ndim && (seen >> tensor->order[axis] & 1) == 0;
        if (valid) seen |= UINT64_C(1) << tensor->order[axis];
        tensor->permuted |= tensor->order[axis] != axis;
    }
    if (valid) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                     "the permutation of its tensors does not name each axis once");
}

/* ---- src/arrow/reader.h ---------------------------------------------------------------------- */

/* What one import knows. It reads the schema, measures each batch, and only then makes the result.
 *
 * An array that is not a table is read as a table's one column would be. A column is a chain of
 * levels, each a list of the next, and then its values:
 *
 *     list<fixed_size_list<float32, 3>>     a list level, a fixed level of extent 3, and float32
 */

#include <string.h>

typedef struct dlxi_arrow_level {
    int offset_size; /* the bytes of each offset: 4 or 8, or 0 for a fixed-size list */
    int32_t axis;    /* of the result, if this is a list and not in a table */
    bool resized;    /* `list_length` applies to it */
    int64_t extent;  /* the entries that each list has in the result */
    int64_t stored;  /* and that the first one has in Arrow; -1 until one is seen */
    int64_t values;  /* in the result, for each entry */
} dlxi_arrow_level;

typedef struct dlxi_arrow_column {
    const char *name;
    int64_t field; /* its index in the table's schema */
    dlx_dtype dtype;
    int depth;
    dlxi_arrow_level *levels;
    int lists;       /* the levels of variable length */
    bool has_blanks; /* nulls or padding, where the result gets `fill` */
    bool ragged;     /* no strides describe its values */
    int64_t width;   /* its values in one row of the result */
} dlxi_arrow_column;

typedef struct dlxi_arrow_reader {
    dlx_arrow_options options;
    const dlx_env *env;
    bool is_table;
    int64_t fields; /* in the table's schema, whether they are taken or not */
    size_t count;   /* of `columns` */
    dlxi_arrow_column *columns;
    dlx_owner memory, level_memory; /* of the columns, and of their levels */
    /* The result, with its axes in the order in which Arrow stores them. shape[0] counts the rows
     * so far. Axis i of the result is axis order[i] of this. */
    int32_t ndim;
    int64_t shape[DLX_MAX_NDIM];
    int32_t order[DLX_MAX_NDIM];
} dlxi_arrow_reader;

/* Starts a message with its subject: a column, or if that is NULL, the whole. `row` is -1 if the
 * message is about no row. Returns `status`. */
DLXI_COLD dlx_status dlxi_arrow_blame(dlx_status status, const dlxi_arrow_reader *reader,
                                      const dlxi_arrow_column *column, int64_t row,
                                      dlx_error *err) {
    if (err == NULL) return status;
    char subject[100];
    dlxi_text text = dlxi_text_in(subject, sizeof subject);
    if (column != NULL && column->name[0] != '\0')
        dlxi_append(&text, "column \"%.*s\"", dlxi_whole_characters(column->name, 48),
                    column->name);
    else if (column != NULL && reader->is_table)
        dlxi_append(&text, "column %lld", (long long)column->field);
    else
        dlxi_append(&text, "the %s", reader->is_table ? "table" : "array");
    if (row >= 0) dlxi_append(&text, ", row %lld", (long long)row);
    return DLXI_FAIL(status, err, NULL, "%s: %s", subject, err->message);
}

/* Allocates `count` things of `size` bytes from env->allocator, and sets *owner. */
static inline dlx_status dlxi_arrow_allocate(void **out, dlx_owner *owner, uint64_t count,
                                             uint64_t size, const dlx_env *env, dlx_error *err) {
    uint64_t bytes = 0;
    *out = dlxi_multiply(&bytes, count, size)
               ? dlxi_new_storage(owner, bytes, DLXI_RECORD_ALIGNMENT, env)
               : NULL;
    if (*out != NULL) return DLX_OK;
    dlxi_report_no_memory(err, NULL, "the work on Arrow data takes", bytes);
    return DLX_ERROR_NO_MEMORY;
}

/* The column's own array in a batch. Element `*first` of it is the batch's row of that number. */
DLXI_INLINE const struct ArrowArray *dlxi_arrow_column_in(const struct ArrowArray *batch,
                                                          int64_t *first,
                                                          const dlxi_arrow_reader *reader,
                                                          const dlxi_arrow_column *column) {
    if (!reader->is_table) return batch;
    const dlxi_arrow_array table = dlxi_arrow_read_array(batch);
    *first += table.offset;
    return table.children[column->field];
}

/* Where list number `index` starts among its entries. The index includes the array's offset. */
DLXI_INLINE int64_t dlxi_arrow_list_start(const dlxi_arrow_array *array,
                                          const dlxi_arrow_level *level, int64_t index) {
    if (level->offset_size == 0) return index * level->extent;
    const dlxi_byte *at = (const dlxi_byte *)array->buffers[1] + index * level->offset_size;
    int32_t narrow = 0;
    int64_t wide = 0;
    if (level->offset_size == 4) {
        memcpy(&narrow, at, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, at, sizeof wide);
    return wide;
}

/* ---- src/arrow/schema.h ---------------------------------------------------------------------- */

/* Reading a schema: which columns are taken, and what each is made of. */

#include <stdlib.h>
#include <string.h>

/* Reads a field that has a format, and a pointer to each child. */
static dlx_status dlxi_arrow_read_field(dlxi_arrow_schema *out, const struct ArrowSchema *real,
                                        dlx_error *err) {
    if (real != NULL) *out = dlxi_arrow_read_schema(real);
    if (real != NULL && out->release == NULL)
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "its schema was already released; ask its producer for a new one");
    if (real == NULL || out->format == NULL || out->n_children < 0 ||
        (out->n_children > 0 && out->children == NULL))
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "its schema lacks a format or a child");
    if (out->name == NULL) out->name = "";
    return DLX_OK;
}

/* Refuses what gives a field's numbers another meaning. Sets *is_tensor for the one extension that
 * dlx knows. */
static dlx_status dlxi_arrow_check_meaning(bool *is_tensor, const dlxi_arrow_schema *field,
                                           dlx_error *err) {
    dlxi_arrow_json name;
    if (field->dictionary != NULL)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, NULL,
                         "it is a dictionary, or categorical; take its codes, or decode it");
    DLX_TRY(dlxi_arrow_find_key(&name, field->metadata, "ARROW:extension:name", err));
    *is_tensor = name.at != name.end;
    if (!*is_tensor || dlxi_arrow_bytes_are(name, "arrow.fixed_shape_tensor")) {
        if (!*is_tensor || dlxi_arrow_list_size(field->format) >= 0) return DLX_OK;
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "its tensors are not stored as fixed-size lists");
    }
    char start[64] = DLX_ZERO; /* the name has no terminating NUL */
    memcpy(start, name.at, (size_t)dlxi_min(name.end - name.at, (int64_t)sizeof start - 1));
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, NULL,
                     "it has the extension type \"%.*s\"; cast it to the type that stores it",
                     dlxi_whole_characters(start, 48), start);
}

static dlx_status dlxi_arrow_check_rank(int64_t ndim, dlx_error *err) {
    if (ndim <= DLX_MAX_NDIM) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, NULL,
                     "it is nested beyond the limit of %d axes; flatten it first", DLX_MAX_NDIM);
}

/* Adds the axes of a level to the result. A table has none, but its columns are held to the same
 * limit. *ndim counts them. */
static dlx_status dlxi_arrow_add_axes(dlxi_arrow_reader *reader, int32_t *ndim,
                                      const dlxi_arrow_schema *field, int64_t extent,
                                      bool is_tensor, dlx_error *err) {
    dlxi_arrow_tensor tensor;
    tensor.ndim = 1;
    tensor.shape[0] = extent;
    tensor.order[0] = 0;
    tensor.permuted = false;
    if (is_tensor) DLX_TRY(dlxi_arrow_read_tensor(&tensor, field->metadata, extent, err));
    if (tensor.permuted && reader->is_table)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, NULL,
                         "its tensors are permuted, which those in a table cannot be; pass the "
                         "column as an array, or leave it out");
    DLX_TRY(dlxi_arrow_check_rank(*ndim + tensor.ndim, err));
    for (int32_t i = 0; i < tensor.ndim && !reader->is_table; i++) {
        reader->shape[reader->ndim] = tensor.shape[i];
        reader->order[reader->ndim++] = *ndim + (int32_t)tensor.order[i];
    }
    *ndim += tensor.ndim;
    return DLX_OK;
}

/* The bytes of a list's offsets, 0 for a fixed-size list, or -1 for any other format. */
static int dlxi_arrow_offset_size(const char *format) {
    if (format[0] != '+') return -1;
    if (strcmp(format, "+l") == 0) return 4;
    if (strcmp(format, "+L") == 0) return 8;
    return dlxi_arrow_list_size(format) >= 0 ? 0 : -1;
}

/* Sets column->depth. */
static dlx_status dlxi_arrow_count_levels(dlxi_arrow_column *column, const struct ArrowSchema *real,
                                          dlx_error *err) {
    for (column->depth = 0;; column->depth++) {
        dlxi_arrow_schema field;
        DLX_TRY(dlxi_arrow_check_rank(1 + column->depth, err));
        DLX_TRY(dlxi_arrow_read_field(&field, real, err));
        if (dlxi_arrow_offset_size(field.format) < 0) return DLX_OK;
        real = field.n_children == 1 ? field.children[0] : NULL;
    }
}

/* Fills in a column whose levels have been counted, and have room. */
static dlx_status dlxi_arrow_read_levels(dlxi_arrow_reader *reader, dlxi_arrow_column *column,
                                         const struct ArrowSchema *real, dlx_error *err) {
    dlxi_arrow_schema field = dlxi_arrow_read_schema(real);
    int32_t ndim = 1;
    bool is_tensor = false;
    for (int i = 0; i < column->depth; i++, field = dlxi_arrow_read_schema(field.children[0])) {
        dlxi_arrow_level *level = &column->levels[i];
        DLX_TRY(dlxi_arrow_check_meaning(&is_tensor, &field, err));
        level->offset_size = dlxi_arrow_offset_size(field.format);
        level->axis = ndim;
        level->resized =
            level->offset_size != 0 && column->lists == 0 && reader->options.list_length > 0;
        level->extent = level->offset_size == 0 ? dlxi_arrow_list_size(field.format)
                        : level->resized        ? reader->options.list_length
                                                : 0;
        level->stored = -1;
        column->lists += level->offset_size != 0;
        DLX_TRY(dlxi_arrow_add_axes(reader, &ndim, &field, level->extent, is_tensor, err));
    }
    DLX_TRY(dlxi_arrow_check_meaning(&is_tensor, &field, err));
    const int type = dlxi_arrow_type_of_format(field.format);
    if (type < 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, NULL, "it holds %s%s",
                         dlxi_arrow_explain_format(field.format),
                         reader->is_table ? ", or leave the column out" : "");
    column->dtype = dlxi_arrow_types[type].dtype;
    return DLX_OK;
}

/* ---- Choosing a table's columns */

static void dlxi_arrow_add_column(dlxi_arrow_column *out, const char *name, int64_t field) {
    const dlxi_arrow_column empty = DLX_ZERO;
    *out = empty;
    out->name = name;
    out->field = field;
}

/* Makes a column of each field of the table, except those that `index` lists. */
static dlx_status dlxi_arrow_list_columns(dlxi_arrow_column *out, size_t *count,
                                          const dlxi_arrow_schema *table, dlxi_arrow_json index,
                                          dlx_error *err) {
    *count = 0;
    for (int64_t i = 0; i < table->n_children; i++) {
        dlxi_arrow_schema field;
        DLX_TRY(dlxi_arrow_read_field(&field, table->children[i], err));
        if (!dlxi_arrow_is_index(index, field.name))
            dlxi_arrow_add_column(&out[(*count)++], field.name, i);
    }
    return DLX_OK;
}

static int dlxi_arrow_compare_names(const void *a, const void *b) {
    return strcmp(((const dlxi_arrow_column *)a)->name, ((const dlxi_arrow_column *)b)->name);
}

/* Takes the columns that the options name, from `all`, which it sorts. */
static dlx_status dlxi_arrow_pick_columns(dlxi_arrow_reader *reader, dlxi_arrow_column *all,
                                          size_t count, dlx_error *err) {
    qsort(all, count, sizeof *all, dlxi_arrow_compare_names);
    for (reader->count = 0; reader->count < reader->options.column_count; reader->count++) {
        const char *name = reader->options.columns[reader->count];
        DLXI_REQUIRE(name, err);
        dlxi_arrow_column wanted;
        wanted.name = name;
        const dlxi_arrow_column *found = (const dlxi_arrow_column *)bsearch(
            &wanted, all, count, sizeof *all, dlxi_arrow_compare_names);
        if (found == NULL)
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL, "it has no column named \"%.*s\"",
                             dlxi_whole_characters(name, 64), name);
        if ((found > all && strcmp(found[-1].name, name) == 0) ||
            (found + 1 < all + count && strcmp(found[1].name, name) == 0))
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                             "it has several columns named \"%.*s\"; rename them",
                             dlxi_whole_characters(name, 64), name);
        reader->columns[reader->count] = *found;
    }
    return DLX_OK;
}

/* Sets the name and the field of each column that is taken. */
static dlx_status dlxi_arrow_choose_columns(dlxi_arrow_reader *reader, const dlxi_arrow_schema *top,
                                            dlx_error *err) {
    const bool named = reader->options.columns != NULL;
    if (named && !reader->is_table)
        return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                         "it is not a table, so it has no columns to choose from");
    /* Those that are named come first, and after them all the fields to look them up in. */
    const size_t picked = named ? reader->options.column_count : 0;
    void *memory = NULL;
    DLX_TRY(dlxi_arrow_allocate(&memory, &reader->memory, (uint64_t)reader->fields + picked,
                                sizeof *reader->columns, reader->env, err));
    reader->columns = (dlxi_arrow_column *)memory;
    if (!reader->is_table) {
        dlxi_arrow_add_column(&reader->columns[reader->count++], top->name, 0);
        return DLX_OK;
    }
    bool is_tensor = false;
    dlxi_arrow_json index = DLX_ZERO;
    size_t count = 0;
    DLX_TRY(dlxi_arrow_check_meaning(&is_tensor, top, err));
    if (!named) DLX_TRY(dlxi_arrow_find_index(&index, top->metadata, err));
    DLX_TRY(dlxi_arrow_list_columns(reader->columns + picked, &count, top, index, err));
    if (named) return dlxi_arrow_pick_columns(reader, reader->columns + picked, count, err);
    reader->count = count;
    return DLX_OK;
}

/* ---- The reader's life */

/* Whether this fails or not, the reader can be closed. */
static dlx_status dlxi_arrow_open_reader(dlxi_arrow_reader *reader,
                                         const dlx_arrow_options *options, const dlx_env *env,
                                         dlx_error *err) {
    const dlx_arrow_options defaults = DLX_ZERO;
    const dlx_owner none = DLX_ZERO;
    reader->options = options != NULL ? *options : defaults;
    reader->memory = reader->level_memory = none;
    reader->is_table = false;
    reader->count = 0;
    reader->ndim = 1;
    reader->shape[0] = 0;
    reader->order[0] = 0;
    DLX_TRY(dlxi_resolve_env(&env, err));
    reader->env = env;
    if (reader->options.list_length >= 0) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                     "lists cannot be given the length %lld, which is negative",
                     (long long)reader->options.list_length);
}

static void dlxi_arrow_close_reader(dlxi_arrow_reader *reader) {
    dlxi_let_go(reader->level_memory);
    dlxi_let_go(reader->memory);
}

/* The reader keeps pointers to the schema's names. */
static dlx_status dlxi_arrow_read_columns(dlxi_arrow_reader *reader,
                                          const struct ArrowSchema *schema, dlx_error *err) {
    dlxi_arrow_schema top;
    dlx_status status = dlxi_arrow_read_field(&top, schema, err);
    if (status == DLX_OK) {
        reader->is_table = strcmp(top.format, "+s") == 0;
        reader->fields = reader->is_table ? top.n_children : 1;
        status = dlxi_arrow_choose_columns(reader, &top, err);
    }
    if (status != DLX_OK) return dlxi_arrow_blame(status, reader, NULL, -1, err);

    uint64_t levels = 0;
    for (size_t i = 0; i < reader->count; i++) {
        dlxi_arrow_column *column = &reader->columns[i];
        status = dlxi_arrow_count_levels(
            column, reader->is_table ? top.children[column->field] : schema, err);
        if (status != DLX_OK) return dlxi_arrow_blame(status, reader, column, -1, err);
        levels += (uint64_t)column->depth;
    }
    void *memory = NULL;
    if (levels > 0)
        DLX_TRY(dlxi_arrow_allocate(&memory, &reader->level_memory, levels,
                                    sizeof(dlxi_arrow_level), reader->env, err));
    dlxi_arrow_level *unused = (dlxi_arrow_level *)memory;
    for (size_t i = 0; i < reader->count; i++) {
        dlxi_arrow_column *column = &reader->columns[i];
        column->levels = unused;
        if (column->depth > 0) unused += column->depth;
        status = dlxi_arrow_read_levels(
            reader, column, reader->is_table ? top.children[column->field] : schema, err);
        if (status != DLX_OK) return dlxi_arrow_blame(status, reader, column, -1, err);
    }
    return DLX_OK;
}

/* ---- src/arrow/nulls.h ----------------------------------------------------------------------- */

/* Finding the nulls of an array. Every index here includes the array's offset. */

/* The bitmap of the elements that are not null, or NULL if all are known to be. */
DLXI_INLINE const dlxi_byte *dlxi_arrow_bitmap(const dlxi_arrow_array *array) {
    return array->null_count != 0 ? (const dlxi_byte *)array->buffers[0] : NULL;
}

/* Some consecutive elements: bit i of `nulls` is set if the i-th is null. */
typedef struct dlxi_arrow_word {
    uint64_t nulls;
    int64_t count;
} dlxi_arrow_word;

/* As many of the elements from `at` up to `end` as eight bytes hold. It reads no byte that has none
 * of them. */
DLXI_INLINE dlxi_arrow_word dlxi_arrow_word_at(const dlxi_byte *bitmap, int64_t at, int64_t end) {
    const dlxi_byte *bytes = bitmap + (at >> 3);
    const int64_t skipped = at & 7;
    const int64_t count = dlxi_min(64 - skipped, end - at);
    uint64_t valid = 0;
    if (skipped + count > 56) /* in this form, compilers make one load of it */
        valid = (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
                (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
                (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
    else
        for (int64_t bit = 0; bit < skipped + count; bit += 8)
            valid |= (uint64_t)bytes[bit >> 3] << bit;
    const dlxi_arrow_word word = {~valid >> skipped & UINT64_MAX >> (64 - count), count};
    return word;
}

/* The first element from `at` on that is null, or that is not; `end` if there is none before that.
 */
static inline int64_t dlxi_arrow_next(const dlxi_byte *bitmap, bool null, int64_t at, int64_t end) {
    if (bitmap == NULL) return null ? end : at;
    while (at < end) {
        const dlxi_arrow_word word = dlxi_arrow_word_at(bitmap, at, end);
        const uint64_t found = null ? word.nulls : ~word.nulls & UINT64_MAX >> (64 - word.count);
        if (found != 0) return at + dlxi_trailing_zeros(found);
        at += word.count;
    }
    return end;
}

/* Some elements that are not null, and then some that are. Either kind may be missing. */
typedef struct dlxi_arrow_runs {
    int64_t first;
    int64_t first_null;
    int64_t end;
} dlxi_arrow_runs;

DLXI_INLINE dlxi_arrow_runs dlxi_arrow_runs_from(const dlxi_byte *bitmap, int64_t at, int64_t end) {
    const int64_t first_null = dlxi_arrow_next(bitmap, true, at, end);
    const dlxi_arrow_runs runs = {at, first_null, dlxi_arrow_next(bitmap, false, first_null, end)};
    return runs;
}

/* ---- src/arrow/measure.h --------------------------------------------------------------------- */

/* Checking a batch against the schema, and finding its nulls and the lengths of its lists.
 *
 * Only what reaches the result counts. What lies outside a slice, under a null or beyond the end of
 * a list that is cut may be anything. */

/* What an array must have, going by its schema and its parent. */
typedef struct dlxi_arrow_expected {
    int64_t length; /* at least */
    int64_t children;
    int64_t size; /* the bytes of each value or offset; 0 if it has no buffer of them */
} dlxi_arrow_expected;

/* What is wrong with an array, or NULL. */
static const char *dlxi_arrow_find_fault(const struct ArrowArray *real,
                                         dlxi_arrow_expected expected) {
    if (real == NULL) return "an array lacks a child";
    const dlxi_arrow_array array = dlxi_arrow_read_array(real);
    if (array.release == NULL)
        return "an array was already released or moved; ask its producer for a new one";
    if (array.length < 0 || array.offset < 0) return "an array has a negative length or offset";
    /* So an index cannot overflow, nor can the address of a value. */
    const int64_t addressable = expected.size > 0 ? PTRDIFF_MAX / expected.size : INT64_MAX;
    if (array.length > dlxi_min(addressable, INT64_MAX / 8) - 1 - array.offset)
        return "an array's length and offset are too large for any memory";
    if (array.length < expected.length) return "an array is shorter than its parent says";
    if (array.n_children != expected.children || (array.n_children > 0 && array.children == NULL))
        return "an array's children do not match its schema";
    if (array.n_buffers != (expected.size > 0 ? 2 : 1) || array.buffers == NULL ||
        array.dictionary != NULL)
        return "an array's buffers do not match its schema";
    if (array.null_count < -1 || array.null_count > array.length)
        return "an array's count of nulls does not fit its length";
    if (array.null_count > 0 && array.buffers[0] == NULL)
        return "an array counts nulls, but has no bitmap of them";
    if (expected.size > 0 && array.length > 0 && array.buffers[1] == NULL)
        return "an array has elements, but no memory for them";
    return NULL;
}

static dlx_status dlxi_arrow_check_array(const struct ArrowArray *real,
                                         dlxi_arrow_expected expected, dlx_error *err) {
    const char *fault = dlxi_arrow_find_fault(real, expected);
    return fault == NULL ? DLX_OK : DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL, "%s", fault);
}

/* Checks all that does not depend on the contents of a buffer. */
static dlx_status dlxi_arrow_check_column(const dlxi_arrow_column *column,
                                          const struct ArrowArray *real, int64_t length,
                                          dlx_error *err) {
    for (int i = 0; i < column->depth; i++) {
        const dlxi_arrow_level *level = &column->levels[i];
        const dlxi_arrow_expected list = {length, 1, level->offset_size};
        DLX_TRY(dlxi_arrow_check_array(real, list, err));
        const dlxi_arrow_array array = dlxi_arrow_read_array(real);
        const bool fixed = level->offset_size == 0 && array.length > 0;
        length = fixed ? dlxi_product_or(array.offset + array.length, level->extent, INT64_MAX) : 0;
        real = array.children[0];
    }
    const dlxi_arrow_expected values = {length, 0, dlxi_element_bytes(column->dtype)};
    return dlxi_arrow_check_array(real, values, err);
}

typedef struct dlxi_arrow_survey {
    const dlxi_arrow_reader *reader;
    dlxi_arrow_column *column;
    dlx_error *err;
} dlxi_arrow_survey;

/* `is_value` is false for a null list, or a null row of a table. */
static dlx_status dlxi_arrow_found_null(const dlxi_arrow_survey *survey, bool is_value) {
    if (!survey->reader->options.fill_nulls)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, survey->err, NULL,
                         "it has a null, which a tensor cannot hold; fill or drop the nulls; in C, "
                         "set fill_nulls");
    survey->column->has_blanks = true;
    survey->column->ragged |= !is_value && survey->column->lists > 0;
    return DLX_OK;
}

/* Notes the length of a list that is not null. */
static dlx_status dlxi_arrow_found_list(const dlxi_arrow_survey *survey, dlxi_arrow_level *level,
                                        int64_t length) {
    dlxi_arrow_column *column = survey->column;
    if (level->stored < 0) level->stored = length;
    if (!level->resized) {
        level->extent = level->stored;
        if (length == level->stored) return DLX_OK;
        if (column->lists > 1 && survey->reader->options.list_length > 0)
            return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, survey->err, NULL,
                             "it has an inner list of %lld entries, but the first has %lld; make "
                             "the inner lists equally long",
                             (long long)length, (long long)level->stored);
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, survey->err, NULL,
                         "it has a list of %lld entries, but the first has %lld; pad or cut the "
                         "lists to one length; in C, set list_length",
                         (long long)length, (long long)level->stored);
    }
    /* Rows that are all cut alike are only further apart, as long as each row is one run. */
    const bool one_run = level == column->levels && column->lists == 1;
    column->has_blanks |= length < level->extent;
    column->ragged |=
        length != level->stored || length < level->extent || (length > level->extent && !one_run);
    return DLX_OK;
}

static dlx_status dlxi_arrow_measure(const dlxi_arrow_survey *survey, int depth,
                                     const struct ArrowArray *real, int64_t first, int64_t count);

/* For the lists of variable length from `first` up to `end`, none of which is null. */
/* NOLINTNEXTLINE(misc-no-recursion): a column has fewer than DLX_MAX_NDIM levels */
static dlx_status dlxi_arrow_measure_lists(const dlxi_arrow_survey *survey, int depth,
                                           const dlxi_arrow_array *array, int64_t first,
                                           int64_t end) {
    dlxi_arrow_level *level = &survey->column->levels[depth];
    const struct ArrowArray *child = array->children[0];
    const int64_t entries = dlxi_arrow_read_array(child).length;
    int64_t start = dlxi_arrow_list_start(array, level, first);
    int64_t unmeasured = start; /* entries are measured in runs, which end where a list is cut */
    for (int64_t i = first; i < end; i++) {
        const int64_t stop = dlxi_arrow_list_start(array, level, i + 1);
        if (start < 0 || stop < start || stop > entries)
            return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, survey->err, NULL,
                             "a list goes from entry %lld to %lld, in an array of %lld",
                             (long long)start, (long long)stop, (long long)entries);
        DLX_TRY(dlxi_arrow_found_list(survey, level, stop - start));
        if (stop - start > level->extent) {
            DLX_TRY(dlxi_arrow_measure(survey, depth + 1, child, unmeasured,
                                       start + level->extent - unmeasured));
            unmeasured = stop;
        }
        start = stop;
    }
    return dlxi_arrow_measure(survey, depth + 1, child, unmeasured, start - unmeasured);
}

/* For `count` elements of the array that is `depth` levels down. */
/* NOLINTNEXTLINE(misc-no-recursion): a column has fewer than DLX_MAX_NDIM levels */
static dlx_status dlxi_arrow_measure(const dlxi_arrow_survey *survey, int depth,
                                     const struct ArrowArray *real, int64_t first, int64_t count) {
    const dlxi_arrow_column *column = survey->column;
    const dlxi_arrow_array array = dlxi_arrow_read_array(real);
    const dlxi_byte *bitmap = dlxi_arrow_bitmap(&array);
    const int64_t end = array.offset + first + count;
    int64_t at = array.offset + first;
    if (depth == column->depth)
        return dlxi_arrow_next(bitmap, true, at, end) < end ? dlxi_arrow_found_null(survey, true)
                                                            : DLX_OK;
    const dlxi_arrow_level *level = &column->levels[depth];
    while (at < end) {
        const dlxi_arrow_runs runs = dlxi_arrow_runs_from(bitmap, at, end);
        if (at < runs.first_null)
            DLX_TRY(level->offset_size != 0
                        ? dlxi_arrow_measure_lists(survey, depth, &array, at, runs.first_null)
                        : dlxi_arrow_measure(survey, depth + 1, array.children[0],
                                             at * level->extent,
                                             (runs.first_null - at) * level->extent));
        if (runs.first_null < runs.end) DLX_TRY(dlxi_arrow_found_null(survey, false));
        at = runs.end;
    }
    return DLX_OK;
}

/* For `count` rows of a batch. A table's own bitmap makes whole rows null. */
static dlx_status dlxi_arrow_measure_rows(const dlxi_arrow_survey *survey,
                                          const struct ArrowArray *batch, int64_t first,
                                          int64_t count) {
    const dlxi_arrow_array table = dlxi_arrow_read_array(batch);
    const dlxi_byte *bitmap = survey->reader->is_table ? dlxi_arrow_bitmap(&table) : NULL;
    const struct ArrowArray *own =
        dlxi_arrow_column_in(batch, &first, survey->reader, survey->column);
    for (int64_t at = first; at < first + count;) {
        const dlxi_arrow_runs runs = dlxi_arrow_runs_from(bitmap, at, first + count);
        DLX_TRY(dlxi_arrow_measure(survey, 0, own, at, runs.first_null - at));
        if (runs.first_null < runs.end) DLX_TRY(dlxi_arrow_found_null(survey, false));
        at = runs.end;
    }
    return DLX_OK;
}

/* For rows of which one is at fault. Finds the first by halving them, and reports it. */
DLXI_COLD dlx_status dlxi_arrow_blame_row(const dlxi_arrow_survey *survey,
                                          const struct ArrowArray *batch, int64_t count) {
    int64_t first = 0;
    while (count > 1) {
        const int64_t half = count / 2;
        const bool fine = dlxi_arrow_measure_rows(survey, batch, first, half) == DLX_OK;
        first += fine ? half : 0;
        count = fine ? count - half : half;
    }
    return dlxi_arrow_blame(dlxi_arrow_measure_rows(survey, batch, first, 1), survey->reader,
                            survey->column, survey->reader->shape[0] + first, survey->err);
}

/* Checks and measures the next batch, and adds its rows to the reader's. */
static dlx_status dlxi_arrow_add_batch(dlxi_arrow_reader *reader, const struct ArrowArray *batch,
                                       dlx_error *err) {
    const dlxi_arrow_expected table = {0, reader->fields, 0};
    dlx_status status = reader->is_table ? dlxi_arrow_check_array(batch, table, err) : DLX_OK;
    if (status != DLX_OK) return dlxi_arrow_blame(status, reader, NULL, -1, err);
    const int64_t rows = dlxi_arrow_read_array(batch).length;
    for (size_t i = 0; i < reader->count; i++) {
        const dlxi_arrow_survey survey = {reader, &reader->columns[i], err};
        int64_t first = 0;
        const struct ArrowArray *own = dlxi_arrow_column_in(batch, &first, reader, survey.column);
        status = dlxi_arrow_check_column(survey.column, own,
                                         reader->is_table && rows > 0 ? first + rows : 0, err);
        if (status != DLX_OK) return dlxi_arrow_blame(status, reader, survey.column, -1, err);
        if (rows > INT64_MAX - reader->shape[0]) break;
        if (dlxi_arrow_measure_rows(&survey, batch, 0, rows) != DLX_OK)
            return dlxi_arrow_blame_row(&survey, batch, rows);
    }
    if (rows > INT64_MAX - reader->shape[0])
        return DLXI_FAIL(DLX_ERROR_INVALID_TENSOR, err, NULL,
                         "the batches have too many rows to count in 64 bits");
    reader->shape[0] += rows;
    return DLX_OK;
}

/* After the last batch: sets each column's width, and the rest of the result's shape. A number that
 * overflows becomes INT64_MAX, which no valid view has. */
static void dlxi_arrow_settle_shape(dlxi_arrow_reader *reader) {
    int64_t total = 0;
    for (size_t i = 0; i < reader->count; i++) {
        dlxi_arrow_column *column = &reader->columns[i];
        column->width = 1;
        for (int depth = column->depth - 1; depth >= 0; depth--) {
            dlxi_arrow_level *level = &column->levels[depth];
            level->values = column->width;
            column->width = dlxi_product_or(column->width, level->extent, INT64_MAX);
            if (!reader->is_table && level->offset_size != 0)
                reader->shape[level->axis] = level->extent;
        }
        total += dlxi_min(column->width, INT64_MAX - total);
    }
    if (!reader->is_table) return;
    reader->ndim = 2;
    reader->shape[1] = total;
    reader->order[1] = 1;
}

/* ---- src/arrow/blanks.h ---------------------------------------------------------------------- */

/* Writing one value, the blank, in place of nulls. The elements are contiguous. */
#ifndef DLX_SMALL
#endif

#include <string.h>

typedef struct dlxi_arrow_blank {
    int64_t size;       /* of an element: 1, 2, 4 or 8 */
    dlxi_byte bytes[8]; /* the element, repeated to fill them */
} dlxi_arrow_blank;

static void dlxi_arrow_write_blanks(dlxi_byte *out, int64_t count, dlxi_arrow_blank blank) {
    const int64_t bytes = count * blank.size;
    int64_t done = 0;
    for (; done + 8 <= bytes; done += 8) memcpy(out + done, blank.bytes, 8);
    for (; done < bytes; done++) out[done] = blank.bytes[done % 8];
}

/* `size` is the blank's, as a constant. */
DLXI_INLINE void dlxi_arrow_patch_nulls(dlxi_byte *out, const dlxi_byte *bitmap, int64_t at,
                                        int64_t end, dlxi_arrow_blank blank, int64_t size) {
    while (at < end) {
        const dlxi_arrow_word word = dlxi_arrow_word_at(bitmap, at, end);
        for (uint64_t nulls = word.nulls; nulls != 0; nulls &= nulls - 1)
            memcpy(out + dlxi_trailing_zeros(nulls) * size, blank.bytes, (size_t)size);
        at += word.count;
        out += word.count * size;
    }
}

#if defined(DLXI_HAS_AVX2) && !defined(DLX_SMALL)
#include <immintrin.h>

#define DLXI_ARROW_VECTOR 32

/* What it takes to blend the elements of one size. */
typedef struct dlxi_arrow_blender {
    __m256i byte; /* for each byte of a vector: the byte of a word that has its element's bit */
    __m256i bit;  /* and that bit */
    __m256i blanks;
} dlxi_arrow_blender;

/* Each 64 bits of `nulls` have a bit for each element, from the lowest on. */
DLXI_AVX2 DLXI_INLINE void dlxi_arrow_blend(dlxi_byte *out, const dlxi_byte *in, __m256i nulls,
                                            const dlxi_arrow_blender *blender) {
    const __m256i own = _mm256_and_si256(_mm256_shuffle_epi8(nulls, blender->byte), blender->bit);
    const __m256i is_valid = _mm256_cmpeq_epi8(own, _mm256_setzero_si256());
    const __m256i values = _mm256_loadu_si256((const __m256i *)(const void *)in);
    _mm256_storeu_si256((__m256i *)(void *)out,
                        _mm256_blendv_epi8(blender->blanks, values, is_valid));
}

/* For at least a vector of elements, each of 1 << shift bytes. */
DLXI_AVX2 DLXI_INLINE void dlxi_arrow_blend_all(dlxi_byte *out, const dlxi_byte *in,
                                                const dlxi_byte *bitmap, int64_t at, int64_t end,
                                                dlxi_arrow_blank blank, int shift) {
    const int lanes = DLXI_ARROW_VECTOR >> shift;
    dlxi_byte byte[DLXI_ARROW_VECTOR], bit[DLXI_ARROW_VECTOR];
    long long blanks = 0;
    DLXI_UNROLL
    for (int i = 0; i < DLXI_ARROW_VECTOR / 2; i++) {
        const int low = i >> shift, high = low + lanes / 2; /* the elements in the two halves */
        byte[i] = (dlxi_byte)(low / 8), byte[i + 16] = (dlxi_byte)(high / 8);
        bit[i] = (dlxi_byte)(1 << low % 8), bit[i + 16] = (dlxi_byte)(1 << high % 8);
    }
    memcpy(&blanks, blank.bytes, sizeof blanks);
    const dlxi_arrow_blender blender = {_mm256_loadu_si256((const __m256i *)(void *)byte),
                                        _mm256_loadu_si256((const __m256i *)(void *)bit),
                                        _mm256_set1_epi64x(blanks)};
    for (int64_t next = at; next < end;) {
        next = dlxi_min(next, end - lanes); /* the last vector may repeat some elements */
        const dlxi_arrow_word word = dlxi_arrow_word_at(bitmap, next, end);
        __m256i nulls = _mm256_set1_epi64x((long long)word.nulls);
        for (const int64_t stop = next + word.count / lanes * lanes; next < stop; next += lanes) {
            const int64_t offset = (next - at) << shift;
            dlxi_arrow_blend(out + offset, in + offset, nulls, &blender);
            nulls = _mm256_srli_epi64(nulls, lanes);
        }
    }
}

DLXI_AVX2 static void dlxi_arrow_avx2_mask(dlxi_byte *out, const dlxi_byte *in,
                                           const dlxi_byte *bitmap, int64_t at, int64_t end,
                                           dlxi_arrow_blank blank) {
    switch (blank.size) {
    case 1: dlxi_arrow_blend_all(out, in, bitmap, at, end, blank, 0); break;
    case 2: dlxi_arrow_blend_all(out, in, bitmap, at, end, blank, 1); break;
    case 4: dlxi_arrow_blend_all(out, in, bitmap, at, end, blank, 2); break;
    default: dlxi_arrow_blend_all(out, in, bitmap, at, end, blank, 3); break;
    }
}
#endif

/* Copies the elements from `at` up to `end`, which start at `in`, with a blank for each null. `out`
 * may be `in`. `bitmap` is NULL if there are no nulls. */
static void dlxi_arrow_mask(dlxi_byte *out, const dlxi_byte *in, const dlxi_byte *bitmap,
                            int64_t at, int64_t end, dlxi_arrow_blank blank) {
    const int64_t bytes = (end - at) * blank.size;
#if defined(DLXI_HAS_AVX2) && !defined(DLX_SMALL)
    if (bitmap != NULL && bytes >= DLXI_ARROW_VECTOR &&
        (dlxi_cpu_features() & DLXI_CPU_AVX2) != 0) {
        dlxi_arrow_avx2_mask(out, in, bitmap, at, end, blank);
        return;
    }
#endif
    if (out != in) memcpy(out, in, (size_t)bytes);
    if (bitmap == NULL) return;
    switch (blank.size) {
    case 1: dlxi_arrow_patch_nulls(out, bitmap, at, end, blank, 1); break;
    case 2: dlxi_arrow_patch_nulls(out, bitmap, at, end, blank, 2); break;
    case 4: dlxi_arrow_patch_nulls(out, bitmap, at, end, blank, 4); break;
    default: dlxi_arrow_patch_nulls(out, bitmap, at, end, blank, 8); break;
    }
}

/* ---- src/arrow/walk.h ------------------------------------------------------------------------ */

/* Walking through some rows of a column that has been measured. A walk writes a blank to each
 * position that is null or padding, and may also copy the column's own values to the others.
 *
 * The positions are contiguous: one for each value that those rows have in the result, in the order
 * in which Arrow stores them. */

typedef struct dlxi_arrow_walk {
    const dlxi_arrow_column *column;
    dlxi_byte *base; /* of position 0 */
    dlxi_arrow_blank blank;
    bool copies; /* if so, the positions have the column's dtype */
} dlxi_arrow_walk;

static void dlxi_arrow_walk_blanks(const dlxi_arrow_walk *walk, int64_t position, int64_t count) {
    dlxi_arrow_write_blanks(walk->base + position * walk->blank.size, count, walk->blank);
}

/* The address of value `index`, which includes the array's offset. For bools, it is that of bit 0.
 */
DLXI_INLINE const dlxi_byte *dlxi_arrow_value_at(const dlxi_arrow_array *array, dlx_dtype dtype,
                                                 int64_t index) {
    return (const dlxi_byte *)dlxi_address(
        array->buffers[1], dlxi_is_bool(dtype) ? 0 : (uint64_t)index * dlxi_element_bytes(dtype));
}

/* Not inlined, so that the walk's recursion does not pile up views. */
DLXI_NOINLINE void dlxi_arrow_unpack(dlxi_byte *out, const void *bits, int64_t first,
                                     int64_t count) {
    dlx_view bools;
    dlx_status status =
        dlx_view_init(&bools, out, dlx_dtype_of(DLX_DTYPE_BOOL, 8), 1, &count, NULL, NULL);
    if (status == DLX_OK) status = dlx_unpack_bools(&bools, bits, first, NULL);
    DLX_ASSERT(status == DLX_OK);
    (void)status;
}

static void dlxi_arrow_walk_values(const dlxi_arrow_walk *walk, const dlxi_arrow_array *array,
                                   int64_t at, int64_t end, int64_t position) {
    const dlx_dtype dtype = walk->column->dtype;
    dlxi_byte *out = walk->base + position * walk->blank.size;
    const dlxi_byte *in = out;
    if (walk->copies && dlxi_is_bool(dtype))
        dlxi_arrow_unpack(out, array->buffers[1], at, end - at);
    else if (walk->copies)
        in = dlxi_arrow_value_at(array, dtype, at);
    dlxi_arrow_mask(out, in, dlxi_arrow_bitmap(array), at, end, walk->blank);
}

/* For `count` elements of the array that is `depth` levels down. They start at `position`. */
/* NOLINTNEXTLINE(misc-no-recursion): a column has fewer than DLX_MAX_NDIM levels */
static void dlxi_arrow_walk_array(const dlxi_arrow_walk *walk, int depth,
                                  const struct ArrowArray *real, int64_t first, int64_t count,
                                  int64_t position) {
    if (count == 0) return;
    const dlxi_arrow_array array = dlxi_arrow_read_array(real);
    const int64_t end = array.offset + first + count;
    int64_t at = array.offset + first;
    if (depth == walk->column->depth) {
        dlxi_arrow_walk_values(walk, &array, at, end, position);
        return;
    }
    const dlxi_arrow_level *level = &walk->column->levels[depth];
    const int64_t each = level->extent * level->values;
    while (at < end) {
        const dlxi_arrow_runs runs = dlxi_arrow_runs_from(dlxi_arrow_bitmap(&array), at, end);
        /* Fixed-size lists follow each other without gaps, so they are taken together. */
        const int64_t together = level->offset_size == 0 ? runs.first_null - at : 1;
        for (; at < runs.first_null; at += together, position += together * each) {
            const int64_t start = dlxi_arrow_list_start(&array, level, at);
            const int64_t room = together * level->extent;
            const int64_t taken =
                dlxi_min(dlxi_arrow_list_start(&array, level, at + together) - start, room);
            dlxi_arrow_walk_array(walk, depth + 1, array.children[0], start, taken, position);
            dlxi_arrow_walk_blanks(walk, position + taken * level->values,
                                   (room - taken) * level->values);
        }
        dlxi_arrow_walk_blanks(walk, position, (runs.end - at) * each);
        position += (runs.end - at) * each;
        at = runs.end;
    }
}

/* For `count` rows of a batch, and a column whose width is not 0. */
static void dlxi_arrow_walk_rows(const dlxi_arrow_walk *walk, const dlxi_arrow_reader *reader,
                                 const struct ArrowArray *batch, int64_t first, int64_t count) {
    const dlxi_arrow_array table = dlxi_arrow_read_array(batch);
    const dlxi_byte *bitmap = reader->is_table ? dlxi_arrow_bitmap(&table) : NULL;
    const struct ArrowArray *own = dlxi_arrow_column_in(batch, &first, reader, walk->column);
    const int64_t width = walk->column->width;
    for (int64_t at = first; at < first + count;) {
        const dlxi_arrow_runs runs = dlxi_arrow_runs_from(bitmap, at, first + count);
        dlxi_arrow_walk_array(walk, 0, own, at, runs.first_null - at, (at - first) * width);
        if (runs.first_null < runs.end)
            dlxi_arrow_walk_blanks(walk, (runs.first_null - first) * width,
                                   (runs.end - runs.first_null) * width);
        at = runs.end;
    }
}

/* ---- src/arrow/write.h ----------------------------------------------------------------------- */

/* Writing the batches to a new result.
 *
 * dlx_join does the moving and the casting, but knows nothing of nulls, bits or ragged lists. So a
 * table that has any is taken a stripe of rows at a time. Each such column is first staged: copied
 * densely to scratch memory, in the result's dtype and with `fill` in its blanks. The stripe is
 * then joined while that is still in the cache. */

/* A stripe has about this many values, and stays in the second-level cache. A table of very many
 * columns still takes DLXI_ARROW_COLUMN_VALUES of each, since each has a fixed cost. */
#define DLXI_ARROW_STRIPE_VALUES 65536
#define DLXI_ARROW_COLUMN_VALUES 256

#define DLXI_ARROW_LINE 64

typedef struct dlxi_arrow_writer {
    const dlxi_arrow_reader *reader;
    dlx_view result; /* with its axes in the reader's order */
    dlx_casts casts;
    dlxi_arrow_blank fill;
    int64_t stripe;    /* rows */
    dlx_view *sources; /* the stripe of each column */
    const dlx_view **parts;
    dlxi_byte *staged; /* room for the stripes of all the columns that are staged */
    dlxi_byte *uncast; /* and for any one of them in its own dtype */
} dlxi_arrow_writer;

/* Describes `rows` rows of a column's values, at `data` and `pitch` values apart. */
static void dlxi_arrow_describe(dlx_view *out, const dlxi_arrow_reader *reader,
                                const dlxi_arrow_column *column, const void *data, int64_t rows,
                                int64_t pitch) {
    out->data = dlxi_address(data, 0);
    out->byte_offset = 0;
    out->device = dlxi_cpu;
    out->dtype = column->dtype;
    out->flags = DLX_FLAG_READ_ONLY;
    out->ndim = reader->ndim;
    uint64_t dense = 1; /* unsigned, since the shape of an empty result has not been validated */
    for (int32_t axis = reader->ndim - 1; axis > 0; axis--) {
        out->shape[axis] = reader->is_table ? column->width : reader->shape[axis];
        out->strides[axis] = (int64_t)dense;
        dense *= (uint64_t)out->shape[axis];
    }
    out->shape[0] = rows;
    out->strides[0] = pitch;
}

/* Describes rows of a batch in Arrow's own memory. The column is neither bool nor ragged, and
 * neither its width nor `rows` is 0. */
static void dlxi_arrow_describe_in_place(dlx_view *out, const dlxi_arrow_reader *reader,
                                         const dlxi_arrow_column *column,
                                         const struct ArrowArray *batch, int64_t first,
                                         int64_t rows) {
    dlxi_arrow_array array =
        dlxi_arrow_read_array(dlxi_arrow_column_in(batch, &first, reader, column));
    for (int depth = 0; depth < column->depth; depth++) {
        first = dlxi_arrow_list_start(&array, &column->levels[depth], array.offset + first);
        array = dlxi_arrow_read_array(array.children[0]);
    }
    const bool cut = column->depth > 0 && column->levels[0].resized;
    dlxi_arrow_describe(out, reader, column,
                        dlxi_arrow_value_at(&array, column->dtype, array.offset + first), rows,
                        cut ? column->levels[0].stored * column->levels[0].values : column->width);
}

DLXI_INLINE bool dlxi_arrow_is_in_place(const dlxi_arrow_column *column) {
    return !column->ragged && !dlxi_is_bool(column->dtype);
}

DLXI_INLINE bool dlxi_arrow_is_staged(const dlxi_arrow_column *column) {
    return column->width > 0 && (column->has_blanks || !dlxi_arrow_is_in_place(column));
}

/* The bytes that a staged column takes. They are an odd number of cache lines, so that the columns
 * do not compete for the same places in the cache. */
DLXI_INLINE int64_t dlxi_arrow_slot(const dlxi_arrow_writer *writer,
                                    const dlxi_arrow_column *column) {
    const int64_t bytes = writer->stripe * column->width * writer->fill.size;
    return (dlxi_divide_up(bytes, DLXI_ARROW_LINE) | 1) * DLXI_ARROW_LINE;
}

/* Some rows of a batch. */
typedef struct dlxi_arrow_rows {
    const struct ArrowArray *batch;
    int64_t first;
    int64_t count;
} dlxi_arrow_rows;

/* Casts some rows of a column to `to`, which is dense. It puts anything in the blanks. After a
 * failure, *from has the values that were refused. */
static dlx_status dlxi_arrow_cast_rows(const dlx_view *to, dlx_view *from,
                                       const dlxi_arrow_writer *writer,
                                       const dlxi_arrow_column *column, dlxi_arrow_rows rows,
                                       dlx_error *err) {
    const dlxi_arrow_reader *reader = writer->reader;
    if (dlxi_arrow_is_in_place(column)) {
        dlxi_arrow_describe_in_place(from, reader, column, rows.batch, rows.first, rows.count);
        if (dlx_convert(to, from, writer->casts, reader->env, NULL) == DLX_OK) return DLX_OK;
    }
    /* The bytes under a null may be what failed, so this has zeros in their place. */
    const dlxi_arrow_walk walk = {
        column, writer->uncast, {dlxi_element_bytes(column->dtype), {0}}, true};
    dlxi_arrow_walk_rows(&walk, reader, rows.batch, rows.first, rows.count);
    dlxi_arrow_describe(from, reader, column, writer->uncast, rows.count, column->width);
    return dlx_convert(to, from, writer->casts, reader->env, err);
}

/* Stages some rows of a column at `room`, and sets *source to them. After a failure, it has the
 * values that were refused. */
static dlx_status dlxi_arrow_stage(dlx_view *source, dlxi_byte *room,
                                   const dlxi_arrow_writer *writer, const dlxi_arrow_column *column,
                                   dlxi_arrow_rows rows, dlx_error *err) {
    const dlxi_arrow_walk walk = {column, room, writer->fill,
                                  dlxi_same_dtype(column->dtype, writer->result.dtype)};
    dlxi_arrow_describe(source, writer->reader, column, room, rows.count, column->width);
    source->dtype = writer->result.dtype;
    source->flags = 0;
    if (!walk.copies) {
        dlx_view uncast;
        const dlx_status status = dlxi_arrow_cast_rows(source, &uncast, writer, column, rows, err);
        if (status != DLX_OK) {
            *source = uncast;
            return status;
        }
    }
    if (walk.copies || column->has_blanks)
        dlxi_arrow_walk_rows(&walk, writer->reader, rows.batch, rows.first, rows.count);
    return DLX_OK;
}

/* Sets writer->sources, as far as the first column that fails. */
static dlx_status dlxi_arrow_find_sources(const dlxi_arrow_writer *writer, dlxi_arrow_rows rows,
                                          dlx_error *err) {
    const dlxi_arrow_reader *reader = writer->reader;
    dlxi_byte *room = writer->staged;
    for (size_t i = 0; i < reader->count; i++) {
        const dlxi_arrow_column *column = &reader->columns[i];
        dlx_view *source = &writer->sources[i];
        if (dlxi_arrow_is_staged(column)) {
            DLX_TRY(dlxi_arrow_stage(source, room, writer, column, rows, err));
            room += dlxi_arrow_slot(writer, column);
        } else if (column->width > 0) {
            dlxi_arrow_describe_in_place(source, reader, column, rows.batch, rows.first,
                                         rows.count);
        } else {
            dlxi_arrow_describe(source, reader, column, NULL, rows.count, 0);
        }
    }
    return DLX_OK;
}

/* Sets *out to `count` steps of a view along an axis, from `first` on. */
static void dlxi_arrow_slice(dlx_view *out, const dlx_view *view, int32_t axis, int64_t first,
                             int64_t count) {
    if (out != view) *out = *view;
    out->data = dlxi_address(
        view->data, (uint64_t)(first * view->strides[axis] * dlxi_element_bytes(view->dtype)));
    out->shape[axis] = count;
}

static dlx_status dlxi_arrow_move(const dlxi_arrow_writer *writer, const dlx_view *stripe,
                                  dlx_error *err) {
    const dlxi_arrow_reader *reader = writer->reader;
    if (!reader->is_table)
        return dlx_convert(stripe, writer->sources, writer->casts, reader->env, err);
    return dlx_join(stripe, 1, writer->parts, reader->count, writer->casts, reader->env, err);
}

/* Converts some rows of one column of a stripe, which `to` is. */
static dlx_status dlxi_arrow_try_rows(const dlxi_arrow_writer *writer, const dlx_view *to,
                                      const dlx_view *from, int64_t first, int64_t count,
                                      dlx_error *err) {
    dlx_view dst, src;
    dlxi_arrow_slice(&dst, to, 0, first, count);
    dlxi_arrow_slice(&src, from, 0, first, count);
    return dlx_convert(&dst, &src, writer->casts, writer->reader->env, err);
}

/* For a stripe that failed with `status`, and starts at `row`. Finds the column, and then the row
 * by halving, and reports them. */
DLXI_COLD dlx_status dlxi_arrow_blame_value(dlx_status status, const dlxi_arrow_writer *writer,
                                            const dlx_view *stripe, int64_t row, dlx_error *err) {
    const dlxi_arrow_reader *reader = writer->reader;
    int64_t position = 0;
    for (size_t i = 0; i < reader->count; position += reader->columns[i++].width) {
        const dlx_view *from = &writer->sources[i];
        dlx_view to = *stripe;
        if (reader->is_table) dlxi_arrow_slice(&to, &to, 1, position, reader->columns[i].width);
        int64_t first = 0;
        int64_t count = stripe->shape[0];
        if (dlxi_arrow_try_rows(writer, &to, from, first, count, NULL) == DLX_OK) continue;
        while (count > 1) {
            const int64_t half = count / 2;
            const bool fine = dlxi_arrow_try_rows(writer, &to, from, first, half, NULL) == DLX_OK;
            first += fine ? half : 0;
            count = fine ? count - half : half;
        }
        return dlxi_arrow_blame(dlxi_arrow_try_rows(writer, &to, from, first, 1, err), reader,
                                &reader->columns[i], row + first, err);
    }
    return status;
}

/* Writes some rows of a batch, which are the result's from `row` on. */
static dlx_status dlxi_arrow_write_stripe(const dlxi_arrow_writer *writer, dlxi_arrow_rows rows,
                                          int64_t row, dlx_error *err) {
    dlx_view stripe;
    dlxi_arrow_slice(&stripe, &writer->result, 0, row, rows.count);
    dlx_status status = dlxi_arrow_find_sources(writer, rows, err);
    if (status == DLX_OK) status = dlxi_arrow_move(writer, &stripe, err);
    if (status != DLX_ERROR_UNSUPPORTED) return status;
    return dlxi_arrow_blame_value(status, writer, &stripe, row, err);
}

/* Chooses the stripe, and allocates the writer's memory as one block. */
static dlx_status dlxi_arrow_make_room(dlxi_arrow_writer *writer, dlx_owner *memory,
                                       dlx_error *err) {
    const dlxi_arrow_reader *reader = writer->reader;
    const int64_t values =
        dlxi_max(DLXI_ARROW_STRIPE_VALUES, (int64_t)reader->count * DLXI_ARROW_COLUMN_VALUES);
    const int64_t width = dlx_numel(&writer->result) / reader->shape[0];
    writer->stripe = dlxi_min(dlxi_max(values / width, 1), reader->shape[0]);
    uint64_t staged = 0;
    uint64_t uncast = 0;
    for (size_t i = 0; i < reader->count; i++) {
        const dlxi_arrow_column *column = &reader->columns[i];
        if (!dlxi_arrow_is_staged(column)) continue;
        staged += (uint64_t)dlxi_arrow_slot(writer, column);
        const uint64_t own =
            (uint64_t)(writer->stripe * column->width) * dlxi_element_bytes(column->dtype);
        if (own > uncast && !dlxi_same_dtype(column->dtype, writer->result.dtype)) uncast = own;
    }
    if (staged == 0) writer->stripe = reader->shape[0];
    const uint64_t views = (uint64_t)reader->count * (sizeof(dlx_view) + sizeof(dlx_view *));
    void *block = NULL;
    DLX_TRY(dlxi_arrow_allocate(&block, memory, 1, views + DLXI_ARROW_LINE + staged + uncast,
                                reader->env, err));
    writer->sources = (dlx_view *)block;
    writer->parts = (const dlx_view **)(void *)(writer->sources + reader->count);
    for (size_t i = 0; i < reader->count; i++) writer->parts[i] = &writer->sources[i];
    writer->staged = (dlxi_byte *)block + views;
    writer->staged += DLXI_ARROW_LINE - (uintptr_t)writer->staged % DLXI_ARROW_LINE;
    writer->uncast = writer->staged + staged;
    return DLX_OK;
}

static dlx_status dlxi_arrow_write_batches(const dlxi_arrow_writer *writer, void *batches,
                                           size_t count, dlx_error *err) {
    int64_t row = 0;
    for (size_t i = 0; i < count; i++) {
        dlxi_arrow_rows rows = {dlxi_arrow_array_at(batches, i), 0, 0};
        const int64_t length = dlxi_arrow_read_array(rows.batch).length;
        for (; rows.first < length; rows.first += rows.count, row += rows.count) {
            rows.count = dlxi_min(writer->stripe, length - rows.first);
            DLX_TRY(dlxi_arrow_write_stripe(writer, rows, row, err));
        }
    }
    return DLX_OK;
}

/* Writes the reader's batches to `result`, which has elements, and has its axes in the reader's
 * order. `fill` is an element of its dtype. */
static dlx_status dlxi_arrow_write(const dlx_view *result, const dlxi_arrow_reader *reader,
                                   void *batches, size_t count, dlx_casts casts,
                                   const dlxi_byte *fill, dlx_error *err) {
    dlxi_arrow_writer writer;
    dlx_owner memory;
    writer.reader = reader;
    writer.result = *result;
    writer.casts = casts;
    writer.fill.size = dlxi_element_bytes(result->dtype);
    for (int i = 0; i < 8; i++) writer.fill.bytes[i] = fill[i & (writer.fill.size - 1)];
    DLX_TRY(dlxi_arrow_make_room(&writer, &memory, err));
    const dlx_status status = dlxi_arrow_write_batches(&writer, batches, count, err);
    dlxi_let_go(memory);
    return status;
}

/* ---- src/arrow/result.h ---------------------------------------------------------------------- */

/* Making the tensor, once all batches have been measured: its dtype, and whether it is a copy. */

#include <string.h>

/* Sets `first` to the first column of each type that the table has. Returns how many that is. */
static int dlxi_arrow_list_types(const dlxi_arrow_column **first, const dlxi_arrow_reader *reader) {
    int count = 0;
    for (size_t i = 0; i < reader->count; i++) {
        int at = 0;
        while (at < count && !dlxi_same_dtype(first[at]->dtype, reader->columns[i].dtype)) at++;
        if (at == count) first[count++] = &reader->columns[i];
    }
    return count;
}

/* Sets *out to the narrowest dtype that holds those of these columns. Returns false if there is
 * none. */
static bool dlxi_arrow_common_dtype(dlx_dtype *out, const dlxi_arrow_column *const *columns,
                                    int count) {
    for (int type = 0; type < DLXI_ARROW_TYPES; type++) {
        *out = dlxi_arrow_types[type].dtype;
        const dlxi_number wide = dlxi_number_of(*out);
        int held = 0;
        while (held < count && dlxi_holds(wide, dlxi_number_of(columns[held]->dtype))) held++;
        if (held == count) return true;
    }
    return false;
}

/* Names a column of 64-bit integers, and one that no dtype holds together with it. */
DLXI_COLD dlx_status dlxi_arrow_blame_dtypes(const dlxi_arrow_reader *reader,
                                             const dlxi_arrow_column *const *types, int count,
                                             dlx_error *err) {
    const dlxi_arrow_column *pair[2] = {types[0], types[0]};
    dlx_dtype common;
    for (int i = 1; i < count * count && dlxi_arrow_common_dtype(&common, pair, 2); i++) {
        pair[0] = types[i / count];
        pair[1] = types[i % count];
    }
    char names[2][DLXI_NAME_SIZE];
    for (int i = 0; i < 2; i++) (void)dlx_dtype_name(names[i], sizeof names[i], pair[i]->dtype);
    dlxi_report(err, NULL,
                "it is %s and column \"%.*s\" is %s, and no dtype holds every value of both; ask "
                "for a dtype, and allow casts; in C, set casts to DLX_CAST_CHECKED",
                names[0], dlxi_whole_characters(pair[1]->name, 48), pair[1]->name, names[1]);
    return dlxi_arrow_blame(DLX_ERROR_UNSUPPORTED, reader, pair[0], -1, err);
}

/* Checks that the needs let a column become `needs->dtype`. */
static dlx_status dlxi_arrow_check_cast(const dlxi_arrow_reader *reader,
                                        const dlxi_arrow_column *column, const dlx_needs *needs,
                                        dlx_error *err) {
    dlx_needs cast = DLX_ZERO;
    dlx_view values;
    dlx_plan plan;
    cast.dtype = needs->dtype;
    cast.casts = needs->casts;
    dlxi_arrow_describe(&values, reader, column, NULL, reader->shape[0], column->width);
    const dlx_status status = dlx_plan_conform(&plan, &values, &cast, err);
    return status == DLX_OK ? DLX_OK : dlxi_arrow_blame(status, reader, column, -1, err);
}

/* Sets *out to the dtype that the joined columns count as, before `needs->dtypes` applies. */
static dlx_status dlxi_arrow_choose_dtype(dlx_dtype *out, const dlxi_arrow_reader *reader,
                                          const dlx_needs *needs, dlx_error *err) {
    const dlxi_arrow_column *types[DLXI_ARROW_TYPES];
    const int count = dlxi_arrow_list_types(types, reader);
    if (needs->dtype.bits != 0 && count != 1) {
        *out = needs->dtype;
        for (int i = 0; i < count; i++)
            DLX_TRY(dlxi_arrow_check_cast(reader, types[i], needs, err));
        return DLX_OK;
    }
    if (dlxi_arrow_common_dtype(out, types, count)) return DLX_OK;
    *out = dlx_dtype_of(DLX_DTYPE_FLOAT, 64);
    return needs->casts >= DLX_CAST_ROUND ? DLX_OK
                                          : dlxi_arrow_blame_dtypes(reader, types, count, err);
}

/* Writes options.fill as an element of `dtype`, to the start of 8 bytes. */
static dlx_status dlxi_arrow_cast_fill(dlxi_byte *out, dlx_dtype dtype,
                                       const dlxi_arrow_reader *reader, dlx_error *err) {
    double fill = reader->options.fill;
    uint64_t bits = 0;
    memcpy(&bits, &fill, sizeof bits);
    memset(out, 0, 8);
    if (bits == 0) return DLX_OK; /* which is zeros in every dtype */
    const bool is_bool = dlxi_is_bool(dtype);
    dlx_view from, to;
    if (dlxi_element_bytes(dtype) <= 8 &&
        dlx_view_init(&from, &fill, dlx_dtype_of(DLX_DTYPE_FLOAT, 64), 0, NULL, NULL, NULL) ==
            DLX_OK &&
        dlx_view_init(&to, out, is_bool ? dlx_dtype_of(DLX_DTYPE_UINT, 8) : dtype, 0, NULL, NULL,
                      NULL) == DLX_OK &&
        dlx_convert(&to, &from, DLX_CAST_CHECKED, reader->env, NULL) == DLX_OK &&
        !(is_bool && *out > 1))
        return DLX_OK;
    char name[DLXI_NAME_SIZE];
    (void)dlx_dtype_name(name, sizeof name, dtype);
    return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL,
                     "nulls and padding cannot be filled with %.17g, which does not fit %s; give "
                     "another value, or ask for another dtype",
                     fill, name);
}

/* Why the result cannot be Arrow's own memory, or NULL if it can. Sets *column to the one that is
 * the cause, if there is one. */
static const char *dlxi_arrow_why_not_in_place(const dlxi_arrow_column **column,
                                               const dlxi_arrow_reader *reader, size_t batches) {
    *column = reader->count == 1 ? reader->columns : NULL;
    if (reader->count != 1) return "its columns must be joined";
    if (batches != 1) return "its batches must be joined";
    if (reader->columns->has_blanks) return "its nulls or its padding must be filled";
    if (reader->columns->ragged) return "its lists must be cut";
    return dlxi_is_bool(reader->columns->dtype) ? "its bools must be unpacked from bits" : NULL;
}

/* What holds an array for a tensor that is in its memory. */
typedef struct dlxi_arrow_holder {
    dlxi_arrow_array array; /* written only with memcpy, since it is a real one */
    dlx_owner memory;       /* of this struct */
} dlxi_arrow_holder;

static void dlxi_arrow_release_holder(void *context) {
    dlxi_arrow_release_array(dlxi_arrow_array_at(context, 0));
    dlxi_let_go(((dlxi_arrow_holder *)context)->memory);
}

/* Conforms a view of Arrow's own memory. If that takes no copy, the result holds `batch`, which is
 * moved. `batch` is NULL for an empty view, which needs nothing held. */
static dlx_status dlxi_arrow_conform(dlx_tensor *out, const dlx_view *view,
                                     struct ArrowArray *batch, const dlx_needs *needs,
                                     const dlx_env *env, dlx_error *err) {
    const dlx_owner borrowed = DLX_ZERO;
    DLX_TRY(dlx_wrap(out, view, borrowed, err));
    DLX_TRY(dlx_conform(out, needs, env, err));
    if (out->copy_reasons != 0 || batch == NULL) return DLX_OK;
    void *holder = NULL;
    dlx_owner memory;
    DLX_TRY(dlxi_arrow_allocate(&holder, &memory, 1, sizeof(dlxi_arrow_holder), env, err));
    memcpy(holder, batch, sizeof(dlxi_arrow_array));
    dlxi_arrow_forget_array(batch);
    ((dlxi_arrow_holder *)holder)->memory = memory;
    out->owner.release = dlxi_arrow_release_holder;
    out->owner.context = holder;
    return DLX_OK;
}

/* Makes the copy that `plan` describes. */
static dlx_status dlxi_arrow_copy(dlx_tensor *out, const dlx_plan *plan,
                                  const dlxi_arrow_reader *reader, void *batches, size_t count,
                                  const dlx_needs *needs, const dlxi_byte *fill, dlx_error *err) {
    const dlx_tensor empty = DLX_ZERO;
    if (plan->copy.device.type != DLX_DEVICE_CPU)
        return DLXI_FAIL(
            DLX_ERROR_DEVICE, err, &plan->copy,
            "cannot be made there by the CPU; ask for it on the CPU, and move it afterwards");
    *out = empty;
    out->view = plan->copy;
    out->view.data =
        dlxi_new_result(&out->owner, plan->copy_bytes, plan->copy_alignment, reader->env);
    if (out->view.data == NULL) {
        dlxi_report_no_memory(err, &plan->copy, "takes", plan->copy_bytes);
        return DLX_ERROR_NO_MEMORY;
    }
    if (plan->copy_bytes > (uint64_t)dlx_nbytes(&out->view))
        memset(out->view.data, 0, (size_t)plan->copy_bytes);
    dlx_view stored = out->view;
    for (int32_t axis = 0; axis < reader->ndim; axis++) {
        stored.shape[reader->order[axis]] = out->view.shape[axis];
        stored.strides[reader->order[axis]] = out->view.strides[axis];
    }
    /* Going to the columns' common dtype takes no permission. */
    const dlx_casts casts = needs->casts == DLX_CAST_NEVER ? DLX_CAST_EXACT : needs->casts;
    const dlx_status status = dlxi_arrow_write(&stored, reader, batches, count, casts, fill, err);
    if (status != DLX_OK) dlx_release(out);
    return status;
}

/* Sets *source to the view that is conformed: Arrow's own memory if `batch` is not NULL, and
 * otherwise a dense stand-in with no memory. */
static dlx_status dlxi_arrow_find_source(dlx_view *source, const dlxi_arrow_reader *reader,
                                         const struct ArrowArray *batch, const dlx_needs *needs,
                                         dlx_error *err) {
    dlxi_arrow_column whole = DLX_ZERO;
    whole.width = 1;
    for (int32_t axis = 1; axis < reader->ndim; axis++)
        whole.width = dlxi_product_or(whole.width, reader->shape[axis], INT64_MAX);
    if (whole.width == INT64_MAX)
        return DLXI_FAIL(DLX_ERROR_NO_MEMORY, err, NULL,
                         "a row of the result is too large for any memory; take fewer columns, or "
                         "shorter lists");
    DLX_TRY(dlxi_arrow_choose_dtype(&whole.dtype, reader, needs, err));
    dlxi_arrow_describe(source, reader, &whole, NULL, reader->shape[0], dlxi_max(whole.width, 1));
    const int64_t count = dlx_numel(source);
    if (count < 0)
        return DLXI_FAIL(DLX_ERROR_NO_MEMORY, err, source,
                         "is too large for any memory; take fewer rows, or shorter lists");
    if (count > 0 && batch != NULL)
        dlxi_arrow_describe_in_place(source, reader, reader->columns, batch, 0, reader->shape[0]);
    if (count > 0 && batch == NULL) source->flags = 0;
    return dlx_permute(source, reader->order, err);
}

/* The reasons for a copy that had to be made whatever the needs. `planned` are those of its plan.
 */
static uint32_t dlxi_arrow_reasons(uint32_t planned, dlx_dtype dtype,
                                   const dlxi_arrow_reader *reader, const dlx_needs *needs) {
    uint32_t reasons = planned | DLX_REASON_LAYOUT;
    if (needs->copy != DLX_COPY_ALWAYS) reasons &= ~DLX_REASON_REQUESTED;
    for (size_t i = 0; i < reader->count; i++)
        if (!dlxi_same_values(dtype, reader->columns[i].dtype)) reasons |= DLX_REASON_DTYPE;
    return reasons;
}

/* Makes the tensor of `count` real arrays at `batches`. One that the tensor goes on using is moved.
 * It writes to *out on failure too. */
static dlx_status dlxi_arrow_make_tensor(dlx_tensor *out, dlxi_arrow_reader *reader, void *batches,
                                         size_t count, const dlx_needs *needs, dlx_error *err) {
    const dlxi_arrow_column *column = NULL;
    dlx_view source;
    dlx_plan plan;
    dlxi_byte fill[8];
    dlxi_arrow_settle_shape(reader);
    const char *cause = dlxi_arrow_why_not_in_place(&column, reader, count);
    struct ArrowArray *batch = cause == NULL ? dlxi_arrow_array_at(batches, 0) : NULL;
    DLX_TRY(dlxi_arrow_find_source(&source, reader, batch, needs, err));
    const bool empty = dlx_numel(&source) == 0;
    const bool must_copy = cause != NULL && !empty;

    /* An invalid `copy` is left in place, for the plan to refuse. */
    dlx_needs planned = *needs;
    if (must_copy && (unsigned)needs->copy <= DLX_COPY_ALWAYS) planned.copy = DLX_COPY_ALWAYS;
    dlx_status status = dlx_plan_conform(&plan, &source, &planned, err);
    /* All the columns have one dtype, or else have been checked, so the first stands for them all.
     */
    if (status != DLX_OK)
        return dlxi_arrow_blame(status, reader,
                                status == DLX_ERROR_UNSUPPORTED && needs->dtype.bits != 0 &&
                                        reader->count > 0
                                    ? reader->columns
                                    : column,
                                -1, err);
    const dlx_dtype dtype = plan.copy_reasons != 0 ? plan.copy.dtype : plan.shared.dtype;
    DLX_TRY(dlxi_arrow_cast_fill(fill, dtype, reader, err));
    if (must_copy && needs->copy == DLX_COPY_NEVER) {
        dlxi_report(err, NULL, "%s, and copying is not allowed; allow a copy (%llu bytes)", cause,
                    (unsigned long long)plan.copy_bytes);
        dlxi_advise_in_c(err, "drop DLX_COPY_NEVER");
        return dlxi_arrow_blame(DLX_ERROR_COPY_NEEDED, reader, column, -1, err);
    }
    /* dlx_conform could cast too, but would not name the row of a value that does not fit. */
    if (!must_copy && (plan.copy_reasons & DLX_REASON_DTYPE) == 0) {
        status = dlxi_arrow_conform(out, &source, empty ? NULL : batch, needs, reader->env, err);
        return status == DLX_OK ? DLX_OK : dlxi_arrow_blame(status, reader, column, -1, err);
    }
    DLX_TRY(dlxi_arrow_copy(out, &plan, reader, batches, count, needs, fill, err));
    out->copy_reasons =
        must_copy ? dlxi_arrow_reasons(plan.copy_reasons, dtype, reader, needs) : plan.copy_reasons;
    return DLX_OK;
}

/* ---- src/arrow/import.h ---------------------------------------------------------------------- */

/* dlx_from_arrow and dlx_from_arrow_stream. */

#include <string.h>

static const dlx_needs dlxi_arrow_no_needs = DLX_ZERO;

DLX_API dlx_status dlx_from_arrow(dlx_tensor *out, const struct ArrowSchema *schema,
                                  struct ArrowArray *array, const dlx_arrow_options *options,
                                  const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(out, err);
    DLXI_REQUIRE(schema, err);
    DLXI_REQUIRE(array, err);
    dlxi_arrow_reader reader;
    dlx_tensor tensor;
    dlx_status status = dlxi_arrow_open_reader(&reader, options, env, err);
    if (status == DLX_OK) status = dlxi_arrow_read_columns(&reader, schema, err);
    if (status == DLX_OK) status = dlxi_arrow_add_batch(&reader, array, err);
    if (status == DLX_OK)
        status = dlxi_arrow_make_tensor(&tensor, &reader, array, 1,
                                        needs != NULL ? needs : &dlxi_arrow_no_needs, err);
    dlxi_arrow_close_reader(&reader);
    if (status != DLX_OK) return status;
    *out = tensor;
    dlxi_arrow_release_array(array);
    return DLX_OK;
}

/* What a stream has given so far. The real structs are in allocated memory, which has no type that
 * the stream's writes could conflict with. */
typedef struct dlxi_arrow_harvest {
    struct ArrowSchema *schema; /* NULL until it has been given */
    void *batches;              /* those that have rows */
    size_t count;
    size_t room;
    dlx_owner schema_memory, batch_memory;
} dlxi_arrow_harvest;

static void dlxi_arrow_release_harvest(const dlxi_arrow_harvest *harvest) {
    for (size_t i = 0; i < harvest->count; i++)
        dlxi_arrow_release_array(dlxi_arrow_array_at(harvest->batches, i));
    if (harvest->schema != NULL) dlxi_arrow_release_schema(harvest->schema);
    dlxi_let_go(harvest->batch_memory);
    dlxi_let_go(harvest->schema_memory);
}

/* Makes room for one more batch. Arrow lets an array move in memory. */
static dlx_status dlxi_arrow_grow_harvest(dlxi_arrow_harvest *harvest, const dlx_env *env,
                                          dlx_error *err) {
    if (harvest->count < harvest->room) return DLX_OK;
    const size_t room = 2 * harvest->room + 8;
    void *batches = NULL;
    dlx_owner memory;
    DLX_TRY(dlxi_arrow_allocate(&batches, &memory, room, sizeof(dlxi_arrow_array), env, err));
    if (harvest->count > 0)
        memcpy(batches, harvest->batches, harvest->count * sizeof(dlxi_arrow_array));
    dlxi_let_go(harvest->batch_memory);
    harvest->batches = batches;
    harvest->room = room;
    harvest->batch_memory = memory;
    return DLX_OK;
}

/* `code` is what the stream returned, a value of errno. */
DLXI_COLD dlx_status dlxi_arrow_blame_stream(struct ArrowArrayStream *real, int code, int64_t rows,
                                             dlx_error *err) {
    const dlxi_arrow_stream stream = dlxi_arrow_callbacks(real);
    const char *text = stream.get_last_error != NULL ? stream.get_last_error(real) : NULL;
    if (text == NULL || *text == '\0')
        return DLXI_FAIL(DLX_ERROR_PRODUCER, err, NULL,
                         "the stream failed after %lld rows, with the error number %d",
                         (long long)rows, code);
    return DLXI_FAIL(DLX_ERROR_PRODUCER, err, NULL, "the stream failed after %lld rows: %s",
                     (long long)rows, text);
}

static dlx_status dlxi_arrow_read_stream(dlxi_arrow_harvest *harvest, dlxi_arrow_reader *reader,
                                         struct ArrowArrayStream *real, dlx_error *err) {
    const dlxi_arrow_stream stream = dlxi_arrow_callbacks(real);
    if (stream.release == NULL || stream.get_schema == NULL || stream.get_next == NULL)
        return DLXI_FAIL(
            DLX_ERROR_INVALID_TENSOR, err, NULL,
            "the stream was already released or moved; ask its producer for a new one");
    void *schema = NULL;
    DLX_TRY(dlxi_arrow_allocate(&schema, &harvest->schema_memory, 1, sizeof(dlxi_arrow_schema),
                                reader->env, err));
    memset(schema, 0, sizeof(dlxi_arrow_schema));
    int code = stream.get_schema(real, (struct ArrowSchema *)schema);
    if (code != 0) return dlxi_arrow_blame_stream(real, code, 0, err);
    harvest->schema = (struct ArrowSchema *)schema;
    DLX_TRY(dlxi_arrow_read_columns(reader, harvest->schema, err));
    for (;;) {
        DLX_TRY(dlxi_arrow_grow_harvest(harvest, reader->env, err));
        struct ArrowArray *batch = dlxi_arrow_array_at(harvest->batches, harvest->count);
        memset(batch, 0, sizeof(dlxi_arrow_array));
        code = dlxi_arrow_callbacks(real).get_next(real, batch);
        if (code != 0) return dlxi_arrow_blame_stream(real, code, reader->shape[0], err);
        if (dlxi_arrow_read_array(batch).release == NULL) return DLX_OK; /* the end */
        harvest->count++;
        DLX_TRY(dlxi_arrow_add_batch(reader, batch, err));
        if (dlxi_arrow_read_array(batch).length > 0) continue;
        dlxi_arrow_release_array(batch);
        harvest->count--;
    }
}

DLX_API dlx_status dlx_from_arrow_stream(dlx_tensor *out, struct ArrowArrayStream *stream,
                                         const dlx_arrow_options *options, const dlx_needs *needs,
                                         const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(stream, err);
    dlxi_arrow_harvest harvest = DLX_ZERO;
    dlxi_arrow_reader reader;
    dlx_tensor tensor;
    dlx_status status = dlxi_arrow_open_reader(&reader, options, env, err);
    if (status == DLX_OK && out == NULL)
        status = DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL, "`out` must not be NULL");
    if (status == DLX_OK) status = dlxi_arrow_read_stream(&harvest, &reader, stream, err);
    if (status == DLX_OK)
        status = dlxi_arrow_make_tensor(&tensor, &reader, harvest.batches, harvest.count,
                                        needs != NULL ? needs : &dlxi_arrow_no_needs, err);
    if (status == DLX_OK) *out = tensor;
    dlxi_arrow_close_reader(&reader);
    dlxi_arrow_release_harvest(&harvest);
    const dlxi_arrow_stream last = dlxi_arrow_callbacks(stream);
    if (last.release != NULL) last.release(stream);
    return status;
}

/* ---- src/arrow/tree.h ------------------------------------------------------------------------ */

/* The schemas and arrays that dlx_to_arrow makes.
 *
 * A consumer may move any child out, and release it later and on another thread. So all the structs
 * of a tree are in one block, which counts those that have not been released. */

#include <string.h>

typedef struct dlxi_arrow_tree {
    dlxi_counter live;
    dlx_owner memory;  /* of the block */
    dlx_owner values;  /* of the elements, in a tree of arrays */
    dlxi_byte *unused; /* the rest of the block, while the tree is built */
} dlxi_arrow_tree;

/* Rounds up to keep each piece of a block aligned. */
DLXI_INLINE size_t dlxi_arrow_piece(size_t size) { return (size + 7) / 8 * 8; }

/* Makes a tree with room for `bytes` of pieces. Until a struct is added, free it with its `memory`.
 */
static dlx_status dlxi_arrow_new_tree(dlxi_arrow_tree **out, uint64_t bytes, const dlx_env *env,
                                      dlx_error *err) {
    const dlx_owner none = DLX_ZERO;
    void *block = NULL;
    dlx_owner memory;
    DLX_TRY(
        dlxi_arrow_allocate(&block, &memory, 1, dlxi_arrow_piece(sizeof **out) + bytes, env, err));
    dlxi_arrow_tree *tree = *out = (dlxi_arrow_tree *)block;
    tree->live = 0;
    tree->memory = memory;
    tree->values = none;
    tree->unused = (dlxi_byte *)block + dlxi_arrow_piece(sizeof *tree);
    return DLX_OK;
}

static void *dlxi_arrow_take_piece(dlxi_arrow_tree *tree, size_t size) {
    void *piece = tree->unused;
    tree->unused += dlxi_arrow_piece(size);
    return piece;
}

static void dlxi_arrow_leave_tree(void *context) {
    dlxi_arrow_tree *tree = (dlxi_arrow_tree *)context;
    if (!dlxi_count_down(&tree->live)) return;
    const dlx_owner values = tree->values;
    dlxi_let_go(tree->memory);
    dlxi_let_go(values);
}

/* Each of the next two marks its struct before it leaves the tree, which the struct may be in. */

static void dlxi_arrow_release_own_schema(struct ArrowSchema *real) {
    dlxi_arrow_schema schema = dlxi_arrow_read_schema(real);
    for (int64_t i = 0; i < schema.n_children; i++) dlxi_arrow_release_schema(schema.children[i]);
    schema.release = NULL;
    memcpy(real, &schema, sizeof schema);
    dlxi_arrow_leave_tree(schema.private_data);
}

static void dlxi_arrow_release_own_array(struct ArrowArray *real) {
    const dlxi_arrow_array array = dlxi_arrow_read_array(real);
    for (int64_t i = 0; i < array.n_children; i++) dlxi_arrow_release_array(array.children[i]);
    dlxi_arrow_forget_array(real);
    dlxi_arrow_leave_tree(array.private_data);
}

/* The longest format is "+w:2147483647". */
#define DLXI_ARROW_FORMAT_SIZE 16

/* The most bytes of a tree that one struct takes, with its parent's pointer to it. A name is extra.
 */
#define DLXI_ARROW_SCHEMA_BYTES                                                                    \
    (dlxi_arrow_piece(sizeof(dlxi_arrow_schema)) + 8 + DLXI_ARROW_FORMAT_SIZE)
#define DLXI_ARROW_ARRAY_BYTES (dlxi_arrow_piece(sizeof(dlxi_arrow_array)) + 8 + 16)

/* Fills a schema, and returns its children, which remain to be filled. */
static struct ArrowSchema **dlxi_arrow_add_schema(struct ArrowSchema *out, dlxi_arrow_tree *tree,
                                                  const char *format, const char *name,
                                                  size_t children) {
    dlxi_arrow_schema schema = DLX_ZERO;
    schema.format = (const char *)memcpy(dlxi_arrow_take_piece(tree, DLXI_ARROW_FORMAT_SIZE),
                                         format, strlen(format) + 1);
    schema.name =
        (const char *)memcpy(dlxi_arrow_take_piece(tree, strlen(name) + 1), name, strlen(name) + 1);
    schema.flags =
        DLXI_ARROW_NULLABLE; /* the default everywhere, so the types equal the usual ones */
    schema.n_children = (int64_t)children;
    if (children > 0)
        schema.children =
            (struct ArrowSchema **)dlxi_arrow_take_piece(tree, children * sizeof(void *));
    for (size_t i = 0; i < children; i++)
        schema.children[i] = (struct ArrowSchema *)dlxi_arrow_take_piece(tree, sizeof schema);
    schema.release = dlxi_arrow_release_own_schema;
    schema.private_data = tree;
    dlxi_count_up(&tree->live);
    memcpy(out, &schema, sizeof schema);
    return schema.children;
}

/* The same for an array. `values` is NULL for a list or a table. */
static struct ArrowArray **dlxi_arrow_add_array(struct ArrowArray *out, dlxi_arrow_tree *tree,
                                                int64_t length, const void *values,
                                                size_t children) {
    dlxi_arrow_array array = DLX_ZERO;
    array.length = length;
    array.n_buffers = values != NULL ? 2 : 1;
    array.buffers = (const void **)dlxi_arrow_take_piece(tree, 2 * sizeof(void *));
    array.buffers[0] = NULL;
    array.buffers[1] = values;
    array.n_children = (int64_t)children;
    if (children > 0)
        array.children =
            (struct ArrowArray **)dlxi_arrow_take_piece(tree, children * sizeof(void *));
    for (size_t i = 0; i < children; i++)
        array.children[i] = (struct ArrowArray *)dlxi_arrow_take_piece(tree, sizeof array);
    array.release = dlxi_arrow_release_own_array;
    array.private_data = tree;
    dlxi_count_up(&tree->live);
    memcpy(out, &array, sizeof array);
    return array.children;
}

/* ---- src/arrow/export.h ---------------------------------------------------------------------- */

/* dlx_to_arrow. */

#include <stdio.h>
#include <string.h>

static dlx_status dlxi_arrow_check_export(const dlx_view *view, const char *const *names,
                                          size_t name_count, dlx_error *err) {
    if (names != NULL && (view->ndim != 2 || (uint64_t)view->shape[1] != name_count))
        return DLXI_FAIL(
            DLX_ERROR_ARGUMENT, err, view,
            "cannot be a table with %llu names; give a matrix, and a name for each of its columns",
            (unsigned long long)name_count);
    for (size_t i = 0; names != NULL && i < name_count; i++) DLXI_REQUIRE(names[i], err);
    if (view->ndim == 0)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has no rows, which an Arrow array needs; give it an axis first");
    if (dlxi_arrow_format_of(view->dtype) == NULL)
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                         "has a dtype that Arrow lacks; convert it to bools, integers, or floats "
                         "of 16 to 64 bits");
    for (int32_t axis = 1; axis < view->ndim && names == NULL; axis++)
        if (view->shape[axis] > INT32_MAX)
            return DLXI_FAIL(
                DLX_ERROR_UNSUPPORTED, err, view,
                "has an axis that is too long for Arrow's fixed-size lists; reshape it first");
    if (dlx_is_host(view->device)) return DLX_OK;
    return DLXI_FAIL(DLX_ERROR_DEVICE, err, view,
                     "is out of the CPU's reach, and Arrow's C data interface is only for the CPU; "
                     "move it there first");
}

/* Packs each column of a table of bools, or all of a row-major tensor. Replaces *tensor with a
 * matrix of bytes, each of whose columns is one bitmap. */
static dlx_status dlxi_arrow_pack(dlx_tensor *tensor, bool is_table, const dlx_env *env,
                                  dlx_error *err) {
    dlx_view bools = tensor->view;
    const int64_t as_one_column[] = {dlx_numel(&bools), 1};
    if (!is_table) DLX_TRY(dlx_reshape(&bools, 2, as_one_column, err));
    const int64_t shape[] = {bools.shape[1], dlxi_divide_up(bools.shape[0], 64) * 8};
    dlx_tensor bitmaps;
    DLX_TRY(dlx_allocate(&bitmaps, dlx_dtype_of(DLX_DTYPE_UINT, 8), 2, shape, env, err));
    dlx_status status = DLX_OK;
    for (int64_t i = 0; i < shape[0] && status == DLX_OK; i++) {
        dlxi_byte *bits = (dlxi_byte *)bitmaps.view.data + i * shape[1];
        dlx_view column = bools;
        memset(bits + shape[1] - 8, 0, 8); /* the last word is only partly written */
        status = dlx_select(&column, 1, i, err);
        if (status == DLX_OK) status = dlx_pack_bools(bits, 0, &column, err);
    }
    if (status == DLX_OK) status = dlx_permute(&bitmaps.view, NULL, err);
    bitmaps.copy_reasons = tensor->copy_reasons | DLX_REASON_PACKING;
    dlx_release(tensor);
    *tensor = bitmaps;
    return status;
}

/* Brings a borrowed tensor's elements into the form that Arrow needs. Release it even on failure.
 */
static dlx_status dlxi_arrow_lay_out(dlx_tensor *tensor, bool is_table, const dlx_env *env,
                                     dlx_error *err) {
    const dlx_view *view = &tensor->view;
    const bool packs = dlxi_is_bool(view->dtype) && dlx_numel(view) > 0;
    dlx_needs needs = DLX_ZERO;
    needs.aligned_elements = true;
    needs.layout = is_table ? DLX_LAYOUT_COLUMN_MAJOR : DLX_LAYOUT_ROW_MAJOR;
    /* A table's columns may be anywhere. A copy for the alignment would keep their order of axes.
     */
    const bool aligned = (uintptr_t)dlx_data(view) % dlxi_element_bytes(view->dtype) == 0;
    const bool columns_will_do =
        is_table && aligned && (view->strides[0] == 1 || view->shape[0] == 1);
    const bool packs_as_it_is = packs && (is_table || view->ndim == 1);
    const dlx_allocator none = DLX_ZERO;
    dlx_env for_copy = *env;
    if (packs) for_copy.results = none; /* the bits are the result, and this copy is scratch */
    if (!columns_will_do && !packs_as_it_is) DLX_TRY(dlx_conform(tensor, &needs, &for_copy, err));
    return packs ? dlxi_arrow_pack(tensor, is_table, env, err) : DLX_OK;
}

/* The two trees of an export, and where its values are. */
typedef struct dlxi_arrow_export {
    dlxi_arrow_tree *schemas, *arrays;
    const dlx_view *view; /* of the tensor as it was given */
    const dlxi_byte *values;
    int64_t pitch; /* the bytes from one column of a table to the next */
} dlxi_arrow_export;

static void dlxi_arrow_build_lists(struct ArrowSchema *schema, struct ArrowArray *array,
                                   const dlxi_arrow_export *made) {
    const dlx_view *view = made->view;
    int64_t length = view->shape[0];
    for (int32_t axis = 1; axis < view->ndim; axis++) {
        char format[DLXI_ARROW_FORMAT_SIZE];
        (void)snprintf(format, sizeof format, "+w:%ld", (long)(int32_t)view->shape[axis]);
        schema = dlxi_arrow_add_schema(schema, made->schemas, format, axis > 1 ? "item" : "", 1)[0];
        array = dlxi_arrow_add_array(array, made->arrays, length, NULL, 1)[0];
        length *= view->shape[axis];
    }
    (void)dlxi_arrow_add_schema(schema, made->schemas, dlxi_arrow_format_of(view->dtype),
                                view->ndim > 1 ? "item" : "", 0);
    (void)dlxi_arrow_add_array(array, made->arrays, length, made->values, 0);
}

static void dlxi_arrow_build_table(struct ArrowSchema *schema, struct ArrowArray *array,
                                   const dlxi_arrow_export *made, const char *const *names) {
    const size_t count = (size_t)made->view->shape[1];
    const int64_t rows = made->view->shape[0];
    struct ArrowSchema **fields = dlxi_arrow_add_schema(schema, made->schemas, "+s", "", count);
    struct ArrowArray **columns = dlxi_arrow_add_array(array, made->arrays, rows, NULL, count);
    for (size_t i = 0; i < count; i++) {
        (void)dlxi_arrow_add_schema(fields[i], made->schemas,
                                    dlxi_arrow_format_of(made->view->dtype), names[i], 0);
        (void)dlxi_arrow_add_array(columns[i], made->arrays, rows,
                                   made->values + (int64_t)i * made->pitch, 0);
    }
}

static dlx_status dlxi_arrow_new_trees(dlxi_arrow_export *made, const char *const *names,
                                       const dlx_env *env, dlx_error *err) {
    const uint64_t structs =
        names != NULL ? 1 + (uint64_t)made->view->shape[1] : (uint64_t)made->view->ndim;
    uint64_t name_bytes = 8 * structs; /* "item", or nothing */
    for (uint64_t i = 0; names != NULL && i + 1 < structs; i++) name_bytes += strlen(names[i]);
    DLX_TRY(dlxi_arrow_new_tree(&made->schemas, structs * DLXI_ARROW_SCHEMA_BYTES + name_bytes, env,
                                err));
    const dlx_status status =
        dlxi_arrow_new_tree(&made->arrays, structs * DLXI_ARROW_ARRAY_BYTES, env, err);
    if (status != DLX_OK) dlxi_let_go(made->schemas->memory);
    return status;
}

DLX_API dlx_status dlx_to_arrow(struct ArrowSchema *schema, struct ArrowArray *array,
                                dlx_tensor *tensor, const char *const *names, size_t name_count,
                                const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(schema, err);
    DLXI_REQUIRE(array, err);
    DLXI_REQUIRE(tensor, err);
    /* The work is done on a tensor that only borrows the memory, so a failure leaves the real one
     * be. */
    const dlx_owner borrowed = DLX_ZERO;
    dlx_tensor laid_out;
    dlxi_arrow_export made = {NULL, NULL, &tensor->view, NULL, 0};
    DLX_TRY(dlxi_resolve_env(&env, err));
    DLX_TRY(dlx_wrap(&laid_out, &tensor->view, borrowed, err));
    DLX_TRY(dlxi_arrow_check_export(&tensor->view, names, name_count, err));
    dlx_status status = dlxi_arrow_lay_out(&laid_out, names != NULL, env, err);
    if (status == DLX_OK) status = dlxi_arrow_new_trees(&made, names, env, err);
    if (status != DLX_OK) {
        dlx_release(&laid_out);
        return status;
    }
    /* Some consumers want an address even for no values. */
    const bool empty = dlx_numel(&laid_out.view) == 0;
    made.values = (const dlxi_byte *)(empty ? made.arrays : dlx_data(&laid_out.view));
    if (names != NULL && !empty && name_count > 1)
        made.pitch = laid_out.view.strides[1] * dlxi_element_bytes(laid_out.view.dtype);
    if (names != NULL)
        dlxi_arrow_build_table(schema, array, &made, names);
    else
        dlxi_arrow_build_lists(schema, array, &made);
    const bool copied = laid_out.copy_reasons != 0;
    made.arrays->values = copied ? laid_out.owner : tensor->owner;
    if (!copied) tensor->owner = borrowed;
    tensor->copy_reasons |= laid_out.copy_reasons;
    dlx_release(tensor);
    return DLX_OK;
}

#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__))
#pragma GCC diagnostic pop
#endif
#endif /* DLX_IMPLEMENTATION or DLX_ARROW_IMPLEMENTATION */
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
