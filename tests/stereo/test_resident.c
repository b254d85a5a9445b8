/* Runs on arrays in a GPU's memory, which are only queued. */
#include "bench/frame.h"
#include "tests/runtime/each_gpu.h"

enum {
    FRAMES = 6
};

static const lk_case scene = {"scene", LK_U8, 150, 70,
                              .options.stereo = {.window = 5, .disparities = 16, .fill = true}};
static lk_sample samples[FRAMES];
static lk_frame frames[FRAMES];

static void create_frames(const lk_device *gpu) {
    const lk_placement resident = {.resident = {true, true, true, true}};
    for (int i = 0; i < FRAMES; i++) {
        assert_ok(lk_sample_create(&lk_stereo_family, &scene, i, "reference", &samples[i]));
        assert_ok(lk_frame_create(&samples[i], gpu, &resident, &frames[i]));
    }
}

static int destroy_frames(void **) {
    for (int i = 0; i < FRAMES; i++) {
        lk_frame_destroy(&frames[i]);
        lk_sample_destroy(&samples[i]);
    }
    return 0;
}

static lk_stereo_plan *plan_for_frames(const lk_device *device) {
    lk_stereo_plan *plan = NULL;
    assert_ok(lk_stereo_plan_create(device, &frames[0].arrays[0], &scene.options.stereo, &plan));
    return plan;
}

static void assert_frames_right(int count) {
    for (int i = 0; i < count; i++) {
        bool matched = true;
        assert_ok(lk_frame_verify(&frames[i], &matched));
        if (!matched)
            fail_msg("frame %d: %s", i, lk_error_message());
    }
}

static void queued_runs_of_two_plans_need_one_wait(void **) {
    create_frames(this_gpu());
    lk_stereo_plan *plans[] = {plan_for_frames(this_gpu()), plan_for_frames(this_gpu())};
    for (int i = 0; i < FRAMES; i++)
        assert_ok(lk_stereo_family.run(plans[i % 2], frames[i].arrays, NULL));
    assert_ok(lk_device_wait(this_gpu(), NULL));
    assert_frames_right(FRAMES);
    lk_stereo_plan_destroy(plans[0]);
    lk_stereo_plan_destroy(plans[1]);
}

static void a_plan_may_be_destroyed_while_its_runs_are_queued(void **) {
    create_frames(this_gpu());
    lk_stereo_plan *plan = plan_for_frames(this_gpu());
    for (int i = 0; i < FRAMES; i++)
        assert_ok(lk_stereo_family.run(plan, frames[i].arrays, NULL));
    lk_stereo_plan_destroy(plan);
    assert_frames_right(FRAMES);
}

static void auto_follows_the_arrays_and_timing_comes_from_the_device(void **) {
    create_frames(this_gpu());
    lk_device *automatic = NULL;
    assert_ok(lk_device_open(&(lk_device_options){.name = "auto"}, &automatic));
    lk_stereo_plan *plan = plan_for_frames(automatic);
    lk_device_close(automatic);
    assert_ptr_equal(lk_device_context(lk_stereo_plan_device(plan)), lk_device_context(this_gpu()));
    lk_timing timing = {0};
    assert_ok(lk_stereo_family.run(plan, frames[0].arrays, &(lk_run){.timing = &timing}));
    assert_true(timing.compute > 0);
    assert_frames_right(1);
    assert_fails(lk_stereo_family.run(plan, samples[0].arrays, NULL), LK_ERROR_ARGUMENT, "host");
    lk_stereo_plan_destroy(plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(queued_runs_of_two_plans_need_one_wait, destroy_frames),
        cmocka_unit_test_teardown(a_plan_may_be_destroyed_while_its_runs_are_queued,
                                  destroy_frames),
        cmocka_unit_test_teardown(auto_follows_the_arrays_and_timing_comes_from_the_device,
                                  destroy_frames),
    };
    return run_on_each_gpu(tests, LK_COUNT(tests));
}
