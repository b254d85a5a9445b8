/* lk_parallel_try(): bringing a failure's message back from the thread that met it. */
#include "cpu/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct attempt {
    lk_fallible_task *task;
    void *context;
    _Atomic int64_t failed; /* the lowest such piece, or the count */
    pthread_mutex_t lock;
    lk_status status;
    char *message;
} attempt;

static void try_piece(void *context, int64_t index, int worker) {
    attempt *a = context;
    const lk_status status = index < a->failed ? a->task(a->context, index, worker) : LK_OK;
    if (status == LK_OK)
        return;
    pthread_mutex_lock(&a->lock);
    if (index < a->failed) {
        a->failed = index;
        a->status = status;
        (void)snprintf(a->message, LK_MESSAGE_BYTES, "%s", lk_error_message());
    }
    pthread_mutex_unlock(&a->lock);
}

lk_status lk_parallel_try(int threads, int64_t count, lk_fallible_task *task, void *context) {
    char message[LK_MESSAGE_BYTES];
    attempt a = {task, context, count, PTHREAD_MUTEX_INITIALIZER, LK_OK, message};
    lk_parallel_for(threads, count, try_piece, &a);
    return a.status == LK_OK ? LK_OK : LK_FAIL(a.status, "%s", message);
}
