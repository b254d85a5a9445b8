/* What is said of a signal command's job, for people or as JSON. */
#include "signal_job.h"

#include "core/array.h"
#include "core/base.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void lk_signal_job_warn(lk_signal_job *job, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    lk_cli_note(&job->common, "warning: %s: %s", job->input.name, text);
    json_array_append_new(job->warnings, lk_json_text(text));
}

void lk_signal_job_pass_warnings(lk_signal_job *job) {
    const char *const *warnings = lk_recording_describe(job->recording)->warnings;
    while (job->passed_warnings < LK_RECORDING_MAX_WARNINGS && warnings[job->passed_warnings])
        lk_signal_job_warn(job, "%s", warnings[job->passed_warnings++]);
}

/* The largest value of any row; NaN if there is none. */
typedef struct peak {
    double offset, decibels;
} peak;

static peak find_peak(lk_signal_job *job) {
    const float *power = job->chosen.spectrum.data;
    const int64_t count = lk_array_bytes(&job->chosen.spectrum) / (int64_t)sizeof *power;
    int64_t at = -1;
    float largest = -1;
    bool finite = true;
    for (int64_t i = 0; i < count; i++) {
        finite &= (bool)isfinite(power[i]);
        if (power[i] > largest)
            largest = power[at = i];
    }
    if (!finite)
        lk_signal_job_warn(job, "some of the spectrum is NaN or infinite; is the format right?");
    if (at < 0)
        return (peak){NAN, NAN};
    const double bin = (double)(job->counts.first_bin + at % job->counts.bins);
    return (peak){bin * job->options.rate / job->options.size, 10 * log10((double)largest)};
}

static double tolerance(const lk_signal_job *job) {
    return job->options.operation == LK_SIGNAL_CONVERT ? 0 : LK_SIGNAL_TOLERANCE;
}

static json_t *json_options(const lk_signal_job *job) {
    const lk_signal_options *o = &job->options;
    json_t *options = json_pack(
        "{s:o, s:o, s:b, s:i, s:I, s:I}", "offset", lk_json_number(o->format.offset), "scale",
        lk_json_number(o->format.scale), "swap_iq", o->format.swap_iq, "channels",
        job->input.planes * o->format.channels, "channel",
        (json_int_t)lk_max(job->given.format.channel, 0), "skip", (json_int_t)job->given.skip);
    if (o->operation != LK_SIGNAL_CONVERT)
        json_object_update_new(options,
                               json_pack("{s:i, s:s, s:f, s:b}", "size", o->size, "window",
                                         lk_signal_window_name(o->window), "window_parameter",
                                         o->window_parameter, "remove_mean", o->remove_mean));
    if (o->operation == LK_SIGNAL_SPECTRUM)
        json_object_update_new(options, json_pack("{s:f, s:i, s:b}", "overlap", fmax(o->overlap, 0),
                                                  "hop", job->counts.hop, "max_hold", o->max_hold));
    return options;
}

static json_t *json_origins(const lk_recording_info *input) {
    static const char *const origins[] = {NULL, "name", "metadata", "option"};
    return json_pack("{s:s?, s:s?, s:s?}", "format", origins[input->format_origin], "rate",
                     origins[input->rate_origin], "center", origins[input->center_origin]);
}

static json_t *json_report(const lk_signal_job *job, const lk_device_info *device, peak top) {
    const lk_recording_info *input = &job->input;
    const lk_time times[] = {{"read_ms", job->read_seconds},   {"plan_ms", job->plan_seconds},
                             {"run_ms", job->chosen.seconds},  {"write_ms", job->write_seconds},
                             {"total_ms", job->total_seconds}, {0}};
    json_t *report =
        json_pack("{s:s, s:o, s:o, s:o, s:s, s:s, s:o, s:f, s:o, s:o, s:I, s:b, s:O, s:o}",
                  "device", device->name, "device_info", lk_json_device(device), "input",
                  lk_json_text(job->common.operands[0]), "output", lk_json_text(job->output),
                  "container", input->container, "format", lk_signal_format_name(&input->format),
                  "rate_hz", input->rate_origin ? json_real(input->rate) : json_null(), "center_hz",
                  input->center, "origins", json_origins(input), "options", json_options(job),
                  "samples", (json_int_t)job->counts.samples, "interrupted", job->interrupted,
                  "warnings", job->warnings, "times", lk_json_times(times));
    if (job->options.operation != LK_SIGNAL_CONVERT)
        json_object_update_new(report,
                               json_pack("{s:I, s:i}", "frames", (json_int_t)job->counts.frames,
                                         "bins", job->counts.bins));
    if (job->options.operation == LK_SIGNAL_SPECTRUM)
        json_object_update_new(
            report,
            json_pack("{s:o, s:o, s:o, s:o}", "rows",
                      job->options.rows ? json_integer(job->chosen.spectrum.shape[0]) : json_null(),
                      "peak_hz", lk_json_number(input->center + top.offset), "peak_offset_hz",
                      lk_json_number(top.offset), "peak_db", lk_json_number(top.decibels)));
    if (job->common.check)
        json_object_set_new(
            report, "check",
            json_pack("{s:b, s:b, s:o, s:f, s:f}", "passed", job->check_error <= tolerance(job),
                      "identical", job->check_error == 0, "error", lk_json_number(job->check_error),
                      "tolerance", tolerance(job), "reference_ms", 1e3 * job->reference.seconds));
    return report;
}

static void say_summary(const lk_signal_job *job, const char *device, peak top) {
    const lk_signal_options *o = &job->options;
    char rows[48] = "", what[96];
    if (o->rows)
        snprintf(rows, sizeof rows, " in %" PRId64 " rows", job->chosen.spectrum.shape[0]);
    if (o->operation == LK_SIGNAL_CONVERT)
        snprintf(what, sizeof what, "%s samples", o->format.is_complex ? "complex64" : "float32");
    else
        snprintf(what, sizeof what, "frames of %d%s", o->size, rows);
    lk_cli_say(&job->common, job->output, "%s: %" PRId64 " %s%s, %.2f ms on %s", job->output,
               job->counts.frames, what, job->interrupted ? " until interrupted" : "",
               1e3 * job->total_seconds, device);
    if (isnan(top.offset))
        return;
    if (job->input.center != 0 && job->input.rate_origin)
        lk_cli_say(&job->common, job->output, "peak: %.3f dB at %.1f Hz, %+.1f Hz from the centre",
                   top.decibels, job->input.center + top.offset, top.offset);
    else
        lk_cli_say(&job->common, job->output, "peak: %.3f dB at %.9g %s", top.decibels, top.offset,
                   job->input.rate_origin ? "Hz" : "cycles a sample");
}

static int say_check(const lk_signal_job *job, const char *device) {
    if (!(job->check_error <= tolerance(job))) {
        lk_cli_fail("check: %s differs from the reference by a relative error of %.3g, where %g is "
                    "allowed",
                    device, job->check_error, tolerance(job));
        return LK_EXIT_DIFFERENCE;
    }
    char distance[32] = "identical to";
    if (job->check_error > 0)
        snprintf(distance, sizeof distance, "within %.2g of", job->check_error);
    lk_cli_say(&job->common, job->output, "check: %s the reference, which took %.1f ms", distance,
               1e3 * job->reference.seconds);
    return LK_EXIT_DONE;
}

int lk_signal_job_report(lk_signal_job *job) {
    lk_device_info device;
    lk_device_describe(lk_signal_plan_device(lk_signal_stream_plan(job->chosen.stream)), &device);
    const peak top = job->chosen.spectrum.data ? find_peak(job) : (peak){NAN, NAN};
    say_summary(job, device.name, top);
    if (job->common.json && lk_json_print(json_report(job, &device, top)) != LK_EXIT_DONE)
        return LK_EXIT_FAILURE;
    return job->common.check ? say_check(job, device.name) : LK_EXIT_DONE;
}
