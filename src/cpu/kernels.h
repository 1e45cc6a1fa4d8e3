/* What an instruction set provides. Its kernels take whole vectors only: their callers see to the
 * edges. No pointer needs any alignment, but the destination of `stream`. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"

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
