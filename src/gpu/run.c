/* One run of a job: ordering, transfers, launches and timing. On the default stream, with its
 * arrays on the device and no timing, it queues nothing but its kernels. */
#include "gpu/job.h"
#include "gpu/memory.h"

enum {
    MAX_GROUPS_ALONG_Y = 65535
};

static lk_status start_phase(lk_gpu_job *job, lk_gpu_phase phase) {
    lk_gpu_span *span = &job->spans[phase];
    if (!job->timing || span->started)
        return LK_OK;
    span->started = true;
    return job->gpu->backend->mark_start(&job->queue, &span->start);
}

static lk_status end_phase(lk_gpu_job *job, lk_gpu_phase phase) {
    lk_gpu_span *span = &job->spans[phase];
    return span->started ? job->gpu->backend->mark_end(&job->queue, &span->end) : LK_OK;
}

static lk_status report_timing(const lk_gpu_job *job) {
    double seconds[LK_GPU_PHASES] = {0};
    for (int phase = 0; phase < LK_GPU_PHASES; phase++) {
        const lk_gpu_span *span = &job->spans[phase];
        if (span->started)
            LK_TRY(job->gpu->backend->elapsed(span->start, span->end, &seconds[phase]));
    }
    *job->timing =
        (lk_timing){seconds[LK_GPU_UPLOAD], seconds[LK_GPU_COMPUTE], seconds[LK_GPU_DOWNLOAD]};
    return LK_OK;
}

static lk_status bind_port(lk_gpu *gpu, lk_gpu_port *port, const lk_array *array,
                           lk_gpu_view *view) {
    port->host.data = NULL;
    if (!array)
        return LK_OK;
    if (array->memory != LK_MEMORY_HOST)
        return lk_gpu_view_array(gpu, array, view);
    if (!port->copy.buffer)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "an array is in host memory, but the plan was made for arrays on %s",
                       gpu->info.name);
    port->host = *array;
    *view = port->copy;
    return LK_OK;
}

static bool moves_host_array(const lk_gpu_port *port, lk_gpu_direction direction) {
    return port->host.data && port->direction == direction;
}

static bool has_host_array(const lk_gpu_job *job, lk_gpu_direction direction) {
    for (int i = 0; i < job->port_count; i++)
        if (moves_host_array(&job->ports[i], direction))
            return true;
    return false;
}

static lk_status move_host_arrays(lk_gpu_job *job, lk_gpu_direction direction) {
    const lk_gpu_phase phase = direction == LK_GPU_IN ? LK_GPU_UPLOAD : LK_GPU_DOWNLOAD;
    for (lk_gpu_port *port = job->ports; port < job->ports + job->port_count; port++) {
        if (!moves_host_array(port, direction))
            continue;
        LK_TRY(start_phase(job, phase));
        LK_TRY(lk_staging_move(&job->queue, &port->staging, job->threads, direction, &port->host,
                               port->copy));
    }
    return end_phase(job, phase);
}

/* Runs share the job's memory, so one on another stream must wait for the one before. */
static lk_status follow_previous_run(lk_gpu_job *job) {
    const lk_gpu_backend *backend = job->gpu->backend;
    if (job->pending == LK_GPU_ON_DEFAULT_STREAM && job->queue.stream) {
        lk_gpu_queue standard = {.gpu = job->gpu};
        LK_TRY(backend->mark_end(&standard, &job->finished));
        job->pending = LK_GPU_UNTIL_EVENT;
    }
    return job->pending == LK_GPU_UNTIL_EVENT ? backend->follow(&job->queue, job->finished) : LK_OK;
}

/* Ends a run that has followed the previous one and then failed. */
static lk_status give_up(lk_gpu_job *job, lk_status status) {
    job->pending = LK_GPU_NOWHERE;
    return lk_gpu_leave(&job->queue, lk_gpu_abandon(&job->queue, status));
}

lk_status lk_gpu_job_begin(lk_gpu_job *job, const lk_run *run, const lk_array *const *arrays,
                           lk_gpu_view *views) {
    job->timing = run ? run->timing : NULL;
    job->queue =
        (lk_gpu_queue){.gpu = job->gpu, .stream = run ? run->stream : NULL, .timed = job->timing};
    for (int phase = 0; phase < LK_GPU_PHASES; phase++)
        job->spans[phase].started = false;
    LK_TRY(lk_gpu_enter(&job->queue));
    job->status = LK_OK;
    for (int i = 0; i < job->port_count && job->status == LK_OK; i++)
        job->status = bind_port(job->gpu, &job->ports[i], arrays[i], &views[i]);
    if (job->status == LK_OK)
        job->status = follow_previous_run(job);
    if (job->status != LK_OK)
        return lk_gpu_leave(&job->queue, job->status);
    job->status = move_host_arrays(job, LK_GPU_IN);
    return job->status == LK_OK ? LK_OK : give_up(job, job->status);
}

/* The tighter backend's limits hold on both, so that either shows a fault. */
static lk_status launch(lk_gpu_job *job, const lk_gpu_kernel *kernel, const lk_gpu_grid *grid,
                        const lk_gpu_argument *arguments, int count) {
    if (grid->groups[0] < 1 || grid->groups[1] < 1 || grid->groups[1] > MAX_GROUPS_ALONG_Y ||
        grid->items[0] < 1 || grid->items[1] < 1)
        return LK_FAIL(LK_ERROR_DEVICE, "the grid is empty or has over %d groups along y",
                       MAX_GROUPS_ALONG_Y);
    if (count > LK_GPU_MAX_ARGUMENTS)
        return LK_FAIL(LK_ERROR_DEVICE, "it has over %d arguments", LK_GPU_MAX_ARGUMENTS);
    LK_TRY(start_phase(job, LK_GPU_COMPUTE));
    return job->gpu->backend->launch(&job->queue, kernel->resource.handle, grid, arguments, count);
}

void lk_gpu_job_launch(lk_gpu_job *job, lk_gpu_kernel *kernel, lk_gpu_grid grid,
                       const lk_gpu_argument *arguments, int count) {
    if (job->status != LK_OK)
        return;
    job->status = launch(job, kernel, &grid, arguments, count);
    if (job->status != LK_OK)
        lk_error_set("launching %s on %s, as %dx%d groups of %dx%d: %s", kernel->name,
                     job->gpu->info.name, grid.groups[0], grid.groups[1], grid.items[0],
                     grid.items[1], lk_error_message());
}

static lk_status complete(lk_gpu_job *job) {
    const lk_gpu_backend *backend = job->gpu->backend;
    LK_TRY(end_phase(job, LK_GPU_COMPUTE));
    LK_TRY(move_host_arrays(job, LK_GPU_OUT));
    job->pending = LK_GPU_NOWHERE;
    if (job->timing) {
        LK_TRY(backend->finish(&job->queue));
        return report_timing(job);
    }
    if (has_host_array(job, LK_GPU_OUT))
        return LK_OK; /* the download has waited for everything */
    if (has_host_array(job, LK_GPU_IN))
        return backend->finish(&job->queue);
    if (job->unchained)
        return LK_OK;
    job->pending = job->queue.stream ? LK_GPU_UNTIL_EVENT : LK_GPU_ON_DEFAULT_STREAM;
    return job->queue.stream ? backend->mark_end(&job->queue, &job->finished) : LK_OK;
}

lk_status lk_gpu_job_end(lk_gpu_job *job) {
    const lk_status status = job->status == LK_OK ? complete(job) : job->status;
    return status == LK_OK ? lk_gpu_leave(&job->queue, LK_OK) : give_up(job, status);
}
