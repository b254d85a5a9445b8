/* Bellman and Ford's search from each source, with a group for each. In a round, the nodes whose
 * lengths have changed make offers along their edges, and each node then takes its lowest. It ends
 * at the lengths that Dijkstra's search finds, to the bit.
 *
 * Lengths are in the order of their bits, so an atomic minimum finds that offer. One of 64 bits
 * takes two: for its high word, and then for the low one. */

#if defined(GRAPH_F64)
#define OFFER_WORDS 2
#define bits_of(length) lk_double_bits(length)
#define length_of(bits) lk_double_from_bits(bits)
#elif defined(GRAPH_F32)
#define OFFER_WORDS 1
#define bits_of(length) ((lk_ulong)lk_float_bits(length) << 32)
#define length_of(bits) lk_float_from_bits((uint)((bits) >> 32))
#else
#define OFFER_WORDS 1
#define bits_of(length) ((lk_ulong)(length) << 32)
#define length_of(bits) ((path_length)((bits) >> 32))
#endif

typedef struct searcher {
    edge_lists edges;
    LK_GLOBAL path_length *row;
    LK_GLOBAL volatile uint *high, *low; /* of each node's lowest offer */
    LK_GLOBAL uint *changed, *offered;
    LK_LOCAL volatile uint *offers; /* nodes that have had any, in all rounds, modulo 2^32 */
    uint earlier;                   /* that, before this round */
} searcher;

LK_INLINE void make_offers(const searcher *s, uint node, int word) {
    for (lk_long at = s->edges.starts[node]; at < s->edges.starts[node + 1]; at++) {
        const int to = s->edges.targets[at];
        const path_length way = (path_length)(s->row[node] + s->edges.weights[at]);
        const uint high = (uint)(bits_of(way) >> 32);
        if (way >= s->row[to])
            continue;
        if (word == 0 && team_lower(s->high + to, high) == GRAPH_NONE)
            s->offered[team_add(s->offers, 1) - s->earlier] = (uint)to;
        if (word == 1 && s->high[to] == high)
            team_lower(s->low + to, (uint)bits_of(way));
    }
}

/* `scratch` has four words for each node and source. */
LK_KERNEL paths_search(LK_GLOBAL path_length *lengths, lk_long side, lk_long nodes,
                       LK_GLOBAL const int *sources, EDGES, LK_GLOBAL uint *scratch) {
    LK_SHARED volatile uint offers;
    LK_GLOBAL uint *own = scratch + lk_group_x() * 4 * nodes;
    searcher s = {{starts, targets, weights},
                  lengths + lk_group_x() * side,
                  own,
                  own + nodes,
                  own + 2 * nodes,
                  own + 3 * nodes,
                  &offers,
                  0};
    TEAM_FOR (node, nodes) {
        const bool is_source = node == sources[lk_group_x()];
        s.row[node] = is_source ? 0 : FAR;
        s.high[node] = s.low[node] = GRAPH_NONE;
        if (is_source) {
            s.changed[0] = (uint)node;
            offers = 0;
        }
    }
    for (uint count = 1; count; s.earlier += count) {
        for (int word = 0; word < OFFER_WORDS; word++) {
            team_wait();
            TEAM_FOR (i, count)
                make_offers(&s, s.changed[i], word);
        }
        team_wait();
        count = offers - s.earlier;
        TEAM_FOR (i, count) {
            const uint node = s.changed[i] = s.offered[i];
            s.row[node] = length_of((lk_ulong)s.high[node] << 32 | s.low[node]);
            s.high[node] = s.low[node] = GRAPH_NONE;
        }
    }
}
