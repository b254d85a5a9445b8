/* The part of OpenCL 1.2 that is used, declared here so that no headers are needed. Handles are all
 * `void *`. */
#ifndef LK_GPU_OPENCL_API_H
#define LK_GPU_OPENCL_API_H

#include "gpu/library.h"

enum {
    CL_DEVICE_TYPE_CPU = 1 << 1,
    CL_DEVICE_TYPE_GPU = 1 << 2,
    CL_PLATFORM_NAME = 0x0902,
    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT = 0x1008,
    CL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
    CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
    CL_DEVICE_COMPILER_AVAILABLE = 0x1028,
    CL_DEVICE_NAME = 0x102B,
    CL_DRIVER_VERSION = 0x102D,
    CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
    CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV = 0x4001,
    CL_CONTEXT_PLATFORM = 0x1084,
    CL_QUEUE_CONTEXT = 0x1090,
    CL_QUEUE_PROPERTIES = 0x1093,
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 << 0,
    CL_QUEUE_PROFILING_ENABLE = 1 << 1,
    CL_MEM_READ_WRITE = 1 << 0,
    CL_MEM_ALLOC_HOST_PTR = 1 << 4,
    CL_MEM_SIZE = 0x1102,
    CL_MEM_CONTEXT = 0x1106,
    CL_MAP_READ = 1 << 0,
    CL_MAP_WRITE = 1 << 1,
    CL_PROGRAM_BINARY_SIZES = 0x1165,
    CL_PROGRAM_BINARIES = 0x1166,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_PROFILING_COMMAND_START = 0x1282,
    CL_PROFILING_COMMAND_END = 0x1283
};

#define CL_DEVICE_TYPE_ALL 0xFFFFFFFFU

/* The parameters that every query, and every command, ends with. */
#define LK_OPENCL_QUERY unsigned name, size_t capacity, void *value, size_t *bytes
#define LK_OPENCL_EVENTS unsigned wait_count, void *const *wait_for, void **event
/* Those of a read or a write, and of their rectangular forms. */
#define LK_OPENCL_SPAN void *queue, void *buffer, unsigned blocking, size_t offset, size_t bytes
#define LK_OPENCL_RECTANGLE                                                                        \
    void *queue, void *buffer, unsigned blocking, const size_t *origin, const size_t *host_origin, \
        const size_t *region, size_t pitch, size_t slice_pitch, size_t host_pitch,                 \
        size_t host_slice_pitch, void *host

// clang-format off
#define LK_OPENCL_FUNCTIONS(X)                                                                     \
    X(int, clGetPlatformIDs, , (unsigned capacity, void **platforms, unsigned *count))             \
    X(int, clGetPlatformInfo, , (void *platform, LK_OPENCL_QUERY))                                 \
    X(int, clGetDeviceIDs, , (void *platform, uint64_t type, unsigned, void **, unsigned *count))  \
    X(int, clGetDeviceInfo, , (void *device, LK_OPENCL_QUERY))                                     \
    X(void *, clCreateContext, , (const intptr_t *properties, unsigned count,                      \
                                  void *const *devices, void *notify, void *data, int *error))     \
    X(int, clReleaseContext, , (void *context))                                                    \
    X(void *, clCreateCommandQueue, , (void *context, void *device, uint64_t flags, int *error))   \
    X(int, clReleaseCommandQueue, , (void *queue))                                                 \
    X(int, clGetCommandQueueInfo, , (void *queue, LK_OPENCL_QUERY))                                \
    X(void *, clCreateBuffer, , (void *context, uint64_t flags, size_t, void *host, int *error))   \
    X(int, clReleaseMemObject, , (void *buffer))                                                   \
    X(int, clGetMemObjectInfo, , (void *buffer, LK_OPENCL_QUERY))                                  \
    X(void *, clEnqueueMapBuffer, , (void *queue, void *buffer, unsigned blocking, uint64_t flags, \
                                     size_t offset, size_t bytes, LK_OPENCL_EVENTS, int *error))   \
    X(int, clEnqueueUnmapMemObject, , (void *queue, void *buffer, void *host, LK_OPENCL_EVENTS))   \
    X(void *, clCreateProgramWithSource, , (void *context, unsigned count, const char **texts,     \
                                            const size_t *lengths, int *error))                    \
    X(void *, clCreateProgramWithBinary, , (void *context, unsigned count, void *const *devices,   \
                                            const size_t *, void *const *, int *, int *error))     \
    X(int, clBuildProgram, , (void *program, unsigned count, void *const *devices,                 \
                              const char *options, void *notify, void *data))                      \
    X(int, clGetProgramBuildInfo, , (void *program, void *device, LK_OPENCL_QUERY))                \
    X(int, clGetProgramInfo, , (void *program, LK_OPENCL_QUERY))                                   \
    X(int, clReleaseProgram, , (void *program))                                                    \
    X(void *, clCreateKernel, , (void *program, const char *name, int *error))                     \
    X(int, clReleaseKernel, , (void *kernel))                                                      \
    X(int, clSetKernelArg, , (void *kernel, unsigned index, size_t bytes, const void *value))      \
    X(int, clEnqueueNDRangeKernel, , (void *queue, void *kernel, unsigned rank, const size_t *,    \
                                      const size_t *all, const size_t *group, LK_OPENCL_EVENTS))   \
    X(int, clEnqueueWriteBuffer, , (LK_OPENCL_SPAN, void *host, LK_OPENCL_EVENTS))                 \
    X(int, clEnqueueReadBuffer, , (LK_OPENCL_SPAN, void *host, LK_OPENCL_EVENTS))                  \
    X(int, clEnqueueWriteBufferRect, , (LK_OPENCL_RECTANGLE, LK_OPENCL_EVENTS))                    \
    X(int, clEnqueueReadBufferRect, , (LK_OPENCL_RECTANGLE, LK_OPENCL_EVENTS))                     \
    X(int, clEnqueueMarkerWithWaitList, , (void *queue, LK_OPENCL_EVENTS))                         \
    X(int, clEnqueueBarrierWithWaitList, , (void *queue, LK_OPENCL_EVENTS))                        \
    X(int, clFlush, , (void *queue))                                                               \
    X(int, clFinish, , (void *queue))                                                              \
    X(int, clWaitForEvents, , (unsigned count, void *const *events))                               \
    X(int, clRetainEvent, , (void *event))                                                         \
    X(int, clReleaseEvent, , (void *event))                                                        \
    X(int, clGetEventProfilingInfo, , (void *event, LK_OPENCL_QUERY))
// clang-format on

typedef struct lk_opencl_api {
    LK_OPENCL_FUNCTIONS(LK_LIBRARY_MEMBER)
} lk_opencl_api;

extern lk_opencl_api lk_opencl; /* filled in by lk_opencl_load() */

lk_status lk_opencl_load(void);

/* Turns the result of `call` into a status and a message. */
lk_status lk_opencl_check(int result, const char *call);

#define LK_OPENCL_CALL(function, ...) lk_opencl_check(lk_opencl.function(__VA_ARGS__), #function)

#endif
