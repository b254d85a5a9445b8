/* Following predecessors. */
#include "graph/walk.h"

#include "graph/request.h"

#include <math.h>

lk_status lk_graph_walk(const int32_t *before, int64_t nodes, int64_t source, int64_t to,
                        int32_t *path, int64_t *length) {
    if (!before || !path || !length)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a walk needs predecessors, a path and a length");
    *length = 0;
    LK_TRY(lk_graph_check_node(source, nodes));
    LK_TRY(lk_graph_check_node(to, nodes));
    if (to != source && before[to] == -1)
        return LK_OK;
    int64_t count = 1;
    for (int64_t node = to; node != source; node = before[node], count++)
        if (before[node] < 0 || before[node] >= nodes || count == nodes)
            return LK_FAIL(LK_ERROR_ARGUMENT, "the predecessors do not lead back to the source");
    *length = count;
    for (int64_t node = to; count > 0; node = before[node])
        path[--count] = (int32_t)node;
    return LK_OK;
}

void lk_difference_take_rows(lk_graph_difference *d, bool sampled, int64_t samples, int64_t rows,
                             void (*compare)(const void *context, int64_t row),
                             const void *context) {
    d->sampled |= sampled;
    samples = sampled ? lk_min(samples, rows) : rows;
    for (int64_t sample = 0; sample < samples; sample++, d->rows++)
        compare(context, (2 * sample + 1) * rows / (2 * samples));
}

void lk_difference_note(lk_graph_difference *d, int64_t *counter, int64_t from, int64_t to) {
    if (!d->wrong && !d->wrong_paths) {
        d->from = from;
        d->to = to;
    }
    ++*counter;
}

/* Sets each node's sum to the lightest edge from its predecessor. `leads` tells those nodes apart,
 * since a dense graph has few of them. */
static void weigh_last_edges(const lk_lists *l, const int32_t *before, int32_t *leads,
                             double *sums) {
    memset(leads, 0, (size_t)l->nodes * sizeof *leads);
    for (int64_t node = 0; node < l->nodes; node++) {
        sums[node] = before[node] == -1 ? INFINITY : NAN;
        if (before[node] >= 0 && before[node] < l->nodes)
            leads[before[node]] = 1;
    }
    for (int64_t node = 0; node < l->nodes; node++)
        for (int64_t at = l->starts[node]; leads[node] && at < l->starts[node + 1]; at++)
            if (before[l->targets[at]] == node)
                sums[l->targets[at]] =
                    fmin(sums[l->targets[at]], l->weights ? ((const double *)l->weights)[at] : 1);
}

enum {
    UNSEEN = -3,
    SUMMED = -2,
    FIRST = -1 /* on the way up from a node, each other has the one that it was reached from */
};

void lk_paths_add_up(const lk_lists *edges, int32_t source, const int32_t *before, int32_t *states,
                     double *sums) {
    weigh_last_edges(edges, before, states, sums);
    for (int64_t node = 0; node < edges->nodes; node++)
        states[node] = isfinite(sums[node]) && node != source ? UNSEEN : SUMMED;
    sums[source] = before[source] == -1 ? 0 : NAN;
    for (int32_t start = 0; start < edges->nodes; start++) {
        int32_t below = FIRST, node = start;
        for (; states[node] == UNSEEN; below = node, node = before[node])
            states[node] = below;
        double sum = states[node] == SUMMED && isfinite(sums[node]) ? sums[node] : NAN;
        for (node = below; node != FIRST; node = below) {
            below = states[node];
            states[node] = SUMMED;
            sum = sums[node] += sum;
        }
    }
}
