/* The distance between two results. */
#include "core/array.h"
#include "core/base.h"
#include "lockstep/signal.h"

#include <math.h>

static lk_status check_pair(const lk_array *a, const lk_array *b) {
    LK_TRY(lk_array_check(a, "the result"));
    LK_TRY(lk_array_check(b, "the expected result"));
    if (a->memory != LK_MEMORY_HOST || b->memory != LK_MEMORY_HOST || a->rank > 2 ||
        (a->type != LK_F32 && a->type != LK_C64))
        return LK_FAIL(LK_ERROR_ARGUMENT, "results to compare are float32 or complex64, of rank 1 "
                                          "or 2, in host memory");
    if (a->type != b->type || a->rank != b->rank ||
        memcmp(a->shape, b->shape, (size_t)a->rank * sizeof *a->shape) != 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "results to compare differ in type or shape");
    return LK_OK;
}

lk_status lk_signal_compare(const lk_array *result, const lk_array *expected, double *error) {
    if (!error)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the distance needs a place to go");
    LK_TRY(check_pair(result, expected));
    const int parts = result->type == LK_C64 ? 2 : 1;
    const int64_t rows = result->rank == 2 ? result->shape[0] : 1;
    double distance = 0;
    double size = 0;
    for (int64_t row = 0; row < rows; row++) {
        const float *found = lk_array_row(result, row);
        const float *right = lk_array_row(expected, row);
        for (int64_t i = 0; i < result->shape[result->rank - 1]; i++) {
            double gap = 0;
            double own = 0;
            double power = 0;
            for (int part = 0; part < parts; part++, found++, right++) {
                gap += ((double)*found - *right) * ((double)*found - *right);
                own += (double)*found * *found;
                power += (double)*right * *right;
            }
            if (isfinite(own) && isfinite(power)) {
                distance += gap;
                size += power;
            } else if (isfinite(own) || isfinite(power)) {
                distance = INFINITY;
            }
        }
    }
    *error = distance > 0 ? sqrt(distance / size) : 0;
    return LK_OK;
}
