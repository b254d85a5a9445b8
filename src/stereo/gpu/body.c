/* The stereo GPU body: a plan is a list of launches, of the tuned kernels or of the basic one. */
#include "stereo/gpu/shape.h"
#include "stereo/gpu/sizes.h"

#include <stdlib.h>

enum {
    PITCH_STEP = 16, /* rows start on 16 bytes, for wide loads */
    OVERREAD = 16    /* those loads may pass the last sample that is needed by this many */
};

/* A kernel, launched once for each `part` from `first` on. */
typedef struct step {
    lk_gpu_kernel *kernel;
    lk_gpu_grid grid;
    int first;
    int count;
} step;

typedef struct gpu_state {
    lk_gpu_job *job;
    stereo_settings settings;
    void *left_plane, *right_plane, *claims, *parents, *sizes;
    step steps[STEREO_PASSES];
    int step_count;
} gpu_state;

static lk_status add_step(gpu_state *gpu, lk_gpu_program *program, const char *name,
                          lk_gpu_grid grid, int first, int count) {
    step *added = &gpu->steps[gpu->step_count++];
    *added = (step){.grid = grid, .first = first, .count = count};
    return lk_gpu_job_kernel(gpu->job, program, name, &added->kernel);
}

static lk_gpu_grid line_of(int64_t groups, int items) {
    return (lk_gpu_grid){.groups = {(int)groups, 1}, .items = {items, 1}};
}

static lk_status allocate(gpu_state *gpu, lk_stereo_scratch bytes, int64_t carried_bytes) {
    LK_TRY(lk_gpu_job_allocate(gpu->job, bytes.plane, &gpu->left_plane));
    LK_TRY(lk_gpu_job_allocate(gpu->job, bytes.plane, &gpu->right_plane));
    LK_TRY(lk_gpu_job_allocate(gpu->job, bytes.claims, &gpu->claims));
    LK_TRY(lk_gpu_job_allocate(gpu->job, lk_max(bytes.regions, carried_bytes), &gpu->parents));
    return lk_gpu_job_allocate(gpu->job, bytes.regions, &gpu->sizes);
}

static lk_status plan_basic(gpu_state *gpu, const lk_gpu_limits *limits) {
    lk_gpu_program *program = NULL;
    LK_TRY(allocate(gpu, lk_stereo_scratch_bytes(&gpu->settings, sizeof(ushort)), 0));
    LK_TRY(lk_gpu_job_build(gpu->job, &lk_stereo_basic_source, &program));
    for (int pass = 0; pass < STEREO_PASSES; pass++) {
        const stereo_extent extent = stereo_pass_extent(&gpu->settings, pass);
        const int items = extent.columns == 1 ? 1 : (int)lk_min(STEREO_ITEMS, limits->group_items);
        if (extent.rows)
            LK_TRY(add_step(gpu, program, "stereo_basic",
                            line_of(lk_divide_up(extent.columns, items) * extent.rows, items), pass,
                            1));
    }
    return LK_OK;
}

static lk_status plan_filters(gpu_state *gpu) {
    const stereo_settings *settings = &gpu->settings;
    if (!settings->left_right && !settings->speckle && !settings->fill)
        return LK_OK;
    lk_gpu_program *program = NULL;
    LK_TRY(lk_gpu_job_build(gpu->job, &lk_stereo_filter_source, &program));
    const int64_t tiles =
        lk_divide_up(settings->width, STEREO_TILE) * lk_divide_up(settings->height, STEREO_TILE);
    const lk_gpu_grid by_tile = line_of(tiles, STEREO_ITEMS);
    if (settings->speckle) {
        const int64_t edge_groups = lk_divide_up(tiles * 2 * STEREO_TILE, STEREO_ITEMS);
        LK_TRY(add_step(gpu, program, "stereo_label", by_tile, 0, 1));
        LK_TRY(add_step(gpu, program, "stereo_stitch", line_of(edge_groups, STEREO_ITEMS), 0, 1));
        LK_TRY(add_step(gpu, program, "stereo_settle", by_tile, 0, 2));
    } else if (settings->left_right) {
        LK_TRY(add_step(gpu, program, "stereo_check", by_tile, 0, 1));
    }
    if (settings->fill)
        LK_TRY(add_step(gpu, program, "stereo_fill_rows", line_of(settings->height, STEREO_ITEMS),
                        0, 1));
    return LK_OK;
}

static lk_status plan_tuned(gpu_state *gpu, const lk_stereo_setup *setup,
                            const lk_stereo_shape *shape) {
    /* The planes cover whole tiles and whole parts, so that the matcher checks no bounds. */
    stereo_settings *settings = &gpu->settings;
    settings->reach = shape->chunks * shape->parts * shape->part_slots - 1;
    const int columns = shape->tiles * shape->strips * shape->strip;
    settings->pitch =
        (int)lk_round_up(columns + settings->window + settings->reach + OVERREAD, PITCH_STEP);
    const int64_t pixels = (int64_t)settings->width * settings->height;
    const int64_t carried =
        shape->chunks > 1 ? pixels * STEREO_SUMMARY_WORDS * (int64_t)sizeof(uint) : 0;
    LK_TRY(allocate(gpu, lk_stereo_scratch_bytes(settings, setup->size == LK_STEREO_WIDE ? 2 : 1),
                    carried));

    lk_gpu_program *program = NULL;
    const lk_gpu_source source = lk_stereo_match_source(shape);
    LK_TRY(lk_gpu_job_build(gpu->job, &source, &program));
    const stereo_extent plane = stereo_pass_extent(settings, STEREO_PREPARE);
    const int64_t preparers =
        plane.columns / STEREO_PREPARE_COLUMNS * lk_divide_up(plane.rows, STEREO_PREPARE_ROWS);
    const lk_gpu_grid both_planes = {.groups = {(int)lk_divide_up(preparers, STEREO_ITEMS), 2},
                                     .items = {STEREO_ITEMS, 1}};
    const lk_gpu_grid tiles = {.groups = {shape->tiles, shape->bands}, .items = {shape->items, 1}};
    LK_TRY(add_step(gpu, program, "stereo_prepare", both_planes, 0, 1));
    LK_TRY(add_step(gpu, program, "stereo_match", tiles, 0, shape->chunks));
    return plan_filters(gpu);
}

static lk_status gpu_create(const void *given, const lk_device *device, void **state) {
    const lk_stereo_setup *setup = given;
    gpu_state *gpu = *state = lk_allocate_zeroed(sizeof *gpu);
    if (!gpu)
        return LK_ERROR_MEMORY;
    gpu->settings = setup->settings;
    LK_TRY(lk_gpu_job_create(device->gpu, device->threads, &gpu->job));
    lk_array disparity = lk_array_image(NULL, LK_F32, setup->like.shape[0], setup->like.shape[1]);
    disparity.memory = setup->like.memory;
    LK_TRY(lk_gpu_job_add_port(gpu->job, &setup->like, LK_GPU_IN));
    LK_TRY(lk_gpu_job_add_port(gpu->job, &setup->like, LK_GPU_IN));
    LK_TRY(lk_gpu_job_add_port(gpu->job, &disparity, LK_GPU_OUT));

    const lk_gpu_limits *limits = lk_gpu_get_limits(device->gpu);
    lk_stereo_shape shape;
    if (device->variant == LK_VARIANT_TUNED && lk_stereo_shape_choose(setup, limits, &shape))
        return plan_tuned(gpu, setup, &shape);
    return plan_basic(gpu, limits);
}

static lk_status gpu_run(void *state, const void *arrays, const lk_run *run) {
    gpu_state *gpu = state;
    lk_gpu_view views[LK_STEREO_ARRAYS];
    LK_TRY(lk_gpu_job_begin(gpu->job, run, arrays, views));
    int part = 0;
#define VIEW(view) \
    LK_GPU_ARGUMENT((view).buffer), LK_GPU_ARGUMENT((view).offset), LK_GPU_ARGUMENT((view).stride)
    const lk_gpu_argument arguments[] = {
        /* as STEREO_PARAMETERS lists them */
        LK_GPU_ARGUMENT(gpu->settings),    LK_GPU_ARGUMENT(part),
        VIEW(views[LK_STEREO_LEFT]),       VIEW(views[LK_STEREO_RIGHT]),
        VIEW(views[LK_STEREO_DISPARITY]),  LK_GPU_ARGUMENT(gpu->left_plane),
        LK_GPU_ARGUMENT(gpu->right_plane), LK_GPU_ARGUMENT(gpu->claims),
        LK_GPU_ARGUMENT(gpu->parents),     LK_GPU_ARGUMENT(gpu->sizes)};
    for (const step *next = gpu->steps; next < gpu->steps + gpu->step_count; next++)
        for (part = next->first; part < next->first + next->count; part++)
            lk_gpu_job_launch(gpu->job, next->kernel, next->grid, arguments, LK_COUNT(arguments));
    return lk_gpu_job_end(gpu->job);
}

static void gpu_destroy(void *state) {
    gpu_state *gpu = state;
    lk_gpu_job_destroy(gpu->job);
    free(gpu);
}

const lk_body lk_stereo_gpu_body = {gpu_create, gpu_run, gpu_destroy};
