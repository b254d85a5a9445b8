/* Solving a small graph in every way there is. */
#include "solving.h"

bool next_way(way *w) {
    const subject *s = !w->s ? subjects : w->blocked ? w->s : w->s + 1;
    while (s->device && !s->target.on_host && !s->target.info.is_gpu)
        s++;
    const bool blocked = !w->blocked;
    *w = (way){s,
               s->device,
               blocked,
               {.method = blocked ? LK_CLOSURE_BLOCKED : LK_CLOSURE_CONDENSE},
               {.method = blocked ? LK_PATHS_BLOCKED : LK_PATHS_SEARCH}};
    return s->device != NULL;
}

reach *blank_reach(int64_t nodes, const lk_sources *sources) {
    static reach r;
    const int64_t rows = sources ? sources->count : nodes;
    memset(&r, 0x55, sizeof r);
    r.arrays[0] = lk_array_image(r.matrix, LK_U8, rows, nodes);
    r.arrays[1] = lk_array_image(r.before, LK_S32, rows, nodes);
    r.results = (lk_closure_results){sources, &r.arrays[0], .predecessors = &r.arrays[1],
                                     .counts = r.counts, .totals = &r.totals};
    return &r;
}

routes *blank_routes(int64_t nodes, const lk_sources *sources) {
    static routes r;
    const int64_t rows = sources ? sources->count : nodes;
    memset(&r, 0x55, sizeof r);
    r.arrays[0] = lk_array_image(r.distances, LK_F64, rows, nodes);
    r.arrays[1] = lk_array_image(r.before, LK_S32, rows, nodes);
    r.results = (lk_paths_results){sources, &r.arrays[0], &r.arrays[1], .totals = &r.totals};
    return &r;
}

lk_status find_reach(const way *w, const lk_graph *graph, reach *r) {
    lk_closure_plan *plan = NULL;
    LK_TRY(lk_closure_plan_create(w->device, graph, &w->closure, &plan));
    const lk_status status = lk_closure_run(plan, &r->results, NULL);
    lk_closure_plan_destroy(plan);
    return status;
}

lk_status find_routes(const way *w, const lk_graph *graph, routes *r) {
    lk_paths_plan *plan = NULL;
    LK_TRY(lk_paths_plan_create(w->device, graph, &w->paths, &plan));
    const lk_status status = lk_paths_run(plan, &r->results, NULL);
    lk_paths_plan_describe(plan, &r->description);
    lk_paths_plan_destroy(plan);
    return status;
}

void assert_routes(const way *w, const network *n, const routes *r) {
    lk_paths_totals totals = {.longest = -INFINITY};
    for (int row = 0; row < r->arrays[0].shape[0]; row++) {
        const int source = source_at(r->results.sources, row);
        const answer a = answer_from(n, source, false);
        for (int to = 0, at = row * n->nodes; to < n->nodes; to++, at++) {
            if (r->distances[at] != a.distances[to] || r->before[at] != a.before[to])
                fail_msg("%s, blocked %d: from %d to %d is %.17g through %d, not %.17g through %d",
                         w->s->target.name, w->blocked, source, to, r->distances[at], r->before[at],
                         a.distances[to], a.before[to]);
            if (a.before[to] < 0)
                continue;
            totals.reachable_pairs++;
            totals.distance_sum += a.distances[to];
            totals.longest = fmax(totals.longest, a.distances[to]);
        }
    }
    assert_int_equal(r->totals.reachable_pairs, totals.reachable_pairs);
    assert_true(r->totals.distance_sum == totals.distance_sum);
    assert_true(r->totals.longest == totals.longest);
}
