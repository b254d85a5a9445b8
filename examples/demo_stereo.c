/* Matches a generated scene by both methods, says how long each took and how right it is, and
 * writes pictures. */
#include "bench/scene.h"
#include "demo.h"

#include <lockstep/io.h>

#include <math.h>
#include <stdio.h>

enum {
    ROWS = 540,
    COLUMNS = 960,
    DISPARITIES = 64,
    GAP = 16, /* between the results, which lie side by side in one picture */
    PICTURE_COLUMNS = 2 * COLUMNS + GAP
};

static uint8_t left_pixels[ROWS][COLUMNS], right_pixels[ROWS][COLUMNS];
static float true_pixels[ROWS][COLUMNS], picture_pixels[ROWS][PICTURE_COLUMNS];

typedef struct scene {
    lk_array left, right, truth;
} scene;

static double mean_error(const lk_array *disparity) {
    double sum = 0;
    int count = 0;
    for (int y = 0; y < ROWS; y++) {
        const float *found = lk_array_row(disparity, y);
        for (int x = 0; x < COLUMNS; x++)
            if (!isnan(found[x])) {
                sum += fabsf(found[x] - true_pixels[y][x]);
                count++;
            }
    }
    return sum / count;
}

static bool match(const scene *s, const lk_device *device, lk_stereo_method method) {
    const bool is_sad = method == LK_STEREO_SAD;
    const lk_stereo_options options = {.method = method, .disparities = DISPARITIES};
    const lk_array disparity = {&picture_pixels[0][is_sad ? 0 : COLUMNS + GAP], LK_F32, .rank = 2,
                                .shape = {ROWS, COLUMNS},
                                .strides = {sizeof picture_pixels[0], sizeof(float)}};
    lk_stereo_plan *plan = NULL;
    lk_timing timing;
    lk_stereo_scores scores;
    /* The second run is the one to time: the first also pays for touching fresh memory. */
    const bool done = lk_stereo_plan_create(device, &s->left, &options, &plan) == LK_OK &&
                      lk_stereo_run(plan, &s->left, &s->right, &disparity, NULL) == LK_OK &&
                      lk_stereo_run(plan, &s->left, &s->right, &disparity,
                                    &(lk_run){.timing = &timing}) == LK_OK &&
                      lk_stereo_score(&disparity, &s->truth, &scores) == LK_OK;
    if (done) {
        printf("method  %s\n", is_sad ? "SAD: block matching" : "SGM: semi-global matching");
        demo_print_device(lk_stereo_plan_device(plan));
        printf("time    %.2f ms a pair\n",
               1e3 * (timing.upload + timing.compute + timing.download));
        printf("error   %.2f pixels on average; %.2f%% of answers are more than 2 off\n",
               mean_error(&disparity), scores.bad2_valid);
        printf("density %.1f%% of pixels have an answer\n", scores.density);
    }
    lk_stereo_plan_destroy(plan);
    return done;
}

static bool write_pictures(const scene *s, const char *folder) {
    for (int y = 0; y < ROWS; y++)
        for (int x = COLUMNS; x < COLUMNS + GAP; x++)
            picture_pixels[y][x] = NAN;
    const lk_array picture = lk_array_image(picture_pixels, LK_F32, ROWS, PICTURE_COLUMNS);
    char path[PATH_MAX];
    if (lk_image_write(NULL, demo_path(path, folder, "left.png"), &s->left) != LK_OK ||
        lk_image_write(NULL, demo_path(path, folder, "right.png"), &s->right) != LK_OK ||
        lk_image_write(NULL, demo_path(path, folder, "truth.pfm"), &s->truth) != LK_OK ||
        lk_image_write_colours(NULL, demo_path(path, folder, "disparity.png"), &picture, 0,
                               DISPARITIES - 1) != LK_OK)
        return false;
    printf("picture %s (SAD, then SGM), beside left.png, right.png and truth.pfm\n", path);
    return true;
}

bool demo_stereo(const lk_device *device, const char *folder) {
    const scene s = {.left = lk_array_image(left_pixels, LK_U8, ROWS, COLUMNS),
                     .right = lk_array_image(right_pixels, LK_U8, ROWS, COLUMNS),
                     .truth = lk_array_image(true_pixels, LK_F32, ROWS, COLUMNS)};
    lk_scene_draw_plain(&s.left, &s.right, &s.truth, 0, DISPARITIES, 1);
    printf("scene   %dx%d, %d disparities\n", COLUMNS, ROWS, DISPARITIES);
    return match(&s, device, LK_STEREO_SAD) && match(&s, device, LK_STEREO_SGM) &&
           write_pictures(&s, folder);
}
