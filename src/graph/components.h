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

/* Links between components, all leading to higher numbers: from each to those that have an edge to
 * it, or with `forwards` the other way, with component c numbered count - 1 - c. */
lk_status lk_components_link(const lk_components *components, const lk_lists *edges, bool forwards,
                             lk_lists *links);

bool lk_components_is_on_cycle(const lk_components *components, const lk_lists *edges,
                               int64_t node);

#endif
