/* Preparing the rows of SAD's planes. The loops are plain, and shaped so that the compiler
 * vectorises them. */
#ifndef LK_STEREO_CPU_ROWS_H
#define LK_STEREO_CPU_ROWS_H

#include "stereo/cpu/lanes.h"

LK_INLINE lk_u8 load_bytes(const uchar *from) {
    return *(const lk_u8_unaligned *)from;
}

/* stereo_vote() without leaving bytes: clipping a - b is clamping b to within `clip` of a. */
LK_INLINE lk_u8 vote_bytes(lk_u8 clip, lk_u8 a, lk_u8 b) {
    const lk_u8 zero = {0};
    return a + clip -
           lk_u8_clamp(b, a - lk_u8_clamp(a, zero, clip), a + lk_u8_clamp(~a, zero, clip));
}

/* The prefilter for a vector or more of 8-bit pixels. The last vector overlaps the one before. */
static void rank_bytes(int prefilter, stereo_image image, int y, int from, int to,
                       sample *samples) {
    const int far = STEREO_RANK_REACH;
    const lk_u8 clip = (lk_u8){0} + (uchar)prefilter;
    for (int next = from; next < to; next += LK_VECTOR_BYTES) {
        const int x = min(next, to - LK_VECTOR_BYTES);
        const uchar *at = image.pixels + y * image.stride + x;
        const lk_u8 rank = vote_bytes(clip, load_bytes(at + 1), load_bytes(at - 1)) +
                           vote_bytes(clip, load_bytes(at + far), load_bytes(at - far)) +
                           vote_bytes(clip, load_bytes(at), load_bytes(at - far * image.stride)) +
                           vote_bytes(clip, load_bytes(at), load_bytes(at + far * image.stride));
        uchar ranks[LK_VECTOR_BYTES];
        memcpy(ranks, &rank, sizeof ranks);
        for (int i = 0; i < LK_VECTOR_BYTES; i++)
            samples[x - from + i] = (sample)ranks[i];
    }
}

/* `pixel_bytes` and `prefiltered` are constants at each call, which leaves the loop no branch. */
LK_INLINE void filter_pixels(stereo_settings settings, int pixel_bytes, bool prefiltered,
                             stereo_image image, int y, int from, int to,
                             sample *restrict samples) {
    settings.pixel_bytes = pixel_bytes;
    settings.prefilter = prefiltered ? max(settings.prefilter, 1) : 0;
    for (int x = from; x < to; x++)
        samples[x - from] = (sample)stereo_filtered(&settings, image, x, y, true);
}

/* Pixels [from, to) of row y, whose neighbours are all in the image. */
LK_INLINE void prepare_inside(const stereo_settings *settings, stereo_image image, int y, int from,
                              int to, sample *samples) {
    if (settings->pixel_bytes == 1 && settings->prefilter)
        rank_bytes(settings->prefilter, image, y, from, to, samples);
    else if (settings->pixel_bytes == 1)
        filter_pixels(*settings, 1, false, image, y, from, to, samples);
    else if (settings->prefilter)
        filter_pixels(*settings, 2, true, image, y, from, to, samples);
    else
        filter_pixels(*settings, 2, false, image, y, from, to, samples);
}

/* One row of a plane: `count` samples, from pixel (origin, y) on. */
static void prepare_row(const stereo_settings *settings, stereo_image image, int origin, int y,
                        int count, sample *restrict samples) {
    const bool in_image = y >= 0 && y < settings->height;
    const int start = (int)lk_clamp(0, origin, origin + count);
    const int end = in_image ? (int)lk_clamp(settings->width, start, origin + count) : start;
    const int from = (int)lk_clamp(STEREO_RANK_REACH, start, end);
    int to = (int)lk_clamp(settings->width - STEREO_RANK_REACH, from, end);
    if (y < STEREO_RANK_REACH || y >= settings->height - STEREO_RANK_REACH ||
        to - from < LK_VECTOR_BYTES)
        to = from;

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

#endif
