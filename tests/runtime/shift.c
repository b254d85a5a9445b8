/* A family and a caller's streams, for testing the GPU layer. mock_cuda.c has the same kernel. */
#include "shift.h"

#include "gpu/memory.h"
#include "gpu/opencl_api.h"

enum {
    GROUP_ITEMS = 64,
    CU_STREAM_NON_BLOCKING = 1
};

const lk_gpu_source shift_source = {
    "shift", "#define PIXEL uchar",
    "LK_KERNEL shift(LK_GLOBAL PIXEL *to, lk_long to_offset, lk_long to_stride,\n"
    "                LK_GLOBAL const PIXEL *from, lk_long from_offset, lk_long from_stride,\n"
    "                int columns, int amount) {\n"
    "    const int x = lk_global_x(), y = lk_global_y();\n"
    "    if (x < columns)\n"
    "        to[to_offset + y * to_stride + x] = from[from_offset + y * from_stride + x] + "
    "amount;\n"
    "}\n"};

lk_status shift_create(const lk_device *device, const lk_array *like, shift_plan *plan) {
    *plan = (shift_plan){.group_items = GROUP_ITEMS};
    LK_TRY(lk_gpu_job_create(device->gpu, device->threads, &plan->job));
    LK_TRY(lk_gpu_job_build(plan->job, &shift_source, &plan->program));
    LK_TRY(lk_gpu_job_kernel(plan->job, plan->program, "shift", &plan->kernel));
    LK_TRY(lk_gpu_job_add_port(plan->job, like, LK_GPU_OUT));
    return lk_gpu_job_add_port(plan->job, like, LK_GPU_IN);
}

lk_status shift_run(const shift_plan *plan, const lk_run *run, const lk_array *to,
                    const lk_array *from, int amount) {
    lk_gpu_view views[2];
    LK_TRY(lk_gpu_job_begin(plan->job, run, (const lk_array *[]){to, from}, views));
    const lk_gpu_rows rows = lk_gpu_rows_of(to);
    const int columns = (int)rows.bytes;
    const lk_gpu_argument arguments[] = {
        LK_GPU_ARGUMENT(views[0].buffer), LK_GPU_ARGUMENT(views[0].offset),
        LK_GPU_ARGUMENT(views[0].stride), LK_GPU_ARGUMENT(views[1].buffer),
        LK_GPU_ARGUMENT(views[1].offset), LK_GPU_ARGUMENT(views[1].stride),
        LK_GPU_ARGUMENT(columns),         LK_GPU_ARGUMENT(amount)};
    const lk_gpu_grid grid = {.groups = {(int)lk_divide_up(columns, GROUP_ITEMS), (int)rows.count},
                              .items = {plan->group_items, 1}};
    lk_gpu_job_launch(plan->job, plan->kernel, grid, arguments, LK_COUNT(arguments));
    return lk_gpu_job_end(plan->job);
}

lk_status shift_small_image(const lk_device *device) {
    const lk_array from = random_image(5, 7, 7, 1);
    const lk_array to = random_image(5, 7, 7, 2);
    lk_timing timing;
    shift_plan plan;
    lk_status status = shift_create(device, &from, &plan);
    if (status == LK_OK)
        status = shift_run(&plan, &(lk_run){.timing = &timing}, &to, &from, 3);
    if (status == LK_OK)
        assert_shifted(&to, &from, 3);
    lk_gpu_job_destroy(plan.job);
    free(from.data);
    free(to.data);
    return status;
}

static struct {
    int (*push)(void *context);
    int (*pop)(void **context);
    int (*create)(void **stream, unsigned flags);
    int (*destroy)(void *stream);
} cuda;

void *create_stream(const lk_device *device, uint64_t opencl_flags) {
    void *context = lk_device_context(device);
    void *stream = NULL;
    if (lk_gpu_get_memory(device->gpu) == LK_MEMORY_OPENCL) {
        const unsigned context_devices = 0x1081;
        void *id = NULL;
        int (*get_context_info)(void *, LK_OPENCL_QUERY) = NULL;
        assert_ok(lk_library_load("libOpenCL.so.1", (const char *[]){"clGetContextInfo", NULL},
                                  (void *)&get_context_info));
        assert_int_equal(get_context_info(context, context_devices, sizeof id, (void *)&id, NULL),
                         0);
        return lk_opencl.clCreateCommandQueue(context, id, opencl_flags, NULL);
    }
    static const char *const symbols[] = {"cuCtxPushCurrent_v2", "cuCtxPopCurrent_v2",
                                          "cuStreamCreate", "cuStreamDestroy_v2", NULL};
    assert_ok(lk_library_load("libcuda.so.1", symbols, &cuda));
    assert_int_equal(cuda.push(context), 0);
    assert_int_equal(cuda.create(&stream, CU_STREAM_NON_BLOCKING), 0);
    assert_int_equal(cuda.pop(&context), 0);
    return stream;
}

void destroy_stream(const lk_device *device, void *stream) {
    const bool opencl = lk_gpu_get_memory(device->gpu) == LK_MEMORY_OPENCL;
    assert_int_equal(opencl ? lk_opencl.clReleaseCommandQueue(stream) : cuda.destroy(stream), 0);
}
