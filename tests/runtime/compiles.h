/* Compiling kernels for an old and a new NVIDIA GPU, on a machine that needs neither. */
#ifndef LK_TESTS_RUNTIME_COMPILES_H
#define LK_TESTS_RUNTIME_COMPILES_H

#include "gpu/nvrtc.h"
#include "support.h"

static const struct {
    int sm;
    lk_gpu_limits limits;
} gpus[] = {
    {75, {.units = 40, .group_items = 1024, .local_bytes = 48 << 10, .lanes = 32}},
    {90, {.units = 132, .group_items = 1024, .local_bytes = 48 << 10, .lanes = 32}},
};

static inline void assert_compiles(const lk_gpu_source *source, int sm) {
    void *cubin = NULL;
    size_t bytes = 0;
    const lk_status status = lk_nvrtc_compile_source(source, sm, &cubin, &bytes);
    if (status == LK_ERROR_UNAVAILABLE) {
        print_message("skipped: %s\n", lk_error_message());
        skip();
    }
    if (status != LK_OK)
        fail_msg("sm_%d, with\n%s\n%s", sm, source->defines, lk_error_message());
    assert_memory_equal(cubin, "\177ELF", 4);
    free(cubin);
}

#endif
