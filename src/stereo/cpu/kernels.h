/* The vector kernels of the stereo CPU body, which are compiled once for each instruction set.
 *
 * The image is cut into bands of rows. One task matches, checks and labels a band while it is in
 * its core's cache. SAD has no whole-image planes and no cost volume. */
#ifndef LK_STEREO_CPU_KERNELS_H
#define LK_STEREO_CPU_KERNELS_H

#include "stereo/buffers.h"

typedef struct lk_stereo_band {
    int top;
    int rows;
} lk_stereo_band;

/* Shares out a worker's scratch memory. Without a `start` it only adds up the bytes. */
typedef struct lk_stereo_arena {
    char *start;
    int64_t bytes;
} lk_stereo_arena;

static inline void *lk_stereo_take(lk_stereo_arena *arena, int64_t count, size_t size) {
    const int64_t offset = arena->bytes;
    arena->bytes += lk_round_up(count * (int64_t)size, LK_CACHE_LINE);
    return arena->start ? arena->start + offset : NULL;
}

/* Neighbouring lines of an axis other than the rows. */
typedef struct lk_stereo_strip {
    int axis;
    int first;
    int lines;
} lk_stereo_strip;

/* There is a matcher for SGM, and one for each lk_stereo_size of SAD. `scratch` is a worker's own,
 * aligned to a cache line, for bands of at most `rows` rows. */
typedef struct lk_stereo_matcher {
    int lanes; /* candidates in a vector of costs */
    int64_t (*scratch_bytes)(const stereo_settings *settings, int rows);
    /* Writes a band's disparities, with every step up to the left-right check. */
    void (*match)(const stereo_frame *frame, lk_stereo_band band, void *scratch);

    /* The rest is SGM's. Before matching, all bands are encoded, and then each axis is walked. */
    void (*size_buffers)(const stereo_settings *settings, lk_stereo_sizes *sizes);
    int (*most_lines)(const stereo_settings *settings); /* of a strip */
    void (*encode)(const stereo_frame *frame, lk_stereo_band band, void *scratch);
    void (*walk)(const stereo_frame *frame, lk_stereo_strip strip, void *scratch);
} lk_stereo_matcher;

/* The definition's passes of these names, for a row. */
typedef struct lk_stereo_filters {
    void (*median)(const stereo_frame *frame, int y);
    void (*finish)(const stereo_frame *frame, int y);
} lk_stereo_filters;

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
LK_ISA_DECLARE(lk_stereo_matcher, lk_stereo_sgm);
LK_ISA_DECLARE(lk_stereo_filters, lk_stereo_filters);
LK_ISA_DECLARE(lk_stereo_speckle, lk_stereo_speckle);

#endif
