/* An npy array as a recording. Of two axes, the shorter is the channels. */
#include "recording.h"

#include "core/base.h"
#include "npy.h"

#include <inttypes.h>
#include <stdckdint.h>

static lk_status read_header(lk_recording *r, lk_npy_header *header) {
    char bytes[LK_NPY_MOST_HEADER_BYTES];
    int64_t got, taken = 0;
    LK_TRY(lk_source_peek(&r->source, 0, bytes, sizeof bytes, &got));
    LK_TRY(lk_npy_parse_header(bytes, got, header, &taken));
    return lk_recording_add_gap(r, 0, taken);
}

static lk_status find_type(const lk_npy_header *header, lk_signal_format *format) {
    static const char *const names[][2] = {
        {"u1", "u8"},  {"i1", "s8"},  {"u2", "u16"}, {"i2", "s16"},  {"u4", "u32"},
        {"i4", "s32"}, {"f4", "f32"}, {"f8", "f64"}, {"c8", "cf32"}, {"c16", "cf64"}};
    for (int i = 0; i < LK_COUNT(names); i++)
        if (strcmp(header->code, names[i][0]) == 0)
            return lk_signal_format_parse(names[i][1], format);
    return LK_FAIL(LK_ERROR_FILE,
                   "npy type '%s%s' is not read as samples; save integers of up to 32 bits, "
                   "float32, float64, complex64 or complex128",
                   header->order, header->code);
}

lk_status lk_npy_describe(lk_recording *recording) {
    lk_recording_info *info = &recording->info;
    lk_npy_header header = {0};
    LK_TRY(read_header(recording, &header));
    LK_TRY(find_type(&header, &info->format));
    const bool channels_first = header.shape[0] < header.shape[1];
    const int64_t channels = header.shape[!channels_first], samples = header.shape[channels_first];
    int64_t bytes;
    if (header.rank < 1 || header.rank > 2 || channels < 1 || channels > LK_SIGNAL_MAX_CHANNELS ||
        ckd_mul(&bytes, samples, channels * lk_signal_format_step(&info->format)))
        return LK_FAIL(LK_ERROR_FILE,
                       "samples have shape (N,), or (N, C) or (C, N) for 1 to %d channels, not %s",
                       LK_SIGNAL_MAX_CHANNELS, header.shape_text);
    if (recording->source.size >= 0 && bytes > lk_recording_room(recording))
        return LK_FAIL(LK_ERROR_FILE,
                       "the file is cut short: shape %s takes %" PRId64
                       " bytes, and it has %" PRId64,
                       header.shape_text, bytes, lk_recording_room(recording));
    *(channels_first == header.fortran ? &info->format.channels : &info->planes) = (int)channels;
    info->container = "npy";
    info->format.big_endian = header.big_endian;
    info->format_origin = LK_ORIGIN_METADATA;
    recording->end = bytes / info->planes;
    recording->exact = true;
    return LK_OK;
}
