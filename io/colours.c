/* The colour map's palette, and the index of a value in it. */
#include "colours.h"

#include "core/base.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    STEPS = LK_PALETTE_SIZE - 2 /* from entry 1 to the last; entry 0 is black */
};

/* Lightness rises to the middle and falls again, and both ends stay well clear of black. */
static const uint8_t stops[][3] = {
    {48, 48, 176},  {50, 105, 235}, {40, 165, 245}, {40, 212, 205}, {115, 232, 115},
    {205, 228, 60}, {252, 185, 42}, {245, 112, 30}, {196, 28, 28},
};

/* A cubic B-spline over the stops. Straight lines would show as bands where they meet. */
static uint8_t blend(int channel, int step) {
    const int last = LK_COUNT(stops) - 1;
    const double position = (double)step * last / STEPS;
    double sum = 0;
    for (int i = -1; i <= last + 1; i++) {
        /* Points mirrored past each end make the curve finish on the end stops. */
        const int end = (int)lk_clamp(i, 0, last);
        const int point = 2 * stops[end][channel] - stops[2 * end - i][channel];
        const double outer = fmax(2 - fabs(position - i), 0);
        const double inner = fmax(1 - fabs(position - i), 0);
        sum += point * (outer * outer * outer - 4 * inner * inner * inner) / 6;
    }
    return (uint8_t)lround(sum);
}

lk_status lk_colours_make(double low, double high, lk_colours *colours) {
    if (!(low <= high && low >= -FLT_MAX && high <= FLT_MAX))
        return LK_FAIL(LK_ERROR_ARGUMENT, "colours need a finite, rising range, not %g to %g", low,
                       high);
    colours->low = (float)low;
    colours->scale = high > low ? (float)fmin(STEPS / (high - low), FLT_MAX) : FLT_MAX;
    memset(colours->palette, 0, 3);
    for (int step = 0; step <= STEPS; step++)
        for (int channel = 0; channel < 3; channel++)
            colours->palette[3 * (step + 1) + channel] = blend(channel, step);
    return LK_OK;
}

void lk_colours_index(const void *context, const void *row, int64_t columns, void *samples) {
    const lk_colours *colours = context;
    const float low = colours->low;
    const float scale = colours->scale;
    const float *values = row;
    uint8_t *restrict indices = samples;
    for (int64_t x = 0; x < columns; x++) {
        float index = (values[x] - low) * scale + 1.5F;
        index = index < 1 ? 1 : index;
        index = index > STEPS + 1 ? STEPS + 1 : index;
        indices[x] = (uint8_t)(isnan(index) ? 0 : index);
    }
}
