/* Running a kernel that has no plan, and makes one array on a GPU from another. */
#ifndef LK_GPU_ERRAND_H
#define LK_GPU_ERRAND_H

#include "core/array.h"
#include "gpu/gpu.h"

/* The kernel has its source's name. It takes `layout`, and then the buffer and the offset in bytes
 * of the first element of `to`, and the same of `from`. */
typedef struct lk_gpu_errand {
    const lk_gpu_source *source; /* static, since its address is what finds the built kernel */
    lk_gpu_grid grid;
    lk_gpu_argument layout;
    const lk_span *to, *from;
} lk_gpu_errand;

/* Queues it on `stream`. Any number of threads may call this at once. */
lk_status lk_gpu_errand_run(lk_gpu *gpu, const lk_gpu_errand *errand, void *stream);

#endif
