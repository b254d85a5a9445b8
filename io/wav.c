/* WAV, RF64 and W64. libsndfile reads the header, and the samples then go as they are stored. */
#include "recording.h"

#include "core/base.h"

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

typedef struct cursor {
    lk_source *source;
    int64_t position;
    lk_status status;
} cursor;

static sf_count_t get_length(void *context) {
    (void)context;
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

static void find_end(lk_recording *r, const SF_INFO *sound) {
    const int64_t step = lk_signal_format_step(&r->info.format) * (r->packed ? 3 : 4) / 4;
    const int64_t claimed = sound->frames * step, room = lk_recording_room(r);
    const int kind = sound->format & SF_FORMAT_TYPEMASK;
    const bool narrow = kind == SF_FORMAT_WAV || kind == SF_FORMAT_WAVEX; /* sizes of 32 bits */
    const bool open = claimed == 0 || claimed >= (narrow ? least_placeholder : endless / 2);
    if (r->source.size < 0) {
        r->end = open ? INT64_MAX : claimed;
        return;
    }
    const bool wrong = claimed > room || claimed == 0 || (narrow && room > UINT32_MAX);
    r->end = wrong ? room - (r->packed ? room % 3 : 0) : claimed;
    if (wrong && claimed < endless / 2)
        lk_recording_warn(r,
                          "the header claims %" PRId64 " bytes of samples, but %" PRId64
                          " follow it, and those are read",
                          claimed, room);
    else if (room - r->end > most_trailer)
        lk_recording_warn(
            r, "%" PRId64 " bytes follow the samples that the header claims, and are not read",
            room - r->end);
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
    const int64_t header_bytes = c.position;
    sf_close(file);
    LK_TRY(c.status);
    LK_TRY(find_type(recording, sound.format & SF_FORMAT_SUBMASK));
    LK_TRY(lk_recording_add_gap(recording, 0, header_bytes));
    info->container = "WAV";
    info->format.big_endian = (sound.format & SF_FORMAT_ENDMASK) == SF_ENDIAN_BIG;
    info->format.channels = sound.channels;
    info->rate = sound.samplerate;
    info->format_origin = info->rate_origin = LK_ORIGIN_METADATA;
    find_end(recording, &sound);
    return LK_OK;
}
