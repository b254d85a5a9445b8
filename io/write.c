/* Checking arrays and writing them: exactly, as a colour picture, or in 16-bit steps. */
#include "lockstep/io.h"

#include "colours.h"
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "output.h"

#include <inttypes.h>
#include <math.h>

enum {
    KITTI_STEPS = 256 /* a pixel of disparity */
};

#define BIT(type) (1U << (type))

/* `takes` words `types`, where those are not all. */
static const struct {
    const char *name, *extensions;
    lk_encoder encode;
    unsigned types;
    const char *takes;
} formats[] = {
    [LK_FORMAT_NPY] = {"npy", "npy", lk_npy_encode, ~0U, ""},
    [LK_FORMAT_PFM] = {"PFM", "pfm", lk_pfm_encode, BIT(LK_F32), "float32"},
    [LK_FORMAT_PNG] = {"grey PNG", "png", lk_png_encode, BIT(LK_U8) | BIT(LK_U16),
                       "uint8 or uint16"},
    [LK_FORMAT_TIFF] = {"TIFF", "tif|tiff", lk_tiff_encode, ~0U, ""},
    [LK_FORMAT_JPEG] = {"JPEG", "jpg|jpeg", lk_jpeg_encode, BIT(LK_U8), "uint8"},
    [LK_FORMAT_PGM] = {"PGM", "pgm", lk_pgm_encode, BIT(LK_U8) | BIT(LK_U16), "uint8 or uint16"},
    [LK_FORMAT_Y4M] = {"Y4M", "y4m", NULL, 0, ""},
};

static lk_status find_format(const char *path, lk_format *format) {
    if (!path || !format)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the format to fill in is missing");
    for (int i = LK_FORMAT_NPY; i < LK_COUNT(formats); i++) {
        if (lk_has_extension(path, formats[i].extensions)) {
            *format = (lk_format)i;
            return LK_OK;
        }
    }
    if (!lk_output_is_stream(path))
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the name must end in .png, .jpg, .pgm, .tif, .npy, .pfm or .y4m");
    *format = LK_FORMAT_NPY;
    return LK_OK;
}

lk_status lk_format_from_path(const char *path, lk_format *format) {
    return lk_output_name_failure(path, find_format(path, format));
}

static lk_status check_image(const lk_array *image, const char *kind, unsigned types,
                             const char *takes) {
    LK_TRY(lk_host_array_check(image));
    if (image->rank != 2)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s takes an image, not an array of rank %d; use .npy",
                       kind, image->rank);
    if (lk_type_size(image->type) > sizeof(float))
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s takes no %s image; use .npy", kind,
                       lk_type_name(image->type));
    if (!(types & BIT(image->type)))
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s takes a %s image, not %s; use .npy or .tif", kind,
                       takes, lk_type_name(image->type));
    return lk_image_check_size(image->shape[0], image->shape[1]);
}

static lk_status check_floats(const lk_array *image, const char *kind) {
    return check_image(image, kind, BIT(LK_F32), "float32");
}

static lk_status check_fit(const lk_array *image, lk_format format) {
    if (format == LK_FORMAT_Y4M)
        return LK_FAIL(LK_ERROR_ARGUMENT, "Y4M is for video, not for one image");
    if (format == LK_FORMAT_NPY)
        return lk_host_array_check(image);
    return check_image(image, formats[format].name, formats[format].types, formats[format].takes);
}

lk_status lk_image_write(const lk_device *device, const char *path, const lk_array *image) {
    lk_format format = 0;
    LK_TRY(lk_format_from_path(path, &format));
    LK_TRY(lk_output_name_failure(path, check_fit(image, format)));
    const lk_picture picture = {.device = device, .image = image, .type = image->type};
    return lk_output_write(path, formats[format].encode,
                           format == LK_FORMAT_PNG ? (const void *)&picture : image);
}

lk_status lk_image_write_colours(const lk_device *device, const char *path, const lk_array *image,
                                 double low, double high) {
    lk_colours colours;
    LK_TRY(lk_output_name_failure(path, check_floats(image, "a colour picture")));
    LK_TRY(lk_output_name_failure(path, lk_colours_make(low, high, &colours)));
    const lk_picture picture = {device, image, LK_U8, colours.palette, lk_colours_index, &colours};
    return lk_output_write(path, lk_png_encode, &picture);
}

static lk_status check_kitti(const lk_array *disparity) {
    LK_TRY(check_floats(disparity, "KITTI's PNG"));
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

static void convert_kitti(const void *, const void *row, int64_t columns, void *samples) {
    const float *disparity = row;
    uint16_t *stored = samples;
    for (int64_t x = 0; x < columns; x++) {
        const float steps = disparity[x] * KITTI_STEPS + 0.5F;
        const float valid = steps < 1 ? 1 : steps;
        stored[x] = (uint16_t)(isfinite(steps) ? valid : 0);
    }
}

lk_status lk_disparity_write_kitti(const lk_device *device, const char *path,
                                   const lk_array *disparity) {
    LK_TRY(lk_output_name_failure(path, check_kitti(disparity)));
    const lk_picture picture = {
        .device = device, .image = disparity, .type = LK_U16, .convert = convert_kitti};
    return lk_output_write(path, lk_png_encode, &picture);
}

static void convert_millimetres(const void *, const void *row, int64_t columns, void *samples) {
    const float *metres = row;
    uint16_t *stored = samples;
    for (int64_t x = 0; x < columns; x++) {
        const double steps = metres[x] * 1000.0 + 0.5;
        stored[x] = (uint16_t)(steps > 0 && steps < UINT16_MAX + 1 ? steps : 0);
    }
}

lk_status lk_depth_write_millimetres(const lk_device *device, const char *path,
                                     const lk_array *depth) {
    LK_TRY(lk_output_name_failure(path, check_floats(depth, "a PNG of millimetres")));
    const lk_picture picture = {
        .device = device, .image = depth, .type = LK_U16, .convert = convert_millimetres};
    return lk_output_write(path, lk_png_encode, &picture);
}
