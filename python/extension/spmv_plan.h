/* What the capsule of a plan for sparse products holds. */
#ifndef LK_PYTHON_SPMV_PLAN_H
#define LK_PYTHON_SPMV_PLAN_H

#include "spmv_arrays.h"

typedef struct lk_py_sparse_plan {
    lk_spmv_plan *handle;
    lk_type type;              /* of its vectors */
    lk_spmv_description first; /* for its sizes, which no update changes */
} lk_py_sparse_plan;

lk_py_sparse_plan *lk_py_sparse_plan_open(PyObject *capsule);

#endif
