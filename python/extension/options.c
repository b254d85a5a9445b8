/* From keywords to option structs. */
#include "options.h"

#include "array.h"
#include "core/base.h"
#include "cpu/pool.h"

static const lk_py_option common[] = {
    {LK_PY_FIELD(lk_py_settings, variant), LK_PY_CHOICE, .choices = "tuned|basic"},
    {LK_PY_FIELD(lk_py_settings, threads), LK_PY_INTEGER, 1, LK_MAX_THREADS},
    {0},
};

/* The position of a str among words with bars between them, or -1. */
static int find_word(const char *words, PyObject *value) {
    Py_ssize_t length = 0;
    const char *text = PyUnicode_Check(value) ? PyUnicode_AsUTF8AndSize(value, &length) : NULL;
    PyErr_Clear();
    return text ? lk_find_word(words, text, (size_t)length) : -1;
}

static bool is_bool(PyObject *value) {
    return PyBool_Check(value) || (PyObject *)Py_TYPE(value) == lk_py.numpy_bool;
}

int lk_py_options_switch(PyObject *value) {
    return is_bool(value) ? PyObject_IsTrue(value) : find_word("off|on", value);
}

/* Whether it is a whole number in the range. It raises nothing. */
static bool read_integer(PyObject *value, int low, int high, int *number) {
    if (is_bool(value))
        return false;
    const long wide = PyLong_AsLong(value);
    if (wide == -1 && PyErr_Occurred()) {
        PyErr_Clear();
        return false;
    }
    *number = (int)wide;
    return wide >= low && wide <= high;
}

static bool store_switch(const lk_py_option *option, PyObject *value, void *field) {
    int on = lk_py_options_switch(value);
    if (on < 0 && !read_integer(value, 0, 1, &on))
        return LK_PY_REFUSE("%s takes True or False, not %R", option->name, value);
    if (option->kind == LK_PY_FLAG)
        *(bool *)field = on;
    else
        *(int *)field = on ? LK_ON : LK_OFF;
    return true;
}

static bool store_number(const lk_py_option *option, PyObject *value, int *field) {
    const bool step = option->kind == LK_PY_STEP;
    const int on = step ? lk_py_options_switch(value) : -1;
    if (on >= 0)
        *field = on * option->on;
    else if (!read_integer(value, option->low, option->high, field))
        return LK_PY_REFUSE("%s takes a whole number from %d to %d%s, not %R", option->name,
                            option->low, option->high, step ? ", or False for off" : "", value);
    if (step && *field == 0)
        *field = LK_OFF;
    return true;
}

bool lk_py_options_list(const lk_py_option *option, PyObject *value, lk_py_picks *picks) {
    picks->tuple = PyTuple_Check(value) || PyList_Check(value);
    const Py_ssize_t count = picks->tuple ? PySequence_Size(value) : 1;
    unsigned seen = 0;
    for (picks->count = 0; picks->count < lk_min(count, LK_PY_MAX_PICKS); picks->count++) {
        PyObject *word = picks->tuple ? PySequence_GetItem(value, picks->count) : Py_NewRef(value);
        const int place = word ? find_word(option->choices, word) : -1;
        Py_XDECREF(word);
        if (place < 0 || seen >> place & 1)
            break;
        seen |= 1U << place;
        picks->places[picks->count] = place;
    }
    PyErr_Clear();
    return (count > 0 && picks->count == count) ||
           LK_PY_REFUSE("%s takes %s, or a tuple of different ones, not %R", option->name,
                        option->choices, value);
}

static bool store_set(const lk_py_option *option, PyObject *value, unsigned *field) {
    lk_py_picks picks;
    if (!lk_py_options_list(option, value, &picks))
        return false;
    for (int i = 0; i < picks.count; i++)
        *field |= 1U << picks.places[i];
    return true;
}

bool lk_py_options_real(const char *name, PyObject *value, double *number) {
    *number = PyFloat_AsDouble(value);
    const bool real = !PyErr_Occurred() && !is_bool(value);
    PyErr_Clear();
    return real || LK_PY_REFUSE("%s takes a number, not %R", name, value);
}

static bool store_real(const lk_py_option *option, PyObject *value, double *field) {
    return lk_py_options_real(option->name, value, field) &&
           (option->kind == LK_PY_NUMBER || *field != 0 ||
            LK_PY_REFUSE("%s cannot be 0; None gives its default", option->name));
}

static bool store(const lk_py_option *option, PyObject *value, void *options) {
    void *field = (char *)options + option->offset;
    if (value == Py_None)
        return true;
    if (option->kind == LK_PY_FLAG || option->kind == LK_PY_TOGGLE)
        return store_switch(option, value, field);
    if (option->kind == LK_PY_SET)
        return store_set(option, value, field);
    if (option->kind == LK_PY_SPECIAL)
        return option->store(value, options);
    if (option->kind == LK_PY_NUMBER || option->kind == LK_PY_NONZERO)
        return store_real(option, value, field);
    if (option->kind != LK_PY_CHOICE)
        return store_number(option, value, field);
    *(int *)field = find_word(option->choices, value);
    return *(int *)field >= 0 ||
           LK_PY_REFUSE("%s takes %s, not %R", option->name, option->choices, value);
}

/* str() gives the name of one of lockstep.devices(), and of PyTorch's and JAX's, which may
 * number the CPU. */
static bool store_device(PyObject *value, lk_py_settings *settings) {
    if (value == Py_None)
        return true;
    PyObject *name = PyObject_Str(value);
    Py_ssize_t length = 0;
    const char *text = name ? PyUnicode_AsUTF8AndSize(name, &length) : NULL;
    const bool fits = text && length > 0 && (size_t)length < sizeof settings->device &&
                      strlen(text) == (size_t)length;
    if (fits)
        memcpy(settings->device, text, strcmp(text, "cpu:0") == 0 ? 3 : (size_t)length);
    Py_XDECREF(name);
    return fits || (text && LK_PY_REFUSE("device takes a name such as 'cpu', not %R", value));
}

static bool store_channel_axis(PyObject *value, int *axis) {
    *axis = value == Py_None ? LK_PY_CHANNELS_NONE : LK_PY_CHANNELS_BY_SHAPE;
    return value == Py_None || find_word("auto", value) == 0 ||
           read_integer(value, -LK_PY_MAX_RANK, LK_PY_MAX_RANK, axis) ||
           LK_PY_REFUSE("channel_axis takes an axis, None or 'auto', not %R", value);
}

static const lk_py_option *find_option(const lk_py_option *table, const char *name) {
    for (; table->name; table++)
        if (table->name[0] == name[0] && strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

static bool store_keyword(PyObject *key, PyObject *value, const lk_py_option *family,
                          lk_py_settings *settings, int *channel_axis) {
    const char *name = PyUnicode_AsUTF8AndSize(key, NULL);
    if (!name)
        return false;
    const lk_py_option *option = find_option(family, name);
    if (option)
        return store(option, value, &settings->family);
    option = find_option(common, name);
    if (option)
        return store(option, value, settings);
    if (strcmp(name, "device") == 0)
        return store_device(value, settings);
    if (channel_axis && strcmp(name, "channel_axis") == 0)
        return store_channel_axis(value, channel_axis);
    PyErr_Format(PyExc_TypeError, "unexpected keyword argument %R", key);
    return false;
}

bool lk_py_options_parse(PyObject *keywords, const lk_py_option *family, lk_py_settings *settings,
                         int *channel_axis) {
    memset(settings, 0, sizeof *settings);
    if (channel_axis)
        *channel_axis = LK_PY_CHANNELS_BY_SHAPE;
    PyObject *key = NULL;
    PyObject *value = NULL;
    for (Py_ssize_t position = 0; PyDict_Next(keywords, &position, &key, &value);)
        if (!store_keyword(key, value, family, settings, channel_axis))
            return false;
    settings->named = settings->device[0];
    const char *preset = settings->named ? NULL : getenv("LOCKSTEP_DEVICE");
    if (preset)
        strncpy(settings->device, preset, sizeof settings->device - 1);
    return true;
}
