/* What a recording's name says: its extension, and the fields that recorders put in it. */
#include "recording.h"

#include "core/base.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Those of GNU Radio, UHD and Universal Radio Hacker, whose numbers count I and Q together. */
static const struct {
    const char *extensions, *format;
} aliases[] = {
    {"cfile|complex|fc32", "cf32"}, {"fc64", "cf64"},       {"complex16u", "cu8"},
    {"complex16s|sc8", "cs8"},      {"complex32u", "cu16"}, {"complex32s|sc16", "cs16"},
};

const char *lk_metric_parse(const char *text, double *value) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    char *end;
    const long double number = strtold_l(text, &end, plain); /* so that 868.3M comes out whole */
    freelocale(plain);
    const double factor = *end == 'k' || *end == 'K' ? 1e3
                          : *end == 'M'              ? 1e6
                          : *end == 'G'              ? 1e9
                                                     : 1;
    *value = (double)(number * factor);
    return end == text || !isfinite(*value) ? NULL : end + (factor > 1);
}

/* A name that gives two different values gives none: it becomes NaN. */
static void note(double *field, double value) {
    *field = *field == 0 || *field == value ? value : NAN;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

/* As rtl_433 reads them: M or Hz marks the centre, and k or sps the rate. */
static void read_field(const char *field, size_t length, double *rate, double *center) {
    const char *after = field + strspn(field, "0123456789.");
    double value;
    const char *unit = lk_metric_parse(field, &value);
    if (!isdigit((unsigned char)*field) || !unit || (unit != after && unit != after + 1))
        return;
    const size_t rest = (size_t)(field + length - unit);
    if (rest ? is_word(unit, rest, "Hz") : *after == 'M')
        note(center, value);
    if (rest ? is_word(unit, rest, "sps") : *after == 'k' || *after == 'K')
        note(rate, value);
}

/* A field is letters and digits, with any point or comma that lies between two digits. */
static void read_fields(const char *name, double *rate, double *center) {
    for (const char *field = name, *at = name; *field; at++) {
        const bool point = at > name && (*at == '.' || *at == ',') &&
                           isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]);
        if (point || isalnum((unsigned char)*at))
            continue;
        read_field(field, (size_t)(at - field), rate, center);
        field = at + (*at != '\0');
    }
}

/* Universal Radio Hacker's ...-433_92MHz-2MSps-2MHz, of which the last is a bandwidth. */
static bool read_urh(const char *name, double *rate, double *center) {
    char texts[2][20];
    int length = 0;
    for (const char *at = strchr(name, '-'); at && !length; at = strchr(at + 1, '-'))
        if (sscanf(at, "-%19[0-9_.KMG]Hz-%19[0-9_.KMG]Sps%n", texts[0], texts[1], &length) != 2)
            length = 0;
    for (int i = 0; length && i < 2; i++) {
        char *point = strchr(texts[i], '_');
        if (point)
            *point = '.';
        if (!lk_metric_parse(texts[i], i ? rate : center))
            return false;
    }
    return length;
}

/* gqrx_DATE_TIME_CENTRE_RATE_fc.raw */
static bool read_gqrx(const char *name, double *rate, double *center) {
    const char *start = strstr(name, "gqrx_");
    char hertz[2][20];
    int length = 0;
    if (!start ||
        sscanf(start, "gqrx_%*8[0-9]_%*6[0-9]_%19[0-9]_%19[0-9]_fc%n", hertz[0], hertz[1],
               &length) != 2 ||
        !length)
        return false;
    return lk_metric_parse(hertz[0], center) && lk_metric_parse(hertz[1], rate);
}

static void adopt(lk_recording *r, const char *role, double value, double *field,
                  lk_origin *origin) {
    if (*origin || value == 0)
        return;
    if (isnan(value)) {
        lk_recording_warn(r, "the name gives more than one %s, so none is used", role);
        return;
    }
    *field = value;
    *origin = LK_ORIGIN_NAME;
}

bool lk_name_format(const char *path, lk_signal_format *format) {
    const char *dot = strrchr(basename(path), '.'), *name = dot ? dot + 1 : "";
    for (int i = 0; i < LK_COUNT(aliases); i++)
        if (lk_has_extension(path, aliases[i].extensions))
            name = aliases[i].format;
    return lk_signal_format_parse(name, format) == LK_OK;
}

void lk_name_describe(lk_recording *recording) {
    lk_recording_info *info = &recording->info;
    const char *name = basename(recording->path);
    double rate = 0, center = 0;
    const bool gqrx = read_gqrx(name, &rate, &center);
    if (!gqrx && !read_urh(name, &rate, &center))
        read_fields(name, &rate, &center);
    if (!info->format_origin &&
        lk_name_format(gqrx && lk_has_extension(name, "raw") ? "gqrx.cf32" : name, &info->format))
        info->format_origin = LK_ORIGIN_NAME;
    adopt(recording, "rate", rate, &info->rate, &info->rate_origin);
    adopt(recording, "centre", center, &info->center, &info->center_origin);
}
