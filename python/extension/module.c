/* lockstep._core: the functions that lockstep/_core.pyi describes. Only the package calls them. */
#include "signal_call.h"

#include "core/base.h"

#include <pthread.h>

lk_py_helpers lk_py;

static const lk_py_operation *const operations[] = {
    &lk_py_stereo, &lk_py_masked_stereo, &lk_py_sobel, &lk_py_convert, &lk_py_fft, &lk_py_spectrum};

bool lk_py_check(lk_status status) {
    if (status == LK_OK)
        return true;
    PyErr_Format(status == LK_ERROR_ARGUMENT ? PyExc_ValueError
                 : status == LK_ERROR_MEMORY ? PyExc_MemoryError
                 : status == LK_ERROR_FILE   ? PyExc_OSError
                                             : PyExc_RuntimeError,
                 "%s", lk_error_message());
    return false;
}

bool lk_py_order_parse(PyObject *name, PyObject *keywords, lk_py_order *order) {
    memset(order, 0, sizeof *order);
    order->picks.count = 1;
    lk_py_settings *settings = &order->request.settings;
    for (int i = 0; i < LK_COUNT(operations) && PyUnicode_Check(name); i++) {
        const lk_py_operation *o = order->request.operation = operations[i];
        if (PyUnicode_CompareWithASCIIString(name, o->name) == 0)
            return lk_py_options_parse(keywords, o->options, settings,
                                       o->takes_samples ? NULL : &order->channel_axis) &&
                   (!o->settle || o->settle(keywords, &settings->family, &order->picks));
    }
    return LK_PY_REFUSE("there is no operation %R", name);
}

bool lk_py_check_count(Py_ssize_t count, Py_ssize_t least) {
    return count >= least || LK_PY_REFUSE("an argument is missing");
}

static PyObject *run(lk_py_shelf *shelf, const lk_py_order *order, PyObject *const *inputs,
                     PyObject *out) {
    return order->request.operation->takes_samples ? lk_py_signal_call(shelf, order, *inputs, out)
                                                   : lk_py_call(shelf, order, inputs, out);
}

static PyObject *call(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    lk_py_order order;
    if (!lk_py_check_count(count, 3) || !lk_py_order_parse(arguments[0], arguments[1], &order) ||
        !lk_py_check_count(count, 3 + order.request.operation->input_count))
        return NULL;
    return run(&lk_py_cache, &order, &arguments[3], arguments[2]);
}

static PyObject *clear_cache(PyObject *, PyObject *) {
    lk_py_shelf_clear(&lk_py_cache);
    return Py_NewRef(Py_None);
}

static PyObject *format_of(PyObject *, PyObject *arguments) {
    PyObject *name = NULL;
    PyObject *keywords = NULL;
    PyObject *like = NULL;
    lk_py_order order;
    lk_py_format f;
    if (!PyArg_ParseTuple(arguments, "OOO", &name, &keywords, &like) ||
        !lk_py_order_parse(name, keywords, &order) ||
        !(order.request.operation->takes_samples ? lk_py_signal_format(&order, keywords, like, &f)
                                                 : lk_py_call_format(&order, like, &f)))
        return NULL;
    return Py_BuildValue(LK_PY_FORMAT_CODES, LK_PY_FORMAT_FIELDS(f));
}

/* What a capsule of this name holds. */
static const char explicit_name[] = "lockstep.plan";
typedef struct explicit_plan {
    lk_py_order order;
    lk_py_shelf shelf;
} explicit_plan;

static void plan_destroy(PyObject *capsule) {
    explicit_plan *plan = PyCapsule_GetPointer(capsule, explicit_name);
    lk_py_shelf_clear(&plan->shelf);
    PyMem_Free(plan);
}

static PyObject *plan_create(PyObject *, PyObject *arguments) {
    PyObject *name = NULL;
    PyObject *keywords = NULL;
    lk_py_format f;
    explicit_plan parsed = {0};
    if (!PyArg_ParseTuple(arguments, "OO" LK_PY_FORMAT_CODES "L", &name, &keywords,
                          LK_PY_FORMAT_FIELDS(&f), &parsed.shelf.runs) ||
        !lk_py_order_parse(name, keywords, &parsed.order))
        return NULL;
    parsed.order.request.format = f;
    explicit_plan *plan = PyMem_Malloc(sizeof *plan);
    if (!plan)
        return PyErr_NoMemory();
    PyObject *capsule =
        PyCapsule_New(memcpy(plan, &parsed, sizeof parsed), explicit_name, plan_destroy);
    if (!capsule)
        PyMem_Free(plan);
    return capsule;
}

static PyObject *plan_run(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    explicit_plan *plan =
        lk_py_check_count(count, 2) ? PyCapsule_GetPointer(arguments[0], explicit_name) : NULL;
    if (!plan || !lk_py_check_count(count, 2 + plan->order.request.operation->input_count))
        return NULL;
    return run(&plan->shelf, &plan->order, &arguments[2], arguments[1]);
}

static PyObject *plan_describe(PyObject *, PyObject *capsule) {
    explicit_plan *plan = PyCapsule_GetPointer(capsule, explicit_name);
    lk_py_plan *taken = plan ? lk_py_shelf_take(&plan->shelf, &plan->order.request, 1) : NULL;
    if (!taken)
        return NULL;
    const lk_py_operation *operation = taken->request.operation;
    lk_device_info info;
    lk_device_describe(operation->get_device(taken->handle), &info);
    PyObject *options =
        lk_py_options_report(operation->options, operation->get_options(taken->handle));
    lk_py_shelf_put(&plan->shelf, taken);
    return Py_BuildValue("sN", info.name, options);
}

static PyMethodDef functions[] = {
    {"call", LK_PY_FAST(call), NULL},
    {"clear_cache", clear_cache, METH_NOARGS, NULL},
    {"format_of", format_of, METH_VARARGS, NULL},
    {"plan_create", plan_create, METH_VARARGS, NULL},
    {"plan_describe", plan_describe, METH_O, NULL},
    {"plan_run", LK_PY_FAST(plan_run), NULL},
    {0},
};

static bool fetch(const char *module_name, const char *name, PyObject **object) {
    PyObject *module = PyImport_ImportModule(module_name);
    *object = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return *object;
}

PyMODINIT_FUNC PyInit__core(void);

/* The state is the process's, as the library's is, so this is a single-phase module. */
PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "lockstep._core", .m_size = -1,
                                     .m_methods = functions};
    if (!fetch("lockstep._kinds", "kind_of", &lk_py.kind_of) ||
        !fetch("lockstep._arrays", "export", &lk_py.export) ||
        !fetch("lockstep._arrays", "native", &lk_py.native) ||
        !fetch("lockstep._arrays", "dense", &lk_py.dense) ||
        !fetch("lockstep._arrays", "astype", &lk_py.astype) ||
        !fetch("numpy", "bool_", &lk_py.numpy_bool))
        return NULL;
    if (pthread_atfork(NULL, NULL, lk_py_shelves_after_fork) != 0)
        return PyErr_NoMemory();
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddStringConstant(module, "version", LK_VERSION) < 0)
        Py_CLEAR(module);
    PyMethodDef *const tables[] = {lk_py_device_functions,       lk_py_signal_functions,
                                   lk_py_stream_functions,       lk_py_spmv_functions,
                                   lk_py_sparse_functions,       lk_py_product_functions,
                                   lk_py_graph_plan_functions,   lk_py_graph_run_functions,
                                   lk_py_graph_search_functions, lk_py_depth_functions};
    for (int i = 0; module && i < LK_COUNT(tables); i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            Py_CLEAR(module);
    return module;
}
