/* The definition on the host: serial as the reference, or a row a task as the basic variant. */
#include "stereo/buffers.h"

#include "cpu/pool.h"
#include "cpu/progress.h"

#include <stdlib.h>

typedef struct basic_state {
    stereo_frame frame;
    void *buffers[LK_STEREO_BUFFERS];
    int threads;
} basic_state;

typedef struct pass_job {
    const stereo_frame *frame;
    int pass;
    lk_tally *progress; /* null for a pass that takes next to no time beside the others */
} pass_job;

static void run_row(void *context, int64_t y, int worker) {
    pass_job *job = context;
    const stereo_frame frame = *job->frame;
    const int columns = stereo_pass_extent(&frame.settings, job->pass).columns;
    for (int x = 0; x < columns; x++)
        stereo_pass(&frame, job->pass, x, (int)y);
    if (job->progress)
        lk_tally_piece(job->progress, worker);
}

static bool is_slow(int pass) {
    return pass >= STEREO_WALK && pass <= STEREO_MATCH;
}

static lk_status basic_run(void *state, const void *arrays, const lk_run *run) {
    basic_state *basic = state;
    lk_stereo_bind(&basic->frame, arrays);
    const stereo_settings *settings = &basic->frame.settings;
    lk_tally progress = {.run = run};
    for (int pass = 0; pass < STEREO_PASSES; pass++)
        progress.pieces += is_slow(pass) ? stereo_pass_extent(settings, pass).rows : 0;
    for (int pass = 0; pass < STEREO_PASSES; pass++) {
        pass_job job = {&basic->frame, pass, is_slow(pass) ? &progress : NULL};
        lk_parallel_for(basic->threads, stereo_pass_extent(settings, pass).rows, run_row, &job);
    }
    return LK_OK;
}

static lk_status basic_create(const void *given, const lk_device *device, void **state) {
    const lk_stereo_setup *setup = given;
    basic_state *basic = *state = lk_allocate_zeroed(sizeof *basic);
    if (!basic)
        return LK_ERROR_MEMORY;
    basic->threads = device->threads;
    lk_pool_reserve(basic->threads);
    basic->frame.settings = setup->settings;
    const lk_stereo_sizes sizes = lk_stereo_sizes_of(&setup->settings, sizeof(STEREO_SAMPLE));
    return lk_stereo_allocate(&sizes, basic->buffers, &basic->frame);
}

static void basic_destroy(void *state) {
    basic_state *basic = state;
    lk_stereo_release(basic->buffers);
    free(basic);
}

const lk_body lk_stereo_basic_body = {basic_create, basic_run, basic_destroy};
