/* Uncompressed samples, as PNM, PFM, npy and TIFF store them. */
#ifndef LK_IO_SAMPLES_H
#define LK_IO_SAMPLES_H

#include "input.h"

typedef enum lk_number {
    LK_NUMBER_UNSIGNED,
    LK_NUMBER_SIGNED,
    LK_NUMBER_FLOAT
} lk_number;

typedef struct lk_samples {
    lk_number number;
    int bytes;        /* 1, 2, 4 or 8; not 1 for floats */
    bool swapped;     /* the byte order is not the host's */
    uint16_t maximum; /* an integer above this, or below 0, is an error */
} lk_samples;

/* LK_F32 for floats, LK_U8 for one-byte integers and LK_U16 for the others. */
lk_type lk_samples_type(lk_samples samples);

/* Bytes that hold `count` samples both before and after decoding. */
int64_t lk_samples_room(lk_samples samples, int64_t count);

/* Reverses the byte order of samples of up to 8 bytes. */
void lk_samples_swap(int bytes, void *data, int64_t count);

/* Turns stored samples into lk_samples_type(), in place. */
lk_status lk_samples_decode(lk_samples samples, void *data, int64_t count);

/* Turns stored samples, which it may change, into doubles. Floats may be long doubles too. One that
 * overflows, or an integer that would be rounded, is an error; `maximum` does not count. */
lk_status lk_samples_widen(lk_samples samples, void *data, int64_t count, double *values);

/* Rows of interleaved pixels with nothing between them. */
typedef struct lk_raster {
    lk_samples samples;
    int64_t rows;
    int64_t columns;
    int channels;
    bool bottom_up;
} lk_raster;

int64_t lk_raster_bytes(const lk_raster *raster);

/* Fails if the raster is past the limits or longer than the rest of the file. */
lk_status lk_raster_check(const lk_input *input, const lk_raster *raster);

/* Allocates an image and reads a checked raster into it. */
lk_status lk_raster_read(lk_input *input, const lk_raster *raster, lk_array *image);

#endif
