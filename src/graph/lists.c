/* Making lists of edges, and searching them. */
#include "graph/lists.h"

#include "cpu/pool.h"
#include "graph/room.h"
#include "spmv/pattern.h"

#include <stdlib.h>

enum {
    NODES_A_PIECE = 32
};

typedef struct builder {
    lk_lists *lists;
    int weight_bytes;
    lk_lister *lister;
    void *context;
} builder;

static void list_piece(void *context, int64_t piece, int worker) {
    const builder *b = context;
    const lk_lists *l = b->lists;
    const int64_t end = lk_min((piece + 1) * NODES_A_PIECE, l->nodes);
    for (int64_t node = piece * NODES_A_PIECE; node < end; node++) {
        if (l->targets)
            b->lister(b->context, node, worker, l->targets + l->starts[node],
                      l->weights ? (char *)l->weights + l->starts[node] * b->weight_bytes : NULL);
        else
            l->starts[node + 1] = b->lister(b->context, node, worker, NULL, NULL);
    }
}

static lk_status build(builder *b, int threads) {
    lk_lists *l = b->lists;
    const int64_t pieces = lk_divide_up(l->nodes, NODES_A_PIECE);
    LK_TRY(lk_graph_allocate(&l->starts, l->nodes + 1, sizeof *l->starts));
    lk_parallel_for(threads, pieces, list_piece, b);
    l->starts[0] = 0;
    for (int64_t node = 0; node < l->nodes; node++)
        l->starts[node + 1] += l->starts[node];
    LK_TRY(lk_graph_allocate(&l->targets, lk_lists_edges(l), sizeof *l->targets));
    if (b->weight_bytes)
        LK_TRY(lk_graph_allocate(&l->weights, lk_lists_edges(l), b->weight_bytes));
    lk_parallel_for(threads, pieces, list_piece, b);
    return LK_OK;
}

lk_status lk_lists_build(int64_t nodes, int weight_bytes, int threads, lk_lister *lister,
                         void *context, lk_lists *lists) {
    *lists = (lk_lists){.nodes = nodes};
    const lk_status status = build(&(builder){lists, weight_bytes, lister, context}, threads);
    if (status != LK_OK)
        lk_lists_destroy(lists);
    return status;
}

lk_status lk_lists_gather(const lk_sparse *edges, const double *weights, int threads,
                          lk_lists *lists) {
    lk_spmv_pattern p;
    double *ordered = NULL;
    lk_status status = lk_spmv_pattern_gather(edges, threads, &p);
    if (status == LK_OK && weights)
        status = lk_graph_allocate(&ordered, p.given, sizeof *ordered);
    for (int64_t at = 0; ordered && at < p.given; at++)
        ordered[at] = weights[lk_spmv_pattern_origin(&p, at)];
    free(p.origins.data);
    *lists = (lk_lists){p.rows, p.starts, p.indices, ordered, p.borrowed};
    if (status != LK_OK)
        lk_lists_destroy(lists);
    return status;
}

lk_status lk_lists_reverse(const lk_lists *l, int threads, lk_lists *reversed) {
    const lk_sparse columns = {LK_SPARSE_CSC, l->nodes, l->nodes,
                               lk_array_vector(l->targets, LK_S32, lk_lists_edges(l)),
                               .column_indices = lk_array_vector(l->starts, LK_S64, l->nodes + 1)};
    return lk_lists_gather(&columns, l->weights, threads, reversed);
}

static int64_t list_both(void *context, int64_t node, int, int32_t *targets, void *weights) {
    int64_t count = 0;
    for (const lk_lists *l = context; l < (const lk_lists *)context + 2; l++) {
        for (int64_t at = l->starts[node]; targets && at < l->starts[node + 1]; at++) {
            targets[count + at - l->starts[node]] = l->targets[at];
            if (weights)
                ((double *)weights)[count + at - l->starts[node]] = ((double *)l->weights)[at];
        }
        count += l->starts[node + 1] - l->starts[node];
    }
    return count;
}

lk_status lk_lists_mirror(lk_lists *lists, int threads) {
    lk_lists both[2] = {*lists};
    *lists = (lk_lists){0};
    lk_status status = lk_lists_reverse(&both[0], threads, &both[1]);
    if (status == LK_OK)
        status = lk_lists_build(both->nodes, both->weights ? sizeof(double) : 0, threads, list_both,
                                both, lists);
    lk_lists_destroy(&both[0]);
    lk_lists_destroy(&both[1]);
    return status;
}

void lk_lists_destroy(lk_lists *lists) {
    free(lists->starts);
    free(lists->weights);
    if (!lists->borrowed)
        free(lists->targets);
    *lists = (lk_lists){0};
}

int32_t lk_lists_search(const lk_lists *l, int32_t source, int32_t *scratch, int32_t *before) {
    int32_t *levels = scratch, *queue = scratch + l->nodes;
    memset(levels, -1, (size_t)l->nodes * sizeof *levels);
    memset(before, -1, (size_t)l->nodes * sizeof *before);
    /* The source stays unmarked, so that a cycle finds it like any other node. */
    int64_t tail = 1;
    queue[0] = source;
    for (int64_t head = 0; head < tail; head++) {
        const int32_t node = queue[head], level = head ? levels[node] + 1 : 1;
        for (int64_t at = l->starts[node]; at < l->starts[node + 1]; at++) {
            const int32_t next = l->targets[at];
            if (levels[next] < 0) {
                levels[next] = level;
                before[next] = node;
                if (next != source)
                    queue[tail++] = next;
            } else if (levels[next] == level && node < before[next]) {
                before[next] = node;
            }
        }
    }
    const int32_t last = before[source];
    levels[source] = 0;
    before[source] = -1;
    return last;
}
