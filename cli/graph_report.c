/* What `lockstep closure` and `lockstep paths` tell people: a summary, and the answers asked for.
 */
#include "graph.h"

#include "files.h"
#include "io/decimal.h"
#include "io/tens.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

lk_graph_method lk_graph_job_method(const lk_graph_job *job) {
    lk_graph_method m = {.edges = job->closure_totals.edges};
    if (!job->is_paths) {
        lk_device_describe(lk_closure_plan_device(job->closure), &m.device);
        m.method = lk_word_at(LK_CLOSURE_METHOD_WORDS, (int)lk_closure_plan_method(job->closure));
        return m;
    }
    lk_paths_description d;
    lk_paths_plan_describe(job->paths, &d);
    lk_device_describe(lk_paths_plan_device(job->paths), &m.device);
    m.method = lk_word_at(LK_PATHS_METHOD_WORDS, (int)d.method);
    m.type = lk_word_at(LK_PATHS_TYPE_WORDS, (int)d.type);
    m.edges = d.edges;
    return m;
}

static const char *name_of(const lk_graph_job *job, int64_t node) {
    return lk_graph_file_name(job->file, node);
}

typedef struct figure {
    char text[64];
} figure;

static figure spell(double value) {
    figure f;
    lk_tens_prepare();
    *lk_decimal_put_exact(f.text, value, false) = '\0';
    return f;
}

/* `taken` is as lk_cli_say() takes an output. */
static void say_summary(const lk_graph_job *job, const char *taken) {
    const lk_graph_method m = lk_graph_job_method(job);
    const lk_closure_totals *c = &job->closure_totals;
    const lk_paths_totals *p = &job->paths_totals;
    char edges[48] = "";
    if (job->is_paths || c->nodes >= 0)
        snprintf(edges, sizeof edges, " and %" PRId64 " edges", m.edges);
    lk_cli_say(&job->common, taken, "%" PRId64 " nodes%s, read in %.1f ms; %.2f ms on %s (%s%s%s)",
               job->nodes, edges, 1e3 * job->seconds.read,
               1e3 * (job->seconds.plan + job->seconds.run), m.device.name, m.method.text,
               job->is_paths ? ", " : "", m.type.text);
    if (job->is_paths)
        lk_cli_say(&job->common, taken, "weights: %s",
                   job->contents->weights ? job->contents->weights : "1 for each edge");
    if (job->is_paths && job->target < 0)
        lk_cli_say(&job->common, taken,
                   "%" PRId64 " reachable pairs, whose distances sum to %s%s%s", p->reachable_pairs,
                   spell(p->distance_sum).text, p->reachable_pairs ? "; the longest is " : "",
                   p->reachable_pairs ? spell(p->longest).text : "");
    else if (c->nodes >= 0)
        lk_cli_say(&job->common, taken, "%" PRId64 " reachable pairs; %" PRId64 " nodes on cycles",
                   c->reachable_pairs, c->nodes_on_cycle);
}

static void print_pair(const lk_graph_job *job, FILE *stream) {
    if (!job->path_length) {
        fprintf(stream, "unconnected: no path leads from %s to %s\n", job->from, job->to);
        return;
    }
    if (job->is_paths)
        fprintf(stream, "distance %s:", spell(((double *)job->band.rows.data)[job->target]).text);
    else
        fprintf(stream, "%s:", lk_word_at(LK_LINK_WORDS, (int)job->link).text);
    for (int64_t i = 0; i < job->path_length; i++)
        fprintf(stream, i ? " -> %s" : " %s", name_of(job, job->path[i]));
    fputc('\n', stream);
}

static void print_row(const lk_graph_job *job, FILE *stream) {
    const lk_array *found = &job->band.pairs.column_indices;
    for (int64_t i = 0; i < found->shape[0]; i++)
        fprintf(stream, "%s\n", name_of(job, ((const int32_t *)found->data)[i]));
    const double *distances = job->band.rows.data;
    for (int64_t node = 0; job->is_paths && node < job->nodes; node++)
        if (node != job->source && !isinf(distances[node]))
            fprintf(stream, "%s\t%s\n", name_of(job, node), spell(distances[node]).text);
}

static void print_cycles(const lk_graph_job *job, FILE *stream) {
    const lk_cycles *c = &job->cycles;
    bool any = false;
    for (int32_t group = 0; group < job->nodes; group++) {
        if (c->groups[group] != group)
            continue;
        any = true;
        const int32_t start = lk_cycles_start(c, group);
        fprintf(stream, "cycle: %s", name_of(job, start));
        int32_t node = start;
        do
            fprintf(stream, " -> %s", name_of(job, node = c->onward[node]));
        while (node != start);
        for (node = group; node >= 0; node = c->next[node])
            fprintf(stream, node == group ? "\n  group: %s" : ", %s", name_of(job, node));
        fputc('\n', stream);
    }
    if (!any)
        fputs("no cycles\n", stream);
}

static int report_check(const lk_graph_job *job, const char *taken) {
    const lk_graph_difference *d = &job->difference;
    char rows[64] = "the one source";
    if (job->source < 0)
        snprintf(rows, sizeof rows,
                 d->sampled ? "%" PRId64 " sampled sources" : "all %" PRId64 " sources", d->rows);
    if (!d->wrong && !d->wrong_paths) {
        lk_cli_say(&job->common, taken,
                   "check: no difference from %s on %s, nor in %" PRId64 " paths; it took %.1f ms",
                   d->sampled ? "a plain search" : "the triple loop", rows, d->paths,
                   1e3 * job->reference_seconds);
        return LK_EXIT_DONE;
    }
    const bool reversed = job->graph.reversed;
    char first[LK_MESSAGE_BYTES / 2];
    snprintf(first, sizeof first, "%s %s", reversed ? "to" : "from", name_of(job, d->from));
    lk_cli_fail("check: %s differs from the reference in %" PRId64 " entries and %" PRId64
                " paths of %s, first %s %s %s",
                lk_graph_job_method(job).device.name, d->wrong, d->wrong_paths, rows, first,
                d->to < 0  ? "in"
                : reversed ? "from"
                           : "to",
                d->to < 0 ? "its count" : name_of(job, d->to));
    return LK_EXIT_DIFFERENCE;
}

int lk_graph_job_report(const lk_graph_job *job) {
    const char *taken = NULL;
    for (int i = 0; i < LK_GRAPH_OUTPUTS; i++)
        if (job->outputs[i] && lk_path_is_standard_output(job->outputs[i]))
            taken = "-";
    FILE *stream = taken ? stderr : stdout;
    if (lk_graph_prints_row(job)) /* a list that a pipe can take */
        taken = "-";
    say_summary(job, taken);
    if (job->common.json) {
        /* Only a distance with a fraction needs the digits that would spoil the times. */
        const bool whole = !job->is_paths || *lk_graph_job_method(job).type.text == 'i';
        if (lk_json_print_digits(lk_graph_job_json(job), whole ? DBL_DIG : DBL_DECIMAL_DIG))
            return LK_EXIT_FAILURE;
    } else {
        if (job->target >= 0)
            print_pair(job, stream);
        if (lk_graph_prints_row(job))
            print_row(job, stream);
        if (job->wants_cycles)
            print_cycles(job, stream);
    }
    return job->common.check ? report_check(job, taken) : LK_EXIT_DONE;
}
