#pragma once
#include "capsules.h"
#include "types.h"

/* ---- Presets */

/* The needs of real consumers, to pass as they are or to change first. Their values follow those
 * frameworks from release to release.
 *
 * Each preset for a consumer also lists its dtypes in `dtypes`, which points to static memory. The
 * list has no effect until you set `casts`. */

/* Returns what TensorFlow needs: row-major, aligned to 64 bytes, writable, clean bools, one lane,
 * and host memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_tensorflow(void);

/* Returns what JAX needs: dense, aligned to 64 bytes, clean bools, packed, one lane, and host
 * memory labelled cpu:0. `dtypes` is for x64 mode. Without it, JAX silently narrows int64, uint64,
 * float64 and complex128: give a list that lacks them, and dlx checks that the integers fit. */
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

/* Returns what ONNX Runtime needs: row-major, writable, clean bools, packed, one lane, and host
 * memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_onnxruntime(void);

/* Returns what PaddlePaddle needs: no negative stride, aligned elements, writable, clean bools, one
 * lane, a rank of at most 9, and host memory labelled cpu:0. */
DLX_API dlx_needs dlx_needs_paddle(void);

/* Returns what MLX needs: no negative stride, clean bools, one lane, and host memory labelled
 * cpu:0. `mlx.core.from_dlpack` silently narrows float64 and complex128, so they are not listed in
 * `dtypes`. */
DLX_API dlx_needs dlx_needs_mlx(void);

/* Returns what NVIDIA Warp needs: writable, clean bools, one lane, a rank of at most 4, and host
 * memory labelled cpu:0. Warp itself refuses rank 0. */
DLX_API dlx_needs dlx_needs_warp(void);

/* Returns needs for a call of `__dlpack__`, which does not know its consumer. Under them, none of
 * the consumers above crashes or misreads, though one may still raise an exception. They do not
 * stop a consumer that ignores DLX_FLAG_READ_ONLY: add `writable` for that.
 *
 *   - For a versioned struct: no negative stride, aligned elements, clean bools, packed, one lane.
 *   - For a legacy struct, or a NULL request: also row-major and aligned to 64 bytes, because the
 *     consumer may be TensorFlow.
 *   - For a legacy struct with DLX_COPY_NEVER: only `trust_no_writes`. The caller has insisted on
 *     this very memory, so the promise above does not hold. */
DLX_API dlx_needs dlx_needs_for_request(const dlx_request *request);
