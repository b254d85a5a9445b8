/* From a kernel source to a loaded program. */
#ifndef LK_GPU_PROGRAM_H
#define LK_GPU_PROGRAM_H

#include "gpu/backend.h"

extern const char lk_cuda_prelude[];
extern const char lk_opencl_prelude[];

/* The text that a compiler gets, to be released with free(). Null when memory ran out. */
char *lk_program_text(const char *prelude, int sm, const lk_gpu_source *source);

/* lk_gpu_job_build(), between enter() and leave(). */
lk_status lk_program_build(lk_gpu *gpu, const lk_gpu_source *source, void **program);

#endif
