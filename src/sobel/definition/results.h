/* From a pixel's dx and dy to each output, in the C that the host, CUDA and OpenCL share. There are
 * no branches on the values, so that a loop over these vectorises. */
#ifndef LK_SOBEL_DEFINITION_RESULTS_H
#define LK_SOBEL_DEFINITION_RESULTS_H

LK_INLINE int sobel_result_bytes(const sobel_settings *s, int output) {
    if (output == SOBEL_ANGLE)
        return 4;
    return output == SOBEL_MASK || s->saturate ? 1 : sobel_is_narrow(s) ? 2 : 4;
}

/* The root of 3x3 squares, which are below 2^21. A root rounds up from k^2 + k + 1/4, so taking
 * 1/8 away keeps every one further from a half than an error of 2^-23 could carry it. */
LK_INLINE int sobel_small_root(uint squares) {
    const float root = lk_root_estimate(lk_float_abs((float)(int)squares - 0.125F));
    return (ushort)lk_float_bits(root + 0x1.8p23F);
}

/* The root of dx^2 + dy^2 rounded to nearest, where neither is above `largest`. An estimate within
 * a half gives it or one less, and integers decide which. The squares may wrap: only their
 * distance from a nearby square counts. */
LK_INLINE int sobel_root(int largest, int dx, int dy) {
    const uint squares = (uint)dx * (uint)dx + (uint)dy * (uint)dy;
    if (largest < 1024 && LK_ROOT_IS_CLOSE)
        return sobel_small_root(squares);
    const float x = (float)dx, y = (float)dy;
    uint root =
        (uint)(int)lk_root_estimate(largest < 1 << 15 ? (float)(int)squares : x * x + y * y);
    if (largest > 1 << 18) { /* a float may be 18 off, which one of Newton's steps mends */
        const float step = (float)(int)(squares - root * root) / (float)max(2 * (int)root, 2);
        root += (uint)((int)(step + 64) - 64);
    }
    return (int)root + ((int)(squares - root * root - root) > 0);
}

/* The bits of a normal power of two near the size of a gradient, and whose inverse is normal too.
 * Dividing by it keeps squares from overflowing or vanishing, and changes no rounding. */
LK_INLINE uint sobel_unit(float dx, float dy) {
    const int exponent = (int)(lk_float_bits(lk_float_abs(dx) + lk_float_abs(dy)) & 0x7F800000U);
    const int normal = max(exponent, 1 << 23);
    return (uint)min(normal, 253 << 23);
}

/* Turned by -pi/4, a gradient's quadrant has tangents from -1 to 1. The polynomial is the closest
 * of its degree to atan there that gives pi/4 at 1, so the axes and diagonals are exact. */
LK_INLINE float sobel_angle(float dx, float dy) {
    /* The addition changes only a dx of about 0, so that no gradient has the angle 0. */
    const float x = lk_float_abs(dx) + 0x1p-100F, y = lk_float_abs(dy);
    const float t = (y - x) / (y + x), u = t * t, v = u * u;
    const float low = (0.999995887F - 0.333166063F * u) + v * (0.198007971F - 0.132061526F * u);
    const float high = (0.079118818F - 0.0331594758F * u) + 0.00666256854F * v;
    const float turned = (low + v * v * high) * t;
    const float from_y_axis = 0.785398163F - turned;
    const uint sign = 0x80000000U;
    const float angle =
        1.57079633F - lk_float_from_bits(lk_float_bits(from_y_axis) ^ (lk_float_bits(dx) & sign));
    return lk_float_from_bits(lk_float_bits(angle) | (lk_float_bits(dy) & sign));
}

/* Devices differ in which NaN they make, so each becomes the same one. */
#define SOBEL_NAN 0x7FC00000U

LK_INLINE uint sobel_float_bits(float value) {
    return value == value ? lk_float_bits(value) : SOBEL_NAN; // NOLINT(misc-redundant-expression)
}

/* Both of these give the bits of an output, in the low sobel_result_bytes() of a word. */
LK_INLINE uint sobel_result_of_ints(const sobel_settings *s, int output, int dx, int dy) {
    if (output == SOBEL_ANGLE)
        return lk_float_bits(sobel_angle((float)dx, (float)dy));
    if (output == SOBEL_MASK && !s->l1 && sobel_is_narrow(s))
        return dx * dx + dy * dy > s->threshold * (s->threshold + 1) ? 255 : 0;
    int value = output == SOBEL_DX ? dx : dy;
    if (output == SOBEL_MAGNITUDE || output == SOBEL_MASK)
        value = s->l1 ? lk_sum_of_sizes(dx, dy) : sobel_root(sobel_largest(s), dx, dy);
    if (output == SOBEL_MASK)
        return value > s->threshold ? 255 : 0;
    return (uint)(s->saturate ? min((int)abs(value), 255) : value);
}

LK_INLINE uint sobel_result_of_floats(const sobel_settings *s, int output, float dx, float dy) {
    const uint unit = sobel_unit(dx, dy);
    const float scale = lk_float_from_bits((254U << 23) - unit);
    const float x = dx * scale, y = dy * scale;
    if (output == SOBEL_ANGLE) /* adding 0 drops the sign of a zero */
        return sobel_float_bits(sobel_angle(x + 0.0F, y + 0.0F));
    float value = output == SOBEL_DX ? dx : dy;
    if (output == SOBEL_MAGNITUDE || output == SOBEL_MASK)
        value = s->l1 ? lk_float_abs(dx) + lk_float_abs(dy)
                      : lk_root(x * x + y * y) * lk_float_from_bits(unit);
    if (output == SOBEL_MASK)
        return value > s->float_threshold ? 255 : 0;
    if (!s->saturate)
        return sobel_float_bits(value);
    const float size = lk_float_abs(value);
    const float number = size > 0 ? size : 0; /* NaN is 0 */
    return lk_float_bits((number < 255 ? number : 255) + 0x1.8p23F) & 255;
}

#endif
