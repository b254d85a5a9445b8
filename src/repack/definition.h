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

/* Fills element `to_at` of `to` from the pixel at element `at` of `from`. Colour is of 1 or 2
 * bytes. */
LK_INLINE void repack_pixel(int bytes, int colour, lk_long channel, LK_GLOBAL uchar *to,
                            lk_long to_at, LK_GLOBAL const uchar *from, lk_long at) {
    if (bytes == 1) {
        LK_GLOBAL const uchar *s = from + at;
        to[to_at] = colour ? (uchar)lk_grey_of(s[0], s[channel], s[2 * channel]) : s[0];
    } else if (bytes == 2) {
        LK_GLOBAL const ushort *s = (LK_GLOBAL const ushort *)from + at;
        ((LK_GLOBAL ushort *)to)[to_at] =
            colour ? (ushort)lk_grey_of(s[0], s[channel], s[2 * channel]) : s[0];
    } else {
        ((LK_GLOBAL uint *)to)[to_at] = ((LK_GLOBAL const uint *)from)[at];
    }
}

#endif
