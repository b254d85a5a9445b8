/* Reducing any number of rows and bins to levels, in one pass that loses no peak. */
#include "levels.h"

#include "core/base.h"

#include <math.h>

enum {
    DEEPEST = 460,   /* decibels from 0 that no float reaches */
    SILENCE = 15,    /* decibels under the least level, which must stand out from zeros */
    FLOOR_SHARE = 20 /* one level in so many lies under the floor */
};

#define NOTHING (-1.0F) /* loses to any power, and its logarithm is NaN */

/* A NaN `value` loses. */
static float larger(float value, float best) {
    return value > best ? value : best;
}

/* A column takes the bins whose middles lie in it. */
static const float *narrow(const float *bins, int64_t count, float line[LK_AREA_WIDTH]) {
    if (count <= LK_AREA_WIDTH)
        return bins;
    int64_t bin = 0;
    for (int x = 0; x < LK_AREA_WIDTH; x++) {
        const int64_t end = ((x + 1) * count + LK_AREA_WIDTH / 2) / LK_AREA_WIDTH;
        float best = NOTHING;
        for (; bin < end; bin++)
            best = larger(bins[bin], best);
        line[x] = best;
    }
    return line;
}

static void keep_larger(const float *restrict line, int columns, float *restrict best) {
    for (int x = 0; x < columns; x++)
        best[x] = larger(line[x], best[x]);
}

/* A row fills the pixels between its first frame and the next row's, or if it is too brief for
 * one, shares the pixel that its middle lies in. */
static void gather_rows(const lk_array *power, const lk_plot *plot, lk_levels *levels) {
    const int64_t rows = power->shape[0], frames = plot->counts.frames;
    const double scale = LK_AREA_HEIGHT / (double)frames;
    float line[LK_AREA_WIDTH];
    double top = 0;
    for (int64_t row = 1; row <= rows; row++) {
        const int64_t next = plot->row_frames && row < rows
                                 ? row * plot->row_frames
                                 : row * (frames / rows) + row * (frames % rows) / rows;
        const double bottom = (double)next * scale;
        int64_t y = lrint(top), end = lrint(bottom);
        if (y == end) {
            y = lk_min((int64_t)((top + bottom) / 2), LK_AREA_HEIGHT - 1);
            end = y + 1;
        }
        const float *values = narrow(lk_array_row(power, row - 1), power->shape[1], line);
        for (; y < end; y++)
            keep_larger(values, levels->columns, levels->decibels[y]);
        top = bottom;
    }
}

static void take_decibels(lk_levels *levels) {
    int counts[2 * DEEPEST] = {0}, total = 0, zeros = 0;
    for (int y = 0; y < levels->rows; y++) {
        for (float *level = levels->decibels[y]; level < levels->decibels[y] + levels->columns;
             level++) {
            *level = 10 * log10f(*level);
            zeros += *level == -INFINITY;
            if (isfinite(*level)) {
                counts[(int)(*level + DEEPEST)]++;
                total++;
            }
        }
    }
    levels->least = levels->floor = levels->most = 0;
    for (int i = 0, under = 0; under < total; under += counts[i++]) {
        levels->most = i - DEEPEST;
        levels->least = under == 0 ? levels->most : levels->least;
        levels->floor = under <= total / FLOOR_SHARE ? levels->most : levels->floor;
    }
    if (zeros > total / FLOOR_SHARE)
        levels->least = levels->floor = levels->least - SILENCE;
}

void lk_levels_find(const lk_array *power, const lk_plot *plot, lk_levels *levels) {
    const int64_t bins = power->shape[power->rank - 1];
    levels->rows = power->rank == 1 ? 1 : LK_AREA_HEIGHT;
    levels->columns = (int)lk_min(bins, LK_AREA_WIDTH);
    for (int y = 0; y < levels->rows; y++)
        for (int x = 0; x < levels->columns; x++)
            levels->decibels[y][x] = NOTHING;
    float line[LK_AREA_WIDTH];
    if (power->rank == 1)
        keep_larger(narrow(lk_array_row(power, 0), bins, line), levels->columns,
                    levels->decibels[0]);
    else
        gather_rows(power, plot, levels);
    take_decibels(levels);
}
