/* The documented relations among the public files in $LOCKSTEP_TEST_DATA. */
#include "support.h"

#include <math.h>
#include <unistd.h>

static void enter_data(void) {
    const char *data = getenv("LOCKSTEP_TEST_DATA");
    static bool entered;
    if (!data || !*data) {
        print_message("LOCKSTEP_TEST_DATA is not set\n");
        skip();
    } else if (!entered) {
        assert_int_equal(chdir(data), 0);
        entered = true;
    }
}

static void assert_same(const char *first, const char *second, lk_type type, int side) {
    const lk_array a = read_image(first, type, side, side);
    const lk_array b = read_image(second, type, side, side);
    assert_memory_equal(a.data, b.data, lk_type_size(type) * side * side);
    free(a.data);
    free(b.data);
}

static double largest_finite(const char *path, lk_type type, int rows, int columns) {
    const lk_array image = read_image(path, type, rows, columns);
    double largest = 0;
    for (int i = 0; i < rows * columns; i++) {
        const double value = pixel(&image, i % columns, i / columns);
        if (isfinite(value))
            largest = fmax(largest, value);
    }
    free(image.data);
    return largest;
}

static void twins_are_equal(void **) {
    enter_data();
    static const char *const kinds[] = {"0g01", "0g08", "0g16", "2c08", "3p08", "6a16"};
    for (int i = 0; i < LK_COUNT(kinds); i++) {
        char names[2][32];
        for (int twin = 0; twin < 2; twin++)
            snprintf(names[twin], sizeof names[twin], "images/bas%c%s.png", "ni"[twin], kinds[i]);
        assert_same(names[0], names[1], strstr(kinds[i], "16") ? LK_U16 : LK_U8, 32);
    }
    assert_same("images/16bit.cropped.tif", "images/16bit.MM.cropped.tif", LK_U16, 64);
    assert_same("images/16bit.cropped.tif", "images/16bit.deflate.tif", LK_U16, 64);
    assert_same("images/hopper_8bit.pgm", "images/hopper_8bit_plain.pgm", LK_U8, 128);
}

static void crops_and_sizes_are_as_stated(void **) {
    enter_data();
    const lk_array whole = read_image("images/hopper_8bit.pgm", LK_U8, 128, 128);
    double crop[23 * 37];
    for (int i = 0; i < LK_COUNT(crop); i++)
        crop[i] = pixel(&whole, 40 + i % 37, 40 + i / 37);
    free(whole.data);
    assert_pixels("images/made_comments.pgm", LK_U8, 23, 37, crop);
    free(read_image("images/made_exif6_96x128.jpg", LK_U8, 128, 96).data);
    assert_int_equal(largest_finite("images/16bit.cropped.tif", LK_U16, 64, 64), 694);
}

static void middlebury_files_agree(void **) {
    enter_data();
    lk_calibration found;
    assert_int_equal(lk_calibration_read("stereo/motorcycle/calib.txt", &found), LK_OK);
    assert_true(found.width == 741 && found.height == 497 && found.disparities == 70);
    assert_true(found.camera.focal == 999.421 && found.camera.doffs == 32.778);
    const double largest = largest_finite("stereo/motorcycle/truth.pfm", LK_F32, 497, 741);
    assert_true(fabs(largest - 62.9) < 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(twins_are_equal),
                                       cmocka_unit_test(crops_and_sizes_are_as_stated),
                                       cmocka_unit_test(middlebury_files_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
