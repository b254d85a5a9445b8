/* The blocked method on the host: Floyd-Warshall's rounds, and the rows of their matrix. */
#include "graph/paths/job.h"

#include "cpu/progress.h"

typedef struct round_job {
    const lk_paths_plan *plan;
    int64_t k;
    int64_t others; /* tiles along a side, but for the pivot's */
} round_job;

lk_status lk_paths_reserve_matrix(lk_paths_plan *p) {
    const int64_t bytes = lk_arithmetic_of(p->type)->bytes;
    const int64_t rows = lk_round_up(p->input.nodes, FLOYD_HOST_ROWS);
    /* An odd number of these keeps a tile's rows from sharing places in the cache. */
    const int64_t row_bytes =
        lk_round_up(p->input.nodes * bytes, FLOYD_HOST_BYTES) | FLOYD_HOST_BYTES;
    LK_TRY(lk_room_need((double)rows * (double)row_bytes, "the blocked method's matrix",
                        LK_PATHS_WAY_OUT));
    return lk_paths_reserve_rows(p, rows, row_bytes / bytes);
}

static void relax_basic(void *context, int64_t piece, int) {
    const round_job *r = context;
    const int64_t nodes = r->plan->input.nodes, end = lk_graph_piece_start(nodes, nodes, piece + 1);
    for (int64_t row = lk_graph_piece_start(nodes, nodes, piece); row < end; row++)
        r->plan->kernels->relax_row(&r->plan->matrix, row, r->k);
}

/* The first node of one of the other tiles. */
static int64_t other_tile(const round_job *r, int64_t index) {
    return (index + (index * FLOYD_HOST_TILE >= r->k)) * FLOYD_HOST_TILE;
}

static void relax_panel(void *context, int64_t index, int) {
    const round_job *r = context;
    const int64_t other = other_tile(r, index / 2);
    r->plan->kernels->relax_tile(&r->plan->matrix, index % 2 ? other : r->k,
                                 index % 2 ? r->k : other, r->k);
}

static void relax_rest(void *context, int64_t index, int) {
    const round_job *r = context;
    r->plan->kernels->relax_tile(&r->plan->matrix, other_tile(r, index / r->others),
                                 other_tile(r, index % r->others), r->k);
}

static lk_status solve(lk_paths_plan *p, const lk_run *run) {
    const int64_t nodes = p->input.nodes, tiles = lk_divide_up(nodes, FLOYD_HOST_TILE);
    const int threads = p->input.threads;
    const bool plain = lk_device_is_plain(&p->plan.device);
    LK_TRY(lk_paths_reserve_matrix(p));
    lk_paths_load_rows(p, 0, lk_round_up(nodes, FLOYD_HOST_ROWS));
    lk_tally progress = {run, plain ? nodes : tiles, 0};
    for (round_job r = {p, 0, tiles - 1}; r.k < nodes; r.k += plain ? 1 : FLOYD_HOST_TILE) {
        if (plain) {
            lk_parallel_for(threads, lk_graph_count_pieces(nodes, nodes), relax_basic, &r);
        } else {
            p->kernels->relax_pivot(&p->matrix, r.k);
            lk_parallel_for(threads, 2 * r.others, relax_panel, &r);
            lk_parallel_for(threads, r.others * r.others, relax_rest, &r);
        }
        lk_tally_piece(&progress, 0);
    }
    p->known.solved = true;
    return LK_OK;
}

static int64_t list_needed(void *context, int64_t node, int worker, int32_t *targets,
                           void *weights) {
    const lk_paths_plan *p = context;
    void *given = lk_scratch_of(&p->scratch, worker);
    lk_paths_load_row(p, node, worker, p->input.nodes, given);
    return p->kernels->list_needed(given, &p->matrix, node, targets, weights);
}

static void give_piece(void *context, int64_t piece, int worker) {
    const lk_paths_request *r = context;
    const lk_paths_plan *p = r->plan;
    const int64_t end = lk_graph_piece_start(r->sources.count, p->input.nodes, piece + 1);
    for (int64_t row = lk_graph_piece_start(r->sources.count, p->input.nodes, piece); row < end;
         row++) {
        const int32_t source = lk_source_at(&r->sources, row);
        lk_paths_give_row(r, row, lk_paths_matrix_row(p, source));
        if (r->results.predecessors)
            p->kernels->trace(
                &p->known.needed, lk_paths_are_exact(p), lk_paths_matrix_row(p, source), source,
                lk_scratch_of(&p->scratch, worker), lk_array_row(r->results.predecessors, row));
    }
}

lk_status lk_paths_run_blocked(lk_paths_request *r) {
    lk_paths_plan *p = r->plan;
    const int64_t nodes = p->input.nodes;
    if (!p->known.solved)
        LK_TRY(solve(p, r->run));
    if (r->results.predecessors)
        LK_TRY(lk_scratch_reserve(&p->scratch, p->input.threads, 8 * nodes));
    if (r->results.predecessors && !p->known.needed.starts)
        LK_TRY(lk_lists_build(nodes, (int)lk_arithmetic_of(p->type)->bytes, p->input.threads,
                              list_needed, p, &p->known.needed));
    lk_parallel_for(p->input.threads, lk_graph_count_pieces(r->sources.count, nodes), give_piece,
                    r);
    return LK_OK;
}
