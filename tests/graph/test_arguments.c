/* Graphs, options and results that are not valid are refused, with the cause. */
#include "solving.h"

typedef struct call {
    way w;
    network n;
    lk_graph graph;
    lk_sources sources;
    reach *reach;
    routes *routes;
} call;

static void start_call(const way *w, call *c) {
    *c = (call){*w, NETWORK(3, {0, 1, 2}, {1, 2, 3}), .sources = {.count = 3}};
    c->graph = sparse_graph(&c->n);
    c->reach = blank_reach(3, &c->sources);
    c->routes = blank_routes(3, &c->sources);
}

enum {
    CLOSURE = 1,
    PATHS = 2,
    BOTH = 3
};

static void assert_refused(call *c, int by, const char *words) {
    if (by & CLOSURE)
        assert_fails(find_reach(&c->w, &c->graph, c->reach), LK_ERROR_ARGUMENT, words);
    if (by & PATHS)
        assert_fails(find_routes(&c->w, &c->graph, c->routes), LK_ERROR_ARGUMENT, words);
}

/* Makes some changes to a sound call `c`. */
#define REFUSED(by, words, ...)        \
    EACH_WAY (w) {                     \
        static call c;                 \
        start_call(&w, &c);            \
        __VA_ARGS__;                   \
        assert_refused(&c, by, words); \
    }

static void bad_graphs_are_refused(void **) {
    REFUSED(BOTH, "square", c.graph.edges.columns = 4)
    REFUSED(BOTH, "square", c.graph = dense_graph(&c.n), c.graph.matrix.shape[1] = 2)
    REFUSED(BOTH, "rank", c.graph = dense_graph(&c.n), c.graph.matrix.rank = 1)
    REFUSED(BOTH, "data", c.graph = dense_graph(&c.n), c.graph.matrix.data = NULL)
    REFUSED(BOTH, "real", c.graph = dense_graph(&c.n), c.graph.matrix.type = LK_C64)
    REFUSED(BOTH, "3", c.n.to[1] = 3)
    REFUSED(BOTH, "-1", c.n.from[0] = -1)
    REFUSED(BOTH, "starts", c.graph.edges.layout = LK_SPARSE_CSR)
    REFUSED(PATHS, "weights", c.graph.edges.values.shape[0] = 1)
    REFUSED(PATHS, "real", c.graph.edges.values.type = LK_C64)
}

static void bad_weights_are_refused(void **) {
    REFUSED(PATHS, "from 1 to 2 is not a number", c.n.weights[1] = NAN)
    REFUSED(BOTH, "from 1 to 2 is not a number", c.n.weights[1] = NAN, c.graph = dense_graph(&c.n))
    REFUSED(PATHS, "infinity", c.n.weights[1] = -INFINITY)
    REFUSED(PATHS, "zeros", c.n.weights[1] = 0, c.graph = dense_graph(&c.n),
            c.graph.zeros = LK_ZEROS_UNSTATED)
}

static void bad_options_and_sources_are_refused(void **) {
    REFUSED(BOTH, "method", c.w.closure.method = 3, c.w.paths.method = 3)
    REFUSED(CLOSURE, "diagonal", c.w.closure.diagonal = 3)
    REFUSED(PATHS, "type", c.w.paths.type = 5)
    REFUSED(PATHS, "zeros", c.graph = dense_graph(&c.n), c.graph.zeros = 3)
    REFUSED(BOTH, "no node", c.sources.first = 1)
    REFUSED(BOTH, "no node", c.sources.first = -1)
    REFUSED(BOTH, "no node", c.sources.first = INT64_MAX)
    REFUSED(BOTH, "-1 sources", c.sources.count = -1)
    REFUSED(BOTH, "no node", c.sources.list = (int32_t[]){0, 3, 1})
    REFUSED(BOTH, "no node", c.sources.list = (int32_t[]){0, 1, -1})
}

static void bad_results_are_refused(void **) {
    for (int i = 0; i < 2; i++) {
        REFUSED(BOTH, "is 3x2", c.reach->arrays[i].shape[0] = c.routes->arrays[i].shape[0] = 2)
        REFUSED(BOTH, "is 4x3", c.reach->arrays[i].shape[1] = c.routes->arrays[i].shape[1] = 4)
        REFUSED(BOTH, "uint16", c.reach->arrays[i].type = c.routes->arrays[i].type = LK_U16)
        REFUSED(BOTH, "data", c.reach->arrays[i].data = c.routes->arrays[i].data = NULL)
        REFUSED(BOTH, "adjacent",
                c.reach->arrays[i].strides[1] = c.routes->arrays[i].strides[1] = 16)
    }
    REFUSED(CLOSURE, "must be 1x3", c.reach->results.packed = true)
}

static const char *name_of(void *context, int64_t node) {
    static char name[16];
    (void)snprintf(name, sizeof name, "%s%d;", (const char *)context, (int)node);
    return name;
}

/* The message has the nodes from `first` to `last`, and no other. */
static void assert_cycle(const network *n, bool undirected, int first, int last) {
    for (int dense = 0; dense < 2; dense++)
        EACH_WAY (w) {
            lk_graph graph = dense ? dense_graph(n) : sparse_graph(n);
            graph.undirected = undirected;
            graph.name = name_of;
            graph.name_context = "stop";
            const lk_sources source = {.count = 1}; /* which does not reach the cycle */
            assert_fails(find_routes(&w, &graph, blank_routes(n->nodes, &source)),
                         LK_ERROR_ARGUMENT, "negative cycle");
            for (int node = 0; node < n->nodes; node++)
                assert_int_equal(strstr(lk_error_message(), name_of("stop", node)) != NULL,
                                 node >= first && node <= last);
        }
}

static void negative_cycles_are_named(void **) {
    network n = NETWORK(6, {1, 2, -9}, {2, 3, 4}, {3, 4, -7}, {4, 2, 2}, {4, 5, -1});
    assert_cycle(&n, false, 2, 4);
    n = NETWORK(200, {127, 128, 0.5}, {128, 127, -0.5 - 1e-9}, {128, 3, 1});
    assert_cycle(&n, false, 127, 128);
    n = NETWORK(4, {1, 2, 1}, {2, 2, -1}, {2, 3, 1});
    assert_cycle(&n, false, 2, 2);
    n = NETWORK(4, {1, 2, 5}, {2, 3, -1});
    assert_cycle(&n, true, 2, 3);
}

static void a_plan_fails_until_an_update_succeeds(void **) {
    const network good = NETWORK(3, {0, 1, 2}), outside = NETWORK(3, {0, 7, 2});
    const network larger = NETWORK(4, {0, 1, 2});
    const lk_graph graph = sparse_graph(&good);
    const lk_graph bad[] = {sparse_graph(&outside), sparse_graph(&larger)};
    EACH_WAY (w) {
        lk_closure_plan *closure = NULL;
        lk_paths_plan *paths = NULL;
        assert_ok(lk_closure_plan_create(w.device, &graph, &w.closure, &closure));
        assert_ok(lk_paths_plan_create(w.device, &graph, &w.paths, &paths));
        for (int i = 0; i < LK_COUNT(bad); i++) {
            const reach *c = blank_reach(3, NULL);
            const routes *r = blank_routes(3, NULL);
            assert_fails(lk_closure_plan_update(closure, &bad[i]), LK_ERROR_ARGUMENT,
                         i ? "4 nodes" : "7");
            assert_fails(lk_paths_plan_update(paths, &bad[i]), LK_ERROR_ARGUMENT,
                         i ? "4 nodes" : "7");
            assert_fails(lk_closure_run(closure, &c->results, NULL), LK_ERROR_ARGUMENT, "update");
            assert_fails(lk_closure_cycles(closure, (int32_t[3]){0}), LK_ERROR_ARGUMENT, "update");
            assert_fails(lk_paths_run(paths, &r->results, NULL), LK_ERROR_ARGUMENT, "update");
            assert_ok(lk_closure_plan_update(closure, &graph));
            assert_ok(lk_paths_plan_update(paths, &graph));
            assert_ok(lk_closure_run(closure, &c->results, NULL));
            assert_ok(lk_paths_run(paths, &r->results, NULL));
            assert_int_equal(c->totals.reachable_pairs, 1);
            assert_routes(&w, &good, r);
        }
        lk_closure_plan_destroy(closure);
        lk_paths_plan_destroy(paths);
    }
}

static void searches_and_walks_keep_to_the_nodes(void **) {
    const network n = NETWORK(3, {0, 1, 2});
    const lk_graph graph = sparse_graph(&n);
    lk_closure_plan *plan = NULL;
    int32_t path[4];
    int64_t length = 0;
    lk_link link;
    assert_ok(lk_closure_plan_create(subjects->device, &graph, NULL, &plan));
    assert_fails(lk_closure_path(plan, 3, 0, &link, path, &length), LK_ERROR_ARGUMENT, "3");
    assert_fails(lk_closure_path(plan, 0, -1, &link, path, &length), LK_ERROR_ARGUMENT, "-1");
    assert_fails(lk_closure_relatives(plan, 3, true, path, &length), LK_ERROR_ARGUMENT, "3");
    lk_closure_plan_destroy(plan);
    const int32_t loop[] = {-1, 2, 1}, outside[] = {-1, 9, 1};
    assert_fails(lk_graph_walk(loop, 3, 0, 2, path, &length), LK_ERROR_ARGUMENT, "lead back");
    assert_fails(lk_graph_walk(outside, 3, 0, 2, path, &length), LK_ERROR_ARGUMENT, "lead back");
    assert_fails(lk_graph_walk(loop, 3, 0, 3, path, &length), LK_ERROR_ARGUMENT, "no node 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_graphs_are_refused),
        cmocka_unit_test(bad_weights_are_refused),
        cmocka_unit_test(bad_options_and_sources_are_refused),
        cmocka_unit_test(bad_results_are_refused),
        cmocka_unit_test(negative_cycles_are_named),
        cmocka_unit_test(a_plan_fails_until_an_update_succeeds),
        cmocka_unit_test(searches_and_walks_keep_to_the_nodes),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
