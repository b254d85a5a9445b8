/* The definition on the host: serial as the reference, or a row a task as the basic variant. */
#include "stereo/body.h"

#include "cpu/pool.h"
#include "cpu/progress.h"

#include <stdlib.h>

typedef struct basic_state {
    stereo_frame frame;
    int threads;
} basic_state;

typedef struct pass_job {
    const stereo_frame *frame;
    int pass;
    lk_tally progress;
} pass_job;

static void run_row(void *context, int64_t y, int worker) {
    pass_job *job = context;
    const stereo_frame frame = *job->frame;
    const int columns = stereo_pass_extent(&frame.settings, job->pass).columns;
    for (int x = 0; x < columns; x++)
        stereo_pass(&frame, job->pass, x, (int)y);
    if (job->pass == STEREO_MATCH) /* the other passes take next to no time beside it */
        lk_tally_piece(&job->progress, worker);
}

static lk_status basic_run(void *state, const void *arrays, const lk_run *run) {
    basic_state *basic = state;
    lk_stereo_bind(&basic->frame, arrays);
    for (int pass = 0; pass < STEREO_PASSES; pass++) {
        const int rows = stereo_pass_extent(&basic->frame.settings, pass).rows;
        pass_job job = {&basic->frame, pass, {.run = run, .pieces = rows}};
        lk_parallel_for(basic->threads, rows, run_row, &job);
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

    stereo_frame *frame = &basic->frame;
    frame->settings = setup->settings;
    const lk_stereo_scratch bytes =
        lk_stereo_scratch_bytes(&frame->settings, sizeof(STEREO_SAMPLE));
    frame->left_plane = lk_allocate(bytes.plane);
    frame->right_plane = lk_allocate(bytes.plane);
    frame->claims = lk_allocate(bytes.claims);
    frame->parents = lk_allocate(bytes.regions);
    frame->sizes = lk_allocate(bytes.regions);
    const bool complete =
        frame->left_plane && frame->right_plane && frame->claims && frame->parents && frame->sizes;
    return complete ? LK_OK : LK_ERROR_MEMORY;
}

static void basic_destroy(void *state) {
    basic_state *basic = state;
    free(basic->frame.left_plane);
    free(basic->frame.right_plane);
    free(basic->frame.claims);
    free(basic->frame.parents);
    free(basic->frame.sizes);
    free(basic);
}

const lk_body lk_stereo_basic_body = {basic_create, basic_run, basic_destroy};
