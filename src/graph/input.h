/* A caller's graph: checking it, and reading it by its conventions. */
#ifndef LK_GRAPH_INPUT_H
#define LK_GRAPH_INPUT_H

#include "cpu/pool.h"
#include "device/device.h"
#include "graph/cpu/kernels.h"
#include "graph/room.h"

typedef struct lk_graph_input {
    lk_graph graph;
    int64_t nodes;
    int threads;
    const lk_number_kernels *numbers;
    lk_scratch lines; /* for a dense matrix: two lines of doubles for each thread */
    void *copy;       /* of a matrix that was on a GPU */
    lk_lists lists;   /* with `reversed` and `undirected` applied */
} lk_graph_input;

/* Checks a graph, which replaces the one that a zeroed or used input had. An `update` must have
 * as many nodes. */
lk_status lk_graph_input_set(lk_graph_input *input, const lk_graph *graph, const lk_device *device,
                             bool update);
void lk_graph_input_destroy(lk_graph_input *input);

static inline bool lk_graph_is_dense(const lk_graph_input *input) {
    return input->graph.matrix.rank != 0;
}

static inline bool lk_graph_is_on_gpu(const lk_graph_input *input) {
    return lk_graph_is_dense(input) && input->nodes && input->graph.matrix.memory != LK_MEMORY_HOST;
}

static inline bool lk_graph_omits_zeros(const lk_graph *graph) {
    return graph->zeros == LK_ZEROS_ABSENT || (graph->unweighted && graph->zeros != LK_ZEROS_EDGE);
}

/* The graph as a closure sees it. */
static inline lk_graph lk_graph_without_weights(const lk_graph *graph) {
    lk_graph links = *graph;
    links.unweighted = true;
    links.zeros = LK_ZEROS_ABSENT;
    return links;
}

/* lk_parallel_try() for tasks that name nodes, which only the calling thread may do. */
lk_status lk_graph_try_pieces(lk_graph_input *input, int64_t count, lk_fallible_task *task,
                              void *context);

/* Pieces of a dense matrix's rows, of about equal work: how many, and the row that starts one. */
int64_t lk_graph_count_pieces(int64_t rows, int64_t columns);
int64_t lk_graph_piece_start(int64_t rows, int64_t columns, int64_t piece);

/* A dense matrix has its lines already. */
lk_status lk_graph_reserve_lines(lk_graph_input *input);

lk_status lk_graph_bring_to_host(lk_graph_input *input);

/* The weights in one row or column of a dense matrix on the host, with infinity for no edge. They
 * last until the worker reads another of that kind. */
double *lk_graph_read_line(const lk_graph_input *input, int64_t node, bool column, int worker);

/* The weights of a node's edges, with `reversed` and `undirected` applied, from the lists if they
 * have been made. They are in one of the worker's lines. */
double *lk_graph_read_edges(const lk_graph_input *input, int64_t node, int worker);

/* Makes the lists, if that has not been done. They have weights if `weighted` is set. */
lk_status lk_graph_list_edges(lk_graph_input *input, bool weighted);

typedef struct lk_node_name {
    char text[80];
} lk_node_name;

lk_node_name lk_graph_name(const lk_graph_input *input, int64_t node);

/* Fails, saying that the edge from one node to another `is` something. */
lk_status lk_graph_refuse_edge(const lk_graph_input *input, int64_t from, int64_t to,
                               const char *is);

#endif
