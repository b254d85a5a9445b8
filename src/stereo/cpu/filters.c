/* The median and the fill on the CPU: the definition's arithmetic, in loops that the compiler
 * vectorises. The image's borders are left to the definition's own passes. */
#define LK_UNROLL _Pragma("GCC unroll 16") /* or the loops around those would not vectorise */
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

/* stereo_filling() for LANES pixels. */
static void fill_vector(const stereo_frame *frame, int x, int y, float *restrict fillings) {
    const stereo_contrast contrast = *frame->contrast;
    union {
        lk_f32 vector;
        float lanes[LANES];
    } values[STEREO_VOTERS];
    union {
        lk_s32 vector;
        int lanes[LANES];
    } levels[STEREO_VOTERS];
#pragma GCC unroll 16
    for (int i = 0; i < STEREO_VOTERS; i++) {
        const int64_t column = x + stereo_voter_dx(i) * STEREO_VOTER_SPACING;
        const int row = y + stereo_voter_dy(i) * STEREO_VOTER_SPACING;
        const uchar *pixels = frame->left.pixels + row * frame->left.stride;
        values[i].vector = *(const lk_f32_unaligned *)(stereo_spare_row(frame, row) + column);
        levels[i].vector = frame->settings.pixel_bytes == 1 ? lk_s32_load_u8(pixels + column)
                                                            : lk_s32_load_u16(pixels + 2 * column);
    }
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        float own_values[STEREO_VOTERS];
        int own_levels[STEREO_VOTERS];
#pragma GCC unroll 16
        for (int i = 0; i < STEREO_VOTERS; i++) {
            own_values[i] = values[i].lanes[lane];
            own_levels[i] = levels[i].lanes[lane];
        }
        fillings[lane] = stereo_elect(contrast, own_values, own_levels);
    }
}

/* Finishes the holes among LANES pixels whose voters are all in the image. */
static void finish_vector(const stereo_frame *frame, int x, int y) {
    const lk_f32 values = *(const lk_f32_unaligned *)(stereo_disparity_row(frame, y) + x);
    uint64_t holes = lk_f32_within(values, values, 0) ^ ((1U << LANES) - 1);
    float fillings[LANES];
    if (holes && frame->settings.fill)
        fill_vector(frame, x, y, fillings);
    for (; holes; holes &= holes - 1) {
        const int i = __builtin_ctzll(holes);
        stereo_close_hole(frame, x + i, y, frame->settings.fill ? fillings[i] : stereo_invalid());
    }
}

static void finish(const stereo_frame *frame, int y) {
    const stereo_settings *settings = &frame->settings;
    const bool inside = y >= FILL_REACH && y < settings->height - FILL_REACH;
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
