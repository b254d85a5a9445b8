/* Matches a generated scene, says how long it took and how right it is, and writes pictures. */
#include "bench/scene.h"

#include <lockstep.h>
#include <lockstep/io.h>

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    ROWS = 540,
    COLUMNS = 960,
    DISPARITIES = 64
};

static uint8_t left_pixels[ROWS][COLUMNS], right_pixels[ROWS][COLUMNS];
static float true_pixels[ROWS][COLUMNS], found_pixels[ROWS][COLUMNS];

typedef struct demo {
    lk_array left, right, truth, disparity;
    lk_device *device;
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

static bool match(demo *d) {
    const lk_stereo_options options = {.disparities = DISPARITIES};
    lk_timing timing;
    lk_stereo_scores scores;
    /* The second run is the one to time: the first also pays for touching fresh memory. */
    if (lk_device_open(NULL, &d->device) != LK_OK ||
        lk_stereo_plan_create(d->device, &d->left, &options, &d->plan) != LK_OK ||
        lk_stereo_run(d->plan, &d->left, &d->right, &d->disparity, NULL) != LK_OK ||
        lk_stereo_run(d->plan, &d->left, &d->right, &d->disparity, &(lk_run){.timing = &timing}) !=
            LK_OK ||
        lk_stereo_score(&d->disparity, &d->truth, &scores) != LK_OK)
        return false;
    lk_device_info info;
    lk_device_describe(lk_stereo_plan_device(d->plan), &info);
    printf("scene   %dx%d, %d disparities\n", COLUMNS, ROWS, DISPARITIES);
    printf("device  %s: %s (%s)\n", info.name, info.description, info.detail);
    printf("time    %.2f ms a pair\n", 1e3 * (timing.upload + timing.compute + timing.download));
    printf("error   %.2f pixels on average; %.2f%% of answers are more than 2 off\n", mean_error(),
           scores.bad2_valid);
    printf("density %.1f%% of pixels have an answer\n", scores.density);
    return true;
}

static const char *join(char path[PATH_MAX], const char *folder, const char *name) {
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

static bool write_pictures(const demo *d, const char *folder) {
    char path[PATH_MAX];
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        lk_error_set("%s: %s", folder, strerror(errno));
        return false;
    }
    if (lk_image_write(NULL, join(path, folder, "left.png"), &d->left) != LK_OK ||
        lk_image_write(NULL, join(path, folder, "right.png"), &d->right) != LK_OK ||
        lk_image_write(NULL, join(path, folder, "truth.pfm"), &d->truth) != LK_OK ||
        lk_image_write_colours(NULL, join(path, folder, "disparity.png"), &d->disparity, 0,
                               DISPARITIES - 1) != LK_OK)
        return false;
    printf("picture %s, beside left.png, right.png and truth.pfm\n", path);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fputs("usage: demo OUTPUT_FOLDER\n", stderr);
        return 2;
    }
    demo d = {.left = lk_array_image(left_pixels, LK_U8, ROWS, COLUMNS),
              .right = lk_array_image(right_pixels, LK_U8, ROWS, COLUMNS),
              .truth = lk_array_image(true_pixels, LK_F32, ROWS, COLUMNS),
              .disparity = lk_array_image(found_pixels, LK_F32, ROWS, COLUMNS)};
    lk_scene_draw(&d.left, &d.right, &d.truth, 0, DISPARITIES, 1);
    const bool done = match(&d) && write_pictures(&d, argv[1]);
    if (!done)
        fprintf(stderr, "demo: %s\n", lk_error_message());
    lk_stereo_plan_destroy(d.plan);
    lk_device_close(d.device);
    return !done;
}
