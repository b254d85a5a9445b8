/* Checking for host memory, and taking it. */
#include "graph/room.h"

#include "core/base.h"
#include "cpu/quota.h"
#include "lockstep/graph.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SMALL_BYTES = 16 << 20 /* not worth finding the limits for */
};

int64_t lk_graph_room(void) {
    static _Atomic int64_t known; /* read once: it takes several files */
    if (!known)
        known = lk_min(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), lk_quota_bytes(""));
    struct rlimit space;
    const bool limited = getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur < (rlim_t)known;
    return limited ? (int64_t)space.rlim_cur : known;
}

lk_status lk_graph_need_room(double bytes, const char *what, const char *way_out) {
    if (bytes <= SMALL_BYTES || bytes <= (double)lk_graph_room())
        return LK_OK;
    return LK_FAIL(LK_ERROR_MEMORY, "%s takes %.1f GB, but there are %.1f GB of memory%s%s", what,
                   bytes / 1e9, (double)lk_graph_room() / 1e9, way_out ? ": " : "",
                   way_out ? way_out : "");
}

lk_status lk_graph_check_room(int64_t rows, int64_t columns, int bits_each) {
    char what[96];
    (void)snprintf(what, sizeof what, "a result of %" PRId64 " rows and %" PRId64 " columns", rows,
                   columns);
    return lk_graph_need_room((double)rows * (double)columns * bits_each / 8, what, NULL);
}

lk_status lk_graph_allocate(void *place, int64_t count, int64_t bytes_each) {
    LK_TRY(lk_graph_need_room((double)count * (double)bytes_each, "a table of the graph's", NULL));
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
    if (wanted * bytes_each > SMALL_BYTES)
        wanted = lk_min(wanted, lk_graph_room() / 4 / bytes_each);
    return (int)lk_max(wanted, 1);
}
