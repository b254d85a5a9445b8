/* The median, the fill, the mask and the confidence, which both methods share. */
#include "pair.h"

#include "core/base.h"

static uint8_t mask[ROWS][COLUMNS];
static float confidence[ROWS][COLUMNS];

static lk_status run_with_maps(lk_stereo_plan *plan, pair *p, lk_stereo_maps maps) {
    const lk_array left = lk_array_image(p->left, LK_U8, ROWS, COLUMNS);
    const lk_array right = lk_array_image(p->right, LK_U8, ROWS, COLUMNS);
    const lk_array found = lk_array_image(p->found, LK_F32, ROWS, COLUMNS);
    return lk_stereo_run_maps(plan, &left, &right, &found, &maps, NULL);
}

static void match_with_maps(pair *p, lk_stereo_options options) {
    const lk_array given = lk_array_image(mask, LK_U8, ROWS, COLUMNS);
    const lk_array rated = lk_array_image(confidence, LK_F32, ROWS, COLUMNS);
    lk_stereo_plan *plan = plan_on("cpu", NULL, &options);
    assert_ok(run_with_maps(
        plan, p,
        (lk_stereo_maps){options.mask ? &given : NULL, options.confidence ? &rated : NULL}));
    lk_stereo_plan_destroy(plan);
}

static int compare_floats(const void *a, const void *b) {
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

static void the_median_is_the_fifth_of_nine_with_holes_first(void **) {
    pair rough = card_before_wall();
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            rough.right[y][x] ^= (uint8_t)(lk_random_at(7, x, y) % 3 ? 0 : 0xA5);
    pair smooth = rough;
    lk_stereo_options options = {.disparities = 16, .window = 3, .speckle = LK_OFF};
    match(&rough, options);
    options.median = LK_ON;
    match(&smooth, options);
    assert_true(count_near(&rough, everywhere, NAN, 0) > ROWS * COLUMNS / 10);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            float nine[9];
            for (int i = 0; i < 9; i++)
                nine[i] = fmaxf(rough.found[lk_clamp(y + i / 3 - 1, 0, ROWS - 1)]
                                           [lk_clamp(x + i % 3 - 1, 0, COLUMNS - 1)],
                                -INFINITY);
            qsort(nine, 9, sizeof *nine, compare_floats);
            assert_all_near(&smooth, ((box){x, y, 1, 1}), isinf(nine[4]) ? NAN : nine[4], 0);
        }
}

static void the_fill_gives_an_occlusion_the_surface_behind_and_changes_no_match(void **) {
    const box hidden = {card.x - 10, card.y + 4, 6, card.height - 8};
    for (lk_stereo_method method = LK_STEREO_SAD; method <= LK_STEREO_SGM; method++) {
        pair holed = card_before_wall(), filled = holed;
        match(&holed, (lk_stereo_options){method, .disparities = 16});
        match(&filled, (lk_stereo_options){method, 16, .fill = true});
        assert_true(count_near(&holed, hidden, NAN, 0) > hidden.width * hidden.height / 2);
        assert_int_equal(count_near(&filled, everywhere, NAN, 0), 0);
        assert_all_near(&filled, hidden, 2, 1.5F);
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++)
                assert_true(isnan(holed.found[y][x]) || holed.found[y][x] == filled.found[y][x]);
    }
}

/* A stripe of a bright card is plain, and so has no matches. Along its rows the nearest are the
 * dark wall's, but the pixels that look like it are the card's. */
static void the_fill_keeps_to_the_edges_of_the_image(void **) {
    const box stripe = {card.x, 27, card.width, 5};
    pair p = wall_at(2);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            p.left[y][x] /= 16;
            p.right[y][x] /= 16;
        }
    for (int y = card.y; y < card.y + card.height; y++)
        for (int x = card.x; x < card.x + card.width; x++) {
            const bool plain = y >= stripe.y && y < stripe.y + stripe.height;
            p.left[y][x] = p.right[y][x - 14] = plain ? 208 : 204 + lk_random_at(3, x, y) % 8;
        }
    const box heart = {stripe.x + 8, stripe.y + 2, stripe.width - 16, 1};
    lk_stereo_options options = {.disparities = 16, .window = 5, .prefilter = LK_OFF};
    match(&p, options);
    assert_all_near(&p, heart, NAN, 0);
    options.fill = true;
    match(&p, options);
    assert_all_near(&p, heart, 14, 0.5F);
}

static void masked_pixels_stay_empty_and_the_others_are_matched(void **) {
    memset(mask, 7, sizeof mask);
    for (int y = card.y; y < card.y + card.height; y++)
        memset(&mask[y][card.x], 0, (size_t)card.width);
    mask[3][40] = 0;
    for (lk_stereo_method method = LK_STEREO_SAD; method <= LK_STEREO_SGM; method++) {
        pair p = wall_at(4);
        match_with_maps(
            &p, (lk_stereo_options){method, 16, .median = LK_ON, .fill = true, .mask = true});
        for (int y = 0; y < ROWS; y++)
            for (int x = interior.x; x < interior.x + interior.width; x++)
                assert_all_near(&p, ((box){x, y, 1, 1}), mask[y][x] ? 4 : NAN, 0.5F);
    }
}

static double mean_confidence(box where) {
    double sum = 0;
    for (int y = where.y; y < where.y + where.height; y++)
        for (int x = where.x; x < where.x + where.width; x++)
            sum += confidence[y][x];
    return sum / (where.width * where.height);
}

static void confidence_falls_with_noise_and_is_nothing_in_holes(void **) {
    const box clean = {24, 4, 50, 16}, noisy = {24, 40, 50, 16};
    for (lk_stereo_method method = LK_STEREO_SAD; method <= LK_STEREO_SGM; method++) {
        pair plain = wall_at(9);
        for (int y = ROWS / 2; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++)
                plain.right[y][x] = plain.right[y][x] / 2 + lk_random_at(5, x, y) % 128;
        pair rated = plain;
        match(&plain, (lk_stereo_options){method, .disparities = 16});
        match_with_maps(&rated, (lk_stereo_options){method, 16, .fill = true, .confidence = true});
        assert_true(mean_confidence(clean) > 0.95);
        assert_true(mean_confidence(noisy) > 0.1 &&
                    mean_confidence(noisy) < mean_confidence(clean) - 0.03);
        assert_true(count_near(&plain, everywhere, NAN, 0) > ROWS);
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++)
                assert_true(confidence[y][x] >= 0 && confidence[y][x] <= !isnan(plain.found[y][x]));
    }
}

static void maps_must_be_those_of_the_plan(void **) {
    pair p = wall_at(4);
    const lk_array given = lk_array_image(mask, LK_U8, ROWS, COLUMNS);
    const lk_array small = lk_array_image(mask, LK_U8, ROWS, 99);
    const lk_array same = lk_array_image(p.found, LK_F32, ROWS, COLUMNS);
    lk_stereo_plan *plan = plan_on("cpu", NULL, NULL);
    assert_fails(run_with_maps(plan, &p, (lk_stereo_maps){.mask = &given}), LK_ERROR_ARGUMENT,
                 "the mask is given");
    lk_stereo_plan_destroy(plan);
    plan = plan_on("cpu", NULL, &(lk_stereo_options){.mask = true, .confidence = true});
    assert_fails(run_pair(plan, &p, NULL), LK_ERROR_ARGUMENT, "the mask is missing");
    assert_fails(run_with_maps(plan, &p, (lk_stereo_maps){&small, &same}), LK_ERROR_ARGUMENT,
                 "the mask is 99x60");
    assert_fails(run_with_maps(plan, &p, (lk_stereo_maps){&given, &same}), LK_ERROR_ARGUMENT,
                 "overlaps the confidence map");
    lk_stereo_plan_destroy(plan);
}

int main(void) {
    isolate();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_is_the_fifth_of_nine_with_holes_first),
        cmocka_unit_test(the_fill_gives_an_occlusion_the_surface_behind_and_changes_no_match),
        cmocka_unit_test(the_fill_keeps_to_the_edges_of_the_image),
        cmocka_unit_test(masked_pixels_stay_empty_and_the_others_are_matched),
        cmocka_unit_test(confidence_falls_with_noise_and_is_nothing_in_holes),
        cmocka_unit_test(maps_must_be_those_of_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
