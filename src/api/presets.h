#pragma once
#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What real consumers need. The values follow those frameworks from release to release. */

/* Row-major, 64-byte aligned, clean bools, writable, one lane, host memory as cpu:0. */
DLX_API dlx_needs dlx_needs_tensorflow(void);

/* Dense, 64-byte aligned, clean bools, packed, one lane, host memory as cpu:0. */
DLX_API dlx_needs dlx_needs_jax(void);

/* No negative strides, aligned elements, writable, one lane (float4: two), host memory as cpu:0. */
DLX_API dlx_needs dlx_needs_pytorch(void);

/* NumPy 2: one lane. */
DLX_API dlx_needs dlx_needs_numpy(void);

/* NumPy 1.24: one lane, clean bools as uint8, rank 32 at most; read-only memory is not copied. */
DLX_API dlx_needs dlx_needs_numpy1(void);

/* pyarrow.Tensor: no negative strides, clean bools as uint8, one lane, host memory as cpu:0. */
DLX_API dlx_needs dlx_needs_pyarrow(void);

#ifdef __cplusplus
}
#endif
