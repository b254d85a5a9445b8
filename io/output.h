/* Writing a file so that it appears whole or not at all. */
#ifndef LK_IO_OUTPUT_H
#define LK_IO_OUTPUT_H

#include "core/status.h"

#include <stdio.h>

typedef lk_status (*lk_encoder)(FILE *stream, const void *contents);

/* Has `encode` write the file at `path`, and names the file in a failure. */
lk_status lk_output_write(const char *path, lk_encoder encode, const void *contents);

/* For encoders: writes `size` bytes. */
lk_status lk_output_put(FILE *stream, const void *data, size_t size);

/* Whether the path is "-", a pipe or a device, which are written directly. */
bool lk_output_is_stream(const char *path);

/* Returns `status`, having put the file's name before the message of a failure. */
lk_status lk_output_name_failure(const char *path, lk_status status);

#endif
