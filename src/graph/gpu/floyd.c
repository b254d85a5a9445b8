/* Floyd-Warshall's launches on a GPU. */
#include "graph/gpu/floyd.h"

#include "gpu/prelude/host.h"
#include "graph/gpu/codes.h"
#include "graph/gpu/survey.h"

#include <stdio.h>

extern const char lk_graph_paths_text[];

enum {
    LARGE_LOCAL_BYTES = 32 << 10,
    UPLOAD_BYTES = 32 << 20 /* of rows that the host prepares at a time */
};

/* A CPU driver builds large kernels too slowly, and gains nothing by them. On a GPU, the groups of
 * a unit leave a work-item 128 registers, or 256 for doubles, and compute while another loads.
 * Large groups trace few rows at a time, which then stay in the nearest cache. */
lk_floyd_shape lk_floyd_choose_shape(const lk_paths_plan *p) {
    const lk_graph_gpu *g = &p->gpu.context;
    const lk_gpu_limits *limits = lk_gpu_get_limits(g->device.gpu);
    const int pack = p->type == LK_PATHS_I16 ? 2 : 1, size = p->type == LK_PATHS_F64 ? 2 : 1;
    if (!g->info.is_gpu || g->items < ROW_ITEMS || limits->local_bytes < LARGE_LOCAL_BYTES)
        return (lk_floyd_shape){.tile = 32,
                                .side = 4,
                                .depth = 16,
                                .steps = 2,
                                .groups = 1,
                                .items = 64 / pack,
                                .trace_items = (int)lk_min(g->items, 8)};
    return (lk_floyd_shape){.tile = 128,
                            .side = 8,
                            .depth = 32 / size,
                            .steps = 8,
                            .groups = 2 * pack / size,
                            .items = 256 / pack,
                            .trace_items = lk_gpu_has_shuffles(g->device.gpu) ? limits->group_items
                                                                              : ROW_ITEMS};
}

static int64_t matrix_bytes(const lk_paths_plan *p) {
    const double side = (double)lk_floyd_side(p);
    return (int64_t)fmin(side * side * (double)lk_arithmetic_of(p->type)->bytes, 0x1p62);
}

void lk_paths_gpu_prepare(lk_paths_plan *p) {
    lk_graph_gpu *g = &p->gpu.context;
    const lk_floyd_shape s = lk_floyd_choose_shape(p);
    char defines[512];
    if (p->method == LK_PATHS_BLOCKED) {
        lk_graph_gpu_reserve(g, &p->gpu.lengths, matrix_bytes(p));
        if (g->status == LK_ERROR_MEMORY)
            lk_error_set("%s for a matrix; " LK_PATHS_WAY_OUT, lk_error_message());
    }
    (void)snprintf(defines, sizeof defines,
                   "#define GRAPH_%s\n#define TILE %d\n#define SIDE %d\n#define DEPTH %d\n"
                   "#define STEPS %d\n#define GROUPS %d\n#define TRACE_ITEMS %d\n",
                   lk_arithmetic_of(p->type)->name, s.tile, s.side, s.depth, s.steps, s.groups,
                   s.trace_items);
    lk_graph_gpu_build(g, lk_floyd_program(p),
                       &(lk_gpu_source){"shortest paths", defines, lk_graph_paths_text});
}

/* The host narrows its weights, so that no more than the matrix crosses the link. */
static void load(lk_paths_plan *p, lk_graph_buffer *to) {
    lk_graph_gpu *g = &p->gpu.context;
    const int64_t side = lk_floyd_side(p), row_bytes = side * lk_arithmetic_of(p->type)->bytes;
    lk_graph_gpu_reserve(g, to, matrix_bytes(p));
    if (lk_graph_is_on_gpu(&p->input)) {
        lk_graph_dense matrix = lk_graph_gpu_dense(g, &p->input);
        LAUNCH(g, lk_floyd_program(p), "paths_load", GRID(side, 1, g->items), DENSE(matrix),
               NUMBER(p->input.nodes), BUFFER(*to), NUMBER(side));
        return;
    }
    const int64_t band = lk_clamp(UPLOAD_BYTES / row_bytes, 1, side);
    lk_graph_gpu_note(g, lk_paths_reserve_rows(p, band, side));
    for (int64_t first = 0; g->status == LK_OK && first < side; first += band) {
        const int64_t count = lk_min(side - first, band);
        const lk_array rows = lk_array_vector(p->matrix.data, LK_U8, count * row_bytes);
        lk_paths_load_rows(p, first, count);
        lk_graph_gpu_copy(g, LK_GPU_IN, &rows, (lk_gpu_view){to->data, first * row_bytes, 0});
    }
}

static void run_rounds(lk_paths_plan *p) {
    lk_graph_gpu *g = &p->gpu.context;
    lk_graph_program *program = lk_floyd_program(p);
    const lk_floyd_shape s = lk_floyd_choose_shape(p);
    const int64_t nodes = p->input.nodes, side = lk_floyd_side(p), tiles = side / s.tile;
    const int pivot_items = s.tile / s.side * (s.tile / s.side);
    if (g->device.variant == LK_VARIANT_BASIC || g->items < pivot_items) {
        for (int64_t k = 0; k < nodes; k++)
            LAUNCH(g, program, "paths_basic", GRID(nodes, lk_divide_up(nodes, g->items), g->items),
                   BUFFER(p->gpu.lengths), NUMBER(side), NUMBER(nodes), NUMBER(k));
        return;
    }
    for (int64_t pivot = 0; pivot < tiles; pivot++) {
        LAUNCH(g, program, "floyd_pivot", GRID(1, 1, pivot_items), BUFFER(p->gpu.lengths),
               NUMBER(side), NUMBER(pivot));
        for (int stage = STAGE_PANELS; tiles > 1 && stage <= STAGE_REST; stage++)
            LAUNCH(g, program, "floyd_tiles",
                   GRID(tiles - 1, stage == STAGE_REST ? tiles - 1 : 2, s.items),
                   BUFFER(p->gpu.lengths), NUMBER(side), NUMBER(pivot), NUMBER(stage));
        lk_graph_gpu_report(g, pivot + 1, tiles);
    }
}

static void launch_list(lk_paths_plan *p, bool fill) {
    lk_paths_gpu *b = &p->gpu;
    LAUNCH(&b->context, lk_floyd_program(p), "paths_list",
           GRID(p->input.nodes, 1, b->context.items), BUFFER(b->given), BUFFER(b->lengths),
           NUMBER(lk_floyd_side(p)), NUMBER(p->input.nodes), NUMBER(fill), BUFFER(b->starts),
           BUFFER(b->targets), BUFFER(b->weights));
}

static void list_needed(lk_paths_plan *p) {
    lk_paths_gpu *b = &p->gpu;
    lk_graph_gpu *g = &b->context;
    const int64_t nodes = p->input.nodes, bytes = 8 * (nodes + 1);
    lk_graph_gpu_reserve(g, &b->starts, bytes);
    launch_list(p, false);
    lk_graph_gpu_note(g, lk_scratch_reserve(&g->mirror, 1, bytes));
    int64_t *starts = lk_scratch_of(&g->mirror, 0);
    lk_graph_gpu_get(g, &b->starts, starts, bytes);
    if (g->status != LK_OK)
        return;
    starts[0] = 0;
    for (int64_t node = 0; node < nodes; node++)
        starts[node + 1] += starts[node];
    b->degree = starts[nodes] / nodes;
    lk_graph_gpu_put(g, &b->starts, starts, bytes);
    lk_graph_gpu_reserve(g, &b->targets, 4 * starts[nodes]);
    lk_graph_gpu_reserve(g, &b->weights, lk_arithmetic_of(p->type)->bytes * starts[nodes]);
    launch_list(p, true);
}

void lk_floyd_solve(lk_paths_plan *p, bool paths) {
    lk_paths_gpu *b = &p->gpu;
    lk_graph_gpu *g = &b->context;
    const bool listing = paths && !p->known.has_edges;
    const int64_t side = lk_floyd_side(p);
    if (listing)
        load(p, &b->given);
    if (!p->known.solved && listing)
        LAUNCH(g, lk_floyd_program(p), "graph_copy", GRID(side, 1, g->items), BUFFER(b->lengths),
               BUFFER(b->given), NUMBER(matrix_bytes(p) / side / 4));
    else if (!p->known.solved)
        load(p, &b->lengths);
    if (!p->known.solved)
        run_rounds(p);
    if (listing)
        list_needed(p);
    p->known.solved = true;
    p->known.has_edges |= paths;
}
