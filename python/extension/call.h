/* One call of an operation, from its arrays to its result. */
#ifndef LK_PYTHON_CALL_H
#define LK_PYTHON_CALL_H

#include "plans.h"

/* What the keywords ask for. */
typedef struct lk_py_order {
    lk_py_request request;
    int channel_axis;
    lk_py_picks picks; /* among the plan's results */
} lk_py_order;

bool lk_py_order_parse(PyObject *name, PyObject *keywords, lk_py_order *order);

/* The format of an input's images. */
bool lk_py_call_format(const lk_py_order *order, PyObject *input, lk_py_format *format);

/* Runs the order with a plan from the shelf, and returns `out`, or a new array or tuple of them
 * if that is None. If the order's format has no type, the first input gives the format. */
PyObject *lk_py_call(lk_py_shelf *shelf, const lk_py_order *order, PyObject *const *inputs,
                     PyObject *out);

#endif
