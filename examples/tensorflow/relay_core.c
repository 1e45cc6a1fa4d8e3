/* dlx for Python scripts. relay.py is its front.
 *
 *     cc -shared -fPIC -I../.. $(python3-config --includes) relay_core.c -o relay_core.so
 */
#define Py_LIMITED_API 0x030B0000
#define DLX_IMPLEMENTATION
#include "../python/dlx_python.h"

/* The fields of dlx_needs that are numbers. In Python, needs are a dict. */
/* clang-format off */
#define FIELDS(X) X(layout) X(alignment) X(aligned_elements) X(host_as_cpu) X(bools)               \
    X(clean_bools) X(trust_bools) X(writable) X(trust_no_writes) X(packed) X(padded) X(one_lane)   \
    X(float4_pairs) X(max_ndim) X(dense_axes) X(pitch_alignment) X(assume_read_only)
#define PRESETS(X) X(numpy) X(numpy1) X(pytorch) X(jax) X(tensorflow) X(pyarrow) X(onnxruntime)    \
    X(paddle) X(mlx) X(warp)
/* clang-format on */
#define FORMAT(name) "sN"
#define GET(field) , #field, PyLong_FromLongLong((long long)needs.field)
#define SET(field)                                                                                 \
    if (strcmp(name, #field) == 0) return needs->field = number, true;
#define PRESET(name) , #name, as_dict(dlx_needs_##name())

static PyObject *as_dict(dlx_needs needs) {
    return Py_BuildValue("{" FIELDS(FORMAT) "}" FIELDS(GET));
}

static PyObject *presets(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    return Py_BuildValue("{" PRESETS(FORMAT) "}" PRESETS(PRESET));
}

static bool set_need(dlx_needs *needs, PyObject *key, PyObject *value) {
    const char *name, *dtype;
    int number;
    dlx_error err;
    if (!PyArg_Parse(key, "s", &name)) return false;
    if (strcmp(name, "dtype") == 0)
        return PyArg_Parse(value, "z", &dtype) &&
               (dtype == NULL || !dlx_py_check(dlx_parse_dtype(&needs->dtype, dtype, &err), &err));
    if (!PyArg_Parse(value, "i", &number)) return false;
    FIELDS(SET)
    PyErr_Format(PyExc_ValueError, "there is no need called %R", key);
    return false;
}

static dlx_status conform(void *reasons, dlx_tensor *tensor, const dlx_needs *needs,
                          dlx_error *err) {
    const dlx_status status = dlx_conform(tensor, needs, NULL, err);
    *(unsigned *)reasons = tensor->copy_reasons;
    return status;
}

/* convert(source, read_only, trust_legacy, needs, **request) -> (capsule, copy_reasons) */
static PyObject *convert(PyObject *Py_UNUSED(module), PyObject *args, PyObject *request) {
    PyObject *source, *fields, *key, *value;
    int read_only, trust_legacy;
    if (!PyArg_ParseTuple(args, "OppO!", &source, &read_only, &trust_legacy, &PyDict_Type, &fields))
        return NULL;
    dlx_needs as_it_is = {.assume_read_only = read_only}, needs = DLX_ZERO;
    for (Py_ssize_t at = 0; PyDict_Next(fields, &at, &key, &value);)
        if (!set_need(&needs, key, value)) return NULL;
    if (request != NULL && PyDict_GetItemString(request, "copy") == Py_False)
        as_it_is.copy = DLX_COPY_NEVER;

    unsigned reasons = 0;
    const dlx_py_options in = {.needs = &as_it_is, .trust_legacy = trust_legacy};
    const dlx_py_options out = {
        .needs = PyDict_Size(fields) > 0 ? &needs : NULL, .conform = conform, .context = &reasons};
    dlx_tensor tensor;
    if (dlx_py_import(&tensor, source, &in)) return NULL;
    PyObject *no_args = PyTuple_New(0);
    PyObject *capsule = no_args != NULL ? dlx_py_dlpack(&tensor, no_args, request, &out) : NULL;
    Py_XDECREF(no_args);
    dlx_release(&tensor);
    return Py_BuildValue("NI", capsule, reasons);
}

PyMODINIT_FUNC PyInit_relay_core(void) {
    static PyMethodDef methods[] = {
        {"presets", presets, METH_NOARGS, "Each consumer's needs."},
        {"convert", (PyCFunction)(void (*)(void))convert, METH_VARARGS | METH_KEYWORDS,
         "Answers a call of __dlpack__. Returns the capsule, and the reasons for a copy."},
        {0}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "relay_core",
                                 .m_methods = methods};
    return PyModule_Create(&module);
}
