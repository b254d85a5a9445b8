/* The definition of semi-global matching's costs.
 *
 * A candidate's own cost is the distance between two census codes. A path brings each candidate a
 * toll: what it costs to arrive there from the pixel before, above the cheapest way to arrive
 * anywhere. The total is the own cost plus every path's toll. So the own cost counts once, not once
 * a path, and a total fits in a byte. */
#ifndef LK_STEREO_DEFINITION_SGM_H
#define LK_STEREO_DEFINITION_SGM_H
#ifdef LK_HOST
#include "stereo/definition/edges.h"
#endif

enum {
    /* A code compares a pixel with those this many steps away or fewer, along x and y together. A
     * diamond spreads edges less than a square. */
    STEREO_CENSUS_REACH = 3,
    STEREO_CENSUS_BITS = 2 * STEREO_CENSUS_REACH * (STEREO_CENSUS_REACH + 1),
    /* A candidate outside the right image has the code of the nearest pixel, so that on a blank
     * image all tie. It costs at most what a doubtful match does, so that paths decide. */
    STEREO_OUTSIDE_COST = 10,
    STEREO_MOST_TOTAL = 254
};

/* Above a code is the most that its pixel's candidates may cost. */
#define STEREO_CODE(census, most) ((census) | (uint)(most) << STEREO_CENSUS_BITS)

LK_INLINE bool stereo_census_takes(int dx, int dy) {
    return (dx || dy) && abs(dx) + abs(dy) <= STEREO_CENSUS_REACH;
}

/* What a code compares: a pixel blurred down its column. That takes out much noise, and forgives a
 * rectification that is part of a row out, but leaves the detail along x, which fixes a match. */
LK_INLINE int stereo_blur(int above, int pixel, int below) {
    return above + 2 * pixel + below;
}

LK_INLINE int stereo_level(const stereo_settings *settings, stereo_image image, int x, int y,
                           int dx, int dy, bool inside) {
    return stereo_blur(stereo_neighbour(settings, image, x, y, dx, dy - 1, inside),
                       stereo_neighbour(settings, image, x, y, dx, dy, inside),
                       stereo_neighbour(settings, image, x, y, dx, dy + 1, inside));
}

/* A bit for each neighbour that is darker. `inside` is as for stereo_neighbour(). */
LK_INLINE uint stereo_census(const stereo_settings *settings, stereo_image image, int x, int y,
                             bool inside) {
    const int centre = stereo_level(settings, image, x, y, 0, 0, inside);
    uint code = 0;
    LK_UNROLL
    for (int dy = -STEREO_CENSUS_REACH; dy <= STEREO_CENSUS_REACH; dy++) {
        LK_UNROLL
        for (int dx = -STEREO_CENSUS_REACH; dx <= STEREO_CENSUS_REACH; dx++)
            if (stereo_census_takes(dx, dy))
                code = 2 * code +
                       ((uint)(stereo_level(settings, image, x, y, dx, dy, inside) - centre) >> 31);
    }
    return code;
}

/* The most that a candidate may cost for one of its pixels, which is in the left image or the
 * right. */
LK_INLINE int stereo_most_cost(const stereo_frame *frame, bool right, int x, int y) {
    if (x < 0 || x >= frame->settings.width)
        return STEREO_OUTSIDE_COST;
    return !right && stereo_is_masked(frame, x, y) ? 0 : STEREO_CENSUS_BITS;
}

/* For any x. */
LK_INLINE uint stereo_code(const stereo_frame *frame, bool right, int x, int y) {
    const int after_start = max(x, 0);
    const int column = min(after_start, frame->settings.width - 1);
    return STEREO_CODE(
        stereo_census(&frame->settings, right ? frame->right : frame->left, column, y, false),
        stereo_most_cost(frame, right, x, y));
}

LK_INLINE uint stereo_code_distance(uint left, uint right) {
    return (uint)lk_count_word_bits((left ^ right) & ((1U << STEREO_CENSUS_BITS) - 1));
}

/* The penalty for a jump between pixels of these values: a quarter of p2 across a full edge. */
LK_INLINE int stereo_jump(int p2, stereo_contrast contrast, int a, int b) {
    return p2 - (int)((uint)(3 * p2 * stereo_edge(contrast, a, b)) / (4 * STEREO_FULL_EDGE));
}

/* The step along x of an axis. Each but the rows also steps down. */
LK_INLINE int stereo_axis_dx(int axis) {
    return axis == STEREO_COLUMNS ? 0 : axis == STEREO_RISING ? -1 : 1;
}

/* The penalty between a pixel and the one before it on an axis. It is 0 where there is none, which
 * makes every toll 0, and so starts a path afresh. */
LK_INLINE int stereo_link(const stereo_frame *frame, int axis, int x, int y) {
    const stereo_settings *settings = &frame->settings;
    const int from_x = x - stereo_axis_dx(axis);
    const int from_y = y - (axis != STEREO_ROWS);
    if (from_x < 0 || from_x >= settings->width || from_y < 0)
        return 0;
    return stereo_jump(settings->p2, *frame->contrast,
                       stereo_pixel(frame->left, settings->pixel_bytes, x, y),
                       stereo_pixel(frame->left, settings->pixel_bytes, from_x, from_y));
}

/* The column of a line at a step. Diagonals wrap around, so that all have one length. */
LK_INLINE int stereo_line_column(const stereo_settings *settings, int axis, int line, int step) {
    if (axis == STEREO_ROWS)
        return step;
    return (line + stereo_axis_dx(axis) * step % settings->width + settings->width) %
           settings->width;
}

LK_INLINE uint stereo_own_cost(const stereo_frame *frame, int x, int y, int index) {
    const lk_long place = stereo_plane_place(frame, x, y);
    const uint left = frame->left_plane[place];
    const uint right = frame->right_plane[place + frame->settings.reach - index];
    const uint most = min(left, right) >> STEREO_CENSUS_BITS;
    const uint distance = stereo_code_distance(left, right);
    return min(distance, most);
}

LK_INLINE LK_GLOBAL uchar *stereo_totals(const stereo_frame *frame, int x, int y) {
    return frame->volume + (lk_long)stereo_place(frame, x, y) * frame->settings.disparities;
}

/* Moves a path's `sums`, of own cost and toll, on to a pixel, and adds to that pixel's totals. */
LK_INLINE void stereo_path_step(const stereo_frame *frame, LK_GLOBAL uchar *sums, int jump, int x,
                                int y, bool is_first_path) {
    const stereo_settings *settings = &frame->settings;
    LK_GLOBAL uchar *totals = stereo_totals(frame, x, y);
    int least = sums[0];
    for (int index = 1; index < settings->disparities; index++)
        least = min(least, (int)sums[index]);
    int before = sums[0];
    for (int index = 0; index < settings->disparities; index++) {
        const int same = sums[index];
        const int after = sums[min(index + 1, settings->disparities - 1)];
        const int near = min(before, after) + settings->p1;
        const int toll = min(min(same, near) - least, jump);
        const int cost = (int)stereo_own_cost(frame, x, y, index);
        sums[index] = (uchar)(cost + toll);
        totals[index] =
            (uchar)((is_first_path ? cost : totals[index]) + (toll >> settings->path_shift));
        before = same;
    }
}

/* For each line of an axis: there, and back. */
LK_INLINE void stereo_pass_walk(const stereo_frame *frame, int axis, int line) {
    const stereo_settings *settings = &frame->settings;
    const int length = axis == STEREO_ROWS ? settings->width : settings->height;
    LK_GLOBAL uchar *sums = frame->lines + (lk_long)line * settings->disparities;
    for (int index = 0; index < settings->disparities; index++)
        sums[index] = 0;
    int link = 0;
    for (int turn = 0; turn < 2 * length; turn++) {
        const bool back = turn >= length;
        const int step = back ? 2 * length - 1 - turn : turn;
        const int x = stereo_line_column(settings, axis, line, step);
        const int y = axis == STEREO_ROWS ? line : step;
        const int onward = turn == length ? 0 : link;
        link = stereo_link(frame, axis, x, y);
        stereo_path_step(frame, sums, back ? onward : link, x, y, axis == STEREO_ROWS && !back);
    }
}

#endif
