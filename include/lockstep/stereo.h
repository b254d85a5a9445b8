/* Stereo matching: the disparity of each pixel of a rectified pair, bit-identical on every device.
 *
 * Left (x, y) matches right (x - d, y). Images are LK_U8 or LK_U16, of rank 2, with adjacent
 * columns and any row stride. The result is LK_F32, in pixels, NaN where there is no answer. */
#ifndef LOCKSTEP_STEREO_H
#define LOCKSTEP_STEREO_H

#include "lockstep/device.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LK_STEREO_MAX_SIDE = 1 << 20,   /* rows or columns */
    LK_STEREO_MAX_PIXELS = 1 << 30, /* rows times columns */
    LK_STEREO_MAX_DISPARITIES = 1 << 14,
    LK_STEREO_MAX_SHIFT = 1 << 15, /* of min_disparity, either way */
    LK_STEREO_MIN_WINDOW = 3,
    LK_STEREO_MAX_WINDOW = 31,
    LK_STEREO_MAX_PREFILTER = 15,
    LK_STEREO_MAX_TEXTURE = 100000,
    LK_STEREO_MAX_UNIQUENESS = 100,
    LK_STEREO_MAX_PENALTY = 200
};

/* What a step that is left at 0 takes, unless `raw` is set. */
enum {
    LK_STEREO_DEFAULT_PREFILTER = 3,
    LK_STEREO_DEFAULT_TEXTURE = 10,
    LK_STEREO_DEFAULT_UNIQUENESS = 5,
    LK_STEREO_DEFAULT_LEFT_RIGHT = 1,
    LK_STEREO_DEFAULT_SPECKLE = 80,
    LK_STEREO_DEFAULT_SPECKLE_RANGE = 1,
    LK_STEREO_DEFAULT_PATHS = 4,
    LK_STEREO_DEFAULT_P1 = 10,
    LK_STEREO_DEFAULT_P2 = 56
};

typedef enum lk_stereo_method {
    LK_STEREO_SAD = 0, /* sum of absolute differences over a square window */
    LK_STEREO_SGM      /* semi-global matching of census codes */
} lk_stereo_method;

/* Zero is the default for every field. Each step from `prefilter` to `speckle` takes LK_OFF.
 * `window`, `prefilter` and `texture` are for SAD alone, and `paths`, `p1` and `p2` for SGM. */
typedef struct lk_stereo_options {
    lk_stereo_method method;
    int disparities;   /* how many; default: a quarter of the width, rounded up to 16 */
    int min_disparity; /* the first; may be negative */
    int window;        /* odd; default: 7 to 15, larger for a larger image */
    /* The textbook method: pixels outside an image are 0, the lowest cost wins, ties go to the
     * smaller disparity. It turns off every step below that is left at 0. */
    bool raw;
    int prefilter;  /* match local contrast, with differences clipped to this many levels */
    int subpixel;   /* LK_ON or LK_OFF */
    int texture;    /* drop windows whose mean step along x is under this percentage of a level */
    int uniqueness; /* drop a match if a rival's cost is within this percentage of its own */
    int left_right; /* drop a match if the right view's is more than this many pixels off */
    int median;     /* LK_ON or LK_OFF: of 3x3 pixels; default: on for SGM, off for SAD */
    int speckle;    /* drop connected regions of at most this many pixels */
    int speckle_range; /* neighbours this many pixels of disparity apart are still connected */
    bool fill;         /* close holes from the surface behind, keeping to the left image's edges */
    int paths;         /* 4 or 8 */
    int p1;            /* the penalty for a step of one disparity along a path */
    int p2;            /* for a larger one, away from the image's edges; at least `p1` */
    bool mask;         /* runs are given one: see lk_stereo_maps */
    bool confidence;   /* runs write it, likewise */
} lk_stereo_options;

/* A plan holds its device and all the memory that a run needs. One thread may use it at a time;
 * different plans run side by side. */
typedef struct lk_stereo_plan lk_stereo_plan;

/* Plans for pairs with the type, shape and memory of `like`, whose pixels are not read. A plan for
 * host memory also takes arrays on its device. `options` may be null. Work that does not fit the
 * device's memory fails with LK_ERROR_MEMORY and the size that it needs. */
LK_API lk_status lk_stereo_plan_create(const lk_device *device, const lk_array *like,
                                       const lk_stereo_options *options, lk_stereo_plan **plan);
LK_API void lk_stereo_plan_destroy(lk_stereo_plan *plan); /* takes null */

/* The device that the plan runs on, never "auto", and its options with each default filled in and
 * LK_OFF for each step that is off. Both last as long as the plan. */
LK_API const lk_device *lk_stereo_plan_device(const lk_stereo_plan *plan);
LK_API const lk_stereo_options *lk_stereo_plan_options(const lk_stereo_plan *plan);

/* Writes every pixel of `disparity`, which must not overlap the images. Allocates nothing. */
LK_API lk_status lk_stereo_run(lk_stereo_plan *plan, const lk_array *left, const lk_array *right,
                               const lk_array *disparity, const lk_run *run);

/* Further arrays of a run, of the images' shape. Each is given if and only if the plan's option of
 * the same name is set, and is otherwise null. */
typedef struct lk_stereo_maps {
    /* LK_U8. Left pixels where it is 0 take no part in the matching, and stay NaN. */
    const lk_array *mask;
    /* LK_F32, from 0 to 1: how far each match stands out from its best rival. It is 0 where there
     * is no answer or the answer was filled in. It must overlap no other array. */
    const lk_array *confidence;
} lk_stereo_maps;

/* lk_stereo_run() for a plan with a mask or a confidence map. `maps` may be null. */
LK_API lk_status lk_stereo_run_maps(lk_stereo_plan *plan, const lk_array *left,
                                    const lk_array *right, const lk_array *disparity,
                                    const lk_stereo_maps *maps, const lk_run *run);

/* Percentages; NaN where there is no pixel to count. */
typedef struct lk_stereo_scores {
    double density;    /* of all pixels: valid */
    double bad2;       /* of pixels with known truth: invalid, or more than 2 off */
    double bad2_valid; /* of valid pixels with known truth: more than 2 off */
} lk_stereo_scores;

/* Scores a result in host memory. `truth` is LK_F32, with 0 or a non-finite value where it is
 * unknown, or null for the density alone. */
LK_API lk_status lk_stereo_score(const lk_array *disparity, const lk_array *truth,
                                 lk_stereo_scores *scores);

/* What a sample of patches, searched far beyond the planned range, says about a pair. */
typedef struct lk_stereo_hints {
    bool swapped;     /* the matches lie at negative disparities that the range does not cover */
    bool unrectified; /* the matches lie on other rows */
    int row_offset;   /* if so, how many rows lower in the right image, typically */
    bool range_short; /* a good share of the matches lie outside the range */
    int lowest;       /* if so, or if swapped, the disparities that they span */
    int highest;
} lk_stereo_hints;

/* Looks for the usual reasons for a poor result with this plan. The images are in host memory. */
LK_API lk_status lk_stereo_diagnose(const lk_stereo_plan *plan, const lk_array *left,
                                    const lk_array *right, lk_stereo_hints *hints);

#ifdef __cplusplus
}
#endif
#endif
