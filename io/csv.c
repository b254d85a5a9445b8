/* Writing samples, transforms and spectra as CSV. */
#include "csv.h"

#include "decimal.h"
#include "output.h"
#include "printing.h"

#include <float.h>
#include <math.h>

enum {
    DECIBEL_DIGITS = 7
};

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
        text = lk_decimal_put(text, (double)row, DBL_DIG, ',');
        bin -= o->format.is_complex && 2 * bin >= o->size ? o->size : 0;
    } else {
        bin += counts->first_bin;
    }
    if (o->rows) {
        const int64_t sample = lk_signal_stream_row_start(csv->stream, row) * counts->hop;
        text = lk_decimal_put(text, (double)sample / rate, DBL_DIG, ',');
    }
    return lk_decimal_put(text, csv->center + (double)bin * rate / o->size, DBL_DIG, ',');
}

typedef struct values {
    const lk_csv *csv;
    const lk_array *result;
    int64_t first_row;
} values;

static char *print_values(const void *context, int64_t start, int64_t end, char *text) {
    const values *v = context;
    const lk_signal_operation operation = v->csv->options->operation;
    const lk_signal_counts counts = lk_signal_count(v->csv->options, 0);
    const bool is_complex = v->result->type == LK_C64, power = operation == LK_SIGNAL_SPECTRUM;
    const float *value = (const float *)lk_array_row(v->result, 0) + (start << is_complex);
    for (int64_t i = start; i < end; i++, value++) {
        if (operation != LK_SIGNAL_CONVERT)
            text =
                put_place(text, v->csv, &counts, v->first_row + i / counts.bins, i % counts.bins);
        if (is_complex)
            text = lk_decimal_put(text, *value++, FLT_DECIMAL_DIG, ',');
        text = lk_decimal_put(text, *value, FLT_DECIMAL_DIG, power ? ',' : '\n');
        if (power)
            text = lk_decimal_put(text, 10 * log10((double)*value), DECIBEL_DIGITS, '\n');
    }
    return text;
}

lk_status lk_csv_put_values(FILE *file, const lk_csv *csv, const lk_array *result, int64_t first) {
    const lk_device *device = lk_signal_plan_device(lk_signal_stream_plan(csv->stream));
    const int64_t lines = result->shape[0] * (result->rank == 2 ? result->shape[1] : 1);
    return lk_print_lines(device, file, lines, print_values, &(values){csv, result, first});
}
