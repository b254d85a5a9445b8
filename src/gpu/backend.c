/* Entering and leaving a backend. */
#include "gpu/backend.h"

#include "gpu/registry.h"

#include <stdio.h>

lk_status lk_gpu_enter(lk_gpu_queue *queue) {
    LK_TRY(lk_gpu_check_not_forked());
    return queue->gpu->backend->enter(queue);
}

/* Takes a step whose own failure would only be a consequence of the one in the thread's message. */
static void clean_up(lk_status (*step)(lk_gpu_queue *), lk_gpu_queue *queue) {
    char cause[LK_MESSAGE_BYTES];
    (void)snprintf(cause, sizeof cause, "%s", lk_error_message());
    if (step(queue) != LK_OK)
        lk_error_set("%s", cause);
}

lk_status lk_gpu_leave(lk_gpu_queue *queue, lk_status status) {
    if (status == LK_OK)
        return queue->gpu->backend->leave(queue);
    clean_up(queue->gpu->backend->leave, queue);
    return status;
}

lk_status lk_gpu_abandon(lk_gpu_queue *queue, lk_status status) {
    clean_up(queue->gpu->backend->finish, queue);
    return status;
}
