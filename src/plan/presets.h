/* What real consumers need. tests/frameworks measures each field against the consumer itself. */
#pragma once
#include "../api/functions.h"

DLX_API dlx_needs dlx_needs_tensorflow(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_ROW_MAJOR;
    needs.alignment = 64; /* it accepts a lower alignment, but then aborts at the next op */
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.writable = true; /* its in-place ops write to imported memory */
    needs.one_lane = true; /* it accepts more lanes, but ignores them */
    return needs;
}

DLX_API dlx_needs dlx_needs_jax(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_DENSE;
    needs.alignment = 64; /* with a lower alignment, JAX would make the copy itself */
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.packed = true; /* it ignores the padded flag */
    needs.one_lane = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_pytorch(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_FORWARD;
    needs.aligned_elements = true;
    needs.writable = true; /* it ignores the read-only flag */
    needs.host_as_cpu = true;
    needs.one_lane = true;
    needs.float4_pairs = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_numpy(void) {
    dlx_needs needs = DLX_ZERO;
    needs.one_lane = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_numpy1(void) {
    dlx_needs needs = dlx_needs_numpy();
    needs.bools = DLX_BOOLS_AS_UINT8;
    needs.clean_bools = true;     /* as numbers, 2 and 255 are no longer the same as 1 */
    needs.trust_no_writes = true; /* it marks every import read-only */
    needs.max_ndim = 32;
    return needs;
}

DLX_API dlx_needs dlx_needs_pyarrow(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_FORWARD;
    needs.host_as_cpu = true;
    needs.bools = DLX_BOOLS_AS_UINT8;
    needs.clean_bools = true;
    needs.one_lane = true;
    return needs;
}

/* What ONNX Runtime, PaddlePaddle, MLX and Warp all need. Each goes wrong on a bool byte of 2,
 * refuses pinned memory, and refuses or misreads lanes. */
static dlx_needs dlxi_common_needs(dlx_layout layout) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = layout;
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.one_lane = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_onnxruntime(void) {
    dlx_needs needs = dlxi_common_needs(DLX_LAYOUT_ROW_MAJOR);
    needs.writable = true;
    needs.packed = true; /* it has int4 */
    return needs;
}

DLX_API dlx_needs dlx_needs_paddle(void) {
    dlx_needs needs = dlxi_common_needs(DLX_LAYOUT_FORWARD); /* it misreads negative strides */
    needs.aligned_elements = true; /* it crashes on strided, misaligned complex128 */
    needs.writable = true;         /* it ignores the read-only flag */
    needs.max_ndim = 9;
    return needs;
}

DLX_API dlx_needs dlx_needs_mlx(void) { return dlxi_common_needs(DLX_LAYOUT_FORWARD); }

DLX_API dlx_needs dlx_needs_warp(void) {
    dlx_needs needs = dlxi_common_needs(DLX_LAYOUT_ANY);
    needs.writable = true;
    needs.max_ndim = 4;
    return needs;
}

DLX_API dlx_needs dlx_needs_for_request(const dlx_request *request) {
    dlx_needs needs = DLX_ZERO;
    const bool legacy = request == NULL || request->max_version[0] == 0;
    if (legacy && request != NULL && request->copy == DLX_COPY_NEVER) {
        needs.trust_no_writes = true;
        return needs;
    }
    needs.layout = legacy ? DLX_LAYOUT_ROW_MAJOR : DLX_LAYOUT_FORWARD;
    needs.alignment = legacy ? 64 : 0;
    needs.aligned_elements = true;
    needs.clean_bools = true;
    needs.packed = true;
    needs.one_lane = true;
    return needs;
}
