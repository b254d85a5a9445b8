/* A file being read: always seekable and of known size, even when it arrives through a pipe. */
#ifndef LK_IO_INPUT_H
#define LK_IO_INPUT_H

#include "core/status.h"

#include <stdio.h>

enum {
    LK_HEAD_BYTES = 8 /* PNG's signature is the longest */
};

typedef struct lk_input {
    FILE *stream;
    int64_t size;
    int64_t line; /* while text is being read, the line that a failure names; else 0 */
    /* The first bytes, padded with zeros, by which a stream can be refused before it is held. */
    char head[LK_HEAD_BYTES];
    size_t head_size;
    const char *name;
    bool colour; /* an image that has colour is to keep it */
    char *held;  /* all of a pipe's bytes */
} lk_input;

/* Clears `input` and gives it the name by which failures know `path`. */
lk_status lk_input_name(const char *path, lk_input *input);

/* Opens a file and reads its head. Call lk_input_close() even if this fails. */
lk_status lk_input_open(const char *path, lk_input *input);

/* Puts `stream` at the first byte and sets `size`. A pipe is read to its end, into memory, and
 * refused past `pipe_limit` bytes. */
lk_status lk_input_start(lk_input *input, int64_t pipe_limit);

/* Both return `status`, having put the file's name and line before the message of a failure. */
lk_status lk_input_name_failure(const lk_input *input, lk_status status);
lk_status lk_input_close(lk_input *input, lk_status status);

int64_t lk_input_remaining(const lk_input *input);

/* Reads exactly `size` bytes. */
lk_status lk_input_read(lk_input *input, void *data, size_t size);

/* Fails with errno as the cause. */
lk_status lk_input_fail(void);

/* Why a read came up short: the system's error, or the end of the file. */
const char *lk_input_shortfall(const lk_input *input);

/* Fails unless `available` bytes can hold an image that takes `least` or more. */
lk_status lk_input_check_claim(int64_t rows, int64_t columns, int64_t least, int64_t available);

#endif
