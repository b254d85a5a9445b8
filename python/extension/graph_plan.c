/* Plans for graphs, in capsules. lockstep/_graph_plans.py lets one thread in at a time. */
#include "graph_plan.h"

#include "core/base.h"

enum {
    PAIR_BYTES = 16,      /* about the most that a plan holds for each pair of nodes */
    REUSABLE_NODES = 4096 /* beyond them a plan is too large to keep, and quick beside its run */
};

static const char capsule_name[] = "lockstep.graph";

#define FIELD(name, member) name, offsetof(lk_py_graph_options, member)

static const lk_py_option closure_options[] = {
    {FIELD("method", closure.method), LK_PY_CHOICE, .choices = LK_CLOSURE_METHOD_WORDS},
    {FIELD("diagonal", closure.diagonal), LK_PY_CHOICE, .choices = LK_DIAGONAL_WORDS},
    {LK_PY_FIELD(lk_py_graph_options, undirected), LK_PY_FLAG},
    {0},
};

static const lk_py_option paths_options[] = {
    {FIELD("method", paths.method), LK_PY_CHOICE, .choices = LK_PATHS_METHOD_WORDS},
    {FIELD("type", paths.type), LK_PY_CHOICE, .choices = LK_PATHS_TYPE_WORDS},
    {LK_PY_FIELD(lk_py_graph_options, zeros), LK_PY_CHOICE, .choices = LK_ZEROS_WORDS},
    {LK_PY_FIELD(lk_py_graph_options, undirected), LK_PY_FLAG},
    {LK_PY_FIELD(lk_py_graph_options, unweighted), LK_PY_FLAG},
    {0},
};

static lk_status create_handle(const lk_device *device, const lk_array *, const void *,
                               void **made) {
    lk_py_graph_handle *handle = *made = lk_allocate_zeroed(sizeof *handle);
    if (!handle)
        return LK_ERROR_MEMORY;
    handle->device = *device;
    return LK_OK;
}

static void destroy_handle(void *made) {
    lk_py_graph_handle *handle = made;
    lk_closure_plan_destroy(handle->closure);
    lk_paths_plan_destroy(handle->paths);
    free(handle);
}

static const lk_device *get_device(const void *made) {
    const lk_py_graph_handle *handle = made;
    return handle->closure ? lk_closure_plan_device(handle->closure)
                           : lk_paths_plan_device(handle->paths);
}

static int64_t get_bytes(const void *, const lk_array *like) {
    return like->shape[0] * like->shape[1] * PAIR_BYTES;
}

#define HANDLE_FUNCTIONS                                                          \
    .create = create_handle, .destroy = destroy_handle, .get_device = get_device, \
    .get_bytes = get_bytes

static const lk_py_operation closure = {"closure", closure_options, HANDLE_FUNCTIONS};
static const lk_py_operation paths = {"paths", paths_options, HANDLE_FUNCTIONS};

lk_py_plan *lk_py_graph_plan_open(PyObject *capsule) {
    return PyCapsule_GetPointer(capsule, capsule_name);
}

/* The cache takes a reusable one, which will not look at its old graph again. */
static void retire(lk_py_plan *plan) {
    lk_py_graph_handle *handle = plan->handle;
    lk_py_shelf bin = {0};
    lk_py_graph_release(&handle->graph);
    lk_py_shelf_put(handle->reusable ? &lk_py_cache : &bin, plan);
    lk_py_shelf_clear(&bin);
}

static void retire_capsule(PyObject *capsule) {
    retire(lk_py_graph_plan_open(capsule));
}

static lk_status give_graph(const lk_py_plan *plan) {
    lk_py_graph_handle *h = plan->handle;
    const lk_py_graph_options *options = &plan->request.settings.family.graph;
    const lk_graph *graph = &h->graph.graph;
    PyThreadState *thread = PyEval_SaveThread();
    lk_status status = lk_py_graph_wait(h, &h->graph.site);
    if (status == LK_OK && plan->request.operation == &closure)
        status = h->closure
                     ? lk_closure_plan_update(h->closure, graph)
                     : lk_closure_plan_create(&h->device, graph, &options->closure, &h->closure);
    else if (status == LK_OK)
        status = h->paths ? lk_paths_plan_update(h->paths, graph)
                          : lk_paths_plan_create(&h->device, graph, &options->paths, &h->paths);
    PyEval_RestoreThread(thread);
    return status;
}

static bool is_blocked(const lk_py_graph_handle *handle) {
    if (handle->closure)
        return lk_closure_plan_method(handle->closure) == LK_CLOSURE_BLOCKED;
    lk_paths_description description;
    lk_paths_plan_describe(handle->paths, &description);
    return description.method == LK_PATHS_BLOCKED;
}

/* It goes to the GPU `cuda` unless the keywords name a device. `side` is that of a dense graph
 * whose plan may come from the cache and go back there, or else 0. */
static PyObject *create(PyObject *, PyObject *arguments) {
    const char *name = NULL;
    PyObject *keywords = NULL;
    PyObject *graph = NULL;
    int64_t sources = 0;
    int64_t side = 0;
    lk_py_request request;
    memset(&request, 0, sizeof request);
    if (!PyArg_ParseTuple(arguments, "sOOiLL", &name, &keywords, &graph, &request.format.cuda,
                          &sources, &side))
        return NULL;
    request.operation = strcmp(name, closure.name) == 0 ? &closure : &paths;
    request.format.rows = request.format.columns = side <= REUSABLE_NODES ? side : 0;
    if (!lk_py_options_parse(keywords, request.operation->options, &request.settings, NULL))
        return NULL;
    request.settings.family.graph.paths.sources = sources;
    lk_py_plan *plan = lk_py_shelf_take(&lk_py_cache, &request, 1);
    if (!plan)
        return NULL;
    lk_py_graph_handle *handle = plan->handle;
    handle->graph = (lk_py_graph){0};
    handle->reusable = false;
    PyObject *capsule = NULL;
    if (lk_py_graph_read(graph, &request.settings.family.graph, &handle->graph)) {
        lk_status status = give_graph(plan);
        if (lk_py_cache_give_way(status))
            status = give_graph(plan);
        if (lk_py_check(status))
            capsule = PyCapsule_New(plan, capsule_name, retire_capsule);
    }
    if (capsule)
        handle->reusable = request.format.rows && get_device(handle)->gpu && is_blocked(handle);
    else
        retire(plan);
    return capsule;
}

/* Gives the device, the method, and for shortest paths the type. */
static PyObject *describe(PyObject *, PyObject *capsule) {
    const lk_py_plan *plan = lk_py_graph_plan_open(capsule);
    if (!plan)
        return NULL;
    const lk_py_graph_handle *handle = plan->handle;
    lk_device_info info;
    lk_device_describe(get_device(handle), &info);
    if (handle->closure)
        return Py_BuildValue(
            "ss", info.name,
            lk_word_at(LK_CLOSURE_METHOD_WORDS, lk_closure_plan_method(handle->closure)).text);
    lk_paths_description d;
    lk_paths_plan_describe(handle->paths, &d);
    return Py_BuildValue("sss", info.name, lk_word_at(LK_PATHS_METHOD_WORDS, d.method).text,
                         lk_word_at(LK_PATHS_TYPE_WORDS, d.type).text);
}

PyMethodDef lk_py_graph_plan_functions[] = {
    {"graph_create", create, METH_VARARGS, NULL},
    {"graph_describe", describe, METH_O, NULL},
    {0},
};
