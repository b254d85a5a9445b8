/* What the closure and shortest paths share in the harness: words, sources and the plan's holder.
 */
#include "bench/graph_family.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ORACLE_NODES = 700 /* up to here, the oracle of either method is the triple loop */
};

void lk_graph_describe(const lk_case *c, char text[LK_CASE_TEXT]) {
    const lk_graph_case *g = &c->options.graph;
    FILE *out = fmemopen(text, LK_CASE_TEXT, "w");
    *text = '\0';
    if (!out)
        return;
    fprintf(out, "%s of %d nodes", lk_word_at(LK_KIND_WORDS, (int)g->kind).text, c->columns);
    if (g->degree)
        fprintf(out, ", degree %d", g->degree);
    fprintf(out, ", %s%s, %s %s weights",
            g->dense ? "dense" : lk_word_at("CSR|CSC|COO", (int)g->layout).text,
            g->wide ? " 64" : "", lk_word_at(LK_WEIGHTS_WORDS, (int)g->weights).text,
            lk_type_name(c->type));
    if (g->heaviest > 0)
        fprintf(out, " to %.0f", g->heaviest);
    fprintf(out, "%s%s%s%s%s%s%s", g->undirected ? ", undirected" : "",
            g->reversed ? ", reversed" : "", g->unweighted ? ", unweighted" : "",
            g->blocked ? ", blocked" : "", g->predecessors ? ", predecessors" : "",
            g->no_matrix ? ", no matrix"
            : g->packed  ? ", packed"
                         : "",
            g->pairs ? ", pairs" : "");
    if (g->sources)
        fprintf(out, ", %d %ssources", g->sources, g->listed ? "listed " : "");
    if (g->diagonal)
        fprintf(out, ", diagonal %s", lk_word_at(LK_DIAGONAL_WORDS, (int)g->diagonal).text);
    if (g->type)
        fprintf(out, ", in %s", lk_word_at(LK_PATHS_TYPE_WORDS, (int)g->type).text);
    if (g->distances)
        fprintf(out, ", to %s", lk_type_name(g->distances));
    fclose(out);
}

static int source_count(const lk_case *c) {
    return c->options.graph.sources ? c->options.graph.sources : c->columns;
}

double lk_graph_steps(const lk_case *c) {
    const double nodes = c->columns;
    return c->options.graph.blocked ? nodes * nodes * nodes
                                    : source_count(c) * (double)lk_graph_most_edges(c);
}

bool lk_graph_stays_on_host(const lk_case *c, int array) {
    return array == LK_GRAPH_INPUT ? !c->options.graph.dense : array >= LK_GRAPH_TOTALS;
}

lk_array lk_graph_result(const lk_case *c, bool wanted, lk_type type, int64_t columns) {
    return lk_array_image(NULL, type, wanted ? source_count(c) : 0, wanted ? columns : 0);
}

lk_sources lk_graph_sources(const lk_case *c, int32_t list[LK_CASE_MAX_LISTED]) {
    const int count = source_count(c);
    if (!c->options.graph.listed)
        return (lk_sources){count, .first = (c->columns - count) * 2 / 3};
    for (int i = 0; i < count; i++)
        list[i] = (int32_t)(lk_random_at(9, i, 0) % (uint32_t)c->columns);
    return (lk_sources){count, .list = list};
}

lk_status lk_graph_plan_start(const lk_case *c, const lk_device *device, const lk_array *like,
                              void **plan) {
    lk_graph_plan *made = *plan = lk_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made = (lk_graph_plan){*c, .device = device};
    made->sources = lk_graph_sources(c, made->list);
    if (!like->data && c->columns <= ORACLE_NODES)
        made->c.options.graph.blocked = true;
    return LK_OK;
}

void lk_graph_plan_destroy(void *plan) {
    lk_graph_plan *made = plan;
    if (made) {
        lk_closure_plan_destroy(made->closure);
        lk_paths_plan_destroy(made->paths);
    }
    free(made);
}
