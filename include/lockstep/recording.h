/* Reading recordings of samples, and writing what the signal family makes of them, a piece at a
 * time. Part of lockstep_io: the path "-" is standard input or output, and a failure's message
 * names the file. One thread may use a recording or a writer at a time. */
#ifndef LOCKSTEP_RECORDING_H
#define LOCKSTEP_RECORDING_H

#include "lockstep/signal.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a number with an optional k, M or G, as in 2.4M, in any locale. Returns the text after it,
 * or null if there is no finite number. */
LK_API const char *lk_metric_parse(const char *text, double *value);

typedef enum lk_origin {
    LK_ORIGIN_NONE, /* the value is not known, and is 0 */
    LK_ORIGIN_NAME,
    LK_ORIGIN_METADATA,
    LK_ORIGIN_CALLER /* never set here: for those who override a value */
} lk_origin;

enum {
    LK_RECORDING_MAX_WARNINGS = 4
};

/* What a recording says of itself. Nothing is guessed. The texts last as long as the recording. */
typedef struct lk_recording_info {
    const char *container; /* "SigMF", "WAV", "npy" or "raw" */
    const char *name;      /* of the file of samples, for messages */
    const char *paths[2];  /* that file, and SigMF's metadata or null */
    /* Of the bytes that a read gives. 24-bit WAV is widened to LK_SIGNAL_S32, with scale 2^-23. */
    lk_signal_format format;
    double rate, center; /* in Hz */
    lk_origin format_origin, rate_origin, center_origin;
    int planes;    /* channels that lie one after another, not interleaved; else 1 */
    int64_t bytes; /* that reading will give, of one plane; -1 if only its end will tell */
    /* About what may not be as the user expects, and then nulls. A pipe's end may add one. */
    const char *warnings[LK_RECORDING_MAX_WARNINGS];
} lk_recording_info;

typedef struct lk_recording_options {
    bool raw;     /* do not look for a WAV or npy header */
    int64_t skip; /* bytes to pass over at the start of a raw file or of SigMF's samples */
} lk_recording_options;

typedef struct lk_recording lk_recording;

/* Opens SigMF, by the name of either file, their stem or their archive; WAV, RF64, W64 or npy,
 * known by their contents; or else raw samples, which their name may describe. `options` may be
 * null. */
LK_API lk_status lk_recording_open(const char *path, const lk_recording_options *options,
                                   lk_recording **recording);
LK_API void lk_recording_close(lk_recording *recording); /* takes null */
LK_API const lk_recording_info *lk_recording_describe(const lk_recording *recording);

/* Before the first read, chooses a plane other than 0. */
LK_API lk_status lk_recording_choose_plane(lk_recording *recording, int plane);

/* Reads the next bytes, which need not be whole samples, into a buffer of 4 bytes or more. A file
 * is read on the host threads of `device`, which may be null. A pipe gives what has come within
 * 50 ms, which may be nothing. `*ended` is set when no more will follow. */
LK_API lk_status lk_recording_read(lk_recording *recording, const lk_device *device, void *buffer,
                                   int64_t capacity, int64_t *bytes, bool *ended);

typedef enum lk_signal_encoding {
    LK_SIGNAL_AS_NPY,
    LK_SIGNAL_AS_CSV,
    LK_SIGNAL_AS_RAW /* float32 in the host's byte order, with no header */
} lk_signal_encoding;

typedef struct lk_signal_writer_options {
    lk_signal_encoding encoding;
    double rate, center; /* for CSV's frequencies and times; 0 if unknown */
    /* The length of the whole result's first axis, or 0 if that is not known. Without it, npy for a
     * pipe waits in a file under $TMPDIR until the writer is closed. */
    int64_t length;
} lk_signal_writer_options;

typedef struct lk_signal_writer lk_signal_writer;

/* Writes the results of `stream`. That and `path` must last as long as the writer. */
LK_API lk_status lk_signal_writer_open(const char *path, const lk_signal_stream *stream,
                                       const lk_signal_writer_options *options,
                                       lk_signal_writer **writer);

/* Adds the dense host result of a push, while another thread may be pushing, or a whole spectrum.
 */
LK_API lk_status lk_signal_writer_put(lk_signal_writer *writer, const lk_array *result);

/* The file appears now, if `keep` is set and nothing failed to be written. Takes null. */
LK_API lk_status lk_signal_writer_close(lk_signal_writer *writer, bool keep);

#ifdef __cplusplus
}
#endif
#endif
