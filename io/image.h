/* What every reader does with its pixels: bound them, hold them, make them grey and upright. */
#ifndef LK_IO_IMAGE_H
#define LK_IO_IMAGE_H

#include "core/status.h"

#define LK_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

enum {
    LK_MOST_SIDE = 1 << 20,
    LK_MOST_PIXELS = 1 << 30
};

/* BT.601's 0.299, 0.587 and 0.114. They sum to exactly one, so r = g = b comes out unchanged. */
enum {
    LK_WEIGHT_BITS = 16,
    LK_WEIGHT_RED = 19595,
    LK_WEIGHT_GREEN = 38470,
    LK_WEIGHT_BLUE = 7471
};

/* Rounded to nearest. Samples of up to 16 bits cannot overflow it. */
static inline uint32_t lk_grey_of(uint32_t red, uint32_t green, uint32_t blue) {
    return (LK_WEIGHT_RED * red + LK_WEIGHT_GREEN * green + LK_WEIGHT_BLUE * blue +
            (1U << (LK_WEIGHT_BITS - 1))) >>
           LK_WEIGHT_BITS;
}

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

void lk_grey_convert(lk_layout layout, const void *samples, int64_t pixels, void *grey);

/* malloc() that sets the message. Nothing is touched, so pages that a broken file never fills
 * cost nothing. */
void *lk_buffer_allocate(int64_t bytes);

/* Fails for an empty image or one past the limits. */
lk_status lk_image_check_size(int64_t rows, int64_t columns);

/* Allocates a dense image, whose size has been checked. */
lk_status lk_image_allocate(lk_type type, int64_t rows, int64_t columns, lk_array *image);

enum {
    LK_ORIENTATION_TRANSPOSED = 5
};

/* Turns an allocated image upright, given the orientation tag of TIFF and EXIF. Values outside
 * 2 to 8 leave it as it is. */
lk_status lk_image_orient(lk_array *image, int orientation);

#endif
