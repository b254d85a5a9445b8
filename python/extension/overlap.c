/* Overlap, judged from the ranges of addresses that axes cover. */
#include "overlap.h"

static bool is_empty(const lk_py_axes *axes) {
    for (int axis = 0; axis < axes->rank; axis++)
        if (axes->shape[axis] == 0)
            return true;
    return false;
}

static uint64_t step_of(const lk_py_axes *axes, int axis) {
    const uint64_t stride = (uint64_t)axes->strides[axis];
    return axes->strides[axis] < 0 ? -stride : stride;
}

static uint64_t reach_of(const lk_py_axes *axes, int axis) {
    return step_of(axes, axis) * (uint64_t)(axes->shape[axis] - 1);
}

/* Each axis must step over all that those with no longer steps cover. */
bool lk_py_array_overlaps_itself(const lk_py_array *array) {
    const lk_py_axes *axes = &array->axes;
    for (int axis = 0; axis < axes->rank; axis++) {
        uint64_t covered = array->bits / 8;
        for (int inner = 0; inner < axes->rank; inner++)
            if (inner != axis && step_of(axes, inner) <= step_of(axes, axis))
                covered += reach_of(axes, inner);
        if (axes->shape[axis] > 1 && step_of(axes, axis) < covered)
            return !is_empty(axes);
    }
    return false;
}

typedef struct range {
    uintptr_t start, end;
} range;

static range range_of(const lk_py_array *array) {
    range r = {(uintptr_t)array->data, (uintptr_t)array->data + array->bits / 8};
    for (int axis = 0; axis < array->axes.rank; axis++) {
        if (array->axes.strides[axis] < 0)
            r.start -= reach_of(&array->axes, axis);
        else
            r.end += reach_of(&array->axes, axis);
    }
    return r;
}

bool lk_py_arrays_overlap(const lk_py_array *a, const lk_py_array *b) {
    const range r = range_of(a);
    const range s = range_of(b);
    return r.start < s.end && s.start < r.end && !is_empty(&a->axes) && !is_empty(&b->axes);
}
