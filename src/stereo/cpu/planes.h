/* SGM's planes on the CPU. A code is kept as nibbles, each in a plane of bytes, so that one table
 * lookup compares a left nibble with a vector of right ones. */
#ifndef LK_STEREO_CPU_PLANES_H
#define LK_STEREO_CPU_PLANES_H

#include "stereo/cpu/lanes.h"

enum {
    NIBBLES = STEREO_CENSUS_BITS / 4,
    /* A row's planes. The right ones start at the plane's origin, and the others at column 0. */
    RIGHT_PLANES = 0,
    LEFT_PLANES = NIBBLES,
    LINK_PLANES = 2 * NIBBLES, /* one an axis, with a 0 on either side */
    MASKED_NIBBLE = 16,
    /* A left nibble is stored times this, as an address can be scaled by 8 for nothing. */
    TABLE_STEP = LK_VECTOR_BYTES / 8
};

typedef struct planes {
    uchar *start;
    int64_t pitch;
    int64_t row_bytes;
    int64_t from, to; /* the columns of the right planes that are in the image */
    int64_t slots;    /* the disparities, rounded up to whole vectors */
} planes;

LK_INLINE planes planes_of(const stereo_settings *settings, void *start) {
    const int64_t slots = lk_round_up(settings->disparities, LANES);
    const int64_t pitch = lk_round_up(settings->width + slots + LANES, LK_CACHE_LINE);
    const int64_t origin = stereo_plane_origin(settings, true);
    return (planes){.start = start,
                    .pitch = pitch,
                    .row_bytes = (LINK_PLANES + settings->paths / 2) * pitch,
                    .from = lk_clamp(-origin, 0, pitch),
                    .to = lk_clamp(settings->width - origin, 0, pitch),
                    .slots = slots};
}

LK_INLINE uchar *plane_row(const planes *p, int plane, int64_t y) {
    return p->start + p->pitch + y * p->row_bytes + plane * p->pitch;
}

/* Before the first row is the most that each column of the right planes may cost. */
LK_INLINE uchar *most_costs(const planes *p) {
    return p->start;
}

#endif
