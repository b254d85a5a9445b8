/* Vectors as the butterflies take them. */
#ifndef LK_SIGNAL_CPU_LANES_H
#define LK_SIGNAL_CPU_LANES_H

#include "cpu/vector.h"
#include "signal/cpu/kernels.h"

#undef LK_UNROLL
#define LK_UNROLL _Pragma("GCC unroll 32")

enum {
    LANES = LK_VECTOR_BYTES / 4,
    USUAL_LINE = 32 /* a side of the grid at the usual sizes, which is compiled as a constant too */
};

typedef lk_f32 signal_lane;

typedef struct signal_point {
    lk_f32 re, im;
} signal_point;

LK_INLINE lk_f32 signal_splat(float value) {
    return value - (lk_f32){0};
}

LK_INLINE signal_point load_point(const signal_point *from) {
    return (signal_point){lk_f32_load_once(&from->re), lk_f32_load_once(&from->im)};
}

LK_INLINE void store_point(signal_point *to, signal_point x) {
    to->re = x.re;
    to->im = x.im;
}

LK_INLINE lk_f32 add_power(lk_f32 sum, signal_point x) {
    return lk_f32_fuse(x.re, x.re, lk_f32_fuse(x.im, x.im, sum));
}

#define signal_fuse_off(a, b, c) lk_f32_fuse_off(a, b, c)
#define signal_fuse(a, b, c) lk_f32_fuse(a, b, c)

#include "signal/butterflies.h"
#include "signal/twiddles.h"

LK_INLINE bool has_first_radix(const lk_signal_line *line) {
    return line->radices[0] == LK_SIGNAL_FIRST_RADIX;
}

/* A `usual` line has one more pass, and so its first butterflies are in order. */
LK_INLINE int64_t first_butterfly_place(const int *places, int64_t n, bool usual) {
    return usual ? n * LK_SIGNAL_FIRST_RADIX : places[n];
}

LK_INLINE void store_first_butterfly(signal_point *to, signal_point *v) {
    signal_butterfly(v, LK_SIGNAL_FIRST_RADIX, SIGNAL_PLAIN, NULL);
    LK_UNROLL
    for (int q = 0; q < LK_SIGNAL_FIRST_RADIX; q++)
        store_point(to + q, v[q]);
}

#endif
