/* The matrix and the vectors of a sparse product. Zero each first, and release it after. */
#ifndef LK_PYTHON_SPMV_ARRAYS_H
#define LK_PYTHON_SPMV_ARRAYS_H

#include "array.h"
#include "plans.h"

/* Reads an array of rank 1, and describes it as the library's dense vector. */
bool lk_py_vector_read(lk_py_site *site, PyObject *object, const char *role, lk_py_array *array,
                       lk_array *vector);

typedef struct lk_py_sparse {
    lk_sparse matrix;
    lk_spmv_options options;
    lk_py_array arrays[3];
} lk_py_sparse;

/* `entries` is an Entries of _sparse_entries.py, and `operation` null or (transpose, conjugate). */
bool lk_py_sparse_read(lk_py_site *site, PyObject *entries, PyObject *operation,
                       lk_py_sparse *sparse);
void lk_py_sparse_release(lk_py_sparse *sparse);

/* Reads the keywords, of which the family has none of its own, for vectors on `cuda`. */
bool lk_py_sparse_request(PyObject *keywords, int cuda, lk_py_request *request);

/* x is (n,), or else (n, 1), or if it is `stacked` (k, n). y is shaped likewise. */
typedef struct lk_py_product {
    lk_py_site site;
    lk_py_array x, y;
    bool stacked;
    int64_t count, rows, columns; /* of vectors, and the lengths of each y and x */
    lk_spmv_scales scales;
    char *group; /* if not null, dense copies of `grouped` of x's vectors */
    int64_t grouped;
} lk_py_product;

/* Scales are None, or alpha and beta as complex numbers. */
bool lk_py_scales_read(PyObject *object, lk_spmv_scales *scales);
bool lk_py_product_read(lk_py_product *product, PyObject *x, PyObject *scales, bool stacked);

/* Whether x has such a shape. It raises nothing. */
bool lk_py_product_fits(const lk_py_product *product, int64_t columns);

/* Checks x, and takes `out` for y, or a new array if that is None. */
bool lk_py_product_bind(lk_py_product *product, PyObject *out, int64_t rows, int64_t columns);

/* Describes each of the `count` pairs, in order. It needs no GIL. */
void lk_py_product_pair(const lk_py_product *product, int64_t index, lk_array *x, lk_array *y);

/* Returns y if it is `done`, and else null. */
PyObject *lk_py_product_release(lk_py_product *product, bool done);

#endif
