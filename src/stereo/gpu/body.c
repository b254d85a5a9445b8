/* The stereo GPU body: a plan is a list of launches, of the tuned kernels or of the basic one. */
#include "stereo/gpu/sgm_shape.h"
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
    lk_device_info info;
    stereo_settings settings;
    void *buffers[LK_STEREO_BUFFERS];
    lk_gpu_program *filters;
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

/* Some drivers promise more than they have, so long as each buffer fits. */
static lk_status allocate(gpu_state *gpu, const lk_stereo_sizes *sizes) {
    lk_status status = LK_OK;
    if (lk_stereo_total_bytes(sizes) > gpu->info.memory_bytes)
        status = LK_FAIL(LK_ERROR_MEMORY, "%s has %.2f GB of memory", gpu->info.name,
                         (double)gpu->info.memory_bytes / 1e9);
    for (int i = 0; i < LK_STEREO_BUFFERS && status == LK_OK; i++)
        if (sizes->bytes[i])
            status = lk_gpu_job_allocate(gpu->job, sizes->bytes[i], &gpu->buffers[i]);
    return lk_stereo_explain(status, &gpu->settings, sizes);
}

static lk_status plan_basic(gpu_state *gpu, const lk_gpu_limits *limits) {
    lk_gpu_program *program = NULL;
    const lk_stereo_sizes sizes = lk_stereo_sizes_of(&gpu->settings, sizeof(STEREO_SAMPLE));
    LK_TRY(allocate(gpu, &sizes));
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

/* Their program is built when the first is added. */
static lk_status add_filter(gpu_state *gpu, const char *name, int64_t groups, int count) {
    if (!gpu->filters)
        LK_TRY(lk_gpu_job_build(gpu->job, &lk_stereo_filter_source, &gpu->filters));
    return add_step(gpu, gpu->filters, name, line_of(groups, STEREO_ITEMS), 0, count);
}

static lk_status plan_survey(gpu_state *gpu) {
    const bool needed = stereo_pass_is_needed(&gpu->settings, STEREO_SURVEY);
    return needed ? add_filter(gpu, "stereo_survey", 1, 1) : LK_OK;
}

static lk_status plan_filters(gpu_state *gpu) {
    const stereo_settings *settings = &gpu->settings;
    const int64_t tiles =
        lk_divide_up(settings->width, STEREO_TILE) * lk_divide_up(settings->height, STEREO_TILE);
    if (settings->median)
        LK_TRY(add_filter(gpu, "stereo_smooth", tiles, 1));
    else if (settings->left_right && !settings->speckle)
        LK_TRY(add_filter(gpu, "stereo_check", tiles, 1));
    if (settings->speckle) {
        const int64_t edge_groups = lk_divide_up(tiles * 2 * STEREO_TILE, STEREO_ITEMS);
        LK_TRY(add_filter(gpu, "stereo_label", tiles, 1));
        LK_TRY(add_filter(gpu, "stereo_stitch", edge_groups, 1));
        LK_TRY(add_filter(gpu, "stereo_settle", tiles, 2));
    }
    if (settings->fill)
        LK_TRY(add_filter(gpu, "stereo_bridge_rows", settings->height, 1));
    if (stereo_pass_is_needed(settings, STEREO_FINISH))
        LK_TRY(add_filter(gpu, "stereo_finish", tiles, 1));
    return LK_OK;
}

static lk_status add_walk(gpu_state *gpu, int axis, int axes) {
    const lk_sgm_shape shape = lk_sgm_shape_choose(&gpu->settings, axis, gpu->info.is_gpu);
    const lk_gpu_source source = lk_sgm_walk_source(&shape);
    const int lines = stereo_pass_extent(&gpu->settings, STEREO_WALK + axis).rows;
    lk_gpu_program *program = NULL;
    LK_TRY(lk_gpu_job_build(gpu->job, &source, &program));
    return add_step(gpu, program, "stereo_walk",
                    line_of(lk_divide_up(lines, shape.lines), shape.lines * shape.lanes), axis,
                    axes);
}

static lk_status plan_sgm(gpu_state *gpu) {
    stereo_settings *settings = &gpu->settings;
    lk_stereo_sizes sizes;
    const int64_t rows = lk_sgm_lay_out(settings, &sizes);
    LK_TRY(allocate(gpu, &sizes));
    LK_TRY(plan_survey(gpu));
    const lk_gpu_source source = lk_sgm_encode_source(settings);
    const int64_t groups = rows / STEREO_PREPARE_ROWS * lk_divide_up(settings->pitch, STEREO_ITEMS);
    lk_gpu_program *program = NULL;
    LK_TRY(lk_gpu_job_build(gpu->job, &source, &program));
    LK_TRY(add_step(gpu, program, "stereo_encode", line_of(groups, STEREO_ITEMS), 0, 1));
    LK_TRY(add_walk(gpu, STEREO_COLUMNS, 1));
    if (settings->paths == 2 * STEREO_AXES)
        LK_TRY(add_walk(gpu, STEREO_FALLING, 2));
    LK_TRY(add_walk(gpu, STEREO_ROWS, 1));
    return plan_filters(gpu);
}

static lk_status plan_sad(gpu_state *gpu, const lk_stereo_setup *setup,
                          const lk_stereo_shape *shape) {
    /* The planes cover whole tiles and whole parts, so that the matcher checks no bounds. */
    stereo_settings *settings = &gpu->settings;
    settings->reach = shape->chunks * shape->parts * shape->part_slots - 1;
    const int columns = shape->tiles * shape->strips * shape->strip;
    settings->pitch =
        (int)lk_round_up(columns + settings->window + settings->reach + OVERREAD, PITCH_STEP);
    const int64_t pixels = (int64_t)settings->width * settings->height;
    lk_stereo_sizes sizes = lk_stereo_sizes_of(settings, setup->size == LK_STEREO_WIDE ? 2 : 1);
    if (shape->chunks > 1)
        sizes.bytes[LK_STEREO_PARENTS] = pixels * STEREO_SUMMARY_WORDS * (int64_t)sizeof(uint);
    LK_TRY(allocate(gpu, &sizes));
    LK_TRY(plan_survey(gpu));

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
    for (int i = 0; i < LK_STEREO_ARRAYS; i++) {
        const lk_array like = lk_stereo_array_like(setup, i);
        const bool written = i == LK_STEREO_DISPARITY || i == LK_STEREO_CONFIDENCE;
        if (like.rank)
            LK_TRY(lk_gpu_job_add_port(gpu->job, &like, written ? LK_GPU_OUT : LK_GPU_IN));
    }

    const lk_gpu_limits *limits = lk_gpu_get_limits(device->gpu);
    const bool tuned = device->variant == LK_VARIANT_TUNED;
    lk_device_describe(device, &gpu->info);
    lk_stereo_shape shape;
    if (tuned && gpu->settings.paths && lk_sgm_is_tuned(&gpu->settings, limits))
        return plan_sgm(gpu);
    if (tuned && !gpu->settings.paths && lk_stereo_shape_choose(setup, limits, &shape))
        return plan_sad(gpu, setup, &shape);
    return plan_basic(gpu, limits);
}

/* Only the arrays that the plan takes have ports. The others' views are null. */
static lk_status begin(gpu_state *gpu, const lk_array *const *arrays, const lk_run *run,
                       lk_gpu_view *views) {
    const lk_array *given[LK_STEREO_ARRAYS];
    lk_gpu_view bound[LK_STEREO_ARRAYS];
    for (int i = 0, port = 0; i < LK_STEREO_ARRAYS; i++)
        if (arrays[i])
            given[port++] = arrays[i];
    LK_TRY(lk_gpu_job_begin(gpu->job, run, given, bound));
    for (int i = 0, port = 0; i < LK_STEREO_ARRAYS; i++)
        views[i] = arrays[i] ? bound[port++] : (lk_gpu_view){0};
    return LK_OK;
}

static lk_status gpu_run(void *state, const void *arrays, const lk_run *run) {
    gpu_state *gpu = state;
    lk_gpu_view views[LK_STEREO_ARRAYS];
    LK_TRY(begin(gpu, arrays, run, views));
    int part = 0;
    /* As STEREO_PARAMETERS lists them. */
    lk_gpu_argument arguments[2 + 3 * LK_STEREO_ARRAYS + LK_STEREO_BUFFERS] = {
        LK_GPU_ARGUMENT(gpu->settings), LK_GPU_ARGUMENT(part)};
    int count = 2;
    for (int i = 0; i < LK_STEREO_ARRAYS; i++) {
        arguments[count++] = LK_GPU_ARGUMENT(views[i].buffer);
        arguments[count++] = LK_GPU_ARGUMENT(views[i].offset);
        arguments[count++] = LK_GPU_ARGUMENT(views[i].stride);
    }
    for (int i = 0; i < LK_STEREO_BUFFERS; i++)
        arguments[count++] = LK_GPU_ARGUMENT(gpu->buffers[i]);
    for (const step *next = gpu->steps; next < gpu->steps + gpu->step_count; next++)
        for (part = next->first; part < next->first + next->count; part++)
            lk_gpu_job_launch(gpu->job, next->kernel, next->grid, arguments, count);
    return lk_gpu_job_end(gpu->job);
}

static void gpu_destroy(void *state) {
    gpu_state *gpu = state;
    lk_gpu_job_destroy(gpu->job);
    free(gpu);
}

const lk_body lk_stereo_gpu_body = {gpu_create, gpu_run, gpu_destroy};
