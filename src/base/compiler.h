/* What compilers spell differently, and assertions. */
#pragma once
#include "../api/config.h"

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
