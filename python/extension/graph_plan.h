/* What the capsule of a plan for a graph holds. */
#ifndef LK_PYTHON_GRAPH_PLAN_H
#define LK_PYTHON_GRAPH_PLAN_H

#include "graph_arrays.h"

/* The handle of an lk_py_plan. It gets one of the two with its first graph. */
typedef struct lk_py_graph_handle {
    lk_device device; /* as it was asked for */
    lk_closure_plan *closure;
    lk_paths_plan *paths;
    lk_py_graph graph; /* released while the plan is in the cache */
    bool reusable;
} lk_py_graph_handle;

lk_py_plan *lk_py_graph_plan_open(PyObject *capsule);

/* The library's plans read their graph on no particular stream, so the caller's is waited for. */
static inline lk_status lk_py_graph_wait(const lk_py_graph_handle *handle, const lk_py_site *site) {
    return site->leader && site->cuda != LK_PY_HOST ? lk_device_wait(&handle->device, site->stream)
                                                    : LK_OK;
}

#endif
