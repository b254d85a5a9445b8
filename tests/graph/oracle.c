/* Small graphs, and their right answers. */
#include "oracle.h"

#include "bench/random.h"

void add_edge(network *n, int from, int to, double weight) {
    assert_true(n->edges < MAX_EDGES);
    n->from[n->edges] = from;
    n->to[n->edges] = to;
    n->weights[n->edges++] = weight;
}

network network_of(int nodes, double (*edges)[3], int count) {
    network n = {.nodes = nodes};
    for (int i = 0; i < count; i++)
        add_edge(&n, (int)edges[i][0], (int)edges[i][1], edges[i][2]);
    return n;
}

network random_network(int nodes, int edges, int heaviest, uint32_t seed) {
    network n = {.nodes = nodes};
    lk_random random = {.seed = seed};
    for (int i = 0; i < edges; i++) {
        const bool parallel = i % 16 == 15;
        const int from = parallel ? n.from[i - 1] : lk_random_between(&random, 0, nodes - 1);
        const int to = parallel      ? n.to[i - 1]
                       : i % 32 == 7 ? from
                                     : lk_random_between(&random, 0, nodes - 1);
        add_edge(&n, from, to, lk_random_between(&random, 0, heaviest));
    }
    return n;
}

lk_graph sparse_graph(const network *n) {
    return (lk_graph){.edges = {LK_SPARSE_COO, n->nodes, n->nodes,
                                lk_array_vector(n->from, LK_S32, n->edges),
                                lk_array_vector(n->to, LK_S32, n->edges),
                                lk_array_vector(n->weights, LK_F64, n->edges)}};
}

lk_graph dense_graph(const network *n) {
    static double matrix[MAX_NODES * MAX_NODES];
    for (int i = 0; i < n->nodes * n->nodes; i++)
        matrix[i] = INFINITY;
    for (int i = 0; i < n->edges; i++) {
        double *entry = &matrix[n->from[i] * n->nodes + n->to[i]];
        *entry = *entry < n->weights[i] ? *entry : n->weights[i];
    }
    return (lk_graph){.matrix = lk_array_image(matrix, LK_F64, n->nodes, n->nodes),
                      .zeros = LK_ZEROS_EDGE};
}

double edge_weight(const network *n, int from, int to) {
    double lightest = INFINITY;
    for (int i = 0; i < n->edges; i++)
        if (n->from[i] == from && n->to[i] == to)
            lightest = fmin(lightest, n->weights[i]);
    return lightest;
}

static bool relax(answer *a, int from, int to, double weight) {
    const double distance = a->distances[from] + weight;
    const int hops = a->hops[from] + 1;
    const bool earlier = hops < a->hops[to] || (hops == a->hops[to] && from < a->before[to]);
    if (isinf(distance) || distance > a->distances[to] ||
        (distance == a->distances[to] && !earlier))
        return false;
    a->distances[to] = distance;
    a->hops[to] = hops;
    a->before[to] = from;
    return true;
}

answer answer_from(const network *n, int source, bool unweighted) {
    answer a = {.cycle = 0};
    for (int node = 0; node < n->nodes; node++) {
        a.distances[node] = node == source ? 0 : INFINITY;
        a.before[node] = -1;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < n->edges; i++)
            changed |= relax(&a, n->from[i], n->to[i], unweighted ? 1 : n->weights[i]);
    }
    for (int i = 0; i < n->edges; i++)
        if (n->to[i] == source && isfinite(a.distances[n->from[i]]) &&
            (a.cycle == 0 || a.hops[n->from[i]] < a.cycle))
            a.cycle = a.hops[n->from[i]] + 1;
    return a;
}
