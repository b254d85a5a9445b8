/* Raw samples to floats, to complex spectra, or to a power spectrum, with no float copy between.
 *
 * Samples are the bytes of a dense array of rank 1, whatever its type, so that as LK_U8 they may
 * start at any address. The format says what the bytes mean. Bytes after the last whole sample, and
 * samples after the last whole frame, are not used. Results are dense too.
 *
 * Conversion is bit-identical on every device, but for the bits of a NaN. A transform is the same
 * on one device for every run, thread count and cutting into chunks, and is within
 * LK_SIGNAL_TOLERANCE of float64 on all. */
#ifndef LOCKSTEP_SIGNAL_H
#define LOCKSTEP_SIGNAL_H

#include "lockstep/device.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LK_SIGNAL_TOLERANCE 1e-6 /* relative L2 error */

enum {
    LK_SIGNAL_MAX_SIZE = 1 << 24,
    LK_SIGNAL_MAX_CHANNELS = 1 << 16
};

/* What a real sample is, or each of I and Q. */
typedef enum lk_signal_type {
    LK_SIGNAL_U8 = 1,
    LK_SIGNAL_S8,
    LK_SIGNAL_U16,
    LK_SIGNAL_S16,
    LK_SIGNAL_U32,
    LK_SIGNAL_S32,
    LK_SIGNAL_F32,
    LK_SIGNAL_F64 /* rounded to float32 before anything else */
} lk_signal_type;

/* A stored number x means (x - offset) * scale. By default b-bit integers have the scale 2^(1-b)
 * and, if unsigned, the offset 2^(b-1), but 127.4 for complex LK_SIGNAL_U8. Floats stay as they
 * are. Zero is the default for every field but `type`. */
typedef struct lk_signal_format {
    lk_signal_type type;
    bool is_complex; /* I, then Q */
    bool big_endian;
    bool swap_iq;    /* Q comes first */
    bool has_offset; /* an `offset` of 0 is meant, and is not the default */
    double offset;
    double scale;
    int channels; /* that are interleaved sample by sample; default: 1 */
    int channel;  /* the one to read, from 0 */
} lk_signal_format;

/* Sets `type`, `is_complex` and `big_endian` from a name in any letter case: c for complex, or r or
 * nothing for real; u8, s8, u16, s16, u32, s32, f32 or f64, with i for s as well; and le (the
 * default) or be, with or without an underscore. So cu8, s16be and SigMF's ci16_le all serve. */
LK_API lk_status lk_signal_format_parse(const char *name, lk_signal_format *format);

/* The shortest such name, as in "cs16be", or "unknown". It lasts as long as the process. */
LK_API const char *lk_signal_format_name(const lk_signal_format *format);

/* Bytes from one sample to the next, all channels counted; 0 if the type is not valid. */
LK_API int64_t lk_signal_format_step(const lk_signal_format *format);

typedef enum lk_signal_operation {
    /* {samples} of LK_F32, or of LK_C64 if they are complex. */
    LK_SIGNAL_CONVERT,
    /* {frames, bins} of LK_C64, as numpy.fft.fft gives them, or rfft for real samples. */
    LK_SIGNAL_FFT,
    /* {bins} of LK_F32, or {rows, bins}: Welch's power density, lowest frequency first. Real
     * samples have size / 2 + 1 bins, which hold the power of negative frequencies too. */
    LK_SIGNAL_SPECTRUM
} lk_signal_operation;

/* The periodic windows of scipy.signal.get_window(). */
typedef enum lk_signal_window {
    LK_SIGNAL_HANN = 1,
    LK_SIGNAL_BOXCAR, /* no window */
    LK_SIGNAL_HAMMING,
    LK_SIGNAL_BLACKMAN,
    LK_SIGNAL_BLACKMAN_HARRIS,
    LK_SIGNAL_NUTTALL,
    LK_SIGNAL_FLATTOP,
    LK_SIGNAL_BARTLETT,
    LK_SIGNAL_KAISER,
    LK_SIGNAL_TUKEY
} lk_signal_window;

/* Takes SciPy's names in any letter case, and hanning, none, rect and rectangular. Hyphens and
 * underscores are ignored. The other function gives SciPy's name, or "unknown". */
LK_API lk_status lk_signal_window_parse(const char *name, lk_signal_window *window);
LK_API const char *lk_signal_window_name(lk_signal_window window);

/* Zero is the default for every field but the format's type. A field that the operation has no use
 * for must be zero. */
typedef struct lk_signal_options {
    lk_signal_operation operation;
    lk_signal_format format;
    /* For LK_SIGNAL_FFT and LK_SIGNAL_SPECTRUM. */
    int size;                /* samples in a frame, from 2; default: 1024 */
    lk_signal_window window; /* default: none for LK_SIGNAL_FFT, else Hann */
    double window_parameter; /* Kaiser's beta, up to 700 (8.6), or Tukey's alpha, up to 1 (0.5) */
    bool remove_mean;        /* of each frame, before the window */
    /* For LK_SIGNAL_SPECTRUM. */
    bool max_hold;  /* each bin's largest power in any frame, in place of the mean */
    double overlap; /* below 1, or LK_OFF; default: 0.5. The hop is size - floor(overlap * size) */
    double rate;    /* samples a second; default: 1 */
    int rows; /* of a spectrogram. Of F frames, row r takes those from floor(r * F / rows) on */
} lk_signal_options;

/* Checks options, and fills in their defaults. Doing so again changes nothing. */
LK_API lk_status lk_signal_options_complete(lk_signal_options *options);

/* What so many bytes hold under complete options. A conversion has a frame for each sample. */
typedef struct lk_signal_counts {
    int64_t samples, frames;
    int bins, hop;
    int first_bin; /* a spectrum's bin i is (first_bin + i) * rate / size from the centre */
} lk_signal_counts;

LK_API lk_signal_counts lk_signal_count(const lk_signal_options *options, int64_t bytes);

/* A plan holds its device and all the memory that a run needs. One thread may use it at a time;
 * different plans run side by side. */
typedef struct lk_signal_plan lk_signal_plan;

/* Plans for samples in the memory of `like`, which is not read. Runs may have any length, but are
 * fastest with about as many bytes. A plan for host memory also takes arrays on its device, for the
 * samples, the result or both. */
LK_API lk_status lk_signal_plan_create(const lk_device *device, const lk_array *like,
                                       const lk_signal_options *options, lk_signal_plan **plan);
LK_API void lk_signal_plan_destroy(lk_signal_plan *plan); /* takes null */

/* The device that the plan runs on, never "auto", and its complete options. Both last as long as
 * the plan. */
LK_API const lk_device *lk_signal_plan_device(const lk_signal_plan *plan);
LK_API const lk_signal_options *lk_signal_plan_options(const lk_signal_plan *plan);

/* The type and shape of the result for so many bytes, with no data: ready for lk_array_create().
 * Fails if they hold no whole frame, or fewer frames than `rows`. */
LK_API lk_status lk_signal_plan_result(const lk_signal_plan *plan, int64_t bytes, lk_array *result);

/* Writes all of `result`, which must not overlap the samples, and allocates nothing. */
LK_API lk_status lk_signal_run(lk_signal_plan *plan, const lk_array *samples,
                               const lk_array *result, const lk_run *run);

/* A stream takes samples in chunks of any number of bytes, in bounded memory, and gives the bits
 * that one run on its device would. One thread may use it at a time. */
typedef struct lk_signal_stream lk_signal_stream;

/* `like` is a typical chunk, which is not read. Chunks may be in host memory or on the stream's
 * device. "auto" expects as many of them as the device's `runs`.
 *
 * `total_bytes` is the length of the whole, or 0 if that is not known; more is then refused. Only
 * a spectrogram needs it. Without it, rows have 1, 2, 4, ... frames each, and the last may have
 * fewer: neighbours merge whenever more are needed, which leaves between rows / 2 and `rows`. */
LK_API lk_status lk_signal_stream_create(const lk_device *device, const lk_array *like,
                                         const lk_signal_options *options, int64_t total_bytes,
                                         lk_signal_stream **stream);
LK_API void lk_signal_stream_destroy(lk_signal_stream *stream); /* takes null */

/* For its device and options; it lasts as long as the stream. */
LK_API const lk_signal_plan *lk_signal_stream_plan(const lk_signal_stream *stream);

/* The bytes pushed so far. */
LK_API int64_t lk_signal_stream_bytes(const lk_signal_stream *stream);

/* The type and shape, with no data, of what a push of so many bytes would give: the samples or
 * frames that it completes, of which there may be none. For LK_SIGNAL_SPECTRUM it is that of the
 * spectrum after such a push, and shape[0] is 0 until there is a whole frame. */
LK_API lk_array lk_signal_stream_result(const lk_signal_stream *stream, int64_t bytes);

/* Adds a chunk, which may be empty. `result` is as above, and is not used if that is empty or for
 * LK_SIGNAL_SPECTRUM. It allocates nothing, but that an array on a GPU may need the pinned memory
 * that the device keeps for lk_array_copy(). A chunk that is refused changes nothing, but after a
 * device's failure the stream takes no more. */
LK_API lk_status lk_signal_stream_push(lk_signal_stream *stream, const lk_array *chunk,
                                       const lk_array *result, const lk_run *run);

/* Writes the spectrum of all whole frames so far, in the shape of lk_signal_stream_result(stream,
 * 0), and fails if there is none. More chunks may follow. */
LK_API lk_status lk_signal_stream_spectrum(lk_signal_stream *stream, const lk_array *result,
                                           const lk_run *run);

/* The same with no copy: describes the stream's own rows, in host memory. They last until its next
 * push. */
LK_API lk_status lk_signal_stream_view(lk_signal_stream *stream, lk_array *spectrum,
                                       const lk_run *run);

/* The first frame of a row of that spectrogram; for the row after the last, the frames so far. */
LK_API int64_t lk_signal_stream_row_start(const lk_signal_stream *stream, int64_t row);

/* The relative L2 distance between two results of one type and shape, in host memory. Values that
 * are not finite in both count as equal; one that is finite in just one makes it infinite. */
LK_API lk_status lk_signal_compare(const lk_array *result, const lk_array *expected, double *error);

#ifdef __cplusplus
}
#endif
#endif
