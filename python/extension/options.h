/* Keywords, as a table of the fields that they set. */
#ifndef LK_PYTHON_OPTIONS_H
#define LK_PYTHON_OPTIONS_H

#include "binding.h"

/* None leaves any field at 0, its default. A switch is True, False, "on" or "off". */
typedef enum lk_py_option_kind {
    LK_PY_INTEGER, /* an int from `low` to `high` */
    LK_PY_STEP,    /* the same or a switch; 0 becomes LK_OFF, and on becomes `on` */
    LK_PY_TOGGLE,  /* a switch, as LK_ON or LK_OFF */
    LK_PY_FLAG,    /* a switch, as a bool */
    LK_PY_CHOICE,  /* one of `choices`, such as "tuned|basic", as its position */
    LK_PY_SET,     /* one of them, or a tuple or list, as a bit for each */
    LK_PY_NUMBER,  /* a real number, as a double */
    LK_PY_NONZERO, /* the same, but for 0, which the library would take for its default */
    LK_PY_SPECIAL  /* whatever `store` takes */
} lk_py_option_kind;

/* A table ends with a row that has no name. */
typedef struct lk_py_option {
    const char *name;
    size_t offset;
    lk_py_option_kind kind;
    int low, high, on;
    const char *choices;
    /* These get all the options. Without `load`, the keyword is left out of reports. */
    bool (*store)(PyObject *value, void *options);
    PyObject *(*load)(const void *options);
} lk_py_option;

/* Takes a real number that is no bool. `name` is the keyword's. */
bool lk_py_options_real(const char *name, PyObject *value, double *number);

/* 1 for on, 0 for off, and -1 for what is no switch. */
int lk_py_options_switch(PyObject *value);

typedef struct lk_py_signal_options {
    lk_signal_options library;
    int64_t skip; /* bytes before the samples */
    bool iq;      /* `library` says so too, once the keywords are settled */
} lk_py_signal_options;

typedef struct lk_py_graph_options {
    lk_closure_options closure;
    lk_paths_options paths;
    lk_zeros zeros;
    bool undirected, unweighted;
} lk_py_graph_options;

#define LK_PY_FIELD(type, name) #name, offsetof(type, name)

/* What decides a plan, besides its images. Unused bytes are zero, so memcmp() compares two. */
// NOLINTNEXTLINE(bugprone-tagged-union-member-count): `variant` is not the tag
typedef struct lk_py_settings {
    char device[32]; /* as given, else as in $LOCKSTEP_DEVICE, else empty */
    bool named;      /* by the caller */
    lk_variant variant;
    int threads;
    union {
        lk_stereo_options stereo;
        lk_sobel_options sobel;
        lk_py_signal_options signal;
        lk_py_graph_options graph;
    } family;
} lk_py_settings;

/* Other values of `channel_axis` are axes. */
enum {
    LK_PY_CHANNELS_BY_SHAPE = INT_MIN,
    LK_PY_CHANNELS_NONE = INT_MAX
};

/* Reads the dict `keywords`: those that all families take, and those of the table `family`.
 * `channel_axis` is null for an operation that takes no images. */
bool lk_py_options_parse(PyObject *keywords, const lk_py_option *family, lk_py_settings *settings,
                         int *channel_axis);

enum {
    LK_PY_MAX_PICKS = 5
};

/* Some of several things, in the caller's order. */
typedef struct lk_py_picks {
    bool tuple; /* they came in one, or in a list, and are returned in one */
    int count;
    int places[LK_PY_MAX_PICKS];
} lk_py_picks;

/* The positions of the words in the value of an LK_PY_SET. */
bool lk_py_options_list(const lk_py_option *option, PyObject *value, lk_py_picks *picks);

/* A new dict of the keywords that would give a family's options, but for sets, which keep no order.
 */
PyObject *lk_py_options_report(const lk_py_option *family, const void *options);

#endif
