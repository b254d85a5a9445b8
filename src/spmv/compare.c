/* Judging a product by the reference's, with an allowance for each row's rounding. */
#include "spmv/body.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

static double complex element(const lk_array *vector, int64_t at) {
    const lk_spmv_number z = lk_spmv_load(lk_spmv_address(vector), vector->type, at);
    return CMPLX(z.part[0], z.part[1]);
}

static double size_of(double complex z) {
    return cimag(z) == 0 ? fabs(creal(z)) : cabs(z);
}

static bool is_finite(double complex z) {
    return isfinite(creal(z)) && isfinite(cimag(z));
}

static double share_of_allowance(const lk_sparse *csr, const lk_array *x, int64_t row,
                                 double complex found, double complex expected) {
    const bool wide = lk_spmv_is_double(x->type);
    const lk_indices starts = lk_indices_of(&csr->row_indices);
    const lk_indices columns = lk_indices_of(&csr->column_indices);
    const int64_t first = lk_index(starts, row), end = lk_index(starts, row + 1);
    if (found == expected)
        return 0;
    double size = 0; /* of the products of finite numbers */
    bool all_finite = true;
    for (int64_t at = first; at < end; at++) {
        const double complex a = element(&csr->values, at), b = element(x, lk_index(columns, at));
        all_finite &= is_finite(a) && is_finite(b);
        size += is_finite(a) && is_finite(b) ? size_of(a) * size_of(b) : 0;
    }
    /* Whether a sum overflows on its way depends on its order, and so does which part of a complex
     * one is spoilt. */
    const bool may_overflow = !(size < (wide ? DBL_MAX : FLT_MAX) / 2);
    if (!all_finite) {
        const bool alike = isnan(creal(found)) && isnan(creal(expected));
        const bool open = may_overflow || lk_spmv_is_complex(x->type);
        return alike || (open && !is_finite(found)) ? 0 : INFINITY;
    }
    if (!is_finite(found) || !is_finite(expected))
        return may_overflow ? 0 : INFINITY;
    const double each =
        wide ? DBL_EPSILON * size + 2 * DBL_TRUE_MIN : FLT_EPSILON * size + 2 * FLT_MIN;
    return size_of(found - expected) / ((double)(end - first + 2) * each);
}

static lk_status judge(const lk_spmv_setup *setup, void **state, const lk_array *x,
                       const lk_array *y, const lk_array *expected, lk_spmv_difference *d) {
    const lk_device reference = {LK_DEVICE_REFERENCE, LK_VARIANT_BASIC, .threads = 1};
    const lk_spmv_arrays arrays = {x, expected, {.alpha = 1}};
    LK_TRY(lk_spmv_host_body.create(setup, &reference, state));
    LK_TRY(lk_spmv_host_body.run(*state, &arrays, &(lk_run){0}));
    const lk_spmv_store *store = *state;
    for (int64_t row = 0; row < store->rows; row++) {
        const double share =
            share_of_allowance(&store->csr, x, row, element(y, row), element(expected, row));
        d->wrong += share > 1;
        if (share > d->worst)
            *d = (lk_spmv_difference){d->wrong, row, share};
    }
    return LK_OK;
}

lk_status lk_spmv_compare(const lk_sparse *matrix, const lk_spmv_options *options,
                          const lk_array *x, const lk_array *y, lk_spmv_difference *difference) {
    if (!difference)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the difference needs a place to go");
    *difference = (lk_spmv_difference){.worst_row = -1};
    LK_TRY(lk_spmv_check_product(matrix, options, x, y));
    if (x->memory != LK_MEMORY_HOST || y->memory != LK_MEMORY_HOST)
        return LK_FAIL(LK_ERROR_ARGUMENT, "vectors to compare must be in host memory");
    const lk_array expected = lk_array_vector(lk_allocate(lk_array_bytes(y)), y->type, y->shape[0]);
    if (!expected.data)
        return LK_ERROR_MEMORY;
    const lk_device alone = {LK_DEVICE_CPU, .threads = 1};
    lk_spmv_setup setup;
    void *state = NULL;
    lk_status status = lk_spmv_setup_create(&alone, matrix, x, options, true, &setup);
    if (status == LK_OK)
        status = judge(&setup, &state, x, y, &expected, difference);
    if (state)
        lk_spmv_host_body.destroy(state);
    lk_spmv_setup_destroy(&setup);
    free(expected.data);
    return status;
}
