/* Choosing what distances are added up in, and proving that they fitted.
 *
 * No bound on the weights alone would let a large graph use 16 bits. But a distance that is too
 * long is cut off to "unreachable", and the first such node on a path lies one edge beyond one that
 * is right. So a row is proved if its farthest node plus the heaviest edge fits, or if it reaches
 * all nodes. A plan guesses the arithmetic, and repeats a run that it cannot prove in a wider one.
 */
#include "graph/paths/job.h"

#include <stdlib.h>

const lk_length_kernels *lk_paths_kernels(lk_paths_type type, lk_isa isa) {
    return type == LK_PATHS_I16   ? LK_GRAPH_PICK(lk_graph_i16, isa)
           : type == LK_PATHS_I32 ? LK_GRAPH_PICK(lk_graph_i32, isa)
           : type == LK_PATHS_F32 ? LK_GRAPH_PICK(lk_graph_f32, isa)
                                  : LK_GRAPH_PICK(lk_graph_f64, isa);
}

void lk_paths_forget(lk_paths_known *known) {
    lk_lists_destroy(&known->needed);
    free(known->lengths);
    free(known->ranks);
    *known = (lk_paths_known){0};
}

static void set_type(lk_paths_plan *p, lk_paths_type type, lk_isa isa) {
    lk_paths_forget(&p->known);
    p->type = type;
    p->kernels = lk_paths_kernels(type, isa);
}

static lk_paths_type wider(lk_paths_type type) {
    return type == LK_PATHS_I16 ? LK_PATHS_I32 : LK_PATHS_F64;
}

static bool is_integer(lk_paths_type type) {
    return type == LK_PATHS_I16 || type == LK_PATHS_I32;
}

/* Paths have few edges in a dense graph, and about the root of the nodes in a flat one. */
static double guess_farthest(const lk_paths_plan *p) {
    const double nodes = (double)p->input.nodes, edges = (double)lk_max(p->weights.edges, 1);
    return p->weights.heaviest *
           (1 + fmin(fmin(nodes, 2 * nodes * nodes / edges), 4 * sqrt(nodes)));
}

lk_status lk_paths_choose_type(lk_paths_plan *p, lk_isa isa) {
    const lk_paths_weights *w = &p->weights;
    const lk_paths_type asked = p->options.type;
    const lk_word name = lk_word_at(LK_PATHS_TYPE_WORDS, (int)asked);
    if (is_integer(asked) && !w->whole)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the type is %s, but not all weights are whole",
                       name.text);
    if (is_integer(asked) ? w->largest >= lk_arithmetic_of(asked)->far
                          : w->largest > lk_arithmetic_of(asked)->far)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a weight of %.17g is too large for %s", w->largest,
                       name.text);
    lk_paths_type type = asked       ? asked
                         : w->whole  ? LK_PATHS_I16
                         : w->single ? LK_PATHS_F32
                                     : LK_PATHS_F64;
    while (is_integer(type) &&
           (asked ? w->heaviest : guess_farthest(p)) >= lk_arithmetic_of(type)->far)
        type = wider(type);
    /* Potentials are added and taken off again, which would cost float32 its small distances. */
    set_type(p, type == LK_PATHS_F32 && w->potentials ? LK_PATHS_F64 : type, isa);
    return LK_OK;
}

/* The distances are right, but may not suit what the caller asked for. */
static lk_status check_size(const lk_paths_request *r, double size, double farthest) {
    const lk_paths_plan *p = r->plan;
    const lk_paths_type asked = p->options.type;
    const lk_type result = r->results.distances ? r->results.distances->type : LK_F64;
    if (p->weights.integers && fmax(size, farthest) >= LK_WHOLE_LIMIT)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "a distance is about %.6g, but integer distances must be under 2^53", size);
    const lk_word name = lk_word_at(LK_PATHS_TYPE_WORDS, (int)asked);
    const bool fits_type = is_integer(asked) ? size < lk_arithmetic_of(asked)->far
                                             : size <= lk_arithmetic_of(asked)->far;
    if (!fits_type || (result == LK_S32 && size >= LK_UNREACHABLE) ||
        (result == LK_F32 && size > FLT_MAX))
        return LK_FAIL(LK_ERROR_ARGUMENT, "a distance of %.17g is too large for %s", size,
                       fits_type ? lk_type_name(result) : name.text);
    return LK_OK;
}

lk_status lk_paths_judge_run(const lk_paths_request *r, bool *again) {
    lk_paths_plan *p = r->plan;
    lk_survey all = LK_EMPTY_SURVEY;
    double farthest = 0;
    for (int64_t row = 0; row < r->sources.count; row++) {
        lk_survey_add(&all, &r->records[row].distances);
        farthest = fmax(farthest, r->records[row].farthest);
    }
    /* Floats are given room for their rounding. */
    const double reach = (farthest + p->weights.heaviest) * (is_integer(p->type) ? 1 : 2);
    *again = reach >= lk_arithmetic_of(p->type)->far &&
             all.present < r->sources.count * (p->input.nodes - 1);
    if (*again && p->type == LK_PATHS_F64)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the weights are too large to add up in float64");
    if (*again) {
        set_type(p, wider(p->type), p->plan.device.isa);
        return LK_OK;
    }
    LK_TRY(check_size(r, fmax(all.highest, -all.lowest), farthest));
    if (r->results.totals)
        *r->results.totals = (lk_paths_totals){all.present, all.sum, all.highest};
    return LK_OK;
}
