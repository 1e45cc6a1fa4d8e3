/* The array API's DLPack protocol: __dlpack__, __dlpack_device__ and from_dlpack. */
#include "binding.h"

/* Never TypeError, which consumers take to mean "try again with fewer keywords". */
int glue_check(dlx_status status, const dlx_error *err) {
    if (status == DLX_OK) return 0;
    const bool misuse = status == DLX_ERROR_ARGUMENT || status == DLX_ERROR_READ_ONLY;
    PyErr_SetString(status == DLX_ERROR_NO_MEMORY ? PyExc_MemoryError
                    : misuse                      ? PyExc_ValueError
                                                  : PyExc_BufferError,
                    err->message);
    return -1;
}

/* A producer's deleter may assume the GIL and no pending exception. Once the interpreter has begun
 * to shut down it cannot be run at all, and the memory goes with the process. */
static void release_in_python(void *context) {
    const dlx_owner owner = *(dlx_owner *)context;
    rt_deallocate(context, sizeof owner);
    if (!Py_IsInitialized()) return;
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    owner.release(owner.context);
    PyErr_Restore(type, value, traceback);
    PyGILState_Release(state);
}

int glue_guard(dlx_tensor *tensor) {
    dlx_owner *inner = rt_allocate(sizeof *inner);
    if (inner == NULL) {
        dlx_release(tensor);
        PyErr_NoMemory();
        return -1;
    }
    *inner = tensor->owner;
    tensor->owner = (dlx_owner){release_in_python, inner};
    return 0;
}

/* Converters for the keywords. Each leaves its zeroed output alone for None. */

static int parse_pair(PyObject *object, int32_t *first, int32_t *second) {
    return object == Py_None || PyArg_Parse(object, "(ii)", first, second);
}

static int parse_copy(PyObject *object, void *out) {
    if (object == Py_None) return 1;
    const int copy = PyObject_IsTrue(object);
    *(dlx_copy_mode *)out = copy ? DLX_COPY_ALWAYS : DLX_COPY_NEVER;
    return copy >= 0;
}

/* Out. */

/* A consumer renames the capsule when it takes the struct, and then this does nothing. */
static void destroy_capsule(PyObject *capsule) {
    const char *name = PyCapsule_GetName(capsule);
    dlx_delete_capsule(PyCapsule_GetPointer(capsule, name), name);
}

PyObject *glue_dlpack(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"stream", "max_version", "dl_device", "copy", NULL};
    PyObject *stream = Py_None, *version = Py_None, *device = Py_None;
    dlx_request request = DLX_ZERO;
    int32_t major = 0, minor = 0;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|$OOOO&:__dlpack__", names, &stream, &version,
                                     &device, parse_copy, &request.copy) ||
        !parse_pair(version, &major, &minor) ||
        !parse_pair(device, &request.device.type, &request.device.id))
        return NULL;
    request.max_version[0] = major > 0 ? (uint32_t)major : 0;
    const int64_t number = stream == Py_None ? 0 : PyLong_AsLongLong(stream);
    if (number == -1 && PyErr_Occurred()) return NULL;

    const rt_tensor *tensor = tensor_in(self);
    dlx_capsule result;
    dlx_status status;
    dlx_error err;
    WITHOUT_GIL_IF_LARGE(
        &tensor->view,
        status = rt_export(&result, tensor, &request, stream == Py_None ? NULL : &number, &err));
    if (glue_check(status, &err)) return NULL;
    PyObject *capsule = PyCapsule_New(result.pointer, result.name, destroy_capsule);
    if (capsule == NULL) dlx_delete_capsule(result.pointer, result.name);
    return capsule;
}

PyObject *glue_dlpack_device(PyObject *self, PyObject *unused) {
    (void)unused;
    const dlx_device device = tensor_in(self)->view.device;
    return Py_BuildValue("ii", device.type, device.id);
}

/* In. */

/* The keywords for a producer on `device`. The import makes any copy that it can by itself, so
 * that there is one in all; the producer is asked only to bring a tensor within reach. */
static PyObject *request_for(dlx_device device, rt_import_options options) {
    const bool fetch = !rt_reaches(device) && options.device.type != 0;
    PyObject *stream =
        rt_stream(device) ? PyLong_FromSsize_t(rt_stream(device)) : Py_BuildValue("");
    return Py_BuildValue("{sN s(ii) sN sO}", "stream", stream, "max_version", 1, 3, "dl_device",
                         Py_BuildValue(fetch ? "ii" : "", options.device.type, options.device.id),
                         "copy", options.copy == DLX_COPY_NEVER ? Py_False : Py_None);
}

static PyObject *call_dlpack(PyObject *producer, rt_import_options options) {
    dlx_device device = DLX_ZERO;
    PyObject *where = PyObject_CallMethod(producer, "__dlpack_device__", NULL);
    const bool located = where != NULL && parse_pair(where, &device.type, &device.id);
    Py_XDECREF(where);
    PyObject *method = located ? PyObject_GetAttrString(producer, "__dlpack__") : NULL;
    PyObject *keywords = method != NULL ? request_for(device, options) : NULL;
    PyObject *capsule = keywords ? PyObject_VectorcallDict(method, NULL, 0, keywords) : NULL;
    if (capsule == NULL && keywords != NULL && PyErr_ExceptionMatches(PyExc_TypeError)) {
        /* A producer from before DLPack 1.0 knows only `stream`. */
        PyErr_Clear();
        Py_SETREF(keywords,
                  Py_BuildValue("{sO}", "stream", PyDict_GetItemString(keywords, "stream")));
        if (keywords != NULL) capsule = PyObject_VectorcallDict(method, NULL, 0, keywords);
    }
    Py_XDECREF(keywords);
    Py_XDECREF(method);
    return capsule;
}

static int consume_capsule(dlx_tensor *out, PyObject *capsule) {
    const char *name = PyCapsule_GetName(capsule), *used_name;
    void *pointer = PyErr_Occurred() ? NULL : PyCapsule_GetPointer(capsule, name);
    dlx_error err;
    /* After a failure the struct is still the capsule's, whose destructor deletes it. */
    if (pointer == NULL || glue_check(dlx_from_capsule(out, &used_name, pointer, name, &err), &err))
        return -1;
    PyCapsule_SetName(capsule, used_name);
    return glue_guard(out);
}

int glue_take(dlx_tensor *out, PyObject *producer, rt_import_options options) {
    if (tensor_in(producer) != NULL) {
        *out = rt_share(tensor_in(producer));
        return 0;
    }
    if (PyCapsule_CheckExact(producer)) return consume_capsule(out, producer);
    const int taken = exchange_api_take(out, producer);
    if (taken != 0) return taken > 0 ? 0 : -1;
    PyObject *capsule = call_dlpack(producer, options);
    if (capsule == NULL) return -1;
    const int result = consume_capsule(out, capsule);
    Py_DECREF(capsule);
    return result;
}

PyObject *glue_import(dlx_tensor *source, rt_import_options options) {
    rt_tensor tensor;
    dlx_status status;
    dlx_error err;
    WITHOUT_GIL_IF_LARGE(&source->view, status = rt_import(&tensor, source, options, &err));
    return glue_check(status, &err) ? NULL : tensor_object(&tensor);
}

PyObject *glue_from_dlpack(PyObject *module, PyObject *args, PyObject *keywords) {
    (void)module;
    static char *names[] = {"", "device", "copy", "lazy", NULL};
    PyObject *producer;
    const char *device = NULL;
    int lazy = 0;
    rt_import_options options = DLX_ZERO;
    dlx_error err;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O|$zO&p:from_dlpack", names, &producer,
                                     &device, parse_copy, &options.copy, &lazy) ||
        (device != NULL && glue_check(dlx_parse_device(&options.device, device, &err), &err)))
        return NULL;
    options.lazy = lazy;
    dlx_tensor source;
    return glue_take(&source, producer, options) ? NULL : glue_import(&source, options);
}
