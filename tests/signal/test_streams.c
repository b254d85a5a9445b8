/* A stream gives what one run does, however its bytes are cut and wherever they lie. */
#include "bench/random.h"
#include "samples.h"
#include "tests/runtime/each_gpu.h"

enum {
    BYTES = 400003,
    GPU_JOBS = 5, /* the first few, since each is a program to build */
    SINGLE_BYTES = 700
};

static const lk_signal_options jobs[] = {
    {LK_SIGNAL_CONVERT, CU8},
    {LK_SIGNAL_SPECTRUM, CU8},
    {LK_SIGNAL_FFT, .format.type = LK_SIGNAL_S16, .size = 64},
    {LK_SIGNAL_SPECTRUM, CU8, .size = 101, .rows = 3},
    {LK_SIGNAL_SPECTRUM, CU8, .size = 16, .overlap = LK_OFF},
    {LK_SIGNAL_CONVERT, .format = {LK_SIGNAL_S32, true, true, .channels = 3, .channel = 2}},
    {LK_SIGNAL_FFT, CU8, .size = 1000, .remove_mean = true},
    {LK_SIGNAL_SPECTRUM, CU8, .size = 32768, .overlap = 0.9},
    {LK_SIGNAL_SPECTRUM, .format.type = LK_SIGNAL_S16, .size = 256, .overlap = 0.3,
     .remove_mean = true},
    {LK_SIGNAL_SPECTRUM, .format.type = LK_SIGNAL_U8, .size = 45, .max_hold = true, .rows = 500},
};

typedef struct feed {
    const lk_device *device;
    lk_signal_stream *stream;
    lk_array samples[2], result[2]; /* on the host, and on the device */
    int64_t written;
} feed;

static void push(feed *f, int64_t count, bool from_device, bool to_device) {
    const lk_array chunk =
        bytes_of(&f->samples[from_device], lk_signal_stream_bytes(f->stream), count);
    if (lk_signal_plan_options(lk_signal_stream_plan(f->stream))->operation == LK_SIGNAL_SPECTRUM) {
        assert_ok(lk_signal_stream_push(f->stream, &chunk, NULL, NULL));
        return;
    }
    lk_array part = lk_signal_stream_result(f->stream, count);
    const int64_t bytes = lk_array_bytes(&part);
    const lk_array host = bytes_of(&f->result[0], f->written, bytes);
    const lk_array place = bytes_of(&f->result[to_device], f->written, bytes);
    f->written += bytes;
    assert_true(f->written <= lk_array_bytes(&f->result[0]));
    part.data = place.data;
    part.memory = place.memory;
    part.offset = place.offset;
    assert_ok(lk_signal_stream_push(f->stream, &chunk, &part, NULL));
    if (to_device && bytes)
        assert_ok(lk_array_copy(f->device, &host, &place));
}

/* Reading must not disturb what follows. The rows so far are those of no shorter run. */
static void read_midway(const feed *f, const lk_signal_options *options) {
    const lk_array like = lk_signal_stream_result(f->stream, 0);
    if (options->operation != LK_SIGNAL_SPECTRUM || like.shape[0] == 0)
        return;
    const lk_array found = allocate_like(like);
    assert_ok(lk_signal_stream_spectrum(f->stream, &found, NULL));
    if (!options->rows) {
        const lk_array so_far = bytes_of(&f->samples[0], 0, lk_signal_stream_bytes(f->stream));
        const lk_array expected = run_once(f->device, options, so_far);
        assert_same_bits(&found, &expected);
        free(expected.data);
    }
    free(found.data);
}

/* Single bytes come first, and then chunks of any size, empty ones too. */
static void push_all(feed *f, const lk_signal_options *options, lk_random *random) {
    for (int64_t at = 0; at < BYTES; at = lk_signal_stream_bytes(f->stream)) {
        const int64_t count =
            at < SINGLE_BYTES ? 1 : lk_min(lk_random_size(random, 17) - 1, BYTES - at);
        const int places = lk_random_between(random, 0, 3);
        push(f, count, places & 1, places & 2);
        if (at < BYTES / 3 && at + count >= BYTES / 3)
            read_midway(f, options);
    }
}

static void check_cuts(const lk_device *device, const lk_signal_options *options, uint32_t seed) {
    feed f = {device, .samples = {random_bytes(BYTES)}};
    const lk_array expected = run_once(device, options, f.samples[0]);
    f.result[0] = allocate_like(expected);
    assert_ok(lk_array_create(device, &expected, &f.result[1]));
    assert_ok(lk_array_create(device, &f.samples[0], &f.samples[1]));
    assert_ok(lk_array_copy(device, &f.samples[1], &f.samples[0]));

    const lk_array like = bytes_of(&f.samples[0], 0, seed % 2 ? 1000 : BYTES);
    const int64_t total = options->rows || seed % 2 ? BYTES : 0;
    assert_ok(lk_signal_stream_create(device, &like, options, total, &f.stream));
    push_all(&f, options, &(lk_random){.seed = seed});
    if (options->operation == LK_SIGNAL_SPECTRUM)
        assert_ok(lk_signal_stream_spectrum(f.stream, &f.result[0], NULL));
    assert_same_bits(&f.result[0], &expected);

    lk_signal_stream_destroy(f.stream);
    lk_array_destroy(device, &f.samples[1]);
    lk_array_destroy(device, &f.result[1]);
    free(f.samples[0].data);
    free(f.result[0].data);
    free(expected.data);
}

/* Each row must be the reference's spectrum of the frames that it claims. */
static void check_rows(lk_signal_stream *stream, const lk_array *samples,
                       lk_signal_options options) {
    lk_device *reference = open_host(HOSTS - 1, 1);
    const lk_signal_counts counts = lk_signal_count(&options, lk_signal_stream_bytes(stream));
    const lk_array found = allocate_like(lk_signal_stream_result(stream, 0));
    const int64_t rows = found.shape[0], each = lk_signal_stream_row_start(stream, 1);
    assert_ok(lk_signal_stream_spectrum(stream, &found, NULL));
    assert_in_range(rows, lk_min(counts.frames, options.rows / 2), options.rows);
    assert_true(rows == 1 || (each & (each - 1)) == 0);
    assert_int_equal(lk_signal_stream_row_start(stream, rows), counts.frames);
    options.rows = 0;
    for (int64_t row = 0; row < rows; row++) {
        assert_int_equal(lk_signal_stream_row_start(stream, row), row * each);
        const int64_t frames = lk_signal_stream_row_start(stream, row + 1) - row * each;
        assert_in_range(frames, 1, each);
        const int64_t length = (frames - 1) * counts.hop + options.size;
        const lk_array expected = run_once(
            reference, &options, bytes_of(samples, 2 * row * each * counts.hop, 2 * length));
        lk_array one = expected;
        one.data = lk_array_row(&found, row);
        assert_near(&one, &expected);
        free(expected.data);
    }
    free(found.data);
    lk_device_close(reference);
}

static void check_merging(const lk_device *device, int rows, bool max_hold) {
    static const int64_t ends[] = {16, 80, 128, 144, 1000, 16384, 16400, BYTES / 2}; /* samples */
    const lk_array samples = random_bytes(BYTES);
    lk_signal_options options = {LK_SIGNAL_SPECTRUM, CU8,         .size = 16, .max_hold = max_hold,
                                 .overlap = LK_OFF,  .rows = rows};
    lk_signal_stream *stream = NULL;
    assert_ok(lk_signal_options_complete(&options));
    assert_ok(lk_signal_stream_create(device, &samples, &options, 0, &stream));
    for (int i = 0; i < LK_COUNT(ends); i++) {
        const int64_t at = lk_signal_stream_bytes(stream);
        const lk_array chunk = bytes_of(&samples, at, 2 * ends[i] - at);
        const int64_t foretold = lk_signal_stream_result(stream, chunk.shape[0]).shape[0];
        assert_ok(lk_signal_stream_push(stream, &chunk, NULL, NULL));
        assert_int_equal(lk_signal_stream_result(stream, 0).shape[0], foretold);
        check_rows(stream, &samples, options);
    }
    lk_signal_stream_destroy(stream);
    free(samples.data);
}

static void cuts_change_no_bit_on_the_host(void **) {
    for (int host = 0; host < HOSTS; host++) {
        lk_device *device = open_host(host, 3);
        for (int i = 0; i < LK_COUNT(jobs) * (host ? 1 : 2); i++)
            check_cuts(device, &jobs[i % LK_COUNT(jobs)],
                       (uint32_t)(host + i + i / LK_COUNT(jobs)));
        lk_device_close(device);
    }
}

static void rows_merge_on_the_host(void **) {
    static const int rows[] = {1, 2, 7, 8, 100};
    for (int i = 0; i < HOSTS * LK_COUNT(rows); i++) {
        lk_device *device = open_host(i % HOSTS, 3);
        check_merging(device, rows[i / HOSTS], i % 2);
        lk_device_close(device);
    }
}

static void cuts_change_no_bit_on_a_gpu(void **) {
    for (uint32_t i = 0; i < GPU_JOBS; i++)
        check_cuts(this_gpu(), &jobs[i], i);
}

static void rows_merge_on_a_gpu(void **) {
    check_merging(this_gpu(), 7, false);
}

int main(void) {
    const struct CMUnitTest on_host[] = {cmocka_unit_test(cuts_change_no_bit_on_the_host),
                                         cmocka_unit_test(rows_merge_on_the_host)};
    const struct CMUnitTest on_gpus[] = {cmocka_unit_test(cuts_change_no_bit_on_a_gpu),
                                         cmocka_unit_test(rows_merge_on_a_gpu)};
    const int failures = cmocka_run_group_tests(on_host, NULL, NULL);
    return run_on_each_gpu(on_gpus, LK_COUNT(on_gpus)) || failures;
}
