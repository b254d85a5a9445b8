/* SpMV plans: choosing a device and its body, and running it. A single product is a plan that
 * keeps CSR. */
#include "spmv/body.h"

#include "gpu/registry.h"

#include <stdlib.h>

struct lk_spmv_plan {
    lk_plan plan;
};

static lk_spmv_store *store_of(const lk_spmv_plan *plan) {
    return plan->plan.state;
}

/* Fitted to the figures in docs/performance.md. */
static lk_work estimate_work(const lk_spmv_setup *s) {
    const int64_t size = (int64_t)lk_type_size(s->like.type);
    const int64_t vectors = (s->matrix.rows + s->matrix.columns) * size;
    const int64_t matrix = lk_sparse_entries(&s->matrix) * (size + 4);
    const double bytes = (double)(vectors + matrix);
    return (lk_work){.core_seconds = 0.07e-9 * bytes,
                     .plain_seconds = 0.15e-9 * bytes,
                     .gpu_seconds = 0.3e-12 * bytes,
                     .bytes = vectors + (s->once ? matrix : 0)};
}

static const lk_body *choose_body(const lk_device *device) {
    return device->kind == LK_DEVICE_GPU ? &lk_spmv_gpu_body : &lk_spmv_host_body;
}

static lk_status create(lk_spmv_plan *plan, const lk_device *device, const lk_spmv_setup *setup) {
    return lk_plan_create(&plan->plan, device, &setup->like, estimate_work(setup), choose_body,
                          setup);
}

lk_status lk_spmv_plan_create(const lk_device *device, const lk_sparse *matrix,
                              const lk_array *like, const lk_spmv_options *options,
                              lk_spmv_plan **plan) {
    if (plan)
        *plan = NULL;
    if (!device || !plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "an SpMV plan needs a device and a place to go");
    lk_spmv_setup setup;
    lk_spmv_plan *made = NULL;
    lk_status status = lk_spmv_setup_create(device, matrix, like, options, false, &setup);
    if (status == LK_OK) {
        made = lk_allocate_zeroed(sizeof *made);
        status = made ? create(made, device, &setup) : LK_ERROR_MEMORY;
    }
    lk_spmv_setup_destroy(&setup);
    if (status == LK_OK)
        *plan = made;
    else
        free(made);
    return status;
}

void lk_spmv_plan_destroy(lk_spmv_plan *plan) {
    if (plan)
        lk_plan_destroy(&plan->plan);
    free(plan);
}

const lk_device *lk_spmv_plan_device(const lk_spmv_plan *plan) {
    return &plan->plan.device;
}

void lk_spmv_plan_describe(const lk_spmv_plan *plan, lk_spmv_description *description) {
    lk_spmv_store_describe(store_of(plan), description);
}

lk_status lk_spmv_plan_update(lk_spmv_plan *plan, const lk_array *values) {
    if (!plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the SpMV plan is missing");
    lk_spmv_store *store = store_of(plan);
    LK_TRY(lk_spmv_check_values(values, store->pattern.given, store->type));
    lk_array here = *values;
    void *copy = NULL;
    lk_status status = lk_spmv_bring_to_host(&plan->plan.device, &here, &copy);
    if (status == LK_OK)
        status = lk_spmv_store_fill(store, &here);
    free(copy);
    LK_TRY(status);
    return plan->plan.body == &lk_spmv_gpu_body ? lk_spmv_gpu_refresh(store) : LK_OK;
}

lk_status lk_spmv_run(lk_spmv_plan *plan, const lk_array *x, const lk_array *y,
                      const lk_spmv_scales *scales, const lk_run *run) {
    if (!plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the SpMV plan is missing");
    const lk_spmv_store *s = store_of(plan);
    LK_TRY(lk_spmv_check_vectors(x, y, s->rows, s->columns, s->type));
    LK_TRY(lk_plan_check_memory(&plan->plan, x, "x"));
    LK_TRY(lk_plan_check_memory(&plan->plan, y, "y"));
    if (s->rows && s->columns && lk_arrays_overlap(x, y))
        return LK_FAIL(LK_ERROR_ARGUMENT, "x and y overlap");
    lk_spmv_arrays arrays = {.x = x, .y = y};
    LK_TRY(lk_spmv_check_scales(scales, s->type, &arrays.scales));
    if (s->rows)
        return lk_plan_run(&plan->plan, &arrays, run);
    if (run && run->timing)
        *run->timing = (lk_timing){0};
    return LK_OK;
}

/* The matrix is read while y is written, and may still be being made on the caller's stream. */
static lk_status prepare_to_borrow(const lk_sparse *m, const lk_array *y, const lk_run *run) {
    const lk_array *const arrays[] = {&m->row_indices, &m->column_indices, &m->values};
    for (int i = 0; i < LK_COUNT(arrays); i++) {
        if (!arrays[i]->shape[0])
            continue;
        if (y->shape[0] && lk_arrays_overlap(arrays[i], y))
            return LK_FAIL(LK_ERROR_ARGUMENT, "y overlaps the matrix");
        lk_gpu *gpu = NULL;
        if (arrays[i]->memory != LK_MEMORY_HOST && run && run->stream) {
            LK_TRY(lk_gpu_open_holder(arrays[i], &gpu));
            LK_TRY(lk_gpu_wait(gpu, run->stream));
        }
    }
    return LK_OK;
}

lk_status lk_spmv(const lk_device *device, const lk_sparse *matrix, const lk_array *x,
                  const lk_array *y, const lk_spmv_options *options, const lk_spmv_scales *scales,
                  const lk_run *run, lk_device_info *used) {
    if (!device)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the device is missing");
    LK_TRY(lk_spmv_check_product(matrix, options, x, y));
    LK_TRY(prepare_to_borrow(matrix, y, run));
    /* The GPU that holds either vector does the work. A plan for host vectors takes both kinds. */
    const lk_array *remote = x->memory != LK_MEMORY_HOST ? x : y, *like = remote == x ? y : x;
    lk_device chosen = *device;
    if (remote->memory != LK_MEMORY_HOST)
        LK_TRY(lk_device_choose(device, remote, NULL, &chosen));
    device = &chosen;
    lk_spmv_setup setup;
    lk_spmv_plan plan = {0};
    lk_status status = lk_spmv_setup_create(device, matrix, like, options, true, &setup);
    if (status == LK_OK)
        status = create(&plan, device, &setup);
    if (status == LK_OK)
        status = lk_spmv_run(&plan, x, y, scales, run);
    if (status == LK_OK && plan.plan.device.gpu)
        status = lk_gpu_wait(plan.plan.device.gpu, run ? run->stream : NULL);
    if (status == LK_OK && used)
        lk_device_describe(&plan.plan.device, used);
    lk_plan_destroy(&plan.plan);
    lk_spmv_setup_destroy(&setup);
    return status;
}
