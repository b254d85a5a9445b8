/* What a closure's plan holds, and the steps of its two methods. */
#ifndef LK_GRAPH_CLOSURE_JOB_H
#define LK_GRAPH_CLOSURE_JOB_H

#include "graph/components.h"
#include "graph/gpu/context.h"
#include "graph/request.h"

typedef struct lk_closure_gpu {
    lk_graph_gpu context;
    lk_graph_program program;
    lk_graph_buffer edges, reach, starts, links, seeds, counts;
} lk_closure_gpu;

/* What is known of the present graph. An update forgets it. */
typedef struct lk_closure_known {
    bool valid;
    bool edge_bits; /* the host has them */
    bool solved;    /* the plan's device has the matrix of bits */
    bool reach_bits;
    bool counts;
    int64_t edges;
    lk_components components;
    lk_lists reversed;
    lk_lists forwards; /* links between components */
} lk_closure_known;

struct lk_closure_plan {
    lk_plan plan;
    lk_closure_options options;
    lk_graph_input input;
    const lk_bit_kernels *bits;
    int words; /* in a row of bits. There are 32 times as many rows */
    uint32_t *edge_bits, *reach_bits;
    int32_t *others; /* that each node reaches */
    uint8_t *cyclic; /* whether it reaches itself */
    lk_scratch scratch;
    lk_closure_known known;
    lk_closure_gpu gpu;
};

/* A run's checked results. */
typedef struct lk_closure_request {
    lk_closure_plan *plan;
    lk_sources sources;
    lk_closure_results results;
    const lk_run *run;
} lk_closure_request;

/* plan.c. Without a plan, the arrays must be in host memory. */

lk_status lk_closure_check_options(const lk_closure_options *given, lk_closure_options *options);
lk_status lk_closure_check_results(const lk_plan *plan, const lk_graph_input *input,
                                   const lk_closure_results *given, lk_closure_request *request);

/* edges.c */

/* Checks a graph, and counts its edges. A dense one on the host is packed on the way. */
lk_status lk_closure_take_graph(lk_closure_plan *plan, const lk_device *device,
                                const lk_graph *graph);

/* Each makes sure that the host has the edges in that form. */
lk_status lk_closure_pack_edges(lk_closure_plan *plan);
lk_status lk_closure_list_edges(lk_closure_plan *plan);

static inline int64_t lk_closure_matrix_bytes(const lk_closure_plan *plan) {
    return (int64_t)plan->words * plan->words * 32 * 4;
}

/* Allocates a matrix of bits if `*bits` is null. */
lk_status lk_closure_reserve_bits(const lk_closure_plan *plan, uint32_t **bits);

/* rows.c */

static inline bool lk_closure_has_self(lk_diagonal diagonal, bool cyclic) {
    return diagonal == LK_DIAGONAL_CYCLE ? cyclic : diagonal == LK_DIAGONAL_ALWAYS;
}

/* Whether the run needs the plan's counts. If so, the next gives those results and makes room for
 * the pairs. */
bool lk_closure_needs_counts(const lk_closure_request *request);
lk_status lk_closure_give_counts(const lk_closure_request *request);

/* Writes one row of the results' pairs, and of their matrix if that is on the host. */
typedef struct lk_closure_row {
    int64_t nodes;
    int32_t source;
    lk_diagonal diagonal;
    bool packed;
    uint8_t *bytes;
    int32_t *pairs;
} lk_closure_row;

lk_closure_row lk_closure_row_begin(const lk_closure_request *request, int64_t row);

/* Takes nodes 64 `word` and on, in rising order. The source's own word must be among them. */
void lk_closure_row_put(lk_closure_row *row, int64_t word, uint64_t bits, bool cyclic);

/* blocked.c, condense.c, counts.c and ../gpu/closure.c */

/* Makes sure of the components, their links, and which nodes are on a cycle. */
lk_status lk_closure_find_components(lk_closure_plan *plan);

/* Makes sure of the counts that the run needs. */
lk_status lk_closure_count_condensed(lk_closure_request *request);

lk_status lk_closure_run_blocked(lk_closure_request *request);
lk_status lk_closure_run_condensed(lk_closure_request *request);

/* These are steps of the context, and leave their failures there. */
void lk_closure_gpu_prepare(lk_closure_plan *plan);
void lk_closure_gpu_solve(lk_closure_plan *plan);
void lk_closure_gpu_give_rows(const lk_closure_request *request);
void lk_closure_gpu_count(lk_closure_plan *plan, const lk_lists *links, const int32_t *seeds,
                          uint32_t *counts);

#endif
