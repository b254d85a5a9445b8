/* The median of 3x3 disparities. A hole counts as farther than anything: so a pixel amid mostly
 * holes becomes one, a small hole closes, and near surfaces do not grow into occlusions. */
#ifndef LK_STEREO_DEFINITION_MEDIAN_H
#define LK_STEREO_DEFINITION_MEDIAN_H
#ifdef LK_HOST
#include "stereo/definition/steps.h"
#endif

typedef struct stereo_trio {
    float low;
    float middle;
    float high;
} stereo_trio;

LK_INLINE float stereo_middle(float a, float b, float c) {
    const float low = min(a, b);
    const float high = max(a, b);
    const float capped = min(high, c);
    return max(low, capped);
}

LK_INLINE stereo_trio stereo_sort(float a, float b, float c) {
    a = a > STEREO_FARTHEST ? a : STEREO_FARTHEST;
    b = b > STEREO_FARTHEST ? b : STEREO_FARTHEST;
    c = c > STEREO_FARTHEST ? c : STEREO_FARTHEST;
    const float low = min(a, b);
    const float high = max(a, b);
    const stereo_trio sorted = {min(low, c), stereo_middle(a, b, c), max(high, c)};
    return sorted;
}

/* Of three sorted rows, or three sorted columns. */
LK_INLINE float stereo_median(stereo_trio a, stereo_trio b, stereo_trio c) {
    const float low = max(a.low, b.low);
    const float high = min(a.high, b.high);
    const float median = stereo_middle(max(low, c.low), stereo_middle(a.middle, b.middle, c.middle),
                                       min(high, c.high));
    return median > STEREO_FARTHEST ? median : stereo_invalid();
}

/* Writes a pixel's median. If that is not the pixel's `own` match, its confidence is lost. */
LK_INLINE void stereo_publish_median(const stereo_frame *frame, int x, int y, float own,
                                     float median) {
    stereo_disparity_row(frame, y)[x] = stereo_is_masked(frame, x, y) ? stereo_invalid() : median;
    if (frame->settings.confidence && !(lk_float_abs(median - own) <= 1.0F))
        stereo_confidence_row(frame, y)[x] = 0;
}

/* Edge pixels repeat. */
LK_INLINE void stereo_pass_median(const stereo_frame *frame, int x, int y) {
    const int before = max(x - 1, 0);
    const int after = min(x + 1, frame->settings.width - 1);
    const LK_GLOBAL float *above = stereo_matched_row(frame, max(y - 1, 0));
    const LK_GLOBAL float *row = stereo_matched_row(frame, y);
    const LK_GLOBAL float *below =
        stereo_matched_row(frame, min(y + 1, frame->settings.height - 1));
    stereo_publish_median(frame, x, y, row[x],
                          stereo_median(stereo_sort(above[before], above[x], above[after]),
                                        stereo_sort(row[before], row[x], row[after]),
                                        stereo_sort(below[before], below[x], below[after])));
}

#endif
