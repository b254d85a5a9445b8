/* The signal family on a GPU. */
#include "signal/body.h"

static lk_status gpu_create(const void *given, const lk_device *device, void **state) {
    (void)given, (void)device, (void)state;
    return LK_FAIL(LK_ERROR_UNAVAILABLE, "the signal family has no GPU body yet");
}

const lk_body lk_signal_gpu_body = {.create = gpu_create};
