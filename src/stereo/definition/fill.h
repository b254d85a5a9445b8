/* Closing holes. Each is first bridged along its row from the surface behind. Its pixels then take
 * a weighted median of the bridged map, in which a pixel beyond an edge of the image has no say. */
#ifndef LK_STEREO_DEFINITION_FILL_H
#define LK_STEREO_DEFINITION_FILL_H
#ifdef LK_HOST
#include "stereo/definition/edges.h"
#endif

enum {
    /* Voters lie in a diamond, far enough apart to outvote the streak that one bad end leaves. */
    STEREO_VOTERS = 13,
    STEREO_VOTER_REACH = 2,
    STEREO_VOTER_SPACING = 4
};

/* Copies pixels [from, to) of a row to the spare map, bridging their holes, given the nearest valid
 * values beyond them, if there are any. The smaller neighbour is the farther surface, which is the
 * one that an occlusion hides. */
LK_INLINE void stereo_bridge(const stereo_frame *frame, int y, int from, int to, float before,
                             float beyond) {
    const LK_GLOBAL float *row = stereo_disparity_row(frame, y);
    LK_GLOBAL float *bridged = stereo_spare_row(frame, y);
    for (int x = from; x < to;) {
        if (stereo_is_valid(row[x])) {
            before = bridged[x] = row[x];
            x++;
            continue;
        }
        int end = x + 1;
        while (end < to && !stereo_is_valid(row[end]))
            end++;
        const float after = end < to ? row[end] : beyond;
        const float value = !stereo_is_valid(before) || after < before ? after : before;
        while (x < end)
            bridged[x++] = value;
    }
}

/* For each row. */
LK_INLINE void stereo_pass_bridge(const stereo_frame *frame, int y) {
    stereo_bridge(frame, y, 0, frame->settings.width, stereo_invalid(), stereo_invalid());
}

/* Where a voter is from the hole, in spacings. They are numbered along rows of 1, 3, 5, 3 and 1, so
 * the middle one is the hole itself. */
LK_INLINE int stereo_voter_dy(int voter) {
    return (voter > 0) + (voter > 3) + (voter > 8) + (voter > 11) - STEREO_VOTER_REACH;
}

LK_INLINE int stereo_voter_dx(int voter) {
    const int dy = stereo_voter_dy(voter);
    return abs(dy) == STEREO_VOTER_REACH ? 0 : voter - STEREO_VOTERS / 2 - 4 * dy;
}

/* The smallest value that, with those below it, has half of the weight; NaN if there is none.
 * `levels` are the voters' pixels. It has no branch, so that a loop of these vectorises. */
LK_INLINE float stereo_elect(stereo_contrast contrast, const float *values, const int *levels) {
    int weights[STEREO_VOTERS];
    int total = 0;
    LK_UNROLL
    for (int i = 0; i < STEREO_VOTERS; i++) {
        const int edge = stereo_edge(contrast, levels[STEREO_VOTERS / 2], levels[i]);
        weights[i] = (STEREO_FULL_EDGE - edge) & -(int)stereo_is_valid(values[i]);
        total += weights[i];
    }
    float elected = -STEREO_FARTHEST;
    LK_UNROLL
    for (int i = 0; i < STEREO_VOTERS; i++) {
        int support = 0;
        LK_UNROLL
        for (int j = 0; j < STEREO_VOTERS; j++)
            support += weights[j] & -(int)(values[j] <= values[i]);
        elected = ((values[i] < elected) & (2 * support >= total)) ? values[i] : elected;
    }
    return elected < -STEREO_FARTHEST ? elected : stereo_invalid();
}

LK_INLINE void stereo_close_hole(const stereo_frame *frame, int x, int y, float value) {
    if (frame->settings.confidence)
        stereo_confidence_row(frame, y)[x] = 0;
    if (!stereo_is_masked(frame, x, y))
        stereo_disparity_row(frame, y)[x] = value;
}

LK_INLINE float stereo_filling(const stereo_frame *frame, int x, int y) {
    const stereo_settings *settings = &frame->settings;
    float values[STEREO_VOTERS];
    int levels[STEREO_VOTERS];
    LK_UNROLL
    for (int i = 0; i < STEREO_VOTERS; i++) {
        const int column =
            stereo_step(x, stereo_voter_dx(i) * STEREO_VOTER_SPACING, settings->width, false);
        const int row =
            stereo_step(y, stereo_voter_dy(i) * STEREO_VOTER_SPACING, settings->height, false);
        values[i] = stereo_spare_row(frame, row)[column];
        levels[i] = stereo_pixel(frame->left, settings->pixel_bytes, column, row);
    }
    return stereo_elect(*frame->contrast, values, levels);
}

/* A hole has no confidence, whether it is filled or not. */
LK_INLINE void stereo_pass_finish(const stereo_frame *frame, int x, int y) {
    if (!stereo_is_valid(stereo_disparity_row(frame, y)[x]))
        stereo_close_hole(frame, x, y,
                          frame->settings.fill ? stereo_filling(frame, x, y) : stereo_invalid());
}

#endif
