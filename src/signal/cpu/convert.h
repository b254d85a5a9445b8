/* Conversion to floats. */
#ifndef LK_SIGNAL_CPU_CONVERT_H
#define LK_SIGNAL_CPU_CONVERT_H

#include "signal/cpu/levels.h"

enum {
    PICKED_SAMPLES = 256,
    AHEAD_BYTES = 2048 /* the hardware's own prefetching stops at each page */
};

LK_INLINE void convert_vectors(const signal_coding *c, const uchar *from, int vectors, float *to,
                               bool stream, int bytes, bool is_float) {
    const decoder d = make_decoder(c, false, bytes, is_float);
    const lk_u8 swap = flip_places(4);
    const bool swaps = c->swap_iq;
    const float fraction = c->fraction, scale = c->scale;
    for (int i = 0; i < vectors; i++, from += LANES * bytes, to += LANES) {
        __builtin_prefetch(from + AHEAD_BYTES);
        const lk_f32 values =
            (load_numbers(&d, from, bytes, is_float, (lk_f32){0}) - fraction) * scale;
        const lk_u8 ordered = swaps ? lk_u8_lookup((lk_u8)values, swap) : (lk_u8)values;
        if (stream)
            lk_u8_stream(to, ordered);
        else
            *(lk_u8_unaligned *)to = ordered;
    }
}

static void convert_dense(const signal_coding *c, const uchar *from, int vectors, float *to,
                          bool stream) {
    FOR_CODING(c, convert_vectors, c, from, vectors, to, stream);
}

/* For samples of several channels, and for those too few to fill a vector. */
static void convert_picked(const signal_coding *c, const uchar *samples, int count, float *to,
                           bool stream) {
    alignas(LK_VECTOR_BYTES) uchar picked[PICKED_SAMPLES * 16];
    for (int64_t first = 0; first < count; first += PICKED_SAMPLES) {
        const int taken = (int)lk_min(count - first, PICKED_SAMPLES), numbers = taken * c->parts;
        uchar *rest = picked + numbers / LANES * LANES * c->bytes;
        if (numbers % LANES)
            memset(rest, 0, 8 * LANES);
        pick_samples(c, picked, samples + first * c->step, taken);
        convert_dense(c, picked, numbers / LANES, to + first * c->parts, stream);
        if (numbers % LANES) {
            lk_f32 last;
            convert_dense(c, rest, 1, (float *)&last, false);
            lk_f32_store_some(to + first * c->parts + numbers / LANES * LANES, last,
                              numbers % LANES);
        }
    }
}

static void convert(const signal_coding *c, const uchar *samples, int count, float *to,
                    bool stream) {
    const int head = (int)lk_min(-(uintptr_t)to % LK_VECTOR_BYTES / 4 / c->parts, count);
    const int vectors = c->step == c->bytes * c->parts ? (count - head) * c->parts / LANES : 0;
    const int done = head + vectors * LANES / c->parts;
    convert_picked(c, samples, head, to, false);
    convert_dense(c, samples + head * c->step, vectors, to + head * c->parts, stream);
    convert_picked(c, samples + done * c->step, count - done, to + done * c->parts, stream);
    if (stream)
        lk_stream_fence();
}

#endif
