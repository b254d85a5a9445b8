/* lockstep stereo: read a pair, match it, write the disparities and report. */
#include "stereo.h"

#include "core/array.h"
#include "core/base.h"
#include "files.h"

#include <stdlib.h>

/* The seconds since `*mark`, which moves to now. */
static double lap(double *mark) {
    const double before = *mark;
    *mark = lk_seconds();
    return *mark - before;
}

/* Runs a plan into a new image, whose data the caller frees. */
static lk_status match(const lk_stereo_job *job, lk_stereo_plan *plan, const char *label,
                       lk_array *disparity, lk_timing *timing) {
    const lk_array *left = &job->images[LK_LEFT];
    *disparity = lk_array_image(NULL, LK_F32, left->shape[0], left->shape[1]);
    disparity->data = lk_allocate(lk_array_bytes(disparity));
    if (!disparity->data)
        return LK_ERROR_MEMORY;
    lk_progress bar = lk_progress_start(&job->common, label);
    const lk_run run = {.timing = timing, .progress = lk_progress_update, .progress_context = &bar};
    const lk_status status = lk_stereo_run(plan, left, &job->images[LK_RIGHT], disparity, &run);
    lk_progress_finish(&bar);
    return status;
}

static lk_status check(lk_stereo_job *job) {
    lk_device *reference = NULL;
    LK_TRY(lk_device_open(&(lk_device_options){.name = "reference"}, &reference));
    lk_stereo_plan *plan = NULL;
    lk_array expected = {0};
    lk_timing timing = {0};
    lk_status status =
        lk_stereo_plan_create(reference, &job->images[LK_LEFT], &job->options, &plan);
    if (status == LK_OK)
        status = match(job, plan, "checking", &expected, &timing);
    if (status == LK_OK)
        job->comparison = lk_compare_images(&job->disparity, &expected);
    job->comparison.reference_seconds = timing.compute;
    free(expected.data);
    lk_stereo_plan_destroy(plan);
    lk_device_close(reference);
    return status;
}

/* Scores and hints are there to be printed, so --quiet alone does without them. */
static lk_status assess(lk_stereo_job *job) {
    if (job->common.quiet && !job->common.json)
        return LK_OK;
    const lk_array *images = job->images;
    LK_TRY(lk_stereo_score(&job->disparity, job->inputs[LK_TRUTH] ? &images[LK_TRUTH] : NULL,
                           &job->scores));
    return lk_stereo_diagnose(job->plan, &images[LK_LEFT], &images[LK_RIGHT], &job->hints);
}

static lk_status carry_out(lk_stereo_job *job, lk_device **device) {
    const double start = lk_seconds();
    double mark = start;
    LK_TRY(lk_files_check(&job->common, job->output, job->inputs, LK_STEREO_INPUTS));
    LK_TRY(lk_cli_open_device(&job->common, device));
    job->seconds.open = lap(&mark);
    LK_TRY(lk_stereo_job_read(job));
    job->seconds.read = lap(&mark);
    LK_TRY(lk_stereo_plan_create(*device, &job->images[LK_LEFT], &job->options, &job->plan));
    job->seconds.plan = lap(&mark);
    LK_TRY(match(job, job->plan, "matching", &job->disparity, &job->timing));
    job->seconds.run = lap(&mark);
    LK_TRY(lk_stereo_job_write(job));
    job->seconds.write = lap(&mark);
    LK_TRY(assess(job));
    job->seconds.total = lk_seconds() - start;
    return job->common.check ? check(job) : LK_OK;
}

int lk_command_stereo(int argc, char **argv) {
    lk_stereo_job job = {0};
    lk_device *device = NULL;
    lk_stereo_job_parse(&job, argc, argv);
    const lk_status status = carry_out(&job, &device);
    const int exit_status =
        status == LK_OK ? lk_stereo_job_report(&job) : lk_cli_exit_status(status);
    lk_stereo_plan_destroy(job.plan);
    lk_device_close(device);
    free(job.disparity.data);
    for (int i = 0; i < LK_COUNT(job.images); i++)
        free(job.images[i].data);
    return exit_status;
}
