/* The kernels that frames go through on a GPU, and their memory. */
#ifndef LK_SIGNAL_GPU_CHAIN_H
#define LK_SIGNAL_GPU_CHAIN_H

#include "signal/gpu/shape.h"

enum {
    LK_SIGNAL_MOST_LINKS = 48 /* the basic variant's passes, twice */
};

/* One launch. It has `items` work-items for each worker, or else for each frame. */
typedef struct lk_signal_link {
    lk_gpu_kernel *kernel;
    int64_t items;
    int group_items;
    int workers; /* that fill the device; 0 if it takes no turns */
    int radix, span;
    void *twiddles, *factors;
} lk_signal_link;

typedef struct lk_signal_chain {
    const lk_signal_setup *setup;
    const lk_device *device;
    lk_gpu_job *job;
    bool tuned;
    int group_items; /* of kernels that take any power of two */
    signal_bins bins;
    lk_signal_link links[LK_SIGNAL_MOST_LINKS];
    int link_count;
    lk_gpu_kernel *unaligned; /* stands in for the first link's, if that needs aligned samples */
    lk_gpu_kernel *centre, *fold;
    int centre_pieces; /* of a frame */
    int most_frames;   /* of a launch */
    int most_ways;     /* that the sums have room for, over all rows */
    void *weights, *points[2], *centres, *sums;
} lk_signal_chain;

/* Completes a zeroed chain that has its setup, device and job, which owns all that this makes. */
lk_status lk_signal_chain_create(lk_signal_chain *chain);

/* Queues some work, whose arrays the job has bound to these views. */
void lk_signal_chain_launch(const lk_signal_chain *chain, const lk_signal_work *work,
                            lk_gpu_view samples, lk_gpu_view result);

/* How many rows of a spectrum some work writes. */
int64_t lk_signal_count_written(const lk_signal_work *work);

#endif
