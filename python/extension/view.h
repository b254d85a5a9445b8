/* Reading each protocol's description of an array. What they hold is released with the array. */
#ifndef LK_PYTHON_VIEW_H
#define LK_PYTHON_VIEW_H

#include "array.h"

/* Each describes the member of its name, which the caller has set. */
bool lk_py_view_buffer(lk_py_array *array, const char *role);
bool lk_py_view_managed(lk_py_array *array, const char *role);
/* One from before DLPack 1 does not say whether it is writable, so `writable` is left as it is. */
bool lk_py_view_capsule(lk_py_array *array, const char *role);

#endif
