/* Reading SigMF's metadata. */
#include "recording.h"

#include "core/base.h"
#include "image.h"
#include "words.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_METADATA_BYTES = 256 << 20
};

static const double most_count = 0x1p42; /* so that no offset overflows, at any size of a sample */

/* Null counts as absent. */
static const json_t *field(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

/* Each of these leaves the value alone if the key is absent. */
static lk_status get_number(const json_t *object, const char *key, double *number) {
    const json_t *value = field(object, key);
    if (value && !json_is_number(value))
        return LK_FAIL(LK_ERROR_FILE, "%s must be a number, without quotes", key);
    *number = value ? json_number_value(value) : *number;
    return LK_OK;
}

static lk_status get_count(const json_t *object, const char *key, double low, double high,
                           int64_t *count) {
    double number = (double)*count;
    LK_TRY(get_number(object, key, &number));
    if (number < low || number > high || number != floor(number))
        return LK_FAIL(LK_ERROR_FILE, "%s is %.15g, not a whole number from %.0f to %.0f", key,
                       number, low, high);
    *count = (int64_t)number;
    return LK_OK;
}

static lk_status read_global(lk_recording_info *info, const json_t *global) {
    const char *datatype = json_string_value(field(global, "core:datatype"));
    if (!datatype)
        return LK_FAIL(LK_ERROR_FILE, "it has no \"global\" object that names a core:datatype");
    if (lk_signal_format_parse(datatype, &info->format) != LK_OK)
        return LK_FAIL(LK_ERROR_FILE, "core:datatype: %s", lk_error_message());
    int64_t channels = 1;
    LK_TRY(get_count(global, "core:num_channels", 1, LK_SIGNAL_MAX_CHANNELS, &channels));
    LK_TRY(get_number(global, "core:sample_rate", &info->rate));
    if (info->rate < 0)
        return LK_FAIL(LK_ERROR_FILE, "core:sample_rate is negative: %g", info->rate);
    info->format.channels = (int)channels;
    info->format_origin = LK_ORIGIN_METADATA;
    info->rate_origin = info->rate > 0 ? LK_ORIGIN_METADATA : LK_ORIGIN_NONE;
    return LK_OK;
}

static lk_status read_center(lk_recording *r, const json_t *capture, size_t index) {
    double center = NAN;
    LK_TRY(get_number(capture, "core:frequency", &center));
    if (isnan(center) || *r->info.warnings)
        return LK_OK;
    if (!r->info.center_origin)
        r->info.center = center;
    else if (center != r->info.center)
        lk_recording_warn(r,
                          "the centre changes from %.15g Hz to %.15g Hz at capture %zu, and all "
                          "samples are taken to be at the first",
                          r->info.center, center, index + 1);
    r->info.center_origin = LK_ORIGIN_METADATA;
    return LK_OK;
}

/* Indices count from the first capture's if the recording has a core:offset. */
static lk_status read_header_bytes(lk_recording *r, const json_t *capture, double origin) {
    const lk_gap last = r->gaps[r->gap_count - 1];
    int64_t bytes = 0;
    double start = origin;
    LK_TRY(get_count(capture, "core:header_bytes", 0, most_count - (double)last.gap, &bytes));
    if (!bytes)
        return LK_OK;
    LK_TRY(get_number(capture, "core:sample_start", &start));
    const double at = (start - origin) * (double)lk_signal_format_step(&r->info.format);
    if (at < (double)last.start || start - origin > most_count || start != floor(start))
        return LK_FAIL(LK_ERROR_FILE, "core:sample_start %.15g is out of order or range", start);
    return lk_recording_add_gap(r, (int64_t)at, bytes);
}

static lk_status read_captures(lk_recording *r, const json_t *global, const json_t *captures) {
    if (captures && !json_is_array(captures))
        return LK_FAIL(LK_ERROR_FILE, "\"captures\" must be an array");
    double offset = 0, first = 0;
    LK_TRY(get_number(global, "core:offset", &offset));
    LK_TRY(get_number(json_array_get(captures, 0), "core:sample_start", &first));
    for (size_t i = 0; i < json_array_size(captures); i++) {
        LK_TRY(read_center(r, json_array_get(captures, i), i));
        LK_TRY(read_header_bytes(r, json_array_get(captures, i), fmin(offset, first)));
    }
    return LK_OK;
}

static lk_status open_dataset(lk_recording *r, const json_t *global, const char *metadata) {
    const json_t *dataset = field(global, "core:dataset");
    const char *name = json_string_value(dataset);
    if (dataset && (!name || strchr(name, '/')))
        return LK_FAIL(LK_ERROR_FILE, "core:dataset must be the name of a file in the same folder");
    const lk_status status = lk_sigmf_open_samples(r, metadata, name);
    if (status != LK_OK && json_is_true(field(global, "core:metadata_only")))
        return LK_FAIL(LK_ERROR_FILE, "it is core:metadata_only, and comes with no samples");
    LK_TRY(status);
    int64_t trailing = 0;
    LK_TRY(get_count(global, "core:trailing_bytes", 0, most_count, &trailing));
    if (r->source.size < 0)
        return trailing ? LK_FAIL(LK_ERROR_FILE, "core:trailing_bytes needs a file, not a pipe")
                        : LK_OK;
    r->end = lk_recording_room(r) - trailing;
    if (r->end < r->gaps[r->gap_count - 1].start)
        return LK_FAIL(LK_ERROR_FILE,
                       "%s, of %" PRId64 " bytes, is too short for its captures, "
                       "core:header_bytes and core:trailing_bytes",
                       r->path, r->source.size);
    return LK_OK;
}

/* What reading the metadata holds. `place` is what a failure names. */
typedef struct metadata {
    lk_source source;
    lk_input place;
    char *text;
    json_t *root;
} metadata;

static lk_status parse(metadata *m) {
    const int64_t room = m->source.size < 0 ? MOST_METADATA_BYTES : m->source.size;
    if (room > MOST_METADATA_BYTES)
        return LK_FAIL(LK_ERROR_FILE, "it is past the limit of %d MiB", MOST_METADATA_BYTES >> 20);
    m->text = lk_buffer_allocate(room + 1);
    if (!m->text)
        return LK_ERROR_MEMORY;
    int64_t size;
    LK_TRY(lk_source_read(&m->source, 0, m->text, room, INT64_MAX, &size));
    m->text[size] = '\0';
    const size_t mark = strlen(LK_BYTE_ORDER_MARK);
    const size_t start = strncmp(m->text, LK_BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    json_error_t error;
    m->root = json_loadb(m->text + start, (size_t)size - start,
                         JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (m->root)
        return LK_OK;
    m->place.line = lk_max(error.line, 0);
    return LK_FAIL(LK_ERROR_FILE, "SigMF's metadata is JSON in UTF-8: %s", error.text);
}

static lk_status read_metadata(lk_recording *r, metadata *m) {
    char name[PATH_MAX];
    LK_TRY(lk_sigmf_open_metadata(r, &m->source, name));
    LK_TRY(parse(m));
    const json_t *global = field(m->root, "global");
    LK_TRY(read_global(&r->info, global));
    LK_TRY(read_captures(r, global, field(m->root, "captures")));
    return open_dataset(r, global, name);
}

lk_status lk_sigmf_open(lk_recording *recording) {
    recording->info.container = "SigMF";
    recording->info.paths[1] = recording->metadata;
    metadata m = {.place.name = recording->metadata};
    const lk_status status = read_metadata(recording, &m);
    json_decref(m.root);
    free(m.text);
    lk_source_close(&m.source);
    return lk_input_name_failure(&m.place, status);
}
