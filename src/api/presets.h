#pragma once
#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What real consumers need. The values follow those frameworks from release to release. */

/* Row-major, 64-byte aligned, clean bools, writable, one lane, host memory as cpu:0. */
DLX_API dlx_needs dlx_needs_tensorflow(void);

/* Dense, 64-byte aligned, clean bools, one lane, host memory as cpu:0. */
DLX_API dlx_needs dlx_needs_jax(void);

/* No negative strides, aligned elements, writable, one lane (float4: two), host memory as cpu:0. */
DLX_API dlx_needs dlx_needs_pytorch(void);

/* One lane. */
DLX_API dlx_needs dlx_needs_numpy(void);

#ifdef __cplusplus
}
#endif
