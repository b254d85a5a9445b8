/* The parts of the closure's and the shortest paths' rows in the table of cases.
 *
 * A case's `type` is that of the weights, and `columns` counts the nodes. `pattern` makes the
 * weights light. The one input is the graph: a dense matrix, or three rows that hold a sparse one's
 * arrays. A run gives it to the plan, and then asks for the results. */
#ifndef LK_BENCH_GRAPH_FAMILY_H
#define LK_BENCH_GRAPH_FAMILY_H

#include "bench/case.h"
#include "core/base.h"

enum {
    LK_CASE_MAX_LISTED = 256
};

/* A run's arrays. A result that the case leaves out has no elements. */
enum {
    LK_GRAPH_INPUT,
    LK_GRAPH_MATRIX, /* of bits, bytes or distances */
    LK_GRAPH_PREDECESSORS,
    LK_GRAPH_TOTALS,
    LK_GRAPH_COUNTS /* only for a closure */
};

extern const lk_case lk_closure_checks[], lk_closure_benchmarks[];
extern const lk_case lk_paths_checks[], lk_paths_benchmarks[];

void lk_closure_invent(lk_random *random, lk_case *c);
void lk_paths_invent(lk_random *random, lk_case *c);

/* The input's shape, its contents, and the graph that those are. */
lk_array lk_graph_input(const lk_case *c);
void lk_graph_draw(const lk_case *c, uint32_t seed, const lk_array *input);
lk_graph lk_graph_in(const lk_case *c, const lk_array *input);

/* The most edges that it can have. */
int64_t lk_graph_most_edges(const lk_case *c);

/* `list` is filled in if they are listed. */
lk_sources lk_graph_sources(const lk_case *c, int32_t list[LK_CASE_MAX_LISTED]);

/* An array with a row for each source, if it is wanted. */
lk_array lk_graph_result(const lk_case *c, bool wanted, lk_type type, int64_t columns);

/* The array, or null if the case leaves it out. */
static inline const lk_array *lk_graph_wanted(const lk_array *array) {
    return array->shape[0] > 0 ? array : NULL;
}

/* The library's plan is made from the first graph that has data. */
typedef struct lk_graph_plan {
    lk_case c;
    const lk_device *device;
    int32_t list[LK_CASE_MAX_LISTED];
    lk_sources sources;
    lk_closure_plan *closure;
    lk_paths_plan *paths;
} lk_graph_plan;

/* What both families have in their rows. */
lk_status lk_graph_plan_start(const lk_case *c, const lk_device *device, const lk_array *like,
                              void **plan);
void lk_graph_plan_destroy(void *plan);
void lk_graph_describe(const lk_case *c, char text[LK_CASE_TEXT]);
double lk_graph_steps(const lk_case *c); /* of the triple loop, or every edge from each source */
bool lk_graph_stays_on_host(const lk_case *c, int array);

/* A run has finished when it returns, so its time is the wall clock's, with the update's in it. */
static inline void lk_graph_set_timing(const lk_run *run, double start) {
    if (run && run->timing)
        *run->timing = (lk_timing){.compute = lk_seconds() - start};
}

#endif
