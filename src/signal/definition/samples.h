/* What a sample's bytes mean. */
#ifndef LK_SIGNAL_DEFINITION_SAMPLES_H
#define LK_SIGNAL_DEFINITION_SAMPLES_H

enum {
    SIGNAL_UNSIGNED,
    SIGNAL_SIGNED,
    SIGNAL_FLOAT
};

/* The offset is taken off in two parts, since one float cannot hold 127.4 closely enough for a
 * quiet signal. A number's level is what the first part leaves, rounded once. */
typedef struct signal_coding {
    lk_long step;  /* bytes from one sample to the next */
    lk_long whole; /* the first part, for integers */
    float nearest; /* the same for floats */
    float fraction;
    float scale;
    int kind;
    int bytes; /* of a number */
    int parts; /* numbers in a sample: 1 or 2 */
    int big_endian;
    int swap_iq;
} signal_coding;

LK_INLINE lk_ulong signal_read_number(const signal_coding *c, LK_GLOBAL const uchar *at) {
    lk_ulong bits = 0;
    for (int i = 0; i < c->bytes; i++)
        bits |= (lk_ulong)at[i] << 8 * (c->big_endian ? c->bytes - 1 - i : i);
    return bits;
}

/* The bits of the float nearest to a double, in integers, as many devices have no doubles. */
LK_INLINE uint signal_narrow(lk_ulong bits) {
    const lk_ulong one = 1, mantissa = bits & ((one << 52) - 1);
    const uint sign = (uint)(bits >> 63) << 31;
    const int exponent = (int)(bits >> 52 & 0x7FF) - 897; /* 0 for the least normal float */
    if (exponent > 253)
        return sign | 0x7F800000 | (exponent == 0x7FF - 897 && mantissa ? 0x400000 : 0);
    const int dropped = min(29 + max(-exponent, 0), 55);
    const lk_ulong digits = mantissa | one << 52;
    const lk_ulong kept =
        (digits + (one << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    return sign | ((uint)kept + ((uint)max(exponent, 0) << 23));
}

LK_INLINE lk_long signal_integer_level(const signal_coding *c, lk_ulong bits) {
    const lk_long top = c->kind == SIGNAL_SIGNED ? (lk_long)1 << (8 * c->bytes - 1) : 0;
    return ((lk_long)bits ^ top) - top - c->whole;
}

LK_INLINE float signal_level(const signal_coding *c, lk_ulong bits) {
    if (c->kind == SIGNAL_FLOAT)
        return lk_float_from_bits(c->bytes == 8 ? signal_narrow(bits) : (uint)bits) - c->nearest;
    const lk_long level = signal_integer_level(c, bits);
    return c->bytes == 4 ? (float)level : (float)(int)level;
}

/* The bits of a sample's real part (0) or its imaginary one (1). */
LK_INLINE lk_ulong signal_read_part(const signal_coding *c, LK_GLOBAL const uchar *sample,
                                    int part) {
    return signal_read_number(c, sample + (part ^ c->swap_iq) * c->bytes);
}

LK_INLINE float signal_part_level(const signal_coding *c, LK_GLOBAL const uchar *sample, int part) {
    return signal_level(c, signal_read_part(c, sample, part));
}

LK_INLINE float signal_value(const signal_coding *c, float level) {
    return (level - c->fraction) * c->scale;
}

/* Float `index` of a conversion's result. */
LK_INLINE float signal_convert(const signal_coding *c, LK_GLOBAL const uchar *samples,
                               lk_long index) {
    const lk_long sample = index >> (c->parts - 1);
    const int part = (int)index & (c->parts - 1);
    return signal_value(c, signal_part_level(c, samples + sample * c->step, part));
}

#endif
