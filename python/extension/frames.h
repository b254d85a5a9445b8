/* An array seen as a batch of images. */
#ifndef LK_PYTHON_FRAMES_H
#define LK_PYTHON_FRAMES_H

#include "array.h"

typedef struct lk_py_frames {
    /* The first image: of rank 2 if a family can take it as it lies, or else of rank 3, with its
     * channels last, for lk_array_repack(). */
    lk_array first;
    lk_py_axes batch;
    int64_t count;
} lk_py_frames;

/* Rows and columns are the last two axes but for that of the channels (see options.h). */
bool lk_py_frames_find(const lk_py_array *array, const char *role, int channel_axis,
                       lk_py_frames *frames);

/* It needs no GIL. */
lk_array lk_py_frames_at(const lk_py_frames *frames, int64_t index);

/* How many frames from `index` on lie evenly apart, and by what stride. It needs no GIL. */
int64_t lk_py_frames_evenly(const lk_py_frames *frames, int64_t index, int64_t *stride);

/* Sets the rank and shape of a batch of images that have the size of `image`. */
void lk_py_frames_shape(const lk_py_axes *batch, const lk_array *image, lk_py_axes *axes);

#endif
