/* A graph and the results of a run on it. Zero each first, and release it after. */
#ifndef LK_PYTHON_GRAPH_ARRAYS_H
#define LK_PYTHON_GRAPH_ARRAYS_H

#include "spmv_arrays.h"

/* The library keeps pointers into it, so it must not move. */
typedef struct lk_py_graph {
    lk_graph graph;
    lk_py_site site;
    lk_py_sparse sparse;
    lk_py_array matrix;
    PyObject *label; /* gives a node's name as text */
    char name[96];   /* the latest of those */
} lk_py_graph;

/* `object` is a Graph of _graph_inputs.py. */
bool lk_py_graph_read(PyObject *object, const lk_py_graph_options *options, lk_py_graph *graph);
void lk_py_graph_release(lk_py_graph *graph);

enum {
    LK_PY_RESULT_MAIN, /* the closure, or the distances */
    LK_PY_RESULT_PREDECESSORS,
    LK_PY_RESULT_COUNTS,
    LK_PY_RESULT_COLUMNS, /* of the pairs */
    LK_PY_RESULT_ARRAYS
};

/* `closure` and `paths` describe the same arrays, and point into it. */
typedef struct lk_py_graph_results {
    lk_closure_results closure;
    lk_paths_results paths;
    lk_py_site site, host;
    lk_py_array arrays[LK_PY_RESULT_ARRAYS], list;
    lk_array matrices[LK_PY_RESULT_COUNTS];
    lk_sources sources;
    lk_sparse pairs;
    lk_closure_totals closure_totals;
    lk_paths_totals paths_totals;
} lk_py_graph_results;

/* `object` is a Results of _graph_questions.py. */
bool lk_py_graph_results_read(PyObject *object, const lk_py_graph *graph,
                              lk_py_graph_results *results);
void lk_py_graph_results_release(lk_py_graph_results *results);

#endif
