/* Checks on the arrays that callers pass. `role` names the array in a message: "the left image". */
#ifndef LK_CORE_ARRAY_H
#define LK_CORE_ARRAY_H

#include "core/status.h"

/* The type, rank and shape are valid and the dense size fits in 63 bits. `data` is not looked at.
 */
lk_status lk_array_check_shape(const lk_array *array, const char *role);

/* All the bytes that an array spans, as one of rank 1, and how far into them it starts. */
typedef struct lk_span {
    lk_array bytes;
    int64_t first;
} lk_span;

/* Fails unless an array of a valid shape, with any strides, has data and aligned elements. */
lk_status lk_array_find_span(const lk_array *array, const char *role, lk_span *span);

/* Both of those pass, and its elements are adjacent along its last axis. */
lk_status lk_array_check(const lk_array *array, const char *role);

/* It has rank 2, this type and this shape. */
lk_status lk_image_check_shape(const lk_array *image, const char *role, lk_type type, int64_t rows,
                               int64_t columns);

/* That and lk_array_check() pass. */
lk_status lk_image_check(const lk_array *image, const char *role, lk_type type, int64_t rows,
                         int64_t columns);

/* The size of a dense array with this type and shape. */
int64_t lk_array_bytes(const lk_array *array);

/* Whether two arrays with valid spans may share an element. An array is taken to fill all that it
 * spans between two steps of its widest axis, so this is exact for rows of adjacent elements. */
bool lk_arrays_overlap(const lk_array *a, const lk_array *b);

#endif
