/* What the sparse product's tests share: products whose sums are exact. */
#ifndef LK_TESTS_SPMV_PRODUCTS_H
#define LK_TESTS_SPMV_PRODUCTS_H

#include "bench/spmv_family.h"
#include "core/array.h"
#include "tests/runtime/subjects.h"

#include <math.h>

/* All in host memory. */
typedef struct product {
    lk_case c;
    lk_sparse matrix;
    lk_array x, old_y, y;
    double complex *expected;
} product;

const lk_case *find_case(const char *name);

/* x has small powers of two, so the result does not depend on the order of the sums. */
product product_create(const lk_case *c);
void product_destroy(product *p);

/* Works out `expected` from the entries. Call it after changing them or x. */
void product_expect(const product *p);

const lk_spmv_scales *scales_of(const product *p);
lk_spmv_plan *product_plan(const product *p, const lk_device *device);

/* Sets y to the old one, which is NaN if beta is 0. */
void product_reset(const product *p);
void product_run(const product *p, lk_spmv_plan *plan);

/* y is as expected. Of a complex number that is not finite, nothing more is asked. */
void assert_exact(const product *p, const subject *s);

#endif
