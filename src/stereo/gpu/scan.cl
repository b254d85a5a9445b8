/* The second half of the tuned matcher: one work-item finds the winner among up to PART_SLOTS of
 * one pixel's costs, which lie side by side in local memory.
 *
 * It reads them once, a block at a time, and keeps only the two lowest blocks of each parity. The
 * winner and its neighbours touch one even block and one odd, so with those two read again without
 * them, the runners-up are all that the rival needs. */
#define COSTS_A_WORD (NARROW ? 2 : 1)
#define COST_MASK (NARROW ? 0xFFFFU : STEREO_NONE)
#define BLOCKS (PART_SLOTS / STEREO_BLOCK)
/* A key is a cost above a small number, so that the lowest key is the first of the lowest costs. */
#define KEY_BITS (NARROW ? 16 : 5)
#define KEY_MASK ((1U << KEY_BITS) - 1)

/* A winner among some neighbouring candidates, with what it takes to merge it with the next. */
typedef struct summary {
    stereo_winner winner;
    uint first;
    uint last;
} summary;

LK_INLINE uint cost_at(const LK_LOCAL uint *costs, uint slot) {
    return costs[slot / COSTS_A_WORD] >> slot % COSTS_A_WORD * 16 & COST_MASK;
}

/* Reads a cost, and strikes it out of later scans. */
LK_INLINE uint take_cost(LK_LOCAL uint *costs, uint slot) {
    const uint cost = cost_at(costs, slot);
    costs[slot / COSTS_A_WORD] |= COST_MASK << slot % COSTS_A_WORD * 16;
    return cost;
}

/* A block's lowest cost, above its number. */
LK_INLINE uint block_key(const LK_LOCAL uint *costs, uint block) {
    const LK_LOCAL uint4 *vectors = (const LK_LOCAL uint4 *)costs;
#if NARROW
    const uint4 v = vectors[block];
    const uint pair = lk_halves_min(lk_halves_min(lk_halves_min(v.x, v.y), v.z), v.w);
    return (min(pair, pair << 16) & ~KEY_MASK) | block;
#else
    const uint4 v = vectors[2 * block];
    const uint4 w = vectors[2 * block + 1];
    return min(min(min(v.x, v.y), min(v.z, v.w)), min(min(w.x, w.y), min(w.z, w.w))) << KEY_BITS |
           block;
#endif
}

LK_INLINE uint word_key(uint word, uint number) {
    return NARROW ? min(word << 16 | 2 * number, (word & ~KEY_MASK) | (2 * number + 1))
                  : word << KEY_BITS | number;
}

LK_INLINE uint lowest_slot(const LK_LOCAL uint *costs, uint block) {
    uint key = STEREO_NONE;
    LK_UNROLL
    for (uint i = 0; i < 2 / COSTS_A_WORD; i++) {
        const uint4 v = ((const LK_LOCAL uint4 *)costs)[2 / COSTS_A_WORD * block + i];
        key = min(key, min(min(word_key(v.x, 4 * i), word_key(v.y, 4 * i + 1)),
                           min(word_key(v.z, 4 * i + 2), word_key(v.w, 4 * i + 3))));
    }
    return block * STEREO_BLOCK + (key & KEY_MASK);
}

/* `costs` are those of `count` candidates from number `base` on. They are spoilt. */
LK_INLINE summary scan(LK_LOCAL uint *costs, int base, int count) {
    for (int slot = count; slot < PART_SLOTS; slot++)
        take_cost(costs, slot);
    summary found;
    found.first = cost_at(costs, 0);
    found.last = cost_at(costs, PART_SLOTS - 1);

    uint lowest[2] = {STEREO_NONE, STEREO_NONE};
    uint second[2] = {STEREO_NONE, STEREO_NONE};
    LK_UNROLL
    for (uint block = 0; block < BLOCKS; block++) {
        const uint key = block_key(costs, block);
        second[block % 2] = min(second[block % 2], max(lowest[block % 2], key));
        lowest[block % 2] = min(lowest[block % 2], key);
    }
    const uint block = min(lowest[0], lowest[1]) & KEY_MASK;
    const uint slot = lowest_slot(costs, block);
    found.winner.index = base + (int)slot;
    found.winner.cost = take_cost(costs, slot);
    found.winner.before = slot > 0 ? take_cost(costs, slot - 1) : STEREO_NONE;
    found.winner.after = (int)slot + 1 < count ? take_cost(costs, slot + 1) : STEREO_NONE;

    /* The block beside the winner's, on the nearer side; its own if that would be off the end. */
    const uint side = slot % STEREO_BLOCK < STEREO_BLOCK / 2 ? block - 1 : block + 1;
    const uint other = side < BLOCKS ? side : block;
    uint rival = min(block_key(costs, block), block_key(costs, other));
    LK_UNROLL
    for (int parity = 0; parity < 2; parity++) {
        const uint number = lowest[parity] & KEY_MASK;
        rival = min(rival, number == block || number == other ? second[parity] : lowest[parity]);
    }
    found.winner.rival = rival >= ~KEY_MASK ? STEREO_NONE : rival >> KEY_BITS;
    return found;
}

/* The summary of two stretches of candidates that meet at number `seam`. */
LK_INLINE summary merge(summary low, summary high, int seam) {
    const bool adjacent = low.winner.index + 1 == high.winner.index;
    summary both = high.winner.cost < low.winner.cost ? high : low;
    if (high.winner.cost < low.winner.cost) {
        both.winner.before = high.winner.index == seam ? low.last : high.winner.before;
        both.winner.rival =
            min(high.winner.rival,
                adjacent ? min(low.winner.before, low.winner.rival) : low.winner.cost);
    } else {
        both.winner.after = low.winner.index == seam - 1 ? high.first : low.winner.after;
        both.winner.rival =
            min(low.winner.rival,
                adjacent ? min(high.winner.after, high.winner.rival) : high.winner.cost);
    }
    both.first = low.first;
    both.last = high.last;
    return both;
}
