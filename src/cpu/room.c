/* Checking for host memory. */
#include "cpu/room.h"

#include "core/base.h"
#include "cpu/quota.h"

#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

int64_t lk_room_bytes(void) {
    static _Atomic int64_t known; /* read once: it takes several files */
    if (!known)
        known = lk_min(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), lk_quota_bytes(""));
    struct rlimit space;
    const bool limited = getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur < (rlim_t)known;
    return limited ? (int64_t)space.rlim_cur : known;
}

bool lk_room_fits(double bytes) {
    return bytes <= LK_ROOM_SMALL_BYTES || bytes <= (double)lk_room_bytes();
}

lk_status lk_room_need(double bytes, const char *what, const char *way_out) {
    if (lk_room_fits(bytes))
        return LK_OK;
    return LK_FAIL(LK_ERROR_MEMORY, "%s takes %.1f GB, but there are %.1f GB of memory%s%s", what,
                   bytes / 1e9, (double)lk_room_bytes() / 1e9, way_out ? ": " : "",
                   way_out ? way_out : "");
}
