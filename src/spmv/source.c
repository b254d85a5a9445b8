/* A caller's matrix: checking its arrays' shapes, and bringing them to the host. */
#include "spmv/source.h"

#include <inttypes.h>
#include <math.h>

int64_t lk_indices_search(lk_indices indices, int64_t count, int64_t value) {
    int64_t low = 0;
    for (int64_t high = count; high - low > 1;) {
        const int64_t middle = low + (high - low) / 2;
        *(lk_index(indices, middle) <= value ? &low : &high) = middle;
    }
    return low;
}

int64_t lk_spmv_count_pieces(lk_indices starts, int64_t rows) {
    return lk_divide_up(lk_index(starts, rows) + rows, LK_SPMV_PIECE);
}

int64_t lk_spmv_piece_start(lk_indices starts, int64_t rows, int64_t piece) {
    int64_t low = 0;
    for (int64_t high = rows; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (lk_index(starts, middle) + middle < piece * LK_SPMV_PIECE)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

lk_sparse lk_sparse_transposed(const lk_sparse *m) {
    static const lk_sparse_layout flipped[] = {LK_SPARSE_CSC, LK_SPARSE_CSR, LK_SPARSE_COO};
    return (lk_sparse){flipped[m->layout], m->columns,     m->rows,
                       m->column_indices,  m->row_indices, m->values};
}

lk_status lk_spmv_check_vector(const lk_array *vector, const char *role, int64_t length) {
    if (!vector)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is missing", role);
    if (vector->rank != 1)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has rank %d, not 1", role, vector->rank);
    if (vector->shape[0] != length)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has %" PRId64 " elements but must have %" PRId64,
                       role, vector->shape[0], length);
    return length ? lk_array_check(vector, role) : LK_OK;
}

lk_status lk_spmv_check_type(lk_type type, const char *role) {
    if (type != LK_F32 && type != LK_F64 && !lk_is_complex(type))
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "%s must be float32, float64, complex64 or complex128, not %s", role,
                       lk_type_name(type));
    return LK_OK;
}

lk_status lk_spmv_check_values(const lk_array *values, int64_t entries, lk_type type) {
    if (values && !values->type && !values->data && !values->rank)
        return LK_OK;
    LK_TRY(lk_spmv_check_vector(values, "the array of values", entries));
    LK_TRY(lk_spmv_check_type(values->type, "the values"));
    if (lk_is_complex(values->type) && !lk_is_complex(type))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the values are complex, so the vectors cannot be %s",
                       lk_type_name(type));
    return LK_OK;
}

static lk_status check_index_array(const lk_array *indices, const char *role, int64_t length) {
    if (indices->type != LK_S32 && indices->type != LK_S64)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s must be int32 or int64, not %s", role,
                       lk_type_name(indices->type));
    return lk_spmv_check_vector(indices, role, length);
}

lk_status lk_sparse_check_shapes(const lk_sparse *m, lk_type type) {
    if (!m)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the matrix is missing");
    if ((unsigned)m->layout > LK_SPARSE_COO)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the matrix's layout is not CSR, CSC or COO");
    if (lk_min(m->rows, m->columns) < 0 || lk_max(m->rows, m->columns) > LK_SPARSE_MAX_SIDE)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the matrix has %" PRId64 " rows and %" PRId64
                       " columns, but each must be 0 to %d",
                       m->rows, m->columns, LK_SPARSE_MAX_SIDE);
    const int64_t entries = lk_max(lk_sparse_entries(m), 0);
    const bool csr = m->layout == LK_SPARSE_CSR, csc = m->layout == LK_SPARSE_CSC;
    LK_TRY(check_index_array(&m->row_indices,
                             csr ? "the array of row starts" : "the array of row indices",
                             csr ? m->rows + 1 : entries));
    LK_TRY(check_index_array(&m->column_indices,
                             csc ? "the array of column starts" : "the array of column indices",
                             csc ? m->columns + 1 : entries));
    return lk_spmv_check_values(&m->values, entries, type);
}

lk_status lk_spmv_check_vectors(const lk_array *x, const lk_array *y, int64_t rows, int64_t columns,
                                lk_type type) {
    LK_TRY(lk_spmv_check_vector(x, "x", columns));
    LK_TRY(lk_spmv_check_vector(y, "y", rows));
    if (x->type != type || y->type != type)
        return LK_FAIL(LK_ERROR_ARGUMENT, "x is %s and y is %s, but both must be %s",
                       lk_type_name(x->type), lk_type_name(y->type), lk_type_name(type));
    return LK_OK;
}

lk_status lk_spmv_check_product(const lk_sparse *m, const lk_spmv_options *options,
                                const lk_array *x, const lk_array *y) {
    if (!x)
        return LK_FAIL(LK_ERROR_ARGUMENT, "x is missing");
    LK_TRY(lk_spmv_check_type(x->type, "the vectors"));
    LK_TRY(lk_sparse_check_shapes(m, x->type));
    const lk_sparse used = options && options->transpose ? lk_sparse_transposed(m) : *m;
    return lk_spmv_check_vectors(x, y, used.rows, used.columns, x->type);
}

lk_status lk_spmv_check_scales(const lk_spmv_scales *given, lk_type type, lk_spmv_scales *scales) {
    *scales = given ? *given : (lk_spmv_scales){.alpha = 1};
    if (!lk_is_complex(type) && (scales->alpha_imaginary != 0 || scales->beta_imaginary != 0))
        return LK_FAIL(LK_ERROR_ARGUMENT, "alpha and beta must be real for %s vectors",
                       lk_type_name(type));
    /* Every device then has the same ones. */
    double *const parts[] = {&scales->alpha, &scales->beta, &scales->alpha_imaginary,
                             &scales->beta_imaginary};
    for (int i = 0; !lk_is_double(type) && i < LK_COUNT(parts); i++) {
        if (isinf((float)*parts[i]) && !isinf(*parts[i]))
            return LK_FAIL(LK_ERROR_ARGUMENT, "%s is too large for %s", i % 2 ? "beta" : "alpha",
                           lk_type_name(type));
        *parts[i] = (float)*parts[i];
    }
    return LK_OK;
}

lk_status lk_spmv_bring_to_host(const lk_device *device, lk_array *vector, void **copy) {
    if (vector->memory == LK_MEMORY_HOST)
        return LK_OK;
    const lk_array remote = *vector;
    *copy = lk_allocate(lk_array_bytes(vector));
    if (!*copy)
        return LK_ERROR_MEMORY;
    *vector = lk_array_vector(*copy, remote.type, remote.shape[0]);
    /* Whichever GPU holds it may differ from the plan's device. */
    const lk_device holder = {LK_DEVICE_AUTO, .threads = device->threads};
    return remote.shape[0] ? lk_array_copy(&holder, vector, &remote) : LK_OK;
}
