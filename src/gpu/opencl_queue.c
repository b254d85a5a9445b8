/* OpenCL's queues, commands and events.
 *
 * A mark is the event of a command itself, whose times are exact where a marker's are not. Only a
 * timed run asks its kernels for events, and only such a run pays for a profiling queue. */
#include "gpu/opencl_queue.h"

#include "gpu/opencl_api.h"

static struct {
    void *standard;  /* the default stream */
    void *profiling; /* for work that has finished when its call returns */
} queues[LK_GPU_MAX_DEVICES];

lk_status lk_opencl_create_queues(int index, void *context, void *device) {
    int error = 0;
    queues[index].standard = lk_opencl.clCreateCommandQueue(context, device, 0, &error);
    if (error == 0) {
        queues[index].profiling =
            lk_opencl.clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &error);
        if (error != 0)
            lk_opencl.clReleaseCommandQueue(queues[index].standard);
    }
    return lk_opencl_check(error, "clCreateCommandQueue");
}

static void *native(const lk_gpu_queue *queue) {
    return queue->stream ? queue->stream : queues[queue->gpu->index].standard;
}

/* Makes `*holder` own a reference to `event`, which may be null, in place of its old one. */
static void hold(void **holder, void *event) {
    if (event)
        lk_opencl.clRetainEvent(event);
    if (*holder)
        lk_opencl.clReleaseEvent(*holder);
    *holder = event;
}

/* Follows every command. It takes over the command's event, if one was asked for. */
static void note_command(lk_gpu_queue *queue, void *event) {
    if (queue->start_mark)
        hold(queue->start_mark, event);
    queue->start_mark = NULL;
    hold(&queue->latest, NULL);
    queue->latest = event;
    queue->unflushed = true;
}

static lk_status flush(lk_gpu_queue *queue) {
    queue->unflushed = false;
    return LK_OPENCL_CALL(clFlush, native(queue));
}

lk_status lk_opencl_finish(lk_gpu_queue *queue) {
    queue->unflushed = false;
    return LK_OPENCL_CALL(clFinish, native(queue));
}

lk_status lk_opencl_enter(lk_gpu_queue *queue) {
    uint64_t properties = 0;
    if (queue->stream) {
        void *context = NULL;
        LK_TRY(LK_OPENCL_CALL(clGetCommandQueueInfo, queue->stream, CL_QUEUE_CONTEXT,
                              sizeof context, (void *)&context, NULL));
        LK_TRY(LK_OPENCL_CALL(clGetCommandQueueInfo, queue->stream, CL_QUEUE_PROPERTIES,
                              sizeof properties, &properties, NULL));
        if (context != queue->gpu->context || properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
            return LK_FAIL(LK_ERROR_ARGUMENT,
                           "the stream must be an in-order queue in the context of %s",
                           queue->gpu->info.name);
    }
    if (queue->timed && !(properties & CL_QUEUE_PROFILING_ENABLE)) {
        /* A timed run waits for its end anyway, so waiting for its turn keeps it in order. */
        LK_TRY(lk_opencl_finish(queue));
        queue->stream = queues[queue->gpu->index].profiling;
    }
    return LK_OK;
}

lk_status lk_opencl_leave(lk_gpu_queue *queue) {
    hold(&queue->latest, NULL);
    return queue->unflushed ? flush(queue) : LK_OK;
}

/* Drivers pin a buffer that they allocate in host memory, and copy from its mapping by DMA. */
lk_status lk_opencl_pin(lk_gpu *gpu, int64_t bytes, lk_gpu_pinned *pinned) {
    int error = 0;
    void *buffer = lk_opencl.clCreateBuffer(gpu->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                            (size_t)bytes, NULL, &error);
    LK_TRY(lk_opencl_check(error, "clCreateBuffer"));
    void *data = lk_opencl.clEnqueueMapBuffer(queues[gpu->index].profiling, buffer, true,
                                              CL_MAP_READ | CL_MAP_WRITE, 0, (size_t)bytes, 0, NULL,
                                              NULL, &error);
    if (error == 0)
        *pinned = (lk_gpu_pinned){data, buffer};
    else
        lk_opencl.clReleaseMemObject(buffer);
    return lk_opencl_check(error, "clEnqueueMapBuffer");
}

void lk_opencl_unpin(lk_gpu *gpu, const lk_gpu_pinned *pinned) {
    void *queue = queues[gpu->index].profiling;
    lk_opencl.clEnqueueUnmapMemObject(queue, pinned->handle, pinned->data, 0, NULL, NULL);
    lk_opencl.clFinish(queue);
    lk_opencl.clReleaseMemObject(pinned->handle);
}

/* The last row goes by itself: a driver may want a rectangle's last stride to fit in the buffer. */
lk_status lk_opencl_copy(lk_gpu_queue *queue, const lk_gpu_transfer *transfer, void **done) {
    const bool in = transfer->direction == LK_GPU_IN;
    const size_t offset = (size_t)transfer->device.offset;
    const size_t stride = (size_t)transfer->device.stride;
    const size_t bytes = (size_t)transfer->row_bytes;
    const size_t last = (size_t)transfer->rows - 1;
    if (last > 0) {
        const size_t origin[3] = {offset % stride, offset / stride, 0};
        const size_t host_origin[3] = {0};
        const size_t region[3] = {bytes, last, 1};
        LK_TRY(lk_opencl_check(
            (in ? lk_opencl.clEnqueueWriteBufferRect : lk_opencl.clEnqueueReadBufferRect)(
                native(queue), transfer->device.buffer, false, origin, host_origin, region, stride,
                0, bytes, 0, transfer->host, 0, NULL, NULL),
            in ? "clEnqueueWriteBufferRect" : "clEnqueueReadBufferRect"));
    }
    void *event = NULL;
    LK_TRY(lk_opencl_check((in ? lk_opencl.clEnqueueWriteBuffer : lk_opencl.clEnqueueReadBuffer)(
                               native(queue), transfer->device.buffer, false,
                               offset + last * stride, bytes, (char *)transfer->host + last * bytes,
                               0, NULL, done || queue->timed ? &event : NULL),
                           in ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer"));
    note_command(queue, event);
    if (done)
        hold(done, event);
    return flush(queue); /* so that it runs while the host turns to the next chunk */
}

lk_status lk_opencl_launch(lk_gpu_queue *queue, void *kernel, const lk_gpu_grid *grid,
                           const lk_gpu_argument *arguments, int count) {
    for (int i = 0; i < count; i++)
        LK_TRY(LK_OPENCL_CALL(clSetKernelArg, kernel, i, arguments[i].size, arguments[i].value));
    const size_t group[2] = {grid->items[0], grid->items[1]};
    const size_t all[2] = {group[0] * grid->groups[0], group[1] * grid->groups[1]};
    void *event = NULL;
    LK_TRY(LK_OPENCL_CALL(clEnqueueNDRangeKernel, native(queue), kernel, 2, NULL, all, group, 0,
                          NULL, queue->timed ? &event : NULL));
    note_command(queue, event);
    return LK_OK;
}

lk_status lk_opencl_create_event(bool, void **event) {
    *event = NULL;
    return LK_OK;
}

void lk_opencl_destroy_event(void *event) {
    lk_opencl.clReleaseEvent(event);
}

lk_status lk_opencl_mark_start(lk_gpu_queue *queue, void **event) {
    queue->start_mark = event;
    return LK_OK;
}

lk_status lk_opencl_mark_end(lk_gpu_queue *queue, void **event) {
    if (queue->latest) {
        hold(event, queue->latest);
        return LK_OK;
    }
    hold(event, NULL);
    LK_TRY(LK_OPENCL_CALL(clEnqueueMarkerWithWaitList, native(queue), 0, NULL, event));
    return flush(queue); /* another queue may wait only for an event that has been flushed */
}

lk_status lk_opencl_follow(lk_gpu_queue *queue, void *event) {
    return LK_OPENCL_CALL(clEnqueueBarrierWithWaitList, native(queue), 1, &event, NULL);
}

lk_status lk_opencl_await(void *event) {
    return LK_OPENCL_CALL(clWaitForEvents, 1, &event);
}

lk_status lk_opencl_elapsed(void *start, void *end, double *seconds) {
    uint64_t from = 0;
    uint64_t to = 0;
    LK_TRY(LK_OPENCL_CALL(clGetEventProfilingInfo, start, CL_PROFILING_COMMAND_START, sizeof from,
                          &from, NULL));
    LK_TRY(LK_OPENCL_CALL(clGetEventProfilingInfo, end, CL_PROFILING_COMMAND_END, sizeof to, &to,
                          NULL));
    *seconds = to > from ? 1e-9 * (double)(to - from) : 0;
    return LK_OK;
}
