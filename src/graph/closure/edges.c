/* A closure's edges, as bits and as lists. */
#include "graph/closure/job.h"

#include "cpu/pool.h"
#include "graph/bits.h"
#include "graph/gpu/survey.h"
#include "spmv/source.h"

#include <stdatomic.h>

lk_status lk_closure_reserve_bits(const lk_closure_plan *p, uint32_t **bits) {
    if (*bits)
        return LK_OK;
    LK_TRY(lk_room_need(2.0 * (double)lk_closure_matrix_bytes(p), "the blocked method",
                        "the condense method needs no matrix"));
    return lk_graph_allocate(bits, lk_closure_matrix_bytes(p), 1);
}

typedef struct packing {
    const lk_closure_plan *plan;
    _Atomic int64_t edges;
} packing;

/* ORs a row or column of the matrix into `bits`. */
static lk_status pack_line(const lk_closure_plan *p, int64_t node, bool column, int worker,
                           uint32_t *bits) {
    const lk_graph_input *in = &p->input;
    const lk_array *m = &in->graph.matrix;
    if (m->type == LK_U8 && lk_array_stride(m, !column) == 1) {
        p->bits->pack((uint8_t *)lk_spmv_address(m) + node * lk_array_stride(m, column), in->nodes,
                      bits);
        return LK_OK;
    }
    const double *line = lk_graph_read_line(in, node, column, worker);
    if (p->bits->pack_weights(line, in->nodes, bits))
        return LK_OK;
    int64_t other = 0;
    while (!isnan(line[other]))
        other++;
    return lk_graph_refuse_edge(in, column ? other : node, column ? node : other, "not a number");
}

static lk_status pack_piece(void *context, int64_t piece, int worker) {
    packing *job = context;
    const lk_closure_plan *p = job->plan;
    const lk_graph_input *in = &p->input;
    const lk_lists *l = &in->lists;
    const int64_t side = 32 * (int64_t)p->words, end = lk_graph_piece_start(side, side, piece + 1);
    int64_t edges = 0;
    for (int64_t node = lk_graph_piece_start(side, side, piece); node < end; node++) {
        uint32_t *row = memset(p->edge_bits + node * p->words, 0, (size_t)p->words * sizeof *row);
        if (node < in->nodes && l->starts) {
            for (int64_t at = l->starts[node]; at < l->starts[node + 1]; at++)
                row[l->targets[at] >> 5] |= 1U << (l->targets[at] & 31);
        } else if (node < in->nodes) {
            LK_TRY(pack_line(p, node, in->graph.reversed, worker, row));
            edges += p->bits->count(row, p->words);
            if (in->graph.undirected)
                LK_TRY(pack_line(p, node, !in->graph.reversed, worker, row));
        }
    }
    job->edges += edges;
    return LK_OK;
}

static lk_status pack(lk_closure_plan *p, int64_t *edges) {
    const int64_t side = 32 * (int64_t)p->words;
    packing job = {p, 0};
    LK_TRY(lk_closure_reserve_bits(p, &p->edge_bits));
    LK_TRY(lk_graph_try_pieces(&p->input, lk_graph_count_pieces(side, side), pack_piece, &job));
    *edges = job.edges;
    p->known.edge_bits = true;
    return LK_OK;
}

lk_status lk_closure_pack_edges(lk_closure_plan *p) {
    int64_t edges = 0;
    if (p->known.edge_bits)
        return LK_OK;
    LK_TRY(lk_graph_is_dense(&p->input) ? lk_graph_bring_to_host(&p->input)
                                        : lk_graph_list_edges(&p->input, false));
    return pack(p, &edges);
}

static int64_t list_bits(void *context, int64_t node, int, int32_t *targets, void *) {
    const lk_closure_plan *p = context;
    const uint32_t *row = p->edge_bits + node * p->words;
    for (int word = 0; targets && word < p->words; word++)
        for (uint32_t bits = row[word]; bits; bits &= bits - 1)
            *targets++ = 32 * word + lowest_bit(bits);
    return p->bits->count(row, p->words);
}

lk_status lk_closure_list_edges(lk_closure_plan *p) {
    lk_graph_input *in = &p->input;
    if (in->lists.starts || !lk_graph_is_dense(in))
        return lk_graph_list_edges(in, false);
    LK_TRY(lk_closure_pack_edges(p));
    return lk_lists_build(in->nodes, 0, in->threads, list_bits, p, &in->lists);
}

lk_status lk_closure_take_graph(lk_closure_plan *p, const lk_device *device,
                                const lk_graph *graph) {
    const lk_graph links = lk_graph_without_weights(graph);
    lk_graph_input *in = &p->input;
    LK_TRY(lk_graph_input_set(in, &links, device, p->plan.body != NULL));
    p->words = (int)(lk_round_up(in->nodes, WARSHALL_TILE) / 32);
    p->bits = LK_GRAPH_PICK(lk_graph_bits, device->isa);
    if (!lk_graph_is_dense(in)) {
        p->known.edges = lk_sparse_entries(&graph->edges);
        return LK_OK;
    }
    lk_survey survey = LK_EMPTY_SURVEY;
    if (lk_graph_is_on_gpu(in))
        LK_TRY(lk_graph_gpu_inspect(&p->gpu.context, device, in, &survey));
    p->known.edges = survey.present;
    return lk_graph_is_on_gpu(in) ? LK_OK : pack(p, &p->known.edges);
}
