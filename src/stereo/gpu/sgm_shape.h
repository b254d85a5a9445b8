/* How the tuned SGM kernels are cut up for a job and a device, and the source text that results. */
#ifndef LK_STEREO_GPU_SGM_SHAPE_H
#define LK_STEREO_GPU_SGM_SHAPE_H

#include "stereo/buffers.h"

/* For one axis. walk.cl explains these. */
typedef struct lk_sgm_shape {
    int lanes;
    int slots;
    int lines;
    int steps;
    char defines[512];
} lk_sgm_shape;

/* False if the device's groups are too small for the tuned kernels, or the range too long. */
bool lk_sgm_is_tuned(const stereo_settings *settings, const lk_gpu_limits *limits);

/* `is_gpu` is false for a driver that runs on the CPU. */
lk_sgm_shape lk_sgm_shape_choose(const stereo_settings *settings, int axis, bool is_gpu);

/* Pads the planes as the kernels need, and returns how many rows they have. */
int lk_sgm_lay_out(stereo_settings *settings, lk_stereo_sizes *sizes);

/* The programs. A walk's lasts as long as `shape`. */
lk_gpu_source lk_sgm_walk_source(const lk_sgm_shape *shape);
lk_gpu_source lk_sgm_encode_source(const stereo_settings *settings);

#endif
