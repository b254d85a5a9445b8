/* What repacking does to one pixel, in the C that the host, CUDA and OpenCL share. */
#ifndef LK_REPACK_DEFINITION_H
#define LK_REPACK_DEFINITION_H

/* BT.601's 0.299, 0.587 and 0.114. They sum to exactly one, so r = g = b comes out unchanged. */
enum {
    LK_WEIGHT_BITS = 16,
    LK_WEIGHT_RED = 19595,
    LK_WEIGHT_GREEN = 38470,
    LK_WEIGHT_BLUE = 7471
};

/* Rounded to nearest. Samples of up to 16 bits cannot overflow it. */
LK_INLINE uint lk_grey_of(uint red, uint green, uint blue) {
    return (LK_WEIGHT_RED * red + LK_WEIGHT_GREEN * green + LK_WEIGHT_BLUE * blue +
            (1U << (LK_WEIGHT_BITS - 1))) >>
           LK_WEIGHT_BITS;
}

LK_INLINE float lk_grey_of_floats(float red, float green, float blue) {
    const float unit = 1.0F / (1 << LK_WEIGHT_BITS);
    const float grey =
        LK_WEIGHT_RED * unit * red + LK_WEIGHT_GREEN * unit * green + LK_WEIGHT_BLUE * unit * blue;
    return ((red == green) & (blue == green)) ? green : grey;
}

/* The bits of a grey sample, from those of three samples of `bytes` each. */
LK_INLINE uint repack_grey_bits(int bytes, uint red, uint green, uint blue) {
    if (bytes < 4)
        return lk_grey_of(red, green, blue);
    return lk_float_bits(lk_grey_of_floats(lk_float_from_bits(red), lk_float_from_bits(green),
                                           lk_float_from_bits(blue)));
}

/* The bits of the element of `bytes` at `at`. */
LK_INLINE uint repack_load(int bytes, LK_GLOBAL const uchar *at) {
    return bytes == 1   ? *at
           : bytes == 2 ? *(LK_GLOBAL const ushort *)at
                        : *(LK_GLOBAL const uint *)at;
}

LK_INLINE void repack_store(int bytes, LK_GLOBAL uchar *at, uint bits) {
    if (bytes == 1)
        *at = (uchar)bits;
    else if (bytes == 2)
        *(LK_GLOBAL ushort *)at = (ushort)bits;
    else
        *(LK_GLOBAL uint *)at = bits;
}

/* The bits of the grey value of the pixel at `at`, whose channels are `channel` bytes apart. */
LK_INLINE uint repack_sample(int bytes, int colour, LK_GLOBAL const uchar *at, lk_long channel) {
    if (!colour)
        return repack_load(bytes, at);
    return repack_grey_bits(bytes, repack_load(bytes, at), repack_load(bytes, at + channel),
                            repack_load(bytes, at + 2 * channel));
}

/* Steps count elements, of `bytes` each. */
typedef struct repack_layout {
    lk_long rows, columns;
    lk_long to_row, to_column;
    lk_long from_row, from_column, from_channel;
    int bytes;
    int colour;
} repack_layout;

/* The side of the squares in which a transposition stays in the first-level cache. */
#define REPACK_TILE 32

/* Fills element `to_at` of `to` from the pixel at element `at` of `from`. */
LK_INLINE void repack_pixel(int bytes, int colour, lk_long channel, LK_GLOBAL uchar *to,
                            lk_long to_at, LK_GLOBAL const uchar *from, lk_long at) {
    repack_store(bytes, to + to_at * bytes,
                 repack_sample(bytes, colour, from + at * bytes, channel * bytes));
}

#endif
