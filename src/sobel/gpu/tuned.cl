/* Sobel at the speed of memory.
 *
 * A work-item loads a block's samples into registers, filters them there, and stores each row of
 * each output with one wide access. Neighbours' samples come from the cache, not from each other.
 * Where rows are not aligned for that, results pass through local memory, and a work-item stores
 * the aligned words that begin among its own. */

LK_KERNEL_SIZED(SOBEL_ITEMS, SOBEL_GROUPS) sobel_aligned(SOBEL_PARAMETERS) {
    const sobel_settings s = sobel_specialise(&launch);
    LK_GLOBAL uchar *results[SOBEL_OUTPUTS] = SOBEL_RESULTS;
    if (SOBEL_COLOUR || (uint)lk_global_x() >= launch.items)
        return;
    const sobel_corner at = sobel_find_corner(&launch, lk_global_x(), SOBEL_COLUMNS, SOBEL_ROWS);
    const int rows = launch.piece.top + launch.piece.rows - at.y;
    sobel_block block;
    sobel_load(&s, &launch, image, at, true, &block);
    LK_UNROLL
    for (int row = 0; row < SOBEL_ROWS; row++) {
        uint words[SOBEL_OUTPUTS][4];
        sobel_filter_row(&s, &block, row, words);
        LK_UNROLL
        for (int output = 0; output < SOBEL_OUTPUTS; output++) {
            const sobel_steps steps = launch.steps[output];
            if (SOBEL_WANTED >> output & 1 && row < rows)
                sobel_store_aligned(
                    results[output] + sobel_offset(&steps, at.frame, at.y, at.x) + row * steps.row,
                    words[output], SOBEL_COLUMNS * sobel_result_bytes(&s, output) / 4);
        }
    }
}

/* Local memory has, for each output and row, a line of each word of the work-items' results. */
LK_INLINE int sobel_first_line(const sobel_settings *s, int output, int row) {
    int line = row * SOBEL_COLUMNS * sobel_result_bytes(s, output) / 4;
    LK_UNROLL
    for (int before = 0; before < SOBEL_OUTPUTS; before++)
        if (before < output && SOBEL_WANTED >> before & 1)
            line += SOBEL_ROWS * SOBEL_COLUMNS * sobel_result_bytes(s, before) / 4;
    return line;
}

/* Word `index` of a row's results, which from `count` on are the next work-item's. */
LK_INLINE uint sobel_staged_word(LK_LOCAL const uint *own, int count, int index) {
    return own[index % (uint)count * SOBEL_ITEMS + index / (uint)count];
}

/* Stores elements `first` up to `end` of those results, one by one. */
LK_INLINE void sobel_store_some(LK_GLOBAL uchar *to, LK_LOCAL const uint *own, int bytes, int first,
                                int end) {
    LK_ROLLED
    for (int x = first; x < end; x++)
        repack_store(bytes, to + x * bytes,
                     sobel_staged_word(own, SOBEL_COLUMNS * bytes / 4, x * bytes / 4) >>
                         x * bytes % 4 * 8);
}

/* `left` results remain in the row from `to`, which is a work-item's first. */
LK_INLINE void sobel_store_shifted(LK_GLOBAL uchar *to, LK_LOCAL const uint *own, int bytes,
                                   bool leads, int left) {
    const int count = SOBEL_COLUMNS * bytes / 4;
    const int skew = (int)(-(uint)(lk_ulong)to % (4 * count)), skipped = skew / bytes;
    if (leads)
        sobel_store_some(to, own, bytes, 0, min(skipped, left));
    if (skipped + SOBEL_COLUMNS > left) {
        sobel_store_some(to, own, bytes, skipped, left);
        return;
    }
    uint words[5];
    LK_UNROLL
    for (int w = 0; w < count + (bytes < 4); w++)
        words[w] = sobel_staged_word(own, count, skew / 4 + w);
    LK_UNROLL
    for (int w = 0; w < (bytes < 4 ? count : 0); w++)
        words[w] = lk_bytes_shifted(words[w], words[w + 1], skew % 4);
    sobel_store_aligned(to + skew, words, count);
}

/* A group's last work-item is the next one's first, and here only supplies its neighbour. */
LK_KERNEL_SIZED(SOBEL_ITEMS, SOBEL_GROUPS * 2 / 3 + 1) sobel_any(SOBEL_PARAMETERS) {
    LK_SHARED uint staged[SOBEL_LINES * SOBEL_ITEMS];
    const sobel_settings s = sobel_specialise(&launch);
    LK_GLOBAL uchar *results[SOBEL_OUTPUTS] = SOBEL_RESULTS;
    const uint item = (uint)lk_global_x() - (uint)lk_group_x();
    const sobel_corner at =
        sobel_find_corner(&launch, min(item, launch.items - 1), SOBEL_COLUMNS, SOBEL_ROWS);
    LK_LOCAL uint *own = staged + lk_item_x();
    sobel_block block;
    sobel_load(&s, &launch, image, at, false, &block);
    LK_UNROLL
    for (int row = 0; row < SOBEL_ROWS; row++) {
        uint words[SOBEL_OUTPUTS][4];
        sobel_filter_row(&s, &block, row, words);
        LK_UNROLL
        for (int output = 0; output < SOBEL_OUTPUTS; output++) {
            LK_UNROLL
            for (int w = 0; w < 4; w++)
                if (SOBEL_WANTED >> output & 1 &&
                    4 * w < SOBEL_COLUMNS * sobel_result_bytes(&s, output))
                    own[(sobel_first_line(&s, output, row) + w) * SOBEL_ITEMS] = words[output][w];
        }
    }
    lk_barrier();
    const bool stores = item < launch.items && lk_item_x() < SOBEL_ITEMS - 1;
    const int rows = stores ? min(launch.piece.top + launch.piece.rows - at.y, SOBEL_ROWS) : 0;
    LK_UNROLL
    for (int output = 0; output < SOBEL_OUTPUTS; output++) {
        if (!(SOBEL_WANTED >> output & 1))
            continue;
        const sobel_steps steps = launch.steps[output];
        LK_GLOBAL uchar *to = results[output] + sobel_offset(&steps, at.frame, at.y, at.x);
        for (int row = 0; row < rows; row++)
            sobel_store_shifted(to + row * steps.row,
                                own + sobel_first_line(&s, output, row) * SOBEL_ITEMS,
                                sobel_result_bytes(&s, output), at.x == 0, s.columns - at.x);
    }
}
