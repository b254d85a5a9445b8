/* The median and the fill on the CPU: the definition's arithmetic, in loops that the compiler
 * vectorises. The image's borders are left to the definition's own passes. */
#include "stereo/cpu/kernels.h"

#include "cpu/vector.h"

enum {
    LANES = LK_VECTOR_BYTES / sizeof(float),
    FILL_REACH = STEREO_VOTER_REACH * STEREO_VOTER_SPACING
};

static void median_inside(const float *above, const float *row, const float *below, int width,
                          float *restrict medians) {
    for (int x = 1; x < width - 1; x++)
        medians[x] = stereo_median(stereo_sort(above[x - 1], above[x], above[x + 1]),
                                   stereo_sort(row[x - 1], row[x], row[x + 1]),
                                   stereo_sort(below[x - 1], below[x], below[x + 1]));
}

static void median(const stereo_frame *given, int y) {
    const stereo_frame frame = *given;
    const int width = frame.settings.width;
    const float *row = stereo_matched_row(&frame, y);
    float *medians = stereo_disparity_row(&frame, y);
    median_inside(stereo_matched_row(&frame, max(y - 1, 0)), row,
                  stereo_matched_row(&frame, min(y + 1, frame.settings.height - 1)), width,
                  medians);
    if (frame.settings.mask || frame.settings.confidence)
        for (int x = 1; x < width - 1; x++)
            stereo_publish_median(&frame, x, y, row[x], medians[x]);
    stereo_pass_median(&frame, 0, y);
    stereo_pass_median(&frame, width - 1, y);
}

/* `pixel_bytes` is a constant at each call. */
LK_INLINE void elect_vector(stereo_frame frame, int pixel_bytes, int x, int y,
                            float *restrict elected) {
    frame.settings.pixel_bytes = pixel_bytes;
    for (int i = 0; i < LANES; i++)
        elected[i] = stereo_elect(&frame, x + i, y, true);
}

/* Finishes the holes among LANES pixels whose voters are all in the image. */
static void finish_vector(const stereo_frame *frame, int x, int y) {
    float *row = stereo_disparity_row(frame, y);
    const lk_f32 values = *(const lk_f32_unaligned *)(row + x);
    uint64_t holes = lk_f32_within(values, values, 0) ^ ((1U << LANES) - 1);
    float elected[LANES];
    if (holes && frame->settings.pixel_bytes == 1)
        elect_vector(*frame, 1, x, y, elected);
    else if (holes)
        elect_vector(*frame, 2, x, y, elected);
    for (; holes; holes &= holes - 1) {
        const int i = __builtin_ctzll(holes);
        stereo_close_hole(frame, x + i, y, elected[i]);
    }
}

static void finish(const stereo_frame *frame, int y) {
    const stereo_settings *settings = &frame->settings;
    const bool inside = settings->fill && y >= FILL_REACH && y < settings->height - FILL_REACH;
    for (int x = 0; x < settings->width;) {
        if (inside && x >= FILL_REACH && x + LANES + FILL_REACH <= settings->width) {
            finish_vector(frame, x, y);
            x += LANES;
        } else {
            stereo_pass_finish(frame, x++, y);
        }
    }
}

const lk_stereo_filters LK_ISA_SYMBOL(lk_stereo_filters) = {median, finish};
