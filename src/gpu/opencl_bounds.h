/* Bounding a kernel's registers in NVIDIA's OpenCL, whose binaries are PTX text. */
#ifndef LK_GPU_OPENCL_BOUNDS_H
#define LK_GPU_OPENCL_BOUNDS_H

#include "gpu/backend.h"

/* Gives each kernel that calls lk_bound_registers() the directive that CUDA's launch bounds would.
 * Returns whether it changed the binary. */
bool lk_opencl_add_bounds(lk_gpu_binary *binary);

#endif
