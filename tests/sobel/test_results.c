/* The definition's roots and angles, against exact arithmetic and libm. */
#include "bench/random.h"
#include "sobel/body.h"
#include "tests/runtime/support.h"

#include <math.h>

static void assert_root(int largest, int dx, int dy) {
    const int64_t root = sobel_root(largest, dx, dy);
    const int64_t squares = (int64_t)dx * dx + (int64_t)dy * dy;
    if (root < 0 || squares > root * (root + 1) || (root > 0 && squares <= root * (root - 1)))
        fail_msg("the root of %d and %d is not %d", dx, dy, (int)root);
}

static void every_3x3_root_is_the_nearest(void **) {
    for (int dx = 0; dx <= 1020; dx++)
        for (int dy = 0; dy <= dx; dy++)
            assert_root(1020, dx, -dy);
}

/* With dx = dy^2, the squares are dx (dx + 1): the closest that a root comes to a half. */
static void larger_roots_are_the_nearest(void **) {
    lk_random random = {.seed = 1};
    for (int bytes = 1; bytes <= 2; bytes++)
        for (int taps = SOBEL_3; taps <= SOBEL_7; taps++) {
            const int largest = sobel_largest(&(sobel_settings){.bytes = bytes, .taps = taps});
            assert_root(largest, largest, -largest);
            for (int dy = 0; dy * dy < largest; dy++)
                for (int step = -1; step <= 1; step++)
                    assert_root(largest, dy * dy + step, dy);
            for (int i = 0; i < 100000; i++) {
                const int dx = lk_random_between(&random, -largest, largest);
                assert_root(largest, dx, lk_random_between(&random, -largest, largest));
            }
        }
}

static void angles_are_within_a_millionth(void **) {
    for (int dx = -1020; dx <= 1020; dx++)
        for (int dy = -1020; dy <= 1020; dy++)
            if (fabs(sobel_angle((float)dx, (float)dy) - atan2(dy, dx)) > 1e-6)
                fail_msg("at %d, %d the angle is %.9g", dx, dy, sobel_angle((float)dx, (float)dy));
}

static void axes_and_diagonals_are_exact_at_any_size(void **) {
    static const float sizes[] = {1e-42F, 1e-30F, 1, 7, 1e30F, 3e38F};
    const sobel_settings s = {.bytes = 4};
    for (int i = 0; i < LK_COUNT(sizes); i++)
        for (int x = -1; x <= 1; x++)
            for (int y = -1; y <= 1; y++)
                assert_int_equal(
                    sobel_result_of_floats(&s, SOBEL_ANGLE, x * sizes[i], y * sizes[i]),
                    lk_float_bits((float)atan2(y, x)));
}

static void float_magnitudes_neither_overflow_nor_vanish(void **) {
    const sobel_settings s = {.bytes = 4};
    for (int exponent = -149; exponent <= 125; exponent++)
        assert_int_equal(
            sobel_result_of_floats(&s, SOBEL_MAGNITUDE, ldexpf(3, exponent), ldexpf(-4, exponent)),
            lk_float_bits(ldexpf(5, exponent)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_3x3_root_is_the_nearest),
        cmocka_unit_test(larger_roots_are_the_nearest),
        cmocka_unit_test(angles_are_within_a_millionth),
        cmocka_unit_test(axes_and_diagonals_are_exact_at_any_size),
        cmocka_unit_test(float_magnitudes_neither_overflow_nor_vanish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
