/* The signal family on a GPU. Arrays on the device are only queued for. Host arrays cross in
 * pieces, in bounded memory, and each piece goes up while the kernels take the one before. */
#include "signal/gpu/chain.h"

#include <stdlib.h>

enum {
    PIECE_BYTES = 32 << 20, /* the link takes 0.6 ms over it, and waits 0.02 ms for the next */
    LEAST_PIECE_BYTES = 256 << 10
};

typedef struct uplink {
    lk_gpu_job *job;
    void *stream;
} uplink;

typedef struct gpu_state {
    lk_device device;
    lk_signal_chain chain;
    uplink uplinks[2];
    int uplink_count;
    int64_t frames_up;    /* the most that a piece has, if they come from the host */
    int64_t results_down; /* frames or rows, if they go there */
} gpu_state;

static lk_status add_port(lk_gpu_job *job, lk_memory memory, int64_t bytes,
                          lk_gpu_direction direction) {
    return lk_gpu_job_add_port(job, &(lk_array){NULL, LK_U8, 1, {bytes}, .memory = memory},
                               direction);
}

static lk_status add_uplinks(gpu_state *gpu, const lk_signal_setup *s) {
    const int64_t bytes = lk_clamp(s->typical_bytes, LEAST_PIECE_BYTES, PIECE_BYTES);
    gpu->frames_up = lk_signal_count_frames(s, lk_max(bytes, s->frame_bytes));
    const int wanted = s->typical_bytes > PIECE_BYTES ? 2 : 1;
    while (gpu->uplink_count < wanted) {
        uplink *up = &gpu->uplinks[gpu->uplink_count++];
        LK_TRY(lk_gpu_job_create(gpu->device.gpu, gpu->device.threads, &up->job));
        LK_TRY(lk_gpu_job_add_stream(up->job, &up->stream));
        LK_TRY(
            add_port(up->job, LK_MEMORY_HOST, lk_signal_span_bytes(s, gpu->frames_up), LK_GPU_IN));
    }
    const bool sums = s->options.operation == LK_SIGNAL_SPECTRUM;
    gpu->results_down = lk_clamp(2 * PIECE_BYTES / s->result_bytes, 1,
                                 sums ? lk_max(s->options.rows, 1) : gpu->frames_up);
    return LK_OK;
}

static lk_status gpu_create(const void *given, const lk_device *device, void **state) {
    const lk_signal_setup *s = given;
    gpu_state *gpu = *state = lk_allocate_zeroed(sizeof *gpu);
    if (!gpu)
        return LK_ERROR_MEMORY;
    lk_signal_chain *chain = &gpu->chain;
    gpu->device = *device;
    gpu->results_down = 1;
    chain->setup = s;
    chain->device = &gpu->device;
    LK_TRY(lk_gpu_job_create(device->gpu, device->threads, &chain->job));
    LK_TRY(lk_signal_chain_create(chain));
    if (s->like.memory == LK_MEMORY_HOST)
        LK_TRY(add_uplinks(gpu, s));
    LK_TRY(add_port(chain->job, lk_gpu_get_memory(device->gpu), 1, LK_GPU_IN));
    return add_port(chain->job, s->like.memory, gpu->results_down * s->result_bytes, LK_GPU_OUT);
}

/* The work from frame `first` on that fits the buffers, with its arrays cut to match. */
static lk_signal_work cut_piece(const gpu_state *gpu, const lk_signal_work *work, int64_t first,
                                int64_t written_bytes) {
    const lk_signal_setup *s = gpu->chain.setup;
    const bool sums = s->options.operation == LK_SIGNAL_SPECTRUM;
    const int64_t end = work->first + work->frames;
    int64_t stop =
        work->samples.memory == LK_MEMORY_HOST ? lk_min(first + gpu->frames_up, end) : end;
    if (work->result.memory == LK_MEMORY_HOST && sums) {
        const int64_t row = lk_signal_find_row(&work->rows, first) + gpu->results_down;
        stop = lk_min(stop, signal_row_start(&work->rows, lk_min(row, work->rows.count)));
    } else if (work->result.memory == LK_MEMORY_HOST) {
        stop = lk_min(stop, first + gpu->results_down);
    }
    lk_signal_work piece = {.first = first, stop - first, work->rows, work->peek && stop == end};
    piece.samples = lk_signal_slice(&work->samples, (first - work->first) * s->hop_bytes,
                                    piece.frames ? lk_signal_span_bytes(s, piece.frames) : 0);
    const int64_t written = sums ? lk_signal_count_written(&piece) : piece.frames;
    piece.result = lk_signal_slice(&work->result, written_bytes, written * s->result_bytes);
    return piece;
}

/* Replaces host samples with their copy. The kernels of the piece before may still be running
 * during the upload, if they read the other uplink's buffer, but have ended when this returns. */
static lk_status upload(gpu_state *gpu, int64_t index, lk_timing *timing, lk_array *samples) {
    const uplink *up = &gpu->uplinks[index % gpu->uplink_count];
    lk_gpu_view view;
    if (gpu->uplink_count == 1)
        LK_TRY(lk_gpu_job_wait(gpu->chain.job));
    LK_TRY(lk_gpu_job_begin(up->job, &(lk_run){up->stream, .timing = timing},
                            (const lk_array *[]){samples}, &view));
    LK_TRY(lk_gpu_job_end(up->job));
    samples->data = view.buffer;
    samples->offset = view.offset;
    samples->memory = lk_gpu_get_memory(gpu->device.gpu);
    return lk_gpu_job_wait(gpu->chain.job);
}

static lk_status run_piece(gpu_state *gpu, lk_signal_work *piece, int64_t index,
                           const lk_run *run) {
    lk_timing up = {0};
    lk_timing rest = {0};
    if (piece->frames > 0 && piece->samples.memory == LK_MEMORY_HOST)
        LK_TRY(upload(gpu, index, run->timing ? &up : NULL, &piece->samples));
    const lk_array unused = {
        gpu->chain.sums, LK_U8, 1, {1}, .memory = lk_gpu_get_memory(gpu->device.gpu)};
    const lk_array *arrays[] = {piece->samples.shape[0] ? &piece->samples : &unused,
                                piece->result.shape[0] ? &piece->result : &unused};
    lk_gpu_view views[2];
    LK_TRY(lk_gpu_job_begin(gpu->chain.job,
                            &(lk_run){run->stream, .timing = run->timing ? &rest : NULL}, arrays,
                            views));
    lk_signal_chain_launch(&gpu->chain, piece, views[0], views[1]);
    LK_TRY(lk_gpu_job_end(gpu->chain.job));
    if (run->timing) {
        lk_timing_add(run->timing, &up);
        lk_timing_add(run->timing, &rest);
    }
    return LK_OK;
}

static lk_status gpu_run(void *state, const void *given, const lk_run *run) {
    gpu_state *gpu = state;
    const lk_signal_work *work = given;
    const bool from_host = work->samples.memory == LK_MEMORY_HOST;
    if (run->timing)
        *run->timing = (lk_timing){0};
    if (from_host) /* the uplinks' streams follow no other */
        LK_TRY(lk_gpu_wait(gpu->device.gpu, run->stream));
    int64_t done = 0, written_bytes = 0, index = 0;
    do {
        lk_signal_work piece = cut_piece(gpu, work, work->first + done, written_bytes);
        LK_TRY(run_piece(gpu, &piece, index++, run));
        done += piece.frames;
        written_bytes += piece.result.shape[0];
        if (run->progress && done < work->frames)
            run->progress(run->progress_context, (double)done / (double)work->frames);
    } while (done < work->frames);
    return from_host ? lk_gpu_job_wait(gpu->chain.job) : LK_OK;
}

static void gpu_destroy(void *state) {
    gpu_state *gpu = state;
    lk_gpu_job_destroy(gpu->chain.job);
    for (int i = 0; i < gpu->uplink_count; i++)
        lk_gpu_job_destroy(gpu->uplinks[i].job);
    free(gpu);
}

const lk_body lk_signal_gpu_body = {gpu_create, gpu_run, gpu_destroy};
