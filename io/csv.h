/* The signal family's results as CSV: a line for each value. */
#ifndef LK_IO_CSV_H
#define LK_IO_CSV_H

#include "lockstep/recording.h"

#include <stdio.h>

typedef struct lk_csv {
    const lk_signal_stream *stream;
    const lk_signal_options *options;
    double rate, center; /* 0 if unknown */
} lk_csv;

lk_status lk_csv_put_header(FILE *file, const lk_csv *csv);

/* `first` is the number of frames or samples that came before. */
lk_status lk_csv_put_values(FILE *file, const lk_csv *csv, const lk_array *result, int64_t first);

#endif
