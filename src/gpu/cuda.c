/* The CUDA backend, on the driver API and each device's primary context. */
#include "core/base.h"
#include "gpu/backend.h"
#include "gpu/cuda_api.h"
#include "gpu/nvrtc.h"
#include "gpu/program.h"

#include <stdio.h>
#include <stdlib.h>

static struct {
    LK_CUDA_FUNCTIONS(LK_LIBRARY_MEMBER)
} cuda;
static struct {
    LK_CUDA_LATER_FUNCTIONS(LK_LIBRARY_MEMBER)
} later;

static int driver_major;
static int driver_minor;

static lk_status check(int result, const char *call) {
    if (result == 0)
        return LK_OK;
    const char *text = NULL;
    cuda.cuGetErrorString(result, &text);
    return LK_FAIL(result == CUDA_ERROR_OUT_OF_MEMORY ? LK_ERROR_MEMORY : LK_ERROR_DEVICE,
                   "%s failed: %s (CUDA error %d)", call, text ? text : "unknown error", result);
}

#define CALL(function, ...) check(cuda.function(__VA_ARGS__), #function)

static lk_status start(int *count) {
    static const char *const symbols[] = {LK_CUDA_FUNCTIONS(LK_LIBRARY_SYMBOL) NULL};
    if (lk_library_load("libcuda.so.1", symbols, &cuda) != LK_OK)
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "no NVIDIA driver (%s)", lk_error_message());
    static const char *const later_symbols[] = {LK_CUDA_LATER_FUNCTIONS(LK_LIBRARY_SYMBOL) NULL};
    (void)lk_library_load("libcuda.so.1", later_symbols, &later);
    const int result = cuda.cuInit(0);
    if (result == CUDA_ERROR_NOT_INITIALIZED)
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "CUDA does not start; if this process was forked from "
                                             "one that used CUDA, start it with spawn instead");
    LK_TRY(check(result, "cuInit"));
    int version = 0;
    LK_TRY(CALL(cuDriverGetVersion, &version));
    driver_major = version / 1000;
    driver_minor = version % 1000 / 10;
    LK_TRY(CALL(cuDeviceGetCount, count));
    return *count > 0 ? LK_OK : LK_FAIL(LK_ERROR_UNAVAILABLE, "the NVIDIA driver sees no GPU");
}

static lk_status describe(lk_gpu *gpu) {
    int device = 0;
    int major = 0;
    int minor = 0;
    size_t bytes = 0;
    const struct {
        int *value;
        int name;
    } attributes[] = {
        {&gpu->limits.units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&gpu->limits.group_items, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&gpu->limits.local_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
        {&gpu->limits.lanes, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
        {&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
    };
    LK_TRY(CALL(cuDeviceGet, &device, gpu->index));
    for (int i = 0; i < LK_COUNT(attributes); i++)
        LK_TRY(CALL(cuDeviceGetAttribute, attributes[i].value, attributes[i].name, device));
    LK_TRY(CALL(cuDeviceGetName, gpu->info.description, sizeof gpu->info.description, device));
    LK_TRY(CALL(cuDeviceTotalMem, &bytes, device));
    gpu->sm = major * 10 + minor;
    gpu->info.is_gpu = true;
    gpu->info.memory_bytes = (int64_t)bytes;
    (void)snprintf(gpu->info.detail, sizeof gpu->info.detail, "sm_%d, driver for CUDA %d.%d",
                   gpu->sm, driver_major, driver_minor);
    return LK_OK;
}

static lk_status open_device(lk_gpu *gpu) {
    int device = 0;
    void *context = NULL;
    LK_TRY(CALL(cuDeviceGet, &device, gpu->index));
    LK_TRY(CALL(cuDevicePrimaryCtxRetain, &context, device));
    gpu->context = context;
    return LK_OK;
}

static lk_status check_compiler(const lk_gpu *gpu) {
    return lk_nvrtc_check(gpu->sm, driver_major);
}

static void name_target(const lk_gpu *gpu, char *text, size_t capacity) {
    (void)snprintf(text, capacity, "%s; " LK_NVRTC_OPTIONS "; %s", gpu->info.detail,
                   lk_nvrtc_path());
}

/* `type` is 0 for a pointer that CUDA does not know. */
typedef struct allocation {
    unsigned type, managed;
    int index;
    int64_t base, bytes;
} allocation;

static lk_status find_allocation(void *pointer, allocation *a) {
    int names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                   CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    *a = (allocation){0};
    void *values[] = {&a->type, &a->managed, &a->index, &a->base, &a->bytes};
    return CALL(cuPointerGetAttributes, LK_COUNT(names), names, values, pointer);
}

static lk_status locate(void *buffer, lk_gpu_extent *extent) {
    allocation a;
    LK_TRY(find_allocation(buffer, &a));
    extent->index = a.index;
    if (a.type != CU_MEMORYTYPE_DEVICE || a.managed)
        extent->index = a.type || a.managed ? LK_GPU_ON_ANY : LK_GPU_ON_NONE;
    const bool bounded = a.type == CU_MEMORYTYPE_DEVICE && a.bytes > 0;
    extent->begin = bounded ? a.base - (intptr_t)buffer : INT64_MIN;
    extent->end = bounded ? extent->begin + a.bytes : INT64_MAX;
    return LK_OK;
}

static bool is_pinned(void *data, int64_t bytes) {
    allocation a;
    return find_allocation(data, &a) == LK_OK && a.type == CU_MEMORYTYPE_HOST && !a.managed &&
           a.base <= (intptr_t)data && (intptr_t)data + bytes <= a.base + a.bytes;
}

static lk_status enter(lk_gpu_queue *queue) {
    return CALL(cuCtxPushCurrent, queue->gpu->context);
}

static lk_status leave(lk_gpu_queue *) {
    void *context = NULL;
    return CALL(cuCtxPopCurrent, &context);
}

static lk_status allocate(lk_gpu *, int64_t bytes, void **buffer) {
    return CALL(cuMemAlloc, buffer, (size_t)bytes);
}

static void release(void *buffer) {
    cuda.cuMemFree(buffer);
}

static lk_status pin(lk_gpu *, int64_t bytes, lk_gpu_pinned *pinned) {
    return CALL(cuMemHostAlloc, &pinned->data, (size_t)bytes, 0);
}

static void unpin(lk_gpu *, const lk_gpu_pinned *pinned) {
    cuda.cuMemFreeHost(pinned->data);
}

static lk_status load(lk_gpu *, const lk_gpu_binary *binary, void **program) {
    return CALL(cuModuleLoadData, program, binary->data);
}

static lk_status compile(lk_gpu *gpu, const char *name, const char *text, void **program,
                         lk_gpu_binary *binary) {
    lk_gpu_binary cubin = {0};
    LK_TRY(lk_nvrtc_compile(name, text, gpu->sm, driver_major, &cubin));
    const lk_status status = load(gpu, &cubin, program);
    if (status == LK_OK && binary)
        *binary = cubin;
    else
        free(cubin.data);
    return status;
}

static void unload(void *program) {
    cuda.cuModuleUnload(program);
}

static lk_status get_kernel(void *program, const char *name, void **kernel) {
    return CALL(cuModuleGetFunction, kernel, program, name);
}

static lk_status create_stream(lk_gpu *, void **stream) {
    return CALL(cuStreamCreate, stream, CU_STREAM_NON_BLOCKING);
}

static void destroy_stream(void *stream) {
    cuda.cuStreamDestroy(stream);
}

static lk_status mark(lk_gpu_queue *queue, void **event) {
    return CALL(cuEventRecord, *event, queue->stream);
}

static lk_status copy(lk_gpu_queue *queue, const lk_gpu_transfer *transfer, void **done) {
    char *device = (char *)transfer->device.buffer + transfer->device.offset;
    const size_t bytes = (size_t)transfer->row_bytes;
    const bool in = transfer->direction == LK_GPU_IN;
    if (transfer->rows > 1) {
        const lk_cuda_side here = {
            .memory_type = CU_MEMORYTYPE_HOST, .host = transfer->host, .pitch = bytes};
        const lk_cuda_side there = {.memory_type = CU_MEMORYTYPE_DEVICE,
                                    .device = device,
                                    .pitch = (size_t)transfer->device.stride};
        const lk_cuda_rectangle rectangle = {in ? here : there, in ? there : here, bytes,
                                             (size_t)transfer->rows};
        LK_TRY(CALL(cuMemcpy2DAsync, &rectangle, queue->stream));
    } else if (in) {
        LK_TRY(CALL(cuMemcpyHtoDAsync, device, transfer->host, bytes, queue->stream));
    } else {
        LK_TRY(CALL(cuMemcpyDtoHAsync, transfer->host, device, bytes, queue->stream));
    }
    return done ? mark(queue, done) : LK_OK;
}

static lk_status launch(lk_gpu_queue *queue, void *kernel, const lk_gpu_grid *grid,
                        const lk_gpu_argument *arguments, int count) {
    void *values[LK_GPU_MAX_ARGUMENTS];
    for (int i = 0; i < count; i++)
        values[i] = (void *)arguments[i].value;
    if (grid->early && queue->gpu->sm >= 90 && later.cuLaunchKernelEx) {
        lk_cuda_attribute early = {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, {1}};
        const lk_cuda_launch config = {{grid->groups[0], grid->groups[1], 1},
                                       {grid->items[0], grid->items[1], 1},
                                       .stream = queue->stream,
                                       &early,
                                       1};
        return check(later.cuLaunchKernelEx(&config, kernel, values, NULL), "cuLaunchKernelEx");
    }
    return CALL(cuLaunchKernel, kernel, grid->groups[0], grid->groups[1], 1, grid->items[0],
                grid->items[1], 1, 0, queue->stream, values, NULL);
}

static lk_status finish(lk_gpu_queue *queue) {
    return CALL(cuStreamSynchronize, queue->stream);
}

static lk_status create_event(bool timed, void **event) {
    return CALL(cuEventCreate, event, timed ? 0 : CU_EVENT_DISABLE_TIMING);
}

static void destroy_event(void *event) {
    cuda.cuEventDestroy(event);
}

static lk_status follow(lk_gpu_queue *queue, void *event) {
    return CALL(cuStreamWaitEvent, queue->stream, event, 0);
}

static lk_status await(void *event) {
    return CALL(cuEventSynchronize, event);
}

static lk_status elapsed(void *from, void *to, double *seconds) {
    float milliseconds = 0;
    LK_TRY(CALL(cuEventElapsedTime, &milliseconds, from, to));
    *seconds = 1e-3 * milliseconds;
    return LK_OK;
}

const lk_gpu_backend lk_cuda_backend = {
    .name = "cuda",
    .title = "CUDA",
    .memory = LK_MEMORY_CUDA,
    .prelude = lk_cuda_prelude,
    .start = start,
    .describe = describe,
    .open = open_device,
    .check_compiler = check_compiler,
    .name_target = name_target,
    .locate = locate,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .pin = pin,
    .unpin = unpin,
    .is_pinned = is_pinned,
    .compile = compile,
    .load = load,
    .unload = unload,
    .get_kernel = get_kernel,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .copy = copy,
    .launch = launch,
    .finish = finish,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .mark_start = mark,
    .mark_end = mark,
    .follow = follow,
    .await = await,
    .elapsed = elapsed,
};
