/* A graph's strongly connected components. Every edge between two leads to the lower number. */
#ifndef LK_GRAPH_COMPONENTS_H
#define LK_GRAPH_COMPONENTS_H

#include "graph/lists.h"

typedef struct lk_components {
    int64_t count;
    int32_t *of;      /* each node's; null until they are found */
    int32_t *members; /* the nodes, component by component, in the order of a depth-first search */
    int32_t *starts;  /* of each component among those */
} lk_components;

/* Into zeroed ones. */
lk_status lk_components_find(const lk_lists *edges, lk_components *components);
void lk_components_destroy(lk_components *components);

/* The links between components, each once. Component c is numbered count - 1 - c there, so that all
 * lead to higher numbers. It also tells which nodes are on a cycle. */
lk_status lk_components_link(const lk_components *components, const lk_lists *edges,
                             lk_lists *links, uint8_t *cyclic);

/* Those links turned round, between the components' own numbers, and so again all rising. It takes
 * only those that start at or below a fork, and says which components do, numbered as in `links`.
 * Destroy the lists of either call after a failure too. */
lk_status lk_components_link_back(const lk_lists *links, uint8_t *forked, lk_lists *back);

#endif
