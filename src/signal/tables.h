/* The constants of a transform, in double, from which each body lays out its own. */
#ifndef LK_SIGNAL_TABLES_H
#define LK_SIGNAL_TABLES_H

#include "signal/body.h"

/* The roots of unity of one length, as signal_root() takes them. */
typedef struct lk_signal_roots {
    int length, shift;
    signal_complex *table;
} lk_signal_roots;

/* Root k, which is below the length. */
static inline signal_complex lk_signal_root(const lk_signal_roots *roots, int64_t k) {
    return signal_root(roots->table, roots->shift, (int)k);
}

typedef struct lk_signal_tables {
    signal_bins bins;
    lk_signal_roots roots;   /* of the transform's length */
    signal_complex *weights; /* one for each sample of a frame */
    /* For a convolution, and otherwise null: as many again, and one for each of its points. */
    signal_complex *chirp, *filter;
} lk_signal_tables;

/* Fills in zeroed tables, whose weights undo `multiple`. Destroy them even after a failure. */
lk_status lk_signal_tables_create(const lk_signal_setup *setup, int multiple, int threads,
                                  lk_signal_tables *tables);
void lk_signal_tables_destroy(lk_signal_tables *tables);

/* The definition's passes. They leave the transform of `*points` there, by swapping it with
 * `*spare` as often as need be. */
void lk_signal_transform_plainly(const lk_signal_roots *roots, int threads, signal_complex **points,
                                 signal_complex **spare);

#endif
