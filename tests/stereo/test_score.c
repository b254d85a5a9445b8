/* Scores of a disparity map. */
#include "pair.h"

static void each_kind_of_pixel_counts_where_it_should(void **) {
    /* Right, exactly 2 off, over 2 off, a hole and a negative one; then five with no truth. */
    const float found[2][5] = {{10, 12, 7.9F, NAN, -3}, {1, 1, 1, NAN, NAN}};
    const float known[2][5] = {{10, 10, 10, 10, -4}, {0, INFINITY, NAN, 0, -INFINITY}};
    const lk_array disparity = lk_array_image(found, LK_F32, 2, 5);
    const lk_array truth = lk_array_image(known, LK_F32, 2, 5);
    lk_stereo_scores scores;
    assert_ok(lk_stereo_score(&disparity, &truth, &scores));
    assert_true(scores.density == 70 && scores.bad2 == 40 && scores.bad2_valid == 25);
    assert_ok(lk_stereo_score(&disparity, NULL, &scores));
    assert_true(scores.density == 70 && isnan(scores.bad2) && isnan(scores.bad2_valid));
}

static void each_map_has_its_own_stride(void **) {
    float found[2][3] = {{20, 20, NAN}, {5, 9, NAN}};
    const float known[2][2] = {{5, 5}, {20, 20}};
    const lk_array flipped = {found[1], LK_F32, 2, {2, 2}, .strides = {-12, 4}};
    const lk_array truth = lk_array_image(known, LK_F32, 2, 2);
    lk_stereo_scores scores;
    assert_ok(lk_stereo_score(&flipped, &truth, &scores));
    assert_true(scores.density == 100 && scores.bad2 == 25 && scores.bad2_valid == 25);
}

static void maps_that_do_not_fit_are_refused(void **) {
    const float values[6] = {0};
    const lk_array wide = lk_array_image(values, LK_F32, 2, 3);
    const lk_array tall = lk_array_image(values, LK_F32, 3, 2);
    const lk_array whole = lk_array_image(values, LK_U16, 2, 3);
    lk_array resident = wide;
    resident.memory = LK_MEMORY_CUDA;
    lk_stereo_scores scores;
    assert_fails(lk_stereo_score(&wide, &tall, &scores), LK_ERROR_ARGUMENT, "the truth is 2x3");
    assert_fails(lk_stereo_score(&wide, &whole, &scores), LK_ERROR_ARGUMENT, "must be float32");
    assert_fails(lk_stereo_score(&resident, NULL, &scores), LK_ERROR_ARGUMENT, "host memory");
    assert_fails(lk_stereo_score(NULL, NULL, &scores), LK_ERROR_ARGUMENT, "disparity map");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_pixel_counts_where_it_should),
        cmocka_unit_test(each_map_has_its_own_stride),
        cmocka_unit_test(maps_that_do_not_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
