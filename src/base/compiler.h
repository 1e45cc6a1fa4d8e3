/* What compilers spell differently, and assertions. */
#pragma once
#include "../api/config.h"

/* DLXI_COLD is for a function that is rarely called, or whose time does not count beside the copy
 * that follows. Compilers make it small instead of fast. */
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
