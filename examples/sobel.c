/* Finds dx and the edge mask of a white square, in one pass. */
#include <lockstep.h>

#include <stdio.h>
#include <string.h>

enum {
    SIDE = 64,
    FIRST = 16,
    END = 48
};

int main(void) {
    static uint8_t pixels[SIDE][SIDE], mask[SIDE][SIDE];
    static int16_t dx[SIDE][SIDE];
    for (int y = FIRST; y < END; y++)
        memset(&pixels[y][FIRST], 255, END - FIRST);

    /* Results come in the order of lk_sobel_output. lk_sobel_plan_result() gives their types. */
    const lk_sobel_options options = {.outputs = 1 << LK_SOBEL_DX | 1 << LK_SOBEL_MASK,
                                      .threshold = 500};
    const lk_array image = lk_array_image(pixels, LK_U8, SIDE, SIDE);
    const lk_array results[] = {lk_array_image(dx, LK_S16, SIDE, SIDE),
                                lk_array_image(mask, LK_U8, SIDE, SIDE)};

    lk_device *device = NULL;
    lk_sobel_plan *plan = NULL;
    const bool done = lk_device_open(NULL, &device) == LK_OK &&
                      lk_sobel_plan_create(device, &image, &options, &plan) == LK_OK &&
                      lk_sobel_run(plan, &image, results, NULL) == LK_OK;
    if (done)
        printf("left edge: dx %d, right edge: dx %d, mask %d\n", dx[SIDE / 2][FIRST],
               dx[SIDE / 2][END], mask[SIDE / 2][END]);
    else
        fprintf(stderr, "%s\n", lk_error_message());
    lk_sobel_plan_destroy(plan);
    lk_device_close(device);
    return !done;
}
