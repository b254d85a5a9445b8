/* The condense method's counts, for which strips of nodes spread back to their ancestors. */
#include "graph/closure/spreading.h"

#include <stdlib.h>

enum {
    FEW_SOURCES = 16,     /* are quicker to count one by one than all nodes are together */
    LINKS_A_THREAD = 4096 /* with fewer, waking one takes longer than the work */
};

static void count_strip(void *context, int64_t index, int worker) {
    spreading *s = context;
    const lk_closure_plan *p = s->request->plan;
    spread own = spread_of(s, worker);
    p->bits->count_strip(&own, s->seeds + index * STRIP_SEEDS,
                         (int)lk_min(p->input.nodes - index * STRIP_SEEDS, STRIP_SEEDS),
                         tables_of(s, worker));
    lk_tally_piece(&s->progress, worker);
}

/* Adds up how many nodes each component reaches, its own included. */
static lk_status count_components(spreading *s, uint32_t *counts) {
    lk_closure_plan *p = s->request->plan;
    const int64_t components = s->links->nodes;
    memset(counts, 0, (size_t)components * sizeof *counts);
    if (p->plan.device.gpu) {
        lk_closure_gpu_count(p, s->links, s->seeds, counts);
        return p->gpu.context.status;
    }
    int workers = (int)lk_min(p->input.threads, lk_lists_edges(s->links) / LINKS_A_THREAD + 1);
    LK_TRY(run_strips(s, &workers, p->input.nodes, 4 * components, count_strip));
    for (int worker = 0; worker < workers; worker++) {
        const uint32_t *own = tables_of(s, worker);
        for (int64_t component = 0; component < components; component++)
            counts[component] += own[component];
    }
    return LK_OK;
}

static lk_status count_nodes(lk_closure_request *r) {
    lk_closure_plan *p = r->plan;
    const lk_components *c = &p->known.components;
    const int64_t nodes = p->input.nodes;
    /* Nodes of a component, and those below it in the search, then share strips. */
    int32_t *seeds = p->others;
    for (int64_t at = 0; at < nodes; at++)
        seeds[at] = c->of[c->members[at]];
    const lk_lists *forwards = &p->known.forwards;
    lk_lists links;
    uint32_t *counts = NULL;
    spreading s = {r, &links, .seeds = seeds};
    LK_TRY(lk_graph_allocate(&counts, c->count, sizeof *counts + 1));
    uint8_t *forked = (uint8_t *)(counts + c->count);
    lk_status status = lk_components_link_back(forwards, forked, &links);
    if (status == LK_OK)
        status = count_components(&s, counts);
    /* Above every fork, a component adds the count of its one link, so a chain needs no strips. */
    for (int64_t last = c->count - 1, from = last; status == LK_OK && from >= 0; from--)
        if (!forked[from] && forwards->starts[from] < forwards->starts[from + 1])
            counts[last - from] += counts[last - forwards->targets[forwards->starts[from]]];
    for (int64_t node = 0; status == LK_OK && node < nodes; node++)
        p->others[node] = (int32_t)counts[c->of[node]] - 1;
    p->known.counts = status == LK_OK;
    free(counts);
    lk_scratch_release(&s.scratch);
    lk_lists_destroy(&links);
    return status;
}

static lk_status count_sources(const lk_closure_request *r) {
    lk_closure_plan *p = r->plan;
    const int64_t nodes = p->input.nodes;
    LK_TRY(lk_scratch_reserve(&p->scratch, 1, 12 * nodes));
    int32_t *levels = lk_scratch_of(&p->scratch, 0);
    for (int64_t row = 0; row < r->sources.count; row++) {
        const int32_t source = lk_source_at(&r->sources, row);
        lk_lists_search(&p->input.lists, source, levels, levels + 2 * nodes);
        p->others[source] = 0;
        for (int64_t node = 0; node < nodes; node++)
            p->others[source] += levels[node] > 0;
    }
    return LK_OK;
}

/* The counts are what a GPU does of this method, so it always makes them. */
lk_status lk_closure_count_condensed(lk_closure_request *r) {
    const bool gpu = r->plan->plan.device.gpu;
    if (r->plan->known.counts || !(gpu || lk_closure_needs_counts(r)))
        return LK_OK;
    return gpu || r->results.totals || r->sources.count > FEW_SOURCES ? count_nodes(r)
                                                                      : count_sources(r);
}
