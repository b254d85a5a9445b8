/* An axis: its round ticks, their labels and its unit. */
#ifndef LK_IO_PLOT_AXIS_H
#define LK_IO_PLOT_AXIS_H

#include "canvas.h"
#include "lockstep/plot.h"

#include <stdio.h>

typedef struct lk_label {
    char text[96];
} lk_label;

#define LK_LABEL_PRINT(label, ...) snprintf((label).text, sizeof(label).text, __VA_ARGS__)

typedef struct lk_axis {
    double from, to; /* at the area's left and right, or top and bottom, in `unit` */
    lk_label name, unit;
    double step; /* ticks are at the multiples of this from `first` to `last` */
    int64_t first, last;
} lk_axis;

lk_axis lk_axis_frequency(const lk_plot *plot, int64_t bins);
lk_axis lk_axis_time(const lk_plot *plot);
lk_axis lk_axis_power(const lk_plot *plot, double low, double high);

/* A value with the digits that tell it from one that is `step` away. */
lk_label lk_axis_label(double value, double step);

/* How far along a value lies, from 0 to 1. */
static inline double lk_axis_share(const lk_axis *axis, double value) {
    return (value - axis->from) / (axis->to - axis->from);
}

#endif
