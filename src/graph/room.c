/* Taking host memory for a graph's work. */
#include "graph/room.h"

#include "core/base.h"
#include "lockstep/graph.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

lk_status lk_graph_check_room(int64_t rows, int64_t columns, int bits_each) {
    char what[96];
    (void)snprintf(what, sizeof what, "a result of %" PRId64 " rows and %" PRId64 " columns", rows,
                   columns);
    return lk_room_need((double)rows * (double)columns * bits_each / 8, what, NULL);
}

lk_status lk_graph_allocate(void *place, int64_t count, int64_t bytes_each) {
    LK_TRY(lk_room_need((double)count * (double)bytes_each, "a table of the graph's", NULL));
    void *memory = lk_allocate(count * bytes_each);
    memcpy(place, &memory, sizeof memory);
    return memory ? LK_OK : LK_ERROR_MEMORY;
}

lk_status lk_scratch_reserve(lk_scratch *s, int workers, int64_t bytes_each) {
    s->each = lk_round_up(bytes_each, LK_CACHE_LINE);
    const int64_t bytes = workers * s->each + LK_CACHE_LINE;
    if (bytes <= s->bytes)
        return LK_OK;
    free(s->data);
    s->data = calloc(1, (size_t)bytes);
    s->bytes = s->data ? bytes : 0;
    return s->data ? LK_OK
                   : LK_FAIL(LK_ERROR_MEMORY, "out of host memory: %.1f MB more are needed",
                             (double)bytes / 1e6);
}

void lk_scratch_release(lk_scratch *scratch) {
    free(scratch->data);
    *scratch = (lk_scratch){0};
}

int lk_graph_afford_workers(int64_t wanted, int64_t bytes_each) {
    if (wanted * bytes_each > LK_ROOM_SMALL_BYTES)
        wanted = lk_min(wanted, lk_room_bytes() / 4 / bytes_each);
    return (int)lk_max(wanted, 1);
}
