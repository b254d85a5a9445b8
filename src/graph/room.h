/* Host memory, which is checked before it is taken: Linux promises more than it has, and then
 * kills the process that uses it. */
#ifndef LK_GRAPH_ROOM_H
#define LK_GRAPH_ROOM_H

#include "core/status.h"

/* The least of the machine's memory and the process's limits. */
int64_t lk_graph_room(void);

/* Fails unless `what`, as in "a matrix of distances", fits. */
lk_status lk_graph_need_room(double bytes, const char *what, const char *way_out);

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
