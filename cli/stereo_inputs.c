/* Reading the inputs of `lockstep stereo`, and checking that they belong together. */
#include "stereo.h"

#include "core/array.h"
#include "core/base.h"
#include "files.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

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

/* Any channel keeps a pixel, since the grey of a dark colour may be 0. */
static lk_status flatten_mask(const lk_array *image, lk_array *mask) {
    const int64_t rows = image->shape[0], columns = image->shape[1];
    const int channels = image->rank == 3 ? 3 : 1;
    const lk_array samples = lk_array_image(image->data, image->type, rows, columns * channels);
    LK_TRY(lk_cli_allocate(lk_array_image(NULL, LK_U8, rows, columns), mask));
    for (int64_t y = 0; y < rows; y++) {
        uint8_t *kept = memset(lk_array_row(mask, y), 0, (size_t)columns);
        for (int64_t x = 0; x < columns; x++)
            for (int i = 0; i < channels; i++)
                kept[x] |= fabs(lk_element_at(&samples, x * channels + i, y).value) > 0;
    }
    return LK_OK;
}

lk_status lk_stereo_job_read_shared(lk_stereo_job *job) {
    LK_TRY(lk_stereo_job_read_rig(job));
    if (!job->inputs[LK_MASK])
        return LK_OK;
    lk_array image;
    LK_TRY(lk_image_read_colour(job->inputs[LK_MASK], &image));
    const lk_status status = flatten_mask(&image, &job->mask);
    free(image.data);
    return status;
}

static lk_status read_image(void *context, int64_t index, int) {
    lk_stereo_job *job = context;
    lk_array *image = &job->images[index];
    if (index != LK_LEFT || !job->outputs[LK_CLOUD])
        return job->inputs[index] ? lk_image_read(job->inputs[index], image) : LK_OK;
    LK_TRY(lk_image_read_colour(job->inputs[index], image));
    if (image->rank == 2)
        return LK_OK;
    job->colours = *image;
    LK_TRY(lk_cli_allocate(lk_array_image(NULL, image->type, image->shape[0], image->shape[1]),
                           image));
    return lk_array_repack(NULL, image, &job->colours, NULL);
}

lk_status lk_stereo_job_read(lk_stereo_job *job, const lk_device *device) {
    LK_TRY(lk_device_share_work(device, LK_COUNT(job->images), read_image, job));
    LK_TRY(check_pair(job));
    const lk_calibration *calibration = &job->calibration;
    const int64_t *shape = job->images[LK_LEFT].shape;
    LK_TRY(check_size(job, LK_CALIBRATION, calibration->height ? calibration->height : shape[0],
                      calibration->width ? calibration->width : shape[1]));
    if (job->inputs[LK_MASK])
        LK_TRY(check_size(job, LK_MASK, job->mask.shape[0], job->mask.shape[1]));
    return job->inputs[LK_TRUTH] ? scale_truth(job) : LK_OK;
}
