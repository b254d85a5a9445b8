/* Opening a recording: which container it is, and where its samples lie. */
#include "recording.h"

#include "core/base.h"
#include "npy.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

lk_status lk_recording_add_gap(lk_recording *recording, int64_t start, int64_t bytes) {
    const int64_t count = recording->gap_count;
    if ((count & (count - 1)) == 0) { /* it doubles at each power of two */
        lk_gap *grown = realloc(recording->gaps, (size_t)lk_max(2 * count, 1) * sizeof *grown);
        if (!grown)
            return LK_FAIL(LK_ERROR_MEMORY, "out of memory after %" PRId64 " captures", count);
        recording->gaps = grown;
    }
    recording->gaps[count] = (lk_gap){start, bytes + (count ? recording->gaps[count - 1].gap : 0)};
    recording->gap_count++;
    return LK_OK;
}

int64_t lk_recording_room(const lk_recording *recording) {
    return recording->source.size - recording->gaps[recording->gap_count - 1].gap;
}

void lk_recording_warn(lk_recording *recording, const char *format, ...) {
    int count = 0;
    while (count < LK_RECORDING_MAX_WARNINGS - 1 && recording->info.warnings[count])
        count++;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(recording->warnings[count], sizeof *recording->warnings, format, arguments);
    va_end(arguments);
    recording->info.warnings[count] = recording->warnings[count];
}

/* Read as raw samples, these would give a spectrum of their coding. */
static lk_status refuse_coded(const char *path) {
    if (lk_has_extension(path, "gz|bz2|xz|zst|zip|7z|tar|tgz|npz"))
        return LK_FAIL(LK_ERROR_FILE, "it is compressed or packed; unpack it, or pipe its samples "
                                      "in, as from zcat");
    if (lk_has_extension(path, "flac|mp3|ogg|opus|m4a|aif|aiff"))
        return LK_FAIL(LK_ERROR_FILE, "of sound files only WAV is read; pipe that in, as from "
                                      "ffmpeg -i FILE -f wav -");
    return LK_OK;
}

static lk_status open_by_contents(lk_recording *r, const lk_recording_options *options) {
    LK_TRY(lk_source_open(r->path, &r->source));
    char head[LK_SIGNATURE_BYTES] = "";
    int64_t got;
    if (!options->raw)
        LK_TRY(lk_source_peek(&r->source, 0, head, sizeof head, &got));
    if (lk_wav_has_signature(head))
        LK_TRY(lk_wav_describe(r));
    else if (strncmp(head, LK_NPY_SIGNATURE, strlen(LK_NPY_SIGNATURE)) == 0)
        LK_TRY(lk_npy_describe(r));
    else if (!options->raw && lk_has_extension(r->path, "wav|rf64|w64|npy"))
        return LK_FAIL(LK_ERROR_FILE, "it has no WAV or npy header, in spite of its name");
    else if (!options->raw)
        LK_TRY(refuse_coded(r->path));
    if (options->skip && r->info.format_origin)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "%s has a header of its own; to skip bytes of it, name the format too",
                       r->info.container);
    lk_name_describe(r);
    return LK_OK;
}

static lk_status measure(lk_recording *r, int64_t skip) {
    if (r->source.size >= 0 && r->end == INT64_MAX)
        r->end = lk_recording_room(r);
    r->exact |= r->source.size >= 0;
    if (r->end <= 0)
        return LK_FAIL(LK_ERROR_FILE, r->source.size ? "it has no samples" : "the file is empty");
    if (skip >= r->end)
        return LK_FAIL(LK_ERROR_FILE,
                       "skipping %" PRId64 " of its %" PRId64 " bytes leaves no samples", skip,
                       r->end);
    r->first = r->next = skip;
    r->info.bytes = !r->exact ? -1 : r->packed ? r->end / 3 * 4 : r->end - skip;
    return LK_OK;
}

static lk_status name_failure(const char *name, lk_status status) {
    return lk_input_name_failure(&(lk_input){.name = name}, status);
}

static lk_status open_recording(lk_recording *r, const lk_recording_options *options) {
    LK_TRY(lk_recording_add_gap(r, 0, 0));
    LK_TRY(name_failure(r->path, lk_sigmf_find(r)));
    if (*r->metadata)
        LK_TRY(lk_sigmf_open(r));
    else
        LK_TRY(name_failure(r->info.name, open_by_contents(r, options)));
    return name_failure(r->info.name, measure(r, options->skip));
}

lk_status lk_recording_open(const char *path, const lk_recording_options *options,
                            lk_recording **recording) {
    const lk_recording_options given = options ? *options : (lk_recording_options){0};
    if (!recording || given.skip < 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the recording to open is missing, or `skip` negative");
    *recording = NULL;
    if (!path || !*path || strlen(path) >= PATH_MAX)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the name of the file to read is empty or too long");
    lk_recording *r = calloc(1, sizeof *r);
    if (!r)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for a recording");
    memcpy(r->path, path, strlen(path) + 1);
    r->source.descriptor = -1;
    r->end = INT64_MAX;
    r->info = (lk_recording_info){.container = "raw",
                                  .name = strcmp(path, "-") == 0 ? "standard input" : r->path,
                                  .paths = {r->path},
                                  .format.channels = 1,
                                  .planes = 1};
    const lk_status status = open_recording(r, &given);
    if (status == LK_OK)
        *recording = r;
    else
        lk_recording_close(r);
    return status;
}

void lk_recording_close(lk_recording *recording) {
    if (!recording)
        return;
    lk_source_close(&recording->source);
    free(recording->gaps);
    free(recording);
}

const lk_recording_info *lk_recording_describe(const lk_recording *recording) {
    return &recording->info;
}

lk_status lk_recording_choose_plane(lk_recording *recording, int plane) {
    if (!recording || plane < 0 || plane >= recording->info.planes ||
        recording->next != recording->first)
        return LK_FAIL(LK_ERROR_ARGUMENT, "there is no plane %d, or reading has begun", plane);
    if (recording->info.planes > 1) {
        recording->first = recording->next = plane * recording->info.bytes;
        recording->end = recording->first + recording->info.bytes;
    }
    return LK_OK;
}
