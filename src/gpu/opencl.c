/* The OpenCL backend's devices, buffers and programs. Each device has a context of its own. */
#include "core/base.h"
#include "gpu/opencl_api.h"
#include "gpu/opencl_bounds.h"
#include "gpu/opencl_queue.h"
#include "gpu/program.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Some compilers print a count of their warnings. */
#define BUILD_OPTIONS "-cl-std=CL1.2 -w"

enum {
    GPU_LANES = 32 /* OpenCL 1.2 tells only of a kernel's; most GPUs issue 32 or a divisor */
};

static struct {
    void *platform;
    void *id;
    _Atomic(void *) context;
} devices[LK_GPU_MAX_DEVICES];

/* On its first call, Khronos's loader cuts this variable at each colon, in the environment itself.
 * Processes started afterwards, such as spawned workers, would see only the first driver. */
static bool find_platforms(void **platforms, unsigned capacity, unsigned *found) {
    char *variable = getenv("OCL_ICD_FILENAMES");
    const size_t length = variable ? strlen(variable) : 0;
    const int error = lk_opencl.clGetPlatformIDs(capacity, platforms, found);
    for (size_t i = 0; i < length; i++)
        if (variable[i] == '\0')
            variable[i] = ':';
    return error == 0 && *found > 0;
}

static lk_status start(int *count) {
    LK_TRY(lk_opencl_load());
    void *platforms[LK_GPU_MAX_DEVICES];
    unsigned found = 0;
    if (!find_platforms(platforms, LK_COUNT(platforms), &found))
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "the OpenCL loader finds no driver");
    *count = 0;
    for (int p = 0; p < lk_min(found, LK_COUNT(platforms)); p++) {
        void *ids[LK_GPU_MAX_DEVICES];
        unsigned here = 0;
        /* A driver without its hardware fails here, and must not hide the others. */
        if (lk_opencl.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, LK_COUNT(ids), ids, &here))
            continue;
        for (unsigned d = 0; d < here && *count < LK_GPU_MAX_DEVICES; d++, ++*count) {
            devices[*count].platform = platforms[p];
            devices[*count].id = ids[d];
        }
    }
    return *count > 0 ? LK_OK : LK_FAIL(LK_ERROR_UNAVAILABLE, "no OpenCL driver has a device");
}

static lk_status query(const lk_gpu *gpu, unsigned name, void *value, size_t capacity) {
    return LK_OPENCL_CALL(clGetDeviceInfo, devices[gpu->index].id, name, capacity, value, NULL);
}

/* Only NVIDIA's own driver takes inline PTX, whoever else answers its queries. */
static int compute_capability(const lk_gpu *gpu, const char *platform) {
    unsigned major = 0;
    unsigned minor = 0;
    if (strstr(platform, "NVIDIA") != platform ||
        query(gpu, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &major, sizeof major) != LK_OK ||
        query(gpu, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, &minor, sizeof minor) != LK_OK)
        return 0;
    return (int)(major * 10 + minor);
}

static lk_status describe(lk_gpu *gpu) {
    lk_device_info *info = &gpu->info;
    char platform[256];
    char driver[256];
    uint64_t type = 0;
    int64_t local_bytes = 0;
    size_t group_items = 0;
    int vector_width = 0;
    LK_TRY(LK_OPENCL_CALL(clGetPlatformInfo, devices[gpu->index].platform, CL_PLATFORM_NAME,
                          sizeof platform, platform, NULL));
    LK_TRY(query(gpu, CL_DEVICE_NAME, info->description, sizeof info->description));
    LK_TRY(query(gpu, CL_DRIVER_VERSION, driver, sizeof driver));
    LK_TRY(query(gpu, CL_DEVICE_TYPE, &type, sizeof type));
    LK_TRY(query(gpu, CL_DEVICE_GLOBAL_MEM_SIZE, &info->memory_bytes, sizeof info->memory_bytes));
    LK_TRY(query(gpu, CL_DEVICE_MAX_COMPUTE_UNITS, &gpu->limits.units, sizeof gpu->limits.units));
    LK_TRY(query(gpu, CL_DEVICE_MAX_WORK_GROUP_SIZE, &group_items, sizeof group_items));
    LK_TRY(query(gpu, CL_DEVICE_LOCAL_MEM_SIZE, &local_bytes, sizeof local_bytes));
    LK_TRY(query(gpu, CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, &vector_width, sizeof vector_width));
    (void)snprintf(info->detail, sizeof info->detail, "%.120s, driver %.120s", platform, driver);
    /* A simulator claims to be every type at once. */
    info->is_gpu = type & CL_DEVICE_TYPE_GPU && !(type & CL_DEVICE_TYPE_CPU);
    gpu->limits.group_items = (int)lk_min((int64_t)group_items, INT_MAX);
    gpu->limits.local_bytes = (int)lk_min(local_bytes, INT_MAX);
    gpu->limits.lanes = info->is_gpu ? GPU_LANES : (int)lk_max(vector_width, 1);
    gpu->sm = compute_capability(gpu, platform);
    return LK_OK;
}

static lk_status open_device(lk_gpu *gpu) {
    void *id = devices[gpu->index].id;
    const intptr_t properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)devices[gpu->index].platform, 0};
    int error = 0;
    void *context = lk_opencl.clCreateContext(properties, 1, &id, NULL, NULL, &error);
    LK_TRY(lk_opencl_check(error, "clCreateContext"));
    const lk_status status = lk_opencl_create_queues(gpu->index, context, id);
    if (status == LK_OK)
        devices[gpu->index].context = gpu->context = context;
    else
        lk_opencl.clReleaseContext(context);
    return status;
}

static lk_status create_stream(lk_gpu *gpu, void **stream) {
    int error = 0;
    *stream = lk_opencl.clCreateCommandQueue(gpu->context, devices[gpu->index].id, 0, &error);
    return lk_opencl_check(error, "clCreateCommandQueue");
}

static void destroy_stream(void *stream) {
    lk_opencl.clReleaseCommandQueue(stream);
}

static lk_status check_compiler(const lk_gpu *gpu) {
    unsigned available = 0;
    LK_TRY(query(gpu, CL_DEVICE_COMPILER_AVAILABLE, &available, sizeof available));
    return available ? LK_OK : LK_FAIL(LK_ERROR_UNAVAILABLE, "its driver has no compiler");
}

/* Where a device can, it rounds quotients and roots as the host does. */
static const char *build_options(const lk_gpu *gpu) {
    uint64_t floats = 0;
    (void)query(gpu, CL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof floats);
    if (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        return BUILD_OPTIONS " -cl-fp32-correctly-rounded-divide-sqrt";
    return BUILD_OPTIONS;
}

static void name_target(const lk_gpu *gpu, char *text, size_t capacity) {
    (void)snprintf(text, capacity, "%s; %s; %s", gpu->info.description, gpu->info.detail,
                   build_options(gpu));
}

static lk_status locate(void *buffer, lk_gpu_extent *extent) {
    void *context = NULL;
    size_t bytes = 0;
    LK_TRY(LK_OPENCL_CALL(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT, sizeof context,
                          (void *)&context, NULL));
    LK_TRY(LK_OPENCL_CALL(clGetMemObjectInfo, buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
    *extent = (lk_gpu_extent){LK_GPU_ON_NONE, 0, (int64_t)bytes};
    for (int i = 0; i < LK_COUNT(devices) && devices[i].id; i++)
        if (devices[i].context == context)
            extent->index = i;
    return LK_OK;
}

static lk_status allocate(lk_gpu *gpu, int64_t bytes, void **buffer) {
    int error = 0;
    *buffer = lk_opencl.clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    return lk_opencl_check(error, "clCreateBuffer");
}

static void release(void *buffer) {
    lk_opencl.clReleaseMemObject(buffer);
}

static void unload(void *program) {
    lk_opencl.clReleaseProgram(program);
}

static void add_log(void *program, void *device) {
    size_t bytes = 0;
    lk_opencl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = lk_allocate_zeroed((int64_t)bytes + 1);
    if (!log)
        return;
    lk_opencl.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    lk_error_set("%s\n%s", lk_error_message(), log);
    free(log);
}

/* A program that does not build is released. */
static lk_status build(const lk_gpu *gpu, void *program) {
    void *id = devices[gpu->index].id;
    const lk_status status =
        LK_OPENCL_CALL(clBuildProgram, program, 1, &id, build_options(gpu), NULL, NULL);
    if (status != LK_OK) {
        add_log(program, id);
        unload(program);
    }
    return status;
}

static void get_binary(void *program, lk_gpu_binary *binary) {
    size_t bytes = 0;
    if (lk_opencl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) ||
        bytes == 0)
        return;
    void *data = lk_allocate_zeroed((int64_t)bytes);
    if (data &&
        !lk_opencl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, (void *)&data, NULL))
        *binary = (lk_gpu_binary){data, bytes};
    else
        free(data);
}

static lk_status load(lk_gpu *gpu, const lk_gpu_binary *binary, void **program) {
    int error = 0;
    *program = lk_opencl.clCreateProgramWithBinary(gpu->context, 1, &devices[gpu->index].id,
                                                   &binary->bytes, &binary->data, NULL, &error);
    LK_TRY(lk_opencl_check(error, "clCreateProgramWithBinary"));
    return build(gpu, *program);
}

static lk_status compile(lk_gpu *gpu, const char *, const char *text, void **program,
                         lk_gpu_binary *binary) {
    int error = 0;
    *program = lk_opencl.clCreateProgramWithSource(gpu->context, 1, &text, NULL, &error);
    LK_TRY(lk_opencl_check(error, "clCreateProgramWithSource"));
    LK_TRY(build(gpu, *program));
    lk_gpu_binary made = {0};
    if (binary || gpu->sm)
        get_binary(*program, &made);
    lk_status status = LK_OK;
    if (lk_opencl_add_bounds(&made)) {
        unload(*program);
        status = load(gpu, &made, program);
    }
    if (binary && status == LK_OK)
        *binary = made;
    else
        free(made.data);
    return status;
}

static lk_status get_kernel(void *program, const char *name, void **kernel) {
    int error = 0;
    *kernel = lk_opencl.clCreateKernel(program, name, &error);
    return lk_opencl_check(error, "clCreateKernel");
}

static void release_kernel(void *kernel) {
    lk_opencl.clReleaseKernel(kernel);
}

const lk_gpu_backend lk_opencl_backend = {
    .name = "opencl",
    .title = "OpenCL",
    .memory = LK_MEMORY_OPENCL,
    .prelude = lk_opencl_prelude,
    .start = start,
    .describe = describe,
    .open = open_device,
    .check_compiler = check_compiler,
    .name_target = name_target,
    .locate = locate,
    .enter = lk_opencl_enter,
    .leave = lk_opencl_leave,
    .allocate = allocate,
    .release = release,
    .pin = lk_opencl_pin,
    .unpin = lk_opencl_unpin,
    .compile = compile,
    .load = load,
    .unload = unload,
    .get_kernel = get_kernel,
    .release_kernel = release_kernel,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .copy = lk_opencl_copy,
    .launch = lk_opencl_launch,
    .finish = lk_opencl_finish,
    .create_event = lk_opencl_create_event,
    .destroy_event = lk_opencl_destroy_event,
    .mark_start = lk_opencl_mark_start,
    .mark_end = lk_opencl_mark_end,
    .follow = lk_opencl_follow,
    .await = lk_opencl_await,
    .elapsed = lk_opencl_elapsed,
};
