/* The butterflies of every tuned transform: radices 2 to 32 in powers of two, and 3, 5 and 7.
 *
 * They work on whatever `signal_lane` is: a float on a GPU, and a vector on a CPU. That type comes
 * with signal_splat(float), signal_fuse(a, b, c) for c + a * b, and signal_fuse_off() for c - a *
 * b. The radix must be a constant, so that the loops unroll and the points stay in registers. */
#ifndef LK_SIGNAL_BUTTERFLIES_H
#define LK_SIGNAL_BUTTERFLIES_H

/* What a butterfly does with its points first. */
enum {
    SIGNAL_PLAIN,
    SIGNAL_TURNED, /* multiplies point q by w^q, for the w whose twiddles it gets: see twiddles.h */
    SIGNAL_PAIRED  /* less than plain: points q and q + radix / 2 have been joined already */
};

LK_INLINE signal_point signal_turn(signal_point a, signal_point w) {
    const signal_point turned = {signal_fuse_off(a.im, w.im, a.re * w.re),
                                 signal_fuse(a.re, w.im, a.im * w.re)};
    return turned;
}

/* a + b and a - b */
LK_INLINE void signal_join(signal_point *a, signal_point *b) {
    const signal_point sum = {a->re + b->re, a->im + b->im};
    b->re = a->re - b->re;
    b->im = a->im - b->im;
    *a = sum;
}

/* u a + w b and u a - w b, for real weights */
LK_INLINE void signal_join_weighed(signal_point *a, signal_point *b, signal_lane u, signal_lane w) {
    const signal_point first = {u * a->re, u * a->im};
    a->re = signal_fuse(w, b->re, first.re);
    a->im = signal_fuse(w, b->im, first.im);
    b->re = signal_fuse_off(w, b->re, first.re);
    b->im = signal_fuse_off(w, b->im, first.im);
}

/* a + w b and a - w b, in six operations: the second is 2 a less the first. With `quarter`, w is
 * first multiplied by -i. */
LK_INLINE void signal_join_turned(signal_point *a, signal_point *b, signal_point w, bool quarter) {
    const signal_point sum = {
        quarter ? signal_fuse(w.re, b->im, signal_fuse(w.im, b->re, a->re))
                : signal_fuse(w.re, b->re, signal_fuse_off(w.im, b->im, a->re)),
        quarter ? signal_fuse_off(w.re, b->re, signal_fuse(w.im, b->im, a->im))
                : signal_fuse(w.re, b->im, signal_fuse(w.im, b->re, a->im))};
    b->re = signal_fuse(signal_splat(2), a->re, -sum.re);
    b->im = signal_fuse(signal_splat(2), a->im, -sum.im);
    *a = sum;
}

/* exp(-2 pi i k / 32), for k up to 8 */
LK_INLINE signal_point signal_root_of_32(int k) {
    const float cosines[9] = {1,
                              0.980785280F,
                              0.923879533F,
                              0.831469612F,
                              0.707106781F,
                              0.555570233F,
                              0.382683432F,
                              0.195090322F,
                              0};
    const signal_point root = {signal_splat(cosines[k]), signal_splat(-cosines[8 - k])};
    return root;
}

/* exp(2 pi i k / radix), for 3, 5 or 7 and any k that is no multiple of it */
LK_INLINE signal_point signal_odd_root(int radix, int k) {
    const float cosines[6] = {-0.5F,        0.309016994F,  -0.809016994F,
                              0.623489802F, -0.222520934F, -0.900968868F};
    const float sines[6] = {0.866025404F, 0.951056516F, 0.587785252F,
                            0.781831482F, 0.974927912F, 0.433883739F};
    const bool upper = k % radix <= radix / 2;
    const int at = (radix == 7 ? 2 : radix / 2 - 2) + (upper ? k % radix : radix - k % radix);
    const signal_point root = {signal_splat(cosines[at]),
                               signal_splat(upper ? sines[at] : -sines[at])};
    return root;
}

LK_INLINE int signal_reverse_bits(int q, int radix) {
    return ((q & 1) << 4 | (q & 2) << 2 | (q & 4) | (q & 8) >> 2 | (q & 16) >> 4) * radix / 32;
}

/* Joins transforms of `span` points in pairs. The upper half of their twiddles are the lower half
 * times -i, which costs nothing. */
LK_INLINE void signal_join_halves(signal_point *t, int radix, int span, bool turned,
                                  const signal_point *twiddles) {
    if (span >= radix)
        return;
    LK_UNROLL
    for (int i = 0; i < radix / 2; i++) {
        const int k = i % span, lower = span > 1 ? k % (span / 2) : 0;
        signal_point *a = &t[2 * i - k], *b = a + span;
        if (turned || lower) {
            signal_join_turned(
                a, b, turned ? twiddles[span / 2 + lower] : signal_root_of_32(16 * lower / span),
                k != lower);
            continue;
        }
        const signal_point quarter = {b->im, -b->re};
        if (k != lower)
            *b = quarter;
        signal_join(a, b);
    }
}

LK_INLINE void signal_even_butterfly(signal_point *v, int radix, int start,
                                     const signal_point *twiddles) {
    const bool turned = start == SIGNAL_TURNED;
    signal_point t[32];
    LK_UNROLL
    for (int q = 0; q < radix; q++)
        t[signal_reverse_bits(q, radix)] = v[q];
    if (start != SIGNAL_PAIRED)
        signal_join_halves(t, radix, 1, turned, twiddles);
    signal_join_halves(t, radix, 2, turned, twiddles);
    signal_join_halves(t, radix, 4, turned, twiddles);
    signal_join_halves(t, radix, 8, turned, twiddles);
    signal_join_halves(t, radix, 16, turned, twiddles);
    LK_UNROLL
    for (int q = 0; q < radix; q++)
        v[q] = t[q];
}

/* Points q and radix - q meet cosines as their sum, and sines as their difference. */
LK_INLINE void signal_odd_butterfly(signal_point *v, int radix, bool turned,
                                    const signal_point *twiddles) {
    signal_point t[7];
    LK_UNROLL
    for (int q = 0; q < radix; q++)
        t[q] = turned && q ? signal_turn(v[q], twiddles[q - 1]) : v[q];
    LK_UNROLL
    for (int q = 1; q <= radix / 2; q++) {
        signal_join(&t[q], &t[radix - q]);
        v[0].re += t[q].re;
        v[0].im += t[q].im;
    }
    LK_UNROLL
    for (int k = 1; k <= radix / 2; k++) {
        const signal_lane sine = signal_odd_root(radix, k).im;
        signal_point odd = {sine * t[radix - 1].im, -sine * t[radix - 1].re};
        signal_point even = t[0];
        LK_UNROLL
        for (int q = 1; q <= radix / 2; q++) {
            const signal_point root = signal_odd_root(radix, q * k);
            even.re = signal_fuse(root.re, t[q].re, even.re);
            even.im = signal_fuse(root.re, t[q].im, even.im);
            odd.re = q > 1 ? signal_fuse(root.im, t[radix - q].im, odd.re) : odd.re;
            odd.im = q > 1 ? signal_fuse_off(root.im, t[radix - q].re, odd.im) : odd.im;
        }
        signal_join(&even, &odd);
        v[k] = even;
        v[radix - k] = odd;
    }
}

/* The transform of `radix` points, in place and in order. */
LK_INLINE void signal_butterfly(signal_point *v, int radix, int start,
                                const signal_point *twiddles) {
    if (radix % 2)
        signal_odd_butterfly(v, radix, start == SIGNAL_TURNED, twiddles);
    else
        signal_even_butterfly(v, radix, start, twiddles);
}

#endif
