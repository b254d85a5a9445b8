/* Invents cases of the closure and of shortest paths. */
#include "bench/graph_family.h"

static void invent_graph(lk_random *random, int most_nodes, lk_case *c) {
    static const lk_type types[] = {LK_U8, LK_U16, LK_S16, LK_S32, LK_S64, LK_F32, LK_F64};
    *c = (lk_case){.columns =
                       lk_random_between(random, 1, most_nodes >> lk_random_between(random, 0, 3))};
    lk_graph_case *g = &c->options.graph;
    g->kind = (lk_graph_kind)lk_random_between(random, 0, LK_KINDS - 1);
    g->degree = lk_random_size(random, 3);
    g->weights = (lk_graph_weights)lk_random_between(random, 0, LK_WEIGHTS - 1);
    const bool negative = g->weights == LK_WEIGHTS_NEGATIVE || g->weights == LK_WEIGHTS_SIGNED;
    c->type = types[lk_random_between(random, g->weights >= LK_WEIGHTS_REAL ? 5 : 2 * negative, 6)];
    g->dense = lk_one_in(random, 2);
    g->layout = (lk_sparse_layout)lk_random_between(random, LK_SPARSE_CSR, LK_SPARSE_COO);
    g->wide = lk_one_in(random, 2);
    g->undirected = lk_one_in(random, 4) && !negative;
    g->reversed = lk_one_in(random, 4);
    g->unweighted = lk_one_in(random, 8);
    if (lk_one_in(random, 3)) {
        g->sources = (int)lk_min(lk_random_size(random, 8), c->columns);
        g->listed = lk_one_in(random, 2);
    }
    g->blocked = lk_one_in(random, 2);
    g->predecessors = !lk_one_in(random, 3);
}

void lk_closure_invent(lk_random *random, lk_case *c) {
    invent_graph(random, 700, c);
    lk_graph_case *g = &c->options.graph;
    g->diagonal = (lk_diagonal)lk_random_between(random, LK_DIAGONAL_CYCLE, LK_DIAGONAL_NEVER);
    g->packed = lk_one_in(random, 2);
    g->no_matrix = lk_one_in(random, 4);
    g->pairs = lk_one_in(random, 2);
}

/* Only light weights get a type or an output that not every distance would fit. */
void lk_paths_invent(lk_random *random, lk_case *c) {
    invent_graph(random, 300, c);
    lk_graph_case *g = &c->options.graph;
    const bool whole = g->weights < LK_WEIGHTS_REAL;
    if (whole && lk_type_size(c->type) >= 4 && lk_one_in(random, 2)) {
        g->heaviest = lk_random_size(random, c->type == LK_F32 ? 22 : 29);
        return;
    }
    g->heaviest = lk_random_size(random, 5);
    if (lk_one_in(random, 2))
        g->type = (lk_paths_type)lk_random_between(random, whole ? LK_PATHS_I16 : LK_PATHS_F32,
                                                   LK_PATHS_F64);
    g->distances = lk_one_in(random, 2) ? LK_F64 : whole && lk_one_in(random, 2) ? LK_S32 : LK_F32;
}
