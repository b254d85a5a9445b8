/* Taking many frames through a family's steps: the images of a folder, or those of a video.
 *
 * Each of a few workers takes one frame through all the steps and then the next, so reading,
 * computing and writing overlap, and memory does not grow with the number of frames. */
#ifndef LK_CLI_FRAMES_H
#define LK_CLI_FRAMES_H

#include "check.h"

typedef enum lk_frame_step {
    LK_STEP_READ, /* for a video, one frame at a time and in order */
    LK_STEP_PLAN, /* one frame at a time, so that a GPU program is built once */
    LK_STEP_RUN,
    LK_STEP_CHECK,  /* with --check */
    LK_STEP_ENCODE, /* whatever part of writing need not wait its turn; may be null */
    LK_STEP_WRITE,  /* for a video, in order again */
    LK_STEPS
} lk_frame_step;

/* A worker, and the frame that it has in hand. */
typedef struct lk_worker {
    void *state; /* the family's; zeroed at first, and kept from frame to frame */
    const lk_device *device;
    int64_t index;

    /* The steps fill these in. */
    const char *input;       /* reading, even if it fails */
    int64_t bytes;           /* reading: about the memory that it takes, or 0 at a video's end */
    const lk_device *chosen; /* planning */
    lk_check check;
} lk_worker;

typedef struct lk_frames {
    const lk_common *common;
    const char *output;
    int64_t count; /* of a video, about how many or 0 */
    bool video;    /* a failure then ends the job, once the frames before it are written */

    void *job;
    size_t state_bytes;
    lk_status (*steps[LK_STEPS])(void *job, lk_worker *worker);
    void (*release)(void *state);

    /* What came of it. */
    int64_t done, failed;
    bool unwritten; /* one of them failed to be written */
    json_t *failures;
    lk_device_info device;    /* of the first frame that was done */
    lk_check check;           /* of all frames together */
    double seconds[LK_STEPS]; /* summed over the workers */
    double total_seconds;
} lk_frames;

/* Fails only if it cannot start. Each frame's failure is printed as it happens, and counted. Among
 * many frames, SIGINT and SIGTERM let those in hand finish. */
lk_status lk_frames_run(lk_frames *frames);

/* Ends the process if such a signal came. Otherwise says how many frames were done, after `what`,
 * or prints `report`, a JSON object that it adds to and releases. Returns an exit status. */
int lk_frames_report(lk_frames *frames, const char *what, json_t *report);

#endif
