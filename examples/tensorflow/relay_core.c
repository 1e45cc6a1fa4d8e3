/* dlx for Python scripts: takes one DLPack capsule and makes another. relay.py is its front.
 *
 *     cc -shared -fPIC -I../.. $(python3-config --includes) relay_core.c -o relay_core.so
 */
#define Py_LIMITED_API 0x03090000
#include <Python.h>

#define DLX_STATIC
#define DLX_IMPLEMENTATION
#include "dlx.h"

static PyObject *describe_needs(dlx_needs needs) {
    return Py_BuildValue("{si sn si si si si si si si si si si}", "layout", (int)needs.layout,
                         "alignment", (Py_ssize_t)needs.alignment, "aligned_elements",
                         needs.aligned_elements, "host_as_cpu", needs.host_as_cpu, "bools",
                         (int)needs.bools, "clean_bools", needs.clean_bools, "writable",
                         needs.writable, "trust_no_writes", needs.trust_no_writes, "packed",
                         needs.packed, "one_lane", needs.one_lane, "float4_pairs",
                         needs.float4_pairs, "max_ndim", (int)needs.max_ndim);
}

static PyObject *presets(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return Py_BuildValue(
        "{sN sN sN sN sN sN}", "numpy", describe_needs(dlx_needs_numpy()), "numpy1",
        describe_needs(dlx_needs_numpy1()), "pytorch", describe_needs(dlx_needs_pytorch()), "jax",
        describe_needs(dlx_needs_jax()), "tensorflow", describe_needs(dlx_needs_tensorflow()),
        "pyarrow", describe_needs(dlx_needs_pyarrow()));
}

static PyObject *refuse(const dlx_error *err) {
    PyErr_SetString(PyExc_BufferError, err->message);
    return NULL;
}

static bool parse_needs(dlx_needs *needs, PyObject *keywords) {
    static char *names[] = {"layout", "alignment",   "aligned_elements", "host_as_cpu",
                            "bools",  "clean_bools", "writable",         "trust_no_writes",
                            "packed", "one_lane",    "float4_pairs",     "max_ndim",
                            "dtype",  NULL};
    int layout = 0, aligned_elements = 0, host_as_cpu = 0, bools = 0, clean_bools = 0, writable = 0,
        trust_no_writes = 0, packed = 0, one_lane = 0, float4_pairs = 0, max_ndim = 0;
    Py_ssize_t alignment = 0;
    const char *dtype = NULL;
    PyObject *nothing = PyTuple_New(0);
    const bool parsed = nothing != NULL &&
                        PyArg_ParseTupleAndKeywords(
                            nothing, keywords, "|inppippppppiz", names, &layout, &alignment,
                            &aligned_elements, &host_as_cpu, &bools, &clean_bools, &writable,
                            &trust_no_writes, &packed, &one_lane, &float4_pairs, &max_ndim, &dtype);
    Py_XDECREF(nothing);
    if (!parsed) return false;
    *needs = (dlx_needs){.layout = (dlx_layout)layout,
                         .alignment = (size_t)alignment,
                         .aligned_elements = aligned_elements,
                         .host_as_cpu = host_as_cpu,
                         .bools = (dlx_bools)bools,
                         .clean_bools = clean_bools,
                         .writable = writable,
                         .trust_no_writes = trust_no_writes,
                         .packed = packed,
                         .one_lane = one_lane,
                         .float4_pairs = float4_pairs,
                         .max_ndim = max_ndim};
    dlx_error err;
    if (dtype == NULL || dlx_parse_dtype(&needs->dtype, dtype, &err) == DLX_OK) return true;
    PyErr_SetString(PyExc_ValueError, err.message);
    return false;
}

/* A deleter may run Python code, which must not find an exception pending. */
static void delete_struct(void *pointer, const char *name) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    dlx_delete_capsule(pointer, name);
    PyErr_Restore(type, value, traceback);
}

static void destroy_capsule(PyObject *capsule) {
    const char *name = PyCapsule_GetName(capsule);
    delete_struct(PyCapsule_GetPointer(capsule, name), name);
}

/* convert(capsule, read_only, major, copy, **needs) -> (capsule, copy_reasons) */
static PyObject *convert(PyObject *module, PyObject *args, PyObject *keywords) {
    (void)module;
    PyObject *source;
    int read_only, copy;
    dlx_request request = DLX_ZERO;
    dlx_needs needs;
    if (!PyArg_ParseTuple(args, "O!pIi", &PyCapsule_Type, &source, &read_only,
                          &request.max_version[0], &copy) ||
        !parse_needs(&needs, keywords))
        return NULL;
    request.copy = (dlx_copy_mode)copy;

    dlx_tensor tensor;
    dlx_capsule result;
    dlx_error err;
    const char *name = PyCapsule_GetName(source), *used_name;
    if (dlx_from_capsule(&tensor, &used_name, PyCapsule_GetPointer(source, name), name, &err))
        return refuse(&err);
    PyCapsule_SetName(source, used_name);
    if (read_only) tensor.view.flags |= DLX_FLAG_READ_ONLY;
    if (dlx_to_capsule(&result, &tensor, &request, &needs, NULL, &err)) {
        dlx_release(&tensor);
        return refuse(&err);
    }
    PyObject *capsule = PyCapsule_New(result.pointer, result.name, destroy_capsule);
    if (capsule != NULL) return Py_BuildValue("NI", capsule, (unsigned)tensor.copy_reasons);
    delete_struct(result.pointer, result.name);
    return NULL;
}

PyMODINIT_FUNC PyInit_relay_core(void) {
    static PyMethodDef methods[] = {
        {"presets", presets, METH_NOARGS, "Each consumer's needs, as keywords of convert."},
        {"convert", (PyCFunction)(void (*)(void))convert, METH_VARARGS | METH_KEYWORDS,
         "Consumes a capsule, and returns one that meets the needs, and the reasons for a copy."},
        {NULL, NULL, 0, NULL}};
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "relay_core",
                                 .m_methods = methods};
    return PyModule_Create(&module);
}
