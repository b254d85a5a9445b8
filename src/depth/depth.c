/* Depth and points: checking the two arrays, and sharing the work among threads or on a GPU. */
#include "depth/depth.h"

#include "core/base.h"
#include "cpu/pool.h"
#include "device/device.h"
#include "gpu/errand.h"

enum {
    MOST_SIDE = 1 << 30,    /* so that coordinates are ints, with room to step past them */
    PIECE_PIXELS = 1 << 15, /* 10 to 30 microseconds: worth handing to a thread */
    ITEMS = 128,
    GROUP_ROWS = 4096 /* enough to fill any GPU */
};

static const char source_role[] = "the disparity map";

extern const char lk_depth_text[];
const lk_gpu_source lk_depth_source = {"depth", "", lk_depth_text};

static lk_status check_arrays(const lk_array *from, const lk_array *to, int channels,
                              const char *role) {
    LK_TRY(lk_array_check(from, source_role));
    LK_TRY(lk_image_check_shape(from, source_role, LK_F32, from->shape[0], from->shape[1]));
    if (from->shape[0] > MOST_SIDE || from->shape[1] > MOST_SIDE)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has over 2^30 pixels a side", source_role);
    LK_TRY(lk_array_check(to, role));
    lk_array plane = *to;
    if (channels > 1) {
        if (to->rank != 3 || to->shape[2] != channels ||
            (to->shape[1] > 1 && lk_array_stride(to, 1) != channels * (int64_t)sizeof(float)))
            return LK_FAIL(LK_ERROR_ARGUMENT,
                           "%s must be float32 of shape (rows, columns, 3), with dense rows", role);
        plane.rank = 2;
    }
    LK_TRY(lk_image_check_shape(&plane, role, LK_F32, from->shape[0], from->shape[1]));
    if (to->memory != from->memory)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is not in the same memory as %s", role, source_role);
    if (lk_arrays_overlap(to, from))
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s overlaps %s", role, source_role);
    return LK_OK;
}

typedef struct host_job {
    depth_layout layout;
    float *to;
    const float *from;
    int piece_rows;
} host_job;

LK_INLINE void convert_row(depth_camera camera, int channels, int columns, int y,
                           const float *restrict from, float *restrict to) {
    for (int x = 0; x < columns; x++)
        depth_pixel(camera, channels, x, y, from[x], to + (int64_t)x * channels);
}

static void convert_piece(void *context, int64_t index, int) {
    const host_job *job = context;
    const depth_layout l = job->layout;
    const int top = (int)index * job->piece_rows;
    for (int y = top; y < lk_min(top + job->piece_rows, l.rows); y++) {
        const float *from = job->from + y * l.from_row;
        float *to = job->to + y * l.to_row;
        if (l.channels == 1) /* a constant, so that each loop vectorises */
            convert_row(l.camera, 1, l.columns, y, from, to);
        else
            convert_row(l.camera, 3, l.columns, y, from, to);
    }
}

static lk_status convert_on_gpu(const lk_device *device, depth_layout layout, const lk_array *from,
                                const lk_array *to, void *stream) {
    if (!device)
        return LK_FAIL(LK_ERROR_ARGUMENT, "arrays on a GPU need the device");
    lk_gpu *gpu = NULL;
    lk_span to_span, from_span;
    LK_TRY(lk_device_find_gpu(device, to, &gpu));
    LK_TRY(lk_array_find_span(to, "the result", &to_span));
    LK_TRY(lk_array_find_span(from, source_role, &from_span));
    const int items = (int)lk_min(ITEMS, lk_gpu_get_limits(gpu)->group_items);
    const lk_gpu_grid grid = {
        .groups = {(int)lk_divide_up(layout.columns, items), (int)lk_min(layout.rows, GROUP_ROWS)},
        .items = {items, 1}};
    const lk_gpu_errand errand = {&lk_depth_source, grid, LK_GPU_ARGUMENT(layout), &to_span,
                                  &from_span};
    return lk_gpu_errand_run(gpu, &errand, stream);
}

static lk_status convert(const lk_device *device, const lk_camera *camera, const lk_array *from,
                         const lk_array *to, int channels, void *stream) {
    LK_TRY(lk_camera_check(camera));
    LK_TRY(check_arrays(from, to, channels, channels == 1 ? "the depth map" : "the point map"));
    const depth_layout layout = {.to_row = lk_array_stride(to, 0) / (int64_t)sizeof(float),
                                 .from_row = lk_array_stride(from, 0) / (int64_t)sizeof(float),
                                 .rows = (int)from->shape[0],
                                 .columns = (int)from->shape[1],
                                 .channels = channels,
                                 .camera =
                                     lk_camera_narrow(camera, from->shape[0], from->shape[1])};
    if (to->memory != LK_MEMORY_HOST)
        return convert_on_gpu(device, layout, from, to, stream);
    host_job job = {layout, lk_array_row(to, 0), lk_array_row(from, 0),
                    (int)lk_divide_up(PIECE_PIXELS, layout.columns)};
    lk_parallel_for(device ? device->threads : 1, lk_divide_up(layout.rows, job.piece_rows),
                    convert_piece, &job);
    return LK_OK;
}

lk_status lk_depth_compute(const lk_device *device, const lk_camera *camera,
                           const lk_array *disparity, const lk_array *depth, void *stream) {
    return convert(device, camera, disparity, depth, 1, stream);
}

lk_status lk_depth_compute_points(const lk_device *device, const lk_camera *camera,
                                  const lk_array *disparity, const lk_array *points, void *stream) {
    return convert(device, camera, disparity, points, 3, stream);
}
