/* A spectrum's sums on the host. */
#ifndef LK_SIGNAL_CPU_SUMS_H
#define LK_SIGNAL_CPU_SUMS_H

#include "signal/cpu/engine.h"

/* Frames of one row, whose powers one thread adds up. */
typedef struct lk_signal_segment {
    int64_t row, row_frames; /* the row's frames so far, these included */
    int64_t first;           /* among the frames of the work */
    int before, count;       /* its frames in earlier work, and in this */
    bool opens_row, ends_row;
} lk_signal_segment;

typedef struct lk_signal_sums {
    const lk_signal_engine *engine;
    int segment_frames;
    int capacity; /* segments in a round */
    lk_signal_segment *segments;
    int *row_firsts;   /* the first segment of each row of a round, and then their count */
    float *recent;     /* slots for each segment */
    double *settled;   /* as many, if segments have more frames than floats may add */
    double *totals[2]; /* of the whole segments of the row under way, and room for the next */
} lk_signal_sums;

/* Fills in zeroed sums. Destroy them even after a failure. */
lk_status lk_signal_sums_create(const lk_signal_engine *engine, lk_signal_sums *sums);
void lk_signal_sums_destroy(lk_signal_sums *sums);

void lk_signal_sums_add(lk_signal_sums *sums, const lk_signal_work *work, const lk_run *run);

/* Adds up the first `count` segments, row by row, and writes the rows that end or are peeked at. */
void lk_signal_sums_fold(lk_signal_sums *sums, int count, float *first_row, bool peek);

static inline bool lk_signal_segment_is_whole(const lk_signal_sums *sums,
                                              const lk_signal_segment *segment) {
    return segment->ends_row || segment->before + segment->count == sums->segment_frames;
}

static inline bool lk_signal_segment_has_settled(const lk_signal_sums *sums, int frames) {
    return sums->settled && frames >= sums->engine->float_frames;
}

#endif
