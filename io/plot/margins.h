/* What surrounds a plot's area: its axes, colour bar and heading. */
#ifndef LK_IO_PLOT_MARGINS_H
#define LK_IO_PLOT_MARGINS_H

#include "axis.h"

/* Outlines the area, and labels its bottom and left. */
void lk_margins_axes(lk_canvas *canvas, const lk_axis *across, const lk_axis *down, bool grid);

void lk_margins_colour_bar(lk_canvas *canvas, const lk_axis *power);

/* The title is any bytes, or null, and loses its start if it would reach the note. */
void lk_margins_heading(lk_canvas *canvas, const char *title, const char *note);

#endif
