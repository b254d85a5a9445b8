/* Repacking on a GPU. There is no plan, so each GPU's job is made on first use and then kept. */
#include "core/base.h"
#include "repack/repack.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    ITEMS = 256 /* four pixels of a tile each */
};

extern const char lk_repack_text[];
const lk_gpu_source lk_repack_source = {"repack", "", lk_repack_text};

typedef struct repacker {
    struct repacker *older;
    const lk_gpu *gpu;
    atomic_bool busy;
    lk_gpu_job *job;
    lk_gpu_kernel *kernel;
} repacker;

/* It only grows: to one for each GPU and each thread that repacks there at the same moment. */
static _Atomic(repacker *) newest;

static lk_status set_up(repacker *made, lk_gpu *gpu, const lk_array *like) {
    lk_gpu_program *program = NULL;
    LK_TRY(lk_gpu_job_create(gpu, 1, &made->job));
    lk_gpu_job_unchain(made->job);
    LK_TRY(lk_gpu_job_add_port(made->job, like, LK_GPU_OUT));
    LK_TRY(lk_gpu_job_add_port(made->job, like, LK_GPU_IN));
    LK_TRY(lk_gpu_job_build(made->job, &lk_repack_source, &program));
    return lk_gpu_job_kernel(made->job, program, "repack", &made->kernel);
}

/* Finds or makes a repacker, which is the caller's until it clears `busy`. */
static lk_status take(lk_gpu *gpu, const lk_array *like, repacker **taken) {
    for (*taken = newest; *taken; *taken = (*taken)->older)
        if ((*taken)->gpu == gpu && !atomic_exchange(&(*taken)->busy, true))
            return LK_OK;
    repacker *made = lk_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made = (repacker){.older = newest, .gpu = gpu, .busy = true};
    const lk_status status = set_up(made, gpu, like);
    if (status != LK_OK) {
        lk_gpu_job_destroy(made->job);
        free(made);
        return status;
    }
    while (!atomic_compare_exchange_weak(&newest, &made->older, made)) {
    }
    *taken = made;
    return LK_OK;
}

static lk_status launch(const repacker *r, lk_gpu_grid grid, const repack_layout *layout,
                        const lk_span *to, const lk_span *from, const lk_run *run) {
    lk_gpu_view views[2];
    LK_TRY(lk_gpu_job_begin(r->job, run, (const lk_array *[]){&to->bytes, &from->bytes}, views));
    views[0].offset += to->first;
    views[1].offset += from->first;
    const lk_gpu_argument arguments[] = {LK_GPU_ARGUMENT(*layout), LK_GPU_ARGUMENT(views[0].buffer),
                                         LK_GPU_ARGUMENT(views[0].offset),
                                         LK_GPU_ARGUMENT(views[1].buffer),
                                         LK_GPU_ARGUMENT(views[1].offset)};
    lk_gpu_job_launch(r->job, r->kernel, grid, arguments, LK_COUNT(arguments));
    return lk_gpu_job_end(r->job);
}

lk_status lk_repack_on_gpu(lk_gpu *gpu, const repack_layout *layout, const lk_span *to,
                           const lk_span *from, const lk_run *run) {
    const int64_t tiles =
        lk_divide_up(layout->rows, REPACK_TILE) * lk_divide_up(layout->columns, REPACK_TILE);
    if (tiles > INT_MAX)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the image is too large to repack on a GPU");
    const lk_gpu_grid grid = {
        .groups = {(int)tiles, 1},
        .items = {(int)lk_min(ITEMS, lk_gpu_get_limits(gpu)->group_items), 1}};
    repacker *r = NULL;
    LK_TRY(take(gpu, &to->bytes, &r));
    const lk_status status = launch(r, grid, layout, to, from, run);
    r->busy = false;
    return status;
}
