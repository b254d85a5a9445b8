/* Vectors of the levels of dense samples. `bytes` and `is_float` must be constants. */
#ifndef LK_SIGNAL_CPU_LEVELS_H
#define LK_SIGNAL_CPU_LEVELS_H

#include "signal/cpu/lanes.h"

typedef double doubles __attribute__((vector_size(2 * LK_VECTOR_BYTES)));

/* A coding, in vectors. A narrow number is put under the exponent of 2^23, where a float counts in
 * ones, and `zero` is then what a level of 0 looks like. */
typedef struct decoder {
    lk_u8 order; /* the lookup that reverses each number's bytes, or swaps a pair, or both */
    lk_u32 flip; /* makes a number unsigned, and gives a narrow one that exponent */
    lk_f32 zero;
    lk_s32 whole_high, whole_low; /* for 32-bit integers, whose halves are exact as floats */
    bool reorders;
} decoder;

LK_INLINE lk_u8 flip_places(int bits) {
    static const uint8_t places[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return lk_u8_load_blocks(places, 0) ^ (uint8_t)bits;
}

LK_INLINE decoder make_decoder(const signal_coding *c, bool swaps, int bytes, bool is_float) {
    const int flipped = (c->big_endian ? bytes - 1 : 0) | (swaps ? bytes : 0);
    const uint top = !is_float && c->kind == SIGNAL_SIGNED ? 1U << (8 * bytes - 1) : 0;
    const int64_t whole = c->whole + top;
    return (decoder){flip_places(flipped),
                     (lk_u32){0} + (bytes <= 2 ? top | 0x4B000000 : top),
                     signal_splat(is_float ? c->nearest : (float)(whole + (1 << 23))),
                     (lk_s32){0} + (int)(whole >> 16),
                     (lk_s32){0} + (int)(whole & 0xFFFF),
                     flipped != 0};
}

LK_INLINE lk_u32 put_in_order(const decoder *d, lk_u8 bytes) {
    return (lk_u32)(d->reorders ? lk_u8_lookup(bytes, d->order) : bytes);
}

LK_INLINE lk_u32 load_words(const decoder *d, const uchar *at) {
    return put_in_order(d, *(const lk_u8_unaligned *)at);
}

LK_INLINE lk_u32 load_codes(const decoder *d, const uchar *at, int bytes) {
    return put_in_order(d, (lk_u8)(bytes == 1 ? lk_s32_load_u8(at) : lk_s32_load_u16(at)));
}

/* `coarse` is taken off too. For narrow numbers it is whole, and costs nothing. */
LK_INLINE lk_f32 narrow_levels(const decoder *d, lk_u32 codes, lk_f32 coarse) {
    return (lk_f32)(codes ^ d->flip) - (d->zero + coarse);
}

LK_INLINE lk_f32 load_wide(const decoder *d, const uchar *at, int bytes, bool is_float) {
    if (bytes == 8) {
        const union {
            lk_u32 halves[2];
            doubles all;
        } numbers = {{load_words(d, at), load_words(d, at + LK_VECTOR_BYTES)}};
        return __builtin_convertvector(numbers.all, lk_f32) - d->zero;
    }
    if (is_float)
        return (lk_f32)load_words(d, at) - d->zero;
    const lk_u32 codes = load_words(d, at) ^ d->flip;
    return __builtin_convertvector((lk_s32)(codes >> 16) - d->whole_high, lk_f32) * 65536.0F +
           __builtin_convertvector((lk_s32)(codes & 0xFFFF) - d->whole_low, lk_f32);
}

LK_INLINE lk_f32 load_numbers(const decoder *d, const uchar *at, int bytes, bool is_float,
                              lk_f32 coarse) {
    if (bytes > 2)
        return load_wide(d, at, bytes, is_float) - coarse;
    return narrow_levels(d, load_codes(d, at, bytes), coarse);
}

/* The levels of bytes are multiplied by `multiple` before `coarse` is taken off. */
LK_INLINE signal_point load_pairs(const decoder *d, const uchar *at, int bytes, bool is_float,
                                  lk_f32 multiple, signal_point coarse) {
    if (bytes > 2) {
        const lk_f32 low = load_wide(d, at, bytes, is_float);
        const lk_f32 high = load_wide(d, at + LANES * bytes, bytes, is_float);
        return (signal_point){lk_f32_unzip(low, high, 0) - coarse.re,
                              lk_f32_unzip(low, high, 1) - coarse.im};
    }
    if (bytes == 2) {
        const lk_u32 pairs = load_words(d, at);
        return (signal_point){narrow_levels(d, pairs & 0xFFFF, coarse.re),
                              narrow_levels(d, pairs >> 16, coarse.im)};
    }
    /* Under the exponent of 2^15, the second byte is already in its place. */
    const lk_u32 pairs = load_codes(d, at, 2);
    const lk_u32 flip = d->flip << 8 | 0x47000000;
    const lk_f32 zero = (d->zero - (0x1p23F - 0x1p15F)) * multiple;
    return (signal_point){
        lk_f32_fuse((lk_f32)((pairs << 8 & 0xFF00) ^ flip), multiple, -(zero + coarse.re)),
        lk_f32_fuse((lk_f32)((pairs & 0xFF00) ^ flip), multiple, -(zero + coarse.im))};
}

/* Runs `step(..., bytes, is_float)` with those of a coding as constants. */
#define FOR_CODING(c, step, ...)                               \
    ((c)->bytes == 1             ? step(__VA_ARGS__, 1, false) \
     : (c)->bytes == 2           ? step(__VA_ARGS__, 2, false) \
     : (c)->bytes == 8           ? step(__VA_ARGS__, 8, true)  \
     : (c)->kind == SIGNAL_FLOAT ? step(__VA_ARGS__, 4, true)  \
                                 : step(__VA_ARGS__, 4, false))

LK_INLINE void pick_samples_of(uchar *to, const uchar *from, int64_t step, int count, int bytes) {
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * bytes, from + i * step, (size_t)bytes);
}

/* Makes a dense copy of one channel's samples. */
static void pick_samples(const signal_coding *c, uchar *to, const uchar *from, int count) {
    const int bytes = c->bytes * c->parts;
    LK_UNROLL
    for (int known = 1; known <= 16; known *= 2)
        if (bytes == known)
            pick_samples_of(to, from, c->step, count, known);
}

#endif
