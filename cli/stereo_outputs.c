/* Writing the results of `lockstep stereo`: disparities, confidence, depth and the cloud. */
#include "stereo.h"

#include "core/base.h"
#include "files.h"

#include <math.h>
#include <stdlib.h>

enum {
    BINS = 4096,         /* of the histogram that finds a picture's range */
    SAMPLED_ROWS = 128,  /* about this many fill it */
    OUTLIER_SHARE = 200, /* one pixel in this many may lie beyond each end of the colours */
};

/* Spreads the colours over the disparities that were found, apart from a few strays, since they
 * often take up a small part of the range that was searched. */
static lk_status write_picture(const lk_stereo_job *job, const lk_device *device,
                               const char *path) {
    const lk_stereo_options *options = lk_stereo_plan_options(job->plan);
    const lk_array *map = &job->maps[LK_DISPARITY];
    const int bin_width = lk_divide_up(options->disparities, BINS);
    const float first = (float)options->min_disparity - 0.5F; /* as low as subpixel goes */
    if (job->folders) /* a colour must mean the same in every frame */
        return lk_image_write_colours(device, path, map, first,
                                      (double)first + options->disparities);
    const float bins_a_pixel = 1.0F / (float)bin_width;
    int64_t counts[BINS] = {0}, total = 0;
    for (int64_t y = 0; y < map->shape[0]; y += lk_divide_up(map->shape[0], SAMPLED_ROWS)) {
        const float *row = lk_array_row(map, y);
        for (int64_t x = 0; x < map->shape[1]; x++)
            if (!isnan(row[x])) {
                counts[lk_clamp((int)((row[x] - first) * bins_a_pixel), 0, BINS - 1)]++;
                total++;
            }
    }
    int low = 0, high = BINS - 1;
    for (int64_t seen = counts[low]; low < high && seen <= total / OUTLIER_SHARE;)
        seen += counts[++low];
    for (int64_t seen = counts[high]; high > low && seen <= total / OUTLIER_SHARE;)
        seen += counts[--high];
    return lk_image_write_colours(device, path, map, first + low * bin_width,
                                  first + (high + 1) * bin_width);
}

static lk_status write_disparity(const lk_stereo_job *job, const lk_device *device, lk_array *) {
    const char *path = job->outputs[LK_DISPARITY];
    if (job->kitti)
        return lk_disparity_write_kitti(device, path, &job->maps[LK_DISPARITY]);
    if (job->is_png[LK_DISPARITY])
        return write_picture(job, device, path);
    return lk_image_write(device, path, &job->maps[LK_DISPARITY]);
}

static lk_status write_confidence(const lk_stereo_job *job, const lk_device *device,
                                  lk_array *greys) {
    const lk_array *map = &job->maps[LK_CONFIDENCE];
    if (!job->is_png[LK_CONFIDENCE])
        return lk_image_write(device, job->outputs[LK_CONFIDENCE], map);
    LK_TRY(lk_cli_allocate(lk_array_image(NULL, LK_U8, map->shape[0], map->shape[1]), greys));
    LK_TRY(lk_image_shade(map, 0, 1, greys));
    return lk_image_write(device, job->outputs[LK_CONFIDENCE], greys);
}

static lk_status write_depth(const lk_stereo_job *job, const lk_device *device, lk_array *depth) {
    LK_TRY(lk_cli_allocate(job->maps[LK_DISPARITY], depth));
    LK_TRY(
        lk_depth_compute(device, &job->calibration.camera, &job->maps[LK_DISPARITY], depth, NULL));
    if (job->is_png[LK_DEPTH])
        return lk_depth_write_millimetres(device, job->outputs[LK_DEPTH], depth);
    return lk_image_write(device, job->outputs[LK_DEPTH], depth);
}

static lk_status write_cloud(const lk_stereo_job *job, const lk_device *device, lk_array *points) {
    const lk_array *map = &job->maps[LK_DISPARITY];
    LK_TRY(lk_cli_allocate((lk_array){NULL, LK_F32, 3, .shape = {map->shape[0], map->shape[1], 3}},
                           points));
    LK_TRY(lk_depth_compute_points(device, &job->calibration.camera, map, points, NULL));
    return lk_cloud_write(job->outputs[LK_CLOUD], points,
                          job->colours.data ? &job->colours : &job->images[LK_LEFT]);
}

/* Each may allocate `scratch`. */
static lk_status (*const writers[LK_STEREO_OUTPUTS])(const lk_stereo_job *job,
                                                     const lk_device *device, lk_array *scratch) = {
    write_disparity, write_confidence, write_depth, write_cloud};

lk_status lk_stereo_job_write(const lk_stereo_job *job, const lk_device *device) {
    lk_status status = LK_OK;
    for (int i = 0; status == LK_OK && i < LK_STEREO_OUTPUTS; i++) {
        lk_array scratch = {};
        if (job->outputs[i])
            status = writers[i](job, device, &scratch);
        free(scratch.data);
    }
    return status;
}
