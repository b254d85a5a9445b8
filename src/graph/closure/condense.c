/* The condense method's rows, for which strips of sources spread on to their descendants. */
#include "graph/closure/spreading.h"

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
    LK_TRY(lk_closure_count_condensed(r));
    LK_TRY(lk_closure_give_counts(r));
    if (r->results.matrix || r->results.pairs)
        LK_TRY(give_on_host(r, &r->results.matrix, give_rows));
    return r->results.predecessors ? give_on_host(r, &r->results.predecessors, give_predecessors)
                                   : LK_OK;
}
