/* Draws a case's graph, a node at a time, into a dense matrix or the arrays of a sparse one. */
#include "bench/graph_family.h"

#include "bench/spmv_family.h"
#include "core/array.h"

#include <math.h>

enum {
    SHUFFLE = 1000003, /* a prime above any count of nodes, so multiplying by it permutes them */
    LARGEST_CLUSTER = 70
};

/* The rows of a sparse input. The last element of MINORS counts the edges. */
enum {
    MAJORS,
    MINORS,
    VALUES,
    SPARSE_ROWS
};

typedef struct drawing {
    const lk_case *c;
    uint32_t seed;
    const lk_array *input;
    int64_t unshuffle; /* the inverse of SHUFFLE */
    int64_t edges;
} drawing;

static int64_t degree_of(const lk_case *c) {
    const lk_graph_case *g = &c->options.graph;
    return g->kind == LK_KIND_COMPLETE ? c->columns : g->degree;
}

int64_t lk_graph_most_edges(const lk_case *c) {
    return c->columns * degree_of(c);
}

lk_array lk_graph_input(const lk_case *c) {
    if (c->options.graph.dense)
        return lk_array_image(NULL, c->type, c->columns, c->columns);
    return lk_array_image(NULL, LK_S64, SPARSE_ROWS,
                          lk_max(lk_graph_most_edges(c), c->columns) + 1);
}

static int64_t *edge_count(const lk_array *input) {
    return (int64_t *)lk_array_row(input, MINORS) + input->shape[1] - 1;
}

static lk_array part(const lk_case *c, const lk_array *input, int row, int64_t length) {
    const lk_type index = c->options.graph.wide ? LK_S64 : LK_S32;
    return lk_array_vector(lk_array_row(input, row),
                           row == VALUES || c->options.graph.dense ? c->type : index, length);
}

static bool has_infinity(lk_type type) {
    return type == LK_F32 || type == LK_F64;
}

lk_graph lk_graph_in(const lk_case *c, const lk_array *input) {
    const lk_graph_case *g = &c->options.graph;
    lk_graph graph = {
        .undirected = g->undirected, .reversed = g->reversed, .unweighted = g->unweighted};
    if (g->dense) {
        graph.matrix = *input;
        graph.zeros = has_infinity(c->type) ? LK_ZEROS_EDGE : LK_ZEROS_ABSENT;
        return graph;
    }
    const int64_t edges = *edge_count(input);
    const lk_array majors =
        part(c, input, MAJORS, g->layout == LK_SPARSE_COO ? edges : c->columns + 1);
    const lk_array minors = part(c, input, MINORS, edges);
    const bool turned = g->layout == LK_SPARSE_CSC;
    graph.edges =
        (lk_sparse){g->layout, c->columns, c->columns, .row_indices = turned ? minors : majors,
                    .column_indices = turned ? majors : minors};
    if (g->weights != LK_WEIGHTS_NONE)
        graph.edges.values = part(c, input, VALUES, edges);
    return graph;
}

/* The place that edge `i` leads to from `place`, in the order before shuffling; or -1. */
static int64_t shuffled_target(const drawing *d, int64_t place, int64_t i, uint32_t bits) {
    const int64_t nodes = d->c->columns, after = nodes - 1 - place;
    const int64_t first = place - place % LARGEST_CLUSTER;
    const int64_t size = 1 + lk_random_at(d->seed, first, -1) % LARGEST_CLUSTER;
    switch (d->c->options.graph.kind) {
    case LK_KIND_CHAIN:
        return after ? place + 1 : -1;
    case LK_KIND_RING:
        return (place + 1) % nodes;
    case LK_KIND_CLUSTERS:
        if (i == 0 && place < first + size)
            return after && place + 1 < first + size ? place + 1 : first;
        [[fallthrough]];
    default:
        return after ? place + 1 + bits % after : -1;
    }
}

/* The node that edge `i` of `from` leads to, or -1. It may make the edge light. */
static int64_t target(const drawing *d, int64_t from, int64_t i, bool *light) {
    static const int traps[4][2] = {{1, 2}, {3, -1}, {0, -1}, {0, -1}};
    const int64_t nodes = d->c->columns, quarter = nodes / 4, side = (int64_t)sqrt((double)nodes);
    const uint32_t bits = lk_random_at(d->seed, from, i);
    switch (d->c->options.graph.kind) {
    case LK_KIND_RANDOM:
        return lk_random_at(d->seed, from, -1) % 8 == 0 ? -1 : bits % 16 == 0 ? from : bits % nodes;
    case LK_KIND_COMPLETE:
        return i;
    case LK_KIND_GRID:
        return (from + (i % 2 ? side : 1) * (i % 4 < 2 ? 1 : nodes - 1)) % nodes;
    case LK_KIND_TRAPS:
        *light = i < 2 && from < 4 * quarter && traps[from / quarter][i] >= 0;
        return *light ? from % quarter + quarter * traps[from / quarter][i] : bits % nodes;
    default: {
        const int64_t place = shuffled_target(d, from * SHUFFLE % nodes, i, bits);
        return place < 0 ? -1 : place * d->unshuffle % nodes;
    }
    }
}

static double weight(const drawing *d, int64_t from, int64_t to, bool light) {
    const lk_graph_case *g = &d->c->options.graph;
    const int64_t most = d->c->pattern ? 3 : g->heaviest > 0 ? (int64_t)g->heaviest : 100;
    const uint32_t bits = lk_random_at(~d->seed, d->edges, 0);
    const int64_t whole = 1 + bits % most, steps = lk_max(d->c->columns - 1, 1);
    const int64_t shift =
        lk_random_at(d->seed, from, -2) % most - lk_random_at(d->seed, to, -2) % most;
    const int64_t share = most / steps + (d->edges < most % steps);
    const double real = 0.01 + bits / 4.3e9;
    const double choices[LK_WEIGHTS] = {
        [LK_WEIGHTS_WHOLE] = (double)whole,
        [LK_WEIGHTS_ZERO] = light ? 0 : (double)whole,
        [LK_WEIGHTS_NEGATIVE] = (double)((light ? 0 : whole) + shift),
        [LK_WEIGHTS_TOTAL] = (double)share,
        [LK_WEIGHTS_NONE] = 1,
        [LK_WEIGHTS_REAL] = real,
        [LK_WEIGHTS_TINY] = light ? 1e-9 : 1,
        [LK_WEIGHTS_SIGNED] = real + (double)shift / 7,
    };
    return choices[g->weights];
}

static void put(const drawing *d, int64_t row, int64_t index, double value) {
    const lk_array vector = part(d->c, d->input, (int)row, 0);
    lk_vector_set(&vector, index, value);
}

static void draw_node(drawing *d, int64_t from) {
    const lk_graph_case *g = &d->c->options.graph;
    for (int64_t to = 0; g->dense && has_infinity(d->c->type) && to < d->c->columns; to++)
        put(d, from, to, INFINITY);
    for (int64_t i = 0; i < degree_of(d->c); i++) {
        bool light = lk_random_at(~d->seed, d->edges, 1) % 3 == 0;
        const int64_t to = target(d, from, i, &light);
        if (to < 0)
            continue;
        put(d, g->dense ? from : VALUES, g->dense ? to : d->edges, weight(d, from, to, light));
        if (!g->dense)
            put(d, MINORS, d->edges, (double)to);
        if (!g->dense && g->layout == LK_SPARSE_COO)
            put(d, MAJORS, d->edges, (double)from);
        d->edges++;
    }
    if (!g->dense && g->layout != LK_SPARSE_COO)
        put(d, MAJORS, from + 1, (double)d->edges);
}

void lk_graph_draw(const lk_case *c, uint32_t seed, const lk_array *input) {
    const lk_graph_case *g = &c->options.graph;
    drawing d = {c, seed, input, .unshuffle = 1};
    while (c->columns > 1 && d.unshuffle * SHUFFLE % c->columns != 1)
        d.unshuffle++;
    memset(input->data, 0, (size_t)lk_array_bytes(input));
    for (int64_t i = 0; i < c->columns; i++) /* coordinates come out of order */
        draw_node(&d, g->layout == LK_SPARSE_COO ? i * SHUFFLE % c->columns : i);
    if (!g->dense)
        *edge_count(input) = d.edges;
}
