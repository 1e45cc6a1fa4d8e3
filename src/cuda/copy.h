/* dlx_cuda_copy: its checks, and the way from two views to a nest and a route. */
#pragma once
#include "transfer.h"

static bool dlxi_cuda_is_bool(dlx_dtype dtype) {
    return dtype.code == DLX_DTYPE_BOOL && dtype.bits == 8;
}

/* Whether a GPU works on this memory where it lies. */
static bool dlxi_cuda_on_gpu(dlx_device device) {
    return device.type == DLX_DEVICE_CUDA || device.type == DLX_DEVICE_CUDA_MANAGED;
}

/* Whether work on a stream may be using this memory, for all that its label tells. */
static bool dlxi_cuda_is_cudas(dlx_device device) {
    return dlxi_cuda_on_gpu(device) || device.type == DLX_DEVICE_CUDA_HOST;
}

/* The GPU that env->stream belongs to. Pinned and managed memory have id 0 wherever they are. */
static int dlxi_cuda_worker(dlx_device dst, dlx_device src) {
    if (dst.type == DLX_DEVICE_CUDA) return dst.id;
    return src.type == DLX_DEVICE_CUDA ? src.id : DLXI_CUDA_CURRENT;
}

static int dlxi_cuda_place(const dlxi_cuda_call *call, dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return device.id;
    return device.type == DLX_DEVICE_CUDA_MANAGED ? call->device : DLXI_CUDA_HOST;
}

static bool dlxi_cuda_check_reach(dlxi_cuda_call *call, dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return dlxi_cuda_check_device(call, device.id);
    if (device.type == DLX_DEVICE_CPU || dlxi_cuda_is_cudas(device)) return true;
    char name[DLXI_CUDA_NAME_SIZE];
    (void)dlx_device_name(name, sizeof name, device);
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE,
                          "%s is out of CUDA's reach; use that device's own library", name);
}

/* Touches only the entries of shape and strides that are in use, as dlx.h does. */
static void dlxi_cuda_assign(dlx_view *to, const dlx_view *from) {
    memcpy(to, from, offsetof(dlx_view, shape));
    memcpy(to->shape, from->shape, (size_t)from->ndim * sizeof(int64_t));
    memcpy(to->strides, from->strides, (size_t)from->ndim * sizeof(int64_t));
}

/* Wrapping is dlx.h's way to validate a view, data included, and to say what is wrong with it. */
static bool dlxi_cuda_check_view(dlxi_cuda_call *call, const dlx_view *view, const char *name) {
    if (view == NULL)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT, "`%s` must not be NULL", name);
    const dlx_owner nobody = DLX_ZERO;
    dlx_tensor tensor;
    return dlxi_cuda_passed(call, dlx_wrap(&tensor, view, nobody, call->err));
}

/* dlx_copy makes every check of its own before it finds that the CPU cannot reach a GPU, so they
 * are not written twice. The views are valid. */
static bool dlxi_cuda_check_copy(dlxi_cuda_call *call, const dlx_view *dst, const dlx_view *src) {
    dlx_view remote;
    dlx_error why;
    dlxi_cuda_assign(&remote, src);
    remote.device.type = DLX_DEVICE_CUDA;
    const dlx_status status = dlx_copy(dst, &remote, NULL, NULL);
    if (status == DLX_OK || status == DLX_ERROR_DEVICE) return true;
    (void)dlx_copy(dst, src, NULL, &why); /* fails alike, and names the real devices */
    return DLXI_CUDA_FAIL(call, status, "%s", why.message);
}

/* Packed elements are counted in bits, and pass if they then come to whole bytes throughout. */
static bool dlxi_cuda_bytes_of(dlxi_cuda_call *call, dlxi_cuda_nest *nest, const dlx_view *dst,
                               const dlx_view *src) {
    const int64_t bits = (int64_t)dst->dtype.bits * dst->dtype.lanes;
    const bool packed = bits % 8 != 0 && (dst->flags & src->flags & DLX_FLAG_SUBBYTE_PADDED) == 0;
    dlxi_cuda_nest_of(nest, dst, src, packed ? bits : dlxi_cuda_parts(bits, 8));
    if (packed) {
        if (((dst->flags | src->flags) & DLX_FLAG_SUBBYTE_PADDED) != 0 ||
            dlxi_cuda_all_bits(nest) % 8 != 0)
            return DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                                  "the copy would split or join bytes, which is not done on a GPU; "
                                  "rearrange sub-byte elements on the CPU");
        nest->dst = (uint64_t)((int64_t)nest->dst / 8);
        nest->src = (uint64_t)((int64_t)nest->src / 8);
        nest->size /= 8;
        for (int at = 0; at < nest->count; at++) {
            nest->axes[at].dst /= 8;
            nest->axes[at].src /= 8;
        }
    }
    nest->dst += (uintptr_t)dlx_data(dst);
    nest->src += (uintptr_t)dlx_data(src);
    if (dlxi_cuda_is_bool(dst->dtype) || dlxi_cuda_is_bool(src->dtype))
        nest->mode = DLXI_CUDA_NORMALIZE;
    return true;
}

/* Within an entered call, between checked views that have elements. */
static bool dlxi_cuda_move(dlxi_cuda_call *call, const dlx_view *dst, const dlx_view *src) {
    if (!dlxi_cuda_on_gpu(dst->device) && !dlxi_cuda_on_gpu(src->device))
        return dlxi_cuda_outside_capture(call, "the copy is the CPU's work") &&
               dlxi_cuda_finish(call) &&
               dlxi_cuda_passed(call, dlx_copy(dst, src, &call->env.host, call->err));
    dlxi_cuda_nest nest;
    dlxi_cuda_route route;
    if (!dlxi_cuda_bytes_of(call, &nest, dst, src)) return false;
    route.from = dlxi_cuda_place(call, src->device);
    route.to = dlxi_cuda_place(call, dst->device);
    route.pageable = dst->device.type == DLX_DEVICE_CPU || src->device.type == DLX_DEVICE_CPU;
    dlxi_cuda_transfer(call, &route, &nest);
    /* After a failure the caller may free either side, so nothing may be left running. */
    if (!call->capturing && (dst->device.type == DLX_DEVICE_CPU || call->status != DLX_OK))
        (void)dlxi_cuda_finish(call);
    return call->status == DLX_OK;
}

DLX_API dlx_status dlx_cuda_copy(const dlx_view *dst, const dlx_view *src, const dlx_cuda_env *env,
                                 dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(env, err);
    if (!dlxi_cuda_check_env(&call) || !dlxi_cuda_check_view(&call, dst, "dst") ||
        !dlxi_cuda_check_view(&call, src, "src"))
        return call.status;
    if (!dlxi_cuda_is_cudas(dst->device) && !dlxi_cuda_is_cudas(src->device))
        return dlx_copy(dst, src, &call.env.host, err);
    if (!dlxi_cuda_check_copy(&call, dst, src) || dlx_numel(dst) == 0) return call.status;
    call.subject = src;
    const int worker = dlxi_cuda_worker(dst->device, src->device);
    const bool queued = dlxi_cuda_check_reach(&call, dst->device) &&
                        dlxi_cuda_check_reach(&call, src->device) &&
                        dlxi_cuda_enter_stream(&call, worker) && dlxi_cuda_move(&call, dst, src);
    /* Leaving can fail too, and then the copy must not outlast the call either. */
    if (!dlxi_cuda_leave(&call) && queued && !call.capturing) {
        if (dlxi_cuda_enter(&call, worker)) (void)dlxi_cuda_finish(&call);
        (void)dlxi_cuda_leave(&call);
    }
    return call.status;
}
