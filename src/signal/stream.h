/* A stream's state, shared by stream.c, which sets it up, and push.c, which feeds it. */
#ifndef LK_SIGNAL_STREAM_H
#define LK_SIGNAL_STREAM_H

#include "signal/plan.h"

enum {
    LK_SIGNAL_GATHERED_BYTES = 1 << 20 /* enough to occupy a GPU or many threads */
};

struct lk_signal_stream {
    lk_signal_plan *plan;
    const lk_signal_setup *setup;
    int64_t total_bytes, pushed_bytes;
    int64_t frames; /* that the plan has taken */
    lk_array held;  /* room for the bytes after the start of the next frame */
    lk_array rows;  /* of a spectrum */
    bool failed;
};

static inline bool lk_signal_stream_sums(const lk_signal_stream *s) {
    return s->setup->options.operation == LK_SIGNAL_SPECTRUM;
}

/* The rows while there are this many frames. */
signal_rows lk_signal_stream_rows(const lk_signal_stream *s, int64_t frames);

#endif
