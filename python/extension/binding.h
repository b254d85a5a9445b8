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

/* Objects of lockstep/_arrays.py and NumPy, fetched on import. */
typedef struct lk_py_helpers {
    PyObject *kind_of, *export, *native, *dense, *numpy_bool;
} lk_py_helpers;

extern lk_py_helpers lk_py;

/* The module's functions, besides those in module.c. */
extern PyMethodDef lk_py_device_functions[], lk_py_signal_functions[], lk_py_stream_functions[];

#endif
