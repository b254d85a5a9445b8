/* Arrays in a GPU's memory, outside any job. */
#ifndef LK_GPU_MEMORY_H
#define LK_GPU_MEMORY_H

#include "gpu/gpu.h"

/* An array of rank 1, which is one row, or of rank 2. */
typedef struct lk_gpu_rows {
    int64_t offset;
    int64_t stride;
    int64_t bytes; /* in a row */
    int64_t count;
} lk_gpu_rows;

lk_gpu_rows lk_gpu_rows_of(const lk_array *array);

/* Fails if an array that is not in host memory is not on this device, as far as that is known: one
 * without data shows only its backend. */
lk_status lk_gpu_check_holder(lk_gpu *gpu, const lk_array *array);

/* The same for one of rank 1 or 2 with data, which must also fit in its buffer. */
lk_status lk_gpu_view_array(lk_gpu *gpu, const lk_array *array, lk_gpu_view *view);

lk_status lk_gpu_allocate(lk_gpu *gpu, int64_t bytes, void **buffer);
void lk_gpu_release(lk_gpu *gpu, void *buffer);

/* lk_array_copy() between a host array and one on the device, which have been checked. */
lk_status lk_gpu_copy(lk_gpu *gpu, int threads, const lk_array *to, const lk_array *from);

#endif
