/* What the three Python files share. Each function needs the GIL, and fails as CPython's do. */
#ifndef BINDING_H
#define BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "runtime.h"

/* Runs a statement, without the GIL if `view` is large enough for that to pay. */
#define WITHOUT_GIL_IF_LARGE(view, statement)                                                      \
    do {                                                                                           \
        PyThreadState *saved = dlx_nbytes(view) >= 65536 ? PyEval_SaveThread() : NULL;             \
        statement;                                                                                 \
        if (saved != NULL) PyEval_RestoreThread(saved);                                            \
    } while (0)

/* module.c */

/* The tensor in an eager.Tensor; NULL, with no exception, for any other object. */
const rt_tensor *tensor_in(PyObject *object);

/* Takes `tensor`, whether it succeeds or fails. */
PyObject *tensor_object(rt_tensor *tensor);

/* glue.c */

/* 0 for DLX_OK; otherwise it raises the status's exception. */
int glue_check(dlx_status status, const dlx_error *err);

/* Makes a foreign tensor safe to release on any thread. On failure it releases the tensor. */
int glue_guard(dlx_tensor *tensor);

/* Gets the tensor of a producer or a capsule, as it is. */
int glue_take(dlx_tensor *out, PyObject *producer, rt_import_options options);

/* Takes `source`, whether it succeeds or fails, and returns an eager.Tensor. */
PyObject *glue_import(dlx_tensor *source, rt_import_options options);

PyObject *glue_dlpack(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *glue_dlpack_device(PyObject *self, PyObject *unused);
PyObject *glue_from_dlpack(PyObject *module, PyObject *args, PyObject *keywords);

/* exchange_api.c */

/* The value of eager.Tensor.__dlpack_c_exchange_api__. */
PyObject *exchange_api_capsule(void);

/* As glue_take, through the producer's table: 1 if that worked, 0 if __dlpack__ is to be used. */
int exchange_api_take(dlx_tensor *out, PyObject *producer);

#endif
