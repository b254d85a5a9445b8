/* Comparing a closure with the serial triple loop, or with a plain search from some sources. */
#include "graph/closure/job.h"

#include "graph/bits.h"
#include "graph/walk.h"

#include <stdlib.h>

typedef struct comparison {
    lk_graph_input input;
    lk_closure_options options;
    lk_closure_request request;
    lk_graph_difference *difference;
    int words;
    uint32_t *reach; /* null if the graph is too large */
    double *sums;
    int32_t *scratch; /* three words a node */
} comparison;

static lk_status run_triple_loop(comparison *c) {
    const lk_lists *l = &c->input.lists;
    c->words = (int)lk_divide_up(l->nodes, 32);
    c->reach = lk_allocate_zeroed(4 * l->nodes * c->words);
    if (!c->reach)
        return LK_ERROR_MEMORY;
    for (int64_t node = 0; node < l->nodes; node++)
        for (int64_t at = l->starts[node]; at < l->starts[node + 1]; at++)
            c->reach[node * c->words + l->targets[at] / 32] |= 1U << l->targets[at] % 32;
    for (int64_t k = 0; k < l->nodes; k++)
        for (int64_t row = 0; row < l->nodes; row++)
            close_row(c->reach, c->words, row, k);
    return LK_OK;
}

/* Sets each node's word in the scratch to whether the row should have it. */
static const int32_t *expect_row(const comparison *c, int32_t source) {
    const int64_t nodes = c->input.nodes;
    int32_t *row = c->scratch;
    const bool cyclic = c->reach
                            ? has_bit(c->reach + (int64_t)source * c->words, source)
                            : lk_lists_search(&c->input.lists, source, row, row + 2 * nodes) >= 0;
    for (int64_t node = 0; node < nodes; node++)
        row[node] = c->reach ? has_bit(c->reach + (int64_t)source * c->words, node) : row[node] > 0;
    row[source] = lk_closure_has_self(c->options.diagonal, cyclic);
    return row;
}

static void compare_paths(const comparison *c, int64_t row, int32_t source,
                          const int32_t *expected) {
    lk_graph_difference *d = c->difference;
    lk_paths_add_up(&c->input.lists, source, lk_array_row(c->request.results.predecessors, row),
                    c->scratch + c->input.nodes, c->sums);
    for (int64_t node = 0; node < c->input.nodes; node++) {
        d->paths += node != source && expected[node];
        if (isnan(c->sums[node]) ||
            (node != source && expected[node] == (c->sums[node] == INFINITY)))
            lk_difference_note(d, &d->wrong_paths, source, node);
    }
}

static void compare_row(const void *context, int64_t row) {
    const comparison *c = context;
    const lk_closure_results *r = &c->request.results;
    lk_graph_difference *d = c->difference;
    const int32_t source = lk_source_at(&c->request.sources, row);
    const int32_t *expected = expect_row(c, source);
    const uint8_t *bytes = r->matrix ? lk_array_row(r->matrix, row) : NULL;
    const int64_t *starts = r->pairs ? (const int64_t *)r->pairs->row_indices.data + row : NULL;
    int64_t count = 0;
    for (int64_t node = 0; node < c->input.nodes; node++) {
        if (bytes && (r->packed ? bytes[node / 8] >> node % 8 & 1 : bytes[node]) != expected[node])
            lk_difference_note(d, &d->wrong, source, node);
        if (starts && expected[node] && starts[0] + count < starts[1] &&
            ((const int32_t *)r->pairs->column_indices.data)[starts[0] + count] != node)
            lk_difference_note(d, &d->wrong, source, node);
        count += expected[node];
    }
    if ((r->counts && r->counts[row] != count) || (starts && starts[1] - starts[0] != count))
        lk_difference_note(d, &d->wrong, source, -1);
    if (r->predecessors)
        compare_paths(c, row, source, expected);
}

static void compare_totals(const comparison *c, const lk_closure_totals *totals) {
    int64_t pairs = 0, cyclic = 0;
    for (int64_t node = 0; node < c->input.nodes; node++) {
        cyclic += has_bit(c->reach + node * c->words, node);
        for (int word = 0; word < c->words; word++)
            pairs += lk_count_bits(c->reach[node * c->words + word]);
    }
    if (totals->reachable_pairs != pairs - cyclic || totals->nodes_on_cycle != cyclic)
        lk_difference_note(c->difference, &c->difference->wrong, 0, -1);
}

static lk_status compare(comparison *c, const lk_graph *graph, const lk_closure_results *results,
                         int64_t samples) {
    const lk_graph links = lk_graph_without_weights(graph);
    LK_TRY(lk_graph_input_set(&c->input, &links, &LK_GRAPH_SERIAL, false));
    LK_TRY(lk_closure_check_results(NULL, &c->input, results, &c->request));
    LK_TRY(lk_graph_list_edges(&c->input, false));
    LK_TRY(lk_graph_allocate(&c->sums, c->input.nodes, sizeof *c->sums));
    LK_TRY(lk_graph_allocate(&c->scratch, 3 * c->input.nodes, sizeof *c->scratch));
    const bool sampled = c->input.nodes > LK_CLOSURE_LOOP_NODES;
    if (!sampled)
        LK_TRY(run_triple_loop(c));
    lk_difference_take_rows(c->difference, sampled, samples, c->request.sources.count, compare_row,
                            c);
    if (!sampled && results->totals)
        compare_totals(c, results->totals);
    return LK_OK;
}

lk_status lk_closure_compare(const lk_graph *graph, const lk_closure_options *options,
                             const lk_closure_results *results, int64_t samples,
                             lk_graph_difference *difference) {
    if (!graph || !difference)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the graph or the difference is missing");
    comparison c = {.difference = difference};
    LK_TRY(lk_closure_check_options(options, &c.options));
    const lk_status status = compare(&c, graph, results, samples);
    lk_graph_input_destroy(&c.input);
    free(c.reach);
    free(c.sums);
    free(c.scratch);
    return status;
}
