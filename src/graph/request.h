/* What a caller asks of a run: its sources, and the arrays for their rows. */
#ifndef LK_GRAPH_REQUEST_H
#define LK_GRAPH_REQUEST_H

#include "device/plan.h"
#include "lockstep/graph.h"

static inline int32_t lk_source_at(const lk_sources *sources, int64_t row) {
    return sources->list ? sources->list[row] : (int32_t)(sources->first + row);
}

/* An array in the graph's memory, by which a device is chosen. */
static inline const lk_array *lk_graph_like(const lk_graph *graph) {
    return graph->matrix.rank ? &graph->matrix : &graph->edges.row_indices;
}

static inline lk_status lk_graph_check_plan(const void *plan, bool valid) {
    if (!plan || !valid)
        return LK_FAIL(LK_ERROR_ARGUMENT, plan ? "the plan has no graph, since its update failed"
                                               : "the plan is missing");
    return LK_OK;
}

lk_status lk_graph_check_node(int64_t node, int64_t nodes);

/* `given` may be null. */
lk_status lk_graph_check_sources(const lk_sources *given, int64_t nodes, lk_sources *sources);

/* Checks an array that may be null, and makes it null if it is empty. Without a plan it must be in
 * host memory. */
lk_status lk_graph_check_result(const lk_plan *plan, const lk_array **array, const char *role,
                                lk_type type, int64_t rows, int64_t columns);

/* Fails if a run's two arrays, which may be null, overlap each other or a dense graph. */
lk_status lk_graph_check_apart(const lk_array *matrix, const lk_array *a, const lk_array *b);

/* Allocates CSR for rows with these counts, and fills in its starts. */
lk_status lk_graph_reserve_pairs(int64_t rows, int64_t nodes,
                                 int64_t (*count)(const void *context, int64_t row),
                                 const void *context, bool values, lk_sparse *pairs);

/* Stands in for an array on a GPU while the host writes it. */
typedef struct lk_stand_in {
    const lk_array *remote;
    lk_array here;
} lk_stand_in;

/* If `*array` is on a GPU, points it at a host array. The end copies that there, if `status` is
 * good, and frees it. */
lk_status lk_stand_in_begin(lk_stand_in *stand_in, const lk_array **array);
lk_status lk_stand_in_end(lk_stand_in *stand_in, const lk_device *device, lk_status status);

#endif
