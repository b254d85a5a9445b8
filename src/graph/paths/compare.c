/* Comparing distances with the serial triple loop in doubles, or with Bellman and Ford's search
 * from some sources. Paths are added up from the weights as they were given. */
#include "graph/paths/job.h"

#include "graph/walk.h"

#include <stdlib.h>

typedef struct comparison {
    lk_graph_input input;
    lk_paths_weights weights;
    lk_paths_request request;
    lk_graph_difference *difference;
    double share;   /* of a distance's size, by which it may be off */
    double deepest; /* four times that of the potentials, which counts towards every size */
    double tiniest; /* of the numbers that the arithmetic has */
    double *all;    /* null if the graph is too large */
    double *expected, *given, *sums;
    int32_t *scratch;
} comparison;

static double potential(const comparison *c, int64_t node) {
    return c->weights.potentials ? c->weights.potentials[node] / c->weights.scale : 0;
}

/* Rounding would make a cycle of no weight negative, and each round would double that. Any
 * potentials leave the answer as it is, and with the plan's, such weights show as just under 0. */
static double shifted(const comparison *c, int64_t from, int64_t to, double weight) {
    const double sum = weight + (potential(c, from) - potential(c, to));
    return sum < 0 && sum >= -c->share * c->deepest ? 0 : sum;
}

static lk_status run_triple_loop(comparison *c) {
    const int64_t n = c->input.nodes;
    LK_TRY(lk_graph_allocate(&c->all, n * n, sizeof *c->all));
    LK_TRY(lk_graph_reserve_lines(&c->input));
    for (int64_t i = 0; i < n; i++) {
        const double *weights = lk_graph_read_edges(&c->input, i, 0);
        for (int64_t j = 0; j < n; j++)
            c->all[i * n + j] = i == j ? 0 : shifted(c, i, j, weights[j]);
    }
    for (int64_t k = 0; k < n; k++) {
        for (int64_t i = 0; i < n; i++) {
            double *row = c->all + i * n;
            const double to_k = row[k], *onwards = c->all + k * n;
            for (int64_t j = 0; i != k && j < n; j++)
                row[j] = to_k + onwards[j] < row[j] ? to_k + onwards[j] : row[j];
        }
    }
    return LK_OK;
}

static void search_from(const comparison *c, int32_t source) {
    const lk_lists *l = &c->input.lists;
    const int64_t n = l->nodes;
    int32_t *queue = c->scratch, *queued = queue + n;
    for (int64_t node = 0; node < n; node++) {
        c->expected[node] = node == source ? 0 : INFINITY;
        queued[node] = node == source;
    }
    queue[0] = source;
    for (int64_t head = 0, tail = 1; head < tail; head++) {
        const int32_t node = queue[head % n];
        queued[node] = false;
        for (int64_t at = l->starts[node]; at < l->starts[node + 1]; at++) {
            const int32_t to = l->targets[at];
            const double way =
                c->expected[node] + shifted(c, node, to, ((const double *)l->weights)[at]);
            if (way >= c->expected[to])
                continue;
            c->expected[to] = way;
            if (!queued[to])
                queue[tail++ % n] = to;
            queued[to] = true;
        }
    }
}

static const double *expect_row(const comparison *c, int32_t source) {
    const int64_t n = c->input.nodes;
    if (c->all)
        memcpy(c->expected, c->all + source * n, (size_t)n * sizeof *c->all);
    else
        search_from(c, source);
    for (int64_t node = 0; node < n; node++)
        c->expected[node] += potential(c, node) - potential(c, source);
    return c->expected;
}

static bool agrees(const comparison *c, double value, double expected, double rounding) {
    const double allowed =
        c->share * (fabs(expected) + c->deepest) + rounding * fabs(expected) + c->tiniest;
    return value == expected || (isfinite(expected) && fabs(value - expected) <= allowed);
}

/* Turns a row of pairs into one of distances, in `given`. */
static void spread_pairs(const comparison *c, int64_t row, int32_t source) {
    const lk_sparse *pairs = c->request.results.pairs;
    const int64_t *starts = pairs->row_indices.data;
    for (int64_t node = 0; node < c->input.nodes; node++)
        c->given[node] = node == source ? 0 : INFINITY;
    for (int64_t at = starts[row]; at < starts[row + 1]; at++)
        c->given[((const int32_t *)pairs->column_indices.data)[at]] =
            ((const double *)pairs->values.data)[at];
}

static void compare_row(const void *context, int64_t row) {
    const comparison *c = context;
    const lk_paths_results *r = &c->request.results;
    lk_graph_difference *d = c->difference;
    const int64_t n = c->input.nodes;
    const int32_t source = lk_source_at(&c->request.sources, row);
    const double *expected = expect_row(c, source);
    const lk_type type = r->distances ? r->distances->type : LK_F64;
    if (r->distances)
        c->input.numbers->read(lk_array_row(r->distances, row), type, (int64_t)lk_type_size(type),
                               n, c->given);
    else
        spread_pairs(c, row, source);
    if (r->predecessors)
        lk_paths_add_up(&c->input.lists, source, lk_array_row(r->predecessors, row), c->scratch,
                        c->sums);
    for (int64_t node = 0; node < n; node++) {
        const double given =
            type == LK_S32 && c->given[node] == LK_UNREACHABLE ? INFINITY : c->given[node];
        if (type == LK_F32 ? given != (float)expected[node] &&
                                 !agrees(c, given, expected[node], c->share ? FLT_EPSILON : 0)
                           : !agrees(c, given, expected[node], 0))
            lk_difference_note(d, &d->wrong, source, node);
        if (!r->predecessors)
            continue;
        d->paths += node != source && isfinite(expected[node]);
        if (!agrees(c, c->sums[node], expected[node], 4 * c->share))
            lk_difference_note(d, &d->wrong_paths, source, node);
    }
}

/* Weighing a graph shifts its weights, so it is then read afresh. */
static lk_status read_graph(comparison *c, const lk_graph *graph, lk_paths_type type) {
    LK_TRY(lk_graph_input_set(&c->input, graph, &LK_GRAPH_SERIAL, false));
    LK_TRY(lk_paths_weigh(&c->input, NULL, NULL, &c->weights));
    const double nodes = (double)c->input.nodes;
    for (int64_t node = 0; c->weights.potentials && node < c->input.nodes; node++)
        c->deepest = fmax(c->deepest, -4 * potential(c, node));
    const bool single = type == LK_PATHS_F32;
    const bool exact =
        c->weights.integers || (c->weights.whole && nodes * c->weights.largest < LK_WHOLE_LIMIT);
    c->share = (nodes + 2) * (single ? FLT_EPSILON : exact ? 0 : DBL_EPSILON);
    c->tiniest = single ? nodes * FLT_MIN : 0;
    if (c->weights.potentials)
        LK_TRY(lk_graph_input_set(&c->input, graph, &LK_GRAPH_SERIAL, false));
    return lk_graph_list_edges(&c->input, true);
}

static lk_status compare(comparison *c, const lk_paths_results *results, int64_t samples) {
    const int64_t n = c->input.nodes;
    LK_TRY(lk_paths_check_results(NULL, &c->input, results, &c->request));
    LK_TRY(lk_graph_allocate(&c->expected, 4 * n, sizeof *c->expected));
    c->given = c->expected + n;
    c->sums = c->given + n;
    c->scratch = (int32_t *)(c->sums + n);
    const bool sampled = n > LK_PATHS_LOOP_NODES;
    if (!sampled)
        LK_TRY(run_triple_loop(c));
    lk_difference_take_rows(c->difference, sampled, samples, c->request.sources.count, compare_row,
                            c);
    return LK_OK;
}

lk_status lk_paths_compare(const lk_graph *graph, lk_paths_type type,
                           const lk_paths_results *results, int64_t samples,
                           lk_graph_difference *difference) {
    if (!graph || !results || !(results->distances || results->pairs) || !difference)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the graph, the distances or the difference is missing");
    comparison c = {.difference = difference};
    lk_status status = read_graph(&c, graph, type);
    if (status == LK_OK)
        status = compare(&c, results, samples);
    lk_graph_input_destroy(&c.input);
    free(c.weights.potentials);
    free(c.all);
    free(c.expected);
    return status;
}
