/* What every reader does with its pixels: bound them, hold them, make them grey and upright. */
#ifndef LK_IO_IMAGE_H
#define LK_IO_IMAGE_H

#include "core/status.h"
#include "gpu/prelude/host.h"
#include "repack/definition.h"

#define LK_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

enum {
    LK_MOST_SIDE = 1 << 20
};
#define LK_MOST_PIXELS ((int64_t)1 << 32)

/* Where the channels of a run of pixels lie. Steps count samples. */
typedef struct lk_layout {
    lk_type type;
    bool colour; /* the first three channels are red, green and blue; else the first is grey */
    int64_t pixel_step;
    int64_t channel_step;
} lk_layout;

/* Grey, grey and alpha, RGB or RGBA, a pixel at a time. */
static inline lk_layout lk_layout_interleaved(lk_type type, int channels) {
    return (lk_layout){type, channels >= 3, channels, 1};
}

lk_status lk_grey_convert(lk_layout layout, const void *samples, int64_t pixels, void *grey);

/* malloc() that sets the message. Nothing is touched, so pages that a broken file never fills
 * cost nothing. */
void *lk_buffer_allocate(int64_t bytes);

/* Fails for an empty image or one past the limits. */
lk_status lk_image_check_size(int64_t rows, int64_t columns);

/* Fails unless an array that is to be written has data on the host, in rows of adjacent elements.
 */
lk_status lk_host_array_check(const lk_array *array);

/* Allocates a dense image, whose size has been checked. */
lk_status lk_image_allocate(lk_type type, int64_t rows, int64_t columns, lk_array *image);

enum {
    LK_ORIENTATION_TRANSPOSED = 5
};

/* Turns an allocated image upright, given the orientation tag of TIFF and EXIF. Values outside
 * 2 to 8 leave it as it is. */
lk_status lk_image_orient(lk_array *image, int orientation);

#endif
