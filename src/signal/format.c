/* The names and sizes of sample formats, and how their numbers are decoded. */
#include "signal/format.h"

#include <math.h>

#define NAMES(type) {{type, type "be"}, {"c" type, "c" type "be"}}

static const struct {
    int kind, bytes;
    const char *names[2][2]; /* by whether it is complex, and whether big-endian */
} types[] = {
    [LK_SIGNAL_U8] = {SIGNAL_UNSIGNED, 1, NAMES("u8")},
    [LK_SIGNAL_S8] = {SIGNAL_SIGNED, 1, NAMES("s8")},
    [LK_SIGNAL_U16] = {SIGNAL_UNSIGNED, 2, NAMES("u16")},
    [LK_SIGNAL_S16] = {SIGNAL_SIGNED, 2, NAMES("s16")},
    [LK_SIGNAL_U32] = {SIGNAL_UNSIGNED, 4, NAMES("u32")},
    [LK_SIGNAL_S32] = {SIGNAL_SIGNED, 4, NAMES("s32")},
    [LK_SIGNAL_F32] = {SIGNAL_FLOAT, 4, NAMES("f32")},
    [LK_SIGNAL_F64] = {SIGNAL_FLOAT, 8, NAMES("f64")},
};

static bool has_type(const lk_signal_format *format) {
    return format && (int)format->type > 0 && (int)format->type < LK_COUNT(types);
}

static bool is_big_endian(const lk_signal_format *format) {
    return format->big_endian && types[format->type].bytes > 1;
}

lk_status lk_signal_format_parse(const char *name, lk_signal_format *format) {
    if (!name || !format)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the format or its name is missing");
    const lk_signal_name folded = lk_signal_fold_name(name);
    const bool is_complex = folded.text[0] == 'c';
    const char *text = folded.text + (is_complex || folded.text[0] == 'r');
    for (int type = 1; type < LK_COUNT(types); type++) {
        const char *plain = types[type].names[0][0];
        const size_t length = strlen(plain);
        if ((*text == 'i' ? 's' : *text) != *plain || strncmp(text + 1, plain + 1, length - 1) != 0)
            continue;
        const int order = lk_find_word("le|be", text + length, strlen(text + length));
        if (text[length] && order < 0)
            break;
        format->type = (lk_signal_type)type;
        format->is_complex = is_complex;
        format->big_endian = order == 1 && types[type].bytes > 1;
        return LK_OK;
    }
    return LK_FAIL(LK_ERROR_ARGUMENT,
                   "'%.40s' is no sample format: use u8, s8, u16, s16, u32, s32, f32 or f64, with "
                   "c in front for IQ and be behind for big-endian, as in cu8 or s16be",
                   name);
}

const char *lk_signal_format_name(const lk_signal_format *format) {
    return has_type(format) ? types[format->type].names[format->is_complex][is_big_endian(format)]
                            : "unknown";
}

int64_t lk_signal_format_step(const lk_signal_format *format) {
    if (!has_type(format))
        return 0;
    return lk_max(format->channels, 1) * types[format->type].bytes * (1 + format->is_complex);
}

static lk_status check_format(const lk_signal_format *f) {
    if (!has_type(f))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the sample format is not given");
    if (f->channels < 0 || f->channels > LK_SIGNAL_MAX_CHANNELS)
        return LK_FAIL(LK_ERROR_ARGUMENT, "channels must be from 1 to %d, not %d",
                       LK_SIGNAL_MAX_CHANNELS, f->channels);
    if (f->channel < 0 || f->channel >= lk_max(f->channels, 1))
        return LK_FAIL(LK_ERROR_ARGUMENT, "channel must be from 0 to %d, not %d",
                       (int)lk_max(f->channels, 1) - 1, f->channel);
    if (f->swap_iq && !f->is_complex)
        return LK_FAIL(LK_ERROR_ARGUMENT, "I and Q cannot be swapped: %s is a real format",
                       lk_signal_format_name(f));
    if (!isfinite((float)f->offset))
        return LK_FAIL(LK_ERROR_ARGUMENT, "offset must fit a float32, and %g does not", f->offset);
    if (f->scale != 0 && !isnormal((float)f->scale))
        return LK_FAIL(LK_ERROR_ARGUMENT, "scale must fit a float32, and %g does not", f->scale);
    return LK_OK;
}

lk_status lk_signal_format_complete(lk_signal_format *f) {
    LK_TRY(check_format(f));
    const int kind = types[f->type].kind;
    const double half_range = kind == SIGNAL_FLOAT ? 1 : ldexp(1, 8 * types[f->type].bytes - 1);
    if (!f->has_offset && f->offset == 0 && kind == SIGNAL_UNSIGNED)
        f->offset = f->type == LK_SIGNAL_U8 && f->is_complex ? 127.4 : half_range;
    f->offset += 0.0; /* which makes -0 positive */
    f->has_offset = true;
    f->scale = f->scale != 0 ? f->scale : 1 / half_range;
    f->big_endian = is_big_endian(f);
    f->channels = (int)lk_max(f->channels, 1);
    return LK_OK;
}

signal_coding lk_signal_format_coding(const lk_signal_format *f) {
    signal_coding c = {.step = lk_signal_format_step(f),
                       .scale = (float)f->scale,
                       .kind = types[f->type].kind,
                       .bytes = types[f->type].bytes,
                       .parts = 1 + f->is_complex,
                       .big_endian = f->big_endian,
                       .swap_iq = f->swap_iq};
    /* Within these bounds, the tuned bodies find a level by exact steps in floats. */
    if (c.kind == SIGNAL_FLOAT)
        c.nearest = (float)f->offset;
    else if (fabs(f->offset) <= (c.bytes == 4 ? 0x1p32 : 0x1p22))
        c.whole = llround(f->offset);
    c.fraction = (float)(f->offset - (double)c.whole - c.nearest);
    return c;
}
