/* Scoring a disparity map against ground truth. */
#include "core/array.h"
#include "lockstep/stereo.h"

#include <math.h>

static const double tolerance = 2; /* pixels; the 2 of "bad2" */

static double percentage(int64_t part, int64_t whole) {
    return whole > 0 ? 100 * (double)part / (double)whole : NAN;
}

static lk_status check_map(const lk_array *map, const char *role, const lk_array *like) {
    LK_TRY(lk_image_check(map, role, LK_F32, like->shape[0], like->shape[1]));
    if (map->memory != LK_MEMORY_HOST)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s must be in host memory to be scored", role);
    return LK_OK;
}

lk_status lk_stereo_score(const lk_array *disparity, const lk_array *truth,
                          lk_stereo_scores *scores) {
    if (!disparity || !scores)
        return LK_FAIL(LK_ERROR_ARGUMENT, "scoring needs a disparity map and a place for scores");
    LK_TRY(check_map(disparity, "the disparity map", disparity));
    if (truth)
        LK_TRY(check_map(truth, "the truth", disparity));

    const int64_t rows = disparity->shape[0], columns = disparity->shape[1];
    int64_t valid = 0, known = 0, known_valid = 0, right = 0;
    for (int64_t y = 0; y < rows; y++) {
        const float *found = lk_array_row(disparity, y);
        for (int64_t x = 0; x < columns; x++)
            valid += !isnan(found[x]);
        if (!truth)
            continue;
        const float *expected = lk_array_row(truth, y);
        for (int64_t x = 0; x < columns; x++) {
            if (expected[x] == 0 || !isfinite(expected[x]))
                continue;
            known++;
            known_valid += !isnan(found[x]);
            right += fabs((double)found[x] - expected[x]) <= tolerance;
        }
    }
    *scores = (lk_stereo_scores){.density = percentage(valid, rows * columns),
                                 .bad2 = percentage(known - right, known),
                                 .bad2_valid = percentage(known_valid - right, known_valid)};
    return LK_OK;
}
