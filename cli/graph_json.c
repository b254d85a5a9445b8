/* What `lockstep closure` and `lockstep paths` tell scripts. */
#include "graph.h"

#include "io/number.h"

#include <math.h>

static json_t *json_name(const lk_graph_job *job, int64_t node) {
    return lk_json_text_or_null(lk_graph_file_name(job->file, node));
}

static json_t *json_names(const lk_graph_job *job, const int32_t *nodes, int64_t count) {
    json_t *list = json_array();
    for (int64_t i = 0; i < count; i++)
        json_array_append_new(list, json_name(job, nodes[i]));
    return list;
}

/* A sum past 2^53 may have been rounded, and so stays a real number. */
static json_t *json_distance(double distance) {
    return fabs(distance) < LK_MOST_EXACT && distance == floor(distance)
               ? json_integer((json_int_t)distance)
               : lk_json_number(distance);
}

static json_t *json_cycles(const lk_graph_job *job) {
    const lk_cycles *c = &job->cycles;
    json_t *list = json_array();
    for (int32_t group = 0; group < job->nodes; group++) {
        if (c->groups[group] != group)
            continue;
        const int32_t start = lk_cycles_start(c, group);
        json_t *members = json_array(), *cycle = json_names(job, &start, 1);
        for (int32_t node = group; node >= 0; node = c->next[node])
            json_array_append_new(members, json_name(job, node));
        int32_t node = start;
        do
            json_array_append_new(cycle, json_name(job, node = c->onward[node]));
        while (node != start);
        json_array_append_new(list, json_pack("{s:o, s:o}", "nodes", members, "cycle", cycle));
    }
    return list;
}

static void add_closure(const lk_graph_job *job, json_t *report) {
    const lk_closure_totals *t = &job->closure_totals;
    json_object_update_new(
        report, json_pack("{s:I, s:I, s:s}", "reachable_pairs", (json_int_t)t->reachable_pairs,
                          "nodes_on_cycle", (json_int_t)t->nodes_on_cycle, "diagonal",
                          lk_word_at(LK_DIAGONAL_WORDS, (int)job->closure_options.diagonal).text));
    const lk_array *found = &job->band.pairs.column_indices;
    if (job->target >= 0)
        json_object_set_new(report, "link",
                            json_string(lk_word_at(LK_LINK_WORDS, (int)job->link).text));
    else if (lk_graph_prints_row(job))
        json_object_set_new(report, job->from ? "descendants" : "ancestors",
                            json_names(job, found->data, found->shape[0]));
    if (job->wants_cycles)
        json_object_set_new(report, "cycles", json_cycles(job));
}

static void add_paths(const lk_graph_job *job, const lk_graph_method *m, json_t *report) {
    const lk_paths_totals *t = &job->paths_totals;
    json_object_update_new(
        report, json_pack("{s:s, s:o, s:I, s:o, s:o}", "type", m->type.text, "weights",
                          lk_json_text_or_null(job->contents->weights), "reachable_pairs",
                          (json_int_t)t->reachable_pairs, "distance_sum",
                          json_distance(t->distance_sum), "longest", json_distance(t->longest)));
    const double *distances = job->band.rows.data;
    if (job->target >= 0)
        json_object_set_new(report, "distance", json_distance(distances[job->target]));
    if (!lk_graph_prints_row(job))
        return;
    json_t *list = json_array();
    for (int64_t node = 0; node < job->nodes; node++)
        if (node != job->source && !isinf(distances[node]))
            json_array_append_new(
                list, json_pack("[o, o]", json_name(job, node), json_distance(distances[node])));
    json_object_set_new(report, "distances", list);
}

static json_t *json_check(const lk_graph_job *job) {
    const lk_graph_difference *d = &job->difference;
    const bool passed = !d->wrong && !d->wrong_paths, reversed = job->graph.reversed;
    json_t *first = passed
                        ? json_null()
                        : json_pack("{s:o, s:o}", reversed ? "to" : "from", json_name(job, d->from),
                                    reversed ? "from" : "to", json_name(job, d->to));
    return json_pack("{s:b, s:b, s:I, s:I, s:I, s:I, s:o, s:f}", "passed", passed, "sampled",
                     d->sampled && job->source < 0, "sources", (json_int_t)d->rows, "differences",
                     (json_int_t)d->wrong, "paths", (json_int_t)d->paths, "wrong_paths",
                     (json_int_t)d->wrong_paths, "first", first, "reference_ms",
                     1e3 * job->reference_seconds);
}

static json_t *json_warnings(const char *lines) {
    json_t *list = json_array();
    for (; *lines; lines = strchr(lines, '\n') + 1) {
        char line[LK_MESSAGE_BYTES];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(lines, "\n"), lines);
        json_array_append_new(list, lk_json_text(line));
    }
    return list;
}

json_t *lk_graph_job_json(const lk_graph_job *job) {
    const lk_graph_method m = lk_graph_job_method(job);
    json_t *report =
        json_pack("{s:s, s:o, s:o, s:o, s:s, s:b, s:o, s:o, s:I, s:I, s:s, s:o, s:o}", "device",
                  m.device.name, "device_info", lk_json_device(&m.device), "input",
                  lk_json_text_or_null(job->input), "output",
                  lk_json_text_or_null(job->outputs[LK_OUT_RESULT]), "format",
                  lk_word_at(LK_GRAPH_FORMAT_WORDS, (int)job->contents->format).text, "undirected",
                  job->graph.undirected, "from", lk_json_text_or_null(job->from), "to",
                  lk_json_text_or_null(job->to), "nodes", (json_int_t)job->nodes, "edges",
                  (json_int_t)m.edges, "method", m.method.text, "warnings",
                  json_warnings(job->contents->warnings), "times",
                  lk_json_stages(&job->seconds, &job->timing));
    if (job->is_paths)
        add_paths(job, &m, report);
    else
        add_closure(job, report);
    if (job->target >= 0) {
        json_object_set_new(report, "reachable", json_boolean(job->path_length));
        json_object_set_new(report, "path",
                            job->path_length ? json_names(job, job->path, job->path_length)
                                             : json_null());
    }
    if (job->common.check)
        json_object_set_new(report, "check", json_check(job));
    return report;
}
