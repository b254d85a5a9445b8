/* Host memory, which is checked before it is taken: Linux promises more than it has, and then
 * kills the process that uses it. */
#ifndef LK_CPU_ROOM_H
#define LK_CPU_ROOM_H

#include "core/status.h"

enum {
    LK_ROOM_SMALL_BYTES = 16 << 20 /* not worth finding the limits for */
};

/* The least of the machine's memory and the process's limits. */
int64_t lk_room_bytes(void);

bool lk_room_fits(double bytes);

/* Fails unless `what`, as in "a matrix of distances", fits. `way_out` may be null. */
lk_status lk_room_need(double bytes, const char *what, const char *way_out);

#endif
