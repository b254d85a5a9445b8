/* Arguments that are not valid are refused, with the cause, and y is left alone. */
#include "products.h"

static const int32_t starts[] = {0, 2, 3}, columns[] = {0, 2, 1};
static const double values[] = {1, 2, 4}, ones[] = {1, 1, 1, 1};
static double results[4];

#define INTS(...) \
    lk_array_vector((int32_t[]){__VA_ARGS__}, LK_S32, LK_COUNT(((int32_t[]){__VA_ARGS__})))
#define LONGS(...) \
    lk_array_vector((int64_t[]){__VA_ARGS__}, LK_S64, LK_COUNT(((int64_t[]){__VA_ARGS__})))

typedef struct call {
    lk_sparse m;
    lk_array x, y;
    lk_spmv_scales scales;
} call;

static call sound_call(void) {
    results[0] = results[1] = -1;
    return (call){{LK_SPARSE_CSR, 2, 3, lk_array_vector(starts, LK_S32, 3),
                   lk_array_vector(columns, LK_S32, 3), lk_array_vector(values, LK_F64, 3)},
                  lk_array_vector(ones, LK_F64, 3),
                  lk_array_vector(results, LK_F64, 2),
                  {.alpha = 1}};
}

/* Makes some changes to a sound call `c`, and hands it to `check`. */
#define REFUSED(check, words, ...) \
    do {                           \
        call c = sound_call();     \
        __VA_ARGS__;               \
        check(&c, words);          \
    } while (0)

static void by_all(const call *c, const char *words) {
    EACH_SUBJECT (s) {
        lk_spmv_plan *plan = NULL;
        lk_sparse csr;
        assert_fails(lk_spmv_plan_create(s->device, &c->m, &c->x, NULL, &plan), LK_ERROR_ARGUMENT,
                     words);
        assert_null(plan);
        assert_fails(lk_spmv(s->device, &c->m, &c->x, &c->y, NULL, NULL, NULL, NULL),
                     LK_ERROR_ARGUMENT, words);
        assert_fails(lk_sparse_compress(s->device, &c->m, &csr), LK_ERROR_ARGUMENT, words);
    }
    assert_fails(lk_spmv_compare(&c->m, NULL, &c->x, &c->y, NULL, NULL, &(lk_spmv_difference){0}),
                 LK_ERROR_ARGUMENT, words);
    assert_true(results[0] == -1 && results[1] == -1);
}

static void bad_descriptions_are_refused(void **) {
    REFUSED(by_all, "layout", c.m.layout = (lk_sparse_layout)3);
    REFUSED(by_all, "-1 rows", c.m.rows = -1);
    REFUSED(by_all, "2147483601 columns", c.m.columns = LK_SPARSE_MAX_SIDE + 1LL);
    REFUSED(by_all, "row starts has 2", c.m.row_indices.shape[0] = 2);
    REFUSED(by_all, "column starts has 3", c.m.layout = LK_SPARSE_CSC);
    REFUSED(by_all, "values has 2", c.m.values.shape[0] = 2);
    REFUSED(by_all, "must have", c.m.layout = LK_SPARSE_COO, c.m.row_indices = INTS(0, 1));
    REFUSED(by_all, "not float32", c.m.column_indices.type = LK_F32);
    REFUSED(by_all, "not int64", c.m.values.type = LK_S64);
    REFUSED(by_all, "rank 2", c.m.values = lk_array_image(values, LK_F64, 1, 3));
    REFUSED(by_all, "column indices", c.m.column_indices.data = NULL);
    REFUSED(by_all, "values", c.m.values.data = NULL);
    REFUSED(by_all, "values", c.m.values.offset = 4);
    REFUSED(by_all, "values", c.m.values.strides[0] = 16);
}

static void bad_indices_are_refused(void **) {
    REFUSED(by_all, "from 1 to 3", c.m.row_indices = INTS(1, 2, 3));
    REFUSED(by_all, "from 0 to 4", c.m.row_indices = INTS(0, 2, 4));
    REFUSED(by_all, "row 1 starts at 9", c.m.row_indices = LONGS(0, 9, 3));
    REFUSED(by_all, "ends at -1", c.m.row_indices = INTS(0, -1, 3));
    REFUSED(by_all, "entry 1 has column index 3", c.m.column_indices = INTS(0, 3, 1));
    REFUSED(by_all, "entry 2 has column index -1", c.m.column_indices = INTS(0, 2, -1));
    REFUSED(by_all, "index 4294967296", c.m.column_indices = LONGS(1LL << 32, 2, 1));
    REFUSED(by_all, "entry 0 has column index -", c.m.column_indices = LONGS(INT64_MIN, 2, 1));
    REFUSED(by_all, "entry 1 has row index 2", c.m.layout = LK_SPARSE_COO,
            c.m.row_indices = INTS(0, 2, 1));
    REFUSED(by_all, "column 1 starts at 2", c.m.layout = LK_SPARSE_CSC,
            c.m.row_indices = INTS(0, 1, 1), c.m.column_indices = INTS(0, 2, 1, 3));
    REFUSED(by_all, "0 columns", c.m.columns = c.x.shape[0] = 0);
}

static void by_runs(const call *c, const char *words) {
    EACH_SUBJECT (s) {
        const call sound = sound_call();
        lk_spmv_plan *plan = NULL;
        assert_ok(lk_spmv_plan_create(s->device, &sound.m, &sound.x, NULL, &plan));
        assert_fails(lk_spmv_run(plan, &c->x, &c->y, &c->scales, NULL), LK_ERROR_ARGUMENT, words);
        assert_fails(lk_spmv(s->device, &c->m, &c->x, &c->y, NULL, &c->scales, NULL, NULL),
                     LK_ERROR_ARGUMENT, words);
        assert_true(results[0] == -1 && results[1] == -1);
        assert_ok(lk_spmv_run(plan, &sound.x, &sound.y, NULL, NULL));
        assert_true(results[0] == 3 && results[1] == 4);
        lk_spmv_plan_destroy(plan);
    }
}

static void bad_vectors_are_refused(void **) {
    REFUSED(by_runs, "x has 4", c.x.shape[0] = 4);
    REFUSED(by_runs, "y has 3", c.y.shape[0] = 3);
    REFUSED(by_runs, "rank 2", c.x = lk_array_image(ones, LK_F64, 3, 1));
    REFUSED(by_runs, "float32", c.y.type = LK_F32);
    REFUSED(by_runs, "int32", c.x.type = c.y.type = LK_S32);
    REFUSED(by_runs, "x ", c.x.data = NULL);
    REFUSED(by_runs, "y ", c.y.strides[0] = 16);
    REFUSED(by_runs, "overlap", c.x.data = results + 1);
    REFUSED(by_runs, "must be real", c.scales.alpha_imaginary = 1);
    REFUSED(by_runs, "must be real", c.scales.beta_imaginary = 1);
}

static void missing_and_mismatched_arguments_are_refused(void **) {
    call c = sound_call();
    const lk_device *device = subjects[1].device;
    lk_spmv_plan *plan = NULL;
    lk_sparse csr;
    const lk_status statuses[] = {
        lk_spmv_plan_create(NULL, &c.m, &c.x, NULL, &plan),
        lk_spmv_plan_create(device, NULL, &c.x, NULL, &plan),
        lk_spmv_plan_create(device, &c.m, NULL, NULL, &plan),
        lk_spmv_plan_create(device, &c.m, &c.x, NULL, NULL),
        lk_spmv_plan_create(device, &c.m, &c.m.row_indices, NULL, &plan),
        lk_spmv_plan_update(NULL, &c.m.values),
        lk_spmv_run(NULL, &c.x, &c.y, NULL, NULL),
        lk_spmv(NULL, &c.m, &c.x, &c.y, NULL, NULL, NULL, NULL),
        lk_spmv(device, NULL, &c.x, &c.y, NULL, NULL, NULL, NULL),
        lk_spmv(device, &c.m, NULL, &c.y, NULL, NULL, NULL, NULL),
        lk_spmv(device, &c.m, &c.x, NULL, NULL, NULL, NULL, NULL),
        lk_spmv(device, &c.m, &c.x, &c.y, &(lk_spmv_options){.transpose = true}, NULL, NULL, NULL),
        lk_sparse_compress(device, NULL, &csr),
        lk_sparse_compress(device, &c.m, NULL),
        lk_spmv_compare(NULL, NULL, &c.x, &c.y, NULL, NULL, &(lk_spmv_difference){0}),
        lk_spmv_compare(&c.m, NULL, &c.x, &c.x, NULL, NULL, &(lk_spmv_difference){0}),
        lk_spmv_compare(&c.m, NULL, &c.x, &c.y, NULL, NULL, NULL),
    };
    for (int i = 0; i < LK_COUNT(statuses); i++)
        if (statuses[i] != LK_ERROR_ARGUMENT)
            fail_msg("call %d gave status %d", i, statuses[i]);
    c.m.values.type = LK_C64;
    assert_fails(lk_spmv_plan_create(device, &c.m, &c.x, NULL, &plan), LK_ERROR_ARGUMENT,
                 "complex");
    lk_spmv_plan_destroy(NULL);
}

static void arrays_of_length_0_need_no_data(void **) {
    const lk_array none = lk_array_vector(NULL, LK_S32, 0), x = lk_array_vector(NULL, LK_F64, 0);
    const lk_sparse matrix = {LK_SPARSE_COO, 2, 0, none, none, x};
    EACH_SUBJECT (s) {
        const call c = sound_call();
        assert_ok(lk_spmv(s->device, &matrix, &x, &c.y, NULL, NULL, NULL, NULL));
        assert_true(results[0] == 0 && results[1] == 0);
        assert_ok(lk_spmv(s->device, &matrix, &c.y, &x, &(lk_spmv_options){.transpose = true}, NULL,
                          NULL, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(bad_indices_are_refused),
        cmocka_unit_test(bad_vectors_are_refused),
        cmocka_unit_test(missing_and_mismatched_arguments_are_refused),
        cmocka_unit_test(arrays_of_length_0_need_no_data),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
