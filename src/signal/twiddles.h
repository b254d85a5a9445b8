/* The twiddles that a butterfly takes. */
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

#endif
