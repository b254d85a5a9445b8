/* Arrays in a device's own memory. */
#include "core/array.h"

#include "core/base.h"
#include "device/device.h"
#include "gpu/memory.h"

#include <stdlib.h>
#include <string.h>

lk_status lk_array_create(const lk_device *device, const lk_array *like, lk_array *array) {
    if (!device || !array)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the device or the array to create is missing");
    const lk_array wanted = like ? *like : (lk_array){0}; /* `like` may be `array` itself */
    *array = (lk_array){0};
    LK_TRY(lk_array_check_shape(like ? &wanted : NULL, "the array to create"));
    lk_array made = {.type = wanted.type, .rank = wanted.rank};
    memcpy(made.shape, wanted.shape, sizeof made.shape);
    if (device->gpu) {
        made.memory = lk_gpu_get_memory(device->gpu);
        LK_TRY(lk_gpu_allocate(device->gpu, lk_array_bytes(&made), &made.data));
    } else {
        made.data = lk_allocate(lk_array_bytes(&made));
        if (!made.data)
            return LK_ERROR_MEMORY;
    }
    *array = made;
    return LK_OK;
}

void lk_array_destroy(const lk_device *device, lk_array *array) {
    if (!array || !array->data)
        return;
    if (array->memory == LK_MEMORY_HOST)
        free(array->data);
    else if (device && device->gpu)
        lk_gpu_release(device->gpu, array->data);
    *array = (lk_array){0};
}

static lk_status check_pair(const lk_array *to, const lk_array *from) {
    LK_TRY(lk_array_check(to, "the copy's destination"));
    LK_TRY(lk_array_check(from, "the copy's source"));
    if (to->type != from->type || to->rank != from->rank ||
        memcmp(to->shape, from->shape, (size_t)to->rank * sizeof to->shape[0]) != 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the copy's source and destination differ in %s",
                       to->type != from->type ? "type" : "shape");
    if (to->rank > 2)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a copy takes arrays of rank 1 or 2, not %d", to->rank);
    if (to->memory != LK_MEMORY_HOST && from->memory != LK_MEMORY_HOST)
        return LK_FAIL(LK_ERROR_ARGUMENT, "one of a copy's arrays must be in host memory");
    if (lk_arrays_overlap(to, from))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the copy's source and destination overlap");
    return LK_OK;
}

lk_status lk_array_copy(const lk_device *device, const lk_array *to, const lk_array *from) {
    if (!device)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the device is missing");
    LK_TRY(check_pair(to, from));
    const lk_array *remote = to->memory == LK_MEMORY_HOST ? from : to;
    if (remote->memory != LK_MEMORY_HOST) {
        lk_gpu *gpu = NULL;
        LK_TRY(lk_device_find_gpu(device, remote, &gpu));
        return lk_gpu_copy(gpu, device->threads, to, from);
    }
    const lk_gpu_rows rows = lk_gpu_rows_of(from);
    for (int64_t row = 0; row < rows.count; row++)
        memcpy(lk_array_row(to, row), lk_array_row(from, row), (size_t)rows.bytes);
    return LK_OK;
}
