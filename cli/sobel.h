/* One run of `lockstep sobel`: on an image, on many, or on a video. */
#ifndef LK_CLI_SOBEL_H
#define LK_CLI_SOBEL_H

#include "frames.h"
#include "lockstep/io.h"
#include "lockstep/sobel.h"
#include "names.h"

#define LK_SOBEL_PIPELINE \
    "ffmpeg -i in.mp4 -f yuv4mpegpipe - | lockstep sobel - -o - | ffmpeg -i - out.mp4"

typedef struct lk_sobel_job {
    lk_common common;
    lk_sobel_options options;
    const char *output;
    lk_word extension; /* from --format, or empty */
    double white;      /* 0 if not given */

    int count; /* of the outputs, which are these */
    lk_sobel_output outputs[LK_SOBEL_OUTPUTS];

    lk_names inputs;
    bool to_folder;
    bool picture;          /* the files get greys, not values */
    lk_reader *reader;     /* of a lone input, which may be a video */
    const lk_video *video; /* if it is one */
    lk_writer *writers[LK_SOBEL_OUTPUTS];
    char paths[LK_SOBEL_OUTPUTS][PATH_MAX]; /* of a lone input's outputs */
    lk_array seen;                          /* its type and size, once it has been read */
    double seen_white;
} lk_sobel_job;

/* What a worker holds. */
typedef struct lk_sobel_frame {
    lk_array image;
    lk_array planned; /* the type and size that all below are for */
    lk_sobel_plan *plan;
    lk_array results[LK_SOBEL_OUTPUTS];
    lk_array greys[LK_SOBEL_OUTPUTS]; /* with no data where the result itself is written */
    double white;
} lk_sobel_frame;

/* Fills in what was asked for. Ends the process after --help, and on bad usage. */
void lk_sobel_job_parse(lk_sobel_job *job, int argc, char **argv);

/* Finds the inputs, opens a lone one, and checks that the outputs can be written. */
lk_status lk_sobel_job_open(lk_sobel_job *job);

/* Steps for lk_frames. */
lk_status lk_sobel_job_read(void *context, lk_worker *worker);
lk_status lk_sobel_job_shade(void *context, lk_worker *worker);
lk_status lk_sobel_job_write(void *context, lk_worker *worker);

/* Completes a video's files, or removes them. */
lk_status lk_sobel_job_finish(lk_sobel_job *job, bool keep);

#endif
