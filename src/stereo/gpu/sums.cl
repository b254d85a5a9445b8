/* The first half of the tuned matcher: window sums.
 *
 * A work-item keeps the costs of a quad of candidates for STRIP neighbouring pixels in registers,
 * and moves them down a row at a time: it takes the differences of the row that enters the window,
 * less those of the row that leaves, and runs a window along them. So a cost is about three
 * instructions whatever the window's size. Narrow samples are four columns to a word and narrow
 * costs two candidates to a word. Halves may borrow from each other on the way, but that is linear,
 * and every true cost fits in its half. */
#define QUAD_WORDS (NARROW ? 2 : 4)
#define STRIP_COLUMNS (STRIP + WINDOW - 1)
#define SAMPLES_A_WORD (4 / (int)sizeof(STEREO_SAMPLE))
#define STRIP_WORDS ((STRIP_COLUMNS + SAMPLES_A_WORD - 1) / SAMPLES_A_WORD)
/* Small differences are subtracted while they are still bytes, offset so that they stay positive.
 */
#define OFFSET (SMALL ? 0x40U : 0U)

/* Four candidates' values in rising order of disparity, and so in falling order of right column. */
typedef struct cost_quad {
    uint words[QUAD_WORDS];
} cost_quad;

typedef struct strip_row {
    uint left[(STRIP_WORDS + 3) / 4 * 4];
    uint right[STRIP_WORDS + 2];
} strip_row;

LK_INLINE void load_row(strip_row *row, const LK_GLOBAL STEREO_SAMPLE *left,
                        const LK_GLOBAL STEREO_SAMPLE *right) {
    LK_UNROLL
    for (int i = 0; i < STRIP_WORDS; i += 4) {
#if STRIP % 16 == 0
        const uint4 words = ((const LK_GLOBAL uint4 *)left)[i / 4];
#else
        const uint2 low = ((const LK_GLOBAL uint2 *)left)[i / 2];
        const uint2 high = ((const LK_GLOBAL uint2 *)left)[i / 2 + 1];
        const uint4 words = lk_uint4(low.x, low.y, high.x, high.y);
#endif
        row->left[i] = words.x;
        row->left[i + 1] = words.y;
        row->left[i + 2] = words.z;
        row->left[i + 3] = words.w;
    }
    LK_UNROLL
    for (int i = 0; i < STRIP_WORDS + 2; i++)
        row->right[i] = ((const LK_GLOBAL uint *)right)[i];
}

#if NARROW
/* The differences of four columns from their right pixels `shift` columns on. */
LK_INLINE uint distances(const strip_row *row, int word, int shift) {
    return lk_bytes_distance(row->left[word],
                             lk_bytes_from(row->right[word], row->right[word + 1], shift));
}

/* How one column's sums change. The four columns of a word share most of this, once unrolled. */
LK_INLINE cost_quad column_change(const strip_row *entering, const strip_row *leaving, bool full,
                                  int column) {
    cost_quad change;
    LK_UNROLL
    for (int pair = 0; pair < 2; pair++) {
        const uint in_low = distances(entering, column / 4, 3 - 2 * pair);
        const uint in_high = distances(entering, column / 4, 2 - 2 * pair);
        const uint out_low = full ? distances(leaving, column / 4, 3 - 2 * pair) : 0;
        const uint out_high = full ? distances(leaving, column / 4, 2 - 2 * pair) : 0;
        const uint offsets = full ? OFFSET * 0x01010101U : 0;
        change.words[pair] =
            SMALL || !full ? lk_bytes_to_halves(in_low + offsets - out_low,
                                                in_high + offsets - out_high, column % 4, SMALL)
                           : lk_bytes_to_halves(in_low, in_high, column % 4, false) -
                                 lk_bytes_to_halves(out_low, out_high, column % 4, false);
    }
    return change;
}
#else
LK_INLINE uint distance_at(const strip_row *row, int column, int shift) {
    const int left = (int)(row->left[column / 2] >> column % 2 * 16 & 0xFFFF);
    const int right = (int)(row->right[(column + shift) / 2] >> (column + shift) % 2 * 16 & 0xFFFF);
    return lk_distance(left, right);
}

LK_INLINE cost_quad column_change(const strip_row *entering, const strip_row *leaving, bool full,
                                  int column) {
    cost_quad change;
    LK_UNROLL
    for (int i = 0; i < 4; i++)
        change.words[i] =
            distance_at(entering, column, 3 - i) - (full ? distance_at(leaving, column, 3 - i) : 0);
    return change;
}
#endif

/* Adds the planes' row at `left` and `right` to the strip's costs and, if the window is already
 * `full`, takes off the one that is WINDOW rows above. */
LK_INLINE void step_down(cost_quad *costs, const LK_GLOBAL STEREO_SAMPLE *left,
                         const LK_GLOBAL STEREO_SAMPLE *right, int pitch, bool full) {
    strip_row entering;
    strip_row leaving;
    load_row(&entering, left, right);
    if (full)
        load_row(&leaving, left - WINDOW * pitch, right - WINDOW * pitch);

    cost_quad changes[STRIP_COLUMNS];
    cost_quad window;
    LK_UNROLL
    for (int i = 0; i < QUAD_WORDS; i++)
        window.words[i] = full ? 0U - WINDOW * OFFSET * 0x00010001U : 0;
    LK_UNROLL
    for (int column = 0; column < STRIP_COLUMNS; column++) {
        changes[column] = column_change(&entering, &leaving, full, column);
        LK_UNROLL
        for (int i = 0; i < QUAD_WORDS; i++) {
            window.words[i] += changes[column].words[i] -
                               (column < WINDOW ? 0 : changes[column - WINDOW].words[i]);
            if (column >= WINDOW - 1)
                costs[column - WINDOW + 1].words[i] += window.words[i];
        }
    }
}

LK_INLINE void store_quad(LK_LOCAL uint *to, cost_quad value) {
#if NARROW
    *(LK_LOCAL uint2 *)to = lk_uint2(value.words[0], value.words[1]);
#else
    *(LK_LOCAL uint4 *)to =
        lk_uint4(value.words[0], value.words[1], value.words[2], value.words[3]);
#endif
}
