/* What is taken from the levels of a frame. */
#ifndef LK_SIGNAL_CPU_CENTRE_H
#define LK_SIGNAL_CPU_CENTRE_H

#include "signal/cpu/convert.h"

#include <math.h>

enum {
    SUMMED_VECTORS = 1 << 11 /* of 16-bit codes, so that all lanes together fit 32 bits */
};

/* For the real part of each sample and the imaginary one, in two steps. */
typedef struct centre {
    float coarse[2], fine[2];
} centre;

/* Adds up the levels of whole vectors of dense, narrow samples, and returns how many those are. */
LK_INLINE int sum_narrow(const signal_coding *c, const uchar *frame, int size, double sums[2],
                         int bytes) {
    const decoder d = make_decoder(c, false, bytes, false);
    const int vectors = size * c->parts / LANES;
    const double zero = d.zero[0] - 0x1p23;
    for (int first = 0; first < vectors; first += SUMMED_VECTORS) {
        const int count = (int)lk_min(vectors - first, SUMMED_VECTORS);
        lk_u32 lanes = {0};
        for (int i = 0; i < count; i++, frame += LANES * bytes)
            lanes += load_codes(&d, frame, bytes) ^ (d.flip & 0xFFFF);
        uint halves[2] = {0, 0};
        LK_UNROLL
        for (int lane = 0; lane < LANES; lane++)
            halves[lane % 2] += lanes[lane];
        for (int i = 0; i < 2; i++)
            sums[i ^ c->swap_iq] += halves[i] - zero * count * LANES / 2;
    }
    return vectors * LANES / c->parts;
}

static void sum_levels(const signal_coding *c, const uchar *samples, int count, double sums[2]) {
    signal_coding levels = *c;
    levels.fraction = 0;
    levels.scale = 1;
    lk_f32 some[2 * PICKED_SAMPLES / LANES];
    doubles lanes = {0};
    for (int64_t first = 0; first < count; first += PICKED_SAMPLES) {
        const int taken = (int)lk_min(count - first, PICKED_SAMPLES);
        const int vectors = (taken * c->parts + LANES - 1) / LANES;
        some[vectors - 1] = (lk_f32){0};
        convert(&levels, samples + first * c->step, taken, (float *)some, false);
        for (int i = 0; i < vectors; i++)
            lanes += __builtin_convertvector(some[i], doubles);
    }
    for (int lane = 0; lane < LANES; lane++)
        sums[lane % 2] += lanes[lane];
}

static centre find_mean(const signal_coding *c, const uchar *frame, int size) {
    double sums[2] = {0, 0}; /* of the even numbers, and of the odd */
    int done = 0;
    if (c->bytes <= 2 && c->step == c->bytes * c->parts)
        done = c->bytes == 1 ? sum_narrow(c, frame, size, sums, 1)
                             : sum_narrow(c, frame, size, sums, 2);
    if (done < size)
        sum_levels(c, frame + done * c->step, size - done, sums);
    centre found = {{0}, {0}};
    for (int part = 0; part < c->parts; part++) {
        const double mean = (c->parts == 2 ? sums[part] : sums[0] + sums[1]) / size;
        found.coarse[part] = (float)(c->bytes <= 2 ? rint(mean) : mean);
        found.fine[part] = (float)(mean - found.coarse[part]);
    }
    return found;
}

LK_INLINE centre find_centre(const lk_signal_setup *s, const uchar *frame) {
    if (s->options.remove_mean)
        return find_mean(&s->coding, frame, s->bins.size);
    const float fraction = s->coding.fraction * s->multiple;
    return s->multiple > 1 ? (centre){{fraction, fraction}, {0, 0}}
                           : (centre){{0, 0}, {fraction, fraction}};
}

#endif
