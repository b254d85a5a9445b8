/* Runs of a graph's plan, and their check. */
#include "graph_plan.h"

#include "core/base.h"

enum {
    CHECKED_ROWS = 64 /* of a graph that is too large for the triple loop */
};

static lk_status run_plan(const lk_py_graph_handle *handle, const lk_py_graph_results *results) {
    const lk_run run = {.stream = results->site.stream};
    LK_TRY(lk_py_graph_wait(handle, &results->site));
    if (handle->paths)
        return lk_paths_run(handle->paths, &results->paths, &run);
    LK_TRY(lk_closure_run(handle->closure, &results->closure, &run));
    const lk_py_array *columns = &results->arrays[LK_PY_RESULT_COLUMNS];
    const lk_array *found = &results->pairs.column_indices;
    if (found->shape[0] != columns->axes.shape[0])
        return LK_FAIL(LK_ERROR_DEVICE, "the pairs are not as many as were counted");
    if (found->shape[0])
        memcpy(columns->data, lk_array_row(found, 0), found->shape[0] * sizeof(int32_t));
    return LK_OK;
}

/* Gives the totals, which are zero unless they were asked for. */
static PyObject *run(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    const lk_py_plan *plan =
        lk_py_check_count(count, 2) ? lk_py_graph_plan_open(arguments[0]) : NULL;
    if (!plan)
        return NULL;
    const lk_py_graph_handle *handle = plan->handle;
    lk_py_graph_results results = {0};
    bool done = lk_py_graph_results_read(arguments[1], &handle->graph, &results);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = run_plan(handle, &results);
        PyEval_RestoreThread(thread);
        done = lk_py_check(status);
    }
    lk_py_graph_results_release(&results);
    const lk_closure_totals *c = &results.closure_totals;
    const lk_paths_totals *p = &results.paths_totals;
    if (!done)
        return NULL;
    return handle->paths ? Py_BuildValue("Ldd", p->reachable_pairs, p->distance_sum, p->longest)
                         : Py_BuildValue("LL", c->reachable_pairs, c->nodes_on_cycle);
}

static lk_status compare_plan(const lk_py_plan *plan, const lk_graph *graph,
                              const lk_py_graph_results *results, lk_graph_difference *difference) {
    const lk_py_graph_handle *handle = plan->handle;
    if (handle->closure)
        return lk_closure_compare(graph, &plan->request.settings.family.graph.closure,
                                  &results->closure, CHECKED_ROWS, difference);
    lk_paths_description description;
    lk_paths_plan_describe(handle->paths, &description);
    return lk_paths_compare(graph, description.type, &results->paths, CHECKED_ROWS, difference);
}

/* For the plan's graph and results in host memory, gives the wrong entries, the wrong paths and the
 * first wrong pair. */
static PyObject *compare(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    const lk_py_plan *plan =
        lk_py_check_count(count, 3) ? lk_py_graph_plan_open(arguments[0]) : NULL;
    lk_py_graph graph = {0};
    lk_py_graph_results results = {0};
    lk_graph_difference d = {0};
    bool done = plan &&
                lk_py_graph_read(arguments[1], &plan->request.settings.family.graph, &graph) &&
                lk_py_graph_results_read(arguments[2], &graph, &results);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = compare_plan(plan, &graph.graph, &results, &d);
        PyEval_RestoreThread(thread);
        done = lk_py_check(status);
    }
    lk_py_graph_results_release(&results);
    lk_py_graph_release(&graph);
    return done ? Py_BuildValue("LLLL", d.wrong, d.wrong_paths, d.from, d.to) : NULL;
}

static PyObject *check_room(PyObject *, PyObject *arguments) {
    int64_t rows = 0;
    int64_t columns = 0;
    int bits = 0;
    const bool done = PyArg_ParseTuple(arguments, "LLi", &rows, &columns, &bits) &&
                      lk_py_check(lk_graph_check_room(rows, columns, bits));
    return done ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef lk_py_graph_run_functions[] = {
    {"graph_check_room", check_room, METH_VARARGS, NULL},
    {"graph_compare", LK_PY_FAST(compare), NULL},
    {"graph_run", LK_PY_FAST(run), NULL},
    {0},
};
