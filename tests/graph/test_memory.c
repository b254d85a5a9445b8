/* Large graphs take little memory and little stack, and a lack of memory is an error. */
#include "solving.h"
#include "tests/runtime/allocations.h"

#include <sys/resource.h>

enum {
    MILLION = 1000000,
    LITTLE_MB = 400 /* with a sanitizer's shadows. A matrix of bits would take 125,000 */
};

static int32_t from[MILLION], to[MILLION], found[MILLION + 1];

static lk_graph million_nodes(int edges) {
    return (lk_graph){.edges = {LK_SPARSE_COO, MILLION, MILLION,
                                .row_indices = lk_array_vector(from, LK_S32, edges),
                                .column_indices = lk_array_vector(to, LK_S32, edges)}};
}

static lk_graph long_chain(bool closed) {
    for (int i = 0; i < MILLION; i++) {
        from[i] = i;
        to[i] = (i + 1) % MILLION;
    }
    return million_nodes(MILLION - !closed);
}

static lk_device *open_cpu(int threads) {
    lk_device *device = NULL;
    assert_ok(lk_device_open(&(lk_device_options){.name = "cpu", .threads = threads}, &device));
    return device;
}

static long peak_mb(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss / 1000;
}

/* Each three nodes, a third of the graph apart, are a chain with three pairs. */
static void a_million_pairs_take_little_memory(void **) {
    const int third = MILLION / 3;
    for (int i = 0; i < 2 * third; i++) {
        from[i] = i;
        to[i] = i + third;
    }
    const lk_graph graph = million_nodes(2 * third);
    const long before = peak_mb();
    lk_device *device = open_cpu(2);
    lk_closure_plan *plan = NULL;
    lk_closure_totals totals;
    lk_sparse pairs;
    assert_ok(lk_closure_plan_create(device, &graph, NULL, &plan));
    assert_ok(lk_closure_run(
        plan, &(lk_closure_results){.pairs = &pairs, .counts = found, .totals = &totals}, NULL));
    assert_int_equal(totals.reachable_pairs, 3 * third);
    assert_int_equal(pairs.column_indices.shape[0], 3 * third);
    const int32_t *columns = pairs.column_indices.data;
    for (int node = 0; node < 3 * third; node++) {
        assert_int_equal(found[node], 2 - node / third);
        for (int next = node + third; next < 3 * third; next += third)
            assert_int_equal(*columns++, next);
    }
    assert_in_range(peak_mb() - before, 0, LITTLE_MB);
    lk_sparse_destroy(&pairs);
    lk_closure_plan_destroy(plan);

    lk_paths_plan *paths = NULL;
    lk_paths_totals sums;
    assert_ok(lk_paths_plan_create(device, &graph, NULL, &paths));
    assert_ok(lk_paths_run(paths, &(lk_paths_results){.totals = &sums, .pairs = &pairs}, NULL));
    assert_int_equal(pairs.values.shape[0], 3 * third);
    assert_true(sums.distance_sum == 4.0 * third);
    lk_sparse_destroy(&pairs);
    lk_paths_plan_destroy(paths);
    lk_device_close(device);
}

static void a_chain_of_a_million_nodes_needs_no_deep_stack(void **) {
    lk_device *device = open_cpu(2);
    for (int closed = 0; closed < 2; closed++) {
        const lk_graph graph = long_chain(closed);
        lk_closure_plan *closure = NULL;
        lk_closure_totals totals;
        lk_link link;
        int64_t length = 0;
        assert_ok(lk_closure_plan_create(device, &graph, NULL, &closure));
        assert_ok(lk_closure_path(closure, 0, MILLION - 1, &link, found, &length));
        assert_int_equal(length, MILLION);
        assert_ok(lk_closure_cycles(closure, found));
        assert_int_equal(found[MILLION - 1], closed ? 0 : -1);
        assert_ok(lk_closure_run(closure, &(lk_closure_results){.totals = &totals}, NULL));
        assert_int_equal(totals.reachable_pairs, MILLION * (MILLION - 1LL) / (2 - closed));
        lk_closure_plan_destroy(closure);
    }
    const lk_graph graph = long_chain(false);
    const lk_array row = lk_array_image(found, LK_S32, 1, MILLION);
    lk_paths_plan *paths = NULL;
    assert_ok(lk_paths_plan_create(device, &graph, &(lk_paths_options){.sources = 1}, &paths));
    assert_ok(lk_paths_run(paths, &(lk_paths_results){&(lk_sources){.count = 1}, .distances = &row},
                           NULL));
    assert_int_equal(found[MILLION - 1], MILLION - 1);
    lk_paths_plan_destroy(paths);
    lk_device_close(device);
}

static void what_cannot_fit_is_refused_with_its_size(void **) {
    assert_ok(lk_graph_check_room(1000, 1000, 64));
    assert_fails(lk_graph_check_room(10 * MILLION, 10 * MILLION, 64), LK_ERROR_MEMORY, "800");
    assert_fails(lk_graph_check_room(INT32_MAX, INT32_MAX, 64), LK_ERROR_MEMORY, "GB");
    lk_graph graph = long_chain(false);
    graph.edges.rows = graph.edges.columns = 20 * MILLION;
    EACH_WAY (w) {
        const lk_sources none = {0};
        if (!w.blocked || w.s->target.plain)
            continue;
        assert_fails(find_reach(&w, &graph, blank_reach(20 * MILLION, &none)), LK_ERROR_MEMORY,
                     "GB");
        assert_fails(find_routes(&w, &graph, blank_routes(20 * MILLION, &none)), LK_ERROR_MEMORY,
                     "GB");
    }
}

static lk_status do_everything(const way *w, const lk_graph *graph, int nodes) {
    lk_sparse pairs = {0};
    reach *c = blank_reach(nodes, NULL);
    routes *r = blank_routes(nodes, NULL);
    c->results.pairs = &pairs;
    lk_status status = find_reach(w, graph, c);
    if (status == LK_OK)
        status = lk_closure_compare(graph, NULL, &c->results, 1, &(lk_graph_difference){0});
    lk_sparse_destroy(&pairs);
    LK_TRY(status);
    LK_TRY(find_routes(w, graph, r));
    return lk_paths_compare(graph, r->description.type, &r->results, 1, &(lk_graph_difference){0});
}

static void a_failed_allocation_leaks_nothing(void **) {
    network n = random_network(20, 40, 30000, 1);
    for (int i = 0; i < n.edges; i++)
        n.weights[i] += 1000 * (n.from[i] - n.to[i]);
    lk_device *device = open_cpu(1);
    for (int i = 0; i < 4; i++) {
        const lk_graph graph = i / 2 ? dense_graph(&n) : sparse_graph(&n);
        const way w = {
            .device = device, .closure = {.method = 1 + i % 2}, .paths = {.method = 1 + i % 2}};
        assert_ok(do_everything(&w, &graph, n.nodes));
        assert_each_allocation_may_fail(do_everything(&w, &graph, n.nodes));
    }
    lk_device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_pairs_take_little_memory),
        cmocka_unit_test(a_chain_of_a_million_nodes_needs_no_deep_stack),
        cmocka_unit_test(what_cannot_fit_is_refused_with_its_size),
        cmocka_unit_test(a_failed_allocation_leaks_nothing),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
