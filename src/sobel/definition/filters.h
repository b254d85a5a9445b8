/* The settings of a Sobel job, its two filters and its borders, in the C that the host, CUDA and
 * OpenCL share. */
#ifndef LK_SOBEL_DEFINITION_FILTERS_H
#define LK_SOBEL_DEFINITION_FILTERS_H

/* These two follow lk_sobel_output and lk_sobel_border. */
enum {
    SOBEL_MAGNITUDE,
    SOBEL_DX,
    SOBEL_DY,
    SOBEL_ANGLE,
    SOBEL_MASK,
    SOBEL_OUTPUTS
};

enum {
    SOBEL_MIRROR,
    SOBEL_REFLECT,
    SOBEL_REPLICATE,
    SOBEL_ZERO,
    SOBEL_VALID
};

enum {
    SOBEL_3,
    SOBEL_SCHARR,
    SOBEL_5,
    SOBEL_7,
    SOBEL_MOST_RADIUS = 3,
    SOBEL_MOST_SIZE = 7
};

/* A tuned body overwrites the fields that it is compiled for with constants. */
typedef struct sobel_settings {
    int bytes;   /* of a sample: 1, 2, or 4 for float */
    int taps;    /* SOBEL_3 to SOBEL_7 */
    int outputs; /* a bit for each */
    int colour, l1, saturate;
    int border;
    int height, width; /* of an image */
    int rows, columns; /* of a result */
    int threshold;     /* for integers: rounded down, and at most the largest magnitude */
    float float_threshold;
} sobel_settings;

LK_INLINE int sobel_radius(int taps) {
    return taps == SOBEL_7 ? 3 : taps == SOBEL_5 ? 2 : 1;
}

LK_INLINE int sobel_gain(int taps) {
    return taps == SOBEL_7 ? 640 : taps == SOBEL_5 ? 48 : taps == SOBEL_SCHARR ? 16 : 4;
}

/* The largest dx or dy of an integer image. */
LK_INLINE int sobel_largest(const sobel_settings *s) {
    return sobel_gain(s->taps) * (s->bytes == 1 ? 255 : 65535);
}

/* Whether every value, |dx| + |dy| included, fits in 16 bits. */
LK_INLINE bool sobel_is_narrow(const sobel_settings *s) {
    return s->bytes == 1 && s->taps != SOBEL_7;
}

/* How far right of and below a result's pixel its centre lies in the image. */
LK_INLINE int sobel_inset(const sobel_settings *s) {
    return s->border == SOBEL_VALID ? sobel_radius(s->taps) : 0;
}

/* Each filter takes the window that starts at `v`, of ints, floats or vectors of them. dx is the
 * slope along a row of values smoothed down their columns, and dy the smoothing along a row of
 * slopes down their columns. Every body keeps this order, so floats round alike in all. */
#define SOBEL_SMOOTH(taps, v)                                       \
    ((taps) == SOBEL_3        ? ((v)[0] + (v)[2]) + 2 * (v)[1]      \
     : (taps) == SOBEL_SCHARR ? 3 * ((v)[0] + (v)[2]) + 10 * (v)[1] \
     : (taps) == SOBEL_5                                            \
         ? ((v)[0] + (v)[4]) + 4 * ((v)[1] + (v)[3]) + 6 * (v)[2]   \
         : ((v)[0] + (v)[6]) + 6 * ((v)[1] + (v)[5]) + 15 * ((v)[2] + (v)[4]) + 20 * (v)[3])

#define SOBEL_SLOPE(taps, v)                                         \
    ((taps) < SOBEL_5    ? (v)[2] - (v)[0]                           \
     : (taps) == SOBEL_5 ? ((v)[4] - (v)[0]) + 2 * ((v)[3] - (v)[1]) \
                         : ((v)[6] - (v)[0]) + 4 * ((v)[5] - (v)[1]) + 5 * ((v)[4] - (v)[2]))

/* The row or column, of `count`, that stands for `index`; -1 where the value is zero. */
LK_INLINE int sobel_fold(int border, int index, int count) {
    const int repeats = border == SOBEL_REFLECT;
    while ((uint)index >= (uint)count) {
        if (border == SOBEL_ZERO)
            return -1;
        if (border == SOBEL_REPLICATE || count == 1)
            return index < 0 ? 0 : count - 1;
        index = index < 0 ? -index - repeats : count - 1 + (count - 1 - index) + repeats;
    }
    return index;
}

#endif
