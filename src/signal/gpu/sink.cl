/* What becomes of a member's points after the last pass. Their powers are summed in registers. */
#define SIGNAL_KEPT (SIGNAL_SINK >= SIGNAL_TO_RESULT ? SIGNAL_BINS : SIGNAL_LENGTH)

typedef struct signal_sink {
    int first;                   /* its first point's place in a frame */
    int row, row_first, row_end; /* of a worker that walks through whole rows */
    float sums[SIGNAL_POINTS];
} signal_sink;

LK_INLINE int signal_sink_offset(int i) {
    return signal_point_offset(SIGNAL_LAST, i) * SIGNAL_SPAN;
}

/* Whether point i can be a bin at all. The arithmetic of one that cannot is dropped. */
LK_INLINE bool signal_sink_may_keep(int i) {
    return signal_sink_offset(i) < SIGNAL_KEPT;
}

LK_INLINE bool signal_sink_keeps(const signal_sink *s, const signal_member *m, int i) {
    const int left = SIGNAL_KEPT - signal_sink_offset(i);
    return signal_sink_may_keep(i) && signal_has_point(m, SIGNAL_LAST, i) &&
           (SIGNAL_KEPT == SIGNAL_LENGTH || left >= SIGNAL_TEAM * SIGNAL_SPAN || s->first < left);
}

LK_INLINE LK_GLOBAL float *signal_sink_way(const signal_sink *s, const signal_member *m,
                                           LK_GLOBAL float *sums) {
    return sums + ((lk_long)m->share.way * SIGNAL_BINS + s->first);
}

/* A way's sums, which are 0 until they are `there`. */
LK_INLINE void signal_sink_load(const signal_sink *s, const signal_member *m,
                                LK_GLOBAL const float *way, bool there, float *sums) {
    LK_UNROLL
    for (int i = 0; i < signal_points(SIGNAL_LAST); i++)
        sums[i] = there && signal_sink_keeps(s, m, i) ? way[signal_sink_offset(i)] : 0;
}

LK_INLINE void signal_sink_open(signal_sink *s, const signal_member *m, const signal_split *split,
                                LK_GLOBAL float *sums) {
    s->row = m->share.row;
    s->row_first = m->share.first;
    s->row_end = SIGNAL_ROWS ? (int)signal_split_start(split, s->row + 1) : 0;
    s->first = m->column / SIGNAL_SPAN * SIGNAL_SPAN * SIGNAL_PART + m->column % SIGNAL_SPAN +
               m->place * SIGNAL_SPAN;
    signal_sink_load(s, m, signal_sink_way(s, m, sums),
                     SIGNAL_SINK == SIGNAL_TO_SUMS && m->share.done, s->sums);
}

LK_INLINE void signal_sink_close(const signal_sink *s, const signal_member *m,
                                 LK_GLOBAL float *sums) {
    LK_UNROLL
    for (int i = 0; i < signal_points(SIGNAL_LAST); i++)
        if (SIGNAL_SINK == SIGNAL_TO_SUMS && m->share.count && signal_sink_keeps(s, m, i))
            signal_sink_way(s, m, sums)[signal_sink_offset(i)] = s->sums[i];
}

LK_INLINE void signal_sink_sum(signal_sink *s, const signal_point *v) {
    LK_UNROLL
    for (int i = 0; i < signal_points(SIGNAL_LAST); i++)
        if (signal_sink_may_keep(i))
            s->sums[i] = SIGNAL_MAX_HOLD
                             ? signal_hold(s->sums[i], lk_fuse(v[i].re, v[i].re, v[i].im * v[i].im))
                             : lk_fuse(v[i].re, v[i].re, lk_fuse(v[i].im, v[i].im, s->sums[i]));
}

/* If the frame before `next` ends a row, writes that as signal_fold() would, and starts another. */
LK_INLINE void signal_sink_walk(signal_sink *s, const signal_member *m, const signal_launch *launch,
                                LK_GLOBAL uchar *result, int next) {
    if (next < s->row_end)
        return;
    const signal_bins bins = {SIGNAL_SIZE, SIGNAL_BINS, SIGNAL_ONE_SIDED, SIGNAL_MAX_HOLD,
                              launch->bins.density};
    const float factor = signal_row_factor(&bins, next - s->row_first);
    LK_GLOBAL float *row =
        (LK_GLOBAL float *)(result + launch->result_first) + (lk_long)s->row * SIGNAL_BINS;
    LK_UNROLL
    for (int i = 0; i < signal_points(SIGNAL_LAST); i++) {
        const int k = s->first + signal_sink_offset(i);
        if (signal_sink_keeps(s, m, i))
            row[signal_bin_place(&bins, k)] = s->sums[i] * (factor * signal_bin_sides(&bins, k));
        s->sums[i] = 0;
    }
    s->row_first = next;
    s->row_end = (int)signal_split_start(&launch->split, ++s->row + 1);
}

/* `done` counts the worker's frames so far. */
LK_INLINE void signal_sink_settle(signal_sink *s, const signal_member *m, LK_GLOBAL float *settled,
                                  int done) {
    if (SIGNAL_MAX_HOLD || (done & (SIGNAL_FLOAT_FRAMES - 1)))
        return;
    float before[SIGNAL_POINTS];
    settled = signal_sink_way(s, m, settled);
    signal_sink_load(s, m, settled, done > SIGNAL_FLOAT_FRAMES, before);
    LK_UNROLL
    for (int i = 0; i < signal_points(SIGNAL_LAST); i++)
        if (signal_sink_keeps(s, m, i))
            s->sums[i] = signal_settle(settled + signal_sink_offset(i), before[i], s->sums[i]);
}

/* `factors` is a convolution's filter or chirp. */
LK_INLINE void signal_sink_store(const signal_sink *s, const signal_member *m,
                                 const signal_point *v, LK_GLOBAL signal_complex *to, int frame,
                                 LK_GLOBAL const signal_complex *factors) {
    signal_point x[SIGNAL_POINTS];
    LK_UNROLL
    for (int i = 0; i < signal_points(SIGNAL_LAST); i++) {
        x[i] = v[i];
        if (SIGNAL_SINK == SIGNAL_TO_POINTS || SIGNAL_SIZE == SIGNAL_LENGTH ||
            !signal_sink_keeps(s, m, i))
            continue;
        const signal_complex factor = factors[s->first + signal_sink_offset(i)];
        x[i] = SIGNAL_SINK == SIGNAL_TO_FILTER ? signal_filter(v[i], factor)
                                               : signal_unchirp(v[i], factor);
    }
    to += (lk_long)frame * SIGNAL_KEPT + s->first;
    LK_UNROLL
    for (int i = 0; i < signal_points(SIGNAL_LAST); i++)
        if (signal_sink_keeps(s, m, i))
            to[signal_sink_offset(i)] = x[i];
}
