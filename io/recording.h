/* An open recording, and the containers that describe one. */
#ifndef LK_IO_RECORDING_H
#define LK_IO_RECORDING_H

#include "lockstep/recording.h"
#include "source.h"

#include <limits.h>

/* From the samples' byte `start` until the next gap's, they lie `gap` bytes further on in the
 * file. */
typedef struct lk_gap {
    int64_t start, gap;
} lk_gap;

struct lk_recording {
    lk_recording_info info;
    lk_source source;
    char path[PATH_MAX], metadata[PATH_MAX], warning[256];

    lk_gap *gaps; /* in order, the first from byte 0 */
    int64_t gap_count;
    /* In stored bytes of samples. A pipe may end sooner, unless it is `exact`. */
    int64_t first, next, end;
    bool exact;

    bool packed;   /* numbers take 3 bytes each */
    char spare[2]; /* the start of one that a pipe has not finished */
    int spare_bytes;
};

enum {
    LK_SIGNATURE_BYTES = 12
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

/* Sets `metadata` if `path` names a SigMF recording. */
lk_status lk_sigmf_find(lk_recording *recording);
bool lk_wav_has_signature(const char head[LK_SIGNATURE_BYTES]);

#endif
