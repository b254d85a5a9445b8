/* The left-right check of a row on the CPU. */
#ifndef LK_STEREO_CPU_CHECK_H
#define LK_STEREO_CPU_CHECK_H

#include "stereo/cpu/lanes.h"

/* `columns` has, for each left pixel, the one that it lands on, and `made` its claim. `held` is
 * twice the width. */
static void check_claims(stereo_settings settings, const lane *restrict costs, float *restrict row,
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

enum {
    CHECK_WORDS = 4 /* of scratch, for each pixel of a row */
};

static void check_row(const stereo_frame *frame, int y, const lane *costs, uint *scratch) {
    const int64_t width = frame->settings.width;
    check_claims(frame->settings, costs, stereo_matched_row(frame, y), (int *)scratch,
                 scratch + width, scratch + 2 * width);
}

#endif
