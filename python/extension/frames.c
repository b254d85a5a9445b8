/* Telling an array's batch axes, rows, columns and channels apart. */
#include "frames.h"

#include "options.h"

#include <stdckdint.h>

enum {
    MAX_CHANNELS = 4
};

/* Makes `*axis` an axis from 0, or LK_PY_CHANNELS_NONE. */
static bool find_channels(const lk_py_array *array, const char *role, int *axis) {
    const lk_py_axes *axes = &array->axes;
    if (*axis == LK_PY_CHANNELS_BY_SHAPE)
        *axis = axes->rank > 2 && axes->shape[axes->rank - 1] <= MAX_CHANNELS ? -1
                                                                              : LK_PY_CHANNELS_NONE;
    if (*axis == LK_PY_CHANNELS_NONE)
        return axes->rank >= 2 ||
               lk_py_array_refuse_shape(array, role, "an image has rows and columns");
    if (axes->rank < 3)
        return lk_py_array_refuse_shape(array, role, "an image with a channel_axis has three axes");
    if (*axis < -axes->rank || *axis >= axes->rank)
        return lk_py_array_refuse_shape(array, role, "channel_axis is none of its axes");
    *axis += *axis < 0 ? axes->rank : 0;
    const int64_t channels = axes->shape[*axis];
    if (channels == 1 || channels == 3 || channels == MAX_CHANNELS)
        return true;
    char reason[160];
    (void)snprintf(reason, sizeof reason,
                   "its channels, on axis %d, must number 1, 3 or 4; channel_axis says where they "
                   "are, and is None for grey images",
                   *axis);
    return lk_py_array_refuse_shape(array, role, reason);
}

bool lk_py_frames_find(const lk_py_array *array, const char *role, int channel_axis,
                       lk_py_frames *frames) {
    if (!find_channels(array, role, &channel_axis))
        return false;
    const int64_t size = (int64_t)lk_type_size(array->type);
    lk_array *first = &frames->first;
    *first = (lk_array){array->data, array->type, .shape[2] = 1, .strides[2] = size,
                        .memory = array->cuda == LK_PY_HOST ? LK_MEMORY_HOST : LK_MEMORY_CUDA};
    lk_py_axes *batch = &frames->batch;
    batch->rank = 0;
    for (int axis = 0; axis < array->axes.rank; axis++) {
        const int64_t length = array->axes.shape[axis];
        const int64_t stride = array->axes.strides[axis];
        if (axis != channel_axis) {
            batch->shape[batch->rank] = length;
            batch->strides[batch->rank++] = length > 1 ? stride : size;
        } else if (length > 1 && stride != 0) {
            /* Broadcast channels are grey. So one stride is never 0, which would mean dense. */
            first->shape[2] = length;
            first->strides[2] = stride;
        }
    }
    batch->rank -= 2;
    memcpy(first->shape, &batch->shape[batch->rank], 2 * sizeof(int64_t));
    memcpy(first->strides, &batch->strides[batch->rank], 2 * sizeof(int64_t));
    first->rank = first->shape[2] == 1 && first->strides[1] == size ? 2 : 3;
    frames->count = 1;
    for (int axis = 0; axis < batch->rank; axis++)
        if (ckd_mul(&frames->count, frames->count, batch->shape[axis]))
            return lk_py_array_refuse_shape(array, role, "that is too many images to count");
    return true;
}

lk_array lk_py_frames_at(const lk_py_frames *frames, int64_t index) {
    lk_array image = frames->first;
    for (int axis = frames->batch.rank - 1; axis >= 0; index /= frames->batch.shape[axis--])
        image.offset += index % frames->batch.shape[axis] * frames->batch.strides[axis];
    return image;
}

int64_t lk_py_frames_evenly(const lk_py_frames *frames, int64_t index, int64_t *stride) {
    const lk_py_axes *batch = &frames->batch;
    int64_t count = 1;
    for (int axis = batch->rank - 1; axis >= 0; count *= batch->shape[axis--]) {
        if (count == 1)
            *stride = batch->strides[axis];
        else if (batch->shape[axis] > 1 && batch->strides[axis] != count * *stride)
            break;
    }
    return count - index % count;
}

void lk_py_frames_shape(const lk_py_axes *batch, const lk_array *image, lk_py_axes *axes) {
    axes->rank = batch->rank + 2;
    for (int axis = 0; axis < axes->rank; axis++)
        axes->shape[axis] =
            axis < batch->rank ? batch->shape[axis] : image->shape[axis - batch->rank];
}
