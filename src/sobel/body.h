/* What a Sobel plan asks of the host's body and of the GPU's. */
#ifndef LK_SOBEL_BODY_H
#define LK_SOBEL_BODY_H

#include "core/array.h"
#include "core/base.h"
#include "device/plan.h"
#include "lockstep/sobel.h"
#include "repack/repack.h"
#include "sobel/definition/filters.h"
#include "sobel/definition/results.h"

#include "sobel/definition/pixel.h"

typedef struct lk_sobel_setup {
    lk_array like;
    lk_sobel_options options; /* with defaults filled in */
    sobel_settings settings;
    int64_t frames; /* of `like` */
} lk_sobel_setup;

/* Validates the arguments of a plan and works out what they imply. */
lk_status lk_sobel_setup_create(const lk_array *like, const lk_sobel_options *options,
                                lk_sobel_setup *setup);

/* An image has a valid type and shape. */
lk_status lk_sobel_check_image(const lk_array *image);

/* The type and shape of an output for `like`. */
lk_array lk_sobel_result(const lk_sobel_setup *setup, int output);
lk_type lk_sobel_result_type(const sobel_settings *settings, int output);

/* The bytes of a pixel's results. */
int lk_sobel_pixel_bytes(const sobel_settings *settings);

/* A run's checked arrays: each output in its own place, with no data if it is not wanted, and then
 * the image. `steps.first` counts from the start of the span. */
enum {
    LK_SOBEL_IMAGE = SOBEL_OUTPUTS,
    LK_SOBEL_ARRAYS
};

typedef struct lk_sobel_arrays {
    int64_t frames;
    lk_array spans[LK_SOBEL_ARRAYS];
    sobel_steps steps[LK_SOBEL_ARRAYS];
} lk_sobel_arrays;

extern const char *const lk_sobel_roles[LK_SOBEL_ARRAYS];

lk_status lk_sobel_arrays_bind(const lk_sobel_setup *setup, const lk_array *image,
                               const lk_array *results, lk_sobel_arrays *arrays);

/* The address of a pixel of one of them, in host memory. */
static inline uchar *lk_sobel_address(const lk_sobel_arrays *arrays, int index, int64_t frame,
                                      int64_t y, int64_t x) {
    const lk_array *span = &arrays->spans[index];
    return (uchar *)span->data + (span->offset + sobel_offset(&arrays->steps[index], frame, y, x));
}

/* They take an lk_sobel_setup and lk_sobel_arrays. */
extern const lk_body lk_sobel_host_body, lk_sobel_gpu_body;

#endif
