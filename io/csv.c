/* Writing samples, transforms and spectra as CSV. */
#include "csv.h"

#include "core/base.h"
#include "output.h"

#include <float.h>
#include <math.h>

enum {
    LINE_BYTES = 128, /* four numbers */
    BLOCK_BYTES = 1 << 14,
    DECIBEL_DIGITS = 7
};

/* About as "%.*g" prints it, with `end` after it, but in any locale and several times as fast. The
 * last digit may be 1 off, which nine digits leave a float room for. */
static char *put_number(char *text, double value, int digits, char end) {
    if (signbit(value) && !isnan(value))
        *text++ = '-';
    value = fabs(value);
    if (!isnormal(value))
        return mempcpy(stpcpy(text, isnan(value) ? "nan" : isinf(value) ? "inf" : "0"), &end, 1);
    const int last = (int)floor(log10(value)) - digits + 1, half = last / 2;
    uint64_t whole =
        (uint64_t)llrint(last > -DBL_MAX_10_EXP ? value * pow(10, -last)
                                                : value * pow(10, -half) * pow(10, half - last));
    char figures[24], *first = figures + sizeof figures;
    for (; whole; whole /= 10)
        *--first = (char)('0' + whole % 10);
    int count = (int)(figures + sizeof figures - first);
    const int exponent = last + count - 1;
    const bool plain = exponent >= -4 && exponent < digits;
    const int before = plain ? exponent + 1 : 1; /* figures before the point */
    while (count > lk_max(before, 1) && first[count - 1] == '0')
        count--;
    if (before <= 0)
        text = mempcpy(text, "0.000", (size_t)(2 - before));
    for (int i = 0; i < count; *text++ = first[i++])
        if (i == before && i)
            *text++ = '.';
    if (!plain) {
        const int size = exponent < 0 ? -exponent : exponent;
        text = mempcpy(text, exponent < 0 ? "e-" : "e+", 2);
        for (int place = size < 100 ? 10 : 100; place; place /= 10)
            *text++ = (char)('0' + size / place % 10);
    }
    *text = end;
    return text + 1;
}

lk_status lk_csv_put_header(FILE *file, const lk_csv *csv) {
    const lk_signal_options *o = csv->options;
    const char *frequency = csv->rate > 0 ? "frequency_hz" : "frequency";
    if (o->operation == LK_SIGNAL_CONVERT)
        return lk_output_print(file, o->format.is_complex ? "i,q\n" : "value\n");
    if (o->operation == LK_SIGNAL_FFT)
        return lk_output_print(file, "frame,%s,real,imag\n", frequency);
    return lk_output_print(file, "%s%s,power,power_db\n",
                           !o->rows        ? ""
                           : csv->rate > 0 ? "time_s,"
                                           : "sample,",
                           frequency);
}

/* The columns that say where a bin of a frame or of a row lies. */
static char *put_place(char *text, const lk_csv *csv, const lk_signal_counts *counts, int64_t row,
                       int64_t bin) {
    const lk_signal_options *o = csv->options;
    const double rate = csv->rate > 0 ? csv->rate : 1;
    if (o->operation == LK_SIGNAL_FFT) {
        text = put_number(text, (double)row, DBL_DIG, ',');
        bin -= o->format.is_complex && 2 * bin >= o->size ? o->size : 0;
    } else {
        bin += counts->first_bin;
    }
    if (o->rows) {
        const int64_t sample = lk_signal_stream_row_start(csv->stream, row) * counts->hop;
        text = put_number(text, (double)sample / rate, DBL_DIG, ',');
    }
    return put_number(text, csv->center + (double)bin * rate / o->size, DBL_DIG, ',');
}

lk_status lk_csv_put_values(FILE *file, const lk_csv *csv, const lk_array *result, int64_t first) {
    const lk_signal_operation operation = csv->options->operation;
    const lk_signal_counts counts = lk_signal_count(csv->options, 0);
    const int64_t values = result->shape[0] * (result->rank == 2 ? result->shape[1] : 1);
    const float *value = lk_array_row(result, 0);
    char block[BLOCK_BYTES + LINE_BYTES], *text = block;
    for (int64_t i = 0; i < values; i++, value++) {
        if (operation != LK_SIGNAL_CONVERT)
            text = put_place(text, csv, &counts, first + i / counts.bins, i % counts.bins);
        if (result->type == LK_C64)
            text = put_number(text, *value++, FLT_DECIMAL_DIG, ',');
        text =
            put_number(text, *value, FLT_DECIMAL_DIG, operation == LK_SIGNAL_SPECTRUM ? ',' : '\n');
        if (operation == LK_SIGNAL_SPECTRUM)
            text = put_number(text, 10 * log10((double)*value), DECIBEL_DIGITS, '\n');
        if (text - block >= BLOCK_BYTES || i == values - 1) {
            LK_TRY(lk_output_put(file, block, (size_t)(text - block)));
            text = block;
        }
    }
    return LK_OK;
}
