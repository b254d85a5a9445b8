/* Reporting a parallel job's progress to the caller of a run. */
#ifndef LK_CPU_PROGRESS_H
#define LK_CPU_PROGRESS_H

#include "lockstep/core.h"

#include <stdatomic.h>

typedef struct lk_tally {
    const lk_run *run;
    int64_t pieces;
    _Atomic int64_t done;
} lk_tally;

/* A task calls this when it has finished a piece. Only the calling thread, worker 0, reports. */
static inline void lk_tally_piece(lk_tally *progress, int worker) {
    if (!progress->run->progress)
        return;
    const int64_t done = ++progress->done;
    if (worker == 0)
        progress->run->progress(progress->run->progress_context,
                                (double)done / (double)progress->pieces);
}

#endif
