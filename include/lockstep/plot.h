/* Pictures of a spectrum and of a spectrogram, with labelled axes. Part of lockstep_io. */
#ifndef LOCKSTEP_PLOT_H
#define LOCKSTEP_PLOT_H

#include "lockstep/signal.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lk_plot {
    const char *title; /* any bytes, or null; what is not printable ASCII shows as a box */
    double center;     /* in hertz; not used without a rate */
    double rate;       /* samples a second; 0 if unknown, for cycles a sample and samples */
    int size;          /* samples in a frame */
    /* As lk_signal_count() gives them. A spectrum needs only `first_bin`, and a spectrogram
     * `frames` and `hop` too. */
    lk_signal_counts counts;
    /* For a stream of unknown length, the frames in every row but the last, which has the rest:
     * lk_signal_stream_row_start(stream, 1). With 0, rows share the frames as one run's do. */
    int64_t row_frames;
} lk_plot;

/* Draws LK_F32 power density, which is linear and in host memory, in decibels: {bins} as a trace
 * with its peak marked, or {rows, bins} as a waterfall, with time running down. A pixel that covers
 * several values shows the largest. Zero and infinity lie at the ends of the scale, and NaN is left
 * blank. The file is a PNG whatever its name, and is written as by lk_image_write(). Thread-safe.
 */
LK_API lk_status lk_plot_write(const lk_device *device, const char *path, const lk_array *power,
                               const lk_plot *plot);

#ifdef __cplusplus
}
#endif
#endif
