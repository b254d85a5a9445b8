/* Writing a file so that it appears whole or not at all. */
#ifndef LK_IO_OUTPUT_H
#define LK_IO_OUTPUT_H

#include "core/status.h"

#include <limits.h>
#include <stdio.h>

typedef struct lk_output {
    FILE *stream;
    char *buffer;
    char target[PATH_MAX], temporary[PATH_MAX]; /* empty for what is written directly */
} lk_output;

/* Call lk_output_close() even if this fails. */
lk_status lk_output_open(const char *path, lk_output *output);

/* Puts the file in its place if `status`, that of writing it, is LK_OK, and else removes it.
 * Returns the first failure. */
lk_status lk_output_close(lk_output *output, lk_status status);

typedef lk_status (*lk_encoder)(FILE *stream, const void *contents);

/* Has `encode` write the file at `path`, and names the file in a failure. */
lk_status lk_output_write(const char *path, lk_encoder encode, const void *contents);

/* For encoders. */
lk_status lk_output_put(FILE *stream, const void *data, size_t size);
lk_status lk_output_print(FILE *stream, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
lk_status lk_output_fail(int error); /* an errno */

/* Whether the path is "-", a pipe or a device, which are written directly. */
bool lk_output_is_stream(const char *path);

/* Returns `status`, having put the file's name before the message of a failure. */
lk_status lk_output_name_failure(const char *path, lk_status status);

#endif
