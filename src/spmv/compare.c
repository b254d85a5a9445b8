/* Judging a product by the reference's, with an allowance for each row's rounding. */
#include "spmv/body.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

static double complex element(const lk_array *vector, int64_t at) {
    const lk_spmv_number z = lk_spmv_load(lk_spmv_address(vector), vector->type, at);
    return __builtin_complex(z.part[0], z.part[1]);
}

static double size_of(double complex z) {
    return cimag(z) == 0 ? fabs(creal(z)) : cabs(z);
}

static bool is_finite(double complex z) {
    return isfinite(creal(z)) && isfinite(cimag(z));
}

/* The terms of one element of y. */
typedef struct terms {
    int64_t roundings;
    double size; /* of those that are finite */
    bool all_finite;
    double unscaled, gain; /* the size before alpha, and what that does to underflow */
} terms;

static void add_term(terms *t, double complex a, double complex b) {
    const bool finite = is_finite(a) && is_finite(b);
    t->all_finite &= finite;
    t->size += finite ? size_of(a) * size_of(b) : 0;
    t->roundings++;
}

static terms terms_of(const lk_sparse *csr, const lk_spmv_arrays *a, const lk_array *old_y,
                      int64_t row) {
    const lk_indices starts = lk_indices_of(&csr->row_indices);
    const lk_indices columns = lk_indices_of(&csr->column_indices);
    const double complex alpha = __builtin_complex(a->scales.alpha, a->scales.alpha_imaginary);
    const double complex beta = __builtin_complex(a->scales.beta, a->scales.beta_imaginary);
    terms t = {2, 0, true, 0, 1};
    for (int64_t at = lk_index(starts, row); at < lk_index(starts, row + 1); at++)
        add_term(&t, element(&csr->values, at), element(a->x, lk_index(columns, at)));
    if (!lk_spmv_is_scaled(&a->scales))
        return t;
    terms scaled = {t.roundings, 0, t.all_finite, t.size, fmax(size_of(alpha), 1)};
    add_term(&scaled, alpha, fmin(t.size, DBL_MAX));
    add_term(&scaled, beta, beta == 0 ? 0 : element(old_y, row));
    return scaled;
}

static double share_of_allowance(terms t, lk_type type, double complex found,
                                 double complex expected) {
    const bool wide = lk_is_double(type);
    /* Whether a sum overflows on its way depends on its order, and so does which part of a complex
     * one is spoilt. */
    const bool may_overflow = !(fmax(t.size, t.unscaled) < (wide ? DBL_MAX : FLT_MAX) / 2);
    if (!t.all_finite) {
        const bool alike = isnan(creal(found)) && isnan(creal(expected));
        const bool open = may_overflow || lk_is_complex(type);
        return alike || (open && !is_finite(found)) ? 0 : INFINITY;
    }
    if (!is_finite(found) || !is_finite(expected))
        return may_overflow ? 0 : INFINITY;
    /* Some devices flush subnormal floats to zero. */
    const double underflow = 2 * t.gain * (wide ? DBL_TRUE_MIN : FLT_MIN);
    const double each = (wide ? DBL_EPSILON : FLT_EPSILON) * t.size + underflow;
    return size_of(found - expected) / ((double)t.roundings * each);
}

/* `arrays` are the reference's. */
static lk_status judge(const lk_spmv_setup *setup, void **state, const lk_spmv_arrays *arrays,
                       const lk_array *y, const lk_array *old_y, lk_spmv_difference *d) {
    const lk_device reference = {LK_DEVICE_REFERENCE, LK_VARIANT_BASIC, .threads = 1};
    LK_TRY(lk_spmv_host_body.create(setup, &reference, state));
    LK_TRY(lk_spmv_host_body.run(*state, arrays, &(lk_run){0}));
    const lk_spmv_store *store = *state;
    for (int64_t row = 0; row < store->rows; row++) {
        const double complex found = element(y, row), expected = element(arrays->y, row);
        if (found == expected)
            continue;
        const terms t = terms_of(&store->csr, arrays, old_y, row);
        const double share = share_of_allowance(t, y->type, found, expected);
        d->wrong += share > 1;
        if (share > d->worst)
            *d = (lk_spmv_difference){d->wrong, row, share};
    }
    return LK_OK;
}

lk_status lk_spmv_compare(const lk_sparse *matrix, const lk_spmv_options *options,
                          const lk_array *x, const lk_array *y, const lk_spmv_scales *scales,
                          const lk_array *old_y, lk_spmv_difference *difference) {
    if (!difference)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the difference needs a place to go");
    *difference = (lk_spmv_difference){.worst_row = -1};
    LK_TRY(lk_spmv_check_product(matrix, options, x, y));
    lk_array expected;
    lk_spmv_arrays arrays = {.x = x, .y = &expected};
    LK_TRY(lk_spmv_check_scales(scales, x->type, &arrays.scales));
    const bool adds = lk_spmv_reads_y(&arrays.scales);
    if (adds)
        LK_TRY(lk_spmv_check_product(matrix, options, x, old_y));
    if (x->memory != LK_MEMORY_HOST || y->memory != LK_MEMORY_HOST ||
        (adds && old_y->memory != LK_MEMORY_HOST))
        return LK_FAIL(LK_ERROR_ARGUMENT, "vectors to compare must be in host memory");
    expected = lk_array_vector(lk_allocate(lk_array_bytes(y)), y->type, y->shape[0]);
    if (!expected.data)
        return LK_ERROR_MEMORY;
    if (adds && y->shape[0])
        memcpy(expected.data, lk_spmv_address(old_y), (size_t)lk_array_bytes(y));
    const lk_device alone = {LK_DEVICE_CPU, .threads = 1};
    lk_spmv_setup setup;
    void *state = NULL;
    lk_status status = lk_spmv_setup_create(&alone, matrix, x, options, true, &setup);
    if (status == LK_OK)
        status = judge(&setup, &state, &arrays, y, old_y, difference);
    if (state)
        lk_spmv_host_body.destroy(state);
    lk_spmv_setup_destroy(&setup);
    free(expected.data);
    return status;
}
