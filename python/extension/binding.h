/* What all of the extension shares. Include it first, as Python.h requires.
 *
 * A function that returns bool has set a Python exception if it returns false. Everything needs
 * the GIL, which is also the lock of all shared state, unless it says otherwise. */
#ifndef LK_PYTHON_BINDING_H
#define LK_PYTHON_BINDING_H

#include <Python.h>

#include "lockstep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An expression that raises ValueError and is false. */
#define LK_PY_REFUSE(...) (PyErr_Format(PyExc_ValueError, __VA_ARGS__), false)

/* For a failure, raises the matching exception with the library's message. */
bool lk_py_check(lk_status status);

/* Fails if a function has fewer than `least` arguments. */
bool lk_py_check_count(Py_ssize_t count, Py_ssize_t least);

/* Objects of the package and NumPy, fetched on import. */
typedef struct lk_py_helpers {
    PyObject *kind_of, *export, *native, *dense, *astype, *numpy_bool;
} lk_py_helpers;

extern lk_py_helpers lk_py;

/* A row of a module's table, after its name, for a function that takes its arguments in an array.
 */
#define LK_PY_FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL

/* The module's functions, besides those in module.c. */
extern PyMethodDef lk_py_device_functions[], lk_py_signal_functions[], lk_py_stream_functions[],
    lk_py_spmv_functions[], lk_py_sparse_functions[], lk_py_product_functions[],
    lk_py_graph_plan_functions[], lk_py_graph_run_functions[], lk_py_graph_search_functions[],
    lk_py_depth_functions[];

#endif
