/* Ordering the nodes in balls, each grown breadth first from the rim of the one before. */
#include "graph/paths/job.h"

enum {
    UNSEEN = -1,
    ON_RIM = -2
};

typedef struct growth {
    const lk_lists *edges;
    int32_t *ranks, *order, *rim;
    int32_t ranked, on_rim;
} growth;

static void rank(growth *g, int32_t node) {
    g->order[g->ranked] = node;
    g->ranks[node] = g->ranked++;
}

/* Ranks nodes around this one until a ball is full, or there are no more. */
static void grow(growth *g, int32_t seed, int size) {
    const lk_lists *l = g->edges;
    const int64_t full = lk_round_up(g->ranked + 1, size);
    int32_t head = g->ranked;
    for (rank(g, seed); head < g->ranked; head++) {
        for (int64_t at = l->starts[g->order[head]]; at < l->starts[g->order[head] + 1]; at++) {
            const int32_t next = l->targets[at];
            if (g->ranks[next] < 0 && g->ranked < full) {
                rank(g, next);
            } else if (g->ranks[next] == UNSEEN) {
                g->ranks[next] = ON_RIM;
                g->rim[g->on_rim++] = next;
            }
        }
    }
}

lk_status lk_paths_rank_nodes(const lk_lists *edges, int size, int32_t **ranks) {
    const int64_t nodes = edges->nodes;
    LK_TRY(lk_graph_allocate(ranks, 3 * nodes, sizeof **ranks));
    growth g = {edges, *ranks, *ranks + nodes, *ranks + 2 * nodes, 0, 0};
    memset(g.ranks, UNSEEN, (size_t)nodes * sizeof *g.ranks);
    for (int32_t next = 0; g.ranked < nodes;) {
        const int32_t seed = g.on_rim ? g.rim[--g.on_rim] : next++;
        if (g.ranks[seed] < 0)
            grow(&g, seed, size);
    }
    return LK_OK;
}
