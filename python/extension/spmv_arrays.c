/* From Python's arrays to the library's sparse matrix and vectors. */
#include "spmv_arrays.h"

#include "core/base.h"
#include "overlap.h"

enum {
    GROUP = 8, /* doubles in a cache line */
    TILE = 64  /* lines that stay in the first cache, even when they share its sets */
};

static lk_array vector_at(const lk_py_array *array, int64_t index, int64_t length) {
    return (lk_array){array->data,
                      array->type,
                      1,
                      {length},
                      .memory = lk_py_memory(array->cuda),
                      .offset = index * length * (array->bits / 8)};
}

bool lk_py_vector_read(lk_py_site *site, PyObject *object, const char *role, lk_py_array *array,
                       lk_array *vector) {
    if (!lk_py_array_read(site, object, role, array) || !lk_py_array_make_dense(site, role, array))
        return false;
    *vector = vector_at(array, 0, array->axes.shape[0]);
    return (array->axes.rank == 1 || lk_py_array_refuse_shape(array, role, "must have one axis")) &&
           (array->type || lk_py_array_refuse_type(array, role, "of a type that the library has"));
}

bool lk_py_sparse_read(lk_py_site *site, PyObject *entries, PyObject *operation,
                       lk_py_sparse *sparse) {
    static const char *const roles[] = {"the matrix", "the matrix", "values"};
    lk_sparse *matrix = &sparse->matrix;
    lk_array *vectors[] = {&matrix->row_indices, &matrix->column_indices, &matrix->values};
    PyObject *objects[3];
    const char *layout = NULL;
    int flags[2] = {0};
    if (!PyArg_ParseTuple(entries, "s(LL)OOO", &layout, &matrix->rows, &matrix->columns,
                          &objects[0], &objects[1], &objects[2]) ||
        (operation && !PyArg_ParseTuple(operation, "pp", &flags[0], &flags[1])))
        return false;
    matrix->layout = (lk_sparse_layout)lk_find_word("csr|csc|coo", layout, strlen(layout));
    sparse->options = (lk_spmv_options){.transpose = flags[0], .conjugate = flags[1]};
    for (int i = 0; i < LK_COUNT(objects); i++)
        if (objects[i] != Py_None &&
            !lk_py_vector_read(site, objects[i], roles[i], &sparse->arrays[i], vectors[i]))
            return false;
    return true;
}

void lk_py_sparse_release(lk_py_sparse *sparse) {
    for (int i = 0; i < LK_COUNT(sparse->arrays); i++)
        lk_py_array_release(&sparse->arrays[i]);
}

bool lk_py_sparse_request(PyObject *keywords, int cuda, lk_py_request *request) {
    static const lk_py_option none[] = {{0}};
    *request = (lk_py_request){.format.cuda = cuda};
    return lk_py_options_parse(keywords, none, &request->settings, NULL);
}

bool lk_py_scales_read(PyObject *object, lk_spmv_scales *scales) {
    PyObject *alpha = NULL;
    PyObject *beta = NULL;
    *scales = (lk_spmv_scales){.alpha = 1};
    if (object == Py_None)
        return true;
    if (!PyArg_ParseTuple(object, "O!O!", &PyComplex_Type, &alpha, &PyComplex_Type, &beta))
        return false;
    *scales = (lk_spmv_scales){PyComplex_RealAsDouble(alpha), PyComplex_RealAsDouble(beta),
                               PyComplex_ImagAsDouble(alpha), PyComplex_ImagAsDouble(beta)};
    return true;
}

bool lk_py_product_read(lk_py_product *product, PyObject *x, PyObject *scales, bool stacked) {
    product->stacked = stacked;
    return lk_py_scales_read(scales, &product->scales) &&
           lk_py_array_read(&product->site, x, "x", &product->x);
}

/* The columns of a buffer in C order are copied a few at a time, just before their products. A
 * transposed copy of them all would cost more than the products do. */
static bool prepare_x(lk_py_product *product) {
    lk_py_array *x = &product->x;
    if (product->count < 2 || !x->buffer.obj || !x->type || x->bits < 32 ||
        lk_py_array_dense_bytes(x) >= 0)
        return lk_py_array_make_dense(&product->site, "x", x);
    /* With a copy as large as the result, malloc() would return both to the system every time. */
    product->grouped = lk_min(product->count / 2, GROUP);
    product->group = PyMem_Malloc(product->grouped * product->columns * (x->bits / 8));
    return product->group || PyErr_NoMemory();
}

static inline void copy_group(const lk_py_product *product, int64_t first, int64_t size) {
    const int64_t count = lk_min(product->count - first, product->grouped);
    const int64_t length = product->columns;
    const int64_t across = product->x.axes.strides[0];
    const int64_t along = product->x.axes.strides[1];
    const char *from = (const char *)product->x.data + first * across;
    char *to = product->group;
    for (int64_t start = 0; start < length; start += TILE)
        for (int64_t vector = 0; vector < count; vector++)
            for (int64_t i = start; i < lk_min(start + TILE, length); i++)
                memcpy(to + (vector * length + i) * size, from + vector * across + i * along, size);
}

bool lk_py_product_fits(const lk_py_product *product, int64_t columns) {
    const lk_py_axes *axes = &product->x.axes;
    if (axes->rank == 2 && product->stacked)
        return axes->shape[1] == columns;
    return (axes->rank == 1 || (axes->rank == 2 && axes->shape[1] == 1)) &&
           axes->shape[0] == columns;
}

bool lk_py_product_bind(lk_py_product *product, PyObject *out, int64_t rows, int64_t columns) {
    lk_py_array *x = &product->x;
    lk_py_array *y = &product->y;
    if (!lk_py_product_fits(product, columns))
        return lk_py_array_refuse_shape(x, "x", "that does not suit the matrix");
    const bool stack = product->stacked && x->axes.rank == 2;
    product->count = stack ? x->axes.shape[0] : 1;
    product->rows = rows;
    product->columns = columns;
    const lk_py_axes wanted = {x->axes.rank, {stack ? product->count : rows, stack ? rows : 1}};
    if (!prepare_x(product) || !lk_py_array_result(&product->site, out, x->type, &wanted, y) ||
        !lk_py_check_shape("%s has shape %R, but must have %R", "out", &y->axes, &wanted))
        return false;
    if (lk_py_array_dense_bytes(y) < 0)
        return LK_PY_REFUSE("out must be contiguous, and in Fortran order if it has columns");
    return !lk_py_arrays_overlap(x, y) || LK_PY_REFUSE("out overlaps x");
}

void lk_py_product_pair(const lk_py_product *product, int64_t index, lk_array *x, lk_array *y) {
    *x = vector_at(&product->x, index, product->columns);
    *y = vector_at(&product->y, index, product->rows);
    if (!product->group)
        return;
    const int size = product->x.bits / 8;
    if (index % product->grouped == 0) /* a known size makes each copy one move */
        size == 4   ? copy_group(product, index, 4)
        : size == 8 ? copy_group(product, index, 8)
                    : copy_group(product, index, 16);
    *x = lk_array_vector(product->group + index % product->grouped * product->columns * size,
                         x->type, product->columns);
}

PyObject *lk_py_product_release(lk_py_product *product, bool done) {
    PyObject *result = done ? Py_NewRef(product->y.object) : NULL;
    PyMem_Free(product->group);
    lk_py_array_release(&product->x);
    lk_py_array_release(&product->y);
    lk_py_site_release(&product->site);
    return result;
}
