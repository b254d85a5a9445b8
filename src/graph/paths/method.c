/* Estimating both methods for shortest paths, and choosing one. */
#include "graph/paths/job.h"

/* The host's are fitted to docs/performance.md, and a GPU's follow from its ceilings. */
static lk_work estimate_work(const lk_paths_plan *p, lk_paths_method method) {
    const double nodes = (double)p->input.nodes, size = (double)lk_arithmetic_of(p->type)->bytes;
    const double edges = (double)p->weights.edges * (p->input.graph.undirected ? 2 : 1);
    const double rows = p->options.sources ? (double)p->options.sources : nodes;
    const double steps = nodes * nodes * nodes;
    const double listing = p->input.lists.starts ? 0 : 2e-9 * nodes * nodes;
    if (method == LK_PATHS_BLOCKED)
        return (lk_work){.core_seconds = 9e-12 * size * steps + 1e-9 * nodes * nodes,
                         .plain_seconds = 1e-9 * steps,
                         .gpu_seconds = 0.02e-12 * size * steps + 0.6e-6 * nodes,
                         .bytes = (int64_t)fmin(size * nodes * (nodes + rows), 1e18)};
    return (lk_work){.core_seconds =
                         listing + (rows + 16) * size * (2e-9 * nodes + 0.15e-9 * edges),
                     .plain_seconds = listing + rows * (40e-9 * nodes + 2e-9 * edges),
                     .gpu_seconds = listing + (rows + 1000) * 0.5e-9 * (nodes + edges),
                     .bytes = (int64_t)fmin(size * nodes * rows, 1e18)};
}

static lk_paths_method choose_method(const lk_paths_plan *p, bool gpu, int64_t memory) {
    if (p->options.method)
        return p->options.method;
    const lk_work blocked = estimate_work(p, LK_PATHS_BLOCKED),
                  search = estimate_work(p, LK_PATHS_SEARCH);
    const double nodes = (double)p->input.nodes;
    /* There is to be room for the weights and the result too. */
    const bool fits = 3 * nodes * nodes * (double)lk_arithmetic_of(p->type)->bytes < (double)memory;
    const bool quicker = gpu ? blocked.gpu_seconds <= search.gpu_seconds
                             : blocked.core_seconds <= search.core_seconds;
    return (fits || lk_graph_is_dense(&p->input)) && quicker ? LK_PATHS_BLOCKED : LK_PATHS_SEARCH;
}

void lk_paths_choose_method(lk_paths_plan *p, const lk_device *device) {
    const lk_device_info *info = &p->gpu.context.info;
    p->method = device->gpu ? choose_method(p, info->is_gpu, info->memory_bytes)
                            : choose_method(p, false, lk_room_bytes());
}

lk_work lk_paths_estimate_work(const lk_paths_plan *p) {
    lk_work work = estimate_work(p, choose_method(p, false, lk_room_bytes()));
    const lk_work on_gpu = estimate_work(p, choose_method(p, true, lk_room_bytes()));
    work.gpu_seconds = on_gpu.gpu_seconds;
    work.bytes = on_gpu.bytes;
    return work;
}
