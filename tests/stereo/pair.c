/* Paints and matches the tests' pairs. */
#include "pair.h"

void paint(pair *p, box where, int disparity) {
    for (int y = where.y; y < where.y + where.height; y++)
        for (int x = where.x; x < where.x + where.width; x++) {
            const uint8_t dot = (uint8_t)lk_random_at((uint32_t)disparity, x, y);
            if (x >= 0 && x < COLUMNS)
                p->left[y][x] = dot;
            if (x - disparity >= 0 && x - disparity < COLUMNS)
                p->right[y][x - disparity] = dot;
        }
}

pair wall_at(int disparity) {
    pair p = {0};
    paint(&p, (box){-COLUMNS, 0, 3 * COLUMNS, ROWS}, disparity);
    return p;
}

pair card_before_wall(void) {
    pair p = wall_at(2);
    paint(&p, card, 14);
    return p;
}

lk_stereo_plan *plan_on(const char *device, const lk_array *like,
                        const lk_stereo_options *options) {
    const lk_array usual = lk_array_image(NULL, LK_U8, ROWS, COLUMNS);
    lk_device *opened = NULL;
    lk_stereo_plan *plan = NULL;
    assert_ok(lk_device_open(&(lk_device_options){device, .threads = 3}, &opened));
    assert_ok(lk_stereo_plan_create(opened, like ? like : &usual, options, &plan));
    lk_device_close(opened);
    return plan;
}

lk_status run_pair(lk_stereo_plan *plan, pair *p, const lk_run *run) {
    const lk_array left = lk_array_image(p->left, LK_U8, ROWS, COLUMNS);
    const lk_array right = lk_array_image(p->right, LK_U8, ROWS, COLUMNS);
    const lk_array found = lk_array_image(p->found, LK_F32, ROWS, COLUMNS);
    return lk_stereo_run(plan, &left, &right, &found, run);
}

void match(pair *p, lk_stereo_options options) {
    lk_stereo_plan *plan = plan_on("cpu", NULL, &options);
    assert_ok(run_pair(plan, p, NULL));
    lk_stereo_plan_destroy(plan);
}

int count_near(const pair *p, box where, float disparity, float tolerance) {
    int count = 0;
    for (int y = where.y; y < where.y + where.height; y++)
        for (int x = where.x; x < where.x + where.width; x++)
            count += isnan(disparity) ? isnan(p->found[y][x]) != 0
                                      : fabsf(p->found[y][x] - disparity) <= tolerance;
    return count;
}
