/* The lane type of the CPU matcher, which is compiled with STEREO_WIDE as 0 and as 1. */
#ifndef LK_STEREO_CPU_LANES_H
#define LK_STEREO_CPU_LANES_H

#include "cpu/vector.h"
#include "stereo/cpu/kernels.h"

#if STEREO_WIDE
typedef uint32_t lane;
typedef lk_u32 vector;
#define VECTOR(operation) lk_u32_##operation
#define STEREO_MATCHER LK_ISA_SYMBOL(lk_stereo_wide)
#else
typedef uint16_t lane;
typedef lk_u16 vector;
#define VECTOR(operation) lk_u16_##operation
#define STEREO_MATCHER LK_ISA_SYMBOL(lk_stereo_narrow)
#endif

#define LANES ((int64_t)(LK_VECTOR_BYTES / sizeof(lane)))
#define NO_COST ((lane)STEREO_NONE)

LK_INLINE vector load(const lane *from) {
    return *(const VECTOR(unaligned) *)from;
}

LK_INLINE void store(lane *to, vector value) {
    *(VECTOR(unaligned) *)to = value;
}

LK_INLINE vector splat(lane value) {
    return (vector){0} + value;
}

#endif
