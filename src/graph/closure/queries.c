/* Questions about one node or pair, and about cycles. Each is one search on the host. */
#include "graph/closure/job.h"

typedef struct search {
    const int32_t *levels, *before;
    int32_t last; /* of the shortest cycle through the source, or -1 */
} search;

static lk_status search_from(lk_closure_plan *p, int64_t source, bool back, search *found) {
    const int64_t nodes = p->input.nodes;
    LK_TRY(lk_graph_check_node(source, nodes));
    LK_TRY(lk_closure_list_edges(p));
    if (back && !p->known.reversed.starts)
        LK_TRY(lk_lists_reverse(&p->input.lists, p->input.threads, &p->known.reversed));
    LK_TRY(lk_scratch_reserve(&p->scratch, 1, 12 * nodes));
    int32_t *scratch = lk_scratch_of(&p->scratch, 0), *before = scratch + 2 * nodes;
    *found = (search){scratch, before,
                      lk_lists_search(back ? &p->known.reversed : &p->input.lists, (int32_t)source,
                                      scratch, before)};
    return LK_OK;
}

lk_status lk_closure_path(lk_closure_plan *p, int64_t from, int64_t to, lk_link *link,
                          int32_t *path, int64_t *length) {
    LK_TRY(lk_graph_check_plan(p, p && p->known.valid));
    if (!link || !path || !length)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the link, the path or its length has no place to go");
    search s;
    LK_TRY(search_from(p, from, false, &s));
    const bool round_trip = from == to && s.last >= 0;
    LK_TRY(lk_graph_walk(s.before, p->input.nodes, from, round_trip ? s.last : to, path, length));
    if (round_trip)
        path[(*length)++] = (int32_t)to;
    if (from == to && !lk_closure_has_self(p->options.diagonal, round_trip))
        *length = 0;
    *link = *length == 0 ? LK_LINK_UNCONNECTED : *length <= 2 ? LK_LINK_DIRECT : LK_LINK_INDIRECT;
    return LK_OK;
}

lk_status lk_closure_relatives(lk_closure_plan *p, int64_t node, bool ancestors, int32_t *found,
                               int64_t *count) {
    LK_TRY(lk_graph_check_plan(p, p && p->known.valid));
    if (!found || !count)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the nodes or their count has no place to go");
    search s;
    LK_TRY(search_from(p, node, ancestors, &s));
    *count = 0;
    for (int32_t other = 0; other < p->input.nodes; other++)
        if (other == node ? lk_closure_has_self(p->options.diagonal, s.last >= 0)
                          : s.levels[other] > 0)
            found[(*count)++] = other;
    return LK_OK;
}

lk_status lk_closure_cycles(lk_closure_plan *p, int32_t *groups) {
    LK_TRY(lk_graph_check_plan(p, p && p->known.valid));
    if (!groups && p->input.nodes)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the groups have no place to go");
    const lk_components *c = &p->known.components;
    LK_TRY(lk_closure_find_components(p));
    for (int64_t component = 0; component < c->count; component++) {
        const int32_t *first = c->members + c->starts[component];
        const int32_t *end = c->members + c->starts[component + 1];
        int32_t lowest = p->cyclic[*first] ? *first : -1;
        for (const int32_t *member = first; member < end; member++)
            lowest = (int32_t)lk_min(lowest, *member);
        for (const int32_t *member = first; member < end; member++)
            groups[*member] = lowest;
    }
    return LK_OK;
}
