/* A small eager runtime in TensorFlow's style. It knows nothing of Python, and any of its functions
 * may run on any thread. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include "dlx.h"

#define RT_ALIGNMENT 64

/* Reference-counted elements: immutable, row-major and aligned to RT_ALIGNMENT. */
typedef struct rt_buffer rt_buffer;

/* One reference to a buffer. A transpose or a reversal stays pending in the view's strides until
 * an op needs the elements in order. */
typedef struct rt_tensor {
    dlx_view view;
    rt_buffer *buffer;
    uint32_t copy_reasons; /* why its import made a copy; 0 if it made none */
} rt_tensor;

/* allocator.c: every host allocation of the runtime, dlx's included. */

extern const dlx_env rt_env;
void *rt_allocate(size_t size);
void rt_deallocate(void *memory, size_t size);
size_t rt_bytes_in_use(void);
void rt_limit_bytes(size_t limit);

/* tensor.c */

typedef struct rt_import_options {
    dlx_device device; /* type 0: wherever it is */
    dlx_copy_mode copy;
    bool lazy; /* leave a transpose or a reversal pending, in place of a copy */
} rt_import_options;

/* Whether tensors on that device can be imported. */
bool rt_reaches(dlx_device device);

/* Takes `source`, whether it succeeds or fails. */
dlx_status rt_import(rt_tensor *out, dlx_tensor *source, rt_import_options options, dlx_error *err);

/* `stream` is the consumer's, as the array API numbers them; NULL stands for None. */
dlx_status rt_export(dlx_capsule *out, const rt_tensor *tensor, const dlx_request *request,
                     const int64_t *stream, dlx_error *err);

/* Another reference to the same elements, marked read-only. */
dlx_tensor rt_share(const rt_tensor *tensor);

void rt_release(rt_tensor *tensor);

/* Writes the message as printf would, and returns `status`. */
dlx_status rt_fail(dlx_status status, dlx_error *err, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* ops.c: all but the transpose run on the CPU. */

dlx_status rt_transpose(rt_tensor *out, const rt_tensor *x, dlx_error *err);
dlx_status rt_count_true(int64_t *out, const rt_tensor *mask, dlx_error *err);
dlx_status rt_add(rt_tensor *out, const rt_tensor *a, const rt_tensor *b, dlx_error *err);
dlx_status rt_matmul(rt_tensor *out, const rt_tensor *a, const rt_tensor *b, dlx_error *err);

/* Writes the product into somebody else's matrix, whatever its strides. */
dlx_status rt_matmul_into(const dlx_view *out, const rt_tensor *a, const rt_tensor *b,
                          dlx_error *err);

/* device.c, or cuda/device.c in a build with CUDA. */

/* The array API's number for the stream that the runtime works on; 0 where there is none. */
intptr_t rt_stream(dlx_device device);

/* Makes the runtime's later work on the device wait for a producer's earlier work on `stream`. */
dlx_status rt_wait_for(dlx_device device, void *stream, dlx_error *err);

/* dlx_conform and dlx_to_capsule, for each device that the runtime reaches. */
dlx_status rt_conform(dlx_tensor *tensor, const dlx_needs *needs, dlx_error *err);
dlx_status rt_to_capsule(dlx_capsule *out, dlx_tensor *tensor, const dlx_request *request,
                         const dlx_needs *needs, const int64_t *stream, dlx_error *err);

#endif
