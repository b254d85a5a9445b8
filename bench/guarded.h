/* An image laid out awkwardly, among guard bytes and between pages that fault when touched. */
#ifndef LK_BENCH_GUARDED_H
#define LK_BENCH_GUARDED_H

#include "lockstep/device.h"

typedef enum lk_layout {
    LK_LAYOUT_DENSE,    /* aligned, as an allocator gives it */
    LK_LAYOUT_PADDED,   /* rows an odd number of elements apart, from an unaligned start */
    LK_LAYOUT_FLIPPED,  /* the same, with a negative stride */
    LK_LAYOUT_PITCHED,  /* every row aligned */
    LK_LAYOUT_AT_START, /* dense, so that reading before the first element faults */
    LK_LAYOUT_AT_END,   /* dense, so that reading past the last element faults */
    LK_LAYOUT_COUNT
} lk_layout;

const char *lk_layout_name(lk_layout layout);

typedef struct lk_guarded {
    lk_array image; /* what a kernel is given: `host`, or the same place in `resident` */
    lk_array host;
    lk_array block;    /* the bytes of `host` and its guards */
    lk_array resident; /* the block's copy on `device`, if there is one */
    const lk_device *device;
    void *mapping;
    size_t mapped_bytes;
} lk_guarded;

/* Has the type and shape of `like` and its contents or, if it has no data, poison. With a `device`,
 * which must stay open, the image is in that device's memory. Destroy it even after a failure. */
lk_status lk_guarded_create(const lk_array *like, lk_layout layout, const lk_device *device,
                            lk_guarded *guarded);
void lk_guarded_destroy(lk_guarded *guarded);

/* Brings `host` up to date, compares it with `expected` and checks its guards. With no `expected`,
 * elements need only have been written. On a difference it clears `*matched` and leaves the first
 * one, in words, in lk_error_message(). */
lk_status lk_guarded_verify(const lk_guarded *guarded, const lk_array *expected, bool *matched);

#endif
