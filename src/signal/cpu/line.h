/* The passes of a line, and the transposition that fills one. */
#ifndef LK_SIGNAL_CPU_LINE_H
#define LK_SIGNAL_CPU_LINE_H

#include "signal/cpu/lanes.h"

enum {
    CACHED_POINTS = (16 << 10) / sizeof(signal_point)
};

/* If it `adds`, the powers of its results join the sums, and the results are not stored. */
LK_INLINE void run_butterfly(signal_point *points, int64_t first, int64_t span, int radix,
                             int start, const signal_point *twiddles, bool adds, lk_f32 *sums) {
    signal_point v[LK_SIGNAL_MOST_RADIX];
    LK_UNROLL
    for (int q = 0; q < radix; q++)
        v[q] = load_point(points + first + q * span);
    signal_butterfly(v, radix, start, twiddles);
    LK_UNROLL
    for (int q = 0; q < radix; q++)
        if (adds)
            sums[first + q * span] = add_power(sums[first + q * span], v[q]);
        else
            store_point(points + first + q * span, v[q]);
}

LK_INLINE void run_pass_of(const float *table, signal_point *points, int count, int span, bool adds,
                           lk_f32 *sums, int radix) {
    for (int first = 0; first < count; first += span * radix) {
        run_butterfly(points, first, span, radix, SIGNAL_PLAIN, NULL, adds, sums);
        for (int place = 1; place < span; place++) {
            const float *own = table + 2 * (span + (int64_t)place * signal_count_twiddles(radix));
            signal_point twiddles[LK_SIGNAL_MOST_RADIX];
            LK_UNROLL
            for (int i = 0; i < signal_count_twiddles(radix); i++)
                twiddles[i] =
                    (signal_point){signal_splat(own[2 * i]), signal_splat(own[2 * i + 1])};
            run_butterfly(points, first + place, span, radix, SIGNAL_TURNED, twiddles, adds, sums);
        }
    }
}

/* Runs `step(..., radix)` with the radix as a constant. */
#define FOR_RADIX(radix, step, ...)        \
    ((radix) == 8   ? step(__VA_ARGS__, 8) \
     : (radix) == 4 ? step(__VA_ARGS__, 4) \
     : (radix) == 5 ? step(__VA_ARGS__, 5) \
     : (radix) == 3 ? step(__VA_ARGS__, 3) \
     : (radix) == 2 ? step(__VA_ARGS__, 2) \
                    : step(__VA_ARGS__, 7))

/* The passes of lines of 16, 32 and 128 have their spans as constants too, and so need no
 * arithmetic for their addresses, which would take a tenth of the time. */
LK_INLINE void run_any_pass(int radix, const float *table, signal_point *points, int count,
                            int span, bool adds, lk_f32 *sums) {
    if (radix == 8 && span == 4)
        run_pass_of(table, points, count, 4, adds, sums, 8);
    else if (radix == 4 && span == 4)
        run_pass_of(table, points, count, 4, adds, sums, 4);
    else if (radix == 4 && span == 32)
        run_pass_of(table, points, count, 32, adds, sums, 4);
    else
        FOR_RADIX(radix, run_pass_of, table, points, count, span, adds, sums);
}

static void run_pass(int radix, const float *table, signal_point *points, int count, int span) {
    run_any_pass(radix, table, points, count, span, false, NULL);
}

/* Passes from `done` up to `end`, on `count` points. Parts that fit the cache are finished first.
 */
static void run_passes(const lk_signal_line *line, int done, int end, signal_point *points,
                       int count) {
    if (count <= CACHED_POINTS || end - done < 2) {
        for (int pass = done; pass < end; pass++)
            run_pass(line->radices[pass], line->twiddles, points, count, line->spans[pass]);
        return;
    }
    const int span = line->spans[end - 1], length = span * line->radices[end - 1];
    for (int first = 0; first < count; first += length) {
        run_passes(line, done, end - 1, points + first, length);
        run_pass(line->radices[end - 1], line->twiddles, points + first, length, span);
    }
}

/* The passes after those `done`. */
LK_INLINE void transform_line(const lk_signal_line *line, int done, signal_point *points) {
    run_passes(line, done, line->passes, points, line->length);
}

/* The same, for a line that has some left, and whose powers are summed instead. */
static void sum_line(const lk_signal_line *line, int done, signal_point *points, lk_f32 *sums) {
    const int last = line->passes - 1;
    if (done < last)
        run_passes(line, done, last, points, line->length);
    run_any_pass(line->radices[last], line->twiddles, points, 1, line->spans[last], true, sums);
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

/* Four of a band's columns from n on, which is a multiple of 4, turned if there are twiddles. */
LK_INLINE void gather_four(const signal_point *band, int64_t pitch, const signal_point *twiddles,
                           unsigned n, signal_point four[4]) {
    transpose(band + n / LANES * pitch, n % LANES, four);
    LK_UNROLL
    for (int i = 0; i < 4; i++)
        four[i] = twiddles ? signal_turn(four[i], load_point(twiddles + n + i)) : four[i];
}

LK_INLINE int gather_band_of(const lk_signal_grid *grid, unsigned length, bool usual,
                             const signal_point *band, const signal_point *twiddles,
                             signal_point *line) {
    const unsigned apart = length / LK_SIGNAL_FIRST_RADIX;
    const int64_t pitch = grid->pitch;
    const int *places = grid->across->places;
    signal_point fours[LK_SIGNAL_FIRST_RADIX][4];
    if (length % (4 * LK_SIGNAL_FIRST_RADIX)) {
        for (unsigned n = 0; n < length; n += 4) {
            gather_four(band, pitch, twiddles, n, fours[0]);
            LK_UNROLL
            for (int i = 0; i < 4; i++)
                if (n + i < length)
                    store_point(line + places[n + i], fours[0][i]);
        }
        return 0;
    }
    for (unsigned n = 0; n < apart; n += 4) {
        LK_UNROLL
        for (int q = 0; q < LK_SIGNAL_FIRST_RADIX; q++)
            gather_four(band, pitch, twiddles, n + q * apart, fours[q]);
        LK_UNROLL
        for (int i = 0; i < 4; i++) {
            signal_point v[] = {fours[0][i], fours[1][i], fours[2][i], fours[3][i]};
            store_first_butterfly(line + first_butterfly_place(places, n + i, usual), v);
        }
    }
    return 1;
}

/* Fills a line with a vector's worth of a grid's rows, and returns how many passes that has done.
 */
static int gather_band(const lk_signal_grid *grid, const signal_point *blocks, int64_t band,
                       signal_point *line) {
    const signal_point *twiddles = (const signal_point *)grid->twiddles;
    const int length = grid->across->length;
    if (!twiddles)
        return gather_band_of(grid, length, false, blocks, NULL, line);
    blocks += band * LANES;
    twiddles += band * length;
    return length == USUAL_LINE ? gather_band_of(grid, USUAL_LINE, true, blocks, twiddles, line)
                                : gather_band_of(grid, length, false, blocks, twiddles, line);
}

LK_INLINE void transform_band(const lk_signal_grid *grid, const signal_point *blocks, int64_t band,
                              signal_point *line) {
    transform_line(grid->across, gather_band(grid, blocks, band, line), line);
}

#endif
