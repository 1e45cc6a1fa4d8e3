/* __dlpack_c_exchange_api__: a table of C functions that spares an exchange its Python calls.
 * This is the only file that needs dlpack.h, of version 1.3 or later. */
#include "binding.h"

#include <dlpack/dlpack.h>

#define CAPSULE_NAME "dlpack_exchange_api"

/* The runtime's own table. */

/* The result is writable: it becomes immutable when it comes back through to_object. */
static int allocate(DLTensor *prototype, DLManagedTensorVersioned **out, void *error_context,
                    void (*set_error)(void *context, const char *kind, const char *message)) {
    const DLDataType type = prototype->dtype;
    const dlx_dtype dtype = {type.code, type.bits, type.lanes};
    const dlx_needs needs = {
        .device = {prototype->device.device_type, prototype->device.device_id}};
    dlx_tensor tensor = DLX_ZERO;
    dlx_error err;
    dlx_status status =
        dlx_allocate(&tensor, dtype, prototype->ndim, prototype->shape, &rt_env, &err);
    if (status == DLX_OK) status = rt_conform(&tensor, &needs, &err);
    if (status == DLX_OK) status = dlx_to_versioned(out, &tensor, NULL, &rt_env, &err);
    dlx_release(&tensor);
    if (status == DLX_OK) return 0;
    set_error(error_context, status == DLX_ERROR_NO_MEMORY ? "MemoryError" : "BufferError",
              err.message);
    return -1;
}

static int from_object(void *object, DLManagedTensorVersioned **out) {
    const rt_tensor *tensor = tensor_in(object);
    const dlx_request request = {.max_version = {1, 3}};
    const int64_t no_wait = -1, *stream = rt_stream(tensor->view.device) ? &no_wait : NULL;
    dlx_capsule result;
    dlx_status status;
    dlx_error err;
    WITHOUT_GIL_IF_LARGE(&tensor->view,
                         status = rt_export(&result, tensor, &request, stream, &err));
    if (glue_check(status, &err)) return -1;
    *out = result.pointer;
    return 0;
}

/* Takes `managed`, whether it succeeds or fails. */
static int take_struct(dlx_tensor *out, DLManagedTensorVersioned *managed) {
    dlx_error err;
    const dlx_status status = dlx_from_versioned(out, managed, &err);
    if (status != DLX_OK) dlx_delete_versioned(managed);
    return glue_check(status, &err) ? -1 : glue_guard(out);
}

static int to_object(DLManagedTensorVersioned *managed, void **out) {
    dlx_tensor source;
    if (take_struct(&source, managed)) return -1;
    *out = glue_import(&source, (rt_import_options)DLX_ZERO);
    return *out != NULL ? 0 : -1;
}

/* The shape and the strides point into the object, which the caller keeps alive. */
static int describe_object(void *object, DLTensor *out) {
    dlx_error err;
    return glue_check(dlx_view_to_dltensor(out, &tensor_in(object)->view, &err), &err);
}

static int current_stream(DLDeviceType type, int32_t id, void **out) {
    *out = (void *)rt_stream((dlx_device){type, id});
    return 0;
}

PyObject *exchange_api_capsule(void) {
    static DLPackExchangeAPI table = {.header = {.version = {1, 3}},
                                      .managed_tensor_allocator = allocate,
                                      .managed_tensor_from_py_object_no_sync = from_object,
                                      .managed_tensor_to_py_object_no_sync = to_object,
                                      .dltensor_from_py_object_no_sync = describe_object,
                                      .current_work_stream = current_stream};
    return PyCapsule_New(&table, CAPSULE_NAME, NULL);
}

/* Other frameworks' tables. */

/* NULL, with no exception, where the producer's type has none of major version 1. */
static const DLPackExchangeAPI *table_of(PyObject *producer) {
    PyObject *capsule =
        PyObject_GetAttrString((PyObject *)Py_TYPE(producer), "__dlpack_c_exchange_api__");
    const DLPackExchangeAPIHeader *header =
        capsule != NULL ? PyCapsule_GetPointer(capsule, CAPSULE_NAME) : NULL;
    Py_XDECREF(capsule);
    PyErr_Clear();
    while (header != NULL && header->version.major != 1) header = header->prev_api;
    return (const DLPackExchangeAPI *)header;
}

/* A table does not synchronise: that is left to the consumer. */
static int wait_for_producer(const DLPackExchangeAPI *table, dlx_device device) {
    void *stream = NULL;
    dlx_error err;
    if (rt_stream(device) == 0) return 0;
    if (table->current_work_stream((DLDeviceType)device.type, device.id, &stream)) return -1;
    return glue_check(rt_wait_for(device, stream, &err), &err);
}

int exchange_api_take(dlx_tensor *out, PyObject *producer) {
    const DLPackExchangeAPI *table = table_of(producer);
    DLManagedTensorVersioned *managed = NULL;
    if (table == NULL) return 0;
    if (table->managed_tensor_from_py_object_no_sync(producer, &managed) ||
        take_struct(out, managed))
        return -1;
    /* Only __dlpack__ can be asked for another device. And PyTorch's table drops a lazy conjugation
     * in silence, which its __dlpack__ refuses to do. */
    if (!rt_reaches(out->view.device) || out->view.dtype.code == DLX_DTYPE_COMPLEX) {
        dlx_release(out);
        return 0;
    }
    if (wait_for_producer(table, out->view.device) == 0) return 1;
    dlx_release(out);
    return -1;
}
