/* The outputs that the definition's own arithmetic makes from a chunk's dx and dy. Each loop has
 * its choices as constants and runs over whole vectors, so that the compiler vectorises it. */
#ifndef LK_SOBEL_CPU_DERIVE_H
#define LK_SOBEL_CPU_DERIVE_H

#include "sobel/cpu/lanes.h"

typedef struct gradients {
    const lane *dx, *dy;
    int count;
} gradients;

LK_INLINE void derive_each(const sobel_settings *s, int output, const lane *restrict dx,
                           const lane *restrict dy, int count, uchar *restrict to) {
    const int bytes = sobel_result_bytes(s, output);
    const size_t padded = ((size_t)count + LK_VECTOR_BYTES - 1) & -(size_t)LK_VECTOR_BYTES;
    for (size_t x = 0; x < padded; x++)
        repack_store(bytes, to + x * bytes, result_of(s, output, dx[x], dy[x]));
}

LK_INLINE void derive_magnitude(sobel_settings s, bool l1, int output, gradients in, uchar *to) {
    const bool saturate = s.saturate;
    s.l1 = l1;
    s.saturate = true;
    if (output == SOBEL_MASK) {
        derive_each(&s, SOBEL_MASK, in.dx, in.dy, in.count, to);
    } else if (saturate) {
        derive_each(&s, SOBEL_MAGNITUDE, in.dx, in.dy, in.count, to);
    } else {
        s.saturate = false;
        derive_each(&s, SOBEL_MAGNITUDE, in.dx, in.dy, in.count, to);
    }
}

/* Of the image's type and the kernel, only the size of the gradients counts from here on. */
LK_INLINE sobel_settings bound_by(sobel_settings s, int taps) {
    s.bytes = IS_FLOAT ? 4 : 2;
    s.taps = taps;
    return s;
}

static void derive(const sobel_settings *s, int output, gradients in, uchar *to) {
    sobel_settings largest = bound_by(*s, SOBEL_7);
    if (output == SOBEL_ANGLE || sizeof(lane) == 2) {
        derive_each(&largest, SOBEL_ANGLE, in.dx, in.dy, in.count, to);
    } else if (output == SOBEL_DX || output == SOBEL_DY) {
        const lane *values = output == SOBEL_DX ? in.dx : in.dy;
        largest.saturate = true;
        derive_each(&largest, SOBEL_DX, values, values, in.count, to);
    } else if (s->l1) {
        derive_magnitude(largest, true, output, in, to);
    } else if (IS_FLOAT || sobel_largest(s) > sobel_gain(SOBEL_3) * UINT16_MAX) {
        derive_magnitude(largest, false, output, in, to);
    } else {
        derive_magnitude(bound_by(*s, SOBEL_3), false, output, in, to);
    }
}

#endif
