/* Which butterflies a length takes, and the twiddles of each. */
#ifndef LK_SIGNAL_TWIDDLES_H
#define LK_SIGNAL_TWIDDLES_H

LK_INLINE int signal_count_twiddles(int radix) {
    return radix % 2 ? radix - 1 : radix / 2;
}

/* For a butterfly at `place` in transforms of `span` points, twiddle `index` is this root of
 * span * radix. A power of two has one for its first two joins each, then 2, 4 and 8. */
LK_INLINE int signal_twiddle_root(int radix, int span, int place, int index) {
    if (radix % 2)
        return (index + 1) * place;
    int joined = 1;
    while (joined <= index)
        joined *= 2;
    return (place + span * (index - joined / 2)) * (radix / 2 / joined);
}

#ifdef LK_HOST
/* The radices of a length's passes, of which it returns the number: odd ones, and then the fewest
 * powers of two up to `largest`. Those are `even` in size, or else the first are the largest. */
static inline int lk_signal_choose_radices(int length, int largest, bool even, int *radices) {
    int count = 0;
    for (int radix = SIGNAL_LARGEST_FACTOR; radix > 1; radix -= 2)
        for (; length % radix == 0; length /= radix)
            radices[count++] = radix;
    const int most = __builtin_ctz(largest);
    for (int bits = __builtin_ctz(length); bits > 0;) {
        const int taken =
            (int)(even ? lk_divide_up(bits, lk_divide_up(bits, most)) : lk_min(bits, most));
        radices[count++] = 1 << taken;
        bits -= taken;
    }
    return count;
}
#endif

#endif
