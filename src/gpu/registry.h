/* Finding and opening GPUs. A driver starts when one of its devices is first asked for. */
#ifndef LK_GPU_REGISTRY_H
#define LK_GPU_REGISTRY_H

#include "gpu/gpu.h"
#include "lockstep/device.h"

/* Adds every backend's devices to `list`, as lk_device_list() says, from entry `*count` on. */
void lk_gpu_list(lk_device_info *list, int capacity, int *count);

/* Whether `name` reads "cuda[:N]" or "opencl[:N]". It starts nothing. */
bool lk_gpu_is_name(const char *name);

/* Opens the device with such a name. Without N it is the backend's first real GPU, if any. */
lk_status lk_gpu_open(const char *name, lk_gpu **gpu);

/* Opens the device that holds an array; one without data stands for the backend's bare name. */
lk_status lk_gpu_open_holder(const lk_array *array, lk_gpu **gpu);

/* Opens the first real GPU that starts and has a compiler. Null if there is none. */
lk_gpu *lk_gpu_open_best(void);

/* The open devices that this process can use, numbered from 0; null past the last. */
lk_gpu *lk_gpu_get_open(int number);

typedef enum lk_gpu_prospect {
    LK_GPU_UNTRIED,
    LK_GPU_STARTED,   /* a real GPU is open */
    LK_GPU_IMPOSSIBLE /* lk_gpu_open_best() found none, or this process was forked after a start */
} lk_gpu_prospect;

/* It starts nothing. */
lk_gpu_prospect lk_gpu_get_prospect(void);

/* Fails in a child that was forked after a driver started. */
lk_status lk_gpu_check_not_forked(void);

const lk_device_info *lk_gpu_get_info(const lk_gpu *gpu);
void *lk_gpu_get_context(const lk_gpu *gpu);

#endif
