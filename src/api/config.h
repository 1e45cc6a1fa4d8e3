#pragma once
#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdbool.h>
#endif

#define DLX_VERSION_MAJOR 0
#define DLX_VERSION_MINOR 2
#define DLX_VERSION_PATCH 0

/* Two frameworks in one process each vendor their own dlx, so no symbol leaves its module. */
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

/* Start every struct that you fill by hand with this: later releases append fields. */
/* clang-format off */
#ifdef __cplusplus
#define DLX_ZERO {}
#else
#define DLX_ZERO {0}
#endif
/* clang-format on */

#define DLX_MAX_NDIM 64
