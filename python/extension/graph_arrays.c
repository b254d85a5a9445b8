/* From Python's arrays to the library's graph and results. */
#include "graph_arrays.h"

#include "core/base.h"
#include "overlap.h"

/* A vector is one row, and bools are bytes. */
static lk_array describe(const lk_py_array *array) {
    const lk_py_axes *axes = &array->axes;
    lk_array matrix =
        lk_array_image(array->data, array->code == DL_BOOL ? LK_U8 : array->type,
                       axes->rank == 2 ? axes->shape[0] : 1, axes->shape[axes->rank == 2]);
    matrix.memory = lk_py_memory(array->cuda);
    if (axes->rank == 2 && lk_py_array_dense_bytes(array) < 0)
        memcpy(matrix.strides, axes->strides, 2 * sizeof *axes->strides);
    return matrix;
}

/* The library calls it without the GIL. */
static const char *name_node(void *context, int64_t node) {
    lk_py_graph *graph = context;
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *label = PyObject_CallFunction(graph->label, "L", (long long)node);
    const char *text = label ? PyUnicode_AsUTF8AndSize(label, NULL) : NULL;
    (void)snprintf(graph->name, sizeof graph->name, "%s", text ? text : "?");
    Py_XDECREF(label);
    PyErr_Clear();
    PyGILState_Release(state);
    return graph->name;
}

/* A buffer is read with its own strides, unless both are 0, which the library takes for dense. */
static bool read_matrix(PyObject *object, lk_py_graph *graph) {
    lk_py_array *array = &graph->matrix;
    if (!lk_py_array_read(&graph->site, object, "graph", array))
        return false;
    const bool suits = array->buffer.obj && (array->axes.strides[0] || array->axes.strides[1]);
    if (!suits && !lk_py_array_make_dense(&graph->site, "graph", array))
        return false;
    graph->graph.matrix = describe(array);
    return true;
}

bool lk_py_graph_read(PyObject *object, const lk_py_graph_options *options, lk_py_graph *graph) {
    PyObject *edges = NULL;
    PyObject *names = NULL;
    PyObject *unused = NULL;
    int undirected = 0;
    int reversed = 0;
    if (!PyArg_ParseTuple(object, "OOpp|OOO", &edges, &names, &undirected, &reversed, &unused,
                          &unused, &unused))
        return false;
    graph->graph = (lk_graph){.zeros = options->zeros,
                              .undirected = undirected || options->undirected,
                              .reversed = reversed,
                              .unweighted = options->unweighted,
                              .name = name_node,
                              .name_context = graph};
    graph->label = PyObject_GetAttrString(names, "label");
    if (!graph->label)
        return false;
    if (!PyTuple_Check(edges))
        return read_matrix(edges, graph);
    const bool done = lk_py_sparse_read(&graph->site, edges, NULL, &graph->sparse);
    graph->graph.edges = graph->sparse.matrix;
    return done;
}

void lk_py_graph_release(lk_py_graph *graph) {
    lk_py_sparse_release(&graph->sparse);
    lk_py_array_release(&graph->matrix);
    lk_py_site_release(&graph->site);
    Py_CLEAR(graph->label);
}

static bool read_out(PyObject *out, const lk_py_graph *graph, lk_py_graph_results *results) {
    lk_py_array *array = &results->arrays[LK_PY_RESULT_MAIN];
    if (!lk_py_array_write(&results->site, out, "out", array))
        return false;
    if (lk_py_array_dense_bytes(array) < 0)
        return LK_PY_REFUSE("out must be contiguous, and in Fortran order for several targets");
    const lk_py_array *sparse = graph->sparse.arrays;
    const lk_py_array *inputs[] = {&graph->matrix, &sparse[0], &sparse[1], &sparse[2]};
    for (int i = 0; i < LK_COUNT(inputs); i++)
        if (inputs[i]->object && lk_py_arrays_overlap(inputs[i], array))
            return LK_PY_REFUSE("out overlaps the graph");
    return true;
}

bool lk_py_graph_results_read(PyObject *object, const lk_py_graph *graph,
                              lk_py_graph_results *results) {
    lk_py_graph_results *r = results;
    PyObject *objects[LK_PY_RESULT_ARRAYS];
    PyObject *list = NULL;
    int packed = 0;
    int is_out = 0;
    int totals = 0;
    if (!PyArg_ParseTuple(object, "(LLO)OOOOppp", &r->sources.count, &r->sources.first, &list,
                          &objects[0], &objects[1], &objects[2], &objects[3], &packed, &is_out,
                          &totals) ||
        (list != Py_None && !lk_py_array_view(&r->host, list, "source", &r->list)))
        return false;
    r->sources.list = (const int32_t *)r->list.data;
    const lk_array *matrices[LK_COUNT(r->matrices)] = {0};
    for (int i = 0; i < LK_PY_RESULT_ARRAYS; i++) {
        if (objects[i] == Py_None)
            continue;
        if (i == LK_PY_RESULT_MAIN && is_out
                ? !read_out(objects[i], graph, r)
                : !lk_py_array_view(&r->site, objects[i], "the result", &r->arrays[i]))
            return false;
        if (i < LK_COUNT(matrices)) {
            r->matrices[i] = describe(&r->arrays[i]);
            matrices[i] = &r->matrices[i];
        }
    }
    r->closure =
        (lk_closure_results){.sources = &r->sources,
                             .matrix = matrices[LK_PY_RESULT_MAIN],
                             .packed = packed,
                             .predecessors = matrices[LK_PY_RESULT_PREDECESSORS],
                             .pairs = r->arrays[LK_PY_RESULT_COLUMNS].object ? &r->pairs : NULL,
                             .counts = (int32_t *)r->arrays[LK_PY_RESULT_COUNTS].data,
                             .totals = totals ? &r->closure_totals : NULL};
    r->paths = (lk_paths_results){.sources = &r->sources,
                                  .distances = matrices[LK_PY_RESULT_MAIN],
                                  .predecessors = matrices[LK_PY_RESULT_PREDECESSORS],
                                  .totals = totals ? &r->paths_totals : NULL};
    return true;
}

void lk_py_graph_results_release(lk_py_graph_results *results) {
    for (int i = 0; i < LK_PY_RESULT_ARRAYS; i++)
        lk_py_array_release(&results->arrays[i]);
    lk_py_array_release(&results->list);
    lk_py_site_release(&results->site);
    lk_py_site_release(&results->host);
    lk_sparse_destroy(&results->pairs);
}
