/* What a family gives the extension: its keywords, and its plan's functions. */
#ifndef LK_PYTHON_OPERATION_H
#define LK_PYTHON_OPERATION_H

#include "options.h"

enum {
    LK_PY_MAX_INPUTS = 3,
    LK_PY_MAX_ARRAYS = 6 /* inputs and results together */
};

/* Most take images and give images, and the extension adds batches, colour and odd strides. */
typedef struct lk_py_operation {
    const char *name;
    const lk_py_option *options;
    /* If not null, completes the options from keywords that depend on each other, and says which
     * results are returned. Otherwise there is one. */
    bool (*settle)(PyObject *keywords, void *options, lk_py_picks *picks);
    int input_count;
    const char *inputs[LK_PY_MAX_INPUTS]; /* their names */
    unsigned types;                       /* that they may have: a bit for each lk_type */
    const char *type_names;
    /* Its last input is a mask instead: bool or uint8, and one image may serve a whole batch. */
    bool takes_mask;
    /* It reads colour and odd strides itself, and its arrays have a first axis of frames. */
    bool takes_batches;
    /* It takes samples instead, so signal_call.c runs it. It has no `run` or `get_results`. */
    bool takes_samples;
    /* These run without the GIL. `images` has the inputs, then the results. */
    lk_status (*create)(const lk_device *device, const lk_array *like, const void *options,
                        void **plan);
    void (*destroy)(void *plan);
    lk_status (*run)(void *plan, const lk_array *images, const lk_run *run);
    /* A plan's device, its options with the defaults filled in, and each result's type and shape
     * for one image, of which it returns the number. */
    const lk_device *(*get_device)(const void *plan);
    const void *(*get_options)(const void *plan);
    int (*get_results)(const void *plan, const lk_array *like, lk_array *results);
    /* If not null, what a plan counts for in the cache, besides any images' bytes. */
    int64_t (*get_bytes)(const void *plan, const lk_array *like);
} lk_py_operation;

extern const lk_py_operation lk_py_stereo, lk_py_masked_stereo, lk_py_sobel, lk_py_convert,
    lk_py_fft, lk_py_spectrum;

#endif
