/* The part of the CUDA driver API that is used, declared here so that no toolkit is needed. Handles
 * and device pointers, which are 64-bit integers there, are all `void *`. */
#ifndef LK_GPU_CUDA_API_H
#define LK_GPU_CUDA_API_H

#include "gpu/library.h"

static_assert(sizeof(void *) == sizeof(uint64_t), "a device pointer must fit in a pointer");

enum {
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
    CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
    CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
    CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
    CU_MEMORYTYPE_HOST = 1,
    CU_MEMORYTYPE_DEVICE = 2,
    CU_STREAM_NON_BLOCKING = 1,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION = 6
};

/* CUDA_MEMCPY2D, whose source and destination have the same members. */
typedef struct lk_cuda_side {
    size_t x, y;
    int memory_type;
    void *host;
    void *device;
    void *array;
    size_t pitch;
} lk_cuda_side;

typedef struct lk_cuda_rectangle {
    lk_cuda_side from, to;
    size_t row_bytes, rows;
} lk_cuda_rectangle;

/* CUlaunchAttribute and CUlaunchConfig. */
typedef struct lk_cuda_attribute {
    int id;
    alignas(8) int value[16];
} lk_cuda_attribute;

typedef struct lk_cuda_launch {
    unsigned groups[3], items[3], shared_bytes;
    void *stream;
    lk_cuda_attribute *attributes;
    unsigned attribute_count;
} lk_cuda_launch;

/* Symbols without _ptsz take the null stream to be the legacy default one. cuEventElapsedTime has
 * a _v2 only from CUDA 12.8, and later drivers keep the first. */
// clang-format off
#define LK_CUDA_FUNCTIONS(X)                                                              \
    X(int, cuInit, , (unsigned flags))                                                    \
    X(int, cuDriverGetVersion, , (int *version))                                          \
    X(int, cuGetErrorString, , (int error, const char **text))                            \
    X(int, cuDeviceGetCount, , (int *count))                                              \
    X(int, cuDeviceGet, , (int *device, int ordinal))                                     \
    X(int, cuDeviceGetName, , (char *name, int capacity, int device))                     \
    X(int, cuDeviceTotalMem, _v2, (size_t *bytes, int device))                            \
    X(int, cuDeviceGetAttribute, , (int *value, int attribute, int device))               \
    X(int, cuDevicePrimaryCtxRetain, , (void **context, int device))                      \
    X(int, cuCtxPushCurrent, _v2, (void *context))                                        \
    X(int, cuCtxPopCurrent, _v2, (void **context))                                        \
    X(int, cuPointerGetAttributes, , (unsigned count, int *names, void **values, void *)) \
    X(int, cuMemAlloc, _v2, (void **pointer, size_t bytes))                               \
    X(int, cuMemFree, _v2, (void *pointer))                                               \
    X(int, cuMemHostAlloc, , (void **pointer, size_t bytes, unsigned flags))              \
    X(int, cuMemFreeHost, , (void *pointer))                                              \
    X(int, cuMemcpyHtoDAsync, _v2, (void *to, const void *from, size_t, void *stream))    \
    X(int, cuMemcpyDtoHAsync, _v2, (void *to, const void *from, size_t, void *stream))    \
    X(int, cuMemcpy2DAsync, _v2, (const lk_cuda_rectangle *copy, void *stream))           \
    X(int, cuModuleLoadData, , (void **module, const void *image))                        \
    X(int, cuModuleUnload, , (void *module))                                              \
    X(int, cuModuleGetFunction, , (void **function, void *module, const char *name))      \
    X(int, cuLaunchKernel, , (void *function, unsigned, unsigned, unsigned, unsigned,     \
                              unsigned, unsigned, unsigned shared_bytes, void *stream,    \
                              void **arguments, void **extra))                            \
    X(int, cuStreamCreate, , (void **stream, unsigned flags))                             \
    X(int, cuStreamDestroy, _v2, (void *stream))                                          \
    X(int, cuStreamSynchronize, , (void *stream))                                         \
    X(int, cuStreamWaitEvent, , (void *stream, void *event, unsigned flags))              \
    X(int, cuEventCreate, , (void **event, unsigned flags))                               \
    X(int, cuEventDestroy, _v2, (void *event))                                            \
    X(int, cuEventRecord, , (void *event, void *stream))                                  \
    X(int, cuEventSynchronize, , (void *event))                                           \
    X(int, cuEventElapsedTime, , (float *milliseconds, void *start, void *end))

/* Drivers have this from CUDA 11.8. */
#define LK_CUDA_LATER_FUNCTIONS(X) \
    X(int, cuLaunchKernelEx, , (const lk_cuda_launch *, void *function, void **arguments, void **))
// clang-format on

#endif
