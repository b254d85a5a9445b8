/* A member's points before the first pass: samples, converted and weighed, or an earlier kernel's
 * results, which are read as cf32. */
#define SIGNAL_RAW (SIGNAL_SOURCE == SIGNAL_FROM_SAMPLES)
#define SIGNAL_WORDS ((SIGNAL_SAMPLE_BYTES + 3) / 4)
#define SIGNAL_FILLED (SIGNAL_RAW ? SIGNAL_SIZE : SIGNAL_LENGTH)

/* Whether weighing is a part of the first joins, which saves an operation for each sample. */
#define SIGNAL_JOINED \
    (SIGNAL_RAW && SIGNAL_SIZE == SIGNAL_LENGTH && SIGNAL_PARTS == 2 && SIGNAL_RADICES % 2 == 0)

typedef struct signal_source {
    LK_GLOBAL const uchar *start; /* of its first point in the launch's first frame */
    lk_long hop_bytes;
    int first; /* that point's place in a frame */
    uint words[SIGNAL_POINTS][SIGNAL_WORDS];
    signal_point weights[SIGNAL_POINTS];
} signal_source;

LK_INLINE int signal_source_offset(int i) {
    return signal_point_offset(0, i) * SIGNAL_COLUMNS;
}

/* Whether point i comes from memory. Those that pad a convolution are 0. */
LK_INLINE bool signal_source_has(const signal_source *s, const signal_member *m, int i) {
    const int left = SIGNAL_FILLED - signal_source_offset(i);
    return signal_has_point(m, 0, i) &&
           (SIGNAL_FILLED == SIGNAL_LENGTH || left >= SIGNAL_TEAM * SIGNAL_COLUMNS ||
            (left > 0 && s->first < left));
}

LK_INLINE void signal_source_open(signal_source *s, const signal_member *m,
                                  const signal_launch *launch, LK_GLOBAL const uchar *samples,
                                  LK_GLOBAL const signal_complex *from) {
    s->first = m->column + m->place * SIGNAL_COLUMNS;
    s->start = (SIGNAL_RAW ? samples + launch->samples_first : (LK_GLOBAL const uchar *)from) +
               s->first * (lk_long)SIGNAL_STEP;
    s->hop_bytes = SIGNAL_RAW ? launch->hop_bytes : SIGNAL_LENGTH * (lk_long)SIGNAL_STEP;
}

/* They are real, but for a convolution. Without a window they are all the scale. */
LK_INLINE void signal_source_load_weights(signal_source *s, const signal_member *m,
                                          LK_GLOBAL const float *weights) {
    LK_GLOBAL const signal_complex *chirped = (LK_GLOBAL const signal_complex *)weights + s->first;
    const signal_point zero = {0, 0};
    weights += SIGNAL_WINDOWED ? s->first : 0;
    LK_UNROLL
    for (int i = 0; i < signal_points(0); i++) {
        s->weights[i] = zero;
        if (!SIGNAL_RAW || (SIGNAL_WINDOWED && !signal_source_has(s, m, i)))
            continue;
        if (SIGNAL_SIZE < SIGNAL_LENGTH)
            s->weights[i] = chirped[signal_source_offset(i)];
        else
            s->weights[i].re = weights[SIGNAL_WINDOWED ? signal_source_offset(i) : 0];
    }
}

LK_INLINE void signal_source_fetch(signal_source *s, const signal_member *m, int frame, int unit) {
    LK_GLOBAL const uchar *start = s->start + frame * s->hop_bytes;
    LK_UNROLL
    for (int i = 0; i < signal_points(0); i++) {
        LK_UNROLL
        for (int word = 0; word < SIGNAL_WORDS; word++)
            s->words[i][word] = 0;
        if (signal_source_has(s, m, i))
            signal_fetch(s->words[i], start + signal_source_offset(i) * (lk_long)SIGNAL_STEP,
                         SIGNAL_SAMPLE_BYTES, unit);
    }
}

/* A level less its centre, times the setup's multiple. */
LK_INLINE float signal_source_part(const uint *words, const signal_coding *c, float coarse,
                                   float fine, int part) {
    if (SIGNAL_MULTIPLE == 1)
        return signal_word_level(c, words, part) - coarse - fine;
    const uint bits = lk_bytes_pick(words[0], 0x47000000, 0x7404 | (part ^ SIGNAL_SWAP_IQ) << 4);
    return lk_fuse(lk_float_from_bits(bits), (float)SIGNAL_MULTIPLE, -(float)SIGNAL_MULTIPLE_ZERO);
}

LK_INLINE signal_point signal_source_point(const signal_source *s, const signal_coding *c,
                                           const signal_centre *centre, int i) {
    signal_point x = {0, 0};
#if SIGNAL_RAW
    const signal_point w = s->weights[i];
    const uint *words = s->words[i];
    x.re = signal_source_part(words, c, centre->coarse.re, centre->fine.re, 0);
    if (SIGNAL_PARTS == 2)
        x.im = signal_source_part(words, c, centre->coarse.im, centre->fine.im, 1);
    if (SIGNAL_SIZE < SIGNAL_LENGTH)
        return signal_turn(x, w);
    if (SIGNAL_JOINED)
        return x;
    x.re *= w.re;
    x.im *= SIGNAL_PARTS == 2 ? w.re : 1;
#else
    x.re = lk_float_from_bits(s->words[i][0]);
    x.im = lk_float_from_bits(s->words[i][1]);
#endif
    return x;
}

LK_INLINE void signal_source_decode(const signal_source *s, const signal_member *m,
                                    const signal_coding *c, signal_centre centre, signal_point *v) {
    const signal_point zero = {0, 0};
    LK_UNROLL
    for (int i = 0; i < signal_points(0); i++)
        v[i] = SIGNAL_FILLED == SIGNAL_LENGTH || signal_source_has(s, m, i)
                   ? signal_source_point(s, c, &centre, i)
                   : zero;
    const int apart = signal_radix(0) / 2;
    LK_UNROLL
    for (int i = 0; i < signal_points(0); i++)
        if (SIGNAL_JOINED && !(i & apart))
            signal_join_weighed(&v[i], &v[i + apart], s->weights[i].re, s->weights[i + apart].re);
}
