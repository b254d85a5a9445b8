/* Matches a pair that it makes itself: random dots, and the same dots 7 pixels further left.
 * Then it turns the disparities into metres. */
#include <lockstep.h>

#include <stdio.h>

enum {
    ROWS = 120,
    COLUMNS = 160,
    SHIFT = 7
};

int main(void) {
    static uint8_t dots[ROWS][COLUMNS + SHIFT];
    static float result[ROWS][COLUMNS], metres[ROWS][COLUMNS];
    uint32_t state = 1;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS + SHIFT; x++) {
            state = state * 1664525U + 1013904223U;
            dots[y][x] = (uint8_t)(state >> 24);
        }

    /* An array only describes memory, so both images can be views of the same dots. */
    const lk_array left = {dots, LK_U8, .rank = 2, .shape = {ROWS, COLUMNS},
                           .strides = {sizeof dots[0], 1}};
    lk_array right = left;
    right.offset = SHIFT;
    const lk_array disparity = lk_array_image(result, LK_F32, ROWS, COLUMNS);
    const lk_array depth = lk_array_image(metres, LK_F32, ROWS, COLUMNS);

    /* Plan once, and run for each pair. Whatever is left out takes its default. */
    const lk_stereo_options options = {.method = LK_STEREO_SGM, .disparities = 16};
    const lk_camera camera = {.focal = 140, .baseline = 0.1};
    lk_device *device = NULL;
    lk_stereo_plan *plan = NULL;
    const bool done = lk_device_open(NULL, &device) == LK_OK &&
                      lk_stereo_plan_create(device, &left, &options, &plan) == LK_OK &&
                      lk_stereo_run(plan, &left, &right, &disparity, NULL) == LK_OK &&
                      lk_depth_compute(device, &camera, &disparity, &depth, NULL) == LK_OK;
    if (done)
        printf("disparity at the centre: %.0f\ndepth there: %.1f m\n",
               result[ROWS / 2][COLUMNS / 2], metres[ROWS / 2][COLUMNS / 2]);
    else
        fprintf(stderr, "%s\n", lk_error_message());
    lk_stereo_plan_destroy(plan);
    lk_device_close(device);
    return !done;
}
