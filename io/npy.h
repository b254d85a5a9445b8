/* The header of an npy file. */
#ifndef LK_IO_NPY_H
#define LK_IO_NPY_H

#include "input.h"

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

#endif
