/* The workers that take frames through their steps. */
#include "frames.h"

#include "core/base.h"
#include "cpu/pool.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    LEAST_WORKERS = 3,     /* one each to read, compute and write, even on fewer cores */
    MOST_VIDEO_WORKERS = 6 /* more would only wait for their turn at the file */
};

/* Workers wait while their frames would take more than this together. */
static const int64_t most_bytes = (int64_t)2 << 30;

typedef struct crew {
    lk_frames *frames;
    lk_device *device;
    pthread_mutex_t reading, planning;

    pthread_mutex_t lock; /* guards all below, and the outcome in `frames` */
    pthread_cond_t changed;
    int workers, in_hand;
    int64_t latest;   /* the bytes of the frame read last; -1 until there is one */
    int64_t reserved; /* those of the frames that have been read and not put down */
    int64_t next, end;
    lk_progress bar;
} crew;

/* Gives the worker its next frame's index, once there is room for one like the last. */
static bool claim(crew *c, lk_worker *worker) {
    pthread_mutex_lock(&c->lock);
    while (c->in_hand > 0 && (c->latest < 0 || (c->in_hand + 1) * c->latest > most_bytes))
        pthread_cond_wait(&c->changed, &c->lock);
    const bool claimed = !lk_interrupt_caught() && c->next < c->end;
    *worker = (lk_worker){worker->state, c->device, .index = c->next};
    c->next += claimed;
    c->in_hand += claimed;
    pthread_mutex_unlock(&c->lock);
    return claimed;
}

static lk_status take_step(const crew *c, lk_frame_step step, lk_worker *worker, double *seconds) {
    const lk_frames *frames = c->frames;
    if (!frames->steps[step] || (step == LK_STEP_CHECK && !frames->common->check))
        return LK_OK;
    const double start = lk_seconds();
    const lk_status status = frames->steps[step](frames->job, worker);
    seconds[step] = lk_seconds() - start;
    /* Messages about files name them already. */
    if (status != LK_OK && step != LK_STEP_READ && step != LK_STEP_WRITE)
        lk_error_set("%s: %s", worker->input, lk_error_message());
    return status;
}

/* Then waits for room for the rest of the frame's memory, now that its size is known. */
static lk_status read_frame(crew *c, lk_worker *worker, double *seconds) {
    const bool video = c->frames->video;
    lk_interrupt_hear_alarm(video);
    lk_status status =
        worker->state ? take_step(c, LK_STEP_READ, worker, seconds) : LK_ERROR_MEMORY;
    lk_interrupt_hear_alarm(false);
    status = video && lk_interrupt_caught() ? LK_OK : status;
    pthread_mutex_lock(&c->lock);
    if (video && (status != LK_OK || worker->bytes == 0))
        c->end = lk_min(c->end, worker->index + (status != LK_OK));
    c->latest = worker->bytes ? worker->bytes : c->latest;
    pthread_cond_broadcast(&c->changed);
    while (worker->bytes > 0 && c->reserved > 0 && c->reserved + worker->bytes > most_bytes)
        pthread_cond_wait(&c->changed, &c->lock);
    c->reserved += worker->bytes;
    pthread_mutex_unlock(&c->lock);
    return status;
}

/* A worker keeps its memory for the next frame, unless that is more than its share. */
static void put_down(crew *c, const lk_worker *worker) {
    if (worker->state && worker->bytes > most_bytes / c->workers) {
        c->frames->release(worker->state);
        memset(worker->state, 0, c->frames->state_bytes);
    }
    pthread_mutex_lock(&c->lock);
    c->in_hand--;
    c->reserved -= worker->bytes;
    pthread_cond_broadcast(&c->changed);
    pthread_mutex_unlock(&c->lock);
}

static lk_status compute(crew *c, lk_worker *worker, double *seconds) {
    pthread_mutex_lock(&c->planning);
    lk_status status = take_step(c, LK_STEP_PLAN, worker, seconds);
    pthread_mutex_unlock(&c->planning);
    for (int step = LK_STEP_RUN; status == LK_OK && step < LK_STEP_WRITE; step++)
        status = take_step(c, (lk_frame_step)step, worker, seconds);
    return status;
}

static int64_t count_finished(const lk_frames *frames) {
    return frames->done + frames->failed;
}

/* False for a frame of a video that has ended before it. */
static bool await_turn(crew *c, int64_t index) {
    pthread_mutex_lock(&c->lock);
    while (c->frames->video && count_finished(c->frames) < index && index < c->end)
        pthread_cond_wait(&c->changed, &c->lock);
    const bool wanted = index < c->end;
    pthread_mutex_unlock(&c->lock);
    return wanted;
}

static void record(crew *c, lk_worker *worker, lk_status status, bool wrote,
                   const double *seconds) {
    lk_frames *frames = c->frames;
    pthread_mutex_lock(&c->lock);
    if (status != LK_OK) {
        lk_progress_finish(&c->bar);
        lk_cli_fail("%s", lk_error_message());
        json_array_append_new(frames->failures,
                              json_pack("{s:o, s:o}", "input",
                                        lk_json_text(worker->input ? worker->input : ""), "message",
                                        lk_json_text(lk_error_message())));
        frames->failed++;
        frames->unwritten |= wrote;
        c->end = frames->video ? worker->index : c->end;
    } else {
        if (frames->done++ == 0)
            lk_device_describe(worker->chosen, &frames->device);
        worker->check.input = worker->input;
        worker->check.frame = frames->video ? worker->index + 1 : 0;
        lk_check_add(&frames->check, &worker->check);
    }
    for (int step = 0; step < LK_STEPS; step++)
        frames->seconds[step] += seconds[step];
    if (frames->count > 1)
        lk_progress_update(&c->bar, (double)lk_min(count_finished(frames), frames->count) /
                                        (double)frames->count);
    pthread_cond_broadcast(&c->changed);
    pthread_mutex_unlock(&c->lock);
}

static bool take_frame(crew *c, lk_worker *worker) {
    double seconds[LK_STEPS] = {0};
    if (c->frames->video)
        pthread_mutex_lock(&c->reading);
    const bool claimed = claim(c, worker);
    lk_status status = claimed ? read_frame(c, worker, seconds) : LK_OK;
    if (c->frames->video)
        pthread_mutex_unlock(&c->reading);
    if (!claimed)
        return false;
    if (status == LK_OK && worker->bytes > 0)
        status = compute(c, worker, seconds);
    if (await_turn(c, worker->index)) {
        const bool writes = status == LK_OK;
        if (writes)
            status = take_step(c, LK_STEP_WRITE, worker, seconds);
        record(c, worker, status, writes, seconds);
    }
    put_down(c, worker);
    return true;
}

static void work(void *context, int64_t, int) {
    crew *c = context;
    lk_worker worker = {.state = lk_allocate_zeroed((int64_t)c->frames->state_bytes)};
    while (take_frame(c, &worker))
        continue;
    if (worker.state)
        c->frames->release(worker.state);
    free(worker.state);
}

lk_status lk_frames_run(lk_frames *frames) {
    const double start = lk_seconds();
    lk_common shared = *frames->common;
    const int threads = shared.device.threads ? shared.device.threads : lk_pool_default_threads();
    const int workers =
        (int)lk_min(shared.device.threads ? threads : lk_max(threads, LEAST_WORKERS),
                    frames->video ? MOST_VIDEO_WORKERS : frames->count);
    shared.device.threads = (int)lk_divide_up(threads, workers);
    shared.device.runs = lk_divide_up(frames->count, workers);
    crew c = {.frames = frames,
              .reading = PTHREAD_MUTEX_INITIALIZER,
              .planning = PTHREAD_MUTEX_INITIALIZER,
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .changed = PTHREAD_COND_INITIALIZER,
              .workers = workers,
              .latest = -1,
              .end = frames->video ? INT64_MAX : frames->count,
              .bar = lk_progress_start(frames->common, frames->output)};
    if (c.end > 1) /* before a driver starts threads of its own */
        lk_interrupt_catch();
    LK_TRY(lk_cli_open_device(&shared, &c.device));
    frames->failures = json_array();
    if (workers > 1) /* or each would ask the pool for its own share alone */
        lk_pool_reserve(threads);
    lk_parallel_for(workers, workers, work, &c);
    lk_progress_finish(&c.bar);
    lk_device_close(c.device);
    frames->total_seconds = lk_seconds() - start;
    return LK_OK;
}
