/* What a stereo plan asks of the definition, the CPU body and the GPU body. */
#ifndef LK_STEREO_BODY_H
#define LK_STEREO_BODY_H

#include "core/base.h"
#include "device/plan.h"
#include "gpu/prelude/host.h"
#include "lockstep/stereo.h"
#include "stereo/definition/passes.h"

/* How many bits a job's arithmetic takes. The tuned bodies are compiled for each. */
typedef enum lk_stereo_size {
    LK_STEREO_SMALL,  /* narrow, and samples are below 64, so that bytes hold their changes too */
    LK_STEREO_NARROW, /* samples fit in 8 bits, and every cost is below 65535 */
    LK_STEREO_WIDE    /* 16-bit samples and 32-bit costs */
} lk_stereo_size;

typedef struct lk_stereo_setup {
    lk_array like;
    lk_stereo_options options; /* with defaults filled in */
    stereo_settings settings;  /* with the tightest planes; a body may pad them further */
    lk_stereo_size size;
} lk_stereo_setup;

/* Validates the arguments of a plan and works out what they imply. */
lk_status lk_stereo_setup_create(const lk_array *like, const lk_stereo_options *options,
                                 lk_stereo_setup *setup);

enum {
    LK_STEREO_LEFT,
    LK_STEREO_RIGHT,
    LK_STEREO_DISPARITY,
    LK_STEREO_ARRAYS
};

/* They take an lk_stereo_setup, and a pointer to each of those arrays. */
extern const lk_body lk_stereo_basic_body, lk_stereo_cpu_body, lk_stereo_gpu_body;

/* The size of each buffer of a stereo_frame; never 0, which a device may refuse. */
typedef struct lk_stereo_scratch {
    int64_t plane, claims, regions;
} lk_stereo_scratch;

lk_stereo_scratch lk_stereo_scratch_bytes(const stereo_settings *settings, int sample_bytes);

/* Points a frame at a run's arrays in host memory. */
static inline void lk_stereo_bind(stereo_frame *frame, const lk_array *const *arrays) {
    stereo_image *images[LK_STEREO_ARRAYS] = {&frame->left, &frame->right, &frame->disparity};
    for (int i = 0; i < LK_STEREO_ARRAYS; i++)
        *images[i] = (stereo_image){lk_array_row(arrays[i], 0), lk_array_stride(arrays[i], 0)};
}

#endif
