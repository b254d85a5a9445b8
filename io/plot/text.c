/* Measuring and drawing text. */
#include "canvas.h"

#include "core/base.h"
#include "font.h"

enum {
    HALF_HEIGHT = 6, /* of a capital */
    GAP = 3,         /* between glyphs */
    SPACE = 2,
    CURVE_STEPS = 4
};

#define STROKE_WIDTH 1.35

static const char *find_glyph(char character) {
    return glyphs[(uint8_t)character - ' '];
}

static int glyph_width(const char *glyph) {
    int width = *glyph ? 0 : SPACE;
    for (; *glyph; glyph++)
        if (*glyph < 'A')
            width = (int)lk_max(width, *glyph - '0');
    return width;
}

int lk_text_width(const char *text) {
    int width = -GAP;
    for (; *text; text++)
        width += glyph_width(find_glyph(*text)) + GAP;
    return width;
}

typedef struct pen {
    lk_canvas *canvas;
    lk_ink ink;
    lk_point origin, forward; /* of the line of text */
    int advance;              /* along it, to the glyph in hand */
} pen;

static bool is_control(const char *point) {
    return point[1] < 'a';
}

static lk_point locate(const pen *p, const char *point) {
    const int x = p->advance + point[0] - '0';
    const int y = point[1] - (is_control(point) ? 'A' : 'a') - HALF_HEIGHT;
    return (lk_point){p->origin.x + x * p->forward.x - y * p->forward.y,
                      p->origin.y + x * p->forward.y + y * p->forward.x};
}

static lk_point mix(lk_point a, lk_point b, double share) {
    return (lk_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* Draws until the pen lifts, and returns the next stroke. */
static const char *draw_stroke(const pen *p, const char *point) {
    lk_point at = locate(p, point);
    for (point += 2; *point > ' '; point += 2) {
        const lk_point start = at, corner = locate(p, point);
        const lk_point end =
            is_control(point) ? mix(corner, locate(p, point + 2), is_control(point + 2) ? 0.5 : 1)
                              : corner;
        for (int step = 1; step <= CURVE_STEPS; step++) {
            const double share = (double)step / CURVE_STEPS;
            const lk_point next = mix(mix(start, corner, share), mix(corner, end, share), share);
            lk_canvas_line(p->canvas, p->ink, STROKE_WIDTH, at, next);
            at = next;
        }
    }
    return point + (*point == ' ');
}

void lk_canvas_text(lk_canvas *canvas, lk_ink ink, int x, int y, lk_anchor anchor,
                    const char *text) {
    const bool upwards = anchor == LK_ANCHOR_UPWARDS;
    const int halves = upwards ? LK_ANCHOR_MIDDLE : (int)anchor;
    pen p = {canvas,
             ink,
             {x + 0.5, y + 0.5},
             {!upwards, -upwards},
             .advance = -lk_text_width(text) * halves / 2};
    for (; *text; text++) {
        for (const char *stroke = find_glyph(*text); *stroke;)
            stroke = draw_stroke(&p, stroke);
        p.advance += glyph_width(find_glyph(*text)) + GAP;
    }
}
