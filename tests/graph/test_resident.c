/* A graph in a GPU's memory is checked there, as one on the host is. */
#include "solving.h"

static void expect_of(const way *w, network n, lk_zeros zeros, lk_status status,
                      const char *words) {
    lk_graph graph = dense_graph(&n);
    const lk_array host = graph.matrix;
    graph.zeros = zeros;
    assert_ok(lk_array_create(w->device, &host, &graph.matrix));
    assert_ok(lk_array_copy(w->device, &graph.matrix, &host));
    routes *r = blank_routes(n.nodes, NULL);
    assert_fails(find_routes(w, &graph, r), status, words);
    if (status == LK_OK)
        assert_routes(w, &n, r);
    lk_array_destroy(w->device, &graph.matrix);
}

static void a_resident_graph_is_checked(void **) {
    EACH_SUBJECT (s) {
        if (s->target.on_host || s->target.plain)
            continue;
        const way w = {s, s->device, true, .paths = {LK_PATHS_BLOCKED, .type = LK_PATHS_I32}};
        const lk_status refused = LK_ERROR_ARGUMENT;
        expect_of(&w, NETWORK(131, {130, 7, -4}, {7, 64, 0}), LK_ZEROS_EDGE, LK_OK, "");
        expect_of(&w, NETWORK(131, {130, 7, 0}), LK_ZEROS_UNSTATED, refused, "zeros");
        expect_of(&w, NETWORK(131, {130, 7, NAN}), LK_ZEROS_EDGE, refused,
                  "from 130 to 7 is not a number");
        expect_of(&w, NETWORK(131, {130, 7, 0.5}), LK_ZEROS_EDGE, refused, "whole");
        expect_of(&w, NETWORK(131, {130, 7, 2e9}, {7, 64, 2e9}), LK_ZEROS_EDGE, refused,
                  "too large");
        expect_of(&w, NETWORK(131, {130, 7, -4}, {7, 130, 3}), LK_ZEROS_EDGE, refused,
                  "negative cycle");
        expect_of(&w, NETWORK(131, {129, 129, -1}), LK_ZEROS_EDGE, refused, "negative cycle");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_resident_graph_is_checked)};
    return run_with_subjects(tests, LK_COUNT(tests));
}
