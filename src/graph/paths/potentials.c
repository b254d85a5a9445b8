/* Bellman and Ford's search from all nodes at once, one component at a time, downstream.
 *
 * It keeps the tree of its paths as a list in depth-first order. When a node improves, all below it
 * are taken out, since they will improve too (Tarjan's disassembly). A negative cycle then shows as
 * soon as it closes: the node that offers the improvement is among them.
 *
 * Potentials have twice a double's precision, so that a cycle is judged by its own weights, however
 * deep it lies. Weights that may have been rounded count as a little heavier than they are. */
#include "graph/paths/job.h"

#include "graph/components.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    OUT = -1,        /* as a depth */
    NAMED_NODES = 40 /* of a cycle, in a message */
};

typedef struct twig {
    int32_t parent, depth, previous, next;
    double weight; /* of the edge from the parent */
    bool queued;
} twig;

typedef struct wide {
    double high, low;
} wide;

static wide add(wide a, double b, double tiny) {
    const double sum = a.high + b, part = sum - a.high;
    const double rest = a.high - (sum - part) + (b - part) + (a.low + tiny), high = sum + rest;
    return (wide){high, rest - (high - sum)};
}

typedef struct search {
    const lk_graph_input *input;
    lk_components components;
    double scale;    /* by which the weights were multiplied */
    double rounding; /* the share of its size by which a weight may be too low */
    wide *potentials;
    twig *tree;     /* the root is the last */
    int32_t *queue; /* a ring with room for one component */
    int64_t size, head, waiting;
} search;

static void attach(twig *tree, int32_t node, int32_t parent, double weight) {
    tree[node] = (twig){parent, tree[parent].depth + 1, parent, tree[parent].next,
                        weight, tree[node].queued};
    tree[tree[parent].next].previous = node;
    tree[parent].next = node;
}

/* Takes out a node and all below it. */
static void detach(twig *tree, int32_t node) {
    const int32_t depth = tree[node].depth;
    int32_t after = tree[node].next;
    if (depth == OUT)
        return;
    for (tree[node].depth = OUT; tree[after].depth > depth; after = tree[after].next)
        tree[after].depth = OUT;
    tree[tree[node].previous].next = after;
    tree[after].previous = tree[node].previous;
}

static void enqueue(search *s, int32_t node) {
    if (!s->tree[node].queued)
        s->queue[(s->head + s->waiting++) % s->size] = node;
    s->tree[node].queued = true;
}

/* The cycle runs down the tree from `top` to `bottom`, and back by an edge of this weight. */
static lk_status refuse_cycle(const search *s, int32_t top, int32_t bottom, double weight) {
    int32_t *nodes = s->queue;
    int64_t count = 0, lowest = 0;
    for (int32_t node = bottom; nodes[count++] = node, node != top; node = s->tree[node].parent)
        weight += s->tree[node].weight;
    for (int64_t at = 0; at < count; at++)
        lowest = nodes[at] < nodes[lowest] ? at : lowest;
    char text[(NAMED_NODES + 2) * (sizeof(lk_node_name) + 4)] = "";
    for (int64_t step = 0; step < lk_min(count, NAMED_NODES); step++) {
        const int64_t at = (lowest + (s->input->graph.reversed ? step : count - step)) % count;
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "%s -> ",
                       lk_graph_name(s->input, nodes[at]).text);
    }
    return LK_FAIL(
        LK_ERROR_ARGUMENT,
        "the graph has a negative cycle, so it has no shortest paths: %s%s%s weighs %.15g", text,
        count > NAMED_NODES ? "... -> " : "", lk_graph_name(s->input, nodes[lowest]).text,
        weight / s->scale);
}

static lk_status scan(search *s, int32_t node) {
    const lk_lists *l = &s->input->lists;
    const wide here = s->potentials[node];
    for (int64_t at = l->starts[node]; at < l->starts[node + 1]; at++) {
        const int32_t to = l->targets[at];
        const double weight = ((const double *)l->weights)[at];
        if (weight == INFINITY)
            continue;
        const wide offer = add(here, weight, s->rounding * fabs(weight)), old = s->potentials[to];
        const double gain = old.high - offer.high + (old.low - offer.low);
        const double margin = 0x1p-96 * (fabs(here.high) + fabs(weight));
        if (!isfinite(offer.high))
            return LK_FAIL(LK_ERROR_ARGUMENT, "the weights are too large to add up in float64");
        if (gain < -margin)
            continue;
        if (s->components.of[to] != s->components.of[node]) {
            s->potentials[to] = offer;
            continue;
        }
        /* A node that is out goes back in however little it gains. */
        if (to == node ? weight >= 0 : s->tree[to].depth != OUT && gain <= margin)
            continue;
        detach(s->tree, to);
        if (s->tree[node].depth == OUT)
            return refuse_cycle(s, to, node, weight);
        s->potentials[to] = offer;
        attach(s->tree, to, node, weight);
        enqueue(s, to);
    }
    return LK_OK;
}

static lk_status settle_component(search *s, int64_t component) {
    const lk_components *c = &s->components;
    const int32_t root = (int32_t)s->input->nodes;
    s->tree[root] = (twig){root, 0, root, root, 0, false};
    s->size = c->starts[component + 1] - c->starts[component];
    s->head = 0;
    for (int32_t at = c->starts[component]; at < c->starts[component + 1]; at++) {
        s->tree[c->members[at]].queued = false;
        attach(s->tree, c->members[at], root, 0);
        enqueue(s, c->members[at]);
    }
    while (s->waiting) {
        const int32_t node = s->queue[s->head];
        s->head = (s->head + 1) % s->size;
        s->waiting--;
        s->tree[node].queued = false;
        if (s->tree[node].depth != OUT)
            LK_TRY(scan(s, node));
    }
    return LK_OK;
}

static lk_status settle(search *s) {
    const int64_t nodes = s->input->nodes;
    LK_TRY(lk_components_find(&s->input->lists, &s->components));
    LK_TRY(lk_graph_allocate(&s->tree, nodes + 1, sizeof *s->tree));
    LK_TRY(lk_graph_allocate(&s->queue, nodes, sizeof *s->queue));
    LK_TRY(lk_graph_allocate(&s->potentials, nodes, sizeof *s->potentials));
    memset(s->potentials, 0, (size_t)nodes * sizeof *s->potentials);
    for (int64_t component = s->components.count; component-- > 0;)
        LK_TRY(settle_component(s, component));
    return LK_OK;
}

lk_status lk_paths_find_potentials(const lk_graph_input *input, lk_paths_weights *w) {
    search s = {input, .scale = w->scale,
                .rounding = w->whole || w->scale > 1 ? 0 : 2 * DBL_EPSILON};
    lk_status status = settle(&s);
    if (status == LK_OK)
        status = lk_graph_allocate(&w->potentials, input->nodes, sizeof *w->potentials);
    for (int64_t node = 0; status == LK_OK && node < input->nodes; node++)
        w->potentials[node] = s.potentials[node].high;
    free(s.potentials);
    lk_components_destroy(&s.components);
    free(s.tree);
    free(s.queue);
    return status;
}
