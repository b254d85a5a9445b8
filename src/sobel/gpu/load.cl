/* Filling a block from the image. Every load is issued before any is used, and the samples at the
 * block's sides come one by one from wherever the border puts them, so edges cost no branch. */

/* Where a block's source lies. Rows and columns that are zero are read from one that is not. */
typedef struct sobel_source {
    LK_GLOBAL const uchar *rows[SOBEL_SOURCE_ROWS]; /* each at the first of the block's columns */
    lk_long column, channel;
    int x, last_x; /* that column of the image, and the last that any result needs */
    uint zero_rows, zero_columns;
} sobel_source;

LK_INLINE sobel_source sobel_find_source(const sobel_settings *s, const sobel_launch *launch,
                                         LK_GLOBAL const uchar *image, sobel_corner at,
                                         bool aligned) {
    sobel_steps steps = launch->steps[SOBEL_OUTPUTS];
    steps.column = aligned ? SOBEL_BYTES : steps.column;
    const int inset = sobel_inset(s);
    const int top = at.y + inset - SOBEL_RADIUS;
    const int last_y = launch->piece.top + launch->piece.rows - 1 + inset + SOBEL_RADIUS;
    sobel_source source = {
        {0}, steps.column, steps.channel, at.x + inset, s->columns - 1 + inset + SOBEL_RADIUS, 0,
        0};
    lk_long offset = sobel_offset(&steps, at.frame, top, source.x);
    const bool inside = top >= 0 && top + SOBEL_SOURCE_ROWS - 1 <= min(last_y, s->height - 1);
    if (inside) {
        LK_UNROLL
        for (int i = 0; i < SOBEL_SOURCE_ROWS; i++, offset += steps.row)
            source.rows[i] = image + offset;
    } else {
        LK_UNROLL
        for (int i = 0; i < SOBEL_SOURCE_ROWS; i++) {
            const int y = sobel_fold(s->border, min(top + i, last_y), s->height);
            source.zero_rows |= (uint)(y < 0) << i;
            source.rows[i] = image + (offset + ((y < 0 ? at.y : y) - top) * steps.row);
        }
    }
    return source;
}

/* The bytes from a block's first column to column `index` of its source. */
LK_INLINE lk_long sobel_find_column(const sobel_settings *s, sobel_source *source, int index) {
    const int x =
        sobel_fold(s->border, min(source->x - SOBEL_RADIUS + index, source->last_x), s->width);
    source->zero_columns |= (uint)(x < 0) << index;
    return x < 0 ? 0 : (x - source->x) * source->column;
}

LK_INLINE void sobel_load_sides(const sobel_settings *s, sobel_source *source, sobel_block *block) {
    LK_UNROLL
    for (int side = 0; side < 2 * SOBEL_RADIUS; side++) {
        const lk_long offset =
            sobel_find_column(s, source, side < SOBEL_RADIUS ? side : side + SOBEL_COLUMNS);
        LK_UNROLL
        for (int i = 0; i < SOBEL_SOURCE_ROWS; i++)
            block->sides[i][side] =
                repack_sample(SOBEL_BYTES, SOBEL_COLOUR, source->rows[i] + offset, source->channel);
    }
}

/* For any strides, and for blocks that reach the end of a row. */
LK_INLINE void sobel_load_samples(const sobel_settings *s, sobel_source *source,
                                  sobel_block *block) {
    LK_UNROLL
    for (int x = 0; x < SOBEL_COLUMNS; x++) {
        const lk_long offset = sobel_find_column(s, source, SOBEL_RADIUS + x);
        const bool zero = SOBEL_ZEROED && source->zero_columns >> (SOBEL_RADIUS + x) & 1;
        LK_UNROLL
        for (int i = 0; i < SOBEL_SOURCE_ROWS; i++) {
            const uint bits =
                repack_sample(SOBEL_BYTES, SOBEL_COLOUR, source->rows[i] + offset, source->channel);
            sobel_pack(block->words[i], SOBEL_BYTES, x, zero ? 0 : bits);
        }
    }
}

/* For pixels of `channels` adjacent samples, at any alignment: whole words, shifted into place. It
 * reads up to 4 bytes on either side of them. */
LK_INLINE void sobel_load_words(const sobel_source *source, int channels, sobel_block *block) {
    const bool reversed = channels > 1 && source->channel < 0;
    LK_UNROLL
    for (int i = 0; i < SOBEL_SOURCE_ROWS; i++) {
        LK_GLOBAL const uchar *first = source->rows[i] - (reversed ? 2 * SOBEL_BYTES : 0);
        const int skew = SOBEL_BYTES == 4 ? 0 : (int)((lk_ulong)first % 4);
        LK_GLOBAL const uint *from = (LK_GLOBAL const uint *)(first - skew);
        uint words[4 * SOBEL_WORDS];
        LK_UNROLL
        for (int w = 0; w < channels * SOBEL_WORDS; w++)
            words[w] = SOBEL_BYTES == 4 ? from[w] : lk_bytes_shifted(from[w], from[w + 1], skew);
        LK_UNROLL
        for (int x = 0; x < (channels > 1 ? SOBEL_COLUMNS : 0); x++) {
            const uint low = sobel_unpack(words, SOBEL_BYTES, channels * x);
            const uint high = sobel_unpack(words, SOBEL_BYTES, channels * x + 2);
            sobel_pack(block->words[i], SOBEL_BYTES, x,
                       repack_grey_bits(SOBEL_BYTES, reversed ? high : low,
                                        sobel_unpack(words, SOBEL_BYTES, channels * x + 1),
                                        reversed ? low : high));
        }
        LK_UNROLL
        for (int w = 0; w < (channels > 1 ? 0 : SOBEL_WORDS); w++)
            block->words[i][w] = words[w];
    }
}

LK_INLINE void sobel_load_middle(const sobel_settings *s, sobel_source *source,
                                 sobel_block *block) {
    const bool inside = source->x >= 3 && source->x + SOBEL_COLUMNS + 4 <= s->width;
    const bool packed = source->channel == SOBEL_BYTES || source->channel == -SOBEL_BYTES;
    if (!SOBEL_COLOUR && inside && source->column == SOBEL_BYTES)
        sobel_load_words(source, 1, block);
    else if (SOBEL_COLOUR && inside && packed && source->column == 3 * SOBEL_BYTES)
        sobel_load_words(source, 3, block);
    else if (SOBEL_COLOUR && inside && packed && source->column == 4 * SOBEL_BYTES)
        sobel_load_words(source, 4, block);
    else
        sobel_load_samples(s, source, block);
}

LK_INLINE void sobel_clear_border(const sobel_source *source, sobel_block *block) {
    LK_UNROLL
    for (int i = 0; i < SOBEL_SOURCE_ROWS; i++) {
        const bool zero = source->zero_rows >> i & 1;
        LK_UNROLL
        for (int w = 0; w < SOBEL_WORDS; w++)
            block->words[i][w] = zero ? 0 : block->words[i][w];
        LK_UNROLL
        for (int side = 0; side < 2 * SOBEL_RADIUS; side++)
            if (zero ||
                source->zero_columns >> (side < SOBEL_RADIUS ? side : side + SOBEL_COLUMNS) & 1)
                block->sides[i][side] = 0;
    }
}

/* If `aligned`, the image is grey, and each row of the block is inside it and aligned to its size.
 */
LK_INLINE void sobel_load(const sobel_settings *s, const sobel_launch *launch,
                          LK_GLOBAL const uchar *image, sobel_corner at, bool aligned,
                          sobel_block *block) {
    sobel_source source = sobel_find_source(s, launch, image, at, aligned);
    lk_await_turn();
    if (aligned) {
        LK_UNROLL
        for (int i = 0; i < SOBEL_SOURCE_ROWS; i++)
            sobel_load_aligned(block->words[i], SOBEL_WORDS, source.rows[i]);
    }
    sobel_load_sides(s, &source, block);
    if (!aligned)
        sobel_load_middle(s, &source, block);
    if (SOBEL_ZEROED)
        sobel_clear_border(&source, block);
}
