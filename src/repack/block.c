/* Repacking on one core. The usual layouts get loops with constant steps, which the compiler
 * vectorises for each instruction set. */
#include "repack/repack.h"
#ifdef LK_ISA_SUFFIX
#include "repack/bytes.h"
#endif

LK_INLINE void repack_rows(const repack_layout *layout, int bytes, int colour, lk_long to_column,
                           lk_long column, lk_long channel, uchar *restrict to,
                           const uchar *restrict from) {
    const repack_layout l = *layout;
    for (lk_long y = 0; y < l.rows; y++)
        for (lk_long x = 0; x < l.columns; x++)
            repack_pixel(bytes, colour, channel, to, y * l.to_row + x * to_column, from,
                         y * l.from_row + x * column);
}

LK_INLINE void repack_colour(const repack_layout *l, int bytes, uchar *to, const uchar *from) {
    const lk_long column = l->to_column == 1 ? l->from_column : 0;
    const lk_long channel = l->from_channel;
    if (column == 3 && channel == 1) /* RGB */
        repack_rows(l, bytes, true, 1, 3, 1, to, from);
    else if (column == 3 && channel == -1) /* BGR */
        repack_rows(l, bytes, true, 1, 3, -1, to, from);
    else if (column == 4 && channel == 1) /* RGBA */
        repack_rows(l, bytes, true, 1, 4, 1, to, from);
    else if (column == 4 && channel == -1) /* BGRA */
        repack_rows(l, bytes, true, 1, 4, -1, to, from);
    else if (column == 1) /* planes */
        repack_rows(l, bytes, true, 1, 1, channel, to, from);
    else
        repack_rows(l, bytes, true, l->to_column, l->from_column, channel, to, from);
}

LK_INLINE void repack_grey(const repack_layout *l, int bytes, uchar *to, const uchar *from) {
    const lk_long column = l->to_column == 1 ? l->from_column : 0;
    if (column == 1)
        repack_rows(l, bytes, false, 1, 1, 0, to, from);
    else if (column == -1) /* mirrored */
        repack_rows(l, bytes, false, 1, -1, 0, to, from);
    else if (column == 2) /* halved */
        repack_rows(l, bytes, false, 1, 2, 0, to, from);
    else if (column == 3) /* one channel of three */
        repack_rows(l, bytes, false, 1, 3, 0, to, from);
    else
        repack_rows(l, bytes, false, l->to_column, l->from_column, 0, to, from);
}

LK_INLINE void repack_sized(const repack_layout *l, int bytes, uchar *to, const uchar *from) {
    if (l->colour)
        repack_colour(l, bytes, to, from);
    else
        repack_grey(l, bytes, to, from);
}

static void repack_block(const repack_layout *layout, uchar *to, const uchar *from) {
#ifdef LK_ISA_SUFFIX
    if (has_colour_bytes(layout)) {
        repack_colour_bytes(layout, to, from);
        return;
    }
#endif
    if (layout->bytes == 1)
        repack_sized(layout, 1, to, from);
    else if (layout->bytes == 2)
        repack_sized(layout, 2, to, from);
    else
        repack_sized(layout, 4, to, from);
}

#ifndef LK_ISA_SUFFIX
#define LK_ISA_SUFFIX scalar
#endif
const lk_repack_kernel LK_ISA_SYMBOL(lk_repack) = {repack_block};
