/* Values at the ends of float32, and what a stream reports on its way. */
#include "samples.h"
#include "tests/runtime/each_gpu.h"

#include <math.h>

/* So many rows of one frame that a GPU walks through them in one run, but not in small chunks. */
static void check_overflow(const lk_device *device) {
    enum {
        SIZE = 16,
        ROWS = 40000,
        LOUD = 7
    };
    static float numbers[ROWS][SIZE];
    numbers[LOUD][0] = 1e20F;
    const lk_array samples = {numbers, LK_U8, .rank = 1, .shape = {sizeof numbers}};
    const lk_signal_options options = {LK_SIGNAL_SPECTRUM, {.type = LK_SIGNAL_F32}, SIZE,
                                       LK_SIGNAL_BOXCAR,   .overlap = LK_OFF,       .rows = ROWS};
    const lk_array whole = run_once(device, &options, samples);
    for (int row = LOUD - 1; row <= LOUD + 1; row++)
        assert_true(*(float *)lk_array_row(&whole, row) == (row == LOUD ? INFINITY : 0));

    const lk_array chunk = bytes_of(&samples, 0, (LOUD + 1) * sizeof numbers[0]);
    lk_signal_stream *stream = NULL;
    assert_ok(lk_signal_stream_create(device, &chunk, &options, sizeof numbers, &stream));
    assert_ok(lk_signal_stream_push(stream, &chunk, NULL, NULL));
    const lk_array start = allocate_like(lk_signal_stream_result(stream, 0));
    assert_ok(lk_signal_stream_spectrum(stream, &start, NULL));
    assert_memory_equal(start.data, whole.data, lk_array_bytes(&start));
    lk_signal_stream_destroy(stream);
    free(start.data);
    free(whole.data);
}

static void check_negative_zero(const lk_device *device) {
    float zeros[64];
    for (int i = 0; i < LK_COUNT(zeros); i++)
        zeros[i] = -0.0F;
    const lk_signal_options options = {
        .format = {LK_SIGNAL_F32, .has_offset = true, .offset = -0.0}};
    const lk_array samples = {zeros, LK_U8, .rank = 1, .shape = {sizeof zeros}};
    const lk_array found = run_once(device, &options, samples);
    assert_same_bits(&found, &samples);
    free(found.data);
}

static void extremes_are_kept_on_the_host(void **) {
    for (int host = 0; host < HOSTS; host++) {
        lk_device *device = open_host(host, 2);
        check_overflow(device);
        check_negative_zero(device);
        lk_device_close(device);
    }
}

static void extremes_are_kept_on_a_gpu(void **) {
    check_overflow(this_gpu());
    check_negative_zero(this_gpu());
}

static void an_offset_goes_with_the_mean(void **) {
    float numbers[100];
    for (int i = 0; i < LK_COUNT(numbers); i++)
        numbers[i] = sinf((float)(i * i));
    const lk_array samples = {numbers, LK_U8, .rank = 1, .shape = {sizeof numbers}};
    lk_signal_options options = {LK_SIGNAL_FFT, {.type = LK_SIGNAL_F32}, 100, .remove_mean = true};
    lk_device *device = open_host(0, 1);
    const lk_array expected = run_once(device, &options, samples);
    options.format.offset = 1000.1;
    const lk_array found = run_once(device, &options, samples);
    assert_same_bits(&found, &expected);
    lk_device_close(device);
    free(found.data);
    free(expected.data);
}

static void a_vanishing_window_is_refused(void **) {
    const lk_signal_options options = {LK_SIGNAL_SPECTRUM, CU8, 3,
                                       LK_SIGNAL_KAISER,   700, .rate = 1e-6};
    const lk_array like = {NULL, LK_U8, .rank = 1, .shape = {6}};
    lk_device *device = open_host(0, 1);
    lk_signal_plan *plan = NULL;
    assert_fails(lk_signal_plan_create(device, &like, &options, &plan), LK_ERROR_ARGUMENT,
                 "leaves almost nothing");
    lk_device_close(device);
}

static void note_progress(void *context, double fraction) {
    double *latest = context;
    assert_true(fraction > *latest && fraction <= 1);
    *latest = fraction;
}

/* Rows that merge make a push many runs. */
static void a_push_progresses_once(void **) {
    const lk_signal_options options = {LK_SIGNAL_SPECTRUM, CU8, .rows = 8};
    const lk_array chunk = random_bytes(4 << 20);
    lk_device *device = open_host(0, 1);
    lk_signal_stream *stream = NULL;
    double latest = 0;
    const lk_run run = {.progress = note_progress, .progress_context = &latest};
    assert_ok(lk_signal_stream_create(device, &chunk, &options, 0, &stream));
    assert_ok(lk_signal_stream_push(stream, &chunk, NULL, &run));
    assert_true(latest == 1);
    lk_signal_stream_destroy(stream);
    lk_device_close(device);
    free(chunk.data);
}

int main(void) {
    const struct CMUnitTest on_host[] = {cmocka_unit_test(extremes_are_kept_on_the_host),
                                         cmocka_unit_test(an_offset_goes_with_the_mean),
                                         cmocka_unit_test(a_vanishing_window_is_refused),
                                         cmocka_unit_test(a_push_progresses_once)};
    const struct CMUnitTest on_gpus[] = {cmocka_unit_test(extremes_are_kept_on_a_gpu)};
    const int failures = cmocka_run_group_tests(on_host, NULL, NULL);
    return run_on_each_gpu(on_gpus, LK_COUNT(on_gpus)) || failures;
}
