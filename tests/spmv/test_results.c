/* Products on every device, against sums that are exact. */
#include "products.h"

/* A plan on PoCL is slow to make, so a GPU's CSR is spared the cases that are about encodings. */
static bool is_spared(const product *p, const subject *s) {
    return !s->target.on_host && p->c.options.spmv.distinct > 0 && !p->c.options.spmv.scaled;
}

static void check_single_products(const product *p) {
    EACH_SUBJECT (s) {
        if (is_spared(p, s))
            continue;
        lk_device_info used;
        product_reset(p);
        assert_ok(lk_spmv(s->device, &p->matrix, &p->x, &p->y, &p->c.options.spmv.options,
                          scales_of(p), NULL, &used));
        assert_exact(p, s);
        assert_string_equal(used.name, s->target.info.name);
    }
}

/* The first, the last and a few more: padding tends to point at the ends. */
static void spoil(const product *p, const lk_array *vector) {
    static const double bad[] = {INFINITY, -INFINITY, INFINITY, NAN};
    const int64_t length = vector->shape[0], apart = 8 * (p->c.options.spmv.length + 4);
    for (int64_t i = 0; i < length; i++)
        if (i == 0 || i == length - 1 || lk_random_at(9, i, 0) % apart == 0)
            lk_vector_set(vector, i, bad[lk_random_at(10, i, 0) % 4]);
    product_expect(p);
}

/* Where beta is 0, y starts as NaN. An infinity or NaN in x or in a value reaches only the rows
 * that use it. */
static void check_case(const lk_case *c) {
    const lk_spmv_case *spec = &c->options.spmv;
    /* Adding up duplicates first, or an alpha of 0, would change what an infinity does. */
    const bool spoils = !spec->messy && !(spec->scaled && spec->scales.alpha == 0);
    product sound = product_create(c), bad_x = product_create(c), bad_values = product_create(c);
    spoil(&bad_x, &bad_x.x);
    spoil(&bad_values, &bad_values.matrix.values);
    EACH_SUBJECT (s) {
        if (s->target.plain && is_spared(&sound, s))
            continue;
        lk_spmv_plan *plan = product_plan(&sound, s->device);
        product_run(&sound, plan);
        assert_exact(&sound, s);
        if (spoils) {
            product_run(&bad_x, plan);
            assert_exact(&bad_x, s);
        }
        if (spoils && sound.matrix.values.type) {
            assert_ok(lk_spmv_plan_update(plan, &bad_values.matrix.values));
            product_run(&bad_values, plan);
            assert_exact(&bad_values, s);
        }
        lk_spmv_plan_destroy(plan);
    }
    check_single_products(&sound);
    if (spoils && spec->longest)
        check_single_products(&bad_x);
    product_destroy(&sound);
    product_destroy(&bad_x);
    product_destroy(&bad_values);
}

static void every_case_is_exact_with_and_without_infinities(void **) {
    for (const lk_case *c = lk_spmv_checks; c->name; c++)
        check_case(c);
}

/* Holes in a stencil share their slot's value, so they must be left out, not multiplied by 0. */
static void an_infinite_shared_value_skips_the_holes(void **) {
    product p = product_create(find_case("f32-stencil-holes"));
    for (lk_entry e = {0}; lk_entry_next(&p.matrix, &(lk_spmv_options){0}, &e);)
        if (e.row == e.column)
            lk_vector_set(&p.matrix.values, e.count - 1, INFINITY);
    product_expect(&p);
    EACH_SUBJECT (s) {
        lk_spmv_plan *plan = product_plan(&p, s->device);
        product_run(&p, plan);
        assert_exact(&p, s);
        lk_spmv_plan_destroy(plan);
    }
    product_destroy(&p);
}

/* Leaves a plan's result in `y`, and a single product's in `single`. */
static void run_both(const product *p, const lk_device *device, const lk_array *y,
                     const lk_array *single) {
    lk_spmv_plan *plan = product_plan(p, device);
    assert_ok(lk_spmv_run(plan, &p->x, single, NULL, NULL));
    assert_ok(lk_spmv_run(plan, &p->x, y, NULL, NULL));
    assert_true(memcmp(y->data, single->data, (size_t)lk_array_bytes(y)) == 0);
    lk_spmv_plan_destroy(plan);
    assert_ok(
        lk_spmv(device, &p->matrix, &p->x, single, &p->c.options.spmv.options, NULL, NULL, NULL));
}

static void threads_and_runs_change_no_bit(void **) {
    lk_case cases[] = {*find_case("windows-mixed"), *find_case("reordered-f64"),
                       *find_case("shape-huge-row"), *find_case("windows-mixed")};
    cases[3].options.spmv.messy = cases[3].options.spmv.options.transpose = true;
    cases[3].options.spmv.layout = LK_SPARSE_COO;
    for (int i = 0; i < LK_COUNT(cases); i++) {
        product p = product_create(&cases[i]), again = product_create(&cases[i]);
        for (int64_t at = 0; at < p.x.shape[0]; at++)
            lk_vector_set(&p.x, at, sin((double)at));
        for (int64_t at = 0; at < p.matrix.values.shape[0]; at++)
            lk_vector_set(&p.matrix.values, at, cos((double)at));
        EACH_SUBJECT (s) {
            run_both(&p, s->device, &p.y, &p.old_y);
            for (int threads = 1; threads < 20; threads += 15) {
                lk_device *device = NULL;
                assert_ok(lk_target_open(&s->target, threads, &device));
                run_both(&p, device, &again.y, &again.old_y);
                lk_device_close(device);
                const size_t bytes = (size_t)lk_array_bytes(&p.y);
                if (memcmp(p.y.data, again.y.data, bytes) != 0 ||
                    memcmp(p.old_y.data, again.old_y.data, bytes) != 0)
                    fail_msg("%s on %s differs with %d threads", p.c.name, s->target.name, threads);
            }
        }
        product_destroy(&p);
        product_destroy(&again);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_is_exact_with_and_without_infinities),
        cmocka_unit_test(an_infinite_shared_value_skips_the_holes),
        cmocka_unit_test(threads_and_runs_change_no_bit),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
