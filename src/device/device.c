/* Listing, opening and describing devices. */
#include "device/device.h"

#include "core/base.h"
#include "cpu/pool.h"
#include "gpu/memory.h"
#include "gpu/registry.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char *const host_names[] = {
    [LK_DEVICE_AUTO] = "auto", [LK_DEVICE_REFERENCE] = "reference", [LK_DEVICE_CPU] = "cpu"};

static lk_status find_kind(const char *name, const char *source, lk_device_kind *kind) {
    for (int i = 0; i < LK_COUNT(host_names); i++) {
        *kind = (lk_device_kind)i;
        if (strcasecmp(name, host_names[i]) == 0)
            return LK_OK;
    }
    *kind = LK_DEVICE_GPU;
    if (lk_gpu_is_name(name))
        return LK_OK;
    return LK_FAIL(LK_ERROR_ARGUMENT,
                   "%s '%s' is none of auto, cpu, reference, cuda[:N] and opencl[:N]", source,
                   name);
}

static lk_status check_options(const lk_device_options *options) {
    if ((unsigned)options->variant > LK_VARIANT_BASIC)
        return LK_FAIL(LK_ERROR_ARGUMENT, "variant %d is neither tuned nor basic",
                       (int)options->variant);
    if (options->threads < 0 || options->threads > LK_MAX_THREADS)
        return LK_FAIL(LK_ERROR_ARGUMENT, "threads is %d, not 1 to %d, or 0 for all",
                       options->threads, LK_MAX_THREADS);
    if (options->runs < 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "runs is %" PRId64 ", but cannot be negative",
                       options->runs);
    return LK_OK;
}

static lk_status set_up(const lk_device_options *options, lk_device *device) {
    LK_TRY(check_options(options));
    *device = (lk_device){.variant = options->variant, .runs = lk_max(options->runs, 1)};
    const char *name = options->name ? options->name : getenv("LOCKSTEP_DEVICE");
    if (options->name || (name && *name))
        LK_TRY(find_kind(name, options->name ? "device" : "LOCKSTEP_DEVICE", &device->kind));
    LK_TRY(lk_isa_choose(options->isa, &device->isa));
    if (device->kind == LK_DEVICE_REFERENCE) {
        device->threads = 1;
        device->isa = LK_ISA_SCALAR;
        device->variant = LK_VARIANT_BASIC;
        return LK_OK;
    }
    device->threads = options->threads ? options->threads : lk_pool_default_threads();
    return device->kind == LK_DEVICE_GPU ? lk_gpu_open(name, &device->gpu) : LK_OK;
}

lk_status lk_device_open(const lk_device_options *options, lk_device **device) {
    if (!device)
        return LK_FAIL(LK_ERROR_ARGUMENT, "there is nowhere to store the device");
    *device = NULL;
    lk_device opened;
    LK_TRY(set_up(options ? options : &(lk_device_options){0}, &opened));
    *device = lk_allocate(sizeof opened);
    if (!*device)
        return LK_ERROR_MEMORY;
    **device = opened;
    return LK_OK;
}

void lk_device_close(lk_device *device) {
    free(device);
}

/* Leaves `model` as it is on processors for which Linux gives no name. */
static void read_cpu_model(char *model, size_t capacity) {
    char line[256];
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    while (fgets(line, sizeof line, file) && line[0] != '\n') {
        char *value = strstr(line, ": ");
        if (value && strstr(line, "model name") == line) {
            (void)snprintf(model, capacity, "%.*s", (int)strcspn(value + 2, "\n"), value + 2);
            break;
        }
    }
    (void)fclose(file);
}

void lk_device_describe(const lk_device *device, lk_device_info *info) {
    static const char *const descriptions[] = {
        [LK_DEVICE_AUTO] = "the device that finishes each plan first",
        [LK_DEVICE_REFERENCE] = "the plain serial definition",
        [LK_DEVICE_CPU] = "the host's processor"};
    if (device->kind == LK_DEVICE_GPU) {
        *info = *lk_gpu_get_info(device->gpu);
        return;
    }
    *info = (lk_device_info){.available = true,
                             .units = device->threads,
                             .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
    (void)snprintf(info->name, sizeof info->name, "%s", host_names[device->kind]);
    (void)snprintf(info->description, sizeof info->description, "%s", descriptions[device->kind]);
    (void)snprintf(info->detail, sizeof info->detail, "%s, %d thread%s", lk_isa_name(device->isa),
                   device->threads, device->threads == 1 ? "" : "s");
    if (device->kind == LK_DEVICE_CPU)
        read_cpu_model(info->description, sizeof info->description);
}

lk_status lk_device_list(lk_device_info *list, int capacity, int *count) {
    static const lk_device_kind hosts[] = {LK_DEVICE_CPU, LK_DEVICE_REFERENCE};
    if (!count || capacity < 0 || (capacity > 0 && !list))
        return LK_FAIL(LK_ERROR_ARGUMENT, "there is nowhere to store the list of devices");
    for (*count = 0; *count < LK_COUNT(hosts); ++*count) {
        lk_device device;
        LK_TRY(set_up(&(lk_device_options){.name = host_names[hosts[*count]]}, &device));
        if (*count < capacity)
            lk_device_describe(&device, &list[*count]);
    }
    lk_gpu_list(list, capacity, count);
    return LK_OK;
}

void *lk_device_context(const lk_device *device) {
    return device && device->gpu ? lk_gpu_get_context(device->gpu) : NULL;
}

lk_status lk_device_wait(const lk_device *device, void *stream) {
    if (!device)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the device is missing");
    if (device->kind != LK_DEVICE_AUTO)
        return device->gpu ? lk_gpu_wait(device->gpu, stream) : LK_OK;
    /* Its plans may have queued work on any GPU that is open. */
    lk_gpu *gpu = lk_gpu_get_open(0);
    if (stream && lk_gpu_get_open(1))
        return LK_FAIL(LK_ERROR_ARGUMENT, "several GPUs are open, so auto cannot tell whose stream "
                                          "this is; wait on the device by its name");
    for (int next = 1; gpu; gpu = lk_gpu_get_open(next++))
        LK_TRY(lk_gpu_wait(gpu, stream));
    return LK_OK;
}

lk_status lk_device_share_work(const lk_device *device, int64_t count, lk_fallible_task *task,
                               void *context) {
    if (!task)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the task to share is missing");
    return lk_parallel_try(device ? device->threads : 1, count, task, context);
}
