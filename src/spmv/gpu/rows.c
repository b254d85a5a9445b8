/* Sending CSR to a GPU, or checking it there, and launching its kernels. */
#include "spmv/gpu/body.h"

#include "gpu/memory.h"

#include <stdlib.h>

enum {
    STARTS,
    COLUMNS,
    VALUES,
    SOUND
};

enum {
    ENTRIES_A_MEMBER = 4, /* of a team: fewer would leave it mostly adding up */
    CHECK_GROUPS_A_UNIT = 8
};

typedef struct shape {
    int wide_starts, wide_columns, rows;
} shape;

static shape shape_of(const lk_sparse *m) {
    return (shape){m->row_indices.type == LK_S64, m->column_indices.type == LK_S64, (int)m->rows};
}

#define MATRIX(b, s)                                                       \
    LK_SPMV_IN((b)->tables[STARTS]), LK_SPMV_IN((b)->tables[COLUMNS]),     \
        LK_SPMV_IN((b)->tables[VALUES]), LK_GPU_ARGUMENT((s).wide_starts), \
        LK_GPU_ARGUMENT((s).wide_columns), LK_GPU_ARGUMENT((s).rows)

static lk_status place(lk_spmv_gpu *b, int index, const lk_array *array) {
    if (array->memory == LK_MEMORY_HOST || !array->shape[0])
        return lk_spmv_table_put(b, &b->tables[index], lk_spmv_address(array),
                                 lk_array_bytes(array));
    lk_gpu_view view;
    LK_TRY(lk_gpu_view_array(b->gpu, array, &view));
    b->tables[index] = (lk_spmv_table){view.buffer, view.offset, 0};
    return LK_OK;
}

lk_status lk_spmv_gpu_send_rows(lk_spmv_gpu *b) {
    return place(b, VALUES, &b->store.csr.values);
}

/* The host's check has the words for what is wrong. */
static lk_status explain_fault(const lk_spmv_gpu *b) {
    const lk_device device = {.threads = b->store.threads};
    const lk_array like = {.type = b->store.type};
    lk_spmv_setup setup;
    const lk_status status =
        lk_spmv_setup_create(&device, &b->store.csr, &like, NULL, true, &setup);
    lk_spmv_setup_destroy(&setup);
    LK_TRY(status);
    return LK_FAIL(LK_ERROR_ARGUMENT, "the matrix changed while it was being checked");
}

/* The job has no ports yet. */
static lk_status check_indices(lk_spmv_gpu *b, lk_gpu_program *program) {
    const shape s = shape_of(&b->store.csr);
    const int groups = lk_gpu_get_limits(b->gpu)->units * CHECK_GROUPS_A_UNIT;
    const int64_t entries = lk_sparse_entries(&b->store.csr), items = (int64_t)groups * b->items;
    const int columns = (int)b->store.columns;
    int32_t sound = 1;
    lk_gpu_kernel *kernel = NULL;
    LK_TRY(lk_gpu_job_kernel(b->code, program, "spmv_check", &kernel));
    LK_TRY(lk_spmv_table_put(b, &b->tables[SOUND], &sound, sizeof sound));
    const lk_gpu_argument arguments[] = {MATRIX(b, s), LK_GPU_ARGUMENT(entries),
                                         LK_GPU_ARGUMENT(columns), LK_GPU_ARGUMENT(items),
                                         LK_GPU_ARGUMENT(b->tables[SOUND].buffer)};
    LK_TRY(lk_gpu_job_begin(b->job, NULL, NULL, NULL));
    lk_gpu_job_launch(b->job, kernel, (lk_gpu_grid){{groups, 1}, {b->items, 1}, false}, arguments,
                      LK_COUNT(arguments));
    LK_TRY(lk_gpu_job_end(b->job));
    const lk_array here = lk_array_vector(&sound, LK_S32, 1);
    const lk_array there = {
        b->tables[SOUND].buffer, LK_S32, 1, {1}, .memory = lk_gpu_get_memory(b->gpu)};
    LK_TRY(lk_gpu_copy(b->gpu, 1, &here, &there));
    return sound ? LK_OK : explain_fault(b);
}

lk_status lk_spmv_gpu_prepare_rows(lk_spmv_gpu *b, bool tuned) {
    const lk_sparse *m = &b->store.csr;
    b->items = (int)lk_min(SPMV_ITEMS, lk_gpu_get_limits(b->gpu)->group_items);
    b->team = tuned;
    while (tuned && b->team < SPMV_ITEMS &&
           b->team * ENTRIES_A_MEMBER * m->rows < lk_sparse_entries(m))
        b->team *= 2;
    lk_gpu_program *program = NULL;
    LK_TRY(lk_spmv_gpu_build(b, NULL, &program));
    LK_TRY(lk_gpu_job_kernel(b->code, program, tuned ? "spmv_teams" : "spmv_rows", &b->product));
    LK_TRY(place(b, STARTS, &m->row_indices));
    LK_TRY(place(b, COLUMNS, &m->column_indices));
    LK_TRY(lk_spmv_gpu_send_rows(b));
    return m->row_indices.memory == LK_MEMORY_HOST ? LK_OK : check_indices(b, program);
}

void lk_spmv_gpu_launch_rows(lk_spmv_gpu *b, const lk_spmv_vectors *v) {
    const shape s = shape_of(&b->store.csr);
    const lk_gpu_argument arguments[] = {MATRIX(b, s), LK_SPMV_IN(v->x), LK_SPMV_RESULT(v),
                                         LK_GPU_ARGUMENT(b->team)};
    const int groups = (int)lk_divide_up(s.rows, b->items / max(b->team, 1));
    lk_gpu_job_launch(b->job, b->product, (lk_gpu_grid){{groups, 1}, {b->items, 1}, false},
                      arguments, LK_COUNT(arguments) - !b->team);
}
