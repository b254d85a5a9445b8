/* From a block's samples to a row of its results. */
#if SOBEL_BYTES == 4
typedef float sobel_value;
#define sobel_value_of(bits) lk_float_from_bits(bits)
#define sobel_result_of sobel_result_of_floats
#else
typedef int sobel_value;
#define sobel_value_of(bits) (int)(bits)
#define sobel_result_of sobel_result_of_ints
#endif

/* Fills `results` with a row of each wanted output, packed. */
LK_INLINE void sobel_filter_singly(const sobel_settings *s, const sobel_block *block, int row,
                                uint results[SOBEL_OUTPUTS][4]) {
    sobel_value smooth[SOBEL_SOURCE_COLUMNS + SOBEL_MOST_SIZE];
    sobel_value slope[SOBEL_SOURCE_COLUMNS + SOBEL_MOST_SIZE];
    LK_UNROLL
    for (int x = 0; x < SOBEL_SOURCE_COLUMNS; x++) {
        sobel_value window[SOBEL_MOST_SIZE];
        LK_UNROLL
        for (int y = 0; y <= 2 * SOBEL_RADIUS; y++)
            window[y] = sobel_value_of(sobel_block_sample(block, row + y, x));
        smooth[x] = SOBEL_SMOOTH(SOBEL_TAPS, window);
        slope[x] = SOBEL_SLOPE(SOBEL_TAPS, window);
    }
    LK_UNROLL
    for (int x = 0; x < SOBEL_COLUMNS; x++) {
        const sobel_value dx = SOBEL_SLOPE(SOBEL_TAPS, smooth + x);
        const sobel_value dy = SOBEL_SMOOTH(SOBEL_TAPS, slope + x);
        LK_UNROLL
        for (int output = 0; output < SOBEL_OUTPUTS; output++)
            if (SOBEL_WANTED >> output & 1)
                sobel_pack(results[output], sobel_result_bytes(s, output), x,
                           sobel_result_of(s, output, dx, dy));
    }
}

#if SOBEL_PAIRED
/* Values that fit in 16 bits go two to a word: a column, and the one four to its right. The filters
 * are linear, so what a negative lower half borrows from the upper one comes back with a bias. */
#define SOBEL_BIAS 0x80008000U

LK_INLINE uint sobel_pair(const sobel_block *block, int row, int column) {
    const int x = column - SOBEL_RADIUS;
    const uint inner = lk_bytes_to_halves(block->words[row][0], block->words[row][1], x & 3, false);
    if (x < 0)
        return lk_word_extend(block->sides[row][column], inner, 2);
    return x < 4 ? inner : lk_bytes_from(inner, block->sides[row][column - 4], 2);
}

/* An output of both pixels, from their biased dx and dy. */
LK_INLINE uint sobel_result_of_pairs(int output, uint dx, uint dy) {
    if (output != SOBEL_MAGNITUDE)
        return (output == SOBEL_DX ? dx : dy) ^ SOBEL_BIAS;
    return 2 * SOBEL_BIAS - lk_halves_min(dx, 2 * SOBEL_BIAS - dx) -
           lk_halves_min(dy, 2 * SOBEL_BIAS - dy);
}

LK_INLINE void sobel_filter_row(const sobel_settings *s, const sobel_block *block, int row,
                                uint results[SOBEL_OUTPUTS][4]) {
    uint smooth[4 + 2 * SOBEL_MOST_SIZE], slope[4 + 2 * SOBEL_MOST_SIZE];
    LK_UNROLL
    for (int x = 0; x < 4 + 2 * SOBEL_RADIUS; x++) {
        uint window[SOBEL_MOST_SIZE];
        LK_UNROLL
        for (int y = 0; y <= 2 * SOBEL_RADIUS; y++)
            window[y] = sobel_pair(block, row + y, x);
        smooth[x] = SOBEL_SMOOTH(SOBEL_TAPS, window);
        slope[x] = SOBEL_SLOPE(SOBEL_TAPS, window);
    }
    LK_UNROLL
    for (int output = 0; output < SOBEL_OUTPUTS; output++) {
        const bool both = !s->saturate && output != SOBEL_MASK && (s->l1 || output != SOBEL_MAGNITUDE);
        LK_UNROLL
        for (int x = 0; x < (SOBEL_WANTED >> output & 1 ? SOBEL_COLUMNS : 0); x++) {
            const uint dx = SOBEL_SLOPE(SOBEL_TAPS, smooth + x % 4) + SOBEL_BIAS;
            const uint dy = SOBEL_SMOOTH(SOBEL_TAPS, slope + x % 4) + SOBEL_BIAS;
            const int first = x / 4 * 2;
            const uint bits = both ? sobel_result_of_pairs(output, dx, dy) >> 8 * first
                                   : sobel_result_of_ints(s, output, lk_half_signed(dx ^ SOBEL_BIAS, first), lk_half_signed(dy ^ SOBEL_BIAS, first));
            if (both && first && x % 2)
                results[output][x / 2] = (results[output][x / 2] & 0xFFFF) | bits << 16;
            else
                sobel_pack(results[output], sobel_result_bytes(s, output), x, bits);
        }
    }
}
#else
#define sobel_filter_row sobel_filter_singly
#endif
