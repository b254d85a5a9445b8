/* The bytes of a file or a pipe from first to last, through any compression and out of a tar. */
#ifndef LK_IO_STREAM_H
#define LK_IO_STREAM_H

#include "source.h"

enum {
    LK_STREAM_HEAD_BYTES = 1 << 14, /* any npy header */
    LK_STREAM_FEED_BYTES = 1 << 17  /* what a decoder takes at once */
};

/* One layer: a file, or a decoder of the layer below. */
typedef struct lk_stream lk_stream;
struct lk_stream {
    /* Gives at least a byte, unless it has ended or fails. */
    lk_status (*pull)(lk_stream *stream, char *data, int64_t size, int64_t *got);
    void (*release)(void *state); /* may be null */
    void *state;
    lk_stream *below;

    char head[LK_STREAM_HEAD_BYTES]; /* the first bytes, which stay to be read, and then zeros */
    int64_t head_bytes, head_used;
    bool ended;
    lk_status failure; /* it is reported once the bytes before it have been read */
    char cause[LK_MESSAGE_BYTES];
};

/* From a tar comes its one file NAME/NAME.EXT, or NAME.EXT in no folder, where EXT is among
 * `extensions`, such as "mtx|mm". Call lk_stream_close() even if this fails. */
lk_status lk_stream_open(const char *path, const char *extensions, lk_stream **stream);
void lk_stream_close(lk_stream *stream);

/* Reads `size` bytes, or fewer at the end, by which all checksums have been verified. `got` is set
 * on a failure too. */
lk_status lk_stream_read(lk_stream *stream, char *data, int64_t size, int64_t *got);

/* Reads to the end, for the sake of the checksums. */
lk_status lk_stream_drain(lk_stream *stream);

/* The size of the file as it is stored, or -1 for a pipe, and how much of it has been taken. */
int64_t lk_stream_file_bytes(const lk_stream *stream, int64_t *taken);

/* Each sets up a zeroed layer that has its `below`. The last takes bzip2, xz and zstd. */
lk_status lk_stream_start_gzip(lk_stream *stream);
lk_status lk_stream_start_tar(lk_stream *stream, const char *extensions);
lk_status lk_stream_start_filter(lk_stream *stream);

#endif
