/* The vector kernels of the stereo CPU body, which are compiled once for each instruction set.
 *
 * The image is cut into bands of rows. One task matches, checks and labels a band while it is in
 * its core's cache. SAD has no whole-image planes and no cost volume. */
#ifndef LK_STEREO_CPU_KERNELS_H
#define LK_STEREO_CPU_KERNELS_H

#include "cpu/progress.h"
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

/* A plan's job, and how it is shared out. */
typedef struct lk_stereo_work {
    stereo_frame frame;
    int threads;
    int bands;             /* only the first can be empty */
    int64_t scratch_bytes; /* a worker; a multiple of a cache line */
    char *scratch;
    lk_tally progress;
} lk_stereo_work;

static inline lk_stereo_band lk_stereo_band_at(const lk_stereo_work *work, int64_t index) {
    const int height = work->frame.settings.height;
    const int top = (int)(index * height / work->bands);
    return (lk_stereo_band){top, (int)((index + 1) * height / work->bands) - top};
}

/* The y of the row that a walk through the band reaches after `steps`. */
static inline int lk_stereo_band_row(lk_stereo_band band, bool up, int steps) {
    return band.top + (up ? band.rows - 1 - steps : steps);
}

static inline __attribute__((returns_nonnull)) char *lk_stereo_scratch(const lk_stereo_work *work,
                                                                       int worker) {
    return work->scratch + worker * work->scratch_bytes;
}

/* There is a matcher for SGM, and one for each lk_stereo_size of SAD. */
typedef struct lk_stereo_matcher {
    int lanes; /* candidates in a vector of costs */
    /* Sets the bands and scratch bytes of work that has its settings and threads, and the sizes of
     * the planes, volume and lines. */
    void (*plan)(lk_stereo_work *work, lk_stereo_sizes *sizes);
    /* Does what must precede every band, and says how many pieces the progress has. */
    void (*prepare)(lk_stereo_work *work);
    /* Writes a band's disparities, with every step up to the left-right check. */
    void (*match)(lk_stereo_work *work, int band, int worker);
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
