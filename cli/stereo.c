/* lockstep stereo: read a pair, match it, write the results and report. */
#include "stereo.h"

#include "core/base.h"
#include "files.h"

#include <stdlib.h>

static void release_plan(lk_stereo_job *job) {
    lk_stereo_plan_destroy(job->plan);
    job->plan = NULL;
    for (int i = 0; i < LK_COUNT(job->maps); i++) {
        free(job->maps[i].data);
        job->maps[i].data = NULL;
    }
}

lk_status lk_stereo_job_plan(lk_stereo_job *job, const lk_device *device) {
    const lk_array *left = &job->images[LK_LEFT];
    const lk_array map = lk_array_image(NULL, LK_F32, left->shape[0], left->shape[1]);
    release_plan(job);
    LK_TRY(lk_stereo_plan_create(device, left, &job->options, &job->plan));
    for (int i = 0; i < LK_COUNT(job->maps); i++)
        if (job->outputs[i])
            LK_TRY(lk_cli_allocate(map, &job->maps[i]));
    return LK_OK;
}

static lk_status match(lk_stereo_job *job, const char *label) {
    lk_progress bar = lk_progress_start(&job->common, label);
    const lk_run run = {
        .timing = &job->timing, .progress = lk_progress_update, .progress_context = &bar};
    const lk_stereo_maps maps = {job->options.mask ? &job->mask : NULL,
                                 job->options.confidence ? &job->maps[LK_CONFIDENCE] : NULL};
    const lk_status status =
        lk_stereo_run_maps(job->plan, &job->images[LK_LEFT], &job->images[LK_RIGHT],
                           &job->maps[LK_DISPARITY], &maps, job->folders ? NULL : &run);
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
    memset(reference.maps, 0, sizeof reference.maps);
    lk_status status = lk_stereo_job_plan(&reference, device);
    const double start = lk_seconds();
    if (status == LK_OK)
        status = match(&reference, "checking");
    job->check = (lk_check){.reference_seconds = lk_seconds() - start};
    for (int i = 0; status == LK_OK && i < LK_COUNT(job->maps) && job->outputs[i]; i++)
        lk_check_add(&job->check,
                     &(lk_check){.comparison = lk_compare_images(&job->maps[i], &reference.maps[i]),
                                 .input = job->options.confidence ? job->inputs[LK_LEFT] : NULL,
                                 .output = lk_word_at(LK_OUTPUT_WORDS, i)});
    release_plan(&reference);
    lk_device_close(device);
    return status;
}

void lk_stereo_job_release(lk_stereo_job *job) {
    release_plan(job);
    free(job->colours.data);
    for (int i = 0; i < LK_COUNT(job->images); i++)
        free(job->images[i].data);
}

/* Scores and hints are there to be printed, so --quiet alone does without them. */
static lk_status assess(lk_stereo_job *job) {
    if (job->common.quiet && !job->common.json)
        return LK_OK;
    const lk_array *images = job->images;
    LK_TRY(lk_stereo_score(&job->maps[LK_DISPARITY],
                           job->inputs[LK_TRUTH] ? &images[LK_TRUTH] : NULL, &job->scores));
    return lk_stereo_diagnose(job->plan, &images[LK_LEFT], &images[LK_RIGHT], &job->hints);
}

static lk_status carry_out(lk_stereo_job *job, lk_device **device) {
    const double start = lk_seconds();
    double mark = start;
    LK_TRY(lk_stereo_job_check_files(job));
    LK_TRY(lk_cli_open_device(&job->common, device));
    job->seconds.open = lk_cli_lap(&mark);
    LK_TRY(lk_stereo_job_read_shared(job));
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

static int match_pair(lk_stereo_job *job) {
    lk_device *device = NULL;
    const lk_status status = carry_out(job, &device);
    const int exit_status =
        status == LK_OK ? lk_stereo_job_report(job) : lk_cli_exit_status(status);
    lk_stereo_job_release(job);
    lk_device_close(device);
    return exit_status;
}

int lk_command_stereo(int argc, char **argv) {
    lk_stereo_job job = {0};
    lk_stereo_job_parse(&job, argc, argv);
    const int exit_status = job.folders ? lk_stereo_match_folders(&job) : match_pair(&job);
    free(job.mask.data);
    return exit_status;
}
