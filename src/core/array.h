/* Checks on the arrays that callers pass. `role` names the array in a message: "the left image". */
#ifndef LK_CORE_ARRAY_H
#define LK_CORE_ARRAY_H

#include "core/status.h"

/* The type, rank and shape are valid and the dense size fits in 63 bits. `data` is not looked at.
 */
lk_status lk_array_check_shape(const lk_array *array, const char *role);

/* The same, and it has data, aligned elements and adjacent ones along its last axis. */
lk_status lk_array_check(const lk_array *array, const char *role);

/* lk_array_check(), and it has rank 2, this type and this shape. */
lk_status lk_image_check(const lk_array *image, const char *role, lk_type type, int64_t rows,
                         int64_t columns);

/* The size of a dense array with this type and shape. */
int64_t lk_array_bytes(const lk_array *array);

/* Whether two arrays of rank 1 or 2 share an element, as far as their descriptors show. */
bool lk_arrays_overlap(const lk_array *a, const lk_array *b);

#endif
