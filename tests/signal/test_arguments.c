/* The signal API's contract: what it refuses, in what words, and what it reports. */
#include "samples.h"

#include <math.h>

enum {
    BYTES = 1001, /* 500 samples of cu8, and half of one */
    SIZE = 100
};

static lk_device *cpu;
static alignas(8) uint8_t bytes[8 * BYTES];
static alignas(8) float floats[2 * BYTES];
static const lk_array samples = {bytes, LK_U8, .rank = 1, .shape = {BYTES}};
static const lk_signal_options fft = {LK_SIGNAL_FFT, CU8, .size = SIZE};

#define SPECTRUM(...) {LK_SIGNAL_SPECTRUM, CU8, __VA_ARGS__}
#define FORMAT(...)                                               \
    {                                                             \
        LK_SIGNAL_CONVERT, .format = {LK_SIGNAL_S16, __VA_ARGS__} \
    }

static void bad_options_are_named(void **) {
    static const struct {
        lk_signal_options options;
        const char *words;
    } cases[] = {
        {{0}, "format is not given"},
        {{(lk_signal_operation)3, CU8}, "no operation 3"},
        {FORMAT(.channels = LK_SIGNAL_MAX_CHANNELS + 1), "channels must be from 1 to 65536"},
        {FORMAT(.channels = 2, .channel = 2), "from 0 to 1, not 2"},
        {FORMAT(.channel = -1), "not -1"},
        {FORMAT(.swap_iq = true), "s16 is a real format"},
        {FORMAT(.has_offset = true, .offset = NAN), "offset"},
        {FORMAT(.scale = 1e300), "scale"},
        {{LK_SIGNAL_CONVERT, CU8, .size = 16}, "convert takes no size"},
        {{LK_SIGNAL_CONVERT, CU8, .window = LK_SIGNAL_HANN}, "convert takes no window"},
        {{LK_SIGNAL_FFT, CU8, .overlap = 0.5}, "fft takes no overlap"},
        {{LK_SIGNAL_FFT, CU8, .rows = 2}, "fft takes no rows"},
        {SPECTRUM(.size = 1), "from 2 to 16777216, not 1"},
        {SPECTRUM(.size = LK_SIGNAL_MAX_SIZE + 1), "not 16777217"},
        {SPECTRUM(.window = (lk_signal_window)99), "no window 99"},
        {SPECTRUM(.window_parameter = 2), "hann window takes no parameter"},
        {SPECTRUM(.window = LK_SIGNAL_TUKEY, .window_parameter = 2), "at most 1, not 2"},
        {SPECTRUM(.overlap = 1), "below 1, not 1"},
        {SPECTRUM(.overlap = NAN), "overlap"},
        {SPECTRUM(.rate = -5), "rate"},
        {SPECTRUM(.rows = -1), "rows"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++) {
        lk_signal_plan *plan = NULL;
        lk_signal_stream *stream = NULL;
        assert_fails(lk_signal_plan_create(cpu, &samples, &cases[i].options, &plan),
                     LK_ERROR_ARGUMENT, cases[i].words);
        assert_fails(lk_signal_stream_create(cpu, &samples, &cases[i].options, 0, &stream),
                     LK_ERROR_ARGUMENT, cases[i].words);
        assert_true(!plan && !stream);
    }
    lk_signal_plan *plan = NULL;
    assert_fails(lk_signal_plan_create(cpu, &samples, NULL, &plan), LK_ERROR_ARGUMENT, "format");
    assert_fails(lk_signal_plan_create(cpu, NULL, &fft, &plan), LK_ERROR_ARGUMENT, "samples");
    assert_fails(lk_signal_plan_create(NULL, &samples, &fft, &plan), LK_ERROR_ARGUMENT, "device");
}

static void defaults_and_counts_are_as_documented(void **) {
    lk_signal_options o = {LK_SIGNAL_SPECTRUM, CU8};
    for (int again = 0; again < 2; again++) {
        assert_ok(lk_signal_options_complete(&o));
        assert_true(o.size == 1024 && o.window == LK_SIGNAL_HANN && o.overlap == 0.5 &&
                    o.rate == 1);
        assert_true(o.format.offset == 127.4 && o.format.scale == 1.0 / 128);
    }
    lk_signal_counts c = lk_signal_count(&o, 1LL << 40);
    assert_true(c.samples == 1LL << 39 && c.frames == (1LL << 30) - 1);
    assert_true(c.bins == 1024 && c.hop == 512 && c.first_bin == -512);

    o = (lk_signal_options){LK_SIGNAL_SPECTRUM, {LK_SIGNAL_U16, .channels = 2}, 15, .overlap = 0.3};
    assert_ok(lk_signal_options_complete(&o));
    assert_true(o.format.offset == 32768 && o.format.scale == 1.0 / 32768);
    c = lk_signal_count(&o, 4 * 37 - 1);
    assert_true(c.samples == 36 && c.frames == 2 && c.bins == 8 && c.hop == 11 && !c.first_bin);
}

static void bad_runs_are_named(void **) {
    const lk_array result = lk_array_image(floats, LK_C64, 5, SIZE);
    const struct {
        lk_array samples, result;
        const char *words;
    } cases[] = {
        {bytes_of(&samples, 0, 1), result, "no whole sample"},
        {bytes_of(&samples, 0, 199), result, "size is 100, but there are only 99 samples"},
        {lk_array_image(bytes, LK_U8, 1, BYTES), result, "rank 2, not 1"},
        {{bytes, LK_U8, .rank = 1, .shape = {BYTES}, .strides = {2}}, result, "samples"},
        {{NULL, LK_U8, .rank = 1, .shape = {BYTES}}, result, "samples"},
        {samples, lk_array_image(floats, LK_F32, 5, SIZE), "complex64 of shape (5, 100)"},
        {samples, lk_array_image(floats, LK_C64, 4, SIZE), "complex64 of shape (5, 100)"},
        {samples, lk_array_image(NULL, LK_C64, 5, SIZE), "the result"},
        {samples, lk_array_image(bytes + BYTES - 1, LK_C64, 5, SIZE), "overlaps the samples"},
        {samples, {floats, LK_C64, .rank = 2, .shape = {5, SIZE}, .strides = {808, 8}}, "dense"},
    };
    lk_signal_plan *plan = NULL;
    assert_ok(lk_signal_plan_create(cpu, &samples, &fft, &plan));
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(lk_signal_run(plan, &cases[i].samples, &cases[i].result, NULL),
                     LK_ERROR_ARGUMENT, cases[i].words);
    assert_fails(lk_signal_run(plan, &samples, NULL, NULL), LK_ERROR_ARGUMENT, "the result");
    assert_fails(lk_signal_run(NULL, &samples, &result, NULL), LK_ERROR_ARGUMENT, "plan");
    assert_ok(lk_signal_run(plan, &samples, &result, NULL));
    lk_signal_plan_destroy(plan);
}

static void a_refused_chunk_changes_nothing(void **) {
    const lk_array result = lk_array_image(floats, LK_C64, 5, SIZE);
    const lk_array first = bytes_of(&samples, 0, 3), rest = bytes_of(&samples, 3, BYTES - 3);
    const lk_array expected = run_once(cpu, &fft, samples);
    lk_signal_stream *stream = NULL;
    assert_ok(lk_signal_stream_create(cpu, &samples, &fft, BYTES, &stream));
    assert_ok(lk_signal_stream_push(stream, &first, NULL, NULL));
    assert_fails(lk_signal_stream_push(stream, &samples, &result, NULL), LK_ERROR_ARGUMENT,
                 "past the stream's 1001 bytes");
    assert_fails(lk_signal_stream_push(stream, &rest, NULL, NULL), LK_ERROR_ARGUMENT, "the result");
    assert_fails(lk_signal_stream_spectrum(stream, &result, NULL), LK_ERROR_ARGUMENT,
                 "no spectrum");
    assert_int_equal(lk_signal_stream_bytes(stream), 3);
    assert_ok(lk_signal_stream_push(stream, &rest, &result, NULL));
    assert_same_bits(&result, &expected);
    lk_signal_stream_destroy(stream);
    free(expected.data);
}

static void too_few_frames_are_refused(void **) {
    const lk_signal_options options = SPECTRUM(.size = SIZE, .rows = 10);
    lk_array result = lk_array_image(floats, LK_F32, 1, SIZE);
    lk_signal_stream *stream = NULL;
    assert_fails(lk_signal_stream_create(cpu, &samples, &options, BYTES, &stream),
                 LK_ERROR_ARGUMENT, "10 rows need as many frames, but the samples hold only 9");
    assert_ok(lk_signal_stream_create(cpu, &samples, &options, 0, &stream));
    assert_fails(lk_signal_stream_spectrum(stream, &result, NULL), LK_ERROR_ARGUMENT, "no whole");
    assert_fails(lk_signal_plan_result(lk_signal_stream_plan(stream), BYTES, &result),
                 LK_ERROR_ARGUMENT, "10 rows");
    lk_signal_stream_destroy(stream);
}

static double distance(float a, float b) {
    const lk_array found = lk_array_image((float[]){3, 4, a}, LK_F32, 1, 3);
    const lk_array expected = lk_array_image((float[]){3, 4, b}, LK_F32, 1, 3);
    double error = -1;
    assert_ok(lk_signal_compare(&found, &expected, &error));
    return error;
}

static void results_are_compared_in_the_l2_norm(void **) {
    assert_true(distance(2.5F, 0) == 0.5 && distance(7, 7) == 0 && distance(NAN, INFINITY) == 0);
    assert_true(isinf(distance(NAN, 1)) && isinf(distance(1, INFINITY)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(defaults_and_counts_are_as_documented),
        cmocka_unit_test(bad_runs_are_named),
        cmocka_unit_test(a_refused_chunk_changes_nothing),
        cmocka_unit_test(too_few_frames_are_refused),
        cmocka_unit_test(results_are_compared_in_the_l2_norm),
    };
    for (int i = 0; i < BYTES; i++)
        bytes[i] = (uint8_t)(i * i);
    cpu = open_host(0, 3);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lk_device_close(cpu);
    return failures;
}
