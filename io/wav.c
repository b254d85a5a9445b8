/* WAV, RF64 and W64. libsndfile reads the header, and the samples then go as they are stored. */
#include "recording.h"

#include "core/base.h"

#include <ctype.h>
#include <inttypes.h>
#include <sndfile.h>
#include <stdio.h>

/* libsndfile cuts the header's claim down to the file's length, so it is told of no end. */
static const int64_t endless = (int64_t)1 << 60;

/* Programs that cannot go back to the header claim about 2 GiB or 4 GiB, or nothing. */
static const int64_t least_placeholder = 0x7FF00000;

/* More after the samples is less likely tags than samples that a stopped recorder left uncounted.
 */
static const int64_t most_trailer = 1 << 20;

enum {
    MOST_PADDING_BYTES = 7 /* as in W64 */
};

typedef struct cursor {
    lk_source *source;
    int64_t position;
    lk_status status;
} cursor;

static sf_count_t get_length(void *) {
    return endless;
}

static sf_count_t tell(void *context) {
    return ((cursor *)context)->position;
}

static sf_count_t seek(sf_count_t offset, int whence, void *context) {
    cursor *c = context;
    const int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? c->position : endless;
    return c->position = lk_clamp(from + lk_clamp(offset, -endless, endless), 0, endless);
}

static sf_count_t take(void *data, sf_count_t size, void *context) {
    cursor *c = context;
    int64_t got = 0;
    if (c->status == LK_OK)
        c->status = lk_source_peek(c->source, c->position, data, size, &got);
    c->position = got || !size ? c->position + got : endless; /* which ends its search for chunks */
    return got;
}

bool lk_wav_has_signature(const char head[LK_SIGNATURE_BYTES]) {
    const bool riff =
        !memcmp(head, "RIFF", 4) || !memcmp(head, "RIFX", 4) || !memcmp(head, "RF64", 4);
    return (riff && !memcmp(head + 8, "WAVE", 4)) || !memcmp(head, "riff\x2e\x91\xcf\x11", 8);
}

static lk_status find_type(lk_recording *r, int encoding) {
    static const lk_signal_type types[] = {
        [SF_FORMAT_PCM_U8] = LK_SIGNAL_U8,  [SF_FORMAT_PCM_16] = LK_SIGNAL_S16,
        [SF_FORMAT_PCM_24] = LK_SIGNAL_S32, [SF_FORMAT_PCM_32] = LK_SIGNAL_S32,
        [SF_FORMAT_FLOAT] = LK_SIGNAL_F32,  [SF_FORMAT_DOUBLE] = LK_SIGNAL_F64};
    if (encoding >= LK_COUNT(types) || !types[encoding]) {
        SF_FORMAT_INFO about = {.format = encoding, .name = "compressed"};
        sf_command(NULL, SFC_GET_FORMAT_INFO, &about, sizeof about);
        return LK_FAIL(LK_ERROR_FILE, "its samples are %s; only PCM and floats are read",
                       about.name);
    }
    r->info.format.type = types[encoding];
    r->packed = encoding == SF_FORMAT_PCM_24;
    r->info.format.scale = r->packed ? 0x1p-23 : 0;
    return LK_OK;
}

static int64_t header_bytes(const lk_recording *r) {
    return r->gaps[r->gap_count - 1].gap;
}

static void warn_of_claim(lk_recording *r, int64_t claimed, int64_t found) {
    lk_recording_warn(r,
                      "the header claims %" PRId64 " bytes of samples, but %" PRId64
                      " follow it, and those are read",
                      claimed, found);
}

/* After any padding, a chunk or a tag starts with its name, as LIST, id3 and _PMX do. */
static void check_trailer(lk_recording *r) {
    const char *name = r->trailer;
    while (name < r->trailer + MOST_PADDING_BYTES && !*name)
        name++;
    bool named = r->trailer_bytes <= most_trailer;
    for (int i = 0; i < 3; i++)
        named &= isalnum((unsigned char)name[i]) || name[i] == '_';
    if (!named && r->trailer_bytes > MOST_PADDING_BYTES)
        lk_recording_warn(
            r, "%s%" PRId64 " bytes follow the samples that the header claims, and are not read",
            r->source.size < 0 && !r->source.ended ? "at least " : "", r->trailer_bytes);
}

lk_status lk_wav_finish_pipe(lk_recording *recording, int64_t deadline, bool *ended) {
    lk_recording *r = recording;
    if (r->next < r->end) {
        warn_of_claim(r, r->end, r->next);
        return LK_OK;
    }
    const int64_t seen = r->trailer_bytes, unnamed = (int64_t)sizeof r->trailer - seen;
    char scratch[1 << 16];
    const int64_t wanted = unnamed > 0 ? unnamed : (int64_t)sizeof scratch;
    int64_t got;
    LK_TRY(lk_source_read(&r->source, header_bytes(r) + r->end + seen,
                          unnamed > 0 ? r->trailer + seen : scratch, wanted, deadline, &got));
    r->trailer_bytes += got;
    *ended = (got < wanted && r->source.ended) || r->trailer_bytes > most_trailer;
    if (*ended)
        check_trailer(r);
    return LK_OK;
}

static lk_status find_end(lk_recording *r, const SF_INFO *sound) {
    const int64_t step = lk_signal_format_step(&r->info.format) * (r->packed ? 3 : 4) / 4;
    const int64_t claimed = sound->frames * step, room = lk_recording_room(r);
    const int kind = sound->format & SF_FORMAT_TYPEMASK;
    const bool narrow = kind == SF_FORMAT_WAV || kind == SF_FORMAT_WAVEX; /* sizes of 32 bits */
    const bool open = claimed == 0 || claimed >= (narrow ? least_placeholder : endless / 2);
    if (r->source.size < 0) {
        r->end = open ? INT64_MAX : claimed;
        r->claimed = !open;
        return LK_OK;
    }
    const bool wrong = claimed > room || claimed == 0 || (narrow && room > UINT32_MAX);
    r->end = wrong ? room - (r->packed ? room % 3 : 0) : claimed;
    if (wrong && claimed < endless / 2)
        warn_of_claim(r, claimed, room);
    int64_t got;
    LK_TRY(
        lk_source_peek(&r->source, header_bytes(r) + r->end, r->trailer, sizeof r->trailer, &got));
    r->trailer_bytes = room - r->end;
    check_trailer(r);
    return LK_OK;
}

lk_status lk_wav_describe(lk_recording *recording) {
    lk_recording_info *info = &recording->info;
    cursor c = {.source = &recording->source};
    SF_INFO sound = {0};
    SNDFILE *file =
        sf_open_virtual(&(SF_VIRTUAL_IO){get_length, seek, take, NULL, tell}, SFM_READ, &sound, &c);
    if (!file)
        return c.status ? c.status : LK_FAIL(LK_ERROR_FILE, "bad WAV: %s", sf_strerror(NULL));
    sf_seek(file, 0, SEEK_SET);
    const int64_t start = c.position;
    sf_close(file);
    LK_TRY(c.status);
    LK_TRY(find_type(recording, sound.format & SF_FORMAT_SUBMASK));
    LK_TRY(lk_recording_add_gap(recording, 0, start));
    info->container = "WAV";
    info->format.big_endian = (sound.format & SF_FORMAT_ENDMASK) == SF_ENDIAN_BIG;
    info->format.channels = sound.channels;
    info->rate = sound.samplerate;
    info->format_origin = info->rate_origin = LK_ORIGIN_METADATA;
    return find_end(recording, &sound);
}
