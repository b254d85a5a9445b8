/* Conversion, transforms and power spectra. */
#include "operation.h"

#include "core/base.h"
#include "signal_keywords.h"

/* What the cache counts, which as for images is a third or so of a plan's memory. */
enum {
    PIECE_BYTES = 16 << 20, /* longer inputs are taken in pieces */
    POINT_BYTES = 64        /* of a frame, for tables and working space */
};

static bool pair_channels(lk_signal_format *format) {
    if (!format->type)
        return LK_PY_REFUSE("iq needs format, as in format='s16'");
    if (format->channels % 2)
        return LK_PY_REFUSE("iq takes channels in pairs, but there are %d", format->channels);
    format->is_complex = true;
    format->channels /= 2;
    return true;
}

static bool settle(PyObject *given, lk_py_signal_options *options, lk_signal_operation operation) {
    lk_signal_options *o = &options->library;
    o->operation = operation;
    if (options->iq && !o->format.is_complex && !pair_channels(&o->format))
        return false;
    if (o->format.channels <= 1)
        return true;
    PyObject *channel = PyDict_GetItemString(given, "channel");
    return (channel && channel != Py_None) ||
           LK_PY_REFUSE("with %d channels, channel must say which to read, from 0",
                        o->format.channels);
}

static bool settle_convert(PyObject *given, void *options, lk_py_picks *) {
    return settle(given, options, LK_SIGNAL_CONVERT);
}

static bool settle_fft(PyObject *given, void *options, lk_py_picks *) {
    return settle(given, options, LK_SIGNAL_FFT);
}

static bool settle_spectrum(PyObject *given, void *options, lk_py_picks *) {
    return settle(given, options, LK_SIGNAL_SPECTRUM);
}

static lk_status create(const lk_device *device, const lk_array *like, const void *options,
                        void **plan) {
    lk_signal_plan *made = NULL;
    const lk_status status = lk_signal_plan_create(device, like, options, &made);
    *plan = made;
    return status;
}

static void destroy(void *plan) {
    lk_signal_plan_destroy(plan);
}

static const lk_device *get_device(const void *plan) {
    return lk_signal_plan_device(plan);
}

static const void *get_options(const void *plan) {
    return lk_signal_plan_options(plan);
}

static int64_t get_bytes(const void *plan, const lk_array *like) {
    return lk_min(like->shape[0], PIECE_BYTES) +
           (int64_t)lk_signal_plan_options(plan)->size * POINT_BYTES;
}

#define OPERATION(word, row)                 \
    {.name = #word,                          \
     .options = &lk_py_signal_keywords[row], \
     .settle = settle_##word,                \
     .input_count = 1,                       \
     .takes_samples = true,                  \
     .create = create,                       \
     .destroy = destroy,                     \
     .get_device = get_device,               \
     .get_options = get_options,             \
     .get_bytes = get_bytes}

const lk_py_operation lk_py_convert = OPERATION(convert, LK_PY_CONVERT_ROW);
const lk_py_operation lk_py_fft = OPERATION(fft, LK_PY_FFT_ROW);
const lk_py_operation lk_py_spectrum = OPERATION(spectrum, LK_PY_SPECTRUM_ROW);
