/* The closure as the harness drives it. */
#include "bench/graph_family.h"

typedef struct figures {
    lk_closure_totals totals;
    uint64_t pairs; /* a digest of them, since their size is not known beforehand */
} figures;

/* It takes a word of bits at a time. */
static double reference_steps(const lk_case *c) {
    return lk_graph_steps(c) / 32;
}

static int count_arrays(const lk_case *) {
    return LK_GRAPH_COUNTS + 1;
}

static lk_array shape(const lk_case *c, int array) {
    const lk_graph_case *g = &c->options.graph;
    switch (array) {
    case LK_GRAPH_INPUT:
        return lk_graph_input(c);
    case LK_GRAPH_MATRIX:
        return lk_graph_result(c, !g->no_matrix, LK_U8,
                               lk_divide_up(c->columns, g->packed ? 8 : 1));
    case LK_GRAPH_PREDECESSORS:
        return lk_graph_result(c, g->predecessors, LK_S32, c->columns);
    case LK_GRAPH_TOTALS:
        return lk_array_image(NULL, LK_S64, 1, sizeof(figures) / sizeof(int64_t));
    default:
        return lk_array_image(NULL, LK_S32, 1, lk_graph_result(c, true, LK_S32, 1).shape[0]);
    }
}

static lk_status take_graph(lk_graph_plan *made, const lk_array *input) {
    const lk_graph_case *g = &made->c.options.graph;
    const lk_graph graph = lk_graph_in(&made->c, input);
    const lk_closure_options options = {g->blocked ? LK_CLOSURE_BLOCKED : LK_CLOSURE_CONDENSE,
                                        g->diagonal};
    return made->closure ? lk_closure_plan_update(made->closure, &graph)
                         : lk_closure_plan_create(made->device, &graph, &options, &made->closure);
}

static lk_status create_plan(const lk_case *c, const lk_device *device, const lk_array *like,
                             void **plan) {
    LK_TRY(lk_graph_plan_start(c, device, like, plan));
    return like->data ? take_graph(*plan, like) : LK_OK;
}

static uint64_t digest(const lk_sparse *pairs) {
    const int64_t *starts = pairs->row_indices.data;
    const int32_t *columns = pairs->column_indices.data;
    uint64_t sum = 0;
    for (int64_t row = 0; row < pairs->rows; row++)
        for (int64_t at = starts[row]; at < starts[row + 1]; at++)
            sum += lk_random_at((uint32_t)row, columns[at], at);
    return sum;
}

static lk_status run_plan(void *plan, const lk_array *arrays, const lk_run *run) {
    lk_graph_plan *made = plan;
    const lk_graph_case *g = &made->c.options.graph;
    figures *found = lk_array_row(&arrays[LK_GRAPH_TOTALS], 0);
    lk_sparse pairs = {0};
    const lk_closure_results results = {.sources = g->sources ? &made->sources : NULL,
                                        .matrix = lk_graph_wanted(&arrays[LK_GRAPH_MATRIX]),
                                        .packed = g->packed,
                                        .predecessors =
                                            lk_graph_wanted(&arrays[LK_GRAPH_PREDECESSORS]),
                                        .pairs = g->pairs ? &pairs : NULL,
                                        .counts = lk_array_row(&arrays[LK_GRAPH_COUNTS], 0),
                                        .totals = &found->totals};
    const double start = lk_seconds();
    LK_TRY(take_graph(made, &arrays[LK_GRAPH_INPUT]));
    LK_TRY(lk_closure_run(made->closure, &results, NULL));
    lk_graph_set_timing(run, start);
    found->pairs = digest(&pairs);
    lk_sparse_destroy(&pairs);
    return LK_OK;
}

const lk_family lk_closure_family = {
    .name = "closure",
    .unit = "steps",
    .input_count = 1,
    .checks = lk_closure_checks,
    .benchmarks = lk_closure_benchmarks,
    .invent = lk_closure_invent,
    .describe = lk_graph_describe,
    .work = lk_graph_steps,
    .reference_steps = reference_steps,
    .count_arrays = count_arrays,
    .shape = shape,
    .generate = lk_graph_draw,
    .stays_on_host = lk_graph_stays_on_host,
    .plan = create_plan,
    .run = run_plan,
    .destroy = lk_graph_plan_destroy,
};
