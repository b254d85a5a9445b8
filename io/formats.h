/* Each format's reader and encoder.
 *
 * A reader starts at the first byte of a file that has its signature. The caller frees
 * `image->data`, even after a failure. Encoders are lk_encoders of checked contents. */
#ifndef LK_IO_FORMATS_H
#define LK_IO_FORMATS_H

#include "input.h"

lk_status lk_png_read(lk_input *input, lk_array *image);
lk_status lk_jpeg_read(lk_input *input, lk_array *image);
lk_status lk_tiff_read(lk_input *input, lk_array *image);
lk_status lk_pnm_read(lk_input *input, lk_array *image);
lk_status lk_pfm_read(lk_input *input, lk_array *image);
lk_status lk_npy_read(lk_input *input, lk_array *image);

/* These take an lk_array. */
lk_status lk_npy_encode(FILE *stream, const void *contents);
lk_status lk_pfm_encode(FILE *stream, const void *contents);

enum {
    LK_PALETTE_SIZE = 256
};

/* An image as a PNG will store it. */
typedef struct lk_picture {
    const lk_array *image;
    lk_type type;           /* of the stored samples: LK_U8 or LK_U16 */
    const uint8_t *palette; /* LK_PALETTE_SIZE triples of red, green and blue; null for grey */
    /* Makes a row's samples from the image's; null if they are the same. */
    void (*convert)(const void *context, const void *row, int64_t columns, void *samples);
    const void *context;
} lk_picture;

/* This takes an lk_picture. */
lk_status lk_png_encode(FILE *stream, const void *contents);

#endif
