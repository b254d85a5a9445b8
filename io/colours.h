/* The colour map: 255 colours from blue to red, and black for NaN. */
#ifndef LK_IO_COLOURS_H
#define LK_IO_COLOURS_H

#include "formats.h"

typedef struct lk_colours {
    uint8_t palette[3 * LK_PALETTE_SIZE];
    float low;
    float scale; /* palette entries a unit */
} lk_colours;

lk_status lk_colours_make(double low, double high, lk_colours *colours);

/* An lk_picture's `convert` from floats to palette indices; `context` is the lk_colours. */
void lk_colours_index(const void *context, const void *row, int64_t columns, void *samples);

#endif
