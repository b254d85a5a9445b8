/* Sharing a spread's strips among the host's threads. */
#ifndef LK_GRAPH_CLOSURE_SPREADING_H
#define LK_GRAPH_CLOSURE_SPREADING_H

#include "cpu/progress.h"
#include "graph/bits.h"
#include "graph/closure/job.h"

/* Each worker's scratch holds a spread and then its own tables. */
typedef struct spreading {
    lk_closure_request *request;
    const lk_lists *links;
    const int32_t *seeds;
    lk_scratch scratch;
    lk_tally progress;
} spreading;

static inline spread spread_of(const spreading *s, int worker) {
    return spread_in(lk_scratch_of(&s->scratch, worker), s->links->starts, s->links->targets,
                     s->links->nodes);
}

static inline void *tables_of(const spreading *s, int worker) {
    return (char *)lk_scratch_of(&s->scratch, worker) + spread_bytes(s->links->nodes);
}

static inline lk_status run_strips(spreading *s, int *workers, int64_t seeds, int64_t table_bytes,
                                   lk_task *task) {
    const int64_t bytes = spread_bytes(s->links->nodes) + table_bytes;
    s->progress = (lk_tally){s->request->run, lk_divide_up(seeds, STRIP_SEEDS), 0};
    *workers = lk_graph_afford_workers(lk_min(*workers, s->progress.pieces), bytes);
    LK_TRY(lk_scratch_reserve(&s->scratch, *workers, bytes));
    lk_parallel_for(*workers, s->progress.pieces, task, s);
    return LK_OK;
}

#endif
