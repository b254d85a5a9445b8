/* Interleaved 8-bit colour to grey in vectors, which compilers do several times slower. */
#ifndef LK_REPACK_BYTES_H
#define LK_REPACK_BYTES_H

#include "cpu/vector.h"
#include "repack/repack.h"

enum {
    AHEAD_BYTES = 2048,
    SPARE_PIXELS = 2, /* a load of four pixels reaches into this many more */
    LEAST_COLUMNS = LK_VECTOR_BYTES + SPARE_PIXELS
};

/* Each 32-bit lane gets one pixel: its red and blue, or its green twice. */
typedef struct channels {
    lk_u8 outer, green;
    lk_long step;
} channels;

LK_INLINE lk_s32 weigh_pixels(const channels *c, const uchar *from) {
    const lk_u8 pixels = lk_u8_load_blocks(from, 8 * c->step);
    const lk_s32 outer = (lk_s32){0} + (LK_WEIGHT_RED | LK_WEIGHT_BLUE << 16);
    const lk_s16 green = (lk_s16){0} + LK_WEIGHT_GREEN / 2;
    return (lk_s16_dot((lk_s16)lk_u8_lookup(pixels, c->outer), (lk_s16)outer) +
            lk_s16_dot((lk_s16)lk_u8_lookup(pixels, c->green), green) +
            (1 << (LK_WEIGHT_BITS - 1))) >>
           LK_WEIGHT_BITS;
}

LK_INLINE lk_s16 weigh_half(const channels *c, const uchar *from) {
    return lk_s32_join(weigh_pixels(c, from), weigh_pixels(c, from + 4 * c->step));
}

static bool has_colour_bytes(const repack_layout *l) {
    return l->bytes == 1 && l->colour && l->to_column == 1 && l->columns >= LEAST_COLUMNS &&
           (l->from_column == 3 || l->from_column == 4) &&
           (l->from_channel == 1 || l->from_channel == -1);
}

static void repack_colour_bytes(const repack_layout *layout, uchar *to, const uchar *from) {
    const repack_layout l = *layout;
    const int red = l.from_channel < 0 ? 2 : 0;
    lk_u32 first;
    for (int i = 0; i < LK_VECTOR_BYTES / 4; i++)
        first[i] = (uint32_t)(i % 4 * l.from_column) * 0x10001 + 0x80008000;
    const channels c = {(lk_u8)(first + (red | (2 - red) << 16)), (lk_u8)(first + 0x10001),
                        l.from_column};
    const lk_long last = l.columns - LEAST_COLUMNS;
    for (lk_long y = 0; y < l.rows; y++) {
        const uchar *row = from + y * l.from_row;
        for (lk_long next = 0; next < last + LK_VECTOR_BYTES; next += LK_VECTOR_BYTES) {
            const lk_long x = min(next, last);
            const uchar *pixels = row + x * c.step - red;
            __builtin_prefetch(pixels + AHEAD_BYTES);
            __builtin_prefetch(pixels + AHEAD_BYTES + 2 * LK_VECTOR_BYTES);
            *(lk_u8_unaligned *)&to[y * l.to_row + x] = lk_s16_saturate(
                weigh_half(&c, pixels), weigh_half(&c, pixels + LK_VECTOR_BYTES / 2 * c.step));
        }
        for (lk_long x = l.columns - SPARE_PIXELS; x < l.columns; x++)
            repack_pixel(1, true, l.from_channel, to, y * l.to_row + x, row, x * c.step);
    }
}

#endif
