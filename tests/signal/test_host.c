/* Runs on the host: with any number of threads, with no allocation, and when memory runs out. */
#include "samples.h"
#include "tests/runtime/allocations.h"

enum {
    BYTES = 800001 /* enough to be shared among threads */
};

static const lk_signal_options jobs[] = {
    {LK_SIGNAL_CONVERT, CU8},
    {LK_SIGNAL_FFT, .format.type = LK_SIGNAL_S16, .size = 360},
    {LK_SIGNAL_SPECTRUM, CU8},
    {LK_SIGNAL_SPECTRUM, .format.type = LK_SIGNAL_S16, .size = 16, .overlap = LK_OFF, .rows = 3},
    {LK_SIGNAL_SPECTRUM, CU8, .size = 1 << 17, .remove_mean = true, .overlap = LK_OFF},
    {LK_SIGNAL_SPECTRUM, .format.type = LK_SIGNAL_S32, .size = 1009, .overlap = LK_OFF, .rows = 50},
};

static lk_array samples;

static void threads_change_no_bit(void **) {
    static const int threads[] = {2, 3, 16};
    for (int i = 0; i < 2 * LK_COUNT(jobs); i++) {
        lk_device *device = open_host(i % 2, 1);
        const lk_array expected = run_once(device, &jobs[i / 2], samples);
        lk_device_close(device);
        for (int t = 0; t < LK_COUNT(threads); t++) {
            device = open_host(i % 2, threads[t]);
            const lk_array found = run_once(device, &jobs[i / 2], samples);
            assert_same_bits(&found, &expected);
            free(found.data);
            lk_device_close(device);
        }
        free(expected.data);
    }
}

/* They are planned for far fewer bytes than they get. */
static void runs_and_pushes_allocate_nothing(void **) {
    const lk_array like = bytes_of(&samples, 0, 1000);
    for (int i = 0; i < HOSTS * LK_COUNT(jobs); i++) {
        const lk_signal_options *options = &jobs[i / HOSTS];
        lk_device *device = open_host(i % HOSTS, 3);
        lk_signal_plan *plan = NULL;
        lk_signal_stream *stream = NULL;
        lk_array whole;
        allocations = 0;
        assert_ok(lk_signal_plan_create(device, &like, options, &plan));
        assert_ok(lk_signal_stream_create(device, &like, options, BYTES, &stream));
        assert_true(allocations > 0);
        assert_ok(lk_signal_plan_result(plan, BYTES, &whole));
        const lk_array result = allocate_like(whole);
        allocations = 0;
        assert_ok(lk_signal_run(plan, &samples, &result, NULL));
        assert_ok(lk_signal_stream_push(stream, &samples, &result, NULL));
        if (options->operation == LK_SIGNAL_SPECTRUM)
            assert_ok(lk_signal_stream_spectrum(stream, &result, NULL));
        assert_int_equal(allocations, 0);
        free(result.data);
        lk_signal_stream_destroy(stream);
        lk_signal_plan_destroy(plan);
        lk_device_close(device);
    }
}

static lk_status create_both(const lk_device *device, const lk_signal_options *options) {
    lk_signal_plan *plan = NULL;
    lk_signal_stream *stream = NULL;
    lk_status status = lk_signal_plan_create(device, &samples, options, &plan);
    assert_int_equal(plan != NULL, status == LK_OK);
    if (status == LK_OK)
        status = lk_signal_stream_create(device, &samples, options, 0, &stream);
    assert_int_equal(stream != NULL, status == LK_OK);
    lk_signal_stream_destroy(stream);
    lk_signal_plan_destroy(plan);
    return status;
}

static void a_failed_allocation_leaks_nothing(void **) {
    for (int i = 0; i < HOSTS * LK_COUNT(jobs); i++) {
        lk_device *device = open_host(i % HOSTS, 1);
        assert_each_allocation_may_fail(create_both(device, &jobs[i / HOSTS]));
        lk_device_close(device);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_and_pushes_allocate_nothing), /* before the pool has grown */
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(a_failed_allocation_leaks_nothing),
    };
    samples = random_bytes(BYTES);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(samples.data);
    return failures;
}
