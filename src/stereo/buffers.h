/* The buffers of a stereo_frame: their sizes, and making them on the host. */
#ifndef LK_STEREO_BUFFERS_H
#define LK_STEREO_BUFFERS_H

#include "stereo/body.h"

/* In the order of the frame's fields. */
enum {
    LK_STEREO_LEFT_PLANE,
    LK_STEREO_RIGHT_PLANE,
    LK_STEREO_CONTRAST,
    LK_STEREO_CLAIMS,
    LK_STEREO_PARENTS,
    LK_STEREO_SIZES,
    LK_STEREO_SPARE,
    LK_STEREO_VOLUME,
    LK_STEREO_LINES,
    LK_STEREO_BUFFERS
};

/* 0 for a buffer that is not needed. */
typedef struct lk_stereo_sizes {
    int64_t bytes[LK_STEREO_BUFFERS];
} lk_stereo_sizes;

/* What the definition needs. A tuned body starts from these. */
lk_stereo_sizes lk_stereo_sizes_of(const stereo_settings *settings, int sample_bytes);

int64_t lk_stereo_total_bytes(const lk_stereo_sizes *sizes);

/* Puts the job and all that it needs before the message of a failure to get that memory. */
lk_status lk_stereo_explain(lk_status status, const stereo_settings *settings,
                            const lk_stereo_sizes *sizes);

/* Fills in zeroed `buffers`, and points at them a frame that has its settings. Release them after a
 * failure too. */
lk_status lk_stereo_allocate(const lk_stereo_sizes *sizes, void **buffers, stereo_frame *frame);
void lk_stereo_release(void **buffers);

/* Points a frame at a run's arrays in host memory. */
void lk_stereo_bind(stereo_frame *frame, const lk_array *const *arrays);

#endif
