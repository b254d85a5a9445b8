/* libarchive reads a tar's headers, and seeks past the files between them. */
#include "tar.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

enum {
    BLOCK_BYTES = 1 << 12
};

static lk_status fail(struct archive *tar) {
    const char *cause = archive_error_string(tar);
    return LK_FAIL(LK_ERROR_FILE, "it is not a whole, plain tar: %s", cause ? cause : "cut short");
}

static bool matches(const char *name, const char *wanted) {
    const size_t length = strlen(name), any = *wanted == '*', fixed = strlen(wanted + any);
    return length >= fixed && length < PATH_MAX && *basename(name) != '.' &&
           strcasecmp(any ? name + length - fixed : name, wanted + any) == 0;
}

static lk_status find(struct archive *tar, lk_source *source, const char *wanted,
                      char name[PATH_MAX]) {
    if (archive_read_support_format_tar(tar) != ARCHIVE_OK ||
        archive_read_open_fd(tar, source->descriptor, BLOCK_BYTES) != ARCHIVE_OK)
        return fail(tar);
    *name = '\0';
    struct archive_entry *entry;
    for (int result; (result = archive_read_next_header(tar, &entry)) != ARCHIVE_EOF;) {
        if (result < ARCHIVE_WARN) /* a name outside the locale is a warning, and keeps its bytes */
            return fail(tar);
        const char *found = archive_entry_pathname(entry);
        if (!found || !matches(found, wanted))
            continue;
        if (*name)
            return LK_FAIL(LK_ERROR_FILE, "it holds both %s and %s; unpack it, as with tar xf",
                           name, found);
        if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_sparse_count(entry))
            return LK_FAIL(LK_ERROR_FILE, "its %s is a link or sparse; unpack it, as with tar xf",
                           found);
        memcpy(name, found, strlen(found) + 1);
        source->base = archive_filter_bytes(tar, 0);
        source->size = archive_entry_size(entry);
    }
    return *name ? LK_OK : LK_FAIL(LK_ERROR_FILE, "it holds no %s", wanted);
}

lk_status lk_tar_enter(lk_source *source, const char *wanted, char name[PATH_MAX]) {
    if (source->size < 0)
        return LK_FAIL(LK_ERROR_FILE, "a tar is read from a file, not from a pipe");
    struct archive *tar = archive_read_new();
    if (!tar)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for a tar");
    const lk_status status = find(tar, source, wanted, name);
    archive_read_free(tar);
    return status;
}
