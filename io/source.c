/* Reading files at an offset, and pipes against a deadline. */
#include "source.h"

#include "core/base.h"
#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    /* What Linux lets anyone have. Its usual 64 KiB wakes each side too often. */
    PIPE_BYTES = 1 << 20,
    MOST_HELD_BYTES = 16 << 20,
    MOST_LEAP_BYTES = 128 << 10 /* over one part of a header */
};

lk_status lk_source_open(const char *path, lk_source *source) {
    *source = (lk_source){.size = -1};
    source->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    struct stat file;
    if (source->descriptor < 0 || fstat(source->descriptor, &file) != 0)
        return lk_input_fail();
    if (S_ISREG(file.st_mode)) {
        source->base = lseek(source->descriptor, 0, SEEK_CUR);
        source->size = lk_max(file.st_size - source->base, 0);
        (void)posix_fadvise(source->descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
    } else {
        (void)fcntl(source->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    }
    return LK_OK;
}

void lk_source_close(lk_source *source) {
    if (source->descriptor >= 0)
        (void)close(source->descriptor);
    free(source->held);
}

int64_t lk_source_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static lk_status read_file(const lk_source *s, int64_t offset, char *data, int64_t size,
                           int64_t *got) {
    for (ssize_t count = 1; count != 0 && *got < size; *got += lk_max(count, 0)) {
        count = pread(s->descriptor, data + *got, (size_t)(size - *got), s->base + offset + *got);
        if (count < 0 && errno != EINTR)
            return lk_input_fail();
    }
    return LK_OK;
}

static lk_status read_pipe(lk_source *s, int64_t offset, char *data, int64_t size, int64_t deadline,
                           int64_t *got) {
    if (offset < s->held_bytes) {
        *got = lk_min(size, s->held_bytes - offset);
        memcpy(data, s->held + offset, (size_t)*got);
    }
    for (int64_t left = 1; left > 0 && *got < size && !s->ended;) {
        left = lk_clamp(deadline - lk_source_now(), 0, INT32_MAX);
        if (poll(&(struct pollfd){s->descriptor, POLLIN, 0}, 1, (int)left) <= 0)
            continue;
        const int64_t unwanted = offset - s->position; /* these are read and overwritten */
        const ssize_t count = read(s->descriptor, data + *got,
                                   (size_t)(unwanted > 0 ? lk_min(unwanted, size) : size - *got));
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return lk_input_fail();
        s->ended = count == 0;
        s->position += lk_max(count, 0);
        *got = lk_max(s->position - offset, 0);
    }
    return LK_OK;
}

lk_status lk_source_read(lk_source *source, int64_t offset, char *data, int64_t size,
                         int64_t deadline, int64_t *got) {
    *got = 0;
    return source->size < 0 ? read_pipe(source, offset, data, size, deadline, got)
                            : read_file(source, offset, data, size, got);
}

lk_status lk_source_peek(lk_source *source, int64_t offset, void *data, int64_t size,
                         int64_t *got) {
    *got = 0;
    const bool is_pipe = source->size < 0;
    const int64_t held = source->held_bytes;
    if (offset < 0 || offset > (is_pipe ? held + MOST_LEAP_BYTES : source->size) ||
        (is_pipe && size > MOST_HELD_BYTES - offset))
        return LK_OK;
    if (is_pipe && offset + size > held) {
        char *grown = realloc(source->held, (size_t)(offset + size));
        if (!grown)
            return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the header");
        source->held = grown;
        int64_t more = 0;
        LK_TRY(read_pipe(source, held, grown + held, offset + size - held, INT64_MAX, &more));
        source->held_bytes += more;
    }
    return lk_source_read(source, offset, data, size, INT64_MAX, got);
}
