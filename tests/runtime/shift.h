/* The smallest family there could be: it adds a number to every byte of an image. */
#ifndef LK_TESTS_RUNTIME_SHIFT_H
#define LK_TESTS_RUNTIME_SHIFT_H

#include "support.h"

typedef struct shift_plan {
    lk_gpu_job *job;
    lk_gpu_program *program;
    lk_gpu_kernel *kernel;
    int group_items; /* a test may spoil it */
} shift_plan;

extern const lk_gpu_source shift_source;

/* Destroy `plan->job` afterwards, whatever the outcome. */
lk_status shift_create(const lk_device *device, const lk_array *like, shift_plan *plan);
lk_status shift_run(const shift_plan *plan, const lk_run *run, const lk_array *to,
                    const lk_array *from, int amount);

/* Plans, runs and checks a small image in host memory, and returns the first failure. */
lk_status shift_small_image(const lk_device *device);

/* A caller's own stream, which on CUDA does not wait for the default one. `opencl_flags` are the
 * queue's properties. */
void *create_stream(const lk_device *device, uint64_t opencl_flags);
void destroy_stream(const lk_device *device, void *stream);

#endif
