/* Distances and paths are the oracle's, and every path ends. */
#include "solving.h"

#include <float.h>

static void solve_every_way(const network *n, const lk_graph *graph, lk_paths_type type) {
    EACH_WAY (w) {
        routes *r = blank_routes(n->nodes, NULL);
        w.paths.type = type;
        assert_ok(find_routes(&w, graph, r));
        assert_routes(&w, n, r);
        assert_int_equal(r->description.method, w.paths.method);
        assert_true(r->description.type >= lk_max(type, LK_PATHS_I16));
    }
}

static void whole_weights_give_the_same_paths_in_every_type(void **) {
    for (int seed = 0; seed < 10; seed++) {
        network n = random_network(5 + 15 * seed, 12 + 45 * seed, seed % 3 ? 2 : 50, seed);
        for (int i = 0; seed >= 5 && i < n.edges; i++) /* which leaves each cycle's length */
            n.weights[i] += n.from[i] % 7 - n.to[i] % 7;
        const lk_graph graph = seed % 2 ? dense_graph(&n) : sparse_graph(&n);
        solve_every_way(&n, &graph, (lk_paths_type)(seed % 5));
    }
}

/* The textbook's predecessors loop on these edges, from node 1, if tiles have two nodes. */
static network trap(int apart, double light) {
    return NETWORK(4 * apart, {0, apart, light}, {0, 2 * apart, light}, {apart, 3 * apart, light},
                   {2 * apart, 0, light}, {3 * apart, 0, light});
}

static void cycles_of_zeros_across_tiles_trap_no_path(void **) {
    for (int apart = 1; apart <= 64; apart *= 4) {
        const network n = trap(apart, 0);
        const lk_graph graph = sparse_graph(&n);
        solve_every_way(&n, &graph, LK_PATHS_TYPE_AUTO);
        solve_every_way(&n, &graph, LK_PATHS_F32);
    }
}

static void assert_paths_add_up(const network *n, const routes *r, int source, double epsilon) {
    const answer a = answer_from(n, source, false);
    const int32_t *before = lk_array_row(&r->arrays[1], source);
    for (int to = 0; to < n->nodes; to++) {
        int32_t path[MAX_NODES];
        int64_t length = -1;
        assert_ok(lk_graph_walk(before, n->nodes, source, to, path, &length));
        double sum = length ? 0 : INFINITY;
        for (int64_t i = 1; i < length; i++)
            sum += edge_weight(n, path[i - 1], path[i]);
        assert_true(length == 0 || (path[0] == source && path[length - 1] == to));
        const double expected = a.distances[to], found = r->distances[source * n->nodes + to];
        const double allowed = (a.hops[to] + 2) * epsilon * expected;
        assert_true(isinf(expected)
                        ? isinf(sum) && isinf(found)
                        : fabs(sum - expected) <= allowed && fabs(found - expected) <= allowed);
    }
}

static void tiny_weights_beside_1_are_edges_and_trap_no_path(void **) {
    network n = trap(65, 1e-9);
    const network more = random_network(n.nodes, 600, 1, 3);
    for (int i = 0; i < more.edges; i++)
        add_edge(&n, more.from[i], more.to[i], more.weights[i] > 0 ? 1 : 1e-9);
    const lk_graph graph = sparse_graph(&n);
    for (lk_paths_type type = LK_PATHS_F32; type <= LK_PATHS_F64; type++)
        EACH_WAY (w) {
            routes *r = blank_routes(n.nodes, NULL);
            w.paths.type = type;
            assert_ok(find_routes(&w, &graph, r));
            for (int source = 0; source < n.nodes; source += 13)
                assert_paths_add_up(&n, r, source,
                                    type == LK_PATHS_F32 ? FLT_EPSILON : DBL_EPSILON);
        }
}

static void dense_zeros_and_infinities_mean_what_is_stated(void **) {
    const network all = NETWORK(3, {0, 1, 0}, {1, 2, 5}, {0, 2, 7}, {2, 0, INFINITY}, {1, 1, 0});
    const network some = NETWORK(3, {1, 2, 5}, {0, 2, 7});
    const network ones = NETWORK(3, {1, 2, 1}, {0, 2, 1});
    lk_graph graph = sparse_graph(&all);
    solve_every_way(&all, &graph, LK_PATHS_TYPE_AUTO);
    graph = dense_graph(&all);
    solve_every_way(&all, &graph, LK_PATHS_TYPE_AUTO);
    graph.zeros = LK_ZEROS_ABSENT;
    solve_every_way(&some, &graph, LK_PATHS_TYPE_AUTO);
    graph.zeros = LK_ZEROS_UNSTATED;
    graph.unweighted = true;
    solve_every_way(&ones, &graph, LK_PATHS_TYPE_AUTO);
}

static void a_transposed_view_is_the_reversed_graph(void **) {
    const network n = random_network(70, 200, 9, 2);
    lk_graph graph = dense_graph(&n);
    graph.matrix.strides[0] = sizeof(double);
    graph.matrix.strides[1] = n.nodes * (int64_t)sizeof(double);
    graph.reversed = true;
    solve_every_way(&n, &graph, LK_PATHS_TYPE_AUTO);
}

static void a_plan_gives_bands_of_each_graph_that_it_is_given(void **) {
    const lk_sources bands[] = {
        {33, .first = 57}, {0}, {57, .first = 0}, {4, .list = (int32_t[]){89, 3, 89, 0}}};
    static const int heaviest[] = {9, 2000000000, 30000, 1};
    EACH_WAY (w) {
        lk_paths_plan *plan = NULL;
        for (int turn = 0; turn < LK_COUNT(heaviest); turn++) {
            const network n = random_network(90, 150 + 50 * turn, heaviest[turn], turn);
            const lk_graph graph = turn == 2 ? dense_graph(&n) : sparse_graph(&n);
            assert_ok(plan ? lk_paths_plan_update(plan, &graph)
                           : lk_paths_plan_create(w.device, &graph, &w.paths, &plan));
            for (int i = 0; i < LK_COUNT(bands); i++) {
                const routes *r = blank_routes(n.nodes, &bands[i]);
                assert_ok(lk_paths_run(plan, &r->results, NULL));
                assert_routes(&w, &n, r);
            }
        }
        lk_paths_plan_destroy(plan);
    }
}

static void real_results_have_the_same_bits_for_any_thread_count(void **) {
    static routes first;
    network n = random_network(MAX_NODES, MAX_EDGES, 1000, 4);
    for (int i = 0; i < n.edges; i++)
        n.weights[i] /= 7;
    const lk_graph graph = sparse_graph(&n);
    EACH_WAY (w)
        for (int threads = 1; !w.s->target.plain && threads <= 7; threads += 3) {
            lk_device *device = NULL;
            assert_ok(lk_target_open(&w.s->target, threads, &device));
            w.device = device;
            w.paths.type = LK_PATHS_F32;
            routes *r = blank_routes(n.nodes, NULL);
            assert_ok(find_routes(&w, &graph, r));
            if (threads == 1)
                first = *r;
            assert_memory_equal(r, &first, offsetof(routes, description));
            lk_device_close(device);
        }
}

static void assert_pairs(const network *n, int source, const lk_sparse *pairs, int row) {
    const answer a = answer_from(n, source, false);
    const int64_t *starts = pairs->row_indices.data;
    int64_t at = starts[row];
    for (int to = 0; to < n->nodes; to++) {
        if (to == source || isinf(a.distances[to]))
            continue;
        assert_true(at < starts[row + 1]);
        assert_int_equal(((const int32_t *)pairs->column_indices.data)[at], to);
        assert_true(((const double *)pairs->values.data)[at++] == a.distances[to]);
    }
    assert_int_equal(at, starts[row + 1]);
}

/* Searches that reach few nodes and many, one by one and in batches. */
static void pairs_are_the_finite_distances_in_order(void **) {
    const lk_sources some = {3, .list = (int32_t[]){299, 7, 299}};
    for (int seed = 0; seed < 6; seed++) {
        network n = random_network(MAX_NODES, seed % 3 ? 900 : 150, 50, seed);
        for (int i = 0; i < n.edges; i++)
            n.weights[i] += seed == 1 ? n.from[i] % 7 - n.to[i] % 7 : 0;
        const lk_graph graph = sparse_graph(&n);
        const lk_sources *sources = seed < 3 ? NULL : &some;
        EACH_WAY (w) {
            lk_paths_plan *plan = NULL;
            lk_sparse pairs;
            lk_graph_difference difference = {0};
            const lk_paths_results results = {sources, .pairs = &pairs};
            assert_ok(lk_paths_plan_create(w.device, &graph, &w.paths, &plan));
            assert_ok(lk_paths_run(plan, &results, NULL));
            assert_int_equal(pairs.rows, sources ? some.count : n.nodes);
            for (int row = 0; row < pairs.rows; row += sources ? 1 : 23)
                assert_pairs(&n, source_at(sources, row), &pairs, row);
            if (seed == 4) {
                ((double *)pairs.values.data)[0]++;
                assert_ok(lk_paths_compare(&graph, LK_PATHS_I32, &results, 0, &difference));
                assert_int_equal(difference.wrong, 1);
            }
            lk_sparse_destroy(&pairs);
            lk_paths_plan_destroy(plan);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_weights_give_the_same_paths_in_every_type),
        cmocka_unit_test(cycles_of_zeros_across_tiles_trap_no_path),
        cmocka_unit_test(tiny_weights_beside_1_are_edges_and_trap_no_path),
        cmocka_unit_test(dense_zeros_and_infinities_mean_what_is_stated),
        cmocka_unit_test(a_transposed_view_is_the_reversed_graph),
        cmocka_unit_test(a_plan_gives_bands_of_each_graph_that_it_is_given),
        cmocka_unit_test(pairs_are_the_finite_distances_in_order),
        cmocka_unit_test(real_results_have_the_same_bits_for_any_thread_count),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
