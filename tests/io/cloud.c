/* Writing clouds of points, and depths in millimetres. */
#include "support.h"

#include <math.h>
#include <unistd.h>

/* Two rows of two, and a third that is only padding. */
static float padded[2][3][3] = {{{1, 2, 3}, {NAN, NAN, NAN}}, {{4, INFINITY, 6}, {-7, 8, 9}}};
static const lk_array points = {padded, LK_F32, 3, {2, 2, 3}, .strides = {36, 12, 4}};

static void assert_cloud(const lk_array *colours, const char *first, const char *last) {
    assert_int_equal(lk_cloud_write(INPUT, &points, colours), LK_OK);
    size_t size;
    const char *file = (const char *)load(INPUT, &size), *body = file + size - 30;
    assert_non_null(memmem(file, size, "\nelement vertex 2\n", 18));
    assert_memory_equal(body - 11, "end_header\n", 11);
    assert_memory_equal(body, padded[0][0], 12);
    assert_memory_equal(body + 12, first, 3);
    assert_memory_equal(body + 15, padded[1][1], 12);
    assert_memory_equal(body + 27, last, 3);
}

static void only_finite_points_are_written_with_8_bits_of_colour(void **) {
    assert_cloud(&(lk_array){"abcdefghijkl", LK_U8, 3, .shape = {2, 2, 3}}, "abc", "jkl");
    assert_cloud(&(lk_array){"abcd", LK_U8, 2, .shape = {2, 2}}, "aaa", "ddd");
    for (int shift = 0; shift <= 8; shift += 4) {
        uint16_t wide[] = {'a' << shift, 128 << shift, 0, (('z' + 1) << shift) - 1};
        assert_cloud(&(lk_array){wide, LK_U16, 2, .shape = {2, 2}}, "aaa", "zzz");
    }
}

static void arrays_that_are_no_cloud_are_refused(void **) {
    const lk_array greys = lk_array_image("abcdef", LK_U8, 2, 3);
    assert_failure(lk_cloud_write(INPUT, &greys, &greys), LK_ERROR_ARGUMENT,
                   "input: the points must be float32");
    assert_failure(lk_cloud_write(INPUT, &points, &greys), LK_ERROR_ARGUMENT,
                   "input: the colours must be");
    assert_failure(lk_cloud_write(INPUT, &points, &points), LK_ERROR_ARGUMENT,
                   "input: the colours must be");
    assert_int_equal(access(INPUT, F_OK), -1);
}

static void millimetres_are_rounded_or_zero(void **) {
    const float metres[] = {1.2344F, 1.2346F, 0.0625F, 65.535F, 65.536F, 1e30F, -1, NAN, INFINITY};
    const lk_array depth = lk_array_image(metres, LK_F32, 1, LK_COUNT(metres));
    assert_int_equal(lk_depth_write_millimetres(NULL, INPUT, &depth), LK_OK);
    ASSERT_PIXELS(LK_U16, 1, 9, 1234, 1235, 63, 65535, 0, 0, 0, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(only_finite_points_are_written_with_8_bits_of_colour),
                                       TEST(arrays_that_are_no_cloud_are_refused),
                                       TEST(millimetres_are_rounded_or_zero)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
