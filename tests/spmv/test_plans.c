/* What a plan says of itself, and giving it new values. */
#include "products.h"

static lk_spmv_description describe(const lk_spmv_plan *plan) {
    lk_spmv_description d;
    lk_spmv_plan_describe(plan, &d);
    assert_int_equal(d.by_columns[0] + d.by_columns[1] + d.by_columns[2], d.entries);
    assert_int_equal(d.by_values[0] + d.by_values[1] + d.by_values[2], d.entries);
    return d;
}

/* This also keeps the table of cases on the paths that its names promise. */
static void cases_get_the_encoding_that_suits_them(void **) {
    static const struct {
        const char *name;
        int columns, values; /* the codes of most entries */
        double most_bytes;   /* an entry */
        bool blocks, long_rows, reordered;
    } wanted[] = {
#define CODES(name, column, value, ...) \
    {name, LK_SPMV_COLUMNS_##column, LK_SPMV_VALUES_##value, .most_bytes = __VA_ARGS__}
        CODES("f64-stencil", IMPLIED, SHARED, 0.5),
        CODES("f32-stencil-holes", IMPLIED, SHARED, 1),
        CODES("f64-diagonals-full", IMPLIED, FULL, 9.5),
        CODES("f32-holes-16", IMPLIED, DICTIONARY, 2.5),
        CODES("c64-band-shared", 16_BIT, SHARED, 3),
        CODES("f64-sorted-256", 16_BIT, DICTIONARY, 4.5),
        CODES("f32-far-full", 32_BIT, FULL, 12),
        CODES("f32-pairs-16", 16_BIT, DICTIONARY, 3.5, .blocks = true),
        CODES("c128-triples-full", 16_BIT, FULL, 17.5, .blocks = true),
        CODES("f64-far-triples", 32_BIT, DICTIONARY, 5, .blocks = true),
        CODES("f64-long-16", 16_BIT, DICTIONARY, 4, .long_rows = true),
        CODES("reordered-f32", 16_BIT, SHARED, 4, .long_rows = true, .reordered = true),
        CODES("reordered-c128", 16_BIT, FULL, 21, .long_rows = true, .reordered = true),
    };
    for (int i = 0; i < LK_COUNT(wanted); i++) {
        product p = product_create(find_case(wanted[i].name));
        EACH_SUBJECT (s) {
            lk_spmv_plan *plan = product_plan(&p, s->device);
            const lk_spmv_description d = describe(plan);
            lk_spmv_plan_destroy(plan);
            assert_int_equal(d.rows, p.c.rows);
            assert_int_equal(d.columns, p.c.columns);
            assert_int_equal(
                d.entries, lk_max(p.matrix.row_indices.shape[0], p.matrix.column_indices.shape[0]));
            if (s->target.variant == LK_VARIANT_BASIC) {
                assert_int_equal(d.by_columns[LK_SPMV_COLUMNS_32_BIT], d.entries);
                assert_int_equal(d.by_values[LK_SPMV_VALUES_FULL], d.entries);
                assert_true(d.bytes >= d.entries * (4 + (int64_t)lk_type_size(p.c.type)));
            } else if (!s->target.plain &&
                       (2 * d.by_columns[wanted[i].columns] <= d.entries ||
                        2 * d.by_values[wanted[i].values] <= d.entries ||
                        (double)d.bytes > wanted[i].most_bytes * (double)d.entries ||
                        (2 * d.in_blocks > d.entries) != wanted[i].blocks ||
                        (2 * d.in_long_rows > d.entries) != wanted[i].long_rows ||
                        d.reordered != wanted[i].reordered)) {
                fail_msg("%s on %s has another encoding, of %.2f bytes an entry", p.c.name,
                         s->target.name, (double)d.bytes / (double)d.entries);
            }
        }
        product_destroy(&p);
    }
}

/* The values stay as wide, narrow, widen, and narrow again. */
static void new_values_take_any_encoding(void **) {
    static const char *const names[] = {
        "f32-core-mixed",   "f64-core-scaled",    "f64-stencil-holes",     "c64-triples-16",
        "layout-coo-messy", "layout-csr-adjoint", "layout-csr-transposed", "layout-csc",
        "reordered-c128",   "shape-no-entries"};
    static const int distinct[] = {LK_VALUES_MANY,        LK_VALUES_MANY, 16, 1, 200,
                                   LK_VALUES_BY_DIAGONAL, LK_VALUES_MANY, 3};
    for (int i = 0; i < LK_COUNT(names); i++) {
        product p = product_create(find_case(names[i]));
        lk_spmv_plan *plans[LK_MAX_TARGETS] = {0};
        EACH_SUBJECT (s)
            plans[s - subjects] = product_plan(&p, s->device);
        for (int step = 0; step < (p.c.rows > 5000 ? 3 : LK_COUNT(distinct)); step++) {
            p.c.options.spmv.distinct = distinct[step];
            lk_spmv_draw_values(&p.c, 1 + step, &p.matrix);
            product_expect(&p);
            EACH_SUBJECT (s) {
                assert_ok(lk_spmv_plan_update(plans[s - subjects], &p.matrix.values));
                product_run(&p, plans[s - subjects]);
                assert_exact(&p, s);
                describe(plans[s - subjects]);
            }
        }
        EACH_SUBJECT (s)
            lk_spmv_plan_destroy(plans[s - subjects]);
        product_destroy(&p);
    }
}

static void a_pattern_takes_values_of_another_type(void **) {
    product p = product_create(find_case("layout-coo-pattern")), valued = product_create(&p.c);
    assert_ok(lk_vector_create(LK_F64, p.matrix.row_indices.shape[0], &valued.matrix.values));
    valued.c.options.spmv.distinct = LK_VALUES_MANY;
    lk_spmv_draw_values(&valued.c, 1, &valued.matrix);
    product_expect(&valued);
    EACH_SUBJECT (s) {
        lk_spmv_plan *plan = product_plan(&p, s->device);
        assert_ok(lk_spmv_plan_update(plan, &valued.matrix.values));
        product_run(&valued, plan);
        assert_exact(&valued, s);
        lk_spmv_plan_destroy(plan);
    }
    product_destroy(&p);
    product_destroy(&valued);
}

static void a_refused_update_keeps_the_old_values(void **) {
    product p = product_create(find_case("windows-mixed"));
    const int64_t entries = p.matrix.values.shape[0];
    lk_array values;
    assert_ok(lk_vector_create(LK_F64, entries, &values));
    for (int64_t i = 0; i < entries; i++)
        lk_vector_set(&values, i, i < entries - 1 ? 5 : 1e300);
    const lk_array fewer = lk_array_vector(values.data, LK_F64, entries - 1);
    const lk_array pairs = lk_array_vector(values.data, LK_C64, entries);
    const lk_array integers = lk_array_vector(values.data, LK_S64, entries);
    EACH_SUBJECT (s) {
        lk_spmv_plan *plan = product_plan(&p, s->device);
        assert_fails(lk_spmv_plan_update(plan, &values), LK_ERROR_ARGUMENT,
                     "too large for float32");
        assert_fails(lk_spmv_plan_update(plan, &fewer), LK_ERROR_ARGUMENT, "must have");
        assert_fails(lk_spmv_plan_update(plan, &pairs), LK_ERROR_ARGUMENT, "complex");
        assert_fails(lk_spmv_plan_update(plan, &integers), LK_ERROR_ARGUMENT, "int64");
        assert_fails(lk_spmv_plan_update(plan, NULL), LK_ERROR_ARGUMENT, "missing");
        product_run(&p, plan);
        assert_exact(&p, s);
        lk_spmv_plan_destroy(plan);
    }
    free(values.data);
    product_destroy(&p);
}

static void narrowing_counts_underflows_and_refuses_overflow(void **) {
    static const int32_t rows[] = {0, 1, 2, 3, 4, 4}, columns[] = {0, 0, 0, 0, 0, 0};
    double values[] = {1e-60, 1e-40, 0, -INFINITY, 0.1, 0};
    const lk_sparse matrix = {LK_SPARSE_COO,
                              5,
                              1,
                              lk_array_vector(rows, LK_S32, 6),
                              lk_array_vector(columns, LK_S32, 6),
                              lk_array_vector(values, LK_F64, 6)};
    float one = 1, found[5] = {1, 1, 1};
    const lk_array x = lk_array_vector(&one, LK_F32, 1), y = lk_array_vector(found, LK_F32, 5);
    EACH_SUBJECT (s) {
        lk_spmv_plan *plan = NULL;
        values[4] = values[5] = 3e38; /* only their sum is too large */
        assert_fails(lk_spmv_plan_create(s->device, &matrix, &x, NULL, &plan), LK_ERROR_ARGUMENT,
                     "too large");
        assert_fails(lk_spmv(s->device, &matrix, &x, &y, NULL, NULL, NULL, NULL), LK_ERROR_ARGUMENT,
                     "too large");
        values[4] = values[5] = 0.05;
        assert_ok(lk_spmv_plan_create(s->device, &matrix, &x, NULL, &plan));
        assert_int_equal(describe(plan).entries, 5);
        assert_int_equal(describe(plan).underflows, 2);
        assert_ok(lk_spmv_run(plan, &x, &y, NULL, NULL));
        assert_true(found[0] == 0 && found[2] == 0 && found[3] == -INFINITY && found[4] == 0.1F);
        lk_spmv_plan_destroy(plan);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_get_the_encoding_that_suits_them),
        cmocka_unit_test(new_values_take_any_encoding),
        cmocka_unit_test(a_pattern_takes_values_of_another_type),
        cmocka_unit_test(a_refused_update_keeps_the_old_values),
        cmocka_unit_test(narrowing_counts_underflows_and_refuses_overflow),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
