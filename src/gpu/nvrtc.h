/* Compiling CUDA kernels with NVRTC, which is loaded when first needed and needs no driver. */
#ifndef LK_GPU_NVRTC_H
#define LK_GPU_NVRTC_H

#include "gpu/backend.h"

#define LK_NVRTC_OPTIONS "--fmad=false"

/* The library that $LOCKSTEP_NVRTC names, or "". */
const char *lk_nvrtc_path(void);

/* Names folders to look in before the loader's search path. The list ends with null and must last
 * as long as the process. */
void lk_nvrtc_set_folders(const char *const *list);

/* Whether there is an NVRTC for this compute capability whose cubins load on a driver for CUDA
 * `driver_major`; LK_ERROR_UNAVAILABLE if not. */
lk_status lk_nvrtc_check(int sm, int driver_major);

/* Compiles a whole program's text with that NVRTC. A failure's message holds the log. */
lk_status lk_nvrtc_compile(const char *name, const char *text, int sm, int driver_major,
                           lk_gpu_binary *cubin);

/* Compiles `source` as a job would for a GPU of compute capability `sm`, such as 90, on a machine
 * that need have none. Release `*cubin` with free(). LK_ERROR_UNAVAILABLE without NVRTC. */
lk_status lk_nvrtc_compile_source(const lk_gpu_source *source, int sm, void **cubin, size_t *bytes);

#endif
