/* bzip2, xz, zstd and tar, through libarchive. A tar is a layer of its own, so that the compression
 * around it is read to its last checksum. */
#include "stream.h"

#include "core/base.h"
#include "image.h"

#include <archive.h>
#include <archive_entry.h>
#include <limits.h>
#include <stdio.h>

typedef struct unpacker {
    struct archive *archive;
    const char *extensions; /* null unless it is a tar */
    char member[PATH_MAX];  /* the file that is being read */
    char feed[LK_STREAM_FEED_BYTES];
} unpacker;

static la_ssize_t feed(struct archive *, void *context, const void **data) {
    const lk_stream *stream = context;
    unpacker *u = stream->state;
    int64_t got = 0;
    const lk_status status = lk_stream_read(stream->below, u->feed, sizeof u->feed, &got);
    *data = u->feed;
    return got || status == LK_OK ? got : -1;
}

static lk_status fail(const lk_stream *stream) {
    const unpacker *u = stream->state;
    if (stream->below->failure != LK_OK)
        return LK_FAIL(stream->below->failure, "%s", stream->below->cause);
    const char *cause = archive_error_string(u->archive);
    return LK_FAIL(LK_ERROR_FILE, "the %s is damaged or cut short%s%s",
                   u->extensions ? "tar" : "compressed data", cause ? ": " : "",
                   cause ? cause : "");
}

static bool is_wanted(const char *path, const char *extensions) {
    path += strncmp(path, "./", 2) == 0 ? 2 : 0;
    const char *name = basename(path);
    if (*name == '.' || !lk_has_extension(name, extensions))
        return false;
    const ptrdiff_t stem = strrchr(name, '.') - name, folder = name - path - stem - 1;
    return name == path || (folder >= 0 && (!folder || path[folder - 1] == '/') &&
                            memcmp(path + folder, name, (size_t)stem) == 0);
}

/* Stops at the next file that is wanted and gives its name, or null at the end. */
static lk_status find_member(const lk_stream *stream, const char **name) {
    const unpacker *u = stream->state;
    struct archive_entry *entry;
    for (int result; (result = archive_read_next_header(u->archive, &entry)) != ARCHIVE_EOF;) {
        if (result < ARCHIVE_WARN || result == ARCHIVE_RETRY)
            return fail(stream);
        *name = archive_entry_pathname(entry);
        if (!u->extensions ||
            (*name && archive_entry_filetype(entry) == AE_IFREG && is_wanted(*name, u->extensions)))
            return LK_OK;
    }
    *name = NULL;
    return LK_OK;
}

static lk_status pull(lk_stream *stream, char *data, int64_t size, int64_t *got) {
    const unpacker *u = stream->state;
    /* A call that fails does not tell how much it gave, so each asks for little. */
    const la_ssize_t count =
        archive_read_data(u->archive, data, (size_t)lk_min(size, LK_STREAM_HEAD_BYTES));
    if (count < 0)
        return fail(stream);
    *got = count;
    if (count || !u->extensions)
        return LK_OK;
    const char *other = NULL;
    LK_TRY(find_member(stream, &other));
    return other ? LK_FAIL(LK_ERROR_FILE, "it holds both %s and %s; unpack it, as with tar xf",
                           u->member, other)
                 : lk_stream_drain(stream->below);
}

static void release(void *state) {
    archive_read_free(((unpacker *)state)->archive);
}

static lk_status start(lk_stream *stream, const char *extensions, const char **name) {
    unpacker *u = stream->state = lk_buffer_allocate(sizeof *u);
    if (!u)
        return LK_ERROR_MEMORY;
    struct archive *a = u->archive = archive_read_new();
    if (!a)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for a decoder");
    u->extensions = extensions;
    stream->pull = pull;
    stream->release = release;
    if (extensions) {
        archive_read_support_format_tar(a);
    } else {
        archive_read_support_filter_bzip2(a);
        archive_read_support_filter_xz(a);
        archive_read_support_filter_zstd(a);
        archive_read_support_format_raw(a);
        archive_read_support_format_empty(a);
    }
    if (archive_read_open(a, stream, NULL, feed, NULL) != ARCHIVE_OK)
        return fail(stream);
    return find_member(stream, name);
}

lk_status lk_stream_start_filter(lk_stream *stream) {
    const char *name = NULL;
    LK_TRY(start(stream, NULL, &name));
    stream->ended = !name;
    return LK_OK;
}

lk_status lk_stream_start_tar(lk_stream *stream, const char *extensions) {
    const char *name = NULL;
    LK_TRY(start(stream, extensions, &name));
    if (!name)
        return LK_FAIL(LK_ERROR_FILE, "it holds no NAME/NAME.%.*s; unpack it, as with tar xf",
                       (int)strcspn(extensions, "|"), extensions);
    unpacker *u = stream->state;
    (void)snprintf(u->member, sizeof u->member, "%s", name);
    return LK_OK;
}
