/* Knowing a file's wrappings by their first bytes, and stacking their decoders. */
#include "stream.h"

#include "core/base.h"
#include "image.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TAR_SIGNATURE_OFFSET = 257
};

typedef struct file {
    lk_source source;
    int64_t taken;
} file;

static lk_status pull_file(lk_stream *stream, char *data, int64_t size, int64_t *got) {
    file *f = stream->state;
    const lk_status status = lk_source_read(&f->source, f->taken, data, size, INT64_MAX, got);
    f->taken += *got;
    return status;
}

static void release_file(void *state) {
    lk_source_close(&((file *)state)->source);
}

static lk_status start_file(lk_stream *stream, const char *path) {
    file *f = stream->state = lk_buffer_allocate(sizeof *f);
    if (!f)
        return LK_ERROR_MEMORY;
    f->taken = 0;
    stream->pull = pull_file;
    stream->release = release_file;
    return lk_source_open(path, &f->source);
}

static int64_t pull_all(lk_stream *stream, char *data, int64_t size) {
    int64_t total = 0;
    while (total < size && !stream->ended) {
        int64_t got = 0;
        stream->failure = stream->pull(stream, data + total, size - total, &got);
        total += got;
        stream->ended = !got || stream->failure != LK_OK;
        if (stream->failure != LK_OK)
            (void)snprintf(stream->cause, sizeof stream->cause, "%s", lk_error_message());
    }
    return total;
}

lk_status lk_stream_read(lk_stream *stream, char *data, int64_t size, int64_t *got) {
    *got = lk_min(size, stream->head_bytes - stream->head_used);
    memcpy(data, stream->head + stream->head_used, (size_t)*got);
    stream->head_used += *got;
    *got += pull_all(stream, data + *got, size - *got);
    return *got < size && stream->failure != LK_OK ? LK_FAIL(stream->failure, "%s", stream->cause)
                                                   : LK_OK;
}

lk_status lk_stream_drain(lk_stream *stream) {
    char unwanted[LK_STREAM_HEAD_BYTES];
    for (int64_t got = 1; got;)
        LK_TRY(lk_stream_read(stream, unwanted, sizeof unwanted, &got));
    return LK_OK;
}

static lk_status add_layer(lk_stream **top) {
    lk_stream *layer = lk_buffer_allocate(sizeof *layer);
    if (!layer)
        return LK_ERROR_MEMORY;
    *layer = (lk_stream){.below = *top};
    *top = layer;
    return LK_OK;
}

static void take_head(lk_stream *stream) {
    stream->head_bytes = pull_all(stream, stream->head, sizeof stream->head);
}

static bool needs_filter(const char *head) {
    const bool zstd_skips = (*head & 0xF0) == 0x50 && memcmp(head + 1, "\x2a\x4d\x18", 3) == 0;
    return memcmp(head, "BZh", 3) == 0 || memcmp(head, "\3757zXZ", 5) == 0 ||
           memcmp(head, "\x28\xb5\x2f\xfd", 4) == 0 || zstd_skips;
}

lk_status lk_stream_open(const char *path, const char *extensions, lk_stream **stream) {
    *stream = NULL;
    LK_TRY(add_layer(stream));
    LK_TRY(start_file(*stream, path));
    take_head(*stream);
    const bool gzip = memcmp((*stream)->head, "\x1f\x8b", 2) == 0;
    if (gzip || needs_filter((*stream)->head)) {
        LK_TRY(add_layer(stream));
        LK_TRY(gzip ? lk_stream_start_gzip(*stream) : lk_stream_start_filter(*stream));
        take_head(*stream);
    }
    const char *tar = (*stream)->head + TAR_SIGNATURE_OFFSET; /* the zeros tell it from text */
    if (memcmp(tar, "ustar", 6) == 0 || memcmp(tar, "ustar  ", 8) == 0) {
        LK_TRY(add_layer(stream));
        LK_TRY(lk_stream_start_tar(*stream, extensions));
        take_head(*stream);
    }
    const lk_stream *top = *stream;
    return !top->head_bytes && top->failure != LK_OK ? LK_FAIL(top->failure, "%s", top->cause)
                                                     : LK_OK;
}

void lk_stream_close(lk_stream *stream) {
    for (lk_stream *below; stream; stream = below) {
        below = stream->below;
        if (stream->release)
            stream->release(stream->state);
        free(stream->state);
        free(stream);
    }
}

int64_t lk_stream_file_bytes(const lk_stream *stream, int64_t *taken) {
    while (stream->below)
        stream = stream->below;
    const file *f = stream->state;
    *taken = f->taken;
    return f->source.size;
}
