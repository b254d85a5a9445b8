/* The comparisons accept right results, and find faults that are planted in them. */
#include "solving.h"

enum {
    NODES = 6,
    SAMPLES = 4
};

/* 1 and 2 are a cycle of length 0, there are two ways to 3, and nothing reaches 5. */
static network example(double unit) {
    return NETWORK(NODES, {0, 1, unit}, {1, 2, 0}, {2, 1, 0}, {2, 3, 2 * unit}, {0, 3, 9 * unit},
                   {3, 4, unit}, {5, 0, unit});
}

static void assert_found(const lk_graph_difference *d, bool in_paths, int from, int to) {
    assert_int_equal(d->rows, NODES);
    assert_false(d->sampled);
    assert_true(in_paths ? d->wrong_paths > 0 : d->wrong > 0);
    assert_true(d->from == from && d->to == to);
}

static lk_graph_difference compare_reach(const lk_graph *graph, const reach *r) {
    lk_graph_difference d = {0};
    assert_ok(lk_closure_compare(graph, NULL, &r->results, SAMPLES, &d));
    return d;
}

static lk_graph_difference compare_routes(const lk_graph *graph, const routes *r) {
    lk_graph_difference d = {0};
    assert_ok(lk_paths_compare(graph, r->description.type, &r->results, SAMPLES, &d));
    return d;
}

/* Solves `graph` into `r`, spoils that, and expects the comparison to point at a pair. */
#define PLANTED(kind, fault, in_paths, from, to)                 \
    do {                                                         \
        assert_ok(find_##kind(&w, &graph, r));                   \
        fault;                                                   \
        const lk_graph_difference d = compare_##kind(&graph, r); \
        assert_found(&d, in_paths, from, to);                    \
    } while (0)

static void faults_in_a_closure_are_found(void **) {
    const network n = example(1);
    const lk_graph graph = sparse_graph(&n);
    const way w = {.device = subjects->device};
    reach *r = blank_reach(NODES, NULL);
    assert_ok(find_reach(&w, &graph, r));
    const lk_graph_difference none = compare_reach(&graph, r);
    assert_true(none.wrong == 0 && none.wrong_paths == 0);
    assert_true(none.paths >= r->totals.reachable_pairs);
    PLANTED(reach, r->matrix[2 * NODES + 4] = 0, false, 2, 4);
    PLANTED(reach, r->matrix[4 * NODES + 5] = 1, false, 4, 5);
    PLANTED(reach, r->matrix[1 * NODES + 1] = 0, false, 1, 1);
    PLANTED(reach, r->counts[3]++, false, 3, -1);
    PLANTED(reach, r->before[4] = 0, true, 0, 4);     /* no such edge */
    PLANTED(reach, r->before[1] = 2, true, 0, 1);     /* a loop */
    PLANTED(reach, r->before[4] = -1, true, 0, 4);    /* missing */
    PLANTED(reach, r->before[4] = NODES, true, 0, 4); /* no node */
}

static void faults_in_paths_are_found(void **) {
    for (int real = 0; real < 2; real++) {
        const network n = example(real ? 0.1 : 1);
        const lk_graph graph = sparse_graph(&n);
        const way w = {.device = subjects->device};
        routes *r = blank_routes(NODES, NULL);
        assert_ok(find_routes(&w, &graph, r));
        if (real)
            r->distances[4] = nextafter(r->distances[4], 1);
        const lk_graph_difference none = compare_routes(&graph, r);
        assert_true(none.wrong == 0 && none.wrong_paths == 0);
        PLANTED(routes, r->distances[NODES + 4] *= 1 + (real ? 1e-12 : 3e-16), false, 1, 4);
        PLANTED(routes, r->distances[4] = INFINITY, false, 0, 4);
        PLANTED(routes, r->distances[4] = NAN, false, 0, 4);
        PLANTED(routes, r->distances[5] = 1, false, 0, 5);
        PLANTED(routes, r->before[4] = 0, true, 0, 4);
        PLANTED(routes, r->before[3] = 0, true, 0, 3);
        PLANTED(routes, r->before[1] = 2, true, 0, 1);
        PLANTED(routes, r->before[4] = -1, true, 0, 4);
        PLANTED(routes, r->before[5] = 0, true, 0, 5);
    }
}

static void a_large_graph_is_sampled(void **) {
    network n = example(1);
    n.nodes = LK_CLOSURE_LOOP_NODES + 1;
    const lk_graph graph = sparse_graph(&n);
    const way w = {.device = subjects[1].device};
    const lk_sources sources = {.count = 3 * SAMPLES};
    reach *c = blank_reach(n.nodes, &sources);
    routes *r = blank_routes(n.nodes, &sources);
    assert_ok(find_reach(&w, &graph, c));
    assert_ok(find_routes(&w, &graph, r));
    for (int wrong = 0; wrong <= SAMPLES; wrong += SAMPLES) {
        const lk_graph_difference found[] = {compare_reach(&graph, c), compare_routes(&graph, r)};
        for (int i = 0; i < 2; i++)
            assert_true(found[i].sampled && found[i].rows == SAMPLES && found[i].wrong == wrong);
        for (int row = 1; row <= sources.count; row++) {
            c->matrix[row * n.nodes - 1] = 1;
            r->distances[row * n.nodes - 1] = 1;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_in_a_closure_are_found),
        cmocka_unit_test(faults_in_paths_are_found),
        cmocka_unit_test(a_large_graph_is_sampled),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
