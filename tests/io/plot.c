/* Where a plot and a waterfall draw their values, as libpng reads the files. */
#include "support.h"

#include "../../io/plot/canvas.h"
#include "lockstep/plot.h"

#include <float.h>
#include <math.h>
#include <png.h>

typedef struct rgb {
    uint8_t red, green, blue;
} rgb;

static rgb picture[LK_CANVAS_HEIGHT][LK_CANVAS_WIDTH];
static float values[1 << 24];

static void fill(int count, float value) {
    for (int i = 0; i < count; i++)
        values[i] = value;
}

/* Draws `values`, as a spectrum if there are no rows. By default a row is one frame. */
static void draw(int rows, int bins, lk_plot plot) {
    plot.size = bins;
    plot.counts.first_bin = -bins / 2;
    plot.counts.hop = 1;
    plot.counts.frames = plot.counts.frames ? plot.counts.frames : rows;
    const lk_array power = {values, LK_F32, rows ? 2 : 1, .shape = {rows ? rows : bins, bins}};
    assert_int_equal(lk_plot_write(NULL, "a.png", &power, &plot), LK_OK);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "a.png"));
    assert_true(image.width == LK_CANVAS_WIDTH && image.height == LK_CANVAS_HEIGHT);
    image.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&image, NULL, picture, 0, NULL));
}

static bool is_warm(rgb p) {
    return p.red > p.blue + 100;
}

static bool is_blue(rgb p) {
    return p.blue > p.red + 80;
}

static bool is_white(rgb p) {
    return p.red + p.green + p.blue == 3 * UINT8_MAX;
}

typedef struct box {
    int left, top, right, bottom, count; /* right and bottom are just outside */
} box;

/* What bounds such pixels of the area, from its corner. */
static box find(bool (*matches)(rgb)) {
    box b = {.left = LK_AREA_WIDTH, .top = LK_AREA_HEIGHT};
    for (int y = 0; y < LK_AREA_HEIGHT; y++)
        for (int x = 0; x < LK_AREA_WIDTH; x++)
            if (matches(picture[LK_AREA_TOP + y][LK_AREA_LEFT + x]))
                b = (box){lk_min(b.left, x), lk_min(b.top, y), lk_max(b.right, x + 1), y + 1,
                          b.count + 1};
    return b;
}

static void assert_fills(box b, int left, int top, int right, int bottom) {
    const box expected = {left, top, right, bottom, (right - left) * (bottom - top)};
    assert_memory_equal(&b, &expected, sizeof b);
}

static void the_peak_is_marked_and_traced_at_any_size(void **) {
    static const int sizes[] = {2, 3, 513, 1024, 1025, 100003, 1 << 24};
    for (int i = 0; i < LK_COUNT(sizes); i++) {
        const int bins = sizes[i], peak = bins * 2 / 3;
        fill(bins, 2e-8F);
        values[peak] = 1e-4F;
        draw(0, bins, (lk_plot){0});
        /* The scale runs from -35 to -80 dB. */
        const box dot = find(is_warm), trace = find(is_blue);
        assert_float_equal((dot.left + dot.right) / 2.0, (peak + 0.5) / bins * LK_AREA_WIDTH, 1);
        assert_float_equal((dot.top + dot.bottom) / 2.0, 5.0 / 45 * LK_AREA_HEIGHT, 1);
        assert_float_equal(trace.bottom, 42.0 / 45 * LK_AREA_HEIGHT, 2);
        assert_true(trace.left == 0 && trace.right == LK_AREA_WIDTH && trace.top <= dot.bottom);
    }
}

static void a_tone_lies_over_its_tick(void **) {
    fill(1000, 1);
    values[700] = 100; /* 0.2 cycles a sample */
    draw(0, 1000, (lk_plot){0});
    const box dot = find(is_warm);
    const rgb *tick = &picture[LK_AREA_BOTTOM + 3][LK_AREA_LEFT + (dot.left + dot.right) / 2];
    assert_true(!is_white(tick[0]) && is_white(tick[-1]) && is_white(tick[1]));
}

static void one_value_survives_in_a_waterfall(void **) {
    static const int cases[][4] = {/* rows, bins, and the value's row and bin */
                                   {3000000, 2, 2999999, 1}, {3000000, 2, 0, 0},
                                   {1, 1 << 22, 0, 3456789}, {513, 1025, 512, 1024},
                                   {767, 1500, 300, 1},      {7, 5, 3, 2}};
    for (int i = 0; i < LK_COUNT(cases); i++) {
        const int rows = cases[i][0], bins = cases[i][1], row = cases[i][2], bin = cases[i][3];
        fill(rows * bins, (float)(i % 2)); /* on silence, and on a floor */
        values[row * bins + bin] = 1e4F;
        draw(rows, bins, (lk_plot){0});
        const box b = find(is_warm);
        assert_float_equal(b.left, (double)bin / bins * LK_AREA_WIDTH, 1);
        assert_float_equal(b.right, (bin + 1.0) / bins * LK_AREA_WIDTH, 1);
        assert_float_equal(b.top, (double)row / rows * LK_AREA_HEIGHT, 1);
        assert_float_equal(b.bottom, (row + 1.0) / rows * LK_AREA_HEIGHT, 1);
        assert_int_equal(b.count + find(is_blue).count, LK_AREA_WIDTH * LK_AREA_HEIGHT);
    }
}

static void rows_are_as_tall_as_they_are_long(void **) {
    fill(6, 1);
    values[5] = 1e4F;
    draw(3, 2, (lk_plot){.counts.frames = 4}); /* 1, 1 and 2 frames */
    assert_fills(find(is_warm), 512, 256, 1024, 512);
    draw(3, 2, (lk_plot){.counts.frames = 16, .row_frames = 7});
    assert_fills(find(is_warm), 512, 448, 1024, 512);
    draw(3, 2, (lk_plot){.counts.frames = (2LL << 40) + 1, .row_frames = 1LL << 40});
    assert_fills(find(is_warm), 512, 511, 1024, 512);
}

static void the_colour_bar_gives_a_pixel_its_level(void **) {
    memcpy(values, (float[]){2e-8F, 1e-6F, 2e-5F, 2e-8F}, 4 * sizeof(float));
    draw(1, 4, (lk_plot){0});
    /* -60 dB, on a bar from -45 to -80. */
    assert_memory_equal(&picture[LK_AREA_TOP][LK_AREA_LEFT + 300],
                        &picture[LK_AREA_TOP + LK_AREA_HEIGHT * 15 / 35][LK_AREA_RIGHT + 24],
                        sizeof(rgb));
}

static void extremes_lie_at_the_ends_and_nan_is_blank(void **) {
    const float extremes[] = {0, FLT_TRUE_MIN, NAN, -1, FLT_MAX, INFINITY, 1, 1};
    memcpy(values, extremes, sizeof extremes);
    draw(1, 8, (lk_plot){0});
    assert_fills(find(is_white), 256, 0, 512, 512);
    assert_fills(find(is_warm), 512, 0, 768, 512);
    draw(0, 8, (lk_plot){0});
    assert_int_equal(find(is_warm).top, 0);
    assert_float_equal(find(is_warm).left, 5.5 * 128, 5);

    fill(4096, 0);
    draw(0, 4096, (lk_plot){0});
    assert_fills(find(is_blue), 0, 511, 1024, 512);
    assert_int_equal(find(is_warm).count, 0);
    fill(4096, NAN);
    draw(0, 4096, (lk_plot){0});
    assert_int_equal(find(is_blue).count + find(is_warm).count, 0);
    values[2049] = 1; /* its neighbours in the column do not hide it */
    draw(1, 4096, (lk_plot){0});
    assert_int_equal(find(is_white).count, (LK_AREA_WIDTH - 1) * LK_AREA_HEIGHT);
}

static void a_long_title_of_any_bytes_keeps_its_end_and_its_place(void **) {
    static rgb before[LK_CANVAS_HEIGHT][LK_CANVAS_WIDTH];
    static char title[100000];
    for (int i = 0; i < LK_COUNT(title) - 1; i++)
        title[i] = (char)(1 + i % UINT8_MAX);
    fill(2, 1);
    for (int pass = 0; pass < 2; pass++) {
        draw(0, 2, (lk_plot){.title = pass ? title : NULL});
        memcpy(before, picture, sizeof picture);
        title[LK_COUNT(title) - 2] = (char)('a' + pass);
        draw(0, 2, (lk_plot){.title = title});
        assert_memory_not_equal(before, picture, sizeof picture);
        for (int y = 0; y < LK_CANVAS_HEIGHT; y++) {
            const int x = y < LK_AREA_TOP - 4 ? LK_AREA_RIGHT - 300 : 0; /* the peak's note */
            assert_memory_equal(&before[y][x], &picture[y][x], (LK_CANVAS_WIDTH - x) * sizeof(rgb));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_peak_is_marked_and_traced_at_any_size),
        TEST(a_tone_lies_over_its_tick),
        TEST(one_value_survives_in_a_waterfall),
        TEST(rows_are_as_tall_as_they_are_long),
        TEST(the_colour_bar_gives_a_pixel_its_level),
        TEST(extremes_lie_at_the_ends_and_nan_is_blank),
        TEST(a_long_title_of_any_bytes_keeps_its_end_and_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
