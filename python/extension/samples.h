/* The arrays of a call on samples, as the library takes them. */
#ifndef LK_PYTHON_SAMPLES_H
#define LK_PYTHON_SAMPLES_H

#include "array.h"

/* Zero it first, and release it after. */
typedef struct lk_py_samples {
    lk_py_site site;
    lk_py_array input, output;
    lk_array bytes, result;
} lk_py_samples;

/* Sets `bytes`, less the first `skip` or as many as there are, and lowers `skip` by those. A format
 * that has no type gets the array's; any other must agree with the array. If `typed`, plain bytes
 * do not. */
bool lk_py_samples_read(lk_py_samples *samples, PyObject *object, const char *role,
                        lk_signal_format *format, bool typed, int64_t *skip);

/* Gives `result`, whose type and shape are set, the memory of `out`, or of a new array if that is
 * None. */
bool lk_py_samples_bind(lk_py_samples *samples, PyObject *out);

/* Returns the result's array if `done`, or else null. */
PyObject *lk_py_samples_release(lk_py_samples *samples, bool done);

#endif
