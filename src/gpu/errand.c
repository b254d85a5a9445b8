/* Kernels without a plan: the job of each is made on its first use on a GPU, and then kept. */
#include "gpu/errand.h"

#include "core/base.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct runner {
    struct runner *older;
    const lk_gpu *gpu;
    const lk_gpu_source *source;
    atomic_bool busy;
    lk_gpu_job *job;
    lk_gpu_kernel *kernel;
} runner;

/* It only grows: to one for each kernel, each GPU and each thread that runs that kernel there at
 * the same moment. */
static _Atomic(runner *) newest;

static lk_status set_up(runner *made, lk_gpu *gpu, const lk_array *like) {
    lk_gpu_program *program = NULL;
    LK_TRY(lk_gpu_job_create(gpu, 1, &made->job));
    lk_gpu_job_unchain(made->job);
    LK_TRY(lk_gpu_job_add_port(made->job, like, LK_GPU_OUT));
    LK_TRY(lk_gpu_job_add_port(made->job, like, LK_GPU_IN));
    LK_TRY(lk_gpu_job_build(made->job, made->source, &program));
    return lk_gpu_job_kernel(made->job, program, made->source->name, &made->kernel);
}

/* Finds or makes a runner, which is the caller's until it clears `busy`. */
static lk_status take(lk_gpu *gpu, const lk_gpu_errand *errand, runner **taken) {
    for (*taken = newest; *taken; *taken = (*taken)->older)
        if ((*taken)->gpu == gpu && (*taken)->source == errand->source &&
            !atomic_exchange(&(*taken)->busy, true))
            return LK_OK;
    runner *made = lk_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made = (runner){.older = newest, .gpu = gpu, .source = errand->source, .busy = true};
    const lk_status status = set_up(made, gpu, &errand->to->bytes);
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

static lk_status launch(const runner *r, const lk_gpu_errand *errand, void *stream) {
    lk_gpu_view views[2];
    LK_TRY(lk_gpu_job_begin(r->job, &(lk_run){.stream = stream},
                            (const lk_array *[]){&errand->to->bytes, &errand->from->bytes}, views));
    views[0].offset += errand->to->first;
    views[1].offset += errand->from->first;
    const lk_gpu_argument arguments[] = {
        errand->layout, LK_GPU_ARGUMENT(views[0].buffer), LK_GPU_ARGUMENT(views[0].offset),
        LK_GPU_ARGUMENT(views[1].buffer), LK_GPU_ARGUMENT(views[1].offset)};
    lk_gpu_job_launch(r->job, r->kernel, errand->grid, arguments, LK_COUNT(arguments));
    return lk_gpu_job_end(r->job);
}

lk_status lk_gpu_errand_run(lk_gpu *gpu, const lk_gpu_errand *errand, void *stream) {
    runner *r = NULL;
    LK_TRY(take(gpu, errand, &r));
    const lk_status status = launch(r, errand, stream);
    r->busy = false;
    return status;
}
