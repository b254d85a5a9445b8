/* Vectors as the butterflies take them. */
#ifndef LK_SIGNAL_CPU_LANES_H
#define LK_SIGNAL_CPU_LANES_H

#include "cpu/vector.h"
#include "signal/cpu/kernels.h"

#undef LK_UNROLL
#define LK_UNROLL _Pragma("GCC unroll 32")

enum {
    LANES = LK_VECTOR_BYTES / 4
};

typedef lk_f32 signal_lane;

typedef struct signal_point {
    lk_f32 re, im;
} signal_point;

LK_INLINE lk_f32 signal_splat(float value) {
    return value - (lk_f32){0};
}

#define signal_fuse(a, b, c) lk_f32_fuse(a, b, c)

#include "signal/butterflies.h"
#include "signal/twiddles.h"

#endif
