/* A graph's edges as a list for each node, on the host, in no order and with parallel ones kept. */
#ifndef LK_GRAPH_LISTS_H
#define LK_GRAPH_LISTS_H

#include "core/base.h"
#include "lockstep/graph.h"

typedef struct lk_lists {
    int64_t nodes;
    int64_t *starts; /* null until they are made */
    int32_t *targets;
    void *weights; /* doubles unless it says otherwise, or null */
    bool borrowed; /* `targets` are the caller's */
} lk_lists;

static inline int64_t lk_lists_edges(const lk_lists *lists) {
    return lists->starts[lists->nodes];
}

static inline int lk_lists_degree(const lk_lists *lists) {
    return (int)lk_min(lk_lists_edges(lists) / lists->nodes, lists->nodes);
}

/* Each of these leaves the lists zeroed if it fails. */

/* Returns how many edges a node has and, unless `targets` is null, writes them. */
typedef int64_t lk_lister(void *context, int64_t node, int worker, int32_t *targets, void *weights);
lk_status lk_lists_build(int64_t nodes, int weight_bytes, int threads, lk_lister *lister,
                         void *context, lk_lists *lists);

/* From checked edges. `weights` has one for each of them, or is null. */
lk_status lk_lists_gather(const lk_sparse *edges, const double *weights, int threads,
                          lk_lists *lists);

lk_status lk_lists_reverse(const lk_lists *lists, int threads, lk_lists *reversed);

/* Adds each edge's reverse. */
lk_status lk_lists_mirror(lk_lists *lists, int threads);

void lk_lists_destroy(lk_lists *lists);

/* A breadth-first search. `scratch` has two words a node, and starts with each node's distance in
 * edges afterwards; that and `before` are -1 if it is not reached. Returns the last node of the
 * shortest cycle through the source, or -1. Of several predecessors the lowest counts. */
int32_t lk_lists_search(const lk_lists *lists, int32_t source, int32_t *scratch, int32_t *before);

#endif
