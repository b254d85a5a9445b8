/* Loading OpenCL and naming its errors. */
#include "gpu/opencl_api.h"

#include "core/base.h"

lk_opencl_api lk_opencl;

/* Those that the calls in use can give. */
static const struct {
    int code;
    lk_status status;
    const char *text;
} errors[] = {
    {-2, LK_ERROR_UNAVAILABLE, "the device is not available"},
    {-3, LK_ERROR_UNAVAILABLE, "the device has no compiler"},
    {-4, LK_ERROR_MEMORY, "out of device memory"},
    {-5, LK_ERROR_DEVICE, "out of resources, or a kernel faulted"},
    {-6, LK_ERROR_MEMORY, "out of host memory"},
    {-11, LK_ERROR_DEVICE, "the program does not build"},
    {-12, LK_ERROR_MEMORY, "the memory cannot be mapped"},
    {-14, LK_ERROR_DEVICE, "an earlier command failed"},
    {-30, LK_ERROR_DEVICE, "invalid value"},
    {-34, LK_ERROR_DEVICE, "invalid context"},
    {-36, LK_ERROR_DEVICE, "invalid command queue, or a kernel faulted"},
    {-38, LK_ERROR_DEVICE, "invalid buffer"},
    {-42, LK_ERROR_DEVICE, "invalid binary"},
    {-46, LK_ERROR_DEVICE, "no kernel has that name"},
    {-49, LK_ERROR_DEVICE, "too many arguments"},
    {-51, LK_ERROR_DEVICE, "an argument has the wrong size"},
    {-52, LK_ERROR_DEVICE, "too few arguments"},
    {-54, LK_ERROR_DEVICE, "invalid work-group size"},
    {-55, LK_ERROR_DEVICE, "the work-group is too long on one axis"},
    {-61, LK_ERROR_MEMORY, "larger than the device's largest buffer"},
};

lk_status lk_opencl_load(void) {
    static const char *const symbols[] = {LK_OPENCL_FUNCTIONS(LK_LIBRARY_SYMBOL) NULL};
    if (lk_library_load("libOpenCL.so.1", symbols, &lk_opencl) != LK_OK)
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "no OpenCL loader (%s)", lk_error_message());
    return LK_OK;
}

lk_status lk_opencl_check(int result, const char *call) {
    if (result == 0)
        return LK_OK;
    for (int i = 0; i < LK_COUNT(errors); i++)
        if (errors[i].code == result)
            return LK_FAIL(errors[i].status, "%s failed: %s (OpenCL error %d)", call,
                           errors[i].text, result);
    return LK_FAIL(LK_ERROR_DEVICE, "%s failed (OpenCL error %d)", call, result);
}
