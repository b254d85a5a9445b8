/* A cycle in each group, from one pass over the edges: every node of a group has an edge to a node
 * of it, and following one from each must come round. */
#include "graph.h"

#include <math.h>
#include <stdlib.h>

/* The lowest node, but a self-loop only if there is nothing else. */
static void offer(const lk_cycles *c, int32_t from, int32_t to) {
    const int32_t held = c->onward[from];
    if (c->groups[from] == c->groups[to] && (held < 0 || held == from || (to < held && to != from)))
        c->onward[from] = to;
}

static void take_edge(const lk_graph *graph, const lk_cycles *c, int32_t from, int32_t to) {
    offer(c, from, to);
    if (graph->undirected)
        offer(c, to, from);
}

static bool is_edge(lk_type type, const void *entry) {
    static const int64_t zero;
    if (type != LK_F32 && type != LK_F64)
        return memcmp(entry, &zero, lk_type_size(type)) != 0;
    const double weight = type == LK_F32 ? *(const float *)entry : *(const double *)entry;
    return weight != 0 && !isinf(weight);
}

static void take_edges(const lk_graph *graph, const lk_cycles *c) {
    const lk_array *matrix = &graph->matrix;
    const int32_t *from = graph->edges.row_indices.data, *to = graph->edges.column_indices.data;
    for (int64_t i = 0; !matrix->rank && i < graph->edges.row_indices.shape[0]; i++)
        take_edge(graph, c, from[i], to[i]);
    for (int32_t u = 0; matrix->rank && u < matrix->shape[0]; u++) {
        const char *row = lk_array_row(matrix, u);
        const int64_t step = lk_array_stride(matrix, 1);
        for (int32_t v = 0; c->groups[u] >= 0 && v < matrix->shape[1]; v++)
            if (c->groups[u] == c->groups[v] && is_edge(matrix->type, row + v * step))
                take_edge(graph, c, u, v);
    }
}

lk_status lk_cycles_find(const lk_graph_job *job, lk_cycles *c) {
    const int64_t n = job->nodes;
    c->groups = lk_allocate(3 * n * (int64_t)sizeof *c->groups);
    if (!c->groups)
        return LK_ERROR_MEMORY;
    c->next = memset(c->groups + n, -1, 2 * (size_t)n * sizeof *c->groups);
    c->onward = c->next + n;
    LK_TRY(lk_closure_cycles(job->closure, c->groups));
    take_edges(&job->graph, c);
    for (int32_t node = (int32_t)n - 1; node >= 0; node--) {
        const int32_t group = c->groups[node];
        if (group >= 0 && group != node) {
            c->next[node] = c->next[group];
            c->next[group] = node;
        }
    }
    return LK_OK;
}

void lk_cycles_free(lk_cycles *cycles) {
    free(cycles->groups);
}

int32_t lk_cycles_start(const lk_cycles *c, int32_t group) {
    int32_t node = group; /* after a step for each member, it is on the cycle */
    for (int32_t member = group; member >= 0; member = c->next[member])
        node = c->onward[node];
    int32_t lowest = node;
    for (int32_t other = c->onward[node]; other != node; other = c->onward[other])
        lowest = other < lowest ? other : lowest;
    return lowest;
}
