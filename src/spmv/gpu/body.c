/* The GPU's body: the matrix's arrays on the device, and the vectors of a run. */
#include "spmv/gpu/body.h"

#include "gpu/memory.h"

#include <stdlib.h>

enum {
    PORT_X,
    PORT_OLD_Y,
    PORT_Y,
    PORTS
};

lk_status lk_spmv_gpu_build(lk_spmv_gpu *b, const lk_spmv_shape *shape, lk_gpu_program **program) {
    lk_spmv_defines defines;
    const lk_gpu_source source = lk_spmv_source(b->store.type, shape, &defines);
    lk_gpu_job_destroy(b->code);
    LK_TRY(lk_gpu_job_create(b->gpu, 1, &b->code));
    return lk_gpu_job_build(b->code, &source, program);
}

lk_status lk_spmv_table_put(const lk_spmv_gpu *b, lk_spmv_table *table, const void *from,
                            int64_t bytes) {
    if (bytes > table->capacity || !table->buffer) {
        lk_spmv_table larger = {.capacity = lk_max(bytes, 1)};
        LK_TRY(lk_gpu_allocate(b->gpu, larger.capacity, &larger.buffer));
        if (table->capacity)
            lk_gpu_release(b->gpu, table->buffer);
        *table = larger;
    }
    const lk_array host = lk_array_vector(from, LK_U8, bytes);
    lk_array remote = lk_array_vector(table->buffer, LK_U8, bytes);
    remote.memory = lk_gpu_get_memory(b->gpu);
    return from && bytes ? lk_gpu_copy(b->gpu, b->store.threads, &remote, &host) : LK_OK;
}

static void destroy(void *state) {
    lk_spmv_gpu *b = state;
    lk_gpu_job_destroy(b->job);
    lk_gpu_job_destroy(b->code);
    for (int i = 0; i < LK_SPMV_TABLES; i++)
        if (b->tables[i].capacity)
            lk_gpu_release(b->gpu, b->tables[i].buffer);
    lk_spmv_store_destroy(&b->store);
    free(b);
}

lk_status lk_spmv_gpu_refresh(void *state) {
    lk_spmv_gpu *b = state;
    b->torn = true;
    LK_TRY(lk_gpu_job_wait(b->job));
    LK_TRY(b->store.sliced ? lk_spmv_gpu_send_slices(b) : lk_spmv_gpu_send_rows(b));
    b->torn = false;
    return LK_OK;
}

static lk_status create(const void *given, const lk_device *device, void **state) {
    const lk_spmv_setup *setup = given;
    lk_spmv_gpu *b = *state = lk_allocate_zeroed(sizeof *b);
    if (!b)
        return LK_ERROR_MEMORY;
    b->gpu = device->gpu;
    const bool tuned =
        device->variant == LK_VARIANT_TUNED && lk_gpu_get_limits(b->gpu)->group_items >= SPMV_ITEMS;
    LK_TRY(lk_gpu_job_create(b->gpu, device->threads, &b->job));
    LK_TRY(lk_spmv_store_create(&b->store, setup, tuned, device->threads));
    LK_TRY(b->store.sliced ? lk_spmv_gpu_prepare_slices(b) : lk_spmv_gpu_prepare_rows(b, tuned));
    for (int port = 0; port < PORTS; port++) {
        const int64_t length = port == PORT_X ? b->store.columns : b->store.rows;
        const lk_array like = {
            NULL, b->store.type, 1, {lk_max(length, 1)}, .memory = setup->like.memory};
        LK_TRY(lk_gpu_job_add_port(b->job, &like, port == PORT_Y ? LK_GPU_OUT : LK_GPU_IN));
    }
    return LK_OK;
}

static lk_status run(void *state, const void *arguments, const lk_run *how) {
    lk_spmv_gpu *b = state;
    const lk_spmv_arrays *a = arguments;
    const lk_spmv_scales *s = &a->scales;
    if (b->torn)
        return LK_FAIL(LK_ERROR_DEVICE, "the plan has no values, since its last update failed");
    const bool adds = lk_spmv_reads_y(s);
    const lk_array *const arrays[] = {b->store.columns ? a->x : NULL, adds ? a->y : NULL, a->y};
    lk_gpu_view views[PORTS];
    LK_TRY(lk_gpu_job_begin(b->job, how, arrays, views));
    const double doubles[] = {s->alpha, s->beta, s->alpha_imaginary, s->beta_imaginary};
    const float floats[] = {(float)doubles[0], (float)doubles[1], (float)doubles[2],
                            (float)doubles[3]};
    /* y stands in for an array that will not be read. */
    const lk_spmv_vectors vectors = {
        views[arrays[PORT_X] ? PORT_X : PORT_Y],
        {LK_SPMV_IN(views[adds ? PORT_OLD_Y : PORT_Y]), LK_SPMV_IN(views[PORT_Y]),
         lk_is_double(b->store.type) ? LK_GPU_ARGUMENT(doubles) : LK_GPU_ARGUMENT(floats)}};
    if (b->store.sliced)
        lk_spmv_gpu_launch_slices(b, &vectors);
    else
        lk_spmv_gpu_launch_rows(b, &vectors);
    return lk_gpu_job_end(b->job);
}

const lk_body lk_spmv_gpu_body = {create, run, destroy};
