/* Arrays in a device's memory, runs with no allocation, and memory that runs out. */
#include "products.h"
#include "tests/runtime/allocations.h"

#include <pthread.h>

static lk_array upload(const subject *s, const lk_array *array) {
    lk_array resident = {0};
    if (array->type) {
        assert_ok(lk_array_create(s->device, array, &resident));
        assert_ok(lk_array_copy(s->device, &resident, array));
    }
    return resident;
}

/* Also puts the old y back. */
static void assert_exact_there(const product *p, const subject *s, const lk_array *y) {
    assert_ok(lk_array_copy(s->device, &p->y, y));
    assert_exact(p, s);
    assert_ok(lk_array_copy(s->device, y, &p->old_y));
}

static void check_resident(const product *p, const subject *s) {
    const lk_spmv_options *options = &p->c.options.spmv.options;
    const lk_sparse *host = &p->matrix;
    lk_sparse m = {host->layout,
                   host->rows,
                   host->columns,
                   upload(s, &host->row_indices),
                   upload(s, &host->column_indices),
                   upload(s, &host->values)};
    lk_array x = upload(s, &p->x), y = upload(s, &p->old_y);
    const lk_sparse *const matrices[] = {host, &m};
    for (int i = 0; i < 2; i++) {
        assert_ok(lk_spmv(s->device, matrices[i], &x, &y, options, scales_of(p), NULL, NULL));
        assert_exact_there(p, s, &y);
        lk_spmv_plan *plan = NULL;
        assert_ok(lk_spmv_plan_create(s->device, &m, i ? &x : &p->x, options, &plan));
        assert_ok(lk_spmv_run(plan, &x, &y, scales_of(p), NULL));
        if (m.values.type) /* while the run may be under way */
            assert_ok(lk_spmv_plan_update(plan, &m.values));
        assert_exact_there(p, s, &y);
        assert_ok(lk_spmv_run(plan, &x, &y, scales_of(p), NULL));
        assert_exact_there(p, s, &y);
        lk_spmv_plan_destroy(plan);
    }
    product_reset(p);
    assert_ok(lk_spmv(s->device, &m, &p->x, &p->y, options, scales_of(p), NULL, NULL));
    assert_exact(p, s);
    /* With one vector on it, "auto" takes that GPU. */
    lk_device *any = NULL;
    assert_ok(lk_device_open(&(lk_device_options){.name = "auto"}, &any));
    product_reset(p);
    assert_ok(lk_spmv(any, host, &x, &p->y, options, scales_of(p), NULL, NULL));
    assert_exact(p, s);
    assert_ok(lk_spmv(any, host, &p->x, &y, options, scales_of(p), NULL, NULL));
    assert_exact_there(p, s, &y);
    lk_device_close(any);
    lk_array *const arrays[] = {&m.row_indices, &m.column_indices, &m.values, &x, &y};
    for (int i = 0; i < LK_COUNT(arrays); i++)
        lk_array_destroy(s->device, arrays[i]);
}

static void matrices_and_vectors_may_be_on_a_gpu(void **) {
    static const char *const names[] = {
        "f32-core-mixed",     "f64-core-scaled",  "layout-csr-wide",  "layout-csr-messy",
        "layout-csr-adjoint", "layout-csc-messy", "layout-coo-messy", "values-none",
        "values-widened",     "shape-huge-row"};
    for (int i = 0; i < LK_COUNT(names); i++) {
        product p = product_create(find_case(names[i]));
        EACH_SUBJECT (s)
            if (!s->target.on_host)
                check_resident(&p, s);
        product_destroy(&p);
    }
}

static void a_bad_index_on_a_gpu_is_refused(void **) {
    product p = product_create(find_case("f32-core-mixed"));
    lk_vector_set(&p.matrix.column_indices, 4321, p.c.columns);
    EACH_SUBJECT (s) {
        lk_sparse m = {LK_SPARSE_CSR,
                       p.c.rows,
                       p.c.columns,
                       upload(s, &p.matrix.row_indices),
                       upload(s, &p.matrix.column_indices),
                       upload(s, &p.matrix.values)};
        assert_fails(lk_spmv(s->device, &m, &p.x, &p.y, NULL, NULL, NULL, NULL), LK_ERROR_ARGUMENT,
                     "entry 4321");
        lk_array_destroy(s->device, &m.row_indices);
        lk_array_destroy(s->device, &m.column_indices);
        lk_array_destroy(s->device, &m.values);
    }
    product_destroy(&p);
}

static void a_plan_needs_neither_its_matrix_nor_its_device(void **) {
    EACH_SUBJECT (s) {
        product p = product_create(find_case("f64-core-scaled"));
        lk_device *device = NULL;
        lk_device_info info;
        assert_ok(lk_target_open(&s->target, 2, &device));
        lk_spmv_plan *plan = product_plan(&p, device);
        lk_device_close(device);
        memset(p.matrix.values.data, 0, (size_t)lk_array_bytes(&p.matrix.values));
        lk_suite_destroy(&p.matrix);
        product_run(&p, plan);
        assert_exact(&p, s);
        lk_device_describe(lk_spmv_plan_device(plan), &info);
        assert_string_equal(info.name, s->target.info.name);
        lk_spmv_plan_destroy(plan);
        product_destroy(&p);
    }
}

static void a_run_allocates_nothing(void **) {
    product p = product_create(find_case("reordered-f64"));
    EACH_SUBJECT (s) {
        allocations = 0;
        lk_spmv_plan *plan = product_plan(&p, s->device);
        assert_true(allocations > 0);
        allocations = 0;
        product_run(&p, plan);
        assert_int_equal(allocations, 0);
        lk_spmv_plan_destroy(plan);
    }
    product_destroy(&p);
}

static lk_status do_everything(const product *p, const lk_device *device, const subject *s) {
    const lk_spmv_options *options = &p->c.options.spmv.options;
    lk_spmv_plan *plan = NULL;
    LK_TRY(lk_spmv_plan_create(device, &p->matrix, &p->x, options, &plan));
    const lk_status updated = lk_spmv_plan_update(plan, &p->matrix.values);
    product_run(p, plan);
    assert_exact(p, s);
    lk_spmv_plan_destroy(plan);
    LK_TRY(updated);
    LK_TRY(lk_spmv(device, &p->matrix, &p->x, &p->y, options, NULL, NULL, NULL));
    LK_TRY(
        lk_spmv_compare(&p->matrix, options, &p->x, &p->y, NULL, NULL, &(lk_spmv_difference){0}));
    lk_sparse csr;
    LK_TRY(lk_sparse_compress(device, &p->matrix, &csr));
    lk_sparse_destroy(&csr);
    return LK_OK;
}

static void fail_each_allocation(const char *name) {
    product p = product_create(find_case(name));
    for (const subject *s = subjects; s->device && s->target.on_host; s++) {
        lk_device *device = NULL;
        assert_ok(lk_target_open(&s->target, 1, &device));
        allocations = 0;
        assert_ok(do_everything(&p, device, s));
        for (int failing = allocations; failing > 0; failing--) {
            allocations = releases = 0;
            failing_allocation = failing;
            const lk_status status = do_everything(&p, device, s);
            failing_allocation = 0;
            assert_fails(status, LK_ERROR_MEMORY, "memory");
            assert_int_equal(releases, allocations - 1);
        }
        lk_device_close(device);
    }
    product_destroy(&p);
}

static void a_failed_allocation_leaks_nothing(void **) {
    fail_each_allocation("layout-coo-adjoint");
    fail_each_allocation("length-2049");
}

/* A GPU's arrays are replaced one by one, and a failure may come between two. */
static void a_failed_update_gives_no_wrong_product(void **) {
    product p = product_create(find_case("f32-stencil"));
    product other = product_create(find_case("f32-stencil"));
    for (int64_t at = 0; at < other.matrix.values.shape[0]; at++)
        lk_vector_set(&other.matrix.values, at, (double)(at % 1000));
    product_expect(&other);
    EACH_SUBJECT (s) {
        lk_spmv_plan *plan = product_plan(&p, s->device);
        for (int failing = 1;; failing++) {
            allocations = 0;
            failing_allocation = failing;
            const lk_status status = lk_spmv_plan_update(plan, &other.matrix.values);
            failing_allocation = 0;
            if (status == LK_OK)
                break;
            if (lk_spmv_run(plan, &p.x, &p.y, NULL, NULL) == LK_OK)
                assert_exact(&p, s);
            else
                assert_non_null(strstr(lk_error_message(), "update failed"));
        }
        product_run(&other, plan);
        assert_exact(&other, s);
        lk_spmv_plan_destroy(plan);
    }
    product_destroy(&p);
    product_destroy(&other);
}

static void *plan_on_the_cpu(void *context) {
    lk_device *device = NULL;
    assert_ok(lk_device_open(&(lk_device_options){.name = "cpu", .threads = 1}, &device));
    lk_spmv_plan *plan = product_plan(context, device);
    product_run(context, plan);
    lk_spmv_plan_destroy(plan);
    lk_device_close(device);
    return NULL;
}

/* That is all that musl gives a thread. */
static void a_plan_fits_a_stack_of_128_kib(void **) {
    product p = product_create(find_case("reordered-c128"));
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 128 << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, plan_on_the_cpu, &p), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    assert_exact(&p, subjects);
    product_destroy(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_allocates_nothing), /* before the pool has grown */
        cmocka_unit_test(matrices_and_vectors_may_be_on_a_gpu),
        cmocka_unit_test(a_bad_index_on_a_gpu_is_refused),
        cmocka_unit_test(a_plan_needs_neither_its_matrix_nor_its_device),
        cmocka_unit_test(a_failed_allocation_leaks_nothing),
        cmocka_unit_test(a_failed_update_gives_no_wrong_product),
        cmocka_unit_test(a_plan_fits_a_stack_of_128_kib),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
