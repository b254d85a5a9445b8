/* One run of `lockstep stereo`: what was asked for, and what came of it. */
#ifndef LK_CLI_STEREO_H
#define LK_CLI_STEREO_H

#include "check.h"
#include "lockstep/io.h"
#include "lockstep/stereo.h"

#define LK_METHOD_WORDS "sad|sgm"

/* The inputs. Those before LK_MASK are a pair's own, and the rest serve every pair. */
enum {
    LK_LEFT,
    LK_RIGHT,
    LK_TRUTH,
    LK_MASK,
    LK_CALIBRATION,
    LK_STEREO_INPUTS
};

/* The outputs. Those before LK_DEPTH come from the matching, and the rest from the disparities. */
enum {
    LK_DISPARITY,
    LK_CONFIDENCE,
    LK_DEPTH,
    LK_CLOUD,
    LK_STEREO_OUTPUTS
};

#define LK_OUTPUT_WORDS "disparity|confidence|depth|cloud"

/* The options that describe the cameras, as given or null. */
typedef struct lk_rig_options {
    const char *cameras, *focal, *baseline, *doffs, *principal;
} lk_rig_options;

typedef struct lk_stereo_job {
    lk_common common;
    lk_stereo_options options;
    const char *inputs[LK_STEREO_INPUTS];   /* null where not given */
    const char *outputs[LK_STEREO_OUTPUTS]; /* likewise */
    bool folders;                           /* the pair and the outputs are */
    lk_word extension;                      /* of the images in those */
    bool is_png[LK_STEREO_OUTPUTS];
    bool kitti;
    double truth_scale; /* 0 if not given */
    lk_rig_options rig;

    lk_calibration calibration; /* with the rig's options in place of what the file says */
    lk_array mask;              /* the command's, not a pair's, to free */

    lk_array images[LK_MASK]; /* the truth is LK_F32, in pixels, once it has been read */
    lk_array colours;         /* of the left image, if it has any and there is to be a cloud */
    lk_array maps[LK_DEPTH];
    lk_stereo_plan *plan;

    lk_stereo_scores scores;
    lk_stereo_hints hints;
    lk_check check;
    lk_timing timing;
    lk_stages seconds;
} lk_stereo_job;

static inline bool lk_stereo_job_needs_camera(const lk_stereo_job *job) {
    return job->outputs[LK_DEPTH] || job->outputs[LK_CLOUD];
}

/* Fills in what was asked for. Ends the process after --help, and on bad usage. */
void lk_stereo_job_parse(lk_stereo_job *job, int argc, char **argv);

/* Parts of that, for the names of the files and for the rig's options. */
void lk_stereo_job_parse_names(lk_stereo_job *job);
void lk_stereo_job_parse_rig(const lk_stereo_job *job);

/* The extension of the files in an output's folder. */
const char *lk_stereo_job_extension(const lk_stereo_job *job, int output);

/* Fails, or ends the process as bad usage, unless one pair's outputs can all be written without
 * harm to an input or to each other. */
lk_status lk_stereo_job_check_files(const lk_stereo_job *job);

/* The same for folders, which it creates, but for the frames in them. */
lk_status lk_stereo_job_create_folders(const lk_stereo_job *job);

/* Reads what serves every pair: the mask, and through the second, the cameras and the range. */
lk_status lk_stereo_job_read_shared(lk_stereo_job *job);
lk_status lk_stereo_job_read_rig(lk_stereo_job *job);

/* Reads a pair's inputs, and checks that all belong together. */
lk_status lk_stereo_job_read(lk_stereo_job *job, const lk_device *device);

/* Makes the plan and room for the maps, in place of any earlier ones. */
lk_status lk_stereo_job_plan(lk_stereo_job *job, const lk_device *device);
lk_status lk_stereo_job_match(lk_stereo_job *job);
lk_status lk_stereo_job_check(lk_stereo_job *job);
lk_status lk_stereo_job_write(const lk_stereo_job *job, const lk_device *device);
void lk_stereo_job_release(lk_stereo_job *job);

/* Does all of a job on two folders. Returns an exit status. */
int lk_stereo_match_folders(lk_stereo_job *job);

/* The start of a JSON report: the paths, and the camera if it was used. */
json_t *lk_stereo_job_json(const lk_stereo_job *job);

/* Prints the result, the hints and the outcome of --check. Returns an exit status. */
int lk_stereo_job_report(const lk_stereo_job *job);

#endif
