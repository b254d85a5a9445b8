/* A run for shortest paths on a GPU, a band of rows at a time. */
#include "gpu/prelude/host.h"
#include "graph/gpu/codes.h"
#include "graph/gpu/floyd.h"
#include "graph/gpu/survey.h"

enum {
    EDGES_A_LANE = 4,         /* of one node, while predecessors are traced */
    DOWNLOAD_BYTES = 32 << 20 /* of rows that the host converts at a time */
};

#define EDGES(p) BUFFER((p)->gpu.starts), BUFFER((p)->gpu.targets), BUFFER((p)->gpu.weights)
#define ROWS(p)                                                                   \
    BUFFER((p)->gpu.lengths), NUMBER(lk_floyd_side(p)), NUMBER((p)->input.nodes), \
        NUMBER((p)->method == LK_PATHS_BLOCKED), BUFFER((p)->gpu.context.sources)

static void send_edges(lk_paths_plan *p) {
    lk_paths_gpu *b = &p->gpu;
    lk_graph_gpu *g = &b->context;
    const lk_lists *l = &p->input.lists;
    if (!lk_graph_gpu_note(g, lk_paths_list_lengths(p)))
        return;
    lk_graph_gpu_put(g, &b->starts, l->starts, 8 * (l->nodes + 1));
    lk_graph_gpu_put(g, &b->targets, l->targets, 4 * lk_lists_edges(l));
    lk_graph_gpu_put(g, &b->weights, p->known.lengths,
                     lk_arithmetic_of(p->type)->bytes * lk_lists_edges(l));
    b->degree = lk_lists_degree(l);
    p->known.has_edges = true;
}

static void search(lk_paths_plan *p, int64_t count) {
    lk_graph_gpu *g = &p->gpu.context;
    const int64_t side = lk_floyd_side(p);
    lk_graph_gpu_reserve(g, &p->gpu.lengths, count * side * lk_arithmetic_of(p->type)->bytes);
    lk_graph_gpu_reserve(g, &g->scratch, count * 16 * p->input.nodes);
    LAUNCH(g, lk_floyd_program(p), "paths_search",
           GRID(count, 1, g->info.is_gpu ? g->items : lk_floyd_choose_shape(p).trace_items),
           BUFFER(p->gpu.lengths), NUMBER(side), NUMBER(p->input.nodes), BUFFER(g->sources),
           EDGES(p), BUFFER(g->scratch));
}

static void trace(const lk_paths_request *r, int64_t first, int64_t count) {
    lk_paths_plan *p = r->plan;
    lk_graph_gpu *g = &p->gpu.context;
    const int items = lk_floyd_choose_shape(p).trace_items;
    int lanes = 1;
    while (lanes < items && lanes * EDGES_A_LANE < p->gpu.degree)
        lanes *= 2;
    lk_gpu_view to = lk_graph_gpu_view(g, r->results.predecessors, first, count);
    lk_graph_gpu_reserve(g, &g->scratch, count * 8 * p->input.nodes);
    LAUNCH(g, lk_floyd_program(p), "paths_trace", GRID(count, 1, items), ROWS(p), EDGES(p),
           NUMBER(p->gpu.degree), NUMBER(lk_paths_are_exact(p)), NUMBER(lanes), BUFFER(g->scratch),
           VIEW(to));
    lk_graph_gpu_deliver(g, r->results.predecessors, first, count);
}

static void store(lk_paths_plan *p, int64_t count, lk_gpu_view to, lk_type type) {
    LAUNCH(&p->gpu.context, lk_floyd_program(p), "paths_store",
           GRID(count, 1, p->gpu.context.items), ROWS(p), VIEW(to), NUMBER(type));
}

/* The band's first record stands for all its rows. */
static void survey(const lk_paths_request *r, int64_t first, int64_t count) {
    lk_paths_plan *p = r->plan;
    const lk_arithmetic *a = lk_arithmetic_of(p->type);
    const lk_graph_dense rows = {
        {p->gpu.lengths.data, 0, lk_floyd_side(p) * a->bytes}, a->stored, RULE_AS_IS};
    lk_paths_record *record = r->records + first;
    lk_graph_gpu_survey(&p->gpu.context, rows, p->input.nodes,
                        a->far <= INT32_MAX ? (int64_t)a->far : 0, count,
                        p->method == LK_PATHS_BLOCKED, &record->distances);
    record->distances.present -= count;
    record->farthest = record->distances.highest;
}

typedef struct fetched {
    const lk_paths_request *request;
    int64_t first;
} fetched;

static void give_row(void *context, int64_t row, int) {
    const fetched *f = context;
    lk_paths_give_row(f->request, f->first + row, lk_paths_matrix_row(f->request->plan, row));
}

/* Lengths cross the link as they are, and the host converts them. */
static void fetch(const lk_paths_request *r, int64_t first, int64_t count) {
    lk_paths_plan *p = r->plan;
    lk_graph_gpu *g = &p->gpu.context;
    const int64_t nodes = p->input.nodes, row_bytes = nodes * lk_arithmetic_of(p->type)->bytes;
    const int64_t some = lk_clamp(DOWNLOAD_BYTES / row_bytes, 1, count);
    lk_graph_gpu_reserve(g, &g->band, count * row_bytes);
    store(p, count, (lk_gpu_view){g->band.data, 0, row_bytes}, 0);
    lk_graph_gpu_note(g, lk_paths_reserve_rows(p, some, nodes));
    for (int64_t done = 0; g->status == LK_OK && done < count; done += some) {
        const int64_t rows = lk_min(count - done, some);
        const lk_array here = lk_array_vector(p->matrix.data, LK_U8, rows * row_bytes);
        lk_graph_gpu_copy(g, LK_GPU_OUT, &here, (lk_gpu_view){g->band.data, done * row_bytes, 0});
        lk_parallel_for(p->input.threads, rows, give_row, &(fetched){r, first + done});
    }
}

static void give_bands(const lk_paths_request *r, bool through_host) {
    lk_paths_plan *p = r->plan;
    lk_graph_gpu *g = &p->gpu.context;
    const lk_array *distances = r->results.distances;
    const bool resident = distances && distances->memory != LK_MEMORY_HOST;
    const bool searched = p->method == LK_PATHS_SEARCH;
    const int64_t band =
        lk_graph_gpu_band(g, r->sources.count, (searched ? 16 : 8) * p->input.nodes);
    for (int64_t first = 0; first < r->sources.count; first += band) {
        const int64_t count = lk_min(r->sources.count - first, band);
        lk_graph_gpu_put_sources(g, &r->sources, first, count);
        if (searched)
            search(p, count);
        if (resident)
            store(p, count, lk_graph_gpu_view(g, distances, first, count), distances->type);
        if (through_host || r->results.totals || r->results.pairs || (distances && !resident))
            fetch(r, first, count);
        else
            survey(r, first, count);
        if (r->results.predecessors)
            trace(r, first, count);
        if (searched)
            lk_graph_gpu_report(g, first + count, r->sources.count);
    }
}

void lk_paths_gpu_run(lk_paths_request *r) {
    lk_paths_plan *p = r->plan;
    lk_graph_gpu *g = &p->gpu.context;
    lk_paths_gpu_prepare(p);
    if (p->method == LK_PATHS_BLOCKED)
        lk_floyd_solve(p, r->results.predecessors);
    else if (!p->known.has_edges)
        send_edges(p);
    /* Only the host takes potentials off, and judges distances past the whole numbers. */
    const bool through_host = p->weights.potentials || p->weights.heaviest >= LK_WHOLE_LIMIT;
    lk_paths_request own = *r;
    lk_stand_in stand_in = {0};
    if (through_host)
        lk_graph_gpu_note(g, lk_stand_in_begin(&stand_in, &own.results.distances));
    give_bands(&own, through_host);
    g->status = lk_stand_in_end(&stand_in, &g->device, g->status);
}
