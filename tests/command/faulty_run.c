/* Linked into a copy of the command with --wrap: a device that gets two pixels wrong, since no
 * real one gives --check anything to find. */
#include "lockstep/stereo.h"

#include <string.h>

__typeof__(lk_stereo_run) __real_lk_stereo_run, __wrap_lk_stereo_run;

static void flip_last_bit(const lk_array *image, int x, int y) {
    unsigned char *row = lk_array_row(image, y);
    row[x * sizeof(float)] ^= 1;
}

lk_status __wrap_lk_stereo_run(lk_stereo_plan *plan, const lk_array *left, const lk_array *right,
                               const lk_array *disparity, const lk_run *run) {
    const lk_status status = __real_lk_stereo_run(plan, left, right, disparity, run);
    lk_device_info device;
    lk_device_describe(lk_stereo_plan_device(plan), &device);
    if (status == LK_OK && strcmp(device.name, "reference") != 0) {
        flip_last_bit(disparity, 40, 7);
        flip_last_bit(disparity, 3, 9);
    }
    return status;
}
