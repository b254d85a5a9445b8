/* Which Sobel kernels a plan builds, and the block of results that each work-item makes. */
#ifndef LK_SOBEL_GPU_SHAPE_H
#define LK_SOBEL_GPU_SHAPE_H

#include "sobel/body.h"
#include "sobel/gpu/sizes.h"

typedef struct lk_sobel_shape {
    bool tuned;
    int items; /* in a group */
    int columns, rows;
    char defines[512];
} lk_sobel_shape;

/* A device that cannot hold a tuned group gets the basic kernel. */
lk_sobel_shape lk_sobel_shape_choose(const sobel_settings *s, lk_variant variant,
                                     const lk_gpu_limits *limits);

/* It lasts as long as the shape. */
lk_gpu_source lk_sobel_source(const lk_sobel_shape *shape);

#endif
