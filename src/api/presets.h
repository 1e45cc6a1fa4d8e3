#pragma once
#include "types.h"

/* ---- Presets */

/* The needs of real consumers, to pass as they are or to change first. Their values follow those
 * frameworks from release to release. */

/* Returns what TensorFlow needs: row-major, aligned to 64 bytes, writable, clean bools, one lane,
 * and host memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_tensorflow(void);

/* Returns what JAX needs: dense, aligned to 64 bytes, clean bools, packed, one lane, and host
 * memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_jax(void);

/* Returns what PyTorch needs: no negative stride, aligned elements, writable, one lane (but float4
 * in pairs), and host memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_pytorch(void);

/* Returns what NumPy 2 needs: one lane. */
DLX_API dlx_needs dlx_needs_numpy(void);

/* Returns what NumPy 1.24 needs: one lane, clean bools as uint8, and a rank of at most 32. It also
 * sets `trust_no_writes`, because NumPy 1.24 marks every import read-only. */
DLX_API dlx_needs dlx_needs_numpy1(void);

/* Returns what `pyarrow.Tensor` needs: no negative stride, clean bools as uint8, one lane, and host
 * memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_pyarrow(void);
