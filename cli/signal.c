/* lockstep convert, fft and spectrum: plan, stream, write and report. */
#include "signal_job.h"

#include "check.h"
#include "files.h"
#include "io/output.h"
#include "lockstep/plot.h"

#include <inttypes.h>
#include <stdlib.h>

static lk_status count_frames(lk_signal_job *job, int64_t bytes) {
    const lk_signal_options *o = &job->options;
    const char *name = job->input.name;
    job->counts = lk_signal_count(o, bytes);
    if (!job->counts.samples)
        return LK_FAIL(LK_ERROR_FILE, "%s: its %" PRId64 " bytes hold no whole sample", name,
                       bytes);
    if (!job->counts.frames)
        return LK_FAIL(LK_ERROR_FILE,
                       "%s: its %" PRId64 " samples hold no whole frame of %d; lower --size", name,
                       job->counts.samples, o->size);
    if (job->input.bytes >= 0 && job->counts.frames < o->rows)
        return LK_FAIL(LK_ERROR_FILE,
                       "%s: its %" PRId64 " frames are too few for %d rows; lower --rows or --size",
                       name, job->counts.frames, o->rows);
    return LK_OK;
}

static lk_status create_stream(const lk_signal_job *job, const lk_device *device,
                               lk_signal_side *side) {
    const lk_array like = {.type = LK_U8, .rank = 1, .shape = {job->chunk_bytes}};
    return lk_signal_stream_create(device, &like, &job->options, lk_max(job->input.bytes, 0),
                                   &side->stream);
}

static lk_status plan(lk_signal_job *job) {
    lk_signal_job_cut(job);
    /* A pipe counts as one run: the CPU keeps up with it, and has no start-up to lose samples in.
     */
    job->common.device.runs = lk_divide_up(lk_max(job->input.bytes, 1), job->chunk_bytes);
    LK_TRY(lk_cli_open_device(&job->common, &job->device));
    LK_TRY(create_stream(job, job->device, &job->chosen));
    if (!job->common.check)
        return LK_OK;
    lk_device *reference;
    LK_TRY(lk_check_open_reference(&reference));
    const lk_status status = create_stream(job, reference, &job->reference);
    lk_device_close(reference);
    return status;
}

static lk_status open_writer(lk_signal_job *job, int64_t length) {
    /* An axis in cycles a sample has no place for a centre in Hz. */
    const lk_signal_writer_options options = {job->encoding, job->input.rate,
                                              job->input.rate > 0 ? job->input.center : 0, length};
    if (!length && job->encoding == LK_SIGNAL_AS_NPY && lk_output_is_stream(job->output))
        lk_cli_note(&job->common, "npy starts with its length, so it is written when the input "
                                  "ends; --out-format raw does not wait");
    return lk_signal_writer_open(job->output, job->chosen.stream, &options, &job->writer);
}

static lk_status take_spectrum(lk_signal_side *side) {
    const double start = lk_seconds();
    LK_TRY(lk_signal_stream_view(side->stream, &side->spectrum, NULL));
    side->seconds += lk_seconds() - start;
    return LK_OK;
}

static lk_status write_spectrum(lk_signal_job *job) {
    const lk_array *power = &job->chosen.spectrum;
    if (!job->picture) {
        LK_TRY(open_writer(job, power->shape[0]));
        return lk_signal_writer_put(job->writer, power);
    }
    const bool merged = job->options.rows && job->input.bytes < 0;
    const lk_plot plot = {basename(job->input.name),
                          job->input.center,
                          job->input.rate,
                          job->options.size,
                          job->counts,
                          merged ? lk_signal_stream_row_start(job->chosen.stream, 1) : 0};
    return lk_plot_write(job->device, job->output, power, &plot);
}

static lk_status finish(lk_signal_job *job) {
    const int64_t bytes = lk_signal_stream_bytes(job->chosen.stream);
    const int64_t step = lk_signal_format_step(&job->options.format);
    if (!job->interrupted)
        lk_signal_job_pass_warnings(job);
    LK_TRY(count_frames(job, bytes));
    if (bytes % step && !job->interrupted)
        lk_signal_job_warn(job,
                           "the last sample has only %" PRId64 " of its %" PRId64
                           " bytes, and is not used; is the format right?",
                           bytes % step, step);
    const bool spectrum = job->options.operation == LK_SIGNAL_SPECTRUM;
    if (spectrum)
        LK_TRY(take_spectrum(&job->chosen));
    if (spectrum && job->common.check) {
        LK_TRY(take_spectrum(&job->reference));
        LK_TRY(lk_signal_job_compare(job, &job->chosen.spectrum, &job->reference.spectrum));
    }
    const double start = lk_seconds();
    if (spectrum)
        LK_TRY(write_spectrum(job));
    const lk_status status = lk_signal_writer_close(job->writer, true);
    job->writer = NULL;
    job->write_seconds += lk_seconds() - start;
    return status;
}

static lk_status carry_out(lk_signal_job *job) {
    const double start = lk_seconds();
    LK_TRY(lk_signal_job_open(job));
    if (job->input.bytes >= 0)
        LK_TRY(count_frames(job, job->input.bytes));
    job->read_seconds = lk_seconds() - start;
    lk_interrupt_catch();
    LK_TRY(plan(job));
    job->plan_seconds = lk_seconds() - start - job->read_seconds;
    if (job->options.operation != LK_SIGNAL_SPECTRUM)
        LK_TRY(open_writer(job, job->counts.frames));
    LK_TRY(lk_signal_job_flow(job));
    job->interrupted = lk_interrupt_caught();
    if (job->interrupted && job->input.bytes >= 0)
        return LK_FAIL(LK_ERROR_FILE, "stopped before the end of %s", job->input.name);
    LK_TRY(finish(job));
    job->total_seconds = lk_seconds() - start;
    return LK_OK;
}

static int run(lk_signal_operation operation, int argc, char **argv) {
    lk_signal_job job = {.options.operation = operation};
    lk_signal_job_parse(&job, argc, argv);
    job.warnings = json_array();
    const lk_status status = carry_out(&job);
    const int exit_status =
        status == LK_OK ? lk_signal_job_report(&job) : lk_cli_exit_status(status);
    (void)lk_signal_writer_close(job.writer, false);
    if (status != LK_OK && lk_interrupt_caught())
        lk_interrupt_raise();
    lk_signal_stream_destroy(job.chosen.stream);
    lk_signal_stream_destroy(job.reference.stream);
    lk_device_close(job.device);
    lk_recording_close(job.recording);
    json_decref(job.warnings);
    return exit_status;
}

int lk_command_convert(int argc, char **argv) {
    return run(LK_SIGNAL_CONVERT, argc, argv);
}

int lk_command_fft(int argc, char **argv) {
    return run(LK_SIGNAL_FFT, argc, argv);
}

int lk_command_spectrum(int argc, char **argv) {
    return run(LK_SIGNAL_SPECTRUM, argc, argv);
}
