/* Tensors: counting references, and the ways in and out. */
#include "runtime.h"

#include <stdarg.h>
#include <stdio.h>

struct rt_buffer {
    size_t references;
    dlx_owner owner;
};

dlx_status rt_fail(dlx_status status, dlx_error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    return status;
}

/* A consumer's call of a deleter ends up here, on a thread of the consumer's choosing. */
static void drop_reference(void *context) {
    rt_buffer *buffer = context;
    if (__atomic_sub_fetch(&buffer->references, 1, __ATOMIC_ACQ_REL) != 0) return;
    const dlx_owner owner = buffer->owner;
    rt_deallocate(buffer, sizeof *buffer);
    if (owner.release != NULL) owner.release(owner.context);
}

dlx_tensor rt_share(const rt_tensor *tensor) {
    __atomic_add_fetch(&tensor->buffer->references, 1, __ATOMIC_RELAXED);
    return (dlx_tensor){.view = tensor->view, .owner = {drop_reference, tensor->buffer}};
}

void rt_release(rt_tensor *tensor) {
    rt_buffer *buffer = tensor->buffer;
    tensor->buffer = NULL;
    if (buffer != NULL) drop_reference(buffer);
}

/* Moves a conformed tensor into `out`. One that came from rt_share keeps its buffer, so that a
 * chain of imports does not become a chain of buffers. */
static dlx_status adopt(rt_tensor *out, dlx_tensor *source, dlx_error *err) {
    rt_buffer *buffer = source->owner.context;
    if (source->owner.release != drop_reference) {
        buffer = rt_allocate(sizeof *buffer);
        if (buffer == NULL) return rt_fail(DLX_ERROR_NO_MEMORY, err, "no memory for a tensor");
        *buffer = (rt_buffer){1, source->owner};
    }
    source->owner = (dlx_owner)DLX_ZERO;
    *out = (rt_tensor){source->view, buffer, source->copy_reasons};
    /* From now on the elements may be shared, and nobody may write to them. */
    out->view.flags = DLX_FLAG_READ_ONLY;
    return DLX_OK;
}

bool rt_reaches(dlx_device device) {
    switch (device.type) {
    case DLX_DEVICE_CPU:
    case DLX_DEVICE_CUDA_HOST:
    case DLX_DEVICE_CUDA_MANAGED:
    case DLX_DEVICE_ROCM_HOST: return true;
    default: return rt_stream(device) != 0;
    }
}

/* The free way round a transpose: conform the axes in the order that they have in memory, where a
 * column-major or reversed tensor is row-major already, and then put them back. */
static dlx_status conform_lazily(dlx_tensor *tensor, const dlx_needs *needs, dlx_error *err) {
    dlx_axes undo;
    dlx_status status = dlx_canonicalize(&tensor->view, &undo, err);
    if (status == DLX_OK) status = rt_conform(tensor, needs, err);
    if (status == DLX_OK) status = dlx_permute(&tensor->view, undo.order, err);
    for (int32_t axis = 0; status == DLX_OK && axis < tensor->view.ndim; axis++)
        if (undo.flipped[axis]) status = dlx_flip(&tensor->view, axis, err);
    return status;
}

dlx_status rt_import(rt_tensor *out, dlx_tensor *source, rt_import_options options,
                     dlx_error *err) {
    /* Not `writable`: no op writes to its input. */
    const dlx_needs needs = {.layout = DLX_LAYOUT_ROW_MAJOR,
                             .alignment = RT_ALIGNMENT,
                             .copy = options.copy,
                             .device = options.device,
                             .host_as_cpu = true,
                             .clean_bools = true,
                             .packed = true};
    dlx_status status =
        options.lazy ? conform_lazily(source, &needs, err) : rt_conform(source, &needs, err);
    if (status == DLX_OK && !rt_reaches(source->view.device)) {
        char name[32];
        dlx_device_name(name, sizeof name, source->view.device);
        status = rt_fail(DLX_ERROR_DEVICE, err,
                         "this build of the runtime cannot reach %s; ask for device=\"cpu\"", name);
    }
    if (status == DLX_OK) status = adopt(out, source, err);
    dlx_release(source);
    return status;
}

dlx_status rt_export(dlx_capsule *out, const rt_tensor *tensor, const dlx_request *request,
                     const int64_t *stream, dlx_error *err) {
    /* The consumer is unknown. Those that ask for the versioned struct all take a pending
     * transpose, but not a reversal; TensorFlow, which asks for the legacy one, takes neither. */
    const dlx_needs needs = {.layout = request->max_version[0] >= 1 ? DLX_LAYOUT_DENSE
                                                                    : DLX_LAYOUT_ROW_MAJOR};
    dlx_tensor shared = rt_share(tensor);
    const dlx_status status = rt_to_capsule(out, &shared, request, &needs, stream, err);
    dlx_release(&shared); /* does nothing after an export */
    return status;
}
