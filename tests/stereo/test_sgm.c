/* What semi-global matching does, against answers that do not come from the library. */
#include "pair.h"

#include "stereo/gpu/sgm_shape.h"

static const lk_stereo_options sgm = {.method = LK_STEREO_SGM, .disparities = 16};

static void a_shifted_pair_gives_its_shift_with_either_count_of_paths(void **) {
    for (int shift = -10; shift <= 14; shift += 6)
        for (int paths = 4; paths <= 8; paths += 4) {
            pair p = wall_at(shift);
            match(&p, (lk_stereo_options){LK_STEREO_SGM, 25, -10, .paths = paths});
            assert_all_near(&p, interior, shift, 0.25F);
        }
}

static void it_crosses_a_plain_patch_where_block_matching_leaves_a_hole(void **) {
    const box patch = {30, 10, 40, 40}, heart = {38, 18, 24, 24};
    pair p = wall_at(9);
    for (int y = patch.y; y < patch.y + patch.height; y++) {
        memset(&p.left[y][patch.x], 128, (size_t)patch.width);
        memset(&p.right[y][patch.x - 9], 128, (size_t)patch.width);
    }
    match(&p, (lk_stereo_options){.disparities = 16});
    assert_all_near(&p, heart, NAN, 0);
    match(&p, sgm);
    assert_all_near(&p, patch, 9, 0.25F);
}

static void a_blank_pair_has_no_answer(void **) {
    for (int first = -20; first <= 20; first += 20) {
        pair p = {0};
        match(&p, (lk_stereo_options){LK_STEREO_SGM, 30, .min_disparity = first});
        assert_all_near(&p, everywhere, NAN, 0);
    }
}

/* A code keeps only the order of pixels, and penalties follow the left image alone. */
static void gain_and_offset_in_the_right_image_changes_no_bit(void **) {
    pair dim = card_before_wall();
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            dim.right[y][x] /= 4;
    pair bright = dim;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            bright.right[y][x] += (uint8_t)(40 + 2 * dim.right[y][x]);
    match(&dim, sgm);
    match(&bright, sgm);
    assert_true(count_near(&dim, card, 14, 0.5F) > 0.9 * card.width * card.height);
    assert_memory_equal(dim.found, bright.found, sizeof dim.found);
}

static void black_pixels_are_matched_like_any_others(void **) {
    pair p = wall_at(5);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            p.left[y][x] = p.left[y][x] > 127;
            p.right[y][x] = p.right[y][x] > 127;
        }
    match(&p, sgm);
    assert_all_near(&p, interior, 5, 0.5F);
}

static void its_options_settle_and_can_be_planned_again(void **) {
    static const int cases[][4] = {/* p1 and p2 as given, and as settled */
                                   {0, 0, LK_STEREO_DEFAULT_P1, LK_STEREO_DEFAULT_P2},
                                   {0, 3, 3, 3},
                                   {150, 0, 150, 150}};
    for (int i = 0; i < LK_COUNT(cases); i++) {
        lk_stereo_options options = {LK_STEREO_SGM, .p1 = cases[i][0], .p2 = cases[i][1]};
        for (int round = 0; round < 2; round++) {
            lk_stereo_plan *plan = plan_on("cpu", NULL, &options);
            options = *lk_stereo_plan_options(plan);
            lk_stereo_plan_destroy(plan);
            assert_true(options.paths == 4 && options.median == LK_ON);
            assert_int_equal(options.p1, cases[i][2]);
            assert_int_equal(options.p2, cases[i][3]);
        }
    }
}

static void work_that_cannot_fit_is_refused_with_its_size(void **) {
    static const char *const names[] = {"cpu", "reference", "opencl", "cuda"};
    const lk_array like = lk_array_image(NULL, LK_U8, 2000, 100000);
    const lk_stereo_options options = {LK_STEREO_SGM, .disparities = 16000};
    for (int i = 0; i < LK_COUNT(names); i++) {
        lk_device *device = NULL;
        lk_stereo_plan *plan = NULL;
        if (lk_device_open(&(lk_device_options){.name = names[i]}, &device) != LK_OK)
            continue;
        assert_fails(lk_stereo_plan_create(device, &like, &options, &plan), LK_ERROR_MEMORY,
                     "100000x2000 with 16000 disparities needs 32");
        lk_device_close(device);
    }
}

static void a_gpu_takes_little_over_a_byte_a_cell_for_all_paths(void **) {
    const lk_array like = lk_array_image(NULL, LK_U8, 4000, 6000);
    lk_stereo_setup setup;
    lk_stereo_sizes sizes;
    assert_ok(lk_stereo_setup_create(
        &like, &(lk_stereo_options){LK_STEREO_SGM, 320, .paths = 8, .fill = true}, &setup));
    lk_sgm_lay_out(&setup.settings, &sizes);
    assert_true((double)lk_stereo_total_bytes(&sizes) < 1.15 * 4000 * 6000 * 320);
}

int main(void) {
    isolate();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shifted_pair_gives_its_shift_with_either_count_of_paths),
        cmocka_unit_test(it_crosses_a_plain_patch_where_block_matching_leaves_a_hole),
        cmocka_unit_test(a_blank_pair_has_no_answer),
        cmocka_unit_test(gain_and_offset_in_the_right_image_changes_no_bit),
        cmocka_unit_test(black_pixels_are_matched_like_any_others),
        cmocka_unit_test(its_options_settle_and_can_be_planned_again),
        cmocka_unit_test(work_that_cannot_fit_is_refused_with_its_size),
        cmocka_unit_test(a_gpu_takes_little_over_a_byte_a_cell_for_all_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
