/* One run of `lockstep convert`, `lockstep fft` or `lockstep spectrum`. */
#ifndef LK_CLI_SIGNAL_JOB_H
#define LK_CLI_SIGNAL_JOB_H

#include "cli.h"
#include "core/status.h"
#include "lockstep/recording.h"

/* What the command line says of the input; 0 where it is silent, unless stated. */
typedef struct lk_signal_overrides {
    lk_signal_format format; /* with a channel of -1 */
    bool iq;
    double rate, center; /* the second NaN */
    int64_t skip;
} lk_signal_overrides;

/* One of these is on the chosen device, and for --check another is on the reference. */
typedef struct lk_signal_side {
    lk_signal_stream *stream;
    lk_array spectrum; /* the stream's own */
    double seconds;
} lk_signal_side;

typedef struct lk_signal_job {
    lk_common common;
    lk_signal_options options;
    lk_signal_overrides given;
    const char *output;
    lk_signal_encoding encoding;
    bool picture; /* in place of that */

    lk_recording *recording;
    lk_recording_info input; /* as overridden; the rate and the centre are 0 if unknown */
    json_t *warnings;
    int passed_warnings; /* of the recording's own */

    lk_device *device;
    int threads;
    int64_t chunk_bytes;
    lk_signal_side chosen, reference;
    lk_signal_writer *writer;

    lk_signal_counts counts; /* of what has been read */
    bool interrupted;        /* before the input had ended */
    double check_error;      /* the largest so far */
    double read_seconds, plan_seconds, write_seconds, total_seconds;
} lk_signal_job;

/* Fills in what was asked for. Ends the process after --help, and on bad usage. */
void lk_signal_job_parse(lk_signal_job *job, int argc, char **argv);

/* Opens the input, completes the options from it and says what it is taken to be. Ends the process
 * if the command line must say more of it. */
lk_status lk_signal_job_open(lk_signal_job *job);

/* Sets `threads` and `chunk_bytes`. */
void lk_signal_job_cut(lk_signal_job *job);

/* Takes the whole input through the streams, and what each push gives through the writer. After a
 * signal it stops early. */
lk_status lk_signal_job_flow(lk_signal_job *job);

/* Notes how far a result is from the reference's. */
lk_status lk_signal_job_compare(lk_signal_job *job, const lk_array *result,
                                const lk_array *expected);

/* Prints a warning about the input, unless --quiet, and keeps it for --json. */
void lk_signal_job_warn(lk_signal_job *job, const char *format, ...) LK_PRINTF(2);

/* Does that with each of the recording's warnings that is new. */
void lk_signal_job_pass_warnings(lk_signal_job *job);

/* Prints the summary or the JSON, and returns an exit status. */
int lk_signal_job_report(lk_signal_job *job);

#endif
