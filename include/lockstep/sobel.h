/* Sobel gradients: any set of dx, dy, magnitude, angle and an edge mask, from one pass.
 *
 * An image is LK_U8, LK_U16 or LK_F32, with any strides, and has one of these shapes:
 *
 *   {rows, columns}                     grey
 *   {rows, columns, channels}           1 to 4: grey, grey and alpha, RGB or RGBA
 *   {frames, rows, columns, channels}   a batch, with 1 channel if it is grey
 *
 * Colour becomes grey as in lk_array_repack(). A result is {rows, columns}, or {frames, rows,
 * columns} for a batch, with adjacent columns. x grows to the right and y downwards. */
#ifndef LOCKSTEP_SOBEL_H
#define LOCKSTEP_SOBEL_H

#include "lockstep/device.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LK_SOBEL_MAX_SIDE = 1 << 30 /* rows or columns; only memory limits their product */
};

/* dx, dy and the magnitude are unscaled, in a type that holds any of their values: LK_S16 for an
 * LK_U8 image, but LK_S32 at size 7 or for LK_U16, and LK_F32 for LK_F32. */
typedef enum lk_sobel_output {
    LK_SOBEL_MAGNITUDE,
    LK_SOBEL_DX,
    LK_SOBEL_DY,
    LK_SOBEL_ANGLE, /* LK_F32: atan2(dy, dx) to within 1e-6 radians, and 0 where both are 0 */
    LK_SOBEL_MASK,  /* LK_U8: 255 where the magnitude is above the threshold, else 0 */
    LK_SOBEL_OUTPUTS
} lk_sobel_output;

typedef enum lk_sobel_norm {
    LK_SOBEL_L2 = 0, /* for integers, the exact root rounded to nearest */
    LK_SOBEL_L1
} lk_sobel_norm;

/* What lies beyond the edge of a row "abcd". */
typedef enum lk_sobel_border {
    LK_SOBEL_MIRROR = 0, /* cb|abcd|cb, OpenCV's default */
    LK_SOBEL_REFLECT,    /* ba|abcd|dc, SciPy's default */
    LK_SOBEL_REPLICATE,  /* aa|abcd|dd */
    LK_SOBEL_ZERO,       /* 00|abcd|00 */
    LK_SOBEL_VALID       /* nothing: results have size - 1 fewer rows and columns */
} lk_sobel_border;

/* Zero is the default for every field. */
typedef struct lk_sobel_options {
    unsigned outputs; /* as in 1 << LK_SOBEL_DX | 1 << LK_SOBEL_DY; default: the magnitude */
    int size;         /* 3, 5 or 7; default: 3 */
    lk_sobel_norm norm;
    lk_sobel_border border;
    double threshold; /* for the mask, on the magnitude before any saturation; not negative */
    bool scharr;      /* Scharr's weights, 3 10 3, at size 3 */
    bool saturate;    /* dx, dy and the magnitude are LK_U8: min(|value|, 255), rounded */
} lk_sobel_options;

/* A plan holds its device and all the memory that a run needs. One thread may use it at a time;
 * different plans run side by side. */
typedef struct lk_sobel_plan lk_sobel_plan;

/* Plans for images with the type, rows, columns and memory of `like`, and grey or colour as it is.
 * Its pixels are not read. Runs may have other strides and any number of frames, but are fastest
 * with about as many. A plan for host memory also takes arrays on its device. `options` may be
 * null. */
LK_API lk_status lk_sobel_plan_create(const lk_device *device, const lk_array *like,
                                      const lk_sobel_options *options, lk_sobel_plan **plan);
LK_API void lk_sobel_plan_destroy(lk_sobel_plan *plan); /* takes null */

/* The device that the plan runs on, never "auto", and its options with each default filled in.
 * Both last as long as the plan. */
LK_API const lk_device *lk_sobel_plan_device(const lk_sobel_plan *plan);
LK_API const lk_sobel_options *lk_sobel_plan_options(const lk_sobel_plan *plan);

/* The type and shape of an output for `like`, with no data: ready for lk_array_create(). */
LK_API lk_array lk_sobel_plan_result(const lk_sobel_plan *plan, lk_sobel_output output);

/* `results` has an array for each of the plan's outputs, in the order of lk_sobel_output. They
 * must not overlap the image or each other; a frame of a batch counts as filling all that it spans.
 * Writes all their pixels, and allocates nothing. */
LK_API lk_status lk_sobel_run(lk_sobel_plan *plan, const lk_array *image, const lk_array *results,
                              const lk_run *run);

/* What dx is beside a step from 0 to 1 under these options: 4, 48, 640, or 16 for Scharr. */
LK_API int lk_sobel_gain(const lk_sobel_options *options);

#ifdef __cplusplus
}
#endif
#endif
