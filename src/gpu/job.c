/* Setting a job up at plan time, and taking it down. */
#include "gpu/job.h"

#include "core/array.h"
#include "core/base.h"
#include "cpu/pool.h"
#include "gpu/memory.h"
#include "gpu/program.h"

#include <stdlib.h>
#include <string.h>

static lk_status create_events(lk_gpu_job *job) {
    const lk_gpu_backend *backend = job->gpu->backend;
    for (int phase = 0; phase < LK_GPU_PHASES; phase++) {
        LK_TRY(backend->create_event(true, &job->spans[phase].start));
        LK_TRY(backend->create_event(true, &job->spans[phase].end));
    }
    return backend->create_event(false, &job->finished);
}

lk_status lk_gpu_job_create(lk_gpu *gpu, int threads, lk_gpu_job **job) {
    *job = lk_allocate_zeroed(sizeof **job);
    if (!*job)
        return LK_ERROR_MEMORY;
    (*job)->gpu = gpu;
    (*job)->threads = threads;
    lk_gpu_queue queue = {.gpu = gpu};
    lk_status status = lk_gpu_enter(&queue);
    if (status == LK_OK)
        status = lk_gpu_leave(&queue, create_events(*job));
    if (status != LK_OK) {
        lk_gpu_job_destroy(*job);
        *job = NULL;
    }
    return status;
}

void lk_gpu_job_unchain(lk_gpu_job *job) {
    job->unchained = true;
}

static void destroy_event(const lk_gpu_job *job, void *event) {
    if (event)
        job->gpu->backend->destroy_event(event);
}

static lk_status await_last_run(lk_gpu_job *job, lk_gpu_queue *standard) {
    const lk_gpu_backend *backend = job->gpu->backend;
    if (job->pending == LK_GPU_ON_DEFAULT_STREAM)
        LK_TRY(backend->finish(standard));
    else if (job->pending == LK_GPU_UNTIL_EVENT)
        LK_TRY(backend->await(job->finished));
    job->pending = LK_GPU_NOWHERE;
    return LK_OK;
}

lk_status lk_gpu_job_wait(lk_gpu_job *job) {
    lk_gpu_queue queue = {.gpu = job->gpu};
    LK_TRY(lk_gpu_enter(&queue));
    return lk_gpu_leave(&queue, await_last_run(job, &queue));
}

static void release_on_device(lk_gpu_job *job, lk_gpu_queue *queue) {
    (void)await_last_run(job, queue);
    for (int i = 0; i < job->port_count; i++)
        lk_staging_release(job->gpu, &job->ports[i].staging);
    for (int phase = 0; phase < LK_GPU_PHASES; phase++) {
        destroy_event(job, job->spans[phase].start);
        destroy_event(job, job->spans[phase].end);
    }
    destroy_event(job, job->finished);
    for (const lk_gpu_resource *resource = job->newest; resource; resource = resource->older)
        if (resource->release)
            resource->release(resource->handle);
}

void lk_gpu_job_destroy(lk_gpu_job *job) {
    if (!job)
        return;
    lk_gpu_queue queue = {.gpu = job->gpu};
    if (lk_gpu_enter(&queue) == LK_OK) {
        release_on_device(job, &queue);
        (void)lk_gpu_leave(&queue, LK_OK);
    }
    while (job->newest) {
        lk_gpu_resource *resource = job->newest;
        job->newest = resource->older;
        free(resource);
    }
    free(job);
}

/* Adds a record of `bytes`, which starts with a resource. It is made before the thing it will hold,
 * so that nothing can fail between getting that thing and setting its `release`. */
static void *add_resource(lk_gpu_job *job, size_t bytes) {
    lk_gpu_resource *resource = lk_allocate_zeroed((int64_t)bytes);
    if (resource) {
        resource->older = job->newest;
        job->newest = resource;
    }
    return resource;
}

lk_status lk_gpu_job_build(lk_gpu_job *job, const lk_gpu_source *source, lk_gpu_program **program) {
    lk_gpu_resource *resource = add_resource(job, sizeof *resource);
    if (!resource)
        return LK_ERROR_MEMORY;
    lk_gpu_queue queue = {.gpu = job->gpu};
    LK_TRY(lk_gpu_enter(&queue));
    const lk_status status = lk_program_build(job->gpu, source, &resource->handle);
    if (status == LK_OK) {
        resource->release = job->gpu->backend->unload;
        *program = resource->handle;
    }
    return lk_gpu_leave(&queue, status);
}

lk_status lk_gpu_job_kernel(lk_gpu_job *job, lk_gpu_program *program, const char *name,
                            lk_gpu_kernel **kernel) {
    lk_gpu_kernel *made = add_resource(job, sizeof *made + strlen(name) + 1);
    if (!made)
        return LK_ERROR_MEMORY;
    memcpy(made->name, name, strlen(name) + 1);
    lk_gpu_queue queue = {.gpu = job->gpu};
    LK_TRY(lk_gpu_enter(&queue));
    const lk_status status = job->gpu->backend->get_kernel(program, name, &made->resource.handle);
    if (status == LK_OK) {
        made->resource.release = job->gpu->backend->release_kernel;
        *kernel = made;
    } else {
        lk_error_set("kernel %s on %s: %s", name, job->gpu->info.name, lk_error_message());
    }
    return lk_gpu_leave(&queue, status);
}

lk_status lk_gpu_job_allocate(lk_gpu_job *job, int64_t bytes, void **buffer) {
    lk_gpu_resource *resource = add_resource(job, sizeof *resource);
    if (!resource)
        return LK_ERROR_MEMORY;
    LK_TRY(lk_gpu_allocate(job->gpu, bytes, &resource->handle));
    resource->release = job->gpu->backend->release;
    *buffer = resource->handle;
    return LK_OK;
}

lk_status lk_gpu_job_add_stream(lk_gpu_job *job, void **stream) {
    lk_gpu_resource *resource = add_resource(job, sizeof *resource);
    if (!resource)
        return LK_ERROR_MEMORY;
    lk_gpu_queue queue = {.gpu = job->gpu};
    LK_TRY(lk_gpu_enter(&queue));
    const lk_status status = job->gpu->backend->create_stream(job->gpu, &resource->handle);
    if (status == LK_OK) {
        resource->release = job->gpu->backend->destroy_stream;
        *stream = resource->handle;
    }
    return lk_gpu_leave(&queue, status);
}

lk_status lk_gpu_job_add_port(lk_gpu_job *job, const lk_array *like, lk_gpu_direction direction) {
    LK_TRY(lk_array_check_shape(like, "a port's array"));
    if (job->port_count == LK_GPU_MAX_PORTS || like->rank > 2)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a job takes up to %d arrays, of rank 1 or 2",
                       LK_GPU_MAX_PORTS);
    lk_gpu_port *port = &job->ports[job->port_count++];
    port->direction = direction;
    if (like->memory != LK_MEMORY_HOST)
        return LK_OK;
    const int64_t bytes = lk_array_bytes(like);
    port->copy.stride = lk_gpu_rows_of(like).bytes;
    LK_TRY(lk_gpu_job_allocate(job, bytes, &port->copy.buffer));
    lk_pool_reserve(lk_staging_threads(job->threads, bytes));
    lk_gpu_queue queue = {.gpu = job->gpu};
    LK_TRY(lk_gpu_enter(&queue));
    return lk_gpu_leave(&queue, lk_staging_reserve(job->gpu, &port->staging, bytes));
}
