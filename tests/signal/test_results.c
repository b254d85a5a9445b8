/* Results against plain arithmetic: every code, a sum over many frames, and very long inputs. */
#include "samples.h"
#include "tests/runtime/each_gpu.h"

#include <math.h>
#include <unistd.h>

enum {
    CODES = 256,
    TAIL = 1 << 16, /* samples that follow a long silence */
    PIECE = 16 << 20
};

static void check_codes(const lk_device *device) {
    uint8_t codes[2 * CODES]; /* each as I and as Q */
    for (int i = 0; i < 2 * CODES; i++)
        codes[i] = (uint8_t)(i + i / CODES);
    const lk_array samples = {codes, LK_U8, .rank = 1, .shape = {sizeof codes}};
    lk_signal_options options = {LK_SIGNAL_CONVERT, CU8};
    float *usual = run_once(device, &options, samples).data;
    options.format.has_offset = true;
    options.format.scale = 1;
    float *cast = run_once(device, &options, samples).data;
    for (int i = 0; i < 2 * CODES; i++)
        if (usual[i] != (float)((codes[i] - 127.4) / 128) || cast[i] != (float)codes[i])
            fail_msg("%d became %.9g, and %.9g when cast", codes[i], usual[i], cast[i]);
    free(usual);
    free(cast);
}

/* Hann's window puts a constant into three bins. A plain float sum would be off by a percent. */
static void check_long_mean(const lk_device *device) {
    const lk_signal_options options = {LK_SIGNAL_SPECTRUM, CU8, .size = 16, .overlap = LK_OFF};
    const lk_array chunk = allocate_like((lk_array){.type = LK_U8, .rank = 1, .shape = {PIECE}});
    memset(chunk.data, 201, PIECE);
    lk_signal_stream *stream = NULL;
    assert_ok(lk_signal_stream_create(device, &chunk, &options, 0, &stream));
    for (int i = 0; i < 2; i++)
        assert_ok(lk_signal_stream_push(stream, &chunk, NULL, NULL));

    const double power = 2 * pow((201 - 127.4) / 128, 2) / 6;
    float right[16] = {[7] = (float)(16 * power), (float)(64 * power), (float)(16 * power)};
    const lk_array expected = {right, LK_F32, .rank = 1, .shape = {16}};
    const lk_array found = allocate_like(expected);
    assert_ok(lk_signal_stream_spectrum(stream, &found, NULL));
    assert_near(&found, &expected);
    lk_signal_stream_destroy(stream);
    free(found.data);
    free(chunk.data);
}

/* Equal frames round the same way each time, which is the worst for a sum in floats. */
static void check_steady_means(const lk_device *device) {
    enum {
        SIZE = 256,
        FRAMES = 64
    };
    static int16_t pairs[FRAMES * SIZE][2];
    static float power[SIZE];
    const lk_array samples = {pairs, LK_U8, .rank = 1, .shape = {sizeof pairs}};
    const lk_array found = {power, LK_F32, .rank = 1, .shape = {SIZE}};
    const lk_signal_options options = {LK_SIGNAL_SPECTRUM,
                                       {LK_SIGNAL_S16, .is_complex = true},
                                       SIZE,
                                       LK_SIGNAL_BOXCAR,
                                       .overlap = LK_OFF};
    lk_signal_plan *plan = NULL;
    assert_ok(lk_signal_plan_create(device, &samples, &options, &plan));
    for (int re = 1, im = 30000; re < 32768; re += 53, im = im * 77 % 32749) {
        for (int n = 0; n < FRAMES * SIZE; n++) {
            pairs[n][0] = (int16_t)re;
            pairs[n][1] = (int16_t)im;
        }
        assert_ok(lk_signal_run(plan, &samples, &found, NULL));
        const double right = SIZE * (pow(re / 32768.0, 2) + pow(im / 32768.0, 2));
        if (fabs(power[SIZE / 2] / right - 1) > 0.6 * LK_SIGNAL_TOLERANCE)
            fail_msg("%d, %d has the power %.9g, not %.9g", re, im, power[SIZE / 2], right);
    }
    lk_signal_plan_destroy(plan);
}

/* Zeros that take no memory until they are written. */
static lk_array map_zeros(int64_t bytes) {
    void *data = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(data != MAP_FAILED);
    return (lk_array){data, LK_U8, .rank = 1, .shape = {bytes}};
}

/* Its first `bytes` become one piece of memory over and over. */
static void fold(const lk_array *array, int64_t bytes) {
    const int file = memfd_create("piece", 0);
    assert_int_equal(ftruncate(file, PIECE), 0);
    for (int64_t at = 0; at + PIECE <= bytes; at += PIECE)
        assert_true(mmap(lk_array_row(array, at), PIECE, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0) != MAP_FAILED);
    close(file);
}

/* 2^32 bytes of silence, and then noise, which only 64-bit positions reach. */
static void check_tail(const lk_device *device, int channels) {
    const int64_t silent = (1LL << 32) / channels, tail = TAIL / channels * 16;
    const lk_array noise = random_bytes(tail * channels);
    const lk_array samples = map_zeros((silent + tail) * channels);
    memcpy(lk_array_row(&samples, silent * channels), noise.data, (size_t)noise.shape[0]);
    lk_signal_options options = {LK_SIGNAL_CONVERT, .format = {LK_SIGNAL_S8, .channels = channels}};

    const lk_array floats = map_zeros((silent + tail) * 4);
    const lk_array result = {floats.data, LK_F32, .rank = 1, .shape = {silent + tail}};
    const lk_array end = bytes_of(&floats, silent * 4, tail * 4);
    const lk_array converted = run_once(device, &options, noise);
    lk_signal_plan *plan = NULL;
    fold(&floats, silent * 4);
    assert_ok(lk_signal_plan_create(device, &samples, &options, &plan));
    assert_ok(lk_signal_run(plan, &samples, &result, NULL));
    assert_same_bits(&end, &converted);
    lk_signal_plan_destroy(plan);
    munmap(floats.data, (size_t)floats.shape[0]);

    options = (lk_signal_options){LK_SIGNAL_SPECTRUM, options.format, 16, .overlap = LK_OFF};
    const lk_array found = run_once(device, &options, samples);
    options.rate = (double)(silent + tail) / (double)tail; /* dilutes it as the silence does */
    const lk_array expected = run_once(device, &options, noise);
    assert_near(&found, &expected);
    munmap(samples.data, (size_t)samples.shape[0]);
    free(found.data);
    free(expected.data);
    free(converted.data);
    free(noise.data);
}

static void codes_are_exact_and_means_accurate_on_the_host(void **) {
    for (int host = 0; host < HOSTS; host++) {
        lk_device *device = open_host(host, 2);
        check_codes(device);
        check_long_mean(device);
        lk_device_close(device);
    }
}

static void steady_means_leave_room_for_the_transform(void **) {
    lk_device *device = NULL;
    assert_ok(lk_device_open(&(lk_device_options){.name = "cpu"}, &device));
    check_steady_means(device);
    lk_device_close(device);
}

static void bytes_past_4_gib_are_reached(void **) {
    for (int host = 0; host < HOSTS; host++) {
        lk_device *device = open_host(host, 2);
        check_tail(device, LK_SIGNAL_MAX_CHANNELS);
        lk_device_close(device);
    }
}

/* It takes many seconds, so it runs only on the device that $LOCKSTEP_TEST_HUGE names. */
static void samples_past_32_bits_are_reached(void **) {
    const lk_device_options options = {.name = getenv("LOCKSTEP_TEST_HUGE")};
    if (!options.name)
        skip();
    lk_device *device = NULL;
    assert_ok(lk_device_open(&options, &device));
    check_tail(device, 1);
    lk_device_close(device);
}

static void codes_are_exact_and_means_accurate_on_a_gpu(void **) {
    check_codes(this_gpu());
    check_long_mean(this_gpu());
}

int main(void) {
    const struct CMUnitTest on_host[] = {
        cmocka_unit_test(codes_are_exact_and_means_accurate_on_the_host),
        cmocka_unit_test(steady_means_leave_room_for_the_transform),
        cmocka_unit_test(bytes_past_4_gib_are_reached),
        cmocka_unit_test(samples_past_32_bits_are_reached),
    };
    const struct CMUnitTest on_gpus[] = {
        cmocka_unit_test(codes_are_exact_and_means_accurate_on_a_gpu)};
    const int failures = cmocka_run_group_tests(on_host, NULL, NULL);
    return run_on_each_gpu(on_gpus, LK_COUNT(on_gpus)) || failures;
}
