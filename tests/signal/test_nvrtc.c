/* The signal kernels compile with NVRTC in each form, and every length has kernels that fit. */
#include "signal/gpu/shape.h"
#include "tests/runtime/compiles.h"

static lk_signal_setup set_up(const char *format, lk_signal_options options) {
    const lk_array like = {NULL, LK_U8, 1, .shape = {1 << 20}};
    lk_signal_setup setup;
    assert_ok(lk_signal_format_parse(format, &options.format));
    assert_ok(lk_signal_setup_create(&like, &options, &setup));
    return setup;
}

static void each_form_compiles(void **) {
    static const struct {
        const char *format;
        lk_signal_options options;
    } jobs[] = {
        {"u8", {.operation = LK_SIGNAL_CONVERT}},
        {"cf64be", {LK_SIGNAL_CONVERT, .format.channels = 3}},
        {"cu8", {LK_SIGNAL_SPECTRUM, .size = 4096}},
        {"s16be", {LK_SIGNAL_SPECTRUM, .size = 210, .remove_mean = true, .rows = 9}},
        {"cs32", {LK_SIGNAL_SPECTRUM, .size = 16384, .max_hold = true}},
        {"cf32", {LK_SIGNAL_FFT, .size = 11}},
    };
    for (int i = 0; i < LK_COUNT(gpus); i++) {
        const lk_gpu_source basic = lk_signal_basic_source();
        assert_compiles(&basic, gpus[i].sm);
        for (int j = 0; j < LK_COUNT(jobs); j++) {
            const lk_signal_setup setup = set_up(jobs[j].format, jobs[j].options);
            const bool converts = setup.options.operation == LK_SIGNAL_CONVERT;
            lk_signal_shape shapes[2 * LK_SIGNAL_MOST_PARTS];
            const int count =
                converts ? 1 : lk_signal_shapes_choose(&setup, &gpus[i].limits, shapes);
            for (int k = 0; k < count; k++) {
                lk_signal_defines defines;
                const lk_gpu_source source =
                    lk_signal_tuned_source(&setup, converts ? NULL : &shapes[k], &defines);
                assert_compiles(&source, gpus[i].sm);
            }
        }
    }
}

static void assert_shapes_fit(int size, const lk_gpu_limits *limits) {
    const lk_signal_setup setup =
        set_up("cu8", (lk_signal_options){LK_SIGNAL_SPECTRUM, .size = size});
    lk_signal_shape shapes[2 * LK_SIGNAL_MOST_PARTS];
    int64_t length = 1;
    assert_true(lk_signal_shape_fits(limits));
    const int count = lk_signal_shapes_choose(&setup, limits, shapes);
    for (const lk_signal_shape *s = shapes; s < shapes + count; s++) {
        assert_in_range(s->passes, 1, LK_SIGNAL_MOST_PASSES);
        assert_in_range(s->team * s->teams, 1, limits->group_items);
        assert_in_range((s->teams * s->pitch + s->team) * (s->halved ? 4 : 8), 1,
                        limits->local_bytes);
        assert_in_range(s->points, 2, 56);
        for (int pass = 0; pass < s->passes; pass++)
            length *= s->radices[pass];
    }
    assert_int_equal(length, size);
}

/* A convolution's length is one of these too. */
static void every_length_fits(void **) {
    const lk_gpu_limits least = {
        .units = 1, .group_items = 256, .local_bytes = 24 << 10, .lanes = 64};
    for (int64_t sevens = 1; sevens <= LK_SIGNAL_MAX_SIZE; sevens *= 7)
        for (int64_t fives = sevens; fives <= LK_SIGNAL_MAX_SIZE; fives *= 5)
            for (int64_t threes = fives; threes <= LK_SIGNAL_MAX_SIZE; threes *= 3)
                for (int64_t size = lk_max(threes, 2); size <= LK_SIGNAL_MAX_SIZE; size *= 2) {
                    assert_shapes_fit((int)size, &gpus[0].limits);
                    assert_shapes_fit((int)size, &least);
                }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_form_compiles),
                                       cmocka_unit_test(every_length_fits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
