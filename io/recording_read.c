/* Reading a recording's samples: a file's in pieces on several threads, a pipe's as they come. */
#include "recording.h"

#include "core/base.h"
#include "input.h"

#include <inttypes.h>

enum {
    PIECE_BYTES = 3 << 17, /* whole 24-bit numbers, few system calls, and within the cache */
    PATIENCE_MS = 50
};

/* Reads stored bytes from the samples' byte `start` on, around the gaps. */
static lk_status read_stored(lk_recording *r, int64_t start, char *data, int64_t size,
                             int64_t deadline, int64_t *got) {
    int64_t gap = 0;
    for (int64_t above = r->gap_count; above - gap > 1;) {
        const int64_t middle = (gap + above) / 2;
        *(r->gaps[middle].start <= start ? &gap : &above) = middle;
    }
    *got = 0;
    for (int64_t wanted = 0, more = 0; more == wanted && *got < size; gap++, *got += more) {
        const int64_t stop = gap + 1 < r->gap_count ? r->gaps[gap + 1].start : INT64_MAX;
        wanted = lk_min(size, stop - start) - *got;
        LK_TRY(lk_source_read(&r->source, start + *got + r->gaps[gap].gap, data + *got, wanted,
                              deadline, &more));
    }
    return LK_OK;
}

/* Makes 24-bit numbers 32 bits wide in their own byte order. They may be the end of `wide`. */
static void widen(const char *packed, int64_t count, bool big_endian, char *wide) {
    for (int64_t i = 0; i < count; i++, packed += 3, wide += 4) {
        const char a = packed[0], b = packed[1], c = packed[2];
        if (big_endian)
            memcpy(wide, (char[]){(char)-((uint8_t)a >> 7), a, b, c}, 4);
        else
            memcpy(wide, (char[]){a, b, c, (char)-((uint8_t)c >> 7)}, 4);
    }
}

static int64_t widened(const lk_recording *r, int64_t stored) {
    return r->packed ? stored / 3 * 4 : stored;
}

static lk_status fail_short(const lk_recording *r, int64_t reached) {
    return LK_FAIL(LK_ERROR_FILE,
                   "the file is cut short, after %" PRId64 " of %" PRId64 " bytes of samples",
                   reached - r->first, r->end - r->first);
}

typedef struct reading {
    lk_recording *recording;
    char *buffer;
    int64_t stored;
} reading;

static lk_status read_piece(void *context, int64_t index, int) {
    const reading *job = context;
    lk_recording *r = job->recording;
    const int64_t first = index * PIECE_BYTES, size = lk_min(PIECE_BYTES, job->stored - first);
    char *wide = job->buffer + widened(r, first), *data = wide + widened(r, size) - size;
    int64_t got;
    LK_TRY(read_stored(r, r->next + first, data, size, 0, &got));
    if (got < size)
        return fail_short(r, r->next + first + got);
    if (r->packed)
        widen(data, size / 3, r->info.format.big_endian, wide);
    return LK_OK;
}

static lk_status read_file(lk_recording *r, const lk_device *device, char *buffer, int64_t room,
                           int64_t *bytes, bool *ended) {
    reading job = {r, buffer, lk_min(room, r->end - r->next)};
    LK_TRY(lk_device_share_work(device, lk_divide_up(job.stored, PIECE_BYTES), read_piece, &job));
    r->next += job.stored;
    *bytes = widened(r, job.stored);
    *ended = r->next == r->end;
    return LK_OK;
}

static lk_status read_pipe(lk_recording *r, char *buffer, int64_t room, int64_t *bytes,
                           bool *ended) {
    char *data = buffer + widened(r, room) - room;
    const int64_t wanted = lk_min(room - r->spare_bytes, r->end - r->next);
    const int64_t deadline = lk_source_now() + PATIENCE_MS;
    int64_t got;
    memcpy(data, r->spare, (size_t)r->spare_bytes);
    LK_TRY(read_stored(r, r->next, data + r->spare_bytes, wanted, deadline, &got));
    r->next += got;
    *ended = r->next == r->end || (got < wanted && r->source.ended);
    if (*ended && r->exact && r->next < r->end)
        return fail_short(r, r->next);
    got += r->spare_bytes;
    *bytes = widened(r, got);
    if (r->packed) {
        r->spare_bytes = (int)(got % 3);
        memcpy(r->spare, data + got - r->spare_bytes, (size_t)r->spare_bytes);
        widen(data, got / 3, r->info.format.big_endian, buffer);
    }
    if (!*ended || !r->claimed)
        return LK_OK;
    LK_TRY(lk_wav_finish_pipe(r, deadline, ended));
    r->claimed = !*ended;
    return LK_OK;
}

lk_status lk_recording_read(lk_recording *recording, const lk_device *device, void *buffer,
                            int64_t capacity, int64_t *bytes, bool *ended) {
    if (!recording || !buffer || capacity < 4 || !bytes || !ended)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a read needs a recording and room for 4 bytes or more");
    const int64_t room = recording->packed ? capacity / 4 * 3 : capacity;
    const lk_status status = recording->source.size < 0
                                 ? read_pipe(recording, buffer, room, bytes, ended)
                                 : read_file(recording, device, buffer, room, bytes, ended);
    return lk_input_name_failure(&(lk_input){.name = recording->info.name}, status);
}
