/* Warshall's three stages on tiles of bits. A work-item keeps one row of a tile in registers, and
 * all read the same pivot row from local memory, so a word takes one instruction for each node. */

typedef struct __attribute__((aligned(16))) tile_row {
    uint word[WARSHALL_WORDS];
} tile_row;

LK_INLINE LK_GLOBAL tile_row *own_row(LK_GLOBAL uint *reach, lk_long words, lk_long row,
                                      lk_long column) {
    return (LK_GLOBAL tile_row *)(reach + (row * WARSHALL_TILE + lk_item_x()) * words) + column;
}

/* Takes in `more` if the lowest bit of `bits` is set. */
LK_INLINE void take_in(tile_row *own, LK_LOCAL const tile_row *more, uint bits) {
    const tile_row row = *more;
    LK_UNROLL
    for (int i = 0; i < WARSHALL_WORDS; i++)
        own->word[i] |= row.word[i] & (0 - (bits & 1));
}

LK_INLINE uint word_of(const tile_row *row, int index) {
    uint word = 0;
    LK_UNROLL
    for (int i = 0; i < WARSHALL_WORDS; i++)
        word = i == index ? row->word[i] : word;
    return word;
}

LK_KERNEL warshall_pivot(LK_GLOBAL uint *reach, lk_long words, lk_long pivot) {
    LK_SHARED tile_row shown[2]; /* in turn, so that one barrier a step is enough */
    tile_row own = *own_row(reach, words, pivot, pivot);
    for (int k = 0; k < WARSHALL_TILE; k++) {
        if (lk_item_x() == k)
            shown[k & 1] = own;
        const uint bits = word_of(&own, k >> 5) >> (k & 31);
        lk_barrier();
        take_in(&own, shown + (k & 1), bits);
    }
    *own_row(reach, words, pivot, pivot) = own;
}

LK_KERNEL warshall_tiles(LK_GLOBAL uint *reach, lk_long words, lk_long pivot, lk_long stage) {
    LK_SHARED tile_row onwards[WARSHALL_TILE];
    const tile_place at = place_of_group((int)pivot, (int)stage);
    onwards[lk_item_x()] = *own_row(reach, words, pivot, at.column);
    const tile_row to_pivots = *own_row(reach, words, at.row, pivot);
    tile_row own = *own_row(reach, words, at.row, at.column);
    lk_barrier();
    LK_ROLLED
    for (int word = 0; word < WARSHALL_WORDS; word++) {
        const uint bits = word_of(&to_pivots, word);
        if (bits)
            for (int bit = 0; bit < 32; bit++)
                take_in(&own, onwards + 32 * word + bit, bits >> bit);
    }
    *own_row(reach, words, at.row, at.column) = own;
}
