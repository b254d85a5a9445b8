/* What the Sobel kernels and the host that launches them agree on. */
#ifndef LK_SOBEL_GPU_SIZES_H
#define LK_SOBEL_GPU_SIZES_H

enum {
    SOBEL_ITEMS = 128 /* in a group */
};

/* One launch. `steps` has each output in its own place, and then the image. */
typedef struct sobel_launch {
    sobel_settings settings;
    sobel_piece piece; /* of whole rows */
    sobel_steps steps[SOBEL_OUTPUTS + 1];
    uint across, down, items; /* work-items along a row, along a column of one frame, and in all */
} sobel_launch;

#endif
