/* Turning values into the greys of a picture. */
#include "lockstep/io.h"

#include "image.h"

#include <math.h>

/* Doubles hold any element, and any scale between floats, but floats vectorise twice as wide. */
#define SHADE_ROW(element, real)                                                       \
    for (int64_t x = 0; x < columns; x++) {                                            \
        const real grey = (real)((const element *)row)[x] * (real)scale + (real)shift; \
        const real lit = grey > 0 ? grey : 0;                                          \
        greys[x] = (uint8_t)(int)(lit < UINT8_MAX ? lit : UINT8_MAX);                  \
    }

static void shade_row(lk_type type, const void *restrict row, int64_t columns, double scale,
                      double shift, uint8_t *restrict greys) {
    if (type == LK_U8)
        SHADE_ROW(uint8_t, float)
    else if (type == LK_S16)
        SHADE_ROW(int16_t, float)
    else if (type == LK_U16)
        SHADE_ROW(uint16_t, double)
    else if (type == LK_S32)
        SHADE_ROW(int32_t, double)
    else
        SHADE_ROW(float, double)
}

lk_status lk_image_shade(const lk_array *image, double black, double white, const lk_array *greys) {
    LK_TRY(lk_host_array_check(image));
    LK_TRY(lk_host_array_check(greys));
    if (image->rank != 2 || greys->rank != 2 || greys->type != LK_U8 ||
        image->shape[0] != greys->shape[0] || image->shape[1] != greys->shape[1])
        return LK_FAIL(LK_ERROR_ARGUMENT, "the greys must be a uint8 image of the image's size");
    if (lk_type_size(image->type) > sizeof(float))
        return LK_FAIL(LK_ERROR_ARGUMENT, "a %s image has no greys", lk_type_name(image->type));
    const double scale = UINT8_MAX / (white - black);
    if (!isfinite(white - black) || !isfinite(scale))
        return LK_FAIL(LK_ERROR_ARGUMENT, "greys cannot run from %g to %g", black, white);
    const double shift = 0.5 - UINT8_MAX * (black / (white - black));
    for (int64_t y = 0; y < image->shape[0]; y++)
        shade_row(image->type, lk_array_row(image, y), image->shape[1], scale, shift,
                  lk_array_row(greys, y));
    return LK_OK;
}
