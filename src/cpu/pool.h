/* Parallel-for on one small, process-wide pool of threads, which is rebuilt after fork(). */
#ifndef LK_CPU_POOL_H
#define LK_CPU_POOL_H

#include "core/status.h"

enum {
    LK_MAX_THREADS = 1024
};

/* How many threads this process can keep busy: its affinity, capped by its cgroup's CPU quota. */
int lk_pool_default_threads(void);

/* Does piece `index` of a job. No two calls that run at once have the same `worker`, which is below
 * the job's thread count and so can select scratch memory. Worker 0 is the calling thread. */
typedef void lk_task(void *context, int64_t index, int worker);

/* Starts the threads that jobs of this width use, so that lk_parallel_for() need not. */
void lk_pool_reserve(int threads);

/* Runs pieces 0 to count - 1, each once, on up to `threads` threads, and returns when all are done.
 * It cannot fail: the caller does whatever no other thread takes. Any thread may call it at any
 * time, a task included. */
void lk_parallel_for(int threads, int64_t count, lk_task *task, void *context);

/* The same for tasks that can fail. Returns the failure of the lowest piece that failed, with its
 * message; pieces above that may not have run. */
typedef lk_status lk_fallible_task(void *context, int64_t index, int worker);
lk_status lk_parallel_try(int threads, int64_t count, lk_fallible_task *task, void *context);

#endif
