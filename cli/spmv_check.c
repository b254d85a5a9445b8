/* --check of `lockstep spmv`. lk_spmv_compare() knows only plain products, and alpha A x + beta y
 * is one: that of [A I] and the two scaled vectors, end to end. */
#include "spmv.h"

#include <stdlib.h>

static void put_scaled(const lk_array *from, const double s[2], const lk_array *to, int64_t first) {
    for (int64_t i = 0; i < from->shape[0]; i++) {
        double v[2];
        lk_element_get(from, i, v);
        if (s[1] == 0) /* which must not meet an infinity */
            lk_element_set(to, first + i, (double[]){s[0] * v[0], s[0] * v[1]});
        else
            lk_element_set(to, first + i,
                           (double[]){s[0] * v[0] - s[1] * v[1], s[0] * v[1] + s[1] * v[0]});
    }
}

/* For a transposed product, the identity goes under the matrix instead. */
static lk_status append_identity(const lk_spmv_job *job, int64_t side, lk_sparse *coo) {
    const lk_sparse *a = &job->matrix;
    const int64_t entries = a->values.shape[0];
    const int64_t down = job->options.transpose ? a->rows : 0;
    const int64_t along = job->options.transpose ? 0 : a->columns;
    coo->rows = a->rows + (job->options.transpose ? side : 0);
    coo->columns = a->columns + (job->options.transpose ? 0 : side);
    LK_TRY(lk_spmv_allocate(LK_S32, entries + side, &coo->row_indices));
    LK_TRY(lk_spmv_allocate(LK_S32, entries + side, &coo->column_indices));
    LK_TRY(lk_spmv_allocate(a->values.type, entries + side, &coo->values));
    const int64_t *starts = a->row_indices.data;
    int32_t *rows = coo->row_indices.data, *columns = coo->column_indices.data;
    for (int32_t row = 0; row < a->rows; row++) {
        for (int64_t i = starts[row]; i < starts[row + 1]; i++) {
            rows[i] = row;
            columns[i] = ((const int32_t *)a->column_indices.data)[i];
        }
    }
    put_scaled(&a->values, (double[]){1, 0}, &coo->values, 0);
    for (int64_t i = 0; i < side; i++) {
        rows[entries + i] = (int32_t)(down + i);
        columns[entries + i] = (int32_t)(along + i);
        lk_element_set(&coo->values, entries + i, (double[]){1, 0});
    }
    return LK_OK;
}

static lk_status compare(lk_spmv_job *job, lk_array *x, lk_sparse *coo) {
    const bool adds = job->beta[0] != 0 || job->beta[1] != 0;
    /* Under alpha alone the identity meets zeros, and so allows for the rounding of the scaling. */
    const bool scaled = adds || job->alpha[0] != 1 || job->alpha[1] != 0;
    const int64_t length = job->x.shape[0], side = scaled ? job->y.shape[0] : 0;
    LK_TRY(lk_spmv_allocate(job->x.type, length + side, x));
    memset(x->data, 0, (size_t)(length + side) * lk_type_size(x->type));
    put_scaled(&job->x, job->alpha, x, 0);
    if (adds)
        put_scaled(&job->addend, job->beta, x, length);
    if (scaled)
        LK_TRY(append_identity(job, side, coo));
    return lk_spmv_compare(scaled ? coo : &job->matrix, &job->options, x, &job->y,
                           &job->difference);
}

lk_status lk_spmv_job_check(lk_spmv_job *job) {
    const double start = lk_seconds();
    lk_array x = {0};
    lk_sparse coo = {.layout = LK_SPARSE_COO};
    const lk_status status = compare(job, &x, &coo);
    free(x.data);
    free(coo.row_indices.data);
    free(coo.column_indices.data);
    free(coo.values.data);
    job->seconds.reference = lk_seconds() - start;
    return status;
}
