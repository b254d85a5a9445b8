/* Every Sobel kernel takes the same arguments, and numbers its work-items in reading order through
 * the whole batch, so that narrow images and small frames fill their groups. */
#define SOBEL_PARAMETERS                                                                       \
    sobel_launch launch, LK_GLOBAL uchar *magnitude, LK_GLOBAL uchar *dx, LK_GLOBAL uchar *dy, \
        LK_GLOBAL uchar *angle, LK_GLOBAL uchar *mask, LK_GLOBAL const uchar *image

#define SOBEL_RESULTS {magnitude, dx, dy, angle, mask}

/* The first pixel of a work-item's block of results. */
typedef struct sobel_corner {
    lk_long frame;
    int x, y;
} sobel_corner;

/* Leaves the remainder in `*number`. The product gives the quotient or one less. */
LK_INLINE uint sobel_divide(uint *number, sobel_divisor by) {
    uint quotient = (uint)((lk_ulong)*number * by.inverse >> 32);
    quotient += *number - quotient * by.count >= by.count;
    *number -= quotient * by.count;
    return quotient;
}

LK_INLINE sobel_corner sobel_find_corner(const sobel_launch *launch, uint item, int columns,
                                         int rows) {
    uint band = sobel_divide(&item, launch->across);
    const uint frame = sobel_divide(&band, launch->down);
    const sobel_corner corner = {launch->piece.frame + frame, (int)item * columns,
                                 launch->piece.top + (int)band * rows};
    return corner;
}
