/* The closure on a matrix of bits, whose rows have `words` words of 32, and paths through it. */
#ifndef LK_GRAPH_DEFINITION_BITS_H
#define LK_GRAPH_DEFINITION_BITS_H

enum {
    /* Nodes along a tile of Warshall's, whose row is a vector or two loads. Rows and columns are
     * padded to whole tiles. */
    WARSHALL_TILE = 256,
    WARSHALL_WORDS = WARSHALL_TILE / 32
};

LK_INLINE bool has_bit(LK_GLOBAL const uint *row, lk_long node) {
    return row[node >> 5] >> (node & 31) & 1;
}

/* Warshall's step: what reaches k reaches all that k does. */
LK_INLINE void close_row(LK_GLOBAL uint *reach, int words, lk_long row, lk_long k) {
    LK_GLOBAL uint *mine = reach + row * words;
    if (row != k && has_bit(mine, k))
        for (int word = 0; word < words; word++)
            mine[word] |= reach[k * words + word];
}

/* The nodes of one level of a search, with a bit in `busy` for each word that has any. */
typedef struct bit_level {
    LK_GLOBAL uint *nodes, *busy;
} bit_level;

/* Of the `missing` nodes of one word, those that the level has edges to. Each gets the lowest such
 * node as the one before it. */
LK_INLINE uint find_in_word(LK_GLOBAL const uint *column, int words, bit_level from, uint missing,
                            LK_GLOBAL uint *before) {
    uint left = missing;
    for (int part = 0; left && 32 * part < words; part++) {
        for (uint busy = from.busy[part]; left && busy; busy &= busy - 1) {
            const int word = 32 * part + lowest_bit(busy);
            for (uint nodes = from.nodes[word]; left && nodes; nodes &= nodes - 1) {
                const lk_long node = 32 * word + lowest_bit(nodes);
                const uint hits = column[node * words] & left;
                left ^= hits;
                for (uint rest = hits; rest; rest &= rest - 1)
                    before[lowest_bit(rest)] = (uint)node;
            }
        }
    }
    return missing ^ left;
}

enum {
    BIT_TRACE_ROWS = 5 /* of scratch: the missing nodes, and two levels */
};

/* A breadth-first search for one source's predecessors. Its row of the closure tells which nodes
 * are still missing, so most words are done after a few nodes. */
LK_INLINE void trace_bits(LK_GLOBAL const uint *edges, LK_GLOBAL const uint *reach, int words,
                          int nodes, int source, LK_GLOBAL uint *scratch, LK_GLOBAL uint *before) {
    LK_GLOBAL uint *missing = scratch;
    bit_level from = {scratch + words, scratch + 2 * words};
    bit_level to = {scratch + 3 * words, scratch + 4 * words};
    const int parts = (words + 31) / 32;
    TEAM_FOR (node, nodes)
        before[node] = GRAPH_NONE;
    TEAM_FOR (word, words) {
        const uint own = word == source >> 5 ? 1U << (source & 31) : 0;
        missing[word] = reach[(lk_long)source * words + word] & ~own;
        from.nodes[word] = own;
        from.busy[word] = word == source >> 10 ? 1U << (source >> 5 & 31) : 0;
        to.busy[word] = 0;
    }
    for (uint any = 1; any;) {
        team_wait();
        TEAM_FOR (word, words) {
            const uint found =
                find_in_word(edges + word, words, from, missing[word], before + 32 * word);
            missing[word] ^= found;
            to.nodes[word] = found;
            if (found)
                team_add(to.busy + (word >> 5), 1U << (word & 31));
        }
        team_wait();
        TEAM_FOR (part, parts)
            from.busy[part] = 0;
        any = 0;
        for (int part = 0; part < parts; part++)
            any |= to.busy[part];
        const bit_level done = from;
        from = to;
        to = done;
    }
}

#endif
