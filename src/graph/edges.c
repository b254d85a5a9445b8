/* Reading a graph's edges, as dense lines or into lists. */
#include "graph/input.h"
#include "spmv/source.h"

#include <stdlib.h>

double *lk_graph_read_line(const lk_graph_input *in, int64_t node, bool column, int worker) {
    const lk_array *m = &in->graph.matrix;
    double *line = (double *)lk_scratch_of(&in->lines, worker) + column * in->nodes;
    in->numbers->read((char *)lk_spmv_address(m) + node * lk_array_stride(m, column), m->type,
                      lk_array_stride(m, !column), in->nodes, line);
    if (line[node] == 0)
        line[node] = INFINITY;
    in->numbers->interpret(line, in->nodes, lk_graph_omits_zeros(&in->graph), in->graph.unweighted);
    return line;
}

static double *spread_list(const lk_graph_input *in, int64_t node, int worker) {
    const lk_lists *l = &in->lists;
    double *line = lk_scratch_of(&in->lines, worker);
    for (int64_t to = 0; to < in->nodes; to++)
        line[to] = INFINITY;
    for (int64_t at = l->starts[node]; at < l->starts[node + 1]; at++)
        if (((const double *)l->weights)[at] < line[l->targets[at]])
            line[l->targets[at]] = ((const double *)l->weights)[at];
    return line;
}

double *lk_graph_read_edges(const lk_graph_input *in, int64_t node, int worker) {
    if (in->lists.starts)
        return spread_list(in, node, worker);
    double *line = lk_graph_read_line(in, node, in->graph.reversed, worker);
    if (in->graph.undirected) {
        const double *back = lk_graph_read_line(in, node, !in->graph.reversed, worker);
        for (int64_t to = 0; to < in->nodes; to++)
            line[to] = back[to] < line[to] ? back[to] : line[to];
    }
    return line;
}

static int64_t list_dense(void *context, int64_t node, int worker, int32_t *targets,
                          void *weights) {
    const lk_graph_input *in = context;
    const double *line = lk_graph_read_edges(in, node, worker);
    int64_t count = 0;
    for (int64_t to = 0; to < in->nodes; to++) {
        if (targets && line[to] < INFINITY) {
            targets[count] = (int32_t)to;
            if (weights)
                ((double *)weights)[count] = line[to];
        }
        count += line[to] < INFINITY;
    }
    return count;
}

static lk_status list_sparse(const lk_graph_input *in, bool weighted, lk_lists *lists) {
    const lk_graph *g = &in->graph;
    const lk_sparse edges = g->reversed ? lk_sparse_transposed(&g->edges) : g->edges;
    const int64_t count = lk_sparse_entries(&edges);
    const double one = 1;
    double *weights = NULL;
    if (weighted)
        LK_TRY(lk_graph_allocate(&weights, count, sizeof *weights));
    if (weighted && g->unweighted)
        in->numbers->read(&one, LK_F64, 0, count, weights);
    else if (weighted)
        in->numbers->read(lk_spmv_address(&edges.values), edges.values.type,
                          (int64_t)lk_type_size(edges.values.type), count, weights);
    const lk_status status = lk_lists_gather(&edges, weights, in->threads, lists);
    free(weights);
    return status == LK_OK && g->undirected ? lk_lists_mirror(lists, in->threads) : status;
}

lk_status lk_graph_list_edges(lk_graph_input *in, bool weighted) {
    if (in->lists.starts)
        return LK_OK;
    LK_TRY(lk_graph_bring_to_host(in));
    lk_lists made = {0};
    LK_TRY(lk_graph_is_dense(in) ? lk_lists_build(in->nodes, weighted ? sizeof(double) : 0,
                                                  in->threads, list_dense, in, &made)
                                 : list_sparse(in, weighted, &made));
    in->lists = made;
    return LK_OK;
}
