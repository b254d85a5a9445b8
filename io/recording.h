/* An open recording, and the containers that describe one. */
#ifndef LK_IO_RECORDING_H
#define LK_IO_RECORDING_H

#include "lockstep/recording.h"
#include "source.h"

#include <limits.h>

enum {
    LK_SIGNATURE_BYTES = 12
};

/* From the samples' byte `start` until the next gap's, they lie `gap` bytes further on in the
 * file. */
typedef struct lk_gap {
    int64_t start, gap;
} lk_gap;

struct lk_recording {
    lk_recording_info info;
    lk_source source;
    char path[PATH_MAX], metadata[PATH_MAX], warnings[LK_RECORDING_MAX_WARNINGS][256];

    lk_gap *gaps; /* in order, the first from byte 0 */
    int64_t gap_count;
    /* In stored bytes of samples. A pipe may end sooner, unless it is `exact`. */
    int64_t first, next, end;
    bool exact;
    bool claimed; /* `end` is what the header of a WAV in a pipe says, which may be wrong */

    /* What follows a WAV's samples: its first bytes, and how many have been seen. */
    char trailer[LK_SIGNATURE_BYTES];
    int64_t trailer_bytes;

    bool packed;   /* numbers take 3 bytes each */
    char spare[2]; /* the start of one that a pipe has not finished */
    int spare_bytes;
};

/* Says that `bytes` which are no samples lie before the samples' byte `start`. */
lk_status lk_recording_add_gap(lk_recording *recording, int64_t start, int64_t bytes);

/* The bytes of samples that a file has room for, after its gaps. */
int64_t lk_recording_room(const lk_recording *recording);

void lk_recording_warn(lk_recording *recording, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Each fills in what it knows of `info`, the gaps and `end`. The first opens the source itself,
 * from `metadata`, and names the file in a failure. */
lk_status lk_sigmf_open(lk_recording *recording);
lk_status lk_wav_describe(lk_recording *recording);
lk_status lk_npy_describe(lk_recording *recording);
void lk_name_describe(lk_recording *recording);

/* Whether the path's extension names a format of raw samples, which it then sets. */
bool lk_name_format(const char *path, lk_signal_format *format);

/* Sets `metadata` if `path` names a SigMF recording. */
lk_status lk_sigmf_find(lk_recording *recording);

/* Each opens one file of it. The metadata's `name` may be one inside an archive, and `dataset` is
 * its core:dataset, or null. Close the source even if they fail. */
lk_status lk_sigmf_open_metadata(const lk_recording *recording, lk_source *source,
                                 char name[PATH_MAX]);
lk_status lk_sigmf_open_samples(lk_recording *recording, const char *name, const char *dataset);

/* For a pipe whose samples have ended, where the header claims or sooner: reads on for a moment,
 * and warns of a wrong claim. Call it until it sets `*ended`. */
lk_status lk_wav_finish_pipe(lk_recording *recording, int64_t deadline, bool *ended);
bool lk_wav_has_signature(const char head[LK_SIGNATURE_BYTES]);

#endif
