/* What a case of the closure or of shortest paths says about its graph and its results. */
#ifndef LK_BENCH_GRAPH_CASE_H
#define LK_BENCH_GRAPH_CASE_H

#include "lockstep/graph.h"

typedef enum lk_graph_kind {
    LK_KIND_RANDOM,   /* with parallel edges, self-loops and nodes that have no edge */
    LK_KIND_COMPLETE, /* whatever the degree */
    LK_KIND_DAG,      /* this and the next three have their nodes shuffled */
    LK_KIND_CHAIN,
    LK_KIND_RING,
    LK_KIND_CLUSTERS, /* cycles of many sizes, with edges onward between them */
    LK_KIND_GRID,
    /* Fours of nodes, a quarter of the graph apart, with the lightest edges 0>1, 0>2, 1>3, 2>0 and
     * 3>0. Across tiles, they make the textbook's predecessors loop. */
    LK_KIND_TRAPS,
    LK_KINDS
} lk_graph_kind;
#define LK_KIND_WORDS "random|complete|DAG|chain|ring|clusters|grid|traps"

typedef enum lk_graph_weights {
    LK_WEIGHTS_WHOLE,    /* from 1 to `heaviest` */
    LK_WEIGHTS_ZERO,     /* the same, but many are 0 */
    LK_WEIGHTS_NEGATIVE, /* those, shifted so that every cycle keeps its length */
    LK_WEIGHTS_TOTAL,    /* those of a chain add up to `heaviest` */
    LK_WEIGHTS_NONE,
    LK_WEIGHTS_REAL,   /* this and those below are not whole */
    LK_WEIGHTS_TINY,   /* 1e-9 and 1 */
    LK_WEIGHTS_SIGNED, /* real, and shifted */
    LK_WEIGHTS
} lk_graph_weights;
#define LK_WEIGHTS_WORDS "whole|zero|negative|total|no|real|tiny|signed"

typedef struct lk_graph_case {
    lk_graph_kind kind;
    int degree; /* edges drawn from a node */
    lk_graph_weights weights;
    double heaviest; /* 0 is 100 */
    bool dense;
    lk_sparse_layout layout;
    bool wide; /* 64-bit indices */
    bool undirected, reversed, unweighted;
    int sources; /* 0 is every node */
    bool listed; /* they are in any order, and not a range */
    bool blocked;
    bool predecessors;

    lk_diagonal diagonal; /* these four are the closure's */
    bool packed, no_matrix, pairs;

    lk_paths_type type;
    lk_type distances; /* 0 is LK_F64 */
} lk_graph_case;

#endif
