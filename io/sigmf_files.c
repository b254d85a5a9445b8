/* Finding and opening a SigMF recording's two files, which lie side by side or in an archive. */
#include "recording.h"

#include "core/base.h"
#include "tar.h"

#include <stdio.h>
#include <unistd.h>

static lk_status join(char path[PATH_MAX], const char *start, size_t length, const char *end) {
    if (snprintf(path, PATH_MAX, "%.*s%s", (int)length, start, end) >= PATH_MAX)
        return LK_FAIL(LK_ERROR_FILE, "the path is too long");
    return LK_OK;
}

static bool is_archive(const char *path) {
    return lk_has_extension(path, "sigmf");
}

/* Whatever put one extension in capitals has put the other in them too. */
static bool has_capitals(const char *path) {
    return strcmp(strrchr(path, '.'), ".SIGMF-META") == 0 ||
           strcmp(strrchr(path, '.'), ".SIGMF-DATA") == 0;
}

lk_status lk_sigmf_find(lk_recording *recording) {
    const char *path = recording->path;
    const size_t length = strlen(path);
    if (lk_has_extension(path, "sigmf-collection"))
        return LK_FAIL(LK_ERROR_FILE, "SigMF collections are not read; name one .sigmf-meta file");
    if (lk_has_extension(path, "sigmf-meta") || is_archive(path))
        return join(recording->metadata, path, length, "");
    const bool data = lk_has_extension(path, "sigmf-data");
    if (!data && (strcmp(path, "-") == 0 || access(path, F_OK) == 0))
        return LK_OK;
    const size_t stem = length - (data ? strlen(".sigmf-data") : path[length - 1] == '.');
    LK_TRY(join(recording->metadata, path, stem,
                data && has_capitals(path) ? ".SIGMF-META" : ".sigmf-meta"));
    if (access(recording->metadata, F_OK) != 0) {
        *recording->metadata = '\0';
        lk_recording_warn(recording, "there is no .sigmf-meta file beside it");
    }
    return LK_OK;
}

lk_status lk_sigmf_open_metadata(const lk_recording *recording, lk_source *source,
                                 char name[PATH_MAX]) {
    LK_TRY(lk_source_open(recording->metadata, source));
    if (is_archive(recording->metadata))
        return lk_tar_enter(source, "*.sigmf-meta", name);
    memcpy(name, recording->metadata, PATH_MAX);
    return LK_OK;
}

lk_status lk_sigmf_open_samples(lk_recording *recording, const char *name, const char *dataset) {
    char wanted[PATH_MAX], found[PATH_MAX];
    const char *stop = dataset ? basename(name) : strrchr(name, '.');
    LK_TRY(join(wanted, name, (size_t)(stop - name),
                dataset              ? dataset
                : has_capitals(name) ? ".SIGMF-DATA"
                                     : ".sigmf-data"));
    if (is_archive(recording->metadata)) {
        LK_TRY(lk_source_open(recording->metadata, &recording->source));
        return lk_tar_enter(&recording->source, wanted, found);
    }
    memcpy(recording->path, wanted, strlen(wanted) + 1);
    if (lk_source_open(wanted, &recording->source) != LK_OK)
        return LK_FAIL(LK_ERROR_FILE, "its samples, %s: %s", wanted, lk_error_message());
    return LK_OK;
}
