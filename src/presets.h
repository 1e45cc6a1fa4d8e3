#pragma once
#include "api/presets.h"

DLX_API dlx_needs dlx_needs_tensorflow(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_ROW_MAJOR;
    needs.alignment = 64;
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.writable = true;
    needs.one_lane = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_jax(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_DENSE;
    needs.alignment = 64;
    needs.clean_bools = true;
    needs.host_as_cpu = true;
    needs.one_lane = true;
    return needs;
}

DLX_API dlx_needs dlx_needs_pytorch(void) {
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_FORWARD;
    needs.aligned_elements = true;
    needs.writable = true;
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
