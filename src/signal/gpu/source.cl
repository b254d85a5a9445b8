/* A member's points before the first pass: samples, converted and weighed, or an earlier kernel's
 * results. */
#if SIGNAL_SOURCE == SIGNAL_FROM_SAMPLES
#define SIGNAL_WORDS SIGNAL_SAMPLE_WORDS
#define SIGNAL_STRIDE ((lk_long)SIGNAL_STEP)
#define SIGNAL_FILLED SIGNAL_SIZE
#else
#define SIGNAL_WORDS 2
#define SIGNAL_STRIDE ((lk_long)8)
#define SIGNAL_FILLED SIGNAL_LENGTH
#endif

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
    const bool raw = SIGNAL_SOURCE == SIGNAL_FROM_SAMPLES;
    s->first = m->column + m->place * SIGNAL_COLUMNS;
    s->start = (raw ? samples + launch->samples_first : (LK_GLOBAL const uchar *)from) +
               s->first * SIGNAL_STRIDE;
    s->hop_bytes = raw ? launch->hop_bytes : SIGNAL_LENGTH * SIGNAL_STRIDE;
}

/* They are real, but for a convolution. Without a window they are all the scale. */
LK_INLINE void signal_source_load_weights(signal_source *s, const signal_member *m,
                                          LK_GLOBAL const float *weights) {
    LK_UNROLL
    for (int i = 0; i < signal_points(0); i++) {
        const int n = SIGNAL_WINDOWED ? s->first + signal_source_offset(i) : 0;
        if (SIGNAL_SOURCE != SIGNAL_FROM_SAMPLES || !signal_source_has(s, m, i))
            continue;
        if (SIGNAL_SIZE < SIGNAL_LENGTH)
            s->weights[i] = ((LK_GLOBAL const signal_complex *)weights)[n];
        else
            s->weights[i].re = weights[n];
    }
}

LK_INLINE void signal_source_fetch_by(signal_source *s, const signal_member *m, int frame,
                                      int unit) {
    LK_GLOBAL const uchar *start = s->start + frame * s->hop_bytes;
    LK_UNROLL
    for (int i = 0; i < signal_points(0); i++)
        if (signal_source_has(s, m, i))
            signal_fetch(s->words[i], start + signal_source_offset(i) * SIGNAL_STRIDE,
                         SIGNAL_SOURCE == SIGNAL_FROM_SAMPLES ? SIGNAL_SAMPLE_BYTES : 8, unit);
}

LK_INLINE void signal_source_fetch(signal_source *s, const signal_member *m, int frame,
                                   int alignment) {
    if (SIGNAL_SOURCE != SIGNAL_FROM_SAMPLES || SIGNAL_SAMPLE_BYTES == 1 ||
        alignment >= SIGNAL_SAMPLE_BYTES)
        signal_source_fetch_by(s, m, frame, 16);
    else
        signal_source_fetch_by(s, m, frame, 1);
}

LK_INLINE signal_point signal_source_point(const signal_source *s, const signal_coding *c,
                                           const signal_centre *centre, int i) {
    signal_point x = {0, 0};
#if SIGNAL_SOURCE == SIGNAL_FROM_SAMPLES
    const signal_point w = s->weights[i];
    x.re = signal_word_level(c, s->words[i], 0) - centre->coarse.re - centre->fine.re;
    if (SIGNAL_PARTS == 2)
        x.im = signal_word_level(c, s->words[i], 1) - centre->coarse.im - centre->fine.im;
    if (SIGNAL_SIZE < SIGNAL_LENGTH)
        return signal_turn(x, w);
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
}
