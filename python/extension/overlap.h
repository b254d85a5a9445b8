/* Whether writing to an array could change another element. Both answers err towards yes, for
 * arrays that interleave without touching, and are no for an empty one. */
#ifndef LK_PYTHON_OVERLAP_H
#define LK_PYTHON_OVERLAP_H

#include "array.h"

bool lk_py_array_overlaps_itself(const lk_py_array *array);
bool lk_py_arrays_overlap(const lk_py_array *a, const lk_py_array *b);

#endif
