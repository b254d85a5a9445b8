/* What the sparse product's peers need that NumPy is too slow for. Matrices are the suite's. */
#include "core/base.h"
#include "cpu/pool.h"
#include "lockstep/spmv.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum {
    SLICE = 32,
    PIECE = 128 * SLICE /* rows a task */
};

typedef struct job {
    const lk_sparse *csr;
    const lk_array *x, *y;
    const lk_sparse *sell;
} job;

static double element(const lk_array *vector, int64_t at) {
    return vector->type == LK_F32 ? ((float *)vector->data)[at] : ((double *)vector->data)[at];
}

static lk_status check_piece(void *context, int64_t piece, int) {
    const job *work = context;
    const lk_sparse *csr = work->csr;
    const int32_t *starts = csr->row_indices.data, *columns = csr->column_indices.data;
    const double epsilon = work->y->type == LK_F32 ? FLT_EPSILON : DBL_EPSILON;
    for (int64_t row = piece * PIECE; row < lk_min((piece + 1) * PIECE, csr->rows); row++) {
        double sum = 0, size = 0;
        for (int64_t at = starts[row]; at < starts[row + 1]; at++) {
            const double term = element(&csr->values, at) * element(work->x, columns[at]);
            sum += term;
            size += fabs(term);
        }
        const double found = element(work->y, row);
        if (!(fabs(found - sum) <= (starts[row + 1] - starts[row] + 2) * epsilon * size))
            return LK_FAIL(LK_ERROR_ARGUMENT, "row %" PRId64 " is %.17g, not %.17g", row, found,
                           sum);
    }
    return LK_OK;
}

/* Judges y by lk_spmv_compare()'s bound, on every core and with none of the library's code. */
LK_API lk_status lk_suite_check(const lk_array *x, const lk_array *y, const lk_sparse *csr);

lk_status lk_suite_check(const lk_array *x, const lk_array *y, const lk_sparse *csr) {
    return lk_parallel_try(lk_pool_default_threads(), lk_divide_up(csr->rows, PIECE), check_piece,
                           &(job){csr, x, y, NULL});
}

static void slice_piece(void *context, int64_t piece, int) {
    const lk_sparse *csr = ((job *)context)->csr, *sell = ((job *)context)->sell;
    const int32_t *starts = csr->row_indices.data, *columns = csr->column_indices.data;
    const int32_t *slices = sell->row_indices.data;
    const int64_t end = lk_min((piece + 1) * PIECE, lk_round_up(csr->rows, SLICE));
    for (int64_t row = piece * PIECE; row < end; row++) {
        int64_t from = starts[lk_min(row, csr->rows)];
        const int64_t last = starts[lk_min(row + 1, csr->rows)];
        for (int64_t to = slices[row / SLICE] + row % SLICE; to < slices[row / SLICE + 1];
             to += SLICE, from++) {
            const double value = from < last ? element(&csr->values, from) : 0;
            ((int32_t *)sell->column_indices.data)[to] = from < last ? columns[from] : -1;
            if (csr->values.type == LK_F32)
                ((float *)sell->values.data)[to] = (float)value;
            else
                ((double *)sell->values.data)[to] = value;
        }
    }
}

/* Fills the columns and values of cuSPARSE's sliced form, given where its slices start. A slice
 * is stored column by column, and padded with the index -1. */
LK_API lk_status lk_suite_slice(const lk_sparse *sell, const lk_sparse *csr);

lk_status lk_suite_slice(const lk_sparse *sell, const lk_sparse *csr) {
    lk_parallel_for(lk_pool_default_threads(), lk_divide_up(csr->rows, PIECE), slice_piece,
                    &(job){.csr = csr, .sell = sell});
    return LK_OK;
}
