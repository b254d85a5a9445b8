/* What a signal command's input is taken to be: what it says, under what the options say. */
#include "signal_job.h"

#include "core/base.h"
#include "files.h"
#include "io/recording.h"

#include <math.h>
#include <stdio.h>

static void choose_type(lk_recording_info *input, const lk_signal_overrides *given) {
    lk_signal_format *format = &input->format;
    const lk_signal_format stored = *format;
    if (given->format.type) {
        format->type = given->format.type;
        format->is_complex = given->format.is_complex;
        format->big_endian = given->format.big_endian;
        input->format_origin = LK_ORIGIN_CALLER;
    }
    if (stored.scale != 0 &&
        (format->type != stored.type || format->big_endian != stored.big_endian))
        lk_cli_misuse("%s: --format cannot recast 24-bit samples", input->name);
    if (!format->type)
        lk_cli_misuse("%s: the format of its samples is not known; name it with --format, such as "
                      "cu8 (rtl_sdr), cs8 (HackRF), cs16, cf32 (GNU Radio) or s16",
                      input->name);
    if (given->format.channels)
        format->channels = given->format.channels;
    else if (stored.type && !stored.is_complex && format->is_complex && format->channels % 2 == 0)
        format->channels /= 2; /* a two-channel file that is called complex */
    format->has_offset = given->format.has_offset;
    format->offset = given->format.offset;
    format->scale = given->format.scale != 0 ? given->format.scale : stored.scale;
    format->swap_iq = given->format.swap_iq;
}

static void pair_channels(lk_recording_info *input) {
    if (input->planes > 1)
        lk_cli_misuse("%s: --iq needs I and Q side by side; save an array that is complex, or of "
                      "shape (N, 2) in C order",
                      input->name);
    if (input->format.channels % 2)
        lk_cli_misuse("%s: --iq takes channels in pairs, but it has %d; if I and Q alternate in "
                      "it, use --format c%s",
                      input->name, input->format.channels, lk_signal_format_name(&input->format));
    input->format.is_complex = true;
    input->format.channels /= 2;
}

static lk_status choose_channel(lk_signal_job *job) {
    lk_recording_info *input = &job->input;
    if (job->given.iq && !input->format.is_complex)
        pair_channels(input);
    if (input->planes > 1 && job->given.format.channels)
        lk_cli_misuse("%s: its channels are not interleaved; leave out --channels", input->name);
    const int channels = input->planes * input->format.channels;
    const int channel = job->given.format.channel;
    if (channel < 0 && channels > 1)
        lk_cli_misuse("%s has %d channels: choose one with --channel, from 0 to %d%s", input->name,
                      channels, channels - 1,
                      input->format.channels == 2 && !input->format.is_complex
                          ? ", or take them as I and Q with --iq"
                          : "");
    if (channel >= channels)
        lk_cli_misuse("%s has no channel %d: they count from 0, and it has %d%s", input->name,
                      channel, channels, channels == 1 ? "; --channels declares more" : "");
    if (input->planes > 1)
        return lk_recording_choose_plane(job->recording, channel);
    input->format.channel = (int)lk_max(channel, 0);
    return LK_OK;
}

static void choose_frequencies(lk_signal_job *job) {
    lk_recording_info *input = &job->input;
    if (job->given.rate > 0) {
        input->rate = job->given.rate;
        input->rate_origin = LK_ORIGIN_CALLER;
    }
    if (!isnan(job->given.center)) {
        input->center = job->given.center;
        input->center_origin = LK_ORIGIN_CALLER;
    }
    if (!input->format.is_complex) {
        if (input->center_origin == LK_ORIGIN_CALLER && input->center != 0)
            lk_signal_job_warn(job, "real samples have no centre, so --center is not used");
        input->center = 0;
        input->center_origin = LK_ORIGIN_NONE;
    }
    if (input->center != 0 && input->rate == 0 && job->options.operation != LK_SIGNAL_CONVERT)
        lk_signal_job_warn(job, "without --rate, frequencies are in cycles a sample, not in Hz");
}

static void print_quantity(FILE *text, const char *role, double value, const char *unit,
                           const char *origin) {
    const int thousands = (fabs(value) >= 1e3) + (fabs(value) >= 1e6) + (fabs(value) >= 1e9);
    fprintf(text, ", %s%.12g %.*s%s (%s)", role, value / pow(1e3, thousands), thousands > 0,
            &" kMG"[thousands], unit, origin);
}

/* As in "g001_868.3M_250k.cu8: cu8 (name), 250 kS/s (name), centre 868.3 MHz (name)". */
static void show_input(const lk_signal_job *job) {
    const lk_recording_info *input = &job->input;
    const char *origins[] = {"", "name", input->container, "option"};
    char line[256] = "";
    FILE *text = fmemopen(line, sizeof line, "w");
    if (!text)
        return;
    fprintf(text, "%s (%s)", lk_signal_format_name(&input->format), origins[input->format_origin]);
    if (input->planes * input->format.channels > 1)
        fprintf(text, ", channel %d of %d", job->given.format.channel,
                input->planes * input->format.channels);
    if (input->rate_origin)
        print_quantity(text, "", input->rate, "S/s", origins[input->rate_origin]);
    else
        fputs(", rate unknown", text);
    if (input->center_origin)
        print_quantity(text, "centre ", input->center, "Hz", origins[input->center_origin]);
    fclose(text);
    lk_cli_say(&job->common, job->output, "%s: %s", input->name, line);
}

/* A name such as out.cs16 would have the floats read back as something else. */
static void check_raw_name(const lk_signal_job *job) {
    const lk_signal_operation operation = job->options.operation;
    const bool is_complex = operation == LK_SIGNAL_FFT ||
                            (operation == LK_SIGNAL_CONVERT && job->input.format.is_complex);
    lk_signal_format named = {0};
    if (lk_name_format(job->output, &named) &&
        (named.type != LK_SIGNAL_F32 || named.is_complex != is_complex || named.big_endian))
        lk_cli_misuse("%s: the result is %s", job->output,
                      is_complex ? "complex64, so name it .cf32" : "float32, so name it .f32");
}

static lk_status check_files(const lk_signal_job *job, const char *const *inputs, int count) {
    return lk_files_check_output(&job->common, job->output, job->encoding == LK_SIGNAL_AS_CSV,
                                 inputs, count);
}

lk_status lk_signal_job_open(lk_signal_job *job) {
    const char *path = job->common.operands[0];
    LK_TRY(check_files(job, &path, 1));
    const lk_recording_options options = {job->given.skip && job->given.format.type,
                                          job->given.skip};
    const lk_status status = lk_recording_open(path, &options, &job->recording);
    if (status == LK_ERROR_ARGUMENT)
        lk_cli_misuse("%s", lk_error_message());
    LK_TRY(status);
    job->input = *lk_recording_describe(job->recording);
    LK_TRY(check_files(job, job->input.paths, LK_COUNT(job->input.paths)));
    lk_signal_job_pass_warnings(job);
    choose_type(&job->input, &job->given);
    LK_TRY(choose_channel(job));
    choose_frequencies(job);
    check_raw_name(job);
    job->options.format = job->input.format;
    if (job->options.operation == LK_SIGNAL_SPECTRUM)
        job->options.rate = job->input.rate;
    if (lk_signal_options_complete(&job->options) != LK_OK)
        lk_cli_misuse("%s: %s", job->input.name, lk_error_message());
    show_input(job);
    return LK_OK;
}
