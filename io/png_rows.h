/* The rows of a PNG, inflated by ISA-L and unfiltered, in a third of the time that libpng takes. */
#ifndef LK_IO_PNG_ROWS_H
#define LK_IO_PNG_ROWS_H

#include "input.h"

typedef struct lk_png_rows lk_png_rows;

/* `input` is just past the length and type of the first IDAT chunk, where png_read_info() leaves
 * it. A pixel has `pixel_bytes`, or is smaller than that 1. Release `*rows` with free(). */
lk_status lk_png_rows_open(lk_input *input, int64_t most_row_bytes, int pixel_bytes,
                           lk_png_rows **rows);

/* `*row` lasts until the next call. The `first` of an image or a pass has none above it. */
lk_status lk_png_rows_next(lk_png_rows *rows, int64_t bytes, bool first, const uint8_t **row);

/* Reads to the end of the file, for its checksums. */
lk_status lk_png_rows_finish(lk_png_rows *rows);

#endif
