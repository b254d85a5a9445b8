/* Launching the survey of a matrix, and adding up its rows. */
#include "graph/gpu/survey.h"

#include "gpu/prelude/host.h"
#include "graph/gpu/codes.h"

extern const char lk_graph_survey_text[];

lk_graph_dense lk_graph_gpu_dense(lk_graph_gpu *g, const lk_graph_input *input) {
    const lk_graph *graph = &input->graph;
    return (lk_graph_dense){
        lk_graph_gpu_view(g, &graph->matrix, 0, input->nodes), graph->matrix.type,
        lk_graph_omits_zeros(graph) * RULE_ZEROS_ABSENT | graph->unweighted * RULE_UNWEIGHTED |
            graph->reversed * RULE_REVERSED | graph->undirected * RULE_UNDIRECTED};
}

bool lk_graph_gpu_survey(lk_graph_gpu *g, lk_graph_dense matrix, int64_t columns, int64_t far,
                         int64_t count, bool listed, lk_survey *sum) {
    const int64_t bytes = count * (int64_t)sizeof(row_survey);
    lk_graph_gpu_build(g, &g->survey, &(lk_gpu_source){"graph survey", "", lk_graph_survey_text});
    lk_graph_gpu_reserve(g, &g->surveys, bytes);
    LAUNCH(g, &g->survey, "graph_survey", GRID(count, 1, g->items), DENSE(matrix), NUMBER(columns),
           NUMBER(far), BUFFER(g->sources), NUMBER(listed), BUFFER(g->surveys));
    lk_graph_gpu_note(g, lk_scratch_reserve(&g->mirror, 1, bytes));
    row_survey *rows = lk_scratch_of(&g->mirror, 0);
    lk_graph_gpu_get(g, &g->surveys, rows, bytes);
    bool plain = true;
    for (const row_survey *row = rows; g->status == LK_OK && row < rows + count; row++) {
        lk_survey_add(sum, &(lk_survey){row->present, row->zeros, row->fractions,
                                        .highest = (double)row->highest});
        plain &= !row->doubts;
    }
    return plain;
}

lk_status lk_graph_gpu_inspect(lk_graph_gpu *g, const lk_device *device, lk_graph_input *input,
                               lk_survey *survey) {
    lk_device holder;
    LK_TRY(lk_device_choose(device, &input->graph.matrix, NULL, &holder));
    LK_TRY(lk_graph_gpu_open(g, &holder));
    lk_graph_gpu_begin(g, &(lk_run){0});
    *survey = LK_EMPTY_SURVEY;
    const bool plain = lk_graph_gpu_survey(g, lk_graph_gpu_dense(g, input), input->nodes, 0,
                                           input->nodes, false, survey);
    LK_TRY(lk_graph_gpu_end(g, LK_OK));
    const bool unclear = survey->zeros && input->graph.zeros == LK_ZEROS_UNSTATED;
    return plain && !unclear ? LK_OK : lk_graph_bring_to_host(input);
}
