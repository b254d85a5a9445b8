/* Checking arrays and writing them: exactly, as a colour picture, or as KITTI's disparities. */
#include "lockstep/io.h"

#include "colours.h"
#include "core/base.h"
#include "formats.h"
#include "output.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    KITTI_STEPS = 256 /* a pixel of disparity */
};

static lk_status find_format(const char *path, lk_format *format) {
    static const char *const extensions[] = {
        [LK_FORMAT_NPY] = ".npy", [LK_FORMAT_PFM] = ".pfm", [LK_FORMAT_PNG] = ".png"};
    if (!path || !format)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the format to fill in is missing");
    const char *extension = strrchr(path, '.');
    for (int i = LK_FORMAT_NPY; extension && i < LK_COUNT(extensions); i++) {
        if (strcasecmp(extension, extensions[i]) == 0) {
            *format = (lk_format)i;
            return LK_OK;
        }
    }
    if (!lk_output_is_stream(path))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the name must end in .png, .npy or .pfm");
    *format = LK_FORMAT_NPY;
    return LK_OK;
}

lk_status lk_format_from_path(const char *path, lk_format *format) {
    return lk_output_name_failure(path, find_format(path, format));
}

static lk_status check_array(const lk_array *array) {
    if (!array || !array->data || array->memory != LK_MEMORY_HOST)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the array has no data in host memory");
    const int64_t size = (int64_t)lk_type_size(array->type);
    if (size == 0 || array->rank < 1 || array->rank > LK_MAX_RANK)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the array has no valid type and rank");
    int64_t bytes = size;
    for (int axis = 0; axis < array->rank; axis++)
        if (array->shape[axis] < 1 || __builtin_mul_overflow(bytes, array->shape[axis], &bytes))
            return LK_FAIL(LK_ERROR_ARGUMENT, "the array is empty or too large to address");
    const int last = array->rank - 1;
    if (array->shape[last] > 1 && lk_array_stride(array, last) != size)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the array's elements are not adjacent within a row");
    return LK_OK;
}

static lk_status check_image(const lk_array *image, bool floats, const char *kind) {
    LK_TRY(check_array(image));
    if (image->rank != 2 || (image->type == LK_F32) != floats)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s takes a %s image, not %s of rank %d; use .npy", kind,
                       floats ? "float32" : "uint8 or uint16", lk_type_name(image->type),
                       image->rank);
    return LK_OK;
}

lk_status lk_image_write(const char *path, const lk_array *image) {
    lk_format format = 0;
    LK_TRY(lk_format_from_path(path, &format));
    if (format == LK_FORMAT_NPY) {
        LK_TRY(lk_output_name_failure(path, check_array(image)));
        return lk_output_write(path, lk_npy_encode, image);
    }
    if (format == LK_FORMAT_PFM) {
        LK_TRY(lk_output_name_failure(path, check_image(image, true, "PFM")));
        return lk_output_write(path, lk_pfm_encode, image);
    }
    LK_TRY(lk_output_name_failure(path, check_image(image, false, "grey PNG")));
    return lk_output_write(path, lk_png_encode, &(lk_picture){.image = image, .type = image->type});
}

lk_status lk_image_write_colours(const char *path, const lk_array *image, double low, double high) {
    lk_colours colours;
    LK_TRY(lk_output_name_failure(path, check_image(image, true, "a colour picture")));
    LK_TRY(lk_output_name_failure(path, lk_colours_make(low, high, &colours)));
    const lk_picture picture = {image, LK_U8, colours.palette, lk_colours_index, &colours};
    return lk_output_write(path, lk_png_encode, &picture);
}

static lk_status check_kitti(const lk_array *disparity) {
    LK_TRY(check_image(disparity, true, "KITTI's PNG"));
    const float beyond = (UINT16_MAX + 0.5F) / KITTI_STEPS;
    for (int64_t y = 0; y < disparity->shape[0]; y++) {
        const float *row = lk_array_row(disparity, y);
        for (int64_t x = 0; x < disparity->shape[1]; x++)
            if ((row[x] < 0 || row[x] >= beyond) && isfinite(row[x]))
                return LK_FAIL(LK_ERROR_ARGUMENT,
                               "KITTI's PNG holds disparities from 0 to 255.996, not %g at column "
                               "%" PRId64 ", row %" PRId64 "; use .npy or .pfm",
                               row[x], x, y);
    }
    return LK_OK;
}

static void convert_kitti(const void *context, const void *row, int64_t columns, void *samples) {
    (void)context;
    const float *disparity = row;
    uint16_t *stored = samples;
    for (int64_t x = 0; x < columns; x++) {
        const float steps = disparity[x] * KITTI_STEPS + 0.5F;
        const float valid = steps < 1 ? 1 : steps;
        stored[x] = (uint16_t)(isfinite(steps) ? valid : 0);
    }
}

lk_status lk_disparity_write_kitti(const char *path, const lk_array *disparity) {
    LK_TRY(lk_output_name_failure(path, check_kitti(disparity)));
    const lk_picture picture = {.image = disparity, .type = LK_U16, .convert = convert_kitti};
    return lk_output_write(path, lk_png_encode, &picture);
}
