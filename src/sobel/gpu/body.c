/* Sobel on a GPU. Arrays on the device take one launch on the caller's stream. Host arrays are cut
 * into pieces, and each of several threads takes its pieces through a lane of its own, so that
 * copies on the host, both directions of the link and the kernels all overlap, in bounded memory.
 */
#include "sobel/gpu/lane.h"

#include "cpu/pool.h"
#include "cpu/progress.h"

#include <stdlib.h>

enum {
    LAUNCH_PIXELS = 1 << 30, /* so that work-items can be counted in 32 bits */
    MOST_LANES = 16,
    /* In and out together. Smaller pieces spend their time in the driver, and larger ones leave the
     * cache before they are copied. */
    LEAST_PIECE_BYTES = 1 << 20,
    MOST_PIECE_BYTES = 3 << 20
};

typedef struct gpu_state {
    lk_device device;
    lk_sobel_program program;
    lk_sobel_lane direct; /* for runs that have no host array */
    lk_sobel_lane lanes[MOST_LANES];
    int lane_count;
    lk_sobel_cut cut; /* the largest piece that those take */
} gpu_state;

typedef struct gpu_job {
    gpu_state *gpu;
    const lk_sobel_arrays *arrays;
    lk_sobel_cut cut;
    lk_tally progress;
} gpu_job;

static lk_status create_lanes(gpu_state *gpu, int64_t frames) {
    const sobel_settings *s = &gpu->program.settings;
    const int bytes = s->bytes + lk_sobel_pixel_bytes(s);
    const int threads = (int)lk_min(gpu->device.threads, MOST_LANES);
    const int64_t pixels = frames * s->rows * s->columns;
    const int64_t share = lk_clamp(lk_divide_up(pixels, threads), LEAST_PIECE_BYTES / bytes,
                                   MOST_PIECE_BYTES / bytes);
    gpu->cut = lk_sobel_cut_up(s, lk_min(share, pixels), s->columns);
    const int64_t wanted = lk_min(threads, lk_sobel_count_pieces(s, &gpu->cut, frames));
    while (gpu->lane_count < wanted)
        LK_TRY(lk_sobel_lane_create(&gpu->lanes[gpu->lane_count++], &gpu->device, &gpu->program,
                                    &gpu->cut));
    lk_pool_reserve(gpu->lane_count);
    return LK_OK;
}

static lk_status gpu_create(const void *given, const lk_device *device, void **state) {
    const lk_sobel_setup *setup = given;
    gpu_state *gpu = *state = lk_allocate_zeroed(sizeof *gpu);
    if (!gpu)
        return LK_ERROR_MEMORY;
    gpu->device = *device;
    gpu->program.settings = setup->settings;
    gpu->program.shape =
        lk_sobel_shape_choose(&setup->settings, device->variant, lk_gpu_get_limits(device->gpu));
    LK_TRY(lk_sobel_lane_create(&gpu->direct, &gpu->device, &gpu->program, NULL));
    return setup->like.memory == LK_MEMORY_HOST ? create_lanes(gpu, setup->frames) : LK_OK;
}

static lk_status run_directly(gpu_state *gpu, const lk_sobel_arrays *arrays, const lk_run *run) {
    const sobel_settings *s = &gpu->program.settings;
    const lk_sobel_cut cut = lk_sobel_cut_up(s, LAUNCH_PIXELS, s->columns);
    const int64_t count = lk_sobel_count_pieces(s, &cut, arrays->frames);
    for (int64_t index = 0; index < count; index++) {
        const sobel_piece piece = lk_sobel_find_piece(s, &cut, arrays->frames, index);
        LK_TRY(lk_sobel_lane_run(&gpu->direct, arrays, &piece, run->stream, run->timing));
    }
    return LK_OK;
}

static lk_status run_piece(void *context, int64_t index, int worker) {
    gpu_job *job = context;
    lk_sobel_lane *lane = &job->gpu->lanes[worker];
    const sobel_piece piece =
        lk_sobel_find_piece(&lane->program->settings, &job->cut, job->arrays->frames, index);
    LK_TRY(lk_sobel_lane_run(lane, job->arrays, &piece, lane->stream, job->progress.run->timing));
    lk_tally_piece(&job->progress, worker);
    return LK_OK;
}

/* The lanes' streams follow no other, so the plan's last run and the caller's work end first. */
static lk_status run_in_lanes(gpu_state *gpu, const lk_sobel_arrays *arrays, const lk_run *run) {
    const sobel_settings *s = &gpu->program.settings;
    LK_TRY(lk_gpu_job_wait(gpu->direct.job));
    LK_TRY(lk_gpu_wait(gpu->device.gpu, run->stream));
    gpu_job job = {gpu, arrays, gpu->cut, {.run = run}};
    if (!lk_sobel_lane_takes_batches(s, arrays))
        job.cut.frames = 1;
    job.progress.pieces = lk_sobel_count_pieces(s, &job.cut, arrays->frames);
    return lk_parallel_try(gpu->lane_count, job.progress.pieces, run_piece, &job);
}

static lk_timing collect_timing(gpu_state *gpu) {
    lk_timing sum = {0};
    for (int i = 0; i <= gpu->lane_count; i++) {
        lk_sobel_lane *lane = i < gpu->lane_count ? &gpu->lanes[i] : &gpu->direct;
        lk_timing_add(&sum, &lane->timing);
        lane->timing = (lk_timing){0};
    }
    return sum;
}

static lk_status gpu_run(void *state, const void *bound, const lk_run *run) {
    gpu_state *gpu = state;
    const lk_sobel_arrays *arrays = bound;
    bool on_host = false;
    for (int i = 0; i < LK_SOBEL_ARRAYS; i++)
        on_host |= arrays->spans[i].data && arrays->spans[i].memory == LK_MEMORY_HOST;
    const lk_status status = on_host && gpu->lane_count ? run_in_lanes(gpu, arrays, run)
                                                        : run_directly(gpu, arrays, run);
    if (run->timing)
        *run->timing = collect_timing(gpu);
    return status;
}

static void gpu_destroy(void *state) {
    gpu_state *gpu = state;
    for (int i = 0; i < gpu->lane_count; i++)
        lk_sobel_lane_destroy(&gpu->lanes[i]);
    lk_sobel_lane_destroy(&gpu->direct);
    free(gpu);
}

const lk_body lk_sobel_gpu_body = {gpu_create, gpu_run, gpu_destroy};
