/* What the CPU matcher does to whole rows: preparing them before the search, and the left-right
 * check after it. The loops are plain, and shaped so that the compiler vectorises them. */
#ifndef LK_STEREO_CPU_ROWS_H
#define LK_STEREO_CPU_ROWS_H

#include "stereo/cpu/lanes.h"

/* Pixels [from, to) of row y, whose left and right neighbours are all in the image. */
LK_INLINE void prepare_pixels(const stereo_settings *settings, stereo_image image, int bytes, int y,
                              int from, int to, sample *restrict samples) {
    const int clip = settings->prefilter;
    const int step = STEREO_RANK_STEP;
    const int north = max(y - step, 0);
    const int south = min(y + step, settings->height - 1);
    for (int x = from; x < to && !clip; x++)
        samples[x - from] = (sample)stereo_pixel(image, bytes, x, y);
    for (int x = from; x < to && clip; x++)
        samples[x - from] = (sample)stereo_rank(
            clip, stereo_pixel(image, bytes, x, y), stereo_pixel(image, bytes, x - step, y),
            stereo_pixel(image, bytes, x + step, y), stereo_pixel(image, bytes, x, north),
            stereo_pixel(image, bytes, x, south));
}

LK_INLINE lk_u8 load_bytes(const uchar *from) {
    return *(const lk_u8_unaligned *)from;
}

/* The same for at least a vector of 8-bit pixels, without leaving bytes: clipping a difference is
 * clamping the neighbour, and the total is right although its terms wrap. */
static void rank_bytes(const stereo_settings *settings, stereo_image image, int y, int from, int to,
                       sample *samples) {
    const int step = STEREO_RANK_STEP;
    const uchar *row = image.pixels + y * image.stride;
    const uchar *neighbours[] = {row - step, row + step,
                                 image.pixels + max(y - step, 0) * image.stride,
                                 image.pixels + min(y + step, settings->height - 1) * image.stride};
    const lk_u8 zero = {0};
    const lk_u8 clip = zero + (uchar)settings->prefilter;
    for (int64_t next = from; next < to; next += LK_VECTOR_BYTES) {
        const int64_t x = min(next, to - LK_VECTOR_BYTES);
        const lk_u8 centre = load_bytes(row + x);
        const lk_u8 low = centre - lk_u8_clamp(centre, zero, clip);
        const lk_u8 high = centre + lk_u8_clamp(~centre, zero, clip);
        lk_u8 rank = (centre + clip) * 4;
        for (int i = 0; i < LK_COUNT(neighbours); i++)
            rank -= lk_u8_clamp(load_bytes(neighbours[i] + x), low, high);
        uchar ranks[LK_VECTOR_BYTES];
        memcpy(ranks, &rank, sizeof ranks);
        for (int i = 0; i < LK_VECTOR_BYTES; i++)
            samples[x - from + i] = (sample)ranks[i];
    }
}

LK_INLINE void prepare_inside(const stereo_settings *settings, stereo_image image, int y, int from,
                              int to, sample *samples) {
    if (settings->pixel_bytes == 1 && settings->prefilter && to - from >= LK_VECTOR_BYTES)
        rank_bytes(settings, image, y, from, to, samples);
    else if (settings->pixel_bytes == 1)
        prepare_pixels(settings, image, 1, y, from, to, samples);
    else
        prepare_pixels(settings, image, 2, y, from, to, samples);
}

/* One row of a plane: `count` samples, from pixel (origin, y) on. */
static void prepare_row(const stereo_settings *settings, stereo_image image, int origin, int y,
                        int count, sample *restrict samples) {
    const bool in_image = y >= 0 && y < settings->height;
    const int start = (int)lk_clamp(0, origin, origin + count);
    const int end = in_image ? (int)lk_clamp(settings->width, start, origin + count) : start;
    const int from = (int)lk_clamp(STEREO_RANK_STEP, start, end);
    const int to = (int)lk_clamp(settings->width - STEREO_RANK_STEP, from, end);

    const sample outside = (sample)stereo_sample(settings, image, -1, -1);
    for (int x = origin; x < start; x++)
        samples[x - origin] = outside;
    for (int x = start; x < from; x++)
        samples[x - origin] = (sample)stereo_sample(settings, image, x, y);
    prepare_inside(settings, image, y, from, to, samples + (from - origin));
    for (int x = to; x < end; x++)
        samples[x - origin] = (sample)stereo_sample(settings, image, x, y);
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
        columns[x] = (valid & (column >= 0)) ? column : width + x;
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
