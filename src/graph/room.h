/* Host memory for a graph's work, within what there is room for. */
#ifndef LK_GRAPH_ROOM_H
#define LK_GRAPH_ROOM_H

#include "cpu/room.h"

/* Sets the pointer at `place` to new memory, which is released with free(). */
lk_status lk_graph_allocate(void *place, int64_t count, int64_t bytes_each);

/* A block for each of several threads, which is kept until a larger one is needed. */
typedef struct lk_scratch {
    char *data;
    int64_t bytes, each;
} lk_scratch;

/* A new one is zeroed, and takes up only the pages that get used. */
lk_status lk_scratch_reserve(lk_scratch *scratch, int workers, int64_t bytes_each);
void lk_scratch_release(lk_scratch *scratch);

static inline void *lk_scratch_of(const lk_scratch *scratch, int worker) {
    return scratch->data + (-(uintptr_t)scratch->data & 63) + worker * scratch->each;
}

/* Of `wanted` threads, as many as have room for this much each in a quarter of it; at least 1. */
int lk_graph_afford_workers(int64_t wanted, int64_t bytes_each);

#endif
