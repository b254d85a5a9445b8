/* Drawing the axes, the colour bar and the heading. */
#include "margins.h"

#include "core/base.h"

enum {
    TICK = 6,     /* its length */
    TEXT_GAP = 6, /* from a tick to its label */
    EDGE = 20,    /* from the picture's side to the middle of an axis's name */
    BAR_LEFT = LK_AREA_RIGHT + 16,
    BAR_WIDTH = 16,
    HEADING = LK_AREA_TOP / 2,
    NOTE_GAP = 48,
    TITLE_BYTES = LK_AREA_WIDTH / 2 /* more than can fit */
};

#define GRID_STRENGTH 0.13
#define RULE_STRENGTH 0.7

static void rule(lk_canvas *canvas, int left, int top, int width, int height) {
    lk_canvas_box(canvas, LK_INK_BLACK, RULE_STRENGTH, left, top, width, height);
}

/* Just outside, so as to hide nothing. */
static void outline(lk_canvas *canvas, int left, int width) {
    rule(canvas, left - 1, LK_AREA_TOP - 1, width + 2, 1);
    rule(canvas, left - 1, LK_AREA_BOTTOM, width + 2, 1);
    rule(canvas, left - 1, LK_AREA_TOP, 1, LK_AREA_HEIGHT);
    rule(canvas, left + width, LK_AREA_TOP, 1, LK_AREA_HEIGHT);
}

static void draw_name(lk_canvas *canvas, const lk_axis *axis, int x, int y, lk_anchor anchor) {
    char text[2 * sizeof(lk_label) + 2];
    snprintf(text, sizeof text, "%s (%s)", axis->name.text, axis->unit.text);
    lk_canvas_text(canvas, LK_INK_BLACK, x, y, anchor, text);
}

/* The pixel that holds a tick. One at an end lies on the outline. */
static int tick_pixel(const lk_axis *axis, int64_t tick, int pixels) {
    const double at = lk_axis_share(axis, (double)tick * axis->step) * pixels;
    return at < 0.01 ? -1 : (int)(at + 0.01);
}

static lk_label tick_label(const lk_axis *axis, int64_t tick) {
    return lk_axis_label((double)tick * axis->step, axis->step);
}

static void draw_across(lk_canvas *canvas, const lk_axis *axis, bool grid) {
    for (int64_t tick = axis->first; tick <= axis->last; tick++) {
        const int x = LK_AREA_LEFT + tick_pixel(axis, tick, LK_AREA_WIDTH);
        rule(canvas, x, LK_AREA_BOTTOM, 1, TICK);
        lk_canvas_text(canvas, LK_INK_BLACK, x, LK_AREA_BOTTOM + TICK + 2 * TEXT_GAP,
                       LK_ANCHOR_MIDDLE, tick_label(axis, tick).text);
        if (grid)
            lk_canvas_box(canvas, LK_INK_BLACK, GRID_STRENGTH, x, LK_AREA_TOP, 1, LK_AREA_HEIGHT);
    }
    draw_name(canvas, axis, LK_AREA_LEFT + LK_AREA_WIDTH / 2, LK_CANVAS_HEIGHT - EDGE,
              LK_ANCHOR_MIDDLE);
}

/* On the area's left, or on the colour bar's right. */
static void draw_down(lk_canvas *canvas, const lk_axis *axis, bool on_bar, bool grid) {
    const int x = on_bar ? BAR_LEFT + BAR_WIDTH : LK_AREA_LEFT - TICK;
    for (int64_t tick = axis->first; tick <= axis->last; tick++) {
        const int y = LK_AREA_TOP + tick_pixel(axis, tick, LK_AREA_HEIGHT);
        rule(canvas, x, y, TICK, 1);
        lk_canvas_text(canvas, LK_INK_BLACK, on_bar ? x + TICK + TEXT_GAP : x - TEXT_GAP, y,
                       on_bar ? LK_ANCHOR_START : LK_ANCHOR_END, tick_label(axis, tick).text);
        if (grid)
            lk_canvas_box(canvas, LK_INK_BLACK, GRID_STRENGTH, LK_AREA_LEFT, y, LK_AREA_WIDTH, 1);
    }
    draw_name(canvas, axis, on_bar ? LK_CANVAS_WIDTH - EDGE : EDGE,
              LK_AREA_TOP + LK_AREA_HEIGHT / 2, LK_ANCHOR_UPWARDS);
}

void lk_margins_axes(lk_canvas *canvas, const lk_axis *across, const lk_axis *down, bool grid) {
    outline(canvas, LK_AREA_LEFT, LK_AREA_WIDTH);
    draw_across(canvas, across, grid);
    draw_down(canvas, down, false, grid);
}

void lk_margins_colour_bar(lk_canvas *canvas, const lk_axis *power) {
    for (int y = 0; y < LK_AREA_HEIGHT; y++)
        memset(&canvas->pixels[LK_AREA_TOP + y][BAR_LEFT],
               lk_canvas_colour(1 - (y + 0.5) / LK_AREA_HEIGHT), BAR_WIDTH);
    outline(canvas, BAR_LEFT, BAR_WIDTH);
    draw_down(canvas, power, true, false);
}

/* Copies the end of a title, with a box for each character of UTF-8 that the font lacks. */
static void make_printable(const char *title, char text[TITLE_BYTES + 1]) {
    const uint8_t *byte = (const uint8_t *)title + lk_max((int64_t)strlen(title) - TITLE_BYTES, 0);
    for (uint8_t before = 0; *byte; before = *byte++)
        if (*byte >> 6 != 2 || before < 0x80)
            *text++ = (char)(*byte >= ' ' && *byte <= '~' ? *byte : LK_TEXT_BOX[0]);
    *text = 0;
}

void lk_margins_heading(lk_canvas *canvas, const char *title, const char *note) {
    char text[TITLE_BYTES + 1];
    make_printable(title ? title : "", text);
    const int room = LK_AREA_WIDTH - lk_text_width(note) - NOTE_GAP;
    char *start = text;
    while (lk_text_width(start) > room)
        memset(++start, '.', 3);
    lk_canvas_text(canvas, LK_INK_BLACK, LK_AREA_LEFT, HEADING, LK_ANCHOR_START, start);
    lk_canvas_text(canvas, LK_INK_RED, LK_AREA_RIGHT, HEADING, LK_ANCHOR_END, note);
}
