/* The arithmetic of each step of stereo matching. The definition and the tuned bodies all call
 * these, which are integer or exact, so that every device gives the same bits. */
#ifndef LK_STEREO_DEFINITION_STEPS_H
#define LK_STEREO_DEFINITION_STEPS_H
#ifdef LK_HOST
#include "stereo/definition/frame.h"
#endif

#define STEREO_NONE 0xFFFFFFFFU /* the cost of no candidate; no claim */
#define STEREO_FARTHEST (-1e9F) /* below any disparity */

enum {
    STEREO_RANK_REACH = 2, /* of the prefilter: less picks up more noise, and more blurs edges */
    STEREO_SUBPIXELS = 16,
    STEREO_INDEX_BITS = 14 /* of a claim; enough for LK_STEREO_MAX_DISPARITIES */
};

LK_INLINE float stereo_invalid(void) {
    return lk_float_from_bits(0x7FC00000U);
}

LK_INLINE bool stereo_is_valid(float disparity) {
    return disparity == disparity; // NOLINT(misc-redundant-expression): false for NaN
}

LK_INLINE LK_GLOBAL float *stereo_disparity_row(const stereo_frame *frame, int y) {
    return (LK_GLOBAL float *)(frame->disparity.pixels + y * frame->disparity.stride);
}

LK_INLINE LK_GLOBAL float *stereo_confidence_row(const stereo_frame *frame, int y) {
    return (LK_GLOBAL float *)(frame->confidence.pixels + y * frame->confidence.stride);
}

LK_INLINE int stereo_place(const stereo_frame *frame, int x, int y) {
    return y * frame->settings.width + x;
}

LK_INLINE lk_long stereo_plane_place(const stereo_frame *frame, int column, int row) {
    return (lk_long)row * frame->settings.pitch + column;
}

LK_INLINE LK_GLOBAL float *stereo_spare_row(const stereo_frame *frame, int y) {
    return frame->spare + stereo_place(frame, 0, y);
}

/* Where disparities are until the left-right check has been made. */
LK_INLINE LK_GLOBAL float *stereo_matched_row(const stereo_frame *frame, int y) {
    return frame->settings.median ? stereo_spare_row(frame, y) : stereo_disparity_row(frame, y);
}

LK_INLINE bool stereo_is_masked(const stereo_frame *frame, int x, int y) {
    return frame->settings.mask && !frame->mask.pixels[y * frame->mask.stride + x];
}

LK_INLINE int stereo_pixel(stereo_image image, int pixel_bytes, int x, int y) {
    const LK_GLOBAL uchar *row = image.pixels + y * image.stride;
    return pixel_bytes == 1 ? row[x] : ((const LK_GLOBAL ushort *)row)[x];
}

/* a - b, clipped each way and then raised to be positive. */
LK_INLINE int stereo_vote(int clip, int a, int b) {
    const int raised = max(a + clip - b, 0);
    return min(raised, 2 * clip);
}

/* A place `step` further along a side of the image. It stops at the ends, unless the caller knows
 * that it stays `inside`. */
LK_INLINE int stereo_step(int at, int step, int side, bool inside) {
    if (inside || step == 0)
        return at + step;
    return step < 0 ? max(at + step, 0) : min(at + step, side - 1);
}

/* The pixel (dx, dy) from (x, y), or the nearest one in the image, likewise. */
LK_INLINE int stereo_neighbour(const stereo_settings *settings, stereo_image image, int x, int y,
                               int dx, int dy, bool inside) {
    return stereo_pixel(image, settings->pixel_bytes, stereo_step(x, dx, settings->width, inside),
                        stereo_step(y, dy, settings->height, inside));
}

/* The value that is matched for a pixel of the image.
 *
 * The prefilter is a soft rank, from 0 to 8 * clip: two slopes along the row, which fix a match,
 * and the contrast with the rows above and below, which tells rows apart. Differences cancel an
 * offset in brightness, and clipping leaves little but their signs, which also survive gain, gamma
 * and bit depth. */
LK_INLINE int stereo_filtered(const stereo_settings *settings, stereo_image image, int x, int y,
                              bool inside) {
    const int clip = settings->prefilter;
    const int far = STEREO_RANK_REACH;
    const int centre = stereo_pixel(image, settings->pixel_bytes, x, y);
    if (!clip)
        return centre;
    return stereo_vote(clip, stereo_neighbour(settings, image, x, y, 1, 0, inside),
                       stereo_neighbour(settings, image, x, y, -1, 0, inside)) +
           stereo_vote(clip, stereo_neighbour(settings, image, x, y, far, 0, inside),
                       stereo_neighbour(settings, image, x, y, -far, 0, inside)) +
           stereo_vote(clip, centre, stereo_neighbour(settings, image, x, y, 0, -far, inside)) +
           stereo_vote(clip, centre, stereo_neighbour(settings, image, x, y, 0, far, inside));
}

/* The same anywhere. Outside the image it is that of a black, flat patch. */
LK_INLINE int stereo_sample(const stereo_settings *settings, stereo_image image, int x, int y) {
    if (x < 0 || x >= settings->width || y < 0 || y >= settings->height)
        return 4 * settings->prefilter;
    return stereo_filtered(settings, image, x, y, false);
}

/* The image column that a plane starts with. */
LK_INLINE int stereo_plane_origin(const stereo_settings *settings, bool right) {
    return -(settings->window / 2) - (right ? settings->min_disparity + settings->reach : 0);
}

/* One row of a window's texture: what it costs to match it with itself, one column along. */
LK_INLINE uint stereo_row_texture(const LK_GLOBAL STEREO_SAMPLE *samples, int window) {
    uint sum = 0;
    for (int i = 0; i < window; i++)
        sum += (uint)abs((int)samples[i + 1] - (int)samples[i]);
    return sum;
}

/* A pixel's lowest cost, and what the tests need of the others. */
typedef struct stereo_winner {
    int index; /* counted from min_disparity; the smallest, if several tie */
    uint cost;
    uint before; /* at index - 1 */
    uint after;  /* at index + 1 */
    uint rival;  /* the lowest of the rest */
} stereo_winner;

/* The highest cost at which a rival makes a winner of this cost ambiguous. */
LK_INLINE uint stereo_rival_limit(const stereo_settings *settings, uint cost) {
    return cost + (uint)((lk_ulong)cost * settings->uniqueness >> 31);
}

/* The tip of the V through three costs, to the nearest sixteenth. A sum of absolute differences is
 * V-shaped about its minimum, so a parabola would pull results towards whole pixels. */
LK_INLINE int stereo_subpixel(uint before, uint cost, uint after) {
    const int slope = (int)(max(before, after) - cost);
    const int lean = (int)(before - after);
    /* Long division of (16 |lean| + slope) by 2 slope, which vectorises where `/` does not. */
    int rest = STEREO_SUBPIXELS * abs(lean) + slope;
    int steps = 0;
    LK_UNROLL
    for (int bit = 3; bit >= 0; bit--) {
        const int part = slope << (bit + 1);
        const int short_of = (rest - part) >> 31; /* all ones if `part` does not go */
        steps += (1 << bit) & ~short_of;
        rest -= part & ~short_of;
    }
    return lean < 0 ? -steps : steps;
}

LK_INLINE bool stereo_is_ambiguous(const stereo_settings *settings, stereo_winner winner) {
    return settings->uniqueness && winner.rival <= stereo_rival_limit(settings, winner.cost);
}

/* A pixel's disparity, or NaN if it is ambiguous or lacks texture. It has no branch, `&` and `|`
 * being used for that reason, so that a loop of these vectorises. */
LK_INLINE float stereo_decide(const stereo_settings *settings, stereo_winner winner, bool ambiguous,
                              uint texture) {
    const int inside = (winner.index > 0) & (winner.index < settings->disparities - 1);
    const int refine = -(settings->subpixel & inside);
    const int steps =
        stereo_subpixel(winner.before & refine, winner.cost & refine, winner.after & refine) &
        refine;
    const int sixteenths = (settings->min_disparity + winner.index) * STEREO_SUBPIXELS + steps;
    const float disparity = (float)sixteenths * (1.0F / STEREO_SUBPIXELS);
    return (ambiguous | (texture < settings->texture)) ? stereo_invalid() : disparity;
}

/* 1 - cost / rival, rounded up to a 256th, by long division as above. */
LK_INLINE float stereo_confidence(uint cost, uint rival) {
    const int divisor = (int)(rival & 0x3FFFFFFF);
    int rest = (int)cost;
    int share = 0;
    LK_UNROLL
    for (int bit = 0; bit <= 8; bit++) {
        const int short_of = (rest - divisor) >> 31;
        share = 2 * share + 1 + short_of;
        rest = 2 * (rest - (divisor & ~short_of));
    }
    return rival == STEREO_NONE ? 1.0F : (float)max(256 - share, 0) * (1.0F / 256);
}

/* The left-right check. Each match claims the right pixel that it lands on. The cheapest claim is
 * that pixel's own disparity, and the matches that disagree with it are dropped. */

/* The candidate nearest to a valid disparity. */
LK_INLINE int stereo_nearest_index(const stereo_settings *settings, float disparity) {
    return (int)(disparity - (float)settings->min_disparity + 0.5F);
}

/* The right column that a match lands on, or -1 if that is outside the image. */
LK_INLINE int stereo_claimed_column(const stereo_settings *settings, int x, int index) {
    const int column = x - settings->min_disparity - index;
    return (uint)column < (uint)settings->width ? column : -1;
}

LK_INLINE uint stereo_claim(const stereo_settings *settings, uint cost, int index) {
    return cost >> settings->claim_shift << STEREO_INDEX_BITS | (uint)index;
}

LK_INLINE bool stereo_claim_agrees(const stereo_settings *settings, uint claim, int index) {
    return abs((int)(claim % (1U << STEREO_INDEX_BITS)) - index) <= settings->left_right;
}

/* Whether neighbours belong to one region of the speckle filter; never if either is invalid. */
LK_INLINE bool stereo_connected(const stereo_settings *settings, float a, float b) {
    return (a - b <= settings->speckle_range) & (b - a <= settings->speckle_range);
}

#endif
