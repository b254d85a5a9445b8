/* Moving host arrays through pinned memory. All of it is called between enter() and leave(). */
#ifndef LK_GPU_STAGING_H
#define LK_GPU_STAGING_H

#include "gpu/backend.h"

enum {
    LK_STAGING_SLOTS = 8
};

/* A ring of pinned slots; all zero is an empty one. */
typedef struct lk_staging {
    lk_gpu_pinned pinned;
    int64_t slot_bytes;
    int slots;
    void *copied[LK_STAGING_SLOTS]; /* an event for each */
} lk_staging;

/* Makes the ring big enough to move arrays of `bytes` at full speed, unless it is already. */
lk_status lk_staging_reserve(lk_gpu *gpu, lk_staging *staging, int64_t bytes);
void lk_staging_release(lk_gpu *gpu, lk_staging *staging);

/* How many of `threads` can help to move an array of `bytes`. */
int lk_staging_threads(int threads, int64_t bytes);

/* Copies between a host array of rank 1 or 2 and a view of the same shape. A download has finished
 * when this returns. An upload is only queued, and must finish before the ring is used again or
 * `host` changes. */
lk_status lk_staging_move(lk_gpu_queue *queue, lk_staging *staging, int threads,
                          lk_gpu_direction direction, const lk_array *host, lk_gpu_view device);

#endif
