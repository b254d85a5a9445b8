/* Reading an input, and having its framework copy one that does not suit as it is. */
#include "array.h"

#include "core/base.h"

bool lk_py_array_is_native(const lk_py_array *array) {
    uint64_t bits = (uintptr_t)array->data;
    for (int axis = 0; axis < array->axes.rank; axis++)
        bits |= array->axes.shape[axis] > 1 ? (uint64_t)array->axes.strides[axis] : 0;
    return !array->type || (!array->swapped && bits % lk_min(array->bits / 8, 8) == 0);
}

/* Takes over `copy`, which may be the array itself, or null after a failure. */
static bool view_copy(lk_py_site *site, PyObject *copy, const char *role, lk_py_array *array) {
    bool done = copy == array->object;
    if (!done) {
        lk_py_array_release(array);
        *array = (lk_py_array){0};
        done = copy && lk_py_array_view(site, copy, role, array);
    }
    Py_XDECREF(copy);
    return done;
}

bool lk_py_array_read(lk_py_site *site, PyObject *object, const char *role, lk_py_array *array) {
    return lk_py_array_view(site, object, role, array) &&
           (lk_py_array_is_native(array) || !array->buffer.obj ||
            view_copy(site, PyObject_CallFunctionObjArgs(lk_py.native, object, NULL), role, array));
}

/* An exchange table does not tell of a conjugation or negation that PyTorch has put off, so the
 * framework sees every array of floats that came through one. */
bool lk_py_array_make_dense(lk_py_site *site, const char *role, lk_py_array *array) {
    if (lk_py_array_dense_bytes(array) >= 0 && !(array->managed && array->code >= DL_FLOAT))
        return true;
    PyObject *copy = PyObject_CallFunctionObjArgs(lk_py.dense, array->object, NULL);
    return view_copy(site, copy, role, array) &&
           (lk_py_array_dense_bytes(array) >= 0 ||
            LK_PY_REFUSE("%s must be contiguous, since its kind has no known way to copy it",
                         role));
}

bool lk_py_array_read_dense(lk_py_site *site, PyObject *object, const char *role,
                            lk_py_array *array) {
    return lk_py_array_view(site, object, role, array) && lk_py_array_make_dense(site, role, array);
}

bool lk_py_array_convert(lk_py_site *site, const char *role, lk_type type, lk_py_array *array) {
    if (array->type == type)
        return true;
    PyObject *copy = PyObject_CallFunction(lk_py.astype, "Os", array->object, lk_type_name(type));
    return view_copy(site, copy, role, array) &&
           (array->type == type || lk_py_array_refuse_type(array, role, lk_type_name(type)));
}
