/* The signal family's keywords. To the library 0 is a default, so none passes a given 0 on as it
 * is, unless the two mean the same. */
#include "signal_keywords.h"

#include <math.h>

/* Null, with nothing raised, for what is not a str or holds a null character. */
static const char *text_of(PyObject *value) {
    Py_ssize_t length = 0;
    const char *text = PyUnicode_Check(value) ? PyUnicode_AsUTF8AndSize(value, &length) : NULL;
    PyErr_Clear();
    return text && strlen(text) == (size_t)length ? text : NULL;
}

static bool store_format(PyObject *value, void *options) {
    const char *name = text_of(value);
    if (!name)
        return LK_PY_REFUSE("format takes a name such as 'cu8' or 's16', not %R", value);
    return lk_py_check(lk_signal_format_parse(name, &((lk_signal_options *)options)->format));
}

static PyObject *load_format(const void *options) {
    const lk_signal_options *o = options;
    return PyUnicode_FromString(lk_signal_format_name(&o->format));
}

static bool store_offset(PyObject *value, void *options) {
    lk_signal_options *o = options;
    o->format.has_offset = true;
    return lk_py_options_real("offset", value, &o->format.offset);
}

static PyObject *load_offset(const void *options) {
    return PyFloat_FromDouble(((const lk_signal_options *)options)->format.offset);
}

static bool store_skip(PyObject *value, void *options) {
    lk_py_signal_options *o = options;
    o->skip = PyBool_Check(value) ? -1 : PyLong_AsLongLong(value);
    PyErr_Clear();
    return o->skip >= 0 || LK_PY_REFUSE("skip takes a whole number of bytes, not %R", value);
}

static bool store_iq(PyObject *value, void *options) {
    const int on = lk_py_options_switch(value);
    ((lk_py_signal_options *)options)->iq = on > 0;
    return on >= 0 || LK_PY_REFUSE("iq takes True or False, not %R", value);
}

/* As in the command, these describe the samples and change no value. */
static bool store_center(PyObject *value, void *) {
    double center = 0;
    return lk_py_options_real("center", value, &center) &&
           (isfinite(center) || LK_PY_REFUSE("center takes a finite number, not %R", value));
}

static bool store_unused_rate(PyObject *value, void *) {
    double rate = 0;
    return lk_py_options_real("rate", value, &rate) &&
           ((isfinite(rate) && rate > 0) ||
            LK_PY_REFUSE("rate takes a number above 0, not %R", value));
}

static bool store_overlap(PyObject *value, void *options) {
    double share = 0;
    if (!lk_py_options_real("overlap", value, &share))
        return false;
    ((lk_signal_options *)options)->overlap = share == 0 ? LK_OFF : share;
    return (share >= 0 && share < 1) ||
           LK_PY_REFUSE("overlap takes a share of the size, from 0 to below 1, not %R", value);
}

static PyObject *load_overlap(const void *options) {
    const lk_signal_options *o = options;
    return PyFloat_FromDouble(o->overlap == LK_OFF ? 0 : o->overlap);
}

static bool has_parameter(lk_signal_window window) {
    return window == LK_SIGNAL_KAISER || window == LK_SIGNAL_TUKEY;
}

/* Reads "name", "name:number" or (name, number). It raises nothing. */
static bool split_window(PyObject *value, char name[static 32], bool *given, double *parameter) {
    const bool pair = PyTuple_Check(value) && PyTuple_Size(value) == 2;
    const char *text = text_of(pair ? PyTuple_GetItem(value, 0) : value);
    if (!text)
        return false;
    const char *colon = pair ? NULL : strchr(text, ':');
    const size_t length = colon ? (size_t)(colon - text) : strlen(text);
    *given = pair || colon;
    if (pair)
        lk_py_options_real("window", PyTuple_GetItem(value, 1), parameter);
    if (colon)
        *parameter = PyOS_string_to_double(colon + 1, NULL, NULL);
    const bool read = !PyErr_Occurred() && length < 32;
    PyErr_Clear();
    if (read)
        (void)snprintf(name, 32, "%.*s", (int)length, text);
    return read;
}

static bool store_window(PyObject *value, void *options) {
    lk_signal_options *o = options;
    char name[32];
    bool given = false;
    if (!split_window(value, name, &given, &o->window_parameter))
        return LK_PY_REFUSE("window takes a name such as 'hann', or one with its parameter as in "
                            "'kaiser:8.6' or ('kaiser', 8.6), not %R",
                            value);
    if (!lk_py_check(lk_signal_window_parse(name, &o->window)))
        return false;
    if (given && !has_parameter(o->window))
        return LK_PY_REFUSE("the window %s has no parameter", name);
    if (given && o->window_parameter == 0)
        o->window = LK_SIGNAL_BOXCAR; /* which is what both become */
    return true;
}

static PyObject *load_window(const void *options) {
    const lk_signal_options *o = options;
    return Py_BuildValue(has_parameter(o->window) ? "sd" : "s", lk_signal_window_name(o->window),
                         o->window_parameter);
}

#define FIELD(name) LK_PY_FIELD(lk_signal_options, name)
#define FORMAT(name) #name, offsetof(lk_signal_options, format) + offsetof(lk_signal_format, name)

const lk_py_option lk_py_signal_keywords[] = {
    [LK_PY_SPECTRUM_ROW] = {"overlap", 0, LK_PY_SPECIAL, .store = store_overlap, load_overlap},
    {FIELD(max_hold), LK_PY_FLAG},
    {FIELD(rate), LK_PY_NONZERO},
    {FIELD(rows), LK_PY_INTEGER, 1, INT_MAX},
    [LK_PY_FFT_ROW] = {FIELD(size), LK_PY_INTEGER, 2, LK_SIGNAL_MAX_SIZE},
    {"window", 0, LK_PY_SPECIAL, .store = store_window, load_window},
    {FIELD(remove_mean), LK_PY_FLAG},
    [LK_PY_CONVERT_ROW] = {"format", 0, LK_PY_SPECIAL, .store = store_format, load_format},
    {"offset", 0, LK_PY_SPECIAL, .store = store_offset, load_offset},
    {FORMAT(scale), LK_PY_NONZERO},
    {FORMAT(swap_iq), LK_PY_FLAG},
    {FORMAT(channels), LK_PY_INTEGER, 1, LK_SIGNAL_MAX_CHANNELS},
    {FORMAT(channel), LK_PY_INTEGER, 0, LK_SIGNAL_MAX_CHANNELS - 1},
    {"skip", 0, LK_PY_SPECIAL, .store = store_skip},
    {"iq", 0, LK_PY_SPECIAL, .store = store_iq},
    {"center", 0, LK_PY_SPECIAL, .store = store_center},
    {"rate", 0, LK_PY_SPECIAL, .store = store_unused_rate}, /* a spectrum finds its own first */
    {0},
};
