/* Matches a generated scene, says how long it took and how right it is, and writes pictures. */
#include "bench/scene.h"
#include "demo.h"

#include <lockstep/io.h>

#include <math.h>
#include <stdio.h>

enum {
    ROWS = 540,
    COLUMNS = 960,
    DISPARITIES = 64
};

static uint8_t left_pixels[ROWS][COLUMNS], right_pixels[ROWS][COLUMNS];
static float true_pixels[ROWS][COLUMNS], found_pixels[ROWS][COLUMNS];

typedef struct demo {
    lk_array left, right, truth, disparity;
    lk_stereo_plan *plan;
} demo;

static double mean_error(void) {
    double sum = 0;
    int count = 0;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            if (!isnan(found_pixels[y][x])) {
                sum += fabsf(found_pixels[y][x] - true_pixels[y][x]);
                count++;
            }
    return sum / count;
}

static bool match(demo *d, const lk_device *device) {
    const lk_stereo_options options = {.disparities = DISPARITIES};
    lk_timing timing;
    lk_stereo_scores scores;
    /* The second run is the one to time: the first also pays for touching fresh memory. */
    if (lk_stereo_plan_create(device, &d->left, &options, &d->plan) != LK_OK ||
        lk_stereo_run(d->plan, &d->left, &d->right, &d->disparity, NULL) != LK_OK ||
        lk_stereo_run(d->plan, &d->left, &d->right, &d->disparity, &(lk_run){.timing = &timing}) !=
            LK_OK ||
        lk_stereo_score(&d->disparity, &d->truth, &scores) != LK_OK)
        return false;
    printf("scene   %dx%d, %d disparities\n", COLUMNS, ROWS, DISPARITIES);
    demo_print_device(lk_stereo_plan_device(d->plan));
    printf("time    %.2f ms a pair\n", 1e3 * (timing.upload + timing.compute + timing.download));
    printf("error   %.2f pixels on average; %.2f%% of answers are more than 2 off\n", mean_error(),
           scores.bad2_valid);
    printf("density %.1f%% of pixels have an answer\n", scores.density);
    return true;
}

static bool write_pictures(const demo *d, const char *folder) {
    char path[PATH_MAX];
    if (lk_image_write(NULL, demo_path(path, folder, "left.png"), &d->left) != LK_OK ||
        lk_image_write(NULL, demo_path(path, folder, "right.png"), &d->right) != LK_OK ||
        lk_image_write(NULL, demo_path(path, folder, "truth.pfm"), &d->truth) != LK_OK ||
        lk_image_write_colours(NULL, demo_path(path, folder, "disparity.png"), &d->disparity, 0,
                               DISPARITIES - 1) != LK_OK)
        return false;
    printf("picture %s, beside left.png, right.png and truth.pfm\n", path);
    return true;
}

bool demo_stereo(const lk_device *device, const char *folder) {
    demo d = {.left = lk_array_image(left_pixels, LK_U8, ROWS, COLUMNS),
              .right = lk_array_image(right_pixels, LK_U8, ROWS, COLUMNS),
              .truth = lk_array_image(true_pixels, LK_F32, ROWS, COLUMNS),
              .disparity = lk_array_image(found_pixels, LK_F32, ROWS, COLUMNS)};
    lk_scene_draw(&d.left, &d.right, &d.truth, 0, DISPARITIES, 1);
    const bool done = match(&d, device) && write_pictures(&d, folder);
    lk_stereo_plan_destroy(d.plan);
    return done;
}
