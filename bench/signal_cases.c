/* The signal cases.
 *
 * Each size and format is another GPU program to build. So where builds are slow, tests run only
 * the cases named "core", which take each path once, or the few named "core-smoke". */
#include "bench/signal_family.h"

#define CASE(job, name, length, count, skipped, pattern, ...)              \
    {                                                                      \
        name, LK_U8, length, count, LK_SAMPLES_##pattern, .view = skipped, \
            .options.signal = {.operation = LK_SIGNAL_##job, __VA_ARGS__}  \
    }
#define CONVERT(name, samples, ...) CASE(CONVERT, name, samples, 1, __VA_ARGS__)
#define FRAMES(job, name, length, samples, ...) \
    CASE(job, name, samples, 1, __VA_ARGS__, .size = (length))
#define FFT(name, ...) FRAMES(FFT, name, __VA_ARGS__)
#define WELCH(name, ...) FRAMES(SPECTRUM, name, __VA_ARGS__)
/* Both transforms, of complex and of real samples. */
#define SIZE(kind, size, samples)                                         \
    FFT(kind "-fft-" #size, size, samples, 0, NOISE, IQ(U8)),             \
        WELCH(kind "-spectrum-" #size, size, samples, 0, RADIO, IQ(U8)),  \
        FFT(kind "-real-fft-" #size, size, samples, 0, RADIO, REAL(S16)), \
        WELCH(kind "-real-spectrum-" #size, size, samples, 0, NOISE, REAL(S16))
/* Each operation and byte order, from aligned and unaligned starts. */
#define TYPE(name, kind)                                                  \
    CONVERT("convert-" name, 4099, 0, NOISE, REAL(kind)),                 \
        CONVERT("convert-" name "be", 1031, 3, EXTREME, REAL(kind), BIG), \
        CONVERT("convert-c" name, 2053, 2, EXTREME, IQ(kind)),            \
        FFT("fft-c" name "be", 256, 1500, 5, EXTREME, IQ(kind), BIG),     \
        WELCH("spectrum-" name, 256, 5000, 4, RADIO, REAL(kind))

#define REAL(kind) .format.type = LK_SIGNAL_##kind
#define IQ(kind) REAL(kind), .format.is_complex = true
#define BIG .format.big_endian = true
#define SWAP .format.swap_iq = true
#define CHANNEL(one, of) .format.channel = (one), .format.channels = (of)
#define LEVELS(zero, gain) \
    .format.has_offset = true, .format.offset = (zero), .format.scale = (gain)
#define WINDOW(name) .window = LK_SIGNAL_##name
#define APART .overlap = LK_OFF
#define CENTRED .remove_mean = true
#define HOLD .max_hold = true

const lk_case lk_signal_checks[] = {
    CONVERT("core-smoke-convert", 70001, 0, NOISE, IQ(U8)),
    WELCH("core-smoke-spectrum", 1024, 70001, 0, RADIO, IQ(U8)),
    FFT("core-smoke-real-fft", 64, 1700, 1, NOISE, REAL(S16)),
    WELCH("core-smoke-bluestein", 101, 3000, 0, RADIO, IQ(U8), .rows = 3),
    CONVERT("core-convert-channel", 3001, 5, NOISE, IQ(S16), BIG, SWAP, CHANNEL(1, 3)),
    CONVERT("core-convert-doubles", 5003, 0, EXTREME, REAL(F64), LEVELS(0.1, 3)),
    FFT("core-fft", 4096, 21000, 0, EXTREME, IQ(U8)),
    FFT("core-fft-smooth", 420, 3000, 3, RADIO, IQ(F32), WINDOW(HANN)),
    FFT("core-fft-long", 16384, 50000, 0, NOISE, IQ(S8)),
    WELCH("core-many-frames", 16, 300007, 0, QUIET, IQ(U8), APART),
    WELCH("core-few-frames", 16, 40, 0, RADIO, IQ(U8), APART),
    WELCH("core-mean", 256, 9000, 2, BIASED, IQ(U16), CENTRED, .overlap = 0.3),
    WELCH("core-max-hold", 8192, 50000, 0, RADIO, REAL(S16), HOLD, .rows = 2),
    WELCH("core-rows", 1024, 90000, 6, RADIO, IQ(U8), .rows = 37, .rate = 2.4e6),
    WELCH("core-real-long", 20000, 70000, 0, BIASED, REAL(S32), CENTRED),
    WELCH("core-bluestein-long", 8209, 30000, 0, NOISE, IQ(U8), HOLD),

    TYPE("u8", U8),
    TYPE("s8", S8),
    TYPE("u16", U16),
    TYPE("s16", S16),
    TYPE("u32", U32),
    TYPE("s32", S32),
    TYPE("f32", F32),
    TYPE("f64", F64),

    CONVERT("convert-one-sample", 1, 0, NOISE, IQ(U8)),
    CONVERT("convert-15-samples", 15, 1, NOISE, REAL(U8)),
    CONVERT("convert-cast", 1000, 0, NOISE, REAL(U8), LEVELS(0, 1)),
    CONVERT("convert-levels", 1000, 9, NOISE, REAL(U16), LEVELS(2047.5, -1 / 3.0)),
    CONVERT("convert-float-levels", 3000, 0, EXTREME, IQ(F32), LEVELS(-0.25, 1e-3)),
    CONVERT("convert-swapped", 1001, 0, NOISE, IQ(U8), SWAP),
    CONVERT("convert-last-channel", 1001, 0, NOISE, REAL(S8), CHANNEL(1, 2)),
    CONVERT("convert-many-channels", 70, 0, NOISE, REAL(S16), CHANNEL(700, 1001)),
    CONVERT("large-convert", 9000001, 13, NOISE, REAL(U8)),

    SIZE("power", 2, 75),
    SIZE("power", 4, 149),
    SIZE("power", 8, 297),
    SIZE("power", 16, 593),
    SIZE("power", 32, 1185),
    SIZE("power", 64, 2369),
    SIZE("power", 128, 4737),
    SIZE("power", 256, 9473),
    SIZE("power", 512, 2730),
    SIZE("power", 1024, 5461),
    SIZE("power", 2048, 10922),
    SIZE("power", 4096, 21845),
    SIZE("power", 8192, 43690),
    SIZE("long", 16384, 40961),
    SIZE("long", 65536, 163841),
    SIZE("long", 262144, 655361),
    SIZE("smooth", 3, 500),
    SIZE("smooth", 6, 500),
    SIZE("smooth", 15, 500),
    SIZE("smooth", 49, 500),
    SIZE("smooth", 360, 1131),
    SIZE("smooth", 1000, 3142),
    SIZE("smooth", 4410, 13860),
    SIZE("smooth", 6561, 20620),
    SIZE("smooth", 10000, 31428),
    SIZE("smooth", 100000, 314285),
    SIZE("bluestein", 11, 5000),
    SIZE("bluestein", 26, 5000),
    SIZE("bluestein", 127, 5000),
    SIZE("bluestein", 1009, 5000),
    SIZE("bluestein", 4099, 8783),
    SIZE("bluestein", 65537, 140436),
    WELCH("long-million", 1 << 20, 1 << 20, 0, NOISE, IQ(U8)),

    WELCH("window-boxcar", 1024, 5000, 0, RADIO, IQ(U8), WINDOW(BOXCAR)),
    WELCH("window-hamming", 1024, 5000, 0, RADIO, IQ(U8), WINDOW(HAMMING)),
    WELCH("window-blackman", 1024, 5000, 0, RADIO, IQ(U8), WINDOW(BLACKMAN)),
    WELCH("window-blackman-harris", 1024, 5000, 0, RADIO, IQ(U8), WINDOW(BLACKMAN_HARRIS)),
    WELCH("window-nuttall", 1024, 5000, 0, RADIO, IQ(U8), WINDOW(NUTTALL)),
    WELCH("window-flattop", 1024, 5000, 0, RADIO, IQ(U8), WINDOW(FLATTOP)),
    WELCH("window-bartlett", 1024, 5000, 0, RADIO, IQ(U8), WINDOW(BARTLETT)),
    WELCH("window-kaiser", 1000, 5000, 0, RADIO, IQ(U8), WINDOW(KAISER), .window_parameter = 40),
    FFT("window-tukey", 1024, 5000, 0, RADIO, REAL(S16), WINDOW(TUKEY), .window_parameter = 0.2),
    WELCH("one-frame", 1024, 1024, 0, RADIO, IQ(U8)),
    WELCH("one-real-frame", 1024, 1535, 0, RADIO, REAL(S16)),
    WELCH("overlap-none", 4096, 70000, 0, RADIO, IQ(U8), APART),
    WELCH("overlap-odd-hop", 1024, 9000, 0, RADIO, IQ(U8), .overlap = 0.333),
    WELCH("overlap-real-odd-hop", 512, 9000, 0, RADIO, REAL(U8), .overlap = 0.9),
    WELCH("overlap-hop-1", 64, 3000, 0, RADIO, IQ(S16), .overlap = 0.999),
    WELCH("overlap-long", 16384, 50000, 1, RADIO, IQ(U8), .overlap = 0.77),
    WELCH("channel-swapped", 512, 9000, 0, RADIO, IQ(S16), SWAP, CHANNEL(2, 3)),
    WELCH("channel-real", 1000, 9000, 1, RADIO, REAL(S16), BIG, CHANNEL(1, 2)),
    FFT("channel-bluestein", 97, 900, 0, RADIO, IQ(U8), SWAP, CHANNEL(0, 2), LEVELS(100, 2)),
    FFT("quiet-fft", 1024, 9000, 0, QUIET, IQ(U8)),
    WELCH("quiet-spectrum", 4096, 30000, 0, QUIET, IQ(U8)),
    WELCH("quiet-32-bit", 128, 3000, 0, QUIET, IQ(U32)),
    WELCH("extreme-spectrum", 8192, 30000, 0, EXTREME, IQ(S32), LEVELS(0, 1)),
    WELCH("mean-quiet", 1024, 9000, 0, QUIET, IQ(U8), CENTRED),
    WELCH("mean-bytes", 8192, 30000, 0, BIASED, IQ(U8), CENTRED),
    WELCH("mean-floats", 2048, 9000, 0, BIASED, IQ(F32), CENTRED),
    WELCH("mean-real", 32, 9000, 0, BIASED, REAL(S16), CENTRED),
    FFT("mean-fft", 512, 3000, 0, BIASED, IQ(S16), CENTRED),
    FFT("mean-smooth", 3000, 9001, 0, BIASED, REAL(F32), CENTRED),
    FFT("mean-bluestein", 1009, 3100, 0, BIASED, IQ(S16), CENTRED),
    WELCH("mean-long", 65536, 140000, 0, BIASED, IQ(S16), CENTRED),
    WELCH("max-hold", 1024, 200000, 0, RADIO, IQ(U8), HOLD),
    WELCH("max-hold-small", 16, 50000, 0, RADIO, REAL(U8), HOLD),
    WELCH("max-hold-rows", 360, 50000, 0, RADIO, IQ(U8), HOLD, .rows = 11),
    WELCH("rows-1", 1024, 9000, 0, RADIO, IQ(U8), .rows = 1),
    WELCH("rows-few", 64, 400000, 0, RADIO, IQ(U8), .rows = 3),
    WELCH("rows-many", 32, 200000, 0, RADIO, IQ(U8), .rows = 5003),
    WELCH("rows-real", 256, 100000, 0, RADIO, REAL(S16), .rows = 100),
    WELCH("rows-of-one-frame", 1024, 102400, 0, RADIO, IQ(U8), APART, .rows = 100),
    WELCH("rows-of-one-real-frame", 16, 16016, 0, RADIO, REAL(S16), APART, .rows = 1001),
    WELCH("rows-long", 16384, 150000, 0, RADIO, IQ(U8), .rows = 5),
    WELCH("many-frames-spectrum", 1024, 5000000, 0, RADIO, IQ(U8), APART),
    WELCH("many-frames-smooth", 30, 600000, 0, RADIO, IQ(U8)),
    WELCH("many-frames-bluestein", 13, 200000, 0, RADIO, REAL(U8)),
    FFT("many-frames-fft", 128, 2500000, 0, NOISE, IQ(U8)),
    {0},
};

/* In rows, so that the time of a slow target can be told from a few of them. */
const lk_case lk_signal_benchmarks[] = {
    CASE(CONVERT, "convert", 16384, 512, 0, RADIO, IQ(U8)),
    CASE(FFT, "fft-1024", 16384, 256, 0, RADIO, IQ(U8)),
    CASE(SPECTRUM, "spectrum-1024", 16384, 1024, 0, RADIO, IQ(U8), APART),
    CASE(SPECTRUM, "audio-4410", 44100, 100, 0, RADIO, REAL(S16), .size = 4410),
    CASE(SPECTRUM, "spectrum-65536", 65536, 64, 0, RADIO, IQ(S16), .size = 65536),
    {0},
};
