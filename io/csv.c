/* Writing samples, transforms and spectra as CSV. */
#include "csv.h"

#include "core/base.h"
#include "decimal.h"
#include "image.h"
#include "output.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    LINE_BYTES = 128,   /* four numbers, and what printing the last may write past its end */
    PIECE_LINES = 1024, /* a thread's share, which stays in its cache */
    ROUND_PIECES = 32,
    RING_PIECES = 2 * ROUND_PIECES,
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

typedef struct piece {
    size_t bytes;
    char text[PIECE_LINES * LINE_BYTES];
} piece;

/* In a round, one thread writes the pieces of the last while the others print more. */
typedef struct printing {
    FILE *file;
    const lk_csv *csv;
    const lk_array *result;
    int64_t first_row, lines;
    piece *pieces;      /* a ring, with room for two rounds */
    int64_t done, next; /* the pieces that are written, and those that are printed */
} printing;

static void print_piece(const printing *p, int64_t index) {
    const lk_signal_operation operation = p->csv->options->operation;
    const lk_signal_counts counts = lk_signal_count(p->csv->options, 0);
    const bool is_complex = p->result->type == LK_C64, power = operation == LK_SIGNAL_SPECTRUM;
    const int64_t start = index * PIECE_LINES, end = lk_min(start + PIECE_LINES, p->lines);
    const float *value = (const float *)lk_array_row(p->result, 0) + (start << is_complex);
    piece *out = &p->pieces[index % RING_PIECES];
    char *text = out->text;
    for (int64_t i = start; i < end; i++, value++) {
        if (operation != LK_SIGNAL_CONVERT)
            text =
                put_place(text, p->csv, &counts, p->first_row + i / counts.bins, i % counts.bins);
        if (is_complex)
            text = lk_decimal_put(text, *value++, FLT_DECIMAL_DIG, ',');
        text = lk_decimal_put(text, *value, FLT_DECIMAL_DIG, power ? ',' : '\n');
        if (power)
            text = lk_decimal_put(text, 10 * log10((double)*value), DECIBEL_DIGITS, '\n');
    }
    out->bytes = (size_t)(text - out->text);
}

static lk_status take_turn(void *context, int64_t index, int worker) {
    (void)worker;
    const printing *p = context;
    if (index)
        print_piece(p, p->next + index - 1);
    for (int64_t i = p->done; !index && i < p->next; i++) {
        const piece *ready = &p->pieces[i % RING_PIECES];
        LK_TRY(lk_output_put(p->file, ready->text, ready->bytes));
    }
    return LK_OK;
}

lk_status lk_csv_put_values(FILE *file, const lk_csv *csv, const lk_array *result, int64_t first) {
    const lk_device *device = lk_signal_plan_device(lk_signal_stream_plan(csv->stream));
    const int64_t lines = result->shape[0] * (result->rank == 2 ? result->shape[1] : 1);
    const int64_t count = lk_divide_up(lines, PIECE_LINES);
    printing p = {
        file,
        csv,
        result,
        first,
        lines,
        .pieces = lk_buffer_allocate(lk_clamp(count, 1, RING_PIECES) * (int64_t)sizeof(piece))};
    lk_status status = p.pieces ? LK_OK : LK_ERROR_MEMORY;
    while (status == LK_OK && p.done < count) {
        const int64_t more = lk_min(count - p.next, ROUND_PIECES);
        status = lk_device_share_work(device, 1 + more, take_turn, &p);
        p.done = p.next;
        p.next += more;
    }
    free(p.pieces);
    return status;
}
