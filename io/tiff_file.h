/* A file opened by libtiff, which reports to the error message instead of printing. */
#ifndef LK_IO_TIFF_FILE_H
#define LK_IO_TIFF_FILE_H

#include "input.h"

#include <tiffio.h>

typedef struct lk_tiff {
    TIFF *handle; /* to be closed with TIFFClose() */
    FILE *stream;
    lk_input *input; /* null if it is being written */
    bool failed;     /* libtiff has reported a fault, and the message is set */
} lk_tiff;

/* Opens the file at its first image. `tiff` must stay where it is until it is closed. */
lk_status lk_tiff_open(lk_input *input, lk_tiff *tiff);

/* The same for a new file, which if `big` may pass 4 GiB. Close a handle even after a failure. */
lk_status lk_tiff_create(FILE *stream, bool big, lk_tiff *tiff);

/* The status of a libtiff call, which may report lost data and succeed, or fail in silence. */
lk_status lk_tiff_status(const lk_tiff *tiff, bool succeeded);

/* Strips and tiles are both blocks: a strip is a tile as wide as the image. */
typedef struct lk_tiff_page {
    uint32_t rows, columns, block_rows, block_columns;
    uint16_t bits, channels, photometric, format, planar, compression, orientation;
} lk_tiff_page;

/* Reads the image's tags, and fails if it is past the limits or more than the file holds. */
lk_status lk_tiff_describe(const lk_tiff *tiff, lk_tiff_page *page);

#endif
