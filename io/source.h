/* The bytes of a file or a pipe of any length, by their offset. */
#ifndef LK_IO_SOURCE_H
#define LK_IO_SOURCE_H

#include "core/status.h"

typedef struct lk_source {
    int descriptor; /* -1 if none is open */
    int64_t base;   /* where standard input stood, if it is a file */
    int64_t size;   /* from there on; -1 for a pipe */
    /* A pipe's first bytes are held, so that a header can be read more than once. */
    char *held;
    int64_t held_bytes, position;
    bool ended;
} lk_source;

/* Call lk_source_close() even if this fails. */
lk_status lk_source_open(const char *path, lk_source *source);
void lk_source_close(lk_source *source);

/* The clock of deadlines, in milliseconds. */
int64_t lk_source_now(void);

/* Reads `size` bytes, or fewer at the end or, from a pipe, at the deadline. Threads may read a file
 * at once. In a pipe, offsets only go forward. */
lk_status lk_source_read(lk_source *source, int64_t offset, char *data, int64_t size,
                         int64_t deadline, int64_t *got);

/* Reads a part of a header, which stays to be read. Far ahead in a pipe there seems to be nothing,
 * so that a parser which looks beyond the samples does not wait for them. */
lk_status lk_source_peek(lk_source *source, int64_t offset, void *data, int64_t size, int64_t *got);

#endif
