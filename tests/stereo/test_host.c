/* Runs on the host: side by side, after fork(), with progress and timing, and with no allocation.
 */
#include "pair.h"
#include "tests/runtime/allocations.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    THREADS = 4,
    REPEATS = 20
};

static const lk_stereo_options all_steps = {.fill = true};

/* Large enough to be shared among threads. */
static void a_run_allocates_nothing(void **) {
    enum {
        SIDE = 400
    };
    static float found[SIDE][SIDE];
    const lk_array image = random_image(SIDE, SIDE, SIDE, 1);
    const lk_array disparity = lk_array_image(found, LK_F32, SIDE, SIDE);
    const lk_stereo_options options[] = {{.disparities = 32, .window = 3, .fill = true},
                                         {LK_STEREO_SGM, .disparities = 8, .paths = 8}};
    static const char *const devices[] = {"cpu", "reference"};
    for (int i = 0; i < 2 * LK_COUNT(devices); i++) {
        allocations = 0;
        lk_stereo_plan *plan = plan_on(devices[i / 2], &image, &options[i % 2]);
        assert_true(allocations > 0);
        allocations = 0;
        assert_ok(lk_stereo_run(plan, &image, &image, &disparity, NULL));
        assert_int_equal(allocations, 0);
        lk_stereo_plan_destroy(plan);
    }
    free(image.data);
}

typedef struct worker {
    const lk_device *device;
    pair p;
    uint8_t expected[sizeof(float[ROWS][COLUMNS])];
    int right_answers;
} worker;

static void *plan_and_run(void *context) {
    worker *w = context;
    const lk_array like = lk_array_image(NULL, LK_U8, ROWS, COLUMNS);
    for (int i = 0; i < REPEATS; i++) {
        lk_stereo_plan *plan = NULL;
        memset(w->p.found, 0, sizeof w->p.found);
        w->right_answers +=
            lk_stereo_plan_create(w->device, &like, &all_steps, &plan) == LK_OK &&
            run_pair(plan, &w->p, NULL) == LK_OK &&
            memcmp(w->expected, (const uint8_t *)w->p.found, sizeof w->expected) == 0;
        lk_stereo_plan_destroy(plan);
    }
    return NULL;
}

static void plans_on_one_device_run_side_by_side(void **) {
    static worker workers[THREADS];
    pthread_t threads[THREADS];
    lk_stereo_plan *plan = plan_on("cpu", NULL, &all_steps);
    for (int i = 0; i < THREADS; i++) {
        worker *w = &workers[i];
        *w = (worker){lk_stereo_plan_device(plan), .p = wall_at(3 * i + 1)};
        assert_ok(run_pair(plan, &w->p, NULL));
        memcpy(w->expected, w->p.found, sizeof w->expected);
        assert_int_equal(pthread_create(&threads[i], NULL, plan_and_run, w), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(workers[i].right_answers, REPEATS);
    }
    lk_stereo_plan_destroy(plan);
}

static lk_stereo_plan *inherited;

static void match_with_old_and_new_plans(void) {
    const box middle = {30, 0, 40, ROWS};
    pair p = wall_at(9);
    assert_ok(run_pair(inherited, &p, NULL));
    assert_all_near(&p, middle, 9, 0.25F);
    p = wall_at(6);
    match(&p, all_steps);
    assert_all_near(&p, middle, 6, 0.25F);
}

static void a_forked_child_can_match(void **) {
    inherited = plan_on("cpu", NULL, &(lk_stereo_options){.disparities = 1024});
    match_with_old_and_new_plans();
    in_child(match_with_old_and_new_plans);
    lk_stereo_plan_destroy(inherited);
}

typedef struct watcher {
    pthread_t thread;
    double last;
    int calls, faults;
} watcher;

static void watch(void *context, double fraction) {
    watcher *w = context;
    w->faults += !pthread_equal(w->thread, pthread_self()) || fraction < w->last || fraction > 1;
    w->last = fraction;
    w->calls++;
}

static void progress_rises_and_time_is_reported(void **) {
    static const char *const devices[] = {"reference", "cpu"};
    for (int i = 0; i < LK_COUNT(devices); i++) {
        pair p = wall_at(2);
        watcher w = {.thread = pthread_self()};
        lk_timing timing = {-1, -1, -1};
        lk_device *device = NULL;
        lk_stereo_plan *plan = NULL;
        const lk_array like = lk_array_image(NULL, LK_U8, ROWS, COLUMNS);
        assert_ok(lk_device_open(&(lk_device_options){devices[i], .threads = 1}, &device));
        assert_ok(lk_stereo_plan_create(device, &like,
                                        &(lk_stereo_options){.method = LK_STEREO_SGM}, &plan));
        assert_ok(run_pair(plan, &p, &(lk_run){NULL, &timing, watch, &w}));
        lk_stereo_plan_destroy(plan);
        lk_device_close(device);
        assert_true(w.calls > 1 && w.last == 1);
        assert_int_equal(w.faults, 0);
        assert_true(timing.upload == 0 && timing.compute > 0 && timing.download == 0);
    }
}

static void auto_keeps_a_small_pair_on_the_cpu(void **) {
    lk_stereo_plan *plan = plan_on("auto", NULL, NULL);
    lk_device_info info;
    lk_device_describe(lk_stereo_plan_device(plan), &info);
    lk_stereo_plan_destroy(plan);
    assert_string_equal(info.name, "cpu");
}

int main(void) {
    isolate();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_allocates_nothing),
        cmocka_unit_test(plans_on_one_device_run_side_by_side),
        cmocka_unit_test(a_forked_child_can_match),
        cmocka_unit_test(progress_rises_and_time_is_reported),
        cmocka_unit_test(auto_keeps_a_small_pair_on_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
