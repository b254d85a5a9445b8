/* From transformed points to a frame's bins, or to the sums of their powers. */
#ifndef LK_SIGNAL_CPU_STORE_H
#define LK_SIGNAL_CPU_STORE_H

#include "signal/cpu/line.h"

LK_INLINE lk_f32 find_power(const signal_point *x) {
    return lk_f32_fuse(x->re, x->re, x->im * x->im);
}

/* As signal_hold(). */
LK_INLINE lk_f32 hold(lk_f32 held, lk_f32 power) {
    const lk_s32 stays = (power <= held) | (((lk_s32)held & INT32_MAX) > 0x7F800000);
    return (lk_f32)(((lk_s32)held & stays) | ((lk_s32)power & ~stays));
}

/* The first `count` lanes, as complex numbers. The place of those that come `ahead` bins later is
 * fetched while they are computed. */
LK_INLINE void store_bins(float *to, const signal_point *x, int64_t count, int64_t ahead) {
    __builtin_prefetch(to + 2 * ahead, 1, 2);
    __builtin_prefetch(to + 2 * ahead + LANES, 1, 2);
    const lk_f32 low = lk_f32_zip(x->re, x->im, 0), high = lk_f32_zip(x->re, x->im, 1);
    if (count >= LANES) {
        *(lk_f32_unaligned *)to = low;
        *(lk_f32_unaligned *)(to + LANES) = high;
    } else if (count > 0) {
        lk_f32_store_some(to, low, (int)lk_min(2 * count, LANES));
        if (2 * count > LANES)
            lk_f32_store_some(to + LANES, high, (int)(2 * count - LANES));
    }
}

/* As signal_unchirp(). */
static void unchirp(signal_point *line, const signal_point *chirp, int count) {
    for (int j = 0; j < count; j++)
        line[j] = signal_turn((signal_point){line[j].re, -line[j].im}, chirp[j]);
}

static void store_band(const lk_signal_layout *l, int down, int64_t band, const signal_point *line,
                       float *to) {
    const int64_t bins = l->setup->bins.count, top = band * LANES, kept = l->kept;
    const int64_t lanes = lk_min(down - top, LANES);
    const int64_t ahead = bins < LK_SIGNAL_TASK_POINTS ? bins : LANES; /* the next frame, or band */
    for (int64_t j = 0, k = top; j < kept && k < bins; j++, k += down)
        store_bins(to + 2 * k, line + j, lk_min(lanes, bins - k), ahead);
}

static void sum_band(const lk_signal_layout *l, int64_t band, const signal_point *line, float *to) {
    const int kept = l->kept;
    lk_f32 *sums = (lk_f32 *)to + band * kept;
    if (l->setup->bins.max_hold)
        for (int j = 0; j < kept; j++)
            sums[j] = hold(sums[j], find_power(line + j));
    else
        for (int j = 0; j < kept; j++)
            sums[j] = add_power(sums[j], load_point(line + j));
}

/* For short frames, each of which is in one lane of the line. */
static void store_stack(const lk_signal_batch *batch, int64_t bins, const signal_point *line) {
    const int count = batch->count;
    for (int first = 0; first < count; first += 4)
        for (int64_t k = 0; k < bins; k += LANES) {
            signal_point four[4];
            transpose(line + k, first, four);
            LK_UNROLL
            for (int i = 0; i < 4; i++) {
                if (first + i >= count)
                    break;
                store_bins(batch->to[first + i] + 2 * k, four + i, bins - k, bins * LANES);
            }
        }
}

static void sum_stack(const lk_signal_batch *batch, const signal_bins *bins, signal_point *line) {
    const int count = batch->count, kept = bins->count;
    const bool holds = bins->max_hold;
    for (int k = 0; k < kept; k++)
        line[k].re = find_power(line + k);
    for (int first = 0; first < count; first += 4)
        for (int k = 0; k < kept; k += LANES) {
            lk_f32 four[4];
            transpose_part(&line[k].re, first, four);
            if (!holds && first + 4 <= count && batch->to[first] == batch->to[first + 3]) {
                lk_f32 *sum = (lk_f32 *)(batch->to[first] + k); /* the same, but in a register */
                *sum = *sum + four[0] + four[1] + four[2] + four[3];
                continue;
            }
            LK_UNROLL
            for (int i = 0; i < 4; i++) {
                if (first + i >= count)
                    break;
                lk_f32 *sum = (lk_f32 *)(batch->to[first + i] + k);
                *sum = holds ? hold(*sum, four[i]) : *sum + four[i];
            }
        }
}

#endif
