/* The definition of stereo matching: passes, each a function of one element or one line. */
#ifndef LK_STEREO_DEFINITION_PASSES_H
#define LK_STEREO_DEFINITION_PASSES_H
#ifdef LK_HOST
#include "stereo/definition/fill.h"
#include "stereo/definition/median.h"
#include "stereo/definition/sgm.h"

#include "stereo/definition/regions.h"
#endif

LK_INLINE uint stereo_plane_sample(const stereo_frame *frame, bool right, int column, int row) {
    const stereo_settings *settings = &frame->settings;
    const int x = column + stereo_plane_origin(settings, right);
    const int y = row - settings->window / 2;
    if (settings->paths)
        return stereo_code(frame, right, x, y);
    return (uint)stereo_sample(settings, right ? frame->right : frame->left, x, y);
}

/* For each sample of the planes. */
LK_INLINE void stereo_pass_prepare(const stereo_frame *frame, int column, int row) {
    const stereo_settings *settings = &frame->settings;
    const lk_long place = stereo_plane_place(frame, column, row);
    frame->left_plane[place] = stereo_plane_sample(frame, false, column, row);
    frame->right_plane[place] = stereo_plane_sample(frame, true, column, row);
    if (settings->left_right && column < settings->width && row < settings->height)
        frame->claims[stereo_place(frame, column, row)] = STEREO_NONE;
}

LK_INLINE uint stereo_cost(const stereo_frame *frame, int x, int y, int index) {
    const stereo_settings *settings = &frame->settings;
    if (settings->paths)
        return stereo_totals(frame, x, y)[index];
    uint sum = 0;
    for (int j = 0; j < settings->window; j++) {
        const lk_long place = stereo_plane_place(frame, x, y + j);
        const LK_GLOBAL STEREO_SAMPLE *left = frame->left_plane + place;
        const LK_GLOBAL STEREO_SAMPLE *right = frame->right_plane + place + settings->reach - index;
        for (int i = 0; i < settings->window; i++)
            sum += (uint)abs((int)left[i] - (int)right[i]);
    }
    return sum;
}

LK_INLINE stereo_winner stereo_search(const stereo_frame *frame, int x, int y) {
    stereo_winner winner = {0, STEREO_NONE, STEREO_NONE, STEREO_NONE, STEREO_NONE};
    uint previous = STEREO_NONE;
    uint earlier = STEREO_NONE; /* the lowest cost before the previous one */
    for (int index = 0; index < frame->settings.disparities; index++) {
        const uint cost = stereo_cost(frame, x, y, index);
        if (cost < winner.cost) {
            const stereo_winner better = {index, cost, previous, STEREO_NONE, earlier};
            winner = better;
        } else if (index == winner.index + 1) {
            winner.after = cost;
        } else {
            winner.rival = min(winner.rival, cost);
        }
        earlier = min(earlier, previous);
        previous = cost;
    }
    return winner;
}

/* Writes a pixel's disparity and confidence, and makes its claim. */
LK_INLINE void stereo_publish(const stereo_frame *frame, int x, int y, stereo_winner winner,
                              uint texture) {
    const stereo_settings *settings = &frame->settings;
    const bool dropped = stereo_is_ambiguous(settings, winner) || stereo_is_masked(frame, x, y);
    const float disparity = stereo_decide(settings, winner, dropped, texture);
    stereo_matched_row(frame, y)[x] = disparity;
    if (settings->confidence)
        stereo_confidence_row(frame, y)[x] = stereo_confidence(winner.cost, winner.rival);
    if (!settings->left_right || !stereo_is_valid(disparity))
        return;
    const int index = stereo_nearest_index(settings, disparity);
    const int column = stereo_claimed_column(settings, x, index);
    if (column >= 0)
        lk_atomic_min(frame->claims + stereo_place(frame, column, y),
                      stereo_claim(settings, winner.cost, index));
}

LK_INLINE void stereo_pass_match(const stereo_frame *frame, int x, int y) {
    uint texture = 0;
    for (int j = 0; j < frame->settings.window; j++)
        texture += stereo_row_texture(frame->left_plane + stereo_plane_place(frame, x, y + j),
                                      frame->settings.window);
    stereo_publish(frame, x, y, stereo_search(frame, x, y), texture);
}

/* A pixel's disparity after the left-right check. */
LK_INLINE float stereo_checked(const stereo_frame *frame, int x, int y) {
    const stereo_settings *settings = &frame->settings;
    const float disparity = stereo_matched_row(frame, y)[x];
    if (!settings->left_right || !stereo_is_valid(disparity))
        return disparity;
    const int index = stereo_nearest_index(settings, disparity);
    const int column = stereo_claimed_column(settings, x, index);
    const bool kept =
        column >= 0 &&
        stereo_claim_agrees(settings, frame->claims[stereo_place(frame, column, y)], index);
    return kept ? disparity : stereo_invalid();
}

/* Also starts each pixel as a region of its own. */
LK_INLINE void stereo_pass_check(const stereo_frame *frame, int x, int y) {
    stereo_matched_row(frame, y)[x] = stereo_checked(frame, x, y);
    if (frame->settings.speckle) {
        const int place = stereo_place(frame, x, y);
        frame->parents[place] = (uint)place;
        frame->sizes[place] = 0;
    }
}

LK_INLINE void stereo_pass_link(const stereo_frame *frame, int x, int y) {
    const stereo_settings *settings = &frame->settings;
    const LK_GLOBAL float *row = stereo_disparity_row(frame, y);
    const uint place = (uint)stereo_place(frame, x, y);
    if (x > 0 && stereo_connected(settings, row[x], row[x - 1]))
        stereo_region_join(frame->parents, place, place - 1);
    if (y > 0 && stereo_connected(settings, row[x], stereo_disparity_row(frame, y - 1)[x]))
        stereo_region_join(frame->parents, place, place - (uint)settings->width);
}

LK_INLINE void stereo_pass_count(const stereo_frame *frame, int x, int y) {
    const uint root = stereo_region_root(frame->parents, (uint)stereo_place(frame, x, y));
    lk_atomic_add(frame->sizes + root, 1U);
}

LK_INLINE void stereo_pass_despeckle(const stereo_frame *frame, int x, int y) {
    const uint root = stereo_region_root(frame->parents, (uint)stereo_place(frame, x, y));
    if (frame->sizes[root] <= frame->settings.speckle)
        stereo_disparity_row(frame, y)[x] = stereo_invalid();
}

typedef struct stereo_extent {
    int columns;
    int rows; /* 0 if the settings leave the pass out */
} stereo_extent;

LK_INLINE bool stereo_pass_is_needed(const stereo_settings *settings, int pass) {
    switch (pass) {
    case STEREO_SURVEY:
        return settings->paths || settings->fill;
    case STEREO_PREPARE:
    case STEREO_MATCH:
        return true;
    case STEREO_CHECK:
        return settings->left_right || settings->speckle;
    case STEREO_MEDIAN:
        return settings->median != 0;
    case STEREO_LINK:
    case STEREO_COUNT:
    case STEREO_DESPECKLE:
        return settings->speckle != 0;
    case STEREO_BRIDGE:
        return settings->fill != 0;
    case STEREO_FINISH:
        return settings->fill || settings->confidence;
    default:
        return pass - STEREO_WALK < settings->paths / 2;
    }
}

/* A pass over lines has one column, and a row for each line. */
LK_INLINE stereo_extent stereo_pass_extent(const stereo_settings *settings, int pass) {
    const bool walks = pass >= STEREO_WALK && pass < STEREO_MATCH;
    stereo_extent extent = {settings->width, settings->height};
    if (pass == STEREO_PREPARE) {
        extent.columns = settings->pitch;
        extent.rows += settings->window - 1;
    }
    if (pass == STEREO_SURVEY || pass == STEREO_BRIDGE || walks)
        extent.columns = 1;
    if (pass == STEREO_SURVEY)
        extent.rows = 1;
    if (walks && pass != STEREO_WALK + STEREO_ROWS)
        extent.rows = settings->width;
    extent.rows = stereo_pass_is_needed(settings, pass) ? extent.rows : 0;
    return extent;
}

/* The elements of a pass may run in any order, or all at once. */
LK_INLINE void stereo_pass(const stereo_frame *frame, int pass, int x, int y) {
    switch (pass) {
    case STEREO_SURVEY:
        stereo_pass_survey(frame);
        break;
    case STEREO_PREPARE:
        stereo_pass_prepare(frame, x, y);
        break;
    case STEREO_MATCH:
        stereo_pass_match(frame, x, y);
        break;
    case STEREO_CHECK:
        stereo_pass_check(frame, x, y);
        break;
    case STEREO_MEDIAN:
        stereo_pass_median(frame, x, y);
        break;
    case STEREO_LINK:
        stereo_pass_link(frame, x, y);
        break;
    case STEREO_COUNT:
        stereo_pass_count(frame, x, y);
        break;
    case STEREO_DESPECKLE:
        stereo_pass_despeckle(frame, x, y);
        break;
    case STEREO_BRIDGE:
        stereo_pass_bridge(frame, y);
        break;
    case STEREO_FINISH:
        stereo_pass_finish(frame, x, y);
        break;
    default:
        stereo_pass_walk(frame, pass - STEREO_WALK, y);
    }
}

#endif
