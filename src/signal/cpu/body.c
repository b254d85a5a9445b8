/* The signal family on the host: sharing samples and frames among threads. */
#include "signal/cpu/kernels.h"
#include "signal/cpu/sums.h"

#include "cpu/pool.h"
#include "cpu/progress.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    CONVERTED_SAMPLES = 1 << 16, /* in a task */
    /* A thread writes to memory as fast as to a shared cache, but many threads together do not. */
    THREAD_CACHED_BYTES = 16 << 20
};

typedef struct host_state {
    const lk_signal_setup *setup;
    int threads;
    int64_t cached_bytes;             /* of a conversion, above which it goes around the caches */
    const lk_signal_kernels *kernels; /* null for the definition */
    lk_signal_engine *engine;
    lk_signal_sums sums;
} host_state;

typedef struct host_job {
    const host_state *host;
    const lk_signal_work *work;
    int64_t each; /* frames in a task */
    int threads;  /* on each frame */
    lk_tally progress;
} host_job;

static void convert(const host_job *job, const uchar *samples, int count, float *to) {
    const host_state *host = job->host;
    const signal_coding *c = &host->setup->coding;
    const bool stream = job->work->frames * host->setup->result_bytes > host->cached_bytes;
    if (host->kernels)
        host->kernels->convert(c, samples, count, to, stream);
    else
        for (int index = 0; index < count * c->parts; index++)
            to[index] = signal_convert(c, samples, index);
}

static void transform(const lk_signal_engine *engine, lk_signal_batch *batch, int count,
                      float *to) {
    for (int64_t frame = 0; frame < count; frame++) {
        batch->to[batch->count++] = to + 2 * frame * engine->bins.count;
        if (batch->count == engine->batch || frame == count - 1)
            lk_signal_batch_take(engine, batch);
    }
}

static void run_task(void *context, int64_t task, int worker) {
    host_job *job = context;
    const lk_signal_setup *s = job->host->setup;
    const int64_t first = task * job->each;
    const int count = (int)lk_min(job->each, job->work->frames - first);
    float *to = lk_array_row(&job->work->result, first * s->result_bytes);
    lk_signal_batch batch = lk_signal_batch_at(s, job->work, first);
    batch.worker = worker;
    batch.threads = job->threads;
    if (job->host->engine)
        transform(job->host->engine, &batch, count, to);
    else
        convert(job, batch.samples, count, to);
    lk_tally_piece(&job->progress, worker);
}

static lk_status host_run(void *state, const void *given, const lk_run *run) {
    host_state *host = state;
    const lk_signal_engine *engine = host->engine;
    host_job job = {host, given, CONVERTED_SAMPLES, 1, {.run = run}};
    if (host->sums.engine) {
        lk_signal_sums_add(&host->sums, job.work, run);
        return LK_OK;
    }
    if (engine)
        job.each =
            lk_round_up(lk_divide_up(LK_SIGNAL_TASK_POINTS, host->setup->length), engine->batch);
    job.progress.pieces = lk_divide_up(job.work->frames, job.each);
    job.threads = engine ? lk_signal_count_sharers(engine, job.progress.pieces) : 1;
    const int workers = engine ? engine->workers : host->threads;
    lk_parallel_for(job.threads > 1 ? 1 : workers, job.progress.pieces, run_task, &job);
    return LK_OK;
}

static lk_status host_create(const void *given, const lk_device *device, void **state) {
    const lk_signal_setup *setup = given;
    host_state *host = *state = lk_allocate_zeroed(sizeof *host);
    if (!host)
        return LK_ERROR_MEMORY;
    host->setup = setup;
    host->threads = device->threads;
    host->kernels = lk_signal_find_kernels(device);
    if (lk_signal_count_frames(setup, setup->typical_bytes) * setup->length > LK_SIGNAL_TASK_POINTS)
        lk_pool_reserve(host->threads);
    if (setup->options.operation == LK_SIGNAL_CONVERT) {
        const int64_t wanted = (int64_t)host->threads * THREAD_CACHED_BYTES;
        host->cached_bytes =
            lk_max(lk_min(sysconf(_SC_LEVEL3_CACHE_SIZE), wanted), THREAD_CACHED_BYTES);
        return LK_OK;
    }
    LK_TRY((host->kernels ? lk_signal_tuned_engine_create
                          : lk_signal_plain_engine_create)(setup, device, &host->engine));
    if (setup->options.operation == LK_SIGNAL_SPECTRUM)
        LK_TRY(lk_signal_sums_create(host->engine, &host->sums));
    return LK_OK;
}

static void host_destroy(void *state) {
    host_state *host = state;
    lk_signal_sums_destroy(&host->sums);
    if (host->engine)
        host->engine->destroy(host->engine);
    free(host);
}

const lk_body lk_signal_host_body = {host_create, host_run, host_destroy};
