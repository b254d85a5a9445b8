/* The condense method. Counts spread strips of nodes back to their ancestors, and rows spread
 * strips of sources on to their descendants. Nothing but the counts is kept. */
#include "graph/closure/job.h"

#include "cpu/progress.h"
#include "graph/bits.h"

#include <stdlib.h>

enum {
    FEW_SOURCES = 16,     /* are quicker to count one by one than all nodes are together */
    LINKS_A_THREAD = 4096 /* with fewer, waking one takes longer than the work */
};

/* Each worker's scratch holds a spread and then its own tables. */
typedef struct spreading {
    lk_closure_request *request;
    const lk_lists *links;
    const int32_t *seeds;
    lk_scratch scratch;
    lk_tally progress;
} spreading;

static spread spread_of(const spreading *s, int worker) {
    return spread_in(lk_scratch_of(&s->scratch, worker), s->links->starts, s->links->targets,
                     s->links->nodes);
}

static void *tables_of(const spreading *s, int worker) {
    return (char *)lk_scratch_of(&s->scratch, worker) + spread_bytes(s->links->nodes);
}

static lk_status run_strips(spreading *s, int *workers, int64_t seeds, int64_t table_bytes,
                            lk_task *task) {
    const int64_t bytes = spread_bytes(s->links->nodes) + table_bytes;
    s->progress = (lk_tally){s->request->run, lk_divide_up(seeds, STRIP_SEEDS), 0};
    *workers = lk_graph_afford_workers(lk_min(*workers, s->progress.pieces), bytes);
    LK_TRY(lk_scratch_reserve(&s->scratch, *workers, bytes));
    lk_parallel_for(*workers, s->progress.pieces, task, s);
    return LK_OK;
}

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

/* One strip of sources. The strips of the components that they reach are kept in the order of their
 * turns, and read again in the order of the nodes. */
typedef struct source_strip {
    lk_closure_row rows[STRIP_SEEDS];
    uint64_t words[STRIP_SEEDS]; /* each source's bits for 64 nodes */
    int32_t seeds[STRIP_SEEDS];
    strip found[];
} source_strip;

static int64_t source_strip_bytes(int64_t components, int64_t nodes) {
    return (int64_t)sizeof(source_strip) + components * (int64_t)(sizeof(strip) + 4) +
           4 * agenda_words(nodes);
}

static void flush_words(const lk_closure_plan *p, source_strip *own, int64_t word, strip *busy) {
    for (int i = 0; i < STRIP_WORDS; i++) {
        for (; busy->word[i]; busy->word[i] &= busy->word[i] - 1) {
            const int seed = 64 * i + __builtin_ctzll(busy->word[i]);
            lk_closure_row *row = &own->rows[seed];
            lk_closure_row_put(row, word, own->words[seed], p->cyclic[row->source]);
            own->words[seed] = 0;
        }
    }
}

static void give_strip(void *context, int64_t index, int worker) {
    spreading *s = context;
    const lk_closure_request *r = s->request;
    const lk_components *c = &r->plan->known.components;
    const int32_t last = (int32_t)c->count - 1;
    const int count = (int)lk_min(r->sources.count - index * STRIP_SEEDS, STRIP_SEEDS);
    source_strip *own = tables_of(s, worker);
    int32_t *turns = (int32_t *)(own->found + c->count);
    agenda reached = agenda_in((uint32_t *)turns + c->count, r->plan->input.nodes);
    for (int seed = 0; seed < count; seed++) {
        own->rows[seed] = lk_closure_row_begin(r, index * STRIP_SEEDS + seed);
        own->seeds[seed] = last - c->of[own->rows[seed].source];
    }
    spread forwards = spread_of(s, worker);
    strip busy = {{0}}, found;
    spread_start(&forwards, own->seeds, count);
    for (int32_t turn = 0, next; (next = spread_next(&forwards, &found)) >= 0; turn++) {
        own->found[turn] = found;
        turns[last - next] = turn;
        for (int32_t at = c->starts[last - next]; at < c->starts[last - next + 1]; at++)
            agenda_add(&reached, c->members[at]);
    }
    for (int node = agenda_take(&reached), next; node >= 0; node = next) {
        found = own->found[turns[c->of[node]]];
        for (int i = 0; i < STRIP_WORDS; i++) {
            busy.word[i] |= found.word[i];
            for (uint64_t seeds = found.word[i]; seeds; seeds &= seeds - 1)
                own->words[64 * i + __builtin_ctzll(seeds)] |= (uint64_t)1 << node % 64;
        }
        next = agenda_take(&reached);
        if (next < 0 || next / 64 != node / 64)
            flush_words(r->plan, own, node / 64, &busy);
    }
    lk_tally_piece(&s->progress, worker);
}

static lk_status give_rows(lk_closure_request *r) {
    lk_closure_plan *p = r->plan;
    lk_closure_known *known = &p->known;
    spreading s = {r, .links = &known->forwards};
    int workers = p->input.threads;
    const lk_status status =
        run_strips(&s, &workers, r->sources.count,
                   source_strip_bytes(known->components.count, p->input.nodes), give_strip);
    lk_scratch_release(&s.scratch);
    return status;
}

static void trace_source(void *context, int64_t row, int worker) {
    const lk_closure_request *r = context;
    lk_lists_search(&r->plan->input.lists, lk_source_at(&r->sources, row),
                    lk_scratch_of(&r->plan->scratch, worker),
                    lk_array_row(r->results.predecessors, row));
}

static lk_status give_predecessors(lk_closure_request *r) {
    lk_closure_plan *p = r->plan;
    const int64_t bytes = 8 * p->input.nodes;
    const int workers = lk_graph_afford_workers(lk_min(p->input.threads, r->sources.count), bytes);
    LK_TRY(lk_scratch_reserve(&p->scratch, workers, bytes));
    lk_parallel_for(workers, r->sources.count, trace_source, r);
    return LK_OK;
}

static lk_status give_on_host(lk_closure_request *r, const lk_array **array,
                              lk_status (*give)(lk_closure_request *)) {
    lk_stand_in stand_in;
    const lk_status status = lk_stand_in_begin(&stand_in, array);
    return lk_stand_in_end(&stand_in, &r->plan->plan.device, status == LK_OK ? give(r) : status);
}

lk_status lk_closure_find_components(lk_closure_plan *p) {
    lk_closure_known *known = &p->known;
    if (known->forwards.starts)
        return LK_OK;
    LK_TRY(lk_closure_list_edges(p));
    lk_components_destroy(&known->components);
    LK_TRY(lk_components_find(&p->input.lists, &known->components));
    const lk_status status =
        lk_components_link(&known->components, &p->input.lists, &known->forwards, p->cyclic);
    if (status != LK_OK)
        lk_lists_destroy(&known->forwards);
    return status;
}

lk_status lk_closure_run_condensed(lk_closure_request *r) {
    lk_closure_plan *p = r->plan;
    LK_TRY(lk_closure_find_components(p));
    /* The counts are what a GPU does of this method, so one that was asked for always makes them.
     */
    const bool all = r->results.totals || r->sources.count > FEW_SOURCES;
    if (!p->known.counts && (p->plan.device.gpu || (all && lk_closure_needs_counts(r))))
        LK_TRY(count_nodes(r));
    else if (!p->known.counts && lk_closure_needs_counts(r))
        LK_TRY(count_sources(r));
    LK_TRY(lk_closure_give_counts(r));
    if (r->results.matrix || r->results.pairs)
        LK_TRY(give_on_host(r, &r->results.matrix, give_rows));
    return r->results.predecessors ? give_on_host(r, &r->results.predecessors, give_predecessors)
                                   : LK_OK;
}
