/* The vector kernels of the stereo CPU body, which are compiled once for each instruction set.
 *
 * The image is cut into bands of rows. One task prepares, matches, checks and labels a band while
 * it is in its core's cache, so there are no whole-image planes and no cost volume. */
#ifndef LK_STEREO_CPU_KERNELS_H
#define LK_STEREO_CPU_KERNELS_H

#include "stereo/body.h"

typedef struct lk_stereo_band {
    int top;
    int rows;
} lk_stereo_band;

/* There is a matcher for each lk_stereo_size. `scratch` is a worker's own, aligned to a cache line,
 * for bands of at most `rows` rows. */
typedef struct lk_stereo_matcher {
    int lanes; /* candidates in a vector of costs */
    int64_t (*scratch_bytes)(const stereo_settings *settings, int rows);
    /* Writes a band's disparities, with every step up to the left-right check. */
    void (*match)(const stereo_frame *frame, lk_stereo_band band, void *scratch);
} lk_stereo_matcher;

/* The speckle filter works on runs: stretches of a row whose neighbours are connected. A run's
 * number is its band's first pixel's place plus the runs before it in the band. */
typedef struct lk_stereo_runs {
    int words;        /* of 64 pixels, in a row */
    uint64_t *starts; /* a bit a pixel: a run starts here */
    uint64_t *links;  /* a bit a pixel: it continues a run */
    uint *first;      /* for each row, the number of its first run */
    uint *parents;    /* for each run */
    uint *sizes;      /* for each run; a root has that of its region */
} lk_stereo_runs;

typedef struct lk_stereo_speckle {
    /* Finds the regions within a band. Bands may run side by side. */
    void (*label)(const stereo_frame *frame, const lk_stereo_runs *runs, lk_stereo_band band);
    /* Joins the regions that cross from row y - 1, in another band, to row y. One at a time. */
    void (*stitch)(const stereo_frame *frame, const lk_stereo_runs *runs, int y);
    /* Drops the small regions' pixels in a row. Rows may run side by side. */
    void (*erase)(const stereo_frame *frame, const lk_stereo_runs *runs, int y);
} lk_stereo_speckle;

LK_ISA_DECLARE(lk_stereo_matcher, lk_stereo_small);
LK_ISA_DECLARE(lk_stereo_matcher, lk_stereo_narrow);
LK_ISA_DECLARE(lk_stereo_matcher, lk_stereo_wide);
LK_ISA_DECLARE(lk_stereo_speckle, lk_stereo_speckle);

#endif
