/* Small graphs, and their right answers by Bellman-Ford, with none of the library's code. */
#ifndef LK_TESTS_GRAPH_ORACLE_H
#define LK_TESTS_GRAPH_ORACLE_H

#include "lockstep/graph.h"
#include "tests/runtime/subjects.h"

#include <math.h>

enum {
    MAX_NODES = 300,
    MAX_EDGES = 4 * MAX_NODES
};

typedef struct network {
    int nodes, edges;
    int32_t from[MAX_EDGES], to[MAX_EDGES];
    double weights[MAX_EDGES];
} network;

/* NETWORK(3, {0, 1, 0.5}, {1, 2, 7}) has three nodes and two edges, from, to and weight. */
#define NETWORK(nodes, ...) \
    network_of(nodes, (double[][3]){__VA_ARGS__}, LK_COUNT(((double[][3]){__VA_ARGS__})))
network network_of(int nodes, double (*edges)[3], int count);

void add_edge(network *n, int from, int to, double weight);

/* With parallel edges and self-loops, and whole weights from 0 to `heaviest`. */
network random_network(int nodes, int edges, int heaviest, uint32_t seed);

/* As coordinates, in place. */
lk_graph sparse_graph(const network *n);

/* As float64, in a matrix that lasts until the next call. */
lk_graph dense_graph(const network *n);

/* The lightest edge's weight, or infinity. */
double edge_weight(const network *n, int from, int to);

/* One source's row. Of equally short paths it has the one that graph.h promises. */
typedef struct answer {
    double distances[MAX_NODES];
    int32_t hops[MAX_NODES], before[MAX_NODES];
    int cycle; /* the fewest edges back to the source, if `unweighted`; 0 if there is no way */
} answer;

answer answer_from(const network *n, int source, bool unweighted);

#endif
