/* Sparse products with a plan. */
#include "spmv_plan.h"

#include "core/base.h"

enum {
    BRIEF_WORK = 1 << 15 /* entries and rows that take less time than winning the GIL back might */
};

static bool multiply(const lk_py_sparse_plan *plan, lk_py_product *product, PyObject *out) {
    const lk_spmv_description *d = &plan->first;
    if (!lk_py_array_convert(&product->site, "x", plan->type, &product->x) ||
        !lk_py_product_bind(product, out, d->rows, d->columns))
        return false;
    const lk_device *device = lk_spmv_plan_device(plan->handle);
    const bool brief =
        !device->gpu && d->entries + d->rows < BRIEF_WORK / lk_max(product->count, 1);
    PyThreadState *thread = brief ? NULL : PyEval_SaveThread();
    lk_status status = LK_OK;
    for (int64_t i = 0; status == LK_OK && i < product->count; i++) {
        lk_array x;
        lk_array y;
        lk_py_product_pair(product, i, &x, &y);
        status = lk_spmv_run(plan->handle, &x, &y, &product->scales,
                             &(lk_run){.stream = product->site.stream});
    }
    if (status == LK_OK)
        status = lk_py_site_finish(&product->site, device);
    if (thread)
        PyEval_RestoreThread(thread);
    return lk_py_check(status);
}

static bool read_x(lk_py_product *product, PyObject *const *arguments) {
    return lk_py_product_read(product, arguments[1], arguments[3], arguments[4] == Py_True);
}

static PyObject *run(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    const lk_py_sparse_plan *plan =
        lk_py_check_count(count, 5) ? lk_py_sparse_plan_open(arguments[0]) : NULL;
    lk_py_product product = {0};
    const bool done = plan && read_x(&product, arguments) && multiply(plan, &product, arguments[2]);
    return lk_py_product_release(&product, done);
}

/* A new reference to the capsule in a dict by type and place that takes x, or null. */
static PyObject *find(PyObject *plans, const lk_py_product *product) {
    const lk_spmv_scales *scales = &product->scales;
    if (product->x.code != DL_COMPLEX &&
        (scales->alpha_imaginary != 0 || scales->beta_imaginary != 0))
        return NULL;
    PyObject *key = Py_BuildValue("Ni", lk_py_array_type_name(&product->x), product->x.cuda);
    PyObject *capsule = key ? Py_XNewRef(PyDict_GetItemWithError(plans, key)) : NULL;
    Py_XDECREF(key);
    return capsule;
}

/* The usual call, in one step. It gives None if x needs a plan, preparing or an explanation. */
static PyObject *try_run(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    if (!lk_py_check_count(count, 5))
        return NULL;
    lk_py_product product = {0};
    const bool read = read_x(&product, arguments);
    if (!read && PyErr_ExceptionMatches(PyExc_ValueError))
        PyErr_Clear();
    PyObject *capsule = read ? find(arguments[0], &product) : NULL;
    const lk_py_sparse_plan *plan = capsule ? lk_py_sparse_plan_open(capsule) : NULL;
    const bool done = plan && lk_py_product_fits(&product, plan->first.columns) &&
                      multiply(plan, &product, arguments[2]);
    PyObject *result = lk_py_product_release(&product, done);
    Py_XDECREF(capsule);
    return result || PyErr_Occurred() ? result : Py_NewRef(Py_None);
}

PyMethodDef lk_py_product_functions[] = {
    {"sparse_run", LK_PY_FAST(run), NULL},
    {"sparse_try", LK_PY_FAST(try_run), NULL},
    {0},
};
