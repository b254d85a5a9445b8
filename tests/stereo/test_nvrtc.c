/* Every stereo kernel compiles for an old and a new NVIDIA GPU, on a machine that needs neither. */
#include "stereo/gpu/sgm_shape.h"
#include "stereo/gpu/shape.h"
#include "tests/runtime/compiles.h"

static void the_fixed_programs_compile(void **) {
    for (int i = 0; i < LK_COUNT(gpus); i++) {
        assert_compiles(&lk_stereo_basic_source, gpus[i].sm);
        assert_compiles(&lk_stereo_filter_source, gpus[i].sm);
    }
}

/* Both types and both widths of sum, at the ends of the window and of the range. */
static void the_matcher_compiles_in_each_of_its_forms(void **) {
    static const struct {
        lk_type type;
        lk_stereo_options options;
    } jobs[] = {
        {LK_U8, {.window = 11, .disparities = 128}},
        {LK_U8, {.window = 3, .disparities = 1, .raw = true}},
        {LK_U8, {.window = 31, .disparities = 70, .prefilter = LK_STEREO_MAX_PREFILTER}},
        {LK_U16, {.window = 5, .disparities = LK_STEREO_MAX_DISPARITIES}},
        {LK_U16, {.window = 31, .disparities = 1100, .raw = true}},
    };
    for (int j = 0; j < LK_COUNT(jobs); j++)
        for (int i = 0; i < LK_COUNT(gpus); i++) {
            const lk_array like = lk_array_image(NULL, jobs[j].type, 1080, 1920);
            lk_stereo_setup setup;
            lk_stereo_shape shape;
            assert_ok(lk_stereo_setup_create(&like, &jobs[j].options, &setup));
            assert_true(lk_stereo_shape_choose(&setup, &gpus[i].limits, &shape));
            const lk_gpu_source source = lk_stereo_match_source(&shape);
            assert_compiles(&source, gpus[i].sm);
        }
}

/* With few lanes and with all, and so with each way to find their least; and with spare slots. */
static void the_paths_compile_in_each_of_their_forms(void **) {
    static const lk_stereo_options jobs[] = {
        {.method = LK_STEREO_SGM, .disparities = 1},
        {.method = LK_STEREO_SGM, .disparities = 320, .paths = 8, .mask = true},
    };
    for (int j = 0; j < LK_COUNT(jobs); j++)
        for (int i = 0; i < LK_COUNT(gpus); i++) {
            const lk_array like = lk_array_image(NULL, j ? LK_U16 : LK_U8, 1080, 1920);
            lk_stereo_setup setup;
            assert_ok(lk_stereo_setup_create(&like, &jobs[j], &setup));
            assert_true(lk_sgm_is_tuned(&setup.settings, &gpus[i].limits));
            lk_gpu_source source = lk_sgm_encode_source(&setup.settings);
            assert_compiles(&source, gpus[i].sm);
            for (int axis = 0; axis < min(setup.settings.paths / 2, STEREO_RISING); axis++) {
                const lk_sgm_shape shape = lk_sgm_shape_choose(&setup.settings, axis, true);
                source = lk_sgm_walk_source(&shape);
                assert_compiles(&source, gpus[i].sm);
            }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fixed_programs_compile),
        cmocka_unit_test(the_matcher_compiles_in_each_of_its_forms),
        cmocka_unit_test(the_paths_compile_in_each_of_their_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
