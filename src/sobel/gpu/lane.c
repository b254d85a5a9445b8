/* Binding a piece's arrays to a job's ports, and launching the kernel that suits them. */
#include "sobel/gpu/lane.h"

#include <stdlib.h>

static bool is_used(const sobel_settings *s, int index) {
    return index == LK_SOBEL_IMAGE || s->outputs >> index & 1;
}

static int element_bytes(const sobel_settings *s, int index) {
    return index == LK_SOBEL_IMAGE ? s->bytes : sobel_result_bytes(s, index);
}

static lk_status add_ports(lk_sobel_lane *lane, const lk_sobel_cut *cut) {
    const sobel_settings *s = &lane->program->settings;
    for (int i = 0; i < LK_SOBEL_ARRAYS; i++) {
        const bool in = i == LK_SOBEL_IMAGE;
        lk_array like = lk_array_image(NULL, LK_U8, 1,
                                       (int64_t)(in ? s->width : s->columns) * element_bytes(s, i));
        if (cut)
            like.shape[0] = cut->frames * (in ? lk_sobel_source_rows(s, cut) : cut->rows);
        else
            like.memory = lk_gpu_get_memory(lane->device->gpu);
        if (is_used(s, i))
            LK_TRY(lk_gpu_job_add_port(lane->job, &like, in ? LK_GPU_IN : LK_GPU_OUT));
        if (cut && in)
            lane->grey = lk_allocate(lk_array_bytes(&like));
    }
    return !cut || lane->grey ? LK_OK : LK_ERROR_MEMORY;
}

lk_status lk_sobel_lane_create(lk_sobel_lane *lane, const lk_device *device,
                               lk_sobel_program *program, const lk_sobel_cut *cut) {
    lane->device = device;
    lane->program = program;
    LK_TRY(lk_gpu_job_create(device->gpu, 1, &lane->job));
    const lk_gpu_source source = lk_sobel_source(&program->shape);
    if (!program->built)
        LK_TRY(lk_gpu_job_build(lane->job, &source, &program->built));
    const bool tuned = program->shape.tuned;
    LK_TRY(lk_gpu_job_kernel(lane->job, program->built, tuned ? "sobel_any" : "sobel_basic",
                             &lane->any));
    lane->aligned = lane->any;
    if (tuned)
        LK_TRY(lk_gpu_job_kernel(lane->job, program->built, "sobel_aligned", &lane->aligned));
    if (cut)
        LK_TRY(lk_gpu_job_add_stream(lane->job, &lane->stream));
    return add_ports(lane, cut);
}

void lk_sobel_lane_destroy(lk_sobel_lane *lane) {
    lk_gpu_job_destroy(lane->job);
    free(lane->grey);
}

bool lk_sobel_lane_takes_batches(const sobel_settings *s, const lk_sobel_arrays *arrays) {
    for (int i = 0; i < LK_SOBEL_ARRAYS; i++) {
        const bool in = i == LK_SOBEL_IMAGE;
        const sobel_steps *steps = &arrays->steps[i];
        if (arrays->spans[i].memory == LK_MEMORY_HOST && (!in || lk_sobel_is_plain(s, arrays)) &&
            steps->frame != (in ? s->height : s->rows) * steps->row)
            return false;
    }
    return true;
}

/* The rows of a host array that a piece moves, and their steps once they are on the device. Colour
 * crosses the link as grey, which the kernel then reads as three equal channels. */
static lk_array find_rows(const lk_sobel_lane *lane, const lk_sobel_arrays *arrays, int index,
                          const sobel_piece *piece, sobel_steps *steps) {
    const sobel_settings *s = &lane->program->settings;
    const sobel_piece box = index == LK_SOBEL_IMAGE ? lk_sobel_find_source(s, piece) : *piece;
    *steps = lk_sobel_dense_steps(&box, element_bytes(s, index));
    lk_array rows = lk_array_image(lane->grey, LK_U8, box.frames * box.rows, steps->row);
    if (index == LK_SOBEL_IMAGE && !lk_sobel_is_plain(s, arrays)) {
        lk_sobel_gather(s, lane->device->isa, arrays, &box, lane->grey);
        return rows;
    }
    rows.data = lk_sobel_address(arrays, index, box.frame, box.top, 0);
    rows.strides[0] = arrays->steps[index].row;
    rows.strides[1] = 1;
    return rows;
}

static bool is_aligned(const lk_sobel_lane *lane, const sobel_launch *launch,
                       const lk_gpu_view *views) {
    const sobel_settings *s = &lane->program->settings;
    const int columns = lane->program->shape.columns;
    if (s->colour || s->border == SOBEL_VALID || s->columns % columns ||
        launch->steps[LK_SOBEL_IMAGE].column != s->bytes)
        return false;
    for (int i = 0; i < LK_SOBEL_ARRAYS; i++) {
        const sobel_steps *steps = &launch->steps[i];
        const uint64_t bits = lk_gpu_view_address(lane->device->gpu, &views[i]) |
                              (uint64_t)(steps->frame | steps->row);
        if (is_used(s, i) && bits % (uint64_t)(columns * element_bytes(s, i)))
            return false;
    }
    return true;
}

static sobel_divisor count_items(int pixels, int each) {
    const uint count = (uint)lk_divide_up(pixels, each);
    return (sobel_divisor){count, UINT32_MAX / count};
}

static void launch_piece(const lk_sobel_lane *lane, sobel_launch *launch, lk_gpu_view *views) {
    const lk_sobel_shape *shape = &lane->program->shape;
    launch->across = count_items(launch->piece.columns, shape->columns);
    launch->down = count_items(launch->piece.rows, shape->rows);
    launch->items = launch->across.count * launch->down.count * (uint)launch->piece.frames;
    const bool aligned = !shape->tuned || is_aligned(lane, launch, views);
    const lk_gpu_grid grid = {{(int)lk_divide_up(launch->items, shape->items - !aligned), 1},
                              {shape->items, 1},
                              shape->tuned};
    lk_gpu_argument arguments[1 + LK_SOBEL_ARRAYS] = {LK_GPU_ARGUMENT(*launch)};
    for (int i = 0; i < LK_SOBEL_ARRAYS; i++)
        arguments[1 + i] = LK_GPU_ARGUMENT(views[views[i].buffer ? i : LK_SOBEL_IMAGE].buffer);
    lk_gpu_job_launch(lane->job, aligned ? lane->aligned : lane->any, grid, arguments,
                      LK_COUNT(arguments));
}

lk_status lk_sobel_lane_run(lk_sobel_lane *lane, const lk_sobel_arrays *arrays,
                            const sobel_piece *piece, void *stream, bool timed) {
    const sobel_settings *s = &lane->program->settings;
    sobel_launch launch = {.settings = *s, .piece = *piece};
    lk_array rows[LK_SOBEL_ARRAYS];
    const lk_array *ports[LK_SOBEL_ARRAYS];
    int count = 0;
    for (int i = 0; i < LK_SOBEL_ARRAYS; i++) {
        if (!is_used(s, i))
            continue;
        launch.steps[i] = arrays->steps[i];
        rows[i] = arrays->spans[i].memory == LK_MEMORY_HOST && lane->stream
                      ? find_rows(lane, arrays, i, piece, &launch.steps[i])
                      : arrays->spans[i];
        ports[count++] = &rows[i];
    }
    lk_timing timing = {0};
    const lk_run run = {.stream = stream, .timing = timed ? &timing : NULL};
    lk_gpu_view bound[LK_SOBEL_ARRAYS];
    LK_TRY(lk_gpu_job_begin(lane->job, &run, ports, bound));
    lk_gpu_view views[LK_SOBEL_ARRAYS] = {0};
    for (int i = LK_SOBEL_IMAGE; i >= 0; i--) {
        if (!is_used(s, i))
            continue;
        views[i] = bound[--count];
        launch.steps[i].first = views[i].offset += launch.steps[i].first;
    }
    launch_piece(lane, &launch, views);
    LK_TRY(lk_gpu_job_end(lane->job));
    lk_timing_add(&lane->timing, &timing);
    return LK_OK;
}
