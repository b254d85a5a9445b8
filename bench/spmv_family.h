/* The parts of the sparse product's row in the table of cases.
 *
 * A case's `type` is that of the vectors, and `rows` and `columns` are the lengths of y and x, also
 * when it is transposed. `pattern` changes x alone. Its values are small multiples of a power of
 * two, so that a test can choose an x for which every sum is exact. */
#ifndef LK_BENCH_SPMV_FAMILY_H
#define LK_BENCH_SPMV_FAMILY_H

#include "bench/case.h"
#include "core/base.h"

#include <complex.h>

extern const lk_case lk_spmv_checks[];
extern const lk_case lk_spmv_benchmarks[];

void lk_spmv_invent(lk_random *random, lk_case *c);

/* Free it with lk_suite_destroy(), even after a failure. */
lk_status lk_spmv_draw(const lk_case *c, lk_sparse *matrix);

/* Sets the values of a matrix that has some, as the case asks. */
void lk_spmv_draw_values(const lk_case *c, uint32_t seed, const lk_sparse *matrix);

/* Of a dense vector, or a dense image of one row, in host memory. Release `data` with free(). */
lk_status lk_vector_create(lk_type type, int64_t length, lk_array *vector);
double complex lk_vector_get(const lk_array *vector, int64_t index);
void lk_vector_set(const lk_array *vector, int64_t index, double complex value);

typedef struct lk_entry {
    int64_t count; /* of those seen, this one included */
    int64_t major;
    int64_t row, column;
    double complex value;
} lk_entry;

/* Steps from a zeroed `entry` through a host matrix's entries, as the options turn them. */
bool lk_entry_next(const lk_sparse *matrix, const lk_spmv_options *options, lk_entry *entry);

#endif
