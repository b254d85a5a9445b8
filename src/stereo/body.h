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
    LK_STEREO_MASK,
    LK_STEREO_CONFIDENCE,
    LK_STEREO_ARRAYS
};

/* What a plan expects of one of those arrays, but for its data; of rank 0 if it takes none. */
lk_array lk_stereo_array_like(const lk_stereo_setup *setup, int array);

/* They take an lk_stereo_setup, and a pointer to each of those arrays, or null. */
extern const lk_body lk_stereo_basic_body, lk_stereo_cpu_body, lk_stereo_gpu_body;

#endif
