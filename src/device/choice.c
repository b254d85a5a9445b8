/* The choice that "auto" makes, from estimates alone, so that it is the same on every run. */
#include "device/device.h"
#include "gpu/memory.h"
#include "gpu/registry.h"

#include <stdatomic.h>

static const double start_seconds = 0.35;       /* a driver and its context */
static const double build_seconds = 0.35;       /* a plan's kernels, if they are not in the cache */
static const double run_seconds = 30e-6;        /* launching, and waiting for the end */
static const double link_bytes_a_second = 20e9; /* through staging, between PCIe 4 and 5 */
static const int standard_units = 100;

/* The time on one core, relative to AVX2. */
static const double isa_slowdowns[LK_ISA_COUNT] = {
    [LK_ISA_NEON] = 2, [LK_ISA_SSE42] = 2, [LK_ISA_AVX2] = 1, [LK_ISA_AVX512] = 0.75};

static _Atomic int64_t forgone_nanoseconds;

/* What a started GPU of this many units saves on each run; negative if it is slower. */
static double saving(const lk_device *device, const lk_work *work, int units) {
    const double core = lk_device_is_plain(device)
                            ? work->plain_seconds
                            : work->core_seconds * isa_slowdowns[device->isa];
    const double cpu = core / device->threads;
    const double gpu = work->gpu_seconds * standard_units / units + run_seconds +
                       (double)work->bytes / link_bytes_a_second;
    return cpu - gpu;
}

static bool repays(int64_t runs, double saved_a_run, double cost) {
    const double forgone = 1e-9 * (double)atomic_load(&forgone_nanoseconds);
    return saved_a_run > 0 && saved_a_run * (double)runs + forgone > cost;
}

static bool repays_starting(int64_t runs, double saved_a_run) {
    const lk_gpu_prospect prospect = lk_gpu_get_prospect();
    return prospect != LK_GPU_IMPOSSIBLE &&
           repays(runs, saved_a_run,
                  build_seconds + (prospect == LK_GPU_STARTED ? 0 : start_seconds));
}

static void choose_fastest(const lk_work *work, lk_device *device) {
    double saved =
        lk_gpu_get_prospect() == LK_GPU_IMPOSSIBLE ? 0 : saving(device, work, standard_units);
    if (repays_starting(device->runs, saved)) {
        /* Its size is known only now, when the start has been paid for. */
        lk_gpu *gpu = lk_gpu_open_best();
        saved = gpu ? saving(device, work, lk_gpu_get_limits(gpu)->units) : 0;
        if (repays(device->runs, saved, build_seconds)) {
            device->kind = LK_DEVICE_GPU;
            device->gpu = gpu;
            atomic_store(&forgone_nanoseconds, 0);
            return;
        }
    }
    device->kind = LK_DEVICE_CPU;
    device->forgone_seconds = saved > 0 ? saved : 0;
}

lk_status lk_device_choose(const lk_device *device, const lk_array *like, const lk_work *work,
                           lk_device *chosen) {
    *chosen = *device;
    if (like->memory != LK_MEMORY_HOST) {
        LK_TRY(lk_device_find_gpu(device, like, &chosen->gpu));
        chosen->kind = LK_DEVICE_GPU;
    } else if (device->kind == LK_DEVICE_AUTO) {
        choose_fastest(work, chosen);
    }
    return LK_OK;
}

bool lk_device_retreat(const lk_device *device, const lk_array *like, lk_device *chosen) {
    if (device->kind != LK_DEVICE_AUTO || like->memory != LK_MEMORY_HOST ||
        chosen->kind != LK_DEVICE_GPU)
        return false;
    *chosen = *device;
    chosen->kind = LK_DEVICE_CPU;
    return true;
}

bool lk_device_is_outgrown(const lk_device *chosen, int64_t runs) {
    return repays_starting(runs, chosen->forgone_seconds);
}

lk_status lk_device_find_gpu(const lk_device *device, const lk_array *array, lk_gpu **gpu) {
    if (device->kind == LK_DEVICE_AUTO)
        return lk_gpu_open_holder(array, gpu);
    if (device->kind != LK_DEVICE_GPU)
        return LK_FAIL(LK_ERROR_ARGUMENT, "an array is on a GPU, but the device is the %s",
                       device->kind == LK_DEVICE_CPU ? "cpu" : "reference");
    *gpu = device->gpu;
    return lk_gpu_check_holder(device->gpu, array);
}

void lk_device_count_run(const lk_device *device) {
    if (device->forgone_seconds > 0)
        atomic_fetch_add(&forgone_nanoseconds, (int64_t)(device->forgone_seconds * 1e9));
}
