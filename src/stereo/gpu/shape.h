/* How the tuned GPU matcher is cut up for a job and a device, and the source text that results. */
#ifndef LK_STEREO_GPU_SHAPE_H
#define LK_STEREO_GPU_SHAPE_H

#include "stereo/body.h"

/* match.cl explains these. */
typedef struct lk_stereo_shape {
    int chunks;
    int parts;
    int part_slots;
    int strip;
    int strips;
    int items;
    int groups_a_unit;
    int tiles;
    int bands;
    char defines[512];
} lk_stereo_shape;

/* False if the device's groups are too small for the tuned kernels. */
bool lk_stereo_shape_choose(const lk_stereo_setup *setup, const lk_gpu_limits *limits,
                            lk_stereo_shape *shape);

/* The programs. Only the matcher's depends on the job, and it lasts as long as `shape`. */
lk_gpu_source lk_stereo_match_source(const lk_stereo_shape *shape);
extern const lk_gpu_source lk_stereo_basic_source, lk_stereo_filter_source;

#endif
