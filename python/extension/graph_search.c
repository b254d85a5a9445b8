/* Questions whose answer is a list of nodes. Each fills a buffer of int32 with room for them all
 * and one more. */
#include "graph_plan.h"

#include "core/base.h"

static lk_status search(lk_closure_plan *plan, const char *question, const int64_t *nodes,
                        lk_link *link, int32_t *found, int64_t *count) {
    if (strcmp(question, "path") == 0)
        return lk_closure_path(plan, nodes[0], nodes[1], link, found, count);
    if (strcmp(question, "cycles") == 0)
        return lk_closure_cycles(plan, found);
    return lk_closure_relatives(plan, nodes[0], strcmp(question, "ancestors") == 0, found, count);
}

/* Asks a closure for a "path", "descendants", "ancestors" or "cycles", and gives the number of
 * nodes found, and a path's link. */
static PyObject *ask(PyObject *, PyObject *arguments) {
    PyObject *capsule = NULL;
    const char *question = NULL;
    Py_buffer found;
    int64_t nodes[2] = {0};
    if (!PyArg_ParseTuple(arguments, "Osw*|LL", &capsule, &question, &found, &nodes[0], &nodes[1]))
        return NULL;
    const lk_py_plan *plan = lk_py_graph_plan_open(capsule);
    lk_link link = LK_LINK_UNCONNECTED;
    int64_t count = 0;
    bool done = plan;
    if (done) {
        const lk_py_graph_handle *handle = plan->handle;
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = search(handle->closure, question, nodes, &link, found.buf, &count);
        PyEval_RestoreThread(thread);
        done = lk_py_check(status);
    }
    PyBuffer_Release(&found);
    return done ? Py_BuildValue("Ls", count, lk_word_at(LK_LINK_WORDS, link).text) : NULL;
}

/* Follows a row of predecessors, and gives the number of nodes on the path. */
static PyObject *walk(PyObject *, PyObject *arguments) {
    Py_buffer row;
    Py_buffer path;
    int64_t from = 0;
    int64_t to = 0;
    int64_t length = 0;
    if (!PyArg_ParseTuple(arguments, "y*w*LL", &row, &path, &from, &to))
        return NULL;
    const int64_t nodes = row.len / (int64_t)sizeof(int32_t);
    const bool done = lk_py_check(lk_graph_walk(row.buf, nodes, from, to, path.buf, &length));
    PyBuffer_Release(&row);
    PyBuffer_Release(&path);
    return done ? PyLong_FromLongLong(length) : NULL;
}

PyMethodDef lk_py_graph_search_functions[] = {
    {"graph_ask", ask, METH_VARARGS, NULL},
    {"graph_walk", walk, METH_VARARGS, NULL},
    {0},
};
