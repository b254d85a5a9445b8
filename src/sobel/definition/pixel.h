/* Sobel for one pixel, from its window in an image to its place in each result. It follows
 * repack/definition.h, filters.h and results.h. */
#ifndef LK_SOBEL_DEFINITION_PIXEL_H
#define LK_SOBEL_DEFINITION_PIXEL_H

/* Where an array's elements lie in its buffer, in bytes. */
typedef struct sobel_steps {
    lk_long first, frame, row, column, channel;
} sobel_steps;

LK_INLINE lk_long sobel_offset(const sobel_steps *steps, lk_long frame, lk_long y, lk_long x) {
    return steps->first + frame * steps->frame + y * steps->row + x * steps->column;
}

/* A box of a batch's results. */
typedef struct sobel_piece {
    lk_long frame, frames;
    int top, rows, left, columns;
} sobel_piece;

/* Fills `window` with the bits of the samples around a result's pixel, a column at a time. */
LK_INLINE void sobel_read_window(const sobel_settings *s, LK_GLOBAL const uchar *image,
                                 const sobel_steps *steps, lk_long frame, int x, int y,
                                 uint window[SOBEL_MOST_SIZE][SOBEL_MOST_SIZE]) {
    const int size = 2 * sobel_radius(s->taps) + 1;
    const int start = sobel_inset(s) - sobel_radius(s->taps);
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++) {
            const int column = sobel_fold(s->border, x + start + i, s->width);
            const int row = sobel_fold(s->border, y + start + j, s->height);
            const lk_long at = sobel_offset(steps, frame, row, column);
            window[i][j] = row < 0 || column < 0
                               ? 0
                               : repack_sample(s->bytes, s->colour, image + at, steps->channel);
        }
}

/* Fills `bits` with those of each wanted output at one pixel. */
LK_INLINE void sobel_pixel(const sobel_settings *s, LK_GLOBAL const uchar *image,
                           const sobel_steps *steps, lk_long frame, int x, int y,
                           uint bits[SOBEL_OUTPUTS]) {
    uint window[SOBEL_MOST_SIZE][SOBEL_MOST_SIZE] = {{0}};
    sobel_read_window(s, image, steps, frame, x, y, window);
    /* Integers wrap on the way, to no harm. */
    uint smooth[SOBEL_MOST_SIZE] = {0}, slope[SOBEL_MOST_SIZE] = {0};
    float float_smooth[SOBEL_MOST_SIZE] = {0}, float_slope[SOBEL_MOST_SIZE] = {0};
    for (int i = 0; i <= 2 * sobel_radius(s->taps); i++) {
        if (s->bytes < 4) {
            smooth[i] = SOBEL_SMOOTH(s->taps, window[i]);
            slope[i] = SOBEL_SLOPE(s->taps, window[i]);
            continue;
        }
        float column[SOBEL_MOST_SIZE];
        for (int j = 0; j < SOBEL_MOST_SIZE; j++)
            column[j] = lk_float_from_bits(window[i][j]);
        float_smooth[i] = SOBEL_SMOOTH(s->taps, column);
        float_slope[i] = SOBEL_SLOPE(s->taps, column);
    }
    for (int output = 0; output < SOBEL_OUTPUTS; output++) {
        if (!(s->outputs >> output & 1))
            bits[output] = 0;
        else if (s->bytes < 4)
            bits[output] = sobel_result_of_ints(s, output, (int)SOBEL_SLOPE(s->taps, smooth),
                                                (int)SOBEL_SMOOTH(s->taps, slope));
        else
            bits[output] = sobel_result_of_floats(s, output, SOBEL_SLOPE(s->taps, float_smooth),
                                                  SOBEL_SMOOTH(s->taps, float_slope));
    }
}

#endif
