/* Choosing each axis's unit and ticks. */
#include "axis.h"

#include "core/base.h"

#include <float.h>
#include <math.h>

/* The least room for a tick, in pixels. Along the bottom it is also a gap more than a label. */
enum {
    ROOM_ACROSS = 80,
    ROOM_DOWN = 44,
    LABEL_GAP = 28
};

/* A centre this many spans from 0 would leave a double too few digits to place a tick. */
#define FARTHEST_CENTRE 1e10
#define SLACK 1e-6 /* of a step: more than rounding moves a value */

lk_label lk_axis_label(double value, double step) {
    const double finest = fmax(step, fabs(value) * pow(10, 1 - DBL_DIG));
    lk_label label;
    LK_LABEL_PRINT(label, "%.*f", (int)fmax(ceil(-log10(finest) - SLACK), 0),
                   fabs(value) < step * SLACK ? 0 : value); /* never -0 */
    return label;
}

static int label_room(const lk_axis *axis) {
    const int width = (int)lk_max(lk_text_width(lk_axis_label(axis->from, axis->step).text),
                                  lk_text_width(lk_axis_label(axis->to, axis->step).text));
    return (int)lk_max(width + LABEL_GAP, ROOM_ACROSS);
}

/* Takes the least step of 1, 2 or 5 times a power of ten that leaves room. */
static void place_ticks(lk_axis *axis, bool across) {
    static const int round_steps[] = {1, 2, 5};
    const double low = fmin(axis->from, axis->to), high = fmax(axis->from, axis->to);
    const double pixel = (high - low) / (across ? LK_AREA_WIDTH : LK_AREA_HEIGHT);
    const int exponent = (int)floor(log10(pixel));
    int i = 0;
    do {
        const int decade = exponent + i / LK_COUNT(round_steps);
        axis->step = round_steps[i++ % LK_COUNT(round_steps)] * pow(10, decade);
    } while (axis->step < pixel * (across ? label_room(axis) : ROOM_DOWN));
    axis->first = (int64_t)ceil(low / axis->step - SLACK);
    axis->last = (int64_t)floor(high / axis->step + SLACK);
}

/* Restates an axis with the SI prefix that suits it, or with none from 1 up to `plain_below`. */
static void choose_unit(lk_axis *axis, const char *unit, double plain_below) {
    static const char *const prefixes[] = {"p", "n", LK_TEXT_MICRO, "m", "", "k", "M", "G", "T"};
    const int plain = LK_COUNT(prefixes) / 2;
    const double largest = fmax(fabs(axis->from), fabs(axis->to));
    const int thousands =
        largest >= 1 && largest < plain_below ? 0 : (int)floor(log10(largest) / 3);
    axis->from /= pow(1000, thousands);
    axis->to /= pow(1000, thousands);
    if (thousands >= -plain && thousands <= plain)
        LK_LABEL_PRINT(axis->unit, "%s%s", prefixes[plain + thousands], unit);
    else
        LK_LABEL_PRINT(axis->unit, "1e%d %s", 3 * thousands, unit);
}

lk_axis lk_axis_frequency(const lk_plot *plot, int64_t bins) {
    const double bin = (plot->rate > 0 ? plot->rate : 1) / plot->size;
    const double from = (plot->counts.first_bin - 0.5) * bin, span = (double)bins * bin;
    lk_axis axis = {from, from + span, .name = {"Frequency"}, .unit = {"cycles/sample"}};
    if (plot->rate > 0) {
        if (fabs(plot->center) > FARTHEST_CENTRE * span) {
            LK_LABEL_PRINT(axis.name, "Offset from %.15g Hz", plot->center);
        } else {
            axis.from += plot->center;
            axis.to += plot->center;
        }
        choose_unit(&axis, "Hz", 0);
    }
    place_ticks(&axis, true);
    return axis;
}

lk_axis lk_axis_time(const lk_plot *plot) {
    const double samples = (double)plot->counts.frames * plot->counts.hop;
    lk_axis axis = {0, plot->rate > 0 ? samples / plot->rate : samples, .name = {"Time"}};
    choose_unit(&axis, plot->rate > 0 ? "s" : "samples", 1e6);
    place_ticks(&axis, false);
    return axis;
}

lk_axis lk_axis_power(const lk_plot *plot, double low, double high) {
    lk_axis axis = {high, low, .name = {"Power density"}};
    LK_LABEL_PRINT(axis.unit, "%s", plot->rate > 0 ? "dB/Hz" : "dB");
    place_ticks(&axis, false);
    return axis;
}
