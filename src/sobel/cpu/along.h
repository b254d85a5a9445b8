/* The second pass: filtering a chunk's buffers along the row, into outputs. */
#ifndef LK_SOBEL_CPU_ALONG_H
#define LK_SOBEL_CPU_ALONG_H

#include "sobel/cpu/lanes.h"

/* What comes straight from the lanes: dx and dy, and in 16 bits the other integers too. */
typedef enum quantity {
    DX,
    DY,
    L1,
    L2,
    L1_MASK,
    L2_MASK
} quantity;

/* The start of the windows of a chunk's first result. Both are padded to whole vectors. */
typedef struct filtered {
    const lane *smooth, *slope;
    int count;
} filtered;

#ifdef SOBEL_NARROW
/* sobel_root() for each lane. */
LK_INLINE lanes root_of(int taps, lanes dx, lanes dy) {
    const bool rounds = taps == SOBEL_3 && !LK_HAS_ROUGH_ROOT;
    lk_s32 roots[2];
    for (int half = 0; half < 2; half++) {
        const lk_f32 squares = __builtin_convertvector(lk_s16_squares(dx, dy, half), lk_f32);
        const lk_f32 root = taps == SOBEL_3 ? lk_f32_rough_root(squares) : lk_f32_root(squares);
        roots[half] = rounds ? lk_f32_round(root) : __builtin_convertvector(root, lk_s32);
    }
    const lk_u16 root = (lk_u16)lk_s32_join(roots[0], roots[1]), x = (lk_u16)dx, y = (lk_u16)dy;
    if (rounds)
        return (lanes)root;
    return (lanes)root - ((lanes)(x * x + y * y - root * (root + 1)) > 0);
}

/* A mask is -1 where it is set. */
LK_INLINE lanes combine(int taps, quantity wanted, int threshold, lanes dx, lanes dy) {
    if (wanted == L2)
        return root_of(taps, dx, dy);
    if (wanted == L2_MASK) {
        const int limit = threshold * (threshold + 1);
        return lk_s32_join(lk_s16_squares(dx, dy, 0) > limit, lk_s16_squares(dx, dy, 1) > limit);
    }
    const lanes sum = lk_s16_abs(dx) + lk_s16_abs(dy);
    return wanted == L1 ? sum : sum > (lane)threshold;
}
#endif

LK_INLINE lanes filter_vector_along(int taps, quantity wanted, [[maybe_unused]] int threshold,
                                    filtered in, int x) {
    lanes smooth[SOBEL_MOST_SIZE] = {0}, slope[SOBEL_MOST_SIZE] = {0};
    for (int i = 0; i <= 2 * sobel_radius(taps); i++) {
        smooth[i] = *(const lanes_unaligned *)&in.smooth[x + i];
        slope[i] = *(const lanes_unaligned *)&in.slope[x + i];
    }
    const lanes dx = SOBEL_SLOPE(taps, smooth), dy = SOBEL_SMOOTH(taps, slope);
#ifdef SOBEL_NARROW
    if (wanted > DY)
        return combine(taps, wanted, threshold, dx, dy);
#endif
    lanes result = wanted == DX ? dx : dy;
#ifdef SOBEL_FLOAT
    const lk_s32 is_number = result == result; // NOLINT(misc-redundant-expression)
    result = (lanes)(((lk_s32)result & is_number) | ((int)SOBEL_NAN & ~is_number));
#endif
    return result;
}

/* A vector of results from column `x` on: one of lanes or, if `bytes`, two narrowed to bytes. */
LK_INLINE lk_u8 find_results(int taps, quantity wanted, [[maybe_unused]] bool bytes, int threshold,
                             filtered in, int x) {
    const lanes first = filter_vector_along(taps, wanted, threshold, in, x);
#ifdef SOBEL_NARROW
    if (bytes) {
        const lanes second = filter_vector_along(taps, wanted, threshold, in, x + LANES);
        if (wanted >= L1_MASK)
            return lk_s16_saturate(first & 255, second & 255);
        return wanted > DY ? lk_s16_saturate(first, second)
                           : lk_s16_saturate(lk_s16_abs(first), lk_s16_abs(second));
    }
#endif
    return (lk_u8)first;
}

/* Writes whole vectors or, if `stream`, whole lines around the cache. A line that is left part
 * written for long goes to memory in pieces, at four times the cost. */
LK_INLINE void filter_along(int taps, quantity wanted, bool bytes, int threshold, filtered in,
                            bool stream, uchar *to) {
    const int step = bytes ? LK_VECTOR_BYTES : LANES;
    for (int x = 0; stream && x < in.count; to += LK_CACHE_LINE) {
        lk_u8 parts[LK_CACHE_LINE / LK_VECTOR_BYTES];
        for (int i = 0; i < LK_COUNT(parts); i++, x += step)
            parts[i] = find_results(taps, wanted, bytes, threshold, in, x);
        for (int i = 0; i < LK_COUNT(parts); i++)
            lk_u8_stream(to + i * LK_VECTOR_BYTES, parts[i]);
    }
    for (int x = 0; !stream && x < in.count; x += step, to += LK_VECTOR_BYTES)
        *(lk_u8_unaligned *)to = find_results(taps, wanted, bytes, threshold, in, x);
}

LK_INLINE void filter_sized(const sobel_settings *s, int taps, quantity wanted, bool bytes,
                            filtered in, bool stream, uchar *to) {
    if (sizeof(lane) == 2 && bytes)
        filter_along(taps, wanted, true, s->threshold, in, stream, to);
    else if (wanted < L1_MASK)
        filter_along(taps, wanted, false, s->threshold, in, stream, to);
}

/* Whether filter_output() can make an output itself. */
LK_INLINE bool is_direct(const sobel_settings *s, int output) {
    if (sizeof(lane) == 2)
        return output != SOBEL_ANGLE;
    return (output == SOBEL_DX || output == SOBEL_DY) && !s->saturate;
}

LK_INLINE void filter_output(const sobel_settings *s, int taps, int output, bool bytes, filtered in,
                             bool stream, uchar *to) {
    if (output == SOBEL_DX)
        filter_sized(s, taps, DX, bytes, in, stream, to);
    else if (output == SOBEL_DY || sizeof(lane) > 2)
        filter_sized(s, taps, DY, bytes, in, stream, to);
    else if (output == SOBEL_MAGNITUDE && s->l1)
        filter_sized(s, taps, L1, bytes, in, stream, to);
    else if (output == SOBEL_MAGNITUDE)
        filter_sized(s, taps, L2, bytes, in, stream, to);
    else if (s->l1)
        filter_sized(s, taps, L1_MASK, true, in, stream, to);
    else
        filter_sized(s, taps, L2_MASK, true, in, stream, to);
}

#endif
