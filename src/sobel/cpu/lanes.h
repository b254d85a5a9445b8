/* The lanes in which one build of the Sobel kernel works, and how samples get into them. */
#ifndef LK_SOBEL_CPU_LANES_H
#define LK_SOBEL_CPU_LANES_H

#include "cpu/vector.h"
#include "sobel/cpu/kernels.h"

#if defined(SOBEL_NARROW)
#define KERNEL_NAME lk_sobel_narrow
typedef int16_t lane;
typedef lk_s16 lanes;
#elif defined(SOBEL_FLOAT)
#define KERNEL_NAME lk_sobel_float
typedef float lane;
typedef lk_f32 lanes;
#else
#define KERNEL_NAME lk_sobel_wide
typedef int32_t lane;
typedef lk_s32 lanes;
#endif
typedef lanes lanes_unaligned __attribute__((aligned(1), may_alias));

enum {
    IS_FLOAT = _Generic((lane)0, float: 1, default: 0),
    LANES = sizeof(lanes) / sizeof(lane),
    CHUNK = 2048 / sizeof(lane) /* columns: its buffers take half of a first-level cache */
};

/* Whether this build serves samples of `bytes` with `taps`. */
LK_INLINE bool serves(int bytes, int taps) {
    const sobel_settings s = {.bytes = bytes, .taps = taps};
    return (bytes == 4) == IS_FLOAT && sobel_is_narrow(&s) == (sizeof(lane) == 2);
}

LK_INLINE lanes load_samples([[maybe_unused]] int bytes, const uchar *from) {
#if defined(SOBEL_NARROW)
    return lk_s16_load_u8(from);
#elif defined(SOBEL_FLOAT)
    return *(const lanes_unaligned *)from;
#else
    return bytes == 1 ? lk_s32_load_u8(from) : lk_s32_load_u16(from);
#endif
}

LK_INLINE uint result_of(const sobel_settings *s, int output, lane dx, lane dy) {
#if defined(SOBEL_FLOAT)
    return sobel_result_of_floats(s, output, dx, dy);
#else
    return sobel_result_of_ints(s, output, dx, dy);
#endif
}

#endif
