/* An array's axes: whether they suit, and how messages show them. */
#include "array.h"

#include <stdckdint.h>

PyObject *lk_py_shape(const lk_py_axes *axes) {
    PyObject *shape = PyTuple_New(axes->rank);
    for (int axis = 0; shape && axis < axes->rank; axis++) {
        PyObject *length = PyLong_FromLongLong(axes->shape[axis]);
        if (!length || PyTuple_SetItem(shape, axis, length) < 0)
            Py_CLEAR(shape);
    }
    return shape;
}

bool lk_py_array_refuse_shape(const lk_py_array *array, const char *role, const char *reason) {
    PyObject *shape = lk_py_shape(&array->axes);
    if (shape)
        PyErr_Format(PyExc_ValueError, "%s has shape %R, but %s", role, shape, reason);
    Py_XDECREF(shape);
    return false;
}

bool lk_py_check_shape(const char *message, const char *role, const lk_py_axes *axes,
                       const lk_py_axes *wanted) {
    if (axes->rank == wanted->rank &&
        memcmp(axes->shape, wanted->shape, (size_t)axes->rank * sizeof(int64_t)) == 0)
        return true;
    PyObject *shapes[] = {lk_py_shape(axes), lk_py_shape(wanted)};
    if (shapes[0] && shapes[1])
        PyErr_Format(PyExc_ValueError, message, role, shapes[0], shapes[1]);
    Py_XDECREF(shapes[0]);
    Py_XDECREF(shapes[1]);
    return false;
}

int64_t lk_py_array_dense_bytes(const lk_py_array *array) {
    const lk_py_axes *axes = &array->axes;
    int64_t bytes = array->bits / 8;
    bool dense = true;
    for (int axis = axes->rank - 1; axis >= 0; axis--) {
        dense &= axes->shape[axis] == 1 || axes->strides[axis] == bytes;
        dense &= !ckd_mul(&bytes, bytes, axes->shape[axis]);
        if (axes->shape[axis] == 0)
            return 0;
    }
    return dense ? bytes : -1;
}
