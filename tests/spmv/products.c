/* What the sparse product's tests share. */
#include "products.h"

#include <inttypes.h>

const lk_case *find_case(const char *name) {
    const lk_case *c = lk_spmv_checks;
    while (c->name && strcmp(c->name, name) != 0)
        c++;
    assert_non_null(c->name);
    return c;
}

static lk_array powers_of_two(lk_type type, int64_t length, uint32_t seed) {
    static const double powers[] = {1, -1, 2, -2};
    lk_array vector;
    assert_ok(lk_vector_create(type, length, &vector));
    for (int64_t i = 0; i < length; i++) {
        const uint32_t bits = lk_random_at(seed, i, 0);
        lk_vector_set(&vector, i, powers[bits % 4] + powers[bits / 4 % 4] * I);
    }
    return vector;
}

static double complex beta_of(const product *p) {
    return p->c.options.spmv.scales.beta + p->c.options.spmv.scales.beta_imaginary * I;
}

product product_create(const lk_case *c) {
    product p = {*c, .x = powers_of_two(c->type, c->columns, 1),
                 .old_y = powers_of_two(c->type, c->rows, 2),
                 .y = powers_of_two(c->type, c->rows, 3),
                 .expected = lk_allocate(c->rows * (int64_t)sizeof *p.expected)};
    assert_ok(lk_spmv_draw(c, &p.matrix));
    if (beta_of(&p) == 0)
        memset(p.old_y.data, 0xFF, (size_t)lk_array_bytes(&p.old_y));
    product_expect(&p);
    return p;
}

void product_destroy(product *p) {
    lk_suite_destroy(&p->matrix);
    free(p->x.data);
    free(p->old_y.data);
    free(p->y.data);
    free(p->expected);
}

/* A real infinity must not meet an imaginary 0. */
static double complex times(const product *p, double complex a, double complex b) {
    return lk_is_complex(p->c.type) ? a * b : creal(a) * creal(b);
}

void product_expect(const product *p) {
    const lk_spmv_scales *scales = scales_of(p);
    memset(p->expected, 0, (size_t)p->c.rows * sizeof *p->expected);
    for (lk_entry e = {0}; lk_entry_next(&p->matrix, &p->c.options.spmv.options, &e);)
        p->expected[e.row] += times(p, e.value, lk_vector_get(&p->x, e.column));
    for (int64_t row = 0; scales && row < p->c.rows; row++)
        p->expected[row] = times(p, scales->alpha + scales->alpha_imaginary * I, p->expected[row]) +
                           (beta_of(p) == 0 ? 0 : beta_of(p) * lk_vector_get(&p->old_y, row));
}

const lk_spmv_scales *scales_of(const product *p) {
    return p->c.options.spmv.scaled ? &p->c.options.spmv.scales : NULL;
}

lk_spmv_plan *product_plan(const product *p, const lk_device *device) {
    lk_spmv_plan *plan = NULL;
    assert_ok(lk_spmv_plan_create(device, &p->matrix, &p->x, &p->c.options.spmv.options, &plan));
    return plan;
}

void product_reset(const product *p) {
    memcpy(p->y.data, p->old_y.data, (size_t)lk_array_bytes(&p->y));
}

void product_run(const product *p, lk_spmv_plan *plan) {
    product_reset(p);
    assert_ok(lk_spmv_run(plan, &p->x, &p->y, scales_of(p), NULL));
}

static bool is_finite(double complex z) {
    return isfinite(creal(z)) && isfinite(cimag(z));
}

void assert_exact(const product *p, const subject *s) {
    for (int64_t row = 0; row < p->c.rows; row++) {
        const double complex found = lk_vector_get(&p->y, row), expected = p->expected[row];
        const bool both_lost = lk_is_complex(p->c.type)
                                   ? !is_finite(found) && !is_finite(expected)
                                   : isnan(creal(found)) && isnan(creal(expected));
        if (found != expected && !both_lost)
            fail_msg("%s on %s: row %" PRId64 " is %.17g%+gi, not %.17g%+gi", p->c.name,
                     s->target.name, row, creal(found), cimag(found), creal(expected),
                     cimag(expected));
    }
}
