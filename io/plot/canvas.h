/* A picture of palette indices, and the lines and text that are drawn on it.
 *
 * The palette has a ramp from white to each ink, and then the colour map. Where marks cross, the
 * stronger stays, so the order of drawing does not matter and joints are no darker than lines. */
#ifndef LK_IO_PLOT_CANVAS_H
#define LK_IO_PLOT_CANVAS_H

#include "lockstep/device.h"

/* In pixels. The area is what the axes enclose: a column for each bin at the default size. */
enum {
    LK_AREA_LEFT = 100,
    LK_AREA_TOP = 48,
    LK_AREA_WIDTH = 1024,
    LK_AREA_HEIGHT = 512,
    LK_AREA_RIGHT = LK_AREA_LEFT + LK_AREA_WIDTH,
    LK_AREA_BOTTOM = LK_AREA_TOP + LK_AREA_HEIGHT,
    LK_CANVAS_WIDTH = LK_AREA_RIGHT + 116,
    LK_CANVAS_HEIGHT = LK_AREA_BOTTOM + 68
};

typedef enum lk_ink {
    LK_INK_BLACK,
    LK_INK_BLUE,
    LK_INK_RED,
    LK_INKS
} lk_ink;

/* All zero is blank. */
typedef struct lk_canvas {
    uint8_t pixels[LK_CANVAS_HEIGHT][LK_CANVAS_WIDTH];
} lk_canvas;

/* From the top left corner; a pixel's centre is at a half. */
typedef struct lk_point {
    double x, y;
} lk_point;

/* The index of a colour of the map, for a share of its range that is clipped; blank for NaN. */
uint8_t lk_canvas_colour(double share);

/* These two clip to the canvas. A box's `strength` is from 0 to 1, and a line's ends are round. */
void lk_canvas_box(lk_canvas *canvas, lk_ink ink, double strength, int left, int top, int width,
                   int height);
void lk_canvas_line(lk_canvas *canvas, lk_ink ink, double width, lk_point from, lk_point to);

lk_status lk_canvas_write(const lk_device *device, const char *path, const lk_canvas *canvas);

/* Text is printable ASCII and these two. */
#define LK_TEXT_BOX "\x7f"
#define LK_TEXT_MICRO "\x80"

typedef enum lk_anchor {
    LK_ANCHOR_START,
    LK_ANCHOR_MIDDLE,
    LK_ANCHOR_END,
    LK_ANCHOR_UPWARDS /* the middle of text that reads from below */
} lk_anchor;

int lk_text_width(const char *text);

/* The pixel (x, y) is halfway up a capital. */
void lk_canvas_text(lk_canvas *canvas, lk_ink ink, int x, int y, lk_anchor anchor,
                    const char *text);

#endif
