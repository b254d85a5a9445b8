/* Comparing a result with the right one. */
#ifndef LK_BENCH_COMPARE_H
#define LK_BENCH_COMPARE_H

#include "lockstep/core.h"

typedef struct lk_element {
    double value;
    uint32_t bits;
} lk_element;

/* An element of an image in host memory; of a wider one, its first 4 bytes. */
lk_element lk_element_at(const lk_array *image, int64_t x, int64_t y);

typedef struct lk_comparison {
    int64_t elements, differences;
    int64_t x, y; /* the first difference, in reading order */
    lk_element found, expected;
} lk_comparison;

/* Compares host images of one type and shape bit for bit. */
lk_comparison lk_compare_images(const lk_array *found, const lk_array *expected);

#endif
