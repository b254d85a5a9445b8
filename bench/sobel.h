/* The parts of the Sobel family's row in the table of cases. */
#ifndef LK_BENCH_SOBEL_H
#define LK_BENCH_SOBEL_H

#include "bench/case.h"

typedef enum lk_sobel_pattern {
    LK_IMAGE_NOISE,
    LK_IMAGE_BINARY,  /* black and white alone: the largest gradients */
    LK_IMAGE_GENTLE,  /* a few levels: flat places, ties and small roots */
    LK_IMAGE_EXTREME, /* blocks of black and white or, for floats, of any size, infinity and NaN */
    LK_IMAGE_PATTERNS
} lk_sobel_pattern;

/* How a case's samples, which the harness holds as one grey image, are seen as its input. */
typedef enum lk_sobel_view {
    LK_VIEW_GREY,
    LK_VIEW_MIRRORED,
    LK_VIEW_TRANSPOSED,
    LK_VIEW_WITH_ALPHA,
    LK_VIEW_RGB,
    LK_VIEW_BGR,
    LK_VIEW_RGBA,
    LK_VIEW_BGRA,
    LK_VIEW_PLANES,
    LK_VIEWS
} lk_sobel_view;

extern const lk_case lk_sobel_checks[];
extern const lk_case lk_sobel_benchmarks[];

#endif
