/* Looking through a graph's weights, and shifting negative ones away. */
#include "graph/paths/job.h"

#include "graph/gpu/survey.h"
#include "spmv/source.h"

#include <stdlib.h>

typedef struct weighing {
    lk_graph_input *input;
    bool integers;
    lk_scratch surveys; /* one for each worker */
} weighing;

/* What is wrong with some weights, if anything is. */
static const char *find_fault(const weighing *w, const lk_survey *s) {
    if (s->not_numbers)
        return "not a number";
    if (s->lowest == -INFINITY)
        return "minus infinity";
    if (w->integers && fmax(s->highest, -s->lowest) >= LK_WHOLE_LIMIT)
        return "too large: integer weights and distances must be under 2^53";
    if (s->zeros && lk_graph_is_dense(w->input) && w->input->graph.zeros == LK_ZEROS_UNSTATED)
        return "0, which in a dense matrix may be an edge or none: set zeros to edge or absent";
    return NULL;
}

/* The first of some weights that has a fault. */
static int64_t locate_fault(const weighing *w, const double *weights, const char **fault) {
    for (int64_t at = 0;; at++) {
        lk_survey one = LK_EMPTY_SURVEY;
        w->input->numbers->survey(weights + at, 1, &one);
        *fault = find_fault(w, &one);
        if (*fault)
            return at;
    }
}

static lk_status survey_piece(void *context, int64_t piece, int worker) {
    const weighing *w = context;
    const lk_graph_input *in = w->input;
    const int64_t end = lk_graph_piece_start(in->nodes, in->nodes, piece + 1);
    /* A transposed array is read along its memory. */
    const lk_array *m = &in->graph.matrix;
    const bool columns = llabs(lk_array_stride(m, 0)) < llabs(lk_array_stride(m, 1));
    for (int64_t node = lk_graph_piece_start(in->nodes, in->nodes, piece); node < end; node++) {
        const double *line = lk_graph_read_line(in, node, columns, worker);
        lk_survey own = LK_EMPTY_SURVEY;
        in->numbers->survey(line, in->nodes, &own);
        const char *fault = find_fault(w, &own);
        if (fault) {
            const int64_t other = locate_fault(w, line, &fault);
            return lk_graph_refuse_edge(in, columns ? other : node, columns ? node : other, fault);
        }
        lk_survey_add(lk_scratch_of(&w->surveys, worker), &own);
    }
    return LK_OK;
}

/* The workers' surveys start as zeroes, which a weight of 0 would not change either. */
static lk_status survey_dense(weighing *w, lk_survey *all) {
    lk_graph_input *in = w->input;
    LK_TRY(lk_scratch_reserve(&w->surveys, in->threads, sizeof *all));
    const lk_status status =
        lk_graph_try_pieces(in, lk_graph_count_pieces(in->nodes, in->nodes), survey_piece, w);
    *all = LK_EMPTY_SURVEY;
    for (int worker = 0; worker < in->threads; worker++)
        lk_survey_add(all, lk_scratch_of(&w->surveys, worker));
    lk_scratch_release(&w->surveys);
    return status;
}

static lk_status survey_sparse(const weighing *w, lk_survey *all) {
    lk_graph_input *in = w->input;
    const lk_lists *l = &in->lists;
    LK_TRY(lk_graph_list_edges(in, true));
    in->numbers->survey(l->weights, lk_lists_edges(l), all);
    all->present = lk_sparse_entries(&in->graph.edges);
    const char *fault = find_fault(w, all);
    if (!fault)
        return LK_OK;
    const int64_t at = locate_fault(w, l->weights, &fault), to = l->targets[at];
    const int64_t from = lk_indices_search((lk_indices){l->starts, true}, l->nodes, at);
    const bool back = in->graph.reversed;
    return lk_graph_refuse_edge(in, back ? to : from, back ? from : to, fault);
}

/* Makes weights that are short decimals whole, so that a shift costs them nothing. Returns the
 * power of ten that does, or 1. */
static double scale_decimals(double *weights, int64_t count, double largest) {
    double scale = 1;
    for (int64_t at = 0; at < count; at++) {
        while (rint(weights[at] * scale) / scale != weights[at]) {
            scale *= 10;
            if (scale > 1e22 || largest * scale > 0x1p50) /* the first is the last exact power */
                return 1;
        }
    }
    for (int64_t at = 0; at < count; at++)
        weights[at] = rint(weights[at] * scale);
    return scale;
}

/* Rounding may leave a weight just under 0. */
static lk_status shift_weights(lk_graph_input *in, lk_paths_weights *w) {
    const lk_lists *l = &in->lists;
    LK_TRY(lk_graph_list_edges(in, true));
    w->scale = scale_decimals(l->weights, lk_lists_edges(l), w->largest);
    LK_TRY(lk_paths_find_potentials(in, w));
    double *weights = l->weights, deepest = 0;
    w->heaviest = 0;
    for (int64_t node = 0; node < l->nodes; node++) {
        deepest = fmax(deepest, -w->potentials[node]);
        for (int64_t at = l->starts[node]; at < l->starts[node + 1]; at++) {
            const double weight =
                weights[at] + (w->potentials[node] - w->potentials[l->targets[at]]);
            weights[at] = weight > 0 ? weight : 0;
            w->heaviest = weight > w->heaviest && weight < INFINITY ? weight : w->heaviest;
        }
    }
    if (deepest + w->largest == INFINITY) /* a shifted weight may have become no edge */
        return LK_FAIL(LK_ERROR_ARGUMENT, "the weights are too large to add up in float64");
    if (w->integers && deepest + w->largest >= LK_WHOLE_LIMIT)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the weights are too large: integer distances must be under 2^53");
    return LK_OK;
}

lk_status lk_paths_weigh(lk_graph_input *in, lk_graph_gpu *gpu, const lk_device *device,
                         lk_paths_weights *weights) {
    const lk_graph *graph = &in->graph;
    const lk_type type = graph->unweighted       ? LK_U8
                         : lk_graph_is_dense(in) ? graph->matrix.type
                                                 : graph->edges.values.type;
    weighing w = {in, .integers = type != LK_F32 && type != LK_F64};
    lk_survey all = LK_EMPTY_SURVEY;
    free(weights->potentials);
    weights->potentials = NULL;
    if (lk_graph_is_on_gpu(in))
        LK_TRY(gpu ? lk_graph_gpu_inspect(gpu, device, in, &all) : lk_graph_bring_to_host(in));
    if (!lk_graph_is_on_gpu(in))
        LK_TRY(lk_graph_is_dense(in) ? survey_dense(&w, &all) : survey_sparse(&w, &all));
    const double heaviest = fmax(all.highest, 0), largest = fmax(heaviest, -all.lowest);
    /* Integers come as doubles wherever infinity is among them. */
    const bool integers = !all.fractions && largest < LK_WHOLE_LIMIT && type != LK_F32;
    *weights = (lk_paths_weights){.edges = all.present,
                                  .whole = !all.fractions,
                                  .integers = integers,
                                  .single = type == LK_F32,
                                  .largest = largest,
                                  .scale = 1,
                                  .heaviest = heaviest};
    return all.lowest < 0 ? shift_weights(in, weights) : LK_OK;
}
