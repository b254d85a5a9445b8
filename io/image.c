/* Limits, allocation, conversion to grey and orientation. */
#include "image.h"

#include "core/base.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SPECIALISED static inline __attribute__((always_inline))

enum {
    TILE = 32 /* a side of the squares in which a transpose stays in the first-level cache */
};

void *lk_buffer_allocate(int64_t bytes) {
    void *memory = malloc((size_t)bytes);
    if (!memory)
        lk_error_set("out of memory: %.1f MB more are needed", (double)bytes / 1e6);
    return memory;
}

lk_status lk_image_check_size(int64_t rows, int64_t columns) {
    if (rows < 1 || columns < 1)
        return LK_FAIL(LK_ERROR_FILE, "the image is empty: %" PRId64 "x%" PRId64, columns, rows);
    if (rows > LK_MOST_SIDE || columns > LK_MOST_SIDE || rows * columns > LK_MOST_PIXELS)
        return LK_FAIL(LK_ERROR_FILE,
                       "%" PRId64 "x%" PRId64 " is past the limit of %d pixels and %d a side",
                       columns, rows, LK_MOST_PIXELS, LK_MOST_SIDE);
    return LK_OK;
}

lk_status lk_image_allocate(lk_type type, int64_t rows, int64_t columns, lk_array *image) {
    *image = lk_array_image(NULL, type, rows, columns);
    image->data = lk_buffer_allocate(rows * columns * (int64_t)lk_type_size(type));
    return image->data ? LK_OK : LK_ERROR_MEMORY;
}

/* Copies elements of `size` bytes that lie `step` elements apart. */
SPECIALISED void gather_sized(int64_t size, const char *from, int64_t step, int64_t count,
                              char *restrict to) {
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * size, from + i * step * size, (size_t)size);
}

static void gather(int64_t size, const void *from, int64_t step, int64_t count, void *to) {
    if (step == 1)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 1)
        gather_sized(1, from, step, count, to);
    else if (size == 2)
        gather_sized(2, from, step, count, to);
    else
        gather_sized(4, from, step, count, to);
}

SPECIALISED void weigh(lk_type type, const void *samples, int64_t step, int64_t next,
                       int64_t pixels, void *restrict grey) {
    if (type == LK_U8) {
        const uint8_t *s = samples;
        for (int64_t x = 0; x < pixels; x++, s += step)
            ((uint8_t *)grey)[x] = (uint8_t)lk_grey_of(s[0], s[next], s[2 * next]);
    } else if (type == LK_U16) {
        const uint16_t *s = samples;
        for (int64_t x = 0; x < pixels; x++, s += step)
            ((uint16_t *)grey)[x] = (uint16_t)lk_grey_of(s[0], s[next], s[2 * next]);
    } else {
        /* In double each product is exact, and so is their sum when r = g = b. */
        const float *s = samples;
        for (int64_t x = 0; x < pixels; x++, s += step)
            ((float *)grey)[x] =
                (float)((LK_WEIGHT_RED * (double)s[0] + LK_WEIGHT_GREEN * (double)s[next] +
                         LK_WEIGHT_BLUE * (double)s[2 * next]) /
                        (1 << LK_WEIGHT_BITS));
    }
}

void lk_grey_convert(lk_layout layout, const void *samples, int64_t pixels, void *grey) {
    if (!layout.colour)
        gather((int64_t)lk_type_size(layout.type), samples, layout.pixel_step, pixels, grey);
    else if (layout.channel_step == 1 && layout.pixel_step == 3)
        weigh(layout.type, samples, 3, 1, pixels, grey);
    else if (layout.channel_step == 1 && layout.pixel_step == 4)
        weigh(layout.type, samples, 4, 1, pixels, grey);
    else
        weigh(layout.type, samples, layout.pixel_step, layout.channel_step, pixels, grey);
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
    const int64_t first = (from_bottom ? (height - 1) * width : 0) + (from_right ? width - 1 : 0);
    const int64_t across = from_right ? -1 : 1;
    const int64_t down = from_bottom ? -width : width;
    const int64_t column_step = transposed ? down : across;
    const int64_t row_step = transposed ? across : down;

    const int64_t rows = transposed ? width : height;
    const int64_t columns = transposed ? height : width;
    const int64_t size = (int64_t)lk_type_size(image->type);
    const int64_t run = transposed ? TILE : columns;
    lk_array upright;
    LK_TRY(lk_image_allocate(image->type, rows, columns, &upright));
    for (int64_t top = 0; top < rows; top += TILE)
        for (int64_t x = 0; x < columns; x += run)
            for (int64_t y = top; y < lk_min(top + TILE, rows); y++)
                gather(size, (char *)image->data + (first + y * row_step + x * column_step) * size,
                       column_step, lk_min(run, columns - x),
                       (char *)upright.data + (y * columns + x) * size);
    free(image->data);
    *image = upright;
    return LK_OK;
}
