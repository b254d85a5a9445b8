/* A work-item's block: SOBEL_ROWS by SOBEL_COLUMNS results, and the grey samples around them. */
#define SOBEL_SOURCE_ROWS (SOBEL_ROWS + 2 * SOBEL_RADIUS)
#define SOBEL_SOURCE_COLUMNS (SOBEL_COLUMNS + 2 * SOBEL_RADIUS)
#define SOBEL_WORDS (SOBEL_COLUMNS * SOBEL_BYTES / 4)

/* The samples above and below the results stay packed until they are used, to save registers. */
typedef struct sobel_block {
    uint words[SOBEL_SOURCE_ROWS][SOBEL_WORDS];
    uint sides[SOBEL_SOURCE_ROWS][2 * SOBEL_RADIUS];
} sobel_block;

/* The launch's settings, with those that the program is compiled for as constants. */
LK_INLINE sobel_settings sobel_specialise(const sobel_launch *launch) {
    sobel_settings s = launch->settings;
    s.bytes = SOBEL_BYTES;
    s.taps = SOBEL_TAPS;
    s.outputs = SOBEL_WANTED;
    s.colour = SOBEL_COLOUR;
    s.l1 = SOBEL_L1;
    s.saturate = SOBEL_SATURATE;
    return s;
}

/* Element `index` of those of `bytes` that are packed in words. */
LK_INLINE uint sobel_unpack(const uint *words, int bytes, int index) {
    const uint word = words[index * bytes / 4];
    return bytes == 4 ? word : lk_word_part(word, bytes, index * bytes % 4);
}

/* Sets such an element. They must be set in order. */
LK_INLINE void sobel_pack(uint *words, int bytes, int index, uint bits) {
    uint *word = &words[index * bytes / 4];
    *word = index * bytes % 4 ? lk_word_extend(*word, bits, index * bytes % 4) : bits;
}

/* Moves 1, 2 or 4 words at once, to or from an address that is aligned to them all. */
LK_INLINE void sobel_load_aligned(uint *words, int count, LK_GLOBAL const uchar *from) {
    if (count == 1) {
        words[0] = *(LK_GLOBAL const uint *)from;
    } else if (count == 2) {
        const uint2 two = *(LK_GLOBAL const uint2 *)from;
        words[0] = two.x, words[1] = two.y;
    } else {
        const uint4 four = *(LK_GLOBAL const uint4 *)from;
        words[0] = four.x, words[1] = four.y, words[2] = four.z, words[3] = four.w;
    }
}

LK_INLINE void sobel_store_aligned(LK_GLOBAL uchar *to, const uint *words, int count) {
    if (count == 1)
        *(LK_GLOBAL uint *)to = words[0];
    else if (count == 2)
        *(LK_GLOBAL uint2 *)to = lk_uint2(words[0], words[1]);
    else
        *(LK_GLOBAL uint4 *)to = lk_uint4(words[0], words[1], words[2], words[3]);
}

/* The bits of the sample in a row and a column of a block's source. */
LK_INLINE uint sobel_block_sample(const sobel_block *block, int row, int column) {
    if (column < SOBEL_RADIUS)
        return block->sides[row][column];
    if (column >= SOBEL_RADIUS + SOBEL_COLUMNS)
        return block->sides[row][column - SOBEL_COLUMNS];
    return sobel_unpack(block->words[row], SOBEL_BYTES, column - SOBEL_RADIUS);
}
