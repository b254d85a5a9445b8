/* Plans for sparse products, in capsules. lockstep/_sparse_plans.py lets one thread in at a time.
 */
#include "spmv_plan.h"

#include "core/base.h"

static const char capsule_name[] = "lockstep.sparse";

lk_py_sparse_plan *lk_py_sparse_plan_open(PyObject *capsule) {
    return PyCapsule_GetPointer(capsule, capsule_name);
}

/* It may wait for work on a GPU. */
static void destroy(lk_py_sparse_plan *plan) {
    PyThreadState *thread = PyEval_SaveThread();
    lk_spmv_plan_destroy(plan->handle);
    PyEval_RestoreThread(thread);
    PyMem_Free(plan);
}

static void destroy_capsule(PyObject *capsule) {
    destroy(lk_py_sparse_plan_open(capsule));
}

static lk_status make(const lk_py_request *request, int64_t runs, const lk_py_sparse *sparse,
                      const lk_array *like, lk_py_sparse_plan *plan) {
    lk_device device;
    PyThreadState *thread = PyEval_SaveThread();
    lk_status status = lk_py_request_device(request, runs, &device);
    if (status == LK_OK)
        status =
            lk_spmv_plan_create(&device, &sparse->matrix, like, &sparse->options, &plan->handle);
    if (status == LK_OK)
        lk_spmv_plan_describe(plan->handle, &plan->first);
    PyEval_RestoreThread(thread);
    return status;
}

/* A plan `for_host` vectors still goes to the GPU `cuda`, unless the keywords name a device. */
static PyObject *create(PyObject *, PyObject *arguments) {
    PyObject *keywords = NULL;
    PyObject *entries = NULL;
    PyObject *operation = NULL;
    const char *type = NULL;
    int cuda = 0;
    int for_host = 0;
    int64_t runs = 0;
    lk_py_request request;
    if (!PyArg_ParseTuple(arguments, "OOOsipL", &keywords, &entries, &operation, &type, &cuda,
                          &for_host, &runs) ||
        !lk_py_sparse_request(keywords, cuda, &request))
        return NULL;
    lk_array like = {
        .type = LK_C128, .rank = 1, .memory = lk_py_memory(for_host ? LK_PY_HOST : cuda)};
    while (like.type && strcmp(lk_type_name(like.type), type) != 0)
        like.type--;
    lk_py_site site = {0};
    lk_py_sparse sparse = {0};
    lk_py_sparse_plan *plan = PyMem_Calloc(1, sizeof *plan);
    if (!plan)
        return PyErr_NoMemory();
    plan->type = like.type;
    bool done = lk_py_sparse_read(&site, entries, operation, &sparse);
    if (done) {
        lk_status status = make(&request, runs, &sparse, &like, plan);
        if (lk_py_cache_give_way(status))
            status = make(&request, runs, &sparse, &like, plan);
        done = lk_py_check(status);
    }
    lk_py_sparse_release(&sparse);
    lk_py_site_release(&site);
    PyObject *capsule = done ? PyCapsule_New(plan, capsule_name, destroy_capsule) : NULL;
    if (!capsule)
        destroy(plan);
    return capsule;
}

static PyObject *update(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    const lk_py_sparse_plan *plan =
        lk_py_check_count(count, 2) ? lk_py_sparse_plan_open(arguments[0]) : NULL;
    lk_py_site site = {0};
    lk_py_array array = {0};
    lk_array values;
    bool done = plan && lk_py_vector_read(&site, arguments[1], "values", &array, &values);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = lk_spmv_plan_update(plan->handle, &values);
        PyEval_RestoreThread(thread);
        done = lk_py_check(status);
    }
    lk_py_array_release(&array);
    lk_py_site_release(&site);
    return done ? Py_NewRef(Py_None) : NULL;
}

static PyObject *count_by_word(const char *words, const int64_t *counts, int codes) {
    PyObject *dict = PyDict_New();
    for (int code = 0; dict && code < codes; code++) {
        PyObject *count = PyLong_FromLongLong(counts[code]);
        if (!count || PyDict_SetItemString(dict, lk_word_at(words, code).text, count) < 0)
            Py_CLEAR(dict);
        Py_XDECREF(count);
    }
    return dict;
}

static PyObject *describe(PyObject *, PyObject *capsule) {
    const lk_py_sparse_plan *plan = lk_py_sparse_plan_open(capsule);
    if (!plan)
        return NULL;
    lk_device_info info;
    lk_spmv_description d;
    lk_device_describe(lk_spmv_plan_device(plan->handle), &info);
    lk_spmv_plan_describe(plan->handle, &d);
    return Py_BuildValue(
        "{sssLsLsdsNsNsLsLsNsL}", "device", info.name, "entries", d.entries, "bytes", d.bytes,
        "bytes_per_entry", d.entries ? (double)d.bytes / (double)d.entries : 0, "by_columns",
        count_by_word(LK_SPMV_COLUMN_WORDS, d.by_columns, LK_SPMV_COLUMN_CODES), "by_values",
        count_by_word(LK_SPMV_VALUE_WORDS, d.by_values, LK_SPMV_VALUE_CODES), "in_blocks",
        d.in_blocks, "in_long_rows", d.in_long_rows, "reordered", PyBool_FromLong(d.reordered),
        "underflows", d.underflows);
}

PyMethodDef lk_py_sparse_functions[] = {
    {"sparse_create", create, METH_VARARGS, NULL},
    {"sparse_describe", describe, METH_O, NULL},
    {"sparse_update", LK_PY_FAST(update), NULL},
    {0},
};
