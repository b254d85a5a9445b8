/* The host's loops over the lengths of one arithmetic. */
#include "gpu/prelude/host.h"
#include "graph/cpu/kernels.h"

#include "graph/definition/lengths.h"
#include "graph/definition/team.h"

#include "graph/cpu/lanes.h"
#include "graph/definition/trace.h"

#include "graph/cpu/floyd.h"
#include "graph/cpu/search.h"

/* Adding 0 takes the sign off a zero. */
static void narrow(const double *restrict from, int64_t count, void *to) {
    for (int64_t at = 0; at < count; at++) {
#ifdef FIRST_SLACK
        ((path_length *)to)[at] = (path_length)(from[at] + 0.0);
#else
        ((path_length *)to)[at] = (path_length)(int32_t)(from[at] < FAR ? from[at] : FAR);
#endif
    }
}

LK_INLINE double widened(path_length length) {
#ifdef FIRST_SLACK
    return length;
#else
    const double value = (int32_t)length;
    return value < FAR ? value : INFINITY;
#endif
}

static void widen(const void *from, const int32_t *slots, int64_t count, double *restrict to) {
    const path_length *lengths = from;
    for (int64_t at = 0; !slots && at < count; at++)
        to[at] = widened(lengths[at]);
    for (int64_t at = 0; slots && at < count; at++)
        to[at] = widened(lengths[(int64_t)slots[at] * SEARCH_LANES]);
}

static void extract(const void *from, const int32_t *slots, int64_t count, void *to) {
    for (int64_t at = 0; at < count; at++)
        ((path_length *)to)[at] = ((const path_length *)from)[(int64_t)slots[at] * SEARCH_LANES];
}

static void relax_row(const lk_lengths *matrix, int64_t row, int64_t k) {
    const lk_lengths m = *matrix;
    for (int64_t column = 0; column < m.nodes; column++)
        relax_pair(m.data, m.stride, row, column, k);
}

static int64_t list_needed(const void *weights, const lk_lengths *m, int64_t row, int32_t *targets,
                           void *kept) {
    const path_length *given = weights, *distances = element(m, row, 0);
    int64_t count = 0;
    for (int64_t to = 0; !targets && to < m->nodes; to++)
        count += is_needed(row, to, given[to], distances[to]);
    for (int64_t to = 0; targets && to < m->nodes; to++) {
        if (is_needed(row, to, given[to], distances[to])) {
            targets[count] = (int32_t)to;
            ((path_length *)kept)[count++] = given[to];
        }
    }
    return count;
}

static void trace(const lk_lists *edges, bool exact, const void *distances, int32_t source,
                  uint32_t *scratch, int32_t *before) {
    uint counters[2];
    const tracer t = {{edges->starts, edges->targets, edges->weights},
                      (int)edges->nodes,
                      lk_lists_degree(edges),
                      exact,
                      1,
                      distances,
                      scratch,
                      (uint32_t *)before,
                      scratch + edges->nodes,
                      counters};
    trace_row(&t, source);
}

#define NAME(type) LK_ISA_SYMBOL(LK_ISA_EXPAND(lk_graph, type))
const lk_length_kernels NAME(GRAPH_TYPE) = {SEARCH_LANES, narrow,      widen,      extract,
                                            relax_row,    relax_pivot, relax_tile, list_needed,
                                            search,       trace};
