/* What compilers spell differently, and assertions. */
#pragma once
#include "../api/config.h"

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
