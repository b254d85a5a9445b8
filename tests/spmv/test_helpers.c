/* lk_sparse_compress(), lk_spmv_compare(), and the generated suite. */
#include "products.h"

#include <float.h>

/* Adds the matrix, times `sign`, to a dense one. */
static void add_to(double complex *dense, const lk_sparse *matrix, int sign) {
    for (lk_entry e = {0}; lk_entry_next(matrix, &(lk_spmv_options){0}, &e);)
        dense[e.row * matrix->columns + e.column] += sign * e.value;
}

static void assert_sorted(const lk_sparse *csr) {
    assert_int_equal(csr->layout, LK_SPARSE_CSR);
    assert_int_equal(csr->row_indices.shape[0], csr->rows + 1);
    assert_true(lk_vector_get(&csr->row_indices, csr->rows) ==
                (double)csr->column_indices.shape[0]);
    int64_t last = -1;
    for (lk_entry e = {0}; lk_entry_next(csr, &(lk_spmv_options){0}, &e);) {
        assert_true(e.column >= 0 && e.column < csr->columns &&
                    e.row * csr->columns + e.column > last);
        last = e.row * csr->columns + e.column;
    }
}

static void compressing_sorts_and_adds_up(void **) {
    for (const lk_case *c = lk_spmv_checks; c->name; c++) {
        if (!strstr(c->name, "layout-") && !strstr(c->name, "shape-"))
            continue;
        lk_sparse matrix, csr;
        assert_ok(lk_spmv_draw(c, &matrix));
        assert_ok(lk_sparse_compress((c - lk_spmv_checks) % 2 ? NULL : subjects[1].device, &matrix,
                                     &csr));
        assert_true(csr.rows == matrix.rows && csr.columns == matrix.columns);
        assert_true(csr.row_indices.type == LK_S64 && csr.column_indices.type == LK_S32);
        assert_int_equal(csr.values.type, matrix.values.type ? matrix.values.type : LK_F64);
        assert_sorted(&csr);
        double complex *dense = lk_allocate_zeroed(csr.rows * csr.columns * (int64_t)sizeof *dense);
        add_to(dense, &matrix, 1);
        add_to(dense, &csr, -1);
        for (int64_t i = 0; i < csr.rows * csr.columns; i++)
            if (dense[i] != 0)
                fail_msg("%s differs at %d", c->name, (int)i);
        free(dense);
        lk_sparse_destroy(&csr);
        lk_suite_destroy(&matrix);
    }
    lk_sparse_destroy(&(lk_sparse){0});
}

static lk_spmv_difference compare(const product *p) {
    lk_spmv_difference found;
    assert_ok(
        lk_spmv_compare(&p->matrix, &p->c.options.spmv.options, &p->x, &p->y, NULL, NULL, &found));
    return found;
}

static void comparing_allows_the_stated_error(void **) {
    static const char *const names[] = {"f32-band-full", "f64-band-full", "layout-csr-transposed",
                                        "layout-csr-conjugated"};
    for (int i = 0; i < LK_COUNT(names); i++) {
        product p = product_create(find_case(names[i]));
        const int row = p.c.rows - 1;
        double size = 0, count = 0;
        for (lk_entry e = {0}; lk_entry_next(&p.matrix, &p.c.options.spmv.options, &e);) {
            size += e.row == row ? cabs(e.value * lk_vector_get(&p.x, e.column)) : 0;
            count += e.row == row;
        }
        const double allowed =
            (count + 2) * size * (lk_is_double(p.c.type) ? DBL_EPSILON : FLT_EPSILON);
        for (int at = 0; at < p.c.rows; at++)
            lk_vector_set(&p.y, at, p.expected[at]);
        assert_true(compare(&p).wrong == 0 && compare(&p).worst_row == -1 &&
                    compare(&p).worst == 0);
        for (int halves = 1; halves <= 3; halves += 2) {
            lk_vector_set(&p.y, row, p.expected[row] + allowed * halves / 2);
            assert_int_equal(compare(&p).wrong, halves > 2);
            assert_int_equal(compare(&p).worst_row, row);
            assert_true(fabs(compare(&p).worst - halves / 2.0) < 0.1);
        }
        lk_vector_set(&p.y, 3, NAN);
        assert_true(compare(&p).wrong == 2 && compare(&p).worst_row == 3);
        product_destroy(&p);
    }
}

static void comparing_accepts_the_infinities_that_belong(void **) {
    product p = product_create(find_case("f32-diagonals-full"));
    lk_vector_set(&p.x, 100, INFINITY);
    lk_vector_set(&p.x, 200, NAN);
    product_expect(&p);
    for (int row = 0; row < p.c.rows; row++)
        lk_vector_set(&p.y, row, p.expected[row]);
    assert_int_equal(compare(&p).wrong, 0);
    lk_vector_set(&p.y, 100, 1);
    lk_vector_set(&p.y, 200, 0);
    assert_int_equal(compare(&p).wrong, 2);
    product_destroy(&p);
}

static void duplicates_that_overflow_are_refused(void **) {
    const int32_t zeros[] = {0, 0};
    const float values[] = {1, 3e38F, 1, 3e38F};
    const lk_array indices = lk_array_vector(zeros, LK_S32, 2);
    lk_sparse m = {LK_SPARSE_COO, 1, 1, indices, indices, lk_array_vector(values, LK_C64, 2)};
    assert_fails(lk_sparse_compress(NULL, &m, &m), LK_ERROR_ARGUMENT, "6e+38");
    assert_ptr_equal(m.values.data, values);
}

static int64_t count_wrong(double x, double y, const lk_spmv_scales *scales, double old_y) {
    const lk_sparse three = {LK_SPARSE_CSR,
                             1,
                             1,
                             lk_array_vector((int32_t[]){0, 1}, LK_S32, 2),
                             lk_array_vector((int32_t[]){0}, LK_S32, 1),
                             lk_array_vector((double[]){3}, LK_F64, 1)};
    const lk_array vectors[] = {lk_array_vector(&x, LK_F64, 1), lk_array_vector(&y, LK_F64, 1),
                                lk_array_vector(&old_y, LK_F64, 1)};
    lk_spmv_difference found;
    assert_ok(lk_spmv_compare(&three, NULL, vectors, vectors + 1, scales, vectors + 2, &found));
    return found.wrong;
}

static void comparing_minds_scales_and_signs(void **) {
    const lk_spmv_scales scales = {.alpha = 2, .beta = -1};
    const double allowed = 5 * DBL_EPSILON * (2 * 15 + 30);
    assert_int_equal(count_wrong(5, 0.9 * allowed, &scales, 30), 0);
    assert_int_equal(count_wrong(5, 1.1 * allowed, &scales, 30), 1);
    assert_int_equal(count_wrong(5, 30, &(lk_spmv_scales){.alpha = 2}, NAN), 0);
    assert_int_equal(count_wrong(INFINITY, INFINITY, NULL, 0), 0);
    assert_int_equal(count_wrong(INFINITY, -INFINITY, NULL, 0), 1);
    assert_int_equal(count_wrong(INFINITY, NAN, NULL, 0), 1);
    assert_int_equal(count_wrong(NAN, INFINITY, NULL, 0), 1);
}

static void the_suite_is_sorted_csr(void **) {
    static const double lengths[LK_SUITE_KINDS] = {24, 7, 48, 12, 12, 14, 5};
    for (lk_suite_kind kind = 0; kind < LK_SUITE_KINDS; kind++) {
        lk_sparse csr;
        assert_ok(lk_suite_create(kind, 0.001, LK_F32, &csr));
        assert_sorted(&csr);
        assert_true(fabs((double)csr.values.shape[0] / (double)csr.rows / lengths[kind] - 1) < 0.4);
        lk_suite_destroy(&csr);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compressing_sorts_and_adds_up),
        cmocka_unit_test(comparing_allows_the_stated_error),
        cmocka_unit_test(comparing_accepts_the_infinities_that_belong),
        cmocka_unit_test(comparing_minds_scales_and_signs),
        cmocka_unit_test(duplicates_that_overflow_are_refused),
        cmocka_unit_test(the_suite_is_sorted_csr),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
