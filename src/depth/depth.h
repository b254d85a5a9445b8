/* What the parts of the depth step share. */
#ifndef LK_DEPTH_DEPTH_H
#define LK_DEPTH_DEPTH_H

#include "gpu/gpu.h"
#include "gpu/prelude/host.h"
#include "lockstep/depth.h"

#include "depth/definition.h"

/* A checked camera in floats, with its defaults filled in for an image of this size. */
depth_camera lk_camera_narrow(const lk_camera *camera, int64_t rows, int64_t columns);

extern const lk_gpu_source lk_depth_source;

#endif
