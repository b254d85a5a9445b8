/* Devices: listing and opening them, and arrays in their memory.
 *
 * Every function here may be called from any thread, on one device at the same time. The CPU works
 * after fork(). GPU drivers do not: in a child forked after one started, "auto" uses the CPU and
 * a named GPU is an error. */
#ifndef LOCKSTEP_DEVICE_H
#define LOCKSTEP_DEVICE_H

#include "lockstep/core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lk_device lk_device;

typedef enum lk_variant {
    LK_VARIANT_TUNED = 0,
    LK_VARIANT_BASIC /* the definition, one element at a time, spread over the device */
} lk_variant;

typedef struct lk_device_options {
    /* "auto", "cpu", "reference", "cuda[:N]" or "opencl[:N]". Null means $LOCKSTEP_DEVICE, else
     * "auto", which chooses for each plan. A named device is used, or the call fails. */
    const char *name;
    lk_variant variant;
    int threads; /* host threads; 0 is as many as affinity and the cgroup's quota allow */
    /* The CPU's instruction set: "scalar", "sse4.2", "avx2", "avx512" or "neon". Null means
     * $LOCKSTEP_ISA, else the best there is. One that this CPU lacks is an error. */
    const char *isa;
    int64_t runs; /* how often each plan will run, for "auto" to weigh against start-up; 0 is 1 */
} lk_device_options;

typedef struct lk_device_info {
    char name[32];         /* as lk_device_options takes it: "cpu", "cuda:0" */
    char description[256]; /* the model or, when not available, the reason */
    char detail[256];      /* instruction set and threads, or platform and driver */
    bool available;
    bool is_gpu; /* false for the CPU, also through an OpenCL driver */
    int units;   /* threads, or compute units */
    int64_t memory_bytes;
} lk_device_info;

/* Describes the CPU, the reference, and every CUDA and OpenCL device; a backend that has no device
 * gets one entry that says why. Writes up to `capacity` entries and sets `count` to the number
 * there are. This loads the GPU drivers. */
LK_API lk_status lk_device_list(lk_device_info *list, int capacity, int *count);

/* `options` may be null. Close the device with lk_device_close(), which takes null too. Plans do
 * not need it to stay open; arrays from lk_array_create() do. */
LK_API lk_status lk_device_open(const lk_device_options *options, lk_device **device);
LK_API void lk_device_close(lk_device *device);
LK_API void lk_device_describe(const lk_device *device, lk_device_info *info);

/* The device's CUcontext or cl_context, on which to make streams and buffers; null on the host. */
LK_API void *lk_device_context(const lk_device *device);

/* Waits for the work queued on `stream` (null is the default one) and reports its failure.
 * "auto" waits on every GPU that is open, and so takes a stream only if there is just one. */
LK_API lk_status lk_device_wait(const lk_device *device, void *stream);

/* For code layered on the library: calls `task` once for each index below `count`, on the device's
 * host threads, or on the calling thread alone if `device` is null. Returns the failure of the
 * lowest index that failed, with its message; higher ones may not have run. */
LK_API lk_status lk_device_share_work(const lk_device *device, int64_t count,
                                      lk_status (*task)(void *context, int64_t index, int worker),
                                      void *context);

/* Allocates a dense array with the type and shape of `like` in the device's own memory, which is
 * host memory for "cpu", "reference" and "auto". Its contents are not set. Free it with
 * lk_array_destroy() on the same device; that takes a zeroed array too. */
LK_API lk_status lk_array_create(const lk_device *device, const lk_array *like, lk_array *array);
LK_API void lk_array_destroy(const lk_device *device, lk_array *array);

/* Copies between separate arrays of one type and shape, of rank 1 or 2, of which at least one is in
 * host memory. It follows the work on the default stream and has finished when it returns. */
LK_API lk_status lk_array_copy(const lk_device *device, const lk_array *to, const lk_array *from);

/* Copies an image with any strides, such as a transposed or mirrored view, to another with any
 * strides, of the same type and in the same memory. Their ranges of addresses must not meet. `from`
 * may have a third axis of channels: grey, grey and alpha, RGB or RGBA. Colour, which is not
 * of a signed integer type, becomes grey by BT.601, and alpha is ignored.
 *
 * On a GPU the copy is only queued on `stream`, and the first one builds a kernel. For host arrays
 * a null `device` means the calling thread alone. */
LK_API lk_status lk_array_repack(const lk_device *device, const lk_array *to, const lk_array *from,
                                 void *stream);

#ifdef __cplusplus
}
#endif
#endif
