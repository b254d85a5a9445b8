/* What the CPU matcher does to whole rows: preparing them before the search, and the left-right
 * check after it. The loops are plain, and shaped so that the compiler vectorises them. */
#ifndef LK_STEREO_CPU_ROWS_H
#define LK_STEREO_CPU_ROWS_H

#include "stereo/cpu/lanes.h"

/* Pixels [from, to) of row y, whose left and right neighbours are all in the image. */
LK_INLINE void prepare_inside(const stereo_settings *settings, stereo_image image, int bytes, int y,
                              int from, int to, lane *restrict samples) {
    const int clip = settings->prefilter;
    const int step = STEREO_RANK_STEP;
    const int north = max(y - step, 0);
    const int south = min(y + step, settings->height - 1);
    for (int x = from; x < to && !clip; x++)
        samples[x - from] = (lane)stereo_pixel(image, bytes, x, y);
    for (int x = from; x < to && clip; x++)
        samples[x - from] = (lane)stereo_rank(
            clip, stereo_pixel(image, bytes, x, y), stereo_pixel(image, bytes, x - step, y),
            stereo_pixel(image, bytes, x + step, y), stereo_pixel(image, bytes, x, north),
            stereo_pixel(image, bytes, x, south));
}

/* One row of a plane: `count` samples, from pixel (origin, y) on. */
static void prepare_row(const stereo_settings *settings, stereo_image image, int origin, int y,
                        int count, lane *restrict samples) {
    const bool in_image = y >= 0 && y < settings->height;
    const int start = stereo_clamp(0, origin, origin + count);
    const int end = in_image ? stereo_clamp(settings->width, start, origin + count) : start;
    const int from = stereo_clamp(STEREO_RANK_STEP, start, end);
    const int to = stereo_clamp(settings->width - STEREO_RANK_STEP, from, end);

    const lane outside = (lane)stereo_sample(settings, image, -1, -1);
    for (int x = origin; x < start; x++)
        samples[x - origin] = outside;
    for (int x = start; x < from; x++)
        samples[x - origin] = (lane)stereo_sample(settings, image, x, y);
    if (settings->pixel_bytes == 1)
        prepare_inside(settings, image, 1, y, from, to, samples + (from - origin));
    else
        prepare_inside(settings, image, 2, y, from, to, samples + (from - origin));
    for (int x = to; x < end; x++)
        samples[x - origin] = (lane)stereo_sample(settings, image, x, y);
    for (int x = end; x < origin + count; x++)
        samples[x - origin] = outside;
}

/* The scratch is, for each left pixel, the column that it lands on and the claim that it made; and
 * twice the width for the claims that are held. */
static void check_row(stereo_settings settings, const lane *restrict costs, float *restrict row,
                      int *restrict columns, uint *restrict made, uint *restrict held) {
    const int width = settings.width;
    /* A pixel with nothing to claim lands on one of its own beyond the row, to need no branch. */
    for (int x = 0; x < width; x++) {
        const bool valid = stereo_is_valid(row[x]);
        const int index = stereo_nearest_index(&settings, valid ? row[x] : 0.0F);
        const int column = stereo_claimed_column(&settings, x, index);
        columns[x] = valid & (column >= 0) ? column : width + x;
        made[x] = stereo_claim(&settings, costs[x], index);
    }
    memset(held, 0xFF, 2 * (size_t)width * sizeof *held);
    for (int x = 0; x < width; x++)
        held[columns[x]] = min(held[columns[x]], made[x]);
    for (int x = 0; x < width; x++) {
        const int index = (int)(made[x] % (1U << STEREO_INDEX_BITS));
        const bool kept =
            (columns[x] < width) & stereo_claim_agrees(&settings, held[columns[x]], index);
        row[x] = kept ? row[x] : stereo_invalid();
    }
}

#endif
