/* The ticks, labels and units of a plot's axes, its font, and the plots that are refused. */
#include "support.h"

#include "../../io/plot/axis.h"

#include <math.h>
#include <unistd.h>

static lk_label tick_label(const lk_axis *axis, int64_t tick) {
    return lk_axis_label((double)tick * axis->step, axis->step);
}

/* `expected` is the first, second and last labels, and the unit. */
static void assert_axis(lk_axis axis, const char *expected) {
    char text[4 * sizeof(lk_label)];
    snprintf(text, sizeof text, "%s %s %s %s", tick_label(&axis, axis.first).text,
             tick_label(&axis, axis.first + 1).text, tick_label(&axis, axis.last).text,
             axis.unit.text);
    assert_string_equal(text, expected);
}

static lk_axis complex_axis(double center, double rate, int size) {
    return lk_axis_frequency(&(lk_plot){NULL, center, rate, size, .counts.first_bin = -size / 2},
                             size);
}

static lk_axis time_axis(double rate, int64_t frames, int hop) {
    return lk_axis_time(&(lk_plot){.rate = rate, .counts = {.frames = frames, .hop = hop}});
}

static void ticks_are_round_and_have_si_units(void **) {
    assert_axis(complex_axis(868.3e6, 250e3, 1024), "868.18 868.20 868.42 MHz");
    assert_axis(complex_axis(10e9, 100, 1024), "9.99999996 9.99999998 10.00000004 GHz");
    assert_axis(complex_axis(868.3e6, 0, 1024), "-0.5 -0.4 0.4 cycles/sample");
    assert_axis(complex_axis(0, 2e30, 1024), "-1.0 -0.8 0.8 1e30 Hz");
    assert_axis(lk_axis_frequency(&(lk_plot){.rate = 48e3, .size = 1024}, 513), "0 2 24 kHz");
    assert_axis(time_axis(250e3, 767, 512), "0.0 0.2 1.4 s");
    assert_axis(time_axis(800e6, 25, 512), "0 2 16 " LK_TEXT_MICRO "s");
    assert_axis(time_axis(1, 3600, 1), "0 500 3500 s");
    assert_axis(time_axis(0, 583, 512), "0 50000 250000 samples");
    assert_axis(time_axis(0, 1 << 30, 512), "0 50 500 Gsamples");
    assert_axis(lk_axis_power(&(lk_plot){.rate = 1}, -85, -30), "-85 -80 -30 dB/Hz");
    assert_axis(lk_axis_power(&(lk_plot){0}, -105, 75), "-100 -80 60 dB");
    assert_string_equal(lk_axis_label(-1e-17, 0.01).text, "0.00");
}

static void a_centre_too_far_for_its_span_moves_to_the_name(void **) {
    const lk_axis axis = complex_axis(4.5e14, 100, 1024);
    assert_string_equal(axis.name.text, "Offset from 450000000000000 Hz");
    assert_axis(axis, "-50 -40 40 Hz");
}

static void labels_tell_their_ticks_apart_and_never_touch(void **) {
    for (int i = 0; i < 2000; i++) {
        const double center = (i % 3 - 1) * pow(10, noise(i, 0, 0, 10) / 50.0 - 4);
        const double rate = pow(10, noise(i, 1, 0, 10) / 50.0 - 6);
        const lk_axis axis = complex_axis(center, rate, 2 + (int)noise(i, 2, 0, 1 + i % 16));
        assert_in_range(axis.last - axis.first + 1, 2, 13);
        const double room = LK_AREA_WIDTH * axis.step / (axis.to - axis.from);
        for (int64_t tick = axis.first; tick <= axis.last; tick++) {
            const lk_label label = tick_label(&axis, tick);
            const double value = strtod(label.text, NULL);
            assert_true(fabs(value / axis.step - (double)tick) < 1e-3);
            assert_true(fabs(lk_axis_share(&axis, value) - 0.5) < 0.5001);
            assert_true(lk_text_width(label.text) + 16 < room);
        }
    }
}

static void no_two_characters_look_alike(void **) {
    enum {
        COUNT = 0x81 - ' ',
        CELL = 24
    };
    static lk_canvas canvas;
    static uint8_t cells[COUNT][CELL][CELL];
    for (int i = 0; i < COUNT; i++) {
        lk_canvas_text(&canvas, LK_INK_BLACK, 2, CELL / 2, LK_ANCHOR_START,
                       (const char[]){(char)(' ' + i), 0});
        for (int y = 0; y < CELL; y++) {
            memcpy(cells[i][y], canvas.pixels[y], CELL);
            memset(canvas.pixels[y], 0, CELL);
        }
        for (int other = 0; other < i; other++)
            assert_memory_not_equal(cells[i], cells[other], sizeof cells[i]);
    }
}

static void what_cannot_be_drawn_is_refused(void **) {
    const float values[3][4] = {{0}};
    const lk_signal_counts counts = {.frames = 8, .hop = 1};
    const struct {
        lk_type type;
        lk_plot plot;
        const char *message;
    } cases[] = {
        {LK_U8, {.size = 4, .counts = counts}, "a.png: a plot takes float32"},
        {LK_F32, {.size = 3, .counts = counts}, "a.png: a plot needs a frame size"},
        {LK_F32, {NULL, 0, -1, 4, .counts = counts}, "a.png: no axis can show a rate of -1"},
        {LK_F32, {NULL, NAN, 1, 4, .counts = counts}, "a.png: no axis can show"},
        {LK_F32, {.size = 4, .counts.frames = 8}, "a.png: a waterfall needs the hop"},
        {LK_F32, {.size = 4, .counts.hop = 1}, "a.png: 0 frames do not make 3"},
        {LK_F32, {.size = 4, .counts = counts, .row_frames = 4}, "a.png: 8 frames do not make 3"}};
    for (int i = 0; i < LK_COUNT(cases); i++) {
        const lk_array power = lk_array_image(values, cases[i].type, 3, 4);
        assert_failure(lk_plot_write(NULL, "a.png", &power, &cases[i].plot), LK_ERROR_ARGUMENT,
                       cases[i].message);
    }
    assert_int_not_equal(access("a.png", F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_have_si_units),
        cmocka_unit_test(a_centre_too_far_for_its_span_moves_to_the_name),
        cmocka_unit_test(labels_tell_their_ticks_apart_and_never_touch),
        cmocka_unit_test(no_two_characters_look_alike),
        TEST(what_cannot_be_drawn_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
