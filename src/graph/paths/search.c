/* The search method on the host: batches of sources that lie close together, one to a thread. */
#include "graph/paths/job.h"

#include "cpu/progress.h"

#include <stdlib.h>

enum {
    FEWEST_BATCHES = 16, /* so that few sources still keep several threads busy */
    FEWEST_LANES = 4,    /* fewer sources are quicker one by one */
    MOST_LANES = 64,
    FEW_REACHED = 8 /* one node in this many */
};

typedef struct searching {
    const lk_paths_request *request;
    const lk_length_kernels *kernels;
    lk_lists edges;  /* with lengths */
    int64_t bytes;   /* of a length */
    int64_t batch;   /* sources */
    uint64_t *order; /* each row, below its source's rank */
    lk_scratch scratch;
    lk_tally progress;
} searching;

/* A worker's memory starts with its search, and has a row of lengths and two words a node at its
 * end, for predecessors. */
static int64_t slot_bytes(const searching *s) {
    return s->kernels->lanes * s->bytes + 16 + 3 * (int64_t)sizeof(int32_t) + 16;
}

static lk_search *search_of(const searching *s, int worker) {
    const int64_t slots = lk_round_up(s->edges.nodes + 1, 2);
    lk_search *own = lk_scratch_of(&s->scratch, worker);
    own->lengths = (char *)own + LK_CACHE_LINE;
    own->heap = (char *)own->lengths + lk_round_up(slots * s->kernels->lanes * s->bytes, 8);
    own->slots = (int32_t *)((char *)own->heap + 16 * slots);
    own->nodes = own->slots + slots;
    own->places = own->nodes + slots;
    return own;
}

static int compare_nodes(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Where few nodes were reached, totals and pairs take only those. */
static void give_distances(const searching *s, const lk_search *own, const uint64_t *rows,
                           int count) {
    const bool all = s->request->results.distances || own->used > s->edges.nodes / FEW_REACHED;
    if (!all)
        qsort(own->nodes + 1, (size_t)own->used - 1, sizeof *own->nodes, compare_nodes);
    const int64_t size = all ? s->edges.nodes : own->used - 1;
    double distances[LK_PATHS_PIECE];
    int32_t slots[LK_PATHS_PIECE];
    for (int64_t first = 0; first < size; first += LK_PATHS_PIECE) {
        const int64_t some = lk_min(size - first, LK_PATHS_PIECE);
        for (int64_t at = 0; at < some; at++)
            slots[at] = own->slots[all ? first + at : own->nodes[first + at + 1]];
        for (int lane = 0; lane < count; lane++) {
            s->kernels->widen((char *)own->lengths + lane * s->bytes, slots, some, distances);
            lk_paths_give_piece(s->request, (uint32_t)rows[lane],
                                all ? NULL : own->nodes + first + 1, first, some, distances);
        }
    }
}

static void give_predecessors(const searching *s, const lk_search *own, int lane, int32_t source,
                              int64_t row) {
    const int64_t nodes = s->edges.nodes;
    char *lengths = (char *)(own->places + lk_round_up(nodes + 1, 2));
    s->kernels->extract((char *)own->lengths + lane * s->bytes, own->slots, nodes, lengths);
    s->kernels->trace(&s->edges, lk_paths_are_exact(s->request->plan), lengths, source,
                      (uint32_t *)(lengths + 8 * nodes),
                      lk_array_row(s->request->results.predecessors, row));
}

static void search_batch(void *context, int64_t index, int worker) {
    searching *s = context;
    const lk_paths_request *r = s->request;
    const uint64_t *rows = s->order + index * s->batch;
    const int count = (int)lk_min(r->sources.count - index * s->batch, s->batch);
    int32_t sources[MOST_LANES];
    for (int lane = 0; lane < count; lane++)
        sources[lane] = lk_source_at(&r->sources, (uint32_t)rows[lane]);
    lk_search *own = search_of(s, worker);
    s->kernels->search(own, &s->edges, sources, count);
    give_distances(s, own, rows, count);
    for (int lane = 0; r->results.predecessors && lane < count; lane++)
        give_predecessors(s, own, lane, sources[lane], (uint32_t)rows[lane]);
    lk_tally_piece(&s->progress, worker);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static lk_status order_rows(searching *s) {
    lk_paths_plan *p = s->request->plan;
    const lk_sources *sources = &s->request->sources;
    const bool ranked = s->batch > 1;
    if (ranked && !p->known.ranks)
        LK_TRY(lk_paths_rank_nodes(&s->edges, s->kernels->lanes, &p->known.ranks));
    LK_TRY(lk_graph_allocate(&s->order, sources->count, sizeof *s->order));
    for (int64_t row = 0; row < sources->count; row++)
        s->order[row] = (uint64_t)(ranked ? p->known.ranks[lk_source_at(sources, row)] : 0) << 32 |
                        (uint64_t)row;
    qsort(s->order, (size_t)sources->count, sizeof *s->order, compare_keys);
    return LK_OK;
}

lk_status lk_paths_list_lengths(lk_paths_plan *p) {
    if (p->known.lengths)
        return LK_OK;
    LK_TRY(lk_graph_list_edges(&p->input, true));
    const int64_t edges = lk_lists_edges(&p->input.lists);
    LK_TRY(lk_graph_allocate(&p->known.lengths, edges, lk_arithmetic_of(p->type)->bytes));
    p->kernels->narrow(p->input.lists.weights, edges, p->known.lengths);
    return LK_OK;
}

/* Batches do not depend on the threads, so neither does the order in which totals are added up. */
lk_status lk_paths_run_search(lk_paths_request *r) {
    lk_paths_plan *p = r->plan;
    LK_TRY(lk_paths_list_lengths(p));
    const int64_t share = lk_divide_up(r->sources.count, FEWEST_BATCHES);
    const bool one_by_one = share < FEWEST_LANES || lk_device_is_plain(&p->plan.device);
    searching s = {r, one_by_one ? lk_paths_kernels(p->type, LK_ISA_SCALAR) : p->kernels,
                   p->input.lists, .bytes = lk_arithmetic_of(p->type)->bytes};
    s.edges.weights = p->known.lengths;
    s.batch = lk_min(s.kernels->lanes, share);
    s.progress = (lk_tally){r->run, lk_divide_up(r->sources.count, s.batch), 0};
    const int64_t bytes = 2 * LK_CACHE_LINE + (p->input.nodes + 2) * slot_bytes(&s);
    const int workers = lk_graph_afford_workers(lk_min(p->input.threads, s.progress.pieces), bytes);
    lk_status status = order_rows(&s);
    if (status == LK_OK)
        status = lk_scratch_reserve(&s.scratch, workers, bytes);
    if (status == LK_OK)
        lk_parallel_for(workers, s.progress.pieces, search_batch, &s);
    lk_scratch_release(&s.scratch);
    free(s.order);
    return status;
}
