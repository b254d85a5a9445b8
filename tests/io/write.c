/* What the writers put in a file, and the arrays that they refuse. */
#include "support.h"

#include <math.h>
#include <png.h>
#include <unistd.h>

static void assert_ends_with(const char *path, size_t total, const void *bytes, size_t count) {
    size_t size;
    const uint8_t *file = load(path, &size);
    assert_int_equal(size, total);
    assert_memory_equal(file + size - count, bytes, count);
}

static void extensions_choose_the_format(void **) {
    static const struct {
        const char *path;
        lk_format format;
    } cases[] = {{"a.png", LK_FORMAT_PNG},
                 {"a.png/b.c.PfM", LK_FORMAT_PFM},
                 {"A.NPY", LK_FORMAT_NPY},
                 {"-", LK_FORMAT_NPY},
                 {"/dev/null", LK_FORMAT_NPY}};
    lk_format format;
    for (int i = 0; i < LK_COUNT(cases); i++) {
        assert_int_equal(lk_format_from_path(cases[i].path, &format), LK_OK);
        assert_int_equal(format, cases[i].format);
    }
    assert_failure(lk_format_from_path("a.png/b", &format), LK_ERROR_ARGUMENT,
                   "a.png/b: the name must end in .png, .jpg");
}

static void views_are_written_exactly(void **) {
    /* Columns 1 and 2 of two rows, upside down. */
    const uint8_t bytes[] = {9, 255, 0, 9, 1, 2};
    const uint16_t words[] = {9, 65535, 0, 9, 258, 2};
    const float floats[] = {9, NAN, -0.5F, 9, INFINITY, 2};
    const struct {
        const void *data;
        lk_type type;
        const char *path;
        double pixels[4];
    } cases[] = {{bytes, LK_U8, "a.png", {1, 2, 255, 0}},
                 {words, LK_U16, "a.png", {258, 2, 65535, 0}},
                 {floats, LK_F32, "a.pfm", {INFINITY, 2, NAN, -0.5}}};
    for (int i = 0; i < 2 * LK_COUNT(cases); i++) {
        lk_array view = lk_array_image(cases[i / 2].data, cases[i / 2].type, 2, 2);
        view.strides[1] = (int64_t)lk_type_size(view.type);
        view.strides[0] = -3 * view.strides[1];
        view.offset = 4 * view.strides[1];
        const char *path = i % 2 ? "a.npy" : cases[i / 2].path;
        assert_int_equal(lk_image_write(NULL, path, &view), LK_OK);
        assert_pixels(path, view.type, 2, 2, cases[i / 2].pixels);
    }
}

static void npy_takes_any_rank(void **) {
    lk_array array = {.data = "abcdefghijkl", .type = LK_U8, .rank = 1, .shape = {3}};
    assert_int_equal(lk_image_write(NULL, "a.npy", &array), LK_OK);
    assert_ends_with("a.npy", 128 + 3, " \nabc", 5);
    size_t size;
    static const char header[] =
        "\x93NUMPY\1\0\x76\0{'descr': '|u1', 'fortran_order': False, 'shape': (3,), } ";
    assert_memory_equal(load("a.npy", &size), header, sizeof header - 1);

    array = (lk_array){array.data, LK_U8, 4, {2, 1, 2, 2}, .strides = {3, 0, 6, 1}};
    assert_int_equal(lk_image_write(NULL, "a.npy", &array), LK_OK);
    assert_ends_with("a.npy", 128 + 8, "abghdejk", 8);
}

static void colours_run_from_blue_to_red(void **) {
    enum {
        RAMP = 255
    };
    float values[RAMP + 5] = {[RAMP] = NAN, -50, -INFINITY, 1e30F, INFINITY};
    for (int i = 0; i < RAMP; i++)
        values[i] = -10 + (float)i / 2;
    const lk_array image = lk_array_image(values, LK_F32, 1, LK_COUNT(values));
    assert_int_equal(lk_image_write_colours(NULL, "a.png", &image, -10, 117), LK_OK);

    png_image png = {.version = PNG_IMAGE_VERSION};
    uint8_t rgb[LK_COUNT(values)][3];
    assert_true(png_image_begin_read_from_file(&png, "a.png"));
    png.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&png, NULL, rgb, 0, NULL));
    const uint8_t *first = rgb[0];
    const uint8_t *last = rgb[RAMP - 1];
    assert_true(first[2] > 3 * first[0] && first[2] > 3 * first[1]);
    assert_true(last[0] > 3 * last[1] && last[0] > 3 * last[2]);
    for (int i = 0; i < RAMP; i++) {
        assert_true(grey(rgb[i][0], rgb[i][1], rgb[i][2]) > 50);
        for (int other = 0; other < i; other++)
            assert_memory_not_equal(rgb[i], rgb[other], 3);
    }
    assert_memory_equal(rgb[RAMP], "\0\0", 3);
    for (int i = 1; i <= 4; i++)
        assert_memory_equal(rgb[RAMP + i], i <= 2 ? first : last, 3);

    const lk_array flat = lk_array_image(values, LK_F32, 1, 1);
    assert_int_equal(lk_image_write_colours(NULL, INPUT, &flat, -10, -10), LK_OK);
    ASSERT_PIXELS(LK_U8, 1, 1, grey(first[0], first[1], first[2]));
    assert_failure(lk_image_write_colours(NULL, "b.png", &image, 2, 1), LK_ERROR_ARGUMENT,
                   "b.png: colours need a finite, rising range, not 2 to 1");
    assert_int_equal(lk_image_write_colours(NULL, "b.png", &image, 0, NAN), LK_ERROR_ARGUMENT);
}

static void kitti_holds_256_steps_a_pixel(void **) {
    float values[] = {NAN, INFINITY, 0, 0.001F, 1.0625F, 10.003F, 10.001F, 255.997F};
    const lk_array image = lk_array_image(values, LK_F32, 2, 4);
    assert_int_equal(lk_disparity_write_kitti(NULL, INPUT, &image), LK_OK);
    ASSERT_PIXELS(LK_U16, 2, 4, 0, 0, 1, 1, 272, 2561, 2560, 65535);
    values[6] = 256;
    assert_failure(
        lk_disparity_write_kitti(NULL, "a.png", &image), LK_ERROR_ARGUMENT,
        "a.png: KITTI's PNG holds disparities from 0 to 255.996, not 256 at column 2, row 1");
    values[6] = -0.0625F;
    assert_int_equal(lk_disparity_write_kitti(NULL, "a.png", &image), LK_ERROR_ARGUMENT);
    assert_int_not_equal(access("a.png", F_OK), 0);
}

static void unfit_arrays_are_refused(void **) {
    float values[4] = {0};
    const lk_array floats = lk_array_image(values, LK_F32, 2, 2);
    const lk_array bytes = lk_array_image(values, LK_U8, 2, 2);
    assert_failure(lk_image_write(NULL, "a.png", &floats), LK_ERROR_ARGUMENT,
                   "a.png: grey PNG takes a uint8 or uint16 image, not float32");
    assert_failure(lk_image_write(NULL, "a.pfm", &bytes), LK_ERROR_ARGUMENT,
                   "a.pfm: PFM takes a float32 image, not uint8");
    assert_int_equal(lk_image_write_colours(NULL, "a.png", &bytes, 0, 1), LK_ERROR_ARGUMENT);
    assert_int_equal(lk_disparity_write_kitti(NULL, "a.png", &bytes), LK_ERROR_ARGUMENT);
    const lk_array pairs = lk_array_image(values, LK_C64, 1, 2),
                   greys = lk_array_image(values, LK_U8, 1, 2);
    assert_failure(lk_image_write(NULL, "a.tif", &pairs), LK_ERROR_ARGUMENT,
                   "a.tif: TIFF takes no complex64 image");
    assert_failure(lk_image_shade(&pairs, 0, 1, &greys), LK_ERROR_ARGUMENT, "a complex64 image");
    lk_array bad[] = {bytes, bytes, bytes, bytes, bytes, bytes};
    bad[0].data = NULL;
    bad[1].memory = LK_MEMORY_CUDA;
    bad[2].rank = LK_MAX_RANK + 1;
    bad[3].type = 0;
    bad[4].shape[1] = 0;
    bad[5].strides[1] = 2;
    for (int i = 0; i < LK_COUNT(bad); i++)
        assert_failure(lk_image_write(NULL, "a.npy", &bad[i]), LK_ERROR_ARGUMENT,
                       "a.npy: the array");
    assert_int_equal(lk_image_write(NULL, "a.npy", NULL), LK_ERROR_ARGUMENT);
    assert_failure(lk_image_write(NULL, NULL, &bytes), LK_ERROR_ARGUMENT, "the name of the file");
    assert_failure(lk_disparity_write_kitti(NULL, "", &floats), LK_ERROR_ARGUMENT,
                   "the name of the file");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(extensions_choose_the_format),
                                       TEST(views_are_written_exactly),
                                       TEST(npy_takes_any_rank),
                                       TEST(colours_run_from_blue_to_red),
                                       TEST(kitti_holds_256_steps_a_pixel),
                                       TEST(unfit_arrays_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
