/* Checking a camera, and turning it into the floats that every device computes with. */
#include "depth/depth.h"

#include <math.h>

static constexpr double LEAST_FOCAL = 1e-3;
static constexpr double LEAST_BASELINE = 1e-6;
static constexpr double MOST = 1e9;

static lk_status check_field(const char *name, double value, double least, const char *unit) {
    if (value >= least && value <= MOST)
        return LK_OK;
    return LK_FAIL(LK_ERROR_ARGUMENT, "%s must be from %g to %g %s, not %g", name, least, MOST,
                   unit, value);
}

lk_status lk_camera_check(const lk_camera *camera) {
    if (!camera)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the camera is missing");
    LK_TRY(check_field("focal", camera->focal, LEAST_FOCAL, "pixels"));
    if (camera->focal_y != 0)
        LK_TRY(check_field("focal_y", camera->focal_y, LEAST_FOCAL, "pixels"));
    LK_TRY(check_field("baseline", camera->baseline, LEAST_BASELINE, "metres"));
    for (int axis = 0; camera->has_principal && axis < 2; axis++)
        LK_TRY(check_field("principal", camera->principal[axis], -MOST, "pixels"));
    return check_field("doffs", camera->doffs, -MOST, "pixels");
}

/* A coordinate that is all but 0 could make a product subnormal, so it becomes 0. */
static float find_centre(const lk_camera *camera, int axis, int64_t pixels) {
    const double centre =
        camera->has_principal ? camera->principal[axis] : (double)(pixels - 1) / 2;
    return fabs(centre) < 0x1p-24 ? 0 : (float)centre;
}

depth_camera lk_camera_narrow(const lk_camera *camera, int64_t rows, int64_t columns) {
    return (depth_camera){
        .product = (float)(camera->focal * camera->baseline),
        .doffs = (float)camera->doffs,
        .centre_x = find_centre(camera, 0, columns),
        .centre_y = find_centre(camera, 1, rows),
        .slope_x = (float)(1 / camera->focal),
        .slope_y = (float)(1 / (camera->focal_y != 0 ? camera->focal_y : camera->focal))};
}
