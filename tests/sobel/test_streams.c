/* Runs that feed each other on a GPU, with nothing but the library to keep them in order. */
#include "lockstep/sobel.h"
#include "tests/runtime/each_gpu.h"
#include "tests/runtime/shift.h"

enum {
    SIDE = 1024,
    RUNS = 12
};

/* Each run but the last, which goes to `result` on `last`, overwrites its predecessor's image. */
static void run_chain(const lk_device *device, const lk_array *image, void *stream, void *last,
                      const lk_array *result) {
    lk_array pair[2];
    lk_sobel_plan *plan = NULL;
    assert_ok(lk_sobel_plan_create(device, image, &(lk_sobel_options){.saturate = true}, &plan));
    for (int i = 0; i < 2; i++) {
        assert_ok(lk_array_create(device, image, &pair[i]));
        assert_ok(lk_array_copy(device, &pair[i], image));
    }
    for (int i = 0; i < RUNS; i++)
        assert_ok(lk_sobel_run(plan, &pair[i % 2], &pair[1 - i % 2], &(lk_run){.stream = stream}));
    assert_ok(lk_sobel_run(plan, &pair[RUNS % 2], result, &(lk_run){.stream = last}));
    lk_sobel_plan_destroy(plan);
    for (int i = 0; i < 2; i++)
        lk_array_destroy(device, &pair[i]);
}

static void a_run_follows_the_one_before_on_any_stream(void **) {
    const lk_device *gpu = this_gpu();
    lk_device *cpu = NULL;
    assert_ok(lk_device_open(&(lk_device_options){.name = "cpu"}, &cpu));
    const lk_array image = random_image(SIDE, SIDE, SIDE, 1);
    const lk_array expected = random_image(SIDE, SIDE, SIDE, 2);
    const lk_array found = random_image(SIDE, SIDE, SIDE, 3);
    run_chain(cpu, &image, NULL, NULL, &expected);
    void *streams[] = {NULL, create_stream(gpu, 0), create_stream(gpu, 0)};
    for (int i = 0; i < LK_COUNT(streams); i++) {
        run_chain(gpu, &image, streams[i], streams[(i + 1) % LK_COUNT(streams)], &found);
        assert_shifted(&found, &expected, 0);
    }
    destroy_stream(gpu, streams[1]);
    destroy_stream(gpu, streams[2]);
    free(image.data);
    free(expected.data);
    free(found.data);
    lk_device_close(cpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_follows_the_one_before_on_any_stream)};
    return run_on_each_gpu(tests, LK_COUNT(tests));
}
