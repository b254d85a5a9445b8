/* The blocked method: Warshall's rounds on the host, and the rows of a matrix of bits. */
#include "graph/closure/job.h"

#include "cpu/progress.h"
#include "graph/bits.h"

enum {
    PANEL_WORDS = 128, /* of the pivot's rows, for one thread */
    ROWS_A_PIECE = 64
};

typedef struct round_job {
    const lk_closure_plan *plan;
    int64_t first;
} round_job;

static void close_basic(void *context, int64_t piece, int) {
    const round_job *r = context;
    for (int64_t row = piece * ROWS_A_PIECE; row < (piece + 1) * ROWS_A_PIECE; row++)
        close_row(r->plan->reach_bits, r->plan->words, row, r->first);
}

static void close_panel(void *context, int64_t piece, int) {
    const round_job *r = context;
    const lk_closure_plan *p = r->plan;
    for (int64_t row = r->first; row < r->first + WARSHALL_TILE; row++)
        p->bits->close_words(p->reach_bits, p->words, r->first, row, (int)piece * PANEL_WORDS,
                             (int)lk_min((piece + 1) * PANEL_WORDS, p->words));
}

static void close_others(void *context, int64_t piece, int) {
    const round_job *r = context;
    const lk_closure_plan *p = r->plan;
    for (int64_t row = piece * ROWS_A_PIECE; row < (piece + 1) * ROWS_A_PIECE; row++)
        if (row / WARSHALL_TILE != r->first / WARSHALL_TILE)
            p->bits->close_words(p->reach_bits, p->words, r->first, row, 0, p->words);
}

static lk_status solve_on_host(lk_closure_plan *p, const lk_run *run) {
    const int64_t nodes = p->input.nodes, pieces = lk_divide_up(nodes, ROWS_A_PIECE);
    const int threads = p->input.threads;
    const bool plain = lk_device_is_plain(&p->plan.device);
    LK_TRY(lk_closure_pack_edges(p));
    memcpy(p->reach_bits, p->edge_bits, (size_t)lk_closure_matrix_bytes(p));
    lk_tally progress = {run, plain ? nodes : lk_divide_up(nodes, WARSHALL_TILE), 0};
    for (round_job r = {p, 0}; r.first < nodes; r.first += plain ? 1 : WARSHALL_TILE) {
        if (!plain) {
            p->bits->close_pivot(p->reach_bits, p->words, r.first,
                                 (int)lk_min(nodes - r.first, WARSHALL_TILE));
            lk_parallel_for(threads, lk_divide_up(p->words, PANEL_WORDS), close_panel, &r);
        }
        lk_parallel_for(threads, pieces, plain ? close_basic : close_others, &r);
        lk_tally_piece(&progress, 0);
    }
    p->known.reach_bits = true;
    return LK_OK;
}

static lk_status fetch_reach(lk_closure_plan *p) {
    if (p->known.reach_bits)
        return LK_OK;
    LK_TRY(lk_closure_reserve_bits(p, &p->reach_bits));
    lk_graph_gpu_get(&p->gpu.context, &p->gpu.reach, p->reach_bits, lk_closure_matrix_bytes(p));
    p->known.reach_bits = p->gpu.context.status == LK_OK;
    return p->gpu.context.status;
}

static lk_status count_rows(lk_closure_plan *p) {
    LK_TRY(fetch_reach(p));
    for (int64_t node = 0; !p->known.counts && node < p->input.nodes; node++) {
        const uint32_t *row = p->reach_bits + node * p->words;
        p->cyclic[node] = has_bit(row, node);
        p->others[node] = (int32_t)p->bits->count(row, p->words) - p->cyclic[node];
    }
    p->known.counts = true;
    return LK_OK;
}

static void trace(const lk_closure_plan *p, int32_t source, uint32_t *scratch, void *before) {
    const int nodes = (int)p->input.nodes;
    if (lk_device_is_plain(&p->plan.device))
        trace_bits(p->edge_bits, p->reach_bits, p->words, nodes, source, scratch, before);
    else
        p->bits->trace(p->edge_bits, p->reach_bits, p->words, nodes, source, scratch, before);
}

static void give_piece(void *context, int64_t piece, int worker) {
    const lk_closure_request *r = context;
    const lk_closure_plan *p = r->plan;
    const int64_t nodes = p->input.nodes;
    const int64_t end = lk_graph_piece_start(r->sources.count, nodes, piece + 1);
    for (int64_t at = lk_graph_piece_start(r->sources.count, nodes, piece); at < end; at++) {
        lk_closure_row row = lk_closure_row_begin(r, at);
        const uint32_t *bits = p->reach_bits + (int64_t)row.source * p->words;
        const bool cyclic = has_bit(bits, row.source);
        for (int64_t word = 0; (row.bytes || row.pairs) && 64 * word < nodes; word++)
            lk_closure_row_put(&row, word, bits[2 * word] | (uint64_t)bits[2 * word + 1] << 32,
                               cyclic);
        if (r->results.predecessors && !p->plan.device.gpu)
            trace(p, row.source, lk_scratch_of(&p->scratch, worker),
                  lk_array_row(r->results.predecessors, at));
    }
}

lk_status lk_closure_run_blocked(lk_closure_request *r) {
    lk_closure_plan *p = r->plan;
    const lk_closure_results *results = &r->results;
    const bool gpu = p->plan.device.gpu;
    if (!p->known.solved && gpu)
        lk_closure_gpu_solve(p);
    else if (!p->known.solved)
        LK_TRY(solve_on_host(p, r->run));
    p->known.solved = true;
    if (gpu)
        lk_closure_gpu_give_rows(r);
    if (lk_closure_needs_counts(r)) {
        LK_TRY(count_rows(p));
        LK_TRY(lk_closure_give_counts(r));
    }
    if (!results->pairs && !(results->matrix && results->matrix->memory == LK_MEMORY_HOST) &&
        (gpu || !results->predecessors))
        return LK_OK;
    LK_TRY(fetch_reach(p));
    LK_TRY(lk_scratch_reserve(&p->scratch, p->input.threads,
                              4 * (BIT_TRACE_ROWS * (int64_t)p->words + 2 * agenda_words(0))));
    lk_parallel_for(p->input.threads, lk_graph_count_pieces(r->sources.count, p->input.nodes),
                    give_piece, r);
    return LK_OK;
}
