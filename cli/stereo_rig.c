/* The cameras of `lockstep stereo`: those of a calibration file, and the options that amend them.
 */
#include "stereo.h"

#include <math.h>
#include <stdlib.h>

/* Stores the `least` to `most` numbers of an option, if it was given. `form` words them. */
static void parse_numbers(const char *name, const char *text, const char *form, int least, int most,
                          double *numbers) {
    const char *next = text;
    for (int count = 1; next; count++) {
        char *end = NULL;
        numbers[count - 1] = strtod(next, &end);
        if (end == next || !isfinite(numbers[count - 1]) ||
            (*end ? *end != ',' || count == most : count < least))
            lk_cli_misuse("--%s takes %s, not '%s'", name, form, text);
        next = *end ? end + 1 : NULL;
    }
}

static void parse_cameras(const char *text, int cameras[2]) {
    double numbers[2] = {};
    parse_numbers("cameras", text, "two numbers, such as 0,1", 2, 2, numbers);
    for (int i = 0; i < 2; i++) {
        if (numbers[i] < 0 || numbers[i] >= LK_CALIBRATION_CAMERAS ||
            numbers[i] != floor(numbers[i]) || numbers[0] == numbers[1])
            lk_cli_misuse("--cameras takes two of 0 to %d, not '%s'", LK_CALIBRATION_CAMERAS - 1,
                          text);
        cameras[i] = (int)numbers[i];
    }
}

static void amend(const lk_rig_options *rig, lk_camera *camera) {
    if (rig->focal) {
        double focal[2] = {0, NAN};
        parse_numbers("focal", rig->focal, "one or two lengths in pixels", 1, 2, focal);
        camera->focal = focal[0];
        camera->focal_y = isnan(focal[1]) ? focal[0] : focal[1];
        if (focal[1] < focal[0] / 4) /* such as 721,5 for 721.5 */
            lk_cli_misuse("--focal %s has two lengths that are far apart; decimals take a point",
                          rig->focal);
    }
    parse_numbers("baseline", rig->baseline, "a length in metres", 1, 1, &camera->baseline);
    parse_numbers("doffs", rig->doffs, "a number of pixels", 1, 1, &camera->doffs);
    parse_numbers("principal", rig->principal, "two coordinates, such as 320,240", 2, 2,
                  camera->principal);
    camera->has_principal |= rig->principal != NULL;
}

void lk_stereo_job_parse_rig(const lk_stereo_job *job) {
    const lk_rig_options *rig = &job->rig;
    if (rig->cameras && !job->inputs[LK_CALIBRATION])
        lk_cli_misuse("--cameras needs --calib");
    if (rig->cameras)
        parse_cameras(rig->cameras, (int[2]){});
    lk_camera sound = {.focal = 1, .baseline = 1}; /* but for what the options say */
    amend(rig, &sound);
    if (lk_camera_check(&sound) != LK_OK)
        lk_cli_misuse("--%s", lk_error_message());
    if (lk_stereo_job_needs_camera(job) && !job->inputs[LK_CALIBRATION] &&
        !(rig->focal && rig->baseline))
        lk_cli_misuse("--%s needs --calib, or both --focal and --baseline",
                      job->outputs[LK_DEPTH] ? "depth" : "cloud");
}

static lk_status read_calibration(lk_stereo_job *job, const char *path) {
    lk_calibration *calibration = &job->calibration;
    if (job->rig.cameras) {
        int cameras[2];
        parse_cameras(job->rig.cameras, cameras);
        LK_TRY(lk_calibration_read_cameras(path, cameras[0], cameras[1], calibration));
    } else {
        LK_TRY(lk_calibration_read(path, calibration));
    }
    if (job->options.disparities != 0)
        return LK_OK;
    if (calibration->disparities > LK_STEREO_MAX_DISPARITIES)
        return LK_FAIL(LK_ERROR_FILE, "%s: ndisp is %d, but at most %d disparities can be searched",
                       path, calibration->disparities, LK_STEREO_MAX_DISPARITIES);
    job->options.disparities = calibration->disparities;
    return LK_OK;
}

lk_status lk_stereo_job_read_rig(lk_stereo_job *job) {
    const char *path = job->inputs[LK_CALIBRATION];
    lk_camera *camera = &job->calibration.camera;
    if (path)
        LK_TRY(read_calibration(job, path));
    amend(&job->rig, camera);
    if (!path || !lk_stereo_job_needs_camera(job))
        return LK_OK;
    if (camera->focal == 0)
        return LK_FAIL(LK_ERROR_FILE, "%s: there is no cam0 for the focal length; add --focal",
                       path);
    if (camera->baseline == 0)
        return LK_FAIL(LK_ERROR_FILE, "%s: there is no baseline; add --baseline", path);
    if (lk_camera_check(camera) != LK_OK)
        return LK_FAIL(LK_ERROR_FILE, "%s: %s", path, lk_error_message());
    return LK_OK;
}
