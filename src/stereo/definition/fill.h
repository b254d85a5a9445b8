/* Closing holes. Each is first bridged along its row from the surface behind. Its pixels then take
 * a weighted median of the bridged map, in which a pixel beyond an edge of the image has no say. */
#ifndef LK_STEREO_DEFINITION_FILL_H
#define LK_STEREO_DEFINITION_FILL_H
#ifdef LK_HOST
#include "stereo/definition/edges.h"
#endif

enum {
    /* Voters lie in a diamond, far enough apart to outvote the streak that one bad end leaves. */
    STEREO_VOTER_REACH = 2,
    STEREO_VOTER_SPACING = 4,
    STEREO_VOTERS = 2 * STEREO_VOTER_REACH * (STEREO_VOTER_REACH + 1) + 1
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

/* The smallest value that, with those below it, has half of the weight; NaN if there is none.
 * `inside` is as for stereo_neighbour(). It has no branch, so that a loop of these vectorises. */
LK_INLINE float stereo_elect(const stereo_frame *frame, int x, int y, bool inside) {
    const stereo_settings *settings = &frame->settings;
    const stereo_contrast contrast = *frame->contrast;
    const int centre = stereo_pixel(frame->left, settings->pixel_bytes, x, y);
    float values[STEREO_VOTERS];
    int weights[STEREO_VOTERS];
    int total = 0;
    int count = 0;
    LK_UNROLL
    for (int j = -STEREO_VOTER_REACH; j <= STEREO_VOTER_REACH; j++) {
        LK_UNROLL
        for (int i = -STEREO_VOTER_REACH; i <= STEREO_VOTER_REACH; i++) {
            if (abs(i) + abs(j) > STEREO_VOTER_REACH)
                continue;
            const int column = stereo_step(x, i * STEREO_VOTER_SPACING, settings->width, inside);
            const int row = stereo_step(y, j * STEREO_VOTER_SPACING, settings->height, inside);
            const int level = stereo_pixel(frame->left, settings->pixel_bytes, column, row);
            const int weight = STEREO_FULL_EDGE - stereo_edge(contrast, centre, level);
            values[count] = stereo_spare_row(frame, row)[column];
            weights[count] = stereo_is_valid(values[count]) ? weight : 0;
            total += weights[count++];
        }
    }
    float elected = stereo_invalid();
    LK_UNROLL
    for (int i = 0; i < STEREO_VOTERS; i++) {
        int support = 0;
        LK_UNROLL
        for (int j = 0; j < STEREO_VOTERS; j++)
            support += values[j] <= values[i] ? weights[j] : 0;
        const bool better = stereo_is_valid(values[i]) & !(elected <= values[i]);
        elected = (better & (2 * support >= total)) ? values[i] : elected;
    }
    return elected;
}

LK_INLINE void stereo_close_hole(const stereo_frame *frame, int x, int y, float value) {
    if (frame->settings.confidence)
        stereo_confidence_row(frame, y)[x] = 0;
    if (!stereo_is_masked(frame, x, y))
        stereo_disparity_row(frame, y)[x] = value;
}

/* A hole has no confidence, whether it is filled or not. */
LK_INLINE void stereo_pass_finish(const stereo_frame *frame, int x, int y) {
    if (!stereo_is_valid(stereo_disparity_row(frame, y)[x]))
        stereo_close_hole(frame, x, y,
                          frame->settings.fill ? stereo_elect(frame, x, y, false)
                                               : stereo_invalid());
}

#endif
