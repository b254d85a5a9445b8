/* A lane takes a piece of a Sobel run through a GPU: in from the host if need be, a kernel, and
 * out. One thread uses it at a time. */
#ifndef LK_SOBEL_GPU_LANE_H
#define LK_SOBEL_GPU_LANE_H

#include "sobel/gpu/shape.h"
#include "sobel/pieces.h"

/* A program, and what it is compiled for. */
typedef struct lk_sobel_program {
    sobel_settings settings;
    lk_sobel_shape shape;
    lk_gpu_program *built;
} lk_sobel_program;

typedef struct lk_sobel_lane {
    const lk_device *device;
    const lk_sobel_program *program;
    lk_gpu_job *job;
    lk_gpu_kernel *aligned, *any; /* the basic kernel is both */
    void *stream;                 /* its own, if it takes host arrays */
    uchar *grey;                  /* room for a source that is not plain */
    lk_timing timing;
} lk_sobel_lane;

/* Fills in a zeroed lane, and builds the program unless that has been done. With a `cut` it takes
 * host arrays in pieces of that size; without, only arrays on the device. Destroy it even after a
 * failure, and the lane that built the program last. */
lk_status lk_sobel_lane_create(lk_sobel_lane *lane, const lk_device *device,
                               lk_sobel_program *program, const lk_sobel_cut *cut);
void lk_sobel_lane_destroy(lk_sobel_lane *lane);

/* Whether a piece may have several frames: those of each host array follow each other as its rows
 * do, or are gathered anyway. */
bool lk_sobel_lane_takes_batches(const sobel_settings *s, const lk_sobel_arrays *arrays);

/* If `timed`, its times are added to the lane's. */
lk_status lk_sobel_lane_run(lk_sobel_lane *lane, const lk_sobel_arrays *arrays,
                            const sobel_piece *piece, void *stream, bool timed);

#endif
