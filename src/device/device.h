/* An opened device as families see it, and the choice that "auto" makes. */
#ifndef LK_DEVICE_DEVICE_H
#define LK_DEVICE_DEVICE_H

#include "cpu/isa.h"
#include "gpu/gpu.h"
#include "lockstep/device.h"

typedef enum lk_device_kind {
    LK_DEVICE_AUTO,
    LK_DEVICE_REFERENCE, /* one thread, LK_ISA_SCALAR, LK_VARIANT_BASIC */
    LK_DEVICE_CPU,
    LK_DEVICE_GPU /* any CUDA or OpenCL device */
} lk_device_kind;

/* A plain value that owns nothing, so a plan keeps a copy. */
struct lk_device {
    lk_device_kind kind;
    lk_variant variant;
    int threads; /* at least 1 */
    lk_isa isa;
    int64_t runs; /* at least 1 */
    lk_gpu *gpu;
    double forgone_seconds; /* what a started GPU would save on each run, if "auto" chose the CPU */
};

/* Whether the host would run a family's definition rather than its CPU body. */
static inline bool lk_device_is_plain(const lk_device *device) {
    return device->variant == LK_VARIANT_BASIC || device->isa == LK_ISA_SCALAR;
}

/* A family's estimate of one run. */
typedef struct lk_work {
    double core_seconds;  /* on one AVX2 core */
    double plain_seconds; /* of the definition, on one core */
    double gpu_seconds;   /* kernels alone, on a GPU of 100 multiprocessors */
    int64_t bytes;        /* of its arrays, in and out */
} lk_work;

/* The device for a plan on arrays like `like`: `device` itself if it was named, and otherwise the
 * one that holds the array, or else the one that finishes first, start-up counted. It fails if the
 * array is on another device than a named one. `work` matters only for a host array. */
lk_status lk_device_choose(const lk_device *device, const lk_array *like, const lk_work *work,
                           lk_device *chosen);

/* The GPU on which `device` works with an array that is not in host memory, by the same rule. */
lk_status lk_device_find_gpu(const lk_device *device, const lk_array *array, lk_gpu **gpu);

/* After a plan failed on `chosen`: if that was only "auto"'s preference, as when a GPU is too full,
 * changes it to the CPU and returns true. */
bool lk_device_retreat(const lk_device *device, const lk_array *like, lk_device *chosen);

/* Whether "auto" left a plan on the CPU but would by now take a GPU for this many more runs. */
bool lk_device_is_outgrown(const lk_device *chosen, int64_t runs);

/* Every run of a plan calls this with the plan's device. It adds to the savings that the process
 * has forgone, which the next choice of a GPU spends on starting it and building kernels. */
void lk_device_count_run(const lk_device *device);

#endif
