/* The depth and the point of one pixel, in the C that the host, CUDA and OpenCL share.
 *
 * The limits on a camera and on d + doffs keep every product a normal float, so it does not matter
 * that some devices flush smaller ones. */
#ifndef LK_DEPTH_DEFINITION_H
#define LK_DEPTH_DEFINITION_H

#define DEPTH_MOST_SUM 4294967296.0F
#define DEPTH_FRACTION_BITS 23
#define DEPTH_ONE (1U << DEPTH_FRACTION_BITS)

typedef struct depth_camera {
    float product; /* of the focal length and the baseline */
    float doffs;
    float centre_x, centre_y;
    float slope_x, slope_y; /* of a ray, for each pixel from the centre */
} depth_camera;

typedef struct depth_layout {
    lk_long to_row, from_row; /* in floats */
    int rows, columns;
    int channels; /* 1 for Z, or 3 for X, Y and Z */
    depth_camera camera;
} depth_layout;

/* The whole number nearest to DEPTH_ONE * a / b, for two significands, from a `guess` that is off
 * by less than 60. The remainder then fits 31 bits, whatever the products lose. No tie can occur.
 */
LK_INLINE uint depth_correct(uint a, uint b, uint guess) {
    int rest = (int)(a * DEPTH_ONE - guess * b);
    for (; 2 * rest > (int)b; rest -= (int)b)
        guess++;
    for (; 2 * rest < -(int)b; rest += (int)b)
        guess--;
    return guess;
}

/* a / b, correctly rounded though the device's division is not. All are positive, normal floats. */
LK_INLINE float depth_divide_exactly(float a, float b) {
    const uint a_bits = lk_float_bits(a), b_bits = lk_float_bits(b);
    const uint below = b_bits % DEPTH_ONE + DEPTH_ONE;
    const uint borrow = a_bits % DEPTH_ONE < b_bits % DEPTH_ONE;
    const uint above = (a_bits % DEPTH_ONE + DEPTH_ONE) << borrow;
    const uint guess = (uint)((float)above / (float)below * (float)DEPTH_ONE);
    /* The bias is 127, of which the significand's leading bit brings one. */
    const uint exponent = a_bits / DEPTH_ONE - b_bits / DEPTH_ONE - borrow + 126;
    return lk_float_from_bits(exponent * DEPTH_ONE + depth_correct(above, below, guess));
}

#if LK_HOST
#define depth_divide(a, b) ((a) / (b))
#else
#define depth_divide(a, b) depth_divide_exactly(a, b)
#endif

/* Devices differ in the NaN that arithmetic gives, so it is chosen and never computed with. */
LK_INLINE void depth_pixel(depth_camera c, int channels, int x, int y, float disparity,
                           LK_GLOBAL float *to) {
    const float sum = disparity + c.doffs, none = lk_float_from_bits(0x7FC00000U);
    const int valid = (sum >= 1 / DEPTH_MOST_SUM) & (sum <= DEPTH_MOST_SUM);
    const float z = depth_divide(c.product, valid ? sum : 1.0F);
    if (channels == 3) {
        to[0] = valid ? ((float)x - c.centre_x) * c.slope_x * z : none;
        to[1] = valid ? ((float)y - c.centre_y) * c.slope_y * z : none;
    }
    to[channels - 1] = valid ? z : none;
}

#endif
