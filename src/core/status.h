/* Failing with a message, and passing a failure on. */
#ifndef LK_CORE_STATUS_H
#define LK_CORE_STATUS_H

#include "lockstep/core.h"

enum {
    LK_MESSAGE_BYTES = 4096 /* room for the first errors of a compiler's log */
};

/* An expression that sets the thread's message and has the value `status`. */
#define LK_FAIL(status, ...) (lk_error_set(__VA_ARGS__), (status))

/* Returns from the calling function if `call` fails. */
#define LK_TRY(call)                       \
    do {                                   \
        const lk_status lk_tried = (call); \
        if (lk_tried != LK_OK)             \
            return lk_tried;               \
    } while (0)

#endif
