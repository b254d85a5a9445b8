/* The strength of an edge in the left image, which SGM's penalties and the fill follow. It is
 * measured against the image's own mean step along x, so that gain and bit depth do not matter, and
 * a noisy image's noise does not count as edges. */
#ifndef LK_STEREO_DEFINITION_EDGES_H
#define LK_STEREO_DEFINITION_EDGES_H
#ifdef LK_HOST
#include "stereo/definition/steps.h"
#endif

enum {
    STEREO_FULL_EDGE = 64,    /* the most strength */
    STEREO_STEPS_AN_EDGE = 3, /* which this many mean steps have */
    /* The mean is of an even grid of at most this many pixels. */
    STEREO_SURVEY_ROWS = 128,
    STEREO_SURVEY_COLUMNS = 32
};

typedef struct stereo_steps {
    uint sum;
    uint count;
} stereo_steps;

LK_INLINE stereo_steps stereo_steps_sum(stereo_steps a, stereo_steps b) {
    const stereo_steps sum = {a.sum + b.sum, a.count + b.count};
    return sum;
}

/* Those of one row of the grid. */
LK_INLINE stereo_steps stereo_survey_row(const stereo_frame *frame, int row) {
    const stereo_settings *settings = &frame->settings;
    const int rows = min(settings->height, (int)STEREO_SURVEY_ROWS);
    const int columns = row < rows ? min(settings->width - 1, (int)STEREO_SURVEY_COLUMNS) : 0;
    const int y = row * settings->height / rows;
    stereo_steps steps = {0, 0};
    for (int column = 0; column < columns; column++) {
        const int x = column * (settings->width - 1) / columns;
        const int step = stereo_pixel(frame->left, settings->pixel_bytes, x + 1, y) -
                         stereo_pixel(frame->left, settings->pixel_bytes, x, y);
        const uint counted = !stereo_is_masked(frame, x, y) && !stereo_is_masked(frame, x + 1, y);
        steps.sum += counted * (uint)abs(step);
        steps.count += counted;
    }
    return steps;
}

LK_INLINE stereo_contrast stereo_contrast_of(stereo_steps steps) {
    const uint full = STEREO_STEPS_AN_EDGE * steps.sum / max(steps.count, 1U) + 1;
    const stereo_contrast contrast = {full, ((STEREO_FULL_EDGE << 16) + full - 1) / full};
    return contrast;
}

/* For the whole image. */
LK_INLINE void stereo_pass_survey(const stereo_frame *frame) {
    stereo_steps all = {0, 0};
    for (int row = 0; row < STEREO_SURVEY_ROWS; row++)
        all = stereo_steps_sum(all, stereo_survey_row(frame, row));
    *frame->contrast = stereo_contrast_of(all);
}

/* Between pixels of these values: from 0 to STEREO_FULL_EDGE. */
LK_INLINE int stereo_edge(stereo_contrast contrast, int a, int b) {
    const uint strength = min((uint)abs(a - b), contrast.full) * contrast.gain >> 16;
    return (int)min(strength, (uint)STEREO_FULL_EDGE);
}

#endif
