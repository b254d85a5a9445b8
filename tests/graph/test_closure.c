/* The closure's results, links, relatives and cycles are the oracle's. */
#include "solving.h"

static bool reaches(const answer *a, int source, int to, lk_diagonal diagonal) {
    if (to != source)
        return a->before[to] >= 0;
    return diagonal == LK_DIAGONAL_ALWAYS || (diagonal == LK_DIAGONAL_CYCLE && a->cycle);
}

static void assert_row(const network *n, const reach *r, int row, lk_diagonal diagonal) {
    const int source = source_at(r->results.sources, row);
    const answer a = answer_from(n, source, true);
    const uint8_t *bytes = lk_array_row(&r->arrays[0], row);
    const lk_sparse *pairs = r->results.pairs;
    const int64_t *starts = pairs ? pairs->row_indices.data : NULL;
    int count = 0;
    for (int to = 0; to < n->nodes; to++) {
        const bool expected = reaches(&a, source, to, diagonal);
        assert_int_equal(r->results.packed ? bytes[to / 8] >> to % 8 & 1 : bytes[to], expected);
        assert_int_equal(r->before[row * n->nodes + to], a.before[to]);
        if (starts && expected)
            assert_int_equal(((int32_t *)pairs->column_indices.data)[starts[row] + count], to);
        count += expected;
    }
    assert_int_equal(r->counts[row], count);
    if (starts)
        assert_int_equal(starts[row + 1] - starts[row], count);
}

static void assert_reach(const network *n, const reach *r, lk_diagonal diagonal) {
    for (int row = 0; row < r->arrays[0].shape[0]; row++)
        assert_row(n, r, row, diagonal);
    lk_closure_totals totals = {.nodes = n->nodes};
    for (int source = 0; source < n->nodes; source++) {
        const answer a = answer_from(n, source, true);
        totals.nodes_on_cycle += a.cycle > 0;
        for (int to = 0; to < n->nodes; to++)
            totals.reachable_pairs += a.before[to] >= 0;
    }
    totals.edges = r->totals.edges;
    assert_memory_equal(&r->totals, &totals, sizeof totals);
}

static void every_result_is_the_oracles(void **) {
    for (int seed = 0; seed < 6; seed++) {
        network n = random_network(7 + seed * seed * 11, 9 + seed * seed * 15, 0, seed);
        for (int i = 0; i < n.edges; i++) /* stored zeros are edges, and dense ones are not */
            n.weights[i] = seed % 2 ? -2 : 0;
        const lk_graph graph = seed % 2 ? dense_graph(&n) : sparse_graph(&n);
        EACH_WAY (w) {
            lk_sparse pairs;
            reach *r = blank_reach(n.nodes, NULL);
            r->results.pairs = &pairs;
            r->results.packed = seed >= 3;
            r->arrays[0] =
                lk_array_image(r->matrix, LK_U8, n.nodes, lk_divide_up(n.nodes, seed >= 3 ? 8 : 1));
            w.closure.diagonal = (lk_diagonal)(seed % 3);
            assert_ok(find_reach(&w, &graph, r));
            assert_reach(&n, r, w.closure.diagonal);
            lk_sparse_destroy(&pairs);
        }
    }
}

static void edges_may_be_turned_or_doubled(void **) {
    const network n = random_network(60, 50, 9, 1);
    network turned = {.nodes = n.nodes}, doubled = n;
    for (int i = 0; i < n.edges; i++) {
        add_edge(&turned, n.to[i], n.from[i], 1);
        add_edge(&doubled, n.to[i], n.from[i], 1);
    }
    for (int undirected = 0; undirected < 2; undirected++)
        EACH_WAY (w) {
            lk_graph graph = sparse_graph(&n);
            graph.undirected = undirected;
            graph.reversed = !undirected;
            reach *r = blank_reach(n.nodes, NULL);
            assert_ok(find_reach(&w, &graph, r));
            assert_reach(undirected ? &doubled : &turned, r, LK_DIAGONAL_CYCLE);
            assert_int_equal(r->totals.edges, n.edges);
        }
}

static void a_plan_gives_bands_of_each_graph_that_it_is_given(void **) {
    const lk_sources bands[] = {
        {33, .first = 57}, {0}, {57, .first = 0}, {4, .list = (int32_t[]){89, 3, 89, 0}}};
    EACH_WAY (w) {
        network n = random_network(90, 200, 9, 0);
        lk_graph graph = sparse_graph(&n);
        lk_closure_plan *plan = NULL;
        assert_ok(lk_closure_plan_create(w.device, &graph, &w.closure, &plan));
        for (int turn = 0; turn < 3; turn++) {
            for (int i = 0; i < LK_COUNT(bands); i++) {
                const reach *r = blank_reach(n.nodes, &bands[i]);
                assert_ok(lk_closure_run(plan, &r->results, NULL));
                assert_reach(&n, r, LK_DIAGONAL_CYCLE);
            }
            n = random_network(90, 80 + 200 * turn, 9, turn + 1);
            graph = sparse_graph(&n);
            assert_ok(lk_closure_plan_update(plan, &graph));
            assert_int_equal(lk_closure_plan_method(plan), w.closure.method);
        }
        lk_closure_plan_destroy(plan);
    }
}

static void assert_link(lk_closure_plan *plan, const network *n, int from, int to,
                        lk_diagonal diagonal) {
    const answer a = answer_from(n, from, true);
    int32_t path[MAX_NODES + 1];
    int64_t length = -1;
    lk_link link;
    assert_ok(lk_closure_path(plan, from, to, &link, path, &length));
    if (!reaches(&a, from, to, diagonal)) {
        assert_int_equal(link, LK_LINK_UNCONNECTED);
        assert_int_equal(length, 0);
        return;
    }
    assert_int_equal(length, 1 + (from == to ? a.cycle : a.hops[to]));
    assert_int_equal(link, length > 2 ? LK_LINK_INDIRECT : LK_LINK_DIRECT);
    assert_true(path[0] == from && path[length - 1] == to);
    for (int64_t i = 1; i < length; i++) {
        assert_true(isfinite(edge_weight(n, path[i - 1], path[i])));
        assert_true(path[i] == from || path[i - 1] == a.before[path[i]]);
    }
}

static void assert_relatives(lk_closure_plan *plan, const network *n, int node, bool ancestors,
                             lk_diagonal diagonal) {
    int32_t found[MAX_NODES];
    int64_t count = -1, seen = 0;
    assert_ok(lk_closure_relatives(plan, node, ancestors, found, &count));
    for (int other = 0; other < n->nodes; other++) {
        const int from = ancestors ? other : node;
        const answer a = answer_from(n, from, true);
        if (reaches(&a, from, ancestors ? node : other, diagonal))
            assert_int_equal(found[seen++], other);
    }
    assert_int_equal(count, seen);
}

static void links_and_relatives_need_no_run(void **) {
    const network n = random_network(24, 34, 9, 5);
    const lk_graph graph = sparse_graph(&n);
    for (lk_diagonal diagonal = 0; diagonal <= LK_DIAGONAL_NEVER; diagonal++)
        EACH_WAY (w) {
            lk_closure_plan *plan = NULL;
            w.closure.diagonal = diagonal;
            assert_ok(lk_closure_plan_create(w.device, &graph, &w.closure, &plan));
            for (int node = 0; node < n.nodes; node++) {
                for (int to = 0; to < n.nodes; to++)
                    assert_link(plan, &n, node, to, diagonal);
                assert_relatives(plan, &n, node, false, diagonal);
                assert_relatives(plan, &n, node, true, diagonal);
            }
            lk_closure_plan_destroy(plan);
        }
}

static void cycles_are_named_by_their_lowest_node(void **) {
    const network n = NETWORK(8, {6, 2, 1}, {2, 4, 1}, {4, 6, 1}, {4, 0, 1}, {0, 3, 1}, {3, 3, 1},
                              {3, 7, 1}, {7, 1, 1}, {1, 7, 1});
    const int32_t expected[] = {-1, 1, 2, 3, 2, -1, 2, 1};
    EACH_WAY (w) {
        const lk_graph graph = w.blocked ? dense_graph(&n) : sparse_graph(&n);
        lk_closure_plan *plan = NULL;
        int32_t groups[8];
        assert_ok(lk_closure_plan_create(w.device, &graph, &w.closure, &plan));
        assert_ok(lk_closure_cycles(plan, groups));
        assert_memory_equal(groups, expected, sizeof expected);
        lk_closure_plan_destroy(plan);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_result_is_the_oracles),
        cmocka_unit_test(edges_may_be_turned_or_doubled),
        cmocka_unit_test(a_plan_gives_bands_of_each_graph_that_it_is_given),
        cmocka_unit_test(links_and_relatives_need_no_run),
        cmocka_unit_test(cycles_are_named_by_their_lowest_node),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
