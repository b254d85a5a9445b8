/* Options: their checks and defaults, and the sizes that follow from them. */
#include "signal/format.h"

#include <math.h>

enum {
    DEFAULT_SIZE = 1024
};

static const double least_rate = 1e-12, most_rate = 1e15; /* so that the density fits a float */

static lk_status refuse_unused(const lk_signal_options *o) {
    static const char *const operations[] = {"convert", "fft"};
    const struct {
        const char *name;
        bool given;
        lk_signal_operation first_user;
    } fields[] = {
        {"size", o->size != 0, LK_SIGNAL_FFT},
        {"window", o->window != 0 || o->window_parameter != 0, LK_SIGNAL_FFT},
        {"remove_mean", o->remove_mean, LK_SIGNAL_FFT},
        {"max_hold", o->max_hold, LK_SIGNAL_SPECTRUM},
        {"overlap", o->overlap != 0, LK_SIGNAL_SPECTRUM},
        {"rate", o->rate != 0, LK_SIGNAL_SPECTRUM},
        {"rows", o->rows != 0, LK_SIGNAL_SPECTRUM},
    };
    for (int i = 0; i < LK_COUNT(fields); i++)
        if (fields[i].given && o->operation < fields[i].first_user)
            return LK_FAIL(LK_ERROR_ARGUMENT, "%s takes no %s", operations[o->operation],
                           fields[i].name);
    return LK_OK;
}

static lk_status complete_spectrum(lk_signal_options *o) {
    o->overlap = o->overlap != 0 ? o->overlap : 0.5;
    o->rate = o->rate != 0 ? o->rate : 1;
    if (o->overlap != LK_OFF && !(o->overlap > 0 && o->overlap < 1))
        return LK_FAIL(LK_ERROR_ARGUMENT, "overlap must be a fraction below 1, not %g", o->overlap);
    if (!(o->rate >= least_rate && o->rate <= most_rate))
        return LK_FAIL(LK_ERROR_ARGUMENT, "rate must be from %g to %g, not %g", least_rate,
                       most_rate, o->rate);
    if (o->rows < 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "rows must be at least 1, not %d", o->rows);
    return LK_OK;
}

lk_status lk_signal_options_complete(lk_signal_options *o) {
    if (!o)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the options, with the sample format, are missing");
    if ((unsigned)o->operation > LK_SIGNAL_SPECTRUM)
        return LK_FAIL(LK_ERROR_ARGUMENT, "there is no operation %d", (int)o->operation);
    LK_TRY(lk_signal_format_complete(&o->format));
    LK_TRY(refuse_unused(o));
    if (o->operation == LK_SIGNAL_CONVERT)
        return LK_OK;
    o->size = o->size ? o->size : DEFAULT_SIZE;
    if (o->size < 2 || o->size > LK_SIGNAL_MAX_SIZE)
        return LK_FAIL(LK_ERROR_ARGUMENT, "size must be from 2 to %d, not %d", LK_SIGNAL_MAX_SIZE,
                       o->size);
    LK_TRY(lk_signal_window_complete(o));
    return o->operation == LK_SIGNAL_SPECTRUM ? complete_spectrum(o) : LK_OK;
}

lk_signal_counts lk_signal_count(const lk_signal_options *options, int64_t bytes) {
    lk_signal_options o = options ? *options : (lk_signal_options){0};
    if (lk_signal_options_complete(&o) != LK_OK)
        return (lk_signal_counts){0};
    const int size = (int)lk_max(o.size, 1);
    const int shared = o.overlap > 0 ? (int)lk_min((int64_t)(o.overlap * size), size - 1) : 0;
    lk_signal_counts counts = {.samples = lk_max(bytes, 0) / lk_signal_format_step(&o.format),
                               .bins = o.format.is_complex ? size : size / 2 + 1,
                               .hop = size - shared,
                               .first_bin = o.format.is_complex ? -(size / 2) : 0};
    counts.frames = counts.samples < size ? 0 : (counts.samples - size) / counts.hop + 1;
    return counts;
}

/* A convolution's length is a power of two times 1, 3, 5 or 7, so at most a quarter too long. */
static int find_length(int size) {
    int left = size;
    while (left % signal_next_radix(left) == 0)
        left /= signal_next_radix(left);
    if (left == 1)
        return size;
    int unit = 1;
    while (8 * unit < 2 * size - 1)
        unit *= 2;
    return (int)lk_round_up(2 * size - 1, unit);
}

lk_status lk_signal_setup_create(const lk_array *like, const lk_signal_options *options,
                                 lk_signal_setup *s) {
    LK_TRY(lk_array_check_shape(like, "the array of samples"));
    s->like = *like;
    s->options = options ? *options : (lk_signal_options){0};
    const lk_signal_options *o = &s->options;
    LK_TRY(lk_signal_options_complete(&s->options));
    const lk_signal_counts counts = lk_signal_count(o, 0);
    s->coding = lk_signal_format_coding(&o->format);
    if (o->remove_mean) /* which takes the offset too, and without rounding the floats first */
        s->coding.nearest = s->coding.fraction = 0;
    s->bins = (signal_bins){.size = (int)lk_max(o->size, 1),
                            .count = counts.bins,
                            .one_sided = !o->format.is_complex,
                            .max_hold = o->max_hold};
    s->length = find_length(s->bins.size);
    const lk_signal_format *f = &o->format;
    s->multiple =
        f->type == LK_SIGNAL_U8 && f->is_complex && f->offset == 127.4 && !o->remove_mean ? 5 : 1;
    s->lead_bytes = o->format.channel * s->coding.parts * s->coding.bytes;
    s->frame_bytes = s->bins.size * s->coding.step;
    s->hop_bytes = counts.hop * s->coding.step;
    s->typical_bytes = lk_max(lk_array_bytes(like), s->frame_bytes);
    const lk_array one = lk_signal_result(s, 1);
    s->result_bytes = lk_array_bytes(&one);
    return LK_OK;
}

lk_array lk_signal_result(const lk_signal_setup *s, int64_t count) {
    const lk_signal_options *o = &s->options;
    if (o->operation == LK_SIGNAL_CONVERT)
        return (lk_array){NULL, o->format.is_complex ? LK_C64 : LK_F32, 1, .shape = {count}};
    if (o->operation == LK_SIGNAL_SPECTRUM && !o->rows)
        return (lk_array){NULL, LK_F32, 1, .shape = {count ? s->bins.count : 0}};
    return lk_array_image(NULL, o->operation == LK_SIGNAL_FFT ? LK_C64 : LK_F32, count,
                          s->bins.count);
}

signal_rows lk_signal_rows(const lk_signal_setup *s, int64_t frames) {
    const int count = s->options.rows;
    if (count <= 1)
        return (signal_rows){1, INT64_MAX / 2, 0};
    return (signal_rows){count, frames / count, frames % count};
}

/* The estimate in double is out by one at most. */
int64_t lk_signal_find_row(const signal_rows *rows, int64_t frame) {
    const double each = (double)rows->each + (double)rows->extra / (double)rows->count;
    int64_t row = lk_max((int64_t)((double)frame / each) - 1, 0);
    while (signal_row_start(rows, row + 1) <= frame)
        row++;
    return row;
}
