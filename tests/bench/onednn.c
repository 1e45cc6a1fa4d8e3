/* oneDNN's reorder as a peer. It is planned once, and only its execution is timed. */
#include <dnnl.h>
#include <stdlib.h>

typedef struct reorder {
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    dnnl_memory_desc_t descriptions[2];
    dnnl_exec_arg_t arguments[2];
    dnnl_primitive_desc_t plan;
    dnnl_primitive_t primitive;
} reorder;

void onednn_free(reorder *self) {
    dnnl_primitive_destroy(self->primitive);
    dnnl_primitive_desc_destroy(self->plan);
    for (int side = 0; side < 2; side++) {
        dnnl_memory_destroy(self->arguments[side].memory);
        dnnl_memory_desc_destroy(self->descriptions[side]);
    }
    dnnl_stream_destroy(self->stream);
    dnnl_engine_destroy(self->engine);
    free(self);
}

/* Each of `data` and `strides` has the source's, and then the destination's. Elements have 1, 2 or
 * 4 bytes. Returns NULL if oneDNN cannot do this copy. */
reorder *onednn_plan(void *const *data, int size, int ndim, const int64_t *shape,
                     const int64_t *strides) {
    const dnnl_data_type_t type = size == 1 ? dnnl_u8 : size == 2 ? dnnl_bf16 : dnnl_f32;
    reorder *self = calloc(1, sizeof *self);
    if (self == NULL) abort();
    int failed = dnnl_engine_create(&self->engine, dnnl_cpu, 0) ||
                 dnnl_stream_create(&self->stream, self->engine, dnnl_stream_default_flags);
    for (int side = 0; side < 2 && !failed; side++, strides += ndim) {
        dnnl_memory_desc_t *description = &self->descriptions[side];
        self->arguments[side].arg = side == 0 ? DNNL_ARG_FROM : DNNL_ARG_TO;
        failed = dnnl_memory_desc_create_with_strides(description, ndim, shape, type, strides) ||
                 dnnl_memory_create(&self->arguments[side].memory, *description, self->engine,
                                    data[side]);
    }
    if (!failed &&
        !dnnl_reorder_primitive_desc_create(&self->plan, self->descriptions[0], self->engine,
                                            self->descriptions[1], self->engine, NULL) &&
        !dnnl_primitive_create(&self->primitive, self->plan))
        return self;
    onednn_free(self);
    return NULL;
}

void onednn_run(const reorder *self, int times) {
    for (int i = 0; i < times; i++)
        if (dnnl_primitive_execute(self->primitive, self->stream, 2, self->arguments) ||
            dnnl_stream_wait(self->stream))
            abort();
}
