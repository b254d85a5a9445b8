/* Sparse products without a plan, and what the package asks before and after any product. */
#include "spmv_arrays.h"

#include "core/status.h"

/* Gives an array's type, shape and place. */
static PyObject *inspect(PyObject *, PyObject *arguments) {
    PyObject *object = NULL;
    const char *role = NULL;
    lk_py_site site = {0};
    lk_py_array array = {0};
    PyObject *result = NULL;
    if (PyArg_ParseTuple(arguments, "Os", &object, &role) &&
        lk_py_array_read(&site, object, role, &array))
        result = Py_BuildValue("NNi", lk_py_array_type_name(&array), lk_py_shape(&array.axes),
                               array.cuda);
    lk_py_array_release(&array);
    lk_py_site_release(&site);
    return result;
}

static lk_status multiply(const lk_py_request *request, const lk_py_sparse *sparse,
                          const lk_py_product *product) {
    lk_device device;
    LK_TRY(lk_py_request_device(request, product->count, &device));
    for (int64_t i = 0; i < product->count; i++) {
        lk_array x;
        lk_array y;
        lk_py_product_pair(product, i, &x, &y);
        LK_TRY(lk_spmv(&device, &sparse->matrix, &x, &y, &sparse->options, &product->scales,
                       &(lk_run){.stream = product->site.stream}, NULL));
    }
    return LK_OK;
}

static bool bind(const lk_py_sparse *sparse, lk_py_product *product, PyObject *out) {
    const int64_t sides[] = {sparse->matrix.rows, sparse->matrix.columns};
    const bool transpose = sparse->options.transpose;
    return lk_py_product_bind(product, out, sides[transpose], sides[!transpose]);
}

static PyObject *once(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    lk_py_product product = {0};
    lk_py_sparse sparse = {0};
    lk_py_request request;
    bool done = lk_py_check_count(count, 7) &&
                lk_py_product_read(&product, arguments[3], arguments[5], arguments[6] == Py_True) &&
                lk_py_sparse_request(arguments[0], product.site.cuda, &request) &&
                lk_py_sparse_read(&product.site, arguments[1], arguments[2], &sparse) &&
                bind(&sparse, &product, arguments[4]);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = multiply(&request, &sparse, &product);
        PyEval_RestoreThread(thread);
        done = lk_py_check(status);
    }
    lk_py_sparse_release(&sparse);
    return lk_py_product_release(&product, done);
}

/* Gives the fields of lk_spmv_difference, for arrays in host memory. */
static PyObject *compare(PyObject *, PyObject *const *arguments, Py_ssize_t count) {
    lk_py_product product = {0};
    lk_py_sparse sparse = {0};
    lk_array x;
    lk_array y;
    lk_py_array old = {0};
    lk_array old_y;
    lk_spmv_difference d = {0};
    bool done = lk_py_check_count(count, 6) && lk_py_scales_read(arguments[4], &product.scales) &&
                lk_py_sparse_read(&product.site, arguments[0], arguments[1], &sparse) &&
                lk_py_vector_read(&product.site, arguments[2], "x", &product.x, &x) &&
                lk_py_vector_read(&product.site, arguments[3], "y", &product.y, &y) &&
                lk_py_vector_read(&product.site, arguments[5], "out", &old, &old_y);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status =
            lk_spmv_compare(&sparse.matrix, &sparse.options, &x, &y, &product.scales, &old_y, &d);
        PyEval_RestoreThread(thread);
        done = lk_py_check(status);
    }
    lk_py_sparse_release(&sparse);
    lk_py_array_release(&old);
    lk_py_product_release(&product, false);
    return done ? Py_BuildValue("LLd", d.wrong, d.worst_row, d.worst) : NULL;
}

PyMethodDef lk_py_spmv_functions[] = {
    {"inspect", inspect, METH_VARARGS, NULL},
    {"spmv", LK_PY_FAST(once), NULL},
    {"spmv_compare", LK_PY_FAST(compare), NULL},
    {0},
};
