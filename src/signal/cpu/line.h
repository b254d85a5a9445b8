/* The passes of a line, and the transposition that fills one. */
#ifndef LK_SIGNAL_CPU_LINE_H
#define LK_SIGNAL_CPU_LINE_H

#include "signal/cpu/lanes.h"

enum {
    MOST_RADIX = 16,
    CACHED_POINTS = (16 << 10) / sizeof(signal_point)
};

LK_INLINE void run_butterfly(signal_point *at, int64_t span, int radix, int start,
                             const signal_point *twiddles) {
    signal_point v[MOST_RADIX];
    LK_UNROLL
    for (int q = 0; q < radix; q++) {
        v[q].re = at[q * span].re;
        v[q].im = at[q * span].im;
    }
    signal_butterfly(v, radix, start, twiddles);
    LK_UNROLL
    for (int q = 0; q < radix; q++) {
        at[q * span].re = v[q].re;
        at[q * span].im = v[q].im;
    }
}

LK_INLINE void run_pass_of(int radix, const float *table, signal_point *points, int count,
                           int span) {
    signal_point twiddles[MOST_RADIX];
    if (span == 1) {
        for (int first = 0; first < count; first += radix)
            run_butterfly(points + first, 1, radix, SIGNAL_PLAIN, twiddles);
        return;
    }
    for (int first = 0; first < count; first += span * radix)
        for (int place = 0; place < span; place++) {
            const float *own = table + 2 * (span + (int64_t)place * signal_count_twiddles(radix));
            LK_UNROLL
            for (int i = 0; i < signal_count_twiddles(radix); i++)
                twiddles[i] =
                    (signal_point){signal_splat(own[2 * i]), signal_splat(own[2 * i + 1])};
            run_butterfly(points + first + place, span, radix, SIGNAL_TURNED, twiddles);
        }
}

static void run_pass(int radix, const float *table, signal_point *points, int count, int span) {
    switch (radix) {
    case 2:
        return run_pass_of(2, table, points, count, span);
    case 3:
        return run_pass_of(3, table, points, count, span);
    case 4:
        return run_pass_of(4, table, points, count, span);
    case 5:
        return run_pass_of(5, table, points, count, span);
    case 7:
        return run_pass_of(7, table, points, count, span);
    case 8:
        return run_pass_of(8, table, points, count, span);
    default:
        return run_pass_of(MOST_RADIX, table, points, count, span);
    }
}

/* The first passes of a line, on `count` points. Parts that fit the cache are finished first. */
static void run_passes(const lk_signal_line *line, int passes, signal_point *points, int count) {
    int pass = 0, span = 1;
    if (count > CACHED_POINTS) {
        pass = passes - 1;
        span = count / line->radices[pass];
        for (int first = 0; first < count; first += span)
            run_passes(line, pass, points + first, span);
    }
    for (; pass < passes; span *= line->radices[pass++])
        run_pass(line->radices[pass], line->twiddles, points, count, span);
}

static void transform_line(const lk_signal_line *line, signal_point *points) {
    run_passes(line, line->passes, points, line->length);
}

/* Lanes `first` to `first + 3` of a vector's worth of points, as four vectors. The loads do the
 * part of that which crosses 16 bytes. `part` is that of the first point. */
LK_INLINE void transpose_part(const lk_f32 *part, int first, lk_f32 out[4]) {
    lk_f32 in[4];
    LK_UNROLL
    for (int i = 0; i < 4; i++)
        in[i] = (lk_f32)lk_u8_load_blocks((const uint8_t *)(part + 2 * i) + 4 * first,
                                          4 * sizeof(signal_point));
    LK_UNROLL
    for (int i = 0; i < 4; i++)
        out[i] = lk_f32_mingle(lk_f32_mingle(in[0], in[2], i / 2),
                               lk_f32_mingle(in[1], in[3], i / 2), i % 2);
}

LK_INLINE void transpose(const signal_point *square, int first, signal_point out[4]) {
    lk_f32 re[4], im[4];
    transpose_part(&square->re, first, re);
    transpose_part(&square->im, first, im);
    LK_UNROLL
    for (int i = 0; i < 4; i++)
        out[i] = (signal_point){re[i], im[i]};
}

LK_INLINE void place_four(const signal_point *square, int first, int count, const int *places,
                          const signal_point *twiddles, signal_point *line) {
    signal_point four[4];
    transpose(square, first, four);
    LK_UNROLL
    for (int i = 0; i < 4; i++) {
        if (i >= count)
            break;
        const signal_point x = twiddles ? signal_turn(four[i], twiddles[i]) : four[i];
        signal_point *to = line + places[i];
        to->re = x.re;
        to->im = x.im;
    }
}

LK_INLINE void gather_band_of(const lk_signal_grid *grid, const signal_point *band,
                              const signal_point *twiddles, signal_point *line) {
    const unsigned length = grid->across->length;
    const int64_t pitch = grid->pitch;
    const int *places = grid->across->places;
    unsigned n = 0;
    for (; n + 4 <= length; n += 4)
        place_four(band + n / LANES * pitch, n % LANES, 4, places + n,
                   twiddles ? twiddles + n : NULL, line);
    if (n < length)
        place_four(band + n / LANES * pitch, n % LANES, length - n, places + n,
                   twiddles ? twiddles + n : NULL, line);
}

/* Transforms a vector's worth of a grid's rows, into `line`. */
static void transform_band(const lk_signal_grid *grid, const signal_point *blocks, int64_t band,
                           signal_point *line) {
    const signal_point *twiddles = (const signal_point *)grid->twiddles;
    if (twiddles)
        gather_band_of(grid, blocks + band * LANES, twiddles + band * grid->across->length, line);
    else
        gather_band_of(grid, blocks, NULL, line);
    transform_line(grid->across, line);
}

#endif
