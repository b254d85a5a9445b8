/* Taking a recording through a stream in rounds. In each, one chunk is computed while the next is
 * read and the result of the one before is written, so two buffers of each kind are enough. A read
 * from a pipe returns within a moment, so the rounds go on however slowly samples come. */
#include "signal_job.h"

#include "core/base.h"
#include "cpu/pool.h"
#include "files.h"

#include <stdlib.h>

enum {
    MEBIBYTE = 1 << 20,
    /* A chunk gives each thread a mebibyte within these bounds. A result is up to 8 times its
     * chunk, and --check holds three. */
    LEAST_CHUNK_MIB = 4,
    MOST_CHUNK_MIB = 32,
    MOST_READERS = 8 /* by then they have the memory's bandwidth */
};

typedef struct flow flow;
typedef lk_status stage(flow *f);

struct flow {
    lk_signal_job *job;
    lk_device *readers;
    lk_array incoming, chunk;           /* of bytes; these two change places after a round, */
    lk_array result, outgoing, checked; /* as do the first two of these. Each may be empty */
    bool ended;
    stage *stages[3];
};

void lk_signal_job_cut(lk_signal_job *job) {
    job->threads = job->common.device.threads;
    if (!job->threads)
        job->threads = lk_pool_default_threads();
    const int most =
        job->options.operation == LK_SIGNAL_SPECTRUM ? MOST_CHUNK_MIB : LEAST_CHUNK_MIB;
    job->chunk_bytes = lk_clamp(job->threads, LEAST_CHUNK_MIB, most) * MEBIBYTE;
    if (job->input.bytes >= 0)
        job->chunk_bytes = lk_clamp(job->input.bytes, sizeof(int32_t), job->chunk_bytes);
}

static lk_status read_chunk(flow *f) {
    lk_signal_job *job = f->job;
    const double start = lk_seconds();
    /* One read follows a signal, for what is in the pipe already. */
    const bool last = lk_interrupt_caught();
    LK_TRY(lk_recording_read(job->recording, f->readers, f->incoming.data, job->chunk_bytes,
                             f->incoming.shape, &f->ended));
    f->ended |= last;
    job->read_seconds += lk_seconds() - start;
    return LK_OK;
}

static lk_status push(lk_signal_side *side, const lk_array *chunk, lk_array *result) {
    const double start = lk_seconds();
    if (result->data)
        result->shape[0] = lk_signal_stream_result(side->stream, chunk->shape[0]).shape[0];
    LK_TRY(lk_signal_stream_push(side->stream, chunk, result, NULL));
    side->seconds += lk_seconds() - start;
    return LK_OK;
}

lk_status lk_signal_job_compare(lk_signal_job *job, const lk_array *result,
                                const lk_array *expected) {
    double error;
    LK_TRY(lk_signal_compare(result, expected, &error));
    if (!(error <= job->check_error))
        job->check_error = error;
    return LK_OK;
}

static lk_status compute(flow *f) {
    lk_signal_job *job = f->job;
    LK_TRY(push(&job->chosen, &f->chunk, &f->result));
    if (job->common.check)
        LK_TRY(push(&job->reference, &f->chunk, &f->checked));
    return f->checked.shape[0] ? lk_signal_job_compare(job, &f->result, &f->checked) : LK_OK;
}

static lk_status write_result(flow *f) {
    const double start = lk_seconds();
    LK_TRY(lk_signal_writer_put(f->job->writer, &f->outgoing));
    f->job->write_seconds += lk_seconds() - start;
    return LK_OK;
}

static lk_status run_stage(void *context, int64_t index, int) {
    flow *f = context;
    return f->stages[index](f);
}

/* `filled` becomes the one to use, and the one that was used is there to be filled. */
static void pass_on(lk_array *filled, lk_array *used) {
    const lk_array full = *filled;
    *filled = *used;
    filled->shape[0] = 0;
    *used = full;
}

static lk_status run_rounds(flow *f, lk_progress *bar) {
    const lk_signal_job *job = f->job;
    for (;;) {
        int count = 0;
        if (f->chunk.shape[0])
            f->stages[count++] = compute;
        if (f->outgoing.shape[0])
            f->stages[count++] = write_result;
        if (!f->ended)
            f->stages[count++] = read_chunk;
        if (!count || (lk_interrupt_caught() && job->input.bytes >= 0))
            return LK_OK;
        LK_TRY(lk_parallel_try(job->common.device.threads == 1 ? 1 : count, count, run_stage, f));
        pass_on(&f->incoming, &f->chunk);
        pass_on(&f->result, &f->outgoing);
        if (job->input.bytes > 0)
            lk_progress_update(bar, (double)lk_signal_stream_bytes(job->chosen.stream) /
                                        (double)job->input.bytes);
    }
}

static lk_status prepare(flow *f, lk_array *const buffers[], int count) {
    const lk_signal_job *job = f->job;
    const lk_array chunk = {.type = LK_U8, .rank = 1, .shape = {job->chunk_bytes}};
    lk_array result = lk_signal_stream_result(job->chosen.stream, job->chunk_bytes);
    result.shape[0]++; /* a later chunk also completes what the one before left over */
    for (int i = 0; i < count; i++) {
        LK_TRY(lk_cli_allocate(i < 2 ? chunk : result, buffers[i]));
        buffers[i]->shape[0] = 0;
    }
    const int readers = (int)lk_clamp(job->threads / 2 + 1, 1, MOST_READERS);
    if (job->threads > 1 && job->input.bytes != job->chunk_bytes)
        lk_pool_reserve(job->threads + readers + 1); /* so that no stage takes another's threads */
    return lk_device_open(&(lk_device_options){.name = "cpu", .threads = readers}, &f->readers);
}

lk_status lk_signal_job_flow(lk_signal_job *job) {
    flow f = {.job = job};
    lk_array *const buffers[] = {&f.incoming, &f.chunk, &f.result, &f.outgoing, &f.checked};
    const int count = job->options.operation == LK_SIGNAL_SPECTRUM ? 2 : 4 + job->common.check;
    lk_progress bar = lk_progress_start(&job->common, job->output);
    lk_status status = prepare(&f, buffers, count);
    if (status == LK_OK)
        status = run_rounds(&f, &bar);
    lk_progress_finish(&bar);
    lk_device_close(f.readers);
    for (int i = 0; i < count; i++)
        free(buffers[i]->data);
    return status;
}
