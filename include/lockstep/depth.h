/* Metric depth and points from disparities, bit-identical on every device.
 *
 * Pixel (x, y) of the left image, at disparity d, is this point in the left camera's frame, in
 * metres, with X to the right, Y down and Z forward:
 *
 *     Z = focal * baseline / (d + doffs)
 *     X = Z * (x - principal[0]) / focal
 *     Y = Z * (y - principal[1]) / focal_y
 *
 * All three are NaN unless d is finite and d + doffs > 0. Sums under 2^-32 count as 0, and those
 * over 2^32 as infinite. The arithmetic is in floats: Z is the correctly rounded quotient of
 * (float)(focal * baseline) and d + (float)doffs. */
#ifndef LOCKSTEP_DEPTH_H
#define LOCKSTEP_DEPTH_H

#include "lockstep/device.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A rectified pair of cameras. All but the baseline are in pixels, whose centres are at whole
 * coordinates. `focal` and `baseline` are required, and zero is the default for the rest. */
typedef struct lk_camera {
    double focal;    /* along a row */
    double focal_y;  /* along a column; default: `focal` */
    double baseline; /* in metres */
    double doffs;    /* x of the right camera's principal point, less that of the left one's */
    /* The left camera's x and y. Without one, ((columns - 1) / 2, (rows - 1) / 2) is used. */
    double principal[2];
    bool has_principal;
} lk_camera;

/* Fails, naming the field, unless focal lengths are from 1e-3 to 1e9, the baseline is from 1e-6 to
 * 1e9, and the rest are within 1e9 of 0. The two calls below check this themselves. */
LK_API lk_status lk_camera_check(const lk_camera *camera);

/* Fills `depth` with Z. Both arrays are LK_F32 images of one shape, with adjacent columns and any
 * row stride. They are in the same memory, and do not overlap.
 *
 * The work is done where the arrays are. For host arrays that is on the device's host threads, or
 * on the calling thread alone if `device` is null. On a GPU it is only queued on `stream`, and the
 * first call builds a kernel. Any number of threads may call this at once. */
LK_API lk_status lk_depth_compute(const lk_device *device, const lk_camera *camera,
                                  const lk_array *disparity, const lk_array *depth, void *stream);

/* The same for X, Y and Z. `points` has shape {rows, columns, 3}, and each row of it is dense. */
LK_API lk_status lk_depth_compute_points(const lk_device *device, const lk_camera *camera,
                                         const lk_array *disparity, const lk_array *points,
                                         void *stream);

#ifdef __cplusplus
}
#endif
#endif
