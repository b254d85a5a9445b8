/* What matching and each of its steps do, against answers that do not come from the library. */
#include "pair.h"

#include "bench/scene.h"

static pair unrelated_dots(uint32_t levels) {
    pair p = {0};
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            p.left[y][x] = (uint8_t)(lk_random_at(1, x, y) % levels);
            p.right[y][x] = (uint8_t)(lk_random_at(2, x, y) % levels);
        }
    return p;
}

static void a_shifted_pair_gives_its_shift(void **) {
    for (int shift = -10; shift <= 14; shift += 6) {
        pair p = wall_at(shift);
        match(&p, (lk_stereo_options){.min_disparity = -10, .disparities = 25});
        assert_all_near(&p, interior, shift, 0.25F);
    }
}

static void it_answers_where_only_part_of_the_range_is_in_view(void **) {
    pair p = wall_at(3);
    match(&p, (lk_stereo_options){.disparities = 200});
    assert_all_near(&p, ((box){6, 0, COLUMNS - 12, ROWS}), 3, 0.5F);
}

static int pixel(uint8_t image[ROWS][COLUMNS], int x, int y) {
    return x >= 0 && x < COLUMNS && y >= 0 && y < ROWS ? image[y][x] : 0;
}

static int textbook(pair *p, const lk_stereo_options *o, int x, int y) {
    int best = 0;
    int lowest = INT_MAX;
    for (int d = o->min_disparity; d < o->min_disparity + o->disparities; d++) {
        int cost = 0;
        for (int j = -o->window / 2; j <= o->window / 2; j++)
            for (int i = -o->window / 2; i <= o->window / 2; i++)
                cost += abs(pixel(p->left, x + i, y + j) - pixel(p->right, x + i - d, y + j));
        if (cost < lowest) {
            lowest = cost;
            best = d;
        }
    }
    return best;
}

static void raw_is_the_textbook_method(void **) {
    static const lk_stereo_options cases[] = {
        {.raw = true, .window = 3, .disparities = 120, .min_disparity = -7},
        {.raw = true, .window = 9, .disparities = 11, .min_disparity = 3},
    };
    for (int i = 0; i < 2 * LK_COUNT(cases); i++) {
        pair p = unrelated_dots(i % 2 ? 256 : 2); /* two levels give many ties */
        match(&p, cases[i / 2]);
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++)
                assert_true(p.found[y][x] == (float)textbook(&p, &cases[i / 2], x, y));
    }
}

static void the_prefilter_survives_a_change_of_lighting(void **) {
    pair p = wall_at(5);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++) {
            p.left[y][x] = p.left[y][x] / 4;
            p.right[y][x] = (uint8_t)(p.right[y][x] / 3 + 100);
        }
    match(&p, (lk_stereo_options){.raw = true});
    assert_in_range(count_near(&p, interior, 5, 0), 0, interior.width * interior.height / 4);
    match(&p, (lk_stereo_options){.raw = true, .prefilter = 5});
    assert_all_near(&p, interior, 5, 0);
}

static void subpixel_finds_the_shift_of_a_ramp(void **) {
    for (int quarters = 0; quarters < 4; quarters++) {
        pair p = {0};
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++) {
                p.left[y][x] = (uint8_t)lk_clamp(4 * (x - 20), 0, 255);
                p.right[y][x] = (uint8_t)lk_clamp(4 * (x - 20 + 5) + quarters, 0, 255);
            }
        match(&p, (lk_stereo_options){.raw = true, .window = 5, .subpixel = LK_ON});
        assert_all_near(&p, interior, 5 + quarters / 4.0F, 0);
    }
}

static void texture_drops_a_flat_band(void **) {
    pair p = wall_at(5);
    memset(p.left[20], 90, 20 * sizeof p.left[0]);
    memset(p.right[20], 90, 20 * sizeof p.right[0]);
    match(&p, (lk_stereo_options){.raw = true, .window = 5});
    assert_int_equal(count_near(&p, everywhere, NAN, 0), 0);
    match(&p, (lk_stereo_options){.raw = true, .window = 5, .texture = 10});
    assert_all_near(&p, ((box){interior.x, 22, interior.width, 16}), NAN, 0);
    assert_all_near(&p, ((box){interior.x, 0, interior.width, 22}), 5, 0);
}

static void uniqueness_drops_a_repeating_pattern(void **) {
    pair p = wall_at(1);
    for (int y = 0; y < ROWS / 2; y++)
        for (int x = 0; x < COLUMNS; x++) {
            p.left[y][x] = (uint8_t)(40 * (x % 6));
            p.right[y][x] = (uint8_t)(40 * ((x + 1) % 6));
        }
    const box repeating = {interior.x, 0, interior.width, ROWS / 2 - 2};
    match(&p, (lk_stereo_options){.raw = true, .window = 5, .disparities = 16});
    assert_all_near(&p, repeating, 1, 0);
    match(&p, (lk_stereo_options){.raw = true, .window = 5, .disparities = 16, .uniqueness = 5});
    assert_all_near(&p, repeating, NAN, 0);
    assert_all_near(&p, ((box){interior.x, ROWS / 2, interior.width, ROWS / 2}), 1, 0);
}

static void left_right_drops_what_the_right_view_cannot_see(void **) {
    pair p = card_before_wall();
    const box hidden = {card.x - 10, card.y + 2, 8, card.height - 4};
    match(&p, (lk_stereo_options){.raw = true, .window = 5, .left_right = 1});
    assert_true(count_near(&p, hidden, NAN, 0) > hidden.width * hidden.height * 9 / 10);
    assert_all_near(&p, ((box){card.x + 2, card.y + 2, card.width - 4, card.height - 4}), 14, 0);
    assert_all_near(&p, ((box){interior.x, 0, interior.width, card.y - 2}), 2, 0);
}

/* Flood fill: the size of the region at (x, y), whose pixels it lists. */
static int flood(const pair *p, int range, int start, bool *seen, int *members) {
    int count = 0;
    members[count++] = start;
    seen[start] = true;
    for (int i = 0; i < count; i++)
        for (int side = 0; side < 4; side++) {
            const int x = members[i] % COLUMNS, next_x = x + (side == 0) - (side == 1);
            const int y = members[i] / COLUMNS, next_y = y + (side == 2) - (side == 3);
            const int next = next_y * COLUMNS + next_x;
            if (next_x < 0 || next_x >= COLUMNS || next_y < 0 || next_y >= ROWS || seen[next] ||
                fabsf(p->found[y][x] - p->found[next_y][next_x]) > (float)range)
                continue;
            seen[next] = true;
            members[count++] = next;
        }
    return count;
}

static void speckle_drops_exactly_the_small_regions(void **) {
    for (int range = 1; range <= 4; range += 3) {
        lk_stereo_options options = {.raw = true, .window = 5, .disparities = 16};
        pair before = unrelated_dots(256);
        pair after = before;
        match(&before, options);
        options.speckle = 12;
        options.speckle_range = range;
        match(&after, options);
        bool seen[ROWS * COLUMNS] = {false};
        int members[ROWS * COLUMNS];
        for (int start = 0; start < ROWS * COLUMNS; start++) {
            const int size = seen[start] ? 0 : flood(&before, range, start, seen, members);
            for (int i = 0; i < size; i++) {
                const box one = {members[i] % COLUMNS, members[i] / COLUMNS, 1, 1};
                assert_all_near(&after, one, size <= 12 ? NAN : before.found[one.y][one.x], 0);
            }
        }
    }
}

static void the_defaults_recover_the_generated_scene(void **) {
    enum {
        HEIGHT = 270,
        WIDTH = 480
    };
    static uint16_t pixels[2][HEIGHT][WIDTH];
    static float maps[2][HEIGHT][WIDTH];
    for (lk_type type = LK_U8; type <= LK_U16; type++) {
        const lk_array left = lk_array_image(pixels[0], type, HEIGHT, WIDTH);
        const lk_array right = lk_array_image(pixels[1], type, HEIGHT, WIDTH);
        const lk_array truth = lk_array_image(maps[0], LK_F32, HEIGHT, WIDTH);
        const lk_array found = lk_array_image(maps[1], LK_F32, HEIGHT, WIDTH);
        lk_scene_draw(&left, &right, &truth, -9, 32, 5);
        lk_stereo_plan *plan =
            plan_on("cpu", &left, &(lk_stereo_options){.min_disparity = -9, .disparities = 32});
        lk_stereo_scores scores;
        assert_ok(lk_stereo_run(plan, &left, &right, &found, NULL));
        assert_ok(lk_stereo_score(&found, &truth, &scores));
        lk_stereo_plan_destroy(plan);
        assert_true(scores.density > 90);
        assert_true(scores.bad2_valid < 2);
    }
}

int main(void) {
    isolate();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shifted_pair_gives_its_shift),
        cmocka_unit_test(it_answers_where_only_part_of_the_range_is_in_view),
        cmocka_unit_test(raw_is_the_textbook_method),
        cmocka_unit_test(the_prefilter_survives_a_change_of_lighting),
        cmocka_unit_test(subpixel_finds_the_shift_of_a_ramp),
        cmocka_unit_test(texture_drops_a_flat_band),
        cmocka_unit_test(uniqueness_drops_a_repeating_pattern),
        cmocka_unit_test(left_right_drops_what_the_right_view_cannot_see),
        cmocka_unit_test(speckle_drops_exactly_the_small_regions),
        cmocka_unit_test(the_defaults_recover_the_generated_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
