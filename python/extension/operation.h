/* What a family gives the extension: its keywords, and its plan's functions. */
#ifndef LK_PYTHON_OPERATION_H
#define LK_PYTHON_OPERATION_H

#include "options.h"

enum {
    LK_PY_MAX_INPUTS = 2
};

/* One that takes images and gives an image. The extension adds batches, colour and odd strides. */
typedef struct lk_py_operation {
    const char *name;
    const lk_py_option *options;
    int input_count;
    const char *inputs[LK_PY_MAX_INPUTS]; /* their names */
    unsigned types;                       /* that they may have: a bit for each lk_type */
    const char *type_names;
    /* These run without the GIL. `images` has the inputs, then the result. */
    lk_status (*create)(const lk_device *device, const lk_array *like, const void *options,
                        void **plan);
    void (*destroy)(void *plan);
    lk_status (*run)(void *plan, const lk_array *images, const lk_run *run);
    /* A plan's device, its options with the defaults filled in, and its result's type and shape. */
    const lk_device *(*get_device)(const void *plan);
    const void *(*get_options)(const void *plan);
    lk_array (*get_result)(const void *plan, const lk_array *like);
} lk_py_operation;

extern const lk_py_operation lk_py_stereo;

#endif
