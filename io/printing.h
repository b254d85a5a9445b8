/* Writing lines of numbers that many threads print. */
#ifndef LK_IO_PRINTING_H
#define LK_IO_PRINTING_H

#include "lockstep/device.h"

#include <stdio.h>

enum {
    LK_LINE_BYTES = 128 /* four numbers, and what printing the last may write past its end */
};

/* Prints the lines from `start` up to `end`, and returns the end of the text. */
typedef char *lk_line_printer(const void *context, int64_t start, int64_t end, char *text);

lk_status lk_print_lines(const lk_device *device, FILE *file, int64_t lines, lk_line_printer *print,
                         const void *context);

/* The same for lines that take up to `line_bytes` instead of LK_LINE_BYTES. */
lk_status lk_print_long_lines(const lk_device *device, FILE *file, int64_t lines,
                              int64_t line_bytes, lk_line_printer *print, const void *context);

#endif
