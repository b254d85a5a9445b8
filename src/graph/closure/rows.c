/* A closure's results on the host: counts, and rows as bytes, bits or pairs. */
#include "graph/closure/job.h"

bool lk_closure_needs_counts(const lk_closure_request *r) {
    return r->results.counts || r->results.totals || r->results.pairs;
}

static int64_t count_row(const void *request, int64_t row) {
    const lk_closure_request *r = request;
    const lk_closure_plan *p = r->plan;
    const int32_t source = lk_source_at(&r->sources, row);
    return p->others[source] + lk_closure_has_self(p->options.diagonal, p->cyclic[source]);
}

lk_status lk_closure_give_counts(const lk_closure_request *r) {
    const lk_closure_plan *p = r->plan;
    for (int64_t row = 0; r->results.counts && row < r->sources.count; row++)
        r->results.counts[row] = (int32_t)count_row(r, row);
    if (r->results.totals) {
        lk_closure_totals totals = {p->input.nodes, p->known.edges, 0, 0};
        for (int64_t node = 0; node < totals.nodes; node++) {
            totals.reachable_pairs += p->others[node];
            totals.nodes_on_cycle += p->cyclic[node];
        }
        *r->results.totals = totals;
    }
    return r->results.pairs ? lk_graph_reserve_pairs(r->sources.count, p->input.nodes, count_row, r,
                                                     false, r->results.pairs)
                            : LK_OK;
}

lk_closure_row lk_closure_row_begin(const lk_closure_request *r, int64_t row) {
    const lk_array *matrix = r->results.matrix;
    const lk_sparse *pairs = r->results.pairs;
    lk_closure_row made = {r->plan->input.nodes, lk_source_at(&r->sources, row),
                           r->plan->options.diagonal, .packed = r->results.packed};
    if (matrix && matrix->memory == LK_MEMORY_HOST)
        made.bytes = memset(lk_array_row(matrix, row), 0, (size_t)matrix->shape[1]);
    if (pairs)
        made.pairs =
            (int32_t *)pairs->column_indices.data + ((int64_t *)pairs->row_indices.data)[row];
    return made;
}

/* Bit i of a byte becomes byte i of a word. */
static uint64_t spread_byte(uint64_t byte) {
    const uint64_t ones = 0x0101010101010101;
    return ((byte * ones & 0x8040201008040201) + 0x7F * ones) >> 7 & ones;
}

void lk_closure_row_put(lk_closure_row *row, int64_t word, uint64_t bits, bool cyclic) {
    if (word == row->source / 64) {
        const uint64_t own = (uint64_t)1 << row->source % 64;
        bits = lk_closure_has_self(row->diagonal, cyclic) ? bits | own : bits & ~own;
    }
    const int64_t nodes = lk_min(row->nodes - 64 * word, 64);
    if (bits && row->bytes && row->packed) {
        memcpy(row->bytes + 8 * word, &bits, (size_t)lk_divide_up(nodes, 8));
    } else if (bits && row->bytes) {
        uint64_t bytes[8];
        for (int i = 0; i < 8; i++)
            bytes[i] = spread_byte(bits >> 8 * i & 0xFF);
        if (nodes == 64)
            memcpy(row->bytes + 64 * word, bytes, sizeof bytes);
        else
            memcpy(row->bytes + 64 * word, bytes, (size_t)nodes);
    }
    for (; row->pairs && bits; bits &= bits - 1)
        *row->pairs++ = (int32_t)(64 * word + __builtin_ctzll(bits));
}
