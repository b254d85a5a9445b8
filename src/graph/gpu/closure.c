/* A closure's launches on a GPU. */
#include "graph/closure/job.h"

#include "graph/bits.h"
#include "graph/gpu/codes.h"
#include "graph/gpu/survey.h"

extern const char lk_graph_closure_text[];

enum {
    STRIPS_A_UNIT = 16, /* one is bound by the latency of memory */
    TRACE_LANES = 32
};

void lk_closure_gpu_prepare(lk_closure_plan *p) {
    lk_closure_gpu *b = &p->gpu;
    lk_graph_gpu *g = &b->context;
    if (p->options.method == LK_CLOSURE_BLOCKED) {
        lk_graph_gpu_reserve(g, &b->edges, lk_closure_matrix_bytes(p));
        lk_graph_gpu_reserve(g, &b->reach, lk_closure_matrix_bytes(p));
        if (g->status == LK_ERROR_MEMORY)
            lk_error_set("%s; the condense method needs no matrix", lk_error_message());
    }
    lk_graph_gpu_build(g, &b->program, &(lk_gpu_source){"closure", "", lk_graph_closure_text});
}

static void send_edges(lk_closure_plan *p) {
    lk_closure_gpu *b = &p->gpu;
    lk_graph_gpu *g = &b->context;
    const lk_gpu_grid rows = GRID(32 * p->words, 1, g->items);
    if (lk_graph_is_on_gpu(&p->input)) {
        lk_graph_dense matrix = lk_graph_gpu_dense(g, &p->input);
        LAUNCH(g, &b->program, "closure_pack", rows, DENSE(matrix), NUMBER(p->input.nodes),
               BUFFER(b->edges), NUMBER(p->words));
    } else if (lk_graph_gpu_note(g, lk_closure_pack_edges(p))) {
        lk_graph_gpu_put(g, &b->edges, p->edge_bits, lk_closure_matrix_bytes(p));
    }
    LAUNCH(g, &b->program, "graph_copy", GRID(p->words, 1, g->items), BUFFER(b->reach),
           BUFFER(b->edges), NUMBER(32 * p->words));
}

void lk_closure_gpu_solve(lk_closure_plan *p) {
    lk_closure_gpu *b = &p->gpu;
    lk_graph_gpu *g = &b->context;
    const int64_t nodes = p->input.nodes, tiles = p->words / WARSHALL_WORDS;
    send_edges(p);
    if (g->device.variant == LK_VARIANT_BASIC || g->items < WARSHALL_TILE) {
        for (int64_t k = 0; k < nodes; k++)
            LAUNCH(g, &b->program, "closure_basic",
                   GRID(lk_divide_up(nodes, g->items), 1, g->items), BUFFER(b->reach),
                   NUMBER(p->words), NUMBER(nodes), NUMBER(k));
        return;
    }
    for (int64_t pivot = 0; pivot < tiles; pivot++) {
        LAUNCH(g, &b->program, "warshall_pivot", GRID(1, 1, WARSHALL_TILE), BUFFER(b->reach),
               NUMBER(p->words), NUMBER(pivot));
        for (int stage = STAGE_PANELS; tiles > 1 && stage <= STAGE_REST; stage++)
            LAUNCH(g, &b->program, "warshall_tiles",
                   GRID(tiles - 1, stage == STAGE_REST ? tiles - 1 : 2, WARSHALL_TILE),
                   BUFFER(b->reach), NUMBER(p->words), NUMBER(pivot), NUMBER(stage));
        lk_graph_gpu_report(g, pivot + 1, tiles);
    }
}

static void unpack(const lk_closure_request *r, int64_t first, int64_t count) {
    lk_closure_plan *p = r->plan;
    lk_graph_gpu *g = &p->gpu.context;
    lk_gpu_view to = lk_graph_gpu_view(g, r->results.matrix, first, count);
    LAUNCH(g, &p->gpu.program, "closure_unpack", GRID(count, 1, g->items), BUFFER(p->gpu.reach),
           NUMBER(p->words), BUFFER(g->sources), NUMBER(p->options.diagonal == LK_DIAGONAL_NEVER),
           NUMBER(p->options.diagonal == LK_DIAGONAL_ALWAYS), NUMBER(r->results.packed ? 8 : 1),
           NUMBER(r->results.matrix->shape[1]), VIEW(to));
}

static void trace(const lk_closure_request *r, int64_t first, int64_t count) {
    lk_closure_plan *p = r->plan;
    lk_graph_gpu *g = &p->gpu.context;
    lk_gpu_view to = lk_graph_gpu_view(g, r->results.predecessors, first, count);
    lk_graph_gpu_reserve(g, &g->scratch, count * 4 * BIT_TRACE_ROWS * p->words);
    LAUNCH(
        g, &p->gpu.program, "closure_trace",
        GRID(count, 1, lk_min(p->words <= TRACE_LANES ? TRACE_LANES : 2 * TRACE_LANES, g->items)),
        BUFFER(p->gpu.edges), BUFFER(p->gpu.reach), NUMBER(p->words), NUMBER(p->input.nodes),
        BUFFER(g->sources), BUFFER(g->scratch), VIEW(to));
    lk_graph_gpu_deliver(g, r->results.predecessors, first, count);
}

/* A matrix for the host goes there as bits, which the caller sees to. */
void lk_closure_gpu_give_rows(const lk_closure_request *r) {
    lk_graph_gpu *g = &r->plan->gpu.context;
    const bool unpacked_here = r->results.matrix && r->results.matrix->memory != LK_MEMORY_HOST;
    if (!unpacked_here && !r->results.predecessors)
        return;
    const int64_t band = lk_graph_gpu_band(g, r->sources.count, 5 * r->plan->input.nodes);
    for (int64_t first = 0; first < r->sources.count; first += band) {
        const int64_t count = lk_min(r->sources.count - first, band);
        lk_graph_gpu_put_sources(g, &r->sources, first, count);
        if (unpacked_here)
            unpack(r, first, count);
        if (r->results.predecessors)
            trace(r, first, count);
    }
}

void lk_closure_gpu_count(lk_closure_plan *p, const lk_lists *links, const int32_t *seeds,
                          uint32_t *counts) {
    lk_closure_gpu *b = &p->gpu;
    lk_graph_gpu *g = &b->context;
    const int64_t nodes = p->input.nodes, components = links->nodes,
                  each = spread_bytes(components);
    const int64_t workers =
        lk_graph_gpu_band(g,
                          lk_min(lk_divide_up(nodes, STRIP_SEEDS),
                                 g->info.units * (g->info.is_gpu ? STRIPS_A_UNIT : 1)),
                          each / 4);
    lk_graph_gpu_put(g, &b->starts, links->starts, 8 * (components + 1));
    lk_graph_gpu_put(g, &b->links, links->targets, 4 * lk_lists_edges(links));
    lk_graph_gpu_put(g, &b->seeds, seeds, 4 * nodes);
    lk_graph_gpu_put(g, &b->counts, counts, 4 * components);
    lk_graph_gpu_reserve(g, &g->scratch, workers * each);
    LAUNCH(g, &b->program, "closure_count", GRID(workers, 1, 1), BUFFER(b->starts),
           BUFFER(b->links), NUMBER(components), BUFFER(b->seeds), NUMBER(nodes),
           BUFFER(g->scratch), NUMBER(each), NUMBER(workers), BUFFER(b->counts));
    lk_graph_gpu_get(g, &b->counts, counts, 4 * components);
}
