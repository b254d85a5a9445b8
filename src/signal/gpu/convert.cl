/* Conversion. Stores are most of the traffic, so a work-item makes aligned quads of floats, and
 * neighbours make neighbouring ones. Loads are as wide as that leaves the samples aligned. */

LK_INLINE void signal_convert_quads(const signal_coding *c, LK_GLOBAL const uchar *samples,
                                    LK_GLOBAL uint4 *out, int quads, int unit) {
    /* The numbers that lie together: all four, or those of one sample. */
    const int together = SIGNAL_STEP == SIGNAL_SAMPLE_BYTES ? 4 : SIGNAL_PARTS;
    const int first = lk_group_x() * SIGNAL_ITEMS * SIGNAL_QUADS + lk_item_x();
    uint words[SIGNAL_QUADS][4][SIGNAL_BYTES];
    LK_UNROLL
    for (int i = 0; i < SIGNAL_QUADS; i++) {
        const lk_long sample =
            (lk_long)min(first + i * SIGNAL_ITEMS, quads - 1) * (4 / SIGNAL_PARTS);
        LK_UNROLL
        for (int j = 0; j < 4; j += together)
            signal_fetch(words[i][j], samples + (sample + j / SIGNAL_PARTS) * SIGNAL_STEP,
                         together * SIGNAL_BYTES, unit);
    }
    LK_UNROLL
    for (int i = 0; i < SIGNAL_QUADS; i++) {
        uint bits[4];
        LK_UNROLL
        for (int j = 0; j < 4; j++)
            bits[j] = lk_float_bits(
                signal_value(c, signal_word_level(c, words[i][j - j % together], j % together)));
        if (first + i * SIGNAL_ITEMS < quads)
            out[first + i * SIGNAL_ITEMS] = lk_uint4(bits[0], bits[1], bits[2], bits[3]);
    }
}

/* `alignment` is that of the first quad's samples. */
LK_KERNEL_SIZED(SIGNAL_ITEMS, 1) signal_tuned_convert(SIGNAL_PARAMETERS) {
    const signal_coding c = signal_get_coding(&launch);
    LK_GLOBAL float *out = (LK_GLOBAL float *)(result + launch.result_first);
    const int quads = (launch.count - launch.skipped) / 4, item = lk_global_x();
    const int widest =
        min(SIGNAL_STEP == SIGNAL_SAMPLE_BYTES ? 4 * SIGNAL_BYTES : SIGNAL_SAMPLE_BYTES, 16);
    samples += launch.samples_first;
    lk_await_turn();
    const int odd = item < launch.skipped ? item : item + 4 * quads;
    if (item < 8 && odd < launch.count)
        out[odd] = signal_convert(&c, samples, odd);
    if (quads == 0)
        return;
    samples += launch.skipped / SIGNAL_PARTS * SIGNAL_STEP;
    LK_GLOBAL uint4 *wide = (LK_GLOBAL uint4 *)(out + launch.skipped);
    if (launch.alignment >= widest)
        signal_convert_quads(&c, samples, wide, quads, 16);
    else if (SIGNAL_BYTES > 1 && launch.alignment >= SIGNAL_BYTES)
        signal_convert_quads(&c, samples, wide, quads, SIGNAL_BYTES);
    else
        signal_convert_quads(&c, samples, wide, quads, 1);
}
