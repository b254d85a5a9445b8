/* What every reader does with its pixels: bound them, hold them, make them grey and upright.
 *
 * An image that keeps its colour has rank 3, with red, green and blue along the last axis. */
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

/* Makes a run of pixels, at `to`, of the kind that `image` has: grey, or red, green and blue. */
lk_status lk_pixels_convert(lk_layout layout, const void *samples, int64_t pixels,
                            const lk_array *image, void *to);

/* The same for pixel `index` of a dense integer image. */
void lk_pixel_put(const lk_array *image, int64_t index, unsigned red, unsigned green,
                  unsigned blue);

static inline int lk_image_channels(const lk_array *image) {
    return image->rank == 3 ? 3 : 1;
}

/* malloc() that sets the message. Nothing is touched, so pages that a broken file never fills
 * cost nothing. */
void *lk_buffer_allocate(int64_t bytes);

/* Fails for an empty image or one past the limits. */
lk_status lk_image_check_size(int64_t rows, int64_t columns);

/* Fails unless an array that is to be written has data on the host, in rows of adjacent elements.
 */
lk_status lk_host_array_check(const lk_array *array);

/* Allocates a dense image, whose size has been checked. */
lk_status lk_image_allocate(lk_type type, int64_t rows, int64_t columns, bool colour,
                            lk_array *image);

enum {
    LK_ORIENTATION_TRANSPOSED = 5
};

/* Turns an allocated image upright, given the orientation tag of TIFF and EXIF. Values outside
 * 2 to 8 leave it as it is. */
lk_status lk_image_orient(lk_array *image, int orientation);

#endif
