/* The command lines of `lockstep convert`, `lockstep fft` and `lockstep spectrum`. */
#include "signal_job.h"

#include "core/base.h"
#include "files.h"
#include "io/output.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define READS                                                                                   \
    "\nReads SigMF, WAV, npy and raw samples. A raw file's format, rate and centre come from\n" \
    "a name such as g001_868.3M_250k.cu8, or from the options."

static const lk_usage usages[] = {
    [LK_SIGNAL_CONVERT] = {.about = "Turns samples into float32 or complex64, as (x - offset) * "
                                    "scale." READS,
                           .example = "lockstep convert capture.cu8 -o capture.cf32"},
    [LK_SIGNAL_FFT] = {.about = "Transforms each frame of samples, as numpy.fft.fft does, or rfft "
                                "if they are real." READS,
                       .example = "lockstep fft capture.cu8 -o spectra.npy --size 4096"},
    [LK_SIGNAL_SPECTRUM] = {.about = "Finds the power density by Welch's method, or with --rows a "
                                     "spectrogram." READS,
                            .example = "lockstep spectrum capture.cu8 -o spectrum.png --rate 2.4M "
                                       "--center 433.92M\n"
                                       "  rtl_sdr - | lockstep spectrum - --format cu8 --rows 500 "
                                       "-o waterfall.png"},
};

/* Options that are parsed here, as they were given. */
typedef struct words {
    const char *format, *offset, *scale, *rate, *center, *skip, *window;
    double overlap;
    int encoding;
} words;

/* A number such as 2.4M, which may be followed by `unit`. */
static double parse_number(const char *name, const char *text, const char *unit) {
    double value;
    const char *rest = lk_metric_parse(text, &value);
    if (!rest || (*rest && strcasecmp(rest, unit) != 0 && !(*unit && strcasecmp(rest, "Hz") == 0)))
        lk_cli_misuse("--%s takes a number, such as %s, not '%s'", name,
                      *unit ? "48000, 250k or 2.4M" : "1 or 0.5", text);
    return value;
}

static void parse_input(lk_signal_overrides *given, const words *w) {
    if (w->format && lk_signal_format_parse(w->format, &given->format) != LK_OK)
        lk_cli_misuse("--format: %s", lk_error_message());
    given->format.has_offset = w->offset;
    given->format.offset = w->offset ? parse_number("offset", w->offset, "") : 0;
    given->format.scale = w->scale ? parse_number("scale", w->scale, "") : 0;
    given->rate = w->rate ? parse_number("rate", w->rate, "sps") : 0;
    given->center = w->center ? parse_number("center", w->center, "Hz") : NAN;
    if (w->scale && given->format.scale == 0)
        lk_cli_misuse("--scale cannot be 0");
    if (w->rate && given->rate <= 0)
        lk_cli_misuse("--rate takes a number above 0, not '%s'", w->rate);
    if (w->skip && w->skip[strspn(w->skip, "0123456789")])
        lk_cli_misuse("--skip takes a whole number of bytes, not '%s'", w->skip);
    given->skip = w->skip ? lk_min(strtoll(w->skip, NULL, 10), INT64_MAX / 2) : 0;
}

/* NAME or NAME:PARAMETER */
static void parse_window(lk_signal_options *o, const char *text) {
    char name[64];
    const char *colon = strchrnul(text, ':');
    snprintf(name, sizeof name, "%.*s", (int)(colon - text), text);
    if (lk_signal_window_parse(name, &o->window) != LK_OK)
        lk_cli_misuse("--window: %s", lk_error_message());
    if (!*colon)
        return;
    if (o->window != LK_SIGNAL_KAISER && o->window != LK_SIGNAL_TUKEY)
        lk_cli_misuse("only the windows kaiser and tukey take a number, not '%s'", text);
    o->window_parameter = parse_number("window NAME:", colon + 1, "");
    if (o->window_parameter == 0) /* to the library that is the default, but it makes both flat */
        o->window = LK_SIGNAL_BOXCAR;
}

static void choose_encoding(lk_signal_job *job, int given) {
    const char *path = job->output;
    const bool spectrum = job->options.operation == LK_SIGNAL_SPECTRUM;
    if (!path)
        lk_cli_misuse("name the output with -o, such as '-o %s'",
                      spectrum ? "spectrum.png" : "out.npy");
    const int named = lk_has_extension(path, "npy")               ? LK_SIGNAL_AS_NPY
                      : lk_has_extension(path, "csv")             ? LK_SIGNAL_AS_CSV
                      : lk_has_extension(path, "f32|cf32|cfile")  ? LK_SIGNAL_AS_RAW
                      : spectrum && lk_has_extension(path, "png") ? LK_SIGNAL_AS_RAW + 1
                                                                  : -1;
    if (named < 0 && given < 0 && !lk_output_is_stream(path) && !lk_path_is_standard_output(path))
        lk_cli_misuse("%s: the name must end in .npy, .csv, %s, or come with --out-format", path,
                      spectrum ? ".png or .f32" : ".cf32 or .f32");
    if (named >= 0 && given >= 0 && named != given)
        lk_cli_misuse("--out-format contradicts the name '%s'", path);
    const int encoding = (int)lk_max(lk_max(named, given), LK_SIGNAL_AS_NPY);
    job->picture = encoding > LK_SIGNAL_AS_RAW;
    job->encoding = job->picture ? LK_SIGNAL_AS_NPY : (lk_signal_encoding)encoding;
}

static void parse_words(lk_signal_job *job, const words *w) {
    lk_signal_options *o = &job->options;
    parse_input(&job->given, w);
    if (w->window)
        parse_window(o, w->window);
    if (w->overlap >= 1)
        lk_cli_misuse("--overlap takes a fraction below 1, such as 0.75, not %g", w->overlap);
    o->overlap = w->overlap < 0 ? 0 : w->overlap == 0 ? LK_OFF : w->overlap;
    choose_encoding(job, w->encoding);
    lk_signal_options trial = *o; /* so that bad usage is found before the input is waited for */
    trial.format.type = LK_SIGNAL_U8;
    if (lk_signal_options_complete(&trial) != LK_OK)
        lk_cli_misuse("%s", lk_error_message());
}

void lk_signal_job_parse(lk_signal_job *job, int argc, char **argv) {
    lk_signal_options *o = &job->options;
    lk_signal_format *format = &job->given.format;
    const bool spectrum = o->operation == LK_SIGNAL_SPECTRUM;
    words w = {.overlap = -1, .encoding = -1};
    format->channel = -1;
    lk_option options[] = {
        {"output", "OUT",
         spectrum ? ".png for a picture, .npy, .csv, .f32, or -" : ".npy, .csv, .cf32, .f32, or -",
         'o', .text = &job->output},
        {"out-format", spectrum ? "npy|csv|raw|png" : "npy|csv|raw",
         "for - or a name that does not say (default npy)", .choice = &w.encoding},
        {"format", "NAME", "u8, s8, u16, s16, u32, s32, f32 or f64; complex as cu8; s16be",
         .text = &w.format},
        {"offset", "X", "what is subtracted (default: mid-scale, and 127.4 for cu8)",
         .text = &w.offset},
        {"scale", "X", "the factor after that (default: full scale becomes 1)", .text = &w.scale},
        {"rate", "HZ", "samples a second, as in 2.4M", .text = &w.rate},
        {"center", "HZ", "the frequency that complex samples were tuned to", .text = &w.center},
        {"skip", "BYTES", "the length of a header to pass over", .text = &w.skip},
        {"channels", "N", "how many are interleaved", .integer = &format->channels, .low = 1,
         .high = LK_SIGNAL_MAX_CHANNELS},
        {"channel", "K", "the one to read, from 0", .integer = &format->channel,
         .high = LK_SIGNAL_MAX_CHANNELS - 1},
        {"iq", NULL, "two real channels are I and Q", .flag = &job->given.iq},
        {"swap-iq", NULL, "Q comes first", .flag = &format->swap_iq},
        {"size", "N", "samples in a frame (default 1024)", .integer = &o->size, .low = 2,
         .high = LK_SIGNAL_MAX_SIZE},
        {"window", "NAME",
         spectrum ? "hann (default), none, hamming, blackman, flattop, kaiser:8.6, ..."
                  : "none (default), hann, hamming, blackman, flattop, kaiser:8.6, ...",
         .text = &w.window},
        {"remove-mean", NULL, "subtract each frame's mean", .flag = &o->remove_mean},
        {"overlap", "FRACTION", "of neighbouring frames; 0 is none (default 0.5)",
         .number = &w.overlap},
        {"max-hold", NULL, "each bin's largest power, not its mean", .flag = &o->max_hold},
        {"rows", "K", "a spectrogram of K rows; from a pipe, K/2 to K", .integer = &o->rows,
         .low = 1, .high = INT_MAX},
        {0},
    };
    /* Each command has the options of the one before it, and more. */
    const char *first_unused = o->operation == LK_SIGNAL_FFT ? "overlap" : "size";
    for (lk_option *row = options; !spectrum && row->name; row++)
        if (strcmp(row->name, first_unused) == 0)
            row->name = NULL;
    lk_usage usage = usages[o->operation];
    usage.synopsis = "SAMPLES -o OUT";
    usage.min_operands = usage.max_operands = 1;
    usage.options = options;
    job->common = lk_cli_parse(&usage, argc, argv);
    parse_words(job, &w);
}
