/* Loading samples into words, and the levels of the numbers there. */
#define SIGNAL_SAMPLE_BYTES (SIGNAL_BYTES * SIGNAL_PARTS)

/* Loads `bytes`, a power of two, by accesses of at most `unit` bytes, to which they are aligned. */
LK_INLINE void signal_fetch(uint *words, LK_GLOBAL const uchar *at, int bytes, int unit) {
    unit = unit < bytes ? unit : bytes;
    LK_UNROLL
    for (int i = 0; i < bytes; i += unit) {
        uint *word = words + i / 4;
        if (unit == 16) {
            const uint4 all = *(LK_GLOBAL const uint4 *)(at + i);
            word[0] = all.x, word[1] = all.y, word[2] = all.z, word[3] = all.w;
        } else if (unit == 8) {
            const uint2 all = *(LK_GLOBAL const uint2 *)(at + i);
            word[0] = all.x, word[1] = all.y;
        } else if (unit == 4) {
            *word = *(LK_GLOBAL const uint *)(at + i);
        } else {
            const uint part = lk_load_narrow(at + i, unit);
            *word = i % 4 ? lk_word_extend(*word, part, i % 4) : part;
        }
    }
}

/* The level of number `index` of those words. A narrow one is put under the exponent of 2^23, where
 * a float counts in ones: converting an integer would take four times as long. */
LK_INLINE float signal_word_level(const signal_coding *c, const uint *words, int index) {
    const int first = (index ^ SIGNAL_SWAP_IQ) * SIGNAL_BYTES;
    const uint word = words[first / 4];
#if SIGNAL_BYTES <= 2
    const int low = first % 4 + SIGNAL_BIG_ENDIAN, high = SIGNAL_BYTES == 2 ? low ^ 1 : 4;
    const bool is_signed = SIGNAL_KIND == SIGNAL_SIGNED;
    const uint signs = SIGNAL_BYTES == 1 ? 0x80808080 : SIGNAL_BIG_ENDIAN ? 0x00800080 : 0x80008000;
    const int zero = (1 << 23) + (int)c->whole + (is_signed ? 1 << (8 * SIGNAL_BYTES - 1) : 0);
    const uint bits =
        lk_bytes_pick(is_signed ? word ^ signs : word, 0x4B000000, 0x7400 | high << 4 | low);
    return lk_float_from_bits(bits) - (float)zero;
#else
    const uint next = SIGNAL_BYTES == 8 ? words[first / 4 + 1] : 0;
    if (!SIGNAL_BIG_ENDIAN)
        return signal_level(c, (lk_ulong)next << 32 | word);
    const lk_ulong bits =
        (lk_ulong)lk_bytes_pick(word, 0, 0x0123) << 32 | lk_bytes_pick(next, 0, 0x0123);
    return signal_level(c, bits >> (64 - 8 * SIGNAL_BYTES));
#endif
}
