/* The arguments of every signal kernel, a worker's share of the frames, and its sums. */
#define SIGNAL_PARAMETERS                                                                          \
    signal_launch launch, LK_GLOBAL const uchar *samples, LK_GLOBAL uchar *result,                 \
        LK_GLOBAL const signal_complex *from, LK_GLOBAL signal_complex *to, LK_GLOBAL float *sums, \
        LK_GLOBAL signal_centre *centres, LK_GLOBAL const float *weights,                          \
        LK_GLOBAL const signal_complex *twiddles, LK_GLOBAL const signal_complex *factors

/* The coding, with what a tuned program knows of it as constants. */
LK_INLINE signal_coding signal_get_coding(const signal_launch *launch) {
    signal_coding c = launch->coding;
#ifdef SIGNAL_STEP
    c.step = SIGNAL_STEP;
    c.kind = SIGNAL_KIND;
    c.bytes = SIGNAL_BYTES;
    c.parts = SIGNAL_PARTS;
    c.big_endian = SIGNAL_BIG_ENDIAN;
    c.swap_iq = SIGNAL_SWAP_IQ;
    c.nearest = SIGNAL_HAS_NEAREST ? c.nearest : 0;
    c.fraction = SIGNAL_HAS_FRACTION ? c.fraction : 0;
#endif
    return c;
}

/* The first frame of one of the launch's rows, counted from the launch's first. */
LK_INLINE lk_long signal_split_start(const signal_split *s, int row) {
    const signal_rows *rows = &s->rows;
    return row * rows->each - s->before +
           (rows->extra ? (s->remainder + row * rows->extra) / rows->count : 0);
}

LK_INLINE int signal_first_way(const signal_split *s, int row) {
    row += s->ring_first;
    return (row < s->ring ? row : row - s->ring) * s->ways;
}

/* A worker takes every `ways`-th frame of one row, or all frames of the rows that it walks. */
typedef struct signal_share {
    int first, count; /* an idle worker has none, but `first` can still be read */
    int row;
    int way;  /* among all that have sums */
    int done; /* its earlier frames, less as many rounds of floats as leave one round */
} signal_share;

LK_INLINE signal_share signal_find_share(const signal_split *s, int worker) {
    const int row = worker / s->workers * s->walk, place = worker % s->workers;
    signal_share share = {0, 0, 0, 0, 0};
    if (row >= s->row_count)
        return share;
    const lk_long first = max(signal_split_start(s, row), (lk_long)0) + place;
    const lk_long end = min(signal_split_start(s, row + s->walk), (lk_long)s->frames);
    if (first >= end)
        return share;
    const int way = place + (row ? 0 : s->way), wraps = way >= s->ways;
    const lk_long done = row ? 0 : s->turns_before + wraps;
    share.row = row;
    share.first = (int)first;
    share.count = (int)(end - first - 1) / s->ways + 1;
    share.way = signal_first_way(s, row) + way - wraps * s->ways;
    share.done = (int)(done & (SIGNAL_FLOAT_FRAMES - 1)) +
                 (done >= SIGNAL_FLOAT_FRAMES ? SIGNAL_FLOAT_FRAMES : 0);
    return share;
}

/* A way's sum for a bin is two floats. The recent one takes each power, and after each round moves
 * to the settled one, which was `before`. Returns what the rounding left out, which stays: exactly
 * that, but for the few times that the settled sum doubles. */
LK_INLINE float signal_settle(LK_GLOBAL float *settled, float before, float recent) {
    const float after = before + recent;
    *settled = after;
    return recent - (after - before);
}

/* A sum of twice the precision. */
typedef struct signal_wide {
    float high, low;
} signal_wide;

LK_INLINE void signal_wide_add(signal_wide *sum, float high, float low) {
    const float before = sum->high, after = before + high, taken = after - before;
    sum->high = after;
    sum->low += (before - (after - taken)) + (high - taken) + low;
}

LK_INLINE void signal_wide_join(signal_wide *sum, float high, float low, bool largest) {
    if (largest)
        sum->high = signal_hold(sum->high, high);
    else
        signal_wide_add(sum, high, low);
}

/* Adds up those of `lanes` work-items that are `step` apart, or takes the largest, for the first
 * of them. All of the group call it. */
LK_INLINE signal_wide signal_gather(LK_LOCAL signal_wide *board, signal_wide own, int lane,
                                    int lanes, int step, bool largest) {
    for (int reach = lanes / 2; reach > 0; reach /= 2) {
        if (lane >= reach && lane < 2 * reach)
            board[lk_item_x()] = own;
        lk_barrier();
        if (lane < reach) {
            const signal_wide other = board[lk_item_x() + reach * step];
            signal_wide_join(&own, other.high, other.low, largest);
        }
    }
    return own;
}
