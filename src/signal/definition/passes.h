/* The transform of a frame, as plain passes: in double on the host, and in float on a GPU.
 *
 * A frame is loaded, and goes through Stockham's passes, one for each factor of its length. A size
 * with a prime factor above 7 is a convolution (Bluestein's): the frame is multiplied by a chirp,
 * padded to such a length and transformed, then filtered, transformed again, and multiplied by the
 * chirp once more. */
#ifndef LK_SIGNAL_DEFINITION_PASSES_H
#define LK_SIGNAL_DEFINITION_PASSES_H

#ifdef LK_HOST
typedef double signal_real;
#else
typedef float signal_real;
#endif

typedef struct __attribute__((aligned(8))) signal_complex {
    signal_real re, im;
} signal_complex;

enum {
    SIGNAL_LARGEST_FACTOR = 7
};

LK_INLINE signal_complex signal_times(signal_complex a, signal_complex b) {
    const signal_complex product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

LK_INLINE signal_complex signal_conjugate(signal_complex a) {
    a.im = -a.im;
    return a;
}

/* exp(-2 pi i k / length). The table has the first 2^shift roots, and then every 2^shift-th. */
LK_INLINE signal_complex signal_root(LK_GLOBAL const signal_complex *roots, int shift, int k) {
    return signal_times(roots[k & ((1 << shift) - 1)], roots[(1 << shift) + (k >> shift)]);
}

/* What is taken from each level of a frame: `coarse`, and then `fine`. */
typedef struct signal_centre {
    signal_complex coarse, fine;
} signal_centre;

/* The centre of a frame that keeps its mean. */
LK_INLINE signal_centre signal_fixed_centre(const signal_coding *c) {
    const signal_centre centre = {{0, 0}, {c->fraction, c->parts == 2 ? c->fraction : 0}};
    return centre;
}

/* Point n of a frame of `size` samples. A weight has the window, the scale and any chirp. */
LK_INLINE signal_complex signal_load(const signal_coding *c, LK_GLOBAL const uchar *frame, int size,
                                     signal_centre centre, LK_GLOBAL const signal_complex *weights,
                                     int n) {
    signal_complex x = {0, 0};
    if (n >= size)
        return x;
    x.re = signal_part_level(c, frame + n * c->step, 0) - centre.coarse.re - centre.fine.re;
    if (c->parts == 2)
        x.im = signal_part_level(c, frame + n * c->step, 1) - centre.coarse.im - centre.fine.im;
    return signal_times(x, weights[n]);
}

/* The radix of the next pass, when this much of the length is left. */
LK_INLINE int signal_next_radix(int left) {
    return left % 4 == 0 ? 4 : left % 2 == 0 ? 2 : left % 3 == 0 ? 3 : left % 5 == 0 ? 5 : 7;
}

/* One of the length / radix butterflies of a pass that joins transforms of `span` points. */
LK_INLINE void signal_pass(LK_GLOBAL signal_complex *to, LK_GLOBAL const signal_complex *from,
                           LK_GLOBAL const signal_complex *roots, int shift, int length, int radix,
                           int span, int butterfly) {
    const int place = butterfly % span, count = length / radix, step = count / span;
    signal_complex in[SIGNAL_LARGEST_FACTOR], unit[SIGNAL_LARGEST_FACTOR];
    for (int q = 0; q < radix; q++) {
        in[q] =
            signal_times(from[butterfly + q * count], signal_root(roots, shift, q * place * step));
        unit[q] = signal_root(roots, shift, q * count);
    }
    for (int k = 0; k < radix; k++) {
        signal_complex sum = in[0];
        for (int q = 1, turn = k; q < radix; q++, turn += turn + k < radix ? k : k - radix) {
            const signal_complex term = signal_times(in[q], unit[turn]);
            sum.re += term.re;
            sum.im += term.im;
        }
        to[(butterfly - place) * radix + place + k * span] = sum;
    }
}

/* Between a convolution's two transforms, and after them. Conjugates make the second an inverse. */
LK_INLINE signal_complex signal_filter(signal_complex x, signal_complex filter) {
    return signal_conjugate(signal_times(x, filter));
}

LK_INLINE signal_complex signal_unchirp(signal_complex x, signal_complex chirp) {
    return signal_times(signal_conjugate(x), chirp);
}

LK_INLINE signal_real signal_power(signal_complex x) {
    return x.re * x.re + x.im * x.im;
}

#endif
