/* Assembles a program's text, and loads it from the cache or else compiles it. */
#include "gpu/program.h"

#include "gpu/cache.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char lk_common_prelude[];

static int choose_ptx(int sm) {
    const char *portable = getenv("LOCKSTEP_PORTABLE");
    return portable && strcmp(portable, "1") == 0 ? 0 : sm;
}

bool lk_gpu_has_shuffles(const lk_gpu *gpu) {
    return choose_ptx(gpu->sm) > 0;
}

char *lk_program_text(const char *prelude, int sm, const lk_gpu_source *source) {
    const int ptx = choose_ptx(sm);
    char *text = NULL;
    if (asprintf(&text, "#define LK_PTX %d\n%s\n%s\n#line 1 \"defines\"\n%s\n%s", ptx, prelude,
                 lk_common_prelude, source->defines ? source->defines : "", source->text) >= 0)
        return text;
    lk_error_set("out of host memory for the text of %s", source->name);
    return NULL;
}

static lk_status load_or_compile(lk_gpu *gpu, const char *name, const char *text, void **program) {
    const lk_gpu_backend *backend = gpu->backend;
    char target[PATH_MAX];
    backend->name_target(gpu, target, sizeof target);
    const lk_cache_key key = {target, text};
    lk_gpu_binary binary = {0};
    const bool loaded =
        lk_cache_read(&key, &binary) && backend->load(gpu, &binary, program) == LK_OK;
    free(binary.data);
    if (loaded)
        return LK_OK;
    /* Some drivers compile a second time to give a binary, so none is asked for in vain. */
    binary = (lk_gpu_binary){0};
    LK_TRY(backend->compile(gpu, name, text, program, lk_cache_prepare() ? &binary : NULL));
    if (binary.data)
        lk_cache_write(&key, &binary);
    free(binary.data);
    return LK_OK;
}

lk_status lk_program_build(lk_gpu *gpu, const lk_gpu_source *source, void **program) {
    char *text = lk_program_text(gpu->backend->prelude, gpu->sm, source);
    const lk_status status =
        text ? load_or_compile(gpu, source->name, text, program) : LK_ERROR_MEMORY;
    free(text);
    if (status != LK_OK)
        lk_error_set("building %s for %s: %s", source->name, gpu->info.name, lk_error_message());
    return status;
}
