/* One run of `lockstep stereo`: what was asked for, and what came of it. */
#ifndef LK_CLI_STEREO_H
#define LK_CLI_STEREO_H

#include "check.h"
#include "lockstep/io.h"
#include "lockstep/stereo.h"

/* The inputs. Those before LK_CALIBRATION are images. */
enum {
    LK_LEFT,
    LK_RIGHT,
    LK_TRUTH,
    LK_CALIBRATION,
    LK_STEREO_INPUTS
};

typedef struct lk_stereo_job {
    lk_common common;
    lk_stereo_options options;
    const char *inputs[LK_STEREO_INPUTS]; /* null where not given */
    const char *output;
    lk_format format;
    bool kitti;
    double truth_scale; /* 0 if not given */

    lk_array images[LK_CALIBRATION]; /* the truth is LK_F32, in pixels, once it has been read */
    lk_array disparity;
    lk_stereo_plan *plan;

    lk_stereo_scores scores;
    lk_stereo_hints hints;
    lk_comparison comparison;
    lk_timing timing;
    struct {
        double open, read, plan, run, write, total;
    } seconds;
} lk_stereo_job;

/* Fills in what was asked for. Ends the process after --help, and on bad usage. */
void lk_stereo_job_parse(lk_stereo_job *job, int argc, char **argv);

/* Reads the inputs, checks that they belong together, and takes the calibration's range. */
lk_status lk_stereo_job_read(lk_stereo_job *job);
lk_status lk_stereo_job_write(const lk_stereo_job *job);

/* Prints the result, the hints and the outcome of --check. Returns an exit status. */
int lk_stereo_job_report(const lk_stereo_job *job);

#endif
