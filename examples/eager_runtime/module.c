/* The Python module `eager`: a type over the runtime's tensors, and its ops. */
#include "binding.h"

typedef struct tensor_box {
    PyObject base;
    rt_tensor tensor;
} tensor_box;

static PyTypeObject tensor_type;

const rt_tensor *tensor_in(PyObject *object) {
    return Py_IS_TYPE(object, &tensor_type) ? &((tensor_box *)object)->tensor : NULL;
}

PyObject *tensor_object(rt_tensor *tensor) {
    tensor_box *box = PyObject_New(tensor_box, &tensor_type);
    if (box != NULL)
        box->tensor = *tensor;
    else
        rt_release(tensor);
    return (PyObject *)box;
}

static void destroy_tensor(PyObject *self) {
    rt_release(&((tensor_box *)self)->tensor);
    PyObject_Free(self);
}

/* Attributes. */

static PyObject *text_of(PyObject *self) {
    char text[256];
    dlx_describe(text, sizeof text, &tensor_in(self)->view);
    return PyUnicode_FromFormat("<eager.Tensor %s>", text);
}

static PyObject *get_shape(PyObject *self, void *unused) {
    (void)unused;
    const dlx_view *view = &tensor_in(self)->view;
    PyObject *shape = PyTuple_New(view->ndim);
    for (int32_t axis = 0; shape != NULL && axis < view->ndim; axis++) {
        PyObject *extent = PyLong_FromLongLong(view->shape[axis]);
        if (extent == NULL || PyTuple_SetItem(shape, axis, extent)) Py_CLEAR(shape);
    }
    return shape;
}

static PyObject *get_dtype(PyObject *self, void *unused) {
    (void)unused;
    char name[48];
    dlx_dtype_name(name, sizeof name, tensor_in(self)->view.dtype);
    return PyUnicode_FromString(name);
}

static PyObject *get_device(PyObject *self, void *unused) {
    (void)unused;
    char name[48];
    dlx_device_name(name, sizeof name, tensor_in(self)->view.device);
    return PyUnicode_FromString(name);
}

static PyObject *get_address(PyObject *self, void *unused) {
    (void)unused;
    return PyLong_FromVoidPtr(dlx_data(&tensor_in(self)->view));
}

static PyObject *get_pending(PyObject *self, void *unused) {
    (void)unused;
    return PyBool_FromLong(!dlx_has_layout(&tensor_in(self)->view, DLX_LAYOUT_ROW_MAJOR));
}

static PyObject *get_copy_reasons(PyObject *self, void *unused) {
    (void)unused;
    return PyLong_FromUnsignedLong(tensor_in(self)->copy_reasons);
}

/* Ops. */

static int parse_tensor(PyObject *object, void *out) {
    *(const rt_tensor **)out = tensor_in(object);
    if (tensor_in(object) != NULL) return 1;
    PyErr_Format(PyExc_TypeError, "expected an eager.Tensor, not %s; use eager.from_dlpack",
                 Py_TYPE(object)->tp_name);
    return 0;
}

static PyObject *run_binary(dlx_status (*op)(rt_tensor *, const rt_tensor *, const rt_tensor *,
                                             dlx_error *),
                            PyObject *args) {
    const rt_tensor *a, *b;
    rt_tensor result;
    dlx_status status;
    dlx_error err;
    if (!PyArg_ParseTuple(args, "O&O&", parse_tensor, &a, parse_tensor, &b)) return NULL;
    WITHOUT_GIL_IF_LARGE(&b->view, status = op(&result, a, b, &err));
    return glue_check(status, &err) ? NULL : tensor_object(&result);
}

static PyObject *add(PyObject *module, PyObject *args) {
    (void)module;
    return run_binary(rt_add, args);
}

static PyObject *matmul(PyObject *module, PyObject *args) {
    (void)module;
    return run_binary(rt_matmul, args);
}

static PyObject *matmul_into(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *target;
    const rt_tensor *a, *b;
    dlx_tensor out;
    dlx_status status;
    dlx_error err;
    /* Writing to a copy would be writing to nothing. */
    const rt_import_options in_place = {.copy = DLX_COPY_NEVER};
    if (!PyArg_ParseTuple(args, "OO&O&", &target, parse_tensor, &a, parse_tensor, &b) ||
        glue_take(&out, target, in_place))
        return NULL;
    WITHOUT_GIL_IF_LARGE(&out.view, status = rt_matmul_into(&out.view, a, b, &err));
    dlx_release(&out);
    if (glue_check(status, &err)) return NULL;
    Py_RETURN_NONE;
}

static PyObject *transpose(PyObject *module, PyObject *object) {
    (void)module;
    const rt_tensor *x;
    rt_tensor result;
    dlx_error err;
    if (!parse_tensor(object, &x) || glue_check(rt_transpose(&result, x, &err), &err)) return NULL;
    return tensor_object(&result);
}

static PyObject *count_true(PyObject *module, PyObject *object) {
    (void)module;
    const rt_tensor *mask;
    int64_t count;
    dlx_status status;
    dlx_error err;
    if (!parse_tensor(object, &mask)) return NULL;
    WITHOUT_GIL_IF_LARGE(&mask->view, status = rt_count_true(&count, mask, &err));
    return glue_check(status, &err) ? NULL : PyLong_FromLongLong(count);
}

/* The allocator. */

static PyObject *bytes_in_use(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return PyLong_FromSize_t(rt_bytes_in_use());
}

static PyObject *limit_bytes(PyObject *module, PyObject *object) {
    (void)module;
    const size_t limit = object == Py_None ? SIZE_MAX : PyLong_AsSize_t(object);
    if (PyErr_Occurred()) return NULL;
    rt_limit_bytes(limit);
    Py_RETURN_NONE;
}

#define WITH_KEYWORDS(function)                                                                    \
    (PyCFunction)(void (*)(void))(function), METH_VARARGS | METH_KEYWORDS

static PyMethodDef tensor_methods[] = {
    {"__dlpack__", WITH_KEYWORDS(glue_dlpack),
     "__dlpack__(*, stream=None, max_version=None, dl_device=None, copy=None)"},
    {"__dlpack_device__", glue_dlpack_device, METH_NOARGS, "DLPack's device type and id."},
    {NULL, NULL, 0, NULL}};

static PyGetSetDef tensor_attributes[] = {
    {"shape", get_shape, NULL, "The extents.", NULL},
    {"dtype", get_dtype, NULL, "A name such as 'float32'.", NULL},
    {"device", get_device, NULL, "A name such as 'cpu:0'.", NULL},
    {"address", get_address, NULL, "Of the first element.", NULL},
    {"pending", get_pending, NULL, "Whether a transpose or a reversal is still to be done.", NULL},
    {"copy_reasons", get_copy_reasons, NULL, "The DLX_REASON_* bits of its import.", NULL},
    {NULL, NULL, NULL, NULL, NULL}};

static PyTypeObject tensor_type = {.ob_base = {PyObject_HEAD_INIT(NULL) 0},
                                   .tp_name = "eager.Tensor",
                                   .tp_doc = "An immutable tensor. from_dlpack makes one.",
                                   .tp_basicsize = sizeof(tensor_box),
                                   .tp_flags = Py_TPFLAGS_DEFAULT,
                                   .tp_dealloc = destroy_tensor,
                                   .tp_repr = text_of,
                                   .tp_methods = tensor_methods,
                                   .tp_getset = tensor_attributes};

static PyMethodDef functions[] = {
    {"from_dlpack", WITH_KEYWORDS(glue_from_dlpack),
     "from_dlpack(x, /, *, device=None, copy=None, lazy=False)"},
    {"add", add, METH_VARARGS, "add(a, b), for float32 and float64."},
    {"matmul", matmul, METH_VARARGS, "matmul(a, b), for float32 and float64."},
    {"matmul_into", matmul_into, METH_VARARGS, "matmul_into(out, a, b), for any writable `out`."},
    {"transpose", transpose, METH_O, "Reverses the axes, and moves no element."},
    {"count_true", count_true, METH_O, "The number of true elements in a bool tensor."},
    {"bytes_in_use", bytes_in_use, METH_NOARGS, "What the runtime's allocator has handed out."},
    {"limit_bytes", limit_bytes, METH_O, "Sets the most that it hands out; None for no limit."},
    {NULL, NULL, 0, NULL}};

PyMODINIT_FUNC PyInit_eager(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "eager", .m_size = -1,
                                     .m_methods = functions};
    tensor_type.tp_dict =
        Py_BuildValue("{sN}", "__dlpack_c_exchange_api__", exchange_api_capsule());
    if (tensor_type.tp_dict == NULL || PyType_Ready(&tensor_type)) return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module != NULL && PyModule_AddType(module, &tensor_type)) Py_CLEAR(module);
    return module;
}
