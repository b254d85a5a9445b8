/* Timing: warm-up, rotating inputs, medians, and an estimate that keeps slow targets short. */
#include "bench/measure.h"

#include "core/array.h"
#include "core/base.h"

#include <stdlib.h>

enum {
    MIN_RUNS = 3,
    MAX_RUNS = 4096,
    ROTATED_BYTES = 128 << 20, /* more than a GPU's cache, or a CPU's share of one */
    MAX_FRAMES = 256,
    /* A tuned kernel has a cost for each band of rows, which a thinner strip would exaggerate. */
    TUNED_STRIP_ROWS = 32
};

static const double gpu_warm_up = 0.3;    /* an idle GPU takes this long to raise its clocks */
static const double telling_strip = 0.02; /* a strip this slow is no longer mostly overhead */
static const double slowest_step = 1e-8;  /* no target is this slow, so small cases need no strip */

typedef struct rig {
    const lk_target *target;
    const lk_effort *effort;
    const lk_sample *samples;
    int sample_count;
    const lk_family *family;
    lk_device *device;
    void *plan;
    lk_frame *frames;
    int frame_count;
    int64_t runs; /* on these frames, so far */
} rig;

static lk_status run_next(rig *r, lk_timing *timing) {
    const lk_frame *frame = &r->frames[r->runs++ % r->frame_count];
    return r->family->run(r->plan, frame->arrays, &(lk_run){.timing = timing});
}

static lk_status time_next(rig *r, bool by_events, double *seconds) {
    lk_timing timing = {0};
    const double start = lk_seconds();
    LK_TRY(run_next(r, by_events ? &timing : NULL));
    *seconds = by_events ? timing.compute : lk_seconds() - start;
    return LK_OK;
}

static lk_status create_frames(rig *r, const lk_sample *samples, int sample_count, int count,
                               bool resident) {
    lk_placement placement = {0};
    for (int i = 0; i < LK_CASE_MAX_ARRAYS; i++)
        placement.resident[i] = resident;
    r->runs = 0;
    for (int i = 0; i < count; i++)
        LK_TRY(lk_frame_create(&samples[i % sample_count], r->device, &placement,
                               &r->frames[r->frame_count++]));
    return LK_OK;
}

static void destroy_frames(rig *r) {
    while (r->frame_count > 0)
        lk_frame_destroy(&r->frames[--r->frame_count]);
}

static lk_status replace_plan(rig *r, const lk_sample *sample) {
    r->family->destroy(r->plan);
    r->plan = NULL;
    return r->family->plan(sample->c, r->device, &sample->arrays[0], &r->plan);
}

static lk_status time_strip(rig *r, int rows, double *seconds) {
    lk_sample strip = r->samples[0];
    lk_case thin = *strip.c;
    thin.rows = rows;
    for (int i = 0; i < r->samples[0].array_count; i++) {
        strip.arrays[i] = r->family->shape(&thin, i);
        strip.arrays[i].data = r->samples[0].arrays[i].data;
    }
    destroy_frames(r);
    LK_TRY(replace_plan(r, &strip));
    LK_TRY(create_frames(r, &strip, 1, 1, false));
    LK_TRY(run_next(r, NULL)); /* a driver may finish its build on the first launch */
    return time_next(r, false, seconds);
}

/* A run cannot be stopped, so this times ever taller strips of the input and scales up. */
static lk_status estimate_run(rig *r, double *estimate) {
    const int rows = r->samples[0].c->rows;
    double seconds = 0;
    *estimate = 0;
    if (r->family->reference_steps(r->samples[0].c) * slowest_step < r->effort->limit)
        return LK_OK;
    if (rows == 0 && r->target->plain && !r->target->info.is_gpu) /* there are none to cut */
        *estimate = 1e-9 * r->family->reference_steps(r->samples[0].c);
    for (int strip = r->target->plain ? 1 : TUNED_STRIP_ROWS;
         strip < rows && seconds < telling_strip; strip *= 4) {
        LK_TRY(time_strip(r, strip, &seconds));
        *estimate = seconds * rows / strip;
    }
    return LK_OK;
}

static int compare_times(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

static lk_status time_runs(rig *r, bool by_events, lk_times *times) {
    double seconds[MAX_RUNS];
    const double warm =
        lk_seconds() + (r->target->info.is_gpu ? gpu_warm_up : r->effort->seconds / 4);
    do
        LK_TRY(time_next(r, by_events, &seconds[0]));
    while (lk_seconds() < warm);

    int count = 0;
    const double end = lk_seconds() + r->effort->seconds;
    while (count < MIN_RUNS || (count < MAX_RUNS && lk_seconds() < end))
        LK_TRY(time_next(r, by_events, &seconds[count++]));
    qsort(seconds, (size_t)count, sizeof *seconds, compare_times);
    *times = (lk_times){count, (seconds[(count - 1) / 2] + seconds[count / 2]) / 2,
                        seconds[count - 1 - count / 4] - seconds[count / 4]};
    return LK_OK;
}

static lk_status time_queued(rig *r, int count, double *seconds) {
    const double start = lk_seconds();
    for (int i = 0; i < count; i++)
        LK_TRY(run_next(r, NULL));
    LK_TRY(lk_device_wait(r->device, NULL));
    *seconds = (lk_seconds() - start) / count;
    return LK_OK;
}

static lk_status rotate_frames(rig *r, bool resident) {
    int64_t bytes = lk_array_bytes(&r->samples[0].arrays[0]);
    for (int i = 1; i < r->samples[0].array_count; i++)
        bytes += lk_array_bytes(&r->samples[0].arrays[i]);
    const int count =
        (int)lk_clamp(lk_divide_up(ROTATED_BYTES, bytes), r->sample_count, MAX_FRAMES);
    destroy_frames(r);
    return create_frames(r, r->samples, r->sample_count, count, resident);
}

static lk_status verify_frames(const rig *r, bool *matched) {
    for (int i = 0; i < lk_min(r->runs, r->frame_count); i++)
        LK_TRY(lk_frame_verify(&r->frames[i], matched));
    return LK_OK;
}

static lk_status measure(rig *r, lk_measurement *m) {
    /* The whole plan is made first, so that the strips do not fill the kernel cache for it. */
    const double start = lk_seconds();
    LK_TRY(replace_plan(r, &r->samples[0]));
    const double plan = lk_seconds() - start;
    double estimate = 0;
    LK_TRY(estimate_run(r, &estimate));
    if (estimate > r->effort->limit) {
        m->estimate = estimate;
        return LK_OK;
    }
    m->plan = plan;
    LK_TRY(replace_plan(r, &r->samples[0]));
    LK_TRY(rotate_frames(r, false));
    LK_TRY(time_next(r, false, &m->first));
    LK_TRY(time_runs(r, false, &m->host));
    LK_TRY(verify_frames(r, &m->matched));
    if (r->target->on_host)
        return LK_OK;
    LK_TRY(rotate_frames(r, true));
    LK_TRY(time_runs(r, true, &m->resident));
    LK_TRY(time_queued(r, m->resident.runs, &m->queued));
    return verify_frames(r, &m->matched);
}

lk_status lk_measure(const lk_target *target, const lk_sample *samples, int sample_count,
                     const lk_effort *effort, lk_measurement *measurement) {
    *measurement = (lk_measurement){.matched = true};
    rig r = {target, effort, samples, sample_count, .family = samples[0].family};
    LK_TRY(lk_target_open(target, effort->threads, &r.device));
    r.frames = lk_allocate(MAX_FRAMES * (int64_t)sizeof *r.frames);
    const lk_status status = r.frames ? measure(&r, measurement) : LK_ERROR_MEMORY;
    r.family->destroy(r.plan);
    destroy_frames(&r);
    free(r.frames);
    lk_device_close(r.device);
    return status;
}
