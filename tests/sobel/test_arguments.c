/* The Sobel API's contract: what it refuses, what it reports, and that a run allocates nothing. */
#include "lockstep/sobel.h"
#include "tests/runtime/allocations.h"
#include "tests/runtime/support.h"

#include <math.h>

enum {
    ROWS = 300,
    COLUMNS = 400,
    BOTH = 1 << LK_SOBEL_DX | 1 << LK_SOBEL_DY
};

static lk_device *cpu;
static uint8_t pixels[ROWS][COLUMNS][3];
static int16_t values[2][ROWS][COLUMNS];

static lk_status try_plan(lk_array like, lk_sobel_options options) {
    lk_sobel_plan *plan = NULL;
    const lk_status status = lk_sobel_plan_create(cpu, &like, &options, &plan);
    assert_int_equal(plan != NULL, status == LK_OK);
    lk_sobel_plan_destroy(plan);
    return status;
}

static void bad_options_are_named(void **) {
    static const struct {
        lk_sobel_options options;
        const char *words;
    } cases[] = {
        {{.outputs = 1 << LK_SOBEL_OUTPUTS}, "no output"},
        {{.size = 4}, "3, 5 or 7, not 4"},
        {{.size = 5, .scharr = true}, "scharr has size 3"},
        {{.norm = (lk_sobel_norm)2}, "neither L2 nor L1"},
        {{.border = (lk_sobel_border)5}, "no border 5"},
        {{.threshold = -1}, "threshold"},
        {{.threshold = NAN}, "threshold"},
        {{.size = 7, .border = LK_SOBEL_VALID}, "no pixel has its 7x7 window"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(try_plan(lk_array_image(NULL, LK_U8, 6, 9), cases[i].options),
                     LK_ERROR_ARGUMENT, cases[i].words);
}

static void bad_images_are_named(void **) {
    static const struct {
        lk_array like;
        const char *words;
    } cases[] = {
        {{.type = LK_S16, .rank = 2, .shape = {4, 4}}, "not int16"},
        {{.type = LK_U8, .rank = 1, .shape = {4}}, "rank 1"},
        {{.type = LK_U8, .rank = 2, .shape = {0, 4}}, "the image"},
        {{.type = LK_U8, .rank = 3, .shape = {2, 9, 9}}, "a grey batch has shape"},
        {{.type = LK_U8, .rank = 2, .shape = {1, LK_SOBEL_MAX_SIDE + 1}}, "past the limit"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(try_plan(cases[i].like, (lk_sobel_options){0}), LK_ERROR_ARGUMENT,
                     cases[i].words);
    lk_sobel_plan *plan = NULL;
    assert_fails(lk_sobel_plan_create(cpu, NULL, NULL, &plan), LK_ERROR_ARGUMENT, "the image");
    assert_fails(lk_sobel_plan_create(NULL, &cases[0].like, NULL, &plan), LK_ERROR_ARGUMENT,
                 "device");
}

static void bad_runs_are_named(void **) {
    const lk_array image = lk_array_image(pixels, LK_U8, ROWS, COLUMNS);
    const lk_array dx = lk_array_image(values[0], LK_S16, ROWS, COLUMNS);
    const struct {
        lk_array dy;
        const char *words;
    } cases[] = {
        {dx, "dy overlaps dx"},
        {lk_array_image(pixels, LK_S16, ROWS, COLUMNS), "dy overlaps the image"},
        {lk_array_image(values[1], LK_U16, ROWS, COLUMNS), "int16"},
        {lk_array_image(values[1], LK_S16, ROWS - 1, COLUMNS), "299"},
        {lk_array_image(NULL, LK_S16, ROWS, COLUMNS), "dy"},
        {{values[1], LK_S16, .rank = 3, .shape = {1, ROWS, COLUMNS}}, "rank 3"},
        {{values[1], LK_S16, .rank = 2, .shape = {ROWS, COLUMNS}, .strides = {COLUMNS, 2}},
         "overlap each other"},
    };
    lk_sobel_plan *plan = NULL;
    assert_ok(lk_sobel_plan_create(cpu, &image, &(lk_sobel_options){.outputs = BOTH}, &plan));
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(lk_sobel_run(plan, &image, (lk_array[]){dx, cases[i].dy}, NULL),
                     LK_ERROR_ARGUMENT, cases[i].words);
    const lk_array colour = {pixels, LK_U8, .rank = 3, .shape = {ROWS, COLUMNS, 3}};
    assert_fails(lk_sobel_run(plan, &colour, &dx, NULL), LK_ERROR_ARGUMENT, "the plan is for grey");
    assert_fails(lk_sobel_run(plan, &image, NULL, NULL), LK_ERROR_ARGUMENT, "dx");
    assert_fails(lk_sobel_run(NULL, &image, &dx, NULL), LK_ERROR_ARGUMENT, "plan");
    lk_sobel_plan_destroy(plan);
}

static void a_plan_describes_its_results(void **) {
    const lk_array like = {.type = LK_U8, .rank = 4, .shape = {5, 20, 30, 3}};
    const lk_sobel_options options = {.size = 7, .border = LK_SOBEL_VALID};
    lk_sobel_plan *plan = NULL;
    assert_ok(lk_sobel_plan_create(cpu, &like, &options, &plan));
    assert_int_equal(lk_sobel_plan_options(plan)->outputs, 1 << LK_SOBEL_MAGNITUDE);
    const lk_array result = lk_sobel_plan_result(plan, LK_SOBEL_MAGNITUDE);
    assert_true(result.type == LK_S32 && result.rank == 3);
    assert_memory_equal(result.shape, ((int64_t[]){5, 14, 24}), 3 * sizeof(int64_t));
    assert_int_equal(lk_sobel_gain(&options), 640);
    lk_sobel_plan_destroy(plan);
}

static void a_run_allocates_nothing(void **) {
    const lk_array colour = {pixels, LK_U8, .rank = 3, .shape = {ROWS, COLUMNS, 3}};
    const lk_array result = lk_array_image(values, LK_S16, ROWS, COLUMNS);
    lk_sobel_plan *plan = NULL;
    assert_ok(lk_sobel_plan_create(cpu, &colour, NULL, &plan));
    assert_true(allocations > 0);
    allocations = 0;
    lk_timing timing = {0};
    assert_ok(lk_sobel_run(plan, &colour, &result, &(lk_run){.timing = &timing}));
    assert_int_equal(allocations, 0);
    assert_true(timing.compute > 0);
    lk_sobel_plan_destroy(plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_named),   cmocka_unit_test(bad_images_are_named),
        cmocka_unit_test(bad_runs_are_named),      cmocka_unit_test(a_plan_describes_its_results),
        cmocka_unit_test(a_run_allocates_nothing),
    };
    if (lk_device_open(&(lk_device_options){.name = "cpu", .threads = 3}, &cpu) != LK_OK)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lk_device_close(cpu);
    return failures;
}
