/* Rows of lengths on the host: from the graph's weights, and to a run's results. */
#include "graph/paths/job.h"

#include <stdlib.h>

lk_status lk_paths_reserve_rows(lk_paths_plan *p, int64_t rows, int64_t side) {
    const int64_t bytes = rows * side * lk_arithmetic_of(p->type)->bytes;
    p->matrix.nodes = p->input.nodes;
    p->matrix.stride = side;
    LK_TRY(lk_graph_reserve_lines(&p->input));
    if (bytes <= p->matrix_bytes)
        return LK_OK;
    free(p->matrix.data);
    p->matrix.data = NULL;
    p->matrix_bytes = 0;
    LK_TRY(lk_graph_allocate(&p->matrix.data, bytes, 1));
    p->matrix_bytes = bytes;
    return LK_OK;
}

void lk_paths_load_row(const lk_paths_plan *p, int64_t node, int worker, int64_t side, void *row) {
    const int64_t bytes = lk_arithmetic_of(p->type)->bytes;
    int64_t done = 0;
    if (node < p->input.nodes) {
        double *weights = lk_graph_read_edges(&p->input, node, worker);
        weights[node] = 0;
        done = p->input.nodes;
        p->kernels->narrow(weights, done, row);
    }
    double none[32];
    for (int i = 0; i < LK_COUNT(none); i++)
        none[i] = INFINITY;
    for (; done < side; done += LK_COUNT(none))
        p->kernels->narrow(none, lk_min(side - done, LK_COUNT(none)), (char *)row + done * bytes);
}

typedef struct loading {
    const lk_paths_plan *plan;
    int64_t first, count;
} loading;

static void load_piece(void *context, int64_t piece, int worker) {
    const loading *l = context;
    const int64_t side = l->plan->matrix.stride,
                  end = lk_graph_piece_start(l->count, side, piece + 1);
    for (int64_t row = lk_graph_piece_start(l->count, side, piece); row < end; row++)
        lk_paths_load_row(l->plan, l->first + row, worker, side, lk_paths_matrix_row(l->plan, row));
}

void lk_paths_load_rows(const lk_paths_plan *p, int64_t first, int64_t count) {
    lk_parallel_for(p->input.threads, lk_graph_count_pieces(count, p->matrix.stride), load_piece,
                    &(loading){p, first, count});
}

void lk_paths_give_piece(const lk_paths_request *r, int64_t row, const int32_t *nodes,
                         int64_t first, int64_t count, double *distances) {
    const lk_number_kernels *numbers = r->plan->input.numbers;
    const double *potentials = r->plan->weights.potentials;
    const int32_t source = lk_source_at(&r->sources, row);
    int64_t own = nodes ? 0 : source - first;
    while (nodes && own < count && nodes[own] != source)
        own++;
    const bool has_own = own >= 0 && own < count;
    if (has_own)
        distances[own] = INFINITY;
    lk_survey found = LK_EMPTY_SURVEY;
    numbers->total(distances, count, &found);
    lk_paths_record *record = r->records + row;
    record->farthest = found.highest > record->farthest ? found.highest : record->farthest;
    if (potentials) {
        for (int64_t at = 0; at < count; at++) {
            const double shift = potentials[nodes ? nodes[at] : first + at] - potentials[source];
            distances[at] = (distances[at] + shift) / r->plan->weights.scale;
        }
        found = LK_EMPTY_SURVEY;
        numbers->total(distances, count, &found);
    }
    if (r->results.pairs && found.present)
        lk_paths_keep_pairs(record, nodes, first, count, distances);
    lk_survey_add(&record->distances, &found);
    if (has_own)
        distances[own] = 0;
    const lk_array *to = r->results.distances;
    if (to && to->memory == LK_MEMORY_HOST && !nodes)
        numbers->write(distances, count, to->type,
                       (char *)lk_array_row(to, row) + first * (int64_t)lk_type_size(to->type));
}

void lk_paths_give_row(const lk_paths_request *r, int64_t row, const void *lengths) {
    const lk_paths_plan *p = r->plan;
    double distances[4 * LK_PATHS_PIECE];
    for (int64_t first = 0; first < p->input.nodes; first += LK_COUNT(distances)) {
        const int64_t count = lk_min(p->input.nodes - first, LK_COUNT(distances));
        p->kernels->widen((const char *)lengths + first * lk_arithmetic_of(p->type)->bytes, NULL,
                          count, distances);
        lk_paths_give_piece(r, row, NULL, first, count, distances);
    }
}
