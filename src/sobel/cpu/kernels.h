/* What the host's body asks of the code that is compiled for each instruction set. */
#ifndef LK_SOBEL_CPU_KERNELS_H
#define LK_SOBEL_CPU_KERNELS_H

#include "sobel/body.h"

enum {
    LK_SOBEL_SCRATCH_BYTES = 14 << 10
};

/* A piece of one frame, and grey rows with adjacent columns that hold its source. */
typedef struct lk_sobel_tile {
    const sobel_settings *settings;
    const lk_sobel_arrays *arrays;
    sobel_piece piece;
    const uchar *grey;
    sobel_steps steps; /* of `grey`, by the image's own rows and columns */
    bool stream;       /* the results would not stay in the cache anyway */
    void *scratch;     /* aligned to a line, and cleared once: unused lanes are computed too */
} lk_sobel_tile;

typedef struct lk_sobel_kernel {
    void (*filter)(const lk_sobel_tile *tile);
} lk_sobel_kernel;

LK_ISA_DECLARE(lk_sobel_kernel, lk_sobel_narrow); /* 16-bit lanes */
LK_ISA_DECLARE(lk_sobel_kernel, lk_sobel_wide);   /* 32-bit lanes */
LK_ISA_DECLARE(lk_sobel_kernel, lk_sobel_float);

#endif
