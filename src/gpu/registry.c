/* The process's table of GPUs, and the rule that none is touched after fork(). */
#include "gpu/registry.h"

#include "core/base.h"
#include "gpu/backend.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    ANY_INDEX = -1,
    MAX_INDEX_DIGITS = 6
};

/* Only `lock` holders change a driver, and a device no longer changes once it is open. */
typedef struct driver {
    bool tried;
    int count;
    char reason[256]; /* why the count is 0 */
    lk_gpu gpus[LK_GPU_MAX_DEVICES];
} driver;

/* In order of preference. */
static const lk_gpu_backend *const backends[] = {&lk_cuda_backend, &lk_opencl_backend};
static driver drivers[LK_COUNT(backends)];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int running_drivers; /* those starting included */
static atomic_bool forked;
static lk_gpu *open_gpus[LK_COUNT(backends) * LK_GPU_MAX_DEVICES];
static atomic_int open_count;
static _Atomic(lk_gpu *) best;
static _Atomic(lk_gpu_prospect) prospect;

static void after_fork(void) {
    forked = running_drivers > 0;
    pthread_mutex_init(&lock, NULL);
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, after_fork);
}

lk_status lk_gpu_check_not_forked(void) {
    if (!forked)
        return LK_OK;
    return LK_FAIL(LK_ERROR_UNAVAILABLE,
                   "this process was forked after a GPU driver started, which drivers do not "
                   "survive; start it with spawn instead, or use the CPU");
}

static void describe_device(lk_gpu *gpu) {
    lk_device_info *info = &gpu->info;
    (void)snprintf(info->name, sizeof info->name, "%s:%d", gpu->backend->name, gpu->index);
    info->available = gpu->backend->describe(gpu) == LK_OK;
    info->units = gpu->limits.units;
    if (!info->available)
        (void)snprintf(info->description, sizeof info->description, "%s", lk_error_message());
}

static lk_status start_driver(int which) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    driver *d = &drivers[which];
    LK_TRY(lk_gpu_check_not_forked());
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
    if (!d->tried) {
        int count = 0;
        running_drivers++;
        if (backends[which]->start(&count) == LK_OK)
            d->count = (int)lk_min(count, LK_GPU_MAX_DEVICES);
        else
            (void)snprintf(d->reason, sizeof d->reason, "%s", lk_error_message());
        for (int i = 0; i < d->count; i++) {
            d->gpus[i] = (lk_gpu){.backend = backends[which], .index = i};
            describe_device(&d->gpus[i]);
        }
        d->tried = true;
        running_drivers -= d->count == 0;
    }
    pthread_mutex_unlock(&lock);
    return d->count > 0 ? LK_OK : LK_FAIL(LK_ERROR_UNAVAILABLE, "%s", d->reason);
}

static lk_status open_device(lk_gpu *gpu) {
    if (!gpu->info.available)
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "%s", gpu->info.description);
    pthread_mutex_lock(&lock);
    const bool is_new = !gpu->context;
    const lk_status status = is_new ? gpu->backend->open(gpu) : LK_OK;
    if (is_new && status == LK_OK) {
        open_gpus[open_count] = gpu;
        open_count++;
        if (gpu->info.is_gpu)
            prospect = LK_GPU_STARTED;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void lk_gpu_list(lk_device_info *list, int capacity, int *count) {
    for (int which = 0; which < LK_COUNT(backends); which++) {
        const bool started = start_driver(which) == LK_OK;
        for (int i = 0; i < (started ? drivers[which].count : 1); i++, ++*count) {
            if (*count >= capacity)
                continue;
            const lk_gpu *gpu = &drivers[which].gpus[i];
            lk_device_info *info = &list[*count];
            *info = started ? gpu->info : (lk_device_info){0};
            if (!started)
                (void)snprintf(info->name, sizeof info->name, "%s", backends[which]->name);
            if (!started || (info->available && gpu->backend->check_compiler(gpu) != LK_OK)) {
                info->available = false;
                (void)snprintf(info->description, sizeof info->description, "%s",
                               lk_error_message());
            }
        }
    }
}

static bool parse_name(const char *name, int *which, int *index) {
    for (*which = 0; *which < LK_COUNT(backends); ++*which) {
        const size_t length = strlen(backends[*which]->name);
        if (strncasecmp(name, backends[*which]->name, length) != 0)
            continue;
        const char *rest = name + length;
        *index = ANY_INDEX;
        if (*rest != ':')
            return *rest == '\0';
        const size_t digits = strspn(++rest, "0123456789");
        *index = (int)strtol(rest, NULL, 10);
        return digits > 0 && digits <= MAX_INDEX_DIGITS && rest[digits] == '\0';
    }
    return false;
}

bool lk_gpu_is_name(const char *name) {
    int which = 0;
    int index = 0;
    return parse_name(name, &which, &index);
}

static int preferred_index(const driver *d) {
    int usable = 0;
    for (int i = d->count - 1; i >= 0; i--)
        if (d->gpus[i].info.available && (d->gpus[i].info.is_gpu || !d->gpus[usable].info.is_gpu))
            usable = i;
    return usable;
}

static lk_status open_index(int which, int index, lk_gpu **gpu) {
    driver *d = &drivers[which];
    LK_TRY(start_driver(which));
    if (index >= d->count)
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "the last %s device is %s", backends[which]->title,
                       d->gpus[d->count - 1].info.name);
    *gpu = &d->gpus[index < 0 ? preferred_index(d) : index];
    return open_device(*gpu);
}

lk_status lk_gpu_open(const char *name, lk_gpu **gpu) {
    int which = 0;
    int index = 0;
    if (!parse_name(name, &which, &index))
        return LK_FAIL(LK_ERROR_ARGUMENT, "'%s' is not the name of a GPU", name);
    const lk_status status = open_index(which, index, gpu);
    if (status != LK_OK)
        lk_error_set("%s is not available: %s", name, lk_error_message());
    return status;
}

lk_status lk_gpu_open_holder(const lk_array *array, lk_gpu **gpu) {
    for (int which = 0; which < LK_COUNT(backends); which++) {
        if (backends[which]->memory != array->memory)
            continue;
        lk_gpu_extent extent = {.index = LK_GPU_ON_ANY};
        if (start_driver(which) != LK_OK)
            return LK_FAIL(LK_ERROR_UNAVAILABLE, "the array is in %s memory, but %s",
                           backends[which]->title, lk_error_message());
        if (array->data)
            LK_TRY(backends[which]->locate(array->data, &extent));
        if (extent.index != LK_GPU_ON_NONE)
            return open_index(which, extent.index, gpu);
    }
    return LK_FAIL(LK_ERROR_ARGUMENT, "the array is not in the memory of any known device");
}

static lk_gpu *find_best(void) {
    for (int which = 0; which < LK_COUNT(backends); which++) {
        const int count = start_driver(which) == LK_OK ? drivers[which].count : 0;
        for (lk_gpu *gpu = drivers[which].gpus; gpu < drivers[which].gpus + count; gpu++)
            if (gpu->info.is_gpu && gpu->backend->check_compiler(gpu) == LK_OK &&
                open_device(gpu) == LK_OK)
                return gpu;
    }
    return NULL;
}

lk_gpu *lk_gpu_open_best(void) {
    if (lk_gpu_get_prospect() == LK_GPU_IMPOSSIBLE)
        return NULL;
    if (!best)
        best = find_best();
    if (!best)
        prospect = LK_GPU_IMPOSSIBLE;
    return best;
}

lk_gpu *lk_gpu_get_open(int number) {
    return !forked && number < open_count ? open_gpus[number] : NULL;
}

lk_gpu_prospect lk_gpu_get_prospect(void) {
    return forked ? LK_GPU_IMPOSSIBLE : prospect;
}

const lk_device_info *lk_gpu_get_info(const lk_gpu *gpu) {
    return &gpu->info;
}

const lk_gpu_limits *lk_gpu_get_limits(const lk_gpu *gpu) {
    return &gpu->limits;
}

void *lk_gpu_get_context(const lk_gpu *gpu) {
    return gpu->context;
}
