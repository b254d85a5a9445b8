/* What the host's body asks of the code that is compiled for each instruction set.
 *
 * A frame is a grid of `down` rows and `across` columns. A vector holds neighbouring columns while
 * those are transformed, and after a transposition neighbouring rows, so no butterfly crosses
 * lanes. A short frame is not cut up: it is one row, and a vector's lanes are different frames. */
#ifndef LK_SIGNAL_CPU_KERNELS_H
#define LK_SIGNAL_CPU_KERNELS_H

#include "signal/cpu/engine.h"

enum {
    LK_SIGNAL_LINE_PASSES = 16,
    LK_SIGNAL_MOST_RADIX = 8, /* 16 is no quicker, even with 32 registers */
    LK_SIGNAL_FIRST_RADIX = 4 /* where it divides a line, its pass is a part of filling the line */
};

/* A transform in place, in each lane of `length` points. A point is a vector of real parts and one
 * of imaginary parts. Input n goes in at places[n], and the output is in order. */
typedef struct lk_signal_line {
    int length;
    int passes, radices[LK_SIGNAL_LINE_PASSES];
    int spans[LK_SIGNAL_LINE_PASSES]; /* the length of the transforms that each pass joins */
    int *places;
    float *twiddles; /* a pass's start at its span, with those of each butterfly together */
} lk_signal_line;

/* A block of the grid has the points of a vector's worth of columns, and `pitch` of them. */
typedef struct lk_signal_grid {
    const lk_signal_line *down, *across;
    int pitch;
    float *twiddles; /* a point for each column of each band of rows; null for short frames */
} lk_signal_grid;

typedef struct lk_signal_layout {
    const lk_signal_setup *setup;
    bool stacked; /* frames are short, and `down` only counts them */
    lk_signal_line lines[2];
    lk_signal_grid grids[2]; /* the second is the first one transposed, for a convolution */
    int kept;                /* of the last grid's columns, those that hold bins */
    int fetched_lines;       /* of the next batch's samples, before each step */
    float *weights;        /* a vector, or for a convolution a point, for each row of each block */
    float *filter, *chirp; /* a point for each column of each band; the chirp for those kept */
} lk_signal_layout;

/* A batch on its way through the steps below. */
typedef struct lk_signal_task {
    const lk_signal_layout *layout;
    const lk_signal_batch *batch;
    void *blocks[2]; /* of each grid */
    char *lines;     /* for each thread that may share the frame */
    int64_t line_bytes;
} lk_signal_task;

typedef struct lk_signal_kernels {
    int lanes;
    void (*convert)(const signal_coding *coding, const uchar *samples, int count, float *to,
                    bool stream);
    void (*transform)(const lk_signal_task *task);
    void (*settle)(float *restrict recent, double *restrict settled, int slots, bool first);
} lk_signal_kernels;

LK_ISA_DECLARE(lk_signal_kernels, lk_signal_kernels);

/* Null if the device runs the definition. */
static inline const lk_signal_kernels *lk_signal_find_kernels(const lk_device *device) {
    static const lk_signal_kernels *const kernels[LK_ISA_COUNT] = LK_ISA_TABLE(lk_signal_kernels);
    return lk_device_is_plain(device) ? NULL : kernels[device->isa];
}

/* Fills in a zeroed layout. Destroy it even after a failure. */
lk_status lk_signal_layout_create(const lk_signal_setup *setup, const lk_signal_kernels *kernels,
                                  const lk_signal_tables *tables, int threads,
                                  lk_signal_layout *layout);
void lk_signal_layout_destroy(lk_signal_layout *layout);

#endif
