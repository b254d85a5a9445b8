/* A caller's values as a plan wants them: in a pattern's order, added up and of the plan's type. */
#ifndef LK_SPMV_VALUES_H
#define LK_SPMV_VALUES_H

#include "spmv/pattern.h"

typedef struct lk_spmv_number {
    double part[2];
} lk_spmv_number;

/* An element of any of the four types; with no type, 1. */
static inline lk_spmv_number lk_spmv_load(const void *data, lk_type type, int64_t at) {
    const float *floats = data;
    const double *doubles = data;
    return type == LK_F64    ? (lk_spmv_number){{doubles[at], 0}}
           : type == LK_F32  ? (lk_spmv_number){{floats[at], 0}}
           : type == LK_C128 ? (lk_spmv_number){{doubles[2 * at], doubles[2 * at + 1]}}
           : type == LK_C64  ? (lk_spmv_number){{floats[2 * at], floats[2 * at + 1]}}
                             : (lk_spmv_number){{1, 0}};
}

typedef struct lk_spmv_values {
    const lk_spmv_pattern *pattern;
    const char *data; /* in host memory */
    lk_type from;     /* 0 if they are all 1 */
    lk_type to;
    bool conjugate;
} lk_spmv_values;

/* Fails if one, or a sum of duplicates, is too large for a float, and counts those that underflow.
 */
lk_status lk_spmv_values_check(const lk_spmv_values *values, int threads, int64_t *underflows);

/* The values of `count` entries from `first` on: where they lie if they need no change, or else
 * in `room`. */
const void *lk_spmv_values_get(const lk_spmv_values *values, int64_t first, int64_t count,
                               void *room);

/* The same, always in `to`. */
void lk_spmv_values_put(const lk_spmv_values *values, int64_t first, int64_t count, void *to);

/* Writes them all. */
void lk_spmv_values_copy(const lk_spmv_values *values, int threads, void *to);

#endif
