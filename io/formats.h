/* Each format's reader and encoder.
 *
 * A reader starts at the first byte of a file that has its signature. The caller frees
 * `image->data`, even after a failure. Encoders are lk_encoders of checked contents. */
#ifndef LK_IO_FORMATS_H
#define LK_IO_FORMATS_H

#include "input.h"
#include "lockstep/io.h"

lk_status lk_png_read(lk_input *input, lk_array *image);
lk_status lk_jpeg_read(lk_input *input, lk_array *image);
lk_status lk_tiff_read(lk_input *input, lk_array *image);
lk_status lk_pnm_read(lk_input *input, lk_array *image);
lk_status lk_pfm_read(lk_input *input, lk_array *image);
lk_status lk_npy_read(lk_input *input, lk_array *image);

/* These take an lk_array. */
lk_status lk_npy_encode(FILE *stream, const void *contents);
lk_status lk_pfm_encode(FILE *stream, const void *contents);
lk_status lk_pgm_encode(FILE *stream, const void *contents);
lk_status lk_tiff_encode(FILE *stream, const void *contents);
lk_status lk_jpeg_encode(FILE *stream, const void *contents);

/* The two parts of lk_npy_encode(). A header's size depends on nothing. */
lk_status lk_npy_put_header(FILE *stream, const lk_array *array);
lk_status lk_npy_put_header_as(FILE *stream, const lk_array *array, bool is_bool);
lk_status lk_npy_put_values(FILE *stream, const lk_array *array);

/* A Y4M video being read. */
typedef struct lk_y4m {
    lk_video video;
    int64_t other_bytes; /* of a frame, after its luma */
    int64_t frames_read;
} lk_y4m;

#define LK_Y4M_SIGNATURE "YUV4MPEG"

/* Reads the header from where lk_input_open() stopped, so that a pipe is never held. */
lk_status lk_y4m_read_header(lk_input *input, lk_y4m *y4m);

/* Reads the next frame's luma into a dense image of its size, or sets `*ended`. */
lk_status lk_y4m_read_frame(lk_input *input, lk_y4m *y4m, const lk_array *frame, bool *ended);

lk_status lk_y4m_put_header(FILE *stream, const lk_video *video, const lk_array *like);
lk_status lk_y4m_put_frame(FILE *stream, const lk_array *frame);

enum {
    LK_PALETTE_SIZE = 256
};

/* An image as a PNG will store it. */
typedef struct lk_picture {
    const lk_device *device; /* whose threads compress it; may be null */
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
