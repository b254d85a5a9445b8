/* Sizing a stereo plan's buffers, and taking host memory for them. */
#include "stereo/buffers.h"

#include "cpu/room.h"

#include <stdlib.h>

lk_stereo_sizes lk_stereo_sizes_of(const stereo_settings *settings, int sample_bytes) {
    const stereo_extent plane = stereo_pass_extent(settings, STEREO_PREPARE);
    const int64_t plane_bytes = (int64_t)plane.columns * plane.rows * sample_bytes;
    const int64_t pixels = (int64_t)settings->width * settings->height;
    const int64_t word = sizeof(uint);
    const int64_t kept = settings->paths ? settings->disparities : 0;
    /* The tuned GPU body clears claims 16 at a time, and numbers regions from 1. */
    const int64_t region_bytes = settings->speckle ? word * (pixels + 1) : 0;
    return (lk_stereo_sizes){{
        [LK_STEREO_LEFT_PLANE] = plane_bytes,
        [LK_STEREO_RIGHT_PLANE] = plane_bytes,
        [LK_STEREO_CONTRAST] = sizeof(stereo_contrast),
        [LK_STEREO_CLAIMS] = settings->left_right ? word * lk_round_up(pixels, 16) : 0,
        [LK_STEREO_PARENTS] = region_bytes,
        [LK_STEREO_SIZES] = region_bytes,
        [LK_STEREO_SPARE] = settings->median || settings->fill ? word * pixels : 0,
        [LK_STEREO_VOLUME] = kept * pixels,
        [LK_STEREO_LINES] = kept * max(settings->width, settings->height),
    }};
}

int64_t lk_stereo_total_bytes(const lk_stereo_sizes *sizes) {
    int64_t total = 0;
    for (int i = 0; i < LK_STEREO_BUFFERS; i++)
        total += sizes->bytes[i];
    return total;
}

lk_status lk_stereo_explain(lk_status status, const stereo_settings *settings,
                            const lk_stereo_sizes *sizes) {
    if (status != LK_ERROR_MEMORY)
        return status;
    return LK_FAIL(status, "%dx%d with %d disparities needs %.2f GB%s: %s", settings->width,
                   settings->height, settings->disparities,
                   (double)lk_stereo_total_bytes(sizes) / 1e9,
                   settings->paths ? " (fewer disparities, or the method sad, need less)" : "",
                   lk_error_message());
}

static lk_status allocate_all(const lk_stereo_sizes *sizes, void **buffers) {
    if (!lk_room_fits((double)lk_stereo_total_bytes(sizes)))
        return LK_FAIL(LK_ERROR_MEMORY, "the host has %.2f GB of memory",
                       (double)lk_room_bytes() / 1e9);
    for (int i = 0; i < LK_STEREO_BUFFERS; i++) {
        buffers[i] = sizes->bytes[i] ? lk_allocate(sizes->bytes[i]) : NULL;
        if (sizes->bytes[i] && !buffers[i])
            return LK_ERROR_MEMORY;
    }
    return LK_OK;
}

lk_status lk_stereo_allocate(const lk_stereo_sizes *sizes, void **buffers, stereo_frame *frame) {
    LK_TRY(lk_stereo_explain(allocate_all(sizes, buffers), &frame->settings, sizes));
    frame->left_plane = buffers[LK_STEREO_LEFT_PLANE];
    frame->right_plane = buffers[LK_STEREO_RIGHT_PLANE];
    frame->contrast = buffers[LK_STEREO_CONTRAST];
    frame->claims = buffers[LK_STEREO_CLAIMS];
    frame->parents = buffers[LK_STEREO_PARENTS];
    frame->sizes = buffers[LK_STEREO_SIZES];
    frame->spare = buffers[LK_STEREO_SPARE];
    frame->volume = buffers[LK_STEREO_VOLUME];
    frame->lines = buffers[LK_STEREO_LINES];
    return LK_OK;
}

void lk_stereo_release(void **buffers) {
    for (int i = 0; i < LK_STEREO_BUFFERS; i++)
        free(buffers[i]);
}

void lk_stereo_bind(stereo_frame *frame, const lk_array *const *arrays) {
    stereo_image *images[LK_STEREO_ARRAYS] = {&frame->left, &frame->right, &frame->disparity,
                                              &frame->mask, &frame->confidence};
    for (int i = 0; i < LK_STEREO_ARRAYS; i++)
        if (arrays[i])
            *images[i] = (stereo_image){lk_array_row(arrays[i], 0), lk_array_stride(arrays[i], 0)};
}
