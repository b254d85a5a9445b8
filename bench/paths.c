/* Shortest paths as the harness drives them. */
#include "bench/graph_family.h"

#include <inttypes.h>

enum {
    SAMPLED_ROWS = 16
};

static double reference_steps(const lk_case *c) {
    return lk_graph_steps(c) * (c->options.graph.blocked ? 1 : 20);
}

static int count_arrays(const lk_case *) {
    return LK_GRAPH_TOTALS + 1;
}

static lk_array shape(const lk_case *c, int array) {
    const lk_graph_case *g = &c->options.graph;
    switch (array) {
    case LK_GRAPH_INPUT:
        return lk_graph_input(c);
    case LK_GRAPH_MATRIX:
        return lk_graph_result(c, true, g->distances ? g->distances : LK_F64, c->columns);
    case LK_GRAPH_PREDECESSORS:
        return lk_graph_result(c, g->predecessors, LK_S32, c->columns);
    default:
        return lk_array_image(NULL, LK_S64, 1, sizeof(lk_paths_totals) / sizeof(int64_t));
    }
}

static lk_paths_results results_in(const lk_case *c, const lk_sources *sources,
                                   const lk_array *arrays) {
    return (lk_paths_results){c->options.graph.sources ? sources : NULL, &arrays[LK_GRAPH_MATRIX],
                              lk_graph_wanted(&arrays[LK_GRAPH_PREDECESSORS]),
                              .totals = lk_array_row(&arrays[LK_GRAPH_TOTALS], 0)};
}

static bool is_inexact(const lk_case *c) {
    return c->options.graph.weights >= LK_WEIGHTS_REAL && !c->options.graph.unweighted;
}

static bool accepts_all(const lk_case *c, const lk_array *arrays) {
    const lk_paths_type asked = c->options.graph.type;
    const lk_paths_type type = asked ? asked : c->type == LK_F32 ? LK_PATHS_F32 : LK_PATHS_F64;
    int32_t list[LK_CASE_MAX_LISTED];
    const lk_sources sources = lk_graph_sources(c, list);
    const lk_graph graph = lk_graph_in(c, &arrays[LK_GRAPH_INPUT]);
    const lk_paths_results results = results_in(c, &sources, arrays);
    lk_graph_difference d = {0};
    if (lk_paths_compare(&graph, type, &results, SAMPLED_ROWS, &d) != LK_OK)
        return false;
    if (d.wrong || d.wrong_paths)
        return LK_FAIL(false,
                       "%" PRId64 " distances and %" PRId64 " paths are wrong, first from %" PRId64
                       " to %" PRId64,
                       d.wrong, d.wrong_paths, d.from, d.to);
    return true;
}

static lk_status take_graph(lk_graph_plan *made, const lk_array *input) {
    const lk_graph_case *g = &made->c.options.graph;
    const lk_graph graph = lk_graph_in(&made->c, input);
    const lk_paths_options options = {g->blocked ? LK_PATHS_BLOCKED : LK_PATHS_SEARCH, g->type,
                                      g->sources};
    return made->paths ? lk_paths_plan_update(made->paths, &graph)
                       : lk_paths_plan_create(made->device, &graph, &options, &made->paths);
}

static lk_status create_plan(const lk_case *c, const lk_device *device, const lk_array *like,
                             void **plan) {
    LK_TRY(lk_graph_plan_start(c, device, like, plan));
    return like->data ? take_graph(*plan, like) : LK_OK;
}

static lk_status run_plan(void *plan, const lk_array *arrays, const lk_run *run) {
    lk_graph_plan *made = plan;
    const lk_paths_results results = results_in(&made->c, &made->sources, arrays);
    const double start = lk_seconds();
    LK_TRY(take_graph(made, &arrays[LK_GRAPH_INPUT]));
    LK_TRY(lk_paths_run(made->paths, &results, NULL));
    lk_graph_set_timing(run, start);
    return LK_OK;
}

const lk_family lk_paths_family = {
    .name = "paths",
    .unit = "steps",
    .input_count = 1,
    .checks = lk_paths_checks,
    .benchmarks = lk_paths_benchmarks,
    .invent = lk_paths_invent,
    .describe = lk_graph_describe,
    .work = lk_graph_steps,
    .reference_steps = reference_steps,
    .count_arrays = count_arrays,
    .shape = shape,
    .generate = lk_graph_draw,
    .is_inexact = is_inexact,
    .accepts_all = accepts_all,
    .stays_on_host = lk_graph_stays_on_host,
    .plan = create_plan,
    .run = run_plan,
    .destroy = lk_graph_plan_destroy,
};
