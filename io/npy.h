/* The header of an npy file, and its values from a stream. */
#ifndef LK_IO_NPY_H
#define LK_IO_NPY_H

#include "samples.h"
#include "table.h"

#define LK_NPY_SIGNATURE "\x93NUMPY"

enum {
    LK_NPY_MAGIC_BYTES = sizeof LK_NPY_SIGNATURE - 1,
    LK_NPY_MOST_TEXT_BYTES = 10000, /* NumPy's own limit */
    LK_NPY_MOST_HEADER_BYTES = LK_NPY_MAGIC_BYTES + 6 + LK_NPY_MOST_TEXT_BYTES
};

typedef struct lk_npy_header {
    char order[2], code[16]; /* as in "<" and "f4" */
    bool big_endian, fortran;
    int rank; /* -1 if the shape is malformed or has more axes than fit here */
    int64_t shape[3];
    char shape_text[128]; /* for messages */
} lk_npy_header;

lk_status lk_npy_read_header(lk_input *input, lk_npy_header *header);

/* The same from the `size` first bytes of a file, and how many of them the header takes. */
lk_status lk_npy_parse_header(char *bytes, int64_t size, lk_npy_header *header, int64_t *taken);

typedef struct lk_npy_array {
    lk_npy_header header;
    lk_samples samples;
    int parts; /* samples a value: 2 if it is complex */
} lk_npy_array;

/* Takes the header of an array of numbers from a stream that nothing has been read from. */
lk_status lk_npy_start(lk_stream *stream, lk_npy_array *array);

/* Fills a table of one field with the `most` values that are the rest of the stream: as doubles if
 * `widen`, and else as they are, in the host's byte order. */
lk_status lk_npy_read_values(lk_stream *stream, const lk_npy_array *array, bool widen,
                             lk_table *values);

#endif
