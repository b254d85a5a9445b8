/* A libcuda.so.1 with two GPUs, for one thread. It is compiled against the real cuda.h, so its
 * symbols, structures and constants are the real ones. Its streams are as lazy as CUDA allows: a
 * command runs only when something waits for it, which exposes every missing wait. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include "mock_cuda.h"

#include <cuda.h>
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);
#pragma GCC visibility pop

enum {
    DEVICES = 2,
    MAX_ITEMS = 1024,
    CAPACITY = 4096 /* of every table */
};

typedef struct command {
    CUDA_MEMCPY2D rows; /* between host pointers; the kernel is a copy that adds `amount` */
    int amount;
    CUevent record;
    CUstream after; /* first run that stream up to `position` */
    int position;
} command;

struct CUstream_st {
    command commands[CAPACITY];
    int queued, done;
};

struct CUevent_st {
    CUstream stream;
    int position;
    int time;
    unsigned flags;
};

struct CUctx_st {
    struct CUstream_st standard;
};

typedef struct block {
    char *data;
    size_t bytes;
    int device; /* -1 if pinned */
} block;

mock_cuda_state mock_cuda;
void (*mock_cuda_spy)(void *context, void *stream);
static struct CUctx_st contexts[DEVICES];
static CUcontext stack[CAPACITY];
static struct CUstream_st streams[64];
static int stream_count;
static block blocks[CAPACITY];
static int ticks;

/* The library must never earn an error from a driver that works. */
static void require(bool condition) {
    if (!condition)
        abort();
}

static CUcontext current(void) {
    require(mock_cuda.contexts > 0);
    return stack[mock_cuda.contexts - 1];
}

static bool fails(void) {
    current();
    return mock_cuda.fail_in > 0 && --mock_cuda.fail_in == 0;
}

static const block *find_block(const void *address) {
    for (const block *b = blocks; b < blocks + CAPACITY; b++)
        if (b->data && (uintptr_t)address - (uintptr_t)b->data < b->bytes)
            return b;
    return NULL;
}

static void run_until(CUstream stream, int position) {
    while (stream && stream->done < position) {
        const command *c = &stream->commands[stream->done++ % CAPACITY];
        run_until(c->after, c->position);
        for (size_t y = 0; y < c->rows.Height; y++) {
            uint8_t *to = (uint8_t *)c->rows.dstHost + (ptrdiff_t)(y * c->rows.dstPitch);
            const uint8_t *from = (uint8_t *)c->rows.srcHost + (ptrdiff_t)(y * c->rows.srcPitch);
            for (size_t x = 0; x < c->rows.WidthInBytes; x++)
                to[x] = (uint8_t)(from[x] + c->amount);
        }
        ticks += c->rows.Height > 0;
        if (c->record)
            c->record->time = ticks;
    }
}

static CUstream resolve(CUstream stream) {
    return stream ? stream : &current()->standard;
}

static CUresult push(CUstream stream, command c) {
    if (fails())
        return CUDA_ERROR_UNKNOWN;
    stream = resolve(stream);
    run_until(stream, stream->queued + 1 - CAPACITY);
    stream->commands[stream->queued++ % CAPACITY] = c;
    mock_cuda.commands++;
    if (c.record) {
        c.record->stream = stream;
        c.record->position = stream->queued;
    }
    return CUDA_SUCCESS;
}

/* Even a wait that fails leaves no work behind. */
static CUresult wait_for(CUstream stream, int position) {
    mock_cuda.waits++;
    run_until(stream, position);
    return fails() ? CUDA_ERROR_LAUNCH_FAILED : CUDA_SUCCESS;
}

static CUresult allocate(void **data, size_t bytes, int device) {
    if (fails() || posix_memalign(data, 256, bytes) != 0)
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (mock_cuda_spy)
        memset(*data, 0, bytes);
    block *b = blocks;
    while (b->data)
        b++;
    *b = (block){*data, bytes, device};
    mock_cuda.live++;
    return CUDA_SUCCESS;
}

static CUresult release(void *data) {
    current();
    block *b = (block *)find_block(data);
    require(b && b->data == data);
    b->data = NULL;
    free(data);
    mock_cuda.live--;
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    require(flags == 0);
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
    *version = 13000;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    *text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "mock failure";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    *count = DEVICES;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice device) {
    (void)snprintf(name, capacity, "Mock GPU %d", device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    *bytes = (size_t)(8 + device) << 30;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    const int sm = mock_cuda.sm ? mock_cuda.sm : 86;
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = MAX_ITEMS,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 48 << 10,
        [CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 84,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = sm / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = sm % 10};
    require(device < DEVICES);
    *value = values[attribute];
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    *context = &contexts[device];
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    stack[mock_cuda.contexts++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    *context = current();
    mock_cuda.contexts--;
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *names, void **values,
                                CUdeviceptr pointer) {
    const block *b = find_block((void *)pointer);
    const unsigned pinned = mock_cuda.hides_pinned ? 0 : CU_MEMORYTYPE_HOST;
    for (unsigned i = 0; i < count; i++) {
        if (names[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)values[i] = !b ? 0 : b->device < 0 ? pinned : CU_MEMORYTYPE_DEVICE;
        else if (names[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
            *(int *)values[i] = b ? b->device : CU_DEVICE_INVALID;
        else if (names[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
            *(CUdeviceptr *)values[i] = b ? (CUdeviceptr)b->data : 0;
        else if (names[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
            *(size_t *)values[i] = b ? b->bytes : 0;
        else
            require(names[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED);
    }
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t bytes) {
    return allocate((void **)pointer, bytes, (int)(current() - contexts));
}

CUresult cuMemFree(CUdeviceptr pointer) {
    return release((void *)pointer);
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    require(flags == 0);
    mock_cuda.pinned_bytes += (long)bytes;
    return allocate(pointer, bytes, -1);
}

CUresult cuMemFreeHost(void *pointer) {
    return release(pointer);
}

static void require_memory(const void *address, bool on_device) {
    const block *b = find_block(address);
    require(b && b->device == (on_device ? current() - contexts : -1));
}

static CUresult copy(CUDA_MEMCPY2D rows, bool in, CUstream stream) {
    require_memory(rows.dstHost, in);
    require_memory(rows.srcHost, !in);
    return push(stream, (command){.rows = rows});
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    const CUDA_MEMCPY2D row = {
        .dstHost = (void *)to, .srcHost = from, .WidthInBytes = bytes, .Height = 1};
    return copy(row, true, stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    const CUDA_MEMCPY2D row = {
        .dstHost = to, .srcHost = (void *)from, .WidthInBytes = bytes, .Height = 1};
    return copy(row, false, stream);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *given, CUstream stream) {
    CUDA_MEMCPY2D rows = *given;
    const bool in = rows.dstMemoryType == CU_MEMORYTYPE_DEVICE;
    require(rows.srcMemoryType == (in ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE));
    require(rows.srcPitch >= rows.WidthInBytes && rows.dstPitch >= rows.WidthInBytes);
    require(rows.srcPitch <= INT32_MAX && rows.dstPitch <= INT32_MAX);
    if (in)
        rows.dstHost = (void *)rows.dstDevice;
    else
        rows.srcHost = (void *)rows.srcDevice;
    return copy(rows, in, stream);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    if (memcmp(image, "\177ELF", 4) != 0)
        return CUDA_ERROR_INVALID_IMAGE;
    return allocate((void **)module, 1, -1);
}

CUresult cuModuleUnload(CUmodule module) {
    return release(module);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    *function = (CUfunction)module;
    const bool known = mock_cuda_spy || strcmp(name, "shift") == 0;
    return fails() || !known ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
}

/* The only kernel is that of shift.c. */
CUresult cuLaunchKernel(CUfunction function, unsigned groups_x, unsigned groups_y,
                        unsigned groups_z, unsigned items_x, unsigned items_y, unsigned items_z,
                        unsigned shared_bytes, CUstream stream, void **arguments, void **extra) {
    if (items_x * items_y > MAX_ITEMS)
        return CUDA_ERROR_INVALID_VALUE;
    if (mock_cuda_spy) {
        mock_cuda_spy(current(), stream);
        return CUDA_SUCCESS;
    }
    const CUDA_MEMCPY2D rows = {.dstHost = *(char **)arguments[0] + *(int64_t *)arguments[1],
                                .dstPitch = *(size_t *)arguments[2],
                                .srcHost = *(char **)arguments[3] + *(int64_t *)arguments[4],
                                .srcPitch = *(size_t *)arguments[5],
                                .WidthInBytes = *(unsigned *)arguments[6],
                                .Height = (size_t)groups_y * items_y};
    require(find_block(function) && groups_z == 1 && items_z == 1 && !shared_bytes && !extra);
    require((size_t)groups_x * items_x >= rows.WidthInBytes);
    require_memory(rows.dstHost, true);
    require_memory(rows.srcHost, true);
    return push(stream, (command){.rows = rows, .amount = *(int *)arguments[7]});
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    require(flags == CU_STREAM_NON_BLOCKING && stream_count < 64);
    *stream = &streams[stream_count++];
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
    require(stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    return wait_for(resolve(stream), resolve(stream)->queued);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    require(flags == 0);
    return push(stream, (command){.after = event->stream, .position = event->position});
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    const CUresult result = allocate((void **)event, sizeof **event, -1);
    if (result == CUDA_SUCCESS)
        **event = (struct CUevent_st){.flags = flags};
    return result;
}

CUresult cuEventDestroy(CUevent event) {
    run_until(event->stream, event->position);
    return release(event);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return push(stream, (command){.record = event});
}

CUresult cuEventSynchronize(CUevent event) {
    return wait_for(event->stream, event->position);
}

/* A copy or a kernel takes a nanosecond. */
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    require(!((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING));
    require(start->stream && end->stream && end->stream->done >= end->position);
    *milliseconds = 1e-6F * (float)(end->time - start->time);
    return fails() ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}
