/* Finding NVRTC and compiling with it. */
#include "gpu/nvrtc.h"

#include "core/base.h"
#include "gpu/library.h"
#include "gpu/program.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X)                                                                           \
    X(int, nvrtcVersion, , (int *major, int *minor))                                           \
    X(const char *, nvrtcGetErrorString, , (int result))                                       \
    X(int, nvrtcCreateProgram, , (void **program, const char *text, const char *name,          \
                                  int header_count, const char *const *, const char *const *)) \
    X(int, nvrtcDestroyProgram, , (void **program))                                            \
    X(int, nvrtcCompileProgram, , (void *program, int count, const char *const *options))      \
    X(int, nvrtcGetProgramLogSize, , (void *program, size_t *bytes))                           \
    X(int, nvrtcGetProgramLog, , (void *program, char *log))                                   \
    X(int, nvrtcGetNumSupportedArchs, , (int *count))                                          \
    X(int, nvrtcGetSupportedArchs, , (int *sms))                                               \
    X(int, nvrtcGetCUBINSize, , (void *program, size_t *bytes))                                \
    X(int, nvrtcGetCUBIN, , (void *program, char *cubin))
// clang-format on

typedef struct compiler {
    FUNCTIONS(LK_LIBRARY_MEMBER)
} compiler;

static const char *const symbols[] = {FUNCTIONS(LK_LIBRARY_SYMBOL) NULL};

static const struct {
    const char *file;
    int major;
    int oldest_sm;
} releases[] = {
    {"libnvrtc.so.13", 13, 75},
    {"libnvrtc.so.12", 12, 50},
    {"libnvrtc.so.11.2", 11, 35},
};

static _Atomic(const char *const *) folders;

static lk_status check(const compiler *nvrtc, int result, const char *call) {
    if (result == 0)
        return LK_OK;
    return LK_FAIL(LK_ERROR_DEVICE, "%s failed: %s", call, nvrtc->nvrtcGetErrorString(result));
}

#define CALL(nvrtc, function, ...) check(nvrtc, (nvrtc)->function(__VA_ARGS__), #function)

const char *lk_nvrtc_path(void) {
    const char *path = getenv("LOCKSTEP_NVRTC");
    return path ? path : "";
}

void lk_nvrtc_set_folders(const char *const *list) {
    folders = list;
}

/* NVRTC asks the loader for its builtins by name. Those beside it, as in NVIDIA's wheel, are on
 * no search path and so are loaded first; if there are none, the loader may still find some. */
static lk_status load_from_path(const char *path, int driver_major, compiler *nvrtc) {
    LK_TRY(lk_library_load(path, symbols, nvrtc));
    int major = 0;
    int minor = 0;
    LK_TRY(CALL(nvrtc, nvrtcVersion, &major, &minor));
    if (major > driver_major)
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "it is NVRTC %d, but the driver is only for CUDA %d",
                       major, driver_major);
    const char *slash = strrchr(path, '/');
    char builtins[PATH_MAX];
    (void)snprintf(builtins, sizeof builtins, "%.*slibnvrtc-builtins.so.%d.%d",
                   slash ? (int)(slash + 1 - path) : 0, path, major, minor);
    // NOLINTNEXTLINE(*.GenericTaint): the user may name the compiler, and so its folder
    (void)dlopen(builtins, RTLD_LAZY | RTLD_LOCAL);
    return LK_OK;
}

static bool load_release(const char *file, int driver_major, compiler *nvrtc) {
    for (const char *const *folder = folders; folder && *folder; folder++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s", *folder, file);
        if (load_from_path(path, driver_major, nvrtc) == LK_OK)
            return true;
    }
    return lk_library_load(file, symbols, nvrtc) == LK_OK;
}

static lk_status find(int sm, int driver_major, compiler *nvrtc) {
    if (*lk_nvrtc_path())
        return load_from_path(lk_nvrtc_path(), driver_major, nvrtc) == LK_OK
                   ? LK_OK
                   : LK_FAIL(LK_ERROR_UNAVAILABLE, "LOCKSTEP_NVRTC: %s", lk_error_message());
    const char *best = NULL;
    for (int i = 0; i < LK_COUNT(releases); i++) {
        if (releases[i].major > driver_major || releases[i].oldest_sm > sm)
            continue;
        if (load_release(releases[i].file, driver_major, nvrtc))
            return LK_OK;
        best = best ? best : releases[i].file;
    }
    if (!best)
        return LK_FAIL(LK_ERROR_UNAVAILABLE, "this GPU or its driver is too old for CUDA 11.2");
    return LK_FAIL(LK_ERROR_UNAVAILABLE,
                   "no NVRTC, CUDA's kernel compiler: install %s (in Python, the extra cuda for "
                   "13, or cuda12) or set LOCKSTEP_NVRTC to its path",
                   best);
}

static lk_status load(int sm, int driver_major, compiler *nvrtc) {
    LK_TRY(find(sm, driver_major, nvrtc));
    int count = 0;
    LK_TRY(CALL(nvrtc, nvrtcGetNumSupportedArchs, &count));
    int *sms = lk_allocate(count * (int64_t)sizeof *sms);
    if (!sms)
        return LK_ERROR_MEMORY;
    const lk_status status = CALL(nvrtc, nvrtcGetSupportedArchs, sms);
    bool supported = false;
    for (int i = 0; status == LK_OK && i < count; i++)
        supported |= sms[i] == sm;
    free(sms);
    if (status != LK_OK || supported)
        return status;
    return LK_FAIL(LK_ERROR_UNAVAILABLE,
                   "this NVRTC cannot compile for sm_%d: install one that can, or set "
                   "LOCKSTEP_NVRTC to its path",
                   sm);
}

lk_status lk_nvrtc_check(int sm, int driver_major) {
    compiler nvrtc;
    return load(sm, driver_major, &nvrtc);
}

static lk_status fail_with_log(const compiler *nvrtc, void *program, int result) {
    size_t bytes = 0;
    LK_TRY(CALL(nvrtc, nvrtcGetProgramLogSize, program, &bytes));
    char *log = lk_allocate_zeroed((int64_t)bytes + 1);
    if (!log)
        return LK_ERROR_MEMORY;
    nvrtc->nvrtcGetProgramLog(program, log);
    lk_error_set("%s\n%s", nvrtc->nvrtcGetErrorString(result), log);
    free(log);
    return LK_ERROR_DEVICE;
}

static lk_status make_cubin(const compiler *nvrtc, void *program, int sm, lk_gpu_binary *cubin) {
    char target[32];
    (void)snprintf(target, sizeof target, "--gpu-architecture=sm_%d", sm);
    int major = 0;
    int minor = 0;
    LK_TRY(CALL(nvrtc, nvrtcVersion, &major, &minor));
    /* Warnings would push the errors out of the message. From 12.9 on, NVRTC starts the driver for
     * a cache of its own unless it gets the last option, which older ones may not know. */
    const char *const options[] = {target, LK_NVRTC_OPTIONS, "-w", "--no-cache"};
    const bool caches = major > 12 || (major == 12 && minor >= 9);
    const int result = nvrtc->nvrtcCompileProgram(program, LK_COUNT(options) - !caches, options);
    if (result != 0)
        return fail_with_log(nvrtc, program, result);
    size_t bytes = 0;
    LK_TRY(CALL(nvrtc, nvrtcGetCUBINSize, program, &bytes));
    char *data = lk_allocate((int64_t)bytes);
    if (!data)
        return LK_ERROR_MEMORY;
    const lk_status status = CALL(nvrtc, nvrtcGetCUBIN, program, data);
    if (status == LK_OK)
        *cubin = (lk_gpu_binary){data, bytes};
    else
        free(data);
    return status;
}

lk_status lk_nvrtc_compile(const char *name, const char *text, int sm, int driver_major,
                           lk_gpu_binary *cubin) {
    compiler nvrtc;
    void *program = NULL;
    LK_TRY(load(sm, driver_major, &nvrtc));
    LK_TRY(CALL(&nvrtc, nvrtcCreateProgram, &program, text, name, 0, NULL, NULL));
    const lk_status status = make_cubin(&nvrtc, program, sm, cubin);
    nvrtc.nvrtcDestroyProgram(&program);
    return status;
}

lk_status lk_nvrtc_compile_source(const lk_gpu_source *source, int sm, void **cubin,
                                  size_t *bytes) {
    lk_gpu_binary binary = {0};
    char *text = lk_program_text(lk_cuda_prelude, sm, source);
    const lk_status status =
        text ? lk_nvrtc_compile(source->name, text, sm, INT_MAX, &binary) : LK_ERROR_MEMORY;
    free(text);
    *cubin = binary.data;
    *bytes = binary.bytes;
    return status;
}
