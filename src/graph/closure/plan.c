/* Closure plans: choosing a method and a device, and running them. */
#include "graph/closure/job.h"

#include <stdlib.h>

enum {
    DENSE_SHARE = 32 /* with an edge for one in this many pairs, the methods take about as long */
};

static bool is_blocked(const lk_closure_plan *p) {
    return p->options.method == LK_CLOSURE_BLOCKED;
}

/* The host's are fitted to docs/performance.md, and a GPU's follow from its ceilings. A GPU
 * condenses more slowly than the host. */
static lk_work estimate_work(const lk_closure_plan *p) {
    const double nodes = (double)p->input.nodes, cube = nodes * nodes * nodes;
    if (!is_blocked(p))
        return (lk_work){.gpu_seconds = 1};
    return (lk_work){.core_seconds = 0.04e-12 * cube,
                     .plain_seconds = 3e-12 * cube,
                     .gpu_seconds = 0.004e-12 * cube + 0.2e-6 * nodes,
                     .bytes = 2 * lk_closure_matrix_bytes(p)};
}

static lk_status create_body(const void *setup, const lk_device *device, void **state) {
    lk_closure_plan *p = *state = (lk_closure_plan *)setup;
    if (!device->gpu)
        return is_blocked(p) ? lk_closure_reserve_bits(p, &p->reach_bits) : LK_OK;
    LK_TRY(lk_graph_gpu_open(&p->gpu.context, device));
    lk_graph_gpu_begin(&p->gpu.context, &(lk_run){0});
    lk_closure_gpu_prepare(p);
    return lk_graph_gpu_end(&p->gpu.context, LK_OK);
}

static lk_status run_body(void *state, const void *arrays, const lk_run *run) {
    lk_closure_plan *p = state;
    lk_closure_request request = *(const lk_closure_request *)arrays;
    request.run = run;
    if (p->plan.device.gpu)
        lk_graph_gpu_begin(&p->gpu.context, run);
    const lk_status status = !p->input.nodes ? lk_closure_give_counts(&request)
                             : is_blocked(p) ? lk_closure_run_blocked(&request)
                                             : lk_closure_run_condensed(&request);
    return p->plan.device.gpu ? lk_graph_gpu_end(&p->gpu.context, status) : status;
}

static void destroy_body(void *state) {
    lk_closure_plan *p = state;
    lk_graph_gpu_close(&p->gpu.context);
    p->gpu = (lk_closure_gpu){0};
}

static const lk_body *choose_body(const lk_device *) {
    static const lk_body body = {create_body, run_body, destroy_body};
    return &body;
}

static void forget_graph(lk_closure_known *known) {
    lk_components_destroy(&known->components);
    lk_lists_destroy(&known->reversed);
    lk_lists_destroy(&known->forwards);
    *known = (lk_closure_known){0};
}

lk_status lk_closure_check_options(const lk_closure_options *given, lk_closure_options *options) {
    *options = given ? *given : (lk_closure_options){0};
    if ((unsigned)options->method > LK_CLOSURE_CONDENSE)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the method must be one of " LK_CLOSURE_METHOD_WORDS);
    if ((unsigned)options->diagonal > LK_DIAGONAL_NEVER)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the diagonal must be one of " LK_DIAGONAL_WORDS);
    return LK_OK;
}

static lk_status fill_plan(lk_closure_plan *p, const lk_device *device, const lk_graph *graph) {
    LK_TRY(lk_closure_take_graph(p, device, graph));
    const int64_t nodes = p->input.nodes;
    const bool dense =
        p->known.edges >= nodes * nodes / DENSE_SHARE || lk_graph_is_on_gpu(&p->input);
    if (p->options.method == LK_CLOSURE_AUTO)
        p->options.method = dense ? LK_CLOSURE_BLOCKED : LK_CLOSURE_CONDENSE;
    LK_TRY(lk_graph_allocate(&p->others, nodes, sizeof *p->others + sizeof *p->cyclic));
    p->cyclic = (uint8_t *)(p->others + nodes);
    p->known.valid = true;
    return lk_plan_create(&p->plan, device, lk_graph_like(graph), estimate_work(p), choose_body, p);
}

lk_status lk_closure_plan_create(const lk_device *device, const lk_graph *graph,
                                 const lk_closure_options *options, lk_closure_plan **plan) {
    if (plan)
        *plan = NULL;
    if (!device || !graph || !plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a plan needs a device, a graph and a place to go");
    lk_closure_plan *made = lk_allocate_zeroed(sizeof *made);
    lk_status status = made ? lk_closure_check_options(options, &made->options) : LK_ERROR_MEMORY;
    if (status == LK_OK)
        status = fill_plan(made, device, graph);
    if (status == LK_OK)
        *plan = made;
    else
        lk_closure_plan_destroy(made);
    return status;
}

void lk_closure_plan_destroy(lk_closure_plan *p) {
    if (!p)
        return;
    destroy_body(p);
    forget_graph(&p->known);
    lk_graph_input_destroy(&p->input);
    lk_scratch_release(&p->scratch);
    free(p->edge_bits);
    free(p->reach_bits);
    free(p->others);
    free(p);
}

lk_status lk_closure_plan_update(lk_closure_plan *p, const lk_graph *graph) {
    if (p)
        forget_graph(&p->known);
    if (!p || !graph)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the plan or the graph is missing");
    LK_TRY(lk_closure_take_graph(p, &p->plan.device, graph));
    p->known.valid = true;
    return LK_OK;
}

const lk_device *lk_closure_plan_device(const lk_closure_plan *plan) {
    return &plan->plan.device;
}

lk_closure_method lk_closure_plan_method(const lk_closure_plan *plan) {
    return plan->options.method;
}

lk_status lk_closure_check_results(const lk_plan *plan, const lk_graph_input *input,
                                   const lk_closure_results *given, lk_closure_request *r) {
    const int64_t nodes = input->nodes;
    if (!given)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the results are missing");
    r->results = *given;
    LK_TRY(lk_graph_check_sources(given->sources, nodes, &r->sources));
    LK_TRY(lk_graph_check_result(plan, &r->results.matrix, "the closure's matrix", LK_U8,
                                 r->sources.count, given->packed ? lk_divide_up(nodes, 8) : nodes));
    LK_TRY(lk_graph_check_result(plan, &r->results.predecessors, "the predecessors' matrix", LK_S32,
                                 r->sources.count, nodes));
    return lk_graph_check_apart(&input->graph.matrix, r->results.matrix, r->results.predecessors);
}

lk_status lk_closure_run(lk_closure_plan *p, const lk_closure_results *results, const lk_run *run) {
    if (results && results->pairs)
        *results->pairs = (lk_sparse){0};
    LK_TRY(lk_graph_check_plan(p, p && p->known.valid));
    lk_closure_request request = {.plan = p};
    LK_TRY(lk_closure_check_results(&p->plan, &p->input, results, &request));
    const lk_status status = lk_plan_run(&p->plan, &request, run);
    if (status != LK_OK) {
        p->known.solved = p->known.reach_bits = false;
        lk_sparse_destroy(results->pairs);
    }
    return status;
}
