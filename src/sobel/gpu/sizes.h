/* What the Sobel kernels and the host that launches them agree on. */
#ifndef LK_SOBEL_GPU_SIZES_H
#define LK_SOBEL_GPU_SIZES_H

enum {
    SOBEL_ITEMS = 128 /* in a group */
};

/* A count, and 2^32 - 1 divided by it, with which a product divides. */
typedef struct sobel_divisor {
    uint count, inverse;
} sobel_divisor;

/* One launch. `steps` has each output in its own place, and then the image. */
typedef struct sobel_launch {
    sobel_settings settings;
    sobel_piece piece; /* of whole rows */
    sobel_steps steps[SOBEL_OUTPUTS + 1];
    sobel_divisor across, down; /* work-items along a row, and along a column of one frame */
    uint items;
} sobel_launch;

#endif
