/* Calls of the operations that take samples. */
#ifndef LK_PYTHON_SIGNAL_CALL_H
#define LK_PYTHON_SIGNAL_CALL_H

#include "call.h"

/* As lk_py_call_format(). If the input's type gives the samples' format, its name is added to the
 * order's dict of keywords. */
bool lk_py_signal_format(const lk_py_order *order, PyObject *keywords, PyObject *input,
                         lk_py_format *format);

/* As lk_py_call(). */
PyObject *lk_py_signal_call(lk_py_shelf *shelf, const lk_py_order *order, PyObject *input,
                            PyObject *out);

#endif
