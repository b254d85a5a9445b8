/* lockstep stereo: read a pair, match it, write the disparities and report. */
#include "stereo.h"

#include "core/base.h"
#include "files.h"

#include <stdlib.h>

lk_status lk_stereo_job_plan(lk_stereo_job *job, const lk_device *device) {
    const lk_array *left = &job->images[LK_LEFT];
    lk_stereo_plan_destroy(job->plan);
    free(job->disparity.data);
    job->disparity.data = NULL;
    LK_TRY(lk_stereo_plan_create(device, left, &job->options, &job->plan));
    return lk_cli_allocate(lk_array_image(NULL, LK_F32, left->shape[0], left->shape[1]),
                           &job->disparity);
}

static lk_status match(lk_stereo_job *job, const char *label) {
    lk_progress bar = lk_progress_start(&job->common, label);
    const lk_run run = {
        .timing = &job->timing, .progress = lk_progress_update, .progress_context = &bar};
    const lk_status status = lk_stereo_run(job->plan, &job->images[LK_LEFT], &job->images[LK_RIGHT],
                                           &job->disparity, job->folders ? NULL : &run);
    lk_progress_finish(&bar);
    return status;
}

lk_status lk_stereo_job_match(lk_stereo_job *job) {
    return match(job, "matching");
}

lk_status lk_stereo_job_check(lk_stereo_job *job) {
    lk_device *device = NULL;
    LK_TRY(lk_check_open_reference(&device));
    lk_stereo_job reference = *job;
    reference.plan = NULL;
    reference.disparity.data = NULL;
    lk_status status = lk_stereo_job_plan(&reference, device);
    const double start = lk_seconds();
    if (status == LK_OK)
        status = match(&reference, "checking");
    job->check.reference_seconds = lk_seconds() - start;
    if (status == LK_OK)
        job->check.comparison = lk_compare_images(&job->disparity, &reference.disparity);
    free(reference.disparity.data);
    lk_stereo_plan_destroy(reference.plan);
    lk_device_close(device);
    return status;
}

void lk_stereo_job_release(lk_stereo_job *job) {
    lk_stereo_plan_destroy(job->plan);
    free(job->disparity.data);
    for (int i = 0; i < LK_COUNT(job->images); i++)
        free(job->images[i].data);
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
    job->seconds.open = lk_cli_lap(&mark);
    LK_TRY(lk_stereo_job_read(job, *device));
    job->seconds.read = lk_cli_lap(&mark);
    LK_TRY(lk_stereo_job_plan(job, *device));
    job->seconds.plan = lk_cli_lap(&mark);
    LK_TRY(lk_stereo_job_match(job));
    job->seconds.run = lk_cli_lap(&mark);
    LK_TRY(lk_stereo_job_write(job, *device));
    job->seconds.write = lk_cli_lap(&mark);
    LK_TRY(assess(job));
    job->seconds.total = lk_seconds() - start;
    return job->common.check ? lk_stereo_job_check(job) : LK_OK;
}

int lk_command_stereo(int argc, char **argv) {
    lk_stereo_job job = {0};
    lk_device *device = NULL;
    lk_stereo_job_parse(&job, argc, argv);
    if (job.folders)
        return lk_stereo_match_folders(&job);
    const lk_status status = carry_out(&job, &device);
    const int exit_status =
        status == LK_OK ? lk_stereo_job_report(&job) : lk_cli_exit_status(status);
    lk_stereo_job_release(&job);
    lk_device_close(device);
    return exit_status;
}
