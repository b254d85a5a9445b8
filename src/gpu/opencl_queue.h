/* The half of the OpenCL backend that queues commands; backend.h says what each entry does. */
#ifndef LK_GPU_OPENCL_QUEUE_H
#define LK_GPU_OPENCL_QUEUE_H

#include "gpu/backend.h"

/* Makes the queues of device `index`. */
lk_status lk_opencl_create_queues(int index, void *context, void *device);

lk_status lk_opencl_enter(lk_gpu_queue *queue);
lk_status lk_opencl_leave(lk_gpu_queue *queue);
lk_status lk_opencl_pin(lk_gpu *gpu, int64_t bytes, lk_gpu_pinned *pinned);
void lk_opencl_unpin(lk_gpu *gpu, const lk_gpu_pinned *pinned);
lk_status lk_opencl_copy(lk_gpu_queue *queue, const lk_gpu_transfer *transfer, void **done);
lk_status lk_opencl_launch(lk_gpu_queue *queue, void *kernel, const lk_gpu_grid *grid,
                           const lk_gpu_argument *arguments, int count);
lk_status lk_opencl_finish(lk_gpu_queue *queue);
lk_status lk_opencl_create_event(bool timed, void **event);
void lk_opencl_destroy_event(void *event);
lk_status lk_opencl_mark_start(lk_gpu_queue *queue, void **event);
lk_status lk_opencl_mark_end(lk_gpu_queue *queue, void **event);
lk_status lk_opencl_follow(lk_gpu_queue *queue, void *event);
lk_status lk_opencl_await(void *event);
lk_status lk_opencl_elapsed(void *start, void *end, double *seconds);

#endif
