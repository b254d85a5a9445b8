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
    bool folders;      /* the pair and the output are */
    lk_word extension; /* of the files in that */
    lk_format format;
    bool kitti;
    double truth_scale; /* 0 if not given */

    lk_array images[LK_CALIBRATION]; /* the truth is LK_F32, in pixels, once it has been read */
    lk_calibration calibration;      /* for folders, read once before the first pair */
    lk_array disparity;
    lk_stereo_plan *plan;

    lk_stereo_scores scores;
    lk_stereo_hints hints;
    lk_check check;
    lk_timing timing;
    lk_stages seconds;
} lk_stereo_job;

/* Fills in what was asked for. Ends the process after --help, and on bad usage. */
void lk_stereo_job_parse(lk_stereo_job *job, int argc, char **argv);

/* Reads the inputs, checks that they belong together, and takes the calibration's range. */
lk_status lk_stereo_job_read(lk_stereo_job *job, const lk_device *device);

/* Makes the plan and room for the disparities, in place of any earlier ones. */
lk_status lk_stereo_job_plan(lk_stereo_job *job, const lk_device *device);
lk_status lk_stereo_job_match(lk_stereo_job *job);
lk_status lk_stereo_job_check(lk_stereo_job *job);
lk_status lk_stereo_job_write(const lk_stereo_job *job, const lk_device *device);
void lk_stereo_job_release(lk_stereo_job *job);

/* Does all of a job on two folders. Returns an exit status. */
int lk_stereo_match_folders(lk_stereo_job *job);

/* Prints the result, the hints and the outcome of --check. Returns an exit status. */
int lk_stereo_job_report(const lk_stereo_job *job);

#endif
