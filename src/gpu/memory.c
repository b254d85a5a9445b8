/* Allocating, checking and copying arrays in a GPU's memory. */
#include "gpu/memory.h"

#include "core/array.h"
#include "core/base.h"
#include "gpu/registry.h"
#include "gpu/staging.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdckdint.h>
#include <stdlib.h>

lk_gpu_rows lk_gpu_rows_of(const lk_array *array) {
    const int64_t count = array->rank == 1 ? 1 : array->shape[0];
    const int64_t bytes = array->shape[array->rank - 1] * (int64_t)lk_type_size(array->type);
    return (lk_gpu_rows){array->offset, count > 1 ? lk_array_stride(array, 0) : bytes, bytes,
                         count};
}

lk_memory lk_gpu_get_memory(const lk_gpu *gpu) {
    return gpu->backend->memory;
}

static lk_status locate(lk_gpu *gpu, const lk_array *array, lk_gpu_extent *extent) {
    const lk_gpu_backend *backend = gpu->backend;
    *extent = (lk_gpu_extent){LK_GPU_ON_ANY, INT64_MIN, INT64_MAX};
    LK_TRY(lk_gpu_check_not_forked());
    if (array->memory != backend->memory)
        return LK_FAIL(LK_ERROR_ARGUMENT, "an array is on another device than %s: not in %s memory",
                       gpu->info.name, backend->title);
    if (array->data)
        LK_TRY(backend->locate(array->data, extent));
    if (extent->index == LK_GPU_ON_NONE)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "an array is marked as %s memory, but is not in that of %s", backend->title,
                       gpu->info.name);
    if (extent->index != LK_GPU_ON_ANY && extent->index != gpu->index)
        return LK_FAIL(LK_ERROR_ARGUMENT, "an array is on another device than %s: %s:%d",
                       gpu->info.name, backend->name, extent->index);
    return LK_OK;
}

lk_status lk_gpu_check_holder(lk_gpu *gpu, const lk_array *array) {
    lk_gpu_extent extent;
    return locate(gpu, array, &extent);
}

lk_status lk_gpu_view_array(lk_gpu *gpu, const lk_array *array, lk_gpu_view *view) {
    lk_gpu_extent extent;
    LK_TRY(locate(gpu, array, &extent));
    const lk_gpu_rows rows = lk_gpu_rows_of(array);
    int64_t last = 0;
    int64_t end = 0;
    if (ckd_mul(&last, rows.count - 1, rows.stride) || ckd_add(&last, last, rows.offset) ||
        ckd_add(&end, lk_max(last, rows.offset), rows.bytes) ||
        lk_min(last, rows.offset) < extent.begin || end > extent.end)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "an array of %" PRId64 " rows of %" PRId64 " bytes, %" PRId64
                       " apart from offset %" PRId64 ", does not fit in its buffer on %s",
                       rows.count, rows.bytes, rows.stride, rows.offset, gpu->info.name);
    *view = (lk_gpu_view){array->data, rows.offset, rows.stride};
    return LK_OK;
}

/* An OpenCL buffer is a handle, and starts on at least 128 bytes. */
unsigned lk_gpu_view_address(const lk_gpu *gpu, const lk_gpu_view *view) {
    const uintptr_t start = gpu->backend->memory == LK_MEMORY_OPENCL ? 0 : (uintptr_t)view->buffer;
    return (unsigned)(start + (uintptr_t)view->offset);
}

lk_status lk_gpu_allocate(lk_gpu *gpu, int64_t bytes, void **buffer) {
    lk_gpu_queue queue = {.gpu = gpu};
    LK_TRY(lk_gpu_enter(&queue));
    /* Some drivers promise any size and fail only on its first use. */
    const lk_status status =
        bytes > gpu->info.memory_bytes
            ? LK_FAIL(LK_ERROR_MEMORY, "it has %.1f MB", (double)gpu->info.memory_bytes / 1e6)
            : gpu->backend->allocate(gpu, lk_max(bytes, 1), buffer);
    if (status != LK_OK)
        lk_error_set("%s cannot allocate %.1f MB of device memory: %s", gpu->info.name,
                     (double)bytes / 1e6, lk_error_message());
    return lk_gpu_leave(&queue, status);
}

void lk_gpu_release(lk_gpu *gpu, void *buffer) {
    lk_gpu_queue queue = {.gpu = gpu};
    if (lk_gpu_enter(&queue) != LK_OK)
        return;
    gpu->backend->release(buffer);
    (void)lk_gpu_leave(&queue, LK_OK);
}

static lk_status copy_through(lk_gpu_queue *queue, lk_staging *staging, int threads,
                              const lk_array *to, const lk_array *from) {
    const bool in = from->memory == LK_MEMORY_HOST;
    lk_gpu_view view;
    LK_TRY(lk_gpu_view_array(queue->gpu, in ? to : from, &view));
    LK_TRY(lk_staging_reserve(queue->gpu, staging, lk_array_bytes(from)));
    const lk_status status =
        lk_staging_move(queue, staging, threads, in ? LK_GPU_IN : LK_GPU_OUT, in ? from : to, view);
    if (status != LK_OK)
        return lk_gpu_abandon(queue, status);
    return in ? queue->gpu->backend->finish(queue) : LK_OK;
}

/* Pinning takes longer than a copy, so the device keeps its ring. A thread that finds the ring in
 * use makes another, and the last to finish leaves its own. */
lk_status lk_gpu_copy(lk_gpu *gpu, int threads, const lk_array *to, const lk_array *from) {
    lk_gpu_queue queue = {.gpu = gpu};
    LK_TRY(lk_gpu_enter(&queue));
    lk_staging *staging = atomic_exchange(&gpu->spare_staging, NULL);
    if (!staging)
        staging = lk_allocate_zeroed(sizeof *staging);
    if (!staging)
        return lk_gpu_leave(&queue, LK_ERROR_MEMORY);
    const lk_status status = copy_through(&queue, staging, threads, to, from);
    staging = atomic_exchange(&gpu->spare_staging, staging);
    if (staging)
        lk_staging_release(gpu, staging);
    free(staging);
    return lk_gpu_leave(&queue, status);
}

lk_status lk_gpu_wait(lk_gpu *gpu, void *stream) {
    lk_gpu_queue queue = {.gpu = gpu, .stream = stream};
    LK_TRY(lk_gpu_enter(&queue));
    return lk_gpu_leave(&queue, gpu->backend->finish(&queue));
}
