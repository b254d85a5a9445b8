/* Limits, allocation, conversion to grey and orientation. */
#include "image.h"

#include "core/base.h"
#include "lockstep/device.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdlib.h>

void *lk_buffer_allocate(int64_t bytes) {
    void *memory = malloc((size_t)bytes);
    if (!memory)
        lk_error_set("out of memory: %.1f MB more are needed", (double)bytes / 1e6);
    return lk_advise_large(memory, bytes);
}

lk_status lk_image_check_size(int64_t rows, int64_t columns) {
    if (rows < 1 || columns < 1)
        return LK_FAIL(LK_ERROR_FILE, "the image is empty: %" PRId64 "x%" PRId64, columns, rows);
    if (rows > LK_MOST_SIDE || columns > LK_MOST_SIDE || rows * columns > LK_MOST_PIXELS)
        return LK_FAIL(LK_ERROR_FILE,
                       "%" PRId64 "x%" PRId64 " is past the limit of %" PRId64
                       " pixels and %d a side",
                       columns, rows, LK_MOST_PIXELS, LK_MOST_SIDE);
    return LK_OK;
}

lk_status lk_host_array_check(const lk_array *array) {
    if (!array || !array->data || array->memory != LK_MEMORY_HOST)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the array has no data in host memory");
    const int64_t size = (int64_t)lk_type_size(array->type);
    if (size == 0 || array->rank < 1 || array->rank > LK_MAX_RANK)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the array has no valid type and rank");
    int64_t bytes = size;
    for (int axis = 0; axis < array->rank; axis++)
        if (array->shape[axis] < 1 || ckd_mul(&bytes, bytes, array->shape[axis]))
            return LK_FAIL(LK_ERROR_ARGUMENT, "the array is empty or too large to address");
    const int last = array->rank - 1;
    if (array->shape[last] > 1 && lk_array_stride(array, last) != size)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the array's elements are not adjacent within a row");
    return LK_OK;
}

lk_status lk_image_allocate(lk_type type, int64_t rows, int64_t columns, bool colour,
                            lk_array *image) {
    *image = colour ? (lk_array){NULL, type, 3, .shape = {rows, columns, 3}}
                    : lk_array_image(NULL, type, rows, columns);
    image->data = lk_buffer_allocate(rows * lk_array_stride(image, 0));
    return image->data ? LK_OK : LK_ERROR_MEMORY;
}

/* Copies a view, whose strides are filled in, to an image: by channel if that is in colour. */
static lk_status transfer(const lk_array *image, const lk_array *view) {
    if (image->rank == 2)
        return lk_array_repack(NULL, image, view, NULL);
    lk_array to = *image, from = *view;
    for (int axis = 0; axis < 2; axis++)
        to.strides[axis] = lk_array_stride(image, axis);
    to.rank = from.rank = 2;
    for (int channel = 0; channel < 3; channel++) {
        LK_TRY(lk_array_repack(NULL, &to, &from, NULL));
        to.offset += (int64_t)lk_type_size(to.type);
        from.offset += view->strides[2];
    }
    return LK_OK;
}

lk_status lk_pixels_convert(lk_layout layout, const void *samples, int64_t pixels,
                            const lk_array *image, void *to) {
    const int64_t size = (int64_t)lk_type_size(layout.type);
    if (image->rank == 3 && layout.pixel_step == 3 && layout.channel_step == 1) {
        memcpy(to, samples, (size_t)(3 * pixels * size));
        return LK_OK;
    }
    const lk_array run = {to, layout.type, image->rank, .shape = {1, pixels, 3}};
    const lk_array from = {(void *)samples, layout.type, .rank = 3,
                           .shape = {1, pixels, layout.colour ? 3 : 1},
                           .strides = {0, layout.pixel_step * size, layout.channel_step * size}};
    return transfer(&run, &from);
}

void lk_pixel_put(const lk_array *image, int64_t index, unsigned red, unsigned green,
                  unsigned blue) {
    const int channels = lk_image_channels(image);
    const unsigned samples[] = {channels == 1 ? lk_grey_of(red, green, blue) : red, green, blue};
    for (int i = 0; i < channels; i++)
        if (image->type == LK_U8)
            ((uint8_t *)image->data)[index * channels + i] = (uint8_t)samples[i];
        else
            ((uint16_t *)image->data)[index * channels + i] = (uint16_t)samples[i];
}

lk_status lk_image_orient(lk_array *image, int orientation) {
    if (orientation < 2 || orientation > 8)
        return LK_OK;
    const bool transposed = orientation >= LK_ORIENTATION_TRANSPOSED;
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_bottom =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const int64_t height = image->shape[0];
    const int64_t width = image->shape[1];
    const int64_t size = lk_array_stride(image, 1);
    lk_array view = *image;
    view.offset = ((from_bottom ? (height - 1) * width : 0) + (from_right ? width - 1 : 0)) * size;
    view.shape[transposed] = height;
    view.shape[!transposed] = width;
    view.strides[transposed] = (from_bottom ? -width : width) * size;
    view.strides[!transposed] = from_right ? -size : size;
    view.strides[2] = (int64_t)lk_type_size(image->type);

    lk_array upright;
    LK_TRY(lk_image_allocate(view.type, view.shape[0], view.shape[1], view.rank == 3, &upright));
    const lk_status status = transfer(&upright, &view);
    free(image->data);
    *image = upright;
    return status;
}
