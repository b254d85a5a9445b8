/* What the comparisons of closures and of distances share: which rows they take, and their paths.
 */
#ifndef LK_GRAPH_WALK_H
#define LK_GRAPH_WALK_H

#include "graph/lists.h"

/* The device on which they read a graph. */
#define LK_GRAPH_SERIAL ((lk_device){LK_DEVICE_REFERENCE, .threads = 1})

/* Compares all rows or, if the graph is `sampled`, up to `samples` that are evenly spread. */
void lk_difference_take_rows(lk_graph_difference *difference, bool sampled, int64_t samples,
                             int64_t rows, void (*compare)(const void *context, int64_t row),
                             const void *context);

/* Counts one more in `counter`, which is one of the difference's. */
void lk_difference_note(lk_graph_difference *difference, int64_t *counter, int64_t from,
                        int64_t to);

/* Sets each node's sum to the weight of the path that the predecessors give it: infinity if they
 * give none, and NaN if it does not end at the source or leaves the edges. Edges without weights
 * weigh 1. `states` has a word for each node. */
void lk_paths_add_up(const lk_lists *edges, int32_t source, const int32_t *before, int32_t *states,
                     double *sums);

#endif
