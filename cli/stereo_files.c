/* The inputs and the output of `lockstep stereo`. */
#include "stereo.h"

#include "core/array.h"
#include "core/base.h"
#include "files.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    BINS = 4096,         /* of the histogram that finds a picture's range */
    SAMPLED_ROWS = 128,  /* about this many fill it */
    OUTLIER_SHARE = 200, /* one pixel in this many may lie beyond each end of the colours */
};

static lk_status check_size(const lk_stereo_job *job, int input, int64_t rows, int64_t columns) {
    const lk_array *left = &job->images[LK_LEFT];
    if (rows == left->shape[0] && columns == left->shape[1])
        return LK_OK;
    return LK_FAIL(LK_ERROR_ARGUMENT,
                   "the sizes differ: %s is %" PRId64 "x%" PRId64 " but %s is %s%" PRId64
                   "x%" PRId64,
                   job->inputs[LK_LEFT], left->shape[1], left->shape[0], job->inputs[input],
                   input == LK_CALIBRATION ? "a calibration for " : "", columns, rows);
}

static lk_status check_pair(const lk_stereo_job *job) {
    for (int side = LK_LEFT; side <= LK_RIGHT; side++)
        if (job->images[side].type == LK_F32)
            return LK_FAIL(LK_ERROR_ARGUMENT,
                           "%s holds floating-point values; stereo takes 8- or 16-bit images",
                           job->inputs[side]);
    const lk_array *left = &job->images[LK_LEFT], *right = &job->images[LK_RIGHT];
    LK_TRY(check_size(job, LK_RIGHT, right->shape[0], right->shape[1]));
    if (left->type != right->type)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the bit depths differ: %s is %d-bit but %s is %d-bit",
                       job->inputs[LK_LEFT], 8 * (int)lk_type_size(left->type),
                       job->inputs[LK_RIGHT], 8 * (int)lk_type_size(right->type));
    return LK_OK;
}

static lk_status apply_calibration(lk_stereo_job *job) {
    const lk_calibration *calibration = &job->calibration;
    if (!job->folders)
        LK_TRY(lk_calibration_read(job->inputs[LK_CALIBRATION], &job->calibration));
    const int64_t *shape = job->images[LK_LEFT].shape;
    LK_TRY(check_size(job, LK_CALIBRATION, calibration->height ? calibration->height : shape[0],
                      calibration->width ? calibration->width : shape[1]));
    if (job->options.disparities != 0)
        return LK_OK;
    if (calibration->disparities > LK_STEREO_MAX_DISPARITIES)
        return LK_FAIL(LK_ERROR_FILE, "%s: ndisp is %d, but at most %d disparities can be searched",
                       job->inputs[LK_CALIBRATION], calibration->disparities,
                       LK_STEREO_MAX_DISPARITIES);
    job->options.disparities = calibration->disparities;
    return LK_OK;
}

static lk_status scale_truth(lk_stereo_job *job) {
    lk_array *truth = &job->images[LK_TRUTH];
    LK_TRY(check_size(job, LK_TRUTH, truth->shape[0], truth->shape[1]));
    if (job->truth_scale == 0 && truth->type == LK_F32)
        return LK_OK;
    if (job->truth_scale == 0)
        lk_cli_misuse("%s holds integers, so --truth-scale must say how many make a pixel (KITTI "
                      "has 256)",
                      job->inputs[LK_TRUTH]);
    const int64_t count = truth->shape[0] * truth->shape[1];
    float *pixels = lk_allocate(count * (int64_t)sizeof *pixels);
    if (!pixels)
        return LK_ERROR_MEMORY;
    for (int64_t y = 0, i = 0; y < truth->shape[0]; y++)
        for (int64_t x = 0; x < truth->shape[1]; x++)
            pixels[i++] = (float)(lk_element_at(truth, x, y).value / job->truth_scale);
    free(truth->data);
    *truth = lk_array_image(pixels, LK_F32, truth->shape[0], truth->shape[1]);
    return LK_OK;
}

lk_status lk_stereo_job_read(lk_stereo_job *job, const lk_device *device) {
    LK_TRY(lk_files_read_images(device, job->inputs, job->images, LK_COUNT(job->images)));
    LK_TRY(check_pair(job));
    if (job->inputs[LK_CALIBRATION])
        LK_TRY(apply_calibration(job));
    return job->inputs[LK_TRUTH] ? scale_truth(job) : LK_OK;
}

/* Spreads the colours over the disparities that were found, apart from a few strays, since they
 * often take up a small part of the range that was searched. */
static lk_status write_picture(const lk_stereo_job *job, const lk_device *device) {
    const lk_stereo_options *options = lk_stereo_plan_options(job->plan);
    const lk_array *map = &job->disparity;
    const int bin_width = lk_divide_up(options->disparities, BINS);
    const float first = (float)options->min_disparity - 0.5F; /* as low as subpixel goes */
    if (job->folders) /* a colour must mean the same in every frame */
        return lk_image_write_colours(device, job->output, map, first,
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
    return lk_image_write_colours(device, job->output, map, first + low * bin_width,
                                  first + (high + 1) * bin_width);
}

lk_status lk_stereo_job_write(const lk_stereo_job *job, const lk_device *device) {
    if (job->kitti)
        return lk_disparity_write_kitti(device, job->output, &job->disparity);
    if (job->format == LK_FORMAT_PNG)
        return write_picture(job, device);
    return lk_image_write(device, job->output, &job->disparity);
}
