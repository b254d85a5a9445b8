/* Power brought down to the area's pixels, in decibels, and the range to show it in. */
#ifndef LK_IO_PLOT_LEVELS_H
#define LK_IO_PLOT_LEVELS_H

#include "canvas.h"
#include "lockstep/plot.h"

typedef struct lk_levels {
    int rows;    /* 1 for a spectrum, else the area's */
    int columns; /* the bins, or the area's width if that is less */
    float decibels[LK_AREA_HEIGHT][LK_AREA_WIDTH];
    /* Of the finite ones, rounded down; 0 if there is none. A twentieth lie under `floor`. If as
     * many are of zero power, `least` and `floor` are well under all the others. */
    int least, floor, most;
} lk_levels;

/* Each level is the largest of the values that it covers, and NaN if all are NaN or negative. */
void lk_levels_find(const lk_array *power, const lk_plot *plot, lk_levels *levels);

#endif
