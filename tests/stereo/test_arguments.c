/* Defaults, and the refusal of every bad argument with a message that names it. */
#include "pair.h"

static lk_status try_plan(lk_array like, lk_stereo_options options) {
    lk_device *device = NULL;
    assert_ok(lk_device_open(&(lk_device_options){.name = "cpu"}, &device));
    lk_stereo_plan *plan = (lk_stereo_plan *)&like;
    const lk_status status = lk_stereo_plan_create(device, &like, &options, &plan);
    assert_int_equal(plan != NULL, status == LK_OK);
    lk_stereo_plan_destroy(plan);
    lk_device_close(device);
    return status;
}

static lk_stereo_options resolve(int columns, const lk_stereo_options *options) {
    const lk_array like = lk_array_image(NULL, LK_U8, 2, columns);
    lk_stereo_plan *plan = plan_on("cpu", &like, options);
    const lk_stereo_options resolved = *lk_stereo_plan_options(plan);
    lk_stereo_plan_destroy(plan);
    return resolved;
}

static void the_default_range_is_a_quarter_of_the_width(void **) {
    static const int expected[][2] = {{1, 16}, {64, 16}, {65, 32}, {450, 128}, {1920, 480}};
    for (int i = 0; i < LK_COUNT(expected); i++)
        assert_int_equal(resolve(expected[i][0], NULL).disparities, expected[i][1]);
    assert_int_equal(resolve(100000, NULL).disparities, LK_STEREO_MAX_DISPARITIES);
}

static int steps_on(lk_stereo_options o) {
    const int steps[] = {o.prefilter, o.subpixel, o.texture, o.uniqueness, o.left_right, o.speckle};
    int count = 0;
    for (int i = 0; i < LK_COUNT(steps); i++) {
        assert_true(steps[i] == LK_OFF || steps[i] > 0);
        count += steps[i] > 0;
    }
    return count;
}

static void every_step_but_fill_is_on_by_default(void **) {
    const lk_stereo_options usual = resolve(64, NULL);
    assert_int_equal(steps_on(usual), 6);
    assert_int_equal(usual.min_disparity, 0);
    assert_int_equal(usual.window % 2, 1);
    assert_false(usual.fill || usual.raw);
    assert_int_equal(steps_on(resolve(64, &(lk_stereo_options){.speckle = LK_OFF})), 5);
}

static void raw_turns_off_the_steps_that_are_not_given(void **) {
    assert_int_equal(steps_on(resolve(64, &(lk_stereo_options){.raw = true})), 0);
    const lk_stereo_options one = resolve(64, &(lk_stereo_options){.raw = true, .uniqueness = 9});
    assert_int_equal(steps_on(one), 1);
    assert_int_equal(one.uniqueness, 9);
}

static void bad_options_are_named(void **) {
    static const struct {
        lk_stereo_options options;
        const char *words;
    } cases[] = {
        {{.method = (lk_stereo_method)77}, "method"},
        {{.disparities = -1}, "disparities is -1"},
        {{.disparities = LK_STEREO_MAX_DISPARITIES + 1}, "disparities is 16385"},
        {{.min_disparity = LK_STEREO_MAX_SHIFT + 1}, "min_disparity is 32769"},
        {{.min_disparity = INT_MIN}, "min_disparity"},
        {{.window = 1}, "window is 1"},
        {{.window = 33}, "window is 33"},
        {{.window = 8}, "must be odd"},
        {{.prefilter = LK_STEREO_MAX_PREFILTER + 1}, "prefilter"},
        {{.subpixel = 2}, "subpixel is 2"},
        {{.texture = LK_STEREO_MAX_TEXTURE + 1}, "texture"},
        {{.uniqueness = LK_STEREO_MAX_UNIQUENESS + 1}, "uniqueness"},
        {{.left_right = -2}, "left_right is -2"},
        {{.speckle = -2}, "speckle is -2"},
        {{.speckle_range = -1}, "speckle_range is -1"},
        {{.median = 2}, "median is 2"},
        {{.paths = 8}, "paths is only for the method sgm"},
        {{.p2 = 8}, "p2 is only for the method sgm"},
        {{LK_STEREO_SGM, .window = 5}, "window is only for the method sad"},
        {{LK_STEREO_SGM, .texture = 5}, "texture is only for the method sad"},
        {{LK_STEREO_SGM, .paths = 6}, "must be 4 or 8"},
        {{LK_STEREO_SGM, .p1 = -1}, "p1 is -1"},
        {{LK_STEREO_SGM, .p1 = 20, .p2 = 19}, "p2 is 19 but must be from 20"},
        {{LK_STEREO_SGM, .p2 = LK_STEREO_MAX_PENALTY + 1}, "p2 is 201"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(try_plan(lk_array_image(NULL, LK_U8, 9, 9), cases[i].options),
                     LK_ERROR_ARGUMENT, cases[i].words);
}

static void bad_shapes_are_named(void **) {
    static const struct {
        lk_array like;
        const char *words;
    } cases[] = {
        {{NULL, LK_F32, 2, .shape = {9, 9}}, "not float32"},
        {{NULL, 0, 2, .shape = {9, 9}}, "type"},
        {{NULL, LK_U8, 3, .shape = {9, 9, 3}}, "not rank 3"},
        {{NULL, LK_U8, 2, .shape = {0, 9}}, "empty"},
        {{NULL, LK_U8, 2, .shape = {9, -9}}, "empty"},
        {{NULL, LK_U8, 2, .shape = {1, LK_STEREO_MAX_SIDE + 1}}, "1048577x1"},
        {{NULL, LK_U8, 2, .shape = {40000, 50000}}, "50000x40000"},
        {{NULL, LK_U8, 2, .shape = {INT64_MAX, INT64_MAX}}, "too large"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(try_plan(cases[i].like, (lk_stereo_options){0}), LK_ERROR_ARGUMENT,
                     cases[i].words);
}

static void missing_arguments_are_errors(void **) {
    const lk_array like = lk_array_image(NULL, LK_U8, 9, 9);
    lk_stereo_plan *plan = plan_on("cpu", &like, NULL);
    lk_stereo_plan *other = NULL;
    const lk_device *device = lk_stereo_plan_device(plan);
    assert_fails(lk_stereo_plan_create(NULL, &like, NULL, &other), LK_ERROR_ARGUMENT, "device");
    assert_fails(lk_stereo_plan_create(device, NULL, NULL, &other), LK_ERROR_ARGUMENT, "missing");
    assert_fails(lk_stereo_plan_create(device, &like, NULL, NULL), LK_ERROR_ARGUMENT, "plan");
    assert_fails(lk_stereo_run(NULL, &like, &like, &like, NULL), LK_ERROR_ARGUMENT, "plan");
    assert_fails(lk_stereo_run(plan, NULL, &like, &like, NULL), LK_ERROR_ARGUMENT,
                 "the left image is missing");
    lk_stereo_plan_destroy(plan);
    lk_stereo_plan_destroy(NULL);
}

static void a_run_refuses_arrays_that_do_not_fit_and_the_plan_survives(void **) {
    pair p = wall_at(4);
    const struct {
        int place;
        lk_array array;
        const char *words;
    } cases[] = {
        {0, lk_array_image(NULL, LK_U8, ROWS, COLUMNS), "the left image has no data"},
        {1, lk_array_image(p.right, LK_U8, ROWS, 99), "right image is 99x60 but must be 101x60"},
        {1, lk_array_image(p.found, LK_U16, ROWS, COLUMNS), "is uint16 but must be uint8"},
        {1, {p.right, LK_U8, 2, {ROWS, COLUMNS}, .strides = {1, ROWS}}, "adjacent"},
        {1, {p.right, LK_U8, 2, {ROWS, COLUMNS}, .memory = LK_MEMORY_CUDA}, "GPU"},
        {2, lk_array_image(p.found, LK_U8, ROWS, COLUMNS), "must be float32"},
        {2, {p.found, LK_F32, 2, {ROWS, COLUMNS}, .offset = 2}, "aligned"},
        {2, {p.found, LK_F32, 2, {ROWS, COLUMNS}, .strides = {40, 4}}, "overlap each other"},
        {1, lk_array_image(p.found[ROWS / 2], LK_U8, ROWS, COLUMNS), "overlaps the right image"},
    };
    lk_stereo_plan *plan = plan_on("cpu", NULL, &(lk_stereo_options){.raw = true});
    for (int i = 0; i < LK_COUNT(cases); i++) {
        lk_array arrays[] = {lk_array_image(p.left, LK_U8, ROWS, COLUMNS),
                             lk_array_image(p.right, LK_U8, ROWS, COLUMNS),
                             lk_array_image(p.found, LK_F32, ROWS, COLUMNS)};
        arrays[cases[i].place] = cases[i].array;
        assert_fails(lk_stereo_run(plan, &arrays[0], &arrays[1], &arrays[2], NULL),
                     LK_ERROR_ARGUMENT, cases[i].words);
    }
    assert_all_near(&p, everywhere, 0, 0);
    assert_ok(run_pair(plan, &p, NULL));
    assert_true(p.found[ROWS / 2][COLUMNS / 2] == 4);
    lk_stereo_plan_destroy(plan);
}

int main(void) {
    isolate();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_range_is_a_quarter_of_the_width),
        cmocka_unit_test(every_step_but_fill_is_on_by_default),
        cmocka_unit_test(raw_turns_off_the_steps_that_are_not_given),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(bad_shapes_are_named),
        cmocka_unit_test(missing_arguments_are_errors),
        cmocka_unit_test(a_run_refuses_arrays_that_do_not_fit_and_the_plan_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
