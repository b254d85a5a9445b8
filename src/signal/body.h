/* What a signal plan asks of the host's body and of the GPU's. */
#ifndef LK_SIGNAL_BODY_H
#define LK_SIGNAL_BODY_H

#include "core/array.h"
#include "core/base.h"
#include "device/plan.h"
#include "gpu/prelude/host.h"
#include "lockstep/signal.h"
#include "signal/definition/samples.h"

#include "signal/definition/passes.h"

#include "signal/definition/rows.h"

/* A conversion has frames of one sample. */
typedef struct lk_signal_setup {
    lk_array like;
    lk_signal_options options; /* complete */
    signal_coding coding;
    signal_bins bins; /* but for their density, which the tables give */
    int length;       /* of the transforms: the size, or more for a convolution */
    /* Tuned transforms take levels times this. For cu8 it is 5, which makes the offset whole, so
     * that one exact operation takes it from a byte that has been put under the exponent of 2^15.
     */
    int multiple;
    int64_t lead_bytes;    /* in a sample, before the chosen channel */
    int64_t frame_bytes;   /* that a frame spans */
    int64_t hop_bytes;     /* from one to the next */
    int64_t result_bytes;  /* of a frame's result, or of a spectrum's row */
    int64_t typical_bytes; /* of a run */
} lk_signal_setup;

/* Validates the arguments of a plan and works out what they imply. */
lk_status lk_signal_setup_create(const lk_array *like, const lk_signal_options *options,
                                 lk_signal_setup *setup);

/* The type and shape of the result of this many frames, or rows of a spectrum. */
lk_array lk_signal_result(const lk_signal_setup *setup, int64_t count);

static inline int64_t lk_signal_count_frames(const lk_signal_setup *s, int64_t bytes) {
    return bytes < s->frame_bytes ? 0 : (bytes - s->frame_bytes) / s->hop_bytes + 1;
}

static inline int64_t lk_signal_span_bytes(const lk_signal_setup *s, int64_t frames) {
    return (frames - 1) * s->hop_bytes + s->frame_bytes;
}

/* The rows of a spectrum of so many frames. A single row has no end. */
signal_rows lk_signal_rows(const lk_signal_setup *setup, int64_t frames);
int64_t lk_signal_find_row(const signal_rows *rows, int64_t frame);

/* Consecutive frames, for a body to take. The arrays are checked, and of bytes.
 *
 * For a spectrum the body keeps the sums of the row that is under way, and starts afresh at a
 * row's first frame. It writes each row that these frames end, from the row of `first` on. */
typedef struct lk_signal_work {
    lk_array samples; /* from the start of frame `first` */
    lk_array result;
    int64_t first;
    int64_t frames; /* 0 only with `peek` */
    signal_rows rows;
    bool peek; /* writes the row that is under way too */
} lk_signal_work;

/* `count` bytes of such an array, from byte `first`. */
static inline lk_array lk_signal_slice(const lk_array *array, int64_t first, int64_t count) {
    return (lk_array){
        array->data, LK_U8, 1, {count}, .memory = array->memory, .offset = array->offset + first};
}

/* They take an lk_signal_setup, which outlasts them, and lk_signal_work. */
extern const lk_body lk_signal_host_body, lk_signal_gpu_body;

#endif
