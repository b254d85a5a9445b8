/* What transforms frames on the host: the definition, or the code for an instruction set. */
#ifndef LK_SIGNAL_CPU_ENGINE_H
#define LK_SIGNAL_CPU_ENGINE_H

#include "signal/tables.h"

enum {
    LK_SIGNAL_MOST_LANES = 16,
    LK_SIGNAL_TASK_POINTS = 1 << 15,   /* about 20 microseconds */
    LK_SIGNAL_SHARED_POINTS = 1 << 14, /* the least of a frame that is worth a thread */
    LK_SIGNAL_SCRATCH_BYTES = 96 << 20 /* for frames side by side, if one needs less */
};

/* Consecutive frames. The transform of each is written to its place or, for a spectrum, its
 * power joins the floats there. */
typedef struct lk_signal_batch {
    const uchar *samples; /* the chosen channel of the first frame */
    const uchar *end;     /* of what may be read */
    int count;
    float *to[LK_SIGNAL_MOST_LANES];
    int worker;
    int threads; /* that share each frame; if more than 1, no other batch is under way */
} lk_signal_batch;

/* Powers are kept in the order that is quickest to make: slot (block * across + j) * lanes + lane
 * has bin i + down * j, where i = block * lanes + lane, if i is below `down` and the bin exists. */
typedef struct lk_signal_order {
    int lanes, down, across;
    int slots; /* a multiple of LK_SIGNAL_MOST_LANES */
} lk_signal_order;

static inline lk_signal_order lk_signal_natural_order(int bins) {
    const int slots = (int)lk_round_up(bins, LK_SIGNAL_MOST_LANES);
    return (lk_signal_order){slots, slots, 1, slots};
}

typedef struct lk_signal_engine {
    void (*take)(const struct lk_signal_engine *engine, const lk_signal_batch *batch);
    /* Moves floats into sums, and clears them. The `first` replace what was there. */
    void (*settle)(float *restrict recent, double *restrict settled, int slots, bool first);
    void (*destroy)(struct lk_signal_engine *engine);
    const lk_signal_setup *setup;
    signal_bins bins;
    lk_signal_order order;
    int batch;        /* the most frames that it takes at once */
    int float_frames; /* whose powers are added in float */
    int threads;      /* the most that may share a frame */
    int workers;      /* the most batches that may be under way */
} lk_signal_engine;

/* Each may leave a part-built engine, to be destroyed, when it fails. */
typedef lk_status lk_signal_engine_create(const lk_signal_setup *setup, const lk_device *device,
                                          lk_signal_engine **engine);
lk_signal_engine_create lk_signal_plain_engine_create, lk_signal_tuned_engine_create;

/* An engine's `settle`, which each compiles for its own instruction set. */
static inline void lk_signal_settle(float *restrict recent, double *restrict settled, int slots,
                                    bool first) {
    for (int i = 0; i < slots; i++) {
        settled[i] = (first ? 0 : settled[i]) + recent[i];
        recent[i] = 0;
    }
}

static inline int lk_signal_count_workers(int threads, int64_t scratch_bytes) {
    return (int)lk_clamp(LK_SIGNAL_SCRATCH_BYTES / scratch_bytes, 1, threads);
}

/* The threads on each frame of so many tasks. If more than 1, the tasks are done in turn. Threads
 * that share a frame wait for each other at every step, so there must be many more of them to be
 * used. */
static inline int lk_signal_count_sharers(const lk_signal_engine *engine, int64_t tasks) {
    const int64_t sharers =
        lk_min(engine->threads, engine->setup->length / LK_SIGNAL_SHARED_POINTS);
    return sharers >= 2 * lk_min(tasks, engine->workers) ? (int)sharers : 1;
}

/* An empty batch that starts with one of the frames of some work. */
static inline lk_signal_batch lk_signal_batch_at(const lk_signal_setup *setup,
                                                 const lk_signal_work *work, int64_t frame) {
    const uchar *samples = lk_array_row(&work->samples, 0);
    return (lk_signal_batch){samples + frame * setup->hop_bytes + setup->lead_bytes,
                             samples + work->samples.shape[0], .threads = 1};
}

/* Takes the batch's frames, and leaves it empty at the next. */
static inline void lk_signal_batch_take(const lk_signal_engine *engine, lk_signal_batch *batch) {
    if (batch->count > 0)
        engine->take(engine, batch);
    batch->samples += batch->count * engine->setup->hop_bytes;
    batch->count = 0;
}

#endif
