/* Plans for shortest paths: making them, and running them. */
#include "graph/paths/job.h"

#include <stdlib.h>

static lk_status create_body(const void *setup, const lk_device *device, void **state) {
    lk_paths_plan *p = *state = (lk_paths_plan *)setup;
    lk_graph_gpu *g = &p->gpu.context;
    if (device->gpu)
        LK_TRY(lk_graph_gpu_open(g, device));
    lk_paths_choose_method(p, device);
    if (!device->gpu)
        return p->method == LK_PATHS_BLOCKED ? lk_paths_reserve_matrix(p) : LK_OK;
    lk_graph_gpu_begin(g, &(lk_run){0});
    lk_paths_gpu_prepare(p);
    return lk_graph_gpu_end(g, LK_OK);
}

static lk_status give_rows(lk_paths_request *r) {
    lk_paths_plan *p = r->plan;
    for (int64_t row = 0; row < r->sources.count; row++)
        r->records[row] = (lk_paths_record){.distances = LK_EMPTY_SURVEY};
    if (!r->sources.count)
        return LK_OK;
    if (!p->plan.device.gpu)
        return p->method == LK_PATHS_BLOCKED ? lk_paths_run_blocked(r) : lk_paths_run_search(r);
    lk_paths_gpu_run(r);
    return p->gpu.context.status;
}

static lk_status run_until_proved(lk_paths_request *r) {
    LK_TRY(
        lk_scratch_reserve(&r->plan->records, 1, r->sources.count * (int64_t)sizeof *r->records));
    r->records = lk_scratch_of(&r->plan->records, 0);
    for (bool again = true; again;) {
        lk_status status = give_rows(r);
        if (status == LK_OK)
            status = lk_paths_judge_run(r, &again);
        if (r->results.pairs)
            LK_TRY(lk_paths_give_pairs(r, status == LK_OK && !again));
        LK_TRY(status);
    }
    return LK_OK;
}

static lk_status run_body(void *state, const void *arrays, const lk_run *run) {
    lk_paths_plan *p = state;
    lk_paths_request request = *(const lk_paths_request *)arrays;
    request.run = run;
    if (!p->plan.device.gpu)
        return run_until_proved(&request);
    lk_graph_gpu_begin(&p->gpu.context, run);
    const lk_status status = lk_graph_gpu_end(&p->gpu.context, run_until_proved(&request));
    if (status != LK_OK)
        lk_paths_forget(&p->known);
    return status;
}

static void destroy_body(void *state) {
    lk_paths_plan *p = state;
    lk_graph_gpu_close(&p->gpu.context);
    p->gpu = (lk_paths_gpu){0};
}

static const lk_body *choose_body(const lk_device *) {
    static const lk_body body = {create_body, run_body, destroy_body};
    return &body;
}

static lk_status take_graph(lk_paths_plan *p, const lk_device *device, const lk_graph *graph) {
    LK_TRY(lk_graph_input_set(&p->input, graph, device, p->plan.body != NULL));
    LK_TRY(lk_paths_weigh(&p->input, &p->gpu.context, device, &p->weights));
    LK_TRY(lk_paths_choose_type(p, device->isa));
    p->valid = true;
    return LK_OK;
}

static lk_status fill_plan(lk_paths_plan *p, const lk_device *device, const lk_graph *graph) {
    if ((unsigned)p->options.method > LK_PATHS_SEARCH)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the method must be one of " LK_PATHS_METHOD_WORDS);
    if ((unsigned)p->options.type > LK_PATHS_F64)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the type must be one of " LK_PATHS_TYPE_WORDS);
    if (p->options.sources < 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the number of sources is negative");
    LK_TRY(take_graph(p, device, graph));
    return lk_plan_create(&p->plan, device, lk_graph_like(graph), lk_paths_estimate_work(p),
                          choose_body, p);
}

lk_status lk_paths_plan_create(const lk_device *device, const lk_graph *graph,
                               const lk_paths_options *options, lk_paths_plan **plan) {
    if (plan)
        *plan = NULL;
    if (!device || !graph || !plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a plan needs a device, a graph and a place to go");
    lk_paths_plan *made = lk_allocate_zeroed(sizeof *made);
    if (made && options)
        made->options = *options;
    const lk_status status = made ? fill_plan(made, device, graph) : LK_ERROR_MEMORY;
    if (status == LK_OK)
        *plan = made;
    else
        lk_paths_plan_destroy(made);
    return status;
}

void lk_paths_plan_destroy(lk_paths_plan *p) {
    if (!p)
        return;
    destroy_body(p);
    lk_paths_forget(&p->known);
    lk_graph_input_destroy(&p->input);
    lk_scratch_release(&p->scratch);
    lk_scratch_release(&p->records);
    free(p->weights.potentials);
    free(p->matrix.data);
    free(p);
}

lk_status lk_paths_plan_update(lk_paths_plan *p, const lk_graph *graph) {
    if (p)
        p->valid = false;
    if (!p || !graph)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the plan or the graph is missing");
    LK_TRY(take_graph(p, &p->plan.device, graph));
    lk_paths_choose_method(p, &p->plan.device);
    return LK_OK;
}

const lk_device *lk_paths_plan_device(const lk_paths_plan *plan) {
    return &plan->plan.device;
}

void lk_paths_plan_describe(const lk_paths_plan *p, lk_paths_description *description) {
    *description = (lk_paths_description){p->input.nodes, p->weights.edges, p->method, p->type};
}

lk_status lk_paths_check_results(const lk_plan *plan, const lk_graph_input *input,
                                 const lk_paths_results *given, lk_paths_request *r) {
    if (!given)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the results are missing");
    const lk_type type = given->distances ? given->distances->type : LK_F64;
    if (type != LK_F64 && type != LK_F32 && type != LK_S32)
        return LK_FAIL(LK_ERROR_ARGUMENT, "distances must be float64, float32 or int32, not %s",
                       lk_type_name(type));
    r->results = *given;
    LK_TRY(lk_graph_check_sources(given->sources, input->nodes, &r->sources));
    LK_TRY(lk_graph_check_result(plan, &r->results.distances, "the matrix of distances", type,
                                 r->sources.count, input->nodes));
    LK_TRY(lk_graph_check_result(plan, &r->results.predecessors, "the predecessors' matrix", LK_S32,
                                 r->sources.count, input->nodes));
    return lk_graph_check_apart(&input->graph.matrix, r->results.distances,
                                r->results.predecessors);
}

lk_status lk_paths_run(lk_paths_plan *p, const lk_paths_results *results, const lk_run *run) {
    if (results && results->pairs)
        *results->pairs = (lk_sparse){0};
    LK_TRY(lk_graph_check_plan(p, p && p->valid));
    lk_paths_request request = {.plan = p};
    LK_TRY(lk_paths_check_results(&p->plan, &p->input, results, &request));
    if (results->distances && results->distances->type == LK_S32 && !p->weights.whole)
        return LK_FAIL(LK_ERROR_ARGUMENT, "distances are int32, but not all weights are whole");
    const lk_status status = lk_plan_run(&p->plan, &request, run);
    if (status != LK_OK)
        lk_sparse_destroy(results->pairs);
    return status;
}
