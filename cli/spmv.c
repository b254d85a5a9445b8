/* lockstep spmv: read, multiply, write and check. */
#include "spmv.h"

#include "files.h"

#include <stdlib.h>

static lk_status multiply(lk_spmv_job *job, const lk_spmv_scales *scales) {
    const lk_run run = {.timing = &job->timing};
    if (job->addend.data)
        memcpy(job->y.data, job->addend.data, (size_t)job->y.shape[0] * lk_type_size(job->y.type));
    if (!job->plan)
        return lk_spmv(job->device, &job->matrix, &job->x, &job->y, &job->options, scales, &run,
                       &job->used);
    lk_device_describe(lk_spmv_plan_device(job->plan), &job->used);
    return lk_spmv_run(job->plan, &job->x, &job->y, scales, &run);
}

static lk_status carry_out(lk_spmv_job *job) {
    if (job->output)
        LK_TRY(lk_files_check_output(&job->common, job->output, job->format != LK_VECTOR_NPY,
                                     job->inputs, LK_SPMV_INPUTS));
    else
        lk_files_protect(NULL, job->inputs, LK_SPMV_INPUTS);
    const double start = lk_seconds();
    double now = start;
    LK_TRY(lk_cli_open_device(&job->common, &job->device));
    job->seconds.open = lk_cli_lap(&now);
    LK_TRY(lk_spmv_job_read(job));
    job->seconds.read = lk_cli_lap(&now);
    if (job->describe) {
        LK_TRY(lk_spmv_plan_create(job->device, &job->matrix, &job->x, &job->options, &job->plan));
        job->seconds.plan = lk_cli_lap(&now);
    }
    const lk_spmv_scales scales = {job->alpha[0], job->beta[0], job->alpha[1], job->beta[1]};
    LK_TRY(multiply(job, &scales));
    job->seconds.run = lk_cli_lap(&now);
    if (job->output)
        LK_TRY(lk_vector_write(job->output, job->device, &job->y, job->format));
    job->seconds.write = lk_cli_lap(&now);
    job->seconds.total = now - start;
    if (job->common.check) {
        LK_TRY(lk_spmv_compare(&job->matrix, &job->options, &job->x, &job->y, &scales, &job->addend,
                               &job->difference));
        job->reference_seconds = lk_cli_lap(&now);
    }
    return LK_OK;
}

int lk_command_spmv(int argc, char **argv) {
    lk_spmv_job job = {0};
    lk_spmv_job_parse(&job, argc, argv);
    job.warnings = json_array();
    const lk_status status = carry_out(&job);
    const int exit_status = status == LK_OK ? lk_spmv_job_report(&job) : lk_cli_exit_status(status);
    lk_spmv_plan_destroy(job.plan);
    if (job.matrix.values.data != job.file.values.data)
        free(job.matrix.values.data);
    lk_sparse_destroy(&job.file);
    free(job.x.data);
    free(job.addend.data);
    free(job.y.data);
    lk_device_close(job.device);
    json_decref(job.warnings);
    return exit_status;
}
