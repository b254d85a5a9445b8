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
LK_INLINE void sobel_filter_row(const sobel_settings *s, const sobel_block *block, int row,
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
