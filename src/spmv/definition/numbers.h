/* Real or complex arithmetic, for the type that SPMV_DOUBLE (0 or 1) and SPMV_PARTS (1 or 2) name.
 */
#if SPMV_DOUBLE && !LK_HAS_DOUBLES
#error "this device has no float64 arithmetic"
#elif SPMV_DOUBLE
typedef double spmv_real;
#else
typedef float spmv_real;
#endif

/* The host sums in double, and a GPU in the vectors' own precision. */
#if LK_HOST
typedef double spmv_wide;
#define spmv_fuse(a, b, c) ((a) * (b) + (c))
#elif SPMV_DOUBLE
typedef double spmv_wide;
#define spmv_fuse fma
#else
typedef float spmv_wide;
#define spmv_fuse lk_fuse
#endif

/* An element of an array, and a number being worked on. Part 0 is the real one. */
typedef struct spmv_element {
    spmv_real part[SPMV_PARTS];
} spmv_element;

typedef struct spmv_number {
    spmv_wide part[SPMV_PARTS];
} spmv_number;

typedef struct spmv_scales {
    spmv_wide alpha, beta, alpha_imaginary, beta_imaginary;
} spmv_scales;

#define SPMV_EACH_PART \
    LK_UNROLL          \
    for (int p = 0; p < SPMV_PARTS; p++)

LK_INLINE spmv_number spmv_zero(void) {
    spmv_number zero;
    SPMV_EACH_PART zero.part[p] = 0;
    return zero;
}

LK_INLINE spmv_number spmv_widen(spmv_element a) {
    spmv_number wide;
    SPMV_EACH_PART wide.part[p] = a.part[p];
    return wide;
}

LK_INLINE spmv_element spmv_narrow(spmv_number a) {
    spmv_element narrow;
    SPMV_EACH_PART narrow.part[p] = (spmv_real)a.part[p];
    return narrow;
}

LK_INLINE spmv_number spmv_add(spmv_number a, spmv_number b) {
    SPMV_EACH_PART a.part[p] += b.part[p];
    return a;
}

/* sum + i imaginary b */
LK_INLINE spmv_number spmv_add_turned(spmv_number sum, spmv_wide imaginary, spmv_number b) {
    SPMV_EACH_PART sum.part[p] =
        spmv_fuse(p ? imaginary : -imaginary, b.part[SPMV_PARTS - 1 - p], sum.part[p]);
    return sum;
}

LK_INLINE spmv_number spmv_add_product(spmv_number sum, spmv_number a, spmv_number b) {
    SPMV_EACH_PART sum.part[p] = spmv_fuse(a.part[0], b.part[p], sum.part[p]);
    return SPMV_PARTS == 2 ? spmv_add_turned(sum, a.part[SPMV_PARTS - 1], b) : sum;
}

/* A real factor leaves the parts apart, so that an infinite one does not spoil the other. */
LK_INLINE spmv_number spmv_scale(spmv_number a, spmv_wide real, spmv_wide imaginary) {
    spmv_number scaled;
    SPMV_EACH_PART scaled.part[p] = real * a.part[p];
    return SPMV_PARTS == 2 && imaginary != 0 ? spmv_add_turned(scaled, imaginary, a) : scaled;
}

/* alpha sum + beta old, where `old` is read only if beta is not 0. */
LK_INLINE spmv_element spmv_result(spmv_number sum, spmv_scales s,
                                   LK_GLOBAL const spmv_element *old) {
    sum = spmv_scale(sum, s.alpha, s.alpha_imaginary);
    if (s.beta != 0 || (SPMV_PARTS == 2 && s.beta_imaginary != 0))
        sum = spmv_add(sum, spmv_scale(spmv_widen(*old), s.beta, s.beta_imaginary));
    return spmv_narrow(sum);
}
