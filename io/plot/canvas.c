/* The canvas's palette, its boxes and its anti-aliased lines. */
#include "canvas.h"

#include "../colours.h"
#include "../output.h"
#include "core/base.h"

#include <math.h>

enum {
    SHADES = 32, /* of an ink, from white */
    FIRST_COLOUR = LK_INKS * SHADES,
    COLOURS = 128 /* more cannot be told apart, and make noise a larger file */
};

static const uint8_t inks[LK_INKS][3] = {{28, 32, 40}, {24, 96, 200}, {208, 40, 32}};

uint8_t lk_canvas_colour(double share) {
    const double clipped = share < 0 ? 0 : (share > 1 ? 1 : share);
    return isnan(share) ? 0 : (uint8_t)(FIRST_COLOUR + 0.5 + clipped * (COLOURS - 1));
}

static void mark(lk_canvas *canvas, lk_ink ink, double strength, int x, int y) {
    if (strength <= 0 || x < 0 || x >= LK_CANVAS_WIDTH || y < 0 || y >= LK_CANVAS_HEIGHT)
        return;
    const int shade = (int)((strength < 1 ? strength : 1) * (SHADES - 1) + 0.5);
    uint8_t *pixel = &canvas->pixels[y][x];
    /* Inks are compared by shade, and at a tie the later in lk_ink wins. */
    const int index = (int)ink * SHADES + shade;
    if (shade > *pixel % SHADES || (shade == *pixel % SHADES && index > *pixel))
        *pixel = (uint8_t)index;
}

void lk_canvas_box(lk_canvas *canvas, lk_ink ink, double strength, int left, int top, int width,
                   int height) {
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            mark(canvas, ink, strength, x, y);
}

/* A pixel is covered by as much as its centre is within half a pixel of the line's edge. */
void lk_canvas_line(lk_canvas *canvas, lk_ink ink, double width, lk_point from, lk_point to) {
    const double reach = (width + 1) / 2;
    const double dx = to.x - from.x, dy = to.y - from.y;
    const double inverse = 1 / fmax(dx * dx + dy * dy, 1e-9);
    const int left = (int)(fmin(from.x, to.x) - reach), right = (int)(fmax(from.x, to.x) + reach);
    const int top = (int)(fmin(from.y, to.y) - reach), bottom = (int)(fmax(from.y, to.y) + reach);
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            const double u = x + 0.5 - from.x, v = y + 0.5 - from.y;
            const double along = (u * dx + v * dy) * inverse;
            const double nearest = along < 0 ? 0 : (along > 1 ? 1 : along);
            const double off_x = u - nearest * dx, off_y = v - nearest * dy;
            mark(canvas, ink, reach - sqrt(off_x * off_x + off_y * off_y), x, y);
        }
    }
}

lk_status lk_canvas_write(const lk_device *device, const char *path, const lk_canvas *canvas) {
    uint8_t palette[LK_PALETTE_SIZE][3] = {{0}};
    for (int i = 0; i < FIRST_COLOUR; i++)
        for (int channel = 0; channel < 3; channel++)
            palette[i][channel] = (uint8_t)(UINT8_MAX - (UINT8_MAX - inks[i / SHADES][channel]) *
                                                            (i % SHADES) / (SHADES - 1));
    lk_colours map;
    LK_TRY(lk_colours_make(0, COLOURS - 1, &map));
    for (int i = 0; i < COLOURS; i++) {
        uint8_t entry;
        lk_colours_index(&map, &(float){(float)i}, 1, &entry);
        memcpy(palette[FIRST_COLOUR + i], &map.palette[3 * entry], 3);
    }
    const lk_array image = lk_array_image(canvas->pixels, LK_U8, LK_CANVAS_HEIGHT, LK_CANVAS_WIDTH);
    const lk_picture picture = {device, &image, LK_U8, .palette = (const uint8_t *)palette};
    return lk_output_write(path, lk_png_encode, &picture);
}
