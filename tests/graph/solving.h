/* Solving a small graph in every way there is. */
#ifndef LK_TESTS_GRAPH_SOLVING_H
#define LK_TESTS_GRAPH_SOLVING_H

#include "oracle.h"

/* A subject and a method. A CPU's OpenCL driver is left to `agree`: it builds too slowly. */
typedef struct way {
    const subject *s;
    const lk_device *device;
    bool blocked;
    lk_closure_options closure;
    lk_paths_options paths;
} way;

bool next_way(way *w);
#define EACH_WAY(w) for (way w = {0}; next_way(&(w));) // NOLINT(*-parentheses)

/* Results with dense rows, which last until the next call of the function that gave them. */
typedef struct reach {
    uint8_t matrix[MAX_NODES * MAX_NODES];
    int32_t before[MAX_NODES * MAX_NODES], counts[MAX_NODES];
    lk_closure_totals totals;
    lk_array arrays[2];
    lk_closure_results results;
} reach;

typedef struct routes {
    double distances[MAX_NODES * MAX_NODES];
    int32_t before[MAX_NODES * MAX_NODES];
    lk_paths_totals totals;
    lk_paths_description description; /* after the run */
    lk_array arrays[2];
    lk_paths_results results;
} routes;

/* Room for all results, filled with what no result has. `sources` may be null. */
reach *blank_reach(int64_t nodes, const lk_sources *sources);
routes *blank_routes(int64_t nodes, const lk_sources *sources);

/* A plan, one run and the plan's end. */
lk_status find_reach(const way *w, const lk_graph *graph, reach *r);
lk_status find_routes(const way *w, const lk_graph *graph, routes *r);

static inline int source_at(const lk_sources *sources, int row) {
    return !sources ? row : sources->list ? sources->list[row] : (int)sources->first + row;
}

/* The distances, predecessors and totals are the oracle's, which needs whole weights. */
void assert_routes(const way *w, const network *n, const routes *r);

#endif
